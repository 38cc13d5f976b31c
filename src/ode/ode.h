/* Differential equations and recurrences.
 *
 * An equation is an exact expression that is to be 0, in X and the JETS Y0, Y1, ..., which stand
 * for the unknown and its derivatives. These symbols are the same at every level, so a change of
 * variables gives another such equation. A SOLUTION is an equation Y0 = value, or else an implicit
 * one in X and Y0. A method gives the list of all solutions, singular ones too; or MAY_STAYS. */
#ifndef MAY_ODE_ODE_H
#define MAY_ODE_ODE_H

#include "calculus/integral/integral.h"

enum {
    MAY_ODE_HIGHEST_ORDER = 64,
    MAY_ODE_DEEPEST = 4 /* of the changes of variables */
};

typedef struct {
    size_t constants; /* that have been made */
    int depth;
    may_t start;  /* NULL, or the list of X, Y0 and Y1 at a point where that fixes one solution */
    may_t origin; /* NULL, or the one finite point of the conditions, which a basis should suit */
} may_ode_t;

/* ---- jets.c ---- */

may_t may_ode_x(void);
may_t may_ode_jet(size_t order);
may_t may_ode_new_constant(may_ode_t *ode);
bool may_ode_is_constant(may_t symbol);

/* The list of those that e holds. */
may_t may_ode_constants_in(may_t e);

/* The highest jet in e, or -1. */
int64_t may_ode_order_of(may_t e);

/* The total derivative by X. */
may_t may_ode_derive(may_t e);

/* e with a value for Y0, which may hold the jets, and its derivatives for the others. */
may_t may_ode_with_value(may_t e, may_t value);

/* The equation for a new variable t, where X is `place` and dt/dX is `speed`, both in X as t. */
may_t may_ode_in_new_variable(may_t e, may_t place, may_t speed);

/* e with X and Y0 replaced at once. */
may_t may_ode_at(may_t e, may_t x, may_t y);

/* The shorter of e and its normal form, where that is cheap. It takes MAY_STAYS. */
may_t may_ode_tidy(may_t e);

/* e without the symbol, if it does not depend on that; or MAY_STAYS. */
may_t may_ode_free_of(may_t e, may_t symbol);

bool may_ode_vanishes(may_t e);

/* An antiderivative, in which what is not found is an integral from a fixed point; and its
 * exponential. */
may_t may_ode_integral(may_t f, may_t symbol);
may_t may_ode_exp_integral(may_t f, may_t symbol);

/* The values of the unknowns for which e, which is linear in them, is 0 for all X and Y0. A free
 * one is itself. MAY_STAYS if there are none. */
may_t may_ode_undetermined(may_t e, may_t unknowns);

/* A list of so many symbols for that. */
may_t may_ode_unknowns(size_t count);

/* e with 0 for those that it still holds. It takes MAY_STAYS. */
may_t may_ode_zero_for_free(may_t e, may_t unknowns);

static inline bool may_ode_is_solved_for(may_t solution, may_t unknown)
{
    return solution->child[0] == unknown && !may_occurs(unknown, solution->child[1]);
}

static inline bool may_ode_is_explicit(may_t solution)
{
    return may_ode_is_solved_for(solution, may_ode_jet(0));
}

/* ---- Equations of the first order ---- */

/* A first integral of Y1 = f, or MAY_STAYS: by its class (first.c), and by an integrating factor or
 * a symmetry (factors.c). */
may_t may_ode_first_integral(may_ode_t *ode, may_t f);
may_t may_ode_by_factor(may_ode_t *ode, may_t f);
may_t may_ode_by_symmetry(may_ode_t *ode, may_t f);

/* Whether the first integral is not refuted. */
bool may_ode_is_integral(may_t integral, may_t f);

/* curves.c */
may_t may_ode_solve_first(may_ode_t *ode, may_t e);

/* The explicit solutions of an implicit one, if they are found and satisfy e; or else that one. */
may_t may_ode_made_explicit(may_t solution, may_t e);

/* Whether the zero test does not refute that a residual is 0, away from impulses; and that the
 * value satisfies e. */
bool may_ode_is_unrefuted(may_t residual);
bool may_ode_satisfies(may_t value, may_t e);

/* ---- Linear equations. They are lists of coefficients, by rising order. ---- */

/* The list of those of e, which is that sum plus *rest; or MAY_STAYS if it is not linear
 * (linear.c). */
may_t may_ode_read_linear(may_t *rest, may_t e);

/* A basis of the solutions; and a solution for a right side. */
may_t may_ode_basis(may_ode_t *ode, may_t coefficients);
may_t may_ode_particular(may_t coefficients, may_t basis, may_t right);

/* For the normal form z'' = r z: a list of one or two solutions, or MAY_STAYS. They are Liouvillian
 * (kovacic.c), or Bessel's, Airy's or hypergeometric functions (special.c). */
may_t may_ode_kovacic(may_t r);
may_t may_ode_special(const may_ode_t *ode, may_t r);

/* The terms below an order of the general solution at X = 0, or MAY_STAYS unless e is linear and
 * that point at worst regular singular (frobenius.c). */
may_t may_ode_frobenius(may_ode_t *ode, may_t e, uint64_t order);

/* ---- reduce.c ---- */

/* With a start, the list may have only what passes through that, and is not checked. */
may_t may_ode_solve(may_ode_t *ode, may_t e);

/* ---- Commands ---- */

/* The unknowns are calls of undefined functions of one symbol. A CONDITION is an equation without
 * that. */
typedef struct {
    may_t unknowns;
    may_t x;
    may_t equations;
    may_t conditions;
    mpfr_prec_t precision;
    bool listed; /* the unknowns were given as a list */
    may_t start; /* with which the solutions were found, or NULL */
} may_ode_problem_t;

/* problem.c. From a list of lists of equations, in the problem's own terms and with private
 * constants, the answer has those that meet the conditions. */
bool may_ode_read_problem(may_ode_problem_t *problem, may_t equations, may_t unknowns);
may_t may_ode_answer(const may_ode_problem_t *problem, may_t solutions);

/* conjugates.c: the same linear family, with constants that are symmetric in the roots of each
 * polynomial, as are the equations that conditions at the point make for them. */
may_t may_ode_symmetric_family(may_t family, may_t x, may_t point);

/* A list, in which each sum over all the roots of a polynomial has its value. */
may_t may_ode_with_traces(may_t list);

/* The one point of the conditions, which is 0 if there are none; or MAY_STAYS (problem.c). */
may_t may_ode_point_of(const may_ode_problem_t *problem);

/* The limit of an expression in x and the constants (ends.c). What has to be 0 for it to have one
 * is added to the demands. */
may_t may_ode_value_at_end(may_bag_t *demands, may_t family, may_t constants, may_t x, may_t point);

/* systems.c: the list of the lists of the values; and of their series, at a regular point. Both may
 * be MAY_STAYS. */
may_t may_ode_solve_system(may_ode_t *ode, const may_ode_problem_t *problem);
may_t may_ode_series(may_ode_t *ode, const may_ode_problem_t *problem, may_t point, uint64_t order);

/* The highest order of a derivative of the unknown in e, or -1. */
int64_t may_ode_order_in(may_t e, may_t unknown);

/* dsolve.c: an equation in X and the jets; and the list of its solutions, in the problem's terms.
 */
may_t may_ode_in_jets(may_t e, may_t unknown);
may_t may_ode_solve_call(may_ode_t *ode, may_t e, may_t unknown);

#endif
