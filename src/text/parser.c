/* Expressions, by recursive descent:
 *   item        = expression [ "=" expression ]
 *   expression  = conjunction { "or" conjunction }
 *   conjunction = negation { "and" negation }
 *   negation    = { "not" } comparison
 *   comparison  = range { ("==" | "!=" | "<" | "<=" | ">" | ">=") range }
 *   range       = sum [ ".." sum ]
 *   sum         = product { ("+" | "-") product }
 *   product     = signed { ("*" | "/") signed }
 *   signed      = { "+" | "-" } power
 *   power       = primary { "[" items "]" } [ "!" ] [ "^" signed ]
 * A chain is one node, so that it is evaluated in linear time. A dialect has its own tokens and
 * primaries. */
#include "text/parser.h"

#include <string.h>

enum {
    BATCH = 8192, /* terms or items of a long chain, that are evaluated before more are read */
    VALUE_NANOSECONDS = 30
};

/* ---- Tokens ---- */

void may_parser_advance(may_parser_t *parser)
{
    parser->behind = parser->token.end;
    do {
        parser->broken = parser->token.kind == MAY_TOKEN_NEWLINE;
        const may_token_t next =
            may_dialect_token(parser->dialect, parser->text, parser->length, parser->token);
        /* One wide copy would wait for the lexer's narrow stores. */
        parser->token.kind = next.kind;
        parser->token.start = next.start;
        atomic_signal_fence(memory_order_seq_cst);
        parser->token.end = next.end;
    } while (parser->token.kind == MAY_TOKEN_NEWLINE && parser->brackets > 0);
    if (parser->token.kind == MAY_TOKEN_NEWLINE && parser->wrap.open) {
        may_parser_unwrap(parser);
    }
}

void may_parser_continue(may_parser_t *parser)
{
    parser->brackets++;
    may_parser_advance(parser);
    parser->brackets--;
}

void may_parser_init(may_parser_t *parser, const char *text, size_t length,
                     const may_dialect_t *dialect, const may_meanings_t *meanings, bool one_item)
{
    memset(parser, 0, offsetof(may_parser_t, known));
    parser->text = text;
    parser->length = length;
    parser->meanings = meanings;
    parser->dialect = dialect;
    parser->brackets = parser->one_item = one_item;
    may_parser_advance(parser);
}

void may_parser_clear(may_parser_t *parser)
{
    may_trees_clear(&parser->trees);
}

void may_parser_reset(may_parser_t *parser)
{
    may_trees_trim(&parser->trees, 0);
    parser->known_mask = 0;
}

may_tree_t *may_parser_blame(const may_parser_t *parser, size_t offset)
{
    if (may_error_place().line == 0) {
        may_text_place_error(parser->text, offset);
    }
    return NULL;
}

/* ---- Nodes ---- */

may_branch_t may_parser_open(may_parser_t *parser, may_tree_kind_t kind, size_t start)
{
    may_tree_t *tree = may_trees_take(&parser->trees);
    if (tree == NULL) {
        return (may_branch_t){NULL, NULL};
    }
    *tree = (may_tree_t){.kind = (uint8_t)kind, .start = start, .end = parser->token.end};
    return (may_branch_t){tree, &tree->first};
}

bool may_parser_add(may_branch_t *branch, may_tree_t *child)
{
    if (child == NULL || branch->tree == NULL) {
        branch->tree = NULL;
        return false;
    }
    *branch->tail = child;
    branch->tail = &child->next;
    branch->tree->count++;
    branch->tree->flags |= child->flags & MAY_TREE_INHERITED;
    return true;
}

may_tree_t *may_parser_close(const may_parser_t *parser, const may_branch_t *branch)
{
    if (branch->tree != NULL) {
        branch->tree->end = parser->behind;
    }
    return branch->tree;
}

static may_tree_t *leaf(may_parser_t *parser, may_tree_kind_t kind, may_t value)
{
    may_tree_t *tree =
        value != NULL ? may_parser_open(parser, kind, parser->token.start).tree : NULL;
    if (tree != NULL) {
        tree->value = value;
    }
    return tree;
}

/* A node over this first child. */
static may_branch_t open_over(may_parser_t *parser, may_tree_kind_t kind, may_tree_t *first)
{
    may_branch_t branch = may_parser_open(parser, kind, first->start);
    may_parser_add(&branch, first);
    return branch;
}

