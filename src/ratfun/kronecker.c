/* Factors in several variables modulo a prime, by Kronecker's substitution: the variables become
 * powers of one, and a factor is a product of irreducible factors of that image. The subsets are
 * tried by rising size, so the first that reads back as a divisor is irreducible. The polynomial is
 * a variable, or has none as a factor. */
#include "ratfun/flint.h"

#include <flint/fmpz_mod.h>
#include <flint/fmpz_mod_poly.h>
#include <flint/fmpz_mod_poly_factor.h>

enum {
    LONGEST_IMAGE = 1 << 12,
    MOST_WORK = 1 << 23 /* coefficients of the products that are tried */
};

typedef struct {
    const may_flint_t *ring;
    fmpz_mod_ctx_t field;
    slong spans[MAY_FLINT_VARIABLES];   /* the radix of each variable */
    slong degrees[MAY_FLINT_VARIABLES]; /* of what is left */
    fmpz_mod_poly_t rest;
    fmpz_mod_poly_factor_t parts; /* its factors, and how often each is left */
    fmpz_mpoly_t factor;
    slong work;
    slong dropped; /* a variable of a homogeneous polynomial, which is set to 1; or -1 */
} image_t;

static ulong degree_of_term(ulong *exponents, const fmpz_mpoly_t a, slong index,
                            const may_flint_t *ring)
{
    fmpz_mpoly_get_term_exp_ui(exponents, a, index, ring->context);
    ulong degree = 0;
    for (slong v = 0; v < ring->variables; v++) {
        degree += exponents[v];
    }
    return degree;
}

static slong find_dropped(const image_t *image, const fmpz_mpoly_t a)
{
    ulong exponents[MAY_FLINT_VARIABLES];
    const ulong degree = degree_of_term(exponents, a, 0, image->ring);
    bool homogeneous = a->length > 1;
    for (slong i = 1; homogeneous && i < a->length; i++) {
        homogeneous = degree_of_term(exponents, a, i, image->ring) == degree;
    }
    slong highest = 0;
    for (slong v = 1; v < image->ring->variables; v++) {
        highest = image->degrees[v] > image->degrees[highest] ? v : highest;
    }
    return homogeneous ? highest : -1;
}

static void read_back(fmpz_mpoly_t out, const image_t *image, const fmpz_mod_poly_t a)
{
    const may_flint_t *ring = image->ring;
    ulong exponents[MAY_FLINT_VARIABLES];
    fmpz_mpoly_zero(out, ring->context);
    for (slong i = 0; i < a->length; i++) {
        for (slong v = 0, code = i; !fmpz_is_zero(a->coeffs + i) && v < ring->variables; v++) {
            exponents[v] = (ulong)(code % image->spans[v]);
            code /= image->spans[v];
        }
        if (!fmpz_is_zero(a->coeffs + i)) {
            fmpz_mpoly_push_term_fmpz_ui(out, a->coeffs + i, exponents, ring->context);
        }
    }
    fmpz_mpoly_sort_terms(out, ring->context);
    const slong degree = fmpz_mpoly_total_degree_si(out, ring->context);
    for (slong i = 0; image->dropped >= 0 && i < out->length; i++) {
        const ulong own = degree_of_term(exponents, out, i, ring);
        exponents[image->dropped] = (ulong)degree - own;
        fmpz_mpoly_set_term_exp_ui(out, i, exponents, ring->context);
    }
    fmpz_mpoly_sort_terms(out, ring->context);
    may_mpoly_reduce(out, ring);
}

/* Two images whose degrees add up to the polynomial's have a product without carries. If so, the
 * factor is set and divided out. */
static bool is_divisor(image_t *image, const fmpz_mod_poly_t product)
{
    const may_flint_t *ring = image->ring;
    fmpz_mod_poly_t quotient, remainder;
    fmpz_mod_poly_init(quotient, image->field);
    fmpz_mod_poly_init(remainder, image->field);
    fmpz_mod_poly_divrem(quotient, remainder, image->rest, product, image->field);
    slong degrees[2][MAY_FLINT_VARIABLES];
    for (size_t side = 0; side < 2; side++) {
        read_back(image->factor, image, side == 0 ? quotient : product);
        fmpz_mpoly_degrees_si(degrees[side], image->factor, ring->context);
    }
    bool divides = true;
    for (slong v = 0; v < ring->variables; v++) {
        divides &= v == image->dropped || degrees[0][v] + degrees[1][v] == image->degrees[v];
    }
    if (divides) {
        memcpy(image->degrees, degrees[0], (size_t)ring->variables * sizeof(slong));
        fmpz_mod_poly_swap(image->rest, quotient, image->field);
    }
    fmpz_mod_poly_clear(quotient, image->field);
    fmpz_mod_poly_clear(remainder, image->field);
    return divides;
}

