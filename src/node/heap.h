/* Where nodes live: size-class pages, and single blocks for large nodes. The intern table and
 * its collector (intern.c) are the only users. */
#ifndef MAY_NODE_HEAP_H
#define MAY_NODE_HEAP_H

#include "node/node.h"

enum {
    MAY_LARGEST_CELL = 512,
    MAY_SIZE_CLASSES = 17
};

/* A thread's own. It is used in a section, or while the world is stopped. */
struct may_allocator {
    size_t credit; /* nodes that it may still add to the table */
    struct may_cursor {
        char *next;
        char *run_end; /* of the free cells from `next` on */
        char *page_end;
    } cursors[MAY_SIZE_CLASSES];
    struct may_large *large;
};

static const uint16_t may_cell_bytes[MAY_SIZE_CLASSES] = {
    32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384, 448, 512};

bool may_heap_find_run(struct may_cursor *cursor, size_t size_class);

/* Room for a node, inside a section: a cell, or a block whose node gets MAY_FLAG_LARGE. */
struct may_node *may_heap_block(struct may_allocator *allocator, size_t bytes);

static inline struct may_node *may_heap_cell(struct may_allocator *allocator, size_t bytes)
{
    size_t size_class = bytes <= 64 ? (MAY_MAX(bytes, 32) - 32) / 8 : 5;
    while (may_cell_bytes[size_class] < bytes) {
        size_class++;
    }
    struct may_cursor *cursor = &allocator->cursors[size_class];
    if (MAY_UNLIKELY(cursor->next == cursor->run_end) && !may_heap_find_run(cursor, size_class)) {
        return NULL;
    }
    struct may_node *cell = (struct may_node *)cursor->next;
    cursor->next += may_cell_bytes[size_class];
    return cell;
}

/* The steps of a collection. Marking says whether the node was unmarked. The sweep shows each
 * marked node until it is told to stop, and returns the dead large ones, to be freed once the world
 * runs again. After a collection that did not end, no thread has credit until one does. */
void may_heap_clear_marks(void);
bool may_heap_mark(may_t x);
bool may_heap_is_marked(may_t x);
struct may_large *may_heap_sweep(bool (*survivor)(may_t), size_t spare_bytes);
void may_heap_free_large(struct may_large *dead);
void may_heap_abandon(void);

/* Shows the pinned nodes while the world is stopped; and forgets them all. */
void may_visit_pins(void (*visit)(const may_t *roots, size_t count));
void may_drop_pins(void);

#endif
