/* Bases against identities: other generators of the ideal give the same basis, members reduce to 0,
 * and numbers may be put for parameters before or after. singular.py compares with a peer. */
#include "support/expressions.h"

static may_t random_polynomial(uint64_t *seed, const char *generators)
{
    const may_t list = test_parse(generators);
    may_t sum = may_set_si(0);
    for (size_t i = 0; i < 4; i++) {
        may_t term = may_set_si((long)test_below(seed, 19) - 9);
        for (size_t k = test_below(seed, 3); k > 0; k--) {
            term = may_mul(term, may_op(list, test_below(seed, may_nops(list))));
        }
        sum = may_add(sum, term);
    }
    return sum;
}

START_TEST(a_basis_depends_on_the_ideal_alone)
{
    static const long moduli[] = {0, 0, 3, 65521, 2147483647};
    uint64_t seed = 16;
    const may_t variables = test_parse("[x, y, z]");
    for (size_t round = 0; round < test_rounds(200); round++) {
        may_kernel_intmod(may_set_si(moduli[round % MAY_COUNT(moduli)]));
        const may_monomial_order_t order = round % 2 == 0 ? MAY_LEX : MAY_GREVLEX;
        may_t p[5];
        for (size_t i = 0; i < MAY_COUNT(p); i++) {
            p[i] = random_polynomial(&seed, "[x, y, z]");
        }
        const size_t count = 2 + round % 3 / 2;
        const may_t basis = may_groebner(may_list(count, p), variables, order);
        const may_t member = may_add(may_mul(p[3], p[0]), may_mul(p[4], p[1]));
        const may_t others[] = {member, may_add(p[1], may_mul(p[3], p[0])), p[0], p[2]};
        assert_same(may_groebner(may_list(count + 1, others), variables, order), basis);
        assert_same(may_groebner(basis, variables, order), basis);
        assert_same(may_reduce(may_add(member, p[4]), basis, variables, order),
                    may_reduce(p[4], basis, variables, order));
        assert_same(
            may_groebner(may_groebner(basis, variables, order == MAY_LEX ? MAY_GREVLEX : MAY_LEX),
                         variables, order),
            basis);
    }
}
END_TEST

START_TEST(parameters_take_values_before_or_after)
{
    uint64_t seed = 17;
    const may_t variables = test_parse("[x, y]");
    const may_t rule = test_parse("a = 1009/997");
    for (size_t round = 0; round < test_rounds(40); round++) {
        const may_t p[] = {random_polynomial(&seed, "[x, y, a]"),
                           random_polynomial(&seed, "[x, y, a]")};
        const may_monomial_order_t order = round % 2 == 0 ? MAY_LEX : MAY_GREVLEX;
        assert_same(may_expand(may_subs(may_groebner(may_list(2, p), variables, order), rule)),
                    may_groebner(may_subs(may_list(2, p), rule), variables, order));
    }
}
END_TEST

START_TEST(known_answers_and_refusals)
{
    static const test_case_t cases[] = {
        {"groebner([], [x])", "[]"},
        {"groebner([x^2 - 2, x - sqrt(2)], [x])", "[x - sqrt(2)]"},
        {"groebner([x^2 + 1, (x - I)*y, y^2 - y], [x, y])", "[y^2 - y, x*y - I*y, x^2 + 1]"},
        {"groebner([(sin(a)^2 + cos(a)^2 - 1)*x^2 + x - 1], [x])", "[x - 1]"},
        {"groebner([0.5*x - 1], [x])", "[x - 2.0]"},
        {"eliminate([x*(1 + t^2) = 1 - t^2, y*(1 + t^2) = 2*t], [t])", "[x^2 + y^2 - 1]"},
        {"minpoly(1/(1 + 2^(1/3)), x)", "3*x^3 - 3*x^2 + 3*x - 1"},
        {"minpoly(sqrt(3 + 2*sqrt(2)), x)", "x^2 - 2*x - 1"},
        {"minpoly(cos(pi/7), x)", "8*x^3 - 4*x^2 - 4*x + 1"},
        {"minpoly(pi, x)", "?algebraic"},
        {"groebner([sin(x)], [x])", "?polynomials"},
        {"groebner([1/x], [x])", "?polynomials"},
        {"groebner([x], [x, x])", "?twice"},
        {"groebner([x], [x], modulus = 6)", "?prime"},
        {"groebner([x], [x], \"deglex\")", "?order"},
    };
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(a_long_job_stops_at_its_deadline)
{
    const may_t cyclic =
        test_parse("append(seq(sum(product(u(mod(i + j, 11)), j, 1, k), i, 1, 11), k, 1, 10), "
                   "product(u(j), j, 0, 10) - 1)");
    const may_budget_t budget = may_budget_new();
    may_budget_start(budget, 0.05);
    const may_t variables = test_parse("seq(u(j), j, 0, 10)");
    may_kernel_budget(budget);
    ck_assert_ptr_null(may_groebner(cyclic, variables, MAY_GREVLEX));
    ck_assert_int_eq(may_error_code(), MAY_ERROR_DEADLINE);
    may_kernel_budget(NULL);
    may_budget_free(budget);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, a_basis_depends_on_the_ideal_alone);
    tcase_add_test(tests, parameters_take_values_before_or_after);
    tcase_add_test(tests, known_answers_and_refusals);
    tcase_add_test(tests, a_long_job_stops_at_its_deadline);
}
