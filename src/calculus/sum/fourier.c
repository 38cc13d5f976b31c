/* Fourier series: sums of R(k) cos(theta k + phase), for a rational R that tends to 0 and a real
 * theta.
 *
 * A partial fraction with a rational pole gives the real and imaginary parts of polylogarithms on
 * the unit circle. One of those is a periodic Bernoulli polynomial (DLMF 24.8.1 and 24.8.2). The
 * other fractions have to make an even term, whose sum over all integers goes by residues. */
#include "calculus/sum/sums.h"
#include "expr/form/binding.h"
#include "spectral/spectral.h"

enum {
    HIGHEST_ORDER = 64,
    FINEST_POLE = 12 /* its denominator */
};

typedef struct {
    may_t k;
    may_t first;
    may_t theta;
    may_t phase;
    may_t t; /* a symbol for theta, in one period */
} wave_t;

static may_t full_turn(void)
{
    return may_mul(MAY_TWO, may_pi());
}

/* At theta, the periodic function that is the formula for 0 < t < 2 pi. Where it jumps, a Fourier
 * series has the mean of the two sides. */
static may_t periodic(may_t formula, may_t t, may_t theta, bool jumps)
{
    const may_t turns = may_expand(may_div(theta, full_turn()));
    const may_t below = may_floor(turns);
    const may_t inside = may_replace(formula, t, may_sub(theta, may_mul(full_turn(), below)));
    if (!jumps || may_query_shown_less(below, turns)) {
        return inside;
    }
    const may_t before = may_mul(full_turn(), may_sub(may_ceil(turns), MAY_ONE));
    return may_div(may_add(inside, may_replace(formula, t, may_sub(theta, before))), MAY_TWO);
}

/* The sum of cos(j theta) / j^m from j = 1, or that with sines. */
static may_t clausen(int64_t m, bool sines, may_t theta, may_t t)
{
    if (sines == (m % 2 == 1)) {
        const may_t weight =
            may_div(may_pow_si(full_turn(), m),
                    may_mul(MAY_SMALL(m / 2 % 2 == 1 ? 2 : -2), may_factorial(MAY_SMALL(m))));
        const may_t polynomial = may_bernoulli_polynomial(MAY_SMALL(m), may_div(t, full_turn()));
        return periodic(may_expand(may_mul(weight, polynomial)), t, theta, m == 1);
    }
    if (m == 1) {
        const may_t sine = may_sin(may_expand(may_div(theta, MAY_TWO)));
        return may_neg(may_log(may_mul(MAY_TWO, may_abs(sine))));
    }
    const may_t turn = may_mul(may_i(), theta);
    const may_t above = may_polylog(MAY_SMALL(m), may_exp(turn));
    const may_t below = may_polylog(MAY_SMALL(m), may_exp(may_neg(turn)));
    return sines ? may_div(may_sub(above, below), may_mul(MAY_TWO, may_i()))
                 : may_div(may_add(above, below), MAY_TWO);
}

/* For R = 1/(k + c)^m and all k + c > 0. With c = p/q, the q-th roots of unity pick the j = q k + p
 * out of all positive integers. */
static may_t of_pole(const wave_t *wave, may_t c, int64_t m)
{
    const may_t q = may_denominator(c);
    may_t sum = MAY_ZERO;
    for (int64_t l = 0; l < may_small_value(q); l++) {
        const may_t turned = may_add(wave->theta, may_mul(MAY_SMALL(l), full_turn()));
        const may_t phase = may_expand(may_sub(wave->phase, may_mul(turned, c)));
        const may_t weights[] = {may_cos(phase), may_neg(may_sin(phase))};
        for (size_t i = 0; i < 2; i++) {
            if (weights[i] != MAY_ZERO) {
                const may_t theta = may_expand(may_div(turned, q));
                sum = may_add(sum, may_mul(weights[i], clausen(m, i == 1, theta, wave->t)));
            }
        }
    }
    return may_mul(may_pow_si(q, m - 1), sum);
}

/* The sum from the first index on, given that from `start` on. */
static may_t from_first(const wave_t *wave, may_t fraction, may_t sum, may_t start)
{
    int64_t count = 0;
    const may_t angle = may_add(may_mul(wave->theta, wave->k), wave->phase);
    return may_sum_is_short_integer(&count, may_sub(wave->first, start), MAY_LONGEST_SHIFT)
               ? may_sub(sum, may_sum_terms_from(may_mul(fraction, may_cos(angle)), wave->k, start,
                                                 count))
               : NULL;
}

