/* Times the dense kernels on full operands, up to larger sizes than sweep.c does.
 *
 *   dense table ISA    time and estimate of each kernel over a sweep of operands
 *   dense samples ISA  the same as input for fit.c
 *   dense one ISA THREADS FORM VARIABLES DEGREE DEGREE BITS
 *
 * ISA is portable, avx2 or ifma. FORM is simplex or box. A second degree of 0 makes a square. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "poly/dense/dense.h"
#include "poly/dense/dense_grid.h"
#include "poly/mul/mul.h"
#include "sample.h"

enum {
    MOST_VARIABLES = 16,
    MOST_HEAP_PAIRS = 10000 /* up to which a single case is also timed through the heap */
};
static const double LONGEST_SAMPLE = 4e7; /* nanoseconds, by the estimate */
static const double LEAST_TIMING = 2e6;
static const double WORST_RIVAL = 6; /* times the best kernel; slower ones are not timed */

static const struct {
    const char *name;
    may_dense_kernel_t *multiply;
    double (*cost)(const may_product_shape_t *shape);
} kernels[] = {{"karatsuba", may_poly_mul_karatsuba_shaped, may_poly_karatsuba_cost},
               {"kronecker", may_poly_mul_kronecker_shaped, may_poly_kronecker_cost},
               {"simplex", may_poly_mul_simplex_shaped, may_poly_simplex_cost}};

typedef struct {
    bool box;
    uint32_t variables;
    uint64_t degrees[2];
    uint64_t bits;
} case_t;

static void require(bool condition)
{
    if (!condition) {
        fprintf(stderr, "dense: %s\n", may_error_message());
        exit(EXIT_FAILURE);
    }
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e9 * (double)time.tv_sec + (double)time.tv_nsec;
}

static void make_operand(may_poly_t *out, const case_t *sizes, uint64_t degree,
                         gmp_randstate_t random)
{
    uint64_t exponents[MOST_VARIABLES] = {0};
    uint64_t monomial[MOST_VARIABLES + 1];
    uint64_t total = 0;
    mpz_t coefficient;
    mpz_init(coefficient);
    may_poly_init(out, sizes->variables, sizes->box ? degree * sizes->variables : degree);
    for (uint32_t v = 0; v < sizes->variables;) {
        mpz_urandomb(coefficient, random, sizes->bits);
        mpz_setbit(coefficient, sizes->bits - 1);
        mpz_mul_si(coefficient, coefficient, gmp_urandomb_ui(random, 1) ? 1 : -1);
        may_layout_pack(out->layout, monomial, exponents);
        require(may_poly_push(out, monomial, coefficient));
        for (v = 0; v < sizes->variables && (sizes->box ? exponents[v] : total) == degree; v++) {
            total -= exponents[v];
            exponents[v] = 0;
        }
        if (v < sizes->variables) {
            exponents[v]++;
            total++;
        }
    }
    require(may_poly_normalise(out));
    mpz_clear(coefficient);
}

static bool multiply_by_heap(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                             const may_product_shape_t *shape)
{
    (void)shape;
    return may_poly_mul_by(out, a, b, MAY_MUL_HEAP);
}

/* The least of at least three times. */
static double time_kernel(may_dense_kernel_t *kernel, const may_poly_t *operands,
                          const may_product_shape_t *shape)
{
    double best = INFINITY;
    const double begin = now();
    for (int round = 0; round < 3 || now() - begin < LEAST_TIMING; round++) {
        may_poly_t result;
        const double start = now();
        require(kernel(&result, &operands[0], &operands[1], shape));
        best = fmin(best, now() - start);
        may_poly_clear(&result);
    }
    return best;
}

static double estimate_of(size_t kernel, const void *shape)
{
    return kernels[kernel].cost(shape);
}

