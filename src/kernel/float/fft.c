/* The stages of the FFT, as loops over columns of 16 points. */
#include "kernel/float/fft.h"

#include "kernel/scratch.h"

enum {
    WIDEST_VECTOR = 8,
    GROUP_POINTS = 1024, /* short transforms go through the stages together, in the cache */
    TASK_POINTS = 1 << 14,
    LONG_POINTS = 1 << 21 /* from here, threads share one transform and its scratch */
};

/* A column is given by a frequency below `done`, a subsequence and a transform. */
enum {
    FREQUENCY,
    SUBSEQUENCE,
    TRANSFORM,
    AXES
};

typedef struct {
    size_t count;
    size_t in_step;
    size_t out_step;
} axis_t;

typedef struct {
    const may_fft_t *fft;
    const may_complex_t *twiddles;
    axis_t axes[AXES];
    size_t along;      /* the axis that the vectors follow */
    size_t runs[AXES]; /* how many calls each axis takes */
    may_butterflies_t shape;
} stage_t;

static bool run_columns(size_t begin, size_t end, void *data)
{
    const stage_t *stage = data;
    const may_float_kernels_t *kernels = may_float_kernels();
    size_t run[AXES] = {begin % stage->runs[0], begin / stage->runs[0] % stage->runs[1],
                        begin / stage->runs[0] / stage->runs[1]};
    for (; begin < end; begin++) {
        size_t place[AXES] = {run[0], run[1], run[2]};
        place[stage->along] *= MAY_MOST_COLUMNS;
        const may_complex_t *in = stage->fft->in;
        may_complex_t *out = stage->fft->out;
        for (size_t axis = 0; axis < AXES; axis++) {
            in += place[axis] * stage->axes[axis].in_step;
            out += place[axis] * stage->axes[axis].out_step;
        }
        const size_t left = stage->axes[stage->along].count - place[stage->along];
        kernels->butterflies(out, in, stage->twiddles + place[FREQUENCY],
                             MAY_MIN(left, MAY_MOST_COLUMNS), &stage->shape);
        for (size_t axis = 0; axis < AXES && ++run[axis] == stage->runs[axis]; axis++) {
            run[axis] = 0;
        }
    }
    return true;
}

/* With fewer than four levels, a column holds several smaller ones, or copies of one if the whole
 * transform is shorter than 16. */
static void place_rows(may_butterflies_t *shape, size_t size, size_t done)
{
    static const uint8_t reversed[MAY_RADIX] = {0, 8, 4, 12, 2, 10, 6, 14,
                                                1, 9, 5, 13, 3, 11, 7, 15};
    const size_t radix = (size_t)1 << shape->levels;
    for (size_t p = 0; p < MAY_RADIX; p++) {
        const size_t smaller = p & (MAY_RADIX / radix - 1);
        shape->in.rows[p] = p * size / MAY_RADIX;
        shape->out.rows[p] =
            smaller * size / MAY_RADIX * radix + (reversed[p] & (radix - 1)) * done;
    }
}

/* With too few frequencies to fill a vector, those of several subsequences share one. */
static void merge_frequencies(stage_t *stage, may_complex_t *repeated, size_t done)
{
    for (size_t i = 0; i < (size_t)MAY_RADIX_LEVELS * WIDEST_VECTOR; i++) {
        repeated[i] = stage->twiddles[i / WIDEST_VECTOR * done + (i & (done - 1))];
    }
    stage->twiddles = repeated;
    stage->shape.twiddle_pitch = WIDEST_VECTOR;
    stage->shape.twiddle_mask = WIDEST_VECTOR - 1;
    stage->shape.in.step = 1;
    stage->shape.out.step = MAY_RADIX;
    stage->shape.out.run_mask = done - 1;
    stage->axes[SUBSEQUENCE] = (axis_t){stage->axes[SUBSEQUENCE].count * done, 1, MAY_RADIX};
    stage->axes[FREQUENCY].count = 1;
}

bool may_fft_stage(const may_fft_t *fft, unsigned done_levels)
{
    const size_t size = (size_t)1 << fft->levels;
    const size_t done = (size_t)1 << done_levels;
    const unsigned levels = may_fft_stage_levels(fft, done_levels);
    const size_t subsequences = MAY_MAX(size / MAY_RADIX >> done_levels, 1);
    stage_t stage = {
        fft, may_fft_twiddles(done_levels),
        .axes = {{done, 1, 1}, {subsequences, done, done << levels}, {fft->batch, size, size}}};
    if (stage.twiddles == NULL) {
        return false;
    }
    stage.along = done >= WIDEST_VECTOR                                ? FREQUENCY
                  : subsequences >= MAY_MIN(fft->batch, WIDEST_VECTOR) ? SUBSEQUENCE
                                                                       : TRANSFORM;
    const axis_t *along = &stage.axes[stage.along];
    stage.shape.in.step = along->in_step;
    stage.shape.out.step = along->out_step;
    stage.shape.twiddle_pitch = done;
    stage.shape.twiddle_mask = stage.along == FREQUENCY ? SIZE_MAX : 0;
    stage.shape.levels = levels;
    stage.shape.conjugate_in = fft->inverse && done_levels == 0;
    stage.shape.out_scale =
        fft->inverse && done_levels + levels == fft->levels ? 1 / (double)size : 0;
    place_rows(&stage.shape, size, done);
    may_complex_t repeated[MAY_RADIX_LEVELS * WIDEST_VECTOR];
    if (stage.along == SUBSEQUENCE && done > 1) {
        merge_frequencies(&stage, repeated, done);
    }
    size_t runs = 1;
    for (size_t axis = 0; axis < AXES; axis++) {
        const size_t count = stage.axes[axis].count;
        stage.runs[axis] = axis == stage.along ? may_divide_up(count, MAY_MOST_COLUMNS) : count;
        runs *= stage.runs[axis];
    }
    const size_t tasks = size * fft->batch / may_threshold(TASK_POINTS, 64);
    return tasks <= 2 ? run_columns(0, runs, &stage)
                      : may_parallel_ranges(runs, may_divide_up(runs, tasks), run_columns, &stage);
}

static size_t group_size(const may_fft_t *fft)
{
    return MAY_MAX(may_threshold(GROUP_POINTS, 64) >> fft->levels, 1);
}

/* The stages write to the scratch and to the output in turn, and the last to the output. */
static bool run_group(size_t index, uint64_t *scratch, void *data)
{
    const may_fft_t *fft = data;
    const size_t first = index * group_size(fft);
    may_complex_t *const out = fft->out + (first << fft->levels);
    may_fft_t part = *fft;
    part.in += first << fft->levels;
    part.out = out;
    part.batch = MAY_MIN(fft->batch - first, group_size(fft));
    for (unsigned done = 0, next; done < fft->levels; done = next) {
        next = done + may_fft_stage_levels(fft, done);
        part.out = next < fft->levels && part.out == out ? (may_complex_t *)scratch : out;
        if (!may_fft_stage(&part, done)) {
            return false;
        }
        part.in = part.out;
    }
    return true;
}

bool may_fft_run(const may_fft_t *fft)
{
    may_fft_t own = *fft;
    const size_t size = (size_t)1 << fft->levels;
    const size_t group = MAY_MIN(group_size(fft), fft->batch);
    const bool shared = size < LONG_POINTS && size * fft->batch >= may_threshold(TASK_POINTS, 0);
    return may_for_tiles(may_divide_up(fft->batch, group_size(fft)), 2 * size * group, shared,
                         run_group, &own);
}
