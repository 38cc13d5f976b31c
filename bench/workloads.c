/* The input of every workload, in text that all the engines read. The jobs:
 *
 *   product    expand(a*b), with a and b already expanded; `rational` is the same over Q
 *   spread     the same for high degrees, at which the check has to work modulo a prime
 *   long       the same for two random polynomials of `size` terms in one variable
 *   expand     expand(a)
 *   diff       the derivative of the expanded a by b
 *   fliegner   expand (a0 + ... )^2 in `size` symbols, put a0 = -(a2 + ...), and expand
 *   bigsum     the sum of `size` ready terms, in one call; `running` adds them one at a time
 *   small      build x/(1 + sin(x^(y + k*x^2)))^2, differentiate by x, put y = z + 1; k = 1..size
 *   jacobian   the derivatives of the end of an arm of `size` links by its joints' angles
 *   compile    an evaluator of that Jacobian; `evaluate` runs it at `degree` points
 *   rootof     expand(a^size), where the last variable is a root r of r^degree = b
 *   det        the expanded determinant of the matrix that `a` names, in `size` variables
 *   gcd        the gcd of the expanded a and b
 *   factor     the factors of the expanded a; the check counts their terms
 *   normal     the sum of a, with 1..size for the symbol k, as one fraction in lowest terms
 *   series     the series of a in the first variable at 0, to the order `size`
 *   rule       the rule b, and expand, on the expanded sum of a for k = 1..size; the check puts
 *              m + 2*n for each f(m, n), and m + 3 for each g(m)
 *   fib        the Fibonacci number `size` by plain recursion, with a task for every call
 *   *-arrays   the terms of the expanded a*b to arrays of words, and from them
 *   tail-*     one pass over the expanded a*b, in the first variable
 *   churn      `size` rounds of mark, build, keep on each of `degree` threads of the caller's */
#include "harness.h"

/* clang-format off */
#define FATEMAN(sum, n) .a = "(" sum ")^" #n, .b = "(" sum ")^" #n "+1"
#define PEARCE(n) {"x", "y", "z", "t", "u"}, \
    .a = "(1+x+y+2*z^2+3*t^3+5*u^5)^" #n, .b = "(1+u+t+2*z^2+3*y^3+5*x^5)^" #n

