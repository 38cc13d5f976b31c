/* One equation of any order: its factors, and the ways to lower the order of a nonlinear one. */
#include "ode/ode.h"

#define X may_ode_x()
#define Y may_ode_jet(0)
#define SLOPE may_ode_jet(1)

static may_t of_linear(may_ode_t *ode, may_t e)
{
    may_t rest;
    const may_t c = may_ode_read_linear(&rest, e);
    const may_t basis = may_found(c) ? may_ode_basis(ode, c) : c;
    may_t sum = may_found(basis) ? may_ode_particular(c, basis, may_neg(rest)) : basis;
    if (may_found(sum) && sum != MAY_ZERO && !may_ode_satisfies(sum, e)) {
        return MAY_STAYS;
    }
    for (size_t i = 0; may_found(sum) && i < basis->count; i++) {
        sum = may_add(sum, may_mul(may_ode_new_constant(ode), basis->child[i]));
    }
    return may_found(sum) ? may_as_list(may_equation(Y, sum)) : sum;
}

static may_t inner(may_ode_t *ode, may_t e)
{
    if (!may_found(e) || may_c_stack_low()) {
        return may_found(e) ? MAY_STAYS : e;
    }
    const may_t start = ode->start;
    ode->start = NULL;
    const may_t solutions = may_ode_solve(ode, e);
    ode->start = start;
    return solutions;
}

/* ---- Through a start ---- */

static may_t at_start(const may_ode_t *ode, may_t e)
{
    return may_replace_all(e, 3, (const may_t[]){X, Y, SLOPE}, ode->start->child);
}

static bool holds_at_start(const may_ode_t *ode, may_t e)
{
    return may_ode_vanishes(may_tried(at_start(ode, e)));
}

/* The slope near the start, with no root of a square in it; or MAY_STAYS if it misses that. */
static may_t straightened(const may_ode_t *ode, may_t slope)
{
    const may_t root = may_tried(may_solve_some_root(may_factor(may_pow_si(slope, 2)), 2));
    const bool shorter = may_found(root) && may_query_size(root) < may_query_size(slope) &&
                         may_query_is_nonzero(ode->start->child[2]);
    const may_t forms[] = {shorter ? root : slope, shorter ? may_neg(root) : slope};
    for (size_t i = 0; i < MAY_COUNT(forms); i++) {
        if (holds_at_start(ode, may_sub(SLOPE, forms[i]))) {
            return forms[i];
        }
    }
    return may_tried(NULL);
}

/* The time to reach Y0, for a slope without X. */
static may_t by_quadrature(const may_ode_t *ode, may_t slope)
{
    const may_t u = may_fresh_symbol(may_symbol("u", 1), 0, slope);
    const may_t parts[] = {may_div(MAY_ONE, may_replace(slope, Y, u)), u, ode->start->child[1], Y};
    return parts[0] != NULL ? may_equation(may_binder(MAY_BINDER_INTEGRAL, 4, parts),
                                           may_sub(X, ode->start->child[0]))
                            : NULL;
}

/* Only explicit solutions are checked later. So an implicit one needs a slope that is sure, and
 * must not be at rest. At a turning point it may have no value. */
static may_t with_slope(may_ode_t *ode, may_t slope, bool sure)
{
    const may_t own = inner(ode, may_sub(SLOPE, slope));
    may_t all = may_found(own) ? may_list(0, NULL) : own;
    for (size_t i = 0; may_found(all) && i < own->count; i++) {
        const may_t solution = own->child[i];
        if (may_ode_is_explicit(solution)) {
            all = may_list_with(all, solution);
        } else if (sure && may_occurs(X, solution)) {
            const bool lost =
                !may_occurs(X, slope) && may_tried(at_start(ode, solution)) == MAY_STAYS;
            all = may_list_with(all, lost ? by_quadrature(ode, slope) : solution);
        }
    }
    return all;
}

