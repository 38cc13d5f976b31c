/* Making an expression tractable: powers, logarithms, and the functions that are not analytic. Each
 * step knows how its tractable operands behave, and picks the formula that holds for large X. */
#include "calculus/limit/analysis.h"

may_t may_limit_tractable(may_analysis_t *analysis, may_t x)
{
    return may_limit_varies(analysis, x) || may_limit_oscillates(analysis, x)
               ? may_analysis_pass(&analysis->tractable, x)
               : x;
}

may_t may_limit_map_arguments(may_t x, may_t (*function)(may_t, void *), void *data)
{
    return x != NULL && may_is(x, MAY_NODE_PARTIAL)
               ? may_partial(may_map(x->child[0], function, data), x->child[1])
               : may_map(x, function, data);
}

/* ---- Cuts ---- */

/* For a z near the negative axis: -1 if it is below, and otherwise 1. */
static may_t side_of_cut(may_analysis_t *analysis, may_t z)
{
    const may_t sign =
        may_limit_sign_in_the_end(analysis, may_limit_imaginary_in_the_end(analysis, z));
    return sign == MAY_ZERO ? MAY_ONE : sign;
}

/* Where a parameter decides whether z nears the cut, only a z that runs along it will do. */
static may_region_t region_beside_cut(may_analysis_t *analysis, may_t z)
{
    const may_region_t region = may_limit_direction_of(analysis, z);
    if (region == MAY_LIES_REAL && !may_limit_is_real_in_the_end(analysis, z)) {
        may_limit_stuck("it is not known whether a value nears a cut");
        return MAY_LIES_NOWHERE;
    }
    return region;
}

static may_t tractable_log(may_analysis_t *analysis, may_t z)
{
    if (!may_limit_varies(analysis, z) && !may_limit_oscillates(analysis, z)) {
        return may_proviso_add(analysis->provisos, z) ? may_log(z) : NULL;
    }
    switch (region_beside_cut(analysis, z)) {
    case MAY_LIES_NOWHERE:
        return NULL;
    case MAY_LIES_AT_ZERO:
        return may_pole("log");
    case MAY_LIES_LEFT:
        return may_add(may_limit_split_log(analysis, may_neg(z)),
                       may_mul(side_of_cut(analysis, z), may_mul(may_i(), may_pi())));
    default:
        return may_limit_split_log(analysis, z);
    }
}

/* ---- Powers ---- */

static may_t tractable_exp(may_analysis_t *analysis, may_t z)
{
    const may_t limit = may_limit_if_finite(analysis, z);
    if (limit != MAY_STAYS) {
        return limit != NULL ? may_exp(z) : NULL;
    }
    const may_t angle = may_limit_imaginary_in_the_end(analysis, z);
    const may_t turn = may_limit_if_finite(analysis, angle);
    if (turn != MAY_STAYS) {
        return turn != NULL ? may_exp(z) : NULL;
    }
    return may_exp(may_add(may_limit_real_in_the_end(analysis, z),
                           may_mul(may_i(), may_limit_phase_of(analysis, angle))));
}

static may_t with_constant_exponent(may_analysis_t *analysis, may_t base, may_t exponent)
{
    if (!may_proved(exponent, MAY_IS_REAL) && may_limit_dominant(analysis, base).growth != 0) {
        const may_t turning =
            may_mul(may_mul(may_i(), may_imag(exponent)), tractable_log(analysis, base));
        return may_mul(with_constant_exponent(analysis, base, may_real(exponent)),
                       tractable_exp(analysis, turning));
    }
    switch (region_beside_cut(analysis, base)) {
    case MAY_LIES_NOWHERE:
        return NULL;
    case MAY_LIES_AT_ZERO:
        return may_pow(MAY_ZERO, exponent);
    case MAY_LIES_LEFT:
        return may_mul(may_pow(may_neg(base), exponent),
                       may_pow(MAY_MINUS_ONE, may_mul(side_of_cut(analysis, base), exponent)));
    default:
        return may_pow(base, exponent);
    }
}

/* A divisor may turn, so long as its modulus keeps away from zero. */
static bool stays_off_zero(may_analysis_t *analysis, may_t x)
{
    const may_t constant = may_limit_dominant(analysis, x).constant;
    const may_t norm = may_mul(constant, may_analysis_pass(&analysis->mirror, constant));
    return may_limit_steady_sign(analysis, may_series_as_coefficient(norm)) == MAY_SIGN_POSITIVE ||
           may_limit_region_of(analysis, constant) != MAY_LIES_NOWHERE;
}

static may_t tractable_power(may_analysis_t *analysis, may_t base, may_t exponent)
{
    if (base == NULL || exponent == NULL) {
        return NULL;
    }
    if (may_limit_varies(analysis, exponent) || may_limit_oscillates(analysis, exponent)) {
        return tractable_exp(analysis, may_mul(exponent, tractable_log(analysis, base)));
    }
    const bool whole = may_integer_p(exponent);
    const bool varies = may_limit_varies(analysis, base);
    const bool safe = may_limit_oscillates(analysis, base)
                          ? (whole || !varies) && may_proved(exponent, MAY_IS_POSITIVE)
                          : whole || !varies;
    if (safe || whole) {
        return safe || stays_off_zero(analysis, base) ? may_pow(base, exponent) : NULL;
    }
    return with_constant_exponent(analysis, base, exponent);
}

