/* The zeros of a function in an interval, with proof that there are no others: by its signs, by
 * balls, by solving, or by its being monotone. */
#include "calculus/definite/definite.h"
#include "expr/ball/enclose.h"
#include "expr/form/binding.h"
#include "solve/solve.h"

enum {
    BITS = 64,
    MOST_HALVINGS = 10,
    MOST_BALLS = 256,
    MOST_DERIVATIVES = 3,
    HIGHEST_DEGREE = 256 /* that is solved */
};

may_t may_definite_inner_point(const may_interval_t *interval)
{
    const bool below = may_infinite_sign(interval->lower) != 0;
    const bool above = may_infinite_sign(interval->upper) != 0;
    return below && above ? MAY_ZERO
           : below        ? may_sub(interval->upper, MAY_ONE)
           : above        ? may_add(interval->lower, MAY_ONE)
                          : may_div(may_add(interval->lower, interval->upper), MAY_TWO);
}

may_t may_definite_without_content(may_t u, may_t x)
{
    if (may_nops(may_indets(u)) > 1) {
        u = may_query_swell(u) <= MAY_MOST_SWELL ? may_factor(u) : NULL;
    }
    may_t constant;
    u = may_query_factors_with(&constant, u, x);
    return may_tried(may_query_shown(constant, MAY_IS_NONZERO) ? u : NULL);
}

/* ---- Signs ---- */

/* u with x running through the interval as a positive symbol does through its values. */
static may_t spread(may_t u, const may_interval_t *interval)
{
    const may_t lower = interval->lower;
    const may_t upper = interval->upper;
    const may_t s = may_fresh_symbol(interval->x, MAY_IS_POSITIVE,
                                     may_list(3, (const may_t[]){u, lower, upper}));
    const may_t point = may_definite_is_bounded(interval)
                            ? may_div(may_add(lower, may_mul(upper, s)), may_add(s, MAY_ONE))
                        : may_infinite_sign(lower) == 0 ? may_add(lower, s)
                        : may_infinite_sign(upper) == 0 ? may_sub(upper, s)
                                                        : interval->x;
    return may_replace(u, interval->x, point);
}

/* For a u that is linear in a real sine or cosine, or in its square, by the extremes of that. */
static bool outweighs_trig(may_t u, may_t x)
{
    may_vector_t parts;
    may_vector_init(&parts);
    may_t trig = NULL;
    const bool listed = may_query_append_parts(&parts, u, x, false);
    for (size_t i = 0; listed && trig == NULL && i < parts.count; i++) {
        const may_t part = parts.items[i];
        const bool circular =
            may_is_call_of(part, MAY_FUNCTION_SIN) || may_is_call_of(part, MAY_FUNCTION_COS);
        trig = circular && may_proved(part->child[0], MAY_IS_REAL) ? part : NULL;
    }
    may_vector_clear(&parts);
    const may_t w = may_fresh_symbol(x, 0, trig != NULL ? u : NULL);
    const may_t general = may_replace(u, trig, w);
    const may_t even = may_replace(general, may_pow_si(w, 2), w);
    may_line_t line;
    const bool linear = may_query_is_line(&line, general, w);
    if (!linear &&
        (may_replace(general, w, may_neg(w)) != general || !may_query_is_line(&line, even, w))) {
        return false;
    }
    const uint32_t signs =
        may_query_signs_of(may_add(line.offset, line.slope)) |
        may_query_signs_of(linear ? may_sub(line.offset, line.slope) : line.offset);
    return signs == MAY_BE_POSITIVE || signs == MAY_BE_NEGATIVE;
}

static bool is_nonzero_by_signs(may_t u, const may_interval_t *interval)
{
    return may_query_shown(u, MAY_IS_NONZERO) || outweighs_trig(u, interval->x) ||
           (may_query_is_rational_in(u, interval->x) && may_query_swell(u) <= MAY_MOST_SWELL &&
            may_query_shown(spread(u, interval), MAY_IS_NONZERO));
}

