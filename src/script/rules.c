/* match, rewrite and rules. A replacement or a condition is evaluated for each match, with the
 * wildcards as locals. In a rule that is a value, commands wait as calls of undefined functions. */
#include "script/rules.h"

#include <stdlib.h>

#include "expr/assume/facts.h"
#include "expr/condition/condition.h"
#include "expr/function/extension.h"
#include "script/closure.h"
#include "script/ranks.h"
#include "simplify/match.h"

enum {
    MOST_PASSES = 10000,
    FEW_WILDCARDS = 4
};

/* ---- Rules as values ---- */

may_t may_script_defer(const may_tree_t *tree, may_scope_t *scope)
{
    may_context_t context = *scope->context;
    context.deferring = MAY_MAX(context.deferring, MAY_DEFERS_WILD);
    may_scope_t inner = may_scope_inside(scope, &context, NULL, NULL, NULL);
    return may_script_pass(tree, &inner);
}

/* and, or and not wait as ifs, since a call that waits is no condition. */
static may_t deferred_condition(const may_tree_t *tree, may_scope_t *scope, may_vector_t *operands)
{
    const may_t *truths = scope->context->truths;
    const may_t name = may_set_str("if");
    may_t value = operands->items[operands->count - 1];
    if (tree->flags & MAY_TREE_NEGATIVE) {
        return may_extended_call(name, 3, (const may_t[]){value, truths[false], truths[true]});
    }
    const bool all = tree->kind == MAY_TREE_AND;
    for (size_t i = operands->count - 1; value != NULL && i > 0; i--) {
        const may_t cases[] = {operands->items[i - 1], all ? value : truths[true],
                               all ? truths[false] : value};
        value = may_extended_call(name, 3, cases);
    }
    return value;
}

may_t may_script_deferred(const may_tree_t *tree, may_scope_t *scope)
{
    const may_command_t *command =
        tree->kind == MAY_TREE_CALL ? may_script_command_of(tree, scope) : NULL;
    const bool binds = command != NULL && command->variable.flags & MAY_BINDS && tree->count > 2;
    const may_t name = binds ? may_tree_name(may_tree_child(tree, command->variable.place)) : NULL;
    const may_t symbol = name != NULL ? may_script_symbol(scope->context->script, name) : NULL;
    may_context_t context = *scope->context;
    context.deferring = MAY_DEFERS_ALL;
    may_scope_t inner = may_scope_inside(scope, &context, name, symbol, NULL);
    may_vector_t x;
    may_vector_init(&x);
    const may_t value = !may_script_append(&x, tree->first, &inner, true) ? NULL
                        : tree->kind == MAY_TREE_CALL
                            ? may_extended_call(tree->value, x.count, x.items)
                            : deferred_condition(tree, scope, &x);
    may_vector_clear(&x);
    return value;
}

may_t may_script_rule(const may_tree_t *call, may_scope_t *scope)
{
    may_builder_t list = may_builder_start(MAY_LIST);
    for (const may_tree_t *tree = call->first; tree != NULL; tree = tree->next) {
        may_builder_push(
            list, (tree == call->first ? may_script_evaluate : may_script_defer)(tree, scope));
    }
    const may_t x = may_builder_finish(list);
    return x == NULL       ? NULL
           : x->count == 2 ? may_equation(x->child[0], x->child[1])
                           : may_extended_call(call->value, x->count, x->child);
}

static bool is_rule_call(may_t x)
{
    return may_is(x, MAY_NODE_CALL) && x->count >= 3 && strcmp(may_get_name(x), "rule") == 0;
}

/* ---- Replacements and conditions ---- */

/* A tree; or else a value, into which the wildcards' values are put. */
typedef struct part {
    struct part *next;
    const may_tree_t *tree;
    may_t value;
    may_scope_t *scope;
    bool calls; /* the tree calls something that may bring a wildcard in */
    /* For a value in which calls wait. Its text is parsed, and its symbols are locals. */
    may_trees_t trees;
    may_scope_t *symbols;
} part_t;

typedef struct {
    may_walk_t walk;
    const struct may_script *script;
} finder_t;

static may_t find_waiting(may_walk_t *walk, may_t x)
{
    if (may_is(x, MAY_NODE_CALL) &&
        may_script_usage(((finder_t *)walk)->script, x->child[0]) != NULL) {
        return MAY_ONE;
    }
    may_t found = MAY_ZERO;
    const bool n_ary = may_kind(x) == MAY_SUM || may_kind(x) == MAY_PRODUCT;
    for (size_t i = 0; found == MAY_ZERO && i < (n_ary ? may_nops(x) : may_child_count(x)); i++) {
        const may_t operand = n_ary ? may_op(x, i) : x->child[i];
        found = operand != NULL ? may_walk(walk, operand) : NULL;
    }
    return found;
}

