/* Mathematica: what InputForm and FullForm write. */
#include "exchange/system.h"

/* clang-format off */
static const may_spelling_t signs[] = {
    {"===", MAY_TOKEN_STRANGE}, {"=!=", MAY_TOKEN_STRANGE}, {":=", MAY_TOKEN_STRANGE},
    {"++", MAY_TOKEN_STRANGE}, {"--", MAY_TOKEN_STRANGE}, {"**", MAY_TOKEN_STRANGE},
    {"^^", MAY_TOKEN_STRANGE}, {"//", MAY_TOKEN_STRANGE}, {"/.", MAY_TOKEN_STRANGE},
    {"!!", MAY_TOKEN_STRANGE}, {"%%", MAY_TOKEN_STRANGE}, {";;", MAY_TOKEN_STRANGE},
    {"==", MAY_TOKEN_EQUAL}, {"!=", MAY_TOKEN_UNEQUAL}, {"<=", MAY_TOKEN_AT_MOST},
    {">=", MAY_TOKEN_AT_LEAST}, {"&&", MAY_TOKEN_AND}, {"||", MAY_TOKEN_OR}, {"->", '='},
    {"<", MAY_TOKEN_LESS}, {">", MAY_TOKEN_GREATER}, {"=", MAY_TOKEN_DEFINE},
    {"!", MAY_TOKEN_NOT}, /* or a factorial, after a value */
    {"&", '&'}, {"∞", MAY_TOKEN_NAME}, {"·", MAY_TOKEN_STRANGE}, {NULL, 0}};

static const may_row_t constants[] = {
    {"Pi", "pi", MAY_BOTH}, {"I", "I", MAY_BOTH}, {"E", "exp(1)", MAY_BOTH},
    {"Infinity", "inf", MAY_KNOWN}, {"True", "true", MAY_BOTH}, {"False", "false", MAY_BOTH},
    {"π", "pi", MAY_READ}, {"∞", "inf", MAY_READ}, {"\\[Infinity]", "inf", MAY_READ},
    {"ⅈ", "I", MAY_READ}, {"\\[ImaginaryI]", "I", MAY_READ},
    {"ⅇ", "exp(1)", MAY_READ}, {"\\[ExponentialE]", "exp(1)", MAY_READ},
    {"Degree", "pi/180", MAY_READ}, {"\\[Degree]", "pi/180", MAY_READ},
    {"EulerGamma", "-polygamma(0, 1)", MAY_BOTH}, {"GoldenRatio", "(1 + sqrt(5))/2", MAY_READ},
    {"GoldenAngle", "(3 - sqrt(5))*pi", MAY_READ},
    {"#1", NULL, MAY_SLOTTED}, {"#", NULL, MAY_SLOTTED},
    {"Catalan", NULL, MAY_READ}, {"Glaisher", NULL, MAY_READ}, {"Khinchin", NULL, MAY_READ},
    {"ComplexInfinity", NULL, MAY_READ}, {"Indeterminate", NULL, MAY_READ},
    {"Undefined", NULL, MAY_READ}, {"Null", NULL, MAY_READ}, {"None", NULL, MAY_READ},
    {"Nothing", NULL, MAY_READ}, {"All", NULL, MAY_READ}, {"Automatic", NULL, MAY_READ},
    {"MachinePrecision", NULL, MAY_READ}, {"Reals", NULL, MAY_READ}, {"Integers", NULL, MAY_READ},
    {"Complexes", NULL, MAY_READ}, {"Rationals", NULL, MAY_READ},
    {NULL, NULL, 0}};

