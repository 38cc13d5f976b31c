/* sum, product, seq, map and select, whose bodies are evaluated for each value of their variable.
 */
#include "calculus/problem.h"
#include "expr/form/binding.h"
#include "linalg/matrix.h"
#include "script/closure.h"
#include "script/lists.h"
#include "script/ranks.h"

enum {
    NEAR_BOUNDS = 100000, /* between which terms are added up without looking for a formula */
    TERM_NANOSECONDS = 30
};

/* A serial loop shares one memo among its terms. In a parallel one each term has its own. */
static void start_loop(may_body_t *body, may_memo_t *own, bool serial)
{
    *own = (may_memo_t){.entries = NULL};
    body->context.memo = !serial ? NULL : body->context.memo != NULL ? body->context.memo : own;
    body->context.show = serial ? body->context.show : NULL;
}

/* A term that works on a banded sum has all ranks to itself. */
static bool is_serial(const may_body_t *body)
{
    return may_script_is_serial(body->tree, body->scope) ||
           (may_script_allows_bands(&body->context) &&
            may_closure_holds_bands(body->tree, body->scope));
}

/* A shared loop runs on a copy of its body. If a term is too large for one rank, the flag is set,
 * and the loop starts again serially. */
static may_body_t shared_body(const may_body_t *body, atomic_bool *overflowed)
{
    may_body_t shared = *body;
    shared.context.overflowed =
        may_script_makes_bands(&body->context) ? overflowed : body->context.overflowed;
    shared.context.memo = NULL;
    shared.context.show = NULL;
    return shared;
}

/* ---- Lists ---- */

/* The items are those of a list; or, where that is NULL, go from the first bound to the second. */
static may_t at_items(may_body_t *body, may_t list, const may_t bounds[3], bool select)
{
    may_term_t term = {may_body_at, body, is_serial(body) || may_holds_bands(list)};
    if (!term.serial && may_cluster_is_free()) {
        atomic_bool overflowed = false;
        may_body_t shared = shared_body(body, &overflowed);
        const may_t values = may_script_share_items(&shared, list, bounds, select);
        if (values != NULL || !overflowed || !may_forgive()) {
            return values;
        }
        term.serial = true;
    }
    may_memo_t memo;
    start_loop(body, &memo, term.serial);
    list = list != NULL ? may_script_term_at_items(list, &term, select)
                        : may_script_term_at_steps(bounds[0], bounds[1], bounds[2], &term, select);
    may_script_memo_clear(&memo);
    return list;
}

/* A range is not made into a list. */
static may_t at_items_of(may_body_t *body, const may_tree_t *source, may_scope_t *scope,
                         bool select)
{
    if (source->kind != MAY_TREE_RANGE) {
        const may_t list = may_script_evaluate(source, scope);
        return list != NULL ? at_items(body, list, NULL, select) : NULL;
    }
    may_t bounds[] = {may_script_evaluate(source->first, scope), NULL, MAY_ONE};
    bounds[1] = bounds[0] != NULL ? may_script_evaluate(source->first->next, scope) : NULL;
    return may_script_check_ends(bounds[0], bounds[1])
               ? at_items(body, NULL, bounds, select)
               : may_script_blame_operator(scope, source->first);
}

/* The first argument names a function, even if a variable has the same name. */
static may_t map_function(const may_tree_t *call, may_scope_t *scope, bool select)
{
    const may_t name = may_tree_name(call->first);
    const bool known = name != NULL && may_scope_find(scope, name) == NULL &&
                       may_script_usage(scope->context->script, name) != NULL;
    const may_t x[] = {known ? name : may_script_pass(call->first, scope), MAY_ZERO};
    if (!may_symbol_p(x[0])) {
        return x[0] != NULL ? ((const may_command_t *)call->meaning)->run(2, x) : NULL;
    }
    may_tree_t argument = {
        .kind = MAY_TREE_NAME, .start = call->first->start, .value = may_symbol("'", 1)};
    may_tree_t body = {.kind = MAY_TREE_CALL,
                       .count = 1,
                       .start = argument.start,
                       .value = may_assume(x[0], 0),
                       .first = &argument};
    if (argument.value == NULL || body.value == NULL) {
        return NULL;
    }
    may_script_resolve(&body);
    may_scope_t outermost = {.context = scope->context};
    may_body_t function = {&body,          &outermost,     *scope->context,
                           argument.value, argument.value, .direct = true};
    return at_items_of(&function, call->first->next, scope, select);
}

