/* subs: reading a user's rules, and replacing functions.
 *
 * A rule for a call at wildcards, f(x_) = x_^2, or for a name that is only called, f = g, DEFINES a
 * function. Other rules are those of replace.c. To apply both sorts at once, the defined functions
 * go by private names while the other rules are applied. */
#include "basic/factorwise.h"
#include "expr/assume/facts.h"
#include "expr/form/binding.h"
#include "expr/function/extension.h"

/* A function's name, and its place among the built-in ones. */
typedef struct {
    may_t name;
    may_function_id_t id;
} head_t;

static head_t head_named(may_t name)
{
    const char *text = may_symbol_name(name);
    return (head_t){name, may_find_function(text, strlen(text))};
}

static bool is_call_with(may_t x, head_t head)
{
    return may_is(x, MAY_NODE_CALL)
               ? x->child[0] == head.name
               : may_is_call_of(x, may_overload_of(head.id, may_child_count(x)));
}

/* ---- Applying definitions ---- */

typedef struct {
    head_t head;
    may_t parameters; /* a list; or NULL, and then the body is another name */
    may_t body;
} definition_t;

typedef struct {
    may_rewrite_t rewrite;
    size_t count;
    const definition_t *definitions;
} defining_t;

static const definition_t *definition_for(const defining_t *job, may_t call)
{
    for (const definition_t *own = job->definitions; own < job->definitions + job->count; own++) {
        if (is_call_with(call, own->head) &&
            (own->parameters == NULL || own->parameters->count == may_nops(call))) {
            return own;
        }
    }
    return NULL;
}

static may_t private_symbol(char letter, size_t index)
{
    char name[32];
    return may_symbol(name, (size_t)snprintf(name, sizeof name, "%c'%zu", letter, index));
}

static may_t private_parameters(size_t count)
{
    may_builder_t list = may_builder_start(MAY_LIST);
    for (size_t i = 0; i < count; i++) {
        may_builder_push(list, private_symbol('a', i));
    }
    return may_builder_finish(list);
}

/* x is a call of the function, or a partial derivative of one. */
static may_t apply_definition(defining_t *job, const definition_t *definition, may_t x)
{
    const may_t call = may_call_under(x);
    const may_t arguments =
        may_rewritten(&job->rewrite, may_list(may_nops(call), may_arguments_of(call)));
    if (arguments == NULL || (definition->parameters == NULL && x == call)) {
        return arguments != NULL
                   ? may_call_symbol(definition->body, arguments->count, arguments->child)
                   : NULL;
    }
    may_t parameters = definition->parameters;
    may_t body = definition->body;
    if (parameters == NULL) {
        if ((parameters = private_parameters(arguments->count)) == NULL) {
            return NULL;
        }
        body = may_call_symbol(body, parameters->count, parameters->child);
    }
    for (size_t i = 0; x != call && i < parameters->count; i++) {
        body = may_diff_n(body, parameters->child[i],
                          (uint64_t)may_small_value(x->child[1]->child[i]));
    }
    return may_replace_all(body, parameters->count, parameters->child, arguments->child);
}

/* The list of the bodies in which the symbol is free. */
static may_t bodies_with(const defining_t *job, may_t symbol)
{
    may_builder_t bodies = may_builder_start(MAY_LIST);
    for (const definition_t *own = job->definitions; own < job->definitions + job->count; own++) {
        if (own->parameters != NULL && may_occurs(symbol, own->body) &&
            !may_occurs(symbol, own->parameters)) {
            may_builder_push(bodies, own->body);
        }
    }
    return may_builder_finish(bodies);
}

