/* Products of spelt terms. With both operands sorted, the keys of the pairs fall along rows and
 * columns, so those between two bounds are a stretch of each row (as in poly/mul/band.h). Each such
 * band is sorted in the cache, and its terms become nodes at once. */
#include <math.h>
#include <stdlib.h>

#include "expr/form/batched.h"
#include "expr/number/accumulator.h"
#include "expr/packed/keys.h"
#include "expr/packed/listing.h"

enum {
    BAND_PAIRS = 4096,
    PAIRS_PER_ROW = 16, /* in a band, to pay for finding its stretches */
    MOST_BANDS = 1 << 18,
    SAMPLES_PER_BAND = 8,
    MOST_SAMPLES = 16, /* of how many pairs meet */
    FEW_PAIRS = 4096,
    LOOKAHEAD = 8,
    TERM_BYTES = 64 /* at least */
};

/* ---- From sorted pairs to terms ---- */

static inline bool meets_next(const may_pair_list_t *list, size_t place)
{
    return place + 1 < list->count &&
           (list->longest == 1 ? list->order[place].key == list->order[place + 1].key
                               : may_key_compare(list->coder, may_key_at(list, place),
                                                 may_key_at(list, place + 1)) == 0);
}

/* The list of a whole sum is not in the cache. */
static inline void fetch_ahead(const may_pair_list_t *list, size_t place)
{
    if (list->count > 4 * (size_t)BAND_PAIRS && place + 2 * (size_t)LOOKAHEAD < list->count) {
        __builtin_prefetch(may_pair_at(list, place + 2 * (size_t)LOOKAHEAD));
        const may_keyed_pair_t *pair = may_pair_at(list, place + LOOKAHEAD);
        __builtin_prefetch(list->words + pair->begin);
        __builtin_prefetch(list->coder->operands[0]->terms + pair->terms[0]);
    }
}

/* The terms of the sorted pairs [begin, end). */
static bool make_terms(may_t **terms, size_t *count, const may_pair_list_t *list, size_t begin,
                       size_t end)
{
    const may_coder_t *coder = list->coder;
    may_accumulator_t sum;
    may_batch_t batch;
    may_vector_t pairs;
    may_accumulator_init(&sum);
    may_batch_init(&batch);
    may_vector_init(&pairs);
    may_packed_factor_t *factors = may_allocate(coder->most_factors + 1, sizeof *factors);
    *terms = may_allocate(end - begin, 2 * sizeof **terms);
    bool going = factors != NULL && *terms != NULL;
    for (size_t place = begin; going && place < end; place++) {
        fetch_ahead(list, place);
        const uint32_t *pair = may_pair_at(list, place)->terms;
        going = may_accumulate(&sum, coder->operands[0]->terms[pair[0]].number,
                               coder->operands[1]->terms[pair[1]].number) &&
                (place % 1024 != 1023 || may_poll());
        if (!going || meets_next(list, place)) {
            continue;
        }
        may_t *term = *terms + 2 * *count;
        going = may_batch_place(&batch, term + 1, may_accumulator_take(&sum, &batch, NULL));
        if (going && term[1] != MAY_ZERO) {
            const size_t length = may_key_factors(factors, coder, may_key_at(list, place));
            pairs.count = 0;
            going = may_push_factors(&pairs, coder->generators, factors, length) &&
                    may_batch_place(&batch, term, may_monomial_in(&batch, may_pairs_in(&pairs)));
            ++*count;
        }
    }
    going = going && may_batch_flush(&batch);
    if (going && *count < (end - begin) / 2) {
        may_t *shorter = may_try_reallocate(*terms, *count + 1, 2 * sizeof **terms);
        *terms = shorter != NULL ? shorter : *terms;
    }
    may_free(factors);
    may_vector_clear(&pairs);
    may_accumulator_clear(&sum);
    return going;
}

/* Sorts the pairs of each term of one operand with the other's first. */
static bool sort_operand(may_pair_list_t *list, const may_coder_t *coder, size_t side)
{
    const size_t length = coder->operands[side]->length;
    bool going = may_pair_list_init(list, coder, length);
    for (uint32_t t = 0; going && t < length; t++) {
        going = may_pair_list_push(list, side == 0 ? t : 0, side == 0 ? 0 : t);
    }
    return going && may_pair_list_sort(list);
}

/* ---- Sums ---- */

