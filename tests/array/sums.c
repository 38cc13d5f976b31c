/* Evaluation, matrix products and convolution on every target, against MPFR and within the bounds
 * of doc/devices.md. */
#include <math.h>
#include <stdlib.h>

#include "array/support.h"

enum {
    PRECISION = 200
};
static const double UNIT = 0x1p-53;

typedef struct {
    double *left;
    double *right;
    size_t rows;
    size_t depth;
    size_t columns;
} operands_t;

static void expect_near(double value, mpfr_ptr exact, double bound)
{
    mpfr_sub_d(exact, exact, value, MPFR_RNDN);
    const double error = fabs(mpfr_get_d(exact, MPFR_RNDN));
    if (!(error <= bound)) {
        ck_abort_msg("%g is off by %g, more than %g", value, error, bound);
    }
}

static void add_product(mpfr_ptr sum, double a, double b)
{
    MPFR_DECL_INIT(product, PRECISION);
    mpfr_set_d(product, a, MPFR_RNDN);
    mpfr_mul_d(product, product, b, MPFR_RNDN);
    mpfr_add(sum, sum, product, MPFR_RNDN);
}

/* Goes through about 150 of the indices, both ends among them. */
static size_t next_sample(size_t index, size_t count)
{
    return index + 1 == count ? count : MAY_MIN(index + 1 + count / 150, count - 1);
}

static void check_value(double value, const double *coefficients, size_t length, double point,
                        double units)
{
    MPFR_DECL_INIT(exact, PRECISION);
    mpfr_set_zero(exact, 1);
    double terms = 0;
    for (size_t k = length; k-- > 0;) {
        mpfr_mul_d(exact, exact, point, MPFR_RNDN);
        mpfr_add_d(exact, exact, coefficients[k], MPFR_RNDN);
        terms = terms * fabs(point) + fabs(coefficients[k]);
    }
    expect_near(value, exact, units * (double)length * UNIT * terms);
}

static const size_t shapes[][3] = {{1, 1, 1},     {3, 2, 97},     {7, 601, 5},   {130, 9, 65},
                                   {2, 37, 1201}, {201, 43, 199}, {5, 1100, 530}};

static operands_t random_operands(const size_t *shape, uint64_t seed)
{
    return (operands_t){test_random_doubles(&seed, 2 * shape[0] * shape[1]),
                        test_random_doubles(&seed, 2 * shape[1] * shape[2]), shape[0], shape[1],
                        shape[2]};
}

static void free_all(operands_t operands, void *out)
{
    free(operands.left);
    free(operands.right);
    free(out);
}

static may_status_t evaluate(void *out, const void *data)
{
    const operands_t *x = data;
    return may_array_evaluate(out, x->left, x->depth, x->right, x->columns);
}

static may_status_t evaluate_complex(void *out, const void *data)
{
    const operands_t *x = data;
    return may_array_evaluate_complex(out, (may_complex_t *)x->left, x->depth,
                                      (may_complex_t *)x->right, x->columns);
}

static void check_complex_value(const double *value, const operands_t *x, const double *point)
{
    MPFR_DECL_INIT(real, PRECISION);
    MPFR_DECL_INIT(imag, PRECISION);
    MPFR_DECL_INIT(cross, PRECISION);
    MPFR_DECL_INIT(z_real, 53);
    MPFR_DECL_INIT(z_imag, 53);
    mpfr_set_zero(real, 1);
    mpfr_set_zero(imag, 1);
    mpfr_set_d(z_real, point[0], MPFR_RNDN);
    mpfr_set_d(z_imag, point[1], MPFR_RNDN);
    double terms = 0;
    for (size_t k = x->depth; k-- > 0;) {
        mpfr_fmma(cross, real, z_imag, imag, z_real, MPFR_RNDN);
        mpfr_fmms(real, real, z_real, imag, z_imag, MPFR_RNDN);
        mpfr_add_d(real, real, x->left[2 * k], MPFR_RNDN);
        mpfr_add_d(imag, cross, x->left[2 * k + 1], MPFR_RNDN);
        terms = terms * hypot(point[0], point[1]) + hypot(x->left[2 * k], x->left[2 * k + 1]);
    }
    mpfr_sub_d(real, real, value[0], MPFR_RNDN);
    mpfr_sub_d(imag, imag, value[1], MPFR_RNDN);
    mpfr_hypot(cross, real, imag, MPFR_RNDN);
    expect_near(0, cross, 2 * (double)x->depth * UNIT * terms);
}

