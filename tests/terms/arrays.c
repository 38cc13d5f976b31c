/* Sums from and to arrays, against the constructors and the iterator. */
#include <math.h>

#include "support/expressions.h"

enum {
    MOST = 200,
    COLUMNS = 3,
    WIDTH = 3
};

typedef struct {
    size_t count;
    int64_t exponents[MOST * COLUMNS];
    int64_t words[MOST * WIDTH];
    mpz_t integers[MOST];
} terms_t;

static void init_terms(terms_t *terms, size_t count)
{
    terms->count = count;
    for (size_t i = 0; i < count; i++) {
        mpz_init(terms->integers[i]);
    }
}

static void clear_terms(terms_t *terms)
{
    for (size_t i = 0; i < terms->count; i++) {
        mpz_clear(terms->integers[i]);
    }
}

static void write_words(int64_t *words, mpz_srcptr integer)
{
    mpz_t residue;
    mpz_init(residue);
    mpz_fdiv_r_2exp(residue, integer, UINT64_C(64) * WIDTH);
    for (int i = 0; i < WIDTH; i++) {
        words[i] = (int64_t)mpz_getlimbn(residue, i);
    }
    mpz_clear(residue);
}

static may_t monomial_at(const terms_t *terms, size_t index, may_t variables)
{
    may_t monomial = may_set_si(1);
    for (size_t v = 0; v < COLUMNS; v++) {
        monomial = may_mul(monomial,
                           may_pow_si(may_op(variables, v), terms->exponents[index * COLUMNS + v]));
    }
    return monomial;
}

static may_t add_one_by_one(const terms_t *terms, may_t variables)
{
    const may_builder_t sum = may_builder_start(MAY_SUM);
    for (size_t i = 0; i < terms->count; i++) {
        may_builder_push(sum,
                         may_mul(may_set_z(terms->integers[i]), monomial_at(terms, i, variables)));
    }
    return may_builder_finish(sum);
}

static void assert_reads_back(may_t x, may_t variables)
{
    may_terms_size_t size;
    ck_assert_int_eq(may_measure_terms(&size, x, variables), MAY_OK);
    ck_assert_uint_eq(size.count, may_nterms(x));
    terms_t terms;
    init_terms(&terms, size.count);
    double doubles[MOST];
    ck_assert(may_get_terms(terms.exponents, terms.words, WIDTH, size.count, x, variables) ==
                  MAY_OK &&
              may_get_terms_z(NULL, terms.integers[0], size.count, x, variables) == MAY_OK &&
              may_get_terms_d(NULL, doubles, size.count, x, variables) == MAY_OK);
    may_iterator_t iterator;
    may_iterator_start(iterator, x);
    may_t coefficient, monomial;
    for (size_t i = 0; may_next_term(iterator, &coefficient, &monomial); i++) {
        int64_t words[WIDTH];
        double nearest = 0;
        write_words(words, terms.integers[i]);
        may_get_d(&nearest, coefficient);
        assert_same(monomial_at(&terms, i, variables), monomial);
        assert_same(may_div(may_set_z(terms.integers[i]), size.denominator), coefficient);
        ck_assert(memcmp(words, terms.words + i * WIDTH, sizeof words) == 0);
        ck_assert(doubles[i] == nearest);
    }
    ck_assert_int_eq(may_get_terms(NULL, terms.words, size.width, size.count, x, variables),
                     MAY_OK);
    ck_assert_int_eq(may_get_terms(NULL, terms.words, size.width - 1, size.count, x, variables),
                     MAY_ERROR_ARGUMENT);
    clear_terms(&terms);
}

