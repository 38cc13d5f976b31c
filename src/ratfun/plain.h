/* Expanded polynomials over Z in symbols alone. */
#ifndef MAY_RATFUN_PLAIN_H
#define MAY_RATFUN_PLAIN_H

#include "basic/basic.h"
#include "expr/packed/ring.h"

typedef struct {
    may_ring_t ring; /* it fits if the operands are such polynomials, and no modulus is set */
    may_frame_t frames[2];
} may_plain_t;

/* It is closed after failure too. */
bool may_plain_open(may_plain_t *plain, size_t count, const may_t *operands);
void may_plain_close(may_plain_t *plain);

/* It takes the polynomial. */
may_t may_plain_write(const may_plain_t *plain, may_poly_t *poly);

/* MAY_STAYS for other operands. */
may_t may_plain_gcd(may_t a, may_t b);

#endif
