/* The commands on equations and ideals. */
#include "linalg/matrix.h"
#include "script/modular.h"
#include "solve/solve.h"

/* It is the last argument, if there are more than `usual`. */
static bool read_order(may_monomial_order_t *order, size_t count, const may_t *x, size_t usual)
{
    const char *name = count <= usual                    ? "grevlex"
                       : may_is(x[usual], MAY_NODE_TEXT) ? may_get_text(x[usual])
                                                         : "";
    *order = strcmp(name, "lex") == 0 ? MAY_LEX : MAY_GREVLEX;
    return *order == MAY_LEX || strcmp(name, "grevlex") == 0 ||
           may_refuse("the order is \"grevlex\" or \"lex\"", x[usual]) != NULL;
}

static may_t groebner(size_t count, const may_t *x)
{
    may_monomial_order_t order;
    return read_order(&order, count, x, 2) ? may_groebner(x[0], x[1], order) : NULL;
}

static may_t reduce(size_t count, const may_t *x)
{
    may_monomial_order_t order;
    return read_order(&order, count, x, 3) ? may_reduce(x[0], x[1], x[2], order) : NULL;
}

/* They may be left out where there is one symbol, or for a list. */
static may_t unknowns_of(const char *name, size_t count, const may_t *x)
{
    const may_t unknowns = count > 1 ? x[1] : may_indets(x[0]);
    if (count > 1 || unknowns == NULL || may_list_p(x[0])) {
        return unknowns;
    }
    return unknowns->count == 1 ? unknowns->child[0]
                                : may_error_set(MAY_ERROR_ARGUMENT,
                                                "%s(e) needs e to have exactly one symbol", name);
}

static may_t solve(size_t count, const may_t *x)
{
    /* n!=6 is far likelier a slip for n! = 6 than a question. */
    if (may_is_tagged(x[0], MAY_NODE_RELATION, MAY_UNEQUAL) && may_symbol_p(x[0]->child[0]) &&
        !may_occurs(x[0]->child[0], x[0]->child[1])) {
        return may_matrix_one_side(x[0]);
    }
    const bool radicals = may_is(x[count - 1], MAY_NODE_TEXT) && count > 1;
    if ((radicals || count > 2) && x[count - 1] != may_set_text("radicals")) {
        return may_refuse("the option of solve is \"radicals\"", x[count - 1]);
    }
    return (radicals ? may_solve_in_radicals
                     : may_solve_by_cases)(x[0], unknowns_of("solve", count - radicals, x));
}

MAY_COMMAND(solutions)
{
    return may_solutions(x[0], unknowns_of("solutions", count, x));
}

MAY_COMMAND(nsolve)
{
    const may_t last = x[count - 1];
    const bool precise = count > 1 && may_script_is_option(last, "digits");
    uint64_t digits = 0;
    if (precise && !may_script_read_digits(&digits, last->child[1])) {
        return NULL;
    }
    count -= precise;
    if (count > 3) {
        return may_refuse("the option of nsolve is digits = n", last);
    }
    return count == 3 ? may_nsolve(x[0], x[1], x[2], digits)
                      : may_nsolve_all(x[0], unknowns_of("nsolve", count, x), digits);
}

MAY_COMMAND(cpartfrac)
{
    return may_cpartfrac(x[0], x[1]);
}

/* clang-format off */
MAY_MODULAR_COMMAND(solve, solve(count, x))
MAY_MODULAR_COMMAND(eliminate, may_eliminate(x[0], x[1]))
MAY_MODULAR_COMMAND(groebner, groebner(count, x))
MAY_MODULAR_COMMAND(reduce, reduce(count, x))
/* clang-format on */

MAY_COMMAND(minpoly)
{
    return may_minpoly(x[0], count == 2 ? x[1] : may_set_str("x"));
}

/* clang-format off */
const may_command_t may_script_solving_commands[] = {
    {"cpartfrac", "cpartfrac(e, x)", 2, 2, run_cpartfrac,
     "Partial fractions over the complex roots of the denominator, which are floats if e has one.",
     {"cpartfrac(2/(x^2 + 1), x)", "I/(x + I) - I/(x - I)"}, {MAY_YIELDS | MAY_AT_POINT, 1}},
    {"eliminate", "eliminate([p, q], [t][, modulus = n])", 2, 3, run_eliminate,
     "A basis of the polynomials that follow from these, and are free of the variables.",
     {"eliminate([x = t^2, y = t^3], [t])", "[x^3 - y^2]"}, {MAY_YIELDS, 0}},
    {"groebner", "groebner([p, q], [x, y][, \"lex\"][, modulus = n])", 2, 4, run_groebner,
     "The reduced Groebner basis, by default in the graded reverse lexicographic order.",
     {"groebner([x^2 + y^2 - 1, x - y], [x, y])", "[x - y, y^2 - 1/2]"}, {MAY_YIELDS, 0}},
    {"minpoly", "minpoly(a[, x])", 1, 2, run_minpoly,
     "The irreducible polynomial over the integers that has the algebraic number as a root.",
     {"minpoly(sqrt(2) + sqrt(3), x)", "x^4 - 10*x^2 + 1"}, {MAY_YIELDS, 0}},
    {"nsolve", "nsolve(e, x[, start or [a, b]][, digits = n])", 1, 4, run_nsolve,
     "Roots with proved digits: one near a start, the real ones in a range, or all. Systems take lists.",
     {"nsolve(cos(x) = x, x, 1)", "0.7390851332151607"}, {MAY_YIELDS, 0}},
    {"reduce", "reduce(e, [p, q], [x, y][, \"lex\"][, modulus = n])", 3, 5, run_reduce,
     "The normal form of e modulo the polynomials, which is 0 just if e lies in their ideal.",
     {"reduce(x^3, [x^2 - y, y^2 - 2], [x, y])", "x*y"}, {MAY_YIELDS, 0}},
    {"solutions", "solutions([e, f][, [x, y]])", 1, 2, run_solutions,
     "The list of all solutions, each a list of equations.",
     {"solutions([x + y = 3, x - y = 1], [x, y])", "[[x = 2, y = 1]]"}, {MAY_YIELDS, 0}},
    {"solve", "solve(e[, x][, \"radicals\"]) or solve([e, f], [x, y][, modulus = n])", 1, 4, run_solve,
     "All complex roots, with _n1 for any integer; a system's solutions; or an inequality's.",
     {"solve(x^2 = 2, x)", "[-sqrt(2), sqrt(2)]"}, MAY_PLAIN},
    {.name = NULL}};
/* clang-format on */
