/* The search: methods are tried in a fixed order, and call it again for the integrals that they
 * lead to. It is bounded in effort and in depth, and an answer of the top level is checked.
 */
#include "calculus/integral/heuristic/antidiff.h"

enum {
    QUICK_EFFORT = 2000,
    THOROUGH_EFFORT = 5000,
    STEP_EFFORT = 40, /* an integrand costs this and its size; most is given back if it is solved */
    RISCH_EFFORT = 1000,
    MOST_FAILED_TERMS = 4,
    SMALL_FACTOR = 100,
    DEEPEST = 10,
    DEEPEST_RISCH = 3,
    HIGHEST_INNER_DEGREE = 64 /* of a rational function that a method has led to */
};

/* ---- The methods that are algorithms of their own ---- */

static may_t by_rational(const may_integrand_t *integrand)
{
    const may_form_t form = integrand->form;
    const bool inner = integrand->search->depth > 1;
    if (!form.rational || (inner && !form.polynomial && form.degree > HIGHEST_INNER_DEGREE)) {
        return NULL;
    }
    const may_t result = may_antidiff_if_defined(may_ratint_integrate(integrand->f, integrand->x));
    return inner ? may_antidiff_set_roots_aside(integrand->search, result, integrand->f) : result;
}

/* For what a substitution has led to; the integrand itself has been through it before. */
static may_t by_risch(const may_integrand_t *integrand)
{
    may_search_t *search = integrand->search;
    if (!search->thorough || search->depth == 1 || search->depth > DEEPEST_RISCH ||
        search->substitutions == 0) {
        return NULL;
    }
    search->effort -= RISCH_EFFORT;
    return may_risch_integrate(integrand->f, integrand->x);
}

/* ---- The methods that only rewrite ---- */

static may_t seek_other(const may_integrand_t *integrand, may_t other)
{
    return other != integrand->f ? may_antidiff_seek(integrand->search, other) : NULL;
}

