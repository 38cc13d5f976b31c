/* Fractions over Z whose denominators stay powers over a coprime basis. A sum then needs gcds only
 * of the bases, which are short, and can cancel only a base that both operands have to the same
 * power (Henrici 1956). */
#ifndef MAY_RATFUN_FRACTION_H
#define MAY_RATFUN_FRACTION_H

#include "expr/packed/ring.h"

/* Primitive, without a monomial divisor, not constant, and with a positive leading coefficient. */
typedef struct {
    may_poly_t poly;
    uint64_t exponents[2]; /* the second is the other operand's, while two are combined */
    bool suspect;          /* it may share a divisor with the numerator */
} may_base_t;

/* In lowest terms. Numbers and monomials, above the bar and below it, are the frame's. */
typedef struct {
    may_frame_t above;
    may_base_t *bases;
    size_t count;
    bool unsuited; /* some step was, and the value means nothing */
} may_fraction_t;

/* It starts as 0. */
void may_fraction_init(may_fraction_t *a);
void may_fraction_clear(may_fraction_t *a);

/* These change a, and spend b. Nothing is inverted that is 0. */
bool may_fraction_add(may_fraction_t *a, may_fraction_t *b);
bool may_fraction_mul(may_fraction_t *a, may_fraction_t *b);
bool may_fraction_pow(may_fraction_t *a, int64_t exponent);

/* The expanded numerator and denominator, which have no number in common. It spends a. */
bool may_fraction_write(may_t parts[2], may_fraction_t *a, const may_ring_t *ring);

#endif
