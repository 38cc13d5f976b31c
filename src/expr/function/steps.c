/* floor, ceil, round, mod, min and max.
 *
 * Several operands of min make a chain min(a, min(b, c)) that rises in the order of nodes. An
 * operand is left out if another is proved to beat it. */
#include "expr/function/families.h"

/* ---- Rounding ---- */

static bool has_lost_its_units(may_t real)
{
    mpfr_t view;
    return may_is(real, MAY_NODE_FLOAT) && !may_is_zero(real) &&
           mpfr_get_exp(may_view_float(view, real)) > may_precision_of(real) &&
           may_looks_rounded(real);
}

/* The floor for direction 1, and the ceiling for -1; of a complex number, part by part. */
static may_t round_toward(may_function_id_t id, may_t direction, may_t x)
{
    if (may_is_rational(x)) {
        return may_number_mul(direction, may_number_floor(may_number_mul(direction, x)));
    }
    if (may_assumed(x, MAY_IS_INTEGER) || may_is_rounding(x) || may_is_inf(may_monomial_of(x))) {
        return x;
    }
    if (may_is_number(x) &&
        (has_lost_its_units(may_real_part(x)) || has_lost_its_units(may_imaginary_part(x)))) {
        return may_error_set(MAY_ERROR_LIMIT, "%s needs digits that this float has lost",
                             may_functions[id]->name);
    }
    if (may_symbols(x) == 0) {
        const may_t y = may_mul(direction, x);
        const may_t floor = y != NULL && may_is_number(y)
                                ? may_complex(may_number_floor(may_real_part(y)),
                                              may_number_floor(may_imaginary_part(y)))
                                : may_constant_floor(y);
        if (floor != MAY_STAYS) {
            return may_number_mul(direction, floor);
        }
    }
    if (may_has(x, MAY_FLAG_RANGED) && may_proved(may_mul(direction, x), MAY_IS_NONNEGATIVE) &&
        may_signs_against(may_mul(direction, x), MAY_ONE) == MAY_BE_NEGATIVE) {
        return MAY_ZERO;
    }
    const may_t constant = may_rational_constant_term(x);
    if (constant == NULL || constant == MAY_ZERO || !may_is(constant, MAY_NODE_INTEGER)) {
        return constant != NULL ? MAY_STAYS : NULL;
    }
    return may_add(may_apply(id, (const may_t[]){may_sub(x, constant)}), constant);
}

static may_t simplify_floor(const may_t *arguments)
{
    return round_toward(MAY_FUNCTION_FLOOR, MAY_ONE, *arguments);
}

static may_t simplify_ceil(const may_t *arguments)
{
    return round_toward(MAY_FUNCTION_CEIL, MAY_MINUS_ONE, *arguments);
}

static uint32_t facts_of_rounding(may_t call, const uint32_t *x)
{
    const uint32_t to_zero = call->tag == MAY_FUNCTION_FLOOR ? MAY_BE_POSITIVE : MAY_BE_NEGATIVE;
    return *x & MAY_BE_UNREAL
               ? MAY_ANYTHING
               : (*x & MAY_ANY_SIGN) | (*x & to_zero ? MAY_BE_ZERO : 0U) | MAY_BE_EVEN | MAY_BE_ODD;
}

static void ball_floor(acb_ptr out, acb_srcptr x, slong precision)
{
    arb_floor(acb_realref(out), acb_realref(x), precision);
    arb_floor(acb_imagref(out), acb_imagref(x), precision);
}

static void ball_ceil(acb_ptr out, acb_srcptr x, slong precision)
{
    arb_ceil(acb_realref(out), acb_realref(x), precision);
    arb_ceil(acb_imagref(out), acb_imagref(x), precision);
}

static void continue_floor(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_real_floor(out, x, true, precision);
}

static void continue_ceil(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_real_ceil(out, x, true, precision);
}

const may_function_t may_floor_record = {
    "floor",
    "floor(x)",
    "The greatest integer up to x; of a complex number, part by part.",
    {"floor(10*pi)", "31"},
    "\\left\\lfloor #1\\right\\rfloor",
    .arity = 1,
    .traits = MAY_TRAIT_OWN | MAY_TRAIT_REAL_ON_REALS | MAY_TRAIT_MONOTONE,
    .simplify = simplify_floor,
    .ball = MAY_BALL(ball_floor, .along_reals = continue_floor),
    .facts = facts_of_rounding,
    .regularity = MAY_SMOOTH_ON_REALS,
    .loci = {{.zeros = "sin(pi*x)", .severity = MAY_JUMP}},
    .real_derivative = "0"};

