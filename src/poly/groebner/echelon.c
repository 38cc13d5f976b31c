/* The reduced echelon form of a matrix of F4. Eight rows at a time are made dense, in lanes, and
 * swept by the sparse pivots. In a round each thread does that for one such GROUP; then the groups
 * give up their new pivots in turn. The form is unique, so the size of a round does not show.
 *
 * Most rows reduce to 0. So the lanes may instead hold random combinations of a block of rows,
 * which is done with once the last few lanes of a group are 0 (Steel's method, in Monagan and
 * Pearce, A compact parallel implementation of F4, 2015). */
#include "poly/groebner/matrix.h"

enum {
    SURE_BITS = 84, /* a group ends its block too early with a chance below 2^-this */
    BLOCK_ROWS = 512,
    TASK_ENTRIES = 1 << 14
};

typedef struct {
    may_gb_column_t *dense; /* all 0 between two uses */
    void *allocation;
    size_t begin; /* its rows, or those that it combines */
    size_t end;
    uint64_t seed;
    may_gb_vectors_t reduced;
} group_t;

typedef struct {
    const may_gb_matrix_t *matrix;
    const may_gb_poly_t *polys;
    may_gb_elimination_t how;
    may_gb_subtract_t *subtract;
    may_gb_vector_t *pivots; /* of each column; of length 0 where there is none */
    uint32_t *open;          /* the columns that had none at first */
    size_t open_count;
    uint32_t *chosen; /* the lower rows; or the columns whose pivots are to be reduced */
    size_t chosen_count;
    bool only_open; /* no row that is swept has any other column */
    group_t *groups;
    size_t group_count;
} echelon_t;

void may_gb_vectors_clear(may_gb_vectors_t *vectors)
{
    for (size_t i = 0; i < vectors->count; i++) {
        may_free(vectors->items[i].columns);
    }
    may_free(vectors->items);
    *vectors = (may_gb_vectors_t){NULL, 0, 0};
}

static may_gb_vector_t vector_of(const echelon_t *job, uint32_t index)
{
    const may_gb_row_t *row = job->matrix->rows + index;
    const may_gb_poly_t *poly = job->polys + row->poly;
    return (may_gb_vector_t){row->columns, poly->coefficients, (uint32_t)poly->length, index};
}

/* ---- One group ---- */

static bool is_zero(const may_gb_column_t *column)
{
    uint64_t any = 0;
    for (size_t lane = 0; lane < MAY_GB_LANES; lane++) {
        any |= column->lanes[lane];
    }
    return any == 0;
}

static void take_residues(may_gb_column_t *column, may_gb_field_t field)
{
    for (size_t lane = 0; lane < MAY_GB_LANES; lane++) {
        column->lanes[lane] = may_gb_residue(column->lanes[lane], field);
    }
}

static void subtract(const echelon_t *job, may_gb_column_t *dense,
                     const may_gb_column_t *multipliers, const may_gb_vector_t *row, size_t first)
{
    job->subtract(dense, multipliers, row->columns + first, row->coefficients + first,
                  row->length - first, job->how.field.prime * job->how.field.prime);
}

/* Returns the work done. */
static size_t clear_column(const echelon_t *job, may_gb_column_t *dense, size_t column)
{
    const may_gb_vector_t *pivot = job->pivots + column;
    if (pivot->length == 0 || is_zero(dense + column)) {
        return 1;
    }
    may_gb_column_t multipliers = dense[column];
    dense[column] = (may_gb_column_t){{0}};
    take_residues(&multipliers, job->how.field);
    if (!is_zero(&multipliers)) {
        subtract(job, dense, &multipliers, pivot, 1);
    }
    return pivot->length;
}

