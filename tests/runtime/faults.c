/* Each allocation of a job fails in turn, and a cancellation comes at each poll in turn. The job
 * must give its usual answer or that error, and leave nothing behind.
 *
 * A sample of the places is taken. MAY_TEST_LONG takes them all, or if it is a number above 1 at
 * most so many of each job. */
#include <stdlib.h>

#include "runtime/jobs.h"

enum {
    PLACES_OF_OWN_JOB = 3,
    PLACES_OF_EXAMPLE = 1,
    QUICK_PARTS = 4
};

static size_t parts; /* into which the jobs are dealt, each a process */
static atomic_long countdown;
static may_budget_t budget;

static bool strikes(void)
{
    return atomic_fetch_sub(&countdown, 1) == 0;
}

static void cancel_in_turn(void)
{
    if (strikes()) {
        may_cancel(budget);
    }
}

/* Runs the job in a new engine, disturbed at that place. Returns how many places it passed. */
static long disturb(const char *job, const char *answer, may_status_t fault, long place)
{
    if (fault == MAY_ERROR_CANCELLED) {
        budget = may_budget_new();
        may_kernel_budget(budget);
        may_testing.at_poll = cancel_in_turn;
    } else {
        may_testing.refuse_allocation = strikes;
    }
    countdown = place;
    char *text = test_run(job);
    may_testing.at_poll = NULL;
    may_testing.refuse_allocation = NULL;
    const long passed = place - countdown;
    if (text != NULL ? strcmp(text, answer) != 0 : may_error_code() != fault) {
        ck_abort_msg("%s, at %ld: %.200s", job, place, text != NULL ? text : may_error_message());
    }
    free(text);
    may_budget_free(budget);
    budget = NULL;
    /* What the fault left in the engine must do no harm. */
    if (place % 4 == 0) {
        assert_answer(job, answer);
    }
    test_await_left_behind();
    may_kernel_end();
    const uint64_t left = may_kernel_stats().memory_bytes;
    ck_assert_msg(left == 0, "%s, at %ld: %lu bytes are left", job, place, left);
    return passed;
}

static void disturb_jobs(may_status_t fault, int part)
{
    uint64_t seed = (uint64_t)part;
    const char *all = getenv("MAY_TEST_LONG");
    const long most = all != NULL ? strtol(all, NULL, 10) : 0;
    may_testing.lower_thresholds = true;
    for (size_t index = (size_t)part; test_job(index) != NULL; index += parts) {
        const char *job = test_job(index);
        may_kernel_worker(index < TEST_OWN_JOBS && (all != NULL || index % 3 == 0) ? 3 : 1, 0);
        char *answer = test_answer(job);
        assert_ends_clean();
        const long places = disturb(job, answer, fault, INT32_MAX);
        const size_t trials = all != NULL ? (size_t)(most > 1 ? MAY_MIN(places, most) : places)
                                          : test_rounds(index < TEST_OWN_JOBS ? PLACES_OF_OWN_JOB
                                                                              : PLACES_OF_EXAMPLE);
        for (size_t trial = 0; trial < trials; trial++) {
            disturb(job, answer, fault,
                    (long)(trials == (size_t)places ? trial : test_below(&seed, (uint64_t)places)));
        }
        free(answer);
    }
}

START_TEST(any_allocation_may_fail)
{
    disturb_jobs(MAY_ERROR_MEMORY, _i);
}
END_TEST

START_TEST(a_cancellation_may_come_at_any_poll)
{
    disturb_jobs(MAY_ERROR_CANCELLED, _i);
}
END_TEST

void test_suite(TCase *tests)
{
    parts = QUICK_PARTS;
    while (getenv("MAY_TEST_LONG") != NULL && test_job(parts) != NULL) {
        parts++;
    }
    tcase_add_checked_fixture(tests, test_enter_folder, test_leave_folder);
    tcase_add_loop_test(tests, any_allocation_may_fail, 0, (int)parts);
    tcase_add_loop_test(tests, a_cancellation_may_come_at_any_poll, 0, (int)parts);
}
