/* Making many nodes. Each waits for its slot of the intern table, which is seldom in the cache; in
 * a batch those waits overlap.
 *
 * A constructor that takes a batch may put its result off, and then returns MAY_STAYS. Its outcome
 * goes straight to may_batch_place, and the target is set by the time the batch has been flushed.
 * The node's children have to live until then. With NULL for the batch nothing is put off. */
#ifndef MAY_NODE_BATCH_H
#define MAY_NODE_BATCH_H

#include "node/node.h"

enum {
    MAY_BATCH_NODES = 32
};

typedef struct {
    size_t count;
    size_t used;
    may_t *targets[MAY_BATCH_NODES];
    uint64_t headers[MAY_BATCH_NODES][sizeof(struct may_node) / sizeof(uint64_t)];
    may_t storage[16 * MAY_BATCH_NODES]; /* each node's children and words */
} may_batch_t;

static inline void may_batch_init(may_batch_t *batch)
{
    batch->count = batch->used = 0;
}

may_t may_batch_defer(may_batch_t *batch, const may_sketch_t *sketch);
bool may_batch_flush(may_batch_t *batch);

static inline may_t may_intern_in(may_batch_t *batch, const may_sketch_t *sketch)
{
    return batch != NULL ? may_batch_defer(batch, sketch) : may_intern(sketch);
}

static inline bool may_batch_place(may_batch_t *batch, may_t *target, may_t outcome)
{
    *target = outcome;
    if (batch != NULL && outcome == MAY_STAYS) {
        batch->targets[batch->count - 1] = target;
    }
    return outcome != NULL;
}

/* A hint that so many new nodes will stay alive, by which the table grows in one step. */
void may_expect_nodes(size_t count);

#endif
