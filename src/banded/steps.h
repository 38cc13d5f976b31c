/* Work on banded sums. Within a job, rank 0 sends out STEPS, which are lists that start with their
 * kind and the number of the pieces that they make. Each rank does its part, and reports. */
#ifndef MAY_BANDED_STEPS_H
#define MAY_BANDED_STEPS_H

#include "banded/pieces.h"

typedef enum {
    MAY_STEP_KEEP,     /* the numbers of all pieces that are still needed */
    MAY_STEP_PUT,      /* an address and a piece, for one rank */
    MAY_STEP_GET,      /* an address, likewise */
    MAY_STEP_MULTIPLY, /* two expanded sums, and how many bands of their product each rank makes */
    MAY_STEP_CHANGE,   /* see deal.c */
    MAY_STEP_DEAL,
    MAY_STEP_GCD /* see gcd.c */
} may_step_kind_t;

/* Pieces, which may be in any order and share monomials, as rank 0 knows them. The summaries are on
 * the stack, and NULL after a failure. */
typedef struct {
    uint64_t number;
    may_t summaries;
    bool changed; /* the function that made them has changed some piece */
} may_pieces_t;

/* ---- On each rank (steps.c) ---- */

/* The rank of a band, and the band that has a place on this rank. Bands go to and fro among the
 * ranks, which evens out a trend in their sizes. */
int32_t may_band_rank(size_t band);
size_t may_band_at(size_t place);

/* How many of so many bands are this rank's. */
size_t may_bands_here(size_t count);

/* False, with an error, for what no banded sum holds. */
bool may_piece_check(may_t piece);

/* Each piece on this rank has a place, and an ORDINAL by which it sorts among those of all ranks.
 * Putting 0 frees it. */
size_t may_pieces_here(uint64_t number);
bool may_pieces_put(uint64_t number, size_t place, may_t ordinal, may_t piece);
may_t may_pieces_get(uint64_t number, size_t place);
may_t may_pieces_ordinal(uint64_t number, size_t place);

/* Each of so many calls gives a flat list of ordinals and pieces, which are put in that order. */
typedef may_t may_piece_maker_t(size_t index, void *data);
bool may_pieces_make(uint64_t number, size_t count, bool in_parallel, may_piece_maker_t *make,
                     void *data);

bool may_steps_send(int32_t rank, may_t value);
may_t may_steps_receive(int32_t rank);

/* The function of the present job. */
const may_termwise_t *may_steps_function(void);

/* Each is given the items of its step after the number. */
typedef bool may_step_fn_t(bool *changed, uint64_t number, size_t count, const may_t *items);
may_step_fn_t may_step_multiply, may_step_change, may_step_deal, may_step_gcd;

/* ---- On rank 0 (steps.c) ---- */

/* The problem is taken, and may be NULL for the service of bands. may_cluster_close ends the job.
 */
bool may_steps_begin(const may_termwise_t *function, may_service_t service, may_message_t *problem);

/* Drops the pieces of other numbers than these, here or on all ranks. */
bool may_steps_keep(size_t count, const may_t *numbers, bool everywhere);

/* Has all ranks take a step with these items. */
may_pieces_t may_steps_run(may_step_kind_t kind, size_t count, const may_t *items);

/* A new number; and the sending of one more piece to its rank. */
may_pieces_t may_steps_start_pieces(void);
bool may_steps_append(may_builder_t summaries, uint64_t number, size_t index, may_t piece);

/* Brings the pieces other than 0 here, in their order and one at a time. */
bool may_steps_fetch(may_pieces_t pieces, bool (*visit)(may_t piece, void *data), void *data);

/* ---- Moving terms (deal.c) ---- */

typedef enum {
    MAY_CHANGE_SCALE,  /* by the factor, which is rational */
    MAY_CHANGE_EXPAND, /* and multiply by the factor, which is expanded */
    MAY_CHANGE_APPLY   /* the job's function */
} may_change_t;

typedef struct {
    may_pieces_t pieces;
    may_t factor;
} may_source_t;

/* Each piece, changed where it lies. */
may_pieces_t may_change_in_place(may_change_t change, may_source_t source);

/* The sum of the changed sources, in order. Spent sources are freed on the way. */
may_pieces_t may_deal(may_change_t change, size_t count, const may_source_t *sources, bool spent);

/* An ordinary sum, as pieces. */
may_pieces_t may_scatter(may_t x);

/* ---- Sums (sums.c) ---- */

/* may_steps_begin, which also frees what has died. The end takes the job's result. */
bool may_sums_begin(const may_termwise_t *function, may_service_t service, may_message_t *problem);
may_t may_sums_end(may_t result);

/* Within a job: the pieces of a banded sum; and the value that pieces add up to. */
may_pieces_t may_sum_pieces(may_t sum);
may_t may_sum_from_pieces(may_pieces_t pieces);

/* From how many bytes on a sum stays banded. */
size_t may_sum_least_bytes(void);

/* The whole, if that has been gathered and kept; or else NULL. */
may_t may_sum_known(may_t sum);

/* These open a job of their own. */
may_t may_sum_gather(may_t sum);
bool may_sum_visit(may_t sum, may_band_visitor_t *visitor, void *data);

/* ---- Formulas (formula.c) ---- */

/* Of a banded value. */
may_t may_formula_expand(may_t x);

extern const may_banded_hooks_t may_formula_hooks;

#endif
