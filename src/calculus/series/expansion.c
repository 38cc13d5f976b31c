/* Sums and products of expansions. A long product with rational exponents is one truncated product
 * of polynomials, in w and the generators of the coefficients. */
#include "calculus/series/expansion.h"

enum {
    FEW_PRODUCTS = 48,      /* up to here, packing costs more than it saves */
    MOST_SWOLLEN_LEAF = 200 /* terms */
};

/* ---- Exponents ---- */

static bool is_unbounded(may_t exponent)
{
    return may_has(exponent, MAY_FLAG_INFINITE);
}

int may_series_compare_exponents(may_cutoff_t *cutoff, may_t a, may_t b)
{
    cutoff->failed |= a == NULL || b == NULL;
    if (a == b || cutoff->failed) {
        return 0;
    }
    if (may_is_rational(a) && may_is_rational(b)) {
        return may_number_compare(a, b);
    }
    if (is_unbounded(a) || is_unbounded(b)) {
        return is_unbounded(a) ? 1 : -1;
    }
    const may_t difference = may_sub(a, b);
    if (may_proved(difference, MAY_IS_POSITIVE) || may_proved(difference, MAY_IS_NEGATIVE)) {
        return may_proved(difference, MAY_IS_POSITIVE) ? 1 : -1;
    }
    cutoff->failed =
        difference == NULL ||
        (may_test_zero(difference) != MAY_YES &&
         !MAY_FAIL(MAY_ERROR_ARGUMENT, "it is not known which of two exponents is the greater"));
    return 0;
}

may_t may_series_lower_exponent(may_cutoff_t *cutoff, may_t a, may_t b)
{
    const int order = may_series_compare_exponents(cutoff, a, b);
    return cutoff->failed ? NULL : order <= 0 ? a : b;
}

may_t may_series_exponent_sum(may_t a, may_t b)
{
    if (a == NULL || b == NULL) {
        return NULL;
    }
    return may_is_number(a) && may_is_number(b) ? may_number_add(a, b)
           : is_unbounded(a)                    ? a
           : is_unbounded(b)                    ? b
                                                : may_add(a, b);
}

/* Where a is inf, b is positive. */
may_t may_series_exponent_product(may_t a, may_t b)
{
    return a != NULL && is_unbounded(a) ? a : may_expanded_product(a, b);
}

may_t may_series_common_step(may_t step, may_t a, may_t origin)
{
    for (size_t i = 0; may_found(step) && i < may_expansion_length(a); i++) {
        if (!may_is_rational(may_expansion_exponent(a, i)) || !may_is_rational(origin)) {
            return MAY_STAYS;
        }
        step = may_number_gcd(step, may_number_sub(may_expansion_exponent(a, i), origin));
    }
    return step;
}

/* ---- Making ---- */

may_t may_series_as_coefficient(may_t x)
{
    if (x == NULL || !may_has(x, MAY_FLAG_UNEXPANDED)) {
        return may_distributed(x);
    }
    return may_query_swell(x) > MOST_SWOLLEN_LEAF ? may_hold(x) : may_expand_exactly(x);
}

may_t may_expansion(may_t order, may_pairs_t terms)
{
    may_vector_t items;
    may_vector_init(&items);
    bool going = may_vector_push(&items, order);
    for (size_t i = 0; going && i < 2 * terms.count; i += 2) {
        going = (terms.items[i + 1] == MAY_ZERO && terms.items[i] != NULL) ||
                may_vector_push_pair(&items, terms.items[i], terms.items[i + 1]);
    }
    const may_t result = going ? may_list(items.count, items.items) : NULL;
    may_vector_clear(&items);
    return result;
}

may_t may_expansion_term(may_t exponent, may_t coefficient)
{
    return may_expansion(may_inf(), (may_pairs_t){(const may_t[]){exponent, coefficient}, 1});
}

may_t may_series_big_o(may_t order)
{
    return may_list(1, &order);
}

