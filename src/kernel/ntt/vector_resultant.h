/* Euclid's algorithm on one pair of polynomials, in vectors along their coefficients.
 *
 * A step takes two leading terms away at once. It multiplies by the divisor's leading coefficient
 * in place of dividing, and the resultant is kept as a fraction, so there is one inversion in all.
 */
#ifndef MAY_KERNEL_NTT_VECTOR_RESULTANT_H
#define MAY_KERNEL_NTT_VECTOR_RESULTANT_H

enum {
    MONIC_EXCESS = 4, /* of the degrees, from which the divisor is made monic first */
    POLLED_LENGTH = 1024
};

/* Coefficient length - 1 - depth of the remainder, as an integer. */
PRIMITIVE uint64_t head_of(const may_euclid_row_t *row, size_t depth, const modulus_t *modulus)
{
    uint64_t words[LANES];
    store(words, to_integers(broadcast(*(row->words[0] + row->lengths[0] - 1 - depth)), modulus));
    return words[0];
}

PRIMITIVE factor_t factor_of_word(uint64_t word, const modulus_t *modulus)
{
    return factor_of(from_integers(broadcast(word)), modulus);
}

/* Multiplies a row; it is of integers, or lazy, before and after. */
PRIMITIVE void scale_row(may_euclid_row_t *row, uint64_t word, bool from_plain, bool to_plain,
                         const modulus_t *modulus)
{
    const factor_t factor = factor_of_word(word, modulus);
    for (size_t part = 0; part < row->parts; part++) {
        uint64_t *words = row->words[part];
        for (size_t i = 0; i < row->lengths[part]; i += LANES) {
            const vector_t x = from_plain ? from_integers(load(words + i)) : load(words + i);
            const vector_t product = scale(x, factor, modulus);
            store(words + i, to_plain ? to_integers(product, modulus) : product);
        }
    }
}

/* a becomes words[0] a - (words[1] + words[2] x) x^shift b. The shift is within the margin, unless
 * words[0] is 1. */
PRIMITIVE void subtract_row(may_euclid_row_t *a, const may_euclid_row_t *b, const uint64_t words[3],
                            size_t shift, const modulus_t *modulus)
{
    const factor_t own = factor_of_word(words[0], modulus);
    const factor_t low = factor_of_word(words[1], modulus);
    const factor_t high = factor_of_word(words[2], modulus);
    for (size_t part = 0; part < a->parts; part++) {
        const size_t reach = b->lengths[part] > 0 ? b->lengths[part] + shift + (words[2] != 0) : 0;
        a->lengths[part] = MAY_MAX(a->lengths[part], reach);
        const size_t begin = words[0] == 1 ? shift : 0;
        const size_t end = words[0] == 1 ? reach : a->lengths[part];
        uint64_t *target = a->words[part] + begin;
        const uint64_t *source = b->words[part] - (shift - begin);
        for (size_t i = begin; i < end; i += LANES, target += LANES, source += LANES) {
            const vector_t taken = add(scale(load(source), low, modulus),
                                       scale(load(source - 1), high, modulus), modulus);
            store(target, sub(scale(load(target), own, modulus), reduce(taken, modulus), modulus));
        }
    }
}

/* Replaces a by a multiple of its remainder, and returns the factor. */
PRIMITIVE uint64_t reduce_row(may_euclid_row_t *a, const may_euclid_row_t *b, uint64_t leading,
                              const may_prime_t *prime, const modulus_t *modulus)
{
    const uint64_t second = head_of(b, 1, modulus);
    uint64_t factor = 1;
    while (a->lengths[0] >= b->lengths[0] &&
           (b->lengths[0] < POLLED_LENGTH || may_spend(b->lengths[0]))) {
        const size_t excess = a->lengths[0] - b->lengths[0];
        const uint64_t top = head_of(a, 0, modulus);
        uint64_t words[3] = {leading, top, 0};
        if (excess > 0) {
            words[0] = may_mod_mul(leading, leading, prime);
            words[1] = may_mod_sub(may_mod_mul(leading, head_of(a, 1, modulus), prime),
                                   may_mod_mul(top, second, prime), prime);
            words[2] = may_mod_mul(leading, top, prime);
        }
        subtract_row(a, b, words, excess - (excess > 0), modulus);
        factor = may_mod_mul(factor, words[0], prime);
        a->lengths[0] -= 1 + (size_t)(excess > 0);
        while (a->lengths[0] > 0 && head_of(a, 0, modulus) == 0) {
            a->lengths[0]--;
        }
    }
    return factor;
}

/* With r the remainder, res(a, b) = (-1)^(deg a deg b) lc(b)^(deg a - deg r) res(b, r). A factor of
 * r shows to the power deg b, which is gathered in `below` as the degrees fall. */
KERNEL bool find_resultant(uint64_t *resultant, may_euclid_row_t rows[2], const may_prime_t *prime)
{
    const modulus_t modulus = modulus_of(prime);
    may_euclid_row_t *a = rows;
    may_euclid_row_t *b = rows + 1;
    scale_row(a, 1, true, false, &modulus);
    scale_row(b, 1, true, false, &modulus);
    uint64_t above = 1;
    uint64_t below = 1;
    uint64_t factors = 1;
    bool negative = false;
    while (b->lengths[0] > 1) {
        const size_t degrees[] = {a->lengths[0] - 1, b->lengths[0] - 1};
        uint64_t leading = head_of(b, 0, &modulus);
        if (degrees[0] >= degrees[1] + MONIC_EXCESS) {
            above = may_mod_mul(above, may_mod_power(leading, degrees[0], prime), prime);
            scale_row(b, may_mod_inverse(leading, prime), false, false, &modulus);
            leading = 1;
        }
        factors = may_mod_mul(factors, reduce_row(a, b, leading, prime, &modulus), prime);
        if (a->lengths[0] == 0 || a->lengths[0] > degrees[1]) {
            *resultant = 0;
            return a->lengths[0] == 0;
        }
        const size_t left = a->lengths[0] - 1;
        above = may_mod_mul(above, may_mod_power(leading, degrees[0] - left, prime), prime);
        below = may_mod_mul(below, may_mod_power(factors, degrees[1] - left, prime), prime);
        negative ^= degrees[0] & degrees[1] & 1;
        may_euclid_row_t *const rest = a;
        a = b;
        b = rest;
    }
    const uint64_t last = head_of(b, 0, &modulus);
    above = may_mod_mul(above, may_mod_power(last, a->lengths[0] - 1, prime), prime);
    const uint64_t ratio =
        may_mod_mul(negative ? prime->modulus - above : above,
                    may_mod_inverse(may_mod_mul(below, last, prime), prime), prime);
    *resultant = may_mod_mul(ratio, last, prime);
    if (b->parts > 1) {
        scale_row(b, ratio, false, true, &modulus);
        rows[0] = *b;
    }
    return true;
}

#endif
