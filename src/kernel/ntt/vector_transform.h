/* The number-theoretic transform, truncated as by van der Hoeven (2004), in radix 4 and depth
 * first.
 *
 * A node holds a polynomial modulo x^2h - w^2, and its children the remainders modulo x^h - w and
 * x^h + w. Nodes are numbered as in a heap, and each has the one twiddle w. The tree stops at
 * leaves of at least a vector, so no butterfly crosses lanes; leaves multiply by the schoolbook
 * method. See vector.h for what each kernel does. */
#ifndef MAY_KERNEL_NTT_VECTOR_TRANSFORM_H
#define MAY_KERNEL_NTT_VECTOR_TRANSFORM_H

#include "kernel/ntt/vector_dot.h"

/* A node of at most this many words lies in the first-level cache, and goes breadth first. */
enum {
    CACHED_WORDS = 2048
};

typedef enum {
    FORWARD,
    INVERSE
} direction_t;

/* The twiddles of one direction. */
typedef struct {
    uint64_t *values;
    uint64_t *quotients;
} twiddles_t;

PRIMITIVE twiddles_t twiddles_of(const may_transform_t *transform, direction_t direction)
{
    const size_t span = may_twiddle_words(transform->size, transform->leaf) / 4;
    uint64_t *values = transform->twiddles + 2 * span * direction;
    return (twiddles_t){values, values + span};
}

PRIMITIVE factor_t twiddle(twiddles_t twiddles, size_t node)
{
    return (factor_t){broadcast(twiddles.values[node]), broadcast(twiddles.quotients[node])};
}

PRIMITIVE void set_twiddles(twiddles_t twiddles, size_t node, vector_t x, const modulus_t *modulus)
{
    const factor_t factor = factor_of(x, modulus);
    store(twiddles.values + node, factor.value);
    store(twiddles.quotients + node, factor.quotient);
}

PRIMITIVE factor_t constant_factor(uint64_t integer, const modulus_t *modulus)
{
    return factor_of(from_integers(broadcast(integer)), modulus);
}

/* Node i of level l has the twiddle root(row 2^(l+1)) root(2i). A level shorter than a vector
 * spills into the next, which is written later. */
KERNEL void prepare_direction(const may_transform_t *transform, size_t row, direction_t direction)
{
    const may_prime_t *prime = transform->prime;
    const may_roots_t *roots = &prime->roots[direction];
    const modulus_t modulus = modulus_of(prime);
    const twiddles_t twiddles = twiddles_of(transform, direction);
    const factor_t first = factor_of(from_integers(load(roots->first_even)), &modulus);
    const unsigned levels = (unsigned)__builtin_ctzll(transform->size / transform->leaf);
    uint64_t starts[MAY_PRIME_ORDER];
    uint64_t start = may_mod_root(roots, row, levels, prime);
    for (unsigned level = levels; level-- > 0;) {
        starts[level] = start;
        start = row == 0 ? 1 : may_mod_mul(start, start, prime);
    }
    for (unsigned level = 0; level < levels; level++) {
        const size_t node = (size_t)1 << level;
        set_twiddles(twiddles, node,
                     scale(from_integers(broadcast(starts[level])), first, &modulus), &modulus);
    }
    for (size_t done = LANES; 2 * done < (size_t)1 << levels; done *= 2) {
        const uint64_t generator = roots->generator[__builtin_ctzll(done) + 1];
        const factor_t step = constant_factor(generator, &modulus);
        for (size_t node = 2 * done; node < (size_t)1 << levels; node *= 2) {
            for (size_t i = node; i < node + done; i += LANES) {
                set_twiddles(twiddles, i + done, scale(load(twiddles.values + i), step, &modulus),
                             &modulus);
            }
        }
    }
}

KERNEL void prepare(const may_transform_t *transform, size_t row)
{
    prepare_direction(transform, row, FORWARD);
    prepare_direction(transform, row, INVERSE);
}

/* ---- Forward ---- */

/* The first `count` butterflies of a node. */
KERNEL void split_2(const may_transform_t *transform, uint64_t *data, size_t half, size_t node,
                    size_t count)
{
    const modulus_t modulus = modulus_of(transform->prime);
    const factor_t w = twiddle(twiddles_of(transform, FORWARD), node);
    for (uint64_t *x = data; x < data + count; x += LANES) {
        const vector_t low = reduce(load(x), &modulus);
        const vector_t high = scale(load(x + half), w, &modulus);
        store(x, add(low, high, &modulus));
        store(x + half, sub(low, high, &modulus));
    }
}

