/* Deputies. One has no context and sees nothing but its copies, so once it is left behind it needs
 * neither its caller nor the engine, and may_kernel_end does not wait for it. */
#include "runtime/long_call.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/pool.h"
#include "runtime/usage.h"

enum {
    TICK_NANOSECONDS = 2000000, /* between the polls of a caller that waits */
    STACK_BYTES = 8 << 20,
    LEAST_ROOM = 512 << 20 /* of a limited address space, from which a stack and an arena go */
};

typedef enum {
    IDLE,
    BUSY,
    LEFT_BEHIND, /* the deputy now owns itself */
    DISMISSED
} state_t;

typedef struct may_deputy {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    state_t state;

    /* The caller's while the deputy is idle. */
    may_routine_t *routine;
    may_argument_t copies[MAY_MOST_LONG_ARGUMENTS];
    size_t count;
    int64_t bytes;
} deputy_t;

static atomic_size_t left_behind;

size_t may_kernel_left_behind(void)
{
    return atomic_load(&left_behind);
}

/* ---- Copies ---- */

static size_t bytes_of(const may_argument_t *operand)
{
    return operand->count * (operand->type != NULL ? operand->type->size : 1);
}

/* The first operand that is the same object. They share a copy, so a square stays a square. */
static size_t first_alias(const may_argument_t *operands, size_t index)
{
    size_t first = 0;
    while (operands[first].value != operands[index].value) {
        first++;
    }
    return first;
}

/* By malloc, as a copy may outlive the engine. */
static void *copy_of(const may_argument_t *operand)
{
    const may_argument_type_t *type = operand->type;
    char *copy = malloc(MAY_MAX(bytes_of(operand), 1));
    if (copy == NULL) {
        may_stop_for(MAY_ERROR_MEMORY);
    } else if (type != NULL) {
        for (size_t at = 0; at < bytes_of(operand); at += type->size) {
            type->init_copy(copy + at, (const char *)operand->value + at);
        }
    } else if (!operand->written) {
        memcpy(copy, operand->value, operand->count);
    }
    return copy;
}

static void clear_values(const may_argument_t *operand)
{
    for (size_t i = 0; operand->type != NULL && i < operand->count; i++) {
        operand->type->clear((char *)operand->value + i * operand->type->size);
    }
}

static bool copy_operands(deputy_t *deputy, const may_argument_t *operands, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!may_poll()) {
            return false;
        }
        const size_t first = first_alias(operands, i);
        MAY_ASSERT(first == i || !operands[i].written);
        deputy->copies[i] = operands[i];
        deputy->copies[i].value = first < i ? deputy->copies[first].value : copy_of(&operands[i]);
        if (deputy->copies[i].value == NULL) {
            return false;
        }
        deputy->count = i + 1;
    }
    return true;
}

/* Moves the outputs over the caller's, and leaves plain bytes in their place. */
static void take_outputs(deputy_t *deputy, const may_argument_t *operands)
{
    for (size_t i = 0; i < deputy->count; i++) {
        if (operands[i].written) {
            clear_values(&operands[i]);
            memcpy(operands[i].value, deputy->copies[i].value, bytes_of(&operands[i]));
            deputy->copies[i].type = NULL;
        }
    }
}

static void free_copies(deputy_t *deputy)
{
    for (; deputy->count > 0; deputy->count--) {
        const size_t last = deputy->count - 1;
        if (first_alias(deputy->copies, last) == last) {
            clear_values(&deputy->copies[last]);
            free(deputy->copies[last].value);
        }
    }
}

/* ---- The deputy's thread ---- */

static void free_deputy(deputy_t *deputy)
{
    pthread_cond_destroy(&deputy->changed);
    pthread_mutex_destroy(&deputy->lock);
    free(deputy);
}

static state_t run_calls(deputy_t *deputy)
{
    pthread_mutex_lock(&deputy->lock);
    while (deputy->state == IDLE || deputy->state == BUSY) {
        if (deputy->state == IDLE) {
            pthread_cond_wait(&deputy->changed, &deputy->lock);
            continue;
        }
        pthread_mutex_unlock(&deputy->lock);
        mpfr_set_emin(MPFR_EMIN_DEFAULT); /* which Arb may have widened */
        mpfr_set_emax(MPFR_EMAX_DEFAULT);
        deputy->routine(deputy->copies);
        pthread_mutex_lock(&deputy->lock);
        if (deputy->state == BUSY) {
            deputy->state = IDLE;
            pthread_cond_signal(&deputy->changed);
        }
    }
    const state_t last = deputy->state;
    pthread_mutex_unlock(&deputy->lock);
    return last;
}

