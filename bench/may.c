/* libmay's side of each job in workloads.c, through its public interface alone. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include <may.h>

#include "harness.h"

/* The inputs lie below the mark, and all that a run makes lies above it. */
static may_mark_t mark;
static may_t a, b, x, result;
static may_t point[BENCH_VARIABLES];
static may_t *terms;

static may_t valid(may_t value)
{
    bench_require(value != NULL, may_error_message());
    return value;
}

static void succeed(may_status_t status)
{
    bench_require(status == MAY_OK, may_error_message());
}

static may_t numbered(char letter, long number)
{
    char name[32];
    snprintf(name, sizeof name, "%c%ld", letter, number);
    return may_set_str(name);
}

static void set_threads(int threads)
{
    bench_require(may_kernel_worker(threads, 0) == threads, may_error_message());
}

static void read_variables(void)
{
    for (size_t index = 0; index < bench_variable_count(); index++) {
        point[index] = valid(may_parse_str(bench.workload->variables[index]));
    }
    x = point[0];
}

/* Ends a preparation. Its garbage goes too, lest a run find some of its work done. */
static void ready(void)
{
    const may_t inputs[] = {a ? a : may_set_si(0), b ? b : may_set_si(0)};
    succeed(may_error_code());
    succeed(may_keep_all(mark, 2, inputs));
    read_variables();
    may_mark(mark);
    may_kernel_collect();
}

static void reset(void)
{
    may_release(mark);
    may_kernel_collect();
}

static void report_exact(may_t value)
{
    char *text = may_get_string(value);
    bench_require(text != NULL, may_error_message());
    bench_report_exact(text);
    free(text);
}

static void check_value(void)
{
    may_t values[BENCH_VARIABLES];
    for (size_t index = 0; index < bench_variable_count(); index++) {
        values[index] = may_set_si(bench_exact_point(index));
    }
    report_exact(may_replace_all(result, bench_variable_count(), point, values));
}

static void check_terms(void)
{
    bench_report_terms(may_nterms(valid(result)));
}

static void check_polynomial(void)
{
    check_terms();
    check_value();
}

/* The sum of the result's items, each times its place, with floats for the listed symbols. */
static void report_list(may_t symbols)
{
    may_t value = valid(result);
    for (size_t index = 0; index < may_nops(symbols); index++) {
        value = may_replace(value, may_op(symbols, index), may_set_d(bench_float_point(index)));
    }
    double sum = 0;
    for (size_t index = 0; index < may_nops(value); index++) {
        double item = 0;
        succeed(may_get_d(&item, may_op(value, index)));
        sum += item * (double)(index + 1);
    }
    bench_report_float(sum);
}

/* ---- Products and powers ---- */

static void prepare_product(void)
{
    a = may_expand(may_parse_str(bench.workload->a));
    b = may_expand(may_parse_str(bench.workload->b));
    ready();
}

static void run_product(void)
{
    result = may_expand(may_mul(a, b));
}

static may_t random_polynomial(int operand)
{
    may_builder_t sum = may_builder_start(MAY_SUM);
    may_mark_t round;
    may_mark(round);
    for (long index = 0; index < bench.workload->size; index++) {
        const may_t coefficient = may_set_si(bench_coefficient(operand, index));
        may_builder_push(sum, may_mul(coefficient, may_pow_si(x, index)));
        may_release(round);
    }
    return may_builder_finish(sum);
}

static void prepare_long(void)
{
    read_variables();
    a = random_polynomial(0);
    b = random_polynomial(1);
    ready();
}

static uint64_t monomial_residue(may_t monomial)
{
    uint64_t residue = 1;
    const bool product = may_kind(monomial) == MAY_PRODUCT;
    for (size_t index = 0; index < (product ? may_nops(monomial) : 1); index++) {
        may_t base = product ? may_op(monomial, index) : monomial;
        long degree = 1;
        if (may_kind(base) == MAY_POWER) {
            succeed(may_get_si(&degree, may_op(base, 1)));
            base = may_op(base, 0);
        }
        for (size_t v = 0; v < bench_variable_count(); v++) {
            const uint64_t value = (uint64_t)bench_exact_point(v);
            if (base == point[v]) {
                residue =
                    bench_multiply_modulo(residue, bench_power_modulo(value, (uint64_t)degree));
            }
        }
    }
    return residue;
}

