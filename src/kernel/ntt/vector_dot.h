/* The kernels that are dot products with delayed reduction: integers to residues, residues to
 * mixed-radix digits, and triangular matrices. See vector.h for what each does. */
#ifndef MAY_KERNEL_NTT_VECTOR_DOT_H
#define MAY_KERNEL_NTT_VECTOR_DOT_H

/* How many sums grow side by side, to hide the latency of a multiplication. */
enum {
    ABREAST = 4
};

/* Dot products go in runs of at most DOT_RUN terms. Between runs they are residues, from which the
 * sums of the next run start. */
typedef struct {
    vector_t residues[ABREAST];
    sum_t sums[ABREAST];
} dots_t;

PRIMITIVE void clear_dots(dots_t *dots)
{
    UNROLLED
    for (size_t k = 0; k < ABREAST; k++) {
        dots->residues[k] = broadcast(0);
    }
}

/* Returns the end of the run that starts at this term. */
PRIMITIVE size_t start_run(dots_t *dots, size_t term, size_t end)
{
    UNROLLED
    for (size_t k = 0; k < ABREAST; k++) {
        dots->sums[k] = sum_from(dots->residues[k]);
    }
    return MAY_MIN(term + DOT_RUN, end);
}

PRIMITIVE void end_run(dots_t *dots, size_t count, const modulus_t *modulus)
{
    UNROLLED
    for (size_t k = 0; k < count; k++) {
        dots->residues[k] = finish(dots->sums[k], modulus);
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
    const size_t digits = (integers->bits + MAY_PRIME_BITS - 1) / MAY_PRIME_BITS;
    dots_t dots;
    clear_dots(&dots);
    for (size_t j = 0; digits > 1 && j < digits; end_run(&dots, vectors, modulus)) {
        for (const size_t stop = start_run(&dots, j, digits); j < stop; j++) {
            UNROLLED
            for (size_t k = 0; k < vectors; k++) {
                const vector_t digit = load_digit(integers, index + k * LANES, j * MAY_PRIME_BITS);
                dots.sums[k] = accumulate(dots.sums[k], digit, broadcast(powers[j]), modulus);
            }
        }
    }
    UNROLLED
    for (size_t k = 0; k < vectors; k++) {
        const size_t place = index + k * LANES;
        const vector_t x = digits > 1 ? dots.residues[k] : load_digit(integers, place, 0);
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

/* Digit i of ABREAST vectors of integers. */
PRIMITIVE void find_some_digits(uint64_t *rows, size_t i, uint64_t scale, const uint64_t *weights,
                                const modulus_t *modulus)
{
    uint64_t *row = rows + i * MAY_DIGIT_BATCH;
    dots_t dots;
    clear_dots(&dots);
    for (size_t j = 0; j <= i; end_run(&dots, ABREAST, modulus)) {
        const size_t stop = start_run(&dots, j, i + 1);
        for (; j < MAY_MIN(stop, i); j++) {
            UNROLLED
            for (size_t k = 0; k < ABREAST; k++) {
                const vector_t digit = from_integers(load(rows + j * MAY_DIGIT_BATCH + k * LANES));
                dots.sums[k] = accumulate(dots.sums[k], digit, broadcast(weights[j]), modulus);
            }
        }
        if (j < stop) {
            UNROLLED
            for (size_t k = 0; k < ABREAST; k++) {
                dots.sums[k] =
                    accumulate(dots.sums[k], load(row + k * LANES), broadcast(scale), modulus);
            }
            j++;
        }
    }
    UNROLLED
    for (size_t k = 0; k < ABREAST; k++) {
        store(row + k * LANES, to_integers(dots.residues[k], modulus));
    }
}

KERNEL void find_digits(uint64_t *rows, size_t count, const uint64_t *scales,
                        const may_prime_t *const *primes, size_t prime_count)
{
    for (size_t i = 0; i < prime_count; i++) {
        const modulus_t modulus = modulus_of(primes[i]);
        for (size_t first = 0; first < count; first += (size_t)ABREAST * LANES) {
            find_some_digits(rows + first, i, scales[i], primes[i]->garner, &modulus);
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
    dots_t dots;
    clear_dots(&dots);
    for (size_t j = begin; j < end; end_run(&dots, outputs, modulus)) {
        for (const size_t stop = start_run(&dots, j, end); j < stop; j++) {
            const vector_t x = load(tile + (size_t)places[j] * LANES);
            UNROLLED
            for (size_t k = 0; k < outputs; k++) {
                dots.sums[k] = accumulate(dots.sums[k], x, broadcast(weights[k]), modulus);
            }
            weights += triangle->pitch;
        }
    }
    UNROLLED
    for (size_t k = 0; k < outputs; k++) {
        store(tile + (size_t)places[first + k] * LANES, dots.residues[k]);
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
