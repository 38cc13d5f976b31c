/* Factors in two variables over a finite field. Linear Hensel lifting takes its products in t at
 * points, where those of the first factors are kept as series (Monagan and Paluck 2022). The lifted
 * factors are recombined by linear algebra (Belabas, van Hoeij, Klueners and Steel 2009). */
#include "poly/factor/methods.h"

typedef struct {
    const may_finite_t *field;
    const may_monics_t *factors;
    size_t degree;
    size_t order;
    may_plane_t monic;  /* the plane over its leading coefficient, without the 1 */
    may_plane_t powers; /* of each point, up to the degree */
    may_plane_t basis;  /* for each power of t, its share of the value at each point */
    may_plane_t shares; /* for each item of the tails, its share of each power in an error */
    may_plane_t series; /* at each point: of each factor, and of the product up to it */
    may_plane_t rows;   /* two, for scratch */
} lifting_t;

static uint64_t *series_of(const lifting_t *job, size_t point, size_t factor, bool product)
{
    const size_t row = (point * job->factors->count + factor) * 2 + (product && factor > 0);
    return may_plane_at(&job->series, row, 0, job->field);
}

static bool make_monic(lifting_t *job, bool *usable, const may_plane_t *a)
{
    const may_finite_t *field = job->field;
    may_element_t inverse;
    *usable = may_finite_invert(inverse, may_plane_at(a, 0, job->degree, field), field);
    bool going = true;
    for (size_t k = 0; going && *usable && k < job->order; k++) {
        uint64_t *row = may_plane_at(&job->monic, k, 0, field);
        if (k < a->height) {
            may_finite_copy(row, may_plane_at(a, k, 0, field), job->degree, field);
        }
        for (size_t j = 1; j <= MAY_MIN(k, a->height - 1); j++) {
            const uint64_t *leading = may_plane_at(a, j, job->degree, field);
            if (!may_finite_is_zero(leading, field)) {
                may_finite_submul(row, may_plane_at(&job->monic, k - j, 0, field), leading,
                                  job->degree, field);
            }
        }
        may_finite_multiply(row, inverse, 0, job->degree, field);
        going = may_finite_spend(k * job->degree, field);
    }
    return going;
}

/* Interpolation is the transpose of finding the weights in power sums. */
static bool choose_points(lifting_t *job, bool *usable)
{
    const may_finite_t *field = job->field;
    const size_t degree = job->degree;
    uint64_t *points = job->rows.rows;
    for (size_t i = 0; i < degree; i++) {
        may_finite_nth(points + i * field->width, i, field);
        job->shares.rows[i * (degree + 1) * field->width] = 1;
        may_finite_powers(may_plane_at(&job->powers, i, 0, field), points + i * field->width,
                          degree + 1, field);
    }
    const may_power_sums_t identity = {job->shares.rows, degree, degree, 1};
    return may_finite_find_weights(job->basis.rows, usable, &identity, points, degree, field);
}

/* An error E is the sum of E_i F / f_i, where E_i is E (F / f_i)^-1 modulo f_i. */
static bool find_shares(lifting_t *job, bool *usable, size_t factor)
{
    const may_finite_t *field = job->field;
    const size_t width = field->width;
    const size_t offset = job->factors->offsets[factor];
    const size_t own = job->factors->offsets[factor + 1] - offset;
    const uint64_t *tail = job->factors->tails + offset * width;
    uint64_t *whole = job->rows.rows;
    uint64_t *share = whole + own * width;
    may_finite_zero(whole, 2 * job->rows.length, field);
    may_finite_copy(whole, job->monic.rows, job->degree, field);
    whole[job->degree * width] = 1;
    bool going = may_finite_divide(whole, job->degree + 1, tail, own, field) &&
                 may_finite_divide(share, job->degree + 1 - own, tail, own, field) &&
                 may_finite_invert_modulo(share, usable, tail, own, field);
    for (size_t power = 0; going && *usable && power < job->degree; power++) {
        for (size_t i = 0; i < own; i++) {
            may_finite_copy(may_plane_at(&job->shares, offset + i, power, field), share + i * width,
                            1, field);
        }
        may_finite_copy(share + width, share, own, field);
        may_finite_zero(share, 1, field);
        going = may_finite_divide(share, own + 1, tail, own, field);
    }
    return going;
}

/* That order of the products up to the factors before `end`. */
static void multiply_series(const lifting_t *job, size_t point, size_t order, size_t end)
{
    const size_t place = order * job->field->width;
    for (size_t i = 1; i < end; i++) {
        may_finite_dot(series_of(job, point, i, true) + place, series_of(job, point, i - 1, true),
                       1, series_of(job, point, i, false) + place, -1, order + 1, job->field);
    }
}

