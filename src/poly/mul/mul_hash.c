/* Products by hashing, for widely spread exponents and for coefficients of any size.
 *
 * A piece is a band narrow enough for the cache. Its pairs are chained by monomial in an
 * open-addressed table, the distinct monomials are sorted, and each chain is summed. So the work
 * for a pair does not grow with the operands, and one accumulator serves all coefficients. After a
 * piece in which few pairs have met, the pairs of the next are sorted as they are. */
#include <math.h>

#include "kernel/ntt/cost.h"
#include "poly/core/sort.h"
#include "poly/mul/box.h"
#include "poly/mul/mul.h"

enum {
    PIECE_PAIRS = 8192,
    PIECE_WORDS = 65536,
    POLL_STEPS = 1024,
    SORTED_WORDS = 3, /* of the tied ones; any more are mostly zero, and take no pass of the sort */
    PAIRS_PER_ROW = 16 /* in a piece, to pay for finding the stretches */
};

typedef struct {
    uint32_t row;
    uint32_t column;
    uint32_t next; /* links count from 1 */
} link_t;

/* Keys add up as monomials multiply. A monomial of one word is its own key. A longer one has its
 * number in the box, if that fits in a word, and otherwise a hash. */
typedef struct {
    uint64_t *a;
    uint64_t *b;
    bool exact;     /* they compare as the monomials do */
    bool overflows; /* all coefficients are small, but not all those of the product */
} keys_t;

/* The start of the scratch. */
typedef struct {
    size_t bytes;
    bool seldom_meet;
} header_t;

_Static_assert(sizeof(header_t) <= sizeof(may_sortable_t), "it stands in for entry 0");

typedef struct {
    const may_band_t *band;
    may_sortable_t *entries; /* from index 1: a key and the head of its chain */
    size_t count;
    link_t *links;
    uint32_t *slots; /* index entries */
    uint32_t slot_bits;
} table_t;

static inline uint64_t link_word(const table_t *table, link_t link, size_t word)
{
    return may_poly_term(table->band->a, link.row)[word] +
           may_poly_term(table->band->b, link.column)[word];
}

static uint64_t chain_word(uint64_t head, size_t word, const void *data)
{
    const table_t *table = data;
    return link_word(table, table->links[head], word);
}

static inline bool same_monomial(const table_t *table, link_t first, link_t second, size_t words)
{
    uint64_t difference = 0;
    for (size_t word = 0; word < words; word++) {
        difference |= link_word(table, first, word) ^ link_word(table, second, word);
    }
    return difference == 0;
}

MAY_SPECIALISED bool chain_pairs(table_t *table, const may_stretches_t *rows, const keys_t *keys,
                                 size_t words, bool exact)
{
    const table_t own = *table;
    const size_t stride = words == 1 ? 2 : 1;
    const uint64_t *a_keys = words == 1 ? own.band->a->terms : keys->a;
    const uint64_t *b_keys = words == 1 ? own.band->b->terms : keys->b;
    const size_t last_slot = ((size_t)1 << own.slot_bits) - 1;
    uint32_t count = 0;
    uint32_t links = 0;
    for (size_t index = 0; index < rows->count; index++) {
        if (MAY_UNLIKELY(index % POLL_STEPS == POLL_STEPS - 1) && !may_poll()) {
            return false;
        }
        const may_stretch_t stretch = rows->at[index];
        const uint64_t left = a_keys[stretch.row * stride];
        for (size_t column = stretch.begin; column < stretch.end; column++) {
            const uint64_t key = left + b_keys[column * stride];
            link_t link = {(uint32_t)stretch.row, (uint32_t)column, 0};
            size_t slot = may_hash_mix(0, key) * 0x9e3779b97f4a7c15U >> (64 - own.slot_bits);
            uint32_t found = own.slots[slot];
            while (found != 0 &&
                   (own.entries[found].key != key ||
                    (!exact &&
                     !same_monomial(&own, link, own.links[own.entries[found].item], words)))) {
                slot = (slot + 1) & last_slot;
                found = own.slots[slot];
            }
            if (found == 0) {
                found = own.slots[slot] = ++count;
                own.entries[found].key = key;
            } else {
                link.next = (uint32_t)own.entries[found].item;
            }
            own.links[++links] = link;
            own.entries[found].item = links;
        }
    }
    table->count = count;
    return true;
}

