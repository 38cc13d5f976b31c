/* The functions that C lacks, by their balls. The precision rises until the part that is wanted is
 * known to within an ulp. */
#include "expr/ball/ball.h"
#include "expr/function/function.h"
#include "numeric/program/program.h"
#include "runtime/gate.h"

enum {
    GOOD_BITS = DBL_MANT_DIG + 2,
    FIRST_BITS = 64,
    MOST_BITS = 4096,
    NEGLIGIBLE_BITS = 1100 /* below the least double */
};

static bool settle(double *out, acb_srcptr value, may_part_t part)
{
    arb_srcptr wanted = part == MAY_IMAGINARY_PART ? acb_imagref(value) : acb_realref(value);
    if (!acb_is_finite(value)) {
        return false;
    }
    if (part == MAY_REAL_VALUE && !arb_contains_zero(acb_imagref(value))) {
        return true;
    }
    const slong bits =
        part == MAY_REAL_VALUE ? acb_rel_accuracy_bits(value) : arb_rel_accuracy_bits(wanted);
    if (bits < GOOD_BITS && mag_cmp_2exp_si(arb_radref(wanted), -NEGLIGIBLE_BITS) >= 0) {
        return false;
    }
    *out = arb_contains_zero(wanted) ? 0 : arf_get_d(arb_midref(wanted), ARF_RND_NEAR);
    return true;
}

double may_special_value(may_special_t special, double a, double b, double c, double d)
{
    double result = NAN;
    if (!isfinite(a) || !isfinite(b) || !isfinite(c) || !isfinite(d)) {
        return result;
    }
    may_use_caches();
    acb_struct balls[3];
    for (size_t i = 0; i < MAY_COUNT(balls); i++) {
        acb_init(&balls[i]);
    }
    acb_set_d_d(&balls[0], a, b);
    acb_set_d_d(&balls[1], c, d);
    for (slong bits = FIRST_BITS; bits <= MOST_BITS && may_poll(); bits *= 2) {
        may_ball_apply(&balls[2], may_functions[special.function], balls, bits);
        if (settle(&result, &balls[2], special.part)) {
            break;
        }
    }
    for (size_t i = 0; i < MAY_COUNT(balls); i++) {
        acb_clear(&balls[i]);
    }
    return result;
}

typedef struct {
    may_special_t special;
    double x[MAY_MOST_OPERANDS];
    double value;
} call_t;

static bool run_call(void *data)
{
    call_t *call = data;
    call->value = may_special_value(call->special, call->x[0], call->x[1], call->x[2], call->x[3]);
    return true;
}

double may_special_value_alone(may_special_t special, double a, double b, double c, double d)
{
    call_t call = {special, {a, b, c, d}, NAN};
    return may_gate_pass(run_call, &call) ? call.value : NAN;
}