static bool parse_value(part_t *part)
{
    const may_t symbols = may_indets(part->value);
    if (symbols == NULL ||
        (part->symbols = may_allocate(symbols->count + 1, sizeof(may_scope_t))) == NULL) {
        return false;
    }
    const may_context_t *context = part->scope->context;
    part->scope = part->symbols;
    *part->scope = (may_scope_t){.context = context};
    may_t shown = part->value;
    for (size_t i = 0; i < symbols->count; i++, part->scope++) {
        const may_t symbol = symbols->child[i];
        const may_t name = may_scope_is_private(symbol) ? may_scope_public(symbol, shown) : symbol;
        shown = may_replace(shown, symbol, name);
        part->scope[1] = may_scope_inside(part->scope, context, may_assume(name, 0), symbol, NULL);
    }
    char *text = may_get_string(shown);
    if (text == NULL) {
        return false;
    }
    may_parser_t parser;
    may_parser_init(&parser, text, strlen(text), NULL, &may_script_meanings, true);
    parser.data = part->scope;
    part->tree = may_parse_whole(&parser);
    part->trees = parser.trees;
    free(text);
    return part->tree != NULL;
}

static bool is_fixed(const may_tree_t *tree)
{
    return !(tree->flags & (MAY_TREE_WILD | MAY_TREE_COMMANDS | MAY_TREE_USERS));
}

static may_truth_t is_known_call(const may_tree_t *tree, void *scope)
{
    const may_scope_t *local;
    const bool known =
        tree->kind == MAY_TREE_CALL &&
        (tree->flags & MAY_TREE_COMMANDS || may_script_function(scope, tree->value) != NULL ||
         may_scope_variable(scope, tree->value, &local) != NULL);
    return known ? MAY_YES : MAY_UNKNOWN;
}

static bool add_part(part_t **list, const may_tree_t *tree, may_scope_t *scope)
{
    part_t *part = may_allocate(1, sizeof *part);
    if (part == NULL) {
        return false;
    }
    while (*list != NULL) {
        list = &(*list)->next;
    }
    *list = part;
    *part = (part_t){.tree = is_fixed(tree) ? NULL : tree, .scope = scope};
    part->calls = part->tree == NULL || may_tree_any(tree, is_known_call, scope);
    if (part->tree != NULL) {
        return true;
    }
    finder_t finder = {.script = scope->context->script};
    may_walk_init(&finder.walk, find_waiting);
    part->value = may_push_root(may_whole(may_script_evaluate(tree, scope)));
    const may_t waits = may_walk_once(&finder.walk, part->value);
    return waits == MAY_ZERO || (waits != NULL && parse_value(part));
}

static void free_parts(part_t *part)
{
    while (part != NULL) {
        part_t *next = part->next;
        may_trees_clear(&part->trees);
        may_free(part->symbols);
        may_free(part);
        part = next;
    }
}

static may_t value_of_part(const part_t *part, const may_pattern_t *pattern, const may_t *values)
{
    if (part->tree == NULL) {
        return may_pattern_fill(pattern, part->value, values);
    }
    const size_t count = pattern->wildcards->count;
    may_scope_t few[FEW_WILDCARDS + 1];
    may_scope_t *locals = count <= FEW_WILDCARDS ? few : may_allocate(count + 1, sizeof *locals);
    if (locals == NULL) {
        return NULL;
    }
    may_context_t context = *part->scope->context;
    context.text = part->value == NULL ? context.text : NULL;
    context.memo = NULL;
    context.show = NULL;
    context.matched = true;
    locals[0] = may_scope_inside(part->scope, &context, NULL, NULL, NULL);
    bool alone = part->calls;
    for (size_t i = 0; i < count; i++) {
        const may_t wildcard = pattern->wildcards->child[i];
        locals[i + 1] =
            may_scope_inside(&locals[i], &context, may_assume(wildcard, 0), values[i], wildcard);
        for (size_t j = 0; alone && j < count; j++) {
            alone = !may_scope_holds(values[j], wildcard);
        }
    }
    const may_t value = may_script_evaluate(part->tree, &locals[count]);
    if (locals != few) {
        may_free(locals);
    }
    return value != NULL && alone && may_symbols(value) & may_symbols(pattern->wildcards)
               ? may_pattern_fill(pattern, value, values)
               : value;
}

/* ---- One rule ---- */

typedef struct {
    may_rule_t rule;
    may_vector_t tests; /* equations such as a_ = number */
    part_t *conditions;
    part_t *replacement;
} rule_t;

