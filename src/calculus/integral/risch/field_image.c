/* Constants modulo a prime: algebraic numbers go to a root of their field's polynomial, and other
 * generators to fixed values that look random. */
#include "calculus/integral/risch/risch.h"

#include <flint/nmod_poly.h>
#include <flint/nmod_poly_factor.h>

/* The step divides p - 1, so that I and the square roots of small numbers exist modulo p. */
#define FIRST_PRIME UINT64_C(1099512173761)
#define PRIME_STEP UINT64_C(120120)

/* A prime at which theta has a value, and values for the other constants. */
static void choose_field(may_image_t *image)
{
    const may_flint_t *ring = &image->ring;
    ulong prime = FIRST_PRIME;
    for (slong v = 0; v < ring->variables; v++) {
        image->point[v] = may_hash_mix(1, (uint64_t)v) % prime;
    }
    for (bool found = ring->degree == 0; !found;) {
        nmod_poly_t minimal;
        nmod_poly_factor_t roots;
        nmod_poly_init(minimal, prime);
        nmod_poly_factor_init(roots);
        fmpz_poly_get_nmod_poly(minimal, ring->minimal);
        nmod_poly_roots(roots, minimal, 0);
        found = roots->num > 0;
        ulong least = prime;
        for (slong i = 0; i < roots->num; i++) {
            least = MAY_MIN(least, nmod_neg(nmod_poly_get_coeff_ui(roots->p + i, 0), minimal->mod));
        }
        image->point[ring->variables - 1] = least;
        nmod_poly_factor_clear(roots);
        nmod_poly_clear(minimal);
        for (bool composite = !found; composite; composite = !n_is_prime(prime)) {
            prime += PRIME_STEP;
        }
    }
    nmod_init(&image->field, prime);
}

bool may_risch_image_open(may_image_t *image, size_t count, const may_t *constants)
{
    bool going = true;
    for (size_t i = 0; going && i < count; i++) {
        going = may_is_number(constants[i]) || may_query_swell(constants[i]) <= MAY_MOST_SWELL ||
                MAY_FAIL(MAY_ERROR_LIMIT, "a constant of the integrand is too large");
    }
    going = may_flint_open(&image->ring, going ? count : 0, constants, NULL) && going;
    if (going) {
        choose_field(image);
    }
    return going;
}

static ulong integer_residue(may_t integer, nmod_t field)
{
    may_integer_view_t view;
    return mpz_fdiv_ui(may_view_integer(&view, integer), field.n);
}

bool may_risch_image_of(ulong *out, may_image_t *image, may_t constant)
{
    const nmod_t field = image->field;
    bool read = true;
    ulong below;
    if (may_is_rational(constant)) {
        *out = integer_residue(may_numerator(constant), field);
        below = integer_residue(may_denominator(constant), field);
    } else {
        may_flint_t *ring = &image->ring;
        may_ratio_t value;
        may_ratio_inits(ring, &value, NULL);
        read = may_flint_read(&value, ring, constant);
        *out = fmpz_mpoly_evaluate_all_nmod(value.num, image->point, ring->context, field);
        below = fmpz_mpoly_evaluate_all_nmod(value.den, image->point, ring->context, field);
        may_ratio_clears(ring, &value, NULL);
    }
    *out = below == 1 ? *out : below == 0 ? 0 : nmod_div(*out, below, field);
    return read;
}
