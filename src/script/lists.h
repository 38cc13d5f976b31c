/* Lists in the language: ranges, indexes, and a term at each item. NULL operands pass through. */
#ifndef MAY_SCRIPT_LISTS_H
#define MAY_SCRIPT_LISTS_H

#include "basic/basic.h"

/* first, first + step, ... as far as last. */
may_t may_script_progression(may_t first, may_t last, may_t step);

/* How many items that has. */
bool may_script_count_steps(size_t *out, may_t first, may_t last, may_t step);

/* False, with an error, unless first..last is a range. */
bool may_script_check_ends(may_t first, may_t last);

/* What the indexes pick, each of them one level deeper: from a value, or from a list's items. */
may_t may_script_pick(may_t value, const may_t *indexes, size_t count);
may_t may_script_pick_among(const may_t *items, size_t length, const may_t *indexes, size_t count);

/* The place, from 0, that an index names in a list of this length. */
bool may_script_read_index(size_t *out, may_t index, size_t length);

/* The value with this item where the indexes lead. */
may_t may_script_with_item(may_t value, const may_t *indexes, size_t count, may_t item);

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

/* The same at the items of a progression, which is not made if they are small integers. */
may_t may_script_term_at_steps(may_t first, may_t last, may_t step, const may_term_t *term,
                               bool select);

#endif
