/* What the printer leaves to a system's table: names, calls, lists, conditions and cases.
 *
 * Beyond libmay's functions and commands, it asks the rows for
 *   O(e, x, a, n)        the last term of a series: e is the n-th power in x at the point a;
 *   subs(e, x, a, q)     e at the lists x = a, which q has as equations;
 *   root_any(p), root_real_first(p, k), root_from_zero(p, k), root_by_angle(p, k), root_near(p, z);
 *   negative_power(b, q) (-b)^q for a positive b;
 *   limit_above(e, x, a), limit_below(e, x, a);
 *   float_bits(t, n);  and a == b, a != b, a = b. */
#include "basic/basic.h"
#include "exchange/system.h"
#include "expr/assume/facts.h"
#include "expr/condition/condition.h"
#include "expr/form/binding.h"
#include "expr/function/extension.h"
#include "expr/function/function.h"
#include "expr/number/number.h"
#include "text/print.h"

static const may_system_t *system_of(const may_output_t *output)
{
    return may_system_of(output->dialect);
}

void may_exchange_refuse(may_output_t *output, const char *what)
{
    output->failed = output->failed || !MAY_FAIL(MAY_ERROR_ARGUMENT, "%s has no counterpart in %s",
                                                 what, output->dialect->title);
}

static void put_item(may_output_t *output, size_t index, const void *items)
{
    may_put(output, index > 0 ? ", " : "");
    may_put_argument(output, ((const may_t *)items)[index]);
}

static void put_items(may_output_t *output, const char *brackets, size_t count, const may_t *items)
{
    may_put_bytes(output, brackets, 1);
    may_put_items(output, count, 64, put_item, items);
    may_put_bytes(output, brackets + 1, 1);
}

/* ---- Rows ---- */

/* The parameters are the text "a, b" of holes and digits, which a hole's place is found in. */
static void put_template(may_output_t *output, const char *text, const char *parameters,
                         const may_t *arguments)
{
    static const char word[] =
        "%'_\"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    for (const char *at = text; *at != '\0' && !output->failed;) {
        const size_t size = MAY_MAX(strspn(at, word), 1);
        if (size > 1 || *at < 'a' || *at > 'z') {
            may_put_bytes(output, at, size);
        } else {
            const may_t x = arguments[(strchr(parameters, *at) - parameters) / 3];
            const char *before = at > text ? at - 1 - (at[-1] == ' ') : "(";
            const char *after = at + 1 + (at[1] == ' ');
            const bool tight = strchr("+-*/^", *before) != NULL ||
                               (*after != '\0' && strchr("*/^!", *after) != NULL);
            (tight ? may_put_base : may_put_argument)(output, x);
        }
        at += size;
    }
}

/* Whether the text after a call's bracket is a hole or the very number for each argument. */
static bool fits(const char *parameters, size_t count, const may_t *arguments)
{
    for (size_t i = 0; i < count; i++, parameters += 3) {
        const bool digit = *parameters >= '0' && *parameters <= '9';
        if ((digit ? arguments[i] != MAY_SMALL(*parameters - '0')
                   : *parameters < 'a' || *parameters > 'z') ||
            parameters[1] != (i + 1 < count ? ',' : ')')) {
            return false;
        }
    }
    return count > 0 && parameters[-1] == '\0';
}

/* Says whether the system has a way to write the call. */
static bool try_call(may_output_t *output, const char *name, size_t count, const may_t *arguments)
{
    const may_system_t *system = system_of(output);
    const size_t length = strlen(name);
    const char *renamed = may_exchange_among(system->alike, name) ? name : NULL;
    for (const may_row_t *row = system->rows; row->foreign != NULL; row++) {
        if (row->use & MAY_READ || !may_exchange_heads(row->own, name)) {
            continue;
        }
        if (row->own[length] == '\0') {
            renamed = row->foreign;
            break;
        }
        if (fits(row->own + length + 1, count, arguments)) {
            put_template(output, row->foreign, row->own + length + 1, arguments);
            return true;
        }
    }
    if (renamed != NULL) {
        may_put(output, renamed);
        put_items(output, system->call, count, arguments);
    }
    return renamed != NULL;
}

/* The row whose own side is just this text, or NULL. */
static const may_row_t *row_for(const may_row_t *rows, const char *own)
{
    for (; rows->foreign != NULL; rows++) {
        if (!(rows->use & MAY_READ) && rows->own != NULL && strcmp(rows->own, own) == 0) {
            return rows;
        }
    }
    return NULL;
}

