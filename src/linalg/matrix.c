/* The arithmetic of matrices, vectors and equations. Of a product, only constant entries are
 * expanded. */
#include "linalg/matrix.h"

#include <math.h>

#include "expr/number/number.h"
#include "linalg/rows.h"

enum {
    TELLING_BITS = 1 << 12 /* from which the growth of a power's entries tells their last size */
};

static bool is_vector(may_t x)
{
    return may_list_p(x) && x->count > 0 && !may_list_p(x->child[0]);
}

bool may_matrix_check(may_t x, bool square)
{
    if (x == NULL) {
        return false;
    }
    bool shaped = may_list_p(x) && x->count > 0;
    for (size_t i = 0; shaped && i < x->count; i++) {
        const may_t row = x->child[i];
        shaped = may_list_p(row) && row->count > 0 && row->count == may_matrix_columns(x);
        for (size_t j = 0; shaped && j < row->count; j++) {
            if (!may_check_operand(row->child[j])) {
                return false;
            }
        }
    }
    if (!shaped) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT,
                        "a matrix is a list of rows of one length, as in [[1, 2], [3, 4]]");
    }
    return !square || may_matrix_rows(x) == may_matrix_columns(x) ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "the matrix is %zu by %zu, and must be square",
                    may_matrix_rows(x), may_matrix_columns(x));
}

typedef struct {
    size_t columns;
    may_matrix_entry_maker_t *entry;
    void *data;
    may_t *entries;
} tabulation_t;

static bool tabulate_range(size_t begin, size_t end, void *data)
{
    const tabulation_t *job = data;
    for (size_t i = begin; i < end; i++) {
        may_mark_t mark;
        may_mark(mark);
        job->entries[i] = may_keep(mark, job->entry(i / job->columns, i % job->columns, job->data));
        if (job->entries[i] == NULL) {
            return false;
        }
    }
    return true;
}

may_t may_matrix_tabulate(size_t rows, size_t columns, size_t grain,
                          may_matrix_entry_maker_t *entry, void *data)
{
    may_mark_t mark;
    may_mark(mark);
    tabulation_t job = {columns, entry, data, NULL};
    if (may_check_bytes(2 * sizeof(may_t) * (double)rows * (double)columns)) {
        job.entries = may_allocate(MAY_MAX(rows * columns, rows) + 1, sizeof *job.entries);
    }
    may_t matrix = NULL;
    if (job.entries != NULL &&
        may_parallel_ranges(rows * columns, may_threshold(grain, 1), tabulate_range, &job)) {
        for (size_t row = 0; row < rows; row++) {
            job.entries[row] = may_list(columns, job.entries + row * columns);
        }
        matrix = may_list(rows, job.entries);
    }
    may_free(job.entries);
    return may_keep(mark, matrix);
}

/* A vector as a matrix of one row. */
static may_t as_matrix(may_t x)
{
    x = is_vector(x) ? may_list(1, &x) : x;
    return may_matrix_check(x, false) ? x : NULL;
}

static may_t as_given(may_t matrix, bool vector)
{
    return matrix != NULL && vector ? matrix->child[0] : matrix;
}

typedef struct {
    may_t a;
    may_t b;
    may_t (*operation)(may_t, may_t);
} operands_t;

static may_t combined_entry(size_t row, size_t column, void *data)
{
    const operands_t *job = data;
    return job->operation(may_matrix_entry(job->a, row, column),
                          may_list_p(job->b) ? may_matrix_entry(job->b, row, column) : job->b);
}

static may_t mismatch(may_t a, const char *verb, may_t b)
{
    return may_error_set(MAY_ERROR_ARGUMENT, "a %zu by %zu matrix cannot be %s a %zu by %zu one",
                         may_matrix_rows(a), may_matrix_columns(a), verb, may_matrix_rows(b),
                         may_matrix_columns(b));
}

/* b is a value, or a list of a's shape. */
static may_t entry_by_entry(may_t (*operation)(may_t, may_t), may_t a, may_t b)
{
    may_mark_t mark;
    may_mark(mark);
    operands_t job = {as_matrix(a), may_list_p(b) ? as_matrix(b) : b, operation};
    may_t result = NULL;
    if (job.a != NULL && job.b != NULL) {
        const size_t rows = may_matrix_rows(job.a);
        const size_t columns = may_matrix_columns(job.a);
        result = may_list_p(b) &&
                         (may_matrix_rows(job.b) != rows || may_matrix_columns(job.b) != columns)
                     ? mismatch(job.a, "added to", job.b)
                     : may_matrix_tabulate(rows, columns, MAY_TERM_GRAIN, combined_entry, &job);
    }
    return may_keep(mark, as_given(result, is_vector(a)));
}

static may_t add_or_subtract(may_t (*operation)(may_t, may_t), may_t a, may_t b)
{
    return may_list_p(a) && may_list_p(b) && is_vector(a) == is_vector(b)
               ? entry_by_entry(operation, a, b)
               : may_error_set(MAY_ERROR_ARGUMENT, "a list adds only to a list of its shape");
}

