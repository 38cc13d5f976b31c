/* Bounds on the minors of a matrix of polynomials.
 *
 * A determinant's degree is at most the heaviest assignment of rows to columns (Jacobi's bound).
 * The Hungarian method (Kuhn 1955) finds that with prices u and v, such that u[i] + v[j] is at
 * least the degree of each entry; the prices bound Cramer's numerators too. Hadamard's inequality
 * on the unit torus bounds the coefficients. */
#include <math.h>

#include "linalg/modular/images.h"
#include "poly/modular/values.h"

enum {
    MOST_ASSIGNED = 3000 /* rows; beyond them the first prices do */
};

#define NONE UINT32_MAX

/* ---- Degrees ---- */

typedef struct {
    double price;
    double distance; /* in the present search; infinite if it has not been reached */
    uint32_t row;    /* that it is assigned to */
    uint32_t before; /* the column from which it was reached */
    bool settled;
} column_t;

typedef struct {
    const may_sparse_t *matrix;
    double **degrees; /* of each row's entries */
    double *prices;   /* of the rows */
    column_t *columns;
    uint32_t *reached;
    size_t reached_count;
} assignment_t;

static void relax(assignment_t *job, uint32_t row, uint32_t from, double distance)
{
    const may_sparse_row_t *own = job->matrix->row + row;
    for (size_t j = 0; j < own->count && own->columns[j] < job->matrix->rows; j++) {
        column_t *column = job->columns + own->columns[j];
        const double further = distance + job->prices[row] + column->price - job->degrees[row][j];
        if (!column->settled && further < column->distance) {
            if (isinf(column->distance)) {
                job->reached[job->reached_count++] = own->columns[j];
            }
            column->distance = further;
            column->before = from;
        }
    }
}

/* Of equally near ones, a free one. */
static uint32_t nearest_column(const assignment_t *job)
{
    uint32_t best = NONE;
    double least = INFINITY;
    for (size_t i = 0; i < job->reached_count; i++) {
        const column_t *column = job->columns + job->reached[i];
        const double key = column->distance + (column->row != NONE ? 0.5 : 0);
        if (!column->settled && key < least) {
            best = job->reached[i];
            least = key;
        }
    }
    return best;
}

/* By a shortest path to a free column. If there is none, nothing changes. */
static bool assign(assignment_t *job, uint32_t row)
{
    column_t *columns = job->columns;
    job->reached_count = 0;
    relax(job, row, NONE, 0);
    uint32_t last = nearest_column(job);
    for (; last != NONE && columns[last].row != NONE; last = nearest_column(job)) {
        columns[last].settled = true;
        relax(job, columns[last].row, last, columns[last].distance);
        if (!may_spend(2 * job->reached_count)) {
            return false;
        }
    }
    const double length = last != NONE ? columns[last].distance : 0;
    job->prices[row] -= length;
    for (size_t i = 0; i < job->reached_count; i++) {
        column_t *column = columns + job->reached[i];
        if (column->settled && last != NONE) {
            column->price += length - column->distance;
            job->prices[column->row] -= length - column->distance;
        }
        column->settled = false;
        column->distance = INFINITY;
    }
    for (; last != NONE; last = columns[last].before) {
        columns[last].row = columns[last].before != NONE ? columns[columns[last].before].row : row;
    }
    return true;
}

/* The highest sum of an entry's exponents of the axes from `first` to before `end`. */
static double degree_in(const may_poly_t *entry, const may_axis_t *first, const may_axis_t *end)
{
    uint64_t highest = 0;
    for (size_t t = 0; t < entry->length; t++) {
        uint64_t sum = 0;
        for (const may_axis_t *axis = first; axis < end; axis++) {
            sum += may_images_exponent(entry, t, axis->variable);
        }
        highest = MAY_MAX(highest, sum);
    }
    return (double)highest;
}

