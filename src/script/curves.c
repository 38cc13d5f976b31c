/* The curves of a plot. Each is read once, as an expression in the variable; but one that needs the
 * variable's value, as a condition does, is read again at each point. */
#include "plot/plot.h"
#include "script/evaluate.h"
#include "script/lists.h"

typedef struct {
    may_delayed_t text;
    may_t index; /* in the list that the text gives, or NULL */
} part_t;

typedef struct {
    may_curve_t curves[MAY_MOST_CURVES + 1];
    part_t parts[MAY_MOST_CURVES + 1];
    size_t count; /* it stops at one too many */
    may_t middle;
} curves_t;

static may_t part_at(may_t point, void *data)
{
    part_t *part = data;
    const may_t value = may_script_delayed_at(point, &part->text);
    return value != NULL && part->index != NULL ? may_script_pick(value, part->index) : value;
}

/* Where the item at this offset ends; with `starts`, the list, and where its items start. */
static may_token_t token_after(const may_delayed_t *text, may_vector_t *starts)
{
    may_parser_t ahead = *text->parser;
    ahead.brackets++;
    ahead.dry = true;
    may_parser_seek(&ahead, text->start);
    const bool read = starts != NULL
                          ? ahead.token.kind == '[' && may_script_skip_items(&ahead, starts)
                          : may_parse_item(&ahead) != NULL;
    return read ? ahead.token : (may_token_t){MAY_TOKEN_END, text->start, text->start};
}

static bool add_curves(curves_t *all, may_delayed_t text)
{
    const may_t expression = may_script_read_delayed(&text, text.symbol);
    if (expression == NULL && (may_error_code() != MAY_ERROR_ARGUMENT || !may_forgive())) {
        return false;
    }
    const may_t sample =
        expression != NULL ? expression : may_script_delayed_at(all->middle, &text);
    if (sample == NULL && !may_forgive()) {
        return false;
    }
    const bool listed = sample != NULL && may_is(sample, MAY_NODE_LIST);
    for (size_t i = 0; i < (listed ? sample->count : 1) && all->count <= MAY_MOST_CURVES; i++) {
        part_t *part = &all->parts[all->count];
        *part = (part_t){text, listed ? may_list(1, (const may_t[]){MAY_SMALL(i + 1)}) : NULL};
        all->curves[all->count++] =
            (may_curve_t){expression != NULL && listed ? expression->child[i] : expression, part_at,
                          part, listed ? NULL : text.parser->text + text.start,
                          listed ? 0 : token_after(&text, NULL).start - text.start};
    }
    return may_poll();
}

may_t may_script_plot(may_delayed_t text, size_t count, const may_t *arguments)
{
    const char *path = count > 4 ? may_get_text(arguments[4]) : NULL;
    const may_t middle = may_div(may_add(arguments[2], arguments[3]), MAY_TWO);
    curves_t *all =
        middle != NULL && (count == 4 || path != NULL) ? may_allocate(1, sizeof *all) : NULL;
    if (all == NULL) {
        return NULL;
    }
    *all = (curves_t){.middle = middle};
    text.context.memo = NULL;
    may_vector_t starts;
    may_vector_init(&starts);
    const bool items = token_after(&text, &starts).kind == ',';
    bool going = items || add_curves(all, text);
    for (size_t i = 0; items && going && i < starts.count && all->count <= MAY_MOST_CURVES; i++) {
        text.start = (size_t)may_small_value(starts.items[i]);
        going = add_curves(all, text);
    }
    may_vector_clear(&starts);
    const may_t plot = going ? may_plot_curves(all->count, all->curves, text.symbol, arguments[2],
                                               arguments[3], path)
                             : NULL;
    may_free(all);
    return plot != NULL && path != NULL ? arguments[4] : plot;
}
