/* Calls such as q(t), and their derivatives, as variables. Each is independent of the others and of
 * t, as in mechanics. While an algorithm runs, a symbol stands in for it; the symbol's name is the
 * call's text, so that no script can name it and errors read well. */
#include <stdlib.h>

#include "basic/basic.h"
#include "expr/assume/facts.h"
#include "expr/form/binding.h"

static bool is_variable(may_t x)
{
    return may_symbol_p(x) || may_is(x, MAY_NODE_PARTIAL) ||
           (may_is(x, MAY_NODE_CALL) && may_function_of(x) == NULL);
}

bool may_check_variable(may_t x, const char *role)
{
    if (x == NULL || is_variable(x)) {
        return x != NULL;
    }
    char wanted[128];
    snprintf(wanted, sizeof wanted, "%s is a symbol, a call such as q(t) or a derivative of one",
             role);
    may_refuse(wanted, x);
    return false;
}

typedef struct {
    may_rewrite_t rewrite;
    may_vector_t calls;
    may_vector_t symbols;
    may_map_t stand_ins;
} hiding_t;

static may_t entangled(may_t variable)
{
    char *text = may_get_string(variable);
    if (text != NULL) {
        may_error_set(MAY_ERROR_ARGUMENT,
                      "%.100s cannot be a variable here, since a part depends on it in a way that "
                      "is not known",
                      text);
    }
    free(text);
    return NULL;
}

/* x(j) is x(k) for some integers j and k, which are never generic. */
static bool can_coincide(may_t x, may_t variable)
{
    const may_t a = may_call_under(x);
    const may_t b = may_call_under(variable);
    bool possible = x->kind == variable->kind && a->child[0] == b->child[0] &&
                    a->count == b->count && (a == x || x->child[1] == variable->child[1]);
    for (size_t i = 1; possible && i < a->count; i++) {
        if (a->child[i] != b->child[i]) {
            const bool values = may_is_operand(a->child[i]) && may_is_operand(b->child[i]);
            const may_t gap = values ? may_sub(a->child[i], b->child[i]) : NULL;
            possible = may_proved(gap, MAY_IS_INTEGER) && !may_proved(gap, MAY_IS_NONZERO);
        }
    }
    return possible;
}

static may_t hide_in_call(hiding_t *job, may_t x)
{
    for (size_t i = 0; i < job->calls.count; i++) {
        if (can_coincide(x, job->calls.items[i])) {
            return entangled(job->calls.items[i]);
        }
    }
    const may_t call = may_rebuild(&job->rewrite, may_call_under(x));
    return may_is(x, MAY_NODE_PARTIAL) ? may_partial(call, x->child[1]) : call;
}

/* The data are a function's name and a symbol. */
static bool is_call_along(may_t x, void *data)
{
    const may_t *parts = data;
    return may_is(x, MAY_NODE_CALL) && x->child[0] == parts[0] && may_occurs(parts[1], x);
}

/* An antiderivative in t is as independent of q(t) as a derivative is, and so is an integral of
 * q(s). But an integral of q(t) has a functional derivative, and a sum of x(k) holds x(1). */
static may_t hide_in_binder(hiding_t *job, may_t x)
{
    const bool antiderivative = may_is_tagged(x, MAY_NODE_BINDER, MAY_BINDER_ANTIDERIVATIVE);
    const bool discrete = may_is_tagged(x, MAY_NODE_BINDER, MAY_BINDER_SUM) ||
                          may_is_tagged(x, MAY_NODE_BINDER, MAY_BINDER_PRODUCT);
    may_t along = NULL;
    bool across = false;
    for (size_t i = 0; i < job->calls.count; i++) {
        const may_t variable = job->calls.items[i];
        may_t parts[] = {may_call_under(variable)->child[0], x->child[1]};
        if (!discrete && !may_occurs(x->child[1], variable)) {
            across = across || may_occurs(variable, x);
        } else if (may_holds_part_with(x->child[0], NULL, is_call_along, parts)) {
            along = variable;
        }
    }
    if (along == NULL) {
        return may_rebuild(&job->rewrite, x);
    }
    return antiderivative && !across ? x : entangled(along);
}

static may_t hide(may_walk_t *walk, may_t x)
{
    hiding_t *job = (hiding_t *)walk;
    if (may_is(x, MAY_NODE_CALL) || may_is(x, MAY_NODE_PARTIAL)) {
        const may_entry_t *entry = may_map_find(&job->stand_ins, x);
        return entry != NULL ? (may_t)entry->value : hide_in_call(job, x);
    }
    if (may_is(x, MAY_NODE_BINDER) || may_is(x, MAY_NODE_DERIVATIVE)) {
        return hide_in_binder(job, x);
    }
    const may_t sum = may_rewrite_generators(&job->rewrite, x);
    return sum != MAY_STAYS ? sum : may_rebuild(&job->rewrite, x);
}

static bool add_stand_in(hiding_t *job, may_t variable)
{
    if (may_symbol_p(variable) || may_map_find(&job->stand_ins, variable) != NULL) {
        return true;
    }
    char *text = may_get_string(variable);
    const may_t symbol = text != NULL ? may_symbol(text, strlen(text)) : NULL;
    free(text);
    may_entry_t *entry = symbol != NULL ? may_map_enter(&job->stand_ins, variable) : NULL;
    if (entry == NULL) {
        return false;
    }
    entry->value = (uintptr_t)symbol;
    job->rewrite.symbols |= may_call_under(variable)->child[0]->symbols;
    return may_vector_push(&job->calls, variable) && may_vector_push(&job->symbols, symbol);
}

may_t may_with_stand_ins(may_symbolic_job_t *run, may_t x, may_t variables, const char *role)
{
    if (x == NULL || variables == NULL) {
        return NULL;
    }
    const bool several = may_list_p(variables);
    bool calls = false;
    for (size_t i = 0; i < (several ? variables->count : 1); i++) {
        const may_t variable = several ? variables->child[i] : variables;
        if (!may_check_variable(variable, role)) {
            return NULL;
        }
        calls = calls || !may_symbol_p(variable);
    }
    if (!calls) {
        return run(x, variables);
    }
    may_mark_t mark;
    may_mark(mark);
    hiding_t job;
    may_rewrite_init(&job.rewrite, hide, 0, 0);
    may_vector_init(&job.calls);
    may_vector_init(&job.symbols);
    may_map_init(&job.stand_ins);
    for (size_t i = 0; x != NULL && i < (several ? variables->count : 1); i++) {
        x = add_stand_in(&job, several ? variables->child[i] : variables) ? x : NULL;
    }
    const may_t both = may_walk_once(&job.rewrite.walk, may_list(2, (const may_t[]){x, variables}));
    const may_t result = may_replace_all(both != NULL ? run(both->child[0], both->child[1]) : NULL,
                                         job.calls.count, job.symbols.items, job.calls.items);
    may_vector_clear(&job.calls);
    may_vector_clear(&job.symbols);
    may_map_clear(&job.stand_ins);
    return may_keep(mark, result);
}
