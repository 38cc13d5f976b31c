/* The simplifications that assumptions allow. */
#include "expr/assume/facts.h"
#include "expr/form/sum.h"
#include "expr/number/number.h"

/* Term by term, so that it agrees with how a packed sum splits an exponent into generators. */
may_t may_reduce_parity(may_t *sign, may_t exponent)
{
    may_adder_t rest;
    may_adder_init(&rest);
    *sign = MAY_ONE;
    for (size_t i = 0; i < may_nterms(exponent) && !rest.failed; i++) {
        may_t term[2] = {NULL, NULL};
        rest.failed = !may_term_at(term, exponent, i);
        if (!rest.failed && may_is_rational(term[1]) && may_assumed(term[0], MAY_IS_INTEGER)) {
            const may_t whole = may_number_floor(term[1]);
            const bool odd = may_proved(whole, MAY_IS_ODD);
            const uint32_t facts = may_facts(term[0]);
            const bool settled = (facts & MAY_IS_EVEN) == 0 || (facts & MAY_IS_ODD) == 0;
            *sign = odd && (facts & MAY_IS_ODD) == 0 ? may_number_neg(*sign) : *sign;
            term[1] = may_number_add(may_number_sub(term[1], whole), MAY_SMALL(odd && !settled));
        }
        may_adder_push(&rest, term[1], term[0]);
    }
    return may_adder_finish(&rest);
}

may_t may_over_pi(may_t monomial)
{
    for (size_t i = 0; may_is(monomial, MAY_NODE_MONOMIAL) && i < monomial->count; i += 2) {
        if (may_is_tagged(monomial->child[i], MAY_NODE_CONSTANT, MAY_TAG_PI) &&
            monomial->child[i + 1] == MAY_ONE) {
            return may_div(monomial, monomial->child[i]);
        }
    }
    return MAY_STAYS;
}

/* Takes out the terms k pi in which k is an integer by assumption, and returns the sum of those k.
 */
static may_t take_half_turns(may_t *rest)
{
    const may_t x = *rest;
    may_adder_t turns;
    may_adder_init(&turns);
    for (size_t i = 0; i < may_nterms(x) && !turns.failed; i++) {
        may_t term[2];
        const may_t multiple = may_term_at(term, x, i) ? may_over_pi(term[0]) : NULL;
        const may_t times =
            multiple != MAY_STAYS && multiple != NULL ? may_mul(term[1], multiple) : multiple;
        if (times == NULL || (times != MAY_STAYS && may_assumed(times, MAY_IS_INTEGER))) {
            may_adder_push(&turns, MAY_ONE, times);
            *rest = times != NULL ? may_sub(*rest, may_scaled(term[1], term[0])) : NULL;
        }
    }
    return may_adder_finish(&turns);
}

static may_t periodic(may_function_id_t id, may_t x)
{
    x = may_distributed(x);
    may_t rest = x;
    const may_t turns = x != NULL ? take_half_turns(&rest) : NULL;
    if (turns == MAY_ZERO || turns == NULL) {
        return turns != NULL ? MAY_STAYS : NULL;
    }
    const may_t value = may_apply(id, &rest);
    return id == MAY_FUNCTION_TAN || id == MAY_FUNCTION_COT
               ? value
               : may_mul(may_pow(MAY_MINUS_ONE, turns), value);
}

/* The factors of known sign come out of abs. */
static may_t absolute(may_t x)
{
    if (may_proved(x, MAY_IS_NONNEGATIVE) || may_proved(x, MAY_IS_NONPOSITIVE)) {
        return may_proved(x, MAY_IS_NONNEGATIVE) ? x : may_neg(x);
    }
    for (size_t i = 0; may_is(x, MAY_NODE_MONOMIAL) && i < x->count; i += 2) {
        const may_t factor = may_power_node(x->child[i], x->child[i + 1]);
        if (may_assumed(factor, MAY_IS_NONNEGATIVE) || may_assumed(factor, MAY_IS_NONPOSITIVE)) {
            return may_mul(may_abs(factor), may_abs(may_div(x, factor)));
        }
    }
    return MAY_STAYS;
}

may_t may_assumed_call(may_function_id_t id, may_t x)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(x, spare);
    switch (id) {
    case MAY_FUNCTION_ABS:
        return absolute(x);
    case MAY_FUNCTION_SIGN:
        return may_proved(x, MAY_IS_POSITIVE)   ? MAY_ONE
               : may_proved(x, MAY_IS_NEGATIVE) ? MAY_MINUS_ONE
                                                : MAY_STAYS;
    case MAY_FUNCTION_ARGUMENT:
        return may_proved(x, MAY_IS_NONNEGATIVE) ? MAY_ZERO
               : may_proved(x, MAY_IS_NEGATIVE)  ? may_pi()
                                                 : MAY_STAYS;
    case MAY_FUNCTION_FLOOR:
    case MAY_FUNCTION_CEIL:
        return may_proved(x, MAY_IS_INTEGER) ? x : MAY_STAYS;
    case MAY_FUNCTION_LOG:
        return factors.count == 1 &&
                       may_is_tagged(factors.items[0], MAY_NODE_CONSTANT, MAY_TAG_E) &&
                       may_proved(factors.items[1], MAY_IS_REAL)
                   ? factors.items[1]
                   : MAY_STAYS;
    case MAY_FUNCTION_SIN:
    case MAY_FUNCTION_COS:
    case MAY_FUNCTION_TAN:
    case MAY_FUNCTION_SEC:
    case MAY_FUNCTION_CSC:
    case MAY_FUNCTION_COT:
        return periodic(id, x);
    default:
        return MAY_STAYS;
    }
}
