/* Terms for the generators of a packed sum. Their monomials are one linear map of its exponents. */
#include <math.h>

#include "basic/basic.h"
#include "poly/compose/compose.h"
#include "runtime/long_gmp.h"

bool may_stretch_generator(may_frame_t *frame, uint32_t place, may_t factor)
{
    if (factor == NULL || factor == MAY_ONE) {
        return factor != NULL;
    }
    may_rational_view_t view;
    may_poly_t poly;
    uint64_t highest = 0;
    if (!may_poly_stretch(&poly, &highest, &frame->poly, place, may_view_rational(&view, factor))) {
        return false;
    }
    may_frame_take(frame, &poly);
    return may_scale_for_value(frame, place, factor, highest);
}

bool may_scale_for_value(may_frame_t *frame, uint32_t place, may_t value, uint64_t highest)
{
    const may_t factor = may_number_div(may_number_pow(value, MAY_SMALL(frame->offsets[place])),
                                        may_number_pow(may_denominator(value), MAY_SMALL(highest)));
    may_rational_view_t view;
    return factor != NULL &&
           may_long_rational(mpq_mul, frame->scale, frame->scale, may_view_rational(&view, factor));
}

/* Row v has the exponents of image v; the last row is left for the shifts. */
static bool find_rows(int64_t *rows, may_ring_t *ring, may_pairs_t images)
{
    const uint32_t variables = may_ring_size(ring);
    may_frame_t frame;
    may_frame_init(&frame);
    bool going = true;
    for (size_t v = 0; going && v < images.count; v++) {
        going = may_pack_terms(&frame, ring, (may_pairs_t){images.items + 2 * v, 1});
        for (uint32_t w = 0; going && w < variables; w++) {
            rows[v * variables + w] =
                (int64_t)may_layout_field(frame.poly.layout, frame.poly.terms, w + 1) +
                frame.offsets[w];
        }
    }
    may_frame_clear(&frame);
    return going;
}

/* A bound on the magnitudes of the new degrees and offsets. */
static double reach_of(const int64_t *rows, uint32_t variables, const may_frame_t *frame)
{
    double reach = 0;
    for (size_t v = 0; v < frame->poly.layout.variables; v++) {
        const double most = (double)may_poly_degree(&frame->poly) + fabs((double)frame->offsets[v]);
        for (uint32_t w = 0; w < variables; w++) {
            reach += most * fabs((double)rows[v * variables + w]);
        }
    }
    return reach;
}

/* The shifts lift the lowest exponents that can occur to zero. */
static bool map_exponents(may_frame_t *frame, int64_t *rows, uint32_t variables)
{
    const size_t count = frame->poly.layout.variables;
    const int64_t degree = (int64_t)may_poly_degree(&frame->poly);
    int64_t *const shifts = rows + count * variables;
    int64_t offsets[MAY_RING_GENERATORS] = {0};
    int64_t steepest = 0;
    int64_t lifted = 0;
    for (size_t v = 0; v < count; v++) {
        int64_t slope = 0;
        for (uint32_t w = 0; w < variables; w++) {
            const int64_t exponent = rows[v * variables + w];
            const int64_t shift = MAY_MAX(-degree * exponent, 0);
            shifts[w] += shift;
            offsets[w] += frame->offsets[v] * exponent - shift;
            lifted += shift;
            slope += exponent;
        }
        steepest = MAY_MAX(steepest, slope);
    }
    may_poly_t poly;
    if (!may_frame_set_offsets(frame, variables, offsets) ||
        !may_poly_substitute(&poly, &frame->poly, variables, rows,
                             (uint64_t)(degree * steepest + lifted))) {
        return false;
    }
    may_frame_take(frame, &poly);
    return true;
}

/* Moves the term that is a number times this sum from the frame to the adder. */
static bool take_bare_sum(may_adder_t *adder, may_ring_t *ring, may_frame_t *frame, uint32_t place)
{
    const may_t *generators = ring->generators.items;
    const may_packed_view_t view =
        may_view_parts(generators, frame->offsets, &frame->poly, MAY_ONE);
    const size_t index = may_packed_find(&view, place);
    if (index == SIZE_MAX) {
        return true;
    }
    may_integer_view_t integer;
    const may_t number = may_number_mul(
        may_set_z(may_poly_coefficient(&integer, &frame->poly, index)), may_set_q(frame->scale));
    const may_t term[] = {generators[place], number != NULL ? may_number_neg(number) : NULL};
    may_frame_t negated;
    may_frame_init(&negated);
    bool going = term[1] != NULL && may_pack_terms(&negated, ring, (may_pairs_t){term, 1});
    if (going && ring->fits) {
        may_adder_push(adder, number, generators[place]);
        going = may_frame_add(frame, frame, &negated);
    }
    may_frame_clear(&negated);
    return going;
}

/* may_from_frame would go term by term for the sake of those few. */
static may_t sum_of(may_ring_t *ring, may_frame_t *frame)
{
    may_adder_t adder;
    may_adder_init(&adder);
    for (uint32_t w = 0; !adder.failed && ring->fits && w < may_ring_size(ring); w++) {
        if (may_is_sum(ring->generators.items[w]) && !take_bare_sum(&adder, ring, frame, w)) {
            adder.failed = true;
        }
    }
    may_adder_push(&adder, MAY_ONE,
                   adder.failed ? NULL : may_from_frame(ring->generators.items, frame));
    return may_adder_finish(&adder);
}

static may_t rename_in_ring(may_ring_t *ring, may_frame_t *frame, may_pairs_t images)
{
    if (!may_ring_gather_terms(ring, images) || !may_ring_close(ring)) {
        return NULL;
    }
    const uint32_t variables = may_ring_size(ring);
    if (!ring->fits || may_any_interacts(variables, ring->generators.items)) {
        return MAY_STAYS;
    }
    int64_t *rows = may_allocate_zeroed((images.count + 1) * variables, sizeof *rows);
    may_t sum = rows != NULL && find_rows(rows, ring, images) ? MAY_STAYS : NULL;
    if (sum != NULL && reach_of(rows, variables, frame) < (double)MAY_POLY_DEGREE_LIMIT / 4) {
        sum = map_exponents(frame, rows, variables) ? sum_of(ring, frame) : NULL;
    }
    may_free(rows);
    return sum;
}

may_t may_rename_generators(may_frame_t *frame, const may_t *images)
{
    may_t terms[2 * MAY_PACKED_GENERATORS];
    const size_t count = frame->poly.layout.variables;
    for (size_t v = 0; v < count; v++) {
        if (may_coefficient_of(images[v]) != MAY_ONE) {
            return MAY_STAYS;
        }
        terms[2 * v] = images[v];
        terms[2 * v + 1] = MAY_ONE;
    }
    may_ring_t ring;
    may_ring_init(&ring, MAY_RING_FOR_SUMS);
    const may_t sum = rename_in_ring(&ring, frame, (may_pairs_t){terms, count});
    may_ring_clear(&ring);
    return sum;
}
