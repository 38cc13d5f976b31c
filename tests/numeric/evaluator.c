/* Compiled evaluators, against C's long double complex arithmetic, on every target. */
#include <float.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "array/support.h"
#include "expr/function/function.h"
#include "kernel/isa.h"
#include "support/expressions.h"

enum {
    MOST_OUTPUTS = MAY_FUNCTION_COUNT,
    GRID = 13,
    POINTS = GRID * GRID
};

static may_evaluator_t compile(const char *expressions, const char *variables, may_domain_t domain)
{
    may_evaluator_t evaluator =
        may_evaluator_new(test_parse(expressions), test_parse(variables), domain);
    ck_assert_msg(evaluator != NULL, "%s", may_error_message());
    return evaluator;
}

/* Runs an evaluator whose arrays lie one after another. */
typedef struct {
    may_evaluator_t evaluator;
    const double *in;
    size_t points;
    size_t width;
} call_t;

static may_status_t run(void *out, const void *data)
{
    const call_t *call = data;
    const double *inputs[3];
    double *outputs[MOST_OUTPUTS];
    for (size_t i = 0; i < MOST_OUTPUTS; i++) {
        const size_t offset = i * call->points * call->width * sizeof(double);
        outputs[i] = (double *)((uintptr_t)out + offset);
        if (i < MAY_COUNT(inputs)) {
            inputs[i] = (const double *)((uintptr_t)call->in + offset);
        }
    }
    return may_evaluator_run(call->evaluator, outputs, inputs, call->points);
}

static double value_at(const char *expression, double x, double y)
{
    may_evaluator_t evaluator = compile(expression, "[x, y]", MAY_REAL_DOUBLES);
    double out = 0;
    ASSERT_OK(run(&out, &(call_t){evaluator, (const double[]){x, y}, 1, 1}));
    may_evaluator_free(evaluator);
    return out;
}

/* Targets 0 to 2 are the instruction sets, and the last is the device. */
static bool choose_target(int target)
{
    if (target < MAY_ISA_COUNT) {
        return may_isa_force((may_isa_t)target);
    }
#ifdef MAY_OPENCL
    return test_use_device() != NULL;
#else
    return false;
#endif
}

/* The grid has the axes, with zeros of both signs, and so every cut and branch point. */
START_TEST(functions_have_their_principal_values)
{
    static const double grid[GRID] = {-30,  -2.5, -1, -0.75, -1e-3, -0.0, 0.0,
                                      1e-3, 0.5,  1,  1.25,  3,     30};
    const size_t width = 1 + (size_t)_i % 2;
    const int target = choose_target(_i / 2) ? _i / 2 : MAY_ISA_PORTABLE;
    const may_t x = may_set_str("x");
    const may_domain_t domain = width == 2 ? MAY_COMPLEX_DOUBLES : MAY_REAL_DOUBLES;
    const char *names[MOST_OUTPUTS];
    may_t calls[MOST_OUTPUTS];
    size_t count = 0;
    /* Only a special function is refused by C, and is left to another test. */
    for (may_function_id_t id = 0; id < MAY_FUNCTION_COUNT; id++) {
        if (may_functions[id]->arity == 1) {
            names[count] = may_functions[id]->name;
            calls[count] = may_apply_to(id, x);
            const bool compiles = may_ccode(calls[count], x, domain, "f") != NULL;
            ck_assert(compiles || may_has_trait(may_functions[id], MAY_TRAIT_COSTLY) ||
                      id == MAY_FUNCTION_LAMBERTW || id == MAY_FUNCTION_DIRAC);
            count += compiles;
        }
    }
    may_error_clear();
    may_evaluator_t evaluator = may_evaluator_new(may_list(count, calls), x, domain);
    static double in[2 * POINTS];
    static double out[MOST_OUTPUTS * 2 * POINTS];
    for (size_t i = 0; i < POINTS * width; i++) {
        in[i] = grid[i % width == 0 ? i / width % GRID : i / width / GRID];
    }
    ASSERT_OK(run(out, &(call_t){evaluator, in, POINTS, width}));
    for (size_t i = 0; i < count * POINTS; i++) {
        const double *point = in + i % POINTS * width;
        const test_value_t z = point[0] + (width == 2 ? point[1] : 0) * I;
        const test_value_t expected = test_function(names[i / POINTS], z);
        const test_value_t found = out[i * width] + (width == 2 ? out[2 * i + 1] : 0) * I;
        const bool exists = test_defined(expected) && (width == 2 || cimagl(expected) == 0);
        /* The rounding of 1/x shows near a branch point. */
        const may_function_t *function = may_function_of(calls[i / POINTS]);
        const bool rough =
            function != NULL && function->definition != NULL && function->family == NULL;
        ck_assert_msg(exists ? cabsl(found - expected) <=
                                   (rough ? 1e-12L : 4e-15L) * cabsl(expected) + DBL_MIN
                             : !test_defined(found),
                      "%s(%Lg%+Lgi) is %.17Lg%+.17Lgi on target %d", names[i / POINTS], creall(z),
                      cimagl(z), creall(found), cimagl(found), target);
    }
    may_evaluator_free(evaluator);
}
END_TEST

