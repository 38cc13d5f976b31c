/* The pieces of banded sums, on one rank. */
#ifndef MAY_BANDED_PIECES_H
#define MAY_BANDED_PIECES_H

#include "banded/banded.h"

/* The size of a good piece. */
size_t may_piece_bytes(void);

/* Any exact sum or term other than 0, as a polynomial. It is LOOSE if a packed sum could not hold
 * it, and then the ring does not fit and there is no view. */
typedef struct {
    may_ring_t ring;
    may_frame_t frame;
    may_packed_view_t view;
} may_piece_t;

/* In its own ring; or like a view of a whole sum, whose terms are not read, unless that is NULL. It
 * is closed after failure too. */
bool may_piece_open(may_piece_t *piece, may_t x, const may_packed_view_t *whole);
void may_piece_close(may_piece_t *piece);

/* The sum of the terms [begin, end). */
may_t may_piece_slice(const may_piece_t *piece, size_t begin, size_t end);

/* A KEY names a monomial in any ring. It is the list of its degree, and of each generator followed
 * by its exponent. Keys sort as the terms of a packed sum stand. */
may_t may_piece_key(const may_piece_t *piece, size_t index);
may_order_t may_key_order;

/* Appends the parts of x between the keys of a sorted list, each after the number of keys that sort
 * before it. What is loose stays whole. */
bool may_piece_cut(may_vector_t *pairs, may_t x, may_t keys);

/* A summary is a list of these, and then of a few items for each generator. */
enum {
    MAY_SUMMARY_ADDRESS, /* its rank, plus the number of ranks times its place there */
    MAY_SUMMARY_BYTES,
    MAY_SUMMARY_LENGTH,
    MAY_SUMMARY_SAMPLE,      /* the sum of some terms, with the first and the last */
    MAY_SUMMARY_DENOMINATOR, /* 0 if it is loose */
    MAY_SUMMARY_ITEMS
};
may_t may_piece_summary(may_t x, size_t address);

static inline size_t may_summary_size(may_t summary, size_t item)
{
    return (size_t)may_small_value(summary->child[item]);
}

/* What a list of summaries tells of their sum. It does not move. */
typedef struct {
    size_t bytes;
    size_t length;
    may_ring_t ring; /* does not fit if the sum is loose, and the rest is then unset */
    may_t denominator;
    int64_t offsets[MAY_PACKED_GENERATORS];
    uint64_t exponents[MAY_PACKED_GENERATORS]; /* as the printer surveys them */
    bool in_order;
    uint64_t degree; /* of the polynomial, if they are in order */
} may_survey_t;

/* The ring is cleared afterwards, even after failure. */
bool may_survey_pieces(may_survey_t *survey, may_t summaries);

#endif
