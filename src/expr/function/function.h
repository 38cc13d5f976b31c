/* The built-in functions, and what all layers ask of a function's record. */
#ifndef MAY_EXPR_FUNCTION_FUNCTION_H
#define MAY_EXPR_FUNCTION_FUNCTION_H

#include "expr/ball/constant.h"
#include "expr/function/record.h"

/* In the order in which they sort, each with its name and parameters in C. sqrt and exp make
 * powers, so no node has their tag. The names up to hold are reserved; a user may take the later
 * ones. Last come the OVERLOADS: each has the name of an earlier one, and more arguments. */
/* clang-format off */
#define MAY_FUNCTIONS(X)                                                                         \
    X(SQRT, sqrt, x) X(EXP, exp, x) X(LOG, log, x) X(SIN, sin, x) X(COS, cos, x) X(TAN, tan, x)  \
    X(ASIN, asin, x) X(ACOS, acos, x) X(ATAN, atan, x) X(SINH, sinh, x) X(COSH, cosh, x)         \
    X(TANH, tanh, x) X(ASINH, asinh, x) X(ACOSH, acosh, x) X(ATANH, atanh, x) X(ABS, abs, x)     \
    X(SIGN, sign, x) X(FLOOR, floor, x) X(CEIL, ceil, x) X(MOD, mod, a, b) X(GAMMA, gamma, x)    \
    X(POLYGAMMA, polygamma, order, x) X(CONJ, conj, x) X(REAL, real, x) X(IMAG, imag, x)         \
    X(ARGUMENT, argument, x) X(SEC, sec, x) X(CSC, csc, x) X(COT, cot, x) X(SECH, sech, x)       \
    X(CSCH, csch, x) X(COTH, coth, x) X(ERF, erf, x) X(ERFI, erfi, x) X(EI, ei, x) X(SI, si, x)  \
    X(CI, ci, x) X(ZETA, zeta, x) X(ZETADERIV, zetaderiv, order, x) X(LAMBERTW, lambertw, x)     \
    X(BINOMIAL, binomial, n, k) X(ATAN2, atan2, y, x) X(MIN, min, a, b) X(MAX, max, a, b)        \
    X(HOLD, hold, x) X(ACOT, acot, x) X(ASEC, asec, x) X(ACSC, acsc, x) X(ACOTH, acoth, x)       \
    X(ASECH, asech, x) X(ACSCH, acsch, x) X(ERFC, erfc, x) X(LOGGAMMA, loggamma, x)              \
    X(POLYLOG, polylog, order, x) X(ROUND, round, x)                                             \
    X(UPPERGAMMA, uppergamma, a, x) X(LOWERGAMMA, lowergamma, a, x) X(EXPINT, expint, order, x)  \
    X(SHI, shi, x) X(CHI, chi, x) X(LI, li, x) X(FRESNELS, fresnels, x) X(FRESNELC, fresnelc, x) \
    X(BESSELJ, besselj, order, x) X(BESSELY, bessely, order, x) X(BESSELI, besseli, order, x)    \
    X(BESSELK, besselk, order, x) X(AIRYAI, airyai, x) X(AIRYBI, airybi, x)                      \
    X(AIRYAIPRIME, airyaiprime, x) X(AIRYBIPRIME, airybiprime, x) X(ELLIPK, ellipk, m)           \
    X(ELLIPE, ellipe, m) X(ELLIPF, ellipf, x, m) X(ELLIPPI, ellippi, n, m)                       \
    X(HYPER, hyper, above, below, x) X(LEGENDRE, legendre, n, x) X(CHEBYT, chebyt, n, x)         \
    X(CHEBYU, chebyu, n, x) X(HERMITE, hermite, n, x) X(LAGUERRE, laguerre, n, x)                \
    X(HEAVISIDE, heaviside, x) X(DIRAC, dirac, x)                                                \
    X(LAMBERTW_BRANCH, lambertw_branch, x, branch) X(HURWITZ_ZETA, hurwitz_zeta, s, a)           \
    X(ELLIPE_INCOMPLETE, ellipe_incomplete, x, m)                                                \
    X(ELLIPPI_INCOMPLETE, ellippi_incomplete, n, x, m)                                           \
    X(LAGUERRE_GENERAL, laguerre_general, n, a, x) X(DIRAC_DERIVATIVE, dirac_derivative, x, order)

