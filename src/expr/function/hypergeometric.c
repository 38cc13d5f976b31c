/* The hypergeometric functions, and the classical orthogonal polynomials with their continuations
 * to any degree (DLMF, chapters 15, 16 and 18). */
#include "expr/form/items.h"
#include "expr/function/families.h"

#include MAY_ARB(acb_hypgeom.h)

enum {
    HIGHEST_DEGREE = 1 << 14 /* of a polynomial that is written out */
};

/* ---- Series that end ---- */

/* The terms up to x^last, or an error where one has a pole. */
static may_t terms_up_to(int64_t last, may_t above, may_t below, may_t x)
{
    may_adder_t sum;
    may_adder_init(&sum);
    may_t weight = MAY_ONE;
    for (int64_t k = 0; k <= last && !sum.failed; k++) {
        may_adder_push(&sum, MAY_ONE, may_mul(weight, may_pow_si(x, k)));
        for (size_t i = 0; k < last && i < above->count + below->count; i++) {
            weight = i < above->count
                         ? may_mul(weight, may_add(above->child[i], MAY_SMALL(k)))
                         : may_div(weight, may_add(below->child[i - above->count], MAY_SMALL(k)));
        }
        weight = may_div(weight, MAY_SMALL(k + 1));
    }
    return may_adder_finish(&sum);
}

/* The least n for which -n is in the list; or -1. It is above HIGHEST_DEGREE for any that is. */
static int64_t least_natural_below(may_t list)
{
    int64_t least = -1;
    for (size_t i = 0; i < list->count; i++) {
        const may_t item = may_is_real_number(list->child[i])
                               ? may_exact_number(list->child[i], MAY_AS_STORED)
                               : NULL;
        if (may_integer_p(item) && may_number_sign(item) <= 0) {
            const int64_t n = may_is_small(item) ? -may_small_value(item) : INT64_MAX;
            least = least < 0 ? n : MAY_MIN(least, n);
        }
    }
    return least;
}

/* ---- hyper ---- */

static bool check_parameters(const may_t *arguments)
{
    for (size_t side = 0; side < 2; side++) {
        const may_t list = arguments[side];
        if (!may_list_p(list) || list->count > MAY_MOST_PARAMETERS) {
            return MAY_FAIL(MAY_ERROR_ARGUMENT,
                            "hyper takes two lists of up to %d parameters, and a value",
                            MAY_MOST_PARAMETERS);
        }
        for (size_t i = 0; i < list->count; i++) {
            if (!may_check_operand(list->child[i])) {
                return false;
            }
        }
        if (may_has_infinite(list->count, list->child) || may_has_infinite(1, arguments + 2)) {
            return MAY_FAIL(MAY_ERROR_INDETERMINATE, "hyper has no value at inf");
        }
    }
    return true;
}

/* Rising by value where those are numbers, which come first. */
static int parameter_order(may_t a, may_t b)
{
    if (may_is_real_number(a) && may_is_real_number(b) && may_number_compare(a, b) != 0) {
        return may_number_compare(a, b);
    }
    const int numbers = (int)may_is_real_number(b) - (int)may_is_real_number(a);
    return numbers != 0 ? numbers : may_order(a, b);
}

static may_t sorted(may_t list)
{
    may_t items[MAY_MOST_PARAMETERS];
    for (size_t i = 0; i < list->count; i++) {
        size_t j = i;
        for (; j > 0 && parameter_order(items[j - 1], list->child[i]) > 0; j--) {
            items[j] = items[j - 1];
        }
        items[j] = list->child[i];
    }
    return may_list(list->count, items);
}

/* It is 0 at the poles of gamma. */
static may_t over_gamma(may_t x, may_t z)
{
    return may_proved(z, MAY_IS_INTEGER | MAY_IS_NONPOSITIVE) ? MAY_ZERO : may_div(x, may_gamma(z));
}

