/* Starts from the roots that doubles give, and goes on with Aberth's iteration in ball arithmetic,
 * raising a root's precision whenever its residual drowns in rounding.
 *
 * The proof is by Weierstrass's corrections W = p(z) / (leading coefficient * the product of
 * z - other): the discs of radius n |W| hold all roots, and k that overlap hold k of them. */
#include "expr/ball/polish.h"

#include <complex.h>
#include <math.h>

#include MAY_ARB(acb_poly.h)

#include "array/arrays.h"
#include "expr/number/number.h"

enum {
    GUARD_BITS = 64,
    SIGNIFICANT_BITS = 16, /* of a residual that is worth a step */
    ROUGH_BITS = 64,       /* of the distances between close points */
    DOUBLE_EXPONENT = 850, /* half the range of the coefficients that go to doubles */
    POINT_EXPONENT = 200,
    TASK_TERMS = 2000
};

typedef struct {
    acb_t next;
    acb_t value; /* p at the point, unless it has moved */
    bool moved;
    bool proved;
    slong precision;
    double _Complex rough; /* NaN out of range */
} root_t;

typedef struct {
    acb_ptr points;
    acb_srcptr coefficients;
    acb_ptr derivative;
    size_t degree;
    slong bits;
    root_t *roots;
} polishing_t;

/* ---- The start ---- */

static double height_of(acb_srcptr z)
{
    mag_t size;
    mag_init(size);
    acb_get_mag(size, z);
    const double height =
        mag_is_zero(size) ? -INFINITY
                          : log2((double)MAG_MAN(size)) - MAG_BITS + fmpz_get_d(MAG_EXPREF(size));
    mag_clear(size);
    return height;
}

static may_complex_t rounded(acb_srcptr z, slong shift)
{
    acb_t scaled;
    acb_init(scaled);
    acb_mul_2exp_si(scaled, z, shift);
    const may_complex_t result = {arf_get_d(arb_midref(acb_realref(scaled)), ARF_RND_NEAR),
                                  arf_get_d(arb_midref(acb_imagref(scaled)), ARF_RND_NEAR)};
    acb_clear(scaled);
    return result;
}

/* Improves the points in doubles, in a variable that is scaled by a power of two, if the
 * coefficients and the roots are then in range. The scratch has room for both. */
static bool start_in_doubles(const polishing_t *job, const double *heights, may_complex_t *scratch)
{
    const size_t degree = job->degree;
    const slong shift = lround((heights[0] - heights[degree]) / (double)degree);
    double top = -INFINITY;
    for (size_t k = 0; k <= degree; k++) {
        top = fmax(top, heights[k] + (double)(shift * (slong)k));
    }
    if (top - fmin(heights[0], heights[degree] + (double)(shift * (slong)degree)) >
        2 * DOUBLE_EXPONENT) {
        return true;
    }
    for (size_t k = 0; k <= degree; k++) {
        scratch[k] =
            rounded(job->coefficients + k, shift * (slong)k + DOUBLE_EXPONENT - lround(top));
    }
    may_complex_t *roots = scratch + degree + 1;
    may_convergence_t report;
    const may_error_t earlier = may_error_aside();
    const may_status_t status = may_array_roots(roots, NULL, &report, scratch, degree + 1, 0);
    if (status != MAY_OK && status != MAY_ERROR_LIMIT) {
        return false;
    }
    may_error_back(&earlier, MAY_STAYS);
    for (size_t i = 0; (status == MAY_OK || report.unconverged > 0) && i < degree; i++) {
        acb_set_d_d(job->points + i, roots[i].real, roots[i].imag);
        acb_mul_2exp_si(job->points + i, job->points + i, shift);
    }
    return true;
}

static bool start(const polishing_t *job)
{
    const size_t length = job->degree + 1;
    double *heights = may_allocate(3 * length, sizeof *heights);
    may_complex_t *scratch = may_allocate(2 * length, sizeof *scratch);
    bool going = heights != NULL && scratch != NULL;
    for (size_t k = 0; going && k < length; k++) {
        heights[k] = height_of(job->coefficients + k);
    }
    going =
        going && may_starting_points(heights + length, heights + 2 * length, heights, job->degree);
    for (size_t i = 0; going && i < job->degree; i++) {
        const double exponent = floor(heights[length + i]);
        const double radius = exp2(heights[length + i] - exponent);
        const double angle = heights[2 * length + i];
        acb_set_d_d(job->points + i, radius * cos(angle), radius * sin(angle));
        acb_mul_2exp_si(job->points + i, job->points + i, (slong)exponent);
    }
    going = going && start_in_doubles(job, heights, scratch);
    may_free(heights);
    may_free(scratch);
    return going;
}

