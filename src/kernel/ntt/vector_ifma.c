/* The dense kernels on eight 52-bit integers at a time, with AVX-512 IFMA. */
#include "kernel/ntt/vector.h"

#ifdef __x86_64__
#include <immintrin.h>

#define LANES 8
#define TARGET __attribute__((target("avx512f,avx512dq,avx512ifma")))
#define KERNELS may_ifma_kernels
#define MONTGOMERY true
#define DOT_RUN 32
#include "kernel/ntt/vector_base.h"

/* Its value is high 2^52 + low. */
typedef struct {
    __m512i low;
    __m512i high;
} sum_t;

PRIMITIVE vector_t minimum(vector_t x, vector_t y)
{
    return (vector_t)_mm512_min_epu64((__m512i)x, (__m512i)y);
}

PRIMITIVE vector_t multiply_low(vector_t sum, vector_t x, vector_t y)
{
    return (vector_t)_mm512_madd52lo_epu64((__m512i)sum, (__m512i)x, (__m512i)y);
}

PRIMITIVE vector_t multiply_high(vector_t sum, vector_t x, vector_t y)
{
    return (vector_t)_mm512_madd52hi_epu64((__m512i)sum, (__m512i)x, (__m512i)y);
}

PRIMITIVE sum_t sum_from(vector_t x)
{
    return (sum_t){_mm512_setzero_si512(), (__m512i)x};
}

PRIMITIVE sum_t sum_add(sum_t sum, vector_t x, vector_t y)
{
    return (sum_t){_mm512_madd52lo_epu64(sum.low, (__m512i)x, (__m512i)y),
                   _mm512_madd52hi_epu64(sum.high, (__m512i)x, (__m512i)y)};
}

PRIMITIVE vector_t sum_low(sum_t sum)
{
    return (vector_t)sum.low & LOW_52;
}

PRIMITIVE vector_t sum_high(sum_t sum)
{
    return (vector_t)sum.high + ((vector_t)sum.low >> 52);
}

PRIMITIVE vector_t widen(const int8_t *bytes)
{
    return (vector_t)_mm512_cvtepi8_epi64(_mm_loadu_si64(bytes));
}

/* Three perfect shuffles rotate the six bits of a word's place by three. */
PRIMITIVE void transpose(vector_t *vectors)
{
    const __m512i lower = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
    const __m512i upper = _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15);
    UNROLLED
    for (size_t round = 0; round < 3; round++) {
        __m512i old[LANES];
        UNROLLED
        for (size_t i = 0; i < LANES; i++) {
            old[i] = (__m512i)vectors[i];
        }
        UNROLLED
        for (size_t i = 0; i < LANES / 2; i++) {
            vectors[2 * i] = (vector_t)_mm512_permutex2var_epi64(old[i], lower, old[i + 4]);
            vectors[2 * i + 1] = (vector_t)_mm512_permutex2var_epi64(old[i], upper, old[i + 4]);
        }
    }
}

#include "kernel/ntt/vector_integer.h"
#include "kernel/ntt/vector_kernels.h"
#endif
