/* What the files of `solve` share. An equation is an exact expression that is to be zero.
 *
 * Every step finds ALL roots or fails. One that may also find false ones checks each, and fails
 * where it cannot tell. A FAMILY is a root with symbols _n1, _n2, ..., which run through the
 * integers. Any other symbol is a parameter, and is taken as generic, with provisos. Where those
 * are kept, a root may be a piecewise of one case, which is the condition under which it is one. */
#ifndef MAY_SOLVE_SOLVE_H
#define MAY_SOLVE_SOLVE_H

#include "ideal/ideal.h"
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
    bool radicals;          /* also for cubics and quartics */
} may_unknown_t;

/* ---- solve.c ---- */

/* may_solve, where integers and the ends of ranges are not generic, and a root has no value unless
 * it meets the assumptions on its unknown. */
may_t may_solve_by_cases(may_t equations, may_t unknowns);

/* The flat list of the equations in one, or in lists and matrices of them. */
may_t may_solve_equations_of(may_t x);

/* The list of the equations unknown = value. */
may_t may_solve_as_equations(may_t unknowns, may_t values);

/* ---- equation.c ---- */

/* Sets the error that there is no method, and is false. */
bool may_solve_give_up(void);

bool may_solve_append_solutions(may_vector_t *roots, may_t e, may_unknown_t unknown);

/* The same for roots under a condition. */
bool may_solve_append_where(may_vector_t *roots, may_t condition, may_t e, may_unknown_t unknown);

/* The list of the roots at which the condition holds. */
may_t may_solve_one(may_t e, may_t condition, may_unknown_t unknown);

/* ---- order.c ---- */

/* Constants come first, by real and then imaginary part; the rest keep their order. With keys, the
 * items are lists, of which so many items count. `distinct` drops what is repeated. */
bool may_solve_sort(may_vector_t *items, size_t keys, bool distinct);

/* ---- cases.c ---- */

/* The condition with values for the unknowns, which are a list. Where it has no value it is false.
 */
may_t may_solve_condition_at(may_t context, may_t unknowns, const may_t *values);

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

/* The condition under which two values, which are NULL after an error, are equal. A pole is not. */
may_t may_solve_equality(may_t a, may_t b);

/* Returns the root without its condition, and sets that. */
may_t may_solve_split_root(may_t *condition, may_t root);

/* Adds a condition to the roots from `first` on. Without provisos it has to be true. */
bool may_solve_restrict(may_vector_t *roots, size_t first, may_t condition, may_unknown_t unknown);

/* ---- assumed.c ---- */

/* The member of a family in n that is real, if its imaginary part singles one out; MAY_STAYS if it
 * shows that none is; or else the family. */
may_t may_solve_real_member(may_t family, may_t n);

/* The root, or that part of a family which may meet the assumptions on x; MAY_STAYS if it is
 * quickly seen that nothing does. */
may_t may_solve_narrowed_root(may_t root, may_t x);

/* The condition under which the value meets them. */
may_t may_solve_meets_assumptions(may_t value, may_t x);

/* The same for a root or a family that a user gets. The unknowns are x, or a list with it. */
may_t may_solve_admits(may_t root, may_t x, may_t unknowns);

/* Whether e has a parameter that may be complex. Such a root is given without a condition. */
bool may_solve_has_plain_parameter(may_t e, may_t unknowns);

/* ---- polynomial.c ---- */

/* Some root of that order, for where any will do. So whole powers come out of the radical. */
may_t may_solve_some_root(may_t value, int64_t order);

bool may_solve_append_polynomial_roots(may_vector_t *roots, may_t polynomial,
                                       may_unknown_t unknown);

/* The same for one that is irreducible. */
bool may_solve_append_factor_roots(may_vector_t *roots, may_t factor, may_unknown_t unknown);

/* ---- cardano.c ---- */

/* The roots of x^degree + c[2] x^2 + c[1] x + c[0], plus the centre. The degree is 3 or 4, c[1] is
 * not 0, and for a cubic c[2] is. */
bool may_solve_append_cardano(may_vector_t *roots, int64_t degree, const may_t c[3], may_t centre,
                              may_unknown_t unknown);

/* ---- elementary.c ---- */

/* Appends the kernels of e, or of the items of a list, and says whether x also occurs outside them.
 */
bool may_solve_append_kernels(may_vector_t *kernels, bool *bare, may_t e, may_t x);

/* e, or a list, as a rational function of t, which stands for *definition; or MAY_STAYS. */
may_t may_solve_in_new_unknown(may_t *definition, may_t e, may_t x, may_t t);

/* The list of the roots, or MAY_STAYS if e is not of their kind. The first takes e that is a
 * rational function of one kernel or of one exponential. The second takes an irreducible polynomial
 * in radicals or in logarithms. */
may_t may_solve_by_substitution(may_t e, may_unknown_t unknown);
may_t may_solve_by_elimination(may_t e, may_unknown_t unknown);

/* Appends those roots of another equation that are roots of e. */
bool may_solve_append_among(may_vector_t *roots, may_t e, may_t other, may_unknown_t unknown);

/* ---- lambert.c ---- */

/* The same for an irreducible e that has two exponentials, or is linear in a logarithm. */
may_t may_solve_by_lambert(may_t e, may_unknown_t unknown);

/* ---- inverse.c ---- */

/* The roots of u = start + period * n, for all integers n. */
bool may_solve_append_family(may_vector_t *roots, may_t u, may_t start, may_t period,
                             may_unknown_t unknown);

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

/* ---- Systems ----
 *
 * Equations and unknowns are lists, and `state` has no x. A solution is a pair of a condition and
 * the list of the values, in which a free unknown is itself. */

/* All of them (system.c). */
bool may_solve_append_system(may_vector_t *found, may_t equations, may_t unknowns,
                             may_unknown_t state);

/* The condition under which the guards of the equations in one unknown hold at the values. */
may_t may_solve_is_defined(may_t equations, may_t unknowns, const may_t *values,
                           may_unknown_t unknown);

/* Whether the equations are rational in the unknowns (algebraic.c). */
bool may_solve_is_algebraic(may_t equations, may_t unknowns);

/* For those: may_ideal_points where they are defined; and the solutions of their numerators. */
may_t may_solve_points(may_points_t *out, may_t equations, may_t unknowns);
bool may_solve_append_algebraic(may_vector_t *found, may_t equations, may_t unknowns,
                                may_unknown_t state);

/* ---- Inequalities ----
 *
 * A TREE is a condition that no constructor can decide: a list of a relation and a difference, or
 * of MAY_TREE_AND or MAY_TREE_OR and trees. */

enum {
    MAY_TREE_AND = -1,
    MAY_TREE_OR = -2
};

static inline int64_t may_tree_head(may_t tree)
{
    return may_small_value(tree->child[0]);
}

/* inequality.c */
may_t may_solve_tree(may_t condition);
may_t may_solve_condition(may_t condition, may_t unknowns);

/* For trees in real symbols: an equal condition that has x alone on one side of each relation, or
 * MAY_STAYS (line.c); and one that bounds each unknown by the later ones (fourier.c). */
may_t may_solve_on_line(may_t tree, may_t x);
may_t may_solve_linear_tree(may_t tree, may_t unknowns);

#endif
