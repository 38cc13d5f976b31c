/* The float kernels on four doubles at a time, with AVX2 and FMA. */
#include "kernel/float/floats.h"

#ifdef __x86_64__
#include <immintrin.h>

#define LANES 4
#define REGISTERS 16
#define TARGET __attribute__((target("avx2,fma")))
#define KERNELS may_avx2_floats
#define SECONDS 0.035e-9

typedef __m256d real_t;
#define constant_of _mm256_set1_pd
#define fused _mm256_fmadd_pd
#define evens _mm256_unpacklo_pd
#define odds _mm256_unpackhi_pd

#include "kernel/float/floats_kernels.h"
#endif