static bool bound_degree(uint64_t *out, assignment_t *job, const may_axis_t *first,
                         const may_axis_t *end)
{
    const size_t size = job->matrix->rows;
    double total = 0;
    for (size_t i = 0; i < size; i++) {
        const may_sparse_row_t *row = job->matrix->row + i;
        job->prices[i] = 0;
        for (size_t j = 0; j < row->count; j++) {
            job->degrees[i][j] = degree_in(may_images_entry(row, j), first, end);
            job->prices[i] = MAY_MAX(job->prices[i], job->degrees[i][j]);
        }
        job->columns[i] = (column_t){0, INFINITY, NONE, NONE, false};
        total += job->prices[i];
    }
    /* Doubles hold the prices exactly. */
    *out = (uint64_t)fmin(total, 0x1p40);
    if (size > MOST_ASSIGNED || total >= 0x1p40) {
        return may_poll();
    }
    for (uint32_t i = 0; i < size; i++) {
        if (!assign(job, i)) {
            return false;
        }
    }
    double sum = 0;
    double cheapest = INFINITY;
    double entering = -INFINITY;
    for (size_t i = 0; i < size; i++) {
        const may_sparse_row_t *row = job->matrix->row + i;
        sum += job->prices[i] + job->columns[i].price;
        cheapest = fmin(cheapest, job->columns[i].price);
        for (size_t j = row->count; j-- > 0 && row->columns[j] >= size;) {
            entering = fmax(entering, job->degrees[i][j] - job->prices[i]);
        }
    }
    *out = (uint64_t)fmax(0, fmin(total, sum + fmax(0, entering - cheapest)));
    return true;
}

bool may_images_bound_degrees(may_grid_points_t *grid, const may_sparse_t *matrix)
{
    const size_t size = matrix->rows;
    assignment_t job = {matrix,
                        may_allocate(size, sizeof *job.degrees),
                        may_allocate(size + may_sparse_entries(matrix), sizeof *job.prices),
                        may_allocate(size, sizeof *job.columns),
                        may_allocate(size, sizeof *job.reached),
                        0};
    bool going =
        job.degrees != NULL && job.prices != NULL && job.columns != NULL && job.reached != NULL;
    for (size_t i = 0, place = size; going && i < size; place += matrix->row[i++].count) {
        job.degrees[i] = job.prices + place;
    }
    may_axis_t *axis = grid->axes;
    for (; going && axis < grid->axes + grid->axis_count && axis->square == 0; axis++) {
        going = bound_degree(&grid->degree, &job, axis, axis + 1);
        axis->span = grid->degree + 1;
    }
    going = going && (axis - grid->axes < 2 || bound_degree(&grid->degree, &job, grid->axes, axis));
    may_free(job.degrees);
    may_free(job.prices);
    may_free(job.columns);
    may_free(job.reached);
    return going;
}

/* ---- Coefficients ---- */

/* The sum of the magnitudes of the terms on the torus, over 2^scale. */
static double size_of(const may_poly_t *entry, const may_grid_points_t *grid, long scale)
{
    double sum = 0;
    for (size_t t = 0; t < entry->length; t++) {
        may_integer_view_t view;
        long exponent = 0;
        double size = fabs(mpz_get_d_2exp(&exponent, may_poly_coefficient(&view, entry, t)));
        for (size_t i = 0; i < grid->axis_count; i++) {
            const may_axis_t *axis = grid->axes + i;
            if (axis->square != 0 && may_images_exponent(entry, t, axis->variable) > 0) {
                MAY_ASSERT(may_images_exponent(entry, t, axis->variable) == 1);
                size *= sqrt(fabs((double)axis->square));
            }
        }
        sum += ldexp(size, (int)MAY_MAX(exponent - scale, -400));
    }
    return sum;
}

double may_images_bound_bits(size_t *longest, const may_grid_points_t *grid,
                             const may_sparse_t *matrix)
{
    double bits = 1;
    *longest = 0;
    for (const may_sparse_row_t *row = matrix->row; row < matrix->row + matrix->rows; row++) {
        size_t scale = 0;
        for (size_t j = 0; j < row->count; j++) {
            scale = MAY_MAX(scale, may_poly_height_bits(may_images_entry(row, j)));
        }
        double squares = 0;
        for (size_t j = 0; j < row->count; j++) {
            const double size = size_of(may_images_entry(row, j), grid, (long)scale);
            squares += size * size;
        }
        bits += squares > 0 ? (double)scale + log2(squares) / 2 : 0;
        *longest = MAY_MAX(*longest, scale);
    }
    return bits;
}
