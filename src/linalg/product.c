/* Products of matrices of numbers, through those of integers. The rows of the left factor and the
 * columns of the right one each get a scale of their own. So an entry of a product of floats is
 * computed exactly, and rounded once. */
#include "linalg/modular/lifting.h"
#include "linalg/numbers.h"

enum {
    MOST_SPREAD = 2048 /* of the exponents of floats that share a scale */
};

/* A matrix of lines, each of which is integers over its denominator, or times 2 to its exponent. */
typedef struct {
    fmpz_mat_t integers;
    fmpz *denominators;
    slong *exponents;
} lines_t;

typedef struct {
    lines_t sides[2];
    fmpz_mat_t product;
    mpfr_prec_t precision; /* or 0 */
} product_t;

/* Whether all entries are rationals, for 0, or are real floats of that precision. */
static bool is_uniform(may_t matrix, mpfr_prec_t precision)
{
    for (size_t row = 0; row < may_matrix_rows(matrix); row++) {
        for (size_t column = 0; column < may_matrix_columns(matrix); column++) {
            const may_t entry = may_matrix_entry(matrix, row, column);
            if (precision == 0
                    ? !may_is_rational(entry)
                    : !may_is(entry, MAY_NODE_FLOAT) || may_precision_of(entry) != precision) {
                return false;
            }
        }
    }
    return true;
}

/* Sets the exponent of the lowest bit of any float in the line. False if they spread too far. */
static bool find_exponent(slong *lowest, may_t line)
{
    slong highest = WORD_MIN;
    *lowest = WORD_MAX;
    for (size_t i = 0; i < line->count; i++) {
        mpfr_t view;
        if (!may_is_zero(line->child[i])) {
            const slong exponent = mpfr_get_exp(may_view_float(view, line->child[i]));
            highest = MAY_MAX(highest, exponent);
            *lowest = MAY_MIN(*lowest, exponent - (slong)mpfr_min_prec(view));
        }
    }
    if (highest == WORD_MIN) {
        highest = *lowest = 0;
    }
    return highest - *lowest <= MOST_SPREAD + may_precision_of(line->child[0]);
}

static void load_float(fmpz_t out, mpz_t spare, may_t real, slong lowest)
{
    mpfr_t view;
    if (may_is_zero(real)) {
        return;
    }
    may_view_float(view, real);
    const int limbs = (int)(mpfr_custom_get_size(mpfr_get_prec(view)) / sizeof(mp_limb_t));
    const __mpz_struct digits = {0, mpfr_signbit(view) ? -limbs : limbs,
                                 mpfr_custom_get_significand(view)};
    const slong shift = mpfr_get_exp(view) - 64 * (slong)limbs - lowest;
    (shift >= 0 ? mpz_mul_2exp : mpz_tdiv_q_2exp)(spare, &digits, (ulong)FLINT_ABS(shift));
    fmpz_set_mpz(out, spare);
}

/* Of a matrix whose rows are the lines; they become columns if `turned` is set. */
static bool load(lines_t *lines, bool *fits, may_t matrix, bool turned, bool floats)
{
    bool going = true;
    double bytes = 0;
    mpz_t spare;
    mpz_init(spare);
    for (size_t i = 0; going && *fits && i < may_matrix_rows(matrix); i++) {
        const may_t line = matrix->child[i];
        if (floats) {
            *fits = find_exponent(lines->exponents + i, line);
        } else {
            may_numbers_row_denominator(lines->denominators + i, line);
        }
        bytes += (double)fmpz_bits(lines->denominators + i) / 8 * (double)line->count;
        going = may_spend(50 * (size_t)line->count) && may_check_scratch(bytes);
        for (size_t j = 0; going && *fits && j < line->count; j++) {
            fmpz *place =
                fmpz_mat_entry(lines->integers, (slong)(turned ? j : i), (slong)(turned ? i : j));
            if (floats) {
                load_float(place, spare, line->child[j], lines->exponents[i]);
            } else {
                may_numbers_scaled(place, line->child[j], lines->denominators + i);
            }
        }
    }
    mpz_clear(spare);
    return going;
}

