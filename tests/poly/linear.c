/* The operations that take linear time, each against a loop over unpacked terms. */
#include "poly/core/sink.h"
#include "poly/reference.h"

/* One term of a polynomial, to be changed and added to a list. */
typedef struct {
    uint64_t exponents[TEST_POLY_VARIABLES + 2];
    mpz_t value;
    size_t next;
} cursor_t;

static bool next_term(cursor_t *term, const may_poly_t *a)
{
    if (term->next == 0) {
        mpz_init(term->value);
    }
    if (term->next == a->length) {
        mpz_clear(term->value);
        return false;
    }
    may_integer_view_t view;
    may_layout_unpack(a->layout, term->exponents, may_poly_term(a, term->next));
    mpz_set(term->value, may_poly_coefficient(&view, a, term->next++));
    return true;
}

static void add_multiple(test_terms_t *list, const may_poly_t *a, mpz_srcptr factor)
{
    for (cursor_t term = {.next = 0}; next_term(&term, a);) {
        mpz_mul(term.value, term.value, factor);
        test_terms_add(list, term.exponents, term.value);
    }
}

static void expect_terms(may_poly_t *result, test_terms_t *list)
{
    may_poly_t expected;
    test_terms_finish(&expected, list);
    ck_assert_uint_eq(may_poly_hash(result), may_poly_hash(&expected));
    may_poly_shrink(result);
    test_poly_expect(result, &expected);
    may_poly_clear(&expected);
}

static void random_factor(mpz_t factor, uint64_t *seed)
{
    static const uint64_t sizes[] = {1, 1, 1, 2, 31, 62, 63, 64, 200};
    test_random_integer(factor, seed, sizes[test_below(seed, MAY_COUNT(sizes))]);
}

static void check_combine(const may_poly_t *a, const may_poly_t *b, uint64_t *seed)
{
    mpz_t factors[2];
    mpz_inits(factors[0], factors[1], NULL);
    for (int trial = 0; trial < 3; trial++) {
        random_factor(factors[0], seed);
        trial > 0 ? random_factor(factors[1], seed) : (void)0;
        test_terms_t list = {.variables = a->layout.variables};
        add_multiple(&list, a, factors[0]);
        add_multiple(&list, b, factors[1]);
        may_poly_t sum;
        may_poly_t difference;
        ck_assert(may_poly_combine(&sum, a, factors[0], b, factors[1]));

        may_integer_view_t one;
        mpz_neg(factors[0], factors[0]);
        ck_assert(may_poly_combine(&difference, &sum, may_view_small(&one, 1), a, factors[0]));
        expect_terms(&sum, &list);
        add_multiple(&list, b, factors[1]);
        expect_terms(&difference, &list);
    }
    mpz_clears(factors[0], factors[1], NULL);
}

static void check_scale_and_content(const may_poly_t *a, uint64_t *seed)
{
    mpz_t factors[2];
    mpz_t gcds[2];
    mpz_inits(factors[0], factors[1], gcds[0], gcds[1], NULL);
    random_factor(factors[0], seed);
    random_factor(factors[1], seed);
    may_integer_view_t one;
    may_poly_t first;
    may_poly_t second;
    ck_assert(may_poly_scale(&first, a, factors[0], may_view_small(&one, 1)));
    ck_assert(may_poly_scale(&second, &first, factors[1], factors[0]));

    mpz_mul_ui(gcds[0], factors[0], 720720);
    mpz_abs(gcds[0], gcds[0]);
    mpz_set(gcds[1], gcds[0]);
    ck_assert(may_poly_content_gcd(gcds[0], &first));
    for (cursor_t term = {.next = 0}; next_term(&term, &first);) {
        mpz_gcd(gcds[1], gcds[1], term.value);
    }
    ck_assert(mpz_cmp(gcds[0], gcds[1]) == 0);

    test_terms_t list = {.variables = a->layout.variables};
    add_multiple(&list, a, factors[0]);
    expect_terms(&first, &list);
    add_multiple(&list, a, factors[1]);
    expect_terms(&second, &list);
    mpz_clears(factors[0], factors[1], gcds[0], gcds[1], NULL);
}

