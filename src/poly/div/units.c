/* Units and terms as divisors, over a domain of coefficients. */
#include "poly/core/buffer.h"
#include "poly/div/domain.h"

/* Replaces a constant by one whose product with it is an integer, or is 1 under a modulus. */
static bool invert(may_poly_t *constant, const may_poly_domain_t *domain)
{
    if (may_poly_degree(constant) == 0) {
        may_integer_view_t view;
        mpz_t inverse;
        mpz_init_set_ui(inverse, 1);
        const bool done =
            (domain->modulus == NULL ||
             mpz_invert(inverse, may_poly_coefficient(&view, constant, 0), domain->modulus) ||
             MAY_FAIL(MAY_ERROR_DIVISION, "division by a zero divisor of the modulus")) &&
            may_domain_set_integer(constant, inverse);
        mpz_clear(inverse);
        return done;
    }
    fmpz_poly_t dense, inverse, other;
    fmpz_t resultant;
    fmpz_poly_init(dense);
    fmpz_poly_init(inverse);
    fmpz_poly_init(other);
    fmpz_init(resultant);
    may_domain_get_dense(dense, constant);
    fmpz_poly_primitive_part(dense, dense);
    fmpz_poly_xgcd(resultant, other, inverse, domain->minimal, dense);
    fmpz_poly_primitive_part(inverse, inverse);
    const bool done = may_domain_set_dense(constant, inverse, domain->variables - 1);
    fmpz_clear(resultant);
    fmpz_poly_clear(dense);
    fmpz_poly_clear(inverse);
    fmpz_poly_clear(other);
    return done;
}

static bool remove_content(may_poly_t *a, may_poly_t *other, const may_poly_domain_t *domain)
{
    may_integer_view_t views[2];
    mpz_srcptr leading = may_poly_coefficient(&views[0], a, may_domain_leading_term(a, domain));
    mpz_srcptr sign = may_view_small(&views[1], mpz_sgn(leading));
    mpz_t content;
    mpz_init(content);
    mpz_abs(content, leading);
    bool going =
        may_poly_content_gcd(content, a) && (other == NULL || may_poly_content_gcd(content, other));
    may_poly_t *const both[] = {a, other};
    for (size_t i = 0; going && mpz_cmp(content, sign) != 0 && i < 2 && both[i] != NULL; i++) {
        may_poly_t scaled;
        going = may_poly_put(both[i], &scaled, may_poly_scale(&scaled, both[i], sign, content));
    }
    mpz_clear(content);
    return going;
}

bool may_domain_normalise(may_poly_t *a, may_poly_t *other, const may_poly_domain_t *domain)
{
    if (a->length == 0) {
        return true;
    }
    if (domain->modulus == NULL && !may_domain_has_theta(a, domain)) {
        return remove_content(a, other, domain);
    }
    may_poly_t inverse = may_domain_zero(domain);
    const bool scaled = may_domain_leading(&inverse, a, domain) && invert(&inverse, domain) &&
                        (may_poly_is_one(&inverse) ||
                         (may_domain_mul(a, a, &inverse, domain) &&
                          (other == NULL || may_domain_mul(other, other, &inverse, domain))));
    may_poly_drop(&inverse);
    return scaled && (domain->modulus != NULL || remove_content(a, other, domain));
}

static bool has_constant_term(const may_poly_t *a)
{
    return may_poly_term(a, a->length - 1)[0] == 0;
}

/* Multiplies a number by the monomial. */
static bool take_common_monomial(may_poly_t *term, const may_poly_t *a, const may_poly_t *b,
                                 const may_poly_domain_t *domain)
{
    const size_t variables = domain->variables;
    may_buffer_t buffer;
    uint64_t *lowest = may_buffer_init(&buffer, 3 * variables, sizeof *lowest);
    bool going = lowest != NULL && may_poly_ranges(lowest, lowest + variables, a) &&
                 (a == b || may_poly_ranges(lowest + variables, lowest + 2 * variables, b));
    uint64_t degree = 0;
    for (size_t v = 0; going && v < variables; v++) {
        lowest[v] = v < may_domain_unknowns(domain) ? MAY_MIN(lowest[v], lowest[variables + v]) : 0;
        degree += lowest[v];
    }
    if (going && degree > 0) {
        may_integer_view_t view;
        may_poly_t product;
        may_poly_init(&product, domain->variables, degree);
        may_layout_pack(product.layout, lowest + variables, lowest);
        going = may_poly_put(
            term, &product,
            may_poly_push(&product, lowest + variables, may_poly_coefficient(&view, term, 0)));
        may_poly_clear(&product);
    }
    may_buffer_clear(&buffer);
    return going;
}

bool may_domain_common_term(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                            const may_poly_domain_t *domain)
{
    const may_poly_t *shorter = a->length < b->length ? a : b;
    const may_poly_t *longer = shorter == a ? b : a;
    may_integer_view_t view;
    mpz_t content;
    mpz_init_set_ui(content, 1);
    if (domain->modulus == NULL && !may_domain_has_theta(a, domain) &&
        !may_domain_has_theta(b, domain)) {
        mpz_abs(content, may_poly_coefficient(&view, shorter, 0));
    }
    may_poly_t term = may_domain_zero(domain);
    const bool done =
        may_poly_content_gcd(content, shorter) &&
        (a == b || may_poly_content_gcd(content, longer)) &&
        may_domain_set_integer(&term, content) &&
        (has_constant_term(a) || has_constant_term(b) || take_common_monomial(&term, a, b, domain));
    mpz_clear(content);
    may_poly_put(out, &term, done);
    may_poly_clear(&term);
    return done;
}

bool may_poly_divide_by_term(may_poly_t *a, const may_poly_t *term)
{
    may_integer_view_t views[2];
    may_poly_t quotient;
    bool exact = false;
    return may_poly_is_one(term) ||
           may_poly_put(a, &quotient,
                        may_poly_degree(term) > 0
                            ? may_poly_divide(&quotient, &exact, a, term)
                            : may_poly_scale(&quotient, a, may_view_small(&views[0], 1),
                                             may_poly_coefficient(&views[1], term, 0)));
}

bool may_domain_strip(may_poly_t *a, const may_poly_domain_t *domain)
{
    may_poly_t term = may_domain_zero(domain);
    const bool done = (has_constant_term(a) || (may_domain_common_term(&term, a, a, domain) &&
                                                may_poly_divide_by_term(a, &term))) &&
                      may_domain_normalise(a, NULL, domain);
    may_poly_drop(&term);
    return done;
}

bool may_domain_cofactor(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                         const may_poly_domain_t *domain)
{
    bool exact = false;
    return may_domain_divide(out, NULL, &exact, a, b, domain) &&
           (exact || MAY_FAIL(MAY_ERROR_ARGUMENT, "the division is not exact")) &&
           may_domain_normalise(out, NULL, domain);
}