MAY_SPECIALISED bool sum_chains(may_poly_t *piece, const table_t *table, size_t begin, size_t end,
                                size_t words)
{
    const may_poly_t a = *table->band->a;
    const may_poly_t b = *table->band->b;
    const may_band_t band = {&a, &b, NULL, NULL, table->band->doubled};
    may_dot_t sum = {0};
    bool done = true;
    for (size_t index = begin + 1; done && index <= end; index++) {
        link_t link = table->links[table->entries[index].item];
        may_monomial_add(may_poly_next(piece), a.terms + link.row * (words + 1),
                         b.terms + link.column * (words + 1), words);
        if (link.next == 0) {
            done = may_emit_product(piece, may_band_left(&band, link.row, link.column),
                                    may_poly_coeff(&b, link.column));
            continue;
        }
        for (;; link = table->links[link.next]) {
            may_dot_add(&sum, may_band_left(&band, link.row, link.column),
                        may_poly_coeff(&b, link.column));
            if (link.next == 0) {
                break;
            }
        }
        done = may_dot_emit(piece, &sum);
    }
    may_dot_clear(&sum);
    return done;
}

/* Each batch has about as many pairs as a piece of the usual size. */
static size_t batch_of(size_t entries, size_t pairs)
{
    return entries * PIECE_PAIRS / (pairs + 1) + 1;
}

MAY_SPECIALISED bool hash_rows(may_poly_t *piece, table_t *table, const may_stretches_t *rows,
                               const keys_t *keys, size_t words, bool exact)
{
    memset(table->slots, 0, sizeof *table->slots << table->slot_bits);
    if (!chain_pairs(table, rows, keys, words, exact)) {
        return false;
    }
    for (size_t index = 1; !exact && index <= table->count; index++) {
        table->entries[index].key = chain_word(table->entries[index].item, 0, table);
    }
    bool done = may_sort_long(table->entries + 1, (may_sortable_t *)table->slots, table->count,
                              &(may_long_keys_t){exact ? 1 : words, chain_word, table}) &&
                may_poly_reserve(piece, table->count, 0);
    const size_t batch = batch_of(table->count, rows->pairs);
    for (size_t begin = 0; done && begin < table->count; begin += batch) {
        done = (begin == 0 || may_poll()) &&
               sum_chains(piece, table, begin, MAY_MIN(begin + batch, table->count), words);
    }
    return done;
}

/* ---- Without the table: an entry's item is its row << 32 | its column ---- */

MAY_SPECIALISED bool sum_runs(may_poly_t *piece, table_t *table, size_t pairs, bool overflows,
                              size_t words)
{
    const may_poly_t a = *table->band->a;
    const may_poly_t b = *table->band->b;
    const may_band_t band = {&a, &b, NULL, NULL, table->band->doubled};
    const may_sortable_t *const end = table->entries + 1 + pairs;
    may_dot_t sum = {0};
    size_t count = 0;
    bool done = true;
    for (const may_sortable_t *entry = table->entries + 1; done && entry < end; entry++) {
        const size_t row = entry->item >> 32;
        const size_t column = entry->item & UINT32_MAX;
        may_monomial_add(may_poly_next(piece), a.terms + row * (words + 1),
                         b.terms + column * (words + 1), words);
        const may_coeff_t left = may_band_left(&band, row, column);
        const may_coeff_t right = {b.terms[column * (words + 1) + words], b.limbs};
        if (entry + 1 < end && entry[1].key == entry->key) {
            may_dot_add(&sum, left, right);
            for (; entry + 1 < end && entry[1].key == entry->key; entry++) {
                may_dot_add(&sum,
                            may_band_left(&band, entry[1].item >> 32, entry[1].item & UINT32_MAX),
                            may_poly_coeff(&b, entry[1].item & UINT32_MAX));
            }
            done = may_dot_emit(piece, &sum);
        } else if (overflows && (left.word & 1) != 0) {
            done = may_poly_reserve(piece, 0, 2);
            if (done) {
                may_emit_i128(piece,
                              (may_i128)((int64_t)left.word >> 1) * ((int64_t)right.word >> 1));
            }
        } else {
            done = may_emit_product(piece, left, right);
        }
        done = done && (++count % PIECE_PAIRS != 0 || may_poll());
    }
    table->count = count;
    may_dot_clear(&sum);
    return done;
}

