/* expand on a cluster. The last step of a long product is cut into bands (poly/mul/band.h), which
 * the ranks make from the whole of both factors, so that no term of the result travels. A power
 * that does not fit is the highest that does, times its base again and again. */
#include <math.h>

#include "banded/steps.h"
#include "poly/mul/mul.h"
#include "query/query.h"

enum {
    LEAST_PAIRS = 1 << 22,
    LEAST_NANOSECONDS = 10000000, /* on all of this rank's threads */
    UNDERESTIMATE = 3,            /* of a product's bytes, about */
    LEAST_ROWS = 8,
    MOST_ROWS = 64,
    STRIPS = 16,        /* in the narrowest band; a piece has as many as fill it */
    MOST_TERMS = 64,    /* of a sum whose products are looked at one by one */
    FEW_FACTORS = 8,    /* that are not first multiplied by halves */
    MOST_STEPS = 64,    /* from a power that fits */
    DEEPEST_FACTORS = 2 /* sums within products within sums */
};

/* ---- Two factors ---- */

typedef struct {
    may_ring_t ring;
    may_frame_t frames[2];
} factors_t;

/* They are cleared after failure too. */
static bool pack_factors(factors_t *factors, may_t a, may_t b)
{
    may_ring_t *ring = &factors->ring;
    may_ring_init(ring, MAY_RING_FOR_SUMS);
    may_frame_init(&factors->frames[0]);
    may_frame_init(&factors->frames[1]);
    return may_ring_gather(ring, a) && may_ring_gather(ring, b) && may_gather_rules(ring) &&
           may_ring_close(ring) && may_pack(&factors->frames[0], ring, a) &&
           may_pack(&factors->frames[1], ring, b);
}

static void clear_factors(factors_t *factors)
{
    may_frame_clear(&factors->frames[0]);
    may_frame_clear(&factors->frames[1]);
    may_ring_clear(&factors->ring);
}

typedef struct {
    factors_t factors;
    may_operands_t operands;
    uint64_t *cuts;
    size_t cut_count;
    size_t rows;
    atomic_size_t strips; /* that would have filled the latest piece */
    bool free;            /* so that a band is a canonical sum as it stands */
} bands_t;

static may_t make_piece(bands_t *job, size_t begin, size_t end)
{
    const may_frame_t *frames = job->factors.frames;
    const may_band_t band =
        may_band_between(job->operands.band, job->cuts, job->cut_count, begin, end);
    may_ring_t *ring = &job->factors.ring;
    may_poly_t poly;
    if (!may_poly_mul_band(&poly, &band) || !may_poly_settle(&poly)) {
        return NULL;
    }
    may_frame_t frame;
    may_frame_init(&frame);
    may_frame_take(&frame, &poly);
    mpq_mul(frame.scale, frames[0].scale, frames[1].scale);
    may_t piece = NULL;
    if (may_frame_set_offsets(&frame, may_ring_size(ring), frames[0].offsets)) {
        for (uint32_t v = 0; v < may_ring_size(ring); v++) {
            frame.offsets[v] += frames[1].offsets[v];
        }
        piece =
            job->free ? may_from_frame(ring->generators.items, &frame) : may_settle(ring, &frame);
    }
    may_frame_clear(&frame);
    return piece;
}

/* A ROW has a band for each rank. Few pairs meet at the ends of a product, so that its terms crowd
 * there, and those rows are narrow. This is the number of strips in each band of one. */
static size_t strips_in_row(const bands_t *job, size_t row)
{
    const size_t from_end = MAY_MIN(row / 2, (job->rows - 1 - row) / 2 + 1);
    return may_threshold(STRIPS, 1) * MAY_MIN(1 + 2 * from_end, 5);
}

static size_t strips_before(const bands_t *job, size_t band)
{
    const size_t ranks = (size_t)may_cluster_ranks();
    size_t count = band % ranks > 0 ? band % ranks * strips_in_row(job, band / ranks) : 0;
    for (size_t row = 0; row < band / ranks; row++) {
        count += ranks * strips_in_row(job, row);
    }
    return count;
}

