/* Accumulating products in a window, and reading it out.
 *
 * Which cells were touched is kept as a byte for each, since that takes one store where a bit
 * takes a load as well; the bytes become a bitmap, 64 at a time, as they are read. A window with
 * few products also has a byte for each 64 cells, and one with very many has no marks at all. */
#include "poly/mul/window.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "poly/core/dot.h"

enum {
    RUN = 64,           /* marks that are read at once */
    FULL_PRODUCTS = 8,  /* for each cell, from which no marks are kept */
    SPARSE_CELLS = 48,  /* for each product, from which runs are marked too */
    BATCH_CELLS = 1024, /* that are listed before they are emitted */
    LINE_BYTES = 64,
    POLLED_COLUMNS = 2048,    /* a block with more polls as it goes through its rows */
    POLLED_PRODUCTS = 1 << 20 /* the others, after about so many products */
};

typedef enum {
    MARK_NONE,
    MARK_CELLS,
    MARK_RUNS
} marking_t;

typedef struct {
    uint64_t *cells;
    uint8_t *marks;
    uint8_t *run_marks;
    uint64_t *origin; /* the monomial of cell 0 */
    uint64_t base;    /* its key */
    uint64_t low;
    uint64_t high;
} window_t;

static size_t padded_cells(const may_array_product_t *product)
{
    return (product->box.window + RUN - 1) / RUN * RUN;
}

void *may_window_new(const may_array_product_t *product)
{
    const size_t cells = padded_cells(product);
    const size_t words = cells * product->cell_words + product->box.layout.words;
    return may_allocate_zeroed(words * sizeof(uint64_t) + cells + cells / RUN + RUN + LINE_BYTES,
                               1);
}

static window_t open_window(const may_array_product_t *product, void *memory, uint64_t low,
                            uint64_t high)
{
    const size_t cells = padded_cells(product);
    window_t window = {.base = low - low % product->box.window, .low = low, .high = high};
    window.marks = (uint8_t *)memory + -(uintptr_t)memory % LINE_BYTES;
    window.cells = (uint64_t *)(window.marks + cells);
    window.origin = window.cells + cells * product->cell_words;
    window.run_marks = (uint8_t *)(window.origin + product->box.layout.words);
    may_box_monomial(window.origin, &product->box, product->steps, window.base);
    return window;
}

/* ---- Accumulating ---- */

MAY_SPECIALISED void add_product(const window_t *window, uint64_t cell, int64_t left, int64_t right,
                                 size_t cell_words, marking_t marking)
{
    uint64_t *words = window->cells + cell * cell_words;
    if (cell_words == 1) {
        *words += (uint64_t)left * (uint64_t)right;
    } else {
        const may_i128 product = (may_i128)left * right;
        may_u128 sum;
        memcpy(&sum, words, sizeof sum);
        sum += (may_u128)product;
        memcpy(words, &sum, sizeof sum);
        if (cell_words == 3) {
            words[2] += (uint64_t)(product >> 127) + (sum < (may_u128)product);
        }
    }
    if (marking != MARK_NONE) {
        window->marks[cell] = 0xff;
    }
    if (marking == MARK_RUNS) {
        window->run_marks[cell / RUN] = 0xff;
    }
}

/* Terms [first, end) of an operand. */
typedef struct {
    const may_keyed_t *first;
    const may_keyed_t *end;
} group_t;

static inline group_t group_at(const may_grouped_t *operand, uint64_t index)
{
    return (group_t){operand->terms + operand->groups[index].value,
                     operand->terms + operand->groups[index + 1].value};
}

MAY_SPECIALISED void add_row(const window_t *window, uint64_t key, int64_t value, group_t columns,
                             size_t cell_words, marking_t marking)
{
    const uint64_t offset = key - window->base;
    for (const may_keyed_t *column = columns.first; column < columns.end; column++) {
        add_product(window, offset + column->key, value, column->value, cell_words, marking);
    }
}

/* A block that reaches past the window's limits, lies on the diagonal of a square, or is long. */
MAY_SPECIALISED bool add_clipped(const window_t *window, group_t rows, group_t columns,
                                 int64_t factor, size_t cell_words, marking_t marking)
{
    const bool diagonal = rows.first == columns.first;
    group_t inside = {columns.end, columns.end};
    for (const may_keyed_t *row = rows.first; row < rows.end; row++) {
        while (inside.first > columns.first && row->key + inside.first[-1].key < window->high) {
            inside.first--;
        }
        while (inside.end > columns.first && row->key + inside.end[-1].key < window->low) {
            inside.end--;
        }
        group_t taken = inside;
        if (diagonal && inside.first <= row) {
            if (row < inside.end) {
                add_product(window, 2 * row->key - window->base, row->value, row->value, cell_words,
                            marking);
            }
            taken.first = row + 1;
        }
        add_row(window, row->key, row->value * factor, taken, cell_words, marking);
        if (MAY_UNLIKELY(taken.end - taken.first > POLLED_COLUMNS) &&
            !may_spend((size_t)(taken.end - taken.first))) {
            return false;
        }
    }
    return true;
}

