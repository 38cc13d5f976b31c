/* Packed sums: an integer polynomial in generators, over one denominator.
 *
 * GENERATORS. A factor base^exponent is split along the terms of its exponent, and each
 * coefficient c of those into floor(c) and the rest. So x^(2y + 3/2) is (x^y)^2 * x * x^(1/2), in
 * the generators x^y, x and x^(1/2). A power of a product, a ROOTOF, 0 or a float with an exponent
 * that is no integer, and a number's radical, is a generator as a whole. A monomial has exactly
 * one such spelling, and the generators of a sum are those that its terms use, in order.
 *
 * A generator is FREE if all its integer powers, times those of other free ones, are again such
 * spellings; so polynomial arithmetic on them gives canonical sums. The others INTERACT: x^(1/2)
 * squared is x. The exponent of generator v is its field plus offset v, which is 0 unless a
 * negative exponent occurs, and then is the lowest.
 *
 * The node's children are the generators and then the denominator, which shares no factor with
 * all the coefficients. Its words are the polynomial, that one's hash, and the offsets. */
#ifndef MAY_EXPR_PACKED_PACKED_H
#define MAY_EXPR_PACKED_PACKED_H

#include "node/container.h"
#include "poly/core/poly.h"

/* A sum with rational coefficients is packed exactly if it is within these. They decide which node
 * a value is, so tests do not lower them. */
enum {
    MAY_PACKED_TERMS = 32,             /* at least; set by the `small` workload */
    MAY_PACKED_GENERATORS = 128,       /* at most */
    MAY_PACKED_DENOMINATOR_BITS = 1024 /* at most; what it adds to a term is a listed term's size */
};
#define MAY_PACKED_EXPONENT (INT64_C(1) << 48) /* above every exponent's magnitude */

#define MAY_PACKED_POLY_WORDS (sizeof(may_poly_t) / sizeof(uint64_t))

static inline const may_poly_t *may_packed_poly(may_t x)
{
    return (const may_poly_t *)may_words(x);
}

static inline const int64_t *may_packed_offsets(may_t x)
{
    return (const int64_t *)(may_words(x) + MAY_PACKED_POLY_WORDS + 1);
}

static inline uint32_t may_packed_variables(may_t x)
{
    return x->count - 1;
}

/* The base of a generator, and the exponent that one power of it stands for. */
static inline may_t may_generator_base(may_t generator)
{
    return may_is(generator, MAY_NODE_MONOMIAL) ? generator->child[0] : generator;
}

static inline may_t may_generator_unit(may_t generator)
{
    return may_is(generator, MAY_NODE_MONOMIAL) ? generator->child[1] : MAY_ONE;
}

/* Whether powers of this base to exponents that are no integers are generators as a whole. */
bool may_is_opaque_base(may_t base);

bool may_interacts(may_t generator);
bool may_any_interacts(size_t count, const may_t *generators);

/* The parts of a packed sum, or of a polynomial that is to become a sum. */
typedef struct {
    const may_t *generators;
    const int64_t *offsets;
    const may_poly_t *poly;
    may_t denominator;
    bool shifted; /* some offset is not 0 */
    bool plain;   /* each generator is a base that holds a symbol, so the terms are in term order */
} may_packed_view_t;

may_packed_view_t may_view_parts(const may_t *generators, const int64_t *offsets,
                                 const may_poly_t *poly, may_t denominator);

static inline may_packed_view_t may_view_packed(may_t x)
{
    return may_view_parts(x->child, may_packed_offsets(x), may_packed_poly(x),
                          x->child[x->count - 1]);
}

/* Shows a term's generators with their nonzero exponents, in order. Returns how many. */
typedef struct {
    uint32_t generator;
    int64_t exponent;
} may_packed_factor_t;
size_t may_packed_factors(may_packed_factor_t *out, const may_packed_view_t *view, size_t index);

/* One term, or all appended, as (monomial, coefficient). */
bool may_unpack_term(may_t pair[2], const may_packed_view_t *view, size_t index);
bool may_unpack(may_vector_t *pairs, const may_packed_view_t *view);

/* The index of the term that is a multiple of one generator, or of 1; SIZE_MAX if none is. */
#define MAY_NO_GENERATOR UINT32_MAX
size_t may_packed_find(const may_packed_view_t *view, uint32_t generator);

#endif
