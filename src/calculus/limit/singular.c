/* Making the analytic functions tame. At a pole, at a branch point, beside a cut and at infinity,
 * each is written in powers, logarithms, exponentials and remainders. */
#include "calculus/limit/analysis.h"

enum {
    LONGEST_SHIFT = 4096, /* steps from a pole of gamma to 1 */
    SHORT_SHIFT = 32      /* a whole part up to this comes out of gamma at inf */
};

/* A call, its argument as it was written and as it is tame, and the limit of that. A rule gives the
 * call in other functions, MAY_STAYS if it is analytic at the limit, or NULL. */
typedef struct {
    may_analysis_t *analysis;
    may_t x;
    may_t z;
    may_t tame;
    may_t limit; /* MAY_STAYS if it is unbounded */
} call_t;

static may_t half_of(may_t x)
{
    return may_div(x, MAY_TWO);
}

static may_t times_i(may_t x)
{
    return may_mul(may_i(), x);
}

static may_t euler_constant(void)
{
    return may_neg(may_polygamma(MAY_ZERO, MAY_ONE));
}

static may_t unknown_behaviour(const call_t *call)
{
    return may_forgive()
               ? may_error_set(MAY_ERROR_ARGUMENT, "the behaviour of %s here is not known",
                               may_get_name(call->x))
               : NULL;
}

static may_region_t region_of(const call_t *call, may_t constant)
{
    return may_region_of(call->analysis, constant);
}

static bool is_real(const call_t *call)
{
    return may_is_real_in_the_end(call->analysis, call->tame);
}

/* 1 or -1 for an unbounded argument that runs off beside the real axis; else 0. */
static int real_direction(const call_t *call)
{
    const may_region_t region = may_direction_of(call->analysis, call->tame);
    return region == MAY_LIES_RIGHT ? 1 : region == MAY_LIES_LEFT ? -1 : 0;
}

/* Whether a finite limit is off the function's cut, or the argument runs along that. */
static bool is_regular(const call_t *call)
{
    const may_function_id_t id = call->x->tag;
    switch (region_of(call, may_cut_measure(id, call->limit))) {
    case MAY_LIES_NOWHERE:
    case MAY_LIES_AT_ZERO:
        return false;
    case MAY_LIES_LEFT:
    case MAY_LIES_REAL:
        return may_is_real_in_the_end(call->analysis, may_cut_measure(id, call->tame)) &&
               (id != MAY_FUNCTION_ACOSH ||
                region_of(call, may_add(call->limit, MAY_ONE)) > MAY_LIES_AT_ZERO);
    default:
        return true;
    }
}

static bool tends_to(const call_t *call, may_t value)
{
    return call->limit != MAY_STAYS &&
           (call->limit == value || may_vanishes(call->analysis, may_sub(call->limit, value)));
}

/* ---- Circular and hyperbolic functions ---- */

static may_t circular(const call_t *call)
{
    const may_function_id_t id = call->x->tag;
    const may_family_t *family = may_family_of(id);
    if (id == family->tangent) {
        const bool regular =
            call->limit != MAY_STAYS &&
            region_of(call, may_apply_to(family->cosine, call->limit)) > MAY_LIES_AT_ZERO;
        return regular ? MAY_STAYS : may_forgive() ? may_functions[id].quotient(call->z) : NULL;
    }
    if (call->limit != MAY_STAYS) {
        return MAY_STAYS;
    }
    if (family->square < 0 && is_real(call)) {
        return may_apply_to(id, may_phase_of(call->analysis, call->tame));
    }
    const may_t turn = family->square < 0 ? may_i() : MAY_ONE;
    const may_t up = may_exp(may_mul(turn, call->z));
    const may_t down = may_exp(may_neg(may_mul(turn, call->z)));
    return half_of(id == family->sine ? may_div(may_sub(up, down), turn) : may_add(up, down));
}

