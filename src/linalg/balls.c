/* Determinants and solutions with floats, in balls: by refinement first, and then by Arb. A ball
 * decides an answer if all its points round alike; zeros and ties, which none does, are left to
 * exact arithmetic. */
#include "linalg/numbers.h"
#include "linalg/refine.h"

#include MAY_ARB(acb_mat.h)

enum {
    LEAST_SIZE = 6,
    GUARD_BITS = 75,
    REFINED_TRIALS = 2,
    TRIALS = 3 /* each at three times the precision of the last */
};

typedef struct {
    const may_rows_t *rows;
    mpfr_prec_t precision;
    bool sparse;
    bool real;          /* then only the arb matrices are used, and otherwise the acb ones */
    arb_mat_t reals[3]; /* A, -B and the answer */
    acb_mat_t complexes[3];
} job_t;

static bool load_ball(acb_t out, may_t entry, slong bits)
{
    may_mark_t mark;
    may_mark(mark);
    if (!may_is_meant_as_stored(entry)) {
        entry = may_without_floats(entry, MAY_AS_MEANT, NULL);
    }
    if (entry != NULL) {
        may_ball_of_number(out, entry, bits);
    }
    may_release(mark);
    return entry != NULL;
}

/* ---- Sparse matrices ---- */

static bool load_sparsely(may_sparse_t *out, const may_scalars_t *field, const may_rows_t *rows)
{
    bool going = may_sparse_init(out, field, rows->list->count, rows->columns);
    for (size_t i = 0; going && i < rows->list->count; i++) {
        const may_t row = rows->list->child[i];
        going = may_sparse_reserve(field, out->row + i, may_row_count(row));
        for (size_t j = 0; going && j < may_row_count(row); j++) {
            going = load_ball(may_sparse_append(field, out->row + i, may_row_column(row, j)),
                              may_row_entry(row, j), field->bits);
        }
    }
    return going;
}

static bool compute_sparsely(job_t *job, bool *found, slong bits)
{
    const size_t size = job->rows->unknowns;
    const bool solving = job->rows->columns > size;
    const may_scalars_t field = may_sparse_balls(bits);
    may_factored_t factored = {0};
    acb_mat_zero(job->complexes[2]);
    if (!load_sparsely(&factored.matrix, &field, job->rows)) {
        may_factored_clear(&factored);
        return false;
    }
    const bool done = solving ? may_sparse_eliminate_before(&factored, size)
                              : may_sparse_det(acb_mat_entry(job->complexes[2], 0, 0), &factored);
    *found =
        done && may_sparse_is_regular(&factored) && (!solving || may_sparse_substitute(&factored));
    for (size_t step = 0; *found && solving && step < size; step++) {
        const may_sparse_row_t *row = factored.matrix.row + factored.rows[step];
        for (size_t j = 0; j < row->count; j++) {
            acb_neg(acb_mat_entry(job->complexes[2], factored.pivots.columns[step],
                                  row->columns[j] - size),
                    may_sparse_at(&field, row, j));
        }
    }
    may_factored_clear(&factored);
    return *found || may_forgive();
}

/* ---- Dense matrices ---- */

static bool load_entry(job_t *job, slong row, size_t column, may_t entry, slong bits)
{
    const bool side = column >= job->rows->unknowns;
    const slong place = (slong)(side ? column - job->rows->unknowns : column);
    acb_t ball;
    acb_init(ball);
    const bool done = load_ball(ball, entry, bits);
    if (side) {
        acb_neg(ball, ball);
    }
    if (job->real) {
        arb_swap(arb_mat_entry(job->reals[side], row, place), acb_realref(ball));
    } else {
        acb_swap(acb_mat_entry(job->complexes[side], row, place), ball);
    }
    acb_clear(ball);
    return done;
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

static bool ask_arb(job_t *job, slong bits)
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

static bool compute_densely(job_t *job, bool *found, slong bits, bool refining)
{
    const double entries = (double)job->rows->list->count * (double)job->rows->columns;
    if (!may_check_scratch(4 * entries * (100 + (double)bits / 4)) || !load(job, bits)) {
        return false;
    }
    if (refining && job->real && job->rows->columns > job->rows->unknowns &&
        !may_refine_solution(job->reals[2], found, job->reals[0], job->reals[1], bits)) {
        return false;
    }
    *found = *found || ask_arb(job, bits);
    return may_poll();
}

/* ---- Rounding ---- */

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
static void survey(size_t *undecided, size_t *wide, const job_t *job, size_t rows, size_t columns,
                   slong bits)
{
    const size_t parts = job->real ? 1 : 2;
    *undecided = *wide = 0;
    for (size_t i = 0; i < rows * columns * parts; i++) {
        arb_srcptr ball = part_of(job, i / parts / columns, i / parts % columns, i % parts == 1);
        if (!arb_is_exact(ball) && !arb_can_round_arf(ball, job->precision, ARF_RND_NEAR)) {
            ++*undecided;
            *wide += arb_rel_accuracy_bits(ball) < job->precision + bits / 2;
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
    slong bits = job->precision + GUARD_BITS;
    for (size_t trial = 0; trial < TRIALS; trial++, bits *= 3) {
        bool found = false;
        if (!(job->sparse ? compute_sparsely(job, &found, bits)
                          : compute_densely(job, &found, bits, trial < REFINED_TRIALS))) {
            return NULL;
        }
        size_t undecided = 1;
        size_t wide = 1;
        if (found) {
            survey(&undecided, &wide, job, rows, columns, bits);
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
    const bool sparse = may_rows_are_sparse(rows);
    const slong held = sparse ? 0 : size;
    if (size < LEAST_SIZE || !may_rows_all(rows, may_is_number) ||
        !may_bytes_fit(1000 * (double)size * (double)(held + sides))) {
        return MAY_STAYS;
    }
    job_t job = {.rows = rows,
                 .precision = widest_precision(rows, precision),
                 .sparse = sparse,
                 .real = !sparse && may_rows_all(rows, may_is_real_number)};
    const slong shapes[3][2] = {
        {held, held}, {held, sides}, {sides > 0 ? size : 1, MAY_MAX(sides, 1)}};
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
