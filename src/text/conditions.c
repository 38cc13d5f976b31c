/* The operators that are looser than a sum:
 *   expression  = conjunction { "or" conjunction }
 *   conjunction = negation { "and" negation }
 *   negation    = { "not" } comparison
 *   comparison  = range { ("==" | "!=" | "<" | "<=" | ">" | ">=") range }
 *   range       = sum [ ".." sum ]
 * Once the value of a chain is known, the rest of it gets a dry run. */
#include "expr/condition/condition.h"
#include "text/parser.h"

bool may_text_read_truth(bool *out, may_t x)
{
    *out = may_is_truth(x, true);
    return may_check_condition(x) &&
           (may_is(x, MAY_NODE_TRUTH) ||
            MAY_FAIL(MAY_ERROR_ARGUMENT, "this comparison can be neither proved nor refuted%s",
                     may_symbols(x) != 0
                         ? " for all values of its symbols; give them values, or use assume"
                         : ""));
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

static may_t parse_comparison(may_parser_t *parser, size_t start, may_t first)
{
    const bool dry = parser->dry;
    may_t left = parse_range(parser, start, first);
    may_t value = left;
    for (bool chained = false; value != NULL && parser->token.kind >= MAY_TOKEN_EQUAL;
         chained = true) {
        const may_token_t sign = parser->token;
        may_parser_continue(parser);
        const may_t right = parse_range(parser, parser->token.start, MAY_STAYS);
        if (right == NULL) {
            value = NULL;
        } else if (!parser->dry) {
            const may_t link = may_parser_blame(parser, sign.start,
                                                parser->meanings->operate(sign.kind, left, right));
            value = chained ? may_and(value, link) : link;
            parser->dry = may_is_truth(value, false);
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
    if (count == 0 || parser->dry) {
        return value;
    }
    return may_parser_blame(parser, start,
                            count % 2 == 1 ? may_not(value) : may_not(may_not(value)));
}

/* A chain of `and` ends at the first false operand, and one of `or` at the first true one. */
static may_t parse_chain(may_parser_t *parser, size_t start, may_t first, int32_t word,
                         level_t *operand)
{
    may_t value = operand(parser, start, first);
    if (value == NULL || parser->token.kind != word) {
        return value;
    }
    const bool dry = parser->dry;
    may_connective_t chain;
    may_connective_init(&chain, word == MAY_TOKEN_AND ? MAY_TAG_AND : MAY_TAG_OR);
    while (value != NULL) {
        if (!parser->dry) {
            value = may_parser_blame(parser, start, may_check_condition(value) ? value : NULL);
            may_connective_push(&chain, value);
            parser->dry = chain.closed;
        }
        if (value == NULL || parser->token.kind != word) {
            break;
        }
        may_parser_continue(parser);
        start = parser->token.start;
        value = operand(parser, start, MAY_STAYS);
    }
    parser->dry = dry;
    chain.result = value == NULL || dry ? value : chain.result;
    return may_connective_finish(&chain);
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
