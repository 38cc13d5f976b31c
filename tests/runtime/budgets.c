/* Cancellation, deadlines, the memory limit, and the estimates that refuse a job at once. */
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "runtime/jobs.h"
#include "runtime/usage.h"

/* It would take minutes, in little memory. */
static const char endless[] = "sum(mod(k^2, 7), k, 1, 4*10^9)";

static may_budget_t budget;

static void use_budget(double seconds)
{
    budget = may_budget_new();
    ck_assert_int_eq(may_budget_start(budget, seconds), MAY_OK);
    ck_assert_ptr_null(may_kernel_budget(budget));
}

/* The budget is spent, and then started again. */
static void assert_stopped_and_usable(may_status_t status)
{
    ck_assert_int_eq(may_error_code(), status);
    ck_assert_ptr_null(may_parse_str("x + 1"));
    ck_assert_int_eq(may_budget_check(), status);
    ck_assert_int_eq(may_budget_start(budget, 0), MAY_OK);
    assert_answer("expand((x + 1)^2)", "x^2 + 2*x + 1;");
    may_budget_free(budget);
    ck_assert_ptr_null(may_kernel_budget(NULL));
    assert_ends_clean();
}

static atomic_int polls;

static void count_poll(void)
{
    polls++;
}

static void on_signal(int signal)
{
    (void)signal;
    may_cancel(budget); /* NOLINT(bugprone-signal-handler,cert-sig30-c): it is safe there */
}

static void *cancel_midway(void *target)
{
    while (polls < 20) {
        sched_yield();
    }
    target != NULL ? (void)pthread_kill(*(pthread_t *)target, SIGUSR1) : may_cancel(budget);
    return NULL;
}

START_TEST(another_thread_or_a_signal_handler_cancels)
{
    may_kernel_worker(test_worker_counts[_i], 0);
    const may_t earlier = test_parse("sin(x) + 1");
    pthread_t self = pthread_self();
    pthread_t canceller;
    signal(SIGUSR1, on_signal);
    use_budget(0);
    may_testing.at_poll = count_poll;
    pthread_create(&canceller, NULL, cancel_midway, _i % 2 == 0 ? &self : NULL);
    ck_assert_ptr_null(test_run(endless));
    pthread_join(canceller, NULL);
    may_kernel_collect();
    ck_assert_ptr_eq(may_pin(earlier), earlier);
    may_kernel_budget(NULL);
    ck_assert_ptr_eq(may_parse_str("1 + sin(x)"), earlier);
    may_kernel_budget(budget);
    assert_stopped_and_usable(MAY_ERROR_CANCELLED);
}
END_TEST

