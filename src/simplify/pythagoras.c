/* Fractions modulo cos^2 + sin^2 = 1 and cosh^2 - sinh^2 = 1.
 *
 * One function of each angle is ELIMINATED: its square is written in the other, and its inverse is
 * itself over that square. A numerator that is linear in those is unique, so it is 0 if the value
 * is by these identities alone. Denominators stay products of their factors. So no gcd is needed,
 * and the factors are cancelled by trial division at the end.
 *
 * The swell of a nested fraction says little about its real size. So the work is counted instead,
 * against an allowance that grows with the terms read, and the cost is linear in the input. */
#include "expr/packed/packed.h"
#include "poly/mul/mul.h"
#include "simplify/transform.h"

/* Work is counted in terms made. */
enum {
    FIRST_ALLOWANCE = 8000,
    TERM_ALLOWANCE = 1024,
    TERM_GROWTH = 8, /* of the longest polynomial, for each term read */
    PRODUCTS_TO_A_TERM =
        16, /* in the packed kernels; and the other way round with many generators */
    TERM_BYTES = 32,
    MOST_DIVISORS = 24,
    MOST_CONJUGATIONS = 2,
    HIGHEST_POWER = 256,
    HIGHEST_FACTORED = 64 /* by may_simplify_weight */
};

/* Its results are lists of an expanded numerator, and a product of powers of sums. */
typedef struct {
    may_walk_t walk;
    bool cosines;
    double effort;
    double work;    /* that is left */
    double longest; /* that a polynomial may be */
    size_t divisors;
} circle_t;

typedef struct {
    may_t above;
    may_t below;
} fraction_t;

static bool afford(bool possible)
{
    return possible || MAY_FAIL(MAY_ERROR_LIMIT, "the fraction would be too long");
}

static double length_of(may_t x)
{
    return fmax((double)may_nterms(x), x != NULL ? (double)may_node_bytes(x) / TERM_BYTES : 0);
}

static bool is_wide(may_t x)
{
    return may_is(x, MAY_NODE_SUM) && may_nterms(x) > MAY_PACKED_GENERATORS;
}

/* A product that may be too long is made in slices of b, so that this shows early. */
static may_t times(circle_t *circle, may_t a, may_t b)
{
    if (a == NULL || b == NULL || a == MAY_ONE || b == MAY_ONE || a == MAY_ZERO) {
        return may_mul(a, b);
    }
    const size_t count = may_nterms(b);
    const double pairs = length_of(a) * length_of(b);
    circle->work -=
        is_wide(a) || is_wide(b) ? pairs * PRODUCTS_TO_A_TERM : pairs / PRODUCTS_TO_A_TERM;
    const size_t step = 1 + (size_t)(4 * circle->longest) / may_nterms(a);
    may_t product = afford(circle->work > 0) ? MAY_ZERO : NULL;
    for (may_addend_t t = {.of = b}; t.index < count && product != NULL;) {
        may_adder_t slice;
        may_adder_init(&slice);
        if (step >= count) {
            may_adder_push(&slice, MAY_ONE, b);
            t.index = count;
        }
        for (size_t i = 0; i < step && t.index < count; i++) {
            may_adder_push(&slice, MAY_ONE, may_query_next_term(&t) ? t.value : NULL);
        }
        product = may_add(product, may_expanded_product(a, may_adder_finish(&slice)));
        circle->work -= length_of(product);
        product = afford(length_of(product) <= circle->longest) ? product : NULL;
    }
    return product;
}

static may_t power(circle_t *circle, may_t base, may_t natural)
{
    const double count = may_number_to_double(natural);
    const double terms = (double)may_nterms(base);
    /* A sum has at least so many terms in a power, unless it has just one generator. */
    if (!afford(count <= HIGHEST_POWER &&
                may_choices(fmin(terms, 3) + count - 1, count) <= circle->longest)) {
        return NULL;
    }
    if (terms <= 2 && count > 1) {
        circle->work -= count;
        return may_expand(afford(circle->work > 0) ? may_pow(base, natural) : NULL);
    }
    may_t value = base;
    for (int64_t k = may_small_value(natural); k > 1 && value != NULL; k--) {
        value = times(circle, value, base);
    }
    return value;
}

static bool is_power_of_sum(const may_factor_t *factor)
{
    return may_is_sum(factor->base) && may_is_small(factor->exponent) &&
           may_number_sign(factor->exponent) > 0;
}

/* Of a product of powers of expanded sums. */
static may_t multiplied_out(circle_t *circle, may_t product)
{
    may_t value = product != NULL ? may_coefficient_of(product) : NULL;
    for (may_factor_t f = {.of = product}; value != NULL && may_query_next_factor(&f);) {
        value = times(circle, value,
                      is_power_of_sum(&f) ? power(circle, f.base, f.exponent)
                                          : may_pow(f.base, f.exponent));
    }
    return value;
}

