/* The product by Kronecker substitution and Karatsuba's method (1962), its three products spawned.
 *
 * A coefficient is a two's-complement number of fixed width, with room for what the sums at every
 * depth add to it. So a product allocates no integer, and sums in the result may wrap around. */
#include <math.h>
#include <stdlib.h>

#include "kernel/ntt/cost.h"
#include "poly/core/terms.h"
#include "poly/dense/dense.h"
#include "poly/dense/dense_grid.h"

/* The schoolbook method takes operands of up to this many limbs in all. */
enum {
    SCHOOLBOOK_LIMBS = 20,
    POLLED_LIMBS = 1 << 16,
    TOOM_LIMBS = 24,     /* from here GMP's products cost about the power 1.5 of their size, */
    FOURIER_LIMBS = 4000 /* and from here about the power 1.15 */
};

static const double SQUARING_SHARE = 0.7; /* of the time of a product, in GMP */

typedef struct {
    size_t widths[3]; /* limbs of a coefficient on each side */
    size_t base;      /* the longest operand of a schoolbook product */
    mp_limb_t *arrays[3];
} context_t;

/* out = a b, where `a` and `b` are the same array for a square. */
typedef struct {
    const context_t *context;
    mp_limb_t *out;
    const mp_limb_t *operands[2];
    size_t lengths[2];
} product_t;

/* ---- Costs ---- */

static double limb_products(size_t first, size_t second)
{
    const double shorter = (double)MAY_MIN(first, second);
    double each = shorter <= TOOM_LIMBS ? shorter : sqrt(TOOM_LIMBS * shorter);
    if (shorter > FOURIER_LIMBS) {
        each *= pow(FOURIER_LIMBS / shorter, 0.35);
    }
    return each * (double)MAY_MAX(first, second);
}

/* The parts at one depth have one of two lengths, which differ by 1. `filled` is the share of the
 * pairs of coefficients in which neither is 0; the sums of halves raise it. */
static double cost_of(const context_t *context, const size_t *lengths, bool square, double filled)
{
    size_t length = MAY_MIN(lengths[0], lengths[1]);
    double counts[2] = {(double)MAY_MAX(lengths[0], lengths[1]) / (double)length, 0};
    double sums = 0;
    double products = 0;
    for (; counts[0] + counts[1] > 0; length /= 2) {
        double next[2] = {0, 0};
        for (size_t extra = 0; extra < 2; extra++) {
            const size_t whole = length + extra;
            if (whole <= context->base) {
                products +=
                    counts[extra] * (double)whole * (double)(square ? whole + 1 : 2 * whole) / 2;
            } else {
                sums += counts[extra] * (double)whole * (square ? 3.5 : 4);
                next[whole / 2 - length / 2] += counts[extra];
                next[(whole + 1) / 2 - length / 2] += 2 * counts[extra];
            }
        }
        counts[0] = next[0];
        counts[1] = next[1];
    }
    products *= sqrt(filled);
    const double width = (double)context->widths[MAY_GRID_PRODUCT];
    const double each = limb_products(context->widths[0], context->widths[1]) *
                        (square && context->base == 1 ? SQUARING_SHARE : 1);
    return (sums + 5 * products) * may_price(MAY_COST_CALL) +
           (sums + 2 * products) * width * may_price(MAY_COST_LIMB_SUM) +
           products * each * may_price(MAY_COST_LIMB_PRODUCT);
}

static context_t context_for(const may_substitution_t *map)
{
    const may_product_shape_t *shape = map->grid.shape;
    context_t context = {0};
    /* Halves are added only once the longer operand is less than twice the shorter. */
    const size_t depth = may_bit_length(2 * MAY_MIN(map->lengths[0], map->lengths[1]) - 1);
    context.widths[0] = (shape->a.largest_bits + depth) / 64 + 1;
    context.widths[1] = (shape->b.largest_bits + depth) / 64 + 1;
    context.widths[MAY_GRID_PRODUCT] = shape->product_bits / 64 + 1;
    const size_t narrower = MAY_MIN(context.widths[0], context.widths[1]);
    context.base = may_threshold(MAY_MAX(SCHOOLBOOK_LIMBS / narrower, 1), 1 + narrower % 2);
    return context;
}

