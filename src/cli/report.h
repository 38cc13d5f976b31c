/* What the program says beside its results: errors, notes and statistics. Each function takes the
 * stream that leads to standard error. */
#ifndef MAY_CLI_REPORT_H
#define MAY_CLI_REPORT_H

#include "may.h"

/* Whole statements, and where they come from. */
typedef struct {
    const char *text;
    size_t length;
    const char *name; /* NULL at the prompt */
    size_t first_line;
    const char *syntax;
} passage_t;

/* Whether the descriptor is a terminal that knows escape sequences, and one that wants colour. */
bool takes_escapes(int descriptor);
bool takes_colour(int descriptor);
size_t terminal_columns(int descriptor);

/* With a passage and a place in it, the error shows its line and a caret. */
void report_error(FILE *errors, const passage_t *passage, may_place_t place, const char *message);
void report_failure(FILE *errors, const char *format, ...) __attribute__((format(printf, 2, 3)));
void report_note(FILE *errors, const char *format, ...) __attribute__((format(printf, 2, 3)));
void report_stats(FILE *errors);

/* Such as 1.5G, which --max-memory reads back. */
typedef struct {
    char text[16];
} size_text_t;
size_text_t size_text(uint64_t bytes);

#endif
