/* The product of two expanded expressions in one ring. It is packed, unless the result will be a
 * listed sum and few pairs of terms meet; then it is made from spelt terms. The choice depends on
 * the values alone, since floats would show it. */
#include <math.h>

#include "basic/basic.h"
#include "expr/packed/listing.h"
#include "expr/packed/spelt.h"
#include "runtime/long_gmp.h"

enum {
    /* Spelt terms win up to so many pairs for each term of the result; and up to one more for
     * each so many generators. */
    FEW_MEETINGS = 3,
    GENERATORS_PER_MEETING = 32,
    LEAST_SWELLING = 4, /* of the coefficients over a common denominator, from which they may */
    SAMPLES = 8,
    MOST_RADICALS = 4,
    TERMS_PER_RADICAL = 32,
    MOST_PARTS = 16 /* of a product whose operands are split by the numbers among the generators */
};

typedef struct {
    may_ring_t ring;
    may_t operands[2];
    may_frame_t frames[2];
    may_t variable; /* NULL for the whole product */
    uint64_t bound;
} product_t;

static bool has_numbers(const may_ring_t *ring)
{
    for (uint32_t v = 0; v < may_ring_size(ring); v++) {
        if (may_is_number(ring->generators.items[v])) {
            return true;
        }
    }
    return false;
}

static bool has_power_of_sum(const may_ring_t *ring)
{
    for (uint32_t v = 0; v < may_ring_size(ring); v++) {
        if (may_is_sum(may_generator_base(ring->generators.items[v]))) {
            return true;
        }
    }
    return false;
}

/* ---- From spelt terms ---- */

static bool raises_a_sum(const may_ring_t *ring, const may_spelt_t *spelt)
{
    for (size_t i = 0; spelt->length > 0 && i < spelt->terms[spelt->length].begin; i++) {
        if (spelt->factors[i].exponent > 0 &&
            may_is_sum(ring->generators.items[spelt->factors[i].generator])) {
            return true;
        }
    }
    return false;
}

static may_t by_spelt_terms(product_t *job, double most_pairs)
{
    may_ring_t *ring = &job->ring;
    if (job->variable != NULL || !may_only_numbers_interact(ring)) {
        return MAY_STAYS;
    }
    may_mark_t mark;
    may_mark(mark);
    may_spelt_t a = {.length = 0};
    may_spelt_t b = {.length = 0};
    may_t product = NULL;
    if (may_visit_terms(ring, job->operands[0], may_spelt_push, &a) &&
        may_visit_terms(ring, job->operands[1], may_spelt_push, &b)) {
        product = raises_a_sum(ring, &a) || raises_a_sum(ring, &b)
                      ? MAY_STAYS
                      : may_spelt_product(&ring->generators, &a, &b, most_pairs);
    }
    may_spelt_clear(&a);
    may_spelt_clear(&b);
    return product != MAY_STAYS ? may_keep(mark, product) : MAY_STAYS;
}

/* How many times longer the common denominator makes the coefficients of a product that it keeps
 * from being packed. */
static double swelling(const product_t *job)
{
    double common = 0;
    for (size_t side = 0; side < 2; side++) {
        common += (double)mpz_sizeinbase(mpq_denref(job->frames[side].scale), 2);
    }
    double own = 64;
    for (size_t i = 0; common > MAY_PACKED_DENOMINATOR_BITS && i < 2 * (size_t)SAMPLES; i++) {
        const may_t x = job->operands[i % 2];
        may_t term[2];
        if (may_nterms(x) > 0 && may_term_at(term, x, i / 2 * may_nterms(x) / SAMPLES)) {
            own += (double)may_number_bits(term[1]) / SAMPLES;
        }
    }
    return common > MAY_PACKED_DENOMINATOR_BITS ? common / own : 1;
}

/* ---- Packed ---- */

/* The place of the variable in which the product is truncated, if it is. */
static const may_entry_t *bounded(const product_t *job)
{
    return job->variable != NULL ? may_map_find(&job->ring.places, job->variable) : NULL;
}

static bool multiply_polys(may_poly_t *out, const product_t *job, const may_poly_t *a,
                           const may_poly_t *b)
{
    const may_entry_t *place = bounded(job);
    return place != NULL ? may_poly_mul_truncated(out, a, b, (uint32_t)place->value, job->bound)
                         : may_poly_mul(out, a, b);
}

