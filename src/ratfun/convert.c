/* Reading an expression as a fraction of FLINT's polynomials, and writing such a polynomial. A
 * packed sum is copied term by term. Any other is added by halves, so that operands stay balanced,
 * and long ones in parallel. */
#include <stdlib.h>

#include "ratfun/flint.h"

enum {
    PARALLEL_WEIGHT = 512, /* of the terms that are worth two tasks */
    HEAVY_TERM = 32        /* the weight of a term with a sum in it, for each power of that */
};

static bool read_real(may_ratio_t *out, const may_flint_t *ring, may_t real)
{
    const may_t rational = may_exact_number(real, MAY_AS_MEANT);
    if (rational == NULL) {
        return false;
    }
    fmpz_t part;
    fmpz_init(part);
    may_to_fmpz(part, may_numerator(rational));
    fmpz_mpoly_set_fmpz(out->num, part, ring->context);
    may_to_fmpz(part, may_denominator(rational));
    fmpz_mpoly_set_fmpz(out->den, part, ring->context);
    fmpz_clear(part);
    return true;
}

/* Modulo n, a denominator may turn out to be zero. */
static bool reduce(may_ratio_t *a, const may_flint_t *ring)
{
    may_mpoly_reduce(a->num, ring);
    may_mpoly_reduce(a->den, ring);
    return a->den->length > 0 || MAY_FAIL(MAY_ERROR_DIVISION, "division by zero");
}

static bool read_exponent(slong *out, may_t integer)
{
    if (integer == NULL) {
        return false;
    }
    *out = may_is_small(integer) ? may_small_value(integer) : MAY_PACKED_EXPONENT;
    return labs(*out) < MAY_PACKED_EXPONENT ||
           MAY_FAIL(MAY_ERROR_LIMIT, "the exponents of a rational function stay below 2^48");
}

static void read_atom(may_ratio_t *out, const may_flint_t *ring, const may_atom_t *atom)
{
    if (atom->place >= 0) {
        fmpz_mpoly_gen(out->num, atom->place, ring->context);
        fmpz_mpoly_one(out->den, ring->context);
        return;
    }
    fmpz_poly_t above;
    fmpz_poly_init(above);
    fmpq_poly_get_numerator(above, atom->image);
    fmpz_mpoly_set_fmpz_poly(out->num, above, ring->variables - 1, ring->context);
    fmpz_mpoly_set_fmpz(out->den, fmpq_poly_denref(atom->image), ring->context);
    fmpz_poly_clear(above);
}

static bool read_number(may_ratio_t *out, const may_flint_t *ring, may_t number)
{
    bool going = read_real(out, ring, may_real_part(number));
    if (going && may_is(number, MAY_NODE_COMPLEX)) {
        may_ratio_t imaginary;
        may_ratio_t unit;
        may_ratio_inits(ring, &imaginary, &unit, NULL);
        const may_atom_t *atom = may_ratfun_find_atom(ring, may_i(), MAY_ONE);
        going = atom != NULL && read_real(&imaginary, ring, may_imaginary_part(number));
        if (going) {
            read_atom(&unit, ring, atom);
        }
        going = going && may_ratio_mul(&imaginary, &imaginary, &unit, ring) &&
                may_ratio_add(out, out, &imaginary, ring);
        may_ratio_clears(ring, &imaginary, &unit, NULL);
    }
    return going && reduce(out, ring);
}

/* Multiplies a fraction of two monomials by a power of a variable. */
static void raise_variable(may_ratio_t *a, const may_flint_t *ring, slong place, slong exponent)
{
    fmpz_mpoly_struct *part = exponent > 0 ? a->num : a->den;
    ulong exponents[MAY_FLINT_VARIABLES];
    fmpz_mpoly_get_term_exp_ui(exponents, part, 0, ring->context);
    exponents[place] += (ulong)labs(exponent);
    fmpz_mpoly_set_term_exp_ui(part, 0, exponents, ring->context);
}

static bool read_triple(may_ratio_t *product, may_flint_t *ring, const may_t triple[3])
{
    const may_atom_t *atom = NULL;
    if (triple[1] != MAY_ZERO &&
        (atom = may_ratfun_find_atom(ring, triple[0], triple[1])) == NULL) {
        return false;
    }
    slong exponent = 0;
    if (!read_exponent(&exponent, may_number_mul(triple[2], MAY_SMALL(atom ? atom->parts : 1)))) {
        return false;
    }
    const fmpz_mpoly_struct *other = exponent > 0 ? product->den : product->num;
    if (atom != NULL && atom->place >= 0 && product->num->length == 1 &&
        product->den->length == 1 &&
        fmpz_mpoly_get_term_var_exp_ui(other, 0, atom->place, ring->context) == 0) {
        raise_variable(product, ring, atom->place, exponent);
        return true;
    }
    may_ratio_t factor;
    may_ratio_inits(ring, &factor, NULL);
    if (atom != NULL) {
        read_atom(&factor, ring, atom);
    }
    const bool read = (atom != NULL || may_flint_read(&factor, ring, triple[0])) &&
                      may_ratio_pow(&factor, &factor, exponent, ring) &&
                      may_ratio_mul(product, product, &factor, ring);
    may_ratio_clears(ring, &factor, NULL);
    return read;
}

