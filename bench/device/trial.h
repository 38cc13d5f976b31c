/* One call of an array kernel on random operands, and its time on a target. */
#ifndef MAY_BENCH_TRIAL_H
#define MAY_BENCH_TRIAL_H

#include <stdlib.h>

#include "device/driver.h"

typedef enum {
    EVALUATION,  /* `size` coefficients at `count` points */
    PRODUCT,     /* `size` terms each, of 60 bits */
    POLYNOMIALS, /* `size` of them, of that length, at as many points */
    MATRICES,
    FFT,         /* `count` transforms of `size` points */
    CONVOLUTION, /* `size` taps on `count` samples */
    ROOTS        /* of degree `size` */
} kernel_t;

enum {
    REPEATS = 5,
    PRODUCT_WIDTH = 3
};

typedef struct {
    kernel_t kernel;
    size_t size;
    size_t count;
    void *in[2];
    void *out;
    size_t out_words;
    uint64_t digest; /* of the first output; all others must agree */
} trial_t;

/* Ends the program, with the library's error, unless the condition holds. */
static inline void require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "%s failed: %s\n", what, may_error_message());
        exit(EXIT_FAILURE);
    }
}

trial_t trial_new(kernel_t kernel, size_t size, size_t count);
void trial_free(trial_t *trial);

/* The median seconds of calls, after one that warms up; that one alone if a lone thread takes over
 * a second. */
double median_seconds(void (*call)(void *), void *data);

/* The same for the trial, on that target and so many threads, or all for 0. */
double trial_seconds(trial_t *trial, const char *target, int threads);

/* The steps on the device, each waited for: those of the run with the median kernel time. */
may_profile_t trial_profile(trial_t *trial, const char *target);

#endif
