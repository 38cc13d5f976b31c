/* Arithmetic on short Laurent polynomials, by sorting. */
#include "calculus/integral/risch/laurent.h"

#include <stdlib.h>

enum {
    BLOCK_BYTES = 1 << 15,
    MOST_BYTES = 1 << 25, /* of a store */
    MOST_PAIRS = 1 << 15  /* of terms, in one product */
};

const may_powers_t may_risch_no_powers = {{0}};

struct may_store_block {
    struct may_store_block *next;
    size_t room; /* in words */
    uint64_t words[];
};

may_laurent_t may_risch_store_give_up(may_store_t *store)
{
    if (!store->failed) {
        may_error_set(MAY_ERROR_LIMIT, "the integrand is beyond the Risch-Norman method");
    }
    store->failed = true;
    return MAY_LAURENT_ZERO;
}

void *may_risch_store_allocate(may_store_t *store, size_t count, size_t size)
{
    if (store->failed || count > MOST_BYTES / size || (store->bytes += count * size) > MOST_BYTES) {
        may_risch_store_give_up(store);
        return NULL;
    }
    const size_t words = (count * size + 7) / 8;
    if (store->blocks == NULL || store->blocks->room < words) {
        const size_t room = MAY_MAX(words, BLOCK_BYTES / 8);
        struct may_store_block *block = may_allocate(1, sizeof *block + 8 * room);
        if (block == NULL) {
            store->failed = true;
            return NULL;
        }
        block->next = store->blocks;
        block->room = room;
        store->blocks = block;
    }
    store->blocks->room -= words;
    return store->blocks->words + store->blocks->room;
}

void may_risch_store_clear(may_store_t *store)
{
    while (store->blocks != NULL) {
        struct may_store_block *next = store->blocks->next;
        may_free(store->blocks);
        store->blocks = next;
    }
}

static int order_terms(const void *a, const void *b)
{
    const int16_t *first = ((const may_powers_t *)a)->of;
    const int16_t *second = ((const may_powers_t *)b)->of;
    size_t v = 0;
    while (v + 4 < MAY_LAURENT_VARIABLES && memcmp(first + v, second + v, 4 * sizeof *first) == 0) {
        v += 4;
    }
    while (v + 1 < MAY_LAURENT_VARIABLES && first[v] == second[v]) {
        v++;
    }
    return first[v] - second[v];
}

static bool is_within_limit(const may_powers_t *powers)
{
    int beyond = 0;
    for (size_t v = 0; v < MAY_LAURENT_VARIABLES; v++) {
        beyond |= abs(powers->of[v]) > MAY_LAURENT_EXPONENT;
    }
    return !beyond;
}

may_laurent_t may_laurent_of(may_store_t *store, may_laurent_term_t *terms, size_t count)
{
    if (terms == NULL || store->failed) {
        return MAY_LAURENT_ZERO;
    }
    size_t sorted = 1;
    while (sorted < count && order_terms(terms + sorted - 1, terms + sorted) <= 0) {
        sorted++;
    }
    if (sorted < count) {
        qsort(terms, count, sizeof *terms, order_terms);
    }
    size_t kept = 0;
    for (size_t i = 0; i < count;) {
        may_laurent_term_t term = terms[i];
        while (++i < count && may_risch_powers_equal(&term.powers, &terms[i].powers)) {
            term.coefficient = may_add(term.coefficient, terms[i].coefficient);
        }
        store->failed |= term.coefficient == NULL;
        if (store->failed || !is_within_limit(&term.powers)) {
            return may_risch_store_give_up(store);
        }
        terms[kept] = term;
        kept += term.coefficient != MAY_ZERO;
    }
    store->failed |= !may_spend(100 * count);
    return (may_laurent_t){terms, store->failed ? 0 : kept};
}

may_laurent_t may_laurent_term(may_store_t *store, may_t coefficient, may_powers_t powers)
{
    store->failed |= coefficient == NULL;
    may_laurent_term_t *term = may_risch_store_allocate(store, 1, sizeof *term);
    if (term != NULL) {
        *term = (may_laurent_term_t){powers, coefficient};
    }
    return may_laurent_of(store, term, 1);
}

may_laurent_t may_laurent_sum(may_store_t *store, size_t count, const may_laurent_t *operands)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += operands[i].count;
    }
    may_laurent_term_t *terms = may_risch_store_allocate(store, total, sizeof *terms);
    for (size_t i = 0, filled = 0; terms != NULL && i < count; i++) {
        for (size_t j = 0; j < operands[i].count; j++) {
            terms[filled++] = operands[i].terms[j];
        }
    }
    return may_laurent_of(store, terms, total);
}

static may_t product_of(may_t a, may_t b)
{
    return a == MAY_ONE ? b : b == MAY_ONE ? a : may_mul(a, b);
}

may_laurent_t may_laurent_mul(may_store_t *store, may_laurent_t a, may_laurent_t b)
{
    const size_t count = a.count * b.count;
    if (count > MOST_PAIRS) {
        return may_risch_store_give_up(store);
    }
    may_laurent_term_t *terms = may_risch_store_allocate(store, count, sizeof *terms);
    for (size_t i = 0; terms != NULL && i < a.count; i++) {
        for (size_t j = 0; j < b.count; j++) {
            terms[i * b.count + j] = (may_laurent_term_t){
                may_risch_powers_add(&a.terms[i].powers, 1, &b.terms[j].powers),
                product_of(a.terms[i].coefficient, b.terms[j].coefficient)};
        }
    }
    return may_laurent_of(store, terms, count);
}

