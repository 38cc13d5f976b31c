/* Making lists, and picking from them. */
#include "script/lists.h"

#include <stdlib.h>

#include "expr/number/number.h"
#include "query/query.h"
#include "script/evaluate.h"

enum {
    LONGEST_LIST = 100000000,
    ITEM_BYTES = 2 * sizeof(may_t),
    FEW_ITEMS = 64,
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

bool may_script_count_steps(size_t *count, may_t first, may_t last, may_t step)
{
    const may_t steps = count_steps(first, last, step);
    if (!may_integer_p(steps)) {
        return steps != NULL &&
               MAY_FAIL(MAY_ERROR_ARGUMENT, "the number of steps between the bounds is not known");
    }
    if (may_number_compare(steps, MAY_SMALL(LONGEST_LIST)) >= 0) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "a range has at most 10^8 items");
    }
    *count = may_number_sign(steps) < 0 ? 0 : (size_t)may_small_value(steps) + 1;
    return may_check_bytes((double)*count * ITEM_BYTES);
}

may_t may_script_progression(may_t first, may_t last, may_t step)
{
    may_mark_t mark;
    may_mark(mark);
    size_t count = 0;
    if (!may_script_count_steps(&count, first, last, step)) {
        return NULL;
    }
    may_builder_t list = may_builder_start(MAY_LIST);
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

bool may_script_check_ends(may_t first, may_t last)
{
    return first != NULL && last != NULL &&
           ((may_integer_p(first) && may_integer_p(last)) ||
            MAY_FAIL(MAY_ERROR_ARGUMENT,
                     "the ends of a range are integers; seq takes other steps"));
}

/* ---- Indexes ---- */

bool may_script_read_index(size_t *out, may_t index, size_t length)
{
    if (may_is_small(index) && (uint64_t)may_small_value(index) - 1 < length) {
        *out = (size_t)may_small_value(index) - 1;
        return true;
    }
    if (index == MAY_STAYS || !may_integer_p(index)) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, index == MAY_STAYS
                                                ? "an index is missing"
                                                : "an index is an integer, or a list of them");
    }
    return may_number_sign(index) <= 0
               ? MAY_FAIL(MAY_ERROR_ARGUMENT,
                          "indexes count from 1, and the last item of L is L[length(L)]")
               : MAY_FAIL(MAY_ERROR_ARGUMENT, "the index is past the end of a list of %zu item%s",
                          length, length == 1 ? "" : "s");
}

static bool check_indexed(may_t value)
{
    return may_list_p(value) ||
           (value != NULL &&
            MAY_FAIL(MAY_ERROR_ARGUMENT, "only a list has items to index%s",
                     may_symbol_p(value) ? "; a name may end in one, as x_1 does" : ""));
}

typedef struct {
    may_t value;
    const may_t *indexes;
    size_t count;
    may_t item; /* that is put there, or NULL */
} path_t;

static may_t follow(void *data)
{
    const path_t *path = data;
    return path->item != NULL
               ? may_script_with_item(path->value, path->indexes, path->count, path->item)
               : may_script_pick(path->value, path->indexes, path->count);
}

static may_t pick_one(const may_t *items, size_t length, may_t index, const may_t *later,
                      size_t count)
{
    size_t place = 0;
    return !may_script_read_index(&place, index, length) ? NULL
           : count > 0 ? may_script_pick(items[place], later, count)
                       : may_push_root(items[place]);
}

may_t may_script_pick_among(const may_t *items, size_t length, const may_t *indexes, size_t count)
{
    const may_t index = count > 0 ? indexes[0] : MAY_STAYS;
    if (count == 0 || !may_list_p(index)) {
        return pick_one(items, length, index, indexes + 1, count - 1);
    }
    may_builder_t slice = may_builder_start(MAY_LIST);
    may_status_t status = MAY_OK;
    for (size_t i = 0; status == MAY_OK && i < index->count; i++) {
        status = may_builder_push(slice,
                                  pick_one(items, length, index->child[i], indexes + 1, count - 1));
    }
    return may_builder_finish(slice);
}

may_t may_script_pick(may_t value, const may_t *indexes, size_t count)
{
    if (may_c_stack_low()) {
        return may_on_fresh_stack(follow, &(path_t){value, indexes, count, NULL});
    }
    return check_indexed(value) ? may_script_pick_among(value->child, value->count, indexes, count)
                                : NULL;
}

may_t may_script_with_item(may_t value, const may_t *indexes, size_t count, may_t item)
{
    if (count == 0 || may_c_stack_low()) {
        return count == 0 ? item
                          : may_on_fresh_stack(follow, &(path_t){value, indexes, count, item});
    }
    size_t place = 0;
    if (!check_indexed(value) || !may_script_read_index(&place, indexes[0], value->count)) {
        return NULL;
    }
    may_vector_t items;
    may_vector_init(&items);
    item = may_script_with_item(value->child[place], indexes + 1, count - 1, item);
    may_t list = NULL;
    if (item != NULL && may_vector_append(&items, value->count, value->child)) {
        items.items[place] = item;
        list = may_list(items.count, items.items);
    }
    may_vector_clear(&items);
    return list;
}

/* ---- Order ---- */

