/* The matrix product. A group makes a tile of 128 by 64 entries, and each work-item 8 by 8 of them
 * in registers. Slices of both operands pass through local memory, the next being fetched while one
 * is multiplied. */

#define TILE_ROWS 128
#define TILE_COLUMNS 64
#define SLICE 8
#define LEFT_PITCH (TILE_ROWS + 2) /* so that a transposing store meets no bank twice */
#define UNROLLED _Pragma("unroll")

/* A work-item's rows and columns come in pairs, so that it reads 16 bytes at a time. */
#define ROW_OF(i) (2 * down + (i) / 2 * 32 + (i) % 2)
#define COLUMN_OF(j) (2 * across + (j) / 2 * 16 + (j) % 2)

/* With `resume`, the product is added to `out`. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
multiply(global double *restrict out, global const double *restrict left,
         global const double *restrict right, ulong all_rows, ulong all_depth, ulong all_columns,
         ulong resume)
{
    local double2 left_slices[2][SLICE * LEFT_PITCH / 2];
    local double2 right_slices[2][SLICE * TILE_COLUMNS / 2];
    const uint rows = (uint)all_rows;
    const uint depth = (uint)all_depth;
    const uint columns = (uint)all_columns;
    const uint tiles_across = (columns + TILE_COLUMNS - 1) / TILE_COLUMNS;
    const uint top = (uint)GROUP_INDEX / tiles_across * TILE_ROWS;
    const uint edge = (uint)GROUP_INDEX % tiles_across * TILE_COLUMNS;
    const uint id = get_local_id(0);
    const uint down = id / 8;
    const uint across = id % 8;

    double sums[8][8] = {{0}};
    if (resume) {
        UNROLLED
        for (uint i = 0; i < 8; i++) {
            UNROLLED
            for (uint j = 0; j < 8; j++) {
                sums[i][j] = out[min(top + ROW_OF(i), rows - 1) * columns +
                                 min(edge + COLUMN_OF(j), columns - 1)];
            }
        }
    }

    /* Past the depth the terms are -0, which changes no sum. */
    const uint right_column = min(edge + id % TILE_COLUMNS, columns - 1);
    for (uint first = 0, turn = 0; first < depth + SLICE; first += SLICE, turn ^= 1) {
        double from_left[8];
        double from_right[4];
        UNROLLED
        for (uint i = 0; i < 8; i++) {
            const uint row = min(top + down + 16 * i, rows - 1);
            from_left[i] = first + across < depth ? left[row * depth + first + across] : -0.0;
        }
        UNROLLED
        for (uint i = 0; i < 4; i++) {
            const uint k = first + id / TILE_COLUMNS + 2 * i;
            from_right[i] = k < depth ? right[k * columns + right_column] : 0;
        }
        if (first > 0) {
            UNROLLED
            for (uint k = 0; k < SLICE; k++) {
                double2 a[4];
                double2 b[4];
                UNROLLED
                for (uint i = 0; i < 4; i++) {
                    a[i] = left_slices[turn ^ 1][k * LEFT_PITCH / 2 + down + 16 * i];
                    b[i] = right_slices[turn ^ 1][k * TILE_COLUMNS / 2 + across + 8 * i];
                }
                UNROLLED
                for (uint i = 0; i < 8; i++) {
                    UNROLLED
                    for (uint j = 0; j < 8; j++) {
                        sums[i][j] = fma(i % 2 ? a[i / 2].y : a[i / 2].x,
                                         j % 2 ? b[j / 2].y : b[j / 2].x, sums[i][j]);
                    }
                }
            }
        }
        UNROLLED
        for (uint i = 0; i < 8; i++) {
            ((local double *)left_slices[turn])[across * LEFT_PITCH + down + 16 * i] = from_left[i];
        }
        UNROLLED
        for (uint i = 0; i < 4; i++) {
            ((local double *)right_slices[turn])[id + GROUP * i] = from_right[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    UNROLLED
    for (uint i = 0; i < 8; i++) {
        UNROLLED
        for (uint j = 0; j < 8; j++) {
            const uint row = top + ROW_OF(i);
            const uint column = edge + COLUMN_OF(j);
            if (row < rows && column < columns) {
                out[row * columns + column] = sums[i][j];
            }
        }
    }
}

/* Rows of powers of the points, from 1 or else from `powers`, where the next ones are left. */
kernel void raise_points(global double *restrict right, global double *restrict powers,
                         global const double *restrict points, ulong depth, ulong columns,
                         ulong resume)
{
    const size_t column = get_global_id(0);
    if (column >= columns) {
        return;
    }
    const double point = points[column];
    double power = resume ? powers[column] : 1;
    for (ulong k = 0; k < depth; k++) {
        right[k * columns + column] = power;
        power *= point;
        power = fabs(power) < DBL_MIN ? 0 : power;
    }
    powers[column] = power;
}
