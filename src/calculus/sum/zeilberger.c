/* Zeilberger's algorithm (1991). It finds coefficients c(n) and a rational function R(n, k), the
 * CERTIFICATE, with
 *
 *     c_0 F(n, k) + ... + c_m F(n + m, k) = G(n, k + 1) - G(n, k),  G = R F.
 *
 * That is an identity of meromorphic functions. Add it up at k + e over a run of integers k, and
 * let e tend to 0. The poles of R inside the run have cancelled by then. So the sums have a
 * recurrence, if F is continuous at each index and R has no pole at the two ends of the run. Its
 * right side has G at those, and the few terms that lie outside.
 *
 * Each such condition is that a line in n is positive, and so holds from some n on. The values of n
 * before that are tried one by one. */
#include "calculus/sum/recurrence.h"
#include "expr/form/binding.h"
#include "linalg/matrix.h"
#include "solve/solve.h"

enum {
    HIGHEST_ORDER = 4,
    HIGHEST_ORDER_WITH_PARAMETERS = 2,
    STEEPEST = 4,      /* of a bound */
    MOST_INWARDS = 8,  /* steps by which an end avoids the poles of the certificate */
    LATEST_START = 32, /* after the lowest n */
    MOST_TERMS = 1000  /* of the telescoping equation */
};

typedef struct {
    may_hyper_t term;
    may_t k;
    may_t n;
    may_t bounds[2];
    int64_t slopes[2];
    may_t lowest; /* the first n whose range is not empty */
    may_t start;  /* the n from which all holds */
} family_t;

/* ---- Continuity ---- */

/* Whether x, which is a line in n, is positive from some n on. */
static bool becomes_positive(family_t *family, may_t x)
{
    const may_t slope = may_diff(x, family->n);
    const may_t offset = may_expand(may_query_value_at(x, family->n, MAY_ZERO));
    if (!may_rational_p(slope) || may_number_sign(slope) < 0 || offset == NULL) {
        return false;
    }
    const may_t least = may_rational_constant_term(offset);
    if (!may_query_shown_at_most(least, offset)) {
        return false;
    }
    if (slope == MAY_ZERO) {
        return may_number_sign(least) > 0;
    }
    const may_t past = may_add(may_floor(may_neg(may_div(least, slope))), MAY_ONE);
    return (family->start = may_max(family->start, past)) != NULL;
}

/* The same at each index, for a line in k too. */
static bool is_positive(family_t *family, may_t x)
{
    return may_rational_p(may_diff(x, family->k)) &&
           becomes_positive(family, may_replace(x, family->k, family->bounds[0])) &&
           becomes_positive(family, may_replace(x, family->k, family->bounds[1]));
}

static may_t offset_of(const family_t *family, may_t x)
{
    return may_expand(may_query_value_at(may_replace(x, family->k, MAY_ZERO), family->n, MAY_ZERO));
}

static bool is_generic(const family_t *family, may_t x)
{
    const may_t symbols = may_indets(x);
    for (size_t i = 0; i < may_nops(symbols); i++) {
        const may_t p = symbols->child[i];
        if (p != family->k && p != family->n && !may_proved(p, MAY_IS_INTEGER)) {
            return true;
        }
    }
    return false;
}

static bool avoids_poles_of_gamma(family_t *family, may_t x)
{
    return may_integer_p(may_diff(x, family->n)) &&
           (is_generic(family, x) || may_test(offset_of(family, x), MAY_IS_INTEGER) == MAY_NO ||
            is_positive(family, x));
}

/* A binomial with an integer below is a polynomial in a parameter above. */
static bool is_continuous_call(family_t *family, may_t call, may_t exponent)
{
    if (may_is_call_of(call, MAY_FUNCTION_GAMMA)) {
        return avoids_poles_of_gamma(family, call->child[0]);
    }
    const may_t top = may_add(call->child[0], MAY_ONE);
    const may_t bottom = call->child[1];
    if (may_number_sign(exponent) < 0) {
        return avoids_poles_of_gamma(family, top) &&
               avoids_poles_of_gamma(family, may_add(bottom, MAY_ONE)) &&
               avoids_poles_of_gamma(family, may_sub(top, bottom));
    }
    return may_integer_p(may_diff(bottom, family->n)) &&
           ((may_integer_p(offset_of(family, bottom)) &&
             may_symbols(offset_of(family, top)) != 0) ||
            avoids_poles_of_gamma(family, top));
}