static void check_evaluation(operands_t x)
{
    double *values = test_everywhere(evaluate, &x, 8 * x.columns, MAY_LEAST_ROOM);
    for (size_t i = 0; i < x.columns; i = next_sample(i, x.columns)) {
        check_value(values[i], x.left, x.depth, x.right[i], 1);
    }
    free(values);
    values = test_everywhere(evaluate_complex, &x, 16 * x.columns, MAY_LEAST_ROOM);
    for (size_t i = 0; i < x.columns; i = next_sample(i, x.columns)) {
        check_complex_value(values + 2 * i, &x, x.right + 2 * i);
    }
    free_all(x, values);
}

START_TEST(polynomials_at_real_and_complex_points)
{
    for (size_t i = 0; i < MAY_COUNT(shapes); i++) {
        check_evaluation(random_operands(shapes[i], i));
    }
}
END_TEST

static may_status_t multiply(void *out, const void *data)
{
    const operands_t *x = data;
    return may_array_matrix_mul(out, x->left, x->right, x->rows, x->depth, x->columns);
}

static may_status_t evaluate_many(void *out, const void *data)
{
    const operands_t *x = data;
    return may_array_evaluate_many(out, x->left, x->rows, x->depth, x->right, x->columns);
}

static void check_products(operands_t x)
{
    const size_t count = x.rows * x.columns;
    const size_t room = count * x.depth < 100000 ? MAY_LEAST_ROOM : 8 * MAY_LEAST_ROOM;
    double *out = test_everywhere(multiply, &x, 8 * count, room);
    for (size_t i = 0; i < count; i = next_sample(i, count)) {
        MPFR_DECL_INIT(exact, PRECISION);
        mpfr_set_zero(exact, 1);
        double terms = 0;
        for (size_t k = 0; k < x.depth; k++) {
            const double a = x.left[i / x.columns * x.depth + k];
            const double b = x.right[k * x.columns + i % x.columns];
            add_product(exact, a, b);
            terms += fabs(a * b);
        }
        expect_near(out[i], exact, (double)x.depth * UNIT * terms);
    }
    free(out);
    out = test_everywhere(evaluate_many, &x, 8 * count, room);
    for (size_t i = 0; i < count; i = next_sample(i, count)) {
        check_value(out[i], x.left + i / x.columns * x.depth, x.depth, x.right[i % x.columns], 2);
    }
    free_all(x, out);
}

START_TEST(matrix_products_and_many_polynomials)
{
    for (size_t i = 0; i < MAY_COUNT(shapes); i++) {
        check_products(random_operands(shapes[i], i));
    }

    /* The powers of the last two points overflow, and the values do not. */
    static double padded[2][400] = {{1, 2, 3}, {0, 0, 0, 1}};
    const operands_t x = {padded[0], (double[]){0.5, 10, -1e100}, 2, 400, 3};
    double *values = test_everywhere(evaluate_many, &x, 6 * sizeof(double), MAY_LEAST_ROOM);
    for (size_t i = 0; i < 6; i++) {
        check_value(values[i], padded[i / 3], 4, x.right[i % 3], 2);
    }
    free(values);
}
END_TEST

typedef struct {
    size_t count;
    size_t length;
    size_t taps;
    size_t behind;
    may_edge_t edge;
    double *signal;
    double *filter;
} convolution_t;

static may_status_t convolve(void *out, const void *data)
{
    const convolution_t *x = data;
    return may_array_convolve(out, x->count, x->signal, x->length, x->filter, x->taps, x->behind,
                              x->edge);
}

static double sample_at(const convolution_t *x, size_t ahead)
{
    if (ahead >= x->behind && ahead - x->behind < x->length) {
        return x->signal[ahead - x->behind];
    }
    return x->edge == MAY_EDGE_ZERO ? 0 : x->signal[ahead < x->behind ? 0 : x->length - 1];
}

static void check_convolution(const convolution_t *x)
{
    const double taps = (double)x->taps;
    const bool by_blocks = MAY_MIN(x->taps, x->count) > 512;
    double *out = test_everywhere(convolve, x, 8 * x->count, MAY_LEAST_ROOM << (by_blocks ? 5 : 0));
    double squares = 0;
    for (size_t i = 0; i < x->count + x->taps; i++) {
        squares += sample_at(x, i) * sample_at(x, i);
    }
    for (size_t i = 0; i < x->count; i = next_sample(i, x->count)) {
        MPFR_DECL_INIT(exact, PRECISION);
        mpfr_set_zero(exact, 1);
        double terms = 0;
        for (size_t k = 0; k < x->taps; k++) {
            add_product(exact, x->filter[k], sample_at(x, i + k));
            terms += fabs(x->filter[k] * (by_blocks ? sqrt(squares) : sample_at(x, i + k)));
        }
        expect_near(out[i], exact, (by_blocks ? 25 * log2(8 * taps) : taps) * UNIT * terms);
    }
    free(out);
}