/* The sum over pairs of such a product and an expanded value. Each product is expanded once. */
static may_t sum_of_pairs(circle_t *circle, may_vector_t *pairs)
{
    may_adder_t total;
    may_adder_init(&total);
    total.failed = !may_sort_pairs(pairs->items, pairs->count / 2, may_order);
    for (size_t i = 0; i < pairs->count && !total.failed;) {
        const may_t product = pairs->items[i];
        may_adder_t group;
        may_adder_init(&group);
        for (; i < pairs->count && pairs->items[i] == product; i += 2) {
            may_adder_push(&group, MAY_ONE, pairs->items[i + 1]);
        }
        const may_t sum = may_adder_finish(&group);
        may_adder_push(&total, MAY_ONE,
                       sum != MAY_ZERO ? times(circle, sum, multiplied_out(circle, product)) : sum);
    }
    return may_adder_finish(&total);
}

/* ---- The identities ---- */

may_t may_simplify_other_square(may_t call)
{
    const may_family_t *family = may_family_of(call->tag);
    const bool cosine = call->tag == family->cosine;
    const may_t other =
        may_pow(may_apply_to(cosine ? family->sine : family->cosine, call->child[0]), MAY_TWO);
    const may_t sign = MAY_SMALL(family->square);
    return cosine ? may_add(MAY_ONE, may_mul(sign, other)) : may_mul(sign, may_sub(other, MAY_ONE));
}

static bool is_eliminated(const circle_t *circle, may_t base, may_t exponent)
{
    const may_family_t *family = may_simplify_sinusoid(base);
    return family != NULL && may_is_small(exponent) &&
           base->tag == (circle->cosines ? family->cosine : family->sine);
}

/* False if there is nothing to reduce. A packed sum shows that without a node for each term. */
static bool has_squares(const circle_t *circle, may_t polynomial)
{
    if (!may_is(polynomial, MAY_NODE_PACKED)) {
        return may_simplify_contents(polynomial) & MAY_HOLDS_TRIGS;
    }
    const may_packed_view_t view = may_view_packed(polynomial);
    for (uint32_t v = 0; v < may_packed_variables(polynomial); v++) {
        const bool eliminated = is_eliminated(circle, view.generators[v], MAY_ONE);
        for (size_t i = 0; eliminated && i < view.poly->length; i++) {
            if (may_layout_field(view.poly->layout, may_poly_term(view.poly, i), v + 1) >= 2) {
                return true;
            }
        }
    }
    return false;
}

static may_t reduced(circle_t *circle, may_t polynomial)
{
    if (polynomial == NULL || !has_squares(circle, polynomial)) {
        return polynomial;
    }
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool listed = may_append_terms(&pairs, polynomial);
    bool changed = false;
    for (size_t i = 0; listed && i < pairs.count; i += 2) {
        may_t squares = MAY_ONE;
        may_t rest = pairs.items[i];
        for (may_factor_t f = {.of = rest}; may_query_next_factor(&f);) {
            const int64_t half =
                is_eliminated(circle, f.base, f.exponent) ? may_small_value(f.exponent) / 2 : 0;
            if (half > 0) {
                squares = may_mul(squares, may_pow_si(may_simplify_other_square(f.base), half));
                rest = may_mul(rest, may_pow_si(f.base, -2 * half));
                changed = true;
            }
        }
        pairs.items[i + 1] = may_scaled(pairs.items[i + 1], rest);
        pairs.items[i] = squares;
        listed = squares != NULL && pairs.items[i + 1] != NULL;
    }
    if (!listed || changed) {
        polynomial = listed ? sum_of_pairs(circle, &pairs) : NULL;
    }
    may_vector_clear(&pairs);
    return polynomial;
}

/* ---- Reading ---- */

static fraction_t walked(circle_t *circle, may_t x)
{
    const may_t parts = x != NULL ? may_walk(&circle->walk, x) : NULL;
    return parts != NULL ? (fraction_t){parts->child[0], parts->child[1]}
                         : (fraction_t){NULL, NULL};
}

static fraction_t of_term(circle_t *circle, may_t term);

