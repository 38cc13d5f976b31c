/* Sparse elimination with Markowitz's pivots (1957).
 *
 * A pivot with r other entries in its row and c in its column costs r c operations, each the dearer
 * the longer the pivot is. The cheapest is sought in a few of the shortest rows and columns (Zlatev
 * 1980). Late columns do not count, so a row with one other entry is substituted at once. */
#include <string.h>

#include "linalg/sparse/sparse.h"

#define NONE UINT32_MAX

enum {
    SEARCHED_LINES = 3,        /* of each kind */
    TASK_NANOSECONDS = 100000, /* of the rows that one task updates */
    UNCHECKED_LIMBS = 1 << 16
};

/* The rows, or the columns, in a doubly linked list for each positive number of entries. */
typedef struct {
    uint32_t *length;
    uint32_t *next;
    uint32_t *previous;
    uint32_t *first; /* by length */
    size_t least;    /* no list before it has a line */
    size_t listed;
} lines_t;

/* The rows that have had an entry in a column. */
typedef struct {
    uint32_t *rows;
    uint32_t count;
    uint32_t capacity;
    uint32_t gained; /* entries in this step, modulo 2^32 */
} users_t;

typedef struct {
    may_factored_t *out;
    const may_scalars_t *field;
    may_sparse_row_t *row;
    lines_t rows;
    lines_t columns;
    users_t *users;
    bool *late;
    bool *used; /* rows */
    size_t *seen;
    size_t visit;

    /* Of the present step. */
    const may_sparse_row_t *pivot_row;
    may_sparse_row_t *multiples;
    may_sparse_row_t spare;
    int8_t *changes;
    size_t change_capacity;
    _Atomic int64_t growth;
} state_t;

/* ---- Lists ---- */

static bool lines_init(lines_t *lines, size_t count, size_t longest)
{
    uint32_t *block = may_allocate_zeroed(3 * count + longest + 1, sizeof *block);
    if (block == NULL) {
        return false;
    }
    *lines = (lines_t){block, block + count, block + 2 * count, block + 3 * count, longest, 0};
    for (size_t i = 0; i <= longest; i++) {
        lines->first[i] = NONE;
    }
    return true;
}

static void set_length(lines_t *lines, uint32_t line, uint32_t length)
{
    const uint32_t old = lines->length[line];
    if (old == length) {
        return;
    }
    if (old > 0) {
        const uint32_t next = lines->next[line];
        const uint32_t previous = lines->previous[line];
        *(previous != NONE ? lines->next + previous : lines->first + old) = next;
        if (next != NONE) {
            lines->previous[next] = previous;
        }
        lines->listed--;
    }
    lines->length[line] = length;
    if (length > 0) {
        const uint32_t next = lines->first[length];
        lines->next[line] = next;
        lines->previous[line] = NONE;
        if (next != NONE) {
            lines->previous[next] = line;
        }
        lines->first[length] = line;
        lines->least = MAY_MIN(lines->least, length);
        lines->listed++;
    }
}

/* A few lines of the least length. Returns how many. */
static size_t shortest_lines(uint32_t *out, lines_t *lines)
{
    while (lines->first[lines->least] == NONE) {
        lines->least++;
    }
    size_t count = 0;
    for (uint32_t line = lines->first[lines->least]; line != NONE && count < SEARCHED_LINES;
         line = lines->next[line]) {
        out[count++] = line;
    }
    return count;
}

static bool add_user(state_t *state, uint32_t column, uint32_t row)
{
    users_t *users = state->users + column;
    if (users->count == users->capacity) {
        const uint32_t capacity = 2 * users->capacity + 4;
        uint32_t *rows = may_reallocate(users->rows, capacity, sizeof *rows);
        if (rows == NULL) {
            return false;
        }
        users->rows = rows;
        users->capacity = capacity;
    }
    users->rows[users->count++] = row;
    return true;
}

