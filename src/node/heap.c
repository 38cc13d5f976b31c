/* Pages of equal cells with a mark bitmap in front. A thread walks a page of its own and takes
 * the cells that the last collection left unmarked, so dead nodes are never visited. */
#include "node/heap.h"

#include <stdlib.h>
#include <string.h>

#include "expr/packed/packed.h"
#include "runtime/usage.h"

enum {
    PAGE_BYTES = 32768,
    PAGE_USED = PAGE_BYTES - 16, /* leaves malloc its header, so that pages lie back to back */
    SMALLEST_CELL = 32
};

typedef struct page {
    struct page *next;      /* among all pages of its class */
    struct page *next_open; /* among those with room that no thread has taken */
    uint64_t marks[PAGE_BYTES / SMALLEST_CELL / 64];
} page_t;

typedef struct may_large {
    struct may_large *next;
    uint64_t marked; /* the number of the latest marking that reached it */
} large_t;

static struct {
    pthread_mutex_t lock;
    page_t *all[MAY_SIZE_CLASSES];
    page_t *open[MAY_SIZE_CLASSES];
    page_t *empty;
    uint64_t markings;
} pages = {.lock = PTHREAD_MUTEX_INITIALIZER};

static page_t *page_of(const void *cell)
{
    return (page_t *)((uintptr_t)cell & ~(uintptr_t)(PAGE_BYTES - 1));
}

static size_t bit_of(const void *cell)
{
    return (uintptr_t)cell % PAGE_BYTES / SMALLEST_CELL;
}

static bool is_marked(const void *cell)
{
    return (page_of(cell)->marks[bit_of(cell) / 64] >> bit_of(cell) % 64 & 1) != 0;
}

static char *cells_end(page_t *page, size_t size)
{
    return (char *)(page + 1) + (PAGE_USED - sizeof *page) / size * size;
}

static size_t count_marks(const page_t *page)
{
    size_t count = 0;
    for (size_t i = 0; i < MAY_COUNT(page->marks); i++) {
        count += page->marks[i] != 0 ? (size_t)__builtin_popcountll(page->marks[i]) : 0;
    }
    return count;
}

static bool new_page(void **page)
{
    const bool made = !may_refused() && posix_memalign(page, PAGE_BYTES, PAGE_USED) == 0;
    may_usage_add(made ? PAGE_BYTES : 0);
    return made;
}

static page_t *take_page(size_t size_class)
{
    pthread_mutex_lock(&pages.lock);
    page_t *page = pages.open[size_class];
    void *fresh = pages.empty;
    if (page != NULL) {
        pages.open[size_class] = page->next_open;
    } else if (fresh != NULL || new_page(&fresh)) {
        page = fresh;
        pages.empty = pages.empty != NULL ? page->next : NULL;
        *page = (page_t){.next = pages.all[size_class]};
        pages.all[size_class] = page;
    }
    pthread_mutex_unlock(&pages.lock);
    return page;
}

struct may_node *may_heap_block(struct may_allocator *allocator, size_t bytes)
{
    large_t *block = may_allocate(1, sizeof *block + bytes);
    if (block == NULL) {
        return NULL;
    }
    *block = (large_t){allocator->large, 0};
    allocator->large = block;
    return (struct may_node *)(block + 1);
}

bool may_heap_find_run(struct may_cursor *cursor, size_t size_class)
{
    const size_t size = may_cell_bytes[size_class];
    while (cursor->next == cursor->page_end || is_marked(cursor->next)) {
        if (cursor->next != cursor->page_end) {
            cursor->next += size;
            continue;
        }
        page_t *page = take_page(size_class);
        if (page == NULL) {
            cursor->run_end = cursor->next;
            return may_stop_for(MAY_ERROR_MEMORY);
        }
        cursor->next = (char *)(page + 1);
        cursor->run_end = cursor->page_end = cells_end(page, size);
        if (count_marks(page) == 0) {
            return true;
        }
    }
    cursor->run_end = cursor->next;
    while (cursor->run_end != cursor->page_end && !is_marked(cursor->run_end)) {
        cursor->run_end += size;
    }
    return true;
}

