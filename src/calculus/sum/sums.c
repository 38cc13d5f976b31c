/* may_sum and may_product: which ranges are gone through, and which get a closed form. */
#include "calculus/sum/sums.h"
#include "basic/shield.h"
#include "expr/form/binding.h"

enum {
    LONG_RANGE = 4096 /* from which a closed form is tried first, if the value is a number */
};

static may_t term_at(may_t index, void *data)
{
    const may_t *parts = data;
    return may_replace(parts[0], parts[1], index);
}

static may_t enumerate(may_t term, may_t k, may_t first, may_t last, bool multiply)
{
    may_t parts[] = {term, k};
    return may_fold_range(first, last, may_threshold(64, 1), multiply, term_at, parts);
}

static may_t one_way(may_t term, const may_range_t *range, bool multiply)
{
    return term == NULL || range->first == NULL || range->last == NULL ? NULL
           : multiply ? may_sum_find_product(term, range)
                      : may_sum_find(term, range);
}

/* A range from -inf is turned round, and one of all integers has two halves. */
static may_t either_way(may_t term, const may_range_t *range, bool multiply)
{
    if (may_infinite_sign(range->first) == 0) {
        return one_way(term, range, multiply);
    }
    const may_t k = range->k;
    const bool both = may_sum_is_endless(range);
    const may_range_t mirrored = {k, both ? MAY_ONE : may_neg(range->last), may_inf(),
                                  range->provisos};
    const may_t below = one_way(may_replace(term, k, may_neg(k)), &mirrored, multiply);
    if (!both || !may_found(below)) {
        return below;
    }
    const may_t above =
        one_way(term, &(may_range_t){k, MAY_ZERO, range->last, range->provisos}, multiply);
    if (!may_found(above) || multiply) {
        return may_found(above) ? may_tried(may_mul(below, above)) : above;
    }
    return may_infinite_sign(below) * may_infinite_sign(above) < 0
               ? may_sum_diverges()
               : may_calculus_add_found(below, above);
}

typedef struct {
    may_rewrite_t rewrite;
    may_t n;
} joining_t;

/* A bound n is an integer, so a^n b^n is (a b)^n. */
static may_t visit_powers(may_walk_t *walk, may_t x)
{
    joining_t *joining = (joining_t *)walk;
    if (!may_is(x, MAY_NODE_MONOMIAL)) {
        return may_is_sum(x) || may_is(x, MAY_NODE_SCALED) ? may_rebuild(&joining->rewrite, x) : x;
    }
    may_t common = MAY_ONE;
    may_t rest = MAY_ONE;
    for (size_t i = 0; i < x->count; i += 2) {
        const may_t base = x->child[i];
        may_line_t line = {MAY_ZERO, x->child[i + 1]};
        may_line_t own;
        if (base != MAY_ZERO && may_query_is_line(&own, line.offset, joining->n) &&
            may_is_small(own.slope)) {
            line = own;
        }
        common = may_mul(common, may_pow(base, line.slope));
        rest = may_mul(rest, may_pow(base, line.offset));
    }
    return may_query_shorter_form(x, may_query_swell(common) <= MAY_MOST_SWELL
                                         ? may_mul(rest, may_pow(may_normal(common), joining->n))
                                         : x);
}

static may_t tidied(may_t value, const may_range_t *range)
{
    if (!may_found(value) || may_is_number(value) || may_query_swell(value) > MAY_MOST_SWELL) {
        return value;
    }
    if (may_infinite_sign(range->first) == 0 && !may_sum_is_endless(range)) {
        may_line_t line;
        const may_t symbols = may_indets(range->last);
        if (may_nops(symbols) != 1 || !may_query_is_line(&line, range->last, symbols->child[0]) ||
            line.slope != MAY_ONE || !may_integer_p(line.offset)) {
            return value;
        }
        joining_t joining = {.n = symbols->child[0]};
        may_rewrite_init(&joining.rewrite, visit_powers, joining.n->symbols, 0);
        return may_walk_once(&joining.rewrite.walk, value);
    }
    value = may_sum_reduce_polygammas(value);
    if (may_found(value) && may_symbols(value) == 0 &&
        !may_has(value, MAY_FLAG_REAL | MAY_FLAG_INFINITE)) {
        value = may_query_shorter_form(may_query_shorter_form(value, may_normal(value)),
                                       may_expand(may_rectform(value)));
    }
    return value;
}

