/* Division in one variable, by its identity; resultants and dense factors, against FLINT's. */
#include "kernel/isa.h"
#include "poly/core/linear.h"
#include "poly/div/div.h"
#include "poly/factor/univariate.h"
#include "poly/oracle.h"
#include "poly/resultant/primes.h"
#include "poly/resultant/resultant.h"

static const char *const moduli[] = {
    "0", "0", "0", "2", "7", "1009", "2305843009213693951", "618970019642690137449562111"};

static uint64_t start(int mode)
{
    test_poly_set_mode(mode);
    may_isa_force((may_isa_t)(mode % MAY_ISA_COUNT));
    return 1 + (uint64_t)mode;
}

/* NULL for none. */
static mpz_srcptr pick_modulus(mpz_t modulus, uint64_t *seed)
{
    mpz_init_set_str(modulus, moduli[test_below(seed, MAY_COUNT(moduli))], 10);
    return mpz_sgn(modulus) != 0 ? modulus : NULL;
}

static void reduce(may_poly_t *a, mpz_srcptr modulus)
{
    may_integer_view_t one;
    may_poly_t residues;
    if (modulus != NULL) {
        test_require(may_poly_residues(&residues, a, may_view_small(&one, 1), modulus), "residues");
        may_poly_replace(a, &residues);
    }
}

static uint64_t degree_of(const may_poly_t *a, uint32_t variable)
{
    uint64_t lowest;
    uint64_t highest = 0;
    test_require(may_poly_range(&lowest, &highest, a, variable), "a degree");
    return highest;
}

/* It has a positive degree in the variable. Some coefficients vanish modulo the first prime. */
static void draw(may_poly_t *out, uint64_t *seed, uint32_t variables, uint32_t variable,
                 uint64_t degree, mpz_srcptr modulus)
{
    const uint64_t bits = test_below(seed, 4) == 0 ? 70 : 1 + test_below(seed, 4);
    const uint64_t other = variables > 3 ? 1 : 2;
    mpz_t coefficient;
    mpz_init(coefficient);
    do {
        test_terms_t list = {.variables = variables};
        for (uint64_t i =
                 1 + test_below(seed, MAY_MIN(2 * degree + 2, 60 / variables / variables + 4));
             i > 0; i--) {
            uint64_t exponents[TEST_POLY_VARIABLES];
            const bool alone = test_below(seed, 3) == 0;
            for (uint32_t v = 0; v < variables; v++) {
                exponents[v] = alone ? 0 : test_below(seed, other + 1);
            }
            exponents[variable] = test_below(seed, degree + 1);
            test_random_integer(coefficient, seed, bits);
            mpz_mul_ui(coefficient, coefficient,
                       test_below(seed, 12) == 0 ? may_prime_in_slot(0) : 1);
            test_terms_add(&list, exponents, coefficient);
        }
        test_terms_finish(out, &list);
        reduce(out, modulus);
    } while (degree_of(out, variable) == 0 && (may_poly_clear(out), true));
    mpz_clear(coefficient);
}

/* Asserts a * b = c * d + e. */
static void assert_identity(const may_poly_t *const polys[5], mpz_srcptr modulus)
{
    may_poly_t left, right, sum;
    may_integer_view_t one;
    test_poly_mul(&left, polys[0], polys[1]);
    test_poly_mul(&right, polys[2], polys[3]);
    mpz_srcptr factor = may_view_small(&one, 1);
    test_require(may_poly_combine(&sum, &right, factor, polys[4], factor), "a sum");
    reduce(&left, modulus);
    reduce(&sum, modulus);
    test_poly_expect(&sum, &left);
    may_poly_clear(&left);
    may_poly_clear(&right);
}

