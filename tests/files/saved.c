/* What is saved loads as the same node; and the file of each version goes on loading. */
#include <limits.h>
#include <signal.h>
#include <sys/resource.h>

#include "calculus/calculus.h"
#include "expr/form/series_node.h"
#include "files/seal.h"
#include "support/expressions.h"
#include "support/folder.h"

/* Returns the file's size. */
static size_t assert_round_trip(may_t x)
{
    size_t size = 0;
    uint8_t *bytes = x != NULL ? (uint8_t *)may_save_bytes(&size, x) : NULL;
    ck_assert_msg(bytes != NULL, "%s", may_error_message());
    assert_same(may_load_bytes(bytes, size), x);
    free(bytes);
    return size;
}

/* The value in version1.mayb, which has every kind of record. Neither ever changes. */
static may_t version_1_value(void)
{
    const may_t x = test_parse("x");
    const may_t range[] = {test_parse("f(x)"), x, test_parse("a"), may_inf()};
    const may_t items[] = {
        test_parse("[0, -2^62, 2^62, -3^100, 22/7, 1/2^70, 2 - I/3, pi, exp(1), -inf]"),
        test_parse("[0.1, -2.5e-300p200, 0.0p10, 1.5 + 0.25*I, \"naïve \\\"text\\\"\", x = [α]]"),
        test_parse(
            "[assume(n, odd), assume(p, positive), assume(q, rational), assume(z, nonzero)]"),
        test_parse("[2*x^y*sqrt(3), 0.5*x + sin(x) - atan2(y, x), hold(x + 1)*x, min(x, y, 1)]"),
        test_parse("[diff(f(x, y^2), y), diff(abs(x), x), ROOTOF(5, x^2/3 + a, x, 2)]"),
        test_parse("expand((x/3 - 2^20/y + sin(x) + 1)^4)"),
        test_parse("expand((sqrt(x) + sqrt(2) + y + ROOTOF(3, x + 1, x))^5)"),
        test_parse("[series(sin(x)*log(x), x, 0, 4), series(sqrt(x + 1), x, inf, 2)]"),
        may_binder(MAY_BINDER_ANTIDERIVATIVE, 2, range),
        may_binder(MAY_BINDER_INTEGRAL, 4, range),
        may_binder(MAY_BINDER_SUM, 4, range),
        may_binder(MAY_BINDER_PRODUCT, 4, range),
        may_binder(MAY_BINDER_LIMIT, 3, range),
        may_binder(MAY_BINDER_LIMIT, 4, (may_t[]){range[0], x, MAY_ZERO, MAY_MINUS_ONE})};
    return may_list(MAY_COUNT(items), items);
}

/* The value in version2.mayb: the same, and what that version has added. */
static may_t version_2_value(void)
{
    const may_t items[] = {
        version_1_value(),
        test_parse("[true, false, x < 1, x <= y, x == 2, x != y, x >= pi, x > 0.5]"),
        test_parse(
            "[x < 1 and (y > 2 or z != 0), piecewise(x < 0, -x, x < 1, x^2), if(x == 0, 1, 1/x)]"),
        test_parse("[assume(0 < a <= pi), assume(m >= 3, integer), assume(b < -1/2)]"),
        test_parse("[acot(x), asec(x), acsc(x), acoth(x), asech(x), acsch(x), erfc(x), "
                   "loggamma(x), polylog(2, x)]"),
        may_list(2,
                 (may_t[]){may_with_caveats(test_parse("x + O(x^2)"),
                                            MAY_SERIES_ONE_SIDED | MAY_SERIES_REAL_ONLY),
                           may_with_caveats(test_parse("O(1/x, x, inf)"), MAY_SERIES_ALL_CAVEATS)}),
        test_parse("[`mass (kg)`, `pi`, `true`, assume(`a``b`, real)]")};
    return may_list(MAY_COUNT(items), items);
}

static char fixtures[3][PATH_MAX];

START_TEST(each_version_loads)
{
    assert_same(may_load(fixtures[0]), version_1_value());
    assert_same(may_load(fixtures[1]), version_2_value());
    assert_round_trip(version_2_value());
}
END_TEST