const may_function_t may_ceil_record = {
    "ceil",
    "ceil(x)",
    "The least integer from x on; of a complex number, part by part.",
    {"ceil(sqrt(2))", "2"},
    "\\left\\lceil #1\\right\\rceil",
    .arity = 1,
    .traits = MAY_TRAIT_OWN | MAY_TRAIT_REAL_ON_REALS | MAY_TRAIT_MONOTONE,
    .simplify = simplify_ceil,
    .ball = MAY_BALL(ball_ceil, .along_reals = continue_ceil),
    .facts = facts_of_rounding,
    .regularity = MAY_SMOOTH_ON_REALS,
    .loci = {{.zeros = "sin(pi*x)", .severity = MAY_JUMP}},
    .real_derivative = "0",
    .definition = "-floor(-x)"};

/* Of a real constant: an integer, or MAY_STAYS. A float is not rounded on the way. */
static may_t nearest_integer(may_t x)
{
    if (x == NULL || (may_is_number(x) && has_lost_its_units(x))) {
        return x != NULL
                   ? may_error_set(MAY_ERROR_LIMIT, "round needs digits that this float has lost")
                   : NULL;
    }
    const may_t sign = MAY_SMALL(may_constant_sign(x) == MAY_SIGN_NEGATIVE ? -1 : 1);
    const may_t halves = may_floor(may_mul(may_number_mul(sign, MAY_TWO), x));
    if (!may_integer_p(halves)) {
        return halves != NULL ? MAY_STAYS : NULL;
    }
    return may_mul(sign, may_ceil(may_div(halves, MAY_TWO)));
}

static may_t simplify_round(const may_t *arguments)
{
    const may_t x = *arguments;
    if (may_assumed(x, MAY_IS_INTEGER) || may_is_rounding(x) || may_is_inf(may_monomial_of(x))) {
        return x;
    }
    if (!may_is_finite_constant(x)) {
        return MAY_STAYS;
    }
    const may_t real = nearest_integer(may_real(x));
    const may_t imaginary = may_found(real) ? nearest_integer(may_imag(x)) : real;
    return may_found(imaginary) ? may_complex(real, imaginary) : imaginary;
}

static uint32_t facts_of_round(may_t call, const uint32_t *x)
{
    (void)call;
    return *x & MAY_BE_UNREAL ? MAY_ANYTHING
                              : (*x & MAY_ANY_SIGN) | MAY_BE_ZERO | MAY_BE_EVEN | MAY_BE_ODD;
}

/* With h = floor(2 x) and g = ceil(2 x), it is ceil(h / 2) from 0 up and floor(g / 2) below. */
static void round_part(arb_ptr out, arb_srcptr x, slong precision)
{
    const bool negative = arf_sgn(arb_midref(x)) < 0;
    const bool straddles = arb_contains_zero(x) && mag_cmp_2exp_si(arb_radref(x), -2) >= 0;
    arb_mul_2exp_si(out, x, 1);
    (negative ? arb_ceil : arb_floor)(out, out, precision);
    arb_mul_2exp_si(out, out, -1);
    (negative ? arb_floor : arb_ceil)(out, out, precision);
    if (straddles) {
        arb_add_error_2exp_si(out, 0);
    }
}

static void ball_round(acb_ptr out, acb_srcptr x, slong precision)
{
    round_part(acb_realref(out), acb_realref(x), precision);
    round_part(acb_imagref(out), acb_imagref(x), precision);
}

static void continue_round(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_one(out);
    acb_mul_2exp_si(out, out, -1);
    acb_add(out, out, x, precision);
    continue_floor(out, out, precision);
}

const may_function_t may_round_record = {
    "round",
    "round(x)",
    "The nearest integer, with halves away from 0; of a complex number, part by part.",
    {"round(-5/2)", "-3"},
    .arity = 1,
    .traits = MAY_TRAIT_OWN | MAY_TRAIT_ODD | MAY_TRAIT_MIRRORS | MAY_TRAIT_MONOTONE,
    .simplify = simplify_round,
    .ball = MAY_BALL(ball_round, .along_reals = continue_round),
    .facts = facts_of_round,
    .regularity = MAY_SMOOTH_ON_REALS,
    .loci = {{.zeros = "cos(pi*x)", .severity = MAY_JUMP}},
    .real_derivative = "0",
    .definition =
        "sign(real(x))*floor(abs(real(x)) + 1/2) + I*sign(imag(x))*floor(abs(imag(x)) + 1/2)"};

