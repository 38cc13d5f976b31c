/* Transformations: rules applied once to each node, from the leaves up. Every rule is an identity
 * wherever both sides are defined. Nothing changes inside hold() or a ROOTOF. */
#ifndef MAY_SIMPLIFY_TRANSFORM_H
#define MAY_SIMPLIFY_TRANSFORM_H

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

#endif
