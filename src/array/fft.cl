/* One pass of the FFT through memory: up to three of the stages of kernel/float/fft.h.
 *
 * A pass of `depth` levels, after `done` levels, sees each transform as a matrix with 2^depth rows,
 * and transforms its columns. A group takes whole columns, 2048 points in all. A work-item holds 16
 * of them, and trades them through local memory between stages. */
#include "kernel/float/formulas.h"

#define TILE_LEVELS 11
#define TILE (1 << TILE_LEVELS)

/* The padding spreads each pattern of access over the banks. */
#define PADDED(place) ((place) + (place) / 16 + (place) / 128)

/* Which of the group's columns a work-item has, and its first row there. Neighbours in a group are
 * to touch neighbours in memory. */
FORMULA uint2 share(uint depth, bool along_rows)
{
    const uint id = get_local_id(0);
    const uint row_levels = max(depth, 4U) - 4;
    const uint column_levels = TILE_LEVELS - 4 - row_levels;
    return along_rows ? (uint2)(id & ((1 << column_levels) - 1), id >> column_levels)
                      : (uint2)(id >> row_levels, id & ((1 << row_levels) - 1));
}

/* The row of point p after a stage of `levels` levels that follows `within` levels of the pass. */
FORMULA uint row_after(uint first_row, uint p, uint depth, uint within, uint levels)
{
    const uint reversed = (p & 1) << 3 | (p & 2) << 1 | (p & 4) >> 1 | (p & 8) >> 3;
    const uint smaller = (p & ((16 >> levels) - 1)) << depth >> 4;
    const uint frequency = first_row & ((1 << within) - 1);
    return ((first_row - frequency + smaller) << levels) + frequency +
           ((reversed & ((1 << levels) - 1)) << within);
}

/* The twiddles of the stage after d levels stand from 4 * 2^d on. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
transform(global double2 *restrict out, global const double2 *restrict in,
          global const double2 *restrict twiddles, ulong all_levels, ulong done_levels,
          ulong pass_levels, ulong all_columns, ulong inverse)
{
    local double tile[PADDED(TILE)];
    const uint done = (uint)done_levels;
    const uint depth = (uint)pass_levels;
    const uint width = (uint)all_levels - depth; /* log2 of the columns of one transform */
    const uint first_column = (uint)GROUP_INDEX << (TILE_LEVELS - max(depth, 4U));
    const uint last_column = (uint)all_columns - 1;
    uint2 own = share(depth, width > 0);
    uint column = min(first_column + own.x, last_column);

    pair_t x[16];
    in += (column >> width << width << depth) + (column & ((1 << width) - 1));
    UNROLLED
    for (uint p = 0; p < 16; p++) {
        const double2 point = in[(own.y + (p << depth >> 4)) << width];
        x[p].real = point.x;
        x[p].imag = inverse && done == 0 ? -point.y : point.y;
    }

    uint within = 0;
    uint levels = (depth - 1) % 4 + 1;
    for (;;) {
        const uint frequency =
            (column & ((1 << done) - 1)) + ((own.y & ((1 << within) - 1)) << done);
        UNROLLED
        for (uint level = 0; level < 4; level++) {
            if (level < levels) {
                const double2 root = twiddles[((4 + level) << (done + within)) + frequency];
                const pair_t twiddle = {root.x, root.y};
                butterflies(x, twiddle, level);
            }
        }
        if (within + levels == depth) {
            break;
        }
        const uint2 next = share(depth, done > 0);
        UNROLLED
        for (uint part = 0; part < 2; part++) {
            UNROLLED
            for (uint p = 0; p < 16; p++) {
                const uint place = (own.x << depth) + row_after(own.y, p, depth, within, levels);
                tile[PADDED(place)] = part == 0 ? x[p].real : x[p].imag;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            UNROLLED
            for (uint p = 0; p < 16; p++) {
                const uint place = (next.x << depth) + next.y + (p << depth >> 4);
                x[p].real = part == 0 ? tile[PADDED(place)] : x[p].real;
                x[p].imag = part == 0 ? x[p].imag : tile[PADDED(place)];
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        own = next;
        column = min(first_column + own.x, last_column);
        within += levels;
        levels = 4;
    }

    const bool scaled = inverse && done == width;
    const double real_scale = scaled ? as_double((1023 - all_levels) << 52) : 1;
    const double imag_scale = scaled ? -real_scale : 1;
    out += (column >> done << done << depth) + (column & ((1 << done) - 1));
    if (first_column + own.x <= last_column) {
        UNROLLED
        for (uint p = 0; p < 16; p++) {
            out[row_after(own.y, p, depth, within, levels) << done] =
                (double2)(x[p].real * real_scale, x[p].imag * imag_scale);
        }
    }
}
