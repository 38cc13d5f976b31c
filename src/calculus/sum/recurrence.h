/* Linear recurrences. One is the list c of the coefficients of y(n), y(n + 1), ..., of which
 * neither the first nor the last is 0. Parameters are generic. */
#ifndef MAY_CALCULUS_SUM_RECURRENCE_H
#define MAY_CALCULUS_SUM_RECURRENCE_H

#include "calculus/sum/sums.h"

/* ---- petkovsek.c ---- */

/* For rational coefficients: the list of independent solutions, or MAY_STAYS. Each is a list of the
 * ratio of a hypergeometric term and of a polynomial, and is their product. */
may_t may_sum_hypergeometric_solutions(may_t c, may_t n);

/* ---- recurrence.c ---- */

/* The left side for y(n) = value. */
may_t may_sum_applied(may_t c, may_t value, may_t n);

/* The recurrence for y(n) over a term with this ratio. */
may_t may_sum_weighed(may_t c, may_t ratio, may_t n);

/* The least integer, from `least` on, past the integer zeros and poles of a rational factor of e.
 */
may_t may_sum_past_singularities(may_t e, may_t n, may_t least);

/* The sum of the term from `first` to n - 1, for an n from there on. */
may_t may_sum_before(may_t term, may_t n, may_t first);

/* The list of a solution for the right side, and then of a basis of those for 0; or MAY_STAYS. They
 * may hold sums. *first is an integer, which is raised until they are all the solutions from there
 * on. */
may_t may_sum_solve_recurrence(may_t *first, may_t c, may_t right, may_t n);

#endif
