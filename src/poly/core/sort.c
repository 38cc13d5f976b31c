/* Radix sort from the most significant bit in which the keys differ, ending in insertion sort. */
#include "poly/core/sort.h"

enum {
    INSERTION_COUNT = 20,
    MOST_DIGIT_BITS = 11,
    POLLED_COUNT = 256, /* fewer entries are counted by the level above */
    ENTRY_NANOSECONDS = 20,
    STRETCH = 1 << 18 /* of a pass, between polls */
};

static void insertion_sort(may_sortable_t *target, const may_sortable_t *source, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        const may_sortable_t entry = source[index];
        size_t place = index;
        for (; place > 0 && target[place - 1].key < entry.key; place--) {
            target[place] = target[place - 1];
        }
        target[place] = entry;
    }
}

/* Moves each entry to within INSERTION_COUNT of its place. A level takes five bits or more off the
 * spread of the keys, which bounds the depth. */
static bool distribute(may_sortable_t *entries, may_sortable_t *spare, size_t count,
                       bool into_spare)
{
    if (count >= POLLED_COUNT && !may_spend(count * ENTRY_NANOSECONDS)) {
        return false;
    }
    uint64_t lowest = UINT64_MAX;
    uint64_t highest = 0;
    for (size_t index = 0; index < count; index++) {
        lowest = MAY_MIN(lowest, entries[index].key);
        highest = MAY_MAX(highest, entries[index].key);
    }
    const uint32_t spread_bits = may_bit_length(highest - lowest);
    const uint32_t digit_bits = MAY_MIN(may_bit_length(count) + 1, (uint32_t)MOST_DIGIT_BITS);
    const uint32_t shift = spread_bits - MAY_MIN(spread_bits, digit_bits);
    const size_t buckets = ((highest - lowest) >> shift) + 1;
    size_t next[1 << MOST_DIGIT_BITS];
    memset(next, 0, buckets * sizeof *next);
    for (size_t index = 0; index < count; index++) {
        next[(highest - entries[index].key) >> shift]++;
    }
    size_t fullest = 0;
    for (size_t bucket = 0, start = 0; bucket < buckets; bucket++) {
        const size_t size = next[bucket];
        fullest = MAY_MAX(fullest, size);
        next[bucket] = start;
        start += size;
    }
    for (size_t index = 0; index < count;) {
        if (count > STRETCH && !may_poll()) {
            return false;
        }
        for (const size_t end = MAY_MIN(count, index + STRETCH); index < end; index++) {
            spare[next[(highest - entries[index].key) >> shift]++] = entries[index];
        }
    }
    for (size_t bucket = 0, start = 0; shift > 0 && fullest > INSERTION_COUNT && bucket < buckets;
         start = next[bucket++]) {
        if (next[bucket] - start > INSERTION_COUNT &&
            !distribute(spare + start, entries + start, next[bucket] - start, false)) {
            return false;
        }
    }
    if (count > STRETCH && !may_poll()) {
        return false;
    }
    if (!into_spare) {
        memcpy(entries, spare, count * sizeof *entries);
    }
    return true;
}

bool may_sort_entries(may_sortable_t *entries, may_sortable_t *spare, size_t count)
{
    if (count > INSERTION_COUNT && !distribute(entries, spare, count, true)) {
        return false;
    }
    insertion_sort(entries, count > INSERTION_COUNT ? spare : entries, count);
    return true;
}

/* Sorts entries that agree before the word. Only a run of at most half of them recurses. */
static bool sort_from(may_sortable_t *entries, may_sortable_t *spare, size_t count,
                      const may_long_keys_t *keys, size_t word)
{
    for (; count > 1 && word < keys->words; word++) {
        uint64_t differences = word == 0;
        for (size_t index = 0; word > 0 && index < count; index++) {
            entries[index].key = keys->word(entries[index].item, word, keys->data);
            differences |= entries[index].key ^ entries[0].key;
        }
        if (differences == 0) {
            continue;
        }
        if (!may_sort_entries(entries, spare, count)) {
            return false;
        }
        size_t long_begin = 0;
        size_t long_count = 0;
        for (size_t begin = 0, end = 0; word + 1 < keys->words && begin < count; begin = end) {
            while (end < count && entries[end].key == entries[begin].key) {
                end++;
            }
            if (end - begin > count / 2) {
                long_begin = begin;
                long_count = end - begin;
            } else if (end - begin > 1 &&
                       !sort_from(entries + begin, spare, end - begin, keys, word + 1)) {
                return false;
            }
        }
        entries += long_begin;
        count = long_count;
    }
    return true;
}

bool may_sort_long(may_sortable_t *entries, may_sortable_t *spare, size_t count,
                   const may_long_keys_t *keys)
{
    return sort_from(entries, spare, count, keys, 0);
}
