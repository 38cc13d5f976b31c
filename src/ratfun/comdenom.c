/* comdenom: a common denominator by form alone. Each sum becomes one numerator over the highest
 * power of every base that stands below in its terms. */
#include "basic/basic.h"
#include "expr/number/number.h"

/* The product of what stands below in a term. */
static may_t denominator_of(may_t term)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(term), spare);
    const may_t number = may_coefficient_of(term);
    may_product_t product;
    may_product_init(&product);
    may_product_push(&product, may_lcm(may_denominator(may_real_part(number)),
                                       may_denominator(may_imaginary_part(number))));
    for (size_t i = 0; i < 2 * factors.count; i += 2) {
        const may_t exponent = factors.items[i + 1];
        if (may_is_rational(exponent) && may_number_sign(exponent) < 0) {
            may_product_push_power(&product, factors.items[i], may_number_neg(exponent));
        }
    }
    return may_product_finish(&product);
}

static may_t common_multiple(const may_vector_t *terms)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    may_t number = MAY_ONE;
    for (size_t i = 0; number != NULL && i < terms->count; i++) {
        const may_t below = denominator_of(terms->items[i]);
        may_t spare[2];
        const may_pairs_t factors =
            may_factors_of(below != NULL ? may_monomial_of(below) : MAY_ONE, spare);
        number = below != NULL && may_vector_append(&pairs, 2 * factors.count, factors.items)
                     ? may_lcm(number, may_coefficient_of(below))
                     : NULL;
    }
    may_product_t product;
    may_product_init(&product);
    may_product_push(&product,
                     may_sort_pairs(pairs.items, pairs.count / 2, may_order) ? number : NULL);
    for (size_t i = 0, end = 0; i < pairs.count; i = end) {
        may_t highest = pairs.items[i + 1];
        for (end = i; end < pairs.count && pairs.items[end] == pairs.items[i]; end += 2) {
            highest = may_number_compare(pairs.items[end + 1], highest) > 0 ? pairs.items[end + 1]
                                                                            : highest;
        }
        may_product_push_power(&product, pairs.items[i], highest);
    }
    may_vector_clear(&pairs);
    return may_product_finish(&product);
}

static may_t combine_product(may_walk_t *walk, may_t monomial, may_t number)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    may_product_t product;
    may_product_init(&product);
    may_product_push(&product, number);
    for (size_t i = 0; i < 2 * factors.count && !product.failed; i += 2) {
        const may_t base = factors.items[i];
        const may_t exponent = factors.items[i + 1];
        may_product_push_power(
            &product, may_is_sum(base) && may_integer_p(exponent) ? may_walk(walk, base) : base,
            exponent);
    }
    return may_product_finish(&product);
}

static may_t visit(may_walk_t *walk, may_t x)
{
    if (!may_is_sum(x)) {
        return combine_product(walk, may_monomial_of(x), may_coefficient_of(x));
    }
    may_vector_t terms;
    may_vector_init(&terms);
    bool going = true;
    for (size_t i = 0; going && i < may_nterms(x); i++) {
        may_t term[2];
        going = may_term_at(term, x, i) &&
                may_vector_push(&terms, combine_product(walk, term[0], term[1]));
    }
    const may_t below = going ? common_multiple(&terms) : NULL;
    for (size_t i = 0; i < terms.count; i++) {
        terms.items[i] = may_mul(terms.items[i], below);
    }
    const may_t fraction = may_div(may_add_all(terms.count, terms.items), below);
    may_vector_clear(&terms);
    return fraction;
}

static may_t common_denominator(may_t x, void *unused)
{
    if (may_has_items(x)) {
        return may_map_items(x, common_denominator, unused);
    }
    if (!may_check_finite(x)) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    may_walk_t walk;
    may_walk_init(&walk, visit);
    const may_t fraction = may_walk_once(&walk, x);
    const may_t below = fraction != NULL ? denominator_of(fraction) : NULL;
    return may_keep(mark, may_list(2, (const may_t[]){may_mul(fraction, below), below}));
}

may_t may_comdenom(may_t x)
{
    const uint32_t modulus = may_modulus_suspend();
    const may_t parts = common_denominator(x, NULL);
    may_modulus_resume(modulus);
    return parts;
}
