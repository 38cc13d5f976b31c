/* The steps that take the jumps out of a curve. Each is constant between its cuts, so the
 * derivative stays for complex values too. */
#include "calculus/integral/answer/jumps.h"

enum {
    MOST_TURNS = 4
};

may_t may_answer_flip(may_t w)
{
    return may_div(may_sqrt(may_mul(w, w)), w);
}

/* What a jump is to an answer if it cannot be taken out. */
static may_t left_in(const may_gap_t *jump)
{
    return jump->harmful ? MAY_STAYS : MAY_ZERO;
}

/* ---- At single points ---- */

static may_t single_height(const may_gap_t *jump)
{
    const may_t terms = may_gap_terms(jump);
    for (may_gap_way_t way = MAY_GAP_FOR_ALL; way < MAY_GAP_WAYS; way++) {
        const may_t height = may_gap_height(terms, jump->curve->v, jump->point, way);
        if (height == NULL || (height != MAY_STAYS && may_gap_equals(jump, height))) {
            return height;
        }
    }
    return left_in(jump);
}

may_t may_curve_single_steps(may_curve_t *curve, may_t u)
{
    const may_t points = may_curve_single_points(curve);
    may_t sum = points != NULL ? MAY_ZERO : NULL;
    for (size_t i = 0; may_found(sum) && i < points->count; i += 2) {
        may_gap_t jump;
        const uint32_t signs = may_query_signs_of(may_sub(u, points->child[i]));
        const bool passed = signs & MAY_BE_NEGATIVE && signs & MAY_BE_POSITIVE;
        const may_t height = passed && may_gap_find(&jump, curve, points->child[i])
                                 ? single_height(&jump)
                                 : MAY_ZERO;
        if (!may_found(height)) {
            return height;
        }
        if (height != MAY_ZERO) {
            /* Two expressions may be one point. */
            const may_t half = may_div(may_mul(height, points->child[i + 1]), MAY_TWO);
            const may_t step = may_mul(half, may_answer_flip(may_sub(curve->v, jump.point)));
            curve->antiderivative = may_sub(curve->antiderivative, step);
            curve->outline = may_sub(curve->outline, step);
            sum = may_add(sum, may_mul(half, may_answer_flip(may_sub(u, jump.point))));
        }
    }
    return sum;
}

/* ---- In each period ---- */

typedef struct {
    const may_curve_t *curve;
    may_t u;
    may_t period;
    may_t n;          /* the number of a period */
    may_t olds, news; /* with which an expression is moved from that period to the first */
} cycle_t;

static may_t at_period(const cycle_t *cycle, may_t e, int64_t n)
{
    return may_replace(e, cycle->n, MAY_SMALL(n));
}

/* The multiple of v that is the angle of a circular function or of an exponential; or NULL. */
static may_t frequency_of(may_t part, may_t v)
{
    may_t angle = NULL;
    if (may_is_trigonometric(part) && may_function_of(part)->family->square < 0) {
        const may_function_t *function = may_function_of(part);
        angle = may_mul(MAY_SMALL(function->sines == -function->cosines ? 2 : 1), part->child[0]);
    } else if (may_kind(part) == MAY_POWER && may_is_e(part->child[0])) {
        angle = may_div(part->child[1], may_i());
    }
    const may_t slope = angle != NULL ? may_expand(may_diff(angle, v)) : NULL;
    return may_rational_p(slope) ? slope : NULL;
}

static bool find_cycle(cycle_t *cycle, const may_curve_t *curve, may_t u)
{
    const may_t v = curve->v;
    const may_t parts =
        may_antidiff_parts(may_list(2, (const may_t[]){curve->antiderivative, curve->f}), v);
    may_t waves = may_list(0, NULL);
    may_t lowest = MAY_TWO;
    for (size_t i = 0; i < may_nops(parts); i++) {
        const may_t frequency = frequency_of(parts->child[i], v);
        if (frequency != NULL && lowest != NULL) {
            waves = may_list_with(waves, parts->child[i]);
            lowest = may_number_gcd(lowest, frequency);
        }
    }
    const may_t turns = may_div(MAY_ONE, lowest);
    const may_t period = may_mul(may_mul(MAY_TWO, may_pi()), turns);
    const may_t n = may_fresh_symbol(v, 0, curve->antiderivative);
    const may_t later = may_add(v, may_mul(n, period));
    *cycle = (cycle_t){curve, u, period, n, may_list_with(waves, v), may_list_with(waves, later)};
    return period != NULL && cycle->olds != NULL && cycle->news != NULL &&
           may_number_compare(turns, MAY_SMALL(MOST_TURNS)) <= 0;
}

/* The sum of the heights up to a period, but for a constant; MAY_STAYS unless it is closed. */
static may_t total_of(const cycle_t *cycle, may_t height, may_t last)
{
    if (!may_query_depends(height, cycle->n)) {
        return may_mul(height, last);
    }
    if (may_nops(may_curve_cuts(height, cycle->n)) > 0) {
        return MAY_STAYS;
    }
    const may_t k = may_fresh_symbol(cycle->n, 0, may_list(2, (const may_t[]){height, last}));
    const may_t total = may_sum(may_replace(height, cycle->n, k), k, MAY_ONE, last);
    return total != NULL && may_holds_binder(total) ? MAY_STAYS : may_tried(total);
}

