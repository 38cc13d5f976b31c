/* Laplace's transform, from just below 0, and for a large real part of s. The factors of a term are
 * taken off one by one, each by its rule, until a table has what is left. */
#include "numeric/certified/exactly.h"
#include "transform/transform.h"

enum {
    HIGHEST_MOMENT = 1 << 10, /* the power of t that becomes a derivative */
    DEEPEST_DIVISION = 4      /* and that of 1/t that becomes an integral */
};

/* ---- What the transforms share ---- */

typedef struct {
    may_transform_job_t *job;
    may_t from;
    may_t to;
} request_t;

static may_t run_on_item(may_t e, void *data)
{
    const request_t *request = data;
    if (may_has_items(e)) {
        return may_map_items(e, run_on_item, data);
    }
    mpfr_prec_t precision = 0;
    const may_t to = may_symbol("image'", strlen("image'"));
    const may_t from = may_assume(request->from, 0);
    e = may_check_finite(e) ? may_without_floats(e, MAY_AS_MEANT, &precision) : NULL;
    e = may_replace(e, request->from, from);
    const may_t image = e != NULL && to != NULL ? request->job(e, from, to, precision) : NULL;
    return may_replace(image, to, request->to);
}

may_t may_transform_run(may_transform_job_t *job, may_t e, may_t from, may_t to)
{
    if (e == NULL || !may_check_symbol(from, "the variable of a transform") ||
        !may_check_finite(to)) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, run_on_item(e, &(request_t){job, from, to}));
}

may_t may_transform_take_rate(may_t *rest, may_t term, may_t x)
{
    may_t rate = MAY_ZERO;
    *rest = may_coefficient_of(term);
    for (may_factor_t p = {.of = term}; may_query_next_factor(&p);) {
        may_t exponent = p.exponent;
        const may_t whole =
            !may_occurs(x, p.base) && may_occurs(x, exponent) ? may_expand(exponent) : NULL;
        for (may_addend_t t = {.of = whole}; may_query_next_term(&t);) {
            const may_t slope = may_div(t.value, x);
            exponent = t.index == 1 ? whole : exponent;
            if (slope != NULL && !may_occurs(x, slope)) {
                rate = may_add(rate, may_mul(slope, may_log(p.base)));
                exponent = may_sub(exponent, t.value);
            }
        }
        *rest = may_mul(*rest, may_pow(p.base, exponent));
    }
    return *rest != NULL ? rate : NULL;
}

/* ---- Cases, as steps ---- */

/* What is 1 where a condition holds and 0 elsewhere, but at single points; or MAY_STAYS. */
static may_t indicator(may_t condition)
{
    if (may_is(condition, MAY_NODE_RELATION)) {
        const may_t gap = may_sub(condition->child[0], condition->child[1]);
        if (!may_is_order(condition->tag)) {
            return MAY_SMALL(condition->tag == MAY_UNEQUAL);
        }
        return may_heaviside(condition->tag & MAY_GREATER ? gap : may_neg(gap));
    }
    const bool all =
        may_is(condition, MAY_NODE_TRUTH) ? condition->tag : condition->tag == MAY_TAG_AND;
    may_t product = MAY_ONE;
    for (size_t i = 0; i < condition->count; i++) {
        const may_t own = indicator(condition->child[i]);
        product = may_mul(product, all ? own : may_sub(MAY_ONE, own));
    }
    return all ? product : may_sub(MAY_ONE, product);
}

static bool is_along(may_t condition, may_t t)
{
    bool along = !may_is(condition, MAY_NODE_RELATION) ||
                 may_query_is_linear(may_sub(condition->child[0], condition->child[1]), t);
    for (size_t i = 0; along && may_is(condition, MAY_NODE_CONNECTIVE) && i < condition->count;
         i++) {
        along = is_along(condition->child[i], t);
    }
    return along;
}