static may_t by_slopes(may_ode_t *ode, may_t e)
{
    const may_t roots = may_tried(may_solve_by_cases(e, SLOPE));
    may_t all = may_found(roots) ? may_list(0, NULL) : roots;
    for (size_t i = 0; may_found(all) && i < roots->count; i++) {
        may_t condition;
        const may_t root = may_solve_split_root(&condition, roots->child[i]);
        const may_t slope =
            straightened(ode, may_replace(root, may_solve_family_symbol(1), MAY_ZERO));
        const may_t own = may_found(slope) ? with_slope(ode, slope, may_is_truth(condition, true))
                                           : may_list(0, NULL);
        all = may_found(own) ? may_join_lists(all, own) : own;
    }
    return all;
}

/* The solutions of an equation of the first order, whose constant is fixed first if there is a
 * start. That may make an integral elementary. */
static may_t through_start(may_ode_t *ode, may_t e)
{
    if (ode->start == NULL || e == NULL) {
        return inner(ode, e);
    }
    const may_t constants = may_ode_constants_in(e);
    if (may_nops(constants) != 1) {
        return holds_at_start(ode, e) ? by_slopes(ode, e) : may_list(0, NULL);
    }
    const may_t values = may_tried(may_solve_by_cases(at_start(ode, e), constants->child[0]));
    if (!may_found(values) || values->count == 0) {
        return values != NULL ? may_list(0, NULL) : NULL;
    }
    may_t condition;
    const may_t value = may_replace(may_solve_split_root(&condition, values->child[0]),
                                    may_solve_family_symbol(1), MAY_ZERO);
    return by_slopes(ode, may_ode_tidy(may_replace(e, constants->child[0], value)));
}

/* ---- Lowering the order ---- */

/* Each solution of the reduced equation, with these for its X and Y0, is an equation of the first
 * order. */
static may_t lifted(may_ode_t *ode, may_t solutions, may_t x, may_t y)
{
    may_t all = may_found(solutions) ? may_list(0, NULL) : solutions;
    for (size_t i = 0; may_found(all) && i < solutions->count; i++) {
        const may_t solution = solutions->child[i];
        const may_t own =
            through_start(ode, may_ode_at(may_sub(solution->child[0], solution->child[1]), x, y));
        all = may_found(own) ? may_join_lists(all, own) : own;
    }
    return all;
}

/* e with news[k] for the jet k + 1, where each follows from the last by the new total derivative
 * times a speed, plus a drift times the last. */
static may_t lowered(may_t e, may_t x, may_t y, may_t first, may_t speed, may_t drift)
{
    may_t olds[MAY_ODE_HIGHEST_ORDER + 2] = {X, Y};
    may_t news[MAY_ODE_HIGHEST_ORDER + 2] = {x, y};
    const size_t order = (size_t)may_ode_order_of(e);
    for (size_t k = 1; k <= order; k++) {
        olds[k + 1] = may_ode_jet(k);
        news[k + 1] =
            k == 1 ? first
                   : may_add(may_mul(speed, may_ode_derive(news[k])), may_mul(drift, news[k]));
    }
    return may_replace_all(e, order + 2, olds, news);
}

static may_t without_unknown(may_ode_t *ode, may_t e)
{
    return may_occurs(Y, e)
               ? MAY_STAYS
               : lifted(ode, inner(ode, lowered(e, X, Y, Y, MAY_ONE, MAY_ZERO)), X, SLOPE);
}

/* The slope is a function of Y0, unless that is constant. */
static may_t without_variable(may_ode_t *ode, may_t e)
{
    if (may_occurs(X, e)) {
        return MAY_STAYS;
    }
    const may_t reduced = inner(ode, lowered(e, X, X, Y, Y, MAY_ZERO));
    const may_t candidates = lifted(ode, reduced, Y, SLOPE);
    if (!may_found(candidates)) {
        return candidates;
    }
    const may_t rest = may_tried(lowered(e, X, Y, MAY_ZERO, MAY_ZERO, MAY_ZERO));
    may_t all = rest == MAY_STAYS        ? may_list(0, NULL)
                : may_ode_vanishes(rest) ? may_as_list(may_equation(Y, may_ode_new_constant(ode)))
                                         : inner(ode, rest);
    for (size_t i = candidates->count; may_found(all) && i-- > 0;) {
        all = may_occurs(X, candidates->child[i])
                  ? may_join_lists(may_list(1, candidates->child + i), all)
                  : all;
    }
    return all;
}

