/* Errors with a caret, notes and statistics, in colour where that is welcome. */
#include "cli/report.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>
#include <wchar.h>

#define RED "\033[1;31m"
#define DIM "\033[2m"
#define PLAIN "\033[0m"

enum {
    CONTEXT_BYTES = 120, /* shown around an error in a long line */
    USUAL_COLUMNS = 80,
    BYTE_ORDER_MARK = 0xfeff
};

bool takes_escapes(int descriptor)
{
    const char *kind = getenv("TERM");
    return isatty(descriptor) && kind != NULL && *kind != '\0' && strcmp(kind, "dumb") != 0;
}

bool takes_colour(int descriptor)
{
    const char *refusal = getenv("NO_COLOR");
    return takes_escapes(descriptor) && (refusal == NULL || *refusal == '\0');
}

size_t terminal_columns(int descriptor)
{
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col
                                                                        : USUAL_COLUMNS;
}

static const char *colour(const char *sequence)
{
    return takes_colour(STDERR_FILENO) ? sequence : "";
}

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

static bool is_continuation(char byte)
{
    return ((uint8_t)byte & 0xc0) == 0x80;
}

/* Shows the line around the offset, and a caret under it. On a terminal the line must not wrap. */
static void point_at(FILE *errors, const char *text, size_t length, size_t offset)
{
    const size_t columns = isatty(STDERR_FILENO) ? terminal_columns(STDERR_FILENO) : 0;
    const size_t room = columns >= 32 ? columns - 12 : CONTEXT_BYTES;
    size_t first = offset;
    while (first > 0 && !ends_line(text[first - 1]) && offset - first < room * 3 / 4) {
        first--;
    }
    const bool cut = first > 0 && !ends_line(text[first - 1]);
    while (cut && first < offset && is_continuation(text[first])) {
        first++;
    }
    size_t end = offset;
    while (end < length && !ends_line(text[end]) &&
           end - first < room + (is_continuation(text[end]) ? 3 : 0)) {
        end++;
    }
    int column = cut ? 5 : 2;
    fputs(cut ? "  ..." : "  ", errors);
    for (size_t at = first; at < end;) {
        wchar_t character = 0;
        const size_t size = mbrtowc(&character, text + at, end - at, &(mbstate_t){0});
        const bool valid = size > 0 && size <= end - at;
        const int width = valid ? wcwidth(character) : -1;
        if (width < 0) {
            fputc(character == '\t' ? ' ' : '?', errors);
        } else if (character != BYTE_ORDER_MARK) {
            fwrite(text + at, 1, size, errors);
        }
        column += at >= offset ? 0 : width < 0 ? 1 : width;
        at += valid ? size : 1;
    }
    fprintf(errors, "%s\n%*s%s^%s\n", end < length && !ends_line(text[end]) ? "..." : "", column,
            "", colour(RED), colour(PLAIN));
}

void report_error(FILE *errors, const passage_t *passage, may_place_t place, const char *message)
{
    if (passage == NULL || place.line == 0) {
        report_failure(errors, "%s", message);
        return;
    }
    if (passage->name != NULL) {
        fprintf(errors, "%s:%zu:%zu: ", passage->name, passage->first_line + place.line - 1,
                place.column);
    }
    fprintf(errors, "%serror:%s %s\n", colour(RED), colour(PLAIN), message);
    point_at(errors, passage->text, passage->length, place.offset);
    fflush(errors);
}

void report_failure(FILE *errors, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(errors, "%smay:%s ", colour(RED), colour(PLAIN));
    vfprintf(errors, format, arguments);
    fputc('\n', errors);
    fflush(errors);
    va_end(arguments);
}

void report_note(FILE *errors, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs(colour(DIM), errors);
    vfprintf(errors, format, arguments);
    fprintf(errors, "%s\n", colour(PLAIN));
    fflush(errors);
    va_end(arguments);
}

size_text_t size_text(uint64_t bytes)
{
    const char *unit = "KMGTPE";
    double amount = (double)bytes / 1024;
    for (; amount >= 1024; unit++) {
        amount /= 1024;
    }
    size_text_t size;
    snprintf(size.text, sizeof size.text, "%.*f%c", amount < 100, amount, *unit);
    return size;
}

void report_stats(FILE *errors)
{
    const may_stats_t figures = may_kernel_stats();
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    fprintf(errors, "workers: %" PRIu64 "\nsteals: %" PRIu64 "\ncollections: %" PRIu64 "\n",
            figures.workers, figures.steals, figures.collections);
    fprintf(errors, "memory: %s now, %s at the peak; the process's peak is %s\nkernels:",
            size_text(figures.memory_bytes).text, size_text(figures.peak_bytes).text,
            size_text((uint64_t)usage.ru_maxrss * 1024).text);
    size_t chosen = 0;
    for (size_t i = 0; i < MAY_STATS_KERNELS; i++) {
        if (figures.kernels[i].count > 0) {
            fprintf(errors, "%s %s %" PRIu64, chosen++ > 0 ? "," : "", figures.kernels[i].name,
                    figures.kernels[i].count);
        }
    }
    fputs(chosen > 0 ? "\n" : " none\n", errors);
    const may_cluster_stats_t cluster = may_cluster_stats();
    if (cluster.ranks > 1) {
        fprintf(errors,
                "ranks: %" PRIu64 "; the others did %" PRIu64
                " shares, with %s at the peak; %s sent\n",
                cluster.ranks, cluster.shares, size_text(cluster.peak_bytes).text,
                size_text(cluster.sent_bytes).text);
    }
    fflush(errors);
}
