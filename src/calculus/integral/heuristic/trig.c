/* Circular and hyperbolic functions of one linear angle: products of their powers, by reduction
 * formulas, and other functions of them, by Bioche's rules (1902) or the half angle.
 *
 * With s and c for the sine and the cosine, and e for the family's sign, c^2 = 1 + e s^2, s' = c
 * and c' = e s. */
#include <stdlib.h>

#include "calculus/integral/heuristic/antidiff.h"

enum {
    HIGHEST_POWER = 400,
    HIGHEST_MULTIPLE = 24 /* of the common angle */
};

/* The function that is s^m c^n. */
static may_t trig_at(const may_angle_t *angle, int m, int n)
{
    return may_apply_to(may_family_member(angle->family, m, n), angle->angle);
}

static bool is_quotient(const may_function_t *function)
{
    return function->sines < 0 || function->cosines < 0;
}

/* ---- s^m c^n ---- */

/* Where m or n is 0. */
static may_t single_power(const may_angle_t *angle, int m, int n)
{
    const int sign = m + n < 0 && angle->reciprocals ? -1 : 1;
    return may_pow_si(trig_at(angle, m != 0 ? sign : 0, m != 0 ? 0 : sign), (long)sign * (m + n));
}

/* In the integrand's own functions. */
static may_t monomial(const may_angle_t *angle, int m, int n)
{
    const bool paired = m * n < 0 && (angle->reciprocals || m == -n);
    const int tangents = !paired ? 0 : m > 0 ? MAY_MIN(m, -n) : -MAY_MIN(-m, n);
    const int sign = tangents > 0 ? 1 : -1;
    return may_mul(
        may_pow_si(trig_at(angle, sign, -sign), abs(tangents)),
        may_mul(single_power(angle, m - tangents, 0), single_power(angle, 0, n + tangents)));
}

/* The integral of t^p (first + second t^2)^q, where both are 1 or -1, at this function t. */
static may_t by_binomials(const may_angle_t *angle, may_function_id_t id, int p, int q, int first,
                          int second)
{
    const may_function_t *t = may_functions[id];
    may_adder_t adder;
    may_adder_init(&adder);
    may_t number = may_pow_si(MAY_SMALL(first), q);
    for (int j = 0; j <= q; j++) {
        const int k = p + 2 * j + 1;
        may_adder_push(
            &adder, MAY_ONE,
            may_mul(number,
                    k == 0 ? may_log(may_apply_to(id, angle->angle))
                           : may_div(monomial(angle, k * t->sines, k * t->cosines), MAY_SMALL(k))));
        number = may_mul(number, may_set_si_ui((long)first * second * (q - j), (unsigned)j + 1));
    }
    return may_adder_finish(&adder);
}

/* By the angle, where no reduction is needed; else MAY_STAYS. */
static may_t directly(const may_angle_t *angle, int m, int n)
{
    const int e = angle->family->square;
    const int none = 4 * HIGHEST_POWER;
    const int by_sine = n > 0 && n % 2 != 0 ? n / 2 : none;
    const int by_cosine = m > 0 && m % 2 != 0 ? m / 2 : none;
    const int by_tangent = m + n < 0 && (m + n) % 2 == 0 ? -(m + n) / 2 - 1 : none;
    const int least = MAY_MIN(by_tangent, MAY_MIN(by_sine, by_cosine));
    if (least == none && m * n == 0 && m + n == -1) {
        const may_function_t *function = may_functions[may_family_member(angle->family, m, n)];
        return may_replace(may_formula(function, function->antiderivatives->formula, &angle->angle),
                           trig_at(angle, m, n), monomial(angle, m, n));
    }
    if (least == none) {
        return MAY_STAYS;
    }
    if (least == by_tangent) {
        return by_binomials(angle, angle->family->tangent, m, least, 1, -e);
    }
    return least == by_sine
               ? by_binomials(angle, angle->family->sine, m, least, 1, e)
               : may_antidiff_spread(MAY_SMALL(e),
                                     by_binomials(angle, angle->family->cosine, n, least, -e, e));
}

/* I(m, n) = (sign s^p c^q + weight I(next_m, next_n)) / divisor. */
typedef struct {
    int sign;
    int p;
    int q;
    int weight;
    int next_m;
    int next_n;
    int divisor;
} reduction_t;

