/* A long job for each kernel and each kind of loop. */
#include <stdlib.h>
#include <string.h>

#include "expr/packed/packed.h"
#include "latency.h"
#include "poly/mul/mul.h"

enum {
    ARRAY_WORDS = 1 << 25
};

static may_script_t script;
static may_t last_value;
static char *text;
static double *input, *output;

static bool keep_value(may_t value, void *data)
{
    (void)data;
    last_value = may_pin(value);
    return true;
}

static bool run_statements(const char *statements)
{
    return may_script_run(script, statements, strlen(statements), keep_value, NULL) == MAY_OK;
}

/* ---- Expressions ---- */

static bool print(may_t x, size_t size)
{
    (void)size;
    FILE *sink = fopen("/dev/null", "we");
    const bool done = sink != NULL && may_out_string(sink, x) == MAY_OK;
    return sink != NULL && fclose(sink) == 0 && done;
}

static bool parse(may_t x, size_t size)
{
    (void)x;
    (void)size;
    return may_parse_str(text) != NULL;
}

static bool build(may_t f, size_t size)
{
    may_builder_t builder = may_builder_start(may_kind(f));
    may_mark_t mark;
    may_mark(mark);
    for (size_t k = 0; k < size; k++) {
        const may_t index = may_set_ui(may_hash_mix(k, k) >> 20);
        if (may_builder_push(builder, may_call("f", 1, &index)) != MAY_OK) {
            break;
        }
        may_release(mark);
    }
    return may_builder_finish(builder) != NULL;
}

static bool nest(may_t x, size_t size)
{
    may_t nested = x;
    for (size_t level = 0; nested != NULL && level < size; level++) {
        nested = may_sin(may_add(nested, may_set_si(1)));
    }
    return may_replace(nested, x, may_set_str("y")) != NULL;
}

/* The size is a kernel. */
static bool multiply_by(may_t pair, size_t size)
{
    may_poly_t product;
    const bool done = may_poly_mul_by(&product, may_packed_poly(pair->child[0]),
                                      may_packed_poly(pair->child[1]), (may_mul_kernel_t)size);
    may_poly_clear(&product);
    return done;
}

/* The entry is in i and j. */
static may_t matrix_of(may_t entry, size_t size)
{
    may_builder_t rows = may_builder_start(MAY_LIST);
    for (size_t i = 1; i <= size; i++) {
        const may_t in_j = may_replace(entry, may_set_str("i"), may_set_ui(i));
        may_builder_t row = may_builder_start(MAY_LIST);
        for (size_t j = 1; j <= size; j++) {
            may_builder_push(row, may_replace(in_j, may_set_str("j"), may_set_ui(j)));
        }
        may_builder_push(rows, may_builder_finish(row));
    }
    return may_builder_finish(rows);
}

static bool determinant(may_t entry, size_t size)
{
    return may_det(matrix_of(entry, size)) != NULL;
}

static bool inverse(may_t entry, size_t size)
{
    return may_inverse(matrix_of(entry, size)) != NULL;
}

static bool charpoly(may_t entry, size_t size)
{
    return may_charpoly(matrix_of(entry, size), may_set_str("t")) != NULL;
}

static bool square(may_t entry, size_t size)
{
    const may_t matrix = matrix_of(entry, size);
    return may_matrix_mul(matrix, matrix) != NULL;
}

static bool evaluate(may_t x, size_t size)
{
    may_evaluator_t evaluator = may_evaluator_new(x, may_indets(x), MAY_REAL_DOUBLES);
    const double *inputs[] = {input, input, input, input};
    const bool done = may_evaluator_run(evaluator, &output, inputs, size) == MAY_OK;
    may_evaluator_free(evaluator);
    return done;
}

/* ---- Arrays ---- */

#define ARRAY_JOB(name, call)                \
    static bool name(may_t unused, size_t n) \
    {                                        \
        (void)unused;                        \
        return (call) == MAY_OK;             \
    }

#define WORDS(array) ((uint64_t *)(array))
#define COMPLEX(array) ((may_complex_t *)(array))

