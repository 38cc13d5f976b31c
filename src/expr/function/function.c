/* Applying a function: floats go to its ball, then come the rules that its traits imply, then its
 * own. */
#include "expr/function/function.h"

#include "expr/assume/facts.h"
#include "expr/ball/ball.h"
#include "expr/form/series_node.h"
#include "expr/form/sum.h"
#include "expr/function/extension.h"
#include "expr/number/number.h"

may_t may_pole(const char *function)
{
    return may_error_set(MAY_ERROR_DIVISION, "%s is infinite at this point", function);
}

may_t may_function_node(may_function_id_t id, const may_t *arguments)
{
    const uint32_t traits = may_functions[id].traits;
    const size_t arity = may_arity(id);
    if (arguments[0] == NULL || arguments[arity - 1] == NULL) {
        return NULL;
    }
    const bool real = traits & MAY_TRAIT_ALWAYS_REAL ||
                      (traits & MAY_TRAIT_REAL_ON_REALS && may_has(arguments[0], MAY_FLAG_REAL) &&
                       may_has(arguments[arity - 1], MAY_FLAG_REAL));
    return may_intern(&(may_sketch_t){MAY_NODE_FUNCTION, id, real ? MAY_FLAG_REAL : 0, arity,
                                      arguments, 0, NULL});
}

static bool takes_ball(may_function_id_t id, may_t first, may_t last)
{
    return !(may_functions[id].traits & MAY_TRAIT_OWN_FLOATS) && may_is_number(first) &&
           may_is_number(last) &&
           (may_has(first, MAY_FLAG_INEXACT) || may_has(last, MAY_FLAG_INEXACT));
}

static may_t by_traits(may_function_id_t id, may_t x)
{
    const may_function_t *function = &may_functions[id];
    const bool odd = (function->traits & MAY_TRAIT_ODD) != 0;
    const may_t coefficient = may_coefficient_of(x);
    if (function->rotated != NULL && may_is(coefficient, MAY_NODE_COMPLEX) &&
        may_is_zero(coefficient->child[0])) {
        const may_t value =
            function->rotated(may_scaled(coefficient->child[1], may_monomial_of(x)));
        return odd ? may_mul(may_i(), value) : value;
    }
    if (function->traits & (MAY_TRAIT_ODD | MAY_TRAIT_EVEN) && may_looks_negative(x)) {
        const may_t value = may_apply(id, (const may_t[]){may_neg(x)});
        return odd ? may_neg(value) : value;
    }
    if (!(function->traits & MAY_TRAIT_OWN_INFINITY) &&
        may_is_tagged(x, MAY_NODE_CONSTANT, MAY_TAG_INF)) {
        return function->at_infinity != NULL
                   ? function->at_infinity()
                   : may_error_set(MAY_ERROR_INDETERMINATE, "%s has no value at inf",
                                   function->name);
    }
    return MAY_STAYS;
}

may_t may_apply(may_function_id_t id, const may_t *arguments)
{
    const size_t arity = may_arity(id);
    /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the table is constant. */
    if (MAY_UNLIKELY(may_is_series(arguments[0]) || may_is_series(arguments[arity - 1]))) {
        return may_operate_on_series((may_series_operation_t)id, arguments[0],
                                     arguments[arity - 1]);
    }
    if (arguments[arity - 1] == NULL || !may_check_operand(arguments[0]) ||
        !may_check_operand(arguments[arity - 1])) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    may_t value = takes_ball(id, arguments[0], arguments[arity - 1])
                      ? may_float_call(may_functions[id].ball->apply, arity, arguments)
                  : arity == 1 ? by_traits(id, arguments[0])
                               : MAY_STAYS;
    if (value == MAY_STAYS && may_has(arguments[0], MAY_FLAG_ASSUMED)) {
        value = may_assumed_call(id, arguments[0]);
    }
    if (value == MAY_STAYS) {
        value = may_functions[id].simplify(arguments);
    }
    return may_keep(mark, value != MAY_STAYS ? value : may_function_node(id, arguments));
}

may_function_id_t may_find_function(const char *name)
{
    size_t id = 0;
    while (id < MAY_FUNCTION_COUNT && strcmp(may_functions[id].name, name) != 0) {
        id++;
    }
    return strcmp(name, "ln") == 0 ? MAY_FUNCTION_LOG : (may_function_id_t)id;
}

bool may_is_function_name(const char *name)
{
    return may_find_function(name) != MAY_FUNCTION_COUNT;
}

static may_t fold(may_function_id_t id, size_t count, const may_t *items)
{
    if (count == 0) {
        return may_error_set(MAY_ERROR_ARGUMENT, "%s needs a value", may_functions[id].name);
    }
    if (count <= 2) {
        return may_apply(id, (const may_t[]){items[0], items[count - 1]});
    }
    may_mark_t mark;
    may_mark(mark);
    const may_t first = fold(id, count / 2, items);
    const may_t second = first != NULL ? fold(id, count - count / 2, items + count / 2) : NULL;
    return may_keep(mark, may_apply(id, (const may_t[]){first, second}));
}

may_t may_call_symbol(may_t name, size_t count, const may_t *arguments)
{
    if (name == NULL) {
        return NULL;
    }
    const may_function_id_t id = may_find_function(may_symbol_name(name));
    if (id != MAY_FUNCTION_COUNT && may_functions[id].traits & MAY_TRAIT_FOLDS) {
        return count == 1 && may_is(*arguments, MAY_NODE_LIST)
                   ? fold(id, (*arguments)->count, (*arguments)->child)
                   : fold(id, count, arguments);
    }
    if (id != MAY_FUNCTION_COUNT) {
        return count == may_arity(id)
                   ? may_apply(id, arguments)
                   : may_error_set(MAY_ERROR_ARGUMENT, "%s takes %s", may_symbol_name(name),
                                   may_arity(id) == 1 ? "one argument" : "two arguments");
    }
    return may_extended_call(name, count, arguments);
}
