/* Commands that only the tables of exchange/ call, where another system's meaning depends on the
 * values of the arguments. Each refuses what the systems do not agree on. */
#include <math.h>
#include <stdlib.h>

#include "exchange/exchange.h"
#include "expr/assume/facts.h"
#include "expr/number/number.h"
#include "node/walk.h"
#include "script/names.h"

#define REFUSE(...) may_error_set(MAY_ERROR_ARGUMENT, __VA_ARGS__)

/* ---- Numbers ---- */

/* The text is a literal of libmay's, perhaps after a minus sign. No bits mean the usual ones. */
static may_t float_of(const char *text, uint64_t bits)
{
    const bool negative = *text == '-';
    text += negative;
    const size_t length = strlen(text);
    const may_token_t token = may_text_next_token(text, length, 0);
    if ((token.kind != MAY_TOKEN_FLOAT && token.kind != MAY_TOKEN_INTEGER) || token.end != length ||
        strspn(text, "0123456789.eE+-") != length) {
        return REFUSE("the text of a float is a decimal number");
    }
    char *literal = may_allocate(length + 32, 1);
    if (literal == NULL) {
        return NULL;
    }
    const int size = sprintf(literal, bits > 0 ? "%sp%llu" : "%s", text, (unsigned long long)bits);
    const may_t x = may_text_read_float(literal, (size_t)size);
    may_free(literal);
    return negative ? may_neg(x) : x;
}

MAY_COMMAND(float_bits)
{
    uint64_t bits = 0;
    return may_script_read_natural(&bits, x[1], "a precision")
               ? float_of(may_get_text(x[0]), MAY_MIN(bits, INT64_MAX))
               : NULL;
}

/* SymPy keeps one digit more than it is asked for. */
MAY_COMMAND(float_digits)
{
    uint64_t digits = 0;
    if (count > 1 && !may_script_read_natural(&digits, x[1], "a precision")) {
        return NULL;
    }
    const double bits = round((double)(MAY_MIN(digits, UINT32_MAX) + 1) * log2(10));
    return float_of(may_get_text(x[0]), count > 1 ? (uint64_t)bits : 0);
}

MAY_COMMAND(float_scaled)
{
    if (!may_integer_p(x[0]) || !may_is_small(x[1])) {
        return REFUSE("Float(m, e) takes two integers");
    }
    char *digits = may_get_string(x[0]);
    char *text = digits != NULL ? may_allocate(strlen(digits) + 32, 1) : NULL;
    if (text != NULL) {
        sprintf(text, "%se%lld", digits, (long long)may_small_value(x[1]));
    }
    const may_t value = text != NULL ? float_of(text, 0) : NULL;
    may_free(text);
    free(digits);
    return value;
}

static bool is_negative_integer(may_t x)
{
    return may_integer_p(x) && may_number_sign(x) < 0;
}

MAY_COMMAND(agreed_binomial)
{
    return is_negative_integer(x[0]) && is_negative_integer(x[1])
               ? REFUSE("systems differ in the binomial coefficient of two negative integers")
               : may_binomial(x[0], x[1]);
}

MAY_COMMAND(acoth_by_logs)
{
    const may_t above = may_log(may_add(x[0], MAY_ONE));
    return may_div(may_sub(above, may_log(may_sub(x[0], MAY_ONE))), MAY_TWO);
}

MAY_COMMAND(principal_power)
{
    if (may_is(x[1], MAY_NODE_RATIONAL) && may_mod(may_denominator(x[1]), MAY_TWO) == MAY_ONE &&
        may_is_operand(x[0]) && may_proved(x[0], MAY_IS_NEGATIVE)) {
        return REFUSE("in Maxima, an odd root of a negative number is real or not by its `domain`; "
                      "write it with a positive base");
    }
    return may_pow(x[0], x[1]);
}

/* ---- Calculus ---- */

MAY_COMMAND(noun_diff)
{
    if (may_symbol_p(x[0]) && x[0] != x[1]) {
        return REFUSE(
            "%.40s is a symbol, whose derivative would be 0; write %.40s as a function of "
            "its variable",
            may_symbol_name(x[0]), may_symbol_name(x[0]));
    }
    return may_call("diff", 3, x);
}

MAY_COMMAND(last_index)
{
    const may_t length = may_tried(may_sub(x[1], x[0]));
    if (may_found(length) && is_negative_integer(length) && length != MAY_MINUS_ONE) {
        return REFUSE("systems differ in a sum or product that runs downward; swap its bounds");
    }
    return length != NULL ? x[1] : NULL;
}

MAY_COMMAND(side)
{
    static const char *const names[][3] = {{"-", "+-", "+"},
                                           {"FromBelow", "TwoSided", "FromAbove"}};
    for (size_t i = 0; i < 3 * MAY_COUNT(names); i++) {
        if (strcmp(may_get_text(x[0]), names[i / 3][i % 3]) == 0) {
            return MAY_SMALL((int64_t)(i % 3) - 1);
        }
    }
    return REFUSE("this direction of a limit has no counterpart in libmay");
}