/* Of an irreducible polynomial. The caller has a proviso for the root of a line. */
static bool has_no_zero(family_t *family, may_t x)
{
    const may_t slopes[] = {may_diff(x, family->k), may_diff(x, family->n)};
    if (is_generic(family, x) || (may_nops(may_indets(x)) == 1 && !may_number_p(slopes[0]))) {
        return true;
    }
    if (!may_integer_p(slopes[0]) || !may_integer_p(slopes[1])) {
        return false;
    }
    const may_t offset = may_div(offset_of(family, x), may_gcd(slopes[0], slopes[1]));
    return may_test(offset, MAY_IS_INTEGER) == MAY_NO || is_positive(family, x) ||
           is_positive(family, may_neg(x));
}

static bool is_continuous(family_t *family)
{
    bool going = true;
    for (may_factor_t p = {.of = family->term.core}; going && may_query_next_factor(&p);) {
        going = may_occurs(family->k, p.base) ? is_continuous_call(family, p.base, p.exponent)
                                              : !may_occurs(family->n, p.base);
    }
    for (may_factor_t p = {.of = family->term.factor}; going && may_query_next_factor(&p);) {
        going = may_query_is_rational_in(p.base, family->n) &&
                (may_number_sign(p.exponent) > 0 || has_no_zero(family, p.base));
    }
    return going;
}

/* ---- The recurrence ---- */

/* Whether the line in n comes to be an integer that is not positive. */
static bool becomes_pole(family_t *family, may_t x)
{
    return may_integer_p(offset_of(family, x)) && !becomes_positive(family, x) &&
           becomes_positive(family, may_sub(MAY_ONE, x));
}

/* F(n + shift, index), in gammas that have no poles. The index is a line in n. */
static may_t term_at(family_t *family, int64_t shift, may_t index)
{
    const may_t olds[] = {family->n, family->k};
    const may_t news[] = {may_add(family->n, MAY_SMALL(shift)), index};
    for (may_factor_t p = {.of = family->term.core}; may_query_next_factor(&p);) {
        if (may_is_call_of(p.base, MAY_FUNCTION_BINOMIAL)) {
            const may_t top = may_replace_all(p.base->child[0], 2, olds, news);
            const may_t bottom = may_replace_all(p.base->child[1], 2, olds, news);
            if (becomes_pole(family, may_add(bottom, MAY_ONE)) ||
                becomes_pole(family, may_add(may_sub(top, bottom), MAY_ONE))) {
                return MAY_ZERO;
            }
        }
    }
    const may_t whole = may_mul(family->term.factor, family->term.core);
    return may_sum_aligned_gammas(may_replace_all(whole, 2, olds, news));
}

/* What one end of the run gives to the right side: G there, and the terms beyond. */
static may_t end_of_run(family_t *family, may_t *end, may_t c, may_t certificate, size_t side)
{
    const may_t n = family->n;
    const int64_t inwards = side == 0 ? 1 : -1;
    const int64_t drift = inwards * family->slopes[side];
    const int64_t least = MAY_MAX(drift, 0) * ((int64_t)c->count - 1);
    for (int64_t depth = least; depth <= least + MOST_INWARDS; depth++) {
        *end = may_add(family->bounds[side], MAY_SMALL(inwards * depth));
        const may_t below = may_expand(may_replace(may_denom(certificate), family->k, *end));
        if (below == MAY_ZERO) {
            continue;
        }
        family->start = may_sum_past_singularities(below, n, family->start);
        const may_t weight = may_div(may_replace(may_numer(certificate), family->k, *end), below);
        may_t sum = may_mul(may_mul(MAY_SMALL(-inwards), weight), term_at(family, 0, *end));
        for (int64_t i = 0; i < (int64_t)c->count; i++) {
            for (int64_t j = i * drift; j < depth + (int64_t)side; j++) {
                const may_t index = may_add(family->bounds[side], MAY_SMALL(inwards * j));
                sum = may_add(sum, may_mul(c->child[i], term_at(family, i, index)));
            }
        }
        return family->start != NULL ? sum : NULL;
    }
    return NULL;
}

static may_t right_side(family_t *family, may_t c, may_t certificate)
{
    for (size_t i = 0; i < c->count; i++) {
        family->start =
            may_sum_past_singularities(may_denom(c->child[i]), family->n, family->start);
    }
    may_t right = MAY_ZERO;
    may_t ends[2] = {NULL, NULL};
    for (size_t side = 0; side < 2 && right != NULL && family->start != NULL; side++) {
        right = may_add(right, may_normal(end_of_run(family, ends + side, c, certificate, side)));
    }
    return right != NULL && becomes_positive(family, may_sub(ends[1], ends[0])) ? may_factor(right)
                                                                                : NULL;
}

