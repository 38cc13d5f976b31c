/* Which exponents occur. All the fields of a word are compared at once, by word arithmetic. */
#include <pthread.h>

#include "poly/linear.h"
#include "poly/sink.h"

enum {
    TILE_WORDS = 32,       /* the exponent words that one pass over the terms takes */
    FIRST_SIGHT_TERMS = 64 /* between checks that all variables have been seen */
};

typedef struct {
    const may_poly_t *a;
    uint32_t first_word;
    uint32_t words;
    uint64_t top_bits; /* the highest bit of each field */
    pthread_mutex_t lock;
    uint64_t lowest[TILE_WORDS];
    uint64_t highest[TILE_WORDS];
} tile_t;

/* Copies into *extreme the fields of the word whose top bits are chosen. */
static inline void take_fields(uint64_t *extreme, uint64_t word, uint64_t chosen, uint32_t bits)
{
    if (chosen != 0) {
        *extreme ^= (*extreme ^ word) & (chosen | (chosen - (chosen >> (bits - 1))));
    }
}

static inline void widen(uint64_t *lowest, uint64_t *highest, const uint64_t *term,
                         const tile_t *tile)
{
    const uint32_t bits = tile->a->layout.bits;
    for (uint32_t word = 0; word < tile->words; word++) {
        const uint64_t value = term[word];
        take_fields(&lowest[word], value, may_fields_below(value, lowest[word], tile->top_bits),
                    bits);
        take_fields(&highest[word], value, may_fields_below(highest[word], value, tile->top_bits),
                    bits);
    }
}

static bool widen_range(size_t begin, size_t end, void *data)
{
    tile_t *tile = data;
    uint64_t lowest[TILE_WORDS];
    uint64_t highest[TILE_WORDS];
    memcpy(lowest, may_poly_term(tile->a, begin) + tile->first_word, tile->words * sizeof *lowest);
    memcpy(highest, lowest, tile->words * sizeof *lowest);
    for (size_t index = begin + 1; index < end; index++) {
        widen(lowest, highest, may_poly_term(tile->a, index) + tile->first_word, tile);
    }
    pthread_mutex_lock(&tile->lock);
    widen(tile->lowest, tile->highest, lowest, tile);
    widen(tile->lowest, tile->highest, highest, tile);
    pthread_mutex_unlock(&tile->lock);
    return true;
}

/* Runs the body over the terms, for the tile of words from first_word. */
static bool run_tile(tile_t *tile, const may_poly_t *a, uint32_t first_word, may_range_body_t *body)
{
    tile->a = a;
    tile->first_word = first_word;
    tile->words = MAY_MIN(a->layout.words - first_word, (uint32_t)TILE_WORDS);
    tile->top_bits = may_top_bits(a->layout);
    for (uint32_t word = 0; word < tile->words; word++) {
        tile->lowest[word] = a->length > 0 ? a->terms[first_word + word] : 0;
        tile->highest[word] = tile->lowest[word];
    }
    pthread_mutex_init(&tile->lock, NULL);
    const bool done = may_parallel_ranges(a->length, may_poly_grain(a), body, tile);
    pthread_mutex_destroy(&tile->lock);
    return done;
}

/* The fields of variables in a tile, counted from its first word, are [first, end). */
static uint32_t end_field(const tile_t *tile)
{
    const may_layout_t layout = tile->a->layout;
    return MAY_MIN(tile->words * layout.per_word,
                   layout.variables + 1 - tile->first_word * layout.per_word);
}

bool may_poly_ranges(uint64_t *lowest, uint64_t *highest, const may_poly_t *a)
{
    tile_t tile;
    for (uint32_t word = 0; word < a->layout.words; word += TILE_WORDS) {
        if (!run_tile(&tile, a, word, widen_range)) {
            return false;
        }
        for (uint32_t field = word == 0; field < end_field(&tile); field++) {
            *lowest++ = may_layout_field(a->layout, tile.lowest, field);
            *highest++ = may_layout_field(a->layout, tile.highest, field);
        }
    }
    return true;
}

static bool all_seen(const tile_t *tile, const uint64_t *seen)
{
    const may_layout_t layout = tile->a->layout;
    for (uint32_t word = 0; word < tile->words; word++) {
        const uint32_t fields = MAY_MIN(layout.per_word, end_field(tile) - word * layout.per_word);
        if ((uint32_t)__builtin_popcountll(may_fields_below(0, seen[word], tile->top_bits)) <
            fields) {
            return false;
        }
    }
    return true;
}

/* Unites exponent words in `highest`, and stops once no field there is zero. */
static bool unite_range(size_t begin, size_t end, void *data)
{
    tile_t *tile = data;
    const size_t stride = tile->a->layout.words + 1;
    uint64_t seen[TILE_WORDS];
    pthread_mutex_lock(&tile->lock);
    memcpy(seen, tile->highest, tile->words * sizeof *seen);
    pthread_mutex_unlock(&tile->lock);
    for (size_t step = FIRST_SIGHT_TERMS; begin < end && !all_seen(tile, seen); step *= 2) {
        const size_t count = MAY_MIN(step, end - begin);
        const uint64_t *terms = may_poly_term(tile->a, begin) + tile->first_word;
        for (uint32_t word = 0; word < tile->words; word++) {
            uint64_t united = seen[word];
            for (size_t index = 0; index < count; index++) {
                united |= terms[index * stride + word];
            }
            seen[word] = united;
        }
        begin += count;
    }
    pthread_mutex_lock(&tile->lock);
    for (uint32_t word = 0; word < tile->words; word++) {
        tile->highest[word] |= seen[word];
    }
    pthread_mutex_unlock(&tile->lock);
    return true;
}

bool may_poly_used(bool *used, const may_poly_t *a)
{
    tile_t tile;
    for (uint32_t word = 0; word < a->layout.words; word += TILE_WORDS) {
        if (!run_tile(&tile, a, word, unite_range)) {
            return false;
        }
        for (uint32_t field = word == 0; field < end_field(&tile); field++) {
            *used++ = may_layout_field(a->layout, tile.highest, field) != 0;
        }
    }
    return true;
}

bool may_poly_range(uint64_t *lowest, uint64_t *highest, const may_poly_t *a, uint32_t variable)
{
    const may_field_t field = may_field_at(a->layout, variable + 1);
    tile_t tile;
    const bool done = run_tile(&tile, a, field.word, widen_range);
    *lowest = tile.lowest[0] >> field.shift & field.mask;
    *highest = tile.highest[0] >> field.shift & field.mask;
    return done;
}
