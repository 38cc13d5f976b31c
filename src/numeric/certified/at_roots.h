/* Roots, and the values of rational functions at them, as floats. */
#ifndef MAY_NUMERIC_CERTIFIED_AT_ROOTS_H
#define MAY_NUMERIC_CERTIFIED_AT_ROOTS_H

#include "expr/ball/ball.h"

enum {
    MAY_ROOT_GUARD_BITS = 24
};

/* For a ball that has so many bits more than the precision. A part that is far below the last place
 * of the other is 0. */
may_t may_float_of_root(acb_srcptr root, mpfr_prec_t precision);

/* The balls of may_root_balls, for an irreducible polynomial in t over Q; NULL after an error. The
 * caller clears *count of them. */
acb_ptr may_balls_of_roots(slong *count, may_t polynomial, may_t t, slong bits);

/* For each root of such a polynomial, or each real one, the list of the numerators over the
 * denominator. All are expanded polynomials over Q, and the denominator has none of those roots. */
may_t may_floats_at_roots(may_t polynomial, may_t numerators, may_t denominator, may_t t,
                          bool only_real, mpfr_prec_t precision);

#endif
