/* Bags: roots that outlive marks, for memo tables, builders and the results of tasks. */
#include "runtime/thread.h"

static void link_bag(may_bag_t *bag, may_thread_t *owner)
{
    pthread_mutex_lock(&owner->lock);
    bag->owner = owner;
    bag->previous = NULL;
    bag->next = owner->bags;
    if (bag->next != NULL) {
        bag->next->previous = bag;
    }
    owner->bags = bag;
    pthread_mutex_unlock(&owner->lock);
}

void may_bag_unlink(may_bag_t *bag)
{
    pthread_mutex_lock(&bag->owner->lock);
    *(bag->previous != NULL ? &bag->previous->next : &bag->owner->bags) = bag->next;
    if (bag->next != NULL) {
        bag->next->previous = bag->previous;
    }
    pthread_mutex_unlock(&bag->owner->lock);
}

bool may_bag_reserve(may_bag_t *bag, size_t extra)
{
    const size_t needed = may_bag_count(bag) + extra;
    if (needed <= bag->capacity) {
        return true;
    }
    may_thread_t *thread = may_thread();
    if (thread == NULL) {
        return false;
    }
    const size_t capacity = 2 * needed + 62;
    if (!may_make_room((capacity - bag->capacity) * sizeof *bag->items)) {
        return false;
    }
    may_section_enter(thread);
    may_t *items = may_reallocate(bag->items, capacity, sizeof *items);
    if (items != NULL) {
        bag->items = items;
        bag->capacity = capacity;
        if (bag->owner == NULL) {
            link_bag(bag, thread);
        }
    }
    may_section_leave(thread);
    return items != NULL;
}

void may_bag_clear(may_bag_t *bag)
{
    if (bag->owner == NULL) {
        return;
    }
    /* Stopping the world excludes the collector too, and needs no context. */
    may_thread_t *thread = may_thread();
    thread != NULL ? may_section_enter(thread) : may_world_stop();
    may_bag_unlink(bag);
    thread != NULL ? may_section_leave(thread) : may_world_resume();
    may_free(bag->items);
    *bag = (may_bag_t){0};
}