double may_poly_karatsuba_cost(const may_product_shape_t *shape)
{
    may_substitution_t map;
    if (!may_substitution_init(&map, shape)) {
        return INFINITY;
    }
    const context_t context = context_for(&map);
    const double limbs =
        (double)map.lengths[MAY_GRID_PRODUCT] * (double)context.widths[MAY_GRID_PRODUCT];
    const double filled = (double)shape->a.length / (double)map.lengths[0] *
                          (double)shape->b.length / (double)map.lengths[1];
    return may_price(MAY_COST_KARATSUBA_JOB) +
           cost_of(&context, map.lengths, shape->square, filled) +
           may_grid_cost(&map.grid, may_grid_points(&map.grid), 4 * 8 * limbs);
}

/* ---- The recursion ---- */

static bool is_square(const product_t *product)
{
    return product->operands[0] == product->operands[1];
}

static size_t length_of(const product_t *product)
{
    return product->lengths[0] + product->lengths[1] - 1;
}

/* Returns the signed size of a coefficient, and points to its magnitude, which may be in `room`. */
static mp_size_t find_magnitude(const mp_limb_t **limbs, mp_limb_t *room, size_t width)
{
    mp_size_t size = (mp_size_t)width;
    const bool negative = (*limbs)[size - 1] >> 63 != 0;
    if (negative) {
        mpn_neg(room, *limbs, size);
        *limbs = room;
    }
    while (size > 0 && (*limbs)[size - 1] == 0) {
        size--;
    }
    return negative ? -size : size;
}

static void multiply_magnitudes(mp_limb_t *out, const mp_limb_t *x, mp_size_t x_size,
                                const mp_limb_t *y, mp_size_t y_size)
{
    if (x == y) {
        mpn_sqr(out, x, x_size);
    } else if (x_size >= y_size) {
        mpn_mul(out, x, x_size, y, y_size);
    } else {
        mpn_mul(out, y, y_size, x, x_size);
    }
}

/* The scratch holds a coefficient of each operand, and their product. A square takes each pair
 * once, and adds it twice. */
static void multiply_by_schoolbook(const product_t *product, mp_limb_t *scratch)
{
    const size_t *widths = product->context->widths;
    const mp_size_t width = (mp_size_t)widths[MAY_GRID_PRODUCT];
    const bool square = is_square(product);
    mp_limb_t *term = scratch + widths[0] + widths[1];
    mpn_zero(product->out, (mp_size_t)length_of(product) * width);
    for (size_t i = 0; i < product->lengths[0]; i++) {
        const mp_limb_t *x = product->operands[0] + i * widths[0];
        const mp_size_t x_size = find_magnitude(&x, scratch, widths[0]);
        for (size_t j = square ? i : 0; x_size != 0 && j < product->lengths[1]; j++) {
            const bool diagonal = square && i == j;
            const mp_limb_t *y = diagonal ? x : product->operands[1] + j * widths[1];
            const mp_size_t y_size =
                diagonal ? x_size : find_magnitude(&y, scratch + widths[0], widths[1]);
            if (y_size == 0) {
                continue;
            }
            multiply_magnitudes(term, x, labs(x_size), y, labs(y_size));
            mp_limb_t *sum = product->out + (i + j) * (size_t)width;
            const mp_size_t size = MAY_MIN(labs(x_size) + labs(y_size), width);
            for (int times = square && !diagonal ? 2 : 1; times > 0; times--) {
                ((x_size < 0) == (y_size < 0) ? mpn_add : mpn_sub)(sum, sum, width, term, size);
            }
        }
    }
}

typedef mp_limb_t limb_operation_t(mp_ptr, mp_srcptr, mp_srcptr, mp_size_t);

