/* The order of the last steps. */
#include "calculus/integral/answer/answer.h"

#define LONGEST 5e4 /* in may_query_size */

enum {
    MOST_TERMS = 256
};

may_t may_answer_finished(may_t antiderivative, may_t f, may_t x)
{
    if (f == NULL || may_nterms(antiderivative) > MOST_TERMS ||
        may_query_size(antiderivative) > LONGEST || may_query_size(f) > MAY_LARGEST_INTEGRAND ||
        may_has(antiderivative, MAY_FLAG_INEXACT | MAY_FLAG_INFINITE) ||
        may_holds_binder(antiderivative) || may_antidiff_may_jump(antiderivative, x)) {
        return antiderivative;
    }
    const may_integrand_t integrand = {
        .f = f, .x = x, .size = may_query_size(f), .parts = may_antidiff_parts(f, x)};
    static may_finish_t *const steps[] = {may_answer_logarithms_in_legs, may_answer_anchored,
                                          may_answer_compacted, may_answer_with_arctangents,
                                          may_answer_without_steps};
    for (size_t i = 0; integrand.parts != NULL && antiderivative != NULL && i < MAY_COUNT(steps);
         i++) {
        const may_t next = may_tried(steps[i](antiderivative, &integrand));
        antiderivative = next != MAY_STAYS ? next : antiderivative;
    }
    return integrand.parts != NULL ? antiderivative : NULL;
}