static const may_row_t rows[] = {
    {"Sqrt", "sqrt", MAY_KNOWN}, {"Exp", "exp", MAY_KNOWN}, {"Log", "log", MAY_KNOWN},
    {"Sin", "sin", MAY_KNOWN}, {"Cos", "cos", MAY_KNOWN}, {"Tan", "tan", MAY_KNOWN},
    {"Sinh", "sinh", MAY_KNOWN}, {"Cosh", "cosh", MAY_KNOWN}, {"Tanh", "tanh", MAY_KNOWN},
    {"ArcSin", "asin", MAY_KNOWN}, {"ArcCos", "acos", MAY_KNOWN}, {"ArcTan", "atan", MAY_KNOWN},
    {"Floor", "floor", MAY_KNOWN}, {"Ceiling", "ceil", MAY_KNOWN}, {"Sign", "sign", MAY_KNOWN},
    {"Re", "real", MAY_KNOWN}, {"Im", "imag", MAY_KNOWN}, {"Conjugate", "conj", MAY_KNOWN},
    {"Erf", "erf", MAY_KNOWN},
    {"Sec", "sec", MAY_BOTH}, {"Csc", "csc", MAY_BOTH}, {"Cot", "cot", MAY_BOTH},
    {"Sech", "sech", MAY_BOTH}, {"Csch", "csch", MAY_BOTH}, {"Coth", "coth", MAY_BOTH},
    {"ArcSinh", "asinh", MAY_BOTH}, {"ArcCosh", "acosh", MAY_BOTH}, {"ArcTanh", "atanh", MAY_BOTH},
    {"ArcCot", "acot", MAY_BOTH}, {"ArcSec", "asec", MAY_BOTH}, {"ArcCsc", "acsc", MAY_BOTH},
    {"ArcCoth", "acoth", MAY_BOTH}, {"ArcSech", "asech", MAY_BOTH}, {"ArcCsch", "acsch", MAY_BOTH},
    {"Abs", "abs", MAY_BOTH}, {"Arg", "argument", MAY_BOTH}, {"Mod", "mod", MAY_BOTH},
    {"Min", "min", MAY_BOTH}, {"Max", "max", MAY_BOTH}, {"Gamma", "gamma", MAY_BOTH},
    {"LogGamma", "loggamma", MAY_BOTH}, {"PolyGamma", "polygamma", MAY_BOTH},
    {"Erfc", "erfc", MAY_BOTH}, {"Erfi", "erfi", MAY_BOTH}, {"ExpIntegralEi", "Ei", MAY_BOTH},
    {"SinIntegral", "Si", MAY_BOTH}, {"CosIntegral", "Ci", MAY_BOTH}, {"Zeta", "zeta", MAY_BOTH},
    {"PolyLog", "polylog", MAY_BOTH}, {"ProductLog", "lambertw", MAY_BOTH},
    {"LambertW", "lambertw", MAY_READ}, {"Factorial", "factorial", MAY_READ | MAY_KNOWN},
    {"Binomial", "binomial", MAY_WRITE | MAY_KNOWN},
    {"Binomial[n, k]", "agreed_binomial(n, k)", MAY_READ},
    {"ArcTan[x, y]", "atan2(y, x)", MAY_BOTH},
    {"Log[b, x]", "log(x, b)", MAY_READ},
    {"Log2[x]", "log(x, 2)", MAY_READ},
    {"Log10[x]", "log(x, 10)", MAY_READ},
    {"PolyGamma[x]", "polygamma(0, x)", MAY_READ},
    {"HarmonicNumber[n]", "polygamma(0, n + 1) - polygamma(0, 1)", MAY_READ},
    {"Derivative[n][Zeta][x]", "zetaderiv(n, x)", MAY_BOTH},
    {"(Sign[Re[x]]*Floor[Abs[Re[x]] + 1/2] + I*Sign[Im[x]]*Floor[Abs[Im[x]] + 1/2])", "round(x)",
     MAY_WRITE},

    {"Plus", "+", MAY_READ}, {"Times", "*", MAY_READ},
    {"Power[a, b]", "a^b", MAY_READ},
    {"Rational[a, b]", "a/b", MAY_READ},
    {"Complex[a, b]", "a + I*b", MAY_READ},
    {"DirectedInfinity[a]", "a*inf", MAY_READ},
    {"Rule[a, b]", "a = b", MAY_READ},

    {"Equal[a, b]", "a == b", MAY_READ}, {"Unequal[a, b]", "a != b", MAY_READ},
    {"Less[a, b]", "a < b", MAY_READ}, {"LessEqual[a, b]", "a <= b", MAY_READ},
    {"Greater[a, b]", "a > b", MAY_READ}, {"GreaterEqual[a, b]", "a >= b", MAY_READ},
    {"Inequality[a, Less, x, Less, b]", "a < x < b", MAY_READ},
    {"Inequality[a, Less, x, LessEqual, b]", "a < x <= b", MAY_READ},
    {"Inequality[a, LessEqual, x, Less, b]", "a <= x < b", MAY_READ},
    {"Inequality[a, LessEqual, x, LessEqual, b]", "a <= x <= b", MAY_READ},
    {"And", "and", MAY_READ}, {"Or", "or", MAY_READ}, {"Not[c]", "not c", MAY_READ},
    {"Piecewise", "piecewise", MAY_BOTH},
    {"If[c, a, b]", "piecewise(c, a, b)", MAY_READ},
    {"ConditionalExpression[e, c]", "piecewise(c, e)", MAY_READ},
    {"Boole[c]", "piecewise(c, 1, 0)", MAY_READ},
    {"UnitStep[x]", "piecewise(x < 0, 0, 1)", MAY_READ},

    {"Derivative", "by orders", MAY_BOTH},
    {"D[e, v]", "diff(e, v)", MAY_BOTH},
    {"D[e, {v, i}]", "diff(e, v, i)", MAY_BOTH},
    {"Integrate[e, v]", "integrate(e, v)", MAY_BOTH},
    {"Integrate[e, {v, a, b}]", "integrate(e, v, a, b)", MAY_BOTH},
    {"Sum[e, {v, a, b}]", "sum(e, v, a, b)", MAY_BOTH},
    {"Sum[e, {v, b}]", "sum(e, v, 1, b)", MAY_READ},
    {"Product[e, {v, a, b}]", "product(e, v, a, b)", MAY_BOTH},
    {"Product[e, {v, b}]", "product(e, v, 1, b)", MAY_READ},
    {"Limit[e, v -> a]", "limit(e, v, a)", MAY_BOTH},
    {"Limit[e, v -> a, Direction -> -1]", "limit_above(e, v, a)", MAY_WRITE},
    {"Limit[e, v -> a, Direction -> 1]", "limit_below(e, v, a)", MAY_WRITE},
    {"Limit[e, v -> a, Direction -> -1]", "limit(e, v, a, 1)", MAY_READ},
    {"Limit[e, v -> a, Direction -> 1]", "limit(e, v, a, -1)", MAY_READ},
    {"Limit[e, v -> a, Direction -> t]", "limit(e, v, a, side(t))", MAY_READ},
    {"O[v]^n", "O(e, v, 0, n)", MAY_WRITE},
    {"O[v, a]^n", "O(e, v, a, n)", MAY_WRITE},
    {"O[v]^n", "order_term(v, 0, n)", MAY_READ},
    {"O[v, a]^n", "order_term(v, a, n)", MAY_READ},
    {"O[v]", "order_term(v, 0, 1)", MAY_READ},
    {"O[v, a]", "order_term(v, a, 1)", MAY_READ},
    {"SeriesData[v, a, l, m, n, d]", "series_data(v, a, l, m, n, d)", MAY_READ},
    {"Series[e, {v, a, i}]", "series(e, v, a, i + 1)", MAY_READ},
    {"Root[p &, k]", "root_real_first(p, k)", MAY_SLOTTED},
    {"Root[p &, k, i]", "root_real_first(p, k)", MAY_READ | MAY_SLOTTED},
    {"Root[{p &, z}]", "root_near(p, z)", MAY_SLOTTED},

    {"Expand", "expand", MAY_READ}, {"Factor", "factor", MAY_READ},
    {"Simplify", "simplify", MAY_READ}, {"Together", "normal", MAY_READ},
    {"Cancel", "normal", MAY_READ}, {"Det", "det", MAY_READ},
    {NULL, NULL, 0}};

