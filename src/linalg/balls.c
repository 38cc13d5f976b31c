/* Determinants and solutions with floats, by Arb. A ball decides an answer if all its points round
 * alike; zeros and ties, which none does, are left to exact arithmetic. */
#include "linalg/numbers.h"

#include MAY_ARB(acb_mat.h)

enum {
    LEAST_SIZE = 6,
    GUARD_BITS = 75,
    TRIALS = 3 /* each at three times the precision of the last */
};

typedef struct {
    const may_rows_t *rows;
    mpfr_prec_t precision;
    bool real;          /* then only the arb matrices are used, and otherwise the acb ones */
    arb_mat_t reals[3]; /* A, -B and the answer */
    acb_mat_t complexes[3];
} job_t;

static void load_real(arb_t out, may_t real, slong bits)
{
    acb_t ball;
    acb_init(ball);
    may_ball_of_number(ball, real, bits);
    arb_swap(out, acb_realref(ball));
    acb_clear(ball);
}

static bool load_entry(job_t *job, slong row, size_t column, may_t entry, slong bits)
{
    const bool side = column >= job->rows->unknowns;
    const slong place = (slong)(side ? column - job->rows->unknowns : column);
    may_mark_t mark;
    may_mark(mark);
    entry = may_without_floats(entry, MAY_AS_MEANT, NULL);
    entry = side ? may_number_neg(entry) : entry;
    if (entry != NULL && job->real) {
        load_real(arb_mat_entry(job->reals[side], row, place), entry, bits);
    } else if (entry != NULL) {
        may_ball_of_number(acb_mat_entry(job->complexes[side], row, place), entry, bits);
    }
    may_release(mark);
    return entry != NULL;
}

static bool load(job_t *job, slong bits)
{
    for (size_t i = 0; i < job->rows->list->count; i++) {
        const may_t row = job->rows->list->child[i];
        for (size_t j = 0; j < may_row_count(row); j++) {
            if (!load_entry(job, (slong)i, may_row_column(row, j), may_row_entry(row, j), bits)) {
                return false;
            }
        }
    }
    return may_poll();
}

static bool compute(job_t *job, slong bits)
{
    const bool solving = job->rows->columns > job->rows->unknowns;
    if (solving) {
        return job->real
                   ? arb_mat_solve(job->reals[2], job->reals[0], job->reals[1], bits)
                   : acb_mat_solve(job->complexes[2], job->complexes[0], job->complexes[1], bits);
    }
    if (job->real) {
        arb_mat_det(arb_mat_entry(job->reals[2], 0, 0), job->reals[0], bits);
    } else {
        acb_mat_det(acb_mat_entry(job->complexes[2], 0, 0), job->complexes[0], bits);
    }
    return true;
}

/* The real part, or the imaginary one, of an entry of the answer. */
static arb_srcptr part_of(const job_t *job, size_t row, size_t column, bool imaginary)
{
    if (job->real) {
        return arb_mat_entry(job->reals[2], (slong)row, (slong)column);
    }
    acb_srcptr entry = acb_mat_entry(job->complexes[2], (slong)row, (slong)column);
    return imaginary ? acb_imagref(entry) : acb_realref(entry);
}

/* Counts the parts whose rounding is undecided, and those of them that are wide. */
static void survey(size_t *undecided, size_t *wide, const job_t *job, size_t rows, size_t columns)
{
    const size_t parts = job->real ? 1 : 2;
    *undecided = *wide = 0;
    for (size_t i = 0; i < rows * columns * parts; i++) {
        arb_srcptr ball = part_of(job, i / parts / columns, i / parts % columns, i % parts == 1);
        if (!arb_is_exact(ball) && !arb_can_round_arf(ball, job->precision, ARF_RND_NEAR)) {
            ++*undecided;
            *wide += arb_rel_accuracy_bits(ball) < job->precision + GUARD_BITS / 2;
        }
    }
}

static may_t rounded_entry(size_t row, size_t column, void *data)
{
    const job_t *job = data;
    may_t parts[2] = {MAY_ZERO, MAY_ZERO};
    may_use_caches();
    for (size_t i = 0; i < (job->real ? 1 : 2); i++) {
        parts[i] =
            may_from_arf(arb_midref(part_of(job, row, column, i == 1)), job->precision, MPFR_RNDN);
    }
    return job->real ? parts[0] : may_complex(parts[0], parts[1]);
}

static may_t try_precisions(job_t *job, size_t rows, size_t columns)
{
    const double entries = (double)job->rows->list->count * (double)job->rows->columns;
    slong bits = job->precision + GUARD_BITS;
    for (size_t trial = 0; trial < TRIALS; trial++, bits *= 3) {
        if (!may_check_scratch(8 * entries * (100 + (double)bits / 4)) || !load(job, bits)) {
            return NULL;
        }
        size_t undecided = 1;
        size_t wide = 1;
        if (compute(job, bits)) {
            survey(&undecided, &wide, job, rows, columns);
        }
        if (undecided == 0) {
            return may_matrix_tabulate(rows, columns, 1024, rounded_entry, job);
        }
        if (wide == 0) {
            break;
        }
    }
    return MAY_STAYS;
}

static mpfr_prec_t widest_precision(const may_rows_t *rows, mpfr_prec_t precision)
{
    for (size_t i = 0; i < rows->list->count; i++) {
        const may_t row = rows->list->child[i];
        for (size_t j = 0; j < may_row_count(row); j++) {
            precision = MAY_MAX(precision, may_precision_of(may_row_entry(row, j)));
        }
    }
    return precision;
}

static may_t by_balls(const may_rows_t *rows, mpfr_prec_t precision)
{
    const slong size = (slong)rows->unknowns;
    const slong sides = (slong)rows->columns - size;
    if (size < LEAST_SIZE || !may_rows_all(rows, may_is_number) || may_rows_are_sparse(rows) ||
        !may_bytes_fit(1000 * (double)size * (double)rows->columns)) {
        return MAY_STAYS;
    }
    job_t job = {.rows = rows,
                 .precision = widest_precision(rows, precision),
                 .real = may_rows_all(rows, may_is_real_number)};
    const slong shapes[3][2] = {
        {size, size}, {size, sides}, {sides > 0 ? size : 1, MAY_MAX(sides, 1)}};
    may_use_caches();
    for (size_t i = 0; i < 3; i++) {
        arb_mat_init(job.reals[i], job.real ? shapes[i][0] : 0, shapes[i][1]);
        acb_mat_init(job.complexes[i], job.real ? 0 : shapes[i][0], shapes[i][1]);
    }
    const may_t answer = try_precisions(&job, (size_t)shapes[2][0], (size_t)shapes[2][1]);
    for (size_t i = 0; i < 3; i++) {
        arb_mat_clear(job.reals[i]);
        acb_mat_clear(job.complexes[i]);
    }
    return answer;
}

may_t may_rows_rounded_det(const may_rows_t *rows, mpfr_prec_t precision)
{
    const may_t matrix = by_balls(rows, precision);
    return may_found(matrix) ? may_matrix_entry(matrix, 0, 0) : matrix;
}

may_t may_rows_rounded_solution(const may_rows_t *rows, mpfr_prec_t precision)
{
    return by_balls(rows, precision);
}
