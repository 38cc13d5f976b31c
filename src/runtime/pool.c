/* Work stealing: a deque of Chase and Lev (2005) for every thread, users' threads too, and workers
 * that start when a task is queued and sleep when none is.
 *
 * The deque's indices and the sleeper count use sequentially consistent operations. A pusher
 * stores `bottom` and then loads `sleepers`; a sleeper raises `sleepers` and then loads every
 * `bottom`. So a task is never left unseen with all workers asleep. */
#include "runtime/pool.h"

#include <sched.h>
#include <signal.h>

#include "runtime/usage.h"

enum {
    MAX_THREADS = 1024,
    SURPLUS = 3,                   /* set by the fib workload on 16 cores */
    SPIN_NANOSECONDS = 200000,     /* several wake-ups' worth, to bridge the gaps between loops */
    MAX_TASK_DEPTH = 64,           /* stolen tasks that one thread stacks up while it waits */
    RETRY_NANOSECONDS = 100000000, /* after the system has refused a thread */
    DEFAULT_STACK = 8 << 20,
    MINIMUM_STACK = 2 << 20,
    ARENA_BYTES = 64 << 20, /* what glibc's malloc reserves for a thread, unless it shares one */
    WORKERS_SHARE = 8,      /* of a limited address space, the workers take one part in so many */
    ONE_WORKERS_SHARE = 4   /* and one more worker, with an arena, at most this of what is left */
};

_Atomic int64_t may_pool_surplus = SURPLUS;

static struct {
    pthread_mutex_t resize_lock;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    atomic_size_t threads; /* 0 until chosen */
    atomic_size_t started;
    atomic_size_t attached; /* of those started, the workers that have called malloc */
    atomic_size_t sleepers;
    atomic_bool stopping;
    _Atomic int64_t retry_time; /* 0 unless a thread was refused */
    size_t stack_size;
    size_t arenas; /* that workers were seen to bring; they outlast them, and serve later ones */
    pthread_t workers[MAX_THREADS];
} pool = {.resize_lock = PTHREAD_MUTEX_INITIALIZER,
          .lock = PTHREAD_MUTEX_INITIALIZER,
          .wake = PTHREAD_COND_INITIALIZER};

/* ---- Deques ---- */

static may_task_t *pop(may_thread_t *thread)
{
    if (may_deque_size(thread) <= 0) {
        return NULL;
    }
    atomic_store_explicit(&thread->hungry, true, memory_order_relaxed);
    const int64_t bottom = atomic_fetch_sub(&thread->bottom, 1) - 1;
    int64_t top = atomic_load(&thread->top);
    may_task_t *task = atomic_load(&thread->deque[bottom % MAY_DEQUE_SIZE]);
    if (top < bottom) {
        return task;
    }
    const bool won = top == bottom && atomic_compare_exchange_strong(&thread->top, &top, top + 1);
    atomic_store(&thread->bottom, bottom + 1);
    return won ? task : NULL;
}

/* A thread with a budget takes no task of another, which would not stop when it is cancelled. */
static bool may_take_from(const may_thread_t *thief, const may_thread_t *victim)
{
    const struct may_budget *budget = atomic_load_explicit(&thief->budget, memory_order_relaxed);
    return budget == NULL || budget == atomic_load(&victim->budget);
}

static may_task_t *steal_from(const may_thread_t *thief, may_thread_t *victim)
{
    int64_t top = atomic_load(&victim->top);
    if (top >= atomic_load(&victim->bottom) || !may_take_from(thief, victim)) {
        return NULL;
    }
    may_task_t *task = atomic_load(&victim->deque[top % MAY_DEQUE_SIZE]);
    return atomic_compare_exchange_strong(&victim->top, &top, top + 1) ? task : NULL;
}

/* Tries every thread once, from a start that moves, so that thieves spread out. */
static may_task_t *steal(may_thread_t *thief)
{
    may_thread_t *const head = atomic_load(&may_threads);
    may_thread_t *first = head;
    for (uint64_t skip = thief->victim_seed++ % may_thread_count(); skip > 0; skip--) {
        first = first->next != NULL ? first->next : head;
    }
    may_thread_t *victim = first;
    do {
        may_task_t *task = victim != thief ? steal_from(thief, victim) : NULL;
        if (task != NULL) {
            atomic_store(&victim->hungry, true);
            atomic_fetch_add_explicit(&thief->steals, 1, memory_order_relaxed);
            return task;
        }
        victim = victim->next != NULL ? victim->next : head;
    } while (victim != first);
    return NULL;
}

