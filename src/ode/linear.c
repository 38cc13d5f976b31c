/* Linear equations: a basis by the first method that applies, and then the right side. */
#include "linalg/matrix.h"
#include "ode/ode.h"
#include "spectral/spectral.h"
#include "transform/transform.h"

#define X may_ode_x()
#define Y may_ode_jet(0)

may_t may_ode_read_linear(may_t *rest, may_t e)
{
    const int64_t order = may_ode_order_of(e);
    may_t list = may_list(0, NULL);
    *rest = e;
    for (int64_t k = 0; may_found(list) && k <= order; k++) {
        may_t c = may_diff(e, may_ode_jet((size_t)k));
        c = c != NULL && may_ode_order_of(c) >= 0 && may_query_swell(c) <= MAY_MOST_SWELL
                ? may_expand(c)
                : c;
        list = c != NULL && may_ode_order_of(c) >= 0 ? MAY_STAYS : may_list_with(list, c);
        *rest = may_found(list) ? may_replace(*rest, may_ode_jet((size_t)k), MAY_ZERO) : *rest;
    }
    return may_tried(*rest != NULL ? list : NULL);
}

static may_t equation_of(may_t coefficients)
{
    may_t sum = MAY_ZERO;
    for (size_t k = 0; k < coefficients->count; k++) {
        sum = may_add(sum, may_mul(coefficients->child[k], may_ode_jet(k)));
    }
    return sum;
}

static may_t over_last(may_t c, void *last)
{
    return may_ode_tidy(may_div(c, *(const may_t *)last));
}

static may_t monic(may_t coefficients)
{
    may_t last = may_op(coefficients, may_nops(coefficients) - 1);
    return last != NULL ? may_map(coefficients, over_last, &last) : NULL;
}

static may_t monic_of(may_t e)
{
    may_t rest;
    const may_t coefficients = e != NULL ? may_ode_read_linear(&rest, e) : NULL;
    return may_found(coefficients) ? monic(coefficients) : coefficients;
}

/* ---- Constant coefficients ---- */

static may_t characteristic(may_t coefficients, may_t z)
{
    may_t constants = may_list(0, NULL);
    for (size_t k = 0; may_found(constants) && k < coefficients->count; k++) {
        const may_t c = may_ode_free_of(coefficients->child[k], X);
        constants = may_found(c) ? may_list_with(constants, c) : c;
    }
    return may_found(constants) ? may_query_polynomial_of(constants, z) : constants;
}

/* The list for one factor, with a sine and a cosine for two roots that look conjugate. */
static may_t modes_of(const may_ode_t *ode, may_t factor, may_t z)
{
    const may_t roots = may_spectral_roots(factor, z);
    may_t modes = may_list(0, NULL);
    may_t centre;
    const may_t rate = may_spectral_frequency(&centre, factor, z);
    if (rate != MAY_STAYS) {
        const may_t damping = may_exp(may_mul(centre, X));
        const may_t angle = may_mul(rate, X);
        return may_list(
            2, (const may_t[]){may_mul(damping, may_cos(angle)), may_mul(damping, may_sin(angle))});
    }
    for (size_t i = 0; modes != NULL && i < may_nops(roots); i++) {
        const may_t root = roots->child[i];
        const bool split = (ode->origin == NULL || !may_is(root, MAY_NODE_ROOTOF)) &&
                           may_symbols(root) == 0 && may_proved(may_imag(root), MAY_IS_NONZERO) &&
                           may_spectral_are_over_rationals(may_list(1, &factor), z);
        if (!split) {
            modes = may_list_with(modes, may_exp(may_mul(root, X)));
        } else {
            const may_t wave = (may_proved(may_imag(root), MAY_IS_POSITIVE) ? may_sin : may_cos)(
                may_mul(may_imag(root), X));
            modes = may_list_with(modes, may_mul(may_exp(may_mul(may_real(root), X)), wave));
        }
    }
    return roots != NULL ? modes : NULL;
}