/* The term with steps for one of its factors that has cases, or MAY_STAYS. */
static may_t with_steps(may_t term, may_t t)
{
    for (may_factor_t p = {.of = term}; may_query_next_factor(&p);) {
        const may_function_t *function = may_function_of(p.base);
        may_line_t line;
        may_t cases = may_is(p.base, MAY_NODE_PIECEWISE) ? p.base : MAY_STAYS;
        if (function != NULL && !may_is_call_of(p.base, MAY_FUNCTION_HEAVISIDE) &&
            (function->arity > 1 || (may_query_is_line(&line, p.base->child[0], t) &&
                                     may_query_shown(line.offset, MAY_IS_REAL) &&
                                     may_query_shown(line.slope, MAY_IS_REAL)))) {
            cases = may_formula_at(p.base, function->cases);
        }
        may_t sum = may_found(cases) && may_is(cases, MAY_NODE_PIECEWISE) && cases->count % 2 == 1
                        ? MAY_ZERO
                        : MAY_STAYS;
        may_t left = MAY_ONE;
        for (size_t i = 0; may_found(sum) && i < may_case_count(cases); i++) {
            if (!is_along(may_case_condition(cases, i), t)) {
                return MAY_STAYS;
            }
            const may_t here = may_mul(left, indicator(may_case_condition(cases, i)));
            sum = may_add(sum, may_mul(here, may_pow(may_case_value(cases, i), p.exponent)));
            left = may_sub(left, here);
        }
        if (sum != MAY_STAYS) {
            return may_mul(sum, may_div(term, may_pow(p.base, p.exponent)));
        }
    }
    return MAY_STAYS;
}

/* ---- The rules ---- */

static may_t times(may_t factor, may_t image)
{
    return may_found(image) ? may_mul(factor, image) : image;
}

static may_t at(may_t image, may_t s, may_t point)
{
    return may_found(image) ? may_replace(image, s, point) : image;
}

static may_t of_jump(const may_jump_t *jump, may_t t, may_t s)
{
    const uint32_t signs = may_query_signs_of(jump->point);
    const bool before =
        signs == MAY_BE_NEGATIVE || (jump->order < 0 && !(signs & MAY_IS_NONPOSITIVE));
    if (!before && signs & MAY_IS_NONNEGATIVE) {
        return MAY_STAYS;
    }
    if (jump->order >= 0) {
        return before
                   ? MAY_ZERO
                   : may_integral_sifted(jump, may_mul(jump->rest, may_exp(may_neg(may_mul(s, t)))),
                                         t, jump->order);
    }
    const may_t delay = before ? MAY_ZERO : jump->point;
    const may_t later =
        times(may_exp(may_neg(may_mul(delay, s))),
              may_transform_laplace(may_replace(jump->rest, t, may_add(t, delay)), t, s));
    return jump->rising ? later
                        : may_calculus_add_found(may_transform_laplace(jump->rest, t, s),
                                                 times(MAY_MINUS_ONE, later));
}

/* A derivative of an undefined function of t alone. */
static may_t of_derivative(may_t f, may_t t, may_t s)
{
    const may_t lower = may_partial(
        f->child[0], may_list(1, (const may_t[]){may_sub(f->child[1]->child[0], MAY_ONE)}));
    return may_calculus_add_found(times(s, may_transform_laplace(lower, t, s)),
                                  may_neg(may_replace(lower, t, MAY_ZERO)));
}

/* Whether the call is continuous from 0 on, unless its derivative has a pole there. */
static bool goes_by_slope(may_t f, may_t t)
{
    const may_t u = may_variable_of(f);
    if (may_is_call_of(f, MAY_FUNCTION_LOG) || may_is_call_of(f, MAY_FUNCTION_ATAN)) {
        return may_query_is_polynomial_in(u, t) &&
               may_query_shown(may_replace(u, t, may_assume(t, MAY_IS_REAL)), MAY_IS_REAL);
    }
    return false;
}

