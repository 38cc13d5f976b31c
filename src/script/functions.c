/* Calls of defined functions. A function that is called while it runs is recursive, and the values
 * of such calls are remembered, so a recurrence costs as much as its distinct calls do. */
#include "script/evaluate.h"

enum {
    DEEPEST_CALLS = 20000,
    LONGEST_CHAIN = 32 /* functions that are followed, before the rest count as recursive */
};

const may_definition_t *may_script_find_definition(const may_parser_t *parser, may_t name)
{
    const struct may_script *script = parser->scope->script;
    const may_entry_t *entry = script != NULL ? may_map_find(&script->functions, name) : NULL;
    return entry != NULL ? (const may_definition_t *)entry->value : NULL;
}

static bool is_running(const may_chain_t *chain, may_t name)
{
    for (size_t length = 0; chain != NULL; chain = chain->outer) {
        if (chain->item == name || ++length == LONGEST_CHAIN) {
            return true;
        }
    }
    return false;
}

/* ---- What a call may lead to ---- */

static bool leads_far(const may_parser_t *parser, may_t name, const may_chain_t *running,
                      size_t *budget)
{
    const may_definition_t *definition = may_script_find_definition(parser, name);
    if (definition == NULL) {
        const may_command_t *command = may_script_find_command(may_symbol_name(name));
        return command != NULL && command->variable.reading & MAY_USES_FILE;
    }
    bool far = is_running(running, name) || (*budget)-- == 0;
    const may_scope_t parameters = {.count = definition->parameters->count,
                                    .names = definition->parameters->child,
                                    .values = definition->parameters->child};
    for (may_token_t token = {0, 0, 0}; !far && token.kind != MAY_TOKEN_END;) {
        const may_token_t word = token;
        token = may_text_next_token(definition->body, definition->length, token.end);
        if (word.kind == MAY_TOKEN_NAME) {
            const may_t inner = may_symbol(definition->body + word.start, word.end - word.start);
            far = inner == NULL ||
                  (may_script_find_local(&parameters, inner) != NULL
                       ? token.kind == '('
                       : leads_far(parser, inner, &(may_chain_t){running, name}, budget));
        }
    }
    return far;
}

bool may_script_is_serial(const may_parser_t *parser, may_t name)
{
    may_mark_t mark;
    may_mark(mark);
    size_t budget = LONGEST_CHAIN;
    const bool serial = may_script_find_local(parser->scope, name) != NULL ||
                        leads_far(parser, name, may_script_context_of(parser).running, &budget);
    may_release(mark);
    return serial;
}

/* Whether the body calls its function, and has no step that could leave a part of it out. Such a
 * recursion is refused at once, since its arguments may grow too fast for any limit on depth. */
static bool always_recurses(const may_definition_t *definition, may_t name)
{
    bool recurses = false;
    for (size_t i = 0; i < definition->parameters->count; i++) {
        if (definition->parameters->child[i] == name) {
            return false;
        }
    }
    for (may_token_t token = {0, 0, 0}; token.kind != MAY_TOKEN_END;) {
        const may_token_t word = token;
        token = may_text_next_token(definition->body, definition->length, token.end);
        const may_t callee = word.kind == MAY_TOKEN_NAME && token.kind == '('
                                 ? may_symbol(definition->body + word.start, word.end - word.start)
                                 : NULL;
        const may_command_t *command =
            callee != NULL ? may_script_find_command(may_symbol_name(callee)) : NULL;
        if (token.kind >= MAY_TOKEN_AND ||
            (command != NULL && may_script_reading_of(command) != MAY_READ_PLAINLY)) {
            return false;
        }
        recurses |= callee == name;
    }
    return recurses;
}

/* ---- Calls ---- */

typedef struct {
    const may_parser_t *parser;
    const may_definition_t *definition;
    may_t name;
    const may_t *arguments;
    may_context_t context;
} call_t;

/* An error in the body is placed at the call, since the body's text may be long gone. */
static may_t run_body(const call_t *call)
{
    const may_definition_t *definition = call->definition;
    const may_scope_t scope = {call->parser->scope->script, NULL, definition->parameters->count,
                               definition->parameters->child, call->arguments};
    may_parser_t body = {definition->body,
                         definition->length,
                         .meanings = call->parser->meanings,
                         .scope = &scope,
                         .context = &call->context,
                         .brackets = 1,
                         .depth = call->parser->depth};
    may_parser_seek(&body, 0);
    const may_t value = may_parse_expression(&body);
    return value != NULL ? value : may_error_set(may_error_code(), "%s", may_error_message());
}

void may_script_memo_clear(may_memo_t *memo)
{
    if (memo->values != NULL) {
        may_map_clear(memo->values);
        may_free(memo->values);
    }
    may_bag_clear(&memo->kept);
}

static may_entry_t *enter(may_memo_t *memo, may_t key)
{
    if (memo->values == NULL && (memo->values = may_allocate(1, sizeof *memo->values)) != NULL) {
        may_map_init(memo->values);
    }
    return memo->values != NULL && may_bag_add(&memo->kept, key) ? may_map_enter(memo->values, key)
                                                                 : NULL;
}

static may_t run_remembered(const call_t *call)
{
    may_memo_t *memo = call->context.memo;
    const may_t arguments = may_list(call->definition->parameters->count, call->arguments);
    const may_t key = may_list(2, (const may_t[]){call->name, arguments});
    may_entry_t *entry =
        key != NULL && memo->values != NULL ? may_map_find(memo->values, key) : NULL;
    if (entry != NULL) {
        return entry->value != 0
                   ? may_push_root((may_t)entry->value)
                   : may_error_set(MAY_ERROR_LIMIT,
                                   "the recursion of %s never ends: a call needs its own value",
                                   may_symbol_name(call->name));
    }
    if (always_recurses(call->definition, call->name)) {
        return may_error_set(
            MAY_ERROR_LIMIT,
            "the recursion of %s never ends: it needs a case, as in if(n == 0, 1, ...)",
            may_symbol_name(call->name));
    }
    if (key == NULL || enter(memo, key) == NULL) {
        return NULL;
    }
    const size_t file_uses = memo->file_uses;
    may_t value = run_body(call);
    value = value != NULL && may_bag_add(&memo->kept, value) ? value : NULL;
    entry = may_map_find(memo->values, key);
    entry->value = (uintptr_t)value;
    if (value == NULL || memo->file_uses != file_uses) {
        may_map_remove(memo->values, entry);
    }
    return value;
}

may_t may_script_call_defined(const may_parser_t *parser, may_t name,
                              const may_definition_t *definition, size_t count,
                              const may_t *arguments)
{
    call_t call = {parser, definition, name, arguments, may_script_context_of(parser)};
    const uint32_t wanted = call.definition->parameters->count;
    if (count != wanted) {
        return may_error_set(MAY_ERROR_ARGUMENT, "%s is defined with %u argument%s",
                             may_symbol_name(name), wanted, wanted == 1 ? "" : "s");
    }
    if (call.context.calls++ > DEEPEST_CALLS) {
        return may_error_set(MAY_ERROR_LIMIT,
                             "%s is called more than %d deep; does its recursion reach a case that "
                             "ends it?",
                             may_symbol_name(name), DEEPEST_CALLS);
    }
    may_memo_t own = {.values = NULL};
    const may_chain_t link = {call.context.running, name};
    const bool recursive = is_running(link.outer, name);
    call.context.memo = call.context.memo != NULL ? call.context.memo : &own;
    call.context.running = recursive ? link.outer : &link;
    const may_t value = recursive ? run_remembered(&call) : run_body(&call);
    may_script_memo_clear(&own);
    return value;
}