#define MAY_FUNCTION_ID(id, name, ...) MAY_FUNCTION_##id,
typedef enum {
    MAY_FUNCTIONS(MAY_FUNCTION_ID)
    MAY_FUNCTION_COUNT,
    MAY_FUNCTION_NAMES = MAY_FUNCTION_LAMBERTW_BRANCH /* how many are no overloads */
} may_function_id_t;

#define MAY_DECLARE_RECORD(id, name, ...) extern const may_function_t may_##name##_record;
MAY_FUNCTIONS(MAY_DECLARE_RECORD)
/* clang-format on */

extern const may_function_t *const may_functions[MAY_FUNCTION_COUNT];

/* ---- Calls (function.c) ---- */

static inline bool may_is_call_of(may_t x, may_function_id_t id)
{
    return may_is_tagged(x, MAY_NODE_FUNCTION, id);
}

static inline bool may_is_held(may_t x)
{
    return may_is_call_of(x, MAY_FUNCTION_HOLD);
}

static inline bool may_is_rounding(may_t x)
{
    return may_is_call_of(x, MAY_FUNCTION_FLOOR) || may_is_call_of(x, MAY_FUNCTION_CEIL) ||
           may_is_call_of(x, MAY_FUNCTION_ROUND);
}

/* The record of a call of a built-in or a user's function; NULL for any other node. */
const may_function_t *may_function_of(may_t x);

/* Of a MAY_NODE_FUNCTION or a MAY_NODE_CALL. */
static inline const may_t *may_arguments_of(may_t call)
{
    return call->child + may_is(call, MAY_NODE_CALL);
}

static inline size_t may_variable_place(const may_function_t *function)
{
    return function->arity - 1 - function->trailing;
}

static inline may_t may_variable_of(may_t call)
{
    return call
        ->child[may_is(call, MAY_NODE_FUNCTION) ? may_variable_place(may_functions[call->tag])
                                                : call->count - 1];
}

static inline bool may_has_trait(const may_function_t *function, uint32_t trait)
{
    return function != NULL && (function->traits & trait) == trait;
}

static inline bool may_is_holomorphic(const may_function_t *function)
{
    return function->regularity == MAY_ENTIRE || function->regularity == MAY_HOLOMORPHIC;
}

/* For a loop over a function's loci. */
static inline bool may_is_locus(const may_function_t *function, const may_locus_t *locus)
{
    return locus < function->loci + MAY_MOST_LOCI && locus->zeros != NULL;
}

static inline bool may_is_impulse(may_t x)
{
    return may_is_call_of(x, MAY_FUNCTION_DIRAC) ||
           may_is_call_of(x, MAY_FUNCTION_DIRAC_DERIVATIVE);
}

/* Fills in what a function's ball takes, and returns how many those are. They are the arguments;
 * but with lists they are the variable, the two lengths, and the items. */
size_t may_ball_operands(may_t operands[MAY_MOST_BALLS], const may_function_t *function,
                         const may_t *arguments);

/* x (x + 1) ... (x + count - 1), which is gamma(x + count) / gamma(x). */
may_t may_rising(may_t x, int64_t count);

/* It goes into lists and equations, but for a function that folds. */
may_t may_apply(may_function_id_t id, const may_t *arguments);

/* Whether the function of x is a matrix function, and does not go into its entries. */
bool may_takes_matrix(may_function_id_t id, may_t x);

/* The symbol that stands for the matrix in such a function; and may_matrix_function, which a later
 * layer sets when it is loaded. */
