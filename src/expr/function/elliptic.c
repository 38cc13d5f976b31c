/* Legendre's elliptic integrals, in the parameter m = k^2 (DLMF, chapter 19). */
#include "expr/function/families.h"

#include MAY_ARB(acb_elliptic.h)

static may_t no_value_at_infinity(const char *name)
{
    return may_error_set(MAY_ERROR_INDETERMINATE, "%s has no value at inf", name);
}

/* ---- Complete integrals ---- */

static may_t quarter_turn(void)
{
    return may_div(may_pi(), MAY_TWO);
}

static may_t simplify_ellipk(const may_t *m)
{
    if (*m == MAY_ZERO || *m == MAY_ONE) {
        return *m == MAY_ZERO ? quarter_turn() : may_pole("ellipk");
    }
    if (*m == MAY_MINUS_ONE || *m == may_set_si_ui(1, 2)) {
        return may_formula(&may_ellipk_record, "gamma(1/4)^2/(4*sqrt(pi*(4 - 2*m)/3))", m);
    }
    return MAY_STAYS;
}

static may_t simplify_ellipe(const may_t *m)
{
    return *m == MAY_ZERO ? quarter_turn() : *m == MAY_ONE ? MAY_ONE : MAY_STAYS;
}

static uint32_t positive_below_one(may_t call, const uint32_t *arguments)
{
    (void)arguments;
    return may_proved(may_sub(MAY_ONE, call->child[0]), MAY_IS_NONNEGATIVE)
               ? MAY_BE_POSITIVE | MAY_ANY_SORT
               : MAY_ANYTHING;
}

/* The square of the k-th coefficient of 1/sqrt(1 - x). */
static may_t k_coefficient(int64_t k, may_t order)
{
    (void)order;
    return may_pow_si(may_div(may_rising(may_set_si_ui(1, 2), k), may_factorial(MAY_SMALL(k))), 2);
}

static may_t e_coefficient(int64_t k, may_t order)
{
    return may_div(k_coefficient(k, order), MAY_SMALL(1 - 2 * k));
}

static may_t digamma_gap(int64_t k)
{
    return may_sub(may_polygamma(MAY_ZERO, MAY_SMALL(k + 1)),
                   may_polygamma(MAY_ZERO, may_set_si_ui(2 * k + 1, 2)));
}

/* In 1 - m, beside the logarithm. That of K is times 1 - m. */
static may_t k_coefficient_at_one(int64_t m, may_t order)
{
    return may_mul(k_coefficient(m - 1, order), digamma_gap(m - 1));
}

static may_t e_coefficient_at_one(int64_t m, may_t order)
{
    const may_t weight =
        may_mul(k_coefficient(m - 1, order), may_set_si_ui(2 * m - 1, 2 * (uint64_t)m));
    return may_mul(weight,
                   may_sub(digamma_gap(m - 1), may_set_si_ui(1, (uint64_t)(2 * m * (2 * m - 1)))));
}

const may_function_t may_ellipk_record = {
    "ellipk",
    "ellipk(m)",
    "The complete elliptic integral of the first kind, ellipf(pi/2, m).",
    {"ellipk(0)", "pi/2"},
    "K",
    .arity = 1,
    .traits = MAY_TRAIT_COSTLY,
    .simplify = simplify_ellipk,
    .ball = MAY_BALL(acb_elliptic_k),
    .facts = positive_below_one,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "1 - m", .severity = MAY_POLE, .cut = true}},
    .local_forms = {{"0", .formula = "pi/2*(1 + R(m))",
                     .remainders = {&(const may_remainder_t){.coefficient = k_coefficient}}},
                    {"1", .formula = "R(1 - m)/(1 - m) - ellipk(1 - m)*log(1 - m)/pi",
                     .remainders = {&(const may_remainder_t){.coefficient =
                                                                 k_coefficient_at_one}}}},
    .derivatives = {"(ellipe(m) - (1 - m)*ellipk(m))/(2*m*(1 - m))"},
    .antiderivatives = {{.formula = "2*(ellipe(m) - (1 - m)*ellipk(m))"}}};

