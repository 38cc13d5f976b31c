/* Finding the generators of expressions, and packing expressions into frames. */
#include "expr/packed/ring.h"

#include <stdlib.h>

#include "expr/form/sum.h"
#include "expr/number/number.h"
#include "expr/packed/listing.h"

enum {
    /* Floats further from 1 than this many bits are not made exact. */
    FLOAT_EXPONENT_LIMIT = 4096,
    /* A product's common denominator may add this many bits to its operand, or be this many
     * times as long as the longest single one. */
    DENOMINATOR_TOTAL_BITS = 1 << 30,
    DENOMINATOR_GROWTH = 8
};

void may_ring_init(may_ring_t *ring, may_ring_use_t use)
{
    may_vector_init(&ring->generators);
    may_map_init(&ring->places);
    ring->use = use;
    atomic_init(&ring->fits, true);
}

void may_ring_clear(may_ring_t *ring)
{
    may_vector_clear(&ring->generators);
    may_map_clear(&ring->places);
}

/* ---- Spelling a term in generators, as pairs (generator, small exponent) ---- */

static bool misfit(may_ring_t *ring)
{
    ring->fits = false;
    return true;
}

static bool spell_whole(may_vector_t *out, may_ring_t *ring, may_t generator, may_t times)
{
    if (!may_is_small(times) || llabs(may_small_value(times)) >= MAY_PACKED_EXPONENT) {
        return misfit(ring);
    }
    return may_vector_push_pair(out, generator, times);
}

/* base^(times * unit), for rational times. */
static bool spell_multiple(may_vector_t *out, may_ring_t *ring, may_t base, may_t unit, may_t times)
{
    const may_t whole = may_number_floor(times);
    const may_t fraction = may_number_sub(times, whole);
    return fraction != NULL &&
           (whole == MAY_ZERO || spell_whole(out, ring, may_power_node(base, unit), whole)) &&
           (fraction == MAY_ZERO ||
            may_vector_push_pair(out, may_power_node(base, may_mul(fraction, unit)), MAY_ONE));
}

static bool spell_factor(may_vector_t *out, may_ring_t *ring, may_t base, may_t exponent)
{
    if (may_has(base, MAY_FLAG_INFINITE | MAY_FLAG_OBJECT) ||
        may_has(exponent, MAY_FLAG_INFINITE) || may_nterms(exponent) > MAY_RING_GENERATORS) {
        return misfit(ring);
    }
    if (may_is(exponent, MAY_NODE_INTEGER)) {
        return spell_whole(out, ring, base, exponent);
    }
    if (may_is_opaque_base(base) || (may_is_number(base) && may_is_rational(exponent))) {
        return may_vector_push_pair(out, may_power_node(base, exponent), MAY_ONE);
    }
    for (size_t i = 0; i < may_nterms(exponent); i++) {
        may_t term[2];
        if (!may_term_at(term, exponent, i)) {
            return false;
        }
        if (may_has(term[1], MAY_FLAG_INEXACT)) {
            return misfit(ring);
        }
        const may_t imaginary = may_imaginary_part(term[1]);
        if (!spell_multiple(out, ring, base, term[0], may_real_part(term[1])) ||
            (imaginary != MAY_ZERO &&
             !spell_multiple(out, ring, base, may_scaled(may_i(), term[0]), imaginary))) {
            return false;
        }
    }
    return true;
}

bool may_spell_monomial(may_vector_t *out, may_ring_t *ring, may_t monomial)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    for (size_t i = 0; i < 2 * factors.count; i += 2) {
        const may_t base = factors.items[i];
        const may_t exponent = factors.items[i + 1];
        if (!(may_is(base, MAY_NODE_SYMBOL) && may_is_small(exponent)
                  ? spell_whole(out, ring, base, exponent)
                  : spell_factor(out, ring, base, exponent))) {
            return false;
        }
    }
    return true;
}

/* A term is spelt as rows, one for each nonzero part of its coefficient. A row is its pairs, and
 * then the pair (END_OF_ROW, rational coefficient). */
#define END_OF_ROW MAY_STAYS

static bool spell_row(may_vector_t *out, may_ring_t *ring, may_t monomial, may_t part)
{
    if (!may_spell_monomial(out, ring, monomial)) {
        return false;
    }
    if (may_is(part, MAY_NODE_FLOAT)) {
        mpfr_t view;
        if (labs(mpfr_get_exp(may_view_float(view, part))) > FLOAT_EXPONENT_LIMIT) {
            return misfit(ring);
        }
        if (!may_vector_push_pair(out, may_to_float(MAY_ONE, may_precision_of(part)), MAY_ONE)) {
            return false;
        }
        part = may_exact_number(part, MAY_AS_STORED);
    }
    return may_vector_push_pair(out, END_OF_ROW, part);
}

