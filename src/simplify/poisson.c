/* Poisson series, multiplied as Laurent polynomials.
 *
 * An angle is a sum of whole multiples of some units, and z^a is the monomial with these as its
 * exponents. A further symbol j tells a sine from a cosine. In the first factor, cos(a) becomes z^a
 * and sin(a) becomes j z^a. In the second they become z^a + z^-a and j (z^a - z^-a). Then the
 * addition formulas say that z^a, j z^a and j^2 z^a in the product stand for half of cos(a), sin(a)
 * and the family's square times cos(a). */
#include "simplify/poisson.h"

#include <stdio.h>

#include "expr/form/binding.h"
#include "expr/packed/spelt.h"

enum {
    MOST_MULTIPLE = 1 << 28
};

/* For each unit: these values, in a row of the table. */
enum {
    MONOMIAL,
    STEP,    /* the rational that multiplies the monomial in the unit */
    LARGEST, /* magnitude of the monomial's coefficient in an angle */
    SYMBOL,
    ROW
};

typedef struct {
    const may_family_t *family;
    may_vector_t units;
    may_map_t rows; /* from a monomial, and from a symbol, to the start of its row */
    may_t sine;     /* j */
    bool fits;
} angles_t;

static may_t *row_of(const angles_t *angles, may_t key)
{
    const may_entry_t *entry = may_map_find(&angles->rows, key);
    return entry != NULL ? angles->units.items + entry->value : NULL;
}

static bool is_sinusoid(may_t x)
{
    return may_simplify_sinusoid(x) != NULL;
}

/* The monomial's sine or cosine, or NULL. Others must not come out of a product of radicals. */
static may_t call_in(angles_t *angles, may_t monomial)
{
    may_t call = NULL;
    for (may_factor_t f = {.of = monomial}; may_query_next_factor(&f);) {
        const may_family_t *family = may_simplify_sinusoid(f.base);
        if (family != NULL) {
            angles->family = angles->family != NULL ? angles->family : family;
            angles->fits &= call == NULL && f.exponent == MAY_ONE && family == angles->family;
            call = f.base;
        } else if (!may_is_small(f.exponent) || may_is(f.base, MAY_NODE_ROOTOF)) {
            angles->fits &= may_is_e(f.base) || !may_holds_part(f.base, is_sinusoid);
        }
    }
    return call;
}

/* ---- To Laurent polynomials ---- */

static bool add_unit(angles_t *angles, may_t monomial)
{
    char name[32];
    const int length = snprintf(name, sizeof name, "z'%zu", angles->units.count / ROW);
    const may_t row[ROW] = {monomial, MAY_ZERO, MAY_ZERO, may_symbol(name, (size_t)length)};
    for (size_t i = 0; i < 2; i++) {
        may_entry_t *entry =
            row[SYMBOL] != NULL ? may_map_enter(&angles->rows, row[i * SYMBOL]) : NULL;
        if (entry == NULL) {
            return false;
        }
        entry->value = angles->units.count;
    }
    return may_vector_append(&angles->units, ROW, row);
}

static bool enter_angle(angles_t *angles, may_t angle)
{
    for (size_t i = 0; angles->fits && i < may_nterms(angle); i++) {
        may_t term[2];
        if (!may_term_at(term, angle, i)) {
            return false;
        }
        angles->fits = may_is_rational(term[1]) && !may_is_sum(term[0]) &&
                       !may_is_tagged(term[0], MAY_NODE_CONSTANT, MAY_TAG_PI);
        if (!angles->fits || (row_of(angles, term[0]) == NULL && !add_unit(angles, term[0]))) {
            return !angles->fits;
        }
        may_t *row = row_of(angles, term[0]);
        const may_t size = may_abs(term[1]);
        row[STEP] = size != NULL ? may_number_gcd(row[STEP], size) : NULL;
        if (row[STEP] == NULL) {
            return false;
        }
        row[LARGEST] = may_number_compare(size, row[LARGEST]) > 0 ? size : row[LARGEST];
        angles->fits =
            may_number_to_double(may_number_div(row[LARGEST], row[STEP])) < MOST_MULTIPLE;
    }
    return true;
}

static bool enter_angles(angles_t *angles, may_t x)
{
    may_map_t seen;
    may_map_init(&seen);
    bool going = true;
    for (size_t i = 0; going && angles->fits && i < may_nterms(x); i++) {
        may_t term[2];
        going = may_term_at(term, x, i);
        const may_t call = going ? call_in(angles, term[0]) : NULL;
        if (call != NULL && may_map_find(&seen, call) == NULL) {
            going = may_map_enter(&seen, call) != NULL && enter_angle(angles, call->child[0]);
        }
    }
    may_map_clear(&seen);
    return going;
}

