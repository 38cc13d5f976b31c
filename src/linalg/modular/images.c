/* Determinants and Cramer's numerators from their values at points modulo primes. The degrees and
 * the coefficients are bounded beforehand, so the result is proved. */
#include <math.h>
#include <string.h>

#include "expr/number/number.h"
#include "linalg/modular/plan.h"

enum {
    MOST_FAILURES = 3, /* primes with a singular point, beyond those without */
    TASK_NANOSECONDS = 200000,
    IMAGES_FOR_RANK = 8 /* in a round */
};

static bool cut_coefficients(may_images_t *job)
{
    const may_sparse_t *matrix = job->matrix;
    const bool replayed = job->replay.pattern != NULL;
    const size_t area = matrix->rows * job->pitch;
    const size_t length =
        replayed ? may_residues_pitch(job->term_count) : job->monomial_count * area + job->pitch;
    if (!may_planes_init(&job->planes, length, job->longest, MAY_RESIDUE_BITS)) {
        return false;
    }
    for (size_t i = 0, term = 0; i < matrix->rows; i++) {
        const may_sparse_row_t *row = matrix->row + i;
        for (size_t j = 0; j < row->count; j++) {
            const may_poly_t *entry = may_images_entry(row, j);
            for (size_t t = 0; t < entry->length; t++, term++) {
                may_integer_view_t view;
                size_t place = job->numbers[term] * area + i * job->pitch + row->columns[j];
                if (job->pencil != MAY_NO_PENCIL &&
                    may_images_exponent(entry, t, job->pencil) > 0) {
                    place = job->monomial_count * area + i;
                }
                may_planes_put(&job->planes, replayed ? term : place,
                               may_poly_coefficient(&view, entry, t));
            }
        }
    }
    return may_poll();
}

/* ---- One prime ---- */

typedef struct {
    const may_images_t *job;
    may_small_prime_t prime;
    double starts[MAY_MOST_AXES];
    double *coefficients;
    double *values;
    atomic_bool unlucky;
} image_t;

static double power_of(double base, uint64_t exponent, const may_small_prime_t *prime)
{
    double power = 1;
    for (; exponent > 1; exponent /= 2) {
        power = exponent % 2 == 1 ? may_residue(power * base, prime) : power;
        base = may_residue(base * base, prime);
    }
    return exponent == 1 ? may_residue(power * base, prime) : power;
}

/* The values of the monomials at a point, `stride` apart. */
static void evaluate(double *out, size_t stride, const image_t *image, uint64_t code)
{
    const may_images_t *job = image->job;
    const may_small_prime_t *prime = &image->prime;
    for (size_t m = 0; m < job->monomial_count; m++) {
        out[m * stride] = 1;
    }
    for (size_t i = 0; i < job->grid.axis_count; i++) {
        const may_axis_t *axis = job->grid.axes + i;
        const double point =
            may_axis_point(axis, image->starts[i], may_axis_exponent(axis, code), prime);
        for (size_t m = 0; m < job->monomial_count; m++) {
            if (job->monomials[m][i] > 0) {
                out[m * stride] = may_residue(
                    out[m * stride] * power_of(point, job->monomials[m][i], prime), prime);
            }
        }
    }
}

static bool solve_pencil(double *out, may_residues_t *matrix, image_t *image)
{
    const may_small_prime_t *prime = &image->prime;
    const double *diagonal =
        image->coefficients + image->job->monomial_count * matrix->rows * matrix->pitch;
    double product = 1;
    for (size_t i = 0; i < matrix->rows; i++) {
        if (diagonal[i] == 0) {
            image->unlucky = true;
            return true;
        }
        if (diagonal[i] != 1) {
            may_residues_scale(may_residues_row(matrix, i), may_residue_inverse(diagonal[i], prime),
                               matrix->pitch, prime);
            product = may_residue(product * diagonal[i], prime);
        }
    }
    const bool done = may_residues_charpoly(out, matrix, prime);
    may_residues_scale(out, product, image->job->width, prime);
    return done;
}

