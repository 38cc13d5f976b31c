/* Named products, powers and divisions against FLINT: time, and peak memory.
 *
 *     sparse.bench THREADS[,THREADS...] [--alone] [NAME...]
 *
 * A time is the median of five, or of three if a run is long. libmay's includes what the expression
 * layer does with each result. FLINT's is for the better of two term orders; --alone leaves it out.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "peer.h"

/* A polynomial is base^exponent, plus the addend. Both are written as sums such as "1+2c^3-e". */
typedef struct {
    const char *base;
    uint64_t exponent;
    const char *addend;
} formula_t;

typedef struct {
    const char *name;
    peer_operation_t operation; /* a division is of a * b by b */
    uint32_t variables;
    formula_t a;
    formula_t b;
} workload_t;

#define PEARCE_A "1+a+b+2c^2+3d^3+5e^5"
#define PEARCE_B "1+e+d+2c^2+3b^3+5a^5"
#define FATEMAN "1+a+b+c+d"

/* A base of NULL is the sum of all the variables. */
static const workload_t workloads[] = {
    {"fateman20", PEER_MUL, 4, {FATEMAN, 20, ""}, {FATEMAN, 20, "1"}},
    {"pearce12", PEER_MUL, 5, {PEARCE_A, 12, ""}, {PEARCE_B, 12, ""}},
    {"pearce16", PEER_MUL, 5, {PEARCE_A, 16, ""}, {PEARCE_B, 16, ""}},
    {"pearce20/8", PEER_MUL, 5, {PEARCE_A, 20, ""}, {PEARCE_B, 8, ""}},
    {"permuted12", PEER_MUL, 5, {"1-c+e-2a^2+3b^3-5d^5", 12, ""}, {"1+d-b+2a^2-3e^3+5c^5", 12, ""}},
    {"ten", PEER_MUL, 10, {"1+a+b+c+d+e+f+g+h+i+j", 6, ""}, {"2-a+b-c+d-e+f-g+h-i+j", 6, ""}},
    {"expand2", PEER_MUL, 4, {NULL, 15, ""}, {NULL, 15, "d"}},
    {"power60", PEER_POW, 4, {NULL, 60, ""}, {"", 1, ""}},
    {"power500", PEER_POW, 3, {"a+b-c", 500, ""}, {"", 1, ""}},
    {"square500", PEER_POW, 500, {NULL, 2, ""}, {"", 1, ""}},
    {"trinomial", PEER_POW, 1, {"1+a+a^2", 10000, ""}, {"", 1, ""}},
    {"pearce^30", PEER_POW, 5, {PEARCE_A, 30, ""}, {"", 1, ""}},
    {"quadric^40", PEER_POW, 3, {"1+a+b+c+2ab-3bc+ac+a^2-b^2+c^2", 40, ""}, {"", 1, ""}},
    {"/fateman20", PEER_DIVIDE, 4, {FATEMAN, 20, ""}, {FATEMAN, 20, "1"}},
    {"/pearce12", PEER_DIVIDE, 5, {PEARCE_A, 12, ""}, {PEARCE_B, 12, ""}},
    {"/linear", PEER_DIVIDE, 4, {FATEMAN, 40, ""}, {FATEMAN, 1, "1"}},
    {"/cubic", PEER_DIVIDE, 4, {FATEMAN, 30, ""}, {FATEMAN, 3, "1"}},
};

enum {
    MOST_VARIABLES = 500,
    RUNS = 5
};

static void push_term(may_poly_t *poly, const uint64_t *exponents, long coefficient)
{
    uint64_t monomial[MOST_VARIABLES + 1];
    may_integer_view_t view;
    may_layout_pack(poly->layout, monomial, exponents);
    bench_require(may_poly_push(poly, monomial, may_view_small(&view, coefficient)), "no room");
}

static long read_number(const char **text, long absent)
{
    char *end;
    const long number = strtol(*text, &end, 10);
    const bool present = end != *text;
    *text = end;
    return present ? number : absent;
}

static void read_sum(may_poly_t *out, uint32_t variables, const char *text)
{
    may_poly_init(out, variables, 100);
    for (uint32_t v = 0; text == NULL && v < variables; v++) {
        uint64_t exponents[MOST_VARIABLES] = {0};
        exponents[v] = 1;
        push_term(out, exponents, 1);
    }
    while (text != NULL && *text != '\0') {
        uint64_t exponents[MOST_VARIABLES] = {0};
        const long sign = *text == '-' ? -1 : 1;
        text += *text == '-' || *text == '+';
        const long coefficient = *text >= 'a' ? 1 : read_number(&text, 1);
        while (*text >= 'a') {
            uint64_t *exponent = &exponents[*text++ - 'a'];
            *exponent = *text == '^' ? (uint64_t)(text++, read_number(&text, 1)) : 1;
        }
        push_term(out, exponents, sign * coefficient);
    }
    bench_require(may_poly_normalise(out), "cannot read a sum");
}

static void build(may_poly_t *out, uint32_t variables, formula_t formula)
{
    may_poly_t parts[3];
    may_integer_view_t view;
    mpz_srcptr one = may_view_small(&view, 1);
    read_sum(&parts[0], variables, formula.base);
    read_sum(&parts[1], variables, formula.addend);
    bench_require(may_poly_pow(&parts[2], &parts[0], formula.exponent) &&
                      may_poly_combine(out, &parts[2], one, &parts[1], one),
                  "cannot build an operand");
    for (size_t index = 0; index < MAY_COUNT(parts); index++) {
        may_poly_clear(&parts[index]);
    }
}

