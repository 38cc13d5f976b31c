/* Splitting a polynomial into real factors of degree 1 and 2, in radicals and cosines. That is done
 * if its roots are evenly spaced on a circle, or if it is a quartic that square roots split
 * (by the resolvent cubic of Descartes, La Geometrie, 1637). */
#include "calculus/integral/rational/rational.h"
#include "runtime/long_flint.h"

#include <flint/fmpz_poly_factor.h>

enum {
    HIGHEST_SHIFTED = 12 /* the degree up to which the roots' circle may have any centre */
};

may_t may_ratint_tidy_constant(may_t x)
{
    return x == NULL || may_is_number(x) ? x : may_distributed(may_normal(x));
}

may_t may_ratint_list_value(may_t polynomial, may_t point)
{
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t k = 0; k < polynomial->count && !adder.failed; k++) {
        if (polynomial->child[k] != MAY_ZERO) {
            may_adder_push(&adder, MAY_ONE,
                           may_mul(polynomial->child[k], may_pow(point, MAY_SMALL(k))));
        }
    }
    return may_adder_finish(&adder);
}

may_t may_ratint_list_shifted(may_t polynomial, may_t centre)
{
    if (polynomial == NULL || centre == MAY_ZERO) {
        return polynomial;
    }
    may_vector_t c;
    may_vector_init(&c);
    bool going = may_vector_append(&c, polynomial->count, polynomial->child);
    for (size_t low = 0; going && low + 1 < c.count; low++) {
        for (size_t k = c.count - 1; going && k-- > low;) {
            c.items[k] =
                may_ratint_tidy_constant(may_add(c.items[k], may_mul(centre, c.items[k + 1])));
            going = c.items[k] != NULL;
        }
    }
    const may_t result = going ? may_list(c.count, c.items) : NULL;
    may_vector_clear(&c);
    return result;
}

/* ---- Roots on a circle ---- */

/* Reads q(radius y) / radius^n, and leaves zero unless its coefficients are integers. */
static bool read_scaled(fmpz_poly_t out, may_t q, may_t radius)
{
    const slong degree = q->count - 1;
    fmpz_poly_fit_length(out, degree + 1);
    for (slong k = 0; k <= degree; k++) {
        const may_t c =
            q->child[k] == MAY_ZERO
                ? MAY_ZERO
                : may_ratint_tidy_constant(may_mul(q->child[k], may_pow_si(radius, k - degree)));
        if (!may_integer_p(c)) {
            return c != NULL;
        }
        may_to_fmpz(out->coeffs + k, c);
    }
    _fmpz_poly_set_length(out, degree + 1);
    return true;
}

/* The list of the turns, up to a half, of the roots of a product of distinct cyclotomic
 * polynomials. */
static may_t list_turns(const fmpz_poly_t product)
{
    const ulong degree = (ulong)fmpz_poly_degree(product);
    const bool binomial =
        _fmpz_vec_is_zero(product->coeffs + 1, (slong)degree - 1) && fmpz_is_pm1(product->coeffs);
    fmpz_poly_factor_t factors;
    may_vector_t turns;
    fmpz_poly_factor_init(factors);
    may_vector_init(&turns);
    bool going = binomial || may_long_poly_factor(factors, product);
    bool cyclotomic = true;
    for (ulong k = (ulong)fmpz_is_one(product->coeffs); going && binomial && k <= degree; k += 2) {
        going = may_vector_push(&turns, may_set_si_ui((long)k, 2 * degree));
    }
    for (slong i = 0; going && cyclotomic && i < factors->num; i++) {
        const ulong order = fmpz_poly_is_cyclotomic(factors->p + i);
        cyclotomic = order != 0 && factors->exp[i] == 1;
        for (ulong k = 0; going && cyclotomic && 2 * k <= order; k++) {
            going = n_gcd(k, order) != 1 || may_vector_push(&turns, may_set_si_ui((long)k, order));
        }
    }
    const may_t list = !going ? NULL : cyclotomic ? may_list(turns.count, turns.items) : MAY_STAYS;
    may_vector_clear(&turns);
    fmpz_poly_factor_clear(factors);
    return list;
}

/* If q is a product of cyclotomic polynomials in y / radius. */
static may_t on_circle(may_t *radius, may_t q)
{
    if (q == NULL || q->child[0] == MAY_ZERO) {
        return q != NULL ? MAY_STAYS : NULL;
    }
    const may_t last = q->child[0];
    *radius =
        may_solve_some_root(may_query_seems_negative(last) ? may_neg(last) : last, q->count - 1);
    fmpz_poly_t scaled;
    fmpz_poly_init(scaled);
    const may_t turns = *radius == NULL || !read_scaled(scaled, q, *radius) ? NULL
                        : scaled->length > 0                                ? list_turns(scaled)
                                                                            : MAY_STAYS;
    fmpz_poly_clear(scaled);
    return turns;
}

/* ---- Quartics ---- */

/* A root z of the resolvent cubic of y^4 + a y^2 + b y + c that needs at most a square root: a
 * positive one if there is one. */
