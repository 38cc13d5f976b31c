/* The methods of the search in their order, and those among them that only rewrite the integrand or
 * hand it on. */
#include "calculus/integral/answer/answer.h"
#include "calculus/integral/special/special.h"

enum {
    RISCH_WORK = 1000,
    DEEPEST_RISCH = 3,
    HIGHEST_INNER_DEGREE = 64 /* of a rational function that a method has led to */
};

/* ---- The methods that are algorithms of their own ---- */

static may_t by_rational(const may_integrand_t *integrand)
{
    const may_form_t form = integrand->form;
    const bool inner = integrand->search->depth > 1;
    if (!form.rational || (inner && !form.polynomial && form.degree > HIGHEST_INNER_DEGREE)) {
        return MAY_STAYS;
    }
    const may_t result = may_antidiff_if_defined(may_ratint_integrate(integrand->f, integrand->x));
    return inner && may_found(result)
               ? may_antidiff_set_roots_aside(integrand->search, result, integrand->f)
               : result;
}

/* For what a substitution has led to; the integrand itself has been through it before. */
static may_t by_risch(const may_integrand_t *integrand)
{
    may_search_t *search = integrand->search;
    if (search->pass != MAY_THOROUGH_PASS || search->depth == 1 || search->depth > DEEPEST_RISCH ||
        search->substitutions == 0) {
        return MAY_STAYS;
    }
    search->work -= RISCH_WORK;
    return may_risch_integrate(integrand->f, integrand->x);
}

/* ---- The methods that only rewrite ---- */

static may_t seek_other(const may_integrand_t *integrand, may_t other)
{
    return other != integrand->f ? may_antidiff_seek(integrand->search, other) : MAY_STAYS;
}

/* Products and powers of sums are multiplied out, but arguments and radicands stay. */
static may_t multiplied_out(may_t f, may_t x)
{
    may_t sum = MAY_ONE;
    for (may_factor_t p = {.of = f}; sum != NULL && may_query_next_factor(&p);) {
        const bool opens = may_sum_p(p.base) && may_is_small(p.exponent) &&
                           may_small_value(p.exponent) > 0 && may_query_depends(p.base, x);
        for (int64_t k = opens ? may_small_value(p.exponent) : 0; k > 0; k--) {
            may_t next = MAY_ZERO;
            for (may_addend_t t = {.of = p.base}; may_query_next_term(&t);) {
                next = may_add(next, may_times_term(sum, t.value));
            }
            sum = next;
        }
        sum = opens ? sum : may_times_term(sum, may_power_node(p.base, p.exponent));
    }
    return sum;
}

static may_t by_expansion(const may_integrand_t *integrand)
{
    return seek_other(integrand, multiplied_out(may_antidiff_if_light(integrand->f), integrand->x));
}

/* With no sum under a root or below the line, expanding leaves simple products. */
static may_t by_plain_expansion(const may_integrand_t *integrand)
{
    bool transcendental = false;
    bool powers = true; /* of x alone stand beside the sums */
    for (may_factor_t p = {.of = integrand->f}; may_query_next_factor(&p);) {
        if (may_sum_p(p.base) && !may_proved(p.exponent, MAY_IS_POSITIVE | MAY_IS_INTEGER)) {
            return MAY_STAYS;
        }
        transcendental |= may_sum_p(p.base) && !may_query_is_rational_in(p.base, integrand->x);
        powers &= may_sum_p(p.base) || p.base == integrand->x;
    }
    return transcendental || powers ? by_expansion(integrand) : MAY_STAYS;
}

static may_t by_rationalizing(const may_integrand_t *integrand)
{
    for (may_factor_t p = {.of = integrand->f}; may_query_next_factor(&p);) {
        size_t roots = 0;
        for (may_addend_t t = {.of = p.base}; may_nterms(p.base) == 2 && may_query_next_term(&t);) {
            roots +=
                may_kind(t.monomial) == MAY_POWER && t.monomial->child[1] == may_set_si_ui(1, 2);
        }
        if (roots == 2 && may_integer_p(p.exponent) && may_number_sign(p.exponent) < 0) {
            return seek_other(integrand,
                              may_expand(may_rationalize(may_antidiff_if_light(integrand->f))));
        }
    }
    return MAY_STAYS;
}

/* The rational factor in partial fractions. */
static may_t by_fractions(const may_integrand_t *integrand)
{
    may_t rational;
    const may_t rest = may_query_split_rational(&rational, integrand->f, integrand->x);
    const may_form_t form = may_query_form_in(rational, integrand->x);
    if (form.polynomial || form.degree > HIGHEST_INNER_DEGREE) {
        return MAY_STAYS;
    }
    const may_t fractions = may_partfrac(may_antidiff_if_light(rational), integrand->x);
    return may_sum_p(fractions) ? seek_other(integrand, may_antidiff_spread(rest, fractions))
                                : MAY_STAYS;
}

/* 4^x is 2^(2*x). */
static may_t least_base(may_t base, may_t exponent)
{
    may_integer_view_t view;
    if (!may_is_small(base) || may_small_value(base) < 4 || may_is_number(exponent) ||
        !mpz_perfect_power_p(may_view_integer(&view, base))) {
        return MAY_STAYS;
    }
    unsigned long degree = 62;
    while (degree > 2 && !may_integer_p(may_pow(base, may_set_si_ui(1, degree)))) {
        degree--;
    }
    return may_pow(may_pow(base, may_set_si_ui(1, degree)), may_mul(MAY_SMALL(degree), exponent));
}

static may_t by_plain_form(const may_integrand_t *integrand)
{
    const may_t plain =
        may_simplify_transform(may_unhold(integrand->f), &(may_rules_t){.power = least_base});
    return seek_other(integrand, may_antidiff_unfold_inverses(plain));
}