may_t may_script_list(const may_tree_t *call, may_scope_t *scope)
{
    const bool select = may_script_is_call_of(call, scope, "select");
    if (call->count == 2) {
        return map_function(call, scope, select);
    }
    may_t x[MAY_MOST_COMMAND_ARGUMENTS] = {[4] = MAY_ONE};
    may_body_t body;
    if (call->count == 3) {
        return may_body_init(&body, NULL, call, scope)
                   ? at_items_of(&body, may_tree_child(call, 2), scope, select)
                   : NULL;
    }
    return may_body_init(&body, x, call, scope) ? at_items(&body, NULL, x + 2, select) : NULL;
}

/* ---- Sums and products, term by term ---- */

/* The first term is evaluated ahead, to see whether it is a list. */
typedef struct {
    may_body_t *body;
    may_t first;
    may_t value;
} terms_t;

static may_t term_at(may_t index, void *data)
{
    const terms_t *terms = data;
    if (index == terms->first) {
        return terms->value;
    }
    const may_t term = may_spend(TERM_NANOSECONDS) ? may_body_at(index, terms->body) : NULL;
    return may_has_items(terms->value) ? may_whole(term) : term;
}

/* If they are `grouped`, the terms are kept, and then round as in a parallel fold. */
static may_t fold_serially(terms_t *terms, may_t last, bool multiply, bool grouped)
{
    may_mark_t mark;
    may_mark(mark);
    const may_kind_t kind = multiply ? MAY_PRODUCT : MAY_SUM;
    may_builder_t fold = may_builder_start(grouped ? MAY_LIST : kind);
    may_t kept[] = {terms->first, multiply ? MAY_ONE : MAY_ZERO}; /* the index, and banded terms */
    while (may_number_compare(kept[0], last) <= 0) {
        const may_t term = term_at(kept[0], terms);
        const bool banded = may_is_banded(term);
        kept[1] = banded ? may_banded_operate(multiply ? '*' : '+', kept[1], term) : kept[1];
        kept[0] = may_number_add(kept[0], MAY_ONE);
        if ((!banded && may_builder_push(fold, term) != MAY_OK) || kept[0] == NULL ||
            (kept[1] = may_banded_settle(kept[1], !multiply)) == NULL ||
            may_keep_all(mark, 2, kept) != MAY_OK) {
            may_builder_push(fold, NULL);
            break;
        }
    }
    may_t rest = may_builder_finish(fold);
    rest = grouped ? may_script_fold_list(rest, multiply) : rest;
    if (rest == NULL || kept[1] == (multiply ? MAY_ONE : MAY_ZERO)) {
        return rest;
    }
    const may_t value = may_script_operate_on_bands(multiply ? '*' : '+', rest, kept[1]);
    return may_banded_settle(value, !multiply && rest != MAY_ZERO);
}

static may_t fold_terms(may_body_t *body, may_t first, may_t last, bool multiply)
{
    if (may_number_compare(first, last) > 0) {
        return multiply ? MAY_ONE : MAY_ZERO;
    }
    bool serial = is_serial(body);
    body->context.folding = true;
    if (!serial && may_cluster_is_free()) {
        atomic_bool overflowed = false;
        may_body_t shared = shared_body(body, &overflowed);
        const may_t value = may_script_share_fold(&shared, first, last, multiply);
        if (value != NULL || !overflowed || !may_forgive()) {
            return value;
        }
        serial = true;
    }
    may_memo_t memo;
    start_loop(body, &memo, serial);
    terms_t terms = {body, first, may_push_root(may_body_at(first, body))};
    terms.value = may_has_items(terms.value) ? may_whole(terms.value) : terms.value;
    may_t value = NULL;
    if (terms.value != NULL && may_has_items(terms.value)) {
        value = may_matrix_fold(first, last, multiply, term_at, &terms);
    } else if (terms.value != NULL) {
        const bool grouped = serial && may_has(terms.value, MAY_FLAG_INEXACT) &&
                             !may_is_banded(terms.value) &&
                             !may_script_is_serial(body->tree, body->scope);
        value = serial
                    ? fold_serially(&terms, last, multiply, grouped)
                    : may_fold_range(first, last, may_threshold(16, 1), multiply, term_at, &terms);
    }
    may_script_memo_clear(&memo);
    return value;
}

