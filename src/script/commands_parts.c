/* The commands on the parts of an expression. */
#include "basic/basic.h"
#include "script/command.h"

MAY_COMMAND(coeffs)
{
    return may_coeffs(x[0], count == 2 ? x[1] : may_list(0, NULL));
}

MAY_COMMAND(monomials)
{
    return may_monomials(x[0], count == 2 ? x[1] : may_list(0, NULL));
}

MAY_COMMAND(generators)
{
    return may_generators(x[0]);
}

MAY_COMMAND(has)
{
    const may_truth_t found = may_contains(x[0], x[1]);
    return found != MAY_UNKNOWN ? may_boolean(found == MAY_YES) : NULL;
}

MAY_COMMAND(kind)
{
    static const char *const names[] = {[MAY_INTEGER] = "integer",
                                        [MAY_RATIONAL] = "rational",
                                        [MAY_FLOAT] = "float",
                                        [MAY_COMPLEX] = "complex",
                                        [MAY_SYMBOL] = "symbol",
                                        [MAY_CONSTANT] = "constant",
                                        [MAY_SUM] = "sum",
                                        [MAY_PRODUCT] = "product",
                                        [MAY_POWER] = "power",
                                        [MAY_FUNCTION] = "function",
                                        [MAY_DERIVATIVE] = "derivative",
                                        [MAY_ROOTOF] = "rootof",
                                        [MAY_LIST] = "list",
                                        [MAY_EQUATION] = "equation",
                                        [MAY_TEXT] = "text",
                                        [MAY_UNEVALUATED] = "unevaluated",
                                        [MAY_SERIES] = "series",
                                        [MAY_CONDITION] = "condition",
                                        [MAY_PIECEWISE] = "piecewise"};
    const char *name = names[may_kind(x[0])];
    return may_text(name, strlen(name));
}

MAY_COMMAND(nops)
{
    return MAY_SMALL(may_nops(x[0]));
}

static may_t all_operands(may_t x)
{
    may_builder_t list = may_builder_start(MAY_LIST);
    may_mark_t mark;
    may_mark(mark);
    for (size_t i = 0; i < may_nops(x) && may_builder_push(list, may_op(x, i)) == MAY_OK; i++) {
        may_release(mark);
    }
    return may_builder_finish(list);
}

/* A number has no operands, so the index may come first too. */
MAY_COMMAND(op)
{
    if (count == 1) {
        return all_operands(x[0]);
    }
    const bool index_first = may_integer_p(x[0]) && !may_integer_p(x[1]);
    const may_t whole = x[index_first];
    const may_t index = x[!index_first];
    const bool named = may_kind(whole) == MAY_FUNCTION || may_kind(whole) == MAY_UNEVALUATED;
    if (index == MAY_ZERO && named) {
        return may_set_str(may_get_name(whole));
    }
    const size_t operands = may_nops(whole);
    if (operands == 0) {
        return may_refuse("op takes an expression with operands", whole);
    }
    if (may_is_small(index) && may_small_value(index) >= 1 &&
        (size_t)may_small_value(index) <= operands) {
        return may_op(whole, (size_t)may_small_value(index) - 1);
    }
    char wanted[64];
    snprintf(wanted, sizeof wanted, "the index of op is an integer from %d to %zu", !named,
             operands);
    return may_refuse(wanted, index);
}

/* clang-format off */
const may_command_t may_script_part_commands[] = {
    {"coeffs", "coeffs(e[, x or [x, y]])", 1, 2, run_coeffs,
     "The coefficients of 1, x, x^2, ...; or those of monomials(e, [x, y]), or of monomials(e).",
     {"coeffs(a*x^2 + 3, x)", "[3, 0, a]"}, {MAY_YIELDS, 0}},
    {"generators", "generators(e)", 1, 1, run_generators,
     "The parts in which e is a rational function.",
     {"generators(x*sin(x)^2 + exp(2*y))", "[x, exp(y), sin(x)]"}, {MAY_YIELDS, 0}},
    {"has", "has(e, part)", 2, 2, run_has,
     "Whether e holds the part, a function of that name, or any item of a list of parts.",
     {"has(2*sin(x*y) + 1, sin)", "true"}, {MAY_YIELDS, 0}},
    {"kind", "kind(e)", 1, 1, run_kind,
     "What e is, as a text: \"integer\", \"symbol\", \"sum\", \"power\", \"function\" and so on.",
     {"kind(x + 1)", "\"sum\""}, {MAY_YIELDS, 0}},
    {"monomials", "monomials(e[, x or [x, y]])", 1, 2, run_monomials,
     "The monomials of the expanded e, in the variables or in all, that go with coeffs.",
     {"monomials((a*x + y)^2, [x, y])", "[x^2, x*y, y^2]"}, {MAY_YIELDS, 0}},
    {"nops", "nops(e)", 1, 1, run_nops,
     "The number of operands of e.",
     {"nops(2*x*y)", "3"}, {MAY_YIELDS, 0}},
    {"op", "op(e[, i])", 1, 2, run_op,
     "The i-th operand of e, or the list of all. Operand 0 of a call is its name.",
     {"op(f(x + 1, y), 1)", "x + 1"}, {MAY_YIELDS, 0}},
    {.name = NULL}};
/* clang-format on */
