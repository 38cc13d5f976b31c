/* Maple: what lprint writes, and one-dimensional input. */
#include "exchange/system.h"

/* clang-format off */
static const may_spelling_t signs[] = {
    {"**", '^'}, {":=", MAY_TOKEN_DEFINE}, {"<>", MAY_TOKEN_UNEQUAL}, {"<=", MAY_TOKEN_AT_MOST},
    {">=", MAY_TOKEN_AT_LEAST}, {"..", MAY_TOKEN_RANGE}, {"->", MAY_TOKEN_STRANGE},
    {"::", MAY_TOKEN_STRANGE}, {":-", MAY_TOKEN_STRANGE}, {"!!", MAY_TOKEN_STRANGE},
    {"++", MAY_TOKEN_STRANGE}, {"--", MAY_TOKEN_STRANGE},
    {"and", MAY_TOKEN_AND}, {"or", MAY_TOKEN_OR}, {"not", MAY_TOKEN_NOT}, {"=", MAY_TOKEN_EQUAL},
    {"<", MAY_TOKEN_LESS}, {">", MAY_TOKEN_GREATER}, {"$", MAY_TOKEN_RANGE}, {":", ';'}, {NULL, 0}};

static const may_row_t constants[] = {
    {"Pi", "pi", MAY_BOTH}, {"I", "I", MAY_BOTH}, {"infinity", "inf", MAY_KNOWN},
    {"true", "true", MAY_BOTH}, {"false", "false", MAY_BOTH},
    {"gamma", "EulerGamma", MAY_BOTH}, {"_Z", NULL, MAY_SLOTTED},
    {"Catalan", NULL, MAY_READ}, {"undefined", NULL, MAY_READ}, {"FAIL", NULL, MAY_READ},
    {"NULL", NULL, MAY_READ}, {"Digits", NULL, MAY_READ}, {"Order", NULL, MAY_READ},
    {"Rounding", NULL, MAY_READ}, {"constants", NULL, MAY_READ}, {"lasterror", NULL, MAY_READ},
    {"libname", NULL, MAY_READ}, {"printlevel", NULL, MAY_READ},
    {NULL, NULL, 0}};

