/* What the files of expand share: Horner forms, and sums in the powers of other sums. */
#ifndef MAY_BASIC_HORNER_H
#define MAY_BASIC_HORNER_H

#include "basic/basic.h"

/* The expansion of (...(b1*a2 + b2)*a3 + ...)*an + bn, from the expanded pairs (a, b), of which
 * there is at least one. It overwrites them (horner.c). */
may_t may_horner_sum(may_vector_t *steps);

/* The sums that have been met inside a Horner form. Tasks may share it. */
typedef struct {
    pthread_mutex_t lock;
    may_map_t *seen; /* or NULL */
} may_horner_trail_t;

void may_horner_trail_clear(may_horner_trail_t *trail);

/* The expansion of a deep and exact Horner form, or MAY_STAYS. The rewrite is that of expand. */
may_t may_horner_expand(may_rewrite_t *rewrite, may_horner_trail_t *trail, may_t x);

/* The expansion of a sum as the composition of a polynomial with the sums among its generators, or
 * MAY_STAYS (compose.c). */
may_t may_expand_composition(may_rewrite_t *rewrite, may_t x);

#endif
