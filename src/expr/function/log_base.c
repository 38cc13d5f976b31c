/* Logarithms to a base. They are quotients of natural ones, unless that is a rational number: it is
 * guessed from a double by its continued fraction, and proved by taking the power. */
#include <math.h>

#include "expr/form/items.h"
#include "expr/function/families.h"

enum {
    HIGHEST_DENOMINATOR = 1 << 16
};

static void ball_log_base(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_t divisor;
    acb_init(divisor);
    acb_log(out, x, precision);
    acb_log(divisor, x + 1, precision);
    acb_div(out, out, divisor, precision);
    acb_clear(divisor);
}

/* MAY_STAYS if no simple fraction is as near as a double can tell. */
static may_t nearest_fraction(double value)
{
    double above[] = {0, 1};
    double below[] = {1, 0};
    for (double rest = value; fabs(rest) < 1e15;) {
        const double whole = floor(rest);
        const double next[] = {whole * above[1] + above[0], whole * below[1] + below[0]};
        if (next[1] > HIGHEST_DENOMINATOR || fabs(next[0]) > 1e15) {
            break;
        }
        if (fabs(next[0] / next[1] - value) <= 1e-14 * fabs(value)) {
            return may_set_si_ui((long)next[0], (unsigned long)next[1]);
        }
        above[0] = above[1];
        above[1] = next[0];
        below[0] = below[1];
        below[1] = next[1];
        rest = 1 / (rest - whole);
    }
    return MAY_STAYS;
}

/* The real e with x = base^e, or MAY_STAYS. */
static may_t exact_exponent(may_t x, may_t base, may_t quotient)
{
    if (may_symbols(quotient) == 0) {
        const may_t guess = nearest_fraction(may_constant_estimate(quotient));
        const may_t power = may_found(guess) ? may_tried(may_pow(base, guess)) : guess;
        if (power == NULL || power == x) {
            return power != NULL ? guess : NULL;
        }
    }
    const may_t exponent = may_exponent_in(x, base);
    if (!may_proved(base, MAY_IS_POSITIVE) || !may_proved(exponent, MAY_IS_REAL)) {
        return MAY_STAYS;
    }
    const may_t rest = may_div(x, may_pow(base, exponent));
    const may_t more =
        exponent != MAY_ZERO && may_number_p(rest) ? may_log_base(rest, base) : MAY_STAYS;
    return more == NULL || (may_found(more) && may_is_rational(more)) ? may_add(exponent, more)
                                                                      : MAY_STAYS;
}

static may_t log_base(const may_t *arguments, void *unused)
{
    const may_t x = arguments[0];
    const may_t base = arguments[1];
    if (may_has_items(x) || may_has_items(base)) {
        return may_takes_matrix(MAY_FUNCTION_LOG, x)
                   ? may_matrix_function_hook(x, may_log_base(may_matrix_symbol(), base),
                                              may_matrix_symbol())
                   : may_zip_items(2, arguments, MAY_TERM_GRAIN, log_base, unused);
    }
    if (may_one_p(base) || may_zero_p(base)) {
        return may_error_set(MAY_ERROR_DIVISION, "the base of a logarithm is neither 0 nor 1");
    }
    const bool inexact = may_has(x, MAY_FLAG_INEXACT) || may_has(base, MAY_FLAG_INEXACT);
    if (inexact && may_is_number(x) && may_is_number(base) && x != MAY_ONE) {
        return may_float_call(&(may_function_t){.arity = 2, .ball = MAY_BALL(ball_log_base)},
                              arguments);
    }
    const may_t quotient = may_div(may_log(x), may_log(base));
    if (quotient == NULL || inexact || may_is_number(quotient) || !may_is_operand(quotient)) {
        return quotient;
    }
    const may_t exponent = exact_exponent(x, base, quotient);
    return exponent != MAY_STAYS ? exponent : quotient;
}

may_t may_log_base(may_t x, may_t base)
{
    if (x == NULL || base == NULL) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, log_base((const may_t[]){x, base}, NULL));
}
