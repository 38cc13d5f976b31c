/* Convolution modulo each prime by truncated transforms, in rows that fit the cache.
 *
 * A short product is one row. If one operand is much the shorter, it is transformed once, and the
 * rows are overlapping windows on the other (overlap-save). Any other product is a matrix, and
 * passes through memory three times: tiles of columns are reduced and transformed; each row is
 * transformed, multiplied and transformed back; and the columns are transformed back. Only as many
 * rows exist as the product fills. */
#include "kernel/ntt/ntt.h"

#include <string.h>

#include "kernel/ntt/cost.h"

enum {
    LONGEST_WINDOW = 1 << 15,
    SHORTEST_WINDOW = 1 << 10,
    WINDOW_RATIO = 4, /* at least, to the shorter operand */
    ROW_SURPLUS = 6,  /* log2 of a matrix's row length over its height */
    TILE_WORDS = 1 << 15,
    NARROWEST_TILE = 32,
    FEWEST_TILES = 16,
    ROWS_AHEAD = 4, /* that are prefetched in a walk down a tile */
    LINE_WORDS = 8
};

static unsigned ceiling_log(size_t count)
{
    return count <= 1 ? 0 : 64 - (unsigned)__builtin_clzll(count - 1);
}

static void plan_matrix(may_ntt_plan_t *plan, size_t total, size_t grain)
{
    const unsigned levels = ceiling_log(total);
    plan->size = MAY_MAX((size_t)1 << (levels + may_threshold(ROW_SURPLUS, 0)) / 2, grain);
    plan->step = plan->size;
    plan->height = ((size_t)1 << levels) / plan->size;
    const size_t width = MAY_MIN(TILE_WORDS / plan->height, plan->size / FEWEST_TILES);
    plan->width = MAY_MAX(width, may_threshold(NARROWEST_TILE, MAY_MAX_LANES));
}

may_ntt_plan_t may_ntt_plan(may_isa_t isa, const size_t *lengths, size_t sides)
{
    const size_t lanes = may_vector_kernels(isa)->lanes;
    const size_t grain = MAY_MAX(lanes * lanes, MAY_MAX_LANES);
    may_ntt_plan_t plan = {.lengths = {lengths[0], lengths[sides - 1]}, .height = 1};
    plan.shorter = plan.lengths[1] < plan.lengths[0];
    const size_t total = plan.lengths[0] + plan.lengths[1] - 1;
    const size_t longest = may_threshold(LONGEST_WINDOW, 256);
    const size_t overlap = may_round_up(plan.lengths[plan.shorter] - 1, MAY_MAX_LANES);
    const size_t window = MAY_MAX((size_t)1 << ceiling_log(WINDOW_RATIO * overlap),
                                  may_threshold(SHORTEST_WINDOW, 64));
    if (window <= longest && total >= 2 * window) {
        plan.size = window;
        plan.overlap = overlap;
        plan.step = window - overlap;
    } else if (total <= longest) {
        plan.step = may_round_up(total, grain);
        plan.size = (size_t)1 << ceiling_log(plan.step);
    } else {
        plan_matrix(&plan, total, grain);
    }
    plan.rows = may_divide_up(total, plan.step);
    const size_t words = plan.rows * (plan.step + plan.overlap);
    const size_t transformed = words * 2 + (sides - 1) * (plan.height > 1 ? words : plan.step);
    plan.nanoseconds =
        (double)transformed * ceiling_log(plan.size * plan.height) * may_price(MAY_COST_BUTTERFLY) +
        may_price(MAY_COST_PRIME);
    return plan;
}

/* The work for one prime. */
typedef struct {
    const may_modular_t *frame;
    const may_ntt_plan_t *plan;
    may_transform_t shared; /* of every window, or of every tile of columns */
    uint64_t *matrices[2];  /* the first becomes the product */
} job_t;

/* ---- Windows: the second matrix is the transform of the shorter operand ---- */

static void transform_window(const job_t *job, uint64_t *window, size_t side, size_t start,
                             size_t padding)
{
    const may_vector_kernels_t *kernels = job->frame->kernels;
    const size_t wanted = job->plan->step + job->plan->overlap;
    const size_t rest = job->plan->lengths[side] + padding - start;
    const size_t filled = MAY_MIN(may_round_up(rest, kernels->lanes), wanted);
    memset(window, 0, padding * sizeof *window);
    kernels->find_residues(window + padding, &job->frame->operands[side], start, filled - padding,
                           job->shared.prime);
    kernels->forward(&job->shared, window, filled, wanted);
}

static bool multiply_window(size_t row, uint64_t *window, void *data)
{
    const job_t *job = data;
    const may_ntt_plan_t *plan = job->plan;
    const may_vector_kernels_t *kernels = job->frame->kernels;
    const bool square = job->frame->cut.sides == 1;
    const size_t padding = row == 0 ? plan->overlap : 0;
    const size_t words = plan->step + plan->overlap;
    transform_window(job, window, square ? 0 : 1 - plan->shorter,
                     row * plan->step + padding - plan->overlap, padding);
    kernels->multiply_leaves(&job->shared, window, square ? window : job->matrices[1], words);
    kernels->inverse(&job->shared, window, words);
    memcpy(job->matrices[0] + row * plan->step, window + plan->overlap,
           plan->step * sizeof *window);
    return true;
}

/* ---- A matrix ---- */

static void prefetch(const uint64_t *words, size_t count)
{
    for (size_t word = 0; word < count; word += LINE_WORDS) {
        __builtin_prefetch(words + word);
    }
}

