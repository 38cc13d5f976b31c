/* Lists in the language: ranges, indexes, and a term at each item. NULL operands pass through. */
#ifndef MAY_SCRIPT_LISTS_H
#define MAY_SCRIPT_LISTS_H

#include "basic/basic.h"

/* first, first + step, ... as far as last. */
may_t may_script_progression(may_t first, may_t last, may_t step);

/* What a list of indexes picks, each of them one level deeper. */
may_t may_script_pick(may_t list, may_t indexes);

/* The items by rising value. */
may_t may_script_sorted(may_t list);

/* False, with an error, unless x is a list. */
bool may_script_check_list(may_t x, const char *user);

/* A function of one value. */
typedef struct {
    may_range_term_t *at;
    void *data;
    bool serial; /* its calls come one after another, on the caller's thread */
} may_term_t;

/* The list of the term's values at the items; or of the items at which it is true. */
may_t may_script_term_at_items(may_t list, const may_term_t *term, bool select);

#endif