/* ---- A round ---- */

static double squared(double _Complex z)
{
    return creal(z) * creal(z) + cimag(z) * cimag(z);
}

/* The sum of 1 / (z - other), roughly, and a lower bound on the product of |z - other|. Doubles
 * give a distance of over 2^-24 |z| to a part in 2^27, so that halving the product covers them all.
 */
static void meet_others(acb_ptr sum, mag_ptr product, const polishing_t *job, size_t index)
{
    const double _Complex own = job->roots[index].rough;
    double _Complex rough_sum = 0;
    double squares = 1;
    acb_t term;
    mag_t factor;
    acb_init(term);
    mag_init(factor);
    mag_one(product);
    for (size_t other = 0; other < job->degree; other++) {
        const double _Complex difference = own - job->roots[other].rough;
        const double square = squared(difference);
        if (square > 0x1p-48 * squared(own)) {
            rough_sum += conj(difference) / square;
            squares *= square;
        } else if (other != index) {
            acb_sub(term, job->points + index, job->points + other, ROUGH_BITS);
            acb_get_mag_lower(factor, term);
            mag_mul_lower(product, product, factor);
            acb_inv(term, term, ROUGH_BITS);
            acb_add(sum, sum, term, ROUGH_BITS);
        }
        if (squares < 0x1p-500 || squares > 0x1p500 || other + 1 == job->degree) {
            mag_set_d_lower(factor, sqrt(squares));
            mag_mul_lower(product, product, factor);
            squares = 1;
        }
    }
    mag_mul_2exp_si(product, product, -1);
    acb_set_d_d(term, creal(rough_sum), cimag(rough_sum));
    acb_add(sum, sum, term, ROUGH_BITS);
    acb_get_mid(sum, sum);
    acb_clear(term);
    mag_clear(factor);
}

/* Discs that overlap span at most 2n radii, so 2 n^2 |W| is to be below 2^-bits |z|. */
static bool is_proved(const polishing_t *job, size_t index, mag_ptr product)
{
    mag_t size;
    mag_init(size);
    acb_get_mag_lower(size, job->coefficients + job->degree);
    mag_mul_lower(product, product, size);
    acb_get_mag_lower(size, job->points + index);
    mag_mul_lower(product, product, size);
    acb_get_mag(size, job->roots[index].value);
    mag_mul_ui(size, size, 2 * job->degree * job->degree);
    mag_mul_2exp_si(size, size, job->bits + 1);
    const bool proved = mag_cmp(size, product) < 0;
    mag_clear(size);
    return proved;
}

/* Points that coincide have no step, and are pushed apart. */
static void step(const polishing_t *job, size_t index, acb_srcptr sum)
{
    root_t *root = &job->roots[index];
    acb_srcptr point = job->points + index;
    _acb_poly_evaluate_rectangular(root->next, job->derivative, (slong)job->degree, point,
                                   root->precision);
    acb_submul(root->next, root->value, sum, root->precision);
    acb_get_mid(root->next, root->next);
    acb_div(root->next, root->value, root->next, root->precision);
    if (!acb_is_finite(root->next) || !acb_is_finite(sum)) {
        acb_set_d_d(root->next, ldexp(cos((double)index), -20), ldexp(sin((double)index), -20));
        acb_mul(root->next, root->next, point, root->precision);
    }
    acb_sub(root->next, point, root->next, root->precision);
    acb_get_mid(root->next, root->next);
    root->moved = true;
}

static void improve(const polishing_t *job, size_t index, acb_ptr sum, mag_ptr product)
{
    root_t *root = &job->roots[index];
    acb_zero(sum);
    meet_others(sum, product, job, index);
    if (root->moved) {
        _acb_poly_evaluate_rectangular(root->value, job->coefficients, (slong)job->degree + 1,
                                       job->points + index, root->precision);
    }
    root->moved = false;
    root->proved = is_proved(job, index, product);
    if (root->proved) {
        return;
    }
    if (acb_rel_accuracy_bits(root->value) >= SIGNIFICANT_BITS) {
        step(job, index, sum);
    } else {
        root->precision *= 2;
        acb_set(root->next, job->points + index);
        root->moved = true;
    }
}

static bool improve_range(size_t begin, size_t end, void *data)
{
    may_use_caches();
    acb_t sum;
    mag_t product;
    acb_init(sum);
    mag_init(product);
    bool going = true;
    for (size_t index = begin; index < end && (going = may_poll()); index++) {
        improve(data, index, sum, product);
    }
    acb_clear(sum);
    mag_clear(product);
    return going;
}

