/* What the methods that work modulo many primes share. */
#ifndef MAY_POLY_RESULTANT_PRIMES_H
#define MAY_POLY_RESULTANT_PRIMES_H

#include "kernel/ntt/vector.h"
#include "poly/core/fmpz.h"

/* Each slot has a prime of its own for the vector kernels; 0 means failure. */
ulong may_prime_in_slot(uint64_t slot);

/* Turns each of `count` columns of residues, with a row for each prime, into the integer nearest
 * to 0. The integers start as 0. */
bool may_join_residues(fmpz *integers, const ulong *residues, size_t count, const ulong *primes,
                       size_t prime_count);

/* Two empty rows, whose parts each have room for `length` coefficients, in a block of that many
 * words. */
size_t may_rows_words(size_t length, size_t parts);
void may_rows_place(may_euclid_row_t rows[2], uint64_t *block, size_t length, size_t parts);

#endif
