/* Arithmetic on frames, and the way from a frame to the canonical sum. */
#include <stdlib.h>

#include "expr/form/sum.h"
#include "expr/number/number.h"
#include "expr/packed/listing.h"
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

/* What becomes of a frame's variables: each has a place, or is dropped, and each place an offset.
 */
typedef struct {
    uint32_t count; /* of places */
    uint32_t *places;
    int64_t *offsets;
    int64_t *shifts; /* scratch */
    may_buffer_t buffer;
} plan_t;

/* Its buffer is cleared afterwards, even after failure. */
static bool plan_init(plan_t *plan, uint32_t variables)
{
    plan->count = variables;
    plan->offsets = may_buffer_init(&plan->buffer, variables, 3 * sizeof(int64_t));
    if (plan->offsets == NULL) {
        return false;
    }
    plan->shifts = plan->offsets + variables;
    plan->places = (uint32_t *)(plan->shifts + variables);
    return true;
}

static bool rearrange(may_frame_t *frame, const plan_t *plan)
{
    const uint32_t before = frame->poly.layout.variables;
    bool same = plan->count == before;
    for (uint32_t v = 0; v < before; v++) {
        const uint32_t place = plan->places[v];
        if (place != MAY_POLY_DROP) {
            plan->shifts[place] = frame->offsets[v] - plan->offsets[place];
            same = same && plan->shifts[place] == 0;
        }
    }
    may_poly_t poly;
    if (same || !may_poly_remap(&poly, &frame->poly, plan->count, plan->places, plan->shifts)) {
        return same;
    }
    may_frame_take(frame, &poly);
    memcpy(frame->offsets, plan->offsets, plan->count * sizeof *frame->offsets);
    return true;
}

static bool share_offsets(may_frame_t *a, may_frame_t *b)
{
    plan_t plan;
    bool going = plan_init(&plan, a->poly.layout.variables);
    for (uint32_t v = 0; going && v < plan.count; v++) {
        plan.places[v] = v;
        plan.offsets[v] = MAY_MIN(a->offsets[v], b->offsets[v]);
    }
    going = going && rearrange(a, &plan) && rearrange(b, &plan);
    may_buffer_clear(&plan.buffer);
    return going;
}

