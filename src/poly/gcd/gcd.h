/* Greatest common divisors over any domain (domains.c), whose rules for outputs hold here. A
 * modulus has to be a prime. */
#ifndef MAY_POLY_GCD_GCD_H
#define MAY_POLY_GCD_GCD_H

#include "cluster/cluster.h"
#include "poly/div/domain.h"

enum {
    /* At most, in a variable that both operands have, once common strides are taken out. */
    MAY_GCD_DEGREE = 1 << 22,
    MAY_ALGEBRAIC_GCD_DEGREE = 1 << 20
};

/* The normalised gcd; over the integers, times that of the contents. Unless `rests` is NULL,
 * neither operand is 0, and they become a and b over the gcd: with theta, both times one integer.
 *
 * Without the rests, a long gcd may be shown to divide at random points; see check.c. */
bool may_domain_gcd(may_poly_t *gcd, may_poly_t rests[2], const may_poly_t *a, const may_poly_t *b,
                    const may_poly_domain_t *domain);

/* The same without the gcd's content and monomial, for operands other than 0. Where that leaves 1,
 * the rests stay as they are. */
bool may_domain_common_factor(may_poly_t *gcd, may_poly_t rests[2], const may_poly_t *a,
                              const may_poly_t *b, const may_poly_domain_t *domain);

/* Replaces a polynomial, which may be 0, by its common factor with all coefficients of a in the
 * variable. */
bool may_domain_content(may_poly_t *common, const may_poly_t *a, uint32_t variable,
                        const may_poly_domain_t *domain);

/* Divides a polynomial other than 0 by that content and by its monomial, and normalises it. */
bool may_domain_make_primitive(may_poly_t *a, uint32_t variable, const may_poly_domain_t *domain);

/* False, with an error, unless the highest of these degrees, one for each variable before theta, is
 * within the bound, and a dense image in two variables is too. */
bool may_domain_check_degrees(const uint64_t *degrees, uint64_t most,
                              const may_poly_domain_t *domain);

/* ---- The methods, which give the common factor ---- */

/* Over the integers (gcd.c), with the rules of poly.h for outputs, and in that order of terms. All
 * are 0 where the factor is 1. *found is false for what it does not suit: one variable of a high
 * degree, degrees of millions, or coefficients of over 12,000 bits. */
bool may_gcd_by_transforms(may_poly_t *gcd, may_poly_t rests[2], bool *found, const may_poly_t *a,
                           const may_poly_t *b);

/* The same of two polynomials whose terms lie on the ranks of a cluster, which all call it. It
 * gives 1 for 1, and sets the lowest exponents of both. What it does not suit is a MAY_ERROR_LIMIT.
 */
bool may_gcd_of_shares(may_poly_t *gcd, uint64_t *lowest, const may_poly_t shares[2],
                       const mpz_srcptr leading[2]);

/* Modulo a prime (modulo.c), like the first. It is left 0 if the prime is small or has over 61
 * bits; and may be, where terms have cancelled in the operands. */
bool may_gcd_by_power_sums(may_poly_t *gcd, const may_poly_t *a, const may_poly_t *b,
                           uint64_t modulus);

/* For any operands that have the same variables and no monomial divisor (planes.c). */
bool may_gcd_by_planes(may_poly_t *gcd, const may_poly_t *a, const may_poly_t *b, uint32_t main,
                       const may_poly_domain_t *domain);

may_service_fn_t may_gcd_serve;

#endif
