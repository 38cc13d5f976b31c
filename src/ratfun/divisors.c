/* Units, gcds and exact quotients over each kind of coefficients: Q, residues and number fields. */
#include "ratfun/flint.h"

void may_ratfun_to_modular(fmpz_mod_mpoly_t out, const fmpz_mod_mpoly_ctx_t context,
                           const fmpz_mpoly_t a, const may_flint_t *ring)
{
    ulong exponents[MAY_FLINT_VARIABLES];
    fmpz_mod_mpoly_init(out, context);
    for (slong i = 0; i < a->length; i++) {
        fmpz_mpoly_get_term_exp_ui(exponents, a, i, ring->context);
        fmpz_mod_mpoly_push_term_fmpz_ui(out, a->coeffs + i, exponents, context);
    }
}

void may_ratfun_from_modular(fmpz_mpoly_t out, const fmpz_mod_mpoly_t a,
                             const fmpz_mod_mpoly_ctx_t context, const may_flint_t *ring)
{
    ulong exponents[MAY_FLINT_VARIABLES];
    fmpz_mpoly_zero(out, ring->context);
    for (slong i = 0; i < a->length; i++) {
        fmpz_mod_mpoly_get_term_exp_ui(exponents, a, i, context);
        fmpz_mpoly_push_term_fmpz_ui(out, a->coeffs + i, exponents, ring->context);
    }
    may_mpoly_reduce(out, ring);
}

bool may_ratfun_check_prime_modulus(const may_flint_t *ring)
{
    return fmpz_is_zero(ring->modulus) || fmpz_is_probabprime(ring->modulus) ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "gcds and factors need a modulus that is a prime");
}

/* A constant whose product with the leading coefficient is an integer, or 1 under a modulus. */
static bool find_inverse(fmpz_mpoly_t out, const fmpz_mpoly_t a, const may_flint_t *ring)
{
    fmpz_mpoly_one(out, ring->context);
    if (ring->degree == 0) {
        return fmpz_is_zero(ring->modulus) || fmpz_invmod(out->coeffs, a->coeffs, ring->modulus) ||
               MAY_FAIL(MAY_ERROR_DIVISION, "division by a zero divisor of the modulus");
    }
    fmpz_poly_t leading, inverse, other;
    fmpz_t resultant;
    fmpz_poly_init(leading);
    fmpz_poly_init(inverse);
    fmpz_poly_init(other);
    fmpz_init(resultant);
    may_field_leading(leading, a, ring);
    if (leading->length > 1) {
        fmpz_poly_primitive_part(leading, leading);
        fmpz_poly_xgcd(resultant, other, inverse, ring->minimal, leading);
        fmpz_mpoly_set_fmpz_poly(out, inverse, ring->variables - 1, ring->context);
    }
    fmpz_clear(resultant);
    fmpz_poly_clear(leading);
    fmpz_poly_clear(inverse);
    fmpz_poly_clear(other);
    return true;
}

static void remove_content(fmpz_mpoly_t a, fmpz_mpoly_t other, const may_flint_t *ring)
{
    fmpz_t content;
    fmpz_init(content);
    _fmpz_vec_content(content, a->coeffs, a->length);
    for (slong i = 0; other != NULL && i < other->length && !fmpz_is_one(content); i++) {
        fmpz_gcd(content, content, other->coeffs + i);
    }
    fmpz_mul_si(content, content, fmpz_sgn(a->coeffs));
    if (!fmpz_is_one(content)) {
        fmpz_mpoly_scalar_divexact_fmpz(a, a, content, ring->context);
        if (other != NULL) {
            fmpz_mpoly_scalar_divexact_fmpz(other, other, content, ring->context);
        }
    }
    fmpz_clear(content);
}

bool may_mpoly_normalise(fmpz_mpoly_t a, fmpz_mpoly_t other, const may_flint_t *ring)
{
    if (a->length == 0) {
        return true;
    }
    fmpz_mpoly_t inverse;
    fmpz_mpoly_init(inverse, ring->context);
    const bool scaled = find_inverse(inverse, a, ring) &&
                        (fmpz_mpoly_is_one(inverse, ring->context) ||
                         (may_mpoly_mul(a, a, inverse, ring) &&
                          (other == NULL || may_mpoly_mul(other, other, inverse, ring))));
    fmpz_mpoly_clear(inverse, ring->context);
    if (scaled) {
        remove_content(a, other, ring);
    }
    return scaled;
}