static bool add_after(may_branch_t *branch, int32_t sign, may_tree_t *child)
{
    if (child != NULL) {
        child->sign = (uint16_t)sign;
    }
    return may_parser_add(branch, child);
}

static may_tree_t *flagged(may_tree_t *tree, uint16_t flags)
{
    if (tree != NULL) {
        tree->flags |= flags;
    }
    return tree;
}

typedef struct {
    may_parser_t *parser;
    may_tree_t *(*function)(may_parser_t *);
    may_tree_t *tree;
} nested_t;

static may_t run_nested(void *data)
{
    nested_t *nested = data;
    nested->tree = nested->function(nested->parser);
    return nested->tree != NULL ? MAY_ONE : NULL;
}

may_tree_t *may_parser_nest(may_parser_t *parser, may_tree_t *(*function)(may_parser_t *))
{
    const size_t start = parser->token.start;
    if (parser->depth >= MAY_DEEPEST_NESTING) {
        may_error_set(MAY_ERROR_LIMIT, "brackets, powers and calls nest more than %d deep",
                      MAY_DEEPEST_NESTING);
        return may_parser_blame(parser, start);
    }
    parser->depth++;
    nested_t nested = {parser, function, NULL};
    (void)(may_c_stack_low() ? may_on_fresh_stack(run_nested, &nested) : run_nested(&nested));
    parser->depth--;
    return nested.tree != NULL ? nested.tree : may_parser_blame(parser, start);
}

may_tree_t *may_parser_translate(may_parser_t *parser, may_tree_t *tree)
{
    return tree == NULL || parser->dialect == NULL ||
                   parser->dialect->hooks->translate(parser, tree)
               ? tree
               : NULL;
}

/* ---- Long chains ---- */

/* The children that have been added since the last value was made of some. A term takes about 500
 * bytes as a tree, and 16 once it is packed into a sum. */
typedef struct {
    may_mark_t mark;
    may_tree_t **tail;
    uint32_t count;
    size_t nodes;
} batch_t;

static void start_batch(batch_t *batch, const may_parser_t *parser, const may_branch_t *branch)
{
    may_mark(batch->mark);
    batch->tail = branch->tail;
    batch->count = branch->tree != NULL ? branch->tree->count : 0;
    batch->nodes = parser->trees.count;
}

static bool settle_batch(batch_t *batch, may_parser_t *parser, may_branch_t *branch)
{
    if (branch->tree->count - batch->count < BATCH || !parser->eager ||
        branch->tree->kind == MAY_TREE_CALL) {
        return true;
    }
    may_tree_t part = *branch->tree;
    part.first = *batch->tail;
    part.count -= batch->count;
    part.start = part.first->start;
    if (may_parser_translate(parser, &part) == NULL) {
        return false;
    }
    const may_t value = may_keep(batch->mark, parser->meanings->evaluate(parser, &part));
    may_trees_trim(&parser->trees, batch->nodes);
    parser->known_mask = 0;
    branch->tail = batch->tail;
    branch->tree->count = batch->count;
    may_tree_t *node = leaf(parser, MAY_TREE_VALUE, value);
    if (node != NULL) {
        node->start = part.start;
        node->end = parser->behind;
    }
    const bool added =
        add_after(branch, '+', flagged(node, part.kind == MAY_TREE_LIST ? MAY_TREE_SPREAD : 0));
    start_batch(batch, parser, branch);
    return added;
}

/* ---- Primaries ---- */

static bool at_closing(const may_parser_t *parser)
{
    return parser->token.kind == ')' || parser->token.kind == ']' || parser->token.kind == '}';
}

static bool close_bracket(may_parser_t *parser, int32_t opening, bool list)
{
    const int32_t closing = opening == '(' ? ')' : opening == '[' ? ']' : '}';
    if (parser->token.kind != closing) {
        char expected[32];
        snprintf(expected, sizeof expected, "an operator%s or '%c'", list ? ", ','" : "", closing);
        return may_parser_unexpected(parser, expected) != NULL;
    }
    parser->brackets--;
    may_parser_advance(parser);
    return true;
}

