/* One line on standard error that says that work goes on. */
#ifndef MAY_CLI_PROGRESS_H
#define MAY_CLI_PROGRESS_H

/* It starts zeroed. */
typedef struct {
    int width; /* of what is on the screen */
} progress_t;

/* Does nothing unless standard error is a terminal, and the process is in its foreground. */
void progress_show(progress_t *progress, double seconds);
void progress_erase(progress_t *progress);

#endif
