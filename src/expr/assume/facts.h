/* What is known of a value, from its form and from its symbols' assumptions.
 *
 * Facts are a set of signs and a set of sorts: those that the value may have, wherever it is
 * defined. A property of may.h, and a symbol's tag, is the complement: what it rules out. A symbol
 * whose range says more than its tag has three children: the two ends, and a set of bits
 * for which of them are open and whether it is an index.
 *
 * This is the cheap step of the ladder in query/, and the only one that constructors take. */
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
    MAY_REAL_SIGNS = 7,
    MAY_ANY_SIGN = 15,
    MAY_ANY_SORT = 240,
    MAY_ANYTHING = 255
};

/* It looks at a bounded part of x, so that constructors can ask. */
uint32_t may_facts(may_t x);

/* The same, with a far wider bound. */
uint32_t may_patient_facts(may_t x);

static inline uint32_t may_facts_of_symbol(may_t symbol)
{
    return MAY_ANYTHING & ~(uint32_t)symbol->tag;
}

static inline uint32_t may_facts_of_sign(int sign)
{
    return 1U << (1 + (sign > 0) - (sign < 0));
}

/* Those of -x, and of a sum. */
static inline uint32_t may_negated_facts(uint32_t facts)
{
    return (facts & ~(uint32_t)(MAY_BE_NEGATIVE | MAY_BE_POSITIVE)) |
           (facts & MAY_BE_NEGATIVE) << 2 | (facts & MAY_BE_POSITIVE) >> 2;
}

uint32_t may_facts_of_sum(uint32_t a, uint32_t b);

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

/* For a constant, inf, or what holds an assumption; of anything else they prove nothing. */
may_sign_t may_known_sign(may_t x);
bool may_is_known_real(may_t x);
bool may_is_known_unreal(may_t x);

/* The signs that a - b may have, where either may be infinite; 0 after an error. */
uint32_t may_signs_against(may_t a, may_t b);

/* The list of the real and the imaginary part (parts.c). `eager` splits complex symbols too. */
may_t may_both_parts(may_t x, bool eager);

/* Returns what is left of the exponent, and sets *sign so that (-1)^exponent = *sign (-1)^rest. */
may_t may_reduce_parity(may_t *sign, may_t exponent);

/* The m with monomial = pi * m, or MAY_STAYS. */
may_t may_over_pi(may_t monomial);

/* ---- Ranges (range.c) ---- */

/* The lower end and the upper one are real constants, or infinite. */
typedef struct {
    may_t ends[2];
    bool open[2];
    bool index; /* it is that of the index of an enclosing sum or product */
} may_assumed_range_t;

/* Where the real values of a symbol lie. */
may_assumed_range_t may_range_of(may_t symbol);

/* The twin with these properties, beside the symbol's own and its range. */
may_t may_assume_also(may_t symbol, uint32_t properties);

/* The twin of the symbol that has the model's assumptions. */
may_t may_assume_like(may_t symbol, may_t model);

/* The twin with the symbol's properties and this range, which lies within its own. */
may_t may_symbol_in_range(may_t symbol, may_assumed_range_t range);

/* The twin that an index is to the sums, integrals and limits in its term. No value of it is
 * generic, and a range between bounds that hold it may be empty. */
may_t may_index_twin(may_t symbol, may_t first, may_t last);
bool may_is_index(may_t x);

/* The twin for which a relation in `old`, another twin, holds too; MAY_STAYS if it is no range. */
may_t may_narrowed(may_t symbol, may_t old, may_t relation);

/* Whether the value meets the symbol's assumptions. */
may_truth_t may_admits(may_t symbol, may_t value);

/* The signs that x - constant may have, by bounds on a short sum of products of symbols. */
uint32_t may_bounded_signs(may_t x, may_t constant);

/* ---- Twins (twins.c) ---- */

/* False, with an error, if two symbols of one name are free in the values. Unless it is to look
 * `thoroughly`, it only compares the values' first few nodes, at a constant cost. */
bool may_check_twins(size_t count, const may_t *values, bool thoroughly);

/* The same for operands that may be NULL, which are the caller's to refuse. */
static inline bool may_twins_apart(size_t count, const may_t *values, bool thoroughly)
{
    bool assumed = false;
    for (size_t i = 0; i < count; i++) {
        if (values[i] == NULL) {
            return true;
        }
        assumed = assumed || may_has(values[i], MAY_FLAG_ASSUMED);
    }
    return MAY_LIKELY(!assumed) || may_check_twins(count, values, thoroughly);
}

/* False, with an error, if a symbol of the olds is not free in x, though a twin of it is. */
bool may_check_replaceable(may_t x, size_t count, const may_t *olds);

#endif
