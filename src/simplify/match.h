/* Matching a pattern, for match and rewrite. */
#ifndef MAY_SIMPLIFY_MATCH_H
#define MAY_SIMPLIFY_MATCH_H

#include "basic/factorwise.h"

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

static inline bool may_pattern_is_wild(const may_pattern_t *pattern, may_t part)
{
    return !may_is_number(part) && may_map_find(&pattern->wild, part) != NULL;
}

/* The pattern is cleared afterwards, even after failure. */
bool may_pattern_init(may_pattern_t *pattern, may_t whole, may_accept_t *accept, void *data);
void may_pattern_clear(may_pattern_t *pattern);

/* MAY_ONE, with the wildcards' values in the vector and on the stack; or MAY_STAYS. Unless `rest`
 * is NULL, a sum or product may match some of the operands of x; *rest is then the sum or product
 * of the others, or MAY_STAYS if there are none. */
may_t may_pattern_match(may_vector_t *values, const may_pattern_t *pattern, may_t x, may_t *rest);

/* Whether the pattern is a sum without a bare wildcard, and x a long sum. */
bool may_pattern_repeats_in(const may_pattern_t *pattern, may_t x);

/* may_pattern_match for such a pair, with the values of one match after another among the terms
 * that are left. There is a list of them for each. */
may_t may_pattern_match_all(may_vector_t *lists, const may_pattern_t *pattern, may_t x,
                            may_t *rest);

/* What may_match gives. */
may_t may_pattern_equations(const may_pattern_t *pattern, may_t x);

/* x with these values for the wildcards. */
may_t may_pattern_fill(const may_pattern_t *pattern, may_t x, const may_t *values);

typedef struct may_rule {
    may_pattern_t pattern;
    may_matched_t *replace; /* with the pattern's data */
    struct may_rule *next;
    uint32_t symbols; /* the filter of those that every match has; a rulebook sets it */
} may_rule_t;

/* ---- An index of rules (rulebook.c), which tasks may share ---- */

typedef struct {
    const may_rule_t *rule;
    size_t earlier; /* the number of the last one before it with its key, or 0 */
    size_t length;  /* of that chain */
} may_rule_link_t;

typedef struct {
    may_rule_link_t *links; /* by the rules' numbers, from 1 */
    may_map_t filed;        /* the last number for each key; for 0, of the rules that have none */
    may_map_t joining;      /* the keys of the bases in products and powers */
    uint32_t shapes[16];
    size_t shape_count;
    bool whole_keys;
    uint32_t symbols; /* some rule needs one of these, unless one needs none */
    bool everything;
    bool local; /* no rule matches more of a term than its joining factors, or else one base */
    bool sums;  /* some pattern is one */
} may_rulebook_t;

/* The book is cleared afterwards, even after failure. */
bool may_rulebook_init(may_rulebook_t *book, may_rule_t *first);
void may_rulebook_clear(may_rulebook_t *book);

/* Sets the empty vector to the rising numbers of the rules that may match x. */
bool may_rulebook_find(may_vector_t *numbers, const may_rulebook_t *book, may_t x);
bool may_rulebook_joins(const may_rulebook_t *book, may_t base);

/* One pass, in which the first rule that matches a part replaces it. */
may_t may_rewrite_by(may_t x, const may_rulebook_t *book, may_outcome_t outcome);

#endif
