/* Computing with floats exactly. */
#ifndef MAY_NUMERIC_CERTIFIED_EXACTLY_H
#define MAY_NUMERIC_CERTIFIED_EXACTLY_H

#include "basic/basic.h"

/* job(x, argument), with a rational for each float of x and with no modulus. If there were floats
 * and `round` is set, the answer's constants and coefficients become floats of the widest. */
typedef may_t may_exact_job_t(may_t x, may_t argument);
may_t may_run_exactly(may_exact_job_t *job, may_t x, may_t argument, bool round);

/* That rounding alone. */
may_t may_round_answer(may_t x, mpfr_prec_t precision);

#endif