ARRAY_JOB(array_z, may_array_mul_z(WORDS(output), 3, WORDS(input), n, 1, WORDS(input) + n, n, 1))
ARRAY_JOB(array_wide, may_array_mul_z(WORDS(output), 2 * n + 1, WORDS(input), 2000, n,
                                      WORDS(input) + n, 2000, n))
ARRAY_JOB(array_mod,
          may_array_mul_mod(WORDS(output), WORDS(input), n, WORDS(input) + n, n, 1000003))
ARRAY_JOB(array_points, may_array_evaluate(output, input, n, input, ARRAY_WORDS / 2))
ARRAY_JOB(array_complex,
          may_array_evaluate_complex(COMPLEX(output), COMPLEX(input), n, COMPLEX(input), 100000))
ARRAY_JOB(array_many, may_array_evaluate_many(output, input, n, n, input, n))
ARRAY_JOB(array_matrix, may_array_matrix_mul(output, input, input, n, n, n))
ARRAY_JOB(array_fft, may_array_fft(COMPLEX(output), COMPLEX(input), n, ARRAY_WORDS / 2 / n))
ARRAY_JOB(array_filter,
          may_array_convolve(output, ARRAY_WORDS, input, ARRAY_WORDS, input, n, 0, MAY_EDGE_ZERO))
ARRAY_JOB(array_roots, may_array_roots(COMPLEX(output), NULL, NULL, COMPLEX(input), n, 0))

#define FATEMAN(n) "f = expand((1+x+y+z+t)^" #n "); g = f + 1; [f, g]"
#define PEARCE(n)                                                                            \
    "f = expand((1+x+y+2*z^2+3*t^3+5*u^5)^" #n "); g = expand((1+u+t+2*z^2+3*y^3+5*x^5)^" #n \
    "); [f, g]"
#define LONG(n) "f = expand((17+x)^" #n "); g = expand((42+x)^" #n "); [f, g]"
#define HUGE_PAIR(n) "a = 3^" #n " + 2; b = 5^" #n " + 2; 0"
#define BIG "p = expand((1+x+y+z+t+u+v)^30); p"
#define CALLS "s = sum(k*f(k*x), k, 1, 400000); s"
#define GENERAL "p = expand(sum(f(k), k, 1, 1100)^2); p"

