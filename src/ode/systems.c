/* Systems, and series. Both solve the equations for the highest derivatives, so that the lower ones
 * are a STATE with a system of the first order. */
#include "linalg/matrix.h"
#include "ode/ode.h"

enum {
    HIGHEST_SERIES = 1000
};

/* The values and the slopes are in x and in the symbols of the state. */
typedef struct {
    may_t calls; /* that the symbols stand for */
    may_t state;
    may_t slopes;
    may_t values; /* of the unknowns */
} flow_t;

/* The list of the ways to solve for the highest derivatives, each as [slopes, values]. */
static may_t find_flows(flow_t *flow, const may_ode_problem_t *problem)
{
    may_t tops = may_list(0, NULL);
    may_t successors = tops;
    flow->calls = flow->state = tops;
    for (size_t i = 0; i < problem->unknowns->count; i++) {
        may_t call = problem->unknowns->child[i];
        const int64_t order = may_ode_order_in(problem->equations, call);
        for (int64_t k = 0; k < MAY_MIN(order, MAY_ODE_HIGHEST_ORDER); k++) {
            flow->state =
                may_list_with(flow->state, may_ideal_symbol("state", may_nops(flow->calls)));
            flow->calls = may_list_with(flow->calls, call);
            successors = may_list_with(successors, call = may_diff(call, problem->x));
        }
        tops = may_list_with(tops, call);
    }
    const may_t ways = may_solutions(problem->equations, tops);
    may_t flows = ways != NULL ? may_list(0, NULL) : NULL;
    for (size_t i = 0; flows != NULL && i < ways->count; i++) {
        may_t both = may_list(2, (const may_t[]){successors, problem->unknowns});
        for (size_t j = 0; j < tops->count; j++) {
            both = may_replace(both, tops->child[j], may_ideal_symbol("top", j));
        }
        for (size_t j = 0; j < tops->count; j++) {
            const may_t value = ways->child[i]->child[j]->child[1];
            if (may_query_holds_any(value, tops)) {
                return MAY_STAYS;
            }
            both = may_replace(both, may_ideal_symbol("top", j), value);
        }
        for (size_t j = flow->calls->count; j-- > 0;) {
            both = may_replace(both, flow->calls->child[j], flow->state->child[j]);
        }
        flows = may_list_with(flows, both);
    }
    return may_nops(flows) > 0 || flows == NULL ? flows : MAY_STAYS;
}

static may_t new_constant(may_t unused, void *ode)
{
    (void)unused;
    return may_ode_new_constant(ode);
}

static may_t at_state(may_t e, const flow_t *flow, may_t state)
{
    return state != NULL ? may_replace_all(e, state->count, flow->state->child, state->child)
                         : NULL;
}

/* ---- Constant coefficients ---- */

static may_t integral_of(may_t f, void *x)
{
    return may_ode_integral(may_expand(f), *(const may_t *)x);
}

static may_t of_linear(may_ode_t *ode, const flow_t *flow, const may_ode_problem_t *problem)
{
    may_t x = problem->x;
    const may_t matrix = may_normal(may_jacobian(flow->slopes, flow->state));
    if (matrix == NULL || may_occurs(x, matrix) || may_query_holds_any(matrix, flow->state)) {
        return matrix != NULL ? MAY_STAYS : NULL;
    }
    const may_t forcing = at_state(flow->slopes, flow, may_matrix_mul(MAY_ZERO, flow->state));
    const may_t z = may_matrix_symbol();
    const may_t evolution = may_matrix_function(matrix, may_exp(may_mul(z, x)), z);
    const may_t back = may_replace(evolution, x, may_neg(x));
    const may_t driven = may_expand(
        may_matrix_mul(evolution, may_map(may_matrix_mul(back, forcing), integral_of, &x)));
    const may_t onwards =
        ode->origin != NULL ? may_replace(evolution, x, may_sub(x, ode->origin)) : evolution;
    const may_t free = may_matrix_mul(onwards, may_map(flow->state, new_constant, ode));
    const may_t state =
        may_matrix_add(free, may_query_shorter_form(driven, may_expand(may_tcollect(driven))));
    const may_t solution =
        may_solve_as_equations(problem->unknowns, at_state(flow->values, flow, state));
    return may_list(1, &solution);
}

/* ---- Varying coefficients ---- */

/* The derivatives of one component are linear in the state. If the first ones give that back, the
 * next makes an equation for the component alone. */
static may_t by_component(may_ode_t *ode, const flow_t *flow, may_t x, may_t component)
{
    may_t equations = may_list(0, NULL);
    for (size_t k = 0; k < flow->state->count; k++) {
        equations = may_list_with(equations, may_sub(component, may_ode_jet(k)));
        const may_t gradient = may_op(may_jacobian(may_as_list(component), flow->state), 0);
        component = may_add(may_diff(component, x), may_dot(gradient, flow->slopes));
    }
    const may_t state = equations != NULL ? may_matrix_solve(equations, flow->state, NULL) : NULL;
    if (!may_found(state) || may_nops(state) == 0 || may_query_holds_any(state, flow->state)) {
        return may_tried(NULL);
    }
    const may_t e = may_sub(may_ode_jet(state->count), at_state(component, flow, state));
    const may_t own = may_replace(e, x, may_ode_x());
    const may_t solutions = own != NULL ? may_ode_solve(ode, own) : NULL;
    if (!may_found(solutions)) {
        return solutions;
    }
    const may_t values = may_replace(at_state(flow->values, flow, state), x, may_ode_x());
    may_t all = may_list(0, NULL);
    for (size_t i = 0; i < may_nops(values); i++) {
        const may_t value = may_ode_with_value(may_op(values, i), may_op(may_op(solutions, 0), 1));
        all = may_list_with(all, may_ode_tidy(value));
    }
    return may_replace(all, may_ode_x(), x);
}

