/* Sums whose terms are not hypergeometric: trigonometric functions, the series of zeta, and
 * logarithms. */
#include "calculus/sum/sums.h"
#include "expr/form/binding.h"

enum {
    HIGHEST_DEGREE = 64,
    LONGEST_HEAD = 1 << 12 /* of a series of zeta, that is taken away term by term */
};

/* ---- Trigonometric functions ---- */

/* The difference of ratio^k (u cos + v sin) has the same form, and that map is triangular in the
 * powers of k. `weights` has the polynomials of cos and sin, and becomes u and v. */
static bool solve_trig(may_t weights[2], may_t cosine, may_t sine, may_t divisor, may_t k)
{
    may_t rest[2] = {weights[0], weights[1]};
    int64_t degree = 0;
    if (!may_sum_is_short_integer(&degree, may_degree(may_add(rest[0], rest[1]), k),
                                  HIGHEST_DEGREE)) {
        return false;
    }
    const may_t less = may_sub(cosine, MAY_ONE);
    weights[0] = weights[1] = MAY_ZERO;
    for (; degree >= 0; degree--) {
        const may_t p = may_coeff(rest[0], k, MAY_SMALL(degree));
        const may_t q = may_coeff(rest[1], k, MAY_SMALL(degree));
        const may_t u = may_div(may_sub(may_mul(less, p), may_mul(sine, q)), divisor);
        const may_t v = may_div(may_add(may_mul(sine, p), may_mul(less, q)), divisor);
        const may_t power = may_pow_si(k, degree);
        const may_t lower = may_sub(may_pow_si(may_add(k, MAY_ONE), degree), power);
        weights[0] = may_add(weights[0], may_mul(u, power));
        weights[1] = may_add(weights[1], may_mul(v, power));
        rest[0] = may_sub(rest[0], may_mul(lower, may_add(may_mul(cosine, u), may_mul(sine, v))));
        rest[1] = may_sub(rest[1], may_mul(lower, may_sub(may_mul(cosine, v), may_mul(sine, u))));
    }
    return weights[0] != NULL && weights[1] != NULL;
}

may_t may_sum_sinusoid(may_t factor, may_t core, const may_range_t *range)
{
    const may_t k = range->k;
    may_t trig = NULL;
    const may_t power = may_query_take_sinusoid(&trig, core, k);
    may_hyper_t term;
    may_line_t angle;
    if (!may_found(power) || !may_query_is_polynomial_in(factor, k) ||
        !may_query_is_line(&angle, trig->child[0], k) ||
        !may_sum_read_hyper(&term, factor, power, range) ||
        term.upper->count + term.lower->count > 0 ||
        (may_sum_is_endless(range) &&
         (!may_proved(angle.slope, MAY_IS_REAL) ||
          may_query_modulus_against_one(term.ratio) != MAY_BE_NEGATIVE))) {
        return may_tried(NULL);
    }
    const may_t cosine = may_mul(term.ratio, may_cos(angle.slope));
    const may_t sine = may_mul(term.ratio, may_sin(angle.slope));
    const may_t divisor =
        may_add(may_sub(may_pow_si(term.ratio, 2), may_mul(MAY_TWO, cosine)), MAY_ONE);
    may_t weights[2] = {MAY_ZERO, MAY_ZERO};
    weights[trig->tag == MAY_FUNCTION_SIN] = factor;
    if (may_test_zero(divisor) != MAY_NO || !solve_trig(weights, cosine, sine, divisor, k)) {
        return may_tried(NULL);
    }
    const may_t whole = may_mul(power, may_add(may_mul(weights[0], may_cos(trig->child[0])),
                                               may_mul(weights[1], may_sin(trig->child[0]))));
    const may_t end =
        may_sum_is_endless(range) ? MAY_ZERO : may_replace(whole, k, may_add(range->last, MAY_ONE));
    may_t sum = may_tried(may_sub(end, may_replace(whole, k, range->first)));
    if (may_found(sum) && may_query_swell(sum) <= MAY_MOST_SWELL) {
        const may_t fraction = may_normal(sum);
        sum = may_query_shorter_form(
            sum, may_div(may_tcollect(may_numer(fraction)), may_denom(fraction)));
    }
    return may_sum_but_for_poles(sum, may_pow_si(divisor, -1), range);
}

/* ---- Zeta ---- */

