/* The primes of a matrix's images, which threads and ranks share.
 *
 * On a cluster there are two kinds of round. The items of the first are whole images; or, if there
 * are too few of those for the ranks, the points of one after another. The items of the second are
 * the results, each of which is put together from its column in all the images. */
#include <math.h>
#include <string.h>

#include "linalg/modular/plan.h"
#include "poly/core/post.h"

enum {
    MOST_FAILURES = 3,  /* primes with a singular point, beyond those without */
    IMAGES_FOR_RANK = 8 /* in a round */
};

/* ---- Some images at once ---- */

typedef struct {
    const may_images_t *job;
    may_matrix_image_t *images;
    size_t items; /* in an image */
    size_t begin; /* of the batch that is under way */
    size_t end;
} round_t;

/* The points of an image that a batch has. */
static void find_span(size_t span[2], const round_t *round, size_t image)
{
    const size_t first = image * round->items;
    span[0] = MAY_MAX(round->begin, first) - first;
    span[1] = round->items > 1 ? MAY_MIN(round->end - first, round->items) : round->job->grid.count;
}

static bool find_image(size_t index, void *data)
{
    const round_t *round = data;
    index += round->begin / round->items;
    size_t span[2];
    find_span(span, round, index);
    return may_matrix_image_evaluate(round->images + index, span[0], span[1]) &&
           (round->items > 1 || may_matrix_image_interpolate(round->images + index));
}

static size_t enter_batch(round_t *round, size_t begin, size_t end)
{
    round->begin = begin;
    round->end = end;
    return (end - 1) / round->items + 1;
}

static bool run_batch(size_t begin, size_t end, void *data)
{
    round_t *round = data;
    return may_parallel_for(enter_batch(round, begin, end) - begin / round->items, find_image,
                            round);
}

/* Residues fit 32 bits. */
static void post_values(may_message_t *out, const double *values, size_t count)
{
    int32_t *residues = may_post_room(out, count * sizeof *residues);
    for (size_t i = 0; residues != NULL && i < count; i++) {
        residues[i] = (int32_t)values[i];
    }
}

static bool take_values(double *values, may_message_t *in, size_t count)
{
    const int32_t *residues = may_take_bytes(in, count * sizeof *residues);
    for (size_t i = 0; residues != NULL && i < count; i++) {
        values[i] = residues[i];
    }
    return residues != NULL;
}

static void ask_batch(may_message_t *question, size_t begin, size_t end, void *data)
{
    const round_t *round = data;
    may_post_word(question, round->items);
    for (size_t i = begin / round->items; i <= (end - 1) / round->items; i++) {
        may_post_word(question, (uint64_t)round->images[i].prime.modulus);
    }
}

static bool answer_images(may_message_t *answer, may_message_t *question, round_t round)
{
    const size_t begin = round.begin;
    const size_t end = round.end;
    const size_t count = enter_batch(&round, begin, end);
    const size_t width = round.job->width;
    if ((round.images = may_allocate(count, sizeof *round.images)) == NULL) {
        return false;
    }
    for (size_t i = begin / round.items; i < count; i++) {
        may_matrix_image_start(round.images + i, round.job, may_take_word(question));
    }
    const bool done = run_batch(begin, end, &round);
    for (size_t i = begin / round.items; i < count; i++) {
        size_t span[2];
        find_span(span, &round, i);
        if (done) {
            may_post_word(answer, round.images[i].unlucky);
            post_values(answer, round.images[i].values + span[0] * width,
                        (span[1] - span[0]) * width);
        }
        may_free(round.images[i].values);
    }
    may_free(round.images);
    return done;
}

static bool take_batch(may_message_t *answer, size_t begin, size_t end, void *data)
{
    round_t *round = data;
    const size_t width = round->job->width;
    bool going = true;
    for (size_t i = begin / round->items; going && i < enter_batch(round, begin, end); i++) {
        may_matrix_image_t *image = round->images + i;
        size_t span[2];
        find_span(span, round, i);
        image->unlucky = may_take_word(answer) != 0 || image->unlucky;
        going = may_matrix_image_make_room(image) &&
                take_values(image->values + span[0] * width, answer, (span[1] - span[0]) * width);
    }
    return going;
}

