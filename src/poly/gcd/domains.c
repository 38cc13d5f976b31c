/* The gcd over any domain: the choice of a method, and what comes before and after it. */
#include <stdlib.h>

#include "poly/core/buffer.h"
#include "poly/gcd/gcd.h"
#include "poly/modular/grading.h"
#include "poly/modular/residues.h"
#include "runtime/long_flint.h"

enum {
    DENSE_PLANE = 1 << 27, /* coefficients, at most, of a dense image in two variables */
    SPARSE_DEGREE = 512,   /* beyond which a dense degree is in proportion to the terms */
    SPARSE_RATIO = 16,
    CHECKED_BITS = 256, /* of a coefficient, from which FLINT takes a product that may be wrong */
    SCRATCH_COPIES = 16
};

bool may_domain_check_degrees(const uint64_t *degrees, uint64_t most,
                              const may_poly_domain_t *domain)
{
    uint64_t first = 0;
    uint64_t second = 0;
    for (uint32_t v = 0; v < may_domain_unknowns(domain); v++) {
        second = MAY_MAX(second, MAY_MIN(first, degrees[v]));
        first = MAY_MAX(first, degrees[v]);
    }
    return (first <= most && first * second <= DENSE_PLANE) ||
           MAY_FAIL(MAY_ERROR_LIMIT,
                    "the degree is too high: above %ld in one generator, or the product of two "
                    "above 2^27",
                    (long)most);
}

/* ---- Contents ---- */

/* It starts with the shortest part. A factor that has outlasted two parts mostly divides the rest.
 */
static bool take_parts(may_poly_t *common, const may_parts_t *parts,
                       const may_poly_domain_t *domain)
{
    const size_t count = parts->monomials.length;
    size_t shortest = 0;
    for (size_t i = 1; i < count; i++) {
        shortest = parts->parts[i].length < parts->parts[shortest].length ? i : shortest;
    }
    may_poly_t quotient = may_domain_zero(domain);
    bool going = true;
    for (size_t i = 0; going && i < count && !may_poly_is_one(common); i++) {
        const may_poly_t *part = parts->parts + (shortest + i) % count;
        bool exact = false;
        if (common->length == 0 && count > 1) {
            *common = may_poly_borrow(part);
            continue;
        }
        going = (i < 2 || may_domain_divide(&quotient, NULL, &exact, part, common, domain)) &&
                (exact || may_domain_common_factor(common, NULL, common->length > 0 ? common : part,
                                                   part, domain));
    }
    may_poly_drop(&quotient);
    return going && may_poly_own(common);
}

bool may_domain_content(may_poly_t *common, const may_poly_t *a, uint32_t variable,
                        const may_poly_domain_t *domain)
{
    if (common->length == 1) {
        return may_domain_set_term(common, 1, 0, 0);
    }
    may_parts_t parts;
    const bool done = may_parts_init_in(&parts, a, variable) && take_parts(common, &parts, domain);
    may_parts_clear(&parts);
    return done;
}

bool may_domain_make_primitive(may_poly_t *a, uint32_t variable, const may_poly_domain_t *domain)
{
    may_poly_t content = may_domain_zero(domain);
    const bool done = may_domain_content(&content, a, variable, domain) &&
                      (may_poly_is_one(&content) || may_domain_cofactor(a, a, &content, domain)) &&
                      may_domain_strip(a, domain);
    may_poly_drop(&content);
    return done;
}

/* ---- In one variable, without theta ---- */

static bool is_sparse(const may_poly_t *a)
{
    return may_poly_degree(a) > SPARSE_DEGREE + SPARSE_RATIO * a->length;
}

/* A sparse polynomial over a divisor is dense, with coefficients about as long as its own. An image
 * shows whether there may be such a divisor. */
