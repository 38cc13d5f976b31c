/* Parallel loops by recursive halving.
 *
 * A range queues its upper half, then that of what is left, and so on, before it runs its first
 * index. So thieves take large pieces, and one thread alone goes through the indices in order. */
#include "runtime/pool.h"

typedef struct {
    may_loop_body_t *body;
    void *data;
    atomic_size_t first_failure;
    pthread_mutex_t lock;
    may_error_t error;
} loop_t;

typedef struct {
    loop_t *loop;
    size_t begin;
    size_t end;
} span_t;

static void run_index(loop_t *loop, size_t index)
{
    if (index > atomic_load_explicit(&loop->first_failure, memory_order_relaxed) ||
        (may_poll() && loop->body(index, loop->data))) {
        return;
    }
    pthread_mutex_lock(&loop->lock);
    if (index < atomic_load(&loop->first_failure)) {
        atomic_store(&loop->first_failure, index);
        loop->error = may_current->error;
    }
    pthread_mutex_unlock(&loop->lock);
    may_error_clear();
}

static void run_span_task(void *data);

static bool run_span(loop_t *loop, size_t begin, size_t end)
{
    span_t halves[64];
    may_mark_t mark;
    may_mark(mark);
    MAY_SPAWN_BLOCK(block, mark);
    for (span_t *half = halves; end - begin > 1; half++) {
        *half = (span_t){loop, begin + (end - begin) / 2, end};
        end = half->begin;
        may_spawn_queued(block, run_span_task, half);
    }
    run_index(loop, begin);
    return may_spawn_sync(block) == MAY_OK;
}

static void run_span_task(void *data)
{
    const span_t *span = data;
    if (span->begin < atomic_load_explicit(&span->loop->first_failure, memory_order_relaxed)) {
        run_span(span->loop, span->begin, span->end);
    }
}

bool may_parallel_for(size_t count, may_loop_body_t *body, void *data)
{
    if (count <= 1 || may_thread_count() == 1) {
        for (size_t index = 0; index < count; index++) {
            if ((index > 0 && !may_poll()) || !body(index, data)) {
                return false;
            }
        }
        return true;
    }
    may_thread_t *thread = may_thread();
    if (thread == NULL) {
        return false;
    }
    loop_t loop = {body, data, SIZE_MAX, PTHREAD_MUTEX_INITIALIZER, {.code = MAY_OK}};
    thread->open_loops++;
    const bool synced = run_span(&loop, 0, count);
    thread->open_loops--;
    if (loop.first_failure != SIZE_MAX) {
        thread->error = loop.error;
        return false;
    }
    return synced;
}

typedef struct {
    may_range_body_t *body;
    void *data;
    size_t count;
    size_t grain;
} ranges_t;

static bool run_range(size_t index, void *data)
{
    const ranges_t *ranges = data;
    const size_t begin = index * ranges->grain;
    return ranges->body(begin, begin + MAY_MIN(ranges->grain, ranges->count - begin), ranges->data);
}

bool may_parallel_ranges(size_t count, size_t grain, may_range_body_t *body, void *data)
{
    ranges_t ranges = {body, data, count, grain};
    return may_parallel_for(count / grain + (count % grain != 0), run_range, &ranges);
}

/* ---- A host's loop ---- */

typedef struct {
    void (*body)(size_t index, void *data);
    void *data;
    size_t begin;
    size_t end;
} host_span_t;

/* It spawns as a recursion of the host's would, so each index is a task, and costs about a call. */
static void run_host_span(void *data)
{
    const host_span_t *span = data;
    if (span->end - span->begin == 1) {
        span->body(span->begin, span->data);
        return;
    }
    if (!may_spend(1)) {
        return;
    }
    host_span_t halves[2] = {*span, *span};
    halves[0].end = halves[1].begin = span->begin + (span->end - span->begin) / 2;
    may_mark_t mark;
    may_mark(mark);
    MAY_SPAWN_BLOCK(block, mark);
    may_spawn(block, run_host_span, &halves[0]);
    may_spawn(block, run_host_span, &halves[1]);
    may_spawn_sync(block);
}

may_status_t may_for(size_t count, void (*body)(size_t index, void *data), void *data)
{
    host_span_t whole = {body, data, 0, count};
    may_mark_t mark;
    may_mark(mark);
    MAY_SPAWN_BLOCK(block, mark);
    if (count > 0) {
        may_spawn(block, run_host_span, &whole);
    }
    return may_spawn_sync(block);
}