static bool find_images(may_matrix_image_t *images, size_t count, bool offered)
{
    const may_images_t *job = images->job;
    const bool whole = !offered || 2 * count > (size_t)may_cluster_ranks();
    round_t round = {job, images, .items = whole ? 1 : job->grid.count};
    const size_t grain = whole ? 1 : may_threshold(4 * (size_t)MAY_REPLAYED_POINTS, 2);
    for (size_t i = 0; i < count; i++) {
        images[i].raw = round.items > 1;
    }
    return may_round_run(
        &(may_round_t){count * round.items, grain, run_batch, ask_batch, take_batch, &round, NULL},
        offered);
}

/* ---- Some results at once ---- */

typedef struct {
    may_images_t *job;
    may_matrix_image_t *images;
    size_t count;
    may_poly_t *results;
} columns_t;

static void ask_columns(may_message_t *question, size_t begin, size_t end, void *data)
{
    const columns_t *all = data;
    const size_t points = all->job->grid.count;
    const size_t width = all->job->width;
    may_post_word(question, 0);
    may_post_word(question, all->count);
    const size_t size = points * (end - begin);
    int32_t *next = may_post_room(question, all->count * (size + 2) * sizeof *next);
    for (const may_matrix_image_t *image = all->images;
         next != NULL && image < all->images + all->count; image++) {
        *next++ = (int32_t)image->prime.modulus;
        *next++ = image->raw;
        for (const double *row = image->values; row < image->values + points * width;
             row += width) {
            for (size_t column = begin; column < end; column++) {
                *next++ = (int32_t)row[column];
            }
        }
    }
}

/* It works as for a matrix that has only these results. */
static bool make_columns(may_poly_t *results, size_t count, const may_images_t *job,
                         may_message_t *in)
{
    may_images_t own = *job;
    const size_t points = own.grid.count;
    own.width = may_residues_pitch(count);
    own.digits = (may_digits_t){.length = points * own.width};
    size_t left = may_take_word(in);
    const int32_t *next = may_take_bytes(in, left * (points * count + 2) * sizeof *next);
    double *values = may_allocate_zeroed(own.digits.length, sizeof *values);
    bool going = next != NULL && values != NULL;
    for (; going && left > 0; left--) {
        may_matrix_image_t image;
        may_matrix_image_start(&image, &own, (uint64_t)*next++);
        image.raw = *next++ != 0;
        image.values = values;
        for (double *row = values; row < values + own.digits.length; row += own.width) {
            for (size_t column = 0; column < count; column++) {
                row[column] = *next++;
            }
        }
        going = may_images_absorb(&own, &image);
    }
    going = going && may_images_write(results, count, &own);
    may_digits_clear(&own.digits);
    may_free(values);
    return going;
}

static bool run_columns(size_t begin, size_t end, void *data)
{
    const columns_t *all = data;
    may_message_t question = {.words = NULL};
    ask_columns(&question, begin, end, data);
    may_take_word(&question);
    const bool done = make_columns(all->results + begin, end - begin, all->job, &question);
    may_message_clear(&question);
    return done;
}

static bool take_columns(may_message_t *answer, size_t begin, size_t end, void *data)
{
    for (size_t i = begin; i < end; i++) {
        may_take_poly(((const columns_t *)data)->results + i, answer);
    }
    return !answer->failed;
}

/* A question starts with the items in an image, or with 0 if it is for results. */
static bool answer_batch(may_message_t *answer, size_t begin, size_t end, may_message_t *question,
                         void *job)
{
    const size_t items = may_take_word(question);
    if (question->failed) {
        return false;
    }
    if (items > 0) {
        return answer_images(answer, question, (round_t){job, NULL, items, begin, end});
    }
    may_table_t table;
    const bool done = may_table_init(&table, 1, end - begin, 0) &&
                      make_columns(table.entries, end - begin, job, question);
    for (size_t i = 0; done && i < end - begin; i++) {
        may_post_poly(answer, table.entries + i);
    }
    may_table_clear(&table);
    return done;
}

