/* The orders of expressions and of terms. They use names and values, never addresses.
 *
 * Equal parts are equal pointers, so a comparison follows only the first difference: it is a loop,
 * and costs the depth rather than the size. */
#include <string.h>

#include "expr/form/product.h"
#include "expr/number/number.h"
#include "expr/packed/packed.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

enum {
    COUNTED_STEPS = 64,
    COUNTED_NANOSECONDS = 1000
};

static int order_words(const uint64_t *a, const uint64_t *b, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (a[i] != b[i]) {
            return COMPARE(a[i], b[i]);
        }
    }
    return 0;
}

/* A key ends in a zero byte, so two keys differ within the shorter. */
static int order_symbols(may_t a, may_t b)
{
    const uint64_t *left = may_words(a);
    const uint64_t *right = may_words(b);
    const int order = order_words(left + 1, right + 1, MAY_MIN(left[0], right[0]));
    if (order != 0 || a->tag != b->tag || a->count != b->count) {
        return order != 0 ? order : COMPARE(4 * a->tag + a->count, 4 * b->tag + b->count);
    }
    size_t i = 0;
    while (a->child[i] == b->child[i]) {
        i++;
    }
    return may_order(a->child[i], b->child[i]);
}

static int order_reals(may_t a, may_t b)
{
    const int order = may_number_compare(a, b);
    return order != 0 ? order : COMPARE(may_precision_of(a), may_precision_of(b));
}

/* For packed sums with the same generators and denominator. */
static int order_packed(may_t a, may_t b)
{
    const may_poly_t *left = may_packed_poly(a);
    const may_poly_t *right = may_packed_poly(b);
    const uint64_t sizes[2][3] = {{left->length, left->layout.words, left->limb_count},
                                  {right->length, right->layout.words, right->limb_count}};
    int order = order_words(sizes[0], sizes[1], 3);
    if (order == 0) {
        order = order_words((const uint64_t *)may_packed_offsets(a),
                            (const uint64_t *)may_packed_offsets(b), may_packed_variables(a));
    }
    if (order == 0) {
        order = order_words(left->terms, right->terms, left->length * (left->layout.words + 1));
    }
    return order != 0 ? order : order_words(left->limbs, right->limbs, left->limb_count);
}

int may_order(may_t a, may_t b)
{
    for (size_t steps = 1; a != b; steps++) {
        /* A comparison cannot fail, but a deep one brings the next poll nearer. */
        if (MAY_UNLIKELY(steps % COUNTED_STEPS == 0) && may_current != NULL) {
            may_current->work_left -= COUNTED_NANOSECONDS;
        }
        if (may_is(a, MAY_NODE_SYMBOL) && may_is(b, MAY_NODE_SYMBOL)) {
            return order_symbols(a, b);
        }
        if (may_is(a, MAY_NODE_SCALED) || may_is(b, MAY_NODE_SCALED)) {
            const may_t left = may_is(a, MAY_NODE_SCALED) ? a->child[1] : a;
            const may_t right = may_is(b, MAY_NODE_SCALED) ? b->child[1] : b;
            const may_t next = left != right ? left : may_coefficient_of(a);
            b = left != right ? right : may_coefficient_of(b);
            a = next;
            continue;
        }
        if (may_is_real_number(a) && may_is_real_number(b)) {
            return order_reals(a, b);
        }
        if ((may_symbols(a) == 0) != (may_symbols(b) == 0)) {
            return may_symbols(a) == 0 ? 1 : -1;
        }
        if (may_node_kind(a) != may_node_kind(b)) {
            return COMPARE(may_node_kind(a), may_node_kind(b));
        }
        if (a->kind == MAY_NODE_TEXT) {
            return COMPARE(strcmp(may_get_text(a), may_get_text(b)), 0);
        }
        if (a->tag != b->tag) {
            return COMPARE(a->tag, b->tag);
        }
        const size_t shared = MAY_MIN(a->count, b->count);
        size_t i = 0;
        while (i < shared && a->child[i] == b->child[i]) {
            i++;
        }
        if (i == shared) {
            return a->count != b->count ? COMPARE(a->count, b->count) : order_packed(a, b);
        }
        a = a->child[i];
        b = b->child[i];
    }
    return 0;
}

/* Real exponents fall; the others come before them. An absent base has exponent 0. */
static int order_exponents(may_t a, may_t b)
{
    if (may_is_real_number(a) != may_is_real_number(b)) {
        return may_is_real_number(a) ? 1 : -1;
    }
    return may_is_real_number(a) ? order_reals(b, a) : may_order(a, b);
}

int may_term_order(may_t a, may_t b)
{
    if (a == b) {
        return 0;
    }
    const double left_degree = may_term_degree(a);
    const double right_degree = may_term_degree(b);
    if (left_degree != right_degree) {
        return COMPARE(right_degree, left_degree);
    }
    may_t spare[2][2];
    const may_pairs_t left = may_factors_of(a, spare[0]);
    const may_pairs_t right = may_factors_of(b, spare[1]);
    size_t i = 0;
    for (; i < 2 * left.count && i < 2 * right.count; i += 2) {
        if (left.items[i] != right.items[i]) {
            return may_order(left.items[i], right.items[i]) < 0
                       ? order_exponents(left.items[i + 1], MAY_ZERO)
                       : order_exponents(MAY_ZERO, right.items[i + 1]);
        }
        if (left.items[i + 1] != right.items[i + 1]) {
            return order_exponents(left.items[i + 1], right.items[i + 1]);
        }
    }
    return order_exponents(i < 2 * left.count ? left.items[i + 1] : MAY_ZERO,
                           i < 2 * right.count ? right.items[i + 1] : MAY_ZERO);
}

int may_cmp(may_t a, may_t b)
{
    return a != NULL && b != NULL ? may_order(a, b) : (a != NULL) - (b != NULL);
}

uint64_t may_hash(may_t x)
{
    return may_is_pointer(x) ? x->hash : may_hash_mix(0, (uintptr_t)x);
}