static may_t with_constants(may_ode_t *ode, may_t c)
{
    const may_t z = may_matrix_symbol();
    const may_t polynomial = characteristic(c, z);
    const may_t factors = may_found(polynomial) ? may_spectral_factors(polynomial, z) : polynomial;
    may_t basis = may_found(factors) ? may_list(0, NULL) : factors;
    for (size_t i = 0; may_found(basis) && i < factors->count; i++) {
        const may_t modes = modes_of(ode, factors->child[i]->child[0], z);
        for (int64_t k = 0; k < may_small_value(factors->child[i]->child[1]); k++) {
            basis = may_join_lists(basis, may_matrix_mul(may_pow_si(X, k), modes));
        }
    }
    return basis;
}

/* ---- Changes of the variable ---- */

static may_t inner_basis(may_ode_t *ode, may_t c)
{
    if (!may_found(c) || ode->depth >= MAY_ODE_DEEPEST) {
        return may_found(c) ? MAY_STAYS : c;
    }
    ode->depth++;
    const may_t basis = may_ode_basis(ode, c);
    ode->depth--;
    return basis;
}

static may_t at(may_t basis, may_t t)
{
    return may_found(basis) ? may_exp2pow(may_replace(basis, X, t)) : basis;
}

/* Euler's equation has constant coefficients in the logarithm of X - a. */
static may_t by_euler(may_ode_t *ode, may_t c)
{
    size_t k = 0;
    while (k + 1 < c->count && c->child[k] == MAY_ZERO) {
        k++;
    }
    const may_t own = c->child[k];
    const may_t line =
        may_normal(may_div(may_mul(MAY_SMALL((int64_t)k + 1 - c->count), own), may_diff(own, X)));
    const may_t a = may_ode_free_of(may_sub(X, line), X);
    if (!may_found(a)) {
        return a;
    }
    const may_t e =
        may_ode_in_new_variable(equation_of(c), may_add(may_exp(X), a), may_exp(may_neg(X)));
    const may_t other = monic_of(e);
    return at(may_found(other) ? with_constants(ode, other) : other, may_log(line));
}

/* In the second order: the equation in t, whose coefficients are still in X. */
static may_t in_function(may_t c, may_t t_slope)
{
    const may_t square = may_mul(t_slope, t_slope);
    const may_t middle =
        may_div(may_add(may_diff(t_slope, X), may_mul(c->child[1], t_slope)), square);
    return may_list(3, (const may_t[]){may_div(c->child[0], square), middle, MAY_ONE});
}

/* With dt = sqrt(q) dX the last coefficient is constant, and the other may be. */
static may_t by_phase(may_ode_t *ode, may_t c)
{
    const may_t q = c->child[0];
    const may_t drift = may_add(may_diff(q, X), may_mul(MAY_TWO, may_mul(c->child[1], q)));
    if (!may_ode_vanishes(may_diff(may_div(may_mul(drift, drift), may_pow_si(q, 3)), X))) {
        return MAY_STAYS;
    }
    may_t constant;
    const may_t varying = may_query_factors_with(&constant, may_factor(q), X);
    may_t speed = may_solve_some_root(varying, 2);
    const may_t below = may_query_is_rational_in(varying, X) ? may_denom(varying) : MAY_ONE;
    if (may_query_form_in(below, X).degree == 2 && !may_query_is_rational_in(speed, X)) {
        const bool turned = may_looks_negative(may_coeff(below, X, MAY_ZERO));
        speed = may_div(may_solve_some_root(may_numer(varying), 2),
                        may_solve_some_root(may_expand(turned ? may_neg(below) : below), 2));
    }
    const may_t other = speed != NULL ? in_function(c, speed) : NULL;
    const may_t basis = other != NULL ? with_constants(ode, other) : NULL;
    return may_found(basis) ? at(basis, may_ode_integral(speed, X)) : basis;
}

