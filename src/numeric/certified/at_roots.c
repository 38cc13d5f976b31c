/* A polynomial vanishes at a root of an irreducible one just if it is a multiple of that. Any other
 * value shows its digits at some precision, and the bits that cancellation costs tell which. */
#include "numeric/certified/at_roots.h"

#include "basic/dense.h"
#include "expr/ball/polish.h"

enum {
    HIGHEST_DEGREE = 1 << 16,
    SPARE_BITS = 64
};

static may_t float_part(arb_srcptr part, arb_srcptr other, mpfr_prec_t precision)
{
    arf_t negligible;
    arf_init(negligible);
    arf_mul_2exp_si(negligible, arb_midref(other), -precision - MAY_ROOT_GUARD_BITS / 4);
    const bool nonzero = arf_cmpabs(arb_midref(part), negligible) > 0;
    arf_clear(negligible);
    return nonzero ? may_from_arf(arb_midref(part), precision, MPFR_RNDN)
                   : may_to_float(MAY_ZERO, precision);
}

may_t may_float_of_root(acb_srcptr root, mpfr_prec_t precision)
{
    const may_t real = float_part(acb_realref(root), acb_imagref(root), precision);
    const may_t imaginary = float_part(acb_imagref(root), acb_realref(root), precision);
    if (real == NULL || imaginary == NULL) {
        return NULL;
    }
    return may_is_zero(imaginary) ? real : may_complex(real, imaginary);
}

static bool read_dense(fmpq_poly_t out, may_t polynomial, may_t t)
{
    return polynomial != NULL &&
           (may_dense_read(out, &t, polynomial, HIGHEST_DEGREE) ||
            MAY_FAIL(MAY_ERROR_LIMIT, "roots are found for a degree of up to 2^16"));
}

static bool find_roots(acb_ptr roots, const fmpq_poly_t polynomial, slong bits)
{
    acb_ptr coefficients = _acb_vec_init(polynomial->length);
    for (slong k = 0; k < polynomial->length; k++) {
        acb_set_fmpz(coefficients + k, polynomial->coeffs + k);
    }
    const bool found = may_root_balls(roots, coefficients, (size_t)polynomial->length - 1, bits);
    _acb_vec_clear(coefficients, polynomial->length);
    return found;
}

acb_ptr may_balls_of_roots(slong *count, may_t polynomial, may_t t, slong bits)
{
    may_use_caches();
    fmpq_poly_t dense;
    fmpq_poly_init(dense);
    acb_ptr roots = read_dense(dense, polynomial, t) ? _acb_vec_init(dense->length - 1) : NULL;
    *count = dense->length - 1;
    if (roots != NULL && !find_roots(roots, dense, bits)) {
        _acb_vec_clear(roots, *count);
        roots = NULL;
    }
    fmpq_poly_clear(dense);
    return roots;
}

typedef struct {
    fmpq_poly_struct *polys; /* the numerators, the denominator, and the one with the roots */
    size_t count;            /* of numerators */
    slong longest;
    bool only_real;
    slong bits;
    acb_ptr roots;
    acb_ptr values;  /* for each root, those of the numerators and the denominator */
    slong *accuracy; /* the least of each root's values */
} table_t;

static bool evaluate_some(size_t begin, size_t end, void *data)
{
    const table_t *job = data;
    may_use_caches();
    acb_ptr powers = _acb_vec_init(job->longest);
    bool going = true;
    for (size_t r = begin; r < end && (going = may_poll()); r++) {
        acb_ptr values = job->values + r * (job->count + 1);
        job->accuracy[r] = WORD_MAX;
        if (job->only_real && !acb_is_real(job->roots + r)) {
            continue;
        }
        _acb_vec_set_powers(powers, job->roots + r, job->longest, job->bits);
        for (size_t i = 0; i <= job->count; i++) {
            const fmpq_poly_struct *poly = job->polys + i;
            acb_dot_fmpz(values + i, NULL, 0, powers, 1, poly->coeffs, 1, poly->length, job->bits);
            acb_div_fmpz(values + i, values + i, poly->den, job->bits);
        }
        for (size_t i = 0; i < job->count; i++) {
            acb_div(values + i, values + i, values + job->count, job->bits);
            job->accuracy[r] = MAY_MIN(job->accuracy[r], acb_rel_accuracy_bits(values + i));
        }
    }
    _acb_vec_clear(powers, job->longest);
    return going;
}

