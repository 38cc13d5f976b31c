/* The digits that evalf and evalr give, and those that a float in their input has. */
#ifndef MAY_NUMERIC_CERTIFIED_DIGITS_H
#define MAY_NUMERIC_CERTIFIED_DIGITS_H

#include "node/node.h"

/* Enough to hold the digits, and at least a double's. It is the thread's for 0 digits, and 0 on
 * error. */
mpfr_prec_t may_precision_for_digits(unsigned long digits);

/* The constant x, if its floats have so many digits. Otherwise short floats become the rationals
 * that they are meant as, and a rounded one is an error. */
may_t may_fit_for_digits(may_t x, size_t digits);

#endif
