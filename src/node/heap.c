/* Pages of equal cells with a mark bitmap in front. A thread walks a page of its own and takes
 * the cells that the last collection left unmarked, so dead nodes are never visited.
 *
 * A large heap takes its pages from slabs, each a huge page of the system, since faulting in small
 * ones costs more than making their nodes. Pages still go back to the system one by one. */
#include "node/heap.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "expr/packed/packed.h"
#include "runtime/usage.h"

enum {
    PAGE_BYTES = 32768,
    PAGE_USED = PAGE_BYTES - 16, /* leaves malloc its header, so that pages lie back to back */
    SMALLEST_CELL = 32,
    SLAB_BYTES = 64 * PAGE_BYTES,
    FEW_PAGES = 256 /* that the heap has before it takes slabs */
};

typedef struct slab {
    struct slab *next;
    struct slab *next_open; /* among those with spare pages */
    char *start;
    uint64_t spare;    /* a bit for each page that the heap does not have */
    uint64_t returned; /* those that the system has yet to be told of */
} slab_t;

typedef struct page {
    slab_t *slab;           /* NULL if it is from malloc */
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
    size_t count;
    slab_t *slabs;
    slab_t *open_slabs;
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

/* A limited address space could not take back part of a slab, and a leak checker cannot see in. */
static bool wants_slabs(void)
{
#ifdef MAY_ADDRESS_SANITIZER
    return false;
#else
    return pages.count >= may_threshold(FEW_PAGES, 4) && may_machine_address_room() == UINT64_MAX;
#endif
}

/* The lock is let go meanwhile, so that threads wait for the system side by side. */
static void add_slab(void)
{
    pthread_mutex_unlock(&pages.lock);
    slab_t *slab = malloc(sizeof *slab);
    char *mapping = slab != NULL ? mmap(NULL, 2 * (size_t)SLAB_BYTES, PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                                 : MAP_FAILED;
    if (mapping == MAP_FAILED) {
        free(slab);
        pthread_mutex_lock(&pages.lock);
        return;
    }
    const size_t excess = (uintptr_t)mapping % SLAB_BYTES;
    char *start = mapping + SLAB_BYTES - excess;
    munmap(mapping, SLAB_BYTES - excess);
    if (excess > 0) {
        munmap(start + SLAB_BYTES, excess);
    }
    madvise(start, SLAB_BYTES, MADV_HUGEPAGE);
    *(volatile char *)start = 0;
    pthread_mutex_lock(&pages.lock);
    *slab = (slab_t){pages.slabs, pages.open_slabs, start, UINT64_MAX, 0};
    pages.slabs = pages.open_slabs = slab;
}

static page_t *new_page(void)
{
    if (may_refused()) {
        return NULL;
    }
    if (pages.open_slabs == NULL && wants_slabs()) {
        add_slab();
    }
    slab_t *slab = pages.open_slabs;
    void *page = NULL;
    if (slab != NULL) {
        page = slab->start + (size_t)__builtin_ctzll(slab->spare) * PAGE_BYTES;
        slab->spare &= slab->spare - 1;
        pages.open_slabs = slab->spare != 0 ? slab : slab->next_open;
    } else if (posix_memalign(&page, PAGE_BYTES, PAGE_USED) != 0) {
        return NULL;
    }
    ((page_t *)page)->slab = slab;
    pages.count++;
    may_usage_add(PAGE_BYTES);
    return page;
}

static void free_page(page_t *page)
{
    slab_t *slab = page->slab;
    if (slab != NULL) {
        slab->returned |= UINT64_C(1) << ((char *)page - slab->start) / PAGE_BYTES;
    } else {
        free(page);
    }
    pages.count--;
    may_usage_add(-PAGE_BYTES);
}

static void trim_slabs(void)
{
    pages.open_slabs = NULL;
    for (slab_t **link = &pages.slabs; *link != NULL;) {
        slab_t *slab = *link;
        slab->spare |= slab->returned;
        if (slab->spare == UINT64_MAX) {
            *link = slab->next;
            munmap(slab->start, SLAB_BYTES);
            free(slab);
            continue;
        }
        for (; slab->returned != 0; slab->returned &= slab->returned - 1) {
            madvise(slab->start + (size_t)__builtin_ctzll(slab->returned) * PAGE_BYTES, PAGE_BYTES,
                    MADV_DONTNEED);
        }
        if (slab->spare != 0) {
            slab->next_open = pages.open_slabs;
            pages.open_slabs = slab;
        }
        link = &slab->next;
    }
}

static page_t *take_page(size_t size_class)
{
    pthread_mutex_lock(&pages.lock);
    page_t *page = pages.open[size_class];
    if (page != NULL) {
        pages.open[size_class] = page->next_open;
    } else {
        page = pages.empty;
        if (page != NULL) {
            pages.empty = page->next;
        }
        if (page != NULL || (page = new_page()) != NULL) {
            *page = (page_t){.slab = page->slab, .next = pages.all[size_class]};
            pages.all[size_class] = page;
        }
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

bool may_heap_is_marked(may_t x)
{
    return x->flags & MAY_FLAG_LARGE ? ((large_t *)(uintptr_t)x - 1)->marked == pages.markings
                                     : is_marked(x);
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
        free_page(page);
    }
    trim_slabs();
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
