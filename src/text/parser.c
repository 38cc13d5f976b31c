/* Recursive descent:
 *   item       = expression [ "=" expression ]
 *   expression = sum, or a range or condition of sums (conditions.c)
 *   sum        = product { ("+" | "-") product }
 *   product    = signed { ("*" | "/") signed }
 *   signed     = { "+" | "-" } power
 *   power      = primary { "[" items "]" } [ "!" ] [ "^" signed ]
 * A chain of sums or products, with its signs, is built at once, so reading takes linear time. */
#include "text/parser.h"

#include "expr/form/series_node.h"
#include "expr/form/sum.h"

enum {
    BATCH_TERMS = 8192, /* of a long sum, that are added up before more are read */
    VALUE_NANOSECONDS = 50
};

void may_parser_seek(may_parser_t *parser, size_t offset)
{
    parser->token.end = offset;
    do {
        parser->token = may_text_next_token(parser->text, parser->length, parser->token.end);
    } while (parser->token.kind == MAY_TOKEN_NEWLINE && parser->brackets > 0);
}

static void advance(may_parser_t *parser)
{
    may_parser_seek(parser, parser->token.end);
}

void may_parser_continue(may_parser_t *parser)
{
    parser->brackets++;
    advance(parser);
    parser->brackets--;
}

may_t may_parser_blame(const may_parser_t *parser, size_t offset, may_t value)
{
    if (value == NULL && may_error_place().line == 0) {
        may_text_place_error(parser->text, offset);
    }
    return value;
}

bool may_parser_close(may_parser_t *parser, int32_t opening, bool list)
{
    const int32_t closing = opening == '(' ? ')' : opening == '[' ? ']' : '}';
    if (parser->token.kind != closing) {
        char expected[32];
        snprintf(expected, sizeof expected, "an operator%s or '%c'", list ? ", ','" : "", closing);
        may_parser_unexpected(parser, expected);
        return false;
    }
    parser->brackets--;
    advance(parser);
    return true;
}

/* If `spread` is set, an item that is written as a range gives its integers. */
static bool parse_items(may_parser_t *parser, may_vector_t *items, may_vector_t *starts,
                        bool spread)
{
    const int32_t opening = parser->token.kind;
    parser->brackets++;
    advance(parser);
    const int32_t first = parser->token.kind;
    for (bool more = first != ')' && first != ']' && first != '}'; more;) {
        const size_t start = parser->token.start;
        const may_t item = may_parse_item(parser);
        if (item == NULL || (starts != NULL && !may_vector_push(starts, MAY_SMALL(start))) ||
            !(spread && parser->range[0] == start && parser->range[1] == parser->token.start
                  ? may_vector_append(items, item->count, item->child)
                  : may_vector_push(items, item))) {
            return false;
        }
        more = parser->token.kind == ',';
        if (more) {
            advance(parser);
        }
    }
    return may_parser_close(parser, opening, true);
}

bool may_parse_items(may_parser_t *parser, may_vector_t *items, may_vector_t *starts)
{
    return parse_items(parser, items, starts, false);
}

__attribute__((noinline)) static may_t parse_list(may_parser_t *parser, bool spread)
{
    may_vector_t items;
    may_vector_init(&items);
    const may_t list =
        parse_items(parser, &items, NULL, spread) ? may_list(items.count, items.items) : NULL;
    may_vector_clear(&items);
    return list;
}

static may_t parse_name(may_parser_t *parser)
{
    const char *text = parser->text + parser->token.start;
    const size_t length = parser->token.end - parser->token.start;
    const may_t constant = may_named_constant(text, length);
    advance(parser);
    if (constant != MAY_STAYS) {
        return constant;
    }
    const may_t name = may_symbol(text, length);
    if (name != NULL && parser->token.kind == '(') {
        return parser->meanings->call(parser, name);
    }
    if (name != NULL && parser->dry) {
        /* A matrix has no symbolic powers, and its products keep their order. */
        parser->ordered = parser->ordered || may_list_p(parser->meanings->lookup(parser, name));
    }
    return name == NULL || parser->dry ? name : parser->meanings->lookup(parser, name);
}

static may_t parse_text(may_parser_t *parser)
{
    const may_token_t token = parser->token;
    char *bytes = may_allocate(token.end - token.start, 1);
    size_t length = 0;
    for (size_t at = token.start + 1; bytes != NULL && at + 1 < token.end; at++) {
        const bool escaped = parser->text[at] == '\\';
        at += escaped;
        bytes[length] = parser->text[at];
        if (escaped && bytes[length] == 'n') {
            bytes[length] = '\n';
        }
        length++;
    }
    const may_t text = bytes != NULL ? may_text(bytes, length) : NULL;
    may_free(bytes);
    advance(parser);
    return text;
}

static may_t read_number(const may_parser_t *parser, may_token_t token)
{
    const char *text = parser->text + token.start;
    const size_t length = token.end - token.start;
    if (token.kind == MAY_TOKEN_INTEGER) {
        return may_text_read_integer(text, length);
    }
    return (parser->exact ? may_text_read_decimal : may_text_read_float)(text, length);
}

