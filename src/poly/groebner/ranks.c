/* Images on other ranks. Each makes a trace for itself, at a prime of the checks. */
#include "poly/groebner/lift.h"

static size_t row_bytes(const may_gb_run_t *run)
{
    return run->residues.offsets[run->residues.shape.count] * sizeof(uint32_t);
}

static uint64_t shape_hash(const may_gb_run_t *run)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < run->residues.shape.count; i++) {
        const may_gb_poly_t *poly = run->residues.shape.items + i;
        hash = may_hash_words(poly->monomials, run->target->words * poly->length, hash);
    }
    return hash;
}

/* It frees the row. */
static void post_row(may_message_t *answer, uint64_t *row, const may_gb_run_t *run)
{
    may_post_word(answer, *row != 0);
    may_post_bytes(answer, (void *)*row, *row != 0 ? row_bytes(run) : 0);
    may_free((void *)*row);
    *row = 0;
}

static bool take_row(uint64_t *row, may_message_t *answer, const may_gb_run_t *run)
{
    if (may_take_word(answer) == 0) {
        return !answer->failed;
    }
    may_free((void *)*row);
    *row = (uintptr_t)may_allocate(row_bytes(run), 1);
    return *row != 0 && may_take_copy((void *)*row, answer, row_bytes(run));
}

void may_gb_ask_rows(may_message_t *question, size_t begin, size_t end, void *job)
{
    may_post_bytes(question, ((const may_gb_rows_t *)job)->primes + begin,
                   (end - begin) * sizeof(uint64_t));
}

/* A rank's first answer also brings the row that it has for a check. */
static bool answer_rows(may_message_t *answer, size_t begin, size_t end, may_message_t *question,
                        void *data)
{
    may_gb_run_t *run = data;
    may_post_word(answer, shape_hash(run));
    for (size_t i = 0; i < MAY_GB_CHECKS; i++) {
        post_row(answer, run->checks + i, run);
    }
    const size_t count = end - begin;
    const uint64_t *primes = may_take_bytes(question, count * sizeof *primes);
    uint64_t *rows = primes != NULL ? may_allocate_zeroed(count, sizeof *rows) : NULL;
    const bool done =
        rows != NULL && may_gb_find_rows(0, count, &(may_gb_rows_t){run, primes, rows});
    for (size_t i = 0; rows != NULL && i < count; i++) {
        post_row(answer, rows + i, run);
    }
    may_free(rows);
    return done;
}

bool may_gb_take_rows(may_message_t *answer, size_t begin, size_t end, void *data)
{
    const may_gb_rows_t *job = data;
    if (may_take_word(answer) != shape_hash(job->run)) {
        return may_gb_find_rows(begin, end, data);
    }
    bool going = true;
    for (size_t i = 0; going && i < MAY_GB_CHECKS; i++) {
        going = take_row(job->run->checks + i, answer, job->run);
    }
    for (size_t i = begin; going && i < end; i++) {
        going = take_row(job->rows + i, answer, job->run);
    }
    return going;
}

static may_gb_method_t *const methods[] = {may_gb_by_f4, may_gb_by_reduction, may_gb_by_fglm,
                                           may_gb_by_wiedemann};

static bool describe(may_message_t *problem, const void *data)
{
    const may_gb_run_t *run = data;
    size_t method = 0;
    while (methods[method] != run->method) {
        method++;
    }
    may_post_word(problem, method);
    may_post_word(problem, run->seed);
    may_gb_post_ring(problem, run->source);
    may_gb_post_ring(problem, run->target);
    may_gb_post_system(problem, run->in, run->source->setting.variables);
    return true;
}

bool may_gb_offer_rows(may_gb_run_t *run)
{
    return may_offer_open(MAY_SERVICE_GROEBNER, describe, run);
}

void may_gb_serve(may_message_t *problem)
{
    may_gb_ring_t rings[2] = {{.words = 0}, {.words = 0}};
    may_gb_system_t in = {NULL, 0};
    may_gb_run_t run = {&in, methods[may_take_word(problem)], rings, rings + 1, .offered = false};
    const uint64_t seed = may_take_word(problem);
    bool going = may_gb_take_ring(rings, problem) && may_gb_take_ring(rings + 1, problem) &&
                 may_gb_take_system(&in, problem, rings->setting.variables) &&
                 may_gb_start_run(&run);
    run.seed = seed;
    const size_t check = (size_t)(may_cluster_rank() - 1) % MAY_GB_CHECKS;
    if (going && may_gb_first_image(&run, may_gb_check_prime(&run, check)) &&
        run.residues.shape.count > 0) {
        run.checks[check] = run.residues.rows.items[0];
        run.residues.rows.items[0] = 0;
        may_offer_serve(answer_rows, &run);
    }
    may_gb_forget_images(&run);
    may_gb_list_clear(&run.input);
    may_gb_system_clear(&in);
    may_gb_ring_clear(rings);
    may_gb_ring_clear(rings + 1);
}