static may_t by_elimination(may_ode_t *ode, const flow_t *flow, const may_ode_problem_t *problem)
{
    const may_t matrix = may_jacobian(flow->slopes, flow->state);
    if (matrix == NULL || may_query_holds_any(matrix, flow->state)) {
        return matrix != NULL ? MAY_STAYS : NULL;
    }
    may_t values = MAY_STAYS;
    for (size_t i = 0; values == MAY_STAYS && i < flow->state->count; i++) {
        values = by_component(ode, flow, problem->x, flow->state->child[i]);
    }
    if (!may_found(values)) {
        return values;
    }
    const may_t solution = may_solve_as_equations(problem->unknowns, values);
    return may_list(1, &solution);
}

/* ---- One unknown at a time ---- */

static may_t one_by_one(may_ode_t *ode, may_t equations, may_t unknowns)
{
    const may_t none = may_list(0, NULL);
    for (size_t k = 0; k < (size_t)equations->count * unknowns->count; k++) {
        const may_t e = equations->child[k / unknowns->count];
        const may_t unknown = unknowns->child[k % unknowns->count];
        const may_t others = may_splice_list(unknowns, k % unknowns->count, none);
        if (others == NULL || may_query_holds_any(e, others)) {
            continue;
        }
        const may_t own = may_ode_solve_call(ode, e, unknown);
        may_t all = may_found(own) ? none : own;
        for (size_t i = 0; may_found(all) && i < own->count; i++) {
            const may_t solution = own->child[i];
            const may_t rest =
                may_subs(may_splice_list(equations, k / unknowns->count, none), solution);
            const bool plain = may_ode_is_solved_for(solution, unknown);
            const may_t inner = !plain || rest == NULL ? may_tried(NULL)
                                : others->count > 0    ? one_by_one(ode, rest, others)
                                                       : may_list(1, &none);
            for (size_t j = 0; may_found(inner) && j < inner->count; j++) {
                const size_t place = k % unknowns->count;
                const may_t *items = inner->child[j]->child;
                all = may_list_with(all,
                                    may_join_lists(may_list_with(may_list(place, items), solution),
                                                   may_list(others->count - place, items + place)));
            }
            all = may_found(inner) ? all : inner;
        }
        return all;
    }
    return MAY_STAYS;
}

static bool all_satisfy(may_t solutions, may_t equations)
{
    bool right = true;
    for (size_t i = 0; right && i < solutions->count; i++) {
        const may_t residuals = may_subs(equations, solutions->child[i]);
        for (size_t j = 0; right && j < equations->count; j++) {
            right = residuals != NULL && may_ode_is_unrefuted(residuals->child[j]);
        }
    }
    return right;
}

may_t may_ode_solve_system(may_ode_t *ode, const may_ode_problem_t *problem)
{
    flow_t flow;
    const may_t flows = may_tried(find_flows(&flow, problem));
    may_t solutions = flows != NULL ? MAY_STAYS : NULL;
    const bool explicit = may_found(flows) && flows->count == 1 && flow.state->count > 0;
    if (explicit) {
        flow.slopes = flows->child[0]->child[0];
        flow.values = flows->child[0]->child[1];
        solutions = may_tried(of_linear(ode, &flow, problem));
    }
    solutions =
        solutions != MAY_STAYS ? solutions : one_by_one(ode, problem->equations, problem->unknowns);
    if (solutions == MAY_STAYS && explicit && flow.state->count <= MAY_ODE_HIGHEST_ORDER) {
        solutions = may_tried(by_elimination(ode, &flow, problem));
    }
    return !may_found(solutions) || all_satisfy(solutions, problem->equations) ? solutions
                                                                               : may_tried(NULL);
}

/* ---- Series at an ordinary point ---- */

/* The state at the point: what the conditions give, and constants for the rest. */
static may_t initial_state(may_ode_t *ode, const flow_t *flow, const may_ode_problem_t *problem,
                           may_t point)
{
    const may_t calls = may_replace(flow->calls, problem->x, point);
    const may_t constants = may_map(flow->state, new_constant, ode);
    may_t conditions = problem->conditions;
    for (size_t j = may_nops(calls); constants != NULL && j-- > 0;) {
        conditions = may_replace(conditions, calls->child[j], constants->child[j]);
    }
    const may_t ways = may_solutions(conditions, constants);
    if (ways != NULL && ways->count != 1) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "the conditions of a series have to give one state");
    }
    return may_subs(constants, may_op(ways, 0));
}