void may_exchange_put_call(may_output_t *output, const char *name, size_t count,
                           const may_t *arguments)
{
    const bool e = count == 1 && arguments[0] == MAY_ONE && strcmp(name, "exp") == 0;
    const may_row_t *constant =
        count == 0 || e ? row_for(system_of(output)->constants, e ? "exp(1)" : name) : NULL;
    if (constant != NULL) {
        may_put(output, constant->foreign);
    } else if (!output->failed && (count == 0 || !try_call(output, name, count, arguments))) {
        may_exchange_refuse(output, strcmp(name, "O") == 0 ? "a series" : name);
    }
}

static bool is_odd_root(may_t exponent)
{
    may_integer_view_t view;
    return may_is(exponent, MAY_NODE_RATIONAL) &&
           mpz_odd_p(may_view_integer(&view, may_denominator(exponent)));
}

bool may_exchange_put_power(may_output_t *output, may_t base, may_t exponent)
{
    if (!system_of(output)->real_roots || !is_odd_root(exponent) ||
        !may_proved(base, MAY_IS_NEGATIVE)) {
        return false;
    }
    const may_t arguments[] = {may_neg(base), exponent};
    output->failed |= arguments[0] == NULL;
    may_exchange_put_call(output, "negative_power", 2, arguments);
    return true;
}

/* ---- Lists and texts ---- */

static bool is_matrix(may_t x)
{
    for (size_t i = 0; i < x->count; i++) {
        const may_t row = x->child[i];
        if (!may_list_p(row) || row->count == 0 || row->count != x->child[0]->count) {
            return false;
        }
        for (size_t j = 0; j < row->count; j++) {
            if (!may_is_operand(row->child[j])) {
                return false;
            }
        }
    }
    return x->count > 0;
}

static void put_list(may_output_t *output, may_t x)
{
    const may_system_t *system = system_of(output);
    if (system->list == NULL) {
        may_exchange_refuse(output, "a list");
    } else if (system->matrix.open != NULL && is_matrix(x)) {
        may_put(output, system->matrix.open);
        may_put_items(output, x->count, 64, put_item, x->child);
        may_put(output, system->matrix.close);
    } else {
        put_items(output, system->list, x->count, x->child);
    }
}

/* Says whether it has failed. Systems differ in their escapes for control characters. */
static bool refuse_text(may_output_t *output, const char *text)
{
    while ((uint8_t)*text >= ' ') {
        text++;
    }
    if (*text != '\0' || system_of(output)->quotes[0] == '\0') {
        may_exchange_refuse(output, *text != '\0' ? "a text with a control character" : "a text");
    }
    return output->failed;
}

/* ---- Conditions ---- */

static const struct {
    const char *name;
    const char *row;
    int32_t token;
} operators[] = {{"=", "a = b", MAY_TOKEN_EQUAL},     {"==", "a == b", MAY_TOKEN_EQUAL},
                 {"!=", "a != b", MAY_TOKEN_UNEQUAL}, {"<", NULL, MAY_TOKEN_LESS},
                 {"<=", NULL, MAY_TOKEN_AT_MOST},     {">", NULL, MAY_TOKEN_GREATER},
                 {">=", NULL, MAY_TOKEN_AT_LEAST},    {"and", NULL, MAY_TOKEN_AND},
                 {"or", NULL, MAY_TOKEN_OR}};

static void put_operand(may_output_t *output, may_t x, may_t parent)
{
    const bool compared = may_is(parent, MAY_NODE_CONNECTIVE) && may_is(x, MAY_NODE_RELATION) &&
                          (!system_of(output)->tight_logic || !may_is_order(x->tag));
    const bool bracketed = !compared && (may_is_condition(x) || may_is(x, MAY_NODE_EQUATION));
    may_put(output, bracketed ? "(" : "");
    may_put_argument(output, x);
    may_put(output, bracketed ? ")" : "");
}

/* An equation, a relation or a connective. */
static void put_operator(may_output_t *output, may_t x)
{
    const may_system_t *system = system_of(output);
    const char *name = may_is(x, MAY_NODE_EQUATION) ? "=" : may_condition_name(x);
    size_t which = 0;
    while (which + 1 < MAY_COUNT(operators) && strcmp(operators[which].name, name) != 0) {
        which++;
    }
    const may_row_t *row =
        operators[which].row != NULL ? row_for(system->rows, operators[which].row) : NULL;
    const may_spelling_t *sign = system->signs;
    while (sign->text != NULL && sign->kind != operators[which].token) {
        sign++;
    }
    if (row != NULL) {
        put_template(output, row->foreign, "a, b", x->child);
    } else if (sign->text == NULL) {
        may_exchange_refuse(output, which == 0 ? "an equation" : "a condition");
    }
    for (size_t i = 0; row == NULL && sign->text != NULL && i < x->count; i++) {
        may_put(output, i > 0 ? " " : "");
        may_put(output, i > 0 ? sign->text : "");
        may_put(output, i > 0 ? " " : "");
        put_operand(output, x->child[i], x);
    }
}