/* Of a call whose variable is a t or a sqrt(t), or whose derivative is rational. */
static may_t of_call(may_t f, may_t t, may_t s)
{
    const may_t u = may_variable_of(f);
    may_line_t line;
    if (may_is_call_of(f, MAY_FUNCTION_ERF) && may_query_is_line(&line, may_pow_si(u, 2), t) &&
        line.offset == MAY_ZERO) {
        return may_div(may_replace(u, t, MAY_ONE), may_mul(s, may_sqrt(may_add(s, line.slope))));
    }
    if (may_is_call_of(f, MAY_FUNCTION_ERFC)) {
        return may_transform_laplace(may_formula_at(f, may_functions[f->tag]->definition), t, s);
    }
    if (goes_by_slope(f, t)) {
        const may_t slope = may_transform_laplace_of_fraction(may_diff(f, t), t, s);
        return may_found(slope) ? may_div(may_add(slope, may_replace(f, t, MAY_ZERO)), s) : slope;
    }
    if (!may_query_is_line(&line, u, t)) {
        return MAY_STAYS;
    }
    if ((may_is_call_of(f, MAY_FUNCTION_SI) || may_is_call_of(f, MAY_FUNCTION_SHI)) &&
        line.offset == MAY_ZERO) {
        return times(may_div(MAY_ONE, s), may_transform_laplace(may_diff(f, t), t, s));
    }
    const may_family_t *family = may_simplify_sinusoid(f);
    const may_t square = may_mul(line.slope, line.slope);
    if (family != NULL) {
        const may_t start = may_add(may_mul(s, may_replace(f, t, MAY_ZERO)),
                                    may_replace(may_diff(f, t), t, MAY_ZERO));
        return may_div(start, may_sub(may_mul(s, s), may_mul(MAY_SMALL(family->square), square)));
    }
    if (may_is_call_of(f, MAY_FUNCTION_CI) && line.offset == MAY_ZERO &&
        may_query_shown(line.slope, MAY_IS_POSITIVE)) {
        return may_div(may_log(may_add(MAY_ONE, may_div(may_mul(s, s), square))),
                       may_mul(MAY_SMALL(-2), s));
    }
    const bool modified = may_is_call_of(f, MAY_FUNCTION_BESSELI);
    if ((modified || may_is_call_of(f, MAY_FUNCTION_BESSELJ)) && line.offset == MAY_ZERO &&
        !may_occurs(t, f->child[0]) && may_query_shown_less(MAY_MINUS_ONE, f->child[0])) {
        const may_t root = may_sqrt((modified ? may_sub : may_add)(may_mul(s, s), square));
        return may_div(may_pow(may_div(line.slope, may_add(s, root)), f->child[0]), root);
    }
    return MAY_STAYS;
}

/* ---- From positive s to the half-plane ---- */

typedef struct {
    may_rewrite_t rewrite;
    may_t s;
} continuing_t;

/* For a u that comes to lie on the left as s grows: 1 if it is above the real axis, -1 below, and 0
 * on it. Or else MAY_STAYS. */
static may_t side_of_cut(may_t u, may_t s)
{
    may_t leading;
    may_t degree;
    if (!may_query_depends(u, s) || !may_query_is_rational_in(u, s) ||
        !may_query_leading_power(&leading, &degree, u, s) ||
        !may_query_shown(may_real(leading), MAY_IS_NEGATIVE)) {
        return MAY_STAYS;
    }
    const may_t height = may_normal(may_imag(may_rectform(u)));
    if (height == MAY_ZERO) {
        return height;
    }
    return may_query_is_rational_in(height, s) &&
                   may_query_leading_power(&leading, &degree, height, s)
               ? may_sign(leading)
               : NULL;
}

