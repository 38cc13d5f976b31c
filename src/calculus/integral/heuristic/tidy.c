/* Making an antiderivative short. Constants are dropped, those too that are constant only between
 * cuts; and terms with the same transcendental part are brought together where that pays. */
#include "calculus/integral/heuristic/antidiff.h"

#define WORTHWHILE 0.95 /* of the size, for a form that is harder to read */

enum {
    MOST_TERMS = 64
};

/* ---- Constants ---- */

static may_t plain_logarithm(may_t argument, may_t x)
{
    may_t constant;
    may_t part = may_query_factors_with(&constant, argument, x);
    if (may_kind(part) == MAY_POWER) {
        return may_query_depends(part->child[0], x)
                   ? may_query_depends(part->child[1], x)
                         ? may_log(part)
                         : may_antidiff_spread(part->child[1], plain_logarithm(part->child[0], x))
                   : may_antidiff_spread(may_log(part->child[0]),
                                         may_antidiff_varying_terms(part->child[1], x));
    }
    if (may_sum_p(part) && part != NULL) {
        may_t rest;
        const may_t common = may_antidiff_common_factor(&rest, part, false);
        const may_t signed_rest = may_query_seems_negative(common) ? may_neg(rest) : rest;
        part = may_query_depends(common, x) ? part : signed_rest;
    }
    return may_log(may_query_seems_negative(constant) ? may_neg(part) : part);
}

/* A function with the same derivative. */
static may_t plain_call(may_t call, may_t x)
{
    if (call == NULL || !may_is(call, MAY_NODE_FUNCTION)) {
        return call;
    }
    const may_t inner = call->child[0];
    if (call->tag == MAY_FUNCTION_LOG) {
        return plain_logarithm(inner, x);
    }
    const bool undone =
        (call->tag == MAY_FUNCTION_ATAN && may_is_call_of(inner, MAY_FUNCTION_TAN)) ||
        (call->tag == MAY_FUNCTION_ATANH && may_is_call_of(inner, MAY_FUNCTION_TANH));
    return undone ? may_antidiff_varying_terms(may_distributed(inner->child[0]), x) : call;
}

/* A sum among the factors that is to be multiplied out, or MAY_STAYS. */
static may_t sum_to_open(may_t part, may_t x)
{
    for (may_factor_t p = {.of = part}; may_query_next_factor(&p);) {
        const bool low =
            p.exponent == MAY_ONE || p.exponent == MAY_TWO || p.exponent == MAY_SMALL(3);
        if (may_sum_p(p.base) && low &&
            (may_query_is_polynomial_in(part, x) || !may_query_is_rational_in(p.base, x))) {
            return p.base;
        }
    }
    return MAY_STAYS;
}

/* Each term is opened at most `depth` times over. */
static void push_varying(may_adder_t *adder, may_t sum, may_t x, int depth)
{
    for (may_addend_t t = {.of = sum}; may_query_next_term(&t);) {
        may_t constant;
        const may_t part = may_query_factors_with(&constant, t.value, x);
        const may_t inner = depth > 0 ? sum_to_open(part, x) : MAY_STAYS;
        if (inner != MAY_STAYS) {
            push_varying(adder, may_times_term(inner, may_div(t.value, inner)), x, depth - 1);
        } else if (part != MAY_ONE) {
            may_adder_push(adder, MAY_ONE, may_antidiff_spread(constant, plain_call(part, x)));
        }
    }
}

static may_t varying_part(may_t sum, may_t x, int depth)
{
    if (!may_found(sum) || may_query_size(sum) > MAY_LARGEST_INTEGRAND) {
        return sum;
    }
    may_adder_t adder;
    may_adder_init(&adder);
    push_varying(&adder, may_distributed(sum), x, depth);
    return may_adder_finish(&adder);
}

may_t may_antidiff_drop_constants(may_t antiderivative, may_t x)
{
    return varying_part(antiderivative, x, 0);
}

/* ---- Like terms ---- */

typedef may_t grouping_t(may_t term, may_t x);

/* The factors that are not rational, with roots taken to their least positive power. */
static may_t transcendental_part(may_t term, may_t x)
{
    may_t key = MAY_ONE;
    for (may_factor_t p = {.of = term}; may_query_next_factor(&p);) {
        const may_t power = may_power_node(p.base, p.exponent);
        if (may_query_depends(p.exponent, x) || !may_query_is_rational_in(p.base, x)) {
            key = may_mul(key, power);
        } else if (!may_query_is_rational_in(power, x)) {
            const may_t whole = may_floor(may_rational_constant_term(p.exponent));
            key = may_mul(key, may_pow(p.base, may_sub(p.exponent, whole)));
        }
    }
    return key;
}

/* The exponentials and the roots of sums. */
static may_t outer_part(may_t term, may_t x)
{
    may_t key = MAY_ONE;
    for (may_factor_t p = {.of = term}; may_query_next_factor(&p);) {
        if (may_query_depends(p.exponent, x)) {
            key = may_mul(key, may_power_node(p.base, p.exponent));
        } else if (may_query_depends(p.base, x) && may_is(p.exponent, MAY_NODE_RATIONAL)) {
            key = may_mul(key, may_sum_p(p.base) ? p.base : MAY_ONE);
        }
    }
    return key;
}

/* Only a sum's own products are multiplied out. */
static may_t factored(may_t sum, may_t x)
{
    may_t rest;
    const may_t common = may_antidiff_common_factor(&rest, sum, true);
    const may_t plain = may_mul(common, rest);
    const may_t expanded = may_expand(may_antidiff_if_light(rest));
    may_t best = may_query_shorter_form(plain, may_mul(common, may_antidiff_primitive(expanded)));
    if (expanded != NULL &&
        !may_query_form_in(may_div(common, transcendental_part(common, x)), x).polynomial) {
        const may_t kernel = transcendental_part(common, x);
        const may_t fraction = may_normal(may_antidiff_if_light(may_div(plain, kernel)));
        best = may_query_shorter_form(best, may_mul(kernel, may_antidiff_primitive(fraction)));
    }
    return best;
}

