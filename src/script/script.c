/* Statements: definitions, which print nothing, and expressions, whose values are shown. */
#include <string.h>

#include "expr/function.h"
#include "may_language.h"
#include "script/command.h"
#include "script/scope.h"

may_script_t may_script_new(void)
{
    may_script_t script = may_allocate(1, sizeof *script);
    if (script != NULL) {
        may_map_init(&script->values);
        may_map_init(&script->functions);
        script->last = NULL;
        script->allows_files = true;
    }
    return script;
}

void may_script_allow_files(may_script_t script, bool allowed)
{
    if (script != NULL) {
        script->allows_files = allowed;
    }
}

static void drop_value(uintptr_t value)
{
    may_unpin((may_t)value);
}

static void drop_definition(uintptr_t value)
{
    may_definition_t *definition = (may_definition_t *)value;
    may_unpin(definition->parameters);
    may_free(definition);
}

static void clear_table(may_map_t *table, void (*drop)(uintptr_t))
{
    for (size_t i = 0; i < table->capacity; i++) {
        if (table->entries[i].key != NULL) {
            may_unpin(table->entries[i].key);
            drop(table->entries[i].value);
        }
    }
    may_map_clear(table);
}

void may_script_free(may_script_t script)
{
    if (script != NULL) {
        clear_table(&script->values, drop_value);
        clear_table(&script->functions, drop_definition);
        may_unpin(script->last);
        may_free(script);
    }
}

/* Takes the value, whether it succeeds or not. */
static bool bind(may_map_t *table, may_t name, uintptr_t value, void (*drop)(uintptr_t))
{
    may_entry_t *entry = may_map_find(table, name);
    if (entry != NULL) {
        drop(entry->value);
    } else if (may_pin(name) != NULL) {
        entry = may_map_enter(table, name);
        may_unpin(entry != NULL ? NULL : name);
    }
    if (entry == NULL) {
        drop(value);
        return false;
    }
    entry->value = value;
    return true;
}

static bool at_definition_sign(const may_parser_t *parser)
{
    return parser->token.kind == '=' || parser->token.kind == MAY_TOKEN_DEFINE;
}

static bool at_separator(const may_parser_t *parser)
{
    return parser->token.kind == ';' || parser->token.kind == MAY_TOKEN_NEWLINE;
}

/* Reads a statement's expression, up to its end. */
static may_t read_to_end(may_parser_t *parser)
{
    const may_t value = may_parse_expression(parser);
    if (value == NULL || at_separator(parser) || parser->token.kind == MAY_TOKEN_END) {
        return value;
    }
    if (at_definition_sign(parser)) {
        may_error_set(MAY_ERROR_SYNTAX, "only a name or f(x, y) can be defined; write cases with "
                                        "if, a comparison with ==, and an equation in brackets");
        return may_parser_blame(parser, parser->token.start, NULL);
    }
    return may_parser_unexpected(parser, "an operator");
}

/* Whether a statement starts with `name =` or `name(name, ...) =`. */
static bool at_definition(may_parser_t ahead)
{
    if (ahead.token.kind != MAY_TOKEN_NAME) {
        return false;
    }
    may_parser_seek(&ahead, ahead.token.end);
    if (ahead.token.kind == '(') {
        do {
            may_parser_continue(&ahead);
        } while (ahead.token.kind == MAY_TOKEN_NAME || ahead.token.kind == ',');
        if (ahead.token.kind != ')') {
            return false;
        }
        may_parser_seek(&ahead, ahead.token.end);
    }
    return at_definition_sign(&ahead);
}

static bool check_parameters(const may_vector_t *parameters)
{
    may_map_t seen;
    may_map_init(&seen);
    bool valid = true;
    for (size_t i = 0; valid && i < parameters->count; i++) {
        valid = may_map_enter(&seen, parameters->items[i]) != NULL &&
                ((may_symbol_p(parameters->items[i]) && seen.count == i + 1) ||
                 MAY_FAIL(MAY_ERROR_SYNTAX, "parameters are distinct names, and no constants"));
    }
    may_map_clear(&seen);
    return valid;
}

static bool define_function(may_script_t script, may_parser_t *parser, may_t name)
{
    const char *text = may_symbol_name(name);
    if (may_is_function_name(text) || may_find_command(text) != NULL) {
        return MAY_FAIL(MAY_ERROR_SYNTAX, "%s is built in, and cannot be defined", text);
    }
    may_vector_t names;
    may_vector_init(&names);
    parser->dry = true;
    const may_t parameters = may_parse_items(parser, &names, NULL) && check_parameters(&names)
                                 ? may_list(names.count, names.items)
                                 : NULL;
    may_vector_clear(&names);
    may_parser_continue(parser);
    const size_t start = parser->token.start;
    if (parameters == NULL || read_to_end(parser) == NULL) {
        return false;
    }
    parser->dry = false;
    const size_t length = parser->token.start - start;
    may_definition_t *definition = may_allocate(1, sizeof *definition + length);
    if (definition == NULL || may_pin(parameters) == NULL) {
        may_free(definition);
        return false;
    }
    *definition = (may_definition_t){parameters, length};
    memcpy(definition->body, parser->text + start, length);
    return bind(&script->functions, name, (uintptr_t)definition, drop_definition);
}