/* Gives the first frame the scale and the offsets of the product. */
static bool multiply_rests(product_t *job)
{
    may_frame_t *a = &job->frames[0];
    const may_frame_t *b = &job->frames[1];
    for (uint32_t v = 0; v < may_ring_size(&job->ring); v++) {
        a->offsets[v] += b->offsets[v];
    }
    return may_long_rational(mpq_mul, a->scale, a->scale, b->scale);
}

static may_t multiply_groups(product_t *job, const may_groups_t groups[2])
{
    const may_t *generators = job->ring.generators.items;
    const bool square = job->operands[0] == job->operands[1];
    may_poly_t parts[MOST_PARTS];
    may_t numbers[MOST_PARTS];
    size_t count = 0;
    bool going = true;
    for (size_t i = 0; going && i < groups[0].monomials.length; i++) {
        for (size_t j = square ? i : 0; going && j < groups[1].monomials.length; j++) {
            numbers[count] =
                may_number_mul(may_number_mul(may_group_factor(&groups[0], i, generators),
                                              may_group_factor(&groups[1], j, generators)),
                               square && i != j ? MAY_TWO : MAY_ONE);
            going = numbers[count] != NULL &&
                    multiply_polys(&parts[count], job, &groups[0].parts[i], &groups[1].parts[j]);
            count += going;
        }
    }
    const may_t product = going && multiply_rests(job)
                              ? may_sum_of_parts(generators, &job->frames[0], count, parts, numbers)
                              : NULL;
    while (count > 0) {
        may_poly_clear(&parts[--count]);
    }
    return product;
}

/* As one more variable, I would keep the terms from filling a box or a simplex. */
static may_t by_parts(product_t *job)
{
    const may_t *generators = job->ring.generators.items;
    bool chosen[MAY_RING_GENERATORS];
    for (uint32_t v = 0; v < may_ring_size(&job->ring); v++) {
        chosen[v] = may_is_number(generators[v]);
        if (may_is_sum(generators[v])) {
            return MAY_STAYS;
        }
    }
    may_groups_t groups[2];
    if (!may_groups_init(&groups[0], generators, &job->frames[0], chosen)) {
        return NULL;
    }
    may_t product = NULL;
    if (may_groups_init(&groups[1], generators, &job->frames[1], chosen)) {
        product = groups[0].monomials.length * groups[1].monomials.length <= MOST_PARTS
                      ? multiply_groups(job, groups)
                      : MAY_STAYS;
        may_groups_clear(&groups[1]);
    }
    may_groups_clear(&groups[0]);
    return product;
}

/* ---- Radicals ---- */

/* Whether a generator that interacts occurs in the frame; true after an error. */
static bool is_entangled(const may_ring_t *ring, const may_frame_t *frame)
{
    bool used[MAY_RING_GENERATORS];
    if (!may_poly_used(used, &frame->poly)) {
        return true;
    }
    for (uint32_t v = 0; v < may_ring_size(ring); v++) {
        if ((used[v] || frame->offsets[v] != 0) && may_interacts(ring->generators.items[v])) {
            return true;
        }
    }
    return false;
}

typedef struct {
    may_groups_t groups;
    may_t other;
} grouped_t;

static may_t group_product(may_t *number, size_t index, void *data)
{
    (void)number;
    const grouped_t *job = data;
    const may_t factor = may_group_factor(&job->groups, index, job->groups.generators);
    return may_expanded_product(may_group_sum(&job->groups, index),
                                may_expanded_product(job->other, factor));
}

/* The few radicals of one operand go into the other, where there is less to settle than in the
 * product. Roots are left to the ring. */
static may_t by_radicals(product_t *job)
{
    const may_t *generators = job->ring.generators.items;
    const size_t side = job->frames[0].poly.length < job->frames[1].poly.length;
    const size_t rows = job->frames[side].poly.length;
    bool chosen[MAY_RING_GENERATORS];
    for (uint32_t v = 0; v < may_ring_size(&job->ring); v++) {
        chosen[v] = may_interacts(generators[v]);
        if (may_is(generators[v], MAY_NODE_ROOTOF) ||
            may_is_sum(may_generator_base(generators[v]))) {
            return MAY_STAYS;
        }
    }
    grouped_t grouped = {.other = job->operands[!side]};
    if (!may_groups_init(&grouped.groups, generators, &job->frames[side], chosen)) {
        return NULL;
    }
    const size_t count = grouped.groups.monomials.length;
    const may_t product = count <= MOST_RADICALS && count * TERMS_PER_RADICAL <= rows
                              ? may_fold_operands(count, 1, false, group_product, &grouped)
                              : MAY_STAYS;
    may_groups_clear(&grouped.groups);
    return product;
}

