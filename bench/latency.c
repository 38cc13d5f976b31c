/* How soon long jobs stop. Each runs in a process of its own.
 *
 * latency.bench [-v] [NAME...] gives, on one thread, the caller's longest CPU time between two
 * polls in the job's first seconds, and that from a cancellation to its end.
 *
 * latency.bench -j THREADS [NAME...] gives the longest wall time from may_cancel to the job's end,
 * over several moments.
 *
 * A gap in which GMP, MPFR or FLINT was at work shows the function; -v prints the whole stack.
 * -d DEVICE runs the array kernels there, once they are compiled. */
#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "latency.h"
#include "runtime/pool.h"

enum {
    RUN_MILLISECONDS = 2000,
    STUCK_MILLISECONDS = 2000,
    SAMPLE_MICROSECONDS = 20000,
    MOST_FRAMES = 48
};

typedef struct {
    double milliseconds;
    int depth;
    void *frames[MOST_FRAMES];
} gap_t;

static const latency_job_t *job;
static may_budget_t budget;
static bool verbose;
static const char *device = "cpu";
static double start, last_poll, cancelled_at;
static gap_t present, worst;

static double milliseconds(clockid_t clock)
{
    return (double)may_nanoseconds(clock) / 1e6;
}

/* The outermost function of another library that libmay has called, or "". */
static const char *foreign_function(const gap_t *gap)
{
    const char *name = "";
    for (int i = 0; i < gap->depth; i++) {
        Dl_info info;
        if (dladdr(gap->frames[i], &info) != 0 && info.dli_sname != NULL &&
            (strstr(info.dli_fname, "libgmp") != NULL ||
             strstr(info.dli_fname, "libmpfr") != NULL ||
             strstr(info.dli_fname, "libflint") != NULL)) {
            name = info.dli_sname;
        }
    }
    return name;
}

static void end_gap(double now)
{
    present.milliseconds = now - last_poll;
    worst = present.milliseconds > worst.milliseconds ? present : worst;
    present.depth = 0;
    last_poll = now;
}

static void report(const char *outcome)
{
    const double now = milliseconds(CLOCK_THREAD_CPUTIME_ID);
    end_gap(now);
    printf("%-20s %7.0f %7.1f %7.1f  %-28s %.50s\n", job->name,
           milliseconds(CLOCK_PROCESS_CPUTIME_ID) - start, worst.milliseconds,
           cancelled_at > 0 ? now - cancelled_at : 0, foreign_function(&worst), outcome);
    fflush(stdout);
    if (verbose && worst.milliseconds > 2e-3 * SAMPLE_MICROSECONDS) {
        backtrace_symbols_fd(worst.frames, worst.depth, STDOUT_FILENO);
    }
}

static void at_poll(void)
{
    const double now = milliseconds(CLOCK_THREAD_CPUTIME_ID);
    if (cancelled_at == 0) {
        end_gap(now);
    }
    if (cancelled_at == 0 && milliseconds(CLOCK_PROCESS_CPUTIME_ID) - start > RUN_MILLISECONDS) {
        cancelled_at = now;
        may_cancel(budget);
    }
}

/* NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c): backtrace is loaded, and the process ends. */
static void sample(int signal)
{
    (void)signal;
    present.depth = backtrace(present.frames, MOST_FRAMES);
    if (milliseconds(CLOCK_THREAD_CPUTIME_ID) - last_poll > STUCK_MILLISECONDS) {
        report("still running");
        _exit(EXIT_SUCCESS);
    }
}
/* NOLINTEND(bugprone-signal-handler,cert-sig30-c) */

static void measure_gaps(void)
{
    const struct timeval period = {0, SAMPLE_MICROSECONDS};
    backtrace(present.frames, MOST_FRAMES);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = sample, .sa_flags = SA_RESTART}, NULL);
    start = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
    last_poll = milliseconds(CLOCK_THREAD_CPUTIME_ID);
    setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL);
    may_testing.at_poll = at_poll;
    const bool done = latency_run(job);
    signal(SIGPROF, SIG_IGN);
    report(done ? "done" : may_error_code() == MAY_ERROR_CANCELLED ? "" : may_error_message());
}

static void *cancel_later(void *delay)
{
    usleep(1000 * *(const useconds_t *)delay);
    cancelled_at = milliseconds(CLOCK_MONOTONIC);
    may_cancel(budget);
    return NULL;
}

static void measure_cancellations(void)
{
    double longest = 0;
    unsigned stopped = 0;
    for (useconds_t delay = 3; delay < RUN_MILLISECONDS / 2; delay *= 4) {
        pthread_t canceller;
        may_budget_start(budget, 0);
        alarm(2 * STUCK_MILLISECONDS / 1000);
        if (pthread_create(&canceller, NULL, cancel_later, &delay) != 0) {
            return;
        }
        const bool done = latency_run(job);
        const double end = milliseconds(CLOCK_MONOTONIC);
        pthread_join(canceller, NULL);
        longest = MAY_MAX(longest, end - cancelled_at);
        if (done || may_error_code() != MAY_ERROR_CANCELLED) {
            break;
        }
        stopped++;
    }
    printf("%-20s %7u %7.1f\n", job->name, stopped, longest);
}

static void measure(int threads)
{
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        may_kernel_worker(MAY_MAX(threads, 1), 0);
        may_kernel_device(device);
        budget = may_budget_new();
        if (latency_prepare(job) && (strcmp(device, "cpu") == 0 || latency_run(job))) {
            may_kernel_budget(budget);
            threads == 0 ? measure_gaps() : measure_cancellations();
        } else {
            printf("%-20s cannot start: %s\n", job->name, may_error_message());
        }
        fflush(stdout);
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (waitpid(child, &status, 0) == child && WIFSIGNALED(status)) {
        printf("%-20s %s\n", job->name, strsignal(WTERMSIG(status)));
    }
}

int main(int argc, char **argv)
{
    int threads = 0;
    for (int option; (option = getopt(argc, argv, "vj:d:")) != -1;) {
        if (option == '?') {
            return EXIT_FAILURE;
        }
        device = option == 'd' ? optarg : device;
        verbose = verbose || option == 'v';
        threads = option == 'j' ? (int)strtol(optarg, NULL, 10) : threads;
    }
    puts(threads == 0 ? "job                   ran ms  gap ms stop ms  inside"
                      : "job                    stops stop ms");
    for (job = latency_jobs; job->name != NULL; job++) {
        bool wanted = optind == argc;
        for (int i = optind; i < argc; i++) {
            wanted = wanted || strncmp(job->name, argv[i], strlen(argv[i])) == 0;
        }
        if (wanted) {
            measure(threads);
        }
    }
    return EXIT_SUCCESS;
}