may_laurent_t may_laurent_scale(may_store_t *store, may_laurent_t a, may_t coefficient,
                                may_powers_t powers)
{
    store->failed |= coefficient == NULL;
    return may_laurent_mul(store, a,
                           (may_laurent_t){&(may_laurent_term_t){powers, coefficient}, 1});
}

may_laurent_t may_laurent_pow(may_store_t *store, may_laurent_t a, int64_t natural)
{
    may_laurent_t power = natural > 0 ? a : may_laurent_term(store, MAY_ONE, may_risch_no_powers);
    for (int64_t k = 1; k < natural && power.count > 0; k++) {
        power = may_laurent_mul(store, power, a);
    }
    return power;
}

/* By Horner's rule. */
may_laurent_t may_laurent_replace(may_store_t *store, may_laurent_t a, size_t variable, int shift,
                                  may_laurent_t value)
{
    int highest = -1;
    for (size_t i = 0; i < a.count; i++) {
        highest = MAY_MAX(highest, a.terms[i].powers.of[variable] + shift);
    }
    may_laurent_t sum = MAY_LAURENT_ZERO;
    may_laurent_term_t *level = may_risch_store_allocate(store, a.count, sizeof *level);
    for (int k = highest; k >= 0 && !store->failed; k--) {
        size_t count = 0;
        for (size_t i = 0; i < a.count; i++) {
            if (a.terms[i].powers.of[variable] + shift == k) {
                level[count] = a.terms[i];
                level[count++].powers.of[variable] = 0;
            }
        }
        sum = may_laurent_mul(store, sum, value);
        sum = count > 0 ? may_laurent_add(store, sum, (may_laurent_t){level, count}) : sum;
    }
    return sum;
}

/* The next term of the root is the leading one of the rest over twice the first, while its square
 * lies within the bounds of a. */
may_t may_laurent_square(may_laurent_t *root, may_laurent_t *rest, may_store_t *store,
                         may_laurent_t a)
{
    may_powers_t lowest = may_risch_no_powers;
    may_powers_t highest = may_risch_no_powers;
    may_laurent_bounds(&lowest, &highest, a);
    const may_t factor = a.terms[a.count - 1].coefficient;
    may_powers_t first = a.terms[a.count - 1].powers;
    for (size_t v = 0; v < MAY_LAURENT_VARIABLES; v++) {
        if (first.of[v] % 2 != 0) {
            return MAY_STAYS;
        }
        first.of[v] /= 2;
    }
    *root = may_laurent_term(store, MAY_ONE, first);
    *rest = (may_laurent_t){a.terms, a.count - 1};
    while (rest->count > 0 && root->count < a.count) {
        const may_laurent_term_t *lead = &rest->terms[rest->count - 1];
        const may_powers_t next = may_risch_powers_add(&lead->powers, -1, &first);
        for (size_t v = 0; v < MAY_LAURENT_VARIABLES; v++) {
            if (2 * next.of[v] < lowest.of[v] || 2 * next.of[v] > highest.of[v]) {
                return factor;
            }
        }
        const may_t c = may_div(lead->coefficient, may_mul(MAY_TWO, factor));
        const may_laurent_t longer =
            may_laurent_add(store, *root, may_laurent_term(store, c, next));
        const may_laurent_t gain = may_laurent_scale(store, may_laurent_add(store, *root, longer),
                                                     may_neg(may_mul(factor, c)), next);
        *rest = may_laurent_add(store, (may_laurent_t){rest->terms, rest->count - 1},
                                (may_laurent_t){gain.terms, gain.count - (gain.count > 0)});
        *root = longer;
    }
    return store->failed ? NULL : factor;
}

may_t may_laurent_coefficient(may_laurent_t a, const may_powers_t *powers)
{
    const may_laurent_term_t *term =
        a.count > 0 ? bsearch(powers, a.terms, a.count, sizeof *a.terms, order_terms) : NULL;
    return term != NULL ? term->coefficient : MAY_ZERO;
}

may_t may_laurent_ratio(may_laurent_t a, may_laurent_t b)
{
    bool alike = a.count == b.count && a.count > 0;
    for (size_t i = 0; alike && i < a.count; i++) {
        alike = may_risch_powers_equal(&a.terms[i].powers, &b.terms[i].powers);
    }
    may_t ratio = alike ? may_div(a.terms->coefficient, b.terms->coefficient) : MAY_STAYS;
    for (size_t i = 1; may_found(ratio) && i < a.count; i++) {
        const may_t other = may_div(a.terms[i].coefficient, b.terms[i].coefficient);
        if (other != ratio && may_test_zero(may_sub(other, ratio)) != MAY_YES) {
            ratio = other != NULL ? MAY_STAYS : NULL;
        }
    }
    return ratio;
}

void may_laurent_bounds(may_powers_t *lowest, may_powers_t *highest, may_laurent_t a)
{
    for (size_t i = 0; i < a.count; i++) {
        for (size_t v = 0; v < MAY_LAURENT_VARIABLES; v++) {
            lowest->of[v] = (int16_t)MAY_MIN(lowest->of[v], a.terms[i].powers.of[v]);
            highest->of[v] = (int16_t)MAY_MAX(highest->of[v], a.terms[i].powers.of[v]);
        }
    }
}