void may_images_serve(may_message_t *problem)
{
    may_scalars_t field;
    may_sparse_t matrix;
    may_images_t *job = may_images_take(&matrix, &field, problem);
    if (job != NULL && may_images_prepare(job)) {
        may_offer_serve(answer_batch, job);
    }
    may_images_free(job);
    may_sparse_clear(&matrix);
}

/* ---- All primes ---- */

typedef struct {
    columns_t kept; /* the images that wait for a round of results */
    bool offered;
    bool by_columns;
    uint64_t prime; /* the last one tried */
    double bits;    /* of the lucky ones */
    size_t lucky;
    size_t unlucky;
} run_t;

/* With many points, they are what the tasks share. Each rank gets as many whole images, and those
 * that are left over go by points. */
static size_t round_size(const run_t *run)
{
    const may_images_t *job = run->kept.job;
    const size_t threads = may_thread_count();
    const size_t most = job->grid.count < MAY_REPLAYED_POINTS * threads ? threads : 1;
    const size_t ranks = (size_t)may_cluster_ranks();
    const size_t needed = (size_t)((job->bits - run->bits) / MAY_RESIDUE_BITS) + 1;
    return run->offered ? MAY_MIN(most * IMAGES_FOR_RANK * ranks,
                                  needed > ranks ? needed - needed % ranks : needed)
                        : most;
}

static bool add_images(run_t *run)
{
    columns_t *kept = &run->kept;
    const size_t most = round_size(run);
    may_matrix_image_t *images = may_reallocate(kept->images, kept->count + most, sizeof *images);
    if (images == NULL) {
        return false;
    }
    kept->images = images;
    images += kept->count;
    size_t count = 0;
    for (double bits = run->bits; count < most && bits < kept->job->bits;) {
        run->prime = may_residues_next_prime(run->prime);
        if (may_matrix_image_start(images + count, kept->job, run->prime)) {
            bits += log2((double)run->prime);
            count++;
        }
    }
    bool going = find_images(images, count, run->offered);
    for (may_matrix_image_t *image = images; image < images + count; image++) {
        const bool lucky = going && !image->unlucky;
        run->unlucky += !lucky;
        run->lucky += lucky;
        run->bits += lucky ? log2(image->prime.modulus) : 0;
        if (lucky && run->by_columns) {
            memmove(kept->images + kept->count++, image, sizeof *image);
        } else {
            going = going && (!lucky || may_images_absorb(kept->job, image));
            may_free(image->values);
        }
    }
    return going;
}

bool may_images_run(may_table_t *out, may_images_t *images)
{
    *out = (may_table_t){0};
    const size_t count = images->pencil != MAY_NO_PENCIL ? 1 : images->results;
    run_t run = {{images, NULL, 0, NULL},
                 .offered = may_offer_open(MAY_SERVICE_MATRIX, may_images_describe, images)};
    run.by_columns = run.offered && count > 1;
    bool going = may_images_prepare(images);
    while (going && run.bits < images->bits && run.unlucky < MOST_FAILURES + run.lucky) {
        going = add_images(&run);
    }
    if (going && run.bits >= images->bits) {
        going = may_table_init(out, 1, count, images->matrix->field->variables);
        run.kept.results = out->entries;
        const may_round_t round = {count,        MAY_RESIDUE_LANES, run_columns, ask_columns,
                                   take_columns, &run.kept,         NULL};
        going = going && (run.by_columns ? may_round_run(&round, true)
                                         : may_images_write(out->entries, count, images));
    }
    if (run.offered) {
        may_offer_close();
    }
    for (size_t i = 0; i < run.kept.count; i++) {
        may_free(run.kept.images[i].values);
    }
    may_free(run.kept.images);
    return going;
}