/* Two levels below each of `nodes` neighbouring nodes. */
KERNEL void split_4(const may_transform_t *transform, uint64_t *data, size_t quarter, size_t node,
                    size_t nodes)
{
    const modulus_t modulus = modulus_of(transform->prime);
    const twiddles_t twiddles = twiddles_of(transform, FORWARD);
    for (size_t k = node; k < node + nodes; k++, data += 4 * quarter) {
        const factor_t w = twiddle(twiddles, k);
        const factor_t left = twiddle(twiddles, 2 * k);
        const factor_t right = twiddle(twiddles, 2 * k + 1);
        for (uint64_t *x = data; x < data + quarter; x += LANES) {
            const vector_t x0 = reduce(load(x), &modulus);
            const vector_t x1 = reduce(load(x + quarter), &modulus);
            const vector_t x2 = scale(load(x + 2 * quarter), w, &modulus);
            const vector_t x3 = scale(load(x + 3 * quarter), w, &modulus);
            const vector_t y0 = reduce_mixed(add(x0, x2, &modulus), &modulus);
            const vector_t y1 = scale(add(x1, x3, &modulus), left, &modulus);
            const vector_t y2 = reduce_mixed(sub(x0, x2, &modulus), &modulus);
            const vector_t y3 = scale(sub(x1, x3, &modulus), right, &modulus);
            store(x, add(y0, y1, &modulus));
            store(x + quarter, sub(y0, y1, &modulus));
            store(x + 2 * quarter, add(y2, y3, &modulus));
            store(x + 3 * quarter, sub(y2, y3, &modulus));
        }
    }
}

PRIMITIVE bool goes_depth_first(const may_transform_t *transform, size_t size)
{
    return size > may_threshold(CACHED_WORDS, 0) && size >= 4 * transform->leaf;
}

PRIMITIVE bool has_odd_levels(const may_transform_t *transform, size_t size)
{
    return (__builtin_ctzll(size) - __builtin_ctzll(transform->leaf)) % 2 != 0;
}

KERNEL void forward_whole(const may_transform_t *transform, uint64_t *data, size_t size,
                          size_t node)
{
    if (goes_depth_first(transform, size)) {
        split_4(transform, data, size / 4, node, 1);
        for (size_t k = 0; k < 4; k++) {
            forward_whole(transform, data + k * (size / 4), size / 4, 4 * node + k);
        }
        return;
    }
    size_t nodes = 1;
    if (has_odd_levels(transform, size)) {
        size /= 2;
        split_2(transform, data, size, node, size);
        nodes = 2;
    }
    for (; size > transform->leaf; size /= 4, nodes *= 4) {
        split_4(transform, data, size / 4, node * nodes, nodes);
    }
}

KERNEL void forward_part(const may_transform_t *transform, uint64_t *data, size_t size, size_t node,
                         size_t filled, size_t wanted)
{
    if (filled == size && wanted == size) {
        forward_whole(transform, data, size, node);
        return;
    }
    const size_t half = size / 2;
    const size_t paired = filled > half ? filled - half : 0;
    filled -= paired;
    split_2(transform, data, half, node, paired);
    if (wanted > half) {
        memcpy(data + half + paired, data + paired, (filled - paired) * sizeof *data);
        forward_part(transform, data + half, half, 2 * node + 1, filled, wanted - half);
    }
    forward_part(transform, data, half, 2 * node, filled, MAY_MIN(wanted, half));
}

KERNEL void forward(const may_transform_t *transform, uint64_t *data, size_t filled, size_t wanted)
{
    forward_part(transform, data, transform->size, 1, filled, wanted);
}

/* ---- Inverse: each level doubles the coefficients ---- */

KERNEL void join_2(const may_transform_t *transform, uint64_t *data, size_t half, size_t node,
                   size_t count)
{
    const modulus_t modulus = modulus_of(transform->prime);
    const factor_t w = twiddle(twiddles_of(transform, INVERSE), node);
    for (uint64_t *x = data; x < data + count; x += LANES) {
        const vector_t left = load(x);
        const vector_t right = load(x + half);
        store(x, reduce(add(left, right, &modulus), &modulus));
        store(x + half, scale(sub(left, right, &modulus), w, &modulus));
    }
}

KERNEL void join_4(const may_transform_t *transform, uint64_t *data, size_t quarter, size_t node,
                   size_t nodes)
{
    const modulus_t modulus = modulus_of(transform->prime);
    const twiddles_t twiddles = twiddles_of(transform, INVERSE);
    for (size_t k = node; k < node + nodes; k++, data += 4 * quarter) {
        const factor_t left = twiddle(twiddles, 2 * k);
        const factor_t right = twiddle(twiddles, 2 * k + 1);
        const factor_t w = twiddle(twiddles, k);
        for (uint64_t *x = data; x < data + quarter; x += LANES) {
            const vector_t x0 = load(x);
            const vector_t x1 = load(x + quarter);
            const vector_t x2 = load(x + 2 * quarter);
            const vector_t x3 = load(x + 3 * quarter);
            const vector_t y0 = reduce(add(x0, x1, &modulus), &modulus);
            const vector_t y1 = scale(sub(x0, x1, &modulus), left, &modulus);
            const vector_t y2 = reduce(add(x2, x3, &modulus), &modulus);
            const vector_t y3 = scale(sub(x2, x3, &modulus), right, &modulus);
            store(x, reduce_mixed(add(y0, y2, &modulus), &modulus));
            store(x + quarter, reduce(add(y1, y3, &modulus), &modulus));
            store(x + 2 * quarter, scale(sub(y0, y2, &modulus), w, &modulus));
            store(x + 3 * quarter, scale(sub(y1, y3, &modulus), w, &modulus));
        }
    }
}

