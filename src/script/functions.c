/* Calls of defined functions. A function that is called while it runs is recursive, and the values
 * of such calls are remembered, so a recurrence costs as much as its distinct calls do. */
#include "basic/basic.h"
#include "expr/condition/condition.h"
#include "expr/form/banded_node.h"
#include "expr/function/extension.h"
#include "script/definition.h"

enum {
    DEEPEST_CALLS = 20000,
    DEEPEST_UNDECIDED = 64,
    LONGEST_CHAIN = 32, /* functions that are followed, before the rest count as recursive */
    FEW_CASES = 8,      /* that are compared one by one */
    MOST_CASES = 256,   /* of which a piecewise is made */
    FEW_LOCALS = 4,
    CALL_NANOSECONDS = 40,
    LARGE_BYTES = 8192, /* of a value that a memo may forget */
    LATEST_LARGE = 8    /* of those, that it keeps */
};

static bool is_running(const may_chain_t *chain, may_t name)
{
    for (size_t length = 0; chain != NULL; chain = chain->outer) {
        if (chain->item == name || ++length == LONGEST_CHAIN) {
            return true;
        }
    }
    return false;
}

/* ---- What a tree may lead to ---- */

typedef struct {
    may_scope_t *scope;
    const may_chain_t *running;
    may_t patterns; /* of the function that the tree is in, or NULL */
    size_t *work;
} prospect_t;

static may_truth_t leads_far(const may_tree_t *tree, void *data);

static bool function_leads_far(const prospect_t *prospect, const may_defined_t *function)
{
    bool far = is_running(prospect->running, function->name) || (*prospect->work)-- == 0;
    const may_chain_t link = {prospect->running, function->name, NULL};
    for (size_t i = function->values; !far && i < function->count; i++) {
        const may_clause_t *clause = &function->clauses[i];
        far = may_tree_any(clause->body->tree, leads_far,
                           &(prospect_t){prospect->scope, &link, clause->patterns, prospect->work});
    }
    return far;
}

/* A name that is passed on may be called, and a variable that is called may name any function. */
static may_truth_t leads_far(const may_tree_t *tree, void *data)
{
    const prospect_t *prospect = data;
    if (tree->kind != MAY_TREE_CALL && tree->kind != MAY_TREE_NAME) {
        return tree->flags & (MAY_TREE_COMMANDS | MAY_TREE_USERS | MAY_TREE_PICKS) ||
                       tree->kind >= MAY_TREE_BLOCK
                   ? MAY_UNKNOWN
                   : MAY_NO;
    }
    const may_scope_t *local;
    const may_variable_t *variable = may_scope_variable(prospect->scope, tree->value, &local);
    const may_t held =
        variable != NULL && may_symbol_p(variable->value) ? variable->value : tree->value;
    const may_defined_t *function = may_script_function(prospect->scope, tree->value);
    function = function != NULL ? function : may_script_function(prospect->scope, held);
    const may_command_t *command = tree->kind == MAY_TREE_CALL && held == tree->value
                                       ? tree->meaning
                                       : may_script_find_command(may_symbol_name(held));
    const bool unknown = tree->kind == MAY_TREE_CALL && tree->code == 0 && tree->meaning == NULL &&
                         function == NULL && prospect->patterns != NULL &&
                         (may_occurs(tree->value, prospect->patterns));
    return unknown || (command != NULL && command->variable.flags & (MAY_USES_FILE | MAY_SHOWS)) ||
                   (function != NULL && function_leads_far(prospect, function))
               ? MAY_YES
               : MAY_UNKNOWN;
}

bool may_script_is_serial(const may_tree_t *tree, may_scope_t *scope)
{
    size_t work = LONGEST_CHAIN;
    return scope->context->script != NULL && tree->flags & (MAY_TREE_COMMANDS | MAY_TREE_USERS) &&
           may_tree_any(tree, leads_far,
                        &(prospect_t){scope, scope->context->running, NULL, &work});
}

/* ---- Bodies ---- */

