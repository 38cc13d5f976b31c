/* FLINT's integers, polynomials and matrices as operands of long calls (long_call.h), and the calls
 * that several modules make. An output may be an input where FLINT allows that. */
#ifndef MAY_RUNTIME_LONG_FLINT_H
#define MAY_RUNTIME_LONG_FLINT_H

#include "runtime/long_gmp.h"

#include <flint/fmpq_poly.h>
#include <flint/fmpz.h>
#include <flint/fmpz_mat.h>
#include <flint/fmpz_poly.h>
#include <flint/fmpz_poly_factor.h>

extern const may_argument_type_t may_fmpz_argument, may_fmpz_mat_argument, may_fmpq_poly_argument,
    may_fmpz_poly_argument, may_fmpz_poly_factor_argument;

/* As fmpz_remove, whose result goes to *times. */
bool may_long_remove(fmpz_t rest, slong *times, const fmpz_t n, const fmpz_t factor);

/* Replaces a positive n by the least integer of which it is a power, and sets that exponent. */
bool may_long_lowest_root(fmpz_t n, slong *power);

/* Over the integers. The time depends on how a splits modulo primes, so this takes a bad case. */
may_estimate_t may_cost_of_factoring(const fmpz_poly_t a);

bool may_long_poly_factor(fmpz_poly_factor_t out, const fmpz_poly_t a);
bool may_long_poly_gcd(fmpz_poly_t out, const fmpz_poly_t a, const fmpz_poly_t b);

/* As the functions of fmpz_mat. The rank goes to *rank. */
bool may_long_matrix_mul(fmpz_mat_t out, const fmpz_mat_t a, const fmpz_mat_t b);
bool may_long_matrix_det(fmpz_t out, const fmpz_mat_t a);
bool may_long_matrix_rref(fmpz_mat_t out, fmpz_t denominator, size_t *rank, const fmpz_mat_t a);

#endif
