/* solve: the choice of a method for an equation, and the list that its roots make. */
#include "solve/solve.h"

#include <math.h>
#include <stdlib.h>

#include "basic/shield.h"
#include "expr/ball/constant.h"
#include "expr/number/number.h"
#include "linalg/matrix.h"
#include "numeric/certified/exactly.h"

enum {
    SHORT_CONDITION = 160, /* by may_query_size */
    MOST_MERGED = 8        /* roots, among which those that exclude each other are looked for */
};

/* ---- Methods ---- */

static bool unsolved(void)
{
    return MAY_FAIL(MAY_ERROR_ARGUMENT, "solve has no method that finds all roots of the equation");
}

static bool solve_constant(may_t e, may_unknown_t unknown)
{
    bool zero;
    return may_solve_decide_zero(&zero, e, unknown) &&
           (!zero || MAY_FAIL(MAY_ERROR_ARGUMENT,
                              "the equation holds on a whole region, which no list can show"));
}

static bool append_list(may_vector_t *roots, may_t list)
{
    return list != NULL && may_vector_append(roots, list->count, list->child);
}

static bool solve_irreducible(may_vector_t *roots, may_t e, may_unknown_t unknown)
{
    if (may_query_is_rational_in(e, unknown.x)) {
        return may_solve_append_solutions(roots, e, unknown);
    }
    may_t list = may_solve_by_substitution(e, unknown);
    list = list != MAY_STAYS ? list : may_solve_by_elimination(e, unknown);
    return list != MAY_STAYS ? append_list(roots, list) : unsolved();
}

typedef bool method_t(may_vector_t *roots, may_t e, may_unknown_t unknown);

/* A power vanishes only where its base does, and only for a positive exponent. */
static bool solve_factors(may_vector_t *roots, may_t product, may_unknown_t unknown,
                          method_t *method)
{
    if (product == NULL) {
        return false;
    }
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(product), spare);
    bool going = solve_constant(may_coefficient_of(product), unknown);
    for (size_t i = 0; going && i < 2 * factors.count; i += 2) {
        const may_t base = factors.items[i];
        const may_sign_t sign = may_constant_sign(factors.items[i + 1]);
        if (sign == MAY_SIGN_NEGATIVE) {
            continue;
        }
        going = !may_occurs(unknown.x, base) ? solve_constant(base, unknown)
                : sign == MAY_SIGN_POSITIVE  ? method(roots, base, unknown)
                                             : unsolved();
    }
    return going;
}

/* Every root comes from here, so none that is known to break an assumption is put into anything. */
static bool solve_polynomial(may_vector_t *roots, may_t e, may_unknown_t unknown)
{
    size_t kept = roots->count;
    if (!(e == unknown.x ? may_vector_push(roots, MAY_ZERO)
                         : may_solve_append_polynomial_roots(roots, e, unknown))) {
        return false;
    }
    for (size_t i = kept; i < roots->count; i++) {
        const may_t root = may_solve_narrowed_root(roots->items[i], unknown.x);
        if (root == NULL) {
            return false;
        }
        roots->items[kept] = root;
        kept += root != MAY_STAYS;
    }
    roots->count = kept;
    return true;
}

/* The roots of e, and perhaps some points at which it is not defined. */
static bool solve_numerator(may_vector_t *roots, may_t e, may_unknown_t unknown)
{
    if (may_is_product(e)) {
        return solve_factors(roots, e, unknown, may_solve_append_solutions);
    }
    if (may_is_swollen(e, MAY_HOPELESS_TERMS)) {
        return MAY_FAIL(MAY_ERROR_LIMIT,
                        "the unknown lies too deep in nested sums to multiply out");
    }
    const may_t numerator = may_numer(e);
    if (numerator == NULL) {
        return false;
    }
    return may_query_is_rational_in(numerator, unknown.x)
               ? solve_polynomial(roots, numerator, unknown)
               : solve_factors(roots, may_factor(numerator), unknown, solve_irreducible);
}

bool may_solve_append_solutions(may_vector_t *roots, may_t e, may_unknown_t unknown)
{
    if (e == NULL || !may_occurs(unknown.x, e)) {
        return e != NULL && solve_constant(e, unknown);
    }
    if (e == unknown.x) {
        return solve_polynomial(roots, e, unknown);
    }
    if (++unknown.depth > MAY_MOST_STEPS) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "solving takes more than %d nested steps", MAY_MOST_STEPS);
    }
    const uint64_t family = may_solve_highest_family(e);
    unknown.family = MAY_MAX(unknown.family, family);
    const may_t list = may_solve_by_substitution(e, unknown);
    if (list != MAY_STAYS) {
        return append_list(roots, list);
    }
    const size_t first = roots->count;
    return solve_numerator(roots, e, unknown) &&
           may_solve_apply_guards(roots, first, may_solve_guards(e, unknown.x), unknown);
}

/* ---- The list ---- */