KERNEL void inverse_whole(const may_transform_t *transform, uint64_t *data, size_t size,
                          size_t node)
{
    if (goes_depth_first(transform, size)) {
        for (size_t k = 0; k < 4; k++) {
            inverse_whole(transform, data + k * (size / 4), size / 4, 4 * node + k);
        }
        join_4(transform, data, size / 4, node, 1);
        return;
    }
    for (size_t quarter = transform->leaf; 4 * quarter <= size; quarter *= 4) {
        const size_t nodes = size >> __builtin_ctzll(4 * quarter);
        join_4(transform, data, quarter, node * nodes, nodes);
    }
    if (has_odd_levels(transform, size)) {
        join_2(transform, data, size / 2, node, size / 2);
    }
}

/* The first `count` words are remainders, and the others are coefficients already. With L and H
 * the halves of the node, and U and V its children, 2U = L + w H and 2V = L - w H; any two of the
 * four give the others. */
KERNEL void inverse_part(const may_transform_t *transform, uint64_t *data, size_t size, size_t node,
                         size_t count)
{
    if (count == 0) {
        return;
    }
    if (count == size) {
        inverse_whole(transform, data, size, node);
        return;
    }
    const modulus_t modulus = modulus_of(transform->prime);
    const factor_t w = twiddle(twiddles_of(transform, FORWARD), node);
    const size_t half = size / 2;
    if (count >= half) {
        inverse_whole(transform, data, half, 2 * node);
        for (uint64_t *x = data + count - half; x < data + half; x += LANES) {
            const vector_t left = load(x);
            const vector_t turned = scale(load(x + half), w, &modulus);
            const vector_t right = reduce(sub(left, turned, &modulus), &modulus);
            store(x, reduce(add(left, right, &modulus), &modulus));
            store(x + half, right);
        }
        inverse_part(transform, data + half, half, 2 * node + 1, count - half);
        join_2(transform, data, half, node, count - half);
        return;
    }
    const factor_t one_half = constant_factor(transform->prime->modulus / 2 + 1, &modulus);
    for (uint64_t *x = data + count; x < data + half; x += LANES) {
        const vector_t doubled = add(load(x), scale(load(x + half), w, &modulus), &modulus);
        store(x, scale(doubled, one_half, &modulus));
    }
    inverse_part(transform, data, half, 2 * node, count);
    for (uint64_t *x = data; x < data + count; x += LANES) {
        const vector_t doubled = reduce(add(load(x), load(x), &modulus), &modulus);
        store(x, reduce(sub(doubled, scale(load(x + half), w, &modulus), &modulus), &modulus));
    }
}

KERNEL void inverse(const may_transform_t *transform, uint64_t *data, size_t count)
{
    memset(data + count, 0, (transform->size - count) * sizeof *data);
    inverse_part(transform, data, transform->size, 1, count);
}

/* ---- Leaves ---- */

/* Takes LANES leaves at once, one in each lane. Leaf i of them is modulo x^LANES - c root(i),
 * where c is the twiddle of the parent of the first. */
KERNEL void multiply_leaves(const may_transform_t *transform, uint64_t *a, const uint64_t *b,
                            size_t count)
{
    const modulus_t modulus = modulus_of(transform->prime);
    const twiddles_t twiddles = twiddles_of(transform, FORWARD);
    const vector_t first_roots = from_integers(load(transform->prime->roots[FORWARD].first));
    for (size_t place = 0; place < count; place += (size_t)LANES * LANES) {
        const factor_t parent = twiddle(twiddles, (transform->size + place) / LANES / 2);
        const factor_t wrap = factor_of(scale(first_roots, parent, &modulus), &modulus);
        vector_t x[LANES];
        vector_t
            y[2 * LANES]; /* entry LANES + j has x^j, and entry j what stands for x^(j-LANES) */
        vector_t product[LANES];
        load_transposed(x, a + place);
        load_transposed(y + LANES, b + place);
        UNROLLED
        for (size_t j = 0; j < LANES; j++) {
            x[j] = reduce(x[j], &modulus);
            y[j] = scale(y[LANES + j], wrap, &modulus);
            y[LANES + j] = reduce(y[LANES + j], &modulus);
        }
        UNROLLED
        for (size_t k = 0; k < LANES; k++) {
            sum_t sum = sum_from(broadcast(0));
            UNROLLED
            for (size_t j = 0; j < LANES; j++) {
                sum = accumulate(sum, y[LANES + k - j], x[j], &modulus);
            }
            product[k] = finish(sum, &modulus);
        }
        transpose(product);
        store_block(a + place, product);
    }
}

#endif
