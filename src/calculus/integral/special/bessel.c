/* A power of x times a Bessel or an Airy function of a multiple of x, and x times two Bessel
 * functions of one order (DLMF, 10.22, 10.43 and 9.10). */
#include "calculus/integral/special/special.h"

enum {
    WIDEST_GAP = 128 /* between the power and the order, which each step narrows by 2 */
};

/* With the signs up and down, (u^(n + 1) Z(n + 1, u))' = up u^(n + 1) Z(n, u), and
 * (u^-n Z(n, u))' = down u^-n Z(n + 1, u). */
typedef struct {
    may_function_id_t id;
    int up;
    int down;
    bool regular; /* it is a power times a hypergeometric series */
} cylinder_t;

static const cylinder_t *cylinder_of(may_t call)
{
    static const cylinder_t cylinders[] = {{MAY_FUNCTION_BESSELJ, 1, -1, true},
                                           {MAY_FUNCTION_BESSELY, 1, -1, false},
                                           {MAY_FUNCTION_BESSELI, 1, 1, true},
                                           {MAY_FUNCTION_BESSELK, -1, -1, false}};
    for (size_t i = 0; i < MAY_COUNT(cylinders); i++) {
        if (may_is_call_of(call, cylinders[i].id)) {
            return cylinders + i;
        }
    }
    return NULL;
}

/* The a with an argument a x; or MAY_STAYS. */
static may_t rate_of(may_t call, may_t x)
{
    const may_t rate = may_div(may_variable_of(call), x);
    return may_query_depends(rate, x) ||
                   (call->count > 1 && may_query_depends(call->child[0], x)) ||
                   !may_query_is_nonzero(rate)
               ? may_tried(NULL)
               : rate;
}

static may_t shifted(may_t call, int64_t shift)
{
    const may_t order = may_add(call->child[0], MAY_SMALL(shift));
    return may_apply(call->tag, (const may_t[]){order, call->child[1]});
}

/* Of x^power 0F1(; lower; z), where z is a multiple of x^stride. */
static may_t of_series(may_t power, may_t lower, may_t z, int64_t stride, may_t x)
{
    const may_t higher = may_add(power, MAY_ONE);
    const may_t upper = may_distributed(may_div(higher, MAY_SMALL(stride)));
    if (!may_query_is_nonzero(higher) || may_proved(upper, MAY_IS_INTEGER | MAY_IS_NONPOSITIVE)) {
        return MAY_STAYS;
    }
    const may_t lowers = may_list(2, (const may_t[]){lower, may_add(upper, MAY_ONE)});
    return may_mul(may_div(may_pow(x, higher), higher), may_hyper(may_as_list(upper), lowers, z));
}

/* ---- Bessel's functions ---- */

/* By parts, the order goes one way and the power falls, until a weight is 0; or MAY_STAYS. */
static may_t by_recurrence(may_t power, may_t call, may_t rate, int way, may_t x)
{
    const may_t gap = may_expand(may_sub(power, may_mul(MAY_SMALL(way), call->child[0])));
    if (!may_is_small(gap) || may_small_value(gap) % 2 != 1 || may_small_value(gap) > WIDEST_GAP) {
        return MAY_STAYS;
    }
    const cylinder_t *cylinder = cylinder_of(call);
    const may_t unit = may_div(MAY_SMALL(way > 0 ? cylinder->up : cylinder->down), rate);
    may_t weight = may_mul(unit, may_pow(x, power));
    may_t sum = MAY_ZERO;
    for (int64_t k = 1; 2 * k - 1 <= may_small_value(gap); k++) {
        sum = may_add(sum, may_mul(weight, shifted(call, way * k)));
        weight =
            may_mul(weight, may_div(may_mul(unit, MAY_SMALL(2 * k - 1 - may_small_value(gap))), x));
    }
    return sum;
}

static may_t of_cylinder(may_t power, may_t call, may_t rate, may_t x)
{
    const cylinder_t *cylinder = cylinder_of(call);
    may_t found = by_recurrence(power, call, rate, -1, x);
    found = found == MAY_STAYS ? by_recurrence(power, call, rate, 1, x) : found;
    if (found != MAY_STAYS || !cylinder->regular) {
        return found;
    }
    const may_t order = call->child[0];
    const may_t half = may_div(call->child[1], MAY_TWO);
    const may_t lower = may_add(order, MAY_ONE);
    const may_t z = may_mul(MAY_SMALL(cylinder->down), may_mul(half, half));
    const may_t weight =
        may_div(may_pow(half, order), may_mul(may_pow(x, order), may_gamma(lower)));
    return may_antidiff_spread(weight, of_series(may_add(power, order), lower, z, 2, x));
}