static may_t at_one(const may_t *arguments)
{
    const may_t excess = may_formula(&may_hyper_record, "$b - $a", arguments);
    const uint32_t signs = may_signs_against(may_real(excess), MAY_ZERO);
    if (!(signs & MAY_BE_POSITIVE)) {
        return signs != 0 ? may_pole("hyper") : NULL;
    }
    if (signs != MAY_BE_POSITIVE || arguments[0]->count != 2) {
        return MAY_STAYS;
    }
    const may_t c = arguments[1]->child[0];
    may_t value = may_mul(may_gamma(c), may_gamma(excess));
    for (size_t i = 0; i < 2; i++) {
        value = over_gamma(value, may_sub(c, arguments[0]->child[i]));
    }
    return value;
}

static may_t simplify_hyper(const may_t *arguments)
{
    if (!check_parameters(arguments)) {
        return NULL;
    }
    const may_t a = arguments[0];
    const may_t b = arguments[1];
    const may_t x = arguments[2];
    const int64_t last = least_natural_below(a);
    if (x == MAY_ZERO || (last >= 0 && last <= HIGHEST_DEGREE)) {
        return terms_up_to(x == MAY_ZERO ? 0 : last, a, b, x);
    }
    if (last >= 0 || least_natural_below(b) >= 0) {
        return last >= 0 ? may_error_set(MAY_ERROR_LIMIT, "hyper ends after at most 2^14 terms")
                         : may_pole("hyper");
    }
    const may_t none = may_list(0, NULL);
    for (size_t i = 0; i < (size_t)a->count * b->count; i++) {
        if (a->child[i / b->count] == b->child[i % b->count]) {
            return may_hyper(may_splice_list(a, i / b->count, none),
                             may_splice_list(b, i % b->count, none), x);
        }
    }
    if (a->count > b->count + 1) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the series of hyper diverges for these lists");
    }
    if (b->count == 0) {
        return a->count == 0 ? may_exp(x) : may_pow(may_sub(MAY_ONE, x), may_neg(a->child[0]));
    }
    if (sorted(a) != a || sorted(b) != b) {
        return may_hyper(sorted(a), sorted(b), x);
    }
    return x == MAY_ONE && a->count > b->count ? at_one(arguments) : MAY_STAYS;
}

/* The balls are those of may_ball_operands. */
static void ball_hyper(acb_ptr out, acb_srcptr x, slong precision)
{
    const slong p = arf_get_si(arb_midref(acb_realref(x + 1)), ARF_RND_NEAR);
    const slong q = arf_get_si(arb_midref(acb_realref(x + 2)), ARF_RND_NEAR);
    if (!may_orders_are_low(x + 3, (size_t)(p + q))) {
        acb_indeterminate(out);
        return;
    }
    acb_hypgeom_pfq(out, x + 3, p, x + 3 + p, q, x, 0, precision);
    arb_t one;
    arb_init(one);
    arb_one(one);
    if (acb_is_finite(out) && _acb_vec_is_real(x, 3 + p + q) &&
        (p <= q || arb_le(acb_realref(x), one))) {
        arb_zero(acb_imagref(out));
    }
    arb_clear(one);
}

/* In series of 1/x, if the upper parameters are one more than the lower, and no two are an integer
 * apart (DLMF, 16.8.8). */
static may_t hyper_far_out(const may_t *arguments)
{
    const may_t a = arguments[0];
    const may_t b = arguments[1];
    may_t sum = a->count == b->count + 1 ? MAY_ZERO : MAY_STAYS;
    for (size_t k = 0; may_found(sum) && k < a->count; k++) {
        const may_t own = a->child[k];
        may_t weight = may_pow(may_neg(arguments[2]), may_neg(own));
        may_t lists[] = {may_list(1, &own), may_list(0, NULL)};
        for (size_t i = 0; i < b->count; i++) {
            const may_t other = a->child[i + (i >= k)];
            const may_t gaps[] = {may_sub(b->child[i], own), may_sub(other, own)};
            if (gaps[1] == NULL || may_has(gaps[1], MAY_FLAG_INEXACT) ||
                may_proved(gaps[1], MAY_IS_INTEGER)) {
                return MAY_STAYS;
            }
            weight = may_mul(weight, may_mul(may_gamma(b->child[i]), may_gamma(gaps[1])));
            weight = over_gamma(over_gamma(weight, other), gaps[0]);
            for (size_t side = 0; side < 2; side++) {
                lists[side] = may_list_with(lists[side], may_sub(MAY_ONE, gaps[side]));
            }
        }
        sum = may_add(
            sum, may_mul(weight, may_hyper(lists[0], lists[1], may_div(MAY_ONE, arguments[2]))));
    }
    return sum;
}