may_tree_t *may_parse_items(may_parser_t *parser, may_branch_t branch, bool spread)
{
    const int32_t opening = parser->token.kind;
    parser->brackets++;
    may_parser_advance(parser);
    batch_t batch;
    start_batch(&batch, parser, &branch);
    for (bool more = !at_closing(parser); more;) {
        may_tree_t *item = may_parse_item(parser);
        const bool range = spread && item != NULL && item->kind == MAY_TREE_RANGE;
        if (!may_parser_add(&branch, flagged(item, range ? MAY_TREE_SPREAD : 0)) ||
            !settle_batch(&batch, parser, &branch)) {
            return NULL;
        }
        more = parser->token.kind == ',';
        if (more) {
            may_parser_advance(parser);
        }
        if (more && parser->dialect != NULL && parser->dialect->tuples && at_closing(parser)) {
            branch.tree->code = ',';
            break;
        }
    }
    return close_bracket(parser, opening, true) ? may_parser_close(parser, &branch) : NULL;
}

static may_tree_t *parse_list(may_parser_t *parser, bool spread)
{
    const may_branch_t list = may_parser_open(parser, MAY_TREE_LIST, parser->token.start);
    return flagged(may_parse_items(parser, list, spread), MAY_TREE_PICKS);
}

static bool resolve_own(const may_parser_t *parser, may_tree_t *tree, const char *text,
                        size_t length)
{
    if ((tree->value = may_symbol(text, length)) == NULL) {
        return false;
    }
    text = may_symbol_name(tree->value);
    length = strlen(text);
    if (text[length - 1] == '_' && tree->kind == MAY_TREE_NAME) {
        tree->flags = MAY_TREE_WILD | (length > 1 && text[length - 2] == '_' ? MAY_TREE_SPREAD : 0);
    }
    parser->meanings->resolve(tree);
    return true;
}

/* Sets the value and the meaning of a name or a call, or makes it a constant. */
static bool resolve(may_parser_t *parser, may_tree_t *tree, const char *text, size_t length)
{
    const size_t slot =
        ((uint8_t)text[0] + 5U * (uint8_t)text[length - 1] + length + tree->kind) % MAY_KNOWN_NAMES;
    may_tree_t *known = &parser->known[slot];
    if (!(parser->known_mask >> slot & 1) || known->kind != tree->kind || known->count != length ||
        memcmp(parser->text + known->start, text, length) != 0) {
        const may_dialect_t *dialect = parser->dialect;
        const may_t constant = dialect == NULL ? may_named_constant(text, length) : MAY_STAYS;
        if (constant != MAY_STAYS) {
            tree->kind = MAY_TREE_VALUE;
            return (tree->value = constant) != NULL;
        }
        *known = *tree;
        known->count = (uint32_t)length;
        parser->known_mask &= ~(1U << slot);
        if (!(dialect == NULL ? resolve_own(parser, known, text, length)
                              : dialect->hooks->name(dialect, known, text, length))) {
            return false;
        }
        parser->known_mask |= 1U << slot;
    }
    tree->value = known->value;
    tree->meaning = known->meaning;
    tree->flags = known->flags;
    tree->code = known->code;
    return true;
}

static may_tree_t *parse_word(may_parser_t *parser, bool may_call)
{
    const may_token_t token = parser->token;
    may_branch_t branch = may_parser_open(parser, MAY_TREE_NAME, token.start);
    may_parser_advance(parser);
    if (branch.tree == NULL) {
        return NULL;
    }
    branch.tree->kind = may_call && parser->token.kind == '(' ? MAY_TREE_CALL : MAY_TREE_NAME;
    if (!resolve(parser, branch.tree, parser->text + token.start, token.end - token.start)) {
        return NULL;
    }
    if (branch.tree->kind != MAY_TREE_CALL) {
        return branch.tree;
    }
    const bool eager = parser->eager;
    parser->eager = eager && !(branch.tree->flags & MAY_TREE_LAZY);
    may_tree_t *call = may_parse_items(parser, branch, false);
    parser->eager = eager;
    return call;
}

may_tree_t *may_parse_name(may_parser_t *parser)
{
    const size_t start = parser->token.start;
    may_tree_t *name = parser->token.kind == MAY_TOKEN_NAME
                           ? parse_word(parser, false)
                           : may_parser_unexpected(parser, "a name");
    if (name != NULL && name->kind != MAY_TREE_NAME) {
        may_error_set(MAY_ERROR_SYNTAX, "expected a name, but found a constant");
        return may_parser_blame(parser, start);
    }
    return name;
}

