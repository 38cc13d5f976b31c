/* The loop of the prompt: it gathers lines into an entry, and runs its statements and directives.
 */
#include "cli/repl.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/directives.h"
#include "cli/editor.h"
#include "cli/passage.h"

static const char spaces[] = " \t\n";

/* ---- Statements ---- */

typedef struct {
    bool brief;
    bool own; /* it is in libmay's syntax, whatever is set */
    char text[];
} entry_t;

static bool run_statements(job_t *job, void *data)
{
    const entry_t *entry = data;
    const passage_t passage = {entry->text, strlen(entry->text), NULL, 1,
                               entry->own ? default_settings.from : job->settings.from};
    const bool ran = run_passage(job, &passage, entry->brief);
    if (strcmp(passage.syntax, default_settings.from) != 0) {
        return ran;
    }
    const may_t slips = may_script_slips(job->script, passage.text, passage.length);
    for (size_t i = 0; i < may_nops(slips); i++) {
        const may_t slip = may_op(slips, i);
        report_note(job->errors, "note: %s is an undefined function; did you mean %s?",
                    may_get_text(may_op(slip, 0)), may_get_text(may_op(slip, 1)));
    }
    return ran;
}

bool run_entry(session_t *session, const char *text, bool brief, bool own)
{
    entry_t *entry = malloc(sizeof *entry + strlen(text) + 1);
    if (entry != NULL) {
        entry->brief = brief;
        entry->own = own;
        memcpy(entry->text, text, strlen(text) + 1);
    }
    may_script_t before = session->script;
    const outcome_t outcome = job_run(session, run_statements, entry);
    if (session->script != before) {
        report_note(stderr,
                    "note: its last step cannot be cut short, and runs out in the background");
    }
    return outcome == JOB_DONE;
}

/* ---- Entries ---- */

typedef enum {
    GO_ON,
    SKIP_REST,
    LEAVE
} next_t;

static bool is_one_of(const char *text, const char *const *words)
{
    while (*words != NULL && strcmp(text, *words) != 0) {
        words++;
    }
    return *words != NULL;
}

/* Help is no result, and so takes no number. */
static bool explain(session_t *session, const char *name)
{
    may_mark_t mark;
    may_mark(mark);
    const may_t topic = may_set_text(name);
    const may_t help = may_call("help", *name != '\0', &topic);
    if (help != NULL) {
        puts(may_get_text(help));
        fflush(stdout);
    } else {
        report_failure(stderr, "%s", may_error_message());
        may_error_clear();
    }
    may_release(mark);
    return help != NULL && (*name != '\0' || run_directive(session, "help", ""));
}

/* The name in `help NAME` and `?NAME`, which is empty for a bare `help`; or else NULL. */
static const char *topic_of(const char *text)
{
    const size_t word = *text == '?' ? 1 : strncmp(text, "help", 4) == 0 ? 4 : 0;
    const char *name = text + word + strspn(text + word, " ");
    const bool apart = word == 1 || *name == '\0' || name > text + word;
    return word > 0 && apart && strpbrk(name, " \n()=\"\\") == NULL ? name : NULL;
}

/* A part is a directive, or the lines up to the end of a statement. */
static next_t run_part(session_t *session, char *text)
{
    static const char *const farewells[] = {"quit",  "exit",  "quit()", "exit()", "quit;",
                                            "exit;", ":quit", ":exit",  ":q",     NULL};
    text += strspn(text, spaces);
    for (char *end = text + strlen(text); end > text && strchr(spaces, end[-1]) != NULL;) {
        *--end = '\0';
    }
    if (is_one_of(text, farewells)) {
        return LEAVE;
    }
    bool ran = true;
    if (*text == ':') {
        const size_t name = strcspn(text, spaces);
        const char *value = text + name + strspn(text + name, spaces);
        text[name] = '\0';
        ran = run_directive(session, text + 1, value);
    } else if (topic_of(text) != NULL) {
        ran = explain(session, topic_of(text));
    } else if (*text != '\0') {
        ran = run_entry(session, text, isatty(STDOUT_FILENO), false);
    }
    return ran ? GO_ON : SKIP_REST;
}

/* The words of the prompt itself need no other system's terminator. */
static may_continuation_t state_for(const session_t *session, const char *line)
{
    line += strspn(line, spaces);
    const bool own = *line == ':' || *line == '?' || strncmp(line, "help", 4) == 0 ||
                     strncmp(line, "quit", 4) == 0 || strncmp(line, "exit", 4) == 0;
    may_continuation_t state = {0};
    may_script_start_lines(&state, own ? default_settings.from : session->settings.from);
    return state;
}

/* Goes through lines up to the newline that ends a part, or returns NULL if they leave it open.
 * Every line ends with a newline. */
static char *part_end(const session_t *session, char *lines)
{
    may_continuation_t state = state_for(session, lines);
    for (char *end; (end = strchr(lines, '\n')) != NULL; lines = end + 1) {
        if (!may_script_continues_p(&state, lines, (size_t)(end + 1 - lines))) {
            return end;
        }
    }
    return NULL;
}

static next_t run_parts(session_t *session, char *text)
{
    next_t next = GO_ON;
    for (char *end; next == GO_ON && (end = part_end(session, text)) != NULL; text = end + 1) {
        *end = '\0';
        next = run_part(session, text);
    }
    return next;
}

/* Reads lines until none is due. Ctrl-D inside a statement drops it, as Ctrl-C does. */
static editor_result_t read_entry(const session_t *session, char **text)
{
    size_t length = 0;
    FILE *gathered = open_memstream(text, &length);
    if (gathered == NULL) {
        return EDITOR_END;
    }
    editor_result_t result = EDITOR_LINE;
    may_continuation_t state = {0};
    for (bool open = true; open && result == EDITOR_LINE;) {
        const char *line = NULL;
        result = editor_read(&line, length > 0);
        if (result == EDITOR_LINE) {
            state = length > 0 ? state : state_for(session, line);
            open = may_script_continues_p(&state, line, strlen(line));
            result =
                fputs(line, gathered) != EOF && fflush(gathered) == 0 ? result : EDITOR_DROPPED;
        }
    }
    fclose(gathered);
    return result == EDITOR_END && length > 0 ? EDITOR_DROPPED : result;
}

static void remember(char *text)
{
    size_t length = strlen(text);
    while (length > 0 && strchr(spaces, text[length - 1]) != NULL) {
        length--;
    }
    const char after = text[length];
    text[length] = '\0';
    if (length > 0) {
        editor_remember(text);
    }
    text[length] = after;
}

bool run_prompt(session_t *session)
{
    if (!editor_start(session)) {
        return false;
    }
    if (session->settings.threads == 0) {
        session->settings.threads = may_kernel_worker(0, 0);
    }
    may_script_keep_results(session->script, isatty(STDOUT_FILENO));
    report_note(stderr, "may %s: type help for help, and quit to leave", may_version());
    for (bool going = true; going;) {
        char *text = NULL;
        const editor_result_t result = read_entry(session, &text);
        going = result != EDITOR_END;
        if (result == EDITOR_LINE) {
            remember(text);
            going = run_parts(session, text) != LEAVE;
        }
        free(text);
    }
    editor_end();
    return true;
}
