/* Integration by parts: once, repeated, in a cycle, and across the terms of a sum. */
#include "calculus/integral/heuristic/antidiff.h"

enum {
    HIGHEST_DEGREE = 1000, /* of a polynomial that is differentiated away */
    MOST_TERMS = 24        /* of a sum in which derivatives of products are looked for */
};

static bool is_natural(may_t exponent)
{
    return may_integer_p(exponent) && may_number_sign(exponent) > 0;
}

typedef bool choice_t(may_t base, may_t exponent, may_t x);

static may_t chosen_factors(may_t f, may_t x, choice_t *choice)
{
    may_t product = MAY_ONE;
    for (may_factor_t p = {.of = f}; may_query_next_factor(&p);) {
        if (choice(p.base, p.exponent, x)) {
            product = may_mul(product, may_power_node(p.base, p.exponent));
        }
    }
    return product;
}

/* With u for the factor that is differentiated. The integral may come back as a multiple. */
static may_t once(const may_integrand_t *integrand, may_t u)
{
    const may_t v = may_antidiff_in_own_functions(
        may_antidiff_seek(integrand->search, may_div(integrand->f, u)), integrand);
    if (!may_found(v)) {
        return v;
    }
    const may_t slope = may_diff(u, integrand->x);
    const may_t rest =
        may_query_is_rational_in(v, integrand->x) && may_query_is_rational_in(slope, integrand->x)
            ? may_mul(slope, v)
            : may_antidiff_spread(slope, v);
    const may_t ratio = may_div(rest, integrand->f);
    if (ratio != NULL && !may_query_depends(ratio, integrand->x)) {
        const may_t weight = may_add(ratio, MAY_ONE);
        return may_query_is_nonzero(weight) ? may_div(may_mul(u, v), weight) : MAY_STAYS;
    }
    const may_t other =
        may_antidiff_in_own_functions(may_antidiff_seek(integrand->search, rest), integrand);
    return may_found(other) ? may_sub(may_mul(u, v), other) : other;
}

static bool is_inverse(may_t base, may_t exponent, may_t x)
{
    (void)x;
    return may_integral_is_primitive(base) && is_natural(exponent);
}

may_t may_antidiff_by_deriving_inverses(const may_integrand_t *integrand)
{
    const may_t u = chosen_factors(integrand->f, integrand->x, is_inverse);
    /* A high power takes a level for each step, which a substitution does not. */
    const bool high = may_kind(u) == MAY_POWER && may_number_compare(u->child[1], MAY_SMALL(4)) > 0;
    return u != MAY_ONE && !high ? once(integrand, u) : MAY_STAYS;
}

static bool is_multiple_pole(may_t base, may_t exponent, may_t x)
{
    return may_rational_p(exponent) && may_number_compare(exponent, MAY_MINUS_ONE) < 0 &&
           may_query_is_linear(base, x);
}

may_t may_antidiff_by_lowering_pole(const may_integrand_t *integrand)
{
    const may_t pole = chosen_factors(integrand->f, integrand->x, is_multiple_pole);
    return may_kind(pole) == MAY_POWER ? once(integrand, may_div(integrand->f, pole)) : MAY_STAYS;
}

/* ---- A polynomial times what can be integrated again and again ---- */

static bool is_polynomial(may_t base, may_t exponent, may_t x)
{
    return is_natural(exponent) && may_query_is_polynomial_in(base, x);
}

may_t may_antidiff_by_deriving_polynomial(const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    may_t polynomial = chosen_factors(integrand->f, x, is_polynomial);
    if (polynomial == MAY_ONE || may_query_form_in(polynomial, x).degree > HIGHEST_DEGREE) {
        return MAY_STAYS;
    }
    may_t other = may_div(integrand->f, polynomial);
    if (may_kind(polynomial) == MAY_PRODUCT || may_query_form_in(polynomial, x).degree > 2) {
        const bool compact =
            may_kind(polynomial) == MAY_POWER && may_query_is_linear(polynomial->child[0], x);
        polynomial = compact ? polynomial : may_expand(may_antidiff_if_light(polynomial));
    }
    may_adder_t adder;
    may_adder_init(&adder);
    for (int sign = 1; polynomial != MAY_ZERO && may_found(other) && !adder.failed; sign = -sign) {
        other = may_antidiff_seek(integrand->search, other);
        may_adder_push(&adder, MAY_SMALL(sign),
                       other != MAY_STAYS ? may_antidiff_spread(polynomial, other) : MAY_ZERO);
        polynomial = may_diff(polynomial, x);
    }
    const may_t sum = may_adder_finish(&adder);
    return may_found(other) ? sum : other;
}

/* ---- Exponentials, sines and cosines of linear functions ---- */

static bool is_exponential(may_t base, may_t exponent, may_t x)
{
    return !may_query_depends(base, x) && may_query_is_linear(exponent, x);
}

static bool is_trig(may_t base, may_t exponent, may_t x)
{
    return may_is_trigonometric(base) &&
           may_functions[base->tag]->sines + may_functions[base->tag]->cosines == 1 &&
           is_natural(exponent) && may_query_is_linear(base->child[0], x);
}

static bool is_hyperbolic_trig(may_t base, may_t exponent, may_t x)
{
    return is_trig(base, exponent, x) && may_functions[base->tag]->family->square > 0;
}

/* The c with g'' = c g. */
static may_t curvature(may_t g, may_t x)
{
    if (may_is_trigonometric(g)) {
        return may_mul(MAY_SMALL(may_functions[g->tag]->family->square),
                       may_pow(may_diff(g->child[0], x), MAY_TWO));
    }
    return may_pow(may_antidiff_spread(may_div(MAY_ONE, g), may_diff(g, x)), MAY_TWO);
}

