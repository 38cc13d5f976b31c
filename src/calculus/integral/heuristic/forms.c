/* Reading an integrand: its factors, terms and parts, and how each depends on the variable. */
#include <math.h>

#include "calculus/integral/heuristic/antidiff.h"

#define LIGHT_SWELL 1024.0

bool may_antidiff_step_factor(may_factor_t *factor)
{
    if (factor->of == NULL) {
        return false;
    }
    may_t spare[2];
    const may_pairs_t pairs = may_factors_of(may_monomial_of(factor->of), spare);
    if (factor->index >= pairs.count) {
        return false;
    }
    factor->base = pairs.items[2 * factor->index];
    factor->exponent = pairs.items[2 * factor->index + 1];
    factor->index++;
    return true;
}

bool may_antidiff_step_term(may_term_t *term)
{
    may_t pair[2];
    if (term->index >= may_nterms(term->of) || !may_term_at(pair, term->of, term->index++)) {
        return false;
    }
    term->monomial = pair[0];
    term->number = pair[1];
    term->value = may_scaled(pair[1], pair[0]);
    return term->value != NULL;
}

may_t may_antidiff_dummy(char letter)
{
    const char name[] = {'d', '\'', letter};
    return may_symbol(name, sizeof name);
}

may_t may_antidiff_varying_terms(may_t f, may_t x)
{
    may_adder_t adder;
    may_adder_init(&adder);
    adder.failed = f == NULL;
    for (may_term_t t = {.of = f}; may_antidiff_step_term(&t);) {
        if (may_query_depends(t.monomial, x)) {
            may_adder_push(&adder, t.number, t.monomial);
        }
    }
    return may_adder_finish(&adder);
}

may_t may_antidiff_number_before(may_t monomial, may_t sum)
{
    for (may_term_t t = {.of = sum}; may_antidiff_step_term(&t);) {
        if (t.monomial == monomial) {
            return t.number;
        }
    }
    return MAY_ZERO;
}

may_t may_antidiff_spread(may_t factor, may_t sum)
{
    if (factor == NULL || sum == NULL || factor == MAY_ONE) {
        return factor != NULL ? sum : NULL;
    }
    return may_sum_p(sum) && !may_sum_p(may_monomial_of(factor)) ? may_times_term(sum, factor)
                                                                 : may_mul(factor, sum);
}

may_t may_antidiff_rational_gcd(may_t a, may_t b)
{
    if (!may_rational_p(a) || !may_rational_p(b)) {
        return NULL;
    }
    return may_number_gcd(a, b);
}

static may_t content_of(may_t sum)
{
    may_t content = MAY_ZERO;
    for (may_term_t t = {.of = sum}; may_antidiff_step_term(&t);) {
        content = may_antidiff_rational_gcd(content, t.number);
    }
    return content != NULL && content != MAY_ZERO ? content : MAY_ONE;
}

/* 0 if the exponents cannot be compared. */
static may_t lowest_exponent(may_t base, may_t lowest, may_pairs_t terms, bool denominators)
{
    for (size_t i = 0; i < terms.count; i++) {
        const may_t exponent = may_exponent_in(terms.items[2 * i], base);
        const may_t excess = exponent != lowest ? may_sub(exponent, lowest) : MAY_ZERO;
        if (!may_rational_p(excess) || (exponent == MAY_ZERO && !denominators)) {
            return MAY_ZERO;
        }
        lowest = may_number_sign(excess) < 0 ? exponent : lowest;
    }
    return lowest;
}

may_t may_antidiff_common_factor(may_t *rest, may_t sum, bool denominators)
{
    if (!may_sum_p(sum)) {
        *rest = sum != NULL ? MAY_ONE : NULL;
        return sum;
    }
    may_vector_t terms;
    may_map_t seen;
    may_product_t product;
    may_vector_init(&terms);
    may_map_init(&seen);
    may_product_init(&product);
    product.failed = !may_append_terms(&terms, sum);
    for (size_t i = 0; i < terms.count && (i == 0 || denominators); i += 2) {
        for (may_factor_t p = {.of = terms.items[i]}; may_antidiff_step_factor(&p);) {
            if (!may_is_number(p.base) || i == 0) {
                may_entry_t *entry = may_map_enter(&seen, p.base);
                if (entry != NULL && entry->value++ == 0) {
                    may_product_push_power(
                        &product, p.base,
                        lowest_exponent(p.base, p.exponent, may_pairs_in(&terms), denominators));
                }
            }
        }
    }
    const may_t bases = may_product_finish(&product);
    may_vector_clear(&terms);
    may_map_clear(&seen);
    const may_t left = bases != MAY_ONE ? may_times_term(sum, may_div(MAY_ONE, bases)) : sum;
    const bool negative = left != NULL && may_looks_negative(left);
    const may_t content = may_number_mul(content_of(left), negative ? MAY_MINUS_ONE : MAY_ONE);
    *rest = content != MAY_ONE ? may_antidiff_spread(may_div(MAY_ONE, content), left) : left;
    return may_mul(content, bases);
}