const latency_job_t latency_jobs[] = {
    {"mul-heap", PEARCE(16), NULL, multiply_by, MAY_MUL_HEAP},
    {"mul-hash", PEARCE(16), NULL, multiply_by, MAY_MUL_HASH},
    {"mul-array", PEARCE(18), NULL, multiply_by, MAY_MUL_ARRAY},
    {"mul-array-dense", FATEMAN(26), NULL, multiply_by, MAY_MUL_ARRAY},
    {"mul-heap-long", LONG(20000), NULL, multiply_by, MAY_MUL_HEAP},
    {"mul-hash-long", LONG(20000), NULL, multiply_by, MAY_MUL_HASH},
    {"mul-karatsuba", LONG(10000), NULL, multiply_by, MAY_MUL_KARATSUBA},
    {"mul-kronecker", LONG(6000), NULL, multiply_by, MAY_MUL_KRONECKER},
    {"mul-kronecker-many", FATEMAN(30), NULL, multiply_by, MAY_MUL_KRONECKER},
    {"mul-simplex", FATEMAN(60), NULL, multiply_by, MAY_MUL_SIMPLEX},
    {"mul-huge-numbers", "c = 3^(10^6); f = expand(c*(1+x+y^3+z^7)^5); 0",
     .statements = "expand(f*(f+x))"},
    {"mul-by-term", BIG, .statements = "expand(p*3^200*w); expand(p*(w + 7^300))"},
    {"mul-floats", "f = expand((1.5+x+y+z+t)^25); 0", .statements = "expand(f*(f+1))"},
    {"mul-complex", "f = expand((1+I+x+y+I*z+t)^25); 0", .statements = "expand(f*(f+1))"},
    {"mul-radicals", "", .statements = "expand((1+sqrt(x)+sqrt(2)+2^(1/3)*y+z)^70)"},
    {"mul-general", "s = sum(f(k), k, 1, 3000); 0", .statements = "expand(s*(s+1))"},
    {"mul-modular", "", .statements = "smod((1+x+y+z+t)^120, 1000003)"},
    {"pow-multinomial", "", .statements = "expand((a+b+c+d+e+f)^70)"},
    {"pow-binomial", "", .statements = "expand((3+x)^80000)"},
    {"pow-recurrence", "", .statements = "expand((1+x+3*x^2+x^5)^15000)"},
    {"pow-sparse", "", .statements = "expand((1+x+y+x*y+z^2+x*z+t)^60)"},
    {"pow-kernels", "", .statements = "expand((x^sin(x)+y^cos(y)-z^(x+y))^2000)"},
    {"rootof-power", "r = ROOTOF(200, 3*x^77-x^3+2*x-5, x)",
     .statements = "expand((1+r+r^5)^1000000)"},
    {"rootof-mixed", "r = ROOTOF(12, x^5+x-1, x)", .statements = "expand((1+x+y+r)^150)"},
    {"rootof-inverse", "r = ROOTOF(1500, x^77+x-3, x)", .statements = "1/(1+r+3*r^700)"},
    {"rootof-index", "", .statements = "evalf(ROOTOF(1000, x^77+x-3, x, 5))"},
    {"add", BIG "; q = diff(p, x)/7; 0", .statements = "p + q; p - 3*q + w"},
    {"diff", BIG, .statements = "diff(p, x, 12)"},
    {"subs-number", BIG, .statements = "subs(p, [x = 3/7, y = 11]); subs(p, x = 10^90)"},
    {"subs-sum", BIG, .statements = "expand(subs(p, x, y + w + 1))"},
    {"subs-swap", BIG, .statements = "subs(p, [x = v, v = a]); subs(p, t = sin(t))"},
    {"subs-float", BIG, .statements = "subs(p, x, 1.5)"},
    {"collect", BIG, .statements = "collect(p, y); coeff(p, z, 2); degree(p, u); indets(p)"},
    {"evalf-terms", BIG, .statements = "evalf(p)"},
    {"print", BIG, .run = print},
    {"print-calls", CALLS, .run = print},
    {"print-tree", "g(x) = sin(x)+cos(x); h(x) = g(g(g(g(g(x))))); h(h(h(h(h(h(x))))))",
     .run = print},
    {"print-long", LONG(20000), .run = print},
    {"parse", "expand((1+x+y+z+t+u+v)^26)", .run = parse},
    {"parse-calls", CALLS, .run = parse},
    {"build-sum", "x + y", NULL, build, 2000000},
    {"build-product", "x*y", NULL, build, 1000000},
    {"nest", "x", NULL, nest, 1000000},
    {"calls-diff", CALLS, .statements = "diff(s, x)"},
    {"calls-subs", CALLS, .statements = "subs(s, x, y + 1); indets(s)"},
    {"calls-simplify", CALLS, .statements = "simplify(s)"},
    {"calls-rewrite", CALLS, .statements = "rewrite(s, f(a_), g(a_))"},
    {"calls-add", GENERAL, .statements = "p + 3*p + x; expand(p*x); collect(p, f(1))"},
    {"range-small", "", .statements = "sum(mod(k, 7), k, 1, 10^9)"},
    {"range-rational", "", .statements = "sum(mod(k, 7)/(k^2 + 1), k, 1, 30000)"},
    {"range-product", "", .statements = "product(x + k, k, 1, 10^7)"},
    {"diff-order", "", .statements = "diff(exp(x^2)*tan(x), x, 1000)"},
    {"match", "s = sum(f(k), k, 1, 40); 0",
     .statements = "match(s, f(a_)+f(b_)+f(c_)+f(d_)+f(e_)+g(u_)+r_)"},
    {"texpand", "", .statements = "texpand(sin(40*a + 40*b + 40*c + 40*d))"},
    {"tcollect", "", .statements = "tcollect((sin(a) + cos(b) + sin(c))^24)"},
    {"normal", "s = sum(1/(x + k*y + z^k), k, 1, 40); 0", .statements = "normal(s)"},
    {"partfrac", "", .statements = "partfrac(1/product(x^2 + k, k, 1, 200), x)"},
    {"quo", "f = expand((1+x+y)^200); 0", .statements = "quo(f, x^7*y + x + 3, x)"},
    {"divexact", "f = expand((1+x+y+z+t)^40); g = expand((1+x+y+z+t)^20); 0",
     .statements = "divexact(f, g)"},
    {"gcd-field", "f = expand((x+sqrt(2)*y+1)^25); 0",
     .statements = "gcd(f*(x+y)^20, f*(x-sqrt(2))^20)"},
    {"gcdex", "", .statements = "gcdex((x+a)^25 + b, (x+b)^24 + a, x)"},
    {"resultant", "", .statements = "resultant((x+a)^14 + b*x + c, (x+b)^13 + a*c, x)"},
    {"zero-test", "", .statements = "iszero(product(sin(k)^2 + cos(k)^2, k, 1, 300) - 1)"},
    {"det-symbols", "f(i, j)", NULL, determinant, 11},
    {"det-polynomials", "x^mod(i*j, 5) + y*mod(i^2 + j^3, 7) + z*mod(i + j^2, 3)", NULL,
     determinant, 24},
    {"det-fractions", "1/(x + i + j^2*y)", NULL, determinant, 12},
    {"det-radicals", "sqrt(mod(i^2*j + j^3, 13))", NULL, determinant, 40},
    {"inverse", "x^mod(i*j, 5) + y*mod(i^j, 31)", NULL, inverse, 20},
    {"charpoly", "x*mod(i^2*j + j^3, 31) + y", NULL, charpoly, 40},
    {"matrix-product", "x*i + f(j)", NULL, square, 150},
    {"matrix-power", "", .statements = "expand([[x, y, 1], [z, 1, x], [1, t, y]]^80)"},
    {"solve", "", .statements = "solve(sin(x)^60 + cos(x)^59 = 1/3, x)"},
    {"nroots", "", .statements = "nroots(x^3000 + x^77 - 3*x + 1)"},
    {"nroots-digits", "", .statements = "nroots(x^100 - 3*x + 1, x, 30000)"},
    {"nroots-clusters", "p = expand(product(x - k, k, 1, 600)); 0", .statements = "nroots(p)"},
    {"evalf-sum", "s = sum(sin(k), k, 1, 30000); 0", .statements = "evalf(s, 3000)"},
    {"ifactor", "", .statements = "ifactor((2^127 - 1)*(2^107 - 1))"},
    {"isprime", "", .statements = "isprime(2^9689 - 1)"},
    {"radical", "", .statements = "sqrt(3^(10^6) + 2)"},
    {"long-factorial", "", .statements = "(3*10^7)!"},
    {"long-binomial", "", .statements = "binomial(10^8, 4*10^7)"},
    {"long-power", "", .statements = "3^(2*10^8)"},
    {"long-fibonacci", "", .statements = "fibonacci(4*10^8)"},
    {"long-product", HUGE_PAIR(50000000), .statements = "a*b; a*a"},
    {"long-gcd", HUGE_PAIR(10000000), .statements = "gcd(a, b)"},
    {"long-fraction", HUGE_PAIR(10000000), .statements = "a/b"},
    {"long-mod", HUGE_PAIR(10000000), .statements = "mod(b, a)"},
    {"long-isqrt", HUGE_PAIR(50000000), .statements = "isqrt(b)"},
    {"long-digits", HUGE_PAIR(10000000), .statements = "digits(b, 10^1000)"},
    {"long-radical", "a = 12^(10^7); 0", .statements = "sqrt(a)"},
    {"long-powermod", HUGE_PAIR(12000), .statements = "powermod(2, a, b)"},
    {"long-print", "3^(5*10^7)", .run = print},
    {"long-parse", "3^(2*10^7)", .run = parse},
    {"long-proof", "", .statements = "isprime(2^2000 + 841)"},
    {"long-ifactor", "", .statements = "ifactor((2^89 - 1)*(2^107 - 1))"},
    {"long-bernoulli", "", .statements = "bernoulli(10^5)"},
    {"long-partitions", "", .statements = "npartitions(10^11)"},
    {"long-pi", "", .statements = "evalf(pi, 10^7)"},
    {"long-gamma", "", .statements = "evalf(gamma(sqrt(2)), 10^5)"},
    {"long-elementary", "", .statements = "evalf(exp(sqrt(2))*log(3) + sin(1/7)^pi, 10^6)"},
    {"long-zeta", "", .statements = "evalf(zetaderiv(3, 1/2 + 10^6*I))"},
    {"long-interval", "", .statements = "evalr(sin(1) + erf(1/3), 10^6)"},
    {"long-float", "a = evalf(1/3, 10^6); 0", .statements = "exp(a)/a"},
    {"long-float-print", "evalf(1/3, 3*10^6)", .run = print},
    {"long-factor", "f = expand((x^400 + 3*x^7 - 5)*(x^1500 - 7*x^11 + x + 2)); 0",
     .statements = "factor(f)"},
    {"long-factor-modular", "", .statements = "factor(x^8000 + 3*x + 1, modulus = 1000003)"},
    {"long-det-entries", "mod(i^2*j + j^3, 1009)^30000 + i", NULL, determinant, 12},
    {"long-det-floats", "sin(0.5*i*j^2) + I/(i + j)", NULL, determinant, 300},
    {"long-det", "mod(i^2*j + j^3, 1009)^40 + 1/(i + j)", NULL, determinant, 150},
    {"long-inverse", "mod(i^2*j + j^3, 1009)^4 + 1/(i + j)", NULL, inverse, 150},
    {"long-charpoly", "mod(i^2*j + j^3, 1009)^4 + 1/(i + j)", NULL, charpoly, 150},
    {"series", "", .statements = "series(exp(tan(x) + a*sin(x))/(1 - x), x, 0, 400)"},
    {"series-numbers", "", .statements = "series(exp(sin(tan(x))), x, 0, 3000)"},
    {"limit", "", .statements = "limit((sin(tan(x))^60 - tan(sin(x))^60)/x^66, x, 0)"},
    {"integrate", "", .statements = "integrate(x^40*exp(x)*sin(x)^30, x)"},
    {"integrate-rational", "", .statements = "integrate(1/(x^3 + a*x + 1)^30, x)"},
    {"latex", BIG, .statements = "latex(p)"},
    {"ccode", "p = expand((1+x+y+z+t)^45); 0", .statements = "ccode(p)"},
    {"evaluator", "expand((1+x+y+z+t)^20)", NULL, evaluate, ARRAY_WORDS},
    {"evaluator-calls", "sum(sin(k*x)^y, k, 1, 20000)", NULL, evaluate, ARRAY_WORDS},
    {"array-z", "", NULL, array_z, 1 << 22},
    {"array-wide", "", NULL, array_wide, 2000},
    {"array-mod", "", NULL, array_mod, 1 << 24},
    {"array-points", "", NULL, array_points, 1 << 16},
    {"array-degree", "", NULL, array_points, ARRAY_WORDS},
    {"array-complex", "", NULL, array_complex, 1 << 22},
    {"array-many", "", NULL, array_many, 5000},
    {"array-matrix", "", NULL, array_matrix, 5000},
    {"array-fft", "", NULL, array_fft, 1 << 24},
    {"array-fft-batch", "", NULL, array_fft, 1 << 8},
    {"array-filter", "", NULL, array_filter, 1 << 22},
    {"array-roots", "", NULL, array_roots, 200000},
    {.name = NULL}};

bool latency_prepare(const latency_job_t *job)
{
    script = may_script_new();
    if (!run_statements(job->setup)) {
        return false;
    }
    if (job->run == parse) {
        text = may_get_string(last_value);
    }
    if (job->run != NULL && (*job->setup == '\0' || job->run == evaluate)) {
        input = malloc(2 * sizeof *input * ARRAY_WORDS);
        output = input + ARRAY_WORDS;
        for (size_t i = 0; input != NULL && i < 2 * (size_t)ARRAY_WORDS; i++) {
            input[i] = (double)(may_hash_mix(0, i) >> 11) / 0x1p53 + 0.01;
        }
    }
    return true;
}

bool latency_run(const latency_job_t *job)
{
    may_mark_t mark;
    may_mark(mark);
    const may_t value = last_value;
    const bool done =
        job->run != NULL ? job->run(value, job->size) : run_statements(job->statements);
    may_release(mark);
    return done;
}
