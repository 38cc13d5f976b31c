/* From the provisos of a solver to the cases of its answer.
 *
 * Where a special zero gives the value of a parameter, or the parity of an integer, the problem is
 * solved again. Where it does not, the case holds the unevaluated problem. A case is left out if
 * the generic answer is right there, or shows a pole that no enclosing sum would run into. */
#include "calculus/problem.h"
#include "expr/form/binding.h"
#include "solve/solve.h"

enum {
    MOST_POINTS = 64, /* at which one problem is solved again */
    MOST_ENDS = 4     /* that are, as each of those problems has the other ends again */
};

/* ---- Noting ---- */

bool may_proviso_add(may_bag_t *provisos, may_t x)
{
    if (x == NULL || provisos == NULL || may_symbols(x) == 0) {
        return x != NULL;
    }
    for (size_t i = 0; i < may_bag_count(provisos); i++) {
        if (provisos->items[i] == x) {
            return true;
        }
    }
    return may_bag_add(provisos, x);
}

typedef struct {
    may_walk_t walk;
    may_bag_t *provisos;
} poles_t;

static may_t visit_poles(may_walk_t *walk, may_t x)
{
    may_bag_t *provisos = ((poles_t *)walk)->provisos;
    if (may_is_call_of(x, MAY_FUNCTION_GAMMA)) {
        return may_proviso_add(provisos, may_pow_si(x, -1)) ? x : NULL;
    }
    if (may_kind(x) == MAY_POWER && may_proved(x->child[1], MAY_IS_NEGATIVE)) {
        return may_proviso_add(provisos, x->child[0]) ? x : NULL;
    }
    for (size_t i = 0; (may_is_sum(x) || may_is_product(x)) && i < may_nops(x); i++) {
        const may_t operand = may_op(x, i);
        if (operand == NULL || (may_symbols(operand) != 0 && may_walk(walk, operand) == NULL)) {
            return NULL;
        }
    }
    return x;
}

bool may_proviso_add_poles(may_bag_t *provisos, may_t formula)
{
    if (formula == NULL || provisos == NULL) {
        return formula != NULL;
    }
    poles_t poles = {.provisos = provisos};
    may_walk_init(&poles.walk, visit_poles);
    return may_walk_once(&poles.walk, formula) != NULL;
}

/* ---- Where they are zero ---- */

typedef struct {
    const may_problem_t *problem;
    may_t value;

    may_t context;       /* a condition that holds, or NULL */
    may_t integers;      /* the list of the symbols in the bounds of a sum */
    may_vector_t points; /* pairs of a symbol, and its value which for a parity is 2j or 2j + 1 with
                            a new j */
    may_t elsewhere;     /* the condition for the unevaluated problem */
} search_t;

static bool add_elsewhere(search_t *search, may_t condition)
{
    return (search->elsewhere = may_or(search->elsewhere, condition)) != NULL;
}

static bool add_point(search_t *search, may_t symbol, may_t point)
{
    for (size_t i = 0; i < search->points.count; i += 2) {
        if (search->points.items[i] == symbol && search->points.items[i + 1] == point) {
            return true;
        }
    }
    if (point == NULL || may_admits(symbol, point) == MAY_NO) {
        return point != NULL;
    }
    return may_vector_push_pair(&search->points, symbol, point);
}

/* If x is zero just for the even values of an integer, or just for the odd ones. */
static may_t add_parity(search_t *search, may_t x, may_t symbols)
{
    for (size_t i = 0; i < symbols->count; i++) {
        const may_t n = symbols->child[i];
        const uint32_t sign = may_proved(n, MAY_IS_NONNEGATIVE) ? MAY_IS_NONNEGATIVE : 0U;
        const may_t j =
            may_fresh_symbol(n, MAY_IS_INTEGER | sign, may_list(4, search->problem->parts));
        may_t points[2];
        may_t values[2];
        for (size_t odd = 0; odd < 2; odd++) {
            points[odd] = may_add(may_mul(MAY_TWO, j), MAY_SMALL(odd));
            values[odd] = may_tried(may_expand(may_query_value_at(x, n, points[odd])));
        }
        for (size_t odd = 0; odd < 2 && may_proved(n, MAY_IS_INTEGER); odd++) {
            if (values[odd] == MAY_ZERO && may_found(values[!odd]) &&
                may_query_shown(values[!odd], MAY_IS_NONZERO)) {
                return add_point(search, n, points[odd]) ? x : NULL;
            }
        }
    }
    return may_tried(NULL);
}