START_TEST(random_expressions_have_their_values)
{
    uint64_t seed = 110;
    size_t compared = 0;
    const may_t variables = test_parse("[x, y, z]");
    double in[3][TEST_GENERIC_POINTS][2];
    for (size_t i = 0; i < 3; i++) {
        for (size_t p = 0; p < TEST_GENERIC_POINTS; p++) {
            in[i][p][0] = (double)creall(test_points[p].xyz[i]);
            in[i][p][1] = (double)cimagl(test_points[p].xyz[i]);
        }
    }
    may_mark_t mark;
    may_mark(mark);
    for (size_t round = 0; round < test_rounds(1500); round++) {
        const may_t f = round % 10 == 0
                            ? test_random_sum(&seed, (int)(round / 10 % TEST_FAMILIES), 60)
                            : test_random_expression(&seed, 3, round % 2 == 0);
        may_evaluator_t evaluator = may_evaluator_new(f, variables, MAY_COMPLEX_DOUBLES);
        ck_assert(evaluator != NULL || may_error_code() == MAY_ERROR_ARGUMENT);
        may_complex_t out[TEST_GENERIC_POINTS];
        const bool ran = run(out, &(call_t){evaluator, **in, TEST_GENERIC_POINTS, 2}) == MAY_OK;
        for (size_t p = 0; ran && p < TEST_GENERIC_POINTS; p++) {
            const test_value_t expected = test_evaluate(f, &test_points[p]);
            /* A larger value may be a pole that rounding has missed. */
            if (test_defined(expected) && cabsl(expected) < 1e17L) {
                ck_assert_msg(test_close(expected, out[p].real + I * out[p].imag), "%s",
                              test_text(f));
                compared++;
            }
        }
        may_evaluator_free(evaluator);
        may_error_clear();
        may_release(mark);
    }
    ck_assert_uint_gt(compared, test_rounds(1500));
}
END_TEST

