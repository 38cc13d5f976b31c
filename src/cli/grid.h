/* A matrix in aligned rows. */
#ifndef MAY_CLI_GRID_H
#define MAY_CLI_GRID_H

#include "may.h"

/* Whether the value is a list of several lists of one length, which hold no lists. */
bool is_grid(may_t value);

/* Writes a row on each line, all but the first after an indent, so that the text reads back. The
 * entries are aligned if that fits in so many columns. */
bool write_grid(FILE *file, may_t rows, size_t indent, size_t columns);

#endif
