/* Conditions as selections. A comparison with a NaN neither holds nor fails, and `and` and `or` are
 * Kleene's: an operand that settles the whole does so beside one that has no value. */
#include <math.h>

#include "numeric/compile/formulas.h"

uint32_t may_value_when(may_code_t *code, uint32_t a, may_relation_t relation, uint32_t b,
                        uint32_t c, uint32_t d)
{
    if (relation == MAY_EQUAL) {
        return may_code_select(code, MAY_OP_IF_EQUAL, a, b, c, d);
    }
    if (relation == MAY_UNEQUAL) {
        const uint32_t gap = may_code_step(code, MAY_OP_SUBTRACT, a, b);
        const uint32_t distance = may_code_step(code, MAY_OP_fabs, gap, MAY_NOTHING);
        return may_code_select(code, MAY_OP_IF_LESS, MAY_NOTHING, distance, c, d);
    }
    const may_op_t op = relation & MAY_EQUAL ? MAY_OP_IF_AT_MOST : MAY_OP_IF_LESS;
    return relation & MAY_LESS ? may_code_select(code, op, a, b, c, d)
                               : may_code_select(code, op, b, a, c, d);
}

static uint32_t flag_of(may_code_t *code, may_value_t a, may_relation_t relation, may_value_t b)
{
    const uint32_t along = may_value_when(code, a.real, relation, b.real, MAY_UNIT, MAY_NOTHING);
    const uint32_t across = relation == MAY_UNEQUAL ? may_value_when(code, a.imag, relation, b.imag,
                                                                     MAY_UNIT, MAY_NOTHING)
                                                    : MAY_NOTHING;
    return may_value_when(code, a.imag, MAY_EQUAL, b.imag, along, across);
}

may_test_t may_value_relation(may_code_t *code, may_value_t a, may_relation_t relation,
                              may_value_t b)
{
    const uint32_t holds = flag_of(code, a, relation, b);
    return (may_test_t){holds, flag_of(code, a, may_opposite_of(relation), b)};
}

/* a where the flag is 1, and b where it is 0. A flag that is one comparison lends that. */
static uint32_t by_flag(may_code_t *code, uint32_t flag, uint32_t a, uint32_t b)
{
    if (code->failed) {
        return MAY_NOTHING;
    }
    const may_instruction_t step = code->steps[flag];
    if (may_code_op_selects(step.op) && step.operands[2] == MAY_UNIT &&
        step.operands[3] == MAY_NOTHING) {
        return may_code_select(code, step.op, step.operands[0], step.operands[1], a, b);
    }
    return may_code_select(code, MAY_OP_IF_LESS, MAY_NOTHING, flag, a, b);
}

may_test_t may_value_connect(may_code_t *code, bool conjunction, may_test_t a, may_test_t b)
{
    const uint32_t holds = conjunction ? by_flag(code, a.holds, b.holds, MAY_NOTHING)
                                       : by_flag(code, a.holds, MAY_UNIT, b.holds);
    const uint32_t fails = conjunction ? by_flag(code, a.fails, MAY_UNIT, b.fails)
                                       : by_flag(code, a.fails, b.fails, MAY_NOTHING);
    return (may_test_t){holds, fails};
}

static uint32_t choose_part(may_code_t *code, may_test_t test, uint32_t a, uint32_t b)
{
    return by_flag(code, test.holds, a, by_flag(code, test.fails, b, may_code_constant(code, NAN)));
}

may_value_t may_value_choose(may_code_t *code, may_test_t test, may_value_t a, may_value_t b)
{
    const uint32_t real = choose_part(code, test, a.real, b.real);
    if (a.imag == MAY_NOTHING && b.imag == MAY_NOTHING) {
        return may_value_real(real);
    }
    return (may_value_t){real, choose_part(code, test, a.imag, b.imag)};
}
