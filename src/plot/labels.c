/* The texts of a plot: those that the user gives, and those that name a curve. */
#include <stdlib.h>

#include "expr/number/number.h"
#include "plot/plot.h"

enum {
    LABEL_PARTS = 200 /* of an expression that is written out for its label */
};

static bool is_brief(may_t x, size_t *budget)
{
    const size_t cost = may_is_number(x) ? 1 + may_number_bits(x) / 64 : 1 + may_nterms(x);
    bool brief = cost <= *budget;
    *budget -= brief ? cost : 0;
    for (size_t i = 0; brief && !may_is_number(x) && i < x->count; i++) {
        brief = is_brief(x->child[i], budget);
    }
    return brief;
}

/* On one line, cut short, and with nothing that a terminal or XML would act on or refuse. */
void may_plot_set_label(may_label_t *label, const char *text, size_t length)
{
    char *end = label->text;
    for (size_t at = 0, count = 0; at < length;) {
        uint32_t code = 0;
        const size_t size = may_decode_utf8(&code, text + at, length - at);
        const bool space = size == 0 || code <= ' ' || (code >= 0x7f && code <= 0xa0) ||
                           (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
        if (!space && count >= MAY_LABEL_CHARACTERS) {
            end = stpcpy(end, "...");
            break;
        }
        if (!space || (count > 0 && count < MAY_LABEL_CHARACTERS && end[-1] != ' ')) {
            end = mempcpy(end, space ? " " : text + at, space ? 1 : size);
            count++;
        }
        at += MAY_MAX(size, 1);
    }
    *(end - (end > label->text && end[-1] == ' ')) = '\0';
}

size_t may_plot_label_width(const may_label_t *label)
{
    size_t count = 0;
    for (const char *at = label->text; *at != '\0'; at++) {
        count += (*at & 0xc0) != 0x80;
    }
    return count;
}

/* Leaves the label empty if x is too long for one. */
static bool write_out(may_label_t *label, may_t x)
{
    size_t budget = LABEL_PARTS;
    label->text[0] = '\0';
    if (x == NULL || !is_brief(x, &budget)) {
        return true;
    }
    char *text = may_get_string(x);
    if (text == NULL) {
        return false;
    }
    const size_t brackets = may_is(x, MAY_NODE_EQUATION);
    may_plot_set_label(label, text + brackets, strlen(text) - 2 * brackets);
    free(text);
    return true;
}

static bool is_whole(const may_label_t *label)
{
    return label->text[0] != '\0' && may_plot_label_width(label) <= MAY_LABEL_CHARACTERS;
}

bool may_plot_read_label(may_label_t *label, may_t x)
{
    if (may_is(x, MAY_NODE_TEXT)) {
        may_plot_set_label(label, may_get_text(x), strlen(may_get_text(x)));
        if (label->text[0] == '\0') {
            return true;
        }
    } else if (!write_out(label, x)) {
        return false;
    }
    return is_whole(label) ||
           MAY_FAIL(MAY_ERROR_LIMIT, "a label has at most %d characters", MAY_LABEL_CHARACTERS);
}

bool may_plot_label_curve(may_label_t *label, const may_curve_t *curve, size_t index)
{
    if (!write_out(label, curve->expression)) {
        return false;
    }
    if (!is_whole(label) && curve->source != NULL) {
        may_plot_set_label(label, curve->source, curve->length);
    } else if (label->text[0] == '\0') {
        snprintf(label->text, sizeof label->text, "curve %zu", index + 1);
    }
    return true;
}