/* rest * z^(sign * angle), and times j for a sine. */
static may_t exponential(const angles_t *angles, may_t rest, may_t call, may_t sign)
{
    may_product_t product;
    may_product_init(&product);
    may_product_push(&product, rest);
    may_product_push(&product, call->tag == angles->family->sine ? angles->sine : MAY_ONE);
    for (size_t i = 0; i < may_nterms(call->child[0]) && !product.failed; i++) {
        may_t term[2];
        product.failed = !may_term_at(term, call->child[0], i);
        if (!product.failed) {
            const may_t *row = row_of(angles, term[0]);
            may_product_push_pair(&product, row[SYMBOL],
                                  may_number_mul(may_number_div(term[1], row[STEP]), sign));
        }
    }
    return may_product_finish(&product);
}

typedef struct {
    const angles_t *angles;
    may_t x;
    size_t copies; /* of each term: 1 or 2 */
} conversion_t;

static may_t converted_term(may_t *number, size_t index, void *data)
{
    const conversion_t *job = data;
    may_t term[2];
    if (!may_term_at(term, job->x, index / job->copies)) {
        return NULL;
    }
    may_t call = NULL;
    for (may_factor_t f = {.of = term[0]}; may_query_next_factor(&f);) {
        call = is_sinusoid(f.base) ? f.base : call;
    }
    const bool mirrored = index % job->copies != 0;
    const bool odd = call != NULL && call->tag == job->angles->family->sine;
    *number = mirrored && odd ? may_number_neg(term[1]) : term[1];
    return call != NULL ? exponential(job->angles, may_div(term[0], call), call,
                                      mirrored ? MAY_MINUS_ONE : MAY_ONE)
                        : term[0];
}

static may_t as_laurent(const angles_t *angles, may_t x, size_t copies)
{
    return may_fold_operands(copies * may_nterms(x), MAY_TERM_GRAIN, false, converted_term,
                             &(conversion_t){angles, x, copies});
}

/* ---- And back ---- */

typedef struct {
    angles_t *angles;
    may_ring_t ring; /* of the Laurent polynomial */
    /* For each of its generators: the row of its unit, or NULL; and the weight that makes a small
     * integer of an angle's exponents, where there are such weights. */
    const may_t **rows;
    int64_t *weights;
    bool weighted;
    /* For sines and for cosines, from an angle's key to 2 * its call's index + 1 if it is negated.
     */
    may_map_t indexes[2];
    may_vector_t generators; /* those of the ring, and then the calls */
    may_packed_factor_t *others;
    may_packed_factor_t *turns;
    may_spelt_t terms;
} reading_t;

static bool weigh_units(reading_t *job)
{
    double room = 1;
    int64_t weight = 1;
    for (uint32_t v = 0; v < may_ring_size(&job->ring); v++) {
        const may_t generator = job->ring.generators.items[v];
        const may_t *row = row_of(job->angles, generator);
        job->rows[v] = row != NULL && row[SYMBOL] == generator ? row : NULL;
        if (job->rows[v] != NULL) {
            const may_t most = may_number_div(row[LARGEST], row[STEP]);
            if (most == NULL) {
                return false;
            }
            job->weights[v] = weight;
            room = fmin(room * (4 * (double)may_small_value(most) + 1), 0x1p62);
            weight = room < 0x1p61 ? weight * (4 * may_small_value(most) + 1) : 0;
        }
    }
    job->weighted = weight != 0;
    return true;
}

static may_t key_of(const reading_t *job, size_t count)
{
    if (job->weighted) {
        int64_t key = 0;
        for (size_t i = 0; i < count; i++) {
            key += job->weights[job->turns[i].generator] * job->turns[i].exponent;
        }
        return MAY_SMALL(key);
    }
    may_vector_t items;
    may_vector_init(&items);
    bool going = true;
    for (size_t i = 0; going && i < count; i++) {
        going = may_vector_push_pair(&items, MAY_SMALL(job->turns[i].generator),
                                     MAY_SMALL(job->turns[i].exponent));
    }
    const may_t key = going ? may_list(items.count, items.items) : NULL;
    may_vector_clear(&items);
    return key;
}

/* Sets the entry's value, unless the call simplifies. */
static bool add_call(reading_t *job, may_entry_t *entry, may_function_id_t id, size_t count)
{
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t i = 0; i < count; i++) {
        const may_t *row = job->rows[job->turns[i].generator];
        may_adder_push(&adder, may_number_mul(row[STEP], MAY_SMALL(job->turns[i].exponent)),
                       row[MONOMIAL]);
    }
    const may_t angle = may_adder_finish(&adder);
    const may_t value = may_apply_to(id, angle);
    if (value == NULL) {
        return false;
    }
    const may_t call = may_monomial_of(value);
    const may_t sign = may_coefficient_of(value);
    job->angles->fits = may_is_call_of(call, id) && (sign == MAY_ONE || sign == MAY_MINUS_ONE);
    entry->value = 2 * job->generators.count + (sign == MAY_MINUS_ONE);
    return may_vector_push(&job->generators, call);
}

