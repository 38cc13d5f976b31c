/* Fourier's transform, the integral of f(t) exp(-I w t) over the real line, and its inverse. Waves,
 * powers, impulses and a few functions go by their rules, and what is left by that integral, for
 * each sign of w. */
#include "numeric/certified/exactly.h"
#include "transform/transform.h"

static may_t transform(may_t f, may_t t, may_t w);

static may_t phase(may_t w, may_t t)
{
    return may_exp(may_mul(may_neg(may_i()), may_mul(w, t)));
}

static may_t on_one_side(may_t f, may_t t, may_t w, int sign)
{
    const may_t positive = may_assume(w, MAY_IS_POSITIVE);
    const may_t real = may_assume(t, MAY_IS_REAL);
    const may_t integrand =
        may_mul(may_replace(f, t, real), phase(may_mul(MAY_SMALL(sign), positive), real));
    const may_t value = may_tried(may_integrate(integrand, real, may_neg(may_inf()), may_inf()));
    if (!may_found(value) || may_holds_binder(value) || may_has(value, MAY_FLAG_INFINITE)) {
        return value != NULL ? MAY_STAYS : NULL;
    }
    return may_replace(may_simplify(value), positive, may_mul(MAY_SMALL(sign), w));
}

static may_t by_integral(may_t f, may_t t, may_t w)
{
    const may_t right = on_one_side(f, t, w, 1);
    const may_t left = may_found(right) ? on_one_side(f, t, w, -1) : right;
    if (!may_found(left) || may_test_zero(may_sub(left, right)) == MAY_YES) {
        return may_found(left) ? right : left;
    }
    const may_t mirrored = may_replace(left, w, may_neg(w));
    const may_t folded = may_replace(right, w, may_abs(w));
    if (may_test_zero(may_sub(mirrored, right)) == MAY_YES) {
        return folded;
    }
    return may_test_zero(may_add(mirrored, right)) == MAY_YES
               ? may_mul(may_sign(w), folded)
               : may_add(may_mul(right, may_heaviside(w)),
                         may_mul(left, may_heaviside(may_neg(w))));
}

static bool is_real_line(may_t u, may_t t)
{
    may_line_t line;
    return may_query_is_line(&line, u, t) && may_query_shown(line.offset, MAY_IS_REAL) &&
           may_query_shown(line.slope, MAY_IS_REAL);
}

/* besselj(0, a t) has a band of frequencies. */
static may_t of_bessel(may_t f, may_t t, may_t w)
{
    const may_t a = may_div(f->child[1], t);
    if (f->child[0] != MAY_ZERO || !may_query_shown(a, MAY_IS_POSITIVE) || may_occurs(t, a)) {
        return MAY_STAYS;
    }
    const may_t band = may_sub(may_heaviside(may_add(w, a)), may_heaviside(may_sub(w, a)));
    return may_div(may_mul(MAY_TWO, band), may_sqrt(may_sub(may_mul(a, a), may_mul(w, w))));
}

/* A chirp, exp(I (c0 + c1 t + c2 t^2)) for real c, by Fresnel's integral. */
static may_t of_chirp(may_t c, may_t w)
{
    const uint32_t signs = may_query_signs_of(c->child[2]);
    if ((signs != MAY_BE_POSITIVE && signs != MAY_BE_NEGATIVE) ||
        !may_query_shown(c->child[1], MAY_IS_REAL)) {
        return MAY_STAYS;
    }
    const may_t sign = MAY_SMALL(signs == MAY_BE_POSITIVE ? 1 : -1);
    const may_t square = may_pow_si(may_sub(w, c->child[1]), 2);
    const may_t quarters = may_sub(may_mul(sign, may_pi()), may_div(square, c->child[2]));
    const may_t angle = may_add(c->child[0], may_div(quarters, MAY_SMALL(4)));
    return may_mul(may_sqrt(may_div(may_pi(), may_mul(sign, c->child[2]))),
                   may_exp(may_expand(may_mul(may_i(), angle))));
}

/* (c0 + c2 t^2)^-(n + 1/2), by Basset's integral (DLMF 10.32.11). */
static may_t of_bell(may_t c, may_t exponent, may_t w)
{
    const may_t order = may_neg(exponent);
    if (c->child[1] != MAY_ZERO || !may_query_shown(c->child[0], MAY_IS_POSITIVE) ||
        !may_query_shown(c->child[2], MAY_IS_POSITIVE) ||
        !may_query_shown(order, MAY_IS_POSITIVE)) {
        return MAY_STAYS;
    }
    const may_t n = may_sub(order, may_set_si_ui(1, 2));
    const may_t a = may_sqrt(may_div(c->child[0], c->child[2]));
    const may_t weight = may_div(may_mul(MAY_TWO, may_sqrt(may_pi())),
                                 may_mul(may_gamma(order), may_pow(c->child[2], order)));
    return may_mul(may_mul(weight, may_pow(may_div(may_abs(w), may_mul(MAY_TWO, a)), n)),
                   may_besselk(n, may_mul(a, may_abs(w))));
}

static may_t by_table(may_t f, may_t t, may_t w)
{
    if (may_is_call_of(f, MAY_FUNCTION_BESSELJ)) {
        return of_bessel(f, t, w);
    }
    if (may_kind(f) != MAY_POWER || may_integer_p(f->child[1])) {
        return MAY_STAYS;
    }
    const bool chirp = may_is_e(f->child[0]);
    const may_t u = chirp ? may_div(f->child[1], may_i()) : f->child[0];
    const may_form_t form = may_query_form_in(u, t);
    const may_t c = form.polynomial && form.degree == 2 ? may_coeffs(u, t) : NULL;
    if (may_nops(c) != 3 || (!chirp && may_occurs(t, f->child[1]))) {
        return may_tried(NULL);
    }
    return chirp ? of_chirp(c, w) : of_bell(c, f->child[1], w);
}

