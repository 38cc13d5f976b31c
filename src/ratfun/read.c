/* Reading an expression as a fraction. A packed sum is borrowed, or copied
 * term by term. In any other, the PLAIN terms, which are real numbers times powers of variables,
 * make one polynomial. The rest are added by halves, so that operands stay balanced, and long ones
 * in parallel. */
#include <stdlib.h>

#include "poly/modular/values.h"
#include "ratfun/ratfun.h"

enum {
    PARALLEL_WEIGHT = 256, /* of the terms that are worth two tasks */
    HEAVY_TERM = 32        /* the weight of a term with a sum in it, for each power of that */
};

/* ---- Plain terms ----
 *
 * A list of them has for each its rational coefficient, the number of its variables, and then
 * pairs of a variable and an exponent. */

static const may_t *next_plain(const may_t *term)
{
    return term + 2 + 2 * may_small_value(term[1]);
}

/* Finds the least exponents, none above 0, and the common denominator. Returns the highest total
 * degree that is left. */
static may_i128 measure_plain(int64_t *lowest, mpz_t denominator, const may_vector_t *terms,
                              uint32_t variables)
{
    may_i128 highest = 0;
    memset(lowest, 0, variables * sizeof *lowest);
    for (const may_t *term = terms->items; term < terms->items + terms->count;
         term = next_plain(term)) {
        may_i128 degree = 0;
        for (const may_t *pair = term + 2; pair < next_plain(term); pair += 2) {
            int64_t *low = lowest + may_small_value(pair[0]);
            *low = MAY_MIN(*low, may_small_value(pair[1]));
            degree += may_small_value(pair[1]);
        }
        highest = MAY_MAX(highest, degree);
        if (!may_is(term[0], MAY_NODE_INTEGER)) {
            may_rational_view_t view;
            mpz_lcm(denominator, denominator, mpq_denref(may_view_rational(&view, term[0])));
        }
    }
    for (uint32_t v = 0; v < variables; v++) {
        highest -= lowest[v];
    }
    return highest;
}

/* The first monomial multiplies all terms, and the second is scratch. */
static bool push_plain(may_poly_t *out, const may_vector_t *terms, uint64_t *monomials,
                       mpz_srcptr denominator)
{
    const may_layout_t layout = out->layout;
    uint64_t *monomial = monomials + layout.words;
    const bool whole = mpz_cmp_ui(denominator, 1) == 0;
    mpz_t scaled;
    mpz_init(scaled);
    bool going = may_poly_reserve(out, MAY_MIN(terms->count / 2, MAY_PACKED_TERMS), 0);
    for (const may_t *term = terms->items; going && term < terms->items + terms->count;
         term = next_plain(term)) {
        may_monomial_copy(monomial, monomials, layout.words);
        for (const may_t *pair = term + 2; pair < next_plain(term); pair += 2) {
            may_monomial_raise(layout, monomial,
                               may_field_at(layout, (uint32_t)may_small_value(pair[0]) + 1),
                               (uint64_t)may_small_value(pair[1]));
        }
        may_rational_view_t view;
        mpq_srcptr coefficient = may_view_rational(&view, term[0]);
        if (!whole) {
            mpz_divexact(scaled, denominator, mpq_denref(coefficient));
            mpz_mul(scaled, scaled, mpq_numref(coefficient));
        }
        going = may_poly_push(out, monomial, whole ? mpq_numref(coefficient) : scaled);
    }
    mpz_clear(scaled);
    return going && may_poly_normalise(out);
}

/* Takes the numerator, which is over the number and the variables to minus these exponents. */
static bool take_over_term(may_fraction_t *out, may_poly_t *above, mpz_srcptr number,
                           int64_t *exponents, const may_ratfun_t *ring)
{
    bool shifted = false;
    for (uint32_t v = 0; v < ring->domain.variables; v++) {
        exponents[v] = -exponents[v];
        shifted |= exponents[v] != 0;
    }
    may_poly_t term = may_poly_borrow(&ring->one), next;
    const bool done =
        (mpz_cmp_ui(number, 1) == 0 || may_domain_set_integer(&term, number)) &&
        (!shifted || may_poly_put(&term, &next, may_poly_shift(&next, &term, exponents))) &&
        may_fraction_take(out, above, &term, ring);
    may_poly_drop_all(above, &term, NULL);
    return done;
}

