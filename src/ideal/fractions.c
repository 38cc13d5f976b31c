/* Division of polynomials whose coefficients are fractions, on expressions. A polynomial is read as
 * pairs of a monomial and its coefficient. */
#include "ideal/ideal.h"

typedef struct {
    may_t variables;
    size_t eliminated;
} order_t;

static int64_t exponent_of(const order_t *order, may_t monomial, size_t variable)
{
    return may_small_value(may_exponent_in(monomial, order->variables->child[variable]));
}

static int compare(const order_t *order, may_t a, may_t b)
{
    const size_t count = order->variables->count;
    for (size_t begin = 0, end; begin < count; begin = end) {
        end = order->eliminated == MAY_IDEAL_LEX ? begin + 1
              : begin < order->eliminated        ? order->eliminated
                                                 : count;
        int64_t excess = 0;
        int64_t last = 0;
        for (size_t v = begin; v < end; v++) {
            const int64_t difference = exponent_of(order, a, v) - exponent_of(order, b, v);
            excess += difference;
            last = difference != 0 ? difference : last;
        }
        if (last != 0) {
            return (excess != 0 ? excess > 0 : last < 0) ? 1 : -1;
        }
    }
    return 0;
}

static bool divides(const order_t *order, may_t a, may_t b)
{
    size_t v = 0;
    while (v < order->variables->count && exponent_of(order, a, v) <= exponent_of(order, b, v)) {
        v++;
    }
    return v == order->variables->count;
}

static size_t greatest(const order_t *order, const may_vector_t *pairs)
{
    size_t best = 0;
    for (size_t i = 2; i < pairs->count; i += 2) {
        best = compare(order, pairs->items[i], pairs->items[best]) > 0 ? i : best;
    }
    return best;
}

may_t may_ideal_leading(may_t *monomial, may_t x, may_t variables, size_t eliminated)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    may_t coefficient = NULL;
    if (may_read_monomials(&pairs, x, variables, MAY_TOLERATE_NOTHING)) {
        const size_t best = greatest(&(order_t){variables, eliminated}, &pairs);
        *monomial = pairs.items[best];
        coefficient = pairs.items[best + 1];
    }
    may_vector_clear(&pairs);
    return coefficient;
}

/* The list of the leading monomial, and then the other pairs. */
static may_t divisor_of(const order_t *order, may_t x)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    may_t list = NULL;
    if (may_read_monomials(&pairs, x, order->variables, MAY_TOLERATE_NOTHING)) {
        const size_t best = greatest(order, &pairs);
        const may_t head[] = {pairs.items[best], pairs.items[best + 1]};
        memmove(pairs.items + best, pairs.items, sizeof head);
        pairs.items[1] = head[0];
        bool going = true;
        for (size_t i = 3; going && i < pairs.count; i += 2) {
            going = (pairs.items[i] = may_normal(may_div(pairs.items[i], head[1]))) != NULL;
        }
        list = going ? may_list(pairs.count - 1, pairs.items + 1) : NULL;
    }
    may_vector_clear(&pairs);
    return list;
}

/* Adds factor * monomial * the tail of a divisor. */
static bool add_tail(may_vector_t *pairs, may_t divisor, may_t factor, may_t monomial)
{
    for (size_t t = 1; t < divisor->count; t += 2) {
        const may_t product = may_mul(monomial, divisor->child[t]);
        const may_t addend = may_mul(factor, divisor->child[t + 1]);
        if (!may_query_add_at(pairs, product, addend)) {
            return false;
        }
    }
    return true;
}

static may_t term_of(may_t coefficient, may_t monomial)
{
    const bool whole = may_number_p(may_denom(coefficient));
    return whole ? may_expand(may_mul(coefficient, monomial)) : may_mul(coefficient, monomial);
}

/* It spends the pairs. */
static may_t remainder_of(const order_t *order, may_vector_t *pairs, const may_vector_t *divisors)
{
    may_adder_t rest;
    may_adder_init(&rest);
    while (pairs->count > 0 && !rest.failed) {
        may_t *pair = pairs->items + greatest(order, pairs);
        const may_t monomial = pair[0];
        const may_t coefficient = may_normal(pair[1]);
        pairs->count -= 2;
        memmove(pair, pairs->items + pairs->count, 2 * sizeof *pair);
        if (coefficient == MAY_ZERO ||
            (may_modulus() == MAY_ZERO && may_test_zero(coefficient) == MAY_YES)) {
            continue;
        }
        size_t i = 0;
        while (i < divisors->count && !divides(order, divisors->items[i]->child[0], monomial)) {
            i++;
        }
        if (i == divisors->count) {
            may_adder_push(&rest, MAY_ONE, term_of(coefficient, monomial));
        } else {
            rest.failed =
                coefficient == NULL || !add_tail(pairs, divisors->items[i], may_neg(coefficient),
                                                 may_div(monomial, divisors->items[i]->child[0]));
        }
    }
    return may_adder_finish(&rest);
}

may_t may_ideal_divide(may_t x, may_t basis, may_t variables, size_t eliminated)
{
    const order_t order = {variables, eliminated};
    may_vector_t pairs, divisors;
    may_vector_init(&pairs);
    may_vector_init(&divisors);
    bool going = may_read_monomials(&pairs, x, variables, MAY_TOLERATE_NOTHING);
    for (size_t i = 0; going && i < basis->count; i++) {
        going = may_vector_push(&divisors, divisor_of(&order, basis->child[i]));
    }
    const may_t rest = going ? remainder_of(&order, &pairs, &divisors) : NULL;
    may_vector_clear(&pairs);
    may_vector_clear(&divisors);
    return rest;
}

/* The polynomials rise by their leading monomials, so none is divided by a later one's unless they
 * are equal. */
may_t may_ideal_interreduce(may_t basis, may_t variables, size_t eliminated, may_vector_t *provisos)
{
    const order_t order = {variables, eliminated};
    may_vector_t pairs, divisors, reduced;
    may_vector_init(&pairs);
    may_vector_init(&divisors);
    may_vector_init(&reduced);
    bool going = basis != NULL;
    for (size_t k = 0; going && k < basis->count; k++) {
        may_t monomial = NULL;
        const may_t coefficient =
            may_ideal_leading(&monomial, basis->child[k], variables, eliminated);
        size_t i = 0;
        while (coefficient != NULL && i < divisors.count &&
               !divides(&order, divisors.items[i]->child[0], monomial)) {
            i++;
        }
        if (coefficient != NULL && i < divisors.count) {
            continue;
        }
        const may_t divisor = coefficient != NULL ? divisor_of(&order, basis->child[k]) : NULL;
        going =
            divisor != NULL && (provisos == NULL || may_vector_push(provisos, coefficient)) &&
            may_vector_append(&pairs, divisor->count - 1, divisor->child + 1) &&
            may_vector_push(&reduced, may_add(monomial, remainder_of(&order, &pairs, &divisors))) &&
            may_vector_push(&divisors, divisor_of(&order, reduced.items[reduced.count - 1]));
    }
    const may_t list = going ? may_list(reduced.count, reduced.items) : NULL;
    may_vector_clear(&pairs);
    may_vector_clear(&divisors);
    may_vector_clear(&reduced);
    return list;
}
