/* Bounds on a function next to a singular point. Each node gets a ball B and a real exponent a,
 * such that its value is in B s^a for all 0 < s <= reach. */
#include "calculus/quadrature/quadrature.h"
#include "expr/form/binding.h"

enum {
    HIGHEST_ORDER = 6,    /* of a zero that Taylor's theorem is asked to find */
    LARGEST_TAYLOR = 400, /* size of a part that is differentiated for it */
    STEEPEST_BITS = 24,   /* of the power of s that stands for a falling exponential */
    MOST_NODES = 1 << 15
};

typedef struct {
    acb_t ball;
    may_t exponent;
} size_bound_t;

typedef struct {
    may_t s;
    may_t reach;
    acb_t span; /* from 0 to the reach */
    slong precision;
    may_map_t bounds; /* its nodes stay on the stack */
} survey_t;

static const size_bound_t *bound_of(survey_t *survey, may_t e);

/* ---- Arithmetic ---- */

static void set_box(acb_ptr out, acb_srcptr like, const mag_t radius)
{
    const bool real = acb_is_real(like);
    acb_zero(out);
    mag_set(arb_radref(acb_realref(out)), radius);
    if (!real) {
        mag_set(arb_radref(acb_imagref(out)), radius);
    }
}

static void widen_to_zero(acb_ptr ball, slong precision)
{
    arb_t zero;
    arb_init(zero);
    arb_union(acb_realref(ball), acb_realref(ball), zero, precision);
    arb_union(acb_imagref(ball), acb_imagref(ball), zero, precision);
    arb_clear(zero);
}

static bool constant_ball(const survey_t *survey, acb_ptr out, may_t constant)
{
    return may_ball_at(out, constant, NULL, false, survey->precision);
}

static bool reach_to(const survey_t *survey, acb_ptr out, may_t exponent)
{
    acb_t power;
    acb_init(power);
    const bool known =
        constant_ball(survey, out, survey->reach) && constant_ball(survey, power, exponent);
    acb_pow(out, out, power, survey->precision);
    acb_clear(power);
    return known;
}

/* The ball that the bound has for a lower exponent. */
static bool lowered(const survey_t *survey, acb_ptr out, const size_bound_t *bound, may_t exponent)
{
    const may_t gap = may_sub(bound->exponent, exponent);
    if (gap == MAY_ZERO) {
        acb_set(out, bound->ball);
        return true;
    }
    if (may_constant_sign(gap) != MAY_SIGN_POSITIVE || !reach_to(survey, out, gap)) {
        return false;
    }
    acb_mul(out, out, bound->ball, survey->precision);
    widen_to_zero(out, survey->precision);
    return true;
}

static bool add(const survey_t *survey, size_bound_t *sum, const size_bound_t *term)
{
    const may_t lower =
        may_constant_sign(may_sub(term->exponent, sum->exponent)) == MAY_SIGN_NEGATIVE
            ? term->exponent
            : sum->exponent;
    acb_ptr balls = _acb_vec_init(2);
    const bool known =
        lowered(survey, balls, sum, lower) && lowered(survey, balls + 1, term, lower);
    acb_add(sum->ball, balls, balls + 1, survey->precision);
    sum->exponent = lower;
    _acb_vec_clear(balls, 2);
    return known;
}

static bool multiply(const survey_t *survey, size_bound_t *product, const size_bound_t *factor)
{
    if (factor == NULL) {
        return false;
    }
    acb_mul(product->ball, product->ball, factor->ball, survey->precision);
    product->exponent = may_add(product->exponent, factor->exponent);
    return product->exponent != NULL;
}

static bool of_operands(survey_t *survey, size_bound_t *out, may_t e)
{
    bool known = true;
    for (size_t i = 0; known && i < may_nops(e); i++) {
        const size_bound_t *operand = bound_of(survey, may_op(e, i));
        if (operand != NULL && i == 0) {
            acb_set(out->ball, operand->ball);
            out->exponent = operand->exponent;
        } else {
            known = operand != NULL && (may_sum_p(e) ? add : multiply)(survey, out, operand);
        }
    }
    return known;
}