static may_t float_entry(size_t row, size_t column, void *data)
{
    const product_t *job = data;
    const fmpz *entry = fmpz_mat_entry(job->product, (slong)row, (slong)column);
    may_integer_view_t view;
    mpfr_t value;
    may_use_caches();
    mpfr_init2(value, job->precision);
    mpfr_set_z_2exp(value,
                    COEFF_IS_MPZ(*entry) ? COEFF_TO_PTR(*entry) : may_view_small(&view, *entry),
                    job->sides[0].exponents[row] + job->sides[1].exponents[column], MPFR_RNDN);
    const may_t result = may_float_result(value, !fmpz_is_zero(entry));
    mpfr_clear(value);
    return result;
}

static may_t rational_entry(size_t row, size_t column, void *data)
{
    const product_t *job = data;
    const fmpz *entry = fmpz_mat_entry(job->product, (slong)row, (slong)column);
    const fmpz *left = job->sides[0].denominators + row;
    const fmpz *right = job->sides[1].denominators + column;
    if (fmpz_is_one(left) && fmpz_is_one(right)) {
        return may_from_fmpz(entry);
    }
    fmpq_t value;
    may_use_caches();
    fmpq_init(value);
    fmpz_set(&value->num, entry);
    fmpz_mul(&value->den, left, right);
    fmpq_canonicalise(value);
    const may_t result = may_numbers_fraction(&value->num, &value->den);
    fmpq_clear(value);
    return result;
}

static may_t multiply(product_t *job, may_t a, may_t turned)
{
    const bool floats = job->precision > 0;
    bool fits = true;
    if (!load(&job->sides[0], &fits, a, false, floats) ||
        !load(&job->sides[1], &fits, turned, true, floats)) {
        return NULL;
    }
    if (!fits) {
        return MAY_STAYS;
    }
    return may_integers_mul(job->product, job->sides[0].integers, job->sides[1].integers)
               ? may_matrix_tabulate(may_matrix_rows(a), may_matrix_rows(turned), 4096,
                                     floats ? float_entry : rational_entry, job)
               : NULL;
}

may_t may_matrix_numeric_product(may_t a, may_t b)
{
    const may_t first = may_matrix_entry(a, 0, 0);
    product_t job = {.precision = may_is(first, MAY_NODE_FLOAT) ? may_precision_of(first) : 0};
    if (!is_uniform(a, job.precision) || !is_uniform(b, job.precision)) {
        return MAY_STAYS;
    }
    const slong rows = (slong)may_matrix_rows(a);
    const slong depth = (slong)may_matrix_rows(b);
    const slong columns = (slong)may_matrix_columns(b);
    const may_t turned = may_transpose(b);
    slong *words = may_allocate_zeroed(2 * (size_t)(rows + columns), sizeof *words);
    if (turned == NULL || words == NULL || !may_check_bytes(32 * (double)rows * (double)columns)) {
        may_free(words);
        return NULL;
    }
    may_use_caches();
    job.sides[0] = (lines_t){.denominators = words, .exponents = words + rows + columns};
    job.sides[1] = (lines_t){.denominators = words + rows, .exponents = words + 2 * rows + columns};
    fmpz_mat_init(job.sides[0].integers, rows, depth);
    fmpz_mat_init(job.sides[1].integers, depth, columns);
    fmpz_mat_init(job.product, rows, columns);
    const may_t product = multiply(&job, a, turned);
    fmpz_mat_clear(job.sides[0].integers);
    fmpz_mat_clear(job.sides[1].integers);
    fmpz_mat_clear(job.product);
    _fmpz_vec_zero(words, rows + columns);
    may_free(words);
    return product;
}