/* A body's own symbols are not the variable of a binder or a derivative. */
static may_t define_in_binder(defining_t *job, may_t x)
{
    const may_t variable = x->child[1];
    const may_t bodies = bodies_with(job, variable);
    const may_t inside = bodies != NULL ? may_rewritten(&job->rewrite, x->child[0]) : NULL;
    if (inside == NULL || inside == x->child[0] || bodies->count == 0) {
        return inside != NULL ? may_rebuild(&job->rewrite, x) : NULL;
    }
    if (!may_binds(x)) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "the new function depends on %s, which is the variable of an "
                             "unevaluated part that calls it",
                             may_symbol_name(variable));
    }
    may_t children[4] = {
        NULL, may_fresh_symbol(variable, variable->tag, may_list(2, (const may_t[]){x, bodies}))};
    children[0] = may_rewritten(&job->rewrite, may_replace(x->child[0], variable, children[1]));
    for (size_t i = 2; i < x->count; i++) {
        children[i] = may_rewritten(&job->rewrite, x->child[i]);
    }
    return may_list(x->count, children) != NULL
               ? atomic_load(&may_binder_hooks)->evaluate(x, children)
               : NULL;
}

static may_t define(may_walk_t *walk, may_t x)
{
    defining_t *job = (defining_t *)walk;
    const definition_t *definition = definition_for(job, may_call_under(x));
    if (definition != NULL) {
        return apply_definition(job, definition, x);
    }
    if (may_is(x, MAY_NODE_BINDER) || may_is(x, MAY_NODE_DERIVATIVE)) {
        return define_in_binder(job, x);
    }
    return may_is_sum(x) ? may_rewrite_factors(&job->rewrite, x, (may_factorwise_t){.joins = NULL})
                         : may_rebuild(&job->rewrite, x);
}

static may_t apply_definitions(may_t x, size_t count, const definition_t *definitions)
{
    defining_t job = {.count = count, .definitions = definitions};
    may_rewrite_init(&job.rewrite, define, 0, 0);
    for (size_t i = 0; i < count; i++) {
        job.rewrite.symbols |= definitions[i].head.name->symbols;
        job.rewrite.everything |= definitions[i].head.id != MAY_FUNCTION_COUNT;
        job.rewrite.everything |= may_extension_record(definitions[i].head.name) != NULL;
    }
    return may_walk_once(&job.rewrite.walk, x);
}

/* ---- Reading the rules ---- */

typedef struct {
    may_t x;
    may_vector_t olds;
    may_vector_t images;
    may_map_t names; /* those of the olds that are symbols, each with whether x calls it */
    bool built_in[MAY_FUNCTION_COUNT + 1]; /* whether x calls it */
    definition_t *definitions;
    size_t defined;
} rules_t;

static bool refuse(const char *wanted, may_t x)
{
    may_refuse(wanted, x);
    return false;
}

static bool add_pair(rules_t *rules, may_t old, may_t image, size_t depth)
{
    if (may_list_p(old) && depth < 2) {
        if (!may_list_p(image) || image->count != old->count) {
            char wanted[64];
            snprintf(wanted, sizeof wanted, "for a list of %u, subs takes a list as long",
                     old->count);
            return refuse(wanted, image);
        }
        bool added = true;
        for (size_t i = 0; added && i < old->count; i++) {
            added = add_pair(rules, old->child[i], image->child[i], depth + 1);
        }
        return added;
    }
    if (!may_is_operand(old) && !may_occurs(old, rules->x)) {
        return refuse("subs replaces a symbol, a function or a part of the expression", old);
    }
    if (may_is(image, MAY_NODE_EQUATION) && may_is_operand(old) && !may_list_p(rules->x) &&
        old != rules->x) {
        return refuse("subs puts in a value", image);
    }
    return may_vector_push(&rules->olds, old) && may_vector_push(&rules->images, image);
}

static bool add_rules(rules_t *rules, may_t list)
{
    const bool several = may_list_p(list);
    for (size_t i = 0; i < (several ? list->count : 1); i++) {
        const may_t rule = several ? list->child[i] : list;
        if (!may_is(rule, MAY_NODE_EQUATION)) {
            return refuse("subs takes equations, as in [x = 1, y = 2]", rule);
        }
        if (!add_pair(rules, rule->child[0], rule->child[1], 0)) {
            return false;
        }
    }
    return true;
}

static bool note_call(may_t x, void *data)
{
    rules_t *rules = data;
    may_entry_t *entry = may_is(x, MAY_NODE_CALL) ? may_map_find(&rules->names, x->child[0]) : NULL;
    if (entry != NULL) {
        entry->value = true;
    } else if (may_is(x, MAY_NODE_FUNCTION)) {
        rules->built_in[x->tag] = true;
    }
    return false;
}

