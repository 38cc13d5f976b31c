/* The special zeros of provisos. */
#include "expr/form/binding.h"
#include "query/special.h"

enum {
    MOST_CASES = 64,     /* that are looked into, and poles of a gamma that are listed */
    MOST_DERIVATIVES = 3 /* by continuous symbols */
};

void may_query_zeros_init(may_zeros_t *search, may_t integers, may_t context)
{
    *search = (may_zeros_t){integers, context, .work = MOST_CASES};
    may_vector_init(&search->zeros);
}

static bool is_integer(const may_zeros_t *search, may_t symbol)
{
    return may_proved(symbol, MAY_IS_INTEGER) ||
           (search->integers != NULL && may_occurs(symbol, search->integers));
}

static bool is_refuted(const may_zeros_t *search, may_t x, may_relation_t relation, int64_t bound)
{
    return may_is_truth(
        may_query_relation(x, relation, MAY_SMALL(bound), MAY_BY_ALGEBRA, search->context), false);
}

static bool add_zero(may_zeros_t *search, may_t zero)
{
    for (size_t i = 0; i < search->zeros.count; i++) {
        if (search->zeros.items[i] == zero) {
            return true;
        }
    }
    return may_vector_push(&search->zeros, zero);
}

/* Whether x, which is MAY_STAYS at a pole, may be zero for generic or special values. */
static bool can_vanish(may_zeros_t *search, may_t x)
{
    if (x == MAY_STAYS) {
        return false;
    }
    may_zeros_t inner = *search;
    inner.work--;
    may_vector_init(&inner.zeros);
    const bool vanishes = inner.work < 0 || !may_query_is_nonzero(x) ||
                          !may_query_add_zeros(&inner, x) || inner.zeros.count > 0;
    search->work = inner.work;
    may_vector_clear(&inner.zeros);
    return vanishes;
}

/* These are zero on lines of the plane, and so not generically. */
static bool is_coordinate(may_t x)
{
    return may_is_call_of(x, MAY_FUNCTION_REAL) || may_is_call_of(x, MAY_FUNCTION_IMAG);
}

static bool can_vanish_on_region(may_zeros_t *search, may_t factor, may_t symbols)
{
    for (size_t i = 0; i < symbols->count; i++) {
        may_t part = NULL;
        const may_t cases = may_query_find_cases(&part, factor, symbols->child[i], NULL);
        for (size_t j = 0; may_found(cases) && j < may_case_count(cases); j++) {
            if (can_vanish(search,
                           may_tried(may_replace(factor, part, may_case_value(cases, j))))) {
                return true;
            }
        }
        if (cases != MAY_STAYS) {
            return cases == NULL;
        }
    }
    return !may_holds_part(factor, is_coordinate) && may_seems_zero_somewhere(factor);
}

/* The root in a symbol in which the factor is linear, if possible one with the slope 1 or -1. */
static may_t root_of_line(may_t factor, may_t symbols)
{
    may_t root = MAY_STAYS;
    for (size_t i = 0; i < symbols->count; i++) {
        may_line_t line;
        if (may_query_is_line(&line, factor, symbols->child[i]) && may_symbols(line.slope) == 0) {
            root = may_equation(symbols->child[i],
                                may_expand(may_div(line.offset, may_neg(line.slope))));
            if (may_abs(line.slope) == MAY_ONE) {
                break;
            }
        }
    }
    return root;
}

/* Of a factor all of whose symbols are integers. */
static bool add_integer_zero(may_zeros_t *search, may_t factor, may_t symbols, bool irreducible)
{
    const may_t root = root_of_line(factor, symbols);
    if (root != MAY_STAYS) {
        return root != NULL &&
               (may_admits(root->child[0], root->child[1]) == MAY_NO || add_zero(search, root));
    }
    const may_form_t form = may_query_form_in(factor, symbols->child[0]);
    return (irreducible && symbols->count == 1 && form.degree > 1 &&
            may_is_laurent_polynomial(factor)) ||
           add_zero(search, factor);
}

/* What is zero for all values of a continuous symbol is constant in it. */
static bool add_zeros_of_slope(may_zeros_t *search, may_t x, may_t symbol)
{
    const may_t slope =
        may_diff(may_is(x, MAY_NODE_FUNCTION) && x->count == 1 ? x->child[0] : x, symbol);
    if (search->derivatives == MOST_DERIVATIVES || !may_query_is_nonzero(slope)) {
        return slope != NULL && add_zero(search, x);
    }
    search->derivatives++;
    const bool added = may_query_add_zeros(search, slope);
    search->derivatives--;
    return added;
}

static bool add_poles_of_gamma(may_zeros_t *search, may_t gamma)
{
    const may_t x = gamma->child[0];
    const may_t symbols = may_indets(x);
    if (is_refuted(search, x, MAY_AT_MOST, 0) || may_test(x, MAY_IS_INTEGER) == MAY_NO) {
        return true;
    }
    for (size_t i = 0; i < may_nops(symbols); i++) {
        if (!is_integer(search, symbols->child[i])) {
            return add_zeros_of_slope(search, gamma, symbols->child[i]);
        }
    }
    if (!is_refuted(search, x, MAY_LESS, -MOST_CASES)) {
        return add_zero(search, may_pow_si(gamma, -1));
    }
    for (int64_t i = 0; i <= MOST_CASES && !is_refuted(search, x, MAY_AT_MOST, -i); i++) {
        if (!may_query_add_zeros(search, may_add(x, MAY_SMALL(i)))) {
            return false;
        }
    }
    return true;
}