typedef struct {
    may_t root;
    size_t place;
    bool valued;
    may_complex_t value;
} ranked_t;

static bool are_close(double a, double b)
{
    return fabs(a - b) <= 1e-14 * fabs(a);
}

static int compare_ranked(const void *left, const void *right)
{
    const ranked_t *a = left;
    const ranked_t *b = right;
    const double keys[2][4] = {{!a->valued, a->value.real, a->value.imag, (double)a->place},
                               {!b->valued, b->value.real, b->value.imag, (double)b->place}};
    size_t i = 0;
    while (i < 3 && keys[0][i] == keys[1][i]) {
        i++;
    }
    return (keys[0][i] > keys[1][i]) - (keys[0][i] < keys[1][i]);
}

static bool is_repeated(const ranked_t *ranked, size_t index)
{
    const ranked_t *own = ranked + index;
    for (const ranked_t *other = ranked; other < own; other++) {
        if (other->root == own->root ||
            (own->valued && are_close(own->value.real, other->value.real) &&
             are_close(own->value.imag, other->value.imag) &&
             may_test_zero(may_sub(own->root, other->root)) == MAY_YES)) {
            return true;
        }
    }
    return false;
}

/* Each root once: constants by real and imaginary part, and then the rest as they were found. A
 * ROOTOF counts with those, since its index already orders it. */
static may_t list_roots(const may_vector_t *roots)
{
    ranked_t *ranked = may_allocate_zeroed(roots->count + 1, sizeof *ranked);
    if (ranked == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < roots->count; i++) {
        const may_t root = roots->items[i];
        may_complex_t value;
        const bool valued = !may_is(root, MAY_NODE_ROOTOF) && may_constant_value(&value, root);
        ranked[i] = (ranked_t){root, i, valued, valued ? value : (may_complex_t){0, 0}};
    }
    qsort(ranked, roots->count, sizeof *ranked, compare_ranked);
    may_builder_t list = may_builder_start(MAY_LIST);
    for (size_t i = 0; i < roots->count; i++) {
        if (!is_repeated(ranked, i)) {
            may_builder_push(list, ranked[i].root);
        }
    }
    may_free(ranked);
    return may_builder_finish(list);
}

static may_t simpler(may_t condition)
{
    return may_query_size(condition) <= SHORT_CONDITION ? may_simplify(condition) : condition;
}

/* Makes one item of two that have the same root, or whose conditions exclude each other. An item is
 * a condition and a root. */
static bool merge(may_t earlier[2], const may_t later[2], bool few)
{

    if (earlier[1] == later[1]) {
        earlier[0] = simpler(may_or(earlier[0], later[0]));
        return true;
    }
    if (!few || may_is_truth(earlier[0], true) || may_is_truth(later[0], true) ||
        !may_is_truth(simpler(may_and(earlier[0], later[0])), false)) {
        return false;
    }
    earlier[1] = may_piecewise(4, (const may_t[]){earlier[0], earlier[1], later[0], later[1]});
    earlier[0] = may_boolean(true);
    return true;
}

static may_t solve_one(may_t equation, may_t x, may_vector_t *provisos)
{
    may_vector_t found;
    may_vector_init(&found);
    bool going = may_solve_in_cases(&found, may_matrix_one_side(equation),
                                    (may_unknown_t){x, 0, 0, provisos});
    size_t kept = 0;
    for (size_t i = 0; going && i < found.count; i += 2) {
        size_t j = 0;
        while (j < kept &&
               !merge(found.items + j, found.items + i, found.count / 2 <= MOST_MERGED)) {
            j += 2;
        }
        if (j == kept) {
            memmove(found.items + kept, found.items + i, 2 * sizeof *found.items);
            kept += 2;
        }
    }
    for (size_t i = 0; going && i < kept; i += 2) {
        found.items[i / 2] = may_query_only_where(found.items[i], found.items[i + 1]);
        going = found.items[i / 2] != NULL;
    }
    found.count = kept / 2;
    const may_t list = going ? list_roots(&found) : NULL;
    may_vector_clear(&found);
    return list;
}

/* ---- Systems ---- */

/* The condition under which the value of one unknown meets its assumptions, and its guards hold.
 * Only the equations that can have guards are given. */
static may_t is_admissible(may_t equations, may_t unknowns, const may_t *values, size_t index,
                           may_vector_t *provisos)
{
    const may_unknown_t unknown = {unknowns->child[index], 0, 0, provisos};
    may_t condition = may_solve_meets_assumptions(values[index], unknown.x);
    if (!may_is_truth(condition, false) && !may_is_truth(condition, true) &&
        may_solve_has_plain_parameter(values[index], unknowns)) {
        condition = may_tried(condition) != NULL ? may_boolean(true) : NULL;
    }
    const may_t guards = equations->count > 0 ? may_solve_guards(equations, unknown.x) : equations;
    for (size_t i = 0; i < may_nops(guards) && !may_is_truth(condition, false); i++) {
        const may_t value =
            may_tried(may_replace_all(guards->child[i], unknowns->count, unknowns->child, values));
        bool zero = value == MAY_STAYS;
        if (!zero && !may_solve_decide_zero(&zero, value, unknown)) {
            return NULL;
        }
        if (zero || may_query_holds_any(value, unknowns)) {
            condition = may_and(condition, zero ? may_boolean(false)
                                                : may_relation(value, MAY_UNEQUAL, MAY_ZERO));
        }
    }
    return guards != NULL ? condition : NULL;
}