/* Strips have equal numbers of pairs, but how many terms those give is only seen as they come. */
static may_t make_band(size_t place, void *data)
{
    bands_t *job = data;
    size_t begin = strips_before(job, may_band_at(place));
    const size_t end = MAY_MIN(begin + strips_in_row(job, place), job->cut_count + 1);
    may_builder_t pieces = may_builder_start(MAY_LIST);
    for (bool going = true; going && begin < end;) {
        const size_t count = (end - begin - 1) / atomic_load(&job->strips) + 1;
        const size_t strips = (end - begin) / count;
        const may_t piece = make_piece(job, begin, begin + strips);
        may_builder_push(pieces, MAY_SMALL(begin));
        going = may_builder_push(pieces, piece) == MAY_OK;
        if (going) {
            atomic_store(&job->strips,
                         strips * may_piece_bytes() / (may_node_bytes(piece) + 1) + 1);
        }
        begin += strips;
    }
    return may_builder_finish(pieces);
}

bool may_step_multiply(bool *changed, uint64_t number, size_t count, const may_t *items)
{
    (void)count;
    *changed = true;
    bands_t job = {.rows = (size_t)may_small_value(items[2]), .strips = STRIPS, .free = true};
    bool going = pack_factors(&job.factors, items[0], items[1]);
    for (uint32_t v = 0; v < may_ring_size(&job.factors.ring); v++) {
        const may_t generator = job.factors.ring.generators.items[v];
        job.free =
            job.free && !may_interacts(generator) && !may_is_sum(may_generator_base(generator));
    }
    if (going) {
        going = may_operands_init(&job.operands, &job.factors.frames[0].poly,
                                  &job.factors.frames[1].poly) &&
                may_band_cuts(&job.cuts, &job.cut_count, &job.operands.band,
                              strips_before(&job, job.rows * (size_t)may_cluster_ranks())) &&
                may_pieces_make(number, job.rows, job.free, make_band, &job);
        may_operands_clear(&job.operands);
    }
    may_free(job.cuts);
    clear_factors(&job.factors);
    return going;
}

static bool overflow(atomic_bool *overflowed)
{
    atomic_store(overflowed, true);
    return MAY_FAIL(MAY_ERROR_LIMIT, "a term of a loop does not fit on one rank");
}

/* Sets into how many rows the product is cut, or leaves 0 if it is made here. With a flag it is,
 * as may_banded_expand_here says. */
static bool count_rows(size_t *rows, may_t a, may_t b, atomic_bool *overflowed)
{
    factors_t factors;
    may_forecast_t forecast = {.bytes = 0};
    const bool done =
        pack_factors(&factors, a, b) &&
        (!factors.ring.fits ||
         may_poly_mul_forecast(&forecast, &factors.frames[0].poly, &factors.frames[1].poly));
    const bool fits = factors.ring.fits;
    clear_factors(&factors);
    const double ranks = may_cluster_ranks();
    const double bytes = UNDERESTIMATE * forecast.bytes;
    const bool lasts =
        forecast.sparse && forecast.nanoseconds >= LEAST_NANOSECONDS * (double)may_thread_count();
    const double each = 2 * ceil(fmax(fmax(LEAST_ROWS, 2 * (double)may_thread_count()),
                                      bytes / (double)may_piece_bytes() / ranks) /
                                 2);
    if (overflowed != NULL) {
        const bool room = may_bytes_fit(bytes) && may_nterms(a) < may_threshold(SIZE_MAX, 32);
        return done && (room || overflow(overflowed));
    }
    *rows = fits && (lasts || !may_bytes_fit(2 * bytes) || may_threshold(false, true))
                ? may_threshold((size_t)fmin(each, MOST_ROWS), 3)
                : 0;
    return done && (may_bytes_fit(forecast.bytes / ranks) ||
                    MAY_FAIL(MAY_ERROR_LIMIT,
                             "the result would take over %.0f MB, and the limit is %.0f MB on each "
                             "of %.0f ranks",
                             forecast.bytes / 1e6, (double)may_kernel_memory(0) / 1e6, ranks));
}