START_TEST(division_obeys_its_identity)
{
    uint64_t seed = start(_i);
    for (size_t round = 0; round < rounds_of(60); round++) {
        const uint32_t variables = 1 + (uint32_t)test_below(&seed, 3);
        const uint32_t variable = (uint32_t)test_below(&seed, variables);
        mpz_t storage;
        mpz_srcptr modulus = pick_modulus(storage, &seed);
        may_poly_t a, b, zero;
        may_poly_init(&zero, variables, 0);
        draw(&a, &seed, variables, variable, variables == 1 ? 400 : 12, modulus);
        draw(&b, &seed, variables, variable, 1 + test_below(&seed, 12), modulus);
        may_division_t both, alone;
        const may_poly_domain_t domain = may_domain_of(variables, modulus);
        test_require(
            may_poly_pseudo_divide(&both, MAY_WANT_QUOTIENT | MAY_WANT_REMAINDER, &a, &b, variable,
                                   &domain) &&
                may_poly_pseudo_divide(&alone, MAY_WANT_REMAINDER, &a, &b, variable, &domain),
            "a division");
        test_poly_assert_normal(&both.quotient);
        test_poly_assert_normal(&alone.remainder);
        test_require(both.scale.length > 0 && degree_of(&both.scale, variable) == 0 &&
                         degree_of(&both.remainder, variable) < degree_of(&b, variable),
                     "the degrees of a division");
        assert_identity(
            (const may_poly_t *[]){&both.scale, &a, &both.quotient, &b, &both.remainder}, modulus);
        assert_identity((const may_poly_t *[]){&both.scale, &alone.remainder, &alone.scale,
                                               &both.remainder, &zero},
                        modulus);
        may_division_clear(&both);
        may_division_clear(&alone);
        may_poly_clear(&a);
        may_poly_clear(&b);
        mpz_clear(storage);
    }
}
END_TEST

static void expect_quotient(const may_poly_t *expected, const may_poly_t *a, const may_poly_t *b,
                            mpz_srcptr modulus)
{
    const may_poly_domain_t domain = may_domain_of(a->layout.variables, modulus);
    may_poly_t quotient = may_domain_zero(&domain);
    bool exact = false;
    test_require(modulus != NULL ? may_domain_divide(&quotient, NULL, &exact, a, b, &domain)
                                 : may_poly_divide(&quotient, &exact, a, b),
                 "a quotient");
    test_require(exact == (expected != NULL), "exactness");
    if (expected != NULL) {
        test_poly_expect(&quotient, expected);
    }
}

/* A divisor of several terms divides no product with one term more. */
START_TEST(exact_division_finds_the_cofactor_and_sees_one_wrong_term)
{
    uint64_t seed = start(_i);
    for (size_t round = 0; round < rounds_of(12); round++) {
        const uint32_t variables = 2 + (uint32_t)test_below(&seed, 4);
        mpz_t storage;
        mpz_srcptr modulus = pick_modulus(storage, &seed);
        may_poly_t a, b, product, term, spoilt = {.length = 0};
        test_poly_random(&a, &seed, variables, 80, 9, 1, 40);
        test_poly_random(&b, &seed, variables, 60, 1 + test_below(&seed, 12), 1, 40);
        reduce(&a, modulus);
        reduce(&b, modulus);
        test_poly_mul(&product, &a, &b);
        reduce(&product, modulus);
        may_integer_view_t view;
        mpz_srcptr one = may_view_small(&view, 1);
        test_require(may_poly_set_term(&term, variables, one,
                                       (uint32_t)test_below(&seed, variables),
                                       test_below(&seed, 20)) &&
                         may_poly_combine(&spoilt, &product, one, &term, one),
                     "a sum");
        reduce(&spoilt, modulus);
        if (b.length > 1) {
            expect_quotient(&a, &product, &b, modulus);
            expect_quotient(NULL, &spoilt, &b, modulus);
        }
        may_poly_t *const polys[] = {&a, &b, &product, &term, &spoilt};
        for (size_t i = 0; i < MAY_COUNT(polys); i++) {
            may_poly_clear(polys[i]);
        }
        mpz_clear(storage);
    }
}
END_TEST

/* It clears the result. */
static void expect_flint(may_poly_t *result, const fmpz_mpoly_t expected, mpz_srcptr modulus,
                         const fmpz_mpoly_ctx_t ring)
{
    fmpz_mpoly_t difference;
    fmpz_t divisor;
    test_poly_assert_normal(result);
    to_flint(difference, result, ring);
    fmpz_mpoly_sub(difference, difference, expected, ring);
    fmpz_init(divisor);
    if (modulus != NULL) {
        fmpz_set_mpz(divisor, modulus);
    }
    for (slong i = 0; i < difference->length; i++) {
        test_require(modulus != NULL && fmpz_divisible(difference->coeffs + i, divisor),
                     "FLINT's resultant");
    }
    fmpz_clear(divisor);
    fmpz_mpoly_clear(difference, ring);
    may_poly_clear(result);
}