/* The exact value has millions of digits, so the terms are reduced one by one. */
static void check_long(void)
{
    check_terms();
    mpz_t number;
    mpz_init(number);
    may_iterator_t iterator;
    may_iterator_start(iterator, result);
    may_mark_t round;
    may_mark(round);
    uint64_t sum = 0;
    for (may_t coefficient, power; may_next_term(iterator, &coefficient, &power);) {
        succeed(may_get_z(number, coefficient));
        const uint64_t value = monomial_residue(power);
        sum = (sum + bench_multiply_modulo(mpz_fdiv_ui(number, BENCH_PRIME), value)) % BENCH_PRIME;
        may_release(round);
    }
    mpz_clear(number);
    bench_report_residue(sum);
}

static void prepare_expand(void)
{
    a = may_parse_str(bench.workload->a);
    ready();
}

static void run_expand(void)
{
    result = may_expand(a);
}

static void prepare_rootof(void)
{
    const bench_workload_t *input = bench.workload;
    const size_t last = bench_variable_count() - 1;
    const may_t symbol = may_set_str(input->variables[last]);
    b = may_rootof((unsigned long)input->degree, may_parse_str(input->b), symbol, 0);
    a = may_replace(may_parse_str(input->a), symbol, b);
    ready();
    point[last] = b;
}

static void run_rootof(void)
{
    result = may_expand(may_pow_si(a, bench.workload->size));
}

/* ---- Symbolic work ---- */

static void run_diff(void)
{
    result = may_diff(a, b);
}

static void prepare_fliegner(void)
{
    may_builder_t sum = may_builder_start(MAY_SUM);
    for (long index = 2; index < bench.workload->size; index++) {
        may_builder_push(sum, numbered('a', index));
    }
    const may_t rest = may_builder_finish(sum);
    a = may_add(rest, may_parse_str("a0+a1"));
    b = may_expand(may_neg(rest));
    ready();
}

static void run_fliegner(void)
{
    result = may_expand(may_replace(may_expand(may_pow_si(a, 2)), may_set_str("a0"), b));
}

static void prepare_terms(void)
{
    terms = calloc((size_t)bench.workload->size, sizeof *terms);
    bench_require(terms != NULL, "out of memory");
    for (long index = 0; index < bench.workload->size; index++) {
        char text[BENCH_TERM_TEXT];
        bench_term(text, index);
        terms[index] = may_parse_str(text);
    }
    a = may_list((size_t)bench.workload->size, terms);
    ready();
}

static void run_bigsum(void)
{
    result = may_add_all((size_t)bench.workload->size, terms);
}

static void run_running(void)
{
    result = may_set_si(0);
    for (long index = 0; index < bench.workload->size; index++) {
        result = may_keep(mark, may_add(result, terms[index]));
    }
}

/* The value with 1 for every symbol. */
static void check_sum(void)
{
    check_terms();
    may_builder_t sum = may_builder_start(MAY_SUM);
    may_iterator_t iterator;
    may_iterator_start(iterator, result);
    for (may_t coefficient, monomial; may_next_term(iterator, &coefficient, &monomial);) {
        may_builder_push(sum, coefficient);
    }
    report_exact(may_builder_finish(sum));
}

static void prepare_small(void)
{
    a = may_set_str("y");
    b = may_parse_str("z+1");
    ready();
}

static void run_small(void)
{
    may_builder_t samples = may_builder_start(MAY_LIST);
    for (long k = 1; k <= bench.workload->size; k++) {
        const may_t exponent = may_add(a, may_mul(may_set_si(k), may_pow_si(x, 2)));
        const may_t base = may_add(may_set_si(1), may_sin(may_pow(x, exponent)));
        const may_t value = may_replace(may_diff(may_div(x, may_pow_si(base, 2)), x), a, b);
        if (k % BENCH_SAMPLE == 0) {
            may_builder_push(samples, value);
        }
        may_release(mark);
    }
    result = may_builder_finish(samples);
}