/* ---- By their general term ---- */

/* Sets the term for any index, and the index. That goes by another name meanwhile, so that, like a
 * number, it is not bound by a sum in a function that the term calls. */
static void read_general_term(may_t x[4], may_body_t body)
{
    if (!(body.tree->flags & (MAY_TREE_COMMANDS | MAY_TREE_USERS | MAY_TREE_PICKS))) {
        x[0] = may_body_general(&body);
        x[1] = body.symbol;
        return;
    }
    body.context.level++;
    const may_t alias = may_index_twin(may_scope_private(&body.context, body.symbol), x[2], x[3]);
    const may_chain_t index = {body.context.indexes, body.symbol, alias};
    body.context.indexes = &index;
    body.context.memo = NULL;
    may_scope_t inner = may_scope_inside(body.scope, &body.context, body.name, alias, body.symbol);
    x[0] = alias != NULL ? may_script_evaluate(body.tree, &inner) : NULL;
    x[1] = may_scope_is_private(body.symbol) ? may_scope_public(body.symbol, x[0]) : body.symbol;
    if (x[0] != NULL && x[1] != NULL && may_holds_binder(x[0])) {
        x[1] = may_assume_like(x[1], alias);
    }
    x[0] =
        may_replace(x[1] != body.symbol ? may_replace(x[0], body.symbol, x[1]) : x[0], alias, x[1]);
}

static may_truth_t is_local_value(const may_tree_t *tree, void *scope)
{
    const may_scope_t *local =
        tree->kind == MAY_TREE_NAME ? may_scope_find(scope, tree->value) : NULL;
    return local != NULL && !may_symbol_p(local->variable.value) ? MAY_YES : MAY_UNKNOWN;
}

/* Bounds that name a local value may have come from the index of an enclosing sum. */
static may_t fold_general_term(const may_tree_t *call, may_scope_t *scope, const may_t x[4],
                               bool multiply)
{
    const may_tree_t *first = may_tree_child(call, 2);
    if (x[0] == NULL || !scope->context->folding ||
        !(may_tree_any(first, is_local_value, scope) ||
          may_tree_any(first->next, is_local_value, scope))) {
        return x[0] != NULL ? may_script_run_command(call->meaning, 4, x) : NULL;
    }
    const may_problem_t problem = {multiply ? MAY_BINDER_PRODUCT : MAY_BINDER_SUM,
                                   {x[0], x[1], x[2], x[3]}};
    return may_twins_apart(4, x, true) ? may_sum_for_any_bounds(&problem) : NULL;
}

may_t may_script_fold(const may_tree_t *call, may_scope_t *scope)
{
    const bool multiply = may_script_is_call_of(call, scope, "product");
    may_t x[MAY_MOST_COMMAND_ARGUMENTS];
    may_body_t body;
    if (!may_body_init(&body, x, call, scope)) {
        return NULL;
    }
    const bool enumerable = may_is_enumerable(x[2], x[3]);
    const may_t distance = enumerable ? may_number_sub(x[3], x[2]) : MAY_ZERO;
    if (distance == NULL) {
        return NULL;
    }
    if (enumerable && (may_number_compare(distance, MAY_SMALL(NEAR_BOUNDS)) <= 0 ||
                       may_script_is_serial(body.tree, scope))) {
        return fold_terms(&body, x[2], x[3], multiply);
    }
    may_body_t general = body;
    may_body_fit_range(&general, x, MAY_BINDER_SUM);
    read_general_term(x, general);
    x[0] = may_whole(x[0]);
    /* A long sum of a rational function may have a formula. */
    if (!enumerable || (x[0] != NULL && may_is_operand(x[0]) && !may_has(x[0], MAY_FLAG_INEXACT) &&
                        may_query_is_rational_in(x[0], x[1]))) {
        return fold_general_term(call, scope, x, multiply);
    }
    return may_forgive() ? fold_terms(&body, x[2], x[3], multiply) : NULL;
}
