/* Solutions of z'' = r z in Airy's, Bessel's and hypergeometric functions.
 *
 * In u = X, or in u = log(X - a) with z = sqrt(X - a) w, the equation is w'' = J w. If J is a
 * rational function of t = exp(k u), then J/k^2 shows its kind: a line in t is Bessel's, a parabola
 * Kummer's, and a parabola over (1 - t/t1)^2 Gauss's. */
#include "linalg/matrix.h"
#include "ode/ode.h"
#include "spectral/spectral.h"

#define X may_ode_x()

/* t is base^exponent, so that its powers need no logarithm. */
typedef struct {
    may_t base;
    may_t exponent;
} power_t;

static may_t power_of(power_t t, may_t times)
{
    return may_pow(t.base, may_expand(may_mul(t.exponent, times)));
}

static may_t root_of(may_t square)
{
    return may_solve_some_root(may_normal(square), 2);
}

static may_t pair(may_t a, may_t b)
{
    return may_list(2, (const may_t[]){a, b});
}

static may_t of_bessel(power_t t, may_t b, may_t c)
{
    const bool waves = may_query_seems_negative(may_expand(may_numer(b)));
    const may_t x = may_mul(may_mul(MAY_TWO, root_of(waves ? may_neg(b) : b)),
                            power_of(t, may_set_si_ui(1, 2)));
    const may_t n = may_distributed(may_mul(MAY_TWO, root_of(c)));
    return waves ? pair(may_besselj(n, x), may_bessely(n, x))
                 : pair(may_besseli(n, x), may_besselk(n, x));
}

/* Whether the exponents mu and -mu give two series. */
static bool are_apart(may_t mu)
{
    return !may_proved(may_distributed(may_mul(MAY_TWO, mu)), MAY_IS_INTEGER);
}

static may_t series(may_t above, may_t gap, may_t x)
{
    return may_hyper(may_expand(above), may_as_list(may_expand(may_add(gap, MAY_ONE))), x);
}

static may_t of_kummer(power_t t, const may_t c[3])
{
    const may_t rate = root_of(c[2]);
    const may_t x = may_mul(may_mul(MAY_TWO, rate), power_of(t, MAY_ONE));
    const may_t shift =
        may_add(may_normal(may_div(c[1], may_mul(MAY_TWO, rate))), may_set_si_ui(1, 2));
    may_t mu = root_of(c[0]);
    may_t basis = may_list(0, NULL);
    for (size_t i = 0; i < (are_apart(mu) ? 2U : 1U); i++, mu = may_neg(mu)) {
        const may_t factor = may_mul(power_of(t, mu), may_exp(may_div(x, MAY_SMALL(-2))));
        basis = may_list_with(basis, may_mul(factor, series(may_as_list(may_add(mu, shift)),
                                                            may_mul(MAY_TWO, mu), x)));
    }
    return basis;
}

/* The exponents are +-mu at t = 0, +-nu at infinity, and 1/2 +- lambda at t1. The series are at a
 * point where they are apart. */
static may_t of_gauss(power_t t, may_t t1, const may_t c[3])
{
    const may_t x = may_div(power_of(t, MAY_ONE), t1);
    const may_t half = may_set_si_ui(1, 2);
    may_t e[] = {root_of(c[0]), root_of(may_add(may_add_all(3, c), may_set_si_ui(1, 4))),
                 root_of(c[2])};
    const size_t place = are_apart(e[0]) ? 0 : are_apart(e[1]) ? 1 : are_apart(e[2]) ? 2 : 0;
    const may_t variables[] = {x, may_sub(MAY_ONE, x), may_div(MAY_ONE, x)};
    may_t basis = may_list(0, NULL);
    for (size_t i = 0; i < (are_apart(e[place]) ? 2U : 1U); i++, e[place] = may_neg(e[place])) {
        const may_t beta = may_add(e[1], half);
        const may_t first = may_add(e[place == 2 ? 2 : 0], beta);
        const may_t spread = e[place == 2 ? 0 : 2];
        const may_t factor = place == 2 ? may_mul(power_of(t, may_neg(e[2])),
                                                  may_pow(may_sub(MAY_ONE, variables[2]), beta))
                                        : may_mul(power_of(t, e[0]), may_pow(variables[1], beta));
        const may_t above = pair(may_add(first, spread), may_sub(first, spread));
        basis = may_list_with(
            basis, may_mul(factor, series(above, may_mul(MAY_TWO, e[place]), variables[place])));
    }
    return basis;
}

