/* The gcd over any domain, by interpolation from planes (Brown 1971; Zippel 1979).
 *
 * In the main variable, an image's monic gcd is no shorter than the true one, so a primitive
 * candidate of that length which divides both operands is their gcd but for the content. What is
 * interpolated is the monic gcd times that of the leading coefficients; or a much shorter cofactor,
 * with its operand's leading coefficient. */
#include "poly/finite/planes.h"
#include "poly/gcd/gcd.h"
#include "poly/modular/values.h"

enum {
    UNLUCKY_NODES = 8,     /* in one plane, after which the attempt ends */
    LONGEST_DIVIDED = 2048 /* of a gcd whose images are divided out */
};

typedef struct {
    size_t length; /* of the gcd in the main variable */
    bool cofactor; /* that of the first operand is interpolated */
} target_t;

/* Puts the unknowns in the first row, if *usable. The other is twice as long as the operands. */
static bool solve_node(uint64_t *row, uint64_t *other, bool *usable, const uint64_t *powers,
                       const may_plane_job_t *cut, const target_t *target)
{
    const may_finite_t *field = cut->field;
    const may_plane_t *operands = cut->operands;
    const size_t degree = target->length - 1;
    uint64_t *gcd = target->cofactor ? other + operands[1].length * field->width : row;
    size_t length = 0;
    if (!may_plane_evaluate(row, operands, powers, field) ||
        !may_plane_evaluate(other, operands + 1, powers, field)) {
        return false;
    }
    may_finite_copy(gcd, row, operands->length, field);
    if (!may_finite_gcd(&length, gcd, operands->length, other, operands[1].length, field)) {
        return false;
    }
    *usable = length == target->length;
    if (!*usable) {
        return true;
    }
    if (target->cofactor) {
        const bool done = may_finite_divide(row, operands->length, gcd, degree, field);
        may_finite_copy(row, row + degree * field->width, operands->length - degree, field);
        return done;
    }
    const bool done = may_plane_evaluate(other, operands + 2, powers, field);
    may_finite_multiply(row, other, 0, degree, field);
    return done;
}

/* The first plane takes nodes until one adds nothing. */
static bool solve_plane(may_plane_t *out, bool *solved, const may_plane_job_t *cut,
                        const void *data)
{
    const may_finite_t *field = cut->field;
    const may_plane_t *operands = cut->operands;
    const size_t height = MAY_MAX(operands[0].height, operands[1].height) + 1;
    uint64_t *powers =
        may_finite_vector(height + 2 * operands[0].length + operands[1].length, field);
    may_plane_fit_t fit;
    bool going = may_plane_fit_init(&fit, out, field) && powers != NULL;
    uint64_t seed = cut->seed;
    size_t wasted = 0;
    *solved = false;
    while (going && !*solved && wasted < UNLUCKY_NODES + out->height) {
        uint64_t *row = powers + height * field->width;
        const size_t before = fit.count;
        may_element_t node;
        may_finite_draw(node, &seed, field);
        may_finite_powers(powers, node, height, field);
        bool usable = false;
        going =
            solve_node(row, row + operands->length * field->width, &usable, powers, cut, data) &&
            (!usable || may_plane_fit_add(&fit, row, powers, field));
        wasted += fit.count == before;
        *solved = fit.count == out->height || (cut->first && fit.fitted && fit.count > 1);
        if (fit.count == 0 && wasted == UNLUCKY_NODES) {
            break;
        }
    }
    if (cut->first) {
        may_plane_trim(out, field);
    }
    may_free(fit.basis);
    may_free(powers);
    return going;
}

typedef struct {
    const may_poly_t *operands[2];
    size_t lengths[2];
    may_poly_t leading[2];
    may_poly_t common; /* their gcd, once it is needed */
    uint32_t main;
    const may_poly_domain_t *domain;
    uint64_t seed;
} job_t;

/* The length of the gcd at one point, or 0. */
static bool probe(size_t *length, job_t *job, const may_finite_t *field)
{
    uint64_t *point = may_finite_point(job->domain->variables, &job->seed, field);
    uint64_t *a = may_finite_vector(job->lengths[0], field);
    uint64_t *b = may_finite_vector(job->lengths[1], field);
    const bool done = point != NULL && a != NULL && b != NULL &&
                      may_finite_image(a, job->operands[0], job->main, point, field) &&
                      may_finite_image(b, job->operands[1], job->main, point, field) &&
                      may_finite_gcd(length, a, job->lengths[0], b, job->lengths[1], field);
    may_free(point);
    may_free(a);
    may_free(b);
    return done;
}