/* A declared local that has no value leaves its function as a symbol that texts can name. */
static may_t publish(may_t value, const may_context_t *context, may_t locals)
{
    const may_t symbols = may_found(value) && may_symbols(value) != 0 ? may_indets(value) : NULL;
    for (size_t i = 0; value != NULL && i < locals->count; i += 2) {
        const may_t own = may_scope_private(context, locals->child[i]);
        for (size_t j = 0; value != NULL && symbols != NULL && j < symbols->count; j++) {
            const may_t symbol = symbols->child[j];
            if (may_assume(symbol, 0) == own) {
                const may_t shown = may_scope_public(symbol, value);
                value = may_replace(value, symbol,
                                    shown != NULL && symbol->tag == 0
                                        ? may_script_symbol(context->script, shown)
                                        : shown);
            }
        }
    }
    return may_poll() ? value : NULL;
}

static may_t run_clause(const may_clause_t *clause, const may_context_t *context,
                        const may_t *arguments)
{
    const may_procedure_t *body = clause->body;
    if (body == NULL) {
        may_scope_t outermost = {.context = context};
        return may_scope_bound(&outermost, NULL, clause->value);
    }
    const size_t count = clause->patterns->count;
    const size_t total = 1 + count + body->locals->count / 2;
    may_scope_t few[FEW_LOCALS];
    may_scope_t *locals = total <= FEW_LOCALS ? few : may_allocate(total, sizeof *locals);
    if (locals == NULL) {
        return NULL;
    }
    locals[0] = (may_scope_t){.context = context};
    uint32_t binding = 0;
    for (size_t i = 0; i + 1 < total; i++) {
        const may_t name =
            i < count ? clause->patterns->child[i] : body->locals->child[2 * (i - count)];
        may_scope_t *local = &locals[i + 1];
        const may_t symbol = i < count && body->binds[i] ? name : NULL;
        binding |= symbol != NULL ? symbol->symbols : 0;
        *local = (may_scope_t){context,
                               local - 1,
                               name,
                               {i < count ? arguments[i] : NULL, NULL},
                               symbol,
                               binding,
                               .parameter = true,
                               .fresh = i >= count &&
                                        body->locals->child[2 * (i - count) + 1] == MAY_ONE};
    }
    may_t value = may_script_run_body(body->tree, &locals[total - 1]);
    value = body->tree->kind == MAY_TREE_BLOCK && may_found(value) ? may_push_root(value) : value;
    for (size_t i = 1; body->tree->kind == MAY_TREE_BLOCK && i < total; i++) {
        may_variable_close(&locals[i].variable);
    }
    if (locals != few) {
        may_free(locals);
    }
    return body->declares ? publish(value, context, body->locals) : value;
}

/* ---- Cases ---- */

static may_t condition_of(const may_clause_t *clause, const may_context_t *context,
                          const may_t *arguments)
{
    may_t condition = context->truths[true];
    for (size_t i = 0; i < clause->patterns->count; i++) {
        const may_t pattern = clause->patterns->child[i];
        if (may_is_small(pattern) && may_is_small(arguments[i]) && pattern != arguments[i]) {
            return context->truths[false];
        }
        if (pattern != arguments[i] && !may_is(pattern, MAY_NODE_SYMBOL)) {
            condition =
                may_and(condition, may_compare(may_whole(arguments[i]), MAY_EQUAL, pattern));
        }
    }
    return condition;
}

/* From the first clause that is not decided on. Without one for all other arguments the call stays,
 * as that of an undefined function. */
static may_t by_cases(const may_defined_t *function, size_t first, may_context_t context,
                      const may_t *arguments)
{
    const may_t last = function->clauses[function->count - 1].patterns;
    for (size_t i = 0; i < last->count; i++) {
        if (!may_symbol_p(last->child[i])) {
            return may_extended_call(function->name, function->arity, arguments);
        }
    }
    if (function->count > MOST_CASES) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "%.60s has over %d cases, so its arguments need values",
                             may_symbol_name(function->name), MOST_CASES);
    }
    context.undecided++;
    may_cases_t cases;
    may_cases_init(&cases);
    for (const may_clause_t *clause = function->clauses + first;
         !cases.closed && clause < function->clauses + function->count; clause++) {
        if (may_cases_open(&cases, condition_of(clause, &context, arguments))) {
            const may_t value = run_clause(clause, &context, arguments);
            may_cases_push(&cases, value != MAY_STAYS ? value
                                                      : may_error_set(MAY_ERROR_ARGUMENT,
                                                                      "a case gives no value"));
        }
    }
    return may_cases_finish(&cases);
}

