/* Grouping terms, by a parallel sample sort: splitters from a sorted sample deal the terms into
 * buckets, and each bucket is sorted by one thread. */
#include "poly/core/grouping.h"

#include "poly/core/sink.h"

enum {
    BUCKET_TERMS = 16384,
    MOST_BUCKETS = 256,
    SAMPLES_PER_BUCKET = 8
};

/* ---- Projection onto the kept variables ---- */

typedef struct {
    may_grouping_t *groups;
    uint64_t *mask;      /* of the fields that are kept */
    may_field_t *fields; /* the kept ones or the others, whichever are fewer */
    size_t field_count;
    bool fields_kept;
} projection_t;

static bool project_range(size_t begin, size_t end, void *data)
{
    const projection_t *projection = data;
    const may_poly_t *a = projection->groups->a;
    const may_layout_t layout = a->layout;
    for (size_t index = begin; index < end; index++) {
        const uint64_t *term = may_poly_term(a, index);
        uint64_t *key = projection->groups->projected + index * layout.words;
        uint64_t sum = 0;
        for (size_t field = 0; field < projection->field_count; field++) {
            sum += may_field_get(projection->fields[field], term);
        }
        for (size_t word = 0; word < layout.words; word++) {
            key[word] = term[word] & projection->mask[word];
        }
        const uint64_t degree = term[0] >> (64 - layout.bits);
        key[0] |= (projection->fields_kept ? sum : degree - sum) << (64 - layout.bits);
    }
    return true;
}

static bool project(may_grouping_t *groups, const bool *kept)
{
    const may_poly_t *a = groups->a;
    const may_layout_t layout = a->layout;
    size_t kept_count = 0;
    for (uint32_t variable = 0; variable < layout.variables; variable++) {
        kept_count += kept[variable];
    }
    projection_t projection = {groups, may_allocate_zeroed(layout.words, sizeof(uint64_t)),
                               may_allocate(layout.variables, sizeof(may_field_t)), 0,
                               2 * kept_count <= layout.variables};
    groups->projected = may_allocate(a->length, layout.words * sizeof *groups->projected);
    bool done = projection.mask != NULL && projection.fields != NULL && groups->projected != NULL;
    for (uint32_t variable = 0; done && variable < layout.variables; variable++) {
        const may_field_t field = may_field_at(layout, variable + 1);
        projection.mask[field.word] |= kept[variable] ? field.mask << field.shift : 0;
        if (kept[variable] == projection.fields_kept) {
            projection.fields[projection.field_count++] = field;
        }
    }
    done = done && may_parallel_ranges(a->length, may_poly_grain(a), project_range, &projection);
    may_free(projection.mask);
    may_free(projection.fields);
    return done;
}

/* ---- Sorting ---- */

typedef struct {
    may_grouping_t *groups;
    size_t buckets; /* a power of two; the terms are read in as many stretches */
    size_t stretch;
    may_sortable_t splitters[MOST_BUCKETS]; /* [b] is the highest key of bucket b, from b = 1 */
    size_t starts[MOST_BUCKETS + 1];
    uint8_t *bucket_of;
    size_t *next; /* for each stretch and bucket: a count, and then a place */
} deal_t;

static uint64_t key_word(uint64_t item, size_t word, const void *data)
{
    return may_grouping_key(data, item)[word];
}

static may_sortable_t entry_of(const may_grouping_t *groups, size_t term)
{
    return (may_sortable_t){*may_grouping_key(groups, term), term};
}

static bool sort_entries(const may_grouping_t *groups, may_sortable_t *entries, size_t count)
{
    may_sortable_t local[64];
    may_sortable_t *spare = count <= MAY_COUNT(local) ? local : may_allocate(count, sizeof *spare);
    if (spare == NULL) {
        return false;
    }
    const may_long_keys_t keys = {groups->a->layout.words, key_word, groups};
    const bool sorted = may_sort_long(entries, spare, count, &keys);
    if (spare != local) {
        may_free(spare);
    }
    return sorted;
}

static int compare_terms(const may_grouping_t *groups, size_t first, size_t second)
{
    return may_monomial_compare(may_grouping_key(groups, first), may_grouping_key(groups, second),
                                groups->a->layout.words);
}

static bool sort_and_mark(const may_grouping_t *groups, size_t begin, size_t end)
{
    may_sortable_t *entries = groups->entries;
    if (!sort_entries(groups, entries + begin, end - begin)) {
        return false;
    }
    for (size_t place = end; place-- > begin;) {
        entries[place].key = place == begin || (groups->a->layout.words == 1
                                                    ? entries[place].key != entries[place - 1].key
                                                    : compare_terms(groups, entries[place].item,
                                                                    entries[place - 1].item) != 0);
    }
    return true;
}

