/* Integrals over the real line, of terms with exponentials for their trigonometric functions. A
 * polynomial times a Gaussian goes by its moments. A rational function times exp(I b x) goes by the
 * residues on the side where that decays. From 0 to inf, a rational function times log(-x) does. */
#include "calculus/definite/definite.h"
#include "calculus/sum/sums.h"

enum {
    HIGHEST_DEGREE = 256
};

/* With exponent = -p (x - centre)^2 + peak, the even moments are gamma((n + 1) / 2) / p^((n + 1) /
 * 2). */
static may_t of_gaussian(may_t polynomial, may_t exponent, may_t x)
{
    const may_t p = may_neg(may_coeff(exponent, x, MAY_TWO));
    const may_t centre = may_div(may_coeff(exponent, x, MAY_ONE), may_mul(MAY_TWO, p));
    const may_t moved = may_expand(may_sum_shifted(polynomial, x, centre));
    int64_t degree = 0;
    if (!may_query_shown(may_real(p), MAY_IS_POSITIVE) ||
        !may_sum_is_short_integer(&degree, may_degree(moved, x), HIGHEST_DEGREE)) {
        return may_tried(NULL);
    }
    may_t sum = MAY_ZERO;
    for (int64_t n = 0; n <= degree && sum != NULL; n += 2) {
        const may_t half = may_set_si_ui(n + 1, 2);
        sum = may_add(sum, may_mul(may_coeff(moved, x, MAY_SMALL(n)),
                                   may_div(may_gamma(half), may_pow(p, half))));
    }
    return may_mul(sum, may_exp(may_expand(may_replace(exponent, x, centre))));
}

/* Of rest * base^-order at a simple root of the base. */
static may_t residue(may_t rest, may_t base, int64_t order, may_t root, may_t x)
{
    const may_t near = may_expand(may_sum_shifted(base, x, root));
    const may_t cofactor = may_expand(may_div(may_sub(near, may_replace(near, x, MAY_ZERO)), x));
    const may_t regular = may_div(may_sum_shifted(rest, x, root), may_pow_si(cofactor, order));
    const may_t derivative = may_diff_n(regular, x, (size_t)order - 1);
    return may_div(may_replace(derivative, x, MAY_ZERO), may_factorial(MAY_SMALL(order - 1)));
}

typedef enum {
    ABOVE,
    BELOW,
    AROUND /* the positive axis */
} contour_t;

/* MAY_UNKNOWN if the root may lie on the path. */
static may_truth_t encircles(contour_t contour, may_t root)
{
    const uint32_t signs = may_query_signs_of(may_imag(root));
    if (contour == AROUND) {
        return !(signs & MAY_BE_ZERO) || may_query_shown(may_real(root), MAY_IS_NEGATIVE)
                   ? MAY_YES
                   : MAY_UNKNOWN;
    }
    return signs != MAY_BE_POSITIVE && signs != MAY_BE_NEGATIVE ? MAY_UNKNOWN
           : (signs == MAY_BE_POSITIVE) == (contour == ABOVE)   ? MAY_YES
                                                                : MAY_NO;
}

/* At the roots of one factor of the denominator. */
static may_t residues_at(may_t f, may_t base, int64_t order, contour_t contour, may_t x)
{
    const may_t roots = may_tried(may_solve(base, x));
    may_t sum =
        may_found(roots) && MAY_SMALL(roots->count) == may_degree(base, x) ? MAY_ZERO : MAY_STAYS;
    const may_t rest = may_mul(f, may_pow_si(base, order));
    for (size_t i = 0; may_found(sum) && i < roots->count; i++) {
        const may_truth_t inside = encircles(contour, roots->child[i]);
        sum = inside == MAY_YES  ? may_add(sum, residue(rest, base, order, roots->child[i], x))
              : inside == MAY_NO ? sum
                                 : MAY_STAYS;
    }
    return roots != NULL ? sum : NULL;
}

