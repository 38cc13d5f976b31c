/* What the array kernels are measured beside. Each gives median seconds, and ends the program
 * unless its result agrees with the trial's output. */
#ifndef MAY_BENCH_DEVICE_PEERS_H
#define MAY_BENCH_DEVICE_PEERS_H

#include "trial.h"

/* fmpz_poly_mul on as many threads as libmay has, from and to FLINT's own form. */
double flint_seconds(const trial_t *product);

/* These take the first transform, on one thread. */
double fftw_seconds(const trial_t *fft);
double direct_dft_seconds(const trial_t *fft);

#endif
