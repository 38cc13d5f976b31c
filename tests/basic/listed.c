/* Products whose results are listed sums, against products of single terms; powers modulo a prime,
 * against exact ones; and Poisson series, against the addition formulas term by term. */
#include "basic/basic.h"
#include "support/expressions.h"

typedef enum {
    INTEGERS,
    GAUSSIAN,
    FRACTIONS,
    LONG_FRACTIONS,
    GAUSSIAN_FRACTIONS,
    RADICALS,
    FLOATS,
    COMPLEX_FLOATS,
    SORTS
} sort_t;

static may_t random_integer(uint64_t *seed, uint64_t bits)
{
    mpz_t value;
    mpz_init(value);
    test_random_integer(value, seed, 1 + test_below(seed, bits));
    return may_take_mpz(value, true);
}

static may_t random_coefficient(uint64_t *seed, sort_t sort)
{
    switch (sort) {
    case GAUSSIAN:
    case GAUSSIAN_FRACTIONS:
    case COMPLEX_FLOATS: {
        const sort_t part = sort == GAUSSIAN         ? INTEGERS
                            : sort == COMPLEX_FLOATS ? FLOATS
                                                     : FRACTIONS;
        const may_t real = test_below(seed, 4) > 0 ? random_coefficient(seed, part) : MAY_ZERO;
        return may_add(real, may_mul(may_i(), random_coefficient(seed, part)));
    }
    case FRACTIONS:
    case LONG_FRACTIONS: {
        const may_t below = random_integer(seed, sort == FRACTIONS ? 12 : 150);
        return may_div(random_integer(seed, 70), below);
    }
    case RADICALS:
        return may_mul(random_integer(seed, 9), may_sqrt(MAY_SMALL(1 + test_below(seed, 2))));
    case FLOATS: {
        const may_t scale = may_pow_si(MAY_SMALL(3), (long)test_below(seed, 80) - 40);
        return may_to_float(may_mul(random_integer(seed, 60), scale), 53);
    }
    case INTEGERS:
    case SORTS:
        break;
    }
    return random_integer(seed, test_below(seed, 2) != 0 ? 2 : 66);
}

typedef struct {
    size_t generators;
    size_t factors; /* in a term, at most */
    long lowest;    /* exponent */
    size_t terms[2];
    bool odd; /* some generators have no symbol, or are powers */
} shape_t;

static may_t generator(const shape_t *shape, uint64_t index)
{
    static const char *const odd[] = {"pi", "exp(x)", "x", "x^y", "log(3)"};
    if (shape->odd && index < MAY_COUNT(odd)) {
        return test_parse(odd[index]);
    }
    char name[32];
    snprintf(name, sizeof name, index % 3 == 2 ? "f(%lu)" : "v%lu", (unsigned long)index);
    return test_parse(name);
}

static may_t random_sum(uint64_t *seed, const shape_t *shape, size_t side, sort_t sort)
{
    may_builder_t sum = may_builder_start(MAY_SUM);
    for (size_t t = 0; t < (may_testing.collect_always ? 4 : shape->terms[side]); t++) {
        may_t term = random_coefficient(seed, sort);
        for (size_t i = test_below(seed, shape->factors + 1); i > 0; i--) {
            const may_t base = generator(shape, test_below(seed, shape->generators));
            term = may_mul(term, may_pow_si(base, shape->lowest + (long)test_below(seed, 4)));
        }
        may_builder_push(sum, term);
    }
    return may_builder_finish(sum);
}

/* With floats taken exactly, and each coefficient rounded at the end. */
static may_t schoolbook(may_t a, may_t b)
{
    mpfr_prec_t precision = 0;
    a = may_without_floats(a, MAY_AS_STORED, &precision);
    b = may_without_floats(b, MAY_AS_STORED, &precision);
    may_builder_t sum = may_builder_start(MAY_SUM);
    for (size_t i = 0; i < may_nterms(a) * may_nterms(b); i++) {
        const may_t left = may_sum_p(a) ? may_op(a, i / may_nterms(b)) : a;
        may_builder_push(sum, may_mul(left, may_sum_p(b) ? may_op(b, i % may_nterms(b)) : b));
    }
    const may_t exact = may_builder_finish(sum);
    return precision != 0 ? may_scale_terms(may_to_float(MAY_ONE, precision), exact) : exact;
}

START_TEST(products_agree_with_single_terms)
{
    static const shape_t shapes[] = {{2, 2, 0, {40, 36}, false},   {6, 5, 1, {36, 34}, false},
                                     {7, 4, -2, {20, 9}, true},    {40, 3, -1, {12, 30}, true},
                                     {400, 9, -1, {5, 50}, false}, {9000, 30, 1, {3, 90}, false}};
    may_testing.lower_thresholds = _i != 0;
    may_kernel_worker(_i != 0 ? 3 : 1, 0);
    uint64_t seed = 7 + (uint64_t)_i;
    for (size_t i = 0; i < SORTS * MAY_COUNT(shapes); i++) {
        const shape_t *shape = &shapes[i / SORTS];
        const sort_t sort = (sort_t)(i % SORTS);
        if (shape->generators > MAY_RING_GENERATORS && (int)(i % 2) != _i) {
            continue;
        }
        may_mark_t mark;
        may_mark(mark);
        const may_t a = random_sum(&seed, shape, 0, sort);
        const may_t b = random_sum(&seed, shape, 1, sort);
        assert_same(may_expanded_product(a, b), schoolbook(a, b));
        if (shape->generators <= 7) {
            assert_same(may_expanded_product(b, b), schoolbook(b, b));
        }
        may_release(mark);
    }
}
END_TEST

