/* Differential equations and recurrences: each solution is put back, and evaluated at complex
 * points. */
#include "support/expressions.h"

/* An explicit solution has its residual; an implicit one, of the first order, gives the slope. */
static const char prelude[] = "p = diff(y(x), x); q = diff(y(x), x, 2); Y = y(x); "
                              "point = [x = 3/5 + I/7, a = 2/3, b = 5/4 + I/3, _C1 = 4/7, _C2 = "
                              "3/8 + I/5, _C3 = 2, _C4 = 1/9]; "
                              "tiny(v) = abs(evalf(subs(v, point) + 1/3, 25) - 1/3) < 1e-20; "
                              "slope(s) = solve(diff(lhs(s) - rhs(s), x), p)[1]; "
                              "residual(e, s) = if(kind(lhs(s)) == kind(Y), subs(e, s), "
                              "subs(subs(e, p, slope(s)), Y, 2/9 + I/4)); ";

typedef struct {
    const char *equation;
    int solutions;
    int constants;
} problem_t;

static const problem_t problems[] = {
    {"p + a*Y - sin(b*x)", 1, 1},
    {"p - Y*(1 - Y)", 2, 1},
    {"x*p + Y - x^2*Y^3", 3, 1},
    {"(x + Y^3)*p - x + Y", 1, 1},
    {"p - Y^2 - x", 2, 1},
    {"Y - x*p - p^2", 2, 1},
    {"Y - 2*x*p - log(p)", 2, 1},
    {"q + 2*a*p + b*Y - x*exp(x)", 1, 2},
    {"diff(Y, x, 4) + 2*q + Y - cos(x)", 1, 4},
    {"x^2*q + a*x*p + b*Y", 1, 2},
    {"q + Y - sec(x)", 1, 2},
    {"q - (x^2 + 3)*Y", 1, 2},
    {"q - (a*x + b)*Y", 1, 2},
    {"x^2*q + x*p + (4*x^2 - a^2)*Y", 1, 2},
    {"x*q + (b - x)*p - a*Y", 1, 2},
    {"x*(1 - x)*q + (1/3 - 2*x)*p - a*Y", 1, 2},
    {"q + exp(2*x)*Y", 1, 2},
    {"Y*q - p^2", 2, 2},
    {"x*q + p - x*p^2", 2, 2},
};

START_TEST(solutions_satisfy_their_equations)
{
    const problem_t *problem = problems + _i;
    assert_holds(
        "%s e = %s; S = dsolve(e, Y); nops(S) == %d and has(S, _C%d) and not has(S, _C%d) and "
        "max(map(if(tiny(residual(e, s)), 0, 1), s, S)) == 0",
        prelude, problem->equation, problem->solutions, problem->constants, problem->constants + 1);
}
END_TEST

