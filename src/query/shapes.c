/* The factors and terms of an expression, and how it depends on one symbol, by its form. */
#include <math.h>

#include "query/query.h"

bool may_query_next_factor(may_factor_t *factor)
{
    may_t spare[2];
    const may_pairs_t pairs =
        may_factors_of(factor->of != NULL ? may_monomial_of(factor->of) : MAY_ONE, spare);
    if (factor->index >= pairs.count) {
        return false;
    }
    factor->base = pairs.items[2 * factor->index];
    factor->exponent = pairs.items[2 * factor->index++ + 1];
    return true;
}

bool may_query_next_term(may_addend_t *term)
{
    may_t pair[2];
    if (term->index >= may_nterms(term->of) || !may_term_at(pair, term->of, term->index++)) {
        return false;
    }
    term->monomial = pair[0];
    term->number = pair[1];
    term->value = may_scaled(pair[1], pair[0]);
    return term->value != NULL;
}

bool may_query_add_at(may_vector_t *pairs, may_t key, may_t value)
{
    for (size_t i = 0; i < pairs->count; i += 2) {
        if (pairs->items[i] == key) {
            pairs->items[i + 1] = may_add(pairs->items[i + 1], value);
            return pairs->items[i + 1] != NULL;
        }
    }
    return may_vector_push_pair(pairs, key, value);
}

bool may_query_seems_negative(may_t x)
{
    if (x == NULL || may_symbols(x) == 0) {
        return may_constant_sign(x) == MAY_SIGN_NEGATIVE;
    }
    if (may_assumed(x, MAY_IS_NONNEGATIVE) || may_assumed(x, MAY_IS_NONPOSITIVE)) {
        return may_proved(x, MAY_IS_NONPOSITIVE);
    }
    for (may_addend_t t = {.of = x}; may_query_next_term(&t);) {
        if (!may_is_rational(t.number) || may_number_sign(t.number) > 0) {
            return false;
        }
    }
    return true;
}

bool may_query_is_kernel(may_t part)
{
    const may_kind_t kind = may_kind(part);
    return kind != MAY_SYMBOL && kind != MAY_SUM && kind != MAY_PRODUCT &&
           (kind != MAY_POWER || !may_integer_p(part->child[1]));
}

bool may_query_append_parts(may_vector_t *parts, may_t e, may_t x, bool deep)
{
    may_map_t seen;
    may_map_init(&seen);
    size_t next = parts->count;
    bool going = e != NULL && (!may_occurs(x, e) || may_vector_push(parts, e));
    for (; going && next < parts->count; next++) {
        const may_t part = parts->items[next];
        const size_t count = deep || !may_query_is_kernel(part) ? may_nops(part) : 0;
        for (size_t i = 0; going && i < count; i++) {
            const may_t operand = may_op(part, i);
            going = operand != NULL;
            if (going && may_map_find(&seen, operand) == NULL) {
                going = may_map_enter(&seen, operand) != NULL &&
                        (!may_occurs(x, operand) || may_vector_push(parts, operand));
            }
        }
    }
    may_map_clear(&seen);
    return going;
}

typedef struct {
    may_walk_t walk;
    may_t x;
} shaping_t;

/* A form as a small integer: its degree, then whether it is rational and a polynomial. */
static may_t encoded(may_form_t form)
{
    return MAY_SMALL(4 * (int64_t)fmin(form.degree, 1e15) + 2L * form.rational + form.polynomial);
}

static may_form_t decoded(may_t code)
{
    const int64_t word = code != NULL ? may_small_value(code) : 0;
    return (may_form_t){word & 2, word & 1, (double)(word >> 2)};
}

static may_form_t form_of(may_walk_t *walk, may_t e)
{
    const may_t x = ((const shaping_t *)walk)->x;
    if (e == NULL || e == x || !(may_symbols(e) & x->symbols)) {
        return (may_form_t){e != NULL, e != NULL, e == x};
    }
    return decoded(may_walk(walk, e));
}