/* Says whether it is a test, and sets *met if the value is not NULL. */
static bool apply_test(bool *met, may_t test, may_t value)
{
    const char *name = may_symbol_p(test) || may_is(test, MAY_NODE_CALL) ? may_get_name(test) : "";
    unsigned properties = 0;
    if (may_is(test, MAY_NODE_CALL) && test->count == 2 && strcmp(name, "free") == 0) {
        *met = value != NULL && value != test->child[1] && !may_occurs(test->child[1], value);
    } else if (may_symbol_p(test) && (strcmp(name, "number") == 0 || strcmp(name, "symbol") == 0)) {
        *met = name[0] == 'n' ? may_number_p(value) : may_symbol_p(value);
    } else if (may_script_read_properties(&properties, 1, &test)) {
        *met = may_proved(value, properties);
    } else {
        return MAY_FAIL(
            MAY_ERROR_ARGUMENT,
            "a condition is as in [a_ = number, s_ = symbol, c_ = free(x), n_ = integer, a_ > n_]");
    }
    return true;
}

static bool passes_tests(may_t wildcard, may_t value, void *data)
{
    const may_vector_t *tests = &((const rule_t *)data)->tests;
    bool met = true;
    for (size_t i = 0; met && i < tests->count; i++) {
        if (tests->items[i]->child[0] == wildcard) {
            apply_test(&met, tests->items[i]->child[1], value);
        }
    }
    return met;
}

/* One that is not decided is not met, and neither is an order of what is not real. */
static may_t meets_conditions(const may_t *values, void *data)
{
    const rule_t *rule = data;
    for (const part_t *part = rule->conditions; part != NULL; part = part->next) {
        const may_t truth = value_of_part(part, &rule->rule.pattern, values);
        if (!may_is_unknown(truth) && !may_check_condition(truth)) {
            return NULL;
        }
        if (!may_is_truth(truth, true)) {
            return MAY_STAYS;
        }
    }
    return MAY_ONE;
}

static may_t replacement_of(const may_t *values, void *data)
{
    const rule_t *rule = data;
    return value_of_part(rule->replacement, &rule->rule.pattern, values);
}

static may_tree_t tree_of(may_t value)
{
    return (may_tree_t){.kind = MAY_TREE_VALUE, .value = value};
}

static bool add_condition(rule_t *rule, const may_tree_t *tree, may_scope_t *scope, bool listed)
{
    bool added = true;
    if (tree->kind == MAY_TREE_LIST && !listed) {
        for (tree = tree->first; added && tree != NULL; tree = tree->next) {
            added = add_condition(rule, tree, scope, true);
        }
        return added;
    }
    if (tree->flags & MAY_TREE_WILD && tree->kind != MAY_TREE_EQUATION &&
        tree->kind != MAY_TREE_GROUP) {
        return add_part(&rule->conditions, tree, scope);
    }
    const may_t x = may_push_root(may_script_defer(tree, scope));
    if (may_list_p(x) && !listed) {
        for (size_t i = 0; added && i < x->count; i++) {
            const may_tree_t item = tree_of(x->child[i]);
            added = add_condition(rule, &item, scope, true);
        }
        return added;
    }
    const may_tree_t value = tree_of(x);
    if (x == NULL || may_is_condition(x) || may_is(x, MAY_NODE_CALL)) {
        return x != NULL && add_part(&rule->conditions, &value, scope);
    }
    return apply_test(&added, may_is(x, MAY_NODE_EQUATION) ? x->child[1] : MAY_ZERO, NULL) &&
           ((may_simplify_is_wildcard(x->child[0]) &&
             may_occurs(x->child[0], rule->rule.pattern.wildcards)) ||
            MAY_FAIL(MAY_ERROR_ARGUMENT,
                     "a condition is on a wildcard of the pattern, such as a_")) &&
           may_vector_push(&rule->tests, x);
}

/* ---- Lists of rules ---- */

typedef struct {
    may_rule_t *first;
    may_rule_t **tail;
    may_scope_t *scope;
} rules_t;

static void free_rules(const rules_t *rules)
{
    for (may_rule_t *next = rules->first; next != NULL;) {
        rule_t *rule = (rule_t *)next;
        next = next->next;
        may_pattern_clear(&rule->rule.pattern);
        may_vector_clear(&rule->tests);
        free_parts(rule->conditions);
        free_parts(rule->replacement);
        may_free(rule);
    }
}