/* The coefficients in t = g(X), if they are rational in that. */
static may_t rational_in(may_t c, may_t g)
{
    const may_t t = may_ideal_symbol("kernel", 0);
    may_t own = may_normal(in_function(c, may_diff(g, X)));
    const may_family_t *family = may_simplify_sinusoid(g);
    if (family != NULL) {
        const may_t other =
            may_apply_to(g->tag == family->sine ? family->cosine : family->sine, g->child[0]);
        own = may_normal(may_simplify_common_angles(may_tan2sincos(may_list_with(own, g)), true));
        own = own != NULL && own->child[3] == g ? may_list(3, own->child) : NULL;
        own = may_replace(own, may_mul(other, other), may_simplify_other_square(other));
    }
    own = may_replace(own, g, t);
    return own != NULL && may_occurs(X, own) ? MAY_STAYS : may_normal(may_replace(own, t, X));
}

static may_t by_kernels(may_ode_t *ode, may_t c)
{
    may_vector_t kernels;
    may_vector_init(&kernels);
    bool bare;
    may_t basis =
        ode->depth > 1 || may_solve_append_kernels(&kernels, &bare, c, X) ? MAY_STAYS : NULL;
    for (size_t i = 0; basis == MAY_STAYS && i < MAY_MIN(kernels.count, 3); i++) {
        const may_t kernel = kernels.items[i];
        const may_family_t *family =
            may_is_trigonometric(kernel) ? may_functions[kernel->tag]->family : NULL;
        const may_t tries[] = {
            family != NULL ? may_apply_to(family->cosine, kernel->child[0]) : kernel,
            family != NULL ? may_apply_to(family->sine, kernel->child[0]) : NULL};
        for (size_t j = 0; basis == MAY_STAYS && j < 2 && tries[j] != NULL; j++) {
            basis = at(may_tried(inner_basis(ode, may_tried(rational_in(c, tries[j])))), tries[j]);
        }
    }
    may_vector_clear(&kernels);
    return basis;
}

/* ---- Lowering the order ---- */

static may_t integral_of(may_t f, void *factor)
{
    return may_mul(*(const may_t *)factor, may_ode_integral(may_ode_tidy(f), X));
}

/* With Y0 = known * u, the derivative of u has an equation of a lower order. */
static may_t beside(may_ode_t *ode, may_t c, may_t known)
{
    if (c->count == 3) {
        const may_t wronskian = may_ode_exp_integral(may_neg(c->child[1]), X);
        return may_list(
            2,
            (const may_t[]){known, integral_of(may_div(wronskian, may_mul(known, known)), &known)});
    }
    may_t rest;
    const may_t all =
        may_ode_read_linear(&rest, may_ode_with_value(equation_of(c), may_mul(known, Y)));
    const may_t lower =
        may_found(all) ? may_ode_basis(ode, may_list(all->count - 1, all->child + 1)) : all;
    return may_found(lower)
               ? may_join_lists(may_list(1, &known), may_map(lower, integral_of, &known))
               : lower;
}

static may_t by_guess(may_ode_t *ode, may_t c)
{
    const may_t e = equation_of(c);
    const may_t guesses[] = {
        MAY_ONE, X, may_exp(X), may_exp(may_neg(X)), may_mul(X, X), may_div(MAY_ONE, X)};
    for (size_t i = 0; i < MAY_COUNT(guesses); i++) {
        if (may_ode_vanishes(may_ode_with_value(e, guesses[i]))) {
            return beside(ode, c, guesses[i]);
        }
    }
    /* An exact equation has the solutions of Y1 + p Y0 = 0. */
    return c->count == 3 && may_ode_vanishes(may_sub(may_diff(c->child[1], X), c->child[0]))
               ? beside(ode, c, may_ode_exp_integral(may_neg(c->child[1]), X))
               : MAY_STAYS;
}