static may_t operate(int32_t sign, may_t a, may_t b)
{
    if (a == NULL || b == NULL) {
        return NULL;
    }
    if (may_is_banded(a) || may_is_banded(b)) {
        return may_banded_operate(sign, a, b);
    }
    return may_banded_arithmetic(sign, a, b);
}

/* Both are expanded. */
static may_t multiply(may_t a, may_t b, atomic_bool *overflowed)
{
    if (a == NULL || b == NULL || may_is_banded(a) || may_is_banded(b)) {
        return may_banded_expand(operate('*', a, b));
    }
    size_t rows = 0;
    if (may_is_sum(a) && may_is_sum(b) &&
        (may_nterms(a) * may_nterms(b) >= may_threshold(LEAST_PAIRS, 64) ||
         may_node_bytes(a) >= may_sum_least_bytes() / 4 + 1024) &&
        !count_rows(&rows, a, b, overflowed)) {
        return NULL;
    }
    if (rows == 0) {
        return may_expanded_product(a, b);
    }
    return may_sums_begin(NULL, MAY_SERVICE_BANDS, NULL)
               ? may_sums_end(may_sum_from_pieces(
                     may_steps_run(MAY_STEP_MULTIPLY, 3, (const may_t[]){a, b, MAY_SMALL(rows)})))
               : NULL;
}

/* ---- Powers ---- */

/* Lowers the exponent to that of a power to start from, if the ranks can help. */
static bool choose_start(uint64_t *exponent, may_t base)
{
    factors_t factors;
    may_product_shape_t shape;
    const may_poly_t *poly = &factors.frames[0].poly;
    bool done = pack_factors(&factors, base, MAY_ONE);
    if (done && factors.ring.fits && *exponent < UINT32_MAX / (may_poly_degree(poly) + 1) &&
        (done = may_product_shape_init(&shape, poly, poly))) {
        const double bytes = may_power_bytes(poly, *exponent, &shape);
        uint64_t start = may_threshold(*exponent, *exponent - 1);
        while (!may_bytes_fit(bytes) && start > 1 && *exponent - start <= MOST_STEPS &&
               !may_bytes_fit(2 * may_power_bytes(poly, start, &shape))) {
            start--;
        }
        if (*exponent - start <= MOST_STEPS && may_bytes_fit(bytes / 4 / may_cluster_ranks())) {
            *exponent = start;
        }
        may_product_shape_clear(&shape);
    }
    clear_factors(&factors);
    return done;
}

static may_t power_of(may_t base, uint64_t exponent, atomic_bool *overflowed)
{
    uint64_t reached = exponent <= 2 ? 1 : exponent;
    if (exponent > 2 && !choose_start(&reached, base)) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    may_t power = may_expanded_power(base, MAY_SMALL(reached));
    for (; power != NULL && reached < exponent; reached++) {
        power = may_keep(mark, multiply(power, base, overflowed));
    }
    return power;
}

/* ---- Terms ---- */

static may_t expand(may_t x, size_t depth, atomic_bool *overflowed);

static bool is_multiplied_out(const may_t factor[2])
{
    return may_is_sum(factor[0]) && may_is_small(factor[1]) && may_small_value(factor[1]) > 0;
}

static bool is_large(may_t monomial)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    double pairs = 1;
    for (const may_t *own = factors.items; own < factors.items + 2 * factors.count; own += 2) {
        if (is_multiplied_out(own)) {
            const double exponent = (double)may_small_value(own[1]);
            const double terms =
                fmax((double)may_nterms(own[0]),
                     may_has(own[0], MAY_FLAG_UNEXPANDED) ? may_query_swell(own[0]) : 0);
            pairs *= may_choices(terms + exponent - 1, exponent);
        }
    }
    return pairs >= (double)may_threshold(MAY_MIN(LEAST_PAIRS, may_sum_least_bytes() / 16), 64);
}

static int by_length(may_t a, may_t b)
{
    return (may_nterms(a) > may_nterms(b)) - (may_nterms(a) < may_nterms(b));
}

