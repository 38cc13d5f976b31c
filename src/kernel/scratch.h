/* Aligned arrays of words, and parallel loops in which each thread has one as scratch. */
#ifndef MAY_KERNEL_SCRATCH_H
#define MAY_KERNEL_SCRATCH_H

#include "runtime/runtime.h"

#define MAY_HUGE_PAGE_WORDS ((size_t)1 << 18)

/* The multiple must be a power of two. */
static inline size_t may_round_up(size_t count, size_t multiple)
{
    return (count + multiple - 1) & ~(multiple - 1);
}

static inline size_t may_divide_up(size_t count, size_t divisor)
{
    return count / divisor + (count % divisor != 0);
}

/* Words on a 64-byte boundary. NULL means failure. In every case the caller frees *block with
 * may_free. */
uint64_t *may_words_allocate(void **block, size_t count, bool zeroed);

typedef struct {
    uint64_t *words;
    size_t count;
} may_span_t;

/* Threads that fault on one huge page together each clear a copy of it, and a tile that strides
 * through fresh pages would not poll for long. This writes a 0 into every page of the spans, one
 * thread to a page; afterwards threads can write them in any pattern. */
bool may_touch_spans(const may_span_t *spans, size_t count);

/* Calls body(index, scratch, data) for each index below count. The indices are handed out in
 * order, so the largest tiles should come first. Unless `shared`, the caller does them all. */
typedef bool may_tile_body_t(size_t index, uint64_t *scratch, void *data);
bool may_for_tiles(size_t count, size_t scratch_words, bool shared, may_tile_body_t *body,
                   void *data);

/* The same on so many threads at most, with the caller's scratch for each. */
bool may_for_tiles_in(size_t count, size_t threads, may_span_t each, may_tile_body_t *body,
                      void *data);

#endif