/* The methods get an index that has no assumptions, and that the bounds do not hold. */
may_t may_sum_solve(const may_problem_t *problem, may_bag_t *provisos)
{
    const may_t *x = problem->parts;
    if (may_binder_depth(x[0], x[1]) > 0 || may_calculus_meets_infinity(x[0], x[1])) {
        return MAY_STAYS;
    }
    const may_range_t range = {may_fresh_symbol(x[1], 0, may_list(4, x)), x[2], x[3], provisos};
    const may_t term = may_replace(x[0], x[1], range.k);
    const bool multiply = problem->which == MAY_BINDER_PRODUCT;
    const may_t value = tidied(either_way(term, &range, multiply), &range);
    return value == MAY_STAYS && !multiply ? may_sum_to_floor(term, &range) : value;
}

static bool check_bound(may_t bound)
{
    return may_check_operand(bound) &&
           (may_integer_p(bound) || may_infinite_sign(bound) != 0 ||
            (!may_has(bound, MAY_FLAG_INFINITE | MAY_FLAG_INEXACT) &&
             may_test(bound, MAY_IS_INTEGER) != MAY_NO) ||
            MAY_FAIL(MAY_ERROR_ARGUMENT,
                     "the bounds of a sum or product are integers, or infinite"));
}

static may_t over_integers(const may_problem_t *problem, may_t length)
{
    const may_t *x = problem->parts;
    const bool multiply = problem->which == MAY_BINDER_PRODUCT;
    if (!multiply && may_number_compare(length, MAY_SMALL(LONG_RANGE)) > 0 &&
        !may_has(x[0], MAY_FLAG_INEXACT) && may_query_is_rational_in(x[0], x[1]) &&
        may_nops(may_indets(x[0])) == 1 && may_query_swell(x[0]) <= MAY_MOST_SWELL &&
        (may_query_is_polynomial_in(x[0], x[1]) || may_is_product(x[0]))) {
        const may_t value = may_tried(may_problem_solve(problem));
        if (value == NULL || (value != MAY_STAYS && may_is_number(value))) {
            return value;
        }
    }
    return enumerate(x[0], x[1], x[2], x[3], multiply);
}

/* Unevaluated parts of the term must know their index for one. Without those it is a plain symbol.
 */
static bool settle_index(may_problem_t *problem)
{
    may_t *x = problem->parts;
    if (may_binder_depth(x[0], x[1]) > 0) {
        const may_t index = may_index_twin(x[1], x[2], x[3]);
        x[0] = may_replace(x[0], x[1], index);
        x[1] = index;
    }
    if (x[0] != NULL && may_is_index(x[1]) && may_binder_depth(x[0], x[1]) == 0) {
        const may_t plain = may_assume(x[1], 0);
        x[0] = may_replace(x[0], x[1], plain);
        x[1] = plain;
    }
    return x[0] != NULL;
}

static may_t closed_form(may_problem_t problem)
{
    const may_t term = problem.parts[0];
    const may_t shielded = problem.parts[0] = may_shield_parameters(term, problem.parts[1]);
    return shielded != NULL ? may_unshield_result(may_problem_solve(&problem), shielded, term)
                            : NULL;
}