/* It ends early if a poll fails, which the next one then reports. */
static void combine(limb_operation_t *operation, mp_limb_t *out, const mp_limb_t *in, size_t count,
                    size_t width)
{
    const bool long_run = count * width > POLLED_LIMBS;
    for (size_t limb = 0; limb < count * width && (!long_run || may_spend(width)); limb += width) {
        operation(out + limb, out + limb, in + limb, (mp_size_t)width);
    }
}

/* Enough scratch for a product, with the parts that it runs one after the other. A level takes at
 * most 2 half coefficients of the result and `half` of each operand. */
static size_t scratch_limbs(const context_t *context, const size_t *lengths)
{
    const size_t *widths = context->widths;
    const size_t coefficients =
        MAY_MAX(lengths[0], lengths[1]) + may_bit_length(lengths[0] | lengths[1]) + 2;
    return coefficients * (widths[0] + widths[1] + 2 * widths[MAY_GRID_PRODUCT]);
}

static bool multiply_arrays(const product_t *product, mp_limb_t *scratch);

static bool multiply_apart(size_t index, void *data)
{
    const product_t *product = (const product_t *)data + index;
    mp_limb_t *scratch =
        may_allocate(scratch_limbs(product->context, product->lengths), sizeof *scratch);
    const bool done = scratch != NULL && multiply_arrays(product, scratch);
    may_free(scratch);
    return done;
}

static bool multiply_parts(product_t *parts, size_t count, mp_limb_t *scratch)
{
    const context_t *context = parts->context;
    const double limbs = (double)(parts->lengths[0] * parts->lengths[1]) *
                         (double)(context->widths[0] * context->widths[1]);
    /* The first test is a cheap bound on the second. */
    if (may_thread_count() > 1 && may_worth_sharing(limbs) &&
        may_worth_sharing((double)count * cost_of(context, parts->lengths, is_square(parts), 1))) {
        return may_parallel_for(count, multiply_apart, parts);
    }
    bool done = true;
    for (size_t index = 0; done && index < count; index++) {
        done = multiply_arrays(&parts[index], scratch);
    }
    return done;
}

/* The low and the high part of one side, each times all of the other. */
static bool halve_one(const product_t *product, size_t side, size_t half, mp_limb_t *scratch)
{
    const size_t *widths = product->context->widths;
    const size_t width = widths[MAY_GRID_PRODUCT];
    product_t parts[2] = {*product, *product};
    parts[0].lengths[side] = half;
    parts[1].lengths[side] -= half;
    parts[1].operands[side] += half * widths[side];
    parts[1].out = scratch;
    if (!multiply_parts(parts, 2, scratch + length_of(&parts[1]) * width)) {
        return false;
    }
    mpn_zero(product->out + length_of(&parts[0]) * width,
             (mp_size_t)(parts[1].lengths[side] * width));
    combine(mpn_add_n, product->out + half * width, scratch, length_of(&parts[1]), width);
    return true;
}

/* (a0 + a1 t)(b0 + b1 t) = a0 b0 + ((a0 + a1)(b0 + b1) - a0 b0 - a1 b1) t + a1 b1 t^2. */
static bool halve_both(const product_t *product, size_t half, mp_limb_t *scratch)
{
    const size_t *widths = product->context->widths;
    const size_t width = widths[MAY_GRID_PRODUCT];
    product_t parts[3] = {*product, *product, *product};
    product_t *low = &parts[0];
    product_t *middle = &parts[1];
    product_t *high = &parts[2];
    middle->out = scratch;
    high->out += 2 * half * width;
    scratch += (2 * half - 1) * width;
    for (size_t side = 0; side < 2; side++) {
        low->lengths[side] = half;
        middle->lengths[side] = half;
        high->lengths[side] -= half;
        high->operands[side] += half * widths[side];
        if (side == 1 && is_square(product)) {
            middle->operands[1] = middle->operands[0];
            break;
        }
        mpn_copyi(scratch, low->operands[side], (mp_size_t)(half * widths[side]));
        combine(mpn_add_n, scratch, high->operands[side], high->lengths[side], widths[side]);
        middle->operands[side] = scratch;
        scratch += half * widths[side];
    }
    if (!multiply_parts(parts, 3, scratch)) {
        return false;
    }
    mpn_zero(high->out - width, (mp_size_t)width);
    combine(mpn_sub_n, middle->out, low->out, length_of(low), width);
    combine(mpn_sub_n, middle->out, high->out, length_of(high), width);
    combine(mpn_add_n, product->out + half * width, middle->out, length_of(middle), width);
    return true;
}