static may_t run_function(const may_defined_t *function, const may_context_t *context,
                          const may_t *arguments)
{
    size_t first = 0;
    if (function->values > FEW_CASES) {
        const may_t list = may_list(function->arity, arguments);
        const may_entry_t *entry = list != NULL ? may_map_find(&function->places, list) : NULL;
        if (list == NULL || entry != NULL) {
            return list != NULL
                       ? run_clause(&function->clauses[entry->value - 1], context, arguments)
                       : NULL;
        }
        first = function->values;
        for (size_t i = 0; i < function->arity; i++) {
            first = may_rational_p(arguments[i]) ? first : 0;
        }
    }
    for (size_t i = first; i < function->count; i++) {
        const may_t condition = condition_of(&function->clauses[i], context, arguments);
        if (condition == context->truths[true]) {
            return run_clause(&function->clauses[i], context, arguments);
        }
        if (condition != context->truths[false]) {
            return condition != NULL ? by_cases(function, i, *context, arguments) : NULL;
        }
    }
    return may_extended_call(function->name, function->arity, arguments);
}

/* ---- The memo ---- */

struct may_memo_entry {
    const may_defined_t *function; /* NULL if the entry is free */
    size_t place;                  /* of its arguments among those that are kept */
    may_t value;                   /* NULL while the call runs; MAY_STAYS if it must run again */
    bool forgotten;
};

struct may_memo_large {
    const may_defined_t *function;
    size_t arguments; /* places among the values that are kept */
    size_t value;
};

void may_script_memo_clear(may_memo_t *memo)
{
    if (memo->entries != NULL) {
        may_free(memo->entries);
        may_free(memo->large);
        may_bag_clear(&memo->kept);
    }
}

/* The layout follows addresses, and nothing shows it. */
static struct may_memo_entry *find_entry(const may_memo_t *memo, const may_defined_t *function,
                                         const may_t *arguments)
{
    uint64_t hash = (uintptr_t)function;
    for (size_t i = 0; i < function->arity; i++) {
        hash = (hash ^ hash >> 29 ^ (uintptr_t)arguments[i]) * UINT64_C(0x9e3779b97f4a7c15);
    }
    for (size_t slot = hash >> 32;; slot++) {
        struct may_memo_entry *entry = &memo->entries[slot & (memo->capacity - 1)];
        size_t same = 0;
        while (entry->function == function && same < function->arity &&
               memo->kept.items[entry->place + same] == arguments[same]) {
            same++;
        }
        if (entry->function == NULL || (entry->function == function && same == function->arity)) {
            return entry;
        }
    }
}

static bool make_room(may_memo_t *memo)
{
    if (2 * memo->count < memo->capacity) {
        return true;
    }
    const size_t capacity = MAY_MAX(4 * memo->capacity, 64);
    struct may_memo_entry *const old = memo->entries;
    const size_t old_capacity = memo->capacity;
    struct may_memo_entry *entries = may_allocate_zeroed(capacity, sizeof *entries);
    if (entries == NULL) {
        return false;
    }
    memo->entries = entries;
    memo->capacity = capacity;
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i].function != NULL) {
            *find_entry(memo, old[i].function, memo->kept.items + old[i].place) = old[i];
        }
    }
    may_free(old);
    return true;
}

/* Most recurrences need only their latest values. So older large ones are forgotten, until one of
 * those is asked for; which at most doubles the work. The entry's value is the last one kept. */
