/* Growing vectors, and maps by linear probing. */
#include "node/container.h"

#include <string.h>

enum {
    POLLED_ENTRIES = 1024,
    PAGE_ENTRIES = 1 << 17
};

bool may_vector_grow(may_vector_t *vector, size_t extra)
{
    const size_t capacity = MAY_MAX(2 * vector->capacity, vector->count + extra);
    const bool local = vector->items == vector->local;
    may_t *items = may_reallocate(local ? NULL : vector->items, capacity, sizeof *items);
    if (items == NULL) {
        return false;
    }
    if (local) {
        memcpy(items, vector->local, vector->count * sizeof *items);
    }
    vector->items = items;
    vector->capacity = capacity;
    return true;
}

bool may_vector_append(may_vector_t *vector, size_t count, const may_t *items)
{
    if (!may_vector_reserve(vector, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        vector->items[vector->count + i] = items[i];
    }
    vector->count += count;
    return true;
}

/* Once in so many steps. The map of pins is used in a section, and works after a cancellation. */
static bool poll_at(size_t step, size_t period)
{
    return MAY_LIKELY(step % period != period - 1) ||
           (may_current != NULL && atomic_load(&may_current->in_section)) || may_poll();
}

void may_map_init(may_map_t *map)
{
    memset(map->local, 0, sizeof map->local);
    map->entries = map->local;
    map->count = 0;
    map->capacity = MAY_COUNT(map->local);
}

void may_map_clear(may_map_t *map)
{
    if (map->entries != map->local) {
        may_free(map->entries);
    }
}

static size_t home(may_t key, size_t capacity)
{
    return (size_t)((uintptr_t)key * 0x9e3779b97f4a7c15U >> 32) & (capacity - 1);
}

static may_entry_t *probe(may_entry_t *entries, size_t capacity, may_t key)
{
    size_t slot = home(key, capacity);
    while (entries[slot].key != key && entries[slot].key != NULL) {
        slot = (slot + 1) & (capacity - 1);
    }
    return &entries[slot];
}

may_entry_t *may_map_find(const may_map_t *map, may_t key)
{
    may_entry_t *entry = probe(map->entries, map->capacity, key);
    return entry->key != NULL ? entry : NULL;
}

static bool grow(may_map_t *map)
{
    const size_t capacity = 4 * map->capacity;
    may_entry_t *entries = may_allocate_zeroed(capacity, sizeof *entries);
    bool going = entries != NULL;
    /* Fresh pages come slowly, and the first few entries would ask for all of them. */
    for (size_t i = PAGE_ENTRIES; going && i < capacity; i += PAGE_ENTRIES) {
        entries[i].key = NULL;
        going = poll_at(0, 1);
    }
    for (size_t i = 0; going && i < map->capacity; i++) {
        if (map->entries[i].key != NULL) {
            *probe(entries, capacity, map->entries[i].key) = map->entries[i];
        }
        going = poll_at(i, POLLED_ENTRIES);
    }
    if (!going) {
        may_free(entries);
        return false;
    }
    may_map_clear(map);
    map->entries = entries;
    map->capacity = capacity;
    return true;
}

may_entry_t *may_map_enter(may_map_t *map, may_t key)
{
    may_entry_t *entry = probe(map->entries, map->capacity, key);
    if (entry->key == NULL) {
        if (!poll_at(map->count, POLLED_ENTRIES)) {
            return NULL;
        }
        if (8 * map->count >= 5 * map->capacity) {
            if (!grow(map)) {
                return NULL;
            }
            entry = probe(map->entries, map->capacity, key);
        }
        *entry = (may_entry_t){key, 0};
        map->count++;
    }
    return entry;
}

/* Later entries of the cluster move back into the gap, unless it lies before their home. */
void may_map_remove(may_map_t *map, may_entry_t *entry)
{
    const size_t mask = map->capacity - 1;
    size_t gap = (size_t)(entry - map->entries);
    for (size_t slot = (gap + 1) & mask; map->entries[slot].key != NULL; slot = (slot + 1) & mask) {
        const size_t wanted = home(map->entries[slot].key, map->capacity);
        if (((slot - wanted) & mask) >= ((slot - gap) & mask)) {
            map->entries[gap] = map->entries[slot];
            gap = slot;
        }
    }
    map->entries[gap].key = NULL;
    map->count--;
}
