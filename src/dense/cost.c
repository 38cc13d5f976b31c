/* The prices, from `bench/kernels/dense fit` on a 2.6 GHz Zen 5. */
#include "dense/cost.h"

#include "runtime/runtime.h"

enum {
    SHARED_NANOSECONDS = 60000
};

/* In the order of may_cost_t. */
may_price_t may_prices[MAY_COST_COUNT] = {
    {{4.3}, "placing a term of an operand"},
    {{2}, "visiting a monomial of the product"},
    {{2.7}, "starting a run of monomials, for each variable"},
    {{1}, "moving a limb in or out"},
    {{0.74}, "a limb times a prime"},
    {{5}, "a residue that does not fit in the cache"},
    {{550}, "setting up a product by transforms"},
    {{1300}, "setting up a product on a simplex"},
    {{340}, "setting up Karatsuba's method"},
    {{2.9}, "a call of GMP"},
    {{0.1}, "adding a limb"},
    {{0.65}, "multiplying two limbs"},
    {{3, 1, 1}, "a residue going in or out, beside its dot product"},
    {{1.5, 0.34, 0.15}, "a term of such a dot product"},
    {{220, 250, 200}, "setting up the transforms of a prime"},
    {{0.64, 0.143, 0.052}, "a residue through one level of a transform"},
    {{11, 4.6, 1.1}, "an entry of the Newton matrices of a prime"},
    {{0.8, 0.186, 0.076}, "a term of a Newton matrix times a line"},
    {{1.6, 0.6, 0.51}, "a residue through one variable, beside those terms"},
};

bool may_worth_sharing(double nanoseconds)
{
    return nanoseconds >= (double)may_threshold(SHARED_NANOSECONDS, 0);
}
