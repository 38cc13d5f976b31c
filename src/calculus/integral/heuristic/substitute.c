/* Substitution. For a part u of the integrand f, f / u' is written as a function of t = u.
 *
 * Peeling u gives the equations to do that with: from t = sqrt(x^2 + 1) come x^2 + 1 = t^2 and
 * x^2 = t^2 - 1. Each holds for all complex x. The chain rule is the case that does not solve for x
 * itself, and shortens the integrand. */
#include "calculus/integral/heuristic/antidiff.h"

enum {
    MOST_RULES = 12,
    MOST_CANDIDATES = 32,
    MOST_TRIES = 4,
    MOST_NESTED = 3,
    GROWTH = 3, /* of the size, by a substitution that solves for x */
    SLACK = 60
};

/* base^unit = image. If the base's logarithm is known, so are all its powers. */
typedef struct {
    may_t base;
    may_t unit;
    may_t image;
    may_t logarithm;
} rule_t;

typedef struct {
    may_rewrite_t rewrite;
    may_t x;
    bool solving; /* for x */
    bool nested;  /* x is a fraction in t */
    size_t count;
    rule_t rules[MOST_RULES];
} change_t;

/* ---- Finding the rules ---- */

static void add_rule(change_t *change, rule_t rule)
{
    if (change->count < MOST_RULES && rule.base != NULL && rule.unit != NULL &&
        rule.image != NULL) {
        change->rules[change->count++] = rule;
    }
}

static void add_root(change_t *change, may_t radicand, may_t image)
{
    const may_t half = may_set_si_ui(1, 2);
    add_rule(change, (rule_t){radicand, half, image, NULL});
    add_rule(change, (rule_t){may_expand(may_antidiff_if_light(radicand)), half, image, NULL});
    add_rule(change, (rule_t){radicand, MAY_ONE, may_pow(image, MAY_TWO), NULL});
}

/* The argument of a call whose value is t, if it has an inverse. A root that is the sine or the
 * cosine of the call is that of t; the two roots of acosh are those of half the angle. */
static may_t invert_call(change_t *change, may_t call, may_t t)
{
    const may_function_t *function = may_functions[call->tag];
    const may_t v = call->child[0];
    const may_t inverse = may_formula(function, function->inverse, &t);
    may_t legs[2];
    const may_family_t *family = may_simplify_legs(legs, call);
    for (int i = 0; family != NULL && i < 2; i++) {
        if (may_kind(legs[i]) == MAY_POWER && legs[i] != v &&
            may_abs(legs[i]->child[1]) == may_set_si_ui(1, 2)) {
            const int power = may_number_sign(legs[i]->child[1]);
            add_root(change, legs[i]->child[0],
                     may_apply_to(may_family_member(family, power * (1 - i), power * i), t));
        }
    }
    if (call->tag == MAY_FUNCTION_ACOSH) {
        add_root(change, may_add(v, MAY_ONE),
                 may_mul(may_sqrt(MAY_TWO), may_cosh(may_div(t, MAY_TWO))));
        add_root(change, may_sub(v, MAY_ONE),
                 may_mul(may_sqrt(MAY_TWO), may_sinh(may_div(t, MAY_TWO))));
    }
    if (call->tag == MAY_FUNCTION_LOG && (v != change->x || change->solving)) {
        add_rule(change, (rule_t){v, MAY_ONE, inverse, t});
    }
    return inverse;
}

/* x, where u = t is a quotient of linear functions of it. */
static may_t invert_quotient(change_t *change, may_t u, may_t t)
{
    const may_form_t form = may_query_form_in(u, change->x);
    may_t above[2];
    may_t below[2];
    if (!change->solving || !form.rational || form.polynomial || form.degree > 2 ||
        may_antidiff_read_polynomial(above, 1, may_numer(may_antidiff_if_light(u)), change->x) <
            0 ||
        may_antidiff_read_polynomial(below, 1, may_denom(u), change->x) != 1) {
        return MAY_STAYS;
    }
    change->nested = true;
    return may_div(may_sub(may_mul(below[0], t), above[0]),
                   may_sub(above[1], may_mul(below[1], t)));
}

