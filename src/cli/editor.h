/* The line editor, on standard input. There is one at a time. */
#ifndef MAY_CLI_EDITOR_H
#define MAY_CLI_EDITOR_H

#include "cli/job.h"

/* Completion looks at the session's script. */
bool editor_start(const session_t *session);
void editor_end(void);

typedef enum {
    EDITOR_LINE,
    EDITOR_DROPPED, /* by Ctrl-C */
    EDITOR_END
} editor_result_t;

/* The line, which may be several if it was pasted or recalled, is valid until the next call. */
editor_result_t editor_read(const char **line, bool continued);

/* Adds an entry to the history, and to its file. */
void editor_remember(const char *entry);

#endif
