/* Fractions of a ring's polynomials (ratfun.h). An output may be an operand, and is still to be
 * cleared after failure.
 *
 * A denominator stays powers over a coprime basis. A sum then needs gcds only of the bases, which
 * are short, and can cancel only a base that both operands have to the same power (Henrici 1956).
 * Those gcds are over the integers. So under a modulus, or with theta, reducing may leave common
 * factors, until may_fraction_cancel takes them out. */
#ifndef MAY_RATFUN_FRACTION_H
#define MAY_RATFUN_FRACTION_H

#include "poly/factor/factor.h"
#include "ratfun/basis.h"

typedef struct may_ratfun may_ratfun_t;

/* Only fraction.c and this header see the fields. It may be moved by assignment. */
typedef struct {
    may_poly_t above;
    may_poly_t term; /* the number and the monomial below */
    may_basis_t basis;
} may_fraction_t;

/* Each list ends with NULL. They start as 0. */
void may_fraction_inits(const may_ratfun_t *ring, ...) __attribute__((sentinel));
void may_fraction_clears(may_fraction_t *first, ...) __attribute__((sentinel));

/* ---- Parts ---- */

static inline const may_poly_t *may_fraction_above(const may_fraction_t *a)
{
    return &a->above;
}

/* Those of the numerator. */
static inline size_t may_fraction_terms(const may_fraction_t *a)
{
    return a->above.length;
}

/* The expanded denominator. It may be borrowed from the fraction. */
bool may_fraction_below(may_poly_t *out, const may_fraction_t *a, const may_ratfun_t *ring);

/* Whether the denominator is one term, an integer, or 1. */
static inline bool may_fraction_has_term_below(const may_fraction_t *a)
{
    return a->basis.count == 0;
}

static inline bool may_fraction_has_number_below(const may_fraction_t *a)
{
    return a->basis.count == 0 && may_poly_degree(&a->term) == 0;
}

static inline bool may_fraction_is_whole(const may_fraction_t *a)
{
    return a->basis.count == 0 && may_poly_is_one(&a->term);
}

/* Of the denominator. */
uint64_t may_fraction_degree_below(const may_fraction_t *a, uint32_t variable);

/* Fills an empty list with the denominator's irreducible factors, without expanding it. */
bool may_fraction_factor_below(may_factors_t *out, const may_fraction_t *a,
                               const may_poly_domain_t *domain);

/* ---- Making ---- */

void may_fraction_set_zero(may_fraction_t *out, const may_ratfun_t *ring);
bool may_fraction_set(may_fraction_t *out, const may_fraction_t *a, const may_ratfun_t *ring);
bool may_fraction_set_poly(may_fraction_t *out, const may_poly_t *a, const may_ratfun_t *ring);
bool may_fraction_set_si(may_fraction_t *out, int64_t above, int64_t below,
                         const may_ratfun_t *ring);

/* It takes and reduces both, also when it fails, and the term is positive. What they borrow has to
 * outlast the fraction. */
bool may_fraction_take(may_fraction_t *out, may_poly_t *above, may_poly_t *term,
                       const may_ratfun_t *ring);

/* above / below, and above over a's denominator. Both are cancelled. */
bool may_fraction_of(may_fraction_t *out, const may_poly_t *above, const may_poly_t *below,
                     const may_ratfun_t *ring);
bool may_fraction_over(may_fraction_t *out, const may_poly_t *above, const may_fraction_t *a,
                       const may_ratfun_t *ring);

/* ---- Arithmetic ---- */

bool may_fraction_negate(may_fraction_t *a, const may_ratfun_t *ring);
bool may_fraction_add(may_fraction_t *out, const may_fraction_t *a, const may_fraction_t *b,
                      const may_ratfun_t *ring);
bool may_fraction_mul(may_fraction_t *out, const may_fraction_t *a, const may_fraction_t *b,
                      const may_ratfun_t *ring);
bool may_fraction_div(may_fraction_t *out, const may_fraction_t *a, const may_fraction_t *b,
                      const may_ratfun_t *ring);
bool may_fraction_pow(may_fraction_t *out, const may_fraction_t *a, int64_t exponent,
                      const may_ratfun_t *ring);

/* Lowest terms, with the denominator normalised. */
bool may_fraction_cancel(may_fraction_t *a, const may_ratfun_t *ring);

#endif
