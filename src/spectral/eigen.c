/* Eigenvalues, eigenvectors and the Jordan form, from the factors of the characteristic polynomial.
 *
 * At a simple eigenvalue z, each column of the adjugate of z - A is an eigenvector or 0. So one
 * vector of polynomials serves all roots of a factor. Other eigenvalues take null spaces. */
#include "expr/form/binding.h"
#include "numeric/certified/at_roots.h"
#include "numeric/certified/exactly.h"
#include "spectral/spectral.h"

/* By Horner's rule in the matrix. */
may_t may_spectral_adjugate(may_t matrix, may_t polynomial, may_t z, may_t right)
{
    if (matrix == NULL || right == NULL || (polynomial = may_expand(polynomial)) == NULL) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    may_t both[] = {right, right}; /* the latest coefficient, and the sum so far */
    for (size_t k = may_matrix_rows(matrix) - 1; k > 0; k--) {
        const may_t c = may_formal_coefficient(polynomial, z, MAY_SMALL(k));
        both[0] =
            may_expand(may_matrix_add(may_matrix_mul(matrix, both[0]), may_matrix_mul(c, right)));
        both[1] = may_expand(may_matrix_add(may_matrix_mul(z, both[1]), both[0]));
        if (both[1] == NULL || may_keep_all(mark, 2, both) != MAY_OK) {
            return NULL;
        }
    }
    return both[1];
}

typedef struct {
    may_t matrix;
    may_t z;
    may_t polynomial;
    mpfr_prec_t precision;
    may_vector_t *provisos;
    bool chains; /* whether to give those of Jordan in place of eigenvectors */
} spectrum_t;

static may_t shifted(const spectrum_t *job, may_t value)
{
    return may_matrix_sub(job->matrix,
                          may_matrix_mul(value, may_identity(may_matrix_rows(job->matrix))));
}

static may_t tidied(may_t x)
{
    if (x == NULL || may_symbols(x) == 0) {
        return may_expand(x);
    }
    return may_holds_part(x, may_is_trigonometric) ? may_simplify(may_normal(x)) : may_normal(x);
}

/* ---- Chains ---- */

/* Those of the candidates that are independent of the known vectors and of the earlier ones. */
static may_t independent_of(const spectrum_t *job, may_t known, may_t candidates)
{
    const may_t columns = may_transpose(may_join_lists(known, candidates));
    const may_t solved =
        columns != NULL ? may_rows_solved(may_rows_of(columns, false), job->provisos) : NULL;
    may_vector_t chosen;
    may_vector_init(&chosen);
    bool going = solved != NULL;
    for (size_t i = 0; going && i < solved->count; i++) {
        const size_t pivot = may_row_column(solved->child[i], 0);
        going = pivot < known->count ||
                may_vector_push(&chosen, candidates->child[pivot - known->count]);
    }
    return may_finish_list(&chosen, going);
}

/* The null spaces of the powers of N = A - value, from the power 0 on, until they stop growing. */
static may_t null_spaces(const spectrum_t *job, may_t n, size_t multiplicity)
{
    may_t spaces = may_list(1, (const may_t[]){may_list(0, NULL)});
    may_t power = n;
    for (size_t k = 0; k < multiplicity; k++) {
        const may_t space = power != NULL ? may_matrix_null_vectors(power, job->provisos) : NULL;
        spaces = may_list_with(spaces, space);
        if (spaces == NULL || may_nops(space) == multiplicity) {
            break;
        }
        power = tidied(may_matrix_mul(power, n));
    }
    return spaces;
}

/* A list of chains, the longest first. N takes each vector of one to the one before, and the first
 * to 0. */
static may_t chains_at(const spectrum_t *job, may_t value, size_t multiplicity)
{
    const may_t n = shifted(job, value);
    const may_t spaces = null_spaces(job, n, multiplicity);
    may_vector_t chains;
    may_vector_init(&chains);
    bool going = spaces != NULL;
    for (size_t level = going ? spaces->count - 1 : 0; going && level > 0; level--) {
        may_t known = spaces->child[level - 1];
        for (size_t i = 0; going && i < chains.count; i++) {
            const may_t image = tidied(may_matrix_mul(n, chains.items[i]->child[0]));
            known = may_list_with(known, image);
            going =
                (chains.items[i] = may_join_lists(may_list(1, &image), chains.items[i])) != NULL;
        }
        const may_t tops = known != NULL ? independent_of(job, known, spaces->child[level]) : NULL;
        going = going && tops != NULL;
        for (size_t i = 0; going && i < tops->count; i++) {
            going = may_vector_push(&chains, may_list(1, tops->child + i));
        }
    }
    return may_finish_list(&chains, going);
}

