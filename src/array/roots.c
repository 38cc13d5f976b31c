/* All roots of a polynomial p, by the Ehrlich-Aberth iteration (Aberth 1973) from circles that the
 * Newton polygon gives. Each round moves every unsettled z at once, by
 *
 *     -z P / (D - P z S),    P = p(z),  D = z p'(z),  S = the sum of 1 / (z - other).
 *
 * The sums of n terms are array kernels. Outside the unit circle P and D are divided by z^n, as
 * polynomials in 1 / z, so that nothing overflows. */
#include <complex.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "array/arrays.h"

enum {
    USUAL_ITERATIONS = 1000,
    SURE_ITERATIONS = 8,       /* about the fewest that a large polynomial takes */
    REPULSION_OPERATIONS = 10, /* fused multiply-adds that a term takes as long as, at least */

    /* Exponents: of the largest coefficient after scaling, of the first and the last at least, and
     * of the roots and their ratios at most. */
    TOP_EXPONENT = 900,
    LEAST_END_EXPONENT = -900,
    ROOT_EXPONENT = 1000
};

typedef double _Complex number_t;

enum {
    INSIDE,
    OUTSIDE
};

typedef struct {
    size_t degree;
    number_t *roots;
    double *radii;
    double least_modulus; /* of any iterate */
    double most_modulus;

    /* For each side: the coefficients of P and of D, and the magnitudes of the former. */
    number_t *plain[2];
    number_t *weighted[2];
    double *magnitudes[2];

    size_t *unsettled;
    size_t count;
    uint8_t *passes; /* how often each root's P was within rounding of 0 */

    /* For each unsettled root. */
    number_t *points;
    number_t *values;
    number_t *slopes;
    number_t *sums;
    double *moduli;
    double *bounds;
} aberth_t;

bool may_starting_points(double *log_radii, double *angles, const double *heights, size_t degree)
{
    size_t *hull = may_allocate(degree + 1, sizeof *hull);
    if (hull == NULL) {
        return false;
    }
    size_t corners = 0;
    for (size_t k = 0; k <= degree; k++) {
        while (isfinite(heights[k]) && corners >= 2) {
            const size_t a = hull[corners - 2];
            const size_t b = hull[corners - 1];
            const double chord = (heights[k] - heights[a]) * (double)(b - a) / (double)(k - a);
            if (heights[b] - heights[a] > chord + 1e-6) {
                break;
            }
            corners--;
        }
        if (isfinite(heights[k])) {
            hull[corners++] = k;
        }
    }
    /* Each circle is turned by the golden angle, so that the points share no symmetry. */
    for (size_t side = 0; side + 1 < corners; side++) {
        const size_t count = hull[side + 1] - hull[side];
        for (size_t i = 0; i < count; i++) {
            log_radii[hull[side] + i] =
                (heights[hull[side]] - heights[hull[side + 1]]) / (double)count;
            angles[hull[side] + i] =
                (2 * M_PI * (double)i + 0.7 + 2.399963 * (double)side) / (double)count;
        }
    }
    may_free(hull);
    return true;
}

/* ---- The sums S, each divided by its point's scale ---- */

static bool repel_range(size_t begin, size_t end, void *data)
{
    const aberth_t *state = data;
    may_float_kernels()->repel(
        (may_complex_t *)state->sums + begin, (const may_complex_t *)state->roots, state->degree,
        (const may_complex_t *)state->points + begin, state->moduli + begin, end - begin);
    return true;
}

static bool repel_on_host(void *data)
{
    const aberth_t *state = data;
    return may_parallel_ranges(
        state->count, may_float_grain(REPULSION_OPERATIONS * state->degree, MAY_COMPLEX_BLOCK),
        repel_range, data);
}