static bool multiply_arrays(const product_t *product, mp_limb_t *scratch)
{
    const size_t longer = product->lengths[1] > product->lengths[0];
    const size_t shorter_length = product->lengths[1 - longer];
    const size_t half = (product->lengths[longer] + 1) / 2;
    if (product->lengths[longer] <= product->context->base) {
        const size_t *widths = product->context->widths;
        multiply_by_schoolbook(product, scratch);
        return may_spend_on_limbs(product->lengths[0] * (widths[0] + 8),
                                  product->lengths[1] * (widths[1] + 8));
    }
    return shorter_length <= half ? halve_one(product, longer, half, scratch)
                                  : halve_both(product, half, scratch);
}

/* ---- Polynomials in and out ---- */

static bool put(void *store, size_t side, const may_poly_t *operand, size_t first,
                const size_t *positions, size_t count)
{
    const context_t *context = store;
    may_grid_put_fixed(context->arrays[side], context->widths[side], operand, first, positions,
                       count);
    return true;
}

static bool get(const void *store, mp_limb_t *values, const size_t *positions, size_t count)
{
    const context_t *context = store;
    const size_t width = context->widths[MAY_GRID_PRODUCT];
    for (size_t k = 0; k < count; k++) {
        memcpy(values + k * width, context->arrays[MAY_GRID_PRODUCT] + positions[k] * width,
               width * sizeof *values);
    }
    return true;
}

static bool multiply(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                     const may_product_shape_t *shape)
{
    may_substitution_t map;
    if (!may_substitution_init(&map, shape)) {
        return may_substitution_refuse();
    }
    context_t context = context_for(&map);
    size_t offsets[4] = {0};
    for (size_t side = 0; side <= MAY_GRID_PRODUCT; side++) {
        offsets[side + 1] = offsets[side] + map.lengths[side] * context.widths[side];
    }
    mp_limb_t *block =
        may_check_bytes(8 * (double)(offsets[3] + scratch_limbs(&context, map.lengths)))
            ? may_allocate_zeroed(offsets[3], sizeof *block)
            : NULL;
    if (block == NULL) {
        return false;
    }
    for (size_t side = 0; side <= MAY_GRID_PRODUCT; side++) {
        context.arrays[side] = block + offsets[side];
    }
    const may_grid_arrays_t arrays = {may_substitution_locate,         &map, put, get, &context,
                                      context.widths[MAY_GRID_PRODUCT]};
    product_t product = {&context,
                         context.arrays[MAY_GRID_PRODUCT],
                         {context.arrays[0], context.arrays[map.grid.sides - 1]},
                         {map.lengths[0], map.lengths[1]}};
    const bool done = may_grid_read(&map.grid, &arrays, a, b) && multiply_apart(0, &product) &&
                      may_poll() && may_grid_write(out, &map.grid, &arrays);
    may_free(block);
    return done;
}

bool may_poly_mul_karatsuba_shaped(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                                   const may_product_shape_t *shape)
{
    return may_dense_multiply(out, a, b, shape, multiply);
}

bool may_poly_mul_karatsuba(may_poly_t *out, const may_poly_t *a, const may_poly_t *b)
{
    return may_dense_multiply(out, a, b, NULL, multiply);
}
