/* The float kernels in plain C, on pairs of doubles. */
#include <math.h>

#include "kernel/float/floats.h"

#define LANES 2
#define REGISTERS 16
#define TARGET
#define KERNELS may_portable_floats
#define SECONDS 0.15e-9

typedef double real_t __attribute__((vector_size(16)));

static inline real_t constant_of(double x)
{
    return (real_t){x, x};
}

static inline real_t fused(real_t a, real_t b, real_t c)
{
    return (real_t){fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])};
}

static inline real_t evens(real_t a, real_t b)
{
    return (real_t){a[0], b[0]};
}

static inline real_t odds(real_t a, real_t b)
{
    return (real_t){a[1], b[1]};
}

#include "kernel/float/floats_kernels.h"