static bool repel_on_device(may_job_t *job, void *data)
{
    enum {
        SUMS,
        OTHERS,
        POINTS,
        SCALES
    };
    const aberth_t *state = data;
    const size_t most = may_job_room(job) / sizeof(number_t);
    const size_t longest = MAY_MIN(most, MAY_ITEM_OPERATIONS / REPULSION_OPERATIONS);
    bool going = true;
    for (size_t first = 0; going && first < state->count; first += most) {
        const size_t count = MAY_MIN(state->count - first, most);
        may_job_upload(job, POINTS, state->points + first, count * sizeof(number_t));
        may_job_upload(job, SCALES, state->moduli + first, count * sizeof(double));
        may_job_reserve(job, SUMS, count * sizeof(number_t));
        for (size_t other = 0; other < state->degree; other += longest) {
            const size_t length = MAY_MIN(state->degree - other, longest);
            may_job_upload(job, OTHERS, state->roots + other, length * sizeof(number_t));
            MAY_LAUNCH(job, "repel", count, REPULSION_OPERATIONS * length, MAY_BUFFER(SUMS),
                       MAY_BUFFER(OTHERS), MAY_WORD(length), MAY_BUFFER(POINTS), MAY_BUFFER(SCALES),
                       MAY_WORD(count), MAY_WORD(other > 0));
        }
        going = may_job_download(job, SUMS, state->sums + first, count * sizeof(number_t));
    }
    return going;
}

/* Leaves the scales, 1 / |z|, in `moduli`. */
static bool repel(aberth_t *state, double repeats)
{
    for (size_t i = 0; i < state->count; i++) {
        state->points[i] = state->roots[state->unsettled[i]];
        state->moduli[i] = 1 / cabs(state->points[i]);
    }
    const double degree = (double)state->degree;
    const double operations = REPULSION_OPERATIONS * degree * (double)state->count;
    const may_work_t work = {"finding roots",
                             may_points_source,
                             .doubles = true,
                             .host_seconds = operations * may_float_kernels()->seconds,
                             .bytes = sizeof(number_t) * (degree + 3 * (double)state->count),
                             .operations = 3 * operations,
                             .chain = 6 * degree,
                             .repeats = repeats};
    return may_offload(&work, repel_on_device, repel_on_host, state);
}

/* ---- A round ---- */

/* Puts the roots inside the unit circle first, and finds P, D and the sum of |terms| of P. */
static bool evaluate(aberth_t *state, double repeats)
{
    size_t ends[3] = {0, 0, state->count};
    for (size_t i = 0; i < state->count; i++) {
        const size_t root = state->unsettled[i];
        if (cabs(state->roots[root]) <= 1) {
            state->unsettled[i] = state->unsettled[ends[1]];
            state->unsettled[ends[1]++] = root;
        }
    }
    for (size_t i = 0; i < state->count; i++) {
        const number_t z = state->roots[state->unsettled[i]];
        state->points[i] = i < ends[1] ? z : 1 / z;
        state->moduli[i] = cabs(state->points[i]);
    }
    bool going = true;
    for (size_t side = INSIDE; going && side <= OUTSIDE; side++) {
        const size_t first = ends[side];
        const size_t count = ends[side + 1] - first;
        const size_t length = state->degree + 1;
        const may_evaluation_t evaluations[] = {
            {state->values + first, state->plain[side], length, state->points + first, count, true},
            {state->slopes + first, state->weighted[side], length, state->points + first, count,
             true},
            {state->bounds + first, state->magnitudes[side], length, state->moduli + first, count,
             false}};
        for (size_t i = 0; going && i < MAY_COUNT(evaluations); i++) {
            going = may_evaluate_points(&evaluations[i], repeats);
        }
    }
    return going;
}

static number_t stepped(const aberth_t *state, size_t i)
{
    const number_t z = state->points[i];
    const number_t value = state->values[i] / state->bounds[i];
    const number_t slope = state->slopes[i] / state->bounds[i];
    number_t next = z - z * (value / (slope - value * (z * state->moduli[i]) * state->sums[i]));
    if (!isnormal(cabs(next))) {
        next = value == 0 ? z : z * (0.7 + 0.6 * I);
    }
    const double modulus = cabs(next);
    const double allowed = MAY_MIN(MAY_MAX(modulus, state->least_modulus), state->most_modulus);
    return allowed == modulus ? next : next / modulus * allowed;
}

