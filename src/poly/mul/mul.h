/* The product kernels, and the dispatcher's view of them. */
#ifndef MAY_POLY_MUL_MUL_H
#define MAY_POLY_MUL_MUL_H

#include "poly/core/shape.h"
#include "poly/mul/band.h"

/* A band, measured for the cost estimates. Its operand a is the shorter. */
typedef struct {
    may_band_t band;
    const may_product_shape_t *shape; /* NULL for a product too small to be worth measuring */
    double pairs;
    double terms;      /* of the result, at most */
    double room;       /* how many monomials the ranges of its exponents allow */
    double pair_cost;  /* of the arithmetic on one pair's coefficients, in nanoseconds */
    double tied_words; /* about how many exponent words neighbouring terms have in common */
} may_mul_job_t;

/* The words that a typical term of the result takes, limbs included. */
static inline size_t may_term_words(const may_mul_job_t *product)
{
    const may_product_shape_t *shape = product->shape;
    const size_t bits = shape == NULL ? 0
                                      : shape->a.total_bits / shape->a.length +
                                            shape->b.total_bits / shape->b.length;
    return product->band.a->layout.words + 1 + (bits + 1) / 64;
}

/* A sparse kernel appends the band to out, which is empty and has the operands' layout, and clears
 * it on failure. Its cost is in nanoseconds on one thread, and INFINITY where it does not apply. */
bool may_band_by_heap(may_poly_t *out, const may_mul_job_t *product);
bool may_band_by_hash(may_poly_t *out, const may_mul_job_t *product);
bool may_band_by_array(may_poly_t *out, const may_mul_job_t *product);
double may_band_heap_cost(const may_mul_job_t *product);
double may_band_hash_cost(const may_mul_job_t *product);
double may_band_array_cost(const may_mul_job_t *product);

typedef enum {
    MAY_MUL_HEAP,
    MAY_MUL_HASH,
    MAY_MUL_ARRAY,
    MAY_MUL_KARATSUBA,
    MAY_MUL_KRONECKER,
    MAY_MUL_SIMPLEX,
    MAY_MUL_KERNELS
} may_mul_kernel_t;

const char *may_mul_kernel_name(may_mul_kernel_t kernel);

/* Each kernel's estimated cost for a * b, neither of which is zero. */
bool may_poly_mul_costs(double costs[MAY_MUL_KERNELS], const may_poly_t *a, const may_poly_t *b);

/* may_poly_mul by a given kernel, whose cost is finite. */
bool may_poly_mul_by(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                     may_mul_kernel_t kernel);

/* The whole band of a * b, with the operands in the product's layout. It is cleared afterwards,
 * even after failure. */
typedef struct {
    may_band_t band;
    may_poly_t spares[2];
} may_operands_t;
bool may_operands_init(may_operands_t *operands, const may_poly_t *a, const may_poly_t *b);
void may_operands_clear(may_operands_t *operands);

/* The terms of a band, by the cheapest kernel, in the operands' layout. */
bool may_poly_mul_band(may_poly_t *out, const may_band_t *band);

/* The cost of the cheapest dense kernel. */
double may_dense_cost(const may_product_shape_t *shape);

/* ---- Sizes ---- */

/* The binomial coefficient, as a double that may be INFINITY. */
double may_choices(double n, double k);

/* At most how many terms a product of that many polynomials has, if each has half the ranges of
 * exponents and degrees of the product that is measured. With 2, that is the product itself. */
double may_power_room(const may_product_shape_t *shape, double factors);

/* What a product of polynomials other than 0 will take. */
typedef struct {
    double bytes; /* mostly too few, by a small factor; 0 if they are sure to fit */
    double nanoseconds;
    bool sparse; /* a kernel that makes bands is the cheapest */
} may_forecast_t;
bool may_poly_mul_forecast(may_forecast_t *out, const may_poly_t *a, const may_poly_t *b);

/* That estimate of the bytes; and a bound on those of a power. */
bool may_product_bytes(double *bytes, const may_mul_job_t *product);
double may_power_bytes(const may_poly_t *a, uint64_t exponent, const may_product_shape_t *square);

/* These refuse a result that cannot fit. They err on the side of letting it start. */
bool may_check_product(const may_mul_job_t *product);
bool may_check_power(const may_poly_t *a, uint64_t exponent, const may_product_shape_t *square);

#endif