static bool any_task_for(const may_thread_t *thief)
{
    for (may_thread_t *thread = atomic_load(&may_threads); thread != NULL; thread = thread->next) {
        if (atomic_load(&thread->top) < atomic_load(&thread->bottom) &&
            may_take_from(thief, thread)) {
            return true;
        }
    }
    return false;
}

/* ---- Working and sleeping ---- */

/* A worker has no block, and works until the pool stops. */
static bool done(struct may_spawn_block_s *block)
{
    return block != NULL ? __atomic_load_n(&block->finished, __ATOMIC_SEQ_CST) == block->queued
                         : atomic_load(&pool.stopping);
}

static void sleep_once(may_thread_t *thread, struct may_spawn_block_s *block, bool may_steal)
{
    pthread_mutex_lock(&pool.lock);
    atomic_fetch_add(&pool.sleepers, 1);
    atomic_store(&thread->waiting, true);
    if (!done(block) && !(may_steal && any_task_for(thread))) {
        pthread_cond_wait(&pool.wake, &pool.lock);
    }
    atomic_store(&thread->waiting, false);
    atomic_fetch_sub(&pool.sleepers, 1);
    pthread_mutex_unlock(&pool.lock);
}

static void wake(bool all)
{
    pthread_mutex_lock(&pool.lock);
    all ? pthread_cond_broadcast(&pool.wake) : pthread_cond_signal(&pool.wake);
    pthread_mutex_unlock(&pool.lock);
}

void may_pool_work_until(may_thread_t *thread, struct may_spawn_block_s *block)
{
    const bool may_steal = thread->task_depth < MAX_TASK_DEPTH && !may_c_stack_low();
    int64_t idle_since = 0;
    while (!done(block)) {
        may_task_t *task = pop(thread);
        if (task == NULL && may_steal) {
            task = steal(thread);
        }
        if (task != NULL) {
            may_task_run(thread, task);
            idle_since = 0;
        } else if (idle_since == 0) {
            idle_since = may_nanoseconds(CLOCK_MONOTONIC);
        } else if (may_nanoseconds(CLOCK_MONOTONIC) - idle_since < SPIN_NANOSECONDS) {
            sched_yield();
        } else {
            sleep_once(thread, block, may_steal);
            idle_since = 0;
        }
    }
}

void may_pool_finish(struct may_spawn_block_s *block, may_thread_t *spawner)
{
    __atomic_fetch_add(&block->finished, 1, __ATOMIC_SEQ_CST);
    if (atomic_load(&spawner->waiting)) {
        wake(true);
    }
}

/* ---- Workers ---- */

static void *work(void *unused)
{
    (void)unused;
    may_thread_t *thread = may_thread();
    atomic_fetch_add(&pool.attached, 1);
    if (thread != NULL) {
        may_pool_work_until(thread, NULL);
    }
    return NULL;
}

