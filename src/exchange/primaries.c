/* The primaries of a system, as they are written. translate.c gives them their meaning afterwards.
 *   primary = number | text | name { brackets } | "(" items ")" { brackets } | list | if */
#include "exchange/translate.h"

static may_tree_t *alien(may_tree_t *tree)
{
    if (tree != NULL) {
        tree->flags |= MAY_TREE_ALIEN;
    }
    return tree;
}

static may_tree_t *parse_float(may_parser_t *parser)
{
    const may_token_t token = parser->token;
    may_tree_t *tree = may_parser_open(parser, MAY_TREE_VALUE, token.start).tree;
    if (tree == NULL) {
        return NULL;
    }
    tree->value = may_exchange_read_float(may_system_of(parser->dialect),
                                          parser->text + token.start, token.end - token.start);
    may_parser_advance(parser);
    return tree->value != NULL ? tree : NULL;
}

static may_tree_t *parse_brackets(may_parser_t *parser)
{
    const int32_t opening = parser->token.kind;
    may_tree_t *list =
        may_parse_items(parser, may_parser_open(parser, MAY_TREE_LIST, parser->token.start), false);
    if (list != NULL) {
        list->sign = (uint16_t)opening;
        list->flags |= MAY_TREE_PICKS;
    }
    return list;
}

static bool at_brackets(const may_parser_t *parser)
{
    return parser->token.kind == may_system_of(parser->dialect)->call[0] ||
           parser->token.kind == '[';
}

/* Whether a template or a shape may give the arguments of this name a meaning of its own. */
static bool is_lazy(const may_system_t *system, const char *name)
{
    for (const may_row_t *row = system->rows; row->foreign != NULL; row++) {
        if (may_exchange_heads(row->foreign, name) && !(row->use & MAY_WRITE) &&
            (strcmp(row->foreign, name) != 0 || may_shape_named(row->own) != NULL)) {
            return true;
        }
    }
    return false;
}

/* The head is a name, or a call that gets more brackets. */
static may_tree_t *parse_call(may_parser_t *parser, may_tree_t *head)
{
    may_branch_t call = {head, &head->first};
    if (head->kind == MAY_TREE_NAME) {
        call = may_parser_open(parser, MAY_TREE_INDEX, head->start);
        may_parser_add(&call, head);
    }
    while (call.tree != NULL && *call.tail != NULL) {
        call.tail = &(*call.tail)->next;
    }
    const bool eager = parser->eager;
    parser->eager = eager && head->kind == MAY_TREE_NAME &&
                    !is_lazy(may_system_of(parser->dialect), may_symbol_name(head->value));
    while (at_brackets(parser) && may_parser_add(&call, parse_brackets(parser))) {
    }
    parser->eager = eager;
    return alien(may_parser_close(parser, &call));
}

/* Templates and shapes know a list and an integer in one spelling. */
static may_tree_t *unwrapped(const may_system_t *system, may_tree_t *call)
{
    if (call == NULL || call->count != 2 || call->first->code != 0 ||
        call->first->next->sign != system->call[0]) {
        return call;
    }
    const char *name = may_symbol_name(call->first->value);
    may_tree_t *arguments = call->first->next;
    if (may_exchange_among(system->list_calls, name)) {
        return arguments;
    }
    const may_tree_t *number = arguments->count == 1 ? arguments->first : NULL;
    if (number != NULL && number->kind == MAY_TREE_PRODUCT && number->count == 1) {
        number = number->first;
    }
    return number != NULL && number->kind == MAY_TREE_VALUE && may_integer_p(number->value) &&
                   system->integer_call != NULL && strcmp(name, system->integer_call) == 0
               ? arguments->first
               : call;
}

static bool at_word(const may_parser_t *parser, const char *word)
{
    const may_token_t token = parser->token;
    return token.kind == MAY_TOKEN_NAME && token.end - token.start == strlen(word) &&
           memcmp(parser->text + token.start, word, strlen(word)) == 0;
}

static bool add_case(may_parser_t *parser, may_branch_t *cases)
{
    if (!may_parser_add(cases, may_parse_expression(parser))) {
        return false;
    }
    if (!at_word(parser, "then")) {
        return may_parser_add(cases, may_parser_unexpected(parser, "'then'"));
    }
    may_parser_advance(parser);
    return may_parser_add(cases, may_parse_expression(parser));
}

/* As a call of `if` with all conditions and values. */
static may_tree_t *parse_if(may_parser_t *parser)
{
    const bool eager = parser->eager;
    may_branch_t call = may_parser_open(parser, MAY_TREE_INDEX, parser->token.start);
    may_branch_t cases = may_parser_open(parser, MAY_TREE_LIST, parser->token.start);
    parser->eager = false;
    may_parser_add(&call, may_parse_name(parser));
    while (add_case(parser, &cases) && at_word(parser, "elseif")) {
        may_parser_advance(parser);
    }
    if (cases.tree != NULL && at_word(parser, "else")) {
        may_parser_advance(parser);
        may_parser_add(&cases, may_parse_expression(parser));
    }
    parser->eager = eager;
    if (cases.tree != NULL) {
        cases.tree->sign = '(';
    }
    may_parser_add(&call, may_parser_close(parser, &cases));
    return alien(may_parser_close(parser, &call));
}

static may_tree_t *parse_round(may_parser_t *parser)
{
    may_tree_t *tree = parser->dialect->tuples ? parse_brackets(parser) : may_parse_primary(parser);
    if (tree == NULL || tree->count != 1 || tree->code == ',' ||
        tree->first->flags & MAY_TREE_SPREAD) {
        return tree;
    }
    tree->kind = MAY_TREE_GROUP;
    tree->flags = tree->first->flags & MAY_TREE_INHERITED;
    const bool callable = tree->first->kind == MAY_TREE_NAME || tree->first->kind == MAY_TREE_INDEX;
    return callable && at_brackets(parser) ? parse_call(parser, tree->first) : tree;
}

may_tree_t *may_exchange_primary(may_parser_t *parser)
{
    const may_system_t *system = may_system_of(parser->dialect);
    const int32_t kind = parser->token.kind;
    if (kind == MAY_TOKEN_NAME) {
        if (system->cases == MAY_CASES_IF && at_word(parser, "if")) {
            return parse_if(parser);
        }
        may_tree_t *name = may_parse_name(parser);
        return name != NULL && at_brackets(parser) ? unwrapped(system, parse_call(parser, name))
                                                   : name;
    }
    if (kind == '[' || kind == '{') {
        return (system->list != NULL && kind == system->list[0]) || (kind == '{' && system->sets)
                   ? parse_brackets(parser)
                   : may_parser_unexpected(parser, "a value");
    }
    if (kind == '(') {
        return parse_round(parser);
    }
    return kind == MAY_TOKEN_FLOAT ? parse_float(parser) : may_parse_primary(parser);
}
