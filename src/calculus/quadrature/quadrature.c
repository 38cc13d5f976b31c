/* Rigorous quadrature, by Arb's adaptive Gauss-Legendre rule.
 *
 * The range is split where the integrand is not continuous, and each piece in two, so that every
 * part is an integral of some g(s) from s = 0, where alone it may be singular. If it is, the
 * integral up to a small reach is bounded (near_zero.c), and the rest is taken in log(s). */
#include "calculus/quadrature/quadrature.h"

#include "expr/form/binding.h"

#include MAY_ARB(acb_calc.h)
#include MAY_ARB(arb_calc.h)

enum {
    MOST_EVALUATIONS = 1 << 19, /* for one integral, with those inside it */
    DEEPEST = 3,                /* integrals inside one another */
    BOUND_BITS = 64,
    GUARD_BITS = 16,
    FIRST_REACH_BITS = 4,
    REACH_FACTOR = 64, /* the most bits of a reach, for each of the precision */
    SAMPLES = 12,
    CRUDE_PARTS = 4
};

typedef struct {
    may_t g;
    may_binding_t binding;
    bool logarithmic; /* the variable of the rule is log(s) */
    bool failed;
} integrand_t;

/* Once it has failed, zeros let the rule end at once. */
static int evaluate(acb_ptr out, const acb_t point, void *data, slong order, slong precision)
{
    integrand_t *integrand = data;
    integrand->failed = integrand->failed || --*integrand->binding.work < 0 || !may_poll();
    if (integrand->failed) {
        acb_zero(out);
        return 0;
    }
    acb_t s;
    acb_init(s);
    if (integrand->logarithmic) {
        acb_exp(s, point, precision);
    } else {
        acb_set(s, point);
    }
    integrand->binding.value = s;
    if (!may_ball_at(out, integrand->g, &integrand->binding, order > 0, precision)) {
        acb_indeterminate(out);
    } else if (integrand->logarithmic) {
        acb_mul(out, out, s, precision);
    }
    integrand->binding.value = NULL;
    acb_clear(s);
    return 0;
}

/* Adds the integral between two points to the sum, and raises the scale to that. */
static bool add_rule(acb_ptr sum, mag_t scale, integrand_t *integrand, acb_srcptr ends, slong goal,
                     slong precision)
{
    acb_calc_integrate_opt_t options;
    acb_calc_integrate_opt_init(options);
    options->use_heap = true;
    options->depth_limit = 4 * goal + MAY_MOST_PIECES;
    acb_t part;
    mag_t size;
    acb_init(part);
    mag_init(size);
    mag_mul_2exp_si(size, scale, -goal);
    const int status = acb_calc_integrate(part, evaluate, integrand, ends, ends + 1, goal, size,
                                          options, precision);
    acb_add(sum, sum, part, precision);
    acb_get_mag_lower(size, part);
    mag_max(scale, scale, size);
    acb_clear(part);
    mag_clear(size);
    return status == ARB_CALC_SUCCESS && !integrand->failed && acb_is_finite(sum);
}

/* Raises the scale to about the integral of abs(g), from some points up to the length. */
static void sample(mag_t scale, integrand_t *integrand, acb_srcptr length)
{
    acb_ptr balls = _acb_vec_init(2);
    mag_t size;
    mag_init(size);
    acb_get_mid(balls, length);
    for (int i = 0; i < SAMPLES; i++) {
        acb_mul_ui(balls, balls, 181, BOUND_BITS);
        acb_mul_2exp_si(balls, balls, -8);
        evaluate(balls + 1, balls, integrand, 0, 2 * (slong)BOUND_BITS);
        acb_mul(balls + 1, balls + 1, balls, BOUND_BITS);
        acb_get_mag_lower(size, balls + 1);
        if (acb_is_finite(balls + 1)) {
            mag_max(scale, scale, size);
        }
    }
    mag_clear(size);
    _acb_vec_clear(balls, 2);
}

