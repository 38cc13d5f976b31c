/* The primitives of the instruction sets that keep residues as integers: Harvey's lazy butterflies
 * (2014) with Shoup's multiplication, and dot products with one Montgomery reduction by 2^52.
 *
 * Reduced means below 2p, and lazy below 4p < 2^52. The including file defines minimum(x, y);
 * multiply_low(sum, x, y) and multiply_high(sum, x, y), which add the low or high 52 bits of a
 * product of x and y below 2^52, where the low one may garble the bits above; and a sum_t whose
 * value is sum_high(sum) 2^52 + sum_low(sum), the latter below 2^52. */
#ifndef MAY_KERNEL_NTT_VECTOR_INTEGER_H
#define MAY_KERNEL_NTT_VECTOR_INTEGER_H

typedef struct {
    vector_t once;
    vector_t twice;
    vector_t negated; /* 2^52 - p */
    vector_t inverse;
    vector_t gap; /* 2^50 - p */
    factor_t radix;
} modulus_t;

PRIMITIVE modulus_t modulus_of(const may_prime_t *prime)
{
    const uint64_t modulus = prime->modulus;
    return (modulus_t){broadcast(modulus),
                       broadcast(2 * modulus),
                       broadcast(LOW_52 + 1 - modulus),
                       broadcast(prime->inverse),
                       broadcast(LOW_50 + 1 - modulus),
                       {broadcast(prime->radix), broadcast(prime->radix_divided)}};
}

PRIMITIVE vector_t add(vector_t x, vector_t y, const modulus_t *modulus)
{
    (void)modulus;
    return x + y;
}

PRIMITIVE vector_t sub(vector_t x, vector_t y, const modulus_t *modulus)
{
    return x + modulus->twice - y;
}

PRIMITIVE vector_t reduce(vector_t x, const modulus_t *modulus)
{
    return minimum(x, x - modulus->twice);
}

PRIMITIVE vector_t reduce_mixed(vector_t x, const modulus_t *modulus)
{
    return reduce(x, modulus);
}

PRIMITIVE vector_t from_integers(vector_t x)
{
    return x;
}

PRIMITIVE vector_t to_integers(vector_t x, const modulus_t *modulus)
{
    x = reduce(x, modulus);
    return minimum(x, x - modulus->once);
}

/* The factor's quotient is floor(w 2^52 / p). As x < 2^52, the estimate of x w / p is less than 2
 * short, so the remainder is below 2p and its low 52 bits are all of it. */
PRIMITIVE vector_t scale(vector_t x, factor_t factor, const modulus_t *modulus)
{
    const vector_t quotient = multiply_high(broadcast(0), x, factor.quotient);
    const vector_t product = multiply_low(broadcast(0), x, factor.value);
    return multiply_low(product, quotient, modulus->negated) & LOW_52;
}

PRIMITIVE vector_t weight_of(vector_t x, const modulus_t *modulus)
{
    const vector_t weight = scale(x, modulus->radix, modulus);
    return minimum(weight, weight - modulus->once);
}

/* p floor(w 2^52 / p) = w 2^52 - weight, an exact division that can be done modulo 2^52. */
PRIMITIVE factor_t factor_of(vector_t x, const modulus_t *modulus)
{
    const vector_t negated = multiply_low(broadcast(0), weight_of(x, modulus), modulus->inverse);
    return (factor_t){to_integers(x, modulus), -negated & LOW_52};
}

/* A product of two numbers below 2p is below p 2^52. So after 32 of them and a start below 2p the
 * high part is below 34p, and Montgomery's step leaves a positive number below 35 2^50. Folding at
 * bit 50 gives less than 2^50 + 35 MAY_PRIME_GAP, which is below 2p. */
PRIMITIVE vector_t finish(sum_t sum, const modulus_t *modulus)
{
    const vector_t multiple = multiply_low(broadcast(0), sum_low(sum), modulus->inverse) & LOW_52;
    const vector_t excess = multiply_high(broadcast(0), multiple, modulus->once);
    const vector_t wide = sum_high(sum) + modulus->once - excess;
    return multiply_low(wide & LOW_50, wide >> 50, modulus->gap);
}

PRIMITIVE sum_t accumulate(sum_t sum, vector_t x, vector_t weight, const modulus_t *modulus)
{
    (void)modulus;
    return sum_add(sum, x, weight);
}

#endif
