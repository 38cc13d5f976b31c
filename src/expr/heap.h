/* Where nodes live: size-class pages, and single blocks for large nodes. The intern table and
 * its collector (intern.c) are the only users. */
#ifndef MAY_EXPR_HEAP_H
#define MAY_EXPR_HEAP_H

#include "expr/node.h"

enum {
    MAY_LARGEST_CELL = 512,
    MAY_SIZE_CLASSES = 17
};

/* A thread's own. It is used in a section, or while the world is stopped. */
struct may_allocator {
    size_t credit; /* nodes that it may still add to the table */
    struct {
        char *next;
        char *end;
    } cursors[MAY_SIZE_CLASSES];
    struct may_large *large;
};

/* Room for a node, inside a section; the caller sets MAY_FLAG_LARGE if it asked for that. */
struct may_node *may_heap_allocate(struct may_allocator *allocator, size_t bytes, bool large);

/* The steps of a collection. Marking says whether the node was unmarked. The sweep shows each
 * marked node, and returns the dead large ones, to be freed once the world runs again. */
void may_heap_clear_marks(void);
bool may_heap_mark(may_t x);
struct may_large *may_heap_sweep(void (*survivor)(may_t), size_t spare_bytes);
void may_heap_free_large(struct may_large *dead);

/* Shows the pinned nodes while the world is stopped; and forgets them all. */
void may_visit_pins(void (*visit)(const may_t *roots, size_t count));
void may_drop_pins(void);

#endif