bool may_quad_is_negligible(acb_srcptr ball, const mag_t scale, slong precision)
{
    mag_t size;
    mag_init(size);
    acb_get_mag(size, ball);
    mag_mul_2exp_si(size, size, precision);
    const bool negligible = mag_cmp(size, scale) <= 0;
    mag_clear(size);
    return negligible;
}

/* ---- From 0 to 1 ---- */

/* The bits of a reach up to which the integral is negligible, which is added; or 0. */
static slong add_tip(acb_ptr sum, const mag_t scale, const integrand_t *integrand, slong precision)
{
    acb_t tip;
    acb_init(tip);
    slong bits = FIRST_REACH_BITS;
    for (; bits <= REACH_FACTOR * precision; bits += (bits + 1) / 2) {
        if (may_quad_weight_near_zero(tip, integrand->g, integrand->binding.symbol,
                                      may_pow_si(MAY_TWO, -bits), BOUND_BITS) &&
            may_quad_is_negligible(tip, scale, precision)) {
            acb_add(sum, sum, tip, precision);
            break;
        }
    }
    acb_clear(tip);
    return bits <= REACH_FACTOR * precision ? bits : 0;
}

/* What cancels near 0 needs more precision there. */
static bool add_singular(acb_ptr sum, mag_t scale, integrand_t *integrand, slong precision)
{
    const slong bits = add_tip(sum, scale, integrand, precision);
    acb_ptr ends = _acb_vec_init(2);
    bool going = bits > 0;
    integrand->logarithmic = true;
    for (slong from = 0; going && from < bits;) {
        const slong to = MAY_MIN(bits, 4 * from + FIRST_REACH_BITS);
        const slong working = precision + GUARD_BITS + 2 * to;
        arb_const_log2(acb_realref(ends + 1), working);
        acb_mul_si(ends, ends + 1, -to, working);
        acb_mul_si(ends + 1, ends + 1, -from, working);
        going = add_rule(sum, scale, integrand, ends, precision, working);
        from = to;
    }
    _acb_vec_clear(ends, 2);
    return going;
}

static bool add_from_zero(acb_ptr sum, mag_t scale, integrand_t *integrand, slong precision)
{
    acb_ptr ends = _acb_vec_init(3);
    acb_one(ends + 1);
    sample(scale, integrand, ends + 1);
    if (mag_is_zero(scale)) {
        mag_set_ui_2exp_si(scale, 1, -precision);
    }
    mag_set_ui_2exp_si(arb_radref(acb_realref(ends)), 1, -BOUND_BITS / 2);
    evaluate(ends + 2, ends, integrand, 1, 2 * (slong)BOUND_BITS);
    acb_zero(ends);
    const bool added = acb_is_finite(ends + 2) ? add_rule(sum, scale, integrand, ends, precision,
                                                          precision + GUARD_BITS)
                                               : add_singular(sum, scale, integrand, precision);
    _acb_vec_clear(ends, 3);
    return added;
}

/* ---- Any range ---- */

/* The integrand of s from 0 to 1 that goes from an end of the piece to the point inside it. */
static may_t from_end(may_t f, const may_interval_t *piece, bool upper, may_t s)
{
    const may_t end = upper ? piece->upper : piece->lower;
    const may_t inner = may_definite_inner_point(piece);
    const may_t far = MAY_SMALL(may_infinite_sign(end));
    const may_t point = far == MAY_ZERO ? may_add(end, may_mul(may_sub(inner, end), s))
                        : may_query_shown(may_mul(far, inner), MAY_IS_POSITIVE)
                            ? may_div(inner, s)
                            : may_add(inner, may_mul(far, may_sub(may_div(MAY_ONE, s), MAY_ONE)));
    const may_t speed = may_diff(point, s);
    return may_mul(may_replace(f, piece->x, point), upper ? may_neg(speed) : speed);
}