typedef struct {
    const workload_t *workload;
    may_poly_t a;
    may_poly_t b;
} job_t;

static job_t prepare(const workload_t *workload)
{
    job_t job = {.workload = workload};
    formula_t a = workload->a;
    a.exponent = workload->operation == PEER_POW ? 1 : a.exponent;
    build(&job.a, workload->variables, a);
    build(&job.b, workload->variables, workload->b);
    if (workload->operation == PEER_DIVIDE) {
        may_poly_t quotient = job.a;
        bench_require(may_poly_mul(&job.a, &quotient, &job.b), "cannot build a dividend");
        may_poly_clear(&quotient);
    }
    return job;
}

static void run_own(may_poly_t *result, const job_t *job)
{
    const peer_operation_t operation = job->workload->operation;
    bool exact = true;
    bool used[MOST_VARIABLES];
    const bool done = operation == PEER_MUL ? may_poly_mul(result, &job->a, &job->b)
                      : operation == PEER_POW
                          ? may_poly_pow(result, &job->a, job->workload->a.exponent)
                          : may_poly_divide(result, &exact, &job->a, &job->b);
    bench_require(done && exact && may_poly_used(used, result), "libmay failed");
    may_poly_shrink(result);
    may_poly_hash(result);
}

/* Runs FLINT, or libmay if the peer is NULL, in place of the last result. */
static double run_once(may_poly_t *result, peer_t *peer, const job_t *job)
{
    peer != NULL ? peer_drop_result(peer) : may_poly_clear(result);
    const double start = bench_seconds();
    peer != NULL ? peer_run(peer, job->workload->operation, job->workload->a.exponent)
                 : run_own(result, job);
    return bench_seconds() - start;
}

static double median_time(may_poly_t *result, peer_t *peer, const job_t *job)
{
    double times[RUNS];
    size_t count = 0;
    for (; count < RUNS && (count < 3 || times[0] < 1); count++) {
        const double time = run_once(result, peer, job);
        size_t place = count;
        for (; place > 0 && times[place - 1] > time; place--) {
            times[place] = times[place - 1];
        }
        times[place] = time;
    }
    return times[count / 2];
}

/* The peak memory in MB of a process that runs libmay, or FLINT with terms ordered by degree. */
static double peak_memory(const workload_t *workload, int threads, bool of_peer)
{
    const pid_t child = fork();
    if (child == 0) {
        bench_set_threads(threads);
        const job_t job = prepare(workload);
        may_poly_t result = {0};
        run_once(&result, of_peer ? peer_new(&job.a, &job.b, true) : NULL, &job);
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    struct rusage usage = {0};
    bench_require(child > 0 && wait4(child, &status, 0, &usage) == child && status == 0, "no peak");
    return (double)usage.ru_maxrss / 1024;
}

static void measure(const workload_t *workload, int threads, bool alone)
{
    const double own_peak = peak_memory(workload, threads, false);
    const double peer_peak = alone ? 0 : peak_memory(workload, threads, true);
    bench_set_threads(threads);
    const job_t job = prepare(workload);
    may_poly_t result = {0};
    const double own = median_time(&result, NULL, &job);
    printf("%-11s %7d %9zu %10.3f %8.0f", workload->name, threads, result.length, own * 1e3,
           own_peak);
    if (!alone) {
        peer_t *by_degree = peer_new(&job.a, &job.b, true);
        const double first = run_once(NULL, by_degree, &job);
        bench_require(peer_agrees(by_degree, &result), "the results differ");
        peer_drop_result(by_degree);
        peer_t *lexical = peer_new(&job.a, &job.b, false);
        const bool lexical_wins = run_once(NULL, lexical, &job) < first;
        peer_drop_result(lexical);
        const double time = median_time(NULL, lexical_wins ? lexical : by_degree, &job);
        printf(" %10.3f %8.0f %7.2f", time * 1e3, peer_peak, time / own);
    }
    printf("\n");
}

/* Each measurement has a process of its own, so that none inherits another's memory or threads. */
static void measure_apart(const workload_t *workload, int threads, bool alone)
{
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        measure(workload, threads, alone);
        fflush(stdout);
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    bench_require(child > 0 && waitpid(child, &status, 0) == child && status == 0, workload->name);
}

int main(int argc, char **argv)
{
    bench_require(argc > 1, "usage: sparse.bench THREADS[,THREADS...] [--alone] [NAME...]");
    const bool alone = argc > 2 && strcmp(argv[2], "--alone") == 0;
    const int first_name = 2 + alone;
    printf("name        threads     terms  libmay ms       MB%s\n",
           alone ? "" : "   FLINT ms       MB   ratio");
    for (const workload_t *workload = workloads; workload < workloads + MAY_COUNT(workloads);
         workload++) {
        bool named = argc == first_name;
        for (int index = first_name; index < argc; index++) {
            named = named || strcmp(argv[index], workload->name) == 0;
        }
        for (const char *counts = argv[1]; named && *counts != '\0'; counts += *counts == ',') {
            measure_apart(workload, (int)read_number(&counts, 0), alone);
        }
    }
    return EXIT_SUCCESS;
}
