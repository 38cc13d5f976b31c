/* Listed sums that are made in pieces; and those of polynomials times numbers that are not
 * rational, by merging. */
#include "expr/packed/listing.h"

#include "expr/form/sum.h"
#include "expr/number/accumulator.h"
#include "poly/core/linear.h"

enum {
    PIECE_TERMS = 2048 /* of the longest part */
};

bool may_only_numbers_interact(const may_ring_t *ring)
{
    for (uint32_t v = 0; v < may_ring_size(ring); v++) {
        if (!may_is_number(ring->generators.items[v]) && may_interacts(ring->generators.items[v])) {
            return false;
        }
    }
    return true;
}

/* ---- Pieces ---- */

typedef struct {
    may_t *terms;
    size_t count;
} piece_t;

typedef struct {
    may_listing_piece_t *make;
    void *data;
    piece_t *pieces;
} pieces_t;

static bool make_piece(size_t index, void *data)
{
    const pieces_t *job = data;
    return job->make(&job->pieces[index].terms, &job->pieces[index].count, index, job->data);
}

may_t may_sum_of_pieces(size_t count, bool in_order, may_listing_piece_t *piece, void *data)
{
    may_mark_t mark;
    may_mark(mark);
    pieces_t job = {piece, data, may_allocate_zeroed(count, sizeof *job.pieces)};
    bool going = job.pieces != NULL && may_parallel_for(count, make_piece, &job);
    size_t total = 0;
    for (size_t i = 0; going && i < count; i++) {
        total += job.pieces[i].count;
    }
    may_vector_t terms;
    may_vector_init(&terms);
    going = going && may_vector_reserve(&terms, 2 * total);
    for (size_t i = 0; job.pieces != NULL && i < count; i++) {
        going = going && (job.pieces[i].count == 0 ||
                          may_vector_append(&terms, 2 * job.pieces[i].count, job.pieces[i].terms));
        may_free(job.pieces[i].terms);
    }
    may_free(job.pieces);
    const may_t sum = going && (in_order || may_sort_terms(terms.items, total))
                          ? may_sum_in_order(may_pairs_in(&terms))
                          : NULL;
    may_vector_clear(&terms);
    return may_keep(mark, sum);
}

/* ---- Merging ---- */

typedef struct {
    may_packed_view_t view; /* of the longest part */
    size_t count;
    may_poly_t *parts; /* in one layout */
    const may_t *numbers;
    mpq_srcptr scale;
    size_t step;
} merge_t;

/* Where a piece starts in a part. */
static size_t start_of(const merge_t *job, const may_poly_t *part, size_t piece)
{
    const may_poly_t *longest = job->view.poly;
    if (piece == 0 || piece * job->step >= longest->length) {
        return piece == 0 ? 0 : part->length;
    }
    return may_poly_count_from(part, 0, may_poly_term(longest, piece * job->step - 1));
}

/* The highest monomial that is left in the rests, or NULL. */
static const uint64_t *highest(const may_poly_t *rests, size_t count)
{
    const uint64_t *best = NULL;
    for (const may_poly_t *rest = rests; rest < rests + count; rest++) {
        if (rest->length > 0 &&
            (best == NULL || may_monomial_compare(rest->terms, best, rest->layout.words) > 0)) {
            best = rest->terms;
        }
    }
    return best;
}

static bool merge_rests(may_t *terms, size_t *count, const merge_t *job, may_poly_t *rests)
{
    may_accumulator_t sum;
    may_batch_t batch;
    may_accumulator_init(&sum);
    may_batch_init(&batch);
    bool going = true;
    for (const uint64_t *top; going && (top = highest(rests, job->count)) != NULL;) {
        for (size_t i = 0; going && i < job->count; i++) {
            may_poly_t *rest = &rests[i];
            if (rest->length > 0 &&
                may_monomial_compare(rest->terms, top, rest->layout.words) == 0) {
                may_integer_view_t view;
                going = may_accumulate_integer(&sum, job->numbers[i],
                                               may_poly_coefficient(&view, rest, 0));
                rest->terms += rest->layout.words + 1;
                rest->length--;
            }
        }
        may_t *term = terms + 2 * *count;
        going = going &&
                may_batch_place(&batch, term + 1, may_accumulator_take(&sum, &batch, job->scale));
        if (going && term[1] != MAY_ZERO) {
            going = may_batch_place(&batch, term, may_unpack_monomial(&batch, &job->view, top));
            ++*count;
        }
    }
    may_accumulator_clear(&sum);
    return going && may_batch_flush(&batch);
}

static bool merge_piece(may_t **terms, size_t *count, size_t index, void *data)
{
    const merge_t *job = data;
    may_poly_t *rests = may_allocate(job->count, sizeof *rests);
    size_t most = 0;
    for (size_t i = 0; rests != NULL && i < job->count; i++) {
        const may_poly_t *part = &job->parts[i];
        rests[i] = may_poly_view(part, start_of(job, part, index), start_of(job, part, index + 1));
        most += rests[i].length;
    }
    const bool done = rests != NULL && (*terms = may_allocate(most, 2 * sizeof **terms)) != NULL &&
                      merge_rests(*terms, count, job, rests);
    may_free(rests);
    return done;
}

may_t may_sum_of_parts(const may_t *generators, const may_frame_t *frame, size_t count,
                       const may_poly_t *parts, const may_t *numbers)
{
    if (count == 0) {
        return MAY_ZERO;
    }
    size_t longest = 0;
    uint64_t degree = 0;
    for (size_t i = 0; i < count; i++) {
        longest = parts[i].length > parts[longest].length ? i : longest;
        degree = MAY_MAX(degree, may_poly_degree(&parts[i]));
    }
    const uint32_t variables = parts->layout.variables;
    may_poly_t *own = may_allocate_zeroed(2 * count, sizeof *own);
    bool going = own != NULL;
    for (size_t i = 0; going && i < count; i++) {
        const may_poly_t *part =
            may_poly_in_layout(&own[count + i], &parts[i], may_layout_for(variables, degree));
        going = part != NULL;
        own[i] = going ? *part : own[i];
    }
    may_t sum = NULL;
    if (going) {
        merge_t job = {may_view_parts(generators, frame->offsets, &own[longest], MAY_ONE),
                       count,
                       own,
                       numbers,
                       mpq_cmp_ui(frame->scale, 1, 1) != 0 ? frame->scale : NULL,
                       may_threshold(PIECE_TERMS, 3)};
        job.view.plain = degree < UINT32_MAX;
        for (uint32_t v = 0; v < variables; v++) {
            job.view.plain &= may_is_number(generators[v]) || may_is_plain_generator(generators[v]);
        }
        may_expect_nodes(2 * own[longest].length);
        sum = may_sum_of_pieces(MAY_MAX((own[longest].length + job.step - 1) / job.step, 1),
                                may_unpacks_in_order(&job.view), merge_piece, &job);
    }
    for (size_t i = 0; own != NULL && i < count; i++) {
        may_poly_clear(&own[count + i]);
    }
    may_free(own);
    return sum;
}
