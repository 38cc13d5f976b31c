/* The dense kernels in plain C, on vectors of one word. */
#define LANES 1
#define TARGET
#define KERNELS may_portable_kernels
#define MONTGOMERY true
#define DOT_RUN 32
#include "kernel/ntt/vector_base.h"

typedef may_u128 sum_t;

PRIMITIVE vector_t minimum(vector_t x, vector_t y)
{
    return MAY_MIN(x, y);
}

PRIMITIVE vector_t multiply_low(vector_t sum, vector_t x, vector_t y)
{
    return sum + x * y;
}

PRIMITIVE vector_t multiply_high(vector_t sum, vector_t x, vector_t y)
{
    return sum + (uint64_t)((may_u128)x * (y << 12) >> 64);
}

PRIMITIVE sum_t sum_from(vector_t x)
{
    return (may_u128)x << 52;
}

PRIMITIVE sum_t sum_add(sum_t sum, vector_t x, vector_t y)
{
    return sum + (may_u128)x * y;
}

PRIMITIVE vector_t sum_low(sum_t sum)
{
    return (uint64_t)sum & LOW_52;
}

PRIMITIVE vector_t sum_high(sum_t sum)
{
    return (uint64_t)(sum >> 52);
}

PRIMITIVE vector_t widen(const int8_t *bytes)
{
    return (uint64_t)(int64_t)*bytes;
}

PRIMITIVE void transpose(const vector_t *vectors)
{
    (void)vectors;
}

#include "kernel/ntt/vector_integer.h"
#include "kernel/ntt/vector_kernels.h"