/* ---- Exponentials and logarithms ---- */

static bool is_off_cut(acb_srcptr ball)
{
    return !may_meets_negative_axis(ball) ||
           (acb_is_real(ball) && arb_is_negative(acb_realref(ball)));
}

/* With u <= -c s^-b, exp(u) / s^n rises up to the reach if n <= b c reach^-b. */
static bool decay(const survey_t *survey, size_bound_t *u)
{
    const slong precision = survey->precision;
    acb_ptr scratch = _acb_vec_init(2);
    arb_ptr highest = acb_realref(scratch);
    bool known = reach_to(survey, scratch + 1, u->exponent);
    arb_get_ubound_arf(arb_midref(highest), acb_realref(u->ball), precision);
    acb_mul(scratch, scratch, scratch + 1, precision);
    known = known && constant_ball(survey, scratch + 1, u->exponent);
    acb_mul(scratch + 1, scratch + 1, scratch, precision);
    mag_t size;
    mag_init(size);
    arb_get_mag_lower(size, acb_realref(scratch + 1));
    const int64_t n = mag_cmp_2exp_si(size, STEEPEST_BITS) >= 0
                          ? 1 << STEEPEST_BITS
                          : (int64_t)(0.999 * mag_get_d(size));
    acb_exp(scratch, scratch, precision);
    known = known && reach_to(survey, scratch + 1, MAY_SMALL(-n));
    acb_mul(scratch, scratch, scratch + 1, precision);
    acb_get_mag(size, scratch);
    set_box(u->ball, u->ball, size);
    u->exponent = MAY_SMALL(n);
    mag_clear(size);
    _acb_vec_clear(scratch, 2);
    return known;
}

static bool exponentiate(const survey_t *survey, size_bound_t *u)
{
    if (may_constant_sign(u->exponent) == MAY_SIGN_NEGATIVE) {
        if (!arb_is_zero(acb_realref(u->ball))) {
            return arb_is_negative(acb_realref(u->ball)) && decay(survey, u);
        }
        arb_zero_pm_one(acb_realref(u->ball));
        arb_zero_pm_one(acb_imagref(u->ball));
        u->exponent = MAY_ZERO;
        return true;
    }
    acb_t value;
    acb_init(value);
    const bool known = lowered(survey, value, u, MAY_ZERO);
    acb_exp(u->ball, value, survey->precision);
    u->exponent = MAY_ZERO;
    acb_clear(value);
    return known;
}

/* -log(s) is at most n s^(-1/n) / exp(1). */
static bool logarithm(const survey_t *survey, size_bound_t *out, const size_bound_t *u)
{
    if (u == NULL || !is_off_cut(u->ball)) {
        return false;
    }
    acb_log(out->ball, u->ball, survey->precision);
    out->exponent = MAY_ZERO;
    if (u->exponent == MAY_ZERO) {
        return true;
    }
    const int64_t n = (int64_t)may_number_bits(survey->reach);
    size_bound_t steep = {.exponent = may_set_si_ui(-1, (uint64_t)n)};
    acb_init(steep.ball);
    bool known = constant_ball(survey, steep.ball, may_mul(u->exponent, may_set_si_ui(-3 * n, 8)));
    widen_to_zero(steep.ball, survey->precision);
    known = known && add(survey, out, &steep);
    acb_clear(steep.ball);
    return known;
}

/* The value nearest to 0 of a real logarithm that moves away from there as s falls. */
static bool nearest_logarithm(const survey_t *survey, acb_ptr out, const size_bound_t *u)
{
    const may_sign_t sign = u != NULL ? may_constant_sign(u->exponent) : MAY_SIGN_UNKNOWN;
    if ((sign != MAY_SIGN_POSITIVE && sign != MAY_SIGN_NEGATIVE) || !acb_is_real(u->ball) ||
        !arb_is_positive(acb_realref(u->ball)) || !reach_to(survey, out, u->exponent)) {
        return false;
    }
    acb_mul(out, out, u->ball, survey->precision);
    acb_log(out, out, survey->precision);
    return (sign == MAY_SIGN_POSITIVE ? arb_is_negative : arb_is_positive)(acb_realref(out));
}

