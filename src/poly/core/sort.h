/* Stable sorting of numbered items into falling order of their keys, on one thread. */
#ifndef MAY_POLY_CORE_SORT_H
#define MAY_POLY_CORE_SORT_H

#include "poly/core/terms.h"

typedef struct {
    uint64_t key;
    uint64_t item;
} may_sortable_t;

/* `spare` is scratch for as many entries. */
bool may_sort_entries(may_sortable_t *entries, may_sortable_t *spare, size_t count);

/* Keys of several words, which are fetched as they are needed. */
typedef struct {
    size_t words;
    uint64_t (*word)(uint64_t item, size_t word, const void *data);
    const void *data;
} may_long_keys_t;

/* The entries come with the first words of their keys. They keep those only if there is no other
 * word. */
bool may_sort_long(may_sortable_t *entries, may_sortable_t *spare, size_t count,
                   const may_long_keys_t *keys);

#endif