/* ---- The eigenvalues of one factor ---- */

static bool append_entry(may_vector_t *entries, const spectrum_t *job, may_t value,
                         may_t multiplicity, may_t vectors)
{
    const may_t entry[] = {may_round_answer(value, job->precision), multiplicity,
                           may_round_answer(vectors, job->precision)};
    return may_vector_push(entries, may_list(3, entry));
}

static bool append_simple(may_vector_t *entries, const spectrum_t *job, may_t value, may_t vector)
{
    const may_t vectors = may_list(1, &vector);
    return append_entry(entries, job, value, MAY_ONE,
                        job->chains ? may_list(1, &vectors) : vectors);
}

/* A column of the adjugate modulo the factor that is not 0; and its last entry that is not. */
static may_t simple_vector(may_t *last, const spectrum_t *job, may_t factor)
{
    const size_t size = may_matrix_rows(job->matrix);
    const may_t units = may_identity(size);
    for (size_t j = size; units != NULL && j-- > 0;) {
        const may_t vector =
            may_rem(may_spectral_adjugate(job->matrix, job->polynomial, job->z, units->child[j]),
                    factor, job->z);
        for (size_t i = size; i-- > 0;) {
            bool zero;
            *last = may_op(vector, i);
            if (!may_query_decide_zero(&zero, *last)) {
                return NULL;
            }
            if (!zero) {
                return vector;
            }
        }
    }
    return NULL;
}

static bool append_simple_factor(may_vector_t *entries, const spectrum_t *job, may_t factor)
{
    const may_t z = job->z;
    may_t last = NULL;
    may_t vector = simple_vector(&last, job, factor);
    if (job->precision > 0 && may_spectral_are_over_rationals(may_list_with(vector, factor), z)) {
        const may_t rows =
            may_floats_at_roots(factor, may_list_with(vector, may_expand(may_mul(z, last))), last,
                                z, false, job->precision);
        bool going = rows != NULL;
        for (size_t r = 0; going && r < rows->count; r++) {
            const may_t row = rows->child[r];
            going = append_simple(entries, job, row->child[vector->count],
                                  may_list(vector->count, row->child));
        }
        return going;
    }
    /* The inverse modulo a longer factor has far longer coefficients. */
    if (may_formal_degree(factor, z) == MAY_TWO || job->precision > 0) {
        vector = may_rem(may_matrix_mul(may_op(may_gcdex(last, factor, z), 1), vector), factor, z);
    }
    const may_t roots = vector != NULL ? may_spectral_roots(factor, z) : NULL;
    bool going = roots != NULL;
    for (size_t r = 0; going && r < roots->count; r++) {
        const may_t root = roots->child[r];
        going =
            (job->provisos == NULL || may_vector_push(job->provisos, may_replace(last, z, root))) &&
            append_simple(entries, job, root, tidied(may_replace(vector, z, root)));
    }
    return going;
}

static bool append_factor(may_vector_t *entries, const spectrum_t *job, may_t factor,
                          may_t multiplicity)
{
    if (multiplicity == MAY_ONE && may_formal_degree(factor, job->z) != MAY_ONE) {
        return append_simple_factor(entries, job, factor);
    }
    const may_t roots = may_spectral_roots(factor, job->z);
    bool going = roots != NULL;
    for (size_t r = 0; going && r < roots->count; r++) {
        const may_t root = roots->child[r];
        const may_t n = shifted(job, root);
        going =
            n != NULL &&
            append_entry(entries, job, root, multiplicity,
                         job->chains ? chains_at(job, root, (size_t)may_small_value(multiplicity))
                                     : may_matrix_null_vectors(n, job->provisos));
    }
    return going;
}

