/* The factors of a polynomial in one variable. */
#ifndef MAY_POLY_FACTOR_UNIVARIATE_H
#define MAY_POLY_FACTOR_UNIVARIATE_H

#include "poly/core/fmpz.h"

#include <flint/fmpz_mat.h>
#include <flint/fmpz_poly_factor.h>

/* Over the integers. Fills an empty list with the constant, and with primitive factors that have
 * positive leading coefficients: irreducible ones, or else coprime squarefree ones, of which the
 * variable is one by itself. The polynomial is not 0. The caller clears the list, after failure
 * too. */
bool may_dense_factor(fmpz_poly_factor_t out, const fmpz_poly_t a, bool complete);

/* The same if the prime is NULL, and otherwise modulo that, with monic factors. */
bool may_dense_factor_modulo(fmpz_poly_factor_t out, const fmpz_poly_t a, bool complete,
                             mpz_srcptr prime);

/* Over the field of a root t of a monic irreducible polynomial (algebraic.c). A polynomial there is
 * a matrix, with the coefficient of x^i t^j in row i and column j. This one is squarefree, and its
 * leading coefficient is an integer.
 *
 * The visitor gets multiples of factors by numbers of the field. If their product is a multiple of
 * the polynomial by one, which the caller checks, they are irreducible. *found is false if the
 * method does not suit, or has given up midway. */
typedef bool may_factor_visitor_t(const fmpz_mat_t factor, void *data);
bool may_dense_factor_over(bool *found, const fmpz_mat_t a, const fmpz_poly_t minimal,
                           may_factor_visitor_t *visit, void *data);

#endif
