/* From a product of polynomials to an expanded sum, where generators interact.
 *
 * Roots are reduced by the polynomial layer. For the rest, the terms are grouped by their monomial
 * in the interacting generators; the constructors simplify that once for each group, and the
 * group's polynomial in the free generators is multiplied by the outcome. */
#include "basic/basic.h"
#include "expr/number/number.h"
#include "expr/packed/listing.h"
#include "poly/core/linear.h"

enum {
    MOST_MERGED = 16 /* groups */
};

bool may_is_polynomial_rule(may_t rule)
{
    may_ring_t ring;
    may_frame_t frame;
    may_ring_init(&ring, MAY_RING_FOR_PRODUCTS);
    may_frame_init(&frame);
    bool polynomial = may_ring_gather(&ring, rule) && may_ring_close(&ring) &&
                      may_pack(&frame, &ring, rule) && ring.fits;
    for (uint32_t v = 0; polynomial && v < may_ring_size(&ring); v++) {
        polynomial = frame.offsets[v] == 0;
    }
    may_frame_clear(&frame);
    may_ring_clear(&ring);
    return polynomial;
}

static bool has_rational_rule(may_t root)
{
    for (size_t i = 3; i < root->count; i += 2) {
        if (!may_is_rational(root->child[i])) {
            return false;
        }
    }
    return true;
}

/* The root's rule, or MAY_STAYS if the ring cannot reduce by it. */
static may_t rule_in_ring(may_t generator)
{
    if (!may_is(generator, MAY_NODE_ROOTOF)) {
        return MAY_STAYS;
    }
    const may_t rule = may_root_rule(generator);
    return rule == NULL || has_rational_rule(generator) || may_is_polynomial_rule(rule) ? rule
                                                                                        : MAY_STAYS;
}

bool may_gather_rules(may_ring_t *ring)
{
    for (uint32_t v = 0; ring->fits && v < may_ring_size(ring); v++) {
        const may_t generator = ring->generators.items[v];
        if (may_is(generator, MAY_NODE_ROOTOF) && !has_rational_rule(generator)) {
            const may_t rule = rule_in_ring(generator);
            if (rule == NULL || (rule != MAY_STAYS && !may_ring_gather(ring, rule))) {
                return false;
            }
        }
    }
    return true;
}

static bool reduce_by(may_frame_t *frame, may_ring_t *ring, uint32_t variable, may_t rule)
{
    may_frame_t packed;
    may_frame_init(&packed);
    may_poly_t remainder;
    uint64_t steps = 0;
    const uint64_t degree = (uint64_t)may_root_degree(ring->generators.items[variable]);
    bool reduced =
        may_pack(&packed, ring, rule) &&
        (ring->fits || MAY_FAIL(MAY_ERROR_LIMIT, "a root's denominators are too long")) &&
        may_poly_reduce(&remainder, &steps, &frame->poly, variable, degree, &packed.poly,
                        mpq_denref(packed.scale));
    if (reduced) {
        may_frame_take(frame, &remainder);
        const may_t scale = may_number_pow(may_set_q(packed.scale), may_set_ui(steps));
        reduced = may_get_q(packed.scale, scale) == MAY_OK;
        mpq_mul(frame->scale, frame->scale, packed.scale);
    }
    may_frame_clear(&packed);
    return reduced;
}

/* Reducing by an outer root raises the exponents of those in its rule, so it takes rounds. */
static bool reduce_roots(may_frame_t *frame, may_ring_t *ring, bool *unreduced)
{
    for (bool again = true; again;) {
        again = *unreduced = false;
        for (uint32_t v = 0; v < may_ring_size(ring); v++) {
            const may_t root = ring->generators.items[v];
            if (!may_is(root, MAY_NODE_ROOTOF)) {
                continue;
            }
            uint64_t lowest;
            uint64_t highest;
            if (!may_poly_range(&lowest, &highest, &frame->poly, v)) {
                return false;
            }
            if (highest < (uint64_t)may_root_degree(root)) {
                continue;
            }
            const may_t rule = rule_in_ring(root);
            if (rule == NULL || (rule != MAY_STAYS && !reduce_by(frame, ring, v, rule))) {
                return false;
            }
            *unreduced |= rule == MAY_STAYS;
            again |= rule != MAY_STAYS && !has_rational_rule(root);
        }
    }
    return true;
}

static may_t settle_group(may_t *number, size_t index, void *data)
{
    const may_groups_t *groups = data;
    const may_t factor = may_expand_exactly(may_group_factor(groups, index, groups->generators));
    const may_t polynomial = factor != NULL ? may_group_sum(groups, index) : NULL;
    if (polynomial == NULL) {
        return NULL;
    }
    if (!may_is_sum(factor)) {
        *number = may_coefficient_of(factor);
        return may_times_term(polynomial, may_monomial_of(factor));
    }
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t i = 0; i < may_nterms(factor) && !adder.failed; i++) {
        may_t term[2] = {NULL, NULL};
        may_term_at(term, factor, i);
        may_adder_push(&adder, term[1], may_times_term(polynomial, term[0]));
    }
    return may_adder_finish(&adder);
}

/* For groups whose monomials are numbers. */
static may_t merge_groups(const may_groups_t *groups)
{
    may_t numbers[MOST_MERGED];
    for (size_t i = 0; i < groups->monomials.length; i++) {
        numbers[i] = may_group_factor(groups, i, groups->generators);
        if (numbers[i] == NULL) {
            return NULL;
        }
    }
    return may_sum_of_parts(groups->generators, groups->frame, groups->monomials.length,
                            groups->parts, numbers);
}

static may_t settle_by_groups(const may_ring_t *ring, const may_frame_t *frame)
{
    bool numbers = true;
    may_buffer_t buffer;
    bool *chosen = may_buffer_init(&buffer, may_ring_size(ring), sizeof *chosen);
    for (uint32_t v = 0; chosen != NULL && v < may_ring_size(ring); v++) {
        const may_t generator = ring->generators.items[v];
        /* A sum that comes out of a radical must first meet its own negative powers. */
        chosen[v] = may_interacts(generator) || may_is_sum(may_generator_base(generator));
        numbers = numbers && (!chosen[v] || (may_is_number(generator) && frame->offsets[v] == 0));
    }
    may_groups_t groups;
    may_t sum = NULL;
    if (chosen != NULL && may_groups_init(&groups, ring->generators.items, frame, chosen)) {
        sum = numbers && groups.monomials.length <= MOST_MERGED
                  ? merge_groups(&groups)
                  : may_fold_groups(&groups, settle_group, &groups);
        may_groups_clear(&groups);
    }
    may_buffer_clear(&buffer);
    return sum;
}

may_t may_settle(may_ring_t *ring, may_frame_t *frame)
{
    bool roots = false;
    bool others = false;
    for (uint32_t v = 0; v < may_ring_size(ring); v++) {
        const may_t generator = ring->generators.items[v];
        roots |= may_is(generator, MAY_NODE_ROOTOF);
        others |= may_interacts(generator) && !may_is(generator, MAY_NODE_ROOTOF);
    }
    bool unreduced = false;
    if (roots && !reduce_roots(frame, ring, &unreduced)) {
        return NULL;
    }
    return others || unreduced ? settle_by_groups(ring, frame)
                               : may_from_frame(ring->generators.items, frame);
}