static bool evaluate(table_t *job, size_t degree, slong wanted)
{
    const size_t grain = may_threshold(1024, 0) / (degree * (job->count + 4)) + 1;
    for (job->bits = wanted + SPARE_BITS + 2 * (slong)degree;;) {
        if (!may_check_scratch((double)(degree * (job->count + 1)) * (double)job->bits / 4) ||
            !find_roots(job->roots, job->polys + job->count + 1, job->bits) ||
            !may_parallel_ranges(degree, grain, evaluate_some, job)) {
            return false;
        }
        slong least = WORD_MAX;
        for (size_t r = 0; r < degree; r++) {
            least = MAY_MIN(least, job->accuracy[r]);
        }
        if (least >= wanted) {
            return true;
        }
        job->bits += least > 1 ? wanted - least + SPARE_BITS : job->bits;
    }
}

static bool read_all(table_t *job, may_t polynomial, may_t numerators, may_t denominator, may_t t)
{
    fmpq_poly_struct *own = job->polys + job->count + 1;
    bool going = read_dense(own, polynomial, t);
    fmpz_poly_t divisor, quotient;
    fmpz_poly_init(divisor);
    fmpz_poly_init(quotient);
    fmpq_poly_get_numerator(divisor, own);
    fmpz_poly_primitive_part(divisor, divisor);
    for (size_t i = 0; going && i <= job->count; i++) {
        going = read_dense(job->polys + i, i < job->count ? numerators->child[i] : denominator, t);
        const fmpz_poly_struct whole = may_dense_numerator(job->polys + i);
        if (going && fmpz_poly_divides(quotient, &whole, divisor)) {
            fmpq_poly_zero(job->polys + i);
        }
        job->longest = MAY_MAX(job->longest, job->polys[i].length);
    }
    fmpz_poly_clear(divisor);
    fmpz_poly_clear(quotient);
    return going;
}

static may_t write_all(const table_t *job, size_t degree, mpfr_prec_t precision)
{
    may_builder_t rows = may_builder_start(MAY_LIST);
    for (size_t r = 0; r < degree; r++) {
        if (!job->only_real || acb_is_real(job->roots + r)) {
            may_builder_t row = may_builder_start(MAY_LIST);
            for (size_t i = 0; i < job->count; i++) {
                may_builder_push(
                    row, may_float_of_root(job->values + r * (job->count + 1) + i, precision));
            }
            may_builder_push(rows, may_builder_finish(row));
        }
    }
    return may_builder_finish(rows);
}

may_t may_floats_at_roots(may_t polynomial, may_t numerators, may_t denominator, may_t t,
                          bool only_real, mpfr_prec_t precision)
{
    table_t job = {.count = may_nops(numerators), .longest = 1, .only_real = only_real};
    if (numerators == NULL ||
        (job.polys = may_allocate(job.count + 2, sizeof *job.polys)) == NULL) {
        return NULL;
    }
    may_use_caches();
    for (size_t i = 0; i < job.count + 2; i++) {
        fmpq_poly_init(job.polys + i);
    }
    may_t rows = NULL;
    if (read_all(&job, polynomial, numerators, denominator, t)) {
        const size_t degree = (size_t)job.polys[job.count + 1].length - 1;
        const slong balls = (slong)(degree * (job.count + 2));
        job.accuracy = may_allocate(degree, sizeof *job.accuracy);
        job.roots = _acb_vec_init(balls);
        job.values = job.roots + degree;
        if (job.accuracy != NULL && evaluate(&job, degree, precision + MAY_ROOT_GUARD_BITS)) {
            rows = write_all(&job, degree, precision);
        }
        _acb_vec_clear(job.roots, balls);
        may_free(job.accuracy);
    }
    for (size_t i = 0; i < job.count + 2; i++) {
        fmpq_poly_clear(job.polys + i);
    }
    may_free(job.polys);
    return rows;
}
