/* A packed polynomial's terms as words: linear forms of their exponents, and values modulo a prime.
 * Long polynomials are shared among tasks. */
#ifndef MAY_POLY_MODULAR_VALUES_H
#define MAY_POLY_MODULAR_VALUES_H

#include "kernel/ntt/prime.h"
#include "poly/core/terms.h"

#define MAY_VALUES_GRAIN may_threshold(8192, 4)

/* A seeded sequence, so that each choice follows from the input. */
static inline uint64_t may_next_random(uint64_t *seed)
{
    return may_hash_mix(*seed += 0x9e3779b97f4a7c15U, 0);
}

/* For each term, the sum of weights[v] times the exponent of v, modulo 2^64. */
bool may_poly_forms(uint64_t *out, const may_poly_t *a, const uint64_t *weights);

/* The value of each term at a point. */
bool may_poly_values(uint64_t *out, const may_poly_t *a, const uint64_t *point,
                     const may_prime_t *prime);

bool may_poly_monomial_values(uint64_t *out, const may_poly_t *a, const uint64_t *point,
                              const may_prime_t *prime);

/* The powers of a point's coordinates, for a polynomial and its views. The caller frees the table.
 */
typedef struct {
    const uint64_t *point;
    const may_prime_t *prime;
    uint64_t *table;
    size_t tabled; /* for each coordinate */
} may_point_powers_t;

bool may_powers_init(may_point_powers_t *powers, const may_poly_t *a, const uint64_t *point,
                     const may_prime_t *prime);

/* may_poly_values, on this thread. */
bool may_powers_evaluate(uint64_t *out, const may_poly_t *a, const may_point_powers_t *powers);

/* Makes a point with no coordinate 0. */
void may_random_point(uint64_t *point, uint32_t variables, uint64_t *seed,
                      const may_prime_t *prime);

uint64_t may_poly_residue(const may_poly_t *a, size_t index, const may_prime_t *prime);

/* ---- From images to integers (lift.c) ---- */

/* A polynomial whose coefficients are known modulo a product of primes. */
typedef struct {
    may_poly_t poly; /* with the residues nearest to 0 */
    mpz_t modulus;
} may_lift_t;

void may_lift_init(may_lift_t *lift, uint32_t variables);
void may_lift_clear(may_lift_t *lift);

/* The image is that of the polynomial with each variable scaled by its coordinate of the point, and
 * of a multiple of that. The one with this leading coefficient is meant. *usable is false if that
 * vanishes. */
bool may_lift_add(may_lift_t *lift, bool *usable, const may_poly_t *image, const uint64_t *point,
                  mpz_srcptr leading, const may_prime_t *prime);

/* The same for an image as it stands. */
bool may_lift_join(may_lift_t *lift, const may_poly_t *image, const may_prime_t *prime);

/* Whether the residues are too small to be there by chance. */
bool may_lift_seems_whole(const may_lift_t *lift);

/* Whether other ranks are free, and a divisor of a may well take several primes. */
bool may_lift_is_worth_ranks(const may_poly_t *a);

/* The positive gcd of the coefficients of a polynomial other than 0. */
bool may_poly_content(mpz_t out, const may_poly_t *a);

/* Of a polynomial other than 0: what is left without its content and its greatest monomial divisor,
 * with a positive leading coefficient. */
bool may_poly_primitive(may_poly_t *out, const may_poly_t *a);

bool may_poly_set_one(may_poly_t *out, uint32_t variables);

/* Multiplies by a monomial, whose exponents may be negative. */
bool may_poly_shift(may_poly_t *out, const may_poly_t *a, const int64_t *exponents);

uint64_t may_poly_height_bits(const may_poly_t *a);

#endif
