/* The operators that are looser than a sum:
 *   expression  = conjunction { "or" conjunction }
 *   conjunction = negation { "and" negation }
 *   negation    = { "not" } comparison
 *   comparison  = range { ("==" | "!=" | "<" | "<=" | ">" | ">=") range }
 *   range       = sum [ ".." sum ]
 * Once the value of a chain is known, the rest of it gets a dry run. */
#include <string.h>

#include "text/parser.h"

may_t may_truth_value(bool truth)
{
    return may_set_str(truth ? "true" : "false");
}

bool may_read_truth(bool *out, may_t x)
{
    const char *name = may_symbol_p(x) ? may_symbol_name(x) : "";
    *out = strcmp(name, "true") == 0;
    return *out || strcmp(name, "false") == 0 ||
           (x != NULL &&
            MAY_FAIL(MAY_ERROR_ARGUMENT, "a condition is true or false%s",
                     may_is(x, MAY_NODE_EQUATION)   ? "; a = b is an equation, and a == b compares"
                     : strcmp(name, "unknown") == 0 ? ", and this one is unknown"
                                                    : ", as a comparison is"));
}

/* Each of these starts at the present token if `first` is MAY_STAYS, and else after that sum. */
typedef may_t level_t(may_parser_t *parser, size_t start, may_t first);

static may_t parse_range(may_parser_t *parser, size_t start, may_t first)
{
    first = first != MAY_STAYS ? first : may_parse_sum(parser);
    if (first == NULL || parser->token.kind != MAY_TOKEN_RANGE) {
        return first;
    }
    const size_t sign = parser->token.start;
    may_parser_continue(parser);
    const may_t last = may_parse_sum(parser);
    parser->range[0] = start;
    parser->range[1] = parser->token.start;
    return last == NULL || parser->dry
               ? last
               : may_parser_blame(parser, sign,
                                  parser->meanings->operate(MAY_TOKEN_RANGE, first, last));
}

/* A failed n!=3 may have been meant as an equation. */
static may_t compare(const may_parser_t *parser, may_token_t sign, may_t left, may_t right)
{
    const may_t value = parser->meanings->operate(sign.kind, left, right);
    if (value == NULL && may_error_code() == MAY_ERROR_ARGUMENT &&
        parser->text[sign.start] == '!' && parser->text[sign.start - 1] != ' ') {
        may_error_set(MAY_ERROR_ARGUMENT, "%s; and an equation on a factorial is n! = a",
                      may_error_message());
    }
    return may_parser_blame(parser, sign.start, value);
}

static may_t parse_comparison(may_parser_t *parser, size_t start, may_t first)
{
    const bool dry = parser->dry;
    may_t left = parse_range(parser, start, first);
    may_t value = left;
    while (value != NULL && parser->token.kind >= MAY_TOKEN_EQUAL) {
        const may_token_t sign = parser->token;
        may_parser_continue(parser);
        const may_t right = parse_range(parser, parser->token.start, MAY_STAYS);
        if (right == NULL) {
            value = NULL;
        } else if (!parser->dry) {
            value = compare(parser, sign, left, right);
            bool truth = false;
            parser->dry = may_read_truth(&truth, value) && !truth;
        }
        left = right;
    }
    parser->dry = dry;
    return value;
}

static may_t parse_negation(may_parser_t *parser, size_t start, may_t first)
{
    size_t count = 0;
    for (; first == MAY_STAYS && parser->token.kind == MAY_TOKEN_NOT; count++) {
        may_parser_continue(parser);
        start = parser->token.start;
    }
    const may_t value = parse_comparison(parser, start, first);
    bool truth = false;
    if (count == 0 || parser->dry) {
        return value;
    }
    return may_parser_blame(
        parser, start,
        may_read_truth(&truth, value) ? may_truth_value(truth != (count % 2 == 1)) : NULL);
}

/* A chain of `and` ends at the first false operand, and one of `or` at the first true one. */
static may_t parse_chain(may_parser_t *parser, size_t start, may_t first, int32_t word,
                         level_t *operand)
{
    may_t value = operand(parser, start, first);
    if (parser->token.kind != word) {
        return value;
    }
    const bool dry = parser->dry;
    while (value != NULL) {
        bool truth = false;
        if (!parser->dry && !may_read_truth(&truth, value)) {
            value = may_parser_blame(parser, start, NULL);
        }
        if (value == NULL || parser->token.kind != word) {
            break;
        }
        parser->dry |= truth == (word == MAY_TOKEN_OR);
        may_parser_continue(parser);
        start = parser->token.start;
        const may_t next = operand(parser, start, MAY_STAYS);
        value = next == NULL || !parser->dry ? next : value;
    }
    parser->dry = dry;
    return value;
}

static may_t parse_conjunction(may_parser_t *parser, size_t start, may_t first)
{
    return parse_chain(parser, start, first, MAY_TOKEN_AND, parse_negation);
}

may_t may_parse_condition(may_parser_t *parser, size_t start, may_t first)
{
    may_mark_t mark;
    may_mark(mark);
    parser->ordered = true;
    return may_keep(mark, parse_chain(parser, start, first, MAY_TOKEN_OR, parse_conjunction));
}
