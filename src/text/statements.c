/* Statements:
 *   statement = expression | name { "[" items "]" } "=" expression
 *             | call "=" expression | call [ "=" ] block
 *             | "for" name "in" expression block | "while" expression block
 *             | "if" expression block [ "else" ( block | if-statement ) ]
 *   block     = "{" statements "}", among which may be
 *               "return" expression | "break" | "continue" | "local" name [ "=" expression ], ...
 * None of these words is reserved. Each counts only where the text would mean nothing otherwise. */
#include <string.h>

#include "text/parser.h"

static may_token_t token_after(const may_parser_t *parser, may_token_t token)
{
    return may_dialect_token(parser->dialect, parser->text, parser->length, token);
}

static bool is_word(const char *text, may_token_t token, const char *word)
{
    return token.kind == MAY_TOKEN_NAME && token.end - token.start == strlen(word) &&
           memcmp(text + token.start, word, strlen(word)) == 0;
}

static int depth_change(int32_t kind)
{
    return (kind == '(' || kind == '[' || kind == '{') -
           (kind == ')' || kind == ']' || kind == '}');
}

static bool is_separator(int32_t kind)
{
    return kind == ';' || kind == MAY_TOKEN_NEWLINE;
}

static bool is_definition_sign(int32_t kind)
{
    return kind == '=' || kind == MAY_TOKEN_DEFINE;
}

/* ---- Wrapped lines ---- */

/* The first token on a later line, after this newline. */
typedef struct {
    may_token_t token;
    size_t indent;
    bool apart; /* a blank line or a comment comes between */
} line_t;

static line_t next_line(const may_parser_t *parser, may_token_t newline)
{
    line_t line = {newline, 0, false};
    for (size_t lines = 0; line.token.kind == MAY_TOKEN_NEWLINE;) {
        const size_t start = line.token.end;
        lines += start == 0 || parser->text[start - 1] == '\n' || start == parser->length ||
                 parser->text[start] != '\n';
        line.token = token_after(parser, line.token);
        line.indent = line.token.start - start;
        line.apart = lines > 1;
    }
    return line;
}

static bool line_uses(const may_parser_t *parser, may_token_t token, uint64_t name)
{
    for (; !is_separator(token.kind) && token.kind != MAY_TOKEN_END;
         token = token_after(parser, token)) {
        if (token.kind == MAY_TOKEN_NAME &&
            may_hash(may_symbol(parser->text + token.start, token.end - token.start)) == name) {
            return true;
        }
    }
    return false;
}

/* Only a line that starts with a minus sign could also be a statement. */
static may_truth_t goes_on(const may_parser_t *parser, const may_wrap_t *wrap, line_t line)
{
    const int32_t kind = line.token.kind;
    if (kind != '-') {
        return kind >= MAY_TOKEN_RANGE || kind == '+' || kind == '*' || kind == '/' || kind == '^'
                   ? MAY_YES
                   : MAY_NO;
    }
    if (line.indent > wrap->indent || (wrap->wrapped && !line.apart)) {
        return MAY_YES;
    }
    const bool spaced = token_after(parser, line.token).start > line.token.end;
    return !line.apart &&
                   (spaced || (wrap->defined != 0 && !line_uses(parser, line.token, wrap->defined)))
               ? MAY_UNKNOWN
               : MAY_NO;
}

void may_parser_unwrap(may_parser_t *parser)
{
    const line_t line = next_line(parser, parser->token);
    const may_truth_t joins = goes_on(parser, &parser->wrap, line);
    if (joins != MAY_NO) {
        parser->token = line.token;
        parser->token.kind = joins == MAY_YES ? line.token.kind : MAY_TOKEN_LONE_MINUS;
        parser->wrap.wrapped = line.indent <= parser->wrap.indent;
    }
}