/* What has a transform only as a distribution: 1, a step, and a power of 1/t, by its finite part.
 */
static may_t of_distribution(may_t f, may_t t, may_t w)
{
    const may_t spike = may_mul(may_pi(), may_dirac(w));
    may_jump_t jump;
    if (f == MAY_ONE) {
        return may_mul(MAY_TWO, spike);
    }
    if (may_kind(f) == MAY_POWER && f->child[0] == t && may_is_small(f->child[1]) &&
        may_small_value(f->child[1]) < 0) {
        const may_t n = may_neg(f->child[1]);
        const may_t weight = may_div(may_mul(may_pi(), may_pow(may_neg(may_i()), n)), may_gamma(n));
        return may_mul(may_mul(weight, may_pow(w, may_sub(n, MAY_ONE))), may_sign(w));
    }
    if (may_is_call_of(f, MAY_FUNCTION_ABS) && is_real_line(f->child[0], t)) {
        return transform(may_mul(f->child[0], may_sign(f->child[0])), t, w);
    }
    if (may_is_call_of(f, MAY_FUNCTION_SIGN) && may_query_is_linear(f->child[0], t)) {
        return transform(may_sub(may_mul(MAY_TWO, may_heaviside(f->child[0])), MAY_ONE), t, w);
    }
    if (!may_integral_find_jump(&jump, f, t) || (jump.order < 0 && may_occurs(t, jump.rest))) {
        return MAY_STAYS;
    }
    if (jump.order >= 0) {
        return may_integral_sifted(&jump, may_mul(jump.rest, phase(w, t)), t, jump.order);
    }
    const may_t tail = may_div(phase(w, jump.point), may_mul(may_i(), w));
    return jump.rising ? may_add(spike, tail) : may_sub(spike, tail);
}

static may_t of_product(may_t f, may_t t, may_t w)
{
    may_t rest;
    const may_t rate = may_transform_take_rate(&rest, f, t);
    if (rate == NULL) {
        return NULL;
    }
    /* A plain symbol times I is taken for a frequency. */
    const may_t frequency = may_expand(may_div(rate, may_i()));
    may_t shift = MAY_ZERO;
    for (may_addend_t term = {.of = frequency}; may_query_next_term(&term);) {
        shift = may_is_real_number(term.number) ? may_add(shift, term.value) : shift;
    }
    if (shift != MAY_ZERO) {
        const may_t damping = may_expand(may_mul(may_mul(may_sub(frequency, shift), may_i()), t));
        const may_t image = transform(may_mul(rest, may_exp(damping)), t, w);
        return may_found(image) ? may_replace(image, w, may_sub(w, shift)) : image;
    }
    may_t image = of_distribution(f, t, w);
    const may_t power = may_exponent_in(f, t);
    if (image == MAY_STAYS && may_is_small(power) && may_small_value(power) > 0) {
        const may_t other = may_div(f, may_pow(t, power));
        image = other != NULL ? of_distribution(other, t, w) : NULL;
        image = image == MAY_STAYS && may_kind(other) == MAY_POWER && may_is_e(other->child[0])
                    ? by_table(other, t, w)
                    : image;
        image = may_found(image)
                    ? may_mul(may_pow(may_i(), power),
                              may_diff_n(image, w, (unsigned long)may_small_value(power)))
                    : image;
    }
    image = image != MAY_STAYS ? image : by_table(f, t, w);
    image = image != MAY_STAYS ? image : may_transform_fourier_of_hyperbolic(f, t, w);
    return image != MAY_STAYS || may_integral_has_impulse(f, t) ? image : by_integral(f, t, w);
}

static may_t wave_in_exponentials(may_function_id_t id, may_t argument)
{
    return id == MAY_FUNCTION_SIN || id == MAY_FUNCTION_COS ? may_as_exponentials(id, argument)
                                                            : MAY_STAYS;
}

static may_t transform(may_t f, may_t t, may_t w)
{
    f = may_expand(f);
    may_t sum = f != NULL ? MAY_ZERO : NULL;
    for (may_addend_t term = {.of = f}; may_found(sum) && may_query_next_term(&term);) {
        may_t constant;
        const may_t part = may_query_factors_with(&constant, term.value, t);
        const may_t opened =
            may_simplify_transform(part, &(may_rules_t){.call = wave_in_exponentials});
        const may_t image =
            opened == NULL ? NULL : (opened != part ? transform : of_product)(opened, t, w);
        sum =
            may_calculus_add_found(sum, may_found(image) ? may_times_term(image, constant) : image);
    }
    return sum;
}

static may_t forward(may_t f, may_t t, may_t w, mpfr_prec_t precision)
{
    const may_t image = may_tried(transform(f, t, w));
    if (image == MAY_STAYS) {
        return may_integrate(may_mul(f, phase(w, t)), t, may_neg(may_inf()), may_inf());
    }
    return may_round_answer(may_query_shorter_form(image, may_simplify(image)), precision);
}

static may_t backward(may_t image, may_t w, may_t t, mpfr_prec_t precision)
{
    return forward(may_div(may_replace(image, w, may_neg(w)), may_mul(MAY_TWO, may_pi())), w, t,
                   precision);
}

may_t may_fourier(may_t f, may_t t, may_t w)
{
    return may_transform_run(forward, f, t, w);
}

may_t may_ifourier(may_t image, may_t w, may_t t)
{
    return may_transform_run(backward, image, w, t);
}
