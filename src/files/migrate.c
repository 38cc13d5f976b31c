/* What a value of version 1 means today. Its truths were the symbols true and false, and functions
 * that are now built in were undefined ones. A part that has no such meaning stays as it was saved.
 */
#include "basic/basic.h"
#include "expr/form/binding.h"
#include "expr/function/extension.h"
#include "expr/function/function.h"
#include "files/format.h"

static bool is_now_built_in(may_t x)
{
    if (!may_is(x, MAY_NODE_CALL) || may_extension_of(x) != NULL) {
        return false;
    }
    const char *name = may_get_name(x);
    return may_find_function(name, strlen(name)) != MAY_FUNCTION_COUNT;
}

static bool is_outdated(may_t x)
{
    return is_now_built_in(x) ||
           (may_symbol_p(x) &&
            may_named_constant(may_symbol_name(x), strlen(may_symbol_name(x))) != MAY_STAYS);
}

static may_t as_truth(may_t x, void *unused)
{
    (void)unused;
    return x != NULL && may_symbol_p(x) && x->tag == 0 ? may_set_str(may_symbol_name(x)) : x;
}

/* The derivative of a built-in function: at symbols that no text can name, and then at the call's
 * arguments. */
static may_t derivative_of(may_rewrite_t *rewrite, may_t partial)
{
    const may_t call = partial->child[0];
    const size_t count = call->count - 1;
    if (count > MAY_MOST_ARGUMENTS) {
        return MAY_STAYS;
    }
    may_t symbols[MAY_MOST_ARGUMENTS] = {NULL};
    may_t arguments[MAY_MOST_ARGUMENTS] = {NULL};
    for (size_t i = 0; i < count; i++) {
        symbols[i] = may_symbol((const char[]){(char)('a' + i), '\''}, 2);
        arguments[i] = may_rewritten(rewrite, call->child[i + 1]);
    }
    may_t value = may_call_symbol(call->child[0], count, symbols);
    for (size_t i = 0; i < count; i++) {
        value =
            may_diff_n(value, symbols[i], (uint64_t)may_small_value(partial->child[1]->child[i]));
    }
    return may_replace_all(value, count, symbols, arguments);
}

static may_t visit(may_walk_t *walk, may_t x)
{
    may_t value = may_is(x, MAY_NODE_PARTIAL) && is_now_built_in(x->child[0])
                      ? derivative_of((may_rewrite_t *)walk, x)
                      : may_rebuild((may_rewrite_t *)walk, x);
    if (may_found(value) && (may_has_items(value) || may_is(value, MAY_NODE_CALL))) {
        value = may_map(value, as_truth, NULL);
    }
    if (may_found(value) && is_now_built_in(value)) {
        value = may_call_symbol(value->child[0], value->count - 1, value->child + 1);
    }
    value = may_tried(value);
    return value != MAY_STAYS ? value : x;
}

may_t may_file_migrate_version1(may_t x)
{
    if (x == NULL || !may_holds_part(x, is_outdated)) {
        return x;
    }
    may_rewrite_t rewrite;
    may_rewrite_init(&rewrite, visit, UINT32_MAX, 0);
    return as_truth(may_walk_once(&rewrite.walk, x), NULL);
}
