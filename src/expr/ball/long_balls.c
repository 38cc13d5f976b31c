/* Arb's functions as long calls (runtime/long_call.h). */
#include "expr/ball/ball.h"
#include "expr/function/function.h"

enum {
    LEAST_FRACTION_PRECISION = 512,
    MOST_FRACTION_BITS = 32
};

MAY_ARGUMENT_TYPE(acb)
MAY_ARGUMENT_TYPE(arb)

static void run_function(const may_argument_t *x)
{
    (*(may_ball_function_t **)x[3].value)(x[0].value, x[1].value, *(slong *)x[2].value);
}

void may_ball_call(acb_ptr out, may_ball_function_t *function, may_estimate_t cost,
                   acb_srcptr arguments, size_t count, slong precision)
{
    if (!MAY_LONG_CALL(run_function, cost, MAY_OUT(acb, out), MAY_IN_ARRAY(acb, arguments, count),
                       MAY_IN_PLAIN(precision), MAY_IN_PLAIN(function))) {
        acb_indeterminate(out);
    }
}

/* Within a factor of 2, and at most 2^32. */
static double rough_size(arb_srcptr x)
{
    const slong bits = arf_abs_bound_lt_2exp_si(arb_midref(x));
    return bits > 0 ? (double)(INT64_C(1) << MAY_MIN(bits, 32)) : 0;
}

/* A costly function sums a series, whose length grows with the precision, with the distance from
 * the real axis, and with the order of a derivative or a polylogarithm. */
static double series_nanoseconds(const may_function_t *function, acb_srcptr arguments,
                                 slong precision)
{
    double terms = (double)precision;
    for (size_t i = 0; i < function->arity; i++) {
        terms += rough_size(acb_imagref(arguments + i));
    }
    if (function->orders > 0) {
        terms *= 4 + rough_size(acb_realref(arguments));
    }
    return 4 * (double)precision * terms;
}

void may_ball_apply(acb_ptr out, const may_function_t *function, acb_srcptr arguments,
                    slong precision)
{
    may_estimate_t cost = may_cost_of_function(precision);
    if (function->traits & MAY_TRAIT_COSTLY) {
        cost.nanoseconds = series_nanoseconds(function, arguments, precision);
    }
    size_t count = function->arity;
    for (size_t side = 1; may_has_trait(function, MAY_TRAIT_LISTS) && side <= 2; side++) {
        count += (size_t)arf_get_si(arb_midref(acb_realref(arguments + side)), ARF_RND_NEAR);
    }
    may_ball_call(out, function->ball->apply, cost, arguments, count, precision);
}

static void run_of_fraction(const may_argument_t *x)
{
    const struct may_ball_rule *rule = x[3].value;
    rule->of_fraction(x[0].value, x[1].value, *(slong *)x[2].value);
}

bool may_ball_of_fraction(acb_ptr out, const may_function_t *function, may_t x, slong precision)
{
    if (function->ball->of_fraction == NULL || precision < LEAST_FRACTION_PRECISION ||
        !may_is(x->child[x->count - 1], MAY_NODE_RATIONAL)) {
        return false;
    }
    fmpq fractions[MAY_MOST_ARGUMENTS] = {{0}};
    for (size_t i = 0; i < x->count; i++) {
        const may_t argument = x->child[i];
        if (!may_is_rational(argument) || may_number_bits(argument) > MOST_FRACTION_BITS) {
            return false;
        }
        fractions[i] = (fmpq){may_small_value(may_numerator(argument)),
                              may_small_value(may_denominator(argument))};
    }
    acb_zero(out);
    if (!MAY_LONG_CALL(run_of_fraction, may_cost_of_function(precision),
                       MAY_OUT(arb, acb_realref(out)), MAY_IN_PLAIN(fractions),
                       MAY_IN_PLAIN(precision), MAY_IN_PLAIN(*function->ball))) {
        acb_indeterminate(out);
        return true;
    }
    return acb_is_finite(out);
}

typedef void operation_t(acb_ptr, acb_srcptr, acb_srcptr, slong);

static void run_operation(const may_argument_t *x)
{
    (*(operation_t **)x[4].value)(x[0].value, x[1].value, x[2].value, *(slong *)x[3].value);
}

void may_ball_operate(operation_t *operate, acb_ptr out, acb_srcptr a, acb_srcptr b,
                      slong precision)
{
    const size_t limbs = (size_t)precision / 64;
    if (!MAY_LONG_CALL(run_operation, may_cost_of_products(4, limbs, limbs), MAY_OUT(acb, out),
                       MAY_IN(acb, a), MAY_IN(acb, b), MAY_IN_PLAIN(precision),
                       MAY_IN_PLAIN(operate))) {
        acb_indeterminate(out);
    }
}

static void run_division(const may_argument_t *x)
{
    arb_div(x[0].value, x[0].value, x[1].value, *(slong *)x[2].value);
}

void may_ball_divide(arb_ptr x, arb_srcptr divisor, slong precision)
{
    const may_estimate_t cost =
        may_cost_of_products(3, (size_t)precision / 64, (size_t)arb_bits(divisor) / 64);
    if (!MAY_LONG_CALL(run_division, cost, MAY_OUT(arb, x), MAY_IN(arb, divisor),
                       MAY_IN_PLAIN(precision))) {
        arb_indeterminate(x);
    }
}

static void run_constant(const may_argument_t *x)
{
    (*(void (**)(arb_ptr, slong))x[2].value)(x[0].value, *(slong *)x[1].value);
}

void may_ball_constant(arb_ptr out, void (*constant)(arb_ptr, slong), slong precision)
{
    if (!MAY_LONG_CALL(run_constant, may_cost_of_function(precision), MAY_OUT(arb, out),
                       MAY_IN_PLAIN(precision), MAY_IN_PLAIN(constant))) {
        arb_indeterminate(out);
    }
}