START_TEST(random_terms_go_in_and_come_back)
{
    static const char *const lists[] = {"[x, y, z]", "[z, sin(x), a]", "[f(y), x, g(1, 2)]"};
    static const uint64_t bits[] = {3, 62, 63, 64, 128, 170};
    static const int64_t strides[] = {1, 1000, INT64_C(1) << 50};
    may_kernel_worker(test_worker_counts[_i], 0);
    may_testing.lower_thresholds = _i > 0;
    uint64_t seed = (uint64_t)_i;
    for (size_t round = 0; round < test_rounds(18); round++) {
        const may_t variables = test_parse(lists[test_below(&seed, 3)]);
        const int64_t stride = strides[test_below(&seed, 3)];
        terms_t terms;
        init_terms(&terms, test_below(&seed, round % 3 == 0 ? 5 : MOST));
        for (size_t i = 0; i < terms.count; i++) {
            for (size_t v = 0; v < COLUMNS; v++) {
                terms.exponents[i * COLUMNS + v] =
                    stride * ((int64_t)test_below(&seed, 6) - (int64_t)(round % 4));
            }
            if (test_below(&seed, 9) > 0) {
                test_random_integer(terms.integers[i], &seed, bits[round % MAY_COUNT(bits)]);
            }
            write_words(terms.words + i * WIDTH, terms.integers[i]);
        }
        const may_t sum = add_one_by_one(&terms, variables);
        assert_same(may_from_terms(variables, terms.count, terms.exponents, terms.words, WIDTH),
                    sum);
        assert_same(may_from_terms_z(variables, terms.count, terms.exponents, terms.integers[0]),
                    sum);
        assert_reads_back(sum, variables);
        assert_reads_back(may_expand(may_div(sum, may_set_si(6))), variables);
        clear_terms(&terms);
    }
}
END_TEST

START_TEST(the_ends_of_a_word_and_doubles)
{
    const may_t x = test_parse("[x]");
    const int64_t exponents[] = {2, -1, 0};
    assert_same(may_from_terms(x, 3, exponents, (const int64_t[]){INT64_MIN, INT64_MAX, -1}, 1),
                test_parse("-2^63*x^2 + (2^63 - 1)/x - 1"));
    assert_same(may_from_terms_d(x, 3, exponents, (const double[]){0.5, 0, -3}),
                test_parse("0.5*x^2 - 3.0"));
    assert_same(may_from_terms(test_parse("[ROOTOF(2, 3, y)]"), 3, exponents,
                               (const int64_t[]){1, 2, 3}, 1),
                test_parse("6 + 2/ROOTOF(2, 3, y)"));
    assert_same(may_from_terms(test_parse("[]"), 2, exponents, (const int64_t[]){4, 5}, 1),
                may_set_si(9));
    assert_reads_back(test_parse("-2^63*x + 1"), test_parse("[x, y, z]"));
    assert_reads_back(test_parse("2^63*x + 1"), test_parse("[x, y, z]"));
}
END_TEST

START_TEST(what_does_not_suit_is_refused)
{
    const int64_t ones[] = {1, 1};
    int64_t out[8];
    may_terms_size_t size;
    const may_t x = test_parse("[x]");
    static const char *const lists[] = {"x", "[x, x]", "[2]", "[x + 1]", "[[x]]"};
    for (size_t i = 0; i < MAY_COUNT(lists); i++) {
        ck_assert_ptr_null(may_from_terms(test_parse(lists[i]), 1, ones, ones, 1));
        ck_assert_int_eq(may_error_code(), MAY_ERROR_ARGUMENT);
    }
    static const char *const sums[] = {"x + y", "sqrt(x)", "1/(x + 1)", "expand((x + y)^40)",
                                       "[x]"};
    for (size_t i = 0; i < MAY_COUNT(sums); i++) {
        ck_assert_int_eq(may_measure_terms(&size, test_parse(sums[i]), x), MAY_ERROR_ARGUMENT);
    }
    ck_assert_ptr_null(may_from_terms(x, 1, ones, ones, 0));
    ck_assert_ptr_null(may_from_terms_d(x, 1, ones, (const double[]){INFINITY}));
    ck_assert_ptr_null(may_from_terms_d(x, 1, ones, (const double[]){NAN}));
    ck_assert_int_eq(may_get_terms(out, out + 4, 1, 1, test_parse("x + 1"), x), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(may_get_terms(out, out + 4, 1, 1, test_parse("x/2.0"), x), MAY_ERROR_ARGUMENT);
    ck_assert(may_measure_terms(&size, test_parse("(x + I)^2"), x) == MAY_OK && size.count == 3 &&
              size.width == 0);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, random_terms_go_in_and_come_back, 0, TEST_WORKER_CASES);
    tcase_add_test(tests, the_ends_of_a_word_and_doubles);
    tcase_add_test(tests, what_does_not_suit_is_refused);
}
