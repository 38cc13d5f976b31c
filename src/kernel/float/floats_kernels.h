/* The float kernels, over the vectors of one instruction set.
 *
 * The includer defines LANES, REGISTERS, TARGET (its function attribute), KERNELS (the name of its
 * table), SECONDS, what formulas.h needs, and evens(a, b) and odds(a, b), which interleave the even
 * or the odd lanes of two vectors. */
#include <float.h>
#include <string.h>

#define FORMULA TARGET __attribute__((always_inline)) static inline
#define KERNEL TARGET static
#define UNROLLED _Pragma("GCC unroll 16")

#include "kernel/float/formulas.h"

/* Vectors that are worked on abreast, to hide the latency of each. */
enum {
    CHAINS = REGISTERS == 32 ? 12 : 10,
    PAIR_CHAINS = REGISTERS == 32 ? 5 : 3,
    REPELLED = 2,
    POLLED_STEPS = 1 << 17,
    PANEL_VECTORS = REGISTERS / 8
};

FORMULA real_t load(const double *from)
{
    real_t x;
    memcpy(&x, from, sizeof x);
    return x;
}

FORMULA void store(double *to, real_t x)
{
    memcpy(to, &x, sizeof x);
}

/* The lanes come in an order of their own, which store_pairs undoes. */
FORMULA pair_t load_pairs(const may_complex_t *from)
{
    const real_t low = load((const double *)from);
    const real_t high = load((const double *)from + LANES);
    return (pair_t){evens(low, high), odds(low, high)};
}

FORMULA void store_pairs(may_complex_t *to, pair_t x)
{
    store((double *)to, evens(x.real, x.imag));
    store((double *)to + LANES, odds(x.real, x.imag));
}

FORMULA pair_t pair_of(const may_complex_t *z)
{
    return (pair_t){constant_of(z->real), constant_of(z->imag)};
}

/* A round's input: itself, or at the end a copy of the `left` bytes that is padded with zeros. */
FORMULA const void *padded(void *spare, size_t bytes, const void *from, size_t left)
{
    if (left >= bytes) {
        return from;
    }
    memset(spare, 0, bytes);
    return memcpy(spare, from, left);
}

/* Keeps the part of a round's output that exists, if the round wrote it to the spare array. */
FORMULA void keep(void *to, size_t left, const void *written)
{
    if (written != to) {
        memcpy(to, written, left);
    }
}

/* The steps of Horner's rule that are left, or none if the call has to stop. */
FORMULA size_t unless_stopped(size_t steps)
{
    return MAY_UNLIKELY(steps > 0) && may_poll() ? steps : 0;
}

KERNEL void evaluate(double *values, const double *coefficients, size_t length,
                     const double *points, size_t count)
{
    double spare[CHAINS * LANES];
    for (size_t first = 0; first < count; first += MAY_COUNT(spare)) {
        const size_t left = (count - first) * sizeof *spare;
        const double *in = padded(spare, sizeof spare, points + first, left);
        double *out = in == spare ? spare : values + first;
        real_t sums[CHAINS];
        UNROLLED
        for (size_t i = 0; i < CHAINS; i++) {
            sums[i] = constant_of(coefficients[length - 1]);
        }
        for (size_t k = length - 1; k > 0; k = unless_stopped(k)) {
            for (const size_t end = k - MAY_MIN(k, POLLED_STEPS); k > end; k--) {
                UNROLLED
                for (size_t i = 0; i < CHAINS; i++) {
                    sums[i] =
                        fused(sums[i], load(in + i * LANES), constant_of(coefficients[k - 1]));
                }
            }
        }
        UNROLLED
        for (size_t i = 0; i < CHAINS; i++) {
            store(out + i * LANES, sums[i]);
        }
        keep(values + first, left, out);
    }
}

KERNEL void evaluate_complex(may_complex_t *values, const may_complex_t *coefficients,
                             size_t length, const may_complex_t *points, size_t count)
{
    may_complex_t spare[PAIR_CHAINS * LANES];
    for (size_t first = 0; first < count; first += MAY_COUNT(spare)) {
        const size_t left = (count - first) * sizeof *spare;
        const may_complex_t *in = padded(spare, sizeof spare, points + first, left);
        may_complex_t *out = in == spare ? spare : values + first;
        pair_t z[PAIR_CHAINS];
        pair_t sums[PAIR_CHAINS];
        UNROLLED
        for (size_t i = 0; i < PAIR_CHAINS; i++) {
            z[i] = load_pairs(in + i * LANES);
            sums[i] = pair_of(&coefficients[length - 1]);
        }
        for (size_t k = length - 1; k > 0; k = unless_stopped(k)) {
            for (const size_t end = k - MAY_MIN(k, POLLED_STEPS); k > end; k--) {
                UNROLLED
                for (size_t i = 0; i < PAIR_CHAINS; i++) {
                    sums[i] = pair_fused(sums[i], z[i], pair_of(&coefficients[k - 1]));
                }
            }
        }
        UNROLLED
        for (size_t i = 0; i < PAIR_CHAINS; i++) {
            store_pairs(out + i * LANES, sums[i]);
        }
        keep(values + first, left, out);
    }
}

