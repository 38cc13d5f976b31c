/* FLINT's dense polynomials modulo a prime of any size, behind one face. Operands are integer
 * polynomials that are not 0 modulo the prime. Results have the residues nearest to 0. */
#ifndef MAY_POLY_MODULAR_RESIDUES_H
#define MAY_POLY_MODULAR_RESIDUES_H

#include "poly/core/fmpz.h"

#include <flint/fmpz_poly_factor.h>

typedef enum {
    MAY_RESIDUES_GCD,      /* the monic gcd */
    MAY_RESIDUES_BEZOUT,   /* that, and the two multipliers */
    MAY_RESIDUES_DIVISION, /* the quotient and the remainder */
    MAY_RESIDUES_RESULTANT
} may_residues_job_t;

bool may_residues_run(fmpz_poly_struct results[3], may_residues_job_t job,
                      const fmpz_poly_struct operands[2], mpz_srcptr prime);

/* For polynomials of words, whose last coefficients are not 0. It writes the monic gcd and sets its
 * length; and then writes both cofactors, if they are wanted and it is not 1. The output may hold
 * the operands. */
bool may_residues_gcd(uint64_t *out, size_t *length, const uint64_t *const operands[2],
                      const size_t lengths[2], bool cofactors, uint64_t prime);

/* Fills an empty list with the leading coefficient and monic factors: irreducible ones, or else
 * coprime squarefree ones, of which the variable is one by itself. */
bool may_residues_factor(fmpz_poly_factor_t out, const fmpz_poly_t a, bool complete,
                         mpz_srcptr prime);

#endif
