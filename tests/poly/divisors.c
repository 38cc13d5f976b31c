/* Gcds and factors, against FLINT's. MAY_TEST_LONG multiplies the rounds by its value. */
#include <gmp.h>

#include <flint/fmpz.h>
#include <flint/fmpz_mpoly.h>
#include <flint/fmpz_mpoly_factor.h>
#include <flint/nmod_mpoly.h>

#include "kernel/ntt/prime.h"
#include "poly/factor/methods.h"
#include "poly/gcd/gcd.h"
#include "poly/oracle.h"

enum {
    MOST_VARIABLES = 14
};

/* Long runs of different lengths have different inputs. */
static uint64_t first_seed(int which)
{
    return (uint64_t)which + 1000 * (rounds_of(1) - 1);
}

typedef struct {
    uint32_t variables;
    size_t terms;
    uint64_t highest;
    uint64_t bits;
    uint64_t stride; /* of the first variable */
    bool unlucky;    /* some coefficients are multiples of the first primes */
} shape_t;

static shape_t random_shape(uint64_t *seed, size_t most_terms)
{
    static const uint64_t sizes[] = {1, 1, 2, 10, 30, 70};
    const uint32_t variables = 2 + (uint32_t)test_below(seed, test_below(seed, 5) == 0 ? 13 : 4);
    return (shape_t){variables,
                     2 + test_below(seed, 1 + test_below(seed, most_terms)),
                     1 + test_below(seed, variables > 5 ? 2 : 6),
                     sizes[test_below(seed, MAY_COUNT(sizes))],
                     test_below(seed, 8) == 0 ? 2 + test_below(seed, 7) : 1,
                     test_below(seed, 6) == 0};
}

/* It lacks some of the variables, and is not 0. */
static void random_factor(may_poly_t *out, uint64_t *seed, const shape_t *shape)
{
    const may_prime_t *const *primes = may_primes(may_isa(), 2);
    uint64_t used = test_random(seed);
    used |= test_random(seed);
    mpz_t coefficient;
    mpz_init(coefficient);
    do {
        test_terms_t list = {.variables = shape->variables};
        for (size_t i = test_below(seed, shape->terms); i < shape->terms + 1; i++) {
            uint64_t exponents[MOST_VARIABLES] = {0};
            for (uint32_t v = 0; v < shape->variables; v++) {
                exponents[v] = (used >> v & 1) * test_below(seed, shape->highest + 1);
            }
            exponents[0] *= shape->stride;
            test_random_integer(coefficient, seed, shape->bits);
            if (shape->unlucky && test_below(seed, 3) == 0) {
                mpz_mul_ui(coefficient, coefficient, primes[test_below(seed, 2)]->modulus);
            }
            test_terms_add(&list, exponents, coefficient);
        }
        test_terms_finish(out, &list);
    } while (out->length == 0 && (may_poly_clear(out), true));
    mpz_clear(coefficient);
}

static void multiply_by(may_poly_t *product, const may_poly_t *factor)
{
    may_poly_t next;
    test_require(may_poly_mul(&next, product, factor), "a product");
    may_poly_clear(product);
    *product = next;
}

static void set_mode(int mode)
{
    test_poly_set_mode(mode);
    may_isa_force((may_isa_t)(mode % MAY_ISA_COUNT));
}

/* Where the operands are equal modulo a prime, its image of the gcd is too long. */
static void make_operands(may_poly_t operands[2], uint64_t *seed, const shape_t *shape)
{
    may_poly_t common;
    random_factor(&common, seed, shape);
    random_factor(&operands[0], seed, shape);
    random_factor(&operands[1], seed, shape);
    if (shape->unlucky && test_below(seed, 2) == 0) {
        may_integer_view_t views[2];
        may_poly_t near;
        const uint64_t prime = may_primes(may_isa(), 2)[test_below(seed, 2)]->modulus;
        test_require(may_poly_combine(&near, &operands[0], may_view_small(&views[0], 1),
                                      &operands[1], may_view_small(&views[1], (int64_t)prime)),
                     "a sum");
        may_poly_clear(near.length > 0 ? &operands[1] : &near);
        operands[1] = near.length > 0 ? near : operands[1];
    }
    for (size_t side = 0; side < 2; side++) {
        for (uint64_t times = test_below(seed, 8); times > 0; times /= 7) {
            multiply_by(&operands[side], &common);
        }
    }
    may_poly_clear(&common);
}

