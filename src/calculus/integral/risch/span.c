/* Elimination by leading rows. Each vector of the basis remembers what was taken from it. */
#include "calculus/integral/risch/span.h"
#include "expr/ball/ball.h"

#include <flint/ulong_extras.h>

typedef struct may_span_entry {
    size_t place; /* a row, or a vector of the basis */
    ulong value;
} entry_t;

typedef struct may_span_row {
    ulong value; /* of the vector in the making */
    ulong target;
    struct may_span_vector *leader;
} row_t;

/* The vector that was inserted is this one, plus the multiples of others in its history. */
typedef struct may_span_vector {
    const entry_t *history;
    const entry_t *entries; /* by falling row; the history ends where they start */
    const entry_t *end;
    ulong inverse; /* of the leading entry */
    ulong weight;  /* in the target */
} vector_t;

bool may_span_init(may_span_t *span, may_store_t *store, nmod_t field, size_t most_rows)
{
    const size_t words = most_rows / 64 + 1;
    *span = (may_span_t){.store = store, .field = field};
    span->rows = may_risch_store_allocate(store, most_rows, sizeof *span->rows);
    span->basis = may_risch_store_allocate(store, most_rows, sizeof *span->basis);
    span->scratch = may_risch_store_allocate(store, most_rows, sizeof *span->scratch);
    span->touched = may_risch_store_allocate(store, words, sizeof *span->touched);
    if (!store->failed) {
        memset(span->touched, 0, words * sizeof *span->touched);
    }
    return !store->failed;
}

void may_span_add_row(may_span_t *span, size_t row)
{
    span->rows[row] = (row_t){0, 0, NULL};
}

void may_span_set_target(may_span_t *span, size_t row, ulong value)
{
    span->rows[row].target = value;
    span->remaining = value != 0 ? MAY_MAX(span->remaining, row + 1) : span->remaining;
}

void may_span_put(may_span_t *span, size_t row, ulong value)
{
    span->rows[row].value = nmod_add(span->rows[row].value, value, span->field);
    span->touched[row / 64] |= UINT64_C(1) << row % 64;
    span->top_word = MAY_MAX(span->top_word, row / 64);
}

/* Takes the highest nonzero entry out of the vector in the making. */
static bool take_highest(may_span_t *span, entry_t *entry)
{
    for (;;) {
        uint64_t *word = &span->touched[span->top_word];
        if (*word != 0) {
            const size_t bit = 63 - (size_t)__builtin_clzll(*word);
            *word ^= UINT64_C(1) << bit;
            entry->place = 64 * span->top_word + bit;
            entry->value = span->rows[entry->place].value;
            span->rows[entry->place].value = 0;
            if (entry->value != 0) {
                return true;
            }
        } else if (span->top_word == 0) {
            return false;
        } else {
            span->top_word--;
        }
    }
}

static void reduce_target(may_span_t *span)
{
    for (; span->remaining > 0; span->remaining--) {
        const row_t *row = &span->rows[span->remaining - 1];
        if (row->target == 0) {
            continue;
        }
        vector_t *leader = row->leader;
        if (leader == NULL) {
            return;
        }
        leader->weight = nmod_mul(row->target, leader->inverse, span->field);
        for (const entry_t *entry = leader->entries; entry < leader->end; entry++) {
            ulong *target = &span->rows[entry->place].target;
            *target =
                nmod_sub(*target, nmod_mul(leader->weight, entry->value, span->field), span->field);
        }
    }
}

/* Each row is met once, so the history and the entries fit the scratch together. */
bool may_span_insert(may_span_t *span)
{
    const nmod_t field = span->field;
    entry_t *const scratch = span->scratch;
    size_t steps = 0;
    entry_t lead;
    bool independent;
    while ((independent = take_highest(span, &lead)) && span->rows[lead.place].leader != NULL) {
        const vector_t *leader = span->rows[lead.place].leader;
        const ulong times = nmod_mul(lead.value, leader->inverse, field);
        const ulong opposite = nmod_neg(times, field);
        for (const entry_t *entry = leader->entries + 1; entry < leader->end; entry++) {
            may_span_put(span, entry->place, nmod_mul(opposite, entry->value, field));
        }
        scratch[steps++] = (entry_t){(size_t)(leader - span->basis), times};
        span->work += (size_t)(leader->end - leader->entries);
    }
    if (!independent) {
        return false;
    }
    size_t count = steps;
    scratch[count++] = lead;
    for (entry_t entry; take_highest(span, &entry);) {
        scratch[count++] = entry;
    }
    entry_t *kept = may_risch_store_allocate(span->store, count, sizeof *kept);
    if (kept == NULL) {
        return false;
    }
    memcpy(kept, scratch, count * sizeof *kept);
    vector_t *vector = span->rows[lead.place].leader = &span->basis[span->rank++];
    *vector = (vector_t){kept, kept + steps, kept + count, n_invmod(lead.value, field.n), 0};
    reduce_target(span);
    return true;
}

void may_span_support(may_span_t *span, bool *needed)
{
    for (size_t k = span->rank; k-- > 0;) {
        const vector_t *vector = &span->basis[k];
        needed[k] = vector->weight != 0;
        for (const entry_t *step = vector->history; needed[k] && step < vector->entries; step++) {
            ulong *weight = &span->basis[step->place].weight;
            *weight =
                nmod_sub(*weight, nmod_mul(vector->weight, step->value, span->field), span->field);
        }
    }
}
