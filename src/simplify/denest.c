/* sqrtsimp. With u >= |v| and d = sqrt(u^2 - v^2),
 *     sqrt(u + v) = sqrt((u + d)/2) + sign(v) sqrt((u - d)/2).
 * For a sum of square roots of rationals, v is the part that changes sign with one of its primes,
 * so u and v^2 have a prime fewer. It is a gain if all three roots denest in turn. */
#include "simplify/transform.h"

enum {
    DEEPEST = 4 /* primes */
};

/* The n of a monomial that is sqrt(n) for a natural n; or else 0. */
static may_t radicand(may_t monomial)
{
    const bool root = may_kind(monomial) == MAY_POWER && may_integer_p(monomial->child[0]) &&
                      monomial->child[1] == may_set_si_ui(1, 2);
    return root ? monomial->child[0] : monomial == MAY_ONE ? MAY_ONE : MAY_ZERO;
}

/* Sets a divisor of one radicand that divides or is prime to each of the others. False unless x is
 * a sum of square roots of rationals. */
static bool find_prime(mpz_t prime, may_t x)
{
    mpz_t common;
    mpz_init(common);
    bool flat = true;
    for (size_t i = 0; flat && i < may_nterms(x); i++) {
        may_t term[2];
        may_integer_view_t view;
        flat = may_term_at(term, x, i) && may_is_rational(term[1]) && radicand(term[0]) != MAY_ZERO;
        mpz_gcd(common, prime, may_view_integer(&view, flat ? radicand(term[0]) : MAY_ONE));
        if (mpz_cmp_ui(common, 1) > 0) {
            mpz_swap(prime, common);
        }
    }
    mpz_clear(common);
    return flat;
}

/* v, with the prime beside it; or MAY_STAYS. */
static may_t odd_part(may_t *prime_out, may_t x)
{
    mpz_t prime;
    mpz_init(prime);
    const bool flat = find_prime(prime, x);
    may_adder_t part;
    may_adder_init(&part);
    for (size_t i = 0; flat && i < may_nterms(x) && !part.failed; i++) {
        may_t term[2];
        may_integer_view_t view;
        part.failed = !may_term_at(term, x, i);
        if (!part.failed && mpz_divisible_p(may_view_integer(&view, radicand(term[0])), prime)) {
            may_adder_push(&part, term[1], term[0]);
        }
    }
    *prime_out = may_set_z(prime);
    mpz_clear(prime);
    const may_t v = may_adder_finish(&part);
    return flat ? v : MAY_STAYS;
}

/* The square root of x as a sum of square roots of rationals, or MAY_STAYS. */
static may_t flat_root(may_t x, size_t depth)
{
    if (x == NULL || (may_is_rational(x) && may_number_sign(x) >= 0)) {
        return may_sqrt(x);
    }
    may_t prime = NULL;
    const may_t v =
        depth > 0 && may_constant_sign(x) == MAY_SIGN_POSITIVE ? odd_part(&prime, x) : MAY_STAYS;
    if (!may_found(v)) {
        return v;
    }
    const may_t u = may_sub(x, v);
    const may_t d =
        flat_root(may_sub(may_expanded_product(u, u), may_expanded_product(v, v)), depth - 1);
    const may_t half = may_set_si_ui(1, 2);
    const may_t larger =
        may_found(d) ? flat_root(may_scale_terms(half, may_add(u, d)), depth - 1) : d;
    const may_t smaller =
        may_found(larger) ? flat_root(may_scale_terms(half, may_sub(u, d)), depth - 1) : larger;
    return may_found(smaller) ? may_expand(may_add(larger, may_mul(may_sign(v), smaller)))
                              : smaller;
}

/* If u < |v|, then x / sqrt(prime) has them the other way round. */
static may_t denest(may_t x)
{
    if (may_constant_sign(x) == MAY_SIGN_NEGATIVE) {
        const may_t root = denest(may_neg(x));
        return root != MAY_STAYS ? may_scale_terms(may_i(), root) : MAY_STAYS;
    }
    may_t prime = NULL;
    may_t root = flat_root(x, DEEPEST);
    if (root != MAY_STAYS || odd_part(&prime, x) == MAY_STAYS) {
        return root;
    }
    root = flat_root(may_expand(may_div(x, may_sqrt(prime))), DEEPEST);
    return root != MAY_STAYS ? may_expand(may_mul(root, may_sqrt(may_sqrt(prime)))) : MAY_STAYS;
}

/* Multiplies by the conjugate for one prime after another; or MAY_STAYS. */
static may_t flat_inverse(may_t x)
{
    may_t above = MAY_ONE;
    for (size_t depth = 0; x != NULL && !may_is_rational(x); depth++) {
        may_t prime = NULL;
        const may_t v = depth < 2 * (size_t)DEEPEST ? odd_part(&prime, x) : MAY_STAYS;
        if (!may_found(v)) {
            return v;
        }
        const may_t conjugate = may_sub(x, may_scale_terms(MAY_TWO, v));
        above = may_expanded_product(above, conjugate);
        x = may_expanded_product(x, conjugate);
    }
    return may_distributed(may_div(above, x));
}

/* Factoring shows the squares that the constructors can take out. */
static may_t without_squares(may_t base, may_t exponent)
{
    const may_t factored =
        may_is_sum(base) && !may_has(base, MAY_FLAG_INEXACT) && may_simplify_is_light(base)
            ? may_sqrfree(base)
            : base;
    const may_t power = may_pow(factored, exponent);
    return power == NULL || may_query_size(power) < may_query_size(may_pow(base, exponent))
               ? power
               : MAY_STAYS;
}

static may_t simplify_radical(may_t base, may_t exponent)
{
    if (!may_is_rational(exponent) || !may_is_sum(base) || may_has(base, MAY_FLAG_INFINITE)) {
        return MAY_STAYS;
    }
    if (may_symbols(base) != 0) {
        return may_is(exponent, MAY_NODE_RATIONAL) ? without_squares(base, exponent) : MAY_STAYS;
    }
    may_t value = may_query_swell(base) <= MAY_MOST_SWELL ? may_expand(base) : MAY_STAYS;
    if (may_found(value) && may_denominator(exponent) != MAY_ONE) {
        value = may_denominator(exponent) == MAY_TWO ? denest(value) : MAY_STAYS;
    }
    exponent = may_numerator(exponent);
    if (may_found(value) && may_number_sign(exponent) < 0) {
        const may_t inverse = flat_inverse(value);
        value = inverse != MAY_STAYS ? inverse : value;
        exponent = inverse != MAY_STAYS ? may_number_neg(exponent) : exponent;
    }
    return may_found(value) ? may_pow(value, exponent) : value;
}

static may_t multiply_constants(may_t x)
{
    return may_symbols(x) == 0 && may_query_swell(x) <= MAY_MOST_SWELL ? may_expand(x) : MAY_STAYS;
}

may_t may_sqrtsimp(may_t x)
{
    return may_simplify_transform(
        x, &(may_rules_t){.power = simplify_radical, .whole = multiply_constants});
}
