/* The count of the bytes that the library holds, against the memory limit. Each thread adds its
 * changes to the total in batches, so small blocks touch no shared line. */
#ifndef MAY_RUNTIME_USAGE_H
#define MAY_RUNTIME_USAGE_H

#include "runtime/thread.h"

enum {
    MAY_USAGE_BATCH = 64 << 10
};

void may_usage_add_slowly(int64_t bytes);
bool may_usage_claim_slowly(int64_t bytes, bool needed);

static inline bool may_usage_batched(int64_t bytes)
{
    may_thread_t *thread = may_current;
    if (MAY_UNLIKELY(thread == NULL ||
                     (uint64_t)(thread->unreported_bytes + bytes + MAY_USAGE_BATCH) >
                         2 * (uint64_t)MAY_USAGE_BATCH)) {
        return false;
    }
    thread->unreported_bytes += bytes;
    return true;
}

/* Counts bytes, or fewer if negative, whatever the limit. */
static inline void may_usage_add(int64_t bytes)
{
    if (!may_usage_batched(bytes)) {
        may_usage_add_slowly(bytes);
    }
}

/* Counts them if they fit. Only those that are needed bring a collection, or an error. */
static inline bool may_usage_claim(int64_t bytes, bool needed)
{
    return may_usage_batched(bytes) || may_usage_claim_slowly(bytes, needed);
}

/* may_make_room, and other threads cannot take the room until this one allocates or reports. */
bool may_usage_prepay(may_thread_t *thread, size_t bytes);

/* Adds the batch of this thread, or of one that is outside the library, to the total. */
void may_usage_report(may_thread_t *thread);

/* Whether more than half of the limit is held. */
bool may_usage_high(void);

/* Names the collector, which is in a later layer. */
void may_usage_reclaims_by(void (*collect)(void));

may_stats_t may_usage_stats(void);

/* Forgets the peak and the collector. */
void may_usage_restart(void);

/* Unmaps the few freed blocks that are kept for reuse, which are not counted. */
void may_drop_spare_blocks(void);

/* Whether a test wants this allocation to fail. */
static inline bool may_refused(void)
{
    bool (*refuse)(void) =
        atomic_load_explicit(&may_testing.refuse_allocation, memory_order_relaxed);
    return MAY_UNLIKELY(refuse != NULL) && refuse();
}

/* ---- The machine (machine.c) ---- */

/* The bytes that the process can still map under RLIMIT_AS and RLIMIT_DATA, or UINT64_MAX. */
uint64_t may_machine_address_room(void);

/* The least of that, the machine's memory, and the limits of the process's cgroups. */
uint64_t may_machine_memory(void);

/* The cores that the calling thread may run on, or fewer if a cgroup's CPU quota pays for fewer. */
size_t may_machine_cores(void);

/* The cgroups' memory limit, and their CPU quota in cores, rounded up; or UINT64_MAX. They are read
 * from a file like /proc/self/cgroup and a folder like /sys/fs/cgroup. */
uint64_t may_cgroup_memory(const char *membership, const char *mount);
uint64_t may_cgroup_cores(const char *membership, const char *mount);

#endif
