/* Finding and calling commands. */
#include "script/command.h"

#include <string.h>

#include "basic/basic.h"
#include "expr/assume/facts.h"
#include "expr/function/extension.h"
#include "expr/function/function.h"
#include "expr/number/number.h"
#include "script/ranks.h"

const may_command_t *const may_script_command_tables[] = {
    may_script_basic_commands,    may_script_number_commands,
    may_script_form_commands,     may_script_ring_commands,
    may_script_matrix_commands,   may_script_solving_commands,
    may_script_dynamics_commands, may_script_calculus_commands,
    may_script_integral_commands, may_script_language_commands,
    may_script_output_commands,   may_script_code_commands,
    may_script_file_commands,     may_script_part_commands,
    may_script_integer_commands,  NULL,
};

const may_command_t *may_script_find_command(const char *name)
{
    for (const may_command_t *const *table = may_script_command_tables; *table != NULL; table++) {
        for (const may_command_t *command = *table; command->name != NULL; command++) {
            if (command->name[0] == name[0] && strcmp(command->name, name) == 0) {
                return command;
            }
        }
    }
    return NULL;
}

static size_t table_sizes[MAY_COUNT(may_script_command_tables)];

static void measure_tables(void)
{
    for (size_t i = 0; may_script_command_tables[i] != NULL; i++) {
        while (may_script_command_tables[i][table_sizes[i]].name != NULL) {
            table_sizes[i]++;
        }
    }
}

/* The entry with this number among the commands; or else NULL, with their count taken off it. */
static const may_command_t *command_numbered(size_t *index)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, measure_tables);
    for (size_t i = 0; may_script_command_tables[i] != NULL; i++) {
        if (*index < table_sizes[i]) {
            return &may_script_command_tables[i][*index];
        }
        *index -= table_sizes[i];
    }
    return NULL;
}

static bool check_function_index(size_t index)
{
    return index < MAY_FUNCTION_NAMES ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "there are %zu commands", may_command_count());
}

size_t may_command_count(void)
{
    size_t left = SIZE_MAX;
    command_numbered(&left);
    return SIZE_MAX - left + MAY_FUNCTION_NAMES;
}

static may_command_info_t info_of_function(may_function_id_t id)
{
    const may_function_t *function = may_functions[id];
    const bool folds = may_has_trait(function, MAY_TRAIT_FOLDS);
    const bool one_more = id == MAY_FUNCTION_LOG || may_overload_of(id, function->arity + 1) != id;
    return (may_command_info_t){.name = function->name,
                                .usage = function->usage,
                                .help = function->help,
                                .example = function->example.input,
                                .example_value = function->example.value,
                                .fewest = folds ? 1 : function->arity,
                                .most = folds ? SIZE_MAX : function->arity + one_more,
                                .function = true};
}

may_status_t may_command_info(may_command_info_t *out, size_t index)
{
    const may_command_t *command = command_numbered(&index);
    if (command == NULL && !check_function_index(index)) {
        return MAY_ERROR_ARGUMENT;
    }
    if (command == NULL) {
        *out = info_of_function((may_function_id_t)index);
        return MAY_OK;
    }
    const uint32_t flags = command->variable.flags;
    *out = (may_command_info_t){.name = command->name,
                                .usage = command->usage,
                                .help = command->help,
                                .example = command->example.input,
                                .example_value = command->example.value,
                                .fewest = command->fewest,
                                .most = command->most == UINT32_MAX ? SIZE_MAX : command->most,
                                .variable = command->variable.place,
                                .statement = flags & (MAY_STATEMENT | MAY_SHOWS),
                                .uses_file = flags & MAY_USES_FILE};
    return MAY_OK;
}

bool may_script_read_natural(uint64_t *out, may_t x, const char *role)
{
    if (!may_integer_p(x) || may_number_sign(x) < 0) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "%s is a natural number", role);
    }
    *out = may_is_small(x) ? (uint64_t)may_small_value(x) : UINT64_MAX;
    return true;
}

bool may_script_check_arity(const may_command_t *command, size_t count)
{
    return (count >= command->fewest && count <= command->most) ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "%s is called as %s", command->name, command->usage);
}

