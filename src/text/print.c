/* The printer. Its text reads back as the same node, at the same working precision. */
#include "text/print.h"

#include "expr/condition/condition.h"

#include <stdlib.h>

#include "expr/form/banded_node.h"
#include "expr/form/series_node.h"
#include "expr/form/sum.h"
#include "expr/function/extension.h"
#include "expr/function/function.h"
#include "expr/number/number.h"
#include "expr/packed/listing.h"
#include "node/walk.h"

#define LARGEST_TREE (INT64_C(1) << 36)
#define LISTED_BYTES 300.0 /* for a term of a packed sum, while all are sorted */

static void put_expression(may_output_t *output, may_t x);

static void put_bracketed(may_output_t *output, may_t x, bool brackets)
{
    may_put(output, brackets ? "(" : "");
    put_expression(output, x);
    may_put(output, brackets ? ")" : "");
}

void may_put_argument(may_output_t *output, may_t x)
{
    put_expression(output, x);
}

static void put_call(may_output_t *output, const char *name, size_t count, const may_t *arguments)
{
    if (output->dialect != NULL) {
        output->dialect->hooks->put_call(output, name, count, arguments);
        return;
    }
    may_put(output, name);
    may_put(output, "(");
    for (size_t i = 0; i < count; i++) {
        may_put(output, i > 0 ? ", " : "");
        put_expression(output, arguments[i]);
    }
    may_put(output, ")");
}

/* ---- Factors ---- */

static bool is_e(may_t x)
{
    return may_is_e(x);
}

static bool is_half(may_t x)
{
    return may_is(x, MAY_NODE_RATIONAL) && x->child[0] == MAY_ONE && x->child[1] == MAY_TWO;
}

/* Whether x can stand beside ^ without brackets. */
static bool is_tight(may_t x)
{
    if (may_is(x, MAY_NODE_COMPLEX)) {
        return x->child[0] == MAY_ZERO && x->child[1] == MAY_ONE;
    }
    if (may_is_number(x)) {
        return !may_is(x, MAY_NODE_RATIONAL) && may_number_sign(x) >= 0;
    }
    if (may_is(x, MAY_NODE_MONOMIAL)) {
        return x->count == 2 && (is_e(x->child[0]) || is_half(x->child[1]));
    }
    return !may_is_sum(x) && !may_is(x, MAY_NODE_SCALED);
}

void may_put_base(may_output_t *output, may_t x)
{
    put_bracketed(output, x, !is_tight(x));
}

static void put_factor(may_output_t *output, may_t base, may_t exponent)
{
    if (exponent == NULL) {
        output->failed = true;
    } else if (may_is(base, MAY_NODE_SYMBOL) && may_is_small(exponent)) {
        output->dialect != NULL ? put_expression(output, base)
                                : may_put(output, may_symbol_name(base));
        may_put_exponent(output, (uint64_t)may_small_value(exponent));
    } else if (is_e(base) || is_half(exponent)) {
        put_call(output, is_e(base) ? "exp" : "sqrt", 1, is_e(base) ? &exponent : &base);
    } else if (output->dialect == NULL ||
               !output->dialect->hooks->put_power(output, base, exponent)) {
        may_put_base(output, base);
        if (exponent != MAY_ONE) {
            may_put_power_sign(output);
            may_put_base(output, exponent);
        }
    }
}

/* Where a factor goes: radicals of numbers, other constants, the rest, and under the bar. */
typedef enum {
    RADICAL,
    CONSTANT,
    VARIABLE,
    BELOW,
    PLACES
} place_t;

static place_t place_of(may_t base, may_t exponent)
{
    const bool negative = may_is_small(exponent)
                              ? may_small_value(exponent) < 0
                              : may_is_rational(exponent) && may_number_sign(exponent) < 0;
    if (negative && !is_e(base)) {
        return BELOW;
    }
    return (may_symbols(base) | may_symbols(exponent)) != 0 ? VARIABLE
           : may_is_number(base)                            ? RADICAL
                                                            : CONSTANT;
}

/* ---- Terms ---- */

/* A term's coefficient is a fraction, or else the float or two-part complex number `other`. */
typedef struct {
    mpz_srcptr numerator;
    mpz_srcptr denominator; /* NULL for 1 */
    may_t other;
    bool negative;
    bool imaginary;
    may_pairs_t factors;
} term_t;

static void put_other(may_output_t *output, may_t other)
{
    if (may_is(other, MAY_NODE_COMPLEX)) {
        put_bracketed(output, other, true);
    } else {
        may_put_float(output, other);
    }
}