static bool define(may_script_t script, may_parser_t *parser)
{
    const char *text = parser->text + parser->token.start;
    const size_t length = parser->token.end - parser->token.start;
    if (may_named_constant(text, length) != MAY_STAYS) {
        return MAY_FAIL(MAY_ERROR_SYNTAX, "%.*s is a constant, and cannot be defined", (int)length,
                        text);
    }
    const may_t name = may_symbol(text, length);
    may_parser_seek(parser, parser->token.end);
    if (name == NULL || parser->token.kind == '(') {
        return name != NULL && define_function(script, parser, name);
    }
    may_parser_continue(parser);
    const may_t value = may_pin(read_to_end(parser));
    return value != NULL && bind(&script->values, name, (uintptr_t)value, drop_value);
}

/* ---- Assumptions ---- */

static bool at_assumption(const may_parser_t *parser)
{
    static const char word[] = "assume";
    const may_token_t token = parser->token;
    return token.end - token.start == strlen(word) &&
           memcmp(parser->text + token.start, word, strlen(word)) == 0 &&
           may_next_token(parser->text, parser->length, token.end).kind == '(';
}

/* The list of every variable's value, in the table's order, and the last result. */
static may_t list_values(may_script_t script)
{
    may_builder_t list = may_builder_start(MAY_LIST);
    for (size_t i = 0; i < script->values.capacity; i++) {
        if (script->values.entries[i].key != NULL) {
            may_builder_push(list, (may_t)script->values.entries[i].value);
        }
    }
    may_builder_push(list, script->last != NULL ? script->last : MAY_ZERO);
    return may_builder_finish(list);
}

/* Takes such a list, whole or not at all. */
static bool renew_values(may_script_t script, may_t list)
{
    size_t pinned = 0;
    while (list != NULL && pinned < list->count && may_pin(list->child[pinned]) != NULL) {
        pinned++;
    }
    if (list == NULL || pinned < list->count) {
        while (pinned > 0) {
            may_unpin(list->child[--pinned]);
        }
        return false;
    }
    const may_t *next = list->child;
    for (size_t i = 0; i < script->values.capacity; i++) {
        if (script->values.entries[i].key != NULL) {
            drop_value(script->values.entries[i].value);
            script->values.entries[i].value = (uintptr_t)*next++;
        }
    }
    may_unpin(script->last);
    script->last = script->last != NULL ? *next : NULL;
    return true;
}

/* From now on the name means the symbol with the assumption, in the stored values too. The way
 * there leads through the plain symbol, since the old and the new assumption may disagree. */
static bool assume(may_script_t script, may_parser_t *parser)
{
    const may_t symbol = read_to_end(parser);
    const may_t plain = may_assume(symbol, 0);
    const may_entry_t *entry = plain != NULL ? may_map_find(&script->values, plain) : NULL;
    const may_t old = entry != NULL ? (may_t)entry->value : plain;
    if (plain == NULL || !may_symbol_p(old) || may_assume(old, 0) != plain) {
        return plain != NULL &&
               MAY_FAIL(MAY_ERROR_ARGUMENT, "%s has a value", may_symbol_name(plain));
    }
    return renew_values(script,
                        may_replace(may_replace(list_values(script), old, plain), plain, symbol)) &&
           may_pin(symbol) != NULL && bind(&script->values, plain, (uintptr_t)symbol, drop_value);
}

static bool evaluate(may_script_t script, may_parser_t *parser, bool (*show)(may_t, void *),
                     void *data)
{
    const may_t value = may_pin(read_to_end(parser));
    if (value == NULL) {
        return false;
    }
    may_unpin(script->last);
    script->last = value;
    return show == NULL || show(value, data);
}

may_status_t may_script_run(may_script_t script, const char *text, size_t length,
                            bool (*show)(may_t value, void *data), void *data)
{
    if (script == NULL || text == NULL) {
        return may_failure();
    }
    may_mark_t mark;
    may_mark(mark);
    const may_scope_t scope = {.script = script};
    may_parser_t parser = {text, length, .meanings = &may_script_meanings, .scope = &scope};
    for (may_parser_seek(&parser, 0); parser.token.kind != MAY_TOKEN_END;
         may_parser_seek(&parser, parser.token.end)) {
        const size_t start = parser.token.start;
        const bool done = at_separator(&parser) ||
                          (at_definition(parser)    ? define(script, &parser)
                           : at_assumption(&parser) ? assume(script, &parser)
                                                    : evaluate(script, &parser, show, data));
        may_release(mark);
        if (!done) {
            may_parser_blame(&parser, start, NULL);
            return may_failure();
        }
    }
    return MAY_OK;
}
