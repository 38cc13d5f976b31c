/* Linear recurrences: those with constant coefficients, and the first terms of any. */
#include "calculus/sum/recurrence.h"
#include "linalg/matrix.h"
#include "ode/ode.h"
#include "spectral/spectral.h"
#include "transform/transform.h"

#define N may_ode_x()

enum {
    MOST_CASES = 64
};

/* The data are the unknown, the least and the greatest shift so far, and a call that has none. */
static bool note_shift(may_t part, void *data)
{
    may_t *found = data;
    if (may_is(part, MAY_NODE_CALL) && part->child[0] == found[0]->child[0]) {
        const may_t shift =
            part->count == 2 ? may_expand(may_sub(part->child[1], found[0]->child[1])) : NULL;
        if (shift == NULL || !may_is_small(shift)) {
            found[3] = part;
            return true;
        }
        found[1] = found[1] == NULL || may_number_compare(shift, found[1]) < 0 ? shift : found[1];
        found[2] = found[2] == NULL || may_number_compare(shift, found[2]) > 0 ? shift : found[2];
    }
    return false;
}

/* The equation with the k-th jet for the unknown at N + k. */
static may_t in_jets(may_t e, may_t unknown)
{
    may_t found[] = {unknown, NULL, NULL, NULL};
    may_holds_part_with(e, NULL, note_shift, found);
    if (found[3] != NULL || found[1] == NULL) {
        return may_refuse("a recurrence holds its unknown at n plus integers",
                          found[3] != NULL ? found[3] : e);
    }
    const int64_t order = may_small_value(found[2]) - may_small_value(found[1]);
    if (order > MAY_ODE_HIGHEST_ORDER) {
        return may_error_set(MAY_ERROR_LIMIT, "rsolve takes an order of up to %d",
                             MAY_ODE_HIGHEST_ORDER);
    }
    const may_t n = unknown->child[1];
    e = may_expand(e);
    for (int64_t k = 0; k <= order; k++) {
        const may_t call = may_replace(unknown, n, may_add(n, may_add(found[1], MAY_SMALL(k))));
        e = may_replace(e, call, may_ode_jet((size_t)k));
    }
    return may_replace(e, n, may_sub(N, found[1]));
}

/* ---- Constant coefficients ---- */

/* For a polynomial times a power, by undetermined coefficients; for any other term, by a
 * convolution with the solution that starts 0, ..., 0, 1. */
static may_t particular_for(may_t first, may_t c, may_t term)
{
    may_t rest;
    const may_t rate = may_transform_take_rate(&rest, term, N);
    const may_form_t form = may_query_form_in(rest, N);
    const may_t z = may_matrix_symbol();
    if (rate != NULL && form.polynomial && form.degree < 1000) {
        const may_t power = may_div(term, rest);
        const may_t base = may_replace(power, N, MAY_ONE);
        const may_t unknowns = may_ode_unknowns((size_t)form.degree + c->count);
        const may_t weighed = may_sum_weighed(c, base, N);
        const may_t general = may_query_polynomial_of(unknowns, N);
        const may_t e =
            weighed != NULL ? may_sub(may_sum_applied(weighed, general, N), rest) : NULL;
        const may_t values = may_ode_zero_for_free(may_ode_undetermined(e, unknowns), unknowns);
        if (values != MAY_STAYS) {
            return values != NULL
                       ? may_times_term(may_expand(may_query_polynomial_of(values, N)), power)
                       : NULL;
        }
    }
    const may_t later = may_ideal_symbol("later", 0);
    const may_t kernel =
        may_spectral_residue_sum(MAY_ONE, may_query_polynomial_of(c, z),
                                 may_pow(z, may_sub(may_sub(later, N), MAY_ONE)), z, 0);
    return may_replace(may_sum_before(may_mul(kernel, term), N, first), later, N);
}

