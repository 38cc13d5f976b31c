/* Exact products of the caller's arrays: their sizes, and their way through the workers' NTT. */
#include "array/product.h"

#include <math.h>

#include "array/arrays.h"
#include "kernel/ntt/product.h"

enum {
    TASK_WORDS = 1 << 15
};

typedef struct {
    may_exact_product_t product;
    may_product_plan_t plan;
    may_modular_t frame;
    size_t side; /* that is being read */
    _Atomic uint64_t bits;
} multiplication_t;

static size_t grain_for(size_t width)
{
    return may_threshold(TASK_WORDS, 20) / width + 1;
}

static uint64_t sign_of(const multiplication_t *job, const uint64_t *integer, size_t width)
{
    return job->product.modulus != 0 ? 0 : (uint64_t)((int64_t)integer[width - 1] >> 63);
}

/* A negative integer's magnitude is one more than its complement, and may take a bit more. */
static bool measure_range(size_t begin, size_t end, void *data)
{
    multiplication_t *job = data;
    const may_factor_t *factor = &job->product.factors[job->side];
    const size_t width = factor->width;
    size_t top = 0;
    uint64_t seen = 0;
    uint64_t signs = 0;
    for (const uint64_t *integer = factor->words + begin * width;
         integer < factor->words + end * width; integer += width) {
        const uint64_t sign = sign_of(job, integer, width);
        for (size_t word = width - 1; word > top; word--) {
            if (integer[word] != sign) {
                top = word;
                seen = 0;
            }
        }
        seen |= integer[top] ^ sign;
        signs |= sign;
    }
    const uint64_t bits = 64 * top + 64 - (uint64_t)__builtin_clzll(seen | 1) + (signs & 1);
    uint64_t most = job->bits;
    while (most < bits && !atomic_compare_exchange_weak(&job->bits, &most, bits)) {
    }
    return true;
}

/* ---- On the workers ---- */

static bool put_range(size_t begin, size_t end, void *data)
{
    multiplication_t *job = data;
    const may_factor_t *factor = &job->product.factors[job->side];
    const size_t width = factor->width;
    if (factor->bits < 64) {
        for (size_t i = begin; i < end; i++) {
            may_modular_put(&job->frame, job->side, i, (int64_t)factor->words[i * width]);
        }
        return true;
    }
    mp_limb_t *magnitude = may_allocate(width, sizeof *magnitude);
    bool going = magnitude != NULL;
    for (size_t i = begin; going && i < end; i++) {
        const uint64_t *integer = factor->words + i * width;
        const bool negative = sign_of(job, integer, width) != 0;
        if (negative) {
            mpn_neg(magnitude, integer, (mp_size_t)width);
        }
        mpz_t view;
        mpz_roinit_n(view, negative ? magnitude : integer, (mp_size_t)(negative ? -width : width));
        going = may_modular_put_long(&job->frame, job->side, i, view);
    }
    may_free(magnitude);
    return going;
}

static void write_integer(const may_exact_product_t *product, size_t position,
                          const mp_limb_t *value, size_t size)
{
    uint64_t *out = product->out + position * product->width;
    if (product->modulus != 0) {
        uint64_t rest = 0;
        for (size_t word = size; word-- > 0;) {
            rest = (uint64_t)(((may_u128)rest << 64 | value[word]) % product->modulus);
        }
        *out = rest;
        return;
    }
    const uint64_t sign = (uint64_t)((int64_t)value[size - 1] >> 63);
    for (size_t word = 0; word < product->width; word++) {
        out[word] = word < size ? value[word] : sign;
    }
}

static bool get_range(size_t begin, size_t end, void *data)
{
    const multiplication_t *job = data;
    const size_t size = may_cut_width(&job->frame.cut);
    mp_limb_t *values = may_allocate(MAY_MIN(end - begin, MAY_DIGIT_BATCH) * size, sizeof *values);
    bool going = values != NULL;
    for (; going && begin < end; begin += MAY_DIGIT_BATCH) {
        const size_t count = MAY_MIN(end - begin, MAY_DIGIT_BATCH);
        size_t positions[MAY_DIGIT_BATCH];
        for (size_t k = 0; k < count; k++) {
            positions[k] = begin + k;
        }
        going = may_modular_get(&job->frame, values, positions, count);
        for (size_t k = 0; going && k < count; k++) {
            write_integer(&job->product, begin + k, values + k * size, size);
        }
    }
    may_free(values);
    return going;
}