static bool check_cofactors(const may_poly_t *const operands[2], const fmpz_poly_struct dense[2])
{
    double bytes = 0;
    for (size_t side = 0; side < 2; side++) {
        if (is_sparse(operands[side])) {
            bytes += (double)dense[side].length * (double)may_poly_height_bits(operands[side]) / 2;
        }
    }
    if (bytes == 0 || may_bytes_fit(bytes)) {
        return true;
    }
    fmpz_poly_struct results[3];
    for (size_t i = 0; i < 3; i++) {
        fmpz_poly_init(results + i);
    }
    may_integer_view_t prime;
    const bool done = may_residues_run(results, MAY_RESIDUES_GCD, dense,
                                       may_view_small(&prime, (INT64_C(1) << 61) - 1)) &&
                      (results->length <= 1 || may_check_scratch(bytes));
    for (size_t i = 0; i < 3; i++) {
        fmpz_poly_clear(results + i);
    }
    return done;
}

static bool find_dense(may_poly_t *gcd, const may_poly_t *const operands[2], uint32_t variable,
                       const may_poly_domain_t *domain)
{
    const double limbs = domain->modulus != NULL ? (double)mpz_size(domain->modulus) : 1;
    const double length = (double)(may_poly_degree(operands[0]) + may_poly_degree(operands[1]));
    if (length > SPARSE_DEGREE && !may_check_scratch(SCRATCH_COPIES * 8 * limbs * length)) {
        return false;
    }
    fmpz_poly_struct polys[5];
    fmpz_poly_struct *const dense = polys + 3;
    for (size_t i = 0; i < MAY_COUNT(polys); i++) {
        fmpz_poly_init(polys + i);
    }
    may_domain_get_dense(dense, operands[0]);
    may_domain_get_dense(dense + 1, operands[1]);
    const bool done =
        (domain->modulus != NULL
             ? may_residues_run(polys, MAY_RESIDUES_GCD, dense, domain->modulus)
             : check_cofactors(operands, dense) && may_long_poly_gcd(polys, dense, dense + 1)) &&
        (polys->length == 1
             ? may_domain_set_term(gcd, 1, 0, 0)
             : may_domain_set_dense(gcd, polys, variable) && may_domain_strip(gcd, domain));
    for (size_t i = 0; i < MAY_COUNT(polys); i++) {
        fmpz_poly_clear(polys + i);
    }
    return done;
}

/* ---- For any operands ---- */

static uint64_t span_of(const may_graded_t *graded, uint32_t variable)
{
    return graded->highest[variable] - graded->lowest[variable];
}

/* Variables that only one operand has are not in the gcd. It stays 0 if there are none. */
static bool drop_variables(may_poly_t *gcd, const may_graded_t operands[2],
                           const may_poly_domain_t *domain)
{
    bool *chosen = may_allocate_zeroed(domain->variables, sizeof *chosen);
    bool going = chosen != NULL;
    for (size_t side = 0; going && side < 2 && gcd->length == 0; side++) {
        bool any = false;
        for (uint32_t v = 0; v < may_domain_unknowns(domain); v++) {
            chosen[v] = span_of(operands + side, v) > 0 && span_of(operands + 1 - side, v) == 0;
            any |= chosen[v];
        }
        if (any) {
            may_parts_t parts;
            *gcd = may_poly_borrow(operands[1 - side].poly);
            going = may_parts_init(&parts, operands[side].poly, chosen) &&
                    take_parts(gcd, &parts, domain);
            may_parts_clear(&parts);
        }
    }
    may_free(chosen);
    return going;
}

/* Takes out monomials and common strides. The gcd stays 0 if there are none. */
static bool deflate(may_poly_t *gcd, const may_graded_t operands[2], uint64_t *strides,
                    const may_poly_domain_t *domain)
{
    may_graded_strides(strides, operands);
    may_graded_strides(strides, operands + 1);
    bool any = false;
    for (uint32_t v = 0; v < domain->variables; v++) {
        if (v == may_domain_unknowns(domain)) {
            strides[v] = 1;
            operands[0].lowest[v] = operands[1].lowest[v] = 0;
        }
        any |= strides[v] > 1 || operands[0].lowest[v] > 0 || operands[1].lowest[v] > 0;
    }
    if (!any) {
        return true;
    }
    may_poly_t a = may_domain_zero(domain), b = a, inflated;
    const bool done = may_graded_deflate(&a, operands, strides) &&
                      may_graded_deflate(&b, operands + 1, strides) &&
                      may_domain_common_factor(gcd, NULL, &a, &b, domain) &&
                      may_poly_put(gcd, &inflated, may_poly_inflate(&inflated, gcd, strides));
    may_poly_drop_all(&a, &b, NULL);
    return done;
}

