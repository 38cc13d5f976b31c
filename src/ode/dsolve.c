/* dsolve: between an unknown function and the jets. */
#include "linalg/matrix.h"
#include "ode/ode.h"

static bool note_order(may_t part, void *data)
{
    may_t *operands = data;
    if (may_call_under(part) == operands[0]) {
        const may_t order = part != operands[0] ? part->child[1]->child[0] : MAY_ZERO;
        operands[1] = may_number_compare(order, operands[1]) > 0 ? order : operands[1];
    }
    return false;
}

int64_t may_ode_order_in(may_t e, may_t unknown)
{
    may_t operands[] = {unknown, MAY_MINUS_ONE};
    may_holds_part_with(e, NULL, note_order, operands);
    return may_is_small(operands[1]) ? may_small_value(operands[1]) : INT64_MAX;
}

may_t may_ode_in_jets(may_t e, may_t unknown)
{
    const may_t x = unknown->child[1];
    const int64_t order = e != NULL ? may_ode_order_in(e, unknown) : 0;
    if (order > MAY_ODE_HIGHEST_ORDER) {
        return may_error_set(MAY_ERROR_LIMIT, "dsolve takes an order of up to %d",
                             MAY_ODE_HIGHEST_ORDER);
    }
    may_t own = e;
    for (int64_t k = order; k >= 0; k--) {
        own = may_replace(own, may_diff_n(unknown, x, (unsigned long)k), may_ode_jet((size_t)k));
    }
    if (own == NULL || order < 0 || may_contains(own, unknown->child[0]) != MAY_NO) {
        return own != NULL
                   ? may_refuse(
                         "the equation holds the unknown at its own variable, and nowhere else", e)
                   : NULL;
    }
    return may_replace(own, x, may_ode_x());
}

may_t may_ode_solve_call(may_ode_t *ode, may_t e, may_t unknown)
{
    const may_t own = may_ode_in_jets(e, unknown);
    return may_ode_at(own != NULL ? may_ode_solve(ode, own) : NULL, unknown->child[1], unknown);
}

static may_t as_solution(may_t equation, void *unused)
{
    (void)unused;
    return may_list(1, &equation);
}

/* That of a nonlinear equation of the second order, if its conditions give one at which it is
 * regular; or MAY_STAYS. */
static may_t start_of(const may_ode_problem_t *problem)
{
    const may_t unknown = problem->unknowns->child[0];
    const may_t point = may_ode_point_of(problem);
    if (problem->unknowns->count > 1 || problem->conditions->count != 2 || point == MAY_STAYS ||
        may_has(point, MAY_FLAG_INFINITE)) {
        return MAY_STAYS;
    }
    may_t rest;
    may_line_t line;
    const may_t e = may_ode_in_jets(problem->equations->child[0], unknown);
    if (may_ode_order_of(e) != 2 || may_ode_read_linear(&rest, e) != MAY_STAYS ||
        !may_query_is_line(&line, e, may_ode_jet(2))) {
        return may_tried(NULL);
    }
    const may_t state[] = {may_ode_x(), may_ode_jet(0), may_ode_jet(1)};
    const may_t jets = may_list(2, state + 1);
    const may_t slope = may_replace(may_diff(unknown, problem->x), problem->x, point);
    const may_t conditions = may_replace(may_replace(problem->conditions, slope, state[2]),
                                         may_replace(unknown, problem->x, point), state[1]);
    const may_t values = conditions != NULL ? may_matrix_solve(conditions, jets, NULL) : NULL;
    if (!may_found(values) || may_nops(values) != 2 || may_query_holds_any(values, jets) ||
        may_contains(values, unknown->child[0]) != MAY_NO) {
        return may_tried(NULL);
    }
    const may_t start = may_join_lists(may_list(1, &point), values);
    const may_t force = may_as_list(may_div(line.offset, line.slope));
    const may_t all = may_list_with(may_jacobian(force, jets), force);
    return start != NULL && may_replace_all(all, 3, state, start->child) != NULL ? start
                                                                                 : may_tried(NULL);
}