/* The first release has saved this list, when none of these names meant anything:
 *   [1 < 2, x = false, f(true), erfc(0) + acot(1), loggamma(x)*polylog(1, x), diff(erfc(x^2), x),
 *    diff(polylog(3, x), x), series(erfc(x), x, 0, 2),
 *    [true + 1, erfc(x, y), loggamma(0), diff(acot(x, y), y)]] */
START_TEST(names_of_version_1_take_their_meanings)
{
    const may_t loaded = may_load(fixtures[2]);
    const may_t meant = test_parse(
        "[true, x = false, f(true), 1 + pi/4, loggamma(x)*polylog(1, x), diff(erfc(x^2), x),"
        " polylog(2, x)/x, series(erfc(x), x, 0, 2)]");
    for (size_t i = 0; i < may_nops(meant); i++) {
        assert_same(may_op(loaded, i), may_op(meant, i));
    }
    ck_assert_str_eq(test_text(may_op(loaded, may_nops(meant))),
                     "[true + 1, erfc(x, y), loggamma(0), diff(acot(x, y), y)]");
    assert_round_trip(loaded);
}
END_TEST

START_TEST(random_values_load_as_themselves)
{
    may_kernel_worker(test_worker_counts[_i], 0);
    may_testing.lower_thresholds = _i > 0;
    const size_t rounds = test_rounds(getenv("MAY_TEST_LONG") ? 6000 : 3 * TEST_FAMILIES);
    const may_t assumed =
        test_parse("[assume(y, positive), assume(-1 < y <= pi), assume(y > 2, odd)]");
    may_mark_t mark;
    may_mark(mark);
    for (uint64_t round = 0, seed = (uint64_t)_i; round < rounds; round++) {
        const int family = (int)((round + 3 * (uint64_t)_i) % TEST_FAMILIES);
        const may_t sum = test_random_sum(&seed, family, 1 + test_below(&seed, 90));
        const may_t e = test_random_expression(&seed, 5, false);
        assert_round_trip(sum);
        assert_round_trip(e);
        assert_round_trip(test_random_condition(&seed, 3).expression);
        const may_t variants[] = {
            may_times_term(sum, e), may_diff(e, may_set_str("x")),
            may_replace(may_add(sum, e), may_set_str("y"), assumed->child[round % 3]),
            may_replace(e, may_set_str("z"), may_set_d(0.3))};
        for (size_t i = 0; i < MAY_COUNT(variants); i++) {
            assert_round_trip(variants[i] != NULL ? variants[i] : MAY_ZERO);
        }
        may_release(mark);
    }
}
END_TEST

START_TEST(edge_cases_load_as_themselves)
{
    static const char *const inputs[] = {
        "7",
        "[[], \"\", f(), 2^62 - 1, -2^62 - 1, 2^64]",
        "[1.0p1, 0.0p2000000000, 1e300000000, 1e-300000000]",
        "sum(((-1)^k*x)^(0.5*y*mod(37*k, 41)) + y^(z*mod(23*k, 41)), k, 1, 40)",
        "sum(x^(k*2^42 - 2^47)*y^(2^48 - k)*(-2)^(30 + k), k, 1, 40)",
        "sum(f(k)^(2^40) + f(k)*f(129 - k), k, 1, 128)",
        "sum(f(k)/k, k, 1, 129)",
        "[sum(sum(f(j), j, 2*i, n), i, 1, n), sum(integrate(f(k*x), x, 0, 1), k, m, n)]",
        "[series(x^a, x, 0, 3), y*taylor(x^a, x, 0, 2)]",
        "sum(x^k*(y + 1)^(k/2), k, 0, 40) + (y + 1)^(3/2) + z*(y + 1)",
        "sum(x^k*(ROOTOF(3, x + 1, x) + 1), k, 1, 40)",
        "max(f(1), f(2), x, 1)*inf + hold(1.5) + mod(x, 2.5) + binomial(x, 1000) + EulerGamma"};
    may_testing.lower_thresholds = true;
    for (size_t i = 0; i < MAY_COUNT(inputs); i++) {
        assert_round_trip(test_parse(inputs[i]));
    }
}
END_TEST

