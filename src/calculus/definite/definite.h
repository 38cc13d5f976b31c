/* What the files of definite integrals share.
 *
 * A method returns the integral, which may be inf or -inf; MAY_STAYS; or NULL after an error, which
 * is MAY_ERROR_NO_LIMIT if it has shown that the integral has no value. */
#ifndef MAY_CALCULUS_DEFINITE_DEFINITE_H
#define MAY_CALCULUS_DEFINITE_DEFINITE_H

#include "calculus/calculus.h"

enum {
    MAY_MOST_PIECES = 1024
};

/* An open interval of a symbol that is assumed real. The bounds may be infinite and have
 * parameters, and are proved to be in order. */
typedef struct {
    may_t x;
    may_t lower;
    may_t upper;
    may_bag_t *provisos; /* see problem.h */
} may_interval_t;

static inline bool may_definite_is_bounded(const may_interval_t *interval)
{
    return may_infinite_sign(interval->lower) == 0 && may_infinite_sign(interval->upper) == 0;
}

static inline may_interval_t may_definite_part(const may_interval_t *whole, may_t x, may_t lower,
                                               may_t upper)
{
    return (may_interval_t){x, lower, upper, whole->provisos};
}

/* Its i-th piece, between the points of a list that has its bounds too. */
static inline may_interval_t may_definite_piece(const may_interval_t *whole, may_t points, size_t i)
{
    return may_definite_part(whole, whole->x, points->child[i], points->child[i + 1]);
}

/* ---- zeros.c ---- */

may_t may_definite_inner_point(const may_interval_t *interval);

/* u without its factors that are free of x; or MAY_STAYS if those may be zero. */
may_t may_definite_without_content(may_t u, may_t x);

/* A list of points of the interval, among which are all zeros of u in it; or MAY_STAYS. u is
 * continuous there, and `real` says whether it is real. Zeros at which `unless` is positive may be
 * left out, if that is not NULL. */
may_t may_definite_zeros_in(may_t u, bool real, may_t unless, const may_interval_t *interval);

/* ---- continuity.c ---- */

/* The list of the powers, calls and conditions that hold x, from the inside out; or MAY_STAYS. */
may_t may_definite_nodes(may_t e, may_t x);

/* The rising list of the bounds and of points between them, such that e is continuous on each
 * piece; or MAY_STAYS. With `strictly`, each step function is smooth there, and has a real
 * argument. */
may_t may_definite_continuous_pieces(may_t e, const may_interval_t *interval, bool strictly);

/* The limit of e at an end of a piece on which it is continuous. */
may_t may_definite_end_value(may_t e, const may_interval_t *piece, bool upper);

/* e with a - b floor(a / b) for each mod(a, b). */
may_t may_definite_without_mod(may_t e);

/* An innermost abs, sign, floor, ceil, min, max or relation that holds x; or MAY_STAYS. */
may_t may_definite_first_step(may_t e, may_t x);

/* What a call with cases and one argument is equal to, where that has this sign. */
may_t may_definite_for_sign(may_t step, may_t x, bool positive);

/* What a step is equal to, on a piece where it is smooth; or MAY_STAYS. */
may_t may_definite_step_on(may_t step, const may_interval_t *piece);

/* ---- symmetry.c ---- */

/* By whole periods, and by the reflection in the middle of the interval. */
may_t may_definite_by_periods(may_t f, const may_interval_t *interval, uint32_t depth);
may_t may_definite_by_mirror(may_t f, const may_interval_t *interval, uint32_t depth);

/* For a step function that repeats, as a sum over its periods. */
may_t may_definite_by_cells(may_t f, const may_interval_t *interval, uint32_t depth);

/* ---- Integrals that have no antiderivative: mellin.c and real_line.c ---- */

/* Of one product, which a change of variable takes to a gamma or a beta integral. */
may_t may_definite_by_mellin(may_t f, const may_interval_t *interval);

/* From -inf to inf: a Gaussian or a rational function, times trigonometric functions. */
may_t may_definite_on_line(may_t f, may_t real_symbol);

/* From 0 to inf: a rational function. */
may_t may_definite_on_ray(may_t fraction, may_t real_symbol);

/* ---- definite.c ---- */

/* By any method. The depth counts the methods that led here. */
may_t may_definite_over(may_t f, const may_interval_t *interval, uint32_t depth);

/* The sum of an antiderivative's changes over the pieces on which it is continuous. */
may_t may_definite_change_across(may_t antiderivative, const may_interval_t *interval);

/* One for an integral between these bounds, or MAY_STAYS. With symbols in them it brings in no
 * hyper, since the zero test cannot simplify the derivative of that, as it can an integral's. */
may_t may_definite_antiderivative(may_t f, may_t x, may_t lower, may_t upper);

/* By comparison with powers: 0 if the integral converges, and else as a method. */
may_t may_definite_test_convergence(may_t f, const may_interval_t *interval);

may_t may_definite_diverges(void);

/* The sum of the integrals over two pieces. */
may_t may_definite_add_pieces(may_t a, may_t b);

#endif