static void check_small(void)
{
    report_list(may_list(bench_variable_count(), point));
}

/* From the tip inwards: each link adds its length, turns about one axis, and passes to the next
 * axis. The list b holds each link's angle and length. */
static void prepare_jacobian(void)
{
    may_t end[] = {may_set_si(0), may_set_si(0), may_set_si(0)};
    may_builder_t symbols = may_builder_start(MAY_LIST);
    for (long link = 0; link < bench.workload->size; link++) {
        const may_t angle = numbered('q', link);
        const may_t length = numbered('l', link);
        may_builder_push(symbols, angle);
        may_builder_push(symbols, length);
        const may_t u = may_add(end[0], length);
        const may_t v = end[1];
        end[0] = end[2];
        end[1] = may_sub(may_mul(may_cos(angle), u), may_mul(may_sin(angle), v));
        end[2] = may_add(may_mul(may_sin(angle), u), may_mul(may_cos(angle), v));
    }
    a = may_list(3, end);
    b = may_builder_finish(symbols);
    ready();
}

static void run_jacobian(void)
{
    may_builder_t entries = may_builder_start(MAY_LIST);
    for (size_t index = 0; index < may_nops(b); index += 2) {
        const may_t column = may_diff(a, may_op(b, index));
        for (size_t row = 0; row < 3; row++) {
            may_builder_push(entries, may_op(column, row));
        }
    }
    result = may_builder_finish(entries);
}

static void check_jacobian(void)
{
    report_list(b);
}

static void prepare_det(void)
{
    may_builder_t rows = may_builder_start(MAY_LIST);
    for (long row = 0; row < bench.workload->size; row++) {
        may_builder_t entries = may_builder_start(MAY_LIST);
        for (long column = 0; column < bench.workload->size; column++) {
            char text[BENCH_TERM_TEXT];
            bench_entry(text, row, column);
            may_builder_push(entries, may_parse_str(text));
        }
        may_builder_push(rows, may_builder_finish(entries));
    }
    a = may_builder_finish(rows);
    ready();
}

static void run_det(void)
{
    result = may_det(a);
}

/* ---- Evaluators ---- */

enum {
    MOST_ARRAYS = 64
};

static may_evaluator_t evaluator;
static double *arrays[2][MOST_ARRAYS]; /* for the symbols b, and for the expressions a */

static void prepare_compile(void)
{
    prepare_jacobian();
    run_jacobian();
    a = result;
    ready();
    const size_t points = (size_t)bench.workload->degree;
    for (size_t side = 0; side < 2; side++) {
        bench_require(may_nops(side ? a : b) <= MOST_ARRAYS, "too many arrays");
        for (size_t index = 0; index < may_nops(side ? a : b); index++) {
            double *array = arrays[side][index] = malloc(points * sizeof *array);
            bench_require(array != NULL, "out of memory");
            for (size_t at = 0; at < points; at++) {
                array[at] = bench_moving_point(index, at);
            }
        }
    }
}

static void run_compile(void)
{
    may_evaluator_free(evaluator);
    evaluator = may_evaluator_new(a, b, MAY_REAL_DOUBLES);
}

static void prepare_evaluate(void)
{
    prepare_compile();
    run_compile();
}

static void run_evaluate(void)
{
    succeed(may_evaluator_run(evaluator, arrays[1], (const double *const *)arrays[0],
                              (size_t)bench.workload->degree));
}

static void check_evaluate(void)
{
    run_evaluate();
    double sum = 0;
    for (size_t index = 0; index < may_nops(a); index++) {
        for (long at = 0; at < bench.workload->degree; at++) {
            sum += arrays[1][index][at] * (double)(index + 1);
        }
    }
    bench_report_float(sum);
}

/* ---- Passes over a large sum ---- */

static void prepare_tail(void)
{
    prepare_product();
    run_product();
    a = result;
    b = x;
    ready();
}

static void run_subs(void)
{
    result = may_replace(a, x, may_set_si(bench_exact_point(0)));
}

