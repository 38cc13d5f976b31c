/* Matrices of rational numbers, and of residues. Each row is cleared of denominators, and the
 * integers go to the dense or the sparse methods. */
#include <math.h>

#include "linalg/modular/lifting.h"
#include "linalg/numbers.h"

enum {
    LITTLE_FILL = 4, /* operations for each entry; beyond them, fractions lose to images */
    MOST_DENSE_INVERSE = 2000, /* rows */
    DENSE_SPEED = 3000, /* by which n^3 may exceed a sparse elimination's work, for the same time */
    TASK_LIMBS = 1 << 11,
    SHORT_LIMBS = 2 /* of a denominator, for which single gcds are cheap */
};

/* ---- From rows ---- */

void may_numbers_row_denominator(fmpz_t out, may_t row)
{
    fmpz_t own;
    fmpz_init(own);
    fmpz_one(out);
    for (size_t i = 0; i < row->count; i++) {
        if (may_is(row->child[i], MAY_NODE_RATIONAL)) {
            may_numbers_integer(own, may_denominator(row->child[i]));
            fmpz_lcm(out, out, own);
        }
    }
    fmpz_clear(own);
}

void may_numbers_scaled(fmpz_t out, may_t rational, const fmpz_t denominator)
{
    may_numbers_integer(out, may_numerator(rational));
    if (!fmpz_is_one(denominator)) {
        fmpz_t factor;
        fmpz_init(factor);
        may_numbers_integer(factor, may_denominator(rational));
        fmpz_divexact(factor, denominator, factor);
        fmpz_mul(out, out, factor);
        fmpz_clear(factor);
    }
}

typedef struct {
    const may_rows_t *rows;
    fmpz_t modulus;
    may_scalars_t field;
    may_scalars_t words; /* takes over if the modulus is short enough */
    may_sparse_t sparse;
    fmpz_mat_t dense;
    bool is_dense;
    fmpz_t scale; /* the product of the rows' denominators, for a determinant */
} integers_t;

/* The kernel takes a modulus only if it is small. */
static bool may_be_dense(const integers_t *matrix)
{
    return fmpz_bits(matrix->modulus) <= MAY_RESIDUE_BITS + 1;
}

static bool load_row(integers_t *matrix, size_t index, const fmpz_t denominator)
{
    const may_t row = matrix->rows->list->child[index];
    if (!matrix->is_dense &&
        !may_sparse_reserve(&matrix->field, matrix->sparse.row + index, may_row_count(row))) {
        return false;
    }
    for (size_t i = 0; i < may_row_count(row); i++) {
        const size_t column = may_row_column(row, i);
        fmpz *place = matrix->is_dense
                          ? fmpz_mat_entry(matrix->dense, (slong)index, (slong)column)
                          : may_sparse_append(&matrix->field, matrix->sparse.row + index, column);
        may_numbers_scaled(place, may_row_entry(row, i), denominator);
    }
    return may_spend(row->count * (10 + 10 * (size_t)fmpz_size(denominator)));
}

static bool load(integers_t *matrix, const may_rows_t *rows, bool dense)
{
    const size_t count = rows->list->count;
    *matrix = (integers_t){.rows = rows, .scale = {1}};
    may_numbers_integer(matrix->modulus, rows->modulus);
    matrix->field = may_sparse_rationals(rows->modulus != MAY_ZERO ? matrix->modulus : NULL);
    if (dense && may_be_dense(matrix)) {
        if (!may_check_scratch(8 * (double)count * (double)rows->columns)) {
            return false;
        }
        fmpz_mat_init(matrix->dense, (slong)count, (slong)rows->columns);
        matrix->is_dense = true;
    } else if (!may_sparse_init(&matrix->sparse, &matrix->field, count, rows->columns)) {
        return false;
    }
    fmpz_t denominator;
    fmpz_init(denominator);
    bool going = true;
    double bytes = 0;
    for (size_t i = 0; going && i < count; i++) {
        may_numbers_row_denominator(denominator, rows->list->child[i]);
        bytes += (double)fmpz_bits(denominator) / 8 * (double)may_row_count(rows->list->child[i]);
        going = (fmpz_is_one(denominator) || may_check_scratch(bytes)) &&
                load_row(matrix, i, denominator);
        if (count == rows->columns) {
            fmpz_mul(matrix->scale, matrix->scale, denominator);
        }
    }
    fmpz_clear(denominator);
    if (going && !matrix->is_dense && rows->modulus != MAY_ZERO && may_is_small(rows->modulus)) {
        may_sparse_t integers = matrix->sparse;
        matrix->words = may_sparse_words(fmpz_get_ui(matrix->modulus));
        going = may_sparse_image(&matrix->sparse, &matrix->words, &integers);
        may_sparse_clear(&integers);
    }
    return going;
}