static bool has_sum_below(may_t sum, may_t x)
{
    bool found = false;
    for (may_addend_t t = {.of = sum}; may_query_next_term(&t);) {
        for (may_factor_t p = {.of = t.monomial}; may_query_next_factor(&p);) {
            found |= may_sum_p(p.base) && may_query_seems_negative(p.exponent) &&
                     may_query_depends(p.base, x);
        }
    }
    return found;
}

static bool has_nested_fraction(may_t sum, may_t x)
{
    bool found = false;
    for (may_addend_t t = {.of = sum}; may_query_next_term(&t);) {
        for (may_factor_t p = {.of = t.monomial}; may_query_next_factor(&p);) {
            const may_form_t form = may_query_form_in(p.base, x);
            found |= may_integer_p(p.exponent) && form.rational && !form.polynomial;
        }
    }
    return found;
}

static may_t shortest(may_t sum, may_t key, may_t x)
{
    if (sum == NULL) {
        return NULL;
    }
    may_t best = sum;
    if (key == MAY_ONE && may_query_is_rational_in(sum, x) && !has_sum_below(sum, x)) {
        return may_query_shorter_form(
            sum, may_antidiff_varying_terms(may_expand(may_antidiff_if_light(sum)), x));
    }
    if (key != MAY_ONE && has_nested_fraction(sum, x)) {
        const may_t fraction =
            may_normal(may_antidiff_if_light(may_antidiff_spread(may_div(MAY_ONE, key), sum)));
        return may_query_shorter_form(sum, may_mul(key, may_antidiff_primitive(fraction)));
    }
    if (may_sum_p(sum) && (key != MAY_ONE || may_query_is_rational_in(sum, x))) {
        const may_t other = factored(sum, x);
        best = may_query_size(other) < WORTHWHILE * may_query_size(sum) ? other : sum;
    }
    if (key == MAY_ONE && may_query_is_rational_in(sum, x)) {
        const may_t fractions = may_partfrac(may_antidiff_if_light(sum), x);
        best =
            may_query_shorter_form(best, may_antidiff_varying_terms(may_distributed(fractions), x));
    }
    return best;
}

static may_t gathered(may_t sum, grouping_t *key_of, may_t x)
{
    if (may_nterms(sum) > MOST_TERMS || sum == NULL) {
        return sum;
    }
    may_t keys[MOST_TERMS];
    may_t groups[MOST_TERMS];
    size_t count = 0;
    for (may_addend_t t = {.of = sum}; may_query_next_term(&t);) {
        const may_t key = key_of(t.monomial, x);
        size_t place = 0;
        while (place < count && keys[place] != key) {
            place++;
        }
        groups[place] = place < count ? may_add(groups[place], t.value) : t.value;
        keys[place] = key;
        count += place == count;
    }
    for (size_t i = 0; i < count; i++) {
        const bool done = key_of == outer_part && keys[i] == MAY_ONE;
        groups[i] = done ? groups[i] : shortest(groups[i], keys[i], x);
    }
    return may_add_all(count, groups);
}

may_t may_antidiff_tidy(may_t antiderivative, may_t x)
{
    if (antiderivative == NULL || may_query_size(antiderivative) > MAY_LARGEST_INTEGRAND) {
        return antiderivative;
    }
    const may_t plain = may_antidiff_drop_constants(antiderivative, x);
    const int depth = may_antidiff_if_light(antiderivative) != NULL ? 4 : 0;
    const may_t opened = varying_part(antiderivative, x, depth);
    const may_t together =
        may_tried(gathered(gathered(opened, transcendental_part, x), outer_part, x));
    return together != MAY_STAYS ? may_query_shorter_form(together, plain) : plain;
}

/* ---- The integrand's own terms ---- */

/* The radicand, the exponent or the argument of a part; MAY_STAYS if none is more than rational. */
static may_t inside_of(may_t part, may_t x)
{
    may_t inside = may_is(part, MAY_NODE_FUNCTION) && part->count == 1 ? part->child[0] : x;
    if (may_kind(part) == MAY_POWER && !may_integer_p(part->child[1])) {
        inside = part->child[may_query_depends(part->child[1], x)];
    }
    return may_query_is_rational_in(inside, x) ? MAY_STAYS : inside;
}

may_t may_antidiff_in_own_terms(may_t antiderivative, const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    may_t missing = MAY_STAYS;
    for (size_t i = integrand->parts->count; i-- > 0;) {
        const may_t inside = inside_of(integrand->parts->child[i], x);
        missing = inside != MAY_STAYS && !may_occurs(inside, antiderivative) ? inside : missing;
    }
    if (missing == MAY_STAYS || may_query_size(antiderivative) > MAY_LARGEST_INTEGRAND) {
        return antiderivative;
    }
    const may_t parts = may_antidiff_parts(antiderivative, x);
    for (size_t i = 0; i < may_nops(parts); i++) {
        const may_t part = parts->child[i];
        const may_t inside = inside_of(part, x);
        if (inside != MAY_STAYS &&
            may_test_zero(may_antidiff_if_light(may_sub(inside, missing))) == MAY_YES) {
            const may_t own = may_is(part, MAY_NODE_FUNCTION) ? may_apply_to(part->tag, missing)
                              : inside == part->child[0]      ? may_pow(missing, part->child[1])
                                                              : may_pow(part->child[0], missing);
            antiderivative = may_replace(antiderivative, part, own);
        }
    }
    return antiderivative;
}