bool may_parser_check_start(may_parser_t *parser, may_wrap_t earlier)
{
    earlier.open &= parser->dialect == NULL || !parser->dialect->terminated;
    const line_t line = next_line(parser, (may_token_t){MAY_TOKEN_NEWLINE, 0, 0});
    const may_truth_t joins = earlier.open ? goes_on(parser, &earlier, line) : MAY_NO;
    if (joins == MAY_NO) {
        return true;
    }
    parser->token = (may_token_t){MAY_TOKEN_LONE_MINUS, line.token.start, line.token.end};
    if (joins == MAY_UNKNOWN) {
        return may_parser_unexpected(parser, "") != NULL;
    }
    may_error_set(MAY_ERROR_SYNTAX, "this line goes on with a statement that has run already; "
                                    "put the whole in brackets, or break it after an operator");
    return may_parser_blame(parser, line.token.start) != NULL;
}

/* ---- Blocks ---- */

bool may_parser_at_statement(may_parser_t *parser)
{
    const may_wrap_t ended = parser->wrap;
    size_t separators = 0;
    parser->wrap.open = false;
    for (; is_separator(parser->token.kind); may_parser_advance(parser)) {
        const char sign = parser->text[parser->token.start];
        separators += sign == ';' ? 2 : sign == '\n';
        parser->line = sign != ';' ? parser->token.end : parser->line;
    }
    /* The next text may try to go on with the last statement of this one. */
    parser->wrap.open = ended.open && separators == 1 && parser->token.kind == MAY_TOKEN_END;
    return parser->token.kind != MAY_TOKEN_END;
}

static may_tree_t *parse_statement(may_parser_t *parser);

static may_tree_t *parse_statements(may_parser_t *parser)
{
    may_branch_t block = may_parser_open(parser, MAY_TREE_BLOCK, parser->token.start);
    parser->wrap.open = parser->eager = false;
    may_parser_advance(parser);
    parser->blocks++;
    while (may_parser_at_statement(parser) && parser->token.kind != '}') {
        if (!may_parser_add(&block, parse_statement(parser))) {
            return NULL;
        }
    }
    if (parser->token.kind != '}') {
        return may_parser_unexpected(parser, "'}'");
    }
    parser->blocks--;
    parser->wrap.open = false;
    may_parser_advance(parser);
    return may_parser_close(parser, &block);
}

static may_tree_t *parse_block(may_parser_t *parser)
{
    return parser->token.kind == '{' ? may_parser_nest(parser, parse_statements)
                                     : may_parser_unexpected(parser, "an operator or '{'");
}

/* Whether a brace comes straight after a value, further on in this statement. */
static bool has_block(const may_parser_t *parser)
{
    int depth = 0;
    int32_t before = 0;
    for (may_token_t token = token_after(parser, parser->token);
         token.kind != MAY_TOKEN_END && depth >= 0 &&
         !(depth == 0 &&
           (token.kind == ';' || is_definition_sign(token.kind) ||
            (token.kind == MAY_TOKEN_NEWLINE && (before == 0 || may_text_ends_value(before)))));
         token = token_after(parser, token)) {
        if (depth == 0 && token.kind == '{' && may_text_ends_value(before)) {
            return true;
        }
        depth += depth_change(token.kind);
        before = token.kind;
    }
    return false;
}

/* After "f(x) =", a brace opens a block where it could not be a list: at a ; or where a line break
 * or a space alone parts two values. */
static bool at_block(const may_parser_t *parser)
{
    int depth = 0;
    int32_t before = 0;
    bool broken = false;
    for (may_token_t token = parser->token;
         parser->token.kind == '{' && token.kind != MAY_TOKEN_END;
         token = token_after(parser, token)) {
        const bool starts = (token.kind >= MAY_TOKEN_NAME && token.kind <= MAY_TOKEN_TEXT) ||
                            token.kind == '{' || (broken && depth_change(token.kind) > 0);
        if (depth == 1 && (token.kind == ';' || (starts && may_text_ends_value(before)) ||
                           is_word(parser->text, token, "return"))) {
            return true;
        }
        depth += depth_change(token.kind);
        if (depth == 0) {
            break;
        }
        broken = token.kind == MAY_TOKEN_NEWLINE;
        before = broken ? before : token.kind;
    }
    return false;
}

