/* The digits that evalf and evalr give, and those that a float in their input has.
 *
 * A float does not say whether it has been rounded. But a rounded one nearly always uses its last
 * places, in decimal and in binary, and one that is SHORT, as 0.1 and 2^-70 are, does not. */
#include "numeric/certified/digits.h"

#include <float.h>

#include "basic/basic.h"
#include "expr/ball/ball.h"
#include "text/lexer.h"

enum {
    MOST_DIGITS = 10000000,
    SPARE_DIGITS = 5, /* of those that tell floats apart */
    SPARE_BITS = 12
};

mpfr_prec_t may_precision_for_digits(unsigned long digits)
{
    if (digits > MOST_DIGITS) {
        may_error_set(MAY_ERROR_LIMIT, "at most 10^7 digits can be asked for");
        return 0;
    }
    mpfr_prec_t precision = may_kernel_prec(0);
    if (digits > 0) {
        precision = digits <= DBL_DIG ? DBL_MANT_DIG : may_text_precision_holding(digits);
    }
    return may_check_precision((double)precision) ? precision : 0;
}

static bool is_short(may_t x, size_t digits)
{
    mpfr_t view;
    const mpfr_prec_t precision = may_precision_of(x);
    return mpfr_min_prec(may_view_float(view, x)) + SPARE_BITS <= precision ||
           may_text_round_to_digits(x, MAY_MAX(digits, SPARE_DIGITS + 2) - SPARE_DIGITS,
                                    precision) == x;
}

typedef struct {
    may_walk_t walk;
    size_t digits;
} fitting_t;

/* 1 if some float has too few digits, and otherwise 0. */
static may_t visit(may_walk_t *walk, may_t x)
{
    if (may_is(x, MAY_NODE_FLOAT)) {
        const size_t own = mpfr_get_str_ndigits(10, may_precision_of(x));
        const size_t wanted = ((const fitting_t *)walk)->digits;
        if (own >= wanted || is_short(x, own)) {
            return MAY_SMALL(own < wanted);
        }
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "a float that was rounded to %zu digits cannot give %zu; compute it "
                             "from exact numbers, or from longer floats",
                             own, wanted);
    }
    may_t found = MAY_ZERO;
    for (size_t i = 0; found != NULL && i < may_child_count(x); i++) {
        const may_t inner =
            may_has(x->child[i], MAY_FLAG_INEXACT) ? may_walk(walk, x->child[i]) : MAY_ZERO;
        found = inner != MAY_ZERO ? inner : found;
    }
    return found;
}

may_t may_fit_for_digits(may_t x, size_t digits)
{
    if (x == NULL || !may_has(x, MAY_FLAG_INEXACT)) {
        return x;
    }
    fitting_t fitting = {.digits = digits};
    may_walk_init(&fitting.walk, visit);
    const may_t lacking = may_walk_once(&fitting.walk, x);
    if (lacking != MAY_ONE) {
        return lacking != NULL ? x : NULL;
    }
    return may_without_floats(x, MAY_AS_MEANT, NULL);
}
