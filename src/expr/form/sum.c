/* The canonical sum. Operands that fit one ring are added as polynomials; the others are sorted
 * and merged as lists of terms. */
#include "expr/form/sum.h"

#include "expr/form/series_node.h"
#include "expr/function/extension.h"
#include "expr/number/number.h"
#include "expr/packed/listing.h"

enum {
    PROBED_TERMS = 256 /* whose denominators may show that a long sum cannot be packed */
};

void may_adder_init(may_adder_t *adder)
{
    may_vector_init(&adder->loose);
    may_vector_init(&adder->packed);
    adder->trunk = adder->series = NULL;
    adder->failed = false;
}

static may_pairs_t trunk_terms(const may_adder_t *adder)
{
    return adder->trunk != NULL ? (may_pairs_t){adder->trunk->child, adder->trunk->count / 2}
                                : (may_pairs_t){adder->loose.local, 0};
}

static bool push_term(may_adder_t *adder, may_t monomial, may_t coefficient)
{
    if (coefficient != NULL && may_has(monomial, MAY_FLAG_INFINITE)) {
        const may_t term = may_scaled(coefficient, monomial);
        coefficient = term != NULL ? may_coefficient_of(term) : NULL;
    }
    return may_vector_push_pair(&adder->loose, monomial, coefficient);
}

static bool push_listed(may_adder_t *adder, may_t number, may_t sum)
{
    if (number == MAY_ONE && sum->count > 2 * trunk_terms(adder).count) {
        const may_pairs_t shorter = trunk_terms(adder);
        adder->trunk = sum;
        return may_vector_append(&adder->loose, 2 * shorter.count, shorter.items);
    }
    bool pushed = may_vector_reserve(&adder->loose, sum->count);
    for (size_t i = 0; pushed && i < sum->count; i += 2) {
        pushed = push_term(adder, sum->child[i], may_number_mul(number, sum->child[i + 1]));
    }
    return pushed;
}

static bool push(may_adder_t *adder, may_t number, may_t x)
{
    const may_t monomial = may_monomial_of(x);
    number = may_number_mul(number, may_coefficient_of(x));
    if (number == NULL || (number == MAY_ZERO && !may_has(x, MAY_FLAG_INFINITE))) {
        return number != NULL;
    }
    if (may_is(monomial, MAY_NODE_SUM)) {
        return push_listed(adder, number, monomial);
    }
    return may_is(monomial, MAY_NODE_PACKED)
               ? may_vector_push_pair(&adder->packed, monomial, number)
               : push_term(adder, monomial, number);
}

static bool push_series(may_adder_t *adder, may_t number, may_t x)
{
    x = number != MAY_ONE ? may_operate_on_series(MAY_SERIES_MUL, number, x) : x;
    if (!may_is_series(x)) {
        return x != NULL && push(adder, MAY_ONE, x);
    }
    adder->series =
        adder->series != NULL ? may_operate_on_series(MAY_SERIES_ADD, adder->series, x) : x;
    return adder->series != NULL;
}

void may_adder_push(may_adder_t *adder, may_t number, may_t x)
{
    adder->failed = adder->failed || !(MAY_UNLIKELY(may_is_series(x))
                                           ? push_series(adder, number, x)
                                           : may_check_operand(x) && push(adder, number, x));
}

may_t may_listed_sum(may_pairs_t terms)
{
    if (terms.count <= 1) {
        return terms.count == 0 ? MAY_ZERO : may_scaled(terms.items[1], terms.items[0]);
    }
    uint32_t all = MAY_FLAG_ALGEBRAIC | MAY_FLAG_REAL;
    uint32_t any = 0;
    for (size_t i = 0; i < 2 * terms.count; i += 2) {
        const may_t monomial = terms.items[i];
        const may_t coefficient = terms.items[i + 1];
        if (monomial != MAY_ONE) {
            all &= monomial->flags;
            any |= monomial->flags;
        }
        if (!may_is_small(coefficient)) {
            all &= (coefficient->flags & MAY_FLAG_REAL) |
                   (coefficient->flags & MAY_FLAG_INEXACT ? 0U : MAY_FLAG_ALGEBRAIC);
        }
    }
    return may_intern(&(may_sketch_t){MAY_NODE_SUM, 0,
                                      all | (any & (MAY_FLAG_INFINITE | MAY_FLAG_OBJECT)),
                                      2 * terms.count, terms.items, 0, NULL});
}

