/* Sparse matrices over a field, and their elimination. This room knows no expressions. */
#ifndef MAY_LINALG_SPARSE_SPARSE_H
#define MAY_LINALG_SPARSE_SPARSE_H

#include "poly/core/poly.h"
#include "runtime/flint_version.h"

#include <flint/fmpq.h>
#include <flint/nmod.h>

/* ---- Fields ---- */

/* An element is `size` bytes, which may be moved. Zero owns no memory. */
typedef struct may_scalars may_scalars_t;
struct may_scalars {
    size_t size;
    size_t nanoseconds; /* of an operation on elements of weight 1 */
    bool uncounted;     /* the runtime does not see the elements' memory */
    void (*init)(const may_scalars_t *field, void *x);
    void (*clear)(void *x);
    bool (*is_zero)(const void *x);
    size_t (*weight)(const void *x); /* terms or limbs; at least 1 */
    bool (*copy)(void *x, const void *a);
    bool (*submul)(const may_scalars_t *field, void *x, const void *a, const void *b);
    bool (*mul)(const may_scalars_t *field, void *x, const void *a);
    bool (*invert)(const may_scalars_t *field, void *x);
    bool (*negate)(const may_scalars_t *field, void *x);

    /* The residue of an element without a denominator, at a fixed point. */
    ulong (*image)(const void *x, nmod_t prime);
    ulong image_prime; /* that suits the field */

    /* Whether an element other than 0 stands for zero all the same; NULL if none does. */
    may_truth_t (*vanishes)(const void *x, void *data);
    void *data;

    nmod_t prime;           /* of words */
    const fmpz *modulus;    /* of rationals, or NULL */
    slong bits;             /* of balls */
    uint32_t variables;     /* of fractions */
    const int64_t *squares; /* of fractions: the square of each variable; NULL if they are free */

    /* Of fractions, unless it is NULL: the nanoseconds that are left by their own estimate. An
     * operation fails with MAY_ERROR_LIMIT once they are spent. */
    _Atomic int64_t *allowance;
};

/* Words modulo a prime below 2^63; fmpq, or its residues modulo a prime of any size (numbers.c). */
may_scalars_t may_sparse_words(ulong prime);
may_scalars_t may_sparse_rationals(const fmpz *modulus);

/* Arb's complex balls, which have no images (balls.c). */
may_scalars_t may_sparse_balls(slong bits);

/* In lowest terms, with a positive leading coefficient below. An empty `below` stands for 1. */
typedef struct {
    may_poly_t above;
    may_poly_t below;
} may_quotient_t;

/* Quotients of polynomials (quotients.c). With squares, the variables are independent square roots
 * of integers, and denominators are kept rational. */
may_scalars_t may_sparse_quotients(uint32_t variables, const int64_t *squares);

/* ---- Matrices (rows.c) ---- */

/* The columns rise. An entry that has become zero may keep its place. */
typedef struct {
    uint32_t count;
    uint32_t capacity;
    uint32_t *columns;
    char *values; /* owns the columns' memory too */
} may_sparse_row_t;

typedef struct {
    const may_scalars_t *field;
    size_t rows;
    size_t columns;
    may_sparse_row_t *row;
} may_sparse_t;

static inline void *may_sparse_at(const may_scalars_t *field, const may_sparse_row_t *row,
                                  size_t index)
{
    return row->values + index * field->size;
}

/* A matrix of zeros. The caller clears it after failure too. */
bool may_sparse_init(may_sparse_t *matrix, const may_scalars_t *field, size_t rows, size_t columns);
void may_sparse_clear(may_sparse_t *matrix);
void may_sparse_clear_row(const may_scalars_t *field, may_sparse_row_t *row);

bool may_sparse_reserve(const may_scalars_t *field, may_sparse_row_t *row, size_t capacity);

/* Appends a zero for the caller to fill; NULL means an error. */
void *may_sparse_append(const may_scalars_t *field, may_sparse_row_t *row, size_t column);

