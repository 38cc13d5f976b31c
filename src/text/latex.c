/* Expressions as LaTeX, for mathematics mode with amsmath. */
#include "text/latex.h"

#include "expr/condition/condition.h"

#include "expr/form/binding.h"
#include "expr/form/sum.h"
#include "expr/function/function.h"
#include "expr/number/number.h"
#include "node/walk.h"
#include "text/lexer.h"
#include "text/print.h"

enum {
    MOST_BYTES = 1 << 25,
    TERM_BYTES = 4, /* at least */
    PART_NANOSECONDS = 100,
    MATRIX_COLUMNS = 10 /* that pmatrix takes */
};

typedef struct {
    may_output_t output;
    may_t symbol; /* of the series that is being written, and its distance from the point */
    may_t distance;
} printer_t;

static void put_expression(printer_t *printer, may_t x);

static void put(printer_t *printer, const char *text)
{
    may_put(&printer->output, text);
}

static void put_between(printer_t *printer, const char *before, may_t x, const char *after)
{
    put(printer, before);
    put_expression(printer, x);
    put(printer, after);
}

static void put_bracketed(printer_t *printer, may_t x, bool brackets)
{
    put_between(printer, brackets ? "\\left(" : "", x, brackets ? "\\right)" : "");
}

static void put_items(printer_t *printer, const char *before, size_t count, const may_t *items,
                      const char *between, const char *after)
{
    put(printer, before);
    for (size_t i = 0; i < count; i++) {
        put_between(printer, i > 0 ? between : "", items[i], "");
    }
    put(printer, after);
}

static void put_arguments(printer_t *printer, size_t count, const may_t *arguments)
{
    put_items(printer, "\\left(", count, arguments, ", ", "\\right)");
}

static bool has_room(printer_t *printer, size_t bytes)
{
    if (!printer->output.failed && printer->output.length + bytes > MOST_BYTES) {
        may_error_set(MAY_ERROR_LIMIT, "the LaTeX would be longer than 2^25 bytes");
        printer->output.failed = true;
    }
    return !printer->output.failed;
}

/* ---- Numbers ---- */

static void put_magnitude(printer_t *printer, may_t real)
{
    if (!may_is(real, MAY_NODE_FLOAT)) {
        may_integer_view_t view;
        if (has_room(printer, may_number_bits(real) / 4)) {
            may_put_magnitude(&printer->output, may_view_integer(&view, real));
        }
        return;
    }
    char *text = may_text_of_float(real);
    if (text == NULL) {
        printer->output.failed = true;
        return;
    }
    text[strcspn(text, "p")] = '\0';
    const size_t digits = strcspn(text, "e");
    may_put_bytes(&printer->output, text, digits);
    if (text[digits] == 'e') {
        put(printer, " \\cdot 10^{");
        put(printer, text + digits + 1);
        put(printer, "}");
    }
    may_free(text);
}

/* ---- Factors ---- */

static bool is_e(may_t x)
{
    return may_is_e(x);
}

static bool is_positive(may_t x)
{
    return may_is_rational(x) && may_number_sign(x) > 0;
}

/* Whether x is written as several terms, or with a sign. */
static bool is_loose(may_t x)
{
    const may_t number = may_coefficient_of(x);
    return may_is_sum(x) || may_is(x, MAY_NODE_SERIES) ||
           (may_is(x, MAY_NODE_COMPLEX) && !may_is_zero(x->child[0])) ||
           (may_is_operand(x) && may_looks_negative(number));
}

/* Whether x is an operator that would take in what follows it. */
static bool is_open(may_t x)
{
    return may_is(x, MAY_NODE_DERIVATIVE) || may_is(x, MAY_NODE_PIECEWISE) ||
           (may_binds(x) && x->tag != MAY_BINDER_INTEGRAL);
}