static void check_normalise_and_copy(const may_poly_t *a, uint64_t *seed)
{
    may_poly_t pushed;
    may_poly_init(&pushed, a->layout.variables, may_poly_degree(a) << test_below(seed, 3));
    test_terms_t list = {.variables = a->layout.variables};
    uint64_t exponents[TEST_POLY_VARIABLES];
    uint64_t monomial[TEST_POLY_VARIABLES + 1];
    mpz_t value;
    mpz_init(value);
    const bool in_order = test_below(seed, 4) == 0;
    for (size_t count = 0; count < a->length * (in_order ? 1 : 3); count++) {
        const size_t index = in_order ? count : test_below(seed, a->length);
        may_integer_view_t view;
        mpz_mul_si(value, may_poly_coefficient(&view, a, index), (long)test_below(seed, 3) - 1);
        may_layout_unpack(a->layout, exponents, may_poly_term(a, index));
        may_layout_pack(pushed.layout, monomial, exponents);
        test_terms_add(&list, exponents, value);
        test_require(may_poly_push(&pushed, monomial, value), "push failed");
    }
    mpz_clear(value);
    ck_assert(may_poly_normalise(&pushed));
    expect_terms(&pushed, &list);
    ck_assert(may_poly_copy(&pushed, a));
    test_poly_expect(&pushed, a);
}

static void check_ranges(uint64_t *lowest, uint64_t *highest, const may_poly_t *a)
{
    bool used[TEST_POLY_VARIABLES];
    ck_assert(may_poly_ranges(lowest, highest, a) && may_poly_used(used, a));
    for (uint32_t v = 0; v < a->layout.variables; v++) {
        uint64_t least = a->length > 0 ? UINT64_MAX : 0;
        uint64_t most = 0;
        for (size_t index = 0; index < a->length; index++) {
            const uint64_t exponent = may_layout_field(a->layout, may_poly_term(a, index), v + 1);
            least = MAY_MIN(least, exponent);
            most = MAY_MAX(most, exponent);
        }
        test_require(lowest[v] == least && highest[v] == most && used[v] == (most > 0), "ranges");
    }
}

/* Drops constant variables, adds up to two, and shifts as far down as can be, or far up. */
static void check_remap(const may_poly_t *a, const uint64_t *lowest, const uint64_t *highest,
                        uint64_t *seed)
{
    uint32_t place[TEST_POLY_VARIABLES];
    int64_t shift[TEST_POLY_VARIABLES + 2] = {(int64_t)test_below(seed, 3)};
    uint32_t variables = (uint32_t)test_below(seed, 2);
    const uint64_t rise = test_below(seed, 2) << test_below(seed, 50);
    for (uint32_t v = 0; v < a->layout.variables; v++) {
        place[v] = lowest[v] == highest[v] ? MAY_POLY_DROP : variables;
        if (place[v] != MAY_POLY_DROP) {
            shift[variables++] = (int64_t)(test_below(seed, rise + 1) - lowest[v]);
        }
    }
    variables += (uint32_t)test_below(seed, 2);
    test_terms_t list = {.variables = variables};
    for (cursor_t term = {.next = 0}; next_term(&term, a);) {
        uint64_t exponents[TEST_POLY_VARIABLES + 2];
        memcpy(exponents, shift, sizeof shift);
        for (uint32_t v = 0; v < a->layout.variables; v++) {
            if (place[v] != MAY_POLY_DROP) {
                exponents[place[v]] += term.exponents[v];
            }
        }
        test_terms_add(&list, exponents, term.value);
    }
    may_poly_t moved;
    may_poly_t back;
    ck_assert(may_poly_remap(&moved, a, variables, place, shift));

    uint32_t home[TEST_POLY_VARIABLES + 2];
    int64_t unshift[TEST_POLY_VARIABLES];
    memset(home, 0xff, sizeof home);
    for (uint32_t v = 0; v < a->layout.variables; v++) {
        unshift[v] = place[v] == MAY_POLY_DROP ? (int64_t)lowest[v] : -shift[place[v]];
        if (place[v] != MAY_POLY_DROP) {
            home[place[v]] = v;
        }
    }
    ck_assert(may_poly_remap(&back, &moved, a->layout.variables, home, unshift));
    test_poly_expect(&back, a);
    expect_terms(&moved, &list);
}