static reduction_t reduction(int m, int n, int e)
{
    if (n <= -2) {
        return m >= 2 ? (reduction_t){1, m - 1, n + 1, 1 - m, m - 2, n + 2, e * (n + 1)}
                      : (reduction_t){-1, m + 1, n + 1, m + n + 2, m, n + 2, n + 1};
    }
    if (m <= -2) {
        return n >= 2 ? (reduction_t){1, m + 1, n - 1, e * (1 - n), m + 2, n - 2, m + 1}
                      : (reduction_t){1, m + 1, n + 1, -e * (m + n + 2), m + 2, n, m + 1};
    }
    return m >= 2 ? (reduction_t){1, m - 1, n + 1, 1 - m, m - 2, n, e * (m + n)}
                  : (reduction_t){1, m + 1, n - 1, n - 1, m, n - 2, m + n};
}

may_t may_antidiff_by_sine_powers(const may_integrand_t *integrand)
{
    may_angle_t angle = {NULL, NULL, false};
    int m = 0;
    int n = 0;
    for (may_factor_t p = {.of = integrand->f}; may_query_next_factor(&p);) {
        if (!may_is_trigonometric(p.base) || !may_is_small(p.exponent) ||
            llabs(may_small_value(p.exponent)) > HIGHEST_POWER) {
            return MAY_STAYS;
        }
        const may_function_t *trig = may_functions[p.base->tag];
        if (angle.family != NULL &&
            (p.base->child[0] != angle.angle || trig->family != angle.family)) {
            return MAY_STAYS;
        }
        angle =
            (may_angle_t){trig->family, p.base->child[0], angle.reciprocals || is_quotient(trig)};
        m += trig->sines * (int)may_small_value(p.exponent);
        n += trig->cosines * (int)may_small_value(p.exponent);
    }
    if (angle.family == NULL || !may_query_is_linear(angle.angle, integrand->x)) {
        return MAY_STAYS;
    }
    const may_t slope = may_diff(angle.angle, integrand->x);
    may_t sum = MAY_ZERO;
    may_t weight = may_div(MAY_ONE, slope);
    may_t last;
    while ((last = directly(&angle, m, n)) == MAY_STAYS) {
        if (m >= 0 && n >= 0) {
            last = may_antidiff_spread(
                slope, may_antidiff_seek(integrand->search, may_tcollect(monomial(&angle, m, n))));
            break;
        }
        const reduction_t step = reduction(m, n, angle.family->square);
        weight = may_div(weight, MAY_SMALL(step.divisor));
        sum = may_add(
            sum, may_mul(may_mul(weight, MAY_SMALL(step.sign)), monomial(&angle, step.p, step.q)));
        weight = may_mul(weight, MAY_SMALL(step.weight));
        m = step.next_m;
        n = step.next_n;
    }
    return may_calculus_add_found(sum, may_antidiff_spread(weight, last));
}

/* ---- Any function of s and c ---- */

static bool is_linear_trig(may_t part, may_t x)
{
    return may_is_trigonometric(part) && may_query_is_linear(part->child[0], x);
}

bool may_antidiff_find_angle(may_angle_t *angle, const may_integrand_t *integrand)
{
    angle->family = NULL;
    const may_t x = integrand->x;
    may_t step = MAY_ONE;
    bool shifted = false;
    for (size_t i = 0; i < integrand->parts->count; i++) {
        const may_t part = integrand->parts->child[i];
        if (!is_linear_trig(part, x)) {
            continue;
        }
        const may_function_t *trig = may_functions[part->tag];
        if (angle->family == NULL) {
            *angle = (may_angle_t){trig->family, part->child[0], false};
        }
        const may_t ratio = may_div(may_diff(part->child[0], x), may_diff(angle->angle, x));
        if (trig->family != angle->family || !may_rational_p(ratio)) {
            return false;
        }
        step = may_number_gcd(step, ratio);
        shifted |= may_distributed(part->child[0]) != may_distributed(may_mul(ratio, angle->angle));
        angle->reciprocals |= is_quotient(trig);
    }
    if (angle->family != NULL) {
        angle->angle =
            may_mul(step, shifted ? may_mul(may_diff(angle->angle, x), x) : angle->angle);
    }
    return angle->family != NULL;
}

