/* nsolve: what its arguments ask for, and the shape of its answer. */
#include "nsolve/nsolve.h"

#include "expr/form/binding.h"
#include "linalg/matrix.h"
#include "numeric/certified/at_roots.h"
#include "numeric/certified/digits.h"
#include "numeric/certified/exactly.h"
#include "simplify/transform.h"

enum {
    FIRST_BITS = 128,
    BOX_HALVINGS = 48,
    SAME_BITS = 24, /* at the end of two roots, in which they may differ and be the same */
    MOST_UNKNOWNS = 1000
};

typedef struct {
    may_t equations;
    may_t unknowns;
    slong bits;
} problem_t;

static may_t exact_value(may_t x)
{
    return may_without_floats(x, MAY_AS_STORED, NULL);
}

/* ---- Lists of roots ---- */

static bool are_close(may_t a, may_t b, slong bits)
{
    a = exact_value(a);
    const may_t gap = may_sub(a, exact_value(b));
    const may_t sizes[] = {may_add(may_abs(may_real(a)), may_abs(may_imag(a))),
                           may_add(may_abs(may_real(gap)), may_abs(may_imag(gap)))};
    const may_t margin = may_mul(sizes[0], may_pow_si(MAY_TWO, SAME_BITS - bits));
    return margin != NULL && sizes[1] != NULL && may_number_compare(sizes[1], margin) <= 0;
}

static bool are_same(may_t a, may_t b, slong bits)
{
    size_t v = 0;
    while (v < a->count && are_close(a->child[v], b->child[v], bits)) {
        v++;
    }
    return v == a->count;
}

static may_t sorted_roots(may_vector_t *roots, const problem_t *problem, bool whole)
{
    whole = whole && may_solve_sort(roots, problem->unknowns->count, false);
    size_t kept = 0;
    for (size_t i = 0; whole && i < roots->count; i++) {
        may_mark_t mark;
        may_mark(mark);
        const bool repeated =
            kept > 0 && are_same(roots->items[kept - 1], roots->items[i], problem->bits);
        may_release(mark);
        roots->items[kept] = roots->items[i];
        kept += !repeated;
    }
    roots->count = kept;
    return may_finish_list(roots, whole);
}

/* Whether the signs of the floats are among those of their unknowns, and they lie in the ranges. */
static bool is_admitted(may_t root, const problem_t *problem)
{
    bool admitted = true;
    for (size_t v = 0; admitted && v < root->count; v++) {
        const may_t x = problem->unknowns->child[v];
        const may_assumed_range_t range = may_range_of(x);
        admitted =
            (may_facts(root->child[v]) & may_facts_of_symbol(x) & MAY_ANY_SIGN) != 0 &&
            (!may_has(x, MAY_FLAG_RANGED) ||
             may_nsolve_is_within(root->child[v], range.ends[0], range.ends[1], problem->bits));
    }
    return admitted;
}

static void keep_admitted(may_vector_t *roots, const problem_t *problem)
{
    size_t kept = 0;
    for (size_t i = 0; i < roots->count; i++) {
        roots->items[kept] = roots->items[i];
        kept += is_admitted(roots->items[i], problem);
    }
    roots->count = kept;
}

/* ---- All solutions ---- */

static may_t right_side(may_t equation, void *unused)
{
    return may_list_p(equation) ? may_map(equation, right_side, unused) : equation->child[1];
}

static bool append_exact_solutions(may_vector_t *roots, const problem_t *problem)
{
    const may_t all =
        may_map(may_solutions(problem->equations, problem->unknowns), right_side, NULL);
    if (all != NULL && may_symbols(all) != 0) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT,
                        "there are infinitely many solutions; give nsolve a start or ranges");
    }
    const may_t floats = may_round_answer(all, problem->bits);
    return floats != NULL && may_vector_append(roots, floats->count, floats->child);
}

