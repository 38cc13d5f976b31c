/* Pairs by the criteria of Gebauer and Moeller (On an installation of Buchberger's algorithm,
 * 1988). Those of each new polynomial are made in a task of their own.
 *
 * A pair is a record of words: its two polynomials, the degree of the lcm of their leading
 * monomials, and that lcm. */
#include "poly/groebner/pairs.h"

enum {
    FIRST,
    SECOND,
    DEGREE,
    LCM
};

static const uint64_t *leading_of(const may_gb_basis_t *basis, uint64_t poly)
{
    return basis->polys.items[poly].monomials;
}

/* One word of the lcm, without the degrees. */
static uint64_t lcm_word(const may_gb_ring_t *ring, const uint64_t *a, const uint64_t *b,
                         size_t word)
{
    const uint64_t below = may_fields_below(a[word], b[word], ring->guards);
    const uint64_t mask = below | (below - (below >> (ring->bits - 1)));
    return ((a[word] & ~mask) | (b[word] & mask)) & ring->exponent_bits[word];
}

static bool is_lcm(const may_gb_ring_t *ring, const uint64_t *lcm, const uint64_t *a,
                   const uint64_t *b)
{
    for (size_t word = 0; word < ring->words; word++) {
        if (lcm_word(ring, a, b, word) != (lcm[word] & ring->exponent_bits[word])) {
            return false;
        }
    }
    return true;
}

bool may_gb_pairs_add_input(may_gb_words_t *pairs, const may_gb_basis_t *basis, uint32_t poly)
{
    uint64_t *pair = may_gb_extend(pairs, LCM + basis->ring->words);
    if (pair != NULL) {
        pair[FIRST] = poly;
        pair[SECOND] = MAY_GB_NONE;
        pair[DEGREE] = may_gb_degree(basis->ring, leading_of(basis, poly));
        may_monomial_copy(pair + LCM, leading_of(basis, poly), basis->ring->words);
    }
    return pair != NULL;
}

bool may_gb_activate(may_gb_basis_t *basis, size_t poly)
{
    const size_t stride = basis->ring->words + 1;
    may_gb_words_t *active = &basis->active;
    size_t kept = 0;
    for (size_t i = 0; i < active->count; i += stride) {
        if (!may_gb_divides(basis->ring, leading_of(basis, poly), active->items + i + 1)) {
            for (size_t word = 0; kept < i && word < stride; word++) {
                active->items[kept + word] = active->items[i + word];
            }
            kept += stride;
        }
    }
    active->count = kept;
    uint64_t *item = may_gb_extend(active, stride);
    if (item != NULL) {
        item[0] = poly;
        may_monomial_copy(item + 1, leading_of(basis, poly), stride - 1);
    }
    return item != NULL && may_spend(kept);
}

/* ---- New pairs ---- */

typedef struct {
    const may_gb_basis_t *basis;
    size_t first;
    may_gb_words_t *made; /* by each new polynomial */
    may_gb_words_t *pairs;
} update_t;

/* Keeps the pair unless an earlier one's lcm divides its own, and drops those that it divides. Here
 * the lcm has no degrees, and DEGREE says whether a pair with that lcm has coprime monomials. */
static bool offer(may_gb_words_t *made, const may_gb_ring_t *ring, uint64_t old, const uint64_t *a,
                  const uint64_t *b)
{
    const size_t stride = LCM + ring->words;
    if (made->count + stride > made->capacity) {
        if (may_gb_extend(made, stride) == NULL) {
            return false;
        }
        made->count -= stride;
    }
    uint64_t *pair = made->items + made->count;
    pair[FIRST] = old;
    pair[DEGREE] = true;
    for (size_t word = 0; word < ring->words; word++) {
        pair[LCM + word] = lcm_word(ring, a, b, word);
        pair[DEGREE] &= pair[LCM + word] == ((a[word] + b[word]) & ring->exponent_bits[word]);
    }
    for (uint64_t *other = made->items; other < pair; other += stride) {
        if (may_gb_divides(ring, other + LCM, pair + LCM)) {
            other[DEGREE] |= pair[DEGREE] && may_gb_divides(ring, pair + LCM, other + LCM);
            return true;
        }
    }
    made->count = 0;
    for (const uint64_t *other = made->items; other <= pair; other += stride) {
        if (other == pair || !may_gb_divides(ring, pair + LCM, other + LCM)) {
            memmove(made->items + made->count, other, stride * sizeof *other);
            made->count += stride;
        }
    }
    return true;
}

