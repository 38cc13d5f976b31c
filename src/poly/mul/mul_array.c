/* Products by accumulation in arrays. A coefficient of over 63 bits is cut into digits, which are
 * terms in one more variable until their sums are read out.
 *
 * The terms of each operand fall into groups, one for each window of the box. A pair of groups, a
 * block, lands in one window of the product, or with a carry in two. A piece lists the blocks of a
 * range of keys, sorts them by window, and makes those windows one after another. */
#include <math.h>

#include "kernel/ntt/cost.h"
#include "poly/core/linear.h"
#include "poly/mul/mul.h"
#include "poly/mul/window.h"

enum {
    MOST_WINDOW_BYTES = 2400 << 10, /* little of so large a window is touched at one time */
    LEAST_WINDOW_BYTES = 256 << 10,
    CACHED_WINDOW_BYTES = LEAST_WINDOW_BYTES,
    SMALLER_SHARE = 4,  /* of the least size, for a window that has lost an axis */
    CELLS_PER_PAIR = 8, /* at most, so that a small product clears little memory */
    PIECE_PAIRS = 1 << 17,
    PIECE_PARTS = 8,
    PAIRS_PER_GROUP = 128, /* in a piece, to pay for finding its blocks */
    GROUP_SAMPLES = 48,
    KEY_GRAIN = 16384
};

typedef struct {
    may_array_product_t product;
    may_poly_t groups[2];
    size_t digits[2];
} job_t;

/* A list of keyed terms or groups, as an operand of a band. */
static may_poly_t as_operand(may_keyed_t *list, size_t length)
{
    return (may_poly_t){.layout = {0, 1, 64, 1}, .length = length, .terms = (uint64_t *)list};
}

static bool takes_digits(const may_product_shape_t *shape)
{
    return MAY_MAX(shape->a.largest_bits, shape->b.largest_bits) > 63;
}

/* So that the sums of their products stay below 2^126. */
static uint32_t digit_bits_for(const may_product_shape_t *shape)
{
    const uint64_t room =
        126 - may_bit_length(MAY_MIN(shape->a.length, shape->b.length) * MAY_MOST_PLACES / 2);
    const uint64_t shorter = MAY_MIN(shape->a.largest_bits, shape->b.largest_bits);
    return (uint32_t)MAY_MIN(room - MAY_MIN(shorter, (room + 1) / 2), 62);
}

static size_t digits_of(const may_product_shape_t *shape, size_t operand)
{
    const uint64_t bits = (operand == 0 ? &shape->a : &shape->b)->largest_bits;
    return takes_digits(shape) ? (bits - 1) / digit_bits_for(shape) + 1 : 1;
}

static size_t cell_words_for(const may_product_shape_t *shape)
{
    if (takes_digits(shape)) {
        return 2;
    }
    return shape->product_bits <= 62 ? 1 : shape->product_bits <= 127 ? 2 : 3;
}

/* ---- Cost ---- */

/* Estimates the number of groups from how often neighbouring terms lie in different windows. */
static double count_groups(const may_box_t *box, size_t operand, const may_poly_t *poly)
{
    const size_t gaps = poly->length - 1;
    const size_t samples = box->window < box->size ? MAY_MIN((gaps + 3) / 4, GROUP_SAMPLES) : 0;
    size_t changes = 0;
    for (size_t sample = 0; sample < samples; sample++) {
        const size_t index = (sample * gaps + may_hash_mix(gaps, sample) % gaps) / samples;
        changes += may_box_key(box, operand, may_poly_term(poly, index)) / box->window !=
                   may_box_key(box, operand, may_poly_term(poly, index + 1)) / box->window;
    }
    return 1 + (samples > 0 ? (double)gaps * (double)changes / (double)samples : 0);
}

static double cost_of_pair(const may_product_shape_t *shape)
{
    return may_price((may_cost_t)(MAY_COST_CELL_1 + cell_words_for(shape) - 1));
}

static double uncached_share(const may_box_t *box, const may_mul_job_t *product)
{
    const size_t bytes = box->window * cell_words_for(product->shape) * sizeof(uint64_t);
    return fmax(0, 1 - (double)may_threshold(CACHED_WINDOW_BYTES, 256) / (double)bytes);
}

