/* The inner loop of elimination, for each instruction set. The rows in the lanes share each load of
 * a column and a coefficient, and need no gathering. */
#include "kernel/isa.h"
#include "poly/groebner/matrix.h"

static void subtract_portably(may_gb_column_t *dense, const may_gb_column_t *multipliers,
                              const uint32_t *columns, const uint32_t *coefficients, size_t length,
                              uint64_t square)
{
    const may_gb_column_t factors = *multipliers;
    for (size_t i = 0; i < length; i++) {
        uint64_t *sums = dense[columns[i]].lanes;
        const uint64_t coefficient = coefficients[i];
        for (size_t lane = 0; lane < MAY_GB_LANES; lane++) {
            sums[lane] = may_gb_submul(sums[lane], factors.lanes[lane], coefficient, square);
        }
    }
}

#ifdef __x86_64__
#include <immintrin.h>

__attribute__((target("avx2"))) static void subtract_by_avx2(may_gb_column_t *dense,
                                                             const may_gb_column_t *multipliers,
                                                             const uint32_t *columns,
                                                             const uint32_t *coefficients,
                                                             size_t length, uint64_t square)
{
    const __m256i *halves = (const __m256i *)multipliers;
    const __m256i factors[] = {halves[0], halves[1]};
    const __m256i squares = _mm256_set1_epi64x((int64_t)square);
    for (size_t i = 0; i < length; i++) {
        __m256i *sums = (__m256i *)(dense + columns[i]);
        const __m256i coefficient = _mm256_set1_epi32((int32_t)coefficients[i]);
#pragma GCC unroll 2
        for (size_t half = 0; half < 2; half++) {
            const __m256i rest =
                _mm256_sub_epi64(sums[half], _mm256_mul_epu32(factors[half], coefficient));
            const __m256i negative = _mm256_cmpgt_epi64(_mm256_setzero_si256(), rest);
            sums[half] = _mm256_add_epi64(rest, _mm256_and_si256(negative, squares));
        }
    }
}

__attribute__((target("avx512f"))) static void
subtract_by_avx512(may_gb_column_t *dense, const may_gb_column_t *multipliers,
                   const uint32_t *columns, const uint32_t *coefficients, size_t length,
                   uint64_t square)
{
    const __m512i factors = _mm512_load_si512(multipliers);
    const __m512i squares = _mm512_set1_epi64((int64_t)square);
#pragma GCC unroll 4
    for (size_t i = 0; i < length; i++) {
        __m512i *sums = (__m512i *)(dense + columns[i]);
        const __m512i rest = _mm512_sub_epi64(
            *sums, _mm512_mul_epu32(factors, _mm512_set1_epi32((int32_t)coefficients[i])));
        *sums = _mm512_min_epu64(rest, _mm512_add_epi64(rest, squares));
    }
}
#endif

may_gb_subtract_t *may_gb_subtraction(void)
{
#ifdef __x86_64__
    if (may_isa() != MAY_ISA_PORTABLE) {
        return may_isa() == MAY_ISA_AVX2 ? subtract_by_avx2 : subtract_by_avx512;
    }
#endif
    return subtract_portably;
}
