/* Exact division of FLINT's dense polynomials. FLINT's own, but for the schoolbook method, uses a
 * product that loses a carry for some long coefficients (up to version 3.6). */
#include "poly/div/dense.h"

enum {
    SCHOOLBOOK_LENGTH = 24 /* of the quotient or the divisor, at most */
};

bool may_dense_divide(fmpz_poly_t out, bool *exact, const fmpz_poly_t a, const fmpz_poly_t b)
{
    if (MAY_MIN(a->length - b->length, b->length) <= (slong)may_threshold(SCHOOLBOOK_LENGTH, 2)) {
        fmpz_poly_t quotient, rest;
        fmpz_poly_init(quotient);
        fmpz_poly_init(rest);
        fmpz_poly_divrem_basecase(quotient, rest, a, b);
        *exact = rest->length == 0;
        if (*exact) {
            fmpz_poly_swap(out, quotient);
        }
        fmpz_poly_clear(quotient);
        fmpz_poly_clear(rest);
        return may_poll();
    }
    may_poly_t polys[3] = {{.length = 0}};
    *exact = false;
    const bool done = may_poly_from_dense(&polys[0], a) && may_poly_from_dense(&polys[1], b) &&
                      may_poly_divide(&polys[2], exact, &polys[0], &polys[1]);
    if (done && *exact) {
        const slong length = a->length - b->length + 1;
        fmpz_poly_zero(out);
        fmpz_poly_fit_length(out, length);
        may_poly_spread(out->coeffs, &polys[2]);
        _fmpz_poly_set_length(out, length);
    }
    for (size_t i = 0; i < MAY_COUNT(polys); i++) {
        may_poly_clear(&polys[i]);
    }
    return done;
}

bool may_dense_cofactor(fmpz_poly_t out, const fmpz_poly_t a, const fmpz_poly_t gcd)
{
    bool exact = false;
    return may_dense_divide(out, &exact, a, gcd) &&
           (exact || MAY_FAIL(MAY_ERROR_LIMIT, "FLINT's gcd of these polynomials is wrong"));
}

void may_dense_take_variable(fmpz_poly_factor_t out, fmpz_poly_t rest, const fmpz_poly_t a)
{
    slong lowest = 0;
    while (fmpz_is_zero(a->coeffs + lowest)) {
        lowest++;
    }
    if (lowest > 0) {
        fmpz coefficients[] = {0, 1};
        fmpz_poly_factor_insert(
            out, &(fmpz_poly_struct){.coeffs = coefficients, .alloc = 2, .length = 2}, lowest);
    }
    fmpz_poly_shift_right(rest, a, lowest);
}
