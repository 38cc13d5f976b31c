/* Scratch arrays, and loops that claim their indices from a counter. */
#include "dense/scratch.h"

enum {
    LINE_WORDS = 8,
    HUGE_PAGE_WORDS = (2 << 20) / sizeof(uint64_t)
};

static bool touch_page(size_t page, void *words)
{
    ((uint64_t *)words)[page * HUGE_PAGE_WORDS] = 0;
    return true;
}

/* Threads that fault on one huge page together each clear a copy of it. So every page is touched
 * beforehand, by one thread. */
uint64_t *may_words_allocate(void **block, size_t count, bool zeroed)
{
    *block = (zeroed ? may_allocate_zeroed : may_allocate)(count + LINE_WORDS, sizeof(uint64_t));
    if (*block == NULL) {
        return NULL;
    }
    uint64_t *words = *block;
    words += -((uintptr_t)words / sizeof *words) % LINE_WORDS;
    if (count * sizeof *words >= MAY_MAPPED_BYTES &&
        !may_parallel_for(may_divide_up(count, HUGE_PAGE_WORDS), touch_page, words)) {
        return NULL;
    }
    return words;
}

typedef struct {
    size_t count;
    size_t scratch_words;
    may_tile_body_t *body;
    void *data;
    atomic_size_t claimed; /* orders nothing: the loop's end does */
} tiles_t;

static size_t claim(tiles_t *tiles)
{
    return atomic_fetch_add_explicit(&tiles->claimed, 1, memory_order_relaxed);
}

static bool run_tiles(size_t lane, void *data)
{
    (void)lane;
    tiles_t *tiles = data;
    size_t index = claim(tiles);
    if (index >= tiles->count) {
        return true;
    }
    void *block;
    uint64_t *scratch = may_words_allocate(&block, tiles->scratch_words, false);
    bool done = scratch != NULL;
    for (; done && index < tiles->count; index = claim(tiles)) {
        done = tiles->body(index, scratch, tiles->data);
    }
    may_free(block);
    return done;
}

bool may_for_tiles(size_t count, size_t scratch_words, bool shared, may_tile_body_t *body,
                   void *data)
{
    tiles_t tiles = {count, scratch_words, body, data, 0};
    return may_parallel_for(shared ? MAY_MIN(count, may_thread_count()) : 1, run_tiles, &tiles);
}
