/* Signs that need more than the form of a value, and the shapes of a function of one symbol. */
#include "calculus/signs.h"

#include "expr/form/binding.h"
#include "solve/solve.h"

int may_infinite_sign(may_t x)
{
    if (x == NULL || !may_is_tagged(may_monomial_of(x), MAY_NODE_CONSTANT, MAY_TAG_INF)) {
        return 0;
    }
    const may_t direction = may_coefficient_of(x);
    return may_is_real_number(direction) ? may_number_sign(direction) : 0;
}

static uint32_t signs_by_form(may_t x)
{
    return may_found(x) ? may_facts(x) & MAY_ANY_SIGN : MAY_ANY_SIGN;
}

static bool is_open(uint32_t signs)
{
    return (signs & (signs - 1)) != 0;
}

uint32_t may_signs_of(may_t x)
{
    if (may_infinite_sign(x) != 0) {
        return may_infinite_sign(x) > 0 ? MAY_BE_POSITIVE : MAY_BE_NEGATIVE;
    }
    uint32_t signs = signs_by_form(x);
    if (x == NULL || !is_open(signs) || may_child_count(x) == 0 || may_bulk(x) > MAY_MOST_BULK) {
        return signs;
    }
    may_mark_t mark;
    may_mark(mark);
    if (may_symbols(x) == 0) {
        signs = may_test_zero(x) == MAY_YES ? MAY_BE_ZERO : signs;
    } else {
        signs &= signs_by_form(may_tried(may_expand(x)));
        if (is_open(signs) && may_has(x, MAY_FLAG_ASSUMED)) {
            signs &= signs_by_form(may_tried(may_factor_lightly(x)));
        }
    }
    may_release(mark);
    return signs != 0 ? signs : MAY_ANY_SIGN;
}

may_t may_signed_infinity(may_t x)
{
    const uint32_t signs = may_signs_of(x);
    return x == NULL                  ? NULL
           : signs == MAY_BE_POSITIVE ? may_inf()
           : signs == MAY_BE_NEGATIVE ? may_neg(may_inf())
                                      : MAY_STAYS;
}

uint32_t may_modulus_against_one(may_t x)
{
    const may_t size = may_abs(x);
    const uint32_t signs = may_signs_of(may_sub(size, MAY_ONE));
    if (size == NULL || !is_open(signs) || may_kind(size) != MAY_POWER ||
        !may_shown(size->child[0], MAY_IS_POSITIVE)) {
        return signs;
    }
    return signs & may_signs_of(may_mul(may_sub(size->child[0], MAY_ONE), size->child[1]));
}

typedef struct {
    may_walk_t walk;
    may_t x;
} nesting_t;

static may_t visit_nesting(may_walk_t *walk, may_t e)
{
    const may_t x = ((const nesting_t *)walk)->x;
    const bool binder = may_is(e, MAY_NODE_BINDER);
    if (!(may_symbols(e) & x->symbols) || (binder && !may_occurs(x, e))) {
        return MAY_ZERO;
    }
    int64_t depth = 0;
    for (size_t i = 0; i < e->count && depth < MAY_DEEP_NESTING; i++) {
        const may_t inner = may_walk(walk, e->child[i]);
        if (inner == NULL) {
            return NULL;
        }
        depth = MAY_MAX(depth, may_small_value(inner));
    }
    return MAY_SMALL(depth + binder);
}

int64_t may_binder_depth(may_t e, may_t x)
{
    nesting_t nesting = {.x = x};
    may_walk_init(&nesting.walk, visit_nesting);
    const may_t depth = may_walk_once(&nesting.walk, e);
    return depth != NULL ? may_small_value(depth) : MAY_DEEP_NESTING;
}

enum {
    HOLDS_SYMBOL = 1,
    MEETS_INFINITY = 2
};

static may_t visit_infinity(may_walk_t *walk, may_t e)
{
    const may_t x = ((const nesting_t *)walk)->x;
    int64_t found = e == x ? HOLDS_SYMBOL : 0;
    bool infinite = false;
    for (size_t i = 0; i < may_child_count(e); i++) {
        const may_t child = e->child[i];
        const may_t inner = may_symbols(child) & x->symbols ? may_walk(walk, child) : MAY_ZERO;
        if (inner == NULL) {
            return NULL;
        }
        found |= may_small_value(inner);
        const bool bound = may_is(e, MAY_NODE_BINDER) && i >= 2;
        infinite = infinite || (!bound && may_has(child, MAY_FLAG_INFINITE));
    }
    return MAY_SMALL(found | (found != 0 && infinite ? MEETS_INFINITY : 0));
}

bool may_meets_infinity(may_t e, may_t x)
{
    nesting_t nesting = {.x = x};
    may_walk_init(&nesting.walk, visit_infinity);
    const may_t found = may_walk_once(&nesting.walk, e);
    return found == NULL || may_has(e, MAY_FLAG_INFINITE) ||
           (may_small_value(found) & MEETS_INFINITY) != 0;
}

static bool is_arithmetic_in(may_t e, may_t x, bool divisions)
{
    may_vector_t parts;
    may_vector_init(&parts);
    bool arithmetic = may_append_parts(&parts, e, x, false);
    for (size_t i = 0; arithmetic && i < parts.count; i++) {
        const may_t part = parts.items[i];
        arithmetic = !may_is_kernel(part) && (divisions || may_kind(part) != MAY_POWER ||
                                              may_number_sign(part->child[1]) > 0);
    }
    may_vector_clear(&parts);
    return arithmetic;
}