/* ---- As polynomials ---- */

typedef struct {
    const may_ring_t *ring;
    const may_t *parts;
    size_t count;
    may_frame_t total;
} parts_t;

static bool add_parts(size_t index, void *jobs)
{
    parts_t *job = (parts_t *)jobs + index;
    if (job->count == 1) {
        may_rational_view_t view;
        const bool packed = may_pack_packed(&job->total, job->ring, job->parts[0]);
        mpq_mul(job->total.scale, job->total.scale, may_view_rational(&view, job->parts[1]));
        return packed;
    }
    const size_t half = job->count / 2;
    parts_t halves[2] = {{job->ring, job->parts, half, {.owned = false}},
                         {job->ring, job->parts + 2 * half, job->count - half, {.owned = false}}};
    size_t terms = 0;
    for (size_t i = 0; i < job->count; i++) {
        terms += may_nterms(job->parts[2 * i]);
    }
    may_frame_init(&halves[0].total);
    may_frame_init(&halves[1].total);
    const bool parallel = job->count > 2 && terms >= may_threshold(MAY_PARALLEL_TERMS, 0);
    const bool added = (parallel ? may_parallel_for(2, add_parts, halves)
                                 : add_parts(0, halves) && add_parts(1, halves)) &&
                       may_frame_add(&job->total, &halves[0].total, &halves[1].total);
    may_frame_clear(&halves[0].total);
    may_frame_clear(&halves[1].total);
    return added;
}

/* Adds listed terms to the total, unless they turn out not to fit. */
static bool add_terms(may_frame_t *total, may_ring_t *ring, may_pairs_t terms)
{
    if (terms.count == 0 || !ring->fits) {
        return true;
    }
    may_frame_t packed;
    may_frame_init(&packed);
    const bool added = may_pack_terms(&packed, ring, terms) &&
                       (!ring->fits || may_frame_add(total, total, &packed));
    may_frame_clear(&packed);
    return added;
}

/* A quick test, since a ring would find that out only after it has spelt all terms. */
static bool has_long_denominator(may_pairs_t terms)
{
    if (terms.count < 4 * (size_t)PROBED_TERMS) {
        return false;
    }
    mpz_t common;
    mpz_init_set_ui(common, 1);
    bool fits = true;
    for (size_t i = 0; fits && i < PROBED_TERMS; i++) {
        may_integer_view_t view;
        const may_t number = terms.items[2 * (i * (terms.count / PROBED_TERMS)) + 1];
        mpz_srcptr denominator = may_view_integer(&view, may_denominator(number));
        fits = mpz_sizeinbase(denominator, 2) <= MAY_PACKED_DENOMINATOR_BITS;
        if (fits) {
            mpz_lcm(common, common, denominator);
            fits = mpz_sizeinbase(common, 2) <= MAY_PACKED_DENOMINATOR_BITS;
        }
    }
    mpz_clear(common);
    return !fits;
}

/* The sum, or MAY_STAYS if the operands fit no ring. */
static may_t add_in_ring(may_pairs_t loose, may_pairs_t trunk, may_pairs_t packed)
{
    if (has_long_denominator(loose) || has_long_denominator(trunk)) {
        return MAY_STAYS;
    }
    may_ring_t ring;
    may_ring_init(&ring, MAY_RING_FOR_SUMS);
    bool going = may_ring_gather_terms(&ring, trunk) && may_ring_gather_terms(&ring, loose);
    for (size_t i = 0; going && i < packed.count; i++) {
        ring.fits = ring.fits && may_is_rational(packed.items[2 * i + 1]);
        going = may_ring_gather(&ring, packed.items[2 * i]);
    }
    may_t sum = going ? MAY_STAYS : NULL;
    if (going && ring.fits) {
        parts_t job = {&ring, packed.items, packed.count, {.owned = false}};
        may_frame_init(&job.total);
        going = may_ring_close(&ring) && (packed.count == 0 || add_parts(0, &job)) &&
                add_terms(&job.total, &ring, trunk) && add_terms(&job.total, &ring, loose);
        sum = !going      ? NULL
              : ring.fits ? may_from_frame(ring.generators.items, &job.total)
                          : MAY_STAYS;
        may_frame_clear(&job.total);
    }
    may_ring_clear(&ring);
    return sum;
}