START_TEST(real_values_are_right_or_nan)
{
    ck_assert_double_eq(value_at("floor(x/y) + floor(x/49)", 49, 49), 2);
    ck_assert_double_eq(value_at("x^y", -2, 3), -8);
    ck_assert_double_eq(value_at("x^(3/2)/y^2", 4, -2), 2);
    ck_assert_double_eq(value_at("mod(x, y)", -7, 3), 2);
    ck_assert_double_eq_tol(value_at("gamma(x)", 5, 0), 24, 1e-13);
    ck_assert_double_eq_tol(value_at("abs(x + I*y) + real(exp(I*y))", 3, 4), 5 + cos(4), 1e-14);
    ck_assert_double_eq_tol(value_at("x + 10^30*sqrt(10^60 + 4) - 10^60", 1, 0), 3, 1e-15);
    ck_assert_double_eq(value_at("x + sin(1)^2 + cos(1)^2 - 1", 0, 0), 0);
    ck_assert_double_eq_tol(value_at("erf(x) + atan2(y, x)", -0.5, -0.0), erf(-0.5) + M_PI, 1e-14);
    ck_assert_double_eq_tol(value_at("x*ROOTOF(2, 2, x, 1)", 3, 0), -3 * sqrt(2), 1e-15);
    ck_assert_double_eq(value_at("max(x, y, 0) + 10*min(x, y)", -2, 3), -17);
    ck_assert_double_eq(value_at("min(x, y)", INFINITY, INFINITY), INFINITY);
    ck_assert_double_nan(value_at("max(sqrt(x), y)", -4, 1));
    ck_assert_double_nan(value_at("x^(1/3)", -8, 0));
    ck_assert_double_nan(value_at("imag(sqrt(x))", -4, 0));
    ck_assert_double_nan(value_at("sign(log(x))", -4, 0));
}
END_TEST

/* The rows of a table are at x = -2, 0, 1/2, 3 and NaN. */
static void assert_table(const char *expressions, const char *variable, const double (*table)[5],
                         size_t width)
{
    static const double xs[] = {-2, 0, 0.5, 3, NAN};
    const may_t x = test_parse(variable);
    const may_t list = may_replace(test_parse(expressions), may_set_str("x"), x);
    may_evaluator_t evaluator =
        may_evaluator_new(list, x, width == 2 ? MAY_COMPLEX_DOUBLES : MAY_REAL_DOUBLES);
    double in[2 * MAY_COUNT(xs)] = {0};
    double out[MOST_OUTPUTS * MAY_COUNT(in)];
    for (size_t i = 0; i < MAY_COUNT(xs); i++) {
        in[i * width] = xs[i];
    }
    ASSERT_OK(run(out, &(call_t){evaluator, in, MAY_COUNT(xs), width}));
    for (size_t i = 0; i < may_nops(list) * MAY_COUNT(xs); i++) {
        const double expected = table[i / MAY_COUNT(xs)][i % MAY_COUNT(xs)];
        ck_assert_msg(isnan(expected) ? isnan(out[i * width])
                                      : fabs(out[i * width] - expected) < 1e-15,
                      "%s is %g at %g", test_text(may_op(list, i / MAY_COUNT(xs))), out[i * width],
                      xs[i % MAY_COUNT(xs)]);
    }
    may_evaluator_free(evaluator);
}

START_TEST(cases_choose_and_assumptions_guard)
{
    const size_t width = 1 + (size_t)_i % 2;
    choose_target(_i / 2);
    assert_table(
        "[piecewise(x < 0, -x, x < 1, x^2, 3/x), piecewise(x == 0, 1, 1/x),"
        " piecewise(x > 0, sqrt(8*x)*sqrt(x/2), x < -1, 7), x <= 0 or 1/x > 1, x != 0 and 1/x < 1]",
        "x",
        (const double[][5]){{2, 0, 0.25, 1, NAN},
                            {-0.5, 1, 2, 1.0 / 3, NAN},
                            {7, NAN, 1, 6, NAN},
                            {1, 1, 1, 0, NAN},
                            {1, 0, 0, 1, NAN}},
        width);
    assert_table("[abs(x)]", "assume(x, positive)", (const double[][5]){{NAN, NAN, 0.5, 3, NAN}},
                 width);
    assert_table("[x]", "assume(-2 <= x < 3)", (const double[][5]){{-2, 0, 0.5, NAN, NAN}}, width);
    assert_table("[floor(x)]", "assume(x, even, nonzero)",
                 (const double[][5]){{-2, NAN, NAN, NAN, NAN}}, width);
}
END_TEST

