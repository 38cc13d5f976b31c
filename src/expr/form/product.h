/* Products and powers. A term is a number times a monomial; a monomial is 1, a base, or a
 * MAY_NODE_MONOMIAL of (base, exponent) pairs.
 *
 * In canonical form:
 *   - bases rise and are distinct, but that a number may stand once with a rational exponent and
 *     once, before it, with another;
 *   - no base with an integer exponent is a product or a number;
 *   - an exact number's exponent has a constant term whose real part is in [0, 1);
 *   - an exponent is never a number times a sum;
 *   - -1 times a sum is that sum negated; other numbers stay in front of a sum. */
#ifndef MAY_EXPR_FORM_PRODUCT_H
#define MAY_EXPR_FORM_PRODUCT_H

#include <string.h>

#include "node/container.h"

typedef struct {
    const may_t *items;
    size_t count; /* of pairs */
} may_pairs_t;

static inline may_pairs_t may_pairs_in(const may_vector_t *vector)
{
    return (may_pairs_t){vector->items, vector->count / 2};
}

static inline may_t may_coefficient_of(may_t term)
{
    return may_is_number(term) ? term : may_is(term, MAY_NODE_SCALED) ? term->child[0] : MAY_ONE;
}

static inline may_t may_monomial_of(may_t term)
{
    return may_is_number(term) ? MAY_ONE : may_is(term, MAY_NODE_SCALED) ? term->child[1] : term;
}

/* 1 for inf, -1 for -inf, and 0 for anything else, NULL too. */
int may_infinite_sign(may_t x);

/* The pairs of a monomial; those of a lone base are put in `spare`. */
static inline may_pairs_t may_factors_of(may_t monomial, may_t spare[2])
{
    if (may_is(monomial, MAY_NODE_MONOMIAL)) {
        return (may_pairs_t){monomial->child, monomial->count / 2};
    }
    spare[0] = monomial;
    spare[1] = MAY_ONE;
    return (may_pairs_t){spare, monomial != MAY_ONE};
}

/* 0 if the term has no such factor. */
static inline may_t may_exponent_in(may_t term, may_t base)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(term), spare);
    for (size_t i = 0; i < 2 * factors.count; i += 2) {
        if (factors.items[i] == base) {
            return factors.items[i + 1];
        }
    }
    return MAY_ZERO;
}

/* The sum of the real exponents of the bases that hold a symbol. It only orders terms. */
static inline double may_term_degree(may_t monomial)
{
    double degree = may_symbols(monomial) != 0;
    if (may_is(monomial, MAY_NODE_MONOMIAL)) {
        memcpy(&degree, may_words(monomial), sizeof degree);
    }
    return degree;
}

/* The monomial of pairs that are canonical as they stand. */
may_t may_monomial(may_pairs_t pairs);

static inline may_t may_power_node(may_t base, may_t exponent)
{
    return may_monomial((may_pairs_t){(const may_t[]){base, exponent}, 1});
}

/* The product of two short canonical lists of pairs, where no rule applies but to merge them and
 * add the integer exponents of a base; or else MAY_STAYS. Either may have pairs with exponent 0. */
may_t may_merged_monomial(may_pairs_t a, may_pairs_t b);

/* Returns the factors with symbols, and multiplies *constant by the others. */
may_t may_take_constants(may_t *constant, may_t monomial);

/* number * monomial. */
may_t may_scaled(may_t number, may_t monomial);

/* A product in the making. A failed push shows in the result, and finishing frees it. */
typedef struct {
    may_vector_t numbers;
    may_vector_t pairs;
    may_vector_t radicals; /* pairs of two rationals */
    may_t series;          /* the product of those pushed, or NULL */
    bool raw_radicals;     /* they are not those of one canonical monomial */
    bool infinite;
    bool failed;
} may_product_t;

void may_product_init(may_product_t *product);
void may_product_push(may_product_t *product, may_t factor);
void may_product_push_power(may_product_t *product, may_t base, may_t exponent);
void may_product_push_divisor(may_product_t *product, may_t divisor);
may_t may_product_finish(may_product_t *product);

/* ---- Among the files that make products ---- */

/* Adds a pair to which no rule of power.c applies. */
void may_product_push_pair(may_product_t *product, may_t base, may_t exponent);

/* Makes the radicals canonical, and moves what comes out of them to the numbers. */
bool may_settle_radicals(may_product_t *product);

/* A power with an infinite base or exponent, or MAY_STAYS. */
may_t may_infinite_power(may_t base, may_t exponent);

/* The number that stands for all positive multiples of this one, before inf. */
may_t may_direction(may_t number);

/* Moves the real constants of known sign out of a product that has the factor inf. */
void may_absorb_constants(may_product_t *product);

/* Multiplies out integer powers of ROOTOFs and of algebraic sums. A later layer sets it, before it
 * makes the first ROOTOF. */
extern _Atomic(may_t (*)(may_pairs_t factors)) may_algebraic_product_hook;

#endif