/* A polynomial in a continuous symbol is zero only where all its coefficients are. */
static bool add_common_zeros(may_zeros_t *search, may_t polynomial, may_t symbol)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = may_append_coefficients(&pairs, polynomial, symbol);
    bool all = going;
    for (size_t i = 1; all && i < pairs.count; i += 2) {
        all = can_vanish(search, pairs.items[i]);
    }
    if (all) {
        const may_t leading = pairs.items[pairs.count - 1];
        going = may_query_is_nonzero(leading) ? may_query_add_zeros(search, leading)
                                              : add_zero(search, polynomial);
    }
    may_vector_clear(&pairs);
    return going;
}

static bool add_factor_zeros(may_zeros_t *search, may_t factor, bool irreducible)
{
    const may_t symbols = may_indets(factor);
    if (may_nops(symbols) == 0 || may_is_call_of(factor, MAY_FUNCTION_GAMMA) ||
        is_refuted(search, factor, MAY_EQUAL, 0)) {
        return symbols != NULL;
    }
    /* By Lindemann's theorem a circular function has no rational zero but 0. */
    if (may_is_call_of(factor, MAY_FUNCTION_ABS) || may_is_call_of(factor, MAY_FUNCTION_SIGN) ||
        (may_is_trigonometric(factor) && may_proved(factor->child[0], MAY_IS_RATIONAL))) {
        return may_query_add_zeros(search, factor->child[0]);
    }
    if (may_holds_part(factor, may_is_stepped) && can_vanish_on_region(search, factor, symbols)) {
        return add_zero(search, factor);
    }
    size_t integers = 0;
    may_t variable = MAY_STAYS;
    for (size_t i = 0; i < symbols->count; i++) {
        const may_t symbol = symbols->child[i];
        if (is_integer(search, symbol)) {
            integers++;
            continue;
        }
        variable =
            variable == MAY_STAYS || may_query_is_polynomial_in(factor, symbol) ? symbol : variable;
        const may_assumed_range_t range = may_range_of(symbol);
        for (size_t side = 0; side < 2; side++) {
            const may_t end = range.ends[side];
            if (!range.open[side] &&
                can_vanish(search, may_tried(may_replace(factor, symbol, end))) &&
                !add_zero(search, may_equation(symbol, end))) {
                return false;
            }
        }
    }
    if (integers == symbols->count) {
        return add_integer_zero(search, factor, symbols, irreducible);
    }
    return integers == 0 || (may_query_is_polynomial_in(factor, variable)
                                 ? add_common_zeros
                                 : add_zeros_of_slope)(search, factor, variable);
}

bool may_query_add_zeros(may_zeros_t *search, may_t proviso)
{
    if (proviso == NULL ||
        (!may_has(proviso, MAY_FLAG_ASSUMED) && !may_holds_part(proviso, may_is_stepped) &&
         (search->integers == NULL || !may_query_holds_any(proviso, search->integers)))) {
        return proviso != NULL;
    }
    const may_t factored = may_query_swell(proviso) <= MAY_MOST_SWELL
                               ? may_tried(may_factor_lightly(proviso))
                               : MAY_STAYS;
    may_iterator_t factors;
    may_iterator_start(factors, factored != MAY_STAYS ? factored : proviso);
    bool added = factored != NULL;
    for (may_t base, exponent; added && may_next_factor(factors, &base, &exponent);) {
        if (!may_proved(exponent, MAY_IS_NEGATIVE)) {
            added = add_factor_zeros(search, base, factored != MAY_STAYS);
        } else if (may_is_call_of(base, MAY_FUNCTION_GAMMA)) {
            added = add_poles_of_gamma(search, base);
        }
    }
    return added;
}

static bool has_divisor(may_t value, may_t base, may_t exponent)
{
    if (may_proved(exponent, MAY_IS_NEGATIVE)) {
        return !may_is_call_of(base, MAY_FUNCTION_GAMMA) ||
               may_tried(may_replace(value, base, MAY_TWO)) != value;
    }
    return may_symbols(base) == 0 || may_query_shown(base, MAY_IS_NONZERO) ||
           (may_query_swell(value) <= MAY_MOST_SWELL &&
            may_found(may_tried(may_divexact(may_denom(value), base))));
}

bool may_query_shows_pole(may_t value, may_t proviso)
{
    if (may_has_items(value)) {
        size_t i = 0;
        while (i < value->count && !may_query_shows_pole(value->child[i], proviso)) {
            i++;
        }
        return i < value->count;
    }
    const may_t factored = may_tried(may_factor_lightly(proviso));
    bool shown = value != NULL && may_found(factored);
    may_iterator_t factors;
    may_iterator_start(factors, shown ? factored : NULL);
    for (may_t base, exponent; shown && may_next_factor(factors, &base, &exponent);) {
        shown = has_divisor(value, base, exponent);
    }
    return shown;
}