may_t may_sum_in_order(may_pairs_t terms)
{
    const may_pairs_t none = {NULL, 0};
    const may_t sum = terms.count >= MAY_PACKED_TERMS ? add_in_ring(terms, none, none) : MAY_STAYS;
    return sum != MAY_STAYS ? sum : may_listed_sum(terms);
}

/* ---- As lists ---- */

static bool unpack_parts(may_adder_t *adder)
{
    may_vector_t *loose = &adder->loose;
    for (size_t part = 0; part < adder->packed.count; part += 2) {
        const size_t first = loose->count;
        if (!may_append_terms(loose, adder->packed.items[part])) {
            return false;
        }
        for (size_t i = first + 1; i < loose->count; i += 2) {
            loose->items[i] = may_number_mul(loose->items[i], adder->packed.items[part + 1]);
            if (loose->items[i] == NULL) {
                return false;
            }
        }
    }
    return true;
}

static may_t total_coefficient(const may_t *pairs, size_t count)
{
    if (!may_has(pairs[0], MAY_FLAG_INFINITE)) {
        return may_number_fold(pairs + 1, count, 2, false);
    }
    for (size_t i = 1; i < count; i++) {
        if (pairs[2 * i + 1] != pairs[1]) {
            return may_error_set(MAY_ERROR_INDETERMINATE, "inf - inf is indeterminate");
        }
    }
    return pairs[1];
}

/* Adds up the like terms of a sorted list. A float zero stays only if nothing else does. */
static bool combine(may_vector_t *terms)
{
    may_t *const items = terms->items;
    may_t zero = MAY_ZERO;
    size_t kept = 0;
    for (size_t i = 0, end = 0; i < terms->count; i = end) {
        for (end = i + 2; end < terms->count && items[end] == items[i];) {
            end += 2;
        }
        const may_t total =
            end == i + 2 ? items[i + 1] : total_coefficient(items + i, (end - i) / 2);
        if (total == NULL) {
            return false;
        }
        if (!may_is_zero(total)) {
            items[kept++] = items[i];
            items[kept++] = total;
        } else if (items[i] == MAY_ONE) {
            zero = total;
        }
    }
    terms->count = kept;
    return kept > 0 || may_vector_push_pair(terms, MAY_ONE, zero);
}

/* Beside inf, finite constants vanish. */
static may_t absorb_constants(may_vector_t *terms, may_t sum)
{
    may_t *const items = terms->items;
    bool found = false;
    size_t kept = 0;
    for (size_t i = 0; i < terms->count; i += 2) {
        found = found || may_is_inf(items[i]);
        if (may_symbols(items[i]) != 0 || may_has(items[i], MAY_FLAG_INFINITE)) {
            items[kept++] = items[i];
            items[kept++] = items[i + 1];
        }
    }
    return found ? may_listed_sum((may_pairs_t){items, kept / 2}) : sum;
}

static may_t add_as_lists(may_adder_t *adder, may_vector_t *merged)
{
    may_vector_t *terms = &adder->loose;
    if (!unpack_parts(adder) || !may_sort_terms(terms->items, terms->count / 2)) {
        return NULL;
    }
    if (adder->trunk != NULL) {
        const may_pairs_t trunk = trunk_terms(adder);
        if (!may_vector_reserve(merged, 2 * trunk.count + terms->count) ||
            !may_merge_pairs(merged->items, trunk.items, trunk.count, terms->items,
                             terms->count / 2, may_term_order)) {
            return NULL;
        }
        merged->count = 2 * trunk.count + terms->count;
        terms = merged;
    }
    const size_t before = terms->count;
    if (!combine(terms)) {
        return NULL;
    }
    /* What kept the operands from packing may be gone now. */
    const may_pairs_t none = {NULL, 0};
    if (terms->count / 2 >= MAY_PACKED_TERMS &&
        (terms->count < before || adder->packed.count > 0)) {
        const may_t packed = add_in_ring(may_pairs_in(terms), none, none);
        if (packed != MAY_STAYS) {
            return packed;
        }
    }
    const may_t sum = may_listed_sum(may_pairs_in(terms));
    if (sum != NULL && may_has(sum, MAY_FLAG_OBJECT) && may_is_sum(sum)) {
        return may_object_sum(may_pairs_in(terms));
    }
    return sum != NULL && may_has(sum, MAY_FLAG_INFINITE) ? absorb_constants(terms, sum) : sum;
}