/* Whether x can take an exponent without brackets. */
static bool is_tight(may_t x)
{
    switch (may_node_kind(x)) {
    case MAY_NODE_SYMBOL:
    case MAY_NODE_CONSTANT:
    case MAY_NODE_FUNCTION:
    case MAY_NODE_CALL:
    case MAY_NODE_ROOTOF:
        return true;
    case MAY_NODE_FLOAT: /* with no power of ten */
        return may_number_to_double(x) >= 1e-3 && may_number_to_double(x) < 1e3 &&
               may_precision_of(x) >= MAY_DEFAULT_PRECISION;
    case MAY_NODE_COMPLEX:
        return x->child[0] == MAY_ZERO && x->child[1] == MAY_ONE;
    case MAY_NODE_INTEGER:
        return may_number_sign(x) >= 0;
    case MAY_NODE_MONOMIAL:
    case MAY_NODE_SCALED:
    case MAY_NODE_PARTIAL:
    case MAY_NODE_DERIVATIVE:
    case MAY_NODE_BINDER:
    case MAY_NODE_PIECEWISE:
    case MAY_NODE_SUM:
    case MAY_NODE_PACKED:
    case MAY_NODE_LIST:
    case MAY_NODE_EQUATION:
    case MAY_NODE_SERIES:
    case MAY_NODE_BANDED:
    case MAY_NODE_TEXT:
    case MAY_NODE_RATIONAL:
    MAY_CASE_CONDITIONS:
        break;
    }
    return false;
}

/* An odd root of what may be negative would be taken for the real one. */
static bool is_radical(may_t base, may_t exponent)
{
    return may_is(exponent, MAY_NODE_RATIONAL) && exponent->child[0] == MAY_ONE && !is_e(base) &&
           (exponent->child[1] == MAY_TWO || is_positive(base));
}

static void put_exponent(printer_t *printer, may_t exponent)
{
    if (may_is(exponent, MAY_NODE_RATIONAL)) {
        put_items(printer, "^{", 2, exponent->child, "/", "}");
    } else if (exponent != MAY_ONE) {
        put_between(printer, "^{", exponent, "}");
    }
}

/* A whole exponent goes on an operator's name. */
static void put_function(printer_t *printer, may_t x, may_t exponent)
{
    const char *form = may_functions[x->tag]->latex;
    if (form == NULL || strchr(form, '#') == NULL) {
        const bool whole = may_integer_p(exponent) && is_positive(exponent);
        put(printer, whole ? "" : "\\left(");
        put(printer, form != NULL ? form : "\\operatorname{");
        put(printer, form != NULL ? "" : may_functions[x->tag]->name);
        put(printer, form != NULL ? "" : "}");
        put_exponent(printer, whole ? exponent : MAY_ONE);
        put_arguments(printer, x->count, x->child);
        put(printer, whole ? "" : "\\right)");
        put_exponent(printer, whole ? MAY_ONE : exponent);
        return;
    }
    for (const char *hole; (hole = strchr(form, '#')) != NULL; form = hole + 2) {
        may_put_bytes(&printer->output, form, (size_t)(hole - form));
        put_expression(printer, x->child[hole[1] - '1']);
    }
    put(printer, form);
    put_exponent(printer, exponent);
}

/* `alone`: nothing else is on its side of a bar. `last`: nothing follows it. */
static void put_factor(printer_t *printer, may_t base, may_t exponent, bool alone, bool last)
{
    if (is_radical(base, exponent)) {
        put(printer, "\\sqrt");
        if (exponent->child[1] != MAY_TWO) {
            put_between(printer, "[", exponent->child[1], "]");
        }
        put_between(printer, "{", base, "}");
    } else if (may_is(base, MAY_NODE_FUNCTION)) {
        put_function(printer, base, exponent);
    } else {
        put_bracketed(printer, base,
                      exponent != MAY_ONE ? !is_tight(base)
                                          : !alone && (is_loose(base) || (is_open(base) && !last)));
        put_exponent(printer, exponent);
    }
}

/* ---- Terms ---- */

/* Radicals of numbers come first, then other constants, then symbols, then a series' power, and
 * last the operators and what varies with that power. */
enum {
    RANKS = 5
};

static size_t rank_of(const printer_t *printer, const may_t *pair, bool in_series)
{
    const may_t base = pair[0];
    const may_t exponent = pair[1];
    return is_open(base) || may_is(base, MAY_NODE_BINDER) ||
                   (in_series && may_occurs(printer->symbol, base))
               ? 4
           : (may_symbols(base) | may_symbols(exponent)) != 0 ? 2
                                                              : !may_is_number(base);
}

/* What stands above the bar of a term, or below it. */
typedef struct {
    may_t number; /* whose sign is written elsewhere, unless it is complex */
    bool imaginary;
    may_vector_t pairs;
} side_t;