static may_t in_logarithms(may_function_id_t id, may_t z)
{
    switch (id) {
    case MAY_FUNCTION_ASINH:
        return may_log(may_add(z, may_sqrt(may_add(MAY_ONE, may_pow(z, MAY_TWO)))));
    case MAY_FUNCTION_ACOSH:
        return may_log(
            may_add(z, may_mul(may_sqrt(may_sub(z, MAY_ONE)), may_sqrt(may_add(z, MAY_ONE)))));
    case MAY_FUNCTION_ATANH:
        return half_of(may_sub(may_log(may_add(MAY_ONE, z)), may_log(may_sub(MAY_ONE, z))));
    case MAY_FUNCTION_ACOS:
        return may_sub(half_of(may_pi()), in_logarithms(MAY_FUNCTION_ASIN, z));
    default:
        return may_div(
            in_logarithms(id == MAY_FUNCTION_ASIN ? MAY_FUNCTION_ASINH : MAY_FUNCTION_ATANH,
                          times_i(z)),
            may_i());
    }
}

static may_t inverse_circular(const call_t *call)
{
    const may_function_id_t id = call->x->tag;
    if (call->limit != MAY_STAYS && is_regular(call)) {
        return MAY_STAYS;
    }
    if (!may_forgive()) {
        return NULL;
    }
    if (id == MAY_FUNCTION_ATAN && call->limit == MAY_STAYS && real_direction(call) != 0) {
        return may_sub(half_of(may_mul(MAY_SMALL(real_direction(call)), may_pi())),
                       may_atan(may_pow_si(call->z, -1)));
    }
    const bool sine = id == MAY_FUNCTION_ASIN || id == MAY_FUNCTION_ACOS;
    const may_t end = sine && tends_to(call, MAY_ONE) ? MAY_ONE : MAY_MINUS_ONE;
    if (!sine || !tends_to(call, end)) {
        return in_logarithms(id, call->z);
    }
    /* acos(z) is 2 asin(sqrt((1 - z) / 2)). */
    const may_t root = may_sqrt(half_of(may_sub(MAY_ONE, may_mul(end, call->z))));
    const may_t angle = may_mul(end, may_sub(half_of(may_pi()), may_mul(MAY_TWO, may_asin(root))));
    return id == MAY_FUNCTION_ASIN ? angle : may_sub(half_of(may_pi()), angle);
}

/* ---- Gamma and zeta ---- */

/* The steps up from the limit to 1 if it is a pole of gamma, and else 0; or -1 if unknown. */
static int64_t steps_from_pole(const call_t *call)
{
    const may_t limit = call->limit;
    if (may_symbols(limit) != 0) {
        return !may_oscillates(call->analysis, limit) || region_of(call, limit) == MAY_LIES_RIGHT
                   ? 0
                   : -1;
    }
    const may_t nearest = may_floor(may_add(may_real(limit), may_set_si_ui(1, 3)));
    if (!may_integer_p(nearest) || may_number_sign(nearest) > 0) {
        return may_integer_p(nearest) ? 0 : -1;
    }
    const may_region_t region = region_of(call, may_sub(limit, nearest));
    if (region != MAY_LIES_AT_ZERO) {
        return region != MAY_LIES_NOWHERE ? 0 : -1;
    }
    return may_number_to_double(nearest) > -LONGEST_SHIFT ? 1 - may_small_value(nearest) : -1;
}

/* gamma(z) or polygamma(order, z), from the value at z + steps. The order is -1 for gamma. */
static may_t shifted(int64_t order, may_t z, int64_t steps)
{
    const may_t moved = may_add(z, MAY_SMALL(steps));
    const may_t weight = may_mul(may_pow_si(MAY_MINUS_ONE, order + (steps > 0)),
                                 may_factorial(MAY_SMALL(MAY_MAX(order, 0))));
    may_t value = order < 0 ? may_gamma(moved) : may_polygamma(MAY_SMALL(order), moved);
    for (int64_t j = MAY_MIN(steps, 0); value != NULL && j < MAY_MAX(steps, 0); j++) {
        const may_t factor = may_add(z, MAY_SMALL(j));
        value = order < 0 ? may_mul(value, may_pow_si(factor, steps > 0 ? -1 : 1))
                          : may_add(value, may_mul(weight, may_pow_si(factor, -order - 1)));
    }
    return value;
}

