/* Between FLINT's polynomials and packed ones, and the jobs that the packed kernels take over.
 *
 * FLINT's dense product, which its powers and quotients use too, loses a carry for some long
 * coefficients (up to version 3.6). So FLINT only multiplies by its heap, and only short operands.
 */
#include "ratfun/flint.h"

#include <flint/mpoly.h>

#include "poly/factor/factor.h"
#include "poly/gcd/gcd.h"

enum {
    HEAP_PAIRS = 1 << 10 /* of terms; up to here converting costs more than the kernels gain */
};

bool may_mpoly_pack(may_poly_t *out, uint32_t count, const slong *places, const fmpz_mpoly_t a,
                    const may_flint_t *ring)
{
    const slong degree = fmpz_mpoly_total_degree_fits_si(a, ring->context)
                             ? MAY_MAX(fmpz_mpoly_total_degree_si(a, ring->context), 0)
                             : WORD_MAX;
    const bool fits = (uint64_t)degree < MAY_POLY_DEGREE_LIMIT;
    may_poly_init(out, count, fits ? (uint64_t)degree : 0);
    if (!fits) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "the degree of a polynomial must stay below 2^62");
    }
    ulong exponents[MAY_FLINT_VARIABLES];
    uint64_t fields[MAY_FLINT_VARIABLES];
    uint64_t monomial[MAY_FLINT_VARIABLES + 1];
    for (slong i = 0; i < a->length; i++) {
        fmpz_mpoly_get_term_exp_ui(exponents, a, i, ring->context);
        for (uint32_t v = 0; v < count; v++) {
            const slong place = places != NULL ? places[v] : v;
            fields[v] = place >= 0 ? exponents[place] : 0;
        }
        may_layout_pack(out->layout, monomial, fields);
        may_integer_view_t view;
        const fmpz c = a->coeffs[i];
        if (!may_poly_push(out, monomial,
                           COEFF_IS_MPZ(c) ? COEFF_TO_PTR(c) : may_view_small(&view, c))) {
            return false;
        }
    }
    return may_poly_normalise(out);
}

bool may_mpoly_unpack(fmpz_mpoly_t out, const may_poly_t *poly, const slong *places,
                      const may_flint_t *ring)
{
    const mpoly_ctx_struct *order = ring->context->minfo;
    const flint_bitcnt_t bits = mpoly_fix_bits(
        MAY_MAX(FLINT_BIT_COUNT(may_poly_degree(poly)) + 1, (flint_bitcnt_t)MPOLY_MIN_BITS), order);
    const slong words = mpoly_words_per_exp(bits, order);
    const slong length = (slong)poly->length;
    if (!may_check_scratch(8.0 *
                           ((double)length * (double)(words + 1) + (double)poly->limb_count))) {
        return false;
    }
    fmpz_mpoly_zero(out, ring->context);
    fmpz_mpoly_fit_length_reset_bits(out, length, bits, ring->context);
    uint64_t fields[MAY_FLINT_VARIABLES];
    ulong exponents[MAY_FLINT_VARIABLES];
    memset(exponents, 0, (size_t)ring->variables * sizeof *exponents);
    for (slong i = 0; i < length; i++) {
        if (i % 4096 == 4095 && !may_poll()) {
            return false;
        }
        may_layout_unpack(poly->layout, fields, may_poly_term(poly, (size_t)i));
        for (uint32_t v = 0; v < poly->layout.variables; v++) {
            exponents[places != NULL ? places[v] : v] = fields[v];
        }
        mpoly_set_monomial_ui(out->exps + words * i, exponents, bits, order);
        may_integer_view_t view;
        fmpz_set_mpz(out->coeffs + i, may_poly_coefficient(&view, poly, (size_t)i));
    }
    _fmpz_mpoly_set_length(out, length, ring->context);
    if (order->ord == ORD_LEX) {
        fmpz_mpoly_sort_terms(out, ring->context);
    }
    return true;
}

static bool pack_whole(may_poly_t *out, const fmpz_mpoly_t a, const may_flint_t *ring)
{
    return may_mpoly_pack(out, (uint32_t)ring->variables, NULL, a, ring);
}

static bool is_short(slong a_length, slong b_length)
{
    return MAY_MIN(a_length, b_length) <= 2 ||
           (double)a_length * (double)b_length <= (double)may_threshold(HEAP_PAIRS, 0);
}

