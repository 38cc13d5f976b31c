/* The intern table and the collector.
 *
 * The table is open-addressed; a slot holds 16 bits of the hash above a 48-bit address. Between
 * collections slots only go from empty to full, by compare-and-swap, so two threads that make the
 * same node meet at the same slot. A collection marks from the roots and builds the table anew
 * from the survivors. It comes when the table's budget of nodes, or that of large bytes, is spent;
 * both grow with the live data, so collecting costs a constant for each node made.
 *
 * A collection whose thread must stop is abandoned, with the table in disorder and no budget left.
 * So whoever needs a node next begins it again. */
#include <string.h>

#include "expr/packed/packed.h"
#include "node/batch.h"
#include "node/heap.h"
#include "poly/mul/mul.h"
#include "runtime/allowance.h"
#include "runtime/usage.h"

enum {
    /* The table and the garbage of one period stay in a core's own cache; or, with several threads,
     * in the shared one, since stopping them all costs more. */
    SLOTS_FOR_ONE_THREAD = 1 << 14,
    SLOTS_FOR_EACH_THREAD = 1 << 16,
    MOST_THREADS_COUNTED = 16,
    CREDIT = 128,
    LARGE_BUDGET = 16 << 20,
    TYPICAL_CELL = 64,
    FEW_WORDS = 32,
    NODE_NANOSECONDS = 100,
    CLEARED_SLOTS = 1 << 18,
    STEPS_BETWEEN_POLLS = 1024
};

#define ADDRESS_MASK ((UINT64_C(1) << 48) - 1)

static struct {
    _Atomic uint64_t *slots;
    size_t capacity;
    size_t pending;          /* the height of the mark stack */
    size_t scanned;          /* references followed by the latest collection */
    _Atomic size_t expected; /* nodes that the next one makes room for */
    _Atomic uint64_t collections;
    _Atomic uint64_t live_nodes;
    _Atomic uint64_t live_bytes;
    _Alignas(64) _Atomic int64_t node_budget;
    _Atomic int64_t byte_budget;
    _Atomic(may_weak_t *) weak;
} table;

static size_t own_bytes(size_t count, size_t words)
{
    return sizeof(struct may_node) + (count + words) * sizeof(uint64_t);
}

static size_t polynomial_bytes(const may_poly_t *poly)
{
    return (poly->length * (poly->layout.words + 1) + poly->limb_count) * sizeof(uint64_t);
}

size_t may_node_bytes(may_t x)
{
    if (may_is_small(x)) {
        return 0;
    }
    return own_bytes(x->count, x->words) +
           (x->kind == MAY_NODE_PACKED ? polynomial_bytes(may_packed_poly(x)) : 0);
}

/* ---- Collecting ---- */

typedef enum {
    BUDGET_SPENT,
    MEMORY_SHORT, /* nothing is kept in reserve */
    ASKED_FOR     /* it is never abandoned */
} reason_t;

static struct {
    size_t nodes;
    size_t bytes;
    size_t steps;
    reason_t reason;
    bool abandoned;
} marked;

static bool still_wanted(void)
{
    marked.abandoned =
        marked.abandoned || (marked.reason != ASKED_FOR && may_stop_reason() != MAY_OK);
    return !marked.abandoned;
}

static inline bool go_on(void)
{
    return MAY_LIKELY(++marked.steps % STEPS_BETWEEN_POLLS != 0) ? !marked.abandoned
                                                                 : still_wanted();
}

/* The old table serves as the mark stack: it has a slot for every node, and is not read again. */
static inline void mark_all(const may_t *references, size_t count)
{
    table.scanned += count;
    for (size_t i = 0; i < count; i++) {
        if (may_is_pointer(references[i]) && may_heap_mark(references[i])) {
            atomic_store_explicit(&table.slots[table.pending++], (uintptr_t)references[i],
                                  memory_order_relaxed);
        }
    }
}

static void mark_from(const may_t *roots, size_t count)
{
    for (size_t done = 0; done < count && go_on(); done += 64) {
        mark_all(roots + done, MAY_MIN(count - done, 64));
        while (table.pending > 0 && go_on()) {
            const may_t x = (may_t)(uintptr_t)atomic_load_explicit(&table.slots[--table.pending],
                                                                   memory_order_relaxed);
            marked.nodes++;
            marked.bytes += may_node_bytes(x);
            mark_all(x->child, x->count);
        }
    }
}

void may_weak_start(may_weak_t *weak, may_t x)
{
    weak->node = x;
    atomic_init(&weak->died, false);
    may_section_enter(may_current);
    weak->next = atomic_exchange(&table.weak, weak);
    may_section_leave(may_current);
}

