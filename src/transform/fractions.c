/* Transforms of rational functions of t, and of exp(k t), such as sech(t). Each partial fraction
 * has a known integral, so the whole is a sum of residues. */
#include "expr/form/binding.h"
#include "linalg/matrix.h"
#include "spectral/spectral.h"
#include "transform/transform.h"

#define Z may_matrix_symbol()

enum {
    HIGHEST_MOMENT = 16,
    HIGHEST_DEGREE = 24 /* of a fraction */
};

/* The list of the poles of a fraction in Z. */
static may_t poles_of(may_t fraction)
{
    const may_t factors = may_spectral_factors(may_expand(may_denom(fraction)), Z);
    may_t poles = factors != NULL ? may_list(0, NULL) : NULL;
    for (size_t i = 0; poles != NULL && i < factors->count; i++) {
        poles = may_join_lists(poles, may_spectral_roots(factors->child[i]->child[0], Z));
    }
    return poles;
}

/* All the signs that the items may have, or that their real parts may. */
static uint32_t signs_among(may_t list, bool real_parts)
{
    if (list == NULL) {
        return MAY_ANY_SIGN;
    }
    uint32_t signs = 0;
    for (size_t i = 0; i < list->count; i++) {
        const may_t item = real_parts ? may_real(list->child[i]) : list->child[i];
        signs |=
            may_proved(may_imag(item), MAY_IS_NONZERO) ? MAY_BE_UNREAL : may_query_signs_of(item);
    }
    return signs;
}

static may_t residues_of(may_t fraction, may_t kernel)
{
    return may_spectral_residue_sum(may_numer(fraction), may_denom(fraction), kernel, Z, 0);
}

static bool is_short_fraction(may_t f, may_t x)
{
    const may_form_t form = may_query_form_in(f, x);
    return form.rational && !form.polynomial && form.degree <= 2 * HIGHEST_DEGREE &&
           may_query_swell(f) <= MAY_MOST_SWELL;
}

/* ---- Rational in t ---- */

/* Laplace's transform of 1/(t - Z), for a Z whose real part has these signs. */
static may_t image_of_pole(uint32_t signs, may_t s)
{
    if (signs == MAY_BE_ZERO) {
        const may_t height = may_sqrt(may_neg(may_mul(Z, Z)));
        const may_t unit = may_neg(may_div(Z, height));
        const may_t y = may_mul(height, s);
        const may_t tail = may_sub(may_si(y), may_div(may_pi(), MAY_TWO));
        return may_mul(may_add(may_cos(y), may_mul(unit, may_sin(y))),
                       may_sub(may_mul(unit, tail), may_ci(y)));
    }
    const may_t u = may_neg(may_mul(s, Z));
    /* For a pole on the right, u crosses the cut as s moves up or down. */
    const may_t turn = signs & MAY_BE_POSITIVE
                           ? may_sub(may_log(u), may_add(may_log(s), may_log(may_neg(Z))))
                           : MAY_ZERO;
    return may_mul(may_exp(u), may_add(may_expint(MAY_ONE, u), turn));
}

may_t may_transform_laplace_of_fraction(may_t f, may_t t, may_t s)
{
    if (!is_short_fraction(f, t)) {
        return MAY_STAYS;
    }
    const may_t fractions = may_distributed(may_partfrac(may_replace(f, t, Z), Z));
    may_t sum = fractions != NULL ? MAY_ZERO : NULL;
    for (may_addend_t term = {.of = fractions}; sum != NULL && may_query_next_term(&term);) {
        if (may_query_is_polynomial_in(term.value, Z)) {
            sum = may_add(sum, may_transform_laplace(may_replace(term.value, Z, t), t, s));
            continue;
        }
        const may_t poles = poles_of(term.value);
        if (signs_among(poles, false) & (MAY_BE_ZERO | MAY_BE_POSITIVE)) {
            return may_tried(NULL);
        }
        sum = may_add(sum, residues_of(term.value, image_of_pole(signs_among(poles, true), s)));
    }
    return may_tried(
        may_query_shorter_form(may_query_shorter_form(sum, may_expand(sum)), may_tcollect(sum)));
}

/* ---- Rational in an exponential ---- */

/* t^moment times a fraction in Z = exp(rate t), with a positive rate. */
typedef struct {
    may_t fraction;
    may_t rate;
    int64_t moment;
} signal_t;

static bool read_signal(signal_t *signal, may_t f, may_t t)
{
    const may_t power = may_exponent_in(f, t);
    if (!may_is_small(power) || may_small_value(power) < 0 ||
        may_small_value(power) > HIGHEST_MOMENT || may_query_swell(f) > MAY_MOST_SWELL ||
        !(may_simplify_contents(f) & (MAY_HOLDS_DIVISORS | MAY_HOLDS_TRIGS_BELOW))) {
        return false;
    }
    const may_t real = may_assume(t, MAY_IS_REAL);
    const may_t rest = may_trig2exp(may_replace(may_div(f, may_pow(t, power)), t, real));
    may_t definition = NULL;
    const may_t own = rest != NULL ? may_solve_in_new_unknown(&definition, rest, real, Z) : NULL;
    if (!may_found(own) || may_occurs(real, own) || may_kind(definition) != MAY_POWER ||
        !may_is_e(definition->child[0]) || !is_short_fraction(own, Z)) {
        return false;
    }
    const may_t rate = may_normal(may_div(definition->child[1], real));
    const bool falls = may_query_shown(rate, MAY_IS_NEGATIVE);
    *signal = (signal_t){may_normal(falls ? may_replace(own, Z, may_div(MAY_ONE, Z)) : own),
                         falls ? may_neg(rate) : rate, may_small_value(power)};
    return signal->fraction != NULL && may_query_shown(signal->rate, MAY_IS_POSITIVE) &&
           !may_occurs(real, rate);
}

