/* Circular and hyperbolic functions of one linear angle: products of their powers, by reduction
 * formulas, and other functions of them, by Bioche's rules or the half angle.
 *
 * With s and c for the sine and the cosine, and e for the family's sign, c^2 = 1 + e s^2, s' = c
 * and c' = e s. */
#include <stdlib.h>

#include "calculus/integral/heuristic/antidiff.h"

enum {
    HIGHEST_POWER = 400,
    HIGHEST_MULTIPLE = 24 /* of the common angle */
};

/* Each function as s^m c^n. */
static const struct {
    may_function_id_t id[2];
    int m;
    int n;
} trigs[] = {
    {{MAY_FUNCTION_SIN, MAY_FUNCTION_SINH}, 1, 0},  {{MAY_FUNCTION_COS, MAY_FUNCTION_COSH}, 0, 1},
    {{MAY_FUNCTION_TAN, MAY_FUNCTION_TANH}, 1, -1}, {{MAY_FUNCTION_CSC, MAY_FUNCTION_CSCH}, -1, 0},
    {{MAY_FUNCTION_SEC, MAY_FUNCTION_SECH}, 0, -1}, {{MAY_FUNCTION_COT, MAY_FUNCTION_COTH}, -1, 1}};

typedef enum {
    SINE,
    COSINE,
    TANGENT,
    COSECANT,
    SECANT,
    COTANGENT,
    NO_TRIG
} trig_t;

static trig_t trig_of(may_t x)
{
    trig_t trig = SINE;
    while (trig < NO_TRIG && (x == NULL || !(may_is_call_of(x, trigs[trig].id[0]) ||
                                             may_is_call_of(x, trigs[trig].id[1])))) {
        trig++;
    }
    return trig;
}

const may_family_t *may_antidiff_trig_family(may_t x)
{
    const trig_t trig = trig_of(x);
    return trig != NO_TRIG ? &may_families[x->tag == trigs[trig].id[1]] : NULL;
}

typedef struct {
    const may_family_t *family;
    may_t angle;
    bool reciprocals; /* the integrand has more than sines and cosines */
} angle_t;

static may_t trig_at(const angle_t *angle, trig_t trig)
{
    return may_apply_to(trigs[trig].id[angle->family - may_families], angle->angle);
}

/* ---- s^m c^n ---- */

static may_t single_power(const angle_t *angle, trig_t trig, int exponent)
{
    return exponent < 0 && angle->reciprocals
               ? may_pow_si(trig_at(angle, trig + COSECANT), -exponent)
               : may_pow_si(trig_at(angle, trig), exponent);
}

/* In the integrand's own functions. */
static may_t monomial(const angle_t *angle, int m, int n)
{
    const bool paired = m * n < 0 && (angle->reciprocals || m == -n);
    const int tangents = !paired ? 0 : m > 0 ? MAY_MIN(m, -n) : -MAY_MIN(-m, n);
    return may_mul(may_pow_si(trig_at(angle, tangents > 0 ? TANGENT : COTANGENT), abs(tangents)),
                   may_mul(single_power(angle, SINE, m - tangents),
                           single_power(angle, COSINE, n + tangents)));
}

/* The integral of t^p (first + second t^2)^q, where both are 1 or -1, at a trigonometric function
 * t. */
static may_t by_binomials(const angle_t *angle, trig_t t, int p, int q, int first, int second)
{
    may_adder_t adder;
    may_adder_init(&adder);
    may_t number = may_pow_si(MAY_SMALL(first), q);
    for (int j = 0; j <= q; j++) {
        const int k = p + 2 * j + 1;
        may_adder_push(
            &adder, MAY_ONE,
            may_mul(number, k == 0 ? may_log(trig_at(angle, t))
                                   : may_div(monomial(angle, k * trigs[t].m, k * trigs[t].n),
                                             MAY_SMALL(k))));
        number = may_mul(number, may_set_si_ui((long)first * second * (q - j), (unsigned)j + 1));
    }
    return may_adder_finish(&adder);
}