static may_t transposed_entry(size_t row, size_t column, void *data)
{
    return may_matrix_entry(*(const may_t *)data, column, row);
}

may_t may_transpose(may_t matrix)
{
    may_mark_t mark;
    may_mark(mark);
    matrix = as_matrix(matrix);
    return may_keep(mark, matrix != NULL ? may_matrix_tabulate(may_matrix_columns(matrix),
                                                               may_matrix_rows(matrix), 1 << 16,
                                                               transposed_entry, &matrix)
                                         : NULL);
}

static may_t product_entry(size_t row, size_t column, void *data)
{
    const operands_t *job = data;
    may_vector_t terms;
    may_vector_init(&terms);
    bool going = true;
    for (size_t k = 0; going && k < may_matrix_rows(job->b); k++) {
        const may_t term =
            may_mul(may_matrix_entry(job->a, row, k), may_matrix_entry(job->b, k, column));
        going = term == MAY_ZERO || may_vector_push(&terms, term);
    }
    const may_t sum = going ? may_add_all(terms.count, terms.items) : NULL;
    may_vector_clear(&terms);
    return sum != NULL && may_symbols(sum) == 0 ? may_expand_exactly(sum) : sum;
}

static may_t multiply(may_t a, may_t b)
{
    if (a == NULL || b == NULL || may_matrix_columns(a) != may_matrix_rows(b)) {
        return a != NULL && b != NULL ? mismatch(a, "multiplied by", b) : NULL;
    }
    const may_t numbers = may_matrix_numeric_product(a, b);
    if (numbers != MAY_STAYS) {
        return numbers;
    }
    return may_matrix_tabulate(may_matrix_rows(a), may_matrix_columns(b),
                               MAY_TERM_GRAIN / may_matrix_rows(b) + 1, product_entry,
                               &(operands_t){a, b, NULL});
}

static may_t list_product(may_t a, may_t b)
{
    if (a == NULL || b == NULL) {
        return NULL;
    }
    if (!may_list_p(a) || !may_list_p(b)) {
        return may_list_p(a) ? entry_by_entry(may_mul, a, b) : entry_by_entry(may_mul, b, a);
    }
    if (is_vector(a) && is_vector(b)) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "two vectors have no product; there are dot and cross");
    }
    may_mark_t mark;
    may_mark(mark);
    const may_t product = is_vector(b) ? may_transpose(multiply(as_matrix(a), may_transpose(b)))
                                       : multiply(as_matrix(a), as_matrix(b));
    return may_keep(mark, as_given(product, is_vector(a) || is_vector(b)));
}

static may_t identity_entry(size_t row, size_t column, void *data)
{
    (void)data;
    return MAY_SMALL(row == column);
}

may_t may_identity(size_t size)
{
    return size > 0 ? may_matrix_tabulate(size, size, 1 << 16, identity_entry, NULL)
                    : may_error_set(MAY_ERROR_ARGUMENT, "a matrix has at least one row");
}

/* About the bits of the longest entry: its terms, times the bits of its first exact coefficient. */
static double longest_bits(may_t matrix)
{
    double longest = 0;
    for (size_t i = 0; i < may_matrix_rows(matrix) * may_matrix_rows(matrix); i++) {
        const may_t entry =
            may_matrix_entry(matrix, i / may_matrix_rows(matrix), i % may_matrix_rows(matrix));
        may_t first[2];
        if (entry != MAY_ZERO && !may_has(entry, MAY_FLAG_INEXACT) &&
            may_term_at(first, entry, 0)) {
            longest = fmax(longest, (double)may_nterms(entry) * (double)may_number_bits(first[1]));
        }
    }
    return longest;
}

/* Entries that have doubled in length with one squaring will go on so. */
static bool check_growth(may_t before, may_t after, size_t squarings_left)
{
    const double bits = longest_bits(after);
    const double last = ldexp(bits, (int)MAY_MIN(squarings_left, 900) - 1);
    return bits < TELLING_BITS || bits < 1.8 * longest_bits(before) ||
           (may_check_integer_bits(last) &&
            may_check_bytes(last / 2 * (double)(may_matrix_rows(after) * may_matrix_rows(after))));
}

/* One of the two is a matrix. */
static may_t spectral_power(may_t base, may_t exponent)
{
    const may_t z = may_matrix_symbol();
    return may_list_p(base) ? may_matrix_function_hook(base, may_pow(z, exponent), z)
                            : may_matrix_function_hook(exponent, may_pow(base, z), z);
}

