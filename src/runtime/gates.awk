# Reads every prototype of may.h. With part=names it writes the header that renames each may_f to
# may_f_ungated within the library; with part=gates, the exported may_f that calls it through a gate.
# A prototype that it cannot classify is an error, and so is a name here that may.h lacks.

BEGIN {
    print "/* Written by src/runtime/gates.awk. */"
    if (part == "gates") {
        print "#undef MAY_INSIDE\n#include <stdlib.h>\n\n#include \"expr/assume/facts.h\""
        print "#include \"runtime/gate.h\"\n#include \"solve/solve.h\""
    }

    # These only read a node, free, or belong to the runtime that gates are made of.
    classify("ungated", "error_code error_message error_clear error_set error_place version " \
        "kernel_worker kernel_prec kernel_end kernel_stats kernel_budget kernel_memory " \
        "kernel_left_behind kernel_check kernel_watch command_count command_info for get_prec " \
        "kernel_collect budget_new budget_free budget_start budget_check cancel thread_attach " \
        "keep keep_all release pin unpin kind hash stays iterator_start zero_p one_p number_p " \
        "integer_p rational_p symbol_p sum_p product_p list_p script_free script_continues_p script_joins_p " \
        "script_results script_allow_files script_place spawn_slowly_ spawn_hand_over_ " \
        "evaluator_free evaluator_info evaluator_call cluster_leave cluster_serve cluster_stats " \
        "spawn_wait_ spawn_copy spawn_enter spawn_leave")

    # How far a gate looks for twins among the operands. Any function not named here costs at least
    # a walk, and gets a whole search.
    classify("none", "get_si get_z get_q get_d get_fr get_name get_text list equation call nops " \
        "op map cmp nterms indets assume builder_push out_string get_string " \
        "out_string_in get_string_in save_bytes unused_symbol get_assumptions parse_with " \
        "get_bare_name call_undefined command_call gather " \
        "get_brief latex save neg pow_si hold factorial not sqrt exp log sin cos tan asin acos " \
        "atan sinh cosh tanh asinh acosh atanh abs sign floor ceil gamma conj real imag argument " \
        "sec csc cot sech csch coth erf erfi ei si ci zeta lambertw round generators " \
        "powermod invmod jacobi crt isqrt iroot digits divisors divisorsum totient moebius " \
        "nextprime prevprime primepi ithprime fibonacci bernoulli stirling1 stirling2 npartitions")
    classify("glance", "add sub mul div pow add_all mul_all mod min max atan2 binomial polygamma " \
        "zetaderiv lambertw_branch and or piecewise")

    # The library's algorithms want these with every symbol generic. A user gets may_f_by_cases.
    classify("by_cases", "degree ldegree solve")

    # For each type of result: whether the call has failed, and what it then returns.
    result_of("may_t const_char_* char_* may_builder_t may_evaluator_t may_script_t may_compiled_t",
        "== NULL", 0)
    result_of("may_status_t", "!= MAY_OK", "may_error_code()")
    result_of("may_truth_t", "== MAY_UNKNOWN && may_current->error.code != MAY_OK", "MAY_UNKNOWN")
    result_of("bool int size_t", "== 0 && may_current->error.code != MAY_OK", 0)
    discard["char *"] = "free"
    discard["may_builder_t"] = "may_builder_finish"
    discard["may_evaluator_t"] = "may_evaluator_free"
    discard["may_script_t"] = "may_script_free"
}

function classify(kind, names,    count, i, name) {
    count = split(names, name, " ")
    for (i = 1; i <= count; i++) {
        class["may_" name[i]] = kind
    }
}

function result_of(types, test, value,    count, i, type) {
    count = split(types, type, " ")
    for (i = 1; i <= count; i++) {
        sub(/^const_/, "const ", type[i])
        sub(/_\*$/, " *", type[i])
        failed[type[i]] = test
        failure[type[i]] = value
    }
}

function fail(message) {
    print "gates.awk: " message > "/dev/stderr"
    broken = 1
}

function trim(text) {
    gsub(/^ +| +$/, "", text)
    return text
}

# Splits at the commas outside brackets, into parameter[1..n], and returns n.
function split_parameters(text,    count, depth, i, c) {
    parameter[count = 1] = ""
    for (i = 1; i <= length(text); i++) {
        c = substr(text, i, 1)
        depth += (c == "(") - (c == ")")
        if (c == "," && depth == 0) {
            parameter[++count] = ""
        } else {
            parameter[count] = parameter[count] c
        }
    }
    return text == "void" ? 0 : count
}

