/* The scheduler's job with OpenMP tasks. */
#include <omp.h>

#include "harness.h"

static long result;

static long fib(long n)
{
    if (n < 2) {
        return n;
    }
    long left = 0;
#pragma omp task shared(left)
    left = fib(n - 1);
    const long right = fib(n - 2);
#pragma omp taskwait
    return left + right;
}

static void reset(void)
{
    result = 0;
}

static void run(void)
{
#pragma omp parallel
#pragma omp single
    result = fib(bench.workload->size);
}

static void check(void)
{
    bench_report_residue((uint64_t)result);
}

int main(int argc, char **argv)
{
    static const bench_job_t jobs[] = {{"fib", reset, run, reset, check}, {.name = NULL}};
    return bench_main(argc, argv, "of GCC " __VERSION__, jobs, omp_set_num_threads);
}