bool may_frame_add(may_frame_t *out, may_frame_t *a, may_frame_t *b)
{
    if (a->poly.length == 0 || b->poly.length == 0) {
        swap_frames(out, a->poly.length == 0 ? b : a);
        return true;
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
        may_long_rational(mpq_div, factors[1], b->scale, scale) && share_offsets(a, b) &&
        may_frame_set_offsets(out, a->poly.layout.variables, a->offsets) &&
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
    int64_t *offsets = may_allocate(variables, sizeof *offsets);
    if (offsets == NULL) {
        return false;
    }
    for (uint32_t v = 0; v < variables; v++) {
        offsets[v] = a->offsets[v] + b->offsets[v];
    }
    may_free(out->offsets);
    out->offsets = offsets;
    may_poly_t product;
    if (!(bound == UINT64_MAX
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
    may_t *generators; /* with room for one more */
    uint32_t count;
    bool small;      /* every exponent is within what a packed sum holds */
    bool unexpanded; /* a sum has a positive exponent */
} survey_t;

/* Where the ranges are not needed, `highest` only tells whether the variable occurs. */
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
    may_buffer_t buffer;
    bool *used = may_buffer_init(&buffer, variables, sizeof *used);
    const bool found = used != NULL && may_poly_used(used, &frame->poly);
    for (uint32_t v = 0; found && v < variables; v++) {
        lowest[v] = 0;
        highest[v] = used[v];
    }
    may_buffer_clear(&buffer);
    return found;
}

/* Drops the generators that do not occur, and makes the offsets canonical. */
static bool trim(survey_t *survey, may_frame_t *frame, const may_t *generators)
{
    const uint32_t variables = frame->poly.layout.variables;
    may_buffer_t buffer;
    plan_t plan;
    uint64_t *ranges = may_buffer_init(&buffer, variables, 2 * sizeof *ranges);
    bool going = plan_init(&plan, variables) && ranges != NULL &&
                 find_ranges(ranges, ranges + variables, frame, generators);
    for (uint32_t v = 0; going && v < variables; v++) {
        const int64_t low = (int64_t)ranges[v] + frame->offsets[v];
        const int64_t high = (int64_t)ranges[variables + v] + frame->offsets[v];
        plan.places[v] = low == 0 && high == 0 ? MAY_POLY_DROP : survey->count++;
        if (plan.places[v] != MAY_POLY_DROP) {
            survey->generators[plan.places[v]] = generators[v];
            plan.offsets[plan.places[v]] = MAY_MIN(low, 0);
            survey->small = survey->small && MAY_MAX(-low, high) < MAY_PACKED_EXPONENT;
            survey->unexpanded = survey->unexpanded || (may_is_sum(generators[v]) && high > 0);
        }
    }
    plan.count = survey->count;
    going = going && rearrange(frame, &plan);
    may_buffer_clear(&plan.buffer);
    may_buffer_clear(&buffer);
    return going;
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
    for (uint32_t v = 0; v < survey->count; v++) {
        flags &= survey->generators[v]->flags;
    }
    uint64_t words[MAY_PACKED_POLY_WORDS + 1 + MAY_PACKED_GENERATORS];
    memcpy(words, &frame->poly, sizeof frame->poly);
    words[MAY_PACKED_POLY_WORDS] = may_poly_hash(&frame->poly);
    memcpy(words + MAY_PACKED_POLY_WORDS + 1, frame->offsets, survey->count * sizeof *words);
    survey->generators[survey->count] = denominator;
    bool taken;
    const may_t sum = may_intern_packed(
        &(may_sketch_t){MAY_NODE_PACKED, 0, flags | (survey->unexpanded ? MAY_FLAG_UNEXPANDED : 0),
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
        } else if (may_unpacks_in_order(view) || may_sort_terms(terms.items, terms.count / 2)) {
            sum = may_listed_sum(may_pairs_in(&terms));
        }
    }
    may_vector_clear(&terms);
    return sum;
}

static may_t make_sum(survey_t *survey, may_frame_t *frame)
{
    const may_t denominator = settle_scale(frame);
    if (denominator == NULL) {
        return NULL;
    }
    const may_packed_view_t view =
        may_view_parts(survey->generators, frame->offsets, &frame->poly, denominator);
    const bool canonical = !has_bare_sum(&view);
    const bool packs = canonical && frame->poly.length >= MAY_PACKED_TERMS && survey->small &&
                       survey->count <= MAY_PACKED_GENERATORS &&
                       may_number_bits(denominator) <= MAY_PACKED_DENOMINATOR_BITS;
    return packs ? make_packed(survey, frame, denominator) : make_listed(&view, canonical);
}

may_t may_from_frame(const may_t *generators, may_frame_t *frame)
{
    if (frame->poly.length == 0) {
        return MAY_ZERO;
    }
    may_mark_t mark;
    may_mark(mark);
    may_buffer_t buffer;
    survey_t survey = {may_buffer_init(&buffer, frame->poly.layout.variables + 1, sizeof(may_t)), 0,
                       true, false};
    const may_t sum = survey.generators != NULL && trim(&survey, frame, generators)
                          ? make_sum(&survey, frame)
                          : NULL;
    may_buffer_clear(&buffer);
    return may_keep(mark, sum);
}

may_t may_from_poly_in(const may_packed_view_t *view, may_poly_t *poly)
{
    may_frame_t frame;
    may_frame_init(&frame);
    may_frame_take(&frame, poly);
    may_integer_view_t denominator;
    mpq_set_ui(frame.scale, 1, 1);
    mpq_set_den(frame.scale, may_view_integer(&denominator, view->denominator));
    const may_t sum = may_frame_set_offsets(&frame, frame.poly.layout.variables, view->offsets)
                          ? may_from_frame(view->generators, &frame)
                          : NULL;
    may_frame_clear(&frame);
    return sum;
}

may_t may_from_poly_like(may_t like, may_poly_t *poly, uint32_t place, int64_t offset)
{
    int64_t offsets[MAY_PACKED_GENERATORS];
    may_packed_view_t view = may_view_packed(like);
    view.offsets = memcpy(offsets, view.offsets, may_packed_variables(like) * sizeof *offsets);
    offsets[place] = offset;
    return may_from_poly_in(&view, poly);
}
