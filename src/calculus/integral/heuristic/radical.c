/* Radicals of polynomials. A rational function times Q^e is reduced to
 * simple poles and a low degree; for the square root of a quadratic, what is left has closed forms,
 * or takes Euler's substitutions. These use only y^2 = Q, and so hold on every branch. */
#include "calculus/integral/answer/answer.h"
#include "calculus/integral/special/special.h"

enum {
    HIGHEST_RADICAND = 12,
    HIGHEST_REDUCED = 128
};

/* y = Q^exponent, or a product of two roots that has the same derivative. */
typedef struct {
    may_search_t *search;
    may_t x;
    may_t radicand;
    may_t exponent;
    may_t y;
    int degree;
    may_t k[HIGHEST_RADICAND + 1]; /* the radicand's coefficients */
    may_t cosine;                  /* v, if y is a multiple of 1/(sqrt(v - 1)*sqrt(v + 1)) */
} radical_t;

static may_t half(void)
{
    return may_set_si_ui(1, 2);
}

/* ---- Over the square root of a quadratic ---- */

static may_t discriminant(const radical_t *r)
{
    return may_expand(
        may_sub(may_pow(r->k[1], MAY_TWO), may_mul(MAY_SMALL(4), may_mul(r->k[2], r->k[0]))));
}

/* From the coefficients, since the point need not meet the assumptions on x. */
static may_t radicand_at(const radical_t *r, may_t point)
{
    return may_normal(may_add(may_mul(may_add(may_mul(r->k[2], point), r->k[1]), point), r->k[0]));
}

static may_t slope_at(const radical_t *r, may_t point)
{
    return may_add(may_mul(may_mul(MAY_TWO, r->k[2]), point), r->k[1]);
}

static may_t short_quotient(may_t above, may_t below)
{
    const may_t inverse = may_div(MAY_ONE, below);
    return may_query_shorter_form(may_antidiff_primitive(may_mul(above, inverse)),
                                  may_antidiff_spread(inverse, above));
}

/* The integral of 1/sqrt(Q). */
static may_t of_one(const radical_t *r)
{
    const may_t a = r->k[2];
    const may_t delta = discriminant(r);
    const may_t slope = slope_at(r, r->x);
    const may_t root = may_div(MAY_ONE, r->y);
    if (r->cosine != NULL) {
        return may_div(may_acosh(r->cosine), may_sqrt(a));
    }
    if (may_proved(a, MAY_IS_NEGATIVE) && may_proved(delta, MAY_IS_POSITIVE)) {
        return may_div(may_asin(short_quotient(may_neg(slope), may_sqrt(delta))),
                       may_sqrt(may_neg(a)));
    }
    if (may_proved(a, MAY_IS_POSITIVE) && may_proved(delta, MAY_IS_NEGATIVE)) {
        return may_div(may_asinh(short_quotient(slope, may_sqrt(may_neg(delta)))), may_sqrt(a));
    }
    const bool negative = may_query_seems_negative(a);
    const may_t scale = may_solve_some_root(negative ? may_neg(a) : a, 2);
    const may_t scaled = may_mul(may_mul(MAY_TWO, scale), root);
    may_t sum;
    may_antidiff_common_factor(&sum, may_add(slope, scaled), true);
    return may_div(negative ? may_atan(may_antidiff_primitive(may_div(may_neg(slope), scaled)))
                            : may_log(sum),
                   scale);
}

/* The integral of 1/((x - pole)*sqrt(Q)), if Q is not zero at the pole. Of two reciprocal
 * arguments, that one is taken which keeps the value real; or, if that is not known, which has no
 * pole. For a pole that may be `unreal` either would cross a cut, but the argument of a logarithm
 * keeps to one side of the real axis. */
static may_t of_pole(const radical_t *r, may_t pole, bool unreal)
{
    const may_t value = radicand_at(r, pole);
    const may_t slope = slope_at(r, pole);
    const may_t polar =
        may_normal(may_add(may_mul(slope, may_sub(r->x, pole)), may_mul(MAY_TWO, value)));
    const bool negative = !unreal && may_query_seems_negative(value);
    if (!may_query_is_nonzero(value)) {
        return MAY_STAYS;
    }
    const may_t scale = may_solve_some_root(negative ? may_neg(value) : value, 2);
    if (unreal) {
        const may_t sum = may_add(polar, may_div(may_mul(MAY_TWO, scale), r->y));
        return may_div(may_log(may_div(sum, may_sub(r->x, pole))), may_neg(scale));
    }
    const may_t ratio =
        may_antidiff_primitive(may_div(may_mul(polar, r->y), may_mul(MAY_TWO, scale)));
    const may_t inverse = may_div(MAY_ONE, ratio);
    if (negative) {
        return may_div(
            may_query_depends(polar, r->x) ? may_atan(ratio) : may_neg(may_atan(inverse)), scale);
    }
    const may_t delta = discriminant(r);
    const bool inverts = may_query_depends(polar, r->x) ? may_query_shown(delta, MAY_IS_POSITIVE)
                                                        : !may_query_seems_negative(delta);
    return may_div(may_atanh(inverts ? inverse : ratio), may_neg(scale));
}