/* Drag, a contact, dry friction and a saw; against differences of the compiled model. */
START_TEST(a_model_with_steps_has_a_compiled_jacobian)
{
    choose_target(_i);
    const may_t variables = test_parse("[assume(x, real), assume(y, real)]");
    const may_t model = may_replace_all(
        test_parse("[-y*abs(y) + 9*max(0, -x)^(3/2) - sign(y)*min(x^2, 1),"
                   " (x - floor(x))*piecewise(y > 0, sqrt(y), mod(x*y, 2)) + atan2(y, x)]"),
        2, test_parse("[x, y]")->child, variables->child);
    const may_t rows = may_jacobian(model, variables);
    ck_assert_msg(rows != NULL, "%s", may_error_message());
    const may_t outputs[] = {may_op(model, 0),         may_op(model, 1),
                             rows->child[0]->child[0], rows->child[1]->child[0],
                             rows->child[0]->child[1], rows->child[1]->child[1]};
    may_evaluator_t evaluator =
        may_evaluator_new(may_list(6, outputs), variables, MAY_REAL_DOUBLES);
    const double step = 1e-6;
    for (size_t i = 0; i < 16; i++) {
        const double x = ((const double[]){-1.7, -0.4, 0.6, 2.3})[i % 4];
        const double y = ((const double[]){-2.1, -0.3, 0.2, 1.9})[i / 4];
        const double in[2][4] = {{x - step, x + step, x, x}, {y, y, y - step, y + step}};
        double out[6][4];
        ASSERT_OK(run(out, &(call_t){evaluator, *in, 4, 1}));
        for (size_t k = 0; k < 4; k++) {
            const double *ends = out[k % 2] + k / 2 * 2;
            ck_assert_double_eq_tol(out[2 + k][0], (ends[1] - ends[0]) / (2 * step), 1e-4);
        }
    }
    may_evaluator_free(evaluator);
}
END_TEST

static size_t count_in(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text++) {
        count++;
    }
    return count;
}

START_TEST(shared_parts_are_done_once_and_sums_by_horner)
{
    const char *code = may_get_text(test_parse("ccode(sum((k + 2)*x^k, k, 0, 50))"));
    ck_assert_uint_eq(count_in(code, " * "), 50);
    code = may_get_text(test_parse("ccode(expand((x + 2*y + 3*z + 5)^8))"));
    ck_assert_uint_lt(count_in(code, " * "), 165);
    may_t x = may_set_str("x");
    for (size_t i = 0; i < 100; i++) {
        x = may_add(may_sin(x), may_cos(x));
    }
    code = may_get_text(
        may_ccode(may_list(2, (may_t[]){x, may_neg(x)}), may_set_str("x"), MAY_REAL_DOUBLES, "f"));
    ck_assert_uint_eq(count_in(code, "sin("), 100);
    ck_assert(may_code(x, may_set_str("x"), MAY_REAL_DOUBLES, NULL, "c", MAY_OPTIMISE_QUICKLY) ==
              NULL);
    ck_assert_int_eq(may_error_code(), MAY_ERROR_LIMIT);
    may_error_clear();
}
END_TEST

