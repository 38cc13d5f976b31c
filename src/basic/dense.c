/* Between sums and FLINT's dense polynomials, with no ring in between. */
#include "basic/dense.h"

void may_to_fmpz(fmpz_t out, may_t integer)
{
    may_integer_view_t view;
    if (may_is_small(integer)) {
        fmpz_set_si(out, may_small_value(integer));
    } else {
        fmpz_set_mpz(out, may_view_integer(&view, integer));
    }
}

static bool agree(may_t *base, may_t found)
{
    *base = *base != NULL ? *base : found;
    return *base == found;
}

/* -1 unless the monomial is a natural power of the base. */
static slong exponent_of(may_t *base, may_t monomial)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    if (factors.count == 0) {
        return 0;
    }
    return factors.count == 1 && may_is_small(factors.items[1]) && agree(base, factors.items[0])
               ? may_small_value(factors.items[1])
               : -1;
}

static bool read_packed(fmpq_poly_t out, may_t *base, may_t x, slong most_degree)
{
    const may_poly_t *poly = may_packed_poly(x);
    if (may_packed_variables(x) != 1 || may_packed_offsets(x)[0] != 0 ||
        may_poly_degree(poly) > (uint64_t)most_degree || !agree(base, x->child[0]) ||
        !may_bytes_fit(32 * ((double)may_poly_degree(poly) + (double)poly->limb_count))) {
        return false;
    }
    const slong length = (slong)may_poly_degree(poly) + 1;
    fmpq_poly_fit_length(out, length);
    may_poly_spread(out->coeffs, poly);
    _fmpq_poly_set_length(out, length);
    may_to_fmpz(fmpq_poly_denref(out), x->child[1]);
    return true;
}

static bool read_terms(fmpq_poly_t out, may_t *base, may_pairs_t terms, slong most_degree)
{
    slong degree = 0;
    for (size_t i = 0; i < 2 * terms.count; i += 2) {
        const slong exponent = exponent_of(base, terms.items[i]);
        if (exponent < 0 || exponent > most_degree || !may_is_rational(terms.items[i + 1])) {
            return false;
        }
        degree = MAY_MAX(degree, exponent);
    }
    fmpz *common = fmpq_poly_denref(out);
    fmpz_t part;
    fmpz_init(part);
    for (size_t i = 1; i < 2 * terms.count; i += 2) {
        if (may_is(terms.items[i], MAY_NODE_RATIONAL)) {
            may_to_fmpz(part, may_denominator(terms.items[i]));
            fmpz_lcm(common, common, part);
        }
    }
    const bool fits =
        may_bytes_fit(32 * ((double)degree + (double)terms.count * (double)fmpz_size(common)));
    const slong length = fits ? degree + 1 : 0;
    fmpq_poly_fit_length(out, length);
    _fmpz_vec_zero(out->coeffs, length);
    for (size_t i = 0; fits && i < 2 * terms.count; i += 2) {
        fmpz *target = out->coeffs + exponent_of(base, terms.items[i]);
        may_to_fmpz(target, may_numerator(terms.items[i + 1]));
        if (!fmpz_is_one(common)) {
            may_to_fmpz(part, may_denominator(terms.items[i + 1]));
            fmpz_divexact(part, common, part);
            fmpz_mul(target, target, part);
        }
    }
    _fmpq_poly_set_length(out, length);
    fmpz_clear(part);
    return fits;
}

bool may_dense_read(fmpq_poly_t out, may_t *base, may_t x, slong most_degree)
{
    may_use_caches();
    fmpq_poly_zero(out);
    if (x == NULL || x == MAY_ZERO || may_has(x, MAY_FLAG_UNEXPANDED)) {
        return x == MAY_ZERO;
    }
    if (may_is(x, MAY_NODE_PACKED)) {
        return read_packed(out, base, x, most_degree);
    }
    const may_t term[] = {may_monomial_of(x), may_coefficient_of(x)};
    return read_terms(out, base,
                      may_is(x, MAY_NODE_SUM) ? (may_pairs_t){x->child, x->count / 2}
                                              : (may_pairs_t){term, 1},
                      most_degree);
}

/* A short polynomial in a symbol has its terms in order. The denominator is positive. */
static may_t write_listed(may_t symbol, const fmpz_poly_t a, const fmpz_t denominator)
{
    may_t pairs[2 * MAY_PACKED_TERMS];
    size_t count = 0;
    for (slong i = a->length; i-- > 0;) {
        if (fmpz_is_zero(a->coeffs + i)) {
            continue;
        }
        may_integer_view_t views[2];
        mpz_srcptr numerator = may_view_fmpz(&views[0], a->coeffs + i);
        may_t *pair = pairs + 2 * count++;
        pair[0] = i > 0 ? may_power_node(symbol, MAY_SMALL(i)) : MAY_ONE;
        pair[1] = fmpz_is_one(denominator)
                      ? may_set_z(numerator)
                      : may_fraction(numerator, may_view_fmpz(&views[1], denominator));
        if (pair[0] == NULL || pair[1] == NULL) {
            return NULL;
        }
    }
    return may_listed_sum((may_pairs_t){pairs, count});
}

static may_t write_by_frame(may_t base, const fmpz_poly_t a, const fmpz_t denominator)
{
    may_frame_t frame;
    may_frame_init(&frame);
    mpz_set_si(mpq_numref(frame.scale), fmpz_sgn(denominator));
    fmpz_get_mpz(mpq_denref(frame.scale), denominator);
    mpz_abs(mpq_denref(frame.scale), mpq_denref(frame.scale));
    may_poly_t poly;
    const bool made = may_poly_from_dense(&poly, a);
    may_frame_take(&frame, &poly);
    const may_t sum =
        made && may_frame_set_offsets(&frame, 1, NULL) ? may_from_frame(&base, &frame) : NULL;
    may_frame_clear(&frame);
    return sum;
}

may_t may_dense_write(may_t base, const fmpz_poly_t a, const fmpz_t denominator)
{
    if (a->length == 0) {
        return MAY_ZERO;
    }
    may_mark_t mark;
    may_mark(mark);
    const bool listed = a->length < MAY_PACKED_TERMS && may_is(base, MAY_NODE_SYMBOL) &&
                        may_symbols(base) != 0 && fmpz_sgn(denominator) > 0;
    return may_keep(mark, (listed ? write_listed : write_by_frame)(base, a, denominator));
}
