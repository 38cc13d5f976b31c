/* The methods among which may_domain_factor chooses. Each fills an empty list with irreducible
 * factors, which need not be normalised. */
#ifndef MAY_POLY_FACTOR_METHODS_H
#define MAY_POLY_FACTOR_METHODS_H

#include "poly/factor/factor.h"
#include "poly/finite/planes.h"

/* Over the integers, for a polynomial other than 0 (factor.c). *found is false for what it does not
 * suit: a degree of over a thousand in every direction that has one term on top, coefficients of
 * over 12,000 bits, or a factor with far more terms than the polynomial. */
bool may_factor_by_power_sums(may_factors_t *out, bool *found, const may_poly_t *a);

/* Sets *found if the exponents of a polynomial without a monomial divisor lie on a line (line.c).
 * The modulus may be NULL. The factors are only squarefree unless `complete`. */
bool may_factor_on_line(may_factors_t *out, bool *found, const may_poly_t *a, bool complete,
                        mpz_srcptr modulus);

/* For a normalised squarefree polynomial in that variable and theta (norms.c). */
bool may_factor_over_field(may_factors_t *out, const may_poly_t *a, uint32_t variable,
                           may_factors_kind_t kind, const may_poly_domain_t *domain);

/* False, with an error, if light factoring would need too large a norm. */
bool may_factor_check_norm(const may_poly_t *a, may_factors_kind_t kind,
                           const may_poly_domain_t *domain);

/* For a normalised polynomial in several variables that is primitive in the main one, and coprime
 * to its derivative in it (planes.c). */
bool may_factor_by_planes(may_factors_t *out, const may_poly_t *a, uint32_t main,
                          may_factors_kind_t kind, const may_poly_domain_t *domain);

/* ---- In two variables, over a finite field (hensel.c) ---- */

/* Lifts monic factors of a plane's first row to series in y, whose rows hold their tails. `out`
 * has the height that is wanted. *usable is false unless they are coprime, and the plane's
 * leading coefficient in t has a constant term. */
bool may_hensel_lift(const may_plane_t *out, bool *usable, const may_plane_t *a,
                     const may_monics_t *factors, const may_finite_t *field);

/* Gives each of the lifted factors the index of one in its class, so that each true factor of the
 * plane is a product of whole classes. They are likely to be its irreducible factors, the more so
 * the further the series go beyond its height. *found is false if those are too short. */
bool may_hensel_classify(size_t *classes, bool *found, const may_plane_t *lifted,
                         const may_plane_t *a, const may_monics_t *factors, uint64_t *seed,
                         const may_finite_t *field);

#endif
