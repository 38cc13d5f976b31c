/* Slow, plain polynomial arithmetic that the kernels are checked against, and random operands. It
 * shares with the library only packing and may_poly_push. Whatever fails here fails the test. */
#ifndef MAY_TESTS_POLY_REFERENCE_H
#define MAY_TESTS_POLY_REFERENCE_H

#include "poly/core/poly.h"
#include "support/support.h"

/* An assertion for loops, since Check's own write to a file each time that they hold. */
void test_require(bool condition, const char *what);

/* A list of unpacked terms, in any order. Start it as {.variables = count}. */
typedef struct {
    uint32_t variables;
    size_t length;
    size_t capacity;
    struct test_term *terms;
} test_terms_t;

void test_terms_add(test_terms_t *list, const uint64_t *exponents, mpz_srcptr coefficient);

/* Sorts and combines the terms into a polynomial in normal form, and frees the list. */
void test_terms_finish(may_poly_t *out, test_terms_t *list);

/* Schoolbook multiplication. */
void test_poly_mul(may_poly_t *out, const may_poly_t *a, const may_poly_t *b);

/* At most `length` terms, with exponents up to `highest` and coefficients of either sign with
 * from least_bits to most_bits bits. */
void test_poly_random(may_poly_t *out, uint64_t *seed, uint32_t variables, size_t length,
                      uint64_t highest, uint64_t least_bits, uint64_t most_bits);

/* Every monomial with total degree from `lowest` to `highest`, with such coefficients. */
void test_poly_dense(may_poly_t *out, uint64_t *seed, uint32_t variables, uint64_t lowest,
                     uint64_t highest, uint64_t least_bits, uint64_t most_bits);

/* Polynomials in the same variables, of which there are at most TEST_POLY_VARIABLES, drawn from
 * all kinds of density, exponent and coefficient. */
enum {
    TEST_POLY_VARIABLES = 70
};
void test_poly_assorted(may_poly_t *out, size_t count, uint64_t *seed, size_t most_terms);

/* The monomials of a, each with the same coefficient: for sums that reach their bounds. */
void test_poly_fill(may_poly_t *out, const may_poly_t *a, mpz_srcptr coefficient);

void test_poly_assert_normal(const may_poly_t *a);

/* Asserts that the result is in normal form and has the expected bytes, and clears it. */
void test_poly_expect(may_poly_t *result, const may_poly_t *expected);

/* For loop tests over [0, TEST_POLY_MODES): sets the worker count and whether thresholds are low.
 */
enum {
    TEST_POLY_MODES = 2 * TEST_WORKER_CASES
};
void test_poly_set_mode(int mode);

#endif
