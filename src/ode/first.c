/* First integrals of Y1 = f, by the classes of the textbooks (Kamke, Differentialgleichungen,
 * 1942). Each is checked by differentiation. */
#include "ode/ode.h"

#define X may_ode_x()
#define Y may_ode_jet(0)

bool may_ode_is_integral(may_t integral, may_t f)
{
    const may_t across = may_found(integral) ? may_diff(integral, Y) : NULL;
    const may_t residual =
        across != NULL ? may_add(may_diff(integral, X), may_mul(across, f)) : NULL;
    return residual != NULL && may_test_zero(residual) != MAY_NO &&
           may_test_zero(across) != MAY_YES;
}

static may_t difference(may_t a, may_t b)
{
    return may_found(a) && may_found(b) ? may_sub(a, b) : may_found(a) ? b : a;
}

/* For u' = a u + b, where u is an expression in Y0. */
static may_t of_linear(may_t u, may_t a, may_t b)
{
    const may_t factor = may_ode_exp_integral(may_distributed(may_neg(a)), X);
    return difference(may_mul(u, factor), may_ode_integral(may_ode_tidy(may_mul(b, factor)), X));
}

static may_t by_linearity(may_ode_t *ode, may_t f)
{
    (void)ode;
    const may_t a = may_ode_free_of(may_diff(f, Y), Y);
    const may_t b = may_found(a) ? may_ode_free_of(may_sub(f, may_mul(a, Y)), Y) : a;
    return may_found(b) ? of_linear(Y, a, b) : b;
}

/* f is g(X) h(Y0) if its logarithmic derivative by X is free of Y0. Then g is f at a point. */
static may_t by_separation(may_ode_t *ode, may_t f)
{
    (void)ode;
    const may_t slope = may_diff(f, X);
    if (!may_ode_vanishes(
            may_sub(may_mul(f, may_diff(slope, Y)), may_mul(slope, may_diff(f, Y))))) {
        return MAY_STAYS;
    }
    may_t g;
    may_t h = may_query_factors_with(&g, f, Y);
    h = h != NULL && may_occurs(X, h) ? may_query_factors_with(&g, may_factor(f), Y) : h;
    for (int64_t k = 0; h != NULL && may_occurs(X, h) && k < 4; k++) {
        const may_t value = may_tried(may_replace(f, Y, MAY_SMALL(k)));
        const may_t ratio = may_found(value) && may_query_is_nonzero(value)
                                ? may_ode_free_of(may_div(f, value), X)
                                : MAY_STAYS;
        g = ratio != MAY_STAYS ? value : g;
        h = ratio != MAY_STAYS ? ratio : h;
    }
    if (h == NULL || may_occurs(X, h)) {
        return h != NULL ? MAY_STAYS : NULL;
    }
    return difference(may_ode_integral(may_div(MAY_ONE, h), Y), may_ode_integral(g, X));
}

/* Sets the empty vector to the pairs of an exponent and a coefficient, if f is a sum of powers of
 * Y0. */
static bool read_powers(may_vector_t *pairs, may_t f)
{
    const may_t sum = may_query_swell(f) <= MAY_MOST_SWELL ? may_normal(f) : NULL;
    may_t below;
    const may_t power = may_query_factors_with(&below, may_factor(may_denom(sum)), Y);
    const may_t terms = may_expand(may_div(may_numer(sum), power));
    bool going = terms != NULL;
    for (may_addend_t t = {.of = terms}; going && may_query_next_term(&t);) {
        const may_t exponent = may_exponent_in(t.monomial, Y);
        const may_t c = may_div(t.value, may_mul(below, may_pow(Y, exponent)));
        going = c != NULL && !may_occurs(Y, c) && !may_occurs(X, exponent) &&
                !may_occurs(Y, exponent) && may_query_add_at(pairs, exponent, c);
    }
    return going;
}

static may_t coefficient_at(const may_vector_t *pairs, may_t exponent)
{
    for (size_t i = 0; i < pairs->count; i += 2) {
        if (pairs->items[i] == exponent) {
            return may_ode_tidy(pairs->items[i + 1]);
        }
    }
    return MAY_ZERO;
}

/* With Y0 = -u'/(c2 u), Riccati's equation is linear and of the second order. */
static may_t of_riccati(may_ode_t *ode, const may_t c[3])
{
    const may_t middle = may_neg(may_add(may_div(may_diff(c[2], X), c[2]), c[1]));
    const may_t coefficients = may_list(3, (const may_t[]){may_mul(c[0], c[2]), middle, MAY_ONE});
    const may_t basis = coefficients != NULL ? may_ode_basis(ode, coefficients) : NULL;
    if (!may_found(basis)) {
        return basis;
    }
    may_t parts[2];
    for (size_t i = 0; i < 2; i++) {
        parts[i] =
            may_add(may_mul(may_mul(c[2], Y), basis->child[i]), may_diff(basis->child[i], X));
    }
    return may_div(parts[1], parts[0]);
}

