/* Segments: further C stacks, for deep recursion and for hosts whose own stack is small.
 *
 * The thread stays the same, so callbacks find their thread-local data. The first segment is kept
 * for as long as the thread, and like the thread's own stack it is not counted as memory held. */
#include "runtime/c_stack.h"

#include <sys/mman.h>
#include <ucontext.h>

#include "runtime/usage.h"

#ifdef MAY_THREAD_SANITIZER /* which follows only so many frames in a thread or a fiber */
#include <sanitizer/tsan_interface.h>
#define MOST_USED_BYTES ((size_t)3 << 20)
#else
#define MOST_USED_BYTES SIZE_MAX
#endif

enum {
    RESERVE = 704 << 10, /* for the guard, GMP's temporaries, and the frames between two checks */
    GUARD = 64 << 10,
    FIRST_BYTES = 2 << 20,
    FURTHER_BYTES = 8 << 20,
    MOST_SEGMENTS = 256
};

/* It lies at the top of its own mapping. */
typedef struct may_segment {
    struct may_segment *next;
    may_addresses_t addresses;
    size_t depth;
    may_t (*function)(void *);
    void *data;
    may_t result;
    void *fiber; /* ThreadSanitizer's */
    ucontext_t inside;
    ucontext_t outside;
} segment_t;

may_addresses_t may_c_stack_find(void)
{
    pthread_attr_t attributes;
    void *lowest = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
    return (may_addresses_t){(uintptr_t)lowest, size};
}

static may_addresses_t roomy_part(may_addresses_t stack)
{
    const size_t used = MAY_MIN(stack.size - MAY_MIN(stack.size, RESERVE), MOST_USED_BYTES);
    return (may_addresses_t){stack.lowest + stack.size - used, used};
}

void may_c_stack_start(may_thread_t *thread, may_addresses_t home)
{
    thread->home = home;
    thread->roomy = roomy_part(home);
}

static int64_t counted_bytes(size_t depth)
{
    return depth > 0 ? FURTHER_BYTES : 0;
}

static segment_t *new_segment(size_t depth)
{
    if (depth == MOST_SEGMENTS) {
        may_error_set(MAY_ERROR_LIMIT, "the expression is nested too deeply");
        return NULL;
    }
    if (!may_usage_claim(counted_bytes(depth), true)) {
        return NULL;
    }
    const size_t size = depth > 0 ? FURTHER_BYTES : FIRST_BYTES;
    char *start = may_refused() ? MAP_FAILED
                                : mmap(NULL, size, PROT_READ | PROT_WRITE,
                                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (start == MAP_FAILED) {
        may_usage_add(-counted_bytes(depth));
        may_stop_for(MAY_ERROR_MEMORY);
        return NULL;
    }
    mprotect(start, GUARD, PROT_NONE);
    segment_t *segment = (segment_t *)(start + size) - 1;
    segment->addresses = (may_addresses_t){(uintptr_t)start, size};
    segment->depth = depth;
    return segment;
}

static void free_segments(segment_t **link)
{
    while (*link != NULL) {
        const segment_t *segment = *link;
        *link = segment->next;
        may_usage_add(-counted_bytes(segment->depth));
#ifdef MAY_THREAD_SANITIZER
        __tsan_destroy_fiber(segment->fiber);
#endif
        munmap((void *)segment->addresses.lowest, segment->addresses.size);
    }
}

void may_c_stack_end(may_thread_t *thread)
{
    free_segments(&thread->segments);
}

bool may_c_stack_holds(const may_thread_t *thread, const void *address)
{
    bool held = may_among(thread->home, address);
    for (const segment_t *segment = thread->segments; segment != NULL; segment = segment->next) {
        held = held || may_among(segment->addresses, address);
    }
    return held;
}

static void run_segment(void)
{
    segment_t *segment = may_current->segment;
    segment->result = segment->function(segment->data);
}

/* Not swapcontext, of which AddressSanitizer warns even where calls nest as plainly as here. */
static void switch_to(segment_t *segment)
{
    char *lowest = (char *)segment->addresses.lowest + GUARD;
    volatile bool entered = false;
    getcontext(&segment->inside);
    segment->inside.uc_stack =
        (stack_t){.ss_sp = lowest, .ss_size = (size_t)((char *)segment - lowest)};
    segment->inside.uc_link = &segment->outside;
    makecontext(&segment->inside, run_segment, 0);
    getcontext(&segment->outside);
    if (!entered) {
        entered = true;
        setcontext(&segment->inside);
    }
}

may_t may_on_fresh_stack(may_t (*function)(void *), void *data)
{
    may_thread_t *thread = may_current;
    segment_t *outer = thread->segment;
    segment_t **link = outer != NULL ? &outer->next : &thread->segments;
    if (*link == NULL) {
        *link = new_segment(outer != NULL ? outer->depth + 1 : 0);
    }
    segment_t *segment = *link;
    if (segment == NULL) {
        return NULL;
    }
    const may_addresses_t roomy = thread->roomy;
    segment->function = function;
    segment->data = data;
    thread->segment = segment;
    thread->roomy = roomy_part(segment->addresses);
#ifdef MAY_THREAD_SANITIZER
    void *caller = __tsan_get_current_fiber();
    segment->fiber = segment->fiber != NULL ? segment->fiber : __tsan_create_fiber(0);
    __tsan_switch_to_fiber(segment->fiber, 0);
    switch_to(segment);
    __tsan_switch_to_fiber(caller, 0);
#else
    switch_to(segment);
#endif
    thread->segment = outer;
    thread->roomy = roomy;
    free_segments(&segment->next);
    return segment->result;
}
