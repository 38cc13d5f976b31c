/* The memo table of a walk.
 *
 * Keeping every result would hold all the intermediate polynomials of a long Horner form. So once
 * the table is heavy, a large result is kept only when its node is met a second time: no node is
 * visited more than twice, and what is not shared is dropped. */
#include "node/walk.h"

enum {
    STEP_NANOSECONDS = 50, /* for each child */
    ALWAYS_KEPT_BYTES = 1024,
    FREELY_KEPT_BYTES = 32 << 20
};

void may_walk_init(may_walk_t *walk, may_t (*visit)(may_walk_t *walk, may_t x))
{
    walk->visit = visit;
    walk->owner = may_current;
    walk->open_loops = may_current != NULL ? may_current->open_loops : 0;
    walk->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    may_map_init(&walk->results);
    walk->kept = (may_bag_t){0};
    walk->kept_bytes = walk->largest_bytes = 0;
}

/* Whether visiting x again costs no more than a look-up would, within a constant. */
static bool is_shallow(may_t x)
{
    const size_t count = may_child_count(x);
    if (count > 8 || may_is(x, MAY_NODE_PACKED) || may_is(x, MAY_NODE_ROOTOF)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (may_child_count(x->child[i]) > 0) {
            return false;
        }
    }
    return true;
}

static bool remember(may_walk_t *walk, may_t x, may_t result)
{
    const size_t known = walk->results.count;
    may_entry_t *entry = may_map_enter(&walk->results, x);
    const bool first = walk->results.count > known;
    /* The key is kept too, or its address might come back as another node's. */
    if (entry == NULL || (first && !may_bag_add(&walk->kept, x))) {
        return false;
    }
    const size_t bytes = may_node_bytes(result);
    walk->largest_bytes = MAY_MAX(walk->largest_bytes, bytes);
    if (first && bytes > ALWAYS_KEPT_BYTES &&
        walk->kept_bytes > FREELY_KEPT_BYTES + walk->largest_bytes) {
        return true;
    }
    if (!may_bag_add(&walk->kept, result)) {
        return false;
    }
    walk->kept_bytes += bytes;
    entry->value = (uintptr_t)result;
    return true;
}

/* Other threads reach a walk only through a loop that its owner has started since. */
static bool is_shared(const may_walk_t *walk)
{
    return walk->owner == NULL || walk->owner != may_current ||
           walk->owner->open_loops != walk->open_loops;
}

static void lock(may_walk_t *walk, bool shared)
{
    if (shared) {
        pthread_mutex_lock(&walk->lock);
    }
}

static void unlock(may_walk_t *walk, bool shared)
{
    if (shared) {
        pthread_mutex_unlock(&walk->lock);
    }
}

static may_t walk_again(void *data)
{
    const may_step_t *step = data;
    return may_walk(step->walk, step->x);
}

may_t may_walk(may_walk_t *walk, may_t x)
{
    if (is_shallow(x)) {
        return walk->visit(walk, x);
    }
    may_thread_t *thread = may_thread();
    if (thread == NULL || !may_thread_spend(thread, STEP_NANOSECONDS * (size_t)x->count)) {
        return NULL;
    }
    if (may_c_stack_low()) {
        return may_on_fresh_stack(walk_again, &(may_step_t){walk, x});
    }
    const bool shared = is_shared(walk);
    lock(walk, shared);
    const may_entry_t *entry = may_map_find(&walk->results, x);
    may_t result = entry != NULL ? (may_t)entry->value : NULL;
    unlock(walk, shared);
    if (result != NULL) {
        return result;
    }
    may_mark_t mark;
    may_mark(mark);
    result = may_keep(mark, walk->visit(walk, x));
    if (result != NULL) {
        lock(walk, shared);
        result = remember(walk, x, result) ? result : NULL;
        unlock(walk, shared);
    }
    return result;
}

may_t may_walk_once(may_walk_t *walk, may_t x)
{
    may_mark_t mark;
    may_mark(mark);
    const may_t result = may_keep(mark, x != NULL ? walk->visit(walk, x) : NULL);
    may_map_clear(&walk->results);
    may_bag_clear(&walk->kept);
    pthread_mutex_destroy(&walk->lock);
    return result;
}
