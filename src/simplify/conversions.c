/* Transformations that write one function in terms of others. */
#include "expr/form/binding.h"
#include "simplify/transform.h"

/* ---- Circular and hyperbolic functions ---- */

/* A tangent has one exponential. */
static may_t to_exponentials(may_function_id_t id, may_t x)
{
    const may_family_t *family = may_family_of(id);
    if (family == NULL || id != family->tangent) {
        return family != NULL ? may_distributed(may_as_exponentials(id, x)) : MAY_STAYS;
    }
    return may_in_exponentials(
        id, may_exp(may_scale_terms(may_mul(MAY_TWO, may_family_unit(family)), x)), MAY_ONE);
}

may_t may_trig2exp(may_t x)
{
    return may_simplify_transform(x, &(may_rules_t){to_exponentials, .reciprocals = true});
}

/* The imaginary parts of the exponent's coefficients make the angle. */
static may_t from_exponential(may_t base, may_t exponent)
{
    if (!may_is_e(base) && base != MAY_MINUS_ONE) {
        return MAY_STAYS;
    }
    exponent = may_times_term(exponent, may_log(base));
    may_adder_t parts[2];
    may_adder_init(&parts[0]);
    may_adder_init(&parts[1]);
    parts[0].failed = exponent == NULL;
    for (size_t i = 0; i < may_nterms(exponent) && !parts[0].failed; i++) {
        may_t term[2];
        parts[0].failed = !may_term_at(term, exponent, i);
        if (!parts[0].failed) {
            may_adder_push(&parts[0], may_real_part(term[1]), term[0]);
            may_adder_push(&parts[1], may_imaginary_part(term[1]), term[0]);
        }
    }
    const may_t growth = may_adder_finish(&parts[0]);
    const may_t angle = may_adder_finish(&parts[1]);
    return may_mul(may_add(may_cosh(growth), may_sinh(growth)),
                   may_add(may_cos(angle), may_mul(may_i(), may_sin(angle))));
}

may_t may_exp2trig(may_t x)
{
    return may_simplify_transform(x, &(may_rules_t){.power = from_exponential});
}

static may_t to_half_tangent(may_function_id_t id, may_t x)
{
    const may_family_t *family = may_family_of(id);
    if (family == NULL || may_symbols(x) == 0) {
        return MAY_STAYS;
    }
    const may_t t = may_apply_to(family->tangent, may_distributed(may_div(x, MAY_TWO)));
    const may_t square = may_mul(MAY_SMALL(family->square), may_pow(t, MAY_TWO));
    return may_div(id == family->cosine ? may_add(MAY_ONE, square) : may_mul(MAY_TWO, t),
                   (id == family->tangent ? may_add : may_sub)(MAY_ONE, square));
}

may_t may_trig2tan2(may_t x)
{
    return may_simplify_transform(x, &(may_rules_t){to_half_tangent, .reciprocals = true});
}

may_t may_tan2sincos(may_t x)
{
    return may_simplify_transform(x, &(may_rules_t){.call = may_as_quotient});
}

static may_t to_tangent(may_function_id_t id, may_t x)
{
    const may_family_t *family = may_family_of(id);
    return family != NULL && id == family->sine
               ? may_mul(may_apply_to(family->tangent, x), may_apply_to(family->cosine, x))
               : MAY_STAYS;
}

may_t may_sin2tancos(may_t x)
{
    return may_simplify_transform(x, &(may_rules_t){.call = to_tangent});
}

/* ---- Powers ---- */

static may_t to_exponential(may_t base, may_t exponent)
{
    return may_is_number(exponent) || may_is_zero(base)
               ? MAY_STAYS
               : may_exp(may_times_term(exponent, may_log(base)));
}

may_t may_pow2exp(may_t x)
{
    return may_simplify_transform(x, &(may_rules_t){.power = to_exponential});
}

/* exp(monomial), as a power if the monomial has a logarithm as a factor. */
static may_t power_for(may_t coefficient, may_t monomial)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    for (size_t i = 0; i < 2 * factors.count; i += 2) {
        const may_t base = factors.items[i];
        if (may_is_call_of(base, MAY_FUNCTION_LOG) && factors.items[i + 1] == MAY_ONE) {
            return may_pow(base->child[0], may_mul(coefficient, may_div(monomial, base)));
        }
    }
    return may_exp(may_scaled(coefficient, monomial));
}

static may_t to_powers(may_t base, may_t exponent)
{
    if (!may_is_e(base)) {
        return MAY_STAYS;
    }
    may_product_t product;
    may_product_init(&product);
    for (size_t i = 0; i < may_nterms(exponent) && !product.failed; i++) {
        may_t term[2];
        may_product_push(&product,
                         may_term_at(term, exponent, i) ? power_for(term[1], term[0]) : NULL);
    }
    return may_product_finish(&product);
}

may_t may_exp2pow(may_t x)
{
    return may_simplify_transform(x, &(may_rules_t){.power = to_powers});
}

/* ---- Signs ---- */

static may_t to_sign(may_function_id_t id, may_t x)
{
    return id == MAY_FUNCTION_ABS ? may_mul(x, may_conj(may_sign(x))) : MAY_STAYS;
}

may_t may_abs2sign(may_t x)
{
    return may_simplify_transform(x, &(may_rules_t){.call = to_sign});
}

static may_t to_modulus(may_function_id_t id, may_t x)
{
    return id == MAY_FUNCTION_SIGN && !may_is_number(x) ? may_div(x, may_abs(x)) : MAY_STAYS;
}

may_t may_sign2abs(may_t x)
{
    return may_simplify_transform(x, &(may_rules_t){.call = to_modulus});
}

