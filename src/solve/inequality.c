/* Conditions in real unknowns. Since only real values have an order, every symbol is taken as real.
 */
#include "linalg/matrix.h"
#include "simplify/transform.h"
#include "solve/solve.h"

may_t may_solve_tree(may_t condition)
{
    if (may_c_stack_low()) {
        return may_error_set(MAY_ERROR_LIMIT, "the condition nests too deeply");
    }
    if (may_is(condition, MAY_NODE_RELATION)) {
        const may_t difference = may_sub(condition->child[0], condition->child[1]);
        return may_list(
            2, (const may_t[]){MAY_SMALL(condition->tag), may_matrix_one_side(difference)});
    }
    const bool all =
        may_is(condition, MAY_NODE_TRUTH) ? condition->tag : condition->tag == MAY_TAG_AND;
    may_builder_t tree = may_builder_start(MAY_LIST);
    may_builder_push(tree, MAY_SMALL(all ? MAY_TREE_AND : MAY_TREE_OR));
    for (size_t i = 0; i < condition->count; i++) {
        may_builder_push(tree, may_solve_tree(condition->child[i]));
    }
    return may_builder_finish(tree);
}

/* ---- Formulas, for parameters whose values decide the order of the roots ---- */

static may_t related(may_t a, uint32_t signs, may_t b)
{
    signs &= MAY_REAL_SIGNS;
    if (signs == 0 || signs == MAY_REAL_SIGNS) {
        return may_boolean(signs != 0);
    }
    const bool unequal = signs == (MAY_BE_NEGATIVE | MAY_BE_POSITIVE);
    return may_query_relation(a, unequal ? MAY_UNEQUAL : signs, b, MAY_BY_ALGEBRA, NULL);
}

/* Where x^2 + p x + q has one of the signs. */
static may_t monic_quadratic(may_t p, may_t q, uint32_t signs, may_t x)
{
    const may_t centre = may_normal(may_div(p, MAY_SMALL(-2)));
    const may_t square = may_normal(may_sub(may_mul(centre, centre), q));
    const may_t real = related(square, MAY_AT_LEAST, MAY_ZERO);
    if (may_is_truth(real, false)) {
        return may_boolean((signs & MAY_BE_POSITIVE) != 0);
    }
    const may_t width = may_sqrt(may_factor(square));
    const may_t low = may_sub(centre, width);
    const may_t high = may_add(centre, width);
    const uint32_t zero = signs & MAY_BE_ZERO;
    may_t where = may_or(related(x, zero | (signs & MAY_BE_POSITIVE ? MAY_LESS : 0U), low),
                         related(x, zero | (signs & MAY_BE_POSITIVE), high));
    if (signs & MAY_BE_NEGATIVE) {
        const may_t inside =
            may_and(related(x, zero | MAY_GREATER, low), related(x, zero | MAY_LESS, high));
        where = signs & MAY_BE_POSITIVE ? may_or(where, inside) : inside;
    }
    return signs & MAY_BE_POSITIVE ? may_or(may_not(real), where) : may_and(real, where);
}

/* Where the polynomial of these rising coefficients has one of the signs. */
static may_t polynomial_where(const may_t *c, size_t degree, uint32_t signs, may_t x)
{
    if (degree == 0) {
        return related(c[0], signs, MAY_ZERO);
    }
    may_t where = related(c[degree], MAY_EQUAL, MAY_ZERO);
    if (!may_is_truth(where, false)) {
        where = may_and(where, polynomial_where(c, degree - 1, signs, x));
    }
    for (uint32_t side = MAY_LESS; c[degree] != MAY_ZERO && side <= MAY_GREATER; side *= 4) {
        const may_t here = related(c[degree], side, MAY_ZERO);
        const uint32_t own = side == MAY_LESS ? may_negated_facts(signs) : signs;
        if (!may_is_truth(here, false)) {
            const may_t last = may_div(c[0], c[degree]);
            where = may_or(where,
                           may_and(here, degree == 1
                                             ? related(x, own, may_normal(may_neg(last)))
                                             : monic_quadratic(may_div(c[1], c[2]), last, own, x)));
        }
    }
    return where;
}

/* Where a product has one of the signs, from its factors. MAY_STAYS unless each is a polynomial of
 * degree 2 at most, to an integer power. */
