/* Equations exp(u) = R, and log(R) = u, whose roots are values of Lambert's function (Corless and
 * others, On the Lambert W function, 1996).
 *
 * The FORM of one is R^s = k v^p, with v = u + b, constants k and b, and coprime integers p and s.
 * Logarithmic derivatives find it. Then v exp(-s v/p) is a p-th root of exp(-s b)/k, so v is -p/s
 * times a lambertw. For example x^2 = 2^x has u = v = x log(2), p = 2 and s = 1. */
#include <math.h>
#include <stdlib.h>

#include "solve/solve.h"

enum {
    ORDER_BITS = 6,    /* of p and s */
    MOST_BRANCHES = 64 /* that are listed */
};

typedef struct {
    may_t u;
    may_t r;
    may_t b;
    may_t k;
    int64_t p;
    int64_t s;
    bool principal; /* the imaginary part of u lies in (-pi, pi] */
} form_t;

static bool find_form(form_t *form, may_t x)
{
    const may_t slope = may_diff(form->u, x);
    const may_t line = may_normal(may_div(may_mul(slope, form->r), may_diff(form->r, x)));
    const may_t ratio = may_normal(may_div(slope, may_diff(line, x)));
    if (!may_rational_p(ratio) || may_number_bits(ratio) > ORDER_BITS || ratio == MAY_ZERO) {
        return false;
    }
    form->p = may_small_value(may_numerator(ratio));
    form->s = may_small_value(may_denominator(ratio));
    form->b = may_expand(may_normal(may_sub(may_mul(ratio, line), form->u)));
    form->k = may_normal(
        may_div(may_pow_si(form->r, form->s), may_pow_si(may_add(form->u, form->b), form->p)));
    return form->k != NULL && !may_occurs(x, form->b) && !may_occurs(x, form->k);
}

/* The equation that has just the roots at which u has this value. With a p + c s = 1, both R and v
 * are constant multiples of powers of R^a v^c. */
static may_t equation_at(const form_t *form, may_t value)
{
    if (form->s == 1) {
        return may_sub(form->u, value);
    }
    int64_t a = 1;
    while ((1 - a * form->p) % form->s != 0) {
        a = a > 0 ? -a : 1 - a;
    }
    a = form->p == -1 ? -1 : a;
    const int64_t c = (1 - a * form->p) / form->s;
    const may_t own = may_mul(may_pow_si(form->r, a), may_pow_si(may_add(form->u, form->b), c));
    return may_sub(may_normal(own), may_mul(may_exp(may_scale_terms(MAY_SMALL(a), value)),
                                            may_pow_si(may_add(value, form->b), c)));
}

static may_t is_principal(const form_t *form, may_t value, may_t branch, may_t x)
{
    const bool real =
        may_query_shown(form->u, MAY_IS_REAL) && !may_solve_has_plain_parameter(value, x);
    if (!form->principal || real ||
        (branch == MAY_ZERO && labs(form->p) <= form->s && may_query_shown(form->b, MAY_IS_REAL))) {
        return may_boolean(true);
    }
    const may_t angle = may_imag(value);
    return may_and(may_query_relation(angle, MAY_GREATER, may_neg(may_pi()), MAY_BY_ALGEBRA, NULL),
                   may_query_relation(angle, MAY_AT_MOST, may_pi(), MAY_BY_ALGEBRA, NULL));
}

static bool append_branch(may_vector_t *roots, const form_t *form, may_t z, may_t branch,
                          may_unknown_t unknown)
{
    const may_t w = may_lambertw_branch(z, branch);
    if (may_query_shown(may_add(form->u, form->b), MAY_IS_REAL) && may_is_known_unreal(w)) {
        return true;
    }
    const may_t value = may_sub(may_mul(may_set_si_ui(-form->p, (uint64_t)form->s), w), form->b);
    return may_solve_append_where(roots, is_principal(form, value, branch, unknown.x),
                                  equation_at(form, value), unknown);
}

/* Only two branches are ever real, and the imaginary part of the n-th passes (2 |n| - 2) pi. */
static bool append_branches(may_vector_t *roots, const form_t *form, may_t z, may_unknown_t unknown)
{
    if (may_query_shown(may_add(form->u, form->b), MAY_IS_REAL)) {
        return append_branch(roots, form, z, MAY_ZERO, unknown) &&
               (may_query_shown(z, MAY_IS_POSITIVE) ||
                append_branch(roots, form, z, MAY_MINUS_ONE, unknown));
    }
    const double height = M_PI + fabs(may_constant_estimate(may_imag(form->b)));
    const double most = 1.001 + height * (double)form->s / fabs((double)form->p) / (2 * M_PI);
    if (!form->principal || !(most < MOST_BRANCHES)) {
        const may_t n = may_solve_family_symbol(++unknown.family);
        return append_branch(roots, form, z, n, unknown);
    }
    bool going = true;
    for (int64_t n = -(int64_t)most; going && n <= (int64_t)most; n++) {
        going = append_branch(roots, form, z, MAY_SMALL(n), unknown);
    }
    return going;
}

