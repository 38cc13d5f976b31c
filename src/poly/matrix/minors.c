/* Determinants by Laplace's expansion, with each minor computed once (Gentleman and Johnson 1976).
 *
 * Level k holds minors of the first k rows, each named by the set of its columns. A pass from the
 * top finds those that the pattern of zeros needs; they are then computed from the bottom, a level
 * at a time. Every product has an entry for one factor, and nothing is divided. */
#include <math.h>
#include <stdlib.h>

#include "kernel/scratch.h"
#include "poly/core/sort.h"
#include "poly/matrix/table.h"

enum {
    MOST_PLANNED = 1 << 24, /* products that are listed to weigh the method */
    PRODUCT_COST = 64,      /* of one call, in pairs of terms */
    PARALLEL_PAIRS = 16384, /* in the products that one task takes */
    SET_NANOSECONDS = 50,
    TELLING_TERMS = 1 << 16 /* in a level, from which its growth tells what it will come to */
};

typedef struct {
    size_t count;
    uint64_t *sets; /* rising */
    double *bounds; /* the terms of each minor if none combine */
    double bound;   /* their sum */
    may_table_t minors;
} level_t;

typedef struct {
    const may_table_t *table;
    size_t out;
    size_t in;
    uint64_t nonzero[MAY_MOST_MINOR_ROWS];
    level_t levels[MAY_MOST_MINOR_ROWS + 1];
    size_t row; /* along which minors are now expanded */
} plan_t;

static const may_poly_t *entry_at(const plan_t *plan, size_t row, uint64_t columns)
{
    const size_t column = (size_t)__builtin_ctzll(columns);
    return may_table_at(plan->table, row, column == plan->out ? plan->in : column);
}

static uint64_t lowest_of(uint64_t set)
{
    return set & -set;
}