/* By the angle, where no reduction is needed; else MAY_STAYS. */
static may_t directly(const angle_t *angle, int m, int n)
{
    const int e = angle->family->square;
    const int none = 4 * HIGHEST_POWER;
    const int by_sine = n > 0 && n % 2 != 0 ? n / 2 : none;
    const int by_cosine = m > 0 && m % 2 != 0 ? m / 2 : none;
    const int by_tangent = m + n < 0 && (m + n) % 2 == 0 ? -(m + n) / 2 - 1 : none;
    const int least = MAY_MIN(by_tangent, MAY_MIN(by_sine, by_cosine));
    if (least != none) {
        return least == by_tangent ? by_binomials(angle, TANGENT, m, least, 1, -e)
               : least == by_sine  ? by_binomials(angle, SINE, m, least, 1, e)
                                   : may_antidiff_spread(
                                         MAY_SMALL(e), by_binomials(angle, COSINE, n, least, -e, e));
    }
    if (m == 0 && n == -1) {
        return e < 0 ? may_log(may_add(monomial(angle, 0, -1), monomial(angle, 1, -1)))
                     : may_atan(trig_at(angle, SINE));
    }
    if (m == -1 && n == 0) {
        return e < 0 ? may_neg(may_log(may_add(monomial(angle, -1, 0), monomial(angle, -1, 1))))
                     : may_log(may_tanh(may_div(angle->angle, MAY_TWO)));
    }
    return MAY_STAYS;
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
    angle_t angle = {NULL, NULL, false};
    int m = 0;
    int n = 0;
    for (may_factor_t p = {.of = integrand->f}; may_antidiff_step_factor(&p);) {
        const trig_t trig = trig_of(p.base);
        if (trig == NO_TRIG || !may_is_small(p.exponent) ||
            llabs(may_small_value(p.exponent)) > HIGHEST_POWER ||
            (angle.angle != NULL && (p.base->child[0] != angle.angle ||
                                     may_antidiff_trig_family(p.base) != angle.family))) {
            return NULL;
        }
        angle = (angle_t){may_antidiff_trig_family(p.base), p.base->child[0],
                          angle.reciprocals || trig >= TANGENT};
        m += trigs[trig].m * (int)may_small_value(p.exponent);
        n += trigs[trig].n * (int)may_small_value(p.exponent);
    }
    const may_t slope = may_antidiff_slope(angle.angle, integrand->x);
    if (slope == NULL || angle.family == NULL) {
        return NULL;
    }
    may_t sum = MAY_ZERO;
    may_t weight = may_div(MAY_ONE, slope);
    may_t last;
    while ((last = directly(&angle, m, n)) == MAY_STAYS) {
        if (m >= 0 && n >= 0) {
            const may_t product =
                may_mul(single_power(&angle, SINE, m), single_power(&angle, COSINE, n));
            last = may_antidiff_spread(slope,
                                       may_antidiff_seek(integrand->search, may_tcollect(product)));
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
    return may_add(sum, may_antidiff_spread(weight, last));
}

/* ---- Any function of s and c ---- */

static bool is_linear_trig(may_t part, may_t x)
{
    return trig_of(part) != NO_TRIG && may_antidiff_slope(part->child[0], x) != NULL;
}

/* The largest angle of which all are whole multiples, but for constants. */
static angle_t common_angle(const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    angle_t angle = {NULL, NULL, false};
    may_t step = MAY_ONE;
    bool shifted = false;
    for (size_t i = 0; i < integrand->parts.count && step != NULL; i++) {
        const may_t part = integrand->parts.items[i];
        if (!is_linear_trig(part, x)) {
            continue;
        }
        if (angle.angle == NULL) {
            angle = (angle_t){may_antidiff_trig_family(part), part->child[0], false};
        }
        const may_t ratio =
            may_div(may_antidiff_slope(part->child[0], x), may_antidiff_slope(angle.angle, x));
        step = may_antidiff_trig_family(part) == angle.family
                   ? may_antidiff_rational_gcd(step, ratio)
                   : NULL;
        shifted |= may_distributed(part->child[0]) != may_distributed(may_mul(ratio, angle.angle));
        angle.reciprocals |= trig_of(part) >= TANGENT;
    }
    angle.angle =
        may_mul(step, shifted ? may_mul(may_antidiff_slope(angle.angle, x), x) : angle.angle);
    return angle;
}

static may_t trig_in_symbols(const angle_t *angle, may_t call, may_t x)
{
    const may_t symbols[] = {may_antidiff_dummy('s'), may_antidiff_dummy('c')};
    const may_t times =
        may_div(may_antidiff_slope(call->child[0], x), may_antidiff_slope(angle->angle, x));
    if (!may_is_small(times) || may_small_value(times) > HIGHEST_MULTIPLE ||
        may_small_value(times) < -HIGHEST_MULTIPLE) {
        return NULL;
    }
    const may_t shift = may_expand(may_sub(call->child[0], may_mul(times, angle->angle)));
    may_t pair[] = {symbols[0], symbols[1]};
    if (times != MAY_ONE || shift != MAY_ZERO) {
        const angle_t plain = {angle->family, may_antidiff_dummy('a'), false};
        const angle_t whole = {angle->family, may_add(may_mul(times, plain.angle), shift), false};
        const may_t olds[] = {trig_at(&plain, SINE), trig_at(&plain, COSINE)};
        for (trig_t trig = SINE; trig <= COSINE; trig++) {
            pair[trig] = may_replace_all(may_texpand(may_antidiff_if_light(trig_at(&whole, trig))),
                                         2, olds, symbols);
        }
    }
    const trig_t trig = trig_of(call);
    return trig != NO_TRIG
               ? may_mul(may_pow_si(pair[0], trigs[trig].m), may_pow_si(pair[1], trigs[trig].n))
               : NULL;
}

static may_t in_symbols(const may_integrand_t *integrand, const angle_t *angle)
{
    may_vector_t olds;
    may_vector_t images;
    may_vector_init(&olds);
    may_vector_init(&images);
    bool going = true;
    for (size_t i = 0; going && i < integrand->parts.count; i++) {
        const may_t part = integrand->parts.items[i];
        going = !is_linear_trig(part, integrand->x) ||
                (may_vector_push(&olds, part) &&
                 may_vector_push(&images, trig_in_symbols(angle, part, integrand->x)));
    }
    const may_t result =
        going ? may_replace_all(integrand->f, olds.count, olds.items, images.items) : NULL;
    may_vector_clear(&olds);
    may_vector_clear(&images);
    return may_query_depends(result, integrand->x) ? NULL : result;
}

/* q with a value for the square of a symbol, if it is even in that. */
static may_t if_even(may_t q, may_t symbol, may_t square)
{
    const may_t old = may_pow(symbol, MAY_TWO);
    may_t result = may_replace(q, old, square);
    if (may_query_depends(result, symbol)) {
        result = may_replace(may_normal(may_antidiff_if_light(q)), old, square);
    }
    return may_antidiff_attempt(may_query_depends(result, symbol) ? NULL : result);
}

/* log(p(tan)) in sines and cosines, but for a constant; or NULL. */
static may_t homogeneous_logarithm(const angle_t *angle, may_t p, may_t t)
{
    may_t k[3];
    const int degree = may_antidiff_read_polynomial(k, 2, p, t);
    const may_t s = trig_at(angle, SINE);
    const may_t c = trig_at(angle, COSINE);
    const bool hyperbolic = angle->family->square > 0;
    may_t above = NULL;
    if (degree == 2 && k[1] == MAY_ZERO && k[2] == (hyperbolic ? may_neg(k[0]) : k[0])) {
        above = MAY_ZERO;
    } else if (degree == 1 && hyperbolic && may_abs(may_div(k[1], k[0])) == MAY_ONE) {
        above = may_mul(may_div(k[1], k[0]), angle->angle);
    } else if (degree > 0) {
        above =
            may_log(may_antidiff_spread(may_pow_si(c, degree), may_replace(p, t, may_div(s, c))));
    }
    return may_sub(above, may_mul(MAY_SMALL(degree), may_log(c)));
}

/* A quotient of quadratics in the tangent, in the sine and cosine of twice the angle, but for a
 * constant; or NULL. */
static may_t in_double_angle(const angle_t *angle, may_t fraction, may_t t, may_t x)
{
    const angle_t twice = {angle->family, may_distributed(may_mul(MAY_TWO, angle->angle)), false};
    const may_t s = trig_at(&twice, SINE);
    const may_t c = trig_at(&twice, COSINE);
    const may_form_t form = may_query_form_in(fraction, t);
    if (!form.rational || form.polynomial || form.degree > 4 || may_query_depends(fraction, x) ||
        c == NULL) {
        return NULL;
    }
    may_t sides[] = {may_numer(fraction), may_denom(fraction)};
    for (size_t i = 0; i < 2; i++) {
        may_t k[3];
        if (may_antidiff_read_polynomial(k, 2, sides[i], t) < 2 * (int)i) {
            return NULL;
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

static may_t through_tangent(may_search_t *search, const angle_t *angle, may_t g)
{
    const may_t t = may_antidiff_next_variable(search);
    const may_t tangent = trig_at(angle, TANGENT);
    const may_t plain = may_antidiff_seek_through(search, g, tangent);
    may_t other = plain != NULL ? MAY_ZERO : NULL;
    for (may_term_t term = {.of = plain}; may_antidiff_step_term(&term);) {
        may_t constant;
        const may_t part = may_query_factors_with(&constant, term.value, search->x);
        const may_t in_t = may_replace(part, tangent, t);
        may_t image = NULL;
        if (in_t != NULL && t != NULL) {
            image = may_is_call_of(in_t, MAY_FUNCTION_LOG)
                        ? homogeneous_logarithm(angle, in_t->child[0], t)
                        : may_antidiff_shorter(part, in_double_angle(angle, in_t, t, search->x));
        }
        other = may_add(other, may_antidiff_spread(constant, image != NULL ? image : part));
    }
    return may_antidiff_shorter(plain, may_antidiff_attempt(other));
}

may_t may_antidiff_by_bioche(const may_integrand_t *integrand)
{
    angle_t angle = common_angle(integrand);
    const may_t slope = may_antidiff_slope(angle.angle, integrand->x);
    const may_t f = slope != NULL ? may_div(in_symbols(integrand, &angle), slope) : NULL;
    const may_t s = may_antidiff_dummy('s');
    const may_t c = may_antidiff_dummy('c');
    if (f == NULL || s == NULL || c == NULL || angle.family == NULL) {
        return NULL;
    }
    const may_t e = MAY_SMALL(angle.family->square);
    const may_t t = may_antidiff_next_variable(integrand->search);
    const may_t square = may_mul(e, may_pow(t, MAY_TWO));
    const may_t secant = may_sub(MAY_ONE, square); /* squared, at the tangent t */
    may_t options[] = {
        [SINE] = if_even(may_replace(may_div(f, c), s, t), c, may_add(MAY_ONE, square)),
        [COSINE] = if_even(may_replace(may_div(f, may_mul(e, s)), c, t), s, may_sub(square, e)),
        [TANGENT] = if_even(may_replace(may_mul(f, may_pow(c, MAY_TWO)), s, may_mul(t, c)), c,
                            may_div(MAY_ONE, secant))};
    for (trig_t trig = SINE; trig <= TANGENT; trig++) {
        options[trig] = may_antidiff_shorter(
            options[trig], may_antidiff_attempt(may_normal(may_antidiff_if_light(options[trig]))));
    }
    const may_t best = may_antidiff_shorter(may_antidiff_shorter(options[SINE], options[COSINE]),
                                            options[TANGENT]);
    if (best != NULL) {
        return best == options[TANGENT] && best != options[SINE] && best != options[COSINE]
                   ? through_tangent(integrand->search, &angle, best)
                   : may_antidiff_seek_through(
                         integrand->search, best,
                         trig_at(&angle, best == options[SINE] ? SINE : COSINE));
    }
    const may_t halves[] = {may_div(may_mul(MAY_TWO, t), secant),
                            may_div(may_add(MAY_ONE, square), secant)};
    const may_t g =
        may_div(may_mul(MAY_TWO, may_replace_all(f, 2, (const may_t[]){s, c}, halves)), secant);
    angle.angle = may_distributed(may_div(angle.angle, MAY_TWO));
    return t != NULL && may_query_form_in(g, t).rational
               ? through_tangent(integrand->search, &angle, may_normal(may_antidiff_if_light(g)))
               : NULL;
}