static bool solve_point(double *out, may_residues_t *matrix, image_t *image)
{
    const size_t sides = matrix->columns - matrix->rows;
    if (!may_residues_eliminate(matrix, sides > 0, &image->prime)) {
        return false;
    }
    if (!may_residues_are_regular(matrix)) {
        if (sides > 0) {
            image->unlucky = true;
        }
        return true;
    }
    out[0] = 1;
    for (size_t i = 0; i < matrix->rows; i++) {
        memcpy(out + 1 + matrix->pivots[i] * sides, may_residues_row(matrix, i) + matrix->rows,
               sides * sizeof *out);
    }
    may_residues_scale(out, matrix->determinant, image->job->width, &image->prime);
    return true;
}

static bool solve_points(size_t begin, size_t end, void *data)
{
    image_t *image = data;
    const may_images_t *job = image->job;
    const size_t area = job->matrix->rows * job->pitch;
    may_residues_t matrix;
    double *monomials = may_allocate(job->monomial_count + 1, sizeof *monomials);
    bool going =
        may_residues_init(&matrix, job->matrix->rows, job->matrix->columns) && monomials != NULL;
    for (size_t i = begin; going && !image->unlucky && i < end; i++) {
        evaluate(monomials, 1, image, job->grid.codes[i]);
        may_residues_combine((may_combination_t){matrix.entries, area, 0, monomials,
                                                 image->coefficients, area, job->monomial_count},
                             &image->prime);
        going = (job->pencil != MAY_NO_PENCIL ? solve_pencil : solve_point)(
            image->values + i * job->width, &matrix, image);
    }
    may_residues_clear(&matrix);
    may_free(monomials);
    return going;
}

static bool replay_points(size_t begin, size_t end, void *data)
{
    image_t *image = data;
    const may_images_t *job = image->job;
    double *monomials =
        may_allocate_zeroed(job->monomial_count * MAY_REPLAYED_POINTS, sizeof *monomials);
    double *room = may_allocate(may_replay_room(&job->replay), sizeof *room);
    bool going = monomials != NULL && room != NULL;
    for (size_t first = begin; going && !image->unlucky && first < end;
         first += MAY_REPLAYED_POINTS) {
        const may_sample_t sample = {MAY_MIN(end - first, MAY_REPLAYED_POINTS),
                                     monomials,
                                     job->first_terms,
                                     job->numbers,
                                     image->coefficients,
                                     &image->prime};
        double *values = image->values + first * job->width;
        for (size_t i = 0; i < sample.count; i++) {
            evaluate(monomials + i, MAY_REPLAYED_POINTS, image, job->grid.codes[first + i]);
        }
        going = may_replay_run(values, job->width, &job->replay, &sample, room);
        for (size_t i = 0; job->results > 1 && i < sample.count; i++) {
            if (values[i * job->width] == 0) {
                image->unlucky = true;
            }
        }
    }
    may_free(monomials);
    may_free(room);
    return going;
}

static bool make_values(image_t *image)
{
    if (image->values == NULL) {
        image->values = may_allocate_zeroed(image->job->digits.length, sizeof *image->values);
    }
    return image->values != NULL;
}

typedef struct {
    image_t *image;
    size_t first;
} stretch_t;

static bool run_points(size_t begin, size_t end, void *data)
{
    const stretch_t *stretch = data;
    return (stretch->image->job->replay.pattern != NULL ? replay_points : solve_points)(
        stretch->first + begin, stretch->first + end, stretch->image);
}

/* The values at the points [begin, end). */
static bool find_values(image_t *image, size_t begin, size_t end)
{
    const may_images_t *job = image->job;
    size_t grain = (size_t)(TASK_NANOSECONDS / job->point_nanoseconds) + 1;
    grain = job->replay.pattern != NULL ? (grain / MAY_REPLAYED_POINTS + 1) * MAY_REPLAYED_POINTS
                                        : may_threshold(grain, 2);
    image->coefficients = may_allocate(job->planes.length, sizeof *image->coefficients);
    const bool done =
        image->coefficients != NULL && make_values(image) &&
        may_planes_reduce(image->coefficients, &job->planes, &image->prime) &&
        may_parallel_ranges(end - begin, grain, run_points, &(stretch_t){image, begin});
    may_free(image->coefficients);
    return done;
}

