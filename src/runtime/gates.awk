# Reads the prototypes of may.h from "Numbers and symbols" up to "Tasks". With part=names it writes
# the header that renames each may_f to may_f_ungated within the library; with part=gates, the
# exported may_f that calls it through a gate. Those that only read a node or free need none.

BEGIN {
    print "/* Written by src/runtime/gates.awk. */"
    if (part == "gates") {
        print "#undef MAY_INSIDE\n#include <stdlib.h>\n\n#include \"runtime/gate.h\""
    }
    failure["may_status_t"] = "may_error_code()"
    failure["may_truth_t"] = "MAY_UNKNOWN"
    discard["char *"] = "free"
    discard["may_builder_t"] = "may_builder_finish"
    discard["may_evaluator_t"] = "may_evaluator_free"
    discard["may_script_t"] = "may_script_free"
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

function write_gate(type, name, list,    count, i, text, field, fields, values, passed) {
    count = split_parameters(list)
    for (i = 1; i <= count; i++) {
        text = trim(parameter[i])
        if (match(text, /\(\*[a-z_0-9]+\)/)) {
            field = substr(text, RSTART + 2, RLENGTH - 3)
        } else {
            match(text, /[a-z_0-9]+$/)
            field = substr(text, RSTART)
            text = "MAY_PARAMETER(" substr(text, 1, RSTART - 1) ") " field
        }
        fields = fields "    " text ";\n"
        values = values ", " field
        passed = passed (i > 1 ? ", " : "") "call_->" field
    }
    print "\nstruct " name "_call_ {\n    " type " result_;\n" fields "};"
    print "static inline void " name "_run_(void *data)\n{"
    print "    struct " name "_call_ *call_ = data;"
    print "    call_->result_ = " name "_ungated(" passed ");\n}"
    print type " " name "(" list ")\n{"
    print "    struct " name "_call_ call_ = {0" values "};"
    print "    if (may_gate_pass(" name "_run_, &call_)) {\n        return call_.result_;\n    }"
    if (type in discard) {
        print "    if (call_.result_ != NULL) {\n        " discard[type] "(call_.result_);\n    }"
    }
    print "    return " (type in failure ? failure[type] : 0) ";\n}"
}

function handle(prototype,    type, name, list) {
    match(prototype, /may_[a-z_0-9]+\(/)
    type = trim(substr(prototype, 1, RSTART - 1))
    name = substr(prototype, RSTART, RLENGTH - 1)
    list = substr(prototype, RSTART + RLENGTH)
    sub(/\);.*/, "", list)
    if (type == "void" || name ~ /(_p|^may_kind|^may_hash|^may_stays|^may_script_place)$/) {
        return
    }
    print "__typeof__(" name ") " name "_ungated;"
    if (part == "names") {
        print "#define " name " " name "_ungated"
    } else {
        write_gate(type, name, list)
    }
}

/^\/\* ---- Numbers and symbols/ { gated = 1 }
/^\/\* ---- Tasks/ { gated = 0 }

gated && (pending != "" || (/^[a-z].*[ *]may_[a-z_0-9]+\(/ && !/^typedef/)) {
    pending = pending " " trim($0)
    if (pending ~ /;/) {
        handle(pending)
        pending = ""
    }
}
