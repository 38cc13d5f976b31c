/* Runs every example in the README and in the manual, each page in a folder of its own:
 *   - a row of an "input | value" table, in a new script;
 *   - a line after "> " in a block of code, in one script for the page;
 *   - a line of such a block that starts the `may` program, in a shell.
 * The lines after the last two are their output, in which "..." stands for all the rest. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "support/expressions.h"
#include "support/folder.h"
#include "text/output.h"

static glob_t pages;

typedef struct {
    const char *name;
    char **lines;
    size_t count;
    size_t at;
    size_t failures;
    may_script_t script;
} page_t;

static bool starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static may_output_t new_output(void)
{
    may_output_t output = {.file = NULL};
    ck_assert(may_output_grow(&output, 1));
    return output;
}

/* Without the newlines at its end. */
static char *text_of(may_output_t *output)
{
    while (output->length > 0 && output->bytes[output->length - 1] == '\n') {
        output->length--;
    }
    output->bytes[output->length] = '\0';
    return output->bytes;
}

static void compare(page_t *page, const char *input, may_output_t *output, const char *expected)
{
    const char *printed = text_of(output);
    const size_t length = strlen(expected);
    const bool open = length >= 3 && strcmp(expected + length - 3, "...") == 0;
    if (strncmp(printed, expected, open ? length - 3 : length + 1) != 0 ||
        (open && length == 3 && starts(printed, "error: "))) {
        fprintf(stderr, "%s:%zu: %s\nprints\n%s\nand not\n%s\n", page->name, page->at + 1, input,
                printed, expected);
        page->failures++;
    }
    may_free(output->bytes);
}

static bool show(may_t value, void *output)
{
    char *text = may_kind(value) == MAY_TEXT ? strdup(may_get_text(value)) : may_get_string(value);
    may_put(output, text != NULL ? text : "");
    may_put(output, "\n");
    const bool shown = text != NULL;
    free(text);
    return shown;
}

static void run_statements(page_t *page, may_script_t script, const char *input,
                           const char *expected)
{
    may_output_t output = new_output();
    if (may_script_run(script, input, strlen(input), show, &output) != MAY_OK) {
        may_put(&output, "error: ");
        may_put(&output, may_error_message());
        may_error_clear();
    }
    compare(page, input, &output, expected);
}

static void run_command(page_t *page, const char *command, const char *expected)
{
    char *line = NULL;
    ck_assert_int_gt(asprintf(&line, "exec 2>&1 </dev/null; %s", command), 0);
    FILE *pipe = popen(line, "r");
    may_output_t output = new_output();
    char bytes[256];
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, pipe)) > 0;) {
        may_put_bytes(&output, bytes, size);
    }
    const bool succeeded = pclose(pipe) == 0;
    compare(page, command, &output, *expected == '\0' && succeeded ? "..." : expected);
    free(line);
}

/* ---- Tables ---- */

/* The code in the next cell of a row, which is changed; or NULL if the cell is prose. */
static char *take_cell(char **row)
{
    char *cell = *row + strspn(*row, "| ");
    char *end = cell;
    for (*row = cell; **row != '|' && **row != '\0'; ++*row) {
        *row += starts(*row, "\\|");
        *end++ = **row;
    }
    const bool code = *cell == '`' && end - cell >= 3 && starts(end - 2, "` ");
    if (code) {
        end[-2] = '\0';
    }
    return code ? cell + 1 : NULL;
}

static void run_table(page_t *page)
{
    for (page->at += 2; page->at < page->count && *page->lines[page->at] == '|'; page->at++) {
        char *row = page->lines[page->at];
        const char *input = take_cell(&row);
        const bool fails = starts(row, "| an error") || starts(row, "| error");
        const char *value = take_cell(&row);
        ck_assert_msg(input != NULL, "%s:%zu: the input is no code", page->name, page->at + 1);
        may_script_t script = may_script_new();
        run_statements(page, script, input, value != NULL ? value : fails ? "error: ..." : "...");
        may_script_free(script);
    }
}

/* ---- Blocks of code ---- */

/* The next line of the block, without its indent; or NULL. */
static const char *next_line(const page_t *page, size_t indent)
{
    const char *line = page->at + 1 < page->count ? page->lines[page->at + 1] : "```";
    return *line == '\0'                                       ? line
           : strspn(line, " ") < indent || starts(line, "```") ? NULL
                                                               : line + indent;
}

