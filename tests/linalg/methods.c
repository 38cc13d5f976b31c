/* Matrices that are large enough for the sparse and the modular methods: against FLINT, against
 * values at points, and against exact arithmetic. Odd rounds lower the thresholds, which makes the
 * primes tiny and so often unlucky. */
#include "kernel/isa.h"
#include "linalg/numbers.h"
#include "support/expressions.h"

#include <flint/fmpq_mat.h>
#include <flint/fmpq_poly.h>

typedef struct {
    uint64_t seed;
    const char *const *terms; /* four, or NULL for numbers */
    uint64_t sparsity;        /* one entry in so many is drawn, beside a shifted diagonal */
    uint64_t bits;
    size_t columns;
} source_t;

static may_t random_number(uint64_t *seed, uint64_t bits)
{
    may_t number = MAY_SMALL((int64_t)test_below(seed, 7) - 3);
    for (; bits >= 20; bits -= 20) {
        number = may_add(may_mul(number, MAY_SMALL(1 << 20)), MAY_SMALL(test_below(seed, 1 << 20)));
    }
    return test_below(seed, 40) == 0 ? may_div(number, MAY_SMALL(1 + test_below(seed, 6))) : number;
}

static may_t random_entry(size_t row, size_t column, void *data)
{
    const source_t *source = data;
    uint64_t seed = may_hash_mix(source->seed, 1000 * row + column);
    const bool diagonal = (row + source->seed % 3) % source->columns == column;
    if (!diagonal && test_below(&seed, source->sparsity) != 0) {
        return MAY_ZERO;
    }
    may_t entry = random_number(&seed, source->bits);
    if (source->terms != NULL) {
        entry = may_add(entry, may_mul(random_number(&seed, 0),
                                       test_parse(source->terms[test_below(&seed, 4)])));
    }
    return diagonal && entry == MAY_ZERO ? MAY_ONE : entry;
}

static may_t random_matrix(source_t source, size_t rows, size_t columns)
{
    source.columns = columns;
    return may_matrix_tabulate(rows, columns, SIZE_MAX / 2, random_entry, &source);
}

/* With a few rows that are sums of others. */
static may_t with_dependent_rows(may_t matrix, uint64_t *seed, size_t count)
{
    may_t rows[64];
    memcpy(rows, matrix->child, matrix->count * sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        rows[test_below(seed, matrix->count)] = may_matrix_add(
            rows[test_below(seed, matrix->count)], rows[test_below(seed, matrix->count)]);
    }
    return may_list(matrix->count, rows);
}

static size_t scaled_size(size_t size)
{
    return may_testing.collect_always ? MAY_MIN(size, 9) : size;
}

/* ---- Rationals ---- */

static void to_flint(fmpq_mat_t out, may_t matrix)
{
    fmpq_mat_init(out, (slong)may_matrix_rows(matrix), (slong)may_matrix_columns(matrix));
    for (slong i = 0; i < fmpq_mat_nrows(out); i++) {
        for (slong j = 0; j < fmpq_mat_ncols(out); j++) {
            may_rational_view_t view;
            fmpq_set_mpq(fmpq_mat_entry(out, i, j),
                         may_view_rational(&view, may_matrix_entry(matrix, (size_t)i, (size_t)j)));
        }
    }
}

static may_t from_flint(const fmpq_t value)
{
    return may_numbers_fraction(&value->num, &value->den);
}

/* The documented basis, from FLINT's echelon form. */
static may_t expected_null_space(may_t matrix)
{
    fmpq_mat_t form;
    to_flint(form, matrix);
    const slong rank = fmpq_mat_rref(form, form);
    slong pivots[64];
    slong known = 0;
    may_builder_t basis = may_builder_start(MAY_LIST);
    for (slong column = 0; column < fmpq_mat_ncols(form); column++) {
        if (known < rank && !fmpq_is_zero(fmpq_mat_entry(form, known, column))) {
            pivots[known++] = column;
            continue;
        }
        may_t vector[128];
        for (slong j = 0; j < fmpq_mat_ncols(form); j++) {
            vector[j] = MAY_SMALL(j == column);
        }
        for (slong i = 0; i < known; i++) {
            vector[pivots[i]] = may_neg(from_flint(fmpq_mat_entry(form, i, column)));
        }
        may_builder_push(basis, may_list(may_matrix_columns(matrix), vector));
    }
    fmpq_mat_clear(form);
    return may_builder_finish(basis);
}

