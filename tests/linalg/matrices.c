/* Matrices, against Leibniz's formula and the identities that define each result. */
#include "linalg/matrix.h"
#include "poly/matrix/table.h"
#include "support/expressions.h"

static const char *const families[][6] = {
    {"1", "2", "-3", "1/2", "5/7", "2^70"},
    {"1", "x", "-2", "x^2/3", "x - 1", "7"},
    {"x", "y", "z", "t", "x*y", "1"},
    {"1", "I", "2 - I", "x", "3", "I*x"},
    {"1", "sqrt(2)", "sqrt(3)", "sqrt(6)", "2", "1/2"},
    {"1", "sqrt(x)", "x", "2", "1/sqrt(x)", "-1"},
    {"1", "1/x", "1/(x + 1)", "y/(x - y)", "2", "x"},
    {"1", "exp(x)", "exp(2*x)", "exp(-x)", "2", "sin(y)"},
    {"1", "ROOTOF(3, x + 1, x, 1)", "x", "2", "ROOTOF(3, x + 1, x, 1)^2", "-1"},
};

typedef struct {
    uint64_t seed;
    size_t family;
} source_t;

static may_t random_entry(size_t row, size_t column, void *data)
{
    const source_t *source = data;
    uint64_t seed = source->seed + 100 * row + column;
    const may_t entry = test_parse(families[source->family][test_below(&seed, 6)]);
    return may_mul(entry, may_set_si((long)test_below(&seed, 5) - 2));
}

static may_t random_matrix(uint64_t *seed, size_t family, size_t rows, size_t columns)
{
    return may_matrix_tabulate(rows, columns, SIZE_MAX / 2, random_entry,
                               &(source_t){test_random(seed), family});
}

static void assert_vanishes(may_t x)
{
    ck_assert_msg(x != NULL, "%s", may_error_message());
    for (size_t i = 0; may_list_p(x) && i < x->count; i++) {
        assert_vanishes(x->child[i]);
    }
    ck_assert_msg(may_list_p(x) || may_normal(x) == MAY_ZERO, "%s is not 0", test_text(x));
}

static may_t leibniz(may_t matrix, size_t row, uint32_t used)
{
    may_t sum = MAY_SMALL(row == may_matrix_rows(matrix));
    for (size_t column = 0; row < may_matrix_rows(matrix) && column < may_matrix_rows(matrix);
         column++) {
        if ((used >> column & 1) == 0) {
            const may_t term = may_mul(may_matrix_entry(matrix, row, column),
                                       leibniz(matrix, row + 1, used | 1U << column));
            sum = (__builtin_parity(used >> column) ? may_sub : may_add)(sum, term);
        }
    }
    return sum;
}

START_TEST(determinants_and_inverses)
{
    uint64_t seed = 40 + (uint64_t)_i;
    for (size_t round = 0; round < test_rounds(12); round++) {
        const size_t size = 1 + round % 4;
        const may_t a = random_matrix(&seed, (size_t)_i, size, size);
        const may_t det = may_det(a);
        assert_vanishes(may_sub(det, leibniz(a, 0, 0)));
        if (det == MAY_ZERO) {
            ck_assert(may_inverse(a) == NULL && may_error_code() == MAY_ERROR_DIVISION);
            may_error_clear();
        } else {
            assert_vanishes(may_matrix_sub(may_matrix_mul(a, may_inverse(a)), may_identity(size)));
        }
    }
}
END_TEST

START_TEST(a_matrix_is_a_root_of_its_polynomial)
{
    uint64_t seed = 50 + (uint64_t)_i;
    const may_t u = may_set_str("u");
    for (size_t size = 1; size <= 3; size++) {
        const may_t a = random_matrix(&seed, (size_t)_i, size, size);
        const may_t polynomial = may_charpoly(a, u);
        may_t sum = may_matrix_pow(a, MAY_SMALL(size));
        for (size_t k = 0; k < size; k++) {
            sum = may_matrix_add(sum, may_matrix_mul(may_coeff(polynomial, u, MAY_SMALL(k)),
                                                     may_matrix_pow(a, MAY_SMALL(k))));
        }
        assert_vanishes(sum);
    }
}
END_TEST

/* A product through a narrow middle has dependent rows that do not look it. */
START_TEST(ranks_and_null_vectors)
{
    uint64_t seed = 60 + (uint64_t)_i;
    for (size_t round = 0; round < test_rounds(6); round++) {
        const size_t middle = 1 + round % 2;
        const size_t columns = 2 + round % 3;
        const may_t a = may_matrix_mul(random_matrix(&seed, (size_t)_i, 3, middle),
                                       random_matrix(&seed, (size_t)_i, middle, columns));
        const may_t basis = may_nullspace(a);
        ck_assert_msg(basis != NULL, "%s: %s", test_text(a), may_error_message());
        assert_same(may_rank(a), MAY_SMALL(columns - basis->count));
        ck_assert_uint_le(columns - basis->count, middle);
        if (basis->count > 0) {
            assert_vanishes(may_matrix_mul(a, may_transpose(basis)));
            assert_same(may_rank(basis), MAY_SMALL(basis->count));
        }
    }
}
END_TEST

static void fill(may_table_t *table, uint64_t *seed, uint64_t density)
{
    for (size_t i = 0; i < table->rows * table->columns; i++) {
        may_poly_t *entry = table->entries + i;
        may_poly_init(entry, 2, 4);
        for (int term = test_below(seed, 4) < density ? 2 : 0; term > 0; term--) {
            uint64_t monomial;
            may_integer_view_t view;
            may_layout_pack(entry->layout, &monomial,
                            (const uint64_t[]){test_below(seed, 3), test_below(seed, 2)});
            ck_assert(may_poly_push(entry, &monomial,
                                    may_view_small(&view, (int64_t)test_below(seed, 7) - 3)));
        }
        ck_assert(may_poly_normalise(entry));
    }
}