/* Stirling's formula, or its derivative of order + 1. */
static may_t stirling(int64_t order, may_t z)
{
    const may_t remainder = may_remainder(MAY_REMAINDER_GAMMA, order + 1, z);
    if (order < 0) {
        const may_t power = may_mul(may_sub(z, may_set_si_ui(1, 2)), may_log(z));
        return may_mul(may_sqrt(may_mul(MAY_TWO, may_pi())),
                       may_exp(may_add(may_sub(power, z), remainder)));
    }
    const may_t sign = may_pow_si(MAY_MINUS_ONE, order + 1);
    const may_t first =
        order == 0 ? may_log(z)
                   : may_mul(may_mul(sign, may_gamma(MAY_SMALL(order))), may_pow_si(z, -order));
    const may_t second =
        may_mul(may_mul(half_of(sign), may_factorial(MAY_SMALL(order))), may_pow_si(z, -order - 1));
    return may_add(may_add(first, second), remainder);
}

static may_t gamma_family(const call_t *call)
{
    if (call->x->count > 1 && !may_is_small(call->x->child[0])) {
        return unknown_behaviour(call);
    }
    const int64_t order = call->x->count > 1 ? may_small_value(call->x->child[0]) : -1;
    if (call->limit != MAY_STAYS) {
        const int64_t steps = steps_from_pole(call);
        return steps < 0    ? unknown_behaviour(call)
               : steps == 0 ? MAY_STAYS
                            : shifted(order, call->z, steps);
    }
    const may_region_t region = may_direction_of(call->analysis, call->tame);
    if (region != MAY_LIES_RIGHT && region != MAY_LIES_OFF_CUT) {
        return unknown_behaviour(call);
    }
    /* So that gamma(z + 1) - z gamma(z) is seen to be zero. */
    const may_t whole = may_number_floor(may_rational_constant_term(may_distributed(call->z)));
    return whole != NULL && whole != MAY_ZERO && may_is_small(whole) &&
                   MAY_MAX(may_small_value(whole), -may_small_value(whole)) <= SHORT_SHIFT
               ? shifted(order, call->z, -may_small_value(whole))
               : stirling(order, call->z);
}

static may_t zeta_family(const call_t *call)
{
    const bool plain = call->x->tag == MAY_FUNCTION_ZETA;
    if (call->limit == MAY_STAYS) {
        if (!plain || real_direction(call) != 1 || !is_real(call)) {
            return unknown_behaviour(call);
        }
        may_t sum =
            may_mul(may_bounded(call->analysis, call->x), may_pow(MAY_SMALL(5), may_neg(call->z)));
        sum = may_mul(MAY_TWO, sum);
        for (int64_t n = 1; n < 5; n++) {
            sum = may_add(sum, may_pow(MAY_SMALL(n), may_neg(call->z)));
        }
        return sum;
    }
    const may_region_t region = region_of(call, may_sub(call->limit, MAY_ONE));
    if (region != MAY_LIES_AT_ZERO || !plain) {
        return region > MAY_LIES_AT_ZERO && (plain || may_is_small(call->x->child[0]))
                   ? MAY_STAYS
                   : unknown_behaviour(call);
    }
    const may_t step = may_sub(call->z, MAY_ONE);
    return may_add(may_add(may_pow_si(step, -1), euler_constant()),
                   may_remainder(MAY_REMAINDER_ZETA, 0, step));
}

/* ---- Integrals, and Lambert's function ---- */

static may_t error_function(const call_t *call)
{
    if (call->limit != MAY_STAYS) {
        return MAY_STAYS;
    }
    const bool imaginary = call->x->tag == MAY_FUNCTION_ERFI;
    const may_t sign = MAY_SMALL(real_direction(call));
    if (sign == MAY_ZERO || (imaginary && !is_real(call))) {
        return unknown_behaviour(call);
    }
    const may_t z = may_mul(sign, call->z);
    const may_t square = may_pow(z, MAY_TWO);
    const may_t rest =
        may_div(may_mul(may_exp(imaginary ? square : may_neg(square)),
                        may_remainder(imaginary ? MAY_REMAINDER_ERFI : MAY_REMAINDER_ERF, 0, z)),
                may_sqrt(may_pi()));
    return may_mul(sign, imaginary ? rest : may_sub(MAY_ONE, rest));
}