/* Leaves only the unused rows that have an entry there now, each once. */
static const users_t *users_of(state_t *state, uint32_t column)
{
    users_t *users = state->users + column;
    uint32_t kept = 0;
    state->visit++;
    for (size_t i = 0; i < users->count; i++) {
        const uint32_t row = users->rows[i];
        if (!state->used[row] && state->seen[row] != state->visit &&
            may_sparse_find(state->field, state->row + row, column) != NULL) {
            state->seen[row] = state->visit;
            users->rows[kept++] = row;
        }
    }
    users->count = kept;
    return users;
}

/* Notes that an entry has come or gone. */
static void count_entry(state_t *state, uint32_t row, uint32_t column, int32_t change)
{
    if (!state->late[column]) {
        set_length(&state->rows, row, state->rows.length[row] + (uint32_t)change);
        set_length(&state->columns, column, state->columns.length[column] + (uint32_t)change);
    }
}

/* ---- One step ---- */

static bool update_rows(size_t begin, size_t end, void *data)
{
    state_t *state = data;
    int64_t growth = 0;
    for (size_t i = begin; i < end; i++) {
        if (!may_sparse_subtract(state->field, state->row + state->multiples->columns[i],
                                 may_sparse_at(state->field, state->multiples, i), state->pivot_row,
                                 state->changes + i * state->pivot_row->count, &growth)) {
            return false;
        }
    }
    state->growth += growth;
    return true;
}

static size_t next_change(const int8_t *changes, size_t index, size_t end)
{
    for (uint64_t word; index + sizeof word <= end; index += sizeof word) {
        memcpy(&word, changes + index, sizeof word);
        if (word != 0) {
            break;
        }
    }
    while (index < end && changes[index] == 0) {
        index++;
    }
    return index;
}

/* Each line moves to its new list once. */
static bool count_changes(state_t *state)
{
    const uint32_t *columns = state->pivot_row->columns;
    const size_t width = state->pivot_row->count;
    for (size_t i = 0; i < state->multiples->count; i++) {
        const int8_t *changes = state->changes + i * width;
        const uint32_t row = state->multiples->columns[i];
        uint32_t length = state->rows.length[row];
        for (size_t j = next_change(changes, 0, width); j < width;
             j = next_change(changes, j + 1, width)) {
            const uint32_t change = state->late[columns[j]] ? 0 : (uint32_t)(int32_t)changes[j];
            length += change;
            state->users[columns[j]].gained += change;
            if (changes[j] > 0 && !add_user(state, columns[j], row)) {
                return false;
            }
        }
        set_length(&state->rows, row, length);
    }
    for (size_t j = 0; j < width; j++) {
        users_t *users = state->users + columns[j];
        set_length(&state->columns, columns[j], state->columns.length[columns[j]] + users->gained);
        users->gained = 0;
    }
    return true;
}

static bool divide_row(const may_scalars_t *field, may_sparse_row_t *row, const void *pivot)
{
    may_quotient_t inverse; /* room for any element */
    field->init(field, &inverse);
    bool going =
        row->count == 0 || (field->copy(&inverse, pivot) && field->invert(field, &inverse));
    for (size_t i = 0; going && i < row->count; i++) {
        going = field->mul(field, may_sparse_at(field, row, i), &inverse);
    }
    field->clear(&inverse);
    return going;
}

/* Moves an entry to the end of another row, under that label. */
static bool take_entry(state_t *state, may_sparse_row_t *out, uint32_t label, uint32_t row,
                       uint32_t column)
{
    void *place = may_sparse_append(state->field, out, label);
    if (place == NULL) {
        return false;
    }
    may_sparse_move(state->field, place, may_sparse_find(state->field, state->row + row, column));
    count_entry(state, row, column, -1);
    return true;
}