/* The integral was found for positive s. An argument that is then near a cut would cross it. */
static may_t visit_cuts(may_walk_t *walk, may_t x)
{
    continuing_t *job = (continuing_t *)walk;
    x = may_rebuild(&job->rewrite, x);
    may_t product = x != NULL ? may_coefficient_of(x) : NULL;
    for (may_factor_t p = {.of = x}; may_query_next_factor(&p);) {
        const bool logarithm = may_is_call_of(p.base, MAY_FUNCTION_LOG);
        const bool call = logarithm || may_is_call_of(p.base, MAY_FUNCTION_EI);
        const may_t u = call ? p.base->child[0] : p.base;
        const may_t side = call || !may_integer_p(p.exponent) ? side_of_cut(u, job->s) : MAY_STAYS;
        if (side == NULL) {
            return NULL;
        }
        may_t factor = may_pow(p.base, p.exponent);
        if (side != MAY_STAYS) {
            const may_t above = side == MAY_ZERO && (logarithm || !call) ? MAY_ONE : side;
            const may_t turn = may_mul(may_mul(above, may_i()), may_pi());
            const may_t opposite = may_normal(may_neg(u));
            factor =
                call ? may_pow(logarithm ? may_add(turn, may_log(opposite))
                                         : may_sub(turn, may_expint(MAY_ONE, opposite)),
                               p.exponent)
                     : may_mul(may_exp(may_mul(turn, p.exponent)), may_pow(opposite, p.exponent));
        }
        product = may_mul(product, factor);
    }
    return product;
}

static may_t continued(may_t value, may_t s)
{
    continuing_t job = {.s = s};
    may_rewrite_init(&job.rewrite, visit_cuts, s->symbols, 0);
    const may_t other = may_tried(may_walk_once(&job.rewrite.walk, value));
    return may_found(other) && other != value ? may_query_shorter_form(other, may_expand(other))
                                              : other;
}

static may_t by_integral(may_t f, may_t t, may_t s)
{
    const may_t positive = may_assume(s, MAY_IS_POSITIVE);
    const may_t integrand = may_mul(f, may_exp(may_neg(may_mul(positive, t))));
    const may_t value = may_tried(may_integrate(integrand, t, MAY_ZERO, may_inf()));
    if (may_is(f, MAY_NODE_CALL) ||
        (may_found(value) && !may_holds_binder(value) && !may_has(value, MAY_FLAG_INFINITE))) {
        return at(may_is(f, MAY_NODE_CALL) ? value : continued(value, positive), positive, s);
    }
    return value != NULL ? MAY_STAYS : NULL;
}

static bool is_low_divisor(may_t power)
{
    return may_is_small(power) && may_small_value(power) < 0 &&
           may_small_value(power) >= -DEEPEST_DIVISION;
}

/* f/t, where f is 0 at 0, has the integral of the image from s to inf. */
static may_t over_time(may_t f, may_t t, may_t s)
{
    const may_t image = may_tried(may_limit_find(f, t, MAY_ZERO, MAY_FROM_ABOVE)) == MAY_ZERO
                            ? may_transform_laplace(f, t, s)
                            : MAY_STAYS;
    const may_t whole = may_found(image) ? may_antidiff_find(image, s) : image;
    const may_t far =
        may_found(whole) ? may_tried(may_limit_find(whole, s, may_inf(), MAY_FROM_BELOW)) : whole;
    return !may_found(far)                   ? far
           : may_has(far, MAY_FLAG_INFINITE) ? MAY_STAYS
                                             : may_sub(far, whole);
}

/* With a sine or a cosine as two exponentials. */
static may_t of_wave(may_t f, may_t t, may_t s)
{
    for (may_factor_t p = {.of = f}; may_query_next_factor(&p);) {
        if (may_simplify_sinusoid(p.base) != NULL && may_query_is_linear(p.base->child[0], t) &&
            may_proved(p.exponent, MAY_IS_INTEGER | MAY_IS_POSITIVE)) {
            const may_t collected = may_tcollect(f);
            return may_transform_laplace(
                collected != f ? collected : may_replace(f, p.base, may_trig2exp(p.base)), t, s);
        }
    }
    return MAY_STAYS;
}

