/* One thread versus many. Each operation runs on seeded random input with 1, 2, 3 and 8 workers,
 * with the thresholds as they are and lowered, and must give the same node and the same text. */
#include <stdlib.h>
#include <string.h>

#include "operations.h"

static char *text_of(may_t x)
{
    char *text = may_get_string(x);
    ck_assert_msg(text != NULL, "%s", may_error_message());
    return text;
}

static bool keep_result(may_t value, void *result)
{
    *(may_t *)result = may_pin(value);
    return true;
}

/* The inputs are built anew each time, so that building them is compared too. */
static may_t run(const operation_t *operation, int family, uint64_t seed, uint64_t *steals)
{
    may_mark_t mark;
    may_mark(mark);
    may_script_t script = script_with_inputs(family, seed);
    may_t result = NULL;
    *steals -= may_kernel_stats().steals;
    may_script_run(script, operation->text, strlen(operation->text), keep_result, &result);
    *steals += may_kernel_stats().steals;
    ck_assert_msg(result != NULL, "%s: %s", operation->text, may_error_message());
    may_script_free(script);
    may_release(mark);
    return result;
}

static uint64_t compare_workers(const operation_t *operation, int family, uint64_t seed)
{
    uint64_t steals = 0;
    may_kernel_worker(1, 0);
    may_testing.lower_thresholds = false;
    const may_t expected = run(operation, family, seed, &steals);
    char *expected_text = text_of(expected);
    ck_assert_uint_eq(steals, 0);
    for (size_t i = 0; i <= TEST_WORKER_CASES; i++) {
        may_kernel_worker(test_worker_counts[MAY_MIN(i, TEST_WORKER_CASES - 1)], 0);
        may_testing.lower_thresholds = i < TEST_WORKER_CASES;
        const may_t result = run(operation, family, seed, &steals);
        char *text = text_of(result);
        assert_same(result, expected);
        ck_assert(strcmp(text, expected_text) == 0);
        free(text);
        may_unpin(result);
    }
    free(expected_text);
    may_unpin(expected);
    return steals;
}

START_TEST(every_worker_count_gives_the_same_result)
{
    const operation_t *operation = &operations[_i];
    const size_t rounds =
        test_rounds(getenv("MAY_TEST_LONG") ? 10 * TEST_FAMILIES : TEST_FAMILIES / 2);
    uint64_t steals = 0;
    /* Whether a short task is stolen is up to the system, so it goes on until one has been. Endless
     * collections hold the thieves up. */
    const bool must_steal = operation->spawns && !may_testing.collect_always;
    for (size_t round = 0; round < rounds || (must_steal && steals == 0 && round < 500); round++) {
        const size_t family = (5 * round + (size_t)_i) % TEST_FAMILIES;
        steals += compare_workers(operation, (int)family, 1000 * (uint64_t)_i + round);
    }
    ck_assert_msg(steals > 0 || !must_steal, "no task of %s was stolen", operation->text);
}
END_TEST

START_TEST(the_order_of_creation_does_not_show)
{
    char *texts[2];
    uint64_t hashes[2];
    for (size_t i = 0; i < 2; i++) {
        test_parse(i == 0 ? "[a, b, f(a), sin(b), z]" : "[z, sin(b), 3^100, f(a), b, a]");
        const may_t x = test_parse("expand((a + z*sin(b) + f(a)/b + b^a)^4)");
        texts[i] = text_of(x);
        hashes[i] = may_hash(x);
        may_kernel_end();
    }
    ck_assert_str_eq(texts[0], texts[1]);
    ck_assert_uint_eq(hashes[0], hashes[1]);
    free(texts[0]);
    free(texts[1]);
}
END_TEST

START_TEST(small_jobs_start_no_worker)
{
    may_kernel_worker(8, 0);
    free(text_of(test_parse("diff(subs(expand((x + y + 1)^9), y, 2)*ROOTOF(3, x + 1, x)^20, x)")));
    ck_assert_uint_eq(may_kernel_stats().workers, 0);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, every_worker_count_gives_the_same_result, 0, (int)operation_count);
    tcase_add_test(tests, the_order_of_creation_does_not_show);
    tcase_add_test(tests, small_jobs_start_no_worker);
}
