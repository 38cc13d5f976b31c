/* Floats in matrices and equations. They become rationals, the job is done exactly, and only its
 * answer is rounded; so no order of operations can lose a digit. */
#include "numeric/certified/exactly.h"
#include "expr/condition/condition.h"
#include "expr/form/series_node.h"
#include "expr/number/number.h"

static may_t rounded(may_t x, void *data)
{
    const mpfr_prec_t precision = *(const mpfr_prec_t *)data;
    if (may_has_items(x) || may_is_condition(x)) {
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

may_t may_round_answer(may_t x, mpfr_prec_t precision)
{
    return may_found(x) && precision > 0 ? rounded(x, &precision) : x;
}

may_t may_run_exactly(may_exact_job_t *job, may_t x, may_t argument, bool round)
{
    may_mark_t mark;
    may_mark(mark);
    const uint32_t modulus = may_modulus_suspend();
    mpfr_prec_t precision = 0;
    x = may_without_floats(x, MAY_AS_MEANT, &precision);
    x = x != NULL ? job(x, argument) : NULL;
    x = round ? may_round_answer(x, precision) : x;
    may_modulus_resume(modulus);
    return x != MAY_STAYS ? may_keep(mark, x) : x;
}
