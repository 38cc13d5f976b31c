/* The thread's error. */
#include <stdarg.h>
#include <stdlib.h>

#include "runtime/gate.h"

may_status_t may_error_code(void)
{
    return may_current != NULL ? may_current->error.code : may_thread_attach_status();
}

const char *may_error_message(void)
{
    if (may_error_code() == MAY_OK) {
        return "no error";
    }
    return may_current != NULL ? may_current->error.message : may_thread_attach_message();
}

may_place_t may_error_place(void)
{
    const bool set = may_current != NULL && may_current->error.code != MAY_OK;
    return set ? may_current->error.place : (may_place_t){0, 0, 0};
}

void may_error_clear(void)
{
    may_thread_t *thread = may_thread();
    if (thread != NULL) {
        thread->error.code = MAY_OK;
    }
}

static bool is_fault(may_status_t code)
{
    return code == MAY_ERROR_MEMORY || code == MAY_ERROR_CANCELLED || code == MAY_ERROR_DEADLINE;
}

may_t may_error_set(may_status_t code, const char *format, ...)
{
    /* Built aside, since an argument may be the present message. */
    may_error_t error = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    may_thread_t *thread = may_thread();
    if (thread != NULL) {
        thread->error = error;
        if (is_fault(code)) {
            may_gate_fail(thread, code);
        }
    }
    return NULL;
}

bool may_forgive(void)
{
    /* Behind a gate a fault shows in the poll, since it may have been another thread's. */
    const bool gated = may_current != NULL && may_current->gate != NULL;
    if ((!gated && is_fault(may_error_code())) || !may_poll()) {
        return false;
    }
    may_error_clear();
    return true;
}

bool may_stop_for(may_status_t code)
{
    /* The first message may name another rank. */
    if (code == MAY_ERROR_MEMORY && may_current != NULL && may_current->error.code == code) {
        return MAY_FAIL(code, "%s", may_error_message());
    }
    if (code == MAY_ERROR_MEMORY) {
        return MAY_FAIL(code, "out of memory (the limit is %.0f MB)",
                        (double)may_kernel_memory(0) / 1e6);
    }
    return MAY_FAIL(code, "the computation %s",
                    code == MAY_ERROR_CANCELLED ? "was cancelled" : "ran out of time");
}

bool may_met_pole(void)
{
    const may_status_t code = may_error_code();
    return code == MAY_ERROR_DIVISION || code == MAY_ERROR_INDETERMINATE ||
           code == MAY_ERROR_NO_LIMIT;
}

void may_assertion_failed(const char *file, int line, const char *condition)
{
    fprintf(stderr, "libmay: %s:%d: assertion failed: %s\n", file, line, condition);
    abort();
}
