/* Measured times in the form that fit.c reads. */
#ifndef MAY_BENCH_SAMPLE_H
#define MAY_BENCH_SAMPLE_H

#include <string.h>

#include "kernel/ntt/cost.h"
#include "runtime/runtime.h"

enum {
    BENCH_PRICES = MAY_COST_COUNT * MAY_ISA_COUNT
};

static inline double *bench_price(size_t index)
{
    return &may_prices[index / MAY_ISA_COUNT].nanoseconds[index % MAY_ISA_COUNT];
}

/* Forces the instruction set of that name, if the processor has it. */
static inline bool bench_choose_isa(const char *name)
{
    for (may_isa_t isa = 0; isa < MAY_ISA_COUNT; isa++) {
        if (strcmp(name, may_isa_name(isa)) == 0) {
            return may_isa_force(isa);
        }
    }
    return false;
}

/* The samples from here to the next such line are of rival kernels on one product. */
static inline void bench_print_rivals(void)
{
    puts("rivals");
}

/* Prints the time, the estimate at no price, and what each price is multiplied by. An estimate is
 * linear in the prices, as long as they change too little to change the plan. */
static inline void bench_print_sample(double nanoseconds,
                                      double (*estimate)(size_t kernel, const void *product),
                                      size_t kernel, const void *product)
{
    const double whole = estimate(kernel, product);
    double unpriced = whole;
    printf("sample %.6g", nanoseconds);
    for (size_t index = 0; index < BENCH_PRICES; index++) {
        const double price = *bench_price(index);
        *bench_price(index) *= 1 + 1e-6;
        const double part = price > 0 ? (estimate(kernel, product) - whole) * 1e6 : 0;
        *bench_price(index) = price;
        unpriced -= part;
        printf(" %.6g", price > 0 ? part / price : 0);
    }
    printf(" %.6g\n", MAY_MAX(unpriced, 0));
}

#endif