bool may_quad_plainly(acb_ptr out, may_t f, const may_interval_t *interval, slong precision)
{
    may_t points = may_definite_continuous_pieces(f, interval, false);
    points = points == MAY_STAYS ? may_list(2, (const may_t[]){interval->lower, interval->upper})
                                 : points;
    const may_t s = may_fresh_symbol(interval->x, MAY_IS_POSITIVE, f);
    slong work = MOST_EVALUATIONS;
    mag_t scale;
    mag_init(scale);
    acb_zero(out);
    bool going = points != NULL && s != NULL;
    may_mark_t mark;
    may_mark(mark);
    for (size_t i = 0; going && i / 2 + 1 < points->count; i++) {
        const may_interval_t piece = may_definite_piece(interval, points, i / 2);
        integrand_t integrand = {
            from_end(f, &piece, i % 2 == 1, s), {.symbol = s, .work = &work}, false, false};
        going = integrand.g != NULL && add_from_zero(out, scale, &integrand, precision);
        may_release(mark);
    }
    mag_clear(scale);
    return going;
}

/* From the lower bound to inf. */
static bool to_infinity(acb_ptr out, may_t f, may_t x, may_t lower, slong precision)
{
    const may_t start = may_quad_oscillating_start(f, x, lower, precision);
    acb_t far;
    acb_init(far);
    const bool trigs = may_found(start) && may_quad_oscillating(far, f, x, start, precision);
    const may_interval_t near = {x, lower, trigs ? start : may_inf(), NULL};
    const bool enclosed = f != NULL && start != NULL && near.upper != NULL && lower != NULL &&
                          may_quad_plainly(out, f, &near, precision);
    if (trigs) {
        acb_add(out, out, far, precision);
    }
    acb_clear(far);
    return enclosed;
}

static bool over_interval(acb_ptr out, may_t f, const may_interval_t *interval, slong precision)
{
    const may_t x = interval->x;
    if (may_infinite_sign(interval->lower) == 0) {
        return may_definite_is_bounded(interval)
                   ? may_quad_plainly(out, f, interval, precision)
                   : to_infinity(out, f, x, interval->lower, precision);
    }
    const bool line = may_infinite_sign(interval->upper) != 0;
    acb_t above;
    acb_init(above);
    const bool enclosed = to_infinity(out, may_replace(f, x, may_neg(x)), x,
                                      line ? MAY_ZERO : may_neg(interval->upper), precision) &&
                          (!line || to_infinity(above, f, x, MAY_ZERO, precision));
    acb_add(out, out, above, precision);
    acb_clear(above);
    return enclosed;
}

bool may_quad_integral(acb_ptr out, may_t f, may_t x, may_t lower, may_t upper, slong precision)
{
    may_interval_t interval = {may_fresh_symbol(x, MAY_IS_REAL, may_list(2, (const may_t[]){f, x})),
                               lower, upper, NULL};
    if (may_infinite_sign(lower) > 0 || may_infinite_sign(upper) < 0 ||
        (may_definite_is_bounded(&interval) && may_query_shown_less(upper, lower) &&
         may_query_shown(lower, MAY_IS_REAL))) {
        const bool enclosed = may_quad_integral(out, f, x, upper, lower, precision);
        acb_neg(out, out);
        return enclosed;
    }
    may_t point = interval.x;
    if (!may_query_shown(lower, MAY_IS_REAL) || !may_query_shown(upper, MAY_IS_REAL) ||
        (may_definite_is_bounded(&interval) && !may_query_shown_less(lower, upper))) {
        const bool bounded = may_definite_is_bounded(&interval);
        const may_t start = may_infinite_sign(lower) == 0 ? lower : upper;
        point = may_add(start, may_mul(bounded ? may_sub(upper, lower) : MAY_ONE, interval.x));
        interval.lower = start == lower ? MAY_ZERO : lower;
        interval.upper = bounded ? MAY_ONE : start == lower ? upper : MAY_ZERO;
    }
    f = may_mul(may_definite_without_mod(may_replace(f, x, point)), may_diff(point, interval.x));
    return f != NULL && over_interval(out, f, &interval, precision);
}

/* ---- An integral inside another ---- */

static bool is_wide(const may_binding_t *binding, slong precision)
{
    return binding != NULL && (acb_rel_one_accuracy_bits(binding->value) < precision / 2 ||
                               is_wide(binding->outer, precision));
}

