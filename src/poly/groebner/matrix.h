/* The matrices of F4 (Faugere, A new efficient algorithm for computing Groebner bases, 1999). A row
 * is a multiple of a polynomial of the basis, and shares its coefficients. */
#ifndef MAY_POLY_GROEBNER_MATRIX_H
#define MAY_POLY_GROEBNER_MATRIX_H

#include "poly/groebner/table.h"

/* Polynomials, of which the ACTIVE ones are monic and have the minimal leading monomials. */
typedef struct {
    may_gb_ring_t *ring;
    may_gb_list_t polys;
    may_gb_words_t active; /* the number of each, and its leading monomial */
} may_gb_basis_t;

/* The number of an active polynomial whose leading monomial divides this one, or MAY_GB_NONE. */
uint32_t may_gb_find_divisor(const may_gb_basis_t *basis, const uint64_t *monomial);

typedef enum {
    MAY_GB_LOWER,   /* it is to be reduced */
    MAY_GB_REDUCER, /* the only one that starts in its column */
    MAY_GB_WANTED   /* the same, and its reduced form is the answer */
} may_gb_role_t;

typedef struct {
    uint32_t *columns; /* rising */
    uint32_t poly;
    may_gb_role_t role;
} may_gb_row_t;

/* It starts zeroed. */
typedef struct {
    may_gb_row_t *rows;
    size_t count;
    size_t capacity;
    size_t columns;
    size_t entries;
    uint64_t *monomials; /* of the columns, falling */
    may_gb_words_t multipliers;
    may_gb_words_t blocks; /* the allocations that hold the rows' columns */
} may_gb_matrix_t;

/* Adds the multiple of a polynomial that has this leading monomial. */
bool may_gb_matrix_add(may_gb_matrix_t *matrix, const may_gb_basis_t *basis, uint32_t poly,
                       const uint64_t *leading, may_gb_role_t role);

/* Adds a reducer for each column that can have one, and numbers the columns. */
bool may_gb_matrix_close(may_gb_matrix_t *matrix, const may_gb_basis_t *basis);
void may_gb_matrix_clear(may_gb_matrix_t *matrix);

/* ---- Elimination (echelon.c) ---- */

typedef struct {
    uint32_t *columns;
    uint32_t *coefficients;
    uint32_t length;
    uint32_t origin; /* the row from which it has come, unless rows were combined */
} may_gb_vector_t;

typedef struct {
    may_gb_vector_t *items;
    size_t count;
    size_t capacity;
} may_gb_vectors_t;

void may_gb_vectors_clear(may_gb_vectors_t *vectors);

typedef struct {
    may_gb_field_t field;
    size_t threads;
    uint64_t seed; /* 0 if rows may not be combined at random */
} may_gb_elimination_t;

/* Fills an empty list with rows of the reduced echelon form: the wanted ones in their order, or
 * else those whose pivots are new, by rising column. */
bool may_gb_echelon(may_gb_vectors_t *out, const may_gb_matrix_t *matrix,
                    const may_gb_poly_t *polys, may_gb_elimination_t how);

/* ---- The inner loop (lanes.c) ---- */

enum {
    MAY_GB_LANES = 8
};

/* One column of several dense rows. Each entry is below the square of the prime. */
typedef struct {
    _Alignas(64) uint64_t lanes[MAY_GB_LANES];
} may_gb_column_t;

/* Subtracts a multiple of one sparse row from each. The multipliers are residues. */
typedef void may_gb_subtract_t(may_gb_column_t *dense, const may_gb_column_t *multipliers,
                               const uint32_t *columns, const uint32_t *coefficients, size_t length,
                               uint64_t square);
may_gb_subtract_t *may_gb_subtraction(void);

#endif
