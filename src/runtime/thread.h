/* A thread's context: its algebraic stack, its error and its deque of tasks.
 *
 * The collector and the threads meet by one rule. A thread is inside a SECTION while it makes or
 * finds a node, drops a root, or moves an array of roots; a collection waits for the sections to
 * end and holds new ones back. Nodes never move or change, so all else goes on during a
 * collection, reading nodes and adding roots that are reachable anyway included. A section is
 * short, and neither nests nor calls GMP, a task or a user's function. */
#ifndef MAY_RUNTIME_THREAD_H
#define MAY_RUNTIME_THREAD_H

#include <pthread.h>

#include "runtime/runtime.h"

enum {
    MAY_DEFAULT_PRECISION = 53,
    MAY_DEQUE_SIZE = 1024
};

typedef struct may_error {
    may_status_t code;
    may_place_t place;
    char message[256];
} may_error_t;

typedef struct may_thread may_thread_t;

typedef struct {
    uintptr_t lowest;
    size_t size;
} may_addresses_t;

static inline bool may_among(may_addresses_t addresses, const void *address)
{
    return (uintptr_t)address - addresses.lowest < addresses.size;
}

/* A growing array of roots that no mark releases. One thread at a time adds to it. */
typedef struct may_bag {
    may_t *items;
    atomic_size_t count;
    size_t capacity;
    may_thread_t *owner; /* whose list it is on, from the first item on */
    struct may_bag *previous;
    struct may_bag *next;
} may_bag_t;

struct may_thread {
    /* These are struct may_local_. Only the owner writes them, but for `hungry`. */
    atomic_size_t height;
    uint64_t mark_serial;
    union {
        uint64_t settings; /* what a task inherits, in one word so that a spawn saves it at once */
        struct {
            uint32_t precision;
            uint32_t modulus; /* 0 for none; basic/modulus.c has the code */
        };
    };
    uint32_t task_depth;
    atomic_bool hungry; /* its deque may be short of tasks */
    may_error_t error;

    /* Words with either low bit set are not nodes, and the collector skips them. */
    may_t *roots;
    size_t capacity;
    size_t handed_height; /* no result of a task lies at or above this height */
    atomic_bool in_section;
    struct may_allocator *allocator; /* the heap's, and opaque here */
    uint32_t open_loops;             /* parallel loops that it has started and not yet ended */
    int64_t work_left;               /* the work that it may do before its next poll */
    int64_t unreported_bytes;        /* allocated, less freed, and not yet in the total */
    struct may_allowance *allowance; /* NULL, or what the constructors may still make */
    struct may_gate *gate;           /* of the innermost public call or task, if any */
    struct may_deputy *deputy;       /* NULL, or the thread that makes its long calls */

    may_addresses_t roomy;        /* the part of the present C stack with enough left below it */
    may_addresses_t home;         /* the C stack that the thread came with */
    struct may_segment *segments; /* the further ones: those in use, then at most one spare */
    struct may_segment *segment;  /* the one that it runs on, if any */
    _Atomic uint64_t kernel_counts[MAY_STATS_KERNELS];

    /* The Chase-Lev deque: the owner works at the bottom, and thieves at the top. */
    _Alignas(64) _Atomic int64_t bottom;
    _Atomic int64_t top;
    _Atomic(may_budget_t) budget; /* that of the tasks in its deque too */
    atomic_bool waiting;          /* asleep at a sync */
    _Atomic uint64_t steals;
    uint64_t victim_seed;
    may_watcher_t *watcher; /* NULL, or the host's; a poll reads it with the budget */
    void *watcher_data;

    _Alignas(64) pthread_mutex_t lock; /* for the list of bags, and the outcomes of its blocks */
    may_bag_t *bags;
    may_thread_t *next; /* contexts are reused and never leave the list, so it is read freely */
    bool taken;
    bool departed; /* its thread stayed in the parent of a fork */
    _Atomic(struct may_task *) deque[MAY_DEQUE_SIZE];
};

_Static_assert(offsetof(may_thread_t, hungry) == offsetof(struct may_local_, hungry) &&
                   offsetof(may_thread_t, error.code) == offsetof(struct may_local_, error),
               "may.h describes the start of a thread's context");

extern _Atomic(may_thread_t *) may_threads;

/* The calling thread's context, or NULL if there is no memory for one, which may_error_code then
 * reports. */
static inline may_thread_t *may_thread(void)
{
    return MAY_LIKELY(may_current != NULL) ? may_current : may_thread_attach();
}

/* Why a thread has no context, if it has asked for one. */
may_status_t may_thread_attach_status(void);
const char *may_thread_attach_message(void);

/* Adds work for may_kernel_end, and for the end of each thread that has used the library. A
 * function that is added again still runs once. */
void may_at_kernel_end(void (*function)(void));
void may_at_thread_end(void (*function)(void));

/* Frees the calling thread's caches in FLINT and MPFR. */
void may_free_caches(void);

static inline void may_tell_watcher(const may_thread_t *thread, bool waits)
{
    if (thread->watcher != NULL) {
        thread->watcher(waits, thread->watcher_data);
    }
}

