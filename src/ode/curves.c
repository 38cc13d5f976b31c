/* From first integrals to solutions.
 *
 * A solution that no level of a first integral has lies where the integral is not smooth, and so on
 * a pole of its derivative; or where two roots for the slope meet. Those curves are tried one by
 * one. */
#include "ode/ode.h"

#define X may_ode_x()
#define Y may_ode_jet(0)
#define SLOPE may_ode_jet(1)

enum {
    LONGEST_SOLVED = 2000,  /* by may_query_size */
    HIGHEST_ELIMINATED = 40 /* of the product of two degrees */
};

static may_t impulse_is_zero(may_function_id_t id, may_t argument)
{
    (void)argument;
    return id == MAY_FUNCTION_DIRAC ? MAY_ZERO : MAY_STAYS;
}

bool may_ode_is_unrefuted(may_t residual)
{
    residual = may_simplify_transform(residual, &(may_rules_t){.call = impulse_is_zero});
    return residual != NULL ? may_test_zero(residual) != MAY_NO : !may_forgive();
}

bool may_ode_satisfies(may_t value, may_t e)
{
    return may_ode_is_unrefuted(may_ode_with_value(e, value));
}

static bool is_varying_rootof(may_t part)
{
    return may_is(part, MAY_NODE_ROOTOF) && may_symbols(part) != 0;
}

/* The list of the roots, without their conditions; MAY_STAYS unless they are finitely many and
 * short. Of a family with an imaginary period, one member stands for all. */
static may_t plain_roots(may_t e, may_t unknown)
{
    if (e == NULL || may_query_size(e) > LONGEST_SOLVED ||
        (may_query_is_rational_in(e, unknown) && may_query_form_in(e, unknown).degree > 12)) {
        return may_tried(e == NULL ? NULL : MAY_STAYS);
    }
    may_vector_t provisos, roots;
    may_vector_init(&provisos);
    may_vector_init(&roots);
    bool going =
        may_solve_append_solutions(&roots, e, (may_unknown_t){.x = unknown, .provisos = &provisos});
    may_vector_clear(&provisos);
    for (size_t i = 0; going && i < roots.count; i++) {
        may_t condition;
        may_t root = may_solve_split_root(&condition, roots.items[i]);
        const uint64_t family = may_solve_highest_family(root);
        const may_t n = may_solve_family_symbol(family);
        const may_t period = family > 0 ? may_diff(root, n) : NULL;
        if (period != NULL && may_is(may_coefficient_of(period), MAY_NODE_COMPLEX)) {
            root = may_replace(root, n, MAY_ZERO);
        }
        roots.items[i] = root;
        going = root != NULL && may_solve_highest_family(root) == 0 &&
                !may_holds_part(root, is_varying_rootof);
    }
    return may_tried(may_finish_list(&roots, going));
}

may_t may_ode_made_explicit(may_t solution, may_t e)
{
    const may_t roots =
        solution != NULL ? plain_roots(may_sub(solution->child[0], solution->child[1]), Y) : NULL;
    may_t list =
        may_found(roots) && roots->count > 0 && roots->count <= 4 ? may_list(0, NULL) : MAY_STAYS;
    for (size_t i = 0; may_found(list) && i < roots->count; i++) {
        const may_t root = roots->child[i];
        const may_t value = may_query_swell(root) < MAY_MOST_SWELL && !may_holds_binder(root)
                                ? may_query_shorter_form(root, may_expand(root))
                                : root;
        list =
            may_ode_satisfies(value, e) ? may_list_with(list, may_equation(Y, value)) : MAY_STAYS;
    }
    return roots == NULL ? NULL : list != MAY_STAYS ? list : may_list(1, &solution);
}

/* ---- Levels ---- */

/* If Y0 occurs only in logarithms with rational ratios: the exponential of the integral, as a list
 * of its parts with and without Y0. Or else MAY_STAYS. */