/* Chini's equation Y1 = a Y0^n + b Y0 + c separates by Y0 = s u, with a s^n = c, if the constant
 * below is one. */
static may_t of_chini(may_t a, may_t n, may_t b, may_t c)
{
    const may_t s = may_integer_p(n) && may_number_sign(n) > 0
                        ? may_solve_some_root(may_normal(may_div(c, a)), may_small_value(n))
                        : may_pow(may_div(c, a), may_div(MAY_ONE, n));
    const may_t speed = may_ode_tidy(may_div(c, s));
    const may_t k = may_ode_free_of(may_div(may_sub(b, may_div(may_diff(s, X), s)), speed), X);
    if (!may_found(k)) {
        return k;
    }
    const may_t left = may_ode_integral(
        may_div(MAY_ONE, may_add(may_add(may_pow(Y, n), may_mul(k, Y)), MAY_ONE)), Y);
    return difference(may_ode_at(left, X, may_div(Y, s)), may_ode_integral(speed, X));
}

static may_t substituted(may_ode_t *ode, may_t f, may_t old, may_t new);

static may_t by_powers(may_ode_t *ode, may_t f)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    const bool read = read_powers(&pairs, f);
    const may_t c[] = {coefficient_at(&pairs, MAY_ZERO), coefficient_at(&pairs, MAY_ONE),
                       coefficient_at(&pairs, MAY_TWO), coefficient_at(&pairs, MAY_SMALL(3))};
    may_t n = NULL;
    size_t others = 0;
    for (size_t i = 0; i < pairs.count; i += 2) {
        const bool low = pairs.items[i] == MAY_ZERO || pairs.items[i] == MAY_ONE;
        n = low ? n : pairs.items[i];
        others += !low;
    }
    const may_t a = coefficient_at(&pairs, n);
    may_vector_clear(&pairs);
    if (!read || n == NULL) {
        return may_tried(NULL);
    }
    if (others == 2 && c[2] != MAY_ZERO && c[3] != MAY_ZERO) {
        const may_t centre = may_ode_tidy(may_div(c[2], may_mul(MAY_SMALL(-3), c[3])));
        return substituted(ode, f, may_add(Y, centre), may_sub(Y, centre));
    }
    if (others == 1 && c[0] == MAY_ZERO) {
        const may_t lower = may_sub(MAY_ONE, n);
        return of_linear(may_pow(Y, lower), may_mul(lower, c[1]), may_mul(lower, a));
    }
    const may_t found = others == 1 ? may_tried(of_chini(a, n, c[1], c[0])) : MAY_STAYS;
    return found == MAY_STAYS && others == 1 && n == MAY_TWO ? of_riccati(ode, c) : found;
}

/* ---- Changes of variables ---- */

static may_t inner_integral(may_ode_t *ode, may_t f)
{
    if (!may_found(f) || ode->depth >= MAY_ODE_DEEPEST) {
        return may_found(f) ? MAY_STAYS : f;
    }
    ode->depth++;
    const may_t integral = may_ode_first_integral(ode, may_ode_tidy(f));
    ode->depth--;
    return integral;
}

/* Y0 is `old` in the new unknown, which is `new` in Y0. */
static may_t substituted(may_ode_t *ode, may_t f, may_t old, may_t new)
{
    const may_t own = may_div(may_sub(may_ode_at(f, X, old), may_diff(old, X)), may_diff(old, Y));
    return may_ode_at(inner_integral(ode, may_tried(own)), X, new);
}

static may_t swapped(may_ode_t *ode, may_t f, may_t (*method)(may_ode_t *, may_t))
{
    const may_t other = may_div(MAY_ONE, may_ode_at(f, Y, X));
    return may_ode_at(other != NULL ? method(ode, other) : NULL, Y, X);
}

static may_t by_inverse_linearity(may_ode_t *ode, may_t f)
{
    return swapped(ode, f, by_linearity);
}

static may_t by_inverse_powers(may_ode_t *ode, may_t f)
{
    return swapped(ode, f, by_powers);
}

/* The new unknown is a function u of Y0 alone, if its slope is a function of u and X. */
static may_t in_kernel(may_ode_t *ode, may_t f, may_t u)
{
    const may_t t = may_ideal_symbol("kernel", 0);
    may_t slope = may_tried(may_normal(may_mul(may_diff(u, Y), f)));
    if (may_found(slope) && may_is_trigonometric(u)) {
        const may_t angle = u->child[0];
        const bool tangent = may_is_call_of(u, MAY_FUNCTION_TAN);
        slope = may_texpand(may_tan2sincos(slope));
        slope = tangent ? may_replace(slope, may_sin(angle), may_mul(t, may_cos(angle))) : slope;
        const may_t other = may_is_call_of(u, MAY_FUNCTION_COS) ? may_sin(angle) : may_cos(angle);
        const may_t square = tangent ? may_div(MAY_ONE, may_add(MAY_ONE, may_mul(t, t)))
                                     : may_sub(MAY_ONE, may_mul(t, t));
        slope = may_tried(may_replace(may_normal(slope), may_mul(other, other), square));
    }
    slope = may_found(slope) ? may_tried(may_replace(slope, u, t)) : slope;
    if (!may_found(slope) || may_occurs(Y, slope)) {
        return slope != NULL ? MAY_STAYS : NULL;
    }
    return may_ode_at(inner_integral(ode, may_replace(slope, t, Y)), X, u);
}

