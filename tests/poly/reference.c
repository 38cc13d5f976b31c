/* Reference arithmetic on lists of unpacked terms, ordered by qsort. */
#include "poly/reference.h"

#include <stdlib.h>
#include <string.h>

struct test_term {
    uint32_t variables;
    uint64_t degree;
    uint64_t *exponents;
    mpz_t coefficient;
};

void test_require(bool condition, const char *what)
{
    if (!condition) {
        ck_abort_msg("%s", what);
    }
}

static uint64_t *new_words(size_t count)
{
    uint64_t *words = calloc(count + 1, sizeof *words);
    test_require(words != NULL, "out of memory");
    return words;
}

void test_terms_add(test_terms_t *list, const uint64_t *exponents, mpz_srcptr coefficient)
{
    if (list->length == list->capacity) {
        list->capacity = 2 * list->capacity + 16;
        struct test_term *grown = realloc(list->terms, list->capacity * sizeof *grown);
        test_require(grown != NULL, "out of memory");
        list->terms = grown;
    }
    struct test_term *term = &list->terms[list->length++];
    term->variables = list->variables;
    term->degree = 0;
    term->exponents = new_words(list->variables);
    for (uint32_t v = 0; v < list->variables; v++) {
        term->exponents[v] = exponents[v];
        term->degree += exponents[v];
    }
    mpz_init_set(term->coefficient, coefficient);
}

static int compare_terms(const void *left, const void *right)
{
    const struct test_term *a = left;
    const struct test_term *b = right;
    if (a->degree != b->degree) {
        return a->degree > b->degree ? -1 : 1;
    }
    for (uint32_t v = 0; v < a->variables; v++) {
        if (a->exponents[v] != b->exponents[v]) {
            return a->exponents[v] > b->exponents[v] ? -1 : 1;
        }
    }
    return 0;
}

void test_terms_finish(may_poly_t *out, test_terms_t *list)
{
    if (list->length > 0) {
        qsort(list->terms, list->length, sizeof *list->terms, compare_terms);
    }
    uint64_t *monomial = new_words(list->variables);
    may_poly_init(out, list->variables, 0);
    for (size_t index = 0; index < list->length; index++) {
        struct test_term *term = &list->terms[index];
        if (index + 1 < list->length && compare_terms(term, term + 1) == 0) {
            mpz_add(term[1].coefficient, term[1].coefficient, term->coefficient);
        } else if (mpz_sgn(term->coefficient) != 0) {
            if (out->length == 0) {
                may_poly_init(out, list->variables, term->degree);
            }
            may_layout_pack(out->layout, monomial, term->exponents);
            test_require(may_poly_push(out, monomial, term->coefficient), "push failed");
        }
        mpz_clear(term->coefficient);
        free(term->exponents);
    }
    free(monomial);
    free(list->terms);
    *list = (test_terms_t){.variables = list->variables};
}

void test_poly_mul(may_poly_t *out, const may_poly_t *a, const may_poly_t *b)
{
    test_terms_t list = {.variables = a->layout.variables};
    uint64_t *left = new_words(list.variables);
    uint64_t *sum = new_words(list.variables);
    may_integer_view_t views[2];
    mpz_t product;
    mpz_init(product);
    for (size_t i = 0; i < a->length; i++) {
        may_layout_unpack(a->layout, left, may_poly_term(a, i));
        for (size_t j = 0; j < b->length; j++) {
            may_layout_unpack(b->layout, sum, may_poly_term(b, j));
            for (uint32_t v = 0; v < list.variables; v++) {
                sum[v] += left[v];
            }
            mpz_mul(product, may_poly_coefficient(&views[0], a, i),
                    may_poly_coefficient(&views[1], b, j));
            test_terms_add(&list, sum, product);
        }
    }
    mpz_clear(product);
    free(left);
    free(sum);
    test_terms_finish(out, &list);
}

static void add_random(test_terms_t *list, const uint64_t *exponents, uint64_t *seed,
                       uint64_t least_bits, uint64_t most_bits)
{
    mpz_t coefficient;
    mpz_init(coefficient);
    const uint64_t bits = least_bits + test_below(seed, most_bits - least_bits + 1);
    test_random_integer(coefficient, seed, bits);
    test_terms_add(list, exponents, coefficient);
    mpz_clear(coefficient);
}

void test_poly_random(may_poly_t *out, uint64_t *seed, uint32_t variables, size_t length,
                      uint64_t highest, uint64_t least_bits, uint64_t most_bits)
{
    test_terms_t list = {.variables = variables};
    uint64_t *exponents = new_words(variables);
    for (size_t index = 0; index < length; index++) {
        for (uint32_t v = 0; v < variables; v++) {
            exponents[v] = test_below(seed, highest + 1);
        }
        add_random(&list, exponents, seed, least_bits, most_bits);
    }
    free(exponents);
    test_terms_finish(out, &list);
}