/* Each function that C lacks, against evalf at the same doubles: by arrays, and at one point. */
START_TEST(every_function_has_its_value)
{
    const size_t width = 1 + (size_t)_i;
    const may_t variables = test_parse("[x, y]");
    static const double points[][4] = {{2, 0, 0.375, 0}, {3, 0, -2.25, 1.5}, {1.5, -1, 3.5, 0.25}};
    may_mark_t mark;
    may_mark(mark);
    for (may_function_id_t id = 0; id < MAY_FUNCTION_COUNT; id++) {
        const size_t arity = may_functions[id]->arity;
        const may_t call = arity > 2 || id == MAY_FUNCTION_DIRAC_DERIVATIVE
                               ? test_call_of(id, variables->child[1], variables->child[0])
                               : may_apply(id, variables->child + 2 - arity);
        may_evaluator_t evaluator =
            may_evaluator_new(call, variables, _i ? MAY_COMPLEX_DOUBLES : MAY_REAL_DOUBLES);
        ck_assert_msg(evaluator != NULL, "%s", may_error_message());
        for (size_t p = 0; p < MAY_COUNT(points); p++) {
            double in[4];
            may_t values[2];
            for (size_t i = 0; i < 2; i++) {
                memcpy(in + i * width, points[p] + 2 * i, width * sizeof *in);
                const may_t imag = may_set_si_ui(_i ? (long)(8 * points[p][2 * i + 1]) : 0, 8);
                values[i] =
                    may_add(may_set_si_ui((long)(8 * points[p][2 * i]), 8), may_mul(may_i(), imag));
            }
            const may_t exact = may_replace_all(call, 2, variables->child, values);
            may_complex_t expected = {NAN, NAN};
            const bool exists = exact != NULL && may_constant_value(&expected, exact) &&
                                (width == 2 || expected.imag == 0);
            may_error_clear();
            double out[2][2] = {{0}};
            ASSERT_OK(run(out[0], &(call_t){evaluator, in, 1, width}));
            may_evaluator_call(evaluator, out[1], in);
            for (size_t i = 0; i < 2; i++) {
                const double error = hypot(out[i][0] - expected.real, out[i][1] - expected.imag);
                ck_assert_msg(exists ? error <= 1e-14 * hypot(expected.real, expected.imag)
                                     : isnan(out[i][0]),
                              "%s is %.17g%+.17gi at point %zu", test_text(call), out[i][0],
                              out[i][1], p);
            }
        }
        may_evaluator_free(evaluator);
        may_release(mark);
    }
    /* Two lists end alike, and their items are made long before they are used. */
    ck_assert_double_eq_tol(value_at("hyper([x + 1, (y + 1)^2], [y^2 + 2*y + 1], x*y) + "
                                     "sin(x)*hyper([x - 1, (y + 1)^2], [y^2 + 2*y + 1], x*y)",
                                     0.5, 0.25),
                            pow(0.875, -1.5) + sin(0.5) * sqrt(0.875), 1e-14);
    ck_assert_double_nan(value_at("zeta(x)", 1, 0));
    ck_assert_double_eq(value_at("zeta(x) + binomial(y, 40 + x)", -2, 50), 121399651100);
    ck_assert_double_eq(value_at("erfi(x)", 100, 0), INFINITY);
    ck_assert_double_eq_tol(value_at("abs(zeta(x + I*y))", 0.5, 14.134725141734694), 0, 1e-14);
}
END_TEST

/* The arithmetic on small integers is exact, so any slip of the optimiser shows. */
START_TEST(optimised_polynomials_have_their_exact_values)
{
    uint64_t seed = 113;
    const may_t variables = test_parse("[x, y, z, u, v]");
    may_mark_t mark;
    may_mark(mark);
    for (size_t round = 0; round < test_rounds(60); round++) {
        may_t sums[3] = {MAY_ZERO, MAY_ZERO, MAY_ZERO};
        for (size_t i = 0; i < 3 + round % 20 * 6; i++) {
            may_t term = may_set_si((long)(test_random(&seed) % 13) - 6);
            for (size_t k = 0; k < 5; k++) {
                const long power = (long)(test_random(&seed) % 4) - (k == 0 && round % 3 == 0);
                term = may_mul(term, may_pow_si(variables->child[k], power));
            }
            sums[i % 2] = may_add(sums[i % 2], term);
            sums[2] = may_add(sums[2], may_mul(term, variables->child[i % 5]));
        }
        double in[5];
        may_t values[5];
        for (size_t k = 0; k < 5; k++) {
            const long value = k == 0 ? -2 : (long)(test_random(&seed) % 9) - 4;
            in[k] = (double)value;
            values[k] = may_set_si(value);
        }
        may_evaluator_t evaluator = may_evaluator_new_optimised(
            may_list(3, sums), variables, MAY_REAL_DOUBLES, (may_optimise_t)(round % 2));
        double out[3];
        may_evaluator_call(evaluator, out, in);
        for (size_t i = 0; i < 3; i++) {
            const may_t exact = may_replace_all(sums[i], 5, variables->child, values);
            ck_assert_msg(out[i] == may_constant_estimate(exact), "%s", test_text(sums[i]));
        }
        may_evaluator_free(evaluator);
        may_release(mark);
    }
}
END_TEST