/* ---- Functions that are not analytic ---- */

static may_t tractable_abs(may_t z, void *data)
{
    may_analysis_t *analysis = data;
    if (!may_limit_varies(analysis, z)) {
        return may_abs(z);
    }
    if (may_kind(z) == MAY_PRODUCT) {
        return may_map(z, tractable_abs, analysis);
    }
    const may_t sign = may_tried(may_limit_sign_in_the_end(analysis, z));
    if (sign != MAY_STAYS) {
        return may_mul(sign, z);
    }
    const may_t norm =
        may_series_as_coefficient(may_mul(z, may_analysis_pass(&analysis->mirror, z)));
    return tractable_power(analysis, norm, may_set_si_ui(1, 2));
}

static may_t tractable_sign(may_analysis_t *analysis, may_t z)
{
    const may_t sign = may_tried(may_limit_sign_in_the_end(analysis, z));
    return sign != MAY_STAYS
               ? sign
               : may_mul(z, tractable_power(analysis, tractable_abs(z, analysis), MAY_MINUS_ONE));
}

/* Of a real z. */
static may_t tractable_floor(may_analysis_t *analysis, may_t z)
{
    const may_t limit = may_limit_if_finite(analysis, z);
    if (limit == MAY_STAYS || (limit != NULL && may_limit_oscillates(analysis, limit))) {
        return may_sub(z, may_div(may_add(MAY_ONE, may_limit_bounded(analysis, z)), MAY_TWO));
    }
    /* The nearest integer is provable where the floor of a hidden integer is not. */
    const may_t nearest = may_floor(may_add(limit, may_set_si_ui(1, 3)));
    if (nearest == NULL || !may_proved(nearest, MAY_IS_INTEGER)) {
        return nearest != NULL ? may_limit_stuck("it is not known whether floor has a step here")
                               : NULL;
    }
    const may_t side = may_limit_sign_in_the_end(analysis, may_sub(z, nearest));
    return side == NULL ? NULL : side == MAY_MINUS_ONE ? may_sub(nearest, MAY_ONE) : nearest;
}

static may_t tractable_argument(may_analysis_t *analysis, may_t z)
{
    return may_limit_dominant(analysis, z).constant == MAY_ZERO
               ? MAY_ZERO
               : may_limit_imaginary_in_the_end(analysis, tractable_log(analysis, z));
}

static may_t tractable_binary(may_analysis_t *analysis, may_function_id_t id, may_t a, may_t b)
{
    if (id == MAY_FUNCTION_ATAN2) {
        return may_limit_is_real_in_the_end(analysis, a) &&
                       may_limit_is_real_in_the_end(analysis, b)
                   ? tractable_argument(analysis, may_add(b, may_mul(may_i(), a)))
                   : may_limit_stuck("atan2 has an argument that is not known to be real");
    }
    const may_t sign = may_limit_sign_in_the_end(analysis, may_sub(a, b));
    return sign == NULL ? NULL : (sign == MAY_ONE) == (id == MAY_FUNCTION_MAX) ? a : b;
}

static may_t tractable_function(may_analysis_t *analysis, may_t x)
{
    const may_t other = may_is_call_of(x, MAY_FUNCTION_HEAVISIDE)
                            ? may_formula_at(x, "(1 + sign(x))/2")
                            : may_formula_at(x, may_functions[x->tag]->definition);
    if (other != MAY_STAYS) {
        return may_limit_tractable(analysis, other);
    }
    const may_t z = may_limit_tractable(analysis, may_variable_of(x));
    if (z == NULL) {
        return NULL;
    }
    switch (x->tag) {
    case MAY_FUNCTION_LOG:
        return tractable_log(analysis, z);
    case MAY_FUNCTION_ABS:
        return tractable_abs(z, analysis);
    case MAY_FUNCTION_SIGN:
        return tractable_sign(analysis, z);
    case MAY_FUNCTION_FLOOR:
        return may_add(tractable_floor(analysis, may_limit_real_in_the_end(analysis, z)),
                       may_mul(may_i(), tractable_floor(analysis, may_limit_imaginary_in_the_end(
                                                                      analysis, z))));
    case MAY_FUNCTION_CONJ:
        return may_analysis_pass(&analysis->mirror, z);
    case MAY_FUNCTION_REAL:
        return may_limit_real_in_the_end(analysis, z);
    case MAY_FUNCTION_IMAG:
        return may_limit_imaginary_in_the_end(analysis, z);
    case MAY_FUNCTION_ARGUMENT:
        return tractable_argument(analysis, z);
    case MAY_FUNCTION_ATAN2:
    case MAY_FUNCTION_MIN:
    case MAY_FUNCTION_MAX:
        return tractable_binary(analysis, x->tag, may_limit_tractable(analysis, x->child[0]), z);
    default:
        return may_limit_tractable_analytic(analysis, x, z);
    }
}

