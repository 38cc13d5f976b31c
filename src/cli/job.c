/* The two threads of a job. All that they share, standard output and error included, is under one
 * lock, which is never held across a wait for a reader. */
#include "cli/job.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cli/progress.h"
#include "cli/signals.h"

#define GRACE_SECONDS 0.3 /* for a cancelled job to end: the library takes 0.1 at most */
#define QUIET_SECONDS 1.0 /* of work before progress shows */

enum {
    TICK_MILLISECONDS = 100,
    STACK_BYTES = 8 << 20
};

typedef struct runner runner_t;

typedef struct {
    runner_t *runner;
    int descriptor;
    bool is_file; /* so that no reader can hold a write up */
} gate_t;

struct runner {
    job_t job; /* first, so that the two convert */
    bool (*work)(job_t *, void *);
    void *data;
    may_budget_t budget;
    pthread_t thread;
    int ended; /* an eventfd */
    bool succeeded;
    gate_t gates[2];
    runner_t *next; /* that was left behind */

    pthread_mutex_t lock;
    const passage_t *passage;
    char stop_reason[64]; /* written once */
    bool left;
    bool inside_line;  /* what was last written, unless to a file, ended none */
    double busy_since; /* the last output or wait for input; infinite during that wait */
    progress_t progress;
};

static runner_t *left_behind;

double seconds_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* ---- The job's thread ---- */

/* A pipe that is ready takes PIPE_BUF bytes at once. */
static ssize_t write_piece(const gate_t *gate, const char *bytes, size_t size)
{
    runner_t *runner = gate->runner;
    const bool ready = gate->is_file || poll(&(struct pollfd){gate->descriptor, POLLOUT, 0}, 1,
                                             TICK_MILLISECONDS) > 0;
    ssize_t written = 0;
    pthread_mutex_lock(&runner->lock);
    if (runner->left || (gate->descriptor == STDOUT_FILENO && *runner->stop_reason != '\0')) {
        errno = ECANCELED;
        written = -1;
    } else if (ready) {
        if (!gate->is_file) {
            progress_erase(&runner->progress);
            runner->busy_since = seconds_now();
        }
        written =
            write(gate->descriptor, bytes, gate->is_file || size < PIPE_BUF ? size : PIPE_BUF);
        written = written < 0 && (errno == EAGAIN || errno == EINTR) ? 0 : written;
    }
    if (written > 0 && !gate->is_file) {
        runner->inside_line = bytes[written - 1] != '\n';
    }
    pthread_mutex_unlock(&runner->lock);
    return written;
}

static ssize_t write_through(void *gate, const char *bytes, size_t size)
{
    size_t done = 0;
    for (ssize_t written = 0; done < size && written >= 0;
         done += written > 0 ? (size_t)written : 0) {
        written = write_piece(gate, bytes + done, size - done);
    }
    /* This thread blocks the signal, which ends any other filter whose reader has gone. */
    if (done < size && errno == EPIPE) {
        kill(getpid(), SIGPIPE);
    }
    return (ssize_t)done;
}

/* An interrupted result leaves its line open. */
static void close_line(runner_t *runner)
{
    if (runner->inside_line && isatty(STDERR_FILENO)) {
        fputc('\n', stderr);
    }
    runner->inside_line = false;
}

const char *job_stop_reason(job_t *job)
{
    runner_t *runner = (runner_t *)job;
    pthread_mutex_lock(&runner->lock);
    const bool stopping = *runner->stop_reason != '\0';
    if (stopping && !runner->left) {
        close_line(runner);
    }
    pthread_mutex_unlock(&runner->lock);
    return stopping ? runner->stop_reason : NULL;
}

bool job_announce(job_t *job, const passage_t *passage)
{
    runner_t *runner = (runner_t *)job;
    pthread_mutex_lock(&runner->lock);
    runner->passage = passage;
    const bool wanted = !runner->left;
    pthread_mutex_unlock(&runner->lock);
    return wanted;
}

static void set_busy(runner_t *runner, double since)
{
    pthread_mutex_lock(&runner->lock);
    progress_erase(&runner->progress);
    runner->busy_since = since;
    pthread_mutex_unlock(&runner->lock);
}

bool job_can_read(int descriptor)
{
    return poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, 0) != 0;
}

ssize_t job_read(job_t *job, int descriptor, char *bytes, size_t size)
{
    struct pollfd input = {descriptor, POLLIN, 0};
    if (!job_can_read(descriptor)) {
        set_busy((runner_t *)job, INFINITY);
        while (poll(&input, 1, -1) < 0 && errno == EINTR) {
        }
        set_busy((runner_t *)job, seconds_now());
    }
    return read(descriptor, bytes, size);
}

static void *run(void *data)
{
    runner_t *runner = data;
    may_kernel_budget(runner->budget);
    may_kernel_prec(runner->job.settings.precision);
    runner->succeeded = runner->work(&runner->job, runner->data);
    may_kernel_budget(NULL);
    fclose(runner->job.results);
    fclose(runner->job.errors);
    runner->job.results = runner->job.errors = NULL;
    eventfd_write(runner->ended, 1);
    return NULL;
}

/* ---- The main thread ---- */

