/* A closure travels as one flat list, in which counts and flags are small integers. */
#include "script/closure.h"

#include "banded/banded.h"
#include "files/post.h"
#include "script/definition.h"
#include "script/names.h"

enum {
    NO_MEANING,
    COMMAND,
    CONVERSION
};

/* ---- The names that may be read ---- */

typedef struct {
    may_map_t names;
    bool results; /* % */
} reach_t;

/* MAY_YES after an error. */
static may_truth_t note_name(const may_tree_t *tree, void *data)
{
    reach_t *reach = data;
    reach->results = reach->results || tree->kind == MAY_TREE_LAST;
    return tree->kind != MAY_TREE_NAME || may_map_enter(&reach->names, tree->value) != NULL
               ? MAY_UNKNOWN
               : MAY_YES;
}

static bool add_functions(reach_t *reach, const may_map_t *functions)
{
    for (const may_entry_t *entry = functions->entries;
         entry < functions->entries + functions->capacity; entry++) {
        const may_defined_t *function = entry->key != NULL ? (const void *)entry->value : NULL;
        for (size_t i = 0; function != NULL && i < function->count; i++) {
            const may_procedure_t *body = function->clauses[i].body;
            if (body != NULL && may_tree_any(body->tree, note_name, reach)) {
                return false;
            }
        }
    }
    return true;
}

/* A value may name any function. The map is cleared after failure too. */
static bool find_reach(reach_t *reach, const may_tree_t *tree, size_t count,
                       const struct may_script *script)
{
    may_map_init(&reach->names);
    reach->results = false;
    bool calls = false;
    for (; count > 0; count--, tree = tree->next) {
        calls = calls || tree->flags & (MAY_TREE_USERS | MAY_TREE_COMMANDS) ||
                tree->kind == MAY_TREE_NAME;
        if (may_tree_any(tree, note_name, reach)) {
            return false;
        }
    }
    return script == NULL || !calls || add_functions(reach, &script->functions);
}

static bool holds_bands(const may_variable_t *variable)
{
    size_t count = 0;
    const may_t *items = variable->value == NULL ? may_variable_items(variable, &count) : NULL;
    bool holds = may_holds_bands(variable->value);
    for (size_t i = 0; items != NULL && i < count; i++) {
        holds = holds || may_holds_bands(items[i]);
    }
    return holds;
}

static bool functions_hold_bands(const may_map_t *functions)
{
    bool holds = false;
    for (size_t i = 0; i < functions->capacity; i++) {
        const may_defined_t *function =
            functions->entries[i].key != NULL ? (const void *)functions->entries[i].value : NULL;
        for (size_t j = 0; function != NULL && j < function->values; j++) {
            holds = holds || may_holds_bands(function->clauses[j].value);
        }
    }
    return holds;
}

bool may_closure_holds_bands(const may_tree_t *tree, const may_scope_t *scope)
{
    const struct may_script *script = scope->context->script;
    if (!may_banded_any() || script == NULL) {
        return false;
    }
    reach_t reach;
    bool holds =
        !find_reach(&reach, tree, 1, script) || functions_hold_bands(&script->functions) ||
        (reach.results && (may_holds_bands(script->last) || holds_bands(&script->results)));
    for (; scope != NULL; scope = scope->outer) {
        holds = holds || holds_bands(&scope->variable);
    }
    for (size_t i = 0; !holds && i < reach.names.capacity; i++) {
        const may_t name = reach.names.entries[i].key;
        const may_variable_t *variable =
            name != NULL ? may_script_find(&script->values, name) : NULL;
        holds = variable != NULL && holds_bands(variable);
    }
    may_map_clear(&reach.names);
    return holds;
}

/* ---- Writing ---- */

typedef struct {
    may_vector_t items;
    bool failed;
} writer_t;

static void put_value(writer_t *out, may_t x)
{
    out->failed = out->failed || !may_vector_push(&out->items, x);
}

static void put_size(writer_t *out, uint64_t size)
{
    put_value(out, MAY_SMALL(size));
}