static void check_square(may_t matrix)
{
    fmpq_mat_t loaded;
    fmpq_t det;
    to_flint(loaded, matrix);
    fmpq_init(det);
    fmpq_mat_det(det, loaded);
    assert_same(may_det(matrix), from_flint(det));
    if (fmpq_is_zero(det)) {
        ck_assert(may_inverse(matrix) == NULL && may_error_code() == MAY_ERROR_DIVISION);
        may_error_clear();
    } else {
        assert_same(may_matrix_mul(matrix, may_inverse(matrix)), may_identity(matrix->count));
    }
    fmpq_poly_t polynomial;
    fmpq_poly_init(polynomial);
    fmpq_mat_charpoly(polynomial, loaded);
    const may_t x = test_parse("x");
    const may_t own = may_charpoly(matrix, x);
    for (size_t k = 0; k <= matrix->count; k++) {
        fmpq_poly_get_coeff_fmpq(det, polynomial, (slong)k);
        assert_same(may_coeff(own, x, MAY_SMALL(k)), from_flint(det));
    }
    fmpq_poly_clear(polynomial);
    fmpq_clear(det);
    fmpq_mat_clear(loaded);
}

START_TEST(rationals_agree_with_flint)
{
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(160); round++) {
        may_mark_t mark;
        may_mark(mark);
        may_testing.lower_thresholds = round % 2 == 1;
        may_isa_force(round % 5 == 0 ? MAY_ISA_PORTABLE : MAY_ISA_COUNT);
        const size_t rows = scaled_size(1 + test_below(&seed, 36));
        const size_t extra[] = {0, 0, 1, 3, 40};
        const size_t columns = rows + extra[test_below(&seed, may_testing.collect_always ? 4 : 5)];
        const source_t source = {test_random(&seed), NULL, test_below(&seed, 2) ? 1 : 1 + rows / 2,
                                 test_below(&seed, 3) * 35, 0};
        const may_t matrix = with_dependent_rows(random_matrix(source, rows, columns), &seed,
                                                 test_below(&seed, 2) * 2);
        const may_t basis = expected_null_space(matrix);
        assert_same(may_nullspace(matrix), basis);
        assert_same(may_rank(matrix), MAY_SMALL(columns - basis->count));
        if (rows == columns) {
            check_square(matrix);
        } else if (columns <= 64) {
            assert_same(may_nullspace(may_transpose(matrix)),
                        expected_null_space(may_transpose(matrix)));
        }
        may_release(mark);
    }
    may_isa_force(MAY_ISA_COUNT);
    may_testing.lower_thresholds = false;
}
END_TEST

/* ---- Polynomials ---- */

static const char *const families[][4] = {
    {"x", "1", "x^2", "0"},           {"x", "y", "0", "1"},
    {"I", "1", "2*I", "0"},           {"sqrt(2)", "sqrt(3)", "I", "1"},
    {"sqrt(2)", "sqrt(6)", "0", "0"}, {"x", "I", "0", "0"},
    {"1/x", "1/(x + 1)", "0", "0"},   {"sqrt(x)", "x", "0", "0"},
};

static may_t at_point(may_t x)
{
    return may_expand(may_normal(
        may_replace_all(x, 2, test_parse("[x, y]")->child, test_parse("[10201, 977]")->child)));
}

static void assert_zeros(may_t x)
{
    ck_assert_msg(x != NULL, "%s", may_error_message());
    for (size_t i = 0; may_list_p(x) && i < x->count; i++) {
        assert_zeros(x->child[i]);
    }
    ck_assert(may_list_p(x) || may_normal(x) == MAY_ZERO);
}