/* Y0 = z exp(-integral(p)/2) gives z'' = r z. */
static may_t by_normal_form(may_ode_t *ode, may_t c)
{
    const may_t half = may_div(c->child[1], MAY_TWO);
    const may_t whole = may_sub(may_add(may_diff(half, X), may_mul(half, half)), c->child[0]);
    const may_t r = may_query_is_rational_in(whole, X) ? may_normal(whole) : may_ode_tidy(whole);
    may_t found =
        r != NULL ? with_constants(ode, may_list(3, (const may_t[]){may_neg(r), MAY_ZERO, MAY_ONE}))
                  : NULL;
    found = found != MAY_STAYS ? found : may_tried(may_ode_kovacic(r));
    const may_t special =
        may_found(found) && found->count == 2 ? MAY_STAYS : may_tried(may_ode_special(ode, r));
    found = found == MAY_STAYS ? special : found;
    found =
        may_found(found) ? may_matrix_mul(may_ode_exp_integral(may_neg(half), X), found) : found;
    if (!may_found(found) || found->count == 2) {
        return found;
    }
    /* A second solution in special functions is better than one that stays an integral. */
    const may_t basis = beside(ode, c, may_ode_tidy(found->child[0]));
    return basis != NULL && may_holds_binder(basis) && may_found(special) && special->count == 2
               ? may_matrix_mul(may_ode_exp_integral(may_neg(half), X), special)
               : basis;
}

/* With its roots of polynomials as powers of their factors, which changes it by a local constant.
 */
static may_t with_joined_roots(may_t f)
{
    may_t product = MAY_ONE;
    for (may_factor_t p = {.of = f}; may_query_next_factor(&p);) {
        const bool splits = may_sum_p(p.base) && may_query_is_polynomial_in(p.base, X) &&
                            !may_occurs(X, p.exponent);
        for (may_factor_t q = {.of = splits ? may_factor(p.base) : NULL};
             may_query_next_factor(&q);) {
            const bool turned = may_looks_negative(may_coeff(q.base, X, may_degree(q.base, X)));
            product = may_mul(product, may_pow(turned ? may_neg(q.base) : q.base,
                                               may_mul(q.exponent, p.exponent)));
        }
        product = splits ? product : may_mul(product, may_pow(p.base, p.exponent));
    }
    return may_query_shorter_form(f, product);
}

static may_t without_constant_factor(may_t f, void *unused)
{
    (void)unused;
    f = may_query_size(f) < 400 ? with_joined_roots(f) : f;
    may_t constant;
    const bool light = may_query_size(f) < 200 && !may_holds_binder(f);
    return may_query_factors_with(&constant, light ? may_query_shorter_form(f, may_factor(f)) : f,
                                  X);
}

static bool is_basis(may_t basis, may_t c)
{
    const may_t e = equation_of(c);
    bool right = basis->count + 1 == c->count;
    for (size_t i = 0; right && i < basis->count; i++) {
        right = may_ode_satisfies(basis->child[i], e);
    }
    return right &&
           (basis->count != 2 ||
            may_test_zero(may_diff(may_div(basis->child[1], basis->child[0]), X)) != MAY_YES);
}

may_t may_ode_basis(may_ode_t *ode, may_t coefficients)
{
    static const struct {
        may_t (*method)(may_ode_t *, may_t);
        bool second; /* only for that order */
    } methods[] = {{with_constants, false}, {by_euler, false},  {by_guess, false},
                   {by_phase, true},        {by_kernels, true}, {by_normal_form, true}};
    const may_t c = coefficients != NULL ? monic(coefficients) : NULL;
    if (c == NULL || c->count == 2) {
        return c != NULL ? may_as_list(may_ode_exp_integral(may_neg(c->child[0]), X)) : NULL;
    }
    may_t basis = MAY_STAYS;
    for (size_t i = 0; basis == MAY_STAYS && i < MAY_COUNT(methods); i++) {
        basis = !methods[i].second || c->count == 3 ? may_tried(methods[i].method(ode, c)) : basis;
        basis = may_found(basis) && i > 0 ? may_tried(may_map(basis, without_constant_factor, NULL))
                                          : basis;
        basis = !may_found(basis) || is_basis(basis, c) ? basis : may_tried(NULL);
    }
    return basis;
}

/* ---- Right sides ---- */

