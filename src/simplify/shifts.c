/* gamma and its kin, by the recurrences, reflections and duplications in their records.
 *
 * Calls of one function whose variables differ by integers make a CLASS, and are all written in the
 * one with the lowest variable, which brings no new pole. Rational algebra then cancels them, and
 * what is left of the shifts is taken back into the calls. */
#include <stdlib.h>

#include "simplify/transform.h"

enum {
    LONGEST_SHIFT = 64,
    MOST_CALLS = 48
};

bool may_simplify_recurs(may_t x)
{
    const may_function_t *function = may_is(x, MAY_NODE_FUNCTION) ? may_functions[x->tag] : NULL;
    return function != NULL && (function->ratio != NULL || function->difference != NULL ||
                                x->tag == MAY_FUNCTION_BINOMIAL);
}

/* ---- Binomials ---- */

/* At a negative integer n, binomial(n, k) is a limit in n alone. So identities of gamma hold if n
 * is no such integer. */
static bool avoids_poles(may_t top)
{
    return may_proved(top, MAY_BE_EVEN | MAY_BE_ODD) ||
           may_query_shown(may_add(top, MAY_ONE), MAY_IS_POSITIVE);
}

/* They hold too if n can move while k stays. */
static bool moves_alone(may_t top, may_t bottom)
{
    const may_t symbols = may_symbols(top) != 0 ? may_indets(top) : NULL;
    return symbols != NULL && !may_query_holds_any(bottom, symbols);
}

static bool is_quotient(may_t binomial, const may_vector_t *calls)
{
    const may_t top = binomial->child[0];
    if (avoids_poles(top)) {
        return true;
    }
    for (size_t i = 0; i < calls->count; i++) {
        if (may_is_call_of(calls->items[i], MAY_FUNCTION_BINOMIAL) &&
            !moves_alone(top, may_variable_of(calls->items[i]))) {
            return false;
        }
    }
    return true;
}

static may_t as_gammas(may_t call, const may_vector_t *calls)
{
    return may_is_call_of(call, MAY_FUNCTION_BINOMIAL) && is_quotient(call, calls)
               ? may_formula_at(call, may_functions[call->tag]->definition)
               : call;
}

/* ---- Classes ---- */

/* The integer by which the variable of `other` passes this one, if they are calls of one function
 * and not far apart; or else MAY_STAYS. */
static may_t steps_between(may_t call, may_t variable, may_t other)
{
    if (other->tag != call->tag || call->tag == MAY_FUNCTION_BINOMIAL ||
        memcmp(call->child, other->child, (call->count - 1) * sizeof *call->child) != 0) {
        return MAY_STAYS;
    }
    const may_t steps = may_sub(may_variable_of(other), variable);
    return steps == NULL || (may_is_small(steps) && llabs(may_small_value(steps)) <= LONGEST_SHIFT)
               ? steps
               : MAY_STAYS;
}

/* The later of two classes whose variables add up to integers is written in the earlier. */
static may_t reflected(may_t call, const may_vector_t *calls)
{
    const may_t variable = may_variable_of(call);
    const char *reflection = may_functions[call->tag]->reflection;
    for (size_t i = 0; reflection != NULL && i < calls->count; i++) {
        const may_t other = calls->items[i];
        const may_t fractions[] = {
            may_sub(variable, may_number_floor(may_rational_constant_term(variable))),
            may_sub(may_variable_of(other),
                    may_number_floor(may_rational_constant_term(may_variable_of(other))))};
        const may_t steps = steps_between(call, may_neg(variable), other);
        if (steps == NULL || fractions[0] == NULL || fractions[1] == NULL) {
            return NULL;
        }
        if (steps != MAY_STAYS && may_order(fractions[1], fractions[0]) < 0) {
            return may_expand(may_formula_at(call, reflection));
        }
    }
    return call;
}

/* A call that lies half an odd number above another, which is then at a pole if the new ones are.
 */
static may_t doubled(may_t call, const may_vector_t *calls)
{
    const char *duplication = may_functions[call->tag]->duplication;
    for (size_t i = 0; duplication != NULL && i < calls->count; i++) {
        const may_t steps = steps_between(
            call, may_sub(may_variable_of(call), may_div(MAY_ONE, MAY_TWO)), calls->items[i]);
        if (steps == NULL || (steps != MAY_STAYS && may_small_value(steps) <= 0)) {
            return steps != NULL ? may_expand(may_formula_at(call, duplication)) : NULL;
        }
    }
    return call;
}

static may_t lowered(may_t call, const may_vector_t *calls)
{
    const may_t variable = may_variable_of(call);
    const double value = may_is_rational(variable) ? may_number_to_double(variable) : 0;
    int64_t lowest = value > 1 && value < LONGEST_SHIFT && may_functions[call->tag]->ratio != NULL
                         ? -(int64_t)value
                         : 0;
    for (size_t i = 0; i < calls->count; i++) {
        const may_t steps = steps_between(call, variable, calls->items[i]);
        if (steps == NULL) {
            return NULL;
        }
        lowest = steps != MAY_STAYS ? MAY_MIN(lowest, may_small_value(steps)) : lowest;
    }
    return lowest != 0 ? may_shifted_call(call, lowest) : call;
}

