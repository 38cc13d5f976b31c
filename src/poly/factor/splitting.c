/* From the factors of an image to those of the polynomial, over as many primes as their
 * coefficients need. The one that is the last to settle is not read, but is the quotient. Each has
 * an irreducible image of its own length in t, and so is irreducible. */
#include "poly/factor/splitting.h"

#include <math.h>

enum {
    FIRST_ORDER = 3
};

typedef struct {
    const may_factoring_t *job;
    const fmpz_poly_factor_struct *image;
    size_t count;
    size_t most_order;
    size_t order;   /* that was enough for the last prime */
    size_t skipped; /* the factor that is not read, or SIZE_MAX */
    may_lift_t *lifts;
    may_poly_t *images;
    uint64_t *point; /* modulo the prime */
    bool hopeless;
} work_t;

static bool read_unknown(size_t *unknown, work_t *work, const may_lifting_t *lifting)
{
    size_t known = 0;
    size_t failures = 0;
    for (size_t i = 0; i < work->count; i++) {
        known += work->images[i].length > 0;
    }
    for (size_t i = 0; i < work->count && known + 1 < work->count && failures < 2; i++) {
        if (i == work->skipped || work->images[i].length > 0) {
            continue;
        }
        may_poly_clear(&work->images[i]);
        if (!may_lifting_read(&work->images[i], lifting, i)) {
            return false;
        }
        known += work->images[i].length > 0;
        failures += work->images[i].length == 0;
    }
    *unknown = work->count - known;
    return true;
}

static bool read_images(work_t *work, may_lifting_t *lifting)
{
    size_t unknown = work->count;
    for (size_t order = work->order; unknown > 1; order += 2 + order / 8 * 2) {
        work->hopeless = order > work->most_order;
        if (work->hopeless) {
            return true;
        }
        work->order = order;
        if (!may_lifting_extend(lifting, order) || !read_unknown(&unknown, work, lifting)) {
            return false;
        }
    }
    for (size_t i = 0; i < work->count; i++) {
        work->skipped = work->images[i].length == 0 ? i : work->skipped;
    }
    return true;
}

static bool add_images(work_t *work, const may_prime_t *prime)
{
    may_integer_view_t view;
    mpz_srcptr leading = may_poly_coefficient(&view, work->job->graded.poly, 0);
    bool going = true;
    for (size_t i = 0; going && i < work->count; i++) {
        bool usable = false;
        going = i == work->skipped || may_lift_add(&work->lifts[i], &usable, &work->images[i],
                                                   work->point, leading, prime);
    }
    return going;
}

static bool use_prime(work_t *work, const int64_t *point, const may_prime_t *prime)
{
    nmod_poly_struct *factors = may_allocate(work->count, sizeof *factors);
    if (factors == NULL) {
        return false;
    }
    for (uint32_t v = 0; v < work->job->coding.variables; v++) {
        work->point[v] = (uint64_t)point[v] + (point[v] < 0 ? prime->modulus : 0);
    }
    bool usable = true;
    for (size_t i = 0; i < work->count; i++) {
        nmod_poly_init(factors + i, prime->modulus);
        fmpz_poly_get_nmod_poly(factors + i, work->image->p + i);
        usable = usable && factors[i].length == work->image->p[i].length;
        if (usable) {
            nmod_poly_make_monic(factors + i, factors + i);
        }
    }
    usable =
        usable && may_poly_residue(work->job->graded.poly, work->job->graded.summit, prime) != 0;
    may_lifting_t lifting = {.state = NULL};
    const bool done =
        (!usable || may_lifting_init(&lifting, &usable, work->job, factors, work->count,
                                     work->point, prime)) &&
        (!usable || (read_images(work, &lifting) && (work->hopeless || add_images(work, prime))));
    may_lifting_clear(&lifting);
    for (size_t i = 0; i < work->count; i++) {
        nmod_poly_clear(factors + i);
        may_poly_clear(&work->images[i]);
        work->images[i] = (may_poly_t){0};
    }
    may_free(factors);
    return done;
}

/* A prime may have divided its last terms, and left another divisor. */
static bool check_length(bool *whole, const work_t *work, size_t factor)
{
    may_graded_t graded;
    const bool done = may_graded_init(&graded, &work->images[factor]) &&
                      may_graded_weigh(&graded, work->job->weights);
    *whole = done && (slong)graded.length == work->image->p[factor].length;
    may_graded_clear(&graded);
    return done;
}

static bool try_candidates(may_factors_t *out, bool *found, work_t *work)
{
    *found = work->skipped != SIZE_MAX;
    for (size_t i = 0; *found && i < work->count; i++) {
        *found = i == work->skipped || may_lift_seems_whole(&work->lifts[i]);
    }
    const may_poly_t *dividend = work->job->graded.poly;
    bool going = true;
    for (size_t i = 0; going && *found && i < work->count; i++) {
        may_poly_t quotient = {0};
        if (i != work->skipped) {
            going = may_poly_primitive(&work->images[i], &work->lifts[i].poly) &&
                    check_length(found, work, i) &&
                    (!*found || may_poly_divide(&quotient, found, dividend, &work->images[i]));
            may_poly_replace(&work->images[work->skipped], &quotient);
            dividend = &work->images[work->skipped];
        }
    }
    for (size_t i = 0; i < work->count; i++) {
        if (going && *found) {
            going = may_factors_add(out, &work->images[i], 1);
        } else {
            may_poly_clear(&work->images[i]);
        }
        work->images[i] = (may_poly_t){0};
    }
    return going;
}

/* With a few to spare, for those that cannot be used. */
static size_t most_primes(const may_factoring_t *job)
{
    return (size_t)fmin(may_graded_divisor_bits(&job->graded) / (MAY_PRIME_BITS - 1) + 8,
                        MAY_MAX_PRIMES);
}

bool may_factor_lift(may_factors_t *out, bool *found, const may_factoring_t *job,
                     const fmpz_poly_factor_t image, const int64_t *point, size_t most_order)
{
    const size_t count = (size_t)image->num;
    work_t work = {job,
                   image,
                   count,
                   most_order,
                   FIRST_ORDER,
                   SIZE_MAX,
                   may_allocate(count, sizeof *work.lifts),
                   may_allocate_zeroed(count, sizeof *work.images),
                   may_allocate(job->coding.variables, sizeof *work.point),
                   false};
    const bool room = work.lifts != NULL && work.images != NULL && work.point != NULL;
    for (size_t i = 0; room && i < count; i++) {
        may_lift_init(&work.lifts[i], job->coding.variables);
    }
    bool going = room;
    *found = false;
    for (size_t i = 0, most = most_primes(job); going && !*found && !work.hopeless && i < most;
         i++) {
        const may_prime_t *const *primes = may_primes(job->isa, i + 1);
        going = primes != NULL && use_prime(&work, point, primes[i]) &&
                (work.hopeless || try_candidates(out, found, &work));
    }
    for (size_t i = 0; room && i < count; i++) {
        may_lift_clear(&work.lifts[i]);
    }
    may_free(work.lifts);
    may_free(work.images);
    may_free(work.point);
    return going;
}