/* By Lagrange's variation of the constants. */
static may_t by_variation(may_t c, may_t basis, may_t right)
{
    const size_t order = basis->count;
    may_t rows = may_list(1, &basis);
    for (size_t k = 1; rows != NULL && k < order; k++) {
        rows = may_list_with(rows, may_diff(rows->child[k - 1], X));
    }
    /* Abel's formula gives the determinant, but for a constant. */
    may_t wronskian = may_ode_tidy(may_det(rows));
    const may_t abel = may_ode_exp_integral(may_neg(c->child[order - 1]), X);
    const may_t ratio = wronskian != NULL ? may_ode_free_of(may_div(wronskian, abel), X) : NULL;
    wronskian = may_found(ratio) ? may_mul(ratio, abel) : wronskian;
    const may_t columns =
        may_transpose(rows != NULL && order > 1 ? may_list(order - 1, rows->child) : rows);
    may_t sum = columns != NULL ? MAY_ZERO : NULL;
    for (size_t i = 0; sum != NULL && i < order; i++) {
        const may_t minor =
            order > 1 ? may_det(may_splice_list(columns, i, may_list(0, NULL))) : MAY_ONE;
        const may_t weight = may_ode_tidy(
            may_div(may_mul(MAY_SMALL((order - i) % 2 == 1 ? 1 : -1), minor), wronskian));
        sum = may_add(sum, may_mul(basis->child[i], may_ode_integral(may_mul(weight, right), X)));
    }
    return may_ode_tidy(sum);
}

/* Whether the part shows that a transform is not rational. */
static bool is_rough(may_t part)
{
    const bool call = may_is(part, MAY_NODE_FUNCTION) || may_is(part, MAY_NODE_CALL) ||
                      may_is(part, MAY_NODE_PIECEWISE);
    return call && may_simplify_sinusoid(part) == NULL && may_occurs(X, part);
}

/* For constant coefficients, and a term whose transform is rational but for a delay. A step or an
 * impulse acts from its own time on; of any other answer, what solves the equation without a right
 * side is dropped.
 */
static may_t by_transform(may_t c, may_t term)
{
    const may_t s = may_ideal_symbol("frequency", 0);
    const may_t polynomial = characteristic(c, s);
    may_jump_t jump;
    const bool jumps = may_integral_find_jump(&jump, term, X) && (jump.order >= 0 || jump.rising);
    const may_t own = may_replace(jumps && jump.order < 0 ? jump.rest : term, X,
                                  may_add(X, jumps ? jump.point : MAY_ZERO));
    const bool smooth =
        own != NULL && ((jumps && jump.order >= 0) || !may_holds_part(own, is_rough));
    const may_t image =
        may_found(polynomial) && smooth ? may_transform_laplace(own, X, s) : MAY_STAYS;
    if (!may_found(image) || !may_query_is_rational_in(image, s)) {
        return image != NULL ? MAY_STAYS : NULL;
    }
    const may_t response = may_transform_ilaplace(may_div(image, polynomial), s, X, 0);
    if (jumps || response == NULL) {
        const may_t since = jumps ? may_sub(X, jump.point) : NULL;
        return may_mul(may_replace(response, X, since), may_heaviside(since));
    }
    may_t sum = MAY_ZERO;
    for (may_addend_t t = {.of = response}; may_query_next_term(&t);) {
        sum = may_ode_vanishes(may_ode_with_value(equation_of(c), t.value)) ? sum
                                                                            : may_add(sum, t.value);
    }
    return sum;
}

may_t may_ode_particular(may_t coefficients, may_t basis, may_t right)
{
    const may_t c = monic(coefficients);
    const may_t last = coefficients->child[coefficients->count - 1];
    right =
        may_integral_spread_jumps(may_times_term(may_distributed(right), may_div(MAY_ONE, last)));
    may_t sum = c != NULL && right != NULL ? MAY_ZERO : NULL;
    may_t left = MAY_ZERO;
    for (may_addend_t t = {.of = right}; sum != NULL && may_query_next_term(&t);) {
        const may_t own = may_tried(by_transform(c, t.value));
        sum = own != MAY_STAYS ? may_add(sum, own) : sum;
        left = own != MAY_STAYS ? left : may_add(left, t.value);
    }
    return sum != NULL && left != MAY_ZERO ? may_add(sum, by_variation(c, basis, left)) : sum;
}