/* The text of a literal, without its quotes and escapes; or of a number, without its line breaks.
 */
static may_t unescaped(const char *text, size_t length, bool number)
{
    char *bytes = may_allocate(length + 1, 1);
    size_t count = 0;
    for (size_t at = 0; bytes != NULL && at < length; at++) {
        if (!number && text[at] == '\\') {
            at++;
            bytes[count++] = (char)(text[at] == 'n' ? '\n' : text[at]);
        } else if (!number || (text[at] > ' ' && text[at] != '\\')) {
            bytes[count++] = text[at];
        }
    }
    const may_t value = bytes != NULL ? may_text(bytes, count) : NULL;
    may_free(bytes);
    return value;
}

static may_t literal_value(const may_parser_t *parser)
{
    const char *text = parser->text + parser->token.start;
    const size_t length = parser->token.end - parser->token.start;
    if (parser->token.kind == MAY_TOKEN_TEXT) {
        return unescaped(text + 1, length - 2, false);
    }
    if (length < 3 || memchr(text, '\\', length) == NULL) {
        return may_text_read_integer(text, length);
    }
    const may_t digits = unescaped(text, length, true);
    return digits == NULL
               ? digits
               : may_text_read_integer(may_get_text(digits), strlen(may_get_text(digits)));
}

/* A float that is evaluated later may be wanted at another precision, or as a fraction. */
static may_tree_t *read_float(may_parser_t *parser)
{
    const char *text = parser->text + parser->token.start;
    const size_t length = parser->token.end - parser->token.start;
    if (parser->eager && memchr(text, '\\', length) == NULL) {
        return leaf(parser, MAY_TREE_VALUE, may_text_read_float(text, length));
    }
    may_tree_t *tree = leaf(parser, MAY_TREE_FLOAT, unescaped(text, length, true));
    text = tree != NULL ? may_get_text(tree->value) : NULL;
    may_tree_t *read =
        text != NULL ? leaf(parser, MAY_TREE_VALUE, may_text_read_float(text, strlen(text))) : NULL;
    if (read == NULL) {
        return NULL;
    }
    read->count = may_current->precision;
    tree->first = read;
    return tree;
}

static may_tree_t *parse_literal(may_parser_t *parser)
{
    may_tree_t *tree = parser->token.kind == MAY_TOKEN_FLOAT
                           ? read_float(parser)
                           : leaf(parser, MAY_TREE_VALUE, literal_value(parser));
    if (tree != NULL) {
        may_parser_advance(parser);
    }
    return tree;
}

static may_tree_t *parse_last(may_parser_t *parser)
{
    const may_branch_t last = may_parser_open(parser, MAY_TREE_LAST, parser->token.start);
    may_parser_advance(parser);
    if (last.tree != NULL && parser->token.kind == MAY_TOKEN_INTEGER &&
        parser->token.start == parser->behind) {
        if ((last.tree->value = literal_value(parser)) == NULL) {
            return NULL;
        }
        may_parser_advance(parser);
    }
    return flagged(may_parser_close(parser, &last), MAY_TREE_PICKS);
}

static may_tree_t *parse_group(may_parser_t *parser)
{
    may_branch_t group = may_parser_open(parser, MAY_TREE_GROUP, parser->token.start);
    parser->brackets++;
    may_parser_advance(parser);
    return may_parser_add(&group, may_parse_item(parser)) && close_bracket(parser, '(', false)
               ? may_parser_close(parser, &group)
               : NULL;
}

may_tree_t *may_parse_primary(may_parser_t *parser)
{
    switch (parser->token.kind) {
    case MAY_TOKEN_INTEGER:
    case MAY_TOKEN_FLOAT:
    case MAY_TOKEN_TEXT:
        return parse_literal(parser);
    case MAY_TOKEN_NAME:
        return parse_word(parser, true);
    case '%':
        return parse_last(parser);
    case '(':
        return parse_group(parser);
    case '[':
    case '{':
        return parse_list(parser, true);
    default:
        return may_parser_unexpected(parser, "a value");
    }
}

/* ---- Arithmetic ---- */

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

static may_tree_t *parse_power(may_parser_t *parser);