static bool read_term(may_ratio_t *out, may_flint_t *ring, may_t monomial, may_t coefficient)
{
    may_mark_t mark;
    may_mark(mark);
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    may_vector_t triples;
    may_vector_init(&triples);
    bool going = read_number(out, ring, coefficient);
    for (size_t i = 0; going && i < 2 * factors.count; i += 2) {
        going = may_ratfun_spell_atoms(&triples, factors.items[i], factors.items[i + 1]);
    }
    for (size_t i = 0; going && i < triples.count; i += 3) {
        going = read_triple(out, ring, triples.items + i);
    }
    may_vector_clear(&triples);
    may_release(mark);
    return going;
}

/* ---- Sums ---- */

typedef struct {
    may_flint_t *ring;
    may_pairs_t terms;
    may_ratio_t *out;
} stretch_t;

static bool is_worth_tasks(may_pairs_t terms)
{
    const size_t enough = may_threshold(PARALLEL_WEIGHT, 2);
    size_t weight = terms.count;
    for (size_t t = 0; t < terms.count && weight < enough; t++) {
        may_t spare[2];
        const may_pairs_t factors = may_factors_of(terms.items[2 * t], spare);
        for (size_t i = 0; i < 2 * factors.count; i += 2) {
            if (may_is_sum(factors.items[i]) && may_is_small(factors.items[i + 1])) {
                weight +=
                    HEAVY_TERM * MAY_MIN((size_t)labs(may_small_value(factors.items[i + 1])), 4);
            }
        }
    }
    return weight >= enough;
}

static bool add_terms(size_t index, void *data)
{
    const stretch_t *job = (const stretch_t *)data + index;
    const may_pairs_t terms = job->terms;
    may_use_caches();
    if (terms.count == 1) {
        return read_term(job->out, job->ring, terms.items[0], terms.items[1]);
    }
    may_ratio_t right;
    may_ratio_inits(job->ring, &right, NULL);
    const size_t half = terms.count / 2;
    stretch_t halves[] = {{job->ring, {terms.items, half}, job->out},
                          {job->ring, {terms.items + 2 * half, terms.count - half}, &right}};
    const bool added = (is_worth_tasks(terms) ? may_parallel_for(2, add_terms, halves)
                                              : add_terms(0, halves) && add_terms(1, halves)) &&
                       may_ratio_add(job->out, job->out, &right, job->ring);
    may_ratio_clears(job->ring, &right, NULL);
    return added;
}

/* The variable of each generator, unless one of them is not just a variable. */
static bool find_places(slong *places, const may_flint_t *ring, may_t x)
{
    for (uint32_t v = 0; v < may_packed_variables(x); v++) {
        const may_t generator = x->child[v];
        const may_atom_t *atom = may_is_sum(generator) || may_interacts(generator)
                                     ? NULL
                                     : may_ratfun_find_atom(ring, may_generator_base(generator),
                                                            may_generator_unit(generator));
        if (atom == NULL || !atom->free) {
            return false;
        }
        places[v] = atom->place;
    }
    return true;
}

static bool copy_packed(may_ratio_t *out, const may_flint_t *ring, may_t x, const slong *places)
{
    if (!may_mpoly_unpack(out->num, may_packed_poly(x), places, ring)) {
        return false;
    }
    ulong exponents[MAY_FLINT_VARIABLES];
    memset(exponents, 0, (size_t)ring->variables * sizeof *exponents);
    for (uint32_t v = 0; v < may_packed_variables(x); v++) {
        exponents[places[v]] = (ulong)-may_packed_offsets(x)[v];
    }
    fmpz_mpoly_zero(out->den, ring->context);
    fmpz_mpoly_push_term_ui_ui(out->den, 1, exponents, ring->context);
    may_to_fmpz(out->den->coeffs, x->child[x->count - 1]);
    return reduce(out, ring);
}

static bool read_sum(may_ratio_t *out, may_flint_t *ring, may_t x)
{
    may_mark_t mark;
    may_mark(mark);
    may_vector_t terms;
    may_vector_init(&terms);
    slong places[MAY_PACKED_GENERATORS];
    const bool read = may_is(x, MAY_NODE_PACKED) && find_places(places, ring, x)
                          ? copy_packed(out, ring, x, places)
                          : may_append_terms(&terms, x) &&
                                add_terms(0, &(stretch_t){ring, may_pairs_in(&terms), out});
    may_vector_clear(&terms);
    may_release(mark);
    return read;
}