/* Gauss's function in series of 1 - x, unless the excess of the lower parameter over the upper ones
 * is an integer (DLMF, 15.8.4). */
static may_t hyper_near_one(const may_t *arguments)
{
    const may_t excess = may_formula(&may_hyper_record, "$b - $a", arguments);
    if (arguments[0]->count != 2 || arguments[1]->count != 1 ||
        may_proved(excess, MAY_IS_INTEGER)) {
        return MAY_STAYS;
    }
    const may_t c = arguments[1]->child[0];
    const may_t gap = may_sub(MAY_ONE, arguments[2]);
    const may_t *a = arguments[0]->child;
    const may_t uppers[2][2] = {{a[0], a[1]}, {may_sub(c, a[0]), may_sub(c, a[1])}};
    may_t sum = MAY_ZERO;
    for (size_t k = 0; k < 2; k++) {
        const may_t s = k == 0 ? excess : may_neg(excess);
        may_t term =
            may_mul(may_mul(may_gamma(c), may_gamma(s)),
                    may_hyper(may_list(2, uppers[k]), may_as_list(may_sub(MAY_ONE, s)), gap));
        term = over_gamma(over_gamma(term, uppers[1 - k][0]), uppers[1 - k][1]);
        sum = may_add(sum, k == 0 ? term : may_mul(term, may_pow(gap, excess)));
    }
    return sum;
}

const may_function_t may_hyper_record = {
    "hyper",
    "hyper(a, b, x)",
    "The hypergeometric function with the lists of upper and lower parameters; on its cut beyond 1 "
    "it "
    "is the limit from below.",
    {"hyper([-2, 1], [2], x)", "x^2/3 - x + 1"},
    "F\\left(#1; #2; #3\\right)",
    .arity = 3,
    .orders = 2,
    .traits = MAY_TRAIT_COSTLY | MAY_TRAIT_LISTS,
    .simplify = simplify_hyper,
    .ball = MAY_BALL(ball_hyper),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "piecewise(#a > #b, 1 - x, 1)",
              .severity = MAY_POLE,
              .cut = true,
              .unless = "real($b - $a)"}},
    .local_forms = {{"1", .make = hyper_near_one},
                    {.directions = MAY_EVERY_WAY, .make = hyper_far_out}},
    .derivatives = {NULL, NULL, "@a/@b*hyper('a, 'b, x)"}};

/* ---- Orthogonal polynomials ---- */

/* The polynomial with this leading coefficient whose others follow by c(k) = c(k + step) * ratio,
 * with the ratio a formula in the degree n and in k, as x. */
static may_t descending(const may_function_t *function, const may_t *arguments, const char *leading,
                        int64_t step, const char *ratio)
{
    const may_t n = arguments[0];
    const size_t place = may_variable_place(function);
    if (may_has_infinite(function->arity, arguments)) {
        return may_error_set(MAY_ERROR_INDETERMINATE, "%s has no value at inf", function->name);
    }
    if (!may_integer_p(n) || may_number_sign(n) <= 0) {
        return n == MAY_ZERO ? MAY_ONE : MAY_STAYS;
    }
    if (!may_is_small(n) || may_small_value(n) > HIGHEST_DEGREE) {
        return MAY_STAYS;
    }
    may_t own[MAY_MOST_ARGUMENTS] = {NULL};
    memcpy(own, arguments, function->arity * sizeof *own);
    may_adder_t sum;
    may_adder_init(&sum);
    may_t c = may_formula(function, leading, own);
    for (int64_t k = may_small_value(n); k >= 0 && !sum.failed; k -= step) {
        may_adder_push(&sum, MAY_ONE, may_mul(c, may_pow_si(arguments[place], k)));
        own[place] = MAY_SMALL(k - step);
        c = k >= step ? may_mul(c, may_formula(function, ratio, own)) : c;
    }
    return may_adder_finish(&sum);
}

static bool is_negative_integer(may_t n)
{
    return may_integer_p(n) && may_number_sign(n) < 0;
}

