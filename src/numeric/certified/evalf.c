/* evalf. A constant is enclosed until its digits are certain. Around symbols, all that adds up or
 * multiplies to one coefficient is gathered exactly first, so that no rounded numbers cancel. */
#include "basic/basic.h"
#include "expr/ball/enclose.h"
#include "expr/condition/condition.h"
#include "expr/form/binding.h"
#include "expr/form/series_node.h"
#include "expr/function/function.h"
#include "expr/number/number.h"
#include "numeric/certified/digits.h"
#include "text/lexer.h"

enum {
    GUARD_BITS = 16,
    FIRST_EXTRA_BITS = 48,
    COSTLY_BITS = 1 << 12 /* from which one constant is worth a task */
};

typedef struct {
    may_walk_t walk;
    size_t digits;
    mpfr_prec_t precision;
    bool binders; /* there are some, so a part may have bound symbols and yet be a constant */
} evalf_t;

/* ---- Constants ---- */

typedef struct {
    may_question_t question;
    slong bits;
    acb_t value;
} approximation_t;

/* No ball shows that a part is exactly zero. In the end, the other part gives it a scale. */
static bool is_certain(const approximation_t *approximation, arb_srcptr part, arb_srcptr other)
{
    if (arb_rel_accuracy_bits(part) >= approximation->bits) {
        return true;
    }
    if (!approximation->question.last_try || !arb_contains_zero(part) || arb_contains_zero(other)) {
        return false;
    }
    mag_t negligible;
    mag_init(negligible);
    arb_get_mag_lower(negligible, other);
    mag_mul_2exp_si(negligible, negligible, -approximation->bits);
    const bool vanishes = mag_cmp(arb_radref(part), negligible) < 0;
    mag_clear(negligible);
    return vanishes;
}

static may_verdict_t judge(may_question_t *question, acb_srcptr value)
{
    approximation_t *approximation = (approximation_t *)question;
    if (!question->first_choice && !acb_overlaps(value, approximation->value)) {
        return MAY_REJECTED;
    }
    if (!is_certain(approximation, acb_realref(value), acb_imagref(value)) ||
        !is_certain(approximation, acb_imagref(value), acb_realref(value))) {
        return MAY_UNSETTLED;
    }
    if (question->first_choice) {
        acb_set(approximation->value, value);
    }
    return MAY_SETTLED;
}

/* The float nearest to the part's first digits, which then prints as just those. */
static may_t short_decimal(const evalf_t *evalf, arb_srcptr part)
{
    const may_t close = arb_contains_zero(part)
                            ? MAY_ZERO
                            : may_from_arf(arb_midref(part), 2 * evalf->precision, MPFR_RNDN);
    if (close == NULL || may_is_zero(close)) {
        return may_to_float(close != NULL ? MAY_ZERO : NULL, evalf->precision);
    }
    return may_text_round_to_digits(close, evalf->digits, evalf->precision);
}

static may_t approximate(const evalf_t *evalf, may_t x)
{
    mpfr_prec_t precision = evalf->precision;
    x = may_fit_precision(x, &precision);
    if (x == NULL) {
        return NULL;
    }
    approximation_t approximation = {{.judge = judge,
                                      .first_bits = precision + FIRST_EXTRA_BITS,
                                      .most_bits = 2 * precision + MAY_MOST_PROOF_BITS,
                                      .every_root = true,
                                      .integrates = true},
                                     .bits = precision + GUARD_BITS};
    acb_ptr value = approximation.value;
    acb_init(value);
    may_verdict_t verdict = may_enclose(&approximation.question, x);
    if (verdict == MAY_UNSETTLED && may_test_zero(x) == MAY_YES) {
        acb_zero(value);
        verdict = MAY_SETTLED;
    }
    may_t result = NULL;
    if (verdict == MAY_REJECTED) {
        may_error_set(MAY_ERROR_ARGUMENT,
                      "the value depends on which root a ROOTOF is: give it an index");
    } else if (verdict != MAY_SETTLED) {
        may_enclosure_error(verdict);
    } else if (evalf->digits == 0 || precision < may_text_precision_holding(evalf->digits)) {
        result = may_from_ball(value, precision);
    } else {
        result = may_complex(short_decimal(evalf, acb_realref(value)),
                             short_decimal(evalf, acb_imagref(value)));
    }
    acb_clear(value);
    return result;
}

/* ---- The walk ---- */

/* Whether x is made of symbols with integers as coefficients, as 2*n + 1 is. */
static bool is_index(may_t x)
{
    for (size_t i = 0; i < may_nterms(x); i++) {
        may_t term[2];
        if (!may_term_at(term, x, i) || !may_integer_p(term[1]) ||
            (term[0] != MAY_ONE && !may_symbol_p(term[0]))) {
            return false;
        }
    }
    return true;
}

/* Rational exponents and indexes stay exact, exp(x) stays an exponential, and (-1)^n a sign. */
static may_t round_factors(may_walk_t *walk, may_t monomial)
{
    if (!may_is(monomial, MAY_NODE_MONOMIAL)) {
        return monomial == MAY_ONE ? monomial : may_walk(walk, monomial);
    }
    may_product_t product;
    may_product_init(&product);
    for (size_t i = 0; i < monomial->count && !product.failed; i += 2) {
        const may_t base = monomial->child[i];
        const may_t exponent = monomial->child[i + 1];
        const bool exact = may_is_rational(exponent) || base == MAY_MINUS_ONE ||
                           (!may_is_e(base) && is_index(exponent));
        may_product_push_power(
            &product, may_is_e(base) || base == MAY_MINUS_ONE ? base : may_walk(walk, base),
            exact ? exponent : may_walk(walk, exponent));
    }
    return may_product_finish(&product);
}

