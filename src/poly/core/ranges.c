/* Which exponents occur. All the fields of a word are compared at once, by word arithmetic. */
#include <pthread.h>

#include "poly/core/linear.h"
#include "poly/core/sink.h"

enum {
    TILE_WORDS = 32, /* the exponent words that one pass over the terms takes */
    SAMPLES = 64,
    SAMPLED_LENGTH = 8192,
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

static inline void widen(uint64_t *lowest, uint64_t *highest, uint64_t word, uint64_t top_bits,
                         uint32_t bits)
{
    take_fields(lowest, word, may_fields_below(word, *lowest, top_bits), bits);
    take_fields(highest, word, may_fields_below(*highest, word, top_bits), bits);
}

static bool widen_range(size_t begin, size_t end, void *data)
{
    tile_t *tile = data;
    const size_t stride = tile->a->layout.words + 1;
    const uint32_t bits = tile->a->layout.bits;
    const uint64_t top_bits = tile->top_bits;
    /* The degree falls all the time, and is left out so that the extremes seldom change. */
    uint64_t kept = tile->first_word == 0 ? UINT64_MAX >> 1 >> (bits - 1) : UINT64_MAX;
    const uint32_t words = tile->words;
    uint64_t extremes[TILE_WORDS][2];
    for (uint32_t word = 0; word < words; word++, kept = UINT64_MAX) {
        const uint64_t *column = tile->a->terms + tile->first_word + word;
        uint64_t lowest = column[begin * stride] & kept;
        uint64_t highest = lowest;
        for (size_t index = begin + 1; index < end; index++) {
            widen(&lowest, &highest, column[index * stride] & kept, top_bits, bits);
        }
        extremes[word][0] = lowest;
        extremes[word][1] = highest;
    }
    pthread_mutex_lock(&tile->lock);
    for (uint32_t word = 0; word < words; word++) {
        widen(&tile->lowest[word], &tile->highest[word], extremes[word][0], top_bits, bits);
        widen(&tile->lowest[word], &tile->highest[word], extremes[word][1], top_bits, bits);
    }
    pthread_mutex_unlock(&tile->lock);
    return true;
}

/* A tile of as many of the words [first_word, end_word) as it holds, which has seen one term. */
static void open_tile(tile_t *tile, const may_poly_t *a, uint32_t first_word, uint32_t end_word)
{
    tile->a = a;
    tile->first_word = first_word;
    tile->words = MAY_MIN(end_word - first_word, (uint32_t)TILE_WORDS);
    tile->top_bits = may_top_bits(a->layout);
    for (uint32_t word = 0; word < tile->words; word++) {
        tile->lowest[word] = a->length > 0 ? a->terms[first_word + word] : 0;
        tile->highest[word] = tile->lowest[word];
    }
}

static bool run_tile(tile_t *tile, may_range_body_t *body)
{
    pthread_mutex_init(&tile->lock, NULL);
    const bool done = may_parallel_ranges(tile->a->length, may_poly_grain(tile->a), body, tile);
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
    if (a->layout.variables == 1) {
        return may_poly_range(lowest, highest, a, 0);
    }
    tile_t tile;
    for (uint32_t word = 0; word < a->layout.words; word += TILE_WORDS) {
        open_tile(&tile, a, word, a->layout.words);
        if (!run_tile(&tile, widen_range)) {
            return false;
        }
        may_field_t place = may_field_at(a->layout, word == 0);
        for (uint32_t field = word == 0, end = end_field(&tile); field < end; field++) {
            *lowest++ = may_field_get(place, tile.lowest);
            *highest++ = may_field_get(place, tile.highest);
            place = may_field_after(a->layout, place);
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

/* Terms from all over a long polynomial mostly show every variable. */
static bool samples_show_all(tile_t *tile)
{
    const size_t length = tile->a->length;
    for (size_t index = 0; length > may_threshold(SAMPLED_LENGTH, 8) && index < length;
         index += length / SAMPLES + 1) {
        for (uint32_t word = 0; word < tile->words; word++) {
            tile->highest[word] |= may_poly_term(tile->a, index)[tile->first_word + word];
        }
    }
    return all_seen(tile, tile->highest);
}

bool may_poly_used(bool *used, const may_poly_t *a)
{
    tile_t tile;
    for (uint32_t word = 0; word < a->layout.words; word += TILE_WORDS) {
        open_tile(&tile, a, word, a->layout.words);
        if (!samples_show_all(&tile) && !run_tile(&tile, unite_range)) {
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
    if (a->layout.variables == 1 && a->length > 0) {
        *lowest = may_field_get(field, may_poly_term(a, a->length - 1));
        *highest = may_poly_degree(a);
        return true;
    }
    tile_t tile;
    open_tile(&tile, a, field.word, field.word + 1);
    const bool done = run_tile(&tile, widen_range);
    *lowest = tile.lowest[0] >> field.shift & field.mask;
    *highest = tile.highest[0] >> field.shift & field.mask;
    return done;
}
