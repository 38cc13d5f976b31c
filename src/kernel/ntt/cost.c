/* The prices, from `bench/kernels/dense fit` on a 2.6 GHz Zen 5. */
#include "kernel/ntt/cost.h"

#include "runtime/runtime.h"

enum {
    SHARED_NANOSECONDS = 60000
};

/* In the order of may_cost_t. */
may_price_t may_prices[MAY_COST_COUNT] = {
    {{53.5}, "measuring a variable"},
    {{4.51}, "measuring a word of an operand"},
    {{0.407}, "a word that a sparse kernel writes"},
    {{17.7}, "a pair with a long coefficient"},
    {{0.266}, "a limb of its sum"},
    {{1.04}, "a product of limbs in it"},
    {{12.8}, "a pair through the heap"},
    {{1.03}, "an exponent word of it, past the first"},
    {{1.92}, "a level of the heap"},
    {{0.0338}, "the same, for each level again"},
    {{1.28}, "the same, for each tied word"},
    {{15.6}, "setting up a product by hashing"},
    {{10.9}, "hashing a pair"},
    {{0.712}, "an exponent word of it, if there are several"},
    {{10.3}, "sorting a term"},
    {{3.97}, "the same, for each of the first tied words"},
    {{16.2}, "the same, for each tied word"},
    {{585}, "setting up a product in arrays"},
    {{2.57}, "an axis of a term's key"},
    {{0.697}, "clearing a word of a window"},
    {{1.19}, "adding a pair to a cell of one word"},
    {{1.94}, "of two"},
    {{3.06}, "of three"},
    {{0.723}, "more, in a window far too large for the cache"},
    {{5.89}, "finding a run of 64 cells that holds a term"},
    {{7.15}, "reading a cell out"},
    {{0.824}, "the same, for each axis and exponent word"},
    {{33.1}, "a block"},
    {{6.63}, "a window"},
    {{1.37}, "the same, for each axis and exponent word"},
    {{6.08}, "placing a term of an operand"},
    {{9.45}, "visiting a monomial of the product"},
    {{1.13}, "starting a run of monomials, for each variable"},
    {{0.598}, "moving a limb in or out"},
    {{1.09}, "a limb times a prime"},
    {{3.45}, "a residue that does not fit in the cache"},
    {{1.72e+03}, "setting up a product by transforms"},
    {{4.65e+03}, "setting up a product on a simplex"},
    {{575}, "setting up Karatsuba's method"},
    {{5.62}, "a call of GMP"},
    {{0.699}, "adding a limb"},
    {{1.21}, "multiplying two limbs"},
    {{11.2, 3.65, 1.95}, "a residue going in or out, beside its dot product"},
    {{1.85, 0.61, 0.171}, "a term of such a dot product"},
    {{221, 103, 305}, "setting up the transforms of a prime"},
    {{1.78, 0.241, 0.184}, "a residue through one level of a transform"},
    {{15.6, 9.93, 8.31}, "an entry of the Newton matrices of a prime"},
    {{1.08, 0.381, 0.103}, "a term of a Newton matrix times a line"},
    {{7.53, 0.451, 0.575}, "a residue through one variable, beside those terms"},
};

bool may_worth_sharing(double nanoseconds)
{
    return nanoseconds >= (double)may_threshold(SHARED_NANOSECONDS, 0);
}