/* Its start, the text within a case, between two, before the last value, and its end. */
static const struct {
    bool value_first;
    const char *texts[5];
} layouts[] = {[MAY_CASES_PAIRS] = {true, {"((", ", ", "), (", "), (", ", True))"}},
               [MAY_CASES_LISTED] = {true, {"[{{", ", ", "}, {", "}}, ", "]"}},
               [MAY_CASES_FLAT] = {false, {"(", ", ", ", ", ", ", ")"}},
               [MAY_CASES_IF] = {false, {" ", " then ", " elseif ", " else ", ")"}}};

static void put_cases(may_output_t *output, may_t x)
{
    const may_system_t *system = system_of(output);
    if (system->cases == MAY_CASES_NONE) {
        may_exchange_refuse(output, "piecewise");
        return;
    }
    const bool swapped = layouts[system->cases].value_first;
    const char *const *texts = layouts[system->cases].texts;
    may_put(output, system->cases == MAY_CASES_IF ? "(" : "");
    may_put(output, row_for(system->rows, "piecewise")->foreign);
    for (size_t i = 0; i + 1 < x->count; i += 2) {
        may_put(output, texts[i == 0 ? 0 : 2]);
        may_put_argument(output, x->child[i + swapped]);
        may_put(output, texts[1]);
        may_put_argument(output, x->child[i + !swapped]);
    }
    may_put(output, texts[3]);
    if (x->count % 2 == 1) {
        may_put_argument(output, x->child[x->count - 1]);
    } else {
        may_put(output, system->undefined);
    }
    may_put(output, texts[4]);
}

/* ---- Calls ---- */

static void put_undefined(may_output_t *output, may_t call)
{
    may_exchange_put_name(output, may_get_name(call), true);
    put_items(output, system_of(output)->call, call->count - 1, call->child + 1);
}

static bool is_at_symbols(may_t call)
{
    const may_t symbols = may_indets(call);
    bool at_symbols = symbols != NULL && symbols->count + 1 == call->count;
    for (size_t i = 1; i < call->count; i++) {
        at_symbols = at_symbols && may_symbol_p(call->child[i]);
    }
    return at_symbols;
}

/* As the derivative at fresh symbols, for which the arguments are put. */
static void put_partial_at_point(may_output_t *output, may_t x)
{
    const may_t call = x->child[0];
    const size_t count = call->count - 1;
    may_vector_t parts; /* the symbols, and then their equations */
    may_vector_init(&parts);
    may_t taken = x;
    for (size_t i = 0; i < count && taken != NULL; i++) {
        const may_t symbol = may_fresh_symbol(may_symbol("xi", 2), 0, taken);
        taken =
            may_vector_push(&parts, symbol) ? may_list(2, (const may_t[]){taken, symbol}) : NULL;
    }
    for (size_t i = 0; i < count && taken != NULL; i++) {
        taken = may_vector_push(&parts, may_equation(parts.items[i], call->child[i + 1])) ? taken
                                                                                          : NULL;
    }
    output->failed |= taken == NULL;
    if (taken != NULL) {
        const may_t arguments[] = {
            may_partial(may_extended_call(call->child[0], count, parts.items), x->child[1]),
            may_list(count, parts.items), may_list(count, call->child + 1),
            may_list(count, parts.items + count)};
        output->failed |= may_list(MAY_COUNT(arguments), arguments) == NULL;
        may_exchange_put_call(output, "subs", MAY_COUNT(arguments), arguments);
    }
    may_vector_clear(&parts);
}

static void put_partial(may_output_t *output, may_t x)
{
    const may_system_t *system = system_of(output);
    const may_t call = x->child[0];
    const may_t *orders = x->child[1]->child;
    if (system->primes) {
        may_put(output, row_for(system->rows, "by orders")->foreign);
        put_items(output, system->call, call->count - 1, orders);
        may_put(output, "[");
        may_exchange_put_name(output, may_get_name(call), true);
        may_put(output, "]");
        put_items(output, system->call, call->count - 1, call->child + 1);
    } else if (system->list == NULL) {
        may_exchange_refuse(output, "a derivative");
    } else if (!is_at_symbols(call)) {
        put_partial_at_point(output, x);
    } else {
        size_t last = call->count - 2;
        while (orders[last] == MAY_ZERO) {
            last--;
        }
        may_vector_t rest;
        may_vector_init(&rest);
        if (may_vector_append(&rest, call->count - 1, orders)) {
            rest.items[last] = MAY_ZERO;
        }
        const may_t arguments[] = {may_partial(call, may_list(rest.count, rest.items)),
                                   call->child[last + 1], orders[last]};
        may_vector_clear(&rest);
        output->failed |= arguments[0] == NULL;
        may_exchange_put_call(output, "diff", orders[last] == MAY_ONE ? 2 : 3, arguments);
    }
}