static void drop_dead_references(void)
{
    may_weak_t *living = NULL;
    for (may_weak_t *weak = atomic_load(&table.weak), *next; weak != NULL; weak = next) {
        next = weak->next;
        if (may_heap_is_marked(weak->node)) {
            weak->next = living;
            living = weak;
        } else {
            atomic_store(&weak->died, true);
        }
    }
    atomic_store(&table.weak, living);
}

static bool reinsert(may_t x)
{
    size_t slot = x->hash & (table.capacity - 1);
    while (atomic_load_explicit(&table.slots[slot], memory_order_relaxed) != 0) {
        slot = (slot + 1) & (table.capacity - 1);
    }
    atomic_store_explicit(&table.slots[slot], (x->hash & ~ADDRESS_MASK) | (uintptr_t)x,
                          memory_order_relaxed);
    return go_on();
}

static size_t wanted_capacity(bool frugal, size_t expected)
{
    size_t threads = 0;
    for (may_thread_t *thread = atomic_load(&may_threads); thread != NULL; thread = thread->next) {
        threads += thread->allocator != NULL && thread->allocator->credit > 0;
    }
    threads = frugal ? 1 : MAY_MIN(MAY_MAX(threads, 1), MOST_THREADS_COUNTED);
    const size_t each = threads == 1 ? SLOTS_FOR_ONE_THREAD : SLOTS_FOR_EACH_THREAD;
    const size_t least =
        may_testing.collect_always ? 64 : may_threshold(each, 16 * (size_t)CREDIT) * threads;
    const size_t most = marked.nodes + expected + expected / 8;
    size_t capacity = 64;
    while (capacity < least || capacity < 3 * marked.nodes + table.scanned / 4 ||
           capacity / 8 * 5 < most) {
        capacity *= 2;
    }
    /* Shrink only by a wide step, so that the size does not flap. */
    return !frugal && capacity < table.capacity && 4 * capacity >= table.capacity ? table.capacity
                                                                                  : capacity;
}

/* If there is no memory for a new table, the old one serves. A new one is cleared too, since its
 * pages come slowly and would otherwise all be asked for between two polls. */
static void renew_table(size_t capacity)
{
    _Atomic uint64_t *slots = capacity != table.capacity
                                  ? may_try_reallocate(table.slots, capacity, sizeof *slots)
                                  : NULL;
    if (slots != NULL) {
        table.slots = slots;
        table.capacity = capacity;
    }
    for (size_t done = 0; done < table.capacity && (done == 0 || still_wanted());
         done += CLEARED_SLOTS) {
        memset(table.slots + done, 0,
               MAY_MIN(table.capacity - done, CLEARED_SLOTS) * sizeof *slots);
    }
}

static void free_everything(void)
{
    may_heap_clear_marks();
    may_heap_free_large(may_heap_sweep(reinsert, 0));
    for (may_thread_t *thread = atomic_load(&may_threads); thread != NULL; thread = thread->next) {
        may_free(thread->allocator);
        thread->allocator = NULL;
    }
    may_drop_pins();
    may_free(table.slots);
    memset(&table, 0, sizeof table);
}

/* Returns the dead large nodes. */
static struct may_large *rebuild(bool *room)
{
    drop_dead_references();
    const bool frugal = marked.reason == MEMORY_SHORT || may_usage_high();
    const size_t hint = atomic_exchange(&table.expected, 0);
    const size_t expected = frugal ? 0 : hint;
    renew_table(wanted_capacity(frugal, expected));
    if (marked.abandoned) {
        return NULL;
    }
    const int64_t budget = (int64_t)(table.capacity / 8 * 5) - (int64_t)marked.nodes;
    const size_t spare_bytes = (size_t)MAY_MAX(budget, 0) * TYPICAL_CELL;
    struct may_large *dead = may_heap_sweep(reinsert, frugal ? 0 : spare_bytes);
    if (!marked.abandoned) {
        *room = budget > (int64_t)(table.capacity / 16);
        atomic_store(&table.node_budget, *room ? budget : 0);
        const size_t large = MAY_MIN(LARGE_BUDGET, table.capacity * TYPICAL_CELL);
        atomic_store(
            &table.byte_budget,
            (int64_t)(large + (marked.nodes + expected) * TYPICAL_CELL + table.scanned * 8));
        atomic_store(&table.live_nodes, marked.nodes);
        atomic_store(&table.live_bytes, marked.bytes);
        atomic_fetch_add(&table.collections, 1);
    }
    return dead;
}

