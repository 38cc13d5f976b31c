/* Puts the terms of the operands into a dense kernel's arrays. Only the first term of each run is
 * unpacked. */
#include "poly/core/sink.h"
#include "poly/dense/dense_grid.h"

enum {
    TASKS_PER_GRAIN = 8, /* since placing a term costs much more than copying it */
    LOCAL_WORDS = 8      /* exponent words that need no allocation */
};

typedef struct {
    const may_grid_t *grid;
    const may_grid_arrays_t *arrays;
    size_t side;
    const may_poly_t *operand;
    const uint64_t *step;
    may_field_t fields[MAY_GRID_MOST_AXES];
    uint64_t lowest[MAY_GRID_MOST_AXES];
} reader_t;

static void find_sums(const reader_t *reader, const uint64_t *term, size_t *sums)
{
    const may_grid_t *grid = reader->grid;
    size_t sum = 0;
    for (size_t v = grid->axes; v-- > 0;) {
        const uint64_t offset = may_field_get(reader->fields[v], term) - reader->lowest[v];
        sum += grid->axis[v].stride == 1 ? offset : offset / grid->axis[v].stride;
        sums[v] = sum;
    }
    if (grid->axis[1].variable == MAY_GRID_NO_VARIABLE) {
        sums[0] = grid->highest[reader->side];
        sums[1] = sums[0] - sum;
    }
}

/* How many of the `most` terms from this one on form a run. The caller's bound keeps the run on the
 * grid, where no field overflows, so that equal words mean equal exponents. */
static size_t run_length(const reader_t *reader, const uint64_t *term, size_t most)
{
    const size_t words = reader->operand->layout.words;
    size_t length = 1;
    for (; length < most; length++, term += words + 1) {
        uint64_t difference = term[words + 1] - term[0] - reader->step[0];
        for (size_t word = 1; word < words; word++) {
            difference |= term[words + 1 + word] - term[word] - reader->step[word];
        }
        if (difference != 0) {
            break;
        }
    }
    return length;
}

static bool read_range(size_t begin, size_t end, void *data)
{
    const reader_t *reader = data;
    const may_grid_arrays_t *arrays = reader->arrays;
    const size_t last = may_grid_last(reader->grid);
    const size_t last_span = reader->grid->axis[last].spans[reader->side];
    size_t sums[MAY_GRID_MOST_AXES] = {0};
    for (; begin < end; begin += MAY_DIGIT_BATCH) {
        const size_t count = MAY_MIN(end - begin, MAY_DIGIT_BATCH);
        size_t positions[MAY_DIGIT_BATCH];
        for (size_t done = 0; done < count;) {
            const uint64_t *term = may_poly_term(reader->operand, begin + done);
            find_sums(reader, term, sums);
            const size_t steps = MAY_MIN(sums[last - 1], last_span) - sums[last];
            const size_t length = run_length(reader, term, MAY_MIN(count - done, steps + 1));
            arrays->locate(arrays->map, reader->side, sums, length, positions + done);
            done += length;
        }
        if (!arrays->put(arrays->store, reader->side, reader->operand, begin, positions, count)) {
            return false;
        }
    }
    return true;
}

static bool read_side(const may_grid_t *grid, const may_grid_arrays_t *arrays, size_t side,
                      const may_poly_t *operand)
{
    const may_layout_t layout = operand->layout;
    const may_product_shape_t *shape = grid->shape;
    uint64_t local[LOCAL_WORDS];
    uint64_t *step = layout.words <= LOCAL_WORDS ? local : may_allocate(layout.words, sizeof *step);
    if (step == NULL) {
        return false;
    }
    may_grid_run_step(grid, layout, step);
    reader_t reader = {
        .grid = grid, .arrays = arrays, .side = side, .operand = operand, .step = step};
    for (size_t v = 0; v < grid->axes; v++) {
        const uint32_t variable = grid->axis[v].variable;
        const bool real = variable != MAY_GRID_NO_VARIABLE;
        reader.fields[v] = real ? may_field_at(layout, variable + 1) : (may_field_t){0, 0, 0};
        reader.lowest[v] = real ? (side == 0 ? shape->a : shape->b).lowest[variable] : 0;
    }
    const size_t grain = may_poly_grain(operand);
    const bool done = may_parallel_ranges(
        operand->length, grain < operand->length ? grain / TASKS_PER_GRAIN + 1 : grain, read_range,
        &reader);
    if (step != local) {
        may_free(step);
    }
    return done;
}

bool may_grid_read(const may_grid_t *grid, const may_grid_arrays_t *arrays, const may_poly_t *a,
                   const may_poly_t *b)
{
    return read_side(grid, arrays, 0, a) && (grid->sides == 1 || read_side(grid, arrays, 1, b));
}

static bool put_in_frame(void *store, size_t side, const may_poly_t *operand, size_t first,
                         const size_t *positions, size_t count)
{
    const size_t stride = operand->layout.words + 1;
    const uint64_t *word = may_poly_term(operand, first) + stride - 1;
    for (size_t k = 0; k < count; k++, word += stride) {
        may_integer_view_t view;
        if (*word & 1) {
            may_modular_put(store, side, positions[k], (int64_t)*word >> 1);
        } else if (!may_modular_put_long(store, side, positions[k],
                                         may_poly_coefficient(&view, operand, first + k))) {
            return false;
        }
    }
    return true;
}

static bool get_from_frame(const void *store, mp_limb_t *values, const size_t *positions,
                           size_t count)
{
    return may_modular_get(store, values, positions, count);
}

void may_grid_use_frame(may_grid_arrays_t *arrays, may_modular_t *frame)
{
    arrays->put = put_in_frame;
    arrays->get = get_from_frame;
    arrays->store = frame;
    arrays->width = may_cut_width(&frame->cut);
}

void may_grid_put_fixed(mp_limb_t *array, size_t width, const may_poly_t *operand, size_t first,
                        const size_t *positions, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        may_integer_view_t view;
        mpz_srcptr value = may_poly_coefficient(&view, operand, first + k);
        mp_limb_t *target = array + positions[k] * width;
        memcpy(target, mpz_limbs_read(value), mpz_size(value) * sizeof *target);
        if (mpz_sgn(value) < 0) {
            mpn_neg(target, target, (mp_size_t)width);
        }
    }
}
