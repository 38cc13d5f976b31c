/* What a host may do around the library: use GMP, MPFR and FLINT in its own way, come and go with
 * threads, fork, and run out of threads. */
#include <sched.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <flint/fmpz.h>
#include <flint/fmpz_poly.h>

#include "runtime/jobs.h"
#include "runtime/thread.h"

enum {
    LABEL_BYTES = 16
};

/* ---- GMP, MPFR and FLINT ---- */

static atomic_long blocks;

/* A block carries its size, and does not start where malloc's does: a mix-up with free crashes. */
static void *host_reallocate(void *block, size_t old_size, size_t size)
{
    size_t *label = block != NULL ? (size_t *)((char *)block - LABEL_BYTES) : NULL;
    if (label != NULL && old_size != 0 && *label != old_size) {
        abort();
    }
    blocks += (size > 0) - (block != NULL);
    if (size == 0) {
        free(label);
        return NULL;
    }
    label = realloc(label, size + LABEL_BYTES); /* NOLINT(bugprone-suspicious-realloc-usage) */
    *label = size;
    return (char *)label + LABEL_BYTES;
}

static void *host_allocate(size_t size)
{
    return host_reallocate(NULL, 0, MAY_MAX(size, 1));
}

static void host_free(void *block, size_t size)
{
    host_reallocate(block, size, 0);
}

static void *flint_allocate_zeroed(size_t count, size_t size)
{
    return memset(host_allocate(count * size), 0, count * size);
}

static void *flint_reallocate(void *block, size_t size)
{
    return host_reallocate(block, 0, MAY_MAX(size, 1));
}

static void flint_free_block(void *block)
{
    host_free(block, 0);
}

static void run_own_jobs(char **answers)
{
    for (size_t index = 0; index < TEST_OWN_JOBS; index += may_testing.collect_always ? 6 : 1) {
        if (answers[index] == NULL) {
            answers[index] = test_answer(test_job(index));
        } else {
            assert_answer(test_job(index), answers[index]);
            free(answers[index]);
        }
    }
}

START_TEST(the_hosts_allocators_serve_and_get_everything_back)
{
    mp_set_memory_functions(host_allocate, host_reallocate, host_free);
    __flint_set_memory_functions(host_allocate, flint_allocate_zeroed, flint_reallocate,
                                 flint_free_block);
    may_testing.lower_thresholds = true;
    may_kernel_worker(3, 0);
    fmpz_poly_t own;
    fmpz_poly_init(own);
    fmpz_poly_set_str(own, "2  100000000000000000000000000000 1");
    char *answers[TEST_OWN_JOBS] = {0};
    run_own_jobs(answers);
    assert_ends_clean();
    fmpz_poly_pow(own, own, 3);
    ck_assert_uint_eq(fmpz_sizeinbase(own->coeffs, 2), 290);
    for (size_t index = 0; index < TEST_OWN_JOBS; index++) {
        free(answers[index]);
    }
    fmpz_poly_clear(own);
    ck_assert_int_eq(flint_get_num_threads(), 1);
    void *(*allocate)(size_t);
    mp_get_memory_functions(&allocate, NULL, NULL);
    ck_assert(allocate == host_allocate);
    flint_cleanup();
    ck_assert_int_eq(blocks, 0);
}
END_TEST

START_TEST(the_hosts_mpfr_state_neither_shows_nor_changes)
{
    char *answers[TEST_OWN_JOBS] = {0};
    run_own_jobs(answers);
    may_kernel_end();
    const mpfr_exp_t range[][2] = {{-20, 30}, {mpfr_get_emin_min(), mpfr_get_emax_max()}};
    const mpfr_flags_t flags = _i == 0 ? MPFR_FLAGS_ERANGE : MPFR_FLAGS_ALL;
    mpfr_set_emin(range[_i][0]);
    mpfr_set_emax(range[_i][1]);
    mpfr_set_default_prec(7);
    mpfr_set_default_rounding_mode(MPFR_RNDD);
    mpfr_flags_restore(flags, MPFR_FLAGS_ALL);
    run_own_jobs(answers);
    assert_fails("1.5^(10^10)", MAY_ERROR_LIMIT);
    double value;
    ck_assert(may_get_d(&value, may_mul(may_set_d(0x1p200), may_set_si(3))) == MAY_OK &&
              value == 0x3p200);
    MPFR_DECL_INIT(out, 10);
    ck_assert_int_eq(may_get_fr(out, may_set_d(0x1p200)), _i == 0 ? MAY_ERROR_ARGUMENT : MAY_OK);
    ck_assert(mpfr_get_emin() == range[_i][0] && mpfr_get_emax() == range[_i][1]);
    ck_assert(mpfr_get_default_prec() == 7 && mpfr_get_default_rounding_mode() == MPFR_RNDD);
    ck_assert_uint_eq(mpfr_flags_save(), flags);
    if (_i == 1) {
        mpfr_set_ui_2exp(out, 1, 1L << 40, MPFR_RNDN);
        ck_assert(may_set_fr(out) == NULL && may_error_code() == MAY_ERROR_LIMIT);
    }
}
END_TEST

/* ---- Threads ---- */

static void *visit(void *kept)
{
    /* Whatever the last owner of this context did, the thread starts afresh. */
    const bool fresh = may_error_code() == MAY_OK && may_kernel_prec(100) == MAY_DEFAULT_PRECISION;
    const may_t x = may_set_str("x");
    const bool same = may_mul(may_add(x, may_pow_si(may_set_si(3), 100)), x) == kept;
    may_div(may_set_d(0.5), may_set_si(0));
    return fresh && same ? kept : NULL;
}