static bool forget_older(may_memo_t *memo, const struct may_memo_entry *latest)
{
    if (memo->large == NULL &&
        (memo->large = may_allocate(LATEST_LARGE, sizeof *memo->large)) == NULL) {
        return false;
    }
    struct may_memo_large *slot = &memo->large[memo->large_count % LATEST_LARGE];
    if (memo->large_count++ >= LATEST_LARGE) {
        struct may_memo_entry *entry =
            find_entry(memo, slot->function, memo->kept.items + slot->arguments);
        entry->value = MAY_STAYS;
        entry->forgotten = true;
        may_section_enter(may_current);
        memo->kept.items[slot->value] = MAY_ZERO;
        may_section_leave(may_current);
    }
    *slot =
        (struct may_memo_large){latest->function, latest->place, may_bag_count(&memo->kept) - 1};
    return true;
}

static may_t refuse_recursion(const may_defined_t *function, const char *cause)
{
    return may_error_set(MAY_ERROR_LIMIT, "the recursion of %.60s never ends: %s",
                         may_symbol_name(function->name), cause);
}

static may_t run_remembered(const may_defined_t *function, const may_context_t *context,
                            const may_t *arguments)
{
    may_memo_t *memo = context->memo;
    if (function->count == 1 && function->values == 0 && function->clauses->body->endless) {
        return refuse_recursion(function, "it needs a case, as in if(n == 0, 1, ...)");
    }
    if (context->undecided > DEEPEST_UNDECIDED) {
        return refuse_recursion(function,
                                "its cases are not decided, so its arguments need values");
    }
    if (!make_room(memo) || !may_bag_reserve(&memo->kept, function->arity + 1)) {
        return NULL;
    }
    struct may_memo_entry *entry = find_entry(memo, function, arguments);
    if (entry->function != NULL && entry->value != MAY_STAYS) {
        return entry->value != NULL ? may_push_root(entry->value)
                                    : refuse_recursion(function, "a call needs its own value");
    }
    memo->count += entry->function == NULL;
    memo->keeps_all |= entry->forgotten;
    *entry = (struct may_memo_entry){function, may_bag_count(&memo->kept), NULL, false};
    for (size_t i = 0; i < function->arity; i++) {
        may_bag_add(&memo->kept, arguments[i]);
    }
    const size_t effects = memo->effects;
    const size_t capacity = memo->capacity;
    may_t value = run_function(function, context, arguments);
    value = !may_is_pointer(value) || may_bag_add(&memo->kept, value) ? value : NULL;
    entry = memo->capacity == capacity ? entry : find_entry(memo, function, arguments);
    entry->value = value != NULL && memo->effects == effects ? value : MAY_STAYS;
    const bool large =
        may_is_pointer(entry->value) && !memo->keeps_all && may_node_bytes(value) >= LARGE_BYTES;
    return !large || forget_older(memo, entry) ? value : NULL;
}

/* ---- Calls ---- */

may_t may_script_call_defined(may_scope_t *scope, const may_defined_t *function, size_t count,
                              const may_t *arguments)
{
    const may_t name = function->name;
    if (count != function->arity) {
        return may_error_set(MAY_ERROR_ARGUMENT, "%s is defined with %zu argument%s",
                             may_symbol_name(name), function->arity,
                             function->arity == 1 ? "" : "s");
    }
    may_context_t context = *scope->context;
    if (context.calls++ > DEEPEST_CALLS) {
        return may_error_set(
            MAY_ERROR_LIMIT,
            "%s is called more than %d deep; does its recursion reach a case that ends it?",
            may_symbol_name(name), DEEPEST_CALLS);
    }
    if (!may_spend(CALL_NANOSECONDS)) {
        return NULL;
    }
    context.level++;
    context.text = NULL;
    context.exact = context.matched = false;
    context.deferring = 0;
    if (is_running(context.running, name) && context.memo != NULL) {
        return run_remembered(function, &context, arguments);
    }
    may_memo_t own = {.entries = NULL};
    const may_chain_t link = {context.running, name, NULL};
    context.memo = context.memo != NULL ? context.memo : &own;
    context.running = &link;
    const may_t value = run_function(function, &context, arguments);
    may_script_memo_clear(&own);
    return value;
}
