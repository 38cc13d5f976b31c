/* Applying a function: floats go to its ball, then come the rules that its record implies, then its
 * own. */
#include "expr/form/items.h"
#include "expr/form/series_node.h"
#include "expr/function/extension.h"
#include "expr/function/families.h"

#define RECORD(id, name, ...) &may_##name##_record,
const may_function_t *const may_functions[MAY_FUNCTION_COUNT] = {MAY_FUNCTIONS(RECORD)};

#define UNARY(id, function, x)      \
    may_t function(may_t x)         \
    {                               \
        return may_apply_to(id, x); \
    }
#define BINARY(id, function, a, b)                                     \
    may_t function(may_t a, may_t b)                                   \
    {                                                                  \
        return may_apply(id, (const may_t[MAY_MOST_ARGUMENTS]){a, b}); \
    }
#define TERNARY(id, function, a, b, c)                                    \
    may_t function(may_t a, may_t b, may_t c)                             \
    {                                                                     \
        return may_apply(id, (const may_t[MAY_MOST_ARGUMENTS]){a, b, c}); \
    }
#define FOURTH(first, second, third, fourth, ...) fourth
#define PUBLIC(id, name, ...) \
    FOURTH(__VA_ARGS__, TERNARY, BINARY, UNARY, 0)(MAY_FUNCTION_##id, may_##name, __VA_ARGS__)
MAY_FUNCTIONS(PUBLIC)

may_t may_pole(const char *function)
{
    return may_error_set(MAY_ERROR_DIVISION, "%s is infinite at this point", function);
}

may_t may_zero_at_zero(const may_t *arguments)
{
    return *arguments == MAY_ZERO ? MAY_ZERO : MAY_STAYS;
}

uint32_t may_keeps_sign(may_t call, const uint32_t *arguments)
{
    (void)call;
    return *arguments & MAY_BE_UNREAL ? MAY_ANYTHING : *arguments | MAY_ANY_SORT;
}

uint32_t may_positive_on_reals(may_t call, const uint32_t *arguments)
{
    (void)call;
    return *arguments & MAY_BE_UNREAL ? MAY_ANYTHING : MAY_BE_POSITIVE | MAY_ANY_SORT;
}

uint32_t may_real_on_the_right(may_t call, const uint32_t *arguments)
{
    const bool real =
        !(arguments[0] & MAY_BE_UNREAL) && !(arguments[call->count - 1] & MAY_IS_NONNEGATIVE);
    return MAY_ANYTHING & ~(real ? (uint32_t)MAY_BE_UNREAL : 0U);
}

bool may_has_infinite(size_t count, const may_t *arguments)
{
    size_t i = 0;
    while (i < count && !may_has(arguments[i], MAY_FLAG_INFINITE)) {
        i++;
    }
    return i < count;
}

may_t may_at_plus_infinity(const may_t *arguments, const char *name, may_t value)
{
    return may_is_inf(arguments[1]) && !may_has_infinite(1, arguments)
               ? value
               : may_error_set(MAY_ERROR_INDETERMINATE, "%s has no value at this infinity", name);
}

may_t may_rising(may_t x, int64_t count)
{
    may_t product = MAY_ONE;
    for (int64_t i = MAY_MIN(count, 0); i < MAY_MAX(count, 0) && product != NULL; i++) {
        product = (count > 0 ? may_mul : may_div)(product, may_add(x, MAY_SMALL(i)));
    }
    return product;
}

size_t may_ball_operands(may_t operands[MAY_MOST_BALLS], const may_function_t *function,
                         const may_t *arguments)
{
    memcpy(operands, arguments, function->arity * sizeof *operands);
    if (!may_has_trait(function, MAY_TRAIT_LISTS)) {
        return function->arity;
    }
    const may_t lists[] = {operands[0], operands[1]};
    size_t count = 3;
    operands[0] = operands[2];
    for (size_t side = 0; side < 2; side++) {
        operands[1 + side] = MAY_SMALL(lists[side]->count);
        memcpy(operands + count, lists[side]->child, lists[side]->count * sizeof *operands);
        count += lists[side]->count;
    }
    return count;
}

const may_function_t *may_function_of(may_t x)
{
    if (may_is(x, MAY_NODE_CALL)) {
        return may_extension_record(x->child[0]);
    }
    return may_is(x, MAY_NODE_FUNCTION) ? may_functions[x->tag] : NULL;
}

may_t may_function_node(may_function_id_t id, const may_t *arguments)
{
    const may_function_t *function = may_functions[id];
    bool real = may_has_trait(function, MAY_TRAIT_REAL_ON_REALS);
    for (size_t i = 0; i < function->arity; i++) {
        if (arguments[i] == NULL) {
            return NULL;
        }
        real = real && may_has(arguments[i], MAY_FLAG_REAL);
    }
    real = real || may_has_trait(function, MAY_TRAIT_ALWAYS_REAL);
    return may_intern(&(may_sketch_t){MAY_NODE_FUNCTION, id, real ? MAY_FLAG_REAL : 0,
                                      function->arity, arguments, 0, NULL});
}

static bool takes_ball(const may_function_t *function, size_t count, const may_t *operands)
{
    bool inexact = false;
    for (size_t i = 0; i < count; i++) {
        if (!may_is_number(operands[i])) {
            return false;
        }
        inexact = inexact || may_has(operands[i], MAY_FLAG_INEXACT);
    }
    return inexact && !may_has_trait(function, MAY_TRAIT_OWN_FLOATS);
}

static may_t by_symmetry(may_function_id_t id, may_t x)
{
    const may_function_t *function = may_functions[id];
    const may_t coefficient = may_coefficient_of(x);
    if (function->rotated != NULL && may_is(coefficient, MAY_NODE_COMPLEX) &&
        may_is_zero(coefficient->child[0])) {
        const may_t turned = may_scaled(coefficient->child[1], may_monomial_of(x));
        return may_formula(function, function->rotated, &turned);
    }
    if (function->traits & (MAY_TRAIT_ODD | MAY_TRAIT_EVEN) && may_looks_negative(x)) {
        const may_t value = may_apply_to(id, may_neg(x));
        return may_has_trait(function, MAY_TRAIT_ODD) ? may_neg(value) : value;
    }
    if (may_has_trait(function, MAY_TRAIT_OWN_INFINITY) || !may_is_inf(x)) {
        return MAY_STAYS;
    }
    return function->at_infinity != NULL
               ? may_formula(function, function->at_infinity, &x)
               : may_error_set(MAY_ERROR_INDETERMINATE, "%s has no value at inf", function->name);
}

may_t (*may_matrix_function_hook)(may_t matrix, may_t function, may_t symbol);

may_t may_matrix_symbol(void)
{
    return may_symbol("matrix'", strlen("matrix'"));
}

bool may_takes_matrix(may_function_id_t id, may_t x)
{
    bool square = (id == MAY_FUNCTION_SQRT || id == MAY_FUNCTION_EXP || id == MAY_FUNCTION_LOG) &&
                  may_list_p(x) && x->count > 0;
    for (size_t i = 0; square && i < x->count; i++) {
        square = may_list_p(x->child[i]) && x->child[i]->count == x->count;
    }
    return square;
}

static may_t apply_to_item(const may_t *arguments, void *id)
{
    return may_apply(*(const may_function_id_t *)id, arguments);
}

/* Its own rules come first, and check the lists. Only the variable may have items. */
static may_t apply_with_lists(may_t x, void *data)
{
    const may_t *given = data;
    const may_function_id_t id = (may_function_id_t)may_small_value(given[2]);
    const may_t arguments[MAY_MOST_ARGUMENTS] = {given[0], given[1], x};
    if (may_has_items(x) || given[0] == NULL || given[1] == NULL || !may_check_operand(x)) {
        return may_has_items(x) ? may_map_items(x, apply_with_lists, data) : NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    may_t value = may_functions[id]->simplify(arguments);
    if (value == MAY_STAYS) {
        may_t operands[MAY_MOST_BALLS];
        const size_t count = may_ball_operands(operands, may_functions[id], arguments);
        value = takes_ball(may_functions[id], count, operands)
                    ? may_float_call(may_functions[id], arguments)
                    : may_function_node(id, arguments);
    }
    return may_keep(mark, value);
}

may_t may_apply(may_function_id_t id, const may_t *arguments)
{
    if (MAY_UNLIKELY(may_has_trait(may_functions[id], MAY_TRAIT_LISTS))) {
        may_t own[MAY_MOST_ARGUMENTS] = {NULL};
        memcpy(own, arguments, may_functions[id]->arity * sizeof *own);
        return apply_with_lists(own[2], (may_t[]){own[0], own[1], MAY_SMALL(id)});
    }
    _Static_assert((int)MAY_MOST_ARGUMENTS <= (int)MAY_MOST_ZIPPED, "all arguments may be lists");
    const may_function_t *function = may_functions[id];
    bool series = false;
    bool items = false;
    for (size_t i = 0; i < function->arity; i++) {
        if (may_has_items(arguments[i]) && !may_has_trait(function, MAY_TRAIT_FOLDS)) {
            items = true;
        } else if (may_is_series(arguments[i]) && function->arity <= 2) {
            series = true;
        } else if (!may_check_operand(arguments[i])) {
            return NULL;
        }
    }
    if (MAY_UNLIKELY(items)) {
        may_function_id_t which = id;
        return may_takes_matrix(id, arguments[0])
                   ? may_matrix_function_hook(arguments[0], may_apply_to(id, may_matrix_symbol()),
                                              may_matrix_symbol())
                   : may_zip_items(function->arity, arguments, MAY_TERM_GRAIN, apply_to_item,
                                   &which);
    }
    if (MAY_UNLIKELY(series)) {
        return may_operate_on_series((may_series_operation_t)id, arguments[0],
                                     arguments[function->arity - 1]);
    }
    may_mark_t mark;
    may_mark(mark);
    may_t value = MAY_STAYS;
    if (takes_ball(function, function->arity, arguments)) {
        value = may_float_call(function, arguments);
    } else if (function->arity == 1) {
        value = by_symmetry(id, arguments[0]);
    }
    if (value == MAY_STAYS) {
        value = function->simplify(arguments);
    }
    return may_keep(mark, value != MAY_STAYS ? value : may_function_node(id, arguments));
}

may_t may_apply_like(may_t call, may_t variable)
{
    may_t arguments[MAY_MOST_ARGUMENTS] = {NULL};
    memcpy(arguments, call->child, call->count * sizeof *arguments);
    arguments[may_variable_place(may_functions[call->tag])] = variable;
    return may_apply(call->tag, arguments);
}

may_t may_call_derivative(may_t call, size_t index)
{
    const may_function_t *function = may_function_of(call);
    if (function == NULL) {
        return MAY_STAYS;
    }
    const may_extension_t *extension = function->extension;
    if (extension == NULL) {
        return may_formula(function, function->derivatives[index], call->child);
    }
    return extension->derivative != NULL
               ? extension->derivative(call->child + 1, index, extension->data)
               : MAY_STAYS;
}

may_function_id_t may_find_function(const char *name, size_t length)
{
    for (size_t id = 0; id < MAY_FUNCTION_NAMES; id++) {
        const char *own = may_functions[id]->name;
        if (*own == *name && strncmp(own, name, length) == 0 && own[length] == '\0') {
            return (may_function_id_t)id;
        }
    }
    return length == 2 && strncmp(name, "ln", 2) == 0 ? MAY_FUNCTION_LOG : MAY_FUNCTION_COUNT;
}

may_function_id_t may_overload_of(may_function_id_t id, size_t count)
{
    for (size_t other = MAY_FUNCTION_NAMES; id < MAY_FUNCTION_NAMES && other < MAY_FUNCTION_COUNT;
         other++) {
        if (may_functions[other]->arity == count &&
            strcmp(may_functions[other]->name, may_functions[id]->name) == 0) {
            return (may_function_id_t)other;
        }
    }
    return id;
}

bool may_is_reserved_function(const char *name)
{
    return may_find_function(name, strlen(name)) <= MAY_FUNCTION_HOLD;
}

static may_t fold(may_function_id_t id, size_t count, const may_t *items)
{
    if (count == 0) {
        return may_error_set(MAY_ERROR_ARGUMENT, "%s needs a value", may_functions[id]->name);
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
    const char *text = may_symbol_name(name);
    const may_function_id_t id = may_overload_of(may_find_function(text, strlen(text)), count);
    if (id == MAY_FUNCTION_COUNT ||
        (id > MAY_FUNCTION_HOLD && may_extension_record(name) != NULL)) {
        return may_extended_call(name, count, arguments);
    }
    const may_function_t *function = may_functions[id];
    if (may_has_trait(function, MAY_TRAIT_FOLDS)) {
        return count == 1 && may_list_p(*arguments)
                   ? fold(id, (*arguments)->count, (*arguments)->child)
                   : fold(id, count, arguments);
    }
    if (id == MAY_FUNCTION_LOG && count != 1) {
        return count == 2
                   ? may_log_base(arguments[0], arguments[1])
                   : may_error_set(MAY_ERROR_ARGUMENT, "log takes a value, and perhaps a base");
    }
    return count == function->arity
               ? may_apply(id, arguments)
               : may_error_set(MAY_ERROR_ARGUMENT, "%s is called as %s", text, function->usage);
}

bool may_is_stepped(may_t x)
{
    const may_function_t *function = may_function_of(x);
    if (function != NULL) {
        return !may_is_holomorphic(function) || function->loci[0].cut;
    }
    for (size_t i = 0; may_is(x, MAY_NODE_MONOMIAL) && i < x->count; i += 2) {
        if (may_symbols(x->child[i]) != 0 && !may_integer_p(x->child[i + 1])) {
            return true;
        }
    }
    return may_is(x, MAY_NODE_PIECEWISE);
}