static fraction_t inverse_of_sum(circle_t *circle, may_t sum)
{
    const fraction_t value = walked(circle, sum);
    if (!afford((double)++circle->divisors <= MOST_DIVISORS * circle->effort) ||
        value.above == NULL) {
        return (fraction_t){NULL, NULL};
    }
    const bool light = !may_has(value.above, MAY_FLAG_INEXACT) &&
                       may_simplify_weight(value.above) <= HIGHEST_FACTORED;
    may_t factored = light ? may_tried(may_simplify_in_small_field(may_factor_lightly, value.above,
                                                                   MAY_FIELD_FOR_FACTORS))
                           : MAY_STAYS;
    factored = factored != MAY_STAYS ? factored : value.above;
    may_t sums = MAY_ONE;
    may_t others = factored != NULL ? may_coefficient_of(factored) : NULL;
    for (may_factor_t f = {.of = factored}; may_query_next_factor(&f);) {
        if (!is_power_of_sum(&f)) {
            others = may_mul(others, may_pow(f.base, f.exponent));
            continue;
        }
        const may_t sign = may_looks_negative(f.base) ? MAY_MINUS_ONE : MAY_ONE;
        sums = may_mul(sums, may_pow(may_mul(sign, f.base), f.exponent));
        others = may_mul(others, may_pow(sign, f.exponent));
    }
    const fraction_t rest = of_term(circle, may_pow_si(others, -1));
    return (fraction_t){times(circle, rest.above, multiplied_out(circle, value.below)),
                        may_mul(rest.below, sums)};
}

/* The factor as a fraction, or MAY_STAYS above the bar if it is expanded and reduced as it is. */
static fraction_t of_factor(circle_t *circle, may_t base, may_t exponent)
{
    const bool whole = may_is_small(exponent);
    const int64_t count = whole ? may_small_value(exponent) : 0;
    if (whole && may_is_sum(base)) {
        const fraction_t value = walked(circle, count > 0 ? base : may_pow_si(base, -1));
        const may_t natural = may_abs(exponent);
        return (fraction_t){power(circle, value.above, natural), may_pow(value.below, natural)};
    }
    if (count < 0 && is_eliminated(circle, base, exponent)) {
        return of_term(circle,
                       may_mul(may_pow_si(base, -count % 2),
                               may_pow_si(may_simplify_other_square(base), (count - 1) / 2)));
    }
    if (whole && may_is_trigonometric(base) && may_simplify_sinusoid(base) == NULL) {
        return of_term(circle, may_pow(may_as_quotient(base->tag, base->child[0]), exponent));
    }
    if (!may_has(base, MAY_FLAG_UNEXPANDED) && (whole || !may_is_sum(base)) &&
        !may_has(exponent, MAY_FLAG_UNEXPANDED)) {
        return (fraction_t){MAY_STAYS, MAY_ONE};
    }
    const may_t factor = may_pow(base, exponent);
    const bool modest = afford(may_query_swell_in_exponentials(factor) <= MAY_MOST_SWELL);
    return (fraction_t){modest ? may_expand(factor) : NULL, MAY_ONE};
}

static fraction_t of_term(circle_t *circle, may_t term)
{
    fraction_t value = {term != NULL ? may_coefficient_of(term) : NULL, MAY_ONE};
    may_product_t rest;
    may_product_init(&rest);
    for (may_factor_t f = {.of = term}; value.above != NULL && may_query_next_factor(&f);) {
        const fraction_t factor = of_factor(circle, f.base, f.exponent);
        if (factor.above == MAY_STAYS) {
            may_product_push_power(&rest, f.base, f.exponent);
        } else {
            value.above = times(circle, value.above, factor.above);
            value.below = may_mul(value.below, factor.below);
        }
    }
    return (fraction_t){times(circle, value.above, may_product_finish(&rest)), value.below};
}

static may_t common_multiple(may_t a, may_t b)
{
    for (may_factor_t f = {.of = a != b ? b : NULL}; a != NULL && may_query_next_factor(&f);) {
        const may_t lacking = may_sub(f.exponent, may_exponent_in(a, f.base));
        a = may_proved(lacking, MAY_IS_POSITIVE) ? may_mul(a, may_pow(f.base, lacking)) : a;
    }
    return a;
}

static fraction_t of_sum(circle_t *circle, may_t x)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    circle->work += circle->effort * TERM_ALLOWANCE * (double)may_nterms(x);
    circle->longest += circle->effort * TERM_GROWTH * (double)may_nterms(x);
    may_t below = may_append_terms(&pairs, x) ? MAY_ONE : NULL;
    for (size_t i = 0; below != NULL && i < pairs.count; i += 2) {
        const fraction_t term = of_term(circle, may_scaled(pairs.items[i + 1], pairs.items[i]));
        pairs.items[i] = term.below;
        pairs.items[i + 1] = term.above;
        below =
            term.above != NULL && term.below != NULL ? common_multiple(below, term.below) : NULL;
    }
    for (size_t i = 0; below != NULL && i < pairs.count; i += 2) {
        pairs.items[i] = may_div(below, pairs.items[i]);
        below = pairs.items[i] != NULL ? below : NULL;
    }
    const may_t above = below != NULL ? sum_of_pairs(circle, &pairs) : NULL;
    may_vector_clear(&pairs);
    return (fraction_t){above, below};
}

