/* Integrands with cases. A condition that is free of the variable is taken case by case, and the
 * others go to pieces.c. abs and sign also have closed forms, which need no order among their
 * zeros: the antiderivatives for the two signs are joined so that they meet (Jeffrey and Rich,
 * 1998). */
#include "calculus/integral/heuristic/antidiff.h"

enum {
    MOST_CASES = 6 /* calls and piecewises, where each doubles the work */
};

static bool has_real_cases(may_t part)
{
    return may_is(part, MAY_NODE_FUNCTION) && may_functions[part->tag]->cases != NULL &&
           !may_is_holomorphic(may_functions[part->tag]) &&
           may_proved(part->child[0], MAY_IS_REAL) &&
           may_proved(may_variable_of(part), MAY_IS_REAL);
}

/* ---- Closed forms ---- */

/* g / divisor, if that brings no new denominator. */
static may_t divided(may_t g, may_t divisor, may_t x)
{
    const may_t quotient = may_tried(may_normal(may_antidiff_if_light(may_div(g, divisor))));
    return may_found(quotient) && may_query_depends(may_denom(quotient), x) ? MAY_STAYS : quotient;
}

static may_t value_beside(may_t g, may_t x, may_t point, bool below)
{
    const may_interval_t side = {x, below ? may_neg(may_inf()) : point, below ? point : may_inf(),
                                 NULL};
    return point != NULL ? may_antidiff_value_to_join(g, &side, below) : NULL;
}

/* For a function of abs(u) alone, with u linear. */
static may_t of_even(may_t f, may_t u, may_t x)
{
    const may_t t = may_fresh_symbol(x, MAY_IS_NONNEGATIVE, f);
    const may_t g = may_replace(f, may_abs(u), t);
    const may_t whole = may_query_depends(g, x) ? MAY_STAYS : may_antidiff_find(g, t);
    if (!may_found(whole)) {
        return whole;
    }
    const may_t odd = may_sub(whole, value_beside(whole, t, MAY_ZERO, false));
    const may_t quotient = divided(odd, t, t);
    const bool divides = quotient != MAY_STAYS;
    return may_div(
        may_mul(divides ? u : may_sign(u), may_replace(divides ? quotient : odd, t, may_abs(u))),
        may_diff(u, x));
}

static may_t for_sign(may_t f, may_t u, bool positive, may_t x)
{
    const may_t parts = may_antidiff_parts(f, x);
    for (size_t i = 0; i < may_nops(parts); i++) {
        const may_t call = parts->child[i];
        if (has_real_cases(call) && call->count == 1 && call->child[0] == u) {
            f = may_replace(f, call, may_definite_for_sign(call, x, positive));
        }
    }
    return may_antidiff_find(parts != NULL ? f : NULL, x);
}

static may_t halved(may_t sum)
{
    sum = may_antidiff_spread(may_set_si_ui(1, 2), sum);
    return may_query_shorter_form(sum, may_expand(may_antidiff_if_light(sum)));
}

/* Unless u is linear, the two must differ by a multiple of it. */
static may_t joined_signs(may_t f, may_t u, may_t x)
{
    const bool linear = may_query_is_linear(u, x);
    const may_t even = linear ? may_tried(of_even(f, u, x)) : MAY_STAYS;
    if (even != MAY_STAYS) {
        return even;
    }
    const may_t above = for_sign(f, u, true, x);
    const may_t below = may_found(above) ? for_sign(f, u, false, x) : above;
    if (!may_found(below)) {
        return below;
    }
    may_t jump = MAY_ZERO;
    if (linear) {
        const may_t root = may_expand(may_sub(x, may_div(u, may_diff(u, x))));
        const bool falls = may_query_seems_negative(may_diff(u, x));
        jump = may_sub(value_beside(above, x, root, falls), value_beside(below, x, root, !falls));
    }
    const may_t odd = halved(may_sub(may_sub(above, below), jump));
    const may_t quotient = divided(odd, u, x);
    if (quotient == MAY_STAYS && !linear) {
        return MAY_STAYS;
    }
    return may_add(may_antidiff_varying_terms(halved(may_add(above, below)), x),
                   quotient != MAY_STAYS ? may_mul(may_abs(u), quotient)
                                         : may_mul(may_sign(u), odd));
}

