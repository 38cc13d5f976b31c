/* The memory limit, and the checks that refuse a job before it starts. */
#include "runtime/usage.h"

#include "runtime/allowance.h"

enum {
    UNCHECKED_BYTES = 1 << 20, /* an estimate below this is not worth a look at the total */
    SMALL_BLOCK = 4096,  /* such as a task's: it is granted even if it could be done without */
    HEADROOM_SHARE = 32, /* with less of the limit free after a collection, they would crowd */
    SCRATCH_FACTOR = 6   /* GMP's peak in a product, over the size of the result */
};

static struct {
    _Alignas(64) _Atomic int64_t held;
    _Atomic int64_t peak;
    _Atomic int64_t limit; /* 0 until chosen */
    _Atomic(void (*)(void)) collect;
} usage;

/* A quarter is left for the host, for C stacks, and for what GMP and FLINT allocate. */
static int64_t limit(void)
{
    int64_t bytes = atomic_load_explicit(&usage.limit, memory_order_relaxed);
    if (MAY_UNLIKELY(bytes == 0)) {
        atomic_compare_exchange_strong(&usage.limit, &bytes,
                                       (int64_t)(may_machine_memory() / 4 * 3) + 1);
        bytes = atomic_load(&usage.limit);
    }
    return bytes;
}

size_t may_kernel_memory(size_t bytes)
{
    const int64_t previous = limit();
    return (size_t)(bytes == 0
                        ? previous
                        : atomic_exchange(&usage.limit, (int64_t)MAY_MIN(bytes, SIZE_MAX / 4)));
}

/* ---- Counting ---- */

static int64_t held(void)
{
    return atomic_load_explicit(&usage.held, memory_order_relaxed);
}

static void note_peak(int64_t total)
{
    int64_t peak = atomic_load_explicit(&usage.peak, memory_order_relaxed);
    while (total > peak && !atomic_compare_exchange_weak(&usage.peak, &peak, total)) {
    }
}

void may_usage_report(may_thread_t *thread)
{
    if (thread != NULL && thread->unreported_bytes != 0) {
        note_peak(atomic_fetch_add(&usage.held, thread->unreported_bytes) +
                  thread->unreported_bytes);
        thread->unreported_bytes = 0;
    }
}

/* Past the limit the thread is left with a full batch, so that its next claim is checked. */
void may_usage_add_slowly(int64_t bytes)
{
    may_thread_t *thread = may_current;
    may_usage_report(thread);
    const int64_t total = atomic_fetch_add(&usage.held, bytes) + bytes;
    note_peak(total);
    if (thread != NULL && total > limit()) {
        atomic_fetch_sub(&usage.held, MAY_USAGE_BATCH);
        thread->unreported_bytes = MAY_USAGE_BATCH;
    }
}

bool may_usage_claim_slowly(int64_t bytes, bool needed)
{
    const may_thread_t *thread = may_current;
    if (bytes <= (needed ? 0 : SMALL_BLOCK) ||
        (needed && thread != NULL && atomic_load(&thread->in_section))) {
        may_usage_add_slowly(bytes);
        return true;
    }
    may_usage_report(may_current);
    for (int64_t before = held();;) {
        if (bytes > (limit() - before) / (needed ? 1 : 2)) {
            if (!needed || !may_make_room((size_t)bytes)) {
                may_usage_add_slowly(0);
                return false;
            }
            before = held();
        } else if (atomic_compare_exchange_weak(&usage.held, &before, before + bytes)) {
            note_peak(before + bytes);
            return true;
        }
    }
}

bool may_make_room(size_t bytes)
{
    const int64_t most = limit();
    if (bytes > (size_t)most) {
        return may_stop_for(MAY_ERROR_MEMORY);
    }
    const int64_t own = may_current != NULL ? may_current->unreported_bytes : 0;
    if (held() + own + (int64_t)bytes <= most) {
        return true;
    }
    may_usage_report(may_current);
    void (*collect)(void) = atomic_load(&usage.collect);
    if (collect != NULL) {
        collect();
    }
    may_drop_spare_blocks();
    return held() + (int64_t)bytes <= most - most / HEADROOM_SHARE ||
           (may_poll() && may_stop_for(MAY_ERROR_MEMORY));
}

bool may_usage_prepay(may_thread_t *thread, size_t bytes)
{
    if (bytes <= MAY_USAGE_BATCH) {
        return may_make_room(bytes);
    }
    const bool claimed = may_usage_claim_slowly((int64_t)bytes, true);
    thread->unreported_bytes -= claimed ? (int64_t)bytes : 0;
    return claimed;
}

bool may_usage_high(void)
{
    return held() > limit() / 2;
}

void may_usage_reclaims_by(void (*collect)(void))
{
    atomic_store(&usage.collect, collect);
}

may_stats_t may_usage_stats(void)
{
    may_usage_report(may_current);
    const int64_t bytes = held();
    const int64_t peak = atomic_load(&usage.peak);
    return (may_stats_t){.memory_bytes = (uint64_t)MAY_MAX(bytes, 0),
                         .peak_bytes = (uint64_t)MAY_MAX(bytes, peak)};
}

void may_usage_restart(void)
{
    atomic_store(&usage.peak, 0);
    atomic_store(&usage.collect, NULL);
}

/* ---- Estimates ---- */

bool may_bytes_fit(double bytes)
{
    return bytes < UNCHECKED_BYTES || bytes <= (double)limit();
}

bool may_check_bytes(double bytes)
{
    return may_bytes_fit(bytes)
               ? may_afford(bytes)
               : MAY_FAIL(MAY_ERROR_LIMIT,
                          "the result needs about %.3g GB, and the limit is %.3g GB", bytes / 1e9,
                          (double)limit() / 1e9);
}

bool may_check_scratch(double bytes)
{
    return bytes < UNCHECKED_BYTES ||
           (may_check_bytes(bytes) && may_poll() && may_make_room((size_t)bytes));
}

bool may_check_integer_bits(double bits)
{
    return bits <= (double)MAY_MAX_INTEGER_BITS
               ? may_afford(bits) && may_check_scratch(bits / 8 * SCRATCH_FACTOR)
               : MAY_FAIL(MAY_ERROR_LIMIT, "the result needs a number of more than 2^31 bits");
}