static bool read_plain(may_fraction_t *out, const may_vector_t *terms, const may_ratfun_t *ring)
{
    const uint32_t variables = ring->domain.variables;
    may_buffer_t buffer;
    int64_t *lowest = may_buffer_init(&buffer, 3 * (size_t)variables + 2, sizeof *lowest);
    mpz_t denominator;
    mpz_init_set_ui(denominator, 1);
    const may_i128 degree =
        lowest != NULL ? measure_plain(lowest, denominator, terms, variables) : 0;
    bool going = lowest != NULL && may_check_degree((may_u128)degree);
    if (going) {
        may_poly_t above;
        may_poly_init(&above, variables, (uint64_t)degree);
        uint64_t *monomials = (uint64_t *)lowest + variables;
        memset(monomials, 0, above.layout.words * sizeof *monomials);
        for (uint32_t v = 0; v < variables; v++) {
            if (lowest[v] != 0) {
                may_monomial_raise(above.layout, monomials, may_field_at(above.layout, v + 1),
                                   (uint64_t)-lowest[v]);
            }
        }
        going = may_poly_keep_if(&above, push_plain(&above, terms, monomials, denominator)) &&
                take_over_term(out, &above, denominator, lowest, ring);
    }
    mpz_clear(denominator);
    may_buffer_clear(&buffer);
    return going;
}

/* ---- Any terms ---- */

static bool read_exponent(int64_t *out, may_t integer)
{
    if (integer == NULL) {
        return false;
    }
    *out = may_is_small(integer) ? may_small_value(integer) : MAY_PACKED_EXPONENT;
    return labs(*out) < MAY_PACKED_EXPONENT ||
           MAY_FAIL(MAY_ERROR_LIMIT, "the exponents of a rational function stay below 2^48");
}

/* Appends the plain part of a term with a real coefficient to a list. Its other factors go to
 * `others`, as triples with whole exponents. */
static bool split_term(may_vector_t *plain, may_vector_t *others, may_t monomial, may_t real,
                       const may_ratfun_t *ring)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    const size_t start = plain->count;
    bool going = may_vector_push_pair(plain, may_exact_number(real, MAY_AS_MEANT), MAY_ZERO);
    others->count = 0;
    for (size_t i = 0; going && i < 2 * factors.count; i += 2) {
        going = may_ratfun_spell_atoms(others, factors.items[i], factors.items[i + 1]);
    }
    size_t kept = 0;
    for (size_t i = 0; going && i < others->count; i += 3) {
        may_t *triple = others->items + i;
        const may_atom_t *atom = NULL;
        int64_t exponent = 0;
        going = (triple[1] == MAY_ZERO ||
                 (atom = may_ratfun_find_atom(ring, triple[0], triple[1])) != NULL) &&
                read_exponent(&exponent, atom == NULL || atom->parts == 1
                                             ? triple[2]
                                             : may_number_mul(triple[2], MAY_SMALL(atom->parts)));
        if (going && atom != NULL && atom->place != MAY_NO_VARIABLE) {
            going = may_vector_push_pair(plain, MAY_SMALL(atom->place), MAY_SMALL(exponent));
        } else {
            triple[2] = MAY_SMALL(exponent);
            memmove(others->items + kept, triple, 3 * sizeof *triple);
            kept += 3;
        }
    }
    others->count = kept;
    if (going) {
        plain->items[start + 1] = MAY_SMALL((plain->count - start) / 2 - 1);
    }
    return going;
}

