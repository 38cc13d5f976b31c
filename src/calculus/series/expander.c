/* From a tractable expression to its expansion at one scale. Each step tracks the order that it
 * reaches, so a cutoff that is too low loses terms but makes none wrong. */
#include "calculus/limit/analysis.h"

enum {
    HIGHEST_POWER_BY_PRODUCTS = 16
};

static may_t constant_expansion(may_t x)
{
    return may_expansion_term(MAY_ZERO, may_series_as_coefficient(x));
}

static bool is_zero_expansion(may_t a)
{
    return a != NULL && may_expansion_length(a) == 0 && may_expansion_is_exact(a);
}

static may_t log_of_w(const may_expander_t *expander)
{
    return may_neg(expander->scale == MAY_PLAIN_SCALE ? expander->pass.analysis->variable
                                                      : expander->scale);
}

static may_t short_of_terms(may_expander_t *expander)
{
    expander->pass.analysis->short_of_terms = true;
    return may_error_set(MAY_ERROR_LIMIT, "all terms that were found cancel, so that the first "
                                          "one is not known");
}

/* Drops first terms that are zero, while their exponents are below the bound. */
static may_t without_zeros(may_expander_t *expander, may_t a, may_t bound)
{
    while (a != NULL && may_expansion_length(a) > 0 &&
           !may_is_number(may_expansion_coefficient(a, 0)) &&
           may_series_compare_exponents(&expander->cutoff, may_expansion_valuation(a), bound) < 0) {
        const may_t constant =
            may_limit_dominant(expander->pass.analysis, may_expansion_coefficient(a, 0)).constant;
        if (constant != MAY_ZERO) {
            return constant != NULL ? a : NULL;
        }
        a = may_expansion_tail(a, 1);
    }
    return expander->cutoff.failed ? NULL : a;
}

may_t may_expander_with_leading_term(may_expander_t *expander, may_t a)
{
    a = without_zeros(expander, a, may_inf());
    return a == NULL || may_expansion_length(a) > 0 || may_expansion_is_exact(a)
               ? a
               : short_of_terms(expander);
}

may_t may_expander_small_part(may_expander_t *expander, may_t a, may_t *constant)
{
    *constant = MAY_ZERO;
    a = without_zeros(expander, a, MAY_ZERO);
    const int first = a != NULL ? may_series_compare_exponents(&expander->cutoff,
                                                               may_expansion_valuation(a), MAY_ZERO)
                                : 0;
    if (a == NULL || expander->cutoff.failed || first > 0) {
        return expander->cutoff.failed ? NULL : a;
    }
    if (may_expansion_length(a) == 0) {
        return short_of_terms(expander);
    }
    if (first < 0) {
        return may_limit_stuck("it has an essential singularity");
    }
    *constant = may_expansion_coefficient(a, 0);
    return may_expansion_tail(a, 1);
}

/* ---- Powers, logarithms and exponentials ---- */

/* The r with a = c w^v (1 + r). */
static may_t relative_rest(may_cutoff_t *cutoff, may_t a)
{
    return may_expansion_scale(
        cutoff, may_expansion_tail(a, 1), may_neg(may_expansion_valuation(a)),
        may_series_as_coefficient(may_pow_si(may_expansion_coefficient(a, 0), -1)));
}

static may_t power_by_products(may_cutoff_t *cutoff, may_t a, int64_t exponent)
{
    if (exponent == 1) {
        return a;
    }
    const may_t half = power_by_products(cutoff, a, exponent / 2);
    const may_t square = may_expansion_mul(cutoff, half, half);
    return exponent % 2 != 0 ? may_expansion_mul(cutoff, square, a) : square;
}

may_t may_expansion_pow(may_expander_t *expander, may_t a, may_t exponent)
{
    may_cutoff_t *cutoff = &expander->cutoff;
    if (a == NULL || exponent == NULL || exponent == MAY_ONE) {
        return exponent != NULL ? a : NULL;
    }
    const bool natural = may_integer_p(exponent) && may_number_sign(exponent) > 0;
    const bool one_term = may_expansion_length(a) == 1 && may_expansion_is_exact(a);
    if (natural && !one_term && may_is_small(exponent) &&
        (may_small_value(exponent) <= HIGHEST_POWER_BY_PRODUCTS || may_expansion_length(a) == 0)) {
        return power_by_products(cutoff, a, may_small_value(exponent));
    }
    a = natural && one_term ? a : may_expander_with_leading_term(expander, a);
    if (a == NULL || is_zero_expansion(a)) {
        return a != NULL ? constant_expansion(may_pow(MAY_ZERO, exponent)) : NULL;
    }
    exponent = may_series_as_coefficient(exponent);
    const may_t valuation = may_series_exponent_product(may_expansion_valuation(a), exponent);
    const may_t first =
        may_series_as_coefficient(may_pow(may_expansion_coefficient(a, 0), exponent));
    return one_term ? may_expansion_term(valuation, first)
                    : may_expansion_scale(
                          cutoff, may_expansion_pow1p(cutoff, relative_rest(cutoff, a), exponent),
                          valuation, first);
}

