/* Expanded polynomials over Z in symbols alone. */
#ifndef MAY_RATFUN_PLAIN_H
#define MAY_RATFUN_PLAIN_H

#include "basic/basic.h"
#include "expr/packed/ring.h"

typedef struct {
    may_ring_t ring; /* it fits if the operands are such polynomials */
    may_frame_t frames[2];
    mpz_srcptr modulus; /* or NULL */
    may_integer_view_t view;
} may_plain_t;

/* It is closed after failure too. */
bool may_plain_open(may_plain_t *plain, size_t count, const may_t *operands);
void may_plain_close(may_plain_t *plain);

/* The same for any such polynomials over Q but 0, in a ring that has the variable unless that is
 * MAY_STAYS. Under a modulus the frames hold residues, with the scale 1. */
bool may_plain_open_rational(may_plain_t *plain, size_t count, const may_t *operands,
                             may_t variable);

/* They take the polynomial. */
may_t may_plain_write_scaled(const may_plain_t *plain, may_poly_t *poly, mpq_srcptr scale);
may_t may_plain_write(const may_plain_t *plain, may_poly_t *poly);

/* MAY_STAYS for other operands. */
may_t may_plain_gcd(may_t a, may_t b);
may_t may_plain_factors(may_t x);

/* The numerator and the denominator in lowest terms of a rational function of symbols over Q; or
 * else MAY_STAYS twice (plain_fractions.c). */
bool may_plain_parts(may_t parts[2], may_t x);

#endif
