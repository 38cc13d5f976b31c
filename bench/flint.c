/* FLINT's side of the products and of the passes over a large sum. The mode is the term order:
 * lex, deglex or degrevlex. The mode "array" is deglex with the array kernel, which FLINT passes
 * over for its FFT even where that is slower. A call such as sin(x) is only the name of a variable
 * here. */
#include <stdio.h>
#include <string.h>

#include <flint/fmpq_mpoly.h>
#include <flint/fmpz_mpoly.h>
#include <flint/nmod.h>

#include "harness.h"

#ifdef FLINT_HAVE_FFT_SMALL
#define BUILD " with fft_small"
#else
#define BUILD " without fft_small"
#endif

/* FLINT's rational polynomial is a content times an integer one, which the other jobs use. */
static fmpq_mpoly_ctx_t context;
static fmpq_mpoly_t a, b, result;
static const char *names[BENCH_VARIABLES];

static bool in_mode(const char *name)
{
    return strcmp(bench.mode, name) == 0;
}

static ordering_t term_order(void)
{
    if (in_mode("deglex") || in_mode("array")) {
        return ORD_DEGLEX;
    }
    return in_mode("degrevlex") ? ORD_DEGREVLEX : ORD_LEX;
}

static void start(void)
{
    memcpy(names, bench.workload->variables, sizeof names);
    fmpq_mpoly_ctx_init(context, (slong)bench_variable_count(), term_order());
    fmpq_mpoly_init(a, context);
    fmpq_mpoly_init(b, context);
    fmpq_mpoly_init(result, context);
}

static void reset(void)
{
    fmpq_mpoly_clear(result, context);
    fmpq_mpoly_init(result, context);
}

static void check_terms(void)
{
    bench_report_terms((size_t)result->zpoly->length);
}

static uint64_t residue(void)
{
    ulong point[BENCH_VARIABLES];
    for (size_t index = 0; index < BENCH_VARIABLES; index++) {
        point[index] = (ulong)bench_exact_point(index);
    }
    nmod_t modulus;
    nmod_init(&modulus, BENCH_PRIME);
    return fmpz_mpoly_evaluate_all_nmod(result->zpoly, point, context->zctx, modulus);
}

static void check_integer(void)
{
    check_terms();
    bench_report_residue(residue());
}

static void prepare_product(void)
{
    start();
    bench_require(
        fmpz_mpoly_set_str_pretty(a->zpoly, bench.workload->a, names, context->zctx) == 0 &&
            fmpz_mpoly_set_str_pretty(b->zpoly, bench.workload->b, names, context->zctx) == 0,
        "cannot read the input");
}

static void run_product(void)
{
    if (!in_mode("array")) {
        fmpz_mpoly_mul(result->zpoly, a->zpoly, b->zpoly, context->zctx);
        return;
    }
    /* It takes the number of threads from the length that its result has on entry. */
    fmpz_mpoly_set(result->zpoly, a->zpoly, context->zctx);
    bench_require(fmpz_mpoly_mul_array_threaded(result->zpoly, a->zpoly, b->zpoly, context->zctx),
                  "the array kernel does not take this product");
}

static void prepare_rational(void)
{
    start();
    bench_require(fmpq_mpoly_set_str_pretty(a, bench.workload->a, names, context) == 0 &&
                      fmpq_mpoly_set_str_pretty(b, bench.workload->b, names, context) == 0,
                  "cannot read the input");
}

static void run_rational(void)
{
    fmpq_mpoly_mul(result, a, b, context);
}

static void check_rational(void)
{
    const uint64_t numerator = fmpz_fdiv_ui(fmpq_numref(result->content), BENCH_PRIME);
    const uint64_t denominator = fmpz_fdiv_ui(fmpq_denref(result->content), BENCH_PRIME);
    check_terms();
    bench_report_residue(bench_multiply_modulo(bench_multiply_modulo(residue(), numerator),
                                               bench_power_modulo(denominator, BENCH_PRIME - 2)));
}

static void prepare_long(void)
{
    start();
    for (long index = bench.workload->size - 1; index >= 0; index--) {
        const ulong degree = (ulong)index;
        fmpz_mpoly_push_term_si_ui(a->zpoly, bench_coefficient(0, index), &degree, context->zctx);
        fmpz_mpoly_push_term_si_ui(b->zpoly, bench_coefficient(1, index), &degree, context->zctx);
    }
}

static void prepare_free(void)
{
    prepare_product();
    run_product();
}

static void prepare_tail(void)
{
    prepare_free();
    fmpq_mpoly_swap(a, result, context);
    reset();
}

static void run_diff(void)
{
    fmpz_mpoly_derivative(result->zpoly, a->zpoly, 0, context->zctx);
}

static void run_subs(void)
{
    fmpz_t value;
    fmpz_init_set_si(value, bench_exact_point(0));
    bench_require(fmpz_mpoly_evaluate_one_fmpz(result->zpoly, a->zpoly, 0, value, context->zctx),
                  "cannot substitute");
    fmpz_clear(value);
}

static void prepare_add(void)
{
    prepare_tail();
    fmpz_mpoly_derivative(b->zpoly, a->zpoly, 0, context->zctx);
}

static void run_add(void)
{
    fmpz_mpoly_add(result->zpoly, a->zpoly, b->zpoly, context->zctx);
}

static slong passed_terms;

static void run_print(void)
{
    FILE *sink = fopen("/dev/null", "w");
    bench_require(sink != NULL, "cannot open /dev/null");
    bench_require(fmpz_mpoly_fprint_pretty(sink, a->zpoly, names, context->zctx) > 0,
                  "cannot print");
    fclose(sink);
    passed_terms = a->zpoly->length;
}

static void run_free(void)
{
    passed_terms = result->zpoly->length;
    reset();
}

static void check_passed(void)
{
    bench_report_terms((size_t)passed_terms);
}

static const bench_job_t jobs[] = {
    {"product", prepare_product, run_product, reset, check_integer},
    {"rational", prepare_rational, run_rational, reset, check_rational},
    {"spread", prepare_product, run_product, reset, check_integer},
    {"long", prepare_long, run_product, reset, check_integer},
    {"tail-diff", prepare_tail, run_diff, reset, check_integer},
    {"tail-subs", prepare_tail, run_subs, reset, check_integer},
    {"tail-add", prepare_add, run_add, reset, check_integer},
    {"tail-print", prepare_tail, run_print, reset, check_passed},
    {"tail-free", prepare_free, run_free, run_product, check_passed},
    {.name = NULL},
};

int main(int argc, char **argv)
{
    return bench_main(argc, argv, FLINT_VERSION BUILD, jobs, flint_set_num_threads);
}