/* By elimination on expressions, which is slow and plain. */
static may_t plain_det(may_t matrix)
{
    may_t rows[64];
    may_t det = MAY_ONE;
    memcpy(rows, matrix->child, matrix->count * sizeof *rows);
    for (size_t k = 0; k < matrix->count; k++) {
        size_t found = k;
        while (found < matrix->count && rows[found]->child[k] == MAY_ZERO) {
            found++;
        }
        if (found == matrix->count) {
            return MAY_ZERO;
        }
        const may_t row = rows[found];
        rows[found] = rows[k];
        det = may_expand(may_mul(found == k ? det : may_neg(det), row->child[k]));
        for (size_t i = k + 1; i < matrix->count; i++) {
            const may_t factor = at_point(may_div(rows[i]->child[k], row->child[k]));
            rows[i] = may_expand(may_matrix_sub(rows[i], may_matrix_mul(factor, row)));
        }
    }
    return det;
}

START_TEST(polynomials_commute_with_substitution)
{
    uint64_t seed = 2 + (uint64_t)_i;
    for (size_t round = 0; round < test_rounds(8); round++) {
        may_mark_t mark;
        may_mark(mark);
        may_testing.lower_thresholds = round % 2 == 1;
        const bool sparse = round % 4 < 2;
        const size_t size = scaled_size((sparse ? 12 : 5) + test_below(&seed, 5));
        const source_t source = {test_random(&seed), families[_i], sparse ? size - 2 : 1, 0, 0};
        const may_t matrix = random_matrix(source, size, size);
        const may_t numeric = at_point(matrix);
        const may_t det = may_det(matrix);
        assert_zeros(may_sub(at_point(det), plain_det(numeric)));
        assert_zeros(may_sub(
            at_point(may_replace(may_charpoly(matrix, test_parse("t")), test_parse("t"), MAY_TWO)),
            plain_det(may_matrix_sub(may_matrix_mul(MAY_TWO, may_identity(size)), numeric))));
        if (det != MAY_ZERO) {
            const may_t inverse = may_inverse(matrix);
            assert_zeros(
                may_matrix_sub(may_matrix_mul(numeric, at_point(inverse)), may_identity(size)));
        }
        const may_t wide = with_dependent_rows(random_matrix(source, size, size + 1), &seed, 1);
        const may_t basis = at_point(may_nullspace(wide));
        assert_zeros(may_matrix_mul(at_point(wide), may_transpose(basis)));
        assert_zeros(may_matrix_sub(basis, may_nullspace(at_point(wide))));
        assert_same(may_rank(wide), MAY_SMALL(size + 1 - basis->count));
        may_release(mark);
    }
    may_testing.lower_thresholds = false;
}
END_TEST

/* ---- Residues ---- */

static const char *const primes[] = {"2", "7", "16777213", "2^31 - 1", "2^89 - 1"};

START_TEST(residues_follow_from_integers)
{
    uint64_t seed = 20 + (uint64_t)_i;
    const may_t prime = test_parse(primes[_i]);
    for (size_t round = 0; round < test_rounds(12); round++) {
        const size_t size = scaled_size(2 + test_below(&seed, 24));
        const source_t source = {test_random(&seed), NULL, round % 2 == 0 ? 1 : size, 40, 0};
        const may_t whole =
            with_dependent_rows(may_floor(random_matrix(source, size, size)), &seed, round % 3);
        const may_t det = may_smod(may_det(whole), prime);
        may_kernel_intmod(prime);
        assert_same(may_det(whole), det);
        const may_t basis = may_nullspace(whole);
        assert_same(may_rank(whole), MAY_SMALL(size - basis->count));
        ck_assert((det == MAY_ZERO) == (basis->count > 0));
        if (det == MAY_ZERO) {
            assert_zeros(may_matrix_mul(whole, may_transpose(basis)));
            assert_same(may_rank(basis), MAY_SMALL(basis->count));
        } else {
            assert_same(may_expand(may_matrix_mul(whole, may_inverse(whole))), may_identity(size));
        }
        may_kernel_intmod(MAY_ZERO);
    }
}
END_TEST

