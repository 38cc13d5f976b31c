/* Finding the special zeros of provisos, and running a job again at each. */
#include "query/special.h"

#include "expr/form/binding.h"

enum {
    MOST_CASES = 64 /* that are looked into; beyond them an answer has no value */
};

/* ---- Values by cases ---- */

may_t may_query_cases_of(may_t x, may_t context)
{
    const may_function_t *function = may_function_of(x);
    if (function == NULL || function->cases == NULL) {
        return may_is(x, MAY_NODE_PIECEWISE) ? x : MAY_STAYS;
    }
    /* What folds takes only real values. */
    const bool real =
        may_has_trait(function, MAY_TRAIT_FOLDS) ||
        !(may_query_signs(may_variable_of(x), MAY_BE_UNREAL, MAY_BY_FORM, context) & MAY_BE_UNREAL);
    return real ? may_formula_at(x, function->cases) : MAY_STAYS;
}

may_t may_query_find_cases(may_t *part, may_t e, may_t symbol, may_t context)
{
    may_vector_t parts;
    may_vector_init(&parts);
    may_t cases = MAY_STAYS;
    if (may_holds_part(e, may_is_stepped) && !may_query_append_parts(&parts, e, symbol, true)) {
        cases = NULL;
    }
    for (size_t i = 0; cases == MAY_STAYS && i < parts.count; i++) {
        *part = parts.items[i];
        cases = may_query_cases_of(*part, context);
        cases = may_found(cases) && !may_is(cases, MAY_NODE_PIECEWISE) ? MAY_STAYS : cases;
    }
    may_vector_clear(&parts);
    return cases;
}

static may_t restrict_item(may_t value, void *condition)
{
    return may_query_only_where(*(const may_t *)condition, value);
}

may_t may_query_only_where(may_t condition, may_t value)
{
    if (value == NULL || may_is_truth(condition, true)) {
        return value;
    }
    if (may_is(value, MAY_NODE_EQUATION)) {
        return may_equation(value->child[0], may_query_only_where(condition, value->child[1]));
    }
    return may_list_p(value) ? may_map(value, restrict_item, &condition)
                             : may_piecewise(2, (const may_t[]){condition, value});
}

/* ---- Special zeros ----
 *
 * Each is an equation symbol = value, or else a factor that may have one. */

typedef struct {
    may_vector_t zeros;
    int budget;
} search_t;

static bool add_zero(search_t *search, may_t zero)
{
    for (size_t i = 0; i < search->zeros.count; i++) {
        if (search->zeros.items[i] == zero) {
            return true;
        }
    }
    return may_vector_push(&search->zeros, zero);
}

static bool add_zeros(search_t *search, may_t proviso);

/* Whether x, which is MAY_STAYS at a pole, may be zero for generic or special values. */
static bool can_vanish(search_t *search, may_t x)
{
    if (x == MAY_STAYS) {
        return false;
    }
    search_t inner = {.budget = search->budget - 1};
    may_vector_init(&inner.zeros);
    const bool vanishes = inner.budget < 0 || !may_query_is_nonzero(x) || !add_zeros(&inner, x) ||
                          inner.zeros.count > 0;
    search->budget = inner.budget;
    may_vector_clear(&inner.zeros);
    return vanishes;
}

static bool can_vanish_on_region(search_t *search, may_t factor, may_t symbols)
{
    for (size_t i = 0; i < symbols->count; i++) {
        may_t part = NULL;
        const may_t cases = may_query_find_cases(&part, factor, symbols->child[i], NULL);
        for (size_t j = 0; may_found(cases) && j < may_case_count(cases); j++) {
            if (can_vanish(search,
                           may_tried(may_replace(factor, part, may_case_value(cases, j))))) {
                return true;
            }
        }
        if (cases != MAY_STAYS) {
            return cases == NULL;
        }
    }
    return may_seems_zero_somewhere(factor);
}

/* Of a factor all of whose symbols are integers. */
static bool add_integer_zero(search_t *search, may_t factor, may_t symbols, bool irreducible)
{
    for (size_t i = 0; i < symbols->count; i++) {
        const may_t n = symbols->child[i];
        may_line_t line;
        if (!may_query_is_line(&line, factor, n) || may_symbols(line.slope) != 0) {
            continue;
        }
        const may_t root = may_expand(may_div(line.offset, may_neg(line.slope)));
        const may_truth_t admitted = root != NULL ? may_admits(n, root) : MAY_UNKNOWN;
        if (admitted == MAY_YES) {
            return add_zero(search, may_equation(n, root));
        }
        if (admitted == MAY_NO ||
            (symbols->count == 1 && may_query_is_nonzero(may_sin(may_mul(may_pi(), root))))) {
            return true;
        }
    }
    const may_form_t form = may_query_form_in(factor, symbols->child[0]);
    return (irreducible && symbols->count == 1 && form.degree > 1 &&
            may_is_laurent_polynomial(factor)) ||
           add_zero(search, factor);
}

