/* Finds the instruction sets of the processor. The compiler's test includes the operating
 * system's support for the wide registers. */
#include <stdatomic.h>

#include "kernel/isa.h"

static _Atomic may_isa_t forced = MAY_ISA_COUNT;

const char *may_isa_name(may_isa_t isa)
{
    static const char *const names[MAY_ISA_COUNT] = {"portable", "avx2", "ifma"};
    return names[isa];
}

bool may_isa_supported(may_isa_t isa)
{
#ifdef __x86_64__
    if (isa == MAY_ISA_AVX2) {
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    }
    if (isa == MAY_ISA_IFMA) {
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512ifma");
    }
#endif
    return isa == MAY_ISA_PORTABLE;
}

may_isa_t may_isa(void)
{
    const may_isa_t isa = atomic_load_explicit(&forced, memory_order_relaxed);
    if (isa != MAY_ISA_COUNT) {
        return isa;
    }
    if (may_isa_supported(MAY_ISA_IFMA)) {
        return MAY_ISA_IFMA;
    }
    return may_isa_supported(MAY_ISA_AVX2) ? MAY_ISA_AVX2 : MAY_ISA_PORTABLE;
}

bool may_isa_force(may_isa_t isa)
{
    if (isa != MAY_ISA_COUNT && !may_isa_supported(isa)) {
        return false;
    }
    atomic_store_explicit(&forced, isa, memory_order_relaxed);
    return true;
}