/* The degree d with which scaling by these weights multiplies e, as its jets have the weights
 * of Y0 less that of X each. The unknown weight of Y0 is found with it; MAY_STAYS if there is none.
 */
static may_t weight_of(may_t e, may_t weight_of_x)
{
    const may_t unknowns = may_ode_unknowns(2);
    const may_t k = weight_of_x != MAY_ZERO ? may_op(unknowns, 1) : MAY_ONE;
    may_t sum =
        may_sub(may_mul(may_mul(weight_of_x, X), may_diff(e, X)), may_mul(may_op(unknowns, 0), e));
    for (int64_t j = may_ode_order_of(e); j >= 0; j--) {
        const may_t jet = may_ode_jet((size_t)j);
        sum = may_add(sum, may_mul(may_sub(k, may_mul(MAY_SMALL(j), weight_of_x)),
                                   may_mul(jet, may_diff(e, jet))));
    }
    /* The jets are kept apart as powers of a transcendental function. */
    for (int64_t j = may_ode_order_of(e); j >= 1; j--) {
        sum =
            may_replace(sum, may_ode_jet((size_t)j),
                        may_call_symbol(may_ideal_symbol("jet", (size_t)j), 1, (const may_t[]){X}));
    }
    const may_t values = may_ode_undetermined(sum, unknowns);
    return may_found(values) ? may_replace(values->child[1], unknowns->child[1], MAY_ZERO) : values;
}

/* If Y0 may be scaled, Y1/Y0 has an equation of a lower order. */
static may_t by_logarithm(may_ode_t *ode, may_t e)
{
    const may_t weight = weight_of(e, MAY_ZERO);
    return may_found(weight) ? lifted(ode, inner(ode, lowered(e, X, MAY_ONE, Y, MAY_ONE, Y)), X,
                                      may_div(SLOPE, Y))
                             : weight;
}

/* If X may be scaled with Y0 as its k-th power, Y0/X^k has an equation in log(X) without that. */
static may_t by_scaling(may_ode_t *ode, may_t e)
{
    const may_t k = may_occurs(X, e) ? weight_of(e, MAY_ONE) : MAY_STAYS;
    if (!may_found(k)) {
        return k;
    }
    const may_t scaled = may_ode_with_value(e, may_mul(may_pow(X, k), Y));
    const may_t own =
        may_replace(may_ode_in_new_variable(scaled, may_exp(X), may_exp(may_neg(X))), X, MAY_ZERO);
    const may_t solutions = may_ode_at(inner(ode, own), may_log(X), may_div(Y, may_pow(X, k)));
    may_t all = may_found(solutions) ? may_list(0, NULL) : solutions;
    for (size_t i = 0; may_found(all) && i < solutions->count; i++) {
        all = may_join_lists(all, may_ode_made_explicit(solutions->child[i], e));
    }
    return all;
}

/* e times the factor as a total derivative, or MAY_STAYS. */
static may_t total_integral(may_t e)
{
    may_t found = MAY_ZERO;
    for (int64_t order = may_ode_order_of(e); may_found(e) && order >= 1; order--) {
        const may_t top = may_ode_jet((size_t)order);
        const may_t slope = may_ode_free_of(may_diff(e, top), top);
        const may_t part =
            may_found(slope) ? may_antidiff_find(slope, may_ode_jet((size_t)order - 1)) : slope;
        e = may_found(part) ? may_ode_free_of(may_sub(e, may_ode_derive(part)), top) : part;
        found = may_found(part) ? may_add(found, part) : part;
    }
    e = may_ode_free_of(e, Y);
    return may_found(e) ? may_add(found, may_ode_integral(e, X)) : e;
}