/* A step of complex Horner errs by under 3u of the magnitudes so far, and 1 / z by under 4u, which
 * makes 4nu in P; so 8(n + 1)u of the sum of |terms| bounds the noise of P, and n times it that of
 * D. Some root is within n |p / p'| of any point. A root that meets the noise takes one step more,
 * and settles when it meets it again. */
static void move_roots(aberth_t *state, bool last)
{
    const double degree = (double)state->degree;
    const double noise = 4 * (degree + 1) * DBL_EPSILON;
    size_t kept = 0;
    for (size_t i = 0; i < state->count; i++) {
        const size_t root = state->unsettled[i];
        const double value = cabs(state->values[i]) / state->bounds[i];
        const double slope = cabs(state->slopes[i]) / state->bounds[i] - degree * noise;
        state->radii[root] =
            slope > 0 ? 1.01 * degree * (value + noise) / slope / state->moduli[i] : INFINITY;
        if (value <= noise && (++state->passes[root] == 2 || last)) {
            continue;
        }
        state->roots[root] = last ? state->roots[root] : stepped(state, i);
        state->unsettled[kept++] = root;
    }
    state->count = kept;
}

/* ---- The whole ---- */

static void *carve(char **next, size_t count, size_t size)
{
    void *start = *next;
    *next += count * size;
    return start;
}

/* Returns the block that holds all the arrays. */
static void *allocate(aberth_t *state)
{
    const size_t length = state->degree + 1;
    number_t **numbers[] = {&state->roots,       &state->plain[0],    &state->plain[1],
                            &state->weighted[0], &state->weighted[1], &state->points,
                            &state->values,      &state->slopes,      &state->sums};
    double **reals[] = {&state->radii, &state->magnitudes[0], &state->magnitudes[1], &state->moduli,
                        &state->bounds};
    char *block =
        may_allocate_zeroed(length, MAY_COUNT(numbers) * sizeof(number_t) +
                                        MAY_COUNT(reals) * sizeof(double) + sizeof(size_t) + 1);
    char *next = block;
    if (block == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < MAY_COUNT(numbers); i++) {
        *numbers[i] = carve(&next, length, sizeof(number_t));
    }
    for (size_t i = 0; i < MAY_COUNT(reals); i++) {
        *reals[i] = carve(&next, length, sizeof(double));
    }
    state->unsettled = carve(&next, length, sizeof(size_t));
    state->passes = carve(&next, length, 1);
    return block;
}

static bool start(aberth_t *state, const may_complex_t *coefficients)
{
    const size_t degree = state->degree;
    double largest = 0;
    for (size_t k = 0; k <= degree; k++) {
        largest = fmax(largest, fmax(fabs(coefficients[k].real), fabs(coefficients[k].imag)));
    }
    const int shift = TOP_EXPONENT - ilogb(largest);
    double *heights = state->bounds;
    double *log_radii = state->moduli;
    double *angles = state->radii;
    for (size_t k = 0; k <= degree; k++) {
        const number_t c =
            ldexp(coefficients[k].real, shift) + I * ldexp(coefficients[k].imag, shift);
        state->plain[INSIDE][k] = state->plain[OUTSIDE][degree - k] = c;
        state->weighted[INSIDE][k] = state->weighted[OUTSIDE][degree - k] = (double)k * c;
        state->magnitudes[INSIDE][k] = state->magnitudes[OUTSIDE][degree - k] = cabs(c);
        heights[k] = c != 0 ? log2(cabs(c)) : -INFINITY;
    }
    const bool ends_fit = fmin(heights[0], heights[degree]) >= LEAST_END_EXPONENT;
    if (ends_fit && !may_starting_points(log_radii, angles, heights, degree)) {
        return false;
    }
    const double lowest = log_radii[0];
    const double highest = log_radii[degree - 1];
    if (!ends_fit || fmax(highest - lowest, fmax(highest, -lowest)) > ROOT_EXPONENT) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "the roots or coefficients range too widely for doubles");
    }
    /* By Fujiwara's bound, every root is within a factor of 2 of the outer circles. */
    state->least_modulus = exp2(lowest - 2);
    state->most_modulus = exp2(highest + 2);
    for (size_t i = 0; i < degree; i++) {
        state->roots[i] = exp2(log_radii[i]) * (cos(angles[i]) + I * sin(angles[i]));
        state->unsettled[i] = i;
    }
    state->count = degree;
    return true;
}

