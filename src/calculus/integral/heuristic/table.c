/* Antiderivatives that are read off: powers, exponentials and functions of linear arguments. */
#include "calculus/integral/heuristic/antidiff.h"

enum {
    HIGHEST_SHIFTED = 64 /* degree of a polynomial that is written in powers of a linear one */
};

/* From the integral by u. */
static may_t over_slope(may_t integral, may_t u, may_t x)
{
    return may_found(integral) ? may_div(integral, may_diff(u, x)) : integral;
}

/* A product of exponentials of linear functions is a constant times its derivative. */
static may_t of_exponentials(may_t f, may_t x)
{
    may_t rate = MAY_ZERO;
    for (may_factor_t p = {.of = f}; may_query_next_factor(&p);) {
        if (may_query_depends(p.base, x) || !may_query_is_linear(p.exponent, x)) {
            return MAY_STAYS;
        }
        rate = may_add(rate, may_mul(may_diff(p.exponent, x), may_log(p.base)));
    }
    return may_query_is_nonzero(rate) ? may_div(f, rate) : MAY_STAYS;
}

/* A derivative of an undefined function, where one argument holds x. */
static may_t of_partial(may_t f, may_t x)
{
    const may_t call = f->child[0];
    may_vector_t orders;
    may_vector_init(&orders);
    may_t argument = MAY_STAYS;
    bool going = may_vector_append(&orders, f->child[1]->count, f->child[1]->child);
    for (size_t i = 0; going && i < orders.count; i++) {
        if (may_query_depends(call->child[i + 1], x)) {
            going = argument == MAY_STAYS && orders.items[i] != MAY_ZERO &&
                    may_query_is_linear(call->child[i + 1], x);
            argument = call->child[i + 1];
            orders.items[i] = may_number_add(orders.items[i], MAY_MINUS_ONE);
        }
    }
    const may_t lower = going && argument != MAY_STAYS
                            ? may_partial(call, may_list(orders.count, orders.items))
                            : MAY_STAYS;
    may_vector_clear(&orders);
    return over_slope(lower, argument, x);
}

may_t may_antidiff_by_table(may_t f, may_t x)
{
    const bool power = may_kind(f) == MAY_POWER && !may_query_depends(f->child[1], x);
    if (f == x || (power && f->child[0] == x)) {
        return may_integral_of_power(x, power ? f->child[1] : MAY_ONE);
    }
    if (may_is(f, MAY_NODE_DERIVATIVE)) {
        return f->child[1] == x ? f->child[0] : MAY_STAYS;
    }
    if (may_query_size(f) > MAY_LARGEST_INTEGRAND) {
        return MAY_STAYS;
    }
    if (power && may_query_is_linear(f->child[0], x)) {
        return over_slope(may_integral_of_power(f->child[0], f->child[1]), f->child[0], x);
    }
    if (may_is(f, MAY_NODE_FUNCTION) && may_query_is_linear(may_variable_of(f), x) &&
        (f->count == 1 || !may_query_depends(f->child[0], x))) {
        return over_slope(may_integral_of_call(f), may_variable_of(f), x);
    }
    if (may_is(f, MAY_NODE_PARTIAL)) {
        return of_partial(f, x);
    }
    return may_is(f, MAY_NODE_MONOMIAL) ? of_exponentials(f, x) : MAY_STAYS;
}

/* ---- A polynomial times a power of a linear one, which is not to be expanded ---- */

/* a^m b^n, where m + n + 2 is a small integer and not positive, is a polynomial in a/b times a
 * power of that and its derivative. */
static may_t of_quotient(may_t f, may_t x)
{
    may_factor_t a = {.of = f};
    may_factor_t b = a;
    if (may_nops(f) != 2 || !may_query_next_factor(&a) || !may_query_next_factor(&b) ||
        !may_query_next_factor(&b) || !may_is_small(a.exponent) || !may_is_small(b.exponent) ||
        !may_query_is_linear(a.base, x) || !may_query_is_linear(b.base, x)) {
        return MAY_STAYS;
    }
    const may_factor_t top = may_small_value(a.exponent) > 0 ? a : b;
    const may_factor_t bottom = may_small_value(a.exponent) > 0 ? b : a;
    const int64_t m = may_small_value(top.exponent);
    const int64_t rest = -2 - m - may_small_value(bottom.exponent);
    const may_t slopes[] = {may_diff(top.base, x), may_diff(bottom.base, x)};
    const may_t gap =
        may_expand(may_sub(may_mul(slopes[0], bottom.base), may_mul(slopes[1], top.base)));
    if (rest < 0 || rest + 2 > m || rest > HIGHEST_SHIFTED || !may_query_is_nonzero(gap)) {
        return MAY_STAYS;
    }
    may_t sum = MAY_ZERO;
    for (int64_t k = 0; k <= rest; k++) {
        const may_t weight =
            may_mul(may_binomial(MAY_SMALL(rest), MAY_SMALL(k)),
                    may_mul(may_pow_si(slopes[0], rest - k), may_pow_si(may_neg(slopes[1]), k)));
        sum = may_add(
            sum, may_div(may_mul(weight, may_pow_si(may_div(top.base, bottom.base), m + k + 1)),
                         MAY_SMALL(m + k + 1)));
    }
    return may_div(sum, may_pow_si(gap, rest + 1));
}

