/* Pins: a count for each pinned node, in tables among which the hash chooses, so that threads
 * seldom meet. A table's lock is taken inside a section, so the collector needs none. */
#include <sched.h>

#include "node/container.h"
#include "node/heap.h"

enum {
    TABLE_BITS = 6
};

static struct table {
    _Alignas(64) atomic_bool locked;
    may_map_t pins; /* of capacity 0 until its first use */
} tables[1 << TABLE_BITS];

static bool count_pin(may_t x, bool up)
{
    may_thread_t *thread = may_thread();
    if (thread == NULL ||
        (thread->gate == NULL && MAY_RELEASED(up ? "may_pin" : "may_unpin", 1, &x))) {
        return false;
    }
    struct table *table = &tables[x->hash >> (64 - TABLE_BITS)];
    may_section_enter(thread);
    while (atomic_exchange_explicit(&table->locked, true, memory_order_acquire)) {
        sched_yield();
    }
    if (table->pins.capacity == 0) {
        may_map_init(&table->pins);
    }
    may_entry_t *entry = up ? may_map_enter(&table->pins, x) : may_map_find(&table->pins, x);
    if (entry != NULL && up) {
        entry->value++;
    } else if (entry != NULL && --entry->value == 0) {
        may_map_remove(&table->pins, entry);
    }
    atomic_store_explicit(&table->locked, false, memory_order_release);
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
    for (const struct table *table = tables; table < tables + MAY_COUNT(tables); table++) {
        for (size_t i = 0; table->pins.count > 0 && i < table->pins.capacity; i++) {
            visit(&table->pins.entries[i].key, 1);
        }
    }
}

void may_drop_pins(void)
{
    for (struct table *table = tables; table < tables + MAY_COUNT(tables); table++) {
        if (table->pins.capacity > 0) {
            may_map_clear(&table->pins);
            may_map_init(&table->pins);
        }
    }
}
