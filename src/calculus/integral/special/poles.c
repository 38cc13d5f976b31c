/* Lines, and simple poles at their roots. */
#include "calculus/integral/special/special.h"

enum {
    HIGHEST_DEGREE = 8
};

may_t may_chart_lines(may_t polynomial, may_t t)
{
    const may_form_t form = may_query_form_in(polynomial, t);
    if (form.degree == 1 || form.degree > HIGHEST_DEGREE) {
        return form.degree == 1 ? may_as_list(polynomial) : MAY_STAYS;
    }
    may_vector_t roots;
    may_vector_init(&roots);
    bool going = may_solve_append_factor_roots(&roots, polynomial, (may_unknown_t){.x = t});
    for (size_t i = 0; going && i < roots.count; i++) {
        going = (roots.items[i] = may_sub(t, roots.items[i])) != NULL;
    }
    return may_tried(may_finish_list(&roots, going && (double)roots.count == form.degree));
}

static may_t with_pole(may_t poles, may_t above, may_t below, may_t t)
{
    const may_t lines = may_chart_lines(below, t);
    for (size_t i = 0; may_found(lines) && i < lines->count; i++) {
        const may_t line = lines->child[i];
        const may_t residue = lines->count == 1 ? above
                                                : may_replace(may_div(above, may_diff(below, t)), t,
                                                              may_sub(t, line));
        poles = may_list_with(
            poles,
            may_list(2, (const may_t[]){may_query_shorter_form(
                                            residue, may_normal(may_antidiff_if_light(residue))),
                                        line}));
    }
    return may_found(lines) ? poles : lines;
}

may_t may_chart_simple_poles(may_t *polynomial, may_t fractions, may_t t)
{
    may_t poles = fractions != NULL ? may_list(0, NULL) : NULL;
    *polynomial = MAY_ZERO;
    for (may_addend_t term = {.of = may_distributed(fractions)};
         may_found(poles) && may_query_next_term(&term);) {
        const may_factor_t pole = may_antidiff_pole_of(term.value, t);
        if (pole.base == NULL) {
            *polynomial = may_add(*polynomial, term.value);
        } else {
            poles = pole.exponent == MAY_MINUS_ONE
                        ? with_pole(poles, may_mul(term.value, pole.base), pole.base, t)
                        : MAY_STAYS;
        }
    }
    return *polynomial != NULL ? poles : NULL;
}

may_t may_chart_bracket(may_t a, may_t b, may_t t)
{
    return may_expand(may_sub(may_mul(may_diff(a, t), may_replace(b, t, MAY_ZERO)),
                              may_mul(may_diff(b, t), may_replace(a, t, MAY_ZERO))));
}

may_t may_chart_cross_ratio(may_t zero, may_t one, may_t infinite, may_t t)
{
    const may_t constant =
        may_normal(may_div(may_chart_bracket(one, infinite, t), may_chart_bracket(one, zero, t)));
    return may_mul(constant, may_div(zero, infinite));
}
