/* From f(u) = v to equations for u. A periodic f gives families. An f that is itself an inverse
 * takes only the values in its range, so v is checked. */
#include <math.h>

#include "expr/function/function.h"
#include "expr/number/number.h"
#include "solve/solve.h"

enum {
    MOST_PARTS_OF_PI = 120, /* the denominator of an angle that is recognised */
    MOST_MEMBERS = 1000     /* of a family that are listed */
};

static bool is_circular(may_t kernel)
{
    return may_is_call_of(kernel, MAY_FUNCTION_SIN) || may_is_call_of(kernel, MAY_FUNCTION_COS) ||
           may_is_call_of(kernel, MAY_FUNCTION_TAN);
}

static bool is_reciprocal(may_t kernel)
{
    return may_is_call_of(kernel, MAY_FUNCTION_CSC) || may_is_call_of(kernel, MAY_FUNCTION_SEC) ||
           may_is_call_of(kernel, MAY_FUNCTION_COT);
}

bool may_solve_is_invertible(may_t kernel, may_t x)
{
    if (may_kind(kernel) == MAY_POWER) {
        return may_occurs(x, kernel->child[0]) &&
               may_constant_sign(kernel->child[1]) != MAY_SIGN_UNKNOWN;
    }
    return is_circular(kernel) || is_reciprocal(kernel) ||
           (may_is(kernel, MAY_NODE_FUNCTION) && may_functions[kernel->tag]->inverse != NULL);
}

static may_t quarter_turns(int count)
{
    return may_mul(may_set_si_ui(count, 2), may_pi());
}

static bool lies_between(may_t real, int low, int high)
{
    return may_constant_sign(may_sub(real, quarter_turns(low))) == MAY_SIGN_POSITIVE &&
           may_constant_sign(may_sub(real, quarter_turns(high))) == MAY_SIGN_NEGATIVE;
}

/* Sets integers between which `turns` lies on the range of x, if there are few enough. */
static bool bound_turns(int64_t ends[2], may_t turns, may_t x)
{
    const may_assumed_range_t range = may_range_of(x);
    if (may_infinite_sign(range.ends[0]) != 0 || may_infinite_sign(range.ends[1]) != 0) {
        return false;
    }
    const may_t bounds = may_tried(may_evalr(turns, may_equation(x, may_list(2, range.ends)), 0));
    if (!may_found(bounds)) {
        return false;
    }
    const double low = ceil(may_number_to_double(bounds->child[0]) - 0.25);
    const double high = floor(may_number_to_double(bounds->child[1]) + 0.25);
    if (!(high - low < MOST_MEMBERS && fabs(low) < 1e12)) {
        return false;
    }
    ends[0] = (int64_t)low;
    ends[1] = (int64_t)high;
    return true;
}

/* A real or imaginary u allows only some n, and a bounded one finitely many. */
bool may_solve_append_family(may_vector_t *roots, may_t u, may_t start, may_t period,
                             may_unknown_t unknown)
{
    const may_t n = may_solve_family_symbol(++unknown.family);
    may_t value = may_add(start, may_mul(period, n));
    const may_t turned = may_has(unknown.x, MAY_FLAG_REAL) ? may_expand(may_mul(may_i(), u)) : u;
    if (may_proved(turned, MAY_IS_REAL)) {
        u = turned;
        value = may_expand(may_mul(may_i(), value));
    }
    if (value != NULL && may_proved(u, MAY_IS_REAL)) {
        value = may_solve_real_member(value, n);
    }
    if (!may_found(value)) {
        return value != NULL;
    }
    may_line_t line;
    int64_t ends[2];
    if (!may_query_is_line(&line, value, n) ||
        !bound_turns(ends, may_div(may_sub(u, may_real(line.offset)), line.slope), unknown.x)) {
        return may_solve_append_solutions(roots, may_sub(u, value), unknown);
    }
    for (int64_t k = ends[0]; k <= ends[1]; k++) {
        if (!may_solve_append_solutions(roots, may_sub(u, may_replace(value, n, MAY_SMALL(k))),
                                        unknown)) {
            return false;
        }
    }
    return true;
}

static bool invert_circular(may_vector_t *roots, may_t kernel, may_t value, may_unknown_t unknown)
{
    const may_t u = kernel->child[0];
    const bool tangent = may_is_call_of(kernel, MAY_FUNCTION_TAN);
    bool extreme;
    if (!may_query_decide_zero(&extreme,
                               may_add(may_pow_si(value, 2), MAY_SMALL(tangent ? 1 : -1)))) {
        return false;
    }
    const bool sine = may_is_call_of(kernel, MAY_FUNCTION_SIN);
    /* Any angle with that value will do. */
    const may_t angle = may_is_call_of(value, kernel->tag) ? value->child[0]
                        : tangent && extreme               ? MAY_ZERO
                                                           : (tangent ? may_atan
                                                              : sine  ? may_asin
                                                                      : may_acos)(value);
    if (tangent) {
        return extreme || may_solve_append_family(roots, u, angle, may_pi(), unknown);
    }
    const may_t period = quarter_turns(value == MAY_ZERO ? 2 : 4);
    return may_solve_append_family(roots, u, angle, period, unknown) &&
           (extreme || value == MAY_ZERO ||
            may_solve_append_family(roots, u, may_sub(sine ? may_pi() : MAY_ZERO, angle), period,
                                    unknown));
}

