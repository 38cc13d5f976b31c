/* Commands with a variable. A dry run finds their arguments, and the one before the variable is
 * read last: once, with a symbol, or once for each value. */
#include "calculus/problem.h"
#include "expr/form/binding.h"
#include "expr/number/number.h"
#include "linalg/matrix.h"
#include "script/evaluate.h"
#include "script/lists.h"

enum {
    DEEPEST_VARIABLES = 1000,
    NEAR_BOUNDS = 100000 /* between which terms are added up without looking for a formula */
};

/* The outermost dry run notes where each call of such a command ends, so that those of the inner
 * ones skip it, and nested calls take linear time. */
typedef struct may_outline {
    may_map_t ends; /* from an opening bracket's offset to twice the end, plus 1 if it is serial */
    bool complete;
} may_outline_t;

bool may_script_skip_items(may_parser_t *parser, may_vector_t *starts)
{
    may_vector_t dummies;
    may_vector_init(&dummies);
    const bool read = may_parse_items(parser, &dummies, starts);
    may_vector_clear(&dummies);
    return read;
}

bool may_script_skip_call(may_parser_t *parser, may_t name, const may_command_t *command)
{
    may_outline_t *outline = parser->outline;
    if (outline == NULL) {
        return may_script_skip_items(parser, NULL);
    }
    const bool noted = command != NULL && may_script_reading_of(command) != MAY_READ_PLAINLY;
    const may_t start = MAY_SMALL(parser->token.start);
    may_entry_t *entry = noted && outline->complete ? may_map_find(&outline->ends, start) : NULL;
    if (entry != NULL) {
        may_parser_seek(parser, entry->value / 2);
        parser->ordered = true;
        parser->serial |= entry->value % 2 == 1;
        return true;
    }
    const bool earlier = parser->serial;
    parser->serial = (earlier && outline->complete) || may_script_is_serial(parser, name);
    const bool read = may_script_skip_items(parser, NULL);
    entry = read && noted && !outline->complete ? may_map_enter(&outline->ends, start) : NULL;
    if (entry != NULL) {
        entry->value = 2 * parser->token.start + parser->serial;
    }
    parser->serial |= earlier;
    parser->ordered |= command != NULL || may_script_find_definition(parser, name) != NULL ||
                       may_script_find_local(parser->scope, name) != NULL;
    return read && (entry != NULL || !noted || outline->complete);
}

/* ---- Arguments that are read later ---- */

may_t may_script_read_delayed(const may_delayed_t *delayed, may_t value)
{
    const may_scope_t *outer = delayed->parser->scope;
    const may_scope_t scope = {outer->script, outer, 1, &delayed->name, &value};
    may_parser_t parser = *delayed->parser;
    parser.scope = delayed->name != NULL ? &scope : outer;
    parser.context = &delayed->context;
    parser.serial = true; /* so that a branch that is skipped is not looked into */
    parser.brackets++;
    may_parser_seek(&parser, delayed->start);
    return may_parse_item(&parser);
}

/* The name that is the whole argument at this offset, or NULL. */
static may_t lone_name(const may_parser_t *parser, size_t start)
{
    may_parser_t ahead = *parser;
    ahead.brackets++;
    may_parser_seek(&ahead, start);
    const may_token_t token = ahead.token;
    may_parser_seek(&ahead, token.end);
    const char *text = parser->text + token.start;
    return token.kind == MAY_TOKEN_NAME && (ahead.token.kind == ',' || ahead.token.kind == ')') &&
                   may_named_constant(text, token.end - token.start) == MAY_STAYS
               ? may_symbol(text, token.end - token.start)
               : NULL;
}

/* A symbol that no text can name, and that no enclosing call uses. */
static may_t private_symbol(const may_parser_t *parser, may_t name)
{
    char text[64];
    const char *stem = may_symbol_name(name);
    return may_symbol(text, (size_t)snprintf(text, sizeof text, "%s'%zu",
                                             strlen(stem) < 32 ? stem : "x", parser->depth));
}

static may_t alias_of(const may_delayed_t *term)
{
    return may_assume_like(private_symbol(term->parser, term->symbol), term->symbol);
}

static bool holds(may_t x, may_t symbol)
{
    return x != NULL && may_symbols(x) != 0 && (x == symbol || may_occurs(symbol, x));
}

/* The variable may also stand in the values of the names that the term uses. Where the value holds
 * it too, that one goes by another name meanwhile, or it would be replaced twice. */
