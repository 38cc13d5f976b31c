/* The command line, the timing loop and the report of every benchmark program. */
#include "harness.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

bench_setting_t bench = {.threads = 1, .mode = ""};

void bench_fail(const char *what)
{
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, what);
    exit(EXIT_FAILURE);
}

size_t bench_variable_count(void)
{
    size_t count = 0;
    while (bench.workload->variables[count] != NULL) {
        count++;
    }
    return count;
}

long bench_exact_point(size_t index)
{
    static const long primes[BENCH_VARIABLES] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    return primes[index];
}

double bench_float_point(size_t index)
{
    return (double)(1 + 23 * index) / 256;
}

void bench_term(char text[BENCH_TERM_TEXT], long index)
{
    const long number = index * 7919 % bench.workload->size + 1;
    int length = 0;
    for (const char *next = bench.workload->a; *next != '\0'; next++) {
        const size_t room = (size_t)(BENCH_TERM_TEXT - length);
        length += *next == '#' ? snprintf(text + length, room, "%ld", number)
                               : snprintf(text + length, room, "%c", *next);
        bench_require(length < BENCH_TERM_TEXT, "the term is too long");
    }
}

void bench_entry(char text[BENCH_TERM_TEXT], long row, long column)
{
    const bool powers = strcmp(bench.workload->a, "vandermonde") == 0;
    snprintf(text, BENCH_TERM_TEXT, "%s^%ld",
             bench.workload->variables[powers ? row : labs(row - column)], powers ? column : 1);
}

