/* Products of Poisson series: sums whose terms each have at most one sine or cosine. */
#ifndef MAY_SIMPLIFY_POISSON_H
#define MAY_SIMPLIFY_POISSON_H

#include "simplify/transform.h"

/* The product of two expanded ones of one family, as such a series; or MAY_STAYS if they are none,
 * or an angle has a coefficient that is not rational, or holds pi. */
may_t may_poisson_product(may_t a, may_t b);

#endif