static int compare_sets(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* SIZE_MAX for a minor that has a column of zeros. */
static size_t find_set(const level_t *level, uint64_t set)
{
    const uint64_t *found = level->sets != NULL
                                ? bsearch(&set, level->sets, level->count, sizeof set, compare_sets)
                                : NULL;
    return found != NULL ? (size_t)(found - level->sets) : SIZE_MAX;
}

/* ---- Planning ---- */

static bool list_level(plan_t *plan, size_t row)
{
    const level_t *above = &plan->levels[row + 1];
    level_t *level = &plan->levels[row];
    uint64_t reached = 0;
    for (size_t i = 0; i < row; i++) {
        reached |= plan->nonzero[i];
    }
    const size_t most = above->count * (row + 1) + 1;
    may_sortable_t *sets = may_allocate(2 * most, sizeof *sets);
    level->sets = may_allocate(most, sizeof *level->sets);
    bool going = sets != NULL && level->sets != NULL;
    size_t count = 0;
    for (size_t i = 0; going && above->sets != NULL && i < above->count; i++) {
        for (uint64_t rest = above->sets[i] & plan->nonzero[row]; rest != 0; rest &= rest - 1) {
            sets[count] = (may_sortable_t){above->sets[i] ^ lowest_of(rest), 0};
            count += (sets[count].key & ~reached) == 0;
        }
        going = may_spend(SET_NANOSECONDS * row);
    }
    going = going && may_touch_spans(&(may_span_t){(uint64_t *)(sets + count), 2 * count}, 1) &&
            may_sort_entries(sets, sets + count, count);
    for (size_t i = count; going && i-- > 0;) {
        if (level->count == 0 || sets[i].key != level->sets[level->count - 1]) {
            level->sets[level->count++] = sets[i].key;
        }
    }
    may_free(sets);
    return going;
}

static bool start_plan(plan_t *plan, const may_table_t *table, size_t out, size_t in)
{
    *plan = (plan_t){.table = table, .out = out, .in = in};
    const uint64_t all = UINT64_MAX >> (64 - table->rows);
    for (size_t row = 0; row < table->rows; row++) {
        for (uint64_t rest = all; rest != 0; rest &= rest - 1) {
            plan->nonzero[row] |= entry_at(plan, row, rest)->length > 0 ? lowest_of(rest) : 0;
        }
    }
    level_t *top = &plan->levels[table->rows];
    top->sets = may_allocate(1, sizeof *top->sets);
    if (top->sets != NULL) {
        top->sets[top->count++] = all;
    }
    return top->sets != NULL;
}

static void clear_plan(plan_t *plan)
{
    for (size_t k = 0; k <= plan->table->rows; k++) {
        may_free(plan->levels[k].sets);
        may_free(plan->levels[k].bounds);
        may_table_clear(&plan->levels[k].minors);
    }
}

static bool bound_level(plan_t *plan, size_t k)
{
    level_t *level = &plan->levels[k];
    level->bounds = may_allocate(level->count + 1, sizeof *level->bounds);
    for (size_t i = 0; level->bounds != NULL && i < level->count; i++) {
        level->bounds[i] = k == 0;
        for (uint64_t rest = level->sets[i]; rest != 0; rest &= rest - 1) {
            const size_t minor = find_set(level - 1, level->sets[i] ^ lowest_of(rest));
            if (minor != SIZE_MAX) {
                level->bounds[i] +=
                    (double)entry_at(plan, k - 1, rest)->length * level[-1].bounds[minor];
            }
        }
        level->bound += level->bounds[i];
        if (!may_spend(SET_NANOSECONDS * k)) {
            return false;
        }
    }
    return level->bounds != NULL;
}

/* Guesses the terms of a minor of each order, and returns the mean of those of the entries. */
static double guess_terms(double *terms, const may_table_t *table)
{
    double degree = 0;
    double total = 0;
    double nonzero = 0;
    for (size_t i = 0; i < table->rows * table->rows; i++) {
        const may_poly_t *entry = may_table_at(table, i / table->rows, i % table->rows);
        degree = fmax(degree, (double)may_poly_degree(entry));
        total += (double)entry->length;
        nonzero += entry->length > 0;
    }
    const double size = (double)table->rows;
    double products = terms[0] = 1;
    for (size_t k = 1; k <= table->rows; k++) {
        double room = 1;
        for (uint32_t v = 1; v <= table->variables && room < 1e100; v++) {
            room *= ((double)k * degree + v) / v;
        }
        products *= fmax(1, (double)k * total / (size * size));
        terms[k] = fmin(room, products);
    }
    return total / fmax(nonzero, 1);
}

bool may_minors_pay(double *cost, const may_table_t *table, double bound)
{
    const size_t size = table->rows;
    *cost = INFINITY;
    if (size > MAY_MOST_MINOR_ROWS || size > table->columns) {
        return false;
    }
    double terms[MAY_MOST_MINOR_ROWS + 1];
    const double entry_terms = guess_terms(terms, table);
    double budget = 0;
    for (size_t k = 1; k < size; k++) {
        budget += 3 * (double)((size - k) * (size - k)) * (terms[k] * terms[k] + PRODUCT_COST);
    }
    double spent = 0;
    plan_t plan;
    bool pays = start_plan(&plan, table, 0, 0);
    for (size_t row = size; pays && row-- > 0;) {
        const size_t count = plan.levels[row + 1].count;
        const size_t choices = MAY_MIN(row + 1, (size_t)__builtin_popcountll(plan.nonzero[row]));
        spent += (double)(count * choices) * (entry_terms * terms[row] + PRODUCT_COST);
        pays = spent < fmin(budget, bound) && count * choices <= MOST_PLANNED &&
               list_level(&plan, row);
    }
    clear_plan(&plan);
    *cost = pays ? spent : budget;
    return pays;
}

/* ---- Expanding ---- */

/* The part of a minor's expansion that comes from `count` of its columns, the lowest of `columns`.
 * It sums by halves. */
static bool expand_part(may_poly_t *out, bool *negated, const plan_t *plan, uint64_t set,
                        uint64_t columns, int count)
{
    const level_t *below = &plan->levels[plan->row];
    may_poly_init(out, plan->table->variables, 0);
    if (count <= 1) {
        const uint64_t column = lowest_of(columns);
        const size_t minor = count == 1 ? find_set(below, set ^ column) : SIZE_MAX;
        *negated = __builtin_parityll(set & ~(column | (column - 1)));
        return minor == SIZE_MAX ||
               may_poly_mul(out, entry_at(plan, plan->row, column), below->minors.entries + minor);
    }
    uint64_t higher = columns;
    for (int i = 0; i < count / 2; i++) {
        higher &= higher - 1;
    }
    may_poly_t halves[2] = {*out, *out};
    bool signs[2] = {false, false};
    may_integer_view_t views[2];
    const bool done = expand_part(&halves[0], &signs[0], plan, set, columns, count / 2) &&
                      expand_part(&halves[1], &signs[1], plan, set, higher, count - count / 2) &&
                      may_poly_combine(out, &halves[0], may_view_small(&views[0], 1 - 2 * signs[0]),
                                       &halves[1], may_view_small(&views[1], 1 - 2 * signs[1]));
    may_poly_clear(&halves[0]);
    may_poly_clear(&halves[1]);
    *negated = false;
    return done;
}

static bool expand_range(size_t begin, size_t end, void *data)
{
    const plan_t *plan = data;
    const level_t *level = &plan->levels[plan->row + 1];
    bool done = true;
    for (size_t i = begin; done && i < end; i++) {
        const uint64_t columns = level->sets[i] & plan->nonzero[plan->row];
        may_poly_t *minor = level->minors.entries + i;
        bool negated;
        done = expand_part(minor, &negated, plan, level->sets[i], columns,
                           __builtin_popcountll(columns));
        if (done && negated) {
            may_poly_t opposite = *minor;
            may_integer_view_t views[2];
            done = may_poly_scale(minor, &opposite, may_view_small(&views[0], -1),
                                  may_view_small(&views[1], 1));
            may_poly_clear(&opposite);
        }
    }
    return done;
}

/* Terms are expected to combine in the next level as they have in this one; and in no level to come
 * if none have so far. A sum and its halves exist at once. */
static bool check_growth(const plan_t *plan, double terms, double bytes)
{
    const level_t *level = &plan->levels[plan->row];
    double bound = level[1].bound;
    for (size_t k = plan->row; terms == level->bound && k <= plan->table->rows; k++) {
        bound = fmax(bound, plan->levels[k].bound);
    }
    return terms < TELLING_TERMS || may_check_bytes(bytes * (1 + 2 * bound / level->bound));
}

static bool expand_level(plan_t *plan)
{
    level_t *below = &plan->levels[plan->row];
    level_t *level = below + 1;
    size_t terms = 0;
    size_t words = 0;
    for (size_t i = 0; i < below->count; i++) {
        const may_poly_t *minor = below->minors.entries + i;
        terms += minor->length;
        words += minor->length * (minor->layout.words + 1) + minor->limb_count;
    }
    const size_t work = (plan->row + 1) * (terms / MAY_MAX(below->count, 1) + PRODUCT_COST);
    const bool done = check_growth(plan, (double)terms, 8 * (double)words) &&
                      may_table_init(&level->minors, 1, level->count + 1, plan->table->variables) &&
                      may_parallel_ranges(level->count, may_threshold(PARALLEL_PAIRS / work + 1, 1),
                                          expand_range, plan);
    may_table_clear(&below->minors);
    below->minors.entries = NULL;
    return done;
}

bool may_table_minors(may_poly_t *result, const may_table_t *table, size_t out, size_t in)
{
    may_poly_init(result, table->variables, 0);
    plan_t plan;
    bool going = start_plan(&plan, table, out, in);
    for (size_t row = table->rows; going && row-- > 0;) {
        going = list_level(&plan, row);
    }
    for (size_t k = 0; going && k <= table->rows; k++) {
        going = bound_level(&plan, k);
    }
    may_integer_view_t one;
    may_table_t *first = &plan.levels[0].minors;
    going = going && may_table_init(first, 1, 1, table->variables) &&
            may_poly_set_integer(first->entries, table->variables, may_view_small(&one, 1));
    for (; going && plan.row < table->rows; plan.row++) {
        going = expand_level(&plan);
    }
    if (going) {
        may_poly_t *top = plan.levels[table->rows].minors.entries;
        *result = *top;
        may_poly_init(top, table->variables, 0);
    }
    clear_plan(&plan);
    return going;
}
