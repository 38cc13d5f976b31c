/* What the files of number theory share. */
#ifndef MAY_NTHEORY_NTHEORY_H
#define MAY_NTHEORY_NTHEORY_H

#include <stdlib.h>

#include "ratfun/ratfun.h"
#include "runtime/long_flint.h"

#define MAY_ANY_INTEGER INT64_MIN

/* False, with an error, unless x is an integer from `least` up. The role names it, as in "the
 * modulus of crt". */
bool may_ntheory_check(may_t x, int64_t least, const char *role);

/* The same for one whose magnitude is at most a power of 10. It sets *out. */
bool may_ntheory_read(int64_t *out, may_t x, int64_t least, int64_t most, const char *role);

/* As may_take_mpz. */
may_t may_ntheory_take_fmpz(fmpz_t value, bool made);

/* For a word (sieve.c). The factors of a positive one come in any order. */
bool may_ntheory_is_prime(uint64_t n);
void may_ntheory_factor(n_factor_t *factors, uint64_t n);

#endif