/* ---- Powers ---- */

static bool of_moving_exponent(survey_t *survey, size_bound_t *out, may_t base, may_t exponent)
{
    const size_bound_t *below = bound_of(survey, base);
    const size_bound_t *above = bound_of(survey, exponent);
    if (above != NULL && acb_is_real(above->ball) &&
        may_constant_sign(above->exponent) == MAY_SIGN_NEGATIVE &&
        nearest_logarithm(survey, out->ball, below)) {
        out->exponent = MAY_ZERO;
        return multiply(survey, out, above) && exponentiate(survey, out);
    }
    return logarithm(survey, out, below) && multiply(survey, out, above) &&
           exponentiate(survey, out);
}

static bool raise_bound(const survey_t *survey, size_bound_t *out, const size_bound_t *base,
                        may_t exponent)
{
    if (base == NULL || !may_query_shown(exponent, MAY_IS_REAL) ||
        !constant_ball(survey, out->ball, exponent)) {
        return false;
    }
    out->exponent = may_mul(base->exponent, exponent);
    if (may_integer_p(exponent) || is_off_cut(base->ball)) {
        acb_pow(out->ball, base->ball, out->ball, survey->precision);
        return acb_is_finite(out->ball) && out->exponent != NULL;
    }
    arb_t size;
    arb_init(size);
    acb_get_abs_ubound_arf(arb_midref(size), base->ball, survey->precision);
    const bool positive = arb_is_positive(acb_realref(out->ball));
    arb_pow(size, size, acb_realref(out->ball), survey->precision);
    acb_zero(out->ball);
    acb_add_error_arb(out->ball, size);
    arb_clear(size);
    return positive && out->exponent != NULL;
}

/* A sum that has no bound, as one of its terms grows like an exponential. That is taken out. */
static bool over_largest_term(survey_t *survey, size_bound_t *out, may_t sum, may_t exponent)
{
    for (size_t i = 0;
         may_sum_p(sum) && may_query_swell(sum) <= MAY_MOST_SWELL && i < may_nops(sum); i++) {
        const may_t term = may_op(sum, i);
        if (bound_of(survey, term) == NULL &&
            (may_integer_p(exponent) || may_proved(term, MAY_IS_POSITIVE)) &&
            raise_bound(survey, out, bound_of(survey, may_expand(may_div(sum, term))), exponent) &&
            multiply(survey, out, bound_of(survey, may_pow(term, exponent)))) {
            return true;
        }
    }
    return false;
}

static bool of_power(survey_t *survey, size_bound_t *out, may_t base, may_t exponent)
{
    if (may_occurs(survey->s, exponent) || !may_query_shown(exponent, MAY_IS_REAL)) {
        return of_moving_exponent(survey, out, base, exponent);
    }
    const bool negative = may_query_shown(exponent, MAY_IS_NEGATIVE);
    if (negative && may_is_call_of(base, MAY_FUNCTION_LOG) && may_integer_p(exponent) &&
        nearest_logarithm(survey, out->ball, bound_of(survey, base->child[0]))) {
        acb_pow_si(out->ball, out->ball, may_is_small(exponent) ? may_small_value(exponent) : 0,
                   survey->precision);
        widen_to_zero(out->ball, survey->precision);
        out->exponent = MAY_ZERO;
        return may_is_small(exponent);
    }
    const size_bound_t *inner = bound_of(survey, base);
    return inner != NULL ? raise_bound(survey, out, inner, exponent)
                         : negative && over_largest_term(survey, out, base, exponent);
}

/* ---- Functions ---- */

static bool is_bounded_on_reals(may_t call)
{
    const may_function_t *function = may_functions[call->tag];
    return may_is_holomorphic(function) && function->bound != 0 && function->bound <= 2;
}