static may_t list_power(may_t matrix, may_t exponent)
{
    if (!may_integer_p(exponent)) {
        return spectral_power(matrix, exponent);
    }
    if (!may_matrix_check(matrix, true)) {
        return NULL;
    }
    if (exponent == MAY_ZERO) {
        return may_identity(may_matrix_rows(matrix));
    }
    may_mark_t mark;
    may_mark_t round;
    may_mark(mark);
    const bool inverted = may_number_sign(exponent) < 0;
    exponent = inverted ? may_number_neg(exponent) : exponent;
    const may_t base = exponent == NULL ? NULL : inverted ? may_inverse(matrix) : matrix;
    may_integer_view_t view;
    mpz_srcptr natural = may_view_integer(&view, base != NULL ? exponent : MAY_ONE);
    may_mark(round);
    may_t power = base;
    for (size_t bit = mpz_sizeinbase(natural, 2) - 1; bit-- > 0 && power != NULL;) {
        const may_t square = multiply(power, power);
        power = square != NULL && check_growth(power, square, bit) ? square : NULL;
        power = may_keep(round, mpz_tstbit(natural, bit) ? multiply(power, base) : power);
    }
    return may_keep(mark, power);
}

static may_t operate(int32_t sign, may_t a, may_t b)
{
    const bool lists = may_list_p(a) || may_list_p(b);
    switch (sign) {
    case '+':
        return lists ? add_or_subtract(may_add, a, b) : may_add(a, b);
    case '-':
        return lists ? add_or_subtract(may_sub, a, b) : may_sub(a, b);
    case '*':
        return lists ? list_product(a, b) : may_mul(a, b);
    case '/':
        if (may_list_p(b)) {
            return list_product(a, may_inverse(b));
        }
        return lists ? entry_by_entry(may_div, a, b) : may_div(a, b);
    default:
        return lists ? list_power(a, b) : may_pow(a, b);
    }
}

static bool is_equation(may_t x)
{
    return may_is(x, MAY_NODE_EQUATION);
}

static bool is_system(may_t x)
{
    return may_list_p(x) && x->count > 0 && is_equation(x->child[0]);
}

static may_t operate_on_items(const may_t *operands, void *sign)
{
    return may_matrix_operate(*(const int32_t *)sign, operands[0], operands[1]);
}

static may_t operate_on_sides(int32_t sign, may_t a, may_t b)
{
    may_t sides[2] = {NULL, NULL};
    for (size_t i = 0; i < 2 && (i == 0 || sides[0] != NULL); i++) {
        sides[i] =
            operate(sign, is_equation(a) ? a->child[i] : a, is_equation(b) ? b->child[i] : b);
    }
    return may_equation(sides[0], sides[1]);
}

may_t may_matrix_operate(int32_t sign, may_t a, may_t b)
{
    if (a == NULL || b == NULL) {
        return NULL;
    }
    if (is_system(a) || is_system(b)) {
        const may_t other = is_system(a) ? b : a;
        return may_list_p(other) && other->count > 0 && !is_vector(other)
                   ? may_refuse("a list of equations goes with a value or a list as long", other)
                   : may_zip_items(2, (const may_t[]){a, b}, MAY_TERM_GRAIN, operate_on_items,
                                   &sign);
    }
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark,
                    (is_equation(a) || is_equation(b) ? operate_on_sides : operate)(sign, a, b));
}

may_t may_matrix_add(may_t a, may_t b)
{
    return may_matrix_operate('+', a, b);
}

may_t may_matrix_sub(may_t a, may_t b)
{
    return may_matrix_operate('-', a, b);
}

may_t may_matrix_mul(may_t a, may_t b)
{
    return may_matrix_operate('*', a, b);
}

may_t may_matrix_div(may_t a, may_t b)
{
    return may_matrix_operate('/', a, b);
}

may_t may_matrix_pow(may_t matrix, may_t exponent)
{
    return may_matrix_operate('^', matrix, exponent);
}

static may_t derivative_entry(size_t row, size_t column, void *data)
{
    const operands_t *job = data;
    return may_diff(job->a->child[row], job->b->child[column]);
}

may_t may_jacobian(may_t functions, may_t symbols)
{
    if (functions == NULL || symbols == NULL) {
        return NULL;
    }
    if (!is_vector(functions) || !is_vector(symbols)) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "jacobian takes a list of expressions and a list of variables");
    }
    for (size_t i = 0; i < symbols->count; i++) {
        if (!may_check_variable(symbols->child[i], "a variable of jacobian")) {
            return NULL;
        }
    }
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, as_matrix(functions) != NULL
                              ? may_matrix_tabulate(functions->count, symbols->count, 16,
                                                    derivative_entry,
                                                    &(operands_t){functions, symbols, NULL})
                              : NULL);
}

/* By halves, since adding one term at a time would copy each long entry at each step. */
may_t may_matrix_fold(may_t first, may_t last, bool multiply, may_range_term_t *term, void *data)
{
    if (first == NULL || last == NULL) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    if (first == last) {
        const may_t value = term(first, data);
        return may_keep(mark, !multiply || may_matrix_check(value, false) ? value : NULL);
    }
    const may_t middle = may_floor(may_div(may_add(first, last), MAY_TWO));
    const may_t left = may_matrix_fold(first, middle, multiply, term, data);
    const may_t right =
        left != NULL ? may_matrix_fold(may_add(middle, MAY_ONE), last, multiply, term, data) : NULL;
    return may_keep(mark, (multiply ? may_matrix_mul : may_matrix_add)(left, right));
}