const may_function_t may_ellipe_record = {
    "ellipe",
    "ellipe(m)",
    "The complete elliptic integral of the second kind; ellipe(x, m) is that of sqrt(1 - "
    "m*sin(t)^2) "
    "from 0 to x.",
    {"ellipe(pi/2, m)", "ellipe(m)"},
    "E",
    .arity = 1,
    .traits = MAY_TRAIT_COSTLY,
    .simplify = simplify_ellipe,
    .ball = MAY_BALL(acb_elliptic_e),
    .facts = positive_below_one,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "1 - m", .severity = MAY_KINK, .cut = true}},
    .local_forms = {{"0", .formula = "pi/2*(1 + R(m))",
                     .remainders = {&(const may_remainder_t){.coefficient = e_coefficient}}},
                    {"1", .formula = "1 + R(1 - m) - (ellipk(1 - m) - ellipe(1 - m))*log(1 - m)/pi",
                     .remainders = {&(const may_remainder_t){.coefficient =
                                                                 e_coefficient_at_one}}}},
    .derivatives = {"(ellipe(m) - ellipk(m))/(2*m)"},
    .antiderivatives = {{.formula = "2/3*((1 + m)*ellipe(m) - (1 - m)*ellipk(m))"}}};

static may_t simplify_ellippi(const may_t *x)
{
    if (may_has_infinite(2, x)) {
        return no_value_at_infinity("ellippi");
    }
    if (x[0] == MAY_ONE || x[1] == MAY_ONE) {
        return may_pole("ellippi");
    }
    const char *value = x[0] == MAY_ZERO   ? "ellipk(m)"
                        : x[1] == MAY_ZERO ? "pi/(2*sqrt(1 - n))"
                                           : NULL;
    return may_formula(&may_ellippi_record, value, x);
}

static void ball_ellippi(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_elliptic_pi(out, x, x + 1, precision);
}

const may_function_t may_ellippi_record = {
    "ellippi",
    "ellippi(n, m)",
    "The complete elliptic integral of the third kind; ellippi(n, x, m) is that of "
    "1/((1 - n*sin(t)^2)*sqrt(1 - m*sin(t)^2)) from 0 to x.",
    {"ellippi(0, m)", "ellipk(m)"},
    "\\Pi",
    .arity = 2,
    .traits = MAY_TRAIT_COSTLY,
    .simplify = simplify_ellippi,
    .ball = MAY_BALL(ball_ellippi),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "1 - m", .severity = MAY_POLE, .cut = true},
             {.zeros = "1 - n", .severity = MAY_POLE, .cut = true}},
    .derivatives = {
        "(ellipe(m) + (m - n)/n*ellipk(m) + (n^2 - m)/n*ellippi(n, m))/(2*(m - n)*(n - 1))",
        "(ellipe(m)/(m - 1) + ellippi(n, m))/(2*(n - m))"}};

/* ---- Incomplete integrals ---- */

/* They are odd in x, and multiples of the complete one at multiples of pi/2. */
static may_t simplify_incomplete(may_function_id_t id, const may_t *arguments, const char *complete)
{
    const may_function_t *function = may_functions[id];
    const may_t x = arguments[may_variable_place(function)];
    if (may_has_infinite(function->arity, arguments)) {
        return no_value_at_infinity(function->name);
    }
    if (x == MAY_ZERO) {
        return x;
    }
    const may_t quarters = may_div(x, quarter_turn());
    if (may_integer_p(quarters)) {
        return may_mul(quarters, may_formula(function, complete, arguments));
    }
    if (!may_looks_negative(x)) {
        return function->arity == 2 && arguments[1] == MAY_ZERO ? x : MAY_STAYS;
    }
    may_t turned[MAY_MOST_ARGUMENTS] = {NULL};
    memcpy(turned, arguments, function->arity * sizeof *turned);
    turned[may_variable_place(function)] = may_neg(x);
    return may_neg(may_apply(id, turned));
}