/* ---- Series ---- */

static may_t only_symbol(may_t x)
{
    const may_t symbols = may_indets(x);
    if (symbols != NULL && symbols->count != 1) {
        return REFUSE("this O term does not show its variable");
    }
    return symbols != NULL ? symbols->child[0] : NULL;
}

MAY_COMMAND(order_at_zero)
{
    return may_call("O", 3, (const may_t[]){x[0], only_symbol(x[0]), MAY_ZERO});
}

/* Maple writes O(1/x^n) both at a pole and at infinity. */
MAY_COMMAND(order_shown)
{
    const bool power = may_kind(x[0]) == MAY_POWER;
    const may_t base = power ? x[0]->child[0] : x[0];
    const may_t symbol = only_symbol(base);
    const may_t point = may_sub(symbol, base);
    if (point == NULL) {
        return NULL;
    }
    if (may_occurs(symbol, point) || (power && !may_proved(x[0]->child[1], MAY_IS_POSITIVE))) {
        return REFUSE("this O term does not show its point");
    }
    return may_call("O", 3, (const may_t[]){x[0], symbol, point});
}

/* The power of the distance to the point. */
static may_t local_power(may_t symbol, may_t point, may_t exponent)
{
    if (may_is_inf(point)) {
        return may_pow(symbol, may_neg(exponent));
    }
    if (may_has(point, MAY_FLAG_INFINITE)) {
        return may_integer_p(exponent) ? may_pow(symbol, may_neg(exponent))
                                       : REFUSE("at this infinity, a series has integer powers");
    }
    return may_pow(may_sub(symbol, point), exponent);
}

MAY_COMMAND(order_term)
{
    return may_call("O", 3, (const may_t[]){local_power(x[0], x[1], x[2]), x[0], x[1]});
}

/* The coefficients of the powers m/d, (m + 1)/d, ..., and the order n/d. */
MAY_COMMAND(series_data)
{
    may_builder_t terms = may_builder_start(MAY_SUM);
    for (size_t i = 0; i < x[2]->count; i++) {
        const may_t exponent = may_div(may_add(x[3], MAY_SMALL(i)), x[5]);
        may_builder_push(terms, may_mul(x[2]->child[i], local_power(x[0], x[1], exponent)));
    }
    const may_t sum = may_builder_finish(terms);
    const may_t order = sum != NULL ? may_div(x[4], x[5]) : NULL;
    return order != NULL ? may_add(sum, run_order_term(3, (const may_t[]){x[0], x[1], order}))
                         : NULL;
}

/* ---- Matrices and roots ---- */

/* Maple pads short rows with zeros, and breaks a flat list into rows. */
MAY_COMMAND(matrix_sized)
{
    const may_t rows = x[0];
    bool whole = rows->count > 0 && (count == 1 || x[1] == MAY_SMALL(rows->count));
    for (size_t i = 0; whole && i < rows->count; i++) {
        whole = may_list_p(rows->child[i]) && rows->child[i]->count == rows->child[0]->count &&
                (count == 1 || x[2] == MAY_SMALL(rows->child[i]->count));
    }
    return whole ? rows : REFUSE("a matrix is read only from the list of all its rows, in full");
}

MAY_COMMAND(root_any)
{
    return may_exchange_root(x[0], MAY_ROOT_ANY, NULL);
}

MAY_COMMAND(root_real_first)
{
    return may_exchange_root(x[0], MAY_ROOT_REAL_FIRST, x[1]);
}

MAY_COMMAND(root_by_angle)
{
    return may_exchange_root(x[0], MAY_ROOT_BY_ANGLE, x[1]);
}

MAY_COMMAND(root_near)
{
    return may_exchange_root(x[0], MAY_ROOT_NEAR, x[1]);
}

#define CONVERSION(id)                                                               \
    {                                                                                \
#id, #id, 1, MAY_MOST_COMMAND_ARGUMENTS, run_##id, .variable = MAY_COMMUTING \
    }

const may_command_t *may_script_find_conversion(const char *name)
{
    static const may_command_t conversions[] = {
        CONVERSION(float_bits),      CONVERSION(float_digits),
        CONVERSION(float_scaled),    CONVERSION(agreed_binomial),
        CONVERSION(principal_power), CONVERSION(noun_diff),
        CONVERSION(last_index),      CONVERSION(side),
        CONVERSION(order_at_zero),   CONVERSION(order_shown),
        CONVERSION(order_term),      CONVERSION(series_data),
        CONVERSION(matrix_sized),    CONVERSION(root_any),
        CONVERSION(root_real_first), CONVERSION(root_by_angle),
        CONVERSION(root_near),       CONVERSION(acoth_by_logs)};
    for (size_t i = 0; i < MAY_COUNT(conversions); i++) {
        if (strcmp(conversions[i].name, name) == 0) {
            return &conversions[i];
        }
    }
    return NULL;
}