/* Over a range that is not empty. */
static may_t over_range(may_problem_t problem, may_t length)
{
    const may_t *x = problem.parts;
    const bool multiply = problem.which == MAY_BINDER_PRODUCT;
    if (may_infinite_sign(length) == 0 && !may_occurs(x[1], x[0])) {
        return multiply                ? may_pow(x[0], length)
               : may_is_number(length) ? may_scale_terms(length, x[0])
                                       : may_mul(length, x[0]);
    }
    if (may_is_enumerable(x[2], x[3])) {
        return over_integers(&problem, length);
    }
    if (may_integer_p(length) && may_number_compare(length, MAY_SMALL(MAY_LONGEST_SHIFT)) <= 0) {
        const may_t j = may_index_twin(may_fresh_symbol(x[1], 0, may_list(4, x)), MAY_ZERO, length);
        return enumerate(may_replace(x[0], x[1], may_add(x[2], j)), j, MAY_ZERO,
                         may_sub(length, MAY_ONE), multiply);
    }
    const may_t value = settle_index(&problem) ? closed_form(problem) : NULL;
    return value != MAY_STAYS ? value : may_problem_unevaluated(&problem);
}

/* Whether the closed form is that of an empty range where the length is 0, as most are. */
static bool holds_when_empty(may_t value, may_t length, may_t empty)
{
    const may_t symbols = may_indets(length);
    for (size_t i = 0; i < may_nops(symbols); i++) {
        may_line_t line;
        if (may_query_is_line(&line, length, symbols->child[i]) && may_is_number(line.slope)) {
            const may_t point = may_neg(may_div(line.offset, line.slope));
            const may_t end = may_tried(may_query_value_at(value, symbols->child[i], point));
            return may_found(end) && may_test_zero(may_sub(end, empty)) == MAY_YES;
        }
    }
    return false;
}

static may_t over_bounds(const may_problem_t *problem, bool any)
{
    const may_t *x = problem->parts;
    if (!may_check_operand(x[0]) || !may_check_symbol(x[1], "the index of a sum or product") ||
        !check_bound(x[2]) || !check_bound(x[3]) || !may_problem_check(problem)) {
        return NULL;
    }
    const may_t empty = MAY_SMALL(problem->which == MAY_BINDER_PRODUCT);
    const bool finite = may_infinite_sign(x[2]) == 0 && may_infinite_sign(x[3]) == 0;
    const may_t length =
        finite ? may_expand_exactly(may_add(may_sub(x[3], x[2]), MAY_ONE)) : may_inf();
    if (length == NULL || may_infinite_sign(x[2]) > 0 || may_infinite_sign(x[3]) < 0 ||
        may_proved(length, MAY_IS_NONPOSITIVE)) {
        return length != NULL ? empty : NULL;
    }
    const may_t value = over_range(*problem, length);
    if (value == NULL || may_symbols(length) == 0 ||
        may_is_tagged(value, MAY_NODE_BINDER, problem->which) ||
        !(any || may_holds_part(length, may_is_index))) {
        return value;
    }
    const may_t least = may_sub(x[2], MAY_SMALL(holds_when_empty(value, length, empty)));
    return may_piecewise(
        3, (const may_t[]){may_problem_relation(least, MAY_AT_MOST, x[3], NULL), value, empty});
}

typedef struct {
    may_problem_t problem;
    bool any;
} request_t;

static may_t over_item(may_t term, void *data)
{
    request_t request = *(const request_t *)data;
    request.problem.parts[0] = term;
    return may_has_items(term) && request.problem.which == MAY_BINDER_SUM
               ? may_map_items(term, over_item, data)
               : over_bounds(&request.problem, request.any);
}

static may_t run(request_t request)
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, over_item(request.problem.parts[0], &request));
}

may_t may_sum_for_any_bounds(const may_problem_t *problem)
{
    return run((request_t){*problem, true});
}

may_t may_sum(may_t term, may_t symbol, may_t first, may_t last)
{
    return run((request_t){{MAY_BINDER_SUM, {term, symbol, first, last}}, false});
}

may_t may_product(may_t factor, may_t symbol, may_t first, may_t last)
{
    return run((request_t){{MAY_BINDER_PRODUCT, {factor, symbol, first, last}}, false});
}
