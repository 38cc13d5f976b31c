/* Images of packed polynomials over a finite field, and Zippel's interpolation from them.
 *
 * One variable t is the MAIN one. A PLANE is an image in t and one other variable y. A POINT has
 * an element for each variable; that of t is not read, and that of theta is the field's root. */
#ifndef MAY_POLY_FINITE_PLANES_H
#define MAY_POLY_FINITE_PLANES_H

#include "poly/finite/finite.h"

enum {
    MAY_MOST_ATTEMPTS = 30 /* at new points, each in a larger field */
};

/* ---- Images (planes.c) ---- */

/* The caller frees it. */
uint64_t *may_finite_point(uint32_t variables, uint64_t *seed, const may_finite_t *field);

/* Multiplies a value for each term by the coordinate to the term's exponent of the variable. The
 * terms may be in any order. */
bool may_finite_weigh(uint64_t *values, const may_poly_t *a, uint32_t variable,
                      const uint64_t *coordinate, const may_finite_t *field);

/* The value of each term, with 1 for the main variable. */
bool may_finite_values(uint64_t *out, const may_poly_t *a, uint32_t main, const uint64_t *point,
                       const may_finite_t *field);

/* Adds the polynomial in the main variable to a vector of zeros. */
bool may_finite_image(uint64_t *out, const may_poly_t *a, uint32_t main, const uint64_t *point,
                      const may_finite_t *field);

/* A row of `length` elements for each power of y. */
typedef struct {
    uint64_t *rows;
    size_t height;
    size_t length;
} may_plane_t;

/* Of zeros. The caller frees the rows. */
bool may_plane_init(may_plane_t *plane, size_t height, size_t length, const may_finite_t *field);

static inline uint64_t *may_plane_at(const may_plane_t *plane, size_t row, size_t column,
                                     const may_finite_t *field)
{
    return plane->rows + (row * plane->length + column) * field->width;
}

/* Drops the rows of zeros at the end, but not the first row. */
void may_plane_trim(may_plane_t *plane, const may_finite_t *field);

/* The row that it becomes where y has these powers. */
bool may_plane_evaluate(uint64_t *out, const may_plane_t *plane, const uint64_t *powers,
                        const may_finite_t *field);

/* Puts y + shift for y. Only so many rows need be right. */
bool may_plane_shift(const may_plane_t *plane, const uint64_t *shift, size_t rows,
                     const may_finite_t *field);

/* Newton's interpolation of a plane that starts as zeros. */
typedef struct {
    may_plane_t *plane;
    size_t count;    /* of the nodes so far */
    uint64_t *basis; /* the product of y - node over those, which ends at item `height` */
    bool fitted;     /* the latest row was already the value at its node */
} may_plane_fit_t;

/* The caller frees the basis. */
bool may_plane_fit_init(may_plane_fit_t *fit, may_plane_t *plane, const may_finite_t *field);

/* Takes the row at one more node, of which it gets the powers up to the height. A node that it has
 * had is passed over. It spends the row. */
bool may_plane_fit_add(may_plane_fit_t *fit, uint64_t *row, const uint64_t *powers,
                       const may_finite_t *field);

/* ---- Interpolation (zippel.c) ---- */

enum {
    MAY_ZIPPEL_OPERANDS = 3
};

/* All variables but t and y have values. */
typedef struct {
    const may_finite_t *field;
    may_plane_t operands[MAY_ZIPPEL_OPERANDS]; /* they may be changed */
    const uint64_t *anchor;                    /* the value that y has had so far */
    const uint64_t *start;                     /* the unknowns there, if the job has a start */
    bool first;                                /* in this y */
    uint64_t seed;
} may_plane_job_t;

/* The UNKNOWNS are polynomials without t, whose degrees are no higher than the first operand's.
 * The other operands have no variable that it lacks. */
typedef struct {
    const may_poly_domain_t *domain;
    uint32_t main;
    const may_poly_t *operands[MAY_ZIPPEL_OPERANDS]; /* then NULL */
    size_t count;                                    /* of unknowns */

    /* Fills a plane of zeros, which has a column for each unknown. The first time in each y, it
     * lowers the height to theirs. */
    bool (*solve)(may_plane_t *out, bool *solved, const may_plane_job_t *cut, const void *data);

    /* Unless this is NULL, it may change a random point, and gives the unknowns there. */
    bool (*start)(uint64_t *values, bool *usable, uint64_t *point, const may_finite_t *field,
                  const void *data);
    const void *data;
} may_zippel_t;

/* The sum of unknown[i] t^i, times an integer scale. Under a modulus the images are in the given
 * field, and otherwise in those of the attempt. It may well not be found, and what is found is
 * probably right, so the caller checks it. */
bool may_zippel_find(may_poly_t *out, may_poly_t *scale, bool *found, const may_zippel_t *job,
                     const may_finite_t *field, size_t attempt, uint64_t *seed);

/* The polynomial in t of that degree whose lower coefficients are the unknowns from the first on,
 * and whose leading one is given. It is scaled as they are. */
bool may_zippel_assemble(may_poly_t *out, const may_poly_t *unknowns, const may_poly_t *scale,
                         size_t first, size_t degree, const may_poly_t *leading,
                         const may_zippel_t *job);

/* In one field (zippel.c), and with the scale 1. */
bool may_zippel_run(may_poly_t *out, bool *found, const may_zippel_t *job,
                    const may_finite_t *field, uint64_t seed);

#endif