START_TEST(gcds_agree_with_flint)
{
    set_mode(_i);
    uint64_t seed = first_seed(100 + _i);
    for (size_t round = 0; round < rounds_of(80); round++) {
        const shape_t shape = random_shape(&seed, round % 10 == 0 ? 60 : 8);
        const may_poly_domain_t integers = may_domain_of(shape.variables, NULL);
        may_poly_t operands[2], gcd = may_domain_zero(&integers);
        may_poly_t rests[] = {gcd, gcd};
        make_operands(operands, &seed, &shape);
        const bool with_rests = round % 3 == 0;
        test_require(
            may_domain_gcd(&gcd, with_rests ? rests : NULL, operands, operands + 1, &integers),
            "a gcd");
        test_poly_assert_normal(&gcd);
        fmpz_mpoly_ctx_t ring;
        fmpz_mpoly_t a, b, ours;
        fmpz_mpoly_ctx_init(ring, shape.variables, ORD_DEGLEX);
        to_flint(a, &operands[0], ring);
        to_flint(b, &operands[1], ring);
        to_flint(ours, &gcd, ring);
        /* The method that FLINT would choose does not return for a few of these. */
        test_require(fmpz_mpoly_gcd_zippel(a, a, b, ring) && fmpz_mpoly_equal(a, ours, ring),
                     "FLINT's gcd");
        for (size_t side = 0; side < 2; side++) {
            if (with_rests) {
                multiply_by(&rests[side], &gcd);
                test_poly_expect(&rests[side], &operands[side]);
            }
            may_poly_clear(&operands[side]);
        }
        may_poly_clear(&gcd);
        fmpz_mpoly_clear(a, ring);
        fmpz_mpoly_clear(b, ring);
        fmpz_mpoly_clear(ours, ring);
        fmpz_mpoly_ctx_clear(ring);
    }
}
END_TEST

START_TEST(gcds_modulo_primes_agree_with_flint)
{
    static const uint64_t primes[] = {1009, 1048583, 2147483647, 1125899906842597,
                                      2305843009213693951};
    set_mode(_i);
    uint64_t seed = first_seed(300 + _i);
    for (size_t round = 0; round < rounds_of(40); round++) {
        const uint64_t prime = primes[round / 2 % MAY_COUNT(primes)];
        shape_t shape = random_shape(&seed, round % 10 == 0 ? 30 : 8);
        shape.stride = 1;
        may_integer_view_t modulus;
        const may_poly_domain_t residues =
            may_domain_of(shape.variables, may_view_small(&modulus, (int64_t)prime));
        may_poly_t operands[2], gcd = may_domain_zero(&residues);
        make_operands(operands, &seed, &shape);
        test_require(may_domain_reduce(operands, &residues) &&
                         may_domain_reduce(operands + 1, &residues) &&
                         may_domain_gcd(&gcd, NULL, operands, operands + 1, &residues),
                     "a gcd");
        nmod_mpoly_ctx_t ring;
        nmod_mpoly_ctx_init(ring, shape.variables, ORD_DEGLEX, prime);
        nmod_mpoly_t images[3];
        for (size_t i = 0; i < 3; i++) {
            may_poly_t *a = i < 2 ? operands + i : &gcd;
            nmod_mpoly_init(images[i], ring);
            for (size_t j = 0; j < a->length; j++) {
                uint64_t exponents[MOST_VARIABLES];
                may_integer_view_t view;
                may_layout_unpack(a->layout, exponents, may_poly_term(a, j));
                nmod_mpoly_push_term_ui_ui(images[i],
                                           mpz_fdiv_ui(may_poly_coefficient(&view, a, j), prime),
                                           exponents, ring);
            }
            may_poly_clear(a);
        }
        test_require(nmod_mpoly_gcd(images[0], images[0], images[1], ring) &&
                         nmod_mpoly_equal(images[0], images[2], ring),
                     "FLINT's gcd");
        for (size_t i = 0; i < 3; i++) {
            nmod_mpoly_clear(images[i], ring);
        }
        nmod_mpoly_ctx_clear(ring);
    }
}
END_TEST

