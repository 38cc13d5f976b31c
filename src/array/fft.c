/* The complex FFT. */
#include "kernel/float/fft.h"

#include "array/arrays.h"

enum {
    TILE_LEVELS = 11, /* as in fft.cl */
    TWIDDLES = 2      /* buffers 0 and 1 hold the points in turn */
};

/* Fused multiply-adds that take as long as one point does for one level. */
static const double HOST_OPERATIONS = 8;
static const double DEVICE_OPERATIONS = 40;

/* A long transform takes two stages at a time, so that a group reads 128 bytes of each row. */
static unsigned pass_levels(const may_fft_t *fft, unsigned done)
{
    const unsigned two_stages = may_fft_stage_levels(fft, done) + MAY_RADIX_LEVELS;
    return fft->levels <= TILE_LEVELS ? fft->levels : MAY_MIN(two_stages, fft->levels - done);
}

static bool upload_twiddles(may_job_t *job, const may_fft_t *fft)
{
    const size_t size = (size_t)1 << fft->levels;
    bool going = may_job_reserve(job, TWIDDLES, MAY_MAX(size / 2, 8) * sizeof(may_complex_t));
    for (unsigned done = 0; going && done < fft->levels; done += may_fft_stage_levels(fft, done)) {
        const may_complex_t *table = may_fft_twiddles(done);
        const size_t bytes = MAY_RADIX_LEVELS * sizeof *table << done;
        going = table != NULL &&
                may_job_upload_rows(job, (may_region_t){TWIDDLES, bytes, 1, bytes, bytes}, table);
    }
    return going;
}

/* As many whole transforms at a time as fit a buffer. */
static bool transform_whole(may_job_t *job, const may_fft_t *fft)
{
    enum {
        ITEM_OPERATIONS = 500
    };
    const size_t most = may_job_room(job) / sizeof(may_complex_t) >> fft->levels;
    bool going = upload_twiddles(job, fft);
    for (size_t first = 0; going && first < fft->batch; first += most) {
        const size_t points = MAY_MIN(fft->batch - first, most) << fft->levels;
        const size_t bytes = points * sizeof(may_complex_t);
        may_job_upload(job, 0, fft->in + (first << fft->levels), bytes);
        may_job_reserve(job, 1, bytes);
        size_t source = 0;
        for (unsigned done = 0, depth; done < fft->levels; done += depth, source = 1 - source) {
            depth = pass_levels(fft, done);
            MAY_LAUNCH(job, "transform", points >> MAY_MIN(depth, MAY_RADIX_LEVELS),
                       ITEM_OPERATIONS, MAY_BUFFER(1 - source), MAY_BUFFER(source),
                       MAY_BUFFER(TWIDDLES), MAY_WORD(fft->levels), MAY_WORD(done), MAY_WORD(depth),
                       MAY_WORD(points >> depth), MAY_WORD(fft->inverse));
        }
        going = (fft->in != fft->out || may_job_commit(job)) &&
                may_job_download(job, source, fft->out + (first << fft->levels), bytes);
    }
    return going;
}

typedef struct {
    may_complex_t *out;
    const may_complex_t *in;
    size_t length; /* of a subsequence */
    double sign;
} dealing_t;

static bool deal(size_t begin, size_t end, void *data)
{
    const dealing_t *dealing = data;
    for (size_t i = begin * MAY_RADIX; i < end * MAY_RADIX; i++) {
        dealing->out[i % MAY_RADIX * dealing->length + i / MAY_RADIX] =
            (may_complex_t){dealing->in[i].real, dealing->sign * dealing->in[i].imag};
    }
    return true;
}

/* A transform that is larger than a buffer is dealt into 16 subsequences for the device, and the
 * workers do its last stage. */
static bool on_device(may_job_t *job, void *data)
{
    const may_fft_t *fft = data;
    const size_t size = (size_t)1 << fft->levels;
    if (fft->levels <= MAY_RADIX_LEVELS || size <= may_job_room(job) / sizeof(may_complex_t)) {
        return transform_whole(job, fft);
    }
    may_complex_t *dealt = may_allocate(size, sizeof *dealt);
    bool going = dealt != NULL;
    for (size_t i = 0; going && i < fft->batch; i++) {
        dealing_t dealing = {dealt, fft->in + i * size, size / MAY_RADIX, fft->inverse ? -1 : 1};
        may_fft_t parts = {dealt, dealt, fft->levels - MAY_RADIX_LEVELS, MAY_RADIX, false};
        const may_fft_t whole = {fft->out + i * size, dealt, fft->levels, 1, fft->inverse};
        going = may_parallel_ranges(dealing.length, may_threshold(4096, 16), deal, &dealing) &&
                on_device(job, &parts) && may_fft_stage(&whole, parts.levels);
    }
    may_free(dealt);
    return going;
}

static bool on_host(void *data)
{
    return may_fft_run(data);
}

static bool transform(may_complex_t *out, const may_complex_t *in, size_t size, size_t batch,
                      bool inverse)
{
    if (size == 0 || (size & (size - 1)) != 0) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "the size of an FFT is a power of two, not %zu", size);
    }
    if (size > (size_t)1 << MAY_FFT_MOST_LEVELS) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "an FFT has at most 2^28 points");
    }
    if (!MAY_CHECK_EXTENTS(MAY_EXTENT(out, batch, size),
                           MAY_EXTENT(in, in == out ? 0 : batch, size))) {
        return false;
    }
    for (size_t i = 0; size == 1 && i < batch; i++) {
        out[i] = in[i];
    }
    may_fft_t fft = {out, in, (unsigned)__builtin_ctzll(size), batch, inverse};
    const double points = (double)size * (double)batch;
    const may_work_t work = {"the FFT",
                             may_fft_source,
                             .doubles = true,
                             .host_seconds = points * fft.levels * HOST_OPERATIONS *
                                             may_float_kernels()->seconds,
                             .bytes = sizeof *out * (2 * points + (double)size / 3),
                             .operations = points * fft.levels * DEVICE_OPERATIONS};
    return size == 1 || batch == 0 || may_offload(&work, on_device, on_host, &fft);
}

may_status_t may_array_fft(may_complex_t *out, const may_complex_t *in, size_t size, size_t batch)
{
    return may_status_of(transform(out, in, size, batch, false));
}

may_status_t may_array_inverse_fft(may_complex_t *out, const may_complex_t *in, size_t size,
                                   size_t batch)
{
    return may_status_of(transform(out, in, size, batch, true));
}