bool may_start_thread(pthread_t *handle, size_t stack_size, void *(*body)(void *), void *data)
{
    pthread_attr_t attributes;
    sigset_t all;
    sigset_t previous;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    const bool started = pthread_attr_setstacksize(&attributes, stack_size) == 0 &&
                         pthread_create(handle, &attributes, body, data) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

/* Under a limit on the address space, the workers' stacks and arenas must leave room for GMP and
 * FLINT, which abort when malloc fails. How many arenas there may be is the host's choice, so each
 * new worker is watched for one. */
static bool start_within_room(size_t index, size_t stack_size)
{
    const uint64_t room = may_machine_address_room();
    if (room == UINT64_MAX) {
        return may_start_thread(&pool.workers[index], stack_size, work, NULL);
    }
    /* The default memory limit follows the room, and must not depend on the workers. */
    may_kernel_memory(0);
    const uint64_t taken = index * stack_size + MAY_MIN(index, pool.arenas) * ARENA_BYTES;
    if (stack_size + ARENA_BYTES > room / ONE_WORKERS_SHARE ||
        taken + stack_size > (room + taken) / WORKERS_SHARE ||
        !may_start_thread(&pool.workers[index], stack_size, work, NULL)) {
        return false;
    }
    while (atomic_load(&pool.attached) <= index) {
        sched_yield();
    }
    if (may_machine_address_room() + ARENA_BYTES / 2 <= room) {
        pool.arenas++;
    }
    return true;
}

/* Where the system gives no thread, the spawner runs its tasks itself. */
static void start_worker(void)
{
    const int64_t now = may_nanoseconds(CLOCK_MONOTONIC_COARSE);
    if (now < atomic_load(&pool.retry_time)) {
        return;
    }
    pthread_mutex_lock(&pool.lock);
    const size_t started = atomic_load(&pool.started);
    const size_t stack_size = pool.stack_size != 0 ? pool.stack_size : DEFAULT_STACK;
    if (started + 1 < may_thread_count() && !atomic_load(&pool.stopping)) {
        if (start_within_room(started, stack_size)) {
            atomic_store(&pool.started, started + 1);
        } else {
            atomic_store(&pool.retry_time, now + RETRY_NANOSECONDS);
        }
    }
    pthread_mutex_unlock(&pool.lock);
}

void may_pool_push(may_thread_t *thread, may_task_t *task)
{
    const int64_t bottom = atomic_load_explicit(&thread->bottom, memory_order_relaxed);
    atomic_store_explicit(&thread->deque[bottom % MAY_DEQUE_SIZE], task, memory_order_relaxed);
    atomic_store(&thread->bottom, bottom + 1);
    if (atomic_load(&pool.sleepers) > 0) {
        wake(false);
    }
    if (atomic_load(&pool.started) + 1 < may_thread_count()) {
        start_worker();
    }
}

void may_pool_stop(void)
{
    pthread_mutex_lock(&pool.resize_lock);
    atomic_store(&pool.stopping, true);
    wake(true);
    for (size_t i = atomic_load(&pool.started); i > 0; i--) {
        pthread_join(pool.workers[i - 1], NULL);
    }
    atomic_store(&pool.started, 0);
    atomic_store(&pool.attached, 0);
    atomic_store(&pool.stopping, false);
    atomic_store(&pool.retry_time, 0);
    pthread_mutex_unlock(&pool.resize_lock);
}

void may_pool_forget(void)
{
    pthread_mutex_init(&pool.resize_lock, NULL);
    pthread_mutex_init(&pool.lock, NULL);
    pthread_cond_init(&pool.wake, NULL);
    atomic_store(&pool.started, 0);
    atomic_store(&pool.attached, 0);
    atomic_store(&pool.sleepers, 0);
    atomic_store(&pool.stopping, false);
}

/* ---- Settings ---- */

size_t may_thread_count(void)
{
    size_t threads = atomic_load_explicit(&pool.threads, memory_order_relaxed);
    if (MAY_UNLIKELY(threads == 0)) {
        atomic_compare_exchange_strong(&pool.threads, &threads, may_machine_cores());
        threads = atomic_load(&pool.threads);
    }
    return threads;
}

int may_kernel_worker(int cores, size_t stack_size)
{
    if (cores < 0 || cores > MAX_THREADS) {
        may_error_set(MAY_ERROR_ARGUMENT, "the number of threads is at most %d", MAX_THREADS);
        return 0;
    }
    if (may_current != NULL && may_current->task_depth > 0) {
        may_error_set(MAY_ERROR_ARGUMENT, "a task cannot change the number of threads");
        return 0;
    }
    const size_t threads = cores == 0 ? may_machine_cores() : (size_t)cores;
    pthread_mutex_lock(&pool.lock);
    atomic_store(&pool.threads, threads);
    atomic_store(&may_pool_surplus, threads > 1 ? SURPLUS : 0);
    for (may_thread_t *thread = atomic_load(&may_threads); thread != NULL; thread = thread->next) {
        atomic_store(&thread->hungry, true);
    }
    pool.stack_size = stack_size == 0 ? 0 : MAY_MAX(stack_size, MINIMUM_STACK);
    pthread_mutex_unlock(&pool.lock);
    may_pool_stop();
    return (int)threads;
}

/* ---- Statistics ---- */

void may_count_kernel(size_t index)
{
    if (may_current != NULL) {
        _Atomic uint64_t *count = &may_current->kernel_counts[index];
        atomic_store_explicit(count, atomic_load_explicit(count, memory_order_relaxed) + 1,
                              memory_order_relaxed);
    }
}

may_stats_t may_runtime_stats(void)
{
    may_stats_t stats = may_usage_stats();
    stats.workers = atomic_load(&pool.started);
    for (may_thread_t *thread = atomic_load(&may_threads); thread != NULL; thread = thread->next) {
        stats.steals += atomic_load_explicit(&thread->steals, memory_order_relaxed);
        for (size_t i = 0; i < MAY_STATS_KERNELS; i++) {
            stats.kernels[i].count +=
                atomic_load_explicit(&thread->kernel_counts[i], memory_order_relaxed);
        }
    }
    return stats;
}
