/* Logarithms and arctangents that jump at the poles of their arguments, in forms that do not. Those
 * of a line in a tangent are written in sines and cosines. */
#include "calculus/integral/answer/answer.h"
#include "ratfun/ratfun.h"

/* ---- Logarithms ---- */

/* The integrand is finite at those poles if the
 * logarithms of the cosine cancel. */
may_t may_answer_logarithms_in_legs(may_t antiderivative, const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    const may_t parts = may_antidiff_parts(antiderivative, x);
    may_t sum = antiderivative;
    for (size_t i = 0; i < may_nops(parts); i++) {
        const may_t tangent = parts->child[i];
        if (!may_is_call_of(tangent, MAY_FUNCTION_TAN)) {
            continue;
        }
        const may_angle_t angle = {may_function_of(tangent)->family, tangent->child[0], false};
        const may_t t = may_fresh_symbol(x, 0, antiderivative);
        const may_t pole = may_log(may_cos(angle.angle));
        may_t other = MAY_ZERO;
        may_t winding = MAY_ZERO;
        may_t order = MAY_ZERO;
        bool unsure =
            false; /* of a leading coefficient, on which the jump of a logarithm depends */
        for (may_addend_t term = {.of = may_distributed(sum)}; may_query_next_term(&term);) {
            may_t constant;
            const may_t part = may_query_factors_with(&constant, term.value, x);
            const may_t p = part != NULL && may_is_call_of(part, MAY_FUNCTION_LOG)
                                ? may_replace(part->child[0], tangent, t)
                                : x;
            const may_t image = may_query_depends(p, x)
                                    ? MAY_STAYS
                                    : may_tried(may_antidiff_homogeneous_logarithm(&angle, p, t));
            if (may_found(image)) {
                const may_t degree = may_degree(p, t);
                order = may_add(order, may_mul(degree, constant));
                winding = degree == MAY_ONE ? may_add(winding, constant) : winding;
                unsure |= may_nops(may_indets(may_coeff(p, t, degree))) > 0;
                term.value = may_mul(constant, may_add(image, may_mul(degree, pole)));
            } else if (part == pole) {
                order = may_sub(order, constant);
                continue;
            }
            other = may_add(other, term.value);
        }
        const bool cancels = order != NULL && (unsure || winding != MAY_ZERO) &&
                             !may_holds_part(order, may_is_rootof) &&
                             may_tried(may_normal(may_antidiff_if_light(order))) == MAY_ZERO;
        sum = cancels && (unsure || may_shows_nonzero_somewhere(winding)) ? other : sum;
    }
    return sum;
}

/* ---- Arctangents ---- */

static may_t short_constant(may_t constant)
{
    const may_t normal = may_normal(constant);
    return may_query_shorter_form(normal, may_factor_lightly(may_antidiff_if_light(normal)));
}

/* The call atan(a tan(u) + b) is the argument of cos(u) + I (a sin(u) + b cos(u)), but for
 * multiples of pi. For a > 0, that over exp(I u) stays in a half plane. This gives a constant times
 * the call, where abs(a) is scale * root; any square root of a^2 leaves the derivative right. */