static bool is_word(may_t x)
{
    return may_symbol_p(x) && may_text_is_latex_word(may_symbol_name(x));
}

static void put_side(printer_t *printer, const side_t *side, bool barred, bool last)
{
    const may_t *pairs = side->pairs.items;
    const size_t count = side->pairs.count;
    bool after = (side->number != MAY_ONE && side->number != MAY_MINUS_ONE) ||
                 (count == 0 && !side->imaginary);
    if (may_is(side->number, MAY_NODE_COMPLEX)) {
        put_bracketed(printer, side->number, true);
    } else if (after) {
        put_magnitude(printer, side->number);
    }
    put(printer, !side->imaginary ? "" : after ? " \\mathrm{i}" : "\\mathrm{i}");
    after |= side->imaginary;
    const bool alone = barred && !after && count == 2;
    for (size_t i = 0; i < count; i += 2, after = true) {
        const bool digit = is_radical(pairs[i], pairs[i + 1])
                               ? pairs[i + 1]->child[1] != MAY_TWO
                               : may_is_real_number(pairs[i]) && is_tight(pairs[i]);
        const bool words = i > 0 && (is_word(pairs[i - 2]) || is_word(pairs[i]));
        put(printer, !after ? "" : digit ? " \\cdot " : words ? " \\, " : " ");
        put_factor(printer, pairs[i], pairs[i + 1], alone, (barred || last) && i + 2 == count);
    }
}

static bool place_factor(side_t sides[2], may_t base, may_t exponent)
{
    const bool below = may_is_rational(exponent) && may_number_sign(exponent) < 0 && !is_e(base);
    return may_vector_push_pair(&sides[below].pairs, base,
                                below ? may_number_neg(exponent) : exponent);
}

/* number * monomial, and then the pair `power` if that is not NULL. */
static void put_term(printer_t *printer, may_t monomial, may_t number, const may_t *power,
                     bool first, bool last)
{
    const bool bare = monomial == MAY_ONE && power == NULL;
    const bool imaginary =
        may_is(number, MAY_NODE_COMPLEX) && (may_is_zero(number->child[0]) || bare);
    if (imaginary && !may_is_zero(number->child[0])) {
        put_term(printer, MAY_ONE, number->child[0], NULL, first, false);
        first = false;
    }
    number = imaginary ? number->child[1] : number;
    side_t sides[] = {{.number = may_numerator(number), .imaginary = imaginary},
                      {.number = may_denominator(number)}};
    may_vector_init(&sides[0].pairs);
    may_vector_init(&sides[1].pairs);
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    bool going = true;
    for (size_t rank = 0; rank < RANKS; rank++) {
        for (const may_t *pair = factors.items; pair < factors.items + 2 * factors.count;
             pair += 2) {
            going = going && (rank_of(printer, pair, power != NULL) != rank ||
                              place_factor(sides, pair[0], pair[1]));
        }
        going = going && (rank != 3 || power == NULL || place_factor(sides, power[0], power[1]));
    }
    printer->output.failed |= !going;
    may_put_sign(&printer->output, may_is_real_number(number) && may_number_sign(number) < 0,
                 first);
    const bool barred = sides[1].number != MAY_ONE || sides[1].pairs.count > 0;
    put(printer, barred ? "\\frac{" : "");
    put_side(printer, &sides[0], barred, last);
    if (barred) {
        put(printer, "}{");
        put_side(printer, &sides[1], true, true);
        put(printer, "}");
    }
    may_vector_clear(&sides[0].pairs);
    may_vector_clear(&sides[1].pairs);
}

static void put_terms(printer_t *printer, may_t x, bool first, bool last)
{
    may_vector_t terms;
    may_vector_init(&terms);
    printer->output.failed |=
        x == NULL || !has_room(printer, TERM_BYTES * may_nterms(x)) ||
        !may_append_terms(&terms, x) ||
        (may_is(x, MAY_NODE_PACKED) && !may_sort_terms(terms.items, terms.count / 2));
    may_vector_t sorted;
    may_vector_init(&sorted);
    printer->output.failed =
        printer->output.failed || !may_text_order_terms(&sorted, may_pairs_in(&terms), first);
    const may_t *items = sorted.count > 0 ? sorted.items : terms.items;
    for (size_t i = 0; i < terms.count && !printer->output.failed; i += 2) {
        put_term(printer, items[i], items[i + 1], NULL, first && i == 0,
                 last && i + 2 == terms.count);
    }
    may_vector_clear(&sorted);
    may_vector_clear(&terms);
}