/* ---- mod ---- */

/* a - b floor(a / b). Floats are made exact for it, and the result is rounded once. */
static may_t simplify_mod(const may_t *arguments)
{
    const may_t a = arguments[0];
    const may_t b = arguments[1];
    const bool numbers = may_is_number(a) && may_is_number(b);
    const mpfr_prec_t precision = numbers ? MAY_MAX(may_precision_of(a), may_precision_of(b)) : 0;
    if (precision != 0) {
        const may_t exact =
            may_mod(may_exact_number(a, MAY_AS_STORED), may_exact_number(b, MAY_AS_STORED));
        return exact == NULL ? NULL
                             : may_complex(may_to_float(may_real_part(exact), precision),
                                           may_imaginary_part(exact));
    }
    if (may_has(a, MAY_FLAG_INFINITE) || may_has(b, MAY_FLAG_INFINITE)) {
        return may_error_set(MAY_ERROR_INDETERMINATE, "mod has no value at inf");
    }
    const may_t quotient = may_div(a, b);
    if (quotient == NULL || may_symbols(quotient) != 0) {
        return quotient != NULL ? MAY_STAYS : NULL;
    }
    const may_t whole = may_floor(quotient);
    return whole == NULL || may_is_number(whole) ? may_sub(a, may_mul(b, whole)) : MAY_STAYS;
}

static uint32_t facts_of_mod(may_t call, const uint32_t *x)
{
    (void)call;
    const bool whole = ((x[0] | x[1]) & MAY_IS_INTEGER) == 0;
    return (x[0] | x[1]) & MAY_BE_UNREAL ? MAY_ANYTHING
                                         : (x[1] & MAY_ANY_SIGN) | MAY_BE_ZERO |
                                               (whole ? MAY_BE_EVEN | MAY_BE_ODD : MAY_ANY_SORT);
}

static void remainder_by(acb_ptr out, may_ball_function_t *floor, acb_srcptr x, slong precision)
{
    acb_div(out, x, x + 1, precision);
    floor(out, out, precision);
    acb_mul(out, out, x + 1, precision);
    acb_sub(out, x, out, precision);
}

static void ball_mod(acb_ptr out, acb_srcptr x, slong precision)
{
    remainder_by(out, ball_floor, x, precision);
}

static void continue_mod(acb_ptr out, acb_srcptr x, slong precision)
{
    remainder_by(out, continue_floor, x, precision);
}

const may_function_t may_mod_record = {
    "mod",
    "mod(a, b)",
    "a - b*floor(a/b).",
    {"mod(-7, 3)", "2"},
    .arity = 2,
    .traits = MAY_TRAIT_OWN | MAY_TRAIT_REAL_ON_REALS,
    .simplify = simplify_mod,
    .ball = MAY_BALL(ball_mod, .along_reals = continue_mod),
    .facts = facts_of_mod,
    .regularity = MAY_SMOOTH_ON_REALS,
    .loci = {{.zeros = "b", .severity = MAY_POLE}, {.zeros = "sin(pi*a/b)", .severity = MAY_JUMP}},
    .definition = "a - b*floor(a/b)"};

/* ---- min and max ---- */

/* Appends the pairs (operand, 1) of a chain. */
static bool append_chain(may_vector_t *pairs, may_function_id_t id, may_t x)
{
    for (; may_is_call_of(x, id); x = x->child[1]) {
        if (!may_vector_push_pair(pairs, x->child[0], MAY_ONE)) {
            return false;
        }
    }
    return (!may_is_known_unreal(x) ||
            MAY_FAIL(MAY_ERROR_ARGUMENT, "%s takes real values", may_functions[id]->name)) &&
           may_vector_push_pair(pairs, x, MAY_ONE);
}

/* Marks with 0 the operands that one in the other chain beats. Of two equal ones the first in order
 * wins, so that the order of the arguments does not show. */
static void strike_out(may_t *items, size_t middle, size_t end, uint32_t winning)
{
    for (size_t i = 0; i < middle; i += 2) {
        for (size_t j = middle; j < end && items[i + 1] == MAY_ONE; j += 2) {
            const uint32_t signs =
                items[j + 1] == MAY_ONE ? may_signs_against(items[i], items[j]) : MAY_ANY_SIGN;
            const uint32_t strict = signs & ~(uint32_t)MAY_BE_ZERO;
            if (signs != 0 && (strict & (strict - 1)) == 0 && strict != MAY_BE_UNREAL) {
                const bool wins =
                    strict == 0 ? may_order(items[i], items[j]) < 0 : strict == winning;
                items[(wins ? j : i) + 1] = MAY_ZERO;
            }
        }
    }
}