static double cost_in(const may_box_t *box, const may_mul_job_t *product)
{
    const may_band_t *band = &product->band;
    const double lengths[2] = {(double)band->a->length, (double)band->b->length};
    const double share = product->pairs / (lengths[0] * lengths[1]);
    const double blocks = count_groups(box, 0, band->a) * count_groups(box, 1, band->b) *
                          (box->carries ? 2 : 1) * share;
    const double windows = MAY_MIN(blocks, (double)box->size / (double)box->window);
    const double axes = box->axis_count;
    const double words = box->layout.words;
    const double digits[2] = {(double)digits_of(product->shape, 0),
                              (double)digits_of(product->shape, 1)};
    const double keyed =
        lengths[0] * digits[0] + (product->shape->square ? 0 : lengths[1] * digits[1]);
    const double setup =
        may_price(MAY_COST_ARRAY_JOB) + keyed * (axes + 1) * may_price(MAY_COST_ARRAY_KEY) +
        (double)(box->window * cell_words_for(product->shape)) * may_price(MAY_COST_ARRAY_CLEAR);
    const double window =
        may_price(MAY_COST_WINDOW) + axes * words * may_price(MAY_COST_WINDOW_AXIS);
    const double term =
        (double)(box->places > 1 ? box->places + 2 : 1) * may_price(MAY_COST_CELL_READ) +
        box->window_axes * words * may_price(MAY_COST_CELL_AXIS);
    const double pair = cost_of_pair(product->shape) * digits[0] * digits[1] +
                        uncached_share(box, product) * may_price(MAY_COST_CELL_FAR);
    const double runs = fmin(product->terms, windows * (double)box->window / 64);
    return setup + runs * may_price(MAY_COST_CELL_RUN) + product->pairs * pair +
           blocks * may_price(MAY_COST_BLOCK) + windows * window + product->terms * term;
}

/* Returns the cost. A window too large for the cache loses an axis, if the blocks stay large. */
static double plan_box(may_box_t *box, const may_mul_job_t *product)
{
    const may_product_shape_t *shape = product->shape;
    const may_layout_t layout = product->band.a->layout;
    const size_t cell_bytes = cell_words_for(shape) * sizeof(uint64_t);
    const uint64_t places = digits_of(shape, 0) + digits_of(shape, 1) - 1;
    const uint64_t useful =
        (uint64_t)MAY_MIN(product->pairs * CELLS_PER_PAIR * (double)places, 1e9) + 64;
    const uint64_t most = may_threshold(MAY_MIN(MOST_WINDOW_BYTES / cell_bytes, useful), 300);
    const uint64_t least = may_threshold(MAY_MIN(LEAST_WINDOW_BYTES / cell_bytes, useful), 100);
    if (places > MAY_MOST_PLACES || shape->b.length == 1 || shape->b.length > UINT32_MAX / places ||
        !may_box_plan(box, shape, layout, places, MAY_MIN(least, most), most)) {
        return INFINITY;
    }
    const double cost = cost_in(box, product);
    may_box_t smaller;
    if (uncached_share(box, product) == 0 ||
        !may_box_plan(&smaller, shape, layout, places, least / SMALLER_SHARE, box->window - 1)) {
        return cost;
    }
    const double smaller_cost = cost_in(&smaller, product);
    if (smaller_cost < cost) {
        *box = smaller;
    }
    return fmin(cost, smaller_cost);
}

double may_band_array_cost(const may_mul_job_t *product)
{
    may_box_t box;
    return plan_box(&box, product);
}

/* ---- Operands ---- */

typedef struct {
    const may_box_t *box;
    size_t operand;
    const may_poly_t *poly;
    may_keyed_t *terms;
    size_t digits;
    uint32_t digit_bits;
} conversion_t;

static bool cut_range(size_t begin, size_t end, void *data)
{
    const conversion_t *job = data;
    const uint64_t mask = (UINT64_C(1) << job->digit_bits) - 1;
    may_keyed_t *term = job->terms + begin * job->digits;
    for (size_t index = begin; index < end; index++) {
        const uint64_t key = may_box_key(job->box, job->operand, may_poly_term(job->poly, index));
        may_integer_view_t view;
        mpz_srcptr value = may_poly_coefficient(&view, job->poly, index);
        for (size_t place = job->digits; place-- > 0;) {
            const size_t bit = place * job->digit_bits;
            const may_u128 limbs = (may_u128)mpz_getlimbn(value, (mp_size_t)(bit / 64 + 1)) << 64 |
                                   mpz_getlimbn(value, (mp_size_t)(bit / 64));
            const int64_t digit = (int64_t)((uint64_t)(limbs >> bit % 64) & mask);
            *term++ = (may_keyed_t){key + place, digit * mpz_sgn(value)};
        }
    }
    return true;
}