KERNEL void repel(may_complex_t *sums, const may_complex_t *others, size_t length,
                  const may_complex_t *points, const double *scales, size_t count)
{
    may_complex_t spare[REPELLED * LANES];
    for (size_t first = 0; first < count; first += MAY_COUNT(spare)) {
        const size_t left = (count - first) * sizeof *spare;
        const may_complex_t *in = padded(spare, sizeof spare, points + first, left);
        may_complex_t *out = in == spare ? spare : sums + first;
        may_complex_t factors[REPELLED * LANES];
        for (size_t i = 0; i < MAY_COUNT(factors); i++) {
            factors[i] = (may_complex_t){first + i < count ? scales[first + i] : 1, 0};
        }
        pair_t z[REPELLED];
        real_t scale[REPELLED];
        pair_t totals[REPELLED];
        UNROLLED
        for (size_t i = 0; i < REPELLED; i++) {
            z[i] = load_pairs(in + i * LANES);
            scale[i] = load_pairs(factors + i * LANES).real;
            totals[i] = (pair_t){constant_of(0), constant_of(0)};
        }
        for (size_t k = 0; k < length; k++) {
            UNROLLED
            for (size_t i = 0; i < REPELLED; i++) {
                totals[i] = add_repulsion(totals[i], z[i], pair_of(&others[k]), scale[i]);
            }
        }
        UNROLLED
        for (size_t i = 0; i < REPELLED; i++) {
            store_pairs(out + i * LANES, totals[i]);
        }
        keep(sums + first, left, out);
    }
}

KERNEL void slide(double *out, const double *filter, size_t taps, const double *window,
                  size_t count)
{
    double spare[CHAINS * LANES];
    for (size_t first = 0; first < count; first += MAY_COUNT(spare)) {
        real_t sums[CHAINS];
        UNROLLED
        for (size_t i = 0; i < CHAINS; i++) {
            sums[i] = constant_of(0);
        }
        for (size_t k = 0; k < taps; k++) {
            UNROLLED
            for (size_t i = 0; i < CHAINS; i++) {
                sums[i] =
                    fused(constant_of(filter[k]), load(window + first + k + i * LANES), sums[i]);
            }
        }
        double *to = count - first < MAY_COUNT(spare) ? spare : out + first;
        UNROLLED
        for (size_t i = 0; i < CHAINS; i++) {
            store(to + i * LANES, sums[i]);
        }
        keep(out + first, (count - first) * sizeof *out, to);
    }
}

/* ---- Matrices ---- */

KERNEL void multiply_panels(double *tile, const double *left, const double *right, size_t depth)
{
    real_t sums[MAY_PANEL_ROWS * PANEL_VECTORS];
    _Pragma("GCC unroll 24")
    for (size_t i = 0; i < MAY_COUNT(sums); i++) {
        sums[i] = load(tile + i * LANES);
    }
    _Pragma("GCC unroll 2")
    for (size_t k = 0; k < depth; k++) {
        _Pragma("GCC unroll 24")
        for (size_t i = 0; i < MAY_COUNT(sums); i++) {
            sums[i] = fused(constant_of(left[k * MAY_PANEL_ROWS + i / PANEL_VECTORS]),
                            load(right + (k * PANEL_VECTORS + i % PANEL_VECTORS) * LANES), sums[i]);
        }
    }
    _Pragma("GCC unroll 24")
    for (size_t i = 0; i < MAY_COUNT(sums); i++) {
        store(tile + i * LANES, sums[i]);
    }
}

KERNEL void raise_panel(double *right, double *powers, const double *points, size_t depth)
{
    typedef int64_t mask_t __attribute__((vector_size(sizeof(real_t))));
    real_t next[PANEL_VECTORS];
    memcpy(next, powers, sizeof next);
    for (size_t k = 0; k < depth; k++) {
        UNROLLED
        for (size_t i = 0; i < PANEL_VECTORS; i++) {
            store(right + (k * PANEL_VECTORS + i) * LANES, next[i]);
            const mask_t power = (mask_t)(next[i] * load(points + i * LANES));
            const mask_t subnormal = (mask_t)((real_t)(power & INT64_MAX) < constant_of(DBL_MIN));
            next[i] = (real_t)(power & ~subnormal);
        }
    }
    memcpy(powers, next, sizeof next);
}