static may_tree_t *parse_exponent(may_parser_t *parser)
{
    const size_t start = parser->token.start;
    if (!skip_signs(parser)) {
        return parse_power(parser);
    }
    may_branch_t product = may_parser_open(parser, MAY_TREE_PRODUCT, start);
    add_after(&product, '*', parse_power(parser));
    return flagged(may_parser_close(parser, &product), MAY_TREE_NEGATIVE);
}

static may_tree_t *parse_suffixes(may_parser_t *parser)
{
    if (!may_spend(VALUE_NANOSECONDS)) {
        return NULL;
    }
    const may_dialect_t *dialect = parser->dialect;
    may_tree_t *tree = dialect == NULL || parser->token.kind == MAY_TOKEN_INTEGER
                           ? may_parse_primary(parser)
                           : dialect->hooks->primary(parser);
    if (tree != NULL && parser->token.kind == '[' && dialect == NULL) {
        may_branch_t index = open_over(parser, MAY_TREE_INDEX, tree);
        while (parser->token.kind == '[' && may_parser_add(&index, parse_list(parser, false))) {
        }
        tree = may_parser_close(parser, &index);
    }
    if (tree != NULL && parser->token.kind == '!') {
        const may_branch_t factorial = open_over(parser, MAY_TREE_FACTORIAL, tree);
        may_parser_advance(parser);
        tree = may_parser_close(parser, &factorial);
    }
    if (tree != NULL && parser->token.kind == '^') {
        may_branch_t power = open_over(parser, MAY_TREE_POWER, tree);
        may_parser_continue(parser);
        may_parser_add(&power, parse_exponent(parser));
        tree = may_parser_close(parser, &power);
        /* Systems differ in towers and in odd roots. */
        if (dialect != NULL && tree != NULL && tree->first->next->kind != MAY_TREE_VALUE) {
            tree->flags |= MAY_TREE_ALIEN;
        }
    }
    return tree;
}

static may_tree_t *parse_power(may_parser_t *parser)
{
    return may_parser_nest(parser, parse_suffixes);
}

/* Outside brackets, the next line is another statement. */
static bool at_neighbour(const may_parser_t *parser)
{
    const int32_t kind = parser->token.kind;
    if (!(kind >= MAY_TOKEN_NAME && kind <= MAY_TOKEN_TEXT) && kind != '(' && kind != '{' &&
        kind != '%') {
        return false;
    }
    return parser->brackets > parser->one_item || !parser->broken;
}

static inline bool at_product_sign(const may_parser_t *parser)
{
    return parser->token.kind == '*' || parser->token.kind == '/' ||
           (parser->dialect != NULL && parser->dialect->juxtaposes && at_neighbour(parser));
}

static may_tree_t *parse_product(may_parser_t *parser)
{
    const size_t start = parser->token.start;
    bool negative = skip_signs(parser);
    may_tree_t *first = parse_power(parser);
    if (first == NULL || !(negative || at_product_sign(parser))) {
        return first;
    }
    may_branch_t product = may_parser_open(parser, MAY_TREE_PRODUCT, start);
    for (bool added = add_after(&product, '*', first); added && at_product_sign(parser);) {
        const int32_t sign = parser->token.kind == '/' ? '/' : '*';
        if (parser->token.kind == sign) {
            may_parser_continue(parser);
        }
        negative ^= skip_signs(parser);
        added = add_after(&product, sign, parse_power(parser));
    }
    return flagged(may_parser_close(parser, &product), negative ? MAY_TREE_NEGATIVE : 0);
}

static bool at_sum_sign(const may_parser_t *parser)
{
    return parser->token.kind == '+' || parser->token.kind == '-';
}

static may_tree_t *parse_sum(may_parser_t *parser)
{
    may_tree_t *first = parse_product(parser);
    if (first == NULL || !at_sum_sign(parser)) {
        return first;
    }
    first->sign = '+';
    may_branch_t sum = open_over(parser, MAY_TREE_SUM, first);
    batch_t batch;
    start_batch(&batch, parser, &sum);
    while (at_sum_sign(parser)) {
        const int32_t sign = parser->token.kind;
        may_parser_continue(parser);
        if (!add_after(&sum, sign, parse_product(parser)) || !settle_batch(&batch, parser, &sum)) {
            return NULL;
        }
    }
    return may_parser_close(parser, &sum);
}