static may_t extremum(may_function_id_t id, const may_t *arguments, uint32_t winning)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = append_chain(&pairs, id, arguments[0]);
    const size_t middle = pairs.count;
    going = going && append_chain(&pairs, id, arguments[1]);
    if (going) {
        strike_out(pairs.items, middle, pairs.count, winning);
    }
    may_t chain =
        going && may_sort_pairs(pairs.items, pairs.count / 2, may_order) ? MAY_STAYS : NULL;
    for (size_t i = pairs.count; i > 0 && chain != NULL; i -= 2) {
        const may_t operand = pairs.items[i - 2];
        if (pairs.items[i - 1] == MAY_ONE) {
            chain = chain == MAY_STAYS ? operand
                                       : may_function_node(id, (const may_t[]){operand, chain});
        }
    }
    may_vector_clear(&pairs);
    return chain;
}

static may_t simplify_min(const may_t *arguments)
{
    return extremum(MAY_FUNCTION_MIN, arguments, MAY_BE_NEGATIVE);
}

static may_t simplify_max(const may_t *arguments)
{
    return extremum(MAY_FUNCTION_MAX, arguments, MAY_BE_POSITIVE);
}

/* It is one of the two, and loses a sign that the other always beats. */
static uint32_t facts_of_extremum(may_t call, const uint32_t *x)
{
    const uint32_t losing = call->tag == MAY_FUNCTION_MIN ? MAY_BE_POSITIVE : MAY_BE_NEGATIVE;
    uint32_t facts = (x[0] | x[1]) & ~(uint32_t)MAY_BE_UNREAL;
    for (size_t i = 0; i < 2; i++) {
        if (!(x[i] & losing)) {
            facts &= ~(losing | (x[i] & MAY_BE_ZERO ? 0U : MAY_BE_ZERO));
        }
    }
    return facts;
}

static void ball_extremum(acb_ptr out, acb_srcptr x, bool largest, slong precision)
{
    acb_indeterminate(out);
    if (acb_is_real(x) && acb_is_real(x + 1)) {
        (largest ? arb_max : arb_min)(acb_realref(out), acb_realref(x), acb_realref(x + 1),
                                      precision);
        arb_zero(acb_imagref(out));
    }
}

static void ball_min(acb_ptr out, acb_srcptr x, slong precision)
{
    ball_extremum(out, x, false, precision);
}

static void ball_max(acb_ptr out, acb_srcptr x, slong precision)
{
    ball_extremum(out, x, true, precision);
}

static void continue_min(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_real_min(out, x, x + 1, true, precision);
}

static void continue_max(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_real_max(out, x, x + 1, true, precision);
}

const may_function_t may_min_record = {"min",
                                       "min(a, b, ...)",
                                       "The least of real values, or of a list of them.",
                                       {"min(pi, 3, sqrt(10))", "3"},
                                       "\\min",
                                       .arity = 2,
                                       .traits = MAY_TRAIT_OWN | MAY_TRAIT_ALWAYS_REAL |
                                                 MAY_TRAIT_MONOTONE | MAY_TRAIT_FOLDS,
                                       .simplify = simplify_min,
                                       .ball = MAY_BALL(ball_min, .along_reals = continue_min),
                                       .facts = facts_of_extremum,
                                       .regularity = MAY_SMOOTH_ON_REALS,
                                       .loci = {{.zeros = "a - b", .severity = MAY_KINK}},
                                       .cases = "piecewise(a < b, a, b)"};

const may_function_t may_max_record = {"max",
                                       "max(a, b, ...)",
                                       "The greatest of real values, or of a list of them.",
                                       {"max(x, x + 1)", "x + 1"},
                                       "\\max",
                                       .arity = 2,
                                       .traits = MAY_TRAIT_OWN | MAY_TRAIT_ALWAYS_REAL |
                                                 MAY_TRAIT_MONOTONE | MAY_TRAIT_FOLDS,
                                       .simplify = simplify_max,
                                       .ball = MAY_BALL(ball_max, .along_reals = continue_max),
                                       .facts = facts_of_extremum,
                                       .regularity = MAY_SMOOTH_ON_REALS,
                                       .loci = {{.zeros = "a - b", .severity = MAY_KINK}},
                                       .cases = "piecewise(a > b, a, b)"};
