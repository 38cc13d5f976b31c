/* Expansions: finite sums of terms c w^e as w falls to 0, with what is left out in O(w^order).
 *
 * One is a list: its order, or inf if it is exact, and then each exponent and its coefficient, by
 * rising exponent. Exponents are real, and need not be rational. Coefficients are expanded, and are
 * not 0 by their form; they may vary, but more slowly than any power of w. Every function here
 * passes a NULL operand through. */
#ifndef MAY_CALCULUS_SERIES_EXPANSION_H
#define MAY_CALCULUS_SERIES_EXPANSION_H

#include "calculus/calculus.h"

enum {
    MAY_MOST_SERIES_TERMS = 1 << 20
};

/* How much of a result is kept. Whatever is cut shows in its order, so any choice is right. */
typedef struct {
    may_t span;   /* of exponents, above the first; or NULL */
    size_t terms; /* after the first, if there is no span */
    size_t *work; /* the products of coefficients that may still be made; or NULL */
    bool has_cut; /* a greater span would have given more */
    bool failed;  /* two exponents could not be compared, and the error is set */
} may_cutoff_t;

static inline may_t may_expansion_order(may_t a)
{
    return a->child[0];
}

static inline size_t may_expansion_length(may_t a)
{
    return a->count / 2;
}

static inline may_t may_expansion_exponent(may_t a, size_t index)
{
    return a->child[2 * index + 1];
}

static inline may_t may_expansion_coefficient(may_t a, size_t index)
{
    return a->child[2 * index + 2];
}

static inline may_pairs_t may_expansion_terms_from(may_t a, size_t index)
{
    return (may_pairs_t){a->child + 2 * index + 1, may_expansion_length(a) - index};
}

static inline bool may_expansion_is_exact(may_t a)
{
    return may_has(may_expansion_order(a), MAY_FLAG_INFINITE);
}

/* The first exponent, or else the order. */
static inline may_t may_expansion_valuation(may_t a)
{
    return a->child[a->count > 1];
}

/* False, with an error, if the cutoff allows no more. */
bool may_series_charge_work(may_cutoff_t *cutoff, size_t work);

/* ---- Exponents, which may be inf ---- */

int may_series_compare_exponents(may_cutoff_t *cutoff, may_t a, may_t b);
may_t may_series_lower_exponent(may_cutoff_t *cutoff, may_t a, may_t b);
may_t may_series_exponent_sum(may_t a, may_t b);
may_t may_series_exponent_product(may_t a, may_t b);

/* The rational of which all exponents, less the origin, are whole multiples: 0 if they equal the
 * origin, and MAY_STAYS if one is irrational. It divides the step that is given. */
may_t may_series_common_step(may_t step, may_t a, may_t origin);

/* ---- Making (expansion.c) ---- */

/* x expanded, or held if that would be long. */
may_t may_series_as_coefficient(may_t x);

/* From (exponent, coefficient) pairs that are in order; and from any, which this clears. */
may_t may_expansion(may_t order, may_pairs_t terms);
may_t may_expansion_gather(may_cutoff_t *cutoff, may_t order, may_vector_t *terms);

may_t may_expansion_term(may_t exponent, may_t coefficient);
may_t may_series_big_o(may_t order);

/* The terms from this index on; those below an order; and all, as if nothing were left out. */
may_t may_expansion_tail(may_t a, size_t index);
may_t may_expansion_below(may_cutoff_t *cutoff, may_t a, may_t order);
may_t may_expansion_as_exact(may_t a);

/* ---- Arithmetic (expansion.c) ---- */

/* Appends the terms of a * coefficient * w^exponent, and lowers *order to that of this product. */
bool may_expansion_append_scaled(may_cutoff_t *cutoff, may_vector_t *terms, may_t *order, may_t a,
                                 may_t exponent, may_t coefficient);

/* a * coefficient * w^exponent; and a + coefficient * b. */
may_t may_expansion_scale(may_cutoff_t *cutoff, may_t a, may_t exponent, may_t coefficient);
may_t may_expansion_add(may_cutoff_t *cutoff, may_t a, may_t coefficient, may_t b);

/* The product below an order, or as far as the cutoff goes. */
may_t may_expansion_mul_below(may_cutoff_t *cutoff, may_t a, may_t b, may_t order);
may_t may_expansion_mul(may_cutoff_t *cutoff, may_t a, may_t b);

/* Multiplies each term by its exponent to the power 1 or -1: w d/dw, and its inverse. */
may_t may_expansion_weigh(may_t a, may_t power);

/* ---- Functions of a u whose valuation is positive (elementary.c) ---- */

/* The order up to which they are found. */
may_t may_series_reach(may_cutoff_t *cutoff, may_t u);

/* The sum of next(k, data) u^k below an order. The callback gets k = 0, 1, ... in turn, and gives a
 * coefficient, or MAY_STAYS if this one is not known. */
typedef may_t may_series_next_coefficient_t(size_t index, void *data);
may_t may_series_substitute(may_cutoff_t *cutoff, may_t u, may_t order,
                            may_series_next_coefficient_t *next, void *data);

/* The same for the coefficients of an expansion whose exponents are natural numbers. */
may_t may_expansion_compose(may_cutoff_t *cutoff, may_t outer, may_t u, may_t order);

may_t may_expansion_exp(may_cutoff_t *cutoff, may_t u);
may_t may_expansion_log1p(may_cutoff_t *cutoff, may_t u);
may_t may_expansion_pow1p(may_cutoff_t *cutoff, may_t u, may_t exponent); /* (1 + u)^exponent */

/* sine * sin(u) + cosine * cos(u); and tan(u). Or the same for the hyperbolic functions. */
may_t may_expansion_sinusoid(may_cutoff_t *cutoff, const may_family_t *family, may_t u, may_t sine,
                             may_t cosine);
may_t may_expansion_tangent(may_cutoff_t *cutoff, const may_family_t *family, may_t u);

/* The inverse function of u = w + ..., whose exponents are integers. */
may_t may_expansion_revert(may_cutoff_t *cutoff, may_t u);

#endif