/* The integral of g/sqrt(Q), for any g that is rational in x and in a symbol y for that root. */
static may_t by_euler(const radical_t *r, may_t g, may_t y)
{
    const may_t t = may_antidiff_next_variable(r->search);
    const may_t square = may_pow(t, MAY_TWO);
    const may_t a = r->k[2];
    if (!may_query_seems_negative(a)) {
        const may_t scale = may_solve_some_root(a, 2);
        const may_t below = may_add(may_mul(may_mul(MAY_TWO, scale), t), r->k[1]);
        g = may_replace(g, y, may_sub(t, may_mul(scale, r->x)));
        const may_t image = may_replace(g, r->x, may_div(may_sub(square, r->k[0]), below));
        return may_antidiff_seek_through(r->search,
                                         may_normal(may_div(may_mul(MAY_TWO, image), below)),
                                         may_add(may_div(MAY_ONE, r->y), may_mul(scale, r->x)));
    }
    const may_t width = may_solve_some_root(discriminant(r), 2);
    const may_t first = may_div(may_sub(width, r->k[1]), may_mul(MAY_TWO, a));
    const may_t second = may_sub(first, may_div(width, a));
    const may_t below = may_sub(square, a);
    g = may_replace(g, y, may_mul(t, may_sub(r->x, first)));
    const may_t image =
        may_replace(g, r->x, may_div(may_sub(may_mul(first, square), may_mul(a, second)), below));
    return may_antidiff_seek_through(r->search,
                                     may_normal(may_div(may_mul(MAY_SMALL(-2), image), below)),
                                     may_div(MAY_ONE, may_mul(r->y, may_sub(r->x, first))));
}

/* The integral of above/(below*sqrt(Q)), by the roots of a quadratic below. That is far shorter
 * than Euler's substitution makes it, but not real; so it serves only for parameters that are not.
 */
static may_t by_roots(const radical_t *r, may_t above, may_t below)
{
    const may_t x = r->x;
    const bool complex =
        !may_query_shown(may_query_value_at(may_div(below, r->radicand), x, MAY_ONE),
                         MAY_IS_REAL) &&
        may_nops(may_indets(may_mul(below, r->radicand))) > 1;
    const may_t lines =
        complex && may_query_form_in(below, x).degree == 2 ? may_chart_lines(below, x) : MAY_STAYS;
    may_t sum = may_found(lines) ? MAY_ZERO : lines;
    for (size_t i = 0; may_found(sum) && i < lines->count; i++) {
        const may_t root = may_sub(x, lines->child[i]);
        const may_t residue = may_div(may_query_value_at(above, x, root),
                                      may_normal(may_query_value_at(may_diff(below, x), x, root)));
        sum = may_calculus_add_found(sum, may_antidiff_spread(residue, of_pole(r, root, true)));
    }
    return sum != MAY_STAYS
               ? sum
               : by_euler(r, may_div(above, below), may_antidiff_spare_symbol(r->search));
}

/* The same integral, in any case. If it has the axis of Q, the odd
 * part is rational in sqrt(Q), and the even part in (x - axis)/sqrt(Q). */
static may_t of_quadratic(const radical_t *r, may_t above, may_t below)
{
    const may_t x = r->x;
    const may_t a = r->k[2];
    const may_t axis = may_div(r->k[1], may_mul(MAY_SMALL(-2), a));
    const may_t y = may_antidiff_spare_symbol(r->search);
    const may_t moved = may_add(y, axis);
    may_t n[2];
    may_t p[3];
    if (may_antidiff_read_polynomial(p, 2, may_replace(below, x, moved), y) != 2 ||
        p[1] != MAY_ZERO ||
        may_antidiff_read_polynomial(n, 1, may_replace(above, x, moved), y) < 0) {
        return by_roots(r, above, below);
    }
    const may_t c = radicand_at(r, axis);
    const may_t square = may_pow(may_antidiff_next_variable(r->search), MAY_TWO);
    const may_t gap = may_sub(may_mul(p[2], c), may_mul(p[0], a));
    const may_t odd = may_div(n[1], may_sub(may_mul(p[2], square), gap));
    const may_t even = may_div(n[0], may_add(may_mul(gap, square), p[0]));
    return may_calculus_add_found(
        may_antidiff_seek_through(r->search, odd, may_div(MAY_ONE, r->y)),
        may_antidiff_seek_through(r->search, even, may_mul(may_sub(x, axis), r->y)));
}

