/* The far end of an integral of a trigonometric function whose amplitude falls slowly. Each
 * integration by parts puts a higher derivative of the amplitude in the place of that, until what
 * is left is negligible. */
#include "calculus/quadrature/quadrature.h"
#include "expr/form/binding.h"

enum {
    BOUND_BITS = 64,
    HIGHEST_ORDER = 64,
    LARGEST_DERIVATIVE = 1 << 18,
    RADIANS_FOR_EACH_BIT = 8, /* of the trigonometric function, before the far end starts */
    MOST_TERMS = 16
};

/* The terms by parts of one product, and a ball for what they leave; or MAY_STAYS. */
static may_t by_parts(acb_ptr rest, may_t term, may_t x, may_t start, slong precision)
{
    may_t trig = NULL;
    may_t amplitude = may_query_take_sinusoid(&trig, term, x);
    may_line_t angle;
    if (!may_found(amplitude) || !may_query_is_line(&angle, trig->child[0], x) ||
        !may_query_shown(angle.slope, MAY_IS_REAL | MAY_IS_NONZERO) ||
        !may_query_shown(angle.offset, MAY_IS_REAL) ||
        may_limit_find(amplitude, x, may_inf(), MAY_BOTH_SIDES) != MAY_ZERO) {
        return MAY_STAYS;
    }
    const may_t s = may_fresh_symbol(x, MAY_IS_POSITIVE, term);
    acb_t size;
    mag_t scale;
    acb_init(size);
    mag_init(scale);
    may_t sum = may_ball_at(size, may_replace(amplitude, x, start), NULL, false, BOUND_BITS)
                    ? MAY_ZERO
                    : NULL;
    acb_get_mag(scale, size);
    bool ended = false;
    for (int order = 1; sum != NULL && !ended && order <= HIGHEST_ORDER &&
                        may_query_size(amplitude) <= LARGEST_DERIVATIVE;
         order++) {
        trig = may_div(may_diff(trig, x), may_neg(may_mul(angle.slope, angle.slope)));
        sum = may_sub(sum, may_mul(amplitude, trig));
        amplitude = may_neg(may_diff(amplitude, x));
        const may_t far = may_replace(may_mul(amplitude, may_pow_si(angle.slope, -order)), x,
                                      may_div(MAY_ONE, s));
        ended = order % 4 == 0 &&
                may_quad_weight_near_zero(rest, may_div(far, may_mul(s, s)), s,
                                          may_div(MAY_ONE, start), BOUND_BITS) &&
                may_quad_is_negligible(rest, scale, precision);
    }
    acb_clear(size);
    mag_clear(scale);
    return ended ? sum : MAY_STAYS;
}

may_t may_quad_oscillating_start(may_t f, may_t x, may_t lower, slong precision)
{
    const may_t terms = may_query_swell(f) <= MOST_TERMS ? may_expand(may_tcollect(f)) : NULL;
    may_t slowest = MAY_STAYS;
    for (size_t i = 0; terms != NULL && i < may_nterms(terms); i++) {
        may_t trig = NULL;
        may_line_t angle;
        if (may_found(
                may_query_take_sinusoid(&trig, may_sum_p(terms) ? may_op(terms, i) : terms, x)) &&
            may_query_is_line(&angle, trig->child[0], x)) {
            slowest = may_min(may_abs(angle.slope),
                              slowest != MAY_STAYS ? slowest : may_abs(angle.slope));
        }
    }
    if (!may_found(slowest)) {
        return may_tried(NULL);
    }
    const may_t radians = MAY_SMALL(RADIANS_FOR_EACH_BIT * precision);
    const may_t start =
        may_ceil(may_add(may_abs(lower), may_add(may_div(radians, slowest), MAY_ONE)));
    return may_integer_p(start) ? start : may_tried(NULL);
}

bool may_quad_oscillating(acb_ptr out, may_t f, may_t x, may_t start, slong precision)
{
    const may_t terms = may_expand(may_tcollect(f));
    may_t calm = terms != NULL ? MAY_ZERO : NULL;
    acb_t part;
    acb_init(part);
    acb_zero(out);
    bool going = true;
    for (size_t i = 0; going && calm != NULL && i < may_nterms(terms); i++) {
        const may_t term = may_sum_p(terms) ? may_op(terms, i) : terms;
        const may_t sum = by_parts(part, term, x, start, precision);
        if (sum == MAY_STAYS) {
            calm = may_add(calm, term);
            continue;
        }
        acb_add(out, out, part, precision);
        going = may_ball_at(part, may_replace(sum, x, start), NULL, false, precision);
        acb_add(out, out, part, precision);
    }
    going = going && calm != terms && calm != NULL;
    if (going && calm != MAY_ZERO) {
        going =
            may_quad_plainly(part, calm, &(may_interval_t){x, start, may_inf(), NULL}, precision);
        acb_add(out, out, part, precision);
    }
    acb_clear(part);
    return going;
}