static may_t simplify_ellipf(const may_t *x)
{
    return simplify_incomplete(MAY_FUNCTION_ELLIPF, x, "ellipk(m)");
}

static may_t simplify_ellipe_incomplete(const may_t *x)
{
    return simplify_incomplete(MAY_FUNCTION_ELLIPE_INCOMPLETE, x, "ellipe(m)");
}

static may_t simplify_ellippi_incomplete(const may_t *x)
{
    return x[0] == MAY_ZERO
               ? may_ellipf(x[1], x[2])
               : simplify_incomplete(MAY_FUNCTION_ELLIPPI_INCOMPLETE, x, "ellippi(n, m)");
}

typedef enum {
    FIRST,
    SECOND,
    THIRD
} sort_t;

static void by_arb(acb_ptr out, sort_t sort, acb_srcptr n, acb_srcptr x, acb_srcptr m,
                   slong precision)
{
    if (acb_is_zero(x)) {
        acb_zero(out);
    } else if (sort == THIRD) {
        acb_elliptic_pi_inc(out, n, x, m, 0, precision);
    } else {
        (sort == FIRST ? acb_elliptic_f : acb_elliptic_e_inc)(out, x, m, 0, precision);
    }
}

/* Arb joins two formulas on the lines through the odd multiples k of pi/2, where asin lies beyond
 * 1, so it gives no digits there. For real m and n below 1, the integral from k pi/2 on is one from
 * 0, in m/(m - 1) and n/(n - 1). */
static void ball_incomplete(acb_ptr out, sort_t sort, acb_srcptr n, acb_srcptr x, acb_srcptr m,
                            slong precision)
{
    acb_ptr t = _acb_vec_init(6);
    acb_ptr quarter = t, rest = t + 1, root = t + 2, gap = t + 3, other_m = t + 4, other_n = t + 5;
    fmpz_t k;
    fmpz_init(k);
    acb_const_pi(quarter, precision);
    acb_mul_2exp_si(quarter, quarter, -1);
    acb_div(rest, x, quarter, precision);
    acb_one(root);
    acb_sub(gap, root, n, precision);
    acb_sub(root, root, m, precision);
    if (acb_is_real(x) || !acb_is_real(root) || !acb_is_real(gap) ||
        !arb_is_positive(acb_realref(root)) || !arb_is_positive(acb_realref(gap)) ||
        !arb_get_unique_fmpz(k, acb_realref(rest)) || fmpz_is_even(k)) {
        by_arb(out, sort, n, x, m, precision);
    } else {
        acb_div(other_m, m, root, precision);
        acb_div(other_n, n, gap, precision);
        _acb_vec_neg(other_m, other_m, 2);
        acb_sqrt(root, root, precision);
        acb_set(rest, x);
        acb_submul_fmpz(rest, quarter, k, precision);
        by_arb(rest, sort, other_n, rest, other_m, precision);
        (sort == SECOND ? acb_mul : acb_div)(rest, rest, root, precision);
        acb_div(rest, rest, gap, precision);
        sort == THIRD ? acb_elliptic_pi(quarter, n, m, precision)
                      : (sort == FIRST ? acb_elliptic_k : acb_elliptic_e)(quarter, m, precision);
        acb_addmul_fmpz(rest, quarter, k, precision);
        acb_swap(out, rest);
    }
    fmpz_clear(k);
    _acb_vec_clear(t, 6);
}

static const acb_struct no_characteristic;

static void ball_ellipf(acb_ptr out, acb_srcptr x, slong precision)
{
    ball_incomplete(out, FIRST, &no_characteristic, x, x + 1, precision);
}