/* ---- The FFT ---- */

/* LANES columns that lie side by side, as their twiddles do unless they share them. */
FORMULA void transform_columns(may_complex_t *out, const size_t *out_rows, const may_complex_t *in,
                               const size_t *in_rows, const may_complex_t *twiddles,
                               const may_butterflies_t *shape)
{
    pair_t x[MAY_RADIX];
    UNROLLED
    for (size_t p = 0; p < MAY_RADIX; p++) {
        x[p] = load_pairs(in + in_rows[p]);
    }
    if (shape->conjugate_in) {
        UNROLLED
        for (size_t p = 0; p < MAY_RADIX; p++) {
            x[p].imag = -x[p].imag;
        }
    }
    UNROLLED
    for (unsigned level = 0; level < MAY_RADIX_LEVELS; level++) {
        if (level == 0 || level < shape->levels) {
            const may_complex_t *twiddle = twiddles + level * shape->twiddle_pitch;
            butterflies(x, shape->twiddle_mask == 0 ? pair_of(twiddle) : load_pairs(twiddle),
                        (int)level);
        }
    }
    if (shape->out_scale != 0) {
        const real_t scale = constant_of(shape->out_scale);
        UNROLLED
        for (size_t p = 0; p < MAY_RADIX; p++) {
            x[p] = (pair_t){x[p].real * scale, x[p].imag * -scale};
        }
    }
    UNROLLED
    for (size_t p = 0; p < MAY_RADIX; p++) {
        store_pairs(out + out_rows[p], x[p]);
    }
}

/* Its rows are a cache line longer than the columns need, to spread them over the cache's sets. */
typedef may_complex_t tile_t[MAY_RADIX][MAY_MOST_COLUMNS + 4];

FORMULA size_t place_of(const may_columns_t *columns, size_t c)
{
    return (c & ~columns->run_mask) * columns->step + (c & columns->run_mask);
}

FORMULA void gather(tile_t tile, const may_complex_t *in, const may_columns_t *columns,
                    size_t count)
{
    for (size_t c = 0; c < (count + LANES - 1) / LANES * LANES; c++) {
        const may_complex_t *column = in + place_of(columns, MAY_MIN(c, count - 1));
        UNROLLED
        for (size_t p = 0; p < MAY_RADIX; p++) {
            tile[p][c] = column[columns->rows[p]];
        }
    }
}

FORMULA void scatter(may_complex_t *out, tile_t tile, const may_columns_t *columns, size_t count)
{
    for (size_t c = 0; c < count; c++) {
        may_complex_t *column = out + place_of(columns, c);
        UNROLLED
        for (size_t p = 0; p < MAY_RADIX; p++) {
            column[columns->rows[p]] = tile[p][c];
        }
    }
}

/* Columns pass through a tile if they do not lie side by side or do not fill the vectors. */
FORMULA bool needs_tile(const may_columns_t *columns, size_t count)
{
    return columns->step != 1 || count % LANES != 0;
}

KERNEL void run_butterflies(may_complex_t *out, const may_complex_t *in,
                            const may_complex_t *twiddles, size_t count,
                            const may_butterflies_t *shape)
{
    _Alignas(64) tile_t tile;
    size_t tile_rows[MAY_RADIX];
    UNROLLED
    for (size_t p = 0; p < MAY_RADIX; p++) {
        tile_rows[p] = p * MAY_COUNT(tile[0]);
    }
    const bool gathered = needs_tile(&shape->in, count);
    const bool scattered = needs_tile(&shape->out, count);
    if (gathered) {
        gather(tile, in, &shape->in, count);
    }
    for (size_t c = 0; c < count; c += LANES) {
        transform_columns(
            (scattered ? (may_complex_t *)tile : out) + c, scattered ? tile_rows : shape->out.rows,
            (gathered ? (may_complex_t *)tile : in) + c, gathered ? tile_rows : shape->in.rows,
            twiddles + (c & shape->twiddle_mask), shape);
    }
    if (scattered) {
        scatter(out, tile, &shape->out, count);
    }
}

const may_float_kernels_t KERNELS = {.panel_columns = (size_t)PANEL_VECTORS * LANES,
                                     .seconds = SECONDS,
                                     .evaluate = evaluate,
                                     .evaluate_complex = evaluate_complex,
                                     .repel = repel,
                                     .slide = slide,
                                     .multiply_panels = multiply_panels,
                                     .raise_panel = raise_panel,
                                     .butterflies = run_butterflies};
