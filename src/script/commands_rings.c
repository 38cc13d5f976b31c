/* The commands on polynomials, rational functions and integers. */
#include "query/special.h"
#include "script/modular.h"

/* Of two operands, or of all the items of a list. */
static may_t fold(may_t (*function)(may_t, may_t), may_t start, size_t count, const may_t *x)
{
    if (count == 2) {
        return function(x[0], x[1]);
    }
    if (!may_list_p(x[0])) {
        return may_error_set(MAY_ERROR_ARGUMENT, "gcd and lcm take two operands, or one list");
    }
    may_mark_t mark;
    may_mark(mark);
    for (size_t i = 0; i < x[0]->count; i++) {
        start = may_keep(mark, function(start, x[0]->child[i]));
    }
    return start;
}

/* clang-format off */
MAY_MODULAR_COMMAND(content, count == 2 ? may_content(x[0], x[1]) : may_icontent(x[0]))
MAY_MODULAR_COMMAND(denom, may_denom(x[0]))
MAY_MODULAR_COMMAND(discriminant, may_discriminant(x[0], x[1]))
MAY_MODULAR_COMMAND(divexact, may_divexact(x[0], x[1]))
MAY_MODULAR_COMMAND(factor, count == 2 ? may_factor_over(x[0], x[1]) : may_factor(x[0]))
MAY_MODULAR_COMMAND(gcd, fold(may_gcd, MAY_ZERO, count, x))
MAY_MODULAR_COMMAND(gcdex, may_gcdex(x[0], x[1], x[2]))
MAY_MODULAR_COMMAND(lcm, fold(may_lcm, MAY_ONE, count, x))
MAY_MODULAR_COMMAND(normal, may_normal(x[0]))
MAY_MODULAR_COMMAND(numer, may_numer(x[0]))
MAY_MODULAR_COMMAND(partfrac, may_partfrac(x[0], x[1]))
MAY_MODULAR_COMMAND(quo, may_quo(x[0], x[1], x[2]))
MAY_MODULAR_COMMAND(rem, may_rem(x[0], x[1], x[2]))
MAY_MODULAR_COMMAND(resultant, may_resultant(x[0], x[1], x[2]))
MAY_MODULAR_COMMAND(sqrfree, may_sqrfree(x[0]))
/* clang-format on */

MAY_COMMAND(comdenom)
{
    return may_comdenom(x[0]);
}

MAY_COMMAND(ifactor)
{
    return may_ifactor(x[0]);
}

static may_t is_prime(may_t x, void *unused)
{
    if (may_list_p(x)) {
        return may_map(x, is_prime, unused);
    }
    const may_truth_t truth = may_test_prime(x);
    return truth != MAY_UNKNOWN ? may_boolean(truth == MAY_YES) : NULL;
}

MAY_COMMAND(isprime)
{
    return is_prime(x[0], NULL);
}

MAY_COMMAND(ldegree)
{
    return may_ldegree_by_cases(x[0], x[1]);
}

MAY_COMMAND(rationalize)
{
    return may_rationalize(x[0]);
}

MAY_COMMAND(smod)
{
    return may_smod(x[0], x[1]);
}

