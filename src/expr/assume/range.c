/* Symbols with assumptions, and bounds on sums of their powers by exact interval arithmetic. */
#include "expr/assume/facts.h"
#include "expr/condition/condition.h"
#include "expr/form/sum.h"
#include "expr/number/number.h"

enum {
    MOST_BOUNDED_TERMS = 16,
    HIGHEST_BOUNDED_POWER = 64
};

/* ---- Ranges ---- */

static may_t infinite_end(size_t side)
{
    return side == 0 ? may_neg(may_inf()) : may_inf();
}

static may_assumed_range_t range_of_facts(uint32_t facts)
{
    may_assumed_range_t range = {.index = false};
    for (size_t side = 0; side < 2; side++) {
        const bool beyond = facts & (side == 0 ? MAY_BE_NEGATIVE : MAY_BE_POSITIVE);
        const bool whole = (facts & MAY_IS_INTEGER) == 0 && !(facts & MAY_BE_ZERO);
        range.ends[side] = beyond ? infinite_end(side) : MAY_SMALL(whole ? 1 - 2 * (int)side : 0);
        range.open[side] = beyond || (!whole && !(facts & MAY_BE_ZERO));
    }
    return range;
}

may_assumed_range_t may_range_of(may_t symbol)
{
    if (symbol->count == 0) {
        return range_of_facts(may_facts_of_symbol(symbol));
    }
    const int64_t open = may_small_value(symbol->child[2]);
    return (may_assumed_range_t){
        {symbol->child[0], symbol->child[1]}, {open & 1, open & 2}, open & 4};
}

/* The signs of x - end that lie outside the range. */
static uint32_t outside(const may_assumed_range_t *range, size_t side)
{
    return (side == 0 ? MAY_BE_NEGATIVE : MAY_BE_POSITIVE) |
           (range->open[side] ? MAY_BE_ZERO : 0U) | MAY_BE_UNREAL;
}

may_truth_t may_admits(may_t symbol, may_t value)
{
    if (symbol->tag == 0 || symbol == value) {
        return MAY_YES;
    }
    const uint32_t facts = may_facts(value);
    if (may_consistent(facts & may_facts_of_symbol(symbol)) == 0) {
        return MAY_NO;
    }
    may_truth_t answer = facts & symbol->tag ? MAY_UNKNOWN : MAY_YES;
    const may_assumed_range_t range = may_range_of(symbol);
    for (size_t side = 0; side < 2 && symbol->count > 0 && may_is_operand(value); side++) {
        const uint32_t signs = may_infinite_sign(range.ends[side]) == 0
                                   ? may_signs_against(value, range.ends[side])
                                   : 0;
        if (signs != 0 && (signs & ~outside(&range, side)) == 0) {
            return MAY_NO;
        }
        answer = signs & outside(&range, side) ? MAY_UNKNOWN : answer;
    }
    return answer;
}

/* ---- Symbols ---- */

static may_t contradiction(void)
{
    return may_error_set(MAY_ERROR_ARGUMENT, "no number has all these properties");
}

/* The range is NULL, or says more than the facts do. */
static may_t symbol_with(may_t like, uint32_t facts, const may_assumed_range_t *range)
{
    const uint32_t tag = MAY_ANYTHING & ~facts;
    const bool counted =
        (facts & MAY_IS_INTEGER) == 0 && (~facts & (MAY_BE_NEGATIVE | MAY_BE_POSITIVE));
    const uint32_t flags = (tag != 0 ? MAY_FLAG_ASSUMED : 0U) |
                           (tag & MAY_BE_UNREAL ? MAY_FLAG_REAL : 0U) |
                           (range != NULL || counted ? MAY_FLAG_RANGED : 0U);
    may_t children[3] = {NULL};
    if (range != NULL) {
        memcpy(children, range->ends, sizeof range->ends);
        children[2] = MAY_SMALL(range->open[0] + 2 * range->open[1] + 4 * range->index);
    }
    return may_intern(&(may_sketch_t){MAY_NODE_SYMBOL, tag, flags, range != NULL ? 3 : 0, children,
                                      like->words, may_words(like)});
}

static bool check_symbol(may_t symbol)
{
    return may_symbol_p(symbol) ||
           (symbol != NULL && MAY_FAIL(MAY_ERROR_ARGUMENT, "an assumption is about a symbol"));
}

