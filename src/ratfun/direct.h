/* Commands on expanded polynomials in symbols with rational coefficients, which need no ring of
 * fractions. Each gives MAY_STAYS for operands that it does not take, and the command then goes its
 * general way to the same result. What a command does not have is MAY_STAYS too. */
#ifndef MAY_RATFUN_DIRECT_H
#define MAY_RATFUN_DIRECT_H

#include "basic/basic.h"

typedef may_t may_direct_job_t(may_t a, may_t b, may_t variable);

/* In one symbol, by FLINT's dense polynomials (dense.c). */
may_direct_job_t may_dense_gcd, may_dense_gcdex, may_dense_quo, may_dense_rem, may_dense_divexact,
    may_dense_resultant, may_dense_discriminant;
may_t may_dense_factors(may_t x, bool complete, long most_degree);

/* For a product with two or more poles, all at linear factors (poles.c). Unlike the general way, it
 * leaves the denominators of the coefficients factored. */
may_direct_job_t may_direct_partfrac;

/* The error of an exact division that leaves a remainder (divexact.c). */
may_t may_refuse_quotient(void);

#endif
