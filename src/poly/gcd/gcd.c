/* The gcd over the integers: the choice of a grading for its images, and the rests. */
#include "poly/gcd/gcd.h"

#include "poly/gcd/images.h"

enum {
    LONGEST_UNIVARIATE = 256, /* past which Euclid's algorithm is too slow for one variable */
    MOST_LEVELS = 1 << 23,
    NARROW_SPAN = 8 /* of all variables but one, up to which dense images are fewer than these */
};

/* ---- But for a term ---- */

static bool find_primitive(may_gcd_outcome_t *out, const may_graded_t operands[2]);

static bool find_deflated(may_gcd_outcome_t *out, const may_graded_t operands[2],
                          const uint64_t *strides)
{
    may_poly_t deflated[2] = {{.length = 0}, {.length = 0}};
    may_graded_t graded[2] = {{.poly = NULL}, {.poly = NULL}};
    may_poly_t inflated = {0};
    may_gcd_outcome_t inner = {.wants_rests = false};
    bool going = true;
    for (size_t side = 0; going && side < 2; side++) {
        going = may_graded_deflate(&deflated[side], operands + side, strides) &&
                may_graded_init(&graded[side], &deflated[side]);
    }
    /* Inflating may bring another term to the front. */
    going = going && find_primitive(&inner, graded) &&
            (!inner.found || (may_poly_inflate(&inflated, &inner.gcd, strides) &&
                              may_poly_primitive(&out->gcd, &inflated)));
    may_poly_clear(&inflated);
    out->found = going && inner.found;
    for (size_t side = 0; side < 2; side++) {
        may_graded_clear(&graded[side]);
        may_poly_clear(&deflated[side]);
    }
    may_gcd_outcome_clear(&inner);
    return going;
}

static bool find_primitive(may_gcd_outcome_t *out, const may_graded_t operands[2])
{
    const uint32_t variables = operands->poly->layout.variables;
    const bool whole = operands->shared == NULL;
    bool shared = false;
    size_t used = 0;
    size_t wide = 0;
    for (uint32_t v = 0; v < variables; v++) {
        const bool has[] = {operands[0].highest[v] > operands[0].lowest[v],
                            operands[1].highest[v] > operands[1].lowest[v]};
        shared |= has[0] && has[1];
        used += has[0] || has[1];
        wide += operands[0].highest[v] - operands[0].lowest[v] > NARROW_SPAN;
    }
    if (!shared) {
        return may_gcd_outcome_one(out, variables);
    }
    uint64_t *words = may_allocate_zeroed(3 * (size_t)variables, sizeof *words);
    if (words == NULL) {
        return false;
    }
    for (size_t side = 0; whole && side < 2; side++) {
        may_graded_strides(words, operands + side);
    }
    bool strided = false;
    for (uint32_t v = 0; v < variables; v++) {
        strided |= words[v] > 1 && operands[0].highest[v] + operands[1].highest[v] > 16;
    }
    may_gcd_job_t job = {{operands[0], operands[1]},
                         variables,
                         words,
                         .isa = may_isa(),
                         .length = SIZE_MAX,
                         .part = whole ? MAY_GCD_PARTS : MAY_GCD_ITSELF};
    bool graded = false;
    bool going = strided ? find_deflated(out, operands, words)
                         : may_find_grading(job.weights, &graded, job.operands, 2,
                                            whole && wide > 1 ? MOST_LEVELS : MAY_SHORT_LEVELS);
    const size_t shorter = MAY_MIN(job.operands[0].length, job.operands[1].length);
    if (going && graded && (used > 1 || shorter <= LONGEST_UNIVARIATE)) {
        going = shorter == 1 ? may_gcd_outcome_one(out, variables)
                             : may_gcd_use_primes(out, &job, words + variables);
    }
    may_free(words);
    return going;
}

bool may_gcd_of_shares(may_poly_t *gcd, uint64_t *lowest, const may_poly_t shares[2],
                       const mpz_srcptr leading[2])
{
    const size_t variables = shares->layout.variables;
    may_gcd_outcome_t out = {.wants_rests = false};
    may_graded_t operands[2] = {{.poly = NULL}, {.poly = NULL}};
    may_shared_t shared[2] = {{.leading = leading[0]}, {.leading = leading[1]}};
    bool going = true;
    for (size_t side = 0; going && side < 2; side++) {
        going = may_graded_init(operands + side, shares + side) &&
                may_graded_share(operands + side, shared + side);
        if (going) {
            memcpy(lowest + side * variables, operands[side].lowest, variables * sizeof *lowest);
        }
    }
    going = going && (MAY_MAX(operands[0].degree, operands[1].degree) > MAY_GCD_HIGHEST_CHECKED ||
                      find_primitive(&out, operands));
    may_graded_clear(&operands[0]);
    may_graded_clear(&operands[1]);
    *gcd = out.gcd;
    return may_poly_keep_if(
        gcd, going && (out.found ||
                       MAY_FAIL(MAY_ERROR_LIMIT, "this gcd is not found from sums in bands")));
}

/* ---- With the rests ---- */

static bool find_rests(may_gcd_outcome_t *out, const may_graded_t operands[2])
{
    bool going = true;
    for (size_t side = 0; going && out->found && out->wants_rests && side < 2; side++) {
        const may_poly_t *operand = operands[side].poly;
        if (out->rests[side].length == 0) {
            going = may_poly_divide(&out->rests[side], &out->found, operand, &out->gcd);
        }
    }
    return going;
}

bool may_gcd_by_transforms(may_poly_t *gcd, may_poly_t rests[2], bool *found, const may_poly_t *a,
                           const may_poly_t *b)
{
    may_gcd_outcome_t out = {.wants_rests = rests != NULL};
    may_graded_t operands[2] = {{.poly = NULL}, {.poly = NULL}};
    bool done = may_graded_init(&operands[0], a) && may_graded_init(&operands[1], b) &&
                find_primitive(&out, operands);
    const bool wanted = done && out.found && out.gcd.length > 1;
    if (wanted) {
        done = find_rests(&out, operands);
    }
    may_graded_clear(&operands[0]);
    may_graded_clear(&operands[1]);
    *found = done && out.found;
    if (!*found || !wanted) {
        may_gcd_outcome_clear(&out);
    }
    *gcd = out.gcd;
    for (size_t side = 0; side < 2; side++) {
        if (rests != NULL) {
            rests[side] = out.rests[side];
        } else {
            may_poly_clear(&out.rests[side]);
        }
    }
    return done;
}
