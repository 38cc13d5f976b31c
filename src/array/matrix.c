/* The matrix product, and many polynomials at many points as the product of their coefficients and
 * the points' powers. */
#include "kernel/float/matrix.h"

#include <math.h>
#include <string.h>

#include "array/arrays.h"

enum {
    TILE_ROWS = 128, /* as in matrix.cl */
    TILE_COLUMNS = 64,
    ITEM_ENTRIES = TILE_ROWS * TILE_COLUMNS / MAY_GROUP
};

enum {
    OUT,
    LEFT,
    RIGHT,
    POINTS,
    POWERS
};

typedef struct {
    size_t rows;
    size_t depth;
    size_t columns;
} sizes_t;

/* Halves the longest side until each of the three blocks fits a buffer. */
static sizes_t block_sizes(const may_matrix_product_t *product, size_t most)
{
    sizes_t block = {product->rows, MAY_MIN(product->depth, MAY_ITEM_OPERATIONS / ITEM_ENTRIES),
                     product->columns};
    while (MAY_MAX(block.rows, block.columns) * block.depth > most ||
           block.rows * block.columns > most) {
        size_t *longest = block.rows >= block.columns ? &block.rows : &block.columns;
        longest = block.depth > *longest ? &block.depth : longest;
        *longest = may_divide_up(*longest, 2);
    }
    return block;
}

static may_region_t region_of(size_t buffer, size_t rows, size_t columns, size_t pitch)
{
    return (may_region_t){buffer, 0, rows, columns * sizeof(double), pitch * sizeof(double)};
}

static bool make_block(may_job_t *job, const may_matrix_product_t *product, size_t row,
                       size_t column, sizes_t block)
{
    const size_t rows = MAY_MIN(block.rows, product->rows - row);
    const size_t columns = MAY_MIN(block.columns, product->columns - column);
    const size_t tiles = may_divide_up(rows, TILE_ROWS) * may_divide_up(columns, TILE_COLUMNS);
    if (product->powers) {
        may_job_upload(job, POINTS, product->right + column, columns * sizeof(double));
        may_job_reserve(job, POWERS, columns * sizeof(double));
    }
    for (size_t first = 0; first < product->depth; first += block.depth) {
        const size_t depth = MAY_MIN(block.depth, product->depth - first);
        may_job_upload_rows(job, region_of(LEFT, rows, depth, product->depth),
                            product->left + row * product->depth + first);
        if (product->powers) {
            MAY_LAUNCH(job, "raise_points", columns, depth, MAY_BUFFER(RIGHT), MAY_BUFFER(POWERS),
                       MAY_BUFFER(POINTS), MAY_WORD(depth), MAY_WORD(columns), MAY_WORD(first > 0));
        } else {
            may_job_upload_rows(job, region_of(RIGHT, depth, columns, product->columns),
                                product->right + first * product->columns + column);
        }
        MAY_LAUNCH(job, "multiply", tiles * MAY_GROUP, ITEM_ENTRIES * depth, MAY_BUFFER(OUT),
                   MAY_BUFFER(LEFT), MAY_BUFFER(RIGHT), MAY_WORD(rows), MAY_WORD(depth),
                   MAY_WORD(columns), MAY_WORD(first > 0));
    }
    return may_job_download_rows(job, region_of(OUT, rows, columns, product->columns),
                                 product->out + row * product->columns + column);
}

static bool on_device(may_job_t *job, void *data)
{
    const may_matrix_product_t *product = data;
    const sizes_t block = block_sizes(product, may_job_room(job) / sizeof(double));
    bool going = may_job_reserve(job, OUT, block.rows * block.columns * sizeof(double)) &&
                 may_job_reserve(job, LEFT, block.rows * block.depth * sizeof(double)) &&
                 may_job_reserve(job, RIGHT, block.depth * block.columns * sizeof(double));
    for (size_t row = 0; going && row < product->rows; row += block.rows) {
        for (size_t column = 0; going && column < product->columns; column += block.columns) {
            going = make_block(job, product, row, column, block);
        }
    }
    return going;
}

static bool on_host(void *data)
{
    return may_matrix_multiply(data);
}

static bool multiply(may_matrix_product_t product)
{
    if (product.rows == 0 || product.columns == 0) {
        return true;
    }
    if (product.depth == 0) {
        memset(product.out, 0, product.rows * product.columns * sizeof *product.out);
        return true;
    }
    const double rows = (double)product.rows;
    const double depth = (double)product.depth;
    const double columns = (double)product.columns;
    const double covered = (double)may_round_up(product.rows, TILE_ROWS) *
                           (double)may_round_up(product.columns, TILE_COLUMNS);
    const may_work_t work = {"a matrix product",
                             may_matrix_source,
                             .doubles = true,
                             .host_seconds = rows * depth * columns * may_float_kernels()->seconds,
                             .bytes = sizeof(double) * (rows * (depth + columns) +
                                                        (product.powers ? 1 : depth) * columns),
                             .operations = 1.5 * covered * depth,
                             .chain = 12 * depth};
    return may_offload(&work, on_device, on_host, &product);
}

may_status_t may_array_matrix_mul(double *out, const double *left, const double *right, size_t rows,
                                  size_t depth, size_t columns)
{
    return may_status_of(
        MAY_CHECK_EXTENTS(MAY_EXTENT(out, rows, columns), MAY_EXTENT(left, rows, depth),
                          MAY_EXTENT(right, depth, columns)) &&
        multiply((may_matrix_product_t){out, left, right, rows, depth, columns, false}));
}

/* ---- Points whose powers overflow, though the values need not: these take Horner's rule ---- */

typedef struct {
    const may_matrix_product_t *product;
    size_t *columns;
    double *points;
    size_t count;
} far_points_t;

static bool redo_row(size_t row, uint64_t *scratch, void *data)
{
    const far_points_t *far = data;
    const may_matrix_product_t *product = far->product;
    double *values = (double *)scratch;
    may_float_kernels()->evaluate(values, product->left + row * product->depth, product->depth,
                                  far->points, far->count);
    for (size_t i = 0; i < far->count; i++) {
        product->out[row * product->columns + far->columns[i]] = values[i];
    }
    return true;
}

static bool redo_far_points(const may_matrix_product_t *product)
{
    const double limit = exp2(1023 / (double)(product->depth - 1));
    far_points_t far = {product, NULL, NULL, 0};
    for (size_t i = 0; i < product->columns; i++) {
        far.count += fabs(product->right[i]) > limit;
    }
    if (far.count == 0) {
        return true;
    }
    far.columns = may_allocate(far.count, sizeof *far.columns);
    far.points = may_allocate(far.count, sizeof *far.points);
    bool done = far.columns != NULL && far.points != NULL;
    for (size_t i = 0, next = 0; done && i < product->columns; i++) {
        if (fabs(product->right[i]) > limit) {
            far.columns[next] = i;
            far.points[next++] = product->right[i];
        }
    }
    done = done && may_for_tiles(product->rows, far.count, true, redo_row, &far);
    may_free(far.columns);
    may_free(far.points);
    return done;
}

may_status_t may_array_evaluate_many(double *values, const double *coefficients, size_t polynomials,
                                     size_t length, const double *points, size_t count)
{
    may_matrix_product_t product = {NULL, coefficients, points, polynomials, length, count, true};
    product.out = values;
    return may_status_of(MAY_CHECK_EXTENTS(MAY_EXTENT(values, polynomials, count),
                                           MAY_EXTENT(coefficients, polynomials, length),
                                           MAY_EXTENT(points, 1, count)) &&
                         multiply(product) && (length <= 2 || redo_far_points(&product)));
}
