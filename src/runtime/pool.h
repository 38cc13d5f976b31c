/* Between the blocks of spawn.c and the deques and workers of pool.c. */
#ifndef MAY_RUNTIME_POOL_H
#define MAY_RUNTIME_POOL_H

#include <time.h>

#include "runtime/thread.h"

static inline int64_t may_nanoseconds(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

typedef struct may_task {
    void (*func)(void *);
    void *data;
    struct may_spawn_block_s *block;
    may_thread_t *spawner;
    uint64_t index; /* in its block */
    uint64_t settings;
    may_budget_t budget;
    struct may_allowance *allowance;
    _Atomic may_status_t *fault; /* of the public call that it is part of, if any */
    max_align_t copy[];          /* of the data, for may_spawn_copy */
} may_task_t;

/* With this many tasks of enclosing blocks still unstolen, a new block runs its own in place:
 * thieves have enough, and a spawn then costs a call. It is 0 when there are no workers. */
extern _Atomic int64_t may_pool_surplus;

static inline int64_t may_deque_size(const may_thread_t *thread)
{
    return atomic_load_explicit(&thread->bottom, memory_order_relaxed) -
           atomic_load_explicit(&thread->top, memory_order_relaxed);
}

/* Whether the deque is below the surplus. Whoever takes a task from it sets `hungry` afterwards,
 * and the owner clears that before it looks, so a deque that has become short is never missed. */
static inline bool may_deque_hungry(may_thread_t *thread)
{
    if (!atomic_load_explicit(&thread->hungry, memory_order_relaxed)) {
        return false;
    }
    atomic_store(&thread->hungry, false);
    const bool hungry =
        atomic_load(&thread->bottom) - atomic_load(&thread->top) < atomic_load(&may_pool_surplus);
    if (hungry) {
        atomic_store_explicit(&thread->hungry, true, memory_order_relaxed);
    }
    return hungry;
}

/* Queues a task on the thread's own deque, which has room, and wakes or starts a worker. */
void may_pool_push(may_thread_t *thread, may_task_t *task);

/* Runs tasks, its own first, until all that the block queued have finished. */
void may_pool_work_until(may_thread_t *thread, struct may_spawn_block_s *block);

/* Counts a task as finished, after which its block may be gone. */
void may_pool_finish(struct may_spawn_block_s *block, may_thread_t *spawner);

/* may_spawn for a task known to be worth stealing: it is queued even beside a surplus. */
void may_spawn_queued(may_spawn_block_t block, void (*func)(void *), void *data);

/* Runs a queued task, finishes it and frees it. */
void may_task_run(may_thread_t *thread, may_task_t *task);

/* Starts a thread that takes none of the host's signals. It sets no error. */
bool may_start_thread(pthread_t *handle, size_t stack_size, void *(*body)(void *), void *data);

void may_pool_stop(void);

/* In the child of a fork, which has no workers. */
void may_pool_forget(void);

#endif