static void peel(change_t *change, may_t u, may_t t)
{
    const may_t x = change->x;
    may_t constant;
    const may_t part = may_query_factors_with(&constant, u, x);
    if (part == NULL || !may_found(t) || part == MAY_ONE || (u == x && !change->solving)) {
        return;
    }
    const bool power = may_kind(u) == MAY_POWER;
    add_rule(change, (rule_t){power ? u->child[0] : u, power ? u->child[1] : MAY_ONE, t, NULL});
    const may_t varying = may_sum_p(u) ? may_antidiff_varying_terms(u, x) : u;
    if (part != u) {
        peel(change, part, may_div(t, constant));
    } else if (varying != u) {
        peel(change, varying, may_sub(t, may_sub(u, varying)));
    } else if (power && may_integer_p(may_div(MAY_ONE, u->child[1]))) {
        peel(change, u->child[0], may_pow(t, may_div(MAY_ONE, u->child[1])));
    } else if (power && !may_query_depends(u->child[0], x)) {
        /* The constant part of the exponent is a factor. */
        const may_t exponent = may_antidiff_varying_terms(may_distributed(u->child[1]), x);
        if (exponent != u->child[1]) {
            add_rule(change,
                     (rule_t){u->child[0], exponent,
                              may_mul(t, may_div(may_pow(u->child[0], exponent), u)), NULL});
        }
    } else if (may_is(u, MAY_NODE_FUNCTION)) {
        peel(change, u->child[0], invert_call(change, u, t));
    } else if (u != x) {
        peel(change, x, invert_quotient(change, u, t));
    }
}

/* ---- Applying them ---- */

/* The number c that gives sum and c * like the same first term with a symbol; or 0. */
static may_t multiple_of(may_t like, may_t sum)
{
    for (may_addend_t t = {.of = like}; may_query_next_term(&t);) {
        if (may_symbols(t.monomial) != 0) {
            return may_div(may_antidiff_number_before(t.monomial, sum), t.number);
        }
    }
    return may_is_number(like) ? may_div(sum, like) : MAY_ZERO;
}

static may_t change_power_by(change_t *change, const rule_t *rule, may_t base, may_t exponent)
{
    may_t scale = MAY_ONE;
    if (base != rule->base) {
        scale = may_sum_p(base) && may_sum_p(rule->base) ? multiple_of(rule->base, base) : MAY_ZERO;
        if (!may_proved(scale, MAY_IS_POSITIVE) || may_antidiff_spread(scale, rule->base) != base) {
            return MAY_STAYS;
        }
        scale = may_pow(scale, exponent);
    }
    if (rule->logarithm != NULL) {
        const may_t times = may_rewritten(&change->rewrite, exponent);
        return may_mul(scale, may_exp(may_antidiff_spread(times, rule->logarithm)));
    }
    const may_t times = multiple_of(rule->unit, exponent);
    if (!may_integer_p(times) || times == MAY_ZERO) {
        return MAY_STAYS;
    }
    const may_t left = may_sub(exponent, may_mul(times, rule->unit));
    /* What is left goes through the rules again, and so must be less. */
    if (may_query_depends(left, change->x) && (may_nterms(left) >= may_nterms(exponent) ||
                                               may_query_size(left) >= may_query_size(exponent))) {
        return MAY_STAYS;
    }
    const may_t rest =
        left != MAY_ZERO ? may_rewritten(&change->rewrite, may_pow(rule->base, left)) : MAY_ONE;
    return may_mul(may_mul(scale, rest), may_pow(rule->image, times));
}

static may_t change_power(change_t *change, may_t base, may_t exponent)
{
    for (size_t i = 0; i < change->count; i++) {
        const may_t image = change_power_by(change, &change->rules[i], base, exponent);
        if (image != MAY_STAYS) {
            return image;
        }
    }
    return may_pow(may_rewritten(&change->rewrite, base),
                   may_rewritten(&change->rewrite, exponent));
}