static may_t visit_form(may_walk_t *walk, may_t e)
{
    const may_t x = ((const shaping_t *)walk)->x;
    if (!may_is_sum(e) && !may_is_product(e)) {
        const bool fits = e == x || !may_query_depends(e, x);
        return encoded((may_form_t){fits, fits, e == x});
    }
    may_form_t form = {true, true, 0};
    double below = 0;
    for (size_t i = 0; form.rational && !may_is(e, MAY_NODE_MONOMIAL) && i < may_nterms(e); i++) {
        may_t term[2];
        const may_form_t own = form_of(walk, may_term_at(term, e, i) ? term[0] : NULL);
        below += own.polynomial ? 0 : own.degree;
        form = (may_form_t){own.rational, form.polynomial && own.polynomial,
                            fmax(form.degree, own.polynomial ? own.degree : 0)};
    }
    for (size_t i = 0; form.rational && may_is(e, MAY_NODE_MONOMIAL) && i < e->count; i += 2) {
        if (may_integer_p(e->child[i + 1])) {
            const may_form_t own = form_of(walk, e->child[i]);
            const double power = may_number_to_double(e->child[i + 1]);
            form.rational = own.rational;
            form.polynomial &= own.polynomial && (power > 0 || own.degree == 0);
            form.degree += own.degree > 0 ? own.degree * fabs(power) : 0;
        } else if (may_query_depends(e->child[i], x) || may_query_depends(e->child[i + 1], x)) {
            form.rational = form.polynomial = false;
        }
    }
    form.degree += below;
    return encoded(form);
}

may_form_t may_query_form_in(may_t e, may_t x)
{
    shaping_t shaping = {.x = x};
    if (e == NULL || e == x || !(may_symbols(e) & x->symbols)) {
        return form_of(&shaping.walk, e);
    }
    may_walk_init(&shaping.walk, visit_form);
    return decoded(may_walk_once(&shaping.walk, e));
}

bool may_query_is_linear(may_t e, may_t x)
{
    const may_form_t form = may_query_form_in(e, x);
    return e == x || (form.polynomial && form.degree == 1 && may_query_is_nonzero(may_diff(e, x)));
}

bool may_query_is_line(may_line_t *line, may_t e, may_t x)
{
    const may_form_t form = may_query_form_in(e, x);
    if (form.polynomial && form.degree > 1 && may_query_swell(e) <= MAY_MOST_SWELL) {
        e = may_expand(e);
    }
    if (e == NULL || !may_query_is_linear(e, x)) {
        return false;
    }
    *line = (may_line_t){may_diff(e, x), may_query_value_at(e, x, MAY_ZERO)};
    return line->slope != NULL && line->offset != NULL;
}

bool may_query_leading_power(may_t *coefficient, may_t *degree, may_t e, may_t x)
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

/* Returns the factors that pass the test, and sets *others to the rest, with the coefficient. */
static may_t split(may_t *others, may_t product, may_t x,
                   bool (*test)(may_t base, may_t exponent, may_t x))
{
    *others = NULL;
    if (product == NULL) {
        return NULL;
    }
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(product), spare);
    may_vector_t sides[2];
    may_vector_init(&sides[0]);
    may_vector_init(&sides[1]);
    bool going = true;
    for (const may_t *pair = factors.items; going && pair < factors.items + 2 * factors.count;
         pair += 2) {
        going = may_vector_append(&sides[test(pair[0], pair[1], x)], 2, pair);
    }
    const may_t passed = going ? may_monomial(may_pairs_in(&sides[1])) : NULL;
    *others = may_mul(may_coefficient_of(product), may_monomial(may_pairs_in(&sides[0])));
    may_vector_clear(&sides[0]);
    may_vector_clear(&sides[1]);
    return *others != NULL ? passed : NULL;
}

static bool holds_symbol(may_t base, may_t exponent, may_t x)
{
    return may_query_depends(base, x) || may_query_depends(exponent, x);
}

static bool is_transcendental(may_t base, may_t exponent, may_t x)
{
    return may_integer_p(exponent) ? !may_query_is_rational_in(base, x)
                                   : holds_symbol(base, exponent, x);
}

may_t may_query_polynomial_of(may_t coefficients, may_t x)
{
    may_t sum = coefficients != NULL ? MAY_ZERO : NULL;
    for (size_t i = 0; sum != NULL && i < coefficients->count; i++) {
        sum = may_add(sum, may_mul(coefficients->child[i], may_pow_si(x, (long)i)));
    }
    return sum;
}

may_t may_query_factors_with(may_t *constant, may_t product, may_t x)
{
    return split(constant, product, x, holds_symbol);
}

may_t may_query_split_rational(may_t *rational, may_t product, may_t x)
{
    return split(rational, product, x, is_transcendental);
}

may_t may_query_take_sinusoid(may_t *trig, may_t product, may_t x)
{
    for (may_factor_t p = {.of = product}; may_query_next_factor(&p);) {
        if (may_is_sine_or_cosine(p.base) && p.exponent == MAY_ONE && may_occurs(x, p.base)) {
            *trig = p.base;
            return may_div(product, p.base);
        }
    }
    return MAY_STAYS;
}

bool may_query_holds_any(may_t x, may_t symbols)
{
    bool holds = symbols == NULL;
    for (size_t i = 0; !holds && i < symbols->count; i++) {
        holds = may_occurs(symbols->child[i], x);
    }
    return holds;
}