bool may_is_rational_in(may_t e, may_t x)
{
    return is_arithmetic_in(e, x, true);
}

bool may_is_polynomial_in(may_t e, may_t x)
{
    return is_arithmetic_in(e, x, false);
}

may_t may_value_at(may_t e, may_t x, may_t point)
{
    if (point == NULL || may_consistent(may_facts(point) & ~(uint32_t)x->tag) != 0) {
        return may_replace(e, x, point);
    }
    const may_t plain = may_fresh_symbol(x, 0, e);
    return may_replace(may_replace(e, x, plain), plain, point);
}

bool may_is_line(may_line_t *line, may_t e, may_t x)
{
    if (!may_is_polynomial_in(e, x)) {
        return false;
    }
    line->slope = may_diff(e, x);
    if (may_occurs(x, line->slope) && may_bulk(line->slope) <= MAY_MOST_BULK) {
        line->slope = may_expand(line->slope);
    }
    if (line->slope == MAY_ZERO || may_occurs(x, line->slope)) {
        return false;
    }
    line->offset = may_value_at(e, x, MAY_ZERO);
    return line->offset != NULL;
}

bool may_leading_power(may_t *coefficient, may_t *degree, may_t e, may_t x)
{
    const may_t above = may_numer(e);
    const may_t below = may_denom(e);
    const may_t degrees[] = {may_degree(above, x), may_degree(below, x)};
    if (!may_integer_p(degrees[0]) || !may_integer_p(degrees[1])) {
        return false;
    }
    *degree = may_sub(degrees[0], degrees[1]);
    *coefficient = may_div(may_coeff(above, x, degrees[0]), may_coeff(below, x, degrees[1]));
    return *degree != NULL && may_test_zero(*coefficient) == MAY_NO;
}

/* Returns the factors that pass the test, and sets *others to the rest. */
static may_t split(may_t *others, may_t product, may_t x, bool (*test)(may_t factor, may_t x))
{
    may_t parts[2] = {product != NULL ? MAY_ONE : NULL, product != NULL ? MAY_ONE : NULL};
    may_iterator_t factors;
    may_iterator_start(factors, product);
    for (may_t base, exponent; may_next_factor(factors, &base, &exponent);) {
        const may_t factor = may_pow(base, exponent);
        const bool holds = test(factor, x);
        parts[holds] = may_mul(parts[holds], factor);
    }
    *others = parts[0];
    return parts[0] != NULL ? parts[1] : NULL;
}

static bool holds_symbol(may_t factor, may_t x)
{
    return may_occurs(x, factor);
}

static bool is_transcendental(may_t factor, may_t x)
{
    return !may_is_rational_in(factor, x);
}

may_t may_factors_with(may_t *constant, may_t product, may_t x)
{
    return split(constant, product, x, holds_symbol);
}

may_t may_split_rational(may_t *rational, may_t product, may_t x)
{
    return split(rational, product, x, is_transcendental);
}

may_t may_take_wave(may_t *wave, may_t product, may_t x)
{
    may_iterator_t factors;
    may_iterator_start(factors, product);
    for (may_t base, exponent; may_next_factor(factors, &base, &exponent);) {
        if ((may_is_call_of(base, MAY_FUNCTION_SIN) || may_is_call_of(base, MAY_FUNCTION_COS)) &&
            exponent == MAY_ONE && may_occurs(x, base)) {
            *wave = base;
            return may_div(product, base);
        }
    }
    return MAY_STAYS;
}

bool may_holds_any(may_t x, may_t symbols)
{
    bool holds = symbols == NULL;
    for (size_t i = 0; !holds && i < symbols->count; i++) {
        holds = may_occurs(symbols->child[i], x);
    }
    return holds;
}

may_t may_unless_divisor_hidden(may_t result, may_t divisor, may_t symbols)
{
    if (!may_found(result)) {
        return result;
    }
    const may_t factored = may_factor(may_numer(divisor));
    may_iterator_t factors;
    may_iterator_start(factors, factored);
    for (may_t base, exponent; may_next_factor(factors, &base, &exponent);) {
        if (may_holds_any(base, symbols) && !may_shown(base, MAY_IS_NONZERO)) {
            const may_t common = may_gcd(base, may_denom(result));
            if (common == NULL || may_symbols(common) == 0) {
                return common != NULL ? MAY_STAYS : may_tried(NULL);
            }
        }
    }
    return factored != NULL ? result : may_tried(NULL);
}

may_t may_shorter_form(may_t x, may_t other)
{
    if (!may_found(x)) {
        return x;
    }
    other = may_tried(other);
    return other == NULL || (other != MAY_STAYS && may_size(other) < may_size(x)) ? other : x;
}

may_t may_add_found(may_t a, may_t b)
{
    if (!may_found(a) || !may_found(b)) {
        return a != NULL && b != NULL ? MAY_STAYS : NULL;
    }
    const int signs[] = {may_infinite_sign(a), may_infinite_sign(b)};
    return signs[0] * signs[1] < 0 ? MAY_STAYS
           : signs[0] != 0         ? a
           : signs[1] != 0         ? b
                                   : may_add(a, b);
}
