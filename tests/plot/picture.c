/* Reading a plot back by its own axes. */
#include "plot/picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

may_status_t picture_run(const char *text, bool files)
{
    may_script_t script = may_script_new();
    may_script_allow_files(script, files);
    const may_status_t status = may_script_run(script, text, strlen(text), NULL, NULL);
    may_script_free(script);
    return status;
}

char *picture_read_file(const char *path)
{
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t size = 0;
    ck_assert(file != NULL && getdelim(&text, &size, '\0', file) > 0);
    fclose(file);
    return text;
}

void picture_add_tick(axis_t *axis, double place, double value)
{
    axis->places[axis->count > 0] = place;
    axis->values[axis->count++ > 0] = axis->logarithmic ? log(value) : value;
}

double picture_value_at(const axis_t *axis, double place)
{
    const double share = (place - axis->places[0]) / (axis->places[1] - axis->places[0]);
    const double value = axis->values[0] + share * (axis->values[1] - axis->values[0]);
    return axis->logarithmic ? exp(value) : value;
}

char *picture_draw(axis_t axes[2], const char *call)
{
    char text[400];
    snprintf(text, sizeof text, "%s, \"a.svg\")", call);
    ck_assert_msg(picture_run(text, true) == MAY_OK, "%s: %s", text, may_error_message());
    char *svg = picture_read_file("a.svg");
    axes[0] = (axis_t){.logarithmic = strstr(call, "xscale") != NULL};
    axes[1] = (axis_t){.logarithmic = strstr(call, "yscale") != NULL};
    for (char *at = svg; (at = strstr(at, "<path d=\"M")) != NULL;) {
        const double x = strtod(at + strlen("<path d=\"M"), &at);
        const double y = strtod(at, &at);
        if (*at == ' ' && strncmp(strchr(at, '\n'), "\n<text", strlen("\n<text")) == 0) {
            const bool level = strtod(at, &at) != x;
            picture_add_tick(&axes[level], level ? y : x,
                             strtod(strchr(strstr(at, "<text"), '>') + 1, NULL));
        }
    }
    ck_assert(axes[0].count >= 3 && axes[1].count >= 3);
    return svg;
}