void may_heap_clear_marks(void)
{
    pages.markings++;
    for (size_t size_class = 0; size_class < MAY_SIZE_CLASSES; size_class++) {
        for (page_t *page = pages.all[size_class]; page != NULL; page = page->next) {
            memset(page->marks, 0, sizeof page->marks);
        }
    }
}

bool may_heap_mark(may_t x)
{
    if (x->flags & MAY_FLAG_LARGE) {
        large_t *block = (large_t *)(uintptr_t)x - 1;
        const bool fresh = block->marked != pages.markings;
        block->marked = pages.markings;
        return fresh;
    }
    const bool fresh = !is_marked(x);
    page_of(x)->marks[bit_of(x) / 64] |= UINT64_C(1) << bit_of(x) % 64;
    return fresh;
}

static bool sweep_class(size_t size_class, bool (*survivor)(may_t))
{
    const size_t size = may_cell_bytes[size_class];
    pages.open[size_class] = NULL;
    for (page_t **link = &pages.all[size_class]; *link != NULL;) {
        page_t *page = *link;
        size_t live = count_marks(page);
        if (live == 0) {
            *link = page->next;
            page->next = pages.empty;
            pages.empty = page;
            continue;
        }
        if (live * size < PAGE_BYTES - PAGE_BYTES / 8) {
            page->next_open = pages.open[size_class];
            pages.open[size_class] = page;
        }
        for (char *cell = (char *)(page + 1); live > 0; cell += size) {
            if (is_marked(cell)) {
                if (!survivor((may_t)cell)) {
                    return false;
                }
                live--;
            }
        }
        link = &page->next;
    }
    return true;
}

static void trim_empty_pages(size_t spare_bytes)
{
    page_t **link = &pages.empty;
    for (size_t kept = 0; *link != NULL && kept < spare_bytes; kept += PAGE_BYTES) {
        link = &(*link)->next;
    }
    while (*link != NULL) {
        page_t *page = *link;
        *link = page->next;
        free(page);
        may_usage_add(-PAGE_BYTES);
    }
}

large_t *may_heap_sweep(bool (*survivor)(may_t), size_t spare_bytes)
{
    for (size_t size_class = 0; size_class < MAY_SIZE_CLASSES; size_class++) {
        if (!sweep_class(size_class, survivor)) {
            return NULL;
        }
    }
    trim_empty_pages(spare_bytes);
    large_t *dead = NULL;
    for (may_thread_t *thread = atomic_load(&may_threads); thread != NULL; thread = thread->next) {
        struct may_allocator *allocator = thread->allocator;
        if (allocator == NULL) {
            continue;
        }
        *allocator = (struct may_allocator){.large = allocator->large};
        for (large_t **link = &allocator->large; *link != NULL;) {
            large_t *block = *link;
            if (block->marked == pages.markings) {
                if (!survivor((may_t)(block + 1))) {
                    return dead;
                }
                link = &block->next;
            } else {
                *link = block->next;
                block->next = dead;
                dead = block;
            }
        }
    }
    return dead;
}

void may_heap_abandon(void)
{
    for (may_thread_t *thread = atomic_load(&may_threads); thread != NULL; thread = thread->next) {
        if (thread->allocator != NULL) {
            thread->allocator->credit = 0;
        }
    }
}

void may_heap_free_large(large_t *dead)
{
    while (dead != NULL) {
        large_t *next = dead->next;
        const may_t node = (may_t)(dead + 1);
        if (node->kind == MAY_NODE_PACKED) {
            may_poly_t poly = *may_packed_poly(node);
            may_poly_clear(&poly);
        }
        may_free(dead);
        dead = next;
    }
}
