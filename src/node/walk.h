/* A walk applies one function to the nodes of a DAG, and remembers its results, so that it costs
 * the DAG's size. It may be shared by parallel loops, and never overflows the C stack. A user
 * embeds it as the first member of its own state. */
#ifndef MAY_NODE_WALK_H
#define MAY_NODE_WALK_H

#include "node/container.h"

typedef struct may_walk may_walk_t;

struct may_walk {
    may_t (*visit)(may_walk_t *walk, may_t x);
    const may_thread_t *owner;
    uint32_t open_loops; /* the owner's, at the start */
    pthread_mutex_t lock;
    may_map_t results;
    may_bag_t kept;
    size_t kept_bytes;
    size_t largest_bytes;
};

/* A walk at a node, as the data of a callback. */
typedef struct {
    may_walk_t *walk;
    may_t x;
} may_step_t;

void may_walk_init(may_walk_t *walk, may_t (*visit)(may_walk_t *walk, may_t x));

/* visit(walk, x), which calls this for the children that it needs. */
may_t may_walk(may_walk_t *walk, may_t x);

/* Walks x, which may be NULL, frees the walk, and leaves the result alone on the stack. */
may_t may_walk_once(may_walk_t *walk, may_t x);

/* Whether the part occurs in x as a node, at any depth; true also if memory runs out. */
bool may_occurs(may_t part, may_t x);

#endif
