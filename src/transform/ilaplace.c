/* The inverse of Laplace's transform, for t > 0. An exponential is a delay, a rational function
 * goes by its residues, and a few others by a table. */
#include "numeric/certified/exactly.h"
#include "spectral/spectral.h"
#include "transform/transform.h"

static may_t of_rational(may_t image, may_t s, may_t t, mpfr_prec_t precision)
{
    image = may_normal(image);
    const may_t above = may_numer(image);
    const may_t below = may_denom(image);
    const may_t whole = may_coeffs(may_quo(above, below, s), s);
    may_t sum = may_spectral_residue_sum(above, below, may_exp(may_mul(s, t)), s, precision);
    for (size_t k = 0; k < may_nops(whole); k++) {
        const may_t weight =
            whole->child[k] != MAY_ZERO ? may_round_answer(whole->child[k], precision) : MAY_ZERO;
        sum = may_add(sum, may_mul(weight, may_dirac_derivative(t, MAY_SMALL(k))));
    }
    return whole != NULL ? sum : NULL;
}

/* exp(-a sqrt(s)) s^power, for a positive a: the kernels of diffusion. */
static may_t of_diffusion(may_t image, may_t s, may_t t)
{
    const may_t power = may_exponent_in(image, s);
    const may_t exponent = may_exponent_in(image, may_constant(MAY_TAG_E));
    const may_t a = may_neg(may_div(exponent, may_sqrt(s)));
    if (may_mul(may_pow(s, power), may_exp(exponent)) != image ||
        !may_query_shown(a, MAY_IS_POSITIVE) || may_occurs(s, a)) {
        return MAY_STAYS;
    }
    const may_t w = may_div(a, may_mul(MAY_TWO, may_sqrt(t)));
    const may_t bell = may_div(may_exp(may_neg(may_mul(w, w))), may_sqrt(may_mul(may_pi(), t)));
    if (power == MAY_ZERO) {
        return may_mul(bell, may_div(a, may_mul(MAY_TWO, t)));
    }
    return power == MAY_MINUS_ONE ? may_erfc(w) : power == may_set_si_ui(-1, 2) ? bell : MAY_STAYS;
}

/* A negative power of a monic polynomial of degree 1, or of degree 2 and by Bessel's function. */
static may_t of_power(may_t image, may_t s, may_t t)
{
    const may_t order = may_neg(image->child[1]);
    const may_t c =
        may_query_is_polynomial_in(image->child[0], s) ? may_coeffs(image->child[0], s) : NULL;
    if (c == NULL || c->count > 3 || may_occurs(s, order) ||
        !may_query_shown(may_real(order), MAY_IS_POSITIVE) ||
        !may_query_shown(c->child[c->count - 1], MAY_IS_POSITIVE)) {
        return MAY_STAYS;
    }
    const may_t leading = c->child[c->count - 1];
    const may_t decay = may_div(c->child[c->count - 2], may_mul(MAY_SMALL(c->count - 1), leading));
    const may_t common = may_div(may_exp(may_neg(may_mul(decay, t))),
                                 may_mul(may_gamma(order), may_pow(leading, order)));
    if (c->count == 2) {
        return may_mul(common, may_pow(t, may_sub(order, MAY_ONE)));
    }
    const may_t square = may_normal(may_sub(may_div(c->child[0], leading), may_mul(decay, decay)));
    const bool modified = may_query_seems_negative(square);
    const may_t a = may_solve_some_root(modified ? may_neg(square) : square, 2);
    const may_t n = may_sub(order, may_set_si_ui(1, 2));
    const may_t scale =
        may_div(may_mul(may_sqrt(may_pi()), may_pow(t, n)), may_pow(may_mul(MAY_TWO, a), n));
    return may_mul(may_mul(common, scale),
                   (modified ? may_besseli : may_besselj)(n, may_mul(a, t)));
}

/* A transform that stayed as an integral. */
static may_t of_integral(may_t image, may_t s, may_t t)
{
    const may_t u = image->child[1];
    const may_t f = may_mul(image->child[0], may_exp(may_mul(s, u)));
    return f != NULL && !may_occurs(s, f) && image->child[2] == MAY_ZERO &&
                   may_is_inf(image->child[3])
               ? may_replace(f, u, t)
               : MAY_STAYS;
}

static may_t of_kernel(may_t image, may_t s, may_t t)
{
    if (may_is_tagged(image, MAY_NODE_BINDER, MAY_BINDER_INTEGRAL)) {
        return of_integral(image, s, t);
    }
    if (image == may_div(may_log(s), s)) {
        return may_neg(may_add(may_log(t), may_euler_gamma()));
    }
    const may_t found = may_kind(image) == MAY_POWER && may_occurs(s, image->child[0])
                            ? of_power(image, s, t)
                            : MAY_STAYS;
    return found != MAY_STAYS ? found : of_diffusion(image, s, t);
}

