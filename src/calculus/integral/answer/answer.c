/* The order of the last steps, and the choice among answers. */
#include "calculus/integral/answer/answer.h"

#define LONGEST 5e4 /* in may_query_size */

enum {
    MOST_TERMS = 256,
    MOST_RETRIED = 400, /* in may_query_size */
    HUGE_ANSWER = 2000,
    LONG_ANSWER = 5 /* times the size of the integrand */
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
                                          may_answer_compacted, may_answer_with_arctangents};
    for (size_t i = 0; integrand.parts != NULL && antiderivative != NULL && i < MAY_COUNT(steps);
         i++) {
        const may_t next = may_tried(steps[i](antiderivative, &integrand));
        antiderivative = next != MAY_STAYS ? next : antiderivative;
    }
    return integrand.parts != NULL && antiderivative != NULL
               ? may_answer_without_steps(antiderivative, &integrand)
               : NULL;
}

/* ---- Other answers ---- */

/* Whether it has a function with parameters that the first one lacks. */
static bool brings_function(may_t answer, may_t first, may_t x)
{
    const may_t parts = may_antidiff_parts(answer, x);
    const may_t known = may_antidiff_parts(first, x);
    for (size_t i = 0; i < may_nops(parts); i++) {
        const may_t call = parts->child[i];
        bool lacking = may_is(call, MAY_NODE_FUNCTION) && call->count > 1;
        for (size_t j = 0; lacking && j < may_nops(known); j++) {
            lacking = !may_is_call_of(known->child[j], call->tag);
        }
        if (lacking) {
            return true;
        }
    }
    return false;
}

/* A chain of substitutions may nest radicals that the last pass does without; and the half angle
 * doubles the degree of a denominator. */
static bool is_improvable(may_t answer, may_t f, may_t x)
{
    if (may_query_size(answer) < LONG_ANSWER * may_query_size(f) ||
        may_antidiff_may_jump(answer, x)) {
        return false;
    }
    return !may_answer_is_fraction(f, x) ||
           (may_holds_part(answer, may_is_rootof) && !may_query_is_rational_in(f, x));
}

/* The answer of the last pass is taken if the first jumps; or if it is shorter, and brings no new
 * function with parameters; nor I, unless the first is huge or has ROOTOFs. */
static may_t or_by_last_pass(may_t first, may_t f, may_t x)
{
    if (first == NULL || may_query_size(f) > MOST_RETRIED || may_has(f, MAY_FLAG_INEXACT) ||
        (first != MAY_STAYS && !is_improvable(first, f, x))) {
        return first;
    }
    const may_t second = may_antidiff_by_last_pass(f, x);
    if (!may_found(second)) {
        return second != NULL ? first : NULL;
    }
    if (first == MAY_STAYS) {
        return may_answer_finished(second, f, x);
    }
    const bool wanted =
        !brings_function(second, first, x) &&
        (!may_antidiff_is_complex(second) || may_antidiff_is_complex(first) ||
         may_query_size(first) > HUGE_ANSWER || may_holds_part(first, may_is_rootof));
    return wanted ? may_query_shorter_form(first, may_answer_finished(second, f, x)) : first;
}

void may_answer_choose(may_t sides[2], may_t f, may_t x, bool special)
{
    const bool poor = sides[1] != MAY_ZERO || may_antidiff_is_complex(sides[0]);
    may_t turned = poor ? may_tried(may_answer_by_turning(f, x)) : MAY_STAYS;
    if (turned == MAY_STAYS) {
        const may_t done = sides[1] != MAY_ZERO ? may_sub(f, sides[1]) : f;
        const may_t first = may_answer_finished(sides[0], done, x);
        sides[0] = special ? first : or_by_last_pass(first, done, x);
        if (sides[0] != MAY_STAYS) {
            return;
        }
        turned = poor ? MAY_STAYS : may_tried(may_answer_by_turning(f, x));
    }
    sides[0] = turned != MAY_STAYS ? turned : MAY_ZERO;
    sides[1] = turned != MAY_STAYS ? MAY_ZERO : f;
}