static size_t count_contexts(void)
{
    size_t count = 0;
    for (const may_thread_t *thread = may_threads; thread != NULL; thread = thread->next) {
        count++;
    }
    return count;
}

START_TEST(thousands_of_threads_come_and_go)
{
    void *kept = (void *)(uintptr_t)test_parse("x*(x + 3^100)");
    pthread_t threads[8];
    for (size_t round = test_rounds(250); round > 0; round--) {
        for (size_t i = 0; i < MAY_COUNT(threads); i++) {
            ck_assert_int_eq(pthread_create(&threads[i], NULL, visit, kept), 0);
        }
        for (size_t i = 0; i < MAY_COUNT(threads); i++) {
            void *result;
            ck_assert(pthread_join(threads[i], &result) == 0 && result == kept);
        }
    }
    ck_assert_uint_le(count_contexts(), MAY_COUNT(threads) + 1);
    may_kernel_collect();
    ck_assert_uint_lt(may_kernel_stats().live_nodes, 20);
    assert_ends_clean();
    ck_assert_uint_eq(count_contexts(), 0);
}
END_TEST

/* No system grants a stack of that size. */
START_TEST(work_gets_done_when_no_thread_can_be_started)
{
    may_testing.lower_thresholds = true;
    may_kernel_worker(4, (size_t)1 << 60);
    char *answer = test_answer(test_job(0));
    ck_assert_uint_eq(may_kernel_stats().workers, 0);
    may_kernel_worker(4, 0);
    assert_answer(test_job(0), answer);
    ck_assert_uint_gt(may_kernel_stats().workers, 0);
    free(answer);
}
END_TEST

/* ---- Forks ---- */

static atomic_bool forks_done;
static _Atomic(may_t) lent;

static void *keep_busy(void *unused)
{
    (void)unused;
    lent = may_parse_str("cos(lent)^3");
    for (size_t index = 0; !forks_done; index = (index + 1) % TEST_OWN_JOBS) {
        free(test_run(test_job(index)));
    }
    return NULL;
}

static void *run_child(void *answer)
{
    char *text = test_run(test_job(0));
    may_kernel_collect();
    const bool right = text != NULL && strcmp(text, answer) == 0 &&
                       may_kernel_stats().workers > 0 && may_parse_str("cos(lent)^3") == lent;
    free(text);
    return right ? answer : NULL;
}

/* The child's new threads take over the C stacks of those that are gone. */
static void be_child(char *answer)
{
    pthread_t thread;
    void *result = NULL;
    alarm(300);
    const bool right = pthread_create(&thread, NULL, run_child, answer) == 0 &&
                       pthread_join(thread, &result) == 0 && result != NULL &&
                       run_child(answer) != NULL;
    may_kernel_end();
    _exit(right && count_contexts() == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

START_TEST(a_child_computes_whatever_the_parents_threads_were_doing)
{
    may_testing.lower_thresholds = true;
    may_kernel_worker(3, 0);
    char *answer = test_answer(test_job(0));
    pthread_t busy[2];
    for (size_t i = 0; i < MAY_COUNT(busy); i++) {
        pthread_create(&busy[i], NULL, keep_busy, NULL);
    }
    while (lent == NULL) {
        sched_yield();
    }
    for (size_t round = test_rounds(getenv("MAY_TEST_LONG") != NULL ? 2000 : 6); round > 0;
         round--) {
        const pid_t child = fork();
        if (child == 0) {
            be_child(answer);
        }
        int status = -1;
        ck_assert_int_eq(waitpid(child, &status, 0), child);
        ck_assert_int_eq(status, 0);
    }
    forks_done = true;
    for (size_t i = 0; i < MAY_COUNT(busy); i++) {
        pthread_join(busy[i], NULL);
    }
    assert_answer(test_job(0), answer);
    free(answer);
}
END_TEST

/* FLINT would share out matrices and series of these sizes. */
START_TEST(a_child_does_not_wait_for_the_hosts_flint_threads)
{
    static const char job[] = "A = seq(seq(mod(i^2*j + j^3, 1009)^9, j, 1, 120), i, 1, 120); "
                              "[mod(det(A), 1000003), (A*A)[7][9], evalf(EulerGamma, 30000) < 1]";
    char *answer = test_answer(job);
    may_kernel_end();
    flint_set_num_threads(3);
    const pid_t child = fork();
    if (child == 0) {
        alarm(300);
        const char *text = test_run(job);
        _exit(text != NULL && strcmp(text, answer) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    ck_assert_int_eq(flint_get_num_threads(), 3);
    flint_cleanup_master();
    free(answer);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_checked_fixture(tests, test_enter_folder, test_leave_folder);
    tcase_add_test(tests, the_hosts_allocators_serve_and_get_everything_back);
    tcase_add_loop_test(tests, the_hosts_mpfr_state_neither_shows_nor_changes, 0, 2);
    tcase_add_test(tests, thousands_of_threads_come_and_go);
    /* The sanitizers' own allocators and threads survive none of these. */
    tcase_add_loop_test(tests, work_gets_done_when_no_thread_can_be_started, 0,
                        TEST_UNLESS_SANITIZED);
    tcase_add_loop_test(tests, a_child_computes_whatever_the_parents_threads_were_doing, 0,
                        TEST_UNLESS_SANITIZED);
    tcase_add_loop_test(tests, a_child_does_not_wait_for_the_hosts_flint_threads, 0,
                        TEST_UNLESS_SANITIZED);
}
