/* Statements: definitions, which print nothing, and expressions, whose values are shown. */
#include <string.h>

#include "expr/function/function.h"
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
        script->text = NULL;
        pthread_mutex_init(&script->lock, NULL);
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
        pthread_mutex_destroy(&script->lock);
        may_free(script);
    }
}

/* Takes the value, whether it succeeds or not. */
static bool bind(may_script_t script, may_map_t *table, may_t name, uintptr_t value)
{
    void (*const drop)(uintptr_t) = table == &script->values ? drop_value : drop_definition;
    pthread_mutex_lock(&script->lock);
    may_entry_t *entry = may_map_find(table, name);
    if (entry != NULL) {
        drop(entry->value);
    } else if (may_pin(name) != NULL) {
        entry = may_map_enter(table, name);
        may_unpin(entry != NULL ? NULL : name);
    }
    if (entry == NULL) {
        drop(value);
    } else {
        entry->value = value;
    }
    pthread_mutex_unlock(&script->lock);
    return entry != NULL;
}

static bool bind_value(may_script_t script, may_t name, may_t value)
{
    return may_pin(value) != NULL && bind(script, &script->values, name, (uintptr_t)value);
}

static bool bind_function(may_script_t script, may_t name, may_t parameters, const char *body,
                          size_t length)
{
    may_definition_t *definition = may_allocate(1, sizeof *definition + length);
    if (definition == NULL || may_pin(parameters) == NULL) {
        may_free(definition);
        return false;
    }
    *definition = (may_definition_t){parameters, length};
    memcpy(definition->body, body, length);
    return bind(script, &script->functions, name, (uintptr_t)definition);
}

static bool set_last(may_script_t script, may_t value)
{
    if (may_pin(value) == NULL) {
        return false;
    }
    pthread_mutex_lock(&script->lock);
    may_unpin(script->last);
    script->last = value;
    pthread_mutex_unlock(&script->lock);
    return true;
}

/* ---- For other threads ---- */

may_script_t may_script_copy(may_script_t script)
{
    may_script_t copy = script != NULL ? may_script_new() : NULL;
    if (copy == NULL) {
        return NULL;
    }
    pthread_mutex_lock(&script->lock);
    copy->allows_files = script->allows_files;
    bool going = script->last == NULL || set_last(copy, script->last);
    for (size_t i = 0; going && i < script->values.capacity; i++) {
        const may_entry_t *entry = &script->values.entries[i];
        going = entry->key == NULL || bind_value(copy, entry->key, (may_t)entry->value);
    }
    for (size_t i = 0; going && i < script->functions.capacity; i++) {
        const may_entry_t *entry = &script->functions.entries[i];
        if (entry->key != NULL) {
            const may_definition_t *old = (const may_definition_t *)entry->value;
            going = bind_function(copy, entry->key, old->parameters, old->body, old->length);
        }
    }
    pthread_mutex_unlock(&script->lock);
    if (!going) {
        may_script_free(copy);
    }
    return going ? copy : NULL;
}

static void set_place(may_script_t script, const char *text, size_t statement)
{
    pthread_mutex_lock(&script->lock);
    script->text = text;
    script->statement = statement;
    pthread_mutex_unlock(&script->lock);
}

may_place_t may_script_place(may_script_t script)
{
    may_place_t place = {0, 0, 0};
    if (script != NULL) {
        pthread_mutex_lock(&script->lock);
        place = script->text != NULL ? may_text_place_of(script->text, script->statement) : place;
        pthread_mutex_unlock(&script->lock);
    }
    return place;
}
/* ---- Definitions ---- */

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
    may_t value = may_parse_expression(parser);
    /* What was computed beside a cancellation or lack of memory is neither kept nor shown. */
    value = may_script_check_result(value) && may_poll() ? value : NULL;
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
    if (may_script_is_reserved_name(text)) {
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
    return bind_function(script, name, parameters, parser->text + start,
                         parser->token.start - start);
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
    return bind_value(script, name, read_to_end(parser));
}

/* ---- Assumptions ---- */

static bool at_assumption(const may_parser_t *parser)
{
    static const char word[] = "assume";
    const may_token_t token = parser->token;
    return token.end - token.start == strlen(word) &&
           memcmp(parser->text + token.start, word, strlen(word)) == 0 &&
           may_text_next_token(parser->text, parser->length, token.end).kind == '(';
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
    while (pinned < list->count && may_pin(list->child[pinned]) != NULL) {
        pinned++;
    }
    if (pinned < list->count) {
        while (pinned > 0) {
            may_unpin(list->child[--pinned]);
        }
        return false;
    }
    const may_t *next = list->child;
    pthread_mutex_lock(&script->lock);
    for (size_t i = 0; i < script->values.capacity; i++) {
        if (script->values.entries[i].key != NULL) {
            drop_value(script->values.entries[i].value);
            script->values.entries[i].value = (uintptr_t)*next++;
        }
    }
    may_unpin(script->last);
    script->last = script->last != NULL ? *next : NULL;
    pthread_mutex_unlock(&script->lock);
    return true;
}

static bool assume_symbol(may_script_t script, may_t symbol, may_t *values)
{
    const may_t plain = may_assume(symbol, 0);
    const may_entry_t *entry = plain != NULL ? may_map_find(&script->values, plain) : NULL;
    const may_t old = entry != NULL ? (may_t)entry->value : plain;
    if (plain == NULL || !may_symbol_p(old) || may_assume(old, 0) != plain) {
        return plain != NULL &&
               MAY_FAIL(MAY_ERROR_ARGUMENT, "%s has a value", may_symbol_name(plain));
    }
    *values = may_replace(may_replace(*values, old, plain), plain, symbol);
    return *values != NULL;
}

/* From now on each name means the symbol with the assumption, in the stored values too. The way
 * there leads through the plain symbol, since the old and the new assumption may disagree. */
static bool assume(may_script_t script, may_parser_t *parser)
{
    may_t symbols = read_to_end(parser);
    symbols = symbols == NULL || may_list_p(symbols) ? symbols : may_list(1, &symbols);
    may_t values = symbols != NULL ? list_values(script) : NULL;
    bool going = values != NULL;
    for (size_t i = 0; going && i < symbols->count; i++) {
        going = assume_symbol(script, symbols->child[i], &values);
    }
    going = going && may_poll() && renew_values(script, values);
    for (size_t i = 0; going && i < symbols->count; i++) {
        const may_t plain = may_assume(symbols->child[i], 0);
        going = plain != NULL && bind_value(script, plain, symbols->child[i]);
    }
    return going;
}

static bool evaluate(may_script_t script, may_parser_t *parser, bool (*show)(may_t, void *),
                     void *data)
{
    const may_t value = read_to_end(parser);
    return set_last(script, value) && (show == NULL || show(value, data));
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
    bool done = true;
    for (may_parser_seek(&parser, 0); done && parser.token.kind != MAY_TOKEN_END;
         may_parser_seek(&parser, parser.token.end)) {
        const size_t start = parser.token.start;
        set_place(script, text, start);
        done = at_separator(&parser) ||
               (at_definition(parser)    ? define(script, &parser)
                : at_assumption(&parser) ? assume(script, &parser)
                                         : evaluate(script, &parser, show, data));
        may_release(mark);
        if (!done) {
            may_parser_blame(&parser, start, NULL);
        }
    }
    set_place(script, NULL, 0);
    return done ? MAY_OK : may_failure();
}