/* Times the kernels whose estimates are within the limit, and says whether there was one. */
static bool run_case(const case_t *sizes, double limit, bool printing)
{
    gmp_randstate_t random;
    gmp_randinit_lc_2exp_size(random, 128);
    may_poly_t operands[2];
    make_operand(&operands[0], sizes, sizes->degrees[0], random);
    if (sizes->degrees[1] == 0) {
        require(may_poly_copy(&operands[1], &operands[0]));
    } else {
        make_operand(&operands[1], sizes, sizes->degrees[1], random);
    }
    may_product_shape_t shape;
    require(may_product_shape_init(&shape, &operands[0], &operands[1]));
    if (!printing) {
        bench_print_rivals();
    }
    double least = INFINITY;
    for (size_t kernel = 0; kernel < MAY_COUNT(kernels); kernel++) {
        least = fmin(least, kernels[kernel].cost(&shape));
    }
    for (size_t kernel = 0; kernel < MAY_COUNT(kernels); kernel++) {
        const double estimate = kernels[kernel].cost(&shape);
        if (!(estimate < fmin(limit, WORST_RIVAL * least))) {
            continue;
        }
        const double time = time_kernel(kernels[kernel].multiply, operands, &shape);
        if (!printing) {
            bench_print_sample(time, estimate_of, kernel, &shape);
        } else {
            printf("%-7s %2u %7lu %7lu %7lu bits  %-9s %12.1f us, estimate %.2f times that\n",
                   sizes->box ? "box" : "simplex", sizes->variables, sizes->degrees[0],
                   sizes->degrees[1], sizes->bits, kernels[kernel].name, time / 1e3,
                   estimate / time);
        }
    }
    if (isinf(limit) && operands[0].length * operands[1].length <= MOST_HEAP_PAIRS) {
        printf("%-38s  %-9s %12.1f us\n", "", "heap",
               time_kernel(multiply_by_heap, operands, &shape) / 1e3);
    }
    may_product_shape_clear(&shape);
    may_poly_clear(&operands[0]);
    may_poly_clear(&operands[1]);
    gmp_randclear(random);
    return least < limit;
}

/* Each series grows about fourfold in terms until it is too slow. Products of equal degrees,
 * squares and unbalanced products take turns. */
static void sweep(bool printing)
{
    static const case_t forms[] = {{false, 1, {0}, 0}, {false, 2, {0}, 0}, {true, 2, {0}, 0},
                                   {false, 3, {0}, 0}, {true, 3, {0}, 0},  {false, 4, {0}, 0},
                                   {false, 6, {0}, 0}, {false, 10, {0}, 0}};
    static const uint64_t sizes[] = {10, 60, 200, 1000, 4000, 20000};
    size_t turn = 0;
    for (size_t index = 0; index < MAY_COUNT(forms) * MAY_COUNT(sizes); index++) {
        case_t next = forms[index / MAY_COUNT(sizes)];
        next.bits = sizes[index % MAY_COUNT(sizes)];
        uint64_t degree = 2;
        do {
            const uint64_t seconds[] = {degree, 0, degree, degree / 8 + 1};
            next.degrees[0] = degree;
            next.degrees[1] = seconds[turn++ % MAY_COUNT(seconds)];
            degree = (uint64_t)((double)degree * pow(4, 1.0 / next.variables)) + 1;
        } while (run_case(&next, LONGEST_SAMPLE, printing));
    }
}

static bool run_one(char **words)
{
    const case_t sizes = {strcmp(words[1], "box") == 0,
                          (uint32_t)strtoul(words[2], NULL, 10),
                          {strtoul(words[3], NULL, 10), strtoul(words[4], NULL, 10)},
                          strtoul(words[5], NULL, 10)};
    require(may_kernel_worker((int)strtol(words[0], NULL, 10), 0) != 0);
    return sizes.variables > 0 && sizes.variables <= MOST_VARIABLES && sizes.bits > 0 &&
           run_case(&sizes, INFINITY, true);
}

static bool run(int count, char **words)
{
    require(may_kernel_worker(1, 0) != 0);
    if (count == 8 && strcmp(words[0], "one") == 0) {
        return bench_choose_isa(words[1]) && run_one(words + 2);
    }
    const bool table = count == 2 && strcmp(words[0], "table") == 0;
    if (count != 2 || !(table || strcmp(words[0], "samples") == 0) || !bench_choose_isa(words[1])) {
        return false;
    }
    sweep(table);
    return true;
}

int main(int argc, char **argv)
{
    const bool understood = run(argc - 1, argv + 1);
    if (!understood) {
        fputs("usage: dense table|samples ISA\n"
              "       dense one ISA THREADS simplex|box VARIABLES DEGREE DEGREE BITS\n",
              stderr);
    }
    may_kernel_end();
    return understood ? EXIT_SUCCESS : EXIT_FAILURE;
}
