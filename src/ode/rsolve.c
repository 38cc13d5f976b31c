/* Linear recurrences: with constant coefficients of any order, and of the first order with any. */
#include "linalg/matrix.h"
#include "ode/ode.h"
#include "spectral/spectral.h"
#include "transform/transform.h"

#define N may_ode_x()

/* The data are the unknown, the least and the greatest shift so far, and a call that has none. */
static bool note_shift(may_t part, void *data)
{
    may_t *found = data;
    if (may_is(part, MAY_NODE_CALL) && part->child[0] == found[0]->child[0]) {
        const may_t shift =
            part->count == 2 ? may_expand(may_sub(part->child[1], found[0]->child[1])) : NULL;
        if (shift == NULL || !may_is_small(shift)) {
            found[3] = part;
            return true;
        }
        found[1] = found[1] == NULL || may_number_compare(shift, found[1]) < 0 ? shift : found[1];
        found[2] = found[2] == NULL || may_number_compare(shift, found[2]) > 0 ? shift : found[2];
    }
    return false;
}

/* The equation with the k-th jet for the unknown at N + k. */
static may_t in_jets(may_t e, may_t unknown)
{
    may_t found[] = {unknown, NULL, NULL, NULL};
    may_holds_part_with(e, NULL, note_shift, found);
    if (found[3] != NULL || found[1] == NULL) {
        return may_refuse("a recurrence holds its unknown at n plus integers",
                          found[3] != NULL ? found[3] : e);
    }
    const int64_t order = may_small_value(found[2]) - may_small_value(found[1]);
    if (order > MAY_ODE_HIGHEST_ORDER) {
        return may_error_set(MAY_ERROR_LIMIT, "rsolve takes an order of up to %d",
                             MAY_ODE_HIGHEST_ORDER);
    }
    const may_t n = unknown->child[1];
    e = may_expand(e);
    for (int64_t k = 0; k <= order; k++) {
        const may_t call = may_replace(unknown, n, may_add(n, may_add(found[1], MAY_SMALL(k))));
        e = may_replace(e, call, may_ode_jet((size_t)k));
    }
    return may_replace(e, n, may_sub(N, found[1]));
}

static may_t applied(may_t c, may_t value)
{
    may_t sum = MAY_ZERO;
    for (size_t k = 0; k < c->count; k++) {
        sum = may_add(sum, may_mul(c->child[k], may_replace(value, N, may_add(N, MAY_SMALL(k)))));
    }
    return sum;
}

/* The sum or the product of the term from `first` to N - 1, for an N from there on. */
static may_t folded(may_t (*fold)(may_t, may_t, may_t, may_t), may_t term, may_t first)
{
    const may_t k = may_fresh_symbol(may_symbol("k", 1), 0, term);
    const may_t count = may_assume(may_ideal_symbol("count", 0), MAY_IS_INTEGER | MAY_IS_POSITIVE);
    const may_t value =
        fold(may_replace(term, N, k), k, first, may_add(count, may_sub(first, MAY_ONE)));
    return may_replace(value, count, may_sub(N, first));
}

/* The least natural number, from `least` on, past the integer zeros and poles of a rational factor.
 */
static may_t past_singularities(may_t e, may_t least)
{
    may_t rational;
    const may_t rest = may_query_split_rational(&rational, may_factor(e), N);
    for (may_factor_t p = {.of = rest != NULL ? rational : NULL}; may_query_next_factor(&p);) {
        may_line_t line;
        const may_t root =
            may_query_is_line(&line, p.base, N) ? may_neg(may_div(line.offset, line.slope)) : NULL;
        least = may_integer_p(root) ? may_max(least, may_add(root, MAY_ONE)) : least;
    }
    return rest != NULL ? least : NULL;
}

static may_t of_first_order(may_ode_t *ode, may_t c, may_t right)
{
    const may_t ratio = may_normal(may_neg(may_div(c->child[0], c->child[1])));
    const may_t step = may_div(right, c->child[1]);
    const may_t first = past_singularities(may_div(ratio, may_denom(step)), MAY_ZERO);
    const may_t free = folded(may_product, ratio, first);
    const may_t driven =
        folded(may_sum, may_div(step, may_replace(free, N, may_add(N, MAY_ONE))), first);
    return may_add(may_mul(may_ode_new_constant(ode), free), may_ode_tidy(may_mul(free, driven)));
}

/* ---- Constant coefficients ---- */

static may_t polynomial_of(may_t c, may_t z)
{
    may_t sum = MAY_ZERO;
    for (size_t k = c->count; k-- > 0;) {
        sum = may_add(may_mul(sum, z), c->child[k]);
    }
    return sum;
}

/* For a polynomial times a power, by undetermined coefficients; for any other term, by a
 * convolution with the solution that starts 0, ..., 0, 1. */
