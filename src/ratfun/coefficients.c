/* degree, ldegree, coeff, coeffs and collect. A coefficient that the zero test shows to be zero is
 * none. */
#include "basic/shield.h"

enum {
    HIGHEST_LISTED = 10000000 /* degree */
};

static bool is_proved_zero(may_t x)
{
    return may_modulus() == MAY_ZERO ? may_test_zero(x) == MAY_YES
                                     : may_is_sum(x) && !may_is_laurent_polynomial(x) &&
                                           may_tried(may_normal(x)) == MAY_ZERO;
}

static may_t first_exponent(const may_vector_t *pairs, bool lowest)
{
    for (size_t i = 0; i < pairs->count; i += 2) {
        const may_t *pair = pairs->items + (lowest ? i : pairs->count - 2 - i);
        const may_truth_t zero = may_modulus() == MAY_ZERO ? may_test_leading(pair[1])
                                                           : (may_truth_t)is_proved_zero(pair[1]);
        if (zero != MAY_YES) {
            return zero == MAY_NO ? pair[0] : NULL;
        }
    }
    return lowest ? may_inf() : may_neg(may_inf());
}

static may_t find_degree(may_t x, may_t variable, bool lowest)
{
    may_mark_t mark;
    may_mark(mark);
    x = may_expand(may_shield_coefficients(x, variable, MAY_TOLERATE_NOTHING));
    if (x != NULL && !lowest && may_is_laurent_polynomial(x)) {
        return may_keep(mark, may_formal_degree(x, variable));
    }
    const may_t formal = !lowest && may_modulus() == MAY_ZERO && may_nterms(x) >= MAY_PACKED_TERMS
                             ? may_formal_degree(x, variable)
                             : MAY_STAYS;
    if (formal == NULL || (formal != MAY_STAYS &&
                           may_test_zero(may_formal_coefficient(x, variable, formal)) == MAY_NO)) {
        return may_keep(mark, formal);
    }
    may_vector_t pairs;
    may_vector_init(&pairs);
    const may_t degree =
        may_append_coefficients(&pairs, x, variable) ? first_exponent(&pairs, lowest) : NULL;
    may_vector_clear(&pairs);
    return may_keep(mark, degree);
}

may_t may_degree(may_t x, may_t variable)
{
    return find_degree(x, variable, false);
}

may_t may_ldegree(may_t x, may_t variable)
{
    return find_degree(x, variable, true);
}

static may_t coefficient_of_item(may_t x, void *operands)
{
    return may_coeff(x, ((const may_t *)operands)[0], ((const may_t *)operands)[1]);
}

may_t may_coeff(may_t x, may_t variable, may_t exponent)
{
    if (may_has_items(x)) {
        return may_map_items(x, coefficient_of_item, (may_t[]){variable, exponent});
    }
    may_mark_t mark;
    may_mark(mark);
    const may_t shielded = may_shield_coefficients(x, variable, MAY_TOLERATE_CALLS);
    const may_t coefficient =
        may_unshield_result(may_formal_coefficient(shielded, variable, exponent), shielded, x);
    const bool hidden =
        coefficient != NULL && !may_is_number(coefficient) && is_proved_zero(coefficient);
    return may_keep(mark, hidden ? MAY_ZERO : coefficient);
}

/* Leaves out the pairs whose coefficient is zero. */
static bool read_terms(may_vector_t *pairs, may_t x, may_t variables, may_tolerance_t tolerance)
{
    const may_t shielded = may_shield_coefficients(x, variables, tolerance);
    if (!may_read_monomials(pairs, may_expand(shielded), variables, tolerance)) {
        return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i += 2) {
        if (may_is_number(pairs->items[i + 1]) || !is_proved_zero(pairs->items[i + 1])) {
            pairs->items[kept++] = pairs->items[i];
            pairs->items[kept++] = pairs->items[i + 1];
        }
    }
    pairs->count = kept;
    if (shielded == x) {
        return true;
    }
    const may_t bare = may_unshield(may_list(kept, pairs->items), x);
    pairs->count = 0;
    return bare != NULL && may_vector_append(pairs, kept, bare->child);
}

