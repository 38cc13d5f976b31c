/* Derivatives. A packed sum is differentiated one generator at a time, by weighing its terms. The
 * variable may be a call, for which a symbol stands in only where a part needs that. */
#include "basic/basic.h"
#include "expr/assume/facts.h"
#include "expr/condition/condition.h"
#include "expr/form/binding.h"
#include "expr/form/series_node.h"
#include "expr/function/extension.h"
#include "expr/function/function.h"
#include "expr/number/number.h"

enum {
    HIGHEST_ORDER = 1 << 20
};

typedef struct {
    may_rewrite_t rewrite;
    may_t symbol;
} diff_t;

static may_t derive(diff_t *diff, may_t x)
{
    return may_concerns(&diff->rewrite, x) ? may_walk(&diff->rewrite.walk, x) : MAY_ZERO;
}

static may_t unevaluated(const diff_t *diff, may_t x)
{
    if (!may_symbol_p(diff->symbol)) {
        return may_refuse("a derivative by a call needs a function with a complex derivative", x);
    }
    const may_t parts[] = {x, diff->symbol};
    return may_intern(&(may_sketch_t){MAY_NODE_DERIVATIVE, .count = 2, .children = parts});
}

may_t may_partial(may_t call, may_t orders)
{
    if (call == NULL || orders == NULL) {
        return NULL;
    }
    bool valid = may_is(call, MAY_NODE_CALL) && may_is(orders, MAY_NODE_LIST) &&
                 orders->count + 1 == call->count;
    bool any = false;
    for (size_t i = 0; valid && i < orders->count; i++) {
        valid = may_is_small(orders->child[i]) && may_small_value(orders->child[i]) >= 0;
        any = any || orders->child[i] != MAY_ZERO;
    }
    if (!valid) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "derivative takes a call of an undefined function, and a list with "
                             "a natural number for each argument");
    }
    const may_t parts[] = {call, orders};
    return any ? may_intern(&(may_sketch_t){MAY_NODE_PARTIAL, .count = 2, .children = parts})
               : call;
}

/* The chain rule, for an undefined function or one of its partial derivatives. */
static may_t derive_call(diff_t *diff, may_t x)
{
    const may_t call = may_call_under(x);
    may_vector_t orders;
    may_adder_t adder;
    may_vector_init(&orders);
    may_adder_init(&adder);
    for (size_t i = 1; i < call->count; i++) {
        adder.failed |= !may_vector_push(&orders, call != x ? x->child[1]->child[i - 1] : MAY_ZERO);
    }
    for (size_t i = 0; i < orders.count && !adder.failed; i++) {
        const may_t argument = call->child[i + 1];
        const may_t inner = derive(diff, argument);
        const may_t order = orders.items[i];
        if (inner != MAY_ZERO && !(may_list_p(inner) && !may_occurs(diff->symbol, argument))) {
            orders.items[i] = may_number_add(order, MAY_ONE);
            may_t outer = may_call_derivative(x, i);
            if (outer == MAY_STAYS) {
                outer = may_partial(call, may_list(orders.count, orders.items));
            }
            may_adder_push(&adder, MAY_ONE, may_mul(outer, inner));
            orders.items[i] = order;
        }
    }
    may_vector_clear(&orders);
    return may_adder_finish(&adder);
}

/* Along the reals, off its loci, for a function without a complex derivative. */
static may_t derive_along_reals(diff_t *diff, may_t x)
{
    const may_function_t *function = may_functions[x->tag];
    const may_t u = x->child[0];
    if (may_has_trait(function, MAY_TRAIT_ADDITIVE) && may_has(diff->symbol, MAY_FLAG_REAL)) {
        return may_apply_to(x->tag, derive(diff, u));
    }
    /* What has only real values at all is known to have real arguments. */
    bool real = true;
    for (size_t i = 0; i < x->count && !may_has_trait(function, MAY_TRAIT_OF_REALS); i++) {
        real = real && may_proved(x->child[i], MAY_IS_REAL);
    }
    if (real && function->real_derivative != NULL) {
        return may_mul(may_formula_at(x, function->real_derivative), derive(diff, u));
    }
    const may_t other =
        real ? may_formula_at(x, function->cases != NULL ? function->cases : function->definition)
             : MAY_STAYS;
    if (other == MAY_STAYS || may_is_holomorphic(function)) {
        return unevaluated(diff, x);
    }
    return other != NULL ? derive(diff, other) : NULL;
}

