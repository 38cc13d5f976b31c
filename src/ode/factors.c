/* Integrating factors of Y1 = f: as products of powers of what the equation shows (Prelle and
 * Singer, 1983), and from polynomial symmetries (Cheb-Terrab, Duarte and da Mota, 1997). */
#include "ode/ode.h"

#define X may_ode_x()
#define Y may_ode_jet(0)

enum {
    HIGHEST_SYMMETRY = 3, /* the degree of its components */
    MOST_FACTORS = 24
};

/* The potential of the closed form p dX + q dY0. What is not found in one variable is tried in the
 * other, and at last integrated from a fixed point. */
static may_t potential(may_t p, may_t q)
{
    const may_t forms[] = {may_ode_tidy(q), may_ode_tidy(p)};
    const may_t variables[] = {Y, X};
    for (size_t i = 0; i < 2 && forms[0] != NULL && forms[1] != NULL; i++) {
        const may_t part =
            may_holds_binder(forms[i]) ? MAY_STAYS : may_antidiff_find(forms[i], variables[i]);
        const may_t rest =
            may_found(part)
                ? may_ode_free_of(may_sub(forms[!i], may_diff(part, variables[!i])), variables[i])
                : part;
        if (rest != MAY_STAYS) {
            return may_add(part, may_ode_integral(rest, variables[!i]));
        }
    }
    const may_t u = may_fresh_symbol(may_symbol("u", 1), 0, may_list(2, forms));
    for (int64_t k = 0; u != NULL && k < 4; k++) {
        const may_t edge = may_tried(may_replace(may_list(2, forms), Y, MAY_SMALL(k)));
        if (may_found(edge)) {
            const may_t parts[] = {may_replace(forms[0], Y, u), u, MAY_SMALL(k), Y};
            return may_add(may_binder(MAY_BINDER_INTEGRAL, 4, parts),
                           may_ode_integral(edge->child[1], X));
        }
    }
    return may_tried(NULL);
}

/* ---- Products ---- */

static bool append_factors(may_vector_t *factors, may_t e)
{
    const may_t product = may_factor(e);
    bool going = product != NULL;
    for (may_factor_t p = {.of = product}; going && may_query_next_factor(&p);) {
        const may_t base = may_occurs(X, p.exponent) || may_occurs(Y, p.exponent)
                               ? may_pow(p.base, p.exponent)
                               : p.base;
        size_t i = 0;
        while (i < factors->count && factors->items[i] != base) {
            i++;
        }
        going = i < factors->count || factors->count == MOST_FACTORS ||
                (base != NULL && !may_occurs(X, base) && !may_occurs(Y, base)) ||
                may_vector_push(factors, base);
    }
    return going;
}

/* The factor mu of n dY0 - m dX has n mu_X + m mu_Y = -(n_X + m_Y) mu, which is linear in the
 * exponents. */
static may_t product_factor(may_t m, may_t n, may_t divergence)
{
    may_vector_t factors;
    may_vector_init(&factors);
    const may_t simple[] = {X,
                            Y,
                            may_exp(X),
                            may_exp(Y),
                            may_exp(may_mul(X, X)),
                            may_exp(may_mul(Y, Y)),
                            may_exp(may_mul(X, Y))};
    const bool going = may_vector_append(&factors, MAY_COUNT(simple), simple) &&
                       append_factors(&factors, m) && append_factors(&factors, n) &&
                       append_factors(&factors, divergence);
    const may_t list = may_finish_list(&factors, going);
    const may_t weights = may_ode_unknowns(may_nops(list));
    may_t sum = list != NULL && weights != NULL ? divergence : NULL;
    for (size_t i = 0; sum != NULL && i < list->count; i++) {
        const may_t g = list->child[i];
        const may_t cofactor =
            may_normal(may_div(may_add(may_mul(n, may_diff(g, X)), may_mul(m, may_diff(g, Y))), g));
        const may_t below = may_denom(cofactor);
        /* A factor of the divisor can matter only if it is invariant. */
        const bool useful =
            below == NULL || !may_sum_p(below) || !may_occurs(X, below) || !may_occurs(Y, below);
        sum = useful ? may_add(sum, may_mul(weights->child[i], cofactor)) : sum;
    }
    const may_t values =
        sum != NULL ? may_ode_zero_for_free(may_ode_undetermined(sum, weights), weights) : NULL;
    may_t factor = may_found(values) ? MAY_ONE : values;
    for (size_t i = 0; may_found(values) && i < list->count; i++) {
        const may_t g = list->child[i];
        factor = may_mul(factor, may_kind(g) == MAY_POWER && may_is_e(g->child[0])
                                     ? may_exp(may_mul(g->child[1], values->child[i]))
                                     : may_pow(g, values->child[i]));
    }
    return factor;
}

may_t may_ode_by_factor(may_ode_t *ode, may_t f)
{
    (void)ode;
    const may_t normal = may_query_swell(f) <= MAY_MOST_SWELL ? may_normal(f) : NULL;
    const may_t m = may_numer(normal);
    const may_t n = may_denom(normal);
    const may_t divergence = may_expand(may_add(may_diff(n, X), may_diff(m, Y)));
    if (divergence == NULL) {
        return NULL;
    }
    may_t factor = may_ode_exp_integral(may_ode_free_of(may_neg(may_div(divergence, n)), Y), X);
    if (factor == MAY_STAYS) {
        factor = may_ode_exp_integral(may_ode_free_of(may_neg(may_div(divergence, m)), X), Y);
    }
    factor = factor != MAY_STAYS ? factor : product_factor(m, n, divergence);
    return may_found(factor) ? potential(may_neg(may_mul(factor, m)), may_mul(factor, n)) : factor;
}

