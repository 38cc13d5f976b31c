/* Arithmetic on frames, and the way from a frame to the canonical sum. */
#include <stdlib.h>

#include "expr/form/sum.h"
#include "expr/number/number.h"
#include "expr/packed/ring.h"
#include "runtime/long_gmp.h"

void may_frame_init(may_frame_t *frame)
{
    may_poly_init(&frame->poly, 0, 0);
    frame->owned = false;
    mpq_init(frame->scale);
    frame->offsets = NULL;
}

void may_frame_take(may_frame_t *frame, may_poly_t *poly)
{
    if (frame->owned) {
        may_poly_clear(&frame->poly);
    }
    frame->poly = *poly;
    frame->owned = true;
    may_poly_init(poly, poly->layout.variables, 0);
}

void may_frame_clear(may_frame_t *frame)
{
    if (frame->owned) {
        may_poly_clear(&frame->poly);
    }
    mpq_clear(frame->scale);
    may_free(frame->offsets);
}

bool may_frame_set_offsets(may_frame_t *frame, uint32_t variables, const int64_t *offsets)
{
    int64_t *copy = may_allocate_zeroed(variables, sizeof *copy);
    if (copy == NULL) {
        return false;
    }
    if (offsets != NULL) {
        memcpy(copy, offsets, variables * sizeof *copy);
    }
    may_free(frame->offsets);
    frame->offsets = copy;
    return true;
}

bool may_frame_borrow(may_frame_t *out, may_t x)
{
    may_integer_view_t view;
    mpq_set_ui(out->scale, 1, 1);
    mpq_set_den(out->scale, may_view_integer(&view, x->child[x->count - 1]));
    may_poly_t poly = *may_packed_poly(x);
    may_frame_take(out, &poly);
    out->owned = false;
    return may_frame_set_offsets(out, may_packed_variables(x), may_packed_offsets(x));
}

static void swap_frames(may_frame_t *a, may_frame_t *b)
{
    const may_frame_t first = *a;
    *a = *b;
    *b = first;
}

/* Of the `before` variables, keeps those that have a place, and gives them these offsets. */
static bool rearrange(may_frame_t *frame, uint32_t before, uint32_t variables,
                      const uint32_t *places, const int64_t *offsets)
{
    int64_t shifts[MAY_RING_GENERATORS];
    bool same = variables == before;
    for (uint32_t v = 0; v < before; v++) {
        if (places[v] != MAY_POLY_DROP) {
            shifts[places[v]] = frame->offsets[v] - offsets[places[v]];
            same = same && shifts[places[v]] == 0;
        }
    }
    may_poly_t poly;
    if (same || !may_poly_remap(&poly, &frame->poly, variables, places, shifts)) {
        return same;
    }
    may_frame_take(frame, &poly);
    memcpy(frame->offsets, offsets, variables * sizeof *offsets);
    return true;
}

bool may_frame_add(may_frame_t *out, may_frame_t *a, may_frame_t *b)
{
    if (a->poly.length == 0 || b->poly.length == 0) {
        swap_frames(out, a->poly.length == 0 ? b : a);
        return true;
    }
    const uint32_t variables = a->poly.layout.variables;
    uint32_t places[MAY_RING_GENERATORS];
    int64_t offsets[MAY_RING_GENERATORS];
    for (uint32_t v = 0; v < variables; v++) {
        places[v] = v;
        offsets[v] = MAY_MIN(a->offsets[v], b->offsets[v]);
    }
    /* The new scale is the gcd of the two, so that each is a whole multiple of it. */
    mpq_t scale;
    mpq_t factors[2];
    mpq_inits(scale, factors[0], factors[1], NULL);
    may_poly_t sum;
    const bool added =
        may_long_gcd(mpq_numref(scale), mpq_numref(a->scale), mpq_numref(b->scale)) &&
        may_long_lcm(mpq_denref(scale), mpq_denref(a->scale), mpq_denref(b->scale)) &&
        may_long_rational(mpq_div, factors[0], a->scale, scale) &&
        may_long_rational(mpq_div, factors[1], b->scale, scale) &&
        rearrange(a, variables, variables, places, offsets) &&
        rearrange(b, variables, variables, places, offsets) &&
        may_frame_set_offsets(out, variables, offsets) &&
        may_poly_combine(&sum, &a->poly, mpq_numref(factors[0]), &b->poly, mpq_numref(factors[1]));
    if (added) {
        may_frame_take(out, &sum);
        mpq_swap(out->scale, scale);
    }
    mpq_clears(scale, factors[0], factors[1], NULL);
    return added;
}