static bool sweep(const echelon_t *job, may_gb_column_t *dense, size_t first, bool only_open)
{
    size_t steps = 0;
    const size_t end = only_open ? job->open_count : job->matrix->columns;
    for (size_t i = only_open ? 0 : first; i < end; i++) {
        steps += clear_column(job, dense, only_open ? job->open[i] : i);
        if (MAY_UNLIKELY(steps > 1 << 16) && !may_poll_after(&steps)) {
            return false;
        }
    }
    return true;
}

static bool make_room(const echelon_t *job, group_t *group)
{
    if (group->allocation == NULL) {
        group->allocation = may_allocate_zeroed(job->matrix->columns + 1, sizeof *group->dense);
        group->dense = (may_gb_column_t *)(((uintptr_t)group->allocation + 63) & ~(uintptr_t)63);
    }
    return group->allocation != NULL;
}

static void put_in_lane(may_gb_column_t *dense, size_t lane, const may_gb_vector_t *row,
                        size_t first)
{
    for (size_t i = first; i < row->length; i++) {
        dense[row->columns[i]].lanes[lane] = row->coefficients[i];
    }
}

static bool reduce_lower_rows(size_t index, void *data)
{
    const echelon_t *job = data;
    group_t *group = job->groups + index;
    if (!make_room(job, group)) {
        return false;
    }
    size_t first = job->matrix->columns;
    for (size_t i = group->begin; i < group->end; i++) {
        const may_gb_vector_t row = vector_of(job, job->chosen[i]);
        first = MAY_MIN(first, row.columns[0]);
        if (group->end - group->begin <= MAY_GB_LANES) {
            put_in_lane(group->dense, i - group->begin, &row, 0);
            continue;
        }
        may_gb_column_t multipliers;
        for (size_t lane = 0; lane < MAY_GB_LANES; lane++) {
            const uint64_t random = may_hash_mix(may_hash_mix(group->seed, i), lane);
            multipliers.lanes[lane] = may_gb_residue(random >> 1, job->how.field);
        }
        subtract(job, group->dense, &multipliers, &row, 0);
    }
    return sweep(job, group->dense, first, false);
}

/* Appends the vector in a lane, after a first entry 1 in the column `leading` if there is one. It
 * may be empty. Only the listed columns hold anything. */
static may_gb_vector_t *take_lane(may_gb_vectors_t *out, const echelon_t *job,
                                  may_gb_column_t *dense, size_t lane, const uint32_t *live,
                                  size_t count, uint32_t leading)
{
    may_gb_vector_t *items = may_gb_grow(out->items, &out->capacity, out->count + 1, sizeof *items);
    if (items == NULL) {
        return NULL;
    }
    out->items = items;
    uint32_t length = leading != MAY_GB_NONE;
    for (size_t i = 0; i < count; i++) {
        uint64_t *entry = &dense[live[i]].lanes[lane];
        *entry = may_gb_residue(*entry, job->how.field);
        length += *entry != 0;
    }
    uint32_t *columns = may_allocate((size_t)length + 1, 2 * sizeof *columns);
    if (columns == NULL) {
        return NULL;
    }
    may_gb_vector_t *vector = items + out->count++;
    *vector = (may_gb_vector_t){columns, columns + length + 1, length, MAY_GB_NONE};
    vector->columns[0] = leading;
    vector->coefficients[0] = 1;
    for (size_t i = 0, place = leading != MAY_GB_NONE; i < count; i++) {
        vector->columns[place] = live[i];
        vector->coefficients[place] = (uint32_t)dense[live[i]].lanes[lane];
        place += vector->coefficients[place] != 0;
    }
    return vector;
}

/* The caller frees the list of the columns that are not 0. */
static uint32_t *list_live(size_t *count, const echelon_t *job, may_gb_column_t *dense)
{
    uint32_t *live = may_allocate(job->open_count + 1, sizeof *live);
    *count = 0;
    for (size_t i = 0; live != NULL && i < job->open_count; i++) {
        may_gb_column_t *column = dense + job->open[i];
        if (!is_zero(column)) {
            take_residues(column, job->how.field);
            live[*count] = job->open[i];
            *count += !is_zero(column);
        }
    }
    return live;
}