static bool choose_splitters(deal_t *deal)
{
    const may_grouping_t *groups = deal->groups;
    may_sortable_t samples[MOST_BUCKETS * SAMPLES_PER_BUCKET];
    const size_t count = deal->buckets * SAMPLES_PER_BUCKET;
    for (size_t sample = 0; sample < count; sample++) {
        samples[sample] = entry_of(groups, may_hash_mix(count, sample) % groups->a->length);
    }
    const bool sorted = sort_entries(groups, samples, count);
    for (size_t sample = 0; sample < count; sample += SAMPLES_PER_BUCKET) {
        deal->splitters[sample / SAMPLES_PER_BUCKET] = entry_of(groups, samples[sample].item);
    }
    return sorted;
}

static bool classify(size_t begin, size_t end, void *data)
{
    const deal_t *deal = data;
    const bool long_keys = deal->groups->a->layout.words > 1;
    size_t *counts = deal->next + begin / deal->stretch * deal->buckets;
    for (size_t term = begin; term < end; term++) {
        const uint64_t key = *may_grouping_key(deal->groups, term);
        size_t bucket = 0;
        for (size_t step = deal->buckets / 2; step > 0; step /= 2) {
            const may_sortable_t splitter = deal->splitters[bucket + step];
            const bool below = long_keys && key == splitter.key
                                   ? compare_terms(deal->groups, term, splitter.item) <= 0
                                   : key <= splitter.key;
            bucket += step & -(size_t)below;
        }
        deal->bucket_of[term] = (uint8_t)bucket;
        counts[bucket]++;
    }
    return true;
}

static bool scatter(size_t begin, size_t end, void *data)
{
    const deal_t *deal = data;
    size_t *next = deal->next + begin / deal->stretch * deal->buckets;
    for (size_t term = begin; term < end; term++) {
        deal->groups->entries[next[deal->bucket_of[term]]++] = entry_of(deal->groups, term);
    }
    return true;
}

static bool sort_bucket(size_t bucket, void *data)
{
    const deal_t *deal = data;
    return sort_and_mark(deal->groups, deal->starts[bucket], deal->starts[bucket + 1]);
}

static void counts_to_places(deal_t *deal)
{
    size_t place = 0;
    for (size_t bucket = 0; bucket < deal->buckets; bucket++) {
        for (size_t stretch = 0; stretch < deal->buckets; stretch++) {
            const size_t count = deal->next[stretch * deal->buckets + bucket];
            deal->next[stretch * deal->buckets + bucket] = place;
            place += count;
        }
        deal->starts[bucket + 1] = place;
    }
}

static bool sort_in_buckets(may_grouping_t *groups, size_t buckets)
{
    const size_t length = groups->a->length;
    deal_t deal = {.groups = groups,
                   .buckets = buckets,
                   .stretch = length / buckets + 1,
                   .bucket_of = may_allocate(length, 1),
                   .next = may_allocate_zeroed(buckets * buckets, sizeof(size_t))};
    bool done = deal.bucket_of != NULL && deal.next != NULL && choose_splitters(&deal) &&
                may_parallel_ranges(length, deal.stretch, classify, &deal);
    if (done) {
        counts_to_places(&deal);
        done = may_parallel_ranges(length, deal.stretch, scatter, &deal) &&
               may_parallel_for(buckets, sort_bucket, &deal);
    }
    may_free(deal.bucket_of);
    may_free(deal.next);
    return done;
}

static bool join_range(size_t begin, size_t end, void *data)
{
    const may_grouping_t *groups = data;
    for (size_t term = begin; term < end; term++) {
        groups->entries[term] = (may_sortable_t){term == 0, term};
    }
    return true;
}

bool may_grouping_init(may_grouping_t *groups, const may_poly_t *a, const bool *kept)
{
    *groups = (may_grouping_t){a, may_allocate(a->length, sizeof *groups->entries), NULL};
    if (groups->entries == NULL || (kept != NULL && !project(groups, kept))) {
        return false;
    }
    if (kept != NULL && memchr(kept, true, a->layout.variables) == NULL) {
        return may_parallel_ranges(a->length, may_poly_grain(a), join_range, groups);
    }
    const size_t wanted = a->length / may_threshold(BUCKET_TERMS, 8);
    if (wanted > 1) {
        return sort_in_buckets(groups, MAY_MIN((size_t)1 << may_bit_length(wanted), MOST_BUCKETS));
    }
    for (size_t term = 0; term < a->length; term++) {
        groups->entries[term] = entry_of(groups, term);
    }
    return sort_and_mark(groups, 0, a->length);
}

bool may_grouping_init_rows(may_grouping_t *groups, const may_poly_t *a, uint32_t dropped_variable)
{
    *groups = (may_grouping_t){a, NULL, NULL};
    bool *kept = may_allocate(a->layout.variables, sizeof *kept);
    for (uint32_t variable = 0; kept != NULL && variable < a->layout.variables; variable++) {
        kept[variable] = variable != dropped_variable;
    }
    const bool done = kept != NULL && may_grouping_init(groups, a, kept);
    may_free(kept);
    return done;
}

void may_grouping_clear(may_grouping_t *groups)
{
    may_free(groups->entries);
    may_free(groups->projected);
}
