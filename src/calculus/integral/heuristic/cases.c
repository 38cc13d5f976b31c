/* abs, sign, min and max of real functions. The integrand is integrated for each sign of the
 * argument, and the two antiderivatives are joined so that they meet where that is zero. */
#include "calculus/integral/heuristic/antidiff.h"
#include "expr/form/binding.h"

enum {
    MOST_CASES = 6 /* distinct calls; each doubles the work */
};

static bool is_case(may_t part)
{
    const bool call =
        may_is_call_of(part, MAY_FUNCTION_ABS) || may_is_call_of(part, MAY_FUNCTION_SIGN) ||
        may_is_call_of(part, MAY_FUNCTION_MIN) || may_is_call_of(part, MAY_FUNCTION_MAX);
    return call && may_proved(part->child[0], MAY_IS_REAL) &&
           may_proved(part->child[part->count - 1], MAY_IS_REAL);
}

/* An innermost call, or NULL if there is none or there are too many. */
static may_t innermost_case(may_t f, may_t x)
{
    may_vector_t parts;
    may_vector_init(&parts);
    may_t call = NULL;
    size_t count = 0;
    const bool going = may_antidiff_append_varying(&parts, f, x);
    for (size_t i = 0; going && i < parts.count; i++) {
        if (is_case(parts.items[i])) {
            call = may_antidiff_shorter(call, parts.items[i]);
            count++;
        }
    }
    may_vector_clear(&parts);
    return count <= MOST_CASES ? call : NULL;
}

static may_t integrated(may_t f, may_t x)
{
    return f != NULL ? may_antidiff_attempt(may_antidiff_find(f, x)) : NULL;
}

/* The value at a point, from one side; 0 where it is infinite, since nothing is then to be joined.
 */
static may_t value_to_join(may_t g, may_t x, may_t point, may_side_t side)
{
    may_t value = may_antidiff_attempt(may_replace(g, x, point));
    if (value == NULL && g != NULL && point != NULL && may_error_code() == MAY_OK) {
        value = may_antidiff_attempt(may_limit_find(g, x, point, side));
    }
    return value != NULL && may_has(value, MAY_FLAG_INFINITE) ? MAY_ZERO : value;
}

/* g / divisor if that brings no new denominator; else NULL. */
static may_t divided(may_t g, may_t divisor, may_t x)
{
    const may_t quotient =
        may_antidiff_attempt(may_normal(may_antidiff_if_light(may_div(g, divisor))));
    return quotient != NULL && !may_query_depends(may_denom(quotient), x) ? quotient : NULL;
}

/* For a function of abs(u) alone, with u linear. */
static may_t of_even(may_t f, may_t u, may_t slope, may_t x)
{
    const may_t t = may_fresh_symbol(x, MAY_IS_NONNEGATIVE, f);
    const may_t g = may_replace(f, may_abs(u), t);
    const may_t whole = may_query_depends(g, x) ? NULL : integrated(g, t);
    const may_t odd = may_sub(whole, value_to_join(whole, t, MAY_ZERO, MAY_FROM_ABOVE));
    const may_t quotient = divided(odd, t, t);
    return may_div(may_mul(quotient != NULL ? u : may_sign(u),
                           may_replace(quotient != NULL ? quotient : odd, t, may_abs(u))),
                   slope);
}

static may_t with_sign(may_t f, may_t u, may_t sign)
{
    const may_t olds[] = {may_abs(u), may_sign(u)};
    return may_replace_all(f, 2, olds, (const may_t[]){may_mul(sign, u), sign});
}

static may_t gathered(may_t sum)
{
    return may_antidiff_shorter(sum, may_expand(may_antidiff_if_light(sum)));
}

