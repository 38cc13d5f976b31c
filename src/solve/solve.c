/* solve and solutions: what kind of problem the arguments are, and the shape of its answer. */
#include "solve/solve.h"

#include "basic/shield.h"
#include "linalg/matrix.h"
#include "numeric/certified/exactly.h"

/* A PROBLEM is the list of the equations and conditions as they were given, and of these flags. */
enum {
    BY_CASES = 1,
    IN_RADICALS = 2,
    AS_SOLUTIONS = 4
};

static bool has_flag(may_t problem, int64_t flag)
{
    return (may_small_value(problem->child[1]) & flag) != 0;
}

may_t may_solve_as_equations(may_t unknowns, may_t values)
{
    may_builder_t solution = may_builder_start(MAY_LIST);
    for (size_t i = 0; i < may_nops(values); i++) {
        may_builder_push(solution, may_equation(unknowns->child[i], values->child[i]));
    }
    const may_t list = may_builder_finish(solution);
    return values != NULL ? list : NULL;
}

/* From the values of a linear system, of which there are none if it has no solution. */
static may_t linear_answer(may_t problem, may_t unknowns, may_t values)
{
    const may_t solution = may_solve_as_equations(unknowns, values);
    return has_flag(problem, AS_SOLUTIONS) && may_nops(solution) > 0 ? may_list(1, &solution)
                                                                     : solution;
}

/* Linear equations that are expanded have no guards. */
static may_t guarded_if_linear(may_t equations, may_t unknowns)
{
    return may_has(equations, MAY_FLAG_UNEXPANDED)
               ? may_matrix_guarded_equations(equations, unknowns)
               : may_list(0, NULL);
}

/* ---- Systems ---- */

/* Each value has the condition under which it meets its assumptions, and its guards hold. */
static may_t admitted(may_t values, may_t equations, may_t unknowns, may_unknown_t state)
{
    const may_t guarded = guarded_if_linear(equations, unknowns);
    may_vector_t kept;
    may_vector_init(&kept);
    bool going = guarded != NULL;
    for (size_t i = 0; going && i < values->count; i++) {
        state.x = unknowns->child[i];
        may_t condition = may_solve_admits(values->child[i], state.x, unknowns);
        if (guarded->count > 0 && condition != NULL && !may_is_truth(condition, false)) {
            condition =
                may_and(condition, may_solve_is_defined(guarded, unknowns, values->child, state));
        }
        if (may_is_truth(condition, false)) {
            kept.count = 0;
            break;
        }
        going = may_vector_push(&kept, may_query_only_where(condition, values->child[i]));
    }
    return may_finish_list(&kept, going);
}

/* Solutions with the same values become one. */
static bool merge_solutions(may_vector_t *found)
{
    may_map_t places;
    may_map_init(&places);
    size_t kept = 0;
    bool going = true;
    for (size_t i = 0; going && i < found->count; i += 2) {
        const may_t pair[] = {found->items[i], found->items[i + 1]};
        may_entry_t *entry = may_map_enter(&places, pair[1]);
        going = entry != NULL;
        if (going && entry->value == 0) {
            memcpy(found->items + kept, pair, sizeof pair);
            entry->value = kept += 2;
        } else if (going) {
            may_t *condition = found->items + entry->value - 2;
            going = (*condition = may_or(*condition, pair[0])) != NULL;
        }
    }
    found->count = kept;
    may_map_clear(&places);
    return going;
}

