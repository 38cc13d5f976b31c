/* Whether a target lies in the span of a growing set of sparse vectors, modulo a prime.
 *
 * Rows are numbered from 0, and a vector's highest row leads. So a vector that brings a new row
 * needs no reduction. */
#ifndef MAY_CALCULUS_INTEGRAL_RISCH_SPAN_H
#define MAY_CALCULUS_INTEGRAL_RISCH_SPAN_H

#include "calculus/integral/risch/laurent.h"

#include <flint/nmod.h>
#include <flint/nmod_vec.h>

typedef struct {
    may_store_t *store; /* holds its memory, and shows its failure */
    nmod_t field;
    size_t work;      /* multiplications so far */
    size_t rank;      /* the vectors that were independent of earlier ones; they count from 0 */
    size_t remaining; /* the rows below this hold what is left of the target */
    struct may_span_row *rows;
    uint64_t *touched; /* a bit for each row of the vector in the making */
    size_t top_word;
    struct may_span_vector *basis;
    struct may_span_entry *scratch;
} may_span_t;

bool may_span_init(may_span_t *span, may_store_t *store, nmod_t field, size_t most_rows);

/* Each row is announced before it is used, in order. */
void may_span_add_row(may_span_t *span, size_t row);

/* The target's rows come first. */
void may_span_set_target(may_span_t *span, size_t row, ulong value);

/* Adds to the vector in the making; and ends that, with true if it has raised the rank. */
void may_span_put(may_span_t *span, size_t row, ulong value);
bool may_span_insert(may_span_t *span);

/* Once nothing of the target remains: which independent vectors it needs. */
void may_span_support(may_span_t *span, bool *needed);

#endif