/* Its names that do not look like a capitalised word. */
static const char short_names[] =
    "Ball Band Beta C CDF Cap Chop Clip Cone Cube Cup Curl Dash Disk Div Do Dot Down Drop Dt E "
    "Echo End Exit File Find Fit Flat Fold For Full GCD Get Goto Grad Grid Hash Head Here Hold "
    "Hue I In Item Join K Key Keys LCM Last Left Line List Map Mean Mesh Most N NSum Nand Nest "
    "Nor Norm Now O Off On Open Out Over PDF Part Path Pi Pick Pink Play Plot Put Quit Ramp "
    "Read Real Reap Red Rest Row Run Save Scan Set Show Sinc Skip Slot Sort Sow Span Star Stub "
    "Surd Tab Take Text Thin Tiny Top Tr Tree Tube URL Up Vee With Xnor Xor ";

const may_system_t may_mathematica = {
    .dialect = {&may_exchange_hooks, "Mathematica", .power = "^", .assigns = MAY_TOKEN_DEFINE,
                .juxtaposes = true},
    .signs = signs, .comment = {"(*", "*)"}, .quotes = "\"", .exponents = "^",
    .floats = MAY_FLOATS_MARKED,
    .letters = "$`'#", .underscore = '$', .spells_letters = true, .functions = short_names,
    .owns_capitals = true, .escape = {"Global`", ""}, .call_escape = {"Global`", ""},
    .escape_hides = true, .slot = "#1", .undefined = "Indeterminate",
    .call = "[]", .list = "{}", .list_calls = "List ", .towers = true, .primes = true,
    .cases = MAY_CASES_LISTED, .iterated = "D Integrate Product Sum ", .outermost_first = true,
    .constants = constants, .rows = rows};
/* clang-format on */
