/* The integrals that define erf, erfi, Ei, Si, Ci, polylog and Fresnel's functions, at linear
 * arguments. */
#include "calculus/integral/heuristic/antidiff.h"

enum {
    HIGHEST_DEGREE = 64 /* of a polynomial before a Gaussian */
};

/* Of g / line by the line, where the argument of g is v + shift for a multiple v of the line. */
static may_t over_argument(may_t g, may_t line, may_t x)
{
    const bool exponential = may_kind(g) == MAY_POWER && !may_query_depends(g->child[0], x);
    if (!exponential && !may_is(g, MAY_NODE_FUNCTION)) {
        return MAY_STAYS;
    }
    const may_t argument =
        exponential ? may_mul(g->child[1], may_log(g->child[0])) : may_variable_of(g);
    if (!may_query_is_linear(argument, x)) {
        return MAY_STAYS;
    }
    const may_t v = may_antidiff_spread(may_div(may_diff(argument, x), may_diff(line, x)), line);
    const may_t shift = may_expand(may_sub(argument, v));
    if (exponential) {
        return may_mul(may_exp(shift), may_ei(v));
    }
    if (g->tag == MAY_FUNCTION_POLYLOG && shift == MAY_ZERO) {
        return may_polylog(may_add(g->child[0], MAY_ONE), argument);
    }
    if (g->tag == MAY_FUNCTION_LOG && may_proved(shift, MAY_IS_POSITIVE)) {
        return may_sub(may_mul(may_log(shift), may_log(line)),
                       may_polylog(MAY_TWO, may_neg(may_div(v, shift))));
    }
    return may_is_sine_or_cosine(g) ? may_integral_over_angle(g->tag, v, shift) : MAY_STAYS;
}

/* The polynomial loses its leading term to a multiple of (x^k gaussian)', until it is constant. */
static may_t of_gaussian(may_t polynomial, may_t gaussian, may_t x)
{
    may_t p[HIGHEST_DEGREE + 1];
    may_t q[3];
    const int degree = may_antidiff_read_polynomial(p, HIGHEST_DEGREE, polynomial, x);
    if (degree < 0 || may_antidiff_read_polynomial(
                          q, 2, may_mul(gaussian->child[1], may_log(gaussian->child[0])), x) != 2) {
        return MAY_STAYS;
    }
    const may_t twice = may_mul(MAY_TWO, q[2]);
    may_t taken = MAY_ZERO;
    for (int k = degree - 1; k >= 0; k--) {
        const may_t weight = may_expand(may_div(p[k + 1], twice));
        taken = may_add(taken, may_mul(weight, may_pow_si(x, k)));
        p[k] = may_sub(p[k], may_mul(weight, q[1]));
        if (k > 0) {
            p[k - 1] = may_sub(p[k - 1], may_mul(weight, MAY_SMALL(k)));
        }
    }
    const may_t offset = may_div(q[1], twice);
    const may_t peak = may_exp(may_sub(q[0], may_mul(q[2], may_pow(offset, MAY_TWO))));
    return may_add(
        may_mul(taken, gaussian),
        may_mul(may_mul(p[0], peak), may_integral_of_gaussian(q[2], may_add(x, offset))));
}

/* The sine or the cosine of a square plus a constant. */
static may_t of_chirp(may_t call, may_t x)
{
    may_t q[3];
    if (may_antidiff_read_polynomial(q, 2, call->child[0], x) != 2) {
        return MAY_STAYS;
    }
    const may_t sign = MAY_SMALL(may_query_seems_negative(q[2]) ? -1 : 1);
    const may_t offset = may_div(q[1], may_mul(MAY_TWO, q[2]));
    const may_t phase = may_sub(q[0], may_mul(q[2], may_mul(offset, offset)));
    const may_t scale =
        may_div(may_solve_some_root(may_mul(may_mul(MAY_TWO, sign), q[2]), 2), may_sqrt(may_pi()));
    const may_t w = may_mul(scale, may_add(x, offset));
    const may_t cosine = may_div(may_fresnelc(w), scale);
    const may_t sine = may_div(may_mul(sign, may_fresnels(w)), scale);
    return call->tag == MAY_FUNCTION_SIN
               ? may_add(may_mul(may_cos(phase), sine), may_mul(may_sin(phase), cosine))
               : may_sub(may_mul(may_cos(phase), cosine), may_mul(may_sin(phase), sine));
}

may_t may_antidiff_by_special_function(const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    if (may_is_call_of(integrand->f, MAY_FUNCTION_SIN) ||
        may_is_call_of(integrand->f, MAY_FUNCTION_COS)) {
        return of_chirp(integrand->f, x);
    }
    for (may_factor_t p = {.of = integrand->f}; may_query_next_factor(&p);) {
        const may_t power = may_power_node(p.base, p.exponent);
        const may_t rest = may_div(integrand->f, power);
        if (rest == NULL) {
            return NULL;
        }
        if (p.exponent == MAY_MINUS_ONE && may_query_is_linear(p.base, x)) {
            return may_antidiff_spread(may_div(MAY_ONE, may_diff(p.base, x)),
                                       over_argument(rest, p.base, x));
        }
        if (!may_query_depends(p.base, x) && may_query_is_polynomial_in(rest, x)) {
            return of_gaussian(rest, power, x);
        }
    }
    return MAY_STAYS;
}
