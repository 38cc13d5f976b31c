/* Division of packed polynomials as polynomials in one of their variables. */
#ifndef MAY_POLY_DIV_DIV_H
#define MAY_POLY_DIV_DIV_H

#include "poly/div/domain.h"

enum {
    MAY_QUOTIENT_DEGREE = 1 << 22 /* at most */
};

/* scale * a = quotient * b + remainder. The scale divides lc(b)^(deg a - deg b + 1), and is 1 where
 * the division needs no fractions. What was not asked for may be left 0. */
typedef struct {
    may_poly_t quotient;
    may_poly_t remainder;
    may_poly_t scale;
} may_division_t;

typedef enum {
    MAY_WANT_QUOTIENT = 1,
    MAY_WANT_REMAINDER = 2
} may_wanted_t;

/* Under a modulus, a leading coefficient that is a number is inverted. With theta, b is normalised
 * and the variable is the main one. `wanted` has the bits of may_wanted_t. The division is cleared
 * after failure too. */
bool may_poly_pseudo_divide(may_division_t *out, unsigned wanted, const may_poly_t *a,
                            const may_poly_t *b, uint32_t variable,
                            const may_poly_domain_t *domain);
void may_division_clear(may_division_t *division);

/* The quotient that a has if b divides it, from the powers of the variable that reach b's degree.
 * MAY_NO says that b does not divide a; MAY_UNKNOWN that the quotient has outgrown `most_words`. */
bool may_poly_guess_quotient(may_poly_t *out, may_truth_t *found, const may_poly_t *a,
                             const may_poly_t *b, uint32_t variable, size_t most_words);

static inline size_t may_poly_words(const may_poly_t *a)
{
    return a->length * (a->layout.words + 1) + a->limb_count;
}

static inline bool may_poly_is_constant(const may_poly_t *a)
{
    return may_poly_degree(a) == 0;
}

#endif