/* may_spend, where the context is at hand. */
static inline bool may_thread_spend(may_thread_t *thread, size_t nanoseconds)
{
    thread->work_left -= (int64_t)nanoseconds;
    return MAY_LIKELY(thread->work_left > 0) || may_poll();
}

/* The lock for the small tables that all threads share, which a fork finds whole. It is not taken
 * inside a section, nor held over a task or a long computation. */
void may_lock_tables(void);
void may_unlock_tables(void);

/* How many forks lie between the first process and this one. */
extern atomic_uint may_forks;

/* ---- Sections ---- */

extern atomic_bool may_collecting;
void may_section_wait(may_thread_t *thread);

/* Both sides store their flag and then load the other's, in one total order, so at least one
 * sees the other. */
static inline void may_section_enter(may_thread_t *thread)
{
    atomic_store(&thread->in_section, true);
    if (MAY_UNLIKELY(atomic_load(&may_collecting))) {
        may_section_wait(thread);
    }
}

static inline void may_section_leave(may_thread_t *thread)
{
    atomic_store_explicit(&thread->in_section, false, memory_order_release);
}

/* Between these no thread is in a section. The caller is in none. */
void may_world_stop(void);
void may_world_resume(void);

/* Shows every stack and bag to the collector, while the world is stopped. */
void may_visit_roots(void (*visit)(const may_t *roots, size_t count));

/* ---- The algebraic stack ---- */

static inline bool may_is_pointer(may_t x)
{
    return x != NULL && ((uintptr_t)x & 3) == 0;
}

static inline size_t may_height(const may_thread_t *thread)
{
    return atomic_load_explicit(&thread->height, memory_order_relaxed);
}

bool may_stack_grow(may_thread_t *thread, size_t extra);

static inline bool may_stack_reserve(may_thread_t *thread, size_t extra)
{
    return MAY_LIKELY(thread->capacity - may_height(thread) >= extra) ||
           may_stack_grow(thread, extra);
}

/* Pushes into reserved room. The release store shows the collector a slot only once it is set. */
static inline void may_stack_push(may_thread_t *thread, may_t x)
{
    const size_t height = may_height(thread);
    thread->roots[height] = x;
    atomic_store_explicit(&thread->height, height + 1, memory_order_release);
}

/* Puts a value that is reachable now on the stack, as every public function does with its result,
 * and returns it. */
static inline may_t may_push_root(may_t x)
{
    if (may_is_pointer(x)) {
        may_thread_t *thread = may_thread();
        if (thread == NULL || !may_stack_reserve(thread, 1)) {
            return NULL;
        }
        may_stack_push(thread, x);
    }
    return x;
}

/* NULL, or may_kernel_check's test of a host's operands, which is false with the error set. */
extern _Atomic(bool (*)(const char *function, size_t count, const may_t *values)) may_value_check;

#define MAY_RELEASED(...)                                                                  \
    (MAY_UNLIKELY(atomic_load_explicit(&may_value_check, memory_order_relaxed) != NULL) && \
     may_holds_released(__VA_ARGS__))
bool may_holds_released(const char *function, size_t count, const may_t *values);

/* Pushes the results of tasks, which only the mark with this serial, or an older one, releases. */
bool may_stack_adopt(may_thread_t *thread, const may_bag_t *results, uint64_t mark_serial);

/* Drops everything from the height up. */
void may_stack_cut(may_thread_t *thread, size_t height);

/* ---- Bags, which start zeroed and do not move ---- */

bool may_bag_reserve(may_bag_t *bag, size_t extra);
void may_bag_clear(may_bag_t *bag);

/* Hides a bag from the collector, in a section or while the world is stopped. */
void may_bag_unlink(may_bag_t *bag);

static inline size_t may_bag_count(const may_bag_t *bag)
{
    return atomic_load_explicit(&bag->count, memory_order_acquire);
}

static inline bool may_bag_add(may_bag_t *bag, may_t x)
{
    const size_t count = may_bag_count(bag);
    if (MAY_UNLIKELY(count == bag->capacity) && !may_bag_reserve(bag, 1)) {
        return false;
    }
    bag->items[count] = x;
    atomic_store_explicit(&bag->count, count + 1, memory_order_release);
    return true;
}

/* ---- Deep recursion ---- */

static inline bool may_c_stack_low(void)
{
    const may_thread_t *thread = may_thread();
    return thread != NULL && !may_among(thread->roomy, __builtin_frame_address(0));
}

/* Calls function(data) on a fresh C stack, with the caller's context. A recursive function does
 * this with itself when may_c_stack_low() says so. */
may_t may_on_fresh_stack(may_t (*function)(void *), void *data);

/* A step that tries things may be an operand of a formula whose other operand has failed already.
 * The first of these sets that error aside. The second puts it back, in place of what the tries
 * have left, unless the step has failed too. */
static inline may_error_t may_error_aside(void)
{
    const may_error_t earlier = may_current->error;
    may_current->error.code = MAY_OK;
    return earlier;
}

static inline may_t may_error_back(const may_error_t *earlier, may_t result)
{
    if (result != NULL || may_current->error.code == MAY_OK) {
        may_current->error = *earlier;
    }
    return result;
}

#endif
