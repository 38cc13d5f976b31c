/* What is known of a value, from its form and from its symbols' assumptions.
 *
 * Facts are a set of signs and a set of sorts: those that the value may have, wherever it is
 * defined. A property of may.h, and a symbol's tag, is the complement: what it rules out. */
#ifndef MAY_EXPR_ASSUME_FACTS_H
#define MAY_EXPR_ASSUME_FACTS_H

#include "expr/function/function.h"

enum {
    MAY_BE_NEGATIVE = 1,
    MAY_BE_ZERO = 2,
    MAY_BE_POSITIVE = 4,
    MAY_BE_UNREAL = 8,
    MAY_BE_EVEN = 16,
    MAY_BE_ODD = 32,
    MAY_BE_FRACTION = 64,
    MAY_BE_IRRATIONAL = 128, /* or not real */
    MAY_ANY_SIGN = 15,
    MAY_ANY_SORT = 240,
    MAY_ANYTHING = 255
};

/* It looks at a bounded part of x, so that constructors can ask. */
uint32_t may_facts(may_t x);

/* Without the signs and sorts that cannot go together; 0 if nothing is left. */
uint32_t may_consistent(uint32_t facts);

/* Whether the properties are proved. It is false for NULL. */
static inline bool may_proved(may_t x, uint32_t properties)
{
    return x != NULL && (may_facts(x) & properties) == 0;
}

/* The same, but quickly false unless x holds an assumption. */
static inline bool may_assumed(may_t x, uint32_t properties)
{
    return x != NULL && may_has(x, MAY_FLAG_ASSUMED) && may_proved(x, properties);
}

/* The list of the real and the imaginary part (parts.c). `eager` splits complex symbols too. */
may_t may_both_parts(may_t x, bool eager);

/* ---- Rules for operands that hold an assumption (assumed.c) ---- */

/* The function's simpler form, or MAY_STAYS. */
may_t may_assumed_call(may_function_id_t id, may_t x);

/* Returns what is left of the exponent, and sets *sign so that (-1)^exponent = *sign (-1)^rest. */
may_t may_reduce_parity(may_t *sign, may_t exponent);

/* The m with monomial = pi * m, or MAY_STAYS. */
may_t may_over_pi(may_t monomial);

#endif
