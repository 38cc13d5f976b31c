/* Constants modulo a prime: algebraic numbers go to a root of their field's polynomial, and other
 * generators to fixed values that look random. */
#include "calculus/integral/risch/risch.h"

#include "poly/modular/values.h"

#include <flint/nmod_poly.h>
#include <flint/nmod_poly_factor.h>

/* The step divides p - 1, so that I and the square roots of small numbers exist modulo p. */
#define FIRST_PRIME UINT64_C(1099512173761)
#define PRIME_STEP UINT64_C(120120)

/* A prime at which theta has a value, and values for the other constants. */
static void choose_field(may_image_t *image)
{
    const may_ratfun_t *ring = &image->ring;
    ulong prime = FIRST_PRIME;
    for (uint32_t v = 0; v < ring->domain.variables; v++) {
        image->point[v] = may_hash_mix(1, v) % prime;
    }
    for (bool found = ring->domain.degree == 0; !found;) {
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
        image->point[ring->domain.variables - 1] = least;
        nmod_poly_factor_clear(roots);
        nmod_poly_clear(minimal);
        for (bool composite = !found; composite; composite = !n_is_prime(prime)) {
            prime += PRIME_STEP;
        }
    }
    nmod_init(&image->field, prime);
    may_prime_init(&image->prime, prime);
}

bool may_risch_image_open(may_image_t *image, size_t count, const may_t *constants)
{
    bool going = true;
    for (size_t i = 0; going && i < count; i++) {
        going = may_is_number(constants[i]) || may_query_swell(constants[i]) <= MAY_MOST_SWELL ||
                MAY_FAIL(MAY_ERROR_LIMIT, "a constant of the integrand is too large");
    }
    going = may_ratfun_open(&image->ring, going ? count : 0, constants, NULL) && going;
    image->point = going ? may_allocate(image->ring.domain.variables, sizeof *image->point) : NULL;
    if (image->point != NULL) {
        choose_field(image);
    }
    return image->point != NULL;
}

void may_risch_image_close(may_image_t *image)
{
    may_free(image->point);
    may_ratfun_close(&image->ring);
}

static bool evaluate(ulong *out, const may_poly_t *a, const may_image_t *image)
{
    uint64_t *values = may_allocate(a->length + 1, sizeof *values);
    const bool done = values != NULL && may_poly_values(values, a, image->point, &image->prime);
    *out = 0;
    for (size_t i = 0; done && i < a->length; i++) {
        *out = nmod_add(*out, values[i], image->field);
    }
    may_free(values);
    return done;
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
    ulong below = 0;
    if (may_is_rational(constant)) {
        *out = integer_residue(may_numerator(constant), field);
        below = integer_residue(may_denominator(constant), field);
    } else {
        may_ratfun_t *ring = &image->ring;
        may_fraction_t value;
        may_fraction_inits(ring, &value, NULL);
        may_poly_t denominator = may_domain_zero(&ring->domain);
        *out = 0;
        read = may_ratfun_read(&value, ring, constant) &&
               may_fraction_below(&denominator, &value, ring) &&
               evaluate(out, may_fraction_above(&value), image) &&
               evaluate(&below, &denominator, image);
        may_poly_drop(&denominator);
        may_fraction_clears(&value, NULL);
    }
    *out = below == 1 ? *out : below == 0 ? 0 : nmod_div(*out, below, field);
    return read;
}
