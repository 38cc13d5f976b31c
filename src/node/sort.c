/* Merge sort of pairs. A large or lopsided merge is cut at the middle of its shorter run, which
 * gives both the parallel merge and the galloping one. */
#include <string.h>

#include "node/container.h"

enum {
    INSERTION_PAIRS = 6,
    PARALLEL_PAIRS = 8192,
    LOPSIDED = 8,
    LOOKAHEAD = 8,
    STEP_NANOSECONDS = 20 /* may_order adds what a deep comparison costs */
};

typedef struct {
    may_t key;
    may_t value;
} pair_t;

typedef struct {
    pair_t *out;
    const pair_t *a;
    size_t a_count;
    const pair_t *b;
    size_t b_count;
    may_order_t *order;
} merge_t;

static bool both(may_loop_body_t *body, void *halves, size_t count)
{
    return count >= may_threshold(PARALLEL_PAIRS, 16) ? may_parallel_for(2, body, halves)
                                                      : body(0, halves) && body(1, halves);
}

/* How many pairs of the run have order(pair, key) < bound. */
static size_t rank(const pair_t *run, size_t count, may_t key, may_order_t *order, int bound)
{
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if (order(run[middle].key, key) < bound) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

static bool merge_in_step(const merge_t *job)
{
    may_thread_t *thread = may_thread();
    const pair_t *a = job->a;
    const pair_t *b = job->b;
    const pair_t *const a_end = a + job->a_count;
    const pair_t *const b_end = b + job->b_count;
    pair_t *out = job->out;
    while (a != a_end && b != b_end) {
        if (thread == NULL || !may_thread_spend(thread, STEP_NANOSECONDS)) {
            return false;
        }
        const bool second = job->order(a->key, b->key) > 0;
        const pair_t *taken = second ? b++ : a++;
        *out++ = *taken;
        if ((second ? b_end : a_end) - taken > LOOKAHEAD) {
            __builtin_prefetch(taken[LOOKAHEAD].key);
        }
    }
    memcpy(out, a, (size_t)(a_end - a) * sizeof *out);
    memcpy(out + (a_end - a), b, (size_t)(b_end - b) * sizeof *out);
    return true;
}

static bool merge(size_t index, void *jobs)
{
    const merge_t *job = (const merge_t *)jobs + index;
    const size_t shorter = MAY_MIN(job->a_count, job->b_count);
    const size_t total = job->a_count + job->b_count;
    if (shorter == 0 || (total < LOPSIDED * shorter && total < may_threshold(PARALLEL_PAIRS, 16))) {
        return merge_in_step(job);
    }
    if (!may_spend(STEP_NANOSECONDS)) {
        return false;
    }
    /* The pivot goes to its place; of equal keys, those of a come first. */
    const bool from_a = job->a_count == shorter;
    const pair_t pivot = (from_a ? job->a : job->b)[shorter / 2];
    const size_t i = from_a ? shorter / 2 : rank(job->a, job->a_count, pivot.key, job->order, 1);
    const size_t j = from_a ? rank(job->b, job->b_count, pivot.key, job->order, 0) : shorter / 2;
    job->out[i + j] = pivot;
    merge_t halves[2] = {{job->out, job->a, i, job->b, j, job->order},
                         {job->out + i + j + 1, job->a + i + from_a, job->a_count - i - from_a,
                          job->b + j + !from_a, job->b_count - j - !from_a, job->order}};
    return both(merge, halves, 2 * shorter);
}

bool may_merge_pairs(may_t *out, const may_t *a, size_t a_count, const may_t *b, size_t b_count,
                     may_order_t *order)
{
    merge_t job = {(pair_t *)out, (const pair_t *)a, a_count, (const pair_t *)b, b_count, order};
    return merge(0, &job);
}

typedef struct {
    pair_t *pairs;
    pair_t *scratch;
    size_t count;
    may_order_t *order;
} sort_t;

static void insertion_sort(pair_t *pairs, size_t count, may_order_t *order)
{
    for (size_t i = 1; i < count; i++) {
        const pair_t moved = pairs[i];
        size_t j = i;
        for (; j > 0 && order(pairs[j - 1].key, moved.key) > 0; j--) {
            pairs[j] = pairs[j - 1];
        }
        pairs[j] = moved;
    }
}

static bool sort(size_t index, void *jobs)
{
    const sort_t *job = (const sort_t *)jobs + index;
    pair_t *const pairs = job->pairs;
    if (job->count <= INSERTION_PAIRS) {
        insertion_sort(pairs, job->count, job->order);
        return may_spend(STEP_NANOSECONDS * job->count);
    }
    const size_t left = job->count / 2;
    const size_t right = job->count - left;
    sort_t halves[2] = {{pairs, job->scratch, left, job->order},
                        {pairs + left, job->scratch + left, right, job->order}};
    if (!both(sort, halves, job->count)) {
        return false;
    }
    if (job->order(pairs[left - 1].key, pairs[left].key) <= 0) {
        return true;
    }
    memcpy(job->scratch, pairs, job->count * sizeof *pairs);
    if (job->order(pairs[job->count - 1].key, pairs[0].key) < 0) {
        memcpy(pairs, job->scratch + left, right * sizeof *pairs);
        memcpy(pairs + right, job->scratch, left * sizeof *pairs);
        return true;
    }
    merge_t whole = {pairs, job->scratch, left, job->scratch + left, right, job->order};
    return merge(0, &whole);
}

bool may_sort_pairs(may_t *pairs, size_t count, may_order_t *order)
{
    if (count <= INSERTION_PAIRS) {
        insertion_sort((pair_t *)pairs, count, order);
        return true;
    }
    pair_t local[64];
    sort_t job = {(pair_t *)pairs, local, count, order};
    if (count > MAY_COUNT(local)) {
        job.scratch = may_allocate(count, sizeof *local);
    }
    const bool sorted = job.scratch != NULL && sort(0, &job);
    if (job.scratch != local) {
        may_free(job.scratch);
    }
    return sorted;
}