/* Irrational exponents come in few terms, and comparing them may fail. */
static bool sort_terms(may_cutoff_t *cutoff, may_t *items, size_t count)
{
    bool rational = true;
    for (size_t i = 0; i < count; i += 2) {
        rational = rational && may_is_rational(items[i]);
    }
    if (rational) {
        return may_sort_pairs(items, count / 2, may_number_compare);
    }
    for (size_t i = 2; i < count; i += 2) {
        const may_t pair[] = {items[i], items[i + 1]};
        size_t place = i;
        for (; place > 0 && may_series_compare_exponents(cutoff, items[place - 2], pair[0]) > 0;
             place -= 2) {
            memcpy(items + place, items + place - 2, sizeof pair);
        }
        memcpy(items + place, pair, sizeof pair);
    }
    return !cutoff->failed;
}

may_t may_expansion_gather(may_cutoff_t *cutoff, may_t order, may_vector_t *terms)
{
    may_t *const items = terms->items;
    const bool sorted = order != NULL && sort_terms(cutoff, items, terms->count);
    size_t kept = 0;
    for (size_t i = 0, end = 0;
         sorted && i < terms->count && may_series_compare_exponents(cutoff, items[i], order) < 0;
         i = end) {
        may_adder_t adder;
        may_adder_init(&adder);
        do {
            may_adder_push(&adder, MAY_ONE, items[end + 1]);
            end += 2;
        } while (end < terms->count &&
                 may_series_compare_exponents(cutoff, items[i], items[end]) == 0);
        items[kept++] = items[i];
        items[kept++] = may_adder_finish(&adder);
    }
    const may_t result =
        sorted && !cutoff->failed ? may_expansion(order, (may_pairs_t){items, kept / 2}) : NULL;
    may_vector_clear(terms);
    return result;
}

may_t may_expansion_tail(may_t a, size_t index)
{
    return a != NULL ? may_expansion(may_expansion_order(a), may_expansion_terms_from(a, index))
                     : NULL;
}

may_t may_expansion_below(may_cutoff_t *cutoff, may_t a, may_t order)
{
    if (a == NULL || may_series_compare_exponents(cutoff, may_expansion_order(a), order) <= 0) {
        return cutoff->failed ? NULL : a;
    }
    size_t count = may_expansion_length(a);
    while (count > 0 &&
           may_series_compare_exponents(cutoff, may_expansion_exponent(a, count - 1), order) >= 0) {
        count--;
    }
    return cutoff->failed ? NULL : may_expansion(order, (may_pairs_t){a->child + 1, count});
}

may_t may_expansion_as_exact(may_t a)
{
    return a != NULL ? may_expansion(may_inf(), may_expansion_terms_from(a, 0)) : NULL;
}

/* ---- Linear operations ---- */

bool may_series_charge_work(may_cutoff_t *cutoff, size_t work)
{
    if (cutoff->work != NULL && *cutoff->work < work) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "finding the leading term takes too many steps");
    }
    if (cutoff->work != NULL) {
        *cutoff->work -= work;
    }
    return true;
}

bool may_expansion_append_scaled(may_cutoff_t *cutoff, may_vector_t *terms, may_t *order, may_t a,
                                 may_t exponent, may_t coefficient)
{
    if (a == NULL || coefficient == NULL) {
        *order = NULL;
    }
    if (*order == NULL || coefficient == MAY_ZERO) {
        return *order != NULL;
    }
    *order = may_series_lower_exponent(cutoff, *order,
                                       may_series_exponent_sum(may_expansion_order(a), exponent));
    for (size_t i = 0; *order != NULL && i < may_expansion_length(a); i++) {
        const may_t shifted = may_series_exponent_sum(may_expansion_exponent(a, i), exponent);
        const may_t own = may_expansion_coefficient(a, i);
        if (may_series_compare_exponents(cutoff, shifted, *order) >= 0) {
            break;
        }
        if (!may_series_charge_work(cutoff, may_nterms(own) * may_nterms(coefficient)) ||
            !may_vector_push_pair(terms, shifted,
                                  coefficient != MAY_ONE ? may_expanded_product(own, coefficient)
                                                         : own)) {
            *order = NULL;
        }
    }
    *order = cutoff->failed ? NULL : *order;
    return *order != NULL;
}

