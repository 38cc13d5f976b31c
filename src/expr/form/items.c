/* Going through lists and equations side by side. */
#include "expr/form/items.h"

#include "node/container.h"

enum {
    COSTLY_ITEMS = 8 /* to a task */
};

typedef struct {
    size_t count;
    const may_t *operands;
    may_node_kind_t kind;
    may_itemwise_t *function;
    void *data;
    may_t *results;
    size_t place;
} zip_t;

static may_t make_item(void *data)
{
    const zip_t *job = data;
    may_t items[MAY_MOST_ZIPPED] = {NULL};
    for (size_t i = 0; i < job->count; i++) {
        const may_t operand = job->operands[i];
        items[i] = may_is(operand, job->kind) ? operand->child[job->place] : operand;
    }
    return job->function(items, job->data);
}

static bool make_items(size_t begin, size_t end, void *data)
{
    zip_t job = *(const zip_t *)data;
    for (job.place = begin; job.place < end; job.place++) {
        job.results[job.place] =
            may_c_stack_low() ? may_on_fresh_stack(make_item, &job) : make_item(&job);
        if (job.results[job.place] == NULL) {
            return false;
        }
    }
    return true;
}

may_t may_zip_items(size_t count, const may_t *operands, size_t grain, may_itemwise_t *function,
                    void *data)
{
    zip_t job = {count, operands, MAY_NODE_EQUATION, function, data, NULL, 0};
    size_t length = 2;
    for (size_t i = 0; i < count; i++) {
        if (!may_list_p(operands[i])) {
            continue;
        }
        if (job.kind == MAY_NODE_LIST && operands[i]->count != length) {
            return may_error_set(MAY_ERROR_ARGUMENT,
                                 "lists that go item by item have one length, not %zu and %u",
                                 length, operands[i]->count);
        }
        job.kind = MAY_NODE_LIST;
        length = operands[i]->count;
    }
    may_mark_t mark;
    may_mark(mark);
    may_vector_t items;
    may_vector_init(&items);
    may_t result = NULL;
    job.results = may_vector_reserve(&items, length) ? items.items : NULL;
    if (job.results != NULL &&
        may_parallel_ranges(length, may_threshold(grain, 1), make_items, &job)) {
        result = job.kind == MAY_NODE_LIST ? may_list(length, items.items)
                                           : may_equation(items.items[0], items.items[1]);
    }
    may_vector_clear(&items);
    return may_keep(mark, result);
}

typedef struct {
    may_t (*function)(may_t, void *);
    void *data;
} mapping_t;

static may_t map_item(const may_t *item, void *data)
{
    const mapping_t *mapping = data;
    return mapping->function(*item, mapping->data);
}

may_t may_map_items(may_t x, may_t (*function)(may_t, void *), void *data)
{
    return may_zip_items(1, &x, COSTLY_ITEMS, map_item, &(mapping_t){function, data});
}

/* ---- Lists ---- */

may_t may_finish_list(may_vector_t *vector, bool whole)
{
    const may_t list = whole ? may_list_of(vector) : NULL;
    may_vector_clear(vector);
    return list;
}

static may_t spliced(may_t list, size_t begin, size_t end, may_t middle)
{
    may_vector_t items;
    may_vector_init(&items);
    return may_finish_list(&items,
                           may_vector_append(&items, begin, list->child) &&
                               may_vector_append(&items, middle->count, middle->child) &&
                               may_vector_append(&items, list->count - end, list->child + end));
}

may_t may_join_lists(may_t a, may_t b)
{
    return a != NULL && b != NULL ? spliced(a, a->count, a->count, b) : NULL;
}

may_t may_splice_list(may_t list, size_t place, may_t items)
{
    return list != NULL && items != NULL ? spliced(list, place, place + 1, items) : NULL;
}