/* The mean of the integrand's balls on a few parts of the path. */
static bool crudely(acb_ptr out, integrand_t *integrand, acb_srcptr ends, bool holomorphic,
                    slong precision)
{
    acb_ptr balls = _acb_vec_init(3);
    acb_sub(balls + 2, ends + 1, ends, precision);
    acb_div_ui(balls + 2, balls + 2, CRUDE_PARTS, precision);
    for (slong i = 0; i < CRUDE_PARTS; i++) {
        acb_set_d(balls, (double)i + 0.5);
        mag_set_ui_2exp_si(arb_radref(acb_realref(balls)), 1, -1);
        acb_mul(balls, balls, balls + 2, precision);
        acb_add(balls, balls, ends, precision);
        evaluate(balls + 1, balls, integrand, holomorphic, precision);
        acb_addmul(out, balls + 1, balls + 2, precision);
    }
    _acb_vec_clear(balls, 3);
    return !integrand->failed && acb_is_finite(out);
}

static bool enclose_inner(acb_ptr out, may_t x, const may_binding_t *outer, bool holomorphic,
                          slong precision)
{
    size_t depth = 0;
    for (const may_binding_t *binding = outer; binding != NULL; binding = binding->outer) {
        depth++;
    }
    slong work = MOST_EVALUATIONS;
    integrand_t integrand = {x->child[0],
                             {x->child[1], NULL, outer, outer->work != NULL ? outer->work : &work},
                             false,
                             false};
    acb_ptr ends = _acb_vec_init(2);
    mag_t scale;
    mag_init(scale);
    mag_one(scale);
    acb_zero(out);
    const bool enclosed =
        x->tag == MAY_BINDER_INTEGRAL && depth < DEEPEST &&
        may_ball_at(ends, x->child[2], outer, holomorphic, precision) &&
        may_ball_at(ends + 1, x->child[3], outer, holomorphic, precision) &&
        (holomorphic || is_wide(outer, precision)
             ? crudely(out, &integrand, ends, holomorphic, precision)
             : (holomorphic || (acb_is_real(ends) && acb_is_real(ends + 1))) &&
                   add_rule(out, scale, &integrand, ends, precision - GUARD_BITS, precision));
    mag_clear(scale);
    _acb_vec_clear(ends, 2);
    return enclosed;
}

/* ---- The hook ---- */

static bool enclose_closed(acb_ptr out, may_t x, slong precision)
{
    /* So a change of variable rounds nothing. */
    const may_t exact = may_without_floats(may_list(x->count, x->child), MAY_AS_STORED, NULL);
    if (exact == NULL || x->tag == MAY_BINDER_LIMIT) {
        return false;
    }
    const may_t *parts = exact->child;
    if (x->tag == MAY_BINDER_INTEGRAL) {
        return may_quad_integral(out, parts[0], parts[1], parts[2], parts[3], precision);
    }
    const bool product = x->tag == MAY_BINDER_PRODUCT;
    const bool enclosed = may_quad_sum(out, product ? may_log(parts[0]) : parts[0], parts[1],
                                       parts[2], parts[3], precision);
    if (product) {
        acb_exp(out, out, precision);
    }
    return enclosed;
}

bool may_quad_binder(acb_ptr out, may_t x, const may_binding_t *outer, bool holomorphic,
                     slong precision)
{
    may_mark_t mark;
    may_mark(mark);
    const may_error_t earlier = may_error_aside();
    const uint32_t modulus = may_modulus_suspend();
    const may_t symbols = may_binds(x) && !may_c_stack_low() ? may_indets(x) : NULL;
    const bool enclosed =
        symbols != NULL &&
        (symbols->count == 0
             ? enclose_closed(out, x, precision)
             : outer != NULL && enclose_inner(out, x, outer, holomorphic, precision));
    may_modulus_resume(modulus);
    may_release(mark);
    return may_error_back(&earlier, may_tried(NULL)) != NULL && enclosed;
}