START_TEST(a_deadline_passes)
{
    use_budget(0.005);
    ck_assert_ptr_null(test_run(endless));
    assert_stopped_and_usable(MAY_ERROR_DEADLINE);
    budget = may_budget_new();
    ck_assert_int_eq(may_budget_start(budget, -1), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(may_budget_start(budget, NAN), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(may_budget_start(budget, INFINITY), MAY_OK);
    may_kernel_budget(budget);
    ck_assert_int_eq(may_budget_check(), MAY_OK);
    may_budget_free(budget);
}
END_TEST

static atomic_int running;

static void run_until_stopped(void *unused)
{
    (void)unused;
    ck_assert_ptr_eq(may_kernel_budget(NULL), budget);
    ck_assert_int_eq(may_error_code(), MAY_ERROR_ARGUMENT);
    running++;
    while (may_budget_check() == MAY_OK) {
        sched_yield();
    }
}

START_TEST(stolen_tasks_have_their_spawners_budget)
{
    may_kernel_worker(3, 0);
    use_budget(0);
    may_mark_t mark;
    may_mark(mark);
    MAY_SPAWN_BLOCK(block, mark);
    may_spawn(block, run_until_stopped, NULL);
    may_spawn(block, run_until_stopped, NULL);
    while (running < 2) {
        sched_yield();
    }
    may_cancel(budget);
    ck_assert_int_eq(may_spawn_sync(block), MAY_ERROR_CANCELLED);
    assert_stopped_and_usable(MAY_ERROR_CANCELLED);
}
END_TEST

static void *compute_with_no_budget(void *answer)
{
    for (size_t round = test_rounds(12); round > 0; round--) {
        assert_answer(test_job(0), answer);
    }
    running = 0;
    return NULL;
}

START_TEST(a_cancellation_leaves_other_threads_alone)
{
    may_testing.lower_thresholds = true;
    may_kernel_worker(3, 0);
    char *answer = test_answer(test_job(0));
    pthread_t other;
    running = 1;
    pthread_create(&other, NULL, compute_with_no_budget, answer);
    use_budget(0);
    do {
        may_budget_start(budget, 1e-4);
        ck_assert_ptr_null(
            test_run("expand((a + b + c + d + sqrt(2))^30*(a - b)^30); sum(k!, k, 1, 10^6)"));
    } while (running);
    pthread_join(other, NULL);
    free(answer);
    assert_stopped_and_usable(MAY_ERROR_DEADLINE);
}
END_TEST

static void cancel_now(void)
{
    may_cancel(budget);
}

/* The table is then in disorder, and the next node must still find its equal. */
START_TEST(a_collection_can_be_abandoned)
{
    const may_t calls =
        may_parse_str(may_testing.collect_always ? "f(1) + f(77)" : "sum(f(k), k, 1, 5000)");
    const may_t one = test_parse("f(77)");
    use_budget(0);
    const uint64_t collections = may_kernel_stats().collections;
    const size_t limit = may_kernel_memory(may_kernel_stats().memory_bytes);
    may_testing.at_poll = cancel_now;
    ck_assert(!may_make_room(1000));
    may_testing.at_poll = NULL;
    may_kernel_memory(limit);
    ck_assert(may_testing.collect_always || may_kernel_stats().collections == collections);
    may_budget_start(budget, 0);
    ck_assert_ptr_eq(may_parse_str("f(77)"), one);
    ck_assert_uint_eq(may_nterms(may_sub(calls, one)), may_nterms(calls) - 1);
    may_budget_free(budget);
}
END_TEST

static void cancel_in_turn(void)
{
    if (polls-- == 0) {
        may_cancel(budget);
    }
}

/* Some of the polls are in waits for the device, whose queue then serves the next job. */
START_TEST(a_device_job_stops_and_the_next_is_right)
{
    static double points[2000];
    static double values[2][MAY_COUNT(points)];
    const size_t count = MAY_COUNT(points);
    for (size_t i = 0; i < count; i++) {
        points[i] = (double)i / 2000;
    }
    may_testing.lower_thresholds = true;
    ck_assert_int_eq(may_array_evaluate(values[0], points, count, points, count), MAY_OK);
    if (may_kernel_device("opencl") != MAY_OK) {
        ck_assert_uint_eq(may_device_count(), 0);
        return;
    }
    use_budget(0);
    for (int place = 0; place < 40; place++) {
        polls = place;
        may_testing.at_poll = cancel_in_turn;
        const may_status_t status = may_array_evaluate(values[1], points, count, points, count);
        may_testing.at_poll = NULL;
        ck_assert(status == MAY_ERROR_CANCELLED || (status == MAY_OK && place > 3));
        may_budget_start(budget, 0);
        memset(values[1], 0, sizeof values[1]);
        ck_assert_int_eq(may_array_evaluate(values[1], points, count, points, count), MAY_OK);
        ck_assert_mem_eq(values[0], values[1], sizeof values[0]);
    }
    ck_assert_uint_ge(may_kernel_stats().kernels[MAY_STATS_KERNELS - 1].count, 40);
    may_budget_free(budget);
}
END_TEST

/* ---- Memory ---- */

START_TEST(the_limit_stops_a_growing_job)
{
    static const char *const jobs[] = {"seq(3^20000 + k, k, 1, 10^6)", "sum(f(k), k, 1, 10^8)",
                                       "expand((x + 3)^3000*(y + 5)^3*(z + 7)^3)",
                                       "seq(expand((x + k)^900), k, 2, 10^4)"};
    const size_t limit = 4 << 20;
    may_testing.collect_always = false;
    may_kernel_worker(test_worker_counts[_i], 0);
    may_kernel_memory(limit);
    ck_assert_ptr_null(test_run(jobs[_i]));
    ck_assert(may_error_code() == MAY_ERROR_MEMORY || may_error_code() == MAY_ERROR_LIMIT);
    ck_assert_uint_le(may_kernel_stats().peak_bytes,
                      limit + (256 << 10) * (size_t)test_worker_counts[_i]);
    assert_answer("nterms(expand((x + y + 1)^30))", "496;");
    assert_ends_clean();
}
END_TEST

START_TEST(garbage_is_collected_before_the_limit_is_met)
{
    const size_t limit = 3 << 20;
    may_kernel_memory(limit);
    ck_assert_uint_eq(may_kernel_memory(0), limit);
    const may_t big = test_parse("2^800000");
    may_mark_t mark;
    may_mark(mark);
    for (long k = 1; k <= 200; k++) {
        ck_assert_ptr_eq(may_sub(may_add(big, may_set_si(k)), big), may_set_si(k));
        may_release(mark);
    }
    const may_stats_t stats = may_kernel_stats();
    ck_assert_uint_le(stats.peak_bytes, limit + MAY_USAGE_BATCH);
    ck_assert_uint_ge(stats.peak_bytes, stats.memory_bytes);
    ck_assert_uint_gt(stats.memory_bytes, 100000);
}
END_TEST

static const char *const too_large[] = {"2^(10^20)",
                                        "(-3/2)^(10^20)",
                                        "(1 + I)^(10^20)",
                                        "(2/3 + I/5)^(-10^12)",
                                        "(10^12)!",
                                        "expand((a + b + c + d + e + f)^(10^6))",
                                        "expand((x + 1)^(10^9))",
                                        "expand(product(x + f(k), k, 1, 100))",
                                        "expand(product(f(k) - f(k + 1)^2, k, 1, 100))",
                                        "expand(product(sum(f(j, k), j, 1, 40), k, 1, 12))",
                                        "expand(product(sum((-k)^j*f(j), j, 1, 20), k, 1, 90))",
                                        "expand(sum(f(k), k, 1, 1100)^50)",
                                        "expand((x + sqrt(2))^(10^12))",
                                        "expand((1.5*x + 1)^(10^9))",
                                        "(2*x)^(10^20)",
                                        "2^(10^20/3)",
                                        "2^(x + 10^20)",
                                        "exp(10^20*log(2))",
                                        "binomial(10^12, 10^11)",
                                        "binomial(1/2, 10^12)",
                                        "gamma(10^12 + 1/2)",
                                        "gamma(1/2 - 10^12)",
                                        "1.5^(10^20)",
                                        "exp(1e20)",
                                        "gamma(1e20)",
                                        "1e99999999999",
                                        "1.0p99999999999",
                                        "evalf(pi, 10^12)",
                                        "nroots(x^(10^9) - 2)",
                                        "ROOTOF(2, x + 1, x)^(10^20)",
                                        "[[1, 1], [1, 0]]^(10^20)",
                                        "[[x, 1], [1, y]]^(10^9)",
                                        "identity(10^7)",
                                        "subs(x^(10^15) + 1, x, 3)",
                                        "seq(k, k, 1, 10^12)",
                                        "diff(sin(x), x, 10^12)",
                                        "texpand(sin(10^12*x))",
                                        "normal(1/(x + 1)^(10^9) + 1)",
                                        "factor((x + y + 1)^(10^7) + 1)"};

/* These fit in the machine, but not under a limit of 8 MB. */
static const char *const past_the_limit[] = {"3^(10^8)",
                                             "(10^7)!",
                                             "binomial(10^8, 5*10^7)",
                                             "(2/3 + I)^(10^8)",
                                             "2^(6*10^6)*(2^(6*10^6) + 1)",
                                             "expand((a + b + c + d)^1000)",
                                             "evalf(pi, 10^7)",
                                             "1.0p1000000000",
                                             "floor(1.5e300000000)",
                                             "mod(1e-300000000, 3)",
                                             "[[1, 1], [1, 0]]^(10^9)",
                                             "ROOTOF(2, x + 1, x)^(10^9)",
                                             "nroots(x^50 - 2, x, 10^6)",
                                             "identity(10^4)"};

static atomic_int large_block;

static void *watch_allocation(size_t size)
{
    atomic_fetch_or(&large_block, size >= 2 << 20);
    return malloc(size);
}

static void *watch_reallocation(void *block, size_t old_size, size_t size)
{
    (void)old_size;
    atomic_fetch_or(&large_block, size >= 2 << 20);
    return realloc(block, size);
}

static void assert_refused(const char *const *jobs, size_t count)
{
    mp_set_memory_functions(watch_allocation, watch_reallocation, NULL);
    for (size_t i = 0; i < count; i++) {
        ck_assert_msg(test_run(jobs[i]) == NULL && may_error_code() == MAY_ERROR_LIMIT, "%s: %s",
                      jobs[i], may_error_message());
        ck_assert_msg(!large_block && may_kernel_stats().peak_bytes < 24 << 20,
                      "%s was refused late", jobs[i]);
    }
}

START_TEST(huge_results_are_refused_before_they_are_made)
{
    may_kernel_worker(2, 0);
    may_kernel_memory(2000000000);
    assert_refused(too_large, MAY_COUNT(too_large));
    may_kernel_end();
    may_kernel_memory(8 << 20);
    assert_refused(past_the_limit, MAY_COUNT(past_the_limit));
}
END_TEST

START_TEST(the_default_limit_is_below_the_machines)
{
    struct rlimit limit;
    getrlimit(RLIMIT_DATA, &limit);
    const struct rlimit lowered = {1 << 30, limit.rlim_max};
    setrlimit(RLIMIT_DATA, &lowered);
    const uint64_t allowed = may_machine_memory();
    setrlimit(RLIMIT_DATA, &limit);
    ck_assert_uint_le(allowed, 1 << 30);
    ck_assert_uint_lt(may_kernel_memory(0),
                      (size_t)(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)));
    ck_assert_uint_gt(may_kernel_memory(0), may_machine_memory() / 2);
}
END_TEST

static uint64_t chosen(const char *name)
{
    const may_stats_t stats = may_kernel_stats();
    size_t kernel = 0;
    while (strcmp(stats.kernels[kernel].name, name) != 0) {
        kernel++;
    }
    return stats.kernels[kernel].count;
}

START_TEST(the_statistics_count_kernels)
{
    may_kernel_device("cpu");
    test_parse("expand((x + y^50 + z^900)*(a + b^70 + c^3))");
    ck_assert_uint_eq(chosen("heap"), 1);
    ck_assert_uint_eq(chosen("kronecker"), 0);
    test_parse("expand(expand((x + 3)^300)*expand((x - 5)^300))");
    ck_assert_uint_eq(chosen("kronecker") + chosen("karatsuba") + chosen("simplex"), 1);
    ck_assert_uint_eq(chosen("device"), 0);
    may_kernel_end();
    ck_assert_uint_eq(chosen("heap"), 0);
}
END_TEST

static void cancel_at_third_look(bool waits, void *data)
{
    int *looks = data;
    if (!waits && ++*looks == 3) {
        may_cancel(budget);
    }
}

START_TEST(a_watcher_sees_a_call_last)
{
    int looks = 0;
    may_kernel_worker(1, 0);
    use_budget(0);
    may_kernel_watch(cancel_at_third_look, &looks);
    ck_assert_ptr_null(may_parse_str(endless));
    may_kernel_watch(NULL, NULL);
    const int seen = looks;
    assert_stopped_and_usable(MAY_ERROR_CANCELLED);
    ck_assert_int_eq(looks, seen);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, a_watcher_sees_a_call_last);
    tcase_add_loop_test(tests, another_thread_or_a_signal_handler_cancels, 0, TEST_WORKER_CASES);
    tcase_add_test(tests, a_deadline_passes);
    tcase_add_test(tests, stolen_tasks_have_their_spawners_budget);
    tcase_add_test(tests, a_cancellation_leaves_other_threads_alone);
    tcase_add_test(tests, a_collection_can_be_abandoned);
    tcase_add_test(tests, a_device_job_stops_and_the_next_is_right);
    tcase_add_loop_test(tests, the_limit_stops_a_growing_job, 0, TEST_WORKER_CASES);
    tcase_add_test(tests, garbage_is_collected_before_the_limit_is_met);
    tcase_add_test(tests, huge_results_are_refused_before_they_are_made);
    /* A sanitizer's shadow memory is past any lowered limit. */
    tcase_add_loop_test(tests, the_default_limit_is_below_the_machines, 0, TEST_UNLESS_SANITIZED);
    tcase_add_test(tests, the_statistics_count_kernels);
}
