/* Hermite's reduction (1872) of a rational function times y, whose logarithmic derivative has only
 * simple poles, at the roots of Q. The derivative of s Q y is y times s' Q + s growth. */
#include "calculus/integral/heuristic/antidiff.h"

enum {
    MOST_REDUCTIONS = 128,
    REDUCTION_WORK = 20
};

#define LARGEST_REDUCED 2e4 /* in may_query_size */

typedef struct {
    may_t x;
    may_t radicand;
    may_t growth;
} reduction_t;

may_factor_t may_antidiff_pole_of(may_t term, may_t x)
{
    for (may_factor_t p = {.of = term}; may_query_next_factor(&p);) {
        if (may_is_small(p.exponent) && may_small_value(p.exponent) < 0 &&
            may_query_depends(p.base, x)) {
            return p;
        }
    }
    return (may_factor_t){.base = NULL};
}

/* The s that gives the leading part of this term at its pole; MAY_STAYS if there is none. A factor
 * of Q that is taken away leaves no pole behind. */
static may_t reducer_at_pole(const reduction_t *r, may_t term, may_factor_t pole)
{
    const may_t x = r->x;
    const may_t p = pole.base;
    const bool divides = may_rem(r->radicand, p, x) == MAY_ZERO;
    if (!divides && pole.exponent == MAY_MINUS_ONE) {
        return MAY_STAYS;
    }
    const may_t exponent = divides ? pole.exponent : may_add(pole.exponent, MAY_ONE);
    const may_t slope = may_mul(exponent, may_diff(p, x));
    const may_t weight = divides ? may_add(may_mul(slope, may_quo(r->radicand, p, x)), r->growth)
                                 : may_mul(slope, r->radicand);
    const may_t euclid = may_gcdex(weight, p, x);
    if (may_op(euclid, 0) != MAY_ONE) {
        return MAY_STAYS;
    }
    const may_t above = may_div(term, may_pow(p, pole.exponent));
    return may_mul(may_rem(may_mul(above, may_op(euclid, 1)), p, x), may_pow(p, exponent));
}

/* The same at infinity. */
static may_t reducer_of_polynomial(const reduction_t *r, may_t polynomial)
{
    const may_t x = r->x;
    if (polynomial == MAY_ZERO) {
        return MAY_STAYS;
    }
    const may_t degree = may_degree(polynomial, x);
    const may_t own = may_degree(r->radicand, x);
    const may_t power = may_add(may_sub(degree, own), MAY_ONE);
    const may_t weight = may_expand(may_add(may_mul(power, may_coeff(r->radicand, x, own)),
                                            may_coeff(r->growth, x, may_sub(own, MAY_ONE))));
    return may_proved(power, MAY_IS_NONNEGATIVE) && weight != MAY_ZERO
               ? may_div(may_mul(may_coeff(polynomial, x, degree), may_pow(x, power)), weight)
               : MAY_STAYS;
}

/* The highest pole goes first, since taking one away changes those below it. */
static may_t next_reducer(const reduction_t *r, may_t fractions)
{
    may_t polynomial = MAY_ZERO;
    may_t reducer = MAY_STAYS;
    int64_t lowest = 0;
    for (may_addend_t t = {.of = may_distributed(fractions)}; may_query_next_term(&t);) {
        const may_factor_t pole = may_antidiff_pole_of(t.value, r->x);
        if (pole.base == NULL) {
            polynomial = may_add(polynomial, t.value);
        } else if (may_small_value(pole.exponent) < lowest) {
            const may_t own = reducer_at_pole(r, t.value, pole);
            reducer = own != MAY_STAYS ? own : reducer;
            lowest = own != MAY_STAYS ? may_small_value(pole.exponent) : lowest;
        }
    }
    return reducer != MAY_STAYS ? reducer : reducer_of_polynomial(r, polynomial);
}

may_t may_antidiff_reduce(may_search_t *search, may_t *g, may_t radicand, may_t growth, may_t x)
{
    const reduction_t r = {x, radicand, growth};
    may_t taken = MAY_ZERO;
    for (int round = 0;; round++) {
        *g = may_partfrac(*g, x);
        const bool light = *g != NULL && may_query_size(*g) <= LARGEST_REDUCED;
        const may_t s = round < MOST_REDUCTIONS && light ? next_reducer(&r, *g) : MAY_STAYS;
        if (!may_found(s)) {
            *g = s != NULL ? *g : NULL;
            return *g != NULL ? taken : NULL;
        }
        search->work -= REDUCTION_WORK;
        taken = may_add(taken, s);
        *g = may_sub(*g, may_add(may_mul(may_diff(s, x), radicand), may_mul(s, growth)));
    }
}
