/* From the values that a solver took not to be zero, to the cases of its answer.
 *
 * A zero matters only if it holds for all values of the continuous parameters. Where it gives the
 * value or the parity of an integer, the problem is solved again. Where it does not, the case holds
 * the unevaluated problem. A case is left out if the generic answer is right there, or shows a pole
 * that no enclosing sum would run into. */
#include "calculus/problem.h"
#include "expr/form/binding.h"
#include "solve/solve.h"

enum {
    MOST_POINTS = 64,    /* at which one problem is solved again */
    MOST_ENDS = 4,       /* that are, as each of those problems has the other ends again */
    MOST_DERIVATIVES = 3 /* by continuous parameters */
};

/* ---- Noting ---- */

bool may_problem_except(may_bag_t *exceptions, may_t x)
{
    if (x == NULL || exceptions == NULL || may_symbols(x) == 0) {
        return x != NULL;
    }
    for (size_t i = 0; i < may_bag_count(exceptions); i++) {
        if (exceptions->items[i] == x) {
            return true;
        }
    }
    return may_bag_add(exceptions, x);
}

typedef struct {
    may_walk_t walk;
    may_bag_t *exceptions;
} poles_t;

static may_t visit_poles(may_walk_t *walk, may_t x)
{
    may_bag_t *exceptions = ((poles_t *)walk)->exceptions;
    if (may_is_call_of(x, MAY_FUNCTION_GAMMA)) {
        return may_problem_except(exceptions, may_pow_si(x, -1)) ? x : NULL;
    }
    if (may_kind(x) == MAY_POWER && may_proved(x->child[1], MAY_IS_NEGATIVE)) {
        return may_problem_except(exceptions, x->child[0]) ? x : NULL;
    }
    for (size_t i = 0; (may_is_sum(x) || may_is_product(x)) && i < may_nops(x); i++) {
        const may_t operand = may_op(x, i);
        if (operand == NULL || (may_symbols(operand) != 0 && may_walk(walk, operand) == NULL)) {
            return NULL;
        }
    }
    return x;
}

bool may_problem_except_poles(may_bag_t *exceptions, may_t formula)
{
    if (formula == NULL || exceptions == NULL) {
        return formula != NULL;
    }
    poles_t poles = {.exceptions = exceptions};
    may_walk_init(&poles.walk, visit_poles);
    return may_walk_once(&poles.walk, formula) != NULL;
}

/* ---- Where they are zero ---- */

typedef struct {
    const may_problem_t *problem;
    may_t value;
    may_t divisor;       /* of the value, once it is needed */
    may_t context;       /* a condition that holds, or NULL */
    may_t integers;      /* the list of the parameters that are never generic */
    may_vector_t points; /* pairs of a symbol, and its value which for a parity is 2j or 2j + 1 with
                            a new j */
    may_t elsewhere;     /* the condition for the unevaluated problem */
} search_t;

static bool is_integer(const search_t *search, may_t symbol)
{
    return may_occurs(symbol, search->integers);
}

/* A piecewise or a step may be zero on a whole range of a continuous parameter. */
static bool is_step(may_t x)
{
    return may_is(x, MAY_NODE_PIECEWISE) || (may_function_of(x) != NULL && may_symbols(x) != 0 &&
                                             may_function_of(x)->regularity == MAY_SMOOTH_ON_REALS);
}

static bool matters(const search_t *search, may_t x)
{
    return may_query_holds_any(x, search->integers) || may_holds_part(x, is_step);
}

static may_t relation(const search_t *search, may_t a, may_relation_t how, may_t b)
{
    return may_problem_relation(a, how, b, search->context);
}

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
    return search->points.count < 2 * MOST_POINTS
               ? may_vector_push_pair(&search->points, symbol, point)
               : add_elsewhere(search, may_relation(symbol, MAY_EQUAL, point));
}

