/* Taking the jumps out of an antiderivative, by steps that are constant between the cuts. Jumps
 * come where a substitution turns back or passes through infinity: at the multiples of pi/2 of an
 * angle, and at the roots of polynomials. Values beside those points show whether there is one, and
 * the one-sided limits give its height. */
#include <complex.h>

#include "calculus/integral/answer/answer.h"
#include "calculus/integral/special/special.h"
#include "expr/ball/enclose.h"

#define LARGEST 3000.0 /* in may_query_size */
#define SHORT_STEPS 60.0
#define TOLERANCE 1e-2

enum {
    BITS = 192,
    NEAR = -24, /* the exponents of two distances from a point */
    NEARER = -40,
    MOST_PARAMETERS = 12,
    MOST_POINTS = 16
};

/* The antiderivative and the integrand as functions of a real v. */
typedef struct {
    may_t antiderivative;
    may_t f;
    may_t v;
    may_binding_t *samples; /* of the parameters */
} curve_t;

/* ---- Values ---- */

/* At point + side * 2^exponent; NaN if it is not known well. */
static double complex value_beside(const curve_t *curve, may_t e, may_t point, int side,
                                   slong exponent)
{
    acb_t place;
    acb_t value;
    acb_init(place);
    acb_init(value);
    bool known = point != NULL && may_ball_at(place, point, curve->samples, false, BITS) &&
                 acb_is_real(place);
    acb_set_si(value, side);
    acb_mul_2exp_si(value, value, exponent);
    acb_add(place, place, value, BITS);
    const may_binding_t binding = {.symbol = curve->v, .value = place, .outer = curve->samples};
    known = known && e != NULL && may_ball_at(value, e, &binding, false, BITS) &&
            mag_cmp_2exp_si(arb_radref(acb_realref(value)), NEARER) < 0;
    const double complex z = known ? arf_get_d(arb_midref(acb_realref(value)), ARF_RND_NEAR) +
                                         I * arf_get_d(arb_midref(acb_imagref(value)), ARF_RND_NEAR)
                                   : NAN;
    acb_clear(place);
    acb_clear(value);
    return z;
}

static double complex gap_at(const curve_t *curve, may_t e, may_t point, slong exponent)
{
    return value_beside(curve, e, point, 1, exponent) - value_beside(curve, e, point, -1, exponent);
}

static bool are_close(double complex a, double complex b)
{
    return cabs(a - b) <= TOLERANCE * cabs(a);
}

/* Where a real integrand turns complex, its real domain ends, and a jump does no harm. */
static bool is_inside(const curve_t *curve, may_t point)
{
    const bool unreal = may_antidiff_is_complex(curve->f);
    for (int side = -1; side <= 1; side += 2) {
        const double complex z = value_beside(curve, curve->f, point, side, NEAR / 2);
        if (!(unreal ? isfinite(cabs(z)) : fabs(cimag(z)) <= 1e-20 * cabs(z))) {
            return false;
        }
    }
    return true;
}

/* The height of a jump between finite values, or 0. */
static double complex measured_jump(const curve_t *curve, may_t point)
{
    const may_t e = curve->antiderivative;
    if (!is_inside(curve, point)) {
        return 0;
    }
    const double complex above = value_beside(curve, e, point, 1, NEARER);
    const double complex gap = above - value_beside(curve, e, point, -1, NEARER);
    return cabs(gap) > 1e-10 * (1 + cabs(above)) && are_close(gap, gap_at(curve, e, point, NEAR)) &&
                   cabs(above - value_beside(curve, e, point, 1, NEAR)) <= TOLERANCE * cabs(gap)
               ? gap
               : 0;
}

/* ---- Heights ---- */

