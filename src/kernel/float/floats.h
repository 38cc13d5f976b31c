/* The serial kernels on doubles, as one table for each instruction set.
 *
 * They stand once, in floats_kernels.h. Each result comes from the same fused multiply-adds in the
 * same order whatever the vectors' width, so it has the same bits with every set, and on a device.
 */
#ifndef MAY_KERNEL_FLOAT_FLOATS_H
#define MAY_KERNEL_FLOAT_FLOATS_H

#include "kernel/isa.h"
#include "runtime/runtime.h"

enum {
    /* Counts of points that fill whole rounds of the registers, with every set. */
    MAY_REAL_BLOCK = 480,
    MAY_COMPLEX_BLOCK = 120,

    MAY_PANEL_ROWS = 6,
    MAY_RADIX = 16,
    MAY_RADIX_LEVELS = 4,
    MAY_MOST_COLUMNS = 64
};

/* Columns of 16 points for the butterflies of an FFT. Point p of column c is at
 * rows[p] + c * step, except that the bits of c in the mask count singly. */
typedef struct {
    size_t rows[MAY_RADIX];
    size_t step;
    size_t run_mask;
} may_columns_t;

typedef struct {
    may_columns_t in;
    may_columns_t out;
    size_t twiddle_pitch; /* between levels */
    size_t twiddle_mask;  /* column c has twiddle c & mask, which is 0 or spans a vector */
    unsigned levels;
    bool conjugate_in;
    double out_scale; /* unless it is 0, the output is conjugated and multiplied by this */
} may_butterflies_t;

typedef struct {
    size_t panel_columns;
    double seconds; /* for a fused multiply-add, on a fast processor */

    /* Horner's rule. There is at least one coefficient. It ends early if a poll fails. */
    void (*evaluate)(double *values, const double *coefficients, size_t length,
                     const double *points, size_t count);
    void (*evaluate_complex)(may_complex_t *values, const may_complex_t *coefficients,
                             size_t length, const may_complex_t *points, size_t count);

    /* sums[i] adds 1 / (scales[i] (points[i] - other)) over the others that differ from it. */
    void (*repel)(may_complex_t *sums, const may_complex_t *others, size_t length,
                  const may_complex_t *points, const double *scales, size_t count);

    /* out[i] adds filter[k] window[i + k]. It reads the window as if `count` were rounded up to a
     * multiple of MAY_REAL_BLOCK. */
    void (*slide)(double *out, const double *filter, size_t taps, const double *window,
                  size_t count);

    /* Adds the product of two panels to a tile of MAY_PANEL_ROWS by panel_columns. The left one is
     * stored by columns, and the rest by rows. */
    void (*multiply_panels)(double *tile, const double *left, const double *right, size_t depth);

    /* Fills a right panel with powers of the points, from those in `powers` on, and leaves the next
     * there. A subnormal power becomes 0. */
    void (*raise_panel)(double *right, double *powers, const double *points, size_t depth);

    /* Up to MAY_MOST_COLUMNS. A column may be written where it is read. */
    void (*butterflies)(may_complex_t *out, const may_complex_t *in, const may_complex_t *twiddles,
                        size_t count, const may_butterflies_t *shape);
} may_float_kernels_t;

extern const may_float_kernels_t may_portable_floats;
extern const may_float_kernels_t may_avx2_floats;
extern const may_float_kernels_t may_avx512_floats;

static inline const may_float_kernels_t *may_float_kernels(void)
{
#ifdef __x86_64__
    const may_isa_t isa = may_isa();
    if (isa != MAY_ISA_PORTABLE) {
        return isa == MAY_ISA_AVX2 ? &may_avx2_floats : &may_avx512_floats;
    }
#endif
    return &may_portable_floats;
}

/* How many points make a task, in whole blocks, if each takes that many fused multiply-adds. */
static inline size_t may_float_grain(size_t operations, size_t block)
{
    const size_t task_operations = (size_t)1 << 19;
    return may_threshold((task_operations / block / (operations + 8) + 1) * block, 37);
}

#endif
