/* A user's function, cube, and a user's type, the integers modulo 7. */
#include <stdlib.h>
#include <string.h>

#include "support/expressions.h"

static may_t cube_value(const may_t *x, void *data)
{
    (void)data;
    return may_integer_p(*x) ? may_pow_si(*x, 3) : may_stays();
}

static may_t cube_derivative(const may_t *x, size_t index, void *data)
{
    (void)index, (void)data;
    return may_mul(may_set_si(3), may_pow_si(*x, 2));
}

static bool cube_enclose(may_enclosure_t *out, const may_enclosure_t *x, void *data)
{
    (void)data;
    mpfr_pow_ui(out->real[0], x->real[0], 3, MPFR_RNDD);
    mpfr_pow_ui(out->real[1], x->real[1], 3, MPFR_RNDU);
    mpfr_set_zero(out->imag[0], 1);
    mpfr_set_zero(out->imag[1], 1);
    return mpfr_zero_p(x->imag[0]) && mpfr_zero_p(x->imag[1]);
}

static char *cube_print(const may_t *x, void *data)
{
    char *text = NULL;
    return asprintf(&text, "%s<%s>", (const char *)data, test_text(*x)) >= 0 ? text : NULL;
}

START_TEST(a_function_has_its_meanings)
{
    static char label[] = "cubed";
    const may_extension_t cube = {
        "cube", 1, label, cube_value, cube_derivative, cube_enclose, .print = cube_print};
    ck_assert_int_eq(may_extend(&cube), MAY_OK);
    static const test_case_t cases[] = {{"subs(cube(x), x, 2)", "8"},
                                        {"diff(cube(x^2), x)", "6*x^5"},
                                        {"cube(1.5)", "3.375"},
                                        {"floor(cube(pi))", "31"}};
    assert_cases(cases, MAY_COUNT(cases));
    assert_same(test_parse("evalf(cube(pi) - 31, 40)"), test_parse("evalf(pi^3 - 31, 40)"));
    ck_assert_str_eq(test_text(test_parse("cube(y) + 1")), "cubed<y> + 1");
    assert_fails("cube(1, 2)", MAY_ERROR_ARGUMENT);
    ck_assert_ptr_null(may_parse_str("cube(1.0*I)"));
    static const may_extension_t refused[] = {
        {.name = "cube"}, {.name = "sin"}, {.name = "expand"}, {.name = "a b"}};
    for (size_t i = 0; i < MAY_COUNT(refused); i++) {
        ck_assert_int_eq(may_extend(&refused[i]), MAY_ERROR_ARGUMENT);
    }
    may_kernel_end();
    ck_assert_str_eq(test_text(test_parse("cube(2)")), "cube(2)");
}
END_TEST

static may_t residue(may_t x)
{
    return may_number_p(x) ? x : may_op(x, 0);
}

static may_t reduce(const may_t *x, void *name)
{
    const may_t least = may_mod(*x, may_set_si(7));
    return may_zero_p(least) ? least : least != *x ? may_call(name, 1, &least) : may_stays();
}

static may_t add(may_t a, may_t b, void *name)
{
    return may_call(name, 1, (may_t[]){may_add(residue(a), residue(b))});
}

static may_t multiply(may_t a, may_t b, void *name)
{
    return may_call(name, 1, (may_t[]){may_mul(residue(a), residue(b))});
}

static may_t invert(may_t a, void *name)
{
    return may_call(name, 1, (may_t[]){may_pow_si(residue(a), 5)});
}

START_TEST(a_type_acts_as_the_coefficients)
{
    static char names[2][2] = {"m", "n"};
    for (size_t i = 0; i < 2; i++) {
        const may_extension_t type = {names[i],
                                      1,
                                      names[i],
                                      reduce,
                                      .add = add,
                                      .mul = multiply,
                                      .inverse = i == 0 ? invert : NULL};
        ck_assert_int_eq(may_extend(&type), MAY_OK);
    }
    may_kernel_worker(test_worker_counts[_i], 0);
    may_testing.lower_thresholds = _i > 0;
    static const test_case_t cases[] = {
        {"[m(3) + m(5), m(3) + 4, m(3)*m(4), 1/m(3), -m(1), m(3)^(6*10^30), m(2) + m(2)]",
         "[m(1), 0, m(5), m(5), m(6), m(1), m(4)]"},
        {"m(3)*x + 2*x + y + m(1)*x*y/m(2)", "x*y*m(4) + x*m(5) + y"},
        {"expand((m(1)*x + m(1)*y + m(2))^7)", "x^7*m(1) + y^7*m(1) + m(2)"},
        {"diff(m(3)*x^7 + m(3)*x^2, x)", "x*m(6)"},
        {"subs(sum(x^k, k, 0, 41), x, m(3))", "0"},
        {"nterms(m(1) + expand((x + y + 1)^9) + m(5))", "54"}};
    assert_cases(cases, MAY_COUNT(cases));
    assert_fails("m(1) + n(1)", MAY_ERROR_ARGUMENT);
    assert_fails("1/n(2)", MAY_ERROR_DIVISION);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, a_function_has_its_meanings);
    tcase_add_loop_test(tests, a_type_acts_as_the_coefficients, 0, TEST_WORKER_CASES);
}
