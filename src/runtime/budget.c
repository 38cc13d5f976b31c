/* Budgets and polls. No thread watches the clock: those that work read it when they poll. */
#include "runtime/gate.h"
#include "runtime/pool.h"

enum {
    POLLED_WORK = 100000 /* nanoseconds of work between polls, as the loops estimate them */
};

#define LONGEST_SECONDS 1e9

struct may_budget {
    _Atomic may_status_t state;
    _Atomic int64_t deadline; /* on the monotonic clock; 0 for none */
};

_Static_assert(ATOMIC_INT_LOCK_FREE == 2, "a signal handler sets a budget's state");

may_budget_t may_budget_new(void)
{
    may_budget_t budget = may_try_allocate_zeroed(1, sizeof *budget);
    if (budget == NULL) {
        may_stop_for(MAY_ERROR_MEMORY);
    }
    return budget;
}

void may_budget_free(may_budget_t budget)
{
    if (may_current != NULL && atomic_load(&may_current->budget) == budget) {
        atomic_store(&may_current->budget, NULL);
    }
    may_free(budget);
}

may_status_t may_budget_start(may_budget_t budget, double seconds)
{
    if (budget == NULL) {
        return may_failure();
    }
    if (!(seconds >= 0)) {
        may_error_set(MAY_ERROR_ARGUMENT, "a time limit is a number of seconds, from 0 up");
        return MAY_ERROR_ARGUMENT;
    }
    const int64_t span = (int64_t)(1e9 * MAY_MIN(seconds, LONGEST_SECONDS));
    atomic_store(&budget->deadline, seconds > 0 ? may_nanoseconds(CLOCK_MONOTONIC) + span : 0);
    atomic_store(&budget->state, MAY_OK);
    return MAY_OK;
}

void may_cancel(may_budget_t budget)
{
    if (budget != NULL) {
        atomic_store(&budget->state, MAY_ERROR_CANCELLED);
    }
}

may_budget_t may_kernel_budget(may_budget_t budget)
{
    may_thread_t *thread = may_thread();
    if (thread == NULL) {
        return NULL;
    }
    if (thread->task_depth > 0) {
        may_error_set(MAY_ERROR_ARGUMENT, "a task cannot change its budget");
        return atomic_load(&thread->budget);
    }
    thread->work_left = 0;
    return atomic_exchange(&thread->budget, budget);
}

void may_kernel_watch(may_watcher_t *watcher, void *data)
{
    may_thread_t *thread = watcher != NULL ? may_thread() : may_current;
    if (thread != NULL) {
        thread->watcher = watcher;
        thread->watcher_data = data;
    }
}

may_status_t may_stop_reason(void)
{
    const may_thread_t *thread = may_current;
    if (thread == NULL) {
        return MAY_OK;
    }
    void (*at_poll)(void) = atomic_load_explicit(&may_testing.at_poll, memory_order_relaxed);
    if (MAY_UNLIKELY(at_poll != NULL)) {
        at_poll();
    }
    may_tell_watcher(thread, false);
    may_status_t reason = thread->gate != NULL && thread->gate->fault != NULL
                              ? atomic_load_explicit(thread->gate->fault, memory_order_relaxed)
                              : MAY_OK;
    const struct may_budget *budget = atomic_load_explicit(&thread->budget, memory_order_relaxed);
    if (reason != MAY_OK || budget == NULL) {
        return reason;
    }
    reason = atomic_load_explicit(&budget->state, memory_order_relaxed);
    const int64_t deadline = atomic_load_explicit(&budget->deadline, memory_order_relaxed);
    /* The coarse clock is cheaper, and lags by a few milliseconds at most. */
    return reason == MAY_OK && deadline != 0 && may_nanoseconds(CLOCK_MONOTONIC_COARSE) >= deadline
               ? MAY_ERROR_DEADLINE
               : reason;
}

bool may_poll(void)
{
    const may_status_t reason = may_stop_reason();
    if (MAY_UNLIKELY(reason != MAY_OK)) {
        return may_stop_for(reason);
    }
    if (may_current != NULL) {
        may_current->work_left = (int64_t)may_threshold(POLLED_WORK, 0);
    }
    return true;
}

bool may_spend(size_t nanoseconds)
{
    return may_current == NULL || may_thread_spend(may_current, nanoseconds);
}

may_status_t may_budget_check(void)
{
    return may_poll() ? MAY_OK : may_error_code();
}
