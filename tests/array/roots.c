/* Roots on every target, against those that Newton's method finds in MPFR or that are known. */
#include <math.h>
#include <stdlib.h>

#include "array/support.h"

enum {
    PRECISION = 160
};

typedef struct {
    const may_complex_t *coefficients;
    size_t degree;
} polynomial_t;

/* The roots, and then their radii. */
static may_status_t find_roots(void *out, const void *data)
{
    const polynomial_t *p = data;
    may_complex_t *roots = out;
    may_convergence_t report;
    const may_status_t status = may_array_roots(roots, (double *)(roots + p->degree), &report,
                                                p->coefficients, p->degree + 1, 0);
    ck_assert(report.unconverged == 0 && report.iterations < 60);
    return status;
}

typedef struct {
    mpfr_t real;
    mpfr_t imag;
} number_t;

static void multiply(number_t *out, const number_t *z, mpfr_ptr spare)
{
    mpfr_fmma(spare, out->real, z->imag, out->imag, z->real, MPFR_RNDN);
    mpfr_fmms(out->real, out->real, z->real, out->imag, z->imag, MPFR_RNDN);
    mpfr_swap(out->imag, spare);
}

/* The length of Newton's step, which this close to a simple root is the distance to it. */
static double distance_to_root(const polynomial_t *p, may_complex_t point)
{
    number_t z;
    number_t value;
    number_t slope;
    mpfr_t spare;
    mpfr_inits2(PRECISION, z.real, z.imag, value.real, value.imag, slope.real, slope.imag, spare,
                NULL);
    mpfr_set_d(z.real, point.real, MPFR_RNDN);
    mpfr_set_d(z.imag, point.imag, MPFR_RNDN);
    mpfr_ptr sums[] = {value.real, value.imag, slope.real, slope.imag};
    for (size_t i = 0; i < MAY_COUNT(sums); i++) {
        mpfr_set_zero(sums[i], 1);
    }
    for (size_t k = p->degree + 1; k-- > 0;) {
        multiply(&slope, &z, spare);
        mpfr_add(slope.real, slope.real, value.real, MPFR_RNDN);
        mpfr_add(slope.imag, slope.imag, value.imag, MPFR_RNDN);
        multiply(&value, &z, spare);
        mpfr_add_d(value.real, value.real, p->coefficients[k].real, MPFR_RNDN);
        mpfr_add_d(value.imag, value.imag, p->coefficients[k].imag, MPFR_RNDN);
    }
    mpfr_hypot(value.real, value.real, value.imag, MPFR_RNDN);
    mpfr_hypot(slope.real, slope.real, slope.imag, MPFR_RNDN);
    mpfr_div(spare, value.real, slope.real, MPFR_RNDN);
    const double distance = mpfr_get_d(spare, MPFR_RNDN);
    mpfr_clears(z.real, z.imag, value.real, value.imag, slope.real, slope.imag, spare, NULL);
    return distance;
}

/* The discs are small and apart, so they hold all the roots. */
static void check_simple_roots(polynomial_t p)
{
    may_complex_t *roots = test_everywhere(find_roots, &p, 24 * p.degree, MAY_LEAST_ROOM);
    const double *radii = (double *)(roots + p.degree);
    for (size_t i = 0; i < p.degree; i++) {
        const double modulus = hypot(roots[i].real, roots[i].imag);
        bool good = radii[i] <= 1e-8 * modulus &&
                    distance_to_root(&p, roots[i]) <= fmin(radii[i], 1e-14 * modulus);
        for (size_t j = 0; j < i; j++) {
            good &= hypot(roots[i].real - roots[j].real, roots[i].imag - roots[j].imag) >
                    radii[i] + radii[j];
        }
        ck_assert_msg(good, "root %zu of %zu", i, p.degree);
    }
    free(roots);
}

START_TEST(simple_roots)
{
    static const size_t degrees[] = {1, 2, 17, 270};
    uint64_t seed = 3;
    for (size_t i = 0; i < MAY_COUNT(degrees); i++) {
        double *parts = test_random_doubles(&seed, 2 * degrees[i] + 2);
        check_simple_roots((polynomial_t){(may_complex_t *)parts, degrees[i]});
        free(parts);
    }
    static const may_complex_t unity[65] = {{-1, 0}, [64] = {1, 0}};
    static const may_complex_t huge[41] = {{1e250, 0}, [40] = {0, 1e-250}};
    static const may_complex_t spread[5] = {{0, 0}, {-1, 0}, {1e120, 0}, {-1e120, 0}, {1, 0}};
    check_simple_roots((polynomial_t){unity, 64});
    check_simple_roots((polynomial_t){huge, 40});
    check_simple_roots((polynomial_t){spread, 4});
}
END_TEST

