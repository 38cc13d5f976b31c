/* Reading an expression in a chart. */
#include "calculus/integral/special/special.h"

enum {
    HIGHEST_MULTIPLE = 48, /* of the common exponent */
    HIGHEST_DEGREE = 64
};

may_chart_t may_chart_plain(const may_integrand_t *integrand)
{
    const may_t t = may_antidiff_next_variable(integrand->search);
    return (may_chart_t){integrand->x,   t,          integrand->x, may_as_list(integrand->x),
                         may_as_list(t), .leg = NULL};
}

/* The exponent of the exponential that a part is, or is made of; or MAY_STAYS. */
static may_t exponent_of(may_t part, may_t x)
{
    if (may_is_trigonometric(part)) {
        return may_mul(may_family_unit(may_functions[part->tag]->family), part->child[0]);
    }
    return may_kind(part) == MAY_POWER && !may_query_depends(part->child[0], x)
               ? may_mul(part->child[1], may_log(part->child[0]))
               : MAY_STAYS;
}

static may_t ratio_of_slopes(may_t exponent, may_t unit, may_t x)
{
    return may_found(exponent) ? may_normal(may_div(may_diff(exponent, x), may_diff(unit, x)))
                               : NULL;
}

bool may_chart_exponential(may_chart_t *chart, const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    const may_t parts = integrand->parts;
    may_t chosen = NULL;
    for (size_t i = 0; i < parts->count && !(chosen != NULL && may_is_trigonometric(chosen)); i++) {
        chosen = may_found(exponent_of(parts->child[i], x)) ? parts->child[i] : chosen;
    }
    if (chosen == NULL) {
        return false;
    }
    may_t unit = exponent_of(chosen, x);
    may_t step = MAY_ONE;
    for (size_t i = 0; i < parts->count; i++) {
        const may_t ratio = ratio_of_slopes(exponent_of(parts->child[i], x), unit, x);
        step = may_rational_p(ratio) ? may_number_gcd(step, ratio) : step;
    }
    unit = may_mul(step, unit);
    *chart = may_chart_plain(integrand);
    chart->u = may_is_trigonometric(chosen)
                   ? may_exp(unit)
                   : may_pow(chosen->child[0], may_mul(step, chosen->child[1]));
    chart->olds = chart->news = may_list(0, NULL);
    for (size_t i = 0; i < parts->count; i++) {
        const may_t part = parts->child[i];
        const may_t times = ratio_of_slopes(exponent_of(part, x), unit, x);
        if (may_integer_p(times) &&
            may_number_compare(may_abs(times), MAY_SMALL(HIGHEST_MULTIPLE)) <= 0) {
            const may_t shift = may_expand(may_sub(exponent_of(part, x), may_mul(times, unit)));
            const may_t w = may_mul(may_exp(shift), may_pow(chart->t, times));
            chart->olds = may_list_with(chart->olds, part);
            chart->news = may_list_with(chart->news,
                                        may_is_trigonometric(part)
                                            ? may_in_exponentials(part->tag, w, may_div(MAY_ONE, w))
                                            : w);
        }
    }
    return chart->u != NULL && chart->olds != NULL && chart->news != NULL;
}

/* e as a rational function of t and the leg, or MAY_STAYS. */
static may_t in_chart(const may_chart_t *chart, may_t e)
{
    const may_t image =
        may_tried(may_replace_all(e, chart->olds->count, chart->olds->child, chart->news->child));
    if (!may_found(image)) {
        return image;
    }
    const may_form_t form = may_query_form_in(image, chart->t);
    return !may_query_depends(image, chart->x) && form.rational && form.degree <= HIGHEST_DEGREE &&
                   (chart->leg == NULL || may_query_is_rational_in(image, chart->leg))
               ? image
               : MAY_STAYS;
}

/* ---- Products of powers ---- */

static may_t with_factor(may_t powers, may_t polynomial, may_t exponent)
{
    size_t i = 0;
    while (i < powers->count && powers->child[i]->child[0] != polynomial) {
        i++;
    }
    const may_t sum =
        may_expand(i < powers->count ? may_add(powers->child[i]->child[1], exponent) : exponent);
    const may_t entry = may_list(1, (const may_t[]){may_list(2, (const may_t[]){polynomial, sum})});
    return i < powers->count ? may_splice_list(powers, i, entry) : may_join_lists(powers, entry);
}

may_t may_chart_with_power(may_t powers, may_t fraction, may_t exponent, const may_chart_t *chart)
{
    const may_t product = may_found(powers) ? may_factor(may_antidiff_if_light(fraction)) : MAY_ONE;
    for (may_factor_t p = {.of = product}; may_found(powers) && may_query_next_factor(&p);) {
        if (may_query_depends(p.base, chart->t)) {
            const bool turned =
                chart->bounded && may_query_seems_negative(may_replace(p.base, chart->t, MAY_ZERO));
            powers = with_factor(powers, turned ? may_expand(may_neg(p.base)) : p.base,
                                 may_mul(p.exponent, exponent));
        }
    }
    return product != NULL ? powers : NULL;
}

