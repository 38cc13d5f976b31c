/* Writing a polynomial of a ring as an expression, and what only that shows of it. */
#include "ratfun/ratfun.h"

typedef struct {
    may_groups_t groups;
    const may_ratfun_t *ring;
} writing_t;

static may_t times_terms(may_t polynomial, may_t sum, may_t factor)
{
    may_adder_t adder;
    may_adder_init(&adder);
    adder.failed = polynomial == NULL || sum == NULL || factor == NULL;
    for (size_t i = 0; !adder.failed && i < may_nterms(sum); i++) {
        may_t term[2] = {NULL, NULL};
        may_term_at(term, sum, i);
        const may_t product = may_distributed(may_mul(term[0], factor));
        if (product == NULL) {
            adder.failed = true;
        } else if (may_is_sum(product)) {
            may_adder_push(&adder, term[1], times_terms(polynomial, product, MAY_ONE));
        } else {
            may_adder_push(&adder, may_number_mul(term[1], may_coefficient_of(product)),
                           may_times_term(polynomial, may_monomial_of(product)));
        }
    }
    return may_adder_finish(&adder);
}

static may_t write_group(may_t *number, size_t index, void *data)
{
    (void)number;
    const writing_t *job = data;
    const may_poly_t *monomials = &job->groups.monomials;
    may_t power = MAY_ONE;
    if (job->ring->domain.degree > 0) {
        power = job->ring->powers.items[may_layout_field(
            monomials->layout, may_poly_term(monomials, index), monomials->layout.variables)];
    }
    return times_terms(may_group_sum(&job->groups, index), power,
                       may_group_factor(&job->groups, index, job->groups.generators));
}

/* Says whether any variable is chosen: theta, and those whose powers have to be simplified. */
static bool list_generators(may_t *generators, bool *chosen, const may_ratfun_t *ring)
{
    bool any = ring->domain.degree > 0;
    generators[ring->domain.variables - 1] = MAY_ONE;
    chosen[ring->domain.variables - 1] = true;
    for (const may_atom_t *atom = ring->atoms; atom < ring->atoms + ring->atom_count; atom++) {
        if (atom->place != MAY_NO_VARIABLE) {
            generators[atom->place] = atom->value;
            /* Powers of one sum must meet in one product. */
            any |= chosen[atom->place] = !atom->free || may_is_sum(atom->base);
        }
    }
    return any;
}

may_t may_ratfun_write(const may_ratfun_t *ring, const may_poly_t *poly)
{
    if (may_poly_degree(poly) == 0) {
        may_integer_view_t view;
        return poly->length > 0 ? may_set_z(may_poly_coefficient(&view, poly, 0)) : MAY_ZERO;
    }
    const uint32_t variables = ring->domain.variables;
    may_buffer_t buffer;
    may_t *generators = may_buffer_init(&buffer, variables, sizeof(may_t) + sizeof(bool));
    may_frame_t frame;
    may_frame_init(&frame);
    frame.poly = *poly;
    mpq_set_ui(frame.scale, 1, 1);
    writing_t job = {.ring = ring};
    may_t sum = NULL;
    if (generators != NULL && may_frame_set_offsets(&frame, variables, NULL)) {
        bool *chosen = (bool *)(generators + variables);
        if (!list_generators(generators, chosen, ring)) {
            sum = may_from_frame(generators, &frame);
        } else if (may_groups_init(&job.groups, generators, &frame, chosen)) {
            sum = may_fold_groups(&job.groups, write_group, &job);
            may_groups_clear(&job.groups);
        }
    }
    may_frame_clear(&frame);
    may_buffer_clear(&buffer);
    return sum;
}

may_t may_ratfun_written_content(may_t x)
{
    mpq_t content;
    mpq_init(content);
    bool going = x != NULL;
    for (size_t i = 0; going && i < may_nterms(x); i++) {
        may_t term[2];
        going = may_term_at(term, x, i);
        for (size_t p = 0; going && p < 2; p++) {
            const may_t exact = may_exact_number(
                p == 0 ? may_real_part(term[1]) : may_imaginary_part(term[1]), MAY_AS_MEANT);
            going = exact != NULL;
            may_rational_view_t view;
            mpq_srcptr part = may_view_rational(&view, going ? exact : MAY_ZERO);
            mpz_gcd(mpq_numref(content), mpq_numref(content), mpq_numref(part));
            mpz_lcm(mpq_denref(content), mpq_denref(content), mpq_denref(part));
        }
    }
    const may_t result = going ? may_set_q(content) : NULL;
    mpq_clear(content);
    return result;
}

may_t may_ratfun_write_primitive(may_t *content, const may_ratfun_t *ring, const may_poly_t *poly)
{
    const may_t x = may_ratfun_write(ring, poly);
    *content = may_domain_has_theta(poly, &ring->domain) && x != MAY_ZERO
                   ? may_ratfun_written_content(x)
                   : MAY_ONE;
    return *content == MAY_ONE ? x : may_distributed(may_div(x, *content));
}

/* ---- Zeros in disguise ---- */

bool may_ratfun_can_hide_zero(const may_poly_t *poly, const may_ratfun_t *ring)
{
    for (size_t i = 0; i < ring->atom_count && !ring->symbolic && ring->domain.modulus == NULL;
         i++) {
        const may_atom_t *atom = &ring->atoms[i];
        if (atom->place != MAY_NO_VARIABLE &&
            !(may_is(atom->base, MAY_NODE_SYMBOL) && atom->unit == MAY_ONE) &&
            may_poly_degree_in(poly, atom->place) > 0) {
            return true;
        }
    }
    return false;
}

bool may_ratfun_vanishes(const may_poly_t *poly, const may_ratfun_t *ring)
{
    if (poly->length == 0 || !may_ratfun_can_hide_zero(poly, ring)) {
        return poly->length == 0;
    }
    may_mark_t mark;
    may_mark(mark);
    const bool zero = may_test_zero(may_ratfun_write(ring, poly)) == MAY_YES;
    may_release(mark);
    return zero;
}
