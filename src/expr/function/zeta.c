/* Exact values of zeta, of its derivatives, and of polygamma, which is a shifted zeta. */
#include <math.h>
#include <stdlib.h>

#include <flint/fmpq.h>

#include "expr/function/function.h"

#include "expr/ball/ball.h"
#include "expr/form/sum.h"
#include "expr/number/number.h"

#include MAY_ARB(bernoulli.h)

/* Past these, a call stays: its exact value would only be long. */
enum {
    HIGHEST_BERNOULLI = 1 << 14,
    MOST_SHIFT_WEIGHT = 1 << 14 /* the steps to 1 or 1/2, times the power of each */
};

static may_t bernoulli(int64_t index)
{
    may_use_caches();
    fmpq_t value;
    fmpq_init(value);
    bernoulli_fmpq_ui(value, (ulong)index);
    const may_t result =
        may_number_div(may_from_fmpz(fmpq_numref(value)), may_from_fmpz(fmpq_denref(value)));
    fmpq_clear(value);
    return result;
}

/* zeta(1 - n) = -B_n / n for n > 1, and zeta(n) = -B_n (2 pi I)^n / (2 n!) for even n >= 0. */
MAY_SIMPLIFIER(zeta)
{
    const may_t x = *arguments;
    if (!may_is(x, MAY_NODE_INTEGER) || x == MAY_ONE) {
        return x == MAY_ONE ? may_pole("zeta") : MAY_STAYS;
    }
    may_integer_view_t view;
    const bool even = mpz_even_p(may_view_integer(&view, x));
    if (even && may_number_sign(x) < 0) {
        return MAY_ZERO;
    }
    if (!may_is_small(x) || labs(may_small_value(x)) > HIGHEST_BERNOULLI) {
        return MAY_STAYS;
    }
    const int64_t n = may_small_value(x);
    if (!even) {
        return n < 0 ? may_number_div(bernoulli(1 - n), MAY_SMALL(n - 1)) : MAY_STAYS;
    }
    const may_t turns = may_pow(may_mul(may_complex(MAY_ZERO, MAY_TWO), may_pi()), x);
    return may_div(may_mul(bernoulli(n), turns), may_mul(MAY_SMALL(-2), may_factorial(x)));
}

/* What the two families of derivatives share: the check of the order, and floats. */
static may_t of_order(may_function_id_t id, const may_t *arguments)
{
    const may_t order = arguments[0];
    const may_t x = arguments[1];
    if (!may_is_number(order)) {
        return MAY_STAYS;
    }
    if (!may_is(order, MAY_NODE_INTEGER) || may_number_sign(order) < 0) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the order of %s is a natural number",
                             may_functions[id].name);
    }
    if (may_is_tagged(x, MAY_NODE_CONSTANT, MAY_TAG_INF) && order != MAY_ZERO) {
        return MAY_ZERO;
    }
    return may_is_number(x) && may_has(x, MAY_FLAG_INEXACT)
               ? may_float_call(may_functions[id].ball->apply, 2, arguments)
               : MAY_STAYS;
}

MAY_SIMPLIFIER(zetaderiv)
{
    const may_t order = arguments[0];
    const may_t x = arguments[1];
    if (order == MAY_ZERO || x == MAY_ONE) {
        return may_zeta(x);
    }
    return order == MAY_ONE && x == MAY_ZERO
               ? may_div(may_log(may_mul(MAY_TWO, may_pi())), MAY_SMALL(-2))
               : of_order(MAY_FUNCTION_ZETADERIV, arguments);
}

/* The sum of (first + j)^-power for j < count, by halves. */
static may_t power_sum(may_t first, int64_t count, int64_t power)
{
    if (count <= 1) {
        return count == 1 ? may_pow_si(first, -power) : MAY_ZERO;
    }
    may_mark_t mark;
    may_mark(mark);
    const may_t middle = may_number_add(first, MAY_SMALL(count / 2));
    return may_keep(mark, may_number_add(power_sum(first, count / 2, power),
                                         power_sum(middle, count - count / 2, power)));
}

/* polygamma(n, x) is (-1)^(n + 1) n! times the sum of (x + j)^-(n + 1). Euler's constant has no
 * other name than -polygamma(0, 1). */
static may_t polygamma_by_shifts(int64_t order, may_t x, int64_t steps)
{
    const int64_t power = order + 1;
    const may_t start = may_number_sub(x, MAY_SMALL(steps));
    const may_t passed =
        steps >= 0 ? power_sum(start, steps, power) : may_number_neg(power_sum(x, -steps, power));
    if (order == 0) {
        const may_t at_one =
            may_function_node(MAY_FUNCTION_POLYGAMMA, (const may_t[]){MAY_ZERO, MAY_ONE});
        const may_t halving = start == MAY_ONE ? MAY_ZERO : may_mul(MAY_TWO, may_log(MAY_TWO));
        return may_add(may_sub(at_one, halving), passed);
    }
    const may_t weight = start == MAY_ONE ? start : may_sub(may_pow_si(MAY_TWO, power), MAY_ONE);
    const may_t factor = may_mul(may_pow_si(MAY_MINUS_ONE, power), may_factorial(MAY_SMALL(order)));
    const may_t rest = may_sub(may_mul(weight, may_zeta(MAY_SMALL(power))), passed);
    return may_distributed(may_mul(factor, rest));
}

MAY_SIMPLIFIER(polygamma)
{
    const may_t order = arguments[0];
    const may_t x = arguments[1];
    const may_t value = of_order(MAY_FUNCTION_POLYGAMMA, arguments);
    if (value != MAY_STAYS || !may_is_number(order)) {
        return value;
    }
    if (may_is_tagged(x, MAY_NODE_CONSTANT, MAY_TAG_INF)) {
        return x;
    }
    if (may_is(x, MAY_NODE_INTEGER) && may_number_sign(x) <= 0) {
        return may_pole("polygamma");
    }
    if (!may_is_rational(x) || may_number_compare(may_denominator(x), MAY_TWO) > 0 ||
        (may_number_to_double(order) + 1) * (fabs(may_number_to_double(x)) + 1) >
            MOST_SHIFT_WEIGHT) {
        return MAY_STAYS;
    }
    return polygamma_by_shifts(may_small_value(order), x,
                               lround(ceil(may_number_to_double(x))) - 1);
}
