/* The meaning of names, calls and operators. */
#include "script/evaluate.h"

#include <string.h>

#include "expr/function/extension.h"
#include "linalg/matrix.h"
#include "query/query.h"
#include "script/lists.h"

may_t may_script_find_local(const may_scope_t *scope, may_t name)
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
    const may_t local = may_script_find_local(parser->scope, name);
    const may_entry_t *global = script != NULL ? may_map_find(&script->values, name) : NULL;
    return local != NULL ? local : global != NULL ? (may_t)global->value : name;
}

static const char *usage_of(const may_parser_t *parser, may_t name)
{
    const may_command_t *command = may_script_find_command(may_symbol_name(name));
    const may_function_id_t id =
        may_find_function(may_symbol_name(name), strlen(may_symbol_name(name)));
    return command != NULL                                    ? command->usage
           : id != MAY_FUNCTION_COUNT                         ? may_functions[id]->usage
           : may_script_find_definition(parser, name) != NULL ? ""
                                                              : NULL;
}

/* ---- Calls ---- */

/* The command of this name, unless a user's function has taken its place. */
static const may_command_t *command_for(const may_parser_t *parser, may_t name)
{
    const may_command_t *command = may_script_find_command(may_symbol_name(name));
    const bool taken =
        command != NULL && command->variable.reading & MAY_YIELDS &&
        (may_script_find_definition(parser, name) != NULL || may_extension_record(name) != NULL ||
         may_script_find_local(parser->scope, name) != NULL);
    return taken ? NULL : command;
}

/* A loaded value takes those of the script's symbols whose assumptions imply its own. */
static may_t adopt(const struct may_script *script, may_t value)
{
    const may_t symbols = may_indets(value);
    for (size_t i = 0; value != NULL && i < may_nops(symbols); i++) {
        const may_t plain = may_assume(symbols->child[i], 0);
        const may_entry_t *entry = plain != NULL ? may_map_find(&script->values, plain) : NULL;
        const may_t own = entry != NULL ? (may_t)entry->value : NULL;
        if (may_symbol_p(own) && own != symbols->child[i] && may_assume(own, 0) == plain &&
            may_admits(symbols->child[i], own) == MAY_YES) {
            value = may_replace(value, symbols->child[i], own);
        }
    }
    return symbols != NULL ? value : NULL;
}

bool may_script_admit(const may_parser_t *parser, const may_command_t *command, size_t count)
{
    const struct may_script *script = parser->scope->script;
    may_memo_t *memo = may_script_context_of(parser).memo;
    if (memo != NULL && command->variable.reading & MAY_USES_FILE) {
        memo->file_uses++;
    }
    return may_script_check_call(command, count, script != NULL && script->allows_files);
}

/* gcd(k, 6) is 1 for a symbol k, but not for each integer that k stands for. */
static bool check_indexes(const may_parser_t *parser, const may_command_t *command, size_t count,
                          const may_t *arguments)
{
    if (command->variable.reading & (MAY_READINGS | MAY_COMMUTES)) {
        return true;
    }
    for (const may_chain_t *index = may_script_context_of(parser).indexes; index != NULL;
         index = index->outer) {
        for (size_t i = 0; i < count; i++) {
            if (arguments[i] == index->item || may_occurs(index->item, arguments[i])) {
                const char *name = may_symbol_name(index->item);
                return MAY_FAIL(MAY_ERROR_ARGUMENT,
                                "%s needs the value of %.*s, whose bounds must then be integers "
                                "under 2^32 apart",
                                command->name, (int)strcspn(name, "'"), name);
            }
        }
    }
    return true;
}

static may_t call_with(const may_parser_t *parser, may_t name, const may_command_t *command,
                       size_t count, const may_t *arguments)
{
    if (command != NULL) {
        if (!may_script_admit(parser, command, count) ||
            !check_indexes(parser, command, count, arguments)) {
            return NULL;
        }
        const may_t value = may_script_run_command(command, count, arguments);
        const struct may_script *script = parser->scope->script;
        return script != NULL && command->variable.reading & MAY_USES_FILE ? adopt(script, value)
                                                                           : value;
    }
    const may_definition_t *definition = may_script_find_definition(parser, name);
    return definition != NULL ? may_script_call_defined(parser, name, definition, count, arguments)
                              : may_call_symbol(name, count, arguments);
}

may_t may_script_call_named(const may_parser_t *parser, may_t name, size_t count,
                            const may_t *arguments)
{
    name = may_assume(name, 0);
    return name != NULL ? call_with(parser, name, command_for(parser, name), count, arguments)
                        : NULL;
}

static bool has_float_since(const may_parser_t *parser, size_t start)
{
    may_token_t token = {.end = start};
    do {
        token = may_text_next_token(parser->text, parser->length, token.end);
    } while (token.kind != MAY_TOKEN_FLOAT && token.start < parser->token.start);
    return token.start < parser->token.start;
}

/* Where more digits are asked for than floats have, literals are read again, as fractions. */
static bool read_arguments(may_parser_t *parser, const may_command_t *command,
                           may_vector_t *arguments)
{
    const size_t start = parser->token.start;
    if (!may_parse_items(parser, arguments, NULL)) {
        return false;
    }
    const bool certifies = command != NULL && command->variable.reading & MAY_CERTIFIES;
    const may_t digits = arguments->count > 1 ? arguments->items[arguments->count - 1] : MAY_ZERO;
    if (!certifies || parser->exact || !may_is_small(digits) ||
        may_small_value(digits) <= (int64_t)mpfr_get_str_ndigits(10, may_kernel_prec(0)) - 2 ||
        !has_float_since(parser, start)) {
        return true;
    }
    arguments->count = 0;
    may_parser_seek(parser, start);
    parser->exact = true;
    const bool read = may_parse_items(parser, arguments, NULL);
    parser->exact = false;
    return read;
}

