/* Loops on a cluster. Whichever rank has a batch evaluates it as a shorter loop of the same kind.
 * The batches of an exact sum are added up where they are made. Floats round by the way in which a
 * fold groups them, and so do some products simplify; those terms come back one by one, or in the
 * groups that the fold would form. */
#include "files/post.h"
#include "linalg/matrix.h"
#include "script/closure.h"
#include "script/lists.h"
#include "script/ranks.h"

enum {
    FEW_TERMS = 4, /* for each thread, up to which the first term of a fold is not tried ahead */
    LEAST_GROUPS = 256 /* in a fold whose terms come back in groups */
};

typedef enum {
    VALUES,
    CHOSEN,
    EXACT_SUM,
    SUMS, /* of groups */
    PRODUCTS
} outcome_t;

typedef struct {
    may_body_t *body;
    outcome_t outcome;
    may_t list; /* of the items; or else 0, and they go from the first to the last by a step */
    may_t first;
    may_t last;
    may_t step;

    may_vector_t batches; /* pairs of where one begins, and its list */
    may_builder_t sum;
    bool inexact;
} loop_t;

/* ---- One batch ---- */

static may_t item_at(const loop_t *loop, size_t index)
{
    return may_number_add(loop->first, may_number_mul(loop->step, MAY_SMALL(index)));
}

static may_t fold_range(const loop_t *loop, may_t first, may_t last)
{
    return may_fold_range(first, last, may_threshold(16, 1), loop->outcome == PRODUCTS, may_body_at,
                          loop->body);
}

static may_t fold_group(may_t first, void *data)
{
    const loop_t *loop = data;
    return fold_range(loop, first,
                      may_min(may_number_add(first, MAY_SMALL(MAY_FOLD_FAN_OUT - 1)), loop->last));
}

static may_t value_of_batch(loop_t *loop, size_t begin, size_t end)
{
    const may_term_t term = loop->outcome >= SUMS ? (may_term_t){fold_group, loop, false}
                                                  : (may_term_t){may_body_at, loop->body, false};
    if (loop->list != MAY_ZERO) {
        return may_script_term_at_items(may_list(end - begin, loop->list->child + begin), &term,
                                        loop->outcome == CHOSEN);
    }
    const may_t first = item_at(loop, begin);
    const may_t last = item_at(loop, end - 1);
    if (first == NULL || last == NULL || loop->outcome == EXACT_SUM) {
        return fold_range(loop, first, last);
    }
    return may_script_term_at_steps(first, last, loop->step, &term, loop->outcome == CHOSEN);
}

/* The value is released, unless it is needed. */
static bool keep_batch(loop_t *loop, size_t begin, const may_mark_t mark, may_t value)
{
    if (loop->outcome != EXACT_SUM || value == NULL) {
        return may_vector_push_pair(&loop->batches, MAY_SMALL(begin), may_keep(mark, value));
    }
    loop->inexact = loop->inexact || !may_is_exact_and_finite(value);
    const bool kept = loop->inexact || may_builder_push(loop->sum, value) == MAY_OK;
    may_release(mark);
    return kept;
}

static bool run_batch(size_t begin, size_t end, void *loop)
{
    may_mark_t mark;
    may_mark(mark);
    return keep_batch(loop, begin, mark, value_of_batch(loop, begin, end));
}

static bool take_batch(may_message_t *answer, size_t begin, size_t end, void *loop)
{
    (void)end;
    may_mark_t mark;
    may_mark(mark);
    return keep_batch(loop, begin, mark, may_take_value(answer));
}

static bool answer_batch(may_message_t *answer, size_t begin, size_t end, may_message_t *question,
                         void *loop)
{
    (void)question;
    may_post_value(answer, value_of_batch(loop, begin, end));
    return !answer->failed;
}

/* ---- The problem ---- */

static bool describe(may_message_t *problem, const void *data)
{
    const loop_t *loop = data;
    const may_body_t *body = loop->body;
    may_post_word(problem, loop->outcome);
    may_post_word(problem, body->direct);
    const may_t values[] = {loop->list, loop->first,  loop->last,
                            loop->step, body->symbol, body->name != NULL ? body->name : MAY_ZERO};
    for (size_t i = 0; i < MAY_COUNT(values); i++) {
        may_post_value(problem, values[i]);
    }
    return may_closure_post(problem, body->tree, 1, body->scope, &body->context);
}

void may_script_serve_terms(may_message_t *problem)
{
    may_body_t body;
    loop_t loop = {&body, .outcome = (outcome_t)may_take_word(problem)};
    body.direct = may_take_word(problem) != 0;
    may_t *const values[] = {&loop.list, &loop.first,  &loop.last,
                             &loop.step, &body.symbol, &body.name};
    for (size_t i = 0; i < MAY_COUNT(values); i++) {
        *values[i] = may_take_value(problem);
    }
    may_closure_t closure;
    if (may_closure_take(&closure, problem)) {
        may_message_clear(problem);
        body = (may_body_t){closure.first,   closure.scope,
                            closure.context, body.name != MAY_ZERO ? body.name : NULL,
                            body.symbol,     body.direct};
        may_offer_serve(answer_batch, &loop);
    }
    may_closure_clear(&closure);
}