static may_t derive_function(diff_t *diff, may_t x)
{
    may_t sum = MAY_ZERO;
    for (size_t i = 0; i < x->count && sum != NULL; i++) {
        const bool idle = may_list_p(x->child[i]) && !may_occurs(diff->symbol, x->child[i]);
        const may_t inner = idle ? MAY_ZERO : derive(diff, x->child[i]);
        if (inner == NULL || inner == MAY_ZERO) {
            sum = inner != NULL ? sum : NULL;
            continue;
        }
        const may_t outer = may_call_derivative(x, i);
        if (outer == MAY_STAYS) {
            return derive_along_reals(diff, x);
        }
        sum = may_add(sum, may_mul(outer, inner));
    }
    return sum;
}

/* The condition as it is around a point: an equation in the symbol holds only at single ones. */
static may_t around(may_t condition, void *data)
{
    diff_t *diff = data;
    if (may_is(condition, MAY_NODE_CONNECTIVE)) {
        return may_map(condition, around, diff);
    }
    if (!may_is(condition, MAY_NODE_RELATION) || may_is_order(condition->tag)) {
        return condition;
    }
    const may_t difference = may_sub(condition->child[0], condition->child[1]);
    if (difference == NULL || !may_occurs(diff->symbol, difference)) {
        return difference != NULL ? condition : NULL;
    }
    /* With steps, it may hold on whole intervals. */
    const bool stepped = may_holds_part(difference, may_is_stepped);
    return stepped ? condition : may_boolean(condition->tag == MAY_UNEQUAL);
}

/* Case by case. A value at single points says nothing of the slope there. */
static may_t derive_cases(diff_t *diff, may_t x)
{
    may_cases_t cases;
    may_cases_init(&cases);
    for (size_t i = 0; i < may_case_count(x) && !cases.closed; i++) {
        const may_t condition = may_case_condition(x, i);
        if (may_cases_open(&cases, condition != NULL ? around(condition, diff) : NULL)) {
            may_cases_push(&cases, derive(diff, may_case_value(x, i)));
        }
    }
    return may_cases_finish(&cases);
}

static may_t derive_binder(const diff_t *diff, may_t x)
{
    const may_t derivative = atomic_load(&may_binder_hooks)->derive(x, diff->symbol);
    return derivative != MAY_STAYS ? derivative : unevaluated(diff, x);
}

/* From r^n = the sum of c_j r^j. */
static may_t derive_root(diff_t *diff, may_t root)
{
    may_adder_t above;
    may_adder_t below;
    may_adder_init(&above);
    may_adder_init(&below);
    may_adder_push(&below, root->child[0], may_pow_si(root, may_root_degree(root) - 1));
    for (size_t i = 2; i < root->count; i += 2) {
        const int64_t j = may_small_value(root->child[i]);
        const may_t coefficient = root->child[i + 1];
        may_adder_push(&above, MAY_ONE, may_mul(derive(diff, coefficient), may_pow_si(root, j)));
        if (j > 0) {
            may_adder_push(&below, MAY_SMALL(-j), may_mul(coefficient, may_pow_si(root, j - 1)));
        }
    }
    const may_t numerator = may_adder_finish(&above);
    const may_t denominator = may_adder_finish(&below);
    return numerator != MAY_ZERO ? may_div(numerator, denominator) : MAY_ZERO;
}