may_t may_antidiff_in_legs(const may_integrand_t *integrand, const may_angle_t *angle,
                           const may_t legs[2])
{
    const may_t x = integrand->x;
    may_t lists[] = {may_list(0, NULL), may_list(0, NULL)};
    for (size_t i = 0; i < integrand->parts->count; i++) {
        const may_t call = integrand->parts->child[i];
        if (!is_linear_trig(call, x)) {
            continue;
        }
        const may_t times = may_div(may_diff(call->child[0], x), may_diff(angle->angle, x));
        if (!may_is_small(times) || llabs(may_small_value(times)) > HIGHEST_MULTIPLE) {
            return MAY_STAYS;
        }
        const may_t shift = may_expand(may_sub(call->child[0], may_mul(times, angle->angle)));
        lists[0] = may_list_with(lists[0], call);
        lists[1] = may_list_with(lists[1], may_antidiff_of_multiple(call->tag, times, shift, legs));
    }
    return may_list(2, lists);
}

/* The integrand in symbols for the sine and the cosine, if x does not stand elsewhere. */
static may_t in_symbols(const may_integrand_t *integrand, const may_angle_t *angle,
                        const may_t legs[2])
{
    const may_t x = integrand->x;
    const may_t rules = may_antidiff_in_legs(integrand, angle, legs);
    if (!may_found(rules)) {
        return rules;
    }
    const may_t f = may_replace_all(integrand->f, rules->child[0]->count, rules->child[0]->child,
                                    rules->child[1]->child);
    return may_query_depends(f, x) ? MAY_STAYS : may_div(f, may_diff(angle->angle, x));
}

may_t may_antidiff_if_even(may_t q, may_t symbol, may_t square)
{
    const may_t old = may_pow(symbol, MAY_TWO);
    may_t result = may_replace(q, old, square);
    if (may_query_depends(result, symbol)) {
        result = may_replace(may_normal(may_antidiff_if_light(q)), old, square);
    }
    return may_query_depends(result, symbol)
               ? MAY_STAYS
               : may_tried(
                     may_query_shorter_form(result, may_normal(may_antidiff_if_light(result))));
}

may_t may_antidiff_homogeneous_logarithm(const may_angle_t *angle, may_t p, may_t t)
{
    may_t k[3];
    const int degree = may_antidiff_read_polynomial(k, 2, p, t);
    const may_t s = trig_at(angle, 1, 0);
    const may_t c = trig_at(angle, 0, 1);
    const bool hyperbolic = angle->family->square > 0;
    may_t above;
    if (degree == 2 && k[1] == MAY_ZERO && k[2] == (hyperbolic ? may_neg(k[0]) : k[0])) {
        above = MAY_ZERO;
    } else if (degree == 1 && hyperbolic && may_abs(may_div(k[1], k[0])) == MAY_ONE) {
        above = may_mul(may_div(k[1], k[0]), angle->angle);
    } else if (degree > 0) {
        above =
            may_log(may_antidiff_spread(may_pow_si(c, degree), may_replace(p, t, may_div(s, c))));
    } else {
        return MAY_STAYS;
    }
    return may_sub(above, may_mul(MAY_SMALL(degree), may_log(c)));
}

/* A quotient of quadratics in the tangent, in the sine and cosine of twice the angle, but for a
 * constant. */