static may_t read_again(void *data)
{
    const stretch_t *job = data;
    return may_flint_read(job->out, job->ring, job->terms.items[0]) ? MAY_ONE : NULL;
}

static bool remember(may_flint_t *ring, may_entry_t *entry, const may_ratio_t *value)
{
    may_ratio_t *copy = may_allocate(1, sizeof *copy);
    if (copy == NULL) {
        return false;
    }
    may_ratio_inits(ring, copy, NULL);
    may_ratio_set(copy, value, ring);
    pthread_mutex_lock(&ring->lock);
    const bool first = entry->value == 2;
    entry->value = first ? (uintptr_t)copy : entry->value;
    pthread_mutex_unlock(&ring->lock);
    if (!first) {
        may_ratio_clears(ring, copy, NULL);
        may_free(copy);
    }
    return true;
}

bool may_flint_read(may_ratio_t *out, may_flint_t *ring, may_t x)
{
    if (may_c_stack_low()) {
        return may_on_fresh_stack(read_again, &(stretch_t){ring, {&x, 0}, out}) != NULL;
    }
    if (!may_is_sum(x)) {
        return read_term(out, ring, may_monomial_of(x), may_coefficient_of(x));
    }
    may_entry_t *entry = may_map_find(&ring->sums, x);
    pthread_mutex_lock(&ring->lock);
    const uintptr_t known = entry->value;
    pthread_mutex_unlock(&ring->lock);
    if (known > 2) {
        may_ratio_set(out, (const may_ratio_t *)known, ring);
        return true;
    }
    return read_sum(out, ring, x) && (known == 1 || remember(ring, entry, out));
}

/* ---- Writing. The frame has a generator for each atom, and then theta. ---- */

static bool to_frame(may_frame_t *frame, const may_flint_t *ring, const fmpz_mpoly_t a)
{
    slong places[MAY_FLINT_VARIABLES];
    for (size_t v = 0; v < ring->atom_count; v++) {
        places[v] = ring->atoms[v].place;
    }
    places[ring->atom_count] = ring->variables - 1;
    const uint32_t count = (uint32_t)ring->atom_count + (ring->degree > 0);
    may_poly_t poly;
    const bool packed = may_mpoly_pack(&poly, count, places, a, ring);
    may_frame_take(frame, &poly);
    mpq_set_ui(frame->scale, 1, 1);
    return packed && may_frame_set_offsets(frame, count, NULL);
}

typedef struct {
    may_groups_t groups;
    const may_flint_t *ring;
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
    if (job->ring->degree > 0) {
        power = job->ring->powers.items[may_layout_field(
            monomials->layout, may_poly_term(monomials, index), monomials->layout.variables)];
    }
    return times_terms(may_group_sum(&job->groups, index), power,
                       may_group_factor(&job->groups, index, job->groups.generators));
}

may_t may_flint_write(const may_flint_t *ring, const fmpz_mpoly_t poly)
{
    if (fmpz_mpoly_is_fmpz(poly, ring->context)) {
        return poly->length > 0 ? may_from_fmpz(poly->coeffs) : MAY_ZERO;
    }
    may_t generators[MAY_FLINT_VARIABLES];
    bool chosen[MAY_FLINT_VARIABLES];
    bool grouped = ring->degree > 0;
    for (size_t v = 0; v < ring->atom_count; v++) {
        generators[v] = ring->atoms[v].value;
        /* Powers of one sum must meet in one product. */
        chosen[v] = !ring->atoms[v].free || may_is_sum(ring->atoms[v].base);
        grouped |= chosen[v];
    }
    generators[ring->atom_count] = MAY_ONE;
    chosen[ring->atom_count] = true;
    may_frame_t frame;
    may_frame_init(&frame);
    writing_t job = {.ring = ring};
    may_t sum = NULL;
    if (to_frame(&frame, ring, poly)) {
        if (!grouped) {
            sum = may_from_frame(generators, &frame);
        } else if (may_groups_init(&job.groups, generators, &frame, chosen)) {
            sum = may_fold_groups(&job.groups, write_group, &job);
            may_groups_clear(&job.groups);
        }
    }
    may_frame_clear(&frame);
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

may_t may_flint_write_primitive(may_t *content, const may_flint_t *ring, const fmpz_mpoly_t poly)
{
    const may_t x = may_flint_write(ring, poly);
    *content =
        may_mpoly_has_theta(poly, ring) && x != MAY_ZERO ? may_ratfun_written_content(x) : MAY_ONE;
    return *content == MAY_ONE ? x : may_distributed(may_div(x, *content));
}
