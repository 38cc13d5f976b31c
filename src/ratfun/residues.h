/* FLINT's dense polynomials modulo a prime of any size, behind one face. Operands are integer
 * polynomials that are not 0 modulo the prime. Results have the residues nearest to 0. */
#ifndef MAY_RATFUN_RESIDUES_H
#define MAY_RATFUN_RESIDUES_H

#include "poly/factor/univariate.h"

typedef enum {
    MAY_RESIDUES_GCD,      /* the monic gcd */
    MAY_RESIDUES_BEZOUT,   /* that, and the two multipliers */
    MAY_RESIDUES_DIVISION, /* the quotient and the remainder */
    MAY_RESIDUES_RESULTANT
} may_residues_job_t;

bool may_residues_run(fmpz_poly_struct results[3], may_residues_job_t job,
                      const fmpz_poly_struct operands[2], const fmpz_t prime);

/* As may_dense_factor, with monic factors. */
bool may_residues_factor(fmpz_poly_factor_t out, const fmpz_poly_t a, bool complete,
                         const fmpz_t prime);

#endif