/* ---- Ranges and conditions. Each starts after its first sum, if that is not NULL. ---- */

typedef may_tree_t *level_t(may_parser_t *parser, may_tree_t *first);

static may_tree_t *parse_range(may_parser_t *parser, may_tree_t *first)
{
    first = first != NULL ? first : parse_sum(parser);
    if (first == NULL || parser->token.kind != MAY_TOKEN_RANGE) {
        return first;
    }
    may_branch_t range = open_over(parser, MAY_TREE_RANGE, first);
    const uint8_t sign = (uint8_t)parser->text[parser->token.start];
    may_parser_continue(parser);
    add_after(&range, sign, parse_sum(parser));
    return flagged(may_parser_close(parser, &range), MAY_TREE_PICKS);
}

/* The operands after the first may never be evaluated. */
static may_tree_t *parse_chain(may_parser_t *parser, may_tree_t *first, may_tree_kind_t kind,
                               int32_t lowest, int32_t highest, level_t *operand)
{
    first = operand(parser, first);
    if (first == NULL || parser->token.kind < lowest || parser->token.kind > highest) {
        return first;
    }
    const bool eager = parser->eager;
    may_branch_t chain = open_over(parser, kind, first);
    for (bool added = true;
         added && parser->token.kind >= lowest && parser->token.kind <= highest;) {
        const int32_t sign = parser->token.kind;
        parser->eager &=
            kind == MAY_TREE_COMPARISON && chain.tree != NULL && chain.tree->count == 1;
        may_parser_continue(parser);
        added = add_after(&chain, sign, operand(parser, NULL));
    }
    parser->eager = eager;
    return flagged(may_parser_close(parser, &chain), MAY_TREE_PICKS);
}

static may_tree_t *parse_negation(may_parser_t *parser, may_tree_t *first)
{
    const size_t start = parser->token.start;
    size_t count = 0;
    for (; first == NULL && parser->token.kind == MAY_TOKEN_NOT; count++) {
        may_parser_continue(parser);
    }
    may_tree_t *tree = parse_chain(parser, first, MAY_TREE_COMPARISON, MAY_TOKEN_EQUAL,
                                   MAY_TOKEN_AT_LEAST, parse_range);
    if (count == 0) {
        return tree;
    }
    may_branch_t negation = may_parser_open(parser, MAY_TREE_NOT, start);
    may_parser_add(&negation, tree);
    return flagged(may_parser_close(parser, &negation), count % 2 == 1 ? MAY_TREE_NEGATIVE : 0);
}

static may_tree_t *parse_conjunction(may_parser_t *parser, may_tree_t *first)
{
    return parse_chain(parser, first, MAY_TREE_AND, MAY_TOKEN_AND, MAY_TOKEN_AND, parse_negation);
}

may_tree_t *may_parse_expression(may_parser_t *parser)
{
    may_tree_t *first = NULL;
    if (parser->token.kind != MAY_TOKEN_NOT &&
        ((first = parse_sum(parser)) == NULL || parser->token.kind < MAY_TOKEN_RANGE)) {
        return first;
    }
    return parse_chain(parser, first, MAY_TREE_OR, MAY_TOKEN_OR, MAY_TOKEN_OR, parse_conjunction);
}

may_tree_t *may_parse_item(may_parser_t *parser)
{
    may_tree_t *left = may_parse_expression(parser);
    if (left != NULL && parser->token.kind == '&') {
        const may_branch_t function = open_over(parser, MAY_TREE_LAMBDA, left);
        may_parser_advance(parser);
        return flagged(may_parser_close(parser, &function), MAY_TREE_ALIEN);
    }
    if (left == NULL || parser->token.kind != '=') {
        return left;
    }
    may_branch_t equation = open_over(parser, MAY_TREE_EQUATION, left);
    may_parser_continue(parser);
    may_parser_add(&equation, may_parse_expression(parser));
    return may_parser_close(parser, &equation);
}

const may_tree_t *may_parse_whole(may_parser_t *parser)
{
    may_tree_t *tree = may_parse_item(parser);
    if (tree != NULL && parser->dialect != NULL && parser->token.kind == ';') {
        may_parser_advance(parser);
    }
    return tree == NULL || parser->token.kind == MAY_TOKEN_END
               ? may_parser_translate(parser, tree)
               : may_parser_unexpected(parser, "an operator");
}
