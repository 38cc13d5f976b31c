/* The may command: its options, and its end. It uses the public interface alone. */
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <inttypes.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/ranks.h"
#include "cli/reader.h"
#include "cli/repl.h"
#include "cli/signals.h"

enum {
    STATUS_ERROR = 1,
    STATUS_USAGE = 2,
    GO_ON = -1,
    OPERAND = 1, /* getopt's code for an argument that is no option */
    OPTION_SETTING = 256,
    OPTION_STATS,
    OPTION_LIST_DEVICES,
    OPTION_VERSION
};

static const char help[] =
    "Usage: may [OPTION]... [FILE]...\n"
    "Run computer algebra statements from -e and from the files, in order. With neither,\n"
    "or for the file -, read standard input, with a prompt on a terminal.\n"
    "\n"
    "  -e TEXT                run the statements in TEXT\n"
    "  -j, --threads N        use N threads (default: the usable cores)\n"
    "      --device D         run dense kernels on auto (default), cpu or opencl[:N]\n"
    "      --list-devices     list the OpenCL devices\n"
    "      --precision BITS   read floats with this precision (default: 53)\n"
    "      --from SYNTAX      read what follows as sympy, mathematica, maple, maxima, form\n"
    "                         or may (default)\n"
    "      --to SYNTAX        write the results in one of these\n"
    "      --timeout SECONDS  stop the run, or an entry at the prompt, after this time\n"
    "      --max-memory SIZE  fail rather than hold more than SIZE, such as 500M or 2G\n"
    "      --mpi              share large jobs among the ranks that mpirun has started\n"
    "      --timing           report the time of each line on standard error\n"
    "      --stats            report steals, collections, memory and kernels at the end\n"
    "  -h, --help             show this help\n"
    "      --version          show the version\n"
    "\n"
    "Example: may -e 'f = expand((x+1)^3); diff(f, x)'\n"
    "Exit status: 0 for success, 1 after an error, 2 for wrong usage.\n";

typedef struct {
    const setting_t *setting;
    const char *value;
} choice_t;

/* Each array has room for all the arguments. */
typedef struct {
    source_t *sources;
    size_t source_count;
    choice_t *choices;
    size_t choice_count;
    const char *syntax; /* of the latest --from, or NULL */
    bool stats;
} plan_t;

static int end_output(void)
{
    if (fflush(stdout) != 0) {
        report_failure(stderr, "cannot write: %s", strerror(errno));
        return STATUS_ERROR;
    }
    return EXIT_SUCCESS;
}

static int finish(may_script_t script, int status)
{
    ranks_end(status);
    /* exit() would take the libraries apart under a job that still runs. */
    if (jobs_left_behind() > 0 || may_kernel_left_behind() > 0) {
        _exit(status);
    }
    may_script_free(script);
    may_kernel_end();
    return status;
}

static int wrong_usage(void)
{
    fputs("Try 'may --help'.\n", stderr);
    return STATUS_USAGE;
}

static int list_devices(void)
{
    static const char *const kinds[] = {"GPU", "CPU", "accelerator"};
    puts("cpu       libmay's own threads");
    may_device_info_t info;
    for (size_t i = 0; may_device_info(&info, i) == MAY_OK; i++) {
        printf("opencl:%-2zu %s (%s): %s, %" PRIu32 " units, %.1f GB, %s\n", i, info.name,
               info.platform, kinds[info.kind], info.units, (double)info.memory_bytes / 1e9,
               info.doubles ? "doubles" : "no doubles");
    }
    if (may_device_count() == 0) {
        fprintf(stderr, "may: %s\n", may_error_message());
    }
    return finish(NULL, end_output());
}

static void add_source(plan_t *plan, const char *text, bool is_file)
{
    plan->sources[plan->source_count++] = (source_t){text, is_file, plan->syntax};
}

/* A --from is for the sources after it. If there are none, it is for those that have no other. */
static void settle_syntaxes(const plan_t *plan)
{
    const bool unused = plan->sources[plan->source_count - 1].syntax != plan->syntax;
    for (size_t i = 0; i < plan->source_count && plan->sources[i].syntax == NULL; i++) {
        plan->sources[i].syntax = unused ? plan->syntax : default_settings.from;
    }
}

/* Returns the exit status, or GO_ON. */
static int read_options(plan_t *plan, int argc, char **argv)
{
    static const struct option options[] = {
        {"threads", required_argument, NULL, OPTION_SETTING},
        {"device", required_argument, NULL, OPTION_SETTING},
        {"precision", required_argument, NULL, OPTION_SETTING},
        {"timeout", required_argument, NULL, OPTION_SETTING},
        {"max-memory", required_argument, NULL, OPTION_SETTING},
        {"from", required_argument, NULL, OPTION_SETTING},
        {"to", required_argument, NULL, OPTION_SETTING},
        {"timing", no_argument, NULL, OPTION_SETTING},
        {"list-devices", no_argument, NULL, OPTION_LIST_DEVICES},
        {"stats", no_argument, NULL, OPTION_STATS},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, OPTION_VERSION},
        {NULL, 0, NULL, 0}};
    for (int option, index = 0;
         (option = getopt_long(argc, argv, "-e:j:h", options, &index)) != -1;) {
        if (option == 'e' || option == OPERAND) {
            add_source(plan, optarg, option == OPERAND);
        } else if (option == 'j' || option == OPTION_SETTING) {
            plan->choices[plan->choice_count++] =
                (choice_t){find_setting(option == 'j' ? "threads" : options[index].name),
                           optarg != NULL ? optarg : "on"};
            plan->syntax = plan->choices[plan->choice_count - 1].setting == find_setting("from")
                               ? optarg
                               : plan->syntax;
        } else if (option == OPTION_STATS) {
            plan->stats = true;
        } else if (option == OPTION_LIST_DEVICES) {
            return list_devices();
        } else if (option == 'h' || option == OPTION_VERSION) {
            option == 'h' ? fputs(help, stdout) : printf("may %s\n", may_version());
            return end_output();
        } else {
            return wrong_usage();
        }
    }
    while (optind < argc) {
        add_source(plan, argv[optind++], true);
    }
    if (plan->source_count == 0) {
        add_source(plan, "-", true);
    }
    settle_syntaxes(plan);
    return GO_ON;
}

