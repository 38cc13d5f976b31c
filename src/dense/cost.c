/* The prices, from `bench/kernels/dense fit` on a 2.6 GHz Zen 5. */
#include "dense/cost.h"

#include "runtime/runtime.h"

enum {
    SHARED_NANOSECONDS = 60000
};

/* In the order of may_cost_t. */
may_price_t may_prices[MAY_COST_COUNT] = {
    {{3.93}, "placing a term of an operand"},
    {{1.84}, "visiting a monomial of the product"},
    {{1.8}, "starting a run of monomials, for each variable"},
    {{0.929}, "moving a limb in or out"},
    {{0.822}, "a limb times a prime"},
    {{4.59}, "a residue that does not fit in the cache"},
    {{675}, "setting up a product by transforms"},
    {{1610}, "setting up a product on a simplex"},
    {{318}, "setting up Karatsuba's method"},
    {{3.45}, "a call of GMP"},
    {{0.414}, "adding a limb"},
    {{0.805}, "multiplying two limbs"},
    {{3.91, 1.05, 1.32}, "a residue going in or out, beside its dot product"},
    {{1.43, 0.357, 0.169}, "a term of such a dot product"},
    {{240, 251, 254}, "setting up the transforms of a prime"},
    {{0.879, 0.147, 0.0583}, "a residue through one level of a transform"},
    {{13.4, 5.39, 1.66}, "an entry of the Newton matrices of a prime"},
    {{0.781, 0.205, 0.0844}, "a term of a Newton matrix times a line"},
    {{2.78, 0.444, 0.382}, "a residue through one variable, beside those terms"},
};

bool may_worth_sharing(double nanoseconds)
{
    return nanoseconds >= (double)may_threshold(SHARED_NANOSECONDS, 0);
}
