/* What dsolve and rsolve share: reading a problem, meeting its conditions, and naming the
 * constants. */
#include "expr/form/binding.h"
#include "expr/form/series_node.h"
#include "linalg/matrix.h"
#include "ode/ode.h"

enum {
    FARTHEST_BRANCH = 4 /* in periods */
};

static bool check_unknown(may_t unknown, may_t first)
{
    const bool fits = may_is(unknown, MAY_NODE_CALL) && may_function_of(unknown) == NULL &&
                      unknown->count == 2 && may_symbol_p(unknown->child[1]) &&
                      unknown->child[1] == first->child[1];
    return fits || may_refuse("each unknown is a call such as y(x), and all have one variable",
                              unknown) != NULL;
}

bool may_ode_read_problem(may_ode_problem_t *problem, may_t equations, may_t unknowns)
{
    *problem = (may_ode_problem_t){may_as_list(unknowns), .listed = may_list_p(unknowns)};
    equations = may_without_floats(equations, MAY_AS_MEANT, &problem->precision);
    const may_t all = may_matrix_one_sides(may_solve_equations_of(equations));
    if (all == NULL || problem->unknowns == NULL) {
        return false;
    }
    for (size_t i = 0; i < problem->unknowns->count; i++) {
        if (!check_unknown(problem->unknowns->child[i], problem->unknowns->child[0])) {
            return false;
        }
    }
    if (problem->unknowns->count == 0) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "there is at least one unknown");
    }
    problem->x = problem->unknowns->child[0]->child[1];
    problem->equations = problem->conditions = may_list(0, NULL);
    for (size_t i = 0; i < all->count; i++) {
        may_t *list =
            may_occurs(problem->x, all->child[i]) ? &problem->equations : &problem->conditions;
        *list = may_list_with(*list, all->child[i]);
    }
    return problem->equations != NULL && problem->conditions != NULL &&
           (problem->equations->count == problem->unknowns->count ||
            MAY_FAIL(MAY_ERROR_ARGUMENT, "there is one equation in %s for each unknown",
                     may_symbol_name(problem->x)));
}

/* ---- Conditions ---- */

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

may_t may_ode_point_of(const may_ode_problem_t *problem)
{
    may_t found[] = {problem->unknowns, NULL, NULL};
    may_holds_part_with(problem->conditions, NULL, note_point, found);
    if (found[2] != NULL) {
        return MAY_STAYS;
    }
    return found[1] != NULL ? found[1] : MAY_ZERO;
}

typedef struct {
    may_walk_t walk;
    const may_ode_problem_t *problem;
    may_t solution;
    may_bag_t demands; /* on the constants, for the values to exist */
} fitting_t;

/* A condition at the time of a step or an impulse holds just before that. */
static may_t just_before(may_t value, may_t x, may_t point)
{
    const may_t generators = may_generators(value);
    for (size_t i = 0; i < may_nops(generators); i++) {
        const may_t part = generators->child[i];
        const bool step = may_is_call_of(part, MAY_FUNCTION_HEAVISIDE);
        if ((step || may_is_impulse(part)) &&
            may_query_value_at(part->child[0], x, point) == MAY_ZERO) {
            const bool falls =
                step && may_query_shown(may_diff(part->child[0], x), MAY_IS_NEGATIVE);
            value = may_replace(value, part, MAY_SMALL(falls));
        }
    }
    return value;
}

static may_t value_at(fitting_t *job, may_t family, may_t point)
{
    const may_t x = job->problem->x;
    family = just_before(family, x, point);
    const may_t constants = may_ode_constants_in(family);
    if (constants == NULL) {
        return NULL;
    }
    if (!may_has(point, MAY_FLAG_INFINITE)) {
        const may_t value = may_query_value_at(family, x, point);
        if (value != NULL || !may_met_pole() || !may_forgive()) {
            return value;
        }
    }
    return may_ode_value_at_end(&job->demands, family, constants, x, point);
}

static may_t fitted_operand(may_t e, void *walk)
{
    return may_walk(walk, e);
}

static may_t visit(may_walk_t *walk, may_t e)
{
    fitting_t *job = (fitting_t *)walk;
    const may_t call = may_call_under(e);
    for (size_t i = 0; may_is(call, MAY_NODE_CALL) && call->count == 2 && i < job->solution->count;
         i++) {
        if (call->child[0] == job->problem->unknowns->child[i]->child[0]) {
            const unsigned long order =
                call != e ? (unsigned long)may_small_value(e->child[1]->child[0]) : 0;
            return value_at(job,
                            may_diff_n(job->solution->child[i]->child[1], job->problem->x, order),
                            call->child[1]);
        }
    }
    return may_nops(e) > 0 && call == e ? may_map(e, fitted_operand, walk) : e;
}

