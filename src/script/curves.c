/* The curves of a plot. Each is evaluated once, as an expression in the variable; but one that
 * needs the variable's value, as gcd does, is evaluated at each point. */
#include "plot/plot.h"
#include "script/evaluate.h"
#include "script/lists.h"

typedef struct {
    may_body_t body;
    may_t index; /* in the list that the body gives, or NULL */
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
    const may_t value = may_body_at(point, &part->body);
    return value != NULL && part->index != NULL ? may_script_pick(value, &part->index, 1) : value;
}

static bool add_curves(curves_t *all, may_body_t body)
{
    may_body_t general = body;
    may_t expression = may_body_general(&general);
    expression = general.symbol != body.symbol
                     ? may_replace(expression, general.symbol, body.symbol)
                     : expression;
    const bool needs_value =
        may_error_code() == MAY_ERROR_ARGUMENT ||
        (may_error_code() == MAY_ERROR_LIMIT && body.tree->flags & MAY_TREE_USERS);
    if (expression == NULL && (!needs_value || !may_forgive())) {
        return false;
    }
    const may_t sample = expression != NULL ? expression : may_body_at(all->middle, &body);
    if (sample == NULL && !may_forgive()) {
        return false;
    }
    const bool listed = may_list_p(sample);
    const char *source =
        !listed && body.context.text != NULL ? body.context.text + body.tree->start : NULL;
    for (size_t i = 0; i < (listed ? sample->count : 1) && all->count <= MAY_MOST_CURVES; i++) {
        part_t *part = &all->parts[all->count];
        *part = (part_t){body, listed ? MAY_SMALL(i + 1) : NULL};
        all->curves[all->count++] =
            (may_curve_t){expression != NULL && listed ? expression->child[i] : expression, part_at,
                          part, source, source != NULL ? body.tree->end - body.tree->start : 0};
    }
    return may_poll();
}

may_t may_script_plot(const may_tree_t *call, may_scope_t *scope)
{
    may_t x[MAY_MOST_COMMAND_ARGUMENTS];
    may_body_t body;
    if (!may_body_init(&body, x, call, scope)) {
        return NULL;
    }
    may_body_fit_range(&body, x, MAY_BINDER_INTEGRAL);
    const char *path = call->count > 4 ? may_get_text(x[4]) : NULL;
    const may_t middle = may_div(may_add(x[2], x[3]), MAY_TWO);
    curves_t *all =
        middle != NULL && (call->count == 4 || path != NULL) ? may_allocate(1, sizeof *all) : NULL;
    if (all == NULL) {
        return NULL;
    }
    all->count = 0;
    all->middle = middle;
    body.context.memo = NULL;
    body.context.show = NULL;
    const bool items = body.tree->kind == MAY_TREE_LIST;
    bool going = items || add_curves(all, body);
    for (body.tree = items ? body.tree->first : NULL;
         going && body.tree != NULL && all->count <= MAY_MOST_CURVES; body.tree = body.tree->next) {
        going = add_curves(all, body);
    }
    const may_t plot =
        going ? may_plot_curves(all->count, all->curves, body.symbol, x[2], x[3], path) : NULL;
    may_free(all);
    return plot != NULL && path != NULL ? x[4] : plot;
}
