/* The precision of the floats that evalf and evalr give. */
#ifndef MAY_NUMERIC_CERTIFIED_DIGITS_H
#define MAY_NUMERIC_CERTIFIED_DIGITS_H

#include <float.h>

#include "expr/ball/ball.h"
#include "text/lexer.h"

enum {
    MAY_MOST_DIGITS = 10000000
};

/* Enough to hold the digits, and at least a double's. It is the thread's for 0 digits, and 0 on
 * error. */
static inline mpfr_prec_t may_precision_for_digits(unsigned long digits)
{
    if (digits > MAY_MOST_DIGITS) {
        may_error_set(MAY_ERROR_LIMIT, "at most 10^7 digits can be asked for");
        return 0;
    }
    const mpfr_prec_t precision = digits == 0         ? may_kernel_prec(0)
                                  : digits <= DBL_DIG ? DBL_MANT_DIG
                                                      : may_text_precision_holding(digits);
    return may_check_precision((double)precision) ? precision : 0;
}

#endif