static size_t start_of_piece(const may_pair_list_t *list, size_t index)
{
    size_t place = MAY_MIN(index * may_threshold(BAND_PAIRS, 4), list->count);
    while (place > 0 && meets_next(list, place - 1)) {
        place++;
    }
    return place;
}

static bool make_piece(may_t **terms, size_t *count, size_t index, void *list)
{
    return make_terms(terms, count, list, start_of_piece(list, index),
                      start_of_piece(list, index + 1));
}

may_t may_spelt_sum(const may_vector_t *generators, const may_spelt_t *a, may_t number)
{
    if (a->overflowed || a->length == 0) {
        return a->overflowed ? MAY_STAYS : MAY_ZERO;
    }
    const may_spelt_t constant = {
        .length = 1, .terms = (may_spelt_term_t[]){{0, number}, {0, NULL}}, .factors = a->factors};
    may_coder_t coder;
    may_pair_list_t list = {.count = 0};
    may_t sum = NULL;
    if (may_coder_init(&coder, generators, a, &constant) && sort_operand(&list, &coder, 0)) {
        may_expect_nodes(a->length);
        sum = may_sum_of_pieces(a->length / may_threshold(BAND_PAIRS, 4) + 1, coder.in_order,
                                make_piece, &list);
    }
    may_pair_list_clear(&list);
    may_coder_clear(&coder);
    return sum;
}

/* ---- Products ---- */

typedef struct {
    may_coder_t coder;
    size_t lengths[2];   /* the rows are the fewer */
    uint32_t *sorted[2]; /* the terms, by falling monomial */
    size_t band_count;
    may_pair_list_t samples; /* some of which are the bounds of the bands */
} product_t;

static bool sort_operands(product_t *job)
{
    bool going = true;
    for (size_t side = 0; going && side < 2; side++) {
        may_pair_list_t list;
        going = sort_operand(&list, &job->coder, side) &&
                (job->sorted[side] = may_allocate(list.count, sizeof(uint32_t))) != NULL;
        for (size_t place = 0; going && place < list.count; place++) {
            job->sorted[side][place] = may_pair_at(&list, place)->terms[side];
        }
        may_pair_list_clear(&list);
    }
    return going;
}

static int compare_pair(const product_t *job, uint64_t *room, size_t row, size_t column,
                        may_key_t bound)
{
    return may_key_compare(
        &job->coder, may_key_of(room, &job->coder, job->sorted[0][row], job->sorted[1][column]),
        bound);
}

/* How many of a row's first `edge` keys reach the bound. */
static size_t find_edge(const product_t *job, uint64_t *room, size_t row, size_t edge,
                        may_key_t bound)
{
    size_t step = 1;
    for (; step <= edge && compare_pair(job, room, row, edge - step, bound) < 0; step *= 2) {
        edge -= step;
    }
    for (step /= 2; step > 0; step /= 2) {
        edge -= step <= edge && compare_pair(job, room, row, edge - step, bound) < 0 ? step : 0;
    }
    return edge;
}

static uint32_t random_term(const product_t *job, size_t side, size_t sample)
{
    return (uint32_t)((may_hash_mix(side, may_hash_mix(0, sample)) >> 32) * job->lengths[side] >>
                      32);
}

