/* Ordered parallel output: a polynomial is made as numbered pieces, by several threads, when the
 * size of no piece is known beforehand. */
#ifndef MAY_POLY_CORE_SINK_H
#define MAY_POLY_CORE_SINK_H

#include "poly/core/terms.h"

/* Appends the terms of the pieces [begin, end) to `piece`, which may already hold others. A good
 * piece fits in the second-level cache. *scratch is NULL at first; a block from may_allocate that
 * is left there comes back with a later piece, never with two at once, and is freed at the end. */
typedef bool may_piece_body_t(may_poly_t *piece, size_t begin, size_t end, void **scratch,
                              void *data);

/* Appends pieces 0 to count - 1, in that order, to out, which is initialised and may have room
 * reserved. The layout stays as it is: see may_poly_settle. Failure clears out. One piece, or one
 * thread, writes straight into out. Up to `batch` pieces are made by one call, where they turn out
 * small. */
bool may_sink_pieces(may_poly_t *out, size_t count, size_t batch, may_piece_body_t *body,
                     void *data);

/* The same, with a piece for each range [begin, end) of `grain` items that cover [0, count). */
typedef bool may_piece_range_t(may_poly_t *piece, size_t begin, size_t end, void *data);
bool may_sink_ranges(may_poly_t *out, size_t count, size_t grain, may_piece_range_t *body,
                     void *data);

/* How many of a's terms make a good piece in a pass that does little with each. */
size_t may_poly_grain(const may_poly_t *a);

#endif
