/* Short Laurent polynomials in numbered variables, whose coefficients are any constants.
 *
 * They are immutable, and live until their store is cleared; the coefficients live on the stack.
 * Once an operation has failed the store says so, and every later one gives zero. */
#ifndef MAY_CALCULUS_INTEGRAL_RISCH_LAURENT_H
#define MAY_CALCULUS_INTEGRAL_RISCH_LAURENT_H

#include "calculus/integral/integral.h"

enum {
    MAY_LAURENT_VARIABLES = 32,
    MAY_LAURENT_EXPONENT = 4000 /* at most, in size; so a few of them add up without overflow */
};

typedef struct {
    int16_t of[MAY_LAURENT_VARIABLES];
} may_powers_t;

typedef struct {
    may_powers_t powers;
    may_t coefficient;
} may_laurent_term_t;

/* The terms have distinct powers, in rising lexicographic order. */
typedef struct {
    const may_laurent_term_t *terms;
    size_t count;
} may_laurent_t;

#define MAY_LAURENT_ZERO ((may_laurent_t){NULL, 0})

/* It starts zeroed. */
typedef struct {
    struct may_store_block *blocks;
    size_t bytes;
    bool failed;
} may_store_t;

void *may_risch_store_allocate(may_store_t *store, size_t count, size_t size);
void may_risch_store_clear(may_store_t *store);

/* Fails the store with an error that may be forgiven, unless it has failed before. */
may_laurent_t may_risch_store_give_up(may_store_t *store);

/* a + times * b. */
static inline may_powers_t may_risch_powers_add(const may_powers_t *a, int times,
                                                const may_powers_t *b)
{
    may_powers_t sum;
    for (size_t v = 0; v < MAY_LAURENT_VARIABLES; v++) {
        sum.of[v] = (int16_t)(a->of[v] + times * b->of[v]);
    }
    return sum;
}

static inline bool may_risch_powers_equal(const may_powers_t *a, const may_powers_t *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

extern const may_powers_t may_risch_no_powers;

static inline may_powers_t may_risch_one_power(size_t variable, int exponent)
{
    may_powers_t powers = {{0}};
    powers.of[variable] = (int16_t)exponent;
    return powers;
}

may_laurent_t may_laurent_term(may_store_t *store, may_t coefficient, may_powers_t powers);

/* Of terms in any order, which lie in the store and are spent. */
may_laurent_t may_laurent_of(may_store_t *store, may_laurent_term_t *terms, size_t count);

may_laurent_t may_laurent_sum(may_store_t *store, size_t count, const may_laurent_t *operands);
may_laurent_t may_laurent_mul(may_store_t *store, may_laurent_t a, may_laurent_t b);
may_laurent_t may_laurent_pow(may_store_t *store, may_laurent_t a, int64_t natural);

static inline may_laurent_t may_laurent_add(may_store_t *store, may_laurent_t a, may_laurent_t b)
{
    return may_laurent_sum(store, 2, (const may_laurent_t[]){a, b});
}

/* a times one term. */
may_laurent_t may_laurent_scale(may_store_t *store, may_laurent_t a, may_t coefficient,
                                may_powers_t powers);

/* a times variable^shift, which then has no negative power of that, with a value in its place. */
may_laurent_t may_laurent_replace(may_store_t *store, may_laurent_t a, size_t variable, int shift,
                                  may_laurent_t value);

/* Completes the square: the constant c with a = c root^2 + rest, for a nonzero a; or MAY_STAYS. */
may_t may_laurent_square(may_laurent_t *root, may_laurent_t *rest, may_store_t *store,
                         may_laurent_t a);

may_t may_laurent_coefficient(may_laurent_t a, const may_powers_t *powers);

/* The constant c with a = c b, for nonzero polynomials; or MAY_STAYS. */
may_t may_laurent_ratio(may_laurent_t a, may_laurent_t b);

/* Widens the bounds to hold the powers of a. */
void may_laurent_bounds(may_powers_t *lowest, may_powers_t *highest, may_laurent_t a);

#endif