static void prepare_add(void)
{
    prepare_tail();
    b = may_diff(a, x);
    ready();
}

static void run_add(void)
{
    result = may_add(a, b);
}

static void run_print(void)
{
    FILE *sink = fopen("/dev/null", "w");
    bench_require(sink != NULL, "cannot open /dev/null");
    succeed(may_out_string(sink, a));
    fclose(sink);
    result = a;
}

static size_t freed_terms;

static void remake(void)
{
    run_product();
    freed_terms = may_nterms(valid(may_keep(mark, result)));
}

static void prepare_free(void)
{
    prepare_product();
    remake();
}

static void check_free(void)
{
    bench_require(may_kernel_stats().live_bytes < freed_terms, "the product is still alive");
    bench_report_terms(freed_terms);
}

/* ---- Terms in bulk ---- */

static int64_t *rows, *numbers;
static size_t row_count;

static void run_to_arrays(void)
{
    succeed(may_get_terms(rows, numbers, 1, row_count, a, b));
    result = a;
}

static void fill_arrays(void)
{
    a = may_expand(may_mul(may_parse_str(bench.workload->a), may_parse_str(bench.workload->b)));
    read_variables();
    b = may_list(bench_variable_count(), point);
    row_count = may_nterms(a);
    rows = calloc(row_count, bench_variable_count() * sizeof *rows);
    numbers = calloc(row_count, sizeof *numbers);
    bench_require(rows != NULL && numbers != NULL, "out of memory");
    run_to_arrays();
}

static void prepare_to_arrays(void)
{
    fill_arrays();
    ready();
}

static void prepare_from_arrays(void)
{
    fill_arrays();
    a = NULL;
    ready();
}

static void run_from_arrays(void)
{
    result = may_from_terms(b, row_count, rows, numbers, 1);
}

static void check_arrays(void)
{
    run_from_arrays();
    check_polynomial();
}

/* ---- The scheduler and the collector ---- */

/* Replaces n by its Fibonacci number. */
static void fib(void *data)
{
    long *n = data;
    if (*n < 2) {
        return;
    }
    long left = *n - 1;
    long right = *n - 2;
    may_spawn_block_t block;
    may_mark_t own;
    may_mark(own);
    may_spawn_start(block, own);
    may_spawn(block, fib, &left);
    fib(&right);
    may_spawn_sync(block);
    *n = left + right;
}

static void run_fib(void)
{
    long n = bench.workload->size;
    fib(&n);
    result = may_set_si(n);
}

/* No two rounds of any threads build the same expression. */
static void *churn(void *data)
{
    const long first = *(const long *)data;
    const may_t symbol = may_set_str("x");
    may_mark_t round;
    may_mark(round);
    may_t kept = NULL;
    for (long k = first; k < first + bench.workload->size; k++) {
        kept = may_keep(round, may_sin(may_add(symbol, may_set_si(k))));
    }
    const may_t last = may_set_si(first + bench.workload->size - 1);
    bench_require(may_sub(may_op(valid(kept), 0), symbol) == last, "the kept value is wrong");
    return NULL;
}

static void run_churn(void)
{
    struct {
        pthread_t id;
        long first;
    } threads[64];
    const long count = bench.workload->degree;
    bench_require(count <= 64, "too many threads");
    for (long index = 0; index < count; index++) {
        threads[index].first = 1 + index * bench.workload->size;
        bench_require(pthread_create(&threads[index].id, NULL, churn, &threads[index].first) == 0,
                      "cannot start a thread");
    }
    for (long index = 0; index < count; index++) {
        pthread_join(threads[index].id, NULL);
    }
}

/* ---- Polynomial algebra ---- */

static void run_gcd(void)
{
    result = may_gcd(a, b);
}

static void prepare_factor(void)
{
    a = may_expand(may_parse_str(bench.workload->a));
    ready();
}

static void run_factor(void)
{
    result = may_factor(a);
}