static may_t particular_for(may_t c, may_t term)
{
    may_t rest;
    const may_t rate = may_transform_take_rate(&rest, term, N);
    const may_form_t form = may_query_form_in(rest, N);
    const may_t z = may_matrix_symbol();
    if (rate != NULL && form.polynomial && form.degree < 1000) {
        const may_t power = may_div(term, rest);
        const may_t base = may_replace(power, N, MAY_ONE);
        const may_t unknowns = may_ode_unknowns((size_t)form.degree + c->count);
        may_t weighed = may_list(0, NULL);
        for (size_t k = 0; k < c->count; k++) {
            weighed = may_list_with(weighed, may_mul(c->child[k], may_pow_si(base, (long)k)));
        }
        const may_t general =
            unknowns != NULL && weighed != NULL ? polynomial_of(unknowns, N) : NULL;
        may_t values =
            general != NULL
                ? may_ode_undetermined(may_sub(applied(weighed, general), rest), unknowns)
                : NULL;
        for (size_t k = 0; may_found(values) && k < unknowns->count; k++) {
            values = may_replace(values, unknowns->child[k], MAY_ZERO);
        }
        if (values != MAY_STAYS) {
            return values != NULL ? may_times_term(may_expand(polynomial_of(values, N)), power)
                                  : NULL;
        }
    }
    const may_t later = may_ideal_symbol("later", 0);
    const may_t kernel =
        may_op(may_spectral_residues(may_as_list(MAY_ONE), polynomial_of(c, z),
                                     may_pow(z, may_sub(may_sub(later, N), MAY_ONE)), z, 0),
               0);
    return may_replace(
        folded(may_sum, may_mul(kernel, term), past_singularities(may_denom(term), MAY_ZERO)),
        later, N);
}

static may_t with_constants(may_ode_t *ode, may_t c, may_t right)
{
    const may_t z = may_matrix_symbol();
    const may_t factors = may_spectral_factors(may_expand(polynomial_of(c, z)), z);
    may_t sum = factors != NULL ? MAY_ZERO : NULL;
    for (size_t i = 0; sum != NULL && i < factors->count; i++) {
        const may_t roots = may_spectral_roots(factors->child[i]->child[0], z);
        for (size_t j = 0; j < may_nops(roots); j++) {
            for (int64_t k = 0; k < may_small_value(factors->child[i]->child[1]); k++) {
                const may_t mode = may_mul(may_pow_si(N, k), may_pow(roots->child[j], N));
                sum = may_add(sum, may_mul(may_ode_new_constant(ode), mode));
            }
        }
        sum = roots != NULL ? sum : NULL;
    }
    const may_t opened = may_expand(may_trig2exp(right));
    may_t driven = opened != NULL ? MAY_ZERO : NULL;
    for (may_addend_t t = {.of = opened}; driven != NULL && may_query_next_term(&t);) {
        driven = may_add(driven, particular_for(c, t.value));
    }
    return may_add(sum, opened != may_expand(right) ? may_ode_tidy(may_expand(may_exp2trig(driven)))
                                                    : driven);
}

static may_t solve(const may_ode_problem_t *problem)
{
    const may_t unknown = problem->unknowns->child[0];
    const may_t e = problem->unknowns->count == 1
                        ? in_jets(problem->equations->child[0], unknown)
                        : may_refuse("rsolve takes one unknown", problem->unknowns);
    may_t rest;
    may_t c = e != NULL ? may_ode_read_linear(&rest, e) : NULL;
    if (!may_found(c)) {
        return c != NULL ? may_error_set(MAY_ERROR_ARGUMENT, "rsolve takes a linear recurrence")
                         : NULL;
    }
    const may_t last = c->child[c->count - 1];
    const may_t right = may_neg(may_div(rest, last));
    if ((c = may_normal(may_matrix_div(c, last))) == NULL) {
        return NULL;
    }
    may_ode_t ode = {0};
    const may_t value =
        c->count == 1       ? right
        : !may_occurs(N, c) ? with_constants(&ode, c, right)
        : c->count == 2
            ? of_first_order(&ode, c, right)
            : may_error_set(MAY_ERROR_ARGUMENT,
                            "rsolve takes coefficients that vary only in the first order");
    const may_t whole = may_assume(N, MAY_IS_INTEGER | MAY_IS_POSITIVE);
    const may_t residual = value != NULL
                               ? may_replace(may_replace(may_sub(applied(c, value), right), N,
                                                         may_add(N, MAY_SMALL(50))),
                                             N, whole)
                               : NULL;
    if (value != NULL && !may_ode_is_unrefuted(residual)) {
        return may_error_set(MAY_ERROR_ARGUMENT, "rsolve has no method for this recurrence");
    }
    const may_t solution = may_as_list(may_equation(unknown, may_replace(value, N, problem->x)));
    return may_ode_answer(problem, may_list(1, &solution));
}

may_t may_rsolve(may_t equations, may_t unknown)
{
    may_mark_t mark;
    may_mark(mark);
    may_ode_problem_t problem;
    return may_keep(mark,
                    may_ode_read_problem(&problem, equations, unknown) ? solve(&problem) : NULL);
}