/* A polynomial in a continuous symbol is zero only where all its coefficients are. */
static bool add_common_zeros(search_t *search, may_t polynomial, may_t symbol)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = may_append_coefficients(&pairs, polynomial, symbol);
    bool all = going;
    for (size_t i = 1; all && i < pairs.count; i += 2) {
        all = can_vanish(search, pairs.items[i]);
    }
    if (all) {
        const may_t leading = pairs.items[pairs.count - 1];
        going = may_query_is_nonzero(leading) ? add_zeros(search, leading)
                                              : add_zero(search, polynomial);
    }
    may_vector_clear(&pairs);
    return going;
}

static bool add_factor_zeros(search_t *search, may_t factor, bool irreducible)
{
    const may_t symbols = may_indets(factor);
    if (may_nops(symbols) == 0 || may_query_shown(factor, MAY_IS_NONZERO)) {
        return symbols != NULL;
    }
    if (may_holds_part(factor, may_is_stepped) && can_vanish_on_region(search, factor, symbols)) {
        return add_zero(search, factor);
    }
    size_t integers = 0;
    may_t variable = MAY_STAYS;
    for (size_t i = 0; i < symbols->count; i++) {
        const may_t symbol = symbols->child[i];
        if (may_proved(symbol, MAY_IS_INTEGER)) {
            integers++;
            continue;
        }
        variable = may_query_is_polynomial_in(factor, symbol) ? symbol : variable;
        const may_assumed_range_t range = may_range_of(symbol);
        for (size_t side = 0; side < 2; side++) {
            const may_t end = range.ends[side];
            if (!range.open[side] &&
                can_vanish(search, may_tried(may_replace(factor, symbol, end))) &&
                !add_zero(search, may_equation(symbol, end))) {
                return false;
            }
        }
    }
    if (integers == symbols->count) {
        return add_integer_zero(search, factor, symbols, irreducible);
    }
    return integers == 0 || (variable != MAY_STAYS ? add_common_zeros(search, factor, variable)
                                                   : add_zero(search, factor));
}

static bool add_zeros(search_t *search, may_t proviso)
{
    if (!may_has(proviso, MAY_FLAG_ASSUMED) && !may_holds_part(proviso, may_is_stepped)) {
        return true;
    }
    const may_t factored = may_query_swell(proviso) <= MAY_MOST_SWELL
                               ? may_tried(may_factor_lightly(proviso))
                               : MAY_STAYS;
    if (!may_found(factored)) {
        return factored != NULL && add_factor_zeros(search, proviso, false);
    }
    may_iterator_t factors;
    may_iterator_start(factors, factored);
    for (may_t base, exponent; may_next_factor(factors, &base, &exponent);) {
        if (!may_proved(exponent, MAY_IS_NEGATIVE) && !add_factor_zeros(search, base, true)) {
            return false;
        }
    }
    return true;
}

/* ---- Answers ---- */

static bool shows_pole(may_t value, may_t factor)
{
    for (size_t i = 0; may_has_items(value) && i < value->count; i++) {
        if (shows_pole(value->child[i], factor)) {
            return true;
        }
    }
    return !may_has_items(value) && may_found(may_tried(may_divexact(may_denom(value), factor)));
}

static bool is_piecewise(may_t x)
{
    return may_is(x, MAY_NODE_PIECEWISE);
}

static may_t is_not_zero(may_t x, void *unused)
{
    return may_is(x, MAY_NODE_PIECEWISE) && x->count % 2 == 1
               ? may_map_values(x, is_not_zero, unused)
               : may_relation(x, MAY_UNEQUAL, MAY_ZERO);
}

static bool has_same_shape(may_t a, may_t b)
{
    bool same = may_list_p(a) == may_list_p(b) && (!may_list_p(a) || a->count == b->count);
    for (size_t i = 0; same && may_list_p(a) && i < a->count; i++) {
        same = has_same_shape(a->child[i], b->child[i]);
    }
    return same;
}

