/* Convolution of doubles: term by term for a short filter, and else by FFTs of overlapping blocks
 * (overlap-save). The choice shows in the roundings, so it depends on the operands alone. */
#include <math.h>
#include <string.h>

#include "array/arrays.h"

enum {
    MOST_DIRECT_TAPS = 512,
    BLOCK_RATIO = 4,        /* at least, of a block to the filter */
    BATCH_POINTS = 1 << 22, /* transformed at a time */
    FARTHEST_BEHIND_BITS = 62
};

/* No sum in the transforms overflows if no operand is larger. */
static const double LARGEST_TRANSFORMED = 0x1p450;

typedef struct {
    double *out;
    size_t count;
    const double *signal;
    int64_t length;
    const double *filter;
    size_t taps;
    int64_t behind;
    bool clamped;
    size_t grain;
} convolution_t;

static int64_t nearest_sample(const convolution_t *job, int64_t place)
{
    return MAY_MIN(MAY_MAX(place, 0), job->length - 1);
}

/* The samples that the filter meets from output `first` on, `step` doubles apart. */
static void read_window(double *window, size_t step, const convolution_t *job, size_t first,
                        size_t count)
{
    const int64_t start = (int64_t)first - job->behind;
    if (step == 1 && start >= 0 && start + (int64_t)count <= job->length) {
        memcpy(window, job->signal + start, count * sizeof *window);
        return;
    }
    for (int64_t place = start; place < start + (int64_t)count; place++, window += step) {
        const int64_t nearest = nearest_sample(job, place);
        *window = job->clamped || place == nearest ? job->signal[nearest] : 0;
    }
}

/* ---- Term by term ---- */

static size_t window_length(const convolution_t *job)
{
    return may_divide_up(MAY_MIN(job->grain, job->count), MAY_REAL_BLOCK) * MAY_REAL_BLOCK +
           job->taps;
}

static bool slide_part(size_t index, uint64_t *scratch, void *data)
{
    const convolution_t *job = data;
    const size_t first = index * job->grain;
    read_window((double *)scratch, 1, job, first, window_length(job));
    may_float_kernels()->slide(job->out + first, job->filter, job->taps, (double *)scratch,
                               MAY_MIN(job->count - first, job->grain));
    return true;
}

static bool on_host(void *data)
{
    convolution_t *job = data;
    job->grain = may_float_grain(job->taps + 64, MAY_REAL_BLOCK);
    return may_for_tiles(may_divide_up(job->count, job->grain), window_length(job), true,
                         slide_part, job);
}

static bool on_device(may_job_t *job, void *data)
{
    enum {
        TAP_OPERATIONS = 4 /* with its loads */
    };
    enum {
        OUT,
        FILTER,
        WINDOW
    };
    const convolution_t *all = data;
    const size_t most = may_job_room(job) / sizeof(double) / 2;
    const size_t longest = MAY_MIN(most, MAY_ITEM_OPERATIONS / TAP_OPERATIONS);
    bool going = true;
    for (size_t first = 0; going && first < all->count; first += most) {
        const size_t count = MAY_MIN(all->count - first, most);
        may_job_reserve(job, OUT, count * sizeof(double));
        for (size_t tap = 0; tap < all->taps; tap += longest) {
            const size_t taps = MAY_MIN(all->taps - tap, longest);
            const int64_t start = (int64_t)(first + tap) - all->behind;
            const int64_t low = nearest_sample(all, start);
            const int64_t length =
                nearest_sample(all, start + (int64_t)(count + taps) - 2) + 1 - low;
            may_job_upload(job, FILTER, all->filter + tap, taps * sizeof(double));
            may_job_upload(job, WINDOW, all->signal + low, (size_t)length * sizeof(double));
            MAY_LAUNCH(job, "slide", count, TAP_OPERATIONS * taps, MAY_BUFFER(OUT),
                       MAY_BUFFER(FILTER), MAY_WORD(taps), MAY_BUFFER(WINDOW), MAY_WORD(length),
                       MAY_WORD(start - low), MAY_WORD(count), MAY_WORD(all->clamped),
                       MAY_WORD(tap > 0));
        }
        going = may_job_download(job, OUT, all->out + first, count * sizeof(double));
    }
    return going;
}

static bool convolve_directly(convolution_t *job)
{
    const double operations = (double)job->count * (double)job->taps;
    const may_work_t work = {"a convolution",
                             may_points_source,
                             .doubles = true,
                             .host_seconds = operations * may_float_kernels()->seconds,
                             .bytes = sizeof(double) * 2 * (double)(job->count + job->taps),
                             .operations = 12 * operations,
                             .chain = 4 * (double)job->taps};
    return may_offload(&work, on_device, on_host, job);
}

/* ---- By FFTs, each of two blocks as its real and imaginary parts ---- */

typedef struct {
    const convolution_t *job;
    size_t size;
    size_t step;  /* outputs of a block */
    size_t first; /* output of this batch */
    may_complex_t *spectrum;
    may_complex_t *pairs;
} blocks_t;