/* The pattern is followed by a replacement, if there is one, and by conditions. */
static rule_t *add_rule(rules_t *rules, const may_tree_t *pattern, bool replaced)
{
    const may_t whole = may_push_root(may_whole(may_script_evaluate(pattern, rules->scope)));
    rule_t *rule = whole != NULL ? may_allocate_zeroed(1, sizeof *rule) : NULL;
    if (rule == NULL) {
        return NULL;
    }
    *rules->tail = &rule->rule;
    rules->tail = &rule->rule.next;
    may_vector_init(&rule->tests);
    rule->rule.replace = replacement_of;
    bool added = may_pattern_init(&rule->rule.pattern, whole, passes_tests, rule) &&
                 (!replaced || add_part(&rule->replacement, pattern = pattern->next, rules->scope));
    for (const may_tree_t *tree = pattern->next; added && tree != NULL; tree = tree->next) {
        added = add_condition(rule, tree, rules->scope, false);
    }
    rule->rule.pattern.check = rule->conditions != NULL ? meets_conditions : NULL;
    return added ? rule : NULL;
}

/* Linked trees of values, which the caller frees. */
static may_tree_t *trees_of(size_t count, const may_t *values)
{
    may_tree_t *trees = may_allocate(count, sizeof *trees);
    for (size_t i = 0; trees != NULL && i < count; i++) {
        trees[i] = tree_of(values[i]);
        trees[i].next = i + 1 < count ? &trees[i + 1] : NULL;
    }
    return trees;
}

static bool add_stored_rule(rules_t *rules, may_t x)
{
    const size_t named = is_rule_call(x);
    if (!named && !may_is(x, MAY_NODE_EQUATION)) {
        return MAY_FAIL(
            MAY_ERROR_ARGUMENT,
            "a rule is pattern = replacement, or rule(pattern, replacement, conditions)");
    }
    may_tree_t *trees = trees_of(x->count - named, x->child + named);
    const bool added = trees != NULL && add_rule(rules, trees, true) != NULL;
    may_free(trees);
    return added;
}

static bool add_rules(rules_t *rules, const may_tree_t *tree)
{
    if (tree->kind == MAY_TREE_EQUATION ||
        (may_script_is_call_of(tree, rules->scope, "rule") && tree->count >= 2)) {
        return add_rule(rules, tree->first, true) != NULL;
    }
    const may_t x = may_push_root(may_script_evaluate(tree, rules->scope));
    bool added = x != NULL && (may_list_p(x) || add_stored_rule(rules, x));
    for (size_t i = 0; added && may_list_p(x) && i < x->count; i++) {
        added = add_stored_rule(rules, x->child[i]);
    }
    return added;
}

static bool read_rules(rules_t *rules, const may_tree_t *first, may_t subject)
{
    if (first->next != NULL) {
        const rule_t *rule = add_rule(rules, first, true);
        const may_t pattern = rule != NULL ? rule->rule.pattern.whole : NULL;
        return rule != NULL &&
               (!may_is_operand(subject) || !(may_has_items(pattern) || is_rule_call(pattern)) ||
                may_list_p(pattern) ||
                MAY_FAIL(MAY_ERROR_ARGUMENT, "several rules stand in a list"));
    }
    bool added = first->kind == MAY_TREE_LIST || add_rules(rules, first);
    for (const may_tree_t *item = first->first;
         added && first->kind == MAY_TREE_LIST && item != NULL; item = item->next) {
        added = add_rules(rules, item);
    }
    return added;
}

/* ---- Banded sums ---- */

/* A pattern with a factor whose base is neither a sum nor a wildcard matches no sum. */
static bool goes_term_by_term(const may_rule_t *rule)
{
    bool goes = true;
    for (; goes && rule != NULL; rule = rule->next) {
        may_t spare[2];
        const may_pairs_t factors = may_factors_of(may_monomial_of(rule->pattern.whole), spare);
        goes = false;
        for (size_t i = 0; i < 2 * factors.count; i += 2) {
            goes = goes ||
                   !(may_is_sum(factors.items[i]) || may_simplify_is_wildcard(factors.items[i]));
        }
    }
    return goes;
}

static may_t rewrite_piece(may_t piece, void *book)
{
    return may_rewrite_by(piece, book, MAY_AS_IT_COMES);
}

void may_script_serve_rules(may_message_t *problem)
{
    may_closure_t closure;
    const bool taken = may_closure_take(&closure, problem);
    rules_t rules = {NULL, &rules.first, closure.scope};
    const bool read = taken && read_rules(&rules, closure.first, MAY_ZERO);
    may_rulebook_t book;
    if (may_rulebook_init(&book, read ? rules.first : NULL) && read) {
        may_banded_follow(&(may_termwise_t){rewrite_piece, &book, false});
    }
    may_rulebook_clear(&book);
    free_rules(&rules);
    may_closure_clear(&closure);
}