/* constant * (-1)^k * base^-s * log(base)^logarithms, with or without the sign. */
typedef struct {
    may_t constant;
    may_t base;
    may_t s;
    int64_t logarithms;
    bool alternates;
} dirichlet_t;

static bool read_dirichlet(dirichlet_t *series, may_t term, may_t k)
{
    *series = (dirichlet_t){.s = MAY_ZERO};
    may_iterator_t factors;
    may_iterator_start(factors, may_query_factors_with(&series->constant, term, k));
    for (may_t base, exponent; may_next_factor(factors, &base, &exponent);) {
        if (base == MAY_MINUS_ONE && exponent == k) {
            series->alternates = true;
            continue;
        }
        if (may_is_call_of(base, MAY_FUNCTION_LOG)) {
            if (!may_sum_is_short_integer(&series->logarithms, exponent, HIGHEST_DEGREE) ||
                series->logarithms < 0) {
                return false;
            }
            base = base->child[0];
        } else {
            series->s = may_neg(exponent);
        }
        if ((series->base != NULL && series->base != base) || may_occurs(k, exponent)) {
            return false;
        }
        series->base = base;
    }
    return series->base != NULL && series->s != NULL && series->constant != NULL;
}

/* The sum of (+-1)^j (j + c)^-s from j = 0, for c = 1, or for c = 1/2 with no sign. */
static may_t whole_series(may_t s, bool halves, bool alternates)
{
    const may_t weight = halves       ? may_sub(may_pow(MAY_TWO, s), MAY_ONE)
                         : alternates ? may_sub(MAY_ONE, may_pow(MAY_TWO, may_sub(MAY_ONE, s)))
                                      : MAY_ONE;
    return may_mul(weight, may_zeta(s));
}

may_t may_sum_zeta(may_t term, const may_range_t *range)
{
    const may_t k = range->k;
    dirichlet_t series;
    may_line_t line;
    if (!may_sum_is_endless(range) || !read_dirichlet(&series, term, k) ||
        !may_query_is_line(&line, series.base, k) ||
        !may_query_shown(line.slope, MAY_IS_POSITIVE) ||
        !may_sum_is_positive_in(range, series.base)) {
        return may_tried(NULL);
    }
    const may_t edge = MAY_SMALL(!series.alternates);
    if (!may_query_shown_less(edge, may_real(series.s))) {
        return !may_query_shown_at_most(series.s, edge) ? MAY_STAYS
               : !series.alternates                     ? may_query_signed_infinity(series.constant)
               : may_query_shown(series.constant, MAY_IS_NONZERO) ? may_sum_diverges()
                                                                  : MAY_STAYS;
    }
    const may_t start = may_add(range->first, may_div(line.offset, line.slope));
    const bool halves = !may_integer_p(start);
    int64_t head = 0;
    if ((halves && series.alternates) ||
        !may_sum_is_short_integer(&head, may_sub(start, may_set_si_ui(1, 1 + halves)),
                                  LONGEST_HEAD)) {
        return may_tried(NULL);
    }
    const may_t origin = may_sub(range->first, MAY_SMALL(head));
    const may_t s = may_fresh_symbol(k, 0, term);
    may_t sum = may_div(whole_series(s, halves, series.alternates), may_pow(line.slope, s));
    sum = may_replace(may_diff_n(sum, s, (size_t)series.logarithms), s, series.s);
    const may_t turns =
        may_add(MAY_SMALL(series.logarithms), series.alternates ? origin : MAY_ZERO);
    sum = may_mul(may_mul(series.constant, may_pow(MAY_MINUS_ONE, turns)), sum);
    return may_tried(may_sub(sum, may_sum_terms_from(term, k, origin, head)));
}

/* ---- Logarithms ---- */

may_t may_sum_logarithm(may_t factor, may_t core, const may_range_t *range)
{
    if (!may_is_call_of(core, MAY_FUNCTION_LOG) || may_occurs(range->k, factor) ||
        !may_sum_is_positive_in(range, core->child[0])) {
        return MAY_STAYS;
    }
    const may_t product = may_sum_find_product(core->child[0], range);
    if (product == MAY_ZERO || (may_found(product) && may_infinite_sign(product) > 0)) {
        return may_query_signed_infinity(product == MAY_ZERO ? may_neg(factor) : factor);
    }
    return may_found(product) ? may_tried(may_mul(factor, may_log(product))) : product;
}
