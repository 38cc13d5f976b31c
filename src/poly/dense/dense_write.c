/* Writes a product from a dense kernel's arrays, by walking the points of its grid in the order of
 * the terms. The points are counted beforehand, so that each piece of the output can find its first
 * point from its rank. */
#include "poly/core/sink.h"
#include "poly/dense/dense_grid.h"

enum {
    PIECE_WORDS = 8192
};

typedef struct {
    const may_grid_t *grid;
    const may_grid_arrays_t *arrays;
    size_t last;                      /* axis */
    size_t tails[MAY_GRID_MOST_AXES]; /* the highest sums */

    /* How many points come before each level, from the highest down; and, for each axis v between
     * the first and the last, how many ways there are to end a point with sums[v] < s. */
    size_t *before;
    size_t *below[MAY_GRID_MOST_AXES];
    size_t points;

    /* The monomial of a point is the sum of sums[v] times row v of these, and the row after them.
     * The row of the last axis is the step of a run. */
    uint64_t *rows;
    size_t words;

    size_t limbs; /* that hold any coefficient, with its sign */
    size_t batch;
    size_t grain;
} writer_t;

/* ---- Points ---- */

static size_t ways_below(const writer_t *writer, size_t axis, size_t sum)
{
    return axis == writer->last ? sum : writer->below[axis][sum];
}

/* The range of sums[axis + 1], where sums[axis] is given. */
static size_t least_next(const writer_t *writer, size_t axis, size_t sum)
{
    return sum - MAY_MIN(sum, writer->grid->axis[axis].spans[MAY_GRID_PRODUCT]);
}

static size_t most_next(const writer_t *writer, size_t axis, size_t sum)
{
    return MAY_MIN(sum, writer->tails[axis + 1]);
}

static size_t ways_from(const writer_t *writer, size_t axis, size_t sum)
{
    return ways_below(writer, axis + 1, most_next(writer, axis, sum) + 1) -
           ways_below(writer, axis + 1, least_next(writer, axis, sum));
}

/* The caller frees `before`. */
static bool count_points(writer_t *writer)
{
    const may_grid_t *grid = writer->grid;
    const size_t levels = may_grid_levels(grid, MAY_GRID_PRODUCT);
    const size_t highest = grid->highest[MAY_GRID_PRODUCT];
    size_t tail = 0;
    size_t entries = levels;
    for (size_t axis = writer->last; axis > 0; axis--) {
        tail = MAY_MIN(tail + grid->axis[axis].spans[MAY_GRID_PRODUCT], highest);
        writer->tails[axis] = tail;
        entries += axis < writer->last ? tail + 2 : 0;
    }
    writer->before = may_allocate(entries, sizeof *writer->before);
    if (writer->before == NULL) {
        return false;
    }
    size_t *next = writer->before + levels;
    for (size_t axis = writer->last - 1; axis > 0; axis--) {
        writer->below[axis] = next;
        *next++ = 0;
        for (size_t sum = 0; sum <= writer->tails[axis]; sum++, next++) {
            *next = next[-1] + ways_from(writer, axis, sum);
        }
    }
    writer->points = 0;
    for (size_t level = 0; level < levels; level++) {
        writer->before[level] = writer->points;
        writer->points += ways_from(writer, 0, highest - level * grid->level_step);
    }
    return true;
}

