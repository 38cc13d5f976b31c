/* The canonical product: sort the factors by base, add the exponents of equal bases, and pass each
 * new power through the rules of power.c, until nothing changes. */
#include "expr/form/product.h"

#include "expr/form/batched.h"
#include "expr/form/series_node.h"
#include "expr/form/sum.h"
#include "expr/function/extension.h"
#include "expr/number/number.h"

/* Degrees are cut off here, so that their sum is never infinite. */
#define LARGEST_DEGREE 1e200

enum {
    MERGED_FACTORS = 32,
    INSERTED_FACTORS = 8 /* into any number of others */
};

_Atomic(may_t (*)(may_pairs_t factors)) may_algebraic_product_hook;

static bool is_positive_atom(may_t base)
{
    if (may_is(base, MAY_NODE_SYMBOL)) {
        return (base->tag & MAY_IS_NONNEGATIVE) == MAY_IS_NONNEGATIVE;
    }
    return may_is_real_number(base) ? may_number_sign(base) > 0
                                    : may_is(base, MAY_NODE_CONSTANT) && base->tag != MAY_TAG_INF;
}

static bool reaches_one(may_t exponent)
{
    const may_t constant = may_rational_constant_term(exponent);
    return constant == NULL || may_number_compare(constant, MAY_ONE) >= 0;
}

may_t may_monomial_in(may_batch_t *batch, may_pairs_t pairs)
{
    if (pairs.count == 0 || (pairs.count == 1 && pairs.items[1] == MAY_ONE)) {
        return pairs.count == 0 ? MAY_ONE : pairs.items[0];
    }
    uint32_t flags = MAY_FLAG_ALGEBRAIC | MAY_FLAG_REAL;
    double degree = 0;
    for (size_t i = 0; i < pairs.count; i++) {
        const may_t base = pairs.items[2 * i];
        const may_t exponent = pairs.items[2 * i + 1];
        if (base == NULL || exponent == NULL) {
            return NULL;
        }
        if (may_is_small(exponent) && may_is(base, MAY_NODE_SYMBOL)) {
            flags &= base->flags | ~(uint32_t)(MAY_FLAG_ALGEBRAIC | MAY_FLAG_REAL);
            degree += (double)may_small_value(exponent);
            continue;
        }
        const bool whole = may_is(exponent, MAY_NODE_INTEGER);
        if (!whole || !may_has(base, MAY_FLAG_ALGEBRAIC)) {
            flags &= ~(uint32_t)MAY_FLAG_ALGEBRAIC;
        }
        if (whole ? !may_has(base, MAY_FLAG_REAL)
                  : !is_positive_atom(base) || !may_has(exponent, MAY_FLAG_REAL)) {
            flags &= ~(uint32_t)MAY_FLAG_REAL;
        }
        if (may_has(base, MAY_FLAG_INFINITE) && may_is_number(exponent)) {
            flags |= MAY_FLAG_INFINITE;
        }
        if (whole && may_is_object(base)) {
            flags |= MAY_FLAG_OBJECT;
        }
        if (may_is_sum(base) && reaches_one(exponent)) {
            flags |= MAY_FLAG_UNEXPANDED;
        }
        if (may_symbols(base) != 0 && may_is_real_number(exponent)) {
            const double value = may_is_small(exponent) ? (double)may_small_value(exponent)
                                                        : may_number_to_double(exponent);
            degree += MAY_MAX(MAY_MIN(value, LARGEST_DEGREE), -LARGEST_DEGREE);
        }
    }
    uint64_t word;
    memcpy(&word, &degree, sizeof word);
    return may_intern_in(batch, &(may_sketch_t){MAY_NODE_MONOMIAL, 0, flags, 2 * pairs.count,
                                                pairs.items, 1, &word});
}

may_t may_monomial(may_pairs_t pairs)
{
    return may_monomial_in(NULL, pairs);
}

