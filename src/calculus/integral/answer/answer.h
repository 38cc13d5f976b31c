/* The last steps for an antiderivative that a user will read: it is made short, and continuous.
 * Each changes it by an identity, or by a term that is constant between the cuts. So none needs a
 * check, and the antiderivatives that algorithms ask for do without them. */
#ifndef MAY_CALCULUS_INTEGRAL_ANSWER_ANSWER_H
#define MAY_CALCULUS_INTEGRAL_ANSWER_ANSWER_H

#include "calculus/integral/heuristic/antidiff.h"

/* MAY_STAYS if it is seen to jump where f is real and continuous, and that cannot be mended. */
may_t may_answer_finished(may_t antiderivative, may_t f, may_t x);

/* Finishes an antiderivative of a part of f and the rest of f, or sets better ones. `special` says
 * that the last pass has been tried. */
void may_answer_choose(may_t sides[2], may_t f, may_t x, bool special);

/* turning.c: a finished answer for an f with a radical of a + b cos(u) + c sin(u); or MAY_STAYS. */
may_t may_answer_by_turning(may_t f, may_t x);

/* One of its steps. The integrand has no search. */
typedef may_t may_finish_t(may_t antiderivative, const may_integrand_t *integrand);

/* ---- fractions.c. The VARIABLES are x, and the circular and hyperbolic functions of it. ---- */

typedef struct {
    may_t x;
    may_t parts; /* of the integrand */
    may_t bases; /* the list of the factors of the integrand's polynomials in the variables */
    double work; /* left, in the sizes of what is factored */
} may_shortener_t;

/* e with the items of one list for those of another; MAY_STAYS if it is, or has no value then. */
may_t may_answer_replaced(may_t e, may_t olds, may_t news);

bool may_answer_start(may_shortener_t *job, const may_integrand_t *integrand);

/* Whether e is a rational function of the variables. */
bool may_answer_is_fraction(may_t e, may_t x);

/* Its factors, with short polynomials; or itself, if that is shorter. */
may_t may_answer_factored(may_shortener_t *job, may_t fraction);

/* A short form of fraction * kernel. If the kernel is 1, a constant may be dropped. */
may_t may_answer_times_kernel(may_shortener_t *job, may_t fraction, may_t kernel);

/* ---- compact.c ---- */

/* Returns some factors of a term, and sets the others. */
typedef may_t may_splitter_t(may_t *others, may_t term, may_t x);

/* The flat list of what the splitter returns for the terms, each followed by its cofactor. */
may_t may_answer_grouped(may_t sum, may_splitter_t *split, may_t x);

/* The same for the kernels of e. Sums of them are multiplied out, but for those of a list. */
may_t may_answer_kernels(may_t e, may_t kept, may_t x);

/* With the factors taken out that several terms share. */
may_t may_answer_with_factors_out(may_t sum);

may_finish_t may_answer_compacted;

/* ---- Jumps: anchors.c, tangents.c and continuity.c, with jumps.h ---- */

may_finish_t may_answer_anchored, may_answer_logarithms_in_legs, may_answer_with_arctangents;

/* This one alone may refuse an answer, by MAY_STAYS. */
may_finish_t may_answer_without_steps;

/* With calls that have the same derivatives and jump elsewhere, if at all: -atan(1/u) for atan(u),
 * log(sin(u)^2)/2 for log(sin(u)), and the like. */
may_t may_answer_with_other_calls(may_t antiderivative, may_t x);

/* The sign of a real w, in a form whose derivative is 0 for any other too. */
may_t may_answer_flip(may_t w);

/* With each atan(a*tan(u) + b) as u plus an arctangent that does not jump, but only where a has a
 * known sign and b is real. The search's own answers have that form. */
may_t may_answer_with_sure_arctangents(may_t antiderivative, may_t x);

#endif
