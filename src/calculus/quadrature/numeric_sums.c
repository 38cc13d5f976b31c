/* Balls around infinite sums. The first terms are added up, and the tail is bounded by a geometric
 * series, or by an integral. Where that is too slow it is found by the formula of Euler and
 * Maclaurin, or by Boole's if the signs alternate. */
#include "calculus/quadrature/quadrature.h"
#include "calculus/sum/sums.h"
#include "expr/form/binding.h"

enum {
    BOUND_BITS = 64,
    GUARD_BITS = 32,
    FIRST_TERMS = 16,
    MOST_TERMS = 1 << 16,
    FIRST_CORRECTED = 1 << 8, /* terms, from which derivatives are used */
    HIGHEST_ORDER = 40,       /* of those */
    LARGEST_DERIVATIVE = 1 << 18
};

typedef struct {
    may_t term;
    may_t k;
    may_t s;     /* 1 / k */
    may_t ratio; /* of neighbouring terms, in s; or NULL */
    bool alternates;
    may_vector_t derivatives; /* of the term without its sign */
    slong precision;
    mag_t scale;
} series_t;

static bool value_at(acb_ptr out, const series_t *series, may_t x, may_t index)
{
    acb_t point;
    acb_init(point);
    may_ball_of_number(point, index, series->precision);
    const bool finite =
        may_poll() && may_ball_at(out, x, &(may_binding_t){.symbol = series->k, .value = point},
                                  false, series->precision + GUARD_BITS);
    acb_clear(point);
    return finite;
}

static may_t far_out(const series_t *series, may_t x)
{
    return may_replace(x, series->k, may_div(MAY_ONE, series->s));
}

static may_t ratio_of(const series_t *series, const may_range_t *range)
{
    may_t rational;
    may_hyper_t term;
    const may_t core = may_query_split_rational(&rational, series->term, series->k);
    if (!may_sum_read_hyper(&term, rational, core, range)) {
        return NULL;
    }
    may_t ratio =
        may_mul(term.ratio, may_div(may_sum_shifted(rational, series->k, MAY_ONE), rational));
    for (size_t i = 0; i < term.upper->count; i++) {
        ratio = may_mul(ratio, may_add(series->k, term.upper->child[i]));
    }
    for (size_t i = 0; i < term.lower->count; i++) {
        ratio = may_div(ratio, may_add(series->k, term.lower->child[i]));
    }
    return far_out(series, ratio);
}

/* ---- The terms after the index `last`, which is positive ---- */

static bool tail_by_ratio(acb_ptr out, const series_t *series, may_t last)
{
    acb_t ratio;
    mag_t sizes[2];
    acb_init(ratio);
    mag_init(sizes[0]);
    mag_init(sizes[1]);
    const bool bounded = may_quad_values_near_zero(ratio, series->ratio, series->s,
                                                   may_div(MAY_ONE, last), BOUND_BITS) &&
                         value_at(out, series, series->term, last);
    const bool real = acb_is_real(ratio) && acb_is_real(out);
    acb_get_mag(sizes[0], ratio);
    mag_geom_series(sizes[0], sizes[0], 1);
    acb_get_mag(sizes[1], out);
    acb_zero(out);
    mag_mul(arb_radref(acb_realref(out)), sizes[0], sizes[1]);
    if (!real) {
        arb_set(acb_imagref(out), acb_realref(out));
    }
    acb_clear(ratio);
    mag_clear(sizes[0]);
    mag_clear(sizes[1]);
    return bounded && mag_is_finite(arb_radref(acb_realref(out))) &&
           may_quad_is_negligible(out, series->scale, series->precision);
}

/* A bound on the integral of abs(x), and on its sum. */
static bool weight_after(acb_ptr out, const series_t *series, may_t x, may_t last)
{
    const may_t g = may_mul(far_out(series, x), may_pow_si(series->s, -2));
    return may_quad_weight_near_zero(out, g, series->s, may_div(MAY_ONE, last), BOUND_BITS);
}

static may_t derivative_of(series_t *series, size_t order)
{
    may_vector_t *derivatives = &series->derivatives;
    while (derivatives->count <= order) {
        const may_t latest = derivatives->items[derivatives->count - 1];
        if (may_query_size(latest) > LARGEST_DERIVATIVE ||
            !may_vector_push(derivatives, may_diff(latest, series->k))) {
            return NULL;
        }
    }
    return derivatives->items[order];
}

/* The i-th derivative has the weight zeta(-i) / i!, times 2^(i + 1) - 1 if the signs alternate. */
static bool add_corrections(acb_ptr sum, series_t *series, size_t order, may_t last)
{
    may_t corrections = MAY_ZERO;
    for (int64_t i = 0; i < (int64_t)order; i++) {
        const may_t weight = may_div(may_zeta(MAY_SMALL(-i)), may_factorial(MAY_SMALL(i)));
        const may_t factor = series->alternates
                                 ? may_mul(may_pow(MAY_MINUS_ONE, last),
                                           may_sub(may_pow_si(MAY_TWO, i + 1), MAY_ONE))
                                 : MAY_ONE;
        corrections =
            may_add(corrections, may_mul(may_mul(weight, factor), series->derivatives.items[i]));
    }
    acb_t part;
    acb_init(part);
    const may_t g = series->derivatives.items[0];
    bool added = value_at(part, series, corrections, last);
    acb_add(sum, sum, part, series->precision);
    if (series->alternates) {
        added = added && may_limit_find(g, series->k, may_inf(), MAY_BOTH_SIDES) == MAY_ZERO;
    } else {
        added = added && may_quad_integral(part, g, series->k, last, may_inf(), series->precision);
        acb_add(sum, sum, part, series->precision);
    }
    acb_clear(part);
    return added;
}