/* Looks for a divisor among the products with so many more parts, from the first on. Its parts are
 * then used up. */
static may_truth_t find_divisor(image_t *image, const fmpz_mod_poly_t product, slong first,
                                slong more)
{
    if (more == 0) {
        image->work += image->rest->length;
        if (!may_spend(100 * (size_t)image->rest->length) ||
            (image->work > MOST_WORK &&
             !MAY_FAIL(MAY_ERROR_LIMIT,
                       "the polynomial is too hard to factor modulo this prime"))) {
            return MAY_UNKNOWN;
        }
        return is_divisor(image, product) ? MAY_YES : MAY_NO;
    }
    fmpz_mod_poly_t next;
    fmpz_mod_poly_init(next, image->field);
    may_truth_t found = MAY_NO;
    for (slong i = first; found == MAY_NO && i < image->parts->num; i++) {
        if (image->parts->exp[i] > 0) {
            image->parts->exp[i]--;
            fmpz_mod_poly_mul(next, product, image->parts->poly + i, image->field);
            found = find_divisor(image, next, i, more - 1);
            image->parts->exp[i] += found != MAY_YES;
        }
    }
    fmpz_mod_poly_clear(next, image->field);
    return found;
}

static bool recombine(fmpz_mpoly_factor_t out, image_t *image, ulong exponent)
{
    slong left = 0;
    for (slong i = 0; i < image->parts->num; i++) {
        left += image->parts->exp[i];
    }
    fmpz_mod_poly_t one;
    fmpz_mod_poly_init(one, image->field);
    fmpz_mod_poly_one(one, image->field);
    may_truth_t found = MAY_NO;
    for (slong size = 1; found != MAY_UNKNOWN && 2 * size <= left; size += found == MAY_NO) {
        found = find_divisor(image, one, 0, size);
        if (found == MAY_YES) {
            fmpz_mpoly_factor_append_ui(out, image->factor, exponent, image->ring->context);
            left -= size;
        }
    }
    fmpz_mod_poly_clear(one, image->field);
    read_back(image->factor, image, image->rest);
    fmpz_mpoly_factor_append_ui(out, image->factor, exponent, image->ring->context);
    return found != MAY_UNKNOWN;
}

bool may_mpoly_factor_by_kronecker(fmpz_mpoly_factor_t out, const fmpz_mpoly_t a, ulong exponent,
                                   const may_flint_t *ring)
{
    image_t *image = may_allocate(1, sizeof *image);
    if (image == NULL) {
        return false;
    }
    image->ring = ring;
    image->work = 0;
    fmpz_mpoly_degrees_si(image->degrees, a, ring->context);
    image->dropped = find_dropped(image, a);
    slong length = 1;
    for (slong v = 0; v < ring->variables && length <= LONGEST_IMAGE; v++) {
        length *= image->spans[v] = v != image->dropped ? image->degrees[v] + 1 : 1;
    }
    if (length > LONGEST_IMAGE) {
        may_free(image);
        return MAY_FAIL(MAY_ERROR_LIMIT,
                        "modulo so small a prime, the degrees plus 1 multiply to at most %d",
                        LONGEST_IMAGE);
    }
    fmpz_mod_ctx_init(image->field, ring->modulus);
    fmpz_mod_poly_init(image->rest, image->field);
    fmpz_mod_poly_factor_init(image->parts, image->field);
    fmpz_mpoly_init(image->factor, ring->context);
    for (slong i = 0; i < a->length; i++) {
        slong code = 0;
        for (slong v = ring->variables; v-- > 0;) {
            code = code * image->spans[v] +
                   fmpz_mpoly_get_term_var_exp_si(a, i, v, ring->context) % image->spans[v];
        }
        fmpz_mod_poly_set_coeff_fmpz(image->rest, code, a->coeffs + i, image->field);
    }
    fmpz_mod_poly_factor(image->parts, image->rest, image->field);
    const bool done = recombine(out, image, exponent);
    fmpz_mpoly_clear(image->factor, ring->context);
    fmpz_mod_poly_factor_clear(image->parts, image->field);
    fmpz_mod_poly_clear(image->rest, image->field);
    fmpz_mod_ctx_clear(image->field);
    may_free(image);
    return done;
}