/* ---- Floats ---- */

static may_t rounded(may_t x, void *unused)
{
    if (may_has_items(x)) {
        return may_map(x, rounded, unused);
    }
    return may_is_number(x) ? may_complex(may_to_float(may_real_part(x), 53),
                                          may_to_float(may_imaginary_part(x), 53))
                            : x;
}

static may_t unknowns(size_t count)
{
    may_builder_t list = may_builder_start(MAY_LIST);
    for (size_t i = 0; i < count; i++) {
        char name[32];
        may_builder_push(list, may_symbol(name, (size_t)snprintf(name, sizeof name, "u%zu", i)));
    }
    return may_builder_finish(list);
}

START_TEST(floats_are_rounded_once)
{
    uint64_t seed = 30;
    for (size_t round = 0; round < test_rounds(40); round++) {
        const size_t size = scaled_size(6 + test_below(&seed, 10));
        const source_t source = {test_random(&seed), round % 3 == 0 ? families[2] : NULL,
                                 round % 5 < 2 ? size : 1 + round % 2, round % 4 < 2 ? 60 : 0, 0};
        const may_t matrix =
            rounded(may_matrix_div(random_matrix(source, size, size), MAY_SMALL(7 + round)), NULL);
        const may_t exact = may_without_floats(matrix, MAY_AS_MEANT, NULL);
        assert_same(may_det(matrix), rounded(may_det(exact), NULL));
        if (may_det(exact) == MAY_ZERO) {
            continue;
        }
        assert_same(may_inverse(matrix), rounded(may_inverse(exact), NULL));
        const may_t symbols = unknowns(size);
        assert_same(
            may_solve(may_matrix_sub(may_matrix_mul(matrix, symbols), matrix->child[0]), symbols),
            rounded(
                may_solve(may_matrix_sub(may_matrix_mul(exact, symbols), exact->child[0]), symbols),
                NULL));
        if (source.terms == NULL) {
            const may_t stored = may_without_floats(matrix, MAY_AS_STORED, NULL);
            assert_same(may_matrix_mul(matrix, matrix),
                        rounded(may_matrix_mul(stored, stored), NULL));
        }
    }
}
END_TEST

/* Hilbert's matrices, scaled to whole floats, go from easy to hopeless for doubles. */
START_TEST(ill_conditioned_floats_are_rounded_once)
{
    for (size_t size = 6; size <= scaled_size(16); size++) {
        char text[128];
        snprintf(text, sizeof text, "seq(seq(lcm(1..31)/(i + j - 1), j, 1, %zu), i, 1, %zu)", size,
                 size);
        const may_t exact = test_parse(text);
        assert_same(may_inverse(rounded(exact, NULL)), rounded(may_inverse(exact), NULL));
        assert_same(may_det(rounded(exact, NULL)), rounded(may_det(exact), NULL));
    }
}
END_TEST

/* ---- Large systems ---- */

/* A chain with random links back, and one equation in all unknowns. */
START_TEST(a_planted_solution_is_found)
{
    uint64_t seed = 40;
    const size_t size = may_testing.collect_always ? 12 : 3000;
    const may_t symbols = unknowns(size);
    may_builder_t equations = may_builder_start(MAY_LIST);
    may_builder_t solution = may_builder_start(MAY_LIST);
    const may_t parameter = _i == 0 ? MAY_SMALL(9) : test_parse("a");
    for (size_t i = 0; i < size; i++) {
        const size_t places[] = {i, i / 2, i - i % 3 + (i + 1) % 3};
        const may_t factors[] = {parameter, MAY_SMALL(test_below(&seed, 3)), MAY_SMALL(i % 2)};
        may_t sum = MAY_ZERO;
        for (size_t k = 0; k < 3; k++) {
            sum = may_add(sum, may_mul(factors[k], may_sub(symbols->child[places[k]],
                                                           MAY_SMALL(places[k] % 17))));
        }
        may_builder_push(equations, sum);
        may_builder_push(solution, may_equation(symbols->child[i], MAY_SMALL(i % 17)));
    }
    const may_t expected = may_builder_finish(solution);
    const may_t total = may_add_all(size, symbols->child);
    may_builder_push(equations, may_equation(total, may_subs(total, expected)));
    assert_same(may_solve(may_builder_finish(equations), symbols), expected);
}
END_TEST