may_t may_adder_finish(may_adder_t *adder)
{
    const may_pairs_t loose = may_pairs_in(&adder->loose);
    const may_pairs_t packed = may_pairs_in(&adder->packed);
    may_t sum = adder->failed ? NULL : MAY_STAYS;
    if (sum != NULL && loose.count == 0 && packed.count == 0) {
        sum = adder->trunk != NULL ? adder->trunk : MAY_ZERO;
    } else if (sum != NULL && loose.count == 1 && packed.count == 0 && adder->trunk == NULL &&
               !may_is_zero(loose.items[1])) {
        sum = may_listed_sum(loose);
    } else if (sum != NULL && loose.count == 0 && adder->trunk == NULL && packed.count == 1 &&
               packed.items[1] == MAY_ONE) {
        sum = packed.items[0];
    } else if (sum != NULL &&
               (packed.count > 0 || loose.count + trunk_terms(adder).count >= MAY_PACKED_TERMS)) {
        sum = add_in_ring(loose, trunk_terms(adder), packed);
    }
    if (sum == MAY_STAYS) {
        may_vector_t merged;
        may_vector_init(&merged);
        sum = add_as_lists(adder, &merged);
        may_vector_clear(&merged);
    }
    may_vector_clear(&adder->loose);
    may_vector_clear(&adder->packed);
    if (MAY_UNLIKELY(adder->series != NULL)) {
        return sum != MAY_ZERO ? may_operate_on_series(MAY_SERIES_ADD, adder->series, sum)
                               : adder->series;
    }
    return sum;
}

/* ---- Arithmetic ---- */

may_t may_scale_terms(may_t number, may_t x)
{
    may_adder_t adder;
    may_adder_init(&adder);
    may_adder_push(&adder, number, x);
    return may_adder_finish(&adder);
}

may_t may_add_all(size_t count, const may_t *terms)
{
    may_mark_t mark;
    may_mark(mark);
    may_adder_t adder;
    may_adder_init(&adder);
    may_t only = MAY_ZERO;
    for (size_t i = 0; i < count; i++) {
        only = terms[i] == MAY_ZERO ? only : only == MAY_ZERO ? terms[i] : MAY_STAYS;
    }
    /* Adding zero changes nothing, not even a number times a sum. */
    if (only != MAY_STAYS) {
        return may_is_series(only) || may_check_operand(only) ? may_push_root(only) : NULL;
    }
    for (size_t i = 0; i < count; i++) {
        may_adder_push(&adder, MAY_ONE, terms[i]);
    }
    return may_keep(mark, may_adder_finish(&adder));
}

may_t may_add(may_t a, may_t b)
{
    return may_is_small(a) && may_is_small(b) ? may_set_si(may_small_value(a) + may_small_value(b))
                                              : may_add_all(2, (const may_t[]){a, b});
}

may_t may_sub(may_t a, may_t b)
{
    if (may_is_small(a) && may_is_small(b)) {
        return may_set_si(may_small_value(a) - may_small_value(b));
    }
    if (a == MAY_ZERO || b == MAY_ZERO) {
        return a == MAY_ZERO ? may_neg(b) : may_add(a, b);
    }
    may_mark_t mark;
    may_mark(mark);
    may_adder_t adder;
    may_adder_init(&adder);
    may_adder_push(&adder, MAY_ONE, a);
    may_adder_push(&adder, MAY_MINUS_ONE, b);
    return may_keep(mark, may_adder_finish(&adder));
}