/* Where parameters make u zero throughout, sign(u) is neither 1 nor -1. A slope of u is zero there
 * too, and the answer must show that as a pole. */
static may_t of_both_signs(may_t f, may_t u, may_t x)
{
    if (may_proved(u, MAY_IS_NONNEGATIVE) || may_proved(u, MAY_IS_NONPOSITIVE)) {
        return MAY_STAYS;
    }
    if (may_nops(may_indets(u)) == 1 || !may_antidiff_may_jump(f, x)) {
        return joined_signs(f, u, x);
    }
    may_t slope = may_query_value_at(may_diff(u, x), x, MAY_ZERO);
    slope = may_query_is_nonzero(slope) ? slope : may_query_value_at(may_diff(u, x), x, MAY_ONE);
    const may_t result = may_query_is_nonzero(slope) ? joined_signs(f, u, x) : MAY_STAYS;
    return !may_found(result) || may_query_shows_pole(result, slope) ? result : may_tried(NULL);
}

/* min and max are written with abs, and other steps with sign; and abs and sign go over factors. */
static may_t in_closed_form(may_t f, may_t call, may_t x)
{
    const may_t u = call->child[0];
    if (call->count == 2) {
        const may_t gap = may_abs(may_sub(u, call->child[1]));
        const may_t twice =
            (call->tag == MAY_FUNCTION_MAX ? may_add : may_sub)(may_add(u, call->child[1]), gap);
        return may_antidiff_find(may_replace(f, call, may_div(twice, MAY_TWO)), x);
    }
    if (call->tag != MAY_FUNCTION_ABS && call->tag != MAY_FUNCTION_SIGN) {
        const may_t above = may_definite_for_sign(call, x, true);
        const may_t below = may_definite_for_sign(call, x, false);
        const may_t twice =
            may_add(may_add(above, below), may_mul(may_sign(u), may_sub(above, below)));
        return may_antidiff_find(may_replace(f, call, halved(twice)), x);
    }
    const may_t joined = may_tried(of_both_signs(f, u, x));
    if (joined != MAY_STAYS) {
        return joined;
    }
    const may_t product = may_factor(may_antidiff_if_light(u));
    may_t split = product != NULL ? may_apply_to(call->tag, may_coefficient_of(product)) : NULL;
    for (may_factor_t p = {.of = product}; may_query_next_factor(&p);) {
        split = may_mul(split, may_pow(may_apply_to(call->tag, p.base), p.exponent));
    }
    return split != call ? may_antidiff_find(may_replace(f, call, split), x) : MAY_STAYS;
}

/* ---- Conditions ---- */

static may_t for_both_truths(may_t f, may_t condition, may_t x)
{
    may_cases_t cases;
    may_cases_init(&cases);
    bool found = true;
    for (int truth = 1; found && truth >= 0; truth--) {
        if (may_cases_open(&cases, truth ? condition : may_boolean(true))) {
            const may_t value = may_antidiff_find(may_replace(f, condition, may_boolean(truth)), x);
            found = value != MAY_STAYS;
            may_cases_push(&cases, found ? value : MAY_ZERO);
        }
    }
    const may_t result = may_cases_finish(&cases);
    return found ? result : MAY_STAYS;
}

/* Whether a difference has only isolated zeros, whatever the parameters are. */
static bool is_seldom_zero(may_t gap, may_t x)
{
    may_line_t line;
    if (may_query_is_line(&line, gap, x)) {
        return may_query_shown(line.slope, MAY_IS_NONZERO);
    }
    return may_nops(may_indets(gap)) == 1 && !may_holds_part(gap, may_is_stepped) &&
           may_query_is_nonzero(gap);
}