/* ---- Balls ---- */

typedef struct {
    may_t u;
    may_t unless;
    may_t x;
    int balls;
} exclusion_t;

static bool excludes_zero(exclusion_t *job, acb_srcptr ball, int halvings)
{
    const may_binding_t binding = {.symbol = job->x, .value = ball};
    acb_t value;
    acb_init(value);
    bool excluded =
        (may_ball_at(value, job->u, &binding, false, BITS) && !acb_contains_zero(value)) ||
        (job->unless != NULL && may_ball_at(value, job->unless, &binding, false, BITS) &&
         arb_is_positive(acb_realref(value)));
    if (!excluded && halvings < MOST_HALVINGS && --job->balls > 0) {
        excluded = true;
        for (int side = -1; excluded && side <= 1; side += 2) {
            arf_t step;
            arf_init(step);
            acb_set(value, ball);
            arb_ptr half = acb_realref(value);
            mag_mul_2exp_si(arb_radref(half), arb_radref(half), -1);
            arf_set_mag(step, arb_radref(half));
            (side < 0 ? arf_sub : arf_add)(arb_midref(half), arb_midref(half), step, ARF_PREC_EXACT,
                                           ARF_RND_DOWN);
            arf_clear(step);
            excluded = excludes_zero(job, value, halvings + 1);
        }
    }
    acb_clear(value);
    return excluded;
}

/* Sets a ball that holds the closed interval, if that is a finite one of constants. */
static bool enclose_interval(acb_ptr out, const may_interval_t *interval)
{
    acb_t upper;
    acb_init(upper);
    const bool enclosed = may_definite_is_bounded(interval) &&
                          may_ball_at(out, interval->lower, NULL, false, BITS) &&
                          may_ball_at(upper, interval->upper, NULL, false, BITS);
    arb_union(acb_realref(out), acb_realref(out), acb_realref(upper), BITS);
    arb_zero(acb_imagref(out));
    acb_clear(upper);
    return enclosed;
}

static bool is_nonzero_by_balls(may_t u, may_t unless, const may_interval_t *interval)
{
    acb_t ball;
    acb_init(ball);
    const bool nonzero = may_nops(may_indets(u)) == 1 && !may_holds_binder(u) &&
                         enclose_interval(ball, interval) &&
                         excludes_zero(&(exclusion_t){u, unless, interval->x, MOST_BALLS}, ball, 0);
    acb_clear(ball);
    return nonzero;
}

/* ---- Solving ---- */

/* False if it is not known whether the point is in the interval. */
static bool append_if_inside(may_vector_t *zeros, may_t point, const may_interval_t *interval)
{
    const bool real = may_query_shown(point, MAY_IS_REAL);
    if (!real && may_query_shown(may_imag(point), MAY_IS_NONZERO)) {
        return true;
    }
    const may_t place = real ? point : may_real(point);
    const uint32_t after = may_infinite_sign(interval->lower) != 0
                               ? MAY_BE_POSITIVE
                               : may_query_signs_of(may_sub(place, interval->lower));
    const uint32_t before = may_infinite_sign(interval->upper) != 0
                                ? MAY_BE_POSITIVE
                                : may_query_signs_of(may_sub(interval->upper, place));
    if ((after & MAY_IS_NONPOSITIVE) == 0 || (before & MAY_IS_NONPOSITIVE) == 0) {
        return true;
    }
    return real && (after | before) == MAY_BE_POSITIVE && zeros->count < MAY_MOST_PIECES &&
           may_vector_push(zeros, point);
}

static bool read_floor(int64_t *out, may_t x)
{
    x = may_floor(may_normal(x));
    *out = may_is_small(x) ? may_small_value(x) : 0;
    return may_is_small(x);
}