static may_t exponential_integral(const call_t *call)
{
    const may_t z = call->z;
    if (call->limit == MAY_STAYS) {
        const may_t side = may_sign_in_the_end(
            call->analysis, may_imaginary_in_the_end(call->analysis, call->tame));
        return may_add(may_mul(may_exp(z), may_remainder(MAY_REMAINDER_EI, 0, z)),
                       times_i(may_mul(side, may_pi())));
    }
    if (!tends_to(call, MAY_ZERO)) {
        return is_regular(call) ? MAY_STAYS : unknown_behaviour(call);
    }
    const may_t logarithm = half_of(may_sub(may_log(z), may_log(may_pow_si(z, -1))));
    return may_add(may_add(euler_constant(), logarithm),
                   may_remainder(MAY_REMAINDER_EI_AT_ZERO, 0, z));
}

static may_t wave_integral(const call_t *call)
{
    const bool sine = call->x->tag == MAY_FUNCTION_SI;
    if (call->limit != MAY_STAYS) {
        if (sine || !tends_to(call, MAY_ZERO)) {
            return sine || is_regular(call) ? MAY_STAYS : unknown_behaviour(call);
        }
        return may_add(may_add(euler_constant(), may_log(call->z)),
                       may_remainder(MAY_REMAINDER_CI_AT_ZERO, 0, call->z));
    }
    const may_region_t region = may_direction_of(call->analysis, call->tame);
    if (region != MAY_LIES_RIGHT && region != MAY_LIES_LEFT && region != MAY_LIES_OFF_CUT) {
        return unknown_behaviour(call);
    }
    const may_t sign = region == MAY_LIES_LEFT ? MAY_MINUS_ONE : MAY_ONE;
    const may_t z = may_mul(sign, call->z);
    const may_t f = may_remainder(MAY_REMAINDER_SINE, 0, z);
    const may_t g = may_remainder(MAY_REMAINDER_COSINE, 0, z);
    if (sine) {
        return may_mul(sign, may_sub(half_of(may_pi()),
                                     may_add(may_mul(f, may_cos(z)), may_mul(g, may_sin(z)))));
    }
    return may_add(may_sub(may_mul(f, may_sin(z)), may_mul(g, may_cos(z))),
                   may_sub(may_log(call->z), may_log(z)));
}

/* With L = log(z) and M = log(L), it is L - M + M/L + O(M^2 / L^2). */
static may_t lambert(const call_t *call)
{
    if (call->limit != MAY_STAYS) {
        return is_regular(call) ? MAY_STAYS : unknown_behaviour(call);
    }
    if (real_direction(call) != 1 || !is_real(call)) {
        return unknown_behaviour(call);
    }
    const may_t outer = may_log(call->z);
    const may_t ratio = may_div(may_log(outer), outer);
    const may_t rest = may_mul(may_bounded(call->analysis, call->x), may_pow(ratio, MAY_TWO));
    return may_add(may_sub(outer, may_log(outer)), may_add(ratio, rest));
}

static may_t apply_rule(const call_t *call)
{
    switch (call->x->tag) {
    case MAY_FUNCTION_ASIN:
    case MAY_FUNCTION_ACOS:
    case MAY_FUNCTION_ATAN:
    case MAY_FUNCTION_ASINH:
    case MAY_FUNCTION_ACOSH:
    case MAY_FUNCTION_ATANH:
        return inverse_circular(call);
    case MAY_FUNCTION_GAMMA:
    case MAY_FUNCTION_POLYGAMMA:
        return gamma_family(call);
    case MAY_FUNCTION_ZETA:
    case MAY_FUNCTION_ZETADERIV:
        return zeta_family(call);
    case MAY_FUNCTION_ERF:
    case MAY_FUNCTION_ERFI:
        return error_function(call);
    case MAY_FUNCTION_EI:
        return exponential_integral(call);
    case MAY_FUNCTION_SI:
    case MAY_FUNCTION_CI:
        return wave_integral(call);
    case MAY_FUNCTION_LAMBERTW:
        return lambert(call);
    default:
        return may_family_of(call->x->tag) != NULL ? circular(call) : unknown_behaviour(call);
    }
}

may_t may_tame_analytic(may_analysis_t *analysis, may_t x, may_t z)
{
    const call_t call = {analysis, x, x->child[x->count - 1], z, may_finite_limit(analysis, z)};
    const may_t other = call.limit != NULL ? apply_rule(&call) : NULL;
    if (other != MAY_STAYS) {
        return may_tame(analysis, other);
    }
    return may_apply(x->tag, (const may_t[]){x->count > 1 ? x->child[0] : z, z});
}