static const may_row_t rows[] = {
    {"ln", "log", MAY_KNOWN}, {"arcsin", "asin", MAY_KNOWN}, {"arccos", "acos", MAY_KNOWN},
    {"arctan", "atan", MAY_KNOWN}, {"arctan", "atan2", MAY_KNOWN}, {"arcsec", "asec", MAY_KNOWN},
    {"arccsc", "acsc", MAY_KNOWN}, {"arcsinh", "asinh", MAY_KNOWN}, {"arccosh", "acosh", MAY_KNOWN},
    {"arctanh", "atanh", MAY_KNOWN}, {"arcsech", "asech", MAY_KNOWN},
    {"arccsch", "acsch", MAY_KNOWN}, {"signum", "sign", MAY_KNOWN}, {"GAMMA", "gamma", MAY_KNOWN},
    {"conjugate", "conj", MAY_BOTH}, {"Re", "real", MAY_BOTH}, {"Im", "imag", MAY_BOTH},
    {"lnGAMMA", "loggamma", MAY_BOTH}, {"Psi", "polygamma", MAY_BOTH}, {"Zeta(s)", "zeta(s)", MAY_BOTH},
    {"Zeta(0, s, a)", "zeta(s, a)", MAY_BOTH}, {"GAMMA(a, x)", "uppergamma(a, x)", MAY_BOTH},
    {"(GAMMA(a) - GAMMA(a, x))", "lowergamma(a, x)", MAY_WRITE}, {"Beta(a, b)", "beta(a, b)", MAY_READ},
    {"Ei(n, x)", "expint(n, x)", MAY_BOTH}, {"Shi", "Shi", MAY_BOTH}, {"Chi", "Chi", MAY_BOTH},
    {"Li", "li", MAY_BOTH}, {"FresnelS", "fresnels", MAY_BOTH}, {"FresnelC", "fresnelc", MAY_BOTH},
    {"BesselJ", "besselj", MAY_BOTH}, {"BesselY", "bessely", MAY_BOTH},
    {"BesselI", "besseli", MAY_BOTH}, {"BesselK", "besselk", MAY_BOTH},
    {"AiryAi", "airyai", MAY_BOTH}, {"AiryAi(1, x)", "airyaiprime(x)", MAY_BOTH},
    {"AiryBi", "airybi", MAY_BOTH}, {"AiryBi(1, x)", "airybiprime(x)", MAY_BOTH},
    {"EllipticK(k)", "ellipk(k^2)", MAY_READ}, {"EllipticK(sqrt(m))", "ellipk(m)", MAY_WRITE},
    {"EllipticE(k)", "ellipe(k^2)", MAY_READ}, {"EllipticE(sqrt(m))", "ellipe(m)", MAY_WRITE},
    {"EllipticPi(n, k)", "ellippi(n, k^2)", MAY_READ},
    {"EllipticPi(n, sqrt(m))", "ellippi(n, m)", MAY_WRITE}, {"hypergeom", "hyper", MAY_KNOWN},
    {"LegendreP", "legendre", MAY_BOTH}, {"ChebyshevT", "chebyt", MAY_BOTH},
    {"ChebyshevU", "chebyu", MAY_BOTH}, {"HermiteH", "hermite", MAY_BOTH},
    {"LaguerreL", "laguerre", MAY_BOTH}, {"Heaviside", "heaviside", MAY_BOTH},
    {"Dirac(x)", "dirac(x)", MAY_BOTH}, {"Dirac(n, x)", "dirac(x, n)", MAY_BOTH},
    {"Zeta", "zetaderiv", MAY_BOTH},
    {"LambertW(x)", "lambertw(x)", MAY_BOTH}, {"LambertW(k, x)", "lambertw(x, k)", MAY_BOTH},
    {"log", "log", MAY_READ}, {"factorial", "factorial", MAY_READ},
    {"binomial", "binomial", MAY_WRITE},
    {"binomial(n, k)", "agreed_binomial(n, k)", MAY_READ},
    /* Maple's two have other cuts. */
    {"arctan(1/x)", "acot(x)", MAY_WRITE},
    {"arctanh(1/x)", "acoth(x)", MAY_WRITE},
    {"arccot(x)", "pi/2 - atan(x)", MAY_READ},
    {"arccoth(x)", "acoth_by_logs(x)", MAY_READ},
    {"(a - b*floor(a/b))", "mod(a, b)", MAY_WRITE},
    {"log[b](x)", "log(x, b)", MAY_READ},
    {"log2(x)", "log(x, 2)", MAY_READ},
    {"log10(x)", "log(x, 10)", MAY_READ},
    {"Psi(x)", "polygamma(0, x)", MAY_READ},
    {"dilog(x)", "polylog(2, 1 - x)", MAY_READ},
    {"harmonic(n)", "polygamma(0, n + 1) - polygamma(0, 1)", MAY_READ},

    {"Float(infinity)", "inf", MAY_READ},
    {"Float(m, e)", "float_scaled(m, e)", MAY_READ},
    {"Complex(a, b)", "a + I*b", MAY_READ},
    {"Matrix(l)", "matrix_sized(l)", MAY_READ},
    {"Matrix(m, n, l)", "matrix_sized(l, m, n)", MAY_READ},
    {"matrix(l)", "matrix_sized(l)", MAY_READ},
    {"Vector(l)", "l", MAY_READ},
    {"Vector[column](l)", "l", MAY_READ},
    {"Vector[row](l)", "l", MAY_READ},

    {"And", "and", MAY_READ}, {"Or", "or", MAY_READ}, {"Not(c)", "not c", MAY_READ},
    {"piecewise", "piecewise", MAY_BOTH},
    {"ifelse(c, a, b)", "piecewise(c, a, b)", MAY_READ},

    {"D", "by places", MAY_READ},
    {"diff(e, v)", "diff(e, v)", MAY_BOTH},
    {"diff(e, v $ i)", "diff(e, v, i)", MAY_BOTH},
    {"diff(e, [v $ i])", "diff(e, v, i)", MAY_READ},
    {"Diff(e, v)", "noun_diff(e, v, 1)", MAY_READ},
    {"Diff(e, v $ i)", "noun_diff(e, v, i)", MAY_READ},
    {"eval(e, q)", "subs(e, x, a, q)", MAY_WRITE},
    {"eval(e, v = a)", "subs(e, v, a)", MAY_READ},
    {"eval(e, l)", "subs(e, l)", MAY_READ},
    {"int(e, v)", "integrate(e, v)", MAY_BOTH},
    {"int(e, v = a .. b)", "integrate(e, v, a, b)", MAY_BOTH},
    {"Int(e, v)", "integrate(e, v)", MAY_READ},
    {"Int(e, v = a .. b)", "integrate(e, v, a, b)", MAY_READ},
    {"sum(e, v = a .. b)", "sum(e, v, a, b)", MAY_WRITE},
    {"sum(e, v = a .. b)", "sum(e, v, a, last_index(a, b))", MAY_READ},
    {"Sum(e, v = a .. b)", "sum(e, v, a, last_index(a, b))", MAY_READ},
    {"add(e, v = a .. b)", "sum(e, v, a, b)", MAY_READ},
    {"product(e, v = a .. b)", "product(e, v, a, b)", MAY_WRITE},
    {"product(e, v = a .. b)", "product(e, v, a, last_index(a, b))", MAY_READ},
    {"Product(e, v = a .. b)", "product(e, v, a, last_index(a, b))", MAY_READ},
    {"mul(e, v = a .. b)", "product(e, v, a, b)", MAY_READ},
    {"limit(e, v = a)", "limit(e, v, a)", MAY_BOTH},
    {"limit(e, v = a, right)", "limit_above(e, v, a)", MAY_WRITE},
    {"limit(e, v = a, left)", "limit_below(e, v, a)", MAY_WRITE},
    {"limit(e, v = a, right)", "limit(e, v, a, 1)", MAY_READ},
    {"limit(e, v = a, left)", "limit(e, v, a, -1)", MAY_READ},
    {"Limit(e, v = a)", "limit(e, v, a)", MAY_READ},
    {"Limit(e, v = a, right)", "limit(e, v, a, 1)", MAY_READ},
    {"Limit(e, v = a, left)", "limit(e, v, a, -1)", MAY_READ},
    {"O(e)", "O(e, x, a, n)", MAY_WRITE},
    {"O(e)", "order_shown(e)", MAY_READ},
    {"series(e, v = a, i)", "series(e, v, a, i)", MAY_READ},
    {"series(e, v, i)", "series(e, v, 0, i)", MAY_READ},
    {"RootOf(p)", "root_any(p)", MAY_SLOTTED},
    {"RootOf(p, index = k)", "root_by_angle(p, k)", MAY_SLOTTED},
    {"RootOf(p, z)", "root_near(p, z)", MAY_SLOTTED},

    {"expand", "expand", MAY_READ}, {"factor", "factor", MAY_READ},
    {"simplify", "simplify", MAY_READ}, {"normal", "normal", MAY_READ},
    {NULL, NULL, 0}};