static bool read_pair(size_t index, void *data)
{
    const blocks_t *blocks = data;
    for (size_t part = 0; part < 2; part++) {
        read_window((double *)(blocks->pairs + index * blocks->size) + part, 2, blocks->job,
                    blocks->first + (2 * index + part) * blocks->step, blocks->size);
    }
    return true;
}

static bool filter_pair(size_t index, void *data)
{
    const blocks_t *blocks = data;
    may_complex_t *pair = blocks->pairs + index * blocks->size;
    for (size_t k = 0; k < blocks->size; k++) {
        const may_complex_t gain = blocks->spectrum[k];
        pair[k] = (may_complex_t){pair[k].real * gain.real + pair[k].imag * gain.imag,
                                  pair[k].imag * gain.real - pair[k].real * gain.imag};
    }
    return true;
}

static bool write_pair(size_t index, void *data)
{
    const blocks_t *blocks = data;
    const may_complex_t *pair = blocks->pairs + index * blocks->size;
    const size_t first = blocks->first + 2 * index * blocks->step;
    for (size_t i = 0; i < MAY_MIN(2 * blocks->step, blocks->job->count - first); i++) {
        blocks->job->out[first + i] = i < blocks->step ? pair[i].real : pair[i - blocks->step].imag;
    }
    return true;
}

static bool convolve_blocks(const convolution_t *job)
{
    size_t size = 1;
    while (size < MAY_MIN(BLOCK_RATIO * job->taps, job->taps + job->count / 2 + 1)) {
        size *= 2;
    }
    blocks_t blocks = {job, size, .step = size - job->taps + 1};
    const size_t pairs = may_divide_up(job->count, 2 * blocks.step);
    const size_t most = MAY_MIN(may_threshold(BATCH_POINTS, 0) / size + 1, pairs);
    blocks.spectrum = may_allocate_zeroed((most + 1) * size, sizeof *blocks.spectrum);
    if (blocks.spectrum == NULL) {
        return false;
    }
    blocks.pairs = blocks.spectrum + size;
    bool going =
        may_touch_spans(&(may_span_t){(uint64_t *)blocks.spectrum, 2 * (most + 1) * size}, 1);
    for (size_t k = 0; going && k < job->taps; k++) {
        blocks.spectrum[k].real = job->filter[k];
    }
    going = going && may_array_fft(blocks.spectrum, blocks.spectrum, size, 1) == MAY_OK;
    for (size_t done = 0; going && done < pairs; done += most) {
        const size_t batch = MAY_MIN(pairs - done, most);
        blocks.first = 2 * done * blocks.step;
        going = may_parallel_for(batch, read_pair, &blocks) &&
                may_array_fft(blocks.pairs, blocks.pairs, size, batch) == MAY_OK &&
                may_parallel_for(batch, filter_pair, &blocks) &&
                may_array_inverse_fft(blocks.pairs, blocks.pairs, size, batch) == MAY_OK &&
                may_parallel_for(batch, write_pair, &blocks);
    }
    may_free(blocks.spectrum);
    return going;
}

/* A transform would spread an infinity or a NaN over outputs that do not depend on it. */
static bool all_moderate(const double *values, size_t count)
{
    bool moderate = true;
    for (size_t i = 0; i < count; i++) {
        moderate &= fabs(values[i]) <= LARGEST_TRANSFORMED;
    }
    return moderate;
}

static bool convolve(convolution_t *job)
{
    if (job->count == 0) {
        return true;
    }
    if (job->length == 0 && job->clamped) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "an empty signal has no edge to clamp to");
    }
    if (job->length == 0 || job->taps == 0) {
        memset(job->out, 0, job->count * sizeof *job->out);
        return true;
    }
    const bool by_blocks = MAY_MIN(job->taps, job->count) > MOST_DIRECT_TAPS &&
                           all_moderate(job->signal, (size_t)job->length) &&
                           all_moderate(job->filter, job->taps);
    return by_blocks ? convolve_blocks(job) : convolve_directly(job);
}

may_status_t may_array_convolve(double *out, size_t count, const double *signal, size_t length,
                                const double *filter, size_t taps, size_t behind, may_edge_t edge)
{
    if (edge != MAY_EDGE_ZERO && edge != MAY_EDGE_CLAMP) {
        may_error_set(MAY_ERROR_ARGUMENT, "an edge is MAY_EDGE_ZERO or MAY_EDGE_CLAMP");
        return MAY_ERROR_ARGUMENT;
    }
    convolution_t job = {.count = count,
                         .signal = signal,
                         .length = (int64_t)length,
                         .filter = filter,
                         .taps = taps,
                         .behind = (int64_t)MAY_MIN(behind, (size_t)1 << FARTHEST_BEHIND_BITS),
                         .clamped = edge == MAY_EDGE_CLAMP};
    job.out = out;
    return may_status_of(MAY_CHECK_EXTENTS(MAY_EXTENT(out, 1, count), MAY_EXTENT(signal, 1, length),
                                           MAY_EXTENT(filter, 1, taps)) &&
                         convolve(&job));
}