bool may_frame_mul_truncated(may_frame_t *out, may_frame_t *a, may_frame_t *b, uint32_t variable,
                             uint64_t bound)
{
    const uint32_t variables = a->poly.layout.variables;
    int64_t offsets[MAY_RING_GENERATORS];
    for (uint32_t v = 0; v < variables; v++) {
        offsets[v] = a->offsets[v] + b->offsets[v];
    }
    may_poly_t product;
    if (!may_frame_set_offsets(out, variables, offsets) ||
        !(bound == UINT64_MAX
              ? may_poly_mul(&product, &a->poly, &b->poly)
              : may_poly_mul_truncated(&product, &a->poly, &b->poly, variable, bound))) {
        return false;
    }
    may_frame_take(out, &product);
    return may_long_rational(mpq_mul, out->scale, a->scale, b->scale);
}

bool may_frame_mul(may_frame_t *out, may_frame_t *a, may_frame_t *b)
{
    return may_frame_mul_truncated(out, a, b, 0, UINT64_MAX);
}

/* ---- To the canonical sum ---- */

typedef struct {
    may_t generators[MAY_RING_GENERATORS + 1];
    int64_t highest[MAY_RING_GENERATORS]; /* exact where the ranges were needed, else 1 */
    uint32_t count;
    bool small; /* every exponent is within what a packed sum holds */
} survey_t;

static bool find_ranges(uint64_t *lowest, uint64_t *highest, const may_frame_t *frame,
                        const may_t *generators)
{
    const uint32_t variables = frame->poly.layout.variables;
    bool needed = may_poly_degree(&frame->poly) >= (uint64_t)MAY_PACKED_EXPONENT;
    for (uint32_t v = 0; v < variables; v++) {
        needed = needed || frame->offsets[v] != 0 || may_is_sum(generators[v]);
    }
    if (needed) {
        return may_poly_ranges(lowest, highest, &frame->poly);
    }
    bool used[MAY_RING_GENERATORS] = {false};
    const bool found = may_poly_used(used, &frame->poly);
    for (uint32_t v = 0; v < variables; v++) {
        lowest[v] = 0;
        highest[v] = used[v];
    }
    return found;
}

/* Drops the generators that do not occur, and makes the offsets canonical. */
static bool trim(survey_t *survey, may_frame_t *frame, const may_t *generators)
{
    uint64_t lowest[MAY_RING_GENERATORS];
    uint64_t highest[MAY_RING_GENERATORS];
    if (!find_ranges(lowest, highest, frame, generators)) {
        return false;
    }
    uint32_t places[MAY_RING_GENERATORS];
    int64_t offsets[MAY_RING_GENERATORS];
    survey->count = 0;
    survey->small = true;
    for (uint32_t v = 0; v < frame->poly.layout.variables; v++) {
        const int64_t low = (int64_t)lowest[v] + frame->offsets[v];
        const int64_t high = (int64_t)highest[v] + frame->offsets[v];
        places[v] = low == 0 && high == 0 ? MAY_POLY_DROP : survey->count++;
        if (places[v] != MAY_POLY_DROP) {
            survey->generators[places[v]] = generators[v];
            survey->highest[places[v]] = high;
            offsets[places[v]] = MAY_MIN(low, 0);
            survey->small = survey->small && MAY_MAX(-low, high) < MAY_PACKED_EXPONENT;
        }
    }
    return rearrange(frame, frame->poly.layout.variables, survey->count, places, offsets);
}

/* Moves the scale's numerator into the polynomial, and returns the reduced denominator. */
static may_t settle_scale(may_frame_t *frame)
{
    mpz_t gcd;
    mpz_init_set(gcd, mpq_denref(frame->scale));
    bool going = mpz_cmp_ui(gcd, 1) == 0 || may_poly_content_gcd(gcd, &frame->poly);
    if (going && (mpz_cmp_ui(gcd, 1) != 0 || mpz_cmp_ui(mpq_numref(frame->scale), 1) != 0)) {
        may_poly_t scaled;
        going = may_poly_scale(&scaled, &frame->poly, mpq_numref(frame->scale), gcd);
        if (going) {
            may_frame_take(frame, &scaled);
        }
    }
    mpz_divexact(gcd, mpq_denref(frame->scale), gcd);
    const may_t denominator = going ? may_set_z(gcd) : NULL;
    mpz_clear(gcd);
    return denominator;
}

