/* The gcd under a grading, from images modulo the transforms' primes.
 *
 * An image of the gcd in t (grading.h) is no shorter than the true one. So a candidate of that
 * length which divides both operands leaves of the gcd only a divisor with one level and a summit,
 * which is a term. */
#include <math.h>

#include "poly/core/post.h"
#include "poly/gcd/gcd.h"
#include "poly/gcd/images.h"

enum {
    QUICK_DIVISION = 1 << 13 /* pairs of terms, up to which that is the quicker proof */
};

void may_gcd_outcome_clear(may_gcd_outcome_t *out)
{
    may_poly_clear(&out->gcd);
    may_poly_clear(&out->rests[0]);
    may_poly_clear(&out->rests[1]);
    out->gcd = out->rests[0] = out->rests[1] = (may_poly_t){0};
}

bool may_gcd_outcome_one(may_gcd_outcome_t *out, uint32_t variables)
{
    return out->found = may_poly_set_one(&out->gcd, variables);
}

/* ---- Candidates ---- */

typedef struct {
    may_gcd_outcome_t *out;
    const may_gcd_job_t *job;
    const may_graded_t *candidate;
    bool divides[2];
} trial_t;

/* A quotient may be far longer than its dividend, but lies in a box. */
static bool is_quick_to_divide(const may_graded_t *dividend, const may_graded_t *divisor)
{
    double terms = (double)divisor->poly->length;
    for (uint32_t v = 0; v < dividend->poly->layout.variables && terms <= QUICK_DIVISION; v++) {
        terms *= fmax((double)(dividend->highest[v] - dividend->lowest[v]) -
                          (double)divisor->highest[v] + 1,
                      1);
    }
    return terms <= (double)may_threshold(QUICK_DIVISION, 8);
}

static bool try_side(size_t side, void *data)
{
    trial_t *trial = data;
    const may_graded_t *operand = trial->job->operands + side;
    may_gcd_outcome_t *out = trial->out;
    if (operand->shared == NULL &&
        (out->wants_rests || is_quick_to_divide(operand, trial->candidate) ||
         operand->degree > MAY_GCD_HIGHEST_CHECKED ||
         trial->candidate->length > MAY_SHORT_LEVELS)) {
        return may_poly_divide(&out->rests[side], &trial->divides[side], operand->poly, &out->gcd);
    }
    uint64_t seed = may_hash_mix(trial->job->seed, side);
    return may_gcd_check(&trial->divides[side], operand, trial->candidate, NULL, &seed);
}

/* Sets the gcd that the lifted part stands for, or leaves it 0. */
static bool make_candidate(may_gcd_outcome_t *out, const may_gcd_job_t *job,
                           const may_poly_t *lifted)
{
    if (job->part == MAY_GCD_ITSELF) {
        return may_poly_primitive(&out->gcd, lifted);
    }
    may_poly_t cofactor = {0}, quotient = {0};
    bool exact = false;
    const bool done =
        may_poly_primitive(&cofactor, lifted) &&
        may_poly_divide(&quotient, &exact, job->operands[job->part - 1].poly, &cofactor) &&
        (!exact || may_poly_primitive(&out->gcd, &quotient));
    may_poly_clear(&cofactor);
    may_poly_clear(&quotient);
    return done;
}

static bool try_candidate(may_gcd_outcome_t *out, const may_gcd_job_t *job,
                          const may_poly_t *lifted)
{
    may_graded_t candidate = {0};
    bool going = make_candidate(out, job, lifted);
    if (going && out->gcd.length > 0) {
        going =
            may_graded_init(&candidate, &out->gcd) && may_graded_weigh(&candidate, job->weights);
    }
    if (going && candidate.poly != NULL && candidate.length == job->length &&
        candidate.summit != SIZE_MAX) {
        trial_t trial = {out, job, &candidate, {false, false}};
        going = !may_gcd_is_shared(job) && job->operands[0].terms >= MAY_VALUES_GRAIN / 4
                    ? may_parallel_for(2, try_side, &trial)
                    : try_side(0, &trial) && (!trial.divides[0] || try_side(1, &trial));
        out->found = going && trial.divides[0] && trial.divides[1];
    }
    may_graded_clear(&candidate);
    if (!out->found) {
        may_gcd_outcome_clear(out);
    }
    return going;
}

/* ---- Primes ---- */

