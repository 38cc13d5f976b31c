/* A matrix in aligned rows. */
#include "cli/grid.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

typedef struct {
    char *text; /* of the list of this entry alone, in which an equation has no brackets */
    size_t width;
} cell_t;

bool is_grid(may_t value)
{
    bool grid = may_list_p(value) && may_nops(value) > 1;
    for (size_t i = 0; grid && i < may_nops(value); i++) {
        const may_t row = may_op(value, i);
        grid = may_list_p(row) && may_nops(row) > 0 && may_nops(row) == may_nops(may_op(value, 0));
        for (size_t j = 0; grid && j < may_nops(row); j++) {
            grid = !may_list_p(may_op(row, j));
        }
    }
    return grid;
}

static size_t width_of(const char *text)
{
    size_t width = 0;
    for (size_t at = 0, length = strlen(text); at < length;) {
        wchar_t character = 0;
        const size_t size = mbrtowc(&character, text + at, length - at, &(mbstate_t){0});
        const bool valid = size <= length - at;
        width += valid && wcwidth(character) >= 0 ? (size_t)wcwidth(character) : 1;
        at += valid ? size : 1;
    }
    return width;
}

static bool fill_cells(cell_t *cells, size_t *widths, may_t rows, size_t across)
{
    for (size_t i = 0; i < may_nops(rows) * across; i++) {
        const may_t entry = may_op(may_op(rows, i / across), i % across);
        cells[i].text = may_get_string(may_list(1, &entry));
        if (cells[i].text == NULL) {
            return false;
        }
        cells[i].text[strlen(cells[i].text) - 1] = '\0';
        cells[i].width = width_of(cells[i].text + 1);
        if (cells[i].width > widths[i % across]) {
            widths[i % across] = cells[i].width;
        }
    }
    return true;
}

static void write_cells(FILE *file, const cell_t *cells, size_t count, const size_t *widths,
                        size_t across, size_t indent, size_t columns)
{
    size_t line = indent + strlen("[[]]") - strlen(", ");
    for (size_t j = 0; j < across; j++) {
        line += widths[j] + strlen(", ");
    }
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && i % across == 0) {
            fprintf(file, "],\n%*s [", (int)indent, "");
        } else {
            fputs(i == 0 ? "[[" : ", ", file);
        }
        const size_t padding = line <= columns ? widths[i % across] - cells[i].width : 0;
        fprintf(file, "%*s%s", (int)padding, "", cells[i].text + 1);
    }
    fputs("]]", file);
}

bool write_grid(FILE *file, may_t rows, size_t indent, size_t columns)
{
    const size_t across = may_nops(may_op(rows, 0));
    const size_t count = may_nops(rows) * across;
    cell_t *cells = calloc(count, sizeof *cells);
    size_t *widths = calloc(across, sizeof *widths);
    if (cells == NULL || widths == NULL) {
        free(cells);
        free(widths);
        may_error_set(MAY_ERROR_MEMORY, "out of memory");
        return false;
    }
    const bool filled = fill_cells(cells, widths, rows, across);
    if (filled) {
        write_cells(file, cells, count, widths, across, indent, columns);
    }
    for (size_t i = 0; i < count; i++) {
        free(cells[i].text);
    }
    free(cells);
    free(widths);
    return filled;
}
