/* The float kernels on eight doubles at a time, with AVX-512. */
#include "kernel/float/floats.h"

#ifdef __x86_64__
#include <immintrin.h>

#define LANES 8
#define REGISTERS 32
#define TARGET __attribute__((target("avx512f,avx512dq")))
#define KERNELS may_avx512_floats
#define SECONDS 0.02e-9

typedef __m512d real_t;
#define constant_of _mm512_set1_pd
#define fused _mm512_fmadd_pd
#define evens _mm512_unpacklo_pd
#define odds _mm512_unpackhi_pd

#include "kernel/float/floats_kernels.h"
#endif
