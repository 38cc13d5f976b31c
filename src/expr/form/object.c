/* Arithmetic with objects, which act as the coefficients of terms. */
#include "expr/form/sum.h"
#include "expr/function/extension.h"
#include "expr/number/number.h"

/* What a type's arithmetic gives is an object or a number. */
static may_t checked(const may_extension_t *type, may_t value)
{
    return value == NULL || (value != MAY_STAYS && (may_is_number(value) || may_is_object(value)))
               ? value
               : may_error_set(MAY_ERROR_ARGUMENT, "arithmetic on %s gives an object or a number",
                               type->name);
}

/* Each operand is an object or a number. */
static may_t operate(bool multiply, may_t a, may_t b)
{
    if (a == NULL || b == NULL) {
        return NULL;
    }
    if (may_is_number(a)) {
        return !may_is_number(b) ? operate(multiply, b, a)
               : multiply        ? may_number_mul(a, b)
                                 : may_number_add(a, b);
    }
    const may_extension_t *type = may_extension_of(a);
    if (!may_is_number(b) && b->child[0] != a->child[0]) {
        return may_error_set(MAY_ERROR_ARGUMENT, "%s and %s do not combine", type->name,
                             may_get_name(b));
    }
    return b == (multiply ? MAY_ONE : MAY_ZERO)
               ? a
               : checked(type, (multiply ? type->mul : type->add)(a, b, type->data));
}

static may_t object_power(may_t object, may_t exponent)
{
    const may_extension_t *type = may_extension_of(object);
    if (may_number_sign(exponent) < 0) {
        object = type->inverse != NULL
                     ? checked(type, type->inverse(object, type->data))
                     : may_error_set(MAY_ERROR_DIVISION, "%s has no inverse", type->name);
        exponent = may_number_neg(exponent);
    }
    if (object == NULL || exponent == NULL) {
        return NULL;
    }
    may_integer_view_t view;
    mpz_srcptr bits = may_view_integer(&view, exponent);
    may_mark_t mark;
    may_mark(mark);
    may_t power = object;
    for (size_t bit = mpz_sizeinbase(bits, 2) - 1; bit-- > 0 && power != NULL;) {
        power = operate(true, power, power);
        power = may_keep(mark, mpz_tstbit(bits, bit) ? operate(true, power, object) : power);
    }
    return power;
}

/* Sets parts to the monomial of the other factors, and the object or number that multiplies it. */
static bool split_term(may_t parts[2], may_t number, may_pairs_t factors)
{
    may_vector_t others;
    may_vector_init(&others);
    bool going = true;
    for (size_t i = 0; going && i < 2 * factors.count; i += 2) {
        if (may_is_object(factors.items[i]) && may_is(factors.items[i + 1], MAY_NODE_INTEGER)) {
            number = operate(true, number, object_power(factors.items[i], factors.items[i + 1]));
        } else {
            going = may_vector_append(&others, 2, factors.items + i);
        }
    }
    parts[0] = going ? may_monomial(may_pairs_in(&others)) : NULL;
    parts[1] = number;
    may_vector_clear(&others);
    return parts[0] != NULL && parts[1] != NULL;
}

static may_t join_term(const may_t parts[2])
{
    if (may_is_number(parts[1])) {
        return may_scaled(parts[1], parts[0]);
    }
    may_t spare[2];
    const may_pairs_t others = may_factors_of(parts[0], spare);
    may_vector_t pairs;
    may_vector_init(&pairs);
    const may_t term = may_vector_append(&pairs, 2 * others.count, others.items) &&
                               may_vector_push_pair(&pairs, parts[1], MAY_ONE) &&
                               may_sort_pairs(pairs.items, pairs.count / 2, may_order)
                           ? may_monomial(may_pairs_in(&pairs))
                           : NULL;
    may_vector_clear(&pairs);
    return term;
}

may_t may_object_term(may_t number, may_pairs_t factors)
{
    may_t parts[2];
    return split_term(parts, number, factors) ? join_term(parts) : NULL;
}

/* Replaces the sorted (monomial, object or number) pairs by the terms of their sum. */
static bool add_like_terms(may_vector_t *pairs, bool *objects)
{
    may_t *const items = pairs->items;
    size_t kept = 0;
    for (size_t i = 0, end = 0; i < pairs->count; i = end) {
        may_t parts[2] = {items[i], MAY_ZERO};
        for (end = i; end < pairs->count && items[end] == parts[0]; end += 2) {
            parts[1] = operate(false, parts[1], items[end + 1]);
        }
        const bool object = parts[1] != NULL && !may_is_number(parts[1]);
        items[kept] = object ? join_term(parts) : parts[0];
        items[kept + 1] = object ? MAY_ONE : parts[1];
        if (items[kept] == NULL || parts[1] == NULL) {
            return false;
        }
        *objects |= object;
        kept += may_is_zero(parts[1]) ? 0 : 2;
    }
    pairs->count = kept;
    return true;
}

may_t may_object_sum(may_pairs_t terms)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = true;
    for (size_t i = 0; going && i < 2 * terms.count; i += 2) {
        may_t parts[2];
        may_t spare[2];
        going = split_term(parts, terms.items[i + 1], may_factors_of(terms.items[i], spare)) &&
                may_vector_push_pair(&pairs, parts[0], parts[1]);
    }
    bool objects = false;
    going =
        going && may_sort_terms(pairs.items, pairs.count / 2) && add_like_terms(&pairs, &objects);
    /* An object that has become a number may leave a number times a sum, or a sum to be packed. */
    bool settled = objects;
    for (size_t i = 0; going && i < pairs.count; i += 2) {
        settled = settled && !may_is_sum(pairs.items[i]);
    }
    may_t sum = NULL;
    if (going && settled) {
        sum = may_sort_terms(pairs.items, pairs.count / 2) ? may_listed_sum(may_pairs_in(&pairs))
                                                           : NULL;
    } else if (going) {
        may_adder_t adder;
        may_adder_init(&adder);
        for (size_t i = 0; i < pairs.count; i += 2) {
            may_adder_push(&adder, pairs.items[i + 1], pairs.items[i]);
        }
        sum = may_adder_finish(&adder);
    }
    may_vector_clear(&pairs);
    return sum;
}