may_t may_matrix_symbol(void);
extern may_t (*may_matrix_function_hook)(may_t matrix, may_t function, may_t symbol);

static inline may_t may_apply_to(may_function_id_t id, may_t x)
{
    return may_apply(id, (const may_t[MAY_MOST_ARGUMENTS]){x});
}

/* The same call with another variable. */
may_t may_apply_like(may_t call, may_t variable);

/* The node itself, for arguments to which no rule applies. */
may_t may_function_node(may_function_id_t id, const may_t *arguments);

/* A call by name: of a user's function, of a built-in one, or else of an undefined one. */
may_t may_call_symbol(may_t name, size_t count, const may_t *arguments);

/* MAY_FUNCTION_COUNT if there is none. */
may_function_id_t may_find_function(const char *name, size_t length);
bool may_is_reserved_function(const char *name);

/* The overload of a function that takes so many arguments, or else the function. */
may_function_id_t may_overload_of(may_function_id_t id, size_t count);

/* Whether a node may be constant on one interval and not on another: a piecewise, or a call of what
 * is not known to be holomorphic, or a power with a cut. */
bool may_is_stepped(may_t x);

may_t may_pole(const char *function);

/* For a natural index (zeta.c). */
may_t may_bernoulli_number(int64_t index);

/* The complex derivative of a call by one of its arguments, or MAY_STAYS. */
may_t may_call_derivative(may_t call, size_t index);

/* ---- Formulas (formula.c). A text that is NULL gives MAY_STAYS. ---- */

may_t may_formula(const may_function_t *function, const char *text, const may_t *arguments);

static inline may_t may_formula_at(may_t call, const char *text)
{
    return may_formula(may_function_of(call), text, may_arguments_of(call));
}

/* Gives the value of a capital letter in a local form, with its arguments. */
typedef may_t may_letter_t(char letter, size_t count, const may_t *arguments, void *data);
may_t may_formula_with(const may_function_t *function, const char *text, const may_t *arguments,
                       may_letter_t *letter, void *data);

/* The call, by way of the one whose variable is so many steps greater. Its record has a ratio or a
 * difference. */
may_t may_shifted_call(may_t call, int64_t steps);

/* Whether the call's order passes the `when` of a local form or an antiderivative. */
bool may_order_admits(may_t call, const char *when);

/* ---- The circular functions, and the hyperbolic ones (circular.c) ---- */

/* cos^2 = 1 + square * sin^2. */
typedef struct may_family {
    may_function_id_t sine;
    may_function_id_t cosine;
    may_function_id_t tangent;
    int square;
} may_family_t;

extern const may_family_t may_families[2];

/* The family of a sine, a cosine or a tangent; NULL for their reciprocals and for all else. */
const may_family_t *may_family_of(may_function_id_t id);

/* The function of the family that is sine^sines * cosine^cosines. There must be one. */
may_function_id_t may_family_member(const may_family_t *family, int sines, int cosines);

/* Whether x is a call of one of the twelve. */
static inline bool may_is_trigonometric(may_t x)
{
    return may_is(x, MAY_NODE_FUNCTION) && may_functions[x->tag]->family != NULL;
}

static inline bool may_is_sine_or_cosine(may_t x)
{
    return may_is_call_of(x, MAY_FUNCTION_SIN) || may_is_call_of(x, MAY_FUNCTION_COS);
}

/* I for the circular functions, and 1 for the hyperbolic ones. */
may_t may_family_unit(const may_family_t *family);

/* The function at x, in sines and cosines; MAY_STAYS for those two, and outside the twelve. */
may_t may_as_quotient(may_function_id_t id, may_t x);

/* One of the twelve in w = exp(unit * x) and its inverse; and the same at x. */
may_t may_in_exponentials(may_function_id_t id, may_t w, may_t inverse);
may_t may_as_exponentials(may_function_id_t id, may_t x);

#endif
