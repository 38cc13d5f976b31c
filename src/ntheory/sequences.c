/* The numbers of Fibonacci, Bernoulli and Stirling, and those of partitions, by GMP, FLINT and Arb.
 * The limits keep each call to seconds. */
#include <math.h>
#include <stdlib.h>

#include "expr/function/function.h"
#include "ntheory/ntheory.h"

#include <flint/arith.h>

#include MAY_ARB(partitions.h)

#define MOST_PARTITIONED INT64_C(100000000000)

enum {
    HIGHEST_FIBONACCI = 1000000000,
    HIGHEST_BERNOULLI = 100000,
    HIGHEST_DEGREE = 10000, /* of a Bernoulli polynomial */
    HIGHEST_STIRLING = 10000
};

may_t may_fibonacci(may_t n)
{
    int64_t index = 0;
    if (!may_ntheory_read(&index, n, MAY_ANY_INTEGER, HIGHEST_FIBONACCI,
                          "the argument of fibonacci") ||
        !may_check_scratch((double)labs(index))) {
        return NULL;
    }
    mpz_t value;
    mpz_init(value);
    const bool made =
        may_long_of_word(mpz_fib_ui, value, (unsigned long)labs(index), (double)labs(index));
    if (index < 0 && index % 2 == 0) {
        mpz_neg(value, value);
    }
    return may_take_mpz(value, made);
}

may_t may_bernoulli(may_t n)
{
    int64_t index = 0;
    if (!may_ntheory_read(&index, n, 0, HIGHEST_BERNOULLI, "the index of bernoulli")) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, may_bernoulli_number(index));
}

typedef struct {
    fmpq_poly_t polynomial;
    may_t x;
} bernoulli_t;

static may_t bernoulli_term(may_t *number, size_t index, void *data)
{
    const bernoulli_t *job = data;
    *number = may_number_div(may_from_fmpz(job->polynomial->coeffs + index),
                             may_from_fmpz(job->polynomial->den));
    if (*number == NULL || *number == MAY_ZERO) {
        return *number;
    }
    return may_pow(job->x, MAY_SMALL(index));
}

static void run_bernoulli_polynomial(const may_argument_t *x)
{
    arith_bernoulli_polynomial(x[0].value, (ulong) * (int64_t *)x[1].value);
}

may_t may_bernoulli_polynomial(may_t n, may_t x)
{
    int64_t degree = 0;
    if (!may_ntheory_read(&degree, n, 0, HIGHEST_DEGREE, "the degree of a Bernoulli polynomial") ||
        !may_check_finite(x)) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    /* The terms cancel, so a float is rounded only at the end. */
    mpfr_prec_t precision = 0;
    bernoulli_t job = {.x =
                           may_is_number(x) ? may_without_floats(x, MAY_AS_STORED, &precision) : x};
    may_use_caches();
    fmpq_poly_init(job.polynomial);
    const double square = (double)degree * (double)degree;
    const may_estimate_t cost = {100 * square, square};
    may_t value = NULL;
    if (MAY_LONG_CALL(run_bernoulli_polynomial, cost, MAY_OUT(fmpq_poly, job.polynomial),
                      MAY_IN_PLAIN(degree))) {
        value = may_fold_operands((size_t)degree + 1, MAY_TERM_GRAIN, false, bernoulli_term, &job);
    }
    fmpq_poly_clear(job.polynomial);
    return may_keep(mark, value == NULL || precision == 0
                              ? value
                              : may_complex(may_to_float(may_real_part(value), precision),
                                            may_imaginary_part(value)));
}

static void run_stirling(const may_argument_t *x)
{
    const bool *first_kind = x[1].value;
    const ulong *indexes = x[2].value;
    (*first_kind ? arith_stirling_number_1 : arith_stirling_number_2)(x[0].value, indexes[0],
                                                                      indexes[1]);
}

static may_t stirling(bool first_kind, may_t n, may_t k)
{
    int64_t size = 0;
    if (!may_ntheory_read(&size, n, 0, HIGHEST_STIRLING,
                          "the first argument of a Stirling number") ||
        !may_ntheory_check(k, 0, "the second argument of a Stirling number")) {
        return NULL;
    }
    if (may_number_compare(k, n) > 0) {
        return MAY_ZERO;
    }
    may_use_caches();
    fmpz_t value;
    fmpz_init(value);
    const ulong indexes[] = {(ulong)size, (ulong)may_small_value(k)};
    const double square = (double)size * (double)size;
    const may_estimate_t cost = {50 * square, square};
    return may_ntheory_take_fmpz(value,
                                 MAY_LONG_CALL(run_stirling, cost, MAY_OUT(fmpz, value),
                                               MAY_IN_PLAIN(first_kind), MAY_IN_PLAIN(indexes)));
}

may_t may_stirling1(may_t n, may_t k)
{
    return stirling(true, n, k);
}

may_t may_stirling2(may_t n, may_t k)
{
    return stirling(false, n, k);
}

static void run_partitions(const may_argument_t *x)
{
    partitions_fmpz_ui(x[0].value, (ulong) * (int64_t *)x[1].value);
}

may_t may_npartitions(may_t n)
{
    int64_t size = 0;
    if (may_integer_p(n) && may_number_sign(n) < 0) {
        return MAY_ZERO;
    }
    if (!may_ntheory_read(&size, n, MAY_ANY_INTEGER, MOST_PARTITIONED,
                          "the argument of npartitions")) {
        return NULL;
    }
    may_use_caches();
    fmpz_t value;
    fmpz_init(value);
    const double limbs = sqrt((double)size) / 16;
    const may_estimate_t cost = {50000 * limbs, 256 * limbs};
    return may_ntheory_take_fmpz(
        value, MAY_LONG_CALL(run_partitions, cost, MAY_OUT(fmpz, value), MAY_IN_PLAIN(size)));
}