static size_t count_factors(may_t x)
{
    may_t spare[2];
    return may_factors_of(may_monomial_of(x), spare).count;
}

static may_t change_monomial(change_t *change, may_t x)
{
    for (const rule_t *rule = change->rules; rule < change->rules + change->count; rule++) {
        if (rule->unit != MAY_ONE || !may_is(rule->base, MAY_NODE_MONOMIAL)) {
            continue;
        }
        may_t rest;
        const may_t first = may_power_node(rule->base->child[0], rule->base->child[1]);
        const may_t times = first != NULL ? may_take_power(&rest, x, first) : NULL;
        rest = may_div(x, may_pow(rule->base, times));
        if (rest != NULL && count_factors(rest) + count_factors(rule->base) <= count_factors(x)) {
            return may_mul(may_pow(rule->image, times), may_rewritten(&change->rewrite, rest));
        }
    }
    may_product_t product;
    may_product_init(&product);
    for (may_factor_t p = {.of = x}; may_query_next_factor(&p);) {
        may_product_push(&product, change_power(change, p.base, p.exponent));
    }
    return may_product_finish(&product);
}

static may_t change_sum(change_t *change, may_t x)
{
    for (const rule_t *rule = change->rules; rule < change->rules + change->count; rule++) {
        if (rule->unit == MAY_ONE && may_sum_p(rule->base)) {
            const may_t times = multiple_of(rule->base, x);
            const may_t rest = may_sub(x, may_mul(times, rule->base));
            if (times != MAY_ZERO && rest != NULL &&
                may_nterms(rest) + may_nterms(rule->base) <= may_nterms(x)) {
                return may_add(may_mul(times, rule->image), may_rewritten(&change->rewrite, rest));
            }
        }
    }
    return may_rebuild(&change->rewrite, x);
}

static may_t visit(may_walk_t *walk, may_t x)
{
    change_t *change = (change_t *)walk;
    for (const rule_t *rule = change->rules; rule < change->rules + change->count; rule++) {
        if (rule->base == x && rule->unit == MAY_ONE) {
            return rule->image;
        }
    }
    switch (may_node_kind(x)) {
    case MAY_NODE_MONOMIAL:
        return change_monomial(change, x);
    case MAY_NODE_SUM:
    case MAY_NODE_PACKED:
        return change_sum(change, x);
    case MAY_NODE_PARTIAL:
        return may_partial(may_rebuild(&change->rewrite, x->child[0]), x->child[1]);
    case MAY_NODE_SCALED:
    case MAY_NODE_FUNCTION:
    case MAY_NODE_CALL:
    case MAY_NODE_PIECEWISE:
    MAY_CASE_CONDITIONS:
    case MAY_NODE_EQUATION:
        return may_rebuild(&change->rewrite, x);
    case MAY_NODE_SYMBOL:
    case MAY_NODE_DERIVATIVE:
    case MAY_NODE_BINDER:
    case MAY_NODE_ROOTOF:
    case MAY_NODE_CONSTANT:
    case MAY_NODE_LIST:
    case MAY_NODE_SERIES:
    case MAY_NODE_BANDED:
    case MAY_NODE_TEXT:
    MAY_CASE_NUMBERS:
        break;
    }
    return x;
}

static may_t changed(change_t *change, may_t x)
{
    may_rewrite_init(&change->rewrite, visit, change->x->symbols, 0);
    return may_walk_once(&change->rewrite.walk, x);
}

/* Multiplies *done by the factors that the rules free of x, and returns the others. */
static may_t take_changed(may_t *done, change_t *change, may_t q)
{
    const may_t whole = changed(change, q);
    if (!may_query_depends(whole, change->x)) {
        *done = may_mul(*done, whole);
        return MAY_ONE;
    }
    may_t left = may_coefficient_of(q);
    for (may_factor_t p = {.of = q}; may_query_next_factor(&p);) {
        const may_t power = may_power_node(p.base, p.exponent);
        const may_t image = changed(change, power);
        if (may_query_depends(image, change->x)) {
            left = may_mul(left, power);
        } else {
            *done = may_mul(*done, image);
        }
    }
    return left;
}

