/* The pseudo-terminal. */
#include "cli/driver.h"

#include <pty.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    READ_BYTES = 1 << 12
};

terminal_t terminal_start(const char *command)
{
    terminal_t terminal = {.output = calloc(1, 1)};
    terminal.process = forkpty(&terminal.master, NULL, NULL, &(struct winsize){24, 80, 0, 0});
    ck_assert_int_ge(terminal.process, 0);
    if (terminal.process == 0) {
        /* A shell ignores some signals in a job in the background, as these tests may be. */
        static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
        for (size_t i = 0; i < MAY_COUNT(signals); i++) {
            signal(signals[i], SIG_DFL);
        }
        setenv("TERM", "xterm", 1);
        setenv("NO_COLOR", "1", 1);
        setenv("LC_ALL", "C", 1);
        unsetenv("EDITRC");
        execl("/bin/sh", "sh", "-c", command, NULL);
        _exit(127);
    }
    return terminal;
}

terminal_t terminal_prompt(const char *options)
{
    char command[256];
    snprintf(command, sizeof command, "exec ./may %s", options);
    terminal_t terminal = terminal_start(command);
    terminal_await(&terminal, READING);
    return terminal;
}

void terminal_type(terminal_t *terminal, const char *keys)
{
    ck_assert_int_eq(write(terminal->master, keys, strlen(keys)), (ssize_t)strlen(keys));
}

static bool read_more(terminal_t *terminal)
{
    char bytes[READ_BYTES];
    const ssize_t count = read(terminal->master, bytes, sizeof bytes);
    char *output = realloc(terminal->output, terminal->length + READ_BYTES + 1);
    ck_assert_ptr_nonnull(output);
    for (ssize_t i = 0; i < count; i++) {
        terminal->length -= bytes[i] == '\n' && terminal->length > terminal->seen &&
                            output[terminal->length - 1] == '\r';
        output[terminal->length++] = bytes[i];
    }
    output[terminal->length] = '\0';
    terminal->output = output;
    return count > 0;
}

const char *terminal_await(terminal_t *terminal, const char *text)
{
    const char *found = NULL;
    while ((found = strstr(terminal->output + terminal->seen, text)) == NULL) {
        const bool more = read_more(terminal);
        ck_assert_msg(more, "no '%s' in '%.1000s'", text, terminal->output + terminal->seen);
    }
    const char *start = terminal->output + terminal->seen;
    free(terminal->piece);
    terminal->piece = strndup(start, (size_t)(found - start));
    terminal->seen = (size_t)(found - terminal->output) + strlen(text);
    return terminal->piece;
}

/* On a slow machine any entry can show progress, which is taken out. */
const char *terminal_enter(terminal_t *terminal, const char *keys)
{
    static const char erase[] = "\r\033[K";
    terminal_type(terminal, keys);
    terminal_await(terminal, READ);
    terminal_await(terminal, READING);
    for (char *progress; (progress = strstr(terminal->piece, "\rworking")) != NULL;) {
        const char *end = strstr(progress, erase);
        ck_assert_msg(end != NULL, "progress is not erased");
        memmove(progress, end + strlen(erase), strlen(end + strlen(erase)) + 1);
    }
    return terminal->piece;
}

int terminal_end(terminal_t *terminal, const char *keys)
{
    terminal_type(terminal, keys);
    while (read_more(terminal)) {
    }
    int status = 0;
    ck_assert_int_eq(waitpid(terminal->process, &status, 0), terminal->process);
    close(terminal->master);
    free(terminal->output);
    free(terminal->piece);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