MAY_SPECIALISED bool add_blocks(const window_t window, const may_array_product_t *product,
                                const may_sortable_t *blocks, size_t count, size_t cell_words,
                                marking_t marking)
{
    const int64_t factor = product->square ? 2 : 1;
    for (const may_sortable_t *block = blocks; block < blocks + count; block++) {
        const group_t a = group_at(&product->a, block->item >> 32);
        const group_t b = group_at(&product->b, block->item & UINT32_MAX);
        const bool a_shorter = a.end - a.first <= b.end - b.first;
        const group_t rows = a_shorter ? a : b;
        const group_t columns = a_shorter ? b : a;
        if (a.first == b.first || a.first->key + b.first->key >= window.high ||
            a.end[-1].key + b.end[-1].key < window.low ||
            columns.end - columns.first > POLLED_COLUMNS) {
            if (!add_clipped(&window, rows, columns, factor, cell_words, marking)) {
                return false;
            }
            continue;
        }
        for (const may_keyed_t *row = rows.first; row < rows.end; row++) {
            add_row(&window, row->key, row->value * factor, columns, cell_words, marking);
        }
    }
    return true;
}

/* ---- Reading out ---- */

/* Clears a run of marks, and returns them as bits. */
static inline uint64_t take_marks(uint8_t *marks)
{
    uint64_t bits = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
    for (size_t part = 0; part < RUN; part += 16) {
        bits |= (uint64_t)_mm_movemask_epi8(_mm_loadu_si128((const __m128i *)(marks + part)))
                << part;
    }
#else
    for (size_t index = 0; index < RUN; index++) {
        bits |= (uint64_t)(marks[index] & 1) << index;
    }
#endif
    if (bits != 0) {
        memset(marks, 0, RUN);
    }
    return bits;
}

/* Lists first + the place of each bit, from the highest down. */
static inline size_t list_bits(uint32_t *list, size_t count, uint64_t bits, size_t first)
{
    while (bits != 0) {
        const uint32_t place = may_bit_length(bits) - 1;
        list[count++] = (uint32_t)first + place;
        bits ^= UINT64_C(1) << place;
    }
    return count;
}

/* Empties the cells of a coefficient's digits, which have two words each. What the last carries
 * fits in two more digits. */
static inline void emit_digits(may_poly_t *piece, uint64_t *cells, size_t places, uint32_t bits)
{
    uint64_t value[MAY_MOST_PLACES + 3];
    size_t size = 0;
    may_i128 carry = 0;
    uint64_t begun = 0;
    uint32_t filled = 0;
    for (size_t place = 0; place < places + 2; place++) {
        if (place < places) {
            may_i128 cell;
            memcpy(&cell, cells + 2 * place, sizeof cell);
            memset(cells + 2 * place, 0, sizeof cell);
            carry += cell;
        }
        const uint64_t digit = (uint64_t)carry & ((UINT64_C(1) << bits) - 1);
        carry >>= bits % 64;
        begun |= digit << filled;
        filled += bits;
        if (filled >= 64) {
            filled -= 64;
            value[size++] = begun;
            begun = digit >> (bits - filled);
        }
    }
    value[size++] = begun | (uint64_t)carry << filled;
    may_emit_signed(piece, value, size);
}

MAY_SPECIALISED void emit_cells(may_poly_t *piece, const may_array_product_t *product,
                                const window_t *window, const uint32_t *list, size_t count,
                                size_t cell_words, size_t words, uint32_t places)
{
    may_poly_t own = *piece;
    own.layout.words = (uint32_t)words;
    const may_box_axis_t *axes = product->box.axes;
    const uint32_t axis_count = product->box.window_axes;
    for (size_t index = 0; index < count; index++) {
        const uint64_t cell = list[index] - list[index] % places;
        while (places > 1 && index + 1 < count && list[index + 1] >= cell) {
            index++;
        }
        for (size_t word = 0; word < words; word++) {
            uint64_t fields = window->origin[word] + cell * product->steps[word];
            for (uint32_t axis = 1; axis < axis_count; axis++) {
                fields +=
                    may_axis_quotient(&axes[axis], cell) * product->steps[axis * words + word];
            }
            may_poly_next(&own)[word] = fields;
        }
        uint64_t *value = window->cells + cell * cell_words;
        if (places > 1) {
            emit_digits(&own, value, places, product->digit_bits);
            continue;
        }
        if (cell_words == 1) {
            may_emit_word(&own, may_small_word((int64_t)*value));
        } else {
            may_i192 sum = {0, cell_words == 3 ? (int64_t)value[cell_words - 1] : 0};
            memcpy(&sum.low, value, sizeof sum.low);
            cell_words == 2 ? may_emit_i128(&own, (may_i128)sum.low) : may_emit_i192(&own, sum);
        }
        memset(value, 0, cell_words * sizeof *value);
    }
    piece->length = own.length;
    piece->limb_count = own.limb_count;
}