/* The list for one factor, with a sine and a cosine for two roots at a rational angle. */
static may_t modes_of(may_t factor, may_t z)
{
    may_t centre;
    const may_t rate = may_spectral_frequency(&centre, factor, z);
    const may_t angle = may_found(rate) && may_symbols(rate) == 0 && may_symbols(centre) == 0
                            ? may_tried(may_atan2(rate, centre))
                            : MAY_STAYS;
    if (may_found(angle) && may_rational_p(may_div(angle, may_pi()))) {
        const may_t size = may_pow(may_sqrt(may_coeff(factor, z, MAY_ZERO)), N);
        const may_t phase = may_mul(angle, N);
        return may_matrix_mul(size, may_list(2, (const may_t[]){may_cos(phase), may_sin(phase)}));
    }
    const may_t roots = may_spectral_roots(factor, z);
    may_t modes = roots != NULL ? may_list(0, NULL) : NULL;
    for (size_t i = 0; roots != NULL && i < roots->count; i++) {
        modes = may_list_with(modes, may_pow(roots->child[i], N));
    }
    return modes;
}

static may_t with_constants(may_ode_t *ode, may_t *first, may_t c, may_t right)
{
    *first = may_sum_past_singularities(may_denom(right), N, *first);
    const may_t z = may_matrix_symbol();
    const may_t factors = may_spectral_factors(may_expand(may_query_polynomial_of(c, z)), z);
    may_t sum = factors != NULL ? MAY_ZERO : NULL;
    for (size_t i = 0; sum != NULL && i < factors->count; i++) {
        const may_t modes = modes_of(factors->child[i]->child[0], z);
        for (size_t j = 0; j < may_nops(modes); j++) {
            for (int64_t k = 0; k < may_small_value(factors->child[i]->child[1]); k++) {
                const may_t mode = may_mul(may_pow_si(N, k), modes->child[j]);
                sum = may_add(sum, may_mul(may_ode_new_constant(ode), mode));
            }
        }
        sum = modes != NULL ? sum : NULL;
    }
    const may_t opened = may_expand(may_trig2exp(right));
    may_t driven = opened != NULL ? MAY_ZERO : NULL;
    for (may_addend_t t = {.of = opened}; driven != NULL && may_query_next_term(&t);) {
        driven = may_add(driven, particular_for(*first, c, t.value));
    }
    return may_add(sum, opened != may_expand(right) ? may_ode_tidy(may_expand(may_exp2trig(driven)))
                                                    : driven);
}

/* ---- Any coefficients ---- */

static may_t with_varying(may_ode_t *ode, may_t *first, may_t c, may_t right)
{
    const may_t solutions = may_sum_solve_recurrence(first, c, right, N);
    may_t sum = may_found(solutions) ? may_ode_tidy(solutions->child[0]) : solutions;
    for (size_t i = 1; may_found(sum) && i < solutions->count; i++) {
        sum = may_add(sum, may_mul(may_ode_new_constant(ode), may_ode_tidy(solutions->child[i])));
    }
    return sum;
}

/* The solution from *first on, or MAY_STAYS. */
static may_t general_solution(may_ode_t *ode, may_t *first, may_t c, may_t right)
{
    const may_t last = c->child[c->count - 1];
    const may_t monic = may_normal(may_matrix_div(c, last));
    const may_t step = may_div(right, last);
    if (monic == NULL || step == NULL || c->count == 1) {
        return monic != NULL ? step : NULL;
    }
    const may_t value =
        (may_occurs(N, monic) ? with_varying : with_constants)(ode, first, monic, step);
    if (!may_found(value)) {
        return value;
    }
    const may_t far = may_add(may_assume(N, MAY_IS_INTEGER | MAY_IS_POSITIVE), *first);
    const may_t residual = may_replace(may_sub(may_sum_applied(monic, value, N), step), N, far);
    return may_ode_is_unrefuted(residual) ? value : may_tried(NULL);
}

/* ---- The first terms ---- */