/* The points offset + n * slope, for all integers n. */
static bool append_family(may_vector_t *zeros, may_line_t family, const may_interval_t *interval)
{
    if (!may_query_shown(family.slope, MAY_IS_REAL)) {
        const may_t n = may_neg(may_div(may_imag(family.offset), may_imag(family.slope)));
        return may_query_shown(may_imag(family.slope), MAY_IS_NONZERO) &&
               (may_integer_p(n)
                    ? append_if_inside(zeros, may_add(family.offset, may_mul(n, family.slope)),
                                       interval)
                    : may_test(n, MAY_IS_INTEGER) == MAY_NO);
    }
    if (!may_query_shown(family.offset, MAY_IS_REAL)) {
        return may_query_shown(may_imag(family.offset), MAY_IS_NONZERO);
    }
    int64_t ends[2];
    bool going =
        may_definite_is_bounded(interval) &&
        read_floor(&ends[0], may_div(may_sub(interval->lower, family.offset), family.slope)) &&
        read_floor(&ends[1], may_div(may_sub(interval->upper, family.offset), family.slope));
    for (int64_t n = going ? MAY_MIN(ends[0], ends[1]) : 0; going && n <= MAY_MAX(ends[0], ends[1]);
         n++) {
        going = append_if_inside(zeros, may_add(family.offset, may_mul(MAY_SMALL(n), family.slope)),
                                 interval);
    }
    return going;
}

static bool append_solutions(may_vector_t *zeros, may_t u, const may_interval_t *interval)
{
    const may_t x = interval->x;
    if (may_query_swell(u) > MAY_MOST_SWELL ||
        (may_query_is_polynomial_in(u, x) &&
         !may_query_shown_at_most(may_degree(u, x), MAY_SMALL(HIGHEST_DEGREE)))) {
        return false;
    }
    const may_t roots = may_tried(may_solve(u, x));
    const uint64_t known = may_found(roots) ? may_solve_highest_family(u) : 0;
    bool going = may_found(roots);
    for (size_t i = 0; going && i < roots->count; i++) {
        const uint64_t family = may_solve_highest_family(roots->child[i]);
        may_line_t line;
        going = family <= known
                    ? append_if_inside(zeros, roots->child[i], interval)
                    : may_query_is_line(&line, roots->child[i], may_solve_family_symbol(family)) &&
                          may_solve_highest_family(
                              may_list(2, (const may_t[]){line.slope, line.offset})) <= known &&
                          append_family(zeros, line, interval);
    }
    return going;
}

static bool append_zeros(may_vector_t *zeros, may_t u, bool real, may_t unless,
                         const may_interval_t *interval, int depth);

/* Those of the sine or cosine of a bounded angle, one multiple of pi at a time. */
static bool append_turns(may_vector_t *zeros, may_t trig, const may_interval_t *interval, int depth)
{
    const may_t half = may_set_si_ui(trig->tag == MAY_FUNCTION_COS, 2);
    const may_t turns = may_expand(may_sub(may_div(trig->child[0], may_pi()), half));
    acb_t ball;
    acb_t range;
    acb_init(ball);
    acb_init(range);
    bool going = enclose_interval(ball, interval) &&
                 may_ball_at(range, turns, &(may_binding_t){.symbol = interval->x, .value = ball},
                             false, BITS) &&
                 acb_is_real(range) && arf_cmpabs_2exp_si(arb_midref(acb_realref(range)), 30) < 0;
    const double radius = going ? mag_get_d(arb_radref(acb_realref(range))) + 2 : 0;
    const int64_t middle = going ? arf_get_si(arb_midref(acb_realref(range)), ARF_RND_NEAR) : 0;
    acb_clear(ball);
    acb_clear(range);
    going = going && radius < MAY_MOST_PIECES;
    for (int64_t n = going ? -(int64_t)radius : 0; going && n <= (int64_t)radius; n++) {
        going = append_zeros(zeros, may_sub(turns, MAY_SMALL(middle + n)), true, NULL, interval,
                             depth + 1);
    }
    return going;
}