/* The monic gcd, or else the exact quotient. */
static bool modular_divisor(fmpz_mpoly_t out, const fmpz_mpoly_t a, const fmpz_mpoly_t b, bool gcd,
                            const may_flint_t *ring)
{
    if (!may_ratfun_check_prime_modulus(ring) || !may_ratfun_check_gcd(a, b, ring)) {
        return false;
    }
    fmpz_mod_mpoly_ctx_t context;
    fmpz_mod_mpoly_t first, second, result;
    fmpz_mod_mpoly_ctx_init(context, ring->variables, ring->context->minfo->ord, ring->modulus);
    may_ratfun_to_modular(first, context, a, ring);
    may_ratfun_to_modular(second, context, b, ring);
    fmpz_mod_mpoly_init(result, context);
    const bool found =
        (gcd ? fmpz_mod_mpoly_gcd : fmpz_mod_mpoly_divides)(result, first, second, context);
    may_ratfun_from_modular(out, result, context, ring);
    fmpz_mod_mpoly_clear(first, context);
    fmpz_mod_mpoly_clear(second, context);
    fmpz_mod_mpoly_clear(result, context);
    fmpz_mod_mpoly_ctx_clear(context);
    return found || MAY_FAIL(MAY_ERROR_LIMIT, "the polynomials are too large for a gcd");
}

bool may_mpoly_gcd(fmpz_mpoly_t out, const fmpz_mpoly_t a, const fmpz_mpoly_t b,
                   const may_flint_t *ring)
{
    if (!fmpz_is_zero(ring->modulus)) {
        return modular_divisor(out, a, b, true, ring);
    }
    fmpz_mpoly_t first, second, gcd;
    may_mpoly_inits(ring, first, second, gcd, NULL);
    bool going;
    if (a->length > 0 && b->length > 0 &&
        (may_mpoly_has_theta(a, ring) || may_mpoly_has_theta(b, ring))) {
        fmpz_mpoly_set(first, a, ring->context);
        fmpz_mpoly_set(second, b, ring->context);
        going = may_mpoly_normalise(first, NULL, ring) && may_mpoly_normalise(second, NULL, ring) &&
                may_field_gcd(gcd, first, second, ring);
    } else {
        going = may_mpoly_integer_gcd(gcd, NULL, NULL, a, b, ring);
    }
    fmpz_mpoly_swap(out, gcd, ring->context);
    may_mpoly_clears(ring, first, second, gcd, NULL);
    return going && may_mpoly_normalise(out, NULL, ring);
}

/* scale * a = out * b, for a normalised divisor b. */
static bool divide(fmpz_mpoly_t out, fmpz_t scale, const fmpz_mpoly_t a, const fmpz_mpoly_t b,
                   const may_flint_t *ring)
{
    fmpz_one(scale);
    if (!fmpz_is_zero(ring->modulus)) {
        return modular_divisor(out, a, b, false, ring);
    }
    bool exact = false;
    if (ring->degree > 0) {
        exact = may_field_divides(out, scale, a, b, ring);
    } else if (!may_mpoly_integer_divide(out, &exact, a, b, ring)) {
        return false;
    }
    return exact || MAY_FAIL(MAY_ERROR_ARGUMENT, "the division is not exact");
}

bool may_mpoly_cofactor(fmpz_mpoly_t out, const fmpz_mpoly_t a, const fmpz_mpoly_t b,
                        const may_flint_t *ring)
{
    fmpz_t scale;
    fmpz_init(scale);
    const bool divided = divide(out, scale, a, b, ring);
    fmpz_clear(scale);
    return divided && may_mpoly_normalise(out, NULL, ring);
}

bool may_ratio_cancel(may_ratio_t *a, const may_flint_t *ring)
{
    if (a->num->length == 0) {
        fmpz_mpoly_one(a->den, ring->context);
    }
    /* Over Q the arithmetic has left no common factor. */
    if ((ring->degree == 0 && fmpz_is_zero(ring->modulus)) || may_mpoly_is_constant(a->num, ring) ||
        may_mpoly_is_constant(a->den, ring)) {
        return may_mpoly_normalise(a->den, a->num, ring);
    }
    fmpz_mpoly_t gcd;
    fmpz_t above, below;
    fmpz_mpoly_init(gcd, ring->context);
    fmpz_init(above);
    fmpz_init(below);
    bool going = may_mpoly_gcd(gcd, a->num, a->den, ring);
    if (going && !fmpz_mpoly_is_one(gcd, ring->context)) {
        going =
            divide(a->num, below, a->num, gcd, ring) && divide(a->den, above, a->den, gcd, ring);
        fmpz_mpoly_scalar_mul_fmpz(a->num, a->num, above, ring->context);
        fmpz_mpoly_scalar_mul_fmpz(a->den, a->den, below, ring->context);
    }
    fmpz_clear(above);
    fmpz_clear(below);
    fmpz_mpoly_clear(gcd, ring->context);
    return going && may_mpoly_normalise(a->den, a->num, ring);
}