MAY_SPECIALISED bool sort_rows(may_poly_t *piece, table_t *table, const may_stretches_t *rows,
                               const keys_t *keys, size_t words)
{
    const size_t stride = words == 1 ? 2 : 1;
    const uint64_t *a_keys = words == 1 ? table->band->a->terms : keys->a;
    const uint64_t *b_keys = words == 1 ? table->band->b->terms : keys->b;
    may_sortable_t *entry = table->entries + 1;
    for (size_t index = 0; index < rows->count; index++) {
        const may_stretch_t stretch = rows->at[index];
        const uint64_t left = a_keys[stretch.row * stride];
        for (size_t column = stretch.begin; column < stretch.end; column++) {
            *entry++ = (may_sortable_t){left + b_keys[column * stride], stretch.row << 32 | column};
        }
    }
    return may_sort_entries(table->entries + 1, (may_sortable_t *)table->slots, rows->pairs) &&
           may_poly_reserve(piece, rows->pairs, 0) &&
           sum_runs(piece, table, rows->pairs, keys->overflows, words);
}

/* ---- Pieces ---- */

static bool multiply_rows(may_poly_t *piece, table_t *table, const may_stretches_t *rows,
                          const keys_t *keys, bool seldom_meet)
{
    const size_t words = piece->layout.words;
    if (!keys->exact) {
        return hash_rows(piece, table, rows, keys, words, false);
    }
    if (!seldom_meet) {
        return words == 1 ? hash_rows(piece, table, rows, keys, 1, true)
                          : hash_rows(piece, table, rows, keys, words, true);
    }
    return words == 1   ? sort_rows(piece, table, rows, keys, 1)
           : words == 2 ? sort_rows(piece, table, rows, keys, 2)
                        : sort_rows(piece, table, rows, keys, words);
}

/* Lays the table out in scratch, after its header. The slots, of which there are at
 * least four for each pair, later serve as the sort's spare entries. */
static bool prepare_table(table_t *table, void **scratch, size_t pairs)
{
    if (pairs >= UINT32_MAX) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "the product is too large");
    }
    table->slot_bits = may_bit_length(pairs) + 2;
    const size_t slot_bytes = sizeof *table->slots << table->slot_bits;
    const size_t most = (size_t)1 << may_bit_length(pairs);
    const size_t bytes = slot_bytes + (most + 1) * (sizeof(may_sortable_t) + sizeof(link_t));
    const header_t header = *scratch != NULL ? *(header_t *)*scratch : (header_t){0, false};
    if (*scratch == NULL || header.bytes < bytes) {
        may_free(*scratch);
        if ((*scratch = may_allocate(bytes, 1)) == NULL) {
            return false;
        }
        *(header_t *)*scratch = (header_t){bytes, header.seldom_meet};
    }
    table->entries = *scratch;
    table->slots = (uint32_t *)(table->entries + pairs + 1);
    table->links = (link_t *)((char *)table->slots + slot_bytes);
    return true;
}

static bool make_piece(may_poly_t *piece, const may_band_t *band, void **scratch, void *data)
{
    table_t table = {.band = band};
    may_stretches_t rows;
    const bool done =
        may_stretches_init(&rows, band) && prepare_table(&table, scratch, rows.pairs) &&
        multiply_rows(piece, &table, &rows, data, ((header_t *)*scratch)->seldom_meet);
    if (done) {
        ((header_t *)*scratch)->seldom_meet = 3 * table.count >= 2 * rows.pairs;
    }
    may_stretches_clear(&rows);
    return done;
}