static void check_slice_and_weigh(const may_poly_t *a, uint32_t v, uint64_t exponent,
                                  int64_t offset)
{
    test_terms_t sliced = {.variables = a->layout.variables};
    test_terms_t weighed = sliced;
    mpz_t weight;
    mpz_init(weight);
    for (cursor_t term = {.next = 0}; next_term(&term, a);) {
        mpz_set_si(weight, offset);
        mpz_add_ui(weight, weight, term.exponents[v]);
        mpz_mul(weight, weight, term.value);
        test_terms_add(&weighed, term.exponents, weight);
        if (term.exponents[v] == exponent) {
            term.exponents[v] = 0;
            test_terms_add(&sliced, term.exponents, term.value);
        }
    }
    mpz_clear(weight);
    may_poly_t result;
    ck_assert(may_poly_slice(&result, a, v, exponent));
    expect_terms(&result, &sliced);
    ck_assert(may_poly_weigh(&result, a, v, offset, false));
    expect_terms(&result, &weighed);
}

static void check_evaluate(const may_poly_t *a, uint32_t v, uint64_t highest, uint64_t *seed)
{
    mpz_t numerator;
    mpz_t denominator;
    mpz_t power;
    mpz_inits(numerator, denominator, power, NULL);
    test_random_integer(numerator, seed, test_below(seed, highest < 500 ? 5 : 2));
    mpz_set_ui(denominator, 1 + test_below(seed, highest < 500 ? 3 : 1));
    test_terms_t list = {.variables = a->layout.variables};
    for (cursor_t term = {.next = 0}; next_term(&term, a);) {
        const uint64_t exponent = term.exponents[v];
        mpz_pow_ui(power, numerator, exponent < 500 ? exponent : 2 + exponent % 2);
        mpz_mul(term.value, term.value, power);
        mpz_pow_ui(power, denominator, highest < 500 ? highest - exponent : 0);
        mpz_mul(term.value, term.value, power);
        term.exponents[v] = 0;
        test_terms_add(&list, term.exponents, term.value);
    }
    may_poly_t result;
    ck_assert(may_poly_evaluate(&result, a, v, numerator, denominator));
    expect_terms(&result, &list);
    mpz_clears(numerator, denominator, power, NULL);
}

static void check_split(const may_poly_t *a, uint64_t *seed)
{
    bool chosen[TEST_POLY_VARIABLES];
    for (uint32_t v = 0; v < a->layout.variables; v++) {
        chosen[v] = test_below(seed, 2);
    }
    may_poly_t monomials;
    may_poly_t *parts;
    ck_assert(may_poly_split(&monomials, &parts, a, chosen));
    test_poly_assert_normal(&monomials);
    test_terms_t list = {.variables = a->layout.variables};
    for (cursor_t monomial = {.next = 0}; next_term(&monomial, &monomials);) {
        may_poly_t *part = &parts[monomial.next - 1];
        test_poly_assert_normal(part);
        test_require(mpz_cmp_ui(monomial.value, 1) == 0 && part->length > 0, "an empty part");
        for (cursor_t term = {.next = 0}; next_term(&term, part);) {
            for (uint32_t v = 0; v < a->layout.variables; v++) {
                test_require((chosen[v] ? term : monomial).exponents[v] == 0, "a stray variable");
                term.exponents[v] += monomial.exponents[v];
            }
            test_terms_add(&list, term.exponents, term.value);
        }
        may_poly_clear(part);
    }
    may_poly_clear(&monomials);
    may_free(parts);
    test_terms_finish(&monomials, &list);
    test_poly_expect(&monomials, a);
}

static void check_all(may_poly_t *a, may_poly_t *b, uint64_t *seed)
{
    uint64_t lowest[TEST_POLY_VARIABLES];
    uint64_t highest[TEST_POLY_VARIABLES];
    check_combine(a, b, seed);
    check_scale_and_content(a, seed);
    check_normalise_and_copy(a, seed);
    check_ranges(lowest, highest, a);
    check_remap(a, lowest, highest, seed);
    check_split(a, seed);
    if (a->layout.variables > 0) {
        const uint32_t v = (uint32_t)test_below(seed, a->layout.variables);
        const int64_t offsets[] = {0, -(int64_t)highest[v], INT64_MAX, INT64_MIN};
        check_slice_and_weigh(a, v, MAY_MIN(lowest[v] + test_below(seed, 2), highest[v]),
                              offsets[test_below(seed, MAY_COUNT(offsets))]);
        check_evaluate(a, v, highest[v], seed);
    }
    may_poly_clear(a);
    may_poly_clear(b);
}

START_TEST(random_operands)
{
    test_poly_set_mode(_i);
    uint64_t seed = 1 + (uint64_t)_i;
    for (int round = 0; round < 60; round++) {
        may_poly_t operands[2];
        test_poly_assorted(operands, 2, &seed, 120);
        check_all(&operands[0], &operands[1], &seed);
    }
}
END_TEST

