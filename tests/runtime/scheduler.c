/* Blocks, loops and workers, with tasks that build no expressions. */
#include <sched.h>
#include <string.h>

#include "support/support.h"

typedef struct {
    int n;
    long result;
} fib_t;

static void fib(void *data)
{
    fib_t *job = data;
    job->result = job->n;
    if (job->n >= 2) {
        fib_t left = {job->n - 1, 0};
        fib_t right = {job->n - 2, 0};
        may_mark_t mark;
        may_mark(mark);
        MAY_SPAWN_BLOCK(block, mark);
        may_spawn(block, fib, &left);
        fib(&right);
        may_spawn_sync(block);
        job->result = left.result + right.result;
    }
}

static long fib_by_macro(int n)
{
    if (n < 2) {
        return n;
    }
    long left = 0;
    may_mark_t mark;
    may_mark(mark);
    MAY_SPAWN_BLOCK(block, mark);
    MAY_SPAWN(
        block, (n), { left = fib_by_macro(n - 1); }, (left));
    const long right = fib_by_macro(n - 2);
    MAY_SPAWN_SYNC(block);
    return left + right;
}

START_TEST(nested_blocks_compute_fibonacci)
{
    may_kernel_worker(test_worker_counts[_i], 0);
    fib_t job = {25, 0};
    fib(&job);
    ck_assert_int_eq(job.result, 75025);
    ck_assert_int_eq(fib_by_macro(22), 17711);
}
END_TEST

START_TEST(macros_copy_inputs_and_nest)
{
    may_kernel_worker(test_worker_counts[_i], 0);
    long squares[3000];
    long total = 5;
    may_mark_t mark;
    may_mark(mark);
    MAY_SPAWN_BLOCK(block, mark);
    for (long i = 0; i < 3000; i++) {
        MAY_SPAWN(
            block, (i, squares),
            {
                squares[i] = i * i;
                i = -1;
            },
            ());
    }
    MAY_SPAWN(
        block, (),
        {
            long inner = 0;
            may_mark_t inner_mark;
            may_mark(inner_mark);
            MAY_SPAWN_BLOCK(inner_block, inner_mark);
            MAY_SPAWN(
                inner_block, (total), { inner = 2 * total; }, (inner));
            MAY_SPAWN_SYNC(inner_block);
            total += inner;
        },
        (total));
    ck_assert_int_eq(MAY_SPAWN_SYNC(block), MAY_OK);
    ck_assert_int_eq(total, 15);
    for (long i = 0; i < 3000; i++) {
        ck_assert_int_eq(squares[i], i * i);
    }
}
END_TEST

static void meet(void *data)
{
    atomic_int *arrived = data;
    atomic_fetch_add(arrived, 1);
    while (atomic_load(arrived) < 3) {
        sched_yield();
    }
    if (may_kernel_prec(77) != 200) {
        may_error_set(MAY_ERROR_ARGUMENT, "not the spawner's precision");
    }
}

/* Three tasks that wait for each other end only if two are stolen. */
START_TEST(tasks_are_stolen_with_their_precision)
{
    ck_assert_int_eq(may_kernel_worker(3, 0), 3);
    ck_assert_uint_eq(may_kernel_stats().workers, 0);
    may_kernel_prec(200);
    atomic_int arrived = 0;
    may_mark_t mark;
    may_mark(mark);
    MAY_SPAWN_BLOCK(block, mark);
    for (int i = 0; i < 3; i++) {
        may_spawn(block, meet, &arrived);
    }
    ck_assert_int_eq(may_spawn_sync(block), MAY_OK);
    ck_assert_uint_eq(may_kernel_stats().steals, 2);
    ck_assert_uint_eq(may_kernel_stats().workers, 2);
    ck_assert_int_eq(may_kernel_prec(0), 200);
}
END_TEST

static void fail_from_forty(void *data)
{
    const int index = *(const int *)data;
    if (may_error_code() != MAY_OK) {
        may_error_set(MAY_ERROR_ARGUMENT, "a task saw an earlier error");
    } else if (index >= 40) {
        may_error_set(MAY_ERROR_DIVISION, "task %d", index);
    }
}

START_TEST(the_first_error_reaches_the_sync)
{
    may_kernel_worker(test_worker_counts[_i], 0);
    may_error_set(MAY_ERROR_IO, "earlier");
    may_mark_t mark;
    may_mark(mark);
    MAY_SPAWN_BLOCK(block, mark);
    for (int i = 0; i < 100; i++) {
        may_spawn_copy(block, fail_from_forty, &i, sizeof i);
        if (i == 30) {
            ck_assert_int_eq(may_spawn_sync(block), MAY_OK);
            ck_assert_str_eq(may_error_message(), "earlier");
        }
    }
    ck_assert_int_eq(may_spawn_sync(block), MAY_ERROR_DIVISION);
    ck_assert_str_eq(may_error_message(), "task 40");
    MAY_SPAWN(
        block, (), { may_kernel_worker(2, 0); }, ());
    ck_assert_int_eq(may_spawn_sync(block), MAY_ERROR_ARGUMENT);
}
END_TEST

static bool count_range(size_t begin, size_t end, void *data)
{
    for (size_t i = begin; i < end; i++) {
        ((char *)data)[i]++;
    }
    return true;
}

static bool fail_at_multiples(size_t index, void *data)
{
    (void)data;
    return index % 37 != 36 || MAY_FAIL(MAY_ERROR_LIMIT, "index %zu", index);
}

START_TEST(loops_cover_each_index_once)
{
    may_kernel_worker(test_worker_counts[_i], 0);
    static char visits[10007];
    ck_assert(may_parallel_ranges(sizeof visits, 3, count_range, visits));
    ck_assert(visits[0] == 1 && memcmp(visits, visits + 1, sizeof visits - 1) == 0);
    ck_assert(!may_parallel_for(1000, fail_at_multiples, NULL));
    ck_assert_str_eq(may_error_message(), "index 36");
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, nested_blocks_compute_fibonacci, 0, TEST_WORKER_CASES);
    tcase_add_loop_test(tests, macros_copy_inputs_and_nest, 0, TEST_WORKER_CASES);
    tcase_add_test(tests, tasks_are_stolen_with_their_precision);
    tcase_add_loop_test(tests, the_first_error_reaches_the_sync, 0, TEST_WORKER_CASES);
    tcase_add_loop_test(tests, loops_cover_each_index_once, 0, TEST_WORKER_CASES);
}
