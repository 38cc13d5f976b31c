/* The kernels of modular images: butterflies between rows, and Euclid's algorithm on one pair of
 * polynomials in each lane. See vector.h for what each does. */
#ifndef MAY_KERNEL_NTT_VECTOR_EUCLID_H
#define MAY_KERNEL_NTT_VECTOR_EUCLID_H

KERNEL void cross_rows(uint64_t *upper, uint64_t *lower, size_t count, uint64_t root, bool backward,
                       const may_prime_t *prime)
{
    const modulus_t modulus = modulus_of(prime);
    const factor_t factor = factor_of(from_integers(broadcast(root)), &modulus);
    for (size_t i = 0; i < count; i += LANES) {
        const vector_t x = from_integers(load(upper + i));
        vector_t y = from_integers(load(lower + i));
        y = backward ? y : scale(y, factor, &modulus);
        const vector_t difference = sub(x, y, &modulus);
        store(upper + i, to_integers(add(x, y, &modulus), &modulus));
        store(lower + i,
              to_integers(backward ? scale(difference, factor, &modulus) : difference, &modulus));
    }
}

/* A polynomial in each lane, from the leading coefficient on. Each is a result of reduce or finish.
 */
typedef struct {
    uint64_t *words;
    size_t length;
} abreast_t;

PRIMITIVE vector_t coefficient_at(abreast_t a, size_t i)
{
    return load(a.words + i * LANES);
}

PRIMITIVE size_t count_zeros(vector_t x, const modulus_t *modulus)
{
    uint64_t words[LANES];
    store(words, to_integers(x, modulus));
    size_t zeros = 0;
    for (size_t lane = 0; lane < LANES; lane++) {
        zeros += words[lane] == 0;
    }
    return zeros;
}

KERNEL void make_monic(abreast_t a, const may_prime_t *prime)
{
    const modulus_t modulus = modulus_of(prime);
    uint64_t leading[LANES];
    uint64_t inverses[LANES];
    store(leading, to_integers(coefficient_at(a, 0), &modulus));
    may_mod_invert_all(inverses, leading, LANES, prime);
    const factor_t factor = factor_of(from_integers(load(inverses)), &modulus);
    for (size_t i = 0; i < a.length; i++) {
        store(a.words + i * LANES, reduce(scale(coefficient_at(a, i), factor, &modulus), &modulus));
    }
}

/* Leaves the quotient by the monic b at the start of a, and after it what fits of the remainder. */
KERNEL void divide_by_monic(abreast_t a, size_t steps, abreast_t b, const may_prime_t *prime)
{
    const modulus_t modulus = modulus_of(prime);
    for (size_t i = 0; i < steps; i++) {
        const factor_t factor = factor_of(coefficient_at(a, i), &modulus);
        for (size_t j = 1, end = MAY_MIN(b.length, a.length - i); j < end; j++) {
            const vector_t product = scale(coefficient_at(b, j), factor, &modulus);
            store(a.words + (i + j) * LANES,
                  reduce(sub(coefficient_at(a, i + j), product, &modulus), &modulus));
        }
    }
}

PRIMITIVE vector_t dot_of_two(vector_t x, vector_t u, vector_t y, vector_t v,
                              const modulus_t *modulus)
{
    const sum_t sum = accumulate(sum_from(broadcast(0)), x, u, modulus);
    return finish(accumulate(sum, y, v, modulus), modulus);
}

/* The usual step, where a is one longer than b: a multiple of the remainder, with no inversion. */
PRIMITIVE void take_linear_step(abreast_t a, abreast_t b, const modulus_t *modulus)
{
    const vector_t zero = broadcast(0);
    const vector_t leading = coefficient_at(b, 0);
    const vector_t negative = reduce(sub(zero, leading, modulus), modulus);
    const vector_t weights[] = {dot_of_two(leading, leading, zero, zero, modulus),
                                dot_of_two(coefficient_at(a, 0), negative, zero, zero, modulus),
                                dot_of_two(coefficient_at(a, 0), coefficient_at(b, 1),
                                           coefficient_at(a, 1), negative, modulus)};
    for (size_t i = 2; i < b.length; i++) {
        sum_t sum = accumulate(sum_from(zero), coefficient_at(a, i), weights[0], modulus);
        sum = accumulate(sum, coefficient_at(b, i), weights[1], modulus);
        sum = accumulate(sum, coefficient_at(b, i - 1), weights[2], modulus);
        store(a.words + i * LANES, finish(sum, modulus));
    }
    store(a.words + b.length * LANES,
          dot_of_two(coefficient_at(a, b.length), weights[0], coefficient_at(b, b.length - 1),
                     weights[2], modulus));
}

/* Its length is 0 if the lanes do not keep in step. */
KERNEL abreast_t run_euclid(abreast_t a, abreast_t b, const may_prime_t *prime)
{
    const modulus_t modulus = modulus_of(prime);
    while (b.length > 1) {
        const size_t steps = a.length - b.length + 1;
        if (steps == 2) {
            take_linear_step(a, b, &modulus);
        } else {
            make_monic(b, prime);
            divide_by_monic(a, steps, b, prime);
        }
        abreast_t rest = {a.words + steps * LANES, b.length - 1};
        size_t zeros = 0;
        while (rest.length > 0 &&
               (zeros = count_zeros(coefficient_at(rest, 0), &modulus)) == LANES) {
            rest = (abreast_t){rest.words + LANES, rest.length - 1};
        }
        if (rest.length == 0 || zeros > 0) {
            return rest.length == 0 ? b : (abreast_t){NULL, 0};
        }
        a = b;
        b = rest;
    }
    return b;
}

KERNEL size_t find_gcds(uint64_t *data, const size_t lengths[2], const may_prime_t *prime)
{
    const modulus_t modulus = modulus_of(prime);
    const size_t total = lengths[0] + lengths[1];
    uint64_t *const copies = data + (total + 1) * LANES;
    abreast_t operands[2];
    abreast_t spent[2];
    for (size_t side = 0; side < 2; side++) {
        operands[side] = (abreast_t){copies + side * lengths[0] * LANES, lengths[side]};
        spent[side] = (abreast_t){operands[side].words + total * LANES, lengths[side]};
    }
    for (size_t i = 0; i < total * LANES; i += LANES) {
        const vector_t x = reduce(from_integers(load(data + i)), &modulus);
        store(copies + i, x);
        store(spent[0].words + i, x);
    }
    const size_t longer = lengths[0] < lengths[1];
    const abreast_t gcd = count_zeros(coefficient_at(spent[0], 0), &modulus) == 0 &&
                                  count_zeros(coefficient_at(spent[1], 0), &modulus) == 0
                              ? run_euclid(spent[longer], spent[!longer], prime)
                              : (abreast_t){NULL, 0};
    if (gcd.length <= 1) {
        return gcd.length;
    }
    make_monic(gcd, prime);
    for (size_t side = 0; side < 2; side++) {
        operands[side].length -= gcd.length - 1;
        divide_by_monic(operands[side], operands[side].length, gcd, prime);
    }
    const abreast_t results[] = {gcd, operands[0], operands[1]};
    for (size_t k = 0; k < 3; k++) {
        for (size_t i = 0; i < results[k].length; i++, data += LANES) {
            store(data, to_integers(coefficient_at(results[k], i), &modulus));
        }
    }
    return gcd.length;
}

#endif