START_TEST(operands_past_the_usual_thresholds)
{
    ck_assert_int_eq(may_kernel_worker(3, 0), 3);
    uint64_t seed = 100;
    may_poly_t a;
    may_poly_t b;
    test_poly_random(&a, &seed, 3, 20000, 60, 1, 90);
    test_poly_random(&b, &seed, 3, 300, 60, 1, 90);
    check_all(&a, &b, &seed);
}
END_TEST

static bool push_piece(may_poly_t *piece, size_t index, const size_t *failing)
{
    may_integer_view_t view;
    bool done = index != *failing || MAY_FAIL(MAY_ERROR_ARGUMENT, "piece %zu", index);
    for (uint64_t step = 0; done && step < index % 7 * 300; step++) {
        const uint64_t exponent = (300 - index) * 2000 - step;
        uint64_t monomial;
        may_layout_pack(piece->layout, &monomial, &exponent);
        done = may_poly_push(piece, &monomial, may_view_small(&view, INT64_MAX >> step % 3));
    }
    return done;
}

static bool push_counts(may_poly_t *piece, size_t begin, size_t end, void **scratch, void *data)
{
    (void)scratch;
    bool done = true;
    for (size_t index = begin; done && index < end; index++) {
        done = push_piece(piece, index, data);
    }
    return done;
}

START_TEST(the_sink_keeps_order_and_reports_failure)
{
    size_t failing = SIZE_MAX;
    may_poly_t expected;
    may_poly_t sunk;
    may_poly_init(&expected, 1, 600000);
    for (size_t index = 0; index < 300; index++) {
        test_require(push_piece(&expected, index, &failing), "push failed");
    }
    test_poly_set_mode(_i);
    may_poly_init(&sunk, 1, 600000);
    ck_assert(may_sink_pieces(&sunk, 300, 7, push_counts, &failing));
    test_poly_expect(&sunk, &expected);
    failing = 123;
    ck_assert(!may_sink_pieces(&sunk, 300, 7, push_counts, &failing));
    ck_assert_str_eq(may_error_message(), "piece 123");
    ck_assert(sunk.terms == NULL && sunk.limbs == NULL);
    may_poly_clear(&expected);
}
END_TEST

/* Blocks pass through the runtime's spares at other sizes, and back to the system. */
START_TEST(large_blocks_keep_their_contents_apart)
{
    uint64_t seed = 7;
    uint64_t *blocks[5] = {NULL};
    size_t counts[5] = {0};
    for (uint64_t round = 1; round < 40; round++) {
        const size_t index = test_below(&seed, MAY_COUNT(blocks));
        test_require(blocks[index] == NULL ||
                         (blocks[index][0] == index && blocks[index][counts[index] - 1] == index),
                     "overwritten");
        may_free(blocks[index]);
        counts[index] = MAY_MAPPED_BYTES / sizeof(uint64_t) + test_below(&seed, 1200000);
        const bool zeroed = round % 4 == 0;
        uint64_t *block =
            (zeroed ? may_allocate_zeroed : may_allocate)(counts[index], sizeof *block);
        ck_assert(block != NULL && (!zeroed || block[1] == 0));
        block[0] = block[counts[index] - 1] = index;
        block[1] = round;
        blocks[index] = block;
    }
    for (size_t index = 0; index < MAY_COUNT(blocks); index++) {
        may_free(blocks[index]);
    }
}
END_TEST

START_TEST(the_hash_sees_every_word)
{
    uint64_t seed = 2;
    may_poly_t a;
    test_poly_random(&a, &seed, 2, 1500, 1000, 1, 200);
    const uint64_t hash = may_poly_hash(&a);
    for (size_t word = 0; word < 2 * a.length + a.limb_count; word++) {
        uint64_t *changed = word < a.limb_count ? &a.limbs[word] : &a.terms[word - a.limb_count];
        *changed ^= UINT64_C(1) << word % 64;
        test_require(may_poly_hash(&a) != hash, "a change left the hash as it was");
        *changed ^= UINT64_C(1) << word % 64;
    }
    may_poly_clear(&a);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, random_operands, 0, TEST_POLY_MODES);
    tcase_add_test(tests, operands_past_the_usual_thresholds);
    tcase_add_loop_test(tests, the_sink_keeps_order_and_reports_failure, 0, TEST_POLY_MODES);
    tcase_add_test(tests, large_blocks_keep_their_contents_apart);
    tcase_add_test(tests, the_hash_sees_every_word);
}
