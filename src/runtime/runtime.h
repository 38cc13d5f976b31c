/* What the runtime offers the kernels: errors, memory, limits and parallel loops.
 *
 * An internal function that returns bool returns false only with the thread's error set, unless
 * it answers a question. */
#ifndef MAY_RUNTIME_RUNTIME_H
#define MAY_RUNTIME_RUNTIME_H

#include <stdatomic.h>

#include "may.h"

/* The library calls its own public functions without passing their gates (gate.h). */
#ifdef MAY_INSIDE
#include "gate_names.h"
#endif

__extension__ typedef unsigned __int128 may_u128;
__extension__ typedef __int128 may_i128;

#define MAY_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define MAY_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define MAY_MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAY_MAX(a, b) ((a) > (b) ? (a) : (b))
#define MAY_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* GCC and clang tell of a sanitizer in different ways. */
#ifdef __has_feature
#define MAY_HAS_FEATURE(feature) __has_feature(feature)
#else
#define MAY_HAS_FEATURE(feature) 0
#endif
#if defined(__SANITIZE_THREAD__) || MAY_HAS_FEATURE(thread_sanitizer)
#define MAY_THREAD_SANITIZER
#endif
#if defined(__SANITIZE_ADDRESS__) || MAY_HAS_FEATURE(address_sanitizer)
#define MAY_ADDRESS_SANITIZER
#endif

/* An invariant, which builds with --enable-assertions check. */
#ifdef MAY_ASSERTIONS
#define MAY_ASSERT(condition) \
    ((condition) ? (void)0 : may_assertion_failed(__FILE__, __LINE__, #condition))
#else
#define MAY_ASSERT(condition) ((void)sizeof(!(condition)))
#endif
_Noreturn void may_assertion_failed(const char *file, int line, const char *condition);

/* For a body that is compiled once for each constant that it is called with. */
#define MAY_SPECIALISED static inline __attribute__((always_inline))

/* Sets the thread's error, and is false. */
#define MAY_FAIL(...) (may_error_set(__VA_ARGS__), false)

/* The status of a public call that has failed, if only for a NULL operand. */
static inline may_status_t may_failure(void)
{
    return may_error_code() != MAY_OK ? may_error_code() : MAY_ERROR_ARGUMENT;
}

/* After a step that was only tried has failed: clears the error and is true, unless the error must
 * end the whole call, as lack of memory and a spent budget do. */
bool may_forgive(void);

/* Whether the error says that a value does not exist: a pole, an indeterminate form, or no limit.
 */
bool may_met_pole(void);

/* Sets the usual error for one of those three codes, and is false. */
bool may_stop_for(may_status_t code);

/* ---- Budgets ---- */

/* False if the call must stop: its budget is spent, or some part of it has run out of memory. */
bool may_poll(void);

/* Counts work, in rough nanoseconds, and polls now and then. Every loop that can be long comes here
 * at least each millisecond or so. Making a node, allocating and parallel loops do. */
bool may_spend(size_t nanoseconds);

/* What may_poll would find. It sets no error. */
may_status_t may_stop_reason(void);

/* ---- Limits ---- */

/* No integer is longer; GMP would abort not far beyond. */
#define MAY_MAX_INTEGER_BITS (UINT64_C(1) << 31)

/* Refuse a job, before it starts, whose estimate is past that or the memory limit. */
bool may_check_integer_bits(double bits);
bool may_check_bytes(double bytes);

/* The same for what GMP or FLINT will allocate, which must fit beside all that is held. */
bool may_check_scratch(double bytes);

/* Whether may_check_bytes would pass. It sets no error. */
bool may_bytes_fit(double bytes);

/* ---- Memory ---- */

/* Blocks of count * size bytes, aligned as by malloc. From MAY_MAPPED_BYTES up they are mapped
 * on huge pages, are 64-byte aligned, cost nothing until touched, and resize without a copy.
 * NULL means failure, and leaves the old block as it was. They count against the memory limit. */
#define MAY_MAPPED_BYTES ((size_t)4 << 20)
void *may_allocate(size_t count, size_t size);
void *may_allocate_zeroed(size_t count, size_t size);
void *may_reallocate(void *block, size_t count, size_t size);
void may_free(void *block);

/* For room that the caller can do without: these neither poll, collect nor set an error, and take
 * at most half of what the limit leaves. */
void *may_try_allocate_zeroed(size_t count, size_t size);
void *may_try_reallocate(void *block, size_t count, size_t size);

/* Whether so many more bytes fit under the limit, after a collection if need be. Allocations inside
 * a section cannot collect and are never refused by the limit, so this comes before them. */
bool may_make_room(size_t bytes);

/* ---- Statistics ---- */

/* The index is that in may_stats_t's kernels. */
void may_count_kernel(size_t index);

/* The runtime's part of may_kernel_stats: all but the collector's, and the names. */
may_stats_t may_runtime_stats(void);

/* ---- Parallel loops ---- */

/* How many threads share a job, the caller included. */
size_t may_thread_count(void);

/* Calls body(index, data) for every index below count, as tasks that thieves take by halves. A
 * body returns false with the error set; the lowest failing index gives the loop's error. */
typedef bool may_loop_body_t(size_t index, void *data);
bool may_parallel_for(size_t count, may_loop_body_t *body, void *data);

/* The same over the ranges [begin, end) of `grain` items that cover [0, count). A job of one
 * range wakes no worker. */
typedef bool may_range_body_t(size_t begin, size_t end, void *data);
bool may_parallel_ranges(size_t count, size_t grain, may_range_body_t *body, void *data);

/* ---- Modes for tests, set while no job runs ---- */

typedef struct {
    atomic_bool lower_thresholds; /* small inputs take the parallel and the large-input paths */
    atomic_bool collect_always;   /* every new node starts a collection */
    _Atomic(void (*)(void)) at_poll;
    _Atomic(bool (*)(void)) refuse_allocation; /* is asked before each */
} may_testing_t;
extern may_testing_t may_testing;

/* A threshold that must not show in any result. */
static inline size_t may_threshold(size_t normal, size_t lowered)
{
    return atomic_load_explicit(&may_testing.lower_thresholds, memory_order_relaxed) ? lowered
                                                                                     : normal;
}

/* ---- Hashing ---- */

static inline uint64_t may_hash_mix(uint64_t hash, uint64_t word)
{
    const may_u128 product = (may_u128)(hash ^ word ^ 0x2d358dccaa6c78a5U) * 0x9e3779b97f4a7c15U;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

#endif
