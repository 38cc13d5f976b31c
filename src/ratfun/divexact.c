/* Exact division. */
#include "ratfun/ratfun.h"

may_t may_refuse_quotient(void)
{
    return may_error_set(MAY_ERROR_DIVISION, "the quotient is not a polynomial");
}

static bool are_polynomials(const may_fraction_t *x, const may_ratfun_t *ring)
{
    return !ring->composite && !ring->dependent && may_fraction_has_number_below(x) &&
           may_fraction_has_number_below(x + 1) &&
           !may_ratfun_vanishes(may_fraction_above(x + 1), ring);
}

/* They need no gcd. */
static bool divide_polynomials(may_fraction_t *x, const may_ratfun_t *ring)
{
    const may_poly_domain_t *domain = &ring->domain;
    may_poly_t dividend = may_poly_borrow(may_fraction_above(x));
    may_poly_t divisor = may_poly_borrow(may_fraction_above(x + 1));
    may_poly_t scale = may_domain_zero(domain);
    bool exact = false;
    const bool done =
        (!may_domain_has_theta(&divisor, domain) ||
         may_domain_normalise(&divisor, &dividend, domain)) &&
        may_domain_divide(&dividend, &scale, &exact, &dividend, &divisor, domain) &&
        (exact || may_refuse_quotient() != NULL) && may_fraction_over(x, &ring->one, x, ring) &&
        may_fraction_over(x + 1, &ring->one, x + 1, ring) &&
        may_fraction_div(x + 1, x, x + 1, ring) && may_fraction_take(x, &dividend, &scale, ring) &&
        may_fraction_mul(x, x, x + 1, ring);
    may_poly_drop_all(&dividend, &divisor, &scale, NULL);
    return done;
}

static may_t find_exact_quotient(may_ratfun_t *ring, may_fraction_t *x)
{
    if (!(are_polynomials(x, ring) ? divide_polynomials(x, ring)
                                   : may_fraction_div(x, &x[0], &x[1], ring)) ||
        !may_fraction_cancel(x, ring)) {
        return NULL;
    }
    return may_fraction_has_number_below(x) ? may_fraction_polynomial(x, ring)
                                            : may_refuse_quotient();
}

may_t may_divexact(may_t a, may_t b)
{
    return may_ratfun_run(may_dense_divexact, find_exact_quotient, a, b, MAY_STAYS);
}
