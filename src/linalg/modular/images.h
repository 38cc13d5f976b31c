/* Determinants and Cramer's numerators of matrices of polynomials, by evaluation. */
#ifndef MAY_LINALG_MODULAR_IMAGES_H
#define MAY_LINALG_MODULAR_IMAGES_H

#include "cluster/cluster.h"
#include "linalg/modular/residues.h"
#include "linalg/sparse/sparse.h"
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

/* ---- Bounds (bounds.c) ----
 *
 * The matrices are [A B] with a square A, in the field of quotients and without denominators. The
 * RESULTS are det(A), and then the entries of adj(A) B by rows. */

static inline const may_poly_t *may_images_entry(const may_sparse_row_t *row, size_t index)
{
    return &((const may_quotient_t *)row->values)[index].above;
}

static inline uint64_t may_images_exponent(const may_poly_t *poly, size_t index, uint32_t variable)
{
    return may_layout_field(poly->layout, may_poly_term(poly, index), variable + 1);
}

/* Sets the spans of the free axes, which come first, and the degree, to hold the results. */
bool may_images_bound_degrees(may_grid_points_t *grid, const may_sparse_t *matrix);

/* The bits of the coefficients of the results. Sets *longest to those of the matrix's. */
double may_images_bound_bits(size_t *longest, const may_grid_points_t *grid,
                             const may_sparse_t *matrix);

/* ---- A sparse elimination at many points (replay.c) ---- */

enum {
    MAY_REPLAYED_POINTS = 32
};

/* The pattern of A's factors for one order of pivots. Rows and columns are numbered by steps, and
 * those of B come after them. */
typedef struct {
    const may_sparse_t *matrix;
    size_t size;
    uint32_t *rows;    /* of each step */
    uint32_t *steps;   /* of each column */
    bool odd;          /* the permutation of the pivots */
    size_t *starts;    /* of each step's pattern, and of the last one's end */
    size_t *diagonals; /* where its pivot is in that */
    uint32_t *pattern; /* rising within a step */
    size_t capacity;
    double operations; /* at one point */
} may_replay_t;

/* The pattern stays NULL if A seems singular. The caller clears it in any case. */
bool may_replay_init(may_replay_t *replay, const may_sparse_t *matrix);
void may_replay_clear(may_replay_t *replay);

/* The matrix at some points. Its terms are numbered by rows, and within an entry in their order. */
typedef struct {
    size_t count;               /* of points */
    const double *monomials;    /* MAY_REPLAYED_POINTS values of each */
    const size_t *first_terms;  /* of each row */
    const uint32_t *numbers;    /* of each term's monomial */
    const double *coefficients; /* of each term */
    const may_small_prime_t *prime;
} may_sample_t;

/* The doubles of room that may_replay_run needs. */
size_t may_replay_room(const may_replay_t *replay);

/* Writes the results at each point, `width` apart; they are all zero where A is singular. */
bool may_replay_run(double *out, size_t width, const may_replay_t *replay,
                    const may_sample_t *sample, double *room);

/* ---- The method (plan.c, primes.c) ---- */

typedef struct may_images may_images_t;

/* Variable v is a root of squares[v] where that is not 0. It sets the expected time, which is
 * infinite if the method does not apply. NULL means an error. The matrix must stay as it is. */
may_images_t *may_images_plan(double *nanoseconds, const may_sparse_t *matrix,
                              const int64_t *squares, bool sparse);
void may_images_free(may_images_t *images);

/* The results as one row. It stays empty if there is a B and A seems singular. The caller clears it
 * in any case. */
bool may_images_run(may_table_t *out, may_images_t *images);

may_service_fn_t may_images_serve;

#endif