/* Writes the factors of one place; `count` things stand before them in their product. */
static size_t put_factors(may_output_t *output, const term_t *term, place_t place, size_t count)
{
    for (size_t i = 0; i < 2 * term->factors.count; i += 2) {
        const may_t base = term->factors.items[i];
        may_t exponent = term->factors.items[i + 1];
        if (place_of(base, exponent) != place) {
            continue;
        }
        if (place == BELOW) {
            exponent = may_number_neg(exponent);
        } else if (place == RADICAL && term->imaginary && base == MAY_MINUS_ONE &&
                   may_is_rational(exponent)) {
            exponent = may_number_add(exponent, may_set_si_ui(1, 2));
        }
        if (count++ > 0) {
            may_put(output, "*");
        }
        put_factor(output, base, exponent);
    }
    return count;
}

static void put_term(may_output_t *output, const term_t *term, bool first)
{
    size_t counts[PLACES] = {0};
    bool shows_i = term->imaginary; /* I (-1)^q is written (-1)^(q + 1/2) */
    for (size_t i = 0; i < 2 * term->factors.count; i += 2) {
        const may_t *pair = term->factors.items + i;
        counts[place_of(pair[0], pair[1])]++;
        shows_i = shows_i && !(pair[0] == MAY_MINUS_ONE && may_is_rational(pair[1]));
    }
    may_put_sign(output, term->negative, first);
    size_t above = 1;
    if (term->other != NULL) {
        put_other(output, term->other);
    } else if (mpz_cmpabs_ui(term->numerator, 1) != 0 ||
               (counts[BELOW] == term->factors.count && !shows_i)) {
        may_put_magnitude(output, term->numerator);
    } else {
        above = 0;
    }
    if (shows_i) {
        may_put(output, above++ > 0 ? "*" : "");
        output->dialect != NULL ? put_call(output, "I", 0, NULL) : may_put(output, "I");
    }
    for (place_t place = RADICAL; place < BELOW; place++) {
        above = counts[place] > 0 ? put_factors(output, term, place, above) : above;
    }
    const size_t below = counts[BELOW] + (term->denominator != NULL);
    if (below > 0) {
        may_put(output, below > 1 ? "/(" : "/");
        if (term->denominator != NULL) {
            may_put_magnitude(output, term->denominator);
        }
        put_factors(output, term, BELOW, term->denominator != NULL);
        may_put(output, below > 1 ? ")" : "");
    }
}

static void put_pair(may_output_t *output, may_t monomial, may_t coefficient, bool first)
{
    may_t spare[2];
    term_t term = {.factors = may_factors_of(monomial, spare)};
    if (may_is(coefficient, MAY_NODE_COMPLEX)) {
        term.imaginary = may_is_zero(coefficient->child[0]) || monomial == MAY_ONE;
        if (term.imaginary && !may_is_zero(coefficient->child[0])) {
            put_pair(output, MAY_ONE, coefficient->child[0], first);
            first = false;
        }
        coefficient = term.imaginary ? coefficient->child[1] : coefficient;
    }
    may_integer_view_t views[2];
    term.negative = may_is_real_number(coefficient) && may_number_sign(coefficient) < 0;
    if (may_is_rational(coefficient)) {
        const may_t denominator = may_denominator(coefficient);
        term.numerator = may_view_integer(&views[0], may_numerator(coefficient));
        term.denominator = denominator != MAY_ONE ? may_view_integer(&views[1], denominator) : NULL;
    } else {
        term.other = coefficient;
    }
    put_term(output, &term, first);
}

/* ---- Sums ---- */

static void put_listed_term(may_output_t *output, size_t index, const void *data)
{
    const may_t *pair = (const may_t *)data + 2 * index;
    put_pair(output, pair[0], pair[1], index == 0);
}

static void put_listed(may_output_t *output, may_pairs_t terms)
{
    const size_t bytes = 32 + 3 * may_node_bytes(terms.items[terms.count / 2 * 2 + 1]);
    may_vector_t sorted;
    may_vector_init(&sorted);
    output->failed |= (output->limit == 0 || terms.count <= output->limit) &&
                      !may_text_order_terms(&sorted, terms, true);
    may_put_items(output, terms.count, bytes, put_listed_term,
                  sorted.count > 0 ? sorted.items : terms.items);
    may_vector_clear(&sorted);
}

typedef struct {
    const may_packed_view_t *view;
    bool leads;
    may_output_t *output;
} stored_t;

