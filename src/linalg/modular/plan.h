/* What the planning of evaluation hands to its execution.
 *
 * A variable that only multiplies a diagonal of integers, as in a characteristic polynomial, is the
 * PENCIL variable, and needs no points. */
#ifndef MAY_LINALG_MODULAR_PLAN_H
#define MAY_LINALG_MODULAR_PLAN_H

#include "linalg/modular/images.h"

enum {
    MAY_MOST_SQUARES = 6 /* among the axes; each halves the primes that suit */
};

#define MAY_NO_PENCIL UINT32_MAX

struct may_images {
    const may_sparse_t *matrix;
    int64_t squares[MAY_MOST_AXES];
    may_grid_points_t grid;
    uint32_t pencil;
    may_replay_t replay; /* if it has a pattern, in place of dense elimination */
    size_t results;      /* at one point */
    size_t width;        /* their pitch */
    double bits;         /* of the modulus that gives them */
    size_t longest;      /* the bits of a coefficient of the matrix */
    double point_nanoseconds;

    size_t term_count;
    size_t *first_terms; /* of each row */
    uint32_t *numbers;   /* of each term's monomial */
    size_t monomial_count;
    uint64_t (*monomials)[MAY_MOST_AXES]; /* their exponents of each axis */

    /* The coefficients: by terms for a replay; or else a matrix for each monomial, and then a row
     * for the pencil. */
    may_planes_t planes;
    size_t pitch;
    may_digits_t digits;
};

/* ---- One prime (images.c) ---- */

typedef struct {
    const may_images_t *job;
    may_small_prime_t prime;
    double starts[MAY_MOST_AXES];
    double *coefficients;
    double *values; /* of the results, for each point or monomial; the caller frees them */
    atomic_bool unlucky;
    bool raw; /* they are still to be interpolated when it is absorbed */
} may_matrix_image_t;

bool may_images_prepare(may_images_t *job);

/* Says whether the prime suits the grid. */
bool may_matrix_image_start(may_matrix_image_t *image, const may_images_t *job, uint64_t prime);

/* Allocates the values, unless that is done; and finds those at the points [begin, end). */
bool may_matrix_image_make_room(may_matrix_image_t *image);
bool may_matrix_image_evaluate(may_matrix_image_t *image, size_t begin, size_t end);
bool may_matrix_image_interpolate(may_matrix_image_t *image);

/* Adds a lucky image to the digits; and reads the first results from those. */
bool may_images_absorb(may_images_t *job, may_matrix_image_t *image);
bool may_images_write(may_poly_t *out, size_t count, const may_images_t *job);

/* ---- Other ranks (plan.c) ---- */

/* The same plan on another rank. The matrix is cleared after failure too. */
may_describe_t may_images_describe;
may_images_t *may_images_take(may_sparse_t *matrix, may_scalars_t *field, may_message_t *problem);

#endif