may_t may_assume(may_t symbol, unsigned properties)
{
    if (!check_symbol(symbol)) {
        return NULL;
    }
    const uint32_t facts =
        properties <= MAY_ANYTHING ? may_consistent(~properties & MAY_ANYTHING) : 0;
    return facts != 0 ? symbol_with(symbol, facts, NULL) : contradiction();
}

may_t may_assume_like(may_t symbol, may_t model)
{
    const may_assumed_range_t range = may_range_of(model);
    return symbol != NULL
               ? symbol_with(symbol, may_facts_of_symbol(model), model->count > 0 ? &range : NULL)
               : NULL;
}

/* An integer's range is closed, and has integers as its ends. */
static void round_inwards(may_assumed_range_t *range)
{
    for (size_t side = 0; side < 2; side++) {
        const may_t end = range->ends[side];
        const may_t whole = (side == 0) == range->open[side] ? may_floor(end) : may_ceil(end);
        if (may_integer_p(whole)) {
            range->ends[side] =
                may_add(whole, MAY_SMALL(range->open[side] ? 1 - 2 * (int)side : 0));
            range->open[side] = false;
        }
    }
}

static void tighten(may_assumed_range_t *range, size_t side, may_t end, bool open)
{
    const uint32_t place = may_signs_against(end, range->ends[side]);
    if (place == MAY_BE_ZERO || place == (side == 0 ? MAY_BE_POSITIVE : MAY_BE_NEGATIVE)) {
        range->open[side] = open || (place == MAY_BE_ZERO && range->open[side]);
        range->ends[side] = end;
    }
}

may_t may_symbol_in_range(may_t symbol, may_assumed_range_t range)
{
    uint32_t facts = may_facts_of_symbol(symbol) & ~(uint32_t)MAY_BE_UNREAL;
    if ((facts & MAY_IS_INTEGER) == 0) {
        round_inwards(&range);
    }
    const uint32_t width = may_signs_against(range.ends[1], range.ends[0]);
    if (width != MAY_BE_POSITIVE) {
        return width == 0 ? NULL
                          : may_error_set(MAY_ERROR_ARGUMENT,
                                          "the range of %s must hold more than one number",
                                          may_symbol_name(symbol));
    }
    for (size_t side = 0; side < 2; side++) {
        const uint32_t sign = may_signs_against(range.ends[side], MAY_ZERO);
        const uint32_t away = side == 0 ? MAY_BE_NEGATIVE : MAY_BE_POSITIVE;
        if (!(sign & away)) {
            facts &= ~(away | (range.open[side] || !(sign & MAY_BE_ZERO) ? MAY_BE_ZERO : 0U));
        }
    }
    facts = may_consistent(facts);
    if (facts == 0) {
        return contradiction();
    }
    const may_assumed_range_t implied = range_of_facts(facts);
    const bool more =
        range.index || range.ends[0] != implied.ends[0] || range.ends[1] != implied.ends[1];
    return symbol_with(symbol, facts, more ? &range : NULL);
}

may_t may_assume_also(may_t symbol, uint32_t properties)
{
    const may_t twin = symbol != NULL ? may_assume(symbol, symbol->tag | properties) : NULL;
    if (twin == NULL || symbol->count == 0) {
        return twin;
    }
    may_assumed_range_t range = may_range_of(twin);
    const may_assumed_range_t own = may_range_of(symbol);
    range.index = own.index;
    for (size_t side = 0; side < 2; side++) {
        tighten(&range, side, own.ends[side], own.open[side]);
    }
    return may_symbol_in_range(twin, range);
}

may_t may_index_twin(may_t symbol, may_t first, may_t last)
{
    symbol = may_assume_also(symbol, MAY_IS_INTEGER);
    if (symbol == NULL || first == NULL || last == NULL) {
        return NULL;
    }
    may_assumed_range_t range = may_range_of(symbol);
    for (size_t side = 0; side < 2; side++) {
        const may_t bound = side == 0 ? first : last;
        const may_assumed_range_t known =
            may_symbol_p(bound) ? may_range_of(bound) : range_of_facts(may_facts(bound));
        const may_t end = may_integer_p(bound) ? bound : known.ends[side];
        if (may_signs_against(end, range.ends[!side]) ==
            (side == 0 ? MAY_BE_NEGATIVE : MAY_BE_POSITIVE)) {
            tighten(&range, side, end, end != bound && known.open[side]);
        }
    }
    range.index = true;
    return may_symbol_in_range(symbol, range);
}

bool may_is_index(may_t x)
{
    return may_symbol_p(x) && x->count > 0 && may_range_of(x).index;
}

