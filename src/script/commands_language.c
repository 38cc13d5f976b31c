/* The commands on lists and conditions. A script reads the arguments of `if`, `map`, `select` and
 * `seq` in its own way; their functions here serve may_call, whose arguments are values. */
#include "query/query.h"
#include "script/command.h"
#include "script/lists.h"

/* ---- Conditions ---- */

MAY_COMMAND(if)
{
    return may_script_check_arity(may_script_find_command("if"), count % 2 == 1 ? count : 0)
               ? may_piecewise(count, x)
               : NULL;
}

MAY_COMMAND(piecewise)
{
    return may_piecewise(count, x);
}

MAY_COMMAND(iszero)
{
    const may_truth_t zero = may_test_zero(x[0]);
    if (!may_check_operand(x[0]) || !may_poll()) {
        return NULL;
    }
    return zero != MAY_UNKNOWN
               ? may_boolean(zero == MAY_YES)
               : may_error_set(MAY_ERROR_LIMIT,
                               "whether this is zero can be neither proved nor refuted");
}

static may_t side(may_t equation, size_t index)
{
    return may_is(equation, MAY_NODE_EQUATION)
               ? equation->child[index]
               : may_error_set(MAY_ERROR_ARGUMENT, "only an equation has sides");
}

MAY_COMMAND(lhs)
{
    return side(x[0], 0);
}

MAY_COMMAND(rhs)
{
    return side(x[0], 1);
}

/* ---- Statements ---- */

MAY_COMMAND(statement)
{
    (void)x;
    return may_error_set(MAY_ERROR_ARGUMENT,
                         "clear and declare are statements of a script, outside functions");
}

MAY_COMMAND(print)
{
    (void)x;
    return may_error_set(MAY_ERROR_ARGUMENT, "print works in scripts");
}

/* ---- A term at each item ---- */

static may_t substitute(may_t value, void *data)
{
    const may_t *parts = data;
    return parts[1] != NULL ? may_replace(parts[0], parts[1], value)
                            : may_call(may_symbol_name(parts[0]), 1, &value);
}

/* With no symbol, the term is the name of a function. */
static may_t at_items(may_t term, may_t symbol, may_t list, bool select)
{
    may_t parts[] = {term, symbol};
    if (symbol == NULL && !may_symbol_p(term)) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "%s takes a function's name and a list, or an expression, its "
                             "variable and a list",
                             select ? "select" : "map");
    }
    return symbol == NULL || may_check_symbol(symbol, "the variable")
               ? may_script_term_at_items(list, &(may_term_t){substitute, parts, false}, select)
               : NULL;
}

MAY_COMMAND(map)
{
    return at_items(x[0], count == 3 ? x[1] : NULL, x[count - 1], false);
}

MAY_COMMAND(select)
{
    return at_items(x[0], count == 3 ? x[1] : NULL, x[count - 1], true);
}

MAY_COMMAND(seq)
{
    return at_items(x[0], x[1], may_script_progression(x[2], x[3], count == 5 ? x[4] : MAY_ONE),
                    false);
}

/* ---- Lists ---- */

MAY_COMMAND(length)
{
    return may_script_check_list(x[0], "length") ? MAY_SMALL(x[0]->count) : NULL;
}

/* The items of the first lists, and then the other arguments. */
static may_t join(const char *name, size_t lists, size_t count, const may_t *x)
{
    may_vector_t items;
    may_vector_init(&items);
    bool going = true;
    for (size_t i = 0; going && i < lists; i++) {
        going = may_script_check_list(x[i], name) &&
                may_vector_append(&items, x[i]->count, x[i]->child);
    }
    const may_t list = going && may_vector_append(&items, count - lists, x + lists)
                           ? may_list(items.count, items.items)
                           : NULL;
    may_vector_clear(&items);
    return list;
}

MAY_COMMAND(append)
{
    return join("append", 1, count, x);
}

MAY_COMMAND(concat)
{
    return join("concat", count, count, x);
}

MAY_COMMAND(reverse)
{
    may_builder_t list =
        may_script_check_list(x[0], "reverse") ? may_builder_start(MAY_LIST) : NULL;
    for (size_t i = list != NULL ? x[0]->count : 0; i > 0; i--) {
        may_builder_push(list, x[0]->child[i - 1]);
    }
    return may_builder_finish(list);
}

