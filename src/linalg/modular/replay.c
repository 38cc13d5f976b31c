/* A sparse elimination whose pivots are chosen once, and which then runs at many points, one in
 * each lane of a vector. Its pattern assumes no cancellation, so it is right wherever no pivot
 * vanishes. At the few points where one does, the pivots are chosen anew. */
#include <string.h>

#include "kernel/isa.h"
#include "linalg/modular/images.h"

enum {
    MOST_VECTORS = MAY_REPLAYED_POINTS / MAY_RESIDUE_LANES
};

/* ---- The pattern ---- */

static bool append_column(may_replay_t *replay, size_t *end, uint32_t column)
{
    if (*end == replay->capacity) {
        uint32_t *pattern = may_reallocate(replay->pattern, 2 * *end + 64, sizeof *pattern);
        if (pattern == NULL) {
            return false;
        }
        replay->pattern = pattern;
        replay->capacity = 2 * *end + 64;
    }
    replay->pattern[(*end)++] = column;
    return true;
}

static void set_bit(uint64_t *bits, uint32_t index)
{
    bits[index / 64] |= UINT64_C(1) << index % 64;
}

/* The bits are clear before and after. */
static bool find_pattern(may_replay_t *replay, uint32_t step, uint64_t *bits)
{
    const may_sparse_row_t *row = replay->matrix->row + replay->rows[step];
    const size_t sides = replay->matrix->columns - replay->size;
    size_t end = replay->starts[step];
    size_t operations = 0;
    set_bit(bits, step);
    for (size_t j = 0; j < row->count; j++) {
        set_bit(bits, replay->steps[row->columns[j]]);
    }
    for (uint32_t word = 0; word <= replay->matrix->columns / 64; word++) {
        while (bits[word] != 0) {
            const uint32_t column = 64 * word + (uint32_t)__builtin_ctzll(bits[word]);
            bits[word] &= bits[word] - 1;
            if (column == step) {
                replay->diagonals[step] = end;
            }
            if (!append_column(replay, &end, column)) {
                return false;
            }
            if (column >= step) {
                operations += column < replay->size ? 1 + sides : 1;
                continue;
            }
            for (size_t k = replay->diagonals[column] + 1; k < replay->starts[column + 1]; k++) {
                set_bit(bits, replay->pattern[k]);
                operations++;
            }
        }
    }
    replay->starts[step + 1] = end;
    replay->operations += (double)operations;
    return may_spend(2 * operations + replay->matrix->columns / 64);
}

static bool follow_pivots(may_replay_t *replay, const may_factored_t *image)
{
    const size_t size = replay->size;
    const size_t columns = replay->matrix->columns;
    replay->rows = may_allocate(size + columns, sizeof *replay->rows);
    replay->starts = may_allocate_zeroed(2 * size + 1, sizeof *replay->starts);
    uint64_t *bits = may_allocate_zeroed(columns / 64 + 1, sizeof *bits);
    bool going = replay->rows != NULL && replay->starts != NULL && bits != NULL &&
                 may_sparse_is_odd(&replay->odd, image);
    if (going) {
        replay->steps = replay->rows + size;
        replay->diagonals = replay->starts + size + 1;
        memcpy(replay->rows, image->rows, size * sizeof *replay->rows);
    }
    for (uint32_t k = 0; going && k < columns; k++) {
        replay->steps[k < size ? image->pivots.columns[k] : k] = k;
    }
    for (uint32_t step = 0; going && step < size; step++) {
        going = find_pattern(replay, step, bits);
    }
    may_free(bits);
    return going;
}

bool may_replay_init(may_replay_t *replay, const may_sparse_t *matrix)
{
    const may_scalars_t words = may_sparse_words(matrix->field->image_prime);
    may_factored_t image = {0};
    *replay = (may_replay_t){.matrix = matrix, .size = matrix->rows};
    const bool done = may_sparse_image(&image.matrix, &words, matrix) &&
                      may_sparse_eliminate_before(&image, matrix->rows) &&
                      (!may_sparse_is_regular(&image) || follow_pivots(replay, &image));
    may_factored_clear(&image);
    return done;
}

void may_replay_clear(may_replay_t *replay)
{
    may_free(replay->rows);
    may_free(replay->starts);
    may_free(replay->pattern);
}

/* ---- In lanes ---- */

/* The room holds slots, each of which is one residue at every point: a row, the upper factor, the
 * results, and one to spare. */
typedef struct {
    const may_replay_t *replay;
    const may_sample_t *sample;
    size_t vectors; /* in a slot */
    double modulus;
    double inverse;
    may_lanes_t *row;
    may_lanes_t *upper;
    may_lanes_t *results;
    may_lanes_t *spare;
} run_t;

