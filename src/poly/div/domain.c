/* Arithmetic over a domain of coefficients: that of the integers, and then a reduction. */
#include "poly/div/domain.h"

#include <math.h>
#include <stdarg.h>

#include "poly/core/linear.h"
#include "poly/mul/mul.h"

bool may_domain_adjoin(may_poly_domain_t *domain, const fmpz_poly_t minimal)
{
    domain->degree = fmpz_poly_degree(minimal);
    domain->minimal = minimal;
    domain->lexicographic = true;
    domain->rule = may_domain_zero(domain);
    fmpz_poly_t tail;
    fmpz_poly_init(tail);
    fmpz_poly_neg(tail, minimal);
    fmpz_poly_truncate(tail, domain->degree);
    const bool done = may_domain_set_dense(&domain->rule, tail, domain->variables - 1);
    fmpz_poly_clear(tail);
    return done;
}

/* ---- Holding ---- */

static void release(may_poly_t *a)
{
    if (!may_poly_is_borrowed(a)) {
        may_poly_clear(a);
    }
}

void may_poly_drop(may_poly_t *a)
{
    release(a);
    may_poly_init(a, a->layout.variables, 0);
}

void may_poly_drop_all(may_poly_t *first, ...)
{
    va_list list;
    va_start(list, first);
    for (may_poly_t *each = first; each != NULL; each = va_arg(list, may_poly_t *)) {
        may_poly_drop(each);
    }
    va_end(list);
}

bool may_poly_put(may_poly_t *out, may_poly_t *value, bool made)
{
    if (made) {
        release(out);
        *out = *value;
        *value = (may_poly_t){.layout = value->layout};
    }
    return made;
}

bool may_poly_own(may_poly_t *a)
{
    return !may_poly_is_borrowed(a) || may_domain_set(a, a);
}

/* ---- Questions ---- */

int64_t may_poly_degree_in(const may_poly_t *a, uint32_t variable)
{
    const may_field_t field = may_field_at(a->layout, variable + 1);
    const uint32_t shift = 64 - a->layout.bits;
    int64_t degree = -1;
    for (size_t i = 0; i < a->length && (int64_t)(may_poly_term(a, i)[0] >> shift) > degree; i++) {
        degree = MAY_MAX(degree, (int64_t)may_field_get(field, may_poly_term(a, i)));
    }
    return degree;
}

/* The total degree of a term without theta. */
static uint64_t degree_of_term(const may_poly_t *a, size_t index, const may_poly_domain_t *domain)
{
    return (may_poly_term(a, index)[0] >> (64 - a->layout.bits)) -
           (domain->degree > 0 ? may_poly_exponent(a, index, domain->variables - 1) : 0);
}

uint32_t may_domain_only_variable(const may_poly_t *a, const may_poly_domain_t *domain)
{
    uint32_t only = MAY_NO_VARIABLE;
    for (size_t i = 0; i < a->length; i++) {
        const uint64_t degree = degree_of_term(a, i, domain);
        for (uint32_t v = 0; degree > 0 && only == MAY_NO_VARIABLE; v++) {
            only = may_poly_exponent(a, i, v) > 0 ? v : only;
        }
        if (degree > 0 && may_poly_exponent(a, i, only) != degree) {
            return MAY_NO_VARIABLE;
        }
    }
    return only;
}

bool may_domain_has_theta(const may_poly_t *a, const may_poly_domain_t *domain)
{
    return domain->degree > 0 && may_poly_degree_in(a, domain->variables - 1) > 0;
}

bool may_domain_is_constant(const may_poly_t *a, const may_poly_domain_t *domain)
{
    for (size_t i = 0; i < a->length; i++) {
        if (degree_of_term(a, i, domain) > 0) {
            return false;
        }
    }
    return true;
}

size_t may_domain_leading_term(const may_poly_t *a, const may_poly_domain_t *domain)
{
    const bool has_main = domain->main != MAY_NO_VARIABLE;
    const may_field_t main = may_field_at(a->layout, has_main ? domain->main + 1 : 0);
    const uint64_t variables = ~(main.mask << (64 - a->layout.bits));
    size_t leading = 0;
    for (size_t i = 1; domain->lexicographic && i < a->length; i++) {
        const uint64_t *own = may_poly_term(a, i);
        const uint64_t *best = may_poly_term(a, leading);
        bool higher;
        if (has_main && may_field_get(main, own) != may_field_get(main, best)) {
            higher = may_field_get(main, own) > may_field_get(main, best);
        } else if (((own[0] ^ best[0]) & variables) != 0) {
            higher = (own[0] & variables) > (best[0] & variables);
        } else {
            higher = may_monomial_compare(own + 1, best + 1, a->layout.words - 1) > 0;
        }
        leading = higher ? i : leading;
    }
    return leading;
}

