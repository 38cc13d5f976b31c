/* From expressions to programs. */
#ifndef MAY_NUMERIC_COMPILE_LOWER_H
#define MAY_NUMERIC_COMPILE_LOWER_H

#include "expr/form/items.h"
#include "node/walk.h"
#include "numeric/compile/formulas.h"

/* Makes a new program read the variables and write the expressions, which are as for
 * may_evaluator_new; then optimises and finishes it. A nested one does not guard assumptions. */
bool may_lower_all(may_code_t *code, may_t expressions, may_t variables, may_optimise_t optimise);

/* ---- Between lower.c and horner.c. A failure shows in the program. ---- */

typedef struct {
    may_walk_t walk;
    may_code_t *code;
    may_optimise_t optimise;
    may_map_t variables;
    uint32_t breach; /* 0 where they all meet their assumptions, and elsewhere NaN */
} may_lowering_t;

/* A value as a small integer, which a walk can remember and a map can find. */
static inline may_t may_value_key(may_value_t value)
{
    return MAY_SMALL((uint64_t)value.real * MAY_MOST_STEPS + value.imag);
}

may_value_t may_lower(may_lowering_t *lowering, may_t x);

/* Sets *times so that base^exponent is the value returned to that integer power. */
may_value_t may_lower_factor(may_lowering_t *lowering, int64_t *times, may_t base, may_t exponent);

/* A sum or product, in Horner form. */
may_value_t may_lower_terms(may_lowering_t *lowering, may_t x);

#endif
