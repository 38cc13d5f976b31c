/* Measuring the operands of a product. Its coefficients are bounded by the Cauchy-Schwarz
 * inequality: none exceeds the product of the operands' Euclidean norms. */
#include "poly/shape.h"

#include <math.h>

#include "poly/terms.h"

/* Covers the rounding in a sum of up to 2^36 squares, and in its logarithm. */
static const double NORM_SLACK_BITS = 1e-4;

static void measure_coefficients(may_operand_shape_t *shape, const may_poly_t *a)
{
    uint64_t small_union = 0;
    uint64_t largest = 0;
    uint64_t total = 0;
    double small_squares = 0;
    double large_squares = 0; /* in units of 4^largest */
    for (size_t index = 0; index < a->length; index++) {
        const uint64_t word = may_poly_word(a, index);
        if (word & 1) {
            const int64_t value = (int64_t)word >> 1;
            small_union |= may_magnitude(value);
            total += may_bit_length(may_magnitude(value));
            small_squares += (double)value * (double)value;
            continue;
        }
        const size_t size = may_word_size(word);
        const uint64_t bits = 64 * (size - 1) + may_bit_length(a->limbs[(word >> 28) + size - 1]);
        total += bits;
        if (bits > largest) {
            large_squares = ldexp(large_squares, -2 * (int)MAY_MIN(bits - largest, 64));
            largest = bits;
        }
        large_squares += 1 / (double)(INT64_C(1) << 2 * MAY_MIN(largest - bits, 31));
    }
    const double squares = large_squares + ldexp(small_squares, -2 * (int)MAY_MIN(largest, 256));
    shape->largest_bits = MAY_MAX(largest, may_bit_length(small_union));
    shape->total_bits = total;
    shape->norm_bits = (double)largest + log2(squares) / 2 + NORM_SLACK_BITS;
}

static bool measure(may_operand_shape_t *shape, const may_poly_t *a)
{
    shape->length = a->length;
    shape->highest_degree = may_poly_degree(a);
    shape->lowest_degree = may_layout_field(a->layout, may_poly_term(a, a->length - 1), 0);
    measure_coefficients(shape, a);
    return may_poly_ranges(shape->lowest, shape->highest, a);
}

static uint64_t gcd(uint64_t a, uint64_t b)
{
    while (b != 0) {
        const uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* The gcd of the stride so far and of all differences between a's values of a field. */
static uint64_t refine_stride(uint64_t stride, const may_poly_t *a, uint32_t field, uint64_t lowest,
                              uint64_t highest)
{
    const may_field_t place = may_field_at(a->layout, field);
    stride = gcd(highest - lowest, stride);
    for (size_t index = 0; highest > lowest && stride > 1 && index < a->length; index++) {
        stride = gcd(may_field_get(place, may_poly_term(a, index)) - lowest, stride);
    }
    return stride;
}

static void find_strides(may_product_shape_t *shape, const may_poly_t *a, const may_poly_t *b)
{
    uint64_t stride = refine_stride(0, a, 0, shape->a.lowest_degree, shape->a.highest_degree);
    stride = refine_stride(stride, b, 0, shape->b.lowest_degree, shape->b.highest_degree);
    shape->degree_stride = MAY_MAX(stride, 1);
    for (uint32_t v = 0; v < shape->variables; v++) {
        stride = refine_stride(0, a, v + 1, shape->a.lowest[v], shape->a.highest[v]);
        stride = refine_stride(stride, b, v + 1, shape->b.lowest[v], shape->b.highest[v]);
        shape->stride[v] = MAY_MAX(stride, 1);
    }
}

bool may_product_shape_init(may_product_shape_t *shape, const may_poly_t *a, const may_poly_t *b)
{
    const size_t variables = a->layout.variables;
    shape->variables = a->layout.variables;
    shape->square = a == b || may_poly_equal(a, b);
    shape->stride = variables <= MAY_SHAPE_LOCAL_VARIABLES
                        ? shape->local
                        : may_allocate(variables, 5 * sizeof *shape->stride);
    if (shape->stride == NULL) {
        return false;
    }
    shape->a.lowest = shape->stride + variables;
    shape->a.highest = shape->stride + 2 * variables;
    shape->b.lowest = shape->stride + 3 * variables;
    shape->b.highest = shape->stride + 4 * variables;
    if (!measure(&shape->a, a) || (!shape->square && !measure(&shape->b, b))) {
        may_product_shape_clear(shape);
        return false;
    }
    if (shape->square) {
        shape->b = shape->a;
    }
    find_strides(shape, a, b);
    const uint64_t by_norms = (uint64_t)(shape->a.norm_bits + shape->b.norm_bits) + 1;
    const uint64_t by_largest = shape->a.largest_bits + shape->b.largest_bits +
                                may_bit_length(MAY_MIN(a->length, b->length) - 1);
    shape->product_bits = MAY_MIN(by_norms, by_largest);
    return true;
}

void may_product_shape_clear(may_product_shape_t *shape)
{
    if (shape->stride != shape->local) {
        may_free(shape->stride);
    }
    shape->stride = NULL;
}
