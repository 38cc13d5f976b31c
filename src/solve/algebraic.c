/* Systems that are rational in their unknowns. Finitely many solutions over Q come from a rational
 * univariate representation, and all others from triangular sets. */
#include <math.h>

#include "expr/form/binding.h"
#include "linalg/rows.h"
#include "solve/solve.h"

enum {
    HIGHEST_SHORTENED = 16, /* the degree up to which a coordinate's own polynomial is solved */
    HIGHEST_DIVIDED = 32    /* and up to which the denominator is inverted */
};

bool may_solve_is_algebraic(may_t equations, may_t unknowns)
{
    const may_t guarded = may_matrix_guarded_equations(equations, unknowns);
    bool rational = guarded != NULL;
    for (size_t i = 0; rational && i < (size_t)guarded->count * unknowns->count; i++) {
        rational = may_query_is_rational_in(guarded->child[i / unknowns->count],
                                            unknowns->child[i % unknowns->count]);
    }
    return rational;
}

may_t may_solve_points(may_points_t *out, may_t equations, may_t unknowns)
{
    const may_t guarded = may_matrix_guarded_equations(equations, unknowns);
    may_t guard = guarded != NULL ? MAY_ONE : NULL;
    for (size_t v = 0; may_nops(guarded) > 0 && v < unknowns->count; v++) {
        const may_t guards = may_solve_guards(guarded, unknowns->child[v]);
        for (size_t i = 0; i < may_nops(guards); i++) {
            guard = may_lcm(guard, may_numer(guards->child[i]));
        }
        guard = guards != NULL ? guard : NULL;
    }
    const may_t polynomials = may_nops(guarded) > 0 ? may_numer(equations) : equations;
    return guard != NULL ? may_ideal_points(out, polynomials, guard, unknowns) : NULL;
}

/* Where the polynomial of an unknown gives it as a real formula in the later ones, their conditions
 * already say where it is real. */
static may_t admits(may_t polynomial, may_t values, may_t unknowns, size_t v)
{
    const may_t x = unknowns->child[v];
    may_line_t line;
    if (x->tag != 0 && may_symbols(values) != 0 && may_query_is_line(&line, polynomial, x)) {
        const may_t formula = may_neg(may_div(line.offset, line.slope));
        if (may_proved(formula, MAY_IS_REAL)) {
            return may_solve_condition_at(may_solve_admits(formula, x, unknowns), unknowns,
                                          values->child);
        }
    }
    return may_solve_admits(values->child[v], x, unknowns);
}

/* The triangular set may be NULL. The last unknown mostly has the shortest value. */
static bool add_solution(may_vector_t *found, may_t values, may_t unknowns, may_t set)
{
    may_t condition = values != NULL ? may_boolean(true) : NULL;
    for (size_t v = unknowns->count;
         v-- > 0 && condition != NULL && !may_is_truth(condition, false);) {
        condition =
            may_and(condition, admits(set != NULL ? set->child[v] : MAY_ZERO, values, unknowns, v));
    }
    return may_is_truth(condition, false) || may_vector_push_pair(found, condition, values);
}

/* ---- Points ---- */

/* The list of the values that a polynomial in t has at the roots of the factor, if they are
 * radicals; or else an empty one. */
static may_t radical_values(may_t value, may_t factor, may_t t, may_unknown_t state)
{
    state.x = may_ideal_symbol("value", 0);
    state.provisos = NULL;
    may_vector_t roots;
    may_vector_init(&roots);
    const may_t own = may_resultant(factor, may_sub(state.x, value), t);
    const may_t list =
        may_finish_list(&roots, may_solve_append_polynomial_roots(&roots, own, state));
    return list != NULL && may_holds_part(list, may_is_rootof) ? may_list(0, NULL)
                                                               : may_sqrtsimp(list);
}

/* The value is one of the candidates, if there are any; it is taken if no other is near. */
static may_t recognised(may_t value, may_t candidates)
{
    may_complex_t own;
    if (value == NULL || candidates->count == 0 || !may_constant_value(&own, value)) {
        return value;
    }
    may_t match = value;
    size_t near = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        may_complex_t other;
        if (!may_constant_value(&other, candidates->child[i]) ||
            !(hypot(own.real - other.real, own.imag - other.imag) >
              1e-12 * hypot(own.real, own.imag))) {
            match = candidates->child[i];
            near++;
        }
    }
    return near == 1 ? match : value;
}

typedef struct {
    may_t t;
    may_t values; /* in t */
    may_t denominator;
    may_t candidates; /* for each unknown */
    may_t roots;
} orbit_t;

static may_t point_at(size_t index, void *data)
{
    const orbit_t *orbit = data;
    const may_t root = orbit->roots->child[index];
    const may_t below = may_expand(may_replace(orbit->denominator, orbit->t, root));
    may_builder_t point = may_builder_start(MAY_LIST);
    for (size_t v = 0; v < orbit->values->count; v++) {
        const may_t own = orbit->values->child[v];
        may_t value = may_expand(may_replace(own, orbit->t, root));
        if (below != MAY_ONE && own != orbit->t && !may_is_rational(own)) {
            value = may_div(may_hold(value), may_hold(below));
        }
        may_builder_push(point, recognised(value, orbit->candidates->child[v]));
    }
    return may_builder_finish(point);
}

/* A quotient whose value shows without a division stands for itself, and not for its numerator. */
static may_t undivided(may_t numerator, void *data)
{
    const may_t *operands = data; /* t, the factor, and the denominator modulo that */
    const may_t rest = may_rem(numerator, operands[1], operands[0]);
    const may_t ratio = may_normal(may_div(rest, operands[2]));
    if (may_rational_p(ratio)) {
        return ratio;
    }
    return rest == may_rem(may_mul(operands[0], operands[2]), operands[1], operands[0])
               ? operands[0]
               : rest;
}

