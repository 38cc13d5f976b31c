/* A job runs statements on a thread of its own, while the main thread watches the clock and the
 * signals, and shows progress.
 *
 * A job that is stopped is cancelled. If it does not end soon, being inside FLINT or GMP, it is
 * LEFT BEHIND: it keeps the script that it ran, which the session replaces by a copy, and its
 * streams lead nowhere. So it can change nothing that is seen afterwards. */
#ifndef MAY_CLI_JOB_H
#define MAY_CLI_JOB_H

#include "cli/report.h"
#include "cli/settings.h"

typedef struct {
    may_script_t script;
    settings_t settings;
} session_t;

/* What the work may use. It writes through these streams alone. */
typedef struct {
    may_script_t script;
    settings_t settings;
    FILE *results; /* fails once the job is stopped */
    FILE *errors;
} job_t;

typedef enum {
    JOB_DONE,
    JOB_FAILED, /* and the error is reported */
    JOB_INTERRUPTED
} outcome_t;

/* Runs work(job, data), and frees the data, which is from malloc, once that has returned. */
outcome_t job_run(session_t *session, bool (*work)(job_t *job, void *data), void *data);

/* How many such jobs still run. While any does, the library cannot be ended. */
size_t jobs_left_behind(void);

/* ---- For the work ---- */

/* Why the job is being stopped, or NULL. */
const char *job_stop_reason(job_t *job);

/* Names the passage that is about to run, for the report if the job is left behind; and NULL after
 * it. Returns false if the job has been. */
bool job_announce(job_t *job, const passage_t *passage);

/* As read(2). The wait for input does not count as work. */
ssize_t job_read(job_t *job, int descriptor, char *bytes, size_t size);
bool job_can_read(int descriptor);

/* On a clock that only runs forward. */
double seconds_now(void);

#endif
