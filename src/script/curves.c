/* The arguments of the commands that plot. A curve is evaluated once, as an expression in its
 * variables; but one that needs the value of its only variable, as gcd does, at each point. */
#include "plot/plot.h"
#include "script/evaluate.h"
#include "script/lists.h"

typedef struct {
    may_body_t body;
    may_t index; /* in the list that the body gives, or NULL */
} part_t;

typedef struct {
    may_plot_request_t request;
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
    const may_plot_kind_t kind = all->request.kind;
    const bool needs_value =
        kind != MAY_PLOT_IMPLICIT &&
        (may_error_code() == MAY_ERROR_ARGUMENT ||
         (may_error_code() == MAY_ERROR_LIMIT && body.tree->flags & MAY_TREE_USERS));
    if (expression == NULL && (!needs_value || !may_forgive())) {
        return false;
    }
    const may_t sample = expression != NULL ? expression : may_body_at(all->middle, &body);
    if (sample == NULL && !may_forgive()) {
        return false;
    }
    const bool listed = sample != NULL && may_plot_is_family(kind, sample);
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

/* The items of a list that is written out are evaluated apart, and have their own texts. */
static bool gather_curves(curves_t *all, may_body_t body)
{
    body.context.memo = NULL;
    body.context.show = NULL;
    const may_tree_t *list = body.tree;
    if (list->kind != MAY_TREE_LIST || (all->request.kind == MAY_PLOT_PARAMETRIC &&
                                        list->count > 0 && list->first->kind != MAY_TREE_LIST)) {
        return add_curves(all, body);
    }
    bool going = true;
    for (body.tree = list->first; going && body.tree != NULL && all->count <= MAY_MOST_CURVES;
         body.tree = body.tree->next) {
        going = add_curves(all, body);
    }
    return going;
}

/* Reads the index-th variable and its ends, as if they were the only arguments after the curves. */
static bool read_variable(may_plot_variable_t *variable, may_body_t *body, const may_tree_t *call,
                          may_scope_t *scope, size_t index)
{
    may_tree_t trees[] = {*call, *call->first, *may_tree_child(call, 3 * index + 1),
                          *may_tree_child(call, 3 * index + 2),
                          *may_tree_child(call, 3 * index + 3)};
    trees[0].first = &trees[1];
    for (size_t i = 1; i < MAY_COUNT(trees); i++) {
        trees[i].next = i + 1 < MAY_COUNT(trees) ? &trees[i + 1] : NULL;
    }
    may_t x[MAY_MOST_COMMAND_ARGUMENTS];
    if (!may_body_init(body, x, trees, scope)) {
        return false;
    }
    body->tree = call->first;
    may_body_fit_range(body, x, MAY_BINDER_INTEGRAL);
    *variable = (may_plot_variable_t){body->symbol, x[2], x[3]};
    return body->symbol != NULL;
}

/* The name of an option is not evaluated, so that a script may have a variable of that name. */
static may_t read_option(const may_tree_t *tree, may_scope_t *scope)
{
    const may_t name = tree->kind == MAY_TREE_EQUATION ? may_tree_name(tree->first) : NULL;
    return name != NULL ? may_equation(name, may_script_pass(tree->first->next, scope))
                        : may_script_evaluate(tree, scope);
}

/* Among them may be lists of options, and a file's name. */
static bool read_options(may_plot_request_t *request, const may_tree_t *first, may_scope_t *scope)
{
    const may_script_t script = scope->context->script;
    may_vector_t options;
    may_vector_init(&options);
    bool read = true;
    for (const may_tree_t *tree = first; read && tree != NULL; tree = tree->next) {
        const may_t x = read_option(tree, scope);
        if (x == NULL) {
            read = false;
        } else if (may_is(x, MAY_NODE_TEXT) && request->path == NULL && script != NULL &&
                   script->allows_files) {
            request->path = may_get_text(x);
        } else {
            read = may_list_p(x) ? may_vector_append(&options, x->count, x->child)
                                 : may_vector_push(&options, x);
        }
    }
    request->options = read ? may_list(options.count, options.items) : NULL;
    may_vector_clear(&options);
    return request->options != NULL;
}

static may_t plot_curves(curves_t *all, const may_tree_t *call, may_scope_t *scope)
{
    may_plot_request_t *request = &all->request;
    const size_t count = may_plot_variables(request->kind);
    may_body_t bodies[2];
    for (size_t i = 0; i < count; i++) {
        if (!read_variable(&request->variables[i], &bodies[i], call, scope, i)) {
            return NULL;
        }
    }
    const may_body_t *last = &bodies[count - 1];
    may_scope_t inner =
        may_scope_inside(scope, scope->context, last->name, last->symbol, last->symbol);
    bodies[0].scope = count > 1 ? &inner : scope;
    all->middle = may_div(may_add(request->variables[0].from, request->variables[0].to), MAY_TWO);
    if (all->middle == NULL || !read_options(request, may_tree_child(call, 3 * count + 1), scope) ||
        !gather_curves(all, bodies[0])) {
        return NULL;
    }
    request->curves = all->curves;
    request->count = all->count;
    return may_plot_run(request);
}

static may_t plot_kind(may_plot_kind_t kind, const may_tree_t *call, may_scope_t *scope)
{
    curves_t *all = may_allocate_zeroed(1, sizeof *all);
    if (all == NULL) {
        return NULL;
    }
    all->request.kind = kind;
    const may_t plot = plot_curves(all, call, scope);
    may_free(all);
    return plot;
}

may_t may_script_plot(const may_tree_t *call, may_scope_t *scope)
{
    return plot_kind(MAY_PLOT_FUNCTIONS, call, scope);
}

may_t may_script_plot_parametric(const may_tree_t *call, may_scope_t *scope)
{
    return plot_kind(MAY_PLOT_PARAMETRIC, call, scope);
}

may_t may_script_plot_implicit(const may_tree_t *call, may_scope_t *scope)
{
    return plot_kind(MAY_PLOT_IMPLICIT, call, scope);
}

may_t may_script_plot_data(const may_tree_t *call, may_scope_t *scope)
{
    may_plot_request_t request = {MAY_PLOT_DATA, .data = may_script_evaluate(call->first, scope)};
    return request.data != NULL && read_options(&request, call->first->next, scope)
               ? may_plot_run(&request)
               : NULL;
}
