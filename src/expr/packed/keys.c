/* Making, comparing and reading the keys of pairs of spelt terms. */
#include "expr/packed/keys.h"

#include <stdlib.h>

#include "expr/packed/listing.h"

enum {
    FEW_WORDS = 2, /* in which dense keys are taken, however few factors the terms have */
    EXACT_DEGREE_BITS = 52,
    FIELD_NANOSECONDS = 4
};

typedef struct {
    const may_spelt_factor_t *next;
    const may_spelt_factor_t *end;
} factors_t;

static inline factors_t factors_of(const may_spelt_t *spelt, size_t index)
{
    return (factors_t){spelt->factors + spelt->terms[index].begin,
                       spelt->factors + spelt->terms[index + 1].begin};
}

/* ---- Choosing the fields ---- */

typedef struct {
    int64_t lowest_degree;
    int64_t highest_degree;
    int64_t largest; /* magnitude of an exponent */
    size_t longest;
    int64_t lowest[MAY_DENSE_KEY_GENERATORS]; /* these two take in 0 */
    int64_t highest[MAY_DENSE_KEY_GENERATORS];
} extent_t;

/* Sets each term's degree, in which generators without symbols do not count. */
static void measure(extent_t *extent, uint64_t *degrees, const may_coder_t *coder,
                    const may_spelt_t *spelt)
{
    *extent = (extent_t){INT64_MAX, INT64_MIN, 0, 0, {0}, {0}};
    for (size_t t = 0; t < spelt->length; t++) {
        factors_t factors = factors_of(spelt, t);
        extent->longest = MAY_MAX(extent->longest, (size_t)(factors.end - factors.next));
        int64_t degree = 0;
        for (; factors.next < factors.end; factors.next++) {
            const uint32_t v = factors.next->generator;
            const int64_t exponent = factors.next->exponent;
            degree += may_symbols(coder->generators[v]) != 0 ? exponent : 0;
            extent->largest = MAY_MAX(extent->largest, llabs(exponent));
            if (v < MAY_DENSE_KEY_GENERATORS) {
                extent->lowest[v] = MAY_MIN(extent->lowest[v], exponent);
                extent->highest[v] = MAY_MAX(extent->highest[v], exponent);
            }
        }
        degrees[t] = (uint64_t)degree;
        extent->lowest_degree = MAY_MIN(extent->lowest_degree, degree);
        extent->highest_degree = MAY_MAX(extent->highest_degree, degree);
    }
    for (size_t t = 0; t < spelt->length; t++) {
        degrees[t] -= (uint64_t)extent->lowest_degree;
    }
}

static void set_fields(may_coder_t *coder, uint32_t bits, size_t factors)
{
    coder->bits = bits;
    coder->per_word = 64 / bits;
    coder->most_factors = factors;
    coder->most_words = factors / coder->per_word + 1;
}

static void choose_fields(may_coder_t *coder, const extent_t extents[2])
{
    const uint32_t count = coder->generator_count;
    int64_t range = 1;
    for (size_t side = 0; side < 2; side++) {
        range += extents[side].highest_degree - extents[side].lowest_degree;
        coder->in_order &= may_bit_length((uint64_t)extents[side].largest) +
                               may_bit_length(extents[side].longest) <
                           EXACT_DEGREE_BITS;
    }
    coder->exponent_bits = may_bit_length((uint64_t)(extents[0].largest + extents[1].largest));
    const uint32_t factor_bits = 1 + may_bit_length(count) + coder->exponent_bits;
    set_fields(coder, MAY_MAX(factor_bits, may_bit_length((uint64_t)range)),
               extents[0].longest + extents[1].longest);
    for (uint32_t field = 0; field < coder->per_word; field++) {
        coder->padding |= UINT64_C(1) << (coder->bits - 1) << field * coder->bits;
    }
    if (count > may_threshold(MAY_DENSE_KEY_GENERATORS, 3)) {
        return;
    }
    for (uint32_t v = 0; v < count; v++) {
        coder->lowest[v] = extents[0].lowest[v] + extents[1].lowest[v];
        range = MAY_MAX(range, extents[0].highest[v] + extents[1].highest[v] - coder->lowest[v]);
    }
    const uint32_t bits = may_bit_length((uint64_t)range);
    coder->dense = count / (64 / bits) + 1 <= MAY_MAX(coder->most_words, FEW_WORDS);
    if (coder->dense) {
        set_fields(coder, bits, count);
    }
}

