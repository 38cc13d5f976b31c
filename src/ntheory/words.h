/* Odd words past the end of the sieve. */
#ifndef MAY_NTHEORY_WORDS_H
#define MAY_NTHEORY_WORDS_H

#include <stdbool.h>
#include <stdint.h>

/* Whether it is a prime. */
bool may_ntheory_test_word(uint64_t odd);

/* A proper divisor of one that is not, and that has no small factor. It takes up to a millisecond
 * or so. */
uint64_t may_ntheory_split_word(uint64_t odd);

#endif
