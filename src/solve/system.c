/* Systems that are not linear. Each step takes out a part that is not rational in the unknowns,
 * solves the system that is left, and carries its solutions back. An unknown is never taken as
 * generic. */
#include "linalg/matrix.h"
#include "solve/solve.h"

typedef struct {
    may_vector_t *found;
    may_t equations;
    may_t unknowns;
    may_unknown_t state;
} system_t;

/* A step for one unknown. It gives 1 when it is done, and MAY_STAYS if it does not apply. */
typedef may_t step_t(const system_t *system, size_t place);

static may_t outcome(bool done)
{
    return done ? MAY_ONE : NULL;
}

static bool add(const system_t *system, may_t condition, may_t values)
{
    return may_is_truth(condition, false) || may_vector_push_pair(system->found, condition, values);
}

/* The flat list of the solutions of another system. */
static may_t solve_inner(const system_t *system, may_t equations, may_t unknowns)
{
    may_vector_t found;
    may_vector_init(&found);
    return may_finish_list(&found,
                           may_solve_append_system(&found, equations, unknowns, system->state));
}

static may_t other_unknowns(const system_t *system, size_t place)
{
    return may_splice_list(system->unknowns, place, may_list(0, NULL));
}

static may_t inserted(may_t values, size_t place, may_t value)
{
    return may_join_lists(may_list_with(may_list(place, values->child), value),
                          may_list(values->count - place, values->child + place));
}

static may_unknown_t unknown_after(const system_t *system, size_t place, may_t values)
{
    may_unknown_t unknown = system->state;
    unknown.x = system->unknowns->child[place];
    unknown.family = MAY_MAX(unknown.family, may_solve_highest_family(values));
    return unknown;
}

/* ---- Cases ---- */

static may_t split_cases(const system_t *system, size_t place)
{
    may_t part = NULL;
    may_t cases = MAY_STAYS;
    for (size_t i = 0; cases == MAY_STAYS && i < system->equations->count; i++) {
        cases = may_query_find_cases(&part, system->equations->child[i],
                                     system->unknowns->child[place], NULL);
    }
    may_t reached = may_boolean(true);
    bool going = may_found(cases);
    for (size_t i = 0; going && i < may_case_count(cases); i++) {
        const may_t context = may_and(reached, may_case_condition(cases, i));
        reached = may_and(reached, may_not(may_case_condition(cases, i)));
        const may_t equations = may_replace(system->equations, part, may_case_value(cases, i));
        if (equations == NULL && may_met_pole() && may_forgive()) {
            continue;
        }
        const may_t inner = solve_inner(system, equations, system->unknowns);
        going = inner != NULL;
        for (size_t j = 0; going && j < inner->count; j += 2) {
            const may_t values = inner->child[j + 1];
            const may_t inside = may_solve_condition_at(context, system->unknowns, values->child);
            going = add(system, may_and(inner->child[j], inside), values);
        }
    }
    return may_found(cases) ? outcome(going) : cases;
}

/* ---- Substitution ---- */

/* Solves the equations but one, with a value for the unknown that may hold the others. */
static bool substitute(const system_t *system, size_t place, size_t used, may_t condition,
                       may_t value)
{
    const may_t x = system->unknowns->child[place];
    const may_t others = other_unknowns(system, place);
    const may_t rest =
        may_replace(may_splice_list(system->equations, used, may_list(0, NULL)), x, value);
    if (rest == NULL) {
        return may_met_pole() && may_forgive();
    }
    system_t later = *system;
    later.state = unknown_after(system, place, value);
    const may_t inner = solve_inner(&later, rest, others);
    bool going = inner != NULL;
    for (size_t j = 0; going && j < inner->count; j += 2) {
        const may_t values = inner->child[j + 1];
        const may_t own = may_replace_all(value, others->count, others->child, values->child);
        if (own == NULL) {
            going = may_met_pole() && may_forgive();
            continue;
        }
        const may_t holds =
            condition != NULL ? condition : may_solve_admits(own, x, system->unknowns);
        going = add(system, may_and(inner->child[j], holds), inserted(values, place, own));
    }
    return going;
}

