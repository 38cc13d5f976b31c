/* Defining functions. */
#include "expr/form/banded_node.h"
#include "script/definition.h"

/* ---- What a body does with its names ---- */

static may_truth_t is_named(const may_tree_t *tree, void *name)
{
    return may_tree_name(tree) == *(const may_t *)name ? MAY_YES : MAY_UNKNOWN;
}

static bool any_names(const may_tree_t *first, may_t name)
{
    while (first != NULL && !may_tree_any(first, is_named, &name)) {
        first = first->next;
    }
    return first != NULL;
}

static may_truth_t is_variable(const may_tree_t *tree, void *name)
{
    const may_command_t *command = tree->kind == MAY_TREE_CALL ? tree->meaning : NULL;
    if (command == NULL || !(command->variable.flags & MAY_AT_POINT) ||
        tree->count <= command->variable.place) {
        return MAY_UNKNOWN;
    }
    const may_tree_t *variable = may_tree_child(tree, command->variable.place);
    return (variable->kind == MAY_TREE_NAME || variable->kind == MAY_TREE_LIST) &&
                   may_tree_any(variable, is_named, name)
               ? MAY_YES
               : MAY_UNKNOWN;
}

static may_truth_t is_handed_on(const may_tree_t *tree, void *name)
{
    const bool users = tree->kind == MAY_TREE_CALL && tree->meaning == NULL && tree->code == 0;
    const may_tree_t *first = tree->kind == MAY_TREE_INDEX ? tree->first->next
                              : users                      ? tree->first
                                                           : NULL;
    if (tree->kind == MAY_TREE_ASSIGN && may_tree_name(tree->first) == *(const may_t *)name) {
        return MAY_YES;
    }
    return any_names(first, *(const may_t *)name) ? MAY_YES : users ? MAY_NO : MAY_UNKNOWN;
}

/* The a of Gamma(a, b, c) is no constant a in a stored metric. */
static bool binds(const may_tree_t *body, may_t parameter)
{
    return may_tree_any(body, is_variable, &parameter) ||
           !may_tree_any(body, is_handed_on, &parameter);
}

static may_truth_t can_skip_a_part(const may_tree_t *tree, void *unused)
{
    (void)unused;
    return tree->flags & MAY_TREE_LAZY || tree->kind == MAY_TREE_AND || tree->kind == MAY_TREE_OR ||
                   tree->kind == MAY_TREE_COMPARISON || tree->kind >= MAY_TREE_IF
               ? MAY_YES
               : MAY_UNKNOWN;
}

static may_truth_t is_called(const may_tree_t *tree, void *name)
{
    return tree->kind == MAY_TREE_CALL && tree->value == *(const may_t *)name ? MAY_YES
                                                                              : MAY_UNKNOWN;
}

/* Pairs of a name and whether it is declared. */
typedef struct {
    may_vector_t pairs;
    may_t patterns;
    bool declares;
} locals_t;

static bool add_local(locals_t *locals, may_t name, bool declared)
{
    locals->declares |= declared;
    for (size_t i = 0; i < locals->pairs.count; i += 2) {
        if (locals->pairs.items[i] == name) {
            locals->pairs.items[i + 1] = declared ? MAY_ONE : locals->pairs.items[i + 1];
            return true;
        }
    }
    for (size_t i = 0; i < locals->patterns->count; i++) {
        if (locals->patterns->child[i] == name) {
            return !declared ||
                   MAY_FAIL(MAY_ERROR_SYNTAX, "%.60s is a parameter, and so is local already",
                            may_symbol_name(name));
        }
    }
    return may_vector_push_pair(&locals->pairs, name, MAY_SMALL(declared));
}

/* MAY_YES after an error. */
static may_truth_t gather_locals(const may_tree_t *tree, void *locals)
{
    bool added = tree->kind != MAY_TREE_DEFINE ||
                 MAY_FAIL(MAY_ERROR_SYNTAX, "a function cannot be defined inside another");
    if (tree->kind == MAY_TREE_ASSIGN) {
        added = add_local(locals,
                          tree->first->kind == MAY_TREE_INDEX ? tree->first->first->value
                                                              : tree->first->value,
                          false);
    }
    for (const may_tree_t *item = tree->first;
         added && tree->kind == MAY_TREE_LOCAL && item != NULL; item = item->next) {
        added =
            add_local(locals, item->kind == MAY_TREE_NAME ? item->value : item->first->value, true);
    }
    return !added ? MAY_YES : tree->kind >= MAY_TREE_BLOCK ? MAY_UNKNOWN : MAY_NO;
}

/* ---- Bodies and clauses ---- */

static void release_body(may_procedure_t *body)
{
    if (body != NULL && atomic_fetch_sub(&body->users, 1) == 1) {
        may_unpin(body->kept);
        may_trees_clear(&body->trees);
        may_free(body);
    }
}