/* The list of the certificate and the coefficients, for the least order that has them. */
static may_t find_telescoper(const family_t *family)
{
    const may_t n = family->n;
    const may_t whole = may_mul(family->term.factor, family->term.core);
    const may_t step =
        may_factor(may_sum_aligned_gammas(may_div(may_sum_shifted(whole, n, MAY_ONE), whole)));
    if (!may_query_is_rational_in(step, family->k) || !may_query_is_rational_in(step, n)) {
        return NULL;
    }
    may_t weights = may_list(0, NULL);
    const size_t highest =
        may_nops(may_indets(whole)) > 2 ? HIGHEST_ORDER_WITH_PARAMETERS : HIGHEST_ORDER;
    for (size_t order = 1; order <= highest; order++) {
        const may_t taken = may_list(3, (const may_t[]){whole, n, weights});
        weights = may_list_with(weights, may_fresh_symbol(family->k, 0, taken));
        const may_t terms =
            weights != NULL ? may_sum_weighed(may_list_with(weights, MAY_ONE), step, n) : NULL;
        may_hyper_t all = family->term;
        all.factor =
            terms != NULL ? may_mul(all.factor, may_add_all(order + 1, terms->child)) : NULL;
        if (all.factor == NULL || (all.factor = may_normal(all.factor)) == NULL ||
            may_nterms(may_expand(may_numer(all.factor))) > MOST_TERMS) {
            return NULL;
        }
        const may_t found = may_sum_telescoping_weights(&all, family->k, weights);
        if (found != MAY_STAYS) {
            return may_list_with(found, MAY_ONE);
        }
    }
    return NULL;
}

/* ---- Its solution ---- */

static may_t sum_at(const family_t *family, may_t point)
{
    const may_t parts[] = {may_mul(family->term.factor, family->term.core), family->bounds[0],
                           family->bounds[1]};
    const may_t own = may_replace(may_list(3, parts), family->n, point);
    return own != NULL ? may_sum(own->child[0], family->k, own->child[1], own->child[2]) : NULL;
}

/* The solution that starts as the sums do. */
static may_t fitted(const family_t *family, may_t solutions)
{
    may_t general = solutions->child[0];
    may_t constants = may_list(0, NULL);
    for (size_t i = 1; i < solutions->count; i++) {
        const may_t taken = may_list(3, (const may_t[]){solutions, family->term.core, constants});
        const may_t constant =
            may_fresh_symbol(family->k, 0, may_list_with(taken, family->term.factor));
        constants = may_list_with(constants, constant);
        general = may_add(general, may_mul(constant, solutions->child[i]));
    }
    may_t equations = may_list(0, NULL);
    for (size_t i = 0; i < may_nops(constants); i++) {
        const may_t point = may_add(family->start, MAY_SMALL(i));
        const may_t gap = may_sub(may_replace(general, family->n, point), sum_at(family, point));
        equations = may_list_with(equations, may_sum_aligned_gammas(gap));
    }
    const may_t values = equations != NULL ? may_matrix_solve(equations, constants, NULL) : NULL;
    if (!may_found(values) || may_nops(values) == 0 || may_query_holds_any(values, constants)) {
        return NULL;
    }
    const may_t sum = may_subs(general, may_solve_as_equations(constants, values));
    if (may_query_swell(sum) > MAY_MOST_SWELL) {
        return sum;
    }
    const may_t aligned = may_sum_aligned_gammas(sum);
    const may_t form = may_query_shorter_form(may_expand(aligned), may_factor_lightly(aligned));
    return may_found(may_tried(may_replace(sum, family->n, family->lowest)))
               ? may_query_shorter_form(sum, form)
               : form;
}

static bool holds_at(const family_t *family, may_t sum, may_t point)
{
    const may_t gap = may_sub(may_replace(sum, family->n, point), sum_at(family, point));
    const may_t aligned = may_tried(gap != NULL ? may_sum_aligned_gammas(gap) : NULL);
    return may_found(aligned) && may_test_zero(aligned) == MAY_YES;
}

/* Most formulas hold before the start too, and have shorter constants if they are fitted there. */
static may_t fitted_early(family_t *family, may_t solutions)
{
    const may_t sum = fitted(family, solutions);
    if (sum == NULL || may_holds_binder(sum)) {
        return NULL;
    }
    const may_t proved = family->start;
    while (family->start != family->lowest &&
           holds_at(family, sum, may_sub(family->start, MAY_ONE))) {
        family->start = may_sub(family->start, MAY_ONE);
    }
    return family->start != proved && !may_holds_binder(solutions)
               ? may_query_shorter_form(sum, fitted(family, solutions))
               : sum;
}