static int compare_sizes(const void *a, const void *b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

/* A random pair is one of m that meet, and the mean of 1 / m is the terms for each pair. The least
 * m are left out, so that luck does not refuse a product that fits. */
static bool estimate_share(double *share, const product_t *job)
{
    const size_t words = job->coder.most_words;
    const size_t samples = MAY_MIN(job->lengths[0] / 4 + 1, MOST_SAMPLES);
    size_t meetings[MOST_SAMPLES] = {0};
    uint64_t *room = may_allocate(2 * words, sizeof *room);
    bool going = room != NULL;
    for (size_t sample = 0; going && sample < samples; sample++) {
        const may_key_t key = may_key_of(room + words, &job->coder, random_term(job, 0, sample),
                                         random_term(job, 1, sample));
        for (size_t row = 0, edge = job->lengths[1]; going && row < job->lengths[0]; row++) {
            edge = find_edge(job, room, row, edge, key);
            meetings[sample] += edge > 0 && compare_pair(job, room, row, edge - 1, key) == 0;
            going = may_spend(64 * words);
        }
    }
    may_free(room);
    qsort(meetings, samples, sizeof *meetings, compare_sizes);
    const size_t kept = samples - samples / 4;
    *share = 0;
    for (size_t sample = samples - kept; going && sample < samples; sample++) {
        *share += 1 / (double)(meetings[sample] * kept);
    }
    return going;
}

static bool cut_bands(product_t *job)
{
    const size_t size = may_threshold(MAY_MAX(BAND_PAIRS, PAIRS_PER_ROW * job->lengths[0]), 16);
    job->band_count =
        MAY_MIN(job->lengths[0] * job->lengths[1] / size, may_threshold(MOST_BANDS, 24)) + 1;
    const size_t count = job->band_count > 1 ? job->band_count * SAMPLES_PER_BAND : 0;
    bool going = may_pair_list_init(&job->samples, &job->coder, count);
    for (size_t i = 0; going && i < count; i++) {
        going = may_pair_list_push(&job->samples, random_term(job, 0, i), random_term(job, 1, i));
    }
    return going && may_pair_list_sort(&job->samples);
}

/* Sets the column at which the band starts in each row, and adds them all to *total. */
static bool find_starts(uint32_t *starts, size_t *total, const product_t *job, size_t band)
{
    uint64_t *room = may_allocate(job->coder.most_words, sizeof *room);
    size_t edge = band == 0 ? 0 : job->lengths[1];
    for (size_t row = 0; room != NULL && row < job->lengths[0]; row++) {
        if (edge > 0 && band < job->band_count) {
            edge =
                find_edge(job, room, row, edge, may_key_at(&job->samples, band * SAMPLES_PER_BAND));
        }
        starts[row] = (uint32_t)edge;
        *total += edge;
    }
    may_free(room);
    return room != NULL;
}

static bool make_band(may_t **terms, size_t *count, size_t band, void *data)
{
    const product_t *job = data;
    const size_t rows = job->lengths[0];
    size_t before = 0;
    size_t after = 0;
    may_pair_list_t list = {.count = 0};
    uint32_t *starts = may_allocate(2 * rows, sizeof *starts);
    bool going = starts != NULL && find_starts(starts, &before, job, band) &&
                 find_starts(starts + rows, &after, job, band + 1) &&
                 may_pair_list_init(&list, &job->coder, after - before);
    for (size_t row = 0; going && row < rows; row++) {
        for (size_t column = starts[row]; going && column < starts[rows + row]; column++) {
            going = may_pair_list_push(&list, job->sorted[0][row], job->sorted[1][column]);
        }
    }
    going = going && may_pair_list_sort(&list) && make_terms(terms, count, &list, 0, list.count);
    may_pair_list_clear(&list);
    may_free(starts);
    return going;
}

static may_t multiply(product_t *job, double most_pairs)
{
    const double pairs = (double)job->lengths[0] * (double)job->lengths[1];
    double share = 1;
    if (!sort_operands(job) || ((pairs > FEW_PAIRS || (double)job->lengths[0] > most_pairs) &&
                                !estimate_share(&share, job))) {
        return NULL;
    }
    if (share * most_pairs < 1) {
        return MAY_STAYS;
    }
    if (!may_check_bytes(pairs * share * TERM_BYTES) || !cut_bands(job)) {
        return NULL;
    }
    const bool immediate = may_is_small(job->coder.operands[0]->terms[0].number) &&
                           may_is_small(job->coder.operands[1]->terms[0].number);
    may_expect_nodes((size_t)(pairs * share) * (immediate ? 3 : 6) / 2);
    return may_sum_of_pieces(job->band_count, job->coder.in_order, make_band, job);
}

may_t may_spelt_product(const may_vector_t *generators, const may_spelt_t *a, const may_spelt_t *b,
                        double most_pairs)
{
    if (a->overflowed || b->overflowed) {
        return MAY_STAYS;
    }
    if (a->length > b->length) {
        return may_spelt_product(generators, b, a, most_pairs);
    }
    if (a->length == 0) {
        return MAY_ZERO;
    }
    product_t job = {.lengths = {a->length, b->length}};
    const may_t product =
        may_coder_init(&job.coder, generators, a, b) ? multiply(&job, most_pairs) : NULL;
    may_pair_list_clear(&job.samples);
    may_free(job.sorted[0]);
    may_free(job.sorted[1]);
    may_coder_clear(&job.coder);
    return product;
}
