/* What the benchmark programs share: the inputs, the timing loop and the report.
 *
 * A workload is a job with its input. Each engine's program is a table of the jobs that it can do,
 * and prints its findings as lines of "key value", which the driver compares. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BENCH_VARIABLES = 12,
    BENCH_TERM_TEXT = 128,
    BENCH_SAMPLE = 1000 /* a job with many small results keeps one in so many for the check */
};

/* Exact values are reported modulo this prime. */
#define BENCH_PRIME ((UINT64_C(1) << 61) - 1)

typedef struct {
    const char *name;
    const char *job;
    /* The generators, ended by NULL. */
    const char *variables[BENCH_VARIABLES + 1];
    const char *a;
    const char *b;
    long size;
    long degree;
    bool large; /* the input takes long to make, so every core helps */
} bench_workload_t;

extern const bench_workload_t bench_workloads[];

/* Only run() is timed. Between repeats, reset() must drop all that run() made. check() reports on
 * the last result, and is NULL if run() checks itself. */
typedef struct {
    const char *name;
    void (*prepare)(void);
    void (*run)(void);
    void (*reset)(void);
    void (*check)(void);
} bench_job_t;

/* The command line. The mode chooses among an engine's ways to do a job, and may be empty. */
typedef struct {
    const bench_workload_t *workload;
    int threads;
    const char *mode;
} bench_setting_t;

extern bench_setting_t bench;

/* The table of jobs ends with a NULL name. set_threads may be NULL for a serial engine. */
int bench_main(int argc, char **argv, const char *version, const bench_job_t *jobs,
               void (*set_threads)(int));

__attribute__((noreturn)) void bench_fail(const char *what);

static inline void bench_require(bool condition, const char *what)
{
    if (!condition) {
        bench_fail(what);
    }
}

/* ---- Inputs ---- */

size_t bench_variable_count(void);

/* The values of the index-th variable in exact and in approximate checks. */
long bench_exact_point(size_t index);
double bench_float_point(size_t index);

/* The index-th variable at one of many points. */
static inline double bench_moving_point(size_t index, size_t point)
{
    return bench_float_point(index) + (double)(point % 1009) / 256;
}

/* The index-th of `size` terms, in scrambled order: the text `a` with a number for each '#'. */
void bench_term(char text[BENCH_TERM_TEXT], long index);

/* An entry of the matrix that `a` names: a Vandermonde or a symmetric Toeplitz one. */
void bench_entry(char text[BENCH_TERM_TEXT], long row, long column);

/* A pseudo-random coefficient of 60 bits and a sign. */
long bench_coefficient(int operand, long index);

/* ---- Findings ---- */

void bench_report_terms(size_t count);
void bench_report_residue(uint64_t residue);
void bench_report_exact(const char *rational);
void bench_report_float(double value);

uint64_t bench_multiply_modulo(uint64_t a, uint64_t b);
uint64_t bench_power_modulo(uint64_t base, uint64_t exponent);

#ifdef __cplusplus
}
#endif
#endif