static inline void add_to_field(const may_coder_t *coder, uint64_t *key, uint32_t field,
                                uint64_t amount)
{
    const uint32_t word = coder->most_words == 1 ? 0 : field / coder->per_word;
    key[word] += amount << ((word + 1) * coder->per_word - 1 - field) * coder->bits;
}

/* Replaces an operand's degrees by its dense keys. */
static bool make_dense_keys(may_coder_t *coder, size_t side, const extent_t *extent)
{
    const may_spelt_t *spelt = coder->operands[side];
    const size_t words = coder->most_words;
    uint64_t *keys = may_allocate(spelt->length, words * sizeof *keys);
    if (keys == NULL) {
        return false;
    }
    uint64_t origin[MAY_DENSE_KEY_GENERATORS + 1] = {0};
    for (uint32_t v = 0; v < coder->generator_count; v++) {
        add_to_field(coder, origin, v + 1, (uint64_t)-extent->lowest[v]);
    }
    for (size_t t = 0; t < spelt->length; t++) {
        uint64_t *key = keys + t * words;
        may_monomial_copy(key, origin, words);
        add_to_field(coder, key, 0, coder->keys[side][t]);
        for (factors_t own = factors_of(spelt, t); own.next < own.end; own.next++) {
            add_to_field(coder, key, own.next->generator + 1, (uint64_t)own.next->exponent);
        }
    }
    may_free(coder->keys[side]);
    coder->keys[side] = keys;
    return true;
}

bool may_coder_init(may_coder_t *coder, const may_vector_t *generators, const may_spelt_t *a,
                    const may_spelt_t *b)
{
    *coder = (may_coder_t){.generators = generators->items, .operands = {a, b}, .in_order = true};
    for (uint32_t v = 0; v < generators->count; v++) {
        coder->generator_count =
            may_is_number(generators->items[v]) ? coder->generator_count : v + 1;
        coder->in_order &= !may_is(generators->items[v], MAY_NODE_MONOMIAL);
    }
    extent_t extents[2];
    for (size_t side = 0; side < 2; side++) {
        coder->keys[side] = may_allocate(coder->operands[side]->length, sizeof(uint64_t));
        if (coder->keys[side] == NULL) {
            return false;
        }
        measure(&extents[side], coder->keys[side], coder, coder->operands[side]);
    }
    choose_fields(coder, extents);
    return !coder->dense ||
           (make_dense_keys(coder, 0, &extents[0]) && make_dense_keys(coder, 1, &extents[1]));
}

void may_coder_clear(may_coder_t *coder)
{
    may_free(coder->keys[0]);
    may_free(coder->keys[1]);
}

/* ---- Keys ---- */

/* Takes the first generator that either has, with the sum of its exponents. */
static inline may_spelt_factor_t next_factor(factors_t *a, factors_t *b)
{
    static const may_spelt_factor_t none = {UINT32_MAX, 0};
    const may_spelt_factor_t left = *(a->next < a->end ? a->next : &none);
    const may_spelt_factor_t right = *(b->next < b->end ? b->next : &none);
    const int32_t takes[] = {left.generator <= right.generator, right.generator <= left.generator};
    a->next += takes[0];
    b->next += takes[1];
    return (may_spelt_factor_t){MAY_MIN(left.generator, right.generator),
                                left.exponent * takes[0] + right.exponent * takes[1]};
}

static size_t merged_key(uint64_t *out, const may_coder_t *coder, size_t left, size_t right)
{
    const uint32_t bits = coder->bits;
    const uint64_t middle = UINT64_C(1) << (bits - 1);
    factors_t a = factors_of(coder->operands[0], left);
    factors_t b = factors_of(coder->operands[1], right);
    uint64_t word = coder->keys[0][left] + coder->keys[1][right];
    uint32_t room = coder->per_word - 1;
    size_t count = 0;
    while (a.next < a.end || b.next < b.end) {
        const may_spelt_factor_t factor = next_factor(&a, &b);
        if (factor.exponent == 0) {
            continue;
        }
        if (room == 0) {
            out[count++] = word;
            word = 0;
            room = coder->per_word;
        }
        const uint64_t code = (uint64_t)(coder->generator_count - factor.generator)
                                  << coder->exponent_bits |
                              (uint64_t)abs(factor.exponent);
        word = word << bits | (factor.exponent > 0 ? middle + code : middle - code);
        room--;
    }
    out[count] = word << room * bits | (coder->padding & ((UINT64_C(1) << room * bits) - 1));
    return count + 1;
}

