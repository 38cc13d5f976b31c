/* The prices, from `bench/kernels/dense fit` on a 2.6 GHz Zen 5. */
#include "dense/cost.h"

#include "runtime/runtime.h"

enum {
    SHARED_NANOSECONDS = 60000
};

/* In the order of may_cost_t. */
may_price_t may_prices[MAY_COST_COUNT] = {
    {{25}, "measuring a variable"},
    {{2}, "measuring a word of an operand"},
    {{1}, "a word that a sparse kernel writes"},
    {{14}, "a pair with a long coefficient"},
    {{0.4}, "a limb of its sum"},
    {{0.6}, "a product of limbs in it"},
    {{6}, "a pair through the heap"},
    {{1.5}, "an exponent word of it, past the first"},
    {{1}, "a level of the heap"},
    {{0.3}, "the same, for each level again"},
    {{1}, "the same, for each tied word"},
    {{300}, "setting up a product by hashing"},
    {{8}, "hashing a pair"},
    {{1.5}, "an exponent word of it, if there are several"},
    {{10}, "sorting a term"},
    {{15}, "the same, for each tied word"},
    {{800}, "setting up a product in arrays"},
    {{2}, "an axis of a term's key"},
    {{0.25}, "clearing a word of a window"},
    {{0.8}, "adding a pair to a cell of one word"},
    {{1.1}, "of two"},
    {{1.7}, "of three"},
    {{4}, "reading a cell out"},
    {{1}, "the same, for each axis and exponent word"},
    {{35}, "a block"},
    {{40}, "a window"},
    {{2}, "the same, for each axis and exponent word"},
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
