/* From the factors of an image to those of the polynomial, over as many primes as their
 * coefficients need. The one that is the last to settle is not read, but is the quotient. Each has
 * an irreducible image of its own length in t, and so is irreducible. */
#include "poly/factor/splitting.h"

#include <math.h>

#include "poly/core/post.h"

enum {
    FIRST_ORDER = 3
};

typedef struct {
    const may_factoring_t *job;
    const fmpz_poly_factor_struct *image;
    const int64_t *whole_point;
    size_t count;
    size_t most_order;
    size_t order;   /* that was enough for the last prime */
    size_t skipped; /* the factor that is not read, or SIZE_MAX */
    may_lift_t *lifts;
    may_poly_t *images;
    uint64_t *point; /* modulo the prime */
    bool hopeless;
    may_factors_t *out;
    bool found;
    bool ended; /* either of those two */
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

static void clear_images(work_t *work)
{
    for (size_t i = 0; i < work->count; i++) {
        may_poly_clear(&work->images[i]);
        work->images[i] = (may_poly_t){0};
    }
}

/* Sets the point, and returns the prime, or NULL. */
static const may_prime_t *turn_to_prime(work_t *work, size_t index)
{
    const may_prime_t *const *primes = may_primes(work->job->isa, index + 1);
    for (uint32_t v = 0; primes != NULL && v < work->job->coding.variables; v++) {
        const int64_t whole = work->whole_point[v];
        work->point[v] = (uint64_t)whole + (whole < 0 ? primes[index]->modulus : 0);
    }
    return primes != NULL ? primes[index] : NULL;
}

static bool find_images(work_t *work, bool *found, const may_prime_t *prime)
{
    nmod_poly_struct *factors = may_allocate(work->count, sizeof *factors);
    if (factors == NULL) {
        return false;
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
    const bool done = (!usable || may_lifting_init(&lifting, &usable, work->job, factors,
                                                   work->count, work->point, prime)) &&
                      (!usable || read_images(work, &lifting));
    *found = usable && !work->hopeless;
    may_lifting_clear(&lifting);
    for (size_t i = 0; i < work->count; i++) {
        nmod_poly_clear(factors + i);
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

static bool use_images(work_t *work, bool usable, const may_prime_t *prime)
{
    bool going = !usable || add_images(work, prime);
    clear_images(work);
    going = going && (work->hopeless || try_candidates(work->out, &work->found, work));
    work->ended = work->found || work->hopeless;
    return going;
}

static bool run_primes(size_t begin, size_t end, void *data)
{
    work_t *work = data;
    bool going = true;
    for (size_t index = begin; going && !work->ended && index < end; index++) {
        const may_prime_t *prime = turn_to_prime(work, index);
        bool usable = false;
        going =
            prime != NULL && find_images(work, &usable, prime) && use_images(work, usable, prime);
    }
    return going;
}

/* It is cleared after failure too. */
static bool start_work(work_t *work)
{
    const uint32_t variables = work->job->coding.variables;
    work->order = FIRST_ORDER;
    work->skipped = SIZE_MAX;
    work->count = (size_t)work->image->num;
    work->lifts = may_allocate(work->count, sizeof *work->lifts);
    work->images = may_allocate_zeroed(work->count, sizeof *work->images);
    work->point = may_allocate(variables, sizeof *work->point);
    const bool room = work->lifts != NULL && work->images != NULL && work->point != NULL;
    work->count = room ? work->count : 0;
    for (size_t i = 0; i < work->count; i++) {
        may_lift_init(&work->lifts[i], variables);
    }
    return room;
}

static void clear_work(work_t *work)
{
    clear_images(work);
    for (size_t i = 0; i < work->count; i++) {
        may_lift_clear(&work->lifts[i]);
    }
    may_free(work->lifts);
    may_free(work->images);
    may_free(work->point);
}

/* ---- Primes on other ranks ---- */

static bool describe(may_message_t *problem, const void *data)
{
    const work_t *work = data;
    const size_t bytes = work->job->coding.variables * sizeof(uint64_t);
    may_post_word(problem, work->job->isa);
    may_post_poly(problem, work->job->graded.poly);
    may_post_bytes(problem, work->job->weights, bytes);
    may_post_bytes(problem, work->whole_point, bytes);
    may_post_word(problem, work->most_order);
    may_post_word(problem, work->count);
    for (size_t i = 0; !problem->failed && i < work->count; i++) {
        may_poly_t factor;
        problem->failed = !may_poly_from_dense(&factor, work->image->p + i);
        may_post_poly(problem, &factor);
        may_poly_clear(&factor);
    }
    return true;
}

static bool take_image(fmpz_poly_factor_t image, may_message_t *problem)
{
    const slong count = (slong)may_take_word(problem);
    fmpz_poly_factor_fit_length(image, count);
    for (may_poly_t factor; image->num < count && may_take_poly(&factor, problem); image->num++) {
        fmpz_poly_struct *dense = image->p + image->num;
        fmpz_poly_fit_length(dense, (slong)may_poly_degree(&factor) + 1);
        may_poly_spread(dense->coeffs, &factor);
        _fmpz_poly_set_length(dense, (slong)may_poly_degree(&factor) + 1);
        may_poly_clear(&factor);
    }
    return !problem->failed;
}

static bool answer_prime(may_message_t *answer, size_t index, size_t end, may_message_t *question,
                         void *data)
{
    (void)end, (void)question;
    work_t *work = data;
    const may_prime_t *prime = turn_to_prime(work, index);
    bool usable = false;
    const bool done = prime != NULL && find_images(work, &usable, prime);
    may_post_word(answer, usable ? work->skipped : SIZE_MAX);
    for (size_t i = 0; usable && i < work->count; i++) {
        may_post_poly(answer, &work->images[i]);
    }
    clear_images(work);
    return done;
}

/* All ranks skip the same factor, unless a prime was unlucky. */
static bool take_prime(may_message_t *answer, size_t index, size_t end, void *data)
{
    work_t *work = data;
    if (may_take_word(answer) != work->skipped || work->skipped == SIZE_MAX) {
        return run_primes(index, end, work);
    }
    for (size_t i = 0; i < work->count; i++) {
        may_take_poly(&work->images[i], answer);
    }
    const may_prime_t *prime = !answer->failed ? turn_to_prime(work, index) : NULL;
    return prime != NULL && use_images(work, true, prime);
}

void may_factor_serve(may_message_t *problem)
{
    may_use_caches();
    may_poly_t a = {0};
    may_factoring_t job = {.isa = may_isa()};
    fmpz_poly_factor_t image;
    fmpz_poly_factor_init(image);
    work_t work = {&job, image, .count = 0};
    if (may_take_word(problem) == job.isa && may_take_poly(&a, problem)) {
        job.weights = may_take_bytes(problem, a.layout.variables * sizeof *job.weights);
        work.whole_point = may_take_bytes(problem, a.layout.variables * sizeof(int64_t));
        work.most_order = may_take_word(problem);
        if (take_image(image, problem) && may_graded_init(&job.graded, &a) &&
            may_graded_weigh(&job.graded, job.weights) && may_factoring_start(&job) &&
            start_work(&work)) {
            may_offer_serve(answer_prime, &work);
        }
    }
    clear_work(&work);
    may_factoring_clear(&job);
    fmpz_poly_factor_clear(image);
    may_poly_clear(&a);
}

bool may_factor_lift(may_factors_t *out, bool *found, const may_factoring_t *job,
                     const fmpz_poly_factor_t image, const int64_t *point, size_t most_order)
{
    work_t work = {job, image, point, .most_order = most_order, .out = out};
    bool going = start_work(&work);
    const bool offered = going && may_lift_is_worth_ranks(job->graded.poly) &&
                         may_offer_open(MAY_SERVICE_FACTORS, describe, &work);
    going = going && may_round_run(&(may_round_t){most_primes(job), 0, run_primes, NULL, take_prime,
                                                  &work, .enough = &work.ended},
                                   offered);
    if (offered) {
        may_offer_close();
    }
    *found = work.found;
    clear_work(&work);
    return going;
}