static void store_columns(uint64_t *columns, const uint64_t *tile, const may_ntt_plan_t *plan)
{
    for (size_t row = 0; row < plan->rows; row++) {
        prefetch(columns + MAY_MIN(row + ROWS_AHEAD, plan->rows - 1) * plan->size, plan->width);
        memcpy(columns + row * plan->size, tile + row * plan->width, plan->width * sizeof *tile);
    }
}

static bool transform_columns(size_t index, uint64_t *tile, void *data)
{
    const job_t *job = data;
    const may_ntt_plan_t *plan = job->plan;
    const size_t side = index * plan->width / plan->size;
    const size_t column = index * plan->width % plan->size;
    const may_integers_t *operand = &job->frame->operands[side];
    const size_t filled = may_divide_up(plan->lengths[side], plan->size);
    for (size_t row = 0; row < filled; row++) {
        const size_t ahead = (row + ROWS_AHEAD) * plan->size + column;
        if (ahead + plan->width <= operand->length) {
            __builtin_prefetch(operand->signs + ahead);
            for (size_t plane = 0; 64 * plane < operand->bits; plane++) {
                prefetch(operand->planes + plane * operand->length + ahead, plan->width);
            }
        }
        job->frame->kernels->find_residues(tile + row * plan->width, operand,
                                           row * plan->size + column, plan->width,
                                           job->shared.prime);
    }
    job->frame->kernels->forward(&job->shared, tile, filled * plan->width,
                                 plan->rows * plan->width);
    store_columns(job->matrices[side] + column, tile, plan);
    return true;
}

static bool multiply_row(size_t row, uint64_t *twiddles, void *data)
{
    const job_t *job = data;
    const may_vector_kernels_t *kernels = job->frame->kernels;
    const size_t size = job->plan->size;
    const size_t sides = job->frame->cut.sides;
    may_transform_t transform = {job->shared.prime, size, kernels->lanes, NULL};
    transform.twiddles = twiddles;
    kernels->prepare(&transform, row);
    for (size_t side = 0; side < sides; side++) {
        kernels->forward(&transform, job->matrices[side] + row * size, size, size);
    }
    uint64_t *product = job->matrices[0] + row * size;
    kernels->multiply_leaves(&transform, product, job->matrices[sides - 1] + row * size, size);
    kernels->inverse(&transform, product, size);
    return true;
}

static bool restore_columns(size_t index, uint64_t *tile, void *data)
{
    const job_t *job = data;
    const may_ntt_plan_t *plan = job->plan;
    uint64_t *columns = job->matrices[0] + index * plan->width;
    for (size_t row = 0; row < plan->rows; row++) {
        prefetch(columns + MAY_MIN(row + ROWS_AHEAD, plan->rows - 1) * plan->size, plan->width);
        memcpy(tile + row * plan->width, columns + row * plan->size, plan->width * sizeof *tile);
    }
    job->frame->kernels->inverse(&job->shared, tile, plan->rows * plan->width);
    store_columns(columns, tile, plan);
    return true;
}

/* ---- All primes ---- */

/* The scratch holds the twiddles, and then the second matrix. */
static bool convolve(size_t index, uint64_t *scratch, void *data)
{
    job_t job = *(const job_t *)data;
    const may_modular_t *frame = job.frame;
    const may_ntt_plan_t *plan = job.plan;
    const bool shared = may_worth_sharing(plan->nanoseconds);
    job.shared.prime = frame->primes[index];
    job.shared.twiddles = scratch;
    job.matrices[0] = frame->residues + index * frame->pitch;
    job.matrices[1] = scratch + may_twiddle_words(job.shared.size, job.shared.leaf);
    frame->kernels->prepare(&job.shared, 0);
    if (plan->height == 1) {
        if (frame->cut.sides == 2) {
            transform_window(&job, job.matrices[1], plan->shorter, 0, 0);
        }
        return may_for_tiles(plan->rows, plan->size, shared, multiply_window, &job);
    }
    const size_t tiles = plan->size / plan->width;
    const size_t tile_words = job.shared.size;
    const size_t twiddle_words = may_twiddle_words(plan->size, frame->kernels->lanes);
    return may_for_tiles(frame->cut.sides * tiles, tile_words, shared, transform_columns, &job) &&
           may_for_tiles(plan->rows, twiddle_words, shared, multiply_row, &job) &&
           may_for_tiles(tiles, tile_words, shared, restore_columns, &job);
}

/* The transform that all windows, or all tiles of columns, have in common. */
static may_transform_t shared_transform(const may_ntt_plan_t *plan, size_t lanes)
{
    if (plan->height == 1) {
        return (may_transform_t){.size = plan->size, .leaf = lanes};
    }
    return (may_transform_t){.size = plan->height * plan->width, .leaf = plan->width};
}

bool may_ntt_start(may_modular_t *frame, may_isa_t isa, const may_cut_t *cut,
                   const may_ntt_plan_t *plan)
{
    const size_t lanes = may_vector_kernels(isa)->lanes;
    const may_transform_t shared = shared_transform(plan, lanes);
    const size_t second_words = plan->size * (plan->height > 1 ? plan->rows : 1);
    const may_ntt_method_t method = {.lengths = {plan->lengths[0], plan->lengths[1]},
                                     .pitch = plan->rows * plan->step,
                                     .scratch_words = may_twiddle_words(shared.size, shared.leaf) +
                                                      (cut->sides - 1) * second_words,
                                     .doublings = ceiling_log(plan->height * plan->size / lanes),
                                     .nanoseconds = plan->nanoseconds};
    return may_modular_init(frame, isa, cut, &method);
}

bool may_ntt_run(may_modular_t *frame, const may_ntt_plan_t *plan)
{
    job_t job = {frame, plan, shared_transform(plan, frame->kernels->lanes), {NULL, NULL}};
    return may_modular_run(frame, convolve, &job);
}