/* ---- Series ---- */

/* Writes a power of the distance from the point, or of its stand-in at inf and -inf, as the sign
 * that is returned times a base to an exponent. */
static may_t series_power(may_t power[2], const printer_t *printer, may_t point, may_t exponent)
{
    const bool infinite = may_has(point, MAY_FLAG_INFINITE);
    const bool mirrored = infinite && may_looks_negative(point);
    const bool whole = may_integer_p(exponent);
    power[0] = mirrored && !whole ? may_neg(printer->symbol) : printer->distance;
    power[1] = infinite ? may_neg(exponent) : exponent;
    return power[0] == NULL || power[1] == NULL ? NULL
           : mirrored && whole                  ? may_pow(MAY_MINUS_ONE, exponent)
                                                : MAY_ONE;
}

static void put_series(printer_t *printer, may_t x)
{
    const may_t earlier[] = {printer->symbol, printer->distance};
    const may_t terms = x->child[0];
    const may_t point = x->child[2];
    printer->symbol = x->child[1];
    printer->distance =
        may_has(point, MAY_FLAG_INFINITE) ? x->child[1] : may_sub(x->child[1], point);
    may_t power[2];
    for (size_t i = 0; i < terms->count && !printer->output.failed; i += 2) {
        const may_t factor =
            may_mul(series_power(power, printer, point, terms->child[i]), terms->child[i + 1]);
        if (factor == NULL || terms->child[i] == MAY_ZERO) {
            put_terms(printer, factor, i == 0, false);
        } else {
            put_term(printer, may_monomial_of(factor), may_coefficient_of(factor), power, i == 0,
                     false);
        }
    }
    put(printer, terms->count > 0 ? " + O\\left(" : "O\\left(");
    if (series_power(power, printer, point, x->child[3]) == NULL) {
        printer->output.failed = true;
    } else if (power[1] == MAY_ONE) {
        put_expression(printer, power[0]);
    } else {
        put_term(printer, MAY_ONE, MAY_ONE, power[1] != MAY_ZERO ? power : NULL, true, true);
    }
    put(printer, "\\right)");
    printer->symbol = earlier[0];
    printer->distance = earlier[1];
}

/* ---- Operators ---- */

static void put_binder(printer_t *printer, may_t x)
{
    const may_t *part = x->child;
    const bool integral = !is_open(x);
    if (x->tag == MAY_BINDER_LIMIT) {
        put_between(printer, "\\lim_{", part[1], " \\to ");
        put_bracketed(printer, part[2],
                      x->count > 3 && !is_tight(part[2]) && !may_is_rational(part[2]));
        put(printer, x->count == 3 ? "}" : part[3] == MAY_ONE ? "^{+}}" : "^{-}}");
    } else if (integral) {
        put(printer, "\\int");
    } else {
        put_between(printer, x->tag == MAY_BINDER_SUM ? "\\sum_{" : "\\prod_{", part[1], " = ");
    }
    if (x->tag != MAY_BINDER_LIMIT && x->count == 4) {
        put_items(printer, integral ? "_{" : "", 2, part + 2, "}^{", "}");
    }
    put(printer, " ");
    put_bracketed(printer, part[0], is_loose(part[0]));
    if (integral) {
        put_between(printer, " \\, \\mathrm{d}", part[1], "");
    }
}

static bool has_distinct_symbols(printer_t *printer, may_t call)
{
    const may_t symbols = may_indets(call);
    bool distinct = symbols != NULL && symbols->count + 1 == call->count;
    for (size_t i = 1; i < call->count; i++) {
        distinct = distinct && may_symbol_p(call->child[i]);
    }
    printer->output.failed |= symbols == NULL;
    return distinct;
}

