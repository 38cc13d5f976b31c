/* What the records say of the inverse circular and hyperbolic functions, and of functions that are
 * defined by others. */
#include <stdlib.h>

#include "calculus/integral/heuristic/antidiff.h"

enum {
    HIGHEST_MULTIPLE = 64 /* of an inverse function, in an angle that is unfolded */
};

may_t may_antidiff_of_multiple(may_function_id_t id, may_t times, may_t shift, const may_t legs[2])
{
    const may_function_t *function = may_functions[id];
    if (times == MAY_ONE && shift == MAY_ZERO) {
        return may_mul(may_pow_si(legs[0], function->sines),
                       may_pow_si(legs[1], function->cosines));
    }
    const may_t angle = may_fresh_symbol(may_symbol("a", 1), 0, shift);
    const may_t call = may_apply_to(id, may_add(may_mul(times, angle), shift));
    const may_t olds[] = {may_apply_to(function->family->sine, angle),
                          may_apply_to(function->family->cosine, angle)};
    return may_replace_all(may_texpand(may_tan2sincos(may_antidiff_if_light(call))), 2, olds, legs);
}

static bool is_low(may_t times)
{
    return may_is_small(times) && llabs(may_small_value(times)) <= HIGHEST_MULTIPLE;
}

static may_t unfold(may_function_id_t id, may_t argument)
{
    const may_t times = may_coefficient_of(argument);
    const may_family_t *family = may_functions[id]->family;
    may_t legs[2];
    return family != NULL && is_low(times) &&
                   may_simplify_legs(legs, may_monomial_of(argument)) == family
               ? may_antidiff_of_multiple(id, times, MAY_ZERO, legs)
               : MAY_STAYS;
}

/* exp is cosh + sinh. */
static may_t unfold_exponential(may_t base, may_t exponent)
{
    const may_t times = may_coefficient_of(exponent);
    may_t legs[2];
    const may_family_t *family =
        may_is_e(base) && is_low(times) ? may_simplify_legs(legs, may_monomial_of(exponent)) : NULL;
    return family != NULL && family->square > 0
               ? may_pow(may_antidiff_primitive(may_add(legs[0], legs[1])), times)
               : MAY_STAYS;
}

may_t may_antidiff_unfold_inverses(may_t x)
{
    return may_simplify_transform(x, &(may_rules_t){.call = unfold, .power = unfold_exponential});
}

static bool is_defined(may_t call)
{
    return may_integral_is_primitive(call) && may_function_of(call)->definition != NULL;
}

may_t may_antidiff_in_own_functions(may_t antiderivative, const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    for (size_t i = 0; may_found(antiderivative) && i < integrand->parts->count; i++) {
        const may_t own = integrand->parts->child[i];
        for (may_addend_t t = {.of = is_defined(own) ? antiderivative : NULL};
             may_query_next_term(&t);) {
            may_t constant;
            const may_t call = may_query_factors_with(&constant, t.value, x);
            const may_t ratio = call != NULL && may_integral_is_primitive(call)
                                    ? may_normal(may_div(may_diff(call, x), may_diff(own, x)))
                                    : NULL;
            if (may_rational_p(ratio)) {
                antiderivative = may_add(may_sub(antiderivative, t.value),
                                         may_mul(may_mul(constant, ratio), own));
            }
        }
    }
    return antiderivative;
}

/* One call at a time. Its definition is linear in another call, which is written back. */
may_t may_antidiff_by_definitions(may_t f, may_t x)
{
    const may_t parts = may_antidiff_parts(f, x);
    for (size_t i = 0; i < may_nops(parts); i++) {
        const may_t call = parts->child[i];
        if (is_defined(call)) {
            const may_t definition = may_formula_at(call, may_function_of(call)->definition);
            const may_t other = may_antidiff_varying_terms(definition, x);
            const may_t found = may_antidiff_find(may_replace(f, call, definition), x);
            return may_found(found) && !may_occurs(may_monomial_of(other), f)
                       ? may_replace(found, other, may_add(call, may_sub(other, definition)))
                       : found;
        }
    }
    return MAY_STAYS;
}
