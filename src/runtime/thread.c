/* The life of thread contexts, and the handshake that stops them for a collection. */
#include "runtime/thread.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include <flint/flint.h>
#include <flint/thread_pool.h>

#include "runtime/c_stack.h"
#include "runtime/long_call.h"
#include "runtime/pool.h"
#include "runtime/usage.h"

enum {
    MAX_HOOKS = 16
};

_Thread_local may_thread_t *may_current __attribute__((tls_model("initial-exec")));
_Atomic(may_thread_t *) may_threads;
atomic_bool may_collecting;
atomic_uint may_forks;
may_testing_t may_testing;

static _Thread_local bool attach_failed;
static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t world_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t tables_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t exit_key;
static bool exit_key_made;

typedef _Atomic(void (*)(void)) hook_t;
static hook_t kernel_end_hooks[MAX_HOOKS];
static hook_t thread_end_hooks[MAX_HOOKS];

static void add_hook(hook_t *hooks, void (*function)(void))
{
    for (size_t i = 0; i < MAX_HOOKS; i++) {
        void (*present)(void) = atomic_load(&hooks[i]);
        if (present == NULL && atomic_compare_exchange_strong(&hooks[i], &present, function)) {
            return;
        }
        if (present == function) {
            return;
        }
    }
}

static void run_hooks(hook_t *hooks)
{
    for (size_t i = 0; i < MAX_HOOKS; i++) {
        void (*function)(void) = atomic_load(&hooks[i]);
        if (function != NULL) {
            function();
        }
    }
}

void may_at_kernel_end(void (*function)(void))
{
    add_hook(kernel_end_hooks, function);
}

void may_at_thread_end(void (*function)(void))
{
    add_hook(thread_end_hooks, function);
}

