/* For debugging a host: a search for a value among all that the roots reach. It compares addresses
 * alone, since what has been released may have been freed. */
#include <stdlib.h>

#include "node/container.h"
#include "node/heap.h"

/* The world is stopped while it is in use. */
static struct {
    may_t sought;
    bool found;
    bool deep;
    may_map_t seen;
    may_vector_t pending;
} search;

static void look_at(const may_t *values, size_t count)
{
    for (size_t i = count; i > 0 && !search.found; i--) {
        const may_t x = values[i - 1];
        search.found = x == search.sought;
        /* A search that lacks memory accuses no one. */
        if (search.deep && may_is_pointer(x) && may_map_find(&search.seen, x) == NULL) {
            search.found |=
                may_map_enter(&search.seen, x) == NULL || !may_vector_push(&search.pending, x);
        }
    }
}

static bool is_reached(may_t x)
{
    may_thread_t *thread = may_thread();
    if (thread == NULL) {
        return true;
    }
    may_world_stop();
    /* As in a section, allocating neither polls nor collects. */
    atomic_store(&thread->in_section, true);
    search.sought = x;
    search.found = false;
    may_map_init(&search.seen);
    may_vector_init(&search.pending);
    for (int round = 0; round < 2 && !search.found; round++) {
        search.deep = round == 1;
        may_visit_roots(look_at);
        may_visit_pins(look_at);
    }
    while (!search.found && search.pending.count > 0) {
        const may_t node = search.pending.items[--search.pending.count];
        look_at(node->child, node->count);
    }
    const bool found = search.found;
    may_map_clear(&search.seen);
    may_vector_clear(&search.pending);
    may_section_leave(thread);
    may_world_resume();
    return found;
}

static bool check_values(const char *function, size_t count, const may_t *values)
{
    for (size_t i = 0; i < count; i++) {
        if (may_is_pointer(values[i]) && !is_reached(values[i])) {
            return MAY_FAIL(MAY_ERROR_ARGUMENT, "%s was given a value that has been released",
                            function);
        }
    }
    return true;
}

void may_kernel_check(bool on)
{
    atomic_store(&may_value_check, on ? check_values : NULL);
}

__attribute__((constructor)) static void read_environment(void)
{
    const char *setting = getenv("MAY_CHECK_VALUES");
    may_kernel_check(setting != NULL && setting[0] == '1');
}
