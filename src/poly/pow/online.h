/* The product of a fixed polynomial's tail, all but its first term, by one that is still growing.
 *
 * It is merged through a heap with a row for each term of the tail. Division and the recurrence
 * for powers find each new term from the pairs that fall on its product with the first term. A row
 * that has caught up with the growing polynomial waits for the next term. */
#ifndef MAY_POLY_POW_ONLINE_H
#define MAY_POLY_POW_ONLINE_H

#include "poly/mul/queue.h"

typedef struct {
    const may_poly_t *fixed;
    const may_poly_t *growing; /* in the same layout */
    const uint64_t *floor;     /* pairs below this monomial are left out, unless it is NULL */
    may_queue_t heap;
    size_t *columns; /* each row's next */
    size_t *waiting;
    size_t waiting_count;
    uint64_t *current; /* room for a monomial, for the caller */
} may_online_t;

/* The terms that the growing polynomial already has take no part. After success it is cleared. */
static inline bool may_online_init(may_online_t *online, const may_poly_t *fixed,
                                   const may_poly_t *growing, const uint64_t *floor)
{
    const size_t rows = fixed->length;
    const size_t heap_words = may_queue_words(rows, fixed->layout.words);
    uint64_t *memory = may_allocate(heap_words + 2 * rows + fixed->layout.words, sizeof *memory);
    if (memory == NULL) {
        return false;
    }
    *online = (may_online_t){.fixed = fixed,
                             .growing = growing,
                             .floor = floor,
                             .heap = may_queue_in(memory, rows),
                             .columns = memory + heap_words,
                             .waiting = memory + heap_words + rows,
                             .current = memory + heap_words + 2 * rows};
    for (size_t row = 1; row < rows; row++) {
        online->columns[row] = growing->length;
        online->waiting[online->waiting_count++] = row;
    }
    return true;
}

static inline void may_online_clear(may_online_t *online)
{
    may_free(online->heap.nodes);
}

/* Makes the node of a row's next pair. False means that the row has gone below the floor. */
MAY_SPECIALISED bool may_online_node(may_sortable_t *node, const may_online_t *online, size_t row,
                                     size_t words)
{
    *node = may_queue_node(&online->heap, row, online->fixed->terms + row * (words + 1),
                           online->growing->terms + online->columns[row] * (words + 1), words);
    return online->floor == NULL ||
           may_monomial_compare(may_queue_monomial(&online->heap, node, words), online->floor,
                                words) >= 0;
}

/* To be called after each new term. */
MAY_SPECIALISED void may_online_wake(may_online_t *online, size_t words)
{
    for (size_t index = 0; index < online->waiting_count; index++) {
        may_sortable_t node;
        if (may_online_node(&node, online, online->waiting[index], words)) {
            may_queue_insert(&online->heap, node, words);
        }
    }
    online->waiting_count = 0;
}

/* Takes a pair that falls on the current monomial, if there is one. */
MAY_SPECIALISED bool may_online_take(size_t *row, size_t *column, may_online_t *online,
                                     size_t words)
{
    if (!may_queue_top_is(&online->heap, online->current, words)) {
        return false;
    }
    *row = online->heap.nodes[1].item;
    *column = online->columns[*row]++;
    const bool caught_up = *column + 1 == online->growing->length;
    may_sortable_t node;
    if (!caught_up && may_online_node(&node, online, *row, words)) {
        may_queue_replace_top(&online->heap, node, words);
    } else {
        may_queue_remove_top(&online->heap, words);
    }
    online->waiting[online->waiting_count] = *row;
    online->waiting_count += caught_up;
    return true;
}

#endif