static bool invert_reciprocal(may_vector_t *roots, may_t kernel, may_t value, may_unknown_t unknown)
{
    const may_t u = kernel->child[0];
    const bool cotangent = may_is_call_of(kernel, MAY_FUNCTION_COT);
    bool zero;
    if (!may_solve_decide_zero(&zero, value, unknown)) {
        return false;
    }
    if (zero) {
        return !cotangent || may_solve_append_solutions(roots, may_cos(u), unknown);
    }
    const may_t direct = cotangent                                  ? may_tan(u)
                         : may_is_call_of(kernel, MAY_FUNCTION_SEC) ? may_cos(u)
                                                                    : may_sin(u);
    return may_solve_append_solutions(roots, may_sub(direct, may_div(MAY_ONE, value)), unknown);
}

/* Whether that is proved. acot and its kin have the ranges of the functions that define them. */
static bool is_in_range(const may_function_t *function, may_t value)
{
    if (function->range == NULL) {
        const may_t x = may_symbol("x", 1);
        const may_t call = may_formula(function, function->definition, &x);
        function = may_found(call) ? may_function_of(call) : NULL;
    }
    return function != NULL && function->range != NULL &&
           may_is_truth(may_formula(function, function->range, &value), true);
}

bool may_solve_invert_kernel(may_vector_t *roots, may_t kernel, may_t value, may_unknown_t unknown)
{
    if (may_kind(kernel) == MAY_POWER) {
        return may_solve_invert_power(roots, kernel->child[0], kernel->child[1], value, unknown);
    }
    if (is_circular(kernel)) {
        return invert_circular(roots, kernel, value, unknown);
    }
    if (is_reciprocal(kernel)) {
        return invert_reciprocal(roots, kernel, value, unknown);
    }
    const may_function_t *function = may_functions[kernel->tag];
    const may_t argument = may_formula(function, function->inverse, &value);
    const may_t condition = argument != NULL && is_in_range(function, value)
                                ? may_boolean(true)
                                : may_solve_equality(may_apply_like(kernel, argument), value);
    return may_solve_append_where(roots, condition, may_sub(kernel->child[0], argument), unknown);
}

/* The base is exp((log(value) + 2 pi I k) / exponent), for each k that makes that logarithm the
 * principal one. */
bool may_solve_invert_power(may_vector_t *roots, may_t base, may_t exponent, may_t value,
                            may_unknown_t unknown)
{
    bool zero;
    if (!may_solve_decide_zero(&zero, value, unknown)) {
        return false;
    }
    if (zero) {
        return may_constant_sign(exponent) == MAY_SIGN_NEGATIVE ||
               may_solve_append_solutions(roots, base, unknown);
    }
    const double size = fabs(may_constant_estimate(exponent));
    if (!(size <= MAY_MOST_ROOTS)) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "solve takes degrees up to %d", MAY_MOST_ROOTS);
    }
    const int64_t most = (int64_t)((size + 1.001) / 2);
    bool going = true;
    for (int64_t k = -most; going && k <= most; k++) {
        const may_t turn = may_div(MAY_SMALL(2 * k), exponent);
        const may_t candidate =
            may_mul(may_pow(value, may_div(MAY_ONE, exponent)), may_pow(MAY_MINUS_ONE, turn));
        const may_t angle =
            may_add(may_div(may_argument(value), exponent), may_mul(turn, may_pi()));
        const double rough = fabs(may_constant_estimate(angle));
        may_t condition = may_boolean(lies_between(angle, -2, 2));
        /* Beyond the range, a candidate could only repeat another. */
        if (may_is_truth(condition, false) && !(rough > M_PI + 1e-6)) {
            condition = may_solve_equality(may_pow(candidate, exponent), value);
        }
        going = may_solve_append_where(roots, condition, may_sub(base, candidate), unknown);
    }
    return going;
}

may_t may_solve_log_of_base(may_t base)
{
    if (may_is(base, MAY_NODE_RATIONAL) && base->child[0] == MAY_ONE) {
        return may_neg(may_solve_log_of_base(base->child[1]));
    }
    if (!may_is_small(base) || may_small_value(base) < 4) {
        return may_log(base);
    }
    for (int64_t order = 62; order > 1; order--) {
        const may_t root =
            MAY_SMALL(llround(pow((double)may_small_value(base), 1 / (double)order)));
        if (may_number_pow(root, MAY_SMALL(order)) == base) {
            return may_mul(MAY_SMALL(order), may_log(root));
        }
    }
    return may_log(base);
}

/* A root of unity has its angle guessed, and then proved. */
static may_t logarithm(may_t value)
{
    may_complex_t rough;
    if (may_constant_value(&rough, value) && fabs(hypot(rough.real, rough.imag) - 1) < 1e-12) {
        const double turns = atan2(rough.imag, rough.real) / M_PI;
        for (uint64_t parts = 1; parts <= MOST_PARTS_OF_PI; parts++) {
            const double count = turns * (double)parts;
            const may_t fraction = may_set_si_ui(lround(count), parts);
            if (fabs(count - round(count)) < 1e-10 &&
                may_test_zero(may_sub(value, may_pow(MAY_MINUS_ONE, fraction))) == MAY_YES) {
                return may_mul(fraction, may_mul(may_i(), may_pi()));
            }
        }
        if (may_test_zero(may_sub(may_mul(value, may_conj(value)), MAY_ONE)) == MAY_YES) {
            return may_mul(may_i(), may_argument(value));
        }
    }
    return may_solve_log_of_base(value);
}

bool may_solve_invert_exp(may_vector_t *roots, may_t exponent, may_t value, may_unknown_t unknown)
{
    bool zero;
    return may_solve_decide_zero(&zero, value, unknown) &&
           (zero || may_solve_append_family(roots, exponent, logarithm(value),
                                            may_mul(may_i(), quarter_turns(4)), unknown));
}