START_TEST(conditions_choose_solutions)
{
    static const test_case_t cases[] = {
        {"dsolve([diff(y(t), t) = y(t)^2, y(0) = 0], y(t))", "[y(t) = 0]"},
        {"dsolve([diff(y(t), t) = -t/y(t), y(0) = -2], y(t))", "[y(t) = -sqrt(4 - t^2)]"},
        {"dsolve([diff(y(t), t, 2) + y(t), y(0) = 0, y(pi) = 0], y(t))", "[y(t) = _C1*sin(t)]"},
        {"dsolve([diff(y(t), t, 2) + y(t), y(0) = 0, y(pi) = 1], y(t))", "[]"},
        {"dsolve(diff(y(t), t) = _C1, y(t))", "[y(t) = _C1*t + _C2]"},
        /* A pendulum rests only at the top and at the bottom. */
        {"S = dsolve(diff(y(t), t, 2) + sin(y(t)), y(t)); [nops(S), S[3]]", "[3, sin(y(t)) = 0]"},
        {"dsolve(diff(y(t), t) = y(t - 1), y(t))", "?at its own variable"},
        {"dsolve(diff(y(t), t) = sin(t*y(t)), y(t))", "?no method"},
        {"dsolve(y, y)", "?a call such as y(x)"},
    };
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(conditions_hold_at_infinite_and_singular_points)
{
    static const char *const cases[][2] = {
        {"q - Y - exp(-2*x), y(0) = 1, y(inf) = 0", "(exp(-2*x) + 2*exp(-x))/3"},
        {"diff(Y, x, 4) + 4*Y, y(0) = 1, derivative(y(0), [1]) = 0, y(inf) = 0",
         "(sin(x) + cos(x))*exp(-x)"},
        {"q - x*Y, y(0) = 1, y(inf) = 0", "airyai(x)/airyai(0)"},
        {"q - Y + 2*dirac(x), y(-inf) = 0, y(inf) = 0", "exp(-x)"},
        {"x*q + p + x*Y, y(0) = 1", "besselj(0, x)"},
        {"x*p + Y - cos(x), y(0) = 1", "sin(x)/x"},
        /* Nonlinear ones, whose general solutions have no closed form or are singular there. */
        {"q - 2*Y^3, y(0) = 1, derivative(y(0), [1]) = 1", "1/(1 - x)"},
        {"q - 1/Y^3, y(0) = 1, derivative(y(0), [1]) = 0", "sqrt(1 + x^2)"},
        {"q - exp(2*Y), y(0) = 0, derivative(y(0), [1]) = 1", "-log(1 - x)"},
        {"q - sqrt(1 + p^2), y(0) = 1, derivative(y(0), [1]) = 0", "cosh(x)"},
        {"q + sin(Y), y(0) = pi, derivative(y(0), [1]) = 0", "pi"},
        {"p - cos(Y)^2, y(0) = pi", "atan(x) + pi"}};
    for (size_t i = 0; i < MAY_COUNT(cases); i++) {
        assert_holds("%s S = dsolve([%s], Y); "
                     "nops(S) == 1 and tiny(subs(rhs(S[1]) - (%s), x, 2/5))",
                     prelude, cases[i][0], cases[i][1]);
    }
    assert_holds("%s dsolve([q - Y, y(inf) = 1], Y) == []", prelude);
}
END_TEST

/* The Taylor polynomials come from the equations alone. */
START_TEST(initial_values_agree_with_series)
{
    static const char *const problems_at_zero[] = {
        "diff(Y, x, 3) - 3*p + Y, y(0) = 1, derivative(y(0), [1]) = 0, derivative(y(0), [2]) = 2",
        "diff(Y, x, 3) - p - Y - x, y(0) = 1, derivative(y(0), [1]) = 3, derivative(y(0), [2]) = 0",
        "p - x^2 - Y^2, y(0) = 0", "q + (x + 1)^3*Y, y(0) = 1, derivative(y(0), [1]) = 2"};
    for (size_t i = 0; i < MAY_COUNT(problems_at_zero); i++) {
        assert_holds("%s P = [%s]; gap = rhs(dsolve(P, Y)[1]) - "
                     "truncate(rhs(dsolve(P, Y, order = 8)[1])); "
                     "tiny(subs(gap, x, -1/1000)) and tiny(subs(gap, x, (1 + I)/1000))",
                     prelude, problems_at_zero[i]);
    }
}
END_TEST

/* The curve is x = (_C1 + 3 u^2/2 - u^3)/(u - 1)^2, for the slope u. */
START_TEST(dalembert_has_the_parametric_solutions)
{
    assert_holds("%s S = dsolve(Y = x*p^2 + p^3, Y); F = subs(lhs(S[1]), Y, x*u^2 + u^3); "
                 "has(F, _C1) and S[2] == (Y = 0) and "
                 "normal(subs(F, x, (_C1 + 3*u^2/2 - u^3)/(u - 1)^2)) == 0",
                 prelude);
}
END_TEST

START_TEST(singular_series_satisfy_their_equations)
{
    static const char *const equations[] = {"2*x*q + p + x*Y", "x^2*q + x*p + (x^2 - 1)*Y",
                                            "x*q + (1 - x)*p + a*Y", "x*q + Y - sqrt(x) - log(x)",
                                            "x*sin(x)*q + x*p + (x - 2)*Y"};
    for (size_t i = 0; i < MAY_COUNT(equations); i++) {
        assert_holds("%s e = %s; v = truncate(rhs(dsolve(e, Y, order = 5)[1])); has(v, _C2) and "
                     "abs(evalf(subs(subs(subs(e, Y = v), x, 10^-9), point))) < 1e-30",
                     prelude, equations[i]);
    }
    assert_holds("%s rhs(dsolve([x*q + p + x*Y, y(0) = 1], Y, order = 8)[1]) == "
                 "series(besselj(0, x), x, 0, 8)",
                 prelude);
    assert_holds(
        "assume(0 < n < 1); e = x^2*diff(y(x), x, 2) + x*diff(y(x), x) + (x^2 - n^2)*y(x); "
        "s = subs(rhs(dsolve(e, y(x), order = 4)[1]), n, 1/3); "
        "J(k) = gamma(k + 1)*2^k*besselj(k, x); "
        "abs(evalf(subs(truncate(s - series(_C1*J(-1/3) + _C2*J(1/3), x, 0, 4)) + pi, "
        "x = 1/2, _C1 = 1, _C2 = 1)) - pi) < 1e-12");
    static const test_case_t cases[] = {
        {"dsolve([diff(y(x), x) = x^3 + y(x)^(5/4), y(0) = 0], y(x), order = 8)", "?regular point"},
        {"dsolve(x^3*diff(y(x), x, 2) + y(x), y(x), order = 4)", "?regular singular"},
        {"dsolve(x*diff(y(x), x) = a*y(x), y(x), order = 4)", "?bounded below"},
    };
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(varying_systems_satisfy_their_equations)
{
    assert_holds("%s E = [x*diff(u(x), x) - v(x), x*diff(v(x), x) - u(x) - x^2]; "
                 "S = dsolve(E, [u(x), v(x)])[1]; R = subs(E, S); "
                 "has(S, _C2) and tiny(R[1]) and tiny(R[2])",
                 prelude);
}
END_TEST

START_TEST(series_agree_with_closed_forms)
{
    assert_holds("P = [diff(y(t), t) = 1 + y(t)^2, y(0) = 0]; "
                 "rhs(dsolve(P, y(t), order = 8)[1]) == series(rhs(dsolve(P, y(t))[1]), t, 0, 8)");
}
END_TEST

START_TEST(systems_agree_with_exponentials_of_matrices)
{
    static const char *const matrices[] = {"[[0, 1], [-5, -2]]", "[[2, 1], [0, 2]]",
                                           "[[1, 2], [3, 4]]"};
    for (size_t i = 0; i < MAY_COUNT(matrices); i++) {
        assert_holds(
            "A = %s; V = [u(t), v(t)]; R = A*V; "
            "S = dsolve([diff(u(t), t) = R[1], diff(v(t), t) = R[2], u(0) = 1, v(0) = 2], V)[1]; "
            "gap = evalf(subs(subs(V, S), t, 1/2)) - exp(A*0.5)*[1, 2]; abs(gap[1]) + abs(gap[2]) "
            "< 1e-12",
            matrices[i]);
    }
}
END_TEST

START_TEST(recurrences_agree_with_their_steps)
{
    static const char *const steps[] = {"u + v", "4*v - 4*u + n", "-u + 3^n", "2*v - u + 1",
                                        "v/2 + n*2^n"};
    for (size_t i = 0; i < MAY_COUNT(steps); i++) {
        assert_holds(
            "e = %s; s = rhs(rsolve([a(n + 2) = subs(e, u = a(n), v = a(n + 1)), a(1) = 3%s], "
            "a(n))[1]); "
            "L = [2, 3]; for k in 0..7 { L = [L[2], subs(e, u = L[1], v = L[2], n = k)] }; "
            "expand(subs(s, n, 9)) == L[2]",
            steps[i], i + 1 < MAY_COUNT(steps) ? ", a(0) = 2" : "");
    }
}
END_TEST

START_TEST(tribonacci_numbers_have_a_closed_form)
{
    assert_holds("s = rhs(rsolve([a(n + 3) = a(n + 2) + a(n + 1) + a(n), a(0) = 0, a(1) = 0, "
                 "a(2) = 1], a(n))[1]); L = [0, 0, 1]; gap = 0; for k in 0..12 { "
                 "gap = gap + abs(evalf(subs(s, n, k) + pi*(1 + I), 30) - L[1] - pi*(1 + I)); "
                 "L = [L[2], L[3], L[1] + L[2] + L[3]] }; gap < 1e-20");
}
END_TEST

/* Each is a(n + 2), in u = a(n) and v = a(n + 1). */
START_TEST(varying_recurrences_agree_with_their_steps)
{
    static const char *const steps[] = {"(n + 1)*(u + v)",
                                        "u/((n + 1)*(n + 2))",
                                        "(n + 1)*u",
                                        "(n - 2)*u",
                                        "((2*n + 3)*v - (n + 1)*u)/(n + 2)",
                                        "2*(n + 2)*v - (n + 1)*(n + 2)*u + (n + 2)!",
                                        "v - u"};
    for (size_t i = 0; i < MAY_COUNT(steps); i++) {
        assert_holds("e = %s; s = rhs(rsolve([a(n + 2) = subs(e, u = a(n), v = a(n + 1)), "
                     "a(0) = 2, a(1) = 3], a(n))[1]); L = [2, 3]; gap = 0; for k in 0..8 { "
                     "gap = gap + abs(evalf(subs(s, n, k) - L[1] + 1, 30) - 1); "
                     "L = [L[2], subs(e, u = L[1], v = L[2], n = k)] }; gap < 1e-20",
                     steps[i]);
    }
    static const test_case_t cases[] = {
        {"rsolve([(n - 3)*a(n + 1) = a(n), a(0) = 1], a(n))", "[]"},
        {"subs(rhs(rsolve([a(n + 1) = a(n) + 2^(n^2), a(-1) = 0], a(n))[1]), n, 1)", "3"},
        {"rsolve(a(n + 2) = a(n + 1) + (n + 1)*a(n), a(n))", "?no method"},
    };
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, solutions_satisfy_their_equations, 0, MAY_COUNT(problems));
    tcase_add_test(tests, conditions_choose_solutions);
    tcase_add_test(tests, conditions_hold_at_infinite_and_singular_points);
    tcase_add_test(tests, initial_values_agree_with_series);
    tcase_add_test(tests, dalembert_has_the_parametric_solutions);
    tcase_add_test(tests, singular_series_satisfy_their_equations);
    tcase_add_test(tests, varying_systems_satisfy_their_equations);
    tcase_add_test(tests, series_agree_with_closed_forms);
    tcase_add_test(tests, systems_agree_with_exponentials_of_matrices);
    tcase_add_test(tests, recurrences_agree_with_their_steps);
    tcase_add_test(tests, tribonacci_numbers_have_a_closed_form);
    tcase_add_test(tests, varying_recurrences_agree_with_their_steps);
}