static may_t unwound(may_t constant, may_line_t line, may_t u, may_t x, may_t scale, may_t root)
{
    const may_t r =
        may_fresh_symbol(x, 0, may_list(4, (const may_t[]){constant, line.slope, line.offset, u}));
    const may_t square = may_mul(line.slope, line.slope);
    const may_t rest = may_add(MAY_ONE, may_mul(line.offset, line.offset));
    const may_t norm = may_add(may_add(rest, square),
                               may_mul(may_mul(MAY_TWO, scale), root != MAY_ONE ? r : root));
    const may_t p = may_sub(rest, square);
    const may_t q = may_mul(MAY_TWO, may_mul(line.slope, line.offset));
    const may_t twice = may_distributed(may_mul(MAY_TWO, u));
    const may_t above = may_sub(may_mul(q, may_cos(twice)), may_mul(p, may_sin(twice)));
    const may_t below =
        may_add(norm, may_add(may_mul(p, may_cos(twice)), may_mul(q, may_sin(twice))));
    const may_t unit = p != NULL && may_query_is_nonzero(p) ? p : q;
    const may_t ratio = may_query_is_nonzero(unit)
                            ? may_div(may_expand(may_normal(may_div(above, unit))),
                                      may_expand(may_normal(may_div(below, unit))))
                            : MAY_ZERO;
    const may_t sign = may_div(line.slope, scale);
    const may_t weight =
        may_query_shorter_form(may_div(short_constant(may_mul(constant, sign)), root),
                               may_mul(short_constant(may_div(constant, sign)), root));
    may_t call = may_atan(may_replace(may_antidiff_primitive(ratio), r, root));
    if (root != MAY_ONE && line.offset == MAY_ZERO) {
        /* The tangent of the difference has the root only twice. */
        const may_t excess = may_sub(may_mul(scale, root), MAY_ONE);
        const may_t lower = may_add(MAY_ONE, may_mul(excess, may_pow_si(may_sin(u), 2)));
        call = may_query_shorter_form(
            call, may_atan(may_div(may_mul(excess, may_sin(twice)), may_mul(MAY_TWO, lower))));
    }
    const may_t sum = may_add(may_antidiff_varying_terms(may_distributed(u), x), call);
    return root == MAY_ONE ? may_antidiff_spread(weight, sum)
                           : may_query_shorter_form(may_mul(weight, sum),
                                                    may_mul(may_div(weight, MAY_TWO),
                                                            may_antidiff_spread(MAY_TWO, sum)));
}

/* With the root of (a/scale)^2, for a scale that is positive if a and b are real. */
static may_t unwound_unsurely(may_t constant, may_line_t line, may_t u, may_t x, may_t scale)
{
    const may_t square =
        may_normal(may_antidiff_if_light(may_pow_si(may_div(line.slope, scale), 2)));
    const may_t content = may_div(may_ratfun_written_content(may_numer(square)),
                                  may_ratfun_written_content(may_denom(square)));
    const may_t radicand = may_div(square, content);
    return unwound(constant, line, u, x, may_mul(scale, may_sqrt(content)),
                   may_sqrt(may_query_shorter_form(radicand, may_expand(radicand))));
}

static may_t joined(may_t constant, may_t call, may_t tangent, may_t x, bool unsure)
{
    const may_t t = may_fresh_symbol(x, 0, call);
    const may_t u = tangent->child[0];
    may_line_t line;
    if (!may_query_is_line(&line, may_replace(call->child[0], tangent, t), t) ||
        may_query_depends(line.slope, x) || may_query_depends(line.offset, x)) {
        return MAY_STAYS;
    }
    const uint32_t signs = may_query_signs_of(line.slope);
    if ((signs == MAY_BE_POSITIVE || signs == MAY_BE_NEGATIVE) &&
        may_query_shown(line.offset, MAY_IS_REAL)) {
        return unwound(constant, line, u, x,
                       signs == MAY_BE_POSITIVE ? line.slope : may_neg(line.slope), MAY_ONE);
    }
    if (!unsure || may_symbols(line.slope) == 0 ||
        (line.offset != MAY_ZERO && may_antidiff_is_complex(call->child[0]))) {
        return MAY_STAYS;
    }
    const may_t squares = may_add(may_pow_si(line.slope, 2), may_pow_si(line.offset, 2));
    return may_query_shorter_form(
        may_tried(unwound_unsurely(constant, line, u, x, MAY_ONE)),
        unwound_unsurely(constant, line, u, x, may_add(squares, MAY_ONE)));
}

static bool note_tangent(may_t part, void *tangent)
{
    const bool found = may_is_call_of(part, MAY_FUNCTION_TAN) && may_symbols(part) != 0;
    *(may_t *)tangent = found ? part : NULL;
    return found;
}

static may_t without_windings(may_t antiderivative, may_t x, bool unsure)
{
    may_t sum = antiderivative;
    for (may_addend_t t = {.of = may_distributed(antiderivative)}; may_query_next_term(&t);) {
        may_t constant;
        may_t tangent = NULL;
        const may_t part = may_query_factors_with(&constant, t.value, x);
        may_t other = MAY_STAYS;
        if (may_sum_p(part)) {
            const may_t inner = without_windings(part, x, unsure);
            other = inner != part ? may_mul(constant, inner) : other;
        } else if (part != NULL && may_is_call_of(part, MAY_FUNCTION_ATAN) &&
                   may_holds_part_with(part, x, note_tangent, &tangent) && tangent != NULL) {
            other = may_antidiff_if_defined(joined(constant, part, tangent, x, unsure));
        }
        sum = other != MAY_STAYS ? may_add(may_sub(may_distributed(sum), t.value), other) : sum;
    }
    return sum;
}