static void wipe(may_gb_column_t *dense, uint32_t *live, size_t count)
{
    for (size_t i = 0; live != NULL && i < count; i++) {
        dense[live[i]] = (may_gb_column_t){{0}};
    }
    may_free(live);
}

/* Sets *zeros to how many of the last lanes have given none. */
static bool take_pivots(may_gb_vectors_t *found, size_t *zeros, echelon_t *job,
                        const group_t *group)
{
    size_t count;
    uint32_t *live = list_live(&count, job, group->dense);
    bool going = live != NULL;
    *zeros = MAY_GB_LANES;
    for (size_t lane = 0; going && count > 0 && lane < MAY_GB_LANES; lane++) {
        may_gb_vector_t *vector =
            take_lane(found, job, group->dense, lane, live, count, MAY_GB_NONE);
        going = vector != NULL;
        if (going && vector->length == 0) {
            may_free(found->items[--found->count].columns);
        } else if (going) {
            may_gb_make_monic(vector->coefficients, vector->length, job->how.field);
            vector->origin = job->chosen[group->begin + lane];
            job->pivots[vector->columns[0]] = *vector;
            clear_column(job, group->dense, vector->columns[0]);
            *zeros = MAY_GB_LANES - 1 - lane;
        }
    }
    wipe(group->dense, live, count);
    return going;
}

/* ---- New pivots ---- */

static bool find_pivots(may_gb_vectors_t *found, echelon_t *job)
{
    const size_t bits = may_bit_length(job->how.field.prime) - 1;
    const size_t enough = (SURE_BITS + bits - 1) / bits;
    const size_t rows = job->chosen_count;
    const bool combining =
        job->how.seed != 0 && enough + 2 <= MAY_GB_LANES && rows > (size_t)2 * MAY_GB_LANES;
    const size_t blocks =
        (rows - 1) / (combining ? may_threshold(BLOCK_ROWS, 24) : MAY_GB_LANES) + 1;
    const size_t size = combining ? (rows - 1) / blocks + 1 : MAY_GB_LANES;
    bool *done = may_allocate_zeroed(blocks, sizeof *done);
    bool going = done != NULL;
    for (size_t first = 0; going && first < blocks && first * size < rows;) {
        size_t count = 0;
        for (size_t b = first; count < job->group_count && b * size < rows;) {
            if (!done[b]) {
                group_t *group = job->groups + count++;
                group->begin = b * size;
                group->end = MAY_MIN(rows, group->begin + size);
                group->seed = job->how.seed = may_hash_mix(job->how.seed, b);
            }
            b = combining && (b + 1) * size >= rows ? first : b + 1;
        }
        const size_t known = found->count;
        going = may_parallel_for(count, reduce_lower_rows, job);
        for (const group_t *group = job->groups; going && group < job->groups + count; group++) {
            size_t zeros = 0;
            going = (found->count == known || sweep(job, group->dense, 0, true)) &&
                    take_pivots(found, &zeros, job, group);
            done[group->begin / size] |=
                zeros >= enough || group->end - group->begin <= MAY_GB_LANES;
        }
        while (first < blocks && done[first]) {
            first++;
        }
    }
    may_free(done);
    return going;
}

/* ---- Back substitution ---- */

static bool reduce_tails(size_t index, void *data)
{
    const echelon_t *job = data;
    group_t *group = job->groups + index;
    if (!make_room(job, group)) {
        return false;
    }
    size_t first = job->matrix->columns;
    for (size_t i = group->begin; i < group->end; i++) {
        put_in_lane(group->dense, i - group->begin, job->pivots + job->chosen[i], 1);
        first = MAY_MIN(first, job->chosen[i]);
    }
    size_t count = 0;
    uint32_t *live = sweep(job, group->dense, first, job->only_open)
                         ? list_live(&count, job, group->dense)
                         : NULL;
    bool going = live != NULL;
    for (size_t i = group->begin; going && i < group->end; i++) {
        may_gb_vector_t *vector = take_lane(&group->reduced, job, group->dense, i - group->begin,
                                            live, count, job->chosen[i]);
        going = vector != NULL;
        if (going) {
            vector->origin = job->pivots[job->chosen[i]].origin;
        }
    }
    wipe(group->dense, live, count);
    return going;
}

