/* Runs a program's tests, each in a process of its own. With MAY_TEST_COLLECT set in the
 * environment the heap collects at every chance. */
#include <stdlib.h>

#include "support/support.h"

const int test_worker_counts[TEST_WORKER_CASES] = {1, 2, 3, 8};

uint64_t test_random(uint64_t *seed)
{
    uint64_t value = *seed += 0x9e3779b97f4a7c15U;
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
}

uint64_t test_below(uint64_t *seed, uint64_t bound)
{
    return test_random(seed) % bound;
}

void test_random_integer(mpz_t out, uint64_t *seed, uint64_t bits)
{
    mpz_set_ui(out, 0);
    if (bits == 0) {
        return;
    }
    const mp_size_t size = (mp_size_t)((bits + 63) / 64);
    mp_limb_t *limbs = mpz_limbs_write(out, size);
    for (mp_size_t i = 0; i < size; i++) {
        limbs[i] = test_random(seed);
    }
    limbs[size - 1] = (limbs[size - 1] | UINT64_C(1) << 63) >> (-bits % 64);
    mpz_limbs_finish(out, test_below(seed, 2) ? size : -size);
}

int main(int argc, char **argv)
{
    (void)argc;
    may_testing.collect_always = getenv("MAY_TEST_COLLECT") != NULL;
    Suite *suite = suite_create(argv[0]);
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, getenv("MAY_TEST_LONG") != NULL ? 3600 : 180);
    tcase_add_checked_fixture(tests, NULL, may_kernel_end);
    test_suite(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