static void put_partial(printer_t *printer, may_t call, may_t orders)
{
    if (orders->count == 1 || !has_distinct_symbols(printer, call)) {
        const int64_t primes = orders->count == 1 && may_is_small(orders->child[0])
                                   ? may_small_value(orders->child[0])
                                   : INT64_MAX;
        may_put_latex_name(&printer->output, may_get_name(call), true);
        if (primes <= 3) {
            may_put_bytes(&printer->output, "'''", (size_t)primes);
        } else {
            put_items(printer, "^{(", orders->count, orders->child, ", ", ")}");
        }
        put_arguments(printer, call->count - 1, call->child + 1);
        return;
    }
    const may_t total = may_add_all(orders->count, orders->child);
    printer->output.failed |= total == NULL;
    put(printer, "\\frac{\\partial");
    put_exponent(printer, total != NULL ? total : MAY_ONE);
    put_between(printer, " ", call, "}{");
    for (size_t i = 0, shown = 0; i < orders->count; i++) {
        if (orders->child[i] != MAY_ZERO) {
            put_between(printer, shown++ > 0 ? " \\, \\partial " : "\\partial ", call->child[i + 1],
                        "");
            put_exponent(printer, orders->child[i]);
        }
    }
    put(printer, "}");
}

static void put_root(printer_t *printer, may_t root)
{
    may_t variable = may_symbol("x", 1);
    variable = variable != NULL && may_occurs(variable, root) ? may_fresh_symbol(variable, 0, root)
                                                              : variable;
    may_adder_t rule;
    may_adder_init(&rule);
    for (size_t i = 2; i < root->count; i += 2) {
        may_adder_push(&rule, MAY_ONE,
                       may_mul(root->child[i + 1], may_pow(variable, root->child[i])));
    }
    const may_t sides = may_equation(may_pow(variable, root->child[0]), may_adder_finish(&rule));
    put(printer, "\\operatorname{RootOf}");
    if (root->child[1] != MAY_ZERO) {
        put_between(printer, "_{", root->child[1], "}");
    }
    put_arguments(printer, 2, (const may_t[]){sides, variable});
}

/* ---- Lists ---- */

static bool is_matrix(may_t list)
{
    bool matrix = list->count > 0;
    for (size_t i = 0; matrix && i < list->count; i++) {
        const may_t row = list->child[i];
        matrix = may_list_p(row) && row->count > 0 && row->count == list->child[0]->count;
        for (size_t j = 0; matrix && j < row->count; j++) {
            matrix = !may_list_p(row->child[j]) && !may_is(row->child[j], MAY_NODE_EQUATION);
        }
    }
    return matrix;
}

static void put_matrix(printer_t *printer, may_t rows)
{
    const size_t columns = rows->child[0]->count;
    if (columns > MATRIX_COLUMNS) {
        put(printer, "\\left(\\begin{array}{");
        for (size_t i = 0; i < columns; i++) {
            put(printer, "c");
        }
        put(printer, "} ");
    } else {
        put(printer, "\\begin{pmatrix} ");
    }
    for (size_t i = 0; i < rows->count; i++) {
        put_items(printer, i > 0 ? " \\\\ " : "", columns, rows->child[i]->child, " & ", "");
    }
    put(printer, columns > MATRIX_COLUMNS ? " \\end{array}\\right)" : " \\end{pmatrix}");
}

/* ---- Conditions ---- */

static void put_condition(printer_t *printer, may_t x)
{
    static const char *const signs[] = {
        [MAY_LESS] = " < ",    [MAY_EQUAL] = " = ",        [MAY_AT_MOST] = " \\leq ",
        [MAY_GREATER] = " > ", [MAY_AT_LEAST] = " \\geq ", [MAY_UNEQUAL] = " \\neq "};
    if (may_is(x, MAY_NODE_TRUTH)) {
        put(printer, x->tag ? "\\mathrm{true}" : "\\mathrm{false}");
    } else if (may_is(x, MAY_NODE_RELATION)) {
        put_items(printer, "", 2, x->child, signs[x->tag], "");
    } else {
        for (size_t i = 0; i < x->count; i++) {
            put(printer, i == 0 ? "" : x->tag == MAY_TAG_AND ? " \\land " : " \\lor ");
            put_bracketed(printer, x->child[i], may_is(x->child[i], MAY_NODE_CONNECTIVE));
        }
    }
}

