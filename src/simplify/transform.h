/* Transformations: rules applied once to each node, from the leaves up. Every rule is an identity
 * wherever both sides are defined. Nothing changes inside hold() or a ROOTOF. */
#ifndef MAY_SIMPLIFY_TRANSFORM_H
#define MAY_SIMPLIFY_TRANSFORM_H

#include <math.h>

#include "query/query.h"

/* Each may be NULL, gets transformed operands, and gives MAY_STAYS if it does not apply. */
typedef struct {
    may_t (*call)(may_function_id_t id, may_t argument);
    may_t (*power)(may_t base, may_t exponent); /* for each factor of a monomial */
    may_t (*whole)(may_t x);                    /* for what a sum or product has become */
    bool reciprocals; /* sec and its kin are first written in sines and cosines */
} may_rules_t;

may_t may_simplify_transform(may_t x, const may_rules_t *rules);

/* The sum of number * function(monomial) over the terms of x. */
may_t may_simplify_map_terms(may_t x, may_t (*function)(may_t monomial));

/* may_texpand, which fails where a step passes MAY_MOST_SWELL. The swell of x does not tell that,
 * since an angle's terms show only once the angles inside it are expanded. */
may_t may_simplify_texpand_lightly(may_t x);

/* ---- simplify ---- */

/* About the degree of a rational polynomial that is as hard to factor as x is to factor or to
 * rationalize. It is infinite unless x can quickly be expanded and made one fraction (weight.c). */
double may_simplify_weight(may_t x);

static inline bool may_simplify_is_light(may_t x)
{
    return isfinite(may_simplify_weight(x));
}

/* The shortest form that is found of a value whose operands are simplified (simplify.c). */
may_t may_simplify_part(may_t x);

/* A long sum expanded, if most of its terms then cancel and need no search of their own. */
may_t may_simplify_collapse(may_t sum);

/* Whether x has a function or a radical that the search can work on. */
bool may_simplify_has_kernels(may_t x);

/* may_simplify, where a condition is known to hold (cases.c). */
may_t may_simplify_within(may_t x, may_t context);

#endif