const bench_workload_t bench_workloads[] = {
    {"fateman20", "product", {"x", "y", "z", "t"}, FATEMAN("1+x+y+z+t", 20)},
    {"fateman30", "product", {"x", "y", "z", "t"}, FATEMAN("1+x+y+z+t", 30)},
    {"pearce12", "product", PEARCE(12)},
    {"pearce16", "product", PEARCE(16)},
    {"ten", "product", {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"},
     .a = "(1+a+b+c+d+e+f+g+h+i+j)^6", .b = "(2-a+b-c+d-e+f-g+h-i+j)^6"},
    {"bigcoeff", "product", {"x"}, .a = "(17+x)^6000", .b = "(42+x)^6000"},
    {"long", "long", {"x"}, .size = 1 << 20},

    {"fateman20-signs", "product", {"x", "y", "z", "t"}, FATEMAN("1-t+z-y-x", 20)},
    {"fateman20-rational", "rational", {"x", "y", "z", "t"}, FATEMAN("1+x/2+y+z/3+t", 20)},
    {"fateman20-calls", "product", {"sin(x)", "cos(x)", "log(y)", "t"},
     FATEMAN("1+sin(x)+cos(x)+log(y)+t", 20)},
    {"fateman21", "product", {"x", "y", "z", "t"}, FATEMAN("1+x+y+z+t", 21)},
    {"pearce12-permuted", "product", {"x", "y", "z", "t", "u"},
     .a = "(1-z+u-2*x^2+3*y^3-5*t^5)^12", .b = "(1+t-y+2*x^2-3*u^3+5*z^5)^12"},
    {"pearce12-rational", "rational", {"x", "y", "z", "t", "u"},
     .a = "(1+x/2+y+2*z^2+3*t^3+5*u^5)^12", .b = "(1+u+t/3+2*z^2+3*y^3+5*x^5)^12"},
    {"pearce11", "product", PEARCE(11)},
    {"spread", "spread", {"x", "y", "z"},
     .a = "(2+x^1511*y+y^2203+x^7*z^811-z^5003)^12", .b = "(1+x^4007-y^307*z^5+x*z^1901+y^6101)^12"},
    {"lopsided", "product", {"x", "y", "z", "t"},
     .a = "(2+x-y+z^2+t^3)^50", .b = "(1+x*y-2*z+t)^5"},

    {"expand2", "product", {"x", "y", "z", "w"}, .a = "(x+y+z+w)^15", .b = "(x+y+z+w)^15+w"},
    {"power", "expand", {"x", "y", "z", "w"}, .a = "(x+y+z+w)^60"},
    {"kernels", "expand", {"x", "y", "z", "sin(x)", "cos(y)"},
     .a = "(x^sin(x)+y^cos(y)-z^(x+y))^500"},
    {"diffpoly", "diff", {"x", "y", "z", "log(z)"}, .a = "(x^y+y^z+z^x)^500", .b = "x"},
    {"fliegner", "fliegner", {"a1"}, .size = 500},
    {"bigsum", "bigsum", {NULL}, .a = "#*a#", .size = 1000000},
    {"bigsum-powers", "bigsum", {NULL}, .a = "#*x^#*y", .size = 1000000},
    {"running", "running", {NULL}, .a = "#*a#", .size = 10000},
    {"running-powers", "running", {NULL}, .a = "#*x^#*y", .size = 10000},
    {"small", "small", {"x", "z"}, .size = 100000},
    {"jacobian", "jacobian", {NULL}, .size = 12},

    {"compile", "compile", {NULL}, .size = 12, .degree = 1},
    {"evaluate", "evaluate", {NULL}, .size = 12, .degree = 1000000},

    {"root200", "rootof", {"r"}, .a = "1+r+r^5", .b = "3*r^77-r^3+2*r-5", .size = 20000,
     .degree = 200},
    {"root4", "rootof", {"r"}, .a = "r", .b = "-r^3+r^2+r-1", .size = 10000000, .degree = 4},
    {"root12", "rootof", {"x", "y", "r"}, .a = "1+x+y+r", .b = "3*r^7-r^3+2*r-5", .size = 40,
     .degree = 12},

    {"vandermonde9", "det", {"a", "b", "c", "d", "e", "f", "g", "h", "i"}, .a = "vandermonde",
     .size = 9},
    {"toeplitz11", "det", {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k"}, .a = "toeplitz",
     .size = 11},

    {"gcd-dense", "gcd", {"t", "x", "y", "z"},
     .a = "((1+x+y+z+t)^15+1)*((1-x+2*y-z+3*t)^15+2)",
     .b = "((1+x+y+z+t)^15+1)*((2+3*x-y+z-t)^15+3)"},
    {"gcd-sparse", "gcd", {"t", "u", "x", "y", "z"},
     .a = "((1+x+y+2*z^2+3*t^3+5*u^5)^6+1)*((1+u+t+2*z^2+3*y^3+5*x^5)^6+2)",
     .b = "((1+x+y+2*z^2+3*t^3+5*u^5)^6+1)*((1+z+x+2*u^2+3*t^3+5*y^5)^6+3)"},
    {"factor-one", "factor", {"x"}, .a = "((1+x+2*x^2)^150+x)*((2-x+x^3)^100+3)"},
    {"factor-dense", "factor", {"x", "y", "z"}, .a = "((1+x+y+z)^20+1)*((1+x+y+z)^20+2)"},
    {"factor-sparse", "factor", {"t", "u", "x", "y", "z"},
     .a = "((1+x+y+2*z^2+3*t^3+5*u^5)^4+x)*((1+u+t+2*z^2+3*y^3+5*x^5)^4+y)"},
    {"factor-many", "factor", {"a", "b", "c", "d", "e", "f", "g", "h"},
     .a = "((a*b^2*c+2*d*e^2+3*f^2*g*h+a*d*h+b*e*g)^3+c*f+1)"
          "*((a^2*e+5*b*f*h^2+c^2*d*g+7*a*c*g+d*f)^3+b*h+2)"},
    {"normal", "normal", {"y", "t"}, .a = "k*y*t^k/(y+k*t)^k", .size = 20},

    {"sincos500", "series", {"x"}, .a = "sin(x)*cos(x)", .size = 500},
    {"tan100", "series", {"x", "tan(2)"}, .a = "tan(2+x)", .size = 100},
    {"expcos500", "series", {"x"}, .a = "exp(2*x)*cos(x/3)", .size = 500},
    {"quotient300", "series", {"x"}, .a = "x/(exp(x)-1)", .size = 300},
    {"expsin40", "series", {"x"}, .a = "exp(sin(x))", .size = 40},

    /* b is the same script for PARI/GP. */
    {"coprime", "script", {NULL},
     .a = "sum(sum(if(gcd(a*b + 1, a + b) == 1, a, 0), b, 1, 900), a, 1, 900)",
     .b = "sum(a=1,900,sum(b=1,900,if(gcd(a*b+1,a+b)==1,a,0)))"},
    {"twins", "script", {NULL},
     .a = "length(select(isprime(p) and isprime(p + 2), p, 1..2*10^6))",
     .b = "#select(p->isprime(p)&&isprime(p+2),[1..2*10^6])"},
    {"digits", "script", {NULL},
     .a = "d(n) { s = 0; while n > 0 { r = mod(n, 7); s = s + r; n = (n - r)/7 }; s }\n"
          "sum(d(k), k, 1, 10^5)",
     .b = "d=(n->my(s=0,r);while(n>0,r=n%7;s=s+r;n=(n-r)/7);s);sum(k=1,10^5,d(k))"},
    {"pendulum", "script", {NULL},
     .a = "q = 1.0; v = 0.0; for k in 1..10^5 { v = v - 0.001*sin(q); q = q + 0.001*v }; "
          "floor(1000*q)",
     .b = "q=1.0;v=0.0;for(k=1,10^5,v=v-0.001*sin(q);q=q+0.001*v);floor(1000*q)"},
    {"hermite", "script", {"x"},
     .a = "H(0) = 1; H(1) = 2*x; H(n) = expand(2*x*H(n - 1) - 2*(n - 1)*H(n - 2)); H(1200)",
     .b = "u=1;w=2*x;for(n=2,1200,[u,w]=[w,2*x*w-2*(n-1)*u]);w"},

    {"rule-calls", "rule", {"x", "y"}, .a = "k*f(k,3*k+1)*(x-2*y)^2",
     .b = "f(m_,n_) = n_*f(m_+1,n_)-x*f(m_,n_+3)", .size = 50000},
    {"rule-pairs", "rule", {"x", "y", "z", "t"}, .a = "(1+x+y+z+t)^24*f(k,1)*(g(1)+g(2)+g(3))",
     .b = "f(m_,1)*g(n_) = f(m_,n_)+m_*x", .size = 10},
    {"rule-powers", "rule", {"x", "y", "z", "t"}, .a = "(1+x+y+z+t)^30*g(k)",
     .b = "x^n_*g(m_) = f(m_,1)*y^n_-n_*z", .size = 8},

    {"walks", "script", {NULL},
     .a = "coeff(series((1 - 2*x - 3*x^2 + x^5)^(-1/2), x, 0, 3000), x, 2999)",
     .b = "polcoef(1/sqrt(1-2*x-3*x^2+x^5+O(x^3000)),2999)"},
    {"gamma", "script", {NULL},
     .a = "floor(evalf(10^10000*gamma(3/11), 10030))",
     .b = "localprec(10030);floor(10^10000*gamma(3/11))"},
    {"omega", "script", {NULL},
     .a = "sum(length(ifactor(2^59 + 2*k + 1)), k, 1, 20000)",
     .b = "sum(k=1,20000,omega(2^59+2*k+1))"},

    {"fib39", "fib", {NULL}, .size = 39},

    {"to-arrays", "to-arrays", PEARCE(8)},
    {"from-arrays", "from-arrays", PEARCE(8)},
    {"tail-diff", "tail-diff", PEARCE(16), .large = true},
    {"tail-subs", "tail-subs", PEARCE(16), .large = true},
    {"tail-add", "tail-add", PEARCE(16), .large = true},
    {"tail-print", "tail-print", PEARCE(16), .large = true},
    {"tail-free", "tail-free", PEARCE(16), .large = true},

    {"churn", "churn", {NULL}, .size = 10000000, .degree = 1},
    {"churn8", "churn", {NULL}, .size = 10000000, .degree = 8},
    {.name = NULL},
};
/* clang-format on */
