/* The digits that evalf and evalr give, and those that a float in their input has. */
#include "numeric/certified/digits.h"

#include <float.h>

#include "basic/basic.h"
#include "expr/ball/ball.h"
#include "text/lexer.h"

enum {
    MOST_DIGITS = 10000000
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

typedef struct {
    may_walk_t walk;
    mpfr_prec_t narrowest;
    mpfr_prec_t narrowest_rounded;
} survey_t;

static may_t visit(may_walk_t *walk, may_t x)
{
    survey_t *survey = (survey_t *)walk;
    if (may_is(x, MAY_NODE_FLOAT) && may_precision_of(x) < survey->narrowest_rounded) {
        survey->narrowest = MAY_MIN(survey->narrowest, may_precision_of(x));
        survey->narrowest_rounded =
            may_looks_rounded(x) ? may_precision_of(x) : survey->narrowest_rounded;
    }
    for (size_t i = 0; i < may_child_count(x); i++) {
        if (may_has(x->child[i], MAY_FLAG_INEXACT) && may_walk(walk, x->child[i]) == NULL) {
            return NULL;
        }
    }
    return MAY_ONE;
}

may_t may_fit_precision(may_t x, mpfr_prec_t *precision)
{
    if (x == NULL || !may_has(x, MAY_FLAG_INEXACT)) {
        return x;
    }
    survey_t survey = {.narrowest = *precision, .narrowest_rounded = *precision};
    may_walk_init(&survey.walk, visit);
    if (may_walk_once(&survey.walk, x) == NULL) {
        return NULL;
    }
    *precision = survey.narrowest_rounded;
    return survey.narrowest < *precision ? may_without_floats(x, MAY_AS_MEANT, NULL) : x;
}
