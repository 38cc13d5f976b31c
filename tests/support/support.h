/* What every test program shares: its main, and seeded random numbers. */
#ifndef MAY_TESTS_SUPPORT_H
#define MAY_TESTS_SUPPORT_H

#include <check.h>
#include <stdint.h>

#include "runtime/runtime.h"

/* Each program defines this, and adds its tests to the case. */
void test_suite(TCase *tests);

/* The worker counts on which results must agree. */
enum {
    TEST_WORKER_CASES = 4
};
extern const int test_worker_counts[TEST_WORKER_CASES];

/* The next number of the sequence that starts at *seed (SplitMix64). */
uint64_t test_random(uint64_t *seed);

/* A number in [0, bound). */
uint64_t test_below(uint64_t *seed, uint64_t bound);

/* An integer of exactly `bits` bits, of either sign. */
void test_random_integer(mpz_t out, uint64_t *seed, uint64_t bits);

#endif
