/* Reading and replacing whole files. Errors are MAY_ERROR_IO, with the path and the cause. */
#ifndef MAY_TEXT_FILE_H
#define MAY_TEXT_FILE_H

#include "runtime/runtime.h"

/* Writes the contents, and returns false with the error set to give up. The file can seek. A failed
 * write need not be reported: it is found afterwards. */
typedef bool may_text_file_writer_t(FILE *file, void *data);

/* Makes or replaces the regular file that the path leads to, through any symbolic links. It keeps
 * its permissions. Readers see the old contents or the new, and so does a machine that restarts.
 * Failure leaves the old file as it was, and no other. */
bool may_text_replace_file(const char *path, may_text_file_writer_t *write, void *data);

/* Opens a regular file for reading, and gives its size. NULL means an error. */
FILE *may_open_file(uint64_t *size, const char *path);

/* Reads exactly so many bytes of it. */
bool may_text_read_file(void *bytes, size_t count, FILE *file, const char *path);

#endif
