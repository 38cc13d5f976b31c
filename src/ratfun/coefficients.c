/* degree, ldegree, coeff and collect. A coefficient that the zero test shows to be zero is none. */
#include "basic/basic.h"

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
    x = may_expand(x);
    if (x != NULL && !lowest && may_is_laurent_polynomial(x)) {
        return may_keep(mark, may_formal_degree(x, variable));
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

may_t may_coeff(may_t x, may_t variable, may_t exponent)
{
    may_mark_t mark;
    may_mark(mark);
    const may_t coefficient = may_formal_coefficient(x, variable, exponent);
    const bool hidden =
        coefficient != NULL && !may_is_number(coefficient) && is_proved_zero(coefficient);
    return may_keep(mark, hidden ? MAY_ZERO : coefficient);
}

may_t may_collect(may_t x, may_t variable)
{
    may_mark_t mark;
    may_mark(mark);
    may_vector_t pairs;
    may_vector_init(&pairs);
    may_adder_t adder;
    may_adder_init(&adder);
    adder.failed = !may_append_cofactors(&pairs, may_expand(x), variable);
    variable = adder.failed ? NULL : may_expand_exactly(variable);
    for (size_t i = 0; i < pairs.count && !adder.failed; i += 2) {
        const may_t coefficient = pairs.items[i + 1];
        if (may_is_number(coefficient) || !is_proved_zero(coefficient)) {
            may_adder_push(&adder, MAY_ONE,
                           may_mul(coefficient, may_pow(variable, pairs.items[i])));
        }
    }
    may_vector_clear(&pairs);
    return may_keep(mark, may_adder_finish(&adder));
}