/* The shortest come first. */
static may_t multiply_all(may_vector_t *sums, may_t first, atomic_bool *overflowed)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = first != NULL && (sums->count <= FEW_FACTORS || may_halve_dense_factors(sums));
    for (size_t i = 0; going && i < sums->count; i++) {
        going = may_vector_push_pair(&pairs, sums->items[i], sums->items[i]);
    }
    may_t product = going && may_sort_pairs(pairs.items, pairs.count / 2, by_length) ? first : NULL;
    may_mark_t mark;
    may_mark(mark);
    for (size_t i = 0; product != NULL && i < pairs.count; i += 2) {
        product = may_keep(mark, multiply(product, pairs.items[i], overflowed));
    }
    may_vector_clear(&pairs);
    return product;
}

/* Its bases are expanded. */
static may_t multiply_out(may_t term, atomic_bool *overflowed)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(term), spare);
    may_vector_t sums;
    may_vector_init(&sums);
    may_t rest = may_coefficient_of(term);
    for (const may_t *own = factors.items; rest != NULL && own < factors.items + 2 * factors.count;
         own += 2) {
        const may_t factor = is_multiplied_out(own)
                                 ? power_of(own[0], (uint64_t)may_small_value(own[1]), overflowed)
                                 : may_pow(own[0], own[1]);
        if (factor == NULL || may_is_banded(factor) || !is_multiplied_out(own)) {
            rest = operate('*', rest, factor);
        } else if (!may_vector_push(&sums, factor)) {
            rest = NULL;
        }
    }
    rest = multiply_all(&sums, expand(rest, DEEPEST_FACTORS, overflowed), overflowed);
    may_vector_clear(&sums);
    return rest;
}

static may_t expand_term(may_t term, size_t depth, atomic_bool *overflowed)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(term), spare);
    may_t product = MAY_ONE;
    for (const may_t *own = factors.items; own < factors.items + 2 * factors.count; own += 2) {
        may_t base = own[0];
        if (may_is_sum(base)) {
            base = expand(base, is_multiplied_out(own) ? depth + 1 : DEEPEST_FACTORS, overflowed);
        }
        product = operate('*', product, operate('^', base, own[1]));
    }
    product = operate('*', product, may_coefficient_of(term));
    return product != NULL && may_is_product(product)
               ? multiply_out(product, overflowed)
               : expand(product, DEEPEST_FACTORS, overflowed);
}

static may_t expand_sum(may_t x, size_t depth, atomic_bool *overflowed)
{
    may_adder_t rest;
    may_adder_init(&rest);
    may_t large = MAY_ZERO;
    for (const may_t *term = x->child; large != NULL && term < x->child + x->count; term += 2) {
        if (is_large(term[0])) {
            large =
                operate('+', large, expand_term(may_scaled(term[1], term[0]), depth, overflowed));
        } else {
            may_adder_push(&rest, term[1], term[0]);
        }
    }
    const may_t others = may_adder_finish(&rest);
    return large != NULL ? may_banded_settle(operate('+', large, may_expand_exactly(others)), true)
                         : NULL;
}

static may_t expand(may_t x, size_t depth, atomic_bool *overflowed)
{
    if (may_is_banded(x)) {
        return may_formula_expand(x);
    }
    if (x == NULL || depth >= DEEPEST_FACTORS || !may_has(x, MAY_FLAG_UNEXPANDED) ||
        may_has(x, MAY_FLAG_INEXACT | MAY_FLAG_INFINITE | MAY_FLAG_OBJECT) ||
        (overflowed == NULL && !may_cluster_is_free())) {
        return may_expand_exactly(x);
    }
    bool any = may_is_product(x) && is_large(may_monomial_of(x));
    for (size_t i = 0;
         !any && may_is(x, MAY_NODE_SUM) && may_nterms(x) <= MOST_TERMS && i < x->count; i += 2) {
        any = is_large(x->child[i]);
    }
    if (!any) {
        return may_expand_exactly(x);
    }
    return may_is_product(x) ? expand_term(x, depth, overflowed) : expand_sum(x, depth, overflowed);
}

may_t may_banded_expand(may_t x)
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, expand(may_is_banded(x) ? x : may_whole(x), 0, NULL));
}

may_t may_banded_expand_here(may_t x, atomic_bool *overflowed)
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, expand(may_whole(x), 0, overflowed));
}