static may_t resolvent_root(may_t a, may_t b, may_t c, may_t x)
{
    const may_t linear = may_sub(may_mul(a, a), may_mul(MAY_SMALL(4), c));
    const may_t cubic =
        may_list(4, (const may_t[]){may_neg(may_mul(b, b)), linear, may_mul(MAY_TWO, a), MAY_ONE});
    const may_t product =
        cubic != NULL ? may_factor(may_numer(may_ratint_list_value(cubic, x))) : NULL;
    may_t found = product != NULL ? MAY_STAYS : NULL;
    for (may_factor_t p = {.of = product}; may_query_next_factor(&p);) {
        const may_t degree = may_degree(p.base, x);
        if (degree != MAY_ONE && degree != MAY_TWO) {
            continue;
        }
        may_t k[3];
        for (int j = 0; j < 3; j++) {
            k[j] = may_coeff(p.base, x, MAY_SMALL(j));
        }
        const may_t middle = degree == MAY_TWO ? may_div(k[1], may_mul(MAY_SMALL(-2), k[2])) : NULL;
        const may_t z =
            degree == MAY_ONE
                ? may_ratint_tidy_constant(may_neg(may_div(k[0], k[1])))
                : may_expand(may_add(middle, may_sqrt(may_ratint_tidy_constant(may_sub(
                                                 may_mul(middle, middle), may_div(k[0], k[2]))))));
        if (z == NULL || may_constant_sign(z) == MAY_SIGN_POSITIVE) {
            return z;
        }
        found = degree == MAY_ONE && z != MAY_ZERO ? z : found;
    }
    return found;
}

/* Whether a biquadratic with this discriminant takes the factors that are real for real parameters.
 * They nest three square roots, so complex ones serve if they need none. */
static bool calls_for_real_factors(may_t a, may_t square)
{
    if (!may_query_seems_negative(square) ||
        (may_query_shown(a, MAY_IS_REAL) && may_query_shown(square, MAY_IS_REAL))) {
        return may_query_seems_negative(square);
    }
    for (may_factor_t p = {.of = may_solve_some_root(square, 2)}; may_query_next_factor(&p);) {
        if (!may_integer_p(p.exponent)) {
            return true;
        }
    }
    return false;
}

/* With p^2 = z, the factors are y^2 - p y + (a + z + b / p) / 2 for both signs of p. */
static may_t of_quartic(may_t q, may_t x)
{
    const may_t a = q->child[2];
    const may_t b = q->child[1];
    const may_t square =
        may_ratint_tidy_constant(may_sub(may_mul(a, a), may_mul(MAY_SMALL(4), q->child[0])));
    const may_t z = b != MAY_ZERO ? resolvent_root(a, b, q->child[0], x)
                    : calls_for_real_factors(a, square)
                        ? may_sub(may_mul(MAY_TWO, may_solve_some_root(q->child[0], 2)), a)
                        : MAY_ZERO;
    if (!may_found(z)) {
        return z;
    }
    const may_t p = z != MAY_ZERO ? may_sqrtsimp(may_solve_some_root(z, 2)) : MAY_ZERO;
    const may_t spread =
        z != MAY_ZERO ? may_mul(p, may_rationalize(may_div(b, z))) : may_solve_some_root(square, 2);
    may_t pairs[2];
    for (size_t i = 0; i < 2; i++) {
        const may_t sign = i == 0 ? MAY_MINUS_ONE : MAY_ONE;
        const may_t twice = may_add(may_add(a, z), may_mul(sign, spread));
        pairs[i] =
            may_list(2, (const may_t[]){may_mul(sign, p), may_expand(may_div(twice, MAY_TWO))});
    }
    return may_list(2, pairs);
}

may_splitting_t may_ratint_split_really(may_t q, may_t x)
{
    may_splitting_t splitting = {.centre = MAY_ZERO};
    splitting.parts = on_circle(&splitting.radius, q);
    if (splitting.parts != MAY_STAYS || q->count - 1 > HIGHEST_SHIFTED) {
        return splitting;
    }
    const int64_t degree = q->count - 1;
    splitting.centre = may_ratint_tidy_constant(may_div(q->child[degree - 1], MAY_SMALL(-degree)));
    const may_t centred = may_ratint_list_shifted(q, splitting.centre);
    splitting.parts =
        splitting.centre != MAY_ZERO ? on_circle(&splitting.radius, centred) : MAY_STAYS;
    if (splitting.parts == MAY_STAYS && degree == 4) {
        splitting.radius = NULL;
        splitting.parts = of_quartic(centred, x);
    }
    return splitting;
}

may_t may_ratint_real_factor(const may_splitting_t *splitting, size_t index, may_t x)
{
    const may_t y = may_sub(x, splitting->centre);
    const may_t part = splitting->parts->child[index];
    const may_t radius = splitting->radius;
    if (radius == NULL) {
        return may_add(may_mul(y, may_sub(y, part->child[0])), part->child[1]);
    }
    const may_t real = may_mul(radius, may_cos(may_mul(may_mul(MAY_TWO, part), may_pi())));
    return part == MAY_ZERO || may_denominator(part) == MAY_TWO
               ? may_sub(y, real)
               : may_add(may_mul(y, may_sub(y, may_mul(MAY_TWO, real))), may_mul(radius, radius));
}