/* The first and the last coefficient are not 0. */
static bool find_roots(may_complex_t *roots, double *radii, may_convergence_t *report,
                       const may_complex_t *coefficients, size_t degree, size_t most_iterations)
{
    aberth_t state = {.degree = degree};
    void *block = allocate(&state);
    bool going = block != NULL && start(&state, coefficients);
    while (going && state.count > 0 && report->iterations < most_iterations) {
        const double repeats = report->iterations++ == 0 ? SURE_ITERATIONS : 0;
        going = evaluate(&state, repeats) && repel(&state, repeats);
        if (going) {
            move_roots(&state, report->iterations == most_iterations);
        }
    }
    if (going) {
        memcpy(roots, state.roots, degree * sizeof *roots);
        report->unconverged = state.count;
    }
    if (going && radii != NULL) {
        memcpy(radii, state.radii, degree * sizeof *radii);
    }
    may_free(block);
    return going && (state.count == 0 ||
                     MAY_FAIL(MAY_ERROR_LIMIT, "%zu roots have not converged after %zu iterations",
                              state.count, most_iterations));
}

static bool is_zero(may_complex_t z)
{
    return z.real == 0 && z.imag == 0;
}

static bool check_polynomial(const may_complex_t *coefficients, size_t length)
{
    for (size_t k = 0; k < length; k++) {
        if (!isfinite(coefficients[k].real) || !isfinite(coefficients[k].imag)) {
            return MAY_FAIL(MAY_ERROR_ARGUMENT, "coefficient %zu is not finite", k);
        }
    }
    return (length > 0 && !is_zero(coefficients[length - 1])) ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "the last coefficient of the polynomial is 0");
}

may_status_t may_array_roots(may_complex_t *roots, double *radii, may_convergence_t *report,
                             const may_complex_t *coefficients, size_t length,
                             size_t most_iterations)
{
    may_convergence_t unwanted;
    report = report != NULL ? report : &unwanted;
    *report = (may_convergence_t){0, 0};
    const size_t degree = length - (length > 0);
    if (degree > MAY_MOST_ROOTS) {
        may_error_set(MAY_ERROR_LIMIT, "roots are found up to degree 2^20");
        return MAY_ERROR_LIMIT;
    }
    const may_extent_t extents[] = {MAY_EXTENT(radii, radii != NULL, degree),
                                    MAY_EXTENT(roots, 1, degree),
                                    MAY_EXTENT(coefficients, 1, length)};
    if (!may_check_extents(3, extents) || !may_check_extents(2, extents + 1) ||
        !check_polynomial(coefficients, length)) {
        return may_failure();
    }
    size_t zeros = 0;
    for (; is_zero(coefficients[zeros]); zeros++) {
        roots[degree - 1 - zeros] = (may_complex_t){0, 0};
        if (radii != NULL) {
            radii[degree - 1 - zeros] = 0;
        }
    }
    return may_status_of(zeros == degree ||
                         find_roots(roots, radii, report, coefficients + zeros, degree - zeros,
                                    most_iterations != 0 ? most_iterations : USUAL_ITERATIONS));
}
