/* Between expressions and polynomials. A ring is the sorted generators (packed.h) of some
 * operands, and a frame is one operand as a polynomial in that ring.
 *
 * Gather every operand, close the ring, pack them, compute, and make the result a sum. An operand
 * that cannot be packed clears `fits`; that is no error, and later steps then do nothing. The ring
 * does not keep its generators alive: they are parts of the operands, or on the stack. */
#ifndef MAY_EXPR_PACKED_RING_H
#define MAY_EXPR_PACKED_RING_H

#include "expr/form/product.h"
#include "expr/packed/packed.h"
#include "poly/core/buffer.h"

enum {
    MAY_RING_GENERATORS = 1024,
    MAY_WIDE_GENERATORS = 1 << 24,
    MAY_PARALLEL_TERMS = 16384 /* sums with fewer terms together are added on one thread */
};

typedef enum {
    /* Fits what a packed sum does. */
    MAY_RING_FOR_SUMS,
    /* Also takes more generators, large denominators, and any coefficient: I is a generator, and a
     * float is its exact value times the generator 1.0. */
    MAY_RING_FOR_PRODUCTS,
    /* The same with up to MAY_WIDE_GENERATORS in place of MAY_RING_GENERATORS. All functions on
     * rings and frames take it, and so does may_settle. */
    MAY_RING_WIDE
} may_ring_use_t;

typedef struct {
    may_vector_t generators;
    may_map_t places;
    may_ring_use_t use;
    atomic_bool fits; /* tasks may pack in one ring */
} may_ring_t;

void may_ring_init(may_ring_t *ring, may_ring_use_t use);
void may_ring_clear(may_ring_t *ring);
bool may_ring_gather(may_ring_t *ring, may_t x);
bool may_ring_gather_terms(may_ring_t *ring, may_pairs_t terms);
bool may_ring_close(may_ring_t *ring);

/* The order in which that puts the generators. */
may_order_t may_generator_order;

static inline uint32_t may_ring_size(const may_ring_t *ring)
{
    return (uint32_t)ring->generators.count;
}

static inline uint32_t may_ring_place(const may_ring_t *ring, may_t generator)
{
    return (uint32_t)may_map_find(&ring->places, generator)->value;
}

/* scale * poly * the product of generator[v]^offsets[v]. It starts as zero, in any ring. The
 * output of an operation is an initialised frame, and may be an operand. */
typedef struct {
    may_poly_t poly;
    bool owned; /* otherwise the polynomial is a node's */
    mpq_t scale;
    int64_t *offsets;
} may_frame_t;

void may_frame_init(may_frame_t *frame);
void may_frame_clear(may_frame_t *frame);

/* Gives the frame this polynomial to own, in place of its present one. */
void may_frame_take(may_frame_t *frame, may_poly_t *poly);

/* Sets the frame's offsets to a copy of these, or to zeros for NULL. */
bool may_frame_set_offsets(may_frame_t *frame, uint32_t variables, const int64_t *offsets);

/* A packed sum in its own generators. */
bool may_frame_borrow(may_frame_t *out, may_t x);

bool may_pack(may_frame_t *out, may_ring_t *ring, may_t x);
bool may_pack_terms(may_frame_t *out, may_ring_t *ring, may_pairs_t terms);
bool may_pack_packed(may_frame_t *out, const may_ring_t *ring, may_t x); /* always fits */

/* These may leave their operands changed, but with the same value; b is spent if a is zero. */
bool may_frame_add(may_frame_t *out, may_frame_t *a, may_frame_t *b);
bool may_frame_mul(may_frame_t *out, may_frame_t *a, may_frame_t *b);

/* The terms of the product whose field of the variable is below the bound. */
bool may_frame_mul_truncated(may_frame_t *out, may_frame_t *a, may_frame_t *b, uint32_t variable,
                             uint64_t bound);

/* The canonical sum of a frame whose monomials are canonical spellings. It spends the frame,
 * which the caller still clears. */
may_t may_from_frame(const may_t *generators, may_frame_t *frame);

/* The same for a polynomial in place of the view's. It takes the polynomial. */
may_t may_from_poly_in(const may_packed_view_t *view, may_poly_t *poly);

/* The same for a polynomial in the generators of the packed sum `like`, over its denominator and
 * with its offsets, but for the one given. It takes the polynomial. */
may_t may_from_poly_like(may_t like, may_poly_t *poly, uint32_t place, int64_t offset);

#endif
