/* The terms of a polynomial, grouped by their monomial in some of its variables. The groups fall
 * in the order of those monomials, and the terms of a group keep the order that they had. */
#ifndef MAY_POLY_CORE_GROUPING_H
#define MAY_POLY_CORE_GROUPING_H

#include "poly/core/sort.h"

typedef struct {
    const may_poly_t *a;
    may_sortable_t *entries; /* for each place, a term's index, with key 1 if it opens a group */
    uint64_t *projected;     /* each term's monomial in the kept variables; NULL if all are kept */
} may_grouping_t;

/* The terms of a need not be in order. With `kept` NULL, all variables are kept. After either
 * call, failed or not, the groups are cleared. */
bool may_grouping_init(may_grouping_t *groups, const may_poly_t *a, const bool *kept);
bool may_grouping_init_rows(may_grouping_t *groups, const may_poly_t *a, uint32_t dropped_variable);
void may_grouping_clear(may_grouping_t *groups);

static inline const uint64_t *may_grouping_key(const may_grouping_t *groups, size_t term)
{
    return groups->projected != NULL ? groups->projected + term * groups->a->layout.words
                                     : may_poly_term(groups->a, term);
}

/* The first place in [begin, end) that opens a group, or else `end`. */
static inline size_t may_grouping_first(const may_grouping_t *groups, size_t begin, size_t end)
{
    while (begin < end && groups->entries[begin].key == 0) {
        begin++;
    }
    return begin;
}

/* The end of the group that holds the place. */
static inline size_t may_grouping_end(const may_grouping_t *groups, size_t place)
{
    return may_grouping_first(groups, place + 1, groups->a->length);
}

#endif