static may_t solve_system(may_t equations, may_t unknowns, may_vector_t *provisos)
{
    const may_t values = may_matrix_solve(equations, unknowns, provisos);
    equations = values != NULL ? may_matrix_guarded_equations(equations, unknowns) : NULL;
    if (equations == NULL) {
        return NULL;
    }
    may_builder_t solution = may_builder_start(MAY_LIST);
    bool none = false;
    for (size_t i = 0; i < may_nops(values) && !none; i++) {
        const may_t condition = is_admissible(equations, unknowns, values->child, i, provisos);
        none = may_is_truth(condition, false);
        if (!none) {
            may_builder_push(solution,
                             may_equation(unknowns->child[i],
                                          may_query_only_where(condition, values->child[i])));
        }
    }
    const may_t list = may_builder_finish(solution);
    if (list == NULL) {
        return NULL;
    }
    return none ? may_list(0, NULL) : list;
}

/* Under a modulus, or by balls: the ways that know neither guards nor assumptions. MAY_STAYS if
 * neither is taken. */
static may_t solve_plainly(may_t equations, may_t unknowns)
{
    const bool modular = may_modulus() != MAY_ZERO;
    if (!modular &&
        (!may_has(equations, MAY_FLAG_INEXACT) || may_has(unknowns, MAY_FLAG_ASSUMED))) {
        return MAY_STAYS;
    }
    const bool system = may_list_p(equations) && may_list_p(unknowns);
    const may_t guarded = system ? may_matrix_guarded_equations(equations, unknowns) : MAY_STAYS;
    if (guarded == NULL) {
        return NULL;
    }
    if (!system || guarded->count > 0) {
        return modular ? may_error_set(MAY_ERROR_ARGUMENT,
                                       "under a modulus, solve takes lists of linear equations and "
                                       "of unknowns")
                       : MAY_STAYS;
    }
    const may_t values = modular ? may_matrix_solve(equations, unknowns, NULL)
                                 : may_matrix_solve_floats(equations, unknowns);
    if (!may_found(values) || values->count == 0) {
        return values;
    }
    may_builder_t solution = may_builder_start(MAY_LIST);
    for (size_t i = 0; i < values->count; i++) {
        may_builder_push(solution, may_equation(unknowns->child[i], values->child[i]));
    }
    return may_builder_finish(solution);
}

/* ---- The command ---- */

static may_t solve_with_provisos(may_t equations, may_t unknowns, may_vector_t *provisos)
{
    if (!may_list_p(equations) && !may_list_p(unknowns)) {
        return solve_one(equations, unknowns, provisos);
    }
    equations = may_list_p(equations) ? equations : may_list(1, &equations);
    unknowns = may_list_p(unknowns) ? unknowns : may_list(1, &unknowns);
    return equations != NULL && unknowns != NULL ? solve_system(equations, unknowns, provisos)
                                                 : NULL;
}

static may_t solve_generically(may_t equations, may_t unknowns)
{
    return solve_with_provisos(equations, unknowns, NULL);
}

static may_t solve_by_cases(may_t equations, may_t unknowns)
{
    return may_query_by_cases(solve_with_provisos, equations, unknowns);
}

static may_t run(may_exact_job_t *job, may_t equations, may_t symbols)
{
    may_mark_t mark;
    may_mark(mark);
    const may_t plain = solve_plainly(equations, symbols);
    if (plain != MAY_STAYS) {
        return may_keep(mark, plain);
    }
    may_release(mark);
    const may_t shielded = may_shield_parameters(equations, symbols);
    const may_t solutions = shielded != NULL ? may_run_exactly(job, shielded, symbols, true) : NULL;
    return may_keep(mark, may_unshield_result(solutions, shielded, equations));
}

static may_t run_generically(may_t equations, may_t symbols)
{
    return run(solve_generically, equations, symbols);
}

static may_t run_by_cases(may_t equations, may_t symbols)
{
    return run(solve_by_cases, equations, symbols);
}

may_t may_solve(may_t equations, may_t unknowns)
{
    return may_with_stand_ins(run_generically, equations, unknowns, "an unknown");
}

may_t may_solve_by_cases(may_t equations, may_t unknowns)
{
    return may_with_stand_ins(run_by_cases, equations, unknowns, "an unknown");
}
