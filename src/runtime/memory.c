/* Blocks of memory: small ones from malloc, large ones mapped on huge pages, since faulting in
 * 4 KB pages costs more than most kernels that fill them. A block's size stands before it.
 * For a mapped block that is on a small page, so that allocating clears no huge page: the threads
 * that fill the block do that, side by side. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "runtime/usage.h"

enum {
    SMALL_HEADER = 16,
    HUGE_PAGE = 2 << 20,
    MAPPED_HEADER = HUGE_PAGE,
    SPARE_BLOCKS = 3,
    LARGEST_SPARE = 12 << 20,
    BLOCK_NANOSECONDS = 50
};

/* Mapped blocks that were freed. For a job of a millisecond or two, the system would take as long
 * again to clear new pages. Each new mapping takes one first, so they add little to a peak. */
static _Atomic(void *) spares[SPARE_BLOCKS];

static size_t size_of(const void *block)
{
    return ((const size_t *)block)[-1];
}

static size_t mapping_size(size_t bytes)
{
    return (bytes + MAPPED_HEADER + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

/* Whether the address space was limited when the first block was mapped. The answer stays, so that
 * a block weighs the same when it is freed. */
static bool addresses_are_scarce(void)
{
    enum {
        UNKNOWN,
        SCARCE,
        AMPLE
    };
    static atomic_int state = UNKNOWN;
    int found = atomic_load(&state);
    if (found == UNKNOWN) {
        atomic_compare_exchange_strong(&state, &found,
                                       may_machine_address_room() != UINT64_MAX ? SCARCE : AMPLE);
    }
    return atomic_load(&state) == SCARCE;
}

/* What a block counts against the limit. A mapping has up to twice the addresses of its block. */
static int64_t weight(size_t bytes)
{
    if (MAY_UNLIKELY(bytes >= MAY_MAPPED_BYTES) && addresses_are_scarce()) {
        return (int64_t)mapping_size(bytes);
    }
    return (int64_t)(bytes + SMALL_HEADER);
}

static void *label(char *start, size_t header, size_t bytes)
{
    if (start == NULL) {
        return NULL;
    }
    size_t *block = (size_t *)(start + header);
    block[-1] = bytes;
    return block;
}

static void *label_mapping(char *start, size_t bytes)
{
    return label(start != MAP_FAILED ? start : NULL, MAPPED_HEADER, bytes);
}

static void *map(size_t bytes)
{
    char *start =
        mmap(NULL, mapping_size(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        return NULL;
    }
    madvise(start, mapping_size(bytes), MADV_NOHUGEPAGE);
    void *block = label_mapping(start, bytes);
    madvise(start, mapping_size(bytes), MADV_HUGEPAGE);
    return block;
}

static void unmap(void *block)
{
    if (block != NULL) {
        munmap((char *)block - MAPPED_HEADER, mapping_size(size_of(block)));
    }
}

/* Failure leaves the block as it was. */
static void *remap(void *block, size_t bytes)
{
#ifdef MAY_THREAD_SANITIZER /* which does not see mremap, and takes reused addresses for races */
    void *moved = map(bytes);
    if (moved != NULL) {
        memcpy(moved, block, MAY_MIN(size_of(block), bytes));
        unmap(block);
    }
    return moved;
#else
    return label_mapping(mremap((char *)block - MAPPED_HEADER, mapping_size(size_of(block)),
                                mapping_size(bytes), MREMAP_MAYMOVE),
                         bytes);
#endif
}

static void *map_again(size_t bytes)
{
    for (size_t index = 0; index < SPARE_BLOCKS; index++) {
        char *spare = atomic_exchange(&spares[index], NULL);
        if (spare == NULL) {
            continue;
        }
        if (mapping_size(size_of(spare)) == mapping_size(bytes)) {
            return label_mapping(spare - MAPPED_HEADER, bytes);
        }
        void *block = remap(spare, bytes);
        if (block == NULL) {
            unmap(spare);
        }
        return block;
    }
    return map(bytes);
}

void may_drop_spare_blocks(void)
{
    for (size_t index = 0; index < SPARE_BLOCKS; index++) {
        unmap(atomic_exchange(&spares[index], NULL));
    }
}

/* ---- Blocks, uncounted ---- */

static inline void *obtain(size_t bytes, bool zeroed)
{
    if (bytes >= MAY_MAPPED_BYTES) {
        return zeroed ? map(bytes) : map_again(bytes);
    }
    return label(zeroed ? calloc(1, bytes + SMALL_HEADER) : malloc(bytes + SMALL_HEADER),
                 SMALL_HEADER, bytes);
}

static inline void give_back(void *block)
{
    if (size_of(block) < MAY_MAPPED_BYTES) {
        free((char *)block - SMALL_HEADER);
        return;
    }
    if (size_of(block) > LARGEST_SPARE || addresses_are_scarce()) {
        unmap(block);
        return;
    }
    for (size_t index = 0; block != NULL && index < SPARE_BLOCKS; index++) {
        block = atomic_exchange(&spares[index], block);
    }
    unmap(block);
}

static void *resize(void *block, size_t bytes)
{
    const size_t old = size_of(block);
    if (old < MAY_MAPPED_BYTES && bytes < MAY_MAPPED_BYTES) {
        return label(realloc((char *)block - SMALL_HEADER, bytes + SMALL_HEADER), SMALL_HEADER,
                     bytes);
    }
    if (old >= MAY_MAPPED_BYTES && bytes >= MAY_MAPPED_BYTES) {
        return remap(block, bytes);
    }
    void *moved = obtain(bytes, false);
    if (moved != NULL) {
        memcpy(moved, block, MAY_MIN(old, bytes));
        give_back(block);
    }
    return moved;
}

/* ---- Blocks, counted ---- */

static void *failure(bool needed)
{
    if (needed) {
        may_stop_for(MAY_ERROR_MEMORY);
    }
    return NULL;
}

/* Whoever allocates is about to fill the block, so this is a good place to poll. But roots are kept
 * in sections, and that must work after a cancellation too. */
static inline bool spend(size_t bytes)
{
    may_thread_t *thread = may_current;
    return thread == NULL || (thread->work_left -= BLOCK_NANOSECONDS + (int64_t)(bytes / 8)) > 0 ||
           atomic_load_explicit(&thread->in_section, memory_order_relaxed) || may_poll();
}

MAY_SPECIALISED void *allocate(void *old, size_t count, size_t size, bool zeroed, bool needed)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes >= SIZE_MAX / 4 || may_refused()) {
        return failure(needed);
    }
    const int64_t growth = weight(bytes) - (old != NULL ? weight(size_of(old)) : 0);
    if ((needed && !spend(bytes)) || !may_usage_claim(growth, needed)) {
        return NULL;
    }
    void *block = old != NULL ? resize(old, bytes) : obtain(bytes, zeroed);
    if (MAY_UNLIKELY(block == NULL)) {
        may_usage_add(-growth);
        return failure(needed);
    }
    return block;
}

void *may_allocate(size_t count, size_t size)
{
    return allocate(NULL, count, size, false, true);
}

void *may_allocate_zeroed(size_t count, size_t size)
{
    return allocate(NULL, count, size, true, true);
}

void *may_reallocate(void *block, size_t count, size_t size)
{
    return allocate(block, count, size, false, true);
}

void *may_try_allocate_zeroed(size_t count, size_t size)
{
    return allocate(NULL, count, size, true, false);
}

void *may_try_reallocate(void *block, size_t count, size_t size)
{
    return allocate(block, count, size, false, false);
}

void may_free(void *block)
{
    if (block != NULL) {
        may_usage_add(-weight(size_of(block)));
        give_back(block);
    }
}