typedef struct {
    const may_poly_t *poly;
    uint64_t *keys;
    const may_box_t *box;
    size_t operand;
} key_job_t;

static bool number_terms(size_t begin, size_t end, void *data)
{
    const key_job_t *job = data;
    for (size_t index = begin; index < end; index++) {
        job->keys[index] = may_box_key(job->box, job->operand, may_poly_term(job->poly, index));
    }
    return true;
}

/* A key is a linear form modulo 2^64, in which a word's high bits would hardly count. So each word
 * is parted at a field, and its upper part is moved down. */
static bool make_keys(size_t begin, size_t end, void *data)
{
    const key_job_t *job = data;
    const may_layout_t layout = job->poly->layout;
    const uint32_t parting = 64 - (layout.per_word + 1) / 2 * layout.bits;
    const uint32_t unused = 64 - layout.per_word * layout.bits;
    memset(job->keys + begin, 0, (end - begin) * sizeof *job->keys);
    for (size_t word = 0; word < layout.words; word++) {
        const uint64_t upper_weight = may_hash_mix(1, may_hash_mix(1, word)) | 1;
        const uint64_t whole_weight = may_hash_mix(2, upper_weight) | 1;
        for (size_t index = begin; index < end; index++) {
            const uint64_t fields = may_poly_term(job->poly, index)[word];
            job->keys[index] +=
                (fields >> parting) * upper_weight + (fields >> unused) * whole_weight;
        }
    }
    return true;
}

/* The box is NULL for hashes. */
static uint64_t *new_keys(const may_poly_t *poly, const may_box_t *box, size_t operand)
{
    key_job_t job = {poly, may_allocate(poly->length, sizeof *job.keys), box, operand};
    if (job.keys != NULL && !may_parallel_ranges(poly->length, may_poly_grain(poly),
                                                 box != NULL ? number_terms : make_keys, &job)) {
        may_free(job.keys);
        return NULL;
    }
    return job.keys;
}

static double cost_of_pair(const may_mul_job_t *product)
{
    const double words = product->band.a->layout.words;
    return may_price(MAY_COST_HASH_PAIR) + (words > 1 ? words : 0) * may_price(MAY_COST_HASH_WORD) +
           product->pair_cost;
}

double may_band_hash_cost(const may_mul_job_t *product)
{
    if (product->band.b->length > UINT32_MAX) {
        return INFINITY;
    }
    const double term = may_price(MAY_COST_HASH_TERM) +
                        fmin(product->tied_words, SORTED_WORDS) * may_price(MAY_COST_HASH_LEVEL) +
                        product->tied_words * may_price(MAY_COST_HASH_TIE);
    return may_price(MAY_COST_HASH_JOB) + product->pairs * cost_of_pair(product) +
           product->terms * term;
}

bool may_band_by_hash(may_poly_t *out, const may_mul_job_t *product)
{
    const may_band_t *band = &product->band;
    const size_t pairs = MAY_MIN(PIECE_WORDS / may_term_words(product), PIECE_PAIRS);
    const may_product_shape_t *shape = product->shape;
    may_box_t own;
    const may_box_t *box =
        out->layout.words > 1 && may_box_plan(&own, shape, out->layout, 1, 1, 1) ? &own : NULL;
    keys_t keys = {NULL, NULL, out->layout.words == 1 || box != NULL,
                   shape->a.long_count + shape->b.long_count == 0 && shape->product_bits > 62};
    const may_band_job_t job = {make_piece,
                                &keys,
                                MAY_MAX(pairs, PAIRS_PER_ROW * band->a->length),
                                1,
                                cost_of_pair(product),
                                0};
    const bool done = (out->layout.words == 1 || ((keys.a = new_keys(band->a, box, 0)) != NULL &&
                                                  (keys.b = new_keys(band->b, box, 1)) != NULL)) &&
                      may_band_sink(out, band, &job);
    may_free(keys.a);
    may_free(keys.b);
    return done;
}