typedef struct {
    const may_tree_t *call;
    const rules_t *rules;
    may_rulebook_t book;
} rewriting_t;

static may_t rewrite_once(may_t x, rewriting_t *job, may_outcome_t outcome)
{
    may_t image = MAY_STAYS;
    if (may_is_tagged(x, MAY_NODE_BANDED, MAY_TAG_BANDED_SUM) &&
        goes_term_by_term(job->rules->first)) {
        may_scope_t *scope = job->rules->scope;
        may_message_t problem = {.words = NULL};
        may_closure_post(&problem, job->call->first->next, job->call->count - 1, scope,
                         scope->context);
        image = may_banded_map(x, &(may_termwise_t){rewrite_piece, &job->book, false},
                               MAY_SERVICE_RULES, &problem);
    }
    if (image != MAY_STAYS) {
        return image;
    }
    x = may_whole(x);
    return x != NULL ? may_rewrite_by(x, &job->book, outcome) : NULL;
}

/* ---- The commands ---- */

may_t may_script_match(const may_tree_t *call, may_scope_t *scope)
{
    rules_t rules = {NULL, &rules.first, scope};
    const may_t x = may_push_root(may_whole(may_script_evaluate(call->first, scope)));
    const rule_t *rule = x != NULL ? add_rule(&rules, call->first->next, false) : NULL;
    const may_t equations = rule != NULL ? may_pattern_equations(&rule->rule.pattern, x) : NULL;
    free_rules(&rules);
    return equations;
}

/* A cycle shows when the value of the latest pass whose number is a power of 2 comes again. */
static may_t fixed_point(may_t x, rewriting_t *job)
{
    may_mark_t mark;
    may_mark(mark);
    may_t kept[] = {x, x};
    for (uint32_t pass = 1; pass <= MOST_PASSES; pass++) {
        const may_t next = rewrite_once(kept[0], job, MAY_AS_IT_COMES);
        if (next == NULL || next == kept[0]) {
            return next;
        }
        if (next == kept[1]) {
            return may_error_set(MAY_ERROR_ARGUMENT, "the rules go round in a circle");
        }
        kept[0] = next;
        kept[1] = (pass & (pass - 1)) == 0 ? next : kept[1];
        if (may_keep_all(mark, 2, kept) != MAY_OK) {
            return NULL;
        }
    }
    return may_error_set(MAY_ERROR_LIMIT, "the rules still apply after %d passes", MOST_PASSES);
}

static may_t rewrite(const may_tree_t *call, may_scope_t *scope, may_outcome_t outcome)
{
    may_t x = may_push_root(may_script_evaluate(call->first, scope));
    rules_t rules = {NULL, &rules.first, scope};
    const bool read =
        x != NULL && read_rules(&rules, call->first->next, may_is_banded(x) ? MAY_ZERO : x);
    rewriting_t job;
    job.call = call;
    job.rules = &rules;
    x = !may_rulebook_init(&job.book, read ? rules.first : NULL) || !read ? NULL
        : may_script_is_call_of(call, scope, "rewrite") ? rewrite_once(x, &job, outcome)
                                                        : fixed_point(x, &job);
    may_rulebook_clear(&job.book);
    free_rules(&rules);
    return x;
}

may_t may_script_rewrite(const may_tree_t *call, may_scope_t *scope)
{
    return rewrite(call, scope, MAY_AS_IT_COMES);
}

may_t may_script_rewrite_to_expand(const may_tree_t *tree, may_scope_t *scope)
{
    const may_command_t *command = tree->meaning;
    if (!may_script_is_call_of(tree, scope, "rewrite") || may_script_defers(tree, scope->context) ||
        tree->count < command->fewest || tree->count > command->most || may_modulus() != MAY_ZERO) {
        return MAY_STAYS;
    }
    const may_t value = rewrite(tree, scope, MAY_TO_BE_EXPANDED);
    return value != NULL ? value : may_script_blame(scope, tree->start);
}

may_t may_script_run_form(const char *name, size_t count, const may_t *arguments)
{
    const may_context_t context = may_script_context(NULL, NULL);
    may_scope_t scope = {.context = &context};
    may_tree_t call = {.kind = MAY_TREE_CALL,
                       .count = (uint32_t)count,
                       .value = may_set_str(name),
                       .first = trees_of(count, arguments)};
    may_t value = NULL;
    if (call.value != NULL && call.first != NULL && context.truths[true] != NULL) {
        may_script_resolve(&call);
        value = may_script_call(&call, &scope);
    }
    may_free(call.first);
    return value;
}
