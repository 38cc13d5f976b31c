/* Making the analytic functions tractable. At a pole, at a branch point, beside a cut and at
 * infinity, each is written in powers, logarithms, exponentials and remainders, as its record says.
 */
#include "calculus/limit/analysis.h"

enum {
    LONGEST_SHIFT = 4096, /* steps from a pole of gamma to 1 */
    SHORT_SHIFT = 32      /* a whole part up to this comes out of gamma at inf */
};

/* A call, its argument as it was written and as it is tractable, and the limit of that. A rule
 * gives the call in other functions, MAY_STAYS if it is analytic at the limit, or NULL. */
typedef struct {
    may_analysis_t *analysis;
    may_t x;
    may_t z;
    may_t tractable;
    may_t limit; /* MAY_STAYS if it is unbounded */
} call_t;

static may_t unknown_behaviour(const call_t *call)
{
    return may_forgive()
               ? may_error_set(MAY_ERROR_ARGUMENT, "the behaviour of %s here is not known",
                               may_get_name(call->x))
               : NULL;
}

static may_region_t region_of(const call_t *call, may_t constant)
{
    return may_limit_region_of(call->analysis, constant);
}

static bool is_real(const call_t *call)
{
    return may_limit_is_real_in_the_end(call->analysis, call->tractable);
}

/* Whether a finite limit is off the function's loci, or the argument runs along a cut. */
static bool is_regular(const call_t *call)
{
    const may_function_t *function = may_functions[call->x->tag];
    may_t at_limit[MAY_MOST_ARGUMENTS];
    may_t on_path[MAY_MOST_ARGUMENTS];
    memcpy(at_limit, call->x->child, call->x->count * sizeof *at_limit);
    memcpy(on_path, at_limit, sizeof on_path);
    at_limit[may_variable_place(function)] = call->limit;
    on_path[may_variable_place(function)] = call->tractable;
    for (const may_locus_t *locus = function->loci; may_is_locus(function, locus); locus++) {
        /* steps_from_pole has looked at the poles of a recurrence. */
        if (locus->unless != NULL && !locus->cut &&
            (function->ratio != NULL || function->difference != NULL)) {
            continue;
        }
        const may_region_t region = region_of(call, may_formula(function, locus->zeros, at_limit));
        if (region == MAY_LIES_NOWHERE || region == MAY_LIES_AT_ZERO ||
            (locus->cut && (region == MAY_LIES_LEFT || region == MAY_LIES_REAL) &&
             !may_limit_is_real_in_the_end(call->analysis,
                                           may_formula(function, locus->zeros, on_path)))) {
            return false;
        }
    }
    return true;
}

static bool tends_to(const call_t *call, may_t value)
{
    return call->limit != MAY_STAYS &&
           (call->limit == value ||
            may_limit_vanishes(call->analysis, may_sub(call->limit, value)));
}

/* ---- Circular and hyperbolic functions ---- */

static may_t circular(const call_t *call)
{
    const may_function_id_t id = call->x->tag;
    const may_family_t *family = may_family_of(id);
    if (id == family->tangent) {
        return call->limit != MAY_STAYS && is_regular(call)
                   ? MAY_STAYS
                   : may_as_quotient(id, may_forgive() ? call->z : NULL);
    }
    if (call->limit != MAY_STAYS) {
        return MAY_STAYS;
    }
    if (family->square < 0 && is_real(call)) {
        return may_apply_to(id, may_limit_phase_of(call->analysis, call->tractable));
    }
    return may_as_exponentials(id, call->z);
}

/* ---- Recurrences ---- */

/* The steps up from the limit to 1 if it is a pole of gamma, and else 0; or -1 if unknown. */
static int64_t steps_from_pole(const call_t *call)
{
    const may_t limit = call->limit;
    if (may_limit_oscillates(call->analysis, limit)) {
        return region_of(call, limit) == MAY_LIES_RIGHT ? 0 : -1;
    }
    if (may_symbols(limit) != 0) {
        return may_proviso_add_poles(call->analysis->provisos, may_gamma(limit)) ? 0 : -1;
    }
    const may_t nearest = may_floor(may_add(may_real(limit), may_set_si_ui(1, 3)));
    if (!may_integer_p(nearest) || may_number_sign(nearest) > 0) {
        return may_integer_p(nearest) ? 0 : -1;
    }
    const may_region_t region = region_of(call, may_sub(limit, nearest));
    if (region != MAY_LIES_AT_ZERO) {
        return region != MAY_LIES_NOWHERE ? 0 : -1;
    }
    return may_number_to_double(nearest) > -LONGEST_SHIFT ? 1 - may_small_value(nearest) : -1;
}

/* The call, from its value at z + steps. */
static may_t shifted(const call_t *call, int64_t steps)
{
    const may_function_t *function = may_functions[call->x->tag];
    may_t arguments[MAY_MOST_ARGUMENTS];
    memcpy(arguments, call->x->child, call->x->count * sizeof *arguments);
    may_t value = may_apply_like(call->x, may_add(call->z, MAY_SMALL(steps)));
    for (int64_t j = MAY_MIN(steps, 0); value != NULL && j < MAY_MAX(steps, 0); j++) {
        arguments[may_variable_place(function)] = may_add(call->z, MAY_SMALL(j));
        if (function->ratio != NULL) {
            value = (steps > 0 ? may_div
                               : may_mul)(value, may_formula(function, function->ratio, arguments));
        } else {
            value = (steps > 0 ? may_sub : may_add)(
                value, may_formula(function, function->difference, arguments));
        }
    }
    return value;
}

/* Away from a pole. At infinity a whole part comes out, so that gamma(z + 1) - z gamma(z) is seen
 * to be zero. */
