/* Transformations: rules applied once to each node, from the leaves up. Every rule is an identity
 * wherever both sides are defined. Nothing changes inside hold() or a ROOTOF. */
#ifndef MAY_SIMPLIFY_TRANSFORM_H
#define MAY_SIMPLIFY_TRANSFORM_H

#include "basic/basic.h"
#include "expr/assume/facts.h"
#include "expr/number/number.h"

/* Each may be NULL, gets transformed operands, and gives MAY_STAYS if it does not apply. */
typedef struct {
    may_t (*call)(may_function_id_t id, may_t argument);
    may_t (*power)(may_t base, may_t exponent); /* for each factor of a monomial */
    may_t (*whole)(may_t x);                    /* for what a sum or product has become */
    bool reciprocals; /* sec and its kin are first written in sines and cosines */
} may_rules_t;

may_t may_transform(may_t x, const may_rules_t *rules);

/* The sum of number * function(monomial) over the terms of x. */
may_t may_map_terms(may_t x, may_t (*function)(may_t monomial));

static inline bool may_is_e(may_t x)
{
    return may_is_tagged(x, MAY_NODE_CONSTANT, MAY_TAG_E);
}

/* The circular functions, or the hyperbolic ones. cos^2 = 1 + square * sin^2. */
typedef struct {
    may_function_id_t sine;
    may_function_id_t cosine;
    may_function_id_t tangent;
    int square;
} may_family_t;
extern const may_family_t may_families[2];

/* NULL for any other function. */
const may_family_t *may_family_of(may_function_id_t id);

/* About how many terms texpand makes of sin(x) (angles.c). */
double may_angle_terms(may_t x);

/* ---- Measures (measure.c); they are huge after a failure ---- */

/* About the length of x in print. */
double may_size(may_t x);

/* About the most terms that expanding x, its denominators or its angles gives. */
#define MAY_MOST_BULK 2000.0 /* for a transformation that is only tried */
double may_bulk(may_t x);

/* The same where angles stay whole, and a sine or a cosine is two exponentials. */
double may_bulk_in_exponentials(may_t x);

/* may_texpand, which fails where a step passes MAY_MOST_BULK. The bulk of x does not tell that,
 * since an angle's terms show only once the angles inside it are expanded. */
may_t may_texpand_lightly(may_t x);

static inline may_t may_apply_to(may_function_id_t id, may_t x)
{
    return may_apply(id, &x);
}

#endif