/* FORM 5 takes 225 operations at its level O2, and 158 at O4. */
START_TEST(a_resultant_takes_few_operations)
{
#define RESULTANT "expand(resultant(a + b*x + c*x^2 + d*x^3 + f*x^4, p + q*x + s*x^2 + t*x^3, x))"
    const may_t counts =
        test_parse("[opcount(" RESULTANT "), opcount(" RESULTANT ", \"thorough\")]");
    ck_assert_double_le(may_constant_estimate(counts->child[0]), 225);
    ck_assert_double_le(may_constant_estimate(counts->child[1]), 158);
    ck_assert_str_eq(may_get_text(test_parse("ccode(x^5 + y0/(x*x), \"expression\")")),
                     "pow(x, 5.0) + y0 / (x * x)");
}
END_TEST

START_TEST(refusals_name_the_cause)
{
    static const test_case_t cases[] = {
        {"ccode(x + g(x))", "undefined function g"},
        {"ccode(x + y, x)", "y is not among"},
        {"ccode(polygamma(1, x))", "C has no polygamma"},
        {"ccode(besselj(1, x) + besselj(1/3, x))", "C has no besselj"},
        {"ccode(hyper([1/3], [1/5], x))", "C has no hyper"},
        {"fcode(Si(x))", "Fortran has no Si"},
        {"ccode(gamma(x), x, \"f\", \"complex\")", "gamma of a complex"},
        {"ccode(abs(erf(x + I)))", "erf of a complex"},
        {"ccode(zeta(x))", "zeta"},
        {"ccode(lambertw(x))", "lambertw"},
        {"ccode(binomial(x, y))", "binomial"},
        {"ccode(x*ROOTOF(3, x + 1, x))", "ROOTOF"},
        {"ccode(diff(abs(x), x))", "derivative"},
        {"ccode(x + inf)", "inf"},
        {"ccode([[x], x])", "list"},
        {"ccode([x, x + I])", "expression 2 has an imaginary part"},
        {"ccode(10^400*x)", "range of doubles"},
        {"ccode(exp(-1000)*x)", "range of doubles"},
        {"ccode(x^(2^64 + 1))", "exponent"},
        {"ccode(x + floor(sin(1)^2 + cos(1)^2))", "cannot be established"},
        {"ccode(x, [x, x])", "distinct symbols"},
        {"ccode(x, [x, 2])", "distinct symbols"},
        {"ccode(x, x, \"f(void); int g\")", "name"},
        {"ccode(x, x, \"double\")", "reserved"},
        {"ccode(x, x, \"sinf\")", "reserved"},
        {"ccode(x, x, \"y0\")", "reserved"},
        {"ccode(x, x, \"main\")", "reserved"},
        {"ccode(x, x, \"time\")", "reserved"},
        {"ccode(x, x, \"_f\")", "reserved"},
        {"ccode(x, x, \"NAN\")", "reserved"},
        {"fcode(x, x, \"T12\")", "reserved"},
        {"fcode(x, x, \"Out\")", "reserved"},
        {"fcode(x, x, \"_f\")", "a name in Fortran"},
        {"ccode(long + 1, \"expression\")", "long is reserved"},
        {"ccode(pow^3, \"expression\")", "pow is reserved"},
        {"ccode(α + 1, \"expression\")", "cannot stand"},
        {"ccode(`x); g(` + 1, \"expression\")", "cannot stand"},
        {"fcode(x + X, \"expression\")", "one name"},
        {"ccode([x, y], \"expression\")", "one real number"},
        {"ccode(x, \"expression\", \"complex\")", "one real number"},
        {"ccode(x, x, \"f\", \"expression\")", "without a name"},
        {"ccode(x, x, \"f\", \"float\")", "\"real\" or"}};
    for (size_t i = 0; i < MAY_COUNT(cases); i++) {
        ck_assert_msg(may_parse_str(cases[i].input) == NULL &&
                          strstr(may_error_message(), cases[i].output),
                      "%s: %s", cases[i].input, may_error_message());
        may_error_clear();
    }
}
END_TEST

