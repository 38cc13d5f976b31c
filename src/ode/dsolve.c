/* dsolve: between an unknown function and the jets. */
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

may_t may_ode_solve_call(may_ode_t *ode, may_t e, may_t unknown)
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
    own = may_replace(own, x, may_ode_x());
    return may_ode_at(own != NULL ? may_ode_solve(ode, own) : NULL, x, unknown);
}

static may_t as_solution(may_t equation, void *unused)
{
    (void)unused;
    return may_list(1, &equation);
}

static may_t solve(const may_ode_problem_t *problem)
{
    may_ode_t ode = {0};
    may_t solutions;
    if (problem->unknowns->count > 1) {
        solutions = may_ode_solve_system(&ode, problem);
    } else {
        solutions =
            may_ode_solve_call(&ode, problem->equations->child[0], problem->unknowns->child[0]);
        solutions = may_found(solutions) ? may_map(solutions, as_solution, NULL) : solutions;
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

static bool note_point(may_t part, void *data)
{
    may_t *operands = data;
    for (size_t i = 0; may_is(part, MAY_NODE_CALL) && part->count == 2 && i < operands[0]->count;
         i++) {
        if (part->child[0] == operands[0]->child[i]->child[0]) {
            operands[2] = operands[1] != NULL && operands[1] != part->child[1] ? part : operands[2];
            operands[1] = part->child[1];
        }
    }
    return false;
}

may_t may_dsolve_series(may_t equations, may_t unknowns, unsigned long order)
{
    may_mark_t mark;
    may_mark(mark);
    may_ode_problem_t problem;
    if (!may_ode_read_problem(&problem, equations, unknowns)) {
        return may_keep(mark, NULL);
    }
    may_t found[] = {problem.unknowns, NULL, NULL};
    may_holds_part_with(problem.conditions, NULL, note_point, found);
    if (found[2] != NULL) {
        return may_keep(
            mark, may_error_set(MAY_ERROR_ARGUMENT, "the conditions of a series are at one point"));
    }
    may_ode_t ode = {0};
    const may_t solutions =
        may_ode_series(&ode, &problem, found[1] != NULL ? found[1] : MAY_ZERO, order);
    problem.conditions = may_list(0, NULL);
    return may_keep(mark, may_ode_answer(&problem, solutions));
}