may_t may_expansion_scale(may_cutoff_t *cutoff, may_t a, may_t exponent, may_t coefficient)
{
    if (exponent == MAY_ZERO && coefficient == MAY_ONE) {
        return a;
    }
    may_vector_t terms;
    may_vector_init(&terms);
    may_t order = may_inf();
    may_expansion_append_scaled(cutoff, &terms, &order, a, exponent, coefficient);
    const may_t result = may_expansion(order, may_pairs_in(&terms));
    may_vector_clear(&terms);
    return result;
}

may_t may_expansion_add(may_cutoff_t *cutoff, may_t a, may_t coefficient, may_t b)
{
    may_vector_t terms;
    may_vector_init(&terms);
    may_t order = may_inf();
    may_expansion_append_scaled(cutoff, &terms, &order, a, MAY_ZERO, MAY_ONE);
    may_expansion_append_scaled(cutoff, &terms, &order, b, MAY_ZERO, coefficient);
    return may_expansion_gather(cutoff, order, &terms);
}

may_t may_expansion_weigh(may_t a, may_t power)
{
    may_vector_t terms;
    may_vector_init(&terms);
    bool going = a != NULL;
    for (size_t i = 0; going && i < may_expansion_length(a); i++) {
        const may_t exponent = may_expansion_exponent(a, i);
        going = may_vector_push_pair(
            &terms, exponent,
            may_expanded_product(may_expansion_coefficient(a, i), may_pow(exponent, power)));
    }
    const may_t result = going ? may_expansion(may_expansion_order(a), may_pairs_in(&terms)) : NULL;
    may_vector_clear(&terms);
    return result;
}

/* ---- Products ---- */

static may_t multiply_by_terms(may_cutoff_t *cutoff, may_t a, may_t b, may_t order)
{
    may_vector_t terms;
    may_vector_init(&terms);
    for (size_t i = 0; i < may_expansion_length(a); i++) {
        may_expansion_append_scaled(cutoff, &terms, &order, b, may_expansion_exponent(a, i),
                                    may_expansion_coefficient(a, i));
    }
    return may_expansion_gather(cutoff, order, &terms);
}

/* The polynomial in which the variable stands for w^step, after the valuation is taken out. */
static may_t as_polynomial(may_t a, may_t variable, may_t step, may_t bound)
{
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t i = 0; i < may_expansion_length(a) && !adder.failed; i++) {
        const may_t degree = may_number_div(
            may_number_sub(may_expansion_exponent(a, i), may_expansion_valuation(a)), step);
        if (degree == NULL || may_number_compare(degree, bound) < 0) {
            may_adder_push(&adder, may_coefficient_of(may_expansion_coefficient(a, i)),
                           may_times_term(may_monomial_of(may_expansion_coefficient(a, i)),
                                          may_pow(variable, degree)));
        }
    }
    return may_adder_finish(&adder);
}

static may_t last_exponent(may_t a)
{
    return may_expansion_exponent(a, may_expansion_length(a) - 1);
}