START_TEST(exact_steps_give_the_same_bits_everywhere)
{
    uint64_t seed = 111;
    const size_t width = 1 + (size_t)_i;
    double *in = test_random_doubles(&seed, width * 3 * 1001);
    const call_t call = {compile("[expand((x - y/3 + 1/z)^4), floor(9*x)*y, z, 7]", "[x, y, z]",
                                 _i ? MAY_COMPLEX_DOUBLES : MAY_REAL_DOUBLES),
                         in, 1001, width};
    double *out = test_everywhere(run, &call, width * 4 * 1001 * sizeof *in, MAY_LEAST_ROOM);
    ck_assert_mem_eq(out + width * 2 * 1001, in + width * 2 * 1001, width * 1001 * sizeof *in);
    may_evaluator_free(call.evaluator);
    free(out);
    free(in);
}
END_TEST

START_TEST(functions_give_the_same_bits_on_any_number_of_threads)
{
    uint64_t seed = 112;
    double *in = test_random_doubles(&seed, 2002);
    const call_t call = {compile("sin(10^(9*x))*exp(y)^x", "[x, y]", MAY_REAL_DOUBLES), in, 1001,
                         1};
    static double out[2][1001];
    for (size_t i = 0; i < TEST_WORKER_CASES; i++) {
        may_kernel_worker(test_worker_counts[i], 0);
        may_testing.lower_thresholds = i > 0;
        ASSERT_OK(run(out[i > 0], &call));
        ck_assert(memcmp((char *)out[0], (char *)out[i > 0], sizeof out[0]) == 0);
    }
    may_evaluator_free(call.evaluator);
    free(in);
}
END_TEST

START_TEST(an_output_may_replace_an_input_but_overlap_nothing)
{
    choose_target(_i == 0 ? MAY_ISA_PORTABLE : MAY_ISA_COUNT);
    may_evaluator_t evaluator = compile("[y, x + y]", "[x, y]", MAY_REAL_DOUBLES);
    double a[] = {1, 2, 3, 4, 0, 0, 0, 0};
    ASSERT_OK(
        may_evaluator_run(evaluator, (double *[]){a, a + 2}, (const double *[]){a, a + 2}, 2));
    ASSERT_OK(
        may_evaluator_run(evaluator, (double *[]){a + 6, a + 4}, (const double *[]){a, a + 1}, 2));
    for (size_t i = 0; i < MAY_COUNT(a); i++) {
        ck_assert_double_eq(a[i], ((double[]){3, 4, 4, 6, 7, 8, 4, 4})[i]);
    }
    static const size_t clashes[][4] = {
        {4, 4, 0, 2}, {4, 5, 0, 2}, {1, 6, 0, 4}, {0, 6, 1, 4}, {1, 6, 1, 0}};
    for (size_t i = 0; i < MAY_COUNT(clashes); i++) {
        const size_t *at = clashes[i];
        ck_assert_int_eq(may_evaluator_run(evaluator, (double *[]){a + at[0], a + at[1]},
                                           (const double *[]){a + at[2], a + at[3]}, 2),
                         MAY_ERROR_ARGUMENT);
    }
    may_evaluator_free(evaluator);
}
END_TEST