/* A proper fraction beside a kernel makes a convolution. */
static may_t of_irrational_term(may_t term, may_t s, may_t t)
{
    may_t constant, rational;
    const may_t image = may_query_factors_with(&constant, term, s);
    may_t found = image != NULL ? of_kernel(image, s, t) : NULL;
    const may_t kernel = found == MAY_STAYS ? may_query_split_rational(&rational, image, s) : image;
    if (found == MAY_STAYS && kernel != NULL && kernel != image &&
        may_found(found = of_kernel(kernel, s, t))) {
        const may_t u = may_fresh_symbol(may_symbol("u", 1), 0, term);
        const may_t response = of_rational(rational, s, t, 0);
        const may_t positive = may_assume(t, MAY_IS_POSITIVE);
        const may_t integrand =
            may_mul(may_replace(found, t, u), may_replace(response, t, may_sub(positive, u)));
        found = response != NULL && may_integral_has_impulse(response, t)
                    ? MAY_STAYS
                    : may_replace(may_integrate(integrand, u, MAY_ZERO, positive), positive, t);
    }
    return may_found(found) ? may_mul(constant, found) : found;
}

/* Logarithms and arctangents that die away have a rational derivative. */
static may_t of_irrational(may_t image, may_t s, may_t t)
{
    const may_t slope = may_diff(image, s);
    if (may_query_is_rational_in(slope, s) &&
        may_tried(may_limit_find(image, s, may_inf(), MAY_FROM_BELOW)) == MAY_ZERO) {
        return may_div(may_distributed(may_neg(of_rational(slope, s, t, 0))), t);
    }
    may_t sum = slope != NULL ? MAY_ZERO : NULL;
    for (may_addend_t term = {.of = image}; may_found(sum) && may_query_next_term(&term);) {
        sum = may_calculus_add_found(sum, may_query_is_rational_in(term.value, s)
                                              ? of_rational(term.value, s, t, 0)
                                              : of_irrational_term(term.value, s, t));
    }
    return sum;
}

static may_t delayed(may_t image, may_t delay, may_t s, may_t t, mpfr_prec_t precision)
{
    const may_t f = may_query_is_rational_in(image, s)
                        ? of_rational(image, s, t, precision)
                        : may_round_answer(of_irrational(image, s, t), precision);
    if (!may_found(f) || delay == MAY_ZERO) {
        return f;
    }
    if (may_query_shown(delay, MAY_IS_NEGATIVE)) {
        return MAY_STAYS;
    }
    const may_t later = may_sub(t, may_round_answer(delay, precision));
    may_t parts[2] = {MAY_ZERO, MAY_ZERO};
    for (may_addend_t term = {.of = f}; may_query_next_term(&term);) {
        may_t *part = parts + may_integral_has_impulse(term.value, t);
        *part = may_add(*part, may_replace(term.value, t, later));
    }
    return may_add(may_mul(parts[0], may_heaviside(later)), parts[1]);
}

may_t may_transform_ilaplace(may_t image, may_t s, may_t t, mpfr_prec_t precision)
{
    if (image == NULL || may_query_is_rational_in(image, s)) {
        return image != NULL ? of_rational(image, s, t, precision) : NULL;
    }
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = (image = may_expand(image)) != NULL;
    for (may_addend_t term = {.of = image}; going && may_query_next_term(&term);) {
        may_t rest;
        const may_t delay = may_distributed(may_neg(may_transform_take_rate(&rest, term.value, s)));
        going = may_query_add_at(&pairs, delay, rest);
    }
    may_t sum = going ? MAY_ZERO : NULL;
    for (size_t i = 0; may_found(sum) && i < pairs.count; i += 2) {
        sum = may_calculus_add_found(sum,
                                     delayed(pairs.items[i + 1], pairs.items[i], s, t, precision));
    }
    may_vector_clear(&pairs);
    return sum;
}

static may_t backward(may_t image, may_t s, may_t t, mpfr_prec_t precision)
{
    const may_t f = may_transform_ilaplace(image, s, t, precision);
    if (f == MAY_STAYS) {
        may_query_fail_about(MAY_ERROR_ARGUMENT, "ilaplace knows no function whose transform is",
                             image, "");
        return NULL;
    }
    return f;
}

may_t may_ilaplace(may_t image, may_t s, may_t t)
{
    return may_transform_run(backward, image, s, t);
}