static may_t with_images(may_t x, may_t (*image)(may_t call, const may_vector_t *calls))
{
    may_vector_t calls;
    may_vector_init(&calls);
    may_t images[MOST_CALLS];
    x = may_simplify_append_calls(&calls, x, may_simplify_recurs) ? x : NULL;
    if (x != NULL && calls.count <= MOST_CALLS) {
        for (size_t i = 0; i < calls.count; i++) {
            images[i] = image(calls.items[i], &calls);
        }
        x = may_replace_all(x, calls.count, calls.items, images);
    }
    may_vector_clear(&calls);
    return x;
}

may_t may_simplify_shift(may_t x)
{
    return with_images(with_images(with_images(x, as_gammas), reflected), lowered);
}

may_t may_simplify_double(may_t x)
{
    const may_t paired = with_images(x, doubled);
    return paired != x ? with_images(paired, lowered) : x;
}

/* ---- Back into the calls ---- */

/* x with the call moved by one step, if the ratio of that step cancels a factor. */
static may_t absorbed(may_t x, const may_factor_t *power, int64_t step)
{
    const may_t call = power->base;
    const may_t moved = may_apply_like(call, may_add(may_variable_of(call), MAY_SMALL(step)));
    const may_t lower = step > 0 ? call : moved;
    const may_t ratio =
        lower != NULL && may_is_call_of(lower, call->tag)
            ? may_distributed(may_formula_at(lower, may_functions[call->tag]->ratio))
            : MAY_ZERO;
    const int64_t side = may_number_sign(power->exponent);
    /* n/gamma(n + 1) has a value at 0, which 1/gamma(n) lacks. */
    if (step < 0 && side < 0 && may_proved(may_variable_of(call), MAY_IS_INTEGER) &&
        !may_query_shown_less(MAY_ONE, may_variable_of(call))) {
        return x;
    }
    for (may_factor_t f = {.of = x}; may_nterms(ratio) > 0 && may_query_next_factor(&f);) {
        may_t firsts[2][2];
        if (!may_is_small(f.exponent) || may_number_sign(f.exponent) != side * step ||
            !may_term_at(firsts[0], ratio, 0) || !may_term_at(firsts[1], f.base, 0)) {
            continue;
        }
        const may_t number = may_div(firsts[0][1], firsts[1][1]);
        if (may_scale_terms(number, f.base) == ratio) {
            const int64_t count = side * MAY_MIN(llabs(may_small_value(f.exponent)),
                                                 llabs(may_small_value(power->exponent)));
            const may_t factors[] = {x, may_pow_si(may_div(moved, call), count),
                                     may_pow_si(number, -step * count),
                                     may_pow_si(f.base, -step * count)};
            return may_query_shorter_form(x, may_mul_all(MAY_COUNT(factors), factors));
        }
    }
    return x;
}

/* gamma(a + b - 1) / (gamma(a) gamma(b)) is binomial(a + b - 2, a - 1), for each two divisors. */
static may_t with_binomials(may_t x)
{
    for (may_factor_t f = {.of = x}; may_query_next_factor(&f);) {
        for (may_factor_t g = {.of = f.of, .index = f.index - 1};
             may_is_call_of(f.base, MAY_FUNCTION_GAMMA) && x != NULL &&
             may_query_next_factor(&g);) {
            if (!may_is_call_of(g.base, MAY_FUNCTION_GAMMA) || !may_is_small(g.exponent)) {
                continue;
            }
            const may_t bottoms[] = {may_sub(f.base->child[0], MAY_ONE),
                                     may_sub(g.base->child[0], MAY_ONE)};
            const may_t top = may_add(bottoms[0], bottoms[1]);
            const may_t whole = top != NULL && !may_is_number(top) ? may_factorial(top) : NULL;
            const may_t bottom = may_query_shorter_form(bottoms[0], bottoms[1]);
            if (whole != NULL && bottom != NULL && may_exponent_in(x, whole) != MAY_ZERO &&
                (moves_alone(top, bottom) || avoids_poles(top))) {
                const may_t binomial = may_binomial(top, bottom);
                const may_t change = may_div(may_mul(binomial, may_mul(f.base, g.base)), whole);
                x = may_query_shorter_form(
                    x, may_mul(x, may_pow_si(change, -may_number_sign(g.exponent))));
            }
        }
    }
    return x;
}

may_t may_simplify_absorb(may_t x)
{
    for (may_t before = NULL; x != before && x != NULL && may_is_product(x);) {
        before = x;
        for (may_factor_t f = {.of = x}; x == before && may_query_next_factor(&f);) {
            if (may_simplify_recurs(f.base) && may_functions[f.base->tag]->ratio != NULL &&
                may_is_small(f.exponent)) {
                x = absorbed(x, &f, 1);
                x = x != before ? x : absorbed(x, &f, -1);
            }
        }
    }
    return with_binomials(x);
}