/* For an even order m, either remainder is below 3 / pi^m times the integral of the m-th
 * derivative's modulus. Returns the order that makes it negligible, or 0. */
static size_t find_order(acb_ptr remainder, series_t *series, may_t last)
{
    for (size_t order = 2; order <= HIGHEST_ORDER; order += 2) {
        const may_t derivative = derivative_of(series, order);
        if (derivative == NULL ||
            !weight_after(remainder, series,
                          may_mul(derivative, may_pow_si(MAY_SMALL(3), 1 - (int64_t)order)),
                          last)) {
            return 0;
        }
        if (may_quad_is_negligible(remainder, series->scale, series->precision)) {
            return order;
        }
    }
    return 0;
}

/* ---- The whole ---- */

static bool add_terms(acb_ptr sum, series_t *series, may_t first, int64_t from, int64_t to)
{
    acb_t term;
    mag_t size;
    acb_init(term);
    mag_init(size);
    may_mark_t mark;
    may_mark(mark);
    bool going = true;
    for (int64_t i = from; going && i < to; i++) {
        const may_t index = may_add(first, MAY_SMALL(i));
        going = index != NULL && value_at(term, series, series->term, index);
        acb_add(sum, sum, term, series->precision + GUARD_BITS);
        acb_get_mag(size, term);
        mag_max(series->scale, series->scale, size);
        may_release(mark);
    }
    acb_clear(term);
    mag_clear(size);
    return going;
}

/* Whether any of the tails has a bound, after the most terms. */
static bool is_hopeful(series_t *series, may_t first)
{
    const may_t last = may_add(may_abs(first), MAY_SMALL(MOST_TERMS));
    acb_t ball;
    mag_t size;
    acb_init(ball);
    mag_init(size);
    bool hopeful =
        series->ratio != NULL && may_quad_values_near_zero(ball, series->ratio, series->s,
                                                           may_div(MAY_ONE, last), BOUND_BITS);
    acb_get_mag(size, ball);
    hopeful = (hopeful && mag_cmp_2exp_si(size, 0) < 0) ||
              weight_after(ball, series, series->derivatives.items[0], last) ||
              weight_after(ball, series, derivative_of(series, 2), last);
    acb_clear(ball);
    mag_clear(size);
    return hopeful;
}

static bool add_up(acb_ptr sum, series_t *series, may_t first)
{
    acb_t tail;
    acb_init(tail);
    bool going = true;
    bool ended = false;
    for (int64_t done = 0, count = FIRST_TERMS; going && !ended && count <= MOST_TERMS;
         done = count, count *= 4) {
        const may_t last = may_add(first, MAY_SMALL(count - 1));
        going = last != NULL && add_terms(sum, series, first, done, count);
        if (!going || may_number_compare(last, MAY_TWO) < 0) {
            continue;
        }
        ended = (series->ratio != NULL && tail_by_ratio(tail, series, last)) ||
                (weight_after(tail, series, series->derivatives.items[0], last) &&
                 may_quad_is_negligible(tail, series->scale, series->precision));
        const size_t order =
            !ended && count >= FIRST_CORRECTED ? find_order(tail, series, last) : 0;
        if (order > 0) {
            ended = going = add_corrections(sum, series, order, last);
        }
    }
    acb_add(sum, sum, tail, series->precision);
    acb_clear(tail);
    return ended;
}

/* Adds the sum from an integer on. */
static bool add_endless(acb_ptr sum, may_t term, may_t symbol, may_t first, slong precision)
{
    const may_t k = may_fresh_symbol(symbol, 0, term);
    series_t series = {may_replace(term, symbol, k), k, may_fresh_symbol(k, MAY_IS_POSITIVE, term),
                       .precision = precision};
    const may_range_t range = {k, first, may_inf(), NULL};
    if (series.term == NULL || series.s == NULL || range.last == NULL || !may_integer_p(first)) {
        return false;
    }
    series.ratio = ratio_of(&series, &range);
    const may_t unsigned_term = may_div(series.term, may_pow(MAY_MINUS_ONE, k));
    series.alternates = may_query_size(unsigned_term) < may_query_size(series.term);
    may_vector_init(&series.derivatives);
    mag_init(series.scale);
    const bool added =
        may_vector_push(&series.derivatives, series.alternates ? unsigned_term : series.term) &&
        is_hopeful(&series, first) && add_up(sum, &series, first);
    may_vector_clear(&series.derivatives);
    mag_clear(series.scale);
    return added;
}

bool may_quad_sum(acb_ptr out, may_t term, may_t k, may_t first, may_t last, slong precision)
{
    const bool below = may_infinite_sign(first) != 0;
    const bool above = may_infinite_sign(last) != 0;
    const may_t plain = may_assume(k, 0);
    term = may_replace(term, k, plain);
    acb_zero(out);
    return (below || above) &&
           (!above || add_endless(out, term, plain, below ? MAY_ZERO : first, precision)) &&
           (!below || add_endless(out, may_replace(term, plain, may_neg(plain)), plain,
                                  above ? MAY_ONE : may_neg(last), precision));
}
