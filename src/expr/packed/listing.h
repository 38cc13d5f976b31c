/* Between generators (packed.h) and the terms of listed sums. */
#ifndef MAY_EXPR_PACKED_LISTING_H
#define MAY_EXPR_PACKED_LISTING_H

#include "expr/packed/ring.h"
#include "node/batch.h"

/* Appends the monomial as pairs (generator, small exponent), or clears the ring's `fits`. */
bool may_spell_monomial(may_vector_t *out, may_ring_t *ring, may_t monomial);

/* The way back: appends pairs (base, exponent). The generators rise. */
bool may_push_factors(may_vector_t *pairs, const may_t *generators,
                      const may_packed_factor_t *factors, size_t count);

/* The monomial of these exponent words, which are in the layout of the view's polynomial. */
may_t may_unpack_monomial(may_batch_t *batch, const may_packed_view_t *view, const uint64_t *term);

static inline bool may_is_plain_generator(may_t generator)
{
    return may_symbols(generator) != 0 && !may_is(generator, MAY_NODE_MONOMIAL);
}

/* Whether the view's order of terms is that of a listed sum. */
static inline bool may_unpacks_in_order(const may_packed_view_t *view)
{
    return view->plain && may_poly_degree(view->poly) < UINT32_MAX && !view->shifted;
}

/* Whether the generators that interact are all numbers, as I and 1.0 are. */
bool may_only_numbers_interact(const may_ring_t *ring);

/* The sum of (monomial, coefficient) pairs that are canonical, finite and in order (form/sum.c). */
may_t may_sum_in_order(may_pairs_t terms);

/* Makes the terms of one piece: an array for may_free, of *count pairs (monomial, coefficient). */
typedef bool may_listing_piece_t(may_t **terms, size_t *count, size_t index, void *data);

/* The sum of so many pieces, which are made in parallel, and share no monomial. */
may_t may_sum_of_pieces(size_t count, bool in_order, may_listing_piece_t *piece, void *data);

/* The sum of numbers[i] * parts[i], each with the frame's scale and offsets. No number occurs in a
 * part as a generator, and no generator is a sum. Each coefficient is rounded once. */
may_t may_sum_of_parts(const may_t *generators, const may_frame_t *frame, size_t count,
                       const may_poly_t *parts, const may_t *numbers);

#endif