static may_t simplify_legendre(const may_t *x)
{
    if (is_negative_integer(x[0]) || x[1] == MAY_ONE) {
        return x[1] == MAY_ONE ? MAY_ONE : may_legendre(may_sub(MAY_MINUS_ONE, x[0]), x[1]);
    }
    if (x[1] == MAY_MINUS_ONE &&
        (may_proved(x[0], MAY_IS_INTEGER | MAY_IS_NONNEGATIVE) || may_is_number(x[0]))) {
        return may_proved(x[0], MAY_IS_INTEGER) ? may_pow(MAY_MINUS_ONE, x[0])
                                                : may_pole("legendre");
    }
    return descending(&may_legendre_record, x, "binomial(2*n, n)/2^n", 2,
                      "-(x + 1)*(x + 2)/((n - x)*(n + x + 1))");
}

static may_t simplify_chebyt(const may_t *x)
{
    if (may_looks_negative(x[0]) || x[1] == MAY_ONE) {
        return x[1] == MAY_ONE ? MAY_ONE : may_chebyt(may_neg(x[0]), x[1]);
    }
    return descending(&may_chebyt_record, x, "2^(n - 1)", 2, "-(x + 1)*(x + 2)/(n^2 - x^2)");
}

static may_t simplify_chebyu(const may_t *x)
{
    if (is_negative_integer(x[0])) {
        return x[0] == MAY_MINUS_ONE ? MAY_ZERO
                                     : may_neg(may_chebyu(may_sub(MAY_SMALL(-2), x[0]), x[1]));
    }
    if (x[1] == MAY_ONE) {
        return may_add(x[0], MAY_ONE);
    }
    if (x[1] == MAY_MINUS_ONE && may_is_number(x[0]) && !may_integer_p(x[0])) {
        return may_pole("chebyu");
    }
    return descending(&may_chebyu_record, x, "2^n", 2, "-(x + 1)*(x + 2)/((n - x)*(n + x + 2))");
}

static may_t simplify_hermite(const may_t *x)
{
    return descending(&may_hermite_record, x, "2^n", 2, "-(x + 1)*(x + 2)/(2*(n - x))");
}

static may_t simplify_laguerre_general(const may_t *x)
{
    if (is_negative_integer(x[0])) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the degree of laguerre is no negative integer");
    }
    if (x[1] == MAY_ZERO) {
        return may_laguerre(x[0], x[2]);
    }
    return descending(&may_laguerre_general_record, x, "(-1)^n/gamma(n + 1)", 1,
                      "-(x + 1)*(x + 1 + a)/(n - x)");
}

static may_t simplify_laguerre(const may_t *x)
{
    if (is_negative_integer(x[0])) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the degree of laguerre is no negative integer");
    }
    return x[1] == MAY_ZERO ? MAY_ONE
                            : descending(&may_laguerre_record, x, "(-1)^n/gamma(n + 1)", 1,
                                         "-(x + 1)^2/(n - x)");
}

