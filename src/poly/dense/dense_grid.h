/* What the dense kernels share: the grid of a product's monomials, and the passage of coefficients
 * between polynomials and the arrays of a kernel.
 *
 * An AXIS is a variable whose exponent varies. A monomial's coordinate on it is its exponent, less
 * the lowest, in strides; and its LEVEL is the sum of its coordinates. A point is given by its
 * SUMS: sums[v] adds up the coordinates from axis v on. A RUN is a series of points in which the
 * last sum grows by one at each step. With equal strides, the terms of a polynomial come by falling
 * level, and then by rising sums.
 *
 * A grid has at least two axes. One that is missing is made up: it stands for no variable, and
 * takes up the slack so that all points have one level. */
#ifndef MAY_POLY_DENSE_DENSE_GRID_H
#define MAY_POLY_DENSE_DENSE_GRID_H

#include "kernel/ntt/modular.h"
#include "poly/core/shape.h"

enum {
    MAY_GRID_MOST_AXES = 32,
    MAY_GRID_PRODUCT = 2 /* the side that is no operand */
};
#define MAY_GRID_NO_VARIABLE UINT32_MAX

/* No kernel makes an array with more positions, and no axis is longer. */
#define MAY_GRID_MOST_POSITIONS (UINT64_C(1) << 31)

typedef struct {
    uint32_t variable;
    uint64_t stride;
    size_t spans[3]; /* the highest coordinate on each side */
} may_axis_t;

typedef struct {
    const may_product_shape_t *shape;
    size_t sides; /* 1 for a square */
    size_t axes;
    bool ordered; /* the strides are equal */

    /* On each side, every level is the lowest plus a multiple of the step. */
    size_t lowest[3];
    size_t highest[3];
    size_t level_step;

    may_axis_t axis[MAY_GRID_MOST_AXES];
} may_grid_t;

/* With each variable's own stride, or else with the greatest that they have in common. The answer
 * is false if the axes are too many or too long; no error is set. */
bool may_grid_init(may_grid_t *grid, const may_product_shape_t *shape, bool own_strides);

static inline size_t may_grid_last(const may_grid_t *grid)
{
    return MAY_MAX(grid->axes, 2) - 1;
}

static inline size_t may_grid_levels(const may_grid_t *grid, size_t side)
{
    return (grid->highest[side] - grid->lowest[side]) / grid->level_step + 1;
}

/* About how many points the product has. */
double may_grid_points(const may_grid_t *grid);

/* The nanoseconds to read the operands and to write that many points; INFINITY if they and the
 * kernel's own arrays need too much memory. */
double may_grid_cost(const may_grid_t *grid, double points, double kernel_bytes);

/* A kernel's arrays. Threads call the functions at once, with `count` at most MAY_DIGIT_BATCH. */
typedef struct {
    /* The positions of a run. */
    void (*locate)(const void *map, size_t side, const size_t *sums, size_t count,
                   size_t *positions);
    const void *map;

    /* Takes the coefficients of an operand's terms from `first` on. */
    bool (*put)(void *store, size_t side, const may_poly_t *operand, size_t first,
                const size_t *positions, size_t count);

    /* Gives coefficients of the product, in two's complement with `width` limbs each. */
    bool (*get)(const void *store, mp_limb_t *values, const size_t *positions, size_t count);
    void *store;
    size_t width;
} may_grid_arrays_t;

/* The work of `put` for a zeroed array in two's complement, with `width` limbs a position. */
void may_grid_put_fixed(mp_limb_t *array, size_t width, const may_poly_t *operand, size_t first,
                        const size_t *positions, size_t count);

/* Sets all but `locate` and `map`. */
void may_grid_use_frame(may_grid_arrays_t *arrays, may_modular_t *frame);

bool may_grid_read(const may_grid_t *grid, const may_grid_arrays_t *arrays, const may_poly_t *a,
                   const may_poly_t *b);

/* Appends the product to `out`, which is empty and has the product's layout. */
bool may_grid_write(may_poly_t *out, const may_grid_t *grid, const may_grid_arrays_t *arrays);

/* What a step along a run adds to a monomial. */
void may_grid_run_step(const may_grid_t *grid, may_layout_t layout, uint64_t *step);

/* Runs a kernel, which fills an empty `out`; if that fails, `out` is cleared. Without a shape, it
 * deals with zero operands and measures the others. */
typedef bool may_dense_kernel_t(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                                const may_product_shape_t *shape);
bool may_dense_multiply(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                        const may_product_shape_t *shape, may_dense_kernel_t *kernel);

/* ---- Kronecker substitution ---- */

/* A point's position has its level and its coordinates as digits, but for the one that has the
 * most values, which the others determine. */
typedef struct {
    may_grid_t grid;
    size_t level_weight;
    size_t weights[MAY_GRID_MOST_AXES];
    size_t lengths[3];
} may_substitution_t;

/* The answer is false if there would be too many positions; no error is set. */
bool may_substitution_init(may_substitution_t *map, const may_product_shape_t *shape);

/* A `locate` function. */
void may_substitution_locate(const void *data, size_t side, const size_t *sums, size_t count,
                             size_t *positions);

/* Sets the error for a product that is too long, and is false. */
bool may_substitution_refuse(void);

#endif
