/* What the files of the gcd share. */
#ifndef MAY_POLY_GCD_IMAGES_H
#define MAY_POLY_GCD_IMAGES_H

#include "poly/modular/cyclic.h"

/* What may be interpolated: the gcd, and each operand over it. */
enum {
    MAY_GCD_ITSELF,
    MAY_GCD_PARTS = 3
};

enum {
    MAY_GCD_HIGHEST_CHECKED = 1 << 20 /* degree, up to which random points are enough */
};

typedef struct {
    may_graded_t operands[2];
    uint32_t variables;
    uint64_t *weights;
    uint64_t seed;
    may_isa_t isa;
    may_coding_t coding;
    size_t length;       /* in t, of the shortest image of the gcd so far */
    size_t part;         /* that is interpolated; MAY_GCD_PARTS until one has been found first */
    may_unknown_t terms; /* of that part, which later primes expect; the caller clears it */
} may_gcd_job_t;

/* Then both operands are, and only the gcd itself is interpolated, as that needs no division. */
static inline bool may_gcd_is_shared(const may_gcd_job_t *job)
{
    return job->operands[0].shared != NULL;
}

/* The length in t of the gcd at one point, which is no less than the true one; or 0 if a leading
 * coefficient vanishes there. */
bool may_gcd_probe(size_t *length, const may_gcd_job_t *job, const uint64_t *point,
                   const may_prime_t *prime);

/* A multiple of the part, with its variables scaled by the point, and times a monomial that is the
 * same for all primes. It is 0 if the images are not all of the job's length, and *length is then
 * the one that was met, or 0. */
bool may_gcd_interpolate(may_poly_t *image, size_t *length, may_gcd_job_t *job,
                         const uint64_t *point, const may_prime_t *prime);

/* Whether the divisor, which has a summit, divides the dividend but for a monomial: modulo the
 * prime, or over Q if that is NULL. A wrong yes has a chance below 2^-64. */
bool may_gcd_check(bool *divides, const may_graded_t *dividend, const may_graded_t *divisor,
                   const may_prime_t *field, uint64_t *seed);

typedef struct {
    may_poly_t gcd; /* primitive */
    bool wants_rests;
    may_poly_t rests[2];
    bool found;
} may_gcd_outcome_t;

/* Of the polynomials, which become 0. */
void may_gcd_outcome_clear(may_gcd_outcome_t *out);
bool may_gcd_outcome_one(may_gcd_outcome_t *out, uint32_t variables);

/* Looks for the gcd but for a term, under the job's weights. The room has two words a variable. */
bool may_gcd_use_primes(may_gcd_outcome_t *out, may_gcd_job_t *job, uint64_t *room);

#endif