static void reclaim(void);

/* Collects, unless another thread has done so since the count was `seen`. Says whether there is
 * room for new nodes. */
static bool collect(uint64_t seen, reason_t reason)
{
    may_thread_t *thread = may_current;
    may_world_stop();
    if (atomic_load(&table.collections) != seen) {
        may_world_resume();
        return true;
    }
    may_at_kernel_end(free_everything);
    may_usage_reclaims_by(reclaim);
    marked.nodes = marked.bytes = table.scanned = table.pending = 0;
    marked.reason = reason;
    marked.abandoned = false;
    may_heap_clear_marks();
    may_visit_roots(mark_from);
    may_visit_pins(mark_from);
    bool room = false;
    struct may_large *dead = marked.abandoned ? NULL : rebuild(&room);
    if (marked.abandoned) {
        may_heap_abandon();
        atomic_store(&table.node_budget, 0);
    }
    /* In a section, so that the next collection finds this memory free. */
    if (thread != NULL) {
        atomic_store(&thread->in_section, true);
    }
    may_world_resume();
    may_heap_free_large(dead);
    if (thread != NULL) {
        may_usage_report(thread);
        may_section_leave(thread);
    }
    return room;
}

static void reclaim(void)
{
    collect(atomic_load(&table.collections), MEMORY_SHORT);
}

void may_kernel_collect(void)
{
    collect(atomic_load(&table.collections), ASKED_FOR);
}

void may_expect_nodes(size_t count)
{
    if (count >= may_threshold(SLOTS_FOR_EACH_THREAD, 64) &&
        (int64_t)count > atomic_load(&table.node_budget) &&
        count > atomic_load(&table.live_nodes) / 2) {
        atomic_store(&table.expected, count);
        collect(atomic_load(&table.collections), BUDGET_SPENT);
    }
}

may_stats_t may_kernel_stats(void)
{
    may_stats_t stats = may_runtime_stats();
    stats.collections = atomic_load(&table.collections);
    stats.live_nodes = atomic_load(&table.live_nodes);
    stats.live_bytes = atomic_load(&table.live_bytes);
    for (may_mul_kernel_t kernel = 0; kernel < MAY_MUL_KERNELS; kernel++) {
        stats.kernels[kernel].name = may_mul_kernel_name(kernel);
    }
    stats.kernels[MAY_MUL_KERNELS].name = "device";
    return stats;
}

/* ---- Interning ---- */

/* Called in a section, which it may leave and enter again. */
__attribute__((noinline)) static bool get_credit(may_thread_t *thread)
{
    if (thread->allocator == NULL) {
        thread->allocator = may_allocate_zeroed(1, sizeof *thread->allocator);
    }
    bool room = thread->allocator != NULL;
    if (room && may_usage_high()) {
        may_section_leave(thread);
        room = may_make_room((size_t)CREDIT * TYPICAL_CELL);
        may_section_enter(thread);
    }
    while (room) {
        const int64_t left = atomic_fetch_sub(&table.node_budget, CREDIT);
        if (left > 0) {
            thread->allocator->credit = (size_t)MAY_MIN(left, CREDIT);
            return true;
        }
        const uint64_t seen = atomic_load(&table.collections);
        may_section_leave(thread);
        room = may_poll() &&
               (collect(seen, BUDGET_SPENT) || (may_poll() && may_stop_for(MAY_ERROR_MEMORY)));
        may_section_enter(thread);
    }
    return false;
}