/* ---- Symmetries ---- */

/* The list of xi and eta, with the unknowns as their coefficients. */
static may_t general_field(may_t *unknowns, int64_t degree)
{
    const size_t count = (size_t)((degree + 1) * (degree + 2) / 2);
    may_t sums[2] = {MAY_ZERO, MAY_ZERO};
    *unknowns = may_ode_unknowns(2 * count);
    size_t place = 0;
    for (int64_t total = degree; *unknowns != NULL && total >= 0; total--) {
        for (int64_t i = 0; i <= total; i++, place += 2) {
            const may_t monomial = may_mul(may_pow_si(X, i), may_pow_si(Y, total - i));
            for (size_t side = 0; side < 2; side++) {
                sums[side] =
                    may_add(sums[side], may_mul((*unknowns)->child[place + side], monomial));
            }
        }
    }
    return *unknowns != NULL ? may_list(2, sums) : NULL;
}

/* Lie's condition, times the square of the denominator n of f = m/n. */
static may_t condition_of(may_t field, may_t m, may_t n)
{
    const may_t xi = field->child[0];
    const may_t eta = field->child[1];
    const may_t terms[] = {
        may_mul(may_diff(eta, X), may_mul(n, n)),
        may_mul(may_sub(may_diff(eta, Y), may_diff(xi, X)), may_mul(m, n)),
        may_neg(may_mul(may_diff(xi, Y), may_mul(m, m))),
        may_mul(xi, may_expand(may_sub(may_mul(m, may_diff(n, X)), may_mul(n, may_diff(m, X))))),
        may_mul(eta, may_expand(may_sub(may_mul(m, may_diff(n, Y)), may_mul(n, may_diff(m, Y)))))};
    return may_add_all(MAY_COUNT(terms), terms);
}

/* With xi = a X + b and eta = c Y0 + d, an invariant u and the time along the field separate. The
 * slope of u by that time is a function of u, which shows at one value of X. */
static may_t by_invariant(may_t f, may_t xi, may_t eta)
{
    const may_t c = may_diff(eta, Y);
    if (xi == MAY_ZERO || may_occurs(Y, xi) || c == NULL || may_occurs(Y, c)) {
        return MAY_STAYS;
    }
    const may_t scale = may_ode_exp_integral(may_neg(may_div(c, xi)), X);
    const may_t shift =
        may_ode_integral(may_normal(may_div(may_mul(may_replace(eta, Y, MAY_ZERO), scale), xi)), X);
    const may_t u = may_sub(may_mul(Y, scale), shift);
    const may_t slope = may_mul(xi, may_add(may_diff(u, X), may_mul(scale, f)));
    const may_t g = may_ode_free_of(may_ode_at(slope, X, may_div(may_add(Y, shift), scale)), X);
    if (!may_found(g)) {
        return g;
    }
    return may_sub(may_ode_at(may_ode_integral(may_div(MAY_ONE, g), Y), X, u),
                   may_ode_integral(may_div(MAY_ONE, xi), X));
}

static may_t by_field(may_t f, may_t field)
{
    const may_t across = may_sub(field->child[1], may_mul(field->child[0], f));
    if (!may_query_is_nonzero(across)) {
        return MAY_STAYS;
    }
    const may_t integral = may_tried(by_invariant(f, field->child[0], field->child[1]));
    if (integral != MAY_STAYS && (integral == NULL || may_ode_is_integral(integral, f))) {
        return integral;
    }
    return potential(may_neg(may_div(f, across)), may_div(MAY_ONE, across));
}

may_t may_ode_by_symmetry(may_ode_t *ode, may_t f)
{
    const may_t normal = may_query_swell(f) <= MAY_MOST_SWELL ? may_normal(f) : NULL;
    may_t integral = normal != NULL ? MAY_STAYS : NULL;
    for (int64_t degree = 1;
         integral == MAY_STAYS && degree <= (ode->depth == 0 ? HIGHEST_SYMMETRY : 1); degree++) {
        may_t unknowns = NULL;
        const may_t general = general_field(&unknowns, degree);
        const may_t values =
            general != NULL
                ? may_ode_undetermined(condition_of(general, may_numer(normal), may_denom(normal)),
                                       unknowns)
                : NULL;
        integral = may_found(values) ? integral : values;
        for (size_t i = may_found(values) ? values->count : 0; integral == MAY_STAYS && i-- > 0;) {
            if (values->child[i] == unknowns->child[i]) {
                const may_t own = may_ode_zero_for_free(
                    may_replace(values, unknowns->child[i], MAY_ONE), unknowns);
                const may_t field =
                    own != NULL ? may_replace_all(general, own->count, unknowns->child, own->child)
                                : NULL;
                integral = field != NULL ? may_tried(by_field(f, field)) : NULL;
            }
        }
    }
    return integral;
}