static void *serve(void *data)
{
    deputy_t *deputy = data;
    const state_t last = run_calls(deputy);
    free_copies(deputy);
    may_free_caches();
    if (last == LEFT_BEHIND) {
        may_usage_add(-deputy->bytes);
        free_deputy(deputy);
        atomic_fetch_sub(&left_behind, 1);
    }
    return NULL;
}

/* ---- The caller ---- */

/* NULL, with no error, if the system has no room for one. */
static deputy_t *new_deputy(void)
{
    deputy_t *deputy = may_machine_address_room() >= LEAST_ROOM ? calloc(1, sizeof *deputy) : NULL;
    if (deputy == NULL) {
        return NULL;
    }
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&deputy->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&deputy->lock, NULL);
    if (!may_start_thread(&deputy->thread, STACK_BYTES, serve, deputy)) {
        free_deputy(deputy);
        return NULL;
    }
    return deputy;
}

static void tell(deputy_t *deputy, state_t state)
{
    pthread_mutex_lock(&deputy->lock);
    deputy->state = state;
    pthread_cond_signal(&deputy->changed);
    pthread_mutex_unlock(&deputy->lock);
}

static bool ends_within_tick(deputy_t *deputy)
{
    const int64_t due = may_nanoseconds(CLOCK_MONOTONIC) + TICK_NANOSECONDS;
    const struct timespec time = {due / 1000000000, due % 1000000000};
    pthread_mutex_lock(&deputy->lock);
    if (deputy->state == BUSY) {
        pthread_cond_timedwait(&deputy->changed, &deputy->lock, &time);
    }
    const bool ended = deputy->state != BUSY;
    pthread_mutex_unlock(&deputy->lock);
    return ended;
}

/* False if the call has just ended after all. */
static bool leave(deputy_t *deputy)
{
    pthread_mutex_lock(&deputy->lock);
    const bool busy = deputy->state == BUSY;
    if (busy) {
        deputy->state = LEFT_BEHIND;
        atomic_fetch_add(&left_behind, 1);
        may_usage_add_slowly(deputy->bytes);
        pthread_detach(deputy->thread);
    }
    pthread_mutex_unlock(&deputy->lock);
    return busy;
}

static bool wait_for_turn(void)
{
    while (may_poll()) {
        if (atomic_load(&left_behind) < MAY_MOST_LEFT_BEHIND + may_thread_count()) {
            return true;
        }
        nanosleep(&(struct timespec){0, TICK_NANOSECONDS}, NULL);
    }
    return false;
}

static bool delegate(may_thread_t *thread, const may_argument_t *operands, size_t count)
{
    deputy_t *deputy = thread->deputy;
    bool going = copy_operands(deputy, operands, count);
    if (going) {
        tell(deputy, BUSY);
        while (going && !ends_within_tick(deputy)) {
            going = may_poll();
        }
        if (!going && leave(deputy)) {
            thread->deputy = NULL;
            return false;
        }
    }
    if (going) {
        take_outputs(deputy, operands);
    }
    free_copies(deputy);
    return going;
}

bool may_call_by_deputy(may_routine_t *routine, double bytes, const may_argument_t *operands,
                        size_t count)
{
    MAY_ASSERT(count <= MAY_MOST_LONG_ARGUMENTS);
    may_thread_t *thread = may_current;
    if (thread != NULL && atomic_load_explicit(&thread->budget, memory_order_relaxed) != NULL) {
        if (!wait_for_turn()) {
            return false;
        }
        if (thread->deputy == NULL) {
            thread->deputy = new_deputy();
        }
        if (thread->deputy != NULL) {
            const double most = (double)may_kernel_memory(0);
            thread->deputy->routine = routine;
            thread->deputy->bytes = (int64_t)MAY_MIN(bytes, most);
            return delegate(thread, operands, count);
        }
    }
    routine(operands);
    return true;
}

void may_deputy_dismiss(may_thread_t *thread)
{
    deputy_t *deputy = thread->deputy;
    if (deputy != NULL) {
        thread->deputy = NULL;
        tell(deputy, DISMISSED);
        pthread_join(deputy->thread, NULL);
        free_deputy(deputy);
    }
}

void may_deputies_forget(void)
{
    for (may_thread_t *thread = atomic_load(&may_threads); thread != NULL; thread = thread->next) {
        thread->deputy = NULL;
    }
    atomic_store(&left_behind, 0);
}