static may_t all_solutions(const problem_t *problem)
{
    const may_t unknowns = problem->unknowns;
    bool real = true;
    bool by_signs = may_solve_is_algebraic(problem->equations, unknowns);
    for (size_t v = 0; v < unknowns->count; v++) {
        const may_t x = unknowns->child[v];
        real = real && may_has(x, MAY_FLAG_REAL);
        by_signs = by_signs && !may_has(x, MAY_FLAG_RANGED) && !may_proved(x, MAY_IS_RATIONAL);
    }
    may_points_t points;
    const may_t finite =
        by_signs ? may_solve_points(&points, problem->equations, unknowns) : MAY_STAYS;
    may_vector_t roots;
    may_vector_init(&roots);
    bool going = finite != MAY_STAYS ? finite != NULL : append_exact_solutions(&roots, problem);
    for (size_t i = 0; may_found(finite) && going && i < points.factors->count; i++) {
        const may_t rows = may_floats_at_roots(points.factors->child[i], points.numerators,
                                               points.denominator, points.t, real, problem->bits);
        going = rows != NULL && may_vector_append(&roots, rows->count, rows->child);
    }
    keep_admitted(&roots, problem);
    return may_finish_list(&roots, going && may_solve_sort(&roots, unknowns->count, false));
}

/* ---- In ranges ---- */

static bool check_range(may_t range, may_t x, bool finite)
{
    const bool shaped = may_list_p(range) && range->count == 2 && may_symbols(range) == 0 &&
                        may_is_operand(range->child[0]) && may_is_operand(range->child[1]);
    if (!shaped || may_signs_against(range->child[1], range->child[0]) != MAY_BE_POSITIVE) {
        return may_refuse("a range is [lower, upper], with real constants that rise", range) !=
               NULL;
    }
    if (finite &&
        (may_infinite_sign(range->child[0]) != 0 || may_infinite_sign(range->child[1]) != 0)) {
        return may_refuse("the ranges of a system are finite", range) != NULL;
    }
    return !may_proved(x, MAY_IS_RATIONAL) ||
           may_refuse("nsolve takes a range for an unknown that runs through the reals", x) != NULL;
}

static bool search_box(may_vector_t *roots, const problem_t *problem, may_t ranges)
{
    may_builder_t ends = may_builder_start(MAY_LIST);
    for (size_t i = 0; i < 2 * (size_t)ranges->count; i++) {
        may_builder_push(ends, may_nsolve_bound(ranges->child[i / 2]->child[i % 2], i % 2));
    }
    const may_t boxes = may_list(1, (const may_t[]){may_builder_finish(ends)});
    may_square_t system;
    const may_t left =
        may_square_init(&system, problem->equations, problem->unknowns, true, problem->bits)
            ? may_nsolve_search(roots, &system, boxes, BOX_HALVINGS)
            : NULL;
    if (may_nops(left) > 0) {
        may_builder_t corner = may_builder_start(MAY_LIST);
        for (size_t v = 0; v < ranges->count; v++) {
            may_builder_push(corner, left->child[0]->child[2 * v]);
        }
        return may_query_fail_about(MAY_ERROR_LIMIT, "the system is singular, or not smooth, near",
                                    may_evalf(may_builder_finish(corner), 6), "");
    }
    return left != NULL;
}

static bool lies_in_ranges(may_t root, may_t ranges, slong bits)
{
    size_t v = 0;
    while (v < root->count && may_nsolve_is_within(root->child[v], ranges->child[v]->child[0],
                                                   ranges->child[v]->child[1], bits)) {
        v++;
    }
    return v == root->count;
}

