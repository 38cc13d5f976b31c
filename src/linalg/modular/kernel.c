/* Linear combinations of vectors of residues, and arithmetic on single ones. */
#include "kernel/isa.h"
#include "linalg/modular/residues.h"

#include <flint/ulong_extras.h>

enum {
    WIDE = 8 /* vectors in registers */
};

MAY_SPECIALISED void combine_stretch(const may_combination_t *job, const may_small_prime_t *prime,
                                     size_t begin, size_t vectors)
{
    may_lanes_t *out = (may_lanes_t *)(job->out + begin);
    const double modulus = prime->modulus;
    const double inverse = prime->inverse;
    may_lanes_t sums[WIDE];
#pragma GCC unroll 8
    for (size_t i = 0; i < vectors; i++) {
        sums[i] = out[i] * job->scale;
    }
    size_t k = 0;
    do {
        for (const size_t end = MAY_MIN(k + MAY_ADDED_PRODUCTS, job->count); k < end; k++) {
            const may_lanes_t *row = (const may_lanes_t *)(job->rows + k * job->pitch + begin);
            const double factor = job->factors[k];
#pragma GCC unroll 8
            for (size_t i = 0; i < vectors; i++) {
                sums[i] += row[i] * factor;
            }
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < vectors; i++) {
            sums[i] = MAY_REDUCED(sums[i], modulus, inverse);
        }
    } while (k < job->count);
#pragma GCC unroll 8
    for (size_t i = 0; i < vectors; i++) {
        out[i] = sums[i];
    }
}

MAY_SPECIALISED void combine(const may_combination_t *given, const may_small_prime_t *modulus)
{
    const may_combination_t job = *given;
    const may_small_prime_t prime = *modulus;
    size_t begin = 0;
#pragma GCC unroll 4
    for (size_t vectors = WIDE; vectors > 0; vectors /= 2) {
        const size_t step = vectors * MAY_RESIDUE_LANES;
        for (; begin + step <= job.length; begin += step) {
            combine_stretch(&job, &prime, begin, vectors);
        }
    }
}

static void combine_portably(const may_combination_t *job, const may_small_prime_t *prime)
{
    combine(job, prime);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void combine_by_avx2(const may_combination_t *job,
                                                            const may_small_prime_t *prime)
{
    combine(job, prime);
}
#endif

may_small_prime_t may_small_prime(uint64_t prime)
{
    may_small_prime_t result = {(double)prime, prime > 0 ? 1 / (double)prime : 0, combine_portably};
#ifdef __x86_64__
    if (may_isa() != MAY_ISA_PORTABLE) {
        result.combine = combine_by_avx2;
    }
#endif
    return result;
}

/* Over 250,000 primes lie between the first and the bound, for which there is room to spare. */
uint64_t may_residues_next_prime(uint64_t prime)
{
    prime = prime > 0 ? prime + 2 : may_threshold((3 << 22) + 1, 11);
    while (!n_is_prime(prime)) {
        prime += 2;
    }
    MAY_ASSERT(prime < 1 << (MAY_RESIDUE_BITS + 1));
    return prime;
}

double may_residue_inverse(double x, const may_small_prime_t *prime)
{
    uint32_t rests[] = {(uint32_t)prime->modulus, (uint32_t)may_residue_word(x, prime)};
    int32_t factors[] = {0, 1};
    while (rests[1] > 1) {
        const uint32_t quotient = rests[0] / rests[1];
        const uint32_t rest = rests[0] % rests[1];
        const int32_t factor = factors[0] - (int32_t)quotient * factors[1];
        rests[0] = rests[1];
        rests[1] = rest;
        factors[0] = factors[1];
        factors[1] = factor;
    }
    return factors[1];
}

double may_residue_of(const fmpz_t x, const may_small_prime_t *prime)
{
    if (!COEFF_IS_MPZ(*x) && FLINT_ABS(*x) < INT64_C(1) << 50) {
        return may_residue((double)*x, prime);
    }
    return may_residue((double)fmpz_fdiv_ui(x, (ulong)prime->modulus), prime);
}
