/* FORM: the expressions that it prints. Its own names end in _, and it has few functions. The
 * others keep libmay's names, which a program declares as commuting functions. */
#include "exchange/system.h"

/* clang-format off */
static const may_spelling_t signs[] = {
    {"**", '^'}, {"%", MAY_TOKEN_STRANGE}, {"!", MAY_TOKEN_STRANGE}, {NULL, 0}};

static const may_row_t constants[] = {
    {"pi_", "pi", MAY_BOTH}, {"i_", "I", MAY_BOTH}, {"ee_", "exp(1)", MAY_READ},
    {"em_", "EulerGamma", MAY_READ},
    {"(-polygamma(0, 1))", "EulerGamma", MAY_WRITE}, /* em_ is new in FORM 5 */
    {NULL, NULL, 0}};

static const may_row_t rows[] = {
    {"sqrt_", "sqrt", MAY_BOTH}, {"ln_", "log", MAY_BOTH}, {"sin_", "sin", MAY_BOTH},
    {"cos_", "cos", MAY_BOTH}, {"tan_", "tan", MAY_BOTH}, {"asin_", "asin", MAY_BOTH},
    {"acos_", "acos", MAY_BOTH}, {"atan_", "atan", MAY_BOTH}, {"atan2_", "atan2", MAY_BOTH},
    {"sinh_", "sinh", MAY_BOTH}, {"cosh_", "cosh", MAY_BOTH}, {"tanh_", "tanh", MAY_BOTH},
    {"asinh_", "asinh", MAY_BOTH}, {"acosh_", "acosh", MAY_BOTH}, {"atanh_", "atanh", MAY_BOTH},
    {"abs_", "abs", MAY_BOTH}, {"min_", "min", MAY_BOTH}, {"max_", "max", MAY_BOTH},
    {"binom_", "binomial", MAY_BOTH}, {"lin_", "polylog", MAY_BOTH}, {"Gamma", "gamma", MAY_BOTH},
    {"ln", "log", MAY_READ}, {"gamma_", "gamma", MAY_READ}, {"fac_", "factorial", MAY_READ},
    {"invfac_(n)", "1/factorial(n)", MAY_READ},
    {"li2_(x)", "polylog(2, x)", MAY_READ},
    {"exp_(a, b)", "a^b", MAY_READ},
    {"sign_(n)", "(-1)^n", MAY_READ},
    {"sig_(x)", "piecewise(x < 0, -1, 1)", MAY_READ},
    {"theta_(x)", "piecewise(x < 0, 0, 1)", MAY_READ},
    {"thetap_(x)", "piecewise(x > 0, 1, 0)", MAY_READ},
    {"delta_(x)", "piecewise(x == 0, 1, 0)", MAY_READ},
    {"delta_(a, b)", "piecewise(a == b, 1, 0)", MAY_READ},
    {"sum_(v, a, b, e)", "sum(e, v, a, b)", MAY_READ},
    {NULL, NULL, 0}};

const may_system_t may_form = {
    .dialect = {&may_exchange_hooks, "FORM", .power = "^", .assigns = '=', .terminated = true},
    .signs = signs, .line_comment = "*", .margin_comment = true, .quotes = "", .exponents = "eE",
    .floats = MAY_FLOATS_NONE,
    .letters = "", .escape = {"[", "]"}, .call_escape = {"[", "]"}, .escape_hides = true,
    .call = "()", .cases = MAY_CASES_NONE,
    .constants = constants, .rows = rows,
    .alike =
        "Chi Ci Ei Shi Si abs acos acosh acot acoth acsc acsch airyai airyaiprime airybi "
        "airybiprime argument asec asech asin asinh atan atan2 atanh besseli besselj besselk "
        "bessely binomial ceil chebyt chebyu conj cos cosh cot coth csc csch dirac ellipe ellipf "
        "ellipk ellippi erf erfc erfi exp expint floor fresnelc fresnels heaviside hermite imag "
        "laguerre lambertw legendre li log loggamma lowergamma mod polygamma polylog real round "
        "sec sech sign sin sinh sqrt tan tanh uppergamma zeta zetaderiv "};
/* clang-format on */
