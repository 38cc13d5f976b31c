/* Reading an integrand: its common factors, its parts and its polynomials. */
#include "calculus/integral/heuristic/antidiff.h"
#include "ratfun/ratfun.h"

#define LIGHT_SWELL 1024.0

may_t may_antidiff_varying_terms(may_t f, may_t x)
{
    may_adder_t adder;
    may_adder_init(&adder);
    adder.failed = f == NULL;
    for (may_addend_t t = {.of = f}; may_query_next_term(&t);) {
        if (may_query_depends(t.monomial, x)) {
            may_adder_push(&adder, t.number, t.monomial);
        }
    }
    return may_adder_finish(&adder);
}

may_t may_antidiff_number_before(may_t monomial, may_t sum)
{
    for (may_addend_t t = {.of = sum}; may_query_next_term(&t);) {
        if (t.monomial == monomial) {
            return t.number;
        }
    }
    return MAY_ZERO;
}

may_t may_antidiff_spread(may_t factor, may_t sum)
{
    if (factor == NULL || !may_found(sum) || factor == MAY_ONE) {
        return factor != NULL ? sum : NULL;
    }
    return may_sum_p(sum) && !may_sum_p(may_monomial_of(factor)) ? may_times_term(sum, factor)
                                                                 : may_mul(factor, sum);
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
        for (may_factor_t p = {.of = terms.items[i]}; may_query_next_factor(&p);) {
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
    may_t content = left != MAY_ZERO ? may_ratfun_written_content(left) : MAY_ONE;
    content = content != NULL && may_looks_negative(left) ? may_neg(content) : content;
    *rest = content != MAY_ONE ? may_antidiff_spread(may_div(MAY_ONE, content), left) : left;
    return may_mul(content, bases);
}

may_t may_antidiff_primitive(may_t f)
{
    may_product_t product;
    may_product_init(&product);
    may_product_push(&product, f != NULL ? may_coefficient_of(f) : NULL);
    for (may_factor_t p = {.of = f}; may_query_next_factor(&p);) {
        if (may_sum_p(p.base) && may_integer_p(p.exponent)) {
            may_product_push_power(&product, may_antidiff_common_factor(&p.base, p.base, true),
                                   p.exponent);
        } else if (may_sum_p(p.base)) {
            const may_t content = may_ratfun_written_content(p.base);
            may_product_push_power(&product, content, p.exponent);
            p.base = may_antidiff_spread(may_div(MAY_ONE, content), p.base);
        }
        may_product_push_power(&product, p.base, p.exponent);
    }
    return may_product_finish(&product);
}

/* ---- Parts ---- */

/* A sum or a product is a part only where it is a `whole` base, exponent or argument. */
static bool append_parts(may_vector_t *parts, may_t f, may_t x, bool whole)
{
    if (!may_query_depends(f, x)) {
        return f != NULL;
    }
    const bool listed = whole || !(may_sum_p(f) || may_kind(f) == MAY_PRODUCT);
    for (size_t i = 0; listed && i < parts->count; i++) {
        if (parts->items[i] == f) {
            return true;
        }
    }
    bool going = !listed || may_vector_push(parts, f);
    if (may_sum_p(f)) {
        for (may_addend_t t = {.of = f}; going && may_query_next_term(&t);) {
            going = append_parts(parts, t.monomial, x, false);
        }
    } else if (may_kind(f) == MAY_PRODUCT) {
        for (may_factor_t p = {.of = f}; going && may_query_next_factor(&p);) {
            going = append_parts(parts, may_power_node(p.base, p.exponent), x, true);
        }
    } else if (!may_is(f, MAY_NODE_BINDER) && !may_is(f, MAY_NODE_DERIVATIVE)) {
        const may_t call = may_is(f, MAY_NODE_PARTIAL) ? f->child[0] : f;
        for (size_t i = may_is(call, MAY_NODE_CALL); going && i < may_child_count(call); i++) {
            going = !(may_is_operand(call->child[i]) || may_is_condition(call->child[i])) ||
                    append_parts(parts, call->child[i], x, true);
        }
    }
    return going;
}

may_t may_antidiff_parts(may_t f, may_t x)
{
    may_vector_t parts;
    may_vector_init(&parts);
    const may_t list =
        append_parts(&parts, f, x, false) ? may_list(parts.count, parts.items) : NULL;
    may_vector_clear(&parts);
    return list;
}

/* ---- Polynomials ---- */

int may_antidiff_read_polynomial(may_t *coefficients, int highest, may_t f, may_t x)
{
    const may_form_t form = may_query_form_in(f, x);
    if (!form.polynomial || form.degree > highest ||
        may_query_swell_in_exponentials(f) > LIGHT_SWELL) {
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

may_t may_antidiff_if_light(may_t x)
{
    return x == NULL || may_query_swell_in_exponentials(x) <= LIGHT_SWELL
               ? x
               : may_error_set(MAY_ERROR_LIMIT, "a part of the integrand is too large to expand");
}