static bool clear_column(state_t *state, uint32_t column)
{
    const may_scalars_t *field = state->field;
    const users_t *users = users_of(state, column);
    const size_t operations = (size_t)users->count * state->pivot_row->count;
    if (operations >= state->change_capacity) {
        may_free(state->changes);
        state->change_capacity = 2 * operations + 1;
        state->changes = may_allocate(state->change_capacity, 1);
    }
    if (state->changes == NULL || !may_sparse_reserve(field, state->multiples, users->count)) {
        return false;
    }
    size_t cost = 1;
    for (size_t i = 0; i < state->pivot_row->count; i++) {
        cost += field->nanoseconds * field->weight(may_sparse_at(field, state->pivot_row, i));
    }
    for (size_t i = 0; i < users->count; i++) {
        take_entry(state, state->multiples, users->rows[i], users->rows[i], column);
    }
    state->out->work += (double)operations;
    return may_parallel_ranges(users->count, may_threshold(TASK_NANOSECONDS / cost + 1, 1),
                               update_rows, state) &&
           count_changes(state);
}

static bool take_pivot(state_t *state, uint32_t row, uint32_t column)
{
    may_factored_t *out = state->out;
    const size_t step = out->pivots.count;
    may_sparse_row_t *own = state->row + row;
    if (!take_entry(state, &out->pivots, column, row, column)) {
        return false;
    }
    out->rows[step] = row;
    state->used[row] = true;
    may_sparse_compact(state->field, own);
    for (size_t i = 0; i < own->count; i++) {
        count_entry(state, row, own->columns[i], -1);
    }
    state->pivot_row = own;
    state->multiples = out->recording ? out->lower.row + step : &state->spare;
    const bool done =
        divide_row(state->field, own, may_sparse_at(state->field, &out->pivots, step)) &&
        clear_column(state, column);
    while (state->spare.count > 0) {
        state->field->clear(may_sparse_at(state->field, &state->spare, --state->spare.count));
    }
    return done && may_spend(state->field->nanoseconds) &&
           (state->growth < UNCHECKED_LIMBS || may_check_scratch(8 * (double)state->growth));
}

/* ---- The choice of pivots ---- */

/* Drops the entry if it stands for zero. */
static may_truth_t test_entry(state_t *state, uint32_t row, uint32_t column)
{
    const may_scalars_t *field = state->field;
    void *value = may_sparse_find(field, state->row + row, column);
    const may_truth_t zero = field->vanishes != NULL ? field->vanishes(value, field->data) : MAY_NO;
    if (zero == MAY_YES) {
        may_sparse_zero(field, value);
        count_entry(state, row, column, -1);
    }
    return zero;
}

typedef struct {
    double cost;
    uint32_t row;
    uint32_t column;
} choice_t;

static void consider(choice_t *best, const state_t *state, uint32_t row, uint32_t column,
                     const void *value)
{
    const double operations =
        (double)(state->rows.length[row] - 1) * (double)(state->columns.length[column] - 1);
    const double cost = (operations + 0x1p-20) * (double)state->field->weight(value);
    if (best->row == NONE || cost < best->cost) {
        *best = (choice_t){cost, row, column};
    }
}

static choice_t cheapest_pivot(state_t *state)
{
    const may_scalars_t *field = state->field;
    choice_t best = {0, NONE, NONE};
    uint32_t lines[SEARCHED_LINES];
    const size_t row_count = shortest_lines(lines, &state->rows);
    for (size_t i = 0; i < row_count && (i == 0 || best.cost >= 1); i++) {
        may_sparse_row_t *row = state->row + lines[i];
        may_sparse_compact(field, row);
        for (size_t j = 0; j < row->count; j++) {
            if (!state->late[row->columns[j]]) {
                consider(&best, state, lines[i], row->columns[j], may_sparse_at(field, row, j));
            }
        }
    }
    const size_t column_count = shortest_lines(lines, &state->columns);
    for (size_t i = 0; i < column_count && best.cost >= 1; i++) {
        const users_t *users = users_of(state, lines[i]);
        for (size_t j = 0; j < users->count; j++) {
            consider(&best, state, users->rows[j], lines[i],
                     may_sparse_find(field, state->row + users->rows[j], lines[i]));
        }
    }
    return best;
}

