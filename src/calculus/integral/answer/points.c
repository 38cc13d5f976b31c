/* Where an antiderivative may jump: where a substitution turns back or passes through infinity.
 * That is at the multiples of pi/2 of an angle, at the roots of its polynomials, and at the
 * multiple zeros of the integrand's radicands. */
#include "calculus/integral/answer/jumps.h"

static may_t with_point(may_t points, may_t point, may_t weight)
{
    for (size_t i = 0; points != NULL && i < points->count; i += 2) {
        if (points->child[i] == point) {
            return points;
        }
    }
    return may_nops(points) < (size_t)2 * MAY_CURVE_POINTS
               ? may_list_with(may_list_with(points, point), weight)
               : points;
}

/* ---- Radicands ---- */

static size_t count_waves(may_t e, may_t v)
{
    const may_t parts = may_antidiff_parts(e, v);
    size_t count = 0;
    for (size_t i = 0; i < may_nops(parts); i++) {
        count += may_is_trigonometric(parts->child[i]);
    }
    return count;
}

static may_t with_zeros(may_t points, may_t u, const may_interval_t *interval)
{
    const may_t zeros = u != interval->x && may_indets(u) == may_as_list(interval->x)
                            ? may_tried(may_definite_zeros_in(u, true, NULL, interval))
                            : MAY_STAYS;
    for (size_t i = 0; may_found(zeros) && i < zeros->count; i++) {
        points = with_point(points, zeros->child[i], MAY_ONE);
    }
    return points;
}

/* Those of their zeros in the interval at which they need not change sign. A sum of several
 * circular functions may be a square in disguise. */
static may_t with_multiple_zeros(may_t points, const may_curve_t *curve, may_t lower, may_t upper)
{
    const may_interval_t interval = {curve->v, lower, upper, NULL};
    const may_t cuts = may_curve_cuts(curve->f, curve->v);
    for (size_t i = 0; i < may_nops(cuts); i++) {
        const may_t part = cuts->child[i];
        const bool modulus = may_is_call_of(part, MAY_FUNCTION_ABS); /* the root of a square */
        const may_t product = modulus || may_kind(part) == MAY_POWER
                                  ? may_tried(may_sqrfree(may_antidiff_if_light(part->child[0])))
                                  : MAY_STAYS;
        for (may_factor_t p = {.of = may_found(product) ? product : NULL};
             may_query_next_factor(&p);) {
            if (modulus || may_abs(p.exponent) != MAY_ONE || count_waves(p.base, curve->v) > 1) {
                points = with_zeros(points, p.base, &interval);
            }
        }
    }
    return cuts != NULL ? points : NULL;
}

/* ---- Polynomials ---- */

/* 1 where a real constant is positive, and 0 where it is negative. */
static may_t where_positive(may_t constant)
{
    const uint32_t signs = may_query_signs_of(constant);
    if (signs == MAY_BE_POSITIVE || signs == MAY_BE_NEGATIVE) {
        return signs == MAY_BE_POSITIVE ? MAY_ONE : MAY_ZERO;
    }
    return may_div(may_add(may_answer_flip(constant), MAY_ONE), MAY_TWO);
}

static may_t with_pair(may_t points, may_t centre, may_t power, may_t degree)
{
    const may_t weight = where_positive(power);
    const may_t root = may_pow(power, may_div(MAY_ONE, degree));
    return weight != MAY_ZERO ? with_point(with_point(points, may_add(centre, root), weight),
                                           may_sub(centre, root), weight)
                              : points;
}

/* Those of a quadratic or of a binomial. */
static may_t with_real_roots(may_t points, may_t polynomial, may_t v)
{
    const may_t degree = may_degree(polynomial, v);
    const may_t lead = may_coeff(polynomial, v, degree);
    const may_t power = may_normal(may_neg(may_div(may_replace(polynomial, v, MAY_ZERO), lead)));
    if (degree == MAY_ONE || power == NULL) {
        return with_point(points, power, MAY_ONE);
    }
    if (degree == MAY_TWO) {
        const may_t centre =
            may_normal(may_div(may_coeff(polynomial, v, MAY_ONE), may_mul(MAY_SMALL(-2), lead)));
        return with_pair(points, centre, may_normal(may_add(power, may_mul(centre, centre))),
                         degree);
    }
    if (may_query_depends(may_expand(may_sub(polynomial, may_mul(lead, may_pow(v, degree)))), v)) {
        return points;
    }
    if (may_small_value(degree) % 2 == 0) {
        return with_pair(points, MAY_ZERO, power, degree);
    }
    const may_t exponent = may_div(may_sub(MAY_ONE, degree), may_mul(MAY_TWO, degree));
    return with_point(points, may_mul(power, may_pow(may_mul(power, power), exponent)), MAY_ONE);
}

may_t may_curve_single_points(const may_curve_t *curve)
{
    const may_t v = curve->v;
    const may_t parts = may_antidiff_parts(curve->antiderivative, v);
    may_t points = with_point(parts != NULL ? may_list(0, NULL) : NULL, MAY_ZERO, MAY_ONE);
    for (size_t i = 0; parts != NULL && i < parts->count; i++) {
        const may_t part = parts->child[i];
        const may_t product =
            may_sum_p(part) && may_query_is_polynomial_in(part, v) && !may_antidiff_is_complex(part)
                ? may_tried(may_factor_lightly(may_antidiff_if_light(part)))
                : MAY_STAYS;
        for (may_factor_t p = {.of = may_found(product) ? product : NULL};
             may_query_next_factor(&p);) {
            points = may_query_depends(p.base, v) ? with_real_roots(points, p.base, v) : points;
        }
    }
    return with_multiple_zeros(points, curve, may_neg(may_inf()), may_inf());
}

may_t may_curve_periodic_points(const may_curve_t *curve, may_t period)
{
    const may_t quarter = may_div(may_pi(), MAY_TWO);
    const may_t count = may_div(period, quarter);
    may_t points = count != NULL && may_is_small(count) ? may_list(0, NULL) : NULL;
    for (int64_t k = 0; points != NULL && k < may_small_value(count); k++) {
        points = with_point(points, may_mul(MAY_SMALL(k), quarter), MAY_ONE);
    }
    return with_multiple_zeros(points, curve, MAY_ZERO, period);
}
