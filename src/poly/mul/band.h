/* Bands: the part of a product whose monomials lie between two bounds.
 *
 * The products of terms form a table, with a row for each term of a and a column for each of b,
 * which falls along rows and columns. So a band is one stretch of each row. Bands with no monomial
 * in common are made independently, which is how sparse kernels run in parallel; division and
 * truncation need only one band of a product. */
#ifndef MAY_POLY_MUL_BAND_H
#define MAY_POLY_MUL_BAND_H

#include "poly/core/dot.h"
#include "poly/core/sink.h"

typedef struct {
    const may_poly_t *a; /* views will do; both have a layout that holds the product */
    const may_poly_t *b;
    const uint64_t *high; /* monomials are below this, unless it is NULL */
    const uint64_t *low;  /* and at least this, unless it is NULL */
    /* NULL, or twice a, where b is a: then rows start on the diagonal and count double past it. */
    const may_poly_t *doubled;
} may_band_t;

/* The coefficient that stands for a's term in that row and column. */
static inline may_coeff_t may_band_left(const may_band_t *band, size_t row, size_t column)
{
    return may_poly_coeff(band->doubled != NULL && row != column ? band->doubled : band->a, row);
}

/* The columns [begin, end) of a row. */
typedef struct {
    size_t row;
    size_t begin;
    size_t end;
} may_stretch_t;

enum {
    MAY_LOCAL_ROWS = 32 /* this many need no allocation */
};

/* The stretches of a band that are not empty, by row. It may point into itself. */
typedef struct {
    size_t count;
    size_t pairs; /* the sum of their lengths, or SIZE_MAX if that is more */
    may_stretch_t *at;
    may_stretch_t local[MAY_LOCAL_ROWS];
} may_stretches_t;

/* They are cleared afterwards, even after failure. */
bool may_stretches_init(may_stretches_t *stretches, const may_band_t *band);
void may_stretches_clear(may_stretches_t *stretches);

/* How many of b's first `most` terms have products with the monomial of at least the bound. */
size_t may_band_edge(const uint64_t *monomial, const may_poly_t *b, size_t most,
                     const uint64_t *bound);

/* Sets *count falling monomials, for may_free, that cut the band into at most so many of about
 * equal numbers of pairs. They follow from the operands alone. */
bool may_band_cuts(uint64_t **cuts, size_t *count, const may_band_t *band, size_t wanted);

/* The band between two of those, which are numbered from 1; 0 and count + 1 are its own ends. */
may_band_t may_band_between(may_band_t band, const uint64_t *cuts, size_t count, size_t upper,
                            size_t lower);

/* Appends the terms of a band to the piece. Scratch is as in may_piece_body_t. */
typedef bool may_band_body_t(may_poly_t *piece, const may_band_t *band, void **scratch, void *data);

typedef struct {
    may_band_body_t *body;
    void *data;
    size_t pairs;       /* in a good piece */
    size_t parts;       /* of such a piece, which are made apart where many pairs become terms */
    double pair_cost;   /* nanoseconds, so that few but costly pairs are shared out too */
    uint64_t alignment; /* 0, or a number whose multiples are the best bounds of one word */
} may_band_job_t;

/* Cuts the band into narrower ones of about equal numbers of pairs, and sinks their terms into
 * out, which is initialised. Failure clears it. */
bool may_band_sink(may_poly_t *out, const may_band_t *band, const may_band_job_t *job);

#endif