static may_t exponentiated(may_t integral)
{
    const may_t sum = may_holds_binder(integral) ? integral : may_expand(integral);
    may_t scale = NULL;
    may_t unit = MAY_ZERO;
    for (may_addend_t t = {.of = sum}; may_query_next_term(&t);) {
        may_t constant;
        const may_t part = may_query_factors_with(&constant, t.value, Y);
        if (part == NULL || part == MAY_ONE) {
            continue;
        }
        scale = scale != NULL ? scale : constant;
        const may_t ratio = may_normal(may_div(constant, scale));
        if (!may_is_call_of(part, MAY_FUNCTION_LOG) || !may_rational_p(ratio) ||
            may_occurs(X, constant)) {
            return may_tried(NULL);
        }
        unit = may_number_gcd(unit, ratio);
    }
    may_t parts[] = {MAY_ONE, MAY_ONE};
    for (may_addend_t t = {.of = scale != NULL ? sum : NULL}; may_query_next_term(&t);) {
        const bool without = !may_occurs(Y, t.value);
        const may_t exponent =
            may_div(t.value, may_mul(may_mul(scale, unit), MAY_SMALL(without ? -1 : 1)));
        may_t constant;
        const may_t call = may_query_factors_with(&constant, exponent, without ? X : Y);
        parts[without] =
            may_mul(parts[without], call != NULL && may_is_call_of(call, MAY_FUNCTION_LOG)
                                        ? may_pow(call->child[0], may_normal(constant))
                                        : may_exp(exponent));
    }
    return scale != NULL ? may_list(2, parts) : MAY_STAYS;
}

static may_t level_of(may_t integral, may_t constant)
{
    const may_t parts = exponentiated(integral);
    if (parts != MAY_STAYS) {
        return may_equation(may_op(parts, 0), may_mul(constant, may_op(parts, 1)));
    }
    may_t sides[] = {MAY_ZERO, constant};
    for (may_addend_t t = {.of = may_distributed(integral)}; may_query_next_term(&t);) {
        const bool right = !may_occurs(Y, t.value);
        sides[right] = (right ? may_sub : may_add)(sides[right], t.value);
    }
    return may_equation(sides[0], sides[1]);
}

/* ---- Singular solutions ---- */

/* Whether the value is an explicit solution so far, with 0 for its constants. */
static bool is_known(may_t value, may_t solutions, may_t constant)
{
    bool known = false;
    for (size_t i = 0; !known && i < solutions->count; i++) {
        const may_t solution = solutions->child[i];
        const may_t member = may_ode_is_explicit(solution)
                                 ? may_tried(may_replace(solution->child[1], constant, MAY_ZERO))
                                 : MAY_STAYS;
        known = may_found(member) && may_ode_vanishes(may_sub(member, value));
    }
    return known;
}

/* With those of the curves g = 0 that satisfy e. */
static may_t with_curve(may_t solutions, may_t g, may_t e, may_t constant)
{
    const may_t roots = plain_roots(g, Y);
    if (roots == MAY_STAYS) {
        const may_t slope = may_neg(may_div(may_diff(g, X), may_diff(g, Y)));
        const may_t residual = may_tried(may_numer(may_replace(e, SLOPE, slope)));
        const bool invariant = may_found(residual) &&
                               may_found(may_tried(may_replace(may_tan2sincos(e), g, MAY_ZERO))) &&
                               (may_tried(may_replace(residual, g, MAY_ZERO)) == MAY_ZERO ||
                                may_found(may_tried(may_divexact(residual, may_numer(g)))));
        return invariant ? may_list_with(solutions, may_equation(g, MAY_ZERO)) : solutions;
    }
    for (size_t i = 0; solutions != NULL && i < may_nops(roots); i++) {
        const may_t value = roots->child[i];
        if (may_ode_satisfies(value, e) && !is_known(value, solutions, constant)) {
            solutions = may_list_with(solutions, may_equation(Y, value));
        }
    }
    return roots != NULL ? solutions : NULL;
}