/* x, with the exponent of its i-th child lowered by one if `lower`, times two more factors. */
static may_t varied(may_t x, size_t i, bool lower, may_t first, may_t second)
{
    may_product_t product;
    may_product_init(&product);
    for (size_t j = 0; j < x->count; j += 2) {
        if (j != i || !lower) {
            may_product_push_pair(&product, x->child[j], x->child[j + 1]);
        } else if (x->child[j + 1] != MAY_ONE) {
            may_product_push_power(&product, x->child[j], may_sub(x->child[j + 1], MAY_ONE));
        }
    }
    may_product_push(&product, first);
    /* The chain rule's long product is in order already. */
    if (second != NULL && may_is(may_monomial_of(second), MAY_NODE_MONOMIAL) &&
        may_monomial_of(second)->count > 4 * MAY_SHORT_PRODUCT) {
        return may_mul(may_product_finish(&product), second);
    }
    may_product_push(&product, second);
    return may_product_finish(&product);
}

/* The power rule for a whole exponent in a short product, with no node made but the last. Says
 * whether it applies. */
static bool push_lowered(may_adder_t *adder, may_t number, may_t x, size_t i, may_t of_base)
{
    const may_t exponent = x->child[i + 1];
    if (x->count > MAY_SHORT_PRODUCT || !may_is_small(exponent) || of_base == NULL) {
        return false;
    }
    may_t lowered[MAY_SHORT_PRODUCT];
    may_t spare[2];
    memcpy(lowered, x->child, x->count * sizeof *lowered);
    lowered[i + 1] = may_number_add(exponent, MAY_MINUS_ONE);
    const may_t monomial = may_merged_monomial((may_pairs_t){lowered, x->count / 2},
                                               may_factors_of(may_monomial_of(of_base), spare));
    if (monomial != MAY_STAYS) {
        const may_t inner = may_number_mul(exponent, may_coefficient_of(of_base));
        may_adder_push(adder, may_number_mul(number, inner), monomial);
    }
    return monomial != MAY_STAYS;
}

/* Adds number * the derivative of a MAY_NODE_MONOMIAL. */
static void push_derivative(diff_t *diff, may_adder_t *adder, may_t number, may_t x)
{
    for (size_t i = 0; i < x->count && !adder->failed; i += 2) {
        const may_t of_base = derive(diff, x->child[i]);
        const may_t of_exponent = of_base != NULL ? derive(diff, x->child[i + 1]) : NULL;
        if (of_base != MAY_ZERO && !push_lowered(adder, number, x, i, of_base)) {
            may_adder_push(adder, number, varied(x, i, true, x->child[i + 1], of_base));
        }
        /* 0^e is constant wherever it has a derivative. */
        if (of_exponent != MAY_ZERO && !may_is_zero(x->child[i])) {
            may_adder_push(adder, number, varied(x, i, false, may_log(x->child[i]), of_exponent));
        }
    }
}

/* For anything but a long sum, in one adder. */
static may_t derive_terms(diff_t *diff, may_t x)
{
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t i = 0; i < may_nterms(x) && !adder.failed; i++) {
        may_t term[2];
        may_term_at(term, x, i);
        if (!may_concerns(&diff->rewrite, term[0])) {
            continue;
        }
        if (may_is(term[0], MAY_NODE_MONOMIAL) &&
            (term[0] == x || term[0]->count <= MAY_SHORT_PRODUCT)) {
            push_derivative(diff, &adder, term[1], term[0]);
        } else {
            may_adder_push(&adder, term[1], may_walk(&diff->rewrite.walk, term[0]));
        }
    }
    return may_adder_finish(&adder);
}

