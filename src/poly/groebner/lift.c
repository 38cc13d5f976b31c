/* A modular method over Q. The image at a first prime gives the terms of the result, and perhaps a
 * trace; images at more primes, in parallel, give its coefficients. Then the method runs afresh at
 * other primes, and all starts again unless it agrees. Each prime follows from a hash of the input.
 */
#include "poly/groebner/lift.h"
#include "poly/core/fmpz.h"

enum {
    MOST_UNLUCKY = 6, /* primes beyond the lucky ones, before the first is taken to be unlucky */
    TASK_TERMS = 64
};

static uint32_t residue_of(const may_gb_terms_t *terms, size_t index, uint32_t prime)
{
    const int64_t *words = terms->coefficients + index * terms->width;
    const int64_t top = words[terms->width - 1] % prime;
    may_u128 residue = (uint64_t)(top < 0 ? top + prime : top);
    for (size_t word = terms->width - 1; word-- > 0;) {
        residue = (residue << 64 | (uint64_t)words[word]) % prime;
    }
    return (uint32_t)residue;
}

static bool sort_input(may_gb_run_t *run, const may_gb_terms_t *terms)
{
    const may_gb_ring_t *ring = run->source;
    const size_t variables = ring->setting.variables;
    uint64_t *monomials = may_allocate_zeroed(terms->length, 8 * ring->words);
    for (size_t i = 0; monomials != NULL && i < terms->length; i++) {
        for (uint32_t v = 0; v < variables; v++) {
            may_gb_raise(ring, monomials + i * ring->words, v,
                         (uint64_t)terms->exponents[i * variables + v]);
        }
    }
    may_sortable_t *order =
        monomials != NULL ? may_gb_sort(ring, monomials, ring->words, terms->length) : NULL;
    may_gb_poly_t *poly =
        order != NULL ? may_gb_append(&run->input, terms->length, ring->words) : NULL;
    for (size_t i = 0; poly != NULL && i < terms->length; i++) {
        may_monomial_copy(poly->monomials + i * ring->words,
                          monomials + order[i].item * ring->words, ring->words);
        poly->coefficients[i] = (uint32_t)order[i].item;
    }
    run->seed = may_hash_words(
        (const uint64_t *)terms->coefficients, terms->length * terms->width,
        may_hash_words((const uint64_t *)terms->exponents, terms->length * variables, run->seed));
    may_free(order);
    may_free(monomials);
    return poly != NULL;
}

bool may_gb_start_run(may_gb_run_t *run)
{
    bool going = true;
    for (size_t i = 0; going && i < run->in->count; i++) {
        going = sort_input(run, run->in->items + i);
    }
    return going;
}

/* ---- One prime ---- */

/* *lucky is false if the prime divides a coefficient. It is cleared after failure too. */
static bool image_init(may_gb_image_t *image, bool *lucky, const may_gb_run_t *run, uint32_t prime,
                       size_t words)
{
    *image =
        (may_gb_image_t){{.ring = run->source},
                         run->target,
                         {may_gb_field(prime), may_thread_count(), may_hash_mix(run->seed, prime)},
                         NULL};
    *lucky = true;
    for (size_t k = 0; k < run->input.count; k++) {
        const may_gb_poly_t *model = run->input.items + k;
        may_gb_poly_t *poly = may_gb_append(&image->basis.polys, model->length, words);
        if (poly == NULL) {
            return false;
        }
        for (size_t i = 0; i < model->length; i++) {
            poly->coefficients[i] = residue_of(run->in->items + k, model->coefficients[i], prime);
            *lucky &= poly->coefficients[i] != 0;
        }
        if (words > 0) {
            memcpy(poly->monomials, model->monomials, 8 * words * model->length);
        }
    }
    return true;
}

static void image_clear(may_gb_image_t *image)
{
    may_gb_list_clear(&image->basis.polys);
    may_free(image->basis.active.items);
}