/* ---- Whole loops ---- */

static may_t join_batches(may_vector_t *batches)
{
    may_vector_t items;
    may_vector_init(&items);
    bool going = may_sort_pairs(batches->items, batches->count / 2, may_order);
    for (size_t i = 1; going && i < batches->count; i += 2) {
        going = may_vector_append(&items, batches->items[i]->count, batches->items[i]->child);
    }
    const may_t list = going ? may_list(items.count, items.items) : NULL;
    may_vector_clear(&items);
    return list;
}

/* MAY_STAYS for a sum that turns out not to be exact. */
static may_t run_loop(loop_t loop, size_t count)
{
    may_mark_t mark;
    may_mark(mark);
    may_vector_init(&loop.batches);
    const bool summed = loop.outcome == EXACT_SUM;
    loop.sum = summed ? may_builder_start(MAY_SUM) : NULL;
    const bool offered = count > 1 && may_offer_open(MAY_SERVICE_TERMS, describe, &loop);
    const bool done =
        count == 0 || may_round_run(&(may_round_t){count, 1, run_batch, NULL, take_batch, &loop,
                                                   .enough = &loop.inexact},
                                    offered);
    if (offered) {
        may_offer_close();
    }
    may_t value = summed ? may_builder_finish(loop.sum) : NULL;
    value = done && !summed ? join_batches(&loop.batches) : value;
    may_vector_clear(&loop.batches);
    return may_keep(mark, !done ? NULL : loop.inexact ? MAY_STAYS : value);
}

may_t may_script_share_items(may_body_t *body, may_t list, const may_t bounds[3], bool select)
{
    loop_t loop = {body, select ? CHOSEN : VALUES, MAY_ZERO, MAY_ZERO, MAY_ZERO, .step = MAY_ZERO};
    size_t count = 0;
    if (list == NULL && may_is_small(bounds[0]) && may_is_small(bounds[1]) &&
        may_is_small(bounds[2])) {
        loop.first = bounds[0];
        loop.step = bounds[2];
        return may_script_count_steps(&count, bounds[0], bounds[1], bounds[2])
                   ? run_loop(loop, count)
                   : NULL;
    }
    loop.list = list != NULL ? list : may_script_progression(bounds[0], bounds[1], bounds[2]);
    return may_script_check_list(loop.list, select ? "select" : "map")
               ? run_loop(loop, loop.list->count)
               : NULL;
}

static may_t known_term(may_t index, void *list)
{
    return ((may_t)list)->child[may_small_value(index)];
}

may_t may_script_fold_list(may_t list, bool multiply)
{
    if (list == NULL) {
        return NULL;
    }
    const may_t last = MAY_SMALL(list->count - 1);
    void *terms = (void *)(uintptr_t)list;
    return may_has_items(list->child[0])
               ? may_matrix_fold(MAY_ZERO, last, multiply, known_term, terms)
               : may_fold_range(MAY_ZERO, last, MAY_TERM_GRAIN, multiply, known_term, terms);
}

may_t may_script_share_fold(may_body_t *body, may_t first, may_t last, bool multiply)
{
    const may_t distance = may_number_sub(last, first);
    const size_t count = distance != NULL ? (size_t)may_small_value(distance) + 1 : 0;
    const bool few = count <= FEW_TERMS * (size_t)may_cluster_ranks() * may_thread_count();
    const may_t sample = few ? distance : may_body_at(first, body);
    if (sample == NULL) {
        return NULL;
    }
    loop_t loop = {body, EXACT_SUM, MAY_ZERO, first, last, .step = MAY_ONE};
    const may_t sum =
        !few && !multiply && may_is_exact_and_finite(sample) ? run_loop(loop, count) : MAY_STAYS;
    if (sum != MAY_STAYS) {
        return sum;
    }
    /* At just that many whole groups, a fold takes one more part than a fold of the groups would.
     */
    const size_t groups = count / MAY_FOLD_FAN_OUT;
    if (groups >= may_threshold(LEAST_GROUPS, 2) && groups != MAY_FOLD_FAN_OUT &&
        !may_has_items(sample)) {
        loop.outcome = multiply ? PRODUCTS : SUMS;
        loop.step = MAY_SMALL(MAY_FOLD_FAN_OUT);
        return may_script_fold_list(run_loop(loop, (count - 1) / MAY_FOLD_FAN_OUT + 1), multiply);
    }
    loop.outcome = VALUES;
    return may_script_fold_list(run_loop(loop, count), multiply);
}
