/* min and max. Several operands make a chain min(a, min(b, c)) that rises in the order of nodes.
 * An operand is left out if another differs from it by a constant, and is proved to beat it. */
#include "expr/assume/facts.h"
#include "expr/form/sum.h"
#include "expr/number/number.h"

/* The sign of the multiple of inf that x is, or 0. */
static int infinite_side(may_t x)
{
    return may_is_tagged(may_monomial_of(x), MAY_NODE_CONSTANT, MAY_TAG_INF)
               ? may_number_sign(may_real_part(may_coefficient_of(x)))
               : 0;
}

static bool check_real(may_function_id_t id, may_t x)
{
    const bool unbounded = may_is_tagged(may_monomial_of(x), MAY_NODE_CONSTANT, MAY_TAG_INF);
    const may_t value = unbounded ? may_coefficient_of(x) : x;
    may_complex_t parts = {0, 0};
    const bool unreal =
        may_is(value, MAY_NODE_COMPLEX) ||
        (!may_has(value, MAY_FLAG_REAL) && may_constant_value(&parts, value) && parts.imag != 0);
    return !unreal || MAY_FAIL(MAY_ERROR_ARGUMENT, "%s takes real values", may_functions[id].name);
}

/* The sign of a - b; where they may be equal, either one. */
static may_sign_t compare(may_t a, may_t b)
{
    if (may_is_real_number(a) && may_is_real_number(b)) {
        const int order = may_number_compare(a, b);
        return (may_sign_t)((order > 0) - (order < 0));
    }
    if (a == b || may_has(a, MAY_FLAG_INFINITE) || may_has(b, MAY_FLAG_INFINITE)) {
        const int lead = infinite_side(a) - infinite_side(b);
        return a == b      ? MAY_SIGN_ZERO
               : lead != 0 ? (may_sign_t)((lead > 0) - (lead < 0))
                           : MAY_SIGN_UNKNOWN;
    }
    const bool assumed = may_has(a, MAY_FLAG_ASSUMED) || may_has(b, MAY_FLAG_ASSUMED);
    if (may_symbols(a) != may_symbols(b) && !assumed) {
        return MAY_SIGN_UNKNOWN;
    }
    may_mark_t mark;
    may_mark(mark);
    const may_t lead = may_sub(a, b);
    const may_sign_t sign = may_assumed(lead, MAY_IS_NONNEGATIVE)   ? MAY_SIGN_POSITIVE
                            : may_assumed(lead, MAY_IS_NONPOSITIVE) ? MAY_SIGN_NEGATIVE
                                                                    : may_constant_sign(lead);
    may_release(mark);
    return sign;
}

/* Appends the pairs (operand, 1) of a chain. */
static bool append_chain(may_vector_t *pairs, may_function_id_t id, may_t x)
{
    for (; may_is_call_of(x, id); x = x->child[1]) {
        if (!may_vector_push_pair(pairs, x->child[0], MAY_ONE)) {
            return false;
        }
    }
    return check_real(id, x) && may_vector_push_pair(pairs, x, MAY_ONE);
}

/* Marks with 0 the operands that one in the other chain beats. Of two equal ones the first in order
 * wins, so that the order of the arguments does not show. */
static void strike_out(may_t *items, size_t middle, size_t end, may_sign_t winning)
{
    for (size_t i = 0; i < middle; i += 2) {
        for (size_t j = middle; j < end && items[i + 1] == MAY_ONE; j += 2) {
            const may_sign_t sign =
                items[j + 1] == MAY_ONE ? compare(items[i], items[j]) : MAY_SIGN_UNKNOWN;
            if (sign != MAY_SIGN_UNKNOWN) {
                const bool wins =
                    sign == MAY_SIGN_ZERO ? may_order(items[i], items[j]) < 0 : sign == winning;
                items[(wins ? j : i) + 1] = MAY_ZERO;
            }
        }
    }
}

static may_t extremum(may_function_id_t id, const may_t *arguments, may_sign_t winning)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = append_chain(&pairs, id, arguments[0]);
    const size_t middle = pairs.count;
    going = going && append_chain(&pairs, id, arguments[1]);
    if (going) {
        strike_out(pairs.items, middle, pairs.count, winning);
    }
    may_t chain =
        going && may_sort_pairs(pairs.items, pairs.count / 2, may_order) ? MAY_STAYS : NULL;
    for (size_t i = pairs.count; i > 0 && chain != NULL; i -= 2) {
        const may_t operand = pairs.items[i - 2];
        if (pairs.items[i - 1] == MAY_ONE) {
            chain = chain == MAY_STAYS ? operand
                                       : may_function_node(id, (const may_t[]){operand, chain});
        }
    }
    may_vector_clear(&pairs);
    return chain;
}

MAY_SIMPLIFIER(min)
{
    return extremum(MAY_FUNCTION_MIN, arguments, MAY_SIGN_NEGATIVE);
}

MAY_SIMPLIFIER(max)
{
    return extremum(MAY_FUNCTION_MAX, arguments, MAY_SIGN_POSITIVE);
}