may_t may_antidiff_by_shift(const may_integrand_t *integrand)
{
    const may_t quotient = of_quotient(integrand->f, integrand->x);
    if (quotient != MAY_STAYS) {
        return quotient;
    }
    for (may_factor_t p = {.of = integrand->f}; may_query_next_factor(&p);) {
        if (!may_sum_p(p.base) || may_query_depends(p.exponent, integrand->x) ||
            !may_query_is_linear(p.base, integrand->x)) {
            continue;
        }
        const may_t rest = may_div(integrand->f, may_power_node(p.base, p.exponent));
        const may_form_t form = may_query_form_in(rest, integrand->x);
        const double power = may_integer_p(p.exponent) ? may_number_to_double(p.exponent) : 1e9;
        if (form.polynomial && form.degree <= HIGHEST_SHIFTED &&
            (power > form.degree + 2 || power < -form.degree - 3)) {
            return may_integral_beside_line(may_antidiff_if_light(rest), p.base, p.exponent,
                                            integrand->x);
        }
    }
    return MAY_STAYS;
}

/* ---- Packed sums ---- */

/* The place of x, if no other generator holds it. */
static uint32_t place_of(may_t f, may_t x)
{
    uint32_t place = MAY_NO_GENERATOR;
    for (uint32_t v = 0; v < may_packed_variables(f); v++) {
        if (f->child[v] == x) {
            place = v;
        } else if (may_query_depends(f->child[v], x)) {
            return MAY_NO_GENERATOR;
        }
    }
    return place;
}

static int64_t raised_exponent(may_t f, size_t index, uint32_t place)
{
    const may_poly_t *poly = may_packed_poly(f);
    return (int64_t)may_layout_field(poly->layout, may_poly_term(poly, index), place + 1) +
           may_packed_offsets(f)[place] + 1;
}

/* Over the lcm of the new exponents, if the result can be packed and has no logarithm. */
may_t may_antidiff_by_packed_powers(may_t f, may_t x)
{
    const uint32_t place = may_is(f, MAY_NODE_PACKED) ? place_of(f, x) : MAY_NO_GENERATOR;
    if (place == MAY_NO_GENERATOR) {
        return MAY_STAYS;
    }
    const may_poly_t *poly = may_packed_poly(f);
    mpz_t common;
    mpz_t scaled;
    mpz_init_set_ui(common, 1);
    mpz_init(scaled);
    bool going = true;
    for (size_t i = 0; going && i < poly->length; i++) {
        const int64_t exponent = raised_exponent(f, i, place);
        mpz_lcm_ui(common, common, (unsigned long)(exponent < 0 ? -exponent : exponent));
        going = exponent != 0 && mpz_sizeinbase(common, 2) <= MAY_PACKED_DENOMINATOR_BITS;
    }
    may_poly_t weighed;
    may_poly_init(&weighed, poly->layout.variables, may_poly_degree(poly));
    for (size_t i = 0; going && i < poly->length; i++) {
        may_integer_view_t views[2];
        mpz_divexact(scaled, common, may_view_small(&views[0], raised_exponent(f, i, place)));
        mpz_mul(scaled, scaled, may_poly_coefficient(&views[1], poly, i));
        going = may_poly_push(&weighed, may_poly_term(poly, i), scaled);
    }
    may_t result = MAY_STAYS;
    if (going && may_poly_normalise(&weighed)) {
        const may_t sum = may_from_poly_like(f, &weighed, place, may_packed_offsets(f)[place]);
        result = may_times_term(sum, may_div(x, may_set_z(common)));
    } else {
        may_poly_clear(&weighed);
    }
    mpz_clear(common);
    mpz_clear(scaled);
    return result;
}
