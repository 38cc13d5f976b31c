/* Matching a pattern, for match and rewrite. */
#ifndef MAY_SIMPLIFY_MATCH_H
#define MAY_SIMPLIFY_MATCH_H

#include "basic/basic.h"

static inline bool may_simplify_is_wildcard(may_t x)
{
    return may_symbol_p(x) && strchr(may_symbol_name(x), '\0')[-1] == '_';
}

/* Among arguments or items it stands for any number of them, and its value is their list. */
static inline bool may_simplify_is_sequence(may_t x)
{
    const size_t length = may_symbol_p(x) ? strlen(may_symbol_name(x)) : 0;
    return length >= 2 && strcmp(may_symbol_name(x) + length - 2, "__") == 0;
}

/* A function of the values of all the wildcards. */
typedef may_t may_matched_t(const may_t *values, void *data);

/* Tasks may share it. */
typedef struct {
    may_t whole;
    may_t wildcards; /* their list */
    may_map_t wild;  /* each part that holds one; for a wildcard, 1 + its place in the list */
    may_bag_t kept;  /* those parts */
    may_accept_t *accept;
    may_matched_t *check; /* NULL at first. It gives MAY_ONE, or MAY_STAYS to look further */
    void *data;
    bool sequences;
} may_pattern_t;

/* The pattern is cleared afterwards, even after failure. */
bool may_pattern_init(may_pattern_t *pattern, may_t whole, may_accept_t *accept, void *data);
void may_pattern_clear(may_pattern_t *pattern);

/* The list of the wildcards' values, or MAY_STAYS. Unless `rest` is NULL, a sum or product may
 * match some of the operands of x; *rest is then the sum or product of the others, or MAY_STAYS if
 * there are none. */
may_t may_pattern_match(const may_pattern_t *pattern, may_t x, may_t *rest);

/* What may_match gives. */
may_t may_pattern_equations(const may_pattern_t *pattern, may_t x);

/* x with these values for the wildcards. */
may_t may_pattern_fill(const may_pattern_t *pattern, may_t x, const may_t *values);

typedef struct may_rule {
    may_pattern_t pattern;
    may_matched_t *replace; /* with the pattern's data */
    struct may_rule *next;
} may_rule_t;

/* One pass, in which the first rule that matches a part replaces it. */
may_t may_rewrite_by(may_t x, const may_rule_t *rules);

#endif
