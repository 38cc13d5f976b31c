/* Pins: a count for each pinned node. The lock is taken inside a section, so the collector needs
 * none. */
#include "node/container.h"
#include "node/heap.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static may_map_t pins = {pins.local, 0, MAY_COUNT(pins.local), {{NULL, 0}}};

static bool count_pin(may_t x, bool up)
{
    may_thread_t *thread = may_thread();
    if (thread == NULL) {
        return false;
    }
    may_section_enter(thread);
    pthread_mutex_lock(&lock);
    may_entry_t *entry = up ? may_map_enter(&pins, x) : may_map_find(&pins, x);
    if (entry != NULL && up) {
        entry->value++;
    } else if (entry != NULL && --entry->value == 0) {
        may_map_remove(&pins, entry);
    }
    pthread_mutex_unlock(&lock);
    may_section_leave(thread);
    return entry != NULL;
}

may_t may_pin(may_t x)
{
    return !may_is_pointer(x) || count_pin(x, true) ? x : NULL;
}

void may_unpin(may_t x)
{
    if (may_is_pointer(x)) {
        count_pin(x, false);
    }
}

void may_visit_pins(void (*visit)(const may_t *roots, size_t count))
{
    for (size_t i = 0; i < pins.capacity; i++) {
        visit(&pins.entries[i].key, 1);
    }
}

void may_drop_pins(void)
{
    may_map_clear(&pins);
    may_map_init(&pins);
}
