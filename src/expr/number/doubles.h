/* Real floats of 53 bits as C doubles. Each of these gives what MPFR or Arb would round to, or says
 * false and leaves the work to them: outside the doubles' normal range, and near a tie. */
#ifndef MAY_EXPR_NUMBER_DOUBLES_H
#define MAY_EXPR_NUMBER_DOUBLES_H

#include <float.h>
#include <math.h>
#include <string.h>

#include "expr/number/number.h"

/* A function of the C library, which errs by a few units in the last place. */
typedef long double may_wide_function_t(long double x);

static inline bool may_is_double(may_t x)
{
    return FLT_EVAL_METHOD == 0 && may_is(x, MAY_NODE_FLOAT) && may_words(x)[0] == DBL_MANT_DIG &&
           may_words(x)[2] - (uint64_t)DBL_MIN_EXP <= DBL_MAX_EXP - DBL_MIN_EXP;
}

/* Of such a float. Its words are the precision, the sign, the exponent and the significand. */
static inline double may_double_of(may_t x)
{
    const uint64_t *words = may_words(x);
    if (words[1] == 0) {
        return 0;
    }
    const uint64_t bits = words[1] >> 63 << 63 | (words[2] + 1022) << 52 | words[3] << 1 >> 12;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Such a float, or an integer that one holds exactly. */
static inline bool may_read_double(double *out, may_t x)
{
    if (may_is_small(x)) {
        *out = (double)may_small_value(x);
        return fabs(*out) < 0x1p53;
    }
    *out = may_is_double(x) ? may_double_of(x) : NAN;
    return !isnan(*out);
}

/* The value is 0 or normal. */
may_t may_from_double(double value);

/* The least normal double may be the rounding of a value that has more bits below it. */
static inline bool may_double_fits(double value)
{
    return fabs(value) > DBL_MIN && fabs(value) <= DBL_MAX;
}

static inline bool may_double_operate(double *out, may_float_operation_t operation, double a,
                                      double b)
{
    switch (operation) {
    case MAY_FLOAT_ADD:
        *out = a + b;
        return may_double_fits(*out) || a == -b;
    case MAY_FLOAT_MUL:
        *out = a * b;
        return may_double_fits(*out) || a == 0 || b == 0;
    case MAY_FLOAT_DIV:
        break;
    }
    *out = b != 0 ? a / b : 0;
    return b != 0 && (may_double_fits(*out) || a == 0);
}

/* The function may be NULL. */
bool may_double_apply(double *out, may_wide_function_t *function, double x);

bool may_double_power_slowly(double *out, double base, may_t exponent);

/* For an exponent that is a small integer, 1/2 or such a float. */
static inline bool may_double_power(double *out, double base, may_t exponent)
{
    return exponent == MAY_TWO ? may_double_operate(out, MAY_FLOAT_MUL, base, base)
                               : may_double_power_slowly(out, base, exponent);
}

#endif