static size_t results_of(const may_replay_t *replay)
{
    return 1 + replay->size * (replay->matrix->columns - replay->size);
}

size_t may_replay_room(const may_replay_t *replay)
{
    return MAY_REPLAYED_POINTS *
           (replay->matrix->columns + replay->starts[replay->size] + results_of(replay) + 1);
}

/* out = keep * out + sign * a * b. */
MAY_SPECIALISED void multiply(const run_t *run, may_lanes_t *out, double keep, double sign,
                              const may_lanes_t *a, const may_lanes_t *b)
{
    for (size_t i = 0; i < run->vectors; i++) {
        const may_lanes_t sum = keep != 0 ? out[i] + sign * a[i] * b[i] : a[i] * b[i];
        out[i] = MAY_REDUCED(sum, run->modulus, run->inverse);
    }
}

/* By Fermat's theorem, into the spare slot. Zero gives zero. */
MAY_SPECIALISED void invert(const run_t *run, const may_lanes_t *a)
{
    const uint64_t exponent = (uint64_t)run->modulus - 2;
    memcpy(run->spare, a, run->vectors * sizeof *a);
    for (int bit = 62 - __builtin_clzll(exponent); bit >= 0; bit--) {
        multiply(run, run->spare, 0, 1, run->spare, run->spare);
        if (exponent >> bit & 1) {
            multiply(run, run->spare, 0, 1, run->spare, a);
        }
    }
}

MAY_SPECIALISED void load_row(const run_t *run, size_t step)
{
    const may_replay_t *replay = run->replay;
    const may_sample_t *sample = run->sample;
    const may_sparse_row_t *row = replay->matrix->row + replay->rows[step];
    for (size_t k = replay->starts[step]; k < replay->starts[step + 1]; k++) {
        for (size_t i = 0; i < run->vectors; i++) {
            run->row[replay->pattern[k] * run->vectors + i] = (may_lanes_t){0};
        }
    }
    size_t term = sample->first_terms[replay->rows[step]];
    for (size_t j = 0; j < row->count; j++) {
        may_lanes_t *out = run->row + replay->steps[row->columns[j]] * run->vectors;
        for (size_t t = 0; t < may_images_entry(row, j)->length; t++, term++) {
            const may_lanes_t *monomial = (const may_lanes_t *)sample->monomials +
                                          (size_t)sample->numbers[term] * MOST_VECTORS;
            for (size_t i = 0; i < run->vectors; i++) {
                const may_lanes_t sum = out[i] + sample->coefficients[term] * monomial[i];
                out[i] = MAY_REDUCED(sum, run->modulus, run->inverse);
            }
        }
    }
}

MAY_SPECIALISED void eliminate_row(const run_t *run, size_t step)
{
    const may_replay_t *replay = run->replay;
    const uint32_t *pattern = replay->pattern;
    const size_t slot = run->vectors;
    for (size_t k = replay->starts[step]; k < replay->diagonals[step]; k++) {
        for (size_t j = replay->diagonals[pattern[k]] + 1; j < replay->starts[pattern[k] + 1];
             j++) {
            multiply(run, run->row + pattern[j] * slot, 1, -1, run->row + pattern[k] * slot,
                     run->upper + j * slot);
        }
    }
    multiply(run, run->results, 0, 1, run->results, run->row + step * slot);
    if (replay->diagonals[step] + 1 < replay->starts[step + 1]) {
        invert(run, run->row + step * slot);
    }
    for (size_t k = replay->diagonals[step] + 1; k < replay->starts[step + 1]; k++) {
        multiply(run, run->upper + k * slot, 0, 1, run->row + pattern[k] * slot, run->spare);
    }
}

/* The numerators are in the order of the steps. */
MAY_SPECIALISED void substitute_row(const run_t *run, size_t step, size_t sides)
{
    const may_replay_t *replay = run->replay;
    const size_t slot = run->vectors;
    may_lanes_t *out = run->results + (1 + step * sides) * slot;
    memset(out, 0, sides * slot * sizeof *out);
    for (size_t k = replay->diagonals[step] + 1; k < replay->starts[step + 1]; k++) {
        const size_t column = replay->pattern[k];
        if (column >= replay->size) {
            multiply(run, out + (column - replay->size) * slot, 1, 1, run->upper + k * slot,
                     run->results);
        }
        for (size_t j = 0; column < replay->size && j < sides; j++) {
            multiply(run, out + j * slot, 1, -1, run->upper + k * slot,
                     run->results + (1 + column * sides + j) * slot);
        }
    }
}

