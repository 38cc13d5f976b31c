/* Reading statements line by line, so that a prompt or a pipe gets each answer at once. */
#include "cli/reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    CONTEXT_BYTES = 60 /* shown on each side of an error in a long line */
};

static bool show(may_t value, void *unused)
{
    (void)unused;
    const bool text = may_kind(value) == MAY_TEXT;
    if (!text && may_out_string(stdout, value) != MAY_OK) {
        return false;
    }
    if ((text && fputs(may_get_text(value), stdout) == EOF) || putchar('\n') == EOF ||
        fflush(stdout) == EOF) {
        may_error_set(MAY_ERROR_IO, "cannot write: %s", strerror(errno));
        return false;
    }
    return true;
}

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

static bool is_continuation(char byte)
{
    return ((uint8_t)byte & 0xc0) == 0x80;
}

/* Shows the line around the offset, and a caret under it. */
static void point_at(const char *text, size_t length, size_t offset)
{
    size_t first = offset;
    while (first > 0 && !ends_line(text[first - 1]) &&
           (offset - first < CONTEXT_BYTES ||
            (is_continuation(text[first]) && offset - first < CONTEXT_BYTES + 4))) {
        first--;
    }
    size_t end = offset;
    while (end < length && !ends_line(text[end]) &&
           (end - offset < CONTEXT_BYTES ||
            (is_continuation(text[end]) && end - offset < CONTEXT_BYTES + 4))) {
        end++;
    }
    const bool cut = first > 0 && !ends_line(text[first - 1]);
    first += offset - first >= 3 && memcmp(text + first, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    int column = cut ? 5 : 2;
    fputs(cut ? "  ..." : "  ", stderr);
    for (size_t i = first; i < end; i++) {
        fputc((uint8_t)text[i] < ' ' ? ' ' : text[i], stderr);
        column += i < offset && !is_continuation(text[i]);
    }
    fprintf(stderr, "%s\n%*s^\n", end < length && !ends_line(text[end]) ? "..." : "", column, "");
}

static bool run_text(may_script_t script, const char *text, size_t length, const char *name,
                     size_t first_line)
{
    if (may_script_run(script, text, length, show, NULL) == MAY_OK) {
        return true;
    }
    const may_place_t place = may_error_place();
    fprintf(stderr, "%s:%zu:%zu: error: %s\n", name, first_line + place.line - 1, place.column,
            may_error_message());
    point_at(text, length, place.offset);
    may_error_clear();
    return false;
}

typedef struct {
    char *text;
    size_t length;
    size_t lines;
} statements_t;

/* Reads lines until no statement is left open. Returns false if the stream or memory failed. */
static bool read_statements(statements_t *statements, FILE *stream, bool prompt)
{
    FILE *gathered = open_memstream(&statements->text, &statements->length);
    may_continuation_t state = {0, false};
    char *line = NULL;
    size_t capacity = 0;
    bool going = gathered != NULL;
    for (bool open = true; going && open;) {
        if (prompt) {
            fputs(statements->lines == 0 ? "may> " : "...> ", stderr);
        }
        const ssize_t length = getline(&line, &capacity, stream);
        if (length < 0) {
            going = feof(stream);
            break;
        }
        statements->lines++;
        going = fwrite(line, 1, (size_t)length, gathered) == (size_t)length;
        open = may_script_continues_p(&state, line, (size_t)length);
    }
    free(line);
    return gathered != NULL && fclose(gathered) == 0 && going;
}

bool run_stream(may_script_t script, FILE *stream, const char *name, bool prompt)
{
    bool going = true;
    for (size_t line = 1; going && !feof(stream);) {
        statements_t statements = {NULL, 0, 0};
        going = read_statements(&statements, stream, prompt);
        if (!going) {
            fprintf(stderr, "may: cannot read %s: %s\n", name, strerror(errno));
        } else {
            going = run_text(script, statements.text, statements.length, name, line) || prompt;
        }
        line += statements.lines;
        free(statements.text);
    }
    if (prompt) {
        fputc('\n', stderr);
    }
    return going;
}