/* Puts the next points in place, and counts those that are not proved. */
static size_t advance(const polishing_t *job)
{
    size_t unproved = 0;
    for (size_t i = 0; i < job->degree; i++) {
        root_t *root = &job->roots[i];
        if (root->moved) {
            acb_swap(job->points + i, root->next);
            root->rough = NAN;
        }
        if (root->moved && fabs(height_of(job->points + i)) < POINT_EXPONENT) {
            const may_complex_t point = rounded(job->points + i, 0);
            root->rough = point.real + I * point.imag;
        }
        unproved += !root->proved;
    }
    return unproved;
}

/* Towards a root of multiplicity m, a round gains about 3 / m bits. */
static bool iterate(polishing_t *job)
{
    const size_t most_rounds = 1000 + job->degree * (size_t)(job->bits + GUARD_BITS);
    const size_t grain = may_threshold(TASK_TERMS, 0) / (job->degree + 1) + 1;
    for (size_t round = 0, unproved; (unproved = advance(job)) > 0; round++) {
        if (round == most_rounds) {
            return MAY_FAIL(MAY_ERROR_LIMIT, "%zu roots have not converged after %zu iterations",
                            unproved, round);
        }
        if (!may_parallel_ranges(job->degree, grain, improve_range, job)) {
            return false;
        }
    }
    return true;
}

bool may_polished_roots(acb_ptr roots, acb_srcptr coefficients, size_t degree, slong bits)
{
    /* Each root has three complex numbers of that length. */
    if (!may_check_precision((double)bits) || !may_check_scratch((double)degree * (double)bits)) {
        return false;
    }
    polishing_t job = {roots,  coefficients, NULL,
                       degree, bits,         may_allocate_zeroed(degree, sizeof *job.roots)};
    if (job.roots == NULL || may_thread() == NULL || !start(&job)) {
        may_free(job.roots);
        return false;
    }
    job.derivative = _acb_vec_init((slong)degree);
    for (size_t i = 0; i < degree; i++) {
        root_t *root = &job.roots[i];
        acb_mul_ui(job.derivative + i, coefficients + i + 1, i + 1, ARF_PREC_EXACT);
        acb_init(root->next);
        acb_init(root->value);
        acb_set(root->next, roots + i);
        root->moved = true;
        root->precision = bits + GUARD_BITS + lround(2 * sqrt((double)degree));
    }
    const bool done = iterate(&job);
    for (size_t i = 0; i < degree; i++) {
        acb_clear(job.roots[i].next);
        acb_clear(job.roots[i].value);
    }
    _acb_vec_clear(job.derivative, (slong)degree);
    may_free(job.roots);
    return done;
}

/* ---- Isolation ---- */

/* Says whether the balls are disjoint. The conjugate of a root is in a ball that the conjugate of
 * its own ball meets, so it is real if that is no other. */
static bool set_apart(acb_ptr balls, size_t degree, bool real)
{
    acb_t image;
    acb_init(image);
    bool apart = true;
    for (size_t i = 0; apart && i < degree && may_spend(30 * degree); i++) {
        const bool on_axis = real && arb_contains_zero(acb_imagref(balls + i));
        acb_conj(image, balls + i);
        for (size_t j = on_axis ? 0 : i; apart && j < degree; j++) {
            apart = j == i || !(acb_overlaps(balls + i, balls + j) ||
                                (on_axis && acb_overlaps(image, balls + j)));
        }
        if (apart && on_axis) {
            arb_zero(acb_imagref(balls + i));
        }
    }
    acb_clear(image);
    return apart;
}

/* Arb's own search for a precision that is enough may never end (up to FLINT 3.0). */
bool may_root_balls(acb_ptr balls, acb_srcptr coefficients, size_t degree, slong bits)
{
    if (degree == 1) {
        acb_div(balls, coefficients, coefficients + 1, bits);
        acb_neg(balls, balls);
        return true;
    }
    mag_t radius;
    mag_init(radius);
    bool apart = false;
    for (; !apart && may_polished_roots(balls, coefficients, degree, bits); bits *= 2) {
        for (size_t i = 0; i < degree; i++) {
            acb_get_mag(radius, balls + i);
            mag_mul_2exp_si(radius, radius, 1 - bits);
            acb_add_error_mag(balls + i, radius);
        }
        apart = set_apart(balls, degree, _acb_vec_is_real(coefficients, (slong)degree + 1));
    }
    mag_clear(radius);
    return apart && may_poll();
}
