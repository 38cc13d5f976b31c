/* The expansion of a few long sums, each times one term, as a recurrence of polynomials has at each
 * step. Only the result becomes a node. */
#include "basic/basic.h"
#include "expr/number/number.h"
#include "expr/packed/ring.h"

/* Writes number * x as parts[0] * parts[1], the second being one term; or sets *fits to false. */
static bool split(may_t parts[2], bool *fits, may_t x, may_t number)
{
    const may_t monomial = may_monomial_of(x);
    may_t cofactor = MAY_ONE;
    parts[0] = monomial;
    if (may_is(monomial, MAY_NODE_MONOMIAL) && may_has(monomial, MAY_FLAG_UNEXPANDED)) {
        may_vector_t others;
        may_vector_init(&others);
        bool going = true;
        for (size_t i = 0; going && i < monomial->count; i += 2) {
            const may_t *factor = monomial->child + i;
            if (parts[0] == monomial && may_is(factor[0], MAY_NODE_PACKED) &&
                factor[1] == MAY_ONE) {
                parts[0] = factor[0];
            } else {
                going = may_vector_append(&others, 2, factor);
            }
        }
        cofactor = going ? may_monomial(may_pairs_in(&others)) : NULL;
        may_vector_clear(&others);
    }
    number = may_number_mul(number, may_coefficient_of(x));
    parts[1] = cofactor != NULL && number != NULL ? may_scaled(number, cofactor) : NULL;
    *fits = parts[1] != NULL && may_is_rational(number) && number != MAY_ZERO &&
            !may_has(parts[0], MAY_FLAG_UNEXPANDED) && !may_has(cofactor, MAY_FLAG_UNEXPANDED);
    return parts[1] != NULL;
}

static bool add_product(may_frame_t *total, may_ring_t *ring, const may_t parts[2])
{
    may_frame_t frames[2];
    may_frame_init(&frames[0]);
    may_frame_init(&frames[1]);
    bool going = may_pack(&frames[0], ring, parts[0]);
    if (may_is_number(parts[1])) {
        may_rational_view_t view;
        mpq_mul(frames[0].scale, frames[0].scale, may_view_rational(&view, parts[1]));
    } else {
        going = going && may_pack(&frames[1], ring, parts[1]) &&
                (!ring->fits || may_frame_mul(&frames[0], &frames[0], &frames[1]));
    }
    going = going && (!ring->fits || may_frame_add(total, total, &frames[0]));
    may_frame_clear(&frames[0]);
    may_frame_clear(&frames[1]);
    return going;
}

static may_t add_products(may_ring_t *ring, size_t count, const may_t *parts)
{
    bool going = true;
    for (size_t i = 0; going && i < 2 * count; i++) {
        going = may_ring_gather(ring, parts[i]);
    }
    ring->fits = ring->fits && !may_any_interacts(ring->generators.count, ring->generators.items);
    going = going && (!ring->fits || may_ring_close(ring));
    may_frame_t total;
    may_frame_init(&total);
    for (size_t i = 0; going && ring->fits && i < count; i++) {
        going = add_product(&total, ring, parts + 2 * i);
    }
    may_t sum = going ? MAY_STAYS : NULL;
    if (going && ring->fits) {
        sum = may_from_frame(ring->generators.items, &total);
    }
    may_frame_clear(&total);
    return sum;
}

static bool has_packed_factor(may_t x)
{
    for (size_t i = 0; may_is(x, MAY_NODE_MONOMIAL) && i < x->count; i += 2) {
        if (may_is(x->child[i], MAY_NODE_PACKED) && x->child[i + 1] == MAY_ONE) {
            return true;
        }
    }
    return false;
}

may_t may_expand_combination(may_pairs_t terms)
{
    bool fits = terms.count <= MAY_MOST_COMBINED;
    bool pays = false;
    for (size_t i = 0; fits && i < terms.count; i++) {
        const may_t x = terms.items[2 * i];
        fits = may_is_operand(x) && !may_has(x, MAY_FLAG_INFINITE) && !may_has(x, MAY_FLAG_OBJECT);
        pays = pays || (fits && has_packed_factor(may_monomial_of(x)));
    }
    may_t parts[2 * MAY_MOST_COMBINED];
    size_t count = 0;
    for (const may_t *term = terms.items; fits && pays && term < terms.items + 2 * terms.count;
         term += 2) {
        if (term[0] != MAY_ZERO && !split(parts + 2 * count++, &fits, term[0], term[1])) {
            return NULL;
        }
    }
    if (!fits || !pays) {
        return MAY_STAYS;
    }
    may_ring_t ring;
    may_ring_init(&ring, MAY_RING_FOR_SUMS);
    const may_t sum = add_products(&ring, count, parts);
    may_ring_clear(&ring);
    return sum;
}
