/* The grid of a product, its Kronecker substitution, and the entry to every dense kernel. */
#include "poly/dense/dense_grid.h"

#include <math.h>
#include <unistd.h>

#include "kernel/ntt/cost.h"
#include "kernel/ntt/staircase.h"
#include "poly/core/terms.h"

/* Sorting a product that comes out of order, against writing it. */
static const double SORTING_RATIO = 1.0;

static const may_operand_shape_t *operand_of(const may_product_shape_t *shape, size_t side)
{
    return side == 0 ? &shape->a : &shape->b;
}

static bool find_axes(may_grid_t *grid, bool own_strides)
{
    const may_product_shape_t *shape = grid->shape;
    mp_limb_t common = 1;
    for (uint32_t v = 0; v < shape->variables; v++) {
        if (shape->a.highest[v] == shape->a.lowest[v] &&
            shape->b.highest[v] == shape->b.lowest[v]) {
            continue;
        }
        if (grid->axes == MAY_GRID_MOST_AXES) {
            return false;
        }
        const uint64_t stride = shape->stride[v];
        common = grid->axes == 0 || common == stride ? stride : mpn_gcd_1(&common, 1, stride);
        grid->axis[grid->axes++] = (may_axis_t){.variable = v, .stride = stride};
    }
    for (may_axis_t *axis = grid->axis; axis < grid->axis + grid->axes; axis++) {
        axis->stride = own_strides ? axis->stride : common;
        grid->ordered &= axis->stride == grid->axis[0].stride;
        for (size_t side = 0; side < 2; side++) {
            const may_operand_shape_t *operand = operand_of(shape, side);
            axis->spans[side] =
                (operand->highest[axis->variable] - operand->lowest[axis->variable]) / axis->stride;
        }
        axis->spans[MAY_GRID_PRODUCT] = axis->spans[0] + axis->spans[1];
        if (axis->spans[MAY_GRID_PRODUCT] >= MAY_GRID_MOST_POSITIONS) {
            return false;
        }
    }
    return true;
}

/* The bounds are exact for equal strides. */
static void bound_levels(may_grid_t *grid, size_t side)
{
    const may_operand_shape_t *operand = operand_of(grid->shape, side);
    uint64_t corner = 0;
    for (uint32_t v = 0; v < grid->shape->variables; v++) {
        corner += operand->lowest[v];
    }
    uint64_t shortest = UINT64_MAX;
    uint64_t longest = 1;
    size_t spans = 0;
    for (size_t v = 0; v < grid->axes; v++) {
        shortest = MAY_MIN(shortest, grid->axis[v].stride);
        longest = MAY_MAX(longest, grid->axis[v].stride);
        spans += grid->axis[v].spans[side];
    }
    grid->highest[side] = MAY_MIN((operand->highest_degree - corner) / MAY_MAX(shortest, 1), spans);
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no stride is 0 */
    const size_t lowest = (operand->lowest_degree - corner) / longest;
    grid->lowest[side] = grid->axes < 2 ? spans : lowest;
}

bool may_grid_init(may_grid_t *grid, const may_product_shape_t *shape, bool own_strides)
{
    grid->shape = shape;
    grid->sides = shape->square ? 1 : 2;
    grid->axes = 0;
    grid->ordered = true;
    if (!find_axes(grid, own_strides)) {
        return false;
    }
    bound_levels(grid, 0);
    bound_levels(grid, 1);
    grid->lowest[MAY_GRID_PRODUCT] = grid->lowest[0] + grid->lowest[1];
    grid->highest[MAY_GRID_PRODUCT] = grid->highest[0] + grid->highest[1];
    grid->level_step = grid->ordered && grid->axes >= 2
                           ? MAY_MAX(shape->degree_stride / grid->axis[0].stride, 1)
                           : 1;
    while (grid->axes < 2) {
        grid->axis[grid->axes++] = (may_axis_t){
            MAY_GRID_NO_VARIABLE, 1, {grid->highest[0], grid->highest[1], grid->highest[2]}};
    }
    return true;
}

/* The least of three bounds: the box, the shell between two simplices, and the levels times the
 * box without its longest axis. */
double may_grid_points(const may_grid_t *grid)
{
    double box = 1;
    double longest = 1;
    for (size_t v = 0; v < grid->axes; v++) {
        const double extent = (double)grid->axis[v].spans[MAY_GRID_PRODUCT] + 1;
        box *= extent;
        longest = MAY_MAX(longest, extent);
    }
    const double levels = (double)may_grid_levels(grid, MAY_GRID_PRODUCT);
    const double lowest = (double)grid->lowest[MAY_GRID_PRODUCT];
    const double highest = (double)grid->highest[MAY_GRID_PRODUCT];
    const double shell =
        may_simplex_count(grid->axes, highest) - may_simplex_count(grid->axes, lowest - 1);
    box *= MAY_MIN(levels / longest, 1);
    const double slices = shell * levels / (highest - lowest + 1);
    return slices >= 1 && slices < box ? slices : box;
}

