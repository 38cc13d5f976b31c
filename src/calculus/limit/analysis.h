/* Asymptotic analysis, by Gruntz's method (thesis, ETH Zurich 1996): the behaviour of expressions
 * as one variable X grows through the positive reals. Series and limits at any point are brought to
 * this form.
 *
 * An expression is first made TRACTABLE (tractable.c), from the leaves up. In a tractable one,
 *   - every function has an argument with a finite limit, at which it is analytic, except for
 *     powers, exp, log and the remainders of asymptotic series (remainder.c);
 *   - the base of a power and the argument of a logarithm stay off the cut, or run along it;
 *   - what oscillates is a bounded function of PHASES, which are real symbols (phases.c), and no
 *     divisor comes near zero for any of their values.
 *
 * Its SCALE (growth.c) is that of its fastest part: either X itself, and then w = 1/X; or a real g
 * that tends to inf and varies more slowly than w = exp(-g). Its expansion in w (expander.c) has
 * coefficients of slower scales, and so the first one can be analysed in turn. Those of an
 * expansion in 1/X are written with X for log(X).
 *
 * What cannot be established is an error that says why. One thread uses an analysis. */
#ifndef MAY_CALCULUS_LIMIT_ANALYSIS_H
#define MAY_CALCULUS_LIMIT_ANALYSIS_H

#include "calculus/calculus.h"
#include "calculus/series/expansion.h"

enum {
    MAY_ANALYSIS_LEVELS = 7, /* of expansions with 2, 4, 8, ... terms after the first */
    MAY_MOST_PHASES = 16
};

#define MAY_PLAIN_SCALE MAY_ONE

typedef struct may_analysis may_analysis_t;

typedef struct {
    may_walk_t walk;
    may_analysis_t *analysis;
} may_pass_t;

typedef struct {
    may_pass_t pass;
    may_t scale;
    may_cutoff_t cutoff;
    bool thorough; /* a sum with no term left is tested for zero */
} may_expander_t;

typedef struct {
    may_t symbol;
    may_t angle; /* what it stands for, if others may be compared with that */
    bool sweeps; /* the angle runs through all large reals */
} may_phase_t;

struct may_analysis {
    may_t variable;
    may_bag_t *provisos; /* see problem.h */
    bool formal;         /* undefined functions count as analytic */
    bool short_of_terms; /* the latest error may go away with a greater cutoff */
    size_t work;
    size_t depth;
    /* An integral's series goes past this order, and further with each retry. */
    int64_t wanted_order;
    uint32_t retries;
    size_t integral_pieces; /* each has an O term of its own */
    may_pass_t dependence, tractable, mirror, scale, asymptotics, dominant, vanishing;
    may_expander_t plain[MAY_ANALYSIS_LEVELS];
    may_phase_t phases[MAY_MOST_PHASES];
    size_t phase_count;
    may_bag_t kept;
};

/* The variable is a symbol that does not occur in x; it is NULL after an error. */
void may_analysis_init(may_analysis_t *analysis, may_t x);
void may_analysis_clear(may_analysis_t *analysis);

/* After an error that more terms of an integral may cure, starts afresh with the same variable. */
bool may_analysis_retry(may_analysis_t *analysis);

static inline may_analysis_t *may_analysis_of(may_walk_t *walk)
{
    return ((may_pass_t *)walk)->analysis;
}

static inline may_t may_analysis_pass(may_pass_t *pass, may_t x)
{
    return x != NULL ? may_walk(&pass->walk, x) : NULL;
}

/* Fails, because of what the text says. */
may_t may_limit_stuck(const char *reason);

/* Whether x holds the variable, or a phase. They are true after an error. */
bool may_limit_varies(may_analysis_t *analysis, may_t x);
bool may_limit_oscillates(may_analysis_t *analysis, may_t x);

/* x, in which the symbol is the function of X that nears the point from that side. */
may_t may_limit_approach(const may_analysis_t *analysis, may_t x, may_t symbol, may_t point,
                         may_side_t side);

/* ---- growth.c: of tractable expressions ---- */

/* x is a constant times a positive function that tends to 0, 1 or inf, as the growth is -1, 0 or 1.
 * The constant may hold phases, and is NULL after an error. */
enum {
    MAY_UNKNOWN_GROWTH = 2
};
typedef struct {
    int growth;
    may_t constant;
} may_behaviour_t;

/* The constant is 0 just if x is. */
may_behaviour_t may_limit_dominant(may_analysis_t *analysis, may_t x);

/* This costs less. The growth is known; a constant means nothing at -1, and may be zero at 0. */
may_behaviour_t may_limit_growth(may_analysis_t *analysis, may_t x);

/* The finite limit; MAY_STAYS if x is unbounded. */
may_t may_limit_if_finite(may_analysis_t *analysis, may_t x);

/* The first exponent in powers of 1/X, for an x of that scale; inf for zero. */
may_t may_limit_leading_exponent(may_analysis_t *analysis, may_t x);

/* What is left of x without what falls as fast as its scale does. */
may_t may_limit_slower_part(may_analysis_t *analysis, may_t x);

/* 0 for a constant. */
may_t may_limit_scale_of(may_analysis_t *analysis, may_t x);
bool may_limit_is_slower(may_analysis_t *analysis, may_t scale, may_t other, bool *slower);

/* Whether x is shown to be zero; false after an error too. */
bool may_limit_vanishes(may_analysis_t *analysis, may_t x);

