/* The integrals that define erf, erfi, Ei, Si and Ci, at linear arguments. */
#include "calculus/integral/heuristic/antidiff.h"

enum {
    HIGHEST_DEGREE = 64 /* of a polynomial before a Gaussian */
};

/* With w = exp(v + shift), sin(v + shift) or cos(v + shift), the integral of
 * w/v by v. */
static may_t over_argument(may_t trig, may_t line, may_t x)
{
    const bool exponential = may_kind(trig) == MAY_POWER && !may_query_depends(trig->child[0], x);
    if (!exponential && !may_is_call_of(trig, MAY_FUNCTION_SIN) &&
        !may_is_call_of(trig, MAY_FUNCTION_COS)) {
        return NULL;
    }
    const may_t argument =
        exponential ? may_mul(trig->child[1], may_log(trig->child[0])) : trig->child[0];
    const may_t v = may_antidiff_spread(
        may_div(may_antidiff_slope(argument, x), may_antidiff_slope(line, x)), line);
    const may_t shift = may_expand(may_sub(argument, v));
    if (exponential) {
        return may_mul(may_exp(shift), may_ei(v));
    }
    const may_t even = may_ci(may_ratint_seems_negative(v) ? may_neg(v) : v);
    return trig->tag == MAY_FUNCTION_SIN
               ? may_add(may_mul(may_cos(shift), may_si(v)), may_mul(may_sin(shift), even))
               : may_sub(may_mul(may_cos(shift), even), may_mul(may_sin(shift), may_si(v)));
}

/* The polynomial loses its leading term to a multiple of (x^k gaussian)', until it is constant. */
static may_t of_gaussian(may_t polynomial, may_t gaussian, may_t x)
{
    may_t p[HIGHEST_DEGREE + 1];
    may_t q[3];
    const int degree = may_antidiff_read_polynomial(p, HIGHEST_DEGREE, polynomial, x);
    if (degree < 0 || may_antidiff_read_polynomial(
                          q, 2, may_mul(gaussian->child[1], may_log(gaussian->child[0])), x) != 2) {
        return NULL;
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
    const bool falls = may_ratint_seems_negative(q[2]);
    const may_t scale = may_solve_some_root(falls ? may_neg(q[2]) : q[2], 2);
    const may_t offset = may_div(q[1], twice);
    const may_t v = may_mul(scale, may_add(x, offset));
    const may_t peak = may_exp(may_sub(q[0], may_mul(q[2], may_pow(offset, MAY_TWO))));
    const may_t area = may_div(may_mul(peak, may_sqrt(may_pi())), may_mul(MAY_TWO, scale));
    return may_add(may_mul(taken, gaussian),
                   may_mul(may_mul(p[0], area), falls ? may_erf(v) : may_erfi(v)));
}

may_t may_antidiff_by_special_function(const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    for (may_factor_t p = {.of = integrand->f}; may_antidiff_step_factor(&p);) {
        const may_t power = may_power_node(p.base, p.exponent);
        const may_t rest = may_div(integrand->f, power);
        if (rest == NULL) {
            return NULL;
        }
        if (p.exponent == MAY_MINUS_ONE && may_antidiff_slope(p.base, x) != NULL) {
            return may_antidiff_spread(may_div(MAY_ONE, may_antidiff_slope(p.base, x)),
                                       over_argument(rest, p.base, x));
        }
        if (!may_query_depends(p.base, x) && may_query_form_in(rest, x).polynomial) {
            return of_gaussian(rest, power, x);
        }
    }
    return NULL;
}
