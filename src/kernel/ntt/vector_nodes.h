/* The kernels of Prony's method, with a node in each lane. See vector.h for what each does. */
#ifndef MAY_KERNEL_NTT_VECTOR_NODES_H
#define MAY_KERNEL_NTT_VECTOR_NODES_H

/* Vector i of so many integers, which zeros follow. */
PRIMITIVE vector_t load_padded(const uint64_t *integers, size_t i, size_t count)
{
    uint64_t words[LANES] = {0};
    if (count - i * LANES >= LANES) {
        return from_integers(load(integers + i * LANES));
    }
    memcpy(words, integers + i * LANES, (count - i * LANES) * sizeof *words);
    return from_integers(load(words));
}

PRIMITIVE void store_integers(uint64_t *out, const vector_t *residues, size_t count,
                              const modulus_t *modulus)
{
    uint64_t words[MAY_POWER_SUM_TERMS];
    for (size_t i = 0; i * LANES < count; i++) {
        store(words + i * LANES, to_integers(residues[i], modulus));
    }
    memcpy(out, words, count * sizeof *out);
}

KERNEL void add_power_sums(uint64_t *sums, size_t orders, uint64_t *values, const uint64_t *nodes,
                           size_t count, const may_prime_t *prime)
{
    const modulus_t modulus = modulus_of(prime);
    const size_t vectors = (count + LANES - 1) / LANES;
    vector_t powers[MAY_POWER_SUM_TERMS / LANES];
    factor_t factors[MAY_POWER_SUM_TERMS / LANES];
    for (size_t i = 0; i < vectors; i++) {
        powers[i] = load_padded(values, i, count);
        factors[i] = factor_of(load_padded(nodes, i, count), &modulus);
    }
    for (size_t k = 0; k < orders; k++) {
        vector_t total = broadcast(0);
        for (size_t i = 0; i < vectors; i++) {
            powers[i] = scale(powers[i], factors[i], &modulus);
            total += to_integers(powers[i], &modulus);
        }
        uint64_t words[LANES];
        store(words, total);
        for (size_t lane = 0; lane < LANES; lane++) {
            sums[k] += words[lane];
        }
        sums[k] %= prime->modulus;
    }
    store_integers(values, powers, count, &modulus);
}

KERNEL void evaluate_at(uint64_t *out, const uint64_t *coefficients, size_t length,
                        const uint64_t *nodes, size_t count, const may_prime_t *prime)
{
    const modulus_t modulus = modulus_of(prime);
    const size_t vectors = (count + LANES - 1) / LANES;
    vector_t values[MAY_POWER_SUM_TERMS / LANES];
    factor_t factors[MAY_POWER_SUM_TERMS / LANES];
    for (size_t i = 0; i < vectors; i++) {
        values[i] = broadcast(0);
        factors[i] = factor_of(load_padded(nodes, i, count), &modulus);
    }
    for (size_t k = length; k-- > 0;) {
        const vector_t coefficient = from_integers(broadcast(coefficients[k]));
        for (size_t i = 0; i < vectors; i++) {
            values[i] = add(scale(values[i], factors[i], &modulus), coefficient, &modulus);
        }
    }
    store_integers(out, values, count, &modulus);
}

#endif
