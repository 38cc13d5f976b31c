/* The calls that no template describes, since they take any number of arguments. */
#include <stdlib.h>

#include "exchange/translate.h"

enum {
    MOST_VARIABLES = 100,
    HIGHEST_ORDER = 1000000
};

/* Those of a call with one pair of brackets, or NULL. */
static may_tree_t *arguments_of(const may_translator_t *translator, const may_tree_t *call)
{
    return call->count == 2 && call->first->next->sign == translator->system->call[0]
               ? call->first->next
               : NULL;
}

/* Adds a node like this one, and with the same children. */
static bool add_copy(may_translator_t *translator, may_branch_t *branch, const may_tree_t *tree)
{
    may_tree_t *copy = tree != NULL ? may_translate_node(translator, MAY_TREE_VALUE, tree) : NULL;
    if (copy != NULL) {
        *copy = *tree;
        copy->next = NULL;
    }
    return may_parser_add(branch, copy);
}

static may_branch_t open_at(may_translator_t *translator, may_tree_kind_t kind,
                            const may_tree_t *place)
{
    may_tree_t *tree = may_translate_node(translator, kind, place);
    return (may_branch_t){tree, tree != NULL ? &tree->first : NULL};
}

static bool add_value(may_translator_t *translator, may_branch_t *branch, may_t value)
{
    may_tree_t *tree = branch->tree != NULL && value != NULL
                           ? may_translate_node(translator, MAY_TREE_VALUE, branch->tree)
                           : NULL;
    if (tree != NULL) {
        tree->value = value;
    }
    return may_parser_add(branch, tree);
}

/* A call, not yet translated, of this name and with these arguments. */
static may_tree_t *call_of(may_translator_t *translator, const may_tree_t *name,
                           const may_tree_t *arguments, const may_tree_t *place)
{
    may_branch_t call = open_at(translator, MAY_TREE_INDEX, place);
    if (!add_copy(translator, &call, name) || !add_copy(translator, &call, arguments)) {
        return NULL;
    }
    call.tree->first->next->sign = (uint8_t)translator->system->call[0];
    call.tree->flags |= MAY_TREE_ALIEN;
    return call.tree;
}

/* ---- Operators ---- */

static may_truth_t chain(may_translator_t *translator, may_tree_t *call, may_tree_kind_t kind,
                         uint16_t sign)
{
    may_tree_t *arguments = arguments_of(translator, call);
    if (arguments == NULL || arguments->count == 0) {
        return MAY_NO;
    }
    arguments->kind = (uint8_t)kind;
    for (may_tree_t *child = arguments->first; child != NULL; child = child->next) {
        child->sign = sign;
        if (!may_translate(translator, child, kind == MAY_TREE_AND || kind == MAY_TREE_OR)) {
            return MAY_UNKNOWN;
        }
        arguments->flags |= child->flags & MAY_TREE_INHERITED;
    }
    arguments->flags &= (uint16_t)~MAY_TREE_ALIEN;
    may_translate_become(call, arguments);
    return MAY_YES;
}

static may_truth_t sum(may_translator_t *translator, may_tree_t *call)
{
    return chain(translator, call, MAY_TREE_SUM, '+');
}

static may_truth_t product(may_translator_t *translator, may_tree_t *call)
{
    return chain(translator, call, MAY_TREE_PRODUCT, '*');
}

static may_truth_t conjunction(may_translator_t *translator, may_tree_t *call)
{
    return chain(translator, call, MAY_TREE_AND, 0);
}

static may_truth_t disjunction(may_translator_t *translator, may_tree_t *call)
{
    return chain(translator, call, MAY_TREE_OR, 0);
}

/* ---- Cases ---- */

static bool are_pairs(const may_tree_t *tree)
{
    for (const may_tree_t *pair = tree->first; pair != NULL; pair = pair->next) {
        if (pair->kind != MAY_TREE_LIST || pair->count != 2) {
            return false;
        }
    }
    return tree->kind == MAY_TREE_LIST;
}

/* Says whether the arguments have the system's shape. */
static bool add_cases(may_translator_t *translator, may_branch_t *cases,
                      const may_tree_t *arguments)
{
    const may_cases_shape_t shape = translator->system->cases;
    const may_tree_t *rest = arguments->first;
    if (shape == MAY_CASES_PAIRS || shape == MAY_CASES_LISTED) {
        const may_tree_t *pairs = shape == MAY_CASES_PAIRS ? arguments : arguments->first;
        if (!are_pairs(pairs) || (shape == MAY_CASES_LISTED && arguments->count > 2)) {
            return false;
        }
        for (const may_tree_t *pair = pairs->first; pair != NULL; pair = pair->next) {
            add_copy(translator, cases, pair->first->next);
            add_copy(translator, cases, pair->first);
        }
        rest = shape == MAY_CASES_LISTED ? pairs->next : NULL;
    }
    for (; rest != NULL; rest = rest->next) {
        add_copy(translator, cases, rest);
    }
    if (cases->tree != NULL && cases->tree->count % 2 == 0 &&
        (shape == MAY_CASES_LISTED || shape == MAY_CASES_FLAT)) {
        add_value(translator, cases, MAY_ZERO);
    }
    return true;
}