/* With g = b^u, the derivative of g^k is k g^k (u b'/b + u' log b). */
static may_t derive_in_generator(diff_t *diff, may_t x, uint32_t place)
{
    const may_t base = may_generator_base(x->child[place]);
    const may_t unit = may_generator_unit(x->child[place]);
    const may_t of_base = derive(diff, base);
    const may_t of_unit = derive(diff, unit);
    if (of_base == NULL || of_unit == NULL || (of_base == MAY_ZERO && of_unit == MAY_ZERO)) {
        return of_unit != NULL ? of_base : NULL;
    }
    const int64_t offset = may_packed_offsets(x)[place];
    const bool lower = unit == MAY_ONE && offset == 0;
    may_poly_t poly;
    if (!may_poly_weigh(&poly, may_packed_poly(x), place, offset, lower)) {
        return NULL;
    }
    if (unit == MAY_ONE) {
        return may_times_term(may_from_poly_like(x, &poly, place, lower ? 0 : offset - 1), of_base);
    }
    const may_t weighed = may_from_poly_like(x, &poly, place, offset);
    const may_t through_base = may_mul(unit, may_mul(of_base, may_pow(base, MAY_MINUS_ONE)));
    const may_t through_unit = of_unit != MAY_ZERO ? may_mul(of_unit, may_log(base)) : MAY_ZERO;
    return may_add(may_times_term(weighed, through_base), may_times_term(weighed, through_unit));
}

static may_t generator_term(may_t *number, size_t index, void *data)
{
    (void)number;
    const may_step_t *step = data;
    return derive_in_generator((diff_t *)step->walk, step->x, (uint32_t)index);
}

/* Dividing by an opaque base could bring a 0/0 that the term by term derivative does not have. */
static may_t derive_sum(diff_t *diff, may_t x)
{
    bool weighable = may_is(x, MAY_NODE_PACKED);
    for (uint32_t v = 0; weighable && v < may_packed_variables(x); v++) {
        weighable = !may_concerns(&diff->rewrite, x->child[v]) ||
                    !may_is_opaque_base(may_generator_base(x->child[v]));
    }
    if (!weighable) {
        return may_rewrite_terms(&diff->rewrite, x, MAY_TERM_GRAIN, false);
    }
    const size_t grain = 1 + may_threshold(MAY_PARALLEL_TERMS, 0) / may_nterms(x);
    return may_fold_operands(may_packed_variables(x), grain, false, generator_term,
                             &(may_step_t){&diff->rewrite.walk, x});
}

static may_t derive_item(may_t item, void *diff)
{
    return may_is(item, MAY_NODE_LIST) || may_is(item, MAY_NODE_EQUATION) ? may_walk(diff, item)
                                                                          : derive(diff, item);
}

static const char role[] = "the variable of a derivative";

static bool has_rational_arguments(may_t call)
{
    size_t i = 1;
    while (i < call->count && may_is_rational(call->child[i])) {
        i++;
    }
    return i == call->count;
}

/* x(1) is plainly independent of x(2). */
static bool needs_stand_in(may_t x, may_t variable)
{
    const may_t call = may_call_under(x);
    if (may_is(call, MAY_NODE_CALL)) {
        const may_t own = may_call_under(variable);
        return call->child[0] == own->child[0] &&
               (call == own || !has_rational_arguments(call) || !has_rational_arguments(own));
    }
    return may_is(x, MAY_NODE_DERIVATIVE) || may_is(x, MAY_NODE_BINDER) ||
           may_is(x, MAY_NODE_PIECEWISE) || may_is(x, MAY_NODE_SERIES);
}

