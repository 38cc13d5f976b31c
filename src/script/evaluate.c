/* The meaning of names and calls: variables, defined functions, commands and their bound
 * variables. */
#include "algebra/matrix.h"
#include "expr/function.h"
#include "script/command.h"
#include "script/scope.h"

static may_t find_local(const may_scope_t *scope, may_t name)
{
    for (; scope != NULL; scope = scope->outer) {
        for (size_t i = 0; i < scope->count; i++) {
            if (scope->names[i] == name) {
                return scope->values[i];
            }
        }
    }
    return NULL;
}

static may_t look_up(const may_parser_t *parser, may_t name)
{
    const struct may_script *script = parser->scope->script;
    if (name == NULL) {
        return script != NULL && script->last != NULL
                   ? script->last
                   : may_error_set(MAY_ERROR_ARGUMENT,
                                   "there is no last result for %% to stand for");
    }
    const may_t local = find_local(parser->scope, name);
    const may_entry_t *global = script != NULL ? may_map_find(&script->values, name) : NULL;
    return local != NULL ? local : global != NULL ? (may_t)global->value : name;
}

static const may_definition_t *find_definition(const may_parser_t *parser, may_t name)
{
    const struct may_script *script = parser->scope->script;
    const may_entry_t *entry = script != NULL ? may_map_find(&script->functions, name) : NULL;
    return entry != NULL ? (const may_definition_t *)entry->value : NULL;
}

/* An error in the body is placed at the call, since the body's text may be long gone. */
static may_t call_defined(const may_parser_t *parser, may_t name,
                          const may_definition_t *definition, const may_vector_t *arguments)
{
    const may_t parameters = definition->parameters;
    if (arguments->count != parameters->count) {
        return may_error_set(MAY_ERROR_ARGUMENT, "%s is defined with %u argument%s",
                             may_symbol_name(name), parameters->count,
                             parameters->count == 1 ? "" : "s");
    }
    const may_scope_t scope = {parser->scope->script, NULL, arguments->count, parameters->child,
                               arguments->items};
    may_parser_t body = {definition->body, definition->length, .meanings = parser->meanings,
                         .scope = &scope,  .brackets = 1,      .depth = parser->depth};
    may_parser_seek(&body, 0);
    const may_t value = may_parse_expression(&body);
    return value != NULL ? value : may_error_set(may_error_code(), "%s", may_error_message());
}

/* ---- Commands with a variable ---- */

/* An argument that is read after the variable is known. */
typedef struct {
    const may_parser_t *parser;
    size_t start;
    may_t name;
    may_t symbol;
} delayed_t;

static may_t read_with(const delayed_t *delayed, may_t value)
{
    const may_scope_t *outer = delayed->parser->scope;
    const may_scope_t scope = {outer->script, outer, delayed->name != NULL, &delayed->name, &value};
    may_parser_t parser = *delayed->parser;
    parser.scope = &scope;
    parser.brackets++;
    may_parser_seek(&parser, delayed->start);
    return may_parse_item(&parser);
}

/* The index may also stand in the values of the names that the term uses. */
static may_t term_at(may_t index, void *data)
{
    const delayed_t *term = data;
    return may_replace(read_with(term, index), term->symbol, index);
}

/* The name that is the whole argument at this offset, or NULL. */
static may_t lone_name(const may_parser_t *parser, size_t start)
{
    may_parser_t ahead = *parser;
    ahead.brackets++;
    may_parser_seek(&ahead, start);
    const may_token_t token = ahead.token;
    may_parser_seek(&ahead, token.end);
    const char *text = parser->text + token.start;
    return token.kind == MAY_TOKEN_NAME && (ahead.token.kind == ',' || ahead.token.kind == ')') &&
                   may_named_constant(text, token.end - token.start) == MAY_STAYS
               ? may_symbol(text, token.end - token.start)
               : NULL;
}

/* A symbol that no text can name, and that no enclosing call uses. */
static may_t private_symbol(const may_parser_t *parser)
{
    char name[32];
    return may_symbol(name, (size_t)snprintf(name, sizeof name, "point'%zu", parser->depth));
}