static may_t expansion_log(may_expander_t *expander, may_t a)
{
    may_cutoff_t *cutoff = &expander->cutoff;
    a = may_expander_with_leading_term(expander, a);
    if (a == NULL || is_zero_expansion(a)) {
        return a != NULL ? may_pole("log") : NULL;
    }
    const may_t first =
        may_add(may_limit_split_log(expander->pass.analysis, may_expansion_coefficient(a, 0)),
                may_mul(may_expansion_valuation(a), log_of_w(expander)));
    return may_expansion_add(cutoff, constant_expansion(first), MAY_ONE,
                             may_expansion_log1p(cutoff, relative_rest(cutoff, a)));
}

/* The c for which exp(k) / w^c is of a slower scale. */
static may_t power_of_w_in(may_expander_t *expander, may_t k)
{
    may_analysis_t *analysis = expander->pass.analysis;
    const may_t c = may_limit_varies(analysis, k)
                        ? may_limit_if_finite(analysis, may_div(k, log_of_w(expander)))
                        : MAY_ZERO;
    if (c == NULL || may_is_rational(c == MAY_STAYS ? MAY_ZERO : c)) {
        return c != MAY_STAYS ? c : may_limit_stuck("it has an essential singularity");
    }
    if (may_limit_oscillates(analysis, c)) {
        return may_limit_stuck("an exponent oscillates");
    }
    const may_t reduced = may_tried(may_normal(may_eexpand(may_unhold(c))));
    return reduced == NULL || (reduced != MAY_STAYS && may_is_rational(reduced)) ? reduced : c;
}

static may_t expansion_exp(may_expander_t *expander, may_t a)
{
    may_t k;
    const may_t u = may_expander_small_part(expander, a, &k);
    const may_t c = u != NULL ? power_of_w_in(expander, k) : NULL;
    const may_t rest = may_series_as_coefficient(may_sub(k, may_mul(c, log_of_w(expander))));
    return may_expansion_scale(&expander->cutoff,
                               may_expansion_exp(&expander->cutoff, rest != NULL ? u : NULL), c,
                               may_series_as_coefficient(may_exp(rest)));
}

/* ---- Taylor series, by repeated derivatives ---- */

typedef struct {
    may_expander_t *expander;
    may_t symbol;
    may_t slope; /* the derivative of the symbol */
    may_t derivative;
    may_t weight;
    may_t point;
    size_t varying;  /* arguments */
    may_t increment; /* the expansion of symbol - point */
} taylor_t;

/* The factorial comes in last, so that the derivatives have short coefficients. */
static may_t next_derivative(size_t index, void *data)
{
    taylor_t *taylor = data;
    if (index > 0) {
        taylor->derivative = may_expanded_product(
            may_expand_exactly(may_diff(taylor->derivative, taylor->symbol)), taylor->slope);
        taylor->weight = may_number_div(taylor->weight, MAY_SMALL(index));
    }
    const may_t value = may_replace(taylor->derivative, taylor->symbol, taylor->point);
    return taylor->weight != NULL ? may_scale_terms(taylor->weight, may_expand_exactly(value))
                                  : NULL;
}

static may_t count_argument(may_t z, void *data)
{
    taylor_t *taylor = data;
    taylor->varying += may_limit_varies(taylor->expander->pass.analysis, z);
    return z;
}