/* The list stays empty if the prime divides a coefficient. */
static bool run_afresh(may_gb_list_t *out, const may_gb_run_t *run, uint32_t prime,
                       may_gb_trace_t *trace)
{
    may_gb_image_t image;
    bool lucky;
    may_use_caches();
    bool going = image_init(&image, &lucky, run, prime, run->source->words);
    image.trace = trace;
    going = going && (!lucky || run->method(out, &image));
    image_clear(&image);
    return going;
}

/* Writes the coefficients in a row, if the terms are those of the shape. */
static bool flatten(uint32_t *row, const may_gb_list_t *polys, const may_gb_run_t *run)
{
    const may_gb_list_t *shape = &run->residues.shape;
    bool same = polys->count == shape->count;
    for (size_t i = 0; same && i < shape->count; i++) {
        const may_gb_poly_t *poly = polys->items + i;
        same = poly->length == shape->items[i].length &&
               memcmp(poly->monomials, shape->items[i].monomials,
                      8 * run->target->words * poly->length) == 0;
        if (same) {
            memcpy(row + run->residues.offsets[i], poly->coefficients, poly->length * sizeof *row);
        }
    }
    return same;
}

/* *row stays NULL if the prime is unlucky. */
static bool find_row(uint32_t **row, const may_gb_run_t *run, uint32_t prime, bool replaying)
{
    uint32_t *made = may_allocate(run->residues.offsets[run->residues.shape.count], sizeof *made);
    bool lucky = false;
    bool going = made != NULL;
    if (going && replaying) {
        may_gb_image_t image;
        going = image_init(&image, &lucky, run, prime, 0) &&
                (!lucky || may_gb_replay(made, &lucky, &run->trace, &image));
        image_clear(&image);
    } else if (going) {
        may_gb_list_t polys = {NULL, 0, 0};
        going = run_afresh(&polys, run, prime, NULL);
        lucky = going && flatten(made, &polys, run);
        may_gb_list_clear(&polys);
    }
    *row = going && lucky ? made : NULL;
    may_free(going && lucky ? NULL : made);
    return going;
}

/* ---- Many ---- */

static bool is_worth_tasks(const may_gb_run_t *run)
{
    return run->residues.offsets != NULL &&
           run->residues.offsets[run->residues.shape.count] >= may_threshold(TASK_TERMS, 0);
}

static bool for_each(size_t count, may_loop_body_t *body, void *data, const may_gb_run_t *run)
{
    if (is_worth_tasks(run)) {
        return may_parallel_for(count, body, data);
    }
    size_t index = 0;
    while (index < count && body(index, data)) {
        index++;
    }
    return index == count;
}

static bool find_one_row(size_t index, void *data)
{
    const may_gb_rows_t *job = data;
    uint32_t *row = NULL;
    const bool done = find_row(&row, job->run, (uint32_t)job->primes[index],
                               job->run->trace.count > 0 && !(job->primes[index] & MAY_GB_AFRESH));
    may_free((void *)job->rows[index]);
    job->rows[index] = (uintptr_t)row;
    return done;
}

bool may_gb_find_rows(size_t begin, size_t end, void *data)
{
    const may_gb_rows_t *job = data;
    return for_each(end - begin, find_one_row,
                    &(may_gb_rows_t){job->run, job->primes + begin, job->rows + begin}, job->run);
}

static bool share_rows(may_gb_rows_t job, size_t count)
{
    return may_round_run(
        &(may_round_t){count, 1, may_gb_find_rows, may_gb_ask_rows, may_gb_take_rows, &job, NULL},
        job.run->offered && is_worth_tasks(job.run));
}