static may_t visit(may_walk_t *walk, may_t x)
{
    diff_t *diff = (diff_t *)walk;
    if (MAY_UNLIKELY(!may_is(diff->symbol, MAY_NODE_SYMBOL)) && needs_stand_in(x, diff->symbol)) {
        return x == diff->symbol ? MAY_ONE : may_with_stand_ins(may_diff, x, diff->symbol, role);
    }
    switch (may_node_kind(x)) {
    case MAY_NODE_SYMBOL:
        return x == diff->symbol ? MAY_ONE : MAY_ZERO;
    case MAY_NODE_MONOMIAL:
    case MAY_NODE_SCALED:
    case MAY_NODE_SUM:
    case MAY_NODE_PACKED:
        return may_nterms(x) < MAY_PACKED_TERMS ? derive_terms(diff, x) : derive_sum(diff, x);
    case MAY_NODE_FUNCTION:
        return derive_function(diff, x);
    case MAY_NODE_CALL:
    case MAY_NODE_PARTIAL:
        return derive_call(diff, x);
    case MAY_NODE_DERIVATIVE:
        return may_occurs(diff->symbol, x) ? unevaluated(diff, x) : MAY_ZERO;
    case MAY_NODE_BINDER:
        return may_occurs(diff->symbol, x) ? derive_binder(diff, x) : MAY_ZERO;
    case MAY_NODE_SERIES:
        return atomic_load(&may_series_hooks)->derive(x, diff->symbol);
    case MAY_NODE_ROOTOF:
        return derive_root(diff, x);
    case MAY_NODE_LIST:
    case MAY_NODE_EQUATION:
        return may_map(x, derive_item, diff);
    case MAY_NODE_PIECEWISE:
        return derive_cases(diff, x);
    MAY_CASE_CONDITIONS:
        return may_error_set(MAY_ERROR_ARGUMENT, "a condition has no derivative");
    case MAY_NODE_BANDED:
        return may_refuse_operand(x) ? x : NULL;
    case MAY_NODE_CONSTANT:
    case MAY_NODE_TEXT:
    MAY_CASE_NUMBERS:
        break;
    }
    return MAY_ZERO;
}

/* Each variable may be followed by its order. */
static may_t derive_in_turn(may_t x, may_t list)
{
    may_mark_t mark;
    may_mark(mark);
    for (size_t i = 0; i < list->count && x != NULL; i++) {
        const may_t variable = list->child[i];
        const may_t next = i + 1 < list->count ? list->child[i + 1] : variable;
        if (next != variable && may_symbol_p(next) && may_proved(next, MAY_IS_INTEGER)) {
            return may_keep(mark,
                            may_refuse("the order of a derivative is a natural number", next));
        }
        const may_t order = next != variable && may_is_number(next) ? list->child[++i] : MAY_ONE;
        if (!may_integer_p(order) || may_number_sign(order) < 0) {
            return may_keep(mark,
                            may_refuse("the order of a derivative is a natural number", order));
        }
        x = may_keep(
            mark, may_diff_n(x, variable,
                             may_is_small(order) ? (uint64_t)may_small_value(order) : UINT64_MAX));
    }
    return may_keep(mark, x);
}

may_t may_diff(may_t x, may_t symbol)
{
    if (x != NULL && may_list_p(symbol)) {
        return derive_in_turn(x, symbol);
    }
    if (x == NULL || !may_check_variable(symbol, role)) {
        return NULL;
    }
    diff_t diff;
    diff.symbol = symbol;
    const may_t name = may_symbol_p(symbol) ? symbol : may_call_under(symbol)->child[0];
    may_rewrite_init(&diff.rewrite, visit, name->symbols, 0);
    diff.rewrite.linear = true;
    return may_walk_once(&diff.rewrite.walk, x);
}

may_t may_diff_n(may_t x, may_t symbol, unsigned long order)
{
    if (x == NULL || !may_check_variable(symbol, role)) {
        return NULL;
    }
    if (order > HIGHEST_ORDER) {
        return may_error_set(MAY_ERROR_LIMIT, "the order of a derivative is at most 2^20");
    }
    may_mark_t mark;
    may_mark(mark);
    for (; order > 0 && x != NULL && x != MAY_ZERO; order--) {
        x = may_keep(mark, may_diff(x, symbol));
    }
    return may_keep(mark, x);
}
