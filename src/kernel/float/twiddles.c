/* The FFT's roots of unity. Each is the product of two in long double, rounded once. */
#include <math.h>

#include "kernel/float/fft.h"
#include "runtime/thread.h"

enum {
    FINE_LEVELS = 9,
    FINE = 1 << FINE_LEVELS
};

/* A table is published whole, by the first thread to finish one. */
static _Atomic(may_complex_t *) tables[MAY_FFT_MOST_LEVELS];

typedef struct {
    long double real;
    long double imag;
} root_t;

/* exp(-pi i k / half_turn), for k < half_turn; exact on the axes. */
static root_t root_of(size_t k, size_t half_turn)
{
    const bool past = 2 * k >= half_turn;
    const long double angle = M_PIl * ((long double)k / (long double)half_turn - (past ? 0.5L : 0));
    return past ? (root_t){-sinl(angle), -cosl(angle)} : (root_t){cosl(angle), -sinl(angle)};
}

typedef struct {
    may_complex_t *row;
    size_t half_turn;
    root_t fine[FINE];
} filling_t;

static bool fill(size_t begin, size_t end, void *data)
{
    const filling_t *filling = data;
    const root_t coarse = root_of(begin, filling->half_turn);
    for (size_t k = begin; k < end; k++) {
        const root_t fine = filling->fine[k - begin];
        filling->row[k] =
            (may_complex_t){(double)(coarse.real * fine.real - coarse.imag * fine.imag),
                            (double)(coarse.real * fine.imag + coarse.imag * fine.real)};
    }
    return true;
}

static may_complex_t *make_table(size_t done)
{
    may_complex_t *table = may_allocate(MAY_RADIX_LEVELS * done, sizeof *table);
    filling_t filling;
    for (size_t level = 0; table != NULL && level < MAY_RADIX_LEVELS; level++) {
        filling.row = table + level * done;
        filling.half_turn = done << level;
        for (size_t k = 0; k < MAY_MIN(done, FINE); k++) {
            filling.fine[k] = root_of(k, filling.half_turn);
        }
        if (!may_parallel_ranges(done, FINE, fill, &filling)) {
            may_free(table);
            return NULL;
        }
    }
    return table;
}

static void free_tables(void)
{
    for (size_t i = 0; i < MAY_COUNT(tables); i++) {
        may_free(atomic_exchange(&tables[i], NULL));
    }
}

const may_complex_t *may_fft_twiddles(unsigned done_levels)
{
    may_complex_t *present = atomic_load(&tables[done_levels]);
    if (present != NULL) {
        return present;
    }
    may_at_kernel_end(free_tables);
    may_complex_t *made = make_table((size_t)1 << done_levels);
    if (made == NULL || atomic_compare_exchange_strong(&tables[done_levels], &present, made)) {
        return made;
    }
    may_free(made);
    return present;
}
