/* What the files of `solve` share. An equation is an exact expression that is to be zero.
 *
 * Every step finds ALL roots or fails. One that may also find false ones checks each, and fails
 * where it cannot tell. A FAMILY is a root with symbols _n1, _n2, ..., which run through the
 * integers. Any other symbol is a parameter, and is taken as generic, with provisos. */
#ifndef MAY_SOLVE_SOLVE_H
#define MAY_SOLVE_SOLVE_H

#include "query/special.h"

enum {
    MAY_MOST_ROOTS = 2000, /* the degree of a polynomial */
    MAY_MOST_STEPS = 64    /* equations, each of which leads to the next */
};

typedef struct {
    may_t x;
    uint32_t depth;         /* of equations that led to this one */
    uint64_t family;        /* the highest index of an integer in any of them */
    may_vector_t *provisos; /* or NULL */
} may_unknown_t;

/* ---- solve.c ---- */

bool may_solve_append_solutions(may_vector_t *roots, may_t e, may_unknown_t unknown);

/* may_solve, where integers and the ends of ranges are not generic, and a root has no value unless
 * it meets the assumptions on its unknown. */
may_t may_solve_by_cases(may_t equations, may_t unknowns);

/* ---- cases.c ---- */

/* Appends pairs of a condition and a root. Without provisos to keep, the condition leaves out what
 * is undecided of the assumptions. */
bool may_solve_in_cases(may_vector_t *found, may_t e, may_unknown_t unknown);

/* ---- check.c ---- */

/* may_query_decide_zero, which keeps what is not zero as a proviso. */
bool may_solve_decide_zero(bool *zero, may_t e, may_unknown_t unknown);

/* The symbol of that index, and the highest index in e, or 0. */
may_t may_solve_family_symbol(uint64_t index);
uint64_t may_solve_highest_family(may_t e);

/* e with its family's symbols assumed to be integers; and with those of the root plain again. */
may_t may_solve_with_integers(may_t e);
may_t may_solve_without_integers(may_t e, may_t root);

/* Fails unless e is nonzero for all values of its integers. */
bool may_solve_check_never_zero(may_t e, may_unknown_t unknown);

/* The list of the GUARDS of e: what has a value other than 0 wherever e is defined. Those inside a
 * piecewise are left out. */
may_t may_solve_guards(may_t e, may_t x);

/* Removes the roots, from `first` on, at which a guard vanishes. */
bool may_solve_apply_guards(may_vector_t *roots, size_t first, may_t guards, may_unknown_t unknown);

/* Sets *holds to whether a residual, which is NULL after an error, is zero. A pole is not. It fails
 * if that depends on symbols. */
bool may_solve_check_residual(bool *holds, may_t residual);

/* ---- assumed.c ---- */

/* The member of a family in n that is real, if its imaginary part singles one out; MAY_STAYS if it
 * shows that none is; or else the family. */
may_t may_solve_real_member(may_t family, may_t n);

/* The root, or that part of a family which may meet the assumptions on x; MAY_STAYS if it is
 * quickly seen that nothing does. */
may_t may_solve_narrowed_root(may_t root, may_t x);

/* The condition under which the value meets them. */
may_t may_solve_meets_assumptions(may_t value, may_t x);

/* Whether e has a parameter that may be complex. Such a root is given without a condition. */
bool may_solve_has_plain_parameter(may_t e, may_t unknowns);

/* ---- polynomial.c ---- */

/* Some root of that order, for where any will do. So whole powers come out of the radical. */
may_t may_solve_some_root(may_t value, int64_t order);

bool may_solve_append_polynomial_roots(may_vector_t *roots, may_t polynomial,
                                       may_unknown_t unknown);

/* ---- elementary.c ---- */

/* The list of the roots, or MAY_STAYS if e is not of their kind. The first takes e that is a
 * rational function of one kernel or of one exponential. The second takes an irreducible polynomial
 * in radicals, in logarithms or in two exponentials. */
may_t may_solve_by_substitution(may_t e, may_unknown_t unknown);
may_t may_solve_by_elimination(may_t e, may_unknown_t unknown);

/* Appends those roots of another equation that are roots of e. */
bool may_solve_append_among(may_vector_t *roots, may_t e, may_t other, may_unknown_t unknown);

/* ---- inverse.c ---- */

/* log(base), but that of 8 is 3 log(2), so that 8^x and 2^x show as related. */
may_t may_solve_log_of_base(may_t base);

/* Whether may_solve_invert_kernel takes this kernel. */
bool may_solve_is_invertible(may_t kernel, may_t x);

/* Append the roots of kernel = value, of base^exponent = value for a real constant exponent, and of
 * exp(exponent) = value. */
bool may_solve_invert_kernel(may_vector_t *roots, may_t kernel, may_t value, may_unknown_t unknown);
bool may_solve_invert_power(may_vector_t *roots, may_t base, may_t exponent, may_t value,
                            may_unknown_t unknown);
bool may_solve_invert_exp(may_vector_t *roots, may_t exponent, may_t value, may_unknown_t unknown);

#endif
