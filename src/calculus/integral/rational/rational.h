/* What the files that integrate rational functions share. Polynomials are fractions of a ring whose
 * main variable is the symbol. An answer holds for generic values of the parameters. */
#ifndef MAY_CALCULUS_INTEGRAL_RATIONAL_RATIONAL_H
#define MAY_CALCULUS_INTEGRAL_RATIONAL_RATIONAL_H

#include "calculus/integral/integral.h"
#include "ratfun/ratfun.h"

enum {
    MAY_HIGHEST_FACTOR = 256 /* degree, where the answer's length is its square or more */
};

static inline may_t may_ratint_refuse_factor(void)
{
    return may_error_set(MAY_ERROR_LIMIT, "an integral takes irreducible factors up to degree %d",
                         MAY_HIGHEST_FACTOR);
}

/* A proper fraction with a squarefree denominator, whose integral is a sum of logarithms. */
typedef struct {
    const may_ratfun_t *ring;
    may_t x;
    const may_fraction_t *above;
    const may_fraction_t *below;
    const may_fraction_t *slope; /* the derivative of the denominator */
} may_poles_t;

/* ---- hermite.c ---- */

/* As may_ratint_integrate, without its short cuts. */
may_t may_ratint_fraction(may_t x, may_t symbol);

/* a / b modulo a polynomial that is prime to b. */
bool may_ratint_modular_quotient(may_fraction_t *out, const may_fraction_t *a,
                                 const may_fraction_t *b, const may_fraction_t *modulus,
                                 const may_ratfun_t *ring);

/* As may_fraction_value, but with powers in the denominator kept. */
may_t may_ratint_short_value(may_fraction_t *a, const may_ratfun_t *ring);

/* The list of a polynomial's coefficients, from the constant term up. */
may_t may_ratint_coefficient_list(const may_fraction_t *a, const may_ratfun_t *ring);

/* ---- residues.c ---- */

may_t may_ratint_poles(const may_poles_t *poles);

/* The logarithm of a rational multiple of the polynomial, which is as short as may be. */
may_t may_ratint_log_of_multiple(may_t polynomial);

/* A number is multiplied into a sum, and two minus signs cancel. */
may_t may_ratint_short_product(may_t constant, may_t x);

/* The arctangent of polynomial / divisor, in its shorter form. */
may_t may_ratint_atan_of_quotient(may_t polynomial, may_t divisor);

/* The T with T / root an integral of 1 / q, where q = a x^2 + b x + c has this derivative, and
 * `gap` is 4 a c - b^2. The root is one of gap or of -gap, unless that is 0; *cofactor is gap /
 * root. */
may_t may_ratint_quadratic_integral(may_t *root, may_t *cofactor, may_t slope, may_t gap);

/* ---- splitting.c: a polynomial is the list of its coefficients, from the constant one up ---- */

may_t may_ratint_tidy_constant(may_t x);
may_t may_ratint_list_value(may_t polynomial, may_t point);
may_t may_ratint_list_shifted(may_t polynomial, may_t centre); /* p(x + centre) */

/* The real factors, in y = x - centre. With a radius, a part is the turn t of the roots
 * radius * exp(2 pi I t) and its conjugate; without, it is [s, p] for the factor y^2 - s y + p. */
typedef struct {
    may_t parts; /* a list, or MAY_STAYS, or NULL */
    may_t centre;
    may_t radius;
} may_splitting_t;

/* Of a monic polynomial without multiple roots. */
may_splitting_t may_ratint_split_really(may_t q, may_t x);
may_t may_ratint_real_factor(const may_splitting_t *splitting, size_t index, may_t x);

/* ---- poles.c ---- */

/* As a sum over the roots of the denominator. */
may_t may_ratint_by_roots(const may_poles_t *poles);

#endif