static may_t parse_primary(may_parser_t *parser)
{
    const may_token_t token = parser->token;
    may_t value;
    switch (token.kind) {
    case MAY_TOKEN_INTEGER:
    case MAY_TOKEN_FLOAT:
        advance(parser);
        return parser->dry ? MAY_ZERO : read_number(parser, token);
    case MAY_TOKEN_NAME:
        return parse_name(parser);
    case MAY_TOKEN_TEXT:
        return parse_text(parser);
    case '%':
        advance(parser);
        parser->ordered = true;
        return parser->dry ? MAY_ZERO : parser->meanings->lookup(parser, NULL);
    case '(':
        parser->brackets++;
        advance(parser);
        value = may_parse_item(parser);
        return value != NULL && may_parser_close(parser, '(', false) ? value : NULL;
    case '[':
    case '{':
        parser->ordered = true;
        return parse_list(parser, !parser->dry);
    default:
        return may_parser_unexpected(parser, "a value");
    }
}

static may_t parse_indexes(may_parser_t *parser, may_t value)
{
    may_mark_t mark;
    may_mark(mark);
    while (value != NULL && parser->token.kind == '[') {
        const size_t start = parser->token.start;
        const may_t indexes = parse_list(parser, false);
        value = indexes == NULL || parser->dry ? indexes
                                               : parser->meanings->operate('[', value, indexes);
        value = may_parser_blame(parser, start, may_keep(mark, value));
    }
    parser->ordered = true;
    return value;
}

/* Skips signs, and says whether they negate. */
static bool skip_signs(may_parser_t *parser)
{
    bool negative = false;
    while (parser->token.kind == '+' || parser->token.kind == '-') {
        negative ^= parser->token.kind == '-';
        may_parser_continue(parser);
    }
    return negative;
}

static bool is_list(const may_parser_t *parser, may_t x)
{
    return x != NULL && may_is(x, MAY_NODE_LIST) && !parser->dry;
}

static may_t power_of(const may_parser_t *parser, may_t base, may_t exponent)
{
    return is_list(parser, base) ? parser->meanings->operate('^', base, exponent)
                                 : may_pow(base, exponent);
}

static may_t parse_power(void *data)
{
    may_parser_t *parser = data;
    const size_t start = parser->token.start;
    if (parser->depth >= MAY_DEEPEST_NESTING) {
        may_error_set(MAY_ERROR_LIMIT, "brackets, powers and calls nest more than %d deep",
                      MAY_DEEPEST_NESTING);
        return may_parser_blame(parser, start, NULL);
    }
    if (!may_spend(VALUE_NANOSECONDS)) {
        return may_parser_blame(parser, start, NULL);
    }
    if (may_c_stack_low()) {
        return may_parser_blame(parser, start, may_on_fresh_stack(parse_power, parser));
    }
    parser->depth++;
    may_t value = may_parser_blame(parser, start, parse_primary(parser));
    if (parser->token.kind == '[') {
        value = parse_indexes(parser, value);
    }
    if (value != NULL && parser->token.kind == '!') {
        value = parser->dry ? value
                            : may_parser_blame(parser, parser->token.start, may_factorial(value));
        advance(parser);
    }
    if (value != NULL && parser->token.kind == '^') {
        const size_t sign = parser->token.start;
        may_parser_continue(parser);
        const bool negative = skip_signs(parser);
        const may_t exponent = parse_power(parser);
        value = parser->dry ? exponent
                            : may_parser_blame(
                                  parser, sign,
                                  power_of(parser, value, negative ? may_neg(exponent) : exponent));
    }
    parser->depth--;
    return value;
}

static bool at_product_sign(const may_parser_t *parser)
{
    return parser->token.kind == '*' || parser->token.kind == '/';
}

__attribute__((noinline)) static may_t parse_factors(may_parser_t *parser, may_t first,
                                                     bool negative, size_t sign)
{
    may_product_t product;
    may_product_init(&product);
    /* Lists are multiplied apart from the other factors, in their order. */
    may_t lists = is_list(parser, first) ? first : MAY_ONE;
    may_product_push(&product, parser->dry || lists == first ? MAY_ONE : first);
    while (!product.failed && at_product_sign(parser)) {
        const bool divide = parser->token.kind == '/';
        sign = parser->token.start;
        may_parser_continue(parser);
        negative ^= skip_signs(parser);
        const may_t factor = parse_power(parser);
        if (is_list(parser, factor)) {
            lists = parser->meanings->operate(divide ? '/' : '*', lists, factor);
            product.failed = lists == NULL;
        } else {
            (divide ? may_product_push_divisor
                    : may_product_push)(&product, parser->dry && factor != NULL ? MAY_ONE : factor);
        }
    }
    may_product_push(&product, negative ? MAY_MINUS_ONE : MAY_ONE);
    const may_t value = may_product_finish(&product);
    return may_parser_blame(
        parser, sign, lists != MAY_ONE ? parser->meanings->operate('*', value, lists) : value);
}