/* For J/k^2, in X as t. */
static may_t of_rational(may_t j, power_t t)
{
    j = may_normal(j);
    const may_t below = may_factor(may_denom(j));
    may_t constant;
    may_factor_t pole = {.of = may_query_factors_with(&constant, below, X)};
    may_t t1 = NULL;
    if (may_query_next_factor(&pole)) {
        may_line_t line;
        if (!may_query_is_line(&line, pole.base, X) || line.offset == MAY_ZERO) {
            return MAY_STAYS;
        }
        t1 = may_neg(may_div(line.offset, line.slope));
        j = may_normal(
            may_mul(may_replace(j, X, may_mul(t1, X)), may_pow_si(may_sub(MAY_ONE, X), 2)));
    }
    const may_form_t form = may_query_form_in(j, X);
    if (j == NULL || !form.polynomial || form.degree > 2 || (form.degree == 0 && t1 == NULL)) {
        return j != NULL ? MAY_STAYS : NULL;
    }
    const may_t c[] = {may_coeff(j, X, MAY_ZERO), may_coeff(j, X, MAY_ONE),
                       may_coeff(j, X, MAY_TWO)};
    return t1 != NULL         ? of_gauss(t, t1, c)
           : c[2] == MAY_ZERO ? of_bessel(t, c[1], c[0])
                              : of_kummer(t, c);
}

/* J is in the real symbol u, and exp(u) is the power. */
static may_t of_exponentials(may_t j, may_t u, power_t growth)
{
    may_t definition = NULL;
    const may_t own = j != NULL ? may_solve_in_new_unknown(&definition, j, u, X) : NULL;
    if (!may_found(own) || may_occurs(u, own) || may_kind(definition) != MAY_POWER ||
        !may_is_e(definition->child[0])) {
        return own != NULL ? MAY_STAYS : NULL;
    }
    may_t k = may_normal(may_div(definition->child[1], u));
    may_t general = may_div(own, may_mul(k, k));
    may_t basis = k != NULL && may_occurs(u, k) ? NULL : MAY_STAYS;
    /* Normalising may show that all exponents are even. */
    const may_t even = may_replace(may_normal(general), may_mul(X, X), u);
    if (even != NULL && !may_occurs(X, even)) {
        k = may_mul(MAY_TWO, k);
        general = may_div(may_replace(even, u, X), MAY_SMALL(4));
    }
    for (size_t i = 0; basis == MAY_STAYS && i < 2; i++) {
        basis =
            may_tried(of_rational(general, (power_t){growth.base, may_mul(growth.exponent, k)}));
        k = may_neg(k);
        general = may_replace(general, X, may_div(MAY_ONE, X));
    }
    return may_tried(basis);
}

static may_t about(may_t r, may_t centre)
{
    const may_t u = may_assume(may_ideal_symbol("logarithm", 0), MAY_IS_REAL);
    const may_t line = may_sub(X, centre);
    const may_t moved = may_normal(may_add(
        may_mul(may_mul(X, X), may_replace(r, X, may_add(X, centre))), may_set_si_ui(1, 4)));
    const may_t basis =
        of_exponentials(may_replace(moved, X, may_exp(u)), u, (power_t){line, MAY_ONE});
    return may_found(basis) ? may_matrix_mul(may_sqrt(line), basis) : basis;
}

static may_t mean_root(may_t polynomial)
{
    const may_t degree = may_degree(polynomial, X);
    return may_normal(may_div(may_coeff(polynomial, X, may_sub(degree, MAY_ONE)),
                              may_mul(may_neg(degree), may_coeff(polynomial, X, degree))));
}

/* The list of the points that may be the centre: 0, the poles and branch points, and the means of
 * roots. */