/* 0 unless it is found, and is the measured one. */
static may_t exact_jump(const curve_t *curve, may_t point, double complex measured)
{
    may_t jumping = MAY_ZERO;
    for (may_addend_t t = {.of = may_distributed(curve->antiderivative)};
         may_query_next_term(&t);) {
        const double complex change = value_beside(curve, t.value, point, 1, NEARER) -
                                      value_beside(curve, t.value, point, -1, NEAR);
        const bool smooth = cabs(change) < TOLERANCE * TOLERANCE * cabs(measured);
        jumping = smooth ? jumping : may_add(jumping, t.value);
    }
    const may_t above = may_tried(
        jumping != NULL ? may_limit_find(jumping, curve->v, point, MAY_FROM_ABOVE) : NULL);
    const may_t below = may_found(above)
                            ? may_tried(may_limit_find(jumping, curve->v, point, MAY_FROM_BELOW))
                            : above;
    if (!may_found(below) || may_has(above, MAY_FLAG_INFINITE) ||
        may_has(below, MAY_FLAG_INFINITE)) {
        return below != NULL ? MAY_ZERO : NULL;
    }
    may_t height = may_sub(above, below);
    height = may_query_shorter_form(height, may_simplify(may_antidiff_if_light(height)));
    height = may_answer_with_factors_out(height);
    return are_close(measured, value_beside(curve, height, MAY_ZERO, 0, 0)) ? height : MAY_ZERO;
}

/* ---- Steps ---- */

/* Steps that rise by 1 where the angle u is this many right angles, and at each half or whole turn
 * from there. */
static may_t staircase(may_t u, int64_t right_angles, bool half_turns)
{
    const may_t rise = half_turns ? u : may_div(u, MAY_TWO);
    const may_t w = half_turns || right_angles % 2 == 0
                        ? rise
                        : may_add(rise, may_mul(may_pi(), may_set_si_ui(2 - right_angles, 4)));
    const may_t tooth = right_angles == 0 ? may_atan(may_cot(w)) : may_neg(may_atan(may_tan(w)));
    return may_div(may_add(rise, tooth), may_pi());
}

/* The steps to take away, for a function of the angle u. */
static may_t periodic_steps(const curve_t *curve, may_t u)
{
    may_t heights[4];
    for (int64_t k = 0; k < 4; k++) {
        const may_t point = may_mul(may_pi(), may_set_si_ui(k, 2));
        const double complex gap = measured_jump(curve, point);
        const may_t next = may_mul(may_pi(), may_set_si_ui(k + 4, 2));
        heights[k] = gap != 0 && are_close(gap, gap_at(curve, curve->antiderivative, next, NEARER))
                         ? exact_jump(curve, point, gap)
                         : MAY_ZERO;
    }
    may_t sum = MAY_ZERO;
    for (int64_t k = 0; k < 4; k++) {
        const bool twice = heights[k] == heights[k ^ 2];
        sum = twice && k >= 2 ? sum : may_add(sum, may_mul(heights[k], staircase(u, k, twice)));
    }
    return sum;
}

/* The list of 0, and of those roots of the polynomials in e that are short to write. */
static may_t roots_in(may_t e, may_t v)
{
    const may_t parts = may_antidiff_parts(e, v);
    may_t roots = may_as_list(MAY_ZERO);
    for (size_t i = 0; i < may_nops(parts); i++) {
        const may_t part = parts->child[i];
        const may_t product = may_sum_p(part) && may_query_is_polynomial_in(part, v)
                                  ? may_tried(may_factor_lightly(may_antidiff_if_light(part)))
                                  : MAY_STAYS;
        for (may_factor_t p = {.of = may_found(product) ? product : NULL};
             may_query_next_factor(&p);) {
            const double degree = may_query_form_in(p.base, v).degree;
            const may_t lines = degree >= 1 && (degree <= 2 || may_nterms(p.base) == 2)
                                    ? may_chart_lines(p.base, v)
                                    : MAY_STAYS;
            for (size_t j = 0; may_found(lines) && j < lines->count; j++) {
                const may_t line = lines->child[j];
                const may_t root = may_expand(may_sub(v, may_div(line, may_diff(line, v))));
                roots = may_nops(roots) < MOST_POINTS && !may_is_among(root, roots)
                            ? may_list_with(roots, root)
                            : roots;
            }
        }
    }
    return roots;
}

/* The same at single points, for a function of u. */
static may_t single_steps(const curve_t *curve, may_t u)
{
    const may_t points = roots_in(curve->antiderivative, curve->v);
    may_t sum = points != NULL ? MAY_ZERO : NULL;
    for (size_t i = 0; points != NULL && i < points->count; i++) {
        const double complex gap = measured_jump(curve, points->child[i]);
        if (gap != 0) {
            const may_t w = may_sub(u, points->child[i]);
            const may_t step = may_div(may_sqrt(may_mul(w, w)), may_mul(MAY_TWO, w));
            sum = may_add(sum, may_mul(exact_jump(curve, points->child[i], gap), step));
        }
    }
    return sum;
}