/* The sum of the c_j exp(-j rate t), over 1 - exp(-n rate t), is that of geometric series. */
static may_t by_digammas(const signal_t *signal, may_t above, int64_t n, may_t s)
{
    if (signal->moment == 0 && may_test_zero(may_replace(above, Z, MAY_ONE)) != MAY_YES) {
        return NULL;
    }
    const may_t period = may_mul(MAY_SMALL(n), signal->rate);
    const may_t moment = MAY_SMALL(signal->moment);
    may_t sum = MAY_ZERO;
    for (may_addend_t term = {.of = above}; may_query_next_term(&term);) {
        const may_t j = may_neg(may_exponent_in(term.monomial, Z));
        const may_t x = may_expand(may_div(may_add(s, may_mul(j, signal->rate)), period));
        sum = may_add(sum, may_mul(may_mul(term.value, may_pow(Z, j)), may_polygamma(moment, x)));
    }
    return may_expand(may_div(sum, may_pow_si(may_neg(period), signal->moment + 1)));
}

may_t may_transform_laplace_of_hyperbolic(may_t f, may_t t, may_t s)
{
    signal_t signal;
    const bool read = read_signal(&signal, f, t);
    for (int64_t n = 1; read && n <= HIGHEST_DEGREE; n++) {
        const may_t above =
            may_normal(may_mul(signal.fraction, may_sub(MAY_ONE, may_pow_si(Z, -n))));
        const may_t below = may_denom(above);
        if (below == NULL ||
            !may_occurs(Z, may_div(below, may_pow(Z, may_exponent_in(below, Z))))) {
            return may_tried(below != NULL ? by_digammas(&signal, may_expand(above), n, s) : NULL);
        }
    }
    return may_tried(NULL);
}

/* Mellin's transform at z, times sin(pi z)/pi. A pole at 1, where t is 0, has its finite part. */
static may_t mellin_residues(may_t fraction, may_t z)
{
    const may_t fractions = may_distributed(may_partfrac(fraction, Z));
    const may_t lower = may_sub(z, MAY_ONE);
    may_t sum = fractions != NULL ? MAY_ZERO : NULL;
    for (may_addend_t term = {.of = fractions}; sum != NULL && may_query_next_term(&term);) {
        const may_t poles = poles_of(term.value);
        if (poles == may_as_list(MAY_ONE)) {
            sum = may_sub(sum, may_mul(may_cos(may_mul(may_pi(), z)),
                                       residues_of(term.value, may_pow(Z, lower))));
        } else if (signs_among(poles, false) & (MAY_BE_ZERO | MAY_BE_POSITIVE)) {
            return NULL;
        } else if (poles->count > 0) {
            sum = may_sub(sum, residues_of(term.value, may_div(may_pow(may_neg(Z), z), Z)));
        }
    }
    return sum;
}

static may_t power_as_exponential(may_t base, may_t exponent)
{
    return may_symbols(exponent) != 0 && may_symbols(base) == 0 && !may_is_e(base)
               ? may_exp(may_expand(may_mul(exponent, may_rectform(may_log(base)))))
               : MAY_STAYS;
}

/* A fraction of exponentials in lowest terms, and with the mean of the denominator's taken out. */
static may_t in_hyperbolic_functions(may_t x)
{
    x = may_simplify_transform(x, &(may_rules_t){.power = power_as_exponential});
    const may_t fraction = may_normal(may_trig2exp(x));
    const may_t below = may_expand(may_denom(fraction));
    may_t total = MAY_ZERO;
    for (may_addend_t term = {.of = below}; may_query_next_term(&term);) {
        total = may_add(total, may_exponent_in(term.monomial, may_constant(MAY_TAG_E)));
    }
    const may_t scale = may_exp(may_expand(may_div(total, MAY_SMALL(-(int64_t)may_nterms(below)))));
    const may_t above = may_expand(may_mul(may_numer(fraction), scale));
    return may_query_shorter_form(
        x, may_div(may_exp2trig(above), may_exp2trig(may_expand(may_mul(below, scale)))));
}

may_t may_transform_fourier_of_hyperbolic(may_t f, may_t t, may_t w)
{
    signal_t signal;
    may_t leading;
    may_t degree;
    if (!read_signal(&signal, f, t) ||
        !may_query_leading_power(&leading, &degree, signal.fraction, Z) ||
        may_number_sign(degree) > 0) {
        return may_tried(NULL);
    }
    const may_t z = may_div(may_mul(may_neg(may_i()), w), signal.rate);
    const may_t scale = may_div(may_pi(), may_mul(signal.rate, may_sin(may_mul(may_pi(), z))));
    const may_t smooth = may_mul(scale, mellin_residues(signal.fraction, z));
    const may_t ends =
        may_add(may_replace(signal.fraction, Z, MAY_ZERO), degree == MAY_ZERO ? leading : MAY_ZERO);
    const may_t image = may_add(smooth != NULL ? in_hyperbolic_functions(smooth) : NULL,
                                may_mul(may_mul(may_pi(), ends), may_dirac(w)));
    return may_tried(may_mul(may_pow_si(may_i(), signal.moment),
                             may_diff_n(image, w, (unsigned long)signal.moment)));
}