static void put_maybe(writer_t *out, may_t x)
{
    put_size(out, x != NULL);
    if (x != NULL) {
        put_value(out, x);
    }
}

static void put_variable(writer_t *out, const may_variable_t *variable)
{
    put_size(out, may_variable_is_set(variable));
    if (may_variable_is_set(variable)) {
        put_value(out, may_variable_whole(variable));
    }
}

static void put_trees(writer_t *out, const may_tree_t *tree, size_t most)
{
    if (may_c_stack_low()) {
        out->failed = !MAY_FAIL(MAY_ERROR_LIMIT, "an expression is too deep to go to other ranks");
    }
    for (; !out->failed && tree != NULL && most > 0; tree = tree->next, most--) {
        put_size(out, (uint64_t)tree->code << 40 | (uint64_t)tree->flags << 24 |
                          (uint64_t)tree->sign << 8 | tree->kind);
        put_size(out, tree->count);
        put_maybe(out, tree->value);
        const bool command =
            tree->meaning != NULL &&
            tree->meaning == may_script_find_command(((const may_command_t *)tree->meaning)->name);
        put_size(out, tree->meaning == NULL ? NO_MEANING : command ? COMMAND : CONVERSION);
        put_trees(out, tree->first, SIZE_MAX);
    }
    put_value(out, MAY_MINUS_ONE);
}

static void put_function(writer_t *out, const may_defined_t *function)
{
    put_size(out, function->count);
    for (const may_clause_t *own = function->clauses; own < function->clauses + function->count;
         own++) {
        put_value(out, own->patterns);
        put_maybe(out, own->value);
        put_trees(out, own->body != NULL ? own->body->tree : NULL, 1);
    }
}

/* A variable whose value is a symbol may be called. */
static void put_table(writer_t *out, const struct may_script *script, const may_map_t *table,
                      const reach_t *reach)
{
    put_size(out, table->count);
    for (const may_entry_t *entry = table->entries; entry < table->entries + table->capacity;
         entry++) {
        if (entry->key == NULL) {
            continue;
        }
        put_value(out, entry->key);
        if (table == &script->values) {
            const may_variable_t *variable = (const void *)entry->value;
            const bool needed =
                may_symbol_p(variable->value) || may_map_find(&reach->names, entry->key) != NULL;
            put_variable(out, needed && !holds_bands(variable) ? variable
                                                               : &(may_variable_t){NULL, NULL});
        } else if (table == &script->functions) {
            put_function(out, (const void *)entry->value);
        } else {
            put_value(out, (may_t)entry->value);
        }
    }
}

static void put_script(writer_t *out, const struct may_script *script, const reach_t *reach)
{
    put_table(out, script, &script->values, reach);
    put_table(out, script, &script->functions, reach);
    put_table(out, script, &script->assumed, reach);
    put_table(out, script, &script->declared, reach);
    put_maybe(out, reach->results ? script->last : NULL);
    put_variable(out, reach->results ? &script->results : &(may_variable_t){NULL, NULL});
}

static void put_chain(writer_t *out, const may_chain_t *chain)
{
    size_t count = 0;
    for (const may_chain_t *link = chain; link != NULL; link = link->outer) {
        count++;
    }
    put_size(out, count);
    for (; chain != NULL; chain = chain->outer) {
        put_maybe(out, chain->item);
        put_maybe(out, chain->alias);
    }
}

static void put_context(writer_t *out, const may_context_t *context)
{
    put_chain(out, context->running);
    put_chain(out, context->indexes);
    put_chain(out, context->aliases);
    put_size(out, context->overflowed != NULL);
    const uint32_t fields[] = {context->text != NULL, context->calls,     context->level,
                               context->undecided,    context->folding,   context->exact,
                               context->foreign,      context->deferring, context->matched};
    for (size_t i = 0; i < MAY_COUNT(fields); i++) {
        put_size(out, fields[i]);
    }
}

