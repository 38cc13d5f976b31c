/* Products by merging rows through a heap (Johnson 1974). It needs next to no setting up and
 * no sorting, so it takes tiny products and those with one very short operand. */
#include <math.h>

#include "kernel/ntt/cost.h"
#include "poly/mul/mul.h"
#include "poly/mul/queue.h"

enum {
    PIECE_WORDS = 32768,
    PAIRS_PER_ROW = 64, /* in a piece, to pay for finding the stretches */
    LOCAL_WORDS = 256,
    FIRST_TERMS = 4096 /* the most that is reserved on the strength of the pairs alone */
};

MAY_SPECIALISED may_sortable_t node_of(const may_queue_t *heap, const may_band_t *band,
                                       const may_stretch_t *stretches, size_t index, size_t words)
{
    return may_queue_node(heap, index, band->a->terms + stretches[index].row * (words + 1),
                          band->b->terms + stretches[index].begin * (words + 1), words);
}

MAY_SPECIALISED bool merge_rows(may_poly_t *piece, const may_band_t *band,
                                const may_stretches_t *rows, may_queue_t heap, size_t words)
{
    may_stretch_t *stretches = rows->at;
    for (size_t index = 0; index < rows->count; index++) {
        may_queue_insert(&heap, node_of(&heap, band, stretches, index, words), words);
    }
    may_dot_t sum = {0};
    bool done = may_poly_reserve(piece, MAY_MIN(rows->pairs, FIRST_TERMS), 0);
    size_t pairs = 0;
    while (done && heap.count > 0 &&
           (done = may_poll_after(&pairs) && may_poly_reserve(piece, 1, 0))) {
        uint64_t *monomial = may_poly_next(piece);
        may_monomial_copy(monomial, may_queue_monomial(&heap, &heap.nodes[1], words), words);
        for (bool first = true;; first = false) {
            const size_t index = heap.nodes[1].item;
            may_stretch_t *stretch = &stretches[index];
            const may_coeff_t left = may_band_left(band, stretch->row, stretch->begin);
            const may_coeff_t right = may_poly_coeff(band->b, stretch->begin);
            if (++stretch->begin < stretch->end) {
                may_queue_replace_top(&heap, node_of(&heap, band, stretches, index, words), words);
            } else {
                may_queue_remove_top(&heap, words);
            }
            pairs++;
            const bool last = !may_queue_top_is(&heap, monomial, words);
            if (first && last) {
                done = may_emit_product(piece, left, right);
                break;
            }
            may_dot_add(&sum, left, right);
            if (last) {
                done = may_dot_emit(piece, &sum);
                break;
            }
        }
    }
    may_dot_clear(&sum);
    return done;
}

static bool make_piece(may_poly_t *piece, const may_band_t *band, void **scratch, void *data)
{
    (void)data;
    const size_t words = piece->layout.words;
    const size_t heap_words = may_queue_words(band->a->length, words);
    uint64_t local[LOCAL_WORDS];
    if (heap_words > LOCAL_WORDS && *scratch == NULL &&
        (*scratch = may_allocate(heap_words, sizeof *local)) == NULL) {
        return false;
    }
    const may_queue_t heap = may_queue_in(*scratch != NULL ? *scratch : local, band->a->length);
    may_stretches_t rows;
    const bool done = may_stretches_init(&rows, band) &&
                      (words == 1 ? merge_rows(piece, band, &rows, heap, 1)
                                  : merge_rows(piece, band, &rows, heap, words));
    may_stretches_clear(&rows);
    return done;
}

static double cost_of_pair(const may_mul_job_t *product)
{
    const double words = product->band.a->layout.words;
    /* The rows of a square start on the diagonal, so few are in play at one time. */
    const bool square = product->shape != NULL && product->shape->square;
    const double levels = may_bit_length((product->band.a->length - 1) / (square ? 4 : 1));
    /* Where ties are long, so are the runs in which one row stays on top. */
    const double tied = product->tied_words / words;
    return may_price(MAY_COST_HEAP_PAIR) + (words - 1) * may_price(MAY_COST_HEAP_WORD) +
           levels * (may_price(MAY_COST_HEAP_LEVEL) +
                     levels * (1 - tied / 2) * may_price(MAY_COST_HEAP_DEPTH) +
                     (words > 1 ? product->tied_words : 0) * may_price(MAY_COST_HEAP_TIE)) +
           product->pair_cost;
}

double may_band_heap_cost(const may_mul_job_t *product)
{
    return product->pairs * cost_of_pair(product);
}

bool may_band_by_heap(may_poly_t *out, const may_mul_job_t *product)
{
    const size_t pairs = PIECE_WORDS / may_term_words(product);
    const may_band_job_t job = {make_piece,
                                NULL,
                                MAY_MAX(pairs, PAIRS_PER_ROW * product->band.a->length),
                                1,
                                cost_of_pair(product),
                                0};
    return may_band_sink(out, &product->band, &job);
}