static may_t collect_item(may_t x, void *variables)
{
    return may_collect(x, *(const may_t *)variables);
}

may_t may_collect(may_t x, may_t variable)
{
    if (may_has_items(x)) {
        return may_map_items(x, collect_item, &variable);
    }
    may_mark_t mark;
    may_mark(mark);
    may_vector_t pairs;
    may_vector_init(&pairs);
    may_adder_t adder;
    may_adder_init(&adder);
    adder.failed = !read_terms(&pairs, x, variable, MAY_TOLERATE_ANYTHING);
    for (size_t i = 0; i < pairs.count && !adder.failed; i += 2) {
        may_adder_push(&adder, MAY_ONE, may_mul(pairs.items[i + 1], pairs.items[i]));
    }
    may_vector_clear(&pairs);
    return may_keep(mark, may_adder_finish(&adder));
}

/* The terms in one variable, with each power from 0 up. */
static bool fill_in(may_vector_t *pairs, may_t variable, bool monomials)
{
    may_vector_t dense;
    may_vector_init(&dense);
    bool going = variable != NULL;
    for (size_t i = pairs->count; going && i > 0; i -= 2) {
        may_t rest = NULL;
        const may_t degree = may_take_power(&rest, pairs->items[i - 2], variable);
        going = degree != NULL &&
                (may_number_sign(degree) >= 0 ||
                 MAY_FAIL(MAY_ERROR_ARGUMENT,
                          "with negative powers, the variable goes in a list, as in [x]")) &&
                (may_number_compare(degree, MAY_SMALL(HIGHEST_LISTED)) <= 0 ||
                 MAY_FAIL(MAY_ERROR_LIMIT,
                          "above degree 10^7, the variable goes in a list, as in [x]"));
        for (int64_t k = (int64_t)dense.count / 2; going && k <= may_small_value(degree); k++) {
            going =
                may_vector_push_pair(&dense, monomials ? may_pow(variable, MAY_SMALL(k)) : MAY_ONE,
                                     MAY_SMALL(k) == degree ? pairs->items[i - 1] : MAY_ZERO);
        }
    }
    pairs->count = 0;
    going = going && may_vector_append(pairs, dense.count, dense.items);
    may_vector_clear(&dense);
    return going;
}

static bool read_all_terms(may_vector_t *pairs, may_t x)
{
    x = may_check_operand(x) ? may_expand(x) : NULL;
    return x != NULL && may_append_terms(pairs, x) &&
           may_sort_terms(pairs->items, pairs->count / 2);
}

/* The data are the variables, and which of each pair is wanted. */
static may_t list_parts(may_t x, void *data)
{
    if (may_has_items(x)) {
        return may_map_items(x, list_parts, data);
    }
    const may_t variables = ((const may_t *)data)[0];
    const size_t which = ((const may_t *)data)[1] == MAY_ONE;
    may_mark_t mark;
    may_mark(mark);
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool read = may_list_p(variables) && variables->count == 0
                    ? read_all_terms(&pairs, x)
                    : read_terms(&pairs, x, variables, MAY_TOLERATE_CALLS);
    read = read &&
           (may_list_p(variables) || fill_in(&pairs, may_expand_exactly(variables), which == 0));
    for (size_t i = 0; i < pairs.count / 2; i++) {
        pairs.items[i] = pairs.items[2 * i + which];
    }
    const may_t list = read ? may_list(pairs.count / 2, pairs.items) : NULL;
    may_vector_clear(&pairs);
    return may_keep(mark, list);
}

may_t may_monomials(may_t x, may_t variables)
{
    return list_parts(x, (may_t[]){variables, MAY_ZERO});
}

may_t may_coeffs(may_t x, may_t variables)
{
    return list_parts(x, (may_t[]){variables, MAY_ONE});
}
