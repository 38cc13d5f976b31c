/* The integrals of a table, which more than one method ends in. */
#include "calculus/integral/integral.h"

may_t may_integral_of_power(may_t w, may_t exponent)
{
    const may_t higher = may_add(exponent, MAY_ONE);
    if (higher == MAY_ZERO) {
        return may_log(w);
    }
    return may_query_is_nonzero(higher) ? may_div(may_pow(w, higher), higher) : MAY_STAYS;
}

may_t may_integral_beside_line(may_t polynomial, may_t line, may_t exponent, may_t x)
{
    const may_t w = may_fresh_symbol(x, 0, may_list(2, (const may_t[]){polynomial, line}));
    const may_t slope = may_diff(line, x);
    const may_t point = may_div(may_sub(w, may_query_value_at(line, x, MAY_ZERO)), slope);
    may_vector_t pairs;
    may_vector_init(&pairs);
    may_t sum =
        may_append_coefficients(&pairs, may_replace(polynomial, x, point), w) ? MAY_ZERO : NULL;
    for (size_t i = 0; may_found(sum) && i < pairs.count; i += 2) {
        const may_t power = may_integral_of_power(line, may_add(exponent, pairs.items[i]));
        sum = may_found(power) ? may_add(sum, may_div(may_mul(pairs.items[i + 1], power), slope))
                               : power;
    }
    may_vector_clear(&pairs);
    return sum;
}

may_t may_integral_of_gaussian(may_t a, may_t w)
{
    const bool falls = may_query_seems_negative(a);
    const may_t scale = may_solve_some_root(falls ? may_neg(a) : a, 2);
    const may_t v = may_query_shorter_form(may_mul(scale, w), may_expand(may_mul(scale, w)));
    return may_div(may_mul(may_sqrt(may_pi()), falls ? may_erf(v) : may_erfi(v)),
                   may_mul(MAY_TWO, scale));
}

may_t may_integral_over_angle(may_function_id_t f, may_t w, may_t shift)
{
    const bool sine = may_functions[f]->sines != 0;
    if (may_functions[f]->family->square > 0) {
        const may_t up = may_div(may_mul(may_exp(shift), may_ei(w)), MAY_TWO);
        const may_t down = may_div(may_div(may_ei(may_neg(w)), may_exp(shift)), MAY_TWO);
        return sine ? may_sub(up, down) : may_add(up, down);
    }
    const may_t even = may_ci(may_query_seems_negative(w) ? may_neg(w) : w);
    return sine ? may_add(may_mul(may_cos(shift), may_si(w)), may_mul(may_sin(shift), even))
                : may_sub(may_mul(may_cos(shift), even), may_mul(may_sin(shift), may_si(w)));
}

may_t may_integral_of_call(may_t call)
{
    const may_function_t *function = may_functions[call->tag];
    for (size_t i = 0; i < MAY_COUNT(function->antiderivatives); i++) {
        if (function->antiderivatives[i].formula != NULL &&
            may_order_admits(call, function->antiderivatives[i].when)) {
            return may_formula_at(call, function->antiderivatives[i].formula);
        }
    }
    return MAY_STAYS;
}

bool may_integral_is_primitive(may_t call)
{
    return may_has_trait(may_function_of(call), MAY_TRAIT_PRIMITIVE) ||
           (may_is_call_of(call, MAY_FUNCTION_POLYLOG) && may_is_small(call->child[0]));
}

may_t may_integral_hyperbolic_rule(may_function_id_t id, may_t argument)
{
    const may_family_t *family = may_functions[id]->family;
    return family != NULL && family->square > 0 ? may_trig2exp(may_apply_to(id, argument))
                                                : MAY_STAYS;
}
