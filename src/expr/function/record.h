/* The record of a function: all that the engine knows of it. A field that is left out means
 * "unknown", never "harmless", and then an algorithm gives no answer.
 *
 * A FORMULA is a text in the letters of the usage, as "1/sqrt(1 - x^2)" is for "asin(x)";
 * formula.c evaluates it. The VARIABLE is the last argument, but for those that trail it.
 *
 * To add a function, write its record in the file of its family, and name it in the list of
 * function.h. tests/expr/records.c checks the fields of every record against its balls. */
#ifndef MAY_EXPR_FUNCTION_RECORD_H
#define MAY_EXPR_FUNCTION_RECORD_H

#include "node/node.h"

enum {
    MAY_MOST_ARGUMENTS = 4,   /* of a built-in function */
    MAY_MOST_PARAMETERS = 16, /* in a list that is one */
    MAY_MOST_BALLS = 3 + 2 * MAY_MOST_PARAMETERS,
    MAY_MOST_LOCI = 4,
    MAY_MOST_LOCAL_FORMS = 3
};

enum {
    MAY_TRAIT_ODD = 1,
    MAY_TRAIT_EVEN = 2,
    MAY_TRAIT_REAL_ON_REALS = 4,
    MAY_TRAIT_MIRRORS = 8 | MAY_TRAIT_REAL_ON_REALS, /* commutes with conj everywhere */
    MAY_TRAIT_ALWAYS_REAL = 16,
    MAY_TRAIT_OWN_FLOATS = 32,   /* `simplify` takes floats, and the ball is not asked */
    MAY_TRAIT_OWN_INFINITY = 64, /* `simplify` takes inf */
    MAY_TRAIT_OWN = MAY_TRAIT_OWN_FLOATS | MAY_TRAIT_OWN_INFINITY,
    /* In each real argument, between its poles and where it is real; if it is even, from 0 on. */
    MAY_TRAIT_MONOTONE = 128,
    MAY_TRAIT_COSTLY = 256,    /* at a high precision */
    MAY_TRAIT_OF_REALS = 8192, /* it has no value elsewhere, so its arguments count as real */
    MAY_TRAIT_FOLDS = 512 | MAY_TRAIT_OF_REALS, /* a call may have any number of arguments */
    MAY_TRAIT_LISTS = 16384,                    /* its two orders are lists */
    MAY_TRAIT_PRIMITIVE = 1024, /* its derivative is in simpler functions, as that of log is */
    MAY_TRAIT_ADDITIVE = 2048,  /* it is linear over the reals */
    MAY_TRAIT_ONE_SIDED = 4096, /* it is holomorphic, but does not commute with conj */
    MAY_TRAIT_AMPLITUDE = 32768 /* its variable is an angle; each half turn adds its value at pi */
};

/* What a function is off its loci. A built-in holomorphic one also commutes with conj there, unless
 * it is one-sided. */
typedef enum {
    MAY_REGULARITY_UNKNOWN,
    MAY_ENTIRE, /* and it has no loci */
    MAY_HOLOMORPHIC,
    MAY_SMOOTH,         /* in the real and the imaginary part */
    MAY_SMOOTH_ON_REALS /* and nothing is known of other arguments */
} may_regularity_t;

typedef enum {
    MAY_KINK, /* the function is continuous there */
    MAY_POLE, /* it has no value */
    MAY_JUMP
} may_severity_t;

/* Where a function is singular: at the zeros of a formula, and for a cut also where that is
 * negative. The function is continuous along a cut. */
typedef struct {
    const char *zeros;
    may_severity_t severity; /* at the zeros */
    bool cut;
    bool off_axis;      /* real arguments meet it only where they meet another locus */
    const char *unless; /* where this is positive a zero is regular, or a kink if it ends a cut */
} may_locus_t;

/* A function that is known by its series at 0, or by its asymptotic one at inf. */
typedef struct {
    /* That of z^m, or at inf of z^-m, for m > 0; or MAY_STAYS. `order` is the call's, or 0. */
    may_t (*coefficient)(int64_t m, may_t order);
    bool at_infinity;
    bool ordered; /* the coefficients depend on the order */
} may_remainder_t;

enum {
    MAY_TO_THE_RIGHT = 1, /* beside the positive axis; an odd function gets the left from it */
    MAY_TO_THE_LEFT = 2,
    MAY_OFF_THE_AXIS = 4,
    MAY_EVERY_WAY = 8
};

/* The function near a point where it is singular, in functions that are better known there. In the
 * formula R(z) and S(z) are the remainders, R(n, z) is a derivative, and B lies in [-1, 1]. */
typedef struct {
    const char *point;   /* NULL for infinity */
    uint32_t directions; /* of the ways to infinity */
    bool real;           /* the variable must be real */
    const char *when;    /* the order must make this a positive integer */
    const char *formula;
    may_t (*make)(const may_t *arguments); /* where no formula can say it */
    const may_remainder_t *remainders[2];
} may_local_form_t;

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
    /* A LaTeX operator; or a template, with #1 and #2 for the arguments; NULL for its own name. */
    const char *latex;
    size_t arity;
    size_t orders;   /* how many arguments, from the first, are exact parameters */
    size_t trailing; /* and how many from the last */
    uint32_t traits;

    /* The exact value or a simpler form, or MAY_STAYS. Parity and rotation come before it. */
    may_t (*simplify)(const may_t *arguments);
    const struct may_ball_rule *ball;
    /* What facts.h knows of a call, from what it knows of the arguments. */
    uint32_t (*facts)(may_t call, const uint32_t *arguments);
    int bound; /* on its modulus at real arguments, or 0 */

    may_regularity_t regularity;
    may_locus_t loci[MAY_MOST_LOCI];
    may_local_form_t local_forms[MAY_MOST_LOCAL_FORMS];

    /* Formulas. */
    const char *derivatives[MAY_MOST_ARGUMENTS]; /* complex ones, which hold on the cuts too */
    const char *real_derivative;                 /* of one real argument, off its loci */
    struct {
        const char *formula;
        const char *when; /* as in a local form */
    } antiderivatives[2];
    const char *at_infinity;
    const char *rotated;     /* the value at I x */
    const char *definition;  /* in more basic functions, wherever those have a value */
    const char *logarithms;  /* in logarithms */
    const char *cases;       /* as a piecewise, for real arguments */
    const char *inverse;     /* gives the argument back from the value x */
    const char *range;       /* a condition under which x is a value */
    const char *ratio;       /* f(x + 1) / f(x), where the poles are 0, -1, -2, ... */
    const char *difference;  /* or f(x + 1) - f(x) */
    const char *reflection;  /* f(x) by way of f(1 - x), wherever that has a value */
    const char *duplication; /* and by way of f(x - 1/2) and f(2 x - 1) */

    /* A circular or hyperbolic function is a product of powers of its family's sine and cosine. */
    const struct may_family *family;
    int sines;
    int cosines;

    const may_extension_t *extension; /* of a user's function, whose callbacks stand for formulas */
} may_function_t;

#endif