static bool append_form(may_vector_t *roots, const form_t *form, may_unknown_t unknown)
{
    const may_t t = may_ideal_symbol("turn", 0);
    const may_t scale = may_set_si_ui(form->p > 0 ? -form->s : form->s, (uint64_t)labs(form->p));
    const may_t binomial =
        may_sub(may_pow_si(t, labs(form->p)), may_pow_si(form->k, form->p > 0 ? -1 : 1));
    bool zero;
    may_vector_t turns;
    may_vector_init(&turns);
    bool going =
        may_solve_decide_zero(&zero, form->k, unknown) &&
        may_solve_check_never_zero(form->k, unknown) &&
        (zero || may_solve_append_polynomial_roots(&turns, binomial, (may_unknown_t){.x = t}));
    for (size_t i = 0; going && i < turns.count; i++) {
        const may_t z =
            may_mul(may_mul(scale, turns.items[i]), may_exp(may_expand(may_mul(scale, form->b))));
        going = z != NULL && append_branches(roots, form, z, unknown);
    }
    may_vector_clear(&turns);
    return going;
}

/* ---- Reading ---- */

/* The equation is the sum of factors[i] * exp(exponents[i]), wherever no base is 0. */
typedef struct {
    may_t exponents[2];
    may_t factors[2];
    size_t count;
    may_t bases; /* the product of those that hold x */
} groups_t;

/* False if it makes a third group, or after an error. */
static bool add_term(groups_t *groups, const may_addend_t *term, may_t x)
{
    may_t factor = term->number;
    may_t exponent = MAY_ZERO;
    for (may_factor_t p = {.of = term->monomial}; may_query_next_factor(&p);) {
        const bool varies = may_occurs(x, p.base);
        if (!may_occurs(x, p.exponent) && (!varies || may_integer_p(p.exponent))) {
            factor = may_mul(factor, may_pow(p.base, p.exponent));
            continue;
        }
        groups->bases = varies ? may_mul(groups->bases, p.base) : groups->bases;
        const may_t whole = may_expand(p.exponent);
        for (may_addend_t part = {.of = whole}; may_query_next_term(&part);) {
            if (varies || may_occurs(x, part.value)) {
                exponent = may_add(exponent, may_mul(part.value, may_solve_log_of_base(p.base)));
            } else {
                factor = may_mul(factor, may_pow(p.base, part.value));
            }
        }
    }
    exponent = may_expand(exponent);
    size_t i = 0;
    while (i < groups->count && groups->exponents[i] != exponent) {
        i++;
    }
    if (i == 2 || exponent == NULL) {
        return false;
    }
    groups->factors[i] = i < groups->count ? may_add(groups->factors[i], factor) : factor;
    groups->exponents[i] = exponent;
    groups->count = MAY_MAX(groups->count, i + 1);
    return groups->factors[i] != NULL;
}

/* Each sets the form's u and R, and returns what is 0 at the roots that those may miss; or else
 * MAY_STAYS. Coprime polynomials have no common root. */
static may_t read_exponentials(form_t *form, may_t e, may_t x)
{
    groups_t groups = {.bases = MAY_ONE};
    for (may_addend_t term = {.of = e}; may_query_next_term(&term);) {
        if (!add_term(&groups, &term, x)) {
            return may_poll() ? MAY_STAYS : NULL;
        }
    }
    if (groups.count < 2) {
        return MAY_STAYS;
    }
    const size_t top = groups.exponents[0] == MAY_ZERO;
    form->u = may_sub(groups.exponents[top], groups.exponents[!top]);
    form->r = may_neg(may_div(groups.factors[!top], groups.factors[top]));
    return may_query_is_rational_in(form->r, x) ? groups.bases
                                                : may_mul(groups.bases, groups.factors[top]);
}

static may_t read_logarithm(form_t *form, may_t e, may_t x)
{
    may_vector_t kernels;
    may_vector_init(&kernels);
    bool bare;
    may_t missed = may_solve_append_kernels(&kernels, &bare, e, x) ? MAY_STAYS : NULL;
    for (size_t i = 0; missed == MAY_STAYS && i < kernels.count; i++) {
        const may_t kernel = kernels.items[i];
        const may_t t = may_ideal_symbol("turn", 0);
        may_line_t line;
        if (may_is_call_of(kernel, MAY_FUNCTION_LOG) &&
            may_query_is_line(&line, may_replace(e, kernel, t), t)) {
            *form = (form_t){may_neg(may_div(line.offset, line.slope)), kernel->child[0],
                             .principal = true};
            missed = kernels.count == 1 ? MAY_ONE : line.slope;
        }
    }
    may_vector_clear(&kernels);
    return missed;
}

may_t may_solve_by_lambert(may_t e, may_unknown_t unknown)
{
    const may_t x = unknown.x;
    form_t form = {0};
    may_t missed = (e = may_expand(e)) != NULL ? read_exponentials(&form, e, x) : NULL;
    missed = missed != MAY_STAYS ? missed : read_logarithm(&form, e, x);
    if (!may_found(missed) || form.u == NULL || form.r == NULL) {
        return missed == MAY_STAYS ? missed : NULL;
    }
    const bool constant = !may_occurs(x, form.r);
    if (!constant && !find_form(&form, x)) {
        return may_error_code() == MAY_OK || may_forgive() ? MAY_STAYS : NULL;
    }
    may_vector_t roots;
    may_vector_init(&roots);
    return may_finish_list(
        &roots, (constant ? may_solve_invert_exp(&roots, form.u, form.r, unknown)
                          : append_form(&roots, &form, unknown)) &&
                    (!may_occurs(x, missed) || may_solve_append_among(&roots, e, missed, unknown)));
}