static const char keywords[] =
    "assuming break by catch description do done elif else end error export fi finally for from "
    "global if implies in intersect local minus mod module next od option options proc quit "
    "read return save stop subset then to try union until use uses while xor ";

/* Its mathematical functions, and its most common commands. */
static const char functions[] =
    "AiryAi AiryAiZeros AiryBi AiryBiZeros AngerJ AppellF1 AppellF2 AppellF3 AppellF4 Array "
    "BellB BesselI BesselJ BesselJZeros BesselK BesselY BesselYZeros Beta ChebyshevT ChebyshevU "
    "Chi CoulombF CylinderD CylinderU CylinderV DESol Dirac EllipticCE EllipticCK EllipticCPi "
    "EllipticE EllipticF EllipticK EllipticModulus EllipticNome EllipticPi Eval FresnelC "
    "FresnelS Fresnelf Fresnelg GaussAGM GegenbauerC GeneralizedPolylog HFloat HankelH1 "
    "HankelH2 Heaviside HermiteH HeunB HeunBPrime HeunC HeunCPrime HeunD HeunDPrime HeunG "
    "HeunGPrime HeunT HeunTPrime Intat InverseJacobiAM InverseJacobiCN InverseJacobiDN "
    "InverseJacobiSN JacobiAM JacobiCD JacobiCN JacobiCS JacobiDC JacobiDN JacobiDS JacobiNC "
    "JacobiND JacobiNS JacobiP JacobiSC JacobiSD JacobiSN JacobiTheta1 JacobiTheta2 "
    "JacobiTheta3 JacobiTheta4 JacobiZeta KelvinBei KelvinBer KelvinHei KelvinHer KelvinKei "
    "KelvinKer KummerM KummerU LaguerreL LegendreP LegendreQ LerchPhi Li LommelS1 LommelS2 "
    "MathieuA MathieuB MathieuC MathieuCE MathieuS MathieuSE MeijerG MultiPolylog MultiZeta "
    "NielsenPolylog RESol RealRange Shi SphericalY Ssi Stirling1 Stirling2 StruveH StruveL "
    "WeberE WeierstrassP WeierstrassPPrime WeierstrassSigma WeierstrassZeta WhittakerM "
    "WhittakerW Wrightomega allvalues array assume asympt bernoulli charfcn coeff coeffs "
    "collect combine content convert csgn dawson degree denom discrim doublefactorial dsolve "
    "euler evala evalb evalc evalf factors fourier frac frem fsolve gcd has hypergeom ifactor "
    "igcd ilcm ilog ilog10 ilog2 indets intat iquo irem iroot is isprime isqrt laplace lcm "
    "lcoeff ldegree lhs map modp mods multinomial nops norm numer op plot pochhammer print quo "
    "rand rationalize rem residue resultant rhs root roots rsolve select seq sign solve sort "
    "subs surd table taylor trunc type unapply unwindK value vector ";

const may_system_t may_maple = {
    .dialect = {&may_exchange_hooks, "Maple", .power = "^", .assigns = MAY_TOKEN_DEFINE,
                .terminated = true},
    .signs = signs, .line_comment = "#", .comment = {"(*", "*)"}, .quotes = "\"", .exponents = "eE",
    .floats = MAY_FLOATS_PADDED,
    .letters = "@", .underscore = '_', .keywords = keywords, .functions = functions,
    .escape = {"`", "`"}, .call_escape = {"`", "`"}, .slot = "_Z", .undefined = "undefined",
    .call = "()", .list = "[]", .sets = true, .matrix = {"Matrix([", "])"},
    .cases = MAY_CASES_FLAT, .iterated = "Diff diff ",
    .constants = constants, .rows = rows,
    .alike =
        "Ci Ei Si abs argument ceil cos cosh cot coth csc csch erf erfc erfi exp floor max min "
        "polylog round sec sech sin sinh sqrt tan tanh "};
/* clang-format on */