/* For a partial fraction with a rational pole; or else MAY_STAYS. */
static may_t of_fraction(const wave_t *wave, may_t fraction)
{
    may_t constant;
    const may_t power = may_query_factors_with(&constant, fraction, wave->k);
    may_line_t line;
    int64_t exponent = 0;
    if (may_kind(power) != MAY_POWER || !may_query_is_line(&line, power->child[0], wave->k) ||
        !may_sum_is_short_integer(&exponent, power->child[1], HIGHEST_ORDER)) {
        return MAY_STAYS;
    }
    const may_t c = may_normal(may_div(line.offset, line.slope));
    if (!may_rational_p(c) || may_number_compare(may_denominator(c), MAY_SMALL(FINEST_POLE)) > 0) {
        return MAY_STAYS;
    }
    const may_t weight = may_mul(constant, may_pow_si(line.slope, exponent));
    return from_first(wave, fraction, may_mul(weight, of_pole(wave, c, -exponent)),
                      may_add(may_floor(may_neg(c)), MAY_ONE));
}

/* pi cos((t - pi) k + phase) / sin(pi k) is bounded off the real axis, and has the residue
 * cos(t k + phase) at each integer. */
static may_t of_even(const wave_t *wave, may_t fraction)
{
    const may_t k = wave->k;
    const may_t mirrored = may_replace(fraction, k, may_neg(k));
    const bool even = may_sin(wave->phase) == MAY_ZERO;
    may_t leading;
    may_t degree;
    if ((!even && may_cos(wave->phase) != MAY_ZERO) ||
        may_test_zero((even ? may_sub : may_add)(fraction, mirrored)) != MAY_YES ||
        !may_query_leading_power(&leading, &degree, fraction, k)) {
        return NULL;
    }
    const may_t angle = may_add(may_mul(may_sub(wave->t, may_pi()), k), wave->phase);
    const may_t kernel = may_div(may_mul(may_pi(), may_cos(angle)), may_sin(may_mul(may_pi(), k)));
    const may_t residues =
        may_spectral_residue_sum(may_numer(fraction), may_denom(fraction), kernel, k, 0);
    const may_t middle = may_mul(may_replace(fraction, k, MAY_ZERO), may_cos(wave->phase));
    const may_t whole = periodic(residues, wave->t, wave->theta, degree == MAY_MINUS_ONE);
    return from_first(wave, fraction, may_div(may_add(whole, middle), MAY_SMALL(-2)), MAY_ONE);
}

static may_t of_rational(const wave_t *wave, may_t factor)
{
    may_t sum = MAY_ZERO;
    may_t rest = MAY_ZERO;
    const may_t fractions = may_distributed(may_partfrac(factor, wave->k));
    for (may_addend_t term = {.of = fractions}; may_query_next_term(&term);) {
        const may_t own = of_fraction(wave, term.value);
        sum = own != MAY_STAYS ? may_add(sum, own) : sum;
        rest = own != MAY_STAYS ? rest : may_add(rest, term.value);
    }
    if (fractions == NULL || rest == NULL) {
        return NULL;
    }
    return rest != MAY_ZERO ? may_add(sum, of_even(wave, may_normal(rest))) : sum;
}

may_t may_sum_fourier(may_t factor, may_t core, const may_range_t *range)
{
    const may_t k = range->k;
    may_t trig = NULL;
    const may_t sign =
        may_sum_is_endless(range) ? may_query_take_sinusoid(&trig, core, k) : MAY_STAYS;
    may_line_t angle;
    may_t leading;
    may_t degree;
    if (!may_found(sign) || (sign != MAY_ONE && sign != may_pow(MAY_MINUS_ONE, k)) ||
        !may_query_is_line(&angle, trig->child[0], k) ||
        !may_query_shown(angle.slope, MAY_IS_REAL) ||
        !may_query_leading_power(&leading, &degree, factor, k) || may_number_sign(degree) >= 0) {
        return may_tried(NULL);
    }
    const may_t quarter = trig->tag == MAY_FUNCTION_SIN ? may_div(may_pi(), MAY_TWO) : MAY_ZERO;
    const may_t taken = may_list(3, (const may_t[]){factor, core, range->first});
    const wave_t wave = {k, range->first,
                         may_add(angle.slope, sign != MAY_ONE ? may_pi() : MAY_ZERO),
                         may_sub(angle.offset, quarter), may_fresh_symbol(k, 0, taken)};
    const may_t sum = may_tried(of_rational(&wave, factor));
    if (!may_found(sum) || may_has(sum, MAY_FLAG_INFINITE)) {
        return sum != NULL ? MAY_STAYS : NULL;
    }
    const may_t opened = may_query_swell(sum) <= MAY_MOST_SWELL ? may_expand(sum) : sum;
    return may_sum_but_for_poles(may_query_shorter_form(sum, opened), sum, range);
}
