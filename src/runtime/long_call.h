/* Long calls of GMP, MPFR, FLINT and Arb, which cannot poll.
 *
 * Under a budget, a call that is estimated to be long runs on copies of its operands, and on the
 * caller's DEPUTY: a thread that stays from call to call, as Arb's caches are each thread's own.
 * The caller polls meanwhile. When it has to stop, the call is LEFT BEHIND with the deputy, which
 * frees the copies and ends once the call returns. Any other call runs in place and copies nothing.
 *
 *     static void run_sqrt(const may_argument_t *x)
 *     {
 *         mpz_sqrt(x[0].value, x[1].value);
 *     }
 *
 *     MAY_LONG_CALL(run_sqrt, cost, MAY_OUT(mpz, root), MAY_IN(mpz, square))
 *
 * That is false if the caller has to stop, and then the outputs are as they were. */
#ifndef MAY_RUNTIME_LONG_CALL_H
#define MAY_RUNTIME_LONG_CALL_H

#include "runtime/thread.h"

enum {
    MAY_LONG_NANOSECONDS = 5000000,
    MAY_MOST_LONG_ARGUMENTS = 6,
    MAY_MOST_LEFT_BEHIND = 8 /* beyond the number of threads; then a long call waits for one */
};

/* A type whose values own their memory, and can be moved byte by byte. */
typedef struct {
    size_t size;
    void (*init_copy)(void *to, const void *from);
    void (*clear)(void *value);
} may_argument_type_t;

/* These define may_TYPE_argument, for a type with TYPE_init, TYPE_set and TYPE_clear. A matrix that
 * is an output is no window. */
#define MAY_ARGUMENT_TYPE(type) MAY_ARGUMENT_TYPE_WITH(type, type##_init(to))
#define MAY_MATRIX_TYPE(type) \
    MAY_ARGUMENT_TYPE_WITH(   \
        type, type##_init(to, ((const type##_struct *)from)->r, ((const type##_struct *)from)->c))
#define MAY_ARGUMENT_TYPE_WITH(type, init)              \
    static void copy_##type(void *to, const void *from) \
    {                                                   \
        (init);                                         \
        type##_set(to, from);                           \
    }                                                   \
    static void clear_##type(void *value)               \
    {                                                   \
        type##_clear(value);                            \
    }                                                   \
    const may_argument_type_t may_##type##_argument = {sizeof(type##_t), copy_##type, clear_##type};

typedef struct {
    void *value;
    const may_argument_type_t *type; /* NULL for plain bytes */
    size_t count;                    /* of consecutive values */
    bool written;
} may_argument_t;

/* An output has a value beforehand, and comes before any input that is the same object. */
#define MAY_OUT(type, pointer) MAY_OUT_ARRAY(type, pointer, 1)
#define MAY_OUT_ARRAY(type, pointer, count) \
    ((may_argument_t){(pointer), &may_##type##_argument, (count), true})
#define MAY_IN(type, pointer) MAY_IN_ARRAY(type, pointer, 1)
#define MAY_IN_ARRAY(type, pointer, count) \
    ((may_argument_t){(void *)(uintptr_t)(pointer), &may_##type##_argument, (count), false})

/* Plain bytes, which point to nothing that can be freed. An output is not read. */
#define MAY_OUT_BYTES(pointer, size) ((may_argument_t){(pointer), NULL, (size), true})
#define MAY_OUT_PLAIN(variable) MAY_OUT_BYTES(&(variable), sizeof(variable))
#define MAY_IN_BYTES(pointer, size) \
    ((may_argument_t){(void *)(uintptr_t)(pointer), NULL, (size), false})
#define MAY_IN_PLAIN(variable) MAY_IN_BYTES(&(variable), sizeof(variable))

/* It touches only its operands, and neither makes a node, allocates by libmay nor sets an error. */
typedef void may_routine_t(const may_argument_t *operands);

/* An estimate. Too much time costs two changes of thread, and too little delays a stop. The bytes
 * count against the memory limit while the call is left behind. */
typedef struct {
    double nanoseconds;
    double bytes;
} may_estimate_t;

bool may_call_by_deputy(may_routine_t *routine, double bytes, const may_argument_t *operands,
                        size_t count);

MAY_SPECIALISED bool may_long_call(may_routine_t *routine, may_estimate_t cost,
                                   const may_argument_t *operands, size_t count)
{
    if (MAY_UNLIKELY(cost.nanoseconds >= (double)may_threshold(MAY_LONG_NANOSECONDS, 1000))) {
        return may_call_by_deputy(routine, cost.bytes, operands, count);
    }
    routine(operands);
    return true;
}

#define MAY_LONG_CALL(routine, cost, ...)                               \
    may_long_call(routine, cost, (const may_argument_t[]){__VA_ARGS__}, \
                  MAY_COUNT(((const may_argument_t[]){__VA_ARGS__})))

/* Ends the deputy of a thread that is in no call, if it has one. */
void may_deputy_dismiss(may_thread_t *thread);

/* In the child of a fork, which has no deputies. */
void may_deputies_forget(void);

#endif
