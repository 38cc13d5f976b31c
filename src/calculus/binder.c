/* Integrals, sums, products, limits and series that stay unevaluated: their values once a child has
 * changed, and their derivatives.
 *
 * A method that changes an expression with a binder in it evaluates that binder again. This ends,
 * since the binder's own children hold binders less deeply. */
#include "calculus/quadrature/quadrature.h"
#include "calculus/series/series.h"
#include "expr/form/binding.h"

may_t may_problem_value(const may_problem_t *problem)
{
    const may_t *x = problem->parts;
    switch (problem->which) {
    case MAY_BINDER_ANTIDERIVATIVE:
        return may_antidiff(x[0], x[1]);
    case MAY_BINDER_INTEGRAL:
        return may_integrate(x[0], x[1], x[2], x[3]);
    case MAY_BINDER_SUM:
        return may_sum(x[0], x[1], x[2], x[3]);
    case MAY_BINDER_PRODUCT:
        return may_product(x[0], x[1], x[2], x[3]);
    case MAY_BINDER_SERIES:
        return may_series(x[0], x[1], x[2], x[3]);
    case MAY_BINDER_TAYLOR:
        return may_series_taylor(x[0], x[1], x[2], x[3]);
    case MAY_BINDER_LIMIT:
        break;
    }
    return may_limit(x[0], x[1], x[2], (may_side_t)may_small_value(x[3]));
}

may_t may_problem_unevaluated(const may_problem_t *problem)
{
    const may_t *x = problem->parts;
    const bool sideless = problem->which == MAY_BINDER_LIMIT &&
                          (x[3] == MAY_ZERO || may_has(x[2], MAY_FLAG_INFINITE));
    return may_binder(problem->which, sideless ? 3 : 4, x);
}

static may_t evaluate(may_t x, const may_t *children)
{
    may_problem_t problem = {x->tag, {[3] = MAY_ZERO}};
    memcpy(problem.parts, children, x->count * sizeof *children);
    return may_problem_value(&problem);
}

/* ---- Derivatives ---- */

typedef struct {
    may_walk_t walk;
    may_t variable;
    may_t symbol;
} survey_t;

static bool moves(const survey_t *survey, may_t x)
{
    return x == NULL || (may_occurs(survey->variable, x) && may_occurs(survey->symbol, x));
}

/* Whether a cut or a step of this node may move along the path as the symbol changes. */
static bool moves_across(const survey_t *survey, may_t x)
{
    if (may_kind(x) == MAY_POWER) {
        return !may_integer_p(x->child[1]) && moves(survey, x->child[0]) &&
               !may_proved(x->child[0], MAY_IS_POSITIVE);
    }
    const may_function_t *function = may_function_of(x);
    if (function == NULL || !may_is_holomorphic(function)) {
        const bool smooth = may_is_sum(x) || may_is_product(x) || may_symbol_p(x) ||
                            may_list_p(x) || may_is(x, MAY_NODE_PARTIAL) ||
                            (function == NULL && may_is(x, MAY_NODE_CALL));
        return !smooth && moves(survey, x);
    }
    for (const may_locus_t *locus = function->loci; may_is_locus(function, locus); locus++) {
        const may_t u = may_formula_at(x, locus->zeros);
        if ((locus->cut || locus->severity != MAY_POLE) &&
            !(locus->off_axis && may_proved(may_variable_of(x), MAY_IS_REAL)) && moves(survey, u) &&
            !may_proved(u, MAY_IS_POSITIVE)) {
            return true;
        }
    }
    return false;
}

/* 1 if x is smooth in the symbol all along the path, but for poles; else 0. */
static may_t visit_smooth(may_walk_t *walk, may_t x)
{
    const survey_t *survey = (const survey_t *)walk;
    if (!(may_symbols(x) & survey->variable->symbols) ||
        !(may_symbols(x) & survey->symbol->symbols)) {
        return MAY_ONE;
    }
    may_t smooth = MAY_SMALL(!moves_across(survey, x));
    for (size_t i = 0; smooth == MAY_ONE && i < may_nops(x); i++) {
        const may_t operand = may_op(x, i);
        smooth = operand != NULL ? may_walk(walk, operand) : NULL;
    }
    return smooth;
}

