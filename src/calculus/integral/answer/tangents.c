/* Logarithms and arctangents of a line in a tangent, which jump at its poles, in sines and cosines.
 */
#include "calculus/integral/answer/answer.h"
#include "ratfun/ratfun.h"

/* ---- Logarithms ---- */

/* The integrand is finite at those poles if the
 * logarithms of the cosine cancel. */
may_t may_answer_logarithms_in_legs(may_t antiderivative, const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    may_angle_t angle;
    if (!may_antidiff_find_angle(&angle, integrand) || angle.family->square > 0) {
        return antiderivative;
    }
    const may_t t = may_fresh_symbol(x, 0, antiderivative);
    may_t sum = antiderivative;
    for (int halved = 0; halved < 2; halved++) {
        const may_t pole = may_log(may_cos(angle.angle));
        may_t other = MAY_ZERO;
        may_t winding = MAY_ZERO;
        may_t order = MAY_ZERO;
        for (may_addend_t term = {.of = may_distributed(sum)}; may_query_next_term(&term);) {
            may_t constant;
            const may_t part = may_query_factors_with(&constant, term.value, x);
            const may_t p = part != NULL && may_is_call_of(part, MAY_FUNCTION_LOG)
                                ? may_replace(part->child[0], may_tan(angle.angle), t)
                                : x;
            const may_t image = may_query_depends(p, x)
                                    ? MAY_STAYS
                                    : may_tried(may_antidiff_homogeneous_logarithm(&angle, p, t));
            if (may_found(image)) {
                const may_t degree = may_degree(p, t);
                order = may_add(order, may_mul(degree, constant));
                winding = degree == MAY_ONE ? may_add(winding, constant) : winding;
                term.value = may_mul(constant, may_add(image, may_mul(degree, pole)));
            }
            other = may_add(other, term.value);
        }
        const bool cancels = order != NULL && winding != MAY_ZERO &&
                             !may_holds_part(order, may_is_rootof) &&
                             may_tried(may_normal(may_antidiff_if_light(order))) == MAY_ZERO;
        sum = cancels && may_shows_nonzero_somewhere(winding) ? other : sum;
        angle.angle = may_distributed(may_div(angle.angle, MAY_TWO));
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
    const may_t call = may_atan(may_replace(may_antidiff_primitive(ratio), r, root));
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
    if (!unsure || may_symbols(line.slope) == 0 || may_antidiff_is_complex(call->child[0])) {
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
                   may_holds_part_with(part, x, note_tangent, &tangent) &&
                   may_query_is_linear(tangent->child[0], x)) {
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

may_t may_answer_with_arctangents(may_t antiderivative, const may_integrand_t *integrand)
{
    return without_windings(antiderivative, integrand->x, true);
}