static bool convert_range(size_t begin, size_t end, void *data)
{
    const conversion_t *job = data;
    for (size_t index = begin; index < end; index++) {
        const uint64_t word = may_poly_word(job->poly, index);
        int64_t value = (int64_t)word >> 1;
        if ((word & 1) == 0) {
            value = (int64_t)job->poly->limbs[word >> 28] * (word & 2 ? -1 : 1);
        }
        job->terms[index] = (may_keyed_t){
            may_box_key(job->box, job->operand, may_poly_term(job->poly, index)), value};
    }
    return true;
}

static bool convert(may_grouped_t *grouped, job_t *job, size_t operand, const may_poly_t *poly)
{
    const may_box_t *box = &job->product.box;
    const size_t length = poly->length * job->digits[operand];
    const size_t most_groups = MAY_MIN(poly->length, box->size / box->window);
    grouped->terms = may_allocate(length + most_groups + 1, sizeof *grouped->terms);
    conversion_t conversion = {
        box, operand, poly, grouped->terms, job->digits[operand], job->product.digit_bits};
    if (grouped->terms == NULL ||
        !may_parallel_ranges(poly->length, may_threshold(KEY_GRAIN, 16),
                             box->places > 1 ? cut_range : convert_range, &conversion)) {
        return false;
    }
    grouped->groups = grouped->terms + length;
    const may_poly_t terms = as_operand(grouped->terms, length);
    size_t count = 0;
    for (size_t index = 0; index < length; count++) {
        const uint64_t window = grouped->terms[index].key / box->window;
        grouped->groups[count] = (may_keyed_t){window, (int64_t)index};
        index += may_poly_count_from(&terms, index, &(uint64_t){window * box->window});
    }
    grouped->groups[count] = (may_keyed_t){0, (int64_t)length};
    job->groups[operand] = as_operand(grouped->groups, count);
    return true;
}

/* The keys [limits[0], limits[1]) that hold a band's products and no others. */
static bool find_limits(uint64_t limits[2], const job_t *job, may_band_t band)
{
    const may_array_product_t *product = &job->product;
    may_stretches_t rows;
    band.doubled = NULL;
    const bool done = may_stretches_init(&rows, &band);
    limits[0] = UINT64_MAX;
    limits[1] = 0;
    for (size_t index = 0; done && index < rows.count; index++) {
        const may_stretch_t stretch = rows.at[index];
        const uint64_t left = product->a.terms[stretch.row * job->digits[0]].key;
        const uint64_t least = product->b.terms[(stretch.end - 1) * job->digits[1]].key;
        const uint64_t most = product->b.terms[stretch.begin * job->digits[1]].key;
        limits[0] = MAY_MIN(limits[0], left + least + 1 - product->box.places);
        limits[1] = MAY_MAX(limits[1], left + most + 1);
    }
    may_stretches_clear(&rows);
    return done;
}

/* ---- Pieces ---- */

/* Lists, under its number, each window in which a block has keys in [low, high). */
static size_t list_blocks(may_sortable_t *blocks, const may_array_product_t *product,
                          const may_stretches_t *rows, uint64_t low, uint64_t high)
{
    const may_grouped_t a = product->a;
    const may_grouped_t b = product->b;
    const uint64_t size = product->box.window;
    size_t count = 0;
    for (const may_stretch_t *stretch = rows->at; stretch < rows->at + rows->count; stretch++) {
        const may_keyed_t *left = &a.groups[stretch->row];
        for (size_t column = stretch->begin; column < stretch->end; column++) {
            const may_keyed_t *right = &b.groups[column];
            const uint64_t top = a.terms[left->value].key + b.terms[right->value].key + 1;
            const uint64_t bottom =
                a.terms[left[1].value - 1].key + b.terms[right[1].value - 1].key;
            const uint64_t first = MAY_MAX(bottom, low);
            const uint64_t end = MAY_MIN(top, high);
            const uint64_t window = left->key + right->key;
            const uint64_t border = (window + 1) * size;
            blocks[count] = (may_sortable_t){window, stretch->row << 32 | column};
            count += first < MAY_MIN(end, border);
            blocks[count] = (may_sortable_t){window + 1, stretch->row << 32 | column};
            count += MAY_MAX(first, border) < end;
        }
    }
    return count;
}

