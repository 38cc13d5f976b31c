/* The product by Kronecker substitution and number-theoretic transforms. */
#include <math.h>

#include "poly/dense/dense.h"
#include "poly/dense/kronecker.h"

/* The plan's time is infinite if there is none. */
static may_product_plan_t plan_for(may_substitution_t *map, const may_product_shape_t *shape)
{
    if (!may_substitution_init(map, shape)) {
        return (may_product_plan_t){.nanoseconds = INFINITY};
    }
    const may_product_size_t size = {.sides = map->grid.sides,
                                     .lengths = {map->lengths[0], map->lengths[1]},
                                     .bits = {shape->a.largest_bits, shape->b.largest_bits},
                                     .product_bits = shape->product_bits,
                                     .summands = MAY_MIN(shape->a.length, shape->b.length),
                                     .fetched = may_grid_points(&map->grid)};
    return may_product_plan(&size);
}

double may_poly_kronecker_cost(const may_product_shape_t *shape)
{
    may_substitution_t map;
    const may_product_plan_t plan = plan_for(&map, shape);
    if (isinf(plan.nanoseconds)) {
        return INFINITY;
    }
    /* The operands take about half of what the residues do, and one prime has scratch. */
    const double entries = (double)(plan.transform.rows * plan.transform.step);
    const double bytes = entries * (12 * (double)plan.cut.primes + 8);
    return plan.nanoseconds + may_grid_cost(&map.grid, may_grid_points(&map.grid), bytes);
}

static bool on_host(void *data)
{
    const may_kronecker_t *job = data;
    const may_product_plan_t *plan = &job->plan;
    may_modular_t frame;
    may_grid_arrays_t arrays = {.locate = may_substitution_locate, .map = job->map};
    bool done = may_ntt_start(&frame, plan->isa, &plan->cut, &plan->transform);
    if (done) {
        may_grid_use_frame(&arrays, &frame);
        done = may_grid_read(&job->map->grid, &arrays, job->a, job->b) &&
               may_ntt_run(&frame, &plan->transform) &&
               may_grid_write(job->out, &job->map->grid, &arrays);
    }
    may_modular_clear(&frame);
    return done;
}

static bool multiply(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                     const may_product_shape_t *shape)
{
    may_substitution_t map;
    may_kronecker_t job = {out, a, b, &map, plan_for(&map, shape)};
    return isinf(job.plan.nanoseconds) ? may_substitution_refuse()
                                       : may_kronecker_offload(&job, on_host);
}

bool may_poly_mul_kronecker_shaped(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                                   const may_product_shape_t *shape)
{
    return may_dense_multiply(out, a, b, shape, multiply);
}

bool may_poly_mul_kronecker(may_poly_t *out, const may_poly_t *a, const may_poly_t *b)
{
    return may_dense_multiply(out, a, b, NULL, multiply);
}
