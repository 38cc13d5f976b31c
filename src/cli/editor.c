/* libedit, with what it lacks: keys that are read along with the signals, bracketed paste, and a
 * search for plain text. Its own search takes regular expressions, and so does not find x+2*y. */
#include "cli/editor.h"

#include <errno.h>
#include <fcntl.h>
#include <histedit.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/complete.h"
#include "cli/history.h"
#include "cli/signals.h"

#define CONTROL(letter) ((letter)&0x1f)

enum {
    PATTERN_CHARACTERS = 64,
    PASTE_BYTES = 4096,
    DELETE = 0x7f
};

static struct {
    EditLine *line;
    History *history;
    bool history_failed;
    FILE *screen;
    const session_t *session;
    bool emacs; /* and not vi */
    bool continued;
    const wchar_t *dropping; /* after Ctrl-C, the keys that end the line */
    bool ended;              /* the input has */
    struct {
        char bytes[PASTE_BYTES];
        size_t next;
        size_t count;
    } input;
    struct {
        bool on;
        bool failed;
        wchar_t key;
        wchar_t pattern[PATTERN_CHARACTERS + 1];
        size_t age; /* of the entry that is shown; the newest has 0 */
    } search;
} editor;

/* ---- The terminal and its keys ---- */

static void take_terminal(bool taken)
{
    el_set(editor.line, EL_PREP_TERM, (int)taken);
    if (editor.emacs && takes_escapes(fileno(editor.screen))) {
        fputs(taken ? "\033[?2004h" : "\033[?2004l", editor.screen);
    }
    fflush(editor.screen);
}

static void handle(int signal_number)
{
    if (signal_number == SIGINT) {
        editor.dropping = editor.emacs ? L"\005^C\n" : L"\n";
    } else if (signal_number == SIGWINCH) {
        el_resize(editor.line);
        fputs(takes_escapes(fileno(editor.screen)) ? "\r\033[J" : "\n", editor.screen);
        el_set(editor.line, EL_REFRESH);
    } else {
        take_terminal(false);
        signals_obey(signal_number);
        take_terminal(true);
        el_resize(editor.line);
        el_set(editor.line, EL_REFRESH);
    }
    fflush(editor.screen);
}

/* Ctrl-C empties the terminal's queue, so input that was ready may be gone. The mode is put back,
 * since the shell and the output share it. */
static ssize_t read_at_once(char *bytes, size_t size)
{
    const int flags = fcntl(STDIN_FILENO, F_GETFL);
    fcntl(STDIN_FILENO, F_SETFL, flags | O_NONBLOCK);
    const ssize_t count = read(STDIN_FILENO, bytes, size);
    fcntl(STDIN_FILENO, F_SETFL, flags);
    return count;
}

/* False after Ctrl-C, and at the end. Outside a paste it reads no further than it must, so that
 * what is typed after `quit` is left for the shell. */
static bool read_byte(char *byte, bool pasting)
{
    while (editor.input.next == editor.input.count && editor.dropping == NULL && !editor.ended) {
        const int event = signals_wait(STDIN_FILENO, -1);
        if (event > 0) {
            handle(event);
        } else if (event == WAIT_READY) {
            const ssize_t count = read_at_once(editor.input.bytes, pasting ? PASTE_BYTES : 1);
            editor.ended = count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
            editor.input.count = count > 0 ? (size_t)count : 0;
            editor.input.next = 0;
        }
    }
    if (editor.input.next == editor.input.count) {
        return false;
    }
    *byte = editor.input.bytes[editor.input.next++];
    return true;
}

/* Bytes that are no UTF-8 become U+FFFD, which the parser refuses, since dropping them could change
 * a formula. One that only cuts a character short is read again. */
static bool read_character(wchar_t *character, bool pasting)
{
    mbstate_t state = {0};
    char byte = 0;
    for (bool first = true; read_byte(&byte, pasting); first = false) {
        const size_t used = mbrtowc(character, &byte, 1, &state);
        if (used == (size_t)-1) {
            *character = 0xfffd;
            editor.input.next -= !first;
        }
        if (used != (size_t)-2) {
            return true;
        }
    }
    return false;
}

/* During a search every key goes to the function of Ctrl-R. */
static int read_key(EditLine *line, wchar_t *key)
{
    (void)line;
    if (!read_character(key, false)) {
        if (editor.ended) {
            return 0;
        }
        *key = *editor.dropping;
        editor.dropping += *key != '\n';
    }
    if (editor.search.on) {
        editor.search.key = *key;
        *key = CONTROL('R');
    }
    return 1;
}

