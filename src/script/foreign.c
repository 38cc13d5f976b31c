/* Names that other systems have made unmistakable. */
#include <string.h>

#include "expr/condition/condition.h"
#include "script/names.h"

static const struct {
    const char *name;
    const char *meant;
} constants[] = {{"oo", "inf"},    {"infinity", "inf"}, {"Infinity", "inf"},         {"Inf", "inf"},
                 {"True", "true"}, {"False", "false"},  {"EulerGamma", "EulerGamma"}};

static const char *constant_meant(const char *name)
{
    for (size_t i = 0; i < MAY_COUNT(constants); i++) {
        if (constants[i].name[0] == name[0] && strcmp(constants[i].name, name) == 0) {
            return constants[i].meant;
        }
    }
    return NULL;
}

bool may_script_is_foreign_constant(const char *name)
{
    return constant_meant(name) != NULL;
}

may_t may_script_foreign_constant(may_t symbol)
{
    const char *meant = constant_meant(may_symbol_name(symbol));
    const may_t reserved = may_named_constant(meant, strlen(meant));
    return reserved != MAY_STAYS ? reserved : may_euler_gamma(); /* whose name is not reserved */
}

/* With more arguments these differ among systems, as Log(b, x) and ArcTan(x, y) do. */
static const struct {
    const char *name;
    const char *meant;
    size_t count; /* or 0 for any */
} functions[] = {{"Abs", "abs", 1},
                 {"Max", "max", 0},
                 {"Min", "min", 0},
                 {"ceiling", "ceil", 1},
                 {"Ceiling", "ceil", 1},
                 {"Floor", "floor", 1},
                 {"ln", "log", 1},
                 {"Log", "log", 1},
                 {"Exp", "exp", 1},
                 {"Sqrt", "sqrt", 1},
                 {"Sin", "sin", 1},
                 {"Cos", "cos", 1},
                 {"Tan", "tan", 1},
                 {"Sinh", "sinh", 1},
                 {"Cosh", "cosh", 1},
                 {"Tanh", "tanh", 1},
                 {"ArcSin", "asin", 1},
                 {"ArcCos", "acos", 1},
                 {"ArcTan", "atan", 1},
                 {"arcsin", "asin", 1},
                 {"arccos", "acos", 1},
                 {"arctan", "atan", 1},
                 {"arctan", "atan2", 2},
                 {"arctan2", "atan2", 2},
                 {"arcsec", "asec", 1},
                 {"arccsc", "acsc", 1},
                 {"arccot", "acot", 1},
                 {"arcsinh", "asinh", 1},
                 {"arccosh", "acosh", 1},
                 {"arctanh", "atanh", 1},
                 {"arccoth", "acoth", 1},
                 {"arcsech", "asech", 1},
                 {"arccsch", "acsch", 1},
                 {"arsinh", "asinh", 1},
                 {"arcosh", "acosh", 1},
                 {"artanh", "atanh", 1},
                 {"cosec", "csc", 1},
                 {"sgn", "sign", 1},
                 {"signum", "sign", 1},
                 {"Sign", "sign", 1},
                 {"Mod", "mod", 2},
                 {"GAMMA", "gamma", 1},
                 {"Re", "real", 1},
                 {"Im", "imag", 1},
                 {"re", "real", 1},
                 {"im", "imag", 1},
                 {"realpart", "real", 1},
                 {"imagpart", "imag", 1},
                 {"arg", "argument", 1},
                 {"conjugate", "conj", 1},
                 {"Conjugate", "conj", 1},
                 {"Erf", "erf", 1},
                 {"LambertW", "lambertw", 1},
                 {"Binomial", "binomial", 2},
                 {"Factorial", "factorial", 1}};

const char *may_script_foreign_function(const char *name, size_t count)
{
    for (size_t i = 0; i < MAY_COUNT(functions); i++) {
        if (functions[i].name[0] == name[0] && strcmp(functions[i].name, name) == 0 &&
            (count == SIZE_MAX || functions[i].count == 0 || functions[i].count == count)) {
            return functions[i].meant;
        }
    }
    return NULL;
}

const char *may_script_missing_command(const char *name)
{
    static const char *const known[][2] = {{"apart", "partfrac"},
                                           {"Apart", "partfrac"},
                                           {"together", "normal"},
                                           {"Together", "normal"},
                                           {"cancel", "normal"},
                                           {"ratsimp", "normal"},
                                           {"trigsimp", "simplify"},
                                           {"radsimp", "sqrtsimp"},
                                           {"fullsimplify", "simplify"},
                                           {"FullSimplify", "simplify"},
                                           {"trigexpand", "texpand"},
                                           {"expand_trig", "texpand"},
                                           {"trigreduce", "tcollect"},
                                           {"powsimp", "combine"},
                                           {"logcombine", "combine"},
                                           {"subst", "subs"},
                                           {"substitute", "subs"},
                                           {"eval", "subs or evalf"},
                                           {"deriv", "diff"},
                                           {"differentiate", "diff"},
                                           {"Derivative", "diff"},
                                           {"Diff", "diff"},
                                           {"int", "integrate or floor"},
                                           {"integral", "integrate"},
                                           {"Integral", "integrate"},
                                           {"Sum", "sum"},
                                           {"summation", "sum"},
                                           {"prod", "product"},
                                           {"lim", "limit"},
                                           {"Plot", "plot"},
                                           {"ParametricPlot", "paramplot"},
                                           {"plot_parametric", "paramplot"},
                                           {"parametricplot", "paramplot"},
                                           {"plot_implicit", "implicitplot"},
                                           {"ListPlot", "dataplot"},
                                           {"listplot", "dataplot"},
                                           {"factorint", "ifactor"},
                                           {"factorize", "factor"},
                                           {"factorise", "factor"},
                                           {"roots", "solve or nroots"},
                                           {"solveset", "solve"},
                                           {"linsolve", "solve"},
                                           {"fsolve", "nroots"},
                                           {"nsolve", "nroots"},
                                           {"determinant", "det"},
                                           {"Det", "det"},
                                           {"inv", "inverse"},
                                           {"invert", "inverse"},
                                           {"Matrix", "[[a, b], [c, d]]"},
                                           {"matrix", "[[a, b], [c, d]]"},
                                           {"numerator", "numer"},
                                           {"denominator", "denom"},
                                           {"len", "length"},
                                           {"range", "a..b or seq"},
                                           {"Rational", "p/q"},
                                           {"pow", "a^b"},
                                           {"float", "evalf"},
                                           {"symbols", ""},
                                           {"dsolve", ""},
                                           {"DSolve", ""},
                                           {"rsolve", ""},
                                           {"laplace", ""},
                                           {"ilaplace", ""},
                                           {"fourier", ""},
                                           {"groebner", ""},
                                           {"minpoly", ""},
                                           {"residue", ""},
                                           {"eigenvalues", ""},
                                           {"eigenvectors", ""},
                                           {"eigenvals", ""},
                                           {"rref", ""},
                                           {"besselj", ""},
                                           {"bessely", ""},
                                           {"besseli", ""},
                                           {"besselk", ""},
                                           {"airyai", ""},
                                           {"airybi", ""},
                                           {"heaviside", ""},
                                           {"Heaviside", ""},
                                           {"DiracDelta", ""}};
    for (size_t i = 0; i < MAY_COUNT(known); i++) {
        if (known[i][0][0] == name[0] && strcmp(known[i][0], name) == 0) {
            return known[i][1];
        }
    }
    return NULL;
}