static may_t join(may_t f, may_t u, may_t x)
{
    const may_t slope = may_antidiff_slope(u, x);
    const may_t even = slope != NULL ? may_antidiff_attempt(of_even(f, u, slope, x)) : NULL;
    if (even != NULL) {
        return even;
    }
    may_t above = integrated(with_sign(f, u, MAY_ONE), x);
    may_t below = above != NULL ? integrated(with_sign(f, u, MAY_MINUS_ONE), x) : NULL;
    may_t jump = MAY_ZERO;
    if (slope != NULL) {
        const may_t root = may_expand(may_sub(x, may_div(u, slope)));
        const may_side_t side = may_ratint_seems_negative(slope) ? MAY_FROM_BELOW : MAY_FROM_ABOVE;
        jump = may_sub(value_to_join(above, x, root, side),
                       value_to_join(below, x, root, (may_side_t)-side));
    }
    const may_t half = may_set_si_ui(1, 2);
    const may_t mean = gathered(may_antidiff_spread(half, may_add(above, below)));
    const may_t odd = gathered(may_antidiff_spread(half, may_sub(may_sub(above, below), jump)));
    const may_t quotient = divided(odd, u, x);
    if (quotient == NULL && slope == NULL) {
        return NULL;
    }
    return may_add(may_antidiff_varying_terms(mean, x),
                   quotient != NULL ? may_mul(may_abs(u), quotient) : may_mul(may_sign(u), odd));
}

/* abs or sign of a polynomial as a product of those of its real linear factors; or NULL. */
static may_t over_factors(may_t call, may_t x)
{
    const may_t u = call->child[0];
    const may_t product =
        may_query_form_in(u, x).polynomial ? may_factor(may_antidiff_if_light(u)) : NULL;
    may_t result = product != NULL ? may_apply_to(call->tag, may_coefficient_of(product)) : NULL;
    for (may_factor_t p = {.of = product}; may_antidiff_step_factor(&p);) {
        may_t k[3];
        const int degree = may_antidiff_read_polynomial(k, 2, p.base, x);
        may_t own = degree >= 0 ? may_apply_to(call->tag, p.base) : NULL;
        if (degree == 2) {
            const may_t axis = may_div(k[1], may_mul(MAY_SMALL(-2), k[2]));
            const may_t square = may_sub(may_pow(axis, MAY_TWO), may_div(k[0], k[2]));
            const may_t sign = may_sign(k[2]);
            const may_t signs = may_proved(square, MAY_IS_POSITIVE)
                                    ? may_mul(may_sign(may_add(may_sub(x, axis), may_sqrt(square))),
                                              may_sign(may_sub(may_sub(x, axis), may_sqrt(square))))
                                : may_proved(square, MAY_IS_NEGATIVE) ? MAY_ONE
                                                                      : NULL;
            own = may_mul(may_mul(sign, signs), call->tag == MAY_FUNCTION_ABS ? p.base : MAY_ONE);
        }
        result = may_mul(result, may_pow(own, p.exponent));
    }
    return result;
}

may_t may_antidiff_by_cases(may_t f, may_t x)
{
    const may_t call = may_query_size(f) <= MAY_LARGEST_INTEGRAND ? innermost_case(f, x) : NULL;
    if (call == NULL) {
        return NULL;
    }
    const may_t u = call->child[0];
    if (call->count == 2) {
        const may_t gap = may_abs(may_sub(u, call->child[1]));
        const may_t twice =
            (call->tag == MAY_FUNCTION_MAX ? may_add : may_sub)(may_add(u, call->child[1]), gap);
        return integrated(may_replace(f, call, may_div(twice, MAY_TWO)), x);
    }
    /* A sign that never changes is constant, but for the isolated zeros of a rational function. */
    if (may_proved(u, MAY_IS_NONNEGATIVE) || may_proved(u, MAY_IS_NONPOSITIVE)) {
        const may_t sign = may_proved(u, MAY_IS_NONNEGATIVE) ? MAY_ONE : MAY_MINUS_ONE;
        const may_t value = call->tag == MAY_FUNCTION_ABS ? may_mul(sign, u) : sign;
        return may_query_form_in(u, x).rational && may_query_is_nonzero(u)
                   ? integrated(may_replace(f, call, value), x)
                   : NULL;
    }
    const may_t joined = may_antidiff_attempt(join(f, u, x));
    if (joined != NULL || may_antidiff_slope(u, x) != NULL) {
        return joined;
    }
    const may_t split = over_factors(call, x);
    return split != call ? integrated(may_replace(f, call, split), x) : NULL;
}
