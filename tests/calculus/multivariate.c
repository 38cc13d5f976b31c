/* Taylor polynomials in several variables, truncation by total degree, and reduced limits. */
#include "support/expressions.h"

START_TEST(results_and_refusals)
{
    static const test_case_t equal[] = {
        {"taylor(x^y, [x, y], [1, 1], 2)", "x + (x - 1)*(y - 1)"},
        {"taylor(sin(x*y)/(x*y), [x, y], 0, 4)", "1 - x^2*y^2/6"},
        {"taylor((sin(x) - sin(y))/(x - y), [x, y], 0, 2)", "1 - x^2/6 - x*y/6 - y^2/6"},
        {"subs(taylor(x*y*(1 - cos(sqrt(x^2 + y^2)))/(x^2 + y^2), [x, y], 0, 3), y, 1)", "x/2"},
        {"taylor(log(1 + y*sin(x)/x), [x, y], 0, 3)", "y - y^2/2 + y^3/3 - x^2*y/6"},
        {"taylor([abs(1 + x + I*y), atan2(y, 1 + x)], [x, y], 0, 2)", "[1 + x + y^2/2, y - x*y]"},
        {"taylor(diff(q(t), t)*exp(q(t)) = sin(q(t)), [q(t), diff(q(t), t)], 0, 1)",
         "diff(q(t), t) = q(t)"},
        {"taylor(cos(q(t)), q(t), 0, 2)", "1 - q(t)^2/2"},
        {"taylor(expand((1 + x + y + a)^6), [x, y], 0, 1)",
         "collect((1 + a)^5*(1 + a + 6*x + 6*y), [x, y])"},
        {"truncate((1 + x + y)^1000*(1 - x)^900, [x, y], 1)", "1 + 100*x + 1000*y"},
        {"truncate([x^3 + x*sin(a) + y^2/x], [x, y], 1)", "[x*sin(a) + y^2/x]"},
        {"limit(A*w/(A*s*w + A*w + s + w), A, inf)", "1/(s + 1)"},
        {"limit(x*(a^3 - 1)/(x*(a - 1)*b + 1), x, inf)", "(a^2 + a + 1)/b"},
        {"coeff(series((x*a + a*b)/(a*c + a + x), x, 0, 1), x, 0)", "b/(c + 1)"},
    };
    for (size_t i = 0; i < MAY_COUNT(equal); i++) {
        assert_same(test_parse(equal[i].input), test_parse(equal[i].output));
    }
    assert_same(
        test_script(NULL, "assume(n, integer); subs(taylor(n*x/(n + y), [x, y], 0, 1), n, 0)"),
        may_set_si(0));
    static const char *const refused[] = {"taylor(x*y/(x + y), [x, y], 0, 2)",
                                          "taylor(x^9*y/(x^18 + y^2), [x, y], 0, 2)",
                                          "taylor(1/(1 + x^5/y), [x, y], 0, 0)",
                                          "taylor(sqrt(x^2 + y^2), [x, y], 0, 1)",
                                          "taylor(abs(y^2 - x^4), [x, y], 0, 4)",
                                          "taylor(atan2(y, x), [x, y], [-1, 0], 1)",
                                          "taylor(x*y, [x, x])",
                                          "taylor(x*y, [x, y], [1])",
                                          "taylor(x*y, [x, y], [y, 0])",
                                          "taylor(x*y, [x, y], [inf, 0])",
                                          "truncate(sin(x), x, 1)",
                                          "truncate(x, x)"};
    for (size_t i = 0; i < MAY_COUNT(refused); i++) {
        assert_fails(refused[i], MAY_ERROR_ARGUMENT);
    }
}
END_TEST

START_TEST(the_terms_are_the_derivatives)
{
    static const char *const functions[] = {"exp(x*y)*cos(x - y)", "log(3 + x + y^2)/(2 - x*y)",
                                            "sqrt(4 + x - a*y)",   "atan(x/(2 + y))",
                                            "f(x + y, x*y)",       "(1 + x)^(a + y)*tan(x)"};
    const may_t e = test_parse(functions[_i / 2]);
    const may_t variables = test_parse("[x, y]");
    const may_t point = test_parse(_i % 2 == 0 ? "[0, 0]" : "[1, -1]");
    const may_t polynomial = may_taylor(e, variables, point, 3);
    for (long i = 0; i <= 4; i++) {
        for (long j = 0; i + j <= 4; j++) {
            const may_t orders = may_list(4, (may_t[]){may_op(variables, 0), may_set_si(i),
                                                       may_op(variables, 1), may_set_si(j)});
            const may_t gap = may_diff(i + j <= 3 ? may_sub(e, polynomial) : polynomial, orders);
            ck_assert_int_eq(
                may_test_zero(may_expand(may_subs(gap, may_equation(variables, point)))), MAY_YES);
        }
    }
}
END_TEST

START_TEST(truncation_keeps_the_low_terms)
{
    uint64_t seed = 41;
    const may_t variables = test_parse("[x, z]");
    for (size_t round = 0; round < test_rounds(12); round++) {
        may_mark_t mark;
        may_mark(mark);
        const may_t product =
            may_mul(may_add(test_random_sum(&seed, 0, 5 + 5 * round), test_parse("x + 1")),
                    may_add(test_random_sum(&seed, 0, 50), test_parse("z + 2")));
        const may_t whole = may_expand(product);
        const long degree = 2 * (long)round;
        may_builder_t low = may_builder_start(MAY_SUM);
        for (size_t i = 0; i < may_nops(whole); i++) {
            const may_t term = may_op(whole, i);
            long own = 0;
            may_get_si(&own, may_add(may_degree(term, may_op(variables, 0)),
                                     may_degree(term, may_op(variables, 1))));
            may_builder_push(low, own <= degree ? term : may_set_si(0));
        }
        const may_t expected = may_builder_finish(low);
        assert_same(may_truncate_degree(whole, variables, (unsigned long)degree), expected);
        assert_same(may_truncate_degree(product, variables, (unsigned long)degree), expected);
        may_release(mark);
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, results_and_refusals);
    tcase_add_loop_test(tests, the_terms_are_the_derivatives, 0, 12);
    tcase_add_test(tests, truncation_keeps_the_low_terms);
}
