/* Rational solutions of integer systems, from their images modulo small primes. */
#ifndef MAY_LINALG_MODULAR_LIFTING_H
#define MAY_LINALG_MODULAR_LIFTING_H

#include "linalg/modular/residues.h"
#include "linalg/sparse/sparse.h"

#include <flint/fmpz_mat.h>
#include <flint/fmpz_vec.h>

/* ---- Reconstruction, and Dixon's method (lifting.c) ---- */

/* A reduced echelon form. Entry (i, j) of `numerators` is in the row of the i-th pivot and in the
 * j-th free column. */
typedef struct {
    size_t rank;
    size_t nullity;
    uint32_t *columns; /* those of the pivots, and then the free ones; each kind rises */
    fmpz *numerators;
    fmpz_t denominator;
    size_t hardest; /* the entry at which reconstruction last failed */
} may_solved_t;

/* It starts as zeros, and is cleared after failure too. */
bool may_solved_init(may_solved_t *solved, const bool *is_free, size_t columns);
void may_solved_clear(may_solved_t *solved);

/* Seeks a common denominator that is a multiple of the present one, and numerators, for the first
 * entries of the digits. Sets *found if all are below the modulus by `slack` bits. */
bool may_solved_reconstruct(may_solved_t *solved, bool *found, const may_digits_t *digits,
                            double slack);

/* Whether each row starts at its pivot, as it does unless the prime was unlucky. */
bool may_solved_is_echelon(const may_solved_t *solved);

/* The regular systems A x = b for several b. */
typedef struct may_dixon may_dixon_t;
struct may_dixon {
    may_small_prime_t prime;
    size_t size;
    size_t sides;
    fmpz *residuals; /* each b in turn */

    /* x = b / A modulo the prime, with room for a pitch; and b -= A x. `b` may be overwritten. */
    bool (*solve)(double *x, double *b, const may_dixon_t *lifting);
    bool (*subtract)(fmpz *b, const double *x, const may_dixon_t *lifting);
    void *data;

    may_digits_t digits; /* of x[i] for side j, at i * sides + j */
};

/* Allocates the residuals, which the caller then fills. */
bool may_dixon_start(may_dixon_t *lifting);
void may_dixon_clear(may_dixon_t *lifting);

/* Goes on until the solutions are known modulo so many bits. */
bool may_dixon_reach(may_dixon_t *lifting, double bits);

/* Goes on until they are proved, or are known to `most` bits. The sum of the magnitudes in a row of
 * the system has `row_bits`; and `enough` bits are expected to do. */
bool may_dixon_finish(may_solved_t *solved, bool *found, may_dixon_t *lifting, double row_bits,
                      double enough, double most);

/* ---- Dense matrices (integers.c) ---- */

/* The base 2 logarithm of a bound on the minors. */
double may_integers_hadamard(const fmpz_mat_t matrix);

bool may_integers_det(fmpz_t out, const fmpz_mat_t matrix);
bool may_integers_echelon(may_solved_t *out, const fmpz_mat_t matrix);

/* The form of the residues modulo a prime below 2^24, with the denominator 1. */
bool may_integers_echelon_modulo(may_solved_t *out, const fmpz_mat_t matrix, uint64_t modulus);

/* It initialises the residues. */
bool may_integers_eliminate(may_residues_t *out, const fmpz_mat_t matrix, bool reduced,
                            const may_small_prime_t *prime);

/* ---- Products (product.c) ---- */

bool may_integers_mul(fmpz_mat_t out, const fmpz_mat_t a, const fmpz_mat_t b);

/* ---- Sparse matrices (sparse_lifting.c) ---- */

/* The echelon form of a matrix of integers, in the field of rationals, if lifting pays for it.
 * Otherwise late[] is fit for may_sparse_reduce. */
bool may_sparse_lift(may_solved_t *out, bool *found, bool *late, const may_sparse_t *matrix,
                     size_t unknowns);

#endif
