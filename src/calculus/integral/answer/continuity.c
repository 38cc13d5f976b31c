/* Making an antiderivative continuous: the choice of the variable in which its jumps are looked
 * for, and of the form that needs the shortest steps. */
#include "calculus/integral/answer/jumps.h"

#define LARGEST 12000.0 /* in may_query_size */

static may_t with_plain_angle(may_function_id_t id, may_t argument)
{
    return may_functions[id]->family != NULL ? may_apply_to(id, may_expand(argument)) : MAY_STAYS;
}

/* e as a function of v, which stands for the line u. */
static may_t in_variable(may_t e, may_t x, may_t u, may_t v)
{
    const may_t old = may_div(may_sub(v, may_query_value_at(u, x, MAY_ZERO)), may_diff(u, x));
    return may_simplify_transform(may_query_value_at(e, x, old),
                                  &(may_rules_t){.call = with_plain_angle});
}

static may_t without(may_t (*steps_of)(may_curve_t *curve, may_t u), may_t antiderivative,
                     const may_integrand_t *integrand, may_t u)
{
    if (!may_found(antiderivative)) {
        return antiderivative;
    }
    const may_t x = integrand->x;
    const may_t v = may_fresh_symbol(x, MAY_IS_REAL, integrand->f);
    may_curve_t curve;
    const bool known = may_curve_init(&curve, in_variable(antiderivative, x, u, v),
                                      in_variable(integrand->f, x, u, v), v);
    const may_t steps = known ? steps_of(&curve, u) : NULL;
    may_curve_clear(&curve);
    if (steps == NULL) {
        return may_forgive() ? antiderivative : NULL;
    }
    return steps != MAY_STAYS ? may_sub(antiderivative, steps) : steps;
}

/* Whether x stands only in the arguments of circular functions. */
static bool is_periodic(const may_integrand_t *integrand)
{
    may_t f = integrand->f;
    for (size_t i = 0; i < integrand->parts->count; i++) {
        const may_t part = integrand->parts->child[i];
        if (may_is_trigonometric(part) && may_query_is_linear(part->child[0], integrand->x)) {
            f = may_tried(may_replace(f, part, may_fresh_symbol(integrand->x, 0, f)));
        }
    }
    return may_found(f) && !may_query_depends(f, integrand->x);
}

/* With each amplitude that is a line brought between -pi/2 and pi/2. That changes the answer by
 * steps, and makes it periodic. */
static may_t with_bounded_amplitudes(may_t antiderivative, may_t x)
{
    const may_t parts = may_antidiff_parts(antiderivative, x);
    for (size_t i = 0; i < may_nops(parts); i++) {
        const may_t call = parts->child[i];
        if (may_has_trait(may_function_of(call), MAY_TRAIT_AMPLITUDE) &&
            may_query_is_linear(may_variable_of(call), x)) {
            antiderivative =
                may_replace(antiderivative, call,
                            may_apply_like(call, may_atan(may_tan(may_variable_of(call)))));
        }
    }
    return parts != NULL ? antiderivative : NULL;
}

static may_t without_periodic_steps(may_t antiderivative, const may_integrand_t *integrand, may_t u)
{
    const may_t first = without(may_curve_periodic_steps, antiderivative, integrand, u);
    const may_t bounded =
        first == MAY_STAYS ? with_bounded_amplitudes(antiderivative, integrand->x) : antiderivative;
    return bounded != antiderivative ? without(may_curve_periodic_steps, bounded, integrand, u)
                                     : first;
}

/* No steps are known for crossings. */
static may_t crossings_on_line(may_curve_t *curve, may_t u)
{
    return may_query_signs_of(u) & MAY_BE_NEGATIVE && may_curve_crosses(curve, false) ? MAY_STAYS
                                                                                      : MAY_ZERO;
}

static may_t crossings_in_periods(may_curve_t *curve, may_t u)
{
    return u != NULL && may_curve_crosses(curve, true) ? MAY_STAYS : MAY_ZERO;
}

static may_t along_line(may_t antiderivative, const may_integrand_t *integrand)
{
    may_angle_t angle;
    const bool angular = may_antidiff_find_angle(&angle, integrand);
    if (!angular || angle.family->square > 0) {
        const may_t u = angular ? angle.angle : integrand->x;
        antiderivative = without(may_curve_single_steps, antiderivative, integrand, u);
        return without(crossings_on_line, antiderivative, integrand, u);
    }
    antiderivative = without_periodic_steps(antiderivative, integrand, angle.angle);
    if (!is_periodic(integrand)) {
        antiderivative = without(may_curve_single_steps, antiderivative, integrand, integrand->x);
    }
    return without(crossings_in_periods, antiderivative, integrand, angle.angle);
}

/* What varies in the first angle that is not a line; or x. */
static may_t curved_angle(const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    for (size_t i = 0; i < integrand->parts->count; i++) {
        const may_t part = integrand->parts->child[i];
        if (may_is_trigonometric(part) && !may_query_is_linear(part->child[0], x)) {
            may_t constant;
            return may_query_factors_with(
                &constant, may_antidiff_varying_terms(may_distributed(part->child[0]), x), x);
        }
    }
    return x;
}

/* An answer that is a function of such an angle has its steps in that. */
static may_t along_curve(may_t antiderivative, const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    const may_t u = curved_angle(integrand);
    if (u == x) {
        return along_line(antiderivative, integrand);
    }
    const may_t t = may_fresh_symbol(x, 0, integrand->f);
    const may_t pair[] = {antiderivative, may_div(integrand->f, may_diff(u, x))};
    const may_t sides = may_tried(may_replace(may_list(2, pair), u, t));
    if (!may_found(sides) || may_query_depends(sides, x)) {
        return along_line(antiderivative, integrand);
    }
    const may_integrand_t inner = {
        .f = sides->child[1], .x = t, .parts = may_antidiff_parts(sides->child[1], t)};
    const may_t found = inner.parts != NULL ? along_line(sides->child[0], &inner) : NULL;
    if (found != sides->child[0]) {
        antiderivative = may_found(found) ? may_replace(found, t, u) : found;
    }
    /* The angle may have poles. */
    return without(may_curve_single_steps, antiderivative, integrand, x);
}

/* The algorithm for rational functions leaves no jumps, but a substitution of 1/x may. */
static bool is_smooth_fraction(may_t cuts, const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    if (!may_query_is_rational_in(integrand->f, x)) {
        return false;
    }
    for (size_t i = 0; i < may_nops(cuts); i++) {
        if (!may_query_is_polynomial_in(cuts->child[i]->child[0], x)) {
            return false;
        }
    }
    return true;
}

may_t may_answer_without_steps(may_t antiderivative, const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    if (may_query_size(antiderivative) > LARGEST) {
        return antiderivative;
    }
    const may_t cuts = may_curve_cuts(antiderivative, x);
    if (may_nops(cuts) == 0 || is_smooth_fraction(cuts, integrand) ||
        may_integral_has_impulse(integrand->f, x)) {
        return antiderivative;
    }
    const may_t first = along_curve(antiderivative, integrand);
    const may_t other = first != antiderivative && first != NULL
                            ? may_answer_with_other_calls(antiderivative, x)
                            : antiderivative;
    if (other == antiderivative || other == NULL) {
        return other != NULL ? first : NULL;
    }
    const may_t second = along_curve(
        may_query_shorter_form(other, may_antidiff_drop_constants(other, x)), integrand);
    return first != MAY_STAYS ? may_query_shorter_form(first, second) : second;
}