static may_t round_term(may_t *number, size_t index, void *data)
{
    const may_step_t *step = data;
    const may_t monomial = step->x->child[2 * index];
    const may_t constant = step->x->child[2 * index + 1];
    const bool unit = (constant == MAY_ONE || constant == MAY_MINUS_ONE) && monomial != MAY_ONE;
    *number = unit ? constant : may_walk(step->walk, constant);
    if (*number == NULL || may_is_zero(*number)) {
        *number = *number != NULL ? MAY_ONE : NULL;
        return *number != NULL ? MAY_ZERO : NULL;
    }
    return round_factors(step->walk, monomial);
}

/* A lone constant times a sum stays a product. */
static may_t round_terms(evalf_t *evalf, may_t x)
{
    may_t constant = may_coefficient_of(x);
    const may_t rest = may_is_sum(x) ? x : may_take_constants(&constant, may_monomial_of(x));
    if (rest != x && rest != NULL && may_is_sum(rest)) {
        return may_mul(approximate(evalf, constant), may_walk(&evalf->walk, rest));
    }
    const may_t pairs = rest != NULL ? may_constant_coefficients(x) : NULL;
    const size_t grain = evalf->precision < COSTLY_BITS ? MAY_TERM_GRAIN : 1;
    return pairs != NULL ? may_fold_operands(pairs->count / 2, grain, false, round_term,
                                             &(may_step_t){&evalf->walk, pairs})
                         : NULL;
}

typedef struct {
    may_walk_t *walk;
    may_t *items;
} items_t;

static bool round_item(size_t index, void *data)
{
    const items_t *list = data;
    list->items[index] = may_walk(list->walk, list->items[index]);
    return list->items[index] != NULL;
}

static may_t round_list(may_walk_t *walk, may_t list)
{
    may_vector_t items;
    may_vector_init(&items);
    const may_t result =
        may_vector_append(&items, list->count, list->child) &&
                may_parallel_for(items.count, round_item, &(items_t){walk, items.items})
            ? may_list(items.count, items.items)
            : NULL;
    may_vector_clear(&items);
    return result;
}

static may_t round_operand(may_t x, void *walk)
{
    return may_walk(walk, x);
}

/* The arguments of an undefined function may be indexes, and rounding would move a step. */
static may_t round_call(may_walk_t *walk, may_t x)
{
    const may_function_t *function = may_function_of(x);
    if (function == NULL) {
        return x;
    }
    for (const may_locus_t *locus = function->loci; may_is_locus(function, locus); locus++) {
        if (locus->severity == MAY_JUMP) {
            return x;
        }
    }
    return function->orders + function->trailing > 0
               ? may_apply_like(x, may_walk(walk, may_variable_of(x)))
               : may_map(x, round_operand, walk);
}

static bool is_undefined_call(may_t x)
{
    return may_is(x, MAY_NODE_CALL) && may_function_of(x) == NULL;
}

static bool is_constant(const evalf_t *evalf, may_t x)
{
    const may_t symbols = evalf->binders && !may_has(x, MAY_FLAG_INFINITE) ? may_indets(x) : NULL;
    return may_is_finite_constant(x) ||
           (symbols != NULL && symbols->count == 0 && may_holds_binder(x) &&
            !may_holds_part(x, is_undefined_call));
}

static may_t visit(may_walk_t *walk, may_t x)
{
    evalf_t *evalf = (evalf_t *)walk;
    if (may_is_operand(x) && is_constant(evalf, x)) {
        return approximate(evalf, x);
    }
    if (may_is_sum(x) || may_is_product(x)) {
        return round_terms(evalf, x);
    }
    switch (may_node_kind(x)) {
    case MAY_NODE_FUNCTION:
    case MAY_NODE_CALL:
        return round_call(walk, x);
    case MAY_NODE_LIST:
        return round_list(walk, x);
    case MAY_NODE_SERIES:
        return may_map_coefficients(x, round_operand, walk);
    case MAY_NODE_PARTIAL:
        return may_partial(may_walk(walk, x->child[0]), x->child[1]);
    case MAY_NODE_ROOTOF:
    case MAY_NODE_BINDER:
    case MAY_NODE_TRUTH:
    case MAY_NODE_SYMBOL:
        return x;
    case MAY_NODE_PIECEWISE: /* rounding a condition would move its step */
        return may_map_values(x, round_operand, walk);
    case MAY_NODE_RELATION:
    case MAY_NODE_CONNECTIVE:
    case MAY_NODE_MONOMIAL:
    case MAY_NODE_SCALED:
    case MAY_NODE_DERIVATIVE:
    case MAY_NODE_SUM:
    case MAY_NODE_PACKED:
    case MAY_NODE_CONSTANT:
    case MAY_NODE_EQUATION:
    case MAY_NODE_BANDED:
    case MAY_NODE_TEXT:
    MAY_CASE_NUMBERS:
        break;
    }
    return may_map(x, round_operand, walk);
}

may_t may_evalf(may_t x, unsigned long digits)
{
    evalf_t evalf = {.digits = digits,
                     .precision = x != NULL ? may_precision_for_digits(digits) : 0};
    if (evalf.precision == 0) {
        return NULL;
    }
    evalf.binders = may_holds_binder(x);
    may_walk_init(&evalf.walk, visit);
    return may_walk_once(&evalf.walk, x);
}
