/* Help, from the tables of functions and commands. */
#include "script/command.h"
#include "script/names.h"
#include "text/output.h"

enum {
    LINE_CHARACTERS = 78,
    TITLE_CHARACTERS = 17
};

/* The first has the functions. */
static const struct {
    const char *title;
    const may_command_t *tables[2];
} topics[] = {{"Functions", {NULL}},
              {"Basics", {may_script_basic_commands, may_script_number_commands}},
              {"Parts", {may_script_part_commands}},
              {"Integers", {may_script_integer_commands}},
              {"Calculus", {may_script_calculus_commands, may_script_integral_commands}},
              {"Dynamics", {may_script_dynamics_commands}},
              {"Polynomials", {may_script_ring_commands}},
              {"Linear, solving", {may_script_matrix_commands, may_script_solving_commands}},
              {"Rewriting", {may_script_form_commands}},
              {"Lists, tests", {may_script_language_commands}},
              {"Code", {may_script_code_commands}},
              {"Output, files", {may_script_output_commands, may_script_file_commands}}};

static const char syntax[] =
    "Statements       a = e defines a name, and f(x, y) = e a function; % is the\n"
    "                 last result; ; or a new line ends one; # starts a comment\n"
    "                 f(0) = e   f(x) { local t; ...; return e }   L[i] = e\n"
    "                 for k in 1..n { ... }   while c { ... }   break   continue\n"
    "                 if c { ... } else { ... }   print(a, ...)   clear(a)\n"
    "Operators        + - * / ^ !   == != < <= > >=   and or not\n"
    "Values           2/3  1.5  pi  I  inf  EulerGamma  \"text\"  [a, b]  1..n\n"
    "                 L[i]  A[i, j]\n";

/* ---- The list of all ---- */

static void put_margin(may_output_t *output, const char *title)
{
    char margin[TITLE_CHARACTERS + 2];
    snprintf(margin, sizeof margin, "\n%-*s", TITLE_CHARACTERS, title);
    may_put(output, margin);
}

/* `used` counts the characters of the line after its margin. */
static void put_name(may_output_t *output, size_t *used, const char *name)
{
    if (TITLE_CHARACTERS + *used + 1 + strlen(name) > LINE_CHARACTERS) {
        put_margin(output, "");
        *used = 0;
    }
    may_put(output, *used > 0 ? " " : "");
    may_put(output, name);
    *used += (*used > 0) + strlen(name);
}

/* The command of a topic whose name comes next after this one, or NULL. */
static const char *next_name(size_t topic, const char *after)
{
    const char *next = NULL;
    for (size_t i = 0; i < MAY_COUNT(topics[topic].tables); i++) {
        for (const may_command_t *entry = topics[topic].tables[i];
             entry != NULL && entry->name != NULL; entry++) {
            if (strcasecmp(entry->name, after) > 0 &&
                (next == NULL || strcasecmp(entry->name, next) < 0)) {
                next = entry->name;
            }
        }
    }
    return next;
}

static void put_topics(may_output_t *output)
{
    may_put(output, syntax);
    for (size_t topic = 0; topic < MAY_COUNT(topics); topic++) {
        size_t used = 0;
        put_margin(output, topics[topic].title);
        for (size_t id = 0; topic == 0 && id < MAY_FUNCTION_NAMES; id++) {
            put_name(output, &used, may_functions[id]->name);
        }
        for (const char *name = next_name(topic, ""); name != NULL; name = next_name(topic, name)) {
            put_name(output, &used, name);
        }
    }
    may_put(output, "\n\nhelp(name) explains one of these, with an example.");
}

/* ---- One entry ---- */

/* An example's value that is a text is shown as the prompt shows it. */
static void put_entry(may_output_t *output, const char *usage, const char *help,
                      may_example_t example)
{
    const char *const parts[] = {usage, "\n  ", help, "\n  > ", example.input};
    for (size_t i = 0; i < MAY_COUNT(parts); i++) {
        may_put(output, parts[i]);
    }
    if (example.value != NULL) {
        const char *value =
            *example.value == '"' ? may_get_text(may_parse_str(example.value)) : example.value;
        output->failed |= value == NULL;
        may_put(output, "\n  ");
        may_put(output, value != NULL ? value : "");
    }
}

static may_t refuse(const char *name)
{
    const char *nearest = name != NULL ? may_script_nearest_name(name) : NULL;
    if (nearest != NULL) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "there is no such function or command; did you mean %s?", nearest);
    }
    return may_error_set(MAY_ERROR_ARGUMENT,
                         name != NULL ? "there is no such function or command; help() lists them"
                                      : "help takes a name, in quotes if it has a value");
}

may_t may_script_run_help(size_t count, const may_t *arguments)
{
    const char *name = count == 0                         ? ""
                       : may_kind(*arguments) == MAY_TEXT ? may_get_text(*arguments)
                                                          : may_get_name(*arguments);
    const may_command_t *command = name != NULL ? may_script_find_command(name) : NULL;
    const may_function_id_t id =
        name != NULL ? may_find_function(name, strlen(name)) : MAY_FUNCTION_COUNT;
    may_output_t output = {.file = NULL};
    if (count == 0) {
        put_topics(&output);
    } else if (command != NULL) {
        put_entry(&output, command->usage, command->help, command->example);
    } else if (id != MAY_FUNCTION_COUNT) {
        put_entry(&output, may_functions[id]->usage, may_functions[id]->help,
                  may_functions[id]->example);
    } else {
        return refuse(name);
    }
    const may_t text = output.failed ? NULL : may_text(output.bytes, output.length);
    may_free(output.bytes);
    return text;
}