may_t may_antidiff_primitive(may_t f)
{
    may_product_t product;
    may_product_init(&product);
    may_product_push(&product, f != NULL ? may_coefficient_of(f) : NULL);
    for (may_factor_t p = {.of = f}; may_antidiff_step_factor(&p);) {
        if (may_sum_p(p.base) && may_integer_p(p.exponent)) {
            may_product_push_power(&product, may_antidiff_common_factor(&p.base, p.base, true),
                                   p.exponent);
        } else if (may_sum_p(p.base)) {
            const may_t content = content_of(p.base);
            may_product_push_power(&product, content, p.exponent);
            p.base = may_antidiff_spread(may_div(MAY_ONE, content), p.base);
        }
        may_product_push_power(&product, p.base, p.exponent);
    }
    return may_product_finish(&product);
}

/* ---- Parts ---- */

static bool is_among(const may_vector_t *parts, may_t x)
{
    for (size_t i = 0; i < parts->count; i++) {
        if (parts->items[i] == x) {
            return true;
        }
    }
    return false;
}

static bool append_part(may_vector_t *parts, may_t part, may_t x);

static bool append_inside(may_vector_t *parts, may_t f, may_t x)
{
    bool going = true;
    if (may_kind(f) == MAY_POWER) {
        return append_part(parts, f->child[0], x) && append_part(parts, f->child[1], x);
    }
    if (may_sum_p(f)) {
        for (may_term_t t = {.of = f}; going && may_antidiff_step_term(&t);) {
            going = may_antidiff_append_varying(parts, t.monomial, x);
        }
    } else if (may_is_product(f)) {
        for (may_factor_t p = {.of = f}; going && may_antidiff_step_factor(&p);) {
            going = append_part(parts, may_power_node(p.base, p.exponent), x);
        }
    } else if (may_kind(f) == MAY_FUNCTION || may_is(f, MAY_NODE_PARTIAL)) {
        const may_t call = may_is(f, MAY_NODE_PARTIAL) ? f->child[0] : f;
        for (size_t i = may_is(call, MAY_NODE_CALL); going && i < call->count; i++) {
            going = !may_is_operand(call->child[i]) || append_part(parts, call->child[i], x);
        }
    }
    return going;
}

static bool append_part(may_vector_t *parts, may_t part, may_t x)
{
    return part != NULL && (!may_query_depends(part, x) || is_among(parts, part) ||
                            (may_vector_push(parts, part) && append_inside(parts, part, x)));
}

bool may_antidiff_append_varying(may_vector_t *parts, may_t f, may_t x)
{
    return may_sum_p(f) || may_kind(f) == MAY_PRODUCT ? append_inside(parts, f, x)
                                                      : append_part(parts, f, x);
}

/* ---- Polynomials and rational functions ---- */

int may_antidiff_read_polynomial(may_t *coefficients, int highest, may_t f, may_t x)
{
    const may_form_t form = may_query_form_in(f, x);
    if (!form.polynomial || form.degree > highest || may_antidiff_if_light(f) == NULL) {
        return -1;
    }
    for (int i = 0; i <= highest; i++) {
        coefficients[i] = MAY_ZERO;
    }
    may_vector_t pairs;
    may_vector_init(&pairs);
    int degree = -1;
    const bool read = may_append_coefficients(&pairs, f, x);
    for (size_t i = 0; read && i < pairs.count; i += 2) {
        degree = (int)may_small_value(pairs.items[i]);
        coefficients[degree] = pairs.items[i + 1];
    }
    may_vector_clear(&pairs);
    return degree >= 0 && may_query_is_nonzero(coefficients[degree]) ? degree : -1;
}

may_t may_antidiff_slope(may_t f, may_t x)
{
    if (f == x) {
        return MAY_ONE;
    }
    const may_form_t form = may_query_form_in(f, x);
    const may_t slope = form.polynomial && form.degree == 1 ? may_diff(f, x) : NULL;
    return may_query_is_nonzero(slope) ? slope : NULL;
}

/* ---- Constants ---- */

may_t may_antidiff_if_light(may_t x)
{
    return x != NULL && may_query_swell_in_exponentials(x) <= LIGHT_SWELL ? x : NULL;
}

may_t may_antidiff_shorter(may_t a, may_t b)
{
    return a == NULL || (b != NULL && b != a && may_query_size(b) < may_query_size(a)) ? b : a;
}