/* A parameter that is called stands for the function that its value names. */
static may_t read_plainly(may_parser_t *parser, may_t name, const may_command_t *command)
{
    may_t local = command == NULL ? may_script_find_local(parser->scope, name) : NULL;
    local = local != NULL && !may_is_reserved_function(may_symbol_name(name)) ? local : NULL;
    if (local != NULL && !may_symbol_p(local)) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "the value of %s is not the name of a function; for a product, write "
                             "%s*(...)",
                             may_symbol_name(name), may_symbol_name(name));
    }
    may_vector_t arguments;
    may_vector_init(&arguments);
    const may_t value = !read_arguments(parser, command, &arguments) ? NULL
                        : local != NULL
                            ? may_script_call_named(parser, local, arguments.count, arguments.items)
                            : call_with(parser, name, command, arguments.count, arguments.items);
    may_vector_clear(&arguments);
    return value;
}

/* An argument whose value is at a pole still has an end, which a dry run finds. False after any
 * other error. */
static bool read_argument(may_t *item, may_parser_t *parser)
{
    const may_parser_t before = *parser;
    *item = may_parse_item(parser);
    if (*item != NULL || !may_met_pole()) {
        return *item != NULL;
    }
    const may_error_t pole = may_error_aside();
    *parser = before;
    parser->dry = true;
    return may_error_back(&pole, may_parse_item(parser)) != NULL;
}

/* if and piecewise evaluate conditions until one is true, and only the values that may be chosen.
 */
static may_t read_choice(may_parser_t *parser, const may_command_t *command)
{
    may_cases_t cases;
    may_cases_init(&cases);
    bool open = false;
    bool read = true;
    size_t count = 0;
    parser->brackets++;
    do {
        may_parser_continue(parser);
        const size_t start = parser->token.start;
        const bool value = count++ % 2 == 1;
        const bool skipped = cases.closed || (value && !open);
        parser->dry = skipped;
        may_t item = NULL;
        read = read_argument(&item, parser);
        if (read && !skipped && !value) {
            open = may_cases_open(&cases, parser->token.kind == ',' ? item : may_boolean(true));
        }
        if (read && !skipped && open && (value || parser->token.kind != ',')) {
            may_cases_push(&cases, item);
        }
        read = read && (!cases.failed || may_parser_blame(parser, start, NULL) != NULL);
    } while (read && parser->token.kind == ',');
    parser->dry = false;
    const bool needs_last = command->fewest % 2 == 1;
    cases.failed |= !read || !may_parser_close(parser, '(', true) ||
                    !may_script_check_arity(command, needs_last && count % 2 == 0 ? 0 : count);
    return may_cases_finish(&cases);
}

static may_t call(may_parser_t *parser, may_t name)
{
    may_mark_t mark;
    may_mark(mark);
    const may_command_t *command = command_for(parser, name);
    if (parser->dry) {
        return may_keep(mark, may_script_skip_call(parser, name, command) ? MAY_ZERO : NULL);
    }
    const may_reading_t reading =
        command != NULL ? may_script_reading_of(command) : MAY_READ_PLAINLY;
    const bool in_scope = parser->scope->count > 0 || parser->scope->outer != NULL;
    return may_keep(mark, reading == MAY_READ_PLAINLY || (reading == MAY_READ_AT_POINT && !in_scope)
                              ? read_plainly(parser, name, command)
                          : reading == MAY_READ_LAZILY
                              ? read_choice(parser, command)
                              : may_script_read_with_variable(parser, command));
}

/* ---- Operators ---- */

static may_t operate(int32_t sign, may_t a, may_t b)
{
    static const may_relation_t relations[] = {MAY_EQUAL,   MAY_UNEQUAL, MAY_LESS,
                                               MAY_AT_MOST, MAY_GREATER, MAY_AT_LEAST};
    if (sign >= MAY_TOKEN_EQUAL) {
        return may_twins_apart(2, (const may_t[]){a, b}, true)
                   ? may_compare(a, relations[sign - MAY_TOKEN_EQUAL], b)
                   : NULL;
    }
    if (sign == MAY_TOKEN_RANGE) {
        return may_integer_p(a) && may_integer_p(b)
                   ? may_script_progression(a, b, MAY_ONE)
                   : may_error_set(MAY_ERROR_ARGUMENT,
                                   "the ends of a range are integers; seq takes other steps");
    }
    return sign == '[' ? may_script_pick(a, b) : may_matrix_operate(sign, a, b);
}

bool may_script_check_result(may_t value)
{
    if (value == NULL || may_twins_apart(1, &value, true)) {
        return value != NULL;
    }
    bool apart = may_list_p(value) && !may_c_stack_low() && may_forgive();
    for (size_t i = 0; apart && i < value->count; i++) {
        apart = may_script_check_result(value->child[i]);
    }
    return apart;
}

const may_meanings_t may_script_meanings = {look_up, call, operate, usage_of};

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
    may_t value = may_parse_item(&parser);
    value = may_script_check_result(value) ? value : NULL;
    return may_keep(mark, value == NULL || parser.token.kind == MAY_TOKEN_END
                              ? value
                              : may_parser_unexpected(&parser, "an operator"));
}