static may_t over_factors(may_function_id_t id, may_t x)
{
    if ((id != MAY_FUNCTION_ABS && id != MAY_FUNCTION_SIGN) || !may_is(x, MAY_NODE_MONOMIAL)) {
        return MAY_STAYS;
    }
    may_product_t product;
    may_product_init(&product);
    for (size_t i = 0; i < x->count; i += 2) {
        const may_t exponent = x->child[i + 1];
        if (may_proved(exponent, id == MAY_FUNCTION_ABS ? MAY_IS_REAL : MAY_IS_INTEGER)) {
            may_product_push_power(&product, may_apply_to(id, x->child[i]), exponent);
        } else {
            may_product_push(&product, may_apply_to(id, may_power_node(x->child[i], exponent)));
        }
    }
    return may_product_finish(&product);
}

static may_t normal_power(may_t base, may_t exponent)
{
    if (!may_is(exponent, MAY_NODE_INTEGER)) {
        return MAY_STAYS;
    }
    const bool is_sign = may_is_call_of(base, MAY_FUNCTION_SIGN);
    if (!(is_sign || may_is_call_of(base, MAY_FUNCTION_ABS)) ||
        !may_proved(base->child[0], MAY_IS_REAL)) {
        return MAY_STAYS;
    }
    const bool odd = may_proved(exponent, MAY_IS_ODD);
    if (!is_sign) {
        return odd ? MAY_STAYS : may_pow(base->child[0], exponent);
    }
    const bool nonzero = may_number_sign(exponent) < 0 || may_proved(base, MAY_IS_NONZERO);
    return odd ? base : nonzero ? MAY_ONE : may_pow(base, MAY_TWO);
}

static may_t positive_sums(may_t x)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(x), spare);
    may_product_t product;
    may_product_init(&product);
    may_product_push(&product, may_coefficient_of(x));
    for (size_t i = 0; i < 2 * factors.count; i += 2) {
        const may_t base = factors.items[i];
        const may_t exponent = factors.items[i + 1];
        const bool turns = may_is_sum(base) && may_looks_negative(base) && may_integer_p(exponent);
        may_product_push_power(&product, turns ? MAY_MINUS_ONE : MAY_ONE,
                               turns ? exponent : MAY_ONE);
        may_product_push_power(&product, turns ? may_neg(base) : base, exponent);
    }
    return may_product_finish(&product);
}

may_t may_normalsign(may_t x)
{
    may_mark_t mark;
    may_mark(mark);
    x = may_simplify_transform(x, &(may_rules_t){.call = over_factors});
    return may_keep(mark, may_simplify_transform(
                              x, &(may_rules_t){.power = normal_power, .whole = positive_sums}));
}

/* ---- Real and imaginary parts ---- */

static may_t rectangular(may_t x, void *unused)
{
    if (!may_is_operand(x)) {
        return may_map(x, rectangular, unused);
    }
    const may_t parts = may_both_parts(x, true);
    return parts != NULL ? may_add(parts->child[0], may_mul(may_i(), parts->child[1])) : NULL;
}

may_t may_rectform(may_t x)
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, x != NULL ? rectangular(x, NULL) : NULL);
}

static bool is_modulus(may_t x)
{
    return may_is_call_of(x, MAY_FUNCTION_ABS) && !may_proved(x->child[0], MAY_IS_REAL);
}

static bool is_part(may_t x)
{
    return may_is_call_of(x, MAY_FUNCTION_REAL) || may_is_call_of(x, MAY_FUNCTION_IMAG) ||
           may_is_call_of(x, MAY_FUNCTION_ARGUMENT);
}

/* The modulus of a sum with known parts, or MAY_STAYS. */
static may_t modulus_of_sum(may_t sum)
{
    const uint32_t contents = may_simplify_contents(sum);
    if (!(contents & MAY_HOLDS_I) || !may_simplify_is_light(sum)) {
        return MAY_STAYS;
    }
    const may_t parts = may_tried(may_both_parts(sum, false));
    if (!may_found(parts) || may_holds_part(parts, is_part)) {
        return parts != NULL ? MAY_STAYS : NULL;
    }
    const may_t fraction = contents & MAY_HOLDS_DIVISORS ? may_tried(may_normal(sum)) : MAY_STAYS;
    if (may_found(fraction) && !may_is_sum(may_monomial_of(fraction))) {
        const may_t quotient = may_div(may_simplify_moduli(may_abs(may_numer(fraction))),
                                       may_simplify_moduli(may_abs(may_denom(fraction))));
        if (quotient == NULL || !may_holds_part(quotient, is_modulus)) {
            return quotient;
        }
    }
    return may_sqrt(may_add(may_pow(parts->child[0], MAY_TWO), may_pow(parts->child[1], MAY_TWO)));
}

static may_t to_root(may_function_id_t id, may_t x)
{
    if (id != MAY_FUNCTION_ABS || !may_has(x, MAY_FLAG_ASSUMED)) {
        return MAY_STAYS;
    }
    may_t moduli = MAY_ONE;
    may_t rest = x;
    for (may_factor_t f = {.of = x}; may_query_next_factor(&f);) {
        const may_t modulus = may_is_sum(f.base) && may_is_real_number(f.exponent)
                                  ? modulus_of_sum(f.base)
                                  : MAY_STAYS;
        if (modulus != MAY_STAYS) {
            moduli = may_mul(moduli, may_pow(modulus, f.exponent));
            rest = may_div(rest, may_pow(f.base, f.exponent));
        }
    }
    return rest != x ? may_mul(moduli, may_abs(rest)) : MAY_STAYS;
}

may_t may_simplify_moduli(may_t x)
{
    return x != NULL && may_has(x, MAY_FLAG_ASSUMED) && may_holds_part(x, is_modulus)
               ? may_simplify_transform(x, &(may_rules_t){.call = to_root})
               : x;
}
