/* Running scripts: files, pipes and the texts of -e. */
#ifndef MAY_CLI_READER_H
#define MAY_CLI_READER_H

#include "cli/job.h"

typedef struct {
    const char *text; /* statements, or a file's name, which is - for standard input */
    bool is_file;
    const char *syntax; /* a valid one */
} source_t;

/* Runs them in order, up to the first error. */
outcome_t run_sources(session_t *session, const source_t *sources, size_t count);

#endif