static may_t smoothness(may_t integral, may_t symbol)
{
    const may_t *ends = integral->child + 2;
    unsigned properties = 0;
    if (may_proved(ends[0], MAY_IS_REAL) && may_proved(ends[1], MAY_IS_REAL)) {
        properties =
            may_proved(ends[0], MAY_IS_NONNEGATIVE) && may_proved(ends[1], MAY_IS_NONNEGATIVE)
                ? MAY_IS_POSITIVE
                : MAY_IS_REAL;
    }
    survey_t survey = {.variable = may_fresh_symbol(integral->child[1], properties, integral),
                       .symbol = symbol};
    may_walk_init(&survey.walk, visit_smooth);
    const may_t body = may_replace(integral->child[0], integral->child[1], survey.variable);
    return may_walk_once(&survey.walk, body);
}

static bool has_infinite_bound(may_t x)
{
    return may_has(x->child[2], MAY_FLAG_INFINITE) || may_has(x->child[3], MAY_FLAG_INFINITE);
}

static may_t with_derivative_inside(may_t x, may_t body)
{
    may_t children[4];
    memcpy(children, x->child, x->count * sizeof *children);
    children[0] = body;
    return body != NULL ? evaluate(x, children) : NULL;
}

static may_t boundary_term(may_t integral, may_t bound, may_t symbol)
{
    const may_t speed = may_diff(bound, symbol);
    return speed != MAY_ZERO
               ? may_mul(speed, may_replace(integral->child[0], integral->child[1], bound))
               : MAY_ZERO;
}

/* Leibniz's rule. It needs a finite range, and an integrand that has a value at a moving end. */
static may_t derive_integral(may_t x, may_t symbol)
{
    may_t inside = MAY_ZERO;
    if (symbol != x->child[1] && may_occurs(symbol, x->child[0])) {
        const may_t smooth = has_infinite_bound(x) ? MAY_ZERO : smoothness(x, symbol);
        if (smooth != MAY_ONE) {
            return smooth != NULL ? MAY_STAYS : may_tried(NULL);
        }
        inside = with_derivative_inside(x, may_diff(x->child[0], symbol));
    }
    const may_t ends =
        may_sub(boundary_term(x, x->child[3], symbol), boundary_term(x, x->child[2], symbol));
    const may_t derivative = may_tried(may_add(ends, inside));
    return may_found(derivative) && may_has(derivative, MAY_FLAG_INFINITE) ? MAY_STAYS : derivative;
}

/* Term by term, or by logarithmic derivatives, in a finite range that does not move. */
static may_t derive_range(may_t x, may_t symbol)
{
    if (has_infinite_bound(x) || may_occurs(symbol, x->child[2]) ||
        may_occurs(symbol, x->child[3])) {
        return MAY_STAYS;
    }
    const may_t term = may_diff(x->child[0], symbol);
    if (x->tag == MAY_BINDER_SUM) {
        return with_derivative_inside(x, term);
    }
    const may_t rate = may_div(term, x->child[0]);
    return may_tried(may_mul(x, may_sum(rate, x->child[1], x->child[2], x->child[3])));
}

typedef struct {
    may_t x;
    may_t symbol;
} derivative_t;

static may_t derive_now(void *data)
{
    if (may_c_stack_low()) {
        return may_on_fresh_stack(derive_now, data);
    }
    const may_t x = ((const derivative_t *)data)->x;
    const may_t symbol = ((const derivative_t *)data)->symbol;
    switch ((may_binder_t)x->tag) {
    case MAY_BINDER_ANTIDERIVATIVE:
        return symbol == x->child[1] ? x->child[0]
                                     : with_derivative_inside(x, may_diff(x->child[0], symbol));
    case MAY_BINDER_INTEGRAL:
        return derive_integral(x, symbol);
    case MAY_BINDER_LIMIT:
    case MAY_BINDER_SERIES:
    case MAY_BINDER_TAYLOR:
        return MAY_STAYS;
    case MAY_BINDER_SUM:
    case MAY_BINDER_PRODUCT:
        break;
    }
    return derive_range(x, symbol);
}

static may_t derive(may_t x, may_t symbol)
{
    const may_error_t earlier = may_error_aside();
    return may_error_back(&earlier, derive_now(&(derivative_t){x, symbol}));
}

may_t may_binder(may_binder_t which, size_t count, const may_t *arguments)
{
    static const struct may_binder_balls balls = {may_quad_binder};
    static const may_binder_hooks_t hooks = {evaluate, derive, &balls};
    atomic_store(&may_binder_hooks, &hooks);
    return may_intern(
        &(may_sketch_t){MAY_NODE_BINDER, which, .count = count, .children = arguments});
}