static bool read_term(const may_packed_factor_t *factors, size_t count, may_t number, void *data)
{
    reading_t *job = data;
    const may_family_t *family = job->angles->family;
    size_t others = 0;
    size_t turns = 0;
    int64_t sines = 0;
    for (const may_packed_factor_t *factor = factors; factor < factors + count; factor++) {
        if (job->rows[factor->generator] != NULL) {
            job->turns[turns++] = *factor;
        } else if (job->generators.items[factor->generator] == job->angles->sine) {
            sines = factor->exponent;
        } else {
            job->others[others++] = *factor;
        }
    }
    if (!job->angles->fits || (turns == 0 && sines == 1)) {
        return true;
    }
    bool negative = sines == 2 && family->square < 0;
    if (turns > 0) {
        const bool mirrored = job->turns[0].exponent < 0;
        for (size_t i = 0; mirrored && i < turns; i++) {
            job->turns[i].exponent = -job->turns[i].exponent;
        }
        const may_t key = key_of(job, turns);
        may_entry_t *entry = key != NULL ? may_map_enter(&job->indexes[sines % 2], key) : NULL;
        if (entry == NULL ||
            (entry->value == 0 &&
             !add_call(job, entry, sines == 1 ? family->sine : family->cosine, turns))) {
            return false;
        }
        negative ^= (mirrored && sines == 1) ^ (entry->value % 2 != 0);
        job->others[others++] = (may_packed_factor_t){(uint32_t)(entry->value / 2), 1};
    }
    return may_spelt_push(job->others, others, negative ? may_number_neg(number) : number,
                          &job->terms);
}

static may_t sum_of_terms(reading_t *job)
{
    const may_vector_t *generators = &job->generators;
    may_ring_t ring;
    may_ring_init(&ring, MAY_RING_WIDE);
    uint32_t *places = may_allocate(generators->count, sizeof *places);
    bool going = places != NULL;
    for (size_t v = 0; going && v < generators->count; v++) {
        going = may_ring_gather(&ring, generators->items[v]);
    }
    may_t sum = going && may_ring_close(&ring) ? MAY_STAYS : NULL;
    if (sum != NULL && ring.fits) {
        for (size_t v = 0; v < generators->count; v++) {
            places[v] = may_ring_place(&ring, generators->items[v]);
        }
        may_spelt_renumber(&job->terms, places);
        const may_t half = may_set_si_ui(1, 2);
        sum = half != NULL ? may_spelt_sum(&ring.generators, &job->terms, half) : NULL;
    }
    may_free(places);
    may_ring_clear(&ring);
    return sum;
}

static may_t read_terms(reading_t *job, may_t laurent)
{
    const size_t size = may_ring_size(&job->ring);
    job->rows = may_allocate(size, sizeof *job->rows);
    job->weights = may_allocate(size, sizeof *job->weights);
    job->others = may_allocate(2 * size + 1, sizeof *job->others);
    job->turns = job->others != NULL ? job->others + size + 1 : NULL;
    const bool read = job->rows != NULL && job->weights != NULL && job->others != NULL &&
                      weigh_units(job) &&
                      may_vector_append(&job->generators, size, job->ring.generators.items) &&
                      may_visit_terms(&job->ring, laurent, read_term, job);
    may_free(job->rows);
    may_free(job->weights);
    may_free(job->others);
    if (!read) {
        return NULL;
    }
    return job->angles->fits ? sum_of_terms(job) : MAY_STAYS;
}

static may_t from_laurent(angles_t *angles, may_t laurent)
{
    reading_t job = {.angles = angles};
    may_ring_init(&job.ring, MAY_RING_WIDE);
    may_map_init(&job.indexes[0]);
    may_map_init(&job.indexes[1]);
    may_vector_init(&job.generators);
    may_t sum = NULL;
    if (laurent != NULL && may_ring_gather(&job.ring, laurent) && may_ring_close(&job.ring)) {
        sum = job.ring.fits ? read_terms(&job, laurent) : MAY_STAYS;
    }
    may_spelt_clear(&job.terms);
    may_vector_clear(&job.generators);
    may_map_clear(&job.indexes[0]);
    may_map_clear(&job.indexes[1]);
    may_ring_clear(&job.ring);
    return sum;
}

may_t may_poisson_product(may_t a, may_t b)
{
    if (a == NULL || b == NULL) {
        return NULL;
    }
    if (may_nterms(a) < may_nterms(b)) {
        return may_poisson_product(b, a);
    }
    may_mark_t mark;
    may_mark(mark);
    const uint32_t unfit = MAY_FLAG_INEXACT | MAY_FLAG_UNEXPANDED | MAY_FLAG_INFINITE;
    angles_t angles = {.sine = may_symbol("j'", 2),
                       .fits = !may_has(a, unfit) && !may_has(b, unfit)};
    may_vector_init(&angles.units);
    may_map_init(&angles.rows);
    may_t product = NULL;
    if (angles.sine != NULL && enter_angles(&angles, a) && enter_angles(&angles, b)) {
        product = MAY_STAYS;
    }
    if (product != NULL && angles.fits) {
        product = angles.family == NULL
                      ? may_expanded_product(a, b)
                      : from_laurent(&angles, may_expanded_product(as_laurent(&angles, a, 1),
                                                                   as_laurent(&angles, b, 2)));
    }
    may_map_clear(&angles.rows);
    may_vector_clear(&angles.units);
    if (product == MAY_STAYS) {
        may_release(mark);
        return MAY_STAYS;
    }
    return may_keep(mark, product);
}