/* Of a function of one integer, if its real roots are few. */
static may_t add_solutions(search_t *search, may_t x, may_t symbol)
{
    const may_t t = may_fresh_symbol(symbol, MAY_IS_REAL, x);
    const may_t equation = may_replace(x, symbol, t);
    const may_t roots = may_tried(may_solve(equation, t));
    if (!may_found(roots) || may_symbols(roots) != 0) {
        return roots != NULL ? MAY_STAYS : NULL;
    }
    for (size_t i = 0; i < roots->count; i++) {
        const may_t nearest = may_floor(may_add(roots->child[i], may_set_si_ui(1, 3)));
        if (!may_integer_p(nearest)) {
            return may_tried(NULL);
        }
        if (may_test_zero(may_sub(nearest, roots->child[i])) != MAY_NO &&
            !add_point(search, symbol, nearest)) {
            return NULL;
        }
    }
    return x;
}

static bool is_continuous(const search_t *search, may_t symbol)
{
    return !may_proved(symbol, MAY_IS_INTEGER) && !may_occurs(symbol, search->integers);
}

static bool holds_continuous(const search_t *search, may_t symbols)
{
    for (size_t i = 0; i < symbols->count; i++) {
        if (is_continuous(search, symbols->child[i])) {
            return true;
        }
    }
    return false;
}

/* Of a factor whose zeros query/ has not found. */
static bool add_factor(search_t *search, may_t factor)
{
    const may_t symbols = may_indets(factor);
    const bool shown = may_query_shows_pole(may_truncate(search->value), factor);
    if (symbols == NULL || (shown && !may_holds_part(factor, may_is_index))) {
        return symbols != NULL;
    }
    if (may_kind(factor) == MAY_POWER && may_is_call_of(factor->child[0], MAY_FUNCTION_GAMMA)) {
        return shown ||
               add_elsewhere(search, may_problem_relation(factor->child[0]->child[0], MAY_AT_MOST,
                                                          MAY_ZERO, search->context));
    }
    may_t found = add_parity(search, factor, symbols);
    if (found == MAY_STAYS && symbols->count == 1 && !holds_continuous(search, symbols)) {
        found = add_solutions(search, factor, symbols->child[0]);
    }
    if (found != MAY_STAYS || shown) {
        return found != NULL;
    }
    /* A sum stays if it is not known for which lengths its closed form holds. */
    return add_elsewhere(search, may_query_holds_any(factor, search->integers) &&
                                         !may_has(factor, MAY_FLAG_ASSUMED)
                                     ? may_boolean(true)
                                     : may_relation(factor, MAY_EQUAL, MAY_ZERO));
}

/* A finite answer for all values of a parameter in which the expression is a polynomial is one
 * too, coefficient by coefficient. */
static bool holds_at_ends(const search_t *search, may_t symbol)
{
    const may_t *parts = search->problem->parts;
    return search->problem->which != MAY_BINDER_PRODUCT &&
           !may_has(search->value, MAY_FLAG_INFINITE) &&
           may_query_is_polynomial_in(parts[0], symbol) && !may_query_depends(parts[2], symbol) &&
           !may_query_depends(parts[3], symbol);
}

static bool add_zero(search_t *search, may_t zero)
{
    if (may_is_condition(zero)) {
        const may_t symbols = may_indets(zero);
        return symbols != NULL &&
               (holds_continuous(search, symbols) || add_elsewhere(search, zero));
    }
    if (!may_is(zero, MAY_NODE_EQUATION)) {
        return add_factor(search, zero);
    }
    const may_t symbol = zero->child[0];
    const bool end = is_continuous(search, symbol);
    if (end && holds_at_ends(search, symbol)) {
        return true;
    }
    return search->points.count / 2 < (end ? MOST_ENDS : MOST_POINTS)
               ? add_point(search, symbol, zero->child[1])
               : add_elsewhere(search, may_relation(symbol, MAY_EQUAL, zero->child[1]));
}

/* ---- The cases ---- */