static may_t model(may_t powers, may_t e, may_t exponent, const may_chart_t *chart);

static may_t in_logarithms(may_function_id_t id, may_t argument)
{
    const may_function_t *function = may_functions[id];
    const bool defined = function->definition != NULL && function->inverse != NULL;
    const may_t other =
        may_formula(function, defined ? function->definition : function->logarithms, &argument);
    return defined && other != NULL && may_is(other, MAY_NODE_FUNCTION)
               ? in_logarithms(other->tag, other->child[0])
               : other;
}

static may_t model_exponential(may_t powers, may_t exponent, const may_chart_t *chart)
{
    const may_t sum = may_expand(may_antidiff_if_light(
        may_simplify_transform(exponent, &(may_rules_t){.call = in_logarithms})));
    for (may_addend_t t = {.of = sum}; may_found(powers) && may_query_next_term(&t);) {
        may_t constant;
        const may_t part = may_query_factors_with(&constant, t.value, chart->x);
        if (part != MAY_ONE) {
            powers = part != NULL && may_is_call_of(part, MAY_FUNCTION_LOG)
                         ? model(powers, part->child[0], constant, chart)
                         : MAY_STAYS;
        }
    }
    return sum != NULL ? powers : NULL;
}

static may_t model_fraction(may_t powers, may_t image, may_t exponent, const may_chart_t *chart)
{
    if (chart->leg == NULL) {
        return may_chart_with_power(powers, image, exponent, chart);
    }
    may_t even = may_antidiff_if_even(image, chart->leg, chart->leg_square);
    if (even == MAY_STAYS) {
        even = may_antidiff_if_even(may_div(image, chart->leg), chart->leg, chart->leg_square);
        powers = may_chart_with_power(powers, chart->leg_square, may_div(exponent, MAY_TWO), chart);
    }
    return may_found(even) ? may_chart_with_power(powers, even, exponent, chart) : even;
}

/* The powers times e^exponent, or MAY_STAYS. */
static may_t model(may_t powers, may_t e, may_t exponent, const may_chart_t *chart)
{
    const may_t x = chart->x;
    if (!may_found(powers) || !may_query_depends(e, x)) {
        return e != NULL ? powers : NULL;
    }
    const may_t image = in_chart(chart, e);
    if (image != MAY_STAYS) {
        return model_fraction(powers, image, exponent, chart);
    }
    if (may_sum_p(e)) {
        may_t rest;
        const may_t common = may_antidiff_common_factor(&rest, e, true);
        return may_query_depends(common, x)
                   ? model(model(powers, common, exponent, chart), rest, exponent, chart)
                   : MAY_STAYS;
    }
    for (may_factor_t p = {.of = e}; may_found(powers) && may_query_next_factor(&p);) {
        const may_t power = may_power_node(p.base, p.exponent);
        if (p.base != e && !may_query_depends(p.exponent, x)) {
            powers = model(powers, p.base, may_mul(p.exponent, exponent), chart);
            continue;
        }
        const may_t growth =
            may_div(may_mul(may_diff(power, x), chart->u), may_mul(power, may_diff(chart->u, x)));
        const may_t times = may_normal(may_antidiff_if_light(growth));
        powers = times == NULL ? NULL
                 : !may_query_depends(times, x)
                     ? may_chart_with_power(powers, chart->t, may_mul(times, exponent), chart)
                 : !may_query_depends(p.base, x)
                     ? model_exponential(
                           powers, may_mul(may_mul(p.exponent, may_log(p.base)), exponent), chart)
                     : MAY_STAYS;
    }
    return powers;
}

static may_t whole_part(may_t exponent)
{
    return may_ceil(may_rational_constant_term(exponent));
}

bool may_chart_normalise(may_density_t *density)
{
    const may_t powers = density->powers;
    density->powers = may_list(0, NULL);
    for (size_t i = 0; may_found(powers) && i < powers->count; i++) {
        const may_t base = powers->child[i]->child[0];
        const may_t whole = whole_part(powers->child[i]->child[1]);
        const may_t rest = may_sub(powers->child[i]->child[1], whole);
        density->rational = may_mul(density->rational, may_pow(base, whole));
        density->scale = may_div(
            density->scale, may_pow(may_replace(base, density->chart->t, density->image), whole));
        if (rest != MAY_ZERO) {
            density->powers =
                may_list_with(density->powers, may_list(2, (const may_t[]){base, rest}));
        }
    }
    const may_form_t form = may_query_form_in(density->rational, density->chart->t);
    return may_found(powers) && density->powers != NULL && density->scale != NULL &&
           density->actual != NULL && form.rational && form.degree <= 2 * HIGHEST_DEGREE;
}

