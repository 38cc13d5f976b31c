/* One equation: the choice of a method, and the list that its roots make. */
#include "basic/shield.h"
#include "solve/solve.h"

enum {
    SHORT_CONDITION = 160, /* by may_query_size */
    MOST_MERGED = 8        /* roots, among which those that exclude each other are looked for */
};

/* ---- Methods ---- */

bool may_solve_give_up(void)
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
    list = list != MAY_STAYS ? list : may_solve_by_lambert(e, unknown);
    return list != MAY_STAYS ? append_list(roots, list) : may_solve_give_up();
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
                                             : may_solve_give_up();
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

bool may_solve_append_where(may_vector_t *roots, may_t condition, may_t e, may_unknown_t unknown)
{
    const size_t first = roots->count;
    return condition != NULL && (may_is_truth(condition, false) ||
                                 (may_solve_append_solutions(roots, e, unknown) &&
                                  may_solve_restrict(roots, first, condition, unknown)));
}

/* ---- The list ---- */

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

may_t may_solve_one(may_t e, may_t condition, may_unknown_t unknown)
{
    may_vector_t found;
    may_vector_init(&found);
    bool going = may_solve_in_cases(&found, e, unknown);
    size_t kept = 0;
    for (size_t i = 0; going && i < found.count; i += 2) {
        may_t *item = found.items + i;
        item[0] =
            may_and(item[0], may_solve_condition_at(condition, may_as_list(unknown.x), item + 1));
        if (item[0] == NULL || may_is_truth(item[0], false)) {
            going = item[0] != NULL;
            continue;
        }
        size_t j = 0;
        while (j < kept && !merge(found.items + j, item, found.count / 2 <= MOST_MERGED)) {
            j += 2;
        }
        if (j == kept) {
            memmove(found.items + kept, item, 2 * sizeof *item);
            kept += 2;
        }
    }
    for (size_t i = 0; going && i < kept; i += 2) {
        found.items[i / 2] = may_query_only_where(found.items[i], found.items[i + 1]);
        going = found.items[i / 2] != NULL;
    }
    found.count = kept / 2;
    return may_finish_list(&found, going && may_solve_sort(&found, 0, true));
}