/* Two chains, so that a long node is not bound by the latency of one. */
MAY_SPECIALISED bool describe(struct may_node *header, const may_sketch_t *sketch, bool packed)
{
    uint64_t hash = (uint64_t)sketch->kind << 16 | sketch->tag;
    uint64_t other = sketch->count;
    uint32_t inherited = 0;
    uint32_t symbols = 0;
    for (size_t i = 0; i < sketch->count; i++) {
        const may_t child = sketch->children[i];
        uint64_t word = (uintptr_t)child;
        if (!may_is_small(child)) {
            if (child == NULL) {
                return false;
            }
            word = child->hash;
            inherited |= child->flags;
            symbols |= child->symbols;
        }
        const uint64_t mixed = may_hash_mix(other, word);
        other = hash;
        hash = mixed;
    }
    const uint64_t *words = sketch->data;
    const bool many = !packed && sketch->words > FEW_WORDS;
    other = many ? may_hash_words(words, sketch->words, other) : other;
    for (size_t i = packed ? MAY_PACKED_POLY_WORDS : 0; !many && i < sketch->words; i++) {
        const uint64_t mixed = may_hash_mix(other, words[i]);
        other = hash;
        hash = mixed;
    }
    hash = may_hash_mix(hash * 3, other);
    if (MAY_UNLIKELY(sketch->kind == MAY_NODE_CALL && sketch->tag == MAY_TAG_NUMERIC)) {
        symbols = 0;
        for (size_t i = 1; i < sketch->count; i++) {
            symbols |= may_symbols(sketch->children[i]);
        }
    }
    /* Twins share the bit of their name. */
    if (MAY_UNLIKELY(sketch->kind == MAY_NODE_SYMBOL)) {
        uint64_t name = 0;
        for (size_t i = 0; i < sketch->words; i++) {
            name = may_hash_mix(name, words[i]);
        }
        symbols = UINT32_C(1) << (name >> 40 & 31);
        inherited = 0;
    }
    *header =
        (struct may_node){.hash = hash,
                          .kind = (uint8_t)sketch->kind,
                          .flags = (uint16_t)(sketch->flags | (inherited & MAY_INHERITED_FLAGS)),
                          .tag = (uint8_t)sketch->tag,
                          .count = (uint32_t)sketch->count,
                          .words = (uint32_t)sketch->words,
                          .symbols = symbols};
    return true;
}

MAY_SPECIALISED bool matches(may_t node, const struct may_node *header, const may_sketch_t *sketch,
                             bool packed)
{
    if (node->hash != header->hash || node->kind != header->kind || node->tag != header->tag ||
        node->count != header->count || node->words != header->words) {
        return false;
    }
    for (size_t i = 0; i < sketch->count; i++) {
        if (node->child[i] != sketch->children[i]) {
            return false;
        }
    }
    const uint64_t *words = sketch->data;
    for (size_t i = packed ? MAY_PACKED_POLY_WORDS : 0; i < sketch->words; i++) {
        if (may_words(node)[i] != words[i]) {
            return false;
        }
    }
    return !packed || may_poly_equal(may_packed_poly(node), sketch->data);
}

MAY_SPECIALISED struct may_node *build(may_thread_t *thread, const struct may_node *header,
                                       const may_sketch_t *sketch, bool packed)
{
    const size_t bytes = own_bytes(sketch->count, sketch->words);
    /* When testing, each node is a block of its own, whose misuse a sanitizer sees. */
    const bool large = bytes > MAY_LARGEST_CELL || packed ||
                       atomic_load_explicit(&may_testing.collect_always, memory_order_relaxed);
    struct may_node *node = MAY_UNLIKELY(large) ? may_heap_block(thread->allocator, bytes)
                                                : may_heap_cell(thread->allocator, bytes);
    if (node == NULL) {
        return NULL;
    }
    *node = *header;
    node->flags |= large ? MAY_FLAG_LARGE : 0;
    if (sketch->count > 0) {
        memcpy(node->child, sketch->children, sketch->count * sizeof(may_t));
    }
    if (sketch->words > 0) {
        memcpy(node->child + sketch->count, sketch->data, sketch->words * sizeof(uint64_t));
    }
    thread->allocator->credit--;
    return node;
}

/* Finds the node or adds it, inside a section. The release in the swap publishes its contents.
 * *made is the node built, if any, which is garbage if another thread's won. */
MAY_SPECIALISED may_t find_or_add(may_thread_t *thread, const struct may_node *header,
                                  const may_sketch_t *sketch, bool packed, struct may_node **made)
{
    const uint64_t tag = header->hash & ~ADDRESS_MASK;
    const size_t mask = table.capacity - 1;
    for (size_t slot = header->hash & mask;; slot = (slot + 1) & mask) {
        uint64_t entry = atomic_load_explicit(&table.slots[slot], memory_order_acquire);
        if (entry == 0) {
            *made = *made != NULL ? *made : build(thread, header, sketch, packed);
            if (*made == NULL || atomic_compare_exchange_strong_explicit(
                                     &table.slots[slot], &entry, tag | (uintptr_t)*made,
                                     memory_order_acq_rel, memory_order_acquire)) {
                return *made;
            }
        }
        const may_t node = (may_t)(uintptr_t)(entry & ADDRESS_MASK);
        if ((entry & ~ADDRESS_MASK) == tag && matches(node, header, sketch, packed)) {
            return node;
        }
    }
}