static void postpone(state_t *state, uint32_t column)
{
    const users_t *users = users_of(state, column);
    for (size_t i = 0; i < users->count; i++) {
        count_entry(state, users->rows[i], column, -1);
    }
    state->late[column] = true;
}

static bool take_cheapest(state_t *state)
{
    const choice_t best = cheapest_pivot(state);
    const may_truth_t zero = test_entry(state, best.row, best.column);
    if (zero == MAY_UNKNOWN) {
        postpone(state, best.column);
    }
    return zero == MAY_NO ? take_pivot(state, best.row, best.column) : may_poll();
}

/* The pivot of a late column is in the shortest row whose entry is proved nonzero, if any is. */
static bool take_in_column(state_t *state, uint32_t column)
{
    const users_t *users = users_of(state, column);
    uint32_t best = NONE;
    bool doubt = false;
    for (size_t i = 0; i < users->count; i++) {
        const uint32_t row = users->rows[i];
        may_sparse_compact(state->field, state->row + row);
        if (best == NONE || state->row[row].count < state->row[best].count) {
            const may_truth_t zero = test_entry(state, row, column);
            doubt |= zero == MAY_UNKNOWN;
            best = zero == MAY_NO ? row : best;
        }
    }
    if (best != NONE) {
        return take_pivot(state, best, column);
    }
    return !doubt || MAY_FAIL(MAY_ERROR_LIMIT, "it cannot be decided whether a pivot is zero");
}

/* ---- The whole ---- */

static bool start(state_t *state, const bool *late)
{
    may_factored_t *out = state->out;
    const size_t rows = out->matrix.rows;
    const size_t columns = out->matrix.columns;
    out->rows = may_allocate(rows + 1, sizeof *out->rows);
    state->users = may_allocate_zeroed(columns + 1, sizeof *state->users);
    state->late = may_allocate_zeroed(columns + rows + 1, sizeof *state->late);
    state->seen = may_allocate_zeroed(rows + 1, sizeof *state->seen);
    if (out->rows == NULL || state->users == NULL || state->late == NULL || state->seen == NULL ||
        !lines_init(&state->rows, rows, columns) || !lines_init(&state->columns, columns, rows) ||
        (out->recording && !may_sparse_init(&out->lower, state->field, rows, rows))) {
        return false;
    }
    state->used = state->late + columns;
    for (size_t column = 0; late != NULL && column < columns; column++) {
        state->late[column] = late[column];
    }
    for (uint32_t i = (uint32_t)rows; i-- > 0;) {
        may_sparse_row_t *row = state->row + i;
        may_sparse_compact(state->field, row);
        for (size_t j = 0; j < row->count; j++) {
            count_entry(state, i, row->columns[j], 1);
            if (!add_user(state, row->columns[j], i)) {
                return false;
            }
        }
    }
    return true;
}

bool may_sparse_eliminate(may_factored_t *factored, const bool *late)
{
    const may_sparse_t *matrix = &factored->matrix;
    state_t state = {.out = factored, .field = matrix->field, .row = matrix->row};
    bool going = start(&state, late);
    while (going && state.rows.listed > 0) {
        going = take_cheapest(&state);
    }
    for (uint32_t column = 0; going && column < matrix->columns; column++) {
        going = !state.late[column] || take_in_column(&state, column);
    }
    for (size_t column = 0; state.users != NULL && column < matrix->columns; column++) {
        may_free(state.users[column].rows);
    }
    may_sparse_clear_row(state.field, &state.spare);
    may_free(state.changes);
    may_free(state.users);
    may_free(state.late);
    may_free(state.seen);
    may_free(state.rows.length);
    may_free(state.columns.length);
    return going;
}

void may_factored_clear(may_factored_t *factored)
{
    may_sparse_clear_row(factored->matrix.field, &factored->pivots);
    may_sparse_clear(&factored->matrix);
    may_sparse_clear(&factored->lower);
    may_free(factored->rows);
    *factored = (may_factored_t){.recording = factored->recording};
}