/* The value of a function of the symbol s, at this ball. */
static bool at_ball(const survey_t *survey, acb_ptr out, may_t function, may_t s, acb_srcptr ball)
{
    return may_ball_at(out, function, &(may_binding_t){.symbol = s, .value = ball}, true,
                       survey->precision);
}

/* f(c + u) is u times a mean of f', if f(c) is 0. */
static bool by_mean_value(survey_t *survey, size_bound_t *out, may_t call, acb_srcptr values)
{
    const may_t constant = may_rational_constant_term(call->child[0]);
    const size_bound_t *small = bound_of(survey, may_sub(call->child[0], constant));
    const may_t z = may_assume(survey->s, 0);
    if (small == NULL || may_constant_sign(small->exponent) != MAY_SIGN_POSITIVE ||
        may_tried(may_apply_to(call->tag, constant)) != MAY_ZERO) {
        return false;
    }
    out->exponent = MAY_ZERO;
    return at_ball(survey, out->ball, may_diff(may_apply_to(call->tag, z), z), z, values) &&
           multiply(survey, out, small);
}

static bool of_call(survey_t *survey, size_bound_t *out, may_t call)
{
    const size_bound_t *u = bound_of(survey, call->child[0]);
    if (u != NULL && call->tag == MAY_FUNCTION_ABS) {
        may_abs_record.ball->apply(out->ball, u->ball, survey->precision);
        out->exponent = u->exponent;
        return true;
    }
    if (u != NULL && call->tag == MAY_FUNCTION_LOG && u->exponent != MAY_ZERO) {
        return logarithm(survey, out, u);
    }
    acb_t values;
    acb_init(values);
    const may_t z = may_assume(survey->s, 0);
    const bool bounded = u != NULL && lowered(survey, values, u, MAY_ZERO);
    bool known = bounded && by_mean_value(survey, out, call, values);
    if (!known) {
        out->exponent = MAY_ZERO;
        known = bounded && at_ball(survey, out->ball, may_apply_to(call->tag, z), z, values);
    }
    acb_clear(values);
    if (!known && is_bounded_on_reals(call) &&
        (u != NULL ? acb_is_real(u->ball) : may_proved(call->child[0], MAY_IS_REAL))) {
        acb_zero(out->ball);
        mag_set_ui(arb_radref(acb_realref(out->ball)), 2);
        return true;
    }
    return known;
}

/* ---- Any node ---- */

/* With e and its first derivatives zero at 0, e / s^n is a mean of the n-th one over n!. */
static void sharpen(const survey_t *survey, size_bound_t *bound, may_t e)
{
    const may_t z = may_assume(survey->s, 0);
    may_t derivative = may_replace(e, survey->s, z);
    acb_t ball;
    acb_init(ball);
    for (int64_t n = 1;
         n <= HIGHEST_ORDER && may_query_size(derivative) <= LARGEST_TAYLOR &&
         at_ball(survey, ball, derivative, z, survey->span) && acb_contains_zero(ball) &&
         may_test_zero(may_replace(derivative, z, MAY_ZERO)) == MAY_YES;
         n++) {
        derivative = may_div(may_diff(derivative, z), MAY_SMALL(n));
        if (at_ball(survey, ball, derivative, z, survey->span) &&
            may_constant_sign(may_sub(MAY_SMALL(n), bound->exponent)) != MAY_SIGN_NEGATIVE) {
            acb_set(bound->ball, ball);
            bound->exponent = MAY_SMALL(n);
        }
    }
    acb_clear(ball);
}

static bool find_bound(survey_t *survey, size_bound_t *out, may_t e)
{
    out->exponent = MAY_SMALL(e == survey->s);
    if (e == survey->s || !may_occurs(survey->s, e)) {
        return constant_ball(survey, out->ball, e == survey->s ? MAY_ONE : e);
    }
    const may_kind_t kind = may_kind(e);
    const bool call = may_is(e, MAY_NODE_FUNCTION) && e->count == 1;
    const bool known = kind == MAY_SUM || kind == MAY_PRODUCT ? of_operands(survey, out, e)
                       : kind == MAY_POWER ? of_power(survey, out, e->child[0], e->child[1])
                                           : call && of_call(survey, out, e);
    if (!known || !acb_is_finite(out->ball)) {
        out->exponent = MAY_ZERO;
        return may_ball_at(out->ball, e,
                           &(may_binding_t){.symbol = survey->s, .value = survey->span}, false,
                           survey->precision);
    }
    if ((kind == MAY_SUM || call) && acb_contains_zero(out->ball)) {
        sharpen(survey, out, e);
    }
    return true;
}

