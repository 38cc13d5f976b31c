/* SPELT terms, which list their own generators, and have any numbers as coefficients.
 *
 * A packed term has a field for each generator of its ring, and shares one denominator with all
 * others. These terms cost only their own size, but a product has to visit every pair of them. So
 * they serve where few pairs meet, and the result will be a listed sum anyway. */
#ifndef MAY_EXPR_PACKED_SPELT_H
#define MAY_EXPR_PACKED_SPELT_H

#include "expr/packed/ring.h"

typedef struct {
    uint32_t generator;
    int32_t exponent; /* not 0 */
} may_spelt_factor_t;

typedef struct {
    size_t begin; /* of its factors, whose generators rise */
    may_t number;
} may_spelt_term_t;

/* It starts as {0}. Terms come in any order, and may repeat. Their numbers are not kept alive. */
typedef struct {
    size_t length;
    may_spelt_term_t *terms; /* one more ends the factors of the last */
    may_spelt_factor_t *factors;
    size_t term_capacity;
    size_t factor_capacity;
    bool overflowed; /* a term did not fit, and is missing */
} may_spelt_t;

void may_spelt_clear(may_spelt_t *spelt);

/* Shows each term of x, with places in a closed ring that has gathered it. */
typedef bool may_term_visitor_t(const may_packed_factor_t *factors, size_t count, may_t number,
                                void *data);
bool may_visit_terms(may_ring_t *ring, may_t x, may_term_visitor_t *visit, void *data);

/* Appends a term to a may_spelt_t. The factors are in distinct generators, in any order. */
may_term_visitor_t may_spelt_push;

/* Puts places[v] for each generator v. */
void may_spelt_renumber(may_spelt_t *spelt, const uint32_t *places);

/* These two take generators that are in order, and of which those that occur do not interact. No
 * sum may get a positive exponent. They give MAY_STAYS if an operand has overflowed. */

/* The product; or MAY_STAYS if it seems to have more than `most_pairs` pairs for each term. */
may_t may_spelt_product(const may_vector_t *generators, const may_spelt_t *a, const may_spelt_t *b,
                        double most_pairs);

/* The sum of the terms, times a number. Its generators may interact, if no term shows that. */
may_t may_spelt_sum(const may_vector_t *generators, const may_spelt_t *a, may_t number);

#endif