static may_t solve_nonlinear(may_t equations, may_t condition, may_t unknowns, may_unknown_t state)
{
    may_vector_t found;
    may_vector_init(&found);
    state.family = may_solve_highest_family(equations);
    bool going =
        may_solve_append_system(&found, may_matrix_one_sides(equations), unknowns, state) &&
        merge_solutions(&found);
    size_t kept = 0;
    for (size_t i = 0; going && i < found.count; i += 2) {
        const may_t values = found.items[i + 1];
        const may_t holds =
            may_and(found.items[i], may_solve_condition_at(condition, unknowns, values->child));
        going = may_is_truth(holds, false) ||
                (found.items[kept++] = may_query_only_where(holds, values)) != NULL;
    }
    found.count = kept;
    going = going && may_solve_sort(&found, unknowns->count, true);
    for (size_t i = 0; going && i < found.count; i++) {
        going = (found.items[i] = may_solve_as_equations(unknowns, found.items[i])) != NULL;
    }
    return may_finish_list(&found, going);
}

static may_t solve_system(may_t problem, may_t equations, may_t condition, may_t unknowns,
                          may_unknown_t state)
{
    may_t values = may_matrix_solve(equations, unknowns, state.provisos);
    if (values == MAY_STAYS) {
        return solve_nonlinear(equations, condition, unknowns, state);
    }
    if (may_nops(values) > 0) {
        condition = may_solve_condition_at(condition, unknowns, values->child);
        values =
            may_is_truth(condition, false)
                ? may_list(0, NULL)
                : may_query_only_where(condition, admitted(values, equations, unknowns, state));
    }
    return linear_answer(problem, unknowns, values);
}

/* ---- Equations and conditions ---- */

static bool is_equality(may_t x)
{
    return may_is_tagged(x, MAY_NODE_RELATION, MAY_EQUAL);
}

/* An equation of lists or matrices is one for each entry, and a == b is a = b. */
static bool sort_out(may_vector_t *equations, may_t *condition, may_t x)
{
    const bool equation = may_is(x, MAY_NODE_EQUATION);
    if (may_list_p(x) || (equation && (may_list_p(x->child[0]) || may_list_p(x->child[1])))) {
        if (equation) {
            x = x->child[1] == MAY_ZERO ? x->child[0] : may_matrix_sub(x->child[0], x->child[1]);
        }
        bool going = x != NULL && (!may_c_stack_low() ||
                                   MAY_FAIL(MAY_ERROR_LIMIT, "the equations nest too deeply"));
        for (size_t i = 0; going && i < x->count; i++) {
            going = sort_out(equations, condition, x->child[i]);
        }
        return going;
    }
    if (may_is_condition(x) && !is_equality(x)) {
        return (*condition = may_and(*condition, x)) != NULL;
    }
    return may_vector_push(equations, is_equality(x) ? may_equation(x->child[0], x->child[1]) : x);
}

may_t may_solve_equations_of(may_t x)
{
    may_vector_t equations;
    may_vector_init(&equations);
    may_t condition = may_boolean(true);
    const may_t list =
        may_finish_list(&equations, x != NULL && sort_out(&equations, &condition, x));
    return list == NULL || may_is_truth(condition, true)
               ? list
               : may_refuse("equations are wanted", condition);
}

/* The flat list of the equations. It sets the conjunction of the conditions, or MAY_STAYS for none.
 */
static may_t equations_of(may_t *condition, may_t problem)
{
    may_vector_t equations;
    may_vector_init(&equations);
    const may_t given = problem->child[0];
    *condition = may_boolean(true);
    const may_t list = may_finish_list(&equations, sort_out(&equations, condition, given));
    if (may_is_truth(*condition, true) && (may_nops(list) > 0 || may_nops(given) == 0) &&
        !may_is(given, MAY_NODE_TRUTH)) {
        *condition = MAY_STAYS;
    }
    return list;
}