/* MAY_STAYS if the exponents or the coefficients do not fit. */
static may_t multiply_as_polynomials(may_t a, may_t b, may_t order)
{
    const may_t step =
        may_series_common_step(may_series_common_step(MAY_ZERO, a, may_expansion_valuation(a)), b,
                               may_expansion_valuation(b));
    if (!may_found(step) || !(is_unbounded(order) || may_is_rational(order))) {
        return step != NULL ? MAY_STAYS : NULL;
    }
    const may_t origin = may_add(may_expansion_valuation(a), may_expansion_valuation(b));
    const may_t end =
        is_unbounded(order) ? may_add(may_add(last_exponent(a), last_exponent(b)), step) : order;
    const may_t bound = may_ceil(may_div(may_sub(end, origin), step));
    if (bound == NULL || !may_is_small(bound) || may_small_value(bound) <= 0) {
        return bound != NULL ? MAY_STAYS : NULL;
    }
    const may_t variable = may_symbol("w'", 2);
    const may_t left = as_polynomial(a, variable, step, bound);
    const may_t product =
        may_truncated_product(left, a == b ? left : as_polynomial(b, variable, step, bound),
                              variable, (uint64_t)may_small_value(bound));
    if (!may_found(product)) {
        return product;
    }
    may_vector_t terms;
    may_vector_init(&terms);
    const bool read = may_append_coefficients(&terms, product, variable);
    for (size_t i = 0; read && i < terms.count; i += 2) {
        terms.items[i] = may_number_add(origin, may_number_mul(terms.items[i], step));
    }
    const may_t result = read ? may_expansion(order, may_pairs_in(&terms)) : NULL;
    may_vector_clear(&terms);
    return result;
}

static size_t weight_of(may_t a)
{
    size_t weight = 0;
    for (size_t i = 0; i < may_expansion_length(a); i++) {
        weight += may_nterms(may_expansion_coefficient(a, i));
    }
    return weight;
}

static may_t natural_order(may_cutoff_t *cutoff, may_t a, may_t b)
{
    return may_series_lower_exponent(
        cutoff, may_series_exponent_sum(may_expansion_order(a), may_expansion_valuation(b)),
        may_series_exponent_sum(may_expansion_order(b), may_expansion_valuation(a)));
}

/* Keeps no more terms than the cutoff allows. */
static may_t trimmed(const may_cutoff_t *cutoff, may_t a)
{
    const size_t most = cutoff->terms + 1;
    return a == NULL || cutoff->span != NULL || may_expansion_length(a) <= most
               ? a
               : may_expansion(may_expansion_exponent(a, most), (may_pairs_t){a->child + 1, most});
}

may_t may_expansion_mul_below(may_cutoff_t *cutoff, may_t a, may_t b, may_t order)
{
    if (a == NULL || b == NULL) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    a = trimmed(cutoff, a);
    b = trimmed(cutoff, b);
    order = a != NULL && b != NULL
                ? may_series_lower_exponent(cutoff, order, natural_order(cutoff, a, b))
                : NULL;
    if (order == NULL) {
        return may_keep(mark, NULL);
    }
    const size_t shorter = MAY_MIN(may_expansion_length(a), may_expansion_length(b));
    const size_t products = weight_of(a) * weight_of(b);
    may_t product = MAY_STAYS;
    if (shorter > 2 && products > FEW_PRODUCTS) {
        product = may_series_charge_work(cutoff, products / 8)
                      ? multiply_as_polynomials(a, b, order)
                      : NULL;
    }
    if (product == MAY_STAYS) {
        product = may_expansion_length(a) == shorter ? multiply_by_terms(cutoff, a, b, order)
                                                     : multiply_by_terms(cutoff, b, a, order);
    }
    return may_keep(mark, trimmed(cutoff, product));
}

may_t may_expansion_mul(may_cutoff_t *cutoff, may_t a, may_t b)
{
    may_t order = may_inf();
    if (a != NULL && b != NULL && cutoff->span != NULL && may_expansion_length(a) > 0 &&
        may_expansion_length(b) > 0) {
        const may_t end = may_series_exponent_sum(
            may_series_exponent_sum(may_expansion_valuation(a), may_expansion_valuation(b)),
            cutoff->span);
        const may_t last = may_series_exponent_sum(last_exponent(a), last_exponent(b));
        /* Cutting all that is inexact makes each order rise with the span. */
        if (!may_expansion_is_exact(a) || !may_expansion_is_exact(b) ||
            may_series_compare_exponents(cutoff, last, end) >= 0) {
            order = end;
            cutoff->has_cut |=
                may_series_compare_exponents(cutoff, end, natural_order(cutoff, a, b)) < 0;
        }
    }
    return may_expansion_mul_below(cutoff, a, b, order);
}