static void put_stored_term(may_output_t *output, size_t index, const void *data)
{
    const stored_t *stored = data;
    may_mark_t mark;
    may_mark(mark);
    may_t pair[2];
    if (may_unpack_term(pair, stored->view, index)) {
        put_pair(output, pair[0], pair[1], stored->leads && index == 0);
    } else {
        output->failed = true;
    }
    may_release(mark);
}

static void put_packed(may_output_t *output, may_t x)
{
    const may_packed_view_t view = may_view_packed(x);
    const bool abbreviated = output->limit != 0 && view.poly->length > output->limit;
    if (view.plain && (abbreviated || !may_text_seems_collected(&view))) {
        may_put_polynomial(output, &view, true);
        return;
    }
    /* The few terms that an abbreviation shows are not worth sorting all. */
    if (abbreviated) {
        may_put_some_items(output, view.poly->length, put_stored_term,
                           &(stored_t){&view, true, NULL});
        return;
    }
    may_vector_t terms;
    may_vector_init(&terms);
    if (may_unpack(&terms, &view) && may_sort_terms(terms.items, terms.count / 2)) {
        put_listed(output, may_pairs_in(&terms));
    } else {
        output->failed = true;
    }
    may_vector_clear(&terms);
}

static bool put_band(const may_packed_view_t *band, void *data)
{
    stored_t *stored = data;
    stored->view = band;
    if (band->plain) {
        may_put_polynomial(stored->output, band, stored->leads);
    } else {
        may_put_items(stored->output, band->poly->length, 64, put_stored_term, stored);
    }
    stored->leads = false;
    return !stored->output->failed;
}

/* Terms that are written in another order than they are stored in are sorted, if they fit. */
static void put_banded(may_output_t *output, may_t x)
{
    const may_outline_t *outline = x->tag == MAY_TAG_BANDED_SUM ? may_outline_of(x) : NULL;
    bool streamed = outline != NULL && !outline->collected;
    for (uint32_t v = 0; streamed && v < may_packed_variables(x); v++) {
        streamed = may_is_plain_generator(x->child[v]);
    }
    if (output->limit != 0) {
        output->shortened = true;
        may_put(output, "<a sum in bands>");
    } else if (streamed ||
               (outline != NULL && !may_bytes_fit(2 * (double)outline->bytes +
                                                  LISTED_BYTES * (double)outline->length))) {
        output->failed |=
            !atomic_load(&may_banded_hooks)->visit(x, put_band, &(stored_t){NULL, true, output});
    } else if ((x = may_whole(x)) != NULL) {
        put_expression(output, x);
    } else {
        output->failed = true;
    }
}

/* ---- Calls ---- */

static void put_function(may_output_t *output, may_t x)
{
    const bool named = may_is(x, MAY_NODE_CALL);
    const may_extension_t *extension = named ? may_extension_of(x) : NULL;
    if (extension == NULL || extension->print == NULL) {
        put_call(output, may_get_name(x), may_nops(x), x->child + named);
        return;
    }
    char *text = extension->print(x->child + 1, extension->data);
    output->failed |=
        text == NULL && !MAY_FAIL(MAY_ERROR_IO, "%s could not be printed", extension->name);
    may_put(output, text != NULL ? text : "");
    free(text);
}

/* The variable is the first of x, x1, x2, ... that the coefficients do not use. */
static void put_root(may_output_t *output, may_t root)
{
    may_t variable = may_symbol("x", 1);
    for (size_t i = 1; variable != NULL && may_occurs(variable, root); i++) {
        char name[24];
        variable = may_symbol(name, (size_t)snprintf(name, sizeof name, "x%zu", i));
    }
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t i = 2; i < root->count; i += 2) {
        may_adder_push(&adder, MAY_ONE,
                       may_times_term(root->child[i + 1], may_pow(variable, root->child[i])));
    }
    const may_t arguments[] = {root->child[0], may_adder_finish(&adder), variable, root->child[1]};
    if (arguments[1] == NULL || variable == NULL) {
        output->failed = true;
        return;
    }
    put_call(output, "ROOTOF", root->child[1] == MAY_ZERO ? 3 : 4, arguments);
}