/* By any integer in which x is linear. One with the slope 1 or -1 gives an integer. */
static may_t add_root_of_line(search_t *search, may_t x, may_t symbols)
{
    may_t best = NULL;
    may_line_t chosen = {NULL, NULL};
    for (size_t i = 0; i < symbols->count && may_abs(chosen.slope) != MAY_ONE; i++) {
        may_line_t line;
        if (is_integer(search, symbols->child[i]) &&
            may_query_is_line(&line, x, symbols->child[i]) && may_symbols(line.slope) == 0) {
            best = symbols->child[i];
            chosen = line;
        }
    }
    if (best == NULL) {
        return MAY_STAYS;
    }
    return add_point(search, best, may_expand(may_neg(may_div(chosen.offset, chosen.slope))))
               ? x
               : NULL;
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

static bool shows_pole(search_t *search, may_t base)
{
    if (search->divisor == NULL) {
        const may_t value = may_truncate(search->value);
        search->divisor =
            may_query_swell(value) <= MAY_MOST_SWELL ? may_tried(may_denom(value)) : MAY_STAYS;
    }
    const may_t common =
        may_found(search->divisor) ? may_tried(may_gcd(base, search->divisor)) : NULL;
    return may_found(common) && may_symbols(common) != 0;
}

static bool add_zeros(search_t *search, may_t x, int depth);

/* Where the argument of a gamma is 0, -1, -2, ... */
static bool add_poles_of_gamma(search_t *search, may_t gamma, int depth)
{
    const may_t x = gamma->child[0];
    const may_t possible = relation(search, x, MAY_AT_MOST, MAY_ZERO);
    if (may_is_truth(possible, false) || may_test(x, MAY_IS_INTEGER) == MAY_NO) {
        return true;
    }
    if (!may_is_truth(relation(search, x, MAY_LESS, MAY_SMALL(-MOST_POINTS)), false)) {
        const bool shown = may_replace(search->value, gamma, MAY_TWO) != search->value;
        return shown || add_elsewhere(search, possible);
    }
    for (int64_t i = 0; !may_is_truth(relation(search, x, MAY_AT_MOST, MAY_SMALL(-i)), false);
         i++) {
        if (!add_zeros(search, may_add(x, MAY_SMALL(i)), depth)) {
            return false;
        }
    }
    return true;
}

/* The first continuous parameter in x, or NULL. */
static may_t continuous_in(const search_t *search, may_t symbols)
{
    for (size_t i = 0; i < symbols->count; i++) {
        if (!is_integer(search, symbols->child[i])) {
            return symbols->child[i];
        }
    }
    return NULL;
}

/* By Lindemann's theorem a circular function of a rational is rational only at 0. */
static bool is_circular_of_rational(may_t x)
{
    return may_is_trigonometric(x) && may_proved(x->child[0], MAY_IS_RATIONAL);
}

static bool add_zeros_of_factor(search_t *search, may_t base, bool divides, int depth)
{
    const may_t symbols = may_indets(base);
    if (symbols == NULL || !matters(search, base) ||
        (divides && !may_is_call_of(base, MAY_FUNCTION_GAMMA))) {
        return symbols != NULL;
    }
    if (!divides && may_is_truth(relation(search, base, MAY_EQUAL, MAY_ZERO), false)) {
        return true;
    }
    if (may_is_call_of(base, MAY_FUNCTION_ABS) || may_is_call_of(base, MAY_FUNCTION_SIGN) ||
        is_circular_of_rational(base)) {
        return add_zeros(search, base->child[0], depth);
    }
    const may_t parameter = continuous_in(search, symbols);
    const bool smooth = !may_holds_part(base, is_step);
    if (parameter != NULL && smooth && depth < MOST_DERIVATIVES) {
        /* What is zero for all values of a parameter is constant in it. */
        const bool call = may_is(base, MAY_NODE_FUNCTION) && base->count == 1;
        return add_zeros(search, may_diff(call ? base->child[0] : base, parameter), depth + 1);
    }
    if (may_is_call_of(base, MAY_FUNCTION_GAMMA)) {
        return !divides || add_poles_of_gamma(search, base, depth);
    }
    may_t found = parameter == NULL ? add_root_of_line(search, base, symbols) : MAY_STAYS;
    if (found == MAY_STAYS && !may_holds_part(base, may_is_index) && shows_pole(search, base)) {
        return true;
    }
    found = found == MAY_STAYS ? add_parity(search, base, symbols) : found;
    if (found == MAY_STAYS && parameter == NULL && symbols->count == 1) {
        found = add_solutions(search, base, symbols->child[0]);
    }
    if (found != MAY_STAYS) {
        return found != NULL;
    }
    return shows_pole(search, base) ||
           add_elsewhere(search, may_relation(base, MAY_EQUAL, MAY_ZERO));
}

static bool add_zeros(search_t *search, may_t x, int depth)
{
    if (x == NULL || !matters(search, x)) {
        return x != NULL;
    }
    const may_t factored = may_query_swell(x) <= MAY_MOST_SWELL ? may_tried(may_factor(x)) : x;
    may_iterator_t factors;
    may_iterator_start(factors, factored != MAY_STAYS ? factored : x);
    for (may_t base, exponent; may_next_factor(factors, &base, &exponent);) {
        if (!add_zeros_of_factor(search, base, may_proved(exponent, MAY_IS_NEGATIVE), depth)) {
            return false;
        }
    }
    return factored != NULL;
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

static bool add_condition(search_t *search, may_t condition)
{
    const may_t symbols = may_indets(condition);
    if (symbols == NULL || continuous_in(search, symbols) == NULL) {
        return add_elsewhere(search, condition);
    }
    if (!may_is_tagged(condition, MAY_NODE_RELATION, MAY_EQUAL) ||
        holds_at_ends(search, symbols->child[0])) {
        return true;
    }
    const may_t symbol = symbols->child[0];
    return search->points.count < 2 * MOST_ENDS
               ? add_point(search, symbol, condition->child[condition->child[0] == symbol])
               : add_elsewhere(search, condition);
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
    if (may_nops(others) == 1 && !is_integer(search, others->child[0])) {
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

static may_t integers_of(const may_problem_t *problem)
{
    const may_t symbols = may_indets(may_problem_unevaluated(problem));
    const may_t bounds = may_list(may_problem_is_discrete(problem) ? 2 : 0, problem->parts + 2);
    may_builder_t list = symbols != NULL && bounds != NULL ? may_builder_start(MAY_LIST) : NULL;
    for (size_t i = 0; list != NULL && i < symbols->count; i++) {
        const may_t symbol = symbols->child[i];
        if (symbol != problem->parts[1] &&
            (may_proved(symbol, MAY_IS_INTEGER) || may_occurs(symbol, bounds))) {
            may_builder_push(list, symbol);
        }
    }
    return may_builder_finish(list);
}

may_t may_problem_with_cases(const may_problem_t *problem, may_t value, const may_bag_t *exceptions)
{
    if (may_bag_count(exceptions) == 0) {
        return value;
    }
    search_t search = {problem, value, .integers = integers_of(problem),
                       .elsewhere = may_boolean(false)};
    search.context = may_problem_context(problem);
    may_vector_init(&search.points);
    bool found = search.integers != NULL;
    for (size_t i = 0; found && i < may_bag_count(exceptions); i++) {
        const may_t x = exceptions->items[i];
        found = may_is_condition(x) ? add_condition(&search, x) : add_zeros(&search, x, 0);
    }
    value = found ? assemble(&search) : may_tried(NULL);
    may_vector_clear(&search.points);
    return value;
}
