/* The kernels that are dot products with delayed reduction: integers to residues, residues to
 * mixed-radix digits, and triangular matrices. See vector.h for what each does. */
#ifndef MAY_DENSE_VECTOR_DOT_H
#define MAY_DENSE_VECTOR_DOT_H

/* How many sums grow side by side, to hide the latency of a multiplication. */
enum {
    ABREAST = 4
};

PRIMITIVE void start_sums(sum_t *sums, size_t count)
{
    UNROLLED
    for (size_t k = 0; k < count; k++) {
        sums[k] = sum_from(broadcast(0));
    }
}

/* Makes room in sums that have `terms` terms, if they are full. */
PRIMITIVE void settle_sums(sum_t *sums, size_t count, size_t terms, const modulus_t *modulus)
{
    if (terms % DOT_RUN == 0 && terms != 0) {
        UNROLLED
        for (size_t k = 0; k < count; k++) {
            sums[k] = sum_from(finish(sums[k], modulus));
        }
    }
}

KERNEL void make_weights(uint64_t *words, size_t count, const may_prime_t *prime)
{
    const modulus_t modulus = modulus_of(prime);
    for (size_t i = 0; i < count; i += LANES) {
        store(words + i, weight_of(from_integers(load(words + i)), &modulus));
    }
}

/* ---- Integers to residues ---- */

/* The 50 bits of the magnitudes from the given bit up. */
PRIMITIVE vector_t load_digit(const may_integers_t *integers, size_t index, uint64_t bit)
{
    const uint64_t *plane = integers->planes + bit / 64 * integers->length + index;
    const uint64_t shift = bit % 64;
    vector_t digit = load(plane) >> shift;
    if (shift > 64 - MAY_PRIME_BITS && bit - shift + 64 < integers->bits) {
        digit |= load(plane + integers->length) << (64 - shift);
    }
    return from_integers(digit & LOW_50);
}

PRIMITIVE void find_some_residues(uint64_t *out, const may_integers_t *integers, size_t index,
                                  size_t vectors, const uint64_t *powers, const modulus_t *modulus)
{
    const bool one_digit = integers->bits <= MAY_PRIME_BITS;
    sum_t sums[ABREAST];
    start_sums(sums, vectors);
    for (size_t j = 0; !one_digit && j * MAY_PRIME_BITS < integers->bits; j++) {
        settle_sums(sums, vectors, j, modulus);
        UNROLLED
        for (size_t k = 0; k < vectors; k++) {
            const vector_t digit = load_digit(integers, index + k * LANES, j * MAY_PRIME_BITS);
            sums[k] = accumulate(sums[k], digit, broadcast(powers[j]), modulus);
        }
    }
    UNROLLED
    for (size_t k = 0; k < vectors; k++) {
        const size_t place = index + k * LANES;
        const vector_t x = one_digit ? load_digit(integers, place, 0) : finish(sums[k], modulus);
        const vector_t negated = reduce(sub(broadcast(0), x, modulus), modulus);
        const vector_t negative = widen(integers->signs + place);
        store(out + k * LANES, (x & ~negative) | (negated & negative));
    }
}

KERNEL void find_residues(uint64_t *out, const may_integers_t *integers, size_t begin, size_t count,
                          const may_prime_t *prime)
{
    const modulus_t modulus = modulus_of(prime);
    const may_integers_t source = *integers; /* which no store can alias */
    const size_t present = begin < source.length ? MAY_MIN(count, source.length - begin) : 0;
    const size_t group = (size_t)ABREAST * LANES;
    size_t i = 0;
    for (; i + group <= present; i += group) {
        find_some_residues(out + i, &source, begin + i, ABREAST, prime->powers, &modulus);
    }
    for (; i < present; i += LANES) {
        find_some_residues(out + i, &source, begin + i, 1, prime->powers, &modulus);
    }
    if (present < count) {
        memset(out + present, 0, (count - present) * sizeof *out);
    }
}

/* ---- Residues to digits ---- */

KERNEL void find_digits(uint64_t *rows, size_t count, const uint64_t *scales,
                        const may_prime_t *const *primes, size_t prime_count)
{
    for (size_t i = 0; i < prime_count; i++) {
        const modulus_t modulus = modulus_of(primes[i]);
        const uint64_t *weights = primes[i]->garner;
        for (size_t first = 0; first < count; first += (size_t)ABREAST * LANES) {
            uint64_t *row = rows + i * MAY_DIGIT_BATCH + first;
            sum_t sums[ABREAST];
            UNROLLED
            for (size_t k = 0; k < ABREAST; k++) {
                sums[k] = accumulate(sum_from(broadcast(0)), load(row + k * LANES),
                                     broadcast(scales[i]), &modulus);
            }
            for (size_t j = 0; j < i; j++) {
                const uint64_t *digits = rows + j * MAY_DIGIT_BATCH + first;
                settle_sums(sums, ABREAST, j + 1, &modulus);
                UNROLLED
                for (size_t k = 0; k < ABREAST; k++) {
                    sums[k] = accumulate(sums[k], from_integers(load(digits + k * LANES)),
                                         broadcast(weights[j]), &modulus);
                }
            }
            UNROLLED
            for (size_t k = 0; k < ABREAST; k++) {
                store(row + k * LANES, to_integers(finish(sums[k], &modulus), &modulus));
            }
        }
    }
}