/* Powers of such a base to integers stay as they are, beside any other base. */
static bool is_inert(may_t base)
{
    return !may_is_number(base) && !may_is_product(base) && base->kind != MAY_NODE_ROOTOF &&
           (base->flags & (MAY_FLAG_ALGEBRAIC | MAY_FLAG_INFINITE | MAY_FLAG_OBJECT)) == 0;
}

/* How many of the pairs have bases before this one. Most often a new factor is the last. */
static size_t count_before(may_pairs_t pairs, may_t base)
{
    size_t low = 0;
    for (size_t high = pairs.count, middle = high - 1; low < high; middle = (low + high) / 2) {
        if (may_order(pairs.items[2 * middle], base) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* A comparison may cost the depth of its bases, so a long `a` is searched. */
static may_t merge_into(may_t *merged, may_pairs_t a, may_pairs_t b, bool search)
{
    size_t count = 0;
    size_t ahead = 0;
    while (a.count > 0 || b.count > 0) {
        ahead = search && ahead == 0 && b.count > 0 ? count_before(a, *b.items) : ahead;
        const int order = a.count == 0                ? 1
                          : b.count == 0 || ahead > 0 ? -1
                                                      : may_order(*a.items, *b.items);
        ahead -= ahead > 0;
        const may_t *pair = order <= 0 ? a.items : b.items;
        may_t exponent = pair[1];
        if (!is_inert(pair[0]) ||
            (order == 0 && !(may_is_small(exponent) && may_is_small(b.items[1])))) {
            return MAY_STAYS;
        }
        exponent = order == 0 ? may_number_add(exponent, b.items[1]) : exponent;
        merged[2 * count] = pair[0];
        merged[2 * count + 1] = exponent;
        count += exponent != MAY_ZERO;
        a = order <= 0 ? (may_pairs_t){a.items + 2, a.count - 1} : a;
        b = order >= 0 ? (may_pairs_t){b.items + 2, b.count - 1} : b;
    }
    return may_monomial((may_pairs_t){merged, count});
}

may_t may_merged_monomial(may_pairs_t a, may_pairs_t b)
{
    may_t few[2 * MERGED_FACTORS];
    if (a.count + b.count <= MERGED_FACTORS) {
        return merge_into(few, a, b, false);
    }
    if (MAY_MIN(a.count, b.count) > INSERTED_FACTORS) {
        return MAY_STAYS;
    }
    may_t *many = may_allocate(a.count + b.count, 2 * sizeof *many);
    const may_t monomial = many == NULL        ? NULL
                           : a.count > b.count ? merge_into(many, a, b, true)
                                               : merge_into(many, b, a, true);
    may_free(many);
    return monomial;
}

static bool has_object(may_t monomial)
{
    return may_has(monomial, MAY_FLAG_OBJECT) && !may_is_sum(monomial);
}

may_t may_scaled(may_t number, may_t monomial)
{
    if (number == NULL || monomial == NULL) {
        return NULL;
    }
    if (number == MAY_ONE || monomial == MAY_ONE) {
        return number == MAY_ONE ? monomial : number;
    }
    uint32_t flags = monomial->flags & (MAY_FLAG_INFINITE | MAY_FLAG_ALGEBRAIC | MAY_FLAG_REAL);
    if (may_is_zero(number)) {
        return flags & MAY_FLAG_INFINITE
                   ? may_error_set(MAY_ERROR_INDETERMINATE, "0*inf is indeterminate")
                   : number;
    }
    if (MAY_UNLIKELY(has_object(monomial))) {
        may_t spare[2];
        return may_object_term(number, may_factors_of(monomial, spare));
    }
    flags &= ~(uint32_t)((may_has(number, MAY_FLAG_INEXACT) ? MAY_FLAG_ALGEBRAIC : 0) |
                         (may_has(number, MAY_FLAG_REAL) ? 0 : MAY_FLAG_REAL));
    if (may_is_sum(monomial)) {
        if (number == MAY_MINUS_ONE || flags & (MAY_FLAG_ALGEBRAIC | MAY_FLAG_INFINITE)) {
            return may_scale_terms(number, monomial);
        }
        flags |= MAY_FLAG_UNEXPANDED;
    } else if (flags & MAY_FLAG_INFINITE) {
        number = may_direction(number);
    }
    const may_t parts[] = {number, monomial};
    return number == MAY_ONE
               ? monomial
               : may_intern(&(may_sketch_t){MAY_NODE_SCALED, 0, flags, 2, parts, 0, NULL});
}

void may_product_init(may_product_t *product)
{
    may_vector_init(&product->numbers);
    may_vector_init(&product->pairs);
    may_vector_init(&product->radicals);
    product->series = NULL;
    product->raw_radicals = product->infinite = product->failed = false;
}

static bool is_radical(may_t base, may_t exponent)
{
    return may_is_rational(base) && may_is_rational(exponent);
}

void may_product_push_pair(may_product_t *product, may_t base, may_t exponent)
{
    if (base == NULL || exponent == NULL) {
        product->failed = true;
        return;
    }
    const bool radical = is_radical(base, exponent);
    product->raw_radicals |= radical;
    product->infinite |= may_has(base, MAY_FLAG_INFINITE);
    product->failed |=
        !may_vector_push_pair(radical ? &product->radicals : &product->pairs, base, exponent);
}

void may_product_push(may_product_t *product, may_t factor)
{
    if (MAY_UNLIKELY(may_is_series(factor))) {
        product->series = product->series != NULL
                              ? may_operate_on_series(MAY_SERIES_MUL, product->series, factor)
                              : factor;
        product->failed |= product->series == NULL;
        return;
    }
    if (factor == MAY_ONE || !may_check_operand(factor)) {
        product->failed |= factor != MAY_ONE;
        return;
    }
    if (may_coefficient_of(factor) != MAY_ONE) {
        product->failed |= !may_vector_push(&product->numbers, may_coefficient_of(factor));
    }
    const size_t earlier_radicals = product->radicals.count;
    const bool were_raw = product->raw_radicals;
    may_t spare[2];
    const may_pairs_t pairs = may_factors_of(may_monomial_of(factor), spare);
    for (size_t i = 0; i < pairs.count; i++) {
        may_product_push_pair(product, pairs.items[2 * i], pairs.items[2 * i + 1]);
    }
    if (earlier_radicals == 0) {
        product->raw_radicals = were_raw;
    }
}

static may_t coefficient_so_far(const may_product_t *product)
{
    const may_vector_t *numbers = &product->numbers;
    return numbers->count > 0 ? may_number_fold(numbers->items, numbers->count, 1, true) : MAY_ONE;
}

/* Numbers divide, so that a float is rounded once. */
void may_product_push_divisor(may_product_t *product, may_t divisor)
{
    if (divisor != NULL && may_coefficient_of(divisor) != MAY_ONE) {
        const may_t quotient =
            may_number_div(coefficient_so_far(product), may_coefficient_of(divisor));
        product->numbers.count = 0;
        product->failed |= !may_vector_push(&product->numbers, quotient);
        divisor = may_monomial_of(divisor);
    }
    may_product_push_power(product, divisor, MAY_MINUS_ONE);
}

static may_t total_exponent(const may_t *pairs, size_t count)
{
    may_t total = MAY_ZERO;
    for (size_t i = 0; i < count && total != NULL; i++) {
        if (!may_is_small(pairs[2 * i + 1])) {
            may_adder_t adder;
            may_adder_init(&adder);
            for (size_t j = 0; j < count; j++) {
                may_adder_push(&adder, MAY_ONE, pairs[2 * j + 1]);
            }
            return may_adder_finish(&adder);
        }
        total = may_number_add(total, pairs[2 * i + 1]);
    }
    return total;
}

/* One round. Says whether it pushed new factors, which need another. */
static bool merge_bases(may_product_t *product)
{
    may_t *const items = product->pairs.items;
    const size_t count = product->pairs.count;
    if (!may_sort_pairs(items, count / 2, may_order)) {
        product->failed = true;
        return false;
    }
    may_vector_t merged;
    may_vector_init(&merged);
    size_t kept = 0;
    for (size_t i = 0, end = 0; i < count; i = end) {
        const may_t base = items[i];
        for (end = i + 2; end < count && items[end] == base;) {
            end += 2;
        }
        const bool alone = end == i + 2;
        const may_t exponent = alone ? items[i + 1] : total_exponent(items + i, (end - i) / 2);
        if (alone ||
            (may_is(base, MAY_NODE_SYMBOL) && may_is_small(exponent) && exponent != MAY_ZERO)) {
            items[kept++] = base;
            items[kept++] = exponent;
        } else {
            product->failed |= !may_vector_push_pair(&merged, base, exponent);
        }
    }
    product->pairs.count = kept;
    for (size_t i = 0; i < merged.count; i += 2) {
        may_product_push_power(product, merged.items[i], merged.items[i + 1]);
    }
    may_vector_clear(&merged);
    return product->pairs.count > kept;
}

static bool is_algebraic_power(may_t base, may_t exponent)
{
    return (may_is(base, MAY_NODE_ROOTOF) || may_has(base, MAY_FLAG_ALGEBRAIC)) &&
           may_is(exponent, MAY_NODE_INTEGER);
}

static bool is_reduced(may_t base, may_t exponent)
{
    return may_is(base, MAY_NODE_ROOTOF)
               ? may_number_sign(exponent) > 0 && may_number_compare(exponent, base->child[0]) < 0
               : exponent == MAY_ONE;
}

/* Reduced powers of roots may stand together, and an algebraic sum alone. Says whether it had to
 * multiply anything out. */
static bool reduce_algebraic(may_product_t *product)
{
    may_t *const items = product->pairs.items;
    size_t numbers = 0;
    size_t sums = 0;
    bool reduced = true;
    for (size_t i = 0; i < product->pairs.count; i += 2) {
        if (is_algebraic_power(items[i], items[i + 1])) {
            numbers += may_has(items[i], MAY_FLAG_ALGEBRAIC);
            sums += may_is_sum(items[i]);
            reduced = reduced && is_reduced(items[i], items[i + 1]);
        }
    }
    if (reduced && (sums == 0 || numbers == 1)) {
        return false;
    }
    may_vector_t factors;
    may_vector_init(&factors);
    size_t kept = 0;
    for (size_t i = 0; i < product->pairs.count; i += 2) {
        if (is_algebraic_power(items[i], items[i + 1])) {
            product->failed |= !may_vector_push_pair(&factors, items[i], items[i + 1]);
        } else {
            items[kept++] = items[i];
            items[kept++] = items[i + 1];
        }
    }
    product->pairs.count = kept;
    may_product_push(product, atomic_load(&may_algebraic_product_hook)(may_pairs_in(&factors)));
    may_vector_clear(&factors);
    return true;
}

static may_t assemble(may_product_t *product)
{
    for (bool again = true; again && !product->failed;) {
        again = merge_bases(product) || (!product->failed && reduce_algebraic(product));
    }
    if (product->failed || (product->raw_radicals && !may_settle_radicals(product))) {
        return NULL;
    }
    may_vector_t *pairs = &product->pairs;
    /* The sort is stable, so a radical stays after another power of the same number. */
    if (product->radicals.count > 0 &&
        !(may_vector_append(pairs, product->radicals.count, product->radicals.items) &&
          may_sort_pairs(pairs->items, pairs->count / 2, may_order))) {
        return NULL;
    }
    if (product->infinite) {
        may_absorb_constants(product);
    }
    const may_t monomial = product->failed ? NULL : may_monomial(may_pairs_in(pairs));
    if (monomial == NULL) {
        return NULL;
    }
    return has_object(monomial) ? may_object_term(coefficient_so_far(product), may_pairs_in(pairs))
                                : may_scaled(coefficient_so_far(product), monomial);
}

may_t may_product_finish(may_product_t *product)
{
    const may_t result = assemble(product);
    may_vector_clear(&product->numbers);
    may_vector_clear(&product->pairs);
    may_vector_clear(&product->radicals);
    if (MAY_UNLIKELY(product->series != NULL)) {
        return result != MAY_ONE ? may_operate_on_series(MAY_SERIES_MUL, product->series, result)
                                 : product->series;
    }
    return result;
}

may_t may_mul_all(size_t count, const may_t *factors)
{
    may_mark_t mark;
    may_mark(mark);
    may_product_t product;
    may_product_init(&product);
    for (size_t i = 0; i < count && !product.failed; i++) {
        may_product_push(&product, factors[i]);
    }
    return may_keep(mark, may_product_finish(&product));
}

may_t may_mul(may_t a, may_t b)
{
    if (a == NULL || b == NULL || !may_is_operand(a) || !may_is_operand(b)) {
        return may_mul_all(2, (const may_t[]){a, b});
    }
    if (a == MAY_ONE || b == MAY_ONE) {
        return may_push_root(a == MAY_ONE ? b : a);
    }
    may_mark_t mark;
    may_mark(mark);
    may_t spare[2][2];
    const may_t monomial = may_is_number(a) || may_is_number(b)
                               ? may_monomial_of(may_is_number(a) ? b : a)
                               : may_merged_monomial(may_factors_of(may_monomial_of(a), spare[0]),
                                                     may_factors_of(may_monomial_of(b), spare[1]));
    if (monomial == MAY_STAYS) {
        return may_keep(mark, may_mul_all(2, (const may_t[]){a, b}));
    }
    return may_keep(
        mark, may_scaled(may_number_mul(may_coefficient_of(a), may_coefficient_of(b)), monomial));
}

may_t may_neg(may_t x)
{
    return may_mul(MAY_MINUS_ONE, x);
}

may_t may_div(may_t a, may_t b)
{
    if (a == NULL || b == NULL) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    may_product_t product;
    may_product_init(&product);
    may_product_push(&product, a);
    may_product_push_divisor(&product, b);
    return may_keep(mark, may_product_finish(&product));
}

may_t may_pow(may_t base, may_t exponent)
{
    if (base == NULL || exponent == NULL) {
        return NULL;
    }
    if (may_is(base, MAY_NODE_SYMBOL) && may_is_small(exponent) && exponent != MAY_ZERO) {
        return exponent != MAY_ONE ? may_power_node(base, exponent) : may_push_root(base);
    }
    may_mark_t mark;
    may_mark(mark);
    may_product_t product;
    may_product_init(&product);
    may_product_push_power(&product, base, exponent);
    return may_keep(mark, may_product_finish(&product));
}

may_t may_pow_si(may_t base, long exponent)
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, may_pow(base, may_set_si(exponent)));
}

may_t may_take_constants(may_t *constant, may_t monomial)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    may_vector_t parts[2];
    may_vector_init(&parts[0]);
    may_vector_init(&parts[1]);
    bool going = true;
    for (const may_t *pair = factors.items; going && pair < factors.items + 2 * factors.count;
         pair += 2) {
        going = may_vector_append(
            &parts[may_is_finite_constant(pair[0]) && may_is_finite_constant(pair[1])], 2, pair);
    }
    const may_t rest = going ? may_monomial(may_pairs_in(&parts[0])) : NULL;
    *constant = may_mul(*constant, may_monomial(may_pairs_in(&parts[1])));
    may_vector_clear(&parts[0]);
    may_vector_clear(&parts[1]);
    return rest;
}