static bool add_orbit(may_vector_t *found, const may_points_t *points, may_t factor, may_t unknowns,
                      may_unknown_t state)
{
    const may_t t = state.x = points->t;
    const int64_t degree = may_small_value(may_formal_degree(factor, t));
    orbit_t orbit = {t, .denominator = may_rem(points->denominator, factor, t)};
    if (degree <= HIGHEST_DIVIDED) {
        const may_t inverse = may_op(may_gcdex(orbit.denominator, factor, t), 1);
        orbit.values =
            may_rem(may_matrix_mul(inverse, may_rem(points->numerators, factor, t)), factor, t);
        orbit.denominator = MAY_ONE;
    } else {
        orbit.values =
            may_map(points->numerators, undivided, (may_t[]){t, factor, orbit.denominator});
    }
    may_builder_t candidates = may_builder_start(MAY_LIST);
    for (size_t v = 0; v < may_nops(orbit.values); v++) {
        const may_t value = orbit.values->child[v];
        may_builder_push(candidates,
                         degree > 2 && degree <= HIGHEST_SHORTENED && !may_is_number(value)
                             ? radical_values(value, factor, t, state)
                             : may_list(0, NULL));
    }
    orbit.candidates = may_builder_finish(candidates);
    may_vector_t roots;
    may_vector_init(&roots);
    orbit.roots = may_finish_list(&roots, orbit.values != NULL && orbit.candidates != NULL &&
                                              may_solve_append_factor_roots(&roots, factor, state));
    const may_t all =
        orbit.roots != NULL ? may_rows_tabulate(orbit.roots->count, 4, point_at, &orbit) : NULL;
    bool going = all != NULL;
    for (size_t i = 0; going && i < all->count; i++) {
        going = add_solution(found, all->child[i], unknowns, NULL);
    }
    return going;
}

/* ---- Triangular sets ---- */

static may_t at_values(may_t x, may_t unknowns, may_t values)
{
    return may_replace_all(x, unknowns->count, unknowns->child, values->child);
}

/* Appends pairs of values and the set. Those from `known` on are given, and the earlier ones are
 * still their unknowns. */
static bool extend(may_vector_t *all, may_t set, may_t unknowns, may_t values, size_t known,
                   may_unknown_t state)
{
    while (known > 0 && set->child[known - 1] == MAY_ZERO) {
        known--;
    }
    if (values == NULL || known == 0) {
        return may_vector_push_pair(all, values, set);
    }
    const may_t polynomial = set->child[--known];
    bool lost;
    if (!may_query_decide_zero(
            &lost, at_values(may_ideal_initial(polynomial, unknowns), unknowns, values))) {
        return false;
    }
    state.x = unknowns->child[known];
    may_vector_t roots;
    may_vector_init(&roots);
    bool going = lost || may_solve_append_polynomial_roots(
                             &roots, may_numer(at_values(polynomial, unknowns, values)), state);
    for (size_t i = 0; going && i < roots.count; i++) {
        const may_t root =
            may_symbols(roots.items[i]) != 0 ? may_normal(roots.items[i]) : roots.items[i];
        going = extend(all, set, unknowns, may_splice_list(values, known, may_as_list(root)), known,
                       state);
    }
    may_vector_clear(&roots);
    return going;
}

static size_t dimension_of(may_t values, may_t unknowns)
{
    size_t free = 0;
    for (size_t v = 0; v < values->count; v++) {
        free += values->child[v] == unknowns->child[v];
    }
    return free;
}

/* Whether it is proved that a family takes these values. */
static bool lies_in(may_t values, may_t family, may_t unknowns)
{
    const may_t member = may_tried(at_values(family, unknowns, values));
    return may_found(member) &&
           may_is_truth(may_query_relation(member, MAY_EQUAL, values, MAY_BY_ALGEBRA, NULL), true);
}

static bool add_sets(may_vector_t *found, may_t polynomials, may_t unknowns, may_unknown_t state)
{
    may_vector_t provisos, all;
    may_vector_init(&provisos);
    may_vector_init(&all);
    const may_t sets = may_ideal_decompose(polynomials, unknowns, &provisos);
    bool going = sets != NULL;
    for (size_t i = 0; going && i < provisos.count; i++) {
        going = may_solve_check_never_zero(provisos.items[i], state) &&
                (state.provisos == NULL || may_vector_push(state.provisos, provisos.items[i]));
    }
    state.provisos = NULL;
    for (size_t i = 0; going && i < sets->count; i++) {
        going = extend(&all, sets->child[i], unknowns, unknowns, unknowns->count, state);
    }
    for (size_t i = 0; going && i < all.count; i += 2) {
        const size_t dimension = dimension_of(all.items[i], unknowns);
        size_t j = 0;
        while (j < all.count && (dimension_of(all.items[j], unknowns) <= dimension ||
                                 !lies_in(all.items[i], all.items[j], unknowns))) {
            j += 2;
        }
        going = j < all.count || add_solution(found, all.items[i], unknowns, all.items[i + 1]);
    }
    may_vector_clear(&provisos);
    may_vector_clear(&all);
    return going;
}

bool may_solve_append_algebraic(may_vector_t *found, may_t equations, may_t unknowns,
                                may_unknown_t state)
{
    may_points_t points;
    const may_t finite = may_solve_points(&points, equations, unknowns);
    if (finite == MAY_STAYS) {
        return add_sets(found, may_numer(equations), unknowns, state);
    }
    bool going = finite != NULL;
    for (size_t i = 0; going && i < points.factors->count; i++) {
        going = add_orbit(found, &points, points.factors->child[i], unknowns, state);
    }
    return going;
}
