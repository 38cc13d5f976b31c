/* The prompt. */
#ifndef MAY_CLI_REPL_H
#define MAY_CLI_REPL_H

#include "cli/job.h"

/* Reads and runs entries until the user leaves. Fails only if the terminal cannot be used. */
bool run_prompt(session_t *session);

/* Runs statements as if they were typed. With `brief`, huge results are abbreviated. With `own`,
 * they are in libmay's syntax whatever is set. */
bool run_entry(session_t *session, const char *text, bool brief, bool own);

#endif
