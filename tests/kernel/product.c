/* The primes, and the product of arrays of integers at sizes that the schoolbook method cannot
 * reach: the result is checked at a random point. */
#include <fenv.h>
#include <stdlib.h>

#include "kernel/ntt/product.h"
#include "support/support.h"

/* A prime that the library does not use. */
#define CHECK_MODULUS ((UINT64_C(1) << 61) - 1)

typedef struct {
    size_t lengths[2]; /* a second length of 0 makes a square */
    uint64_t bits[2];
} case_t;

typedef void generator_t(mpz_t out, uint64_t *seed, uint64_t bits);

/* Check's own assertions write to a file each time that they hold. */
#define REQUIRE(condition) ((condition) ? (void)0 : ck_abort_msg("%s", #condition))

static uint64_t horner_step(uint64_t value, uint64_t point, mpz_srcptr coefficient)
{
    return (uint64_t)(((may_u128)value * point + mpz_fdiv_ui(coefficient, CHECK_MODULUS)) %
                      CHECK_MODULUS);
}

/* The value at the point of the result's reversal. */
static uint64_t evaluate_result(const may_modular_t *frame, size_t length, uint64_t point)
{
    const size_t width = may_cut_width(&frame->cut);
    mp_limb_t *limbs = calloc(MAY_DIGIT_BATCH * width, sizeof *limbs);
    REQUIRE(limbs != NULL);
    uint64_t value = 0;
    for (size_t first = 0; first < length; first += MAY_DIGIT_BATCH) {
        const size_t count = MAY_MIN(length - first, MAY_DIGIT_BATCH);
        size_t positions[MAY_DIGIT_BATCH];
        for (size_t k = 0; k < count; k++) {
            positions[k] = first + k;
        }
        REQUIRE(may_modular_get(frame, limbs, positions, count));
        for (mp_limb_t *number = limbs; number < limbs + count * width; number += width) {
            mp_size_t size = (mp_size_t)width;
            if (number[width - 1] >> 63) {
                mpn_neg(number, number, size);
                size = -size;
            }
            mpz_t view;
            value = horner_step(value, point, mpz_roinit_n(view, number, size));
        }
    }
    free(limbs);
    return value;
}

static void check_product(const case_t *sizes, generator_t *generate, uint64_t seed)
{
    const size_t sides = sizes->lengths[1] == 0 ? 1 : 2;
    may_product_size_t size = {.sides = sides,
                               .lengths = {sizes->lengths[0], sizes->lengths[sides - 1]},
                               .bits = {sizes->bits[0], sizes->bits[sides - 1]}};
    const size_t length = size.lengths[0] + size.lengths[1] - 1;
    size.summands = MAY_MIN(size.lengths[0], size.lengths[1]);
    size.product_bits = size.bits[0] + size.bits[1];
    for (size_t reach = 1; reach < size.summands; reach *= 2) {
        size.product_bits++;
    }
    size.fetched = (double)length;
    const may_product_plan_t plan = may_product_plan(&size);
    may_modular_t frame;
    REQUIRE(may_ntt_start(&frame, plan.isa, &plan.cut, &plan.transform));
    const uint64_t point = test_below(&seed, CHECK_MODULUS);
    uint64_t values[2] = {0, 0};
    mpz_t coefficient;
    mpz_init(coefficient);
    for (size_t side = 0; side < sides; side++) {
        for (size_t position = 0; position < size.lengths[side]; position++) {
            generate(coefficient, &seed, size.bits[side]);
            values[side] = horner_step(values[side], point, coefficient);
            REQUIRE(may_modular_put_long(&frame, side, position, coefficient));
        }
    }
    mpz_clear(coefficient);
    REQUIRE(may_ntt_run(&frame, &plan.transform));
    const uint64_t expected = (uint64_t)((may_u128)values[0] * values[sides - 1] % CHECK_MODULUS);
    if (evaluate_result(&frame, length, point) != expected) {
        ck_abort_msg("%s: lengths %zu and %zu", may_isa_name(may_isa()), size.lengths[0],
                     size.lengths[1]);
    }
    may_modular_clear(&frame);
}

