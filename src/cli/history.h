/* The history file, which any number of sessions share. */
#ifndef MAY_CLI_HISTORY_H
#define MAY_CLI_HISTORY_H

#include <stdbool.h>

enum {
    HISTORY_ENTRIES = 10000
};

/* These fail with errno set. Loading gives the entries to take(), the oldest first. */
bool history_file_load(void (*take)(const char *entry, void *data), void *data);
bool history_file_append(const char *entry);

#endif
