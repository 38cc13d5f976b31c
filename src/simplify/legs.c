/* The sine and the cosine of an inverse circular or hyperbolic function, from its record. */
#include <string.h>

#include "simplify/transform.h"

/* The argument v is sine^m * cosine^n. If it gives one of the two, the other is a derivative of
 * that by the call. */
const may_family_t *may_simplify_legs(may_t legs[2], may_t call)
{
    const char *inverse =
        may_is(call, MAY_NODE_FUNCTION) ? may_functions[call->tag]->inverse : NULL;
    const may_function_id_t id =
        inverse != NULL ? may_find_function(inverse, strcspn(inverse, "(")) : MAY_FUNCTION_COUNT;
    if (id == MAY_FUNCTION_COUNT || may_functions[id]->family == NULL) {
        return NULL;
    }
    const int m = may_functions[id]->sines;
    const int n = may_functions[id]->cosines;
    const int e = may_functions[id]->family->square;
    const may_t v = call->child[0];
    if (m * n != 0) {
        legs[1] = may_pow(may_sub(MAY_ONE, may_mul(MAY_SMALL(e), may_pow_si(v, 2L * m))),
                          may_set_si_ui(-1, 2));
        legs[0] = may_mul(may_pow_si(v, m), legs[1]);
    } else {
        legs[m == 0] = may_pow_si(v, m + n);
        legs[m != 0] = may_div(may_mul(MAY_SMALL(m + e * n), may_pow_si(v, m + n - 1)),
                               may_call_derivative(call, 0));
    }
    return may_functions[id]->family;
}

may_t may_simplify_of_inverse(may_function_id_t id, may_t angle)
{
    const may_function_t *function = may_functions[id];
    may_t legs[2] = {NULL, NULL};
    const may_family_t *family = function->family != NULL ? may_simplify_legs(legs, angle) : NULL;
    if (function->family != NULL && may_is_call_of(angle, MAY_FUNCTION_ATAN2)) {
        family = may_family_of(MAY_FUNCTION_SIN);
        legs[0] = may_formula_at(angle, "y/sqrt(x^2 + y^2)");
        legs[1] = may_formula_at(angle, "x/sqrt(x^2 + y^2)");
    }
    return family != NULL && family == function->family
               ? may_mul(may_pow_si(legs[0], function->sines),
                         may_pow_si(legs[1], function->cosines))
               : MAY_STAYS;
}
