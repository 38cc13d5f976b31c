/* Exact division. */
#include "ratfun/flint.h"

may_t may_refuse_quotient(void)
{
    return may_error_set(MAY_ERROR_DIVISION, "the quotient is not a polynomial");
}

static bool is_over_rationals(const may_ratio_t *x, const may_flint_t *ring)
{
    return ring->degree == 0 && fmpz_is_zero(ring->modulus) && !ring->dependent &&
           fmpz_mpoly_is_fmpz(x[0].den, ring->context) &&
           fmpz_mpoly_is_fmpz(x[1].den, ring->context) && !may_mpoly_vanishes(x[1].num, ring);
}

/* By Gauss's lemma a primitive divisor leaves integers, so no gcd is needed. */
static bool divide_polynomials(may_ratio_t *x, const may_flint_t *ring)
{
    fmpz_mpoly_t divisor;
    fmpz_mpoly_init(divisor, ring->context);
    fmpz_mpoly_set(divisor, x[1].num, ring->context);
    bool exact = false;
    const bool done = may_mpoly_normalise(divisor, NULL, ring) &&
                      may_mpoly_integer_divide(x->num, &exact, x->num, divisor, ring);
    fmpz_divexact(divisor->coeffs, x[1].num->coeffs, divisor->coeffs);
    fmpz_mpoly_set_fmpz(x[1].num, divisor->coeffs, ring->context);
    fmpz_mpoly_clear(divisor, ring->context);
    return done && (exact || may_refuse_quotient() != NULL) && may_ratio_div(x, &x[0], &x[1], ring);
}

static may_t find_exact_quotient(may_flint_t *ring, may_ratio_t *x)
{
    if (!(is_over_rationals(x, ring) ? divide_polynomials(x, ring)
                                     : may_ratio_div(x, &x[0], &x[1], ring)) ||
        !may_ratio_cancel(x, ring)) {
        return NULL;
    }
    return may_mpoly_is_constant(x->den, ring) ? may_ratio_polynomial(x, ring)
                                               : may_refuse_quotient();
}

may_t may_divexact(may_t a, may_t b)
{
    return may_ratfun_run(may_direct_divexact, find_exact_quotient, a, b, MAY_STAYS);
}