static may_procedure_t *new_body(const may_tree_t *tree, may_t name, may_t patterns)
{
    may_procedure_t *body = may_allocate_zeroed(1, sizeof *body + patterns->count * sizeof(bool));
    if (body == NULL) {
        return NULL;
    }
    atomic_init(&body->users, 1);
    locals_t locals = {.patterns = patterns};
    may_vector_init(&locals.pairs);
    body->locals = !may_tree_any(tree, gather_locals, &locals)
                       ? may_list(locals.pairs.count, locals.pairs.items)
                       : NULL;
    body->declares = locals.declares;
    locals.pairs.count = 0;
    body->tree = may_vector_push(&locals.pairs, body->locals)
                     ? may_tree_copy(&body->trees, &locals.pairs, tree)
                     : NULL;
    body->endless =
        !may_tree_any(tree, can_skip_a_part, NULL) && may_tree_any(tree, is_called, &name);
    for (size_t i = 0; i < patterns->count; i++) {
        body->binds[i] = may_symbol_p(patterns->child[i]) && binds(tree, patterns->child[i]);
        body->endless &= patterns->child[i] != name;
    }
    body->kept = body->tree != NULL && may_poll()
                     ? may_pin(may_list(locals.pairs.count, locals.pairs.items))
                     : NULL;
    may_vector_clear(&locals.pairs);
    if (body->kept == NULL) {
        release_body(body);
        return NULL;
    }
    return body;
}

static void release_clause(const may_clause_t *clause)
{
    may_unpin(clause->patterns);
    may_unpin(clause->value);
    release_body(clause->body);
}

static bool retain_clause(const may_clause_t *clause)
{
    if (may_pin(clause->patterns) == NULL) {
        return false;
    }
    if (clause->value != NULL && may_pin(clause->value) == NULL) {
        may_unpin(clause->patterns);
        return false;
    }
    if (clause->body != NULL) {
        atomic_fetch_add(&clause->body->users, 1);
    }
    return true;
}

void may_script_free_function(may_defined_t *function)
{
    for (size_t i = 0; function != NULL && i < function->count; i++) {
        release_clause(&function->clauses[i]);
    }
    if (function != NULL) {
        may_map_clear(&function->places);
        may_free(function->clauses);
        may_free(function);
    }
}

/* The name is pinned as the key of the script's table. */
static may_defined_t *new_function(may_t name, size_t arity)
{
    may_defined_t *function = may_allocate_zeroed(1, sizeof *function);
    if (function != NULL) {
        function->name = name;
        function->arity = arity;
        may_map_init(&function->places);
    }
    return function;
}

static bool reserve_clause(may_defined_t *function)
{
    if (function->count < function->capacity) {
        return true;
    }
    may_clause_t *clauses = may_allocate(2 * function->count + 1, sizeof *clauses);
    if (clauses == NULL) {
        return false;
    }
    for (size_t i = 0; i < function->count; i++) {
        clauses[i] = function->clauses[i];
    }
    may_free(function->clauses);
    function->clauses = clauses;
    function->capacity = 2 * function->count + 1;
    return true;
}

/* Whether they have the same constants in the same places; or with NULL, whether the first has
 * none. */
static bool same_case(may_t a, may_t b)
{
    for (size_t i = 0; i < a->count; i++) {
        if (!(may_symbol_p(a->child[i]) ? b == NULL || may_symbol_p(b->child[i])
                                        : b != NULL && a->child[i] == b->child[i])) {
            return false;
        }
    }
    return true;
}

/* The index of the clause that this one replaces, or the count. */
static size_t replaced_by(const may_defined_t *function, const may_clause_t *clause)
{
    if (clause->body == NULL) {
        const may_entry_t *entry = may_map_find(&function->places, clause->patterns);
        return entry != NULL ? entry->value - 1 : function->count;
    }
    size_t i = function->values;
    while (i < function->count && !same_case(clause->patterns, function->clauses[i].patterns)) {
        i++;
    }
    return i;
}

static bool add_clause(may_defined_t *function, const may_clause_t *clause)
{
    size_t place = replaced_by(function, clause);
    if (!reserve_clause(function) || !retain_clause(clause)) {
        return false;
    }
    if (place < function->count) {
        release_clause(&function->clauses[place]);
        function->clauses[place] = *clause;
        return true;
    }
    if (clause->body == NULL) {
        may_entry_t *entry = may_map_enter(&function->places, clause->patterns);
        if (entry == NULL) {
            release_clause(clause);
            return false;
        }
        place = function->values++;
        entry->value = place + 1;
    } else if (place > function->values && same_case(function->clauses[place - 1].patterns, NULL)) {
        place--;
    }
    memmove(function->clauses + place + 1, function->clauses + place,
            (function->count++ - place) * sizeof *clause);
    function->clauses[place] = *clause;
    return true;
}