static void put_cases(printer_t *printer, may_t x)
{
    put(printer, "\\begin{cases} ");
    for (size_t i = 0; i < may_case_count(x); i++) {
        put_between(printer, i > 0 ? " \\\\ " : "", may_case_value(x, i), " & ");
        if (2 * i + 1 < x->count) {
            put_expression(printer, x->child[2 * i]);
        } else {
            put(printer, "\\text{otherwise}");
        }
    }
    put(printer, " \\end{cases}");
}

/* ---- Expressions ---- */

static void put_node(printer_t *printer, may_t x)
{
    static const char *const constants[] = {[MAY_TAG_PI] = "\\pi",
                                            [MAY_TAG_E] = "\\mathrm{e}",
                                            [MAY_TAG_INF] = "\\infty",
                                            [MAY_TAG_EULER] = "\\gamma"};
    switch (may_node_kind(x)) {
    case MAY_NODE_SYMBOL:
        may_put_latex_name(&printer->output, may_symbol_name(x), false);
        break;
    case MAY_NODE_CONSTANT:
        put(printer, constants[x->tag]);
        break;
    case MAY_NODE_FUNCTION:
        put_function(printer, x, MAY_ONE);
        break;
    case MAY_NODE_CALL:
        may_put_latex_name(&printer->output, may_get_name(x), true);
        put_arguments(printer, x->count - 1, x->child + 1);
        break;
    case MAY_NODE_PARTIAL:
        put_partial(printer, x->child[0], x->child[1]);
        break;
    case MAY_NODE_DERIVATIVE:
        put_between(printer, "\\frac{\\mathrm{d}}{\\mathrm{d}", x->child[1], "} ");
        put_bracketed(printer, x->child[0], is_loose(x->child[0]));
        break;
    case MAY_NODE_BINDER:
        if (may_is_unknown_series(x)) {
            put(printer,
                x->tag == MAY_BINDER_SERIES ? "\\operatorname{series}" : "\\operatorname{taylor}");
            put_arguments(printer, x->count, x->child);
        } else {
            put_binder(printer, x);
        }
        break;
    case MAY_NODE_ROOTOF:
        put_root(printer, x);
        break;
    case MAY_NODE_SERIES:
        put_series(printer, x);
        break;
    case MAY_NODE_LIST:
        if (is_matrix(x)) {
            put_matrix(printer, x);
        } else {
            put_items(printer, "\\left[", x->count, x->child, ", ", "\\right]");
        }
        break;
    case MAY_NODE_EQUATION:
        put_items(printer, "", 2, x->child, " = ", "");
        break;
    case MAY_NODE_BANDED:
        printer->output.failed = !may_refuse_operand(x);
        break;
    case MAY_NODE_TEXT:
        may_put_latex_text(&printer->output, may_get_text(x));
        break;
    case MAY_NODE_PIECEWISE:
        put_cases(printer, x);
        break;
    MAY_CASE_CONDITIONS:
        put_condition(printer, x);
        break;
    case MAY_NODE_MONOMIAL:
    case MAY_NODE_SCALED:
    case MAY_NODE_SUM:
    case MAY_NODE_PACKED:
    MAY_CASE_NUMBERS:
        if (x == printer->distance) {
            put_expression(printer, printer->symbol);
            put_terms(printer, may_sub(x, printer->symbol), false, true);
        } else if (may_is_sum(x)) {
            put_terms(printer, x, true, true);
        } else {
            put_term(printer, may_monomial_of(x), may_coefficient_of(x), NULL, true, true);
        }
    }
}

typedef struct {
    printer_t *printer;
    may_t x;
} step_t;

static may_t put_step(void *data)
{
    const step_t *step = data;
    if (may_c_stack_low()) {
        return may_on_fresh_stack(put_step, data);
    }
    may_mark_t mark;
    may_mark(mark);
    put_node(step->printer, step->x);
    return may_keep(mark, MAY_ONE);
}

static void put_expression(printer_t *printer, may_t x)
{
    const bool written = x != NULL && has_room(printer, 0) && may_spend(PART_NANOSECONDS) &&
                         put_step(&(step_t){printer, x}) != NULL;
    printer->output.failed |= !written;
}

may_t may_latex(may_t x)
{
    printer_t printer = {.symbol = NULL};
    put_expression(&printer, x);
    const may_t text =
        has_room(&printer, 0) ? may_text(printer.output.bytes, printer.output.length) : NULL;
    may_free(printer.output.bytes);
    return text;
}
