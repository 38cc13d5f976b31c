/* Every operation of the library has a row here. */
#include "operations.h"

#include <stdlib.h>
#include <string.h>

const operation_t operations[] = {
    {"a + 3*b - c", true},
    {"a*e/b^2 + sin(c)^e", false},
    {"expand(a*b)", true},
    {"expand(c^5)", true},
    {"[expand((b + I)*(c + 0.1*I*u)), expand(sum(f(k)/k, k, 1, 140)*c), expand((u + I + v/7.0)^9)]",
     true},
    {"tcollect(sum(c*cos(k*u + v)/k, k, 1, 5)*sum(sin(u - k*v), k, 1, 14))", true},
    {"expand(a*c + b*c*e + c^2*(x + 1))", true},
    {"expand(product(x + k*2^70, k, 1, 40)*sum(3^(9*k)*x^k, k, 0, 40))", true},
    {"expand((c + ROOTOF(5, x^3 - x/2 + 1, x))^4)", true},
    {"(1 + ROOTOF(40, 3*x^17 - x^3 + 2*x - 5, x) + ROOTOF(2, 3, x))^150", true},
    {"1/(2 + ROOTOF(6, x^5 + 3, x)^2 + ROOTOF(3, 1 + ROOTOF(2, 5, x), x))", true},
    {"subs(a, [x = 2/3, z = y + 1])", true},
    {"subs([a, e, b], [x = y, y = 3*x/7, t = 0.3])", true},
    {"subs(expand(a*c), [x = y/z, y = t, t = x^2])", true},
    {"expand(subs(expand(a*c), x, y + 1))", true},
    {"diff(a + e, x, 2)", true},
    {"[degree(a*t^2, t), coeff(b*(t + 1)^2, t, 1), nterms(a), indets(a + e)]", true},
    {"ccode(expand((x + sin(y)/3 + 1/z)^9), [x, y, z])", true},
    {"g = expand((x + 2*y - z)^3*(x*y - 3*z + 1)^2); [fcode(g, \"thorough\"), opcount(g)]", true},
    {"[texpand(c*sin(3*x + y)), tcollect(c*sin(x)^3*cos(y)), eexpand(log(12*a)), combine(b + "
     "log(6))]",
     true},
    {"exp2trig(trig2exp(a*tan(x))) + trig2tan2(tan2sincos(sin2tancos(b*sin(x))))", true},
    {"[exp2pow(pow2exp(a^x)), normalsign(sign2abs(abs2sign(abs(b)))), unhold(hold(a)), "
     "rectform(c)]",
     true},
    {"[simplify(c*(sin(t)^2 + cos(t)^2) + (t^2 - 1)/(t + 1)), sqrtsimp(b*sqrt(3 + sqrt(8)))]",
     true},
    {"simplify([texpand(c*cos(u + v + w) + sin(u - v)), c*gamma(u + 1)*gamma(-u), "
     "c + atan(1/2) + atan(1/3), abs(1 + I*assume(r, real))])",
     true},
    {"[rewrite(a, x^n_, f(n_)), match(b, u_*x + v_), is(c, real), subs(a, x, assume(x, positive))]",
     true},
    {"A = [[c, x, 1], [y, 2, z], [t, c, 3]]; [A^3 - 2*transpose(A), det(A), charpoly(A, u)]", true},
    {"A = [[c, 1, x], [2, y, 0], [1, 0, 3]]; [inverse(A), rank(A), jacobian([c, e], [x, y])]",
     true},
    {"nullspace([[x, 1, 2, y], [x^2, x, 2*x, 3], [1, y, 0, z], [x + 1, y + 1, 2, y + z]])", true},
    {"[solve([c*u + v = 1, u - y*v = 2], [u, v]), solve(sqrt(u + 7) + u^2 = 7, u)]", true},
    {"A = seq(seq(mod(i^3 + 7*i*j^2 + j^5, 23) - 11, j, 1, 14), i, 1, 14); [det(A), inverse(A), "
     "A^3, "
     "charpoly(A + y*transpose(A), u), inverse(A + I*A^2), inverse(A/7.0), inverse(A, modulus = "
     "101), "
     "expand(c*a)]",
     true},
    {"A = seq(seq(if(i == j, x + i, mod(3*i + 1, 16) == j, y, mod(5*i, 17) == j, 2, 0), j, 1, 16), "
     "i, 1, 16); B = subs(A, x = 3, y = 1); [det(A), inverse(A)[1], det(B), inverse(B), "
     "inverse(B/3.0), nullspace(seq(A[i], i, 1, 14)), nullspace(seq(B[i], i, 1, 14))]",
     true},
    {"L = [u^3 + v^2*w - nterms(a)*u + 1, v^3 - u*w + 2*v - 5, w^3 + u*v - w - 7]; V = [u, v, w]; "
     "[groebner(L, V), groebner(L, V, modulus = 65521), groebner(L, V, \"lex\", modulus = 101), "
     "reduce(u^5*v, L, V), nsolve(L, V), expand(c*a)]",
     true},
    {"[eliminate([u = s^2 + y, v = s^3], [s]), minpoly(sqrt(2) + 3^(1/3), u), "
     "solve([u^2 + v^2 = nterms(a) + 1, u^3 = v], [u, v]), solutions([u*v = y, u = v], [u, v]), "
     "solve([cos(u) + cos(u + v) = 1, sin(u) + sin(u + v) = 1/2], [u, v]), solve(u*exp(u) = c, u), "
     "solve(u^3 + u = 1, u, \"radicals\"), solve(abs(u^2 - 2) < u, u), solve([u + v < 1, u > v], "
     "[u, v])]",
     false},
    {"[nsolve(sin(9*u) = u/4, u, [-5, 5]), nsolve(cos(u) = u, u, 1), "
     "nsolve([sin(3*u) = v, u^2 + v^2 = 2], [u, v], [[-2, 2], [-2, 2]]), expand(c*a)]",
     true},
    {"A = seq(seq(mod(i^3 + 7*i*j^2 + j^5, 7) - 3, j, 1, 4), i, 1, 4); [eigenvalues(A), "
     "eigenvectors(A/2.0), jordan([[y, 1], [0, y]]), exp(A*0.5), exp(A*0.5*u), [[y, 1], [2, y]]^u, "
     "cpartfrac(u/(u^4 - 4), u), rref(A), trace(A), dot(A[1], A[2]), cross([a, b, c], [1, 2, 3])]",
     true},
    {"[dsolve(diff(f(u), u, 2) + 4*f(u) = nterms(c)*u, f(u)), dsolve([diff(f(u), u) = f(u)^2*y, "
     "f(0) = 1], f(u)), dsolve(u*diff(f(u), u, 2) + f(u), f(u)), dsolve([diff(f(u), u) = g(u), "
     "diff(g(u), u) = y*f(u)], [f(u), g(u)]), dsolve(diff(f(u), u) = sin(u*f(u)), f(u), order = "
     "4), rsolve(f(u + 2) = f(u + 1) + 2*f(u) + y, f(u)), expand(c*a)]",
     true},
    {"[laplace(c*u*sin(u), u, v), ilaplace(c/(v^2*(v^2 + 1)), v, u), fourier(c*exp(-u^2), u, v), "
     "ifourier(1/(v^2 + 4), v, u), integrate(c*dirac(u - 1)*u, u, 0, 2), expand(c*a)]",
     true},
    {"[integrate(c*u*tan(u) + sqrt(cos(u) + 2) + (u^3 + y)^(1/5) + exp(u^3), u), "
     "sum((-1)^k*binomial(2*n, k)^2, k, 0, 2*n), "
     "sum(1/k!^3, k, 0, inf), integrate(besselk(0, u), u, 0, inf), evalf([besselj(1, 2), "
     "airyai(1), ellipk(1/3)], 30), "
     "legendre(5, y), expand(c*a)]",
     true},
    {"[integrate([c*u*sqrt(1 + cos(u)), sqrt(y + cos(u) + 2*sin(u)), u*acot(y*u)^2], u), "
     "expand(c*a)]",
     false},
    {"collect(a, x)", true},
    {"[collect(a, [x, y]), coeffs(b), monomials(a*(u + v)^2, [u, v]), generators(e), has(a, x^2), "
     "op(b)]",
     true},
    {"[subs(a + u + v, u + v = 2, x = f(y)), subs(b*f(x) + diff(f(t), t), f(u_) = u_*c, y = 3)]",
     true},
    {"p = subs(a, x, q(s))*diff(q(s), s); [diff(p, q(s), y), solve(p = c, diff(q(s), s))]", false},
    {"[taylor(exp(c*u + v)*sin(u)/u, [u, v], 0, 3), truncate(b*(1 + u + v)^5, [u, v], 2)]", true},
    {"[sin([a, b = c]), round([c, 5/2]), log([c, 8], 2), [a = b, c = e]*3]", true},
    {"n = nterms(a) + 2; [divisors(n..n + 9), totient(n), moebius(n), divisorsum(n), nextprime(n), "
     "prevprime(n + 1), primepi(n), ithprime(n), powermod(2, n, 11), invmod(2, 2*n + 1), jacobi(n, "
     "7), "
     "crt([n, 1], [5, 7]), isqrt(n), iroot(n, 3), digits(n), fibonacci(n), bernoulli(n, u), "
     "stirling1(n, 2), stirling2(n, 2), npartitions(n)]",
     true},
    {"evalf([pi*x^2 + sqrt(2)*e, zeta(3), ROOTOF(25, x + 1, x, 2), ROOTOF(25, x + 1, x, 3)], 40)",
     true},
    {"evalf(sum(exp(k/7)*x^mod(k, 9) + erf(k)*y^k, k, 1, 20), 1300)", true},
    {"evalr(sum(sin(k*x)*max(y, 1/k), k, 1, 9), [x = [0, 1/9], y = [0, pi]])", false},
    {"[normal(c/s + c^2/(s + 2)), numer(e + 1/s), denom(e + 1/s), comdenom(b/c + e)]", true},
    {"[gcd((x + I*y)*(x + nterms(a)), x^2 + y^2), lcm(x + nterms(b), x^2 - 1), content(c)]", true},
    {"[factor(x^4 - nterms(a)^4*y^4, I), sqrfree((x^2 - 1)*(x + 1)), ldegree(a*t^2, t)]", true},
    {"[quo(s^2, s + c, s), rem(s^2, s - y, s), gcdex(s - y, s^2, s), divexact(s^2 + s, s)]", true},
    {"[resultant(s^2 - c, s, s), discriminant(s^2 + y, s), partfrac(y/(s^3 - s), s)]", true},
    {"u = expand((s + 2*y + nterms(a))^5 - s*y); v = expand((3*s - y)^4 + z);"
     "[quo(u, v, s), rem(u, v, s), divexact(expand(u*v), v), resultant(u, v, s)]",
     true},
    {"u = expand((s + nterms(a))^9 - s); [gcdex(u, s^7 - 2, s), rem(s^999, u, s, modulus = 7)]",
     true},
    {"[partfrac(s/((s + y)^2*(s - z)*(y*s + 1)), s), factor(s^24 - 1, sqrt(2))]", true},
    {"[rationalize(1/(sqrt(s) + y)), ifactor([nterms(a), 2^70 + 1]), isprime(nterms(b))]", true},
    {"[smod((nterms(a)*x + y + 1)^20, 7), factor([x^4 + 1, x^6 - nterms(b)], modulus = 2^61 - 1)]",
     true},
    {"sum(c/k + 0.1*k*x^mod(k, 7), k, 1, 60)", true},
    {"product(k + x^mod(k, 3), k, 1, 60)", true},
    {"sum(expand((x + k)^3), k, 1, 30)", true},
    {"nroots(sum((k^2 - 30)*x^k, k, 0, 12))", true},
    {"s = series(exp(c*u/(1 - u))*tan(u), u, 0, 7); [s, subs(s, u, u^2 + u), diff(1/(1 + s), u)]",
     true},
    {"[revert(series(u*exp(u), u, 0, 12)), taylor(sqrt(1 + u + u^2), u, 0, 12)]", true},
    {"limit([(1 + c/u)^u, c*sin(1/u)*u + sin(u)/u, gamma(u + 1)^(1/u)/u], u, inf)", true},
    {"[conj(a), real(c), imag(e), abs(e)]", true},
    {"[series([integrate(u^u, u, 0, v), v^w]*c, v, 0, 3), limit(c*integrate(u^u, u, 1, v)/log(v), "
     "v, 1)]",
     true},
    {"[sum([[k, c], [1, x^k]], k, 1, 20), product([[k, x], [1, y]], k, 1, 5), integrate([c*u, "
     "u^2], u, 0, 1)]",
     true},
    {"integrate(expand(c*(x + y + 1)^6), y)", true},
    {"integrate([sum(k*sin(k*x)*x + y/(x^2 + k), k, 1, 4) + nterms(a)*x^x, sqrt(x^2 + nterms(b))], "
     "x)",
     true},
    {"integrate((y + x^5)/((x + 1)^3*(x^2 + 2)^2*(x^3 - 2)*(x^5 - x + 1)), x)", false},
    {"integrate((x^7 + y)/((x + y)^2*(x^2 + z)*(x^4 + 1)*(x - 3)), x)", true},
    {"integrate(diff(exp(y*x)*atan(x + log(x))/(sqrt(x^2 + z) + sin(x)), x), x)", false},
    {"integrate((2*log(x)^2 - log(x) - x^2)/(log(x)^3 - x^2*log(x)), x)", false},
    {"[integrate(abs(u^2 - 2)/(u^2 + 1), u, 0, nterms(c)), diff(integrate(c*f(u), u, 0, x), x)]",
     false},
    {"[sum(sum(nterms(c), j, 2*k, n), k, 1, n), sum(c*limit(u/(u + k), u, 0), k, 0, n), "
     "integrate(if(u < v, c, u), u, 0, 1)]",
     false},
    {"[sum(c*k^2 + k*2^k + 1/(k^2 + k), k, 1, n), product(k + nterms(c), k, 1, n)]", false},
    {"[map(t^2 + t, t, [a, b, e]), select(isprime, 1..nterms(a)), seq(c^k, k, 1, 9), sort([pi, "
     "3])]",
     true},
    {"H(n) = if(n < 2, c^n, expand(c*H(n - 1) - H(n - 2))); [seq(H(n), n, 0, 3), a + 1 > a]",
     false},
    {"g(n) { s = c; L = []; for k in 1..n { s = expand(s + k*t*c); L = append(L, nterms(s)) }; "
     "[s, L] }; [map(g, 1..4), sum(sin(k/7.0)*gcd(k, 12), k, 1, 50*nterms(c))]",
     true},
    {"p = expand(a*c); expand(3*x*p - y^2*b + p/z)", true},
    {"g = expand((1 + u - nterms(c)*v + w^2)^4 + u); p = expand(g*((u + v*w - 3)^3 + 2^60)); "
     "[gcd(p, expand(g*(u - w + 1)^5)), factor(p), normal(sum((u + k)/(v - k*w)^2/g, k, 1, 5))]",
     true},
    {"rewriteall(a*f(3, 1, 2) + f(b, 2)*c, [rule(f(p__, u_, v_, q__), -f(p__, v_, u_, q__), u_ > "
     "v_), f(u_, 2) = diff(u_, x)])",
     false},
    {"p = c*sum(k*f(k)*g(mod(k, 7))*x^mod(k, 3), k, 1, 150) + 0.1*f(1); q = expand(p); "
     "[expand(rewrite(q, f(n_), n_*f(n_ - 1) + y)), rewrite(q, x^n_*g(m_), m_ + n_*y), "
     "subs(expand(b*c), x^2, t + 1)]",
     true},
    {"[latex([a, b/e]), latex(c)]", false},
    {"paramplot([tan(t), sin(nterms(a)*t)], t, 0, 3, data = [nterms(b), nterms(c)])", false},
    {"[format([a, b/e], \"maple\"), parse(format(a + c, \"maple\"), \"maple\")]", false},
    {"p = piecewise(u < 0, a, u < 1 and v != 2, b/u, c); [expand(p*c), diff(p, x), subs(p, [u = "
     "1/2, x = y])]",
     true},
    {"[u < nterms(a) or not (v >= 1 and u > -1), subs(piecewise(u == 0, a, b/u), u, 0), "
     "evalr(piecewise(u > 1, 1/u, u^2), u = [-1, nterms(c) + 1])]",
     false},
    {"assume(0 < u < 1); assume(v, real); [expand(abs(u - 1)*a + floor(u)*b), is(u^2 < u), "
     "ccode(jacobian([v*abs(v), max(u, v)], [u, v])[2], [u, v])]",
     true},
    {"g = acot(u) + asec(u)*acsc(u) + acoth(u)*asech(u) + acsch(u)*erfc(u) + "
     "loggamma(u)*polylog(3, -u); "
     "[expand(diff(g, u)*c), evalf(subs(g, u, 1/nterms(c) + I), 30), series(erfc(u)*polylog(2, u), "
     "u, 0, 4)]",
     true},
};

const size_t operation_count = MAY_COUNT(operations);

may_script_t script_with_inputs(int family, uint64_t seed)
{
    may_mark_t mark;
    may_mark(mark);
    const size_t terms = may_testing.collect_always ? 12 : 50;
    const may_t inputs[] = {
        test_random_sum(&seed, family, terms), test_random_sum(&seed, family, terms / 2),
        test_random_sum(&seed, family, 3), test_random_expression(&seed, 3, true)};
    may_script_t script = may_script_new();
    for (size_t i = 0; i < MAY_COUNT(inputs); i++) {
        char *text = may_get_string(inputs[i]);
        ck_assert_ptr_nonnull(text);
        char *statement = NULL;
        const int length = asprintf(&statement, "%c = %s", "abce"[i], text);
        ck_assert_int_eq(may_script_run(script, statement, (size_t)length, NULL, NULL), MAY_OK);
        free(statement);
        free(text);
    }
    may_release(mark);
    return script;
}