static may_t run_with_variable(const may_parser_t *parser, const may_command_t *command,
                               const may_vector_t *starts, bool ordered)
{
    const size_t place = command->variable.place;
    delayed_t body = {parser, (size_t)may_small_value(starts->items[place - 1]), NULL, NULL};
    body.name = lone_name(parser, (size_t)may_small_value(starts->items[place]));
    may_t arguments[MAY_MOST_ARGUMENTS] = {NULL};
    for (size_t i = 0; i < starts->count; i++) {
        const delayed_t plain = {parser, (size_t)may_small_value(starts->items[i]), NULL, NULL};
        arguments[i] = i != place - 1 ? read_with(&plain, NULL) : MAY_ZERO;
        if (arguments[i] == NULL) {
            return NULL;
        }
    }
    const may_t point = arguments[place];
    const bool at_point =
        may_reading_of(command) == MAY_READ_AT_POINT ||
        (may_reading_of(command) == MAY_READ_INTEGRATED && starts->count == place + 1);
    if (body.name != NULL && !may_symbol_p(point) &&
        (!at_point || find_local(parser->scope, body.name) != NULL)) {
        arguments[place] = at_point ? private_symbol(parser) : body.name;
    }
    body.symbol = arguments[place];
    if (!may_check_symbol(body.symbol, "the variable")) {
        return NULL;
    }
    if (ordered && may_integer_p(arguments[2]) && may_integer_p(arguments[3]) &&
        (may_reading_of(command) == MAY_READ_SUMMED ||
         may_reading_of(command) == MAY_READ_MULTIPLIED)) {
        return may_fold_range(arguments[2], arguments[3], may_threshold(16, 1),
                              may_reading_of(command) == MAY_READ_MULTIPLIED, term_at, &body);
    }
    arguments[place - 1] = read_with(&body, body.symbol);
    const may_t value =
        arguments[place - 1] != NULL ? command->run(starts->count, arguments) : NULL;
    return at_point && point != body.symbol ? may_replace(value, body.symbol, point) : value;
}

/* A dry run finds the arguments, and whether they hold calls that cannot wait for the index. */
static may_t read_with_variable(may_parser_t *parser, const may_command_t *command,
                                may_vector_t *dummies)
{
    may_vector_t starts;
    may_vector_init(&starts);
    parser->dry = true;
    parser->ordered = false;
    const bool read = may_parse_items(parser, dummies, &starts);
    parser->dry = false;
    const may_t value = read && may_check_call(command, starts.count, parser->scope->script != NULL)
                            ? run_with_variable(parser, command, &starts, parser->ordered)
                            : NULL;
    may_vector_clear(&starts);
    return value;
}

static may_t read_call(may_parser_t *parser, may_t name, may_vector_t *arguments)
{
    const may_command_t *command = may_find_command(may_symbol_name(name));
    const may_definition_t *definition = find_definition(parser, name);
    const bool in_scope = parser->scope->count > 0 || parser->scope->outer != NULL;
    if (!parser->dry && command != NULL && may_reading_of(command) != MAY_READ_PLAINLY &&
        (may_reading_of(command) != MAY_READ_AT_POINT || in_scope)) {
        return read_with_variable(parser, command, arguments);
    }
    if (!may_parse_items(parser, arguments, NULL)) {
        return NULL;
    }
    if (parser->dry) {
        parser->ordered |= command != NULL || definition != NULL;
        return MAY_ZERO;
    }
    if (command != NULL) {
        return may_check_call(command, arguments->count, parser->scope->script != NULL)
                   ? command->run(arguments->count, arguments->items)
                   : NULL;
    }
    return definition != NULL ? call_defined(parser, name, definition, arguments)
                              : may_call_symbol(name, arguments->count, arguments->items);
}

static may_t call(may_parser_t *parser, may_t name)
{
    may_mark_t mark;
    may_mark(mark);
    may_vector_t arguments;
    may_vector_init(&arguments);
    const may_t value = read_call(parser, name, &arguments);
    may_vector_clear(&arguments);
    return may_keep(mark, value);
}

const may_meanings_t may_script_meanings = {look_up, call, may_matrix_operate};

may_t may_parse_str(const char *text)
{
    if (text == NULL) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    const may_scope_t scope = {.script = NULL};
    may_parser_t parser = {text, strlen(text), .meanings = &may_script_meanings, .scope = &scope,
                           .brackets = 1};
    may_parser_seek(&parser, 0);
    const may_t value = may_parse_item(&parser);
    return may_keep(mark, value == NULL || parser.token.kind == MAY_TOKEN_END
                              ? value
                              : may_parser_unexpected(&parser, "an operator"));
}
