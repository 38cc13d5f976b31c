/* Completing the name before the cursor. */
#ifndef MAY_CLI_COMPLETE_H
#define MAY_CLI_COMPLETE_H

#include "may.h"

/* At most one is set, and the caller frees it. */
typedef struct {
    char *addition; /* what all the names that fit go on with */
    char *choices;  /* or else lines that list them */
} completion_t;

completion_t find_completion(may_script_t script, const char *text, size_t length, size_t columns);

#endif