static FILE *open_gate(runner_t *runner, gate_t *gate, int descriptor)
{
    struct stat status;
    const bool is_file = fstat(descriptor, &status) == 0 && !S_ISFIFO(status.st_mode) &&
                         !S_ISSOCK(status.st_mode) && !isatty(descriptor);
    *gate = (gate_t){runner, descriptor, is_file};
    return fopencookie(gate, "w", (cookie_io_functions_t){.write = write_through});
}

static void free_runner(runner_t *runner)
{
    if (runner->job.results != NULL) {
        fclose(runner->job.results);
    }
    if (runner->job.errors != NULL) {
        fclose(runner->job.errors);
    }
    if (runner->ended >= 0) {
        close(runner->ended);
    }
    may_budget_free(runner->budget);
    pthread_mutex_destroy(&runner->lock);
    free(runner->data);
    free(runner);
}

/* Fails with errno set. */
static bool start(runner_t *runner)
{
    pthread_mutex_init(&runner->lock, NULL);
    runner->busy_since = seconds_now();
    runner->ended = eventfd(0, EFD_CLOEXEC);
    runner->budget = may_budget_new();
    runner->job.results = open_gate(runner, &runner->gates[0], STDOUT_FILENO);
    runner->job.errors = open_gate(runner, &runner->gates[1], STDERR_FILENO);
    if (runner->ended < 0 || runner->budget == NULL || runner->job.results == NULL ||
        runner->job.errors == NULL) {
        return false;
    }
    /* With these blocked, a write that would raise one fails instead. */
    sigset_t blocked;
    sigset_t before;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    const int error = pthread_create(&runner->thread, &attributes, run, runner);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    errno = error;
    return error == 0;
}

size_t jobs_left_behind(void)
{
    size_t count = 0;
    for (runner_t **link = &left_behind; *link != NULL;) {
        runner_t *runner = *link;
        if (poll(&(struct pollfd){runner->ended, POLLIN, 0}, 1, 0) > 0) {
            pthread_join(runner->thread, NULL);
            *link = runner->next;
            may_script_free(runner->job.script);
            free_runner(runner);
        } else {
            link = &runner->next;
            count++;
        }
    }
    return count;
}

/* With the lock held, so that the passage stays. Without memory for a copy, the wait goes on. */
static bool leave(runner_t *runner, session_t *session)
{
    may_script_t copy = may_script_copy(session->script);
    if (copy == NULL) {
        may_error_clear();
        return false;
    }
    progress_erase(&runner->progress);
    close_line(runner);
    report_error(stderr, runner->passage, may_script_place(session->script), runner->stop_reason);
    session->script = copy;
    runner->left = true;
    runner->next = left_behind;
    left_behind = runner;
    return true;
}

/* Returns when the job has ended or is left behind, and says whether it was interrupted. */
static bool watch(runner_t *runner, session_t *session)
{
    const double timeout = runner->job.settings.timeout;
    double due = timeout > 0 ? seconds_now() + timeout : INFINITY; /* the stop, and then leaving */
    bool interrupted = false;
    for (bool watching = true; watching;) {
        const double wait = fmin(ceil((due - seconds_now()) * 1000), TICK_MILLISECONDS);
        const int event = signals_wait(runner->ended, (int)fmax(wait, 1));
        const double now = seconds_now();
        interrupted |= event == SIGINT;
        pthread_mutex_lock(&runner->lock);
        /* The terminal has echoed ^C, which goes with the progress if there is any. */
        runner->inside_line |= event == SIGINT && runner->progress.width == 0;
        if (event != WAIT_OVER) {
            progress_erase(&runner->progress);
        }
        if (event == WAIT_READY) {
            watching = false;
        } else if (event > 0 && event != SIGINT) {
            signals_obey(event);
        } else if (*runner->stop_reason != '\0') {
            watching = now < due || !leave(runner, session);
        } else if (interrupted || now >= due) {
            snprintf(runner->stop_reason, sizeof runner->stop_reason,
                     interrupted ? "interrupted" : "the time limit of %g s has passed", timeout);
            may_cancel(runner->budget);
            due = now + GRACE_SECONDS;
        } else if (now - runner->busy_since >= QUIET_SECONDS && !runner->inside_line) {
            progress_show(&runner->progress, now - runner->busy_since);
        }
        pthread_mutex_unlock(&runner->lock);
    }
    return interrupted;
}

outcome_t job_run(session_t *session, bool (*work)(job_t *job, void *data), void *data)
{
    jobs_left_behind();
    runner_t *runner = data != NULL ? malloc(sizeof *runner) : NULL;
    if (runner == NULL) {
        report_failure(stderr, "out of memory");
        free(data);
        return JOB_FAILED;
    }
    *runner = (runner_t){.job = {.script = session->script, .settings = session->settings},
                         .work = work,
                         .data = data};
    if (!start(runner)) {
        report_failure(stderr, "cannot start the computation: %s", strerror(errno));
        free_runner(runner);
        return JOB_FAILED;
    }
    const bool interrupted = watch(runner, session);
    bool succeeded = false;
    if (!runner->left) {
        pthread_join(runner->thread, NULL);
        succeeded = runner->succeeded;
        close_line(runner);
        free_runner(runner);
    }
    return interrupted ? JOB_INTERRUPTED : succeeded ? JOB_DONE : JOB_FAILED;
}