static void unload(integers_t *matrix)
{
    if (matrix->is_dense) {
        fmpz_mat_clear(matrix->dense);
    }
    may_sparse_clear(&matrix->sparse);
    fmpz_clear(matrix->modulus);
    fmpz_clear(matrix->scale);
}

/* ---- Determinants ---- */

static bool dense_det(fmpz_t out, const integers_t *matrix)
{
    if (fmpz_is_zero(matrix->modulus)) {
        return may_integers_det(out, matrix->dense);
    }
    const may_small_prime_t prime = may_small_prime(fmpz_get_ui(matrix->modulus));
    may_residues_t image;
    const bool done = may_integers_eliminate(&image, matrix->dense, false, &prime);
    fmpz_set_d(out, done && image.rank == image.rows ? image.determinant : 0);
    may_residues_clear(&image);
    return done;
}

static bool sparse_det(fmpq_t out, const integers_t *matrix)
{
    const bool words = matrix->sparse.field == &matrix->words;
    may_factored_t factored = {0};
    ulong word = 0;
    const bool done = may_sparse_copy(&factored.matrix, &matrix->sparse) &&
                      may_sparse_det(words ? (void *)&word : out, &factored);
    if (words) {
        fmpq_set_ui(out, word, 1);
    }
    may_factored_clear(&factored);
    return done;
}

/* Loads a sparse matrix as a dense one, if its elimination takes more than so many operations. */
static bool load_by_work(integers_t *matrix, double *work, const may_rows_t *rows, double most)
{
    size_t rank = 0;
    *work = 0;
    if (!load(matrix, rows, !may_rows_are_sparse(rows))) {
        return false;
    }
    if (matrix->is_dense || !may_be_dense(matrix) || isinf(most)) {
        return true;
    }
    if (!may_sparse_probe(work, &rank, &matrix->sparse, rows->unknowns)) {
        return false;
    }
    if (*work <= most) {
        return true;
    }
    unload(matrix);
    return load(matrix, rows, true);
}

may_t may_rows_rational_det(const may_rows_t *rows)
{
    const double size = (double)rows->columns;
    integers_t matrix;
    double work = 0;
    bool going = load_by_work(&matrix, &work, rows, size * size * size / DENSE_SPEED);
    if (going && !matrix.is_dense && rows->modulus == MAY_ZERO &&
        work > LITTLE_FILL * (double)may_sparse_entries(&matrix.sparse)) {
        unload(&matrix);
        return may_rows_symbolic_det(rows);
    }
    fmpq_t det;
    fmpq_init(det);
    going = going && (matrix.is_dense ? dense_det(&det->num, &matrix) : sparse_det(det, &matrix));
    fmpq_div_fmpz(det, det, matrix.scale);
    const may_t result = going ? may_numbers_fraction(&det->num, &det->den) : NULL;
    fmpq_clear(det);
    unload(&matrix);
    return result;
}

/* ---- From a common denominator ---- */

typedef struct {
    const may_solved_t *solved;
    fmpz_t shared; /* a divisor of the denominator that has its gcd with each numerator */
} writing_t;

/* One product modulo the denominator for each entry is far cheaper than one gcd. */
static bool find_shared(writing_t *job)
{
    const may_solved_t *solved = job->solved;
    const size_t limbs = (size_t)fmpz_size(solved->denominator);
    fmpz_set_ui(job->shared, limbs > SHORT_LIMBS);
    for (size_t i = 0; i < solved->rank * solved->nullity && !fmpz_is_zero(job->shared); i++) {
        if (!fmpz_is_zero(solved->numerators + i)) {
            fmpz_mul(job->shared, job->shared, solved->numerators + i);
            fmpz_mod(job->shared, job->shared, solved->denominator);
        }
        if (!may_spend(limbs * limbs)) {
            return false;
        }
    }
    fmpz_gcd(job->shared, job->shared, solved->denominator);
    return true;
}

