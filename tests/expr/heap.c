/* The algebraic stack, pins, the collector, and interning across threads. */
#include <pthread.h>

#include "support/expressions.h"

static may_t fresh(long k)
{
    const may_t x = may_set_str("x");
    return may_sin(may_add(may_pow_si(x, k), may_mul(may_set_si_ui(k, 7), may_set_str("y"))));
}

static void assert_fresh(may_t x, long k)
{
    char text[64];
    snprintf(text, sizeof text, "sin(x^%ld + %ld*y/7)", k, k);
    assert_same(x, test_parse(text));
}

static uint64_t live_nodes(void)
{
    may_kernel_collect();
    return may_kernel_stats().live_nodes;
}

START_TEST(keep_releases_all_but_its_value)
{
    may_mark_t mark;
    may_mark(mark);
    may_t x = NULL;
    for (long k = 2; k < (long)test_rounds(60000); k++) {
        x = may_keep(mark, fresh(k));
    }
    ck_assert_uint_gt(may_kernel_stats().collections, 3);
    ck_assert_uint_le(live_nodes(), 6);
    assert_fresh(x, (long)test_rounds(60000) - 1);
    const may_t two[] = {fresh(2), fresh(3)};
    ck_assert_int_eq(may_keep_all(mark, 2, two), MAY_OK);
    may_kernel_collect();
    assert_fresh(two[0], 2);
    assert_fresh(two[1], 3);
    may_release(mark);
    ck_assert_uint_eq(live_nodes(), 0);
}
END_TEST

START_TEST(large_values_start_collections)
{
    may_mark_t mark;
    may_mark(mark);
    const may_t big = may_pow_si(may_set_si(2), 8000000);
    may_mark_t step;
    may_mark(step);
    const uint64_t before = may_kernel_stats().collections;
    for (long k = 0; k < 100; k++) {
        may_keep(step, may_add(big, may_set_si(k)));
    }
    ck_assert_uint_ge(may_kernel_stats().collections, before + 4);
    ck_assert_uint_le(may_kernel_stats().live_bytes, 4000000);
}
END_TEST

static void *pin_fresh(void *unused)
{
    (void)unused;
    return (void *)(uintptr_t)may_pin(may_pin(fresh(5)));
}

START_TEST(pins_outlive_marks_and_threads)
{
    pthread_t thread;
    void *pinned = NULL;
    pthread_create(&thread, NULL, pin_fresh, NULL);
    pthread_join(thread, &pinned);
    may_mark_t mark;
    may_mark(mark);
    may_t many[200];
    for (long k = 0; k < 200; k++) {
        many[k] = may_pin(fresh(k + 10));
        may_release(mark);
    }
    may_unpin(pinned);
    for (long k = 0; k < 200; k += 2) {
        may_unpin(many[k]);
    }
    may_kernel_collect();
    assert_fresh(pinned, 5);
    for (long k = 1; k < 200; k += 2) {
        assert_fresh(many[k], k + 10);
        may_unpin(many[k]);
    }
    may_unpin(pinned);
    may_release(mark);
    ck_assert_uint_eq(live_nodes(), 0);
}
END_TEST

enum {
    KEPT = 40
};

/* Much garbage, with some values pinned along the way. */
static void *churn(void *kept)
{
    may_mark_t mark;
    may_mark(mark);
    const long rounds = (long)test_rounds(240);
    for (long k = 0; k < KEPT * rounds; k++) {
        const may_t x = may_keep(mark, fresh(k + 2));
        if (k % rounds == 0) {
            ((may_t *)kept)[k / rounds] = may_pin(x);
        }
    }
    return NULL;
}

START_TEST(threads_agree_on_nodes_while_collecting)
{
    may_testing.lower_thresholds = true;
    pthread_t threads[8];
    static may_t kept[8][KEPT];
    for (size_t t = 0; t < 8; t++) {
        pthread_create(&threads[t], NULL, churn, kept[t]);
    }
    for (size_t t = 0; t < 8; t++) {
        pthread_join(threads[t], NULL);
    }
    for (size_t i = 0; i < 8 * (size_t)KEPT; i++) {
        assert_fresh(kept[i / KEPT][i % KEPT], (long)(i % KEPT * test_rounds(240)) + 2);
    }
    ck_assert_uint_gt(may_kernel_stats().collections, 3);
}
END_TEST

START_TEST(results_of_tasks_belong_to_the_blocks_mark)
{
    may_kernel_worker(test_worker_counts[_i], 0);
    may_mark_t mark;
    may_mark(mark);
    may_t results[30];
    MAY_SPAWN_BLOCK(block, mark);
    may_mark_t inner;
    may_mark(inner);
    for (long k = 0; k < 30; k++) {
        MAY_SPAWN(
            block, (k, results),
            {
                results[k] = fresh(k + 2);
                may_kernel_collect();
            },
            ());
        may_release(inner);
    }
    ck_assert_int_eq(MAY_SPAWN_SYNC(block), MAY_OK);
    may_release(inner);
    may_kernel_collect();
    for (long k = 0; k < 30; k++) {
        assert_fresh(results[k], k + 2);
    }
    may_release(mark);
    ck_assert_uint_eq(live_nodes(), 0);
}
END_TEST

/* The sum of fresh(k) over a range, by nested blocks. */
static may_t sum_by_halves(long low, long high)
{
    if (high - low == 1) {
        return fresh(low);
    }
    may_mark_t mark;
    may_mark(mark);
    may_t left = NULL;
    const long middle = (low + high) / 2;
    MAY_SPAWN_BLOCK(block, mark);
    MAY_SPAWN(
        block, (low, middle), { left = sum_by_halves(low, middle); }, (left));
    const may_t right = sum_by_halves(middle, high);
    MAY_SPAWN_SYNC(block);
    return may_keep(mark, may_add(left, right));
}

START_TEST(the_collector_runs_inside_blocks)
{
    may_kernel_worker(test_worker_counts[_i], 0);
    may_testing.lower_thresholds = true;
    const long last = (long)test_rounds(2400);
    const may_t sum = sum_by_halves(2, last + 1);
    ck_assert_uint_gt(may_kernel_stats().collections, 1);
    assert_same(sum, may_sum(test_parse("sin(x^k + k*y/7)"), may_set_str("k"), may_set_si(2),
                             may_set_si(last)));
}
END_TEST

START_TEST(the_engine_starts_again_after_its_end)
{
    may_kernel_worker(3, 0);
    for (int round = 0; round < 3; round++) {
        ck_assert_uint_eq(may_nterms(may_pin(sum_by_halves(2, 50))), 48);
        may_kernel_end();
        ck_assert_uint_eq(may_kernel_stats().workers, 0);
        ck_assert_uint_eq(live_nodes(), 0);
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, keep_releases_all_but_its_value);
    tcase_add_test(tests, large_values_start_collections);
    tcase_add_test(tests, pins_outlive_marks_and_threads);
    tcase_add_test(tests, threads_agree_on_nodes_while_collecting);
    tcase_add_loop_test(tests, results_of_tasks_belong_to_the_blocks_mark, 0, TEST_WORKER_CASES);
    tcase_add_loop_test(tests, the_collector_runs_inside_blocks, 0, TEST_WORKER_CASES);
    tcase_add_test(tests, the_engine_starts_again_after_its_end);
}
