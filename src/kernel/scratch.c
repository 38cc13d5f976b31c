/* Scratch arrays, and loops that claim their indices from a counter. */
#include "kernel/scratch.h"

#include <string.h>

enum {
    LINE_WORDS = 8,

    /* From here, one huge page comes faster than the small pages of a new block from malloc. */
    MAPPED_WORDS = 1 << 16
};

uint64_t *may_words_allocate(void **block, size_t count, bool zeroed)
{
    const size_t least = MAY_MAPPED_BYTES / sizeof(uint64_t);
    const bool padded = count >= MAPPED_WORDS && count < least;
    *block = (zeroed && !padded ? may_allocate_zeroed : may_allocate)(
        (padded ? least : count) + LINE_WORDS, sizeof(uint64_t));
    uint64_t *words = *block;
    if (words == NULL) {
        return NULL;
    }
    words += -((uintptr_t)words / sizeof *words) % LINE_WORDS;
    return zeroed && padded ? memset(words, 0, count * sizeof *words) : words;
}

static size_t pages_of(may_span_t span)
{
    return span.count < MAPPED_WORDS ? 0 : may_divide_up(span.count, MAY_HUGE_PAGE_WORDS);
}

static bool touch_page(size_t page, void *data)
{
    const may_span_t *span = *(const may_span_t **)data;
    for (; page >= pages_of(*span); span++) {
        page -= pages_of(*span);
    }
    span->words[page * MAY_HUGE_PAGE_WORDS] = 0;
    return true;
}

bool may_touch_spans(const may_span_t *spans, size_t count)
{
    size_t pages = 0;
    for (size_t index = 0; index < count; index++) {
        pages += pages_of(spans[index]);
    }
    return pages == 0 || may_parallel_for(pages, touch_page, &spans);
}

typedef struct {
    size_t count;
    may_span_t scratch; /* of the first thread; without words, each allocates its own */
    may_tile_body_t *body;
    void *data;
    atomic_size_t claimed; /* orders nothing: the loop's end does */
} tiles_t;

static size_t claim(tiles_t *tiles)
{
    return atomic_fetch_add_explicit(&tiles->claimed, 1, memory_order_relaxed);
}

static bool run_tiles(size_t thread, void *data)
{
    tiles_t *tiles = data;
    size_t index = claim(tiles);
    void *block = NULL;
    uint64_t *scratch = tiles->scratch.words;
    if (scratch != NULL) {
        scratch += thread * tiles->scratch.count;
    } else if (index < tiles->count && tiles->scratch.count > 0) {
        scratch = may_words_allocate(&block, tiles->scratch.count, false);
        if (scratch == NULL) {
            return false;
        }
    }
    while (index < tiles->count && may_poll() && tiles->body(index, scratch, tiles->data)) {
        index = claim(tiles);
    }
    may_free(block);
    return index >= tiles->count;
}

bool may_for_tiles_in(size_t count, size_t threads, may_span_t each, may_tile_body_t *body,
                      void *data)
{
    tiles_t tiles = {count, each, body, data, 0};
    return may_parallel_for(MAY_MIN(count, threads), run_tiles, &tiles);
}

bool may_for_tiles(size_t count, size_t scratch_words, bool shared, may_tile_body_t *body,
                   void *data)
{
    return may_for_tiles_in(count, shared ? may_thread_count() : 1,
                            (may_span_t){NULL, scratch_words}, body, data);
}