static may_t centres_of(may_t r)
{
    may_t centres = may_as_list(MAY_ZERO);
    may_vector_t parts;
    may_vector_init(&parts);
    const may_t factored =
        may_query_is_rational_in(r, X) ? may_div(may_numer(r), may_factor(may_denom(r))) : r;
    const bool going = may_query_append_parts(&parts, factored, X, false);
    for (size_t i = 0; going && centres != NULL && i < parts.count; i++) {
        const may_t base =
            may_kind(parts.items[i]) == MAY_POWER ? parts.items[i]->child[0] : MAY_ONE;
        if (may_sum_p(base) && may_occurs(X, base) && may_query_is_polynomial_in(base, X)) {
            centres = may_list_with(centres, mean_root(base));
            if (may_degree(base, X) == MAY_TWO) {
                centres = may_join_lists(centres, may_spectral_roots(base, X));
            }
        }
    }
    may_vector_clear(&parts);
    return may_query_is_polynomial_in(r, X) ? may_list_with(centres, mean_root(r)) : centres;
}

static may_t about_any(may_t r, may_t centres)
{
    may_t basis = centres != NULL ? MAY_STAYS : NULL;
    for (size_t i = 0; basis == MAY_STAYS && i < centres->count; i++) {
        basis = may_tried(about(r, centres->child[i]));
    }
    return basis;
}

/* For r = b (X - a)^m: two entire solutions. Bessel's functions would have a branch point at a. */
static may_t of_monomial(may_t r)
{
    const may_t centre = mean_root(r);
    const may_t m = may_degree(r, X);
    const may_t moved = may_normal(may_replace(r, X, may_add(X, centre)));
    const may_t b = may_ode_free_of(may_div(moved, may_pow(X, m)), X);
    if (!may_found(b)) {
        return b;
    }
    const may_t line = may_sub(X, centre);
    const may_t k = may_add(m, MAY_TWO);
    const may_t x = may_div(may_mul(b, may_pow(line, k)), may_mul(k, k));
    const may_t none = may_list(0, NULL);
    return pair(series(none, may_div(MAY_MINUS_ONE, k), x),
                may_mul(line, series(none, may_div(MAY_ONE, k), x)));
}

may_t may_ode_special(const may_ode_t *ode, may_t r)
{
    may_line_t line;
    if (may_query_is_line(&line, r, X)) {
        const may_t scale = may_solve_some_root(line.slope, 3);
        const may_t x = may_expand(may_mul(scale, may_add(X, may_div(line.offset, line.slope))));
        return pair(may_airyai(x), may_airybi(x));
    }
    may_t basis = ode->origin != NULL && may_query_is_polynomial_in(r, X)
                      ? may_tried(of_monomial(r))
                      : MAY_STAYS;
    if (basis != MAY_STAYS) {
        return basis;
    }
    const may_t centres = centres_of(r);
    basis = about_any(r, centres);
    if (basis == MAY_STAYS && !may_query_is_rational_in(r, X)) {
        const may_t u = may_assume(may_ideal_symbol("logarithm", 0), MAY_IS_REAL);
        return of_exponentials(may_trig2exp(may_replace(r, X, u)), u,
                               (power_t){may_constant(MAY_TAG_E), X});
    }
    /* Where infinity is no singular point, one that is moves there. */
    const bool regular = basis == MAY_STAYS &&
                         may_query_shown_at_most(may_add(may_degree(may_numer(r), X), MAY_SMALL(4)),
                                                 may_degree(may_denom(r), X));
    for (size_t i = 0; regular && basis == MAY_STAYS && i < centres->count; i++) {
        const may_t a = centres->child[i];
        const may_t moved = may_normal(
            may_div(may_replace(r, X, may_add(a, may_div(MAY_ONE, X))), may_pow_si(X, 4)));
        basis = may_tried(moved != NULL ? about_any(moved, centres_of(moved)) : NULL);
        basis = may_found(basis)
                    ? may_matrix_mul(may_sub(X, a),
                                     may_replace(basis, X, may_div(MAY_ONE, may_sub(X, a))))
                    : basis;
    }
    return basis;
}
