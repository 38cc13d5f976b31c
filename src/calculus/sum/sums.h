/* What the files of sums and products share.
 *
 * A closed form is the sum wherever the bounds are integers in order and both have a value.
 * Parameters are generic, and what a method divides by is a proviso (problem.h). */
#ifndef MAY_CALCULUS_SUM_SUMS_H
#define MAY_CALCULUS_SUM_SUMS_H

#include "calculus/calculus.h"

enum {
    MAY_LONGEST_SHIFT = 64 /* of an index, that is made up for term by term */
};

/* The first bound is finite, and the last may be inf. */
typedef struct {
    may_t k;
    may_t first;
    may_t last;
    may_bag_t *provisos;
} may_range_t;

static inline bool may_sum_is_endless(const may_range_t *range)
{
    return may_infinite_sign(range->last) > 0;
}

static inline may_t may_sum_shifted(may_t x, may_t k, may_t shift)
{
    return may_replace(x, k, may_add(k, shift));
}

/* ---- ranges.c ---- */

/* Whether x is an integer of at most this size; it is then put in *out. */
bool may_sum_is_short_integer(int64_t *out, may_t x, int64_t longest);

/* A polynomial in k over its leading coefficient, expanded. */
may_t may_sum_monic_in(may_t polynomial, may_t k);

/* Whether p(k) = q(k + shift), for monic polynomials and an integer of at most this size. */
bool may_sum_is_shift_of(int64_t *shift, may_t p, may_t q, may_t k, int64_t longest);

/* The sum of the term at k = start, ..., start + count - 1; for a negative count, minus that at
 * start + count, ..., start - 1. */
may_t may_sum_terms_from(may_t term, may_t k, may_t start, int64_t count);

/* MAY_YES if the point is an integer of the range, MAY_UNKNOWN if it is one for all long ranges. */
may_truth_t may_sum_range_meets(const may_range_t *range, may_t point);

/* Whether a pole or a root is to be taken as lying after the range, and not before it. */
bool may_sum_lies_after(const may_range_t *range, may_t point);

/* Whether x is proved positive at every index. */
bool may_sum_is_positive_in(const may_range_t *range, may_t x);

/* The result, with the poles of the formula that it comes from as provisos. */
may_t may_sum_but_for_poles(may_t result, may_t formula, const may_range_t *range);

/* Notes as a proviso that the root of a linear polynomial is one of the indexes. */
bool may_sum_provide_root(may_t polynomial, const may_range_t *range);

/* The error of a sum that has no value, not even inf. */
may_t may_sum_diverges(void);

/* ---- poles.c ---- */

/* The term, if it has a value at each index; else an error, or MAY_STAYS if that is not known. */
may_t may_sum_check_terms(may_t term, const may_range_t *range);

/* ---- rational.c ---- */

may_t may_sum_rational(may_t term, const may_range_t *range);

/* Of (-1)^k times a rational function that tends to zero. */
may_t may_sum_alternating(may_t fraction, const may_range_t *range);

/* ---- polygammas.c ---- */

/* x with circular functions and logarithms for its polygammas, where they go away so. */
may_t may_sum_reduce_polygammas(may_t x);

/* ---- hypergeometric.c ---- */

/* factor * core, where the factor is a rational function of k, and core(k + 1) / core(k) is the
 * ratio times the product of k + a over the list `upper`, over that of k + b over `lower`. */
typedef struct {
    may_t factor;
    may_t core;
    may_t ratio;
    may_t upper;
    may_t lower;
} may_hyper_t;

/* Whether the core is a product of powers, gammas and binomials of that kind in the range. */
bool may_sum_read_hyper(may_hyper_t *term, may_t factor, may_t core, const may_range_t *range);

/* x with gammas for its binomials, and no two gammas an integer apart. */
may_t may_sum_aligned_gammas(may_t x);

/* A product with pi / sin(pi x) for each gamma(x) gamma(1 - x), and aligned if that is shorter. */
may_t may_sum_reflected_gammas(may_t x);

typedef enum {
    MAY_TAIL_UNKNOWN,
    MAY_TAIL_SUMMABLE,
    MAY_TAIL_VANISHES, /* the terms tend to zero, but their sum diverges */
    MAY_TAIL_PERSISTS
} may_tail_t;
may_tail_t may_sum_tail(const may_hyper_t *term, const may_range_t *range);

/* For a sum that diverges: inf, -inf, an error, or MAY_STAYS if it is not known which. */
may_t may_sum_divergent_value(const may_hyper_t *term, const may_range_t *range);

/* ---- Methods: gosper.c, zeilberger.c, series.c, special.c, fourier.c and floors.c ---- */

may_t may_sum_gosper(const may_hyper_t *term, const may_range_t *range);

/* The term's factor is linear in the weights. The list of the factor of an antidifference, and of
 * the values of the weights for which it is one; or MAY_STAYS. */
may_t may_sum_telescoping_weights(const may_hyper_t *term, may_t k, may_t weights);

/* For a term that is hypergeometric in the one symbol of the bounds too. */
may_t may_sum_zeilberger(const may_hyper_t *term, const may_range_t *range);

/* For a series that converges, or whose terms vanish from about the last bound on. */
may_t may_sum_series(const may_hyper_t *term, const may_range_t *range);

/* Of a polynomial times a power and a sine or cosine; of powers of k, for zeta; of a logarithm. */
may_t may_sum_sinusoid(may_t factor, may_t core, const may_range_t *range);
may_t may_sum_zeta(may_t term, const may_range_t *range);
may_t may_sum_logarithm(may_t factor, may_t core, const may_range_t *range);

/* An infinite sum of a rational function times a sine or cosine of a real angle, and perhaps
 * (-1)^k. */
may_t may_sum_fourier(may_t factor, may_t core, const may_range_t *range);

/* For a bound that is the floor or the ceiling of a line in an integer. */
may_t may_sum_to_floor(may_t term, const may_range_t *range);

/* ---- products.c ---- */

may_t may_sum_find_product(may_t factor, const may_range_t *range);

/* ---- summation.c ---- */

may_t may_sum_find(may_t term, const may_range_t *range);

#endif