/* From the last, which for new pivots is the rightmost, so that later groups meet reduced rows. */
static bool reduce_chosen(may_gb_vectors_t *out, echelon_t *job)
{
    out->items = may_allocate_zeroed(job->chosen_count + 1, sizeof *out->items);
    bool going = out->items != NULL;
    out->count = out->capacity = going ? job->chosen_count : 0;
    for (size_t end = job->chosen_count; going && end > 0;) {
        size_t count = 0;
        for (; count < job->group_count && end > 0; count++) {
            job->groups[count].end = end;
            job->groups[count].begin = end -= MAY_MIN(end, MAY_GB_LANES);
        }
        going = may_parallel_for(count, reduce_tails, job);
        for (group_t *group = job->groups; going && group < job->groups + count; group++) {
            for (size_t i = group->begin; i < group->end; i++) {
                job->pivots[job->chosen[i]] = out->items[i] =
                    group->reduced.items[i - group->begin];
            }
            group->reduced.count = 0;
        }
    }
    return going;
}

static void sort_rows(echelon_t *job)
{
    const may_gb_matrix_t *matrix = job->matrix;
    for (uint32_t i = 0; i < matrix->count; i++) {
        const may_gb_row_t *row = matrix->rows + i;
        if (row->role != MAY_GB_LOWER) {
            job->pivots[row->columns[0]] = vector_of(job, i);
        }
        if (row->role != MAY_GB_REDUCER) {
            job->only_open = row->role == MAY_GB_LOWER;
            job->chosen[job->chosen_count++] = job->only_open ? i : row->columns[0];
        }
    }
    for (uint32_t column = 0; column < matrix->columns; column++) {
        job->open[job->open_count] = column;
        job->open_count += job->pivots[column].length == 0;
    }
}

bool may_gb_echelon(may_gb_vectors_t *out, const may_gb_matrix_t *matrix,
                    const may_gb_poly_t *polys, may_gb_elimination_t how)
{
    const size_t groups = matrix->entries < may_threshold(TASK_ENTRIES, 0) ? 1 : how.threads;
    echelon_t job = {.matrix = matrix,
                     .polys = polys,
                     .how = how,
                     .subtract = may_gb_subtraction(),
                     .pivots = may_allocate_zeroed(matrix->columns + 1, sizeof *job.pivots),
                     .open = may_allocate(matrix->columns + 1, sizeof *job.open),
                     .chosen = may_allocate(matrix->count + 1, sizeof *job.chosen),
                     .groups = may_allocate_zeroed(groups, sizeof *job.groups),
                     .group_count = groups};
    bool going = job.pivots != NULL && job.open != NULL && job.chosen != NULL && job.groups != NULL;
    if (going) {
        sort_rows(&job);
    }
    may_gb_vectors_t found = {NULL, 0, 0};
    if (going && job.only_open) {
        going = find_pivots(&found, &job);
        job.chosen_count = 0;
        for (size_t i = 0; going && i < job.open_count; i++) {
            job.chosen[job.chosen_count] = job.open[i];
            job.chosen_count += job.pivots[job.open[i]].length > 0;
        }
    }
    going = going && reduce_chosen(out, &job);
    may_gb_vectors_clear(&found);
    for (size_t i = 0; job.groups != NULL && i < groups; i++) {
        may_free(job.groups[i].allocation);
        may_gb_vectors_clear(&job.groups[i].reduced);
    }
    may_free(job.groups);
    may_free(job.chosen);
    may_free(job.open);
    may_free(job.pivots);
    return going;
}
