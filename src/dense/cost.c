/* The prices, from `bench/kernels/dense fit` on a 2.6 GHz Zen 5. */
#include "dense/cost.h"

#include "runtime/runtime.h"

enum {
    SHARED_NANOSECONDS = 60000
};

double may_prices[MAY_ISA_COUNT][MAY_COST_COUNT] = {
    [MAY_ISA_PORTABLE] = {5, 3, 2, 0.5, 2, 0.5, 0.4, 2, 500, 200, 0.5, 1000, 5, 0.5, 3, 400, 5, 0.4,
                          0.4},
    [MAY_ISA_AVX2] = {5, 3, 2, 0.5, 1, 0.2, 0.4, 2, 500, 200, 0.15, 1000, 5, 0.2, 1, 400, 5, 0.4,
                      0.4},
    [MAY_ISA_IFMA] = {5, 3, 2, 0.5, 0.7, 0.05, 0.4, 2, 500, 200, 0.06, 1000, 5, 0.05, 0.5, 400, 5,
                      0.4, 0.4},
};

bool may_worth_sharing(double nanoseconds)
{
    return nanoseconds >= (double)may_threshold(SHARED_NANOSECONDS, 0);
}
