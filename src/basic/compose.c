/* Expanding a sum in the powers of other sums, as subs leaves it. It is a polynomial in which those
 * sums are put for variables. Where they are polynomials in free generators, the polynomial layer
 * composes; otherwise one of them at a time makes a Horner form. */
#include "basic/horner.h"

#include "poly/compose/compose.h"
#include "poly/core/linear.h"

enum {
    LEAST_TERMS = 6,
    TERMS_FOR_EACH_SUM = 3
};

typedef struct {
    may_rewrite_t *rewrite;
    may_ring_t ring;
    may_frame_t frame;
    bool chosen[MAY_PACKED_GENERATORS]; /* the sums with positive exponents */
    may_ring_t target;                  /* the other generators, and those of the chosen ones */
} composition_t;

/* ---- On the polynomial layer ---- */

/* The scale of the image moves into the frame. */
static bool take_image(may_poly_t *image, composition_t *job, uint32_t variable, bool *fits)
{
    may_frame_t packed;
    may_frame_init(&packed);
    bool going = may_pack(&packed, &job->target, job->ring.generators.items[variable]);
    *fits = going && job->target.fits;
    for (uint32_t w = 0; *fits && w < may_ring_size(&job->target); w++) {
        *fits = packed.offsets[w] == 0;
    }
    going = going && (!*fits || may_poly_copy(image, &packed.poly));
    if (going && *fits) {
        going = may_stretch_generator(&job->frame, variable, may_set_q(packed.scale));
    }
    may_frame_clear(&packed);
    return going;
}

/* MAY_STAYS leaves the frame changed. */
static may_t compose_polynomials(composition_t *job, may_poly_t *images)
{
    const uint32_t variables = may_ring_size(&job->target);
    uint32_t places[MAY_PACKED_GENERATORS];
    int64_t offsets[MAY_RING_GENERATORS] = {0};
    bool fits = true;
    for (uint32_t v = 0; v < may_ring_size(&job->ring); v++) {
        places[v] = MAY_POLY_DROP;
        if (!job->chosen[v]) {
            places[v] = may_ring_place(&job->target, job->ring.generators.items[v]);
            offsets[places[v]] = job->frame.offsets[v];
        } else if (!take_image(&images[v], job, v, &fits)) {
            return NULL;
        }
        if (!fits) {
            return MAY_STAYS;
        }
    }
    may_poly_t poly;
    if (!may_frame_set_offsets(&job->frame, variables, offsets) ||
        !may_poly_compose(&poly, &job->frame.poly, variables, places, images)) {
        return NULL;
    }
    may_frame_take(&job->frame, &poly);
    return may_settle(&job->target, &job->frame);
}

/* A sum is a generator here, and I and 1.0 are the coefficients that they stand for. */
static bool gather_generator(may_ring_t *ring, may_t generator)
{
    const may_t term[] = {may_monomial_of(generator), may_coefficient_of(generator)};
    return may_ring_gather_terms(ring, (may_pairs_t){term, 1});
}

static may_t compose_in_target(composition_t *job)
{
    const uint32_t count = may_ring_size(&job->ring);
    for (uint32_t v = 0; v < count; v++) {
        if (!job->chosen[v] && !gather_generator(&job->target, job->ring.generators.items[v])) {
            return NULL;
        }
    }
    may_poly_t *images = may_allocate_zeroed(count, sizeof *images);
    may_t sum = NULL;
    if (images != NULL && may_gather_rules(&job->target) && may_ring_close(&job->target)) {
        sum = job->target.fits ? compose_polynomials(job, images) : MAY_STAYS;
    }
    for (uint32_t v = 0; images != NULL && v < count; v++) {
        may_poly_clear(&images[v]);
    }
    may_free(images);
    return sum;
}

/* ---- As a Horner form in the first chosen generator ---- */

static may_t compose_expressions(composition_t *job, may_t x)
{
    const bool *first = memchr(job->chosen, true, may_ring_size(&job->ring));
    const may_t sum = job->ring.generators.items[first - job->chosen];
    may_vector_t terms;
    may_vector_t steps;
    may_vector_init(&terms);
    may_vector_init(&steps);
    bool going = may_append_powers(&terms, x, sum);
    may_t above = going ? terms.items[terms.count - 2] : NULL;
    for (size_t i = terms.count; going && i > 0; i -= 2) {
        const may_t gap = may_number_sub(above, terms.items[i - 2]);
        above = terms.items[i - 2];
        going = may_vector_push_pair(&steps, gap == MAY_ZERO ? gap : may_expanded_power(sum, gap),
                                     may_rewritten(job->rewrite, terms.items[i - 1]));
    }
    going = going && (above == MAY_ZERO ||
                      may_vector_push_pair(&steps, may_expanded_power(sum, above), MAY_ZERO));
    const may_t result = going ? may_horner_sum(&steps) : NULL;
    may_vector_clear(&terms);
    may_vector_clear(&steps);
    return result;
}

