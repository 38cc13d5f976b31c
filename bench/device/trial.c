#include "trial.h"

#include <stdlib.h>

enum {
    GRAIN = 1 << 17
};
static const double SHORTEST_SAMPLE = 200e-6;

typedef struct {
    void *words;
    uint64_t seed;
    bool integers;
} filling_t;

static bool fill(size_t begin, size_t end, void *data)
{
    const filling_t *filling = data;
    for (size_t i = begin; i < end; i++) {
        const int64_t word = (int64_t)may_hash_mix(may_hash_mix(filling->seed, i), i);
        if (filling->integers) {
            ((int64_t *)filling->words)[i] = word / 8;
        } else {
            ((double *)filling->words)[i] = (double)word * 0x1p-63;
        }
    }
    return true;
}

static void *random_words(size_t count, uint64_t seed, bool integers)
{
    filling_t filling = {may_allocate(count, sizeof(uint64_t)), seed, integers};
    require(filling.words != NULL && may_parallel_ranges(count, GRAIN, fill, &filling),
            "allocating");
    return filling.words;
}

trial_t trial_new(kernel_t kernel, size_t size, size_t count)
{
    const size_t words[][3] = {[EVALUATION] = {size, count, count},
                               [PRODUCT] = {size, size, PRODUCT_WIDTH * (2 * size - 1)},
                               [POLYNOMIALS] = {size * size, size, size * size},
                               [MATRICES] = {size * size, size * size, size * size},
                               [FFT] = {2 * size * count, 0, 2 * size * count},
                               [CONVOLUTION] = {size, count, count},
                               [ROOTS] = {2 * size + 2, 0, 2 * size}};
    may_kernel_worker(0, 0);
    return (trial_t){kernel,
                     size,
                     count,
                     {random_words(words[kernel][0], 1, kernel == PRODUCT),
                      random_words(words[kernel][1], 2, kernel == PRODUCT)},
                     random_words(words[kernel][2], 3, false),
                     words[kernel][2],
                     0};
}

void trial_free(trial_t *trial)
{
    may_free(trial->in[0]);
    may_free(trial->in[1]);
    may_free(trial->out);
}

static may_status_t status_of(const trial_t *x)
{
    const size_t size = x->size;
    switch (x->kernel) {
    case EVALUATION:
        return may_array_evaluate(x->out, x->in[0], size, x->in[1], x->count);
    case PRODUCT:
        return may_array_mul_z(x->out, PRODUCT_WIDTH, x->in[0], size, 1, x->in[1], size, 1);
    case POLYNOMIALS:
        return may_array_evaluate_many(x->out, x->in[0], size, size, x->in[1], size);
    case MATRICES:
        return may_array_matrix_mul(x->out, x->in[0], x->in[1], size, size, size);
    case FFT:
        return may_array_fft(x->out, x->in[0], size, x->count);
    case CONVOLUTION:
        return may_array_convolve(x->out, x->count, x->in[1], x->count, x->in[0], size, size / 2,
                                  MAY_EDGE_CLAMP);
    default:
        return may_array_roots(x->out, NULL, NULL, x->in[0], size + 1, 0);
    }
}

static void run(void *trial)
{
    require(status_of(trial) == MAY_OK, "a kernel");
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median_seconds(void (*call)(void *), void *data)
{
    double samples[REPEATS];
    const double begun = may_clock();
    call(data);
    const double first = may_clock() - begun;
    if (first > 1 && may_thread_count() == 1) {
        return first;
    }
    for (size_t i = 0; i < REPEATS; i++) {
        const double start = may_clock();
        double calls = 0;
        do {
            call(data);
            calls++;
            samples[i] = may_clock() - start;
        } while (samples[i] < SHORTEST_SAMPLE);
        samples[i] /= calls;
    }
    qsort(samples, REPEATS, sizeof *samples, compare_doubles);
    return samples[REPEATS / 2];
}

typedef struct {
    uint64_t *words;
    _Atomic uint64_t sum;
} digest_t;

/* It spoils the words, so that the next run must write them all. */
static bool digest_range(size_t begin, size_t end, void *data)
{
    digest_t *digest = data;
    uint64_t sum = 0;
    for (size_t i = begin; i < end; i++) {
        sum += may_hash_mix(i, digest->words[i]);
        digest->words[i] = ~digest->words[i];
    }
    digest->sum += sum;
    return true;
}

double trial_seconds(trial_t *trial, const char *target, int threads)
{
    require(may_kernel_device(target) == MAY_OK && may_kernel_worker(threads, 0) > 0, target);
    const double seconds = median_seconds(run, trial);
    digest_t digest = {trial->out, 0};
    may_kernel_worker(0, 0);
    may_parallel_ranges(trial->out_words, GRAIN, digest_range, &digest);
    require(trial->digest == 0 || trial->digest == digest.sum, "comparing the targets");
    trial->digest = digest.sum;
    return seconds;
}

static int compare_kernel_times(const void *a, const void *b)
{
    return compare_doubles(&((const may_profile_t *)a)->kernel,
                           &((const may_profile_t *)b)->kernel);
}

may_profile_t trial_profile(trial_t *trial, const char *target)
{
    require(may_kernel_device(target) == MAY_OK, target);
    may_profile_t profiles[REPEATS] = {0};
    for (size_t i = 0; i < REPEATS; i++) {
        may_profile = &profiles[i];
        run(trial);
    }
    may_profile = NULL;
    qsort(profiles, REPEATS, sizeof *profiles, compare_kernel_times);
    return profiles[REPEATS / 2];
}
