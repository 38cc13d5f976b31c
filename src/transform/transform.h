/* The transforms of Laplace and Fourier. A method gives MAY_STAYS where it finds none. */
#ifndef MAY_TRANSFORM_TRANSFORM_H
#define MAY_TRANSFORM_TRANSFORM_H

#include "calculus/integral/integral.h"

/* Of exact operands; s does not occur in f, nor t in the image. */
may_t may_transform_laplace(may_t f, may_t t, may_t s);
may_t may_transform_ilaplace(may_t image, may_t s, may_t t, mpfr_prec_t precision);

/* fractions.c: of a rational function of t; and of a power of t times a rational function of one
 * real exponential. */
may_t may_transform_laplace_of_fraction(may_t f, may_t t, may_t s);
may_t may_transform_laplace_of_hyperbolic(may_t f, may_t t, may_t s);
may_t may_transform_fourier_of_hyperbolic(may_t f, may_t t, may_t w);

/* Does all else that a command has to: checks, lists, floats and the stack. The job gets the
 * precision of the floats, and rounds its own answer. */
typedef may_t may_transform_job_t(may_t e, may_t from, may_t to, mpfr_prec_t precision);
may_t may_transform_run(may_transform_job_t *job, may_t e, may_t from, may_t to);

/* Returns the a of a term that has factors c^(linear in x) with the product exp(a x), and sets
 * *rest to the term without that. */
may_t may_transform_take_rate(may_t *rest, may_t term, may_t x);

#endif