/* Products and powers of sums are multiplied out, but arguments and radicands stay. */
static may_t multiplied_out(may_t f, may_t x)
{
    may_t sum = MAY_ONE;
    for (may_factor_t p = {.of = f}; sum != NULL && may_antidiff_step_factor(&p);) {
        const bool opens = may_sum_p(p.base) && may_is_small(p.exponent) &&
                           may_small_value(p.exponent) > 0 && may_query_depends(p.base, x);
        for (int64_t k = opens ? may_small_value(p.exponent) : 0; k > 0; k--) {
            may_t next = MAY_ZERO;
            for (may_term_t t = {.of = p.base}; may_antidiff_step_term(&t);) {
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
    for (may_factor_t p = {.of = integrand->f}; may_antidiff_step_factor(&p);) {
        if (may_sum_p(p.base) && !may_proved(p.exponent, MAY_IS_POSITIVE | MAY_IS_INTEGER)) {
            return NULL;
        }
        transcendental |= may_sum_p(p.base) && !may_query_form_in(p.base, integrand->x).rational;
        powers &= may_sum_p(p.base) || p.base == integrand->x;
    }
    return transcendental || powers ? by_expansion(integrand) : NULL;
}

static may_t by_rationalizing(const may_integrand_t *integrand)
{
    for (may_factor_t p = {.of = integrand->f}; may_antidiff_step_factor(&p);) {
        size_t roots = 0;
        for (may_term_t t = {.of = p.base};
             may_nterms(p.base) == 2 && may_antidiff_step_term(&t);) {
            roots +=
                may_kind(t.monomial) == MAY_POWER && t.monomial->child[1] == may_set_si_ui(1, 2);
        }
        if (roots == 2 && may_integer_p(p.exponent) && may_number_sign(p.exponent) < 0) {
            return seek_other(integrand,
                              may_expand(may_rationalize(may_antidiff_if_light(integrand->f))));
        }
    }
    return NULL;
}

/* The rational factor in partial fractions. */
static may_t by_fractions(const may_integrand_t *integrand)
{
    may_t rational = MAY_ONE;
    for (may_factor_t p = {.of = integrand->f}; may_antidiff_step_factor(&p);) {
        const may_t power = may_power_node(p.base, p.exponent);
        rational =
            may_query_form_in(power, integrand->x).rational ? may_mul(rational, power) : rational;
    }
    const may_form_t form = may_query_form_in(rational, integrand->x);
    if (form.polynomial || form.degree > HIGHEST_INNER_DEGREE) {
        return NULL;
    }
    const may_t fractions = may_partfrac(may_antidiff_if_light(rational), integrand->x);
    return may_sum_p(fractions)
               ? seek_other(integrand,
                            may_antidiff_spread(may_div(integrand->f, rational), fractions))
               : NULL;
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

static may_t hyperbolic_to_exponentials(may_function_id_t id, may_t argument)
{
    const may_t call = may_apply_to(id, argument);
    return may_antidiff_trig_family(call) == &may_families[1] ? may_trig2exp(call) : MAY_STAYS;
}

static may_t by_exponentials(const may_integrand_t *integrand)
{
    return seek_other(
        integrand,
        may_simplify_transform(integrand->f, &(may_rules_t){.call = hyperbolic_to_exponentials}));
}

/* Tangents and reciprocals, if they cancel. */
static may_t by_sines(const may_integrand_t *integrand)
{
    const may_t other = may_tan2sincos(integrand->f);
    for (may_factor_t p = {.of = other}; may_antidiff_step_factor(&p);) {
        if (may_antidiff_trig_family(p.base) != NULL && may_ratint_seems_negative(p.exponent)) {
            return NULL;
        }
    }
    return seek_other(integrand, other);
}

static may_t by_linear_trigs(const may_integrand_t *integrand)
{
    may_t trigs = MAY_ONE;
    for (may_factor_t p = {.of = integrand->f}; may_antidiff_step_factor(&p);) {
        if (may_antidiff_trig_family(p.base) != NULL && may_family_of(p.base->tag) != NULL) {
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
    return normal != NULL && may_query_size(normal) < integrand->size
               ? seek_other(integrand, normal)
               : NULL;
}

/* Those that give a textbook's form come first. */
static may_antidiff_method_t *const methods[] = {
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

/* ---- The search ---- */

static may_t checked(const may_integrand_t *integrand, may_t candidate)
{
    const may_t x = integrand->x;
    const may_t first = may_antidiff_tidy(may_antidiff_in_own_terms(candidate, integrand), x);
    const may_t real = may_antidiff_real_logarithms(first, integrand->f, x);
    const may_t tidy = real != first ? may_antidiff_tidy(real, x) : first;
    const may_t derivative =
        may_antidiff_with_roots_back(integrand->search, may_diff(tidy, integrand->x), true);
    return may_antidiff_is_right(tidy, derivative, integrand->f)
               ? may_antidiff_with_roots_back(integrand->search, tidy, false)
               : NULL;
}

static may_t try_each(const may_integrand_t *integrand)
{
    const may_search_t *search = integrand->search;
    may_t result = NULL;
    for (size_t i = 0; i < MAY_COUNT(methods) && result == NULL && may_error_code() == MAY_OK &&
                       (search->effort > 0 || search->depth == 1);
         i++) {
        result = may_antidiff_attempt(methods[i](integrand));
        if (methods[i] == by_rational && integrand->form.rational) {
            break;
        }
        if (result != NULL && search->depth == 1) {
            result = may_antidiff_attempt(checked(integrand, result));
        }
    }
    return result;
}

static may_t try_methods(may_search_t *search, may_t f)
{
    if (f == NULL || may_error_code() != MAY_OK) {
        return NULL;
    }
    const may_entry_t *earlier = may_map_find(&search->known, f);
    if (earlier != NULL) {
        return (may_t)earlier->value;
    }
    may_t result = may_antidiff_attempt(may_antidiff_by_table(f, search->x));
    if (result != NULL || search->effort <= 0 || search->depth >= DEEPEST) {
        return result;
    }
    may_integrand_t integrand = {search, f, search->x, .size = may_query_size(f)};
    if (integrand.size > MAY_LARGEST_INTEGRAND || may_map_enter(&search->known, f) == NULL) {
        return NULL;
    }
    integrand.form = may_query_form_in(f, search->x);
    may_vector_init(&integrand.parts);
    const int effort = STEP_EFFORT + (int)integrand.size;
    search->effort -= effort;
    search->depth++;
    result =
        may_antidiff_append_varying(&integrand.parts, f, search->x) ? try_each(&integrand) : NULL;
    search->depth--;
    search->effort += result != NULL ? effort - effort / 8 : 0;
    may_vector_clear(&integrand.parts);
    may_map_find(&search->known, f)->value = (uintptr_t)result;
    return result;
}

/* The terms that fail alone are tried together. */
static may_t seek_terms(may_search_t *search, may_t sum)
{
    may_adder_t found;
    may_adder_t left;
    may_adder_init(&found);
    may_adder_init(&left);
    may_adder_push(&found, MAY_ONE, may_antidiff_undo_product_rule(&sum, search->x));
    int failures = 0;
    for (may_term_t t = {.of = sum}; may_antidiff_step_term(&t);) {
        const may_t own =
            failures < MOST_FAILED_TERMS ? may_antidiff_seek(search, t.monomial) : NULL;
        failures += own == NULL;
        may_adder_push(own != NULL ? &found : &left, t.number, own != NULL ? own : t.monomial);
    }
    const may_t rest = may_adder_finish(&left);
    if (rest != MAY_ZERO) {
        may_adder_push(&found, MAY_ONE, may_sum_p(rest) ? try_methods(search, rest) : NULL);
    }
    return may_adder_finish(&found);
}

may_t may_antidiff_seek(may_search_t *search, may_t f)
{
    may_t constant;
    const may_t part = may_query_factors_with(&constant, f, search->x);
    if (part == NULL || part == MAY_ONE) {
        return part != NULL ? may_mul(constant, search->x) : NULL;
    }
    return may_antidiff_spread(constant, may_sum_p(part) ? seek_terms(search, part)
                                                         : try_methods(search, part));
}

may_t may_antidiff_next_variable(const may_search_t *search)
{
    const may_t first = may_antidiff_dummy('t');
    return first != search->x ? first : may_antidiff_dummy('u');
}

may_t may_antidiff_seek_in_next(may_search_t *search, may_t g)
{
    const may_t outer = search->x;
    search->x = may_antidiff_next_variable(search);
    const may_t result = search->x != NULL ? may_antidiff_seek(search, g) : NULL;
    search->x = outer;
    return result;
}

static may_t run(may_t f, may_t x, bool thorough)
{
    may_search_t search = {
        .x = x, .effort = thorough ? THOROUGH_EFFORT : QUICK_EFFORT, .thorough = thorough};
    may_map_init(&search.known);
    may_vector_init(&search.aside);
    const may_t result = try_methods(&search, f);
    may_map_clear(&search.known);
    may_vector_clear(&search.aside);
    return result;
}

/* An integrand too large to be searched is rational, or else a long sum times a small factor. */
static may_t of_large(may_t f, may_t x)
{
    const may_t rational = may_antidiff_if_defined(may_ratint_integrate(f, x));
    for (may_factor_t p = {.of = f}; rational == NULL && may_antidiff_step_factor(&p);) {
        const bool flat = may_is_product(f) && may_sum_p(p.base) && p.exponent == MAY_ONE &&
                          !may_has(p.base, MAY_FLAG_UNEXPANDED);
        const may_t rest = flat ? may_div(f, p.base) : NULL;
        if (rest != NULL && may_query_size(rest) < SMALL_FACTOR) {
            return may_antidiff_attempt(may_antidiff_find(may_times_term(p.base, rest), x));
        }
    }
    return rational;
}

may_t may_antidiff_search(may_t f, may_t x, bool thorough)
{
    may_mark_t mark;
    may_mark(mark);
    if (may_query_size(f) > MAY_LARGEST_INTEGRAND) {
        return may_keep(mark, thorough ? of_large(f, x) : NULL);
    }
    /* Risch's algorithm proves its own answers. */
    const may_t exact = thorough ? may_antidiff_if_defined(may_risch_integrate(f, x)) : NULL;
    return may_keep(mark, exact != NULL ? exact : run(f, x, thorough));
}