static void check_on_every_set(const case_t *sizes, generator_t *generate)
{
    for (may_isa_t isa = 0; isa < MAY_ISA_COUNT; isa++) {
        if (may_isa_force(isa)) {
            check_product(sizes, generate, sizes->lengths[0] + sizes->bits[0]);
        }
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type of a generator */
static void all_ones(mpz_t out, uint64_t *seed, uint64_t bits)
{
    (void)seed;
    mpz_set_ui(out, 0);
    mpz_setbit(out, bits);
    mpz_sub_ui(out, out, 1);
}

START_TEST(primes_are_as_the_proofs_assume)
{
    const may_prime_t *const *primes = may_primes(MAY_ISA_PORTABLE, MAY_MAX_PRIMES);
    ck_assert_ptr_nonnull(primes);
    uint64_t above = UINT64_C(1) << MAY_PRIME_BITS;
    uint64_t seed = 1;
    mpz_t product;
    mpz_init_set_ui(product, 1);
    for (size_t index = 0; index < MAY_MAX_PRIMES; index++) {
        const may_prime_t *prime = primes[index];
        const mp_limb_t modulus = prime->modulus;
        mpz_t view;
        REQUIRE(mpz_probab_prime_p(mpz_roinit_n(view, &modulus, 1), 1) != 0);
        REQUIRE(modulus < above && modulus > (UINT64_C(1) << MAY_PRIME_BITS) - MAY_PRIME_GAP);
        REQUIRE(prime->roots[0].generator[0] == modulus - 1);
        const uint64_t x = modulus - 1 - test_below(&seed, index + 1);
        REQUIRE(may_mod_mul(x, modulus - 1, prime) == modulus - x);
        /* Half the product of these primes is too little for this many bits. */
        mpz_mul_ui(product, product, modulus);
        REQUIRE(may_primes_needed(mpz_sizeinbase(product, 2) - 1, 1) > index + 1);
        above = modulus;
    }
    mpz_clear(product);
}
END_TEST

START_TEST(the_instruction_set_can_be_forced)
{
    const may_isa_t best = may_isa();
    ck_assert(may_isa_supported(best));
    for (may_isa_t isa = 0; isa < MAY_ISA_COUNT; isa++) {
        ck_assert(may_isa_force(isa) == (isa <= best));
        ck_assert_int_eq(may_isa(), MAY_MIN(isa, best));
    }
    ck_assert(may_isa_force(MAY_ISA_COUNT));
    ck_assert_int_eq(may_isa(), best);
}
END_TEST

/* Every way in which a short transform, or a low matrix, can be truncated. */
START_TEST(every_truncation)
{
    may_kernel_worker(1, 0);
    may_testing.lower_thresholds = _i;
    for (size_t total = 2; total < 1100; total += total < 80 ? 1 : 29) {
        check_on_every_set(&(case_t){{total / 2, total - total / 2}, {20, 17}},
                           test_random_integer);
        check_on_every_set(&(case_t){{total - total / 9, total / 9}, {9, 9}}, test_random_integer);
    }
}
END_TEST

static const case_t large_cases[] = {
    {{16384, 16385}, {60, 60}}, /* the longest single row */
    {{16385, 16385}, {15, 15}}, /* the smallest matrix */
    {{70001, 0}, {16, 0}},      /* a square */
    {{30, 40000}, {70, 3}},     /* windows */
    {{70000, 8100}, {10, 10}},  /* the longest windows */
    {{9000, 60000}, {10, 10}},  /* too long for windows */
    {{2, 1}, {600000, 500000}}, /* integers in segments */
    {{40, 0}, {20000, 0}},      /* and in pieces */
    {{100, 90}, {10000, 100}},  /* beside short ones */
    {{500, 300}, {800, 900}},   /* many primes */
};

START_TEST(large_products)
{
    may_kernel_worker(test_worker_counts[_i % TEST_WORKER_CASES], 0);
    check_on_every_set(&large_cases[_i], test_random_integer);
}
END_TEST

/* With all ones in every piece, the middle sums reach their bound. Pieces of 64 and 28 bits need a
 * third prime from 122 terms on. */
START_TEST(sums_of_pieces_at_their_bound)
{
    may_kernel_worker(2, 0);
    may_testing.lower_thresholds = true;
    for (size_t length = 59; length < 300; length += 31) {
        check_on_every_set(&(case_t){{length, length}, {256, 28}}, all_ones);
    }
    for (uint64_t bits = 255; bits < 2000; bits += bits % 64 == 1 ? 510 : 1) {
        check_on_every_set(&(case_t){{9, 8}, {bits, bits + 64}}, all_ones);
    }
}
END_TEST

START_TEST(the_rounding_mode_does_not_matter)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    may_kernel_worker(1, 0);
    ck_assert_int_eq(fesetround(modes[_i]), 0);
    check_on_every_set(&(case_t){{3000, 2000}, {190, 190}}, test_random_integer);
    ck_assert_int_eq(fesetround(FE_TONEAREST), 0);
}
END_TEST

static bool multiply_alone(size_t index, void *data)
{
    (void)data;
    check_product(&(case_t){{50, 60}, {100 + 40 * index, 100}}, test_random_integer, index);
    return true;
}

START_TEST(tables_grow_in_many_threads_and_after_the_end)
{
    for (int round = 0; round < 2; round++) {
        may_kernel_worker(8, 0);
        ck_assert(may_parallel_for(16, multiply_alone, NULL));
        may_kernel_end();
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, primes_are_as_the_proofs_assume);
    tcase_add_test(tests, the_instruction_set_can_be_forced);
    tcase_add_loop_test(tests, every_truncation, 0, 2);
    tcase_add_loop_test(tests, large_products, 0, MAY_COUNT(large_cases));
    tcase_add_test(tests, sums_of_pieces_at_their_bound);
    tcase_add_loop_test(tests, the_rounding_mode_does_not_matter, 0, 3);
    tcase_add_test(tests, tables_grow_in_many_threads_and_after_the_end);
}