/* FLINT factors each short part alone. */
static size_t count_factors(const may_poly_t *a, const fmpz_mpoly_ctx_t ring)
{
    fmpz_mpoly_t poly;
    fmpz_mpoly_factor_t factors;
    to_flint(poly, a, ring);
    fmpz_mpoly_factor_init(factors, ring);
    test_require((a->layout.variables <= 4 ? fmpz_mpoly_factor_zassenhaus
                                           : fmpz_mpoly_factor_zippel)(factors, poly, ring),
                 "FLINT's factors");
    size_t count = 0;
    for (slong i = 0; i < factors->num; i++) {
        count += fmpz_get_ui(factors->exp + i);
    }
    fmpz_mpoly_factor_clear(factors, ring);
    fmpz_mpoly_clear(poly, ring);
    return count;
}

static void check_factors(const may_factors_t *factors, const may_poly_t *whole, size_t count)
{
    may_poly_t rest;
    test_require(may_poly_copy(&rest, whole), "a copy");
    for (size_t i = 0; i < factors->count; i++) {
        test_poly_assert_normal(&factors->items[i].poly);
        test_require(may_poly_degree(&factors->items[i].poly) > 0, "a factor is no constant");
        for (uint64_t k = 0; k < factors->items[i].exponent; k++, count--) {
            may_poly_t quotient;
            bool exact = false;
            test_require(may_poly_divide(&quotient, &exact, &rest, &factors->items[i].poly) &&
                             exact,
                         "a factor divides");
            may_poly_clear(&rest);
            rest = quotient;
        }
    }
    test_require(count == 0 && may_poly_degree(&rest) == 0, "all factors are found");
    may_poly_clear(&rest);
}

START_TEST(factors_agree_with_flint)
{
    set_mode(_i);
    uint64_t seed = first_seed(200 + _i);
    size_t unsuited = 0;
    for (size_t round = 0; round < rounds_of(40); round++) {
        shape_t shape = random_shape(&seed, round % 10 == 0 ? 20 : 5);
        shape.variables = MAY_MIN(shape.variables, 8);
        fmpz_mpoly_ctx_t ring;
        fmpz_mpoly_ctx_init(ring, shape.variables, ORD_DEGLEX);
        may_poly_t whole;
        random_factor(&whole, &seed, &shape);
        size_t count = count_factors(&whole, ring);
        for (size_t parts = test_below(&seed, shape.terms > 6 ? 2 : 4); parts > 0; parts--) {
            may_poly_t part;
            random_factor(&part, &seed, &shape);
            for (uint64_t times = 1 + test_below(&seed, 8); times > 0; times /= 8) {
                count += count_factors(&part, ring);
                multiply_by(&whole, &part);
            }
            may_poly_clear(&part);
        }
        may_factors_t factors = {NULL, 0};
        bool found = false;
        test_require(may_factor_by_power_sums(&factors, &found, &whole), "factors");
        if (found) {
            check_factors(&factors, &whole, count);
        }
        unsuited += !found;
        may_factors_clear(&factors);
        may_poly_clear(&whole);
        fmpz_mpoly_ctx_clear(ring);
    }
    ck_assert_uint_le(unsuited, rounds_of(40) / 200);
    flint_cleanup();
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, gcds_agree_with_flint, 0, TEST_POLY_MODES);
    tcase_add_loop_test(tests, gcds_modulo_primes_agree_with_flint, 0, TEST_POLY_MODES);
    tcase_add_loop_test(tests, factors_agree_with_flint, 0, TEST_POLY_MODES);
}
