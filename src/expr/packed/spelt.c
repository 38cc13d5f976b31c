/* Reading expressions as spelt terms. */
#include "expr/packed/spelt.h"

#include <stdlib.h>

#include "expr/form/sum.h"
#include "expr/number/number.h"
#include "expr/packed/listing.h"

enum {
    MOST_EXPONENT = 1 << 30 /* so that two add up in a factor */
};

void may_spelt_clear(may_spelt_t *spelt)
{
    may_free(spelt->terms);
    may_free(spelt->factors);
}

static bool reserve(may_spelt_t *spelt, size_t factors)
{
    if (spelt->length + 2 > spelt->term_capacity) {
        const size_t capacity = 2 * spelt->length + 16;
        may_spelt_term_t *terms = may_reallocate(spelt->terms, capacity, sizeof *terms);
        if (terms == NULL) {
            return false;
        }
        terms[0].begin = 0;
        spelt->terms = terms;
        spelt->term_capacity = capacity;
    }
    const size_t wanted = spelt->terms[spelt->length].begin + factors;
    if (wanted >= spelt->factor_capacity) {
        may_spelt_factor_t *all = may_reallocate(spelt->factors, 2 * wanted + 32, sizeof *all);
        if (all == NULL) {
            return false;
        }
        spelt->factors = all;
        spelt->factor_capacity = 2 * wanted + 32;
    }
    return true;
}

/* The factor goes among the `count` before it, which are seldom far out of order. */
static void insert(may_spelt_factor_t *factors, size_t count, may_spelt_factor_t factor)
{
    for (; count > 0 && factors[count - 1].generator > factor.generator; count--) {
        factors[count] = factors[count - 1];
    }
    factors[count] = factor;
}

bool may_spelt_push(const may_packed_factor_t *factors, size_t count, may_t number, void *data)
{
    may_spelt_t *spelt = data;
    if (number == NULL || !reserve(spelt, count)) {
        return false;
    }
    may_spelt_term_t *term = &spelt->terms[spelt->length];
    for (size_t i = 0; i < count; i++) {
        spelt->overflowed |= llabs(factors[i].exponent) >= MOST_EXPONENT;
        insert(spelt->factors + term->begin, i,
               (may_spelt_factor_t){factors[i].generator, (int32_t)factors[i].exponent});
    }
    term->number = number;
    term[1].begin = term->begin + count;
    spelt->overflowed |= spelt->length == UINT32_MAX;
    spelt->length += !spelt->overflowed;
    return true;
}

void may_spelt_renumber(may_spelt_t *spelt, const uint32_t *places)
{
    for (size_t t = 0; t < spelt->length; t++) {
        may_spelt_factor_t *factors = spelt->factors + spelt->terms[t].begin;
        for (size_t i = 0; i < spelt->terms[t + 1].begin - spelt->terms[t].begin; i++) {
            insert(factors, i,
                   (may_spelt_factor_t){places[factors[i].generator], factors[i].exponent});
        }
    }
}

static bool visit_packed(const may_ring_t *ring, may_t x, may_term_visitor_t *visit, void *data)
{
    const may_packed_view_t view = may_view_packed(x);
    uint32_t places[MAY_PACKED_GENERATORS];
    for (uint32_t v = 0; v < may_packed_variables(x); v++) {
        places[v] = may_ring_place(ring, x->child[v]);
    }
    for (size_t t = 0; t < view.poly->length; t++) {
        may_packed_factor_t factors[MAY_PACKED_GENERATORS];
        const size_t count = may_packed_factors(factors, &view, t);
        for (size_t i = 0; i < count; i++) {
            factors[i].generator = places[factors[i].generator];
        }
        may_integer_view_t views[2];
        const may_t number = may_fraction(may_poly_coefficient(&views[0], view.poly, t),
                                          may_view_integer(&views[1], view.denominator));
        if (number == NULL || (t % 256 == 255 && !may_poll()) ||
            !visit(factors, count, number, data)) {
            return false;
        }
    }
    return true;
}

bool may_visit_terms(may_ring_t *ring, may_t x, may_term_visitor_t *visit, void *data)
{
    if (may_is(x, MAY_NODE_PACKED)) {
        return visit_packed(ring, x, visit, data);
    }
    may_vector_t pairs;
    may_buffer_t buffer;
    may_vector_init(&pairs);
    may_packed_factor_t *factors = may_buffer_init(&buffer, may_ring_size(ring), sizeof *factors);
    bool going = factors != NULL;
    for (size_t t = 0; going && t < may_nterms(x); t++) {
        may_t term[2];
        pairs.count = 0;
        going = may_term_at(term, x, t) && may_spell_monomial(&pairs, ring, term[0]);
        for (size_t i = 0; going && i < pairs.count; i += 2) {
            factors[i / 2] = (may_packed_factor_t){may_ring_place(ring, pairs.items[i]),
                                                   may_small_value(pairs.items[i + 1])};
        }
        going = going && may_spend(16 + 16 * pairs.count) &&
                visit(factors, pairs.count / 2, term[1], data);
    }
    may_buffer_clear(&buffer);
    may_vector_clear(&pairs);
    return going;
}