/* ---- The choice ---- */

static bool has_cuts(may_t e, may_t x)
{
    const may_t parts = may_antidiff_parts(e, x);
    bool found = false;
    for (size_t i = 0; !found && i < may_nops(parts); i++) {
        const may_t part = parts->child[i];
        const may_function_t *function = may_function_of(part);
        found = may_kind(part) == MAY_POWER
                    ? !may_integer_p(part->child[1]) && may_query_depends(part->child[0], x)
                    : function != NULL && function->loci[0].cut;
    }
    return found;
}

/* Beside their branch points, Arb integrates numerically for these. */
static bool is_slow(may_t part)
{
    return may_is_call_of(part, MAY_FUNCTION_HYPER) ||
           may_is_call_of(part, MAY_FUNCTION_ELLIPPI_INCOMPLETE);
}

static may_t with_plain_angle(may_function_id_t id, may_t argument)
{
    return may_functions[id]->family != NULL ? may_apply_to(id, may_expand(argument)) : MAY_STAYS;
}

/* e as a function of v, which stands for the line u. */
static may_t in_variable(may_t e, may_t x, may_t u, may_t v)
{
    const may_t old = may_div(may_sub(v, may_query_value_at(u, x, MAY_ZERO)), may_diff(u, x));
    return may_simplify_transform(may_query_value_at(e, x, old),
                                  &(may_rules_t){.call = with_plain_angle});
}

static may_t steps_of(curve_t *curve, const may_integrand_t *integrand, bool parameters)
{
    may_angle_t angle;
    const bool angular = may_antidiff_find_angle(&angle, integrand);
    const may_t u = angular ? angle.angle : integrand->x;
    if ((parameters && !angular) || may_holds_part(curve->antiderivative, is_slow)) {
        return MAY_ZERO;
    }
    curve->antiderivative = in_variable(curve->antiderivative, integrand->x, u, curve->v);
    curve->f = in_variable(curve->f, integrand->x, u, curve->v);
    if (curve->antiderivative == NULL || curve->f == NULL) {
        return NULL;
    }
    return angular && angle.family->square < 0 ? periodic_steps(curve, u) : single_steps(curve, u);
}

may_t may_answer_without_steps(may_t antiderivative, const may_integrand_t *integrand)
{
    const may_t f = integrand->f;
    const may_t x = integrand->x;
    const may_t symbols = may_indets(f);
    if (symbols == NULL || symbols->count > MOST_PARAMETERS ||
        may_query_size(antiderivative) > LARGEST || may_query_is_rational_in(f, x) ||
        !has_cuts(antiderivative, x)) {
        return antiderivative;
    }
    /* The parameters fall from 2 to 1, in the order of their names. */
    may_binding_t samples[MOST_PARAMETERS];
    acb_ptr values = _acb_vec_init(MOST_PARAMETERS);
    curve_t curve = {antiderivative, f, may_fresh_symbol(x, MAY_IS_REAL, f), NULL};
    for (size_t i = 0; i < symbols->count; i++) {
        const double sign = may_proved(symbols->child[i], MAY_IS_NEGATIVE) ? -1 : 1;
        acb_set_d(values + i, sign * (1 + 1 / sqrt(1.1 + (double)i)));
        samples[i] = (may_binding_t){symbols->child[i], values + i, curve.samples, NULL};
        curve.samples = samples + i;
    }
    const may_t steps =
        may_tried(curve.v != NULL ? steps_of(&curve, integrand, symbols->count > 1) : NULL);
    _acb_vec_clear(values, MOST_PARAMETERS);
    /* With parameters, a height may be many times as long as the answer. */
    const bool wanted = steps != MAY_STAYS &&
                        (symbols->count == 1 ||
                         may_query_size(steps) <= may_query_size(antiderivative) + SHORT_STEPS);
    return wanted ? may_sub(antiderivative, steps) : antiderivative;
}