static bool add_images(may_gb_run_t *run, ulong *prime, size_t *unlucky)
{
    may_gb_residues_t *residues = &run->residues;
    size_t threads = run->offered ? may_offer_threads() : may_thread_count();
    threads = is_worth_tasks(run) ? threads : 1;
    const size_t count = (residues->primes.count / 8 / threads + 1) * threads;
    const size_t first = residues->primes.count;
    uint64_t *primes = may_gb_extend(&residues->primes, count);
    uint64_t *rows = primes != NULL ? may_gb_extend(&residues->rows, count) : NULL;
    if (rows == NULL) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        primes[i] = *prime = n_nextprime(*prime, 1);
        rows[i] = 0;
    }
    const bool done = share_rows((may_gb_rows_t){run, primes, rows}, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        primes[kept] = primes[i];
        rows[kept] = rows[i];
        kept += rows[i] != 0;
    }
    residues->primes.count = residues->rows.count = first + kept;
    *unlucky += count - kept;
    return done;
}

/* Above the bound, by less than half of it. */
static uint32_t random_prime(uint64_t seed, uint64_t bound)
{
    return (uint32_t)n_nextprime(bound + seed % (bound / 2), 1);
}

static bool check_image(size_t index, void *data)
{
    const may_gb_rows_t *job = data;
    const may_gb_run_t *run = job->run;
    const uint32_t prime = (uint32_t)job->primes[index];
    const uint32_t *row = (const uint32_t *)job->rows[index];
    bool going = true;
    bool same = row != NULL;
    for (size_t k = 0; going && same && k < run->out->count; k++) {
        const may_gb_terms_t *terms = run->out->items + k;
        const uint64_t leading = residue_of(terms, 0, prime);
        for (size_t i = 0; same && i < run->residues.shape.items[k].length; i++) {
            same = leading != 0 && leading * row[run->residues.offsets[k] + i] % prime ==
                                       residue_of(terms, i, prime);
        }
        going = may_spend(8 * terms->width * run->residues.shape.items[k].length);
    }
    if (!same) {
        may_free((void *)job->rows[index]);
        job->rows[index] = 0;
    }
    return going;
}

uint32_t may_gb_check_prime(const may_gb_run_t *run, size_t index)
{
    return random_prime(may_hash_mix(run->seed, index + 1), 5 << 28);
}

static bool check_result(may_gb_run_t *run)
{
    uint64_t primes[MAY_GB_CHECKS];
    uint64_t rows[MAY_GB_CHECKS] = {0};
    bool known = true;
    for (size_t i = 0; i < MAY_GB_CHECKS; i++) {
        primes[i] = may_gb_check_prime(run, i) | MAY_GB_AFRESH;
        known = known && run->checks[i] != 0;
    }
    may_gb_rows_t job = {run, primes, known ? run->checks : rows};
    const bool done = (known || share_rows(job, MAY_GB_CHECKS)) &&
                      for_each(MAY_GB_CHECKS, check_image, &job, run);
    for (size_t i = 0; i < MAY_GB_CHECKS; i++) {
        run->refuted = run->refuted || job.rows[i] == 0;
        may_free((void *)rows[i]);
    }
    return done;
}

static bool find_offsets(may_gb_residues_t *residues)
{
    residues->offsets = may_allocate_zeroed(residues->shape.count + 1, sizeof *residues->offsets);
    for (size_t i = 0; residues->offsets != NULL && i < residues->shape.count; i++) {
        residues->offsets[i + 1] = residues->offsets[i] + residues->shape.items[i].length;
    }
    return residues->offsets != NULL;
}

bool may_gb_first_image(may_gb_run_t *run, uint32_t prime)
{
    may_gb_residues_t *residues = &run->residues;
    if (!run_afresh(&residues->shape, run, prime, &run->trace)) {
        return false;
    }
    if (residues->shape.count == 0) {
        return true;
    }
    if (!find_offsets(residues) || may_gb_extend(&residues->primes, 1) == NULL ||
        may_gb_extend(&residues->rows, 1) == NULL) {
        return false;
    }
    uint32_t *row = may_allocate(residues->offsets[residues->shape.count], sizeof *row);
    residues->primes.items[0] = prime;
    residues->rows.items[0] = (uintptr_t)row;
    return row != NULL && flatten(row, &residues->shape, run);
}