/* One search for all names, which skips what it can if there is only one. */
static bool find_calls(rules_t *rules)
{
    may_t only = NULL;
    for (size_t i = 0; i < rules->olds.count; i++) {
        const may_t old = rules->olds.items[i];
        if (may_symbol_p(old) && !may_has(old, MAY_FLAG_ASSUMED)) {
            if (may_map_enter(&rules->names, old) == NULL) {
                return false;
            }
            only = rules->names.count == 1 && head_named(old).id == MAY_FUNCTION_COUNT ? old : NULL;
        }
    }
    return rules->names.count == 0 || !may_holds_part_with(rules->x, only, note_call, rules);
}

static bool is_wildcard(may_t x)
{
    const char *name = may_symbol_p(x) ? may_symbol_name(x) : " ";
    return name[strlen(name) - 1] == '_';
}

/* The list of the arguments of a call, if they are distinct wildcards; or else MAY_STAYS. */
static may_t parameters_of(may_t old)
{
    const size_t count = may_kind(old) == MAY_FUNCTION ? may_nops(old) : 0;
    for (size_t i = 0; i < count; i++) {
        if (!is_wildcard(may_arguments_of(old)[i])) {
            return MAY_STAYS;
        }
    }
    const may_t list = count > 0 ? may_list(count, may_arguments_of(old)) : MAY_STAYS;
    const may_t distinct = may_found(list) ? may_indets(list) : list;
    if (!may_found(distinct)) {
        return distinct;
    }
    return distinct->count == count ? list : MAY_STAYS;
}

static bool is_foreign_wildcard(may_t part, void *data)
{
    return is_wildcard(part) && !may_occurs(part, ((const rules_t *)data)->x);
}

static bool add_definition(rules_t *rules, definition_t definition)
{
    if (rules->definitions == NULL) {
        /* There is room for their renamings too. */
        rules->definitions = may_allocate(2 * rules->olds.count, sizeof *rules->definitions);
    }
    for (size_t i = 0; i < rules->defined; i++) {
        const definition_t *other = &rules->definitions[i];
        if (other->head.name == definition.head.name &&
            (other->parameters == NULL || definition.parameters == NULL ||
             other->parameters->count == definition.parameters->count)) {
            return MAY_FAIL(MAY_ERROR_ARGUMENT, "one function has two replacements");
        }
    }
    if (rules->definitions == NULL || definition.body == NULL) {
        return false;
    }
    rules->definitions[rules->defined++] = definition;
    return true;
}

static bool rename_if_called(rules_t *rules, may_t old, may_t image)
{
    const may_entry_t *entry = may_map_find(&rules->names, old);
    const head_t head = head_named(old);
    const bool power = head.id == MAY_FUNCTION_SQRT || head.id == MAY_FUNCTION_EXP;
    if (entry == NULL || !(entry->value || power || rules->built_in[head.id]) ||
        may_occurs(old, rules->x)) {
        return true;
    }
    const char *name = may_symbol_name(old);
    if (power) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "%s makes a power, which rewrite replaces by a pattern",
                        name);
    }
    return may_symbol_p(image)
               ? add_definition(rules, (definition_t){head, NULL, may_assume(image, 0)})
               : MAY_FAIL(MAY_ERROR_ARGUMENT,
                          "%.40s is a function here, so subs takes another name for it, or a rule "
                          "such as %.40s(x_) = x_^2",
                          name, name);
}

static bool define_if_pattern(rules_t *rules, may_t old, may_t image)
{
    const may_t parameters = parameters_of(old);
    if (parameters == MAY_STAYS) {
        return !may_holds_part_with(old, NULL, is_foreign_wildcard, rules) ||
               refuse("rewrite takes any pattern; subs takes a call at wildcards such as f(x_)",
                      old);
    }
    const char *text = may_get_name(old);
    const may_t name = parameters != NULL ? may_symbol(text, strlen(text)) : NULL;
    return name != NULL &&
           add_definition(rules, (definition_t){head_named(name), parameters, image});
}