static void free_bound(size_bound_t *bound)
{
    if (bound != NULL) {
        acb_clear(bound->ball);
        may_free(bound);
    }
}

static const size_bound_t *bound_of(survey_t *survey, may_t e)
{
    const may_entry_t *found = e != NULL ? may_map_find(&survey->bounds, e) : NULL;
    if (found != NULL || e == NULL || may_c_stack_low() || survey->bounds.count > MOST_NODES) {
        return found != NULL ? (const size_bound_t *)found->value : NULL;
    }
    /* A node that comes up again while it is being bounded has no bound. */
    size_bound_t *bound =
        may_map_enter(&survey->bounds, e) != NULL ? may_allocate(1, sizeof *bound) : NULL;
    if (bound == NULL) {
        return NULL;
    }
    acb_init(bound->ball);
    if (!find_bound(survey, bound, e) || bound->exponent == NULL) {
        free_bound(bound);
        return NULL;
    }
    may_map_find(&survey->bounds, e)->value = (uintptr_t)bound;
    return bound;
}

static may_t as_exponentials(may_function_id_t id, may_t x)
{
    const bool growing = id == MAY_FUNCTION_SINH || id == MAY_FUNCTION_COSH ||
                         id == MAY_FUNCTION_SECH || id == MAY_FUNCTION_CSCH;
    return growing ? may_trig2exp(may_apply_to(id, x)) : MAY_STAYS;
}

static bool survey_near_zero(acb_ptr out, may_t g, survey_t *survey, bool integrate)
{
    may_mark_t mark;
    may_mark(mark);
    may_map_init(&survey->bounds);
    acb_init(survey->span);
    bool known = constant_ball(survey, survey->span, survey->reach);
    widen_to_zero(survey->span, survey->precision);
    const size_bound_t *bound = known ? bound_of(survey, g) : NULL;
    if (known && bound == NULL) {
        bound =
            bound_of(survey, may_simplify_transform(g, &(may_rules_t){.call = as_exponentials}));
    }
    const may_t rise = bound != NULL ? may_add(bound->exponent, MAY_ONE) : NULL;
    known = bound != NULL && (integrate ? may_constant_sign(rise) == MAY_SIGN_POSITIVE &&
                                              reach_to(survey, out, rise) &&
                                              constant_ball(survey, survey->span, rise)
                                        : lowered(survey, out, bound, MAY_ZERO));
    if (known && integrate) {
        mag_t size;
        mag_init(size);
        acb_div(out, out, survey->span, survey->precision);
        acb_mul(out, out, bound->ball, survey->precision);
        acb_get_mag(size, out);
        set_box(out, bound->ball, size);
        mag_clear(size);
    }
    for (size_t i = 0; i < survey->bounds.capacity; i++) {
        if (survey->bounds.entries[i].key != NULL) {
            free_bound((size_bound_t *)survey->bounds.entries[i].value);
        }
    }
    may_map_clear(&survey->bounds);
    acb_clear(survey->span);
    may_release(mark);
    return may_forgive() && known && acb_is_finite(out);
}

bool may_quad_values_near_zero(acb_ptr out, may_t g, may_t s, may_t reach, slong precision)
{
    return survey_near_zero(out, g, &(survey_t){s, reach, .precision = precision}, false);
}

bool may_quad_weight_near_zero(acb_ptr out, may_t g, may_t s, may_t reach, slong precision)
{
    return survey_near_zero(out, g, &(survey_t){s, reach, .precision = precision}, true);
}