/* Equal values keep the order of their forms. After a failure all are equal. */
static int compare_items(const void *left, const void *right, void *data)
{
    const may_t a = *(const may_t *)left;
    const may_t b = *(const may_t *)right;
    bool *going = data;
    if (may_is_rational(a) && may_is_rational(b)) {
        return may_number_compare(a, b);
    }
    bool less = false;
    bool greater = false;
    *going = *going && may_spend(ITEM_NANOSECONDS) &&
             may_script_read_truth(&less, may_compare(a, MAY_LESS, b)) &&
             (less || may_script_read_truth(&greater, may_compare(a, MAY_GREATER, b)));
    return !*going ? 0 : less ? -1 : greater ? 1 : may_cmp(a, b);
}

/* By their bytes from the lowest, as offsets from the least. The second half is scratch. */
static const may_t *sort_small(may_t *items, size_t count, may_t least, uintptr_t spread)
{
    may_t *from = items;
    may_t *to = items + count;
    for (uint32_t shift = 1; shift < 64 && spread >> shift != 0; shift += 8) {
        size_t starts[257] = {0};
        for (size_t i = 0; i < count; i++) {
            starts[1 + (((uintptr_t)from[i] - (uintptr_t)least) >> shift & 255)]++;
        }
        for (size_t i = 1; i < 256; i++) {
            starts[i] += starts[i - 1];
        }
        for (size_t i = 0; i < count; i++) {
            to[starts[((uintptr_t)from[i] - (uintptr_t)least) >> shift & 255]++] = from[i];
        }
        may_t *const sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

may_t may_script_sorted(may_t list)
{
    may_vector_t items;
    may_vector_init(&items);
    bool going =
        may_script_check_list(list, "sort") && may_vector_append(&items, list->count, list->child);
    const size_t count = items.count;
    bool small = going && count > FEW_ITEMS;
    intptr_t ends[] = {INTPTR_MAX, INTPTR_MIN};
    for (size_t i = 0; small && i < count; i++) {
        small = may_is_small(list->child[i]);
        ends[0] = MAY_MIN(ends[0], (intptr_t)list->child[i]);
        ends[1] = MAY_MAX(ends[1], (intptr_t)list->child[i]);
    }
    const may_t *order = items.items;
    if (small && (going = may_vector_reserve(&items, count))) {
        order =
            sort_small(items.items, count, (may_t)ends[0], (uintptr_t)ends[1] - (uintptr_t)ends[0]);
    } else if (going) {
        qsort_r(items.items, count, sizeof *items.items, compare_items, &going);
    }
    const may_t sorted = going ? may_list(count, order) : NULL;
    may_vector_clear(&items);
    return sorted;
}

/* ---- A term at each item ---- */

typedef struct {
    may_t list; /* or NULL for first, first + step and so on */
    int64_t first;
    int64_t step;
    size_t count;
    const may_term_t *term;
    may_t *values;
    bool *chosen; /* in their place, for select */
} mapping_t;

static may_t item_at(const mapping_t *job, size_t i)
{
    return job->list != NULL ? job->list->child[i] : MAY_SMALL(job->first + (int64_t)i * job->step);
}

static bool map_some(size_t begin, size_t end, void *data)
{
    const mapping_t *job = data;
    may_mark_t mark;
    may_mark(mark);
    for (size_t i = begin; i < end; i++) {
        const may_t value = job->term->at(item_at(job, i), job->term->data);
        if (job->chosen == NULL) {
            job->values[i] = may_keep(mark, value);
            may_mark(mark);
        } else if (!may_script_read_truth(&job->chosen[i], value)) {
            return false;
        } else if (may_height(may_current) > mark->height + FEW_ITEMS) {
            may_release(mark);
        }
        if ((job->chosen == NULL && job->values[i] == NULL) || !may_spend(ITEM_NANOSECONDS)) {
            return false;
        }
    }
    may_release(mark);
    return true;
}

static may_t chosen_items(const mapping_t *job)
{
    may_vector_t items;
    may_vector_init(&items);
    bool going = true;
    for (size_t i = 0; going && i < job->count; i++) {
        going = !job->chosen[i] || may_vector_push(&items, item_at(job, i));
    }
    const may_t list = going ? may_list(items.count, items.items) : NULL;
    may_vector_clear(&items);
    return list;
}

static may_t map_all(mapping_t job, bool select)
{
    may_mark_t mark;
    may_mark(mark);
    void *room = may_allocate(job.count + 1, select ? sizeof(bool) : sizeof(may_t));
    job.values = select ? NULL : room;
    job.chosen = select ? room : NULL;
    const size_t grain = MAY_MIN(1 + job.count / PIECES, MAY_MAX(MOST_GRAIN, job.count >> 12));
    may_t list = NULL;
    if (room != NULL &&
        (job.term->serial ? map_some(0, job.count, &job)
                          : may_parallel_ranges(job.count, grain, map_some, &job))) {
        list = select ? chosen_items(&job) : may_list(job.count, job.values);
    }
    may_free(room);
    return may_keep(mark, list);
}

may_t may_script_term_at_items(may_t list, const may_term_t *term, bool select)
{
    return may_script_check_list(list, select ? "select" : "map")
               ? map_all((mapping_t){list, .count = list->count, .term = term}, select)
               : NULL;
}

may_t may_script_term_at_steps(may_t first, may_t last, may_t step, const may_term_t *term,
                               bool select)
{
    if (!may_is_small(first) || !may_is_small(last) || !may_is_small(step)) {
        return may_script_term_at_items(may_script_progression(first, last, step), term, select);
    }
    mapping_t job = {NULL, may_small_value(first), may_small_value(step), .term = term};
    return may_script_count_steps(&job.count, first, last, step) ? map_all(job, select) : NULL;
}
