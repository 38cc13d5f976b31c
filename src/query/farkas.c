/* Linear relations among monomials, each of which counts as an unknown of its own.
 *
 * By Motzkin's transposition theorem, d >= 0 for each d of a set, and d > 0 for some, cannot all
 * hold just if there are weights w >= 0 and a number c >= 0 with c + sum(w d) = 0, where c or the
 * weight of a strict one is positive. The first phase of the simplex method looks for them, with
 * Bland's rule. */
#include <gmp.h> /* before FLINT, which then declares its conversions */

#include <flint/fmpq.h>
#include <flint/fmpq_mat.h>

#include "query/query.h"

enum {
    MOST_ENTRIES = 1 << 20
};

/* The columns are pairs of a difference that is not negative, and whether it is positive. */
typedef struct {
    may_vector_t columns;
    may_map_t rows; /* of the monomials, from 1 on */
} system_t;

static bool add_column(system_t *system, may_t difference, bool strict);

/* What is known of a monomial's sign, and of a symbol's range. */
static bool add_bounds(system_t *system, may_t monomial)
{
    const uint32_t signs = may_facts(monomial) & MAY_ANY_SIGN;
    if (!may_symbol_p(monomial) || signs & MAY_BE_UNREAL) {
        const uint32_t side = signs & ~(uint32_t)MAY_BE_ZERO;
        return (side != MAY_BE_POSITIVE && side != MAY_BE_NEGATIVE) ||
               add_column(system, side == MAY_BE_POSITIVE ? monomial : may_neg(monomial),
                          side == signs);
    }
    const may_assumed_range_t range = may_range_of(monomial);
    return (!may_rational_p(range.ends[0]) ||
            add_column(system, may_sub(monomial, range.ends[0]), range.open[0])) &&
           (!may_rational_p(range.ends[1]) ||
            add_column(system, may_sub(range.ends[1], monomial), range.open[1]));
}

/* One with a number that is not rational is left out. */
static bool add_column(system_t *system, may_t difference, bool strict)
{
    for (may_addend_t term = {.of = difference}; may_query_next_term(&term);) {
        if (!may_is_rational(term.number) || may_has(difference, MAY_FLAG_INFINITE)) {
            return true;
        }
        if (may_map_find(&system->rows, term.monomial) == NULL) {
            may_entry_t *entry = may_map_enter(&system->rows, term.monomial);
            if (entry == NULL) {
                return false;
            }
            entry->value = system->rows.count;
            if (term.monomial != MAY_ONE && !add_bounds(system, term.monomial)) {
                return false;
            }
        }
    }
    return may_vector_push_pair(&system->columns, difference, MAY_SMALL(strict));
}

/* Row 0 makes the weights of the strict columns add up to 1. The last row is the sum of all others,
 * and the last column has their right sides. */
static void fill(fmpq_mat_t table, const system_t *system)
{
    for (slong j = 0; j + 1 < table->c; j++) {
        const may_t *column = system->columns.items + 2 * j;
        fmpq_set_si(fmpq_mat_entry(table, 0, j), may_small_value(column[1]), 1);
        for (may_addend_t term = {.of = column[0]}; may_query_next_term(&term);) {
            may_rational_view_t view;
            const slong row = (slong)may_map_find(&system->rows, term.monomial)->value;
            fmpq_set_mpq(fmpq_mat_entry(table, row, j), may_view_rational(&view, term.number));
        }
    }
    fmpq_one(fmpq_mat_entry(table, 0, table->c - 1));
    for (slong i = 0; i + 1 < table->r; i++) {
        for (slong j = 0; j < table->c; j++) {
            fmpq *sum = fmpq_mat_entry(table, table->r - 1, j);
            fmpq_add(sum, sum, fmpq_mat_entry(table, i, j));
        }
    }
}

static slong leaving_row(const fmpq_mat_t table, slong column, const slong *basis)
{
    fmpq_t least, ratio;
    fmpq_init(least);
    fmpq_init(ratio);
    slong row = -1;
    for (slong i = 0; i + 1 < table->r; i++) {
        if (fmpq_sgn(fmpq_mat_entry(table, i, column)) > 0) {
            fmpq_div(ratio, fmpq_mat_entry(table, i, table->c - 1),
                     fmpq_mat_entry(table, i, column));
            const int order = row < 0 ? -1 : fmpq_cmp(ratio, least);
            if (order < 0 || (order == 0 && basis[i] < basis[row])) {
                fmpq_swap(least, ratio);
                row = i;
            }
        }
    }
    fmpq_clear(least);
    fmpq_clear(ratio);
    return row;
}

static void pivot(fmpq_mat_t table, slong row, slong column)
{
    fmpq_t factor;
    fmpq_init(factor);
    fmpq_inv(factor, fmpq_mat_entry(table, row, column));
    for (slong j = 0; j < table->c; j++) {
        fmpq_mul(fmpq_mat_entry(table, row, j), fmpq_mat_entry(table, row, j), factor);
    }
    for (slong i = 0; i < table->r; i++) {
        fmpq_set(factor, fmpq_mat_entry(table, i, column));
        for (slong j = 0; i != row && !fmpq_is_zero(factor) && j < table->c; j++) {
            fmpq_submul(fmpq_mat_entry(table, i, j), factor, fmpq_mat_entry(table, row, j));
        }
    }
    fmpq_clear(factor);
}

static bool has_weights(fmpq_mat_t table, slong *basis)
{
    const slong last = table->r - 1;
    for (slong i = 0; i < last; i++) {
        basis[i] = -1 - i;
    }
    while (!fmpq_is_zero(fmpq_mat_entry(table, last, table->c - 1))) {
        slong column = 0;
        while (fmpq_sgn(fmpq_mat_entry(table, last, column)) <= 0) {
            column++;
        }
        if (column == table->c - 1 || !may_spend(50 * (size_t)(table->r * table->c))) {
            return false;
        }
        const slong row = leaving_row(table, column, basis);
        basis[row] = column;
        pivot(table, row, column);
    }
    return true;
}

bool may_query_contradict(may_pairs_t relations)
{
    system_t system;
    may_vector_init(&system.columns);
    may_map_init(&system.rows);
    bool going = add_column(&system, MAY_ONE, true);
    for (const may_t *pair = relations.items; going && pair < relations.items + 2 * relations.count;
         pair += 2) {
        const int64_t signs = may_small_value(pair[1]);
        const bool strict = !(signs & MAY_BE_ZERO);
        going = (signs & MAY_BE_NEGATIVE || add_column(&system, pair[0], strict)) &&
                (signs & MAY_BE_POSITIVE ||
                 add_column(&system, may_scale_terms(MAY_MINUS_ONE, pair[0]), strict));
    }
    const size_t rows = system.rows.count + 2;
    const size_t columns = system.columns.count / 2 + 1;
    slong *basis =
        going && rows * columns <= MOST_ENTRIES ? may_allocate(rows, sizeof *basis) : NULL;
    bool found = false;
    if (basis != NULL) {
        may_use_caches();
        fmpq_mat_t table;
        fmpq_mat_init(table, (slong)rows, (slong)columns);
        fill(table, &system);
        found = may_poll() && has_weights(table, basis);
        fmpq_mat_clear(table);
    }
    may_free(basis);
    may_vector_clear(&system.columns);
    may_map_clear(&system.rows);
    return found;
}