static may_t by_kernels(may_ode_t *ode, may_t f)
{
    may_vector_t kernels;
    may_vector_init(&kernels);
    bool bare;
    bool going = ode->depth < 2 && may_solve_append_kernels(&kernels, &bare, f, Y);
    if (going && kernels.count > 0 && may_is_trigonometric(kernels.items[0])) {
        kernels.count = 0;
        going = may_vector_append(&kernels, 3, (const may_t[]){may_tan(Y), may_sin(Y), may_cos(Y)});
    }
    going = going && may_vector_push_pair(&kernels, may_pow_si(Y, 2), may_pow_si(Y, 3));
    may_t integral = going || may_forgive() ? MAY_STAYS : NULL;
    for (size_t i = 0; going && integral == MAY_STAYS && i < kernels.count; i++) {
        integral = may_occurs(X, kernels.items[i]) ? MAY_STAYS
                                                   : may_tried(in_kernel(ode, f, kernels.items[i]));
    }
    may_vector_clear(&kernels);
    return integral;
}

static may_t by_inverse_kernels(may_ode_t *ode, may_t f)
{
    return ode->depth == 0 ? swapped(ode, f, by_kernels) : MAY_STAYS;
}

/* The new unknown is an argument or a base u(X, Y0) that is linear in Y0, or in its square. */
static may_t in_argument(may_ode_t *ode, may_t f, may_t u)
{
    const may_t t = may_ideal_symbol("kernel", 0);
    for (long power = 1; power <= 2; power++) {
        const may_t y = may_pow_si(Y, power);
        may_line_t line;
        if (may_occurs(X, u) && may_query_is_line(&line, may_replace(u, y, t), t) &&
            !may_occurs(Y, line.slope) && !may_occurs(Y, line.offset)) {
            const may_t slope =
                may_replace(may_add(may_diff(u, X), may_mul(may_diff(u, Y), f)), u, t);
            const may_t own =
                may_replace(may_normal(slope), y, may_div(may_sub(t, line.offset), line.slope));
            if (own == NULL || !may_occurs(Y, own)) {
                return may_ode_at(inner_integral(ode, may_replace(own, t, Y)), X, u);
            }
        }
    }
    return MAY_STAYS;
}

static may_t by_arguments(may_ode_t *ode, may_t f)
{
    may_vector_t parts;
    may_vector_init(&parts);
    bool bare;
    may_t integral =
        ode->depth > 0 || may_solve_append_kernels(&parts, &bare, f, Y) ? MAY_STAYS : NULL;
    for (size_t i = 0; integral == MAY_STAYS && i < parts.count; i++) {
        for (size_t j = 0; integral == MAY_STAYS && j < may_nops(parts.items[i]); j++) {
            const may_t u = may_op(parts.items[i], j);
            integral = u != NULL && !may_is_operand(u)
                           ? MAY_STAYS
                           : may_tried(u != NULL ? in_argument(ode, f, u) : NULL);
        }
    }
    may_vector_clear(&parts);
    return integral;
}

/* Abel's second kind, over Y0 + g, becomes his first by the inverse of that. */
static may_t by_inversion(may_ode_t *ode, may_t f)
{
    may_line_t line;
    if (ode->depth > 0 || !may_query_is_rational_in(f, Y) ||
        !may_query_is_line(&line, may_denom(f), Y) ||
        may_query_form_in(may_numer(f), Y).degree > 3) {
        return MAY_STAYS;
    }
    const may_t g = may_ode_tidy(may_div(line.offset, line.slope));
    return substituted(ode, f, may_sub(may_div(MAY_ONE, Y), g), may_div(MAY_ONE, may_add(Y, g)));
}

may_t may_ode_first_integral(may_ode_t *ode, may_t f)
{
    static may_t (*const methods[])(may_ode_t *, may_t) = {
        by_linearity,        by_separation,     by_powers,         by_inverse_linearity,
        may_ode_by_factor,   by_inverse_powers, by_kernels,        by_arguments,
        may_ode_by_symmetry, by_inversion,      by_inverse_kernels};
    may_t integral = f != NULL ? MAY_STAYS : NULL;
    for (size_t i = 0; integral == MAY_STAYS && i < MAY_COUNT(methods); i++) {
        integral = may_tried(methods[i](ode, f));
        integral =
            !may_found(integral) || may_ode_is_integral(integral, f) ? integral : may_tried(NULL);
    }
    return integral;
}