static may_t lifted_row(size_t index, void *data)
{
    const writing_t *job = data;
    const may_solved_t *solved = job->solved;
    may_vector_t pairs;
    fmpz_t above;
    fmpz_t below;
    may_use_caches();
    may_vector_init(&pairs);
    fmpz_init(above);
    fmpz_init(below);
    bool going = may_vector_push_pair(&pairs, MAY_SMALL(solved->columns[index]), MAY_ONE);
    for (size_t j = 0; going && j < solved->nullity; j++) {
        const fmpz *numerator = solved->numerators + index * solved->nullity + j;
        if (!fmpz_is_zero(numerator)) {
            fmpz_gcd(below, numerator, job->shared);
            fmpz_divexact(above, numerator, below);
            fmpz_divexact(below, solved->denominator, below);
            fmpz_neg(above, above);
            going = may_vector_push_pair(&pairs, MAY_SMALL(solved->columns[solved->rank + j]),
                                         may_numbers_fraction(above, below));
        }
    }
    const may_t row = going ? may_list(pairs.count, pairs.items) : NULL;
    fmpz_clear(above);
    fmpz_clear(below);
    may_vector_clear(&pairs);
    return row;
}

static may_t write_lifted(const may_solved_t *solved)
{
    writing_t job = {solved, {0}};
    const size_t limbs = solved->nullity * ((size_t)fmpz_size(solved->denominator) + 1) + 1;
    const may_t list = find_shared(&job) ? may_rows_tabulate(solved->rank, TASK_LIMBS / limbs + 1,
                                                             lifted_row, &job)
                                         : NULL;
    fmpz_clear(job.shared);
    return list;
}

/* ---- Echelon forms ---- */

static may_t negated_rational(const void *value, void *unused)
{
    (void)unused;
    fmpz_t above;
    may_use_caches();
    fmpz_init(above);
    fmpz_neg(above, &((const fmpq *)value)->num);
    const may_t result = may_numbers_fraction(above, &((const fmpq *)value)->den);
    fmpz_clear(above);
    return result;
}

static may_t negated_word(const void *value, void *unused)
{
    (void)unused;
    return MAY_SMALL(-(int64_t) * (const ulong *)value);
}

static may_t sparse_solved(integers_t *matrix)
{
    may_factored_t factored = {0};
    may_solved_t lifted = {0};
    bool *late = may_allocate(matrix->sparse.columns, sizeof *late);
    bool found = false;
    bool going = late != NULL;
    if (fmpz_is_zero(matrix->modulus)) {
        going = going &&
                may_sparse_lift(&lifted, &found, late, &matrix->sparse, matrix->rows->unknowns) &&
                (found || may_sparse_reduce(&factored, &matrix->sparse, late));
    } else {
        going = going && may_sparse_echelon(&factored, &matrix->sparse, matrix->rows->unknowns);
    }
    may_element_writer_t *write =
        matrix->sparse.field == &matrix->words ? negated_word : negated_rational;
    may_t list = NULL;
    if (going) {
        list = found ? write_lifted(&lifted) : may_rows_write(&factored, write, NULL);
    }
    may_free(late);
    may_solved_clear(&lifted);
    may_factored_clear(&factored);
    return list;
}

static may_t dense_solved(const integers_t *matrix)
{
    may_solved_t solved = {0};
    const bool done =
        fmpz_is_zero(matrix->modulus)
            ? may_integers_echelon(&solved, matrix->dense)
            : may_integers_echelon_modulo(&solved, matrix->dense, fmpz_get_ui(matrix->modulus));
    const may_t list = done ? write_lifted(&solved) : NULL;
    may_solved_clear(&solved);
    return list;
}

may_t may_rows_rational_solved(const may_rows_t *rows)
{
    integers_t matrix;
    may_t list = NULL;
    double work = 0;
    /* An inverse that fills up. */
    const double size = (double)rows->unknowns;
    const bool inverting = rows->columns == 2 * rows->unknowns && size <= MOST_DENSE_INVERSE;
    if (load_by_work(&matrix, &work, rows, inverting ? size * size / 16 : INFINITY)) {
        list = matrix.is_dense ? dense_solved(&matrix) : sparse_solved(&matrix);
    }
    unload(&matrix);
    return list;
}