/* ---- Monotone functions ---- */

static bool is_monotone_and_nonzero(may_t u, const may_interval_t *interval, int depth)
{
    const may_t slope = may_diff(u, interval->x);
    const may_t smooth = may_definite_first_step(u, interval->x) == MAY_STAYS
                             ? may_definite_continuous_pieces(slope, interval, false)
                             : MAY_STAYS;
    may_vector_t turns;
    may_vector_init(&turns);
    const bool monotone = may_found(smooth) && smooth->count == 2 && slope != MAY_ZERO &&
                          append_zeros(&turns, slope, true, NULL, interval, depth + 1);
    uint32_t signs = monotone ? 0 : MAY_ANY_SIGN;
    for (size_t i = 0; monotone && i < turns.count + 2; i++) {
        const may_t value = may_tried(i < 2 ? may_definite_end_value(u, interval, i == 1)
                                            : may_replace(u, interval->x, turns.items[i - 2]));
        signs |= may_found(value) ? may_query_signs_of(value) & ~(i < 2 ? (uint32_t)MAY_BE_ZERO : 0)
                                  : MAY_ANY_SIGN;
    }
    may_vector_clear(&turns);
    return signs == MAY_BE_POSITIVE || signs == MAY_BE_NEGATIVE;
}

/* ---- The choice ---- */

static bool append_of_factors(may_vector_t *zeros, may_t u, const may_interval_t *interval,
                              int depth)
{
    bool going = true;
    may_iterator_t factors;
    may_iterator_start(factors, u);
    for (may_t base, exponent; going && may_next_factor(factors, &base, &exponent);) {
        going = may_query_shown(exponent, MAY_IS_NEGATIVE) ||
                append_zeros(zeros, base, may_proved(base, MAY_IS_REAL), NULL, interval, depth);
    }
    return going;
}

static bool append_zeros(may_vector_t *zeros, may_t u, bool real, may_t unless,
                         const may_interval_t *interval, int depth)
{
    if (u == NULL || may_c_stack_low() || !may_occurs(interval->x, u)) {
        return u != NULL && may_query_shown(u, MAY_IS_NONZERO);
    }
    if (may_proved(u, MAY_IS_NONZERO)) {
        return true;
    }
    const size_t count = zeros->count;
    may_line_t line;
    if (may_query_is_line(&line, u, interval->x) &&
        append_if_inside(zeros, may_neg(may_div(line.offset, line.slope)), interval)) {
        return true;
    }
    if (may_is_product(u) && append_of_factors(zeros, u, interval, depth)) {
        return true;
    }
    zeros->count = count;
    if (is_nonzero_by_balls(u, unless, interval) || is_nonzero_by_signs(u, interval) ||
        append_solutions(zeros, u, interval)) {
        return true;
    }
    zeros->count = count;
    if (depth >= MOST_DERIVATIVES) {
        return false;
    }
    if (may_is_call_of(u, MAY_FUNCTION_SIN) || may_is_call_of(u, MAY_FUNCTION_COS)) {
        return append_turns(zeros, u, interval, depth);
    }
    if (!real) {
        const may_t imaginary = may_definite_without_content(may_imag(u), interval->x);
        return may_found(imaginary) &&
               append_zeros(zeros, imaginary, false, NULL, interval, MOST_DERIVATIVES);
    }
    return may_query_size(u) < MAY_MOST_SWELL && is_monotone_and_nonzero(u, interval, depth);
}

may_t may_definite_zeros_in(may_t u, bool real, may_t unless, const may_interval_t *interval)
{
    may_vector_t zeros;
    may_vector_init(&zeros);
    const may_t list = append_zeros(&zeros, u, real, unless, interval, 0)
                           ? may_list(zeros.count, zeros.items)
                           : NULL;
    may_vector_clear(&zeros);
    return may_forgive() && list == NULL ? MAY_STAYS : list;
}