static may_t by_exponentials(const may_integrand_t *integrand)
{
    return seek_other(
        integrand,
        may_simplify_transform(integrand->f, &(may_rules_t){.call = may_integral_hyperbolic_rule}));
}

/* Tangents and reciprocals, if they cancel. */
static may_t by_sines(const may_integrand_t *integrand)
{
    const may_t other = may_tan2sincos(integrand->f);
    for (may_factor_t p = {.of = other}; may_query_next_factor(&p);) {
        if (may_is_trigonometric(p.base) && may_query_seems_negative(p.exponent)) {
            return MAY_STAYS;
        }
    }
    return seek_other(integrand, other);
}

static may_t by_linear_trigs(const may_integrand_t *integrand)
{
    may_t trigs = MAY_ONE;
    for (may_factor_t p = {.of = integrand->f}; may_query_next_factor(&p);) {
        if (may_is_trigonometric(p.base) && may_family_of(p.base->tag) != NULL) {
            trigs = may_mul(trigs, may_power_node(p.base, p.exponent));
        }
    }
    return seek_other(integrand, may_antidiff_spread(may_div(integrand->f, trigs),
                                                     may_tcollect(may_antidiff_if_light(trigs))));
}

/* It may cancel, or make a sum a product. */
static may_t by_normal_form(const may_integrand_t *integrand)
{
    const may_t normal = may_antidiff_primitive(may_normal(may_antidiff_if_light(integrand->f)));
    return may_query_size(normal) < integrand->size ? seek_other(integrand, normal) : MAY_STAYS;
}

/* The last pass starts with these. An inner integrand goes to the elementary methods before. */
static may_t by_special_methods(const may_integrand_t *integrand)
{
    static may_method_t *const special[] = {may_chart_by_bessel,          may_chart_by_powers,
                                            may_chart_by_inner_power,     may_chart_by_exponentials,
                                            may_chart_by_splitting_poles, may_chart_by_parts};
    const may_search_t *search = integrand->search;
    if (search->pass != MAY_SPECIAL_PASS || integrand->form.rational ||
        may_antidiff_may_jump(integrand->f, integrand->x)) {
        return MAY_STAYS;
    }
    may_t result = search->depth > 1
                       ? may_antidiff_search(integrand->f, integrand->x, MAY_QUICK_PASS)
                       : MAY_STAYS;
    for (size_t i = 0; result == MAY_STAYS && i < MAY_COUNT(special); i++) {
        result = may_tried(special[i](integrand));
    }
    return result;
}

/* Those that give a textbook's form come first. */
static may_method_t *const methods[] = {
    by_special_methods,
    may_antidiff_by_sine_powers,
    may_antidiff_by_chain_rule,
    may_antidiff_by_shift,
    by_plain_expansion,
    by_rational,
    may_antidiff_by_trig,
    may_antidiff_by_special_function,
    by_plain_form,
    by_rationalizing,
    may_antidiff_by_reducing_radical,
    may_antidiff_by_splitting_radical_early,
    may_antidiff_by_bioche,
    may_antidiff_by_deriving_inverses,
    may_antidiff_by_substitution,
    may_antidiff_by_binomial,
    may_antidiff_by_deriving_polynomial,
    by_expansion,
    may_antidiff_by_splitting_radical,
    by_sines,
    by_linear_trigs,
    by_fractions,
    may_antidiff_by_lowering_pole,
    by_exponentials,
    by_normal_form,
    by_risch,
};

/* The others lead to further integrands, which the last pass may do. These have failed before it.
 */
static bool is_spent(may_method_t *method, const may_search_t *search)
{
    return search->pass == MAY_SPECIAL_PASS && search->depth == 1 &&
           (method == may_antidiff_by_sine_powers || method == may_antidiff_by_shift ||
            method == by_rational || method == may_antidiff_by_special_function ||
            method == may_antidiff_by_binomial);
}

/* ---- Trying them ---- */

static may_t checked(const may_integrand_t *integrand, may_t candidate)
{
    const may_search_t *search = integrand->search;
    const may_t x = integrand->x;
    candidate = may_antidiff_in_own_functions(candidate, integrand);
    const may_t first = may_antidiff_tidy(may_antidiff_in_own_terms(candidate, integrand), x);
    const may_t real = may_antidiff_real_logarithms(first, integrand->f, x);
    const may_t tidy = real != first ? may_antidiff_tidy(real, x) : first;
    const may_t derivative = may_antidiff_with_roots_back(search, may_diff(tidy, x), true);
    const may_t residual = may_distributed(may_sub(derivative, integrand->f));
    const bool right = (search->pass == MAY_SPECIAL_PASS ? may_antidiff_seems_zero(residual, x)
                                                         : may_antidiff_vanishes(residual)) &&
                       !may_antidiff_may_jump(tidy, x);
    return may_antidiff_with_roots_back(
        search,
        right ? may_antidiff_if_defined(may_answer_with_sure_arctangents(tidy, x)) : MAY_STAYS,
        false);
}

may_t may_antidiff_try_methods(const may_integrand_t *integrand)
{
    const may_search_t *search = integrand->search;
    may_t result = MAY_STAYS;
    for (size_t i = 0;
         i < MAY_COUNT(methods) && result == MAY_STAYS && (search->work > 0 || search->depth == 1);
         i++) {
        result = is_spent(methods[i], search) ? MAY_STAYS : may_tried(methods[i](integrand));
        if (methods[i] == by_rational && integrand->form.rational) {
            break;
        }
        if (may_found(result) && search->depth == 1) {
            result = may_tried(checked(integrand, result));
        }
    }
    return result;
}
