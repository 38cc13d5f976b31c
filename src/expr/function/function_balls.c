/* The functions in balls that Arb has no one call for, or none that is quick for all arguments. A
 * ball is indeterminate where the function has no value, or one that is out of reach. */
#include "expr/ball/ball.h"
#include "expr/function/function.h"

#include MAY_ARB(acb_hypgeom.h)
#include MAY_ARB(acb_poly.h)

enum {
    ZETA_HEIGHT_BITS = 30,  /* of the imaginary part, with which the number of terms grows */
    SERIES_REACH_BITS = 20, /* the same, for derivatives */
    SHIFT_BITS = 12,        /* of the negative real part from which polygamma steps to the right */
    DERIVATIVE_ORDER_BITS = 10
};

MAY_BALL(abs)
{
    acb_abs(acb_realref(out), x, precision);
    arb_zero(acb_imagref(out));
}

MAY_BALL(floor)
{
    arb_floor(acb_realref(out), acb_realref(x), precision);
    arb_floor(acb_imagref(out), acb_imagref(x), precision);
}

MAY_BALL(ceil)
{
    arb_ceil(acb_realref(out), acb_realref(x), precision);
    arb_ceil(acb_imagref(out), acb_imagref(x), precision);
}

MAY_BALL(mod)
{
    acb_div(out, x, x + 1, precision);
    may_ball_floor(out, out, precision);
    acb_mul(out, out, x + 1, precision);
    acb_sub(out, x, out, precision);
}

MAY_BALL(conj)
{
    acb_set_round(out, x, precision);
    acb_conj(out, out);
}

MAY_BALL(real)
{
    acb_set_round_arb(out, acb_realref(x), precision);
}

MAY_BALL(imag)
{
    acb_set_round_arb(out, acb_imagref(x), precision);
}

MAY_BALL(argument)
{
    acb_arg(acb_realref(out), x, precision);
    arb_zero(acb_imagref(out));
}

static bool is_natural(acb_srcptr x)
{
    return acb_is_int(x) && arb_is_nonnegative(acb_realref(x));
}

static bool is_below(arb_srcptr x, slong bits)
{
    return arf_cmpabs_2exp_si(arb_midref(x), bits) <= 0 &&
           mag_cmp_2exp_si(arb_radref(x), bits) <= 0;
}

MAY_BALL(polygamma)
{
    arb_srcptr real = acb_realref(x + 1);
    if (is_natural(x) && (acb_is_zero(x) || arb_is_positive(real) || is_below(real, SHIFT_BITS))) {
        acb_polygamma(out, x, x + 1, precision);
    } else {
        acb_indeterminate(out);
    }
}

MAY_BALL(erf)
{
    acb_hypgeom_erf(out, x, precision);
}

MAY_BALL(erfi)
{
    acb_hypgeom_erfi(out, x, precision);
}

MAY_BALL(ei)
{
    acb_hypgeom_ei(out, x, precision);
}

MAY_BALL(si)
{
    acb_hypgeom_si(out, x, precision);
}

MAY_BALL(ci)
{
    acb_hypgeom_ci(out, x, precision);
}

MAY_BALL(zeta)
{
    if (is_below(acb_imagref(x), ZETA_HEIGHT_BITS)) {
        acb_zeta(out, x, precision);
    } else {
        acb_indeterminate(out);
    }
}

MAY_BALL(zetaderiv)
{
    if (!is_natural(x) || !is_below(acb_realref(x), DERIVATIVE_ORDER_BITS) ||
        !is_below(acb_imagref(x + 1), SERIES_REACH_BITS) ||
        (arb_contains_negative(acb_realref(x + 1)) &&
         !is_below(acb_realref(x + 1), DERIVATIVE_ORDER_BITS))) {
        acb_indeterminate(out);
        return;
    }
    const slong order = arf_get_si(arb_midref(acb_realref(x)), ARF_RND_NEAR);
    acb_ptr series = _acb_vec_init(order + 1);
    /* Left of the axis, FLINT 3.5's acb_dirichlet_zeta_jet gains nothing from more precision. */
    acb_one(out);
    _acb_poly_zeta_cpx_series(series, x + 1, out, 0, order + 1, precision);
    acb_zero(out);
    arb_fac_ui(acb_realref(out), (ulong)order, precision);
    acb_mul(out, out, series + order, precision);
    _acb_vec_clear(series, order + 1);
}

MAY_BALL(lambertw)
{
    const fmpz branch = 0;
    acb_lambertw(out, x, &branch, 0, precision);
}

/* gamma(n + 1) / (gamma(k + 1) gamma(n - k + 1)). */
static void gamma_ratio(acb_ptr out, acb_srcptr n, acb_srcptr k, slong precision)
{
    acb_t factor;
    acb_init(factor);
    acb_add_ui(factor, n, 1, precision);
    acb_gamma(out, factor, precision);
    acb_sub(factor, factor, k, precision);
    acb_rgamma(factor, factor, precision);
    acb_mul(out, out, factor, precision);
    acb_add_ui(factor, k, 1, precision);
    acb_rgamma(factor, factor, precision);
    acb_mul(out, out, factor, precision);
    acb_clear(factor);
}

/* For a natural k, binomial(n, k) = (-1)^k binomial(k - n - 1, k), which avoids the poles. */
MAY_BALL(binomial)
{
    acb_srcptr k = x + 1;
    if (acb_is_int(k) && !is_natural(k)) {
        acb_zero(out);
    } else if (acb_is_int(k) && arf_cmp_d(arb_midref(acb_realref(x)), -0.5) < 0) {
        acb_t upper;
        acb_init(upper);
        acb_sub(upper, k, x, precision);
        acb_sub_ui(upper, upper, 1, precision);
        gamma_ratio(out, upper, k, precision);
        if (!arf_is_int_2exp_si(arb_midref(acb_realref(k)), 1)) {
            acb_neg(out, out);
        }
        acb_clear(upper);
    } else {
        gamma_ratio(out, x, k, precision);
    }
}

/* For complex operands, -I log((x + I y) / sqrt(x^2 + y^2)). */
MAY_BALL(atan2)
{
    if (acb_is_real(x) && acb_is_real(x + 1)) {
        arb_atan2(acb_realref(out), acb_realref(x), acb_realref(x + 1), precision);
        arb_zero(acb_imagref(out));
        return;
    }
    acb_t size;
    acb_init(size);
    acb_sqr(size, x, precision);
    acb_addmul(size, x + 1, x + 1, precision);
    acb_sqrt(size, size, precision);
    acb_mul_onei(out, x);
    acb_add(out, out, x + 1, precision);
    acb_div(out, out, size, precision);
    acb_log(out, out, precision);
    acb_div_onei(out, out);
    acb_clear(size);
}

static void extremum(acb_ptr out, acb_srcptr x, bool largest, slong precision)
{
    if (acb_is_real(x) && acb_is_real(x + 1)) {
        (largest ? arb_max : arb_min)(acb_realref(out), acb_realref(x), acb_realref(x + 1),
                                      precision);
        arb_zero(acb_imagref(out));
    } else {
        acb_indeterminate(out);
    }
}

MAY_BALL(min)
{
    extremum(out, x, false, precision);
}

MAY_BALL(max)
{
    extremum(out, x, true, precision);
}