static void put_binder(may_output_t *output, may_t x)
{
    if (may_is_tagged(x, MAY_NODE_BINDER, MAY_BINDER_LIMIT) && x->count == 4) {
        may_exchange_put_call(output, x->child[3] == MAY_ONE ? "limit_above" : "limit_below", 3,
                              x->child);
    } else if (may_is_unknown_series(x)) {
        may_exchange_refuse(output, "a series that was not found");
    } else {
        may_exchange_put_call(output, may_get_name(x), x->count, x->child);
    }
}

/* ---- Roots ---- */

static bool has_row(const may_system_t *system, const char *name)
{
    const may_row_t *row = system->rows;
    while (row->foreign != NULL && (row->use & MAY_READ || !may_exchange_heads(row->own, name))) {
        row++;
    }
    return row->foreign != NULL;
}

static void put_root(may_output_t *output, may_t root)
{
    static const struct {
        const char *name;
        may_root_choice_t choice;
        int shift;
    } ways[] = {{"root_real_first", MAY_ROOT_REAL_FIRST, 0},
                {"root_from_zero", MAY_ROOT_REAL_FIRST, -1},
                {"root_by_angle", MAY_ROOT_BY_ANGLE, 0},
                {"root_near", MAY_ROOT_NEAR, 0}};
    may_t arguments[] = {may_exchange_polynomial(root), MAY_STAYS};
    const bool indexed = root->child[1] != MAY_ZERO;
    if (arguments[0] == NULL) {
        output->failed = true;
    } else if (!indexed && !try_call(output, "root_any", 1, arguments)) {
        may_exchange_refuse(output, "a ROOTOF without an index");
    }
    for (size_t i = 0; indexed && !output->failed && i < MAY_COUNT(ways); i++) {
        if (has_row(system_of(output), ways[i].name) &&
            (arguments[1] = may_exchange_pick(root, ways[i].choice)) != MAY_STAYS) {
            arguments[1] = may_add(arguments[1], MAY_SMALL(ways[i].shift));
            output->failed = arguments[1] == NULL;
            may_exchange_put_call(output, ways[i].name, 2, arguments);
            return;
        }
    }
    if (indexed && !output->failed) {
        may_error_set(MAY_ERROR_ARGUMENT,
                      "%s has no sure way to name this ROOTOF; evalf gives its value",
                      output->dialect->title);
        output->failed = true;
    }
}

/* ---- Any node ---- */

static void put_symbol(may_output_t *output, may_t x)
{
    const char *name = may_symbol_name(x);
    if (*name == '#') {
        may_put(output, system_of(output)->slot);
    } else {
        may_exchange_put_name(output, name, false);
    }
}

bool may_exchange_put_node(may_output_t *output, may_t x)
{
    switch (may_node_kind(x)) {
    case MAY_NODE_SYMBOL:
        put_symbol(output, x);
        break;
    case MAY_NODE_CONSTANT:
    case MAY_NODE_TRUTH:
        may_exchange_put_call(output, may_is_e(x) ? "exp" : may_get_name(x), may_is_e(x),
                              (const may_t[]){MAY_ONE});
        break;
    case MAY_NODE_FUNCTION:
        if (!may_is_held(x)) {
            return false;
        }
        put_items(output, "()", 1, x->child);
        break;
    case MAY_NODE_CALL:
        put_undefined(output, x);
        break;
    case MAY_NODE_PARTIAL:
        put_partial(output, x);
        break;
    case MAY_NODE_BINDER:
        put_binder(output, x);
        break;
    case MAY_NODE_PIECEWISE:
        put_cases(output, x);
        break;
    case MAY_NODE_ROOTOF:
        put_root(output, x);
        break;
    case MAY_NODE_LIST:
        put_list(output, x);
        break;
    case MAY_NODE_EQUATION:
    case MAY_NODE_RELATION:
    case MAY_NODE_CONNECTIVE:
        put_operator(output, x);
        break;
    case MAY_NODE_TEXT:
        return refuse_text(output, may_get_text(x));
    case MAY_NODE_DERIVATIVE:
    case MAY_NODE_SERIES:
    case MAY_NODE_BANDED:
    case MAY_NODE_SUM:
    case MAY_NODE_PACKED:
    case MAY_NODE_MONOMIAL:
    case MAY_NODE_SCALED:
    MAY_CASE_NUMBERS:
        return false;
    }
    return true;
}