static may_t by_recurrence(const call_t *call)
{
    if (call->limit != MAY_STAYS) {
        const int64_t steps = steps_from_pole(call);
        if (steps <= 0) {
            return steps < 0 ? unknown_behaviour(call) : MAY_STAYS;
        }
        return shifted(call, steps);
    }
    const may_t whole = may_number_floor(may_rational_constant_term(may_distributed(call->z)));
    const bool short_shift =
        whole != NULL && whole != MAY_ZERO && may_is_small(whole) &&
        MAY_MAX(may_small_value(whole), -may_small_value(whole)) <= SHORT_SHIFT;
    return short_shift ? shifted(call, -may_small_value(whole)) : MAY_STAYS;
}

/* ---- Local forms ---- */

typedef struct {
    const call_t *call;
    const may_local_form_t *form;
} letters_t;

static may_t letter_value(char letter, size_t count, const may_t *arguments, void *data)
{
    const letters_t *letters = data;
    const may_t x = letters->call->x;
    if (letter == 'B') {
        return may_limit_bounded(letters->call->analysis, x);
    }
    return may_limit_remainder(letters->form->remainders[letter == 'S'], x->child[0],
                               count > 1 ? arguments[0] : MAY_ZERO, arguments[count - 1]);
}

/* The form with this variable. */
static may_t local_form(const call_t *call, const may_local_form_t *form, may_t z)
{
    may_t arguments[MAY_MOST_ARGUMENTS];
    memcpy(arguments, call->x->child, call->x->count * sizeof *arguments);
    arguments[may_variable_place(may_functions[call->x->tag])] = z;
    if (form->make != NULL) {
        return form->make(arguments);
    }
    return may_formula_with(may_functions[call->x->tag], form->formula, arguments, letter_value,
                            &(letters_t){call, form});
}

static may_t at_infinity(const call_t *call, const may_local_form_t *form)
{
    if (form->directions & MAY_EVERY_WAY) {
        return local_form(call, form, call->z);
    }
    const may_region_t region = may_limit_direction_of(call->analysis, call->tractable);
    const bool turned =
        region == MAY_LIES_LEFT && may_has_trait(may_functions[call->x->tag], MAY_TRAIT_ODD);
    const bool fits =
        ((region == MAY_LIES_RIGHT || turned) && form->directions & MAY_TO_THE_RIGHT) ||
        (region == MAY_LIES_LEFT && form->directions & MAY_TO_THE_LEFT) ||
        (region == MAY_LIES_OFF_CUT && form->directions & MAY_OFF_THE_AXIS);
    if (!fits || (form->real && !is_real(call))) {
        return may_tried(NULL);
    }
    return turned ? may_neg(local_form(call, form, may_neg(call->z)))
                  : local_form(call, form, call->z);
}

static may_t by_local_forms(const call_t *call)
{
    const may_function_t *function = may_functions[call->x->tag];
    may_t value = MAY_STAYS;
    for (size_t i = 0; value == MAY_STAYS && i < MAY_MOST_LOCAL_FORMS; i++) {
        const may_local_form_t *form = &function->local_forms[i];
        if ((form->formula == NULL && form->make == NULL) ||
            !may_order_admits(call->x, form->when) ||
            (form->when != NULL && !may_is_small(call->x->child[0]))) {
            continue;
        }
        if (form->point == NULL) {
            value = call->limit == MAY_STAYS ? at_infinity(call, form) : value;
        } else if (tends_to(call, may_formula_at(call->x, form->point))) {
            value = local_form(call, form, call->z);
        }
    }
    return value;
}

/* A form for every way to infinity is an identity in 1/z, which leads off a cut beyond 1. */
static may_t beside_cut(const call_t *call)
{
    const may_function_t *function = may_functions[call->x->tag];
    for (size_t i = 0; i < MAY_MOST_LOCAL_FORMS; i++) {
        const may_local_form_t *form = &function->local_forms[i];
        if (form->make != NULL && form->directions & MAY_EVERY_WAY &&
            may_order_admits(call->x, form->when) &&
            may_proved(may_sub(call->limit, MAY_ONE), MAY_IS_POSITIVE)) {
            return local_form(call, form, call->z);
        }
    }
    return MAY_STAYS;
}

static may_t apply_rule(const call_t *call)
{
    const may_function_t *function = may_functions[call->x->tag];
    for (size_t i = 0; i < function->arity; i++) {
        if (i != may_variable_place(function) &&
            may_limit_varies(call->analysis, call->x->child[i])) {
            return unknown_behaviour(call);
        }
    }
    if (!may_is_holomorphic(function)) {
        return unknown_behaviour(call);
    }
    if (function->family != NULL) {
        return circular(call);
    }
    may_t value =
        function->ratio != NULL || function->difference != NULL ? by_recurrence(call) : MAY_STAYS;
    value = value == MAY_STAYS ? by_local_forms(call) : value;
    if (value != MAY_STAYS || (call->limit != MAY_STAYS && is_regular(call))) {
        return value;
    }
    if (function->logarithms != NULL && may_forgive()) {
        return may_formula_at(call->x, function->logarithms);
    }
    value = call->limit != MAY_STAYS && may_forgive() ? beside_cut(call) : MAY_STAYS;
    return value != MAY_STAYS ? value : unknown_behaviour(call);
}

may_t may_limit_tractable_analytic(may_analysis_t *analysis, may_t x, may_t z)
{
    const call_t call = {analysis, x, may_variable_of(x), z, may_limit_if_finite(analysis, z)};
    const may_t other = call.limit != NULL ? apply_rule(&call) : NULL;
    if (other != MAY_STAYS) {
        return may_limit_tractable(analysis, other);
    }
    return may_apply_like(x, z);
}
