/* A PROBLEM is an integral, a sum, a product, a limit or a series that is to be found.
 *
 * Its solver takes parameters to be generic, and notes as a PROVISO each value that it takes not
 * to be zero. A continuous parameter may stay generic. An integer, a symbol in the bounds of a sum,
 * and an end that an assumption allows may not: there the problem is solved again, and what the
 * generic answer would hide becomes a case of a piecewise. */
#ifndef MAY_CALCULUS_PROBLEM_H
#define MAY_CALCULUS_PROBLEM_H

#include "query/special.h"
#include "simplify/transform.h"

/* Its parts are the children of its binder. The side of a limit is always there. */
typedef struct {
    may_binder_t which;
    may_t parts[4];
} may_problem_t;

static inline bool may_problem_is_discrete(const may_problem_t *problem)
{
    return problem->which == MAY_BINDER_SUM || problem->which == MAY_BINDER_PRODUCT;
}

/* The condition that may be taken to hold, or NULL. */
static inline may_t may_problem_context(const may_problem_t *problem)
{
    return may_problem_is_discrete(problem)
               ? may_relation(problem->parts[2], MAY_AT_MOST, problem->parts[3])
               : NULL;
}

/* ---- binder.c ---- */

/* What its command gives; and the same unevaluated. */
may_t may_problem_value(const may_problem_t *problem);
may_t may_problem_unevaluated(const may_problem_t *problem);

/* ---- problem.c ---- */

/* Whether the variable is known to leave what is assumed of it; and the same as an error. */
bool may_problem_strays(const may_problem_t *problem);
bool may_problem_check(const may_problem_t *problem);

/* The answer for all allowed values of the parameters, or MAY_STAYS. */
may_t may_problem_solve(const may_problem_t *problem);

/* The solvers get no floats and no modulus. */
may_t may_definite_solve(const may_problem_t *problem, may_bag_t *provisos);
may_t may_sum_solve(const may_problem_t *problem, may_bag_t *provisos);
may_t may_limit_solve(const may_problem_t *problem, may_bag_t *provisos);
may_t may_series_solve(const may_problem_t *problem, may_bag_t *provisos);

/* ---- provisos.c. The bag may be NULL. Both are false after an error. ---- */

/* The answer need not hold where x is zero; or where x holds, if it is an equation or a condition.
 */
bool may_proviso_add(may_bag_t *provisos, may_t x);

/* The same for the poles of a formula, before they can cancel. */
bool may_proviso_add_poles(may_bag_t *provisos, may_t formula);

/* The generic value with the cases that it needs, or MAY_STAYS. */
may_t may_problem_with_cases(const may_problem_t *problem, may_t value, const may_bag_t *provisos);

/* ---- splitting.c ---- */

/* By the two truths of a relation in the expression: one that is free of the variable, or with
 * `along` one that is linear in it, and so splits the range. MAY_STAYS if there is none. */
may_t may_problem_split(const may_problem_t *problem, bool along);

/* A relation, which is solved for its symbol if it is linear in one. */
may_t may_problem_relation(may_t a, may_relation_t how, may_t b, may_t context);

/* ---- sum/sums.c ---- */

/* may_problem_value of a sum or product, which does not take the range to be not empty. */
may_t may_sum_for_any_bounds(const may_problem_t *problem);

#endif
