/* The prices, from `bench/kernels/dense fit` on a 2.6 GHz Zen 5. */
#include "dense/cost.h"

#include "runtime/runtime.h"

enum {
    SHARED_NANOSECONDS = 60000
};

/* In the order of may_cost_t. */
may_price_t may_prices[MAY_COST_COUNT] = {
    {{59.1}, "measuring a variable"},
    {{3.33}, "measuring a word of an operand"},
    {{0.905}, "a word that a sparse kernel writes"},
    {{18}, "a pair with a long coefficient"},
    {{0.298}, "a limb of its sum"},
    {{1.13}, "a product of limbs in it"},
    {{13.6}, "a pair through the heap"},
    {{1.5}, "an exponent word of it, past the first"},
    {{1.49}, "a level of the heap"},
    {{0.0904}, "the same, for each level again"},
    {{1.06}, "the same, for each tied word"},
    {{44.7}, "setting up a product by hashing"},
    {{10.8}, "hashing a pair"},
    {{1.15}, "an exponent word of it, if there are several"},
    {{14.1}, "sorting a term"},
    {{16.9}, "the same, for each tied word"},
    {{515}, "setting up a product in arrays"},
    {{3.49}, "an axis of a term's key"},
    {{0.876}, "clearing a word of a window"},
    {{1.16}, "adding a pair to a cell of one word"},
    {{1.97}, "of two"},
    {{3.13}, "of three"},
    {{0.578}, "more, in a window far too large for the cache"},
    {{9.63}, "reading a cell out"},
    {{0.762}, "the same, for each axis and exponent word"},
    {{39.5}, "a block"},
    {{12.4}, "a window"},
    {{1.33}, "the same, for each axis and exponent word"},
    {{13.3}, "placing a term of an operand"},
    {{9.69}, "visiting a monomial of the product"},
    {{1.52}, "starting a run of monomials, for each variable"},
    {{0.855}, "moving a limb in or out"},
    {{1.47}, "a limb times a prime"},
    {{8.28}, "a residue that does not fit in the cache"},
    {{1.69e+03}, "setting up a product by transforms"},
    {{4.65e+03}, "setting up a product on a simplex"},
    {{547}, "setting up Karatsuba's method"},
    {{5.64}, "a call of GMP"},
    {{0.773}, "adding a limb"},
    {{1.33}, "multiplying two limbs"},
    {{7.3, 3.84, 2.71}, "a residue going in or out, beside its dot product"},
    {{2, 0.539, 0.196}, "a term of such a dot product"},
    {{246, 162, 221}, "setting up the transforms of a prime"},
    {{2.01, 0.247, 0.238}, "a residue through one level of a transform"},
    {{16.8, 11, 7.32}, "an entry of the Newton matrices of a prime"},
    {{1.2, 0.384, 0.133}, "a term of a Newton matrix times a line"},
    {{7.53, 0.368, 0.872}, "a residue through one variable, beside those terms"},
};

bool may_worth_sharing(double nanoseconds)
{
    return nanoseconds >= (double)may_threshold(SHARED_NANOSECONDS, 0);
}
