/* Names that other systems have made unmistakable. Most are marked so in the tables of exchange/.
 */
#include <string.h>

#include "exchange/exchange.h"
#include "expr/condition/condition.h"
#include "script/names.h"

static const char *constant_meant(const char *name)
{
    return strcmp(name, "Inf") == 0 ? "inf" : may_exchange_known_constant(name);
}

bool may_script_is_foreign_constant(const char *name)
{
    return constant_meant(name) != NULL;
}

may_t may_script_foreign_constant(may_t symbol)
{
    return may_exchange_own_constant(constant_meant(may_symbol_name(symbol)));
}

/* Spellings from books and from numeric libraries. Maple's arccot and arccoth have other cuts. */
static const char *const spellings[][2] = {
    {"arctan2", "atan2"}, {"arccot", "acot"},  {"arccoth", "acoth"}, {"arsinh", "asinh"},
    {"arcosh", "acosh"},  {"artanh", "atanh"}, {"cosec", "csc"},     {"sgn", "sign"}};

const char *may_script_foreign_function(const char *name, size_t count)
{
    for (size_t i = 0; i < MAY_COUNT(spellings); i++) {
        if (strcmp(spellings[i][0], name) == 0 &&
            (count == SIZE_MAX || may_exchange_takes(spellings[i][1], count))) {
            return spellings[i][1];
        }
    }
    return may_exchange_known_function(name, count);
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
                                           {"fsolve", "nsolve"},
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
                                           {"DSolve", "dsolve"},
                                           {"residue", ""},
                                           {"eigenvals", "eigenvalues"}};
    for (size_t i = 0; i < MAY_COUNT(known); i++) {
        if (known[i][0][0] == name[0] && strcmp(known[i][0], name) == 0) {
            return known[i][1];
        }
    }
    return NULL;
}