/* The list of [value, multiplicity, vectors or chains], by the values. */
static may_t spectrum_of(may_t matrix, bool chains, may_vector_t *provisos)
{
    spectrum_t job = {.z = may_matrix_symbol(), .chains = chains};
    job.matrix = may_without_floats(matrix, MAY_AS_MEANT, &job.precision);
    job.polynomial = may_charpoly(job.matrix, job.z);
    job.provisos = may_symbols(matrix) != 0 ? provisos : NULL;
    const may_t factors =
        job.polynomial != NULL ? may_spectral_factors(job.polynomial, job.z) : NULL;
    may_vector_t entries;
    may_vector_init(&entries);
    bool going = factors != NULL;
    may_t radical = MAY_ONE;
    for (size_t i = 0; going && i < factors->count; i++) {
        const may_t *factor = factors->child[i]->child;
        radical = may_mul(radical, factor[0]);
        going = append_factor(&entries, &job, factor[0], factor[1]);
    }
    if (going && job.provisos != NULL && may_has(matrix, MAY_FLAG_ASSUMED)) {
        going = may_vector_push(provisos, may_discriminant(radical, job.z));
    }
    return may_finish_list(&entries, going && may_solve_sort(&entries, 1, false));
}

/* ---- The commands ---- */

static may_t eigenvalues_of(may_t matrix)
{
    const may_t z = may_matrix_symbol();
    mpfr_prec_t precision = 0;
    const may_t polynomial = may_charpoly(may_without_floats(matrix, MAY_AS_MEANT, &precision), z);
    if (precision > 0 && may_nops(may_generators(polynomial)) == 1) {
        const mpfr_prec_t usual = may_kernel_prec(precision);
        const may_t roots = may_nroots(polynomial, z);
        may_kernel_prec(usual);
        return roots;
    }
    const may_t factors = polynomial != NULL ? may_spectral_factors(polynomial, z) : NULL;
    may_vector_t values;
    may_vector_init(&values);
    bool going = factors != NULL;
    for (size_t i = 0; going && i < factors->count; i++) {
        const may_t roots =
            may_round_answer(may_spectral_roots(factors->child[i]->child[0], z), precision);
        going = roots != NULL;
        for (size_t r = 0; going && r < roots->count; r++) {
            for (int64_t k = may_small_value(factors->child[i]->child[1]); going && k > 0; k--) {
                going = may_vector_push(&values, roots->child[r]);
            }
        }
    }
    return may_finish_list(&values, going && may_solve_sort(&values, 0, false));
}

may_t may_eigenvalues(may_t matrix)
{
    may_mark_t mark;
    may_mark(mark);
    return may_matrix_check(matrix, true) ? may_keep(mark, eigenvalues_of(matrix)) : NULL;
}

static may_t eigenvectors_of(may_t matrix, may_t unused, may_vector_t *provisos)
{
    (void)unused;
    return spectrum_of(matrix, false, provisos);
}

may_t may_eigenvectors(may_t matrix)
{
    return may_matrix_check(matrix, true) ? may_query_by_cases(eigenvectors_of, matrix, NULL)
                                          : NULL;
}

/* The data have, for each column, its eigenvalue and the entry above that. */
static may_t jordan_entry(size_t row, size_t column, void *data)
{
    const may_t *pair = ((const may_vector_t *)data)->items + 2 * column;
    return row == column ? pair[0] : row + 1 == column ? pair[1] : MAY_ZERO;
}

static may_t jordan_of(may_t matrix, may_t unused, may_vector_t *provisos)
{
    (void)unused;
    const may_t spectrum = spectrum_of(matrix, true, provisos);
    may_vector_t columns, pairs;
    may_vector_init(&columns);
    may_vector_init(&pairs);
    bool going = spectrum != NULL;
    for (size_t i = 0; going && i < spectrum->count; i++) {
        const may_t chains = spectrum->child[i]->child[2];
        for (size_t c = 0; going && c < chains->count; c++) {
            for (size_t k = 0; going && k < chains->child[c]->count; k++) {
                going =
                    may_vector_push(&columns, chains->child[c]->child[k]) &&
                    may_vector_push_pair(&pairs, spectrum->child[i]->child[0], MAY_SMALL(k > 0));
            }
        }
    }
    const size_t size = may_matrix_rows(matrix);
    MAY_ASSERT(!going || columns.count == size);
    const may_t parts[] = {may_transpose(may_finish_list(&columns, going)),
                           going ? may_matrix_tabulate(size, size, 1 << 16, jordan_entry, &pairs)
                                 : NULL};
    may_vector_clear(&pairs);
    return may_list(2, parts);
}

may_t may_jordan(may_t matrix)
{
    return may_matrix_check(matrix, true) ? may_query_by_cases(jordan_of, matrix, NULL) : NULL;
}
