/* expand, against products of single terms and against values. */
#include "basic/basic.h"
#include "support/expressions.h"

START_TEST(forms)
{
    static const test_case_t cases[] = {
        {"expand((y - y^2 + y^3)^3)", "y^9 - 3*y^8 + 6*y^7 - 7*y^6 + 6*y^5 - 3*y^4 + y^3"},
        {"expand((sqrt(5)*x - sqrt(5))^3)",
         "5*sqrt(5)*x^3 - 15*sqrt(5)*x^2 + 15*sqrt(5)*x - 5*sqrt(5)"},
        {"expand((x + 1/x)^3)", "x^3 + 3*x + 3/x + 1/x^3"},
        {"expand((x/2 + I)^3)", "x^3/8 + 3*I*x^2/4 - 3*x/2 - I"},
        {"expand((x + 0.5)^2*(y + 1))", "x^2*y + x^2 + 1.0*x*y + 1.0*x + 0.25*y + 0.25"},
        {"expand((x^(10^20) + 1)^3)",
         "x^300000000000000000000 + 3*x^200000000000000000000 + 3*x^100000000000000000000 + 1"},
        {"expand((x^(2^47) + 1)^4 - x^(2^49)) - 4*x^(3*2^47) - 6*x^(2^48)",
         "4*x^140737488355328 + 1"},
        {"expand((exp(x) + exp(-x))^2)", "exp(-2*x) + exp(2*x) + 2"},
        {"expand((x^0.5 + 1)^3)", "x^1.5 + 3*x^1.0 + 3*x^0.5 + 1"},
        {"expand((sqrt(x + 1) + 1)^3)", "x*sqrt(x + 1) + 3*x + 4*sqrt(x + 1) + 4"},
        {"expand((x + 1)^2/(y + 1)^2)", "x^2/(y + 1)^2 + 2*x/(y + 1)^2 + 1/(y + 1)^2"},
        {"expand([sin((x + 1)^2), a = 2*(b + 1)])", "[sin(x^2 + 2*x + 1), a = 2*b + 2]"},
        {"expand((1/2 + I*sqrt(3)/2)^(6*10^30 + 3))", "-1"},
        {"expand((x + 1e-300*y + 1)*(1e300*x + y + 1)) - 1e300*x^2 - 1e300*x - 2.0*x*y",
         "1.0e-300*y^2 + 1.0*y + 1"},
        {"nterms(expand(product(x + k, k, 1, 100)))", "101"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    static const char *const refused[] = {"expand((a + b + c + d + e + f)^(10^6))",
                                          "expand((x + 1)^(10^20))",
                                          "expand((1 + sqrt(2))^(10^20))",
                                          "expand((x + I)^(10^15))",
                                          "expand((x + 0.5)^(10^15))",
                                          "expand((x^(10^30) + 1)^(10^10))",
                                          "expand(1/((x + 1)^2 - x^2 - 2*x - 1))"};
    for (size_t i = 0; i < MAY_COUNT(refused) && !may_testing.collect_always; i++) {
        assert_fails(refused[i], i + 1 < MAY_COUNT(refused) ? MAY_ERROR_LIMIT : MAY_ERROR_DIVISION);
    }
}
END_TEST

static may_t schoolbook(may_t a, may_t b)
{
    may_builder_t sum = may_builder_start(MAY_SUM);
    may_mark_t mark;
    may_mark(mark);
    for (size_t i = 0; i < may_nterms(a) * may_nterms(b); i++) {
        const may_t left = may_sum_p(a) ? may_op(a, i / may_nterms(b)) : a;
        const may_t right = may_sum_p(b) ? may_op(b, i % may_nterms(b)) : b;
        may_builder_push(sum, may_expand(may_mul(left, right)));
        may_release(mark);
    }
    return may_builder_finish(sum);
}

START_TEST(products_and_powers_agree_with_single_terms)
{
    uint64_t seed = 50 + (uint64_t)_i;
    for (size_t round = 0; round < test_rounds(6); round++) {
        may_mark_t mark;
        may_mark(mark);
        const int other = round % 2 ? (int)test_below(&seed, TEST_EXACT_FAMILIES) : _i;
        const may_t a = test_random_sum(&seed, _i, 4 + 9 * round);
        const may_t b = test_random_sum(&seed, other, 3 + 3 * round);
        const may_t c = test_random_sum(&seed, _i, 3);
        const may_t product = may_expand(may_mul(a, b));
        const may_t cube = may_expand(may_pow_si(c, 3));
        if (_i < TEST_EXACT_FAMILIES) {
            assert_same(product, schoolbook(a, b));
            assert_same(cube, schoolbook(schoolbook(c, c), c));
        }
        assert_same(may_expand(product), product);
        if (round < 2) {
            assert_same_values(product, may_mul(a, b));
            assert_same_values(cube, may_pow_si(c, 3));
        }
        may_release(mark);
    }
}
END_TEST

START_TEST(identities_on_large_input)
{
    const may_t n = may_set_si(may_testing.collect_always ? 3 : 12);
    static const char *const zeros[] = {
        "(1 + x + y + z)^n*((1 + x + y + z)^n + 1) - (1 + x + y + z)^(2*n) - (1 + x + y + z)^n",
        "(x + 1/y + sin(z)/3)^(2*n) - (x^2 + 2*x/y + 1/y^2 + 2*(x + 1/y)*sin(z)/3 + sin(z)^2/9)^n",
        "(x + I*y + 1)^n*(x - I*y + 1)^n - ((x + 1)^2 + y^2)^n",
        "(x + sqrt(2)*y)^(3*n)*(x - sqrt(2)*y)^(3*n) - (x^2 - 2*y^2)^(3*n)",
        "(x^y + z^(x + y))^(5*n)*(x^y - z^(x + y))^(5*n) - (x^(2*y) - z^(2*x + 2*y))^(5*n)"};
    for (size_t i = 0; i < MAY_COUNT(zeros); i++) {
        assert_same(may_expand(may_replace(test_parse(zeros[i]), may_set_str("n"), n)),
                    may_set_si(0));
    }
    if (!may_testing.collect_always) {
        const may_t square = test_parse("expand(sum(a(k), k, 0, 149)^2)");
        ck_assert_uint_eq(may_nterms(square), 150 * 151 / 2);
        assert_same(may_expand(may_replace(square, test_parse("a(0)"),
                                           test_parse("-sum(a(k), k, 2, 149)"))),
                    test_parse("a(1)^2"));
        assert_same(test_parse("expand(sum(a(k), k, 1, 1100)*(x + 1))"),
                    test_parse("sum(a(k)*x + a(k), k, 1, 1100)"));
    }
}
END_TEST

START_TEST(wide_rings_hold_thousands_of_generators)
{
    const may_t n = may_set_si(may_testing.collect_always ? 40 : 3000);
    const may_t a = may_sum(test_parse("k*a(k)/3 + I/b(k)"), may_set_str("k"), MAY_ONE, n);
    const may_t b = test_parse("a(7)^2 - sqrt(2)*b(9)");
    may_ring_t ring;
    may_frame_t frames[2];
    may_ring_init(&ring, MAY_RING_WIDE);
    may_frame_init(&frames[0]);
    may_frame_init(&frames[1]);
    ck_assert(may_ring_gather(&ring, a) && may_ring_gather(&ring, b) && may_ring_close(&ring) &&
              may_pack(&frames[0], &ring, a) && may_pack(&frames[1], &ring, b) && ring.fits &&
              may_frame_mul(&frames[0], &frames[0], &frames[1]) &&
              may_frame_add(&frames[0], &frames[0], &frames[1]));
    assert_same(may_settle(&ring, &frames[0]), may_add(schoolbook(a, b), b));
    may_frame_clear(&frames[0]);
    may_frame_clear(&frames[1]);
    may_ring_clear(&ring);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, forms);
    tcase_add_loop_test(tests, products_and_powers_agree_with_single_terms, 0, TEST_FAMILIES);
    tcase_add_test(tests, identities_on_large_input);
    tcase_add_test(tests, wide_rings_hold_thousands_of_generators);
}