/* The c with which the relation's difference is a multiple of symbol - c, and in *signs those of
 * symbol - c for which it holds. */
static may_t threshold(uint32_t *signs, may_t relation, may_t symbol)
{
    const may_t difference = may_distributed(may_sub(relation->child[0], relation->child[1]));
    may_t parts[2] = {MAY_ZERO, MAY_ZERO}; /* the constant, and the slope */
    for (size_t i = 0; difference != NULL && i < may_nterms(difference); i++) {
        const may_t term = may_sum_p(difference) ? may_op(difference, i) : difference;
        const bool varies = term != NULL && may_symbols(term) != 0;
        parts[varies] = may_add(parts[varies], varies ? may_div(term, symbol) : term);
    }
    if (difference == NULL || parts[0] == NULL || parts[1] == NULL) {
        return NULL;
    }
    const may_sign_t slope = may_constant_sign(parts[1]);
    *signs = slope == MAY_SIGN_NEGATIVE ? may_negated_facts(relation->tag) : relation->tag;
    return slope == MAY_SIGN_NEGATIVE || slope == MAY_SIGN_POSITIVE
               ? may_div(may_neg(parts[0]), parts[1])
               : MAY_STAYS;
}

may_t may_narrowed(may_t symbol, may_t old, may_t relation)
{
    uint32_t signs = 0;
    may_t end = may_is(relation, MAY_NODE_RELATION) ? threshold(&signs, relation, old) : MAY_STAYS;
    end = may_found(end) && may_is_number(end) ? may_exact_number(end, MAY_AS_STORED) : end;
    if (!may_found(end) || may_has(end, MAY_FLAG_INEXACT)) {
        return end != NULL ? MAY_STAYS : NULL;
    }
    may_assumed_range_t range = may_range_of(symbol);
    if (signs == MAY_UNEQUAL && end == MAY_ZERO) {
        return may_assume_also(symbol, MAY_IS_NONZERO);
    }
    if (!may_is_order(signs) ||
        (may_infinite_sign(end) == 0 && may_constant_sign(end) == MAY_SIGN_UNKNOWN)) {
        return MAY_STAYS;
    }
    tighten(&range, (signs & MAY_BE_NEGATIVE) != 0, end, !(signs & MAY_BE_ZERO));
    return may_symbol_in_range(symbol, range);
}

may_t may_assume_that(may_t symbol, may_t condition)
{
    if (!check_symbol(symbol) || !may_check_condition(condition)) {
        return NULL;
    }
    if (may_is(condition, MAY_NODE_TRUTH)) {
        return condition->tag ? may_push_root(symbol) : contradiction();
    }
    may_mark_t mark;
    may_mark(mark);
    const bool several = may_is_tagged(condition, MAY_NODE_CONNECTIVE, MAY_TAG_AND);
    may_t result = symbol;
    for (size_t i = 0; may_found(result) && i < (several ? condition->count : 1); i++) {
        result = may_narrowed(result, symbol, several ? condition->child[i] : condition);
    }
    if (result == MAY_STAYS) {
        result = may_error_set(MAY_ERROR_ARGUMENT,
                               "an assumed range lies between constants, as 0 < %s <= 1 does",
                               may_symbol_name(symbol));
    }
    return may_keep(mark, result);
}

/* ---- Bounds ---- */

static may_assumed_range_t turned(may_assumed_range_t range)
{
    return (may_assumed_range_t){
        {may_neg(range.ends[1]), may_neg(range.ends[0])}, {range.open[1], range.open[0]}, false};
}

/* Of the power of a symbol, if that is not negative; else the ends are NULL. */
static may_assumed_range_t bounds_of_power(may_t symbol, may_t exponent)
{
    may_assumed_range_t range = may_range_of(symbol);
    if (!may_is_rational(exponent) ||
        may_number_compare(may_abs(exponent), MAY_SMALL(HIGHEST_BOUNDED_POWER)) > 0) {
        return (may_assumed_range_t){{NULL, NULL}, {false, false}, false};
    }
    if (may_facts_of_symbol(symbol) & MAY_BE_NEGATIVE) {
        const may_t largest = may_max(may_neg(range.ends[0]), range.ends[1]);
        const bool even = may_proved(exponent, MAY_IS_EVEN);
        range = (may_assumed_range_t){
            {even ? MAY_ZERO : NULL, largest}, {false, range.open[0] && range.open[1]}, false};
    }
    const bool falls = may_number_sign(exponent) < 0;
    may_assumed_range_t power = {.index = false};
    for (size_t side = 0; side < 2; side++) {
        const may_t end = range.ends[side != falls];
        power.ends[side] = falls && end == MAY_ZERO ? may_inf() : may_pow(end, exponent);
        power.open[side] = range.open[side != falls];
    }
    return power;
}

