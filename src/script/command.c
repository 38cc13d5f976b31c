/* Finding and calling commands, and their help. */
#include "script/command.h"

#include "expr/extension.h"
#include "expr/function.h"
#include "expr/number.h"
#include "text/output.h"

enum {
    LINE_BYTES = 72
};

const may_command_t *const may_command_tables[] = {
    may_basic_commands,    may_number_commands,
    may_form_commands,     may_ring_commands,
    may_matrix_commands,   may_calculus_commands,
    may_integral_commands, may_language_commands,
    may_file_commands,     NULL,
};

const may_command_t *may_find_command(const char *name)
{
    for (const may_command_t *const *table = may_command_tables; *table != NULL; table++) {
        for (const may_command_t *command = *table; command->name != NULL; command++) {
            if (command->name[0] == name[0] && strcmp(command->name, name) == 0) {
                return command;
            }
        }
    }
    return NULL;
}

bool may_read_natural(uint64_t *out, may_t x, const char *role)
{
    if (!may_integer_p(x) || may_number_sign(x) < 0) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "%s is a natural number", role);
    }
    *out = may_is_small(x) ? (uint64_t)may_small_value(x) : UINT64_MAX;
    return true;
}

bool may_check_arity(const may_command_t *command, size_t count)
{
    return (count >= command->fewest && count <= command->most) ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "%s is called as %s", command->name, command->usage);
}

bool may_check_call(const may_command_t *command, size_t count, bool files)
{
    return may_check_arity(command, count) &&
           (files || !(command->variable.reading & MAY_USES_FILE) || count < command->most ||
            MAY_FAIL(MAY_ERROR_ARGUMENT, "%s may use a file only in a script that allows files",
                     command->name));
}

may_t may_call(const char *name, size_t count, const may_t *arguments)
{
    for (size_t i = 0; i < count; i++) {
        if (arguments[i] == NULL) {
            return NULL;
        }
    }
    may_mark_t mark;
    may_mark(mark);
    const may_command_t *command = name != NULL ? may_find_command(name) : NULL;
    if (command == NULL) {
        return may_keep(mark, may_call_symbol(may_set_str(name), count, arguments));
    }
    return may_keep(mark,
                    may_check_call(command, count, false) ? command->run(count, arguments) : NULL);
}

may_status_t may_extend(const may_extension_t *extension)
{
    may_mark_t mark;
    may_mark(mark);
    const bool named = may_set_str(extension->name) != NULL;
    may_release(mark);
    const bool added =
        named &&
        ((!may_is_function_name(extension->name) && may_find_command(extension->name) == NULL) ||
         MAY_FAIL(MAY_ERROR_ARGUMENT, "%s is built in, and cannot be defined", extension->name)) &&
        ((extension->add == NULL) == (extension->mul == NULL) ||
         MAY_FAIL(MAY_ERROR_ARGUMENT, "a type has both add and mul")) &&
        may_add_extension(extension);
    return added ? MAY_OK : may_failure();
}

/* ---- Help ---- */

static void put_name(may_output_t *output, size_t *line_start, const char *name)
{
    const bool full = output->length - *line_start + strlen(name) > LINE_BYTES;
    may_put(output, output->length == 0 ? "" : full ? "\n" : " ");
    *line_start = full ? output->length : *line_start;
    may_put(output, name);
}

static void put_names(may_output_t *output)
{
    size_t line_start = 0;
    for (size_t id = 0; id < MAY_FUNCTION_COUNT; id++) {
        put_name(output, &line_start, may_functions[id].name);
    }
    for (const may_command_t *const *table = may_command_tables; *table != NULL; table++) {
        for (const may_command_t *command = *table; command->name != NULL; command++) {
            put_name(output, &line_start, command->name);
        }
    }
}

static void put_help(may_output_t *output, const char *usage, const char *help,
                     may_example_t example)
{
    const char *const parts[] = {usage,        "\n  ",        help,
                                 "\n  > ",     example.input, example.value != NULL ? "\n  " : "",
                                 example.value};
    for (size_t i = 0; i < MAY_COUNT(parts) && parts[i] != NULL; i++) {
        may_put(output, parts[i]);
    }
}

may_t may_run_help(size_t count, const may_t *arguments)
{
    const char *name = count == 0                         ? ""
                       : may_kind(*arguments) == MAY_TEXT ? may_get_text(*arguments)
                                                          : may_get_name(*arguments);
    const may_command_t *command = name != NULL ? may_find_command(name) : NULL;
    const may_function_id_t id = name != NULL ? may_find_function(name) : MAY_FUNCTION_COUNT;
    may_output_t output = {.file = NULL};
    if (count == 0) {
        put_names(&output);
    } else if (command != NULL) {
        put_help(&output, command->usage, command->help, command->example);
    } else if (id != MAY_FUNCTION_COUNT) {
        put_help(&output, may_functions[id].usage, may_functions[id].help,
                 may_functions[id].example);
    } else {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "there is no such function or command; help() lists them");
    }
    const may_t text = output.failed ? NULL : may_text(output.bytes, output.length);
    may_free(output.bytes);
    return text;
}