int may_domain_sign(const may_poly_t *a, const may_poly_domain_t *domain)
{
    may_integer_view_t view;
    return mpz_sgn(may_poly_coefficient(&view, a, may_domain_leading_term(a, domain)));
}

bool may_domain_leading(may_poly_t *out, const may_poly_t *a, const may_poly_domain_t *domain)
{
    const size_t leading = may_domain_leading_term(a, domain);
    const uint32_t theta = domain->variables - 1;
    may_integer_view_t view;
    if (domain->degree == 0 || may_poly_exponent(a, leading, theta) == 0) {
        return may_domain_set_integer(out, may_poly_coefficient(&view, a, leading));
    }
    const uint64_t degree = degree_of_term(a, leading, domain);
    fmpz_poly_t dense;
    fmpz_t coefficient;
    fmpz_poly_init(dense);
    fmpz_init(coefficient);
    for (size_t i = leading; i < a->length; i++) {
        bool same = degree_of_term(a, i, domain) == degree;
        for (uint32_t v = 0; same && v < theta; v++) {
            same = may_poly_exponent(a, i, v) == may_poly_exponent(a, leading, v);
        }
        if (same) {
            fmpz_set_mpz(coefficient, may_poly_coefficient(&view, a, i));
            fmpz_poly_set_coeff_fmpz(dense, (slong)may_poly_exponent(a, i, theta), coefficient);
        }
    }
    const bool done = may_domain_set_dense(out, dense, theta);
    fmpz_clear(coefficient);
    fmpz_poly_clear(dense);
    return done;
}

/* ---- Arithmetic ---- */

bool may_domain_set(may_poly_t *out, const may_poly_t *a)
{
    may_poly_t copy;
    return may_poly_put(out, &copy, may_poly_copy(&copy, a));
}

bool may_domain_set_term(may_poly_t *out, int64_t number, uint32_t variable, uint64_t exponent)
{
    may_integer_view_t view;
    may_poly_t term;
    return may_poly_put(out, &term,
                        may_poly_set_term(&term, out->layout.variables,
                                          may_view_small(&view, number), variable, exponent));
}

bool may_domain_set_integer(may_poly_t *out, mpz_srcptr integer)
{
    may_poly_t term;
    return may_poly_put(out, &term, may_poly_set_term(&term, out->layout.variables, integer, 0, 0));
}

bool may_domain_set_dense(may_poly_t *out, const fmpz_poly_t a, uint32_t variable)
{
    may_poly_t alone, placed;
    const uint32_t variables = out->layout.variables;
    if (!may_poly_from_dense(&alone, a)) {
        return false;
    }
    const bool done =
        variables == 1 ? may_poly_put(out, &alone, true)
                       : may_poly_put(out, &placed,
                                      may_poly_remap(&placed, &alone, variables, &variable, NULL));
    may_poly_clear(&alone);
    return done;
}

void may_domain_get_dense(fmpz_poly_t out, const may_poly_t *a)
{
    const slong length = (slong)may_poly_degree(a) + 1;
    fmpz_poly_fit_length(out, length);
    may_poly_spread(out->coeffs, a);
    _fmpz_poly_set_length(out, a->length > 0 ? length : 0);
}

static bool take_residues(may_poly_t *a, const may_poly_domain_t *domain)
{
    may_integer_view_t one;
    may_poly_t residues;
    return domain->modulus == NULL ||
           may_poly_put(a, &residues,
                        may_poly_residues(&residues, a, may_view_small(&one, 1), domain->modulus));
}

bool may_domain_reduce(may_poly_t *a, const may_poly_domain_t *domain)
{
    const uint32_t theta = domain->variables - 1;
    if (domain->degree > 0 && may_poly_degree_in(a, theta) >= domain->degree) {
        may_integer_view_t one;
        may_poly_t rest;
        uint64_t scale;
        if (!may_poly_put(a, &rest,
                          may_poly_reduce(&rest, &scale, a, theta, (uint64_t)domain->degree,
                                          &domain->rule, may_view_small(&one, 1)))) {
            return false;
        }
    }
    return take_residues(a, domain);
}

bool may_domain_add(may_poly_t *out, const may_poly_t *a, const may_poly_t *b, int64_t times,
                    const may_poly_domain_t *domain)
{
    may_integer_view_t views[2];
    may_poly_t sum;
    return may_poly_put(out, &sum,
                        may_poly_combine(&sum, a, may_view_small(&views[0], 1), b,
                                         may_view_small(&views[1], times))) &&
           take_residues(out, domain);
}