static bool append_order(const lifting_t *job, uint64_t *tails, size_t order)
{
    const may_finite_t *field = job->field;
    const size_t *offsets = job->factors->offsets;
    for (size_t point = 0; point < job->degree; point++) {
        const uint64_t *powers = may_plane_at(&job->powers, point, 0, field);
        for (size_t i = 0; i < job->factors->count; i++) {
            const size_t own = offsets[i + 1] - offsets[i];
            uint64_t *value = series_of(job, point, i, false) + order * field->width;
            may_finite_dot(value, tails + offsets[i] * field->width, 1, powers, 1, own, field);
            if (order == 0) {
                may_finite_addmul(value, powers + own * field->width, may_finite_one, 1, field);
            }
        }
        multiply_series(job, point, order, job->factors->count - 1);
    }
    return may_finite_spend(job->degree * (3 * job->degree + 2 * job->factors->count * order),
                            field);
}

static void apply(uint64_t *out, const may_plane_t *matrix, const uint64_t *vector,
                  const may_finite_t *field)
{
    for (size_t i = 0; i < matrix->height; i++) {
        may_finite_dot(out + i * field->width, may_plane_at(matrix, i, 0, field), 1, vector, 1,
                       matrix->length, field);
    }
}

static bool lift_once(const lifting_t *job, uint64_t *tails, size_t order)
{
    const may_finite_t *field = job->field;
    const size_t count = job->factors->count;
    uint64_t *values = job->rows.rows;
    uint64_t *known = may_plane_at(&job->rows, 1, 0, field);
    uint64_t *error = may_plane_at(&job->monic, order, 0, field);
    for (size_t point = 0; point < job->degree; point++) {
        multiply_series(job, point, order, count);
        may_finite_copy(values + point * field->width,
                        series_of(job, point, count - 1, true) + order * field->width, 1, field);
    }
    apply(known, &job->basis, values, field);
    may_finite_addmul(error, known, field->minus_one, job->degree, field);
    apply(tails, &job->shares, error, field);
    return order + 1 == job->order || append_order(job, tails, order);
}

bool may_hensel_lift(const may_plane_t *out, bool *usable, const may_plane_t *a,
                     const may_monics_t *factors, const may_finite_t *field)
{
    const size_t degree = a->length - 1;
    lifting_t job = {field, factors, degree, out->height, .monic.rows = NULL};
    may_finite_copy(out->rows, factors->tails, degree, field);
    *usable = true;
    if (job.order == 1) {
        return true;
    }
    bool going = may_plane_init(&job.monic, job.order, degree, field) &&
                 may_plane_init(&job.powers, degree, degree + 1, field) &&
                 may_plane_init(&job.basis, degree, degree, field) &&
                 may_plane_init(&job.shares, degree, degree, field) &&
                 may_plane_init(&job.series, 2 * degree * factors->count, job.order, field) &&
                 may_plane_init(&job.rows, 2, degree + 1, field) && make_monic(&job, usable, a) &&
                 (!*usable || choose_points(&job, usable));
    for (size_t i = 0; going && *usable && i < factors->count; i++) {
        going = find_shares(&job, usable, i);
    }
    going = going && (!*usable || append_order(&job, out->rows, 0));
    for (size_t k = 1; going && *usable && k < job.order; k++) {
        going = lift_once(&job, may_plane_at(out, k, 0, field), k);
    }
    may_plane_t *const all[] = {&job.monic,  &job.powers, &job.basis,
                                &job.shares, &job.series, &job.rows};
    for (size_t i = 0; i < MAY_COUNT(all); i++) {
        may_free(all[i]->rows);
    }
    return going;
}

/* ---- Recombining ----
 *
 * For a true factor f of A, A f' / f is no higher than A in y, and it is the sum of the same for
 * its lifted factors. So at any t, each further order is an equation that f's choice of them
 * solves. */

typedef struct {
    const may_plane_t *lifted;
    const may_plane_t *a;
    const may_monics_t *factors;
    const may_finite_t *field;
    may_plane_t echelon;   /* reduced, with each row at the index of its first column */
    may_plane_t equations; /* at one t */
    may_plane_t series;    /* there: of A, of a factor, and of its logarithmic derivative */
    may_plane_t powers;    /* of t, and their derivatives */
    size_t rank;
} classing_t;

static void add_equation(classing_t *job, uint64_t *row)
{
    const may_finite_t *field = job->field;
    const size_t count = job->factors->count;
    may_element_t factor;
    size_t pivot = count;
    for (size_t i = count; i-- > 0;) {
        if (!may_finite_is_zero(may_plane_at(&job->echelon, i, i, field), field)) {
            may_finite_copy(factor, row + i * field->width, 1, field);
            may_finite_submul(row, may_plane_at(&job->echelon, i, 0, field), factor, count, field);
        }
    }
    for (size_t i = count; i-- > 0;) {
        pivot = may_finite_is_zero(row + i * field->width, field) ? pivot : i;
    }
    if (pivot == count || !may_finite_invert(factor, row + pivot * field->width, field)) {
        return;
    }
    may_finite_multiply(row, factor, 0, count, field);
    for (size_t i = 0; i < count; i++) {
        may_finite_copy(factor, may_plane_at(&job->echelon, i, pivot, field), 1, field);
        may_finite_submul(may_plane_at(&job->echelon, i, 0, field), row, factor, count, field);
    }
    may_finite_copy(may_plane_at(&job->echelon, pivot, 0, field), row, count, field);
    job->rank++;
}

