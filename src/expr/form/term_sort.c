/* Sorting many terms. Comparing two monomials follows pointers to two nodes and their bases, so
 * each is read once, for a key that agrees with the term order as far as it goes. A radix sort
 * orders the keys, and only terms with equal keys are compared. */
#include "expr/form/product.h"
#include "expr/number/number.h"
#include "poly/core/sort.h"

enum {
    RADIX_TERMS = 512,
    KEY_WORDS = 3,
    SAMPLES = 8,
    GRAIN = 8192
};

typedef struct {
    uint64_t key[KEY_WORDS];
    may_t pair[2];
} record_t;

typedef struct {
    may_t *pairs;
    record_t *records;
    may_sortable_t *entries;
} job_t;

/* Higher keys come first: the degree, and then, if the monomial starts with a positive power of a
 * symbol or of a multiple of one, that symbol's collation key, inverted. Such a monomial precedes
 * all others. */
static void find_key(uint64_t key[KEY_WORDS], may_t monomial)
{
    const double degree = may_term_degree(monomial);
    memcpy(&key[0], &degree, sizeof degree);
    key[0] = degree < 0 ? ~key[0] : key[0] | UINT64_C(1) << 63;
    may_t spare[2];
    const may_t *first = may_factors_of(monomial, spare).items;
    const may_t base = may_monomial_of(first[0]);
    const bool leads = may_is(base, MAY_NODE_SYMBOL) &&
                       (!may_is_real_number(first[1]) || may_number_sign(first[1]) > 0);
    for (size_t i = 1; i < KEY_WORDS; i++) {
        key[i] = !leads ? 0 : i <= may_words(base)[0] ? ~may_words(base)[i] : UINT64_MAX;
    }
}

static bool make_records(size_t begin, size_t end, void *data)
{
    const job_t *job = data;
    for (size_t i = begin; i < end; i++) {
        record_t *record = &job->records[i];
        find_key(record->key, job->pairs[2 * i]);
        memcpy(record->pair, job->pairs + 2 * i, sizeof record->pair);
        job->entries[i] = (may_sortable_t){record->key[0], i};
    }
    return true;
}

static uint64_t key_word(uint64_t item, size_t word, const void *records)
{
    return ((const record_t *)records)[item].key[word];
}

/* Writes the pairs back, and marks with key 1 each entry that ties with the one before it. */
static bool place_pairs(size_t begin, size_t end, void *data)
{
    const job_t *job = data;
    for (size_t i = begin; i < end; i++) {
        const record_t *record = &job->records[job->entries[i].item];
        memcpy(job->pairs + 2 * i, record->pair, sizeof record->pair);
        job->entries[i].key =
            i > 0 && memcmp(record->key, job->records[job->entries[i - 1].item].key,
                            sizeof record->key) == 0;
    }
    return true;
}

static bool sort_by_keys(job_t *job, size_t count)
{
    const size_t grain = may_threshold(GRAIN, 4);
    if (!may_parallel_ranges(count, grain, make_records, job)) {
        return false;
    }
    /* The records hold the pairs now, so their array is free to be the scratch. */
    bool going = may_sort_long(job->entries, (may_sortable_t *)job->pairs, count,
                               &(may_long_keys_t){KEY_WORDS, key_word, job->records}) &&
                 may_parallel_ranges(count, grain, place_pairs, job);
    for (size_t begin = 0, end = 0; going && begin < count; begin = end) {
        for (end = begin + 1; end < count && job->entries[end].key != 0;) {
            end++;
        }
        going = may_sort_pairs(job->pairs + 2 * begin, end - begin, may_term_order);
    }
    return going;
}

/* Terms that already rise or fall take a merge sort only one pass. */
static bool looks_scrambled(const may_t *pairs, size_t count)
{
    const size_t stride = 2 * ((count - 1) / SAMPLES);
    size_t rises = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        rises += may_term_order(pairs[i * stride], pairs[(i + 1) * stride]) <= 0;
    }
    return rises > 0 && rises < SAMPLES;
}

bool may_sort_terms(may_t *pairs, size_t count)
{
    if (count < may_threshold(RADIX_TERMS, SAMPLES + 1) || !looks_scrambled(pairs, count)) {
        return may_sort_pairs(pairs, count, may_term_order);
    }
    job_t job = {pairs, may_allocate(count, sizeof *job.records),
                 may_allocate(count, sizeof *job.entries)};
    const bool sorted = job.records != NULL && job.entries != NULL && sort_by_keys(&job, count);
    may_free(job.records);
    may_free(job.entries);
    return sorted;
}
