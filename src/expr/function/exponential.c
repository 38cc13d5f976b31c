/* sqrt, exp, log and lambertw; and hold. */
#include <math.h>

#include "expr/function/families.h"

enum {
    HIGHEST_LAMBERT_POWER = 64
};

static may_t simplify_sqrt(const may_t *x)
{
    return may_pow(*x, may_set_si_ui(1, 2));
}

const may_function_t may_sqrt_record = {
    "sqrt",
    "sqrt(x)",
    "The square root whose argument is in (-pi/2, pi/2].",
    {"sqrt(-12)", "2*I*sqrt(3)"},
    .arity = 1,
    .traits = MAY_TRAIT_OWN | MAY_TRAIT_MONOTONE,
    .simplify = simplify_sqrt,
    .ball = MAY_BALL(acb_sqrt, .wide = sqrtl),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_KINK, .cut = true}}};

static may_t simplify_exp(const may_t *x)
{
    return may_pow(may_constant(MAY_TAG_E), *x);
}

const may_function_t may_exp_record = {"exp",
                                       "exp(x)",
                                       "The exponential; exp(1) is Euler's number.",
                                       {"exp(I*pi)", "-1"},
                                       .arity = 1,
                                       .traits = MAY_TRAIT_OWN | MAY_TRAIT_MONOTONE,
                                       .simplify = simplify_exp,
                                       .ball = MAY_BALL(acb_exp, .wide = expl),
                                       .regularity = MAY_ENTIRE};

/* ---- log ---- */

static may_t simplify_log(const may_t *arguments)
{
    const may_t x = *arguments;
    if (x == MAY_ZERO || x == MAY_ONE) {
        return x == MAY_ONE ? MAY_ZERO : may_pole("log");
    }
    if (may_is(x, MAY_NODE_RATIONAL) && x->child[0] == MAY_ONE) {
        return may_neg(may_log(x->child[1]));
    }
    /* On an axis, log x = log |x| + I arg x is simpler than log x. */
    const bool unbounded = may_is_inf(may_monomial_of(x));
    if (unbounded || (may_is_number(x) && may_number_sign(may_real_part(x)) <= 0 &&
                      (may_is_rational(x) || x->child[0] == MAY_ZERO))) {
        return may_add(may_log(may_abs(x)), may_mul(may_i(), may_argument(x)));
    }
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(x, spare);
    if (factors.count == 1 && may_is_e(factors.items[0]) && may_is_known_real(factors.items[1])) {
        return factors.items[1];
    }
    if (factors.count == 1 && factors.items[0] == MAY_MINUS_ONE &&
        may_is_rational(factors.items[1])) {
        return may_mul(may_complex(MAY_ZERO, factors.items[1]), may_pi());
    }
    return MAY_STAYS;
}

static uint32_t facts_of_log(may_t call, const uint32_t *x)
{
    if (*x & MAY_IS_NONNEGATIVE) {
        return MAY_ANYTHING;
    }
    const uint32_t signs =
        may_has(call, MAY_FLAG_RANGED) ? may_bounded_signs(call->child[0], MAY_ONE) : MAY_ANY_SIGN;
    return (signs & MAY_REAL_SIGNS) | MAY_ANY_SORT;
}

void may_continue_left(acb_ptr out, may_ball_function_t *function, acb_srcptr z, slong precision)
{
    if (!arb_is_negative(acb_realref(z))) {
        acb_indeterminate(out);
        return;
    }
    acb_t turn;
    acb_init(turn);
    acb_neg(out, z);
    function(out, out, precision);
    arb_const_pi(acb_imagref(turn), precision);
    acb_add(out, out, turn, precision);
    acb_clear(turn);
}

static void continue_log(acb_ptr out, acb_srcptr x, slong precision)
{
    may_continue_left(out, acb_log, x, precision);
}

const may_function_t may_log_record = {
    "log",
    "log(x)",
    "The natural logarithm, also ln, with an imaginary part in "
    "(-pi, pi]; log(x, b) has the base b.",
    {"log(-1)", "I*pi"},
    "\\log",
    .arity = 1,
    .traits = MAY_TRAIT_MONOTONE | MAY_TRAIT_PRIMITIVE,
    .simplify = simplify_log,
    .ball = MAY_BALL(acb_log, .wide = logl, .along_reals = continue_log),
    .facts = facts_of_log,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_POLE, .cut = true}},
    .derivatives = {"1/x"},
    .at_infinity = "inf",
    .inverse = "exp(x)",
    .range = "imag(x) > -pi & imag(x) < pi"};

/* ---- lambertw ---- */

/* Whether w exp(w) = x for a real w: from -1 up on the principal branch, and down on the lower. */
static bool solves_lambert(may_t w, may_t x, bool lower)
{
    const may_sign_t side = may_constant_sign(may_add(w, MAY_ONE));
    return (side == MAY_SIGN_ZERO || side == (lower ? MAY_SIGN_NEGATIVE : MAY_SIGN_POSITIVE) ||
            (!lower && may_assumed(w, MAY_IS_NONNEGATIVE))) &&
           may_mul(w, may_exp(w)) == x;
}