bool may_mpoly_integer_mul(fmpz_mpoly_t out, const fmpz_mpoly_t a, const fmpz_mpoly_t b,
                           const may_flint_t *ring)
{
    if (MAY_MIN(a->length, b->length) <= 1) {
        fmpz_mpoly_mul(out, a, b, ring->context);
        return true;
    }
    if (is_short(a->length, b->length)) {
        fmpz_mpoly_mul_johnson(out, a, b, ring->context);
        return true;
    }
    may_poly_t left = {0}, right = {0}, product = {0};
    const bool done = pack_whole(&left, a, ring) && pack_whole(&right, b, ring) &&
                      may_poly_mul(&product, &left, &right) &&
                      may_mpoly_unpack(out, &product, NULL, ring);
    may_poly_clear(&left);
    may_poly_clear(&right);
    may_poly_clear(&product);
    return done;
}

bool may_mpoly_integer_pow(fmpz_mpoly_t out, const fmpz_mpoly_t a, ulong exponent,
                           const may_flint_t *ring)
{
    if (a->length <= 1) {
        return fmpz_mpoly_pow_ui(out, a, exponent, ring->context) ||
               MAY_FAIL(MAY_ERROR_LIMIT, "the power is too large");
    }
    if (exponent == 2) {
        return may_mpoly_integer_mul(out, a, a, ring);
    }
    may_poly_t base = {0}, power = {0};
    const bool done = pack_whole(&base, a, ring) && may_poly_pow(&power, &base, exponent) &&
                      may_mpoly_unpack(out, &power, NULL, ring);
    may_poly_clear(&base);
    may_poly_clear(&power);
    return done;
}

bool may_mpoly_integer_divide(fmpz_mpoly_t out, bool *exact, const fmpz_mpoly_t a,
                              const fmpz_mpoly_t b, const may_flint_t *ring)
{
    if (is_short(a->length, b->length)) {
        *exact = fmpz_mpoly_divides_monagan_pearce(out, a, b, ring->context);
        return true;
    }
    may_poly_t dividend = {0}, divisor = {0}, quotient = {0};
    const bool done = pack_whole(&dividend, a, ring) && pack_whole(&divisor, b, ring) &&
                      may_poly_divide(&quotient, exact, &dividend, &divisor) &&
                      may_mpoly_unpack(out, &quotient, NULL, ring);
    may_poly_clear(&dividend);
    may_poly_clear(&divisor);
    may_poly_clear(&quotient);
    return done;
}

bool may_mpoly_packed_gcd(fmpz_mpoly_struct *const outs[3], bool *found, const fmpz_mpoly_t a,
                          const fmpz_mpoly_t b, const may_flint_t *ring)
{
    *found = false;
    if (ring->variables == 1 || MAY_MIN(a->length, b->length) <= 1) {
        return true;
    }
    may_poly_t left = {0}, right = {0}, parts[3] = {{.length = 0}};
    const size_t count = outs[2] != NULL ? 3 : 1;
    bool done = pack_whole(&left, a, ring) && pack_whole(&right, b, ring) &&
                may_poly_gcd(parts, count == 3 ? parts + 1 : NULL, found, &left, &right);
    for (size_t i = 0; i < count; i++) {
        done = done && (!*found || may_mpoly_unpack(outs[i], parts + i, NULL, ring));
        may_poly_clear(parts + i);
    }
    for (size_t i = count; done && *found && i-- > 0;) {
        if (fmpz_sgn(outs[0]->coeffs) < 0) {
            fmpz_mpoly_neg(outs[i], outs[i], ring->context);
        }
    }
    may_poly_clear(&left);
    may_poly_clear(&right);
    return done;
}

bool may_mpoly_packed_factor(fmpz_mpoly_factor_t out, bool *found, const fmpz_mpoly_t a,
                             const may_flint_t *ring)
{
    may_poly_t packed = {0};
    may_factors_t factors = {NULL, 0};
    fmpz_mpoly_t factor;
    fmpz_mpoly_init(factor, ring->context);
    bool going = pack_whole(&packed, a, ring) && may_poly_factor(&factors, found, &packed);
    for (size_t i = 0; going && *found && i < factors.count; i++) {
        going = may_mpoly_unpack(factor, &factors.items[i].poly, NULL, ring);
        fmpz_mpoly_factor_append_ui(out, factor, factors.items[i].exponent, ring->context);
    }
    fmpz_mpoly_clear(factor, ring->context);
    may_factors_clear(&factors);
    may_poly_clear(&packed);
    return going;
}

nmod_t may_ratfun_image_field(void)
{
    nmod_t field;
    nmod_init(&field, (UWORD(1) << 61) - 1);
    return field;
}

ulong may_mpoly_image(const fmpz_mpoly_t a, const may_flint_t *ring)
{
    const nmod_t field = may_ratfun_image_field();
    ulong point[MAY_FLINT_VARIABLES];
    for (slong v = 0; v < ring->variables; v++) {
        point[v] = may_hash_mix(field.n, (uint64_t)v) % field.n;
    }
    return fmpz_mpoly_evaluate_all_nmod(a, point, ring->context, field);
}
