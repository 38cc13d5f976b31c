/* Determinants and Cramer's numerators of matrices of polynomials, by evaluation. */
#ifndef MAY_LINALG_MODULAR_IMAGES_H
#define MAY_LINALG_MODULAR_IMAGES_H

#include "linalg/modular/residues.h"
#include "poly/matrix/table.h"

/* ---- The points (grid.c) ---- */

typedef struct {
    uint32_t variable;
    uint64_t span;   /* its exponents are below this */
    uint64_t stride; /* in a code */
    int64_t square;  /* of the variable if that is a square root of an integer, or else 0 */
} may_axis_t;

enum {
    MAY_MOST_AXES = 12
};

/* Exponents within the spans, whose sum is at most the degree; square roots do not count in that.
 * They number both the monomials of a result and the points at which it is found. */
typedef struct {
    size_t axis_count;
    may_axis_t axes[MAY_MOST_AXES];
    uint64_t degree;
    size_t count;
    uint64_t *codes; /* rising */
} may_grid_points_t;

static inline uint64_t may_axis_exponent(const may_axis_t *axis, uint64_t code)
{
    return code / axis->stride % axis->span;
}

/* How many points there will be; and the list of them, which also sets the strides. */
double may_points_count(const may_grid_points_t *grid);
bool may_points_list(may_grid_points_t *grid);

/* The index of a code, or SIZE_MAX. */
size_t may_points_find(const may_grid_points_t *grid, uint64_t code);

/* Chooses where each axis starts, and says whether the prime suits the grid. */
bool may_points_choose(double *starts, const may_grid_points_t *grid,
                       const may_small_prime_t *prime);

double may_axis_point(const may_axis_t *axis, double start, uint64_t index,
                      const may_small_prime_t *prime);

/* From `width` values at each point to as many coefficients of each monomial. */
bool may_points_interpolate(double *values, size_t width, const may_grid_points_t *grid,
                            const double *starts, const may_small_prime_t *prime);

/* ---- The matrices (images.c) ---- */

/* Of the table [A B] with a square A: the row of det(A), and then of the entries of adj(A) B by
 * rows. Variable v is a root of squares[v] where that is not 0.
 *
 * *found is false, and `out` empty, if that proves to take much longer than so many nanoseconds; or
 * if there is a B and A seems singular. The caller clears `out` in any case. */
bool may_images_cramer(may_table_t *out, bool *found, const may_table_t *table,
                       const int64_t *squares, double nanoseconds);

/* Sets what that is expected to take, which is infinite if the method does not apply. */
bool may_images_cost(double *nanoseconds, const may_table_t *table, const int64_t *squares);

#endif