/* By an equation that is linear in it, with a slope that holds no unknown. */
static may_t eliminate_linearly(const system_t *system, size_t place)
{
    for (size_t i = 0; i < system->equations->count; i++) {
        may_line_t line;
        if (may_query_is_line(&line, system->equations->child[i], system->unknowns->child[place]) &&
            !may_query_holds_any(line.slope, system->unknowns) &&
            may_solve_highest_family(line.slope) == 0) {
            bool zero;
            return outcome(may_solve_decide_zero(&zero, line.slope, system->state) &&
                           substitute(system, place, i, NULL,
                                      may_distributed(may_neg(may_div(line.offset, line.slope)))));
        }
    }
    return MAY_STAYS;
}

/* By an equation that holds no other unknown. */
static may_t eliminate_alone(const system_t *system, size_t place)
{
    const may_t others = other_unknowns(system, place);
    for (size_t i = 0; others != NULL && i < system->equations->count; i++) {
        const may_t e = system->equations->child[i];
        if (may_query_holds_any(e, others)) {
            continue;
        }
        may_vector_t roots;
        may_vector_init(&roots);
        bool going = may_solve_in_cases(&roots, e, unknown_after(system, place, e));
        for (size_t j = 0; going && j < roots.count; j += 2) {
            going = substitute(system, place, i, roots.items[j], roots.items[j + 1]);
        }
        may_vector_clear(&roots);
        return outcome(going);
    }
    return others != NULL ? MAY_STAYS : NULL;
}

static may_t solve_lone_equation(const system_t *system, size_t place)
{
    return system->equations->count == 1 ? eliminate_alone(system, place) : MAY_STAYS;
}

/* ---- Angles ---- */

/* The greatest rational u such that x occurs only in circular functions of multiples of u x, plus
 * what is free of x; or MAY_STAYS. */
static may_t unit_of_angles(may_t equations, may_t x)
{
    may_vector_t kernels;
    may_vector_init(&kernels);
    bool bare;
    may_t unit = may_solve_append_kernels(&kernels, &bare, equations, x) ? MAY_ZERO : NULL;
    for (size_t i = 0; may_found(unit) && i < kernels.count; i++) {
        const may_t kernel = kernels.items[i];
        may_line_t line;
        const bool fits = !bare && may_is_trigonometric(kernel) &&
                          may_functions[kernel->tag]->family->square < 0 &&
                          may_query_is_line(&line, kernel->child[0], x) &&
                          may_is_rational(line.slope);
        unit = fits ? may_number_gcd(unit, line.slope) : MAY_STAYS;
    }
    may_vector_clear(&kernels);
    return unit != MAY_ZERO ? unit : MAY_STAYS;
}

/* The solutions whose angle unit * x has this sine and cosine. A symbol stands in for an angle that
 * is not constant. It is real if x is, since the condition already says where that holds. */
static bool add_angles(const system_t *system, size_t place, may_t unit, may_t condition,
                       may_t others, const may_t point[2])
{
    const may_unknown_t unknown = unknown_after(system, place, may_list_with(others, point[0]));
    const may_t angle = may_atan2(point[0], point[1]);
    may_t start = angle;
    if (angle != NULL && may_symbols(angle) != 0) {
        const may_assumed_range_t range = {{may_neg(may_pi()), may_pi()}, {true, false}, false};
        start = may_ideal_symbol("angle", 0);
        start = start != NULL && may_has(unknown.x, MAY_FLAG_REAL)
                    ? may_symbol_in_range(start, range)
                    : start;
    }
    may_vector_t roots;
    may_vector_init(&roots);
    bool going = may_solve_append_family(&roots, may_mul(unit, unknown.x), start,
                                         may_mul(MAY_TWO, may_pi()), unknown);
    for (size_t i = 0; going && i < roots.count; i++) {
        may_t own[] = {may_solve_admits(roots.items[i], unknown.x, system->unknowns),
                       roots.items[i]};
        for (size_t k = 0; start != angle && k < 2; k++) {
            own[k] = may_replace(own[k], start, angle);
        }
        going = add(system, may_and(condition, own[0]), inserted(others, place, own[1]));
    }
    may_vector_clear(&roots);
    return going;
}

