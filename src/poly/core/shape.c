/* Measuring the operands of a product. Its coefficients are bounded by the Cauchy-Schwarz
 * inequality: none exceeds the product of the operands' Euclidean norms. */
#include "poly/core/shape.h"

#include <math.h>

#include "poly/core/terms.h"

enum {
    PART_TERMS = 8192, /* at least, for a task */
    MOST_PARTS = 64,
    SHARED_TERMS = 2 * PART_TERMS
};

/* Covers the rounding in a sum of up to 2^36 squares, and in its logarithm. */
static const double NORM_SLACK_BITS = 1e-4;

/* Of the coefficients of a range of terms, or of all. */
typedef struct {
    uint64_t small_union;
    uint64_t small_bits;
    size_t long_count;
    uint64_t long_bits;
    uint64_t largest; /* bits of those that are not small */
    double small_squares;
    double large_squares; /* in units of 4^largest */
} sizes_t;

static inline void add_large_squares(sizes_t *sizes, double squares, uint64_t bits)
{
    if (bits > sizes->largest) {
        sizes->large_squares =
            ldexp(sizes->large_squares, -2 * (int)MAY_MIN(bits - sizes->largest, 64));
        sizes->largest = bits;
    }
    sizes->large_squares +=
        squares / (double)(INT64_C(1) << 2 * MAY_MIN(sizes->largest - bits, 31));
}

typedef struct {
    const may_poly_t *a;
    size_t grain;
    sizes_t parts[MOST_PARTS];
} survey_t;

static bool measure_range(size_t begin, size_t end, void *data)
{
    survey_t *survey = data;
    const may_poly_t *a = survey->a;
    sizes_t sizes = {0};
    for (size_t index = begin; index < end && a->limb_count > 0; index++) {
        const uint64_t word = may_poly_word(a, index);
        const size_t size = may_word_size(word);
        if (size > 0) {
            const uint64_t bits =
                64 * (size - 1) + may_bit_length(a->limbs[(word >> 28) + size - 1]);
            sizes.long_count++;
            sizes.long_bits += bits;
            add_large_squares(&sizes, 1, bits);
        }
    }
    for (size_t index = begin; index < end; index++) {
        const uint64_t word = may_poly_word(a, index);
        const int64_t value = (int64_t)word >> 1 & -(int64_t)(word & 1);
        sizes.small_union |= may_magnitude(value);
        sizes.small_bits += may_bit_length(may_magnitude(value) | 1) & -(word & 1);
        sizes.small_squares += (double)value * (double)value;
    }
    survey->parts[begin / survey->grain] = sizes;
    return true;
}

static bool measure_coefficients(may_operand_shape_t *shape, const may_poly_t *a)
{
    survey_t survey;
    survey.a = a;
    survey.grain = MAY_MAX(a->length / MOST_PARTS + 1, may_threshold(PART_TERMS, 8));
    if (!may_parallel_ranges(a->length, survey.grain, measure_range, &survey)) {
        return false;
    }
    sizes_t all = {0};
    for (size_t index = 0; index * survey.grain < a->length; index++) {
        const sizes_t *part = &survey.parts[index];
        all.small_union |= part->small_union;
        all.small_bits += part->small_bits;
        all.long_count += part->long_count;
        all.long_bits += part->long_bits;
        all.small_squares += part->small_squares;
        add_large_squares(&all, part->large_squares, part->largest);
    }
    const double squares =
        all.large_squares + ldexp(all.small_squares, -2 * (int)MAY_MIN(all.largest, 256));
    shape->largest_bits = MAY_MAX(all.largest, may_bit_length(all.small_union));
    shape->total_bits = all.small_bits + all.long_bits;
    shape->long_count = all.long_count;
    shape->long_bits = all.long_bits;
    shape->norm_bits = (double)all.largest + log2(squares) / 2 + NORM_SLACK_BITS;
    return true;
}

typedef struct {
    may_operand_shape_t *shapes[2];
    const may_poly_t *operands[2];
} sides_t;

/* Each operand has two parts to measure. */
static bool measure(size_t part, void *data)
{
    const sides_t *sides = data;
    may_operand_shape_t *shape = sides->shapes[part / 2];
    const may_poly_t *a = sides->operands[part / 2];
    if (part % 2 == 1) {
        return measure_coefficients(shape, a);
    }
    shape->length = a->length;
    shape->highest_degree = may_poly_degree(a);
    shape->lowest_degree = may_layout_field(a->layout, may_poly_term(a, a->length - 1), 0);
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
static uint64_t refine_stride(uint64_t stride, const may_poly_t *a, may_field_t field,
                              uint64_t lowest, uint64_t highest)
{
    if (stride == 1 || highest == lowest) {
        return stride;
    }
    stride = gcd(highest - lowest, stride);
    const size_t step = a->layout.words + 1;
    const uint64_t *word = a->terms + field.word;
    for (size_t left = a->length; stride > 1 && left > 0; left--, word += step) {
        const uint64_t offset = (*word >> field.shift & field.mask) - lowest;
        if (offset != 0 && offset % stride != 0) {
            stride = gcd(offset, stride);
        }
    }
    return stride;
}

static void find_strides(may_product_shape_t *shape, const sides_t *sides)
{
    shape->degree_stride = 0;
    memset(shape->stride, 0, shape->variables * sizeof *shape->stride);
    for (size_t side = 0; side < (shape->square ? 1U : 2U); side++) {
        const may_poly_t *a = sides->operands[side];
        const may_operand_shape_t *own = sides->shapes[side];
        may_field_t field = may_field_at(a->layout, 0);
        shape->degree_stride =
            refine_stride(shape->degree_stride, a, field, own->lowest_degree, own->highest_degree);
        for (uint32_t v = 0; v < shape->variables; v++) {
            field = may_field_after(a->layout, field);
            shape->stride[v] =
                shape->variables == 1
                    ? shape->degree_stride
                    : refine_stride(shape->stride[v], a, field, own->lowest[v], own->highest[v]);
        }
    }
    shape->degree_stride = MAY_MAX(shape->degree_stride, 1);
    for (uint32_t v = 0; v < shape->variables; v++) {
        shape->stride[v] = MAY_MAX(shape->stride[v], 1);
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
    sides_t sides = {{&shape->a, &shape->b}, {a, b}};
    const size_t parts = shape->square ? 2 : 4;
    const bool measured = a->length + b->length > may_threshold(SHARED_TERMS, 16)
                              ? may_parallel_for(parts, measure, &sides)
                              : measure(0, &sides) && measure(1, &sides) &&
                                    (shape->square || (measure(2, &sides) && measure(3, &sides)));
    if (!measured) {
        may_product_shape_clear(shape);
        return false;
    }
    if (shape->square) {
        shape->b = shape->a;
    }
    find_strides(shape, &sides);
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
