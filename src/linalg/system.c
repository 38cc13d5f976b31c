/* Linear systems: from equations to rows, and from the solved form to values. */
#include "expr/form/binding.h"
#include "linalg/rows.h"

enum {
    TASK_TERMS = 1024
};

may_t may_matrix_one_side(may_t equation)
{
    if (equation != NULL && may_is(equation, MAY_NODE_EQUATION)) {
        equation = may_sub(equation->child[0], equation->child[1]);
    }
    if (!may_check_operand(equation)) {
        return NULL;
    }
    return !may_has(equation, MAY_FLAG_INFINITE)
               ? equation
               : may_error_set(MAY_ERROR_ARGUMENT, "an equation must be finite");
}

static may_t one_side(may_t equation, void *unused)
{
    (void)unused;
    return may_matrix_one_side(equation);
}

may_t may_matrix_one_sides(may_t equations)
{
    return may_map(may_as_list(equations), one_side, NULL);
}

/* ---- Reading ---- */

typedef struct {
    may_t equations;
    atomic_bool nonlinear;
    may_map_t places; /* of the unknowns */
} system_t;

static bool system_init(system_t *system, may_t equations, may_t unknowns)
{
    system->equations = equations;
    atomic_init(&system->nonlinear, false);
    may_map_init(&system->places);
    for (size_t i = 0; i < unknowns->count; i++) {
        may_entry_t *entry = may_check_symbol(unknowns->child[i], "an unknown")
                                 ? may_map_enter(&system->places, unknowns->child[i])
                                 : NULL;
        if (entry == NULL) {
            return false;
        }
        if (system->places.count == i) {
            return MAY_FAIL(MAY_ERROR_ARGUMENT, "an unknown is listed twice");
        }
        entry->value = i;
    }
    return true;
}

static bool is_unknown(may_t part, void *system)
{
    return may_is(part, MAY_NODE_SYMBOL) &&
           may_map_find(&((const system_t *)system)->places, part) != NULL;
}

static bool check_coefficient(system_t *system, may_t coefficient)
{
    if (may_symbols(coefficient) == 0) {
        return true;
    }
    const may_t symbols = may_indets(coefficient);
    for (size_t i = 0; symbols != NULL && i < symbols->count; i++) {
        if (may_map_find(&system->places, symbols->child[i]) != NULL) {
            atomic_store(&system->nonlinear, true);
            return MAY_FAIL(MAY_ERROR_ARGUMENT, "the system is not linear");
        }
    }
    return symbols != NULL;
}

/* Turns a pair of a monomial and a number into one of a column and a part of its entry. */
static bool place_term(may_t term[2], const system_t *system)
{
    may_t spare[2];
    const may_t monomial = term[0];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    const may_entry_t *unknown = NULL;
    for (size_t j = 0; j < 2 * factors.count && unknown == NULL; j += 2) {
        unknown = may_map_find(&system->places, factors.items[j]);
    }
    term[0] = MAY_SMALL(unknown != NULL ? unknown->value : system->places.count);
    if (unknown == NULL || unknown->key != monomial) {
        term[1] = may_mul(term[1], unknown != NULL ? may_div(monomial, unknown->key) : monomial);
    }
    return term[1] != NULL;
}

static int compare_columns(may_t a, may_t b)
{
    return (may_small_value(a) > may_small_value(b)) - (may_small_value(a) < may_small_value(b));
}

/* Adds up the parts of each entry, in place. */
static bool join_parts(may_vector_t *pairs, system_t *system)
{
    size_t kept = 0;
    for (size_t i = 0, end = 2; i < pairs->count; i = end, end += 2) {
        may_t entry = pairs->items[i + 1];
        if (end < pairs->count && pairs->items[end] == pairs->items[i]) {
            may_adder_t adder;
            may_adder_init(&adder);
            for (end = i; end < pairs->count && pairs->items[end] == pairs->items[i]; end += 2) {
                may_adder_push(&adder, MAY_ONE, pairs->items[end + 1]);
            }
            entry = may_adder_finish(&adder);
        }
        if (entry == NULL || !check_coefficient(system, entry)) {
            return false;
        }
        pairs->items[kept] = pairs->items[i];
        pairs->items[kept + 1] = entry;
        kept += entry != MAY_ZERO ? 2 : 0;
    }
    pairs->count = kept;
    return true;
}

/* The sides are read apart, since joining long sums costs more than joining their entries. */
static bool append_side(may_vector_t *pairs, may_t side, bool negated)
{
    const size_t first = pairs->count;
    side = may_expand_exactly(may_matrix_one_side(side));
    bool going = side != NULL && (side == MAY_ZERO || may_append_terms(pairs, side));
    for (size_t i = first + 1; going && negated && i < pairs->count; i += 2) {
        pairs->items[i] = may_number_neg(pairs->items[i]);
        going = pairs->items[i] != NULL;
    }
    return going;
}

