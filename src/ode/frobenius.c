/* Frobenius's method, for a linear equation at a regular singular point. In X, the distance from
 * that, the equation is a sum of X^j P_j(X d/dX). A solution is a sum of X^r c_r(log(X)), for
 * polynomials c_r, and with D for their derivative
 *
 *     P_0(r + D) c_r = right_r - P_1(r - 1 + D) c_(r - 1) - P_2(r - 2 + D) c_(r - 2) - ...
 *
 * So each root of P_0 brings in as many constants as its multiplicity. */
#include "expr/form/series_node.h"
#include "linalg/matrix.h"
#include "ode/ode.h"

#define X may_ode_x()
#define Z may_matrix_symbol()
#define LOGARITHM may_ideal_symbol("logarithm", 0)

enum {
    MOST_TERMS = 1000,
    DEEPEST_BOUND = 64 /* below the order, of an exponent that is no real constant */
};

/* The sum of the X^j P_j(Z) up to a degree, or MAY_STAYS if it is no such sum. */
static may_t operator_of(may_t c, int64_t degree)
{
    const int64_t order = (int64_t)c->count - 1;
    may_t sum = MAY_ZERO;
    for (int64_t k = 0; may_found(sum) && k <= order; k++) {
        const may_t scaled =
            may_div(may_mul(c->child[k], may_pow_si(X, order - k)), c->child[order]);
        const may_t taylor = may_tried(may_taylor(scaled, X, MAY_ZERO, (unsigned long)degree));
        const may_t falling = may_rising(may_sub(Z, MAY_SMALL(k - 1)), k);
        sum = may_found(taylor) ? may_add(sum, may_mul(taylor, falling)) : taylor;
    }
    return may_found(sum) ? may_expand(sum) : sum;
}

/* The list of the coefficients of P(r + D). */
static may_t centred(may_t polynomial, may_t r)
{
    return may_normal(may_coeffs(may_replace(polynomial, Z, may_add(Z, r)), Z));
}

static may_t applied(may_t coefficients, may_t c)
{
    may_t sum = coefficients != NULL ? MAY_ZERO : NULL;
    for (size_t i = 0; sum != NULL && i < coefficients->count && c != MAY_ZERO; i++) {
        sum = may_add(sum, may_mul(coefficients->child[i], c));
        c = may_diff(c, LOGARITHM);
    }
    return sum;
}

/* All c with P(r + D) c = right, from the top degree down. */
static may_t solved(may_ode_t *ode, may_t coefficients, may_t right)
{
    size_t multiplicity = 0;
    while (coefficients->child[multiplicity] == MAY_ZERO) {
        multiplicity++;
    }
    const may_t rest =
        may_list(coefficients->count - multiplicity, coefficients->child + multiplicity);
    may_t c = MAY_ZERO;
    for (may_t left = may_normal(right); left != MAY_ZERO;) {
        if (left == NULL || rest == NULL) {
            return NULL;
        }
        c = may_add(c, may_div(left, rest->child[0]));
        left = may_normal(may_sub(right, applied(rest, c)));
    }
    for (size_t i = 0; i < multiplicity; i++) {
        c = may_add(may_antidiff(may_expand(c), LOGARITHM), may_ode_new_constant(ode));
    }
    return may_normal(c);
}

static bool is_real_constant(may_t r)
{
    return may_symbols(r) == 0 && may_query_shown(r, MAY_IS_REAL);
}

/* A real constant that is at most the real part of an exponent. */
static may_t lower_bound(may_t r, may_t order)
{
    if (is_real_constant(r)) {
        return r;
    }
    const may_t real = may_real(r);
    for (int64_t depth = 0; depth <= DEEPEST_BOUND; depth++) {
        const may_t bound = may_sub(order, MAY_SMALL(depth));
        if (may_query_shown_at_most(bound, real)) {
            return bound;
        }
    }
    return may_refuse("a series solution needs exponents whose real parts are bounded below, as "
                      "by assume(0 < a < 1)",
                      r);
}

/* The terms whose exponents are `least` and integers above it, up to the order. */
static may_t run_from(may_ode_t *ode, may_t c, may_t right, may_t least, may_t order)
{
    const may_t count = may_ceil(may_sub(order, lower_bound(least, order)));
    if (!may_is_small(count) || may_small_value(count) > MOST_TERMS) {
        return count != NULL ? may_error_set(MAY_ERROR_LIMIT,
                                             "a series solution has up to %d terms", MOST_TERMS)
                             : NULL;
    }
    const may_t operators = may_coeffs(operator_of(c, MAY_MAX(may_small_value(count), 0)), X);
    may_t found = operators != NULL ? may_list(0, NULL) : NULL;
    may_t sum = MAY_ZERO;
    for (size_t i = 0; found != NULL && (int64_t)i < may_small_value(count); i++) {
        const may_t r = may_add(least, MAY_SMALL(i));
        may_t left = is_real_constant(least) ? may_series_coefficient(right, r) : MAY_ZERO;
        left = may_replace(left, may_log(X), LOGARITHM);
        for (size_t j = 1; j <= i && j < operators->count; j++) {
            const may_t own = centred(operators->child[j], may_sub(r, MAY_SMALL(j)));
            left = may_sub(left, applied(own, found->child[i - j]));
        }
        const may_t first = centred(operators->child[0], r);
        const bool fits = first != NULL && may_query_is_polynomial_in(left, LOGARITHM);
        const may_t term =
            fits ? solved(ode, first, left)
                 : may_refuse("a right side is a series in powers and logarithms", right);
        found = may_list_with(found, term);
        sum = may_add(sum, may_mul(term, may_pow(X, r)));
    }
    return found != NULL ? may_replace(sum, LOGARITHM, may_log(X)) : NULL;
}

/* Whether no exponent of the list, or no earlier equal one, is a whole number below the i-th. */
static bool leads(may_t exponents, size_t i)
{
    for (size_t j = 0; j < exponents->count; j++) {
        const may_t gap = may_expand(may_sub(exponents->child[i], exponents->child[j]));
        if (may_integer_p(gap) && (gap == MAY_ZERO ? j < i : may_number_sign(gap) > 0)) {
            return false;
        }
    }
    return true;
}

may_t may_ode_frobenius(may_ode_t *ode, may_t e, uint64_t order)
{
    may_t rest;
    const may_t c = may_ode_order_of(e) > 0 ? may_ode_read_linear(&rest, e) : MAY_STAYS;
    const may_t indicial = may_found(c) ? operator_of(c, 0) : c;
    if (!may_found(indicial)) {
        return indicial;
    }
    const may_t scale = may_div(may_pow_si(X, (long)c->count - 1), c->child[c->count - 1]);
    const may_t right = may_series(may_neg(may_mul(rest, scale)), X, MAY_ZERO, MAY_SMALL(order));
    if (!may_is_series(right)) {
        return right != NULL ? MAY_STAYS : NULL;
    }
    may_t exponents = may_solve(indicial, Z);
    for (size_t i = 0; i < right->child[0]->count; i += 2) {
        exponents = may_list_with(exponents, right->child[0]->child[i]);
    }
    may_t sum = exponents != NULL ? MAY_ZERO : NULL;
    for (size_t i = 0; sum != NULL && i < exponents->count; i++) {
        const may_t r = exponents->child[i];
        if (leads(exponents, i)) {
            sum = may_add(sum, run_from(ode, c, right, r, MAY_SMALL(order)));
        }
    }
    return sum;
}