/* The data are the unknown, and the least integer at which it has been met. */
static bool note_index(may_t part, void *data)
{
    may_t *found = data;
    if (may_is(part, MAY_NODE_CALL) && part->child[0] == found[0]->child[0] && part->count == 2 &&
        may_is_small(part->child[1])) {
        found[1] = found[1] != NULL ? may_min(found[1], part->child[1]) : part->child[1];
    }
    return false;
}

/* A condition may lie before the n from which the value is the whole solution. Each term there at
 * which it fails is a case with a constant of its own, and the recurrence one more condition. */
static may_t with_first_terms(may_ode_t *ode, may_ode_problem_t *problem, may_t value, may_t c,
                              may_t right, may_t lowest, may_t first)
{
    const may_t unknown = problem->unknowns->child[0];
    int64_t count = 0;
    if (!may_sum_is_short_integer(&count, may_max(may_sub(first, lowest), MAY_ZERO), MOST_CASES)) {
        return may_error_set(MAY_ERROR_LIMIT, "rsolve takes up to %d terms one by one", MOST_CASES);
    }
    while (value != NULL && count-- > 0) {
        const may_t point = may_add(lowest, MAY_SMALL(count));
        const may_t own = may_replace(c, N, point);
        if (own == NULL) {
            return NULL;
        }
        may_t step = may_neg(may_replace(right, N, point));
        may_t residual = step;
        for (size_t i = 0; i < c->count; i++) {
            const may_t index = may_add(point, MAY_SMALL(i));
            step = may_add(step, may_mul(own->child[i], may_replace(unknown, problem->x, index)));
            residual = may_add(residual, may_mul(own->child[i], may_replace(value, N, index)));
        }
        residual = may_tried(residual);
        if (own->child[0] == MAY_ZERO || !may_found(residual) || !may_ode_vanishes(residual)) {
            problem->conditions = may_list_with(problem->conditions, step);
            value = may_piecewise(3, (const may_t[]){may_relation(N, MAY_EQUAL, point),
                                                     may_ode_new_constant(ode), value});
        }
    }
    return problem->conditions != NULL ? value : NULL;
}

static may_t solve(may_ode_problem_t *problem)
{
    const may_t unknown = problem->unknowns->child[0];
    const may_t e = problem->unknowns->count == 1
                        ? in_jets(problem->equations->child[0], unknown)
                        : may_refuse("rsolve takes one unknown", problem->unknowns);
    may_t rest;
    const may_t c = e != NULL ? may_ode_read_linear(&rest, e) : NULL;
    if (!may_found(c)) {
        return c != NULL ? may_error_set(MAY_ERROR_ARGUMENT, "rsolve takes a linear recurrence")
                         : NULL;
    }
    may_t found[] = {unknown, NULL};
    may_holds_part_with(problem->conditions, NULL, note_index, found);
    const may_t lowest = found[1];
    may_t first = lowest != NULL ? may_min(lowest, MAY_ZERO) : MAY_ZERO;
    may_ode_t ode = {0};
    may_t value = general_solution(&ode, &first, c, may_neg(rest));
    if (value == MAY_STAYS) {
        return may_error_set(MAY_ERROR_ARGUMENT, "rsolve has no method for this recurrence");
    }
    if (value != NULL && lowest != NULL) {
        value = may_ode_symmetric_family(value, N, MAY_ZERO);
        first = may_sum_past_singularities(c->child[c->count - 1], N, first);
        value = with_first_terms(&ode, problem, value, c, may_neg(rest), lowest, first);
    }
    const may_t solution = may_as_list(may_equation(unknown, may_replace(value, N, problem->x)));
    return may_ode_answer(problem, may_list(1, &solution));
}

may_t may_rsolve(may_t equations, may_t unknown)
{
    may_mark_t mark;
    may_mark(mark);
    may_ode_problem_t problem;
    return may_keep(mark,
                    may_ode_read_problem(&problem, equations, unknown) ? solve(&problem) : NULL);
}