may_t may_answer_with_sure_arctangents(may_t antiderivative, may_t x)
{
    return without_windings(antiderivative, x, false);
}

/* What a call is multiplied by, if the answer is linear in it; else MAY_STAYS. */
static may_t weight_of(may_t call, may_t antiderivative, may_t x)
{
    const may_t t = may_fresh_symbol(x, 0, antiderivative);
    const may_t weight = may_tried(may_diff(may_replace(antiderivative, call, t), t));
    return may_found(weight) && may_query_depends(weight, t) ? MAY_STAYS : weight;
}

/* An arctangent may also have a weight such as (a x)^n/x^n, which is constant between the cuts. */
may_t may_answer_with_arctangents(may_t antiderivative, const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    antiderivative = without_windings(antiderivative, x, true);
    const may_t parts = may_antidiff_parts(antiderivative, x);
    for (size_t i = 0; antiderivative != NULL && i < may_nops(parts); i++) {
        const may_t call = parts->child[i];
        const bool winds = may_is_call_of(call, MAY_FUNCTION_ATAN) &&
                           may_holds_part_with(call, x, note_tangent, &(may_t){NULL});
        const may_t weight = winds ? weight_of(call, antiderivative, x) : MAY_STAYS;
        if (may_found(weight) && may_query_depends(weight, x) &&
            !may_holds_part(weight, may_is_trigonometric) &&
            may_antidiff_vanishes(may_diff(weight, x))) {
            antiderivative = may_replace(antiderivative, call, without_windings(call, x, true));
        }
    }
    return antiderivative;
}

/* ---- Other calls ---- */

/* One with the same derivative, or else the call itself. */
static may_t other_call(may_t call, may_t x)
{
    const bool circular =
        may_is_call_of(call, MAY_FUNCTION_ATAN) || may_is_call_of(call, MAY_FUNCTION_ACOT);
    if (may_is_call_of(call, MAY_FUNCTION_LOG) && may_is_sine_or_cosine(call->child[0])) {
        return may_div(may_log(may_pow_si(call->child[0], 2)), MAY_TWO);
    }
    if (may_is_call_of(call, MAY_FUNCTION_LOG) && may_query_is_rational_in(call->child[0], x)) {
        const may_t below = may_denom(call->child[0]);
        const may_t order = below != NULL ? may_exponent_in(below, x) : NULL;
        return order == MAY_ZERO
                   ? call
                   : may_sub(may_log(may_expand(may_mul(call->child[0], may_pow(x, order)))),
                             may_mul(order, may_log(x)));
    }
    if (!circular && !may_is_call_of(call, MAY_FUNCTION_ATANH)) {
        return call;
    }
    const may_t u = call->child[0];
    for (may_factor_t p = {.of = u}; may_query_next_factor(&p);) {
        if (may_sum_p(p.base) && may_integer_p(p.exponent) &&
            !may_query_is_polynomial_in(p.base, x)) {
            return call;
        }
    }
    if (call->tag == MAY_FUNCTION_ACOT) {
        return may_neg(may_atan(u));
    }
    return circular ? may_neg(may_atan(may_div(MAY_ONE, u))) : may_atanh(may_div(MAY_ONE, u));
}

may_t may_answer_with_other_calls(may_t antiderivative, may_t x)
{
    const may_t parts = may_antidiff_parts(antiderivative, x);
    for (size_t i = 0; antiderivative != NULL && i < may_nops(parts); i++) {
        const may_t call = parts->child[i];
        const may_t other = other_call(call, x);
        if (other == call) {
            continue;
        }
        const may_t weight = weight_of(call, antiderivative, x);
        if (!may_found(weight)) {
            continue;
        }
        if (may_antidiff_vanishes(may_diff(weight, x))) {
            antiderivative = may_replace(antiderivative, call, other);
        } else if (call->tag == MAY_FUNCTION_ACOT && may_query_is_polynomial_in(weight, x)) {
            const may_t constant = may_query_value_at(weight, x, MAY_ZERO);
            antiderivative = may_add(may_replace(antiderivative, call, MAY_ZERO),
                                     may_add(may_mul(may_expand(may_sub(weight, constant)), call),
                                             may_mul(constant, other)));
        }
    }
    return antiderivative;
}