/* ---- Reduction ---- */

static may_t of_simple_fraction(const radical_t *r, may_t term)
{
    const may_factor_t pole = may_antidiff_pole_of(term, r->x);
    if (pole.base == NULL) {
        return may_query_depends(term, r->x) ? MAY_STAYS : may_mul(term, of_one(r));
    }
    const may_t above = may_mul(term, pole.base);
    may_t line[2];
    if (pole.exponent == MAY_MINUS_ONE &&
        may_antidiff_read_polynomial(line, 1, pole.base, r->x) == 1) {
        const may_t root = may_neg(may_div(line[0], line[1]));
        const may_t integral = of_pole(r, root, may_antidiff_is_complex(root));
        return may_found(integral) ? may_mul(may_div(above, line[1]), integral) : integral;
    }
    return pole.exponent == MAY_MINUS_ONE ? of_quadratic(r, above, pole.base) : MAY_STAYS;
}

/* A fraction, with the powers of Q in it written as such. */
static may_t over_radicand(const radical_t *r, may_t fraction)
{
    may_t power = MAY_ONE;
    while (fraction != NULL && !may_query_is_polynomial_in(fraction, r->x) &&
           may_rem(may_denom(fraction), r->radicand, r->x) == MAY_ZERO) {
        fraction = may_normal(may_mul(fraction, r->radicand));
        power = may_div(power, r->radicand);
    }
    while (may_query_depends(fraction, r->x) &&
           may_rem(may_numer(fraction), r->radicand, r->x) == MAY_ZERO) {
        fraction = may_normal(may_div(fraction, r->radicand));
        power = may_mul(power, r->radicand);
    }
    return may_mul(may_antidiff_primitive(fraction), power);
}

/* A term with a simple pole belongs with that at the opposite point; its key is the product of
 * their lines. */
static may_t mirrored_pole(may_t *rest, may_t term, may_t x)
{
    const may_factor_t pole = may_antidiff_pole_of(term, x);
    *rest = term;
    return pole.base != NULL && pole.base != x && may_query_is_linear(pole.base, x)
               ? may_expand(may_mul(pole.base, may_replace(pole.base, x, may_neg(x))))
               : MAY_ONE;
}

/* For an even Q, two such poles may need only one function. */
static may_t of_simple_fractions(const radical_t *r, may_t g)
{
    const may_t groups = r->k[1] == MAY_ZERO ? may_answer_grouped(g, mirrored_pole, r->x)
                                             : may_list(2, (const may_t[]){MAY_ONE, g});
    may_t sum = groups != NULL ? MAY_ZERO : NULL;
    for (size_t i = 0; may_found(sum) && i < groups->count; i += 2) {
        const may_t below = groups->child[i];
        const may_t terms = groups->child[i + 1];
        const may_t above = below != MAY_ONE && may_nterms(terms) > 1
                                ? may_normal(may_mul(terms, below))
                                : MAY_STAYS;
        if (may_found(above) && may_query_is_polynomial_in(above, r->x) &&
            (!may_query_depends(above, r->x) || !may_query_depends(may_div(above, r->x), r->x))) {
            sum = may_calculus_add_found(sum, of_quadratic(r, above, below));
            continue;
        }
        for (may_addend_t t = {.of = terms}; may_found(sum) && may_query_next_term(&t);) {
            sum = may_calculus_add_found(sum, of_simple_fraction(r, t.value));
        }
    }
    return sum;
}

/* The integral of g y. */
static may_t reduce(const radical_t *r, may_t g)
{
    const may_t x = r->x;
    const may_t growth = may_mul(may_add(r->exponent, MAY_ONE), may_diff(r->radicand, x));
    const may_t taken = may_antidiff_reduce(r->search, &g, r->radicand, growth, x);
    may_t sum = may_mul(over_radicand(r, may_normal(taken)), may_mul(r->radicand, r->y));
    if (r->degree != 2 || r->exponent != may_neg(half())) {
        return taken != MAY_ZERO
                   ? may_calculus_add_found(
                         sum, may_antidiff_seek(r->search, may_antidiff_spread(r->y, g)))
                   : MAY_STAYS;
    }
    return g != NULL ? may_calculus_add_found(sum, of_simple_fractions(r, g)) : NULL;
}

