/* The exact product of two arrays of integers of any size, as polynomials.
 *
 * Plan it, call may_ntt_start, put the operands in the frame, call may_ntt_run, and get the result.
 */
#ifndef MAY_KERNEL_NTT_PRODUCT_H
#define MAY_KERNEL_NTT_PRODUCT_H

#include "kernel/ntt/ntt.h"

/* Lengths and bits are positive, and both sides are set even for a square. */
typedef struct {
    size_t sides; /* 1 for a square */
    size_t lengths[2];
    uint64_t bits[2];      /* no magnitude in the operand is longer */
    uint64_t product_bits; /* nor any in the result */
    size_t summands;       /* the most products, not 0, that make one integer of the result */
    double fetched;        /* about how many of those will be read */
} may_product_size_t;

typedef struct {
    may_isa_t isa;
    may_cut_t cut;
    may_ntt_plan_t transform;
    double nanoseconds; /* on one thread; INFINITY if the product is too long */
} may_product_plan_t;

may_product_plan_t may_product_plan(const may_product_size_t *size);

#endif
