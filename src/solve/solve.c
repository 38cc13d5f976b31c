/* solve: the choice of a method for an equation, and the list that its roots make. */
#include "solve/solve.h"

#include <math.h>
#include <stdlib.h>

#include "expr/ball/constant.h"
#include "expr/number/number.h"
#include "linalg/matrix.h"
#include "numeric/certified/exactly.h"

enum {
    DEEPEST = 64 /* equations, each of which leads to the next */
};

/* ---- Methods ---- */

static bool unsolved(void)
{
    return MAY_FAIL(MAY_ERROR_ARGUMENT, "solve has no method that finds all roots of the equation");
}

static bool solve_constant(may_t e)
{
    bool zero;
    return may_query_decide_zero(&zero, e) &&
           (!zero || MAY_FAIL(MAY_ERROR_ARGUMENT,
                              "the equation holds on a whole region, which no list can show"));
}

static bool solve_irreducible(may_vector_t *roots, may_t e, may_unknown_t unknown)
{
    if (may_query_is_rational_in(e, unknown.x)) {
        return may_solve_append_solutions(roots, e, unknown);
    }
    bool applies = false;
    return may_solve_by_substitution(roots, &applies, e, unknown) &&
           (applies || may_solve_by_elimination(roots, &applies, e, unknown)) &&
           (applies || unsolved());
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
    bool going = solve_constant(may_coefficient_of(product));
    for (size_t i = 0; going && i < 2 * factors.count; i += 2) {
        const may_t base = factors.items[i];
        const may_sign_t sign = may_constant_sign(factors.items[i + 1]);
        if (sign == MAY_SIGN_NEGATIVE) {
            continue;
        }
        going = !may_occurs(unknown.x, base) ? solve_constant(base)
                : sign == MAY_SIGN_POSITIVE  ? method(roots, base, unknown)
                                             : unsolved();
    }
    return going;
}

/* The roots of e, and perhaps some points at which it is not defined. */
static bool solve_numerator(may_vector_t *roots, may_t e, may_unknown_t unknown)
{
    if (may_is_product(e)) {
        return solve_factors(roots, e, unknown, may_solve_append_solutions);
    }
    const may_t numerator = may_numer(e);
    if (numerator == NULL) {
        return false;
    }
    return may_query_is_rational_in(numerator, unknown.x)
               ? may_solve_append_polynomial_roots(roots, numerator, unknown)
               : solve_factors(roots, may_factor(numerator), unknown, solve_irreducible);
}

bool may_solve_append_solutions(may_vector_t *roots, may_t e, may_unknown_t unknown)
{
    if (e == NULL || !may_occurs(unknown.x, e)) {
        return e != NULL && solve_constant(e);
    }
    if (e == unknown.x) {
        return may_vector_push(roots, MAY_ZERO);
    }
    if (++unknown.depth > DEEPEST) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "solving takes more than %d nested steps", DEEPEST);
    }
    const uint64_t family = may_solve_highest_family(e);
    unknown.family = MAY_MAX(unknown.family, family);
    bool applies = false;
    const bool going = may_solve_by_substitution(roots, &applies, e, unknown);
    if (!going || applies) {
        return going;
    }
    const size_t first = roots->count;
    may_vector_t guards;
    may_vector_init(&guards);
    const bool done = solve_numerator(roots, e, unknown) &&
                      may_solve_append_guards(&guards, e, unknown.x) &&
                      may_solve_apply_guards(roots, first, &guards, unknown);
    may_vector_clear(&guards);
    return done;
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

static may_t solve_one(may_t equation, may_t x)
{
    may_vector_t roots;
    may_vector_init(&roots);
    bool going =
        may_check_symbol(x, "the unknown") &&
        may_solve_append_solutions(&roots, may_matrix_one_side(equation), (may_unknown_t){x, 0, 0});
    size_t kept = 0;
    for (size_t i = 0; going && i < roots.count; i++) {
        roots.items[kept] = may_solve_admitted_root(roots.items[i], x);
        going = roots.items[kept] != NULL;
        kept += roots.items[kept] != MAY_STAYS;
    }
    roots.count = kept;
    const may_t list = going ? list_roots(&roots) : NULL;
    may_vector_clear(&roots);
    return list;
}

static may_t solve_exactly(may_t equations, may_t unknowns)
{
    if (!may_list_p(equations) && !may_list_p(unknowns)) {
        return solve_one(equations, unknowns);
    }
    equations = may_list_p(equations) ? equations : may_list(1, &equations);
    unknowns = may_list_p(unknowns) ? unknowns : may_list(1, &unknowns);
    return equations != NULL && unknowns != NULL ? may_matrix_solve(equations, unknowns) : NULL;
}

may_t may_solve(may_t equations, may_t unknowns)
{
    return unknowns != NULL ? may_run_exactly(solve_exactly, equations, unknowns, true) : NULL;
}