/* What is not given is absent there. */
static void put_locals(writer_t *out, const may_scope_t *scope)
{
    size_t count = 0;
    for (const may_scope_t *local = scope; local != NULL; local = local->outer) {
        count++;
    }
    put_size(out, count);
    for (; scope != NULL; scope = scope->outer) {
        put_maybe(out, scope->name);
        const bool absent = holds_bands(&scope->variable);
        put_variable(out, absent ? &(may_variable_t){MAY_ZERO, NULL} : &scope->variable);
        put_size(out, absent);
        put_maybe(out, scope->symbol);
        const uint32_t fields[] = {scope->context->level, scope->binding, scope->parameter,
                                   scope->fixed, scope->fresh};
        for (size_t i = 0; i < MAY_COUNT(fields); i++) {
            put_size(out, fields[i]);
        }
    }
}

bool may_closure_post(may_message_t *out, const may_tree_t *first, size_t count,
                      const may_scope_t *scope, const may_context_t *context)
{
    reach_t reach;
    writer_t writer;
    may_vector_init(&writer.items);
    writer.failed = !find_reach(&reach, first, count, context->script);
    put_size(&writer, context->script != NULL);
    if (context->script != NULL) {
        put_script(&writer, context->script, &reach);
    }
    put_context(&writer, context);
    put_locals(&writer, scope);
    put_trees(&writer, first, count);
    may_post_value(out, !writer.failed ? may_list(writer.items.count, writer.items.items) : NULL);
    may_vector_clear(&writer.items);
    may_map_clear(&reach.names);
    return !out->failed;
}

/* ---- Reading; the list has come whole ---- */

struct may_closure_local {
    may_scope_t scope;
    may_context_t context;
};

static may_t get_value(const may_t **next)
{
    return *(*next)++;
}

static uint32_t get_size(const may_t **next)
{
    return (uint32_t)may_small_value(get_value(next));
}

static may_t get_maybe(const may_t **next)
{
    return get_size(next) != 0 ? get_value(next) : NULL;
}

static bool get_trees(may_tree_t **link, may_trees_t *trees, const may_t **next)
{
    *link = NULL;
    for (may_t head; (head = get_value(next)) != MAY_MINUS_ONE; link = &(*link)->next) {
        const uint64_t fields = (uint64_t)may_small_value(head);
        may_tree_t *tree = *link = !may_c_stack_low() ? may_trees_take(trees) : NULL;
        if (tree == NULL) {
            return false;
        }
        *tree = (may_tree_t){(uint8_t)fields, (uint16_t)(fields >> 8), (uint16_t)(fields >> 24),
                             (uint16_t)(fields >> 40), .count = get_size(next)};
        tree->value = get_maybe(next);
        const uint32_t meaning = get_size(next);
        if (meaning != NO_MEANING) {
            tree->meaning =
                (meaning == COMMAND ? may_script_find_command
                                    : may_script_find_conversion)(may_symbol_name(tree->value));
        }
        if ((meaning != NO_MEANING && tree->meaning == NULL) ||
            !get_trees(&tree->first, trees, next)) {
            return false;
        }
    }
    return true;
}

static bool get_function(may_closure_t *closure, may_t name, const may_t **next)
{
    bool going = true;
    for (size_t left = get_size(next); going && left > 0; left--) {
        const may_t patterns = get_value(next);
        const may_t value = get_maybe(next);
        may_tree_t *body;
        going = get_trees(&body, &closure->trees, next) &&
                may_script_add_case(closure->context.script, name, patterns, value, body);
    }
    return going;
}

static bool get_table(may_closure_t *closure, may_map_t *table, const may_t **next)
{
    may_script_t script = closure->context.script;
    bool going = true;
    for (size_t left = get_size(next); going && left > 0; left--) {
        const may_t name = get_value(next);
        if (table == &script->values) {
            const may_t value = get_maybe(next);
            going = may_script_assign(script, name, value != NULL ? value : may_banded_absent());
        } else if (table == &script->functions) {
            going = get_function(closure, name, next);
        } else {
            may_entry_t *entry = may_script_enter(table, name);
            going = entry != NULL && (entry->value = (uintptr_t)may_pin(get_value(next))) != 0;
        }
    }
    return going;
}