/* What the rules leave is given chances to cancel. */
static may_t new_integrand(const may_integrand_t *integrand, may_t u, bool solving)
{
    const may_t slope = may_diff(u, integrand->x);
    if (slope == MAY_ZERO) {
        return MAY_STAYS;
    }
    change_t change = {.x = integrand->x, .solving = solving};
    peel(&change, u, may_antidiff_next_variable(integrand->search));
    may_t g = MAY_ONE;
    may_t left = take_changed(&g, &change, may_div(integrand->f, slope));
    const may_t primitive = may_antidiff_primitive(left);
    left = primitive != left ? take_changed(&g, &change, primitive) : left;
    if (left != MAY_ONE && solving && may_kind(left) == MAY_PRODUCT) {
        left = take_changed(&g, &change, may_normal(may_antidiff_if_light(left)));
    }
    if (left != MAY_ONE) {
        return MAY_STAYS;
    }
    return change.nested ? may_normal(may_antidiff_if_light(g)) : g;
}

/* ---- The candidates ---- */

/* The part of an exponent that is to be a whole multiple of the new one. */
static may_t growth_of(may_t power, may_t x)
{
    return may_query_depends(power->child[0], x) ? power->child[1]
                                                 : may_antidiff_varying_terms(power->child[1], x);
}

/* The highest power of the base of which this one and its relatives are whole powers. */
static may_t common_power(const may_integrand_t *integrand, may_t power, may_t start)
{
    const may_t x = integrand->x;
    const may_t unit = may_rational_p(power->child[1]) ? MAY_ONE : growth_of(power, x);
    may_t step = start;
    bool rising = false;
    for (size_t i = 0; unit != NULL && i < integrand->parts->count; i++) {
        const may_t part = integrand->parts->child[i];
        if (may_kind(part) == MAY_POWER && part->child[0] == power->child[0]) {
            const may_t growth = growth_of(part, x);
            const may_t times = growth != NULL ? multiple_of(unit, growth) : NULL;
            if (may_rational_p(times) && times != MAY_ZERO &&
                may_antidiff_spread(times, unit) == growth) {
                step = may_number_gcd(step, times);
                rising |= !may_query_seems_negative(growth);
            }
        }
    }
    const bool negate = start == MAY_ZERO && rising && may_query_seems_negative(unit);
    return may_pow(power->child[0], may_antidiff_spread(negate ? may_neg(step) : step, unit));
}

/* For x^m g(x^n), the x^k of which x^(m + 1) and x^n are whole powers. */
static may_t power_of_variable(const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    const may_t outer = may_exponent_in(integrand->f, x);
    const may_t parts = may_antidiff_parts(may_div(integrand->f, may_pow(x, outer)), x);
    may_t step = may_add(outer, MAY_ONE);
    for (size_t i = 0; i < may_nops(parts); i++) {
        const may_t part = parts->child[i];
        if (may_kind(part) == MAY_POWER && part->child[0] == x) {
            if (!may_rational_p(step) || !may_rational_p(part->child[1])) {
                return MAY_STAYS;
            }
            step = may_number_gcd(step, part->child[1]);
        }
    }
    return may_pow(x, step);
}

static may_t candidate_from(const may_integrand_t *integrand, may_t part)
{
    const may_t x = integrand->x;
    if (part == x) {
        return power_of_variable(integrand);
    }
    if (may_is(part, MAY_NODE_PARTIAL)) {
        const may_t orders = part->child[1];
        return orders->count == 1
                   ? may_partial(part->child[0],
                                 may_list(1, (const may_t[]){may_sub(orders->child[0], MAY_ONE)}))
                   : part->child[0];
    }
    if (may_kind(part) != MAY_POWER) {
        return may_is_operand(part) ? part : MAY_STAYS;
    }
    if (!may_query_depends(part->child[0], x)) {
        return common_power(integrand, part, MAY_ZERO);
    }
    if (may_integer_p(part->child[1])) {
        return part->child[1] == MAY_MINUS_ONE && part->child[0] == x ? part : MAY_STAYS;
    }
    return may_rational_p(part->child[1]) ? common_power(integrand, part, MAY_ONE) : part;
}

