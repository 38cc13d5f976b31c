/* Antiderivatives in special functions, and those of radicals whose branches need a factor.
 *
 * A CHART writes an integrand in a new variable t, which stands for u(x). What is not rational in t
 * is read as a product of powers, by rules that hold only up to a factor that is constant between
 * the cuts. No answer depends on that product, for each is written with the actual powers of the
 * integrand. */
#ifndef MAY_CALCULUS_INTEGRAL_SPECIAL_SPECIAL_H
#define MAY_CALCULUS_INTEGRAL_SPECIAL_SPECIAL_H

#include "calculus/integral/heuristic/antidiff.h"

/* ---- charts.c ---- */

typedef struct {
    may_t x;
    may_t t;
    may_t u;
    may_t olds; /* parts of the integrand, and what they are in t and the leg */
    may_t news;
    may_t leg; /* NULL, or a symbol whose square is rational in t */
    may_t leg_value;
    may_t leg_square;
    bool bounded;        /* t is a sine or a cosine */
    may_t amplitudes[2]; /* NULL, or angles; and their squared sines, as lines in t and in t^2 */
    may_t sines[2];
} may_chart_t;

/* An expression as rational * scale * actual, where the last two are about the product of the
 * powers. The rational function and the powers are in a new t, which is `image` in the chart's; the
 * scale is in that, and the actual factor in x. */
typedef struct {
    const may_chart_t *chart;
    may_t rational;
    may_t powers; /* a list of lists of an irreducible polynomial and an exponent in (-1, 0) */
    may_t image;
    may_t scale;
    may_t actual;
} may_density_t;

/* t is x. */
may_chart_t may_chart_plain(const may_integrand_t *integrand);

/* t is an exponential of which the sines and cosines are rational functions; false if there is
 * none. */
bool may_chart_exponential(may_chart_t *chart, const may_integrand_t *integrand);

/* Sets the parts of e that are even and odd in the leg, of which one may be 0. */
bool may_chart_read(may_density_t parts[2], const may_chart_t *chart, may_t e);

/* The powers times one of a rational function of t. */
may_t may_chart_with_power(may_t powers, may_t fraction, may_t exponent, const may_chart_t *chart);

/* Moves whole powers to the rational function. */
bool may_chart_normalise(may_density_t *density);

/* How well the root of a base serves as an origin: 0 if it does not. Where the real x passes a
 * FOLD, t turns back, and the actual factor changes its sign. So a term that does not vanish there
 * would jump. */
int may_chart_rank(const may_density_t *density, may_t base);

/* The place of the best origin among the powers. */
size_t may_chart_origin(const may_density_t *density);

/* A rational function of the density's t, in x; and the same times scale * actual. */
may_t may_chart_at(const may_density_t *density, may_t g);
may_t may_chart_value(const may_density_t *density, may_t g);

/* ---- poles.c ---- */

/* Of partial fractions with simple poles: the list of the lists of a constant and a line, whose
 * quotients and *polynomial add up to them; or MAY_STAYS. */
may_t may_chart_simple_poles(may_t *polynomial, may_t fractions, may_t t);

/* The list of the linear factors of an irreducible polynomial, but for a constant; or MAY_STAYS. */
may_t may_chart_lines(may_t polynomial, may_t t);

/* b at the root of a, times the slope of a. A constant is a line whose root is infinite. */
may_t may_chart_bracket(may_t a, may_t b, may_t t);

/* The quotient of lines that is 0, 1 and infinite at the roots of these three. */
may_t may_chart_cross_ratio(may_t zero, may_t one, may_t infinite, may_t t);

/* ---- elliptic.c. The powers are the inverse square root of the radicand, of degree 3 or 4. ----
 */

/* Whether an angle of the chart serves as the amplitude. */
bool may_chart_has_amplitude(const may_density_t *density, may_t radicand);

/* The integral of the powers times what a reduction has left. */
may_t may_chart_elliptic(const may_density_t *density, may_t radicand, may_t fractions);

/* A constant, or the same in complete integrals if it is an incomplete one up to a branch point. */
may_t may_chart_completed(may_t constant);

/* ---- The methods ---- */

/* hyperexponential.c */
may_method_t may_chart_by_powers;

/* bessel.c */
may_method_t may_chart_by_bessel;

/* logarithmic.c */
may_method_t may_chart_by_inner_power, may_chart_by_exponentials, may_chart_by_parts,
    may_chart_by_splitting_poles;

#endif
