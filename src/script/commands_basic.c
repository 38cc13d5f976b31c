/* The commands on structure and on numeric values. */
#include "basic/basic.h"
#include "expr/assume/facts.h"
#include "expr/number/number.h"
#include "query/special.h"
#include "script/command.h"

MAY_COMMAND(expand)
{
    return may_expand(x[0]);
}

MAY_COMMAND(nterms)
{
    return may_check_operand(x[0]) ? may_set_ui(may_nterms(x[0])) : NULL;
}

MAY_COMMAND(subs)
{
    return may_subs_arguments(x[0], count - 1, x + 1);
}

MAY_COMMAND(degree)
{
    return may_degree_by_cases(x[0], x[1]);
}

MAY_COMMAND(coeff)
{
    return may_coeff(x[0], x[1], count == 3 ? x[2] : MAY_ONE);
}

MAY_COMMAND(collect)
{
    return may_collect(x[0], x[1]);
}

MAY_COMMAND(indets)
{
    return may_indets(x[0]);
}

MAY_COMMAND(diff)
{
    return may_diff(x[0], count == 2 ? x[1] : may_list(count - 1, x + 1));
}

MAY_COMMAND(derivative)
{
    return may_partial(x[0], x[1]);
}

MAY_COMMAND(factorial)
{
    return may_factorial(x[0]);
}

MAY_COMMAND(sum)
{
    return may_sum(x[0], x[1], x[2], x[3]);
}

MAY_COMMAND(product)
{
    return may_product(x[0], x[1], x[2], x[3]);
}

MAY_COMMAND(rootof)
{
    uint64_t degree = 0;
    uint64_t index = 0;
    return may_script_read_natural(&degree, x[0], "the degree of a ROOTOF") &&
                   (count == 3 || may_script_read_natural(&index, x[3], "the index of a ROOTOF"))
               ? may_rootof(degree, x[1], x[2], count == 4 && index == 0 ? UINT64_MAX : index)
               : NULL;
}

MAY_COMMAND(nroots)
{
    const may_t symbols = count == 1 ? may_indets(x[0]) : NULL;
    if (count == 1 && may_nops(symbols) != 1) {
        return symbols == NULL ? NULL
                               : may_error_set(MAY_ERROR_ARGUMENT,
                                               "nroots(p) needs p to have exactly one symbol");
    }
    uint64_t digits = 0;
    if (count == 3 && !may_script_read_natural(&digits, x[2], "the number of digits")) {
        return NULL;
    }
    if (count == 3 && (digits < 1 || digits > 1000000)) {
        return may_error_set(MAY_ERROR_LIMIT, "nroots gives from 1 to 10^6 digits");
    }
    const mpfr_prec_t earlier =
        may_kernel_prec(count == 3 ? (mpfr_prec_t)digits * 3322 / 1000 + 2 : 0);
    const may_t roots = may_nroots(x[0], count == 1 ? may_op(symbols, 0) : x[1]);
    may_kernel_prec(earlier);
    return roots;
}

/* clang-format off */
const may_command_t may_script_basic_commands[] = {
    {"ROOTOF", "ROOTOF(n, p, x[, k])", 3, 4, run_rootof,
     "A root of x^n = p; the k-th by real and then imaginary part.",
     {"ROOTOF(2, x + 1, x)^2 - 1", "ROOTOF(2, x + 1, x)"}, {MAY_BINDS, 2}},
    {"coeff", "coeff(e, x[, n])", 2, 3, run_coeff,
     "The coefficient of x^n, or of x, in the expanded e.",
     {"coeff((x + y)^3, x, 2)", "3*y"}, MAY_PLAIN},
    {"collect", "collect(e, x or [x, y])", 2, 2, run_collect,
     "The expanded e, with the terms of each power of x, or monomial in x and y, together.",
     {"collect(a*x + b*x + c, x)", "x*(a + b) + c"}, MAY_COMMUTING},
    {"degree", "degree(e, x)", 2, 2, run_degree,
     "The highest exponent of x in the polynomial e.",
     {"degree((x + 1)^3*y, x)", "3"}, MAY_PLAIN},
    {"derivative", "derivative(f(a, b), [m, n])", 2, 2, run_derivative,
     "An undefined function, differentiated so often in each argument.",
     {"derivative(f(x), [2])", "diff(f(x), x, 2)"}, MAY_COMMUTING},
    {"diff", "diff(e, x[, n][, y[, n]]...)", 2, UINT32_MAX, run_diff,
     "The derivative of e by x, or the n-th; and then by y. A variable may be q(t), or its derivative.",
     {"diff(x^3, x, 2)", "6*x"}, {MAY_AT_POINT | MAY_MORE_VARIABLES, 1}},
    {"expand", "expand(e)", 1, 1, run_expand,
     "Multiplies out products and positive powers of sums.",
     {"expand((x + 1)^2)", "x^2 + 2*x + 1"}, MAY_COMMUTING},
    {"factorial", "factorial(n)", 1, 1, run_factorial,
     "The same as n!, which is gamma(n + 1).",
     {"factorial(5)", "120"}, MAY_COMMUTING},
    {"help", "help([name])", 0, 1, may_script_run_help,
     "What a function or a command does; or the names of all.",
     {"help(expand)", NULL}, MAY_PLAIN},
    {"indets", "indets(e)", 1, 1, run_indets,
     "The list of the symbols in e.",
     {"indets(sin(x) + y)", "[x, y]"}, MAY_PLAIN},
    {"nroots", "nroots(p[, x[, digits]])", 1, 3, run_nroots,
     "All complex roots of the polynomial p, as floats.",
     {"nroots(x^2 - 4)", "[-2.0, 2.0]"}, MAY_PLAIN},
    {"nterms", "nterms(e)", 1, 1, run_nterms,
     "The number of terms of e as it stands.",
     {"nterms(x + y + 1)", "3"}, MAY_PLAIN},
    {"product", "product(e, k, a, b)", 4, 4, run_product,
     "The product of e over the integers k from a to b.",
     {"product(k, k, 1, 5)", "120"}, {MAY_BINDS, 1}},
    {"subs", "subs(e, old, new) or subs(e, x = a, y = b)", 2, UINT32_MAX, run_subs,
     "Replaces parts of e, all at once. It takes lists too, and f(x_) = x_^2 for a function.",
     {"subs(x - y, [x = y, y = x])", "y - x"}, {MAY_COMMUTES | MAY_MIXES, 0}},
    {"sum", "sum(e, k, a, b)", 4, 4, run_sum,
     "The sum of e over the integers k from a to b.",
     {"sum(k^2, k, 1, 10)", "385"}, {MAY_BINDS, 1}},
    {.name = NULL}};
/* clang-format on */
