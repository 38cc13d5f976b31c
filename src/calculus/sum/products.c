/* Products in closed form. An exponent is summed, and each root of a rational function gives a
 * quotient of gammas. */
#include "calculus/sum/sums.h"

static may_t length_of(const may_range_t *range)
{
    return may_add(may_sub(range->last, range->first), MAY_ONE);
}

/* Two poles cancel to another quotient if the root moves with the bounds. */
static may_t gamma_at(may_t x, may_t root, const may_range_t *range)
{
    const may_t gamma = may_gamma(x);
    const may_t bounds = may_list(2, (const may_t[]){range->first, range->last});
    return may_query_holds_any(root, may_indets(bounds))
               ? may_sum_but_for_poles(gamma, gamma, range)
               : gamma;
}

/* The product of k - root; to inf, what is left of it once the growth is taken out. */
static may_t over_root(may_t root, const may_range_t *range)
{
    const may_t start = may_sub(range->first, root);
    if (may_sum_is_endless(range)) {
        return may_div(MAY_ONE, may_gamma(start));
    }
    const may_t end = may_sub(range->last, root);
    if (may_sum_lies_after(range, root)) {
        return may_mul(may_pow(MAY_MINUS_ONE, length_of(range)),
                       may_div(gamma_at(may_sub(MAY_ONE, start), root, range),
                               gamma_at(may_neg(end), root, range)));
    }
    return may_div(gamma_at(may_add(end, MAY_ONE), root, range), gamma_at(start, root, range));
}

/* Of a rational function: leading^length * gammas. The factor is leading * k^degree * (1 + drift /
 * k) far out. */
typedef struct {
    may_t leading;
    may_t gammas;
    may_t degree;
    may_t drift;
    bool vanishes;
} rational_t;

/* 1, unless the roots are not known or one may lie in the range. */
static may_t take_roots(rational_t *product, may_t base, may_t exponent, const may_range_t *range)
{
    const may_t degree = may_degree(base, range->k);
    const may_t roots = may_tried(may_solve(base, range->k));
    if (!may_found(roots) || MAY_SMALL(roots->count) != degree) {
        return roots != NULL ? MAY_STAYS : NULL;
    }
    product->leading =
        may_mul(product->leading, may_pow(may_coeff(base, range->k, degree), exponent));
    product->degree = may_add(product->degree, may_mul(degree, exponent));
    for (size_t i = 0; i < roots->count; i++) {
        const may_truth_t meets = may_sum_range_meets(range, roots->child[i]);
        if (meets == MAY_UNKNOWN) {
            return MAY_STAYS;
        }
        if (meets == MAY_YES && may_number_sign(exponent) < 0) {
            return may_error_set(MAY_ERROR_DIVISION, "a factor has a pole in the range");
        }
        product->vanishes |= meets == MAY_YES;
        const may_t gammas =
            meets == MAY_NO ? may_tried(over_root(roots->child[i], range)) : MAY_ONE;
        if (!may_found(gammas)) {
            return gammas;
        }
        product->gammas = may_mul(product->gammas, may_pow(gammas, exponent));
        product->drift = may_sub(product->drift, may_mul(roots->child[i], exponent));
    }
    return MAY_ONE;
}

/* It converges where the factors are 1 + O(1 / k^2), and tends to 0 or to inf elsewhere. */
static may_t to_infinity(const rational_t *product)
{
    uint32_t growth = may_query_signs_of(product->degree);
    growth = growth == MAY_BE_ZERO ? may_query_modulus_against_one(product->leading) : growth;
    if (growth == MAY_BE_ZERO && product->leading == MAY_ONE) {
        if (may_test_zero(product->drift) == MAY_YES) {
            return product->gammas;
        }
        growth = may_query_signs_of(product->drift);
    }
    return growth == MAY_BE_NEGATIVE ? MAY_ZERO
           : growth == MAY_BE_POSITIVE && may_query_shown(product->leading, MAY_IS_POSITIVE) &&
                   may_query_shown(product->drift, MAY_IS_REAL)
               ? may_query_signed_infinity(product->gammas)
               : MAY_STAYS;
}

static may_t of_rational(may_t factor, const may_range_t *range)
{
    rational_t product = {MAY_ONE, MAY_ONE, MAY_ZERO, MAY_ZERO, false};
    const may_t factored = may_tried(may_factor(factor));
    may_t outcome = may_found(factored) ? MAY_ONE : factored;
    may_iterator_t factors;
    may_iterator_start(factors, outcome == MAY_ONE
                                    ? may_query_factors_with(&product.leading, factored, range->k)
                                    : NULL);
    for (may_t base, exponent; outcome == MAY_ONE && may_next_factor(factors, &base, &exponent);) {
        outcome = take_roots(&product, base, exponent, range);
    }
    if (outcome != MAY_ONE) {
        return outcome;
    }
    if (product.vanishes) {
        const may_t finite = may_sum_check_terms(factored, range);
        return may_found(finite) ? MAY_ZERO : finite;
    }
    const may_t value = may_sum_is_endless(range)
                            ? to_infinity(&product)
                            : may_mul(may_pow(product.leading, length_of(range)), product.gammas);
    return may_found(value) ? may_query_shorter_form(value, may_sum_is_endless(range)
                                                                ? may_sum_reflected_gammas(value)
                                                                : may_sum_aligned_gammas(value))
                            : value;
}

/* b^e b^f is b^(e + f), and (a b)^e is a^e b^e for a positive a. */
static may_t of_power(may_t base, may_t exponent, const may_range_t *range)
{
    may_t inner = MAY_STAYS;
    if (!may_occurs(range->k, base)) {
        inner = may_tried(may_sum_find(exponent, range));
        return may_found(inner) ? may_tried(may_pow(base, inner)) : inner;
    }
    if (!may_occurs(range->k, exponent) && may_query_is_rational_in(base, range->k) &&
        may_sum_is_positive_in(range, base)) {
        inner = of_rational(base, range);
    }
    return may_found(inner) ? may_tried(may_pow(inner, exponent)) : inner;
}

may_t may_sum_find_product(may_t factor, const may_range_t *range)
{
    may_t rational;
    const may_t powers = may_query_split_rational(&rational, factor, range->k);
    may_t others = powers != NULL ? MAY_ONE : NULL;
    may_iterator_t factors;
    may_iterator_start(factors, powers);
    for (may_t base, exponent; may_found(others) && may_next_factor(factors, &base, &exponent);) {
        const may_t value = of_power(base, exponent, range);
        others = may_found(value) ? may_tried(may_mul(others, value)) : value;
    }
    const may_t value = may_found(others) ? of_rational(rational, range) : others;
    return may_found(value) ? may_tried(may_mul(value, others)) : value;
}