static may_t make_packed(survey_t *survey, may_frame_t *frame, may_t denominator)
{
    if (!frame->owned) {
        may_poly_t copy;
        if (!may_poly_copy(&copy, &frame->poly)) {
            return NULL;
        }
        may_frame_take(frame, &copy);
    }
    may_poly_shrink(&frame->poly);
    uint32_t flags = MAY_FLAG_ALGEBRAIC | MAY_FLAG_REAL;
    bool unexpanded = false;
    for (uint32_t v = 0; v < survey->count; v++) {
        flags &= survey->generators[v]->flags;
        unexpanded = unexpanded || (may_is_sum(survey->generators[v]) && survey->highest[v] > 0);
    }
    uint64_t words[MAY_PACKED_POLY_WORDS + 1 + MAY_PACKED_GENERATORS];
    memcpy(words, &frame->poly, sizeof frame->poly);
    words[MAY_PACKED_POLY_WORDS] = may_poly_hash(&frame->poly);
    memcpy(words + MAY_PACKED_POLY_WORDS + 1, frame->offsets, survey->count * sizeof *words);
    survey->generators[survey->count] = denominator;
    bool taken;
    const may_t sum = may_intern_packed(
        &(may_sketch_t){MAY_NODE_PACKED, 0, flags | (unexpanded ? MAY_FLAG_UNEXPANDED : 0),
                        survey->count + 1, survey->generators,
                        MAY_PACKED_POLY_WORDS + 1 + survey->count, words},
        &taken);
    frame->owned = !taken;
    return sum;
}

/* Whether some term is a number times a sum, which has to merge with the other terms. */
static bool has_bare_sum(const may_packed_view_t *view)
{
    for (uint32_t v = 0; v < view->poly->layout.variables; v++) {
        if (may_is_sum(view->generators[v]) && may_packed_find(view, v) != SIZE_MAX) {
            return true;
        }
    }
    return false;
}

static may_t make_listed(const may_packed_view_t *view, bool canonical)
{
    may_vector_t terms;
    may_vector_init(&terms);
    may_t sum = NULL;
    if (may_unpack(&terms, view)) {
        if (!canonical) {
            may_adder_t adder;
            may_adder_init(&adder);
            for (size_t i = 0; i < terms.count; i += 2) {
                may_adder_push(&adder, terms.items[i + 1], terms.items[i]);
            }
            sum = may_adder_finish(&adder);
        } else if ((view->plain && may_poly_degree(view->poly) < UINT32_MAX && !view->shifted) ||
                   may_sort_terms(terms.items, terms.count / 2)) {
            sum = may_listed_sum(may_pairs_in(&terms));
        }
    }
    may_vector_clear(&terms);
    return sum;
}

may_t may_from_frame(const may_t *generators, may_frame_t *frame)
{
    if (frame->poly.length == 0) {
        return MAY_ZERO;
    }
    may_mark_t mark;
    may_mark(mark);
    survey_t survey;
    const may_t denominator = trim(&survey, frame, generators) ? settle_scale(frame) : NULL;
    if (denominator == NULL) {
        return NULL;
    }
    const may_packed_view_t view =
        may_view_parts(survey.generators, frame->offsets, &frame->poly, denominator);
    const bool canonical = !has_bare_sum(&view);
    const bool packs = canonical && frame->poly.length >= MAY_PACKED_TERMS && survey.small &&
                       survey.count <= MAY_PACKED_GENERATORS &&
                       may_number_bits(denominator) <= MAY_PACKED_DENOMINATOR_BITS;
    return may_keep(mark, packs ? make_packed(&survey, frame, denominator)
                                : make_listed(&view, canonical));
}

may_t may_from_poly_like(may_t like, may_poly_t *poly, uint32_t place, int64_t offset)
{
    may_frame_t frame;
    may_frame_init(&frame);
    const bool borrowed = may_frame_borrow(&frame, like);
    may_frame_take(&frame, poly);
    if (borrowed) {
        frame.offsets[place] = offset;
    }
    const may_t sum = borrowed ? may_from_frame(like->child, &frame) : NULL;
    may_frame_clear(&frame);
    return sum;
}