static void check_each_method(const may_pair_t *pair, const fmpz_mpoly_t expected,
                              mpz_srcptr modulus, const fmpz_mpoly_ctx_t ring)
{
    may_poly_t result;
    may_grid_t grid;
    test_require(may_grid_plan(&grid, pair, modulus), "a plan");
    if (grid.nanoseconds < 2e7) {
        test_require(may_resultant_by_images(&result, &grid), "images");
        expect_flint(&result, expected, modulus, ring);
    }
    bool done = false;
    test_require(pair->degrees[0] > 8 || may_resultant_by_minors(&result, &done, pair), "minors");
    if (done) {
        expect_flint(&result, expected, modulus, ring);
    }
}

START_TEST(resultants_agree_with_flint)
{
    static const uint64_t degrees[] = {40, 9, 5, 4, 3};
    uint64_t seed = start(_i);
    for (size_t round = 0; round < rounds_of(40); round++) {
        const uint32_t variables = 1 + (uint32_t)test_below(&seed, MAY_COUNT(degrees));
        const uint32_t variable = (uint32_t)test_below(&seed, variables);
        mpz_t storage;
        mpz_srcptr modulus = pick_modulus(storage, &seed);
        fmpz_mpoly_ctx_t ring;
        fmpz_mpoly_ctx_init(ring, variables, ORD_DEGLEX);
        may_poly_t polys[2], result;
        fmpz_mpoly_t operands[2], expected;
        for (size_t side = 0; side < 2; side++) {
            draw(&polys[side], &seed, variables, variable, degrees[variables - 1], modulus);
            to_flint(operands[side], &polys[side], ring);
        }
        fmpz_mpoly_init(expected, ring);
        test_require(fmpz_mpoly_resultant(expected, operands[0], operands[1], variable, ring) &&
                         may_poly_resultant(&result, &polys[0], &polys[1], variable, modulus),
                     "a resultant");
        expect_flint(&result, expected, modulus, ring);
        const may_pair_t pair = {{&polys[0], &polys[1]},
                                 {degree_of(&polys[0], variable), degree_of(&polys[1], variable)},
                                 variable};
        if (pair.degrees[0] >= pair.degrees[1]) {
            check_each_method(&pair, expected, modulus, ring);
        }
        test_require(fmpz_mpoly_discriminant(expected, operands[0], variable, ring) &&
                         may_poly_discriminant(&result, &polys[0], variable, modulus),
                     "a discriminant");
        expect_flint(&result, expected, modulus, ring);
        for (size_t side = 0; side < 2; side++) {
            may_poly_clear(&polys[side]);
            fmpz_mpoly_clear(operands[side], ring);
        }
        fmpz_mpoly_clear(expected, ring);
        fmpz_mpoly_ctx_clear(ring);
        mpz_clear(storage);
    }
    flint_cleanup();
}
END_TEST

/* Multiplies by a random polynomial. */
static void extend(fmpz_poly_t a, uint64_t *seed, uint64_t degree)
{
    may_poly_t packed;
    fmpz_poly_t factor;
    draw(&packed, seed, 1, 0, degree, NULL);
    fmpz_poly_init2(factor, (slong)may_poly_degree(&packed) + 1);
    may_poly_spread(factor->coeffs, &packed);
    _fmpz_poly_set_length(factor, factor->alloc);
    fmpz_poly_mul_classical(a, a, factor);
    fmpz_poly_clear(factor);
    may_poly_clear(&packed);
}

