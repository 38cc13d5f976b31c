/* Complex arithmetic and the table's functions, as steps on real doubles. A part that is
 * MAY_NOTHING costs no step, so real numbers go through the same calls. */
#ifndef MAY_NUMERIC_COMPILE_FORMULAS_H
#define MAY_NUMERIC_COMPILE_FORMULAS_H

#include "expr/condition/condition.h"
#include "expr/function/function.h"
#include "numeric/program/program.h"

typedef struct {
    uint32_t real;
    uint32_t imag;
} may_value_t;

static inline may_value_t may_value_real(uint32_t real)
{
    return (may_value_t){real, MAY_NOTHING};
}

may_value_t may_value_add(may_code_t *code, may_value_t a, may_value_t b);
may_value_t may_value_mul(may_code_t *code, may_value_t a, may_value_t b);
may_value_t may_value_div(may_code_t *code, may_value_t a, may_value_t b);
may_value_t may_value_raise(may_code_t *code, may_value_t base, uint64_t exponent);

/* In a program of width 1, a function of real values is the real function, which is NaN where the
 * principal value is not real. A function with no formula is a special step. Its arguments
 * are those of its ball. */
may_value_t may_value_pow(may_code_t *code, may_value_t base, may_value_t exponent);
may_value_t may_value_call(may_code_t *code, may_function_id_t id, size_t count,
                           const may_value_t *arguments);

/* Whether may_value_call has steps of its own for the function. */
bool may_value_has_steps(may_function_id_t id);

/* ---- Conditions (conditions.c) ---- */

static inline may_relation_t may_opposite_of(may_relation_t relation)
{
    return relation ^
           (may_is_order(relation) ? MAY_AT_MOST | MAY_GREATER : MAY_EQUAL | MAY_UNEQUAL);
}

/* c where the real values a and b have the relation, and else d, as it is at a NaN. */
uint32_t may_value_when(may_code_t *code, uint32_t a, may_relation_t relation, uint32_t b,
                        uint32_t c, uint32_t d);

/* Two values that are 1 or 0. Both are 0 where the condition has no value. */
typedef struct {
    uint32_t holds;
    uint32_t fails;
} may_test_t;

may_test_t may_value_relation(may_code_t *code, may_value_t a, may_relation_t relation,
                              may_value_t b);
may_test_t may_value_connect(may_code_t *code, bool conjunction, may_test_t a, may_test_t b);

/* a where the test holds, b where it fails, and else NaN. The value not chosen may be NaN. */
may_value_t may_value_choose(may_code_t *code, may_test_t test, may_value_t a, may_value_t b);

#endif
