/* A fixture that runs each test in an empty folder of its own. */
#ifndef MAY_TESTS_FOLDER_H
#define MAY_TESTS_FOLDER_H

#include "support/support.h"

void test_enter_folder(void);
void test_leave_folder(void);

/* The names in it, hidden ones too. */
size_t test_folder_entries(void);

/* The absolute path, of up to PATH_MAX bytes, of a file in the source tree. Call it before the
 * folder is entered. */
void test_source_path(char *path, const char *name);

#endif