static bool read_atom(may_fraction_t *out, const may_atom_t *atom, const may_ratfun_t *ring)
{
    may_poly_t above = may_domain_zero(&ring->domain), below = above;
    const fmpz_poly_struct image = may_dense_numerator(atom->image);
    may_integer_view_t view;
    const bool done =
        (atom->place != MAY_NO_VARIABLE
             ? may_domain_set_term(&above, 1, atom->place, 1) &&
                   may_domain_set_term(&below, 1, 0, 0)
             : may_domain_set_dense(&above, &image, ring->domain.variables - 1) &&
                   may_domain_set_integer(&below, may_view_fmpz(&view, atom->image->den))) &&
        may_fraction_take(out, &above, &below, ring);
    may_poly_drop_all(&above, &below, NULL);
    return done;
}

static bool multiply_by_power(may_fraction_t *product, const may_t triple[3], may_ratfun_t *ring)
{
    may_fraction_t factor;
    may_fraction_inits(ring, &factor, NULL);
    const may_atom_t *atom =
        triple[1] != MAY_ZERO ? may_ratfun_find_atom(ring, triple[0], triple[1]) : NULL;
    const bool done = (triple[1] == MAY_ZERO ? may_ratfun_read(&factor, ring, triple[0])
                                             : atom != NULL && read_atom(&factor, atom, ring)) &&
                      may_fraction_pow(&factor, &factor, may_small_value(triple[2]), ring) &&
                      may_fraction_mul(&factor, &factor, product, ring);
    may_fraction_clears(product, NULL);
    *product = factor;
    return done;
}

static bool read_term(may_fraction_t *out, may_ratfun_t *ring, may_t monomial, may_t coefficient);

static bool multiply_by_complex(may_fraction_t *product, may_t number, may_ratfun_t *ring)
{
    may_fraction_t real, imaginary;
    may_fraction_inits(ring, &real, &imaginary, NULL);
    const bool done =
        read_term(&real, ring, MAY_ONE, may_real_part(number)) &&
        read_term(&imaginary, ring, MAY_ONE, may_imaginary_part(number)) &&
        multiply_by_power(&imaginary, (const may_t[]){may_i(), MAY_ONE, MAY_ONE}, ring) &&
        may_fraction_add(&real, &real, &imaginary, ring) &&
        may_fraction_mul(product, product, &real, ring);
    may_fraction_clears(&real, &imaginary, NULL);
    return done;
}

/* The divisors come first, so that each other factor cancels before it is multiplied. */
static bool read_term(may_fraction_t *out, may_ratfun_t *ring, may_t monomial, may_t coefficient)
{
    may_mark_t mark;
    may_mark(mark);
    may_vector_t plain, others;
    may_vector_init(&plain);
    may_vector_init(&others);
    const bool complex = may_is(coefficient, MAY_NODE_COMPLEX);
    bool going = split_term(&plain, &others, monomial, complex ? MAY_ONE : coefficient, ring) &&
                 read_plain(out, &plain, ring) &&
                 (!complex || multiply_by_complex(out, coefficient, ring));
    for (size_t i = 0; going && i < 2 * others.count; i += 3) {
        const may_t *triple = others.items + i % others.count;
        going = (may_small_value(triple[2]) > 0) != (i >= others.count) ||
                multiply_by_power(out, triple, ring);
    }
    may_vector_clear(&plain);
    may_vector_clear(&others);
    may_release(mark);
    return going;
}

/* ---- Sums ---- */

typedef struct {
    may_ratfun_t *ring;
    may_pairs_t terms;
    may_fraction_t *out;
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
    may_fraction_t right;
    may_fraction_inits(job->ring, &right, NULL);
    const size_t half = terms.count / 2;
    stretch_t halves[] = {{job->ring, {terms.items, half}, job->out},
                          {job->ring, {terms.items + 2 * half, terms.count - half}, &right}};
    const bool added = (is_worth_tasks(terms) ? may_parallel_for(2, add_terms, halves)
                                              : add_terms(0, halves) && add_terms(1, halves)) &&
                       may_fraction_add(job->out, job->out, &right, job->ring);
    may_fraction_clears(&right, NULL);
    return added;
}

/* The variable of each generator, unless one of them is not just a variable. */
static bool find_places(uint32_t *places, const may_ratfun_t *ring, may_t x)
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

