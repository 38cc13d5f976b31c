/* The jobs, and running statements for their text. */
#include "runtime/jobs.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "script/command.h"

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): a long job takes two lines. */
static const char *const own_jobs[] = {
    "f = expand((1 + x + y + z)^4); g = expand(f*(f + 1)); diff(g, x); subs(g, y, x - 2)",
    "expand((3^50*x + y^9 - 7*z^40 + 1)^3*(x^70 - 5^40*y + z + t)^2)",
    "expand((17 + x)^40*(42 + x)^41); expand((1 + x + 3*x^2 + x^5)^12)",
    "expand((1.5 + x + I*y)^7); expand((1 + sqrt(x) + sqrt(2)*y)^5); smod((x + y + 3)^9, 7)",
    "expand((x + I*y + f(z))*(x/3 - y + 0.5)); tcollect((sin(x) + y*cos(z) + 1)^4)",
    "series(1/(1 - x - x^3) + exp(sin(x))*sqrt(1 + x + a*x^2), x, 0, 9); smod((x + I + y)^11, 3)",
    "expand((x^y + sin(x) - exp(2*z))^7); collect(%, sin(x))",
    "r = ROOTOF(5, x^2 - x + 3, x); expand((1 + r + x)^6); 1/(r^2 + 1)",
    "evalf(ROOTOF(9, x^2 - x + 3, x, 2), 30); nroots(x^9 - 3*x + 1)",
    "factor(expand((x^2 - y)*(x + y*z + 1)^2*(2*x - 3))); factor(x^4 + 1, sqrt(2))",
    "normal(1/(x^2 - y^2) + 1/(x - y) + sin(x)/(x + y)); partfrac(1/((x^2 + 1)*(x - a)^2), x)",
    "u = expand((x + 2*y + 3)^5 - x); v = expand((3*x - y)^4 + z); quo(u, v, x); rem(u, y*v, x)",
    "u = expand((x + y + 3)^5 - x); resultant(u, u + x^4*y, x); divexact(expand(u^2), u, modulus = "
    "7)",
    "discriminant(a*x^4 + b*x^3 + c*x^2 + d*x + y, x); rem(x^999, x^3 - x - 1, x, modulus = 7)",
    "gcdex(x^20 + 3*x + 1, x^15 - 2, x); factor(x^24 - 1, sqrt(2)); 1/(ROOTOF(3, x + 1, x) + 2)",
    "partfrac(x^5/((x + y)^2*(x - z)*(y*x + 1)), x); factor(x^12 - 64); factor(x^5 + 2, modulus = "
    "7)",
    "gcd((x + sqrt(2))^2*(x - y), x^2 - 2); gcd(x^6 - 1, x^4 - 1, modulus = 2^61 - 1)",
    "solve(x^3 - 2*x + 1, x); solve(exp(2*x) - 3*exp(x) + 2, x); solve([x + y = a, x - y = 1], [x, "
    "y])",
    "solve(sqrt(x + 2) = x, x); solve(2*sin(x) = 1, x)",
    "m = [[x, 1, y], [2, x, 1], [y, 1/x, 3]]; det(m); inverse(m); charpoly(m, t); m^3",
    "m = seq(seq(mod(i^3 + 7*i*j^2 + j^5, 23), j, 1, 8), i, 1, 8); det(m); inverse(m)[1]; "
    "inverse(m/7.0)[1]; charpoly(m, t); rank(m, modulus = 3); (m*m)[1]",
    "m = seq(seq(if(i == j, x + i, mod(3*i, 8) + 1 == j, 2, 0), j, 1, 8), i, 1, 8); det(m); "
    "inverse(m)[1]; m = subs(m, x, 3); inverse(m)[1]; "
    "det(m/3.0); inverse(m, modulus = 2^31 - 1)[1]",
    "inverse([[1, 2/3], [5, 7^30]]); nullspace([[1, 2, 3], [2, 4, 6]]); det([[1.5, 2], [3, 4]])",
    "simplify(sin(x)^2 + cos(x)^2 + (x^2 - 1)/(x - 1)); tcollect(sin(x)^3); texpand(cos(3*x + y)); "
    "simplify([sin(x + y)*cos(y) - cos(x + y)*sin(y), cos(x)^2/(1 + sin(x))])",
    "abs(pi - 22/7); floor(exp(10)); sign(sqrt(2) + sqrt(3) - pi); sqrt((1 - pi)^2); log(exp(pi))",
    "iszero(sqrt(5 + 2*sqrt(6)) - sqrt(2) - sqrt(3)); iszero(exp(x) - 1 - x)",
    "assume(x, positive); assume(n, integer); sqrt(x^2*y); sin(n*pi); is(x + n^2, positive); "
    "simplify([y!*gamma(-y), abs(1 + I*x), atan(2) + atan(3), sum(f(k)*(k + 1)!/k!, k, 1, n)])",
    "1.5^300.25; 1e-400*3; sin(1.0e30); gamma(0.1p200); mod(7.5, 2); evalf(pi^1000, 40); 2.5e900/7",
    "30!; binomial(100, 40); zeta(20); gamma(7/2); (2/3 + I)^50; sqrt(3^101*10^7); 7^900/21^800",
    "sum(f(k)*x^k, k, 1, 40); diff(%, x); product(x + k, k, 1, 20); indets(%)",
    "L = q(t)*diff(q(t), t)^2 + integrate(q(t), t); diff(L, q(t), t); solve(L = 1, q(t)); "
    "diff(x^2*y, x, 2, y)",
    "subs(a*x + b*x + f(a) + diff(f(t), t, 2), a + b = u, diff(f(t), t) = t^2); subs(f(x) + "
    "diff(g(x), x), f(u_) = u_^2, g = h, x = 2); subs(sum(f(k), k, 1, n), f(u_), k*u_)",
    "taylor(sin(x + y)/(x + y) + a*exp(x), [x, y], 0, 2); truncate((1 + x + q(t))^4, [x, q(t)], 2)",
    "collect((x + y + a)^2, [x, y]); a*x^2 + b*x + c^3; has(x^2 + y + z, [y + z, 3]); op(x + y); "
    "abs([x = -1, [-2]]); log2(2^(real(x) + 1)); primepi(2*10^6)",
    "rewrite(f(x) + 2*f(y)*g(z), f(a_), a_^2); match(3*x^2 + y, a_*x^n_ + b_)",
    "p = sum(k*f(k)*g(mod(k, 3))*x^mod(k, 2), k, 1, 130); nterms(expand(rewrite(p, [f(n_)*g(1) = "
    "n_ + y, f(n_) = x*h(n_) - 1])));"
    "nterms(rewrite(sum(f(k) + g(k), k, 1, 33), f(a_) + g(a_), x^a_))",
    "p = expand((1 + x + y)^7*(f(1) + 1)); nterms(expand(rewrite(p, x^n_*f(m_), n_*y + m_))); "
    "nterms(expand(subs(p, f(1) = 2, x = x + y - 1, y = x - 2*y + 3)))",
    "f = x; for k in 1..18 { f = f*(f + k) }; [nterms(coeff(a*f + 1, a)), degree(a^2*f, a), "
    "nops(solve(a*f = 1, a)), iszero((f + 1)*y - f*y - y)]",
    "R = [rule(f(p__, a_, b_), f(b_, p__), a_ > b_), g(a_) = diff(a_, x)]; rewriteall(f(1, 3, "
    "2)*g(x^2), R)",
    "g(n) { local y; L = [y]; while length(L) < n { L = append(L, 0.5*n); L[1] = L[1]*x }; L }; "
    "for k in 2..3 { print(k, g(k)) }; c(0) = 1; c(n) = n*c(n - 1); select(c(k) > 5, k, 1..4)",
    "p = expand((x - 2^70)^35); expand(2*x*p - p); f = x^2; d(x) = diff(f, x); d(3); clear(f)",
    "g = (x*y + 2^60*z + 1)^2 + y; gcd(expand(g*(x^9 - y)), expand(g*(x*z - 3))); "
    "gcd(x^40 - y^20, x^60 - y^30); factor(expand(x*(x - y)^2*(x + y)*(2^55*x*z + y^2)))",
    "normal(1/(x^2 - y^2)^2 + y/(x + y)^3 - 1/(2 - 1/(x*y + 1))); numer(x/(x*y + x^2))",
    "ccode([sin(x)*1.25e300 + y/3, (x + y)^5]); evalr(sin(x)/3, [x = [1, 2]])",
    "series(exp(sin(x))/(1 - a*x)^(1/2), x, 0, 5); series(log(x)*tan(x), x, 0, 4)^2",
    "limit((1 + a/x)^x, x, inf); limit((sin(x) - x)/x^3, x, 0); limit(exp(x)/x^9, x, inf)",
    "limit(integrate(t^t, t, 1, x)/(x - 1), x, 1); subs(series(x^a, x, 0, 2), a, 1)",
    "integrate(1/(x^3 - 2), x); integrate(x*exp(2*x)*sin(x), x); integrate(log(x)^2/x^2, x)",
    "integrate(x*exp(-x), x, 0, inf); integrate(1/(1 + x^2), x, 0, 1)",
    "sum(k^3*2^k, k, 1, n); sum(1/(k*(k + 2)), k, 1, inf); product(2*k, k, 1, n)",
    "sum(sum(1, j, 2*k, n), k, 1, n); sum(limit(x/(x + k), x, 0), k, 0, n); sum(min(k, m), k, 1, "
    "n)",
    "assume(n, integer); limit(x*tan(x + pi*n/2), x, 0); integrate(cos(n*x), x, 0, pi); "
    "sum(2^k*binomial(n, k)*k, k, 0, n)",
    "assume(0 <= a < 1); integrate(a/(1 + a^2*x^2), x, 0, inf); integrate(if(x < a, x, 1), x, 0, "
    "t); degree(a*x + 1, x)",
    "sum(1/(2^k - 3) - 1/(2^(k + 1) - 3), k, 0, inf); sum(k^2*binomial(2*n, 2*k), k, 0, n)",
    "assume(x, real); solve(abs(x^2 - 1) = 3, x); integrate(if(x < 0, 0, x < 1, x^2, 1/x), x); "
    "simplify(if(x > 0, abs(x), x))",
    "latex([sqrt(x/2 + 1)^3/(y - 1.5), ROOTOF(3, x + 1, x), diff(f(x), x)]); plot(tan(x), x, -2, "
    "2); paramplot([t^2, 1/t], t, -1, 1, data = [1, 2], title = t); "
    "implicitplot(y^2 = x^2*(x - 1), x, -1, 2, y, -1, 1)",
    "parse(\"1.5`20 \\\\[Alpha] f'[x] + Piecewise[{{Root[#^3 - 2 &, 1], x < 0}}]\", "
    "\"mathematica\")",
    "format([[0.1p99*E, ROOTOF(3, 2, x, 1)], [diff(f(x^2), x), if(x < 0, 1, 2)]], \"sympy\")",
    "save(\"job.mayb\", [expand((x - 3^40*y + 1)^8), 1.5*sin(x), ROOTOF(3, x + 1, x)]); "
    "load(\"job.mayb\")",
    "h(n) = if(n < 2, 1, expand(2*x*h(n - 1) - 2*(n - 1)*h(n - 2))); map(h, 1..6)"};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

