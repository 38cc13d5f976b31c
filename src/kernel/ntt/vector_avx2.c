/* The dense kernels on four doubles at a time, with AVX2 and FMA.
 *
 * A residue is an integer held in a double: reduced means at most 2p in magnitude, and lazy at
 * most 4p < 2^52, so sums and differences are exact. The proofs below hold in every rounding mode:
 * an operation has a relative error below e = 2^-52, and is exact if its result is an integer
 * below 2^53. They use p < 2^50 (1 - 2^-19), whose slack absorbs the terms in e^2. */
#include "kernel/ntt/vector.h"

#ifdef __x86_64__
#include <immintrin.h>

#ifdef __FAST_MATH__
#error "The floating-point kernels are exact only if no operation is reordered."
#endif

#define LANES 4
#define TARGET __attribute__((target("avx2,fma")))
#define KERNELS may_avx2_kernels
#define MONTGOMERY false
#define DOT_RUN 4
#include "kernel/ntt/vector_base.h"

/* The bits of the double 2^52, whose low 52 bits count in ones. */
#define TWO_TO_52 UINT64_C(0x4330000000000000)

typedef __m256d sum_t;

typedef struct {
    __m256d once;
    __m256d reciprocal;
} modulus_t;

PRIMITIVE modulus_t modulus_of(const may_prime_t *prime)
{
    const double modulus = (double)(int64_t)prime->modulus;
    return (modulus_t){_mm256_set1_pd(modulus), _mm256_set1_pd(1 / modulus)};
}

PRIMITIVE __m256d nearest_integer(__m256d x)
{
    return _mm256_round_pd(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

PRIMITIVE vector_t add(vector_t x, vector_t y, const modulus_t *modulus)
{
    (void)modulus;
    return (vector_t)((__m256d)x + (__m256d)y);
}

PRIMITIVE vector_t sub(vector_t x, vector_t y, const modulus_t *modulus)
{
    (void)modulus;
    return (vector_t)((__m256d)x - (__m256d)y);
}

/* For |x| < 2^53, the estimate of x / p is off by at most 2e |x| / p. So the remainder is at most
 * p/2 + 4 < 2^49 in magnitude. */
PRIMITIVE vector_t reduce(vector_t x, const modulus_t *modulus)
{
    const __m256d quotient = nearest_integer((__m256d)x * modulus->reciprocal);
    return (vector_t)_mm256_fnmadd_pd(quotient, modulus->once, (__m256d)x);
}

/* The bounds of reduce and of scale add up to less than 2p. */
PRIMITIVE vector_t reduce_mixed(vector_t x, const modulus_t *modulus)
{
    (void)modulus;
    return x;
}

PRIMITIVE vector_t from_integers(vector_t x)
{
    return (vector_t)((__m256d)(x | TWO_TO_52) - (__m256d)broadcast(TWO_TO_52));
}

PRIMITIVE vector_t to_integers(vector_t x, const modulus_t *modulus)
{
    const __m256d centred = (__m256d)reduce(x, modulus);
    const __m256d negative = _mm256_cmp_pd(centred, _mm256_setzero_pd(), _CMP_LT_OQ);
    const __m256d positive = centred + _mm256_and_pd(negative, modulus->once);
    return (vector_t)(positive + (__m256d)broadcast(TWO_TO_52)) & LOW_52;
}

/* x w - q p, where q is the integer nearest the estimate, for |x w| < 2^101 and a result below 2p.
 * The rounded product `high` is off by an integer below 2^49, which `low` holds exactly; then
 * high - q p is an integer below 2p + 2^49, and exact too. */
PRIMITIVE __m256d remainder_of(__m256d x, __m256d w, __m256d estimate, const modulus_t *modulus)
{
    const __m256d high = x * w;
    const __m256d low = _mm256_fmsub_pd(x, w, high);
    return _mm256_fnmadd_pd(nearest_integer(estimate), modulus->once, high) + low;
}

PRIMITIVE factor_t factor_of(vector_t x, const modulus_t *modulus)
{
    const vector_t value = reduce(x, modulus);
    return (factor_t){value, (vector_t)((__m256d)value / modulus->once)};
}

/* |x w / p| <= 2p + 16 has two roundings, which move it by less than 1 - 2^-20. So the result is
 * below (3/2 - 2^-20) p in magnitude. */
PRIMITIVE vector_t scale(vector_t x, factor_t factor, const modulus_t *modulus)
{
    const __m256d estimate = (__m256d)x * (__m256d)factor.quotient;
    return (vector_t)remainder_of((__m256d)x, (__m256d)factor.value, estimate, modulus);
}

PRIMITIVE vector_t weight_of(vector_t x, const modulus_t *modulus)
{
    return reduce(x, modulus);
}

PRIMITIVE sum_t sum_from(vector_t x)
{
    return (__m256d)x;
}

/* |x w / p| <= p + 8 has three roundings, which move it by less than 3/4. So a term is below 5p/4,
 * and DOT_RUN of them after a start of p/2 + 4 stay below 6p < 2^53. */
PRIMITIVE sum_t accumulate(sum_t sum, vector_t x, vector_t weight, const modulus_t *modulus)
{
    const __m256d estimate = (__m256d)x * (__m256d)weight * modulus->reciprocal;
    return sum + remainder_of((__m256d)x, (__m256d)weight, estimate, modulus);
}

PRIMITIVE vector_t finish(sum_t sum, const modulus_t *modulus)
{
    return reduce((vector_t)sum, modulus);
}

PRIMITIVE vector_t widen(const int8_t *bytes)
{
    int32_t packed;
    memcpy(&packed, bytes, sizeof packed);
    return (vector_t)_mm256_cvtepi8_epi64(_mm_cvtsi32_si128(packed));
}

PRIMITIVE void transpose(vector_t *vectors)
{
    const __m256d even_01 = _mm256_unpacklo_pd((__m256d)vectors[0], (__m256d)vectors[1]);
    const __m256d odd_01 = _mm256_unpackhi_pd((__m256d)vectors[0], (__m256d)vectors[1]);
    const __m256d even_23 = _mm256_unpacklo_pd((__m256d)vectors[2], (__m256d)vectors[3]);
    const __m256d odd_23 = _mm256_unpackhi_pd((__m256d)vectors[2], (__m256d)vectors[3]);
    vectors[0] = (vector_t)_mm256_permute2f128_pd(even_01, even_23, 0x20);
    vectors[1] = (vector_t)_mm256_permute2f128_pd(odd_01, odd_23, 0x20);
    vectors[2] = (vector_t)_mm256_permute2f128_pd(even_01, even_23, 0x31);
    vectors[3] = (vector_t)_mm256_permute2f128_pd(odd_01, odd_23, 0x31);
}

#include "kernel/ntt/vector_kernels.h"
#endif