/* Where several arguments vary, each becomes a polynomial in w. */
static may_t as_polynomial(taylor_t *taylor, may_t a)
{
    may_cutoff_t *cutoff = &taylor->expander->cutoff;
    may_t sum = a != NULL ? MAY_ZERO : NULL;
    for (size_t i = 0; sum != NULL && i < may_expansion_length(a); i++) {
        const may_t coefficient = may_expansion_coefficient(a, i);
        sum = may_integer_p(may_expansion_exponent(a, i)) &&
                      !may_limit_varies(taylor->expander->pass.analysis, coefficient)
                  ? may_add(sum, may_mul(coefficient,
                                         may_pow(taylor->symbol, may_expansion_exponent(a, i))))
                  : may_limit_stuck(
                        "several arguments of a function vary, and one has no power series");
    }
    taylor->increment =
        sum != NULL ? may_expansion_below(cutoff, taylor->increment, may_expansion_order(a)) : NULL;
    return sum;
}

static may_t in_increment(taylor_t *taylor, may_t z)
{
    const may_t a = may_expander_run(taylor->expander, z);
    if (taylor->varying == 1) {
        taylor->increment = may_expander_small_part(taylor->expander, a, &taylor->point);
        return taylor->increment != NULL ? taylor->symbol : NULL;
    }
    may_t k;
    const may_t polynomial =
        as_polynomial(taylor, may_expander_small_part(taylor->expander, a, &k));
    return may_add(polynomial,
                   may_limit_varies(taylor->expander->pass.analysis, k)
                       ? may_limit_stuck("an argument of a function has no power series")
                       : k);
}

/* The map releases all that this makes but its value, so the expander holds on to the rest. */
static may_t free_argument(may_t z, void *data)
{
    taylor_t *taylor = data;
    may_pass_t *pass = &taylor->expander->pass;
    if (!may_limit_varies(pass->analysis, z)) {
        return z;
    }
    const may_t image = in_increment(taylor, z);
    return image != NULL && may_bag_add(&pass->walk.kept, taylor->increment) &&
                   may_bag_add(&pass->walk.kept, taylor->point)
               ? image
               : NULL;
}

static taylor_t start_taylor(may_expander_t *expander)
{
    char name[48];
    const int length =
        snprintf(name, sizeof name, "%s'z", may_symbol_name(expander->pass.analysis->variable));
    return (taylor_t){expander,          may_symbol(name, (size_t)length),
                      .slope = MAY_ONE,  .weight = MAY_ONE,
                      .point = MAY_ZERO, .increment = may_expansion_term(MAY_ONE, MAY_ONE)};
}

static may_t finish_taylor(taylor_t *taylor)
{
    may_cutoff_t *cutoff = &taylor->expander->cutoff;
    const may_t u = taylor->derivative != NULL ? taylor->increment : NULL;
    return may_series_substitute(cutoff, u, may_series_reach(cutoff, u), next_derivative, taylor);
}

static may_t by_derivatives(may_expander_t *expander, may_t x)
{
    taylor_t taylor = start_taylor(expander);
    taylor.derivative = may_limit_map_arguments(may_limit_map_arguments(x, count_argument, &taylor),
                                                free_argument, &taylor);
    return finish_taylor(&taylor);
}

/* The derivatives of a tangent are polynomials in it. */
static may_t tangent_by_derivatives(may_expander_t *expander, int square, may_t value, may_t u)
{
    taylor_t taylor = start_taylor(expander);
    taylor.derivative = taylor.symbol;
    taylor.slope = may_sub(MAY_ONE, may_mul(MAY_SMALL(square), may_pow(taylor.symbol, MAY_TWO)));
    taylor.point = value;
    taylor.increment = u;
    return finish_taylor(&taylor);
}

/* ---- Functions ---- */

/* f(k) plus the integral of f'(z) dz. */
static may_t by_integral(may_expander_t *expander, may_t x, may_t k, may_t u)
{
    may_cutoff_t *cutoff = &expander->cutoff;
    const may_t slope = may_expander_run(expander, may_call_derivative(x, 0));
    const may_t change = may_expansion_weigh(
        may_expansion_mul(cutoff, may_expansion_weigh(u, MAY_ONE), slope), MAY_MINUS_ONE);
    return may_expansion_add(cutoff, constant_expansion(may_apply_to(x->tag, k)), MAY_ONE, change);
}