/* Of a real monomial whose factors all hold symbols. */
static may_assumed_range_t bounds_of_monomial(may_t monomial)
{
    const may_assumed_range_t anywhere = range_of_facts(MAY_ANYTHING);
    const may_function_t *function = may_function_of(monomial);
    if (function != NULL && function->bound != 0 &&
        may_has(may_variable_of(monomial), MAY_FLAG_REAL)) {
        return (may_assumed_range_t){
            {MAY_SMALL(-function->bound), MAY_SMALL(function->bound)}, {false, false}, false};
    }
    if (!may_is(monomial, MAY_NODE_MONOMIAL)) {
        return may_symbol_p(monomial) ? may_range_of(monomial) : anywhere;
    }
    may_assumed_range_t range = {{MAY_ONE, MAY_ONE}, {false, false}, false};
    for (size_t i = 0; i < monomial->count; i += 2) {
        if (!may_symbol_p(monomial->child[i]) || !may_has(monomial->child[i], MAY_FLAG_REAL)) {
            return anywhere;
        }
        const may_assumed_range_t factor =
            bounds_of_power(monomial->child[i], monomial->child[i + 1]);
        if (factor.ends[0] == NULL || factor.ends[1] == NULL) {
            return anywhere;
        }
        for (size_t side = 0; side < 2; side++) {
            range.ends[side] = may_mul(range.ends[side], factor.ends[side]);
            range.open[side] |= factor.open[side];
        }
    }
    range.open[0] =
        range.ends[0] != MAY_ZERO ? range.open[0] : may_proved(monomial, MAY_IS_NONZERO);
    return range;
}

/* Adds the bounds of number * monomial to the total. False if they are not known. */
static bool add_term(may_assumed_range_t *total, may_t number, may_t monomial)
{
    monomial = may_take_constants(&number, monomial);
    const may_sign_t sign = may_constant_sign(number);
    if (monomial == NULL || !may_has(monomial, MAY_FLAG_REAL) || sign == MAY_SIGN_UNKNOWN) {
        return false;
    }
    may_assumed_range_t range =
        monomial != MAY_ONE ? bounds_of_monomial(monomial)
                            : (may_assumed_range_t){{MAY_ONE, MAY_ONE}, {false, false}, false};
    range = sign < 0 ? turned(range) : range;
    for (size_t side = 0; side < 2 && sign != MAY_SIGN_ZERO; side++) {
        total->ends[side] = may_add(total->ends[side], may_mul(may_abs(number), range.ends[side]));
        total->open[side] |= range.open[side];
    }
    return total->ends[0] != NULL && total->ends[1] != NULL;
}

uint32_t may_bounded_signs(may_t x, may_t constant)
{
    if (constant == NULL || may_nterms(x) > MOST_BOUNDED_TERMS ||
        may_has(x, MAY_FLAG_INEXACT | MAY_FLAG_INFINITE)) {
        return MAY_ANY_SIGN;
    }
    may_assumed_range_t total = {{may_neg(constant), may_neg(constant)}, {false, false}, false};
    for (size_t i = 0; i < may_nterms(x); i++) {
        may_t term[2];
        if (!may_term_at(term, x, i) || !add_term(&total, term[1], term[0])) {
            return MAY_ANY_SIGN;
        }
    }
    uint32_t signs = MAY_REAL_SIGNS;
    for (size_t side = 0; side < 2; side++) {
        const may_sign_t sign = may_known_sign(total.ends[side]);
        if (sign == MAY_SIGN_ZERO || sign == (side == 0 ? MAY_SIGN_POSITIVE : MAY_SIGN_NEGATIVE)) {
            total.open[side] |= sign != MAY_SIGN_ZERO;
            signs &= ~outside(&total, side);
        }
    }
    return signs;
}

may_status_t may_get_assumptions(may_assumptions_t *out, may_t symbol)
{
    if (!check_symbol(symbol)) {
        return may_failure();
    }
    const may_assumed_range_t range = may_range_of(symbol);
    if (may_push_root(range.ends[0]) == NULL || may_push_root(range.ends[1]) == NULL) {
        return may_failure();
    }
    *out = (may_assumptions_t){symbol->tag, range.ends[0], range.ends[1], range.open[0],
                               range.open[1]};
    return MAY_OK;
}
