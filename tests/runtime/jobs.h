/* Small jobs that between them reach every layer, for the tests that disturb them. */
#ifndef MAY_TESTS_RUNTIME_JOBS_H
#define MAY_TESTS_RUNTIME_JOBS_H

#include "support/expressions.h"
#include "support/folder.h"

#if defined(MAY_ADDRESS_SANITIZER) || defined(MAY_THREAD_SANITIZER)
#define TEST_UNLESS_SANITIZED 0
#else
#define TEST_UNLESS_SANITIZED 1 /* as a count of runs */
#endif

/* The statements of a job, or NULL past the last. The examples of all commands and functions come
 * after TEST_OWN_JOBS others. Some write a file, so they run in a folder of their own. */
enum {
    TEST_OWN_JOBS = 60
};
const char *test_job(size_t index);

/* Runs statements in a script of their own. Returns their values as text from malloc, or NULL. */
char *test_run(const char *statements);

/* The same with no error allowed. */
char *test_answer(const char *statements);

void assert_answer(const char *statements, const char *answer);

void test_await_left_behind(void);

/* Waits for those calls, and ends the engine, which then must hold nothing. */
void assert_ends_clean(void);

/* Calls body(data) on a thread with a stack of that many bytes, and waits for it. */
void test_on_stack(size_t bytes, void *(*body)(void *), void *data);

#endif