/* Whether each item of one list is proved to be in another; or else a value to equal another. */
static bool is_within(may_t a, may_t b)
{
    if (!may_list_p(a) || !may_list_p(b)) {
        return a == b;
    }
    bool found = true;
    for (size_t i = 0; found && i < a->count; i++) {
        found = false;
        for (size_t j = 0; !found && j < b->count; j++) {
            found = may_is_truth(
                may_query_relation(a->child[i], MAY_EQUAL, b->child[j], MAY_BY_ALL_MEANS, NULL),
                true);
        }
    }
    return found;
}

typedef struct {
    may_generic_job_t *job;
    may_t argument;
    int budget;
} task_t;

static may_t answer_for(task_t *task, may_t x);

/* Adds the case of a special zero if it needs one. Returns the condition under which the generic
 * value then holds. */
static may_t add_case(may_vector_t *cases, task_t *task, may_t x, may_t value, may_t zero)
{
    if (!may_is(zero, MAY_NODE_EQUATION)) {
        return shows_pole(value, zero) ? may_boolean(true) : is_not_zero(zero, NULL);
    }
    const may_t both = may_tried(
        may_replace(may_list(2, (const may_t[]){x, value}), zero->child[0], zero->child[1]));
    const may_t here = may_relation(zero->child[0], MAY_EQUAL, zero->child[1]);
    if (both == NULL) {
        return NULL;
    }
    /* A pole will do. But one item may lack a value by its own condition, while others have one. */
    if (both == MAY_STAYS) {
        return may_list_p(value) && may_holds_part(value, is_piecewise) ? may_not(here)
                                                                        : may_boolean(true);
    }
    const may_t own = task->budget-- > 0 ? may_tried(answer_for(task, both->child[0])) : MAY_STAYS;
    if (may_found(own) && is_within(own, both->child[1]) && is_within(both->child[1], own)) {
        return may_boolean(true);
    }
    if (may_found(own) && has_same_shape(own, value)) {
        return may_vector_push_pair(cases, here, own) ? may_boolean(true) : NULL;
    }
    return own != NULL ? may_not(here) : NULL;
}

static may_t answer_for(task_t *task, may_t x)
{
    search_t search = {.budget = MOST_CASES};
    may_vector_t items;
    may_vector_init(&search.zeros);
    may_vector_init(&items);
    may_t value = task->job(x, task->argument, &items);
    for (size_t i = 0; value != NULL && i < items.count; i++) {
        value = add_zeros(&search, items.items[i]) ? value : NULL;
    }
    items.count = 0;
    may_t holds = value != NULL ? may_boolean(true) : NULL;
    for (size_t i = 0; holds != NULL && i < search.zeros.count; i++) {
        holds = may_and(holds, add_case(&items, task, x, value, search.zeros.items[i]));
    }
    if (holds != NULL && !may_is_truth(holds, true) && may_list_p(value) && value->count == 0) {
        may_query_fail_about(MAY_ERROR_ARGUMENT, "the answer is [] where", holds,
                             "holds, but perhaps not elsewhere");
        holds = NULL;
    }
    value = holds != NULL ? may_query_only_where(holds, value) : NULL;
    if (items.count > 0) {
        value = may_vector_push(&items, value) ? may_piecewise(items.count, items.items) : NULL;
    }
    may_vector_clear(&search.zeros);
    may_vector_clear(&items);
    return value;
}

may_t may_query_by_cases(may_generic_job_t *job, may_t x, may_t argument)
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, answer_for(&(task_t){job, argument, MOST_CASES}, x));
}

/* ---- Degrees ---- */

static may_t with_coefficient(may_t degree, may_t x, may_t variable, may_vector_t *provisos)
{
    const bool matters = may_integer_p(degree) && may_modulus() == MAY_ZERO &&
                         (may_has(x, MAY_FLAG_ASSUMED) || may_holds_part(x, may_is_stepped));
    return !matters || may_vector_push(provisos, may_coeff(x, variable, degree)) ? degree : NULL;
}

static may_t highest_degree(may_t x, may_t variable, may_vector_t *provisos)
{
    return with_coefficient(may_degree(x, variable), x, variable, provisos);
}

static may_t lowest_degree(may_t x, may_t variable, may_vector_t *provisos)
{
    return with_coefficient(may_ldegree(x, variable), x, variable, provisos);
}

may_t may_degree_by_cases(may_t x, may_t variable)
{
    return may_query_by_cases(highest_degree, x, variable);
}

may_t may_ldegree_by_cases(may_t x, may_t variable)
{
    return may_query_by_cases(lowest_degree, x, variable);
}