static bool on_host(void *data)
{
    multiplication_t *job = data;
    const may_factor_t *factors = job->product.factors;
    const may_product_plan_t *plan = &job->plan;
    bool going = may_ntt_start(&job->frame, plan->isa, &plan->cut, &plan->transform);
    for (job->side = 0; going && job->side < plan->cut.sides; job->side++) {
        going = may_parallel_ranges(factors[job->side].length, grain_for(factors[job->side].width),
                                    put_range, job);
    }
    going = going && may_ntt_run(&job->frame, &plan->transform) &&
            may_parallel_ranges(factors[0].length + factors[1].length - 1,
                                grain_for(job->product.width), get_range, job);
    may_modular_clear(&job->frame);
    return going;
}

/* ---- On either target ---- */

static bool on_device(may_job_t *job, void *data)
{
    return may_exact_product_on_device(job, &((multiplication_t *)data)->product);
}

static bool measure(multiplication_t *job)
{
    for (job->side = 0; job->side < 2; job->side++) {
        may_factor_t *factor = &job->product.factors[job->side];
        job->bits = 1;
        if (!may_parallel_ranges(factor->length, 4 * grain_for(factor->width), measure_range,
                                 job)) {
            return false;
        }
        factor->bits = job->bits;
    }
    const uint64_t bits = may_exact_product_bits(&job->product);
    return may_check_integer_bits((double)bits) &&
           (job->product.modulus != 0 || bits / 64 < job->product.width ||
            MAY_FAIL(MAY_ERROR_ARGUMENT, "the product needs a width of %zu words", bits / 64 + 1));
}

static bool multiply(may_exact_product_t product)
{
    const may_factor_t *factors = product.factors;
    if (factors[0].width == 0 || factors[1].width == 0) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "an integer has at least one word");
    }
    if (factors[0].length == 0 || factors[1].length == 0) {
        return true;
    }
    const size_t length = factors[0].length + factors[1].length - 1;
    multiplication_t job = {.product = product};
    if (!MAY_CHECK_EXTENTS(MAY_EXTENT(product.out, length, product.width),
                           MAY_EXTENT(factors[0].words, factors[0].length, factors[0].width),
                           MAY_EXTENT(factors[1].words, factors[1].length, factors[1].width)) ||
        !measure(&job)) {
        return false;
    }
    factors = job.product.factors;
    job.plan = may_product_plan(
        &(may_product_size_t){.sides = may_exact_product_squares(&job.product) ? 1 : 2,
                              .lengths = {factors[0].length, factors[1].length},
                              .bits = {factors[0].bits, factors[1].bits},
                              .product_bits = may_exact_product_bits(&job.product),
                              .summands = MAY_MIN(factors[0].length, factors[1].length),
                              .fetched = (double)length});
    if (isinf(job.plan.nanoseconds)) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "the product is too long for a transform");
    }
    const may_work_t work = may_exact_product_work(&job.product, 1e-9 * job.plan.nanoseconds);
    return may_offload(&work, on_device, on_host, &job);
}

may_status_t may_array_mul_z(uint64_t *out, size_t out_width, const uint64_t *a, size_t a_length,
                             size_t a_width, const uint64_t *b, size_t b_length, size_t b_width)
{
    return may_status_of(multiply((may_exact_product_t){
        out, out_width, {{a, a_length, a_width, 0}, {b, b_length, b_width, 0}}, 0}));
}

may_status_t may_array_mul_mod(uint64_t *out, const uint64_t *a, size_t a_length, const uint64_t *b,
                               size_t b_length, uint64_t modulus)
{
    if (modulus == 0) {
        may_error_set(MAY_ERROR_DIVISION, "the modulus is 0");
        return MAY_ERROR_DIVISION;
    }
    return may_status_of(multiply(
        (may_exact_product_t){out, 1, {{a, a_length, 1, 0}, {b, b_length, 1, 0}}, modulus}));
}