long bench_coefficient(int operand, long index)
{
    /* The output function of SplitMix64. */
    uint64_t bits = (uint64_t)(2 * index + operand + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    bits ^= bits >> 31;
    const long magnitude = (long)(bits >> 4);
    return bits & 1 ? -magnitude : magnitude;
}

uint64_t bench_multiply_modulo(uint64_t a, uint64_t b)
{
    return (uint64_t)((__uint128_t)a * b % BENCH_PRIME);
}

uint64_t bench_power_modulo(uint64_t base, uint64_t exponent)
{
    uint64_t power = 1;
    for (; exponent != 0; exponent >>= 1) {
        power = exponent & 1 ? bench_multiply_modulo(power, base) : power;
        base = bench_multiply_modulo(base, base);
    }
    return power;
}

void bench_report_terms(size_t count)
{
    printf("terms %zu\n", count);
}

void bench_report_residue(uint64_t residue)
{
    printf("residue %" PRIu64 "\n", residue);
}

static const char *read_residue(uint64_t *residue, const char *text)
{
    bench_require(isdigit((unsigned char)*text), "the value at the point is not rational");
    for (*residue = 0; isdigit((unsigned char)*text); text++) {
        *residue = (bench_multiply_modulo(*residue, 10) + (uint64_t)(*text - '0')) % BENCH_PRIME;
    }
    return text;
}

void bench_report_exact(const char *rational)
{
    const bool negative = *rational == '-';
    uint64_t numerator = 0;
    uint64_t denominator = 1;
    const char *rest = read_residue(&numerator, rational + negative);
    rest = *rest == '/' ? read_residue(&denominator, rest + 1) : rest;
    bench_require(*rest == '\0', "the value at the point is not rational");
    bench_report_residue(bench_multiply_modulo(negative ? BENCH_PRIME - numerator : numerator,
                                               bench_power_modulo(denominator, BENCH_PRIME - 2)));
}

void bench_report_float(double value)
{
    printf("float %.17g\n", value);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* The peak resident size of this program. getrusage() would include its parent's before exec. */
static long own_kilobytes(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    bench_require(status != NULL, "cannot read /proc/self/status");
    char line[256];
    long peak = 0;
    while (fgets(line, sizeof line, status) != NULL) {
        peak = strncmp(line, "VmHWM:", 6) == 0 ? strtol(line + 6, NULL, 10) : peak;
    }
    fclose(status);
    return peak;
}

typedef struct {
    int repeats;
    int budget; /* no repeat starts that would end later than this many seconds after the first */
    int limit;  /* SIGALRM ends the program if one run takes longer */
    bool check;
} schedule_t;

static void measure(const bench_job_t *job, schedule_t schedule, void (*set_threads)(int))
{
    cpu_set_t allowed;
    bench_require(sched_getaffinity(0, sizeof allowed, &allowed) == 0, "cannot count the cores");
    const int cores = CPU_COUNT(&allowed);
    set_threads(bench.workload->large ? cores : bench.threads);
    job->prepare();
    set_threads(bench.threads);
    const double first = now();
    for (int done = 1;; done++) {
        alarm((unsigned)schedule.limit);
        const double start = now();
        job->run();
        const double end = now();
        alarm(0);
        printf("seconds %.9f\n", end - start);
        const double foreseen = (end - first) * (done + 1) / done;
        if (done == schedule.repeats || (schedule.budget != 0 && foreseen > schedule.budget)) {
            break;
        }
        job->reset();
    }
    const long own = own_kilobytes();
    if (schedule.check && job->check != NULL) {
        set_threads(cores);
        job->check();
    }
    struct rusage children;
    getrusage(RUSAGE_CHILDREN, &children);
    printf("megabytes %.1f\n",
           (double)(own > children.ru_maxrss ? own : children.ru_maxrss) * 1024e-6);
}

static const bench_job_t *find_job(const bench_job_t *jobs, const bench_workload_t *workload)
{
    while (jobs->name != NULL && strcmp(jobs->name, workload->job) != 0) {
        jobs++;
    }
    return jobs->name != NULL ? jobs : NULL;
}

static int usage(const bench_job_t *jobs)
{
    fprintf(stderr,
            "Usage: %s WORKLOAD [-j THREADS] [-r REPEATS] [-b BUDGET] [-l LIMIT] [-m MODE] [-n]\n"
            "BUDGET bounds the seconds for all repeats, and LIMIT those for one. "
            "-n skips the check.\nWorkloads:",
            program_invocation_short_name);
    for (const bench_workload_t *each = bench_workloads; each->name != NULL; each++) {
        if (find_job(jobs, each) != NULL) {
            fprintf(stderr, " %s", each->name);
        }
    }
    fputc('\n', stderr);
    return 2;
}

static int positive(const char *text)
{
    char *end = NULL;
    const long value = strtol(text, &end, 10);
    bench_require(*end == '\0' && value > 0 && value <= 1000000, "expected a number in 1..1000000");
    return (int)value;
}

static void stay_serial(int threads)
{
    (void)threads;
}

int bench_main(int argc, char **argv, const char *version, const bench_job_t *jobs,
               void (*set_threads)(int))
{
    schedule_t schedule = {.repeats = 5, .check = true};
    for (int option = 0; (option = getopt(argc, argv, "j:r:b:l:m:n")) != -1;) {
        switch (option) {
        case 'j':
            bench.threads = positive(optarg);
            break;
        case 'r':
            schedule.repeats = positive(optarg);
            break;
        case 'b':
            schedule.budget = positive(optarg);
            break;
        case 'l':
            schedule.limit = positive(optarg);
            break;
        case 'm':
            bench.mode = optarg;
            break;
        case 'n':
            schedule.check = false;
            break;
        default:
            return usage(jobs);
        }
    }
    for (const bench_workload_t *each = bench_workloads; each->name != NULL; each++) {
        if (optind == argc - 1 && strcmp(each->name, argv[optind]) == 0 && find_job(jobs, each)) {
            bench.workload = each;
            setvbuf(stdout, NULL, _IOLBF, 0);
            printf("version %s\n", version);
            measure(find_job(jobs, each), schedule, set_threads ? set_threads : stay_serial);
            return EXIT_SUCCESS;
        }
    }
    return usage(jobs);
}