/* Turns what was interpolated into the gcd, or clears *found. */
static bool try_candidate(may_poly_t *candidate, bool *found, const may_zippel_t *zippel)
{
    const target_t *target = zippel->data;
    const may_poly_domain_t *domain = zippel->domain;
    may_poly_t quotient = may_domain_zero(domain);
    bool going = may_domain_make_primitive(candidate, zippel->main, domain) &&
                 may_domain_divide(target->cofactor ? candidate : &quotient, NULL, found,
                                   zippel->operands[0], candidate, domain);
    going = going &&
            (!*found ||
             ((!target->cofactor || may_domain_make_primitive(candidate, zippel->main, domain)) &&
              may_domain_divide(&quotient, NULL, found, zippel->operands[1], candidate, domain)));
    may_poly_drop(&quotient);
    return going;
}

static bool interpolate(may_poly_t *gcd, bool *found, job_t *job, size_t length,
                        const may_finite_t *field, size_t attempt)
{
    const size_t side = job->lengths[1] < job->lengths[0];
    const size_t rest = job->lengths[side] - length;
    const target_t target = {length, rest == 0 || (2 * rest < length && length <= LONGEST_DIVIDED)};
    const may_zippel_t zippel = {
        job->domain,
        job->main,
        {job->operands[side], job->operands[1 - side], target.cofactor ? NULL : &job->common},
        target.cofactor ? rest : length - 1,
        solve_plane,
        NULL,
        &target};
    may_poly_t unknowns = may_domain_zero(job->domain), scale = unknowns;
    const bool done =
        (target.cofactor || job->common.length > 0 ||
         may_domain_gcd(&job->common, NULL, job->leading, job->leading + 1, job->domain)) &&
        may_zippel_find(&unknowns, &scale, found, &zippel, field, attempt, &job->seed) &&
        (!*found ||
         (may_zippel_assemble(gcd, &unknowns, &scale, 0, zippel.count,
                              target.cofactor ? job->leading + side : &job->common, &zippel) &&
          try_candidate(gcd, found, &zippel)));
    may_poly_drop_all(&unknowns, &scale, NULL);
    return done;
}

static bool find_primitive(may_poly_t *gcd, job_t *job)
{
    const may_poly_t *size = job->operands[job->operands[1]->length > job->operands[0]->length];
    bool going = true;
    bool found = false;
    for (size_t attempt = 0; going && !found && attempt < MAY_MOST_ATTEMPTS; attempt++) {
        may_finite_t field;
        size_t length = 0;
        going = may_finite_open(&field, job->domain, size, attempt, &job->seed) &&
                probe(&length, job, &field);
        if (going && length == 1) {
            going = found = may_domain_set_term(gcd, 1, 0, 0);
        } else if (going && length > 1 && length <= job->lengths[1]) {
            going = interpolate(gcd, &found, job, length, &field, attempt);
        }
        may_finite_close(&field);
    }
    return going && (found || MAY_FAIL(MAY_ERROR_LIMIT, "no point serves for this gcd"));
}

bool may_gcd_by_planes(may_poly_t *gcd, const may_poly_t *a, const may_poly_t *b, uint32_t main,
                       const may_poly_domain_t *domain)
{
    const may_poly_t zero = may_domain_zero(domain);
    job_t job = {{a, b},
                 {0, 0},
                 {zero, zero},
                 zero,
                 main,
                 domain,
                 may_hash_mix(may_poly_hash(a), 3 * may_poly_hash(b))};
    bool going = true;
    for (size_t side = 0; going && side < 2; side++) {
        job.lengths[side] = (size_t)may_poly_degree_in(job.operands[side], main) + 1;
        going = may_poly_slice(job.leading + side, job.operands[side], main, job.lengths[side] - 1);
    }
    going = going && find_primitive(gcd, &job);
    may_poly_t *content = job.common.length > 0
                              ? &job.common
                              : job.leading + (job.leading[1].length < job.leading[0].length);
    going = going && may_domain_content(content, a, main, domain) &&
            may_domain_content(content, b, main, domain) &&
            may_domain_mul(gcd, gcd, content, domain);
    may_poly_drop_all(job.leading, job.leading + 1, &job.common, NULL);
    return going;
}