static may_t by_frames(product_t *job)
{
    const may_ring_t *ring = &job->ring;
    const bool numbers = has_numbers(ring);
    const bool entangled =
        may_any_interacts(may_ring_size(ring), ring->generators.items) &&
        (numbers || (is_entangled(ring, &job->frames[0]) && is_entangled(ring, &job->frames[1])));
    may_t product = MAY_STAYS;
    if (numbers && may_only_numbers_interact(ring)) {
        product = by_parts(job);
    } else if (entangled && !numbers && job->variable == NULL &&
               MAY_MIN(job->frames[0].poly.length, job->frames[1].poly.length) >=
                   TERMS_PER_RADICAL) {
        product = by_radicals(job);
    }
    if (product != MAY_STAYS) {
        return product;
    }
    may_frame_t *a = &job->frames[0];
    may_frame_t *b = &job->frames[job->operands[0] != job->operands[1]];
    const may_entry_t *place = bounded(job);
    const bool made = place != NULL
                          ? may_frame_mul_truncated(a, a, b, (uint32_t)place->value, job->bound)
                          : may_frame_mul(a, a, b);
    if (!made) {
        return NULL;
    }
    return entangled || has_power_of_sum(ring) ? may_settle(&job->ring, a)
                                               : may_from_frame(ring->generators.items, a);
}

/* The second frame of a square borrows the polynomial of the first. */
static bool pack_operands(product_t *job)
{
    may_frame_t *frames = job->frames;
    if (!may_pack(&frames[0], &job->ring, job->operands[0])) {
        return false;
    }
    if (job->operands[0] != job->operands[1] || !job->ring.fits) {
        return may_pack(&frames[1], &job->ring, job->operands[1]);
    }
    frames[1].poly = frames[0].poly;
    mpq_set(frames[1].scale, frames[0].scale);
    return may_frame_set_offsets(&frames[1], may_ring_size(&job->ring), frames[0].offsets);
}

static may_t multiply(product_t *job)
{
    const uint32_t size = may_ring_size(&job->ring);
    if (size > MAY_RING_GENERATORS) {
        return by_spelt_terms(job, INFINITY);
    }
    may_t product = MAY_STAYS;
    if (size > MAY_PACKED_GENERATORS || has_numbers(&job->ring)) {
        product = by_spelt_terms(job, FEW_MEETINGS + (double)size / GENERATORS_PER_MEETING);
    }
    if (product != MAY_STAYS || !pack_operands(job)) {
        return product != MAY_STAYS ? product : NULL;
    }
    if (!job->ring.fits) {
        job->ring.fits = true; /* the terms can still be spelt */
        return by_spelt_terms(job, INFINITY);
    }
    const double swollen = swelling(job);
    product = swollen >= LEAST_SWELLING ? by_spelt_terms(job, swollen) : MAY_STAYS;
    return product != MAY_STAYS ? product : by_frames(job);
}

may_t may_truncated_product(may_t a, may_t b, may_t variable, uint64_t bound)
{
    if (a == NULL || b == NULL) {
        return NULL;
    }
    product_t job;
    job.operands[0] = a;
    job.operands[1] = b;
    job.variable = variable;
    job.bound = bound;
    may_ring_init(&job.ring, MAY_RING_WIDE);
    may_frame_init(&job.frames[0]);
    may_frame_init(&job.frames[1]);
    may_t product = NULL;
    if (may_ring_gather(&job.ring, a) && (a == b || may_ring_gather(&job.ring, b)) &&
        may_gather_rules(&job.ring) && may_ring_close(&job.ring)) {
        product = job.ring.fits ? multiply(&job) : MAY_STAYS;
    }
    may_frame_clear(&job.frames[0]);
    may_frame_clear(&job.frames[1]);
    may_ring_clear(&job.ring);
    return product;
}

may_t may_product_in_ring(may_t a, may_t b)
{
    return may_truncated_product(a, b, NULL, 0);
}