/* A function of the number of the period. It is measured in the second and the third, since a
 * factor x may hide a jump in the first. */
static may_t periodic_height(const cycle_t *cycle, may_t point)
{
    const may_curve_t *curve = cycle->curve;
    may_gap_t jump;
    if (!may_gap_find(&jump, curve, may_add(point, cycle->period))) {
        return MAY_ZERO;
    }
    may_gap_t next;
    const bool repeats = may_gap_find(&next, curve, may_add(jump.point, cycle->period));
    const may_t terms = may_answer_replaced(may_gap_terms(&jump), cycle->olds, cycle->news);
    for (may_gap_way_t way = MAY_GAP_FOR_ALL; may_found(terms) && repeats && way < MAY_GAP_WAYS;
         way++) {
        const may_t height = may_gap_height(terms, curve->v, point, way);
        if (height == NULL ||
            (height != MAY_STAYS && may_found(total_of(cycle, height, cycle->n)) &&
             may_gap_equals(&jump, at_period(cycle, height, 1)) &&
             may_gap_equals(&next, at_period(cycle, height, 2)))) {
            return height;
        }
    }
    return left_in(&jump);
}

/* A function of u that is n + 1/2 from n periods past the point, for one period; or only one that
 * differs from that by a constant. */
static may_t staircase(may_t u, may_t point, may_t period, bool exact)
{
    const may_t scale = may_div(may_pi(), period);
    const may_t rise = may_antidiff_spread(scale, u);
    const may_t phase = may_mul(scale, point);
    const may_t turned = may_add(rise, may_sub(may_div(may_pi(), MAY_TWO), phase));
    const may_t tooth =
        point == MAY_ZERO ? may_atan(may_cot(rise)) : may_neg(may_atan(may_tan(turned)));
    return may_div(may_add(exact ? may_sub(rise, phase) : rise, tooth), may_pi());
}

/* The steps of this height at a point of each period. */
static may_t repeated(const cycle_t *cycle, may_t height, may_t point, may_t period)
{
    const may_t n = cycle->n;
    if (!may_query_depends(height, n)) {
        return may_mul(height, staircase(cycle->u, point, period, false));
    }
    const may_t last = may_fresh_symbol(n, 0, height);
    const may_t sum = total_of(cycle, height, may_sub(last, may_set_si_ui(1, 2)));
    const may_t total = may_found(sum) ? may_antidiff_varying_terms(may_expand(sum), last) : NULL;
    may_shortener_t job;
    const may_integrand_t polynomial = {.x = last, .parts = may_list(0, NULL)};
    return total != NULL && may_answer_start(&job, &polynomial)
               ? may_replace(may_answer_times_kernel(&job, total, MAY_ONE), last,
                             staircase(cycle->u, point, period, true))
               : NULL;
}

static bool cancel(may_t a, may_t b)
{
    return !may_shows_nonzero_somewhere(may_add(a, b));
}

/* Takes the steps at the i-th point out of the heights, and with them any at an equal or opposite
 * height half a period later. */
static may_t take_steps(const cycle_t *cycle, may_t points, may_t *heights, size_t i)
{
    const may_t height = heights[i / 2];
    const may_t point = points->child[i];
    const may_t half = may_div(cycle->period, MAY_TWO);
    const may_t n = cycle->n;
    for (size_t j = i + 2; j < points->count; j += 2) {
        if (may_sub(points->child[j], point) != half || heights[j / 2] == MAY_ZERO) {
            continue;
        }
        if (!may_query_depends(height, n) && cancel(height, heights[j / 2])) {
            heights[j / 2] = MAY_ZERO;
            const may_t angle =
                may_antidiff_spread(may_div(may_pi(), half), may_sub(cycle->u, point));
            return may_mul(may_div(height, MAY_TWO), may_answer_flip(may_sin(angle)));
        }
        if (cancel(may_replace(height, n, may_add(n, may_set_si_ui(1, 2))),
                   may_neg(heights[j / 2]))) {
            heights[j / 2] = MAY_ZERO;
            return repeated(cycle, may_replace(height, n, may_div(n, MAY_TWO)), point, half);
        }
    }
    return repeated(cycle, height, point, cycle->period);
}

may_t may_curve_periodic_steps(may_curve_t *curve, may_t u)
{
    cycle_t cycle;
    const may_t points =
        find_cycle(&cycle, curve, u) ? may_curve_periodic_points(curve, cycle.period) : NULL;
    if (points == NULL) {
        return NULL;
    }
    may_t heights[MAY_CURVE_POINTS] = {NULL};
    for (size_t i = 0; i < points->count; i += 2) {
        heights[i / 2] = periodic_height(&cycle, points->child[i]);
        if (!may_found(heights[i / 2])) {
            return heights[i / 2];
        }
    }
    may_t sum = MAY_ZERO;
    for (size_t i = 0; i < points->count; i += 2) {
        sum =
            heights[i / 2] != MAY_ZERO ? may_add(sum, take_steps(&cycle, points, heights, i)) : sum;
    }
    return sum;
}