/* Liouville's equation is the case of the factor 1/Y1. What the factor divides by is solved too. */
static may_t by_exactness(may_ode_t *ode, may_t e)
{
    const may_t leading = may_diff(e, may_ode_jet((size_t)may_ode_order_of(e)));
    const may_t divisors[] = {MAY_ONE,       leading, may_mul(leading, SLOPE), Y,
                              may_mul(Y, Y), X,       may_mul(leading, Y)};
    for (size_t i = 0; i < MAY_COUNT(divisors); i++) {
        const may_t integral = may_tried(total_integral(may_normal(may_div(e, divisors[i]))));
        if (integral == MAY_STAYS) {
            continue;
        }
        may_t all = through_start(ode, may_sub(integral, may_ode_new_constant(ode)));
        const may_t lost = may_found(all) && may_ode_order_of(divisors[i]) >= 0
                               ? inner(ode, divisors[i])
                               : may_list(0, NULL);
        for (size_t j = 0; may_found(all) && may_found(lost) && j < lost->count; j++) {
            all = may_ode_is_explicit(lost->child[j]) &&
                          may_ode_satisfies(lost->child[j]->child[1], e)
                      ? may_list_with(all, lost->child[j])
                      : all;
        }
        return may_found(lost) ? all : lost;
    }
    return MAY_STAYS;
}

static bool all_satisfy(may_t solutions, may_t e)
{
    bool right = true;
    for (size_t i = 0; right && i < solutions->count; i++) {
        right = !may_ode_is_explicit(solutions->child[i]) ||
                may_ode_satisfies(solutions->child[i]->child[1], e);
    }
    return right;
}

static may_t of_irreducible(may_ode_t *ode, may_t e)
{
    static may_t (*const methods[])(may_ode_t *, may_t) = {without_unknown, without_variable,
                                                           by_logarithm, by_exactness, by_scaling};
    const int64_t order = may_ode_order_of(e);
    if (order <= 0) {
        return order == 0 ? may_ode_made_explicit(may_equation(e, MAY_ZERO), e) : may_list(0, NULL);
    }
    may_t rest;
    if (may_ode_read_linear(&rest, e) != MAY_STAYS) {
        return may_tried(of_linear(ode, e));
    }
    may_t solutions = order == 1 ? may_ode_solve_first(ode, e) : MAY_STAYS;
    for (size_t i = 0; order > 1 && solutions == MAY_STAYS && i < MAY_COUNT(methods); i++) {
        solutions = may_tried(methods[i](ode, e));
        solutions = !may_found(solutions) || ode->start != NULL || all_satisfy(solutions, e)
                        ? solutions
                        : may_tried(NULL);
    }
    return solutions;
}

may_t may_ode_solve(may_ode_t *ode, may_t e)
{
    if (ode->start != NULL && ode->start->child[2] == MAY_ZERO &&
        may_ode_vanishes(may_tried(may_ode_with_value(e, ode->start->child[1])))) {
        return may_as_list(may_equation(Y, ode->start->child[1]));
    }
    may_t rest;
    if (may_ode_order_of(e) > 0 && may_ode_read_linear(&rest, e) != MAY_STAYS) {
        return may_tried(of_linear(ode, e));
    }
    const bool light = may_query_swell(e) <= MAY_MOST_SWELL && !may_holds_binder(e);
    const may_t product = light ? may_tried(may_factor(may_numer(e))) : e;
    may_t all = product != NULL ? may_list(0, NULL) : NULL;
    for (may_factor_t p = {.of = product != MAY_STAYS ? product : e};
         may_found(all) && may_query_next_factor(&p);) {
        if (may_ode_order_of(p.base) < 0 || may_query_shown(p.exponent, MAY_IS_NEGATIVE)) {
            continue;
        }
        const may_t own = of_irreducible(ode, p.base);
        /* A root of the numerator may be one of the denominator too. */
        for (size_t i = 0; may_found(own) && all != NULL && i < own->count; i++) {
            const may_t solution = own->child[i];
            const bool undefined =
                may_ode_is_explicit(solution) &&
                may_tried(may_ode_with_value(e, solution->child[1])) == MAY_STAYS;
            all = undefined ? all : may_list_with(all, solution);
        }
        all = may_found(own) ? all : own;
    }
    return all;
}
