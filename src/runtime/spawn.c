/* Blocks of tasks: spawning, handing results and errors to the spawner, and the sync.
 *
 * A task runs in place, or later on some thread, and cannot tell which: it starts with no error
 * and with the spawner's settings, and what it leaves behind goes to its block's outcome. */
/* This file also holds the exported copies of the inline functions of may.h. */
#define MAY_INLINE_ __inline__ __attribute__((gnu_inline))

#include <string.h>

#include "runtime/gate.h"
#include "runtime/pool.h"

/* Made by the first task that has something to hand over. */
struct may_outcome {
    pthread_mutex_t lock;
    may_bag_t results;
    may_error_t error;
    uint64_t error_index;
};

/* Stands for an outcome that there was no memory for. */
static struct may_outcome lost_outcome;

static struct may_outcome *outcome_of(struct may_spawn_block_s *block)
{
    struct may_outcome *present = __atomic_load_n(&block->outcome, __ATOMIC_ACQUIRE);
    if (present != NULL) {
        return present;
    }
    struct may_outcome *made = may_try_allocate_zeroed(1, sizeof *made);
    if (made != NULL) {
        pthread_mutex_init(&made->lock, NULL);
    }
    struct may_outcome *offered = made != NULL ? made : &lost_outcome;
    if (__atomic_compare_exchange_n(&block->outcome, &present, offered, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE)) {
        return offered;
    }
    may_free(made);
    return present;
}

/* Moves a finished task's roots and error from the thread to the block. */
static void hand_over(may_thread_t *thread, struct may_spawn_block_s *block, uint64_t index,
                      size_t height)
{
    struct may_outcome *outcome = outcome_of(block);
    if (outcome != &lost_outcome) {
        pthread_mutex_lock(&outcome->lock);
        for (size_t i = height; i < may_height(thread); i++) {
            if (may_is_pointer(thread->roots[i]) &&
                !may_bag_add(&outcome->results, thread->roots[i])) {
                break;
            }
        }
        if (thread->error.code != MAY_OK &&
            (outcome->error.code == MAY_OK || index < outcome->error_index)) {
            outcome->error = thread->error;
            outcome->error_index = index;
        }
        pthread_mutex_unlock(&outcome->lock);
    }
    thread->error.code = MAY_OK;
    may_stack_cut(thread, MAY_MIN(height, may_height(thread)));
}

static inline void end_task(may_thread_t *thread, struct may_spawn_block_s *block, uint64_t index,
                            size_t height)
{
    thread->task_depth--;
    if (MAY_UNLIKELY(may_height(thread) != height || thread->error.code != MAY_OK)) {
        hand_over(thread, block, index, height);
    }
}

void may_spawn_hand_over_(may_spawn_block_t block, size_t height)
{
    hand_over(may_current, block, block->spawned++, height);
}

/* may_spawn does the same inline. */
static inline void run_clean(may_thread_t *thread, struct may_spawn_block_s *block, uint64_t index,
                             void (*func)(void *), void *data)
{
    const size_t height = may_height(thread);
    const uint64_t settings = thread->settings;
    thread->task_depth++;
    func(data);
    thread->settings = settings;
    end_task(thread, block, index, height);
}

static inline void run_saving_error(may_thread_t *thread, struct may_spawn_block_s *block,
                                    uint64_t index, void (*func)(void *), void *data)
{
    if (thread->error.code == MAY_OK) {
        run_clean(thread, block, index, func, data);
        return;
    }
    const may_error_t earlier = thread->error;
    thread->error.code = MAY_OK;
    run_clean(thread, block, index, func, data);
    thread->error = earlier;
}

void may_task_run(may_thread_t *thread, may_task_t *task)
{
    const uint64_t settings = thread->settings;
    may_budget_t budget = atomic_load_explicit(&thread->budget, memory_order_relaxed);
    struct may_allowance *allowance = thread->allowance;
    may_gate_t gate;
    thread->allowance = task->allowance;
    thread->settings = task->settings;
    atomic_store_explicit(&thread->budget, task->budget, memory_order_relaxed);
    may_gate_open(thread, &gate);
    gate.fault = task->fault;
    run_saving_error(thread, task->block, task->index, task->func, task->data);
    may_gate_close(thread, &gate);
    thread->allowance = allowance;
    atomic_store_explicit(&thread->budget, budget, memory_order_relaxed);
    thread->settings = settings;
    may_pool_finish(task->block, task->spawner);
    may_free(task);
}