static bool make_pairs(size_t index, void *data)
{
    const update_t *job = data;
    const may_gb_basis_t *basis = job->basis;
    may_gb_ring_t *ring = basis->ring;
    may_gb_words_t *made = job->made + index;
    const uint64_t *leading = leading_of(basis, job->first + index);
    bool going = may_spend(20 * basis->active.count);
    for (size_t i = 0; going && i < basis->active.count; i += ring->words + 1) {
        going = offer(made, ring, basis->active.items[i], basis->active.items + i + 1, leading);
    }
    for (size_t old = job->first; going && old < job->first + index; old++) {
        going = offer(made, ring, old, leading_of(basis, old), leading);
    }
    const size_t stride = LCM + ring->words;
    size_t kept = 0;
    for (size_t i = 0; going && i < made->count; i += stride) {
        if (made->items[i + DEGREE]) {
            continue;
        }
        uint64_t *pair = memmove(made->items + kept, made->items + i, stride * sizeof *pair);
        kept += stride;
        pair[SECOND] = job->first + index;
        for (uint32_t v = 0; v < ring->setting.variables; v++) {
            const uint64_t exponent = may_gb_exponent(ring, pair + LCM, v);
            pair[LCM + ring->fields[v].degree.word] += exponent << ring->fields[v].degree.shift;
            pair[DEGREE] += exponent;
        }
        going = may_gb_check_monomial(ring, pair + LCM);
    }
    made->count = kept;
    return going;
}

/* Marks with MAY_GB_NONE the pairs that a later polynomial makes idle. */
static bool mark_chains(size_t begin, size_t end, void *data)
{
    const update_t *job = data;
    const may_gb_basis_t *basis = job->basis;
    const may_gb_ring_t *ring = basis->ring;
    for (size_t i = begin; i < end; i++) {
        uint64_t *pair = job->pairs->items + i * (LCM + ring->words);
        for (size_t t = MAY_MAX(job->first, pair[SECOND] + 1); t < basis->polys.count; t++) {
            const uint64_t *leading = leading_of(basis, t);
            if (may_gb_divides(ring, leading, pair + LCM) &&
                !is_lcm(ring, pair + LCM, leading_of(basis, pair[FIRST]), leading) &&
                !is_lcm(ring, pair + LCM, leading_of(basis, pair[SECOND]), leading)) {
                pair[FIRST] = MAY_GB_NONE;
                break;
            }
        }
    }
    return true;
}

static void drop_marked(may_gb_words_t *pairs, size_t stride)
{
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i += stride) {
        if (pairs->items[i + FIRST] != MAY_GB_NONE) {
            memmove(pairs->items + kept, pairs->items + i, stride * sizeof *pairs->items);
            kept += stride;
        }
    }
    pairs->count = kept;
}

static bool make_some_pairs(size_t begin, size_t end, void *data)
{
    while (begin < end && make_pairs(begin, data)) {
        begin++;
    }
    return begin == end;
}

