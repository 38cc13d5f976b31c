/* Matching a pattern, for match and rewrite. */
#ifndef MAY_SIMPLIFY_MATCH_H
#define MAY_SIMPLIFY_MATCH_H

#include "basic/basic.h"

static inline bool may_simplify_is_wildcard(may_t x)
{
    return may_symbol_p(x) && strchr(may_symbol_name(x), '\0')[-1] == '_';
}

/* Tasks may share it. */
typedef struct {
    may_t whole;
    may_t wildcards; /* their list */
    may_map_t wild;  /* each part that holds one; for a wildcard, 1 + its place in the list */
    may_bag_t kept;  /* those parts */
    may_accept_t *accept;
    void *data;
} may_pattern_t;

/* The pattern is cleared afterwards, even after failure. */
bool may_pattern_init(may_pattern_t *pattern, may_t whole, may_accept_t *accept, void *data);
void may_pattern_clear(may_pattern_t *pattern);

/* The list of the wildcards' values, or MAY_STAYS. Unless `rest` is NULL, a sum or product may
 * match some of the operands of x; *rest is then the sum or product of the others, or MAY_STAYS if
 * there are none. */
may_t may_pattern_match(const may_pattern_t *pattern, may_t x, may_t *rest);

#endif
