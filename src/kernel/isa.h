/* The instruction set that the dense kernels use, chosen at run time. No result depends on it. */
#ifndef MAY_KERNEL_ISA_H
#define MAY_KERNEL_ISA_H

#include <stdbool.h>

typedef enum {
    MAY_ISA_PORTABLE,
    MAY_ISA_AVX2, /* with FMA */
    MAY_ISA_IFMA, /* AVX-512 F, DQ and IFMA */
    MAY_ISA_COUNT
} may_isa_t;

const char *may_isa_name(may_isa_t isa);
bool may_isa_supported(may_isa_t isa);

/* The forced instruction set, or else the best that the processor has. */
may_isa_t may_isa(void);

/* For tests and benchmarks: later jobs use this set, or the best again after MAY_ISA_COUNT. The
 * answer is false, and nothing changes, if the processor lacks it. */
bool may_isa_force(may_isa_t isa);

#endif