/* Two steps by parts lead back to the integral of a b. */
static may_t in_a_cycle(may_t a, may_t b, may_t x)
{
    const may_t gap = may_sub(curvature(a, x), curvature(b, x));
    const may_t cross =
        may_sub(may_antidiff_spread(b, may_diff(a, x)), may_antidiff_spread(a, may_diff(b, x)));
    return may_query_is_nonzero(gap) ? may_times_term(cross, may_div(MAY_ONE, gap)) : MAY_STAYS;
}

may_t may_antidiff_by_trig(const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    const may_t polynomial = chosen_factors(integrand->f, x, is_polynomial);
    const may_t exponential = chosen_factors(integrand->f, x, is_exponential);
    const may_t trigs = chosen_factors(integrand->f, x, is_trig);
    const may_t others = may_mul(polynomial, exponential);
    if (may_mul(others, trigs) != integrand->f) {
        return MAY_STAYS;
    }
    const may_t hyperbolic = chosen_factors(trigs, x, is_hyperbolic_trig);
    const may_t circular = may_div(trigs, hyperbolic);
    if (hyperbolic != MAY_ONE && exponential != MAY_ONE) {
        const may_t opened = may_expand(may_trig2exp(may_antidiff_if_light(hyperbolic)));
        return may_antidiff_seek(integrand->search,
                                 may_antidiff_spread(may_mul(others, circular), opened));
    }
    if (circular == NULL || hyperbolic == NULL) {
        return NULL;
    }
    if (may_is_product(circular) || may_is_product(hyperbolic)) {
        return may_antidiff_seek(
            integrand->search,
            may_antidiff_spread(others, may_tcollect(may_antidiff_if_light(trigs))));
    }
    if (polynomial != MAY_ONE) {
        return may_antidiff_by_deriving_polynomial(integrand);
    }
    const may_t first = may_mul(exponential, hyperbolic);
    return first != NULL && first != MAY_ONE && circular != MAY_ONE ? in_a_cycle(first, circular, x)
                                                                    : MAY_STAYS;
}

/* ---- The product rule, backwards ----
 *
 * A term of the derivative of k * r is k' * r. So for each term, and each k that is a factor in
 * some other, term * k / k' is tried. */

static bool append_kernels(may_vector_t *kernels, may_t sum, may_t x)
{
    bool products = false;
    bool going = may_vector_push(kernels, x);
    for (may_addend_t t = {.of = sum}; may_query_next_term(&t);) {
        size_t varying = 0;
        for (may_factor_t p = {.of = t.monomial}; going && may_query_next_factor(&p);) {
            const may_t kernel =
                may_query_depends(p.exponent, x) ? may_power_node(p.base, p.exponent) : p.base;
            bool known = !may_query_depends(kernel, x);
            varying += !known;
            for (size_t i = 0; i < kernels->count; i++) {
                known |= kernels->items[i] == kernel;
            }
            going = known || may_vector_push(kernels, kernel);
        }
        products |= varying > 1;
    }
    return going && products;
}

/* A product whose derivative has this term of *sum and at least one more, which are taken out. */
static may_t take_product(may_t *sum, const may_addend_t *term, may_t ratio, may_t x)
{
    const may_t product = may_mul(term->monomial, ratio);
    if (product == NULL || !may_is_product(product)) {
        return product != NULL ? MAY_STAYS : NULL;
    }
    const may_t derivative = may_diff(product, x);
    const may_t own =
        may_sum_p(derivative) ? may_antidiff_number_before(term->monomial, derivative) : MAY_ZERO;
    if (own == MAY_ZERO) {
        return MAY_STAYS;
    }
    const may_t times = may_div(term->number, own);
    const may_t rest = may_sub(*sum, may_mul(times, derivative));
    if (rest == NULL || may_nterms(rest) + 2 > may_nterms(*sum) ||
        may_antidiff_may_jump(product, x)) {
        return rest != NULL ? MAY_STAYS : NULL;
    }
    *sum = rest;
    return may_mul(times, product);
}

static may_t take_any_product(may_t *sum, const may_vector_t *ratios, may_t x)
{
    for (may_addend_t t = {.of = *sum}; may_sum_p(*sum) && may_query_next_term(&t);) {
        for (size_t i = 0; i < ratios->count; i++) {
            const may_t ratio = ratios->items[i];
            const may_t product =
                may_found(ratio) ? may_tried(take_product(sum, &t, ratio, x)) : ratio;
            if (product != MAY_STAYS) {
                return product;
            }
        }
    }
    return MAY_STAYS;
}

may_t may_antidiff_undo_product_rule(may_t *sum, may_t x)
{
    if (may_nterms(*sum) > MOST_TERMS || may_has(*sum, MAY_FLAG_INEXACT) ||
        may_query_size(*sum) > MAY_LARGEST_INTEGRAND) {
        return MAY_ZERO;
    }
    may_vector_t kernels;
    may_vector_init(&kernels);
    may_t found = MAY_ZERO;
    if (append_kernels(&kernels, *sum, x)) {
        for (size_t i = 0; i < kernels.count; i++) {
            kernels.items[i] = may_tried(may_div(kernels.items[i], may_diff(kernels.items[i], x)));
        }
        for (may_t product;
             found != NULL && (product = take_any_product(sum, &kernels, x)) != MAY_STAYS;) {
            found = may_add(found, product);
        }
    }
    may_vector_clear(&kernels);
    return found;
}