static bool make_windows(may_poly_t *piece, const may_array_product_t *product, void *memory,
                         const may_stretches_t *rows, uint64_t low, uint64_t high)
{
    const size_t most = (rows->pairs << product->box.carries) + 1;
    may_sortable_t *blocks = may_allocate(most, 2 * sizeof *blocks);
    if (blocks == NULL) {
        return false;
    }
    const size_t count = list_blocks(blocks, product, rows, low, high);
    bool done = may_sort_entries(blocks, blocks + count, count);
    for (size_t begin = 0, end = 0; done && begin < count; begin = end) {
        while (end < count && blocks[end].key == blocks[begin].key) {
            end++;
        }
        const uint64_t base = blocks[begin].key * product->box.window;
        done = may_window_multiply(piece, product, memory, blocks + begin, end - begin,
                                   MAY_MAX(low, base), MAY_MIN(high, base + product->box.window));
    }
    may_free(blocks);
    return done;
}

static bool make_piece(may_poly_t *piece, const may_band_t *keys, void **scratch, void *data)
{
    const job_t *job = data;
    const may_box_t *box = &job->product.box;
    /* The digits of a coefficient stay together. */
    const uint64_t first = *keys->low - *keys->low % box->places;
    const uint64_t end = *keys->high - *keys->high % box->places;
    if (first == end) {
        return true;
    }
    if (*scratch == NULL && (*scratch = may_window_new(&job->product)) == NULL) {
        return false;
    }
    const uint64_t first_window = first / box->window;
    const uint64_t low = first_window - (box->carries && first_window > 0);
    const uint64_t high = (end - 1) / box->window + 1;
    const may_band_t groups = {&job->groups[0], &job->groups[1], &high, &low, keys->doubled};
    may_stretches_t rows;
    const bool done = may_stretches_init(&rows, &groups) &&
                      make_windows(piece, &job->product, *scratch, &rows, first, end);
    may_stretches_clear(&rows);
    return done;
}

static bool multiply(may_poly_t *out, job_t *job, const may_mul_job_t *product)
{
    const may_band_t *band = &product->band;
    uint64_t limits[2] = {0, job->product.box.size};
    if ((band->high != NULL || band->low != NULL) && !find_limits(limits, job, *band)) {
        return false;
    }
    const may_poly_t a = as_operand(job->product.a.terms, band->a->length * job->digits[0]);
    const may_poly_t b = as_operand(job->product.b.terms, band->b->length * job->digits[1]);
    const may_band_t keys = {&a, &b, &limits[1], &limits[0], job->product.square ? &a : NULL};
    const size_t groups = MAY_MIN(job->groups[0].length, job->groups[1].length);
    const may_band_job_t pieces = {make_piece,
                                   job,
                                   MAY_MAX(PIECE_PAIRS, PAIRS_PER_GROUP * groups),
                                   PIECE_PARTS,
                                   cost_of_pair(product->shape),
                                   job->product.box.window};
    return limits[0] >= limits[1] || may_band_sink(out, &keys, &pieces);
}

bool may_band_by_array(may_poly_t *out, const may_mul_job_t *product)
{
    job_t job;
    may_array_product_t *own = &job.product;
    if (isinf(plan_box(&own->box, product))) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "the array kernel does not apply to this product");
    }
    own->cell_words = cell_words_for(product->shape);
    own->digit_bits = digit_bits_for(product->shape);
    job.digits[0] = digits_of(product->shape, 0);
    job.digits[1] = digits_of(product->shape, 1);
    own->square = product->shape->square && product->shape->a.largest_bits != 63;
    own->a.terms = NULL;
    own->b.terms = NULL;
    own->steps = may_box_steps(&own->box, product->shape);
    bool done = own->steps != NULL && convert(&own->a, &job, 0, product->band.a);
    if (done && own->square) {
        own->b = own->a;
        job.groups[1] = job.groups[0];
    }
    done = done && (own->square || convert(&own->b, &job, 1, product->band.b)) &&
           multiply(out, &job, product);
    may_free(own->steps);
    may_free(own->a.terms);
    may_free(own->square ? NULL : own->b.terms);
    return done;
}