static bool interpolate(image_t *image)
{
    return image->unlucky || may_points_interpolate(image->values, image->job->width,
                                                    &image->job->grid, image->starts, &image->prime);
}

/* ---- Some primes at once ----
 *
 * The items of a round are whole images; or, if there are too few of those for the ranks, the points
 * of one after another. */

typedef struct {
    const may_images_t *job;
    image_t *images;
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
    return find_values(round->images + index, span[0], span[1]) &&
           (round->items > 1 || interpolate(round->images + index));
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
    return may_parallel_for(enter_batch(round, begin, end) - begin / round->items, find_image, round);
}

static bool start_image(image_t *image, const may_images_t *job, uint64_t prime)
{
    *image = (image_t){.job = job, .prime = may_small_prime(prime)};
    return may_points_choose(image->starts, &job->grid, &image->prime);
}

/* The terms are the items in an image, and then the primes. */
static bool answer_batch(may_message_t *answer, size_t begin, size_t end, const uint64_t *terms,
                         void *data)
{
    round_t round = {data, .items = terms[0]};
    const size_t count = enter_batch(&round, begin, end);
    const size_t width = round.job->width;
    if ((round.images = may_allocate(count, sizeof *round.images)) == NULL) {
        return false;
    }
    for (size_t i = begin / round.items; i < count; i++) {
        start_image(round.images + i, round.job, terms[i + 1]);
    }
    const bool done = run_batch(begin, end, &round);
    for (size_t i = begin / round.items; i < count; i++) {
        size_t span[2];
        find_span(span, &round, i);
        if (done) {
            may_post_word(answer, round.images[i].unlucky);
            may_post_bytes(answer, round.images[i].values + span[0] * width,
                           (span[1] - span[0]) * width * sizeof(double));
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
        image_t *image = round->images + i;
        size_t span[2];
        find_span(span, round, i);
        image->unlucky = may_take_word(answer) != 0 || image->unlucky;
        going = make_values(image) && may_take_copy(image->values + span[0] * width, answer,
                                                    (span[1] - span[0]) * width * sizeof(double));
    }
    return going;
}

static bool interpolate_image(size_t index, void *images)
{
    return interpolate((image_t *)images + index);
}

static bool find_images(image_t *images, uint64_t *terms, size_t count, bool offered)
{
    const may_images_t *job = images->job;
    const bool whole = !offered || 2 * count > (size_t)may_cluster_ranks();
    round_t round = {job, images, .items = whole ? 1 : job->grid.count};
    terms[0] = round.items;
    const size_t grain = whole ? 1 : may_threshold(4 * (size_t)MAY_REPLAYED_POINTS, 2);
    return may_round_run(&(may_round_t){count * round.items, grain, run_batch, take_batch, &round,
                                        terms, count + 1, NULL},
                         offered) &&
           (round.items == 1 || may_parallel_for(count, interpolate_image, images));
}

/* ---- All primes ---- */

/* Chooses up to `most` primes that are still needed, after *prime. Returns how many. */
static size_t choose_primes(image_t *images, uint64_t *primes, size_t most, uint64_t *prime,
                            const may_images_t *job)
{
    size_t count = 0;
    for (double bits = job->digits.bits; count < most && bits < job->bits;) {
        primes[count] = *prime = may_residues_next_prime(*prime);
        if (start_image(images + count, job, *prime)) {
            bits += log2((double)*prime);
            count++;
        }
    }
    return count;
}

static bool absorb(may_images_t *job, const image_t *image)
{
    double *plane = may_digits_append(&job->digits, &image->prime);
    if (plane == NULL) {
        return false;
    }
    memcpy(plane, image->values, job->digits.length * sizeof *plane);
    return may_digits_absorb(&job->digits, &image->prime);
}

static bool find_digits(may_images_t *job, bool *found, bool offered)
{
    /* With many points, they are what the tasks share. */
    size_t most =
        job->grid.count < MAY_REPLAYED_POINTS * may_thread_count() ? may_thread_count() : 1;
    const size_t ranks = (size_t)may_cluster_ranks();
    most *= offered ? IMAGES_FOR_RANK * ranks : 1;
    image_t *images = may_allocate(most, sizeof *images);
    uint64_t *terms = may_allocate(most + 1, sizeof *terms);
    bool going = images != NULL && terms != NULL;
    uint64_t prime = 0;
    size_t failures = 0;
    *found = true;
    while (going && *found && job->digits.bits < job->bits) {
        /* Each rank gets as many whole images, and those that are left over go by points. */
        const size_t needed = (size_t)((job->bits - job->digits.bits) / MAY_RESIDUE_BITS) + 1;
        const size_t even = offered && needed > ranks ? needed - needed % ranks : most;
        const size_t count = choose_primes(images, terms + 1, MAY_MIN(most, even), &prime, job);
        going = find_images(images, terms, count, offered);
        for (size_t i = 0; i < count; i++) {
            failures += images[i].unlucky;
            *found = *found && failures < MOST_FAILURES + job->digits.count;
            going = going && (images[i].unlucky || absorb(job, images + i));
            may_free(images[i].values);
        }
    }
    may_free(images);
    may_free(terms);
    return going;
}

typedef struct {
    const may_images_t *job;
    may_table_t *out;
} writing_t;

static bool write_result(size_t index, void *data)
{
    const may_images_t *job = ((const writing_t *)data)->job;
    const may_grid_points_t *grid = &job->grid;
    may_poly_t *out = ((const writing_t *)data)->out->entries + index;
    const bool pencil = job->pencil != MAY_NO_PENCIL;
    uint64_t exponents[MAY_MOST_AXES + 1] = {0};
    uint64_t monomial[MAY_MOST_AXES + 2];
    may_poly_init(out, job->matrix->field->variables,
                  grid->degree + MAY_MOST_SQUARES + (pencil ? job->matrix->rows : 0));
    mpz_t value;
    mpz_init(value);
    bool going = true;
    for (size_t point = grid->count; going && point-- > 0;) {
        may_digits_prefetch(&job->digits, (point - MAY_MIN(point, 2)) * job->width + index);
        for (size_t i = 0; i < grid->axis_count; i++) {
            exponents[grid->axes[i].variable] =
                may_axis_exponent(grid->axes + i, grid->codes[point]);
        }
        for (size_t k = pencil ? job->results : 1; going && k-- > 0;) {
            if (pencil) {
                exponents[job->pencil] = k;
            }
            may_digits_get(value, &job->digits, point * job->width + index + k);
            may_layout_pack(out->layout, monomial, exponents);
            going = may_spend(job->digits.count * (mpz_size(value) + 10)) &&
                    (mpz_sgn(value) == 0 || may_poly_push(out, monomial, value));
        }
    }
    mpz_clear(value);
    return going && may_poly_normalise(out);
}

static bool prepare(may_images_t *job)
{
    may_use_caches();
    if (!may_points_list(&job->grid)) {
        return false;
    }
    job->digits.length = job->grid.count * job->width;
    return cut_coefficients(job);
}

void may_images_serve(may_message_t *problem)
{
    may_scalars_t field;
    may_sparse_t matrix;
    may_images_t *job = may_images_take(&matrix, &field, problem);
    if (job != NULL && prepare(job)) {
        may_offer_serve(answer_batch, job);
    }
    may_images_free(job);
    may_sparse_clear(&matrix);
}

bool may_images_run(may_table_t *out, may_images_t *images)
{
    bool found = false;
    *out = (may_table_t){0};
    const bool offered = may_offer_open(MAY_SERVICE_MATRIX, may_images_describe, images);
    const bool done = prepare(images) && find_digits(images, &found, offered);
    if (offered) {
        may_offer_close();
    }
    if (!done) {
        return false;
    }
    const size_t count = images->pencil != MAY_NO_PENCIL ? 1 : images->results;
    return !found || (may_table_init(out, 1, count, images->matrix->field->variables) &&
                      may_parallel_for(count, write_result, &(writing_t){images, out}));
}