static void check_factors(void)
{
    size_t count = 0;
    may_iterator_t factors;
    may_iterator_start(factors, valid(result));
    for (may_t base, exponent; may_next_factor(factors, &base, &exponent);) {
        count += may_number_p(base) ? 0 : may_nterms(base);
    }
    bench_report_terms(count);
}

static void prepare_normal(void)
{
    a = may_sum(may_parse_str(bench.workload->a), may_set_str("k"), may_set_si(1),
                may_set_si(bench.workload->size));
    ready();
}

static void run_normal(void)
{
    result = may_normal(a);
}

/* ---- Series ---- */

static void run_series(void)
{
    result = may_series(a, x, may_set_si(0), may_set_si(bench.workload->size));
}

static void check_series(void)
{
    result = may_truncate(result);
    check_value();
}

/* ---- Rules ---- */

static void prepare_rule(void)
{
    a = may_expand(may_sum(may_parse_str(bench.workload->a), may_set_str("k"), may_set_si(1),
                           may_set_si(bench.workload->size)));
    ready();
}

static void run_rule(void)
{
    char text[256];
    snprintf(text, sizeof text, "expand(rewrite(e, %s))", bench.workload->b);
    result = may_parse_with(text, "may", may_equation(may_set_str("e"), a));
}

static void check_rule(void)
{
    check_terms();
    result = may_subs(result, may_parse_str("[f(m_, n_) = m_ + 2*n_, g(m_) = m_ + 3]"));
    check_value();
}

/* ---- Scripts ---- */

static bool keep_result(may_t value, void *unused)
{
    (void)unused;
    may_unpin(result);
    return (result = may_pin(value)) != NULL;
}

static void run_script(void)
{
    const char *text = bench.workload->a;
    may_script_t script = may_script_new();
    succeed(may_script_run(script, text, strlen(text), keep_result, NULL));
    may_script_free(script);
}

static const bench_job_t jobs[] = {
    {"script", ready, run_script, reset, check_value},
    {"product", prepare_product, run_product, reset, check_polynomial},
    {"rational", prepare_product, run_product, reset, check_polynomial},
    {"spread", prepare_product, run_product, reset, check_long},
    {"long", prepare_long, run_product, reset, check_long},
    {"expand", prepare_expand, run_expand, reset, check_polynomial},
    {"diff", prepare_product, run_diff, reset, check_value},
    {"fliegner", prepare_fliegner, run_fliegner, reset, check_polynomial},
    {"bigsum", prepare_terms, run_bigsum, reset, check_sum},
    {"running", prepare_terms, run_running, reset, check_sum},
    {"small", prepare_small, run_small, reset, check_small},
    {"jacobian", prepare_jacobian, run_jacobian, reset, check_jacobian},
    {"det", prepare_det, run_det, reset, check_polynomial},
    {"compile", prepare_compile, run_compile, reset, check_evaluate},
    {"evaluate", prepare_evaluate, run_evaluate, reset, check_evaluate},
    {"rootof", prepare_rootof, run_rootof, reset, check_value},
    {"gcd", prepare_product, run_gcd, reset, check_polynomial},
    {"factor", prepare_factor, run_factor, reset, check_factors},
    {"normal", prepare_normal, run_normal, reset, check_value},
    {"series", prepare_expand, run_series, reset, check_series},
    {"rule", prepare_rule, run_rule, reset, check_rule},
    {"fib", ready, run_fib, reset, check_value},
    {"tail-diff", prepare_tail, run_diff, reset, check_polynomial},
    {"tail-subs", prepare_tail, run_subs, reset, check_polynomial},
    {"tail-add", prepare_add, run_add, reset, check_polynomial},
    {"tail-print", prepare_tail, run_print, reset, check_terms},
    {"tail-free", prepare_free, reset, remake, check_free},
    {"to-arrays", prepare_to_arrays, run_to_arrays, reset, check_arrays},
    {"from-arrays", prepare_from_arrays, run_from_arrays, reset, check_polynomial},
    {"churn", ready, run_churn, reset, NULL},
    {.name = NULL},
};

int main(int argc, char **argv)
{
    may_mark(mark);
    return bench_main(argc, argv, may_version(), jobs, set_threads);
}
