/* Sums of products of numbers. They are exact and make no node until the end, so a fraction is
 * reduced once and a float rounded once, to the widest precision that went in. */
#ifndef MAY_EXPR_NUMBER_ACCUMULATOR_H
#define MAY_EXPR_NUMBER_ACCUMULATOR_H

#include "expr/number/number.h"
#include "node/batch.h"

/* small + 2^exponent * numerator / denominator; the last three count only if `used` is set. */
typedef struct {
    may_i128 small;
    bool used;
    long exponent;
    mpz_t numerator;
    mpz_t denominator;
} may_real_sum_t;

typedef struct {
    may_real_sum_t parts[2]; /* real and imaginary */
    mpfr_prec_t precision;
    mpz_t scratch[3];
} may_accumulator_t;

void may_accumulator_init(may_accumulator_t *sum);
void may_accumulator_clear(may_accumulator_t *sum);

/* These add a * b. They cost as many bits as the floats' exponents are apart. */
bool may_accumulate(may_accumulator_t *sum, may_t a, may_t b);
bool may_accumulate_integer(may_accumulator_t *sum, may_t a, mpz_srcptr b);

/* The sum times the scale, which may be NULL for 1. Any zero comes as the exact one. The
 * accumulator is then empty, unless this fails. */
may_t may_accumulator_take(may_accumulator_t *sum, may_batch_t *batch, mpq_srcptr scale);

#endif
