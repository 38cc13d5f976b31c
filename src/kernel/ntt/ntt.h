/* The product of two arrays of integers, as polynomials, modulo each prime of a frame. */
#ifndef MAY_KERNEL_NTT_NTT_H
#define MAY_KERNEL_NTT_NTT_H

#include "kernel/ntt/modular.h"

/* No product has more entries, for want of roots of unity. */
#define MAY_NTT_MOST_ENTRIES (UINT64_C(1) << (MAY_PRIME_ORDER - 1))

typedef struct {
    size_t lengths[2];
    size_t shorter; /* the side with the lesser length */
    size_t size;    /* of the transform of a row */
    size_t rows;
    size_t step; /* entries of the product that a row yields */

    /* Either the rows are windows on the longer operand, which begin `overlap` entries early... */
    size_t overlap;

    /* ...or they are the first of the `height` rows of a matrix, whose columns are transformed in
     * tiles of `width`. The height is 1 otherwise. */
    size_t height;
    size_t width;

    double nanoseconds; /* for each prime */
} may_ntt_plan_t;

/* There is one side for a square. */
may_ntt_plan_t may_ntt_plan(may_isa_t isa, const size_t *lengths, size_t sides);

/* The frame is cleared afterwards, after failure too. */
bool may_ntt_start(may_modular_t *frame, may_isa_t isa, const may_cut_t *cut,
                   const may_ntt_plan_t *plan);
bool may_ntt_run(may_modular_t *frame, const may_ntt_plan_t *plan);

#endif