MAY_SPECIALISED bool run_lanes(const run_t *given)
{
    const run_t run = *given;
    const may_replay_t *replay = run.replay;
    const size_t sides = replay->matrix->columns - replay->size;
    const size_t nanoseconds = run.vectors * (100 + (size_t)replay->operations / replay->size);
    for (size_t i = 0; i < run.vectors; i++) {
        run.results[i] = (may_lanes_t){0} + (replay->odd ? -1 : 1);
    }
    bool going = true;
    for (size_t step = 0; going && step < replay->size; step++) {
        load_row(&run, step);
        eliminate_row(&run, step);
        going = may_spend(nanoseconds);
    }
    for (size_t step = replay->size; going && sides > 0 && step-- > 0;) {
        substitute_row(&run, step, sides);
        going = may_spend(nanoseconds);
    }
    return going;
}

static bool run_portably(const run_t *run)
{
    return run_lanes(run);
}

#ifdef __x86_64__
__attribute__((target("avx2")))
#endif
static bool
run_quickly(const run_t *run)
{
    return run_lanes(run);
}

/* ---- At one point ---- */

static bool sample_at(may_sparse_t *out, const may_scalars_t *words, const may_sparse_t *matrix,
                      const may_sample_t *sample, size_t point)
{
    if (!may_sparse_init(out, words, matrix->rows, matrix->columns)) {
        return false;
    }
    for (size_t i = 0, term = 0; i < matrix->rows; i++) {
        const may_sparse_row_t *row = matrix->row + i;
        for (size_t j = 0; j < row->count; j++) {
            ulong *place = may_sparse_append(words, out->row + i, row->columns[j]);
            if (place == NULL) {
                return false;
            }
            double sum = 0;
            for (size_t t = 0; t < may_images_entry(row, j)->length; t++, term++) {
                const size_t monomial = (size_t)sample->numbers[term] * MAY_REPLAYED_POINTS + point;
                sum = may_residue(sum + sample->coefficients[term] * sample->monomials[monomial],
                                  sample->prime);
            }
            *place = may_residue_word(sum, sample->prime);
        }
    }
    return true;
}

static bool solve_alone(double *out, const may_sparse_t *matrix, const may_sample_t *sample,
                        size_t point)
{
    const may_scalars_t words = may_sparse_words((ulong)sample->prime->modulus);
    const size_t sides = matrix->columns - matrix->rows;
    may_factored_t image = {0};
    ulong det = 0;
    bool going = sample_at(&image.matrix, &words, matrix, sample, point) &&
                 may_sparse_det(&det, &image) && (det == 0 || may_sparse_substitute(&image));
    out[0] = may_residue((double)det, sample->prime);
    for (size_t step = 0; going && det != 0 && step < matrix->rows; step++) {
        const may_sparse_row_t *row = image.matrix.row + image.rows[step];
        for (size_t j = 0; j < row->count; j++) {
            out[1 + image.pivots.columns[step] * sides + row->columns[j] - matrix->rows] =
                may_residue(out[0] * (double)((const ulong *)row->values)[j], sample->prime);
        }
    }
    may_factored_clear(&image);
    return going;
}

bool may_replay_run(double *out, size_t width, const may_replay_t *replay,
                    const may_sample_t *sample, double *room)
{
    const size_t sides = replay->matrix->columns - replay->size;
    const size_t lanes = may_residues_pitch(sample->count);
    double *upper = room + replay->matrix->columns * lanes;
    double *results = upper + replay->starts[replay->size] * lanes;
    const run_t run = {replay,
                       sample,
                       lanes / MAY_RESIDUE_LANES,
                       sample->prime->modulus,
                       sample->prime->inverse,
                       (may_lanes_t *)room,
                       (may_lanes_t *)upper,
                       (may_lanes_t *)results,
                       (may_lanes_t *)(results + results_of(replay) * lanes)};
    bool going = may_isa() == MAY_ISA_PORTABLE ? run_portably(&run) : run_quickly(&run);
    for (size_t point = 0; going && point < sample->count; point++, out += width) {
        if (results[point] == 0) {
            going = solve_alone(out, replay->matrix, sample, point);
            continue;
        }
        out[0] = results[point];
        for (size_t i = 0; i < replay->size; i++) {
            for (size_t j = 0; j < sides; j++) {
                out[1 + i * sides + j] =
                    results[(1 + replay->steps[i] * sides + j) * lanes + point];
            }
        }
    }
    return going;
}