/* The candidates are the exponent of an exponential factor, and multiples of a logarithm. */
static may_t exact_lambert(const may_t *arguments, bool lower)
{
    const may_t x = *arguments;
    if (x == MAY_ZERO || x == may_mul(may_set_si_ui(-1, 2), may_pi())) {
        return may_mul(lower ? may_i() : may_neg(may_i()), x);
    }
    may_t spare[2];
    const may_t monomial = may_monomial_of(x);
    const may_pairs_t factors = may_factors_of(monomial, spare);
    for (size_t i = 0; i < 2 * factors.count; i += 2) {
        if (may_is_e(factors.items[i]) && solves_lambert(factors.items[i + 1], x, lower)) {
            return factors.items[i + 1];
        }
    }
    if (!may_is_call_of(monomial, MAY_FUNCTION_LOG) || !may_is_rational(monomial->child[0]) ||
        !may_is_rational(may_coefficient_of(x))) {
        return MAY_STAYS;
    }
    const may_function_id_t id = lower ? MAY_FUNCTION_LAMBERTW_BRANCH : MAY_FUNCTION_LAMBERTW;
    const double guess =
        may_constant_estimate(may_function_node(id, arguments)) / may_constant_estimate(monomial);
    const may_t w = fabs(guess) <= HIGHEST_LAMBERT_POWER
                        ? may_mul(MAY_SMALL(lround(guess)), monomial)
                        : MAY_ZERO;
    return w == NULL || solves_lambert(w, x, lower) ? w : MAY_STAYS;
}

static may_t simplify_lambertw(const may_t *arguments)
{
    return exact_lambert(arguments, false);
}

static uint32_t facts_of_lambertw(may_t call, const uint32_t *arguments)
{
    return *arguments & MAY_BE_NEGATIVE ? MAY_ANYTHING : may_keeps_sign(call, arguments);
}

static void ball_lambertw(acb_ptr out, acb_srcptr x, slong precision)
{
    const fmpz branch = 0;
    acb_lambertw(out, x, &branch, 0, precision);
}

const may_function_t may_lambertw_record = {
    "lambertw",
    "lambertw(x[, k])",
    "The solution w of w*exp(w) = x on the branch k, by default 0. That one is real from -exp(-1) "
    "on, and the branch -1 from there to 0.",
    {"lambertw(2*exp(2))", "2"},
    "W",
    .arity = 1,
    .traits = MAY_TRAIT_MONOTONE,
    .simplify = simplify_lambertw,
    .ball = MAY_BALL(ball_lambertw),
    .facts = facts_of_lambertw,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x + exp(-1)", .severity = MAY_KINK, .cut = true}},
    .local_forms = {{.directions = MAY_TO_THE_RIGHT,
                     .real = true,
                     .formula =
                         "log(x) - log(log(x)) + log(log(x))/log(x) + B*(log(log(x))/log(x))^2"}},
    .derivatives = {"exp(-lambertw(x))/(lambertw(x) + 1)"},
    .at_infinity = "inf",
    .inverse = "x*exp(x)",
    .range = "imag(x) > -pi/2 & imag(x) < pi/2 & real(x) + 1 > sign(imag(x))^2"};

static may_t simplify_branch(const may_t *arguments)
{
    const may_t branch = arguments[1];
    if (!(may_facts(branch) & (MAY_BE_EVEN | MAY_BE_ODD)) || may_has(branch, MAY_FLAG_INFINITE)) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the branch of lambertw is an integer");
    }
    if (branch == MAY_ZERO) {
        return may_lambertw(arguments[0]);
    }
    if (arguments[0] == MAY_ZERO) {
        return may_proved(branch, MAY_IS_NONZERO) ? may_pole("lambertw") : MAY_STAYS;
    }
    return branch == MAY_MINUS_ONE ? exact_lambert(arguments, true) : MAY_STAYS;
}

static void ball_branch(acb_ptr out, acb_srcptr x, slong precision)
{
    fmpz_t branch;
    fmpz_init(branch);
    if (acb_is_int(x + 1) && arb_get_unique_fmpz(branch, acb_realref(x + 1))) {
        acb_lambertw(out, x, branch, 0, precision);
    } else {
        acb_indeterminate(out);
    }
    fmpz_clear(branch);
}

const may_function_t may_lambertw_branch_record = {
    "lambertw",
    "lambertw(x, k)",
    "The solution w of w*exp(w) = x on the branch k.",
    {"lambertw(-2*exp(-2), -1)", "-2"},
    "W_{#2}\\left(#1\\right)",
    .arity = 2,
    .trailing = 1,
    .traits = MAY_TRAIT_ONE_SIDED,
    .simplify = simplify_branch,
    .ball = MAY_BALL(ball_branch),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_POLE, .cut = true},
             {.zeros = "abs(k + 1) + abs(x + exp(-1))", .severity = MAY_KINK}},
    .derivatives = {"exp(-lambertw(x, k))/(lambertw(x, k) + 1)"},
    .inverse = "x*exp(x)"};

/* ---- hold ---- */

/* A hold would hide 0 and inf from their rules. */
static may_t simplify_hold(const may_t *x)
{
    return may_has(*x, MAY_FLAG_INFINITE) || may_is_zero(*x) ? *x : MAY_STAYS;
}

const may_function_t may_hold_record = {
    "hold",
    "hold(e)",
    "The value of e, kept apart: expand and the transformations do not look inside.",
    {"expand(2*hold(x + 1))", "2*hold(x + 1)"},
    "\\left(#1\\right)",
    .arity = 1,
    .traits = MAY_TRAIT_OWN | MAY_TRAIT_REAL_ON_REALS,
    .simplify = simplify_hold,
    .ball = MAY_BALL(acb_set_round),
    .regularity = MAY_ENTIRE,
    .derivatives = {"1"},
    .definition = "e"};