static bool is_undefined(const may_translator_t *translator, const may_tree_t *tree)
{
    return tree->kind == MAY_TREE_NAME && tree->flags & MAY_TREE_ALIEN &&
           strcmp(may_symbol_name(tree->value), translator->system->undefined) == 0;
}

/* A last case without a value is left out. */
static may_truth_t piecewise(may_translator_t *translator, may_tree_t *call)
{
    const may_tree_t *arguments = arguments_of(translator, call);
    may_branch_t all = open_at(translator, MAY_TREE_CALL, call);
    if (arguments == NULL || arguments->count == 0 || !add_cases(translator, &all, arguments)) {
        return MAY_NO;
    }
    if (all.tree == NULL) {
        return MAY_UNKNOWN;
    }
    may_tree_t *cases = all.tree;
    if (cases->count > 2 && is_undefined(translator, may_tree_child(cases, cases->count - 1))) {
        cases->count -= 2 - cases->count % 2;
    }
    may_tree_t **link = &cases->first;
    for (uint32_t i = 0; i < cases->count; i++, link = &(*link)->next) {
        if (!may_translate(translator, *link, i % 2 == 0 && i + 1 < cases->count)) {
            return MAY_UNKNOWN;
        }
        cases->flags |= (*link)->flags & MAY_TREE_INHERITED;
    }
    *link = NULL;
    may_translate_become(call, cases->count > 1 ? cases : cases->first);
    return may_shape_done(cases->count == 1 ||
                          may_translate_call_own(translator, call, "piecewise"));
}

/* ---- Derivatives of undefined functions ---- */

static may_truth_t derive(may_translator_t *translator, may_tree_t *call, const may_tree_t *name,
                          const may_tree_t *arguments, may_tree_t *orders)
{
    may_holes_t holes = {{NULL}};
    holes.trees['e' - 'a'] = call_of(translator, name, arguments, call);
    holes.trees['l' - 'a'] = orders;
    return may_shape_done(holes.trees['e' - 'a'] != NULL && orders != NULL &&
                          may_template_fill(translator, call, "derivative(e, l)", &holes));
}

/* The name that stands alone in these brackets, which have the last ones of a call after them. */
static const may_tree_t *function_in(const may_translator_t *translator, const may_tree_t *brackets)
{
    const uint8_t opening = (uint8_t)translator->system->call[0];
    const may_tree_t *next = brackets->next;
    return brackets->sign == opening && brackets->count == 1 &&
                   brackets->first->kind == MAY_TREE_NAME && next != NULL &&
                   next->sign == opening && next->next == NULL
               ? brackets->first
               : NULL;
}

/* Derivative[m, n][f][x, y] */
static may_truth_t by_orders(may_translator_t *translator, may_tree_t *call)
{
    may_tree_t *orders = call->first->next;
    const may_tree_t *name = call->count == 4 ? function_in(translator, orders->next) : NULL;
    return name != NULL ? derive(translator, call, name, orders->next->next, orders) : MAY_NO;
}

static may_tree_t *one_order(may_translator_t *translator, const may_tree_t *call, int64_t order)
{
    may_branch_t orders = open_at(translator, MAY_TREE_LIST, call);
    add_value(translator, &orders, MAY_SMALL(order));
    return orders.tree;
}

/* D[1, 1, 2](f)(x, y), and D(f)(x) */
static may_truth_t by_places(may_translator_t *translator, may_tree_t *call)
{
    const may_tree_t *places = call->first->next;
    const may_tree_t *brackets = places->sign == '[' ? places->next : places;
    const may_tree_t *name = brackets != NULL ? function_in(translator, brackets) : NULL;
    if (name == NULL || brackets->next->count > MOST_VARIABLES) {
        return MAY_NO;
    }
    if (brackets == places) {
        return derive(translator, call, name, brackets->next, one_order(translator, call, 1));
    }
    may_branch_t orders = open_at(translator, MAY_TREE_LIST, call);
    int64_t total = 0;
    for (uint32_t i = 1; i <= brackets->next->count; i++) {
        int64_t order = 0;
        for (const may_tree_t *place = places->first; place != NULL; place = place->next) {
            order += place->kind == MAY_TREE_VALUE && place->value == MAY_SMALL(i);
        }
        add_value(translator, &orders, MAY_SMALL(order));
        total += order;
    }
    return total == places->count ? derive(translator, call, name, brackets->next, orders.tree)
                                  : MAY_NO;
}