static bool spell_term(may_vector_t *out, may_ring_t *ring, const may_t term[2])
{
    if (may_is_rational(term[1])) {
        return spell_row(out, ring, term[0], term[1]);
    }
    if (ring->use == MAY_RING_FOR_SUMS) {
        return misfit(ring);
    }
    const may_t real = may_real_part(term[1]);
    const may_t imaginary = may_imaginary_part(term[1]);
    return (may_is_zero(real) || spell_row(out, ring, term[0], real)) &&
           (imaginary == MAY_ZERO || (may_vector_push_pair(out, may_i(), MAY_ONE) &&
                                      spell_row(out, ring, term[0], imaginary)));
}

/* ---- Gathering ---- */

static bool add_generator(may_ring_t *ring, may_t generator)
{
    const size_t known = ring->places.count;
    if (may_map_enter(&ring->places, generator) == NULL) {
        return false;
    }
    if (ring->places.count == known) {
        return true;
    }
    static const size_t most[] = {[MAY_RING_FOR_SUMS] = MAY_PACKED_GENERATORS,
                                  [MAY_RING_FOR_PRODUCTS] = MAY_RING_GENERATORS,
                                  [MAY_RING_WIDE] = MAY_WIDE_GENERATORS};
    return known < most[ring->use] ? may_vector_push(&ring->generators, generator) : misfit(ring);
}

bool may_ring_gather_terms(may_ring_t *ring, may_pairs_t terms)
{
    may_vector_t rows;
    may_vector_init(&rows);
    bool going = true;
    for (size_t t = 0; going && ring->fits && t < terms.count; t++) {
        rows.count = 0;
        going = spell_term(&rows, ring, terms.items + 2 * t);
        for (size_t i = 0; going && i < rows.count; i += 2) {
            going = rows.items[i] == END_OF_ROW || add_generator(ring, rows.items[i]);
        }
    }
    may_vector_clear(&rows);
    return going;
}

/* The terms of anything but a packed sum. */
static may_pairs_t terms_of(may_t x, may_t spare[2])
{
    if (may_is(x, MAY_NODE_SUM)) {
        return (may_pairs_t){x->child, x->count / 2};
    }
    may_term_at(spare, x, 0);
    return (may_pairs_t){spare, x != MAY_ZERO};
}

bool may_ring_gather(may_ring_t *ring, may_t x)
{
    if (!may_is(x, MAY_NODE_PACKED)) {
        may_t spare[2];
        return may_ring_gather_terms(ring, terms_of(x, spare));
    }
    for (size_t v = 0; v < may_packed_variables(x) && ring->fits; v++) {
        if (!add_generator(ring, x->child[v])) {
            return false;
        }
    }
    return true;
}

int may_generator_order(may_t a, may_t b)
{
    const int order = may_order(may_generator_base(a), may_generator_base(b));
    return order != 0 ? order : may_order(may_generator_unit(a), may_generator_unit(b));
}

bool may_ring_close(may_ring_t *ring)
{
    if (!ring->fits) {
        return true;
    }
    const size_t count = ring->generators.count;
    may_buffer_t buffer;
    may_t *pairs = may_buffer_init(&buffer, count, 2 * sizeof(may_t));
    for (size_t v = 0; pairs != NULL && v < count; v++) {
        pairs[2 * v] = pairs[2 * v + 1] = ring->generators.items[v];
    }
    const bool sorted = pairs != NULL && may_sort_pairs(pairs, count, may_generator_order);
    for (size_t v = 0; sorted && v < count; v++) {
        ring->generators.items[v] = pairs[2 * v];
        may_map_find(&ring->places, pairs[2 * v])->value = v;
    }
    may_buffer_clear(&buffer);
    return sorted;
}

/* ---- Packing ---- */

/* Puts the least common denominator of the rows into the frame's scale, unless it is too long. */
static void find_denominator(may_frame_t *out, may_ring_t *ring, const may_vector_t *rows,
                             size_t terms)
{
    mpz_ptr common = mpq_denref(out->scale);
    mpq_set_ui(out->scale, 1, 1);
    size_t longest = 0;
    for (size_t i = 0; i < rows->count && ring->fits; i += 2) {
        if (rows->items[i] == END_OF_ROW && may_is(rows->items[i + 1], MAY_NODE_RATIONAL)) {
            may_integer_view_t view;
            mpz_srcptr denominator = may_view_integer(&view, may_denominator(rows->items[i + 1]));
            if (!mpz_divisible_p(common, denominator)) {
                mpz_lcm(common, common, denominator);
            }
            longest = MAY_MAX(longest, mpz_sizeinbase(denominator, 2));
            const size_t allowance =
                ring->use == MAY_RING_FOR_SUMS
                    ? 0
                    : DENOMINATOR_TOTAL_BITS / terms + DENOMINATOR_GROWTH * longest;
            if (mpz_sizeinbase(common, 2) > MAY_PACKED_DENOMINATOR_BITS + allowance) {
                ring->fits = false;
            }
        }
    }
}