/* A symbol that is real wherever the order has a value: x, and then any that is linear in it. */
static may_t newly_real(may_t gap, may_t x)
{
    if (!may_proved(x, MAY_IS_REAL)) {
        return x;
    }
    const may_t symbols = may_indets(gap);
    for (size_t i = 0; i < may_nops(symbols); i++) {
        may_line_t line;
        if (!may_proved(symbols->child[i], MAY_IS_REAL) &&
            may_query_is_line(&line, gap, symbols->child[i]) &&
            may_proved(line.slope, MAY_IS_REAL | MAY_IS_NONZERO) &&
            may_proved(line.offset, MAY_IS_REAL)) {
            return symbols->child[i];
        }
    }
    return MAY_STAYS;
}

/* Of f made simpler by a relation in it. `done` is left alone if it tells nothing. */
static may_t by_relation(bool *done, may_t f, may_t relation, may_t x)
{
    const may_t gap = may_sub(relation->child[0], relation->child[1]);
    if (!may_is_order(relation->tag)) {
        *done = is_seldom_zero(gap, x);
        const may_t truth = may_boolean(relation->tag == MAY_UNEQUAL);
        return *done ? may_antidiff_find(may_replace(f, relation, truth), x) : MAY_STAYS;
    }
    const may_t symbol = newly_real(gap, x);
    *done = symbol != MAY_STAYS;
    const may_t twin = *done ? may_assume_also(symbol, MAY_IS_REAL) : NULL;
    const may_t found =
        *done ? may_antidiff_find(may_replace(f, symbol, twin), symbol == x ? twin : x) : MAY_STAYS;
    return may_found(found) ? may_replace(found, twin, symbol) : found;
}

/* ---- The choice ---- */

bool may_antidiff_may_jump(may_t f, may_t x)
{
    if (f == NULL || !(may_symbols(f) & x->symbols) || may_is(f, MAY_NODE_BINDER)) {
        return false;
    }
    const may_function_t *function = may_function_of(f);
    bool jumps = may_is(f, MAY_NODE_PIECEWISE) ||
                 (function != NULL && function->regularity >= MAY_SMOOTH &&
                  function->derivatives[0] == NULL && function->loci[0].severity != MAY_KINK &&
                  may_has(f, MAY_FLAG_REAL));
    jumps = jumps && may_occurs(x, f);
    for (size_t i = 0; !jumps && i < may_child_count(f); i++) {
        jumps = may_antidiff_may_jump(f->child[i], x);
    }
    return jumps;
}

may_t may_antidiff_by_cases(may_t f, may_t x)
{
    if (!may_has(f, MAY_FLAG_ASSUMED) && !may_antidiff_may_jump(f, x)) {
        return MAY_STAYS;
    }
    const may_t parts = may_antidiff_parts(f, x);
    may_t call = MAY_STAYS; /* an innermost one */
    may_t condition = MAY_STAYS;
    size_t count = 0;
    for (size_t i = 0; i < may_nops(parts); i++) {
        const may_t part = parts->child[i];
        const bool piecewise = may_is(part, MAY_NODE_PIECEWISE);
        for (size_t k = 0; piecewise && condition == MAY_STAYS && k + 1 < part->count; k += 2) {
            condition = may_query_depends(part->child[k], x) ? condition : part->child[k];
        }
        if (has_real_cases(part)) {
            call = call != MAY_STAYS ? may_query_shorter_form(call, part) : part;
        }
        count += piecewise || has_real_cases(part);
    }
    if (count == 0 || condition != MAY_STAYS) {
        return count > 0 && count <= MOST_CASES ? for_both_truths(f, condition, x) : MAY_STAYS;
    }
    for (size_t i = 0; i < parts->count; i++) {
        bool done = false;
        const may_t found = may_is(parts->child[i], MAY_NODE_RELATION)
                                ? by_relation(&done, f, parts->child[i], x)
                                : MAY_STAYS;
        if (done) {
            return found;
        }
    }
    /* One abs or sign is shorter in closed form. */
    const bool closed = may_found(call) && count <= MOST_CASES;
    const bool single = closed && count == 1 && call->count == 1;
    may_t found = single ? may_tried(of_both_signs(f, call->child[0], x)) : MAY_STAYS;
    found = found == MAY_STAYS ? may_antidiff_by_pieces(f, x) : found;
    return found == MAY_STAYS && closed ? in_closed_form(f, call, x) : found;
}