#define POLYNOMIAL_BALL(name, call)                                                          \
    static void ball_##name(acb_ptr out, acb_srcptr x, slong precision)                      \
    {                                                                                        \
        acb_t zero;                                                                          \
        acb_init(zero);                                                                      \
        may_orders_are_low(x, may_##name##_record.orders) ? (call) : acb_indeterminate(out); \
        acb_clear(zero);                                                                     \
    }
POLYNOMIAL_BALL(legendre, acb_hypgeom_legendre_p(out, x, zero, x + 1, 0, precision))
POLYNOMIAL_BALL(chebyt, acb_hypgeom_chebyshev_t(out, x, x + 1, precision))
POLYNOMIAL_BALL(chebyu, acb_hypgeom_chebyshev_u(out, x, x + 1, precision))
POLYNOMIAL_BALL(hermite, acb_hypgeom_hermite_h(out, x, x + 1, precision))
POLYNOMIAL_BALL(laguerre, acb_hypgeom_laguerre_l(out, x, zero, x + 1, precision))
POLYNOMIAL_BALL(laguerre_general, acb_hypgeom_laguerre_l(out, x, x + 1, x + 2, precision))

#define LEFT_CUT(worst)                                                                      \
    {                                                                                        \
        .zeros = "piecewise(abs(sin(pi*n)) > 0, x + 1, 1)", .severity = (worst), .cut = true \
    }

const may_function_t may_legendre_record = {
    "legendre",
    "legendre(n, x)",
    "Legendre's polynomial of the degree n, or for any other n his function of the first kind.",
    {"legendre(2, x)", "3*x^2/2 - 1/2"},
    "P_{#1}\\left(#2\\right)",
    .arity = 2,
    .orders = 1,
    .traits = MAY_TRAIT_COSTLY,
    .simplify = simplify_legendre,
    .ball = MAY_BALL(ball_legendre),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {LEFT_CUT(MAY_POLE)},
    .derivatives = {NULL, "n*(x*legendre(n, x) - legendre(n - 1, x))/(x^2 - 1)"}};

const may_function_t may_chebyt_record = {
    "chebyt",
    "chebyt(n, x)",
    "Chebyshev's polynomial of the first kind, cos(n*acos(x)).",
    {"chebyt(3, x)", "4*x^3 - 3*x"},
    "T_{#1}\\left(#2\\right)",
    .arity = 2,
    .orders = 1,
    .traits = MAY_TRAIT_COSTLY,
    .simplify = simplify_chebyt,
    .ball = MAY_BALL(ball_chebyt),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {LEFT_CUT(MAY_KINK)},
    .derivatives = {NULL, "n*chebyu(n - 1, x)"}};

const may_function_t may_chebyu_record = {
    "chebyu",
    "chebyu(n, x)",
    "Chebyshev's polynomial of the second kind, sin((n + 1)*acos(x))/sqrt(1 - x^2).",
    {"chebyu(2, x)", "4*x^2 - 1"},
    "U_{#1}\\left(#2\\right)",
    .arity = 2,
    .orders = 1,
    .traits = MAY_TRAIT_COSTLY,
    .simplify = simplify_chebyu,
    .ball = MAY_BALL(ball_chebyu),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {LEFT_CUT(MAY_POLE)},
    .derivatives = {NULL, "((n + 1)*chebyt(n + 1, x) - x*chebyu(n, x))/(x^2 - 1)"}};

const may_function_t may_hermite_record = {
    "hermite",
    "hermite(n, x)",
    "Hermite's polynomial for the weight exp(-x^2), or for any other n his function.",
    {"hermite(3, x)", "8*x^3 - 12*x"},
    "H_{#1}\\left(#2\\right)",
    .arity = 2,
    .orders = 1,
    .traits = MAY_TRAIT_COSTLY | MAY_TRAIT_MIRRORS,
    .simplify = simplify_hermite,
    .ball = MAY_BALL(ball_hermite),
    .regularity = MAY_ENTIRE,
    .derivatives = {NULL, "2*n*hermite(n - 1, x)"}};

const may_function_t may_laguerre_record = {
    "laguerre",
    "laguerre(n, x)",
    "Laguerre's polynomial; laguerre(n, a, x) is that for the weight x^a*exp(-x).",
    {"laguerre(2, x)", "x^2/2 - 2*x + 1"},
    "L_{#1}\\left(#2\\right)",
    .arity = 2,
    .orders = 1,
    .traits = MAY_TRAIT_COSTLY | MAY_TRAIT_MIRRORS,
    .simplify = simplify_laguerre,
    .ball = MAY_BALL(ball_laguerre),
    .regularity = MAY_ENTIRE,
    .derivatives = {NULL, "laguerre(n, x) - laguerre(n, 1, x)"}};

const may_function_t may_laguerre_general_record = {
    "laguerre",
    "laguerre(n, a, x)",
    "Laguerre's polynomial for the weight x^a*exp(-x).",
    {"laguerre(1, a, x)", "a - x + 1"},
    "L_{#1}^{\\left(#2\\right)}\\left(#3\\right)",
    .arity = 3,
    .orders = 2,
    .traits = MAY_TRAIT_COSTLY | MAY_TRAIT_MIRRORS,
    .simplify = simplify_laguerre_general,
    .ball = MAY_BALL(ball_laguerre_general),
    .regularity = MAY_ENTIRE,
    .derivatives = {NULL, NULL, "laguerre(n, a, x) - laguerre(n, a + 1, x)"}};