static bool interpolate(may_poly_t *gcd, const may_graded_t operands[2], uint64_t *degrees,
                        const may_poly_domain_t *domain)
{
    uint32_t main = 0;
    uint64_t most = 0;
    size_t used = 0;
    for (uint32_t v = 0; v < may_domain_unknowns(domain); v++) {
        const uint64_t lower = MAY_MIN(operands[0].highest[v], operands[1].highest[v]);
        degrees[v] = MAY_MAX(operands[0].highest[v], operands[1].highest[v]);
        main = lower > most ? v : main;
        most = MAY_MAX(most, lower);
        used += lower > 0;
    }
    const may_poly_t *const polys[] = {operands[0].poly, operands[1].poly};
    if (used == 0) {
        return may_domain_set_term(gcd, 1, 0, 0);
    }
    return may_domain_check_degrees(
               degrees, domain->degree > 0 ? MAY_ALGEBRAIC_GCD_DEGREE : MAY_GCD_DEGREE, domain) &&
           (used == 1 && domain->degree == 0
                ? find_dense(gcd, polys, main, domain)
                : may_gcd_by_planes(gcd, polys[0], polys[1], main, domain));
}

static bool find_generally(may_poly_t *gcd, const may_poly_t *a, const may_poly_t *b,
                           const may_poly_domain_t *domain)
{
    may_graded_t operands[2] = {{.poly = NULL}, {.poly = NULL}};
    uint64_t *words = may_allocate_zeroed(domain->variables, sizeof *words);
    const bool done = words != NULL && may_graded_init(operands, a) &&
                      may_graded_init(operands + 1, b) && drop_variables(gcd, operands, domain) &&
                      (gcd->length > 0 || deflate(gcd, operands, words, domain)) &&
                      (gcd->length > 0 || interpolate(gcd, operands, words, domain));
    may_graded_clear(operands);
    may_graded_clear(operands + 1);
    may_free(words);
    return done;
}

/* ---- The choice ---- */

typedef struct {
    const may_poly_t *operands[2];
    may_poly_domain_t domain; /* with theta only if an operand has it */
    bool wants_rests;
    may_poly_t parts[3]; /* the factor and the rests, each 0 until it is known */
} job_t;

static bool try_kernels(job_t *job)
{
    const may_poly_t *a = job->operands[0];
    const may_poly_t *b = job->operands[1];
    const may_poly_domain_t *domain = &job->domain;
    const uint32_t variable = may_domain_only_variable(a, domain);
    if (variable != MAY_NO_VARIABLE && variable == may_domain_only_variable(b, domain)) {
        job->wants_rests |=
            domain->modulus == NULL &&
            MAY_MAX(may_poly_height_bits(a), may_poly_height_bits(b)) >= CHECKED_BITS;
        return is_sparse(a) || is_sparse(b) ||
               find_dense(job->parts, job->operands, variable, domain);
    }
    if (domain->modulus != NULL) {
        return mpz_size(domain->modulus) > 1 ||
               may_gcd_by_power_sums(job->parts, a, b, mpz_get_ui(domain->modulus));
    }
    bool found = false;
    if (!may_gcd_by_transforms(job->parts, job->wants_rests ? job->parts + 1 : NULL, &found, a,
                               b)) {
        return false;
    }
    if (job->parts->length == 0) {
        for (size_t i = 0; i < 3; i++) {
            job->parts[i] = may_domain_zero(domain);
        }
        return !found || may_domain_set_term(job->parts, 1, 0, 0);
    }
    bool going = true;
    for (size_t i = job->wants_rests ? 3 : 1; going && i-- > 0;) {
        going =
            may_domain_sign(job->parts, domain) > 0 || may_domain_negate(job->parts + i, domain);
    }
    return going;
}