/* The entry of a column, or NULL if it is zero. */
void *may_sparse_find(const may_scalars_t *field, const may_sparse_row_t *row, size_t column);

/* Makes x zero; and the same after moving it to `out`, which owns nothing. */
void may_sparse_zero(const may_scalars_t *field, void *x);
void may_sparse_move(const may_scalars_t *field, void *out, void *x);

/* Drops the zeros. */
void may_sparse_compact(const may_scalars_t *field, may_sparse_row_t *row);

/* row -= factor * other, where `other` is compact. Unless they are NULL, changes[i] gets 1 or -1 if
 * the row has gained or lost the column of other's entry i, and *growth rises by the weight gained.
 */
bool may_sparse_subtract(const may_scalars_t *field, may_sparse_row_t *row, const void *factor,
                         const may_sparse_row_t *other, int8_t *changes, int64_t *growth);

/* These initialise `out`: as a copy, or as the image in a field of words. */
bool may_sparse_copy(may_sparse_t *out, const may_sparse_t *matrix);
bool may_sparse_image(may_sparse_t *out, const may_scalars_t *words, const may_sparse_t *matrix);

size_t may_sparse_entries(const may_sparse_t *matrix);

/* ---- Elimination (markowitz.c, echelon.c) ---- */

/* Step k has taken pivots.values[k] out of row rows[k] and column pivots.columns[k], and has
 * divided the rest of that row by it. All other rows end as zero. */
typedef struct {
    may_sparse_t matrix;
    may_sparse_row_t pivots;
    uint32_t *rows;
    bool recording;
    may_sparse_t lower; /* if recording: row k has the multiples that step k took from other rows */
    double work;        /* operations */
} may_factored_t;

void may_factored_clear(may_factored_t *factored);

/* Eliminates the matrix, which is all that is set on entry but for `recording`. The columns that
 * are `late`, which may be NULL, come after the others, and from left to right. */
bool may_sparse_eliminate(may_factored_t *factored, const bool *late);

/* Clears the pivots' columns in the earlier rows too. */
bool may_sparse_substitute(may_factored_t *factored);

/* Sets *product, which is zero, to that of the pivots. There is at least one. */
bool may_sparse_pivot_product(void *product, const may_factored_t *factored);

/* The same where the late columns are those from `unknowns` on. */
bool may_sparse_eliminate_before(may_factored_t *factored, size_t unknowns);

/* Whether the square at the left has had a pivot in each row; and if so, whether its determinant is
 * minus their product. */
bool may_sparse_is_regular(const may_factored_t *factored);
bool may_sparse_is_odd(bool *odd, const may_factored_t *factored);

/* Eliminates the matrix, and sets *det, which is zero, to the determinant of that square. */
bool may_sparse_det(void *det, may_factored_t *factored);

/* The work of eliminating an image of a matrix without denominators, and the rank of that. */
bool may_sparse_probe(double *work, size_t *rank, const may_sparse_t *matrix, size_t unknowns);

/* Eliminates an image of the matrix so that the pivots' columns are those of its echelon form,
 * and sets late[] for the others. Those from `unknowns` on are expected to have none. */
bool may_sparse_profile(may_factored_t *image, bool *late, const may_scalars_t *words,
                        const may_sparse_t *matrix, size_t unknowns);

/* The rows of the reduced echelon form, in the order of the steps and without their leading 1. The
 * choice of `late` decides only the time. */
bool may_sparse_reduce(may_factored_t *out, const may_sparse_t *matrix, const bool *late);

/* The same, for a matrix without denominators, with the profile of an image. */
bool may_sparse_echelon(may_factored_t *out, const may_sparse_t *matrix, size_t unknowns);

/* A prime for images, so large that hardly any is unlucky. Tests make it tiny. */
static inline ulong may_sparse_prime(void)
{
    return may_threshold((UINT64_C(1) << 61) - 1, 5);
}

#endif
