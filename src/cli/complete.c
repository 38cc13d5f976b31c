/* Completion of built-in names, the script's own, and the directives of the prompt. */
#include "cli/complete.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

#include "cli/directives.h"

enum {
    MOST_CHOICES = 200 /* that are listed */
};

typedef struct {
    const char *word;
    size_t length;
    const char *names[MOST_CHOICES];
    size_t count;
    size_t shared;      /* bytes at the start of all of them */
    const char *ending; /* for a lone name */
} matches_t;

static void offer(matches_t *matches, const char *name, const char *ending)
{
    if (strncmp(name, matches->word, matches->length) != 0) {
        return;
    }
    if (matches->count < MOST_CHOICES) {
        matches->names[matches->count] = name;
    }
    size_t shared = 0;
    while (name[shared] != '\0' && name[shared] == matches->names[0][shared]) {
        shared++;
    }
    while (((uint8_t)name[shared] & 0xc0) == 0x80) {
        shared--;
    }
    matches->shared = matches->count++ == 0 || shared < matches->shared ? shared : matches->shared;
    matches->ending = ending;
}

static void offer_names(matches_t *matches, may_script_t script, unsigned kinds, const char *ending)
{
    const may_t names = may_script_names(script, kinds);
    for (size_t i = 0; i < may_nops(names); i++) {
        offer(matches, may_get_text(may_op(names, i)), ending);
    }
}

static int name_order(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static char *list_choices(matches_t *matches, size_t columns)
{
    const size_t count = matches->count < MOST_CHOICES ? matches->count : MOST_CHOICES;
    qsort(matches->names, count, sizeof *matches->names, name_order);
    size_t width = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t needed = mbstowcs(NULL, matches->names[i], 0) + 2;
        width = needed > width ? needed : width;
    }
    char *text = NULL;
    size_t length = 0;
    FILE *list = open_memstream(&text, &length);
    if (list == NULL) {
        return NULL;
    }
    for (size_t i = 0, column = 0; i < count; i++) {
        const bool last = i + 1 == count || column + 2 * width > columns;
        fprintf(list, "%s%*s", matches->names[i],
                last ? 0 : (int)(width - mbstowcs(NULL, matches->names[i], 0)), last ? "\n" : "");
        column = last ? 0 : column + width;
    }
    if (count < matches->count) {
        fprintf(list, "and %zu more\n", matches->count - count);
    }
    fclose(list);
    return text;
}

/* Signs such as × end a name too. */
static size_t word_start(const char *text, size_t length)
{
    size_t start = 0;
    for (size_t at = 0; at < length;) {
        wchar_t character = 0;
        const int size = mbtowc(&character, text + at, length - at);
        at += size > 0 ? (size_t)size : 1;
        const bool leading_digit = at == start + 1 && isdigit((uint8_t)text[start]);
        start = (iswalnum((wint_t)character) || character == '_') && !leading_digit ? start : at;
    }
    return start;
}

static bool follows(const char *text, size_t at, const char *before)
{
    return at >= strlen(before) && memcmp(text + at - strlen(before), before, strlen(before)) == 0;
}

completion_t find_completion(may_script_t script, const char *text, size_t length, size_t columns)
{
    const bool directive = length > 0 && *text == ':' && memchr(text, ' ', length) == NULL;
    const size_t start = directive ? 1 : word_start(text, length);
    if (start == length && !directive) {
        return (completion_t){strdup(" "), NULL};
    }
    may_mark_t mark;
    may_mark(mark);
    matches_t matches = {text + start, length - start, .count = 0};
    if (directive) {
        for (size_t i = 0; directive_name(i) != NULL; i++) {
            offer(&matches, directive_name(i), " ");
        }
    } else if (follows(text, start, "help(") || follows(text, start, "help ") ||
               follows(text, start, "?")) {
        offer_names(&matches, script, MAY_NAMES_BUILT_IN, text[start - 1] == '(' ? ")" : "");
    } else {
        offer_names(&matches, script, MAY_NAMES_VARIABLES, "");
        offer_names(&matches, script, MAY_NAMES_BUILT_IN | MAY_NAMES_FUNCTIONS, "(");
    }
    completion_t completion = {NULL, NULL};
    if (matches.count == 1 || (matches.count > 1 && matches.shared > matches.length)) {
        if (asprintf(&completion.addition, "%.*s%s", (int)(matches.shared - matches.length),
                     matches.names[0] + matches.length,
                     matches.count == 1 ? matches.ending : "") < 0) {
            completion.addition = NULL;
        }
    } else if (matches.count > 1) {
        completion.choices = list_choices(&matches, columns);
    }
    may_release(mark);
    may_error_clear();
    return completion;
}