may_t may_script_delayed_at(may_t value, void *data)
{
    const may_delayed_t *term = data;
    if (!holds(value, term->symbol)) {
        const may_t result = may_script_read_delayed(term, value);
        return holds(result, term->symbol) ? may_replace(result, term->symbol, value) : result;
    }
    const may_t alias = alias_of(term);
    const may_t renamed = may_replace(value, term->symbol, alias);
    const may_t result = renamed != NULL ? may_script_read_delayed(term, renamed) : NULL;
    return may_replace_all(result, holds(result, term->symbol) ? 2 : 1,
                           (const may_t[]){alias, term->symbol},
                           (const may_t[]){term->symbol, value});
}

/* The symbol is the name of a function. */
static may_t function_at(may_t value, void *data)
{
    const may_delayed_t *function = data;
    may_parser_t parser = *function->parser;
    parser.context = &function->context;
    return may_script_call_named(&parser, function->symbol, 1, &value);
}

/* ---- Loops ---- */

typedef struct {
    const may_command_t *command;
    size_t count;
    may_t arguments[MAY_MOST_COMMAND_ARGUMENTS];
    may_delayed_t body;
    size_t rest; /* the offset of the variable, after which its range is written */
    bool ordered;
    bool serial;
} call_t;

/* The first term is evaluated ahead, to see whether it is a list. */
typedef struct {
    may_delayed_t *body;
    may_t first;
    may_t value;
} terms_t;

static may_t term_at(may_t index, void *data)
{
    const terms_t *terms = data;
    return index == terms->first ? terms->value : may_script_delayed_at(index, terms->body);
}

static may_t fold_serially(terms_t *terms, may_t last, bool multiply)
{
    may_mark_t mark;
    may_mark(mark);
    may_builder_t fold = may_builder_start(multiply ? MAY_PRODUCT : MAY_SUM);
    may_t index = terms->first;
    while (index != NULL && may_number_compare(index, last) <= 0 &&
           may_builder_push(fold, term_at(index, terms)) == MAY_OK) {
        index = may_keep(mark, may_number_add(index, MAY_ONE));
    }
    if (index == NULL) {
        may_builder_push(fold, NULL);
    }
    return may_builder_finish(fold);
}

static may_t fold_terms(call_t *call, bool multiply)
{
    const may_t first = call->arguments[2];
    const may_t last = call->arguments[3];
    if (may_number_compare(first, last) > 0) {
        return multiply ? MAY_ONE : MAY_ZERO;
    }
    terms_t terms = {&call->body, first, may_push_root(may_script_delayed_at(first, &call->body))};
    if (terms.value == NULL) {
        return NULL;
    }
    return may_list_p(terms.value) ? may_matrix_fold(first, last, multiply, term_at, &terms)
           : call->serial
               ? fold_serially(&terms, last, multiply)
               : may_fold_range(first, last, may_threshold(16, 1), multiply, term_at, &terms);
}

/* A serial loop shares one memo among its terms. In a parallel one each term has its own. */
static may_t run_loop(call_t *call, may_range_term_t *at)
{
    const may_reading_t reading = may_script_reading_of(call->command);
    const may_term_t term = {at, &call->body, call->serial};
    const may_t *x = call->arguments;
    may_memo_t own = {.values = NULL};
    may_memo_t **memo = &call->body.context.memo;
    *memo = !call->serial ? NULL : *memo != NULL ? *memo : &own;
    may_t value;
    if (reading == MAY_READ_LISTED) {
        value = may_script_term_at_items(
            may_script_progression(x[2], x[3], call->count > 4 ? x[4] : MAY_ONE), &term, false);
    } else if (reading == MAY_READ_MAPPED || reading == MAY_READ_SELECTED) {
        value = may_script_term_at_items(x[call->count - 1], &term, reading == MAY_READ_SELECTED);
    } else {
        value = fold_terms(call, reading == MAY_READ_MULTIPLIED);
    }
    may_script_memo_clear(&own);
    *memo = NULL;
    return value;
}

/* Sets the term for any index, and the index. That goes by another name meanwhile, so that, like a
 * number, it is not bound by a sum in a function that the term calls. */
static void read_general_term(may_t x[4], may_delayed_t term)
{
    const may_chain_t index = {term.context.indexes, term.symbol};
    const may_chain_t alias = {&index, may_index_twin(alias_of(&term), x[2], x[3])};
    term.context.indexes = &alias;
    term.context.memo = NULL;
    x[0] = alias.item != NULL ? may_script_read_delayed(&term, alias.item) : NULL;
    if (x[0] != NULL && may_holds_binder(x[0])) {
        x[1] = may_assume_like(term.symbol, alias.item);
        x[0] = may_replace(x[0], term.symbol, x[1]);
    }
    x[0] = may_replace(x[0], alias.item, x[1]);
}