static bool emit_batch(may_poly_t *piece, const may_array_product_t *product,
                       const window_t *window, const uint32_t *list, size_t count)
{
    const size_t cell_words = product->cell_words;
    const uint32_t places = (uint32_t)product->box.places;
    const size_t limbs = places > 1 ? places + 3 : cell_words;
    if (!may_poly_reserve(piece, count, limbs > 1 ? count * limbs : 0)) {
        return false;
    }
    if (places > 1) {
        emit_cells(piece, product, window, list, count, 2, piece->layout.words, places);
    } else if (piece->layout.words > 1 || cell_words == 3) {
        emit_cells(piece, product, window, list, count, cell_words, piece->layout.words, 1);
    } else if (cell_words == 2) {
        emit_cells(piece, product, window, list, count, 2, 1, 1);
    } else {
        emit_cells(piece, product, window, list, count, 1, 1, 1);
    }
    return true;
}

/* Emits the cells from `last` down to `first`. */
static bool read_out(may_poly_t *piece, const may_array_product_t *product, const window_t *window,
                     size_t first, size_t last, marking_t marking)
{
    uint32_t list[BATCH_CELLS + RUN];
    size_t count = 0;
    if (marking == MARK_NONE) {
        memset(window->marks + first, 0xff, last - first + 1);
    }
    for (size_t top = last / RUN + 1; top > first / RUN;) {
        const size_t bottom = MAY_MAX((top - 1) / RUN * RUN, first / RUN);
        uint64_t runs = marking == MARK_RUNS ? take_marks(window->run_marks + bottom)
                                             : UINT64_MAX >> (RUN - (top - bottom));
        while (runs != 0) {
            const uint32_t place = may_bit_length(runs) - 1;
            const size_t start = (bottom + place) * RUN;
            runs ^= UINT64_C(1) << place;
            count = list_bits(list, count, take_marks(window->marks + start), start);
            if (count >= BATCH_CELLS) {
                if (!emit_batch(piece, product, window, list, count)) {
                    return false;
                }
                count = 0;
            }
        }
        top = bottom;
    }
    return emit_batch(piece, product, window, list, count);
}

/* ---- A whole window ---- */

MAY_SPECIALISED bool add_marked(const window_t *window, const may_array_product_t *product,
                                const may_sortable_t *blocks, size_t count, marking_t marking)
{
    return product->cell_words == 1   ? add_blocks(*window, product, blocks, count, 1, marking)
           : product->cell_words == 2 ? add_blocks(*window, product, blocks, count, 2, marking)
                                      : add_blocks(*window, product, blocks, count, 3, marking);
}

bool may_window_multiply(may_poly_t *piece, const may_array_product_t *product, void *memory,
                         const may_sortable_t *blocks, size_t count, uint64_t low, uint64_t high)
{
    const window_t window = open_window(product, memory, low, high);
    uint64_t products = 0;
    uint64_t lowest = UINT64_MAX;
    uint64_t highest = 0;
    for (const may_sortable_t *block = blocks; block < blocks + count; block++) {
        const group_t a = group_at(&product->a, block->item >> 32);
        const group_t b = group_at(&product->b, block->item & UINT32_MAX);
        products += (uint64_t)(a.end - a.first) * (uint64_t)(b.end - b.first);
        lowest = MAY_MIN(lowest, a.end[-1].key + b.end[-1].key);
        highest = MAY_MAX(highest, a.first->key + b.first->key);
    }
    const size_t first = MAY_MAX(lowest, low) - window.base;
    const size_t last = MAY_MIN(highest, high - 1) - window.base;
    /* Blocks that are clipped count in full, so they are set against their whole span. */
    const uint64_t span = highest - lowest + 1;
    const marking_t marking = products >= FULL_PRODUCTS * span  ? MARK_NONE
                              : products <= span / SPARSE_CELLS ? MARK_RUNS
                                                                : MARK_CELLS;
    const size_t batch =
        products <= POLLED_PRODUCTS ? count : count * POLLED_PRODUCTS / products + 1;
    for (const may_sortable_t *block = blocks; block < blocks + count; block += batch) {
        const size_t taken = MAY_MIN(batch, (size_t)(blocks + count - block));
        if (!may_spend(MAY_MIN(products, POLLED_PRODUCTS)) ||
            !(marking == MARK_NONE   ? add_marked(&window, product, block, taken, MARK_NONE)
              : marking == MARK_RUNS ? add_marked(&window, product, block, taken, MARK_RUNS)
                                     : add_marked(&window, product, block, taken, MARK_CELLS))) {
            return false;
        }
    }
    return read_out(piece, product, &window, first, last, marking);
}
