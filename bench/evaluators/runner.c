/* libmay's side of the benchmark of evaluators, which also times the peer's compiled code. The
 * expressions and their variables are the last two arguments. Times are of the one thread.
 *
 *   text             prints the expressions
 *   ccode            prints them as the C function peer(out, in)
 *   count            prints the operations and the seconds, optimised quickly and thoroughly
 *   call LIBRARY     prints the seconds to compile, and for a call here and of peer(out, in)
 *   run LIBRARY      prints those for a point here, at both levels, and of peer(out, in, points) */
#include <dlfcn.h>
#include <math.h>
#include <may.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    TRIALS = 15,
    CALLS = 20000,
    POINTS = 20000
};

typedef void many_t(double *const *outputs, const double *const *inputs, size_t points);

static void require(bool condition, const char *complaint)
{
    if (!condition) {
        fprintf(stderr, "%s\n", complaint != NULL ? complaint : may_error_message());
        exit(EXIT_FAILURE);
    }
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double *random_doubles(size_t count)
{
    static uint64_t state = 1;
    double *values = calloc(count + 1, sizeof *values);
    require(values != NULL, "out of memory");
    for (size_t i = 0; i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        values[i] = (double)(int64_t)state * 0x1p-63;
    }
    return values;
}

static void compare(const double *ours, const double *theirs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        require(fabs(ours[i] - theirs[i]) < 1e-9 * (1 + fabs(theirs[i])), "the values differ");
    }
}

static uintptr_t load_peer(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    void *function = library != NULL ? dlsym(library, "peer") : NULL;
    require(function != NULL, "the peer cannot be loaded");
    return (uintptr_t)function;
}

static may_evaluator_t compile(const may_t *job, may_optimise_t optimise, double *seconds)
{
    const double start = now();
    may_evaluator_t evaluator =
        may_evaluator_new_optimised(job[0], job[1], MAY_REAL_DOUBLES, optimise);
    *seconds = now() - start;
    require(evaluator != NULL, NULL);
    return evaluator;
}

static void count(const may_t *job)
{
    for (may_optimise_t level = MAY_OPTIMISE_QUICKLY; level <= MAY_OPTIMISE_THOROUGHLY; level++) {
        double seconds;
        may_evaluator_t evaluator = compile(job, level, &seconds);
        printf("%zu %g ", may_evaluator_info(evaluator).operations, seconds);
        may_evaluator_free(evaluator);
    }
}

static void call(const may_t *job, const char *library)
{
    double compiling;
    may_evaluator_t evaluator = compile(job, MAY_OPTIMISE_QUICKLY, &compiling);
    const may_evaluator_info_t info = may_evaluator_info(evaluator);
    const may_compiled_t sides[] = {may_evaluator_function(evaluator),
                                    (may_compiled_t)load_peer(library)};
    double *in = random_doubles(info.inputs);
    double *out[] = {random_doubles(info.outputs), random_doubles(info.outputs)};
    double best[] = {INFINITY, INFINITY};
    for (size_t trial = 0; trial < (size_t)2 * TRIALS; trial++) {
        const double start = now();
        for (size_t i = 0; i < CALLS; i++) {
            sides[trial % 2](out[trial % 2], in);
        }
        best[trial % 2] = fmin(best[trial % 2], (now() - start) / CALLS);
    }
    compare(out[0], out[1], info.outputs);
    printf("%g %g %g", compiling, best[0], best[1]);
    free(in);
    free(out[0]);
    free(out[1]);
    may_evaluator_free(evaluator);
}

/* For one expression. */
static void run(const may_t *job, const char *library)
{
    many_t *peer = (many_t *)load_peer(library);
    const size_t variables = may_nops(job[1]);
    double *arrays = random_doubles((variables + 2) * POINTS);
    const double **inputs = calloc(variables, sizeof *inputs);
    require(inputs != NULL, "out of memory");
    for (size_t i = 0; i < variables; i++) {
        inputs[i] = arrays + (i + 2) * POINTS;
    }
    double *outputs[] = {arrays, arrays + POINTS};
    double theirs = INFINITY;
    for (may_optimise_t level = MAY_OPTIMISE_QUICKLY; level <= MAY_OPTIMISE_THOROUGHLY; level++) {
        double ours;
        may_evaluator_t evaluator = compile(job, level, &ours);
        ours = INFINITY;
        for (size_t trial = 0; trial < TRIALS; trial++) {
            const double start = now();
            require(may_evaluator_run(evaluator, outputs, inputs, POINTS) == MAY_OK, NULL);
            const double middle = now();
            peer(outputs + 1, inputs, POINTS);
            theirs = fmin(theirs, (now() - middle) / POINTS);
            ours = fmin(ours, (middle - start) / POINTS);
        }
        compare(outputs[0], outputs[1], POINTS);
        printf("%g ", ours);
        may_evaluator_free(evaluator);
    }
    printf("%g", theirs);
    free(inputs);
    free(arrays);
}

int main(int argc, char **argv)
{
    require(argc == 4 || argc == 5, "usage: evaluators.bench MODE [LIBRARY] EXPRESSIONS VARIABLES");
    may_kernel_worker(1, 0);
    may_kernel_device("cpu");
    const may_t job[] = {may_parse_str(argv[argc - 2]), may_parse_str(argv[argc - 1])};
    require(job[0] != NULL && job[1] != NULL, NULL);
    if (strcmp(argv[1], "text") == 0) {
        char *text = may_get_string(job[0]);
        require(text != NULL, NULL);
        fputs(text, stdout);
        free(text);
    } else if (strcmp(argv[1], "ccode") == 0) {
        const char *text = may_get_text(may_ccode(job[0], job[1], MAY_REAL_DOUBLES, "peer"));
        require(text != NULL, NULL);
        fputs(text, stdout);
    } else if (strcmp(argv[1], "count") == 0) {
        count(job);
    } else {
        (strcmp(argv[1], "call") == 0 ? call : run)(job, argv[2]);
    }
    puts("");
    return EXIT_SUCCESS;
}