static may_t solve_with_provisos(may_t problem, may_t unknowns, may_vector_t *provisos)
{
    may_t condition;
    const may_t equations = equations_of(&condition, problem);
    const may_t list = may_as_list(unknowns);
    if (equations == NULL || list == NULL) {
        return NULL;
    }
    if (equations->count == 0 && condition != MAY_STAYS) {
        return has_flag(problem, AS_SOLUTIONS)
                   ? may_error_set(MAY_ERROR_ARGUMENT,
                                   "solutions needs an equation; solve takes inequalities alone")
                   : may_solve_condition(condition, list);
    }
    condition = condition != MAY_STAYS ? condition : may_boolean(true);
    may_unknown_t state = {.provisos = provisos, .radicals = has_flag(problem, IN_RADICALS)};
    const may_t given = problem->child[0];
    const bool alone = may_list_p(given) ? given->count > 1 : true;
    if (may_list_p(unknowns) || equations->count != 1 || !alone ||
        has_flag(problem, AS_SOLUTIONS)) {
        return solve_system(problem, equations, condition, list, state);
    }
    state.x = unknowns;
    return may_solve_one(may_matrix_one_side(equations->child[0]), condition, state);
}

/* Under a modulus, or by balls: the ways that know neither guards nor assumptions. MAY_STAYS if
 * neither is taken. */
static may_t solve_plainly(may_t problem, may_t unknowns)
{
    const bool modular = may_modulus() != MAY_ZERO;
    if (!modular && (!may_has(problem, MAY_FLAG_INEXACT) || may_has(unknowns, MAY_FLAG_ASSUMED))) {
        return MAY_STAYS;
    }
    may_t condition;
    const may_t equations = equations_of(&condition, problem);
    const bool system = equations != NULL && condition == MAY_STAYS && may_list_p(unknowns);
    const may_t guarded = system ? guarded_if_linear(equations, unknowns) : equations;
    if (guarded == NULL) {
        return NULL;
    }
    may_t values = MAY_STAYS;
    if (system && guarded->count == 0) {
        values = modular ? may_matrix_solve(equations, unknowns, NULL)
                         : may_matrix_solve_floats(equations, unknowns);
    }
    if (values != MAY_STAYS) {
        return linear_answer(problem, unknowns, values);
    }
    return modular ? may_error_set(MAY_ERROR_ARGUMENT, "under a modulus, solve takes lists of "
                                                       "linear equations and of unknowns")
                   : MAY_STAYS;
}

/* ---- The commands ---- */

static may_t solve_exactly(may_t problem, may_t unknowns)
{
    return has_flag(problem, BY_CASES) ? may_query_by_cases(solve_with_provisos, problem, unknowns)
                                       : solve_with_provisos(problem, unknowns, NULL);
}

static may_t solve_for_symbols(may_t problem, may_t symbols)
{
    may_mark_t mark;
    may_mark(mark);
    const may_t plain = solve_plainly(problem, symbols);
    if (plain != MAY_STAYS) {
        return may_keep(mark, plain);
    }
    may_release(mark);
    const may_t shielded = may_shield_parameters(problem, symbols);
    const may_t solutions =
        shielded != NULL ? may_run_exactly(solve_exactly, shielded, symbols, true) : NULL;
    return may_keep(mark, may_unshield_result(solutions, shielded, problem));
}

static may_t run(may_t equations, may_t unknowns, int64_t flags)
{
    may_mark_t mark;
    may_mark(mark);
    if (may_list_p(unknowns) && may_nops(unknowns) > 0 && may_list_p(unknowns->child[0]) &&
        may_nops(unknowns->child[0]) == 1) {
        unknowns = may_op(may_transpose(unknowns), 0);
    }
    const may_t problem = may_list(2, (const may_t[]){equations, MAY_SMALL(flags)});
    return may_keep(mark, may_with_stand_ins(solve_for_symbols, problem, unknowns, "an unknown"));
}

may_t may_solve(may_t equations, may_t unknowns)
{
    return run(equations, unknowns, 0);
}

may_t may_solve_by_cases(may_t equations, may_t unknowns)
{
    return run(equations, unknowns, BY_CASES);
}

may_t may_solve_in_radicals(may_t equations, may_t unknowns)
{
    return run(equations, unknowns, BY_CASES | IN_RADICALS);
}

may_t may_solutions(may_t equations, may_t unknowns)
{
    return run(equations, unknowns, BY_CASES | AS_SOLUTIONS);
}