/* At distinct symbols, a partial derivative is written as the diff that gives it. */
static void put_partial(may_output_t *output, may_t x)
{
    const may_t call = x->child[0];
    const may_t *orders = x->child[1]->child;
    const may_t symbols = may_indets(call);
    bool at_symbols = symbols != NULL && symbols->count + 1 == call->count;
    for (size_t i = 1; i < call->count; i++) {
        at_symbols = at_symbols && may_symbol_p(call->child[i]);
    }
    if (!at_symbols) {
        output->failed |= symbols == NULL;
        put_call(output, "derivative", 2, x->child);
        return;
    }
    for (size_t i = 1; i < call->count; i++) {
        may_put(output, orders[i - 1] != MAY_ZERO ? "diff(" : "");
    }
    put_expression(output, call);
    for (size_t i = 1; i < call->count; i++) {
        if (orders[i - 1] != MAY_ZERO) {
            may_put(output, ", ");
            put_expression(output, call->child[i]);
            if (orders[i - 1] != MAY_ONE) {
                may_put(output, ", ");
                put_expression(output, orders[i - 1]);
            }
            may_put(output, ")");
        }
    }
}

/* ---- Series ---- */

/* coefficient * power, with nothing multiplied out. */
static void put_series_term(may_output_t *output, may_t coefficient, may_t power, bool first)
{
    const size_t count = power == MAY_ONE ? may_nterms(coefficient) : 1;
    for (size_t i = 0; i < count && !output->failed; i++) {
        may_t term[2] = {may_monomial_of(coefficient), may_coefficient_of(coefficient)};
        const may_t rest =
            count == 1 || may_term_at(term, coefficient, i) ? may_mul(term[0], power) : NULL;
        const may_t number =
            rest != NULL ? may_number_mul(term[1], may_coefficient_of(rest)) : NULL;
        output->failed = number == NULL;
        if (number != NULL) {
            put_pair(output, may_monomial_of(rest), number, first && i == 0);
        }
    }
}

static void put_series_item(may_output_t *output, size_t index, const void *data)
{
    const may_t x = data;
    const may_t *pair = x->child[0]->child + 2 * index;
    put_series_term(output, pair[1], may_series_power(x, pair[0]), index == 0);
}

/* The symbol and the point are left out where the power shows them. */
static void put_series(may_output_t *output, may_t x)
{
    const may_t terms = x->child[0];
    may_put_items(output, terms->count / 2, 64, put_series_item, x);
    const may_t arguments[] = {may_series_power(x, x->child[3]), x->child[1], x->child[2],
                               x->child[3]};
    const bool shown = may_symbols(x->child[2]) == 0 && !may_has(x->child[2], MAY_FLAG_INFINITE) &&
                       x->child[3] != MAY_ZERO && may_symbols(x->child[3]) == 0;
    output->failed |= arguments[0] == NULL;
    may_put(output, terms->count > 0 ? " + " : "");
    const size_t count = shown ? 1 : 3;
    put_call(output, "O", output->dialect != NULL ? MAY_COUNT(arguments) : count, arguments);
}

/* ---- Expressions ---- */

static void put_text(may_output_t *output, const char *text)
{
    may_put(output, "\"");
    for (; *text != '\0'; text++) {
        may_put(output, strchr("\\\"\n", *text) != NULL ? "\\" : "");
        may_put_bytes(output, *text == '\n' ? "n" : text, 1);
    }
    may_put(output, "\"");
}

static void put_item(may_output_t *output, size_t index, const void *items)
{
    may_put(output, index > 0 ? ", " : "");
    put_expression(output, ((const may_t *)items)[index]);
}

static void put_condition_operand(may_output_t *output, size_t index, const void *data)
{
    const may_t x = data;
    const bool bracketed = may_is_tagged(x->child[index], MAY_NODE_CONNECTIVE, MAY_TAG_OR);
    may_put(output, index > 0 ? " " : "");
    may_put(output, index > 0 ? may_condition_name(x) : "");
    may_put(output, index > 0 ? " " : "");
    may_put(output, bracketed ? "(" : "");
    put_expression(output, x->child[index]);
    may_put(output, bracketed ? ")" : "");
}