/* ---- Choosing ---- */

static may_t expand_range(composition_t *job, uint32_t variable, uint64_t low, uint64_t high)
{
    may_frame_t part;
    may_poly_t poly;
    may_frame_init(&part);
    mpq_set(part.scale, job->frame.scale);
    may_t sum = NULL;
    if (may_frame_set_offsets(&part, may_ring_size(&job->ring), job->frame.offsets) &&
        may_poly_select(&poly, &job->frame.poly, variable, low, high, 0)) {
        may_frame_take(&part, &poly);
        sum = may_rewritten(job->rewrite, may_from_frame(job->ring.generators.items, &part));
    }
    may_frame_clear(&part);
    return sum;
}

/* The terms that a sum divides are expanded apart from the others. */
static may_t expand_by_sign(composition_t *job, uint32_t variable)
{
    const uint64_t zero = (uint64_t)-job->frame.offsets[variable];
    const may_t below = expand_range(job, variable, 0, zero);
    return below != NULL ? may_add(below, expand_range(job, variable, zero, MAY_POLY_DEGREE_LIMIT))
                         : NULL;
}

static may_t compose_frame(composition_t *job, may_t x)
{
    uint64_t lowest[MAY_PACKED_GENERATORS];
    uint64_t highest[MAY_PACKED_GENERATORS];
    if (!may_poly_ranges(lowest, highest, &job->frame.poly)) {
        return NULL;
    }
    for (uint32_t v = 0; v < may_ring_size(&job->ring); v++) {
        const may_t generator = job->ring.generators.items[v];
        job->chosen[v] = may_is_sum(generator) && (int64_t)highest[v] + job->frame.offsets[v] > 0;
        if (job->chosen[v] && job->frame.offsets[v] < 0) {
            return may_is(x, MAY_NODE_PACKED) ? expand_by_sign(job, v) : MAY_STAYS;
        }
        if (job->chosen[v] && !may_ring_gather(&job->target, generator)) {
            return NULL;
        }
    }
    bool interacts = false;
    for (uint32_t w = 0; w < may_ring_size(&job->target); w++) {
        const may_t generator = job->target.generators.items[w];
        if (may_is_sum(may_generator_base(generator))) {
            return MAY_STAYS;
        }
        interacts |= may_interacts(generator);
    }
    if (may_ring_size(&job->target) == 0 || !job->target.fits) {
        return MAY_STAYS;
    }
    const may_t sum = interacts ? MAY_STAYS : compose_in_target(job);
    return sum != MAY_STAYS ? sum : compose_expressions(job, x);
}

static may_t compose(composition_t *job, may_t x)
{
    if (!may_ring_gather(&job->ring, x)) {
        return NULL;
    }
    size_t sums = 0;
    bool nested = false;
    for (uint32_t v = 0; v < may_ring_size(&job->ring); v++) {
        sums += may_is_sum(job->ring.generators.items[v]);
        nested |= may_has(job->ring.generators.items[v], MAY_FLAG_UNEXPANDED);
    }
    if (!job->ring.fits || may_ring_size(&job->ring) > MAY_PACKED_GENERATORS || sums == 0 ||
        sums * TERMS_FOR_EACH_SUM > may_nterms(x)) {
        return MAY_STAYS;
    }
    if (nested) {
        const may_t inside = may_rewrite_generators(job->rewrite, x);
        if (!may_found(inside) || inside == x) {
            return inside != NULL ? MAY_STAYS : NULL;
        }
        return may_rewritten(job->rewrite, inside);
    }
    if (!may_ring_close(&job->ring) || !may_pack(&job->frame, &job->ring, x)) {
        return NULL;
    }
    return job->ring.fits ? compose_frame(job, x) : MAY_STAYS;
}

may_t may_expand_composition(may_rewrite_t *rewrite, may_t x)
{
    if (may_nterms(x) < LEAST_TERMS) {
        return MAY_STAYS;
    }
    composition_t *job = may_allocate(1, sizeof *job);
    if (job == NULL) {
        return NULL;
    }
    job->rewrite = rewrite;
    may_ring_init(&job->ring, MAY_RING_FOR_PRODUCTS);
    may_ring_init(&job->target, MAY_RING_FOR_PRODUCTS);
    may_frame_init(&job->frame);
    const may_t sum = compose(job, x);
    may_frame_clear(&job->frame);
    may_ring_clear(&job->target);
    may_ring_clear(&job->ring);
    may_free(job);
    return sum;
}