void test_poly_dense(may_poly_t *out, uint64_t *seed, uint32_t variables, uint64_t lowest,
                     uint64_t highest, uint64_t least_bits, uint64_t most_bits)
{
    test_terms_t list = {.variables = variables};
    uint64_t *exponents = new_words(variables);
    uint64_t degree = 0;
    uint32_t v = 0;
    do {
        if (degree >= lowest) {
            add_random(&list, exponents, seed, least_bits, most_bits);
        }
        for (v = 0; v < variables && degree == highest; v++) {
            degree -= exponents[v];
            exponents[v] = 0;
        }
        exponents[v]++;
        degree++;
    } while (v < variables);
    free(exponents);
    test_terms_finish(out, &list);
}

void test_poly_assorted(may_poly_t *out, size_t count, uint64_t *seed, size_t most_terms)
{
    static const uint32_t variable_counts[] = {0, 1, 1, 2, 2, 3, 4, 5, 9, 20, TEST_POLY_VARIABLES};
    static const uint64_t exponents[] = {1, 2, 3, 7, 12, 40, 300, 70000, UINT64_C(1) << 45};
    static const uint64_t sizes[][2] = {{1, 1},   {1, 12},  {20, 28}, {1, 55},    {60, 62},
                                        {62, 63}, {61, 65}, {1, 200}, {127, 129}, {1, 2500}};
    const uint32_t variables = variable_counts[test_below(seed, MAY_COUNT(variable_counts))];
    const uint64_t *bits = sizes[test_below(seed, MAY_COUNT(sizes))];
    size_t exponent = test_below(seed, MAY_COUNT(exponents));
    for (size_t index = 0; index < count; index++) {
        const size_t length =
            test_below(seed, 4) == 0 ? test_below(seed, 4) : 1 + test_below(seed, most_terms);
        test_poly_random(&out[index], seed, variables, length, exponents[exponent], bits[0],
                         bits[1]);
        exponent = test_below(seed, 4) == 0 ? test_below(seed, MAY_COUNT(exponents)) : exponent;
    }
}

void test_poly_fill(may_poly_t *out, const may_poly_t *a, mpz_srcptr coefficient)
{
    may_poly_init(out, a->layout.variables, may_poly_degree(a));
    for (size_t index = 0; index < a->length; index++) {
        test_require(may_poly_push(out, may_poly_term(a, index), coefficient), "push failed");
    }
}

static void assert_normal_coefficient(const may_poly_t *a, size_t index, size_t *limbs)
{
    may_integer_view_t view;
    mpz_srcptr value = may_poly_coefficient(&view, a, index);
    const uint64_t word = may_poly_word(a, index);
    test_require(mpz_sgn(value) != 0, "a coefficient is zero");
    if ((word & 1) == 0) {
        test_require(word >> 28 == *limbs, "limbs are out of order");
        *limbs += mpz_size(value);
        test_require(*limbs <= a->limb_count && a->limbs[*limbs - 1] != 0,
                     "a leading limb is zero");
        test_require(mpz_cmp_si(value, INT64_C(1) << 62) >= 0 ||
                         mpz_cmp_si(value, -(INT64_C(1) << 62)) < 0,
                     "a small coefficient stands in limbs");
    }
}

void test_poly_assert_normal(const may_poly_t *a)
{
    const may_layout_t layout = may_layout_for(a->layout.variables, may_poly_degree(a));
    test_require(memcmp(&layout, &a->layout, sizeof layout) == 0,
                 "the layout is not the normal one");
    test_require(a->length <= a->term_capacity && a->limb_count <= a->limb_capacity, "overfull");
    uint64_t *exponents = new_words(layout.variables);
    uint64_t *packed = new_words(layout.words);
    size_t limbs = 0;
    for (size_t index = 0; index < a->length; index++) {
        const uint64_t *term = may_poly_term(a, index);
        may_layout_unpack(layout, exponents, term);
        may_layout_pack(layout, packed, exponents);
        test_require(memcmp(packed, term, layout.words * sizeof *term) == 0, "a degree is wrong");
        if (index > 0) {
            const uint64_t *previous = may_poly_term(a, index - 1);
            uint32_t word = 0;
            while (word + 1 < layout.words && previous[word] == term[word]) {
                word++;
            }
            test_require(previous[word] > term[word], "the terms do not fall");
        }
        assert_normal_coefficient(a, index, &limbs);
    }
    test_require(limbs == a->limb_count, "some limbs belong to no term");
    free(exponents);
    free(packed);
}

void test_poly_expect(may_poly_t *result, const may_poly_t *expected)
{
    test_poly_assert_normal(result);
    ck_assert_uint_eq(result->length, expected->length);
    test_require(may_poly_equal(result, expected), "the polynomials differ");
    may_poly_clear(result);
}

void test_poly_set_mode(int mode)
{
    ck_assert_int_ne(may_kernel_worker(test_worker_counts[mode / 2], 0), 0);
    may_testing.lower_thresholds = mode % 2 == 1;
}
