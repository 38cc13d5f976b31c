/* Polynomials in messages between ranks. They travel as they are stored. */
#ifndef MAY_POLY_CORE_POST_H
#define MAY_POLY_CORE_POST_H

#include "cluster/cluster.h"
#include "poly/core/poly.h"

void may_post_poly(may_message_t *out, const may_poly_t *poly);
bool may_take_poly(may_poly_t *out, may_message_t *in);

#endif