static may_t taylor_at_state(may_t e, const flow_t *flow, may_t state, uint64_t degree)
{
    return may_expand(may_taylor(at_state(e, flow, state), may_ode_x(), MAY_ZERO, degree));
}

/* The pairs of a degree and a matrix, for the coefficients that are not 0. */
static bool append_matrices(may_vector_t *pairs, may_t polynomials, uint64_t degree)
{
    const may_t zero = may_matrix_mul(MAY_ZERO, polynomials);
    bool going = zero != NULL;
    for (uint64_t j = 0; going && j <= degree; j++) {
        const may_t matrix = may_coeff(polynomials, may_ode_x(), MAY_SMALL(j));
        going = matrix == zero || may_vector_push_pair(pairs, MAY_SMALL(j), matrix);
    }
    return going;
}

/* Newton's step, from a state with `known` terms to one with up to twice as many. The new terms d
 * are so small that d' = slopes - state' + jacobian d, which gives them one by one. */
static may_t with_more_terms(const flow_t *flow, may_t jacobian, may_t state, uint64_t known,
                             uint64_t wanted)
{
    const may_t t = may_ode_x();
    const may_t slopes = taylor_at_state(flow->slopes, flow, state, wanted - 2);
    const uint64_t reach = wanted - known - 1;
    may_vector_t matrices, terms;
    may_vector_init(&matrices);
    may_vector_init(&terms);
    bool going = append_matrices(&matrices, taylor_at_state(jacobian, flow, state, reach), reach);
    for (uint64_t k = known; going && k < wanted; k++) {
        may_mark_t mark;
        may_mark(mark);
        may_t sum = may_coeff(slopes, t, MAY_SMALL(k - 1));
        for (size_t i = 0; i < matrices.count; i += 2) {
            const size_t back = (size_t)may_small_value(matrices.items[i]);
            if (back < terms.count) {
                const may_t product =
                    may_matrix_mul(matrices.items[i + 1], terms.items[terms.count - 1 - back]);
                sum = may_matrix_add(sum, may_expand(product));
            }
        }
        const may_t term = may_keep(mark, may_expand(may_matrix_div(sum, MAY_SMALL(k))));
        state = may_matrix_add(state, may_expand(may_matrix_mul(may_pow_si(t, (long)k), term)));
        going = state != NULL && may_vector_push(&terms, term);
    }
    may_vector_clear(&matrices);
    may_vector_clear(&terms);
    return going ? state : NULL;
}

/* Newton's step needs the second derivatives to have values. */
static bool is_smooth_at(const flow_t *flow, may_t start, may_t x, may_t point)
{
    const may_t jacobian = may_jacobian(flow->slopes, flow->state);
    may_t all = may_list_with(jacobian, flow->slopes);
    for (size_t i = 0; i < flow->state->count; i++) {
        all = may_join_lists(all, may_diff(jacobian, flow->state->child[i]));
    }
    return may_tried(may_replace(at_state(all, flow, start), x, point)) != MAY_STAYS;
}

static may_t series_from(const flow_t *flow, may_t start, may_t x, may_t point, uint64_t order)
{
    const may_t t = may_ode_x();
    flow_t moved = *flow;
    moved.slopes = may_replace(flow->slopes, x, may_add(point, t));
    const may_t jacobian = may_jacobian(moved.slopes, flow->state);
    may_t state = start;
    for (uint64_t known = 1; may_nops(state) > 0 && known < order; known *= 2) {
        state = with_more_terms(&moved, jacobian, state, known, MAY_MIN(2 * known, order));
    }
    const may_t values = at_state(may_replace(flow->values, x, may_add(point, t)), flow, state);
    return may_series(may_replace(values, t, may_sub(x, point)), x, point, MAY_SMALL(order));
}

may_t may_ode_series(may_ode_t *ode, const may_ode_problem_t *problem, may_t point, uint64_t order)
{
    if (order < 1 || order > HIGHEST_SERIES) {
        return may_error_set(MAY_ERROR_LIMIT, "the order of a series solution is from 1 to %d",
                             HIGHEST_SERIES);
    }
    flow_t flow;
    const may_t flows = find_flows(&flow, problem);
    if (!may_found(flows)) {
        return flows != NULL ? may_error_set(MAY_ERROR_ARGUMENT,
                                             "the equations do not give the highest derivatives")
                             : NULL;
    }
    if (may_tried(may_replace(flows, problem->x, point)) == MAY_STAYS) {
        return MAY_STAYS;
    }
    const may_t start = initial_state(ode, &flow, problem, point);
    may_t solutions = start != NULL ? may_list(0, NULL) : NULL;
    for (size_t i = 0; solutions != NULL && i < flows->count; i++) {
        flow.slopes = flows->child[i]->child[0];
        flow.values = flows->child[i]->child[1];
        if (!is_smooth_at(&flow, start, problem->x, point)) {
            return MAY_STAYS;
        }
        solutions = may_list_with(
            solutions, may_solve_as_equations(problem->unknowns,
                                              series_from(&flow, start, problem->x, point, order)));
    }
    return solutions;
}