START_TEST(convolutions)
{
    convolution_t x = {4, 4, 3, 0, MAY_EDGE_CLAMP, (double[]){1, 2, 3, 4}, (double[]){1, 2, 3}};
    double *out = test_everywhere(convolve, &x, 4 * sizeof(double), MAY_LEAST_ROOM);
    ck_assert(out[0] == 14 && out[1] == 20 && out[2] == 23 && out[3] == 24);
    free(out);

    static const size_t cases[][4] = {
        {1, 1, 1, 0},         {1500, 1500, 7, 3},   {1000, 300, 512, 511},   {9, 2000, 1300, 40},
        {20, 5, 4, SIZE_MAX}, {600, 600, 513, 256}, {15000, 14000, 700, 699}};
    uint64_t seed = 1;
    for (size_t i = 0; i < 2 * MAY_COUNT(cases); i++) {
        const size_t *sizes = cases[i / 2];
        x = (convolution_t){sizes[0],
                            sizes[1],
                            sizes[2],
                            sizes[3],
                            i % 2 ? MAY_EDGE_CLAMP : MAY_EDGE_ZERO,
                            test_random_doubles(&seed, sizes[1]),
                            test_random_doubles(&seed, sizes[2])};
        check_convolution(&x);
        free(x.signal);
        free(x.filter);
    }

    /* An infinity reaches only the outputs whose filter meets it. */
    x = (convolution_t){1000,
                        1000,
                        600,
                        0,
                        MAY_EDGE_ZERO,
                        test_random_doubles(&seed, 1000),
                        test_random_doubles(&seed, 600)};
    x.signal[10] = INFINITY;
    out = test_everywhere(convolve, &x, 1000 * sizeof(double), MAY_LEAST_ROOM);
    ck_assert(isinf(out[10]) && isfinite(out[11]));
    free_all((operands_t){.left = x.signal, .right = x.filter}, out);
}
END_TEST

START_TEST(empty_and_wrong_arrays)
{
    double out[4] = {1, 1, 1, 1};
    const double in[4] = {1, 2, 3, 4};
    ASSERT_OK(may_array_evaluate(NULL, in, 4, NULL, 0));
    ASSERT_OK(may_array_evaluate(out, NULL, 0, in, 1));
    ASSERT_OK(may_array_matrix_mul(out + 1, NULL, NULL, 1, 0, 1));
    ASSERT_OK(may_array_evaluate_many(out + 2, NULL, 1, 0, in, 1));
    ASSERT_OK(may_array_convolve(out + 3, 1, NULL, 0, in, 2, 0, MAY_EDGE_ZERO));
    ck_assert(out[0] == 0 && out[1] == 0 && out[2] == 0 && out[3] == 0);
    ck_assert_int_eq(may_array_evaluate(NULL, in, 4, in, 4), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(may_array_evaluate(out, in, 4, out + 1, 2), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(may_array_matrix_mul(out, in, in, 1UL << 40, 1, 1UL << 40), MAY_ERROR_LIMIT);
    ck_assert_int_eq(may_array_convolve(out, 1, in, 0, in, 2, 0, MAY_EDGE_CLAMP),
                     MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(may_array_convolve(out, 1, in, 1, in, 2, 0, (may_edge_t)2),
                     MAY_ERROR_ARGUMENT);
#ifdef MAY_OPENCL
    test_use_device()->info.doubles = false;
    may_complex_t pairs[4] = {{1, 0}, {2, 0}};
    ck_assert_int_eq(may_array_evaluate(out, in, 4, in, 4), MAY_ERROR_DEVICE);
    ck_assert_int_eq(may_array_matrix_mul(out, in, in, 2, 2, 2), MAY_ERROR_DEVICE);
    ck_assert_int_eq(may_array_convolve(out, 4, in, 4, in, 2, 0, MAY_EDGE_ZERO), MAY_ERROR_DEVICE);
    ck_assert_int_eq(may_array_fft(pairs, pairs, 2, 1), MAY_ERROR_DEVICE);
    ck_assert_int_eq(may_array_roots(pairs + 2, NULL, NULL, pairs, 2, 0), MAY_ERROR_DEVICE);
#endif
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, polynomials_at_real_and_complex_points);
    tcase_add_test(tests, matrix_products_and_many_polynomials);
    tcase_add_test(tests, convolutions);
    tcase_add_test(tests, empty_and_wrong_arrays);
}