static int choose(session_t *session, const plan_t *plan)
{
    for (size_t i = 0; i < plan->choice_count; i++) {
        if (!plan->choices[i].setting->set(&session->settings, plan->choices[i].value)) {
            report_failure(stderr, "%s", may_error_message());
            return may_error_code() == MAY_ERROR_ARGUMENT ? wrong_usage() : STATUS_ERROR;
        }
    }
    return GO_ON;
}

static bool is_prompt(source_t source)
{
    return source.is_file && strcmp(source.text, "-") == 0 && isatty(STDIN_FILENO);
}

/* The sources between two prompts are one job, so that they share the timeout. */
static outcome_t run_plan(session_t *session, const plan_t *plan)
{
    outcome_t outcome = JOB_DONE;
    for (size_t first = 0, end = 0; outcome == JOB_DONE && first < plan->source_count;
         first = end) {
        while (end < plan->source_count && !is_prompt(plan->sources[end])) {
            end++;
        }
        if (end > first) {
            outcome = run_sources(session, plan->sources + first, end - first);
        } else {
            find_setting("from")->set(&session->settings, plan->sources[end].syntax);
            outcome = run_prompt(session) ? JOB_DONE : JOB_FAILED;
            end++;
        }
    }
    return outcome;
}

static int run(const plan_t *plan)
{
    session_t session = {may_script_new(), default_settings};
    if (session.script == NULL || !signals_start()) {
        report_failure(stderr, "cannot start: %s",
                       session.script == NULL ? may_error_message() : strerror(errno));
        return STATUS_ERROR;
    }
    int status = choose(&session, plan);
    if (status == GO_ON) {
        const outcome_t outcome = run_plan(&session, plan);
        status = outcome == JOB_DONE ? EXIT_SUCCESS : STATUS_ERROR;
        if (plan->stats) {
            report_stats(stderr);
        }
        /* That is how a shell knows to stop its loop too. */
        if (outcome == JOB_INTERRUPTED) {
            signals_obey(SIGINT);
        }
    }
    return finish(session.script, status);
}

/* ---- Other ranks ---- */

/* The place of --mpi among the arguments, or 0. It is found before any of them is complained of. */
static int find_mpi(int argc, char **argv)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0;
         i += strcmp(argv[i], "-e") == 0 ? 2 : 1) {
        if (strcmp(argv[i], "--mpi") == 0) {
            return i;
        }
    }
    return 0;
}

/* Rank 0 reads the same options, and speaks for all. */
static int serve(plan_t *plan, int argc, char **argv)
{
    const int errors = dup(STDERR_FILENO);
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    int status = read_options(plan, argc, argv);
    status = status == GO_ON ? choose(&(session_t){NULL, default_settings}, plan) : status;
    dup2(errors, STDERR_FILENO);
    close(errors);
    close(nowhere);
    if (status == STATUS_ERROR || (status == GO_ON && may_cluster_serve() != MAY_OK)) {
        report_failure(stderr, "%s", may_error_message());
        return finish(NULL, STATUS_ERROR);
    }
    return finish(NULL, EXIT_SUCCESS);
}

static int run_arguments(plan_t *plan, int argc, char **argv)
{
    const int place = find_mpi(argc, argv);
    const int32_t rank = place > 0 ? ranks_start(argv) : 0;
    if (place > 0) {
        memmove(argv + place, argv + place + 1, (size_t)(argc-- - place) * sizeof *argv);
    }
    if (rank != 0) {
        return rank > 0 ? serve(plan, argc, argv) : STATUS_ERROR;
    }
    int status = read_options(plan, argc, argv);
    status = status == GO_ON ? run(plan) : status;
    ranks_end(status);
    return status;
}

/* ---- The process ---- */

/* A standard descriptor that is closed must go on failing, and not become one of the program's. */
static void fill_closed_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0) {
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

/* glibc's malloc needs 128 MB of addresses to make a thread's arena, and a thread without one maps
 * a page for each small block. Under so low a limit no worker starts, and a job's thread can share
 * the main one's. Workers must not: on one arena, 15 threads factor hardly faster than one. */
static void limit_arenas(void)
{
#ifdef M_ARENA_MAX
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < (rlim_t)288 << 20) {
        mallopt(M_ARENA_MAX, 1);
    }
#endif
}

/* A collection frees megabytes at once, which malloc would give back and then fault in again. */
static void keep_freed_pages(void)
{
#ifdef M_TRIM_THRESHOLD
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
#endif
}

int main(int argc, char **argv)
{
    keep_freed_pages();
    limit_arenas();
    fill_closed_descriptors();
    /* The language is UTF-8 in any locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    plan_t plan = {.sources = calloc((size_t)argc + 1, sizeof *plan.sources),
                   .choices = calloc((size_t)argc + 1, sizeof *plan.choices)};
    int status = STATUS_ERROR;
    if (plan.sources == NULL || plan.choices == NULL) {
        report_failure(stderr, "out of memory");
    } else {
        status = run_arguments(&plan, argc, argv);
    }
    free(plan.sources);
    free(plan.choices);
    return status;
}