/* ---- Finding the radical ---- */

/* sqrt(a)*sqrt(b), where a - b is a positive number. */
static bool pair_roots(radical_t *r, may_t a, may_t b)
{
    const may_t gap = may_sub(a, b);
    if (!may_rational_p(gap) || !may_query_is_linear(a, r->x) ||
        !may_proved(may_diff(a, r->x), MAY_IS_POSITIVE)) {
        return false;
    }
    r->cosine = may_antidiff_spread(may_div(MAY_ONE, may_abs(gap)), may_add(a, b));
    r->radicand = may_mul(a, b);
    r->y = may_div(MAY_ONE, may_mul(may_sqrt(a), may_sqrt(b)));
    return r->cosine != NULL && r->y != NULL;
}

/* A discriminant with parameters would take far longer. */
static bool is_squarefree(may_t polynomial, may_t x)
{
    const may_t common = may_gcd(polynomial, may_diff(polynomial, x));
    return common != NULL && !may_query_depends(common, x);
}

static bool find_radical(radical_t *r, const may_integrand_t *integrand)
{
    may_t other = NULL;
    for (size_t i = 0; i < integrand->parts->count; i++) {
        const may_t part = integrand->parts->child[i];
        if (may_kind(part) != MAY_POWER || may_integer_p(part->child[1])) {
            continue;
        }
        const may_t base = part->child[0];
        const may_t whole = may_rational_constant_term(part->child[1]);
        const may_t exponent = may_sub(part->child[1], may_ceil(whole));
        if (exponent == NULL || may_query_depends(exponent, r->x) ||
            (r->radicand != NULL && exponent != r->exponent) ||
            (other != NULL && base != other && base != r->radicand)) {
            return false;
        }
        other = r->radicand != NULL && base != r->radicand ? base : other;
        r->radicand = r->radicand != NULL ? r->radicand : base;
        r->exponent = exponent;
    }
    r->y = may_pow(r->radicand, r->exponent);
    if (other != NULL && (r->exponent != may_neg(half()) || !pair_roots(r, r->radicand, other))) {
        return false;
    }
    r->degree = may_antidiff_read_polynomial(r->k, HIGHEST_RADICAND, r->radicand, r->x);
    return r->degree >= 2 && r->y != NULL &&
           (r->degree == 2 ? may_query_is_nonzero(discriminant(r))
                           : is_squarefree(r->radicand, r->x));
}

may_t may_antidiff_by_reducing_radical(const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    radical_t r = {.search = integrand->search, .x = x};
    if (!find_radical(&r, integrand) || may_antidiff_if_light(integrand->f) == NULL) {
        return MAY_STAYS;
    }
    const may_t g = may_div(integrand->f, r.y);
    const may_form_t form = may_query_form_in(g, x);
    if (form.rational) {
        return form.degree <= HIGHEST_REDUCED ? reduce(&r, g) : MAY_STAYS;
    }
    /* Where the root is inside a sum, the parts that are even and odd in it are taken apart. They
     * may have poles that cancel, at which the answer jumps; so the last pass does without that. */
    const may_t y = may_antidiff_spare_symbol(r.search);
    const may_t square = may_pow(y, MAY_TWO);
    const may_t f = may_replace(integrand->f, may_sqrt(r.radicand), y);
    if (r.exponent != may_neg(half()) || r.cosine != NULL || !may_query_is_rational_in(f, x) ||
        !may_query_form_in(f, y).rational) {
        return MAY_STAYS;
    }
    if (r.search->pass == MAY_SPECIAL_PASS && r.degree == 2) {
        return by_euler(&r, may_mul(f, y), y);
    }
    const may_t mirrored = may_replace(f, y, may_neg(y));
    const may_t even = may_normal(may_mul(half(), may_add(f, mirrored)));
    const may_t odd = may_normal(may_mul(may_mul(half(), y), may_sub(f, mirrored)));
    return may_calculus_add_found(
        may_antidiff_seek(r.search, may_normal(may_replace(even, square, r.radicand))),
        reduce(&r, may_normal(may_replace(odd, square, r.radicand))));
}
