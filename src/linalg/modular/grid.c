/* Dense interpolation in several variables, by Newton's method along one axis after another.
 *
 * The points of an axis are consecutive residues, so divided differences are plain ones over a
 * factorial. They need only lower points, and so work on a simplex as on a box. A square root has
 * its two values modulo the prime for points. */
#include <math.h>

#include "linalg/modular/images.h"

#include <flint/ulong_extras.h>

enum {
    TASK_NANOSECONDS = 100000
};

/* The points of the axes from `first` on, counted or listed in rising order. */
static void walk(may_grid_points_t *grid, size_t first, uint64_t degree, uint64_t code)
{
    if (first == grid->axis_count) {
        grid->codes[grid->count++] = code;
        return;
    }
    const may_axis_t *axis = grid->axes + first;
    for (uint64_t e = 0; e < axis->span && (axis->square != 0 || e <= degree); e++) {
        walk(grid, first + 1, degree - (axis->square != 0 ? 0 : e), code + e * axis->stride);
    }
}

/* It is the lesser of the box and the simplex, and so may be too high. */
double may_points_count(const may_grid_points_t *grid)
{
    double box = 1;
    double simplex = 1;
    double free_axes = 0;
    for (size_t i = 0; i < grid->axis_count; i++) {
        box *= (double)grid->axes[i].span;
        free_axes += grid->axes[i].square == 0;
        simplex *= grid->axes[i].square != 0 ? 2 : ((double)grid->degree + free_axes) / free_axes;
    }
    return box < 0x1p62 ? fmin(box, simplex + 1) : INFINITY;
}

bool may_points_list(may_grid_points_t *grid)
{
    uint64_t stride = 1;
    for (size_t i = grid->axis_count; i-- > 0;) {
        grid->axes[i].stride = stride;
        stride *= grid->axes[i].span;
    }
    grid->codes = may_allocate((size_t)may_points_count(grid), sizeof *grid->codes);
    if (grid->codes != NULL) {
        walk(grid, 0, grid->degree, 0);
    }
    return grid->codes != NULL;
}

size_t may_points_find(const may_grid_points_t *grid, uint64_t code)
{
    size_t low = 0;
    for (size_t count = grid->count; count > 1; count -= count / 2) {
        low += grid->codes[low + count / 2] <= code ? count / 2 : 0;
    }
    return grid->codes[low] == code ? low : SIZE_MAX;
}

bool may_points_choose(double *starts, const may_grid_points_t *grid,
                       const may_small_prime_t *prime)
{
    const int64_t modulus = (int64_t)prime->modulus;
    for (size_t i = 0; i < grid->axis_count; i++) {
        const may_axis_t *axis = grid->axes + i;
        const uint64_t start =
            axis->square != 0
                ? n_sqrtmod((ulong)((axis->square % modulus + modulus) % modulus), (ulong)modulus)
                : may_hash_mix((uint64_t)modulus, i) % (uint64_t)modulus;
        if (start == 0 || axis->span > (uint64_t)modulus) {
            return false;
        }
        starts[i] = may_residue((double)start, prime);
    }
    return true;
}

double may_axis_point(const may_axis_t *axis, double start, uint64_t index,
                      const may_small_prime_t *prime)
{
    if (axis->square != 0) {
        return index == 0 ? start : -start;
    }
    return may_residue(start + (double)index, prime);
}

typedef struct {
    double *values;
    size_t width;
    const may_grid_points_t *grid;
    const may_small_prime_t *prime;
    const may_axis_t *axis;
    double start;
    double *scales; /* of each difference */
    bool expanding; /* from Newton's basis to powers */
} pass_t;

static bool transform_line(const pass_t *pass, double **line, size_t length)
{
    for (size_t k = 1; k < length; k++) {
        if (pass->expanding) {
            const size_t first = length - 1 - k;
            const double point = may_axis_point(pass->axis, pass->start, first, pass->prime);
            for (size_t j = first; j + 1 < length; j++) {
                may_residues_add(line[j], -point, line[j + 1], pass->width, pass->prime);
            }
        } else {
            for (size_t j = length - 1; j >= k; j--) {
                may_residues_add(line[j], -1, line[j - 1], pass->width, pass->prime);
            }
        }
        if (!may_spend(length * pass->width)) {
            return false;
        }
    }
    for (size_t k = 1; k < length && !pass->expanding; k++) {
        may_residues_scale(line[k], pass->scales[k], pass->width, pass->prime);
    }
    return true;
}

static bool transform_lines(size_t begin, size_t end, void *data)
{
    const pass_t *pass = data;
    const may_axis_t *axis = pass->axis;
    double **line = may_allocate(axis->span, sizeof *line);
    bool going = line != NULL;
    for (size_t i = begin; going && i < end; i++) {
        const uint64_t code = pass->grid->codes[i];
        if (may_axis_exponent(axis, code) != 0) {
            continue;
        }
        size_t length = 0;
        for (size_t point = i; point != SIZE_MAX && length < axis->span;
             point = may_points_find(pass->grid, code + length * axis->stride)) {
            line[length++] = pass->values + point * pass->width;
        }
        going = transform_line(pass, line, length);
    }
    may_free(line);
    return going;
}

static bool run_pass(pass_t *pass)
{
    const may_axis_t *axis = pass->axis;
    pass->scales = may_allocate(axis->span, sizeof *pass->scales);
    if (pass->scales == NULL) {
        return false;
    }
    pass->scales[0] = 1;
    for (size_t k = 1; k < axis->span && !pass->expanding; k++) {
        const double step = axis->square != 0 ? -2 * pass->start : (double)k;
        pass->scales[k] = may_residue(
            pass->scales[k - 1] * may_residue_inverse(may_residue(step, pass->prime), pass->prime),
            pass->prime);
    }
    const size_t grain = TASK_NANOSECONDS / (axis->span * pass->width) + 1;
    const bool done =
        may_parallel_ranges(pass->grid->count, may_threshold(grain, 4), transform_lines, pass);
    may_free(pass->scales);
    return done;
}

bool may_points_interpolate(double *values, size_t width, const may_grid_points_t *grid,
                            const double *starts, const may_small_prime_t *prime)
{
    pass_t pass = {.width = width, .grid = grid, .prime = prime};
    pass.values = values;
    bool going = true;
    for (size_t i = 0; going && i < 2 * grid->axis_count; i++) {
        pass.expanding = i >= grid->axis_count;
        pass.axis = grid->axes + i % grid->axis_count;
        pass.start = starts[i % grid->axis_count];
        going = run_pass(&pass);
    }
    return going;
}
