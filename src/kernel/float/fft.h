/* The complex FFT on the workers, and the plan that a device shares with it.
 *
 * It is Stockham's: a STAGE turns the transforms of `done` points, of the subsequences that lie
 * size / done apart, into transforms of 16 times as many. Only the first stage may have fewer than
 * four levels. The inverse conjugates before and after. */
#ifndef MAY_KERNEL_FLOAT_FFT_H
#define MAY_KERNEL_FLOAT_FFT_H

#include "kernel/float/floats.h"

enum {
    MAY_FFT_MOST_LEVELS = 28
};

typedef struct {
    may_complex_t *out;
    const may_complex_t *in; /* the same array, or one apart from it */
    unsigned levels;         /* the transforms have 2^levels points, and at least 2 */
    size_t batch;
    bool inverse;
} may_fft_t;

/* The levels of the stage that follows so many. */
static inline unsigned may_fft_stage_levels(const may_fft_t *fft, unsigned done_levels)
{
    return done_levels == 0 ? (fft->levels - 1) % MAY_RADIX_LEVELS + 1 : MAY_RADIX_LEVELS;
}

/* The twiddles of that stage, valid until may_kernel_end; or NULL. With done = 2^done_levels, entry
 * l done + k is exp(-pi i k / (2^l done)), for l < 4 and k < done. */
const may_complex_t *may_fft_twiddles(unsigned done_levels);

/* Does the stage that follows so many levels. Only the last may work in place. */
bool may_fft_stage(const may_fft_t *fft, unsigned done_levels);

bool may_fft_run(const may_fft_t *fft);

#endif
