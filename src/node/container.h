/* Vectors and maps of nodes. They do not keep their contents alive, start small inside their own
 * struct, and so must not move. */
#ifndef MAY_NODE_CONTAINER_H
#define MAY_NODE_CONTAINER_H

#include "node/node.h"

typedef struct {
    may_t *items;
    size_t count;
    size_t capacity;
    may_t local[24];
} may_vector_t;

static inline void may_vector_init(may_vector_t *vector)
{
    vector->items = vector->local;
    vector->count = 0;
    vector->capacity = MAY_COUNT(vector->local);
}

static inline void may_vector_clear(may_vector_t *vector)
{
    if (vector->items != vector->local) {
        may_free(vector->items);
    }
}

bool may_vector_grow(may_vector_t *vector, size_t extra);
bool may_vector_append(may_vector_t *vector, size_t count, const may_t *items);

static inline bool may_vector_reserve(may_vector_t *vector, size_t extra)
{
    return MAY_LIKELY(vector->capacity - vector->count >= extra) || may_vector_grow(vector, extra);
}

/* Pushing NULL fails, so an error passes through. */
static inline bool may_vector_push(may_vector_t *vector, may_t x)
{
    if (x == NULL || !may_vector_reserve(vector, 1)) {
        return false;
    }
    vector->items[vector->count++] = x;
    return true;
}

static inline bool may_vector_push_pair(may_vector_t *vector, may_t key, may_t value)
{
    if (key == NULL || value == NULL || !may_vector_reserve(vector, 2)) {
        return false;
    }
    vector->items[vector->count++] = key;
    vector->items[vector->count++] = value;
    return true;
}

/* A stable merge sort of (key, value) pairs by key: parallel when large, and with a linear number
 * of comparisons on input that rises or falls. */
typedef int may_order_t(may_t a, may_t b);
bool may_sort_pairs(may_t *pairs, size_t count, may_order_t *order);

/* Merges two sorted runs of pairs into out. A short run costs its length in binary searches. */
bool may_merge_pairs(may_t *out, const may_t *a, size_t a_count, const may_t *b, size_t b_count,
                     may_order_t *order);

/* From nodes to words. Its layout follows addresses, so nothing may show its order. */
typedef struct {
    may_t key;
    uintptr_t value;
} may_entry_t;

typedef struct {
    may_entry_t *entries;
    size_t count;
    size_t capacity;
    may_entry_t local[64];
} may_map_t;

void may_map_init(may_map_t *map);
void may_map_clear(may_map_t *map);

/* The key's entry, or NULL. It is valid until the map changes. */
may_entry_t *may_map_find(const may_map_t *map, may_t key);

/* The same, but adds the key with value 0 if it is absent; NULL means an error. */
may_entry_t *may_map_enter(may_map_t *map, may_t key);
void may_map_remove(may_map_t *map, may_entry_t *entry);

#endif
