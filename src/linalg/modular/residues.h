/* Dense linear algebra modulo primes below 2^24, and the way from there to integers.
 *
 * A residue is a double of at most about half the prime in magnitude. So over a hundred products
 * add up exactly before one reduction, and one vector kernel does nearly all the work. Lengths of
 * vectors are multiples of MAY_RESIDUE_LANES. */
#ifndef MAY_LINALG_MODULAR_RESIDUES_H
#define MAY_LINALG_MODULAR_RESIDUES_H

#include "runtime/flint_version.h"
#include "runtime/runtime.h"

#include <flint/fmpz.h>

enum {
    MAY_RESIDUE_LANES = 4,
    MAY_RESIDUE_BITS = 23,   /* of a magnitude; each prime gives a few more */
    MAY_MOST_IMAGES = 50000, /* primes that a job may expect to need */
    MAY_ADDED_PRODUCTS = 120
};

static inline size_t may_residues_pitch(size_t count)
{
    return (count + MAY_RESIDUE_LANES - 1) / MAY_RESIDUE_LANES * MAY_RESIDUE_LANES;
}

typedef double may_lanes_t
    __attribute__((vector_size(MAY_RESIDUE_LANES * sizeof(double)), aligned(8), may_alias));

/* The residue of a double, or of lanes. Adding the constant rounds to an integer. */
#define MAY_REDUCED(x, modulus, inverse) \
    ((x) - (((x) * (inverse) + 0x1.8p52) - 0x1.8p52) * (modulus))

/* ---- The kernel (kernel.c) ---- */

/* out = scale * out + the sum of factors[k] * (rows + k * pitch). */
typedef struct {
    double *out;
    size_t length;
    double scale;
    const double *factors;
    const double *rows;
    size_t pitch;
    size_t count;
} may_combination_t;

typedef struct may_small_prime may_small_prime_t;
struct may_small_prime {
    double modulus;
    double inverse;
    void (*combine)(const may_combination_t *job, const may_small_prime_t *prime);
};

/* With 0 for the prime nothing is reduced, and the caller keeps the sums below 2^53. */
may_small_prime_t may_small_prime(uint64_t prime);

/* The next prime in the sequence that images use; 0 starts it. In tests it starts tiny. */
uint64_t may_residues_next_prime(uint64_t prime);

/* Of an integer below 2^53. */
static inline double may_residue(double x, const may_small_prime_t *prime)
{
    return MAY_REDUCED(x, prime->modulus, prime->inverse);
}

double may_residue_inverse(double x, const may_small_prime_t *prime);
double may_residue_of(const fmpz_t x, const may_small_prime_t *prime);

/* The same as a word in [0, prime). */
static inline uint64_t may_residue_word(double x, const may_small_prime_t *prime)
{
    return (uint64_t)(x < 0 ? x + prime->modulus : x);
}

static inline void may_residues_combine(may_combination_t job, const may_small_prime_t *prime)
{
    prime->combine(&job, prime);
}

/* out += factor * row. */
static inline void may_residues_add(double *out, double factor, const double *row, size_t length,
                                    const may_small_prime_t *prime)
{
    may_residues_combine((may_combination_t){out, length, 1, &factor, row, 0, 1}, prime);
}

static inline void may_residues_scale(double *out, double factor, size_t length,
                                      const may_small_prime_t *prime)
{
    may_residues_combine((may_combination_t){out, length, factor, NULL, out, 0, 0}, prime);
}

/* ---- Matrices (elimination.c) ---- */

typedef struct {
    size_t rows;
    size_t columns;
    size_t pitch;
    double *entries; /* zero beyond the columns */

    /* After elimination. */
    size_t rank;
    uint32_t *pivots;   /* the column of each row's, or MAY_NO_PIVOT */
    double determinant; /* of the rows and columns that have one */
    uint32_t *spare;
} may_residues_t;

#define MAY_NO_PIVOT UINT32_MAX

/* A matrix of zeros. The caller clears it after failure too. */
bool may_residues_init(may_residues_t *matrix, size_t rows, size_t columns);
void may_residues_clear(may_residues_t *matrix);

static inline double *may_residues_row(const may_residues_t *matrix, size_t row)
{
    return matrix->entries + row * matrix->pitch;
}

/* Each row stays in its place, and starts with 1 or is zero. If `reduced` is set, they are the rows
 * of the reduced echelon form. */
bool may_residues_eliminate(may_residues_t *matrix, bool reduced, const may_small_prime_t *prime);

/* Whether the square at the left has all the pivots, and has one in each row. */
bool may_residues_are_regular(const may_residues_t *matrix);

/* The coefficients of det(x + A), from the lowest, for a square matrix, which is spent. `out` has
 * room for may_residues_pitch(rows + 1). */
bool may_residues_charpoly(double *out, may_residues_t *matrix, const may_small_prime_t *prime);

/* ---- From integers and back (digits.c) ---- */

/* Integers as sums of pieces times powers of 2^bits. Plane j has piece j of each. */
typedef struct {
    size_t length;
    size_t count; /* of planes */
    uint32_t bits;
    double *pieces;
} may_planes_t;

/* Zeros, with room for integers of `longest` bits. The caller frees the pieces. */
bool may_planes_init(may_planes_t *planes, size_t length, size_t longest, uint32_t bits);
void may_planes_put(may_planes_t *planes, size_t index, mpz_srcptr value);
void may_planes_put_fmpz(may_planes_t *planes, size_t index, const fmpz_t value);

/* Their residues. The pieces have at most MAY_RESIDUE_BITS. */
bool may_planes_reduce(double *out, const may_planes_t *planes, const may_small_prime_t *prime);

/* Integers in a mixed radix, with digits of either sign. One of magnitude below a quarter of the
 * modulus is given by its residue. */
typedef struct {
    size_t length;
    size_t count; /* of digits */
    size_t capacity;
    double *digits; /* a plane for each */
    double *radices;
    double bits; /* of the modulus, the product of the radices */
} may_digits_t;

void may_digits_clear(may_digits_t *digits);

/* Room for the next digits, which the caller fills; NULL means an error. */
double *may_digits_append(may_digits_t *digits, const may_small_prime_t *radix);

/* Turns the last plane from residues modulo its radix, a new prime, into digits (Garner). */
bool may_digits_absorb(may_digits_t *digits, const may_small_prime_t *prime);

void may_digits_get(mpz_t out, const may_digits_t *digits, size_t index);

/* Each digit of a number lies in a plane of its own, and would miss the cache. */
static inline void may_digits_prefetch(const may_digits_t *digits, size_t index)
{
    for (size_t plane = 0; plane < digits->count; plane++) {
        __builtin_prefetch(digits->digits + plane * digits->length + index);
    }
}
void may_digits_get_fmpz(fmpz_t out, const may_digits_t *digits, size_t index);
void may_digits_modulus(fmpz_t out, const may_digits_t *digits);

#endif