static char *take_output(page_t *page, size_t indent, may_output_t *output)
{
    for (const char *line;
         (line = next_line(page, indent)) != NULL && !starts(line, "> ") && !starts(line, "$ ");
         page->at++) {
        may_put(output, line);
        may_put(output, "\n");
    }
    return text_of(output);
}

/* What only the prompt knows, such as a setting, is left to the tests on a terminal. */
static void run_session_line(page_t *page, const char *line, size_t indent)
{
    may_output_t input = new_output();
    may_output_t expected = new_output();
    may_continuation_t state = {0};
    may_put(&input, line);
    while (may_script_continues_p(&state, line, strlen(line)) &&
           (line = next_line(page, indent)) != NULL) {
        page->at++;
        line += strspn(line, ".");
        may_put(&input, "\n");
        may_put(&input, line);
    }
    take_output(page, indent, &expected);
    if (strchr(":?", *text_of(&input)) == NULL) {
        run_statements(page, page->script, input.bytes, expected.bytes);
    }
    may_free(input.bytes);
    may_free(expected.bytes);
}

/* One with no prompt may have its output in a comment. Devices differ, and have their own tests. */
static void run_shell_line(page_t *page, const char *line, size_t indent)
{
    const bool prompted = starts(line, "$ ");
    line += prompted ? 2 : 0;
    line += starts(line, "./quickstart ") ? strlen("./quickstart ") : 0;
    may_output_t expected = new_output();
    const char *comment = strstr(line, "  # ");
    const char *output = prompted ? take_output(page, indent, &expected) : "";
    if ((starts(line, "may -e ") ||
         (prompted && (starts(line, "may -") || strstr(line, "| may")))) &&
        strstr(line, "device") == NULL) {
        run_command(page, line, comment != NULL && !prompted ? comment + 4 : output);
    }
    may_free(expected.bytes);
}

/* ---- Pages ---- */

static char *read_lines(page_t *page)
{
    FILE *file = fopen(page->name, "r");
    char *text = NULL;
    size_t size = 0;
    ck_assert(file != NULL && getdelim(&text, &size, '\0', file) > 0);
    fclose(file);
    page->lines = calloc(strlen(text) + 1, sizeof *page->lines);
    for (char *rest = text; rest != NULL;) {
        page->lines[page->count++] = strsep(&rest, "\n");
    }
    return text;
}

START_TEST(every_example_of_the_manual_is_right)
{
    may_testing.collect_always = false; /* some examples are large */
    page_t page = {pages.gl_pathv[_i], .script = may_script_new()};
    char *text = read_lines(&page);
    for (bool fenced = false; page.at < page.count; page.at++) {
        const char *line = page.lines[page.at];
        const size_t indent = strspn(line, " ");
        fenced ^= starts(line, "```");
        if (starts(line, "| input | value")) {
            run_table(&page);
        } else if ((fenced || indent >= 4) && starts(line + indent, "> ")) {
            run_session_line(&page, line + indent + 2, indent);
        } else if (fenced || indent >= 4) {
            run_shell_line(&page, line + indent, indent);
        }
    }
    may_script_free(page.script);
    free(page.lines);
    free(text);
    ck_assert_msg(page.failures == 0, "%s has wrong examples", page.name);
}
END_TEST

/* It starts in the build folder. */
void test_suite(TCase *tests)
{
    char *top = realpath(getenv("srcdir") != NULL ? getenv("srcdir") : "..", NULL);
    char *build = realpath(".", NULL);
    char *pattern = NULL;
    char *path = NULL;
    if (asprintf(&pattern, "%s/{README,doc/*.md}", top) < 0 ||
        asprintf(&path, "%s:%s", build, getenv("PATH")) < 0 || setenv("PATH", path, 1) != 0 ||
        glob(pattern, GLOB_BRACE, NULL, &pages) != 0) {
        fputs("the manual was not found\n", stderr);
        exit(EXIT_FAILURE);
    }
    free(top);
    free(build);
    free(pattern);
    free(path);
    tcase_add_checked_fixture(tests, test_enter_folder, test_leave_folder);
    tcase_add_loop_test(tests, every_example_of_the_manual_is_right, 0, (int)pages.gl_pathc);
}