static bool is_explicit(const may_ode_problem_t *problem, may_t solution)
{
    return may_ode_is_solved_for(solution->child[0], problem->unknowns->child[0]);
}

static bool is_value_of(may_t part, void *data)
{
    may_t *operands = data;
    const bool found =
        may_is(part, MAY_NODE_CALL) && part->count == 2 && part->child[0] == operands[0]->child[0];
    operands[1] = found ? part->child[1] : operands[1];
    return found;
}

/* The equations that the conditions make for the constants. For an implicit solution, the values at
 * the one point of the conditions are further unknowns, which its derivatives there determine. */
static may_t constraints_of(may_t *unknowns, const may_ode_problem_t *problem, may_t solution)
{
    *unknowns = may_ode_constants_in(solution);
    if (is_explicit(problem, solution)) {
        fitting_t job = {.problem = problem, .solution = solution};
        may_walk_init(&job.walk, visit);
        const may_t values = may_walk_once(&job.walk, problem->conditions);
        const may_t demands = may_list(may_bag_count(&job.demands), job.demands.items);
        may_bag_clear(&job.demands);
        return may_join_lists(may_ode_with_traces(values), demands);
    }
    may_t found[] = {problem->unknowns->child[0], NULL};
    may_holds_part_with(problem->conditions, NULL, is_value_of, found);
    may_t relation = may_matrix_one_side(solution->child[0]);
    may_t jet = found[0];
    may_t all = problem->conditions;
    may_t jets = may_list(0, NULL);
    for (size_t k = 0; found[1] != NULL && k < problem->conditions->count; k++) {
        all = may_list_with(all, may_replace(relation, problem->x, found[1]));
        jets = may_list_with(jets, may_replace(jet, problem->x, found[1]));
        relation = may_diff(relation, problem->x);
        jet = may_diff(jet, problem->x);
    }
    const may_t values = may_op(may_solutions(problem->conditions, jets), 0);
    return may_subs(all, values);
}

/* An identity with roots or logarithms may hold only for a real variable. */
static bool satisfies(const may_ode_problem_t *problem, may_t solution)
{
    const may_t residual = may_subs(problem->equations->child[0], solution);
    const may_t real = may_fresh_symbol(problem->x, MAY_IS_REAL, residual);
    return may_found(may_tried(residual)) &&
           (may_ode_is_unrefuted(residual) ||
            may_ode_vanishes(may_tried(may_simplify(may_replace(residual, problem->x, real)))));
}

static bool meets_conditions(const may_ode_problem_t *problem, may_t solution)
{
    may_t constants;
    const may_t residuals =
        may_tried(solution != NULL ? constraints_of(&constants, problem, solution) : NULL);
    bool fits = may_found(residuals);
    for (size_t j = 0; fits && j < residuals->count; j++) {
        fits = may_ode_vanishes(residuals->child[j]);
    }
    return fits;
}

/* After the constants are known, an implicit solution may have one branch that meets the
 * conditions. */
static may_t branch_of(const may_ode_problem_t *problem, may_t solution)
{
    const may_t unknown = problem->unknowns->child[0];
    const may_t roots = may_tried(may_solve_by_cases(solution->child[0], unknown));
    for (size_t i = 0; may_found(roots) && i < roots->count; i++) {
        may_t condition;
        const may_t root = may_solve_split_root(&condition, roots->child[i]);
        const uint64_t family = may_solve_highest_family(root);
        for (int64_t j = 0; j <= (family > 0 ? 2 * FARTHEST_BRANCH : 0); j++) {
            const may_t value = may_replace(root, may_solve_family_symbol(MAY_MAX(family, 1)),
                                            MAY_SMALL(j % 2 == 0 ? -j / 2 : (j + 1) / 2));
            const may_t own = may_as_list(may_equation(unknown, value));
            if (meets_conditions(problem, own) && satisfies(problem, own)) {
                return own;
            }
        }
    }
    return roots != NULL ? solution : NULL;
}

/* The list of the choices of the constants, each as a list of equations. */
static may_t choices_for(const may_ode_problem_t *problem, may_t solution)
{
    may_ode_problem_t own = *problem;
    may_t constants = may_ode_constants_in(solution);
    /* The slope has fixed one constant already, and at a turning point a curve does not give it. */
    if (problem->start != NULL && problem->start->child[2] == MAY_ZERO &&
        may_nops(constants) <= 1 && !is_explicit(problem, solution)) {
        const may_t *start = problem->start->child;
        own.conditions = may_as_list(
            may_sub(may_replace(problem->unknowns->child[0], problem->x, start[0]), start[1]));
    }
    const may_t constraints =
        own.conditions != NULL ? constraints_of(&constants, &own, solution) : NULL;
    const may_t spare = may_as_list(may_ideal_symbol("spare", 0));
    return may_solutions(constraints, may_nops(constants) > 0 ? constants : spare);
}

