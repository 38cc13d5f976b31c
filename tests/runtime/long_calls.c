/* Long calls of GMP, MPFR, FLINT and Arb. Nothing here is timed: a call is held on its thread until
 * the test lets it go, so its caller returns only by leaving it behind. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/jobs.h"
#include "runtime/long_flint.h"

enum {
    SCRATCH_BYTES = 3 << 20
};

static may_budget_t budget;
static pthread_t caller;
static atomic_bool holding;
static atomic_int held;

static void start(void)
{
    may_kernel_worker(1, 0);
    caller = pthread_self();
    budget = may_budget_new();
    may_kernel_budget(budget);
}

static void finish(void)
{
    holding = false;
    test_await_left_behind();
    may_budget_free(budget);
    assert_ends_clean();
}

static void cancel_and_hold(void)
{
    if (holding && !pthread_equal(pthread_self(), caller)) {
        may_cancel(budget);
        held++;
        while (holding) {
            usleep(1000);
        }
    }
}

/* ---- The mechanism ---- */

static void run_square(const may_argument_t *x)
{
    cancel_and_hold();
    mpz_mul(x[0].value, x[1].value, x[1].value);
    *(pthread_t *)x[2].value = pthread_self();
    *(bool *)x[3].value = x[0].value == x[1].value;
}

/* Squares n, and tells on which thread. */
static bool square(mpz_t n, pthread_t *thread, double nanoseconds)
{
    const may_estimate_t cost = {nanoseconds, SCRATCH_BYTES};
    bool same = false;
    const bool done = MAY_LONG_CALL(run_square, cost, MAY_OUT(mpz, n), MAY_IN(mpz, n),
                                    MAY_OUT_BYTES(thread, sizeof *thread), MAY_OUT_PLAIN(same));
    ck_assert(done == same);
    return done;
}

static void leave_one_behind(void)
{
    mpz_t n;
    pthread_t thread;
    mpz_init_set_ui(n, 3);
    holding = true;
    may_budget_start(budget, 0);
    ck_assert(!square(n, &thread, 1e9));
    ck_assert_int_eq(may_error_code(), MAY_ERROR_CANCELLED);
    ck_assert_uint_eq(mpz_get_ui(n), 3);
    mpz_clear(n);
    may_error_clear();
    may_budget_start(budget, 0);
}

START_TEST(only_a_long_call_under_a_budget_changes_thread)
{
    mpz_t n;
    pthread_t threads[4];
    mpz_init_set_ui(n, 3);
    start();
    ck_assert(square(n, &threads[0], 1e9) && square(n, &threads[1], 1e9));
    ck_assert(square(n, &threads[2], 1e4));
    may_kernel_budget(NULL);
    ck_assert(square(n, &threads[3], 1e9));
    ck_assert(!pthread_equal(threads[0], caller) && pthread_equal(threads[0], threads[1]));
    ck_assert(pthread_equal(threads[2], caller) && pthread_equal(threads[3], caller));
    ck_assert_uint_eq(mpz_get_ui(n), 43046721);
    mpz_clear(n);
    finish();
}
END_TEST

START_TEST(a_call_that_was_left_counts_its_memory_and_outlives_the_engine)
{
    start();
    const uint64_t before = may_kernel_stats().memory_bytes;
    leave_one_behind();
    may_kernel_end();
    ck_assert_uint_eq(may_kernel_left_behind(), 1);
    ck_assert_uint_eq(may_kernel_stats().memory_bytes, before + SCRATCH_BYTES);
    may_kernel_memory(SCRATCH_BYTES + (2 << 20));
    ck_assert_ptr_null(test_run("nops([2^(4*10^6)])"));
    ck_assert_int_eq(may_error_code(), MAY_ERROR_MEMORY);
    holding = false;
    test_await_left_behind();
    assert_answer("nops([2^(4*10^6)])", "1;");
    finish();
}
END_TEST

static atomic_int polls;

static void cancel_in_turn(void)
{
    if (polls-- == 0) {
        may_cancel(budget);
    }
}

START_TEST(only_so_many_calls_pile_up)
{
    const size_t most = MAY_MOST_LEFT_BEHIND + 1;
    start();
    for (size_t i = 0; i < most; i++) {
        leave_one_behind();
    }
    polls = 10;
    may_testing.at_poll = cancel_in_turn;
    leave_one_behind();
    may_testing.at_poll = NULL;
    ck_assert_uint_eq(may_kernel_left_behind(), most);
    assert_answer("20!/19!", "20;");
    holding = false;
    assert_answer("(10^5)!/(10^5 - 1)!", "100000;");
    finish();
}
END_TEST

