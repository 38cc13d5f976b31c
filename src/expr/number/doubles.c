/* Functions of doubles, by Ziv's test (Fast evaluation of elementary mathematical functions with
 * correctly rounded last bit, 1991): a wider value settles the rounding unless it is near a tie. */
#include "expr/number/doubles.h"

#include <stdlib.h>

enum {
    HIGHEST_MULTIPLIED = 8 /* exponent; each product adds half a unit of error */
};

may_t may_from_double(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t words[] = {DBL_MANT_DIG, 0, 0, bits << 11 | UINT64_C(1) << 63};
    if (value != 0) {
        words[1] = value < 0 ? UINT64_MAX : 1;
        words[2] = (bits >> 52 & 2047) - 1022;
    }
    return may_intern(&(may_sketch_t){MAY_NODE_FLOAT, 0, MAY_FLAG_REAL | MAY_FLAG_INEXACT,
                                      .words = value != 0 ? 4 : 3, .data = words});
}

/* The margin is at least 16 units in the last of 64 bits. */
static bool round_wide(double *out, long double value)
{
    const long double margin = value * 0x1p-59L;
    if (LDBL_MANT_DIG < 64 || !(fabsl(value) < DBL_MAX)) {
        return false;
    }
    *out = (double)(value + margin);
    return *out == (double)(value - margin) && may_double_fits(*out);
}

bool may_double_apply(double *out, may_wide_function_t *function, double x)
{
    return function != NULL && round_wide(out, function(x));
}

bool may_double_power_slowly(double *out, double base, may_t exponent)
{
    if (may_is(exponent, MAY_NODE_RATIONAL)) {
        return exponent->child[0] == MAY_ONE && exponent->child[1] == MAY_TWO && base > 0 &&
               may_double_apply(out, sqrtl, base);
    }
    double real = 0;
    if (base == 0 || !may_read_double(&real, exponent) || real == 0) {
        return false;
    }
    if (!may_is_small(exponent) || fabs(real) > HIGHEST_MULTIPLIED) {
        return (base > 0 || may_is_small(exponent)) && round_wide(out, powl(base, real));
    }
    long double power = base;
    for (int64_t i = labs(may_small_value(exponent)); i > 1; i--) {
        power *= base;
    }
    return round_wide(out, real < 0 ? 1 / power : power);
}