/* Lommel's integrals of x a b. Each of the two solves (x y')' = (n^2/x + curvature x) y. */
static may_t of_two_cylinders(may_t a, may_t b, may_t x)
{
    const may_t calls[] = {a, b};
    may_t curvatures[2];
    for (size_t i = 0; i < 2; i++) {
        const cylinder_t *cylinder = cylinder_of(calls[i]);
        const may_t rate = cylinder != NULL ? rate_of(calls[i], x) : MAY_STAYS;
        if (!may_found(rate) || calls[i]->child[0] != a->child[0]) {
            return may_tried(NULL);
        }
        curvatures[i] = may_mul(MAY_SMALL(cylinder->up * cylinder->down), may_mul(rate, rate));
    }
    if (a == b) {
        return may_div(
            may_mul(may_mul(x, x), may_sub(may_mul(a, a), may_mul(shifted(a, -1), shifted(a, 1)))),
            MAY_TWO);
    }
    const may_t gap = may_sub(curvatures[1], curvatures[0]);
    const may_t cross =
        may_sub(may_antidiff_spread(a, may_diff(b, x)), may_antidiff_spread(b, may_diff(a, x)));
    return may_query_is_nonzero(gap) ? may_div(may_mul(x, cross), gap) : MAY_STAYS;
}

/* ---- Airy's functions ---- */

static bool is_airy(may_t call)
{
    return may_is_call_of(call, MAY_FUNCTION_AIRYAI) || may_is_call_of(call, MAY_FUNCTION_AIRYBI);
}

/* Each is a sum of two series in the cube of its argument. */
static may_t of_airy(may_t power, may_t call, may_t x)
{
    const may_t z = may_div(may_pow_si(call->child[0], 3), MAY_SMALL(9));
    const may_t starts[] = {call, may_diff(call, x)};
    may_t sum = MAY_ZERO;
    for (int64_t k = 0; may_found(sum) && k < 2; k++) {
        const may_t series =
            of_series(may_add(power, MAY_SMALL(k)), may_set_si_ui(2 + 2 * k, 3), z, 3, x);
        sum = may_calculus_add_found(
            sum, may_antidiff_spread(may_query_value_at(starts[k], x, MAY_ZERO), series));
    }
    return sum;
}

/* By parts. */
static may_t of_airy_slope(const may_integrand_t *integrand, may_t power, may_t call, may_t rate)
{
    const may_function_id_t id =
        call->tag == MAY_FUNCTION_AIRYAIPRIME ? MAY_FUNCTION_AIRYAI : MAY_FUNCTION_AIRYBI;
    const may_t product =
        may_div(may_mul(may_pow(integrand->x, power), may_apply_to(id, call->child[0])), rate);
    const may_t rest = may_div(may_mul(may_neg(power), product), integrand->x);
    return may_calculus_add_found(product, may_antidiff_seek(integrand->search, rest));
}

may_t may_chart_by_bessel(const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    const may_t power = may_exponent_in(integrand->f, x);
    const may_t rest = may_div(integrand->f, may_pow(x, power));
    may_factor_t first = {.of = rest};
    if (may_query_depends(power, x) || !may_query_next_factor(&first) ||
        !may_is(first.base, MAY_NODE_FUNCTION)) {
        return may_tried(NULL);
    }
    const may_t call = first.base;
    if (call != rest) {
        const may_t other = may_div(rest, call);
        return power == MAY_ONE && other != NULL ? of_two_cylinders(call, other, x)
                                                 : may_tried(NULL);
    }
    const may_t rate = rate_of(call, x);
    if (!may_found(rate)) {
        return rate;
    }
    if (call->tag == MAY_FUNCTION_AIRYAIPRIME || call->tag == MAY_FUNCTION_AIRYBIPRIME) {
        return of_airy_slope(integrand, power, call, rate);
    }
    if (is_airy(call)) {
        return of_airy(power, call, x);
    }
    return cylinder_of(call) != NULL ? of_cylinder(power, call, rate, x) : MAY_STAYS;
}