typedef struct {
    may_t u;
    may_t g;
    double cost;
} candidate_t;

static bool is_projective(may_t u, may_t x)
{
    const may_form_t form = may_query_form_in(u, x);
    return form.rational && form.degree <= (form.polynomial ? 1 : 2);
}

/* Fills the array by rising cost, and returns the count. */
static size_t survey(candidate_t *candidates, const may_integrand_t *integrand, bool solving)
{
    const may_t t = may_antidiff_next_variable(integrand->search);
    size_t count = 0;
    for (size_t i = 0; i < MAY_MIN(integrand->parts->count, MOST_CANDIDATES); i++) {
        const may_t u = candidate_from(integrand, integrand->parts->child[i]);
        may_t constant;
        const may_t core =
            may_found(u) ? may_query_factors_with(&constant, u, integrand->x) : MAY_ONE;
        bool useless = core == integrand->x || core == MAY_ONE;
        for (size_t j = 0; j < count; j++) {
            useless |= candidates[j].u == u;
        }
        /* One shift or inversion may help, but a second only undoes it. */
        useless |=
            solving && integrand->search->substitutions > 0 && is_projective(core, integrand->x);
        const may_t g = useless ? MAY_STAYS : may_tried(new_integrand(integrand, u, solving));
        if (!may_found(g)) {
            continue;
        }
        const may_t varying = may_query_factors_with(&constant, g, t);
        const double size = may_query_size(varying);
        if (size >= (solving ? GROWTH * integrand->size + SLACK : integrand->size)) {
            continue;
        }
        const double cost = may_query_form_in(varying, t).rational ? size / GROWTH : size;
        size_t place = count++;
        for (; place > 0 && candidates[place - 1].cost > cost; place--) {
            candidates[place] = candidates[place - 1];
        }
        candidates[place] = (candidate_t){u, g, cost};
    }
    return count;
}

/* ---- Going back ---- */

may_t may_antidiff_seek_through(may_search_t *search, may_t g, may_t u)
{
    const may_t t = may_antidiff_next_variable(search);
    const may_t x = search->x;
    search->x = t;
    may_t result = may_antidiff_seek(search, g);
    search->x = x;
    if (!may_found(result)) {
        return result;
    }
    /* Partial fractions in a root are longer than their sum. */
    if (may_kind(u) == MAY_POWER && may_rational_p(u->child[1]) && may_nterms(result) > 2) {
        result = may_antidiff_tidy(result, t);
    }
    result = may_antidiff_unfold_inverses(may_replace(result, t, u));
    return may_antidiff_drop_constants(
        result != NULL && may_is_call_of(u, MAY_FUNCTION_LOG) ? may_exp2pow(result) : result, x);
}

static may_t substitute(const may_integrand_t *integrand, bool solving)
{
    candidate_t candidates[MOST_CANDIDATES];
    may_search_t *search = integrand->search;
    const size_t count = solving && search->substitutions >= MOST_NESTED
                             ? 0
                             : survey(candidates, integrand, solving);
    may_t result = MAY_STAYS;
    search->substitutions += solving;
    for (size_t i = 0; result == MAY_STAYS && i < MAY_MIN(count, MOST_TRIES); i++) {
        result = may_tried(may_antidiff_seek_through(search, candidates[i].g, candidates[i].u));
    }
    search->substitutions -= solving;
    return result;
}

may_t may_antidiff_by_chain_rule(const may_integrand_t *integrand)
{
    return substitute(integrand, false);
}

may_t may_antidiff_by_substitution(const may_integrand_t *integrand)
{
    return substitute(integrand, true);
}