/* They fill up, so that fractions give way to evaluation. The right side has higher degrees. */
START_TEST(filling_systems_are_solved)
{
    uint64_t seed = 50;
    for (size_t round = 0; round < test_rounds(12); round++) {
        may_testing.lower_thresholds = round % 4 == 3;
        const size_t size = scaled_size(16 + test_below(&seed, 12));
        const source_t source = {test_random(&seed), families[round % 2], size / 3, 0, 0};
        const may_t matrix = random_matrix(source, size, size);
        const may_t side = may_matrix_mul(test_parse("x^3 + 1"), matrix->child[round % size]);
        const may_t symbols = unknowns(size);
        const may_t equations = may_matrix_sub(may_matrix_mul(matrix, symbols), side);
        assert_same(at_point(may_det(matrix)), may_det(at_point(matrix)));
        assert_same(at_point(may_solve(equations, symbols)),
                    may_solve(at_point(equations), symbols));
    }
    may_testing.lower_thresholds = false;
}
END_TEST

START_TEST(known_values)
{
    static const test_case_t cases[] = {
        {"inverse([[3, 3], [2, 5]], modulus = 26)", "[[-11, -9], [-6, 9]]"},
        {"inverse([[2, 1], [1, 3]], modulus = 5)", "?singular"},
        {"inverse([[2, 0], [0, 1]], modulus = 6)", "?zero divisor"},
        {"rank([[2, 0], [0, 1]], modulus = 6)", "?a prime"},
        {"rank([[x, 2], [1, (x + 5)/x^2*2]], modulus = 5)", "1"},
        {"nullspace([[1, 1, 0], [0, 1, 1]], modulus = 2)", "[[1, 1, 1]]"},
        {"solve([x + y = 1, x + 8*y = 2], [x, y], modulus = 7)", "[]"},
        {"solve([a*x + y = 1, x + 3*y = 2], [x, y], modulus = 3)", "[x = -1, y = a + 1]"},
        {"solve(x^2 = 1, x, modulus = 3)", "?lists of linear equations"},
        {"solve([(x^2 + x)/x], [x], modulus = 3)", "?lists of linear equations"},
        {"rank([[1.5]], modulus = 3)", "?float"},
        {"expand(charpoly((2 - x)*identity(30), t) - (t + x - 2)^30)", "0"},
        {"assume(n, integer); rank((n - 2)*identity(20))", "piecewise(n == 2, 0, 20)"},
        {"det(seq(seq((i + j^2)/10.0, j, 1, 7), i, 1, 7))", "0.0"},
        {"rank((sin(x)^2 + cos(x)^2 - 1)*identity(9))", "0"},
        {"det((x^(2^40) + 1)*identity(70)) - expand((x^(2^40) + 1)^70)", "0"},
    };
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, rationals_agree_with_flint);
    tcase_add_loop_test(tests, polynomials_commute_with_substitution, 0, MAY_COUNT(families));
    tcase_add_loop_test(tests, residues_follow_from_integers, 0, MAY_COUNT(primes));
    tcase_add_test(tests, ill_conditioned_floats_are_rounded_once);
    tcase_add_test(tests, floats_are_rounded_once);
    tcase_add_loop_test(tests, a_planted_solution_is_found, 0, 2);
    tcase_add_test(tests, filling_systems_are_solved);
    tcase_add_test(tests, known_values);
}