/* Half of the machine's memory. Only large jobs pay for asking. */
static bool memory_suffices(double bytes)
{
    return bytes < 1e8 ||
           2 * bytes < (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
}

double may_grid_cost(const may_grid_t *grid, double points, double kernel_bytes)
{
    const may_product_shape_t *shape = grid->shape;
    double limbs = points * (double)may_divide_up(shape->product_bits, 64);
    if (!memory_suffices(kernel_bytes + 8 * limbs + 16 * points)) {
        return INFINITY;
    }
    double terms = 0;
    for (size_t side = 0; side < grid->sides; side++) {
        terms += (double)operand_of(shape, side)->length;
        limbs += (double)operand_of(shape, side)->total_bits / 64;
    }
    const double axes = (double)grid->axes;
    const uint64_t degree = shape->a.highest_degree + shape->b.highest_degree;
    const double words = may_layout_for(shape->variables, degree).words;
    const double run = (double)grid->axis[grid->axes - 1].spans[MAY_GRID_PRODUCT] / axes + 1;
    const double sorting = grid->ordered ? 0 : SORTING_RATIO * log2(points);
    return terms * may_price(MAY_COST_TERM) + points * (1 + sorting) * may_price(MAY_COST_POINT) +
           (terms + points * words) / run * axes * may_price(MAY_COST_RUN) +
           (limbs + points * (words - 1)) * may_price(MAY_COST_LIMB);
}

void may_grid_run_step(const may_grid_t *grid, may_layout_t layout, uint64_t *step)
{
    memset(step, 0, layout.words * sizeof *step);
    for (size_t last = 0; last < 2; last++) {
        const may_axis_t *axis = &grid->axis[grid->axes - 2 + last];
        if (axis->variable != MAY_GRID_NO_VARIABLE) {
            may_monomial_raise(layout, step, may_field_at(layout, axis->variable + 1),
                               last ? axis->stride : -axis->stride);
        }
    }
}

bool may_dense_multiply(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                        const may_product_shape_t *shape, may_dense_kernel_t *kernel)
{
    may_poly_init(out, a->layout.variables, 0);
    if (a->length == 0 || b->length == 0) {
        return true;
    }
    if (shape == NULL) {
        may_product_shape_t own;
        if (!may_product_shape_init(&own, a, b)) {
            return false;
        }
        const bool done = may_dense_multiply(out, a, b, &own, kernel);
        may_product_shape_clear(&own);
        return done;
    }
    const uint64_t degree = may_poly_degree(a) + may_poly_degree(b);
    if (!may_check_degree(degree) || !may_check_integer_bits((double)shape->product_bits)) {
        return false;
    }
    may_poly_init(out, a->layout.variables, degree);
    if (!kernel(out, a, b, shape)) {
        may_poly_clear(out);
        return false;
    }
    return true;
}

/* ---- Kronecker substitution ---- */

static bool substitute(may_substitution_t *map, const may_product_shape_t *shape, bool own_strides)
{
    const may_grid_t *grid = &map->grid;
    if (!may_grid_init(&map->grid, shape, own_strides)) {
        return false;
    }
    /* Of equals the last is left out, so that the positions fall as the terms do. */
    size_t left_out = grid->axes; /* the level */
    size_t most = may_grid_levels(grid, MAY_GRID_PRODUCT);
    for (size_t v = 0; v < grid->axes; v++) {
        if (grid->axis[v].spans[MAY_GRID_PRODUCT] + 1 >= most) {
            most = grid->axis[v].spans[MAY_GRID_PRODUCT] + 1;
            left_out = v;
        }
    }
    size_t *lengths = map->lengths;
    lengths[0] = lengths[1] = lengths[MAY_GRID_PRODUCT] = 1;
    for (size_t v = grid->axes; v-- > 0 && lengths[MAY_GRID_PRODUCT] <= MAY_GRID_MOST_POSITIONS;) {
        map->weights[v] = v == left_out ? 0 : lengths[MAY_GRID_PRODUCT];
        for (size_t side = 0; side <= MAY_GRID_PRODUCT; side++) {
            lengths[side] += map->weights[v] * grid->axis[v].spans[side];
        }
    }
    if (lengths[MAY_GRID_PRODUCT] > MAY_GRID_MOST_POSITIONS) {
        return false;
    }
    map->level_weight = left_out == grid->axes ? 0 : lengths[MAY_GRID_PRODUCT];
    for (size_t side = 0; side <= MAY_GRID_PRODUCT; side++) {
        lengths[side] += map->level_weight * (may_grid_levels(grid, side) - 1);
    }
    return lengths[MAY_GRID_PRODUCT] <= MAY_GRID_MOST_POSITIONS;
}

/* Unequal strides shorten the axes, but hide homogeneity and leave the product to be sorted. */
bool may_substitution_init(may_substitution_t *map, const may_product_shape_t *shape)
{
    const bool fits = substitute(map, shape, true);
    if (fits && map->grid.ordered) {
        return true;
    }
    may_substitution_t common;
    if (substitute(&common, shape, false) &&
        (!fits || common.lengths[MAY_GRID_PRODUCT] < 2 * map->lengths[MAY_GRID_PRODUCT])) {
        *map = common;
        return true;
    }
    return fits;
}

void may_substitution_locate(const void *data, size_t side, const size_t *sums, size_t count,
                             size_t *positions)
{
    const may_substitution_t *map = data;
    const size_t last = map->grid.axes - 1;
    const size_t level = (sums[0] - map->grid.lowest[side]) / map->grid.level_step;
    size_t position = level * map->level_weight + sums[last] * map->weights[last];
    for (size_t v = 0; v < last; v++) {
        position += (sums[v] - sums[v + 1]) * map->weights[v];
    }
    const size_t step = map->weights[last] - map->weights[last - 1];
    for (size_t k = 0; k < count; k++, position += step) {
        positions[k] = position;
    }
}

bool may_substitution_refuse(void)
{
    return MAY_FAIL(MAY_ERROR_LIMIT, "the product is too long for a dense kernel");
}