may_truth_t may_shape_primed(may_translator_t *translator, may_tree_t *call)
{
    const may_tree_t *head = call->first;
    const char *name = may_symbol_name(head->value);
    if (strncmp(name, "D@@", 3) == 0) {
        char *end = NULL;
        const long order = strtol(name + 3, &end, 10);
        const may_tree_t *function = function_in(translator, head->next);
        return function != NULL && *end == '\0' && order > 0 && order <= HIGHEST_ORDER
                   ? derive(translator, call, function, head->next->next,
                            one_order(translator, call, order))
                   : MAY_NO;
    }
    const size_t length = strcspn(name, "'");
    const size_t primes = strspn(name + length, "'");
    if (!translator->system->primes || length == 0 || primes == 0 ||
        name[length + primes] != '\0' || arguments_of(translator, call) == NULL) {
        return MAY_NO;
    }
    may_tree_t function = *head;
    function.flags = 0;
    if (!may_exchange_name(&translator->system->dialect, &function, name, length)) {
        return MAY_UNKNOWN;
    }
    function.code = head->code;
    return derive(translator, call, &function, head->next,
                  one_order(translator, call, (int64_t)primes));
}

/* ---- Several variables ---- */

may_truth_t may_shape_iterated(may_translator_t *translator, may_tree_t *call)
{
    const may_system_t *system = translator->system;
    const may_tree_t *arguments = arguments_of(translator, call);
    if (arguments == NULL || arguments->count < 3 || arguments->count > MOST_VARIABLES ||
        !may_exchange_among(system->iterated, may_symbol_name(call->first->value))) {
        return MAY_NO;
    }
    const size_t count = arguments->count;
    const bool ordered =
        system->ordered_variables ||
        (!system->outermost_first && may_tree_child(arguments, count - 1)->kind == MAY_TREE_VALUE);
    const size_t taken = ordered ? 2 : 1;
    const size_t first = system->outermost_first ? 1 : count - taken;
    if (count <= taken + 1 || (system->ordered_variables && count % 2 == 0)) {
        return MAY_NO;
    }
    may_branch_t inner = open_at(translator, MAY_TREE_LIST, call);
    may_branch_t outer = open_at(translator, MAY_TREE_LIST, call);
    for (size_t i = 0; i < count; i++) {
        if (i < first || i >= first + taken) {
            add_copy(translator, &inner, may_tree_child(arguments, i));
        }
    }
    may_parser_add(&outer, call_of(translator, call->first, inner.tree, call));
    for (size_t i = first; i < first + taken; i++) {
        add_copy(translator, &outer, may_tree_child(arguments, i));
    }
    const may_tree_t *nest = call_of(translator, call->first, outer.tree, call);
    if (nest == NULL) {
        return MAY_UNKNOWN;
    }
    may_translate_become(call, nest);
    return may_shape_done(may_translate(translator, call, false));
}

/* ---- Names in quotes ---- */

/* Symbol('x'), and Function('f')(x) */
static may_truth_t quoted(may_translator_t *translator, may_tree_t *call, uint32_t count)
{
    const may_tree_t *brackets = call->first->next;
    const may_tree_t *text = brackets->first;
    if (call->count != count || brackets->sign != '(' || brackets->count != 1 ||
        text->kind != MAY_TREE_VALUE || !may_is(text->value, MAY_NODE_TEXT) ||
        (count > 2 && brackets->next->sign != '(')) {
        return MAY_NO;
    }
    const may_tree_t name = {MAY_TREE_NAME, .code = 1, .start = text->start, .end = text->end,
                             .value = may_set_str(may_get_text(text->value))};
    if (name.value == NULL || !may_symbol_p(name.value)) {
        return name.value == NULL ? MAY_UNKNOWN : MAY_NO;
    }
    const may_tree_t *tree = count > 2 ? call_of(translator, &name, brackets->next, call) : &name;
    if (tree == NULL) {
        return MAY_UNKNOWN;
    }
    may_translate_become(call, tree);
    return may_shape_done(may_translate(translator, call, false));
}

static may_truth_t quoted_symbol(may_translator_t *translator, may_tree_t *call)
{
    return quoted(translator, call, 2);
}

static may_truth_t quoted_function(may_translator_t *translator, may_tree_t *call)
{
    return quoted(translator, call, 3);
}

may_shape_t *may_shape_named(const char *own)
{
    static const struct {
        const char *name;
        may_shape_t *shape;
    } shapes[] = {{"+", sum},
                  {"*", product},
                  {"and", conjunction},
                  {"or", disjunction},
                  {"piecewise", piecewise},
                  {"by orders", by_orders},
                  {"by places", by_places},
                  {"a symbol", quoted_symbol},
                  {"a function", quoted_function}};
    for (size_t i = 0; i < MAY_COUNT(shapes); i++) {
        if (shapes[i].name[0] == own[0] && strcmp(shapes[i].name, own) == 0) {
            return shapes[i].shape;
        }
    }
    return NULL;
}