static may_t in_ranges(const problem_t *problem, may_t ranges)
{
    const may_t unknowns = problem->unknowns;
    for (size_t v = 0; v < unknowns->count; v++) {
        if (!check_range(ranges->child[v], unknowns->child[v], unknowns->count > 1)) {
            return NULL;
        }
    }
    may_vector_t roots;
    may_vector_init(&roots);
    const bool going =
        unknowns->count > 1
            ? search_box(&roots, problem, ranges)
            : may_nsolve_in_range(&roots, problem->equations->child[0], unknowns->child[0],
                                  ranges->child[0]->child, problem->bits);
    size_t kept = 0;
    for (size_t i = 0; going && i < roots.count; i++) {
        roots.items[kept] = roots.items[i];
        kept += lies_in_ranges(roots.items[i], ranges, problem->bits);
    }
    roots.count = kept;
    keep_admitted(&roots, problem);
    return sorted_roots(&roots, problem, going);
}

/* ---- Near a start ---- */

/* Newton's method proves no multiple root, and can be led astray. So ever wider ranges around the
 * start are searched. MAY_STAYS if they show no root. */
static may_t nearest_root(const problem_t *problem, may_t start)
{
    static const int64_t reaches[] = {-6, 0, 3, 7};
    start = may_nsolve_bound(start, 0);
    const may_t scale = start == MAY_ZERO ? MAY_ONE : may_abs(start);
    for (size_t i = 0; i < MAY_COUNT(reaches); i++) {
        const may_t reach =
            may_mul(i > 1 ? may_max(scale, MAY_ONE) : scale, may_pow_si(MAY_TWO, reaches[i]));
        const may_t range =
            may_list(2, (const may_t[]){may_sub(start, reach), may_add(start, reach)});
        const may_t roots =
            may_tried(range != NULL ? in_ranges(problem, may_list(1, &range)) : NULL);
        if (!may_found(roots)) {
            return roots;
        }
        may_t best = NULL;
        may_t least = reach;
        for (size_t r = 0; r < roots->count; r++) {
            const may_t distance = may_abs(may_sub(exact_value(roots->child[r]->child[0]), start));
            if (distance != NULL && (best == NULL || may_number_compare(distance, least) < 0)) {
                best = roots->child[r];
                least = distance;
            }
        }
        if (best != NULL) {
            return best;
        }
    }
    return MAY_STAYS;
}

static may_t converge(const problem_t *problem, acb_ptr x, bool real)
{
    may_square_t system;
    const may_t root =
        may_square_init(&system, problem->equations, problem->unknowns, real, problem->bits)
            ? may_square_converge(x, &system, FIRST_BITS)
            : NULL;
    return !may_found(root) || is_admitted(root, problem) ? root : MAY_STAYS;
}

static bool has_unreal_equation(may_t equations)
{
    bool has = false;
    for (size_t i = 0; i < equations->count; i++) {
        has = has || may_simplify_contents(equations->child[i]) & MAY_HOLDS_I;
    }
    return has;
}

static may_t near_start(const problem_t *problem, may_t start)
{
    const slong size = start->count;
    may_use_caches();
    acb_ptr x = _acb_vec_init(size);
    bool valued = true;
    for (slong v = 0; valued && v < size; v++) {
        valued = may_is_operand(start->child[v]) &&
                 may_ball_at(x + v, start->child[v], NULL, false, FIRST_BITS);
    }
    const bool real = _acb_vec_is_real(x, size) && (!has_unreal_equation(problem->equations) ||
                                                    may_has(problem->unknowns, MAY_FLAG_ASSUMED));
    may_t root = valued ? converge(problem, x, real) : may_refuse("a start is a constant", start);
    _acb_vec_clear(x, size);
    if (root == MAY_STAYS && size == 1 && may_is_known_real(start->child[0])) {
        root = nearest_root(problem, start->child[0]);
    }
    return root != MAY_STAYS
               ? root
               : may_error_set(MAY_ERROR_LIMIT,
                               "nsolve proves no %sroot from this start; try another%s",
                               real ? "real " : "", real ? ", a complex one, or a range" : "");
}

/* ---- The commands ---- */

