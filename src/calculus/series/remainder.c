/* Private functions that are known only by a series at 0, or by an asymptotic one at inf. Each is a
 * call of a name that no text can hold, with its argument and two more that say which it is. */
#include "calculus/limit/analysis.h"

static const char name[] = "remainder'";

static may_t make(may_t z, may_t which, may_t number)
{
    const may_t children[] = {may_symbol(name, strlen(name)), z, which, number};
    return may_intern(&(may_sketch_t){MAY_NODE_CALL, .count = 4, .children = children});
}

may_t may_remainder(may_remainder_t which, int64_t derivative, may_t z)
{
    return make(z, MAY_SMALL(which), MAY_SMALL(derivative));
}

may_t may_known_by_expansion(may_t expansion, size_t serial, may_t z)
{
    return make(z, expansion, MAY_SMALL(serial));
}

bool may_is_remainder(may_t x)
{
    return may_is(x, MAY_NODE_CALL) && strcmp(may_symbol_name(x->child[0]), name) == 0;
}

may_t may_remainder_at(may_t remainder, may_t z)
{
    return make(z, remainder->child[2], remainder->child[3]);
}

may_t may_mirror_remainder(may_t remainder, may_t z)
{
    return may_is_small(remainder->child[2])
               ? may_remainder_at(remainder, z)
               : may_stuck("it is not known whether an O term is real");
}

/* ---- Coefficients ---- */

static may_t alternating(int64_t index, may_t x)
{
    return index / 2 % 2 == 0 ? x : may_neg(x);
}

/* Of z^-m, or of z^m, with m above 0. */
static may_t coefficient_of(may_remainder_t which, int64_t m)
{
    const may_t index = MAY_SMALL(m);
    const bool odd = m % 2 != 0;
    switch (which) {
    case MAY_REMAINDER_GAMMA:
        return may_div(may_zeta(MAY_SMALL(-m)), MAY_SMALL(-m));
    case MAY_REMAINDER_ERF:
        return alternating(m, coefficient_of(MAY_REMAINDER_ERFI, m));
    case MAY_REMAINDER_ERFI:
        return odd ? may_div(may_gamma(may_set_si_ui(m, 2)), may_sqrt(may_pi())) : MAY_ZERO;
    case MAY_REMAINDER_EI:
        return may_gamma(index);
    case MAY_REMAINDER_SINE:
    case MAY_REMAINDER_COSINE:
        return odd == (which == MAY_REMAINDER_SINE) ? alternating(m - 1, may_gamma(index))
                                                    : MAY_ZERO;
    case MAY_REMAINDER_EI_AT_ZERO:
        return may_pow_si(may_mul(index, may_factorial(index)), -1);
    case MAY_REMAINDER_CI_AT_ZERO:
        return odd ? MAY_ZERO : alternating(m, coefficient_of(MAY_REMAINDER_EI_AT_ZERO, m));
    default:
        return MAY_STAYS; /* the Stieltjes constants have no names here */
    }
}

typedef struct {
    may_remainder_t which;
    int64_t derivative;
    may_t point;
} known_t;

static bool is_at_infinity(may_remainder_t which)
{
    return which < MAY_REMAINDER_EI_AT_ZERO;
}

static may_t next_of_own_series(size_t index, void *data)
{
    const known_t *known = data;
    const bool falling = is_at_infinity(known->which);
    const int64_t m = (int64_t)index + (falling ? -known->derivative : known->derivative);
    may_t coefficient = m > 0 ? coefficient_of(known->which, m) : MAY_ZERO;
    for (int64_t j = 0; may_found(coefficient) && j < known->derivative; j++) {
        coefficient = may_mul(coefficient, MAY_SMALL((falling ? -m : m) - j));
    }
    return coefficient;
}

static may_t next_of_taylor_series(size_t index, void *data)
{
    const known_t *known = data;
    return may_div(may_remainder(known->which, known->derivative + (int64_t)index, known->point),
                   may_factorial(MAY_SMALL(index)));
}

/* ---- Expansions ---- */

/* Its exponents are integers unless z is w. */
static may_t expand_stored(may_expander_t *expander, may_t stored, may_t u)
{
    may_cutoff_t *cutoff = &expander->cutoff;
    if (u == may_single_term(MAY_ONE, MAY_ONE)) {
        return stored;
    }
    const may_t first = may_valuation(stored);
    const may_t outer = may_expansion_scale(cutoff, stored, may_neg(first), MAY_ONE);
    const may_t composed = may_compose_expansions(cutoff, outer, u, may_inf());
    return first != MAY_ZERO
               ? may_expansion_mul(cutoff, composed, may_expansion_pow(expander, u, first))
               : composed;
}

may_t may_expand_remainder(may_expander_t *expander, may_t remainder, may_t z)
{
    may_cutoff_t *cutoff = &expander->cutoff;
    const bool stored = !may_is_small(remainder->child[2]);
    known_t known = {stored ? MAY_REMAINDER_ZETA
                            : (may_remainder_t)may_small_value(remainder->child[2]),
                     may_small_value(remainder->child[3]), MAY_ZERO};
    z = may_with_leading_term(expander, z);
    if (z != NULL && may_compare_exponents(cutoff, may_valuation(z), MAY_ZERO) < 0 &&
        is_at_infinity(known.which)) {
        const may_t t = may_expansion_pow(expander, z, MAY_MINUS_ONE);
        const may_t lift =
            t != NULL ? may_exponent_product(may_valuation(t), MAY_SMALL(known.derivative)) : NULL;
        return may_compose(cutoff, t, may_exponent_sum(may_reach(cutoff, t), lift),
                           next_of_own_series, &known);
    }
    const may_t u = may_small_part(expander, z, &known.point);
    if (u == NULL || !stored) {
        return may_compose(cutoff, u, may_reach(cutoff, u),
                           known.point == MAY_ZERO ? next_of_own_series : next_of_taylor_series,
                           &known);
    }
    return known.point == MAY_ZERO
               ? expand_stored(expander, remainder->child[2], u)
               : may_stuck("the argument of a series nears its point too slowly");
}