/* The sum of the residues of fraction * weight, if the fraction has at most this degree. */
static may_t residues(may_t fraction, may_t weight, int64_t highest, contour_t contour, may_t x)
{
    may_t leading;
    may_t degree;
    if (!may_query_leading_power(&leading, &degree, fraction, x) ||
        may_number_compare(degree, MAY_SMALL(highest)) > 0) {
        return may_tried(NULL);
    }
    const may_t denominator = may_factor(may_denom(fraction));
    const may_t f = may_mul(may_div(may_numer(fraction), denominator), weight);
    may_t sum = f != NULL ? MAY_ZERO : NULL;
    may_iterator_t factors;
    may_iterator_start(factors, denominator);
    for (may_t base, power; may_found(sum) && may_next_factor(factors, &base, &power);) {
        int64_t order = 0;
        if (may_occurs(x, base)) {
            sum = may_sum_is_short_integer(&order, power, HIGHEST_DEGREE) &&
                          may_query_shown_at_most(may_degree(base, x), MAY_SMALL(HIGHEST_DEGREE))
                      ? may_calculus_add_found(sum, residues_at(f, base, order, contour, x))
                      : MAY_STAYS;
        }
    }
    return sum;
}

static may_t of_fraction(may_t fraction, may_t exponent, may_t x)
{
    const uint32_t signs = may_query_signs_of(may_div(may_coeff(exponent, x, MAY_ONE), may_i()));
    const bool below = signs == MAY_BE_NEGATIVE;
    const may_t sum = below || (signs & MAY_IS_NONNEGATIVE) == 0
                          ? residues(fraction, may_exp(exponent), signs & MAY_BE_ZERO ? -2 : -1,
                                     below ? BELOW : ABOVE, x)
                          : MAY_STAYS;
    const may_t turn = may_mul(may_complex(MAY_ZERO, MAY_SMALL(below ? -2 : 2)), may_pi());
    return may_found(sum) ? may_mul(turn, sum) : sum;
}

static may_t of_term(may_t rational, may_t exponential, may_t x)
{
    may_t constant;
    const may_t moving = may_query_factors_with(&constant, exponential, x);
    const may_t exponent = moving == MAY_ONE ? MAY_ZERO
                           : may_kind(moving) == MAY_POWER && may_is_e(moving->child[0])
                               ? moving->child[1]
                               : NULL;
    const may_t degree = may_query_is_polynomial_in(exponent, x) ? may_degree(exponent, x) : NULL;
    if (degree == MAY_TWO && may_query_is_polynomial_in(rational, x)) {
        return of_gaussian(may_mul(constant, rational), exponent, x);
    }
    return exponent == MAY_ZERO || degree == MAY_ONE
               ? of_fraction(may_mul(constant, rational), exponent, x)
               : MAY_STAYS;
}

/* The form without I is preferred for a value that is real, if it is not much longer. */
static may_t tidied(may_t sum, bool real)
{
    if (!may_found(sum) || may_query_swell(sum) > MAY_MOST_SWELL) {
        return sum;
    }
    sum = may_expand(sum);
    if (sum == NULL || !real || may_proved(sum, MAY_IS_REAL)) {
        return may_tried(sum);
    }
    const may_t part = may_tried(may_expand(may_real(sum)));
    return part != MAY_STAYS && (part == NULL || may_query_size(part) < 3 * may_query_size(sum))
               ? part
               : sum;
}

may_t may_definite_on_line(may_t f, may_t real_symbol)
{
    const bool real = may_proved(f, MAY_IS_REAL);
    const may_t x = may_assume(real_symbol, 0);
    f = may_replace(f, real_symbol, x);
    may_t rational;
    may_t others = may_query_split_rational(&rational, f, x);
    others = may_query_swell(f) <= MAY_MOST_SWELL ? may_expand(may_trig2exp(others)) : NULL;
    may_t sum = others != NULL && rational != NULL ? MAY_ZERO : NULL;
    for (size_t i = 0; may_found(sum) && i < may_nterms(others); i++) {
        sum = may_calculus_add_found(
            sum, of_term(rational, may_sum_p(others) ? may_op(others, i) : others, x));
    }
    return tidied(may_tried(sum), real);
}

may_t may_definite_on_ray(may_t fraction, may_t real_symbol)
{
    const may_t x = may_assume(real_symbol, 0);
    const may_t weight = may_neg(may_log(may_neg(x)));
    return may_tried(residues(may_replace(fraction, real_symbol, x), weight, -2, AROUND, x));
}
