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

typedef struct {
    may_special_t special;
    size_t count;
    double parts[2 * MAY_MOST_BALLS];
    double value;
} call_t;

static bool run_call(void *data)
{
    call_t *call = data;
    call->value = NAN;
    for (size_t i = 0; i < call->count; i++) {
        if (!isfinite(call->parts[i])) {
            return true;
        }
    }
    may_use_caches();
    const size_t count = call->count / 2;
    acb_struct balls[MAY_MOST_BALLS + 1];
    acb_init(&balls[count]);
    for (size_t i = 0; i < count; i++) {
        acb_init(&balls[i]);
        acb_set_d_d(&balls[i], call->parts[2 * i], call->parts[2 * i + 1]);
    }
    for (slong bits = FIRST_BITS; bits <= MOST_BITS && may_poll(); bits *= 2) {
        may_ball_apply(&balls[count], may_functions[call->special.function], balls, bits);
        if (settle(&call->value, &balls[count], call->special.part)) {
            break;
        }
    }
    for (size_t i = 0; i <= count; i++) {
        acb_clear(&balls[i]);
    }
    return true;
}

static call_t call_of(const may_code_t *code, const may_instruction_t *step,
                      const double *registers, size_t stride)
{
    call_t call = {.special = step->special};
    for (const may_instruction_t *list = &code->steps[step->operands[0]]; list->op == MAY_OP_LIST;
         list = &code->steps[list->operands[2]]) {
        call.parts[call.count++] = registers[code->places[list->operands[0]] * stride];
        call.parts[call.count++] = registers[code->places[list->operands[1]] * stride];
    }
    for (; call.count < MAY_MOST_OPERANDS; call.count++) {
        call.parts[call.count] = registers[code->places[step->operands[call.count]] * stride];
    }
    return call;
}

double may_special_value(const may_code_t *code, const may_instruction_t *step,
                         const double *registers, size_t stride)
{
    call_t call = call_of(code, step, registers, stride);
    run_call(&call);
    return call.value;
}

double may_special_value_alone(const may_code_t *code, const may_instruction_t *step,
                               const double *registers)
{
    call_t call = call_of(code, step, registers, 1);
    return may_gate_pass(run_call, &call) ? call.value : NAN;
}

double may_special_value_of_pair(may_special_t special, double a, double b, double c, double d)
{
    call_t call = {special, MAY_MOST_OPERANDS, {a, b, c, d}, NAN};
    return may_gate_pass(run_call, &call) ? call.value : NAN;
}
