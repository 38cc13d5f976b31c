/* Sums. A sum has two or more terms with distinct monomials, none of them a sum.
 *
 * It is PACKED (packed.h) if it has at least MAY_PACKED_TERMS terms and fits the limits there, and
 * is LISTED otherwise: (monomial, coefficient) pairs in term order. The value alone decides. */
#ifndef MAY_EXPR_FORM_SUM_H
#define MAY_EXPR_FORM_SUM_H

#include "expr/form/product.h"

/* A sum in the making. A failed push shows in the result, and finishing frees it. */
typedef struct {
    may_vector_t loose;  /* (monomial, coefficient), in any order */
    may_vector_t packed; /* (packed sum, the number that multiplies it) */
    may_t trunk;         /* the longest listed sum, which needs no sorting */
    may_t series;        /* the sum of those pushed, or NULL */
    bool failed;
} may_adder_t;

void may_adder_init(may_adder_t *adder);
void may_adder_push(may_adder_t *adder, may_t number, may_t x); /* number * x, term by term */
may_t may_adder_finish(may_adder_t *adder);

/* number * x, term by term. */
may_t may_scale_terms(may_t number, may_t x);

/* x, but a number times a sum is multiplied out. */
static inline may_t may_distributed(may_t x)
{
    return x != NULL && may_is(x, MAY_NODE_SCALED) && may_is_sum(x->child[1])
               ? may_scale_terms(x->child[0], x->child[1])
               : x;
}

/* The sum of (monomial, coefficient) pairs that are canonical, in order, and not to be packed. */
may_t may_listed_sum(may_pairs_t terms);

/* Reading any expression as a sum; may_nterms counts. Pairs are (monomial, coefficient). */
bool may_term_at(may_t pair[2], may_t x, size_t index);
bool may_append_terms(may_vector_t *pairs, may_t x);

/* The real part of the term that is a number, if that is exact; else 0. */
may_t may_rational_constant_term(may_t x);

/* Whether the first coefficient is negative, or imaginary and negative. Of x and -x exactly one
 * looks negative, unless they are zero. */
bool may_looks_negative(may_t x);

/* x times a term, term by term, with nothing else multiplied out. */
may_t may_times_term(may_t x, may_t term);

/* One of many operands; a term may come with a number to multiply it, which is 1 on entry. */
typedef may_t may_operand_t(may_t *number, size_t index, void *data);

enum {
    MAY_FOLD_FAN_OUT = 2048 /* operands that one sum or product of a fold takes */
};

/* The sum, or the product, of the operands below count. They are made in parallel, `grain` to a
 * task. How they are grouped depends on the count alone, so floats round alike on any number of
 * threads. */
void may_adder_push_operands(may_adder_t *adder, size_t count, size_t grain, may_operand_t *operand,
                             void *data);
may_t may_fold_operands(size_t count, size_t grain, bool multiply, may_operand_t *operand,
                        void *data);

/* Items to a task, for those that cost about as much as making one term. */
#define MAY_TERM_GRAIN may_threshold(256, 1)

#endif
