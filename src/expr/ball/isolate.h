/* One root of a ROOTOF's polynomial, as a ball. */
#ifndef MAY_EXPR_BALL_ISOLATE_H
#define MAY_EXPR_BALL_ISOLATE_H

#include "expr/ball/height.h"

enum {
    MAY_MOST_ISOLATED_ROOTS = 1024
};

typedef struct {
    may_t root;
    acb_srcptr coefficients; /* one for each of the node's pairs */
    slong choice; /* for a root without an index: which, from 0, in an order that is arbitrary */
    slong precision;
    may_height_t part_height; /* bounds the real part of each root */
    double field_degree;      /* of the coefficients and their conjugates */
} may_root_request_t;

/* The ball is indeterminate if the roots are not told apart. Returns the precision that would prove
 * two real parts equal, if that is what is missing; or else 0. */
double may_isolate(acb_ptr out, const may_root_request_t *request);

#endif