/* By the addition theorems. */
static may_t circular(may_expander_t *expander, may_t x, may_t k, may_t u)
{
    may_cutoff_t *cutoff = &expander->cutoff;
    const may_family_t *family = may_family_of(x->tag);
    const may_t value = may_series_as_coefficient(may_apply_to(x->tag, k));
    if (x->tag != family->tangent) {
        const may_t slope = may_series_as_coefficient(
            may_formula(may_functions[x->tag], may_functions[x->tag]->derivatives[0], &k));
        return value != NULL && slope != NULL
                   ? may_expansion_sinusoid(cutoff, family, u, slope, value)
                   : NULL;
    }
    if (value != MAY_ZERO && may_expansion_length(u) == 1) {
        return tangent_by_derivatives(expander, family->square, value, u);
    }
    const may_t t = may_expansion_tangent(cutoff, family, u);
    if (value == MAY_ZERO) {
        return t;
    }
    const may_t below =
        may_expansion_scale(cutoff, t, MAY_ZERO, may_scale_terms(MAY_SMALL(family->square), value));
    return may_expansion_mul(cutoff,
                             may_expansion_add(cutoff, constant_expansion(value), MAY_ONE, t),
                             may_expansion_pow1p(cutoff, below, MAY_MINUS_ONE));
}

static may_t expand_function(may_expander_t *expander, may_t x)
{
    may_analysis_t *analysis = expander->pass.analysis;
    const may_function_t *function = may_functions[x->tag];
    if (may_is_holomorphic(function) && function->family == NULL && !may_is_held(x) &&
        !may_has_trait(function, MAY_TRAIT_PRIMITIVE)) {
        return by_derivatives(expander, x);
    }
    const may_t a = may_expander_run(expander, x->child[0]);
    switch (x->tag) {
    case MAY_FUNCTION_HOLD:
        return a;
    case MAY_FUNCTION_LOG:
        return expansion_log(expander, a);
    case MAY_FUNCTION_ABS: /* as the constructors make it, of the root of a real square */
        return may_expansion_scale(&expander->cutoff, a, MAY_ZERO,
                                   may_limit_sign_in_the_end(analysis, x->child[0]));
    default:
        break;
    }
    if (x->count > 1 || function->derivatives[0] == NULL) {
        return may_limit_stuck("a function in it has no derivative");
    }
    may_t k;
    const may_t u = may_expander_small_part(expander, a, &k);
    if (u == NULL || is_zero_expansion(u)) {
        return u != NULL ? constant_expansion(may_apply_to(x->tag, k)) : NULL;
    }
    return (may_family_of(x->tag) != NULL ? circular : by_integral)(expander, x, k, u);
}

/* ---- Sums and products ---- */

static may_t expand_factor(may_expander_t *expander, may_t base, may_t exponent)
{
    if (may_limit_varies(expander->pass.analysis, exponent)) {
        return expansion_exp(expander,
                             may_expander_run(expander, may_mul(exponent, may_log(base))));
    }
    return may_limit_varies(expander->pass.analysis, base)
               ? may_expansion_pow(expander, may_expander_run(expander, base), exponent)
               : constant_expansion(may_power_node(base, exponent));
}

static may_t expand_monomial(may_expander_t *expander, may_t x)
{
    if (x->count == 2) {
        return expand_factor(expander, x->child[0], x->child[1]);
    }
    may_t product = NULL;
    for (size_t i = 0; i < x->count && (i == 0 || product != NULL); i += 2) {
        const may_t factor =
            may_expander_run(expander, may_power_node(x->child[i], x->child[i + 1]));
        product = i > 0 ? may_expansion_mul(&expander->cutoff, product, factor) : factor;
    }
    return product;
}

/* For an x in O(w^order). What is constant and tends to zero is zero. */
static bool is_zero_function(may_expander_t *expander, may_t x, may_t order)
{
    may_analysis_t *analysis = expander->pass.analysis;
    if (may_limit_vanishes(analysis, x)) {
        return true;
    }
    const may_t slope =
        may_proved(order, MAY_IS_POSITIVE) ? may_tried(may_diff(x, analysis->variable)) : MAY_STAYS;
    return may_found(slope) && may_limit_vanishes(analysis, slope);
}

/* The walk may drop a large result, but it is on the stack. */
static void append_term(may_expander_t *expander, may_vector_t *terms, may_t *order, may_t monomial,
                        may_t coefficient)
{
    may_expansion_append_scaled(&expander->cutoff, terms, order,
                                may_expander_run(expander, monomial), MAY_ZERO, coefficient);
}

