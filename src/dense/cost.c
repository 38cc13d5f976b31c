/* The prices, from `bench/kernels/dense fit` on a 2.6 GHz Zen 5. */
#include "dense/cost.h"

#include "runtime/runtime.h"

enum {
    SHARED_NANOSECONDS = 60000
};

/* In the order of may_cost_t. */
may_price_t may_prices[MAY_COST_COUNT] = {
    {{53.4}, "measuring a variable"},
    {{3.34}, "measuring a word of an operand"},
    {{0.552}, "a word that a sparse kernel writes"},
    {{17.4}, "a pair with a long coefficient"},
    {{0.278}, "a limb of its sum"},
    {{1.03}, "a product of limbs in it"},
    {{13.3}, "a pair through the heap"},
    {{1.22}, "an exponent word of it, past the first"},
    {{1.55}, "a level of the heap"},
    {{0.0664}, "the same, for each level again"},
    {{1.18}, "the same, for each tied word"},
    {{27.4}, "setting up a product by hashing"},
    {{10.7}, "hashing a pair"},
    {{0.921}, "an exponent word of it, if there are several"},
    {{11.6}, "sorting a term"},
    {{17.3}, "the same, for each tied word"},
    {{512}, "setting up a product in arrays"},
    {{2.72}, "an axis of a term's key"},
    {{0.871}, "clearing a word of a window"},
    {{1.06}, "adding a pair to a cell of one word"},
    {{1.84}, "of two"},
    {{2.88}, "of three"},
    {{0.733}, "more, in a window far too large for the cache"},
    {{8.78}, "reading a cell out"},
    {{0.862}, "the same, for each axis and exponent word"},
    {{36.4}, "a block"},
    {{7.85}, "a window"},
    {{1.26}, "the same, for each axis and exponent word"},
    {{10.3}, "placing a term of an operand"},
    {{9.1}, "visiting a monomial of the product"},
    {{1.14}, "starting a run of monomials, for each variable"},
    {{0.722}, "moving a limb in or out"},
    {{1.13}, "a limb times a prime"},
    {{4.63}, "a residue that does not fit in the cache"},
    {{1.66e+03}, "setting up a product by transforms"},
    {{4.43e+03}, "setting up a product on a simplex"},
    {{548}, "setting up Karatsuba's method"},
    {{5.44}, "a call of GMP"},
    {{0.713}, "adding a limb"},
    {{1.19}, "multiplying two limbs"},
    {{8.36, 3.75, 1.98}, "a residue going in or out, beside its dot product"},
    {{1.91, 0.581, 0.168}, "a term of such a dot product"},
    {{238, 127, 266}, "setting up the transforms of a prime"},
    {{1.88, 0.244, 0.172}, "a residue through one level of a transform"},
    {{16.2, 10.7, 8.16}, "an entry of the Newton matrices of a prime"},
    {{1.12, 0.357, 0.101}, "a term of a Newton matrix times a line"},
    {{7.6, 0.452, 0.534}, "a residue through one variable, beside those terms"},
};

bool may_worth_sharing(double nanoseconds)
{
    return nanoseconds >= (double)may_threshold(SHARED_NANOSECONDS, 0);
}
