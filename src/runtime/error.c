/* The thread's error, and the limits that refuse a job before it starts. */
#include <stdarg.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "runtime/thread.h"

may_status_t may_error_code(void)
{
    return may_current != NULL ? may_current->error.code : may_thread_attach_status();
}

const char *may_error_message(void)
{
    if (may_error_code() == MAY_OK) {
        return "no error";
    }
    return may_current != NULL ? may_current->error.message : "out of memory";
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
    }
    return NULL;
}

bool may_forgive(void)
{
    const may_status_t code = may_error_code();
    if (code == MAY_ERROR_MEMORY || code == MAY_ERROR_CANCELLED || code == MAY_ERROR_DEADLINE) {
        return false;
    }
    may_error_clear();
    return true;
}

bool may_check_integer_bits(double bits)
{
    return bits <= (double)MAY_MAX_INTEGER_BITS ||
           MAY_FAIL(MAY_ERROR_LIMIT, "the result needs a number of more than 2^31 bits");
}

bool may_check_bytes(double bytes)
{
    /* Any machine has this much, so small jobs make no system call. */
    if (bytes < 64e6) {
        return true;
    }
    double available = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0) {
        available = MAY_MIN(available, (double)limit.rlim_cur);
    }
    return bytes <= available ||
           MAY_FAIL(MAY_ERROR_LIMIT, "the result needs about %.3g GB, and there are %.3g GB",
                    bytes / 1e9, available / 1e9);
}