_Static_assert(MAY_COUNT(own_jobs) == TEST_OWN_JOBS, "jobs.h has their number");

const char *test_job(size_t index)
{
    if (index < TEST_OWN_JOBS) {
        return own_jobs[index];
    }
    index -= TEST_OWN_JOBS;
    for (const may_command_t *const *table = may_script_command_tables; *table != NULL; table++) {
        for (const may_command_t *command = *table; command->name != NULL; command++) {
            if (index-- == 0) {
                return command->example.input;
            }
        }
    }
    return index < MAY_FUNCTION_COUNT ? may_functions[index]->example.input : NULL;
}

static bool write_value(may_t value, void *file)
{
    char *text = may_get_string(value);
    const bool written = text != NULL && fprintf(file, "%s;", text) > 0;
    free(text);
    return written;
}

char *test_run(const char *statements)
{
    char *text = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&text, &length);
    may_script_t script = may_script_new();
    const bool done = script != NULL && may_script_run(script, statements, strlen(statements),
                                                       write_value, file) == MAY_OK;
    may_script_free(script);
    fclose(file);
    if (!done) {
        free(text);
    }
    return done ? text : NULL;
}

char *test_answer(const char *statements)
{
    char *text = test_run(statements);
    ck_assert_msg(text != NULL, "%s: %s", statements, may_error_message());
    return text;
}

void assert_answer(const char *statements, const char *answer)
{
    char *text = test_answer(statements);
    ck_assert_msg(strcmp(text, answer) == 0, "%s gave %.200s", statements, text);
    free(text);
}

void test_await_left_behind(void)
{
    while (may_kernel_left_behind() > 0) {
        usleep(1000);
    }
}

void assert_ends_clean(void)
{
    test_await_left_behind();
    may_kernel_end();
    ck_assert_uint_eq(may_kernel_stats().memory_bytes, 0);
}

void test_on_stack(size_t bytes, void *(*body)(void *), void *data)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, bytes);
    ck_assert_int_eq(pthread_create(&thread, &attributes, body, data), 0);
    pthread_attr_destroy(&attributes);
    pthread_join(thread, NULL);
}
