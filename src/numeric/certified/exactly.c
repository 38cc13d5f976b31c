/* Floats in matrices and equations. They become rationals, the job is done exactly, and only its
 * answer is rounded; so no order of operations can lose a digit. */
#include <stdlib.h>

#include "expr/form/series_node.h"
#include "expr/number/number.h"
#include "linalg/matrix.h"

enum {
    LARGEST_EXPONENT = 1 << 20 /* binary, of a float that is made exact */
};

typedef struct {
    may_walk_t walk;
    mpfr_prec_t precision;
} conversion_t;

static may_t rational_for(may_t real)
{
    mpfr_t view;
    if (may_is(real, MAY_NODE_FLOAT) && !may_is_zero(real) &&
        labs(mpfr_get_exp(may_view_float(view, real))) > LARGEST_EXPONENT) {
        return may_error_set(MAY_ERROR_LIMIT, "a float beyond 2^(2^20) cannot be taken exactly");
    }
    return may_meant_value(real);
}

static may_t exact_operand(may_t x, void *data)
{
    conversion_t *conversion = data;
    if (!may_has(x, MAY_FLAG_INEXACT)) {
        return x;
    }
    if (!may_is_number(x)) {
        return may_walk(&conversion->walk, x);
    }
    conversion->precision = MAY_MAX(conversion->precision, may_precision_of(x));
    return may_complex(rational_for(may_real_part(x)), rational_for(may_imaginary_part(x)));
}

static may_t visit_exact(may_walk_t *walk, may_t x)
{
    return may_is_number(x) ? exact_operand(x, walk) : may_map(x, exact_operand, walk);
}

static may_t rounded(may_t x, void *data)
{
    const mpfr_prec_t precision = *(const mpfr_prec_t *)data;
    if (may_has_items(x)) {
        return may_map(x, rounded, data);
    }
    if (may_is_series(x)) {
        return may_map_coefficients(x, rounded, data);
    }
    if (may_symbols(x) != 0) {
        return may_round_coefficients(x, precision);
    }
    if (may_is_number(x)) {
        return may_complex(may_to_float(may_real_part(x), precision),
                           may_to_float(may_imaginary_part(x), precision));
    }
    const mpfr_prec_t earlier = may_kernel_prec(precision);
    x = may_evalf(x, 0);
    may_kernel_prec(earlier);
    return x;
}

may_t may_run_exactly(may_exact_job_t *job, may_t x, may_t argument, bool round)
{
    may_mark_t mark;
    may_mark(mark);
    const uint32_t modulus = may_modulus_suspend();
    conversion_t conversion = {.precision = 0};
    if (x != NULL && may_has(x, MAY_FLAG_INEXACT)) {
        may_walk_init(&conversion.walk, visit_exact);
        x = may_walk_once(&conversion.walk, x);
    }
    x = x != NULL ? job(x, argument) : NULL;
    x = x != NULL && round && conversion.precision > 0 ? rounded(x, &conversion.precision) : x;
    may_modulus_resume(modulus);
    return may_keep(mark, x);
}