/* Some functions are bounded on the reals, however wild their argument. */
static may_t as_bounded(may_analysis_t *analysis, may_t x)
{
    const int bound = may_functions[x->tag]->bound;
    return bound != 0 && x->count == 1 && may_proved(x->child[0], MAY_IS_REAL) && may_forgive()
               ? may_mul(MAY_SMALL(bound), may_limit_bounded(analysis, x))
               : NULL;
}

/* ---- Conditions ---- */

/* Its truth for large X; what does not vary stays a condition. */
static may_t tractable_relation(may_analysis_t *analysis, may_t x)
{
    const may_t gap = may_limit_tractable(analysis, may_sub(x->child[0], x->child[1]));
    if (may_is_order(x->tag)) {
        const may_t sign = gap != NULL ? may_limit_sign_in_the_end(analysis, gap) : NULL;
        return may_relation(sign, x->tag, MAY_ZERO);
    }
    const may_region_t region = may_limit_direction_of(analysis, gap);
    return region != MAY_LIES_NOWHERE
               ? may_boolean((region == MAY_LIES_AT_ZERO) == (x->tag == MAY_EQUAL))
               : NULL;
}

/* ---- The walk ---- */

static may_t tractable_operand(may_t x, void *analysis)
{
    return may_limit_tractable(analysis, x);
}

static may_t tractable_finite_operand(may_t x, void *analysis)
{
    x = may_limit_tractable(analysis, x);
    const may_t limit = may_limit_varies(analysis, x) ? may_limit_if_finite(analysis, x) : x;
    return limit != MAY_STAYS ? (limit != NULL ? x : NULL)
                              : may_limit_stuck("an undefined function has an unbounded argument");
}

/* A case that a parameter decides is analysed alone, by limit.c. */
static may_t tractable_cases(may_analysis_t *analysis, may_t x)
{
    for (size_t i = 0; i < may_case_count(x); i++) {
        const may_t holds = may_limit_tractable(analysis, may_case_condition(x, i));
        if (!may_is_truth(holds, false)) {
            return holds == NULL || may_is_truth(holds, true)
                       ? may_limit_tractable(analysis, holds != NULL ? may_case_value(x, i) : NULL)
                       : may_limit_stuck("it is not known which case holds");
        }
    }
    return may_limit_stuck("no case holds there");
}

static bool is_packed_in_variable(may_analysis_t *analysis, may_t x)
{
    bool plain = may_is(x, MAY_NODE_PACKED);
    for (size_t v = 0; plain && v < may_packed_variables(x); v++) {
        plain = x->child[v] == analysis->variable || !(may_limit_varies(analysis, x->child[v]) ||
                                                       may_limit_oscillates(analysis, x->child[v]));
    }
    return plain;
}

may_t may_limit_visit_tractable(may_walk_t *walk, may_t x)
{
    may_analysis_t *analysis = may_analysis_of(walk);
    if (is_packed_in_variable(analysis, x)) {
        return x;
    }
    switch (may_kind(x)) {
    case MAY_SYMBOL:
        return x;
    case MAY_SUM:
    case MAY_PRODUCT:
        return may_map(x, tractable_operand, analysis);
    case MAY_POWER:
        return tractable_power(analysis, may_limit_tractable(analysis, x->child[0]),
                               may_limit_tractable(analysis, x->child[1]));
    case MAY_PIECEWISE:
        return tractable_cases(analysis, x);
    case MAY_CONDITION:
        return may_is(x, MAY_NODE_RELATION) ? tractable_relation(analysis, x)
                                            : may_map(x, tractable_operand, analysis);
    case MAY_FUNCTION:
    case MAY_DERIVATIVE:
        if (may_is(x, MAY_NODE_FUNCTION)) {
            const may_t value = tractable_function(analysis, x);
            return value != NULL ? value : as_bounded(analysis, x);
        }
        if (may_limit_is_remainder(x)) {
            return may_limit_remainder_at(x, may_limit_tractable(analysis, x->child[1]));
        }
        if (analysis->formal && !may_is(x, MAY_NODE_DERIVATIVE)) {
            return may_limit_map_arguments(x, tractable_finite_operand, analysis);
        }
        break;
    case MAY_UNEVALUATED:
        if (x->tag == MAY_BINDER_INTEGRAL) {
            return may_limit_tractable_integral(analysis, x);
        }
        break;
    case MAY_INVALID:
    case MAY_INTEGER:
    case MAY_RATIONAL:
    case MAY_FLOAT:
    case MAY_COMPLEX:
    case MAY_CONSTANT:
    case MAY_ROOTOF:
    case MAY_LIST:
    case MAY_EQUATION:
    case MAY_BANDED:
    case MAY_TEXT:
    case MAY_SERIES:
        break;
    }
    return may_limit_stuck("it holds a part whose behaviour is not known");
}