static void ball_ellipe_incomplete(acb_ptr out, acb_srcptr x, slong precision)
{
    ball_incomplete(out, SECOND, &no_characteristic, x, x + 1, precision);
}

static void ball_ellippi_incomplete(acb_ptr out, acb_srcptr x, slong precision)
{
    ball_incomplete(out, THIRD, x, x + 1, x + 2, precision);
}

static uint32_t real_below_one(may_t call, const uint32_t *arguments)
{
    const bool real = !(arguments[0] & MAY_BE_UNREAL) &&
                      may_proved(may_sub(MAY_ONE, call->child[1]), MAY_IS_NONNEGATIVE);
    return real ? arguments[0] | MAY_ANY_SORT : MAY_ANYTHING;
}

/* Past a quarter turn each holds the complete integral, and so has the cut of that. */
#define ROOT "sqrt(1 - m*sin(x)^2)"
#define PAST(u) "piecewise(abs(real(x)) < pi/2, 1, " u ")"

const may_function_t may_ellipf_record = {
    "ellipf",
    "ellipf(x, m)",
    "The elliptic integral of the first kind: that of 1/sqrt(1 - m*sin(t)^2) from 0 to x.",
    {"ellipf(pi, m)", "2*ellipk(m)"},
    "F\\left(#1\\,\\middle|\\,#2\\right)",
    .arity = 2,
    .trailing = 1,
    .traits = MAY_TRAIT_COSTLY | MAY_TRAIT_AMPLITUDE,
    .simplify = simplify_ellipf,
    .ball = MAY_BALL(ball_ellipf),
    .facts = real_below_one,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "1 - m*sin(x)^2", .severity = MAY_KINK, .cut = true},
             {.zeros = PAST("1 - m"), .severity = MAY_POLE, .cut = true}},
    .derivatives = {
        "1/" ROOT,
        "ellipe(x, m)/(2*m*(1 - m)) - ellipf(x, m)/(2*m) - sin(x)*cos(x)/(2*(1 - m)*" ROOT ")"}};

const may_function_t may_ellipe_incomplete_record = {
    "ellipe",
    "ellipe(x, m)",
    "The elliptic integral of the second kind.",
    {"ellipe(x, 0)", "x"},
    "E\\left(#1\\,\\middle|\\,#2\\right)",
    .arity = 2,
    .trailing = 1,
    .traits = MAY_TRAIT_COSTLY | MAY_TRAIT_AMPLITUDE,
    .simplify = simplify_ellipe_incomplete,
    .ball = MAY_BALL(ball_ellipe_incomplete),
    .facts = real_below_one,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "1 - m*sin(x)^2", .severity = MAY_KINK, .cut = true},
             {.zeros = PAST("1 - m"), .severity = MAY_KINK, .cut = true}},
    .derivatives = {ROOT, "(ellipe(x, m) - ellipf(x, m))/(2*m)"}};

const may_function_t may_ellippi_incomplete_record = {
    "ellippi",
    "ellippi(n, x, m)",
    "The elliptic integral of the third kind.",
    {"ellippi(0, x, m)", "ellipf(x, m)"},
    "\\Pi\\left(#1; #2\\,\\middle|\\,#3\\right)",
    .arity = 3,
    .orders = 1,
    .trailing = 1,
    .traits = MAY_TRAIT_COSTLY | MAY_TRAIT_AMPLITUDE,
    .simplify = simplify_ellippi_incomplete,
    .ball = MAY_BALL(ball_ellippi_incomplete),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "1 - m*sin(x)^2", .severity = MAY_KINK, .cut = true},
             {.zeros = "1 - n*sin(x)^2", .severity = MAY_POLE, .cut = true},
             {.zeros = PAST("1 - m"), .severity = MAY_POLE, .cut = true},
             {.zeros = PAST("1 - n"), .severity = MAY_POLE, .cut = true}},
    .derivatives = {NULL, "1/((1 - n*sin(x)^2)*" ROOT ")"}};