static bool find_rests(job_t *job)
{
    const may_poly_domain_t *domain = &job->domain;
    may_poly_t scales[] = {may_domain_zero(domain), may_domain_zero(domain)};
    bool going = true;
    for (size_t side = 0; going && side < 2; side++) {
        bool exact = false;
        going = may_domain_divide(job->parts + 1 + side, scales + side, &exact, job->operands[side],
                                  job->parts, domain) &&
                (exact || MAY_FAIL(MAY_ERROR_LIMIT, "FLINT's gcd of these polynomials is wrong"));
    }
    going = going && may_domain_mul(job->parts + 1, job->parts + 1, scales + 1, domain) &&
            may_domain_mul(job->parts + 2, job->parts + 2, scales, domain);
    may_poly_drop_all(scales, scales + 1, NULL);
    return going;
}

static may_t run(void *data)
{
    job_t *job = data;
    if (may_c_stack_low()) {
        return may_on_fresh_stack(run, job);
    }
    const may_poly_t *a = job->operands[0];
    const may_poly_t *b = job->operands[1];
    const may_poly_domain_t *domain = &job->domain;
    may_poly_t *gcd = job->parts;
    may_use_caches();
    const bool done =
        (may_poly_equal(a, b) ? may_domain_set(gcd, a) && may_domain_strip(gcd, domain)
                              : domain->degree > 0 || try_kernels(job)) &&
        (gcd->length > 0 || find_generally(gcd, a, b, domain)) &&
        (gcd[1].length > 0 || may_poly_is_one(gcd) ||
         (may_domain_normalise(gcd, NULL, domain) && (!job->wants_rests || find_rests(job))));
    return done ? (may_t)job : NULL;
}

bool may_domain_common_factor(may_poly_t *gcd, may_poly_t rests[2], const may_poly_t *a,
                              const may_poly_t *b, const may_poly_domain_t *domain)
{
    if (MAY_MIN(a->length, b->length) == 1 || may_domain_is_constant(a, domain) ||
        may_domain_is_constant(b, domain)) {
        return may_domain_set_term(gcd, 1, 0, 0);
    }
    const may_poly_t zero = may_domain_zero(domain);
    job_t job = {{a, b}, *domain, rests != NULL, {zero, zero, zero}};
    if (!may_domain_has_theta(a, domain) && !may_domain_has_theta(b, domain)) {
        job.domain.degree = 0;
    }
    const bool done = run(&job) != NULL;
    for (size_t side = 0; side < 2; side++) {
        if (done && rests != NULL && !may_poly_is_one(job.parts)) {
            may_poly_put(rests + side, job.parts + 1 + side, true);
        }
        may_poly_drop(job.parts + 1 + side);
    }
    may_poly_put(gcd, job.parts, done);
    may_poly_drop(job.parts);
    return done;
}

bool may_domain_gcd(may_poly_t *gcd, may_poly_t rests[2], const may_poly_t *a, const may_poly_t *b,
                    const may_poly_domain_t *domain)
{
    a = a->length > 0 ? a : b;
    b = b->length > 0 ? b : a;
    if (a->length == 0) {
        may_poly_drop(gcd);
        return true;
    }
    may_poly_t term = may_domain_zero(domain), factor = term;
    may_poly_t own[] = {may_poly_borrow(a), may_poly_borrow(b)};
    bool going = may_domain_common_term(&term, a, b, domain) &&
                 may_domain_common_factor(&factor, rests != NULL ? own : NULL, a, b, domain) &&
                 may_domain_mul(&factor, &factor, &term, domain);
    for (size_t side = 0; going && rests != NULL && side < 2; side++) {
        going = may_poly_divide_by_term(own + side, &term) && may_poly_own(own + side);
    }
    for (size_t side = 0; rests != NULL && side < 2; side++) {
        may_poly_put(rests + side, own + side, going);
    }
    may_poly_put(gcd, &factor, going);
    may_poly_drop_all(&term, &factor, own, own + 1, NULL);
    return going;
}