static bool check_symbols(may_t equations, may_t unknowns)
{
    may_naming_t naming;
    const may_t symbols = may_naming_init(&naming, unknowns) ? may_indets(equations) : NULL;
    bool known = symbols != NULL;
    for (size_t i = 0; known && i < symbols->count; i++) {
        known = may_map_find(&naming.columns, symbols->child[i]) != NULL ||
                may_refuse("nsolve needs a value for each symbol but the unknowns",
                           symbols->child[i]) != NULL;
    }
    may_naming_clear(&naming);
    return known &&
           ((unknowns->count > 0 && unknowns->count <= MOST_UNKNOWNS) ||
            MAY_FAIL(MAY_ERROR_LIMIT, "nsolve takes from 1 to %d unknowns", MOST_UNKNOWNS));
}

/* The list of the roots; or one root, if the start is a point. It sets *one to which. */
static may_t find_roots(bool *one, const problem_t *problem, may_t start)
{
    const size_t count = problem->unknowns->count;
    *one = false;
    if (start->count == 0) {
        return all_solutions(problem);
    }
    if (problem->equations->count != count || start->count != count) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "nsolve takes an equation, and a start or a range, for each unknown");
    }
    *one = !may_list_p(start->child[0]);
    return *one ? near_start(problem, start) : in_ranges(problem, start);
}

static may_t as_solution(may_t root, void *data)
{
    const may_t unknowns = *(const may_t *)data;
    return may_list_p(unknowns) ? may_solve_as_equations(unknowns, root) : root->child[0];
}

/* The job is the list of the equations, the starts or ranges, and the digits. */
static may_t run_job(may_t job, may_t unknowns)
{
    const unsigned long digits = (unsigned long)may_small_value(job->child[2]);
    const mpfr_prec_t wanted = may_precision_for_digits(digits);
    mpfr_prec_t precision = wanted;
    const may_t given = wanted > 0 ? may_fit_precision(job->child[0], &precision) : NULL;
    const may_t exact = may_without_floats(given, MAY_AS_MEANT, NULL);
    const problem_t problem = {may_matrix_one_sides(may_solve_equations_of(exact)),
                               may_as_list(unknowns), precision + MAY_NSOLVE_SPARE_BITS};
    const may_t start = may_without_floats(job->child[1], MAY_AS_MEANT, NULL);
    if (problem.equations == NULL || problem.unknowns == NULL || start == NULL ||
        !check_symbols(problem.equations, problem.unknowns)) {
        return NULL;
    }
    bool one;
    may_t roots = exact_value(find_roots(&one, &problem, start));
    roots = precision < wanted || digits == 0 ? may_round_answer(roots, precision)
                                              : may_evalf(roots, digits);
    if (roots == NULL) {
        return NULL;
    }
    return one ? as_solution(roots, &unknowns) : may_map(roots, as_solution, &unknowns);
}

static may_t run(may_t equations, may_t unknowns, may_t starts, unsigned long digits)
{
    const may_t job = may_precision_for_digits(digits) > 0
                          ? may_list(3, (const may_t[]){equations, starts, MAY_SMALL(digits)})
                          : NULL;
    return may_with_stand_ins(run_job, job, unknowns, "an unknown");
}

may_t may_nsolve(may_t equations, may_t unknowns, may_t start, unsigned long digits)
{
    may_mark_t mark;
    may_mark(mark);
    const bool alone = !may_list_p(unknowns) || (unknowns->count == 1 && !may_list_p(start));
    const may_t starts = alone ? may_list(1, &start) : start;
    if (!may_list_p(starts) || starts->count == 0) {
        return may_keep(mark, may_refuse("a system has a list of starts or of ranges", starts));
    }
    return may_keep(mark, run(equations, unknowns, starts, digits));
}

may_t may_nsolve_all(may_t equations, may_t unknowns, unsigned long digits)
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, run(equations, unknowns, may_list(0, NULL), digits));
}
