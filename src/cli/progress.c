/* The progress line. It never wraps, so that a carriage return leads back to its start. */
#include "cli/progress.h"

#include <unistd.h>

#include "cli/report.h"

enum {
    ECHO_COLUMNS = 2 /* of the ^C that the terminal may add */
};

void progress_show(progress_t *progress, double seconds)
{
    if (tcgetpgrp(STDERR_FILENO) != getpgrp()) {
        return;
    }
    const may_stats_t figures = may_kernel_stats();
    char line[128];
    const int length = snprintf(line, sizeof line, "working: %.1f s, %s; Ctrl-C stops it", seconds,
                                size_text(figures.memory_bytes).text);
    const int room = (int)terminal_columns(STDERR_FILENO) - ECHO_COLUMNS - 1;
    const int width = length > progress->width ? length : progress->width;
    progress->width = width < room ? width : room > 0 ? room : 0;
    const bool colour = takes_colour(STDERR_FILENO);
    fprintf(stderr, "\r%s%-*.*s%s", colour ? "\033[2m" : "", progress->width, progress->width, line,
            colour ? "\033[0m" : "");
}

void progress_erase(progress_t *progress)
{
    if (progress->width > 0 && takes_escapes(STDERR_FILENO)) {
        fputs("\r\033[K", stderr);
    } else if (progress->width > 0) {
        fprintf(stderr, "\r%*s\r", progress->width + ECHO_COLUMNS, "");
    }
    progress->width = 0;
}
