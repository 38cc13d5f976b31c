/* Making lists, and picking from them. */
#include "script/lists.h"

#include <stdlib.h>

#include "expr/number/number.h"
#include "query/query.h"
#include "text/parser.h"

enum {
    LONGEST_LIST = 100000000,
    ITEM_BYTES = 2 * sizeof(may_t),
    MOST_GRAIN = 16,
    ITEM_NANOSECONDS = 20,
    PIECES = 64 /* of a short list, whose items may each be a long job */
};

bool may_script_check_list(may_t x, const char *user)
{
    return may_list_p(x) || (x != NULL && MAY_FAIL(MAY_ERROR_ARGUMENT, "%s needs a list", user));
}

/* ---- Ranges ---- */

/* With floats, a last step that falls short by a few roundings counts, as from 0 to 0.3 by 0.1. */
static may_t count_steps(may_t first, may_t last, may_t step)
{
    may_t steps = may_div(may_sub(last, first), step);
    if (steps != NULL && may_is(steps, MAY_NODE_FLOAT)) {
        steps = may_add(steps, may_pow_si(MAY_TWO, -(long)may_precision_of(steps) / 2));
    }
    return may_floor(steps);
}

may_t may_script_progression(may_t first, may_t last, may_t step)
{
    may_mark_t mark;
    may_mark(mark);
    const may_t steps = count_steps(first, last, step);
    if (!may_integer_p(steps)) {
        return steps == NULL ? NULL
                             : may_error_set(MAY_ERROR_ARGUMENT,
                                             "the number of steps between the bounds is not known");
    }
    if (may_number_compare(steps, MAY_SMALL(LONGEST_LIST)) >= 0) {
        return may_error_set(MAY_ERROR_LIMIT, "a range has at most 10^8 items");
    }
    const size_t count = may_number_sign(steps) < 0 ? 0 : (size_t)may_small_value(steps) + 1;
    may_builder_t list =
        may_check_bytes((double)count * ITEM_BYTES) ? may_builder_start(MAY_LIST) : NULL;
    const bool plain = may_is_number(first) && may_is_number(step);
    for (size_t i = 0; i < count; i++) {
        const may_t item = plain ? may_number_add(first, may_number_mul(step, MAY_SMALL(i)))
                                 : may_add(first, may_mul(step, MAY_SMALL(i)));
        if (may_builder_push(list, may_spend(ITEM_NANOSECONDS) ? item : NULL) != MAY_OK) {
            break;
        }
        if (!may_is_small(item)) {
            may_release(mark);
        }
    }
    return may_keep(mark, may_builder_finish(list));
}

/* ---- Indexes ---- */

static may_t item_at(may_t list, may_t index)
{
    if (!may_integer_p(index)) {
        return may_error_set(MAY_ERROR_ARGUMENT, "an index is an integer, or a list of them");
    }
    if (may_number_sign(index) <= 0) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "indexes count from 1, and the last item of L is L[length(L)]");
    }
    return may_is_small(index) && may_small_value(index) <= list->count
               ? list->child[may_small_value(index) - 1]
               : may_error_set(MAY_ERROR_ARGUMENT,
                               "the index is past the end of a list of %u item%s", list->count,
                               list->count == 1 ? "" : "s");
}

typedef struct {
    may_t value;
    const may_t *indexes;
    size_t count;
} picking_t;

static may_t pick(void *data)
{
    if (may_c_stack_low()) {
        return may_on_fresh_stack(pick, data);
    }
    picking_t job = *(const picking_t *)data;
    for (; job.value != NULL && job.count > 0; job.indexes++, job.count--) {
        if (!may_list_p(job.value)) {
            return may_error_set(MAY_ERROR_ARGUMENT, "only a list has items to index%s",
                                 may_symbol_p(job.value) ? "; a name may end in one, as x_1 does"
                                                         : "");
        }
        const may_t index = *job.indexes;
        if (may_list_p(index)) {
            may_builder_t slice = may_builder_start(MAY_LIST);
            may_status_t status = MAY_OK;
            for (size_t i = 0; status == MAY_OK && i < index->count; i++) {
                picking_t inner = {item_at(job.value, index->child[i]), job.indexes + 1,
                                   job.count - 1};
                status = may_builder_push(slice, pick(&inner));
            }
            return may_builder_finish(slice);
        }
        job.value = item_at(job.value, index);
    }
    return job.value;
}

may_t may_script_pick(may_t list, may_t indexes)
{
    return indexes->count > 0
               ? may_push_root(pick(&(picking_t){list, indexes->child, indexes->count}))
               : may_error_set(MAY_ERROR_ARGUMENT, "an index is missing");
}

/* ---- Order ---- */

/* Equal values keep the order of their forms. After a failure all are equal. */
static int compare_items(const void *left, const void *right, void *data)
{
    const may_t a = *(const may_t *)left;
    const may_t b = *(const may_t *)right;
    bool *going = data;
    bool less = false;
    bool greater = false;
    *going = *going && may_spend(ITEM_NANOSECONDS) &&
             may_text_read_truth(&less, may_compare(a, MAY_LESS, b)) &&
             (less || may_text_read_truth(&greater, may_compare(a, MAY_GREATER, b)));
    return !*going ? 0 : less ? -1 : greater ? 1 : may_cmp(a, b);
}

may_t may_script_sorted(may_t list)
{
    may_vector_t items;
    may_vector_init(&items);
    bool going =
        may_script_check_list(list, "sort") && may_vector_append(&items, list->count, list->child);
    qsort_r(items.items, items.count, sizeof *items.items, compare_items, &going);
    const may_t sorted = going ? may_list(items.count, items.items) : NULL;
    may_vector_clear(&items);
    return sorted;
}

/* ---- A term at each item ---- */

typedef struct {
    may_t list;
    const may_term_t *term;
    bool select;
    may_t *values; /* MAY_STAYS for an item that is not selected */
} mapping_t;

static bool map_some(size_t begin, size_t end, void *data)
{
    const mapping_t *job = data;
    for (size_t i = begin; i < end; i++) {
        may_mark_t mark;
        may_mark(mark);
        const may_t item = job->list->child[i];
        may_t value = job->term->at(item, job->term->data);
        bool truth = false;
        if (job->select) {
            value = !may_text_read_truth(&truth, value) ? NULL : truth ? item : MAY_STAYS;
        }
        if ((job->values[i] = may_keep(mark, value)) == NULL || !may_spend(ITEM_NANOSECONDS)) {
            return false;
        }
    }
    return true;
}

may_t may_script_term_at_items(may_t list, const may_term_t *term, bool select)
{
    if (!may_script_check_list(list, select ? "select" : "map")) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    mapping_t job = {list, term, select, may_allocate(list->count + 1, sizeof(may_t))};
    const size_t grain = MAY_MIN(1 + list->count / PIECES, MOST_GRAIN);
    const bool made = job.values != NULL &&
                      (term->serial ? map_some(0, list->count, &job)
                                    : may_parallel_ranges(list->count, grain, map_some, &job));
    size_t count = 0;
    for (size_t i = 0; made && i < list->count; i++) {
        job.values[count] = job.values[i];
        count += job.values[i] != MAY_STAYS;
    }
    const may_t values = made ? may_list(count, job.values) : NULL;
    may_free(job.values);
    return may_keep(mark, values);
}