bool may_chart_read(may_density_t parts[2], const may_chart_t *chart, may_t e)
{
    may_density_t *even = parts;
    may_density_t *odd = parts + 1;
    *even = (may_density_t){
        chart, e != NULL ? may_coefficient_of(e) : NULL, NULL, chart->t, MAY_ONE, MAY_ONE};
    for (may_factor_t p = {.of = e}; may_query_next_factor(&p);) {
        may_t whole = whole_part(p.exponent);
        may_t image = whole != MAY_ZERO ? in_chart(chart, p.base) : MAY_STAYS;
        if (!may_query_depends(p.base, chart->x) || image == MAY_STAYS) {
            image = in_chart(chart, may_power_node(p.base, p.exponent));
            whole = image != MAY_STAYS ? p.exponent : MAY_ZERO;
        } else {
            image = may_pow(image, whole);
        }
        even->rational = image != MAY_STAYS ? may_mul(even->rational, image) : even->rational;
        even->actual = may_mul(even->actual, may_pow(p.base, may_sub(p.exponent, whole)));
    }
    even->powers = model(may_list(0, NULL), even->actual, MAY_ONE, chart);
    *odd = *even;
    odd->rational = MAY_ZERO;
    if (may_found(even->powers) && chart->leg != NULL) {
        const may_t leg = chart->leg;
        const may_t sign =
            MAY_SMALL(may_query_is_polynomial_in(chart->leg_square, chart->t) ? -1 : 1);
        const may_t half = may_div(even->rational, MAY_TWO);
        const may_t mirrored = may_replace(half, leg, may_neg(leg));
        even->rational = may_antidiff_if_even(may_add(half, mirrored), leg, chart->leg_square);
        odd->rational = may_antidiff_if_even(may_div(may_sub(half, mirrored), may_pow(leg, sign)),
                                             leg, chart->leg_square);
        odd->actual = may_mul(odd->actual, may_pow(chart->leg_value, sign));
        odd->powers =
            may_chart_with_power(odd->powers, chart->leg_square, may_div(sign, MAY_TWO), chart);
    }
    return may_found(even->rational) && may_found(odd->rational) && may_chart_normalise(even) &&
           may_chart_normalise(odd);
}

/* ---- Folds ---- */

static bool vanishes_at(may_t e, may_t t, may_t point)
{
    return may_tried(may_replace(e, t, point)) == MAY_ZERO;
}

/* They are the zeros of the leg, and that of a power which stands for t. */
int may_chart_rank(const may_density_t *density, may_t base)
{
    const may_chart_t *chart = density->chart;
    const may_t t = chart->t;
    bool regular = false;
    for (size_t i = 0; i < density->powers->count; i++) {
        const may_t *power = density->powers->child[i]->child;
        regular |= power[0] == base && power[1] == may_set_si_ui(-1, 2);
    }
    if (base == t) {
        return regular && density->image != t ? 3 : 1;
    }
    for (int point = 1; regular && chart->leg != NULL && point >= -1; point -= 2) {
        if (vanishes_at(chart->leg_square, t, MAY_SMALL(point)) &&
            vanishes_at(may_replace(base, t, density->image), t, MAY_SMALL(point))) {
            return point > 0 ? 4 : 2;
        }
    }
    return 0;
}

size_t may_chart_origin(const may_density_t *density)
{
    const may_t *powers = density->powers->child;
    size_t best = 0;
    for (size_t i = 1; i < density->powers->count; i++) {
        if (may_chart_rank(density, powers[i]->child[0]) >
            may_chart_rank(density, powers[best]->child[0])) {
            best = i;
        }
    }
    return best;
}

/* ---- Going back ---- */

static may_t in_x(const may_chart_t *chart, may_t g)
{
    g = may_normal(g);
    g = may_query_shorter_form(g, may_factor(may_antidiff_if_light(g)));
    const may_t plain = may_replace(g, chart->t, chart->u);
    may_t best = plain;
    for (int64_t power = -1; chart->leg != NULL && power <= 1; power += 2) {
        const may_t rest =
            may_factor(may_antidiff_if_light(may_div(g, may_pow_si(chart->leg_square, power))));
        if (may_query_size(rest) < may_query_size(g)) {
            best = may_mul(may_replace(rest, chart->t, chart->u),
                           may_pow_si(chart->leg_value, 2 * power));
        }
        best = may_tried(best) != MAY_STAYS ? best : plain;
    }
    return best;
}

may_t may_chart_at(const may_density_t *density, may_t g)
{
    return in_x(density->chart, may_replace(g, density->chart->t, density->image));
}

may_t may_chart_value(const may_density_t *density, may_t g)
{
    const may_chart_t *chart = density->chart;
    const may_t own =
        in_x(chart, may_mul(may_replace(g, chart->t, density->image), density->scale));
    return may_query_shorter_form(may_mul(may_antidiff_primitive(own), density->actual),
                                  may_mul(own, density->actual));
}
