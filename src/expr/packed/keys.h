/* Keys for the products of pairs of spelt terms: words that compare as the monomials do.
 *
 * A key is a sequence of equal fields, the first of which is the degree. In few generators each has
 * a field for its exponent, and the key of a product is the sum of its terms' keys. In many, each
 * factor has a field, which holds its generator and then its exponent, above or below a middle
 * value as that is positive or negative. The middle value itself stands for "no more factors". */
#ifndef MAY_EXPR_PACKED_KEYS_H
#define MAY_EXPR_PACKED_KEYS_H

#include "expr/packed/spelt.h"
#include "poly/core/sort.h"

enum {
    MAY_DENSE_KEY_GENERATORS = 63
};

typedef struct {
    const may_t *generators;
    uint32_t generator_count;
    const may_spelt_t *operands[2];
    uint64_t *keys[2]; /* each term's key if they are dense, and otherwise its degree */
    bool dense;
    bool in_order; /* the order of the keys is that of a listed sum */
    uint32_t bits; /* of a field */
    uint32_t per_word;
    uint32_t exponent_bits;
    size_t most_words;
    size_t most_factors;
    uint64_t padding;                         /* the word that follows the last of a key */
    int64_t lowest[MAY_DENSE_KEY_GENERATORS]; /* the exponent for which a dense field is 0 */
} may_coder_t;

/* It is cleared afterwards, even after failure. Neither operand is empty. */
bool may_coder_init(may_coder_t *coder, const may_vector_t *generators, const may_spelt_t *a,
                    const may_spelt_t *b);
void may_coder_clear(may_coder_t *coder);

typedef struct {
    const uint64_t *words;
    size_t count;
} may_key_t;

/* The key of the product of two terms, in room for the most words. */
may_key_t may_key_of(uint64_t *room, const may_coder_t *coder, size_t left, size_t right);
int may_key_compare(const may_coder_t *coder, may_key_t a, may_key_t b);

/* Returns how many there are. It needs room for one more than the most. */
size_t may_key_factors(may_packed_factor_t *out, const may_coder_t *coder, may_key_t key);

/* ---- Pairs, sorted by falling key ---- */

typedef struct {
    uint32_t terms[2];
    size_t begin; /* of its key */
} may_keyed_pair_t;

typedef struct {
    const may_coder_t *coder;
    size_t count;
    may_keyed_pair_t *pairs; /* one more ends the key of the last */
    may_sortable_t *order;
    uint64_t *words;
    size_t word_capacity;
    size_t longest;
} may_pair_list_t;

/* With room for so many pairs. It is cleared afterwards, even after failure. */
bool may_pair_list_init(may_pair_list_t *list, const may_coder_t *coder, size_t most);
void may_pair_list_clear(may_pair_list_t *list);
bool may_pair_list_push(may_pair_list_t *list, uint32_t left, uint32_t right);
bool may_pair_list_sort(may_pair_list_t *list);

/* By their places in the sorted list. */
static inline const may_keyed_pair_t *may_pair_at(const may_pair_list_t *list, size_t place)
{
    return &list->pairs[list->order[place].item];
}

static inline may_key_t may_key_at(const may_pair_list_t *list, size_t place)
{
    const may_keyed_pair_t *pair = may_pair_at(list, place);
    return (may_key_t){list->words + pair->begin, pair[1].begin - pair->begin};
}

#endif