may_defined_t *may_script_copy_function(const may_defined_t *function, may_t values)
{
    may_defined_t *copy = new_function(function->name, function->arity);
    for (size_t i = 0; copy != NULL && i < function->count; i++) {
        may_clause_t clause = function->clauses[i];
        clause.value = values != NULL && i < function->values ? values->child[i] : clause.value;
        if (!add_clause(copy, &clause)) {
            may_script_free_function(copy);
            return NULL;
        }
    }
    return copy;
}

may_t may_script_function_values(const may_defined_t *function)
{
    may_builder_t list = may_builder_start(MAY_LIST);
    for (size_t i = 0; i < function->values; i++) {
        may_builder_push(list, function->clauses[i].value);
    }
    return may_builder_finish(list);
}

/* ---- The statement ---- */

/* The variable of an enclosing loop stands for its value. */
static may_t pattern_of(const may_tree_t *tree, may_scope_t *scope, const may_vector_t *earlier)
{
    const may_t name = may_tree_name(tree);
    if (name == NULL || may_scope_find(scope, name) != NULL) {
        const may_t value = may_whole(may_script_evaluate(tree, scope));
        return value == NULL || may_symbols(value) == 0
                   ? value
                   : may_error_set(MAY_ERROR_SYNTAX,
                                   "only a name or f(x, y) can be defined, where each of x and y "
                                   "is a name or a constant; write an equation in brackets");
    }
    for (size_t i = 0; i < earlier->count; i++) {
        if (earlier->items[i] == name) {
            return may_error_set(MAY_ERROR_SYNTAX, "parameters are distinct names");
        }
    }
    return name;
}

static may_t patterns_of(const may_tree_t *head, may_scope_t *scope, bool *constant)
{
    may_vector_t patterns;
    may_vector_init(&patterns);
    bool read = true;
    *constant = head->count > 0;
    for (const may_tree_t *tree = head->first; read && tree != NULL; tree = tree->next) {
        read = may_vector_push(&patterns, pattern_of(tree, scope, &patterns));
        *constant &= read && !may_symbol_p(patterns.items[patterns.count - 1]);
    }
    const may_t list = read ? may_list(patterns.count, patterns.items) : NULL;
    may_vector_clear(&patterns);
    return list;
}

/* A definition with another number of arguments starts afresh. */
static bool store(may_script_t script, may_t name, const may_clause_t *clause)
{
    pthread_mutex_lock(&script->lock);
    may_defined_t *old = may_script_find(&script->functions, name);
    const bool same = old != NULL && old->arity == clause->patterns->count;
    may_defined_t *function = same ? old : new_function(name, clause->patterns->count);
    may_entry_t *entry = function != NULL && add_clause(function, clause)
                             ? may_script_enter(&script->functions, name)
                             : NULL;
    if (!same) {
        may_script_free_function(entry != NULL ? old : function);
    }
    if (entry != NULL) {
        entry->value = (uintptr_t)function;
    }
    pthread_mutex_unlock(&script->lock);
    return entry != NULL;
}

bool may_script_add_case(may_script_t script, may_t name, may_t patterns, may_t value,
                         const may_tree_t *body)
{
    const may_clause_t clause = {patterns, value,
                                 value == NULL ? new_body(body, name, patterns) : NULL};
    const bool stored =
        (value != NULL ? may_script_note_change(script, name) : clause.body != NULL) &&
        store(script, name, &clause);
    release_body(clause.body);
    return stored;
}

static may_truth_t is_loop_variable(const may_tree_t *tree, void *scope)
{
    return tree->kind == MAY_TREE_NAME && may_scope_find(scope, tree->value) != NULL ? MAY_YES
                                                                                     : MAY_UNKNOWN;
}

bool may_script_define(const may_tree_t *statement, may_scope_t *scope)
{
    const may_tree_t *head = statement->first;
    const may_t name = head->value;
    if (may_script_is_reserved_name(may_symbol_name(name))) {
        return MAY_FAIL(MAY_ERROR_SYNTAX, "%s is built in, and cannot be defined",
                        may_symbol_name(name));
    }
    bool constant = false;
    const may_t patterns = patterns_of(head, scope, &constant);
    if (patterns == NULL) {
        return false;
    }
    if (constant && head->next->kind != MAY_TREE_BLOCK) {
        const may_t value = may_script_evaluate(head->next, scope);
        return may_script_check_result(value) && may_poll() &&
               may_script_add_case(scope->context->script, name, patterns, value, NULL);
    }
    if (scope->outer != NULL && may_tree_any(head->next, is_loop_variable, scope)) {
        return MAY_FAIL(
            MAY_ERROR_ARGUMENT,
            "a function's body is evaluated at each call, when this loop's variable has no value");
    }
    return may_script_add_case(scope->context->script, name, patterns, NULL, head->next);
}