/* ---- Statements with a word ---- */

static may_tree_t *parse_for(may_parser_t *parser, may_branch_t *loop)
{
    const may_tree_t *variable = may_parse_name(parser);
    if (variable == NULL || !is_word(parser->text, parser->token, "in")) {
        return variable != NULL ? may_parser_unexpected(parser, "'in', as in for k in 1..n { ... }")
                                : NULL;
    }
    loop->tree->value = variable->value;
    may_parser_continue(parser);
    return may_parser_add(loop, may_parse_expression(parser)) ? parse_block(parser) : NULL;
}

static may_tree_t *parse_while(may_parser_t *parser, may_branch_t *loop)
{
    return may_parser_add(loop, may_parse_expression(parser)) ? parse_block(parser) : NULL;
}

static may_tree_t *parse_if(may_parser_t *parser, may_branch_t *choice)
{
    for (;;) {
        may_tree_t *block = parse_while(parser, choice);
        const may_token_t next = next_line(parser, parser->token).token;
        if (block == NULL || !is_word(parser->text, next, "else") ||
            is_definition_sign(token_after(parser, next).kind)) {
            return block;
        }
        may_parser_add(choice, block);
        parser->token = next;
        may_parser_continue(parser);
        if (!is_word(parser->text, parser->token, "if")) {
            return parse_block(parser);
        }
        may_parser_continue(parser);
    }
}

static may_tree_t *parse_return(may_parser_t *parser, may_branch_t *statement)
{
    (void)statement;
    return may_parse_expression(parser);
}

static may_tree_t *parse_assignment(may_parser_t *parser, may_tree_t *left);

static may_tree_t *parse_locals(may_parser_t *parser, may_branch_t *locals)
{
    for (;;) {
        may_tree_t *name = may_parse_name(parser);
        name = name != NULL && is_definition_sign(parser->token.kind)
                   ? parse_assignment(parser, name)
                   : name;
        if (name == NULL || parser->token.kind != ',') {
            return name;
        }
        may_parser_add(locals, name);
        may_parser_continue(parser);
    }
}

/* Each reads what follows its word, and returns the last child. */
static const struct {
    const char *word;
    may_tree_kind_t kind;
    bool inner; /* it stands only in a block; the others have one */
    may_tree_t *(*parse)(may_parser_t *parser, may_branch_t *statement);
} worded[] = {
    {"for", MAY_TREE_FOR, false, parse_for},       {"while", MAY_TREE_WHILE, false, parse_while},
    {"if", MAY_TREE_IF, false, parse_if},          {"return", MAY_TREE_RETURN, true, parse_return},
    {"local", MAY_TREE_LOCAL, true, parse_locals}, {"break", MAY_TREE_BREAK, true, NULL},
    {"continue", MAY_TREE_CONTINUE, true, NULL}};

static size_t find_word(const may_parser_t *parser)
{
    size_t i = 0;
    while (i < MAY_COUNT(worded) && !is_word(parser->text, parser->token, worded[i].word)) {
        i++;
    }
    if (i == MAY_COUNT(worded)) {
        return i;
    }
    const int32_t next = token_after(parser, parser->token).kind;
    const bool counts = worded[i].inner ? parser->blocks > 0 && !is_definition_sign(next)
                                        : (next >= MAY_TOKEN_NAME && next <= MAY_TOKEN_TEXT) ||
                                              next == MAY_TOKEN_NOT || has_block(parser);
    return counts ? i : MAY_COUNT(worded);
}

static may_tree_t *parse_worded(may_parser_t *parser, size_t which)
{
    may_branch_t statement = may_parser_open(parser, worded[which].kind, parser->token.start);
    parser->eager = parser->wrap.open = false;
    may_parser_advance(parser);
    parser->wrap.open = worded[which].parse != NULL;
    if (statement.tree != NULL && worded[which].parse != NULL) {
        may_parser_add(&statement, worded[which].parse(parser, &statement));
    }
    return may_parser_close(parser, &statement);
}

/* ---- Definitions ---- */