static may_t of_product(may_t f, may_t t, may_t s)
{
    may_t rest;
    const may_t rate = may_transform_take_rate(&rest, f, t);
    if (rate != MAY_ZERO) {
        return rate != NULL ? at(may_transform_laplace(rest, t, s), s, may_sub(s, rate)) : NULL;
    }
    const may_t power = may_exponent_in(f, t);
    rest = may_div(f, may_pow(t, power));
    if (rest == MAY_ONE && !may_occurs(t, power)) {
        const may_t higher = may_add(power, MAY_ONE);
        return may_query_shown(may_real(higher), MAY_IS_POSITIVE)
                   ? may_div(may_gamma(higher), may_pow(s, higher))
                   : MAY_STAYS;
    }
    may_t image = may_transform_laplace_of_fraction(f, t, s);
    image = image != MAY_STAYS ? image : may_transform_laplace_of_hyperbolic(f, t, s);
    if (image != MAY_STAYS) {
        return image;
    }
    if (may_is_small(power) && may_small_value(power) > 0 &&
        may_small_value(power) <= HIGHEST_MOMENT) {
        image = times(may_pow(MAY_MINUS_ONE, power), may_transform_laplace(rest, t, s));
        image =
            may_found(image) ? may_diff_n(image, s, (unsigned long)may_small_value(power)) : image;
        image = may_found(image) && !may_holds_binder(image)
                    ? may_query_shorter_form(image, may_factor(image))
                    : image;
    } else if (is_low_divisor(power)) {
        image = over_time(may_mul(f, t), t, s);
    } else if (may_is(f, MAY_NODE_FUNCTION)) {
        image = of_call(f, t, s);
    } else if (may_is(f, MAY_NODE_PARTIAL) && f->child[0]->count == 2 &&
               f->child[0]->child[1] == t) {
        image = of_derivative(f, t, s);
    }
    image = image != MAY_STAYS || may_is(f, MAY_NODE_FUNCTION) ? image : of_wave(f, t, s);
    return image != MAY_STAYS ? image : by_integral(f, t, s);
}

static may_t of_term(may_t term, may_t t, may_t s)
{
    may_t constant;
    const may_t f = may_query_factors_with(&constant, term, t);
    may_jump_t jump;
    if (f == NULL || may_integral_find_jump(&jump, f, t)) {
        return f != NULL ? times(constant, of_jump(&jump, t, s)) : NULL;
    }
    const may_t stepped = with_steps(f, t);
    if (stepped != MAY_STAYS || may_integral_has_impulse(f, t)) {
        return stepped != MAY_STAYS ? times(constant, may_transform_laplace(stepped, t, s))
                                    : stepped;
    }
    return times(constant, of_product(f, t, s));
}

may_t may_transform_laplace(may_t f, may_t t, may_t s)
{
    if (may_c_stack_low()) {
        return may_error_set(MAY_ERROR_LIMIT, "the function nests too deeply for a transform");
    }
    f = may_expand(f);
    may_t sum = f != NULL ? MAY_ZERO : NULL;
    for (may_addend_t term = {.of = f}; may_found(sum) && may_query_next_term(&term);) {
        sum = may_calculus_add_found(sum, of_term(term.value, t, s));
    }
    /* Terms over t may diverge one by one. */
    if (sum == MAY_STAYS && may_sum_p(f) && is_low_divisor(may_exponent_in(may_op(f, 0), t))) {
        return over_time(may_times_term(f, t), t, s);
    }
    return sum;
}

static may_t forward(may_t f, may_t t, may_t s, mpfr_prec_t precision)
{
    const may_t image = may_transform_laplace(f, t, s);
    if (image != MAY_STAYS) {
        return may_round_answer(image, precision);
    }
    return may_integral_has_impulse(f, t)
               ? may_refuse("laplace needs to know whether each impulse comes after 0", f)
               : may_integrate(may_mul(f, may_exp(may_neg(may_mul(s, t)))), t, MAY_ZERO, may_inf());
}

may_t may_laplace(may_t f, may_t t, may_t s)
{
    return may_transform_run(forward, f, t, s);
}
