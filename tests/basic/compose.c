/* Values and polynomials for the symbols of long sums, and Horner forms, against exact values that
 * are found term by term. */
#include "basic/basic.h"
#include "support/expressions.h"

static may_t random_integer(uint64_t *seed, uint64_t bits)
{
    mpz_t integer;
    mpz_init(integer);
    test_random_integer(integer, seed, 1 + test_below(seed, bits));
    const may_t value = may_set_z(integer);
    mpz_clear(integer);
    return value;
}

static may_t random_polynomial(uint64_t *seed, may_t symbols, size_t terms, uint64_t degree,
                               uint64_t bits)
{
    may_builder_t sum = may_builder_start(MAY_SUM);
    for (size_t i = 0; i < terms; i++) {
        may_t term = random_integer(seed, bits);
        for (uint64_t left = test_below(seed, degree + 1), v = 0; v < symbols->count; v++) {
            const uint64_t exponent = v + 1 < symbols->count ? test_below(seed, left + 1) : left;
            term = may_mul(term, may_pow_si(symbols->child[v], (long)exponent));
            left -= exponent;
        }
        may_builder_push(sum, term);
    }
    return may_builder_finish(sum);
}

static may_t by_terms(may_t sum, may_t rules)
{
    may_builder_t total = may_builder_start(MAY_SUM);
    for (size_t i = 0; i < may_nterms(sum); i++) {
        may_builder_push(total, may_subs(may_sum_p(sum) ? may_op(sum, i) : sum, rules));
    }
    return may_builder_finish(total);
}

static const struct {
    const char *symbols;
    uint64_t degree;
    const char *rules;
} substitutions[] = {
    {"[x]", 150, "[x = x + 3]"},
    {"[x]", 90, "[x = x^2/2 - 3*x + 1/5]"},
    {"[x]", 70, "[x = x + y + 1]"},
    {"[x, y]", 20, "[x = x + y - 1, y = 2*x - 7*y + 3]"},
    {"[x, y]", 12, "[x = x^2 - x*y + y^2 + x - 5, y = x^2 + 3*y^2 - y + x + 2^40]"},
    {"[x, y, z]", 9, "[x = x + 2*y - z + 1, y = x - y + 3*z, z = x/3 + y + z - 2]"},
    {"[x, y, z]", 30, "[x = -2/3, y = 5*z^2/7]"},
    {"[x, y, z]", 30, "[x = 2^70, y = x, z = -y/x]"},
    {"[x, y, z]", 12, "[y = x + 1/z]"},
    {"[x, y, z]", 8, "[x = sqrt(2)*y + I, z = 3]"}};

START_TEST(compositions_have_the_values_of_their_terms)
{
    uint64_t seed = 14 + (uint64_t)_i;
    const may_t point = test_parse("[x = 7/3, y = -1009, z = 11]");
    may_testing.lower_thresholds = _i == 1;
    for (size_t round = 0; round < test_rounds(2 * MAY_COUNT(substitutions)); round++) {
        may_mark_t mark;
        may_mark(mark);
        const size_t which = round % MAY_COUNT(substitutions);
        const may_t rules = test_parse(substitutions[which].rules);
        const may_t p = random_polynomial(&seed, test_parse(substitutions[which].symbols),
                                          may_testing.collect_always ? 50 : 150,
                                          substitutions[which].degree, round == which ? 12 : 200);
        const may_t image = may_expand(may_subs(p, rules));
        ck_assert(!may_has(image, MAY_FLAG_UNEXPANDED));
        const may_t symbols = test_parse("[x, y, z]");
        const may_t whole = may_equation(symbols, may_subs(may_subs(symbols, rules), point));
        assert_same(may_expand(by_terms(image, point)),
                    may_expand(by_terms(p, may_list(1, &whole))));
        may_release(mark);
    }
    may_testing.lower_thresholds = false;
}
END_TEST

START_TEST(horner_forms_have_their_values)
{
    static const char *const factors[] = {"x", "x + 1", "x*y", "2*x/3 - y", "1/x"};
    uint64_t seed = 16;
    const may_t point = test_parse("[x = 5/2, y = -3]");
    for (size_t i = 0; i < test_rounds(MAY_COUNT(factors)); i++) {
        const may_t factor = test_parse(factors[i % MAY_COUNT(factors)]);
        may_t form = MAY_ONE;
        for (size_t depth = 0; depth < (may_testing.collect_always ? 26 : 70); depth++) {
            const may_t number = random_integer(&seed, 20);
            form = may_add(may_mul(form, factor),
                           depth % 3 == 0 ? may_mul(number, may_set_str("y")) : number);
        }
        const may_t expanded = may_expand(form);
        ck_assert(!may_has(expanded, MAY_FLAG_UNEXPANDED));
        assert_same(by_terms(expanded, point), may_subs(form, point));
    }
}
END_TEST

/* Each factor of the derivative is a cosine of a shorter chain. */
START_TEST(the_chain_rule_gives_a_canonical_product)
{
    const may_t x = may_set_str("x");
    may_t chain = x;
    may_builder_t product = may_builder_start(MAY_PRODUCT);
    for (size_t depth = 0; depth < 50; depth++) {
        const may_t argument = depth % 3 == 0 ? may_pow_si(chain, 3) : chain;
        may_builder_push(product,
                         depth % 3 == 0 ? may_mul(MAY_SMALL(3), may_pow_si(chain, 2)) : MAY_ONE);
        may_builder_push(product, (depth % 2 == 0 ? may_cos : may_cosh)(argument));
        chain = (depth % 2 == 0 ? may_sin : may_sinh)(argument);
    }
    const may_t expected = may_builder_finish(product);
    assert_same(may_diff(chain, x), expected);
    for (size_t i = 0; i < may_nops(expected); i += 7) {
        const may_t factors[] = {expected, may_pow_si(may_op(expected, i), -1), x};
        assert_same(may_mul(expected, may_mul(factors[1], x)), may_mul_all(3, factors));
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, compositions_have_the_values_of_their_terms, 0, 2);
    tcase_add_test(tests, horner_forms_have_their_values);
    tcase_add_test(tests, the_chain_rule_gives_a_canonical_product);
}
