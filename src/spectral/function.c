/* Functions of a square matrix, by Cauchy's formula: f(A) is the sum of the residues of f(z) times
 * the inverse of z - A (Higham, Functions of Matrices, 2008, chapter 1). */
#include "linalg/numbers.h"
#include "numeric/certified/exactly.h"
#include "spectral/spectral.h"

#include MAY_ARB(acb_mat.h)

enum {
    GUARD_BITS = 75,
    TRIALS = 4 /* each at three times the precision of the last */
};

/* ---- The exponential of floats ---- */

static void run_exp(const may_argument_t *x)
{
    acb_mat_exp(x[0].value, x[0].value, *(const slong *)x[1].value);
}

typedef struct {
    acb_mat_t balls;
    mpfr_prec_t precision;
} rounding_t;

static may_t rounded_entry(size_t row, size_t column, void *data)
{
    const rounding_t *job = data;
    may_use_caches();
    return may_from_ball(acb_mat_entry(job->balls, (slong)row, (slong)column), job->precision);
}

/* MAY_STAYS where an entry does not show its digits, as one that cancels to 0 never does. */
static may_t exp_in_balls(may_t matrix, mpfr_prec_t precision)
{
    const slong size = (slong)may_matrix_rows(matrix);
    rounding_t job = {.precision = precision};
    may_use_caches();
    acb_mat_init(job.balls, size, size);
    may_t result = MAY_STAYS;
    slong bits = precision + GUARD_BITS;
    for (size_t trial = 0; trial < TRIALS && result == MAY_STAYS; trial++, bits *= 3) {
        for (slong i = 0; i < size * size; i++) {
            may_ball_of_number(acb_mat_entry(job.balls, i / size, i % size),
                               matrix->child[i / size]->child[i % size], bits);
        }
        const double bytes = (double)(size * size) * (100 + (double)bits / 4);
        const may_estimate_t cost = {20 * bytes * (double)size, 16 * bytes};
        if (!may_check_scratch(cost.bytes) ||
            !MAY_LONG_CALL(run_exp, cost, MAY_OUT(acb_mat, job.balls), MAY_IN_PLAIN(bits))) {
            result = NULL;
            break;
        }
        slong least = WORD_MAX;
        for (slong i = 0; i < size * size; i++) {
            least =
                MAY_MIN(least, acb_rel_accuracy_bits(acb_mat_entry(job.balls, i / size, i % size)));
        }
        if (least >= precision + GUARD_BITS / 8) {
            result = may_matrix_tabulate((size_t)size, (size_t)size, 1024, rounded_entry, &job);
        }
    }
    acb_mat_clear(job.balls);
    return result;
}

/* ---- Any function ---- */

static may_t entries_of(may_t matrix)
{
    may_vector_t flat;
    may_vector_init(&flat);
    bool going = matrix != NULL;
    for (size_t i = 0; going && i < matrix->count; i++) {
        going = may_vector_append(&flat, matrix->child[i]->count, matrix->child[i]->child);
    }
    return may_finish_list(&flat, going);
}

static may_t entry_in(size_t row, size_t column, void *data)
{
    const may_t *operands = data;
    return operands[0]->child[row * may_matrix_rows(operands[1]) + column];
}

/* The product of the factors with symbols that all entries have, as t is of A*t. */
static may_t common_factor(may_t entries)
{
    may_t common = NULL;
    for (size_t i = 0; i < entries->count && common != MAY_ONE; i++) {
        if (entries->child[i] == MAY_ZERO) {
            continue;
        }
        const may_t entry = may_tried(may_factor_lightly(entries->child[i]));
        if (!may_found(entry)) {
            return entry != NULL ? MAY_ONE : NULL;
        }
        may_t shared = MAY_ONE;
        for (may_factor_t p = {.of = common != NULL ? common : entry}; may_query_next_factor(&p);) {
            const bool own = may_exponent_in(entry, p.base) == p.exponent;
            shared = own && may_symbols(p.base) != 0 ? may_mul(shared, may_pow(p.base, p.exponent))
                                                     : shared;
        }
        if ((common = shared) == NULL) {
            return NULL;
        }
    }
    return common != NULL ? common : MAY_ONE;
}

static may_t by_residues(may_t matrix, may_t function, may_t z, mpfr_prec_t precision)
{
    const size_t size = may_matrix_rows(matrix);
    const may_t all = entries_of(matrix);
    const may_t scale = all != NULL && may_symbols(all) != 0 ? common_factor(all) : MAY_ONE;
    if (scale != MAY_ONE) {
        matrix = may_normal(may_matrix_div(matrix, scale));
        function = may_replace(function, z, may_mul(scale, z));
    }
    const may_t polynomial = may_charpoly(matrix, z);
    const may_t adjugate = may_spectral_adjugate(matrix, polynomial, z, may_identity(size));
    const may_t entries =
        may_spectral_residues(entries_of(adjugate), polynomial, function, z, precision);
    return entries != NULL
               ? may_matrix_tabulate(size, size, 1 << 16, entry_in, (may_t[]){entries, matrix})
               : NULL;
}

static may_t function_of(may_t matrix, may_t function, may_t z)
{
    mpfr_prec_t precision = 0;
    matrix = may_without_floats(matrix, MAY_AS_MEANT, &precision);
    function = may_without_floats(function, MAY_AS_MEANT, &precision);
    if (matrix == NULL || function == NULL) {
        return NULL;
    }
    if (precision == 0 || may_symbols(matrix) != 0 || may_nops(may_indets(function)) > 1) {
        return by_residues(matrix, function, z, precision);
    }
    /* Terms of nearby eigenvalues cancel, so numbers are rounded last. */
    const may_rows_t rows = may_rows_of(matrix, false);
    const may_t quick =
        function == may_exp(z) && rows.list != NULL && may_rows_all(&rows, may_is_number)
            ? exp_in_balls(matrix, precision)
            : MAY_STAYS;
    return quick != MAY_STAYS ? quick
                              : may_round_answer(by_residues(matrix, function, z, 0), precision);
}

may_t may_matrix_function(may_t matrix, may_t function, may_t symbol)
{
    if (!may_matrix_check(matrix, true) || !may_check_finite(function) ||
        !may_check_symbol(symbol, "the variable of a matrix function")) {
        return NULL;
    }
    if (may_modulus() != MAY_ZERO) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "under a modulus, a matrix has only integer powers");
    }
    may_mark_t mark;
    may_mark(mark);
    const may_t z = may_matrix_symbol();
    return may_keep(mark, function_of(matrix, may_replace(function, symbol, z), z));
}

__attribute__((constructor)) static void set_hook(void)
{
    may_matrix_function_hook = may_matrix_function;
}