static const wchar_t *prompt(EditLine *line)
{
    (void)line;
    static wchar_t text[PATTERN_CHARACTERS + 32];
    if (editor.search.on) {
        swprintf(text, sizeof text / sizeof *text, L"%s '%ls': ",
                 editor.search.failed ? "not found" : "search", editor.search.pattern);
    } else {
        swprintf(text, sizeof text / sizeof *text,
                 takes_colour(fileno(editor.screen)) ? L"\1\033[1;34m\1%s\1\033[0m\1> " : L"%s> ",
                 editor.continued ? "..." : "may");
    }
    return text;
}

/* ---- Functions of keys ---- */

/* All up to the closing sequence is text, whatever it holds. */
static unsigned char paste(EditLine *line, wint_t key)
{
    (void)key;
    static const wchar_t closing[] = L"\033[201~";
    wchar_t *text = NULL;
    size_t length = 0;
    FILE *gathered = open_wmemstream(&text, &length);
    size_t matched = 0;
    for (wchar_t last = 0, next = 0; closing[matched] != 0 && read_character(&next, true);
         last = next) {
        matched = next == closing[matched] ? matched + 1 : next == closing[0];
        if (gathered != NULL && next != 0 && (next != '\n' || last != '\r')) {
            fputwc(next == '\r' ? L'\n' : next, gathered);
        }
    }
    bool inserted = gathered != NULL && fclose(gathered) == 0;
    if (inserted && length > matched) {
        length -= matched;
        text[length] = 0;
        inserted = el_winsertstr(line, text) == 0;
    }
    free(text);
    return inserted ? CC_REFRESH : CC_ERROR;
}

/* Shows the first entry of this age or more that holds the pattern, and that differs from the line
 * if `another` is set. */
static void find(EditLine *line, size_t from, bool another)
{
    char pattern[PATTERN_CHARACTERS * MB_LEN_MAX + 1];
    snprintf(pattern, sizeof pattern, "%ls", editor.search.pattern);
    const LineInfo *shown = el_line(line);
    const size_t length = (size_t)(shown->lastchar - shown->buffer);
    HistEvent event;
    int status = history(editor.history, &event, H_FIRST);
    size_t age = 0;
    while (status == 0 && (age < from || strstr(event.str, pattern) == NULL ||
                           (another && strlen(event.str) == length &&
                            memcmp(event.str, shown->buffer, length) == 0))) {
        status = history(editor.history, &event, H_NEXT);
        age++;
    }
    editor.search.failed = status != 0;
    if (status == 0) {
        editor.search.age = age;
        el_deletestr(line, el_cursor(line, INT_MAX / 8));
        el_insertstr(line, event.str);
    }
}

static unsigned char search(EditLine *line, wint_t unused)
{
    (void)unused;
    const wchar_t key = editor.search.key;
    wchar_t *pattern = editor.search.pattern;
    const size_t length = wcslen(pattern);
    if (!editor.search.on) {
        memset(&editor.search, 0, sizeof editor.search);
        editor.search.on = true;
    } else if (key == CONTROL('R')) {
        find(line, editor.search.age, true);
    } else if (key == DELETE || key == CONTROL('H')) {
        pattern[length - (length > 0)] = 0;
        find(line, 0, false);
    } else if (key >= ' ' && length < PATTERN_CHARACTERS) {
        pattern[length] = key;
        pattern[length + 1] = 0;
        find(line, editor.search.age, false);
    } else if (key == CONTROL('G')) {
        editor.search.on = false;
        el_deletestr(line, el_cursor(line, INT_MAX / 8));
    } else if (key < ' ') {
        editor.search.on = false;
        el_wpush(line, (const wchar_t[]){key, 0});
    }
    return CC_REFRESH;
}

static unsigned char complete(EditLine *line, wint_t key)
{
    (void)key;
    const LineInfo *typed = el_line(line);
    const size_t length = (size_t)(typed->cursor - typed->buffer);
    completion_t completion = find_completion(editor.session->script, typed->buffer, length,
                                              terminal_columns(fileno(editor.screen)));
    const bool found = completion.addition != NULL || completion.choices != NULL;
    if (completion.addition != NULL) {
        el_insertstr(line, completion.addition);
    } else if (completion.choices != NULL) {
        fprintf(editor.screen, "\n%s%s", takes_escapes(fileno(editor.screen)) ? "\033[J" : "",
                completion.choices);
        el_set(line, EL_REFRESH);
    }
    free(completion.addition);
    free(completion.choices);
    return found ? CC_REFRESH : CC_REFRESH_BEEP;
}