bool may_domain_negate(may_poly_t *a, const may_poly_domain_t *domain)
{
    may_poly_t negative;
    return may_poly_put(a, &negative, may_poly_mul_term(&negative, a, may_coeff_small(-1), NULL)) &&
           take_residues(a, domain);
}

bool may_domain_mul(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                    const may_poly_domain_t *domain)
{
    if (may_poly_is_one(a) || may_poly_is_one(b)) {
        const may_poly_t *other = may_poly_is_one(a) ? b : a;
        return other == out || may_domain_set(out, other);
    }
    may_poly_t product;
    return may_poly_put(out, &product, may_poly_mul(&product, a, b)) &&
           may_domain_reduce(out, domain);
}

bool may_domain_check_power(const may_poly_t *a, uint64_t exponent, const may_poly_domain_t *domain)
{
    const double times = (double)exponent;
    mpz_t norm;
    mpz_init(norm);
    for (size_t i = 0; i < a->length; i++) {
        may_integer_view_t view;
        mpz_srcptr coefficient = may_poly_coefficient(&view, a, i);
        (mpz_sgn(coefficient) < 0 ? mpz_sub : mpz_add)(norm, norm, coefficient);
    }
    const double bits = domain->modulus != NULL ? may_integer_log2(domain->modulus)
                                                : times * may_integer_log2(norm);
    mpz_clear(norm);
    double box = 1;
    double used = 0;
    for (uint32_t v = 0; v < may_domain_unknowns(domain); v++) {
        const double degree = (double)may_poly_degree_in(a, v);
        box *= times * degree + 1;
        used += degree > 0;
    }
    const double products = may_choices((double)a->length + times - 1, times);
    const double simplex = may_choices(used + times * (double)may_poly_degree(a), used);
    const double terms = fmin(products, fmin(box, simplex) * fmax((double)domain->degree, 1));
    return may_check_integer_bits(bits) && may_check_bytes(4 * terms * (16 + bits / 8));
}

/* Reducing at each step keeps the coefficients short. */
bool may_domain_pow(may_poly_t *out, const may_poly_t *a, uint64_t exponent,
                    const may_poly_domain_t *domain)
{
    if (exponent <= 1 || a->length == 0 || may_poly_is_one(a)) {
        return exponent == 0 ? may_domain_set_term(out, 1, 0, 0)
                             : out == a || may_domain_set(out, a);
    }
    may_poly_t power;
    if (domain->modulus == NULL && !may_domain_has_theta(a, domain)) {
        return may_poly_put(out, &power, may_poly_pow(&power, a, exponent));
    }
    power = may_poly_borrow(a);
    bool going = may_domain_check_power(a, exponent, domain);
    for (uint32_t bit = may_bit_length(exponent) - 1; going && bit-- > 0;) {
        going = may_domain_mul(&power, &power, &power, domain) &&
                ((exponent >> bit & 1) == 0 || may_domain_mul(&power, &power, a, domain));
    }
    going = may_poly_put(out, &power, going && may_poly_own(&power));
    may_poly_drop(&power);
    return going;
}

bool may_domain_derivative(may_poly_t *out, const may_poly_t *a, uint32_t variable,
                           const may_poly_domain_t *domain)
{
    may_poly_t slope;
    return may_poly_put(out, &slope, may_poly_weigh(&slope, a, variable, 0, true)) &&
           take_residues(out, domain);
}

/* ---- Coefficients ---- */

bool may_parts_init(may_parts_t *parts, const may_poly_t *a, const bool *chosen)
{
    *parts = (may_parts_t){{.layout = a->layout}, NULL};
    return chosen != NULL &&
           (a->length == 0 || may_poly_split(&parts->monomials, &parts->parts, a, chosen));
}

bool may_parts_init_in(may_parts_t *parts, const may_poly_t *a, uint32_t variable)
{
    bool *chosen = may_allocate_zeroed(a->layout.variables, sizeof *chosen);
    if (chosen != NULL) {
        chosen[variable] = true;
    }
    const bool done = may_parts_init(parts, a, chosen);
    may_free(chosen);
    return done;
}

void may_parts_clear(may_parts_t *parts)
{
    for (size_t i = 0; i < parts->monomials.length; i++) {
        may_poly_clear(parts->parts + i);
    }
    may_free(parts->parts);
    may_poly_clear(&parts->monomials);
}