static bool queue(may_thread_t *thread, struct may_spawn_block_s *block, uint64_t index,
                  void (*func)(void *), void *data, size_t size)
{
    if (may_thread_count() == 1 || may_deque_size(thread) >= MAY_DEQUE_SIZE - 1) {
        return false;
    }
    may_task_t *task = may_try_reallocate(NULL, 1, sizeof *task + size);
    if (task == NULL) {
        return false;
    }
    *task = (may_task_t){func,
                         data,
                         block,
                         thread,
                         index,
                         thread->settings,
                         atomic_load_explicit(&thread->budget, memory_order_relaxed),
                         thread->allowance,
                         thread->gate != NULL ? thread->gate->fault : NULL};
    if (size > 0) {
        task->data = memcpy(task->copy, data, size);
    }
    block->queued++;
    may_pool_push(thread, task);
    return true;
}

void may_spawn_slowly_(may_spawn_block_t block, void (*func)(void *), void *data, size_t size)
{
    may_thread_t *thread = may_thread();
    const uint64_t index = block->spawned++;
    if (thread == NULL) {
        block->outcome = &lost_outcome;
    } else if ((block->queued == 0 && !may_deque_hungry(thread)) ||
               !queue(thread, block, index, func, data, size)) {
        run_saving_error(thread, block, index, func, data);
    }
}

void may_spawn_queued(may_spawn_block_t block, void (*func)(void *), void *data)
{
    if (queue(may_current, block, block->spawned, func, data, 0)) {
        block->spawned++;
    } else {
        may_spawn(block, func, data);
    }
}

void may_spawn_copy(may_spawn_block_t block, void (*func)(void *), void *data, size_t size)
{
    max_align_t copy[16];
    void *own = size <= sizeof copy ? copy : may_allocate(1, size);
    if (own == NULL) {
        const may_status_t code = may_error_code();
        may_task_frame_t frame;
        may_spawn_enter(&frame);
        may_stop_for(code);
        may_spawn_leave(block, &frame);
        return;
    }
    may_spawn_slowly_(block, func, size > 0 ? memcpy(own, data, size) : data, size);
    if (own != copy) {
        may_free(own);
    }
}

void may_spawn_enter(may_task_frame_t *frame)
{
    may_thread_t *thread = may_thread();
    *frame = (may_task_frame_t){0, 0, NULL};
    if (thread == NULL) {
        return;
    }
    *frame = (may_task_frame_t){may_height(thread), thread->settings, NULL};
    thread->task_depth++;
    if (thread->error.code != MAY_OK) {
        frame->earlier_error = may_try_reallocate(NULL, 1, sizeof thread->error);
    }
    if (frame->earlier_error != NULL) {
        *frame->earlier_error = thread->error;
        thread->error.code = MAY_OK;
    }
}

void may_spawn_leave(may_spawn_block_t block, const may_task_frame_t *frame)
{
    may_thread_t *thread = may_current;
    if (frame->settings == 0) {
        block->outcome = &lost_outcome;
        return;
    }
    thread->settings = frame->settings;
    end_task(thread, block, block->spawned++, frame->height);
    if (frame->earlier_error != NULL) {
        thread->error = *frame->earlier_error;
        may_free(frame->earlier_error);
    }
}

may_status_t may_spawn_wait_(may_spawn_block_t block)
{
    may_thread_t *thread = may_current;
    if (block->queued > 0) {
        may_tell_watcher(thread, true);
        may_pool_work_until(thread, block);
    }
    struct may_outcome *outcome = block->outcome;
    *block = (struct may_spawn_block_s){.mark_serial = block->mark_serial};
    if (outcome == NULL) {
        return MAY_OK;
    }
    if (outcome == &lost_outcome) {
        may_stop_for(MAY_ERROR_MEMORY);
        return MAY_ERROR_MEMORY;
    }
    may_status_t status = outcome->error.code;
    if (status != MAY_OK) {
        thread->error = outcome->error;
    }
    if (!may_stack_adopt(thread, &outcome->results, block->mark_serial)) {
        status = MAY_ERROR_MEMORY;
    }
    may_bag_clear(&outcome->results);
    pthread_mutex_destroy(&outcome->lock);
    may_free(outcome);
    return status;
}