MAY_COMMAND(sort)
{
    return may_script_sorted(x[0]);
}

/* clang-format off */
const may_command_t may_script_language_commands[] = {
    {"append", "append(list, item, ...)", 2, UINT32_MAX, run_append,
     "The list with more items at its end.",
     {"append([1, 2], x)", "[1, 2, x]"}, {MAY_COMMUTES | MAY_MIXES, 0}},
    {"clear", "clear(name, ...)", 1, UINT32_MAX, run_statement,
     "Frees the names of their values, functions and assumptions.",
     {"x = 3; clear(x); diff(x^2, x)", "2*x"}, {MAY_YIELDS | MAY_STATEMENT, 0}},
    {"concat", "concat(list, ...)", 1, UINT32_MAX, run_concat,
     "The items of all the lists.",
     {"concat([x], 1..3)", "[x, 1, 2, 3]"}, {MAY_COMMUTES | MAY_MIXES, 0}},
    {"declare", "declare(f, ...)", 1, UINT32_MAX, run_statement,
     "Makes each name that of an undefined function, whatever else it looks like.",
     {"declare(Abs); Abs(-3)", "Abs(-3)"}, {MAY_YIELDS | MAY_STATEMENT, 0}},
    {"if", "if(condition, a[, condition, a]..., b)", 3, UINT32_MAX, run_if,
     "The a after the first true condition, or else b; a piecewise where that is undecided.",
     {"f(n) = if(n < 2, n, f(n - 1) + f(n - 2)); f(50)", "12586269025"}, MAY_COMMUTING},
    {"iszero", "iszero(e)", 1, 1, run_iszero,
     "Whether e is zero for all values of its symbols, with proof.",
     {"iszero((x + 1)^2 - x^2 - 1)", "false"}, MAY_PLAIN},
    {"length", "length(list)", 1, 1, run_length,
     "The number of items of a list, or of rows of a matrix.",
     {"length([a, b, c])", "3"}, MAY_COMMUTING},
    {"lhs", "lhs(a = b)", 1, 1, run_lhs,
     "The left side of an equation.",
     {"lhs(x = 2)", "x"}, MAY_COMMUTING},
    {"map", "map(f, list) or map(e, x, list)", 2, 3, run_map,
     "The list of f(item), or of e with each item for x.",
     {"map(x^2, x, 1..4)", "[1, 4, 9, 16]"}, {MAY_BINDS, 1}},
    {"piecewise", "piecewise(condition, a[, condition, a]...[, b])", 2, UINT32_MAX, run_piecewise,
     "The a after the first condition that holds, or else b; the others may have no value.",
     {"diff(piecewise(x < 0, 0, x^2), x)", "piecewise(x < 0, 0, 2*x)"},
     {MAY_COMMUTES | MAY_YIELDS, 0}},
    {"print", "print(a, ...)", 0, UINT32_MAX, run_print,
     "Shows its arguments on one line, from a function too.",
     {"print(\"half:\", 1/2)", "\"half: 1/2\""}, {MAY_SHOWS | MAY_YIELDS, 0}},
    {"reverse", "reverse(list)", 1, 1, run_reverse,
     "The items from last to first.",
     {"reverse(1..3)", "[3, 2, 1]"}, MAY_COMMUTING},
    {"rhs", "rhs(a = b)", 1, 1, run_rhs,
     "The right side of an equation.",
     {"rhs(x = 2)", "2"}, MAY_COMMUTING},
    {"select", "select(f, list) or select(condition, x, list)", 2, 3, run_select,
     "The items for which f(item), or the condition on x, is true.",
     {"select(isprime, 1..12)", "[2, 3, 5, 7, 11]"}, {MAY_BINDS, 1}},
    {"seq", "seq(e, k, a, b[, step])", 4, 5, run_seq,
     "The list of e as k goes from a to b, by 1 or by the step.",
     {"seq(x^k, k, 0, 6, 3)", "[1, x^3, x^6]"}, {MAY_BINDS, 1}},
    {"sort", "sort(list)", 1, 1, run_sort,
     "Real values in rising order.",
     {"sort([pi, 3, sqrt(10)])", "[3, pi, sqrt(10)]"}, MAY_COMMUTING},
    {.name = NULL}};
/* clang-format on */