void may_free_caches(void)
{
    flint_cleanup();
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

void may_lock_tables(void)
{
    pthread_mutex_lock(&tables_lock);
}

void may_unlock_tables(void)
{
    pthread_mutex_unlock(&tables_lock);
}

static void reset(may_thread_t *thread)
{
    may_stack_cut(thread, 0);
    thread->precision = MAY_DEFAULT_PRECISION;
    thread->modulus = 0;
    thread->error = (may_error_t){.code = MAY_OK};
    thread->gate = NULL;
    thread->watcher = NULL;
    atomic_store(&thread->budget, NULL);
    may_c_stack_end(thread);
    may_usage_report(thread);
}

static void detach(void *context)
{
    may_thread_t *thread = context;
    may_deputy_dismiss(thread);
    run_hooks(thread_end_hooks);
    reset(thread);
    may_current = NULL;
    pthread_mutex_lock(&registry_lock);
    thread->taken = false;
    pthread_mutex_unlock(&registry_lock);
}

static may_thread_t *take_context(void)
{
    may_thread_t *thread = atomic_load(&may_threads);
    while (thread != NULL && thread->taken) {
        thread = thread->next;
    }
    if (thread == NULL) {
        thread = may_refused() ? NULL : aligned_alloc(_Alignof(may_thread_t), sizeof *thread);
        if (thread == NULL) {
            return NULL;
        }
        memset(thread, 0, sizeof *thread);
        pthread_mutex_init(&thread->lock, NULL);
        thread->precision = MAY_DEFAULT_PRECISION;
        thread->modulus = 0;
        thread->hungry = true;
        thread->next = atomic_load(&may_threads);
        atomic_store(&may_threads, thread);
    }
    thread->taken = pthread_setspecific(exit_key, thread) == 0;
    return thread->taken ? thread : NULL;
}

/* The library that the process has loaded first serves all its users. A FLINT of another minor
 * version has other structures. */
static char wrong_flint[160];

__attribute__((constructor)) static void check_flint(void)
{
    char *end = NULL;
    if (strtol(flint_version, &end, 10) != __FLINT_VERSION || *end != '.' ||
        strtol(end + 1, NULL, 10) != __FLINT_VERSION_MINOR) {
        snprintf(wrong_flint, sizeof wrong_flint,
                 "libmay was built for FLINT %s, and this process has loaded FLINT %.20s",
                 FLINT_VERSION, flint_version);
    }
}

may_thread_t *may_thread_attach(void)
{
    if (*wrong_flint != '\0') {
        return NULL;
    }
    const may_addresses_t home = may_c_stack_find();
    pthread_mutex_lock(&registry_lock);
    exit_key_made = exit_key_made || pthread_key_create(&exit_key, detach) == 0;
    may_thread_t *thread = exit_key_made ? take_context() : NULL;
    if (thread != NULL) {
        may_c_stack_start(thread, home);
    }
    pthread_mutex_unlock(&registry_lock);
    attach_failed = thread == NULL;
    may_current = thread;
    return thread;
}

may_status_t may_thread_attach_status(void)
{
    if (*wrong_flint != '\0') {
        return MAY_ERROR_LIBRARY;
    }
    return attach_failed ? MAY_ERROR_MEMORY : MAY_OK;
}

const char *may_thread_attach_message(void)
{
    return *wrong_flint != '\0' ? wrong_flint : "out of memory";
}

/* A context stays, emptied, for as long as its thread may come back. */
void may_kernel_end(void)
{
    may_pool_stop();
    run_hooks(kernel_end_hooks);
    if (may_current != NULL) {
        pthread_setspecific(exit_key, NULL);
        detach(may_current);
    }
    pthread_mutex_lock(&registry_lock);
    may_thread_t *thread = atomic_exchange(&may_threads, NULL);
    while (thread != NULL) {
        may_thread_t *next = thread->next;
        may_deputy_dismiss(thread);
        may_free(thread->roots);
        may_c_stack_end(thread);
        may_usage_report(thread);
        if (thread->taken && !thread->departed) {
            thread->roots = NULL;
            thread->capacity = thread->handed_height = 0;
            atomic_store(&thread->height, 0);
            atomic_store(&thread->steals, 0);
            for (size_t i = 0; i < MAY_STATS_KERNELS; i++) {
                atomic_store(&thread->kernel_counts[i], 0);
            }
            thread->next = atomic_exchange(&may_threads, thread);
        } else {
            pthread_mutex_destroy(&thread->lock);
            free(thread);
        }
        thread = next;
    }
    pthread_mutex_unlock(&registry_lock);
    may_drop_spare_blocks();
    may_usage_restart();
}

const char *may_version(void)
{
    return PACKAGE_VERSION;
}

mpfr_prec_t may_kernel_prec(mpfr_prec_t precision)
{
    may_thread_t *thread = may_thread();
    if (thread == NULL) {
        return 0;
    }
    if (precision < 0 || (uint64_t)precision > MAY_MAX_INTEGER_BITS) {
        may_error_set(MAY_ERROR_ARGUMENT, "a precision is between 1 and 2^31 bits");
        return 0;
    }
    const mpfr_prec_t previous = thread->precision;
    thread->precision = (uint32_t)(precision == 0 ? previous : precision);
    return previous;
}

void may_section_wait(may_thread_t *thread)
{
    do {
        may_section_leave(thread);
        pthread_mutex_lock(&world_lock);
        pthread_mutex_unlock(&world_lock);
        atomic_store(&thread->in_section, true);
    } while (atomic_load(&may_collecting));
}

void may_world_stop(void)
{
    pthread_mutex_lock(&world_lock);
    atomic_store(&may_collecting, true);
    for (may_thread_t *thread = atomic_load(&may_threads); thread != NULL; thread = thread->next) {
        while (atomic_load(&thread->in_section)) {
            sched_yield();
        }
    }
}

void may_world_resume(void)
{
    atomic_store(&may_collecting, false);
    pthread_mutex_unlock(&world_lock);
}

void may_visit_roots(void (*visit)(const may_t *roots, size_t count))
{
    for (may_thread_t *thread = atomic_load(&may_threads); thread != NULL; thread = thread->next) {
        const size_t height = atomic_load_explicit(&thread->height, memory_order_acquire);
        visit(thread->roots, height);
        for (const may_bag_t *bag = thread->bags; bag != NULL; bag = bag->next) {
            visit(bag->items, may_bag_count(bag));
        }
    }
}

/* ---- Forks ---- */

static void before_fork(void)
{
    may_lock_tables();
    may_world_stop();
    pthread_mutex_lock(&registry_lock);
}

static void after_fork(void)
{
    pthread_mutex_unlock(&registry_lock);
    may_world_resume();
    may_unlock_tables();
}

/* The values of a thread that is gone stay valid, but its C stacks will be used again. */
static void depart(may_thread_t *gone)
{
    for (may_thread_t *thread = atomic_load(&may_threads); thread != NULL; thread = thread->next) {
        for (may_bag_t *bag = thread->bags; bag != NULL; bag = bag->next) {
            if (may_c_stack_holds(gone, bag)) {
                may_bag_unlink(bag);
            }
        }
    }
    gone->departed = true;
    atomic_store(&gone->in_section, false);
    atomic_store(&gone->top, atomic_load(&gone->bottom));
}

/* FLINT would hand work to the host's pool of threads, which stayed in the parent, and wait for
 * ever. This leaves it as if that pool had never been made. */
static void forget_flints_threads(void)
{
    flint_reset_num_workers(0);
    global_thread_pool_initialized = 0;
}

static void in_child(void)
{
    for (may_thread_t *thread = atomic_load(&may_threads); thread != NULL; thread = thread->next) {
        if (thread != may_current && thread->taken && !thread->departed) {
            depart(thread);
        }
    }
    may_pool_forget();
    may_deputies_forget();
    if (*wrong_flint == '\0') {
        forget_flints_threads();
    }
    atomic_fetch_add(&may_forks, 1);
    after_fork();
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork, in_child);
}
