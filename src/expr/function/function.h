/* The function table: all that the engine knows of one function stands in one entry. */
#ifndef MAY_EXPR_FUNCTION_FUNCTION_H
#define MAY_EXPR_FUNCTION_FUNCTION_H

#include "expr/ball/constant.h"

/* In the order in which they sort. sqrt and exp make powers, so no node has their tag. */
typedef enum {
    MAY_FUNCTION_SQRT,
    MAY_FUNCTION_EXP,
    MAY_FUNCTION_LOG,
    MAY_FUNCTION_SIN,
    MAY_FUNCTION_COS,
    MAY_FUNCTION_TAN,
    MAY_FUNCTION_ASIN,
    MAY_FUNCTION_ACOS,
    MAY_FUNCTION_ATAN,
    MAY_FUNCTION_SINH,
    MAY_FUNCTION_COSH,
    MAY_FUNCTION_TANH,
    MAY_FUNCTION_ASINH,
    MAY_FUNCTION_ACOSH,
    MAY_FUNCTION_ATANH,
    MAY_FUNCTION_ABS,
    MAY_FUNCTION_SIGN,
    MAY_FUNCTION_FLOOR,
    MAY_FUNCTION_CEIL,
    MAY_FUNCTION_MOD,
    MAY_FUNCTION_GAMMA,
    MAY_FUNCTION_POLYGAMMA,
    MAY_FUNCTION_CONJ,
    MAY_FUNCTION_REAL,
    MAY_FUNCTION_IMAG,
    MAY_FUNCTION_ARGUMENT,
    MAY_FUNCTION_SEC,
    MAY_FUNCTION_CSC,
    MAY_FUNCTION_COT,
    MAY_FUNCTION_SECH,
    MAY_FUNCTION_CSCH,
    MAY_FUNCTION_COTH,
    MAY_FUNCTION_ERF,
    MAY_FUNCTION_ERFI,
    MAY_FUNCTION_EI,
    MAY_FUNCTION_SI,
    MAY_FUNCTION_CI,
    MAY_FUNCTION_ZETA,
    MAY_FUNCTION_ZETADERIV,
    MAY_FUNCTION_LAMBERTW,
    MAY_FUNCTION_BINOMIAL,
    MAY_FUNCTION_ATAN2,
    MAY_FUNCTION_MIN,
    MAY_FUNCTION_MAX,
    MAY_FUNCTION_HOLD,
    MAY_FUNCTION_COUNT
} may_function_id_t;

enum {
    MAY_TRAIT_ODD = 1,
    MAY_TRAIT_EVEN = 2,
    MAY_TRAIT_REAL_ON_REALS = 4,
    MAY_TRAIT_MIRRORS = 8 | MAY_TRAIT_REAL_ON_REALS, /* commutes with conj everywhere */
    MAY_TRAIT_ALWAYS_REAL = 16,
    MAY_TRAIT_OWN_FLOATS = 32,   /* `simplify` takes floats, and the ball is not asked */
    MAY_TRAIT_OWN_INFINITY = 64, /* `simplify` takes inf */
    MAY_TRAIT_BINARY = 128,
    MAY_TRAIT_MONOTONE = 256, /* in each argument, on an interval outside which it is not real */
    MAY_TRAIT_COSTLY = 512,   /* at a high precision */
    MAY_TRAIT_FOLDS = 1024    /* a call may have any number of arguments */
};

/* For help. The tests run the input, and compare its text with the value unless that is NULL. */
typedef struct {
    const char *input;
    const char *value;
} may_example_t;

typedef struct {
    const char *name;
    const char *usage;
    const char *help;
    may_example_t example;
    uint32_t traits;
    /* The exact value or a simpler form, or MAY_STAYS. Parity and rotation come before it. */
    may_t (*simplify)(const may_t *arguments);
    /* In the last argument. NULL if the function has no complex derivative. */
    may_t (*derivative)(const may_t *arguments);
    may_t (*first_derivative)(const may_t *arguments); /* in the first of two, or NULL */
    const struct may_ball_rule *ball;
    /* The value at inf; NULL if it has none. */
    may_t (*at_infinity)(void);
    /* The g with f(I y) = I g(y) for odd f, or f(I y) = g(y) for even f. */
    may_t (*rotated)(may_t y);
    /* For a tangent or a reciprocal function: the same in sines and cosines of its kind. */
    may_t (*quotient)(may_t x);
    /* A LaTeX operator; or a template, with #1 and #2 for the arguments; NULL for its own name. */
    const char *latex;
} may_function_t;

extern const may_function_t may_functions[MAY_FUNCTION_COUNT];

static inline size_t may_arity(may_function_id_t id)
{
    return may_functions[id].traits & MAY_TRAIT_BINARY ? 2 : 1;
}

static inline bool may_is_call_of(may_t x, may_function_id_t id)
{
    return may_is_tagged(x, MAY_NODE_FUNCTION, id);
}

static inline bool may_is_held(may_t x)
{
    return may_is_call_of(x, MAY_FUNCTION_HOLD);
}

may_t may_apply(may_function_id_t id, const may_t *arguments);

/* The node itself, for arguments to which no rule applies. */
may_t may_function_node(may_function_id_t id, const may_t *arguments);

/* A call by name: of a function in the table, or else of an undefined one. */
may_t may_call_symbol(may_t name, size_t count, const may_t *arguments);

/* MAY_FUNCTION_COUNT if there is none. */
may_function_id_t may_find_function(const char *name);
bool may_is_function_name(const char *name);

may_t may_pole(const char *function);

/* ---- The entries' `simplify`, from trig.c, parts.c, special.c, zeta.c and extrema.c ---- */

#define MAY_SIMPLIFIER(name) may_t may_simplify_##name(const may_t *arguments)
MAY_SIMPLIFIER(sin);
MAY_SIMPLIFIER(cos);
MAY_SIMPLIFIER(tan);
MAY_SIMPLIFIER(asin);
MAY_SIMPLIFIER(acos);
MAY_SIMPLIFIER(atan);
MAY_SIMPLIFIER(sinh);
MAY_SIMPLIFIER(cosh);
MAY_SIMPLIFIER(tanh);
MAY_SIMPLIFIER(asinh);
MAY_SIMPLIFIER(acosh);
MAY_SIMPLIFIER(atanh);
MAY_SIMPLIFIER(abs);
MAY_SIMPLIFIER(sign);
MAY_SIMPLIFIER(conj);
MAY_SIMPLIFIER(real);
MAY_SIMPLIFIER(imag);
MAY_SIMPLIFIER(argument);
MAY_SIMPLIFIER(log);
MAY_SIMPLIFIER(floor);
MAY_SIMPLIFIER(ceil);
MAY_SIMPLIFIER(mod);
MAY_SIMPLIFIER(gamma);
MAY_SIMPLIFIER(polygamma);
MAY_SIMPLIFIER(sec);
MAY_SIMPLIFIER(csc);
MAY_SIMPLIFIER(cot);
MAY_SIMPLIFIER(sech);
MAY_SIMPLIFIER(csch);
MAY_SIMPLIFIER(coth);
MAY_SIMPLIFIER(zero_at_zero);
MAY_SIMPLIFIER(ei);
MAY_SIMPLIFIER(ci);
MAY_SIMPLIFIER(zeta);
MAY_SIMPLIFIER(zetaderiv);
MAY_SIMPLIFIER(lambertw);
MAY_SIMPLIFIER(binomial);
MAY_SIMPLIFIER(atan2);
MAY_SIMPLIFIER(min);
MAY_SIMPLIFIER(max);

#endif