/* The last index in [low, high] whose entry is at most the rank. */
static size_t search(const size_t *entries, size_t low, size_t high, size_t rank)
{
    while (low < high) {
        const size_t middle = high - (high - low) / 2;
        if (entries[middle] <= rank) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

static void find_point(const writer_t *writer, size_t rank, size_t *sums)
{
    const may_grid_t *grid = writer->grid;
    const size_t level =
        search(writer->before, 0, may_grid_levels(grid, MAY_GRID_PRODUCT) - 1, rank);
    sums[0] = grid->highest[MAY_GRID_PRODUCT] - level * grid->level_step;
    rank -= writer->before[level];
    for (size_t axis = 1; axis <= writer->last; axis++) {
        const size_t least = least_next(writer, axis - 1, sums[axis - 1]);
        const size_t most = most_next(writer, axis - 1, sums[axis - 1]);
        rank += ways_below(writer, axis, least);
        sums[axis] = axis == writer->last ? rank : search(writer->below[axis], least, most, rank);
        rank -= ways_below(writer, axis, sums[axis]);
    }
}

/* From the end of a run to the start of the next, if there is one. */
static void next_run(const writer_t *writer, size_t *sums)
{
    size_t axis = writer->last - 1;
    while (axis > 0 && sums[axis] == most_next(writer, axis - 1, sums[axis - 1])) {
        axis--;
    }
    sums[axis] += axis > 0 ? 1 : -writer->grid->level_step;
    for (; axis < writer->last; axis++) {
        sums[axis + 1] = least_next(writer, axis, sums[axis]);
    }
}

/* ---- Terms ---- */

static bool make_rows(writer_t *writer, may_layout_t layout)
{
    const may_grid_t *grid = writer->grid;
    const size_t words = layout.words;
    writer->words = words;
    writer->rows = may_allocate_zeroed((grid->axes + 1) * words, sizeof *writer->rows);
    if (writer->rows == NULL) {
        return false;
    }
    for (size_t v = 0; v < grid->axes && grid->axis[v].variable != MAY_GRID_NO_VARIABLE; v++) {
        const may_field_t field = may_field_at(layout, grid->axis[v].variable + 1);
        may_monomial_raise(layout, writer->rows + v * words, field, grid->axis[v].stride);
        if (v < writer->last) {
            may_monomial_raise(layout, writer->rows + (v + 1) * words, field,
                               -grid->axis[v].stride);
        }
    }
    for (uint32_t v = 0; v < layout.variables; v++) {
        may_monomial_raise(layout, writer->rows + grid->axes * words, may_field_at(layout, v + 1),
                           grid->shape->a.lowest[v] + grid->shape->b.lowest[v]);
    }
    return true;
}

/* The monomials and positions of the next `count` points. */
static void walk(const writer_t *writer, size_t *sums, size_t count, uint64_t *restrict monomials,
                 size_t *positions)
{
    const size_t words = writer->words;
    const size_t last = writer->last;
    for (size_t done = 0; done < count;) {
        const size_t left = most_next(writer, last - 1, sums[last - 1]) + 1 - sums[last];
        const size_t length = MAY_MIN(left, count - done);
        writer->arrays->locate(writer->arrays->map, MAY_GRID_PRODUCT, sums, length,
                               positions + done);
        for (size_t word = 0; word < words; word++) {
            const uint64_t *column = writer->rows + word;
            uint64_t value = column[(last + 1) * words];
            for (size_t v = 0; v <= last; v++) {
                value += sums[v] * column[v * words];
            }
            for (size_t k = done; k < done + length; k++, value += column[last * words]) {
                monomials[k * words + word] = value;
            }
        }
        done += length;
        sums[last] += length;
        if (length == left) {
            next_run(writer, sums);
        }
    }
}

/* 0 limbs stand for coefficients that fit their words. */
MAY_SPECIALISED void emit_all(may_poly_t *piece, const writer_t *writer, const uint64_t *monomials,
                              const mp_limb_t *values, size_t count, size_t limbs)
{
    may_poly_t poly = *piece; /* which no store can alias */
    const size_t width = writer->arrays->width;
    for (size_t k = 0; k < count; k++, monomials += poly.layout.words, values += width) {
        may_monomial_copy(may_poly_next(&poly), monomials, poly.layout.words);
        if (limbs == 0) {
            may_emit_word(&poly, may_small_word((int64_t)values[0]));
        } else if (limbs == 2) {
            may_emit_i128(&poly, (may_i128)((may_u128)values[1] << 64 | values[0]));
        } else {
            may_emit_signed(&poly, values, limbs);
        }
    }
    *piece = poly;
}

static bool emit(may_poly_t *piece, const writer_t *writer, const uint64_t *monomials,
                 const mp_limb_t *values, size_t count)
{
    if (!may_poly_reserve(piece, count, count * writer->limbs)) {
        return false;
    }
    switch (writer->limbs) {
    case 0:
        emit_all(piece, writer, monomials, values, count, 0);
        break;
    case 2:
        emit_all(piece, writer, monomials, values, count, 2);
        break;
    case 3:
        emit_all(piece, writer, monomials, values, count, 3);
        break;
    default:
        emit_all(piece, writer, monomials, values, count, writer->limbs);
    }
    return true;
}

static bool write_piece(may_poly_t *piece, size_t first, size_t past, void **scratch, void *data)
{
    const writer_t *writer = data;
    const may_grid_arrays_t *arrays = writer->arrays;
    if (*scratch == NULL) {
        *scratch = may_allocate(writer->batch * (writer->words + arrays->width), sizeof(uint64_t));
    }
    uint64_t *monomials = *scratch;
    if (monomials == NULL) {
        return false;
    }
    mp_limb_t *values = monomials + writer->batch * writer->words;
    size_t sums[MAY_GRID_MOST_AXES] = {0};
    size_t rank = first * writer->grain;
    const size_t end = MAY_MIN(past * writer->grain, writer->points);
    for (find_point(writer, rank, sums); rank < end; rank += writer->batch) {
        const size_t count = MAY_MIN(writer->batch, end - rank);
        size_t positions[MAY_DIGIT_BATCH];
        walk(writer, sums, count, monomials, positions);
        if (!arrays->get(arrays->store, values, positions, count) ||
            !emit(piece, writer, monomials, values, count)) {
            return false;
        }
    }
    return true;
}

/* Reserves for the longest product there can be, and touches as much of that as a dense one would
 * use, up to a page for each thread. The sink keeps ahead of the writers from there. */
static bool make_room(may_poly_t *out, const writer_t *writer)
{
    if (!may_poly_reserve(out, writer->points, writer->points * writer->limbs)) {
        return false;
    }
    const may_product_shape_t *shape = writer->grid->shape;
    const size_t usual_bits =
        shape->a.total_bits / shape->a.length + shape->b.total_bits / shape->b.length;
    const size_t usual_limbs = usual_bits <= 62 ? 0 : MAY_MIN(usual_bits / 64 + 1, writer->limbs);
    const size_t most = may_thread_count() * MAY_HUGE_PAGE_WORDS;
    const may_span_t spans[] = {{out->terms, MAY_MIN(writer->points * (writer->words + 1), most)},
                                {out->limbs, MAY_MIN(writer->points * usual_limbs, most)}};
    return may_touch_spans(spans, MAY_COUNT(spans));
}

bool may_grid_write(may_poly_t *out, const may_grid_t *grid, const may_grid_arrays_t *arrays)
{
    const uint64_t bits = grid->shape->product_bits;
    writer_t writer = {.grid = grid, .arrays = arrays, .last = may_grid_last(grid)};
    bool done = count_points(&writer) && make_rows(&writer, out->layout);
    if (done) {
        const size_t grain = PIECE_WORDS / (writer.words + 1 + arrays->width) + 1;
        writer.limbs = bits <= 62 ? 0 : MAY_MIN(bits / 64 + 1, arrays->width);
        writer.grain =
            may_threshold(grain < MAY_DIGIT_BATCH ? grain : may_round_up(grain, MAY_DIGIT_BATCH),
                          writer.points / 7 + 1);
        writer.batch = MAY_MIN(MAY_MIN(writer.grain, writer.points), MAY_DIGIT_BATCH);
        done = make_room(out, &writer) &&
               may_sink_pieces(out, may_divide_up(writer.points, writer.grain), 1, write_piece,
                               &writer) &&
               (grid->ordered || may_poly_normalise(out));
    }
    may_free(writer.before);
    may_free(writer.rows);
    return done;
}