/* Fills one factor's column of the equations, unless it vanishes at this t. */
static bool find_column(const classing_t *job, bool *usable, size_t factor)
{
    const may_finite_t *field = job->field;
    const size_t width = field->width;
    const size_t offset = job->factors->offsets[factor];
    const size_t own = job->factors->offsets[factor + 1] - offset;
    uint64_t *values = may_plane_at(&job->series, 1, 0, field);
    uint64_t *ratios = may_plane_at(&job->series, 2, 0, field);
    may_element_t inverse, sum;
    for (size_t k = 0; k < job->lifted->height; k++) {
        for (size_t side = 0; side < 2; side++) {
            uint64_t *value = may_plane_at(&job->series, 1 + side, k, field);
            const uint64_t *powers = may_plane_at(&job->powers, side, 0, field);
            may_finite_dot(value, may_plane_at(job->lifted, k, offset, field), 1, powers, 1, own,
                           field);
            may_finite_addmul(value, powers + own * width, may_finite_one, k == 0, field);
        }
        if (k == 0 && !(*usable = may_finite_invert(inverse, values, field))) {
            return true;
        }
        may_finite_dot(sum, ratios, 1, values + k * width, -1, k, field);
        may_finite_addmul(ratios + k * width, sum, field->minus_one, 1, field);
        may_finite_multiply(ratios + k * width, inverse, 0, 1, field);
        if (k >= job->a->height) {
            may_finite_dot(may_plane_at(&job->equations, k - job->a->height, factor, field),
                           job->series.rows, 1, ratios + k * width, -1, job->a->height, field);
        }
        if (!may_finite_spend(2 * (k + own), field)) {
            return false;
        }
    }
    return true;
}

static bool add_equations(classing_t *job, uint64_t *seed)
{
    const may_finite_t *field = job->field;
    const size_t length = job->a->length;
    may_element_t point;
    may_finite_draw(point, seed, field);
    may_finite_powers(job->powers.rows, point, length, field);
    for (size_t i = 1; i < length; i++) {
        may_integer_view_t view;
        uint64_t *slope = may_plane_at(&job->powers, 1, i, field);
        may_finite_set(slope, may_view_small(&view, (int64_t)i), field);
        may_finite_multiply(slope, may_plane_at(&job->powers, 0, i - 1, field), 0, 1, field);
    }
    apply(job->series.rows, job->a, job->powers.rows, field);
    bool going = true;
    bool usable = true;
    const size_t count = job->factors->count;
    for (size_t i = 0; going && usable && i < count; i++) {
        going = find_column(job, &usable, i);
    }
    for (size_t k = 0; going && usable && k < job->equations.height; k++) {
        add_equation(job, may_plane_at(&job->equations, k, 0, field));
        going = may_finite_spend(2 * count * count, field);
    }
    return going;
}

/* The solutions are constant on classes if each equation says that two unknowns are equal. The sum
 * of its factors is 0, since A is a true factor. */
static bool read_classes(size_t *classes, const classing_t *job)
{
    const may_finite_t *field = job->field;
    for (size_t i = 0; i < job->factors->count; i++) {
        classes[i] = i;
        for (size_t j = i + 1; j < job->factors->count; j++) {
            if (!may_finite_is_zero(may_plane_at(&job->echelon, i, j, field), field)) {
                if (classes[i] != i) {
                    return false;
                }
                classes[i] = j;
            }
        }
    }
    return true;
}

bool may_hensel_classify(size_t *classes, bool *found, const may_plane_t *lifted,
                         const may_plane_t *a, const may_monics_t *factors, uint64_t *seed,
                         const may_finite_t *field)
{
    const size_t count = factors->count;
    classing_t job = {lifted, a, factors, field, .rank = 0};
    bool going = may_plane_init(&job.echelon, count, count, field) &&
                 may_plane_init(&job.equations, lifted->height - a->height, count, field) &&
                 may_plane_init(&job.series, 3, lifted->height, field) &&
                 may_plane_init(&job.powers, 2, a->length, field);
    for (size_t idle = 0; going && idle < 2 && job.rank + 1 < count;) {
        const size_t rank = job.rank;
        going = add_equations(&job, seed);
        idle = job.rank == rank ? idle + 1 : 0;
    }
    *found = going && read_classes(classes, &job);
    may_free(job.echelon.rows);
    may_free(job.equations.rows);
    may_free(job.series.rows);
    may_free(job.powers.rows);
    return going;
}