static bool starts_soon(const family_t *family)
{
    return may_query_shown_less(may_sub(family->start, family->lowest), MAY_SMALL(LATEST_START));
}

/* For a family whose parameters have no assumptions. */
static may_t closed_form(family_t *family)
{
    const may_t found = find_telescoper(family);
    if (found == NULL || found->child[1] == MAY_ZERO) {
        return NULL;
    }
    const may_t c = may_list(found->count - 1, found->child + 1);
    const may_t certificate = may_normal(may_div(found->child[0], family->term.factor));
    const may_t right =
        c != NULL && certificate != NULL ? right_side(family, c, certificate) : NULL;
    const may_t solutions = right != NULL && starts_soon(family)
                                ? may_sum_solve_recurrence(&family->start, c, right, family->n)
                                : NULL;
    if (!may_found(solutions) || !starts_soon(family)) {
        return NULL;
    }
    /* At the start itself, the sums and products in the solutions were empty. */
    family->start = may_add(family->start, MAY_ONE);
    return fitted_early(family, solutions);
}

/* The sum is continuous in the parameters, so its generic form is right wherever that has a value.
 */
static may_t for_any_parameters(family_t *family)
{
    may_hyper_t *term = &family->term;
    may_t parts = may_list(
        5, (const may_t[]){term->factor, term->core, term->ratio, term->upper, term->lower});
    const may_t symbols = may_indets(may_list_with(parts, family->n));
    const may_t ends =
        may_list(3, (const may_t[]){family->bounds[0], family->bounds[1], family->n});
    may_t twins = symbols != NULL && ends != NULL ? may_list(0, NULL) : NULL;
    for (size_t i = 0; twins != NULL && i < symbols->count; i++) {
        const may_t p = symbols->child[i];
        const may_t taken = may_list(2, (const may_t[]){symbols, twins});
        twins = may_list_with(twins, p == family->k ? p : may_fresh_symbol(p, 0, taken));
    }
    parts = twins != NULL ? may_replace_all(may_join_lists(parts, ends), symbols->count,
                                            symbols->child, twins->child)
                          : NULL;
    if (parts == NULL) {
        return NULL;
    }
    const may_t *x = parts->child;
    *term = (may_hyper_t){x[0], x[1], x[2], x[3], x[4]};
    family->bounds[0] = x[5];
    family->bounds[1] = x[6];
    family->n = x[7];
    return may_replace_all(closed_form(family), symbols->count, twins->child, symbols->child);
}

/* Whether the bounds are lines in one symbol, which move apart. */
static bool read_bounds(family_t *family)
{
    const may_t symbols = may_indets(may_list(2, family->bounds));
    if (may_nops(symbols) != 1) {
        return false;
    }
    family->n = symbols->child[0];
    for (size_t side = 0; side < 2; side++) {
        const may_t bound = family->bounds[side];
        if (!may_sum_is_short_integer(family->slopes + side, may_diff(bound, family->n),
                                      STEEPEST) ||
            !may_query_is_polynomial_in(bound, family->n) ||
            !may_integer_p(offset_of(family, bound))) {
            return false;
        }
    }
    return family->slopes[0] < family->slopes[1];
}

may_t may_sum_zeilberger(const may_hyper_t *term, const may_range_t *range)
{
    family_t family = {*term, range->k, .bounds = {range->first, range->last}};
    may_t constant;
    family.term.factor = may_query_factors_with(&constant, may_factor(term->factor), range->k);
    if (family.term.factor == NULL || !read_bounds(&family)) {
        return may_tried(NULL);
    }
    const may_t n = family.n;
    family.lowest = may_ceil(may_div(offset_of(&family, may_sub(range->first, range->last)),
                                     MAY_SMALL(family.slopes[1] - family.slopes[0])));
    family.start = may_max(family.lowest, MAY_ZERO);
    may_t sum = family.start != NULL && may_occurs(n, may_mul(family.term.factor, term->core)) &&
                        is_continuous(&family)
                    ? for_any_parameters(&family)
                    : NULL;
    for (may_t j = family.lowest; sum != NULL && j != family.start; j = may_add(j, MAY_ONE)) {
        sum = may_proviso_add(range->provisos, may_sub(n, j)) ? sum : NULL;
    }
    return may_tried(may_sum_but_for_poles(may_mul(constant, sum), sum, range));
}
