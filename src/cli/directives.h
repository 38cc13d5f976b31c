/* The lines that speak to the prompt, and not to the language. They start with a colon. */
#ifndef MAY_CLI_DIRECTIVES_H
#define MAY_CLI_DIRECTIVES_H

#include "cli/job.h"

/* Their names and those of the settings; NULL past the last. */
const char *directive_name(size_t index);

/* Returns false after an error, which it reports. The value may be empty. */
bool run_directive(session_t *session, const char *name, const char *value);

#endif