START_TEST(results_take_their_own_layout)
{
    static const test_case_t cases[] = {
        {"a = sum(x^k + k*I*y^k, k, 1, 9); b = sum(x^k - k*I*y^k, k, 1, 9);"
         "expand(a*b) - expand(sum(x^k, k, 1, 9)^2 + sum(k*y^k, k, 1, 9)^2)",
         "0"},
        {"a = sum(f(k), k, 1, 150); expand((a + x)*(a - x)) - expand(a^2)", "-x^2"},
        {"a = sum(x^(k*2^31)*f(k), k, 1, 8); expand((a + I)*(a - I)) - expand(a^2)", "1"},
        {"expand((x + 0.5*y + 0.25*I)*(x - 0.5*y + 1/3))",
         "x^2 - 0.25*y^2 + (0.3333333333333333 + 0.25*I)*x + (0.16666666666666666 - 0.125*I)*y + "
         "0.08333333333333333*I"}};
    assert_scripts(cases, may_testing.collect_always ? 1 : MAY_COUNT(cases));
}
END_TEST

START_TEST(powers_modulo_a_prime)
{
    static const char *const bases[] = {"1 + x + y",         "x - 2/y + 3*I*exp(z)",
                                        "x/11 + f(y)*x + 1", "1/(x + 1) + y",
                                        "x + sqrt(2) + 1",   "expand((1 + x + 1/y)^7)"};
    static const long moduli[] = {2, 3, 5, 7, 9};
    for (size_t i = 0; i < MAY_COUNT(bases) * MAY_COUNT(moduli); i++) {
        const may_t modulus = MAY_SMALL(moduli[i % MAY_COUNT(moduli)]);
        const may_t base = test_parse(bases[i / MAY_COUNT(moduli)]);
        const long exponent = may_testing.collect_always ? 3
                              : may_nterms(base) > 9     ? 8
                                                         : 23 + (long)i;
        const may_t power = may_pow_si(base, exponent);
        assert_same(may_smod(power, modulus), may_smod(may_expand(power), modulus));
    }
    assert_same(test_parse("smod((x + I*y + 2)^(7^41 + 1), 7)"),
                test_parse("smod((x^(7^41) - I*y^(7^41) + 2)*(x + I*y + 2), 7)"));
    if (!may_testing.collect_always) {
        assert_fails("smod((1 + x + y)^(7^30 - 1), 7)", MAY_ERROR_LIMIT);
    }
}
END_TEST

static may_t random_series(uint64_t *seed, size_t style, size_t terms)
{
    static const char *const units[] = {"a", "b/3", "1", "a*t", "pi/5", "I*b"};
    static const char *const factors[] = {"1", "e", "e*g(t)", "1/e", "sqrt(2)", "I", "1/sin(a)"};
    may_builder_t sum = may_builder_start(MAY_SUM);
    for (size_t t = 0; t < terms; t++) {
        may_t angle = MAY_ZERO;
        for (size_t i = 0; i < (style == 5 ? 6 : 2 + style % 3); i++) {
            const long most = style == 3 ? 1 << 20 : 2;
            const long times = (long)test_below(seed, 2 * (uint64_t)most + 1) - most;
            angle = may_add(angle, may_mul(MAY_SMALL(times), test_parse(units[i])));
        }
        for (uint64_t i = 0; style == 3 && i < 2; i++) {
            angle = may_add(angle, generator(&(shape_t){.odd = false}, test_below(seed, 30)));
        }
        const bool odd = test_below(seed, 2) != 0;
        const may_t call =
            style == 1 ? (odd ? may_sinh : may_cosh)(angle) : (odd ? may_sin : may_cos)(angle);
        const may_t factor = test_parse(factors[test_below(seed, 2 + style) % MAY_COUNT(factors)]);
        may_builder_push(
            sum,
            may_mul(may_mul(random_coefficient(seed, style % 2 ? FRACTIONS : INTEGERS), factor),
                    call));
    }
    return may_builder_finish(sum);
}

START_TEST(poisson_series)
{
    uint64_t seed = 20 + (uint64_t)_i;
    may_testing.lower_thresholds = _i % 2 != 0;
    const may_t a = random_series(&seed, (size_t)_i, 12);
    const may_t b = random_series(&seed, (size_t)_i, 7);
    const may_t c = random_series(&seed, (size_t)_i, 3);
    const may_t sine = test_parse(_i == 1 ? "e*sinh(b)^2" : "e*sin(b)^2");
    const may_t inputs[] = {may_mul(a, b), may_add(may_mul(may_pow_si(c, 5), sine), may_mul(b, c))};
    for (size_t i = 0; i < (may_testing.collect_always ? _i == 0 : MAY_COUNT(inputs)); i++) {
        assert_same(may_tcollect(inputs[i]), may_tcollect(may_expand(inputs[i])));
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, products_agree_with_single_terms, 0, 2);
    tcase_add_test(tests, results_take_their_own_layout);
    tcase_add_test(tests, powers_modulo_a_prime);
    tcase_add_loop_test(tests, poisson_series, 0, 7);
}
