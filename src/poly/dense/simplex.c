/* The product by evaluation and interpolation on a simplex. Where each operand has one level, the
 * first axis follows from the others, and is dropped. */
#include <math.h>

#include "kernel/ntt/newton.h"
#include "poly/dense/dense.h"
#include "poly/dense/dense_grid.h"

typedef struct {
    may_grid_t grid;
    size_t dropped; /* axes: 0 or 1 */
    may_newton_size_t size;
    may_newton_t product;
} simplex_t;

/* Returns the cost. */
static double plan(simplex_t *simplex, const may_product_shape_t *shape)
{
    const may_grid_t *grid = &simplex->grid;
    if (!may_grid_init(&simplex->grid, shape, false)) {
        return INFINITY;
    }
    simplex->dropped = may_grid_levels(grid, MAY_GRID_PRODUCT) == 1;
    simplex->size = (may_newton_size_t){.sides = grid->sides,
                                        .variables = grid->axes - simplex->dropped,
                                        .degrees = {grid->highest[0], grid->highest[1]},
                                        .bits = {shape->a.largest_bits, shape->b.largest_bits},
                                        .product_bits = shape->product_bits,
                                        .fetched = may_grid_points(grid)};
    const double nanoseconds = may_newton_cost(&simplex->size);
    if (isinf(nanoseconds)) {
        return INFINITY;
    }
    const double points =
        may_simplex_count(simplex->size.variables, (double)grid->highest[MAY_GRID_PRODUCT]);
    const double primes = (double)may_primes_needed(shape->product_bits, 1);
    return nanoseconds + may_grid_cost(grid, simplex->size.fetched, points * (primes + 2) * 8);
}

double may_poly_simplex_cost(const may_product_shape_t *shape)
{
    simplex_t simplex;
    return plan(&simplex, shape);
}

_Static_assert((int)MAY_GRID_PRODUCT == (int)MAY_NEWTON_PRODUCT, "a side names its staircase");

static void locate(const void *map, size_t side, const size_t *sums, size_t count,
                   size_t *positions)
{
    const simplex_t *simplex = map;
    may_newton_locate(&simplex->product, side, sums + simplex->dropped, count, positions);
}

static bool multiply(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                     const may_product_shape_t *shape)
{
    simplex_t simplex;
    if (isinf(plan(&simplex, shape))) {
        return may_poly_mul_kronecker_shaped(out, a, b, shape);
    }
    may_grid_arrays_t arrays = {.locate = locate, .map = &simplex};
    bool done = may_newton_start(&simplex.product, &simplex.size);
    if (done) {
        may_grid_use_frame(&arrays, &simplex.product.frame);
        done = may_grid_read(&simplex.grid, &arrays, a, b) && may_newton_run(&simplex.product) &&
               may_grid_write(out, &simplex.grid, &arrays);
    }
    may_newton_clear(&simplex.product);
    return done;
}

bool may_poly_mul_simplex_shaped(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                                 const may_product_shape_t *shape)
{
    return may_dense_multiply(out, a, b, shape, multiply);
}

bool may_poly_mul_simplex(may_poly_t *out, const may_poly_t *a, const may_poly_t *b)
{
    return may_dense_multiply(out, a, b, NULL, multiply);
}