static bool get_script(may_closure_t *closure, const may_t **next)
{
    may_script_t script = closure->context.script = may_script_new();
    may_script_allow_files(script, false);
    if (script == NULL || !get_table(closure, &script->values, next) ||
        !get_table(closure, &script->functions, next) ||
        !get_table(closure, &script->assumed, next) ||
        !get_table(closure, &script->declared, next)) {
        return false;
    }
    const may_t last = get_maybe(next);
    const may_t results = get_maybe(next);
    return (last == NULL || may_script_set_last(script, last)) &&
           (results == NULL || (script->results.value = may_pin(results)) != NULL);
}

static bool get_chain(const may_chain_t **chain, may_chain_t **links, const may_t **next)
{
    const size_t count = get_size(next);
    if (count > 0 && (*chain = *links = may_allocate(count, sizeof **links)) == NULL) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        (*links)[i] = (may_chain_t){i + 1 < count ? *links + i + 1 : NULL, get_maybe(next), NULL};
        (*links)[i].alias = get_maybe(next);
    }
    return true;
}

/* Errors are not placed here, but some depend on whether there is a text. */
static bool get_context(may_closure_t *closure, const may_t **next)
{
    may_context_t *context = &closure->context;
    if (!get_chain(&context->running, &closure->links[0], next) ||
        !get_chain(&context->indexes, &closure->links[1], next) ||
        !get_chain(&context->aliases, &closure->links[2], next)) {
        return false;
    }
    context->overflowed = get_size(next) != 0 ? &closure->overflowed : NULL;
    context->text = get_size(next) != 0 ? " " : NULL;
    context->calls = get_size(next);
    context->level = get_size(next);
    context->undecided = get_size(next);
    context->folding = get_size(next) != 0;
    context->exact = get_size(next) != 0;
    context->foreign = get_size(next) != 0;
    context->deferring = (uint8_t)get_size(next);
    context->matched = get_size(next) != 0;
    return true;
}

static bool get_locals(may_closure_t *closure, const may_t **next)
{
    const size_t count = get_size(next);
    struct may_closure_local *locals = closure->locals = may_allocate(count, sizeof *locals);
    for (size_t i = 0; locals != NULL && i < count; i++) {
        may_scope_t *scope = &locals[i].scope;
        *scope = (may_scope_t){&locals[i].context, i + 1 < count ? &locals[i + 1].scope : NULL,
                               .name = get_maybe(next)};
        scope->variable.value = get_maybe(next);
        if (get_size(next) != 0 && (scope->variable.value = may_banded_absent()) == NULL) {
            return false;
        }
        scope->symbol = get_maybe(next);
        locals[i].context = closure->context;
        locals[i].context.level = get_size(next);
        scope->binding = get_size(next);
        scope->parameter = get_size(next) != 0;
        scope->fixed = get_size(next) != 0;
        scope->fresh = get_size(next) != 0;
    }
    closure->scope = locals != NULL ? &locals->scope : NULL;
    return locals != NULL;
}

bool may_closure_take(may_closure_t *closure, may_message_t *in)
{
    *closure = (may_closure_t){.context = may_script_context(NULL, NULL)};
    const may_t list = closure->context.truths[true] != NULL ? may_take_value(in) : NULL;
    if (list == NULL) {
        return false;
    }
    const may_t *next = list->child;
    may_tree_t *first = NULL;
    const bool done = (get_size(&next) == 0 || get_script(closure, &next)) &&
                      get_context(closure, &next) && get_locals(closure, &next) &&
                      get_trees(&first, &closure->trees, &next);
    closure->first = first;
    return done;
}

void may_closure_clear(may_closure_t *closure)
{
    may_script_free(closure->context.script);
    may_trees_clear(&closure->trees);
    may_free(closure->locals);
    for (size_t i = 0; i < MAY_COUNT(closure->links); i++) {
        may_free(closure->links[i]);
    }
}