static may_t with_curves(may_t solutions, may_t product, may_t e, may_t constant)
{
    for (may_factor_t p = {.of = product}; solutions != NULL && may_query_next_factor(&p);) {
        if (!may_occurs(Y, p.base)) {
            continue;
        }
        const may_t factored = may_sum_p(p.base) && may_query_swell(p.base) <= MAY_MOST_SWELL &&
                                       !may_holds_binder(p.base)
                                   ? may_tried(may_factor(p.base))
                                   : MAY_STAYS;
        for (may_factor_t q = {.of = factored != MAY_STAYS ? factored : p.base};
             solutions != NULL && may_query_next_factor(&q);) {
            solutions =
                may_occurs(Y, q.base) ? with_curve(solutions, q.base, e, constant) : solutions;
        }
    }
    return solutions;
}

/* The product of what can make the derivative infinite. */
static may_t suspects_of(may_t integral)
{
    const may_t slope = may_diff(integral, Y);
    may_vector_t parts;
    may_vector_init(&parts);
    may_t product = may_query_append_parts(&parts, slope, Y, false) ? MAY_ONE : NULL;
    for (size_t i = 0; i < parts.count; i++) {
        const may_t part = parts.items[i];
        if (may_kind(part) == MAY_POWER && !may_query_shown(part->child[1], MAY_IS_POSITIVE)) {
            product = may_mul(product, part->child[0]);
        } else if (may_is_trigonometric(part) && may_simplify_sinusoid(part) == NULL) {
            product = may_mul(product, may_denom(may_tan2sincos(part)));
        }
    }
    may_vector_clear(&parts);
    return product;
}

/* ---- The slope ---- */

/* Clairaut's equation is one between the slope and Y0 - X Y1. It has straight lines, and their
 * envelope. */
static may_t of_clairaut(may_ode_t *ode, may_t e)
{
    const may_t relation = may_ode_free_of(may_replace(e, Y, may_add(Y, may_mul(X, SLOPE))), X);
    const may_t heights =
        may_found(relation) && may_occurs(Y, relation) ? plain_roots(relation, Y) : MAY_STAYS;
    const may_t constant = may_ode_new_constant(ode);
    may_t solutions = may_found(heights) ? may_list(0, NULL) : heights;
    for (size_t i = 0; may_found(solutions) && i < heights->count; i++) {
        const may_t line = may_add(may_mul(X, SLOPE), heights->child[i]);
        solutions = may_list_with(solutions, may_equation(Y, may_replace(line, SLOPE, constant)));
        const may_t slopes = may_query_is_polynomial_in(e, SLOPE)
                                 ? may_list(0, NULL)
                                 : plain_roots(may_diff(line, SLOPE), SLOPE);
        for (size_t j = 0; may_found(slopes) && solutions != NULL && j < slopes->count; j++) {
            solutions = with_curve(
                solutions, may_sub(Y, may_ode_tidy(may_replace(line, SLOPE, slopes->child[j]))), e,
                constant);
        }
        solutions = may_found(slopes) ? solutions : slopes;
    }
    return solutions;
}

static may_t of_slopes(may_ode_t *ode, may_t e)
{
    may_line_t line;
    const may_t slopes = may_query_is_line(&line, e, SLOPE)
                             ? may_as_list(may_ode_tidy(may_neg(may_div(line.offset, line.slope))))
                             : plain_roots(e, SLOPE);
    const may_t constant = may_ode_new_constant(ode);
    may_t solutions = may_found(slopes) ? may_list(0, NULL) : slopes;
    may_t suspects = MAY_ONE;
    for (size_t i = 0; may_found(solutions) && i < slopes->count; i++) {
        const may_t f = slopes->child[i];
        const may_t integral = may_test_zero(may_replace(e, SLOPE, f)) != MAY_NO
                                   ? may_ode_first_integral(ode, f)
                                   : MAY_STAYS;
        if (!may_found(integral)) {
            return integral;
        }
        solutions =
            may_join_lists(solutions, may_ode_made_explicit(level_of(integral, constant), e));
        suspects = may_mul(suspects, suspects_of(integral));
    }
    return may_found(solutions) ? with_curves(solutions, suspects, e, constant) : solutions;
}