START_TEST(both_methods_agree)
{
    uint64_t seed = 70;
    for (size_t round = 0; round < 96; round++) {
        const size_t size = 1 + round % 8;
        may_table_t table;
        ck_assert(may_table_init(&table, size, size, 2));
        fill(&table, &seed, 1 + round / 8 % 4);
        size_t pivots[8];
        may_elimination_t elimination = {.pivots = pivots};
        may_poly_t det;
        may_poly_t difference;
        ck_assert(may_table_minors(&det, &table, 0, 0));
        ck_assert(may_table_eliminate(&table, &elimination));
        ck_assert(may_poly_add_signed(&difference, &det, may_table_at(&table, size - 1, size - 1),
                                      !elimination.odd));
        ck_assert_uint_eq(difference.length, 0);
        ck_assert((det.length > 0) == (elimination.rank == size));
        may_poly_clear(&det);
        may_poly_clear(&difference);
        may_table_clear(&table);
    }
}
END_TEST

START_TEST(large_ones_commute_with_substitution)
{
    uint64_t seed = 80;
    const may_t x = may_set_str("x");
    const size_t size = may_testing.collect_always ? 5 : 14;
    const may_t a = random_matrix(&seed, 1, size, size);
    const may_t numeric = may_replace(a, x, MAY_SMALL(11));
    assert_same(may_replace(may_det(a), x, MAY_SMALL(11)), may_det(numeric));
    assert_same(may_replace(may_inverse(a), x, MAY_SMALL(11)), may_inverse(numeric));
}
END_TEST

START_TEST(known_values)
{
    static const test_case_t cases[] = {
        {"det([[(x+1)^2-x^2-2*x-1, 1, 2, 0], [x, 3, y, 1], [1, x, 5, 2], [2, 0, 1, y]])",
         "2*x^2*y - 5*x*y + y^2 - 2*x - 10*y + 33"},
        {"det([[1.0e-20, 2, 1, 3], [1, 1, 0, 2], [2, -1, 1, 0], [1, 3, 2, 1]])", "21.0"},
        {"inverse([[1.0e-20, 1], [1, 1]])", "[[-1.0, 1.0], [1.0, -1.0e-20]]"},
        {"rank([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]])", "2"},
        {"det([[0.5*x, 1], [1, 0.1]])", "0.05*x - 1.0"},
        {"rank([[sin(x)^2 + cos(x)^2 - 1, 0], [0, 1]])", "1"},
        {"rank([[sqrt(2) + sqrt(3), 1], [sqrt(5 + 2*sqrt(6)), 1]])", "1"},
        {"nullspace([[0, 0]])", "[[1, 0], [0, 1]]"},
        {"nullspace([[a + 1, -b - 1]])", "[[(b + 1)/(a + 1), 1]]"},
        {"det([[x^(2^40), 1], [1, x]])", "x^1099511627777 - 1"},
        {"[[0, 1], [0, 0]]*x*[[0, 0], [1, 0]]/2", "[[x/2, 0], [0, 0]]"},
        {"-[[1, 2]] - 2*[[x, 0]] + [[0, 1]]", "[[-2*x - 1, -1]]"},
        {"[[1, 1], [0, 1]]^-(10^20)", "[[1, -100000000000000000000], [0, 1]]"},
        {"[1, 2]*[[1, 2], [3, 4]]", "[7, 10]"},
        {"[[1, 2], [3, 4]]/[[1, 2], [3, 4]]", "[[1, 0], [0, 1]]"},
    };
    assert_cases(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(bad_input_is_refused)
{
    static const char *const inputs[] = {"det([])",
                                         "det([[]])",
                                         "det([[1, 2]])",
                                         "det([[1, 2], [3]])",
                                         "det(x)",
                                         "det([[[1]]])",
                                         "det([[inf]])",
                                         "rank([[(x = 1)]])",
                                         "[[1]] + 1",
                                         "1 + [[1]]",
                                         "[[1]] + [1]",
                                         "[[1, 2]]*[[1, 2]]",
                                         "[1]*[1]",
                                         "[[1, 2]]^(1/2)",
                                         "[[1]]^[[1]]",
                                         "charpoly([[x]], x)",
                                         "charpoly([[1]], 2)",
                                         "identity(0)",
                                         "jacobian([x], [x + 1])",
                                         "[1, 2] - [1]"};
    for (size_t i = 0; i < MAY_COUNT(inputs); i++) {
        assert_fails(inputs[i], MAY_ERROR_ARGUMENT);
    }
    assert_fails("inverse([[x, 1], [x^2, x]])", MAY_ERROR_DIVISION);
    assert_fails("[[1]]/0", MAY_ERROR_DIVISION);
    assert_fails("[[1, 1], [1, 0]]^(10^30)", MAY_ERROR_LIMIT);
    assert_fails("identity(10^9)", MAY_ERROR_LIMIT);
    assert_fails("det([[x^(10^20), 1], [1, x]])", MAY_ERROR_LIMIT);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, determinants_and_inverses, 0, MAY_COUNT(families));
    tcase_add_loop_test(tests, a_matrix_is_a_root_of_its_polynomial, 0, MAY_COUNT(families));
    tcase_add_loop_test(tests, ranks_and_null_vectors, 0, MAY_COUNT(families));
    tcase_add_test(tests, both_methods_agree);
    tcase_add_test(tests, large_ones_commute_with_substitution);
    tcase_add_test(tests, known_values);
    tcase_add_test(tests, bad_input_is_refused);
}
