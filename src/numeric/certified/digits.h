/* The digits that evalf and evalr give, and those that a float in their input has. */
#ifndef MAY_NUMERIC_CERTIFIED_DIGITS_H
#define MAY_NUMERIC_CERTIFIED_DIGITS_H

#include "node/node.h"

/* Enough to hold the digits, and at least a double's. It is the thread's for 0 digits, and 0 on
 * error. */
mpfr_prec_t may_precision_for_digits(unsigned long digits);

/* The precision falls to that of any float of x that looks rounded. Returns x, with its floats read
 * as they are meant if one is narrower still. */
may_t may_fit_precision(may_t x, mpfr_prec_t *precision);

#endif