may_key_t may_key_of(uint64_t *room, const may_coder_t *coder, size_t left, size_t right)
{
    if (!coder->dense) {
        return (may_key_t){room, merged_key(room, coder, left, right)};
    }
    const size_t words = coder->most_words;
    may_monomial_add(room, coder->keys[0] + left * words, coder->keys[1] + right * words, words);
    return (may_key_t){room, words};
}

static inline uint64_t word_of(const may_coder_t *coder, may_key_t key, size_t index)
{
    return index < key.count ? key.words[index] : coder->padding;
}

int may_key_compare(const may_coder_t *coder, may_key_t a, may_key_t b)
{
    for (size_t i = 0; i < a.count || i < b.count; i++) {
        if (word_of(coder, a, i) != word_of(coder, b, i)) {
            return word_of(coder, a, i) > word_of(coder, b, i) ? 1 : -1;
        }
    }
    return 0;
}

size_t may_key_factors(may_packed_factor_t *out, const may_coder_t *coder, may_key_t key)
{
    const uint32_t bits = coder->bits;
    const uint64_t mask = (UINT64_C(1) << bits) - 1;
    const uint64_t *word = key.words;
    uint32_t shift = (coder->per_word - 1) * bits;
    size_t count = 0;
    for (uint32_t field = 0; field < coder->most_factors; field++) {
        if (shift == 0 && ++word == key.words + key.count) {
            break;
        }
        shift = (shift == 0 ? coder->per_word * bits : shift) - bits;
        const int64_t value = (int64_t)(*word >> shift & mask);
        if (coder->dense) {
            out[count] = (may_packed_factor_t){field, value + coder->lowest[field]};
        } else {
            const int64_t code = value - (INT64_C(1) << (bits - 1));
            const int64_t size = labs(code) & ((INT64_C(1) << coder->exponent_bits) - 1);
            out[count] = (may_packed_factor_t){coder->generator_count -
                                                   (uint32_t)(labs(code) >> coder->exponent_bits),
                                               code > 0 ? size : -size};
        }
        count += out[count].exponent != 0;
    }
    return count;
}

/* ---- Lists ---- */

bool may_pair_list_init(may_pair_list_t *list, const may_coder_t *coder, size_t most)
{
    *list = (may_pair_list_t){.coder = coder,
                              .pairs = may_allocate(most + 1, sizeof *list->pairs),
                              .order = may_allocate(2 * most, sizeof *list->order),
                              .word_capacity = most * MAY_MIN(coder->most_words, FEW_WORDS)};
    list->word_capacity += coder->most_words;
    list->words = may_allocate(list->word_capacity, sizeof *list->words);
    if (list->pairs == NULL || list->order == NULL || list->words == NULL) {
        return false;
    }
    list->pairs[0].begin = 0;
    return true;
}

void may_pair_list_clear(may_pair_list_t *list)
{
    may_free(list->pairs);
    may_free(list->order);
    may_free(list->words);
}

bool may_pair_list_push(may_pair_list_t *list, uint32_t left, uint32_t right)
{
    may_keyed_pair_t *pair = &list->pairs[list->count];
    if (MAY_UNLIKELY(pair->begin + list->coder->most_words > list->word_capacity)) {
        uint64_t *words = may_reallocate(list->words, 2 * list->word_capacity, sizeof *words);
        if (words == NULL) {
            return false;
        }
        list->words = words;
        list->word_capacity *= 2;
    }
    const may_key_t key = may_key_of(list->words + pair->begin, list->coder, left, right);
    pair->terms[0] = left;
    pair->terms[1] = right;
    pair[1].begin = pair->begin + key.count;
    list->longest = MAY_MAX(list->longest, key.count);
    list->order[list->count] = (may_sortable_t){key.words[0], list->count};
    return ++list->count % 256 != 0 ||
           may_spend(key.count * list->coder->per_word * FIELD_NANOSECONDS * 256);
}

static uint64_t word_of_pair(uint64_t item, size_t index, const void *data)
{
    const may_pair_list_t *list = data;
    const may_keyed_pair_t *pair = &list->pairs[item];
    return word_of(list->coder, (may_key_t){list->words + pair->begin, pair[1].begin - pair->begin},
                   index);
}

bool may_pair_list_sort(may_pair_list_t *list)
{
    return may_sort_long(list->order, list->order + list->count, list->count,
                         &(may_long_keys_t){list->longest, word_of_pair, list});
}
