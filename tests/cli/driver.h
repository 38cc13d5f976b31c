/* Runs ./may on a pseudo-terminal. Every wait is for output, so none depends on the machine's
 * speed. */
#ifndef MAY_TESTS_CLI_DRIVER_H
#define MAY_TESTS_CLI_DRIVER_H

#include <signal.h>
#include <sys/types.h>

#include "support/support.h"

/* The program turns bracketed paste on while it reads a line, and off after. */
#define READING "\033[?2004h"
#define READ "\033[?2004l"

typedef struct {
    pid_t process;
    int master;
    char *output; /* all of it, less carriage returns before newlines */
    size_t length;
    size_t seen;
    char *piece;
} terminal_t;

/* Runs a shell command, in which the terminal is an xterm without colour, and waits for nothing. */
terminal_t terminal_start(const char *command);

/* The same with options for the program, up to its first prompt. */
terminal_t terminal_prompt(const char *options);

void terminal_type(terminal_t *terminal, const char *keys);

/* Waits for the text, and returns what came before it since the last wait. */
const char *terminal_await(terminal_t *terminal, const char *text);

/* Types keys that end a line, and returns the output from its end up to the next prompt. */
const char *terminal_enter(terminal_t *terminal, const char *keys);

/* Types the keys and waits for the end. Returns the exit status, or 128 and a signal's number. */
int terminal_end(terminal_t *terminal, const char *keys);

#endif