/* The list of the members of a solution that meet the conditions. */
static may_t fitted(const may_ode_problem_t *problem, may_t solution, bool alone)
{
    const may_t choices = choices_for(problem, solution);
    if (choices == NULL) {
        /* From a start there is one solution, which another of the list may give. */
        const bool passed = problem->start != NULL || (!alone && may_met_pole());
        return passed && may_forgive() ? may_list(0, NULL) : NULL;
    }
    const bool varies = may_nops(may_ode_constants_in(solution)) > 0;
    may_t members = may_list(0, NULL);
    for (size_t i = 0; members != NULL && i < choices->count; i++) {
        may_t member = varies ? may_subs(solution, choices->child[i]) : solution;
        for (uint64_t n = may_solve_highest_family(member); n > 0; n--) {
            member = may_replace(member, may_solve_family_symbol(n), MAY_ZERO);
        }
        if (member == NULL || !is_explicit(problem, member)) {
            const bool curve = member == NULL || may_occurs(problem->unknowns->child[0], member);
            member = member != NULL && curve ? branch_of(problem, member) : member;
            members = curve ? may_list_with(members, member) : members;
        } else if (problem->start == NULL || satisfies(problem, member)) {
            members = may_list_with(members, member);
        }
    }
    return members;
}

/* Any other family may lack the members that are limits of the others. */
static bool is_linear_family(const may_ode_problem_t *problem, may_t solutions)
{
    if (solutions->count != 1 || problem->start != NULL ||
        !is_explicit(problem, solutions->child[0])) {
        return false;
    }
    const may_t constants = may_ode_constants_in(solutions);
    bool linear = constants != NULL;
    for (size_t i = 0; linear && i < constants->count; i++) {
        linear =
            !may_query_holds_any(may_diff(solutions->child[0], constants->child[i]), constants);
    }
    return linear;
}

/* ---- The answer ---- */

/* A normal form would mix the terms of conjugate roots. */
static may_t tidied(may_t equation, void *data)
{
    const may_ode_problem_t *problem = data;
    may_t value = equation->child[1];
    if (problem->conditions->count > 0 && !may_is_series(value) &&
        may_query_swell(value) <= MAY_MOST_SWELL && !may_holds_part(value, may_is_rootof)) {
        value = may_query_shorter_form(may_ode_tidy(value), may_expand(value));
    }
    if (value != NULL && problem->precision > 0) {
        const mpfr_prec_t usual = may_kernel_prec(problem->precision);
        const bool opens = !may_is_series(value) && may_query_swell(value) <= MAY_MOST_SWELL;
        value = may_evalf(opens ? may_expand(value) : value, 0);
        may_kernel_prec(usual);
    }
    return may_equation(equation->child[0], value);
}

/* The constants are _C1, _C2, ..., but for those that the problem has. */
static may_t named(const may_ode_problem_t *problem, may_t solution)
{
    const may_t constants = may_ode_constants_in(solution);
    const may_t taken = may_list(2, (const may_t[]){problem->equations, problem->conditions});
    size_t number = 0;
    for (size_t i = 0; taken != NULL && i < may_nops(constants); i++) {
        may_t symbol;
        do {
            char name[32];
            symbol = may_symbol(name, (size_t)snprintf(name, sizeof name, "_C%zu", ++number));
        } while (symbol != NULL && may_occurs(symbol, taken));
        solution = may_replace(solution, constants->child[i], symbol);
    }
    solution = may_map(solution, tidied, (void *)(uintptr_t)problem);
    return problem->listed ? solution : may_op(solution, 0);
}

may_t may_ode_answer(const may_ode_problem_t *problem, may_t solutions)
{
    may_t answer = solutions != NULL ? may_list(0, NULL) : NULL;
    for (size_t i = 0; answer != NULL && i < solutions->count; i++) {
        const may_t members = problem->conditions->count > 0
                                  ? fitted(problem, solutions->child[i], solutions->count == 1)
                                  : may_list(1, solutions->child + i);
        for (size_t j = 0; answer != NULL && j < may_nops(members); j++) {
            const may_t own = named(problem, members->child[j]);
            answer = may_is_among(own, answer) ? answer : may_list_with(answer, own);
        }
        answer = members != NULL ? answer : NULL;
    }
    if (answer != NULL && answer->count == 0 && problem->conditions->count > 0 &&
        !is_linear_family(problem, solutions)) {
        return may_error_set(MAY_ERROR_ARGUMENT, "no solution that was found meets the conditions");
    }
    return answer;
}
