/* What integrals, sums, products, limits and series have in common: assumptions on the variable,
 * floats, conditions, and the ends of their parameters' ranges. */
#include "calculus/problem.h"

#include "expr/form/binding.h"
#include "numeric/certified/exactly.h"

/* ---- Assumptions on the variable ---- */

static bool index_strays(may_t k, may_t first, may_t last)
{
    const uint32_t both = MAY_BE_EVEN | MAY_BE_ODD;
    const bool holds_zero =
        may_query_shown(first, MAY_IS_NONPOSITIVE) && may_query_shown(last, MAY_IS_NONNEGATIVE);
    return may_query_shuns(k, first, 0) || may_query_shuns(k, last, 0) ||
           (may_infinite_sign(first) == 0 && may_admits(k, first) == MAY_NO) ||
           (may_infinite_sign(last) == 0 && may_admits(k, last) == MAY_NO) ||
           (holds_zero && may_admits(k, MAY_ZERO) == MAY_NO) ||
           (first != last && (may_facts_of_symbol(k) & both) != both);
}

bool may_problem_strays(const may_problem_t *problem)
{
    const may_t *parts = problem->parts;
    if (parts[1]->tag == 0) {
        return false;
    }
    if (may_problem_is_discrete(problem)) {
        return !may_query_shown_less(parts[3], parts[2]) &&
               index_strays(parts[1], parts[2], parts[3]);
    }
    const bool continuous = may_facts_of_symbol(parts[1]) & MAY_BE_IRRATIONAL;
    if (problem->which == MAY_BINDER_INTEGRAL) {
        return !continuous || may_query_shuns(parts[1], parts[2], 0) ||
               may_query_shuns(parts[1], parts[3], 0);
    }
    const int side = problem->which == MAY_BINDER_LIMIT ? (int)may_small_value(parts[3])
                                                        : problem->which == MAY_BINDER_SERIES;
    const bool isolated = may_proved(parts[1], MAY_IS_INTEGER) && may_infinite_sign(parts[2]) == 0;
    return isolated || may_query_shuns(parts[1], parts[2], side);
}

bool may_problem_check(const may_problem_t *problem)
{
    return !may_problem_strays(problem) ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "the range of %s goes against its assumptions",
                    may_symbol_name(problem->parts[1]));
}

/* ---- Ends ---- */

/* Appends each continuous parameter whose range has an end, and its twin without the ends. */
static bool open_ends(may_vector_t twins[2], may_bag_t *provisos, const may_problem_t *problem)
{
    const may_t symbols = may_indets(may_problem_unevaluated(problem));
    for (size_t i = 0; i < may_nops(symbols); i++) {
        const may_t symbol = symbols->child[i];
        may_assumed_range_t range = may_range_of(symbol);
        if (symbol == problem->parts[1] || may_proved(symbol, MAY_IS_INTEGER) ||
            (range.open[0] && range.open[1])) {
            continue;
        }
        for (size_t end = 0; end < 2; end++) {
            if (!range.open[end] &&
                !may_proviso_add(provisos, may_equation(symbol, range.ends[end]))) {
                return false;
            }
            range.open[end] = true;
        }
        if (!may_vector_push(&twins[0], symbol) ||
            !may_vector_push(&twins[1], may_symbol_in_range(symbol, range))) {
            return false;
        }
    }
    return symbols != NULL;
}

static may_t run_solver(const may_problem_t *problem, may_bag_t *provisos)
{
    switch (problem->which) {
    case MAY_BINDER_INTEGRAL:
        return may_definite_solve(problem, provisos);
    case MAY_BINDER_SUM:
    case MAY_BINDER_PRODUCT:
        return may_sum_solve(problem, provisos);
    case MAY_BINDER_LIMIT:
        return may_limit_solve(problem, provisos);
    case MAY_BINDER_SERIES:
    case MAY_BINDER_TAYLOR:
        return may_series_solve(problem, provisos);
    case MAY_BINDER_ANTIDERIVATIVE:
        break;
    }
    return MAY_STAYS;
}

static may_t renamed(may_t x, const may_vector_t *olds, const may_vector_t *news)
{
    return may_found(x) && olds->count > 0
               ? may_replace_all(x, olds->count, olds->items, news->items)
               : x;
}

/* The generic answer is found inside the parameters' ranges, where more is known of their signs. */
static may_t solve_by_cases(const may_problem_t *problem)
{
    may_bag_t provisos = {0};
    may_vector_t twins[2];
    may_vector_init(&twins[0]);
    may_vector_init(&twins[1]);
    may_problem_t inside = *problem;
    bool assumed = false;
    for (size_t i = 0; i < 4; i++) {
        assumed |= may_has(problem->parts[i], MAY_FLAG_ASSUMED);
    }
    bool opened = !assumed || open_ends(twins, &provisos, problem);
    for (size_t i = 0; opened && i < 4; i++) {
        opened = (inside.parts[i] = renamed(inside.parts[i], &twins[0], &twins[1])) != NULL;
    }
    may_t value = opened ? run_solver(&inside, &provisos) : may_tried(NULL);
    value = renamed(value, &twins[1], &twins[0]);
    for (size_t i = 0; may_found(value) && i < may_bag_count(&provisos); i++) {
        const may_t proviso = renamed(provisos.items[i], &twins[1], &twins[0]);
        provisos.items[i] = proviso != NULL ? proviso : provisos.items[i];
        value = proviso != NULL ? value : NULL;
    }
    value = may_found(value) ? may_problem_with_cases(problem, value, &provisos) : value;
    may_vector_clear(&twins[0]);
    may_vector_clear(&twins[1]);
    may_bag_clear(&provisos);
    return value;
}

static may_t solve_exactly(may_t parts, may_t which)
{
    may_problem_t problem = {(may_binder_t)may_small_value(which), {NULL}};
    memcpy(problem.parts, parts->child, sizeof problem.parts);
    may_t value = may_problem_split(&problem, false);
    value = value == MAY_STAYS ? solve_by_cases(&problem) : value;
    return value == MAY_STAYS ? may_problem_split(&problem, true) : value;
}

may_t may_problem_solve(const may_problem_t *problem)
{
    const may_t parts = may_list(4, problem->parts);
    if (parts == NULL) {
        return NULL;
    }
    const may_error_t earlier = may_error_aside();
    return may_error_back(&earlier,
                          may_run_exactly(solve_exactly, parts, MAY_SMALL(problem->which), true));
}