START_TEST(multipliers_give_the_gcd)
{
    uint64_t seed = start(_i);
    for (size_t round = 0; round < rounds_of(40); round++) {
        fmpz_poly_t a, b, sum;
        fmpz_poly_init(a);
        fmpz_poly_init(b);
        fmpz_poly_init(sum);
        fmpz_poly_one(a);
        if (round % 3 == 0) {
            extend(a, &seed, 30);
        }
        fmpz_poly_set(b, a);
        extend(a, &seed, 1 + test_below(&seed, 40));
        extend(b, &seed, 1 + test_below(&seed, 40));
        may_bezout_t bezout;
        test_require(may_dense_bezout(&bezout, a, b), "multipliers");
        const slong lost = fmpz_poly_degree(bezout.gcd);
        test_require(!fmpz_is_zero(bezout.scale) && fmpz_poly_divides(sum, a, bezout.gcd) &&
                         fmpz_poly_divides(sum, b, bezout.gcd) &&
                         bezout.multipliers[0]->length < MAY_MAX(b->length - lost, 2),
                     "a common divisor");
        fmpz_poly_mul_classical(a, a, bezout.multipliers[0]);
        fmpz_poly_mul_classical(b, b, bezout.multipliers[1]);
        fmpz_poly_add(sum, a, b);
        fmpz_poly_scalar_submul_fmpz(sum, bezout.gcd, bezout.scale);
        test_require(sum->length == 0, "Bezout's identity");
        may_bezout_clear(&bezout);
        fmpz_poly_clear(a);
        fmpz_poly_clear(b);
        fmpz_poly_clear(sum);
    }
    flint_cleanup();
}
END_TEST

/* A cyclotomic or a random factor, or one whose root is a square, in a power of the variable. */
static void extend_with_structure(fmpz_poly_t a, uint64_t *seed)
{
    fmpz_poly_t factor, mirror;
    fmpz_poly_init(factor);
    fmpz_poly_init(mirror);
    fmpz_poly_one(factor);
    const uint64_t kind = test_below(seed, 4);
    if (kind == 0) {
        fmpz_poly_cyclotomic(factor, 1 + test_below(seed, 16));
    } else if (kind == 1) {
        static const slong powers[] = {4, -4, 8, -27, 64, 2, -9};
        fmpz_poly_set_coeff_si(factor, 1, powers[test_below(seed, MAY_COUNT(powers))]);
    } else {
        extend(factor, seed, 3);
    }
    fmpz_poly_set(mirror, factor);
    for (slong i = 1; kind == 2 && i < mirror->length; i += 2) {
        fmpz_neg(mirror->coeffs + i, mirror->coeffs + i);
    }
    if (test_below(seed, 2) == 0) {
        fmpz_poly_mul_classical(factor, factor, mirror);
    }
    fmpz_poly_inflate(mirror, factor, 1 + test_below(seed, 2));
    fmpz_poly_mul_classical(a, a, mirror);
    fmpz_poly_clear(factor);
    fmpz_poly_clear(mirror);
}

START_TEST(dense_factors_agree_with_flint)
{
    uint64_t seed = start(_i);
    for (size_t round = 0; round < rounds_of(25); round++) {
        fmpz_poly_t inner, a;
        fmpz_poly_init(inner);
        fmpz_poly_init(a);
        fmpz_poly_set_si(inner, -6);
        for (uint64_t count = 1 + test_below(&seed, 3); count > 0; count--) {
            extend_with_structure(inner, &seed);
        }
        fmpz_poly_inflate(a, inner, 1 + test_below(&seed, 4));
        fmpz_poly_factor_t ours, theirs;
        fmpz_poly_factor_init(ours);
        fmpz_poly_factor_init(theirs);
        fmpz_poly_factor(theirs, a);
        test_require(may_dense_factor(ours, a, true) && ours->num == theirs->num &&
                         fmpz_equal(&ours->c, &theirs->c),
                     "as many factors");
        slong shared = 0;
        for (slong i = 0; i < ours->num * ours->num; i++) {
            shared += fmpz_poly_equal(ours->p + i / ours->num, theirs->p + i % ours->num) &&
                      ours->exp[i / ours->num] == theirs->exp[i % ours->num];
        }
        test_require(shared == ours->num, "the same factors");
        fmpz_poly_factor_clear(ours);
        fmpz_poly_factor_clear(theirs);
        fmpz_poly_clear(inner);
        fmpz_poly_clear(a);
    }
    flint_cleanup();
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, division_obeys_its_identity, 0, TEST_POLY_MODES);
    tcase_add_loop_test(tests, exact_division_finds_the_cofactor_and_sees_one_wrong_term, 0,
                        TEST_POLY_MODES);
    tcase_add_loop_test(tests, resultants_agree_with_flint, 0, TEST_POLY_MODES);
    tcase_add_loop_test(tests, multipliers_give_the_gcd, 0, TEST_POLY_MODES);
    tcase_add_loop_test(tests, dense_factors_agree_with_flint, 0, TEST_POLY_MODES);
}