/* A multiple of the part's leading coefficient. */
static void find_leading(mpz_t out, const may_gcd_job_t *job)
{
    may_integer_view_t views[2];
    mpz_srcptr leading[2];
    for (size_t side = 0; side < 2; side++) {
        const may_graded_t *own = job->operands + side;
        leading[side] = own->shared != NULL ? own->shared->leading
                                            : may_poly_coefficient(&views[side], own->poly, 0);
    }
    if (job->part == MAY_GCD_ITSELF) {
        mpz_gcd(out, leading[0], leading[1]);
    } else {
        mpz_set(out, leading[job->part - 1]);
    }
}

static bool add_image(may_gcd_outcome_t *out, may_lift_t *lift, const may_gcd_job_t *job,
                      const may_poly_t *image, const uint64_t *point, const may_prime_t *prime)
{
    mpz_t leading;
    mpz_init(leading);
    find_leading(leading, job);
    bool usable = false;
    const bool going = may_lift_add(lift, &usable, image, point, leading, prime);
    mpz_clear(leading);
    return going &&
           (!usable || !may_lift_seems_whole(lift) || try_candidate(out, job, &lift->poly));
}

static bool has_outgrown(const may_lift_t *lift, const may_gcd_job_t *job)
{
    const double bits = (double)mpz_sizeinbase(lift->modulus, 2) - 2 * MAY_PRIME_BITS;
    return bits > 0 && bits > may_graded_divisor_bits(job->operands) &&
           bits > may_graded_divisor_bits(job->operands + 1);
}

typedef struct {
    may_gcd_outcome_t *out;
    may_gcd_job_t *job;
    uint64_t *point;
    may_lift_t lift;
} primes_t;

static const may_prime_t *prime_at(const may_gcd_job_t *job, size_t index)
{
    const may_prime_t *const *primes = may_primes(job->isa, index + 1);
    return primes != NULL ? primes[index] : NULL;
}

/* Sets the image at a new point, and the length that was met; or 0 if that tells nothing. */
static bool find_image(may_poly_t *image, size_t *length, const primes_t *work, size_t index)
{
    may_gcd_job_t *job = work->job;
    const may_prime_t *prime = prime_at(job, index);
    may_poly_init(image, job->variables, 0);
    *length = 0;
    if (prime == NULL) {
        return false;
    }
    may_random_point(work->point, job->variables, &job->seed, prime);
    if (job->length == SIZE_MAX) {
        if (!may_gcd_probe(length, job, work->point, prime) || *length == 0) {
            return *length == 0 && may_poll();
        }
        job->length = *length;
    }
    *length = job->length;
    return job->length == 1 || may_gcd_interpolate(image, length, job, work->point, prime);
}

/* A longer image is unlucky, and a shorter one shows that all before it were. */
static bool use_image(primes_t *work, const may_poly_t *image, size_t length, size_t index)
{
    may_gcd_job_t *job = work->job;
    if (length == 1) {
        return may_gcd_outcome_one(work->out, job->variables);
    }
    const may_prime_t *prime = prime_at(job, index);
    const bool going =
        prime != NULL && (length != job->length ||
                          add_image(work->out, &work->lift, job, image, work->point, prime));
    if (going && length != 0 &&
        (length < job->length || (!work->out->found && has_outgrown(&work->lift, job)))) {
        may_lift_clear(&work->lift);
        may_lift_init(&work->lift, job->variables);
        job->length = MAY_MIN(length, job->length);
        job->part = may_gcd_is_shared(job) ? MAY_GCD_ITSELF : MAY_GCD_PARTS;
        may_unknown_clear(&job->terms);
    }
    return going;
}

static bool run_primes(size_t begin, size_t end, void *data)
{
    primes_t *work = data;
    bool going = true;
    for (size_t index = begin; going && !work->out->found && index < end; index++) {
        may_poly_t image;
        size_t length = 0;
        going = find_image(&image, &length, work, index) && use_image(work, &image, length, index);
        may_poly_clear(&image);
    }
    return going;
}

static uint64_t hash_of(const may_graded_t *graded)
{
    return graded->shared != NULL ? graded->shared->hash : may_poly_hash(graded->poly);
}

/* The operands are weighed. The job is cleared after failure too. */
static bool start_job(may_gcd_job_t *job, uint64_t *spans)
{
    for (uint32_t v = 0; v < job->variables; v++) {
        spans[v] = 1 + MAY_MAX(job->operands[0].highest[v] - job->operands[0].lowest[v],
                               job->operands[1].highest[v] - job->operands[1].lowest[v]);
    }
    job->seed = may_hash_mix(hash_of(job->operands), 3 * hash_of(job->operands + 1));
    return may_coding_init(&job->coding, job->variables, job->weights, spans, MAY_CODE_BITS);
}

