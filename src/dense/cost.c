/* The prices, from `bench/kernels/dense fit` on a 2.6 GHz Zen 5. */
#include "dense/cost.h"

#include "runtime/runtime.h"

enum {
    SHARED_NANOSECONDS = 60000
};

/* In the order of may_cost_t. */
may_price_t may_prices[MAY_COST_COUNT] = {
    {{60.8}, "measuring a variable"},
    {{3.47}, "measuring a word of an operand"},
    {{1.19}, "a word that a sparse kernel writes"},
    {{12.3}, "a pair with a long coefficient"},
    {{0.41}, "a limb of its sum"},
    {{1.25}, "a product of limbs in it"},
    {{15.7}, "a pair through the heap"},
    {{1.29}, "an exponent word of it, past the first"},
    {{1.44}, "a level of the heap"},
    {{0.143}, "the same, for each level again"},
    {{1.03}, "the same, for each tied word"},
    {{95.2}, "setting up a product by hashing"},
    {{11.6}, "hashing a pair"},
    {{0.955}, "an exponent word of it, if there are several"},
    {{17.4}, "sorting a term"},
    {{17}, "the same, for each tied word"},
    {{536}, "setting up a product in arrays"},
    {{4.49}, "an axis of a term's key"},
    {{0.587}, "clearing a word of a window"},
    {{1.3}, "adding a pair to a cell of one word"},
    {{2.2}, "of two"},
    {{3.46}, "of three"},
    {{0.6}, "more, in a window far too large for the cache"},
    {{11.6}, "reading a cell out"},
    {{0.728}, "the same, for each axis and exponent word"},
    {{47.9}, "a block"},
    {{23.4}, "a window"},
    {{1.54}, "the same, for each axis and exponent word"},
    {{10.5}, "placing a term of an operand"},
    {{8.64}, "visiting a monomial of the product"},
    {{3.69}, "starting a run of monomials, for each variable"},
    {{1.18}, "moving a limb in or out"},
    {{1.6}, "a limb times a prime"},
    {{10.3}, "a residue that does not fit in the cache"},
    {{1.63e+03}, "setting up a product by transforms"},
    {{4.87e+03}, "setting up a product on a simplex"},
    {{535}, "setting up Karatsuba's method"},
    {{5.79}, "a call of GMP"},
    {{0.729}, "adding a limb"},
    {{1.46}, "multiplying two limbs"},
    {{6.07, 3.63, 3.39}, "a residue going in or out, beside its dot product"},
    {{1.98, 0.592, 0.192}, "a term of such a dot product"},
    {{249, 230, 237}, "setting up the transforms of a prime"},
    {{2.04, 0.298, 0.212}, "a residue through one level of a transform"},
    {{16.4, 10.2, 4.37}, "an entry of the Newton matrices of a prime"},
    {{1.24, 0.443, 0.158}, "a term of a Newton matrix times a line"},
    {{6.66, 0.358, 0.7}, "a residue through one variable, beside those terms"},
};

bool may_worth_sharing(double nanoseconds)
{
    return nanoseconds >= (double)may_threshold(SHARED_NANOSECONDS, 0);
}