/* Replaces each generator of the rows by its place, sets the offsets, and returns the degree. */
static uint64_t find_exponents(may_frame_t *out, may_ring_t *ring, may_vector_t *rows)
{
    may_i128 highest = INT64_MIN;
    may_i128 degree = 0;
    for (size_t i = 0; i < rows->count; i += 2) {
        if (rows->items[i] == END_OF_ROW) {
            highest = MAY_MAX(highest, degree);
            degree = 0;
        } else {
            const uint32_t place = may_ring_place(ring, rows->items[i]);
            const int64_t exponent = may_small_value(rows->items[i + 1]);
            rows->items[i] = MAY_SMALL(place);
            out->offsets[place] = MAY_MIN(out->offsets[place], exponent);
            degree += exponent;
        }
    }
    for (uint32_t v = 0; v < may_ring_size(ring) && rows->count > 0; v++) {
        highest -= out->offsets[v];
    }
    if (highest >= (may_i128)MAY_POLY_DEGREE_LIMIT / 4) {
        ring->fits = false;
    }
    return rows->count > 0 && ring->fits ? (uint64_t)highest : 0;
}

/* Sums wrap around on the way, and end in range. */
static inline void add_exponent(may_layout_t layout, uint64_t *monomial, uint32_t variable,
                                int64_t exponent)
{
    const uint32_t field = variable + 1;
    const uint32_t word = layout.words == 1 ? 0 : field / layout.per_word;
    monomial[0] += (uint64_t)exponent << (64 - layout.bits);
    monomial[word] += (uint64_t)exponent
                      << (64 - (field - word * layout.per_word + 1) * layout.bits);
}

static bool push_rows(may_frame_t *out, const may_vector_t *rows)
{
    const may_layout_t layout = out->poly.layout;
    may_buffer_t buffer;
    uint64_t *origin = may_buffer_init(&buffer, layout.words, 2 * sizeof *origin);
    if (origin == NULL) {
        return false;
    }
    uint64_t *monomial = origin + layout.words;
    memset(origin, 0, layout.words * sizeof *origin);
    for (uint32_t v = 0; v < layout.variables; v++) {
        add_exponent(layout, origin, v, -out->offsets[v]);
    }
    memcpy(monomial, origin, layout.words * sizeof *origin);
    const bool whole = mpz_cmp_ui(mpq_denref(out->scale), 1) == 0;
    mpz_t scaled;
    mpz_init(scaled);
    bool going = true;
    for (size_t i = 0; going && i < rows->count; i += 2) {
        const may_t value = rows->items[i + 1];
        if (rows->items[i] != END_OF_ROW) {
            add_exponent(layout, monomial, (uint32_t)may_small_value(rows->items[i]),
                         may_small_value(value));
            continue;
        }
        may_integer_view_t views[2];
        mpz_srcptr numerator = may_view_integer(&views[0], may_numerator(value));
        if (!whole) {
            mpz_divexact(scaled, mpq_denref(out->scale),
                         may_view_integer(&views[1], may_denominator(value)));
            mpz_mul(scaled, scaled, numerator);
        }
        going = may_poly_push(&out->poly, monomial, whole ? numerator : scaled);
        memcpy(monomial, origin, layout.words * sizeof *origin);
    }
    mpz_clear(scaled);
    may_buffer_clear(&buffer);
    return going && may_poly_normalise(&out->poly);
}

bool may_pack_terms(may_frame_t *out, may_ring_t *ring, may_pairs_t terms)
{
    may_vector_t rows;
    may_vector_init(&rows);
    bool going = true;
    for (size_t t = 0; going && ring->fits && t < terms.count; t++) {
        going = spell_term(&rows, ring, terms.items + 2 * t);
    }
    if (going) {
        find_denominator(out, ring, &rows, MAY_MAX(terms.count, 1));
    }
    going = going && may_frame_set_offsets(out, may_ring_size(ring), NULL);
    if (going && ring->fits) {
        may_poly_t poly;
        may_poly_init(&poly, may_ring_size(ring), find_exponents(out, ring, &rows));
        may_frame_take(out, &poly);
        going = !ring->fits || push_rows(out, &rows);
    }
    may_vector_clear(&rows);
    return going;
}

bool may_pack_packed(may_frame_t *out, const may_ring_t *ring, may_t x)
{
    if (!may_frame_borrow(out, x)) {
        return false;
    }
    if (may_packed_variables(x) == may_ring_size(ring)) {
        return true;
    }
    if (!may_frame_set_offsets(out, may_ring_size(ring), NULL)) {
        return false;
    }
    uint32_t places[MAY_PACKED_GENERATORS];
    for (uint32_t v = 0; v < may_packed_variables(x); v++) {
        places[v] = may_ring_place(ring, x->child[v]);
        out->offsets[places[v]] = may_packed_offsets(x)[v];
    }
    may_poly_t poly;
    if (!may_poly_remap(&poly, may_packed_poly(x), may_ring_size(ring), places, NULL)) {
        return false;
    }
    may_frame_take(out, &poly);
    return true;
}

bool may_pack(may_frame_t *out, may_ring_t *ring, may_t x)
{
    if (may_is(x, MAY_NODE_PACKED)) {
        return !ring->fits || may_pack_packed(out, ring, x);
    }
    may_t spare[2];
    return may_pack_terms(out, ring, terms_of(x, spare));
}