static void clear_job(may_gcd_job_t *job)
{
    may_unknown_clear(&job->terms);
    may_coding_clear(&job->coding);
}

/* ---- Primes on other ranks ----
 *
 * Each finds the first image too, and so comes to expect the same terms of the same part. */

static bool describe(may_message_t *problem, const void *data)
{
    const may_gcd_job_t *job = data;
    may_post_word(problem, job->isa);
    may_post_poly(problem, job->operands[0].poly);
    may_post_poly(problem, job->operands[1].poly);
    may_post_bytes(problem, job->weights, job->variables * sizeof *job->weights);
    return true;
}

static bool answer_prime(may_message_t *answer, size_t index, size_t end, may_message_t *question,
                         void *data)
{
    (void)end, (void)question;
    const primes_t *work = data;
    may_poly_t image;
    size_t length = 0;
    const bool done = find_image(&image, &length, work, index);
    may_post_word(answer, length == work->job->length ? length : 0);
    may_post_word(answer, work->job->part);
    may_post_bytes(answer, work->point, work->job->variables * sizeof *work->point);
    may_post_poly(answer, &image);
    may_poly_clear(&image);
    return done;
}

static bool take_prime(may_message_t *answer, size_t index, size_t end, void *data)
{
    primes_t *work = data;
    const size_t length = may_take_word(answer);
    const size_t part = may_take_word(answer);
    if (length != work->job->length || part != work->job->part || part == MAY_GCD_PARTS) {
        return run_primes(index, end, work);
    }
    may_poly_t image = {0};
    const bool done = may_take_copy(work->point, answer, work->job->variables * sizeof(uint64_t)) &&
                      may_take_poly(&image, answer) && use_image(work, &image, length, index);
    may_poly_clear(&image);
    return done;
}

void may_gcd_serve(may_message_t *problem)
{
    may_poly_t polys[2] = {{.length = 0}, {.length = 0}};
    may_gcd_job_t job = {.isa = may_isa(), .length = SIZE_MAX, .part = MAY_GCD_PARTS};
    bool going = may_take_word(problem) == job.isa && may_take_poly(&polys[0], problem) &&
                 may_take_poly(&polys[1], problem);
    const size_t variables = job.variables = polys[0].layout.variables;
    job.weights = going ? may_allocate(3 * variables, sizeof *job.weights) : NULL;
    going =
        job.weights != NULL && may_take_copy(job.weights, problem, variables * sizeof(uint64_t));
    may_message_clear(problem);
    for (size_t side = 0; going && side < 2; side++) {
        going = may_graded_init(&job.operands[side], &polys[side]) &&
                may_graded_weigh(&job.operands[side], job.weights);
    }
    if (going && start_job(&job, job.weights + variables)) {
        primes_t work = {.job = &job, .point = job.weights + 2 * variables};
        may_poly_t image;
        size_t length = 0;
        going = find_image(&image, &length, &work, 0);
        may_poly_clear(&image);
        if (going) {
            may_offer_serve(answer_prime, &work);
        }
    }
    clear_job(&job);
    for (size_t side = 0; side < 2; side++) {
        may_graded_clear(&job.operands[side]);
        may_poly_clear(&polys[side]);
    }
    may_free(job.weights);
}

bool may_gcd_use_primes(may_gcd_outcome_t *out, may_gcd_job_t *job, uint64_t *room)
{
    primes_t work = {out, job, .point = room + job->variables};
    may_lift_init(&work.lift, job->variables);
    bool going = start_job(job, room);
    if (going && job->coding.count != SIZE_MAX) {
        const bool offered = may_lift_is_worth_ranks(job->operands[0].poly) &&
                             may_lift_is_worth_ranks(job->operands[1].poly) &&
                             may_offer_open(MAY_SERVICE_GCD, describe, job);
        going = may_round_run(&(may_round_t){MAY_MAX_PRIMES, 0, run_primes, NULL, take_prime, &work,
                                             .enough = &out->found},
                              offered);
        if (offered) {
            may_offer_close();
        }
    }
    clear_job(job);
    may_lift_clear(&work.lift);
    return going;
}
