/* The algebraic stack: an array of roots for each thread.
 *
 * A task's results belong to their block's mark, but arrive at the sync, perhaps above later
 * marks. So each is pushed after a label, a word ending in binary 10 that holds the serial of
 * its mark, and releasing a later mark spares the pair. */
#include "runtime/thread.h"

_Atomic(bool (*)(const char *function, size_t count, const may_t *values)) may_value_check;

bool may_holds_released(const char *function, size_t count, const may_t *values)
{
    bool (*const check)(const char *, size_t, const may_t *) = atomic_load(&may_value_check);
    return check != NULL && !check(function, count, values);
}

bool may_stack_grow(may_thread_t *thread, size_t extra)
{
    const size_t capacity = 2 * (may_height(thread) + extra) + 256;
    if (!may_make_room((capacity - thread->capacity) * sizeof *thread->roots)) {
        return false;
    }
    may_section_enter(thread);
    may_t *roots = may_reallocate(thread->roots, capacity, sizeof *roots);
    if (roots != NULL) {
        thread->roots = roots;
        thread->capacity = capacity;
    }
    may_section_leave(thread);
    return roots != NULL;
}

bool may_stack_adopt(may_thread_t *thread, const may_bag_t *results, uint64_t mark_serial)
{
    const size_t count = may_bag_count(results);
    if (!may_stack_reserve(thread, 2 * count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        may_stack_push(thread, (may_t)(uintptr_t)(mark_serial << 2 | 2));
        may_stack_push(thread, results->items[i]);
        thread->handed_height = may_height(thread);
    }
    return true;
}

void may_stack_cut(may_thread_t *thread, size_t height)
{
    may_section_enter(thread);
    atomic_store_explicit(&thread->height, height, memory_order_relaxed);
    thread->handed_height = MAY_MIN(thread->handed_height, height);
    may_section_leave(thread);
}

/* Moves the results that belong to older marks down to this one; returns the height after them. */
static size_t spare_handed(may_thread_t *thread, const may_mark_t mark)
{
    size_t height = mark->height;
    for (size_t i = height; i < thread->handed_height; i++) {
        const uintptr_t word = (uintptr_t)thread->roots[i];
        if ((word & 3) == 2 && word >> 2 < mark->serial) {
            thread->roots[height++] = thread->roots[i++];
            thread->roots[height++] = thread->roots[i];
        }
    }
    thread->handed_height = height;
    return height;
}

static inline bool keep(const may_mark_t mark, size_t count, const may_t *values)
{
    may_thread_t *thread = may_thread();
    if (thread == NULL || !may_stack_reserve(thread, count)) {
        return false;
    }
    if (thread->gate == NULL && MAY_RELEASED("may_keep", count, values)) {
        return false;
    }
    /* What drops no root needs no section. */
    if (may_height(thread) == mark->height) {
        for (size_t i = 0; i < count; i++) {
            if (may_is_pointer(values[i])) {
                may_stack_push(thread, values[i]);
            }
        }
        return true;
    }
    may_section_enter(thread);
    size_t height = MAY_MIN(mark->height, may_height(thread));
    if (MAY_UNLIKELY(thread->handed_height > height)) {
        height = spare_handed(thread, mark);
    }
    for (size_t i = 0; i < count; i++) {
        if (may_is_pointer(values[i])) {
            thread->roots[height++] = values[i];
        }
    }
    atomic_store_explicit(&thread->height, height, memory_order_relaxed);
    may_section_leave(thread);
    return true;
}

may_t may_keep(const may_mark_t mark, may_t x)
{
    return keep(mark, 1, &x) ? x : NULL;
}

may_status_t may_keep_all(const may_mark_t mark, size_t count, const may_t *values)
{
    return keep(mark, count, values) ? MAY_OK : may_failure();
}

void may_release(const may_mark_t mark)
{
    keep(mark, 0, NULL);
}