/* The terms of a packed sum that share all that varies are taken together. */
static void append_groups(may_expander_t *expander, may_vector_t *terms, may_t *order, may_t x)
{
    bool chosen[MAY_PACKED_GENERATORS];
    for (uint32_t v = 0; v < may_packed_variables(x); v++) {
        chosen[v] = may_limit_varies(expander->pass.analysis, x->child[v]) ||
                    may_has(x->child[v], MAY_FLAG_UNEXPANDED) ||
                    may_is_sum(may_generator_base(x->child[v]));
    }
    may_frame_t frame;
    may_groups_t groups;
    may_frame_init(&frame);
    if (may_frame_borrow(&frame, x) && may_groups_init(&groups, x->child, &frame, chosen)) {
        for (size_t i = 0; *order != NULL && i < groups.monomials.length; i++) {
            append_term(expander, terms, order, may_group_factor(&groups, i, x->child),
                        may_group_sum(&groups, i));
        }
        may_groups_clear(&groups);
    } else {
        *order = NULL;
    }
    may_frame_clear(&frame);
}

static may_t expand_sum(may_expander_t *expander, may_t x)
{
    may_vector_t terms;
    may_vector_init(&terms);
    may_t order = may_inf();
    if (may_is(x, MAY_NODE_PACKED)) {
        append_groups(expander, &terms, &order, x);
    }
    for (size_t i = 0; !may_is(x, MAY_NODE_PACKED) && order != NULL && i < may_nterms(x); i++) {
        may_t term[2];
        may_term_at(term, x, i);
        append_term(expander, &terms, &order, term[0], term[1]);
    }
    const may_t sum = may_expansion_gather(&expander->cutoff, order, &terms);
    if (!expander->thorough || sum == NULL || may_expansion_is_exact(sum) || !may_is_sum(x)) {
        return sum;
    }
    const may_t rest = may_tried(without_zeros(expander, sum, may_inf()));
    if (may_found(rest) && may_expansion_length(rest) == 0 &&
        is_zero_function(expander, x, may_expansion_order(rest))) {
        return may_series_big_o(may_inf());
    }
    return rest != MAY_STAYS ? rest : sum;
}

static may_t visit(may_walk_t *walk, may_t x)
{
    may_expander_t *expander = (may_expander_t *)walk;
    may_analysis_t *analysis = expander->pass.analysis;
    bool slower = !may_limit_varies(analysis, x);
    if (!may_series_charge_work(&expander->cutoff, 1) ||
        (!slower && expander->scale != MAY_PLAIN_SCALE &&
         !may_limit_is_slower(analysis, may_limit_scale_of(analysis, x), expander->scale,
                              &slower))) {
        return NULL;
    }
    if (slower) {
        return constant_expansion(x);
    }
    switch (may_node_kind(x)) {
    case MAY_NODE_SYMBOL:
        return may_expansion_term(MAY_MINUS_ONE, MAY_ONE);
    case MAY_NODE_MONOMIAL:
        return expand_monomial(expander, x);
    case MAY_NODE_SCALED:
    case MAY_NODE_SUM:
    case MAY_NODE_PACKED:
        return expand_sum(expander, x);
    case MAY_NODE_FUNCTION:
        return expand_function(expander, x);
    case MAY_NODE_CALL:
        if (may_limit_is_remainder(x)) {
            return may_expander_remainder(expander, x, may_expander_run(expander, x->child[1]));
        }
        return by_derivatives(expander, x);
    case MAY_NODE_PARTIAL:
    case MAY_NODE_DERIVATIVE:
    case MAY_NODE_BINDER:
        return by_derivatives(expander, x);
    case MAY_NODE_PIECEWISE:
    case MAY_NODE_ROOTOF:
    case MAY_NODE_CONSTANT:
    case MAY_NODE_LIST:
    case MAY_NODE_EQUATION:
    MAY_CASE_CONDITIONS:
    case MAY_NODE_SERIES:
    case MAY_NODE_BANDED:
    case MAY_NODE_TEXT:
    MAY_CASE_NUMBERS:
        break;
    }
    return may_limit_stuck("a part of it has no expansion");
}

may_t may_expander_run(may_expander_t *expander, may_t x)
{
    return may_analysis_pass(&expander->pass, x);
}

void may_expander_init(may_expander_t *expander, may_analysis_t *analysis, may_t scale,
                       may_cutoff_t cutoff)
{
    may_walk_init(&expander->pass.walk, visit);
    expander->pass.analysis = analysis;
    expander->scale = scale;
    expander->cutoff = cutoff;
    expander->thorough = false;
}

void may_expander_clear(may_expander_t *expander)
{
    may_walk_once(&expander->pass.walk, NULL);
}