static bool read_packed(may_fraction_t *out, const may_ratfun_t *ring, may_t x,
                        const uint32_t *places)
{
    const uint32_t variables = ring->domain.variables;
    may_buffer_t buffer;
    int64_t *offsets = may_buffer_init(&buffer, variables, sizeof *offsets);
    may_poly_t above = may_poly_borrow(may_packed_poly(x));
    bool going =
        offsets != NULL && (variables == may_packed_variables(x) ||
                            may_poly_remap(&above, may_packed_poly(x), variables, places, NULL));
    if (going) {
        memset(offsets, 0, variables * sizeof *offsets);
        for (uint32_t v = 0; v < may_packed_variables(x); v++) {
            offsets[places[v]] = may_packed_offsets(x)[v];
        }
        may_integer_view_t view;
        going = take_over_term(out, &above, may_view_integer(&view, x->child[x->count - 1]),
                               offsets, ring);
    }
    may_buffer_clear(&buffer);
    return going;
}

/* It keeps in `terms` those that are not plain. */
static bool read_terms(may_fraction_t *out, may_ratfun_t *ring, may_vector_t *terms)
{
    may_vector_t plain, others;
    may_vector_init(&plain);
    may_vector_init(&others);
    size_t kept = 0;
    bool going = true;
    for (size_t i = 0; going && i < terms->count; i += 2) {
        const may_t *term = terms->items + i;
        const size_t before = plain.count;
        const bool complex = may_is(term[1], MAY_NODE_COMPLEX);
        going = complex || split_term(&plain, &others, term[0], term[1], ring);
        if (complex || others.count > 0) {
            plain.count = before;
            memmove(terms->items + kept, term, 2 * sizeof *term);
            kept += 2;
        }
    }
    terms->count = kept;
    may_fraction_t polynomial;
    may_fraction_inits(ring, &polynomial, NULL);
    going = going && (plain.count == 0 || read_plain(kept > 0 ? &polynomial : out, &plain, ring)) &&
            (kept == 0 || (add_terms(0, &(stretch_t){ring, may_pairs_in(terms), out}) &&
                           may_fraction_add(out, out, &polynomial, ring)));
    may_fraction_clears(&polynomial, NULL);
    may_vector_clear(&plain);
    may_vector_clear(&others);
    return going;
}

static bool read_sum(may_fraction_t *out, may_ratfun_t *ring, may_t x)
{
    may_mark_t mark;
    may_mark(mark);
    may_vector_t terms;
    may_vector_init(&terms);
    uint32_t places[MAY_PACKED_GENERATORS];
    const bool read = may_is(x, MAY_NODE_PACKED) && find_places(places, ring, x)
                          ? read_packed(out, ring, x, places)
                          : may_append_terms(&terms, x) && read_terms(out, ring, &terms);
    may_vector_clear(&terms);
    may_release(mark);
    return read;
}

static may_t read_again(void *data)
{
    const stretch_t *job = data;
    return may_ratfun_read(job->out, job->ring, job->terms.items[0]) ? MAY_ONE : NULL;
}

static bool remember(may_ratfun_t *ring, may_entry_t *entry, const may_fraction_t *value)
{
    may_fraction_t *copy = may_allocate(1, sizeof *copy);
    if (copy == NULL) {
        return false;
    }
    may_fraction_inits(ring, copy, NULL);
    const bool copied = may_fraction_set(copy, value, ring);
    pthread_mutex_lock(&ring->lock);
    const bool first = copied && entry->value == 2;
    entry->value = first ? (uintptr_t)copy : entry->value;
    pthread_mutex_unlock(&ring->lock);
    if (!first) {
        may_fraction_clears(copy, NULL);
        may_free(copy);
    }
    return copied;
}

bool may_ratfun_read(may_fraction_t *out, may_ratfun_t *ring, may_t x)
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
        return may_fraction_set(out, (const may_fraction_t *)known, ring);
    }
    return read_sum(out, ring, x) && (known == 1 || remember(ring, entry, out));
}