START_TEST(a_matrix_is_called_at_one_point)
{
    may_evaluator_t evaluator = compile("[[x*y, 1], [x - y, y]]", "[x, y]", MAY_REAL_DOUBLES);
    const may_evaluator_info_t info = may_evaluator_info(evaluator);
    ck_assert(info.inputs == 2 && info.outputs == 4 && info.operations == 2);
    double out[4] = {5, 3};
    may_evaluator_call(evaluator, out, out);
    ck_assert(out[0] == 15 && out[1] == 1 && out[2] == 2 && out[3] == 3);
    may_evaluator_function(evaluator)(out, (const double[]){2, 7});
    ck_assert(out[0] == 14 && out[1] == 1 && out[2] == -5 && out[3] == 7);
    may_evaluator_free(evaluator);
}
END_TEST

static void *run_alone(void *evaluator)
{
    double x[] = {1, 2, 3};
    ASSERT_OK(run(x, &(call_t){evaluator, x, 3, 1}));
    ck_assert(x[0] == 2 && x[1] == 5 && x[2] == 10);
    return NULL;
}

START_TEST(threads_share_an_evaluator_that_outlives_the_engine)
{
    may_evaluator_t evaluator = compile("x^2 + 1", "x", MAY_REAL_DOUBLES);
    may_kernel_end();
    choose_target(MAY_ISA_COUNT);
    pthread_t threads[4];
    for (size_t i = 0; i < MAY_COUNT(threads); i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run_alone, evaluator), 0);
    }
    for (size_t i = 0; i < MAY_COUNT(threads); i++) {
        pthread_join(threads[i], NULL);
    }
    may_evaluator_free(evaluator);
}
END_TEST

START_TEST(a_long_program_runs_on_the_workers_alone)
{
    may_evaluator_t evaluator = compile("sum((k + 1)*x^k, k, 0, 30000)", "x", MAY_REAL_DOUBLES);
    double x = 0.5;
    ASSERT_OK(run(&x, &(call_t){evaluator, &x, 1, 1}));
    ck_assert_double_eq_tol(x, 4, 1e-14);
    if (choose_target(MAY_ISA_COUNT)) {
        ck_assert_int_eq(run(&x, &(call_t){evaluator, &x, 1, 1}), MAY_ERROR_DEVICE);
    }
    may_evaluator_free(evaluator);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, functions_have_their_principal_values, 0, 2 * (MAY_ISA_COUNT + 1));
    tcase_add_test(tests, random_expressions_have_their_values);
    tcase_add_test(tests, real_values_are_right_or_nan);
    tcase_add_loop_test(tests, cases_choose_and_assumptions_guard, 0, 2 * (MAY_ISA_COUNT + 1));
    tcase_add_loop_test(tests, a_model_with_steps_has_a_compiled_jacobian, 0, MAY_ISA_COUNT + 1);
    tcase_add_test(tests, shared_parts_are_done_once_and_sums_by_horner);
    tcase_add_loop_test(tests, every_function_has_its_value, 0, 2);
    tcase_add_test(tests, optimised_polynomials_have_their_exact_values);
    tcase_add_test(tests, a_resultant_takes_few_operations);
    tcase_add_test(tests, refusals_name_the_cause);
    tcase_add_loop_test(tests, exact_steps_give_the_same_bits_everywhere, 0, 2);
    tcase_add_test(tests, functions_give_the_same_bits_on_any_number_of_threads);
    tcase_add_loop_test(tests, an_output_may_replace_an_input_but_overlap_nothing, 0, 2);
    tcase_add_test(tests, a_matrix_is_called_at_one_point);
    tcase_add_test(tests, threads_share_an_evaluator_that_outlives_the_engine);
    if (!may_testing.collect_always) {
        tcase_add_test(tests, a_long_program_runs_on_the_workers_alone);
    }
}