/* The solution for Y0 = height(X, Y1), from one in which Y0 is the slope; or MAY_STAYS. */
static may_t without_slope(may_ode_t *ode, may_t solution, may_t height, may_t e)
{
    if (may_ode_is_explicit(solution)) {
        const may_t value = may_tried(may_replace(height, SLOPE, solution->child[1]));
        return may_found(value) ? may_as_list(may_equation(Y, may_ode_tidy(value)))
                                : may_list(0, NULL);
    }
    const may_t relation =
        may_replace(may_numer(may_sub(solution->child[0], solution->child[1])), Y, SLOPE);
    const may_t own = may_numer(may_sub(Y, height));
    const may_form_t forms[] = {may_query_form_in(relation, SLOPE), may_query_form_in(own, SLOPE)};
    if (!forms[0].polynomial || !forms[1].polynomial ||
        forms[0].degree * forms[1].degree > HIGHEST_ELIMINATED) {
        return may_tried(NULL);
    }
    const may_t resultant = may_factor(may_resultant(relation, own, SLOPE));
    const may_t constants = may_ode_constants_in(relation);
    may_t curves = resultant != NULL && constants != NULL ? may_list(0, NULL) : NULL;
    if (curves != NULL && constants->count == 0) {
        return with_curves(curves, resultant, e, may_ode_new_constant(ode));
    }
    for (may_factor_t p = {.of = resultant}; curves != NULL && may_query_next_factor(&p);) {
        if (may_occurs(Y, p.base) && may_query_holds_any(p.base, constants)) {
            curves = may_list_with(curves, may_equation(p.base, MAY_ZERO));
        }
    }
    return curves;
}

/* The derivative of Y0 = height(X, Y1) is an equation of the first order for the slope. For
 * d'Alembert's Y0 = X f(Y1) + g(Y1), that is linear in X. */
static may_t by_differentiation(may_ode_t *ode, may_t e)
{
    may_line_t line;
    if (ode->depth > 0 || !may_query_is_line(&line, e, Y) || may_occurs(SLOPE, line.slope)) {
        return MAY_STAYS;
    }
    const may_t height = may_neg(may_div(line.offset, line.slope));
    const may_t lowered = may_replace(height, SLOPE, Y);
    const may_t derived = may_numer(may_sub(may_ode_derive(lowered), Y));
    ode->depth++;
    const may_t slopes = derived != NULL ? may_ode_solve_first(ode, derived) : NULL;
    ode->depth--;
    if (slopes == NULL || slopes == MAY_STAYS) {
        return slopes;
    }
    may_t solutions = may_list(0, NULL);
    for (size_t i = 0; may_found(solutions) && i < slopes->count; i++) {
        const may_t own = without_slope(ode, slopes->child[i], height, e);
        solutions = may_found(own) ? may_join_lists(solutions, own) : own;
    }
    return solutions;
}

may_t may_ode_solve_first(may_ode_t *ode, may_t e)
{
    const may_form_t form = may_query_form_in(e, SLOPE);
    const bool linear = form.polynomial && form.degree == 1;
    may_t solutions = linear ? MAY_STAYS : may_tried(of_clairaut(ode, e));
    solutions = solutions != MAY_STAYS ? solutions : may_tried(of_slopes(ode, e));
    if (solutions == MAY_STAYS && !linear) {
        solutions = may_tried(by_differentiation(ode, e));
    }
    if (!may_found(solutions) || !form.polynomial) {
        return solutions;
    }
    /* Where the leading coefficient or the discriminant is 0, the slopes are not the roots'. */
    const may_t leading = may_coeff(e, SLOPE, may_degree(e, SLOPE));
    const may_t border = linear ? leading : may_mul(leading, may_numer(may_discriminant(e, SLOPE)));
    return border != NULL ? with_curves(solutions, border, e, may_ode_new_constant(ode)) : NULL;
}
