/* The node of a value that lies on the ranks of a cluster (banded/banded.h).
 *
 * A banded SUM has the children of the packed sum that it stands for, and of its words an outline.
 * A FORMULA has an exact expression in a private symbol for each of some such sums, and then those.
 * Neither is an operand, so an algorithm that does not know of them refuses one. */
#ifndef MAY_EXPR_FORM_BANDED_NODE_H
#define MAY_EXPR_FORM_BANDED_NODE_H

#include "expr/packed/packed.h"

enum {
    MAY_TAG_BANDED_SUM,
    MAY_TAG_BANDED_FORMULA
};

typedef struct {
    uint64_t number; /* by which the ranks know the sum */
    uint64_t length;
    uint64_t degree;    /* of its polynomial */
    uint64_t bytes;     /* that it takes as a whole, about */
    uint64_t collected; /* whether it seems so to the printer */
    int64_t offsets[];
} may_outline_t;

static inline const may_outline_t *may_outline_of(may_t sum)
{
    return (const may_outline_t *)may_words(sum);
}

/* It is shown some consecutive terms, and at least one, in the ring and the layout of the whole. */
typedef bool may_band_visitor_t(const may_packed_view_t *band, void *data);

typedef struct {
    may_t (*gather)(may_t x, bool formulas_only); /* at any depth */
    bool (*visit)(may_t sum, may_band_visitor_t *visitor, void *data);
    may_t (*replace)(may_t x, may_t olds, may_t images); /* by two lists */
} may_banded_hooks_t;

/* A later layer sets them before it makes the first such node. */
extern _Atomic(const may_banded_hooks_t *) may_banded_hooks;

static inline bool may_is_banded(may_t x)
{
    return x != NULL && may_is(x, MAY_NODE_BANDED);
}

static inline bool may_holds_bands(may_t x)
{
    return x != NULL && may_is_pointer(x) && (x->flags & MAY_FLAG_BANDED) != 0;
}

/* x, with ordinary values for the banded ones in it. */
static inline may_t may_whole(may_t x)
{
    return MAY_UNLIKELY(may_holds_bands(x)) ? atomic_load(&may_banded_hooks)->gather(x, false) : x;
}

#endif