static may_t change_angle(const system_t *system, size_t place)
{
    const may_t x = system->unknowns->child[place];
    const may_t unit = unit_of_angles(system->equations, x);
    if (!may_found(unit)) {
        return unit;
    }
    const uint32_t properties = may_has(x, MAY_FLAG_REAL) ? MAY_IS_REAL : 0;
    const may_t t = may_ideal_symbol("angle", system->state.depth);
    const may_t pair[] = {may_assume(may_ideal_symbol("sine", system->state.depth), properties),
                          may_assume(may_ideal_symbol("cosine", system->state.depth), properties)};
    const may_t circle = may_list(2, pair);
    may_t equations = may_expand(may_replace(system->equations, x, may_div(t, unit)));
    equations = may_replace_all(may_texpand(may_tan2sincos(equations)), 2,
                                (const may_t[]){may_sin(t), may_cos(t)}, pair);
    if (equations == NULL || may_occurs(t, equations)) {
        return equations != NULL ? MAY_STAYS : NULL;
    }
    const may_t inner =
        solve_inner(system, may_list_with(equations, may_sub(may_dot(circle, circle), MAY_ONE)),
                    may_splice_list(system->unknowns, place, circle));
    bool going = inner != NULL;
    for (size_t j = 0; going && j < inner->count; j += 2) {
        const may_t *point = inner->child[j + 1]->child + place;
        const may_t none = may_list(0, NULL);
        const may_t others =
            may_splice_list(may_splice_list(inner->child[j + 1], place, none), place, none);
        if (others == NULL || may_query_holds_any(others, circle)) {
            going = others != NULL && MAY_FAIL(MAY_ERROR_ARGUMENT,
                                               "the solutions form a family in %s; solve for the "
                                               "other unknowns alone",
                                               may_symbol_name(x));
        } else if (point[1] == pair[1]) {
            const may_t cosine = may_cos(may_mul(unit, x));
            const may_t holds =
                may_solve_condition_at(inner->child[j], may_list(1, pair + 1), &cosine);
            going = add(system, holds, inserted(others, place, x));
        } else {
            going = add_angles(system, place, unit, inner->child[j], others, point);
        }
    }
    return outcome(going);
}

/* ---- Kernels ---- */

static bool add_preimages(const system_t *system, size_t place, may_t definition, may_t condition,
                          may_t values)
{
    const may_unknown_t unknown = unknown_after(system, place, values);
    const may_t value = values->child[place];
    for (size_t i = 0; may_query_holds_any(value, system->unknowns) && i < may_nops(definition);
         i++) {
        if (!may_query_is_polynomial_in(may_op(definition, i), unknown.x)) {
            return may_solve_give_up();
        }
    }
    may_vector_t roots;
    may_vector_init(&roots);
    bool going = may_solve_in_cases(&roots, may_sub(definition, value), unknown);
    for (size_t i = 0; going && i < roots.count; i += 2) {
        going = add(system, may_and(condition, roots.items[i]),
                    may_splice_list(values, place, may_list(1, roots.items + i + 1)));
    }
    may_vector_clear(&roots);
    return going;
}

static may_t change_kernel(const system_t *system, size_t place)
{
    const may_t x = system->unknowns->child[place];
    const may_t t = may_ideal_symbol("kernel", system->state.depth);
    may_t definition = NULL;
    const may_t equations = may_solve_in_new_unknown(&definition, system->equations, x, t);
    if (!may_found(equations) || may_occurs(x, equations) ||
        may_query_holds_any(definition, other_unknowns(system, place))) {
        return equations != NULL ? MAY_STAYS : NULL;
    }
    const may_t inner =
        solve_inner(system, equations, may_splice_list(system->unknowns, place, may_list(1, &t)));
    bool going = inner != NULL;
    for (size_t j = 0; going && j < inner->count; j += 2) {
        const may_t values = inner->child[j + 1];
        going =
            values->child[place] != t
                ? add_preimages(system, place, definition, inner->child[j], values)
                : add(system, may_replace(inner->child[j], t, definition),
                      may_splice_list(may_replace(values, t, definition), place, may_list(1, &x)));
    }
    return outcome(going);
}

/* A radical becomes an unknown with its equation, and each solution is checked for the principal
 * one. */