static may_t read_row(size_t index, void *data)
{
    system_t *system = data;
    const may_t equation = system->equations->child[index];
    const bool apart = may_is(equation, MAY_NODE_EQUATION) && may_is_number(equation->child[1]) &&
                       may_is_operand(equation->child[0]);
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = append_side(&pairs, apart ? equation->child[0] : equation, false) &&
                 (!apart || append_side(&pairs, equation->child[1], true));
    for (size_t i = 0; going && i < pairs.count; i += 2) {
        going = place_term(pairs.items + i, system);
    }
    going = going && may_sort_pairs(pairs.items, pairs.count / 2, compare_columns) &&
            join_parts(&pairs, system);
    const may_t row = going ? may_list(pairs.count, pairs.items) : NULL;
    may_vector_clear(&pairs);
    return row;
}

/* The list is MAY_STAYS if the system is not linear. */
static may_rows_t read_system(may_t equations, may_t unknowns)
{
    system_t system;
    may_rows_t rows = {NULL, unknowns->count + 1, unknowns->count, MAY_ZERO};
    if (system_init(&system, equations, unknowns)) {
        rows.list = may_rows_tabulate(equations->count, TASK_TERMS / 16, read_row, &system);
    }
    if (atomic_load(&system.nonlinear)) {
        rows.list = may_tried(rows.list);
    }
    may_map_clear(&system.places);
    return rows;
}

/* ---- Guards ---- */

/* Whether the node is one that an unknown inside may leave without a value, and has one inside. */
static bool needs_guard(may_t part, void *system)
{
    if (may_is(part, MAY_NODE_MONOMIAL)) {
        for (size_t i = 0; i < part->count; i += 2) {
            const may_t exponent = part->child[i + 1];
            if ((!may_is_small(exponent) || may_small_value(exponent) < 0) &&
                (may_holds_part_with(part->child[i], NULL, is_unknown, system) ||
                 may_holds_part_with(exponent, NULL, is_unknown, system))) {
                return true;
            }
        }
        return false;
    }
    const bool harmless = may_is(part, MAY_NODE_SYMBOL) || may_is(part, MAY_NODE_SCALED) ||
                          may_is(part, MAY_NODE_SUM) || may_is(part, MAY_NODE_EQUATION) ||
                          (may_is(part, MAY_NODE_PACKED) && !may_view_packed(part).shifted);
    return !harmless && may_holds_part_with(part, NULL, is_unknown, system);
}

may_t may_matrix_guarded_equations(may_t equations, may_t unknowns)
{
    system_t system;
    const bool ready = system_init(&system, equations, unknowns);
    may_builder_t guarded = may_builder_start(MAY_LIST);
    for (size_t i = 0; ready && i < equations->count; i++) {
        if (may_holds_part_with(equations->child[i], NULL, needs_guard, &system)) {
            may_builder_push(guarded, equations->child[i]);
        }
    }
    may_map_clear(&system.places);
    const may_t list = may_builder_finish(guarded);
    return ready ? list : NULL;
}

/* ---- Solving ---- */

typedef struct {
    may_t unknowns;
    may_t *rows; /* of each unknown, or NULL if it is free */
} solution_t;

static may_t value_of(size_t index, void *data)
{
    const solution_t *solution = data;
    const may_t row = solution->rows[index];
    if (row == NULL) {
        return solution->unknowns->child[index];
    }
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t i = 1; i < may_row_count(row); i++) {
        const size_t column = may_row_column(row, i);
        const may_t entry = may_row_entry(row, i);
        may_adder_push(&adder, MAY_ONE,
                       column < solution->unknowns->count
                           ? may_mul(entry, solution->unknowns->child[column])
                           : entry);
    }
    return may_adder_finish(&adder);
}

may_t may_matrix_solve(may_t equations, may_t unknowns, may_vector_t *provisos)
{
    const may_rows_t rows = read_system(equations, unknowns);
    const may_t solved =
        may_found(rows.list) && rows.list->count > 0 ? may_rows_solved(rows, provisos) : rows.list;
    if (!may_found(solved)) {
        return solved;
    }
    if (solved->count > 0 &&
        may_row_column(solved->child[solved->count - 1], 0) == unknowns->count) {
        return may_list(0, NULL);
    }
    solution_t solution = {unknowns, may_allocate_zeroed(unknowns->count + 1, sizeof(may_t))};
    if (solution.rows == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < solved->count; i++) {
        solution.rows[may_row_column(solved->child[i], 0)] = solved->child[i];
    }
    const may_t values = may_rows_tabulate(unknowns->count, TASK_TERMS / 4, value_of, &solution);
    may_free(solution.rows);
    return values;
}

may_t may_matrix_solve_floats(may_t equations, may_t unknowns)
{
    if (!may_has(equations, MAY_FLAG_INEXACT) || equations->count != unknowns->count) {
        return MAY_STAYS;
    }
    mpfr_prec_t precision = 0;
    equations = may_without_floats(equations, MAY_AS_MEANT, &precision);
    const may_rows_t rows = equations != NULL ? read_system(equations, unknowns) : (may_rows_t){0};
    const may_t column =
        may_found(rows.list) ? may_rows_rounded_solution(&rows, precision) : rows.list;
    return may_found(column) ? may_op(may_transpose(column), 0) : column;
}