static may_t parse_product(may_parser_t *parser)
{
    may_mark_t mark;
    may_mark(mark);
    const size_t start = parser->token.start;
    const bool negative = skip_signs(parser);
    const may_t first = parse_power(parser);
    return may_keep(mark, first != NULL && (negative || at_product_sign(parser))
                              ? parse_factors(parser, first, negative, start)
                              : first);
}

static bool at_sum_sign(const may_parser_t *parser)
{
    return parser->token.kind == '+' || parser->token.kind == '-';
}

/* Reads signs and terms, BATCH_TERMS at most, and appends pairs of the two. *sign is the offset of
 * the last sign. */
static void push_terms(may_parser_t *parser, may_adder_t *adder, may_vector_t *read, size_t *sign)
{
    for (size_t i = 0; i < BATCH_TERMS && !adder->failed && at_sum_sign(parser); i++) {
        const may_t number = parser->token.kind == '-' ? MAY_MINUS_ONE : MAY_ONE;
        *sign = parser->token.start;
        may_parser_continue(parser);
        const may_t term = parse_product(parser);
        may_adder_push(adder, number, parser->dry && term != NULL ? MAY_ZERO : term);
        adder->failed =
            adder->failed || (read != NULL && !may_vector_push_pair(read, number, term));
    }
}

/* A term is a node of 100 bytes or more, and takes 16 once it is packed into a sum. */
__attribute__((noinline)) static may_t parse_batch(may_parser_t *parser, size_t *sign)
{
    may_mark_t mark;
    may_mark(mark);
    may_adder_t adder;
    may_adder_init(&adder);
    push_terms(parser, &adder, NULL, sign);
    return may_keep(mark, may_adder_finish(&adder));
}

/* Multiplying out 1.0*(x - 1) would round the constant term of a series at 1. So a multiple of a
 * sum is added to the series alone. */
static may_t add_to_series(may_t series, may_pairs_t terms)
{
    may_adder_t others;
    may_adder_init(&others);
    for (size_t i = 0; may_is_series(series) && i < 2 * terms.count; i += 2) {
        const may_t term = terms.items[i + 1];
        if (may_is_sum(may_monomial_of(term))) {
            series = may_operate_on_series(MAY_SERIES_ADD, series, may_mul(terms.items[i], term));
        } else if (!may_is_series(term)) {
            may_adder_push(&others, terms.items[i], term);
        }
    }
    may_adder_push(&others, MAY_ONE, series);
    return may_adder_finish(&others);
}

__attribute__((noinline)) static may_t parse_terms(may_parser_t *parser, may_t first)
{
    may_adder_t adder;
    may_vector_t read;
    may_adder_init(&adder);
    may_vector_init(&read);
    may_vector_push_pair(&read, MAY_ONE, first);
    may_adder_push(&adder, MAY_ONE, parser->dry ? MAY_ZERO : first);
    size_t sign = parser->token.start;
    push_terms(parser, &adder, &read, &sign);
    while (!adder.failed && at_sum_sign(parser)) {
        const may_t batch = parse_batch(parser, &sign);
        may_adder_push(&adder, MAY_ONE, may_vector_push_pair(&read, MAY_ONE, batch) ? batch : NULL);
    }
    const may_t series = adder.series;
    may_t sum = may_adder_finish(&adder);
    if (may_is_series(sum) && may_has(sum, MAY_FLAG_INEXACT) && sum->child[2] != MAY_ZERO) {
        sum = add_to_series(series, may_pairs_in(&read));
    }
    may_vector_clear(&read);
    return may_parser_blame(parser, sign, sum);
}

static may_t parse_list_terms(may_parser_t *parser, may_t sum)
{
    may_mark_t mark;
    may_mark(mark);
    while (sum != NULL && at_sum_sign(parser)) {
        const may_token_t sign = parser->token;
        may_parser_continue(parser);
        sum = may_keep(mark, parser->meanings->operate(sign.kind, sum, parse_product(parser)));
        may_parser_blame(parser, sign.start, sum);
    }
    return sum;
}

may_t may_parse_sum(may_parser_t *parser)
{
    may_mark_t mark;
    may_mark(mark);
    const may_t first = parse_product(parser);
    if (first == NULL || !at_sum_sign(parser)) {
        return first;
    }
    return may_keep(mark, (is_list(parser, first) ? parse_list_terms : parse_terms)(parser, first));
}

may_t may_parse_expression(may_parser_t *parser)
{
    const size_t start = parser->token.start;
    const may_t first = parser->token.kind != MAY_TOKEN_NOT ? may_parse_sum(parser) : MAY_STAYS;
    return first == MAY_STAYS || (first != NULL && parser->token.kind >= MAY_TOKEN_RANGE)
               ? may_parse_condition(parser, start, first)
               : first;
}

may_t may_parse_item(may_parser_t *parser)
{
    const may_t left = may_parse_expression(parser);
    if (left == NULL || parser->token.kind != '=') {
        return left;
    }
    const size_t sign = parser->token.start;
    advance(parser);
    const may_t right = may_parse_expression(parser);
    return parser->dry ? right : may_parser_blame(parser, sign, may_equation(left, right));
}