static may_t name_radical(const system_t *system, size_t place)
{
    may_vector_t kernels;
    may_vector_init(&kernels);
    bool bare;
    may_t base =
        may_solve_append_kernels(&kernels, &bare, system->equations, system->unknowns->child[place])
            ? MAY_STAYS
            : NULL;
    may_t unit = MAY_ONE;
    const may_t t = may_ideal_symbol("radical", system->state.depth);
    for (size_t i = 0; base != NULL && i < kernels.count; i++) {
        const may_t kernel = kernels.items[i];
        if (may_kind(kernel) == MAY_POWER && may_is_rational(kernel->child[1]) &&
            (base == MAY_STAYS || base == kernel->child[0])) {
            base = kernel->child[0];
            unit = may_number_gcd(unit, kernel->child[1]);
        }
    }
    may_vector_clear(&kernels);
    if (!may_found(base) || unit == NULL) {
        return unit != NULL ? base : NULL;
    }
    const may_t radical = may_pow(base, unit);
    const may_t equations = may_list_with(may_replace(system->equations, radical, t),
                                          may_sub(may_pow(t, may_denominator(unit)), base));
    const may_t unknowns = system->unknowns;
    const may_t inner = solve_inner(system, equations, may_join_lists(may_list(1, &t), unknowns));
    bool going = inner != NULL;
    for (size_t j = 0; going && j < inner->count; j += 2) {
        const may_t *values = inner->child[j + 1]->child;
        const may_t principal = may_solve_equality(
            may_replace_all(radical, unknowns->count, unknowns->child, values + 1), values[0]);
        going =
            add(system, may_and(inner->child[j], principal), may_list(unknowns->count, values + 1));
    }
    return outcome(going);
}

/* ---- The choice ---- */

static bool take_step(const system_t *system)
{
    static step_t *const steps[] = {solve_lone_equation, split_cases,   eliminate_linearly,
                                    change_angle,        change_kernel, eliminate_alone,
                                    name_radical};
    if (system->equations->count == 0) {
        return add(system, may_boolean(true), system->unknowns);
    }
    if (may_solve_is_algebraic(system->equations, system->unknowns)) {
        return may_solve_append_algebraic(system->found, system->equations, system->unknowns,
                                          system->state);
    }
    for (size_t i = 0; i < MAY_COUNT(steps); i++) {
        for (size_t place = system->unknowns->count; place-- > 0;) {
            const may_t done = steps[i](system, place);
            if (done != MAY_STAYS) {
                return done != NULL;
            }
        }
    }
    return MAY_FAIL(MAY_ERROR_ARGUMENT, "solve has no method that finds all solutions of the "
                                        "system; nsolve finds them near a start or in a box");
}

/* The condition under which an equation without unknowns holds. */
static may_t constant_holds(may_t e, may_unknown_t state)
{
    if (may_solve_highest_family(e) > 0) {
        return may_solve_without_integers(may_solve_equality(may_solve_with_integers(e), MAY_ZERO),
                                          e);
    }
    bool zero;
    return may_solve_decide_zero(&zero, e, state) ? may_boolean(zero) : NULL;
}

bool may_solve_append_system(may_vector_t *found, may_t equations, may_t unknowns,
                             may_unknown_t state)
{
    if (equations == NULL || unknowns == NULL) {
        return false;
    }
    if (++state.depth > MAY_MOST_STEPS) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "solving takes more than %d nested steps", MAY_MOST_STEPS);
    }
    may_t common = may_boolean(true);
    may_builder_t varying = may_builder_start(MAY_LIST);
    for (size_t i = 0; i < equations->count && !may_is_truth(common, false); i++) {
        if (may_query_holds_any(equations->child[i], unknowns)) {
            may_builder_push(varying, equations->child[i]);
        } else {
            common = may_and(common, constant_holds(equations->child[i], state));
        }
    }
    may_vector_t own;
    may_vector_init(&own);
    const system_t system = {&own, may_builder_finish(varying), unknowns, state};
    const may_t guarded =
        system.equations != NULL ? may_matrix_guarded_equations(system.equations, unknowns) : NULL;
    bool going =
        guarded != NULL && common != NULL && (may_is_truth(common, false) || take_step(&system));
    for (size_t i = 0; going && i < own.count; i += 2) {
        may_t condition = may_and(common, own.items[i]);
        for (size_t v = 0;
             v < unknowns->count && condition != NULL && !may_is_truth(condition, false); v++) {
            state.x = unknowns->child[v];
            condition = may_and(
                condition, may_solve_is_defined(guarded, unknowns, own.items[i + 1]->child, state));
        }
        const may_t values = may_solve_with_integers(own.items[i + 1]);
        going = may_is_truth(condition, false) ||
                may_vector_push_pair(found, condition,
                                     may_solve_without_integers(values, own.items[i + 1]));
    }
    may_vector_clear(&own);
    return going;
}
