/* Radicals of polynomials. A rational function times Q^e is reduced in Hermite's way, to simple
 * poles and a low degree; for the square root of a quadratic, what is left has closed forms, or
 * takes Euler's substitutions. These use only y^2 = Q, and so hold on every branch. */
#include "calculus/integral/heuristic/antidiff.h"

enum {
    HIGHEST_RADICAND = 12,
    MOST_REDUCTIONS = 128,
    LARGEST_SIMPLIFIED =
        48, /* in may_query_size, of a radicand that may be a square of trigonometric functions */
    REDUCTION_EFFORT = 20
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
    return may_antidiff_shorter(may_antidiff_primitive(may_mul(above, inverse)),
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
    const bool negative = may_ratint_seems_negative(a);
    const may_t scale = may_solve_some_root(negative ? may_neg(a) : a, 2);
    const may_t scaled = may_mul(may_mul(MAY_TWO, scale), root);
    may_t sum;
    may_antidiff_common_factor(&sum, may_add(slope, scaled), true);
    return may_div(negative ? may_atan(may_antidiff_primitive(may_div(may_neg(slope), scaled)))
                            : may_log(sum),
                   scale);
}

/* The integral of 1/((x - pole)*sqrt(Q)), where Q is not zero at the pole. Of two reciprocal
 * arguments, that one is taken which keeps the value real. */
static may_t of_pole(const radical_t *r, may_t pole)
{
    const may_t value = radicand_at(r, pole);
    const may_t slope = slope_at(r, pole);
    const may_t polar =
        may_normal(may_add(may_mul(slope, may_sub(r->x, pole)), may_mul(MAY_TWO, value)));
    const bool negative = may_ratint_seems_negative(value);
    const may_t scale = may_query_is_nonzero(value)
                            ? may_solve_some_root(negative ? may_neg(value) : value, 2)
                            : NULL;
    const may_t ratio =
        may_antidiff_primitive(may_div(may_mul(polar, r->y), may_mul(MAY_TWO, scale)));
    const may_t inverse = may_div(MAY_ONE, ratio);
    if (negative) {
        return may_div(
            may_query_depends(polar, r->x) ? may_atan(ratio) : may_neg(may_atan(inverse)), scale);
    }
    return may_div(may_atanh(may_ratint_seems_negative(discriminant(r)) ? ratio : inverse),
                   may_neg(scale));
}

/* The integral of g/sqrt(Q), for any rational g. */
static may_t by_euler(const radical_t *r, may_t g)
{
    const may_t t = may_antidiff_next_variable(r->search);
    const may_t square = may_pow(t, MAY_TWO);
    const may_t a = r->k[2];
    if (!may_ratint_seems_negative(a)) {
        const may_t scale = may_solve_some_root(a, 2);
        const may_t below = may_add(may_mul(may_mul(MAY_TWO, scale), t), r->k[1]);
        const may_t image = may_replace(g, r->x, may_div(may_sub(square, r->k[0]), below));
        return may_antidiff_seek_through(r->search,
                                         may_normal(may_div(may_mul(MAY_TWO, image), below)),
                                         may_add(may_div(MAY_ONE, r->y), may_mul(scale, r->x)));
    }
    const may_t width = may_solve_some_root(discriminant(r), 2);
    const may_t first = may_div(may_sub(width, r->k[1]), may_mul(MAY_TWO, a));
    const may_t second = may_sub(first, may_div(width, a));
    const may_t below = may_sub(square, a);
    const may_t image =
        may_replace(g, r->x, may_div(may_sub(may_mul(first, square), may_mul(a, second)), below));
    return may_antidiff_seek_through(r->search,
                                     may_normal(may_div(may_mul(MAY_SMALL(-2), image), below)),
                                     may_div(MAY_ONE, may_mul(r->y, may_sub(r->x, first))));
}

/* The integral of above/(below*sqrt(Q)), for a quadratic below. If it has the axis of Q, the odd
 * part is rational in sqrt(Q), and the even part in (x - axis)/sqrt(Q). */
static may_t of_quadratic(const radical_t *r, may_t above, may_t below)
{
    const may_t x = r->x;
    const may_t a = r->k[2];
    const may_t axis = may_div(r->k[1], may_mul(MAY_SMALL(-2), a));
    const may_t moved = may_add(x, axis);
    may_t n[2];
    may_t p[3];
    if (may_antidiff_read_polynomial(p, 2, may_replace(below, x, moved), x) != 2 ||
        p[1] != MAY_ZERO ||
        may_antidiff_read_polynomial(n, 1, may_replace(above, x, moved), x) < 0) {
        return by_euler(r, may_div(above, below));
    }
    const may_t c = radicand_at(r, axis);
    const may_t square = may_pow(may_antidiff_next_variable(r->search), MAY_TWO);
    const may_t gap = may_sub(may_mul(p[2], c), may_mul(p[0], a));
    const may_t odd = may_div(n[1], may_sub(may_mul(p[2], square), gap));
    const may_t even = may_div(n[0], may_add(may_mul(gap, square), p[0]));
    return may_add(may_antidiff_seek_through(r->search, odd, may_div(MAY_ONE, r->y)),
                   may_antidiff_seek_through(r->search, even, may_mul(may_sub(x, axis), r->y)));
}

/* ---- Reduction ---- */

static may_factor_t pole_of(may_t term, may_t x)
{
    for (may_factor_t p = {.of = term}; may_antidiff_step_factor(&p);) {
        if (may_is_small(p.exponent) && may_small_value(p.exponent) < 0 &&
            may_query_depends(p.base, x)) {
            return p;
        }
    }
    return (may_factor_t){.base = NULL};
}

/* The s for which (s Q y)'/y has the leading part of this term at its pole; NULL if there is
 * none. A factor of Q that is taken away leaves no pole behind. */
static may_t reducer_at_pole(const radical_t *r, may_t term, may_factor_t pole)
{
    const may_t x = r->x;
    const may_t p = pole.base;
    const bool divides = may_rem(r->radicand, p, x) == MAY_ZERO;
    if (!divides && pole.exponent == MAY_MINUS_ONE) {
        return NULL;
    }
    const may_t raised = may_add(pole.exponent, MAY_ONE);
    const may_t weight = divides ? may_mul(may_add(raised, r->exponent), may_quo(r->radicand, p, x))
                                 : may_mul(raised, r->radicand);
    const may_t euclid = may_gcdex(may_mul(weight, may_diff(p, x)), p, x);
    if (may_op(euclid, 0) != MAY_ONE) {
        return NULL;
    }
    const may_t above = may_div(term, may_pow(p, pole.exponent));
    return may_mul(may_rem(may_mul(above, may_op(euclid, 1)), p, x),
                   may_pow(p, divides ? pole.exponent : raised));
}

/* The same at infinity. */
static may_t reducer_of_polynomial(const radical_t *r, may_t polynomial)
{
    const may_t degree = polynomial != MAY_ZERO ? may_degree(polynomial, r->x) : NULL;
    const may_t power = may_sub(degree, MAY_SMALL(r->degree - 1));
    if (!may_proved(power, MAY_IS_NONNEGATIVE)) {
        return NULL;
    }
    const may_t weight =
        may_add(power, may_mul(MAY_SMALL(r->degree), may_add(r->exponent, MAY_ONE)));
    return may_div(may_mul(may_coeff(polynomial, r->x, degree), may_pow(r->x, power)),
                   may_mul(weight, r->k[r->degree]));
}

/* The highest pole goes first, since taking one away changes those below it. */
static may_t next_reducer(const radical_t *r, may_t fractions)
{
    may_t polynomial = MAY_ZERO;
    may_t reducer = NULL;
    int64_t lowest = 0;
    for (may_term_t t = {.of = may_distributed(fractions)}; may_antidiff_step_term(&t);) {
        const may_factor_t pole = pole_of(t.value, r->x);
        if (pole.base == NULL) {
            polynomial = may_add(polynomial, t.value);
        } else if (may_small_value(pole.exponent) < lowest) {
            const may_t own = reducer_at_pole(r, t.value, pole);
            reducer = own != NULL ? own : reducer;
            lowest = own != NULL ? may_small_value(pole.exponent) : lowest;
        }
    }
    return reducer != NULL ? reducer : reducer_of_polynomial(r, polynomial);
}

static may_t of_simple_fraction(const radical_t *r, may_t term)
{
    const may_factor_t pole = pole_of(term, r->x);
    if (pole.base == NULL) {
        return may_query_depends(term, r->x) ? NULL : may_mul(term, of_one(r));
    }
    const may_t above = may_mul(term, pole.base);
    may_t line[2];
    if (pole.exponent == MAY_MINUS_ONE &&
        may_antidiff_read_polynomial(line, 1, pole.base, r->x) == 1) {
        return may_mul(may_div(above, line[1]), of_pole(r, may_neg(may_div(line[0], line[1]))));
    }
    return pole.exponent == MAY_MINUS_ONE ? of_quadratic(r, above, pole.base) : NULL;
}

/* A fraction, with the powers of Q in it written as such. */
static may_t over_radicand(const radical_t *r, may_t fraction)
{
    may_t power = MAY_ONE;
    while (fraction != NULL && !may_query_form_in(fraction, r->x).polynomial &&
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

/* The integral of g y. */
static may_t reduce(const radical_t *r, may_t g)
{
    const may_t x = r->x;
    const may_t growth = may_mul(may_add(r->exponent, MAY_ONE), may_diff(r->radicand, x));
    may_t taken = MAY_ZERO;
    for (int round = 0;; round++) {
        g = may_partfrac(g, x);
        const may_t s =
            round < MOST_REDUCTIONS && may_antidiff_if_light(g) != NULL ? next_reducer(r, g) : NULL;
        if (s == NULL) {
            break;
        }
        r->search->effort -= REDUCTION_EFFORT;
        taken = may_add(taken, s);
        g = may_sub(g, may_add(may_mul(may_diff(s, x), r->radicand), may_mul(s, growth)));
    }
    may_t sum = may_mul(over_radicand(r, may_normal(taken)), may_mul(r->radicand, r->y));
    if (r->degree != 2 || r->exponent != may_neg(half())) {
        return taken != MAY_ZERO
                   ? may_add(sum, may_antidiff_seek(r->search, may_antidiff_spread(r->y, g)))
                   : NULL;
    }
    for (may_term_t t = {.of = g}; sum != NULL && may_antidiff_step_term(&t);) {
        sum = may_add(sum, of_simple_fraction(r, t.value));
    }
    return g != NULL ? sum : NULL;
}

/* ---- Finding the radical ---- */

/* sqrt(a)*sqrt(b), where a - b is a positive number. */
static bool pair_roots(radical_t *r, may_t a, may_t b)
{
    const may_t gap = may_sub(a, b);
    if (!may_rational_p(gap) || !may_proved(may_antidiff_slope(a, r->x), MAY_IS_POSITIVE)) {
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
    for (size_t i = 0; i < integrand->parts.count; i++) {
        const may_t part = integrand->parts.items[i];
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
        return NULL;
    }
    const may_t g = may_div(integrand->f, r.y);
    const may_form_t form = may_query_form_in(g, x);
    if (form.rational) {
        return form.degree <= MOST_REDUCTIONS ? reduce(&r, g) : NULL;
    }
    /* Where the root is inside a sum, the parts that are even and odd in it are taken apart. */
    const may_t y = may_antidiff_dummy('y');
    const may_t square = may_pow(y, MAY_TWO);
    const may_t f = r.exponent == may_neg(half()) && r.cosine == NULL
                        ? may_replace(integrand->f, may_sqrt(r.radicand), y)
                        : NULL;
    if (f == NULL || !may_query_form_in(f, x).rational || !may_query_form_in(f, y).rational) {
        return NULL;
    }
    const may_t mirrored = may_replace(f, y, may_neg(y));
    const may_t even = may_normal(may_mul(half(), may_add(f, mirrored)));
    const may_t odd = may_normal(may_mul(may_mul(half(), y), may_sub(f, mirrored)));
    return may_add(may_antidiff_seek(r.search, may_normal(may_replace(even, square, r.radicand))),
                   reduce(&r, may_normal(may_replace(odd, square, r.radicand))));
}

/* ---- x^m (a + b x^n)^p, where (m + 1)/n + p is whole: Chebyshev's third case ---- */

may_t may_antidiff_by_binomial(const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    may_t m = MAY_ZERO;
    may_factor_t root = {.base = NULL};
    for (may_factor_t p = {.of = integrand->f}; may_antidiff_step_factor(&p);) {
        if (p.base != x && root.base != NULL) {
            return NULL;
        }
        m = p.base == x ? p.exponent : m;
        root = p.base == x ? root : p;
    }
    may_t b;
    const may_t varying = may_sum_p(root.base) ? may_antidiff_varying_terms(root.base, x) : NULL;
    const may_t power = may_query_factors_with(&b, varying, x);
    const may_t n = power == x                                             ? MAY_ONE
                    : may_kind(power) == MAY_POWER && power->child[0] == x ? power->child[1]
                                                                           : NULL;
    const may_t whole = may_add(may_div(may_add(m, MAY_ONE), n), root.exponent);
    if (root.base == NULL || !may_integer_p(whole) || !may_rational_p(root.exponent) ||
        varying == root.base) {
        return NULL;
    }
    /* With t^q = a/x^n + b, the integrand is t^(p q) x^(n whole) dx/x. */
    const may_t q = may_denominator(root.exponent);
    const may_t t = may_antidiff_next_variable(integrand->search);
    const may_t z = may_div(may_sub(may_pow(t, q), b), may_sub(root.base, varying));
    const may_t g = may_mul(may_mul(may_pow(t, may_numerator(root.exponent)), may_diff(z, t)),
                            may_div(may_pow(z, may_sub(MAY_MINUS_ONE, whole)), may_neg(n)));
    return may_antidiff_seek_through(
        integrand->search, g,
        may_div(may_pow(root.base, may_div(MAY_ONE, q)), may_pow(x, may_div(n, q))));
}

/* ---- Radicals of products ----
 *
 * sqrt(x^2*(x + 1)) is not x*sqrt(x + 1), but their quotient is constant between the cuts. It is
 * taken out of the integral as it stands. */

static may_t split_power(may_t product, may_t exponent, may_t x)
{
    may_t outside = MAY_ONE;
    may_t inside = product != NULL ? may_coefficient_of(product) : NULL;
    const bool single = may_kind(product) == MAY_POWER;
    const may_t index = may_rational_p(exponent) ? may_denominator(exponent) : NULL;
    for (may_factor_t p = {.of = product}; may_antidiff_step_factor(&p);) {
        may_t out = may_query_depends(p.base, x) || may_query_depends(p.exponent, x) ? p.exponent
                                                                                     : MAY_ZERO;
        if (!single && index != NULL && may_integer_p(out)) {
            out = may_sub(out, may_mod(out, index));
        }
        outside = may_mul(outside, may_pow(p.base, may_mul(out, exponent)));
        inside = may_mul(inside, may_pow(p.base, may_sub(p.exponent, out)));
    }
    return outside != MAY_ONE
               ? may_mul(outside, may_pow(may_expand(may_antidiff_if_light(inside)), exponent))
               : NULL;
}

/* a + b*cos(w) or a + b*sin(w) with a = b or a = -b, as a square; or NULL. */
static may_t by_half_angle(may_t sum)
{
    may_t first[2];
    may_t last[2];
    if (may_nterms(sum) != 2 || !may_term_at(first, sum, 0) || !may_term_at(last, sum, 1) ||
        last[0] != MAY_ONE || may_abs(first[1]) != may_abs(last[1])) {
        return NULL;
    }
    const may_t trig = first[0];
    const may_family_t *family = may_antidiff_trig_family(trig);
    const bool sine = may_is_call_of(trig, MAY_FUNCTION_SIN);
    if (family == NULL || (!sine && trig->tag != family->cosine)) {
        return NULL;
    }
    const bool alike = first[1] == last[1];
    const may_t angle = may_antidiff_spread(half(), trig->child[0]);
    const may_t root = sine ? (alike ? may_add : may_sub)(may_sin(angle), may_cos(angle))
                            : may_apply_to(alike ? family->cosine : family->sine, angle);
    const int factor = sine ? 1 : alike ? 2 : -2 * family->square;
    return may_mul(may_mul(last[1], MAY_SMALL(factor)), may_pow(root, MAY_TWO));
}

static bool has_trigs(may_t f, may_t x)
{
    may_vector_t parts;
    may_vector_init(&parts);
    bool trigs = false;
    may_antidiff_append_varying(&parts, f, x);
    for (size_t i = 0; i < parts.count; i++) {
        trigs |= may_antidiff_trig_family(parts.items[i]) != NULL;
    }
    may_vector_clear(&parts);
    return trigs;
}

static may_t as_product(may_t base, bool trigs)
{
    const may_t square = by_half_angle(base);
    if (square != NULL || !may_sum_p(base)) {
        return square != NULL ? square : base;
    }
    return may_sqrfree(trigs ? may_simplify(may_antidiff_if_light(base))
                             : may_antidiff_if_light(base));
}

/* The power with another radicand of f, which divides its own, taken apart from the rest; or NULL.
 */
static may_t split_off_other(may_t f, may_factor_t power, may_t x)
{
    for (may_factor_t p = {.of = f}; may_antidiff_step_factor(&p);) {
        if (p.base != power.base && !may_integer_p(p.exponent) && may_query_depends(p.base, x) &&
            may_query_form_in(p.base, x).polynomial &&
            may_query_form_in(power.base, x).polynomial) {
            const may_t quotient = may_normal(may_antidiff_if_light(may_div(power.base, p.base)));
            if (may_query_form_in(quotient, x).polynomial && may_query_depends(quotient, x)) {
                return may_mul(may_pow(p.base, power.exponent), may_pow(quotient, power.exponent));
            }
        }
    }
    return NULL;
}

/* The early cases are those that a substitution would do in a roundabout way. */
static may_t split_radical(const may_integrand_t *integrand, bool early)
{
    const may_t x = integrand->x;
    for (may_factor_t p = {.of = integrand->f}; may_antidiff_step_factor(&p);) {
        if (may_integer_p(p.exponent) || may_query_depends(p.exponent, x)) {
            continue;
        }
        const bool trigs = may_sum_p(p.base) && has_trigs(p.base, x);
        const bool plain =
            trigs ? may_query_size(p.base) <= LARGEST_SIMPLIFIED : may_kind(p.base) == MAY_POWER;
        const may_t split = may_antidiff_attempt(
            early == plain ? split_power(as_product(p.base, trigs && early), p.exponent, x)
            : early        ? split_off_other(integrand->f, p, x)
                           : NULL);
        const may_t step = may_div(may_power_node(p.base, p.exponent), split);
        if (step != NULL && step != MAY_ONE) {
            return may_antidiff_spread(
                step, may_antidiff_seek(integrand->search, may_div(integrand->f, step)));
        }
    }
    return NULL;
}

may_t may_antidiff_by_splitting_radical(const may_integrand_t *integrand)
{
    return split_radical(integrand, false);
}

may_t may_antidiff_by_splitting_radical_early(const may_integrand_t *integrand)
{
    return split_radical(integrand, true);
}