/* Sets `refuted` if it has to be tried again. */
static bool lift(may_gb_system_t *out, may_gb_run_t *run, uint64_t least_prime)
{
    may_gb_residues_t *residues = &run->residues;
    ulong prime = random_prime(run->seed, least_prime);
    run->offered = may_gb_offer_rows(run);
    bool going = may_gb_first_image(run, (uint32_t)prime);
    run->refuted = residues->shape.count == 0;
    going = going && (run->refuted || may_gb_system_init(out, residues->shape.count));
    for (size_t done = 0, unlucky = 0; going && !run->refuted && done < out->count;) {
        going = add_images(run, &prime, &unlucky) && may_gb_reconstruct(out, &done, residues);
        run->refuted = unlucky > residues->primes.count + MOST_UNLUCKY;
    }
    may_gb_trace_clear(&run->trace);
    run->out = out;
    going = going && (run->refuted || check_result(run));
    if (run->offered) {
        may_offer_close();
    }
    return going;
}

void may_gb_forget_images(may_gb_run_t *run)
{
    may_gb_residues_t *residues = &run->residues;
    for (size_t i = 0; i < MAY_GB_CHECKS; i++) {
        may_free((void *)run->checks[i]);
        run->checks[i] = 0;
    }
    may_gb_trace_clear(&run->trace);
    for (size_t i = 0; i < residues->rows.count; i++) {
        may_free((void *)residues->rows.items[i]);
    }
    may_free(residues->rows.items);
    may_free(residues->primes.items);
    may_free(residues->offsets);
    may_gb_list_clear(&residues->shape);
    *residues = (may_gb_residues_t){.offsets = NULL};
}

/* ---- The result ---- */

/* Gives a polynomial the exponents of the shape, and its coefficients too if it has none. */
static bool write_terms(size_t index, void *data)
{
    const may_gb_run_t *run = data;
    const may_gb_ring_t *ring = run->target;
    const size_t variables = ring->setting.variables;
    const may_gb_poly_t *poly = run->residues.shape.items + index;
    may_gb_terms_t *terms = run->out->items + index;
    const int64_t prime = ring->setting.prime;
    if (poly == NULL || (prime != 0 && !may_gb_terms_init(terms, poly->length, variables, 1))) {
        return false;
    }
    terms->length = poly->length;
    if (prime == 0 && (terms->exponents = may_allocate(poly->length, 8 * variables)) == NULL) {
        return false;
    }
    for (size_t i = 0; i < poly->length; i++) {
        for (uint32_t v = 0; v < variables; v++) {
            terms->exponents[i * variables + v] =
                (int64_t)may_gb_exponent(ring, poly->monomials + i * ring->words, v);
        }
        if (prime != 0) {
            const int64_t residue = poly->coefficients[i];
            terms->coefficients[i] = 2 * residue > prime ? residue - prime : residue;
        }
    }
    return true;
}

bool may_gb_run(may_gb_system_t *out, const may_gb_system_t *in, may_gb_method_t *method,
                may_gb_ring_t *source, may_gb_ring_t *target)
{
    may_gb_run_t run = {
        .in = in, .method = method, .source = source, .target = target, .refuted = true};
    *out = (may_gb_system_t){NULL, 0};
    may_use_caches();
    bool going = may_gb_start_run(&run);
    if (source->setting.prime != 0) {
        going = going && run_afresh(&run.residues.shape, &run, source->setting.prime, NULL) &&
                find_offsets(&run.residues) && may_gb_system_init(out, run.residues.shape.count);
        run.refuted = false;
    }
    /* In tests, small primes are often unlucky. */
    for (uint64_t least = may_threshold(1 << 30, 1 << 7); going && run.refuted; least = 1 << 30) {
        may_gb_system_clear(out);
        may_gb_forget_images(&run);
        run.seed = may_hash_mix(run.seed, 0);
        going = lift(out, &run, least);
    }
    run.out = out;
    going = going && for_each(out->count, write_terms, &run, &run);
    may_gb_forget_images(&run);
    may_gb_list_clear(&run.input);
    return going;
}
