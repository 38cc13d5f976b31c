/* Private functions that are known only by a series at 0, or by an asymptotic one at inf. Each is a
 * call of a name that no text can hold, with its argument and three more that say which it is. */
#include "calculus/limit/analysis.h"

static const char name[] = "remainder'";

static may_t make(may_t z, may_t which, may_t number, may_t order)
{
    const may_t children[] = {may_symbol(name, strlen(name)), z, which, number, order};
    return may_intern(&(may_sketch_t){MAY_NODE_CALL, .count = 5, .children = children});
}

/* A remainder's number is its first place among the local forms of all records. */
static const may_remainder_t *numbered(int64_t number)
{
    const may_function_t *function = may_functions[number / 2 / MAY_MOST_LOCAL_FORMS];
    return function->local_forms[number / 2 % MAY_MOST_LOCAL_FORMS].remainders[number % 2];
}

may_t may_limit_remainder(const may_remainder_t *remainder, may_t order, may_t derivative, may_t z)
{
    int64_t number = 0;
    while (numbered(number) != remainder) {
        number++;
    }
    return make(z, MAY_SMALL(number), derivative, remainder->ordered ? order : MAY_ZERO);
}

may_t may_limit_known_by_expansion(may_t expansion, size_t serial, may_t z)
{
    return make(z, expansion, MAY_SMALL(serial), MAY_ZERO);
}

bool may_limit_is_remainder(may_t x)
{
    return may_is(x, MAY_NODE_CALL) && strcmp(may_symbol_name(x->child[0]), name) == 0;
}

may_t may_limit_remainder_at(may_t remainder, may_t z)
{
    return make(z, remainder->child[2], remainder->child[3], remainder->child[4]);
}

may_t may_limit_mirror_remainder(may_t remainder, may_t z)
{
    return may_is_small(remainder->child[2])
               ? make(z, remainder->child[2], remainder->child[3], may_conj(remainder->child[4]))
               : may_limit_stuck("it is not known whether an O term is real");
}

/* ---- Coefficients ---- */

typedef struct {
    const may_remainder_t *which;
    may_t order;
    int64_t derivative;
    may_t point;
} known_t;

static may_t next_of_own_series(size_t index, void *data)
{
    const known_t *known = data;
    const bool falling = known->which->at_infinity;
    const int64_t m = (int64_t)index + (falling ? -known->derivative : known->derivative);
    may_t coefficient = m > 0 ? known->which->coefficient(m, known->order) : MAY_ZERO;
    for (int64_t j = 0; may_found(coefficient) && j < known->derivative; j++) {
        coefficient = may_mul(coefficient, MAY_SMALL((falling ? -m : m) - j));
    }
    return coefficient;
}

static may_t next_of_taylor_series(size_t index, void *data)
{
    const known_t *known = data;
    return may_div(may_limit_remainder(known->which, known->order,
                                       MAY_SMALL(known->derivative + (int64_t)index), known->point),
                   may_factorial(MAY_SMALL(index)));
}

/* ---- Expansions ---- */

/* Its exponents are integers unless z is w. */
static may_t expand_stored(may_expander_t *expander, may_t stored, may_t u)
{
    may_cutoff_t *cutoff = &expander->cutoff;
    if (u == may_expansion_term(MAY_ONE, MAY_ONE)) {
        return stored;
    }
    const may_t first = may_expansion_valuation(stored);
    const may_t outer = may_expansion_scale(cutoff, stored, may_neg(first), MAY_ONE);
    const may_t composed = may_expansion_compose(cutoff, outer, u, may_inf());
    return first != MAY_ZERO
               ? may_expansion_mul(cutoff, composed, may_expansion_pow(expander, u, first))
               : composed;
}

may_t may_expander_remainder(may_expander_t *expander, may_t remainder, may_t z)
{
    may_cutoff_t *cutoff = &expander->cutoff;
    const bool stored = !may_is_small(remainder->child[2]);
    known_t known = {stored ? NULL : numbered(may_small_value(remainder->child[2])),
                     remainder->child[4], may_small_value(remainder->child[3]), MAY_ZERO};
    z = may_expander_with_leading_term(expander, z);
    if (z != NULL &&
        may_series_compare_exponents(cutoff, may_expansion_valuation(z), MAY_ZERO) < 0 && !stored &&
        known.which->at_infinity) {
        const may_t t = may_expansion_pow(expander, z, MAY_MINUS_ONE);
        const may_t lift = t != NULL ? may_series_exponent_product(may_expansion_valuation(t),
                                                                   MAY_SMALL(known.derivative))
                                     : NULL;
        return may_series_substitute(cutoff, t,
                                     may_series_exponent_sum(may_series_reach(cutoff, t), lift),
                                     next_of_own_series, &known);
    }
    const may_t u = may_expander_small_part(expander, z, &known.point);
    if (u == NULL || !stored) {
        return may_series_substitute(
            cutoff, u, may_series_reach(cutoff, u),
            known.point == MAY_ZERO ? next_of_own_series : next_of_taylor_series, &known);
    }
    return known.point == MAY_ZERO
               ? expand_stored(expander, remainder->child[2], u)
               : may_limit_stuck("the argument of a series nears its point too slowly");
}