static may_t visit(may_walk_t *walk, may_t x)
{
    circle_t *circle = (circle_t *)walk;
    const bool inverse =
        may_kind(x) == MAY_POWER && may_is_sum(x->child[0]) && x->child[1] == MAY_MINUS_ONE;
    const fraction_t value = inverse         ? inverse_of_sum(circle, x->child[0])
                             : may_is_sum(x) ? of_sum(circle, x)
                                             : of_term(circle, x);
    const may_t above = reduced(circle, value.above);
    return may_list(2, (const may_t[]){above, above != MAY_ZERO ? value.below : MAY_ONE});
}

static circle_t circle_of(bool cosines, double effort)
{
    const double work = effort * FIRST_ALLOWANCE;
    return (circle_t){.cosines = cosines, .effort = effort, .work = work, .longest = work};
}

/* ---- Cancelling ---- */

static bool is_sinusoid(may_t x)
{
    return may_simplify_sinusoid(x) != NULL;
}

/* a / b, where that is a polynomial by the identities, as cos^2 / (1 + sin) is; or else MAY_STAYS.
 * Both are multiplied by the conjugates of b, in which an eliminated function has the other sign,
 * until b is free of those. */
static may_t quotient_by_norm(circle_t *circle, may_t a, may_t b)
{
    may_vector_t calls;
    may_vector_init(&calls);
    may_t above = may_simplify_append_calls(&calls, b, is_sinusoid) ? a : NULL;
    may_t norm = b;
    size_t count = 0;
    for (size_t i = 0; i < calls.count; i++) {
        if (is_eliminated(circle, calls.items[i], MAY_ONE)) {
            calls.items[count++] = calls.items[i];
        }
    }
    for (size_t i = 0; count <= MOST_CONJUGATIONS && i < count; i++) {
        const may_t conjugate = may_replace(norm, calls.items[i], may_neg(calls.items[i]));
        if (conjugate != norm) {
            above = reduced(circle, times(circle, above, may_expand(conjugate)));
            norm = reduced(circle, times(circle, norm, may_expand(conjugate)));
        }
    }
    may_vector_clear(&calls);
    const may_t quotient = norm != b ? may_tried(may_divexact(above, norm)) : MAY_STAYS;
    if (!may_found(quotient)) {
        return quotient;
    }
    /* With radicals, a conjugate may vanish on half of the plane. */
    const may_t product = may_tried(reduced(circle, times(circle, quotient, b)));
    if (product == NULL) {
        return NULL;
    }
    return product == a ? quotient : MAY_STAYS;
}

/* Of the list of a numerator, a denominator, and whether the cosines are eliminated. */
static may_t cancelled(may_t parts)
{
    if (parts == NULL) {
        return NULL;
    }
    circle_t circle = circle_of(may_is_truth(parts->child[2], true), 1);
    const may_t below = parts->child[1];
    const may_t monomial = may_denom(parts->child[0]);
    may_t above = may_numer(parts->child[0]);
    may_t left = below;
    for (may_factor_t f = {.of = below}; above != NULL && may_query_next_factor(&f);) {
        for (int64_t k = is_power_of_sum(&f) ? may_small_value(f.exponent) : 0; k > 0; k--) {
            may_t quotient = may_tried(may_divexact(above, f.base));
            if (quotient == MAY_STAYS) {
                quotient = quotient_by_norm(&circle, above, f.base);
            }
            if (quotient == MAY_STAYS) {
                break;
            }
            above = quotient;
            left = may_div(left, f.base);
        }
    }
    return may_div(above, may_mul(monomial, left));
}

static may_t quotient_of(may_t above, may_t below, bool cosines)
{
    const may_t parts = may_list(3, (const may_t[]){above, below, may_boolean(cosines)});
    const bool divides = parts != NULL && below != MAY_ONE && !may_has(parts, MAY_FLAG_INEXACT) &&
                         isfinite(may_simplify_degree(may_mul(above, below)));
    const may_t value =
        divides ? may_simplify_in_small_field(cancelled, parts, MAY_FIELD_FOR_FACTORS) : parts;
    return value != parts ? value : may_div(above, below);
}

may_t may_simplify_reduce(may_t x, bool cosines, double effort)
{
    may_mark_t mark;
    may_mark(mark);
    circle_t circle = circle_of(cosines, effort);
    may_walk_init(&circle.walk, visit);
    const may_t parts = may_walk_once(&circle.walk, x);
    return may_keep(
        mark,
        may_tried(parts != NULL ? quotient_of(parts->child[0], parts->child[1], cosines) : NULL));
}
