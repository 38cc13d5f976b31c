/* The constructors that take a batch (node/batch.h). Each is like the one without "_in". */
#ifndef MAY_EXPR_FORM_BATCHED_H
#define MAY_EXPR_FORM_BATCHED_H

#include "expr/form/product.h"
#include "node/batch.h"

may_t may_wide_integer_in(may_batch_t *batch, may_i128 value);
may_t may_fraction_in(may_batch_t *batch, mpz_srcptr numerator, mpz_srcptr denominator);
may_t may_float_result_in(may_batch_t *batch, mpfr_srcptr value, bool nonzero);
may_t may_complex_in(may_batch_t *batch, may_t real, may_t imaginary);
may_t may_monomial_in(may_batch_t *batch, may_pairs_t pairs);

#endif
