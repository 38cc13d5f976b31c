/* Radicals of a + b cos(u) + c sin(u). The search writes them in exp(I u), which gives long answers
 * that cross cuts. But b cos(u) + c sin(u) is r cos(w), for an angle w that is turned from u. */
#include "calculus/integral/answer/answer.h"

typedef struct {
    may_t radicand;
    may_t u;
    may_t rest, b, c;
} wave_t;

static bool read_wave(wave_t *wave, may_t radicand, may_t x)
{
    *wave = (wave_t){radicand, NULL, MAY_ZERO, MAY_ZERO, MAY_ZERO};
    for (may_addend_t t = {.of = radicand}; may_query_next_term(&t);) {
        may_t constant;
        const may_t part = may_query_factors_with(&constant, t.value, x);
        if (part == MAY_ONE) {
            wave->rest = may_add(wave->rest, constant);
            continue;
        }
        if (part == NULL || (wave->u != NULL && may_op(part, 0) != wave->u) ||
            !(may_is_call_of(part, MAY_FUNCTION_COS) || may_is_call_of(part, MAY_FUNCTION_SIN))) {
            return false;
        }
        wave->u = part->child[0];
        may_t *weight = part->tag == MAY_FUNCTION_COS ? &wave->b : &wave->c;
        *weight = may_add(*weight, constant);
    }
    return wave->b != MAY_ZERO && wave->c != MAY_ZERO && may_query_is_linear(wave->u, x);
}

/* A square root of b^2 + c^2: the rest, if that is one; and else one with the sign of b if that is
 * known. */
static may_t radius_of(const wave_t *wave)
{
    const may_t square = may_expand(may_add(may_mul(wave->b, wave->b), may_mul(wave->c, wave->c)));
    if (may_expand(may_mul(wave->rest, wave->rest)) == square) {
        return wave->rest;
    }
    return may_proved(wave->b, MAY_IS_NEGATIVE) ? may_neg(may_sqrt(square)) : may_sqrt(square);
}

static may_t in_turned_angle(const wave_t *wave, may_t f, may_t x)
{
    const may_t b = wave->b;
    const may_t c = wave->c;
    const may_t radius = radius_of(wave);
    if (!may_query_is_nonzero(radius) || !may_query_is_nonzero(may_add(b, radius))) {
        return MAY_STAYS;
    }
    const may_t w = may_fresh_symbol(x, 0, f);
    const may_t r = may_symbols(radius) != 0 ? may_fresh_symbol(w, 0, f) : radius;
    const may_t old[] = {may_cos(wave->u), may_sin(wave->u)};
    const may_t turned[] = {may_cos(w), may_sin(w)};
    const may_t radicand = may_add(wave->rest == radius ? r : wave->rest, may_mul(r, turned[0]));
    const may_t olds[] = {wave->radicand, old[0], old[1]};
    const may_t images[] = {radicand,
                            may_div(may_sub(may_mul(b, turned[0]), may_mul(c, turned[1])), r),
                            may_div(may_add(may_mul(c, turned[0]), may_mul(b, turned[1])), r)};
    const may_t g = may_replace_all(may_tan2sincos(f), MAY_COUNT(olds), olds, images);
    const may_t found = g != NULL && !may_query_depends(g, x) ? may_antidiff(g, w) : NULL;
    if (found == NULL || may_holds_binder(found)) {
        return may_tried(NULL);
    }
    const may_t turn = may_proved(may_div(b, radius), MAY_IS_POSITIVE)
                           ? may_atan(may_div(c, b))
                           : may_mul(MAY_TWO, may_atan(may_div(c, may_add(b, radius))));
    const may_t news[] = {radicand, turned[0], turned[1], w, r};
    const may_t values[] = {wave->radicand,
                            may_div(may_add(may_mul(b, old[0]), may_mul(c, old[1])), radius),
                            may_div(may_sub(may_mul(b, old[1]), may_mul(c, old[0])), radius),
                            may_sub(wave->u, turn), radius};
    const may_t back = may_replace_all(found, MAY_COUNT(news) - (r == radius), news, values);
    return may_antidiff_if_defined(may_div(back, may_diff(wave->u, x)));
}

may_t may_answer_by_turning(may_t f, may_t x)
{
    for (may_factor_t p = {.of = may_has(f, MAY_FLAG_INEXACT) ? NULL : f};
         may_query_next_factor(&p);) {
        wave_t wave;
        if (!may_integer_p(p.exponent) && may_sum_p(p.base) && read_wave(&wave, p.base, x)) {
            return in_turned_angle(&wave, f, x);
        }
    }
    return MAY_STAYS;
}