START_TEST(a_deadline_ends_the_wait)
{
    start();
    may_budget_t own = may_budget_new();
    may_kernel_budget(own);
    holding = true;
    mpz_t n;
    pthread_t thread;
    mpz_init(n);
    while (held == 0) {
        may_budget_start(own, 0.02);
        ck_assert(!square(n, &thread, 1e9));
        ck_assert_int_eq(may_error_code(), MAY_ERROR_DEADLINE);
    }
    mpz_clear(n);
    may_budget_free(own);
    finish();
}
END_TEST

/* The child has neither the call that was left nor the idle deputy, and exits with one of its own.
 */
START_TEST(a_child_starts_afresh_and_exit_does_not_wait)
{
    start();
    leave_one_behind();
    mpz_t n;
    mpz_init_set_ui(n, 1);
    const double bits = 1e9; /* so that the call is taken to be long */
    ck_assert(may_long_of_word(mpz_fac_ui, n, 5, bits));
    const pid_t child = fork();
    if (child == 0) {
        alarm(300);
        const bool right = may_kernel_left_behind() == 0 &&
                           may_long_of_word(mpz_fac_ui, n, 6, bits) && mpz_get_ui(n) == 720;
        leave_one_behind();
        exit(right && may_kernel_left_behind() == 1 ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    mpz_clear(n);
    finish();
}
END_TEST

/* ---- Its users ---- */

/* In each, the first long call is the one that the job is about. */
static const struct {
    const char *operands; /* a and b */
    const char *job;
} long_jobs[] = {{"[0, 0]", "60000!"},
                 {"[0, 0]", "gamma(60000 + 1/2)"},
                 {"[0, 0]", "binomial(10^6, 10^5)"},
                 {"[0, 0]", "3^500000"},
                 {"[0, 0]", "fibonacci(10^6)"},
                 {"[0, 0]", "bernoulli(3000)"},
                 {"[0, 0]", "bernoulli(300, x)"},
                 {"[0, 0]", "stirling1(600, 200)"},
                 {"[0, 0]", "npartitions(10^7)"},
                 {"[3^(10^6), 5^(10^6)]", "mod(a*b, 1000)"},
                 {"[3^200000 + 1, 5^200000 + 1]", "gcd(a, b)"},
                 {"[3^200000 + 1, 5^200000 + 1]", "a/b < 1"},
                 {"[3^200000, 5^200000]", "jacobi(a, b)"},
                 {"[3^200000, 5^200000]", "invmod(a, b) > 1"},
                 {"[3^200000, 5^200000]", "crt([1, 2], [a, b]) > 1"},
                 {"[3^(10^6)/5^400000, 0]", "floor(a) > 1"},
                 {"[3^500000, 0]", "isqrt(a) > 1"},
                 {"[3^500000, 0]", "a"},
                 {"[3^500000, 10^50000]", "nops(digits(a, b))"},
                 {"[3^500000, 0]", "sqrt(a) > 1"},
                 {"[3^500000, 0]", "eexpand(log(a))"},
                 {"[1/3^200000, 5^200000]", "smod(a, b) > 0"},
                 {"[3^2000, 5^2000]", "powermod(2, a, b)"},
                 {"[2^521 - 1, 0]", "isprime(a)"},
                 {"[1000000000039*10000000000037, 0]", "ifactor(a)"},
                 {"[0, 0]", "evalf(pi, 20000)"},
                 {"[0, 0]", "evalf(gamma(2/7), 5000)"},
                 {"[0, 0]", "evalf(gamma(sqrt(2)), 1000)"},
                 {"[0, 0]", "evalf(zeta(1/2 + 10^5*I))"},
                 {"[0, 0]", "evalf(2^(1/3), 20000)"},
                 {"[0, 0]", "evalr(sin(1), 5000)"},
                 {"[evalf(1/3, 10000), 0]", "exp(a)"},
                 {"[evalf(1/3, 300000), 0]", "a*a < 1"},
                 {"[expand((x^40 + 3*x + 1)*(x^50 - 7*x^3 + 2)), 0]", "factor(a)"},
                 {"[x^200 + 3*x + 1, 0]", "factor(a, modulus = 1000003)"},
                 {"[[[3^(10^5), 2], [7, 5^(10^5)]], 0]", "det(a) > 0"},
                 {"[[[3^(10^5), 2, 1], [7, 5^(10^5), 1]], 0]", "nops(nullspace(a))"},
                 {"[[[3^(10^5), 2], [7, 5^(10^5)]], 0]", "nops(a*a)"},
                 {"[seq(seq(sin(0.5*i*j^2) + I/(i + j), j, 1, 30), i, 1, 30), 0]", "det(a)"},
                 {"[0, 0]", "evalf(ROOTOF(70, x + 1, x, 1))"}};

static void *allocate(size_t size)
{
    cancel_and_hold();
    return malloc(size);
}

static void *reallocate(void *block, size_t old_size, size_t size)
{
    (void)old_size;
    cancel_and_hold();
    return realloc(block, size);
}

static bool keep_text(may_t value, void *data)
{
    char **text = data;
    free(*text);
    *text = may_get_string(value);
    return *text != NULL;
}

static char *text_of(may_script_t script, const char *statements)
{
    char *text = NULL;
    if (may_script_run(script, statements, strlen(statements), keep_text, &text) != MAY_OK) {
        free(text);
        return NULL;
    }
    return text;
}

START_TEST(a_long_job_is_left_behind_or_gives_the_same_answer)
{
    mp_set_memory_functions(allocate, reallocate, NULL);
    __flint_set_memory_functions(allocate, calloc, realloc, free);
    may_testing.collect_always = false;
    may_kernel_worker(1, 0);
    may_script_t script = may_script_new();
    char setup[128];
    snprintf(setup, sizeof setup, "c = %s; a = c[1]; b = c[2]; 0", long_jobs[_i].operands);
    free(text_of(script, setup));
    ck_assert_int_eq(may_error_code(), MAY_OK);
    start();
    holding = true;
    ck_assert_msg(text_of(script, long_jobs[_i].job) == NULL &&
                      may_error_code() == MAY_ERROR_CANCELLED && may_kernel_left_behind() == 1,
                  "%s: %s", long_jobs[_i].job, may_error_message());
    holding = false;
    test_await_left_behind();
    may_budget_start(budget, 0);
    char *by_deputy = text_of(script, long_jobs[_i].job);
    may_kernel_budget(NULL);
    char *in_place = text_of(script, long_jobs[_i].job);
    ck_assert(by_deputy != NULL && in_place != NULL && strcmp(by_deputy, in_place) == 0);
    free(by_deputy);
    free(in_place);
    may_script_free(script);
    finish();
}
END_TEST

/* With the thresholds lowered, all of these make long calls. */
START_TEST(a_stop_may_come_at_any_long_call)
{
    static const char *const jobs[] = {
        "[(3^900 + 1)/(5^700 + 1) + 400!, binomial(2000, 900)]",
        "[crt([1, 2], [3^400, 5^300]), powermod(2, -7, 3^400), digits(7^900, 10^300)]",
        "[sqrt(12*7^500 + 3), ifactor(2^67 - 1), bernoulli(40, 1/2), eexpand(log(12*4099^300))]",
        "a = evalf(pi*2^(1/3) + gamma(1/3)/7^300, 400); [exp(a)/a, 1/a, evalf(a, 350)]",
        "evalr(sin(1) + erf(1/3), 100)",
        "f = expand((x^5 + 3*x + 1)^2*(x^6 - 1)*(x^3 + 7)); [factor(f), gcd(f, diff(f, x))]",
        "f = x^12 + 3*x + 1; [factor(f, modulus = 101), gcd(f, x^9 - 1, modulus = 101)]",
        "A = [[3^900, 2, 1], [7, 5^700, 1], [1, 2, 7^600]]; [det(A), A*A, inverse(A)]",
        "evalf(ROOTOF(5, x + 1, x, 1))"};
    may_testing.lower_thresholds = true;
    may_testing.collect_always = false;
    char *answer = test_answer(jobs[_i]);
    start();
    char *text = NULL;
    for (int place = 0; text == NULL; place += 1 + place / 64) {
        may_budget_start(budget, 0);
        polls = place;
        may_testing.at_poll = cancel_in_turn;
        text = test_run(jobs[_i]);
        may_testing.at_poll = NULL;
        ck_assert(text != NULL ? strcmp(text, answer) == 0
                               : may_error_code() == MAY_ERROR_CANCELLED);
    }
    free(text);
    free(answer);
    finish();
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, only_a_long_call_under_a_budget_changes_thread);
    tcase_add_test(tests, a_call_that_was_left_counts_its_memory_and_outlives_the_engine);
    tcase_add_test(tests, only_so_many_calls_pile_up);
    tcase_add_test(tests, a_deadline_ends_the_wait);
    /* The sanitizers' own threads do not survive a fork. */
    tcase_add_loop_test(tests, a_child_starts_afresh_and_exit_does_not_wait, 0,
                        TEST_UNLESS_SANITIZED);
    tcase_add_loop_test(tests, a_long_job_is_left_behind_or_gives_the_same_answer, 0,
                        MAY_COUNT(long_jobs));
    tcase_add_loop_test(tests, a_stop_may_come_at_any_long_call, 0, 9);
}