may_t may_limit_visit_scale(may_walk_t *walk, may_t x);
may_t may_limit_visit_growth(may_walk_t *walk, may_t x);
may_t may_limit_visit_dominant(may_walk_t *walk, may_t x);
may_t may_limit_visit_vanishing(may_walk_t *walk, may_t x);

/* ---- sides.c: where values lie in the plane ---- */

typedef enum {
    MAY_LIES_NOWHERE, /* that is not known, and the error is set */
    MAY_LIES_AT_ZERO,
    MAY_LIES_RIGHT,   /* on the positive axis */
    MAY_LIES_LEFT,    /* on the negative axis */
    MAY_LIES_REAL,    /* on either, as its parameters have it */
    MAY_LIES_OFF_CUT, /* anywhere but at 0 and on the negative axis */
    MAY_LIES_ANYWHERE /* it has complex parameters, so it is generically off both axes */
} may_region_t;

/* Of a constant, for all values of its phases; and of the dominant constant of a tractable x. */
may_region_t may_limit_region_of(may_analysis_t *analysis, may_t constant);
may_region_t may_limit_direction_of(may_analysis_t *analysis, may_t x);

/* Of tractable expressions, for large X. The sign is 0 for 0, and is NULL unless x is real. */
bool may_limit_is_real_in_the_end(may_analysis_t *analysis, may_t x);
may_t may_limit_sign_in_the_end(may_analysis_t *analysis, may_t x);
may_t may_limit_real_in_the_end(may_analysis_t *analysis, may_t x);
may_t may_limit_imaginary_in_the_end(may_analysis_t *analysis, may_t x);

/* log(x), with the positive factors taken out. */
may_t may_limit_split_log(may_analysis_t *analysis, may_t x);

may_t may_limit_visit_mirror(may_walk_t *walk, may_t x);

/* ---- phases.c ---- */

/* An unbounded real angle, as a multiple of a phase plus what is bounded. */
may_t may_limit_phase_of(may_analysis_t *analysis, may_t angle);

/* A stand-in for some value in [-1, 1], which is the same for the same key. */
may_t may_limit_bounded(may_analysis_t *analysis, may_t key);

/* The sign that a real constant has for all values of its phases. */
may_sign_t may_limit_steady_sign(may_analysis_t *analysis, may_t constant);

/* The constant without phases if it does not depend on them; or else as it is. */
may_t may_limit_without_phases(may_analysis_t *analysis, may_t constant);

/* Whether what behaves so is shown to have no limit. */
bool may_limit_keeps_oscillating(may_analysis_t *analysis, may_behaviour_t behaviour);

/* ---- remainder.c: private functions that are known by their series ---- */

/* That derivative of a remainder of a local form, for a call with this order. */
may_t may_limit_remainder(const may_remainder_t *remainder, may_t order, may_t derivative, may_t z);

/* A function with this expansion at z = 0. Its O term is another for each serial. */
may_t may_limit_known_by_expansion(may_t expansion, size_t serial, may_t z);

bool may_limit_is_remainder(may_t x);

/* The same function of another argument; and its mirror image. */
may_t may_limit_remainder_at(may_t remainder, may_t z);
may_t may_limit_mirror_remainder(may_t remainder, may_t z);

/* Its expansion, given that of its argument. */
may_t may_expander_remainder(may_expander_t *expander, may_t remainder, may_t z);

/* ---- tractable.c, singular.c, tractable_integral.c ---- */

may_t may_limit_tractable(may_analysis_t *analysis, may_t x);
may_t may_limit_visit_tractable(may_walk_t *walk, may_t x);

/* The tractable form of a call of an analytic function, given that of its last argument. */
may_t may_limit_tractable_analytic(may_analysis_t *analysis, may_t x, may_t z);

/* The tractable form of an unevaluated definite integral. */
may_t may_limit_tractable_integral(may_analysis_t *analysis, may_t integral);

/* As may_map, but a partial derivative has the arguments of its call. */
may_t may_limit_map_arguments(may_t x, may_t (*function)(may_t, void *), void *data);

/* ---- expander.c ---- */

void may_expander_init(may_expander_t *expander, may_analysis_t *analysis, may_t scale,
                       may_cutoff_t cutoff);
void may_expander_clear(may_expander_t *expander);

/* The expansion of a tractable x. */
may_t may_expander_run(may_expander_t *expander, may_t x);

/* a without the first terms that are zero, so that it is exactly zero or has a first term. */
may_t may_expander_with_leading_term(may_expander_t *expander, may_t a);

/* Writes a bounded expansion as *constant plus the result, whose valuation is positive. */
may_t may_expander_small_part(may_expander_t *expander, may_t a, may_t *constant);

may_t may_expansion_pow(may_expander_t *expander, may_t a, may_t exponent);

/* ---- finish.c ---- */

/* False, with an error, unless they are a symbol and a point that it can near. */
bool may_limit_check_point(may_t symbol, may_t point, const char *what);

/* job(task, argument), with exact numbers for floats. The job starts with no error, and so may
 * forgive at any time. */
may_t may_analysis_run(may_t (*job)(may_t task, may_t argument), may_t task, may_t argument);

/* A coefficient or a limit as the user gets it. */
may_t may_limit_finished_coefficient(may_t x);
may_t may_limit_finished_value(may_t x);

#endif