/* A variable that leaves what is assumed of it hides that, as it hides a definition. A stored value
 * that holds it has been simplified by the assumption, and is then refused as a twin. */
static void hide_assumptions(call_t *call, may_binder_t which)
{
    may_t *x = call->arguments;
    const bool sided = which == MAY_BINDER_LIMIT && call->count > 3 && may_is_small(x[3]);
    const may_problem_t problem = {
        which, {x[0], x[1], x[2], which != MAY_BINDER_LIMIT || sided ? x[3] : MAY_ZERO}};
    if (call->body.name != NULL && may_is_operand(problem.parts[2]) &&
        may_is_operand(problem.parts[3]) && may_problem_strays(&problem)) {
        x[1] = call->body.symbol = call->body.name;
    }
}

/* Whether the bounds may have come from the index of an enclosing sum, as they name a local value.
 */
static bool has_inner_bounds(const call_t *call)
{
    const may_parser_t *parser = call->body.parser;
    may_token_t token = may_text_next_token(parser->text, parser->length, call->rest);
    while (call->body.context.folding && token.end < parser->token.start) {
        token = may_text_next_token(parser->text, parser->length, token.end);
        const may_t local =
            token.kind == MAY_TOKEN_NAME && token.start < parser->token.start
                ? may_script_find_local(parser->scope, may_symbol(parser->text + token.start,
                                                                  token.end - token.start))
                : NULL;
        if (local != NULL && !may_symbol_p(local)) {
            return true;
        }
    }
    return false;
}

static may_t run_on_general_term(const call_t *call)
{
    const may_t *x = call->arguments;
    const bool multiply = may_script_reading_of(call->command) == MAY_READ_MULTIPLIED;
    if (x[0] == NULL || may_is_enumerable(x[2], x[3]) || !has_inner_bounds(call)) {
        return x[0] != NULL ? may_script_run_command(call->command, call->count, x) : NULL;
    }
    const may_problem_t problem = {multiply ? MAY_BINDER_PRODUCT : MAY_BINDER_SUM,
                                   {x[0], x[1], x[2], x[3]}};
    return may_twins_apart(4, x, true) ? may_sum_for_any_bounds(&problem) : NULL;
}

static may_t run_fold(call_t *call)
{
    may_t *x = call->arguments;
    const bool enumerable = call->ordered && may_is_enumerable(x[2], x[3]);
    const may_t distance = enumerable ? may_number_sub(x[3], x[2]) : MAY_ZERO;
    if (distance == NULL) {
        return NULL;
    }
    if (!enumerable || may_number_compare(distance, MAY_SMALL(NEAR_BOUNDS)) > 0) {
        const may_t symbol = call->body.symbol;
        hide_assumptions(call, MAY_BINDER_SUM);
        if (call->ordered) {
            read_general_term(x, call->body);
        } else {
            x[0] = may_script_read_delayed(&call->body, x[1]);
        }
        call->body.symbol = symbol;
        /* A sum of a term that is known as a formula may have one too. */
        const bool of_matrices =
            may_list_p(x[0]) && may_script_reading_of(call->command) == MAY_READ_MULTIPLIED;
        if (!enumerable || (x[0] != NULL ? !of_matrices : !may_forgive())) {
            return run_on_general_term(call);
        }
    }
    call->body.context.folding = true;
    return run_loop(call, may_script_delayed_at);
}

/* The first argument names a function, even if a variable has the same name. */
static may_t map_function(call_t *call)
{
    const may_parser_t *parser = call->body.parser;
    const may_t name = lone_name(parser, call->body.start);
    const bool known = name != NULL && may_script_find_local(parser->scope, name) == NULL &&
                       parser->meanings->usage(parser, name) != NULL;
    call->body.symbol = known ? name : may_script_read_delayed(&call->body, NULL);
    if (!may_symbol_p(call->body.symbol)) {
        return call->body.symbol != NULL ? call->command->run(2, call->arguments) : NULL;
    }
    call->serial = may_script_is_serial(parser, call->body.symbol);
    return run_loop(call, function_at);
}

/* ---- Calls ---- */