MAY_SPECIALISED may_t intern_described(const struct may_node *header, const may_sketch_t *sketch,
                                       bool packed, bool *taken)
{
    may_thread_t *thread = may_thread();
    if (thread == NULL || !may_stack_reserve(thread, 1)) {
        return NULL;
    }
    const size_t size = own_bytes(sketch->count, sketch->words);
    if (!may_thread_spend(thread, NODE_NANOSECONDS + size) ||
        (MAY_UNLIKELY(thread->allowance != NULL) &&
         !may_draw(thread->allowance,
                   (double)(size + (packed ? polynomial_bytes(sketch->data) : 0)))) ||
        (MAY_UNLIKELY(size > MAY_LARGEST_CELL) && !may_usage_prepay(thread, size))) {
        return NULL;
    }
    may_t node = NULL;
    struct may_node *made = NULL;
    may_section_enter(thread);
    if (MAY_LIKELY(thread->allocator != NULL && thread->allocator->credit > 0) ||
        get_credit(thread)) {
        node = find_or_add(thread, header, sketch, packed, &made);
    }
    if (node != NULL) {
        may_stack_push(thread, node);
    }
    const bool large = made != NULL && (made->flags & MAY_FLAG_LARGE) != 0;
    const int64_t bytes = large ? (int64_t)may_node_bytes(made) : 0;
    const uint64_t seen = atomic_load_explicit(&table.collections, memory_order_relaxed);
    may_section_leave(thread);
    *taken = made != NULL;
    if (MAY_UNLIKELY(size > MAY_USAGE_BATCH)) {
        may_usage_report(thread);
    }
    if (MAY_UNLIKELY(large) &&
        (atomic_fetch_sub(&table.byte_budget, bytes) < bytes || may_testing.collect_always)) {
        collect(seen, BUDGET_SPENT);
    }
    return node;
}

MAY_SPECIALISED may_t intern(const may_sketch_t *sketch, bool packed, bool *taken)
{
    struct may_node header;
    *taken = false;
    if (MAY_UNLIKELY((sketch->count | sketch->words) > UINT32_MAX)) {
        return may_error_set(MAY_ERROR_LIMIT, "an expression has at most 2^31 operands");
    }
    return describe(&header, sketch, packed) ? intern_described(&header, sketch, packed, taken)
                                             : NULL;
}

static may_t checked(may_t x)
{
    MAY_ASSERT(x == NULL || may_is_canonical(x));
    return x;
}

may_t may_intern(const may_sketch_t *sketch)
{
    bool taken;
    return checked(intern(sketch, false, &taken));
}

may_t may_intern_packed(const may_sketch_t *sketch, bool *taken)
{
    return checked(intern(sketch, true, taken));
}

/* ---- Batches ---- */

may_t may_batch_defer(may_batch_t *batch, const may_sketch_t *sketch)
{
    const size_t words = sketch->count + sketch->words;
    if (own_bytes(sketch->count, sketch->words) > MAY_LARGEST_CELL) {
        return may_intern(sketch);
    }
    if ((batch->count == MAY_BATCH_NODES || batch->used + words > MAY_COUNT(batch->storage)) &&
        !may_batch_flush(batch)) {
        return NULL;
    }
    struct may_node header;
    if (!describe(&header, sketch, false)) {
        return NULL;
    }
    memcpy(batch->headers[batch->count], &header, sizeof header);
    may_t *const children = batch->storage + batch->used;
    for (size_t i = 0; i < sketch->count; i++) {
        children[i] = sketch->children[i];
    }
    if (sketch->words > 0) {
        memcpy(children + sketch->count, sketch->data, sketch->words * sizeof(uint64_t));
    }
    batch->used += words;
    batch->count++;
    return MAY_STAYS;
}

bool may_batch_flush(may_batch_t *batch)
{
    may_thread_t *thread = may_thread();
    if (thread == NULL) {
        return false;
    }
    may_section_enter(thread);
    for (size_t i = 0; table.capacity > 0 && i < batch->count; i++) {
        __builtin_prefetch(table.slots + (batch->headers[i][0] & (table.capacity - 1)), 1);
    }
    may_section_leave(thread);
    const may_t *children = batch->storage;
    for (size_t i = 0; i < batch->count; i++) {
        struct may_node header;
        memcpy(&header, batch->headers[i], sizeof header);
        uint64_t data[MAY_LARGEST_CELL / sizeof(uint64_t)];
        memcpy(data, children + header.count, header.words * sizeof *data);
        const may_sketch_t sketch = {
            .count = header.count, .children = children, .words = header.words, .data = data};
        bool taken;
        *batch->targets[i] = checked(intern_described(&header, &sketch, false, &taken));
        if (*batch->targets[i] == NULL) {
            return false;
        }
        children += header.count + header.words;
    }
    may_batch_init(batch);
    return true;
}