START_TEST(sharing_and_depth_cost_a_record_each)
{
    const size_t depth = may_testing.collect_always ? 100 : 50000;
    may_t x = may_set_str("x");
    for (size_t i = 0; i < depth; i++) {
        x = may_list(2, (may_t[]){x, x});
    }
    ck_assert_uint_le(assert_round_trip(x), 3 * depth + 32);
    const may_t polynomial = test_parse("expand((1 + x + y + z + t)^9)");
    ck_assert_uint_le(assert_round_trip(polynomial), 7 * may_nterms(polynomial));
}
END_TEST

static may_t add_tags(may_t a, may_t b, void *data)
{
    (void)data;
    return may_call("tag", 1, (may_t[]){may_add(may_op(a, 0), may_number_p(b) ? b : may_op(b, 0))});
}

static may_t multiply_tags(may_t a, may_t b, void *data)
{
    (void)data;
    return may_call("tag", 1, (may_t[]){may_mul(may_op(a, 0), may_number_p(b) ? b : may_op(b, 0))});
}

START_TEST(a_file_outlives_the_engine)
{
    static const may_extension_t type = {"tag", 1, .add = add_tags, .mul = multiply_tags};
    static const char text[] = "[expand((tag(2)*x + y)^3), 0.1p100*b + a]";
    ck_assert_int_eq(may_extend(&type), MAY_OK);
    ck_assert_int_eq(may_save("a", test_parse(text)), MAY_OK);
    may_kernel_end();
    ck_assert_int_eq(may_extend(&type), MAY_OK);
    may_kernel_prec(20);
    may_kernel_intmod(MAY_TWO);
    const may_t loaded = may_load("a");
    may_kernel_intmod(MAY_ZERO);
    assert_same(loaded, test_parse(text));
    assert_same(may_op(may_op(loaded, 0), 0), test_parse("x^3*tag(4)*2"));
}
END_TEST

START_TEST(a_failed_save_leaves_the_old_file)
{
    const may_t large = test_parse("3^(10^6)");
    ck_assert_int_eq(may_save("a", MAY_TWO), MAY_OK);
    ck_assert_int_ne(may_save("a", NULL), MAY_OK);
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, limit.rlim_max});
    const may_status_t status = may_save("a", large);
    setrlimit(RLIMIT_FSIZE, &limit);
    ck_assert_int_eq(status, MAY_ERROR_IO);
    ck_assert_str_eq(may_error_message(), "cannot write \"a\": File too large");
    const may_budget_t budget = may_budget_new();
    may_kernel_budget(budget);
    may_cancel(budget);
    ck_assert_int_eq(may_save("a", large), MAY_ERROR_CANCELLED);
    ck_assert(may_load("a") == NULL && may_error_code() == MAY_ERROR_CANCELLED);
    may_budget_free(may_kernel_budget(NULL));
    assert_same(may_load("a"), MAY_TWO);
    ck_assert_uint_eq(test_folder_entries(), 1);
    assert_fails("load(\"a\")", MAY_ERROR_ARGUMENT);
}
END_TEST

START_TEST(a_file_without_a_name_is_refused)
{
    FILE *file = fopen("a", "w");
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    ck_assert_int_eq(remove("a"), 0);
    ck_assert_int_eq(may_save(path, MAY_TWO), MAY_ERROR_IO);
    ck_assert_uint_eq(test_folder_entries(), 0);
    fclose(file);
}
END_TEST

void test_suite(TCase *tests)
{
    test_source_path(fixtures[0], "tests/files/version1.mayb");
    test_source_path(fixtures[1], "tests/files/version2.mayb");
    test_source_path(fixtures[2], "tests/files/version1-names.mayb");
    tcase_add_checked_fixture(tests, test_enter_folder, test_leave_folder);
    tcase_add_test(tests, each_version_loads);
    tcase_add_test(tests, names_of_version_1_take_their_meanings);
    tcase_add_loop_test(tests, random_values_load_as_themselves, 0, TEST_WORKER_CASES);
    tcase_add_test(tests, edge_cases_load_as_themselves);
    tcase_add_test(tests, sharing_and_depth_cost_a_record_each);
    tcase_add_test(tests, a_file_outlives_the_engine);
    tcase_add_test(tests, a_failed_save_leaves_the_old_file);
    tcase_add_test(tests, a_file_without_a_name_is_refused);
}