/* Moves the definitions out of the pairs. */
static bool find_definitions(rules_t *rules)
{
    size_t kept = 0;
    for (size_t i = 0; i < rules->olds.count; i++) {
        const may_t old = rules->olds.items[i];
        const may_t image = rules->images.items[i];
        const size_t before = rules->defined;
        if (!(may_symbol_p(old) ? rename_if_called : define_if_pattern)(rules, old, image)) {
            return false;
        }
        rules->olds.items[kept] = old;
        rules->images.items[kept] = image;
        kept += rules->defined == before;
    }
    rules->olds.count = rules->images.count = kept;
    return true;
}

static may_t apply_both_sorts(rules_t *rules)
{
    definition_t *renamings = rules->definitions + rules->defined;
    for (size_t i = 0; i < rules->defined; i++) {
        definition_t *own = &rules->definitions[i];
        const may_t name = private_symbol('f', i);
        if (name == NULL) {
            return NULL;
        }
        renamings[i] = (definition_t){own->head, own->parameters, name};
        own->head = head_named(name);
        if (own->parameters != NULL &&
            (renamings[i].body =
                 may_call_symbol(name, own->parameters->count, own->parameters->child)) == NULL) {
            return NULL;
        }
    }
    const may_t olds = may_list(rules->olds.count, rules->olds.items);
    const may_t both =
        apply_definitions(may_list(2, (const may_t[]){rules->x, olds}), rules->defined, renamings);
    const may_t replaced = both != NULL
                               ? may_replace_all(both->child[0], olds->count, both->child[1]->child,
                                                 rules->images.items)
                               : NULL;
    return apply_definitions(replaced, rules->defined, rules->definitions);
}

static may_t apply_rules(rules_t *rules)
{
    /* The commonest call needs no search: a symbol whose rule changes something is no function. */
    if (rules->olds.count == 1 && may_symbol_p(rules->olds.items[0])) {
        const may_t result =
            may_check_replaceable(rules->x, 1, rules->olds.items)
                ? may_replace(rules->x, rules->olds.items[0], rules->images.items[0])
                : NULL;
        if (result != rules->x) {
            return result;
        }
    }
    if (!find_calls(rules) || !find_definitions(rules) ||
        !may_check_replaceable(rules->x, rules->olds.count, rules->olds.items)) {
        return NULL;
    }
    if (rules->defined == 0) {
        return may_replace_all(rules->x, rules->olds.count, rules->olds.items, rules->images.items);
    }
    return rules->olds.count == 0 ? apply_definitions(rules->x, rules->defined, rules->definitions)
                                  : apply_both_sorts(rules);
}

static bool starts_with_rules(may_t x)
{
    return may_is(x, MAY_NODE_EQUATION) ||
           (may_list_p(x) && (x->count == 0 || may_is(x->child[0], MAY_NODE_EQUATION)));
}

may_t may_subs_arguments(may_t x, size_t count, const may_t *arguments)
{
    may_mark_t mark;
    may_mark(mark);
    rules_t rules;
    rules.x = x;
    rules.definitions = NULL;
    rules.defined = 0;
    memset(rules.built_in, 0, sizeof rules.built_in);
    may_vector_init(&rules.olds);
    may_vector_init(&rules.images);
    may_map_init(&rules.names);
    const bool pair = count == 2 && !starts_with_rules(*arguments);
    bool read = !pair || add_pair(&rules, arguments[0], arguments[1], 0);
    for (size_t i = 0; read && !pair && i < count; i++) {
        read = add_rules(&rules, arguments[i]);
    }
    const may_t result = read ? apply_rules(&rules) : NULL;
    may_free(rules.definitions);
    may_vector_clear(&rules.olds);
    may_vector_clear(&rules.images);
    may_map_clear(&rules.names);
    return may_keep(mark, result);
}

may_t may_subs(may_t x, may_t rules)
{
    return x != NULL && rules != NULL ? may_subs_arguments(x, 1, &rules) : NULL;
}