static void put_compound(may_output_t *output, may_t x)
{
    switch (may_node_kind(x)) {
    case MAY_NODE_SUM:
        put_listed(output, (may_pairs_t){x->child, x->count / 2});
        break;
    case MAY_NODE_PACKED:
        put_packed(output, x);
        break;
    case MAY_NODE_BANDED:
        put_banded(output, x);
        break;
    case MAY_NODE_FUNCTION:
    case MAY_NODE_CALL:
    case MAY_NODE_BINDER:
    case MAY_NODE_PIECEWISE:
        put_function(output, x);
        break;
    case MAY_NODE_SYMBOL:
    case MAY_NODE_CONSTANT:
    case MAY_NODE_TRUTH:
        may_put(output, may_get_name(x));
        break;
    case MAY_NODE_RELATION:
    case MAY_NODE_CONNECTIVE:
        may_put_items(output, x->count, 64, put_condition_operand, x);
        break;
    case MAY_NODE_PARTIAL:
        put_partial(output, x);
        break;
    case MAY_NODE_DERIVATIVE:
        put_call(output, "diff", 2, x->child);
        break;
    case MAY_NODE_SERIES:
        put_series(output, x);
        break;
    case MAY_NODE_ROOTOF:
        put_root(output, x);
        break;
    case MAY_NODE_LIST:
        may_put(output, "[");
        /* A cluster does one job at a time. */
        for (size_t i = 0; may_holds_bands(x) && i < x->count; i++) {
            put_item(output, i, x->child);
        }
        may_put_items(output, may_holds_bands(x) ? 0 : x->count, 64, put_item, x->child);
        may_put(output, "]");
        break;
    case MAY_NODE_TEXT:
        put_text(output, may_get_text(x));
        break;
    case MAY_NODE_EQUATION:
        put_expression(output, x->child[0]);
        may_put(output, " = ");
        put_expression(output, x->child[1]);
        break;
    case MAY_NODE_MONOMIAL:
    case MAY_NODE_SCALED:
    MAY_CASE_NUMBERS:
        put_pair(output, may_monomial_of(x), may_coefficient_of(x), true);
    }
}

typedef struct {
    may_output_t *output;
    may_t x;
} print_t;

static may_t put_again(void *data)
{
    const print_t *print = data;
    put_expression(print->output, print->x);
    return MAY_ONE;
}

static void put_expression(may_output_t *output, may_t x)
{
    output->failed = output->failed || !may_spend(100);
    if (output->failed) {
        return;
    }
    if (output->dialect == NULL && (may_is(x, MAY_NODE_SYMBOL) || may_is(x, MAY_NODE_CONSTANT))) {
        may_put(output, may_get_name(x));
    } else if (may_c_stack_low()) {
        const bool ran = may_on_fresh_stack(put_again, &(print_t){output, x}) != NULL;
        output->failed |= !ran;
    } else {
        may_mark_t mark;
        may_mark(mark);
        if (output->dialect == NULL || !output->dialect->hooks->put_node(output, x)) {
            put_compound(output, x);
        }
        may_release(mark);
    }
}

/* The nodes of x as a tree, up to the limit. Sharing can make that exponential. */
static may_t count_tree(may_walk_t *walk, may_t x)
{
    int64_t size = 1;
    for (size_t i = 0; i < may_child_count(x) && size <= LARGEST_TREE; i++) {
        const may_t inner =
            may_child_count(x->child[i]) > 0 ? may_walk(walk, x->child[i]) : MAY_ONE;
        if (inner == NULL) {
            return NULL;
        }
        size += may_small_value(inner);
    }
    return MAY_SMALL(size);
}

/* Outside brackets, an equation would read as a definition. */
void may_put_whole(may_output_t *output, may_t x)
{
    may_walk_t walk;
    may_walk_init(&walk, count_tree);
    const may_t size = output->limit != 0 && x != NULL ? MAY_ONE : may_walk_once(&walk, x);
    output->failed = size == NULL ||
                     !(may_small_value(size) <= LARGEST_TREE ||
                       MAY_FAIL(MAY_ERROR_LIMIT, "written out, the expression has over 2^36 parts; "
                                                 "expand may shorten it"));
    if (!output->failed) {
        put_bracketed(output, x, may_is(x, MAY_NODE_EQUATION) && output->dialect == NULL);
    }
}

may_status_t may_text_out(FILE *file, may_t x, const may_dialect_t *dialect)
{
    may_output_t output = {.file = file, .dialect = dialect};
    may_put_whole(&output, x);
    may_output_flush(&output);
    may_free(output.bytes);
    return output.failed ? may_failure() : MAY_OK;
}

may_status_t may_out_string(FILE *file, may_t x)
{
    return may_text_out(file, x, NULL);
}

char *may_get_string(may_t x)
{
    return may_text_string(x, NULL);
}

char *may_text_string(may_t x, const may_dialect_t *dialect)
{
    may_output_t output = {.dialect = dialect};
    may_put_whole(&output, x);
    char *text = output.failed ? NULL : strndup(output.bytes, output.length);
    if (text == NULL && !output.failed) {
        may_error_set(MAY_ERROR_MEMORY, "out of memory");
    }
    may_free(output.bytes);
    return text;
}