START_TEST(multiple_roots_and_failures)
{
    const may_complex_t cube[4] = {{-8, 0}, {12, 0}, {-6, 0}, {1, 0}};
    may_complex_t roots[3];
    double radii[3];
    may_convergence_t report;
    for (size_t most = 0; most <= 2; most += 2) {
        ck_assert_int_eq(may_array_roots(roots, radii, &report, cube, 4, most),
                         most == 0 ? MAY_OK : MAY_ERROR_LIMIT);
        ck_assert(most == 0 ? report.unconverged == 0
                            : report.unconverged == 3 && report.iterations == 2);
        for (size_t i = 0; i < 3; i++) {
            const double error = hypot(roots[i].real - 2, roots[i].imag);
            ck_assert(error <= radii[i] && (most != 0 || error < 1e-3));
        }
    }
    ASSERT_OK(may_array_roots(NULL, NULL, NULL, cube, 1, 0));
    const may_complex_t bad[5] = {{1e300, 0}, {1e-300, 0}, {0, 0}, {NAN, 0}, {1, 0}};
    ck_assert_int_eq(may_array_roots(roots, NULL, NULL, bad, 0, 0), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(may_array_roots(roots, NULL, NULL, bad, 2, 0), MAY_ERROR_LIMIT);
    ck_assert_int_eq(may_array_roots(roots, NULL, NULL, bad, 3, 0), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(may_array_roots(roots, NULL, NULL, bad + 3, 2, 0), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(may_array_roots(roots, NULL, NULL, bad, 1 << 21, 0), MAY_ERROR_LIMIT);
}
END_TEST

static may_status_t find_nroots(void *out, const void *text)
{
    *(may_t *)out = may_parse_str(text);
    return may_error_code();
}

/* Doubles alone would lose most digits of many of these, or could not hold them. */
START_TEST(nroots_is_accurate)
{
    static const char *const rows[][2] = {
        {"nroots(x^4 - 1)", "[-1.0, -1.0*I, 1.0*I, 1.0]"},
        {"nroots(x^2*(3*x - 1)^3*(x + 2))", "[-2.0, 0.0, 0.0, 1.0/3, 1.0/3, 1.0/3]"},
        {"nroots((t - I)^3*(t + 0.5), t)", "[-0.5, 1.0*I, 1.0*I, 1.0*I]"},
        {"nroots((x - 1)*(x - 1 - 2^-50))", "[1.0, 1.0 + 2^-50]"},
        {"nroots(x^2 - 10^5000)", "[-1.0e2500, 1.0e2500]"},
        {"nroots(x^2 - 2, x, 40)", "[-sqrt(2.0p134), sqrt(2.0p134)]"}};
    for (size_t i = 0; i < MAY_COUNT(rows); i++) {
        may_t *roots = test_everywhere(find_nroots, rows[i][0], sizeof(may_t), MAY_LEAST_ROOM);
        ck_assert_msg(*roots == may_parse_str(rows[i][1]), "%s", may_get_string(*roots));
        free(roots);
    }
    ASSERT_OK(may_kernel_device("cpu"));
    ck_assert_ptr_eq(may_parse_str("nroots((x - 10^900)*(x - 1)*(10^900*x - 1))"),
                     may_parse_str("[1.0e-900, 1.0, 1.0e900]"));
    ck_assert_ptr_eq(may_parse_str("nroots(5, x)"), may_list(0, NULL));
    const may_t wilkinson = may_parse_str("nroots(product(x - k, k, 1, 30))");
    ck_assert_uint_eq(may_nops(wilkinson), 30);
    for (size_t k = 0; k < 30; k++) {
        ck_assert_ptr_eq(may_op(wilkinson, k), may_set_d((double)k + 1));
    }
    static const char *const wrong[] = {"nroots(0, x)",    "nroots(x*y)",    "nroots(x - y, x)",
                                        "nroots(1/x - 1)", "nroots(sin(x))", "nroots(x^(2^40) - 1)",
                                        "nroots(x, 2)",    "nroots(x, x, 0)"};
    for (size_t i = 0; i < MAY_COUNT(wrong); i++) {
        ck_assert_msg(may_parse_str(wrong[i]) == NULL, "%s", wrong[i]);
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, simple_roots);
    tcase_add_test(tests, multiple_roots_and_failures);
    tcase_add_test(tests, nroots_is_accurate);
}