static may_tree_t *refuse_left_side(const may_parser_t *parser, const may_tree_t *left)
{
    const char *text = parser->text + left->start;
    const size_t length = left->end - left->start;
    if (left->kind == MAY_TREE_VALUE && may_name_length(text, length) == length) {
        may_error_set(MAY_ERROR_SYNTAX, "%.*s is a constant, and cannot be defined", (int)length,
                      text);
        return may_parser_blame(parser, left->start);
    }
    may_error_set(MAY_ERROR_SYNTAX, "only a name, L[i] or f(x, y) can be defined; write a "
                                    "comparison with ==, and an equation in brackets");
    return may_parser_blame(parser, parser->token.start);
}

static may_tree_t *parse_assignment(may_parser_t *parser, may_tree_t *left)
{
    const may_tree_t *named = left->kind == MAY_TREE_INDEX ? left->first : left;
    const bool function = left->kind == MAY_TREE_CALL;
    if (!function && named->kind != MAY_TREE_NAME) {
        return refuse_left_side(parser, left);
    }
    may_branch_t statement =
        may_parser_open(parser, function ? MAY_TREE_DEFINE : MAY_TREE_ASSIGN, left->start);
    may_parser_add(&statement, left);
    parser->wrap.defined = may_hash(named->value);
    parser->eager &= !function;
    const bool block = parser->token.kind == '{';
    if (!block) {
        may_parser_continue(parser);
    }
    may_parser_add(&statement, block || (function && at_block(parser))
                                   ? parse_block(parser)
                                   : may_parse_expression(parser));
    return may_parser_close(parser, &statement);
}

/* A dialect has expressions, equations, and assignments to names. */
static may_tree_t *parse_foreign_statement(may_parser_t *parser)
{
    may_tree_t *tree = may_parse_expression(parser);
    const bool assigns = parser->token.kind == parser->dialect->assigns;
    if (tree != NULL && (assigns || parser->token.kind == '=')) {
        may_branch_t statement =
            may_parser_open(parser, assigns ? MAY_TREE_ASSIGN : MAY_TREE_EQUATION, tree->start);
        may_parser_add(&statement, tree);
        parser->wrap.defined = assigns && tree->kind == MAY_TREE_NAME ? may_hash(tree->value) : 0;
        may_parser_continue(parser);
        may_parser_add(&statement, may_parse_item(parser));
        tree = may_parser_close(parser, &statement);
    }
    if (tree != NULL && !is_separator(parser->token.kind) && parser->token.kind != MAY_TOKEN_END) {
        return may_parser_unexpected(parser, parser->dialect->terminated ? "an operator or ';'"
                                                                         : "an operator");
    }
    tree = may_parser_translate(parser, tree);
    if (tree != NULL && assigns && tree->first->kind != MAY_TREE_NAME) {
        may_error_set(MAY_ERROR_SYNTAX,
                      "in %s's syntax, only the name of a symbol can be given a value",
                      parser->dialect->title);
        return may_parser_blame(parser, tree->start);
    }
    return tree;
}

static may_tree_t *parse_statement(may_parser_t *parser)
{
    size_t indent = 0;
    while (parser->line + indent < parser->token.start &&
           (uint8_t)parser->text[parser->line + indent] <= ' ') {
        indent++;
    }
    parser->wrap = (may_wrap_t){.open = true, .indent = indent};
    if (parser->dialect != NULL) {
        return parse_foreign_statement(parser);
    }
    if (is_word(parser->text, parser->token, "else") &&
        token_after(parser, parser->token).kind == '{') {
        may_error_set(MAY_ERROR_SYNTAX,
                      "this else has no if; write it after the }, on the same line");
        return may_parser_blame(parser, parser->token.start);
    }
    const size_t which = find_word(parser);
    may_tree_t *tree =
        which < MAY_COUNT(worded) ? parse_worded(parser, which) : may_parse_expression(parser);
    if (tree != NULL && tree->kind < MAY_TREE_BLOCK &&
        (is_definition_sign(parser->token.kind) ||
         (parser->token.kind == '{' && tree->kind == MAY_TREE_CALL))) {
        tree = parse_assignment(parser, tree);
    }
    const int32_t next = parser->token.kind;
    if (tree == NULL || is_separator(next) || next == MAY_TOKEN_END ||
        (next == '}' && parser->blocks > 0)) {
        return tree;
    }
    return is_definition_sign(next) ? refuse_left_side(parser, tree)
                                    : may_parser_unexpected(parser, "an operator");
}

