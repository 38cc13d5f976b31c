/* Between numbers and balls, and functions of floats, at a precision that doubles as needed. */
#include "expr/ball/ball.h"
#include "expr/function/function.h"

#include "expr/number/number.h"
#include "runtime/allowance.h"
#include "runtime/gate.h"

enum {
    GUARD_BITS = 32,
    PATIENCE_BITS = 2048, /* tried beyond a multiple of the longest number in sight */
    MOST_MAGNITUDE_BITS = 1 << 18
};

may_t may_from_fmpz(const fmpz_t integer)
{
    mpz_t value;
    mpz_init(value);
    fmpz_get_mpz(value, integer);
    return may_take_mpz(value, true);
}

static void set_real(arb_ptr out, may_t real, slong precision)
{
    if (may_is(real, MAY_NODE_FLOAT)) {
        mpfr_t view;
        arf_set_mpfr(arb_midref(out), may_view_float(view, real));
        mag_zero(arb_radref(out));
    } else if (may_is(real, MAY_NODE_INTEGER)) {
        may_integer_view_t view;
        arf_set_mpz(arb_midref(out), may_view_integer(&view, real));
        mag_zero(arb_radref(out));
    } else {
        arb_t denominator;
        arb_init(denominator);
        set_real(out, real->child[0], precision);
        set_real(denominator, real->child[1], precision);
        may_ball_divide(out, denominator, precision);
        arb_clear(denominator);
    }
}

void may_ball_of_number(acb_ptr out, may_t number, slong precision)
{
    set_real(acb_realref(out), may_real_part(number), precision);
    set_real(acb_imagref(out), may_imaginary_part(number), precision);
}

/* The bits before the point, within what is ever worth trying. */
static slong magnitude_bits(acb_srcptr ball)
{
    const slong real = arf_abs_bound_lt_2exp_si(arb_midref(acb_realref(ball)));
    const slong imaginary = arf_abs_bound_lt_2exp_si(arb_midref(acb_imagref(ball)));
    return acb_is_finite(ball) ? MAY_MIN(MAY_MAX(MAY_MAX(real, imaginary), 0), MOST_MAGNITUDE_BITS)
                               : 0;
}

/* ---- Floats ---- */

may_t may_from_arf(arf_srcptr point, mpfr_prec_t precision, mpfr_rnd_t rounding)
{
    mpfr_t value;
    mpfr_init2(value, precision);
    mpfr_set_zero(value, 1);
    const bool nonzero = !arf_is_zero(point);
    if (nonzero && arf_cmpabs_2exp_si(point, mpfr_get_emax() - 1) >= 0) {
        mpfr_set_inf(value, 1);
    } else if (nonzero && arf_cmpabs_2exp_si(point, mpfr_get_emin()) >= 0) {
        const mpfr_exp_t range[] = {mpfr_get_emin(), mpfr_get_emax()};
        arf_get_mpfr(value, point, rounding);
        mpfr_set_emin(range[0]); /* which Arb may have widened */
        mpfr_set_emax(range[1]);
    }
    const may_t result = may_float_result(value, nonzero);
    mpfr_clear(value);
    return result;
}

may_t may_from_ball(acb_srcptr ball, mpfr_prec_t precision)
{
    may_t parts[2];
    for (size_t i = 0; i < 2; i++) {
        arb_srcptr part = i == 0 ? acb_realref(ball) : acb_imagref(ball);
        parts[i] = arb_contains_zero(part) ? may_to_float(MAY_ZERO, precision)
                                           : may_from_arf(arb_midref(part), precision, MPFR_RNDN);
    }
    return may_complex(parts[0], parts[1]);
}

static bool is_settled(arb_srcptr part, mpfr_prec_t precision, bool last_try)
{
    return arb_is_finite(part) && (arb_rel_accuracy_bits(part) >= precision + GUARD_BITS / 2 ||
                                   (last_try && arb_contains_zero(part)));
}

static may_t call_on_balls(const may_function_t *function, const may_t *given)
{
    may_t arguments[MAY_MOST_BALLS];
    const size_t count = may_ball_operands(arguments, function, given);
    may_use_caches();
    acb_ptr balls = _acb_vec_init((slong)count + 1);
    acb_ptr value = balls + count;
    mpfr_prec_t precision = 0;
    slong most = PATIENCE_BITS;
    for (size_t i = 0; i < count; i++) {
        may_ball_of_number(balls + i, arguments[i], GUARD_BITS);
        precision = MAY_MAX(precision, may_precision_of(arguments[i]));
        most += 4 * (magnitude_bits(balls + i) + (slong)may_number_bits(arguments[i]));
    }
    /* Special functions take about quadratic time. */
    if (!may_afford((double)most * (double)most / 256)) {
        _acb_vec_clear(balls, (slong)count + 1);
        return NULL;
    }
    bool settled = false;
    bool going = true;
    for (slong bits = precision + GUARD_BITS;
         !settled && bits < 2 * most && (going = may_poll() && may_check_precision((double)bits));
         bits *= 2) {
        for (size_t i = 0; i < count; i++) {
            may_ball_of_number(balls + i, arguments[i], bits);
        }
        may_ball_apply(value, function, balls, bits);
        /* A part may be exactly zero, which no ball shows; the other one gives it a scale. */
        const bool last_try = bits >= most && !acb_contains_zero(value);
        settled = is_settled(acb_realref(value), precision, last_try) &&
                  is_settled(acb_imagref(value), precision, last_try);
    }
    may_t result = NULL;
    if (settled) {
        result = may_from_ball(value, precision);
    } else if (going && may_poll()) {
        may_error_set(acb_is_finite(value) ? MAY_ERROR_LIMIT : MAY_ERROR_DIVISION,
                      "a function of a float is at a pole, or out of range");
    }
    _acb_vec_clear(balls, (slong)count + 1);
    return result;
}

may_t may_float_call(const may_function_t *function, const may_t *arguments)
{
    double value = 0;
    return function->arity == 1 && may_is_double(*arguments) &&
                   may_double_apply(&value, function->ball->wide, may_double_of(*arguments))
               ? may_from_double(value)
               : call_on_balls(function, arguments);
}

void may_ball_power(acb_ptr out, acb_srcptr arguments, slong precision)
{
    acb_pow(out, arguments, arguments + 1, precision);
}

may_t may_float_power(may_t base, may_t exponent)
{
    static const struct may_ball_rule rule = {.apply = may_ball_power};
    static const may_function_t power = {.arity = 2, .ball = &rule};
    double value = 0;
    return may_read_double(&value, base) && may_double_power(&value, value, exponent)
               ? may_from_double(value)
               : call_on_balls(&power, (const may_t[]){base, exponent});
}
