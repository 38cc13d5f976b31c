/* The bare calls of the FLINT that libmay itself links, which show what libmay adds to them. */
#include <stdlib.h>
#include <string.h>

#include <flint/fmpz_mpoly.h>
#include <flint/fmpz_mpoly_factor.h>
#include <flint/nmod.h>

#include "harness.h"

static fmpz_mpoly_ctx_t context;
static fmpz_mpoly_t a, b, result;
static fmpz_mpoly_factor_t factors;

static void prepare(void)
{
    const char *names[BENCH_VARIABLES];
    memcpy(names, bench.workload->variables, sizeof names);
    fmpz_mpoly_ctx_init(context, (slong)bench_variable_count(),
                        strcmp(bench.mode, "deglex") == 0 ? ORD_DEGLEX : ORD_LEX);
    fmpz_mpoly_init(a, context);
    fmpz_mpoly_init(b, context);
    fmpz_mpoly_init(result, context);
    fmpz_mpoly_factor_init(factors, context);
    bench_require(fmpz_mpoly_set_str_pretty(a, bench.workload->a, names, context) == 0 &&
                      (bench.workload->b == NULL ||
                       fmpz_mpoly_set_str_pretty(b, bench.workload->b, names, context) == 0),
                  "cannot read the input");
}

static void reset(void)
{
    fmpz_mpoly_clear(result, context);
    fmpz_mpoly_init(result, context);
    fmpz_mpoly_factor_clear(factors, context);
    fmpz_mpoly_factor_init(factors, context);
}

static void run_gcd(void)
{
    bench_require(fmpz_mpoly_gcd(result, a, b, context), "the gcd failed");
}

static void check_result(void)
{
    ulong point[BENCH_VARIABLES];
    for (size_t index = 0; index < BENCH_VARIABLES; index++) {
        point[index] = (ulong)bench_exact_point(index);
    }
    nmod_t modulus;
    nmod_init(&modulus, BENCH_PRIME);
    bench_report_terms((size_t)result->length);
    bench_report_residue(fmpz_mpoly_evaluate_all_nmod(result, point, context, modulus));
}

static void run_factor(void)
{
    bench_require(fmpz_mpoly_factor(factors, a, context), "factoring failed");
}

static void check_factors(void)
{
    slong terms = 0;
    for (slong index = 0; index < factors->num; index++) {
        terms += factors->poly[index].length;
    }
    bench_report_terms((size_t)terms);
}

static ulong *rows;
static slong *numbers;

static void run_to_arrays(void)
{
    for (slong index = 0; index < a->length; index++) {
        fmpz_mpoly_get_term_exp_ui(rows + index * context->minfo->nvars, a, index, context);
        numbers[index] = fmpz_get_si(a->coeffs + index);
    }
}

static void prepare_arrays(void)
{
    prepare();
    fmpz_mpoly_mul(a, a, b, context);
    rows = calloc((size_t)a->length, bench_variable_count() * sizeof *rows);
    numbers = calloc((size_t)a->length, sizeof *numbers);
    bench_require(rows != NULL && numbers != NULL, "out of memory");
    run_to_arrays();
}

static void run_from_arrays(void)
{
    for (slong index = 0; index < a->length; index++) {
        fmpz_mpoly_push_term_si_ui(result, numbers[index], rows + index * context->minfo->nvars,
                                   context);
    }
    fmpz_mpoly_sort_terms(result, context);
    fmpz_mpoly_combine_like_terms(result, context);
}

static void check_arrays(void)
{
    run_from_arrays();
    check_result();
}

static const bench_job_t jobs[] = {
    {"to-arrays", prepare_arrays, run_to_arrays, reset, check_arrays},
    {"from-arrays", prepare_arrays, run_from_arrays, reset, check_result},
    {"gcd", prepare, run_gcd, reset, check_result},
    {"factor", prepare, run_factor, reset, check_factors},
    {.name = NULL},
};

int main(int argc, char **argv)
{
    return bench_main(argc, argv, FLINT_VERSION, jobs, NULL);
}