const may_tree_t *may_parse_statement(may_parser_t *parser)
{
    parser->eager = true;
    return parse_statement(parser);
}

/* ---- Reading line by line ---- */

/* The last + or - in the run of plain arithmetic from `at` on, or else `at`. Sets the run's end. */
static size_t last_sign(size_t *end, const char *line, size_t length, size_t at)
{
    static const uint64_t plain[4] = {0x03ffac0100000000,
                                      0x07fffffec7fffffe}; /* 0-9 A-Z a-z _*+-/^ and space */
    size_t sign = at;
    for (; at < length && plain[(uint8_t)line[at] >> 6] >> (line[at] & 63) & 1; at++) {
        sign = line[at] == '+' || line[at] == '-' ? at : sign;
    }
    *end = at;
    return sign;
}

bool may_text_continues(const may_dialect_t *dialect, may_continuation_t *state, const char *line,
                        size_t length)
{
    may_token_t token = {MAY_TOKEN_NEWLINE, 0, 0};
    if (state->comments > 0) {
        token.end = dialect->hooks->skip_comment(dialect, line, length, 0, &state->comments);
    }
    size_t end = token.end;
    size_t plain_end = 0;
    while ((token = may_dialect_token(dialect, line, length, token)).kind != MAY_TOKEN_END) {
        const int32_t kind = token.kind;
        if (kind == MAY_TOKEN_OPEN_COMMENT && dialect != NULL) {
            dialect->hooks->skip_comment(dialect, line, length, token.start, &state->comments);
            return true;
        }
        const int change = depth_change(kind);
        state->brackets += change < 0 && state->brackets == 0 ? 0 : (size_t)change;
        if (kind == MAY_TOKEN_NEWLINE) {
            continue;
        }
        /* A line that starts with a name starts a statement, unless another one is due. */
        const bool starts = end == 0 && state->brackets == (change > 0) && !state->after_operator &&
                            (kind == MAY_TOKEN_NAME || may_text_ends_value(kind) || change > 0);
        if (starts || (state->brackets == 0 && (kind == ';' || is_definition_sign(kind)))) {
            state->silent = is_definition_sign(kind);
        }
        state->after_operator = kind == MAY_TOKEN_DEFINE || kind >= MAY_TOKEN_NOT || kind == '+' ||
                                kind == '-' || kind == '*' || kind == '/' || kind == '^' ||
                                kind == '=' ||
                                (dialect != NULL && dialect->terminated && kind != ';');
        end = token.end;
        /* Of a long polynomial only the last tokens tell. */
        if (dialect == NULL && end > plain_end) {
            token.end = last_sign(&plain_end, line, length, end);
        }
    }
    while (end < length && (line[end] == ' ' || line[end] == '\t')) {
        end++;
    }
    state->after_operator |= end < length && line[end] == '\\' &&
                             may_text_next_token(line, length, end).kind == MAY_TOKEN_END;
    return state->brackets > 0 || state->after_operator || state->comments > 0;
}

bool may_text_joins(const may_dialect_t *dialect, const may_continuation_t *state, const char *line,
                    size_t length)
{
    if (dialect != NULL && dialect->terminated) {
        return false;
    }
    if (line == NULL) {
        return state->silent;
    }
    const may_token_t token =
        may_dialect_token(dialect, line, length, (may_token_t){MAY_TOKEN_NEWLINE, 0, 0});
    return token.kind == MAY_TOKEN_NEWLINE || token.kind >= MAY_TOKEN_RANGE ||
           (token.kind < MAY_TOKEN_END && strchr("+-*/^", token.kind) != NULL) ||
           is_word(line, token, "else");
}
