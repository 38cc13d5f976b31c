/* Each task makes one block of the product. It copies a slice of each operand into panels, which
 * the kernel reads in sequence from the cache, and adds their products to its own tiles. */
#include "kernel/float/matrix.h"

#include <string.h>

#include "kernel/scratch.h"

enum {
    SLICE_DEPTH = 128,
    LARGEST_BLOCK = 384, /* its sides are multiples of the next */
    SMALLEST_BLOCK = 96,
    SHARED_OPERATIONS = 1 << 20
};

typedef struct {
    const may_matrix_product_t *product;
    const may_float_kernels_t *kernels;
    size_t side; /* of a whole block */
    size_t height;
    size_t width; /* of the largest block, in whole panels */
    size_t slice;
} blocking_t;

typedef struct {
    size_t row;
    size_t column;
    size_t rows;
    size_t columns;
    double *right;
    double *points;
    double *powers;
    double *tiles;
    double *left;
} block_t;

static void copy_left(const blocking_t *blocking, const block_t *block, size_t first, size_t depth)
{
    const may_matrix_product_t *product = blocking->product;
    for (size_t row = 0; row < block->rows; row += MAY_PANEL_ROWS) {
        const double *from[MAY_PANEL_ROWS];
        for (size_t i = 0; i < MAY_PANEL_ROWS; i++) {
            const size_t source = block->row + MAY_MIN(row + i, block->rows - 1);
            from[i] = product->left + source * product->depth + first;
        }
        double *to = block->left + row * depth;
        for (size_t k = 0; k < depth; k++) {
            _Pragma("GCC unroll 6")
            for (size_t i = 0; i < MAY_PANEL_ROWS; i++) {
                *to++ = from[i][k];
            }
        }
    }
}

static void copy_right(const blocking_t *blocking, const block_t *block, size_t first, size_t depth)
{
    const may_matrix_product_t *product = blocking->product;
    const size_t panel = blocking->kernels->panel_columns;
    const size_t whole = block->columns / panel * panel;
    for (size_t k = 0; k < depth; k++) {
        const double *from = product->right + (first + k) * product->columns + block->column;
        double *to = block->right + k * panel;
        for (size_t column = 0; column < whole; column += panel) {
            for (size_t i = 0; i < panel; i += 4) {
                memcpy(to + column * depth + i, from + column + i, 4 * sizeof *to);
            }
        }
        for (size_t i = 0; whole < block->columns && i < panel; i++) {
            to[whole * depth + i] = whole + i < block->columns ? from[whole + i] : 0;
        }
    }
}

static void add_slice(const blocking_t *blocking, const block_t *block, size_t first, size_t depth)
{
    const may_float_kernels_t *kernels = blocking->kernels;
    copy_left(blocking, block, first, depth);
    if (!blocking->product->powers) {
        copy_right(blocking, block, first, depth);
    }
    for (size_t column = 0; column < block->columns; column += kernels->panel_columns) {
        double *right = block->right + (blocking->product->powers ? 0 : column * depth);
        if (blocking->product->powers) {
            kernels->raise_panel(right, block->powers + column, block->points + column, depth);
        }
        double *tiles = block->tiles + column * blocking->height;
        for (size_t row = 0; row < block->rows; row += MAY_PANEL_ROWS) {
            kernels->multiply_panels(tiles + row * kernels->panel_columns,
                                     block->left + row * depth, right, depth);
        }
    }
}

static bool make_block(size_t index, uint64_t *scratch, void *data)
{
    const blocking_t *blocking = data;
    const may_matrix_product_t *product = blocking->product;
    const size_t across = may_divide_up(product->columns, blocking->side);
    block_t block = {.row = index / across * blocking->side,
                     .column = index % across * blocking->side};
    block.rows = MAY_MIN(product->rows - block.row, blocking->side);
    block.columns = MAY_MIN(product->columns - block.column, blocking->side);
    block.right = (double *)scratch;
    block.points = block.right + blocking->slice * blocking->width;
    block.powers = block.points + blocking->width;
    block.tiles = block.powers + blocking->width;
    block.left = block.tiles + blocking->height * blocking->width;
    memset(block.tiles, 0, blocking->height * blocking->width * sizeof *block.tiles);
    for (size_t i = 0; product->powers && i < blocking->width; i++) {
        block.points[i] = i < block.columns ? product->right[block.column + i] : 0;
        block.powers[i] = 1;
    }
    for (size_t first = 0; first < product->depth; first += blocking->slice) {
        if (first > 0 && !may_poll()) {
            return false;
        }
        add_slice(blocking, &block, first, MAY_MIN(product->depth - first, blocking->slice));
    }
    const size_t panel = blocking->kernels->panel_columns;
    for (size_t row = 0; row < block.rows; row++) {
        double *to = product->out + (block.row + row) * product->columns + block.column;
        for (size_t column = 0; column < block.columns; column += panel) {
            memcpy(to + column, block.tiles + column * blocking->height + row * panel,
                   MAY_MIN(block.columns - column, panel) * sizeof *to);
        }
    }
    return true;
}

static size_t count_blocks(const may_matrix_product_t *product, size_t side)
{
    return may_divide_up(product->rows, side) * may_divide_up(product->columns, side);
}

bool may_matrix_multiply(const may_matrix_product_t *product)
{
    blocking_t blocking = {product, may_float_kernels(),
                           .side = may_threshold(LARGEST_BLOCK, SMALLEST_BLOCK)};
    while (blocking.side > SMALLEST_BLOCK &&
           count_blocks(product, blocking.side) < 4 * may_thread_count()) {
        blocking.side /= 2;
    }
    blocking.height =
        may_divide_up(MAY_MIN(product->rows, blocking.side), MAY_PANEL_ROWS) * MAY_PANEL_ROWS;
    blocking.width =
        may_round_up(MAY_MIN(product->columns, blocking.side), blocking.kernels->panel_columns);
    blocking.slice = MAY_MIN(product->depth, may_threshold(SLICE_DEPTH, 7));
    const size_t scratch =
        (blocking.slice + 2 + blocking.height) * blocking.width + blocking.height * blocking.slice;
    const bool shared = (double)(product->rows * product->columns) * (double)product->depth >=
                        (double)may_threshold(SHARED_OPERATIONS, 0);
    return may_for_tiles(count_blocks(product, blocking.side), scratch, shared, make_block,
                         &blocking);
}