static may_t solve(may_ode_problem_t *problem)
{
    const may_t start = start_of(problem);
    if (start == NULL) {
        return NULL;
    }
    problem->start = start != MAY_STAYS ? start : NULL;
    const may_t point = problem->conditions->count > 0 ? may_ode_point_of(problem) : MAY_STAYS;
    may_ode_t ode = {.start = problem->start,
                     .origin =
                         may_found(point) && !may_has(point, MAY_FLAG_INFINITE) ? point : NULL};
    may_t solutions;
    if (problem->unknowns->count > 1) {
        solutions = may_ode_solve_system(&ode, problem);
    } else {
        solutions =
            may_ode_solve_call(&ode, problem->equations->child[0], problem->unknowns->child[0]);
        solutions = may_found(solutions) ? may_map(solutions, as_solution, NULL) : solutions;
    }
    if (ode.origin != NULL && may_found(solutions) && solutions->count == 1) {
        solutions = may_ode_symmetric_family(solutions, problem->x, point);
    }
    return solutions != MAY_STAYS
               ? may_ode_answer(problem, solutions)
               : may_error_set(
                     MAY_ERROR_ARGUMENT,
                     "dsolve has no method that finds all solutions; order = n gives their series");
}

may_t may_dsolve(may_t equations, may_t unknowns)
{
    may_mark_t mark;
    may_mark(mark);
    may_ode_problem_t problem;
    return may_keep(mark,
                    may_ode_read_problem(&problem, equations, unknowns) ? solve(&problem) : NULL);
}

/* ---- Series ---- */

typedef struct {
    may_t x;
    may_t point;
    may_t order;
} expansion_t;

static may_t as_series(may_t e, void *data)
{
    const expansion_t *expansion = data;
    return may_list_p(e)
               ? may_map(e, as_series, data)
               : may_equation(e->child[0], may_series(e->child[1], expansion->x, expansion->point,
                                                      expansion->order));
}

/* The conditions are met by the first terms, of which there are enough for their derivatives. */
static may_t at_singular_point(may_ode_t *ode, const may_ode_problem_t *problem, may_t point,
                               uint64_t order)
{
    const may_t unknown = problem->unknowns->child[0];
    const may_t e = problem->unknowns->count == 1
                        ? may_replace(may_ode_in_jets(problem->equations->child[0], unknown),
                                      may_ode_x(), may_add(may_ode_x(), point))
                        : MAY_STAYS;
    const int64_t highest =
        may_ode_order_in(problem->conditions, may_replace(unknown, problem->x, point));
    const uint64_t needed = (uint64_t)(MAY_MIN(highest, MAY_ODE_HIGHEST_ORDER) + 1);
    const may_t sum = may_found(e) ? may_ode_frobenius(ode, e, MAY_MAX(order, needed)) : e;
    if (sum == MAY_STAYS) {
        return may_refuse("a series solution needs a regular point, or a regular singular one of a "
                          "linear equation",
                          point);
    }
    const may_t value = may_replace(sum, may_ode_x(), may_sub(problem->x, point));
    const may_t solution = may_as_list(may_equation(unknown, value));
    return may_map(may_ode_answer(problem, may_list(1, &solution)), as_series,
                   &(expansion_t){problem->x, point, MAY_SMALL(order)});
}

static may_t solve_in_series(may_ode_problem_t *problem, uint64_t order)
{
    const may_t point = may_ode_point_of(problem);
    if (point == MAY_STAYS) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the conditions of a series are at one point");
    }
    may_ode_t ode = {0};
    const may_t solutions = may_ode_series(&ode, problem, point, order);
    if (solutions == MAY_STAYS) {
        return at_singular_point(&ode, problem, point, order);
    }
    problem->conditions = may_list(0, NULL);
    return may_ode_answer(problem, solutions);
}

may_t may_dsolve_series(may_t equations, may_t unknowns, unsigned long order)
{
    may_mark_t mark;
    may_mark(mark);
    may_ode_problem_t problem;
    return may_keep(mark, may_ode_read_problem(&problem, equations, unknowns)
                              ? solve_in_series(&problem, order)
                              : NULL);
}