# The test that the operands pass, given them as a list, and the name of their array if there is one.
function admission(name, operands, count, array,    thoroughly) {
    # Substitution is how twins are made one. may_subs looks for them itself.
    if (name == "may_subs") {
        return ""
    }
    if (name ~ /^may_replace/) {
        return "may_check_replaceable(call_->x, " (array != "" ? "call_->count, call_->olds)" : "1, &call_->old)")
    }
    if (class[name] == "none" || (count == 0 && array == "")) {
        return ""
    }
    thoroughly = class[name] == "glance" ? "false" : "true"
    if (array != "") {
        return "may_twins_apart(call_->count, call_->" array ", " thoroughly ")"
    }
    return "may_twins_apart(" count ", (const may_t[]){" operands "}, " thoroughly ")"
}

function print_check(name, count, values) {
    print "    if (MAY_RELEASED(\"" name "\", " count ", " values ")) {\n        return false;\n    }"
}

function write_gate(type, name, list,    count, i, text, field, fields, values, passed, operands,
                    operand_count, array, arrays, array_count, missing, test, modular) {
    count = split_parameters(list)
    for (i = 1; i <= count; i++) {
        text = trim(parameter[i])
        if (match(text, /\(\*[a-z_0-9]+\)/)) {
            field = substr(text, RSTART + 2, RLENGTH - 3)
        } else if (match(text, /[ *][a-z_0-9]+$/)) {
            field = substr(text, RSTART + 1)
            if (text ~ /^may_t [a-z]/) {
                operands = operands (operand_count++ > 0 ? ", " : "") "call_->" field
                missing = missing " || call_->" field " == NULL"
            }
            if (text ~ /^const may_t \*/) {
                array = arrays[++array_count] = field
            }
            text = "MAY_PARAMETER(" substr(text, 1, length(text) - length(field)) ") " field
        } else {
            fail(name " has a parameter without a name")
        }
        fields = fields "    " text ";\n"
        values = values ", " field
        passed = passed (i > 1 ? ", " : "") "call_->" field
    }
    test = admission(name, operands, operand_count, array)
    print "\nstruct " name "_call_ {\n    " type " result_;\n" fields "};"
    print "static inline bool " name "_run_(void *data)\n{"
    print "    struct " name "_call_ *call_ = data;"
    if (operand_count > 0) {
        print_check(name, operand_count, "(const may_t[]){" operands "}")
    }
    for (i = 1; i <= array_count; i++) {
        print_check(name, "call_->count", "call_->" arrays[i])
    }
    if (test != "") {
        print "    if (!" test ") {\n        return false;\n    }"
    }
    # Constructors and readers never look at the modulus. basic/modulus.c decides for the others.
    modular = class[name] != "none" && class[name] != "glance"
    if (modular) {
        print "    uint32_t modulus_;"
        print "    if (!may_modulus_enter(&modulus_, \"" substr(name, 5) "\")) {\n        return false;\n    }"
    }
    print "    call_->result_ = " name (class[name] == "by_cases" ? "_by_cases(" : "_ungated(") passed ");"
    if (modular) {
        print "    may_modulus_resume(modulus_);"
    }
    # may_cmp gives NULL a place in its order.
    print "    return !((call_->result_ " failed[type] ")" (name != "may_cmp" ? missing : "") ");\n}"
    print type " " name "(" list ")\n{"
    print "    struct " name "_call_ call_ = {0" values "};"
    print "    if (may_gate_pass(" name "_run_, &call_)) {\n        return call_.result_;\n    }"
    if (type in discard) {
        print "    if (call_.result_ != NULL) {\n        " discard[type] "(call_.result_);\n    }"
    }
    print "    return " failure[type] ";\n}"
}

function handle(prototype,    type, name, list) {
    match(prototype, /may_[a-z_0-9]+\(/)
    type = trim(substr(prototype, 1, RSTART - 1))
    name = substr(prototype, RSTART, RLENGTH - 1)
    list = substr(prototype, RSTART + RLENGTH)
    sub(/\);.*/, "", list)
    declared[name] = 1
    if (name in class && class[name] == "ungated") {
        return
    }
    if (!(type in failed)) {
        fail("it is not known how " name ", which returns " type ", fails")
        return
    }
    print "__typeof__(" name ") " name "_ungated;"
    if (part == "names") {
        print "#define " name " " name "_ungated"
    } else {
        write_gate(type, name, list)
    }
}

# What follows is for C++.
/^extern "C\+\+"/ { exit }

# An inline function has no gate. Any other line that starts with a word and names a function does.
pending != "" || (/^[A-Za-z].*may_[a-z_0-9]+ *\(/ && !/^(typedef|MAY_INLINE_)/) {
    pending = pending " " trim($0)
    if (pending ~ /;/) {
        handle(pending)
        pending = ""
    }
}

/^may_[a-z_0-9]+\(/ { fail("the type of " $0 " must stand on its line") }

END {
    for (name in class) {
        if (class[name] != "" && !(name in declared)) {
            fail("may.h does not declare " name)
        }
    }
    exit broken
}