static may_t in_double_angle(const may_angle_t *angle, may_t fraction, may_t t, may_t x)
{
    const may_angle_t twice = {angle->family, may_distributed(may_mul(MAY_TWO, angle->angle)),
                               false};
    const may_t s = trig_at(&twice, 1, 0);
    const may_t c = trig_at(&twice, 0, 1);
    const may_form_t form = may_query_form_in(fraction, t);
    if (!form.rational || form.polynomial || form.degree > 4 || may_query_depends(fraction, x)) {
        return MAY_STAYS;
    }
    may_t sides[] = {may_numer(fraction), may_denom(fraction)};
    for (size_t i = 0; i < 2; i++) {
        may_t k[3];
        if (may_antidiff_read_polynomial(k, 2, sides[i], t) < 2 * (int)i) {
            return MAY_STAYS;
        }
        const may_t square =
            may_mul(may_mul(MAY_SMALL(angle->family->square), k[2]), may_sub(c, MAY_ONE));
        sides[i] = may_expand(
            may_add(may_add(square, may_mul(k[1], s)), may_mul(k[0], may_add(c, MAY_ONE))));
    }
    const may_t below = may_coeff(sides[1], c, MAY_ONE);
    const may_t constant =
        below != MAY_ZERO ? may_div(may_coeff(sides[0], c, MAY_ONE), below) : below;
    return may_antidiff_primitive(
        may_div(may_expand(may_sub(sides[0], may_mul(constant, sides[1]))), sides[1]));
}

static may_t through_tangent(may_search_t *search, const may_angle_t *angle, may_t g)
{
    const may_t t = may_antidiff_next_variable(search);
    const may_t tangent = trig_at(angle, 1, -1);
    const may_t plain = may_antidiff_seek_through(search, g, tangent);
    if (!may_found(plain)) {
        return plain;
    }
    may_t other = MAY_ZERO;
    for (may_addend_t term = {.of = plain}; may_query_next_term(&term);) {
        may_t constant;
        const may_t part = may_query_factors_with(&constant, term.value, search->x);
        const may_t in_t = may_replace(part, tangent, t);
        const may_t image =
            in_t != NULL && may_is_call_of(in_t, MAY_FUNCTION_LOG)
                ? may_tried(may_antidiff_homogeneous_logarithm(angle, in_t->child[0], t))
                : may_query_shorter_form(part, in_double_angle(angle, in_t, t, search->x));
        other = may_add(other, may_antidiff_spread(constant, image != MAY_STAYS ? image : part));
    }
    return may_query_shorter_form(plain, other);
}

may_t may_antidiff_by_bioche(const may_integrand_t *integrand)
{
    may_angle_t angle = {NULL, NULL, false};
    if (!may_antidiff_find_angle(&angle, integrand)) {
        return MAY_STAYS;
    }
    const may_t c = may_antidiff_spare_symbol(integrand->search);
    const may_t s = may_fresh_symbol(c, 0, integrand->search->whole);
    const may_t f = in_symbols(integrand, &angle, (const may_t[]){s, c});
    if (!may_found(f)) {
        return f;
    }
    const may_t e = MAY_SMALL(angle.family->square);
    const may_t t = may_antidiff_next_variable(integrand->search);
    const may_t square = may_mul(e, may_pow(t, MAY_TWO));
    const may_t secant = may_sub(MAY_ONE, square); /* squared, at the tangent t */
    const may_t options[] = {
        /* in the sine, the cosine and the tangent */
        may_antidiff_if_even(may_replace(may_div(f, c), s, t), c, may_add(MAY_ONE, square)),
        may_antidiff_if_even(may_replace(may_div(f, may_mul(e, s)), c, t), s, may_sub(square, e)),
        may_antidiff_if_even(may_replace(may_mul(f, may_pow(c, MAY_TWO)), s, may_mul(t, c)), c,
                             may_div(MAY_ONE, secant))};
    may_t best = MAY_STAYS;
    for (size_t i = 0; i < MAY_COUNT(options); i++) {
        best = best != MAY_STAYS ? may_query_shorter_form(best, options[i]) : options[i];
    }
    if (best != MAY_STAYS) {
        const bool sine = best == options[0];
        return sine || best == options[1] ? may_antidiff_seek_through(integrand->search, best,
                                                                      trig_at(&angle, sine, !sine))
                                          : through_tangent(integrand->search, &angle, best);
    }
    const may_t halves[] = {may_div(may_mul(MAY_TWO, t), secant),
                            may_div(may_add(MAY_ONE, square), secant)};
    const may_t g =
        may_div(may_mul(MAY_TWO, may_replace_all(f, 2, (const may_t[]){s, c}, halves)), secant);
    angle.angle = may_distributed(may_div(angle.angle, MAY_TWO));
    return may_query_form_in(g, t).rational
               ? through_tangent(integrand->search, &angle, may_normal(may_antidiff_if_light(g)))
               : MAY_STAYS;
}
