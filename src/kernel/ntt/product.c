/* Chooses how to cut the integers of a product.
 *
 * Whole integers need half the transforms that pieces do, since a product of pieces is padded. But
 * their conversions grow with the square of their size, so long ones are cut all the same. */
#include "kernel/ntt/product.h"

#include <math.h>

#include "kernel/ntt/cost.h"

enum {
    LONGEST_PIECE = 32 /* limbs */
};

static void consider(may_product_plan_t *best, const may_product_size_t *size, size_t piece_limbs)
{
    may_cut_t cut = {.piece_limbs = piece_limbs, .sides = size->sides};
    size_t pieces[2];
    for (size_t side = 0; side < 2; side++) {
        pieces[side] = may_divide_up(size->bits[side], 64 * piece_limbs);
        cut.bits[side] = MAY_MIN(size->bits[side], 64 * piece_limbs);
    }
    cut.pieces = pieces[0] + pieces[1] - 1;
    if ((may_u128)(size->lengths[0] + size->lengths[1] - 1) * cut.pieces > MAY_NTT_MOST_ENTRIES) {
        return;
    }
    cut.primes = cut.pieces == 1
                     ? may_primes_needed(size->product_bits, 1)
                     : may_primes_needed(cut.bits[0] + cut.bits[1],
                                         size->summands * MAY_MIN(pieces[0], pieces[1]));
    if (cut.primes > MAY_MAX_PRIMES) {
        return;
    }
    const size_t lengths[2] = {(size->lengths[0] - 1) * cut.pieces + pieces[0],
                               (size->lengths[1] - 1) * cut.pieces + pieces[1]};
    const double entries[2] = {(double)lengths[0], (double)lengths[1]};
    const may_ntt_plan_t transform = may_ntt_plan(best->isa, lengths, size->sides);
    const double nanoseconds = may_price(MAY_COST_TRANSFORM_JOB) +
                               transform.nanoseconds * (double)cut.primes +
                               may_modular_cost(&cut, entries, entries[0] + entries[1],
                                                size->fetched * (double)cut.pieces);
    if (nanoseconds < best->nanoseconds) {
        *best = (may_product_plan_t){best->isa, cut, transform, nanoseconds};
    }
}

may_product_plan_t may_product_plan(const may_product_size_t *size)
{
    may_product_plan_t best = {.isa = may_isa(), .nanoseconds = INFINITY};
    const size_t limbs = may_divide_up(MAY_MAX(size->bits[0], size->bits[1]), 64);
    for (size_t piece_limbs = 1; piece_limbs <= LONGEST_PIECE && 4 * piece_limbs <= limbs;
         piece_limbs *= 2) {
        consider(&best, size, piece_limbs);
    }
    /* Low thresholds cut whatever can be cut. */
    if (may_threshold(1, 0) == 1 || isinf(best.nanoseconds)) {
        consider(&best, size, limbs);
    }
    return best;
}