/* clang-format off */
const may_command_t may_script_ring_commands[] = {
    {"comdenom", "comdenom(e)", 1, 1, run_comdenom,
     "[numerator, denominator] of e over a common denominator, with nothing expanded.",
     {"comdenom(1/x + 1/(x + 1)^2)", "[(x + 1)^2 + x, x*(x + 1)^2]"}, MAY_PLAIN},
    {"content", "content(p[, x][, modulus = n])", 1, 3, run_content,
     "The gcd of the coefficients of the powers of x in p; or of its numbers.",
     {"content(2*x*y + 4*y^2, x)", "2*y"}, MAY_PLAIN},
    {"denom", "denom(e[, modulus = n])", 1, 2, run_denom,
     "The denominator of e in lowest terms.",
     {"denom(1/x + 1/2)", "2*x"}, MAY_PLAIN},
    {"discriminant", "discriminant(p, x[, modulus = n])", 2, 3, run_discriminant,
     "The discriminant of the polynomial p in x.",
     {"discriminant(a*x^2 + b*x + c, x)", "b^2 - 4*a*c"}, MAY_PLAIN},
    {"divexact", "divexact(a, b[, modulus = n])", 2, 3, run_divexact,
     "The polynomial a/b; an error if there is none.",
     {"divexact(x^2 - y^2, x + y)", "x - y"}, MAY_PLAIN},
    {"factor", "factor(e[, extension][, modulus = n])", 1, 3, run_factor,
     "The irreducible factors, over the algebraic numbers in e and in the extension.",
     {"factor(x^3 - x*y^2)", "x*(x - y)*(x + y)"}, MAY_COMMUTING},
    {"gcd", "gcd(a, b[, modulus = n]) or gcd(list)", 1, 3, run_gcd,
     "The greatest common divisor of polynomials or numbers.",
     {"gcd(x^2 - 1, x^3 - 1)", "x - 1"}, MAY_PLAIN},
    {"gcdex", "gcdex(a, b, x[, modulus = n])", 3, 4, run_gcdex,
     "[g, u, v] with u*a + v*b = g, the monic gcd in x.",
     {"gcdex(x^2 + 1, x, x)", "[1, 1, -x]"}, MAY_PLAIN},
    {"ifactor", "ifactor(n)", 1, 1, run_ifactor,
     "The list of [prime, exponent] of an integer or a fraction.",
     {"ifactor(360)", "[[2, 3], [3, 2], [5, 1]]"}, MAY_PLAIN},
    {"isprime", "isprime(n)", 1, 1, run_isprime,
     "Whether the integer n is a prime, with proof.",
     {"isprime(2^127 - 1)", "true"}, MAY_PLAIN},
    {"lcm", "lcm(a, b[, modulus = n]) or lcm(list)", 1, 3, run_lcm,
     "The least common multiple of polynomials or numbers.",
     {"lcm(x^2 - x, 2*x)", "2*x^2 - 2*x"}, MAY_PLAIN},
    {"ldegree", "ldegree(e, x)", 2, 2, run_ldegree,
     "The lowest exponent of x in the polynomial e.",
     {"ldegree(x^5 + x^2*y, x)", "2"}, MAY_PLAIN},
    {"normal", "normal(e[, modulus = n])", 1, 2, run_normal,
     "One fraction of expanded polynomials, in lowest terms.",
     {"normal(1/(x - 1) - 1/(x + 1))", "2/(x^2 - 1)"}, MAY_COMMUTING},
    {"numer", "numer(e[, modulus = n])", 1, 2, run_numer,
     "The numerator of e in lowest terms.",
     {"numer(1/x + 1/2)", "x + 2"}, MAY_PLAIN},
    {"partfrac", "partfrac(e, x[, modulus = n])", 2, 3, run_partfrac,
     "The partial fractions of e in x.",
     {"partfrac(2/(x^2 - 1), x)", "1/(x - 1) - 1/(x + 1)"}, MAY_COMMUTING},
    {"quo", "quo(a, b, x[, modulus = n])", 3, 4, run_quo,
     "The quotient of a by b, as polynomials in x.",
     {"quo(x^3, x - y, x)", "x^2 + x*y + y^2"}, MAY_PLAIN},
    {"rationalize", "rationalize(e)", 1, 1, run_rationalize,
     "One fraction with no radical, root or I in its denominator.",
     {"rationalize(1/(sqrt(x) + 1))", "(sqrt(x) - 1)/(x - 1)"}, MAY_COMMUTING},
    {"rem", "rem(a, b, x[, modulus = n])", 3, 4, run_rem,
     "The remainder of a by b, as polynomials in x.",
     {"rem(x^3, x - y, x)", "y^3"}, MAY_PLAIN},
    {"resultant", "resultant(a, b, x[, modulus = n])", 3, 4, run_resultant,
     "The resultant of a and b, as polynomials in x.",
     {"resultant(x^2 - 2, y - x, x)", "y^2 - 2"}, MAY_PLAIN},
    {"smod", "smod(e, n)", 2, 2, run_smod,
     "e expanded modulo n, with coefficients in (-n/2, n/2].",
     {"smod((x + 3)^5, 5)", "x^5 - 2"}, MAY_PLAIN},
    {"sqrfree", "sqrfree(e[, modulus = n])", 1, 2, run_sqrfree,
     "A product of powers of coprime squarefree polynomials.",
     {"sqrfree(x^4 - 2*x^2 + 1)", "(x^2 - 1)^2"}, MAY_COMMUTING},
    {.name = NULL}};
/* clang-format on */