static bool check_depth(const may_scope_t *scope)
{
    size_t depth = 0;
    for (; scope->outer != NULL; scope = scope->outer) {
        depth++;
    }
    return depth < DEEPEST_VARIABLES ||
           MAY_FAIL(MAY_ERROR_LIMIT, "commands with a variable nest more than %d deep",
                    DEEPEST_VARIABLES);
}

static may_t run_with_variable(call_t *call)
{
    const may_parser_t *parser = call->body.parser;
    const may_reading_t reading = may_script_reading_of(call->command);
    const size_t place = call->command->variable.place;
    const bool at_point = reading == MAY_READ_AT_POINT ||
                          (reading == MAY_READ_INTEGRATED && call->count == place + 1);
    may_t *x = call->arguments;
    const may_t point = x[place];
    const may_t name = call->body.name = lone_name(parser, call->rest);
    /* A private symbol stands for a value, and must not stay behind as a bound one. */
    const bool valued = !may_symbol_p(point) || (!at_point && strchr(may_symbol_name(point), '\''));
    if (name != NULL && valued &&
        (!at_point || may_script_find_local(parser->scope, name) != NULL)) {
        x[place] = at_point ? private_symbol(parser, name) : name;
    }
    call->body.symbol = x[place];
    if (!may_check_symbol(x[place], "the variable") || !check_depth(parser->scope)) {
        return NULL;
    }
    switch (reading) {
    case MAY_READ_SUMMED:
    case MAY_READ_MULTIPLIED:
        return run_fold(call);
    case MAY_READ_LISTED:
    case MAY_READ_MAPPED:
    case MAY_READ_SELECTED:
        return run_loop(call, may_script_delayed_at);
    case MAY_READ_PLOTTED:
        hide_assumptions(call, MAY_BINDER_INTEGRAL);
        return may_script_plot(call->body, call->count, x);
    default:
        break;
    }
    if (!at_point && place == 1 && call->count > (reading == MAY_READ_INTEGRATED ? 3 : 2)) {
        hide_assumptions(call,
                         reading == MAY_READ_INTEGRATED ? MAY_BINDER_INTEGRAL : MAY_BINDER_LIMIT);
    }
    x[place - 1] = may_script_read_delayed(&call->body, x[place]);
    const may_t value =
        x[place - 1] != NULL ? may_script_run_command(call->command, call->count, x) : NULL;
    return at_point && point != x[place] ? may_replace(value, x[place], point) : value;
}

static may_t run_call(const may_parser_t *parser, const may_command_t *command,
                      const may_vector_t *starts)
{
    call_t call = {command, starts->count, .ordered = parser->ordered, .serial = parser->serial};
    const size_t place = command->variable.place;
    call.body = (may_delayed_t){parser, .context = may_script_context_of(parser)};
    for (size_t i = 0; i < call.count; i++) {
        call.body.start = (size_t)may_small_value(starts->items[i]);
        call.arguments[i] = i != place - 1 ? may_script_read_delayed(&call.body, NULL) : MAY_ZERO;
        if (call.arguments[i] == NULL) {
            return NULL;
        }
    }
    call.body.start = (size_t)may_small_value(starts->items[place - 1]);
    const may_reading_t reading = may_script_reading_of(command);
    call.rest = (size_t)may_small_value(starts->items[place]);
    return (reading == MAY_READ_MAPPED || reading == MAY_READ_SELECTED) && call.count == 2
               ? map_function(&call)
               : run_with_variable(&call);
}

static may_t read_call(may_parser_t *parser, const may_command_t *command)
{
    may_vector_t starts;
    may_vector_init(&starts);
    parser->dry = true;
    parser->ordered = parser->serial = false;
    const bool read = may_script_skip_items(parser, &starts);
    parser->dry = false;
    if (!parser->outline->complete) { /* after which tasks may read it, and none writes */
        parser->outline->complete = true;
    }
    const may_t value = read && may_script_admit(parser, command, starts.count)
                            ? run_call(parser, command, &starts)
                            : NULL;
    may_vector_clear(&starts);
    return value;
}

__attribute__((noinline)) static may_t read_outermost(may_parser_t *parser,
                                                      const may_command_t *command)
{
    may_outline_t outline;
    outline.complete = false;
    may_map_init(&outline.ends);
    parser->outline = &outline;
    const may_t value = read_call(parser, command);
    parser->outline = NULL;
    may_map_clear(&outline.ends);
    return value;
}

may_t may_script_read_with_variable(may_parser_t *parser, const may_command_t *command)
{
    return (parser->outline != NULL ? read_call : read_outermost)(parser, command);
}