/* ---- Points and lines ---- */

KERNEL void multiply_points(uint64_t *a, const uint64_t *b, size_t count, const may_prime_t *prime)
{
    const modulus_t modulus = modulus_of(prime);
    for (size_t i = 0; i < count; i += LANES) {
        const vector_t weight = reduce(load(b + i), &modulus);
        const sum_t product = accumulate(sum_from(broadcast(0)), load(a + i), weight, &modulus);
        store(a + i, finish(product, &modulus));
    }
}

/* Entries [first, first + outputs) of a line's image, from its entries [begin, end). */
PRIMITIVE void apply_rows(uint64_t *tile, const uint32_t *places, const may_triangle_t *triangle,
                          size_t first, size_t outputs, size_t begin, size_t end,
                          const modulus_t *modulus)
{
    const uint64_t *weights = triangle->weights + begin * triangle->pitch + first;
    sum_t sums[ABREAST];
    start_sums(sums, outputs);
    for (size_t j = begin; j < end; j++, weights += triangle->pitch) {
        const vector_t x = load(tile + (size_t)places[j] * LANES);
        settle_sums(sums, outputs, j - begin, modulus);
        UNROLLED
        for (size_t k = 0; k < outputs; k++) {
            sums[k] = accumulate(sums[k], x, broadcast(weights[k]), modulus);
        }
    }
    UNROLLED
    for (size_t k = 0; k < outputs; k++) {
        store(tile + (size_t)places[first + k] * LANES, finish(sums[k], modulus));
    }
}

/* Works in place: an upper triangle from entry 1 up, and a lower one from the last entry down. The
 * `rest` rows that fill no group are the shortest ones. */
PRIMITIVE void apply_to_lines(uint64_t *tile, may_triangle_t triangle, may_lines_t lines,
                              size_t rest, const modulus_t *modulus)
{
    const size_t length = lines.length;
    for (size_t k = 0; k < lines.count; k++) {
        const uint32_t *places = lines.places + k * lines.pitch;
        if (triangle.upper) {
            for (size_t first = 1; first + rest < length; first += ABREAST) {
                apply_rows(tile, places, &triangle, first, ABREAST, first, length, modulus);
            }
            apply_rows(tile, places, &triangle, length - rest, rest, length - rest, length,
                       modulus);
        } else if (lines.skipped == NULL || lines.skipped[k] < lines.filled) {
            const size_t filled = lines.skipped == NULL ? length : lines.filled - lines.skipped[k];
            for (size_t end = length; end > rest + 1; end -= ABREAST) {
                apply_rows(tile, places, &triangle, end - ABREAST, ABREAST, 0, MAY_MIN(end, filled),
                           modulus);
            }
            apply_rows(tile, places, &triangle, 1, rest, 0, MAY_MIN(rest + 1, filled), modulus);
        }
    }
}

KERNEL void apply_triangle(uint64_t *tile, const may_triangle_t *triangle, const may_lines_t *lines)
{
    const modulus_t modulus = modulus_of(triangle->prime);
    switch ((lines->length - 1) % ABREAST) {
    case 0:
        apply_to_lines(tile, *triangle, *lines, 0, &modulus);
        break;
    case 1:
        apply_to_lines(tile, *triangle, *lines, 1, &modulus);
        break;
    case 2:
        apply_to_lines(tile, *triangle, *lines, 2, &modulus);
        break;
    default:
        apply_to_lines(tile, *triangle, *lines, 3, &modulus);
    }
}

PRIMITIVE void load_transposed(vector_t *vectors, const uint64_t *block)
{
    UNROLLED
    for (size_t i = 0; i < LANES; i++) {
        vectors[i] = load(block + i * LANES);
    }
    transpose(vectors);
}

PRIMITIVE void store_block(uint64_t *block, const vector_t *vectors)
{
    UNROLLED
    for (size_t i = 0; i < LANES; i++) {
        store(block + i * LANES, vectors[i]);
    }
}

KERNEL void transpose_block(uint64_t *out, const uint64_t *in)
{
    vector_t vectors[LANES];
    load_transposed(vectors, in);
    store_block(out, vectors);
}

#endif