bool may_script_check_call(const may_command_t *command, size_t count, bool files)
{
    return may_script_check_arity(command, count) &&
           (files || !(command->variable.flags & MAY_USES_FILE) || count < command->most ||
            MAY_FAIL(MAY_ERROR_ARGUMENT, "%s may use a file only in a script that allows files",
                     command->name));
}

may_t may_script_run_command(const may_command_t *command, size_t count, const may_t *arguments)
{
    const bool apart =
        count < 2 || command->variable.flags & MAY_MIXES || may_twins_apart(count, arguments, true);
    if (MAY_UNLIKELY(apart && may_script_any_bands(count, arguments))) {
        return may_script_run_on_bands(command, count, arguments);
    }
    uint32_t modulus = 0;
    if (!apart || !may_modulus_enter(&modulus, command->name)) {
        return NULL;
    }
    const may_t result = command->run(count, arguments);
    may_modulus_resume(modulus);
    return result;
}

bool may_script_is_reserved_name(const char *name)
{
    const may_command_t *command = may_script_find_command(name);
    return command != NULL ? !(command->variable.flags & MAY_YIELDS)
                           : may_is_reserved_function(name);
}

static bool all_there(size_t count, const may_t *arguments)
{
    for (size_t i = 0; i < count; i++) {
        if (arguments[i] == NULL) {
            return false;
        }
    }
    return true;
}

may_t may_call(const char *name, size_t count, const may_t *arguments)
{
    if (!all_there(count, arguments)) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    const may_command_t *command = name != NULL ? may_script_find_command(name) : NULL;
    if (command == NULL ||
        (command->variable.flags & MAY_YIELDS && may_extension_record(may_set_str(name)) != NULL)) {
        return may_keep(mark, count < 2 || may_twins_apart(count, arguments, false)
                                  ? may_call_symbol(may_set_str(name), count, arguments)
                                  : NULL);
    }
    return may_keep(mark, may_script_check_call(command, count, false)
                              ? may_script_run_command(command, count, arguments)
                              : NULL);
}

may_t may_call_undefined(may_t symbol, size_t count, const may_t *arguments)
{
    if (!all_there(count, arguments) || !may_check_symbol(symbol, "the name of a function")) {
        return NULL;
    }
    const char *name = may_symbol_name(symbol);
    const size_t length = strlen(name);
    if (may_script_is_reserved_name(name) || may_find_function(name, length) < MAY_FUNCTION_COUNT) {
        return may_error_set(MAY_ERROR_ARGUMENT, "%s is built in, and no undefined function", name);
    }
    may_mark_t mark;
    may_mark(mark);
    const may_t plain = may_symbol(name, length);
    return may_keep(mark, plain != NULL ? may_extended_call(plain, count, arguments) : NULL);
}

static may_t call_function(may_function_id_t id, size_t count, const may_t *arguments)
{
    const may_function_t *function = may_functions[id];
    if (count > 1 && !may_twins_apart(count, arguments, false)) {
        return NULL;
    }
    return count == function->arity
               ? may_apply(id, arguments)
               : may_call_symbol(may_set_str(function->name), count, arguments);
}

may_t may_command_call(size_t index, size_t count, const may_t *arguments)
{
    const may_command_t *command = command_numbered(&index);
    if (!all_there(count, arguments) ||
        !(command != NULL ? may_script_check_arity(command, count) : check_function_index(index))) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, command != NULL
                              ? may_script_run_command(command, count, arguments)
                              : call_function((may_function_id_t)index, count, arguments));
}

may_status_t may_extend(const may_extension_t *extension)
{
    may_mark_t mark;
    may_mark(mark);
    const bool named = may_check_symbol(may_set_str(extension->name), "the name of a function");
    may_release(mark);
    const bool added =
        named &&
        (!may_script_is_reserved_name(extension->name) ||
         MAY_FAIL(MAY_ERROR_ARGUMENT, "%s is built in, and cannot be defined", extension->name)) &&
        ((extension->add == NULL) == (extension->mul == NULL) ||
         MAY_FAIL(MAY_ERROR_ARGUMENT, "a type has both add and mul")) &&
        may_add_extension(extension);
    return added ? MAY_OK : may_failure();
}
