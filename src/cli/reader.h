/* Running statements from a stream, and reporting their errors. */
#ifndef MAY_CLI_READER_H
#define MAY_CLI_READER_H

#include "may.h"

/* Runs each statement once its last line is read. An error ends the run, unless there is a prompt.
 * Returns whether the run reached the end of the stream. */
bool run_stream(may_script_t script, FILE *stream, const char *name, bool prompt);

#endif