bool may_gb_pairs_update(may_gb_words_t *pairs, may_gb_basis_t *basis, size_t first)
{
    const size_t count = basis->polys.count - first;
    const size_t stride = LCM + basis->ring->words;
    const size_t grain = may_threshold(1 << 13, 0);
    update_t job = {basis, first, may_allocate_zeroed(count + 1, sizeof *job.made), pairs};
    bool going =
        job.made != NULL &&
        may_parallel_ranges(count, grain / (basis->polys.count + 1) + 1, make_some_pairs, &job);
    for (size_t i = 0; job.made != NULL && i < count; i++) {
        const may_gb_words_t *made = job.made + i;
        uint64_t *place = going ? may_gb_extend(pairs, made->count) : NULL;
        going = place != NULL && may_gb_activate(basis, first + i);
        if (going && made->count > 0) {
            memcpy(place, made->items, made->count * sizeof *place);
        }
        may_free(made->items);
    }
    may_free(job.made);
    going = going && may_parallel_ranges(pairs->count / stride, 8 * grain / (count + 1) + 1,
                                         mark_chains, &job);
    drop_marked(pairs, stride);
    return going;
}

/* ---- Selection ---- */

/* The pairs have one lcm. The shortest of their polynomials reduces the others. */
static bool add_rows(may_gb_matrix_t *matrix, const may_gb_basis_t *basis, const uint64_t *pairs,
                     const may_sortable_t *places, size_t count)
{
    const size_t stride = LCM + basis->ring->words;
    const size_t first = matrix->count;
    size_t shortest = SIZE_MAX;
    for (size_t i = 0; i < 2 * count; i++) {
        const uint64_t *pair = pairs + places[i / 2].item * stride;
        const uint64_t poly = pair[i % 2];
        size_t row = first;
        while (row < matrix->count && matrix->rows[row].poly != poly) {
            row++;
        }
        if (poly == MAY_GB_NONE || row < matrix->count) {
            continue;
        }
        if (!may_gb_matrix_add(matrix, basis, (uint32_t)poly, pair + LCM, MAY_GB_LOWER)) {
            return false;
        }
        if (pair[SECOND] != MAY_GB_NONE &&
            (shortest == SIZE_MAX || basis->polys.items[poly].length <
                                         basis->polys.items[matrix->rows[shortest].poly].length)) {
            shortest = row;
        }
    }
    if (shortest != SIZE_MAX) {
        matrix->rows[shortest].role = MAY_GB_REDUCER;
    }
    return true;
}

bool may_gb_pairs_select(may_gb_matrix_t *matrix, may_gb_words_t *pairs,
                         const may_gb_basis_t *basis)
{
    const size_t words = basis->ring->words;
    const size_t stride = LCM + words;
    uint64_t lowest = UINT64_MAX;
    for (size_t i = 0; i < pairs->count; i += stride) {
        lowest = MAY_MIN(lowest, pairs->items[i + DEGREE]);
    }
    may_gb_words_t chosen = {NULL, 0, 0};
    bool going = true;
    for (size_t i = 0; going && i < pairs->count; i += stride) {
        if (pairs->items[i + DEGREE] == lowest) {
            uint64_t *pair = may_gb_extend(&chosen, stride);
            going = pair != NULL && memcpy(pair, pairs->items + i, stride * sizeof *pair);
            pairs->items[i + FIRST] = MAY_GB_NONE;
        }
    }
    drop_marked(pairs, stride);
    const size_t count = chosen.count / stride;
    may_sortable_t *places =
        going && count > 0 ? may_gb_sort(basis->ring, chosen.items + LCM, stride, count) : NULL;
    going = places != NULL;
    for (size_t end = count, begin; going && end > 0; end = begin) {
        const uint64_t *lcm = chosen.items + places[end - 1].item * stride + LCM;
        for (begin = end - 1;
             begin > 0 && may_monomial_compare(chosen.items + places[begin - 1].item * stride + LCM,
                                               lcm, words) == 0;) {
            begin--;
        }
        going = add_rows(matrix, basis, chosen.items, places + begin, end - begin);
    }
    may_free(places);
    may_free(chosen.items);
    return going;
}