/* ---- History ---- */

/* libedit cannot show a line of the file that is damaged. */
static void enter(const char *entry, void *unused)
{
    (void)unused;
    HistEvent event;
    if (mbstowcs(NULL, entry, 0) != (size_t)-1) {
        history(editor.history, &event, H_ENTER, entry);
    }
}

static void check_history_file(bool works)
{
    if (!works && !editor.history_failed) {
        report_note(stderr, "the history is not being saved: %s", strerror(errno));
        editor.history_failed = true;
    }
}

void editor_remember(const char *entry)
{
    HistEvent event;
    if (history(editor.history, &event, H_FIRST) != 0 || strcmp(event.str, entry) != 0) {
        enter(entry, NULL);
        check_history_file(history_file_append(entry));
    }
}

/* ---- The editor ---- */

/* The user's ~/.editrc may start the bindings afresh, so the functions of this file come after it.
 */
static void bind_keys(EditLine *line)
{
    static const char *const usual[][2] = {
        {"^W", "ed-delete-prev-word"}, {"\\e[3~", "ed-delete-next-char"},
        {"\\e[1~", "ed-move-to-beg"},  {"\\e[4~", "ed-move-to-end"},
        {"\\e[1;5D", "ed-prev-word"},  {"\\e[1;5C", "em-next-word"}};
    el_set(line, EL_EDITOR, "emacs");
    for (size_t i = 0; i < sizeof usual / sizeof *usual; i++) {
        el_set(line, EL_BIND, usual[i][0], usual[i][1], NULL);
    }
    el_source(line, NULL);
    el_wset(line, EL_ADDFN, L"may-complete", L"Complete a name", complete);
    el_wset(line, EL_ADDFN, L"may-search", L"Search the history for text", search);
    el_wset(line, EL_ADDFN, L"may-paste", L"Insert pasted text", paste);
    el_set(line, EL_BIND, "^I", "may-complete", NULL);
    el_set(line, EL_BIND, "^R", "may-search", NULL);
    /* With vi's keys, a binding that starts with Escape would swallow the key after a lone one. */
    const char *style = "";
    editor.emacs = el_get(line, EL_EDITOR, &style) == 0 && strcmp(style, "emacs") == 0;
    if (editor.emacs) {
        el_set(line, EL_BIND, "\\e[200~", "may-paste", NULL);
    }
}

bool editor_start(const session_t *session)
{
    memset(&editor, 0, sizeof editor);
    editor.session = session;
    editor.screen =
        isatty(STDERR_FILENO) ? fdopen(dup(STDERR_FILENO), "w") : fopen("/dev/tty", "we");
    editor.history = editor.screen != NULL ? history_init() : NULL;
    editor.line = editor.history != NULL ? el_init("may", stdin, editor.screen, stderr) : NULL;
    if (editor.line == NULL) {
        report_failure(stderr, "cannot use the terminal: %s", strerror(errno));
        editor_end();
        return false;
    }
    HistEvent event;
    history(editor.history, &event, H_SETSIZE, HISTORY_ENTRIES);
    check_history_file(history_file_load(enter, NULL));
    el_set(editor.line, EL_HIST, history, editor.history);
    el_wset(editor.line, EL_PROMPT_ESC, prompt, 1);
    el_wset(editor.line, EL_GETCFN, read_key);
    bind_keys(editor.line);
    return true;
}

void editor_end(void)
{
    if (editor.line != NULL) {
        el_end(editor.line);
    }
    if (editor.history != NULL) {
        history_end(editor.history);
    }
    if (editor.screen != NULL) {
        fclose(editor.screen);
    }
}

editor_result_t editor_read(const char **line, bool continued)
{
    editor.continued = continued;
    editor.dropping = NULL;
    editor.search.on = false;
    take_terminal(true);
    int count = 0;
    *line = el_gets(editor.line, &count);
    take_terminal(false);
    if (*line == NULL) {
        fputc('\n', editor.screen);
        fflush(editor.screen);
    }
    return editor.dropping != NULL         ? EDITOR_DROPPED
           : *line == NULL || editor.ended ? EDITOR_END
                                           : EDITOR_LINE;
}
