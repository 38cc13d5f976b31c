/* The exact product of two arrays of integers of fixed width, as polynomials. */
#ifndef MAY_ARRAY_PRODUCT_H
#define MAY_ARRAY_PRODUCT_H

#include "device/device.h"

/* In two's complement; or, with a modulus, single unsigned words. */
typedef struct {
    const uint64_t *words;
    size_t length;
    size_t width;
    uint64_t bits; /* positive, and no magnitude is longer */
} may_factor_t;

typedef struct {
    uint64_t *out;
    size_t width;
    may_factor_t factors[2];
    uint64_t modulus; /* or 0 */
} may_exact_product_t;

static inline unsigned may_levels_for(size_t count)
{
    return count <= 1 ? 0 : 64 - (unsigned)__builtin_clzll(count - 1);
}

/* No magnitude in the product is longer, before any reduction. */
static inline uint64_t may_exact_product_bits(const may_exact_product_t *product)
{
    const may_factor_t *factors = product->factors;
    return factors[0].bits + factors[1].bits +
           may_levels_for(MAY_MIN(factors[0].length, factors[1].length));
}

static inline bool may_exact_product_squares(const may_exact_product_t *product)
{
    const may_factor_t *factors = product->factors;
    return factors[0].words == factors[1].words && factors[0].length == factors[1].length &&
           factors[0].width == factors[1].width && factors[0].bits == factors[1].bits;
}

/* The estimates for a device, from the sizes alone. */
may_work_t may_exact_product_work(const may_exact_product_t *product, double host_seconds);

bool may_exact_product_on_device(may_job_t *job, const may_exact_product_t *product);

#endif