static bool agree(may_t a, may_t b)
{
    if (a == b || may_has(a, MAY_FLAG_INFINITE) || may_has(b, MAY_FLAG_INFINITE)) {
        return a == b;
    }
    const may_t difference = may_tried(may_truncate(may_sub(a, b)));
    return may_found(difference) && may_test_zero(difference) == MAY_YES;
}

/* The answer where the symbol is the point; MAY_STAYS if the generic one will do. */
static may_t value_at(const search_t *search, may_t symbol, may_t point)
{
    const may_t generic = may_tried(may_replace(search->value, symbol, point));
    const may_t context = search->context != NULL
                              ? may_tried(may_replace(search->context, symbol, point))
                              : may_boolean(true);
    if ((generic == MAY_STAYS && !may_holds_part(may_sub(symbol, point), may_is_index)) ||
        !may_found(context) || may_is_truth(context, false)) {
        return generic != NULL && context != NULL ? MAY_STAYS : NULL;
    }
    may_problem_t special = *search->problem;
    for (size_t i = 0; i < 4; i++) {
        special.parts[i] = i != 1 ? may_replace(special.parts[i], symbol, point) : special.parts[i];
        if (special.parts[i] == NULL) {
            return may_tried(NULL);
        }
        if (i >= 2 && may_problem_is_discrete(&special) &&
            may_is(special.parts[i], MAY_NODE_RATIONAL)) {
            return MAY_STAYS;
        }
    }
    const may_t value = may_tried(may_problem_value(&special));
    if (value == NULL || generic == NULL) {
        return NULL;
    }
    if (value == MAY_STAYS || may_holds_binder(value)) {
        return generic != MAY_STAYS ? may_problem_unevaluated(search->problem) : MAY_STAYS;
    }
    return generic != MAY_STAYS && agree(generic, value) ? MAY_STAYS : value;
}

static void push_case(may_cases_t *cases, const search_t *search, may_t symbol, may_t point)
{
    may_t value = value_at(search, symbol, point);
    if (value == MAY_STAYS) {
        return;
    }
    may_t condition = may_relation(symbol, MAY_EQUAL, point);
    const may_t others = may_indets(point);
    if (may_nops(others) == 1 &&
        !may_occurs(others->child[0], may_list(4, search->problem->parts))) {
        const may_t odd = may_rational_constant_term(point);
        condition = may_relation(may_mod(symbol, MAY_TWO), MAY_EQUAL, odd);
        value = may_replace(value, others->child[0], may_div(may_sub(symbol, odd), MAY_TWO));
    }
    if (may_cases_open(cases, value != NULL ? condition : NULL)) {
        may_cases_push(cases, value);
    }
}

static may_t assemble(const search_t *search)
{
    may_cases_t cases;
    may_cases_init(&cases);
    for (size_t i = 0; i < search->points.count && !cases.closed; i += 2) {
        push_case(&cases, search, search->points.items[i], search->points.items[i + 1]);
    }
    if (may_cases_open(&cases, search->elsewhere)) {
        may_cases_push(&cases, may_problem_unevaluated(search->problem));
    }
    if (may_cases_open(&cases, may_boolean(true))) {
        may_cases_push(&cases, search->value);
    }
    /* Series are not chosen by cases. */
    const may_t value = may_tried(may_cases_finish(&cases));
    return value == may_problem_unevaluated(search->problem) ? MAY_STAYS : value;
}

may_t may_problem_with_cases(const may_problem_t *problem, may_t value, const may_bag_t *provisos)
{
    if (may_bag_count(provisos) == 0) {
        return value;
    }
    const may_t bounds = may_list(may_problem_is_discrete(problem) ? 2 : 0, problem->parts + 2);
    search_t search = {problem, value, may_problem_context(problem), may_indets(bounds),
                       .elsewhere = may_boolean(false)};
    may_zeros_t special;
    may_query_zeros_init(&special, search.integers, search.context);
    may_vector_init(&search.points);
    bool found = search.integers != NULL;
    for (size_t i = 0; found && i < may_bag_count(provisos); i++) {
        const may_t x = provisos->items[i];
        found = may_is_operand(x) ? may_query_add_zeros(&special, x) : add_zero(&search, x);
    }
    for (size_t i = 0; found && i < special.zeros.count; i++) {
        found = add_zero(&search, special.zeros.items[i]);
    }
    may_vector_clear(&special.zeros);
    value = found ? assemble(&search) : may_tried(NULL);
    may_vector_clear(&search.points);
    return value;
}