static may_t product_where(may_t product, uint32_t signs, may_t x)
{
    may_t constant;
    const may_t varying = may_query_factors_with(&constant, product, x);
    may_factor_t p = {.of = varying};
    if (varying == NULL || !may_query_next_factor(&p)) {
        return varying != NULL ? related(product, signs, MAY_ZERO) : NULL;
    }
    const may_form_t form = may_query_form_in(p.base, x);
    if (!form.polynomial || form.degree > 2 || !may_is_small(p.exponent)) {
        return MAY_STAYS;
    }
    const may_t rest = may_div(product, may_pow(p.base, p.exponent));
    const bool pole = may_small_value(p.exponent) < 0;
    const bool even = may_small_value(p.exponent) % 2 == 0;
    const may_t coefficients = may_coeffs(p.base, x);
    if (coefficients == NULL) {
        return NULL;
    }
    may_t where = may_boolean(false);
    for (uint32_t side = MAY_LESS; may_found(where) && side <= MAY_GREATER; side *= 2) {
        uint32_t wanted = side == MAY_LESS && !even ? may_negated_facts(signs) : signs;
        if (side == MAY_EQUAL) {
            wanted = !pole && signs & MAY_BE_ZERO ? MAY_REAL_SIGNS : 0;
        }
        const may_t others = product_where(rest, wanted, x);
        where =
            may_found(others)
                ? may_or(where, may_and(others, polynomial_where(coefficients->child,
                                                                 coefficients->count - 1, side, x)))
                : others;
    }
    return where;
}

static may_t by_formulas(may_t tree, may_t x)
{
    const int64_t head = may_tree_head(tree);
    if (head >= 0) {
        const may_t e = tree->child[1];
        const may_form_t form = may_query_form_in(e, x);
        if (form.polynomial && form.degree <= 2) {
            const may_t c = may_coeffs(e, x);
            return may_nops(c) > 0 ? polynomial_where(c->child, c->count - 1, (uint32_t)head, x)
                                   : related(may_expand(e), (uint32_t)head, MAY_ZERO);
        }
        /* Factoring must not cancel a pole. */
        const may_t parts = form.rational ? may_comdenom(e) : MAY_STAYS;
        if (!may_found(parts)) {
            return parts;
        }
        const may_t below = may_factor(parts->child[1]);
        const may_t defined = product_where(below, MAY_BE_NEGATIVE | MAY_BE_POSITIVE, x);
        const may_t where = product_where(may_factor(e), (uint32_t)head, x);
        if (!may_found(where) || !may_found(defined)) {
            return may_found(where) ? defined : where;
        }
        return may_occurs(x, may_gcd(parts->child[0], below)) ? may_and(defined, where) : where;
    }
    may_t all = may_boolean(head == MAY_TREE_AND);
    for (size_t i = 1; may_found(all) && i < tree->count; i++) {
        may_t part = may_solve_on_line(tree->child[i], x);
        part = part != MAY_STAYS ? part : by_formulas(tree->child[i], x);
        all = part == MAY_STAYS ? part : (head == MAY_TREE_AND ? may_and : may_or)(all, part);
    }
    return all;
}

/* ---- The choice ---- */

static may_t real_twin(may_t symbol, void *unused)
{
    (void)unused;
    return may_assume_also(symbol, MAY_IS_REAL);
}

may_t may_solve_condition(may_t condition, may_t unknowns)
{
    const may_t symbols = may_indets(may_list_with(unknowns, condition));
    const may_t twins = may_map(symbols, real_twin, NULL);
    const may_t both =
        twins != NULL ? may_list(2, (const may_t[]){may_solve_tree(condition), unknowns}) : NULL;
    const may_t real =
        both != NULL ? may_replace_all(both, symbols->count, symbols->child, twins->child) : NULL;
    const may_t tree = may_simplify_moduli(may_op(real, 0));
    if (real == NULL || tree == NULL) {
        return NULL;
    }
    may_t where;
    if (unknowns->count == 1) {
        const may_t x = real->child[1]->child[0];
        where = may_solve_on_line(tree, x);
        where = where != MAY_STAYS ? where : by_formulas(tree, x);
    } else {
        where = may_solve_linear_tree(tree, real->child[1]);
    }
    if (where == MAY_STAYS) {
        return may_error_set(MAY_ERROR_ARGUMENT, "solve cannot tell the signs that the inequality "
                                                 "depends on; assumptions on its symbols may help");
    }
    return may_replace_all(where, twins->count, twins->child, symbols->child);
}
