/* Reading a plot back by its own axes. */
#ifndef TEST_PLOT_PICTURE_H
#define TEST_PLOT_PICTURE_H

#include "support/expressions.h"

/* The first and the last tick of an axis. */
typedef struct {
    size_t count;
    double places[2];
    double values[2];
    bool logarithmic;
} axis_t;

void picture_add_tick(axis_t *axis, double place, double value);
double picture_value_at(const axis_t *axis, double place);

/* Runs a script, with or without files. */
may_status_t picture_run(const char *text, bool files);

/* The caller frees these texts. */
char *picture_read_file(const char *path);

/* Runs a call that lacks its file and its last bracket, and reads the axes of the picture. */
char *picture_draw(axis_t axes[2], const char *call);

#endif
