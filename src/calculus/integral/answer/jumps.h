/* The jumps of an antiderivative along the real line. Values in ball arithmetic, at samples of the
 * parameters, show whether there is one at a point. Its height is then found for all parameters, as
 * a difference of limits, and is compared with the measured one. */
#ifndef MAY_CALCULUS_INTEGRAL_ANSWER_JUMPS_H
#define MAY_CALCULUS_INTEGRAL_ANSWER_JUMPS_H

#include <complex.h>

#include "calculus/integral/answer/answer.h"
#include "expr/ball/enclose.h"

enum {
    MAY_CURVE_SAMPLES = 4,
    MAY_POSITIVE_SAMPLES = 2, /* they come first */
    MAY_CURVE_PARAMETERS = 16,
    MAY_CURVE_POINTS = 32
};

/* The antiderivative and the integrand as functions of a real v. */
typedef struct {
    may_t antiderivative;
    may_t outline; /* the same with exponentials for its elliptic integrals, which cost far more */
    may_t f;
    may_t v;
    size_t inner; /* the first parameters, which stand in functions with cuts */
    const may_binding_t *samples[MAY_CURVE_SAMPLES];
    may_binding_t bindings[MAY_CURVE_SAMPLES * MAY_CURVE_PARAMETERS];
    acb_ptr values;
} may_curve_t;

typedef struct {
    const may_curve_t *curve;
    const may_binding_t *sample; /* the first one that shows it */
    may_t point;
    double complex height;
    double complex heights[MAY_CURVE_SAMPLES]; /* or NaN */
    bool harmful; /* the integrand is real and continuous there, for positive parameters */
} may_gap_t;

/* ---- jumps.c ---- */

/* The list of the radicals and calls in e that may jump as x goes along. */
may_t may_curve_cuts(may_t e, may_t x);

/* False after an error, or if the parameters are too many. It is to be cleared in any case. */
bool may_curve_init(may_curve_t *curve, may_t antiderivative, may_t f, may_t v);
void may_curve_clear(may_curve_t *curve);

/* Of e at a sample, and roughly; or NaN. */
double complex may_curve_value(const may_curve_t *curve, size_t sample, may_t e, double v);

/* Sets the values of a list of constants at a sample of their parameters, or NaN. */
void may_curve_sample(double complex *values, may_t constants, size_t sample);

/* Whether the antiderivative jumps between finite values, inside the integrand's real domain. */
bool may_gap_find(may_gap_t *jump, const may_curve_t *curve, may_t point);

/* Whether it has a harmful jump within rounding of v. */
bool may_gap_harms(const may_curve_t *curve, size_t sample, double v);

/* The sum of the terms that are seen to jump. */
may_t may_gap_terms(const may_gap_t *jump);

/* Whether a constant is the height at each sample at which that was measured. */
bool may_gap_equals(const may_gap_t *jump, may_t constant);

/* ---- heights.c ---- */

typedef enum {
    MAY_GAP_FOR_ALL,      /* real values of the parameters */
    MAY_GAP_FOR_POSITIVE, /* ones */
    MAY_GAP_BY_ANALYSIS,  /* which follows arguments across cuts; also for positive ones */
    MAY_GAP_WAYS
} may_gap_way_t;

/* The change of e across a point, or MAY_STAYS. It is to be compared with the measured one. */
may_t may_gap_height(may_t e, may_t v, may_t point, may_gap_way_t way);

/* ---- points.c ---- */

/* Lists of pairs of a point where the curve may jump, and a weight that is 1 where the parameters
 * make it real, and else 0. A periodic one has those in [0, period). */
may_t may_curve_single_points(const may_curve_t *curve);
may_t may_curve_periodic_points(const may_curve_t *curve, may_t period);

/* ---- crossings.c ---- */

/* Whether a harmful jump is found where a complex argument crosses a cut. */
bool may_curve_crosses(const may_curve_t *curve, bool periodic);

/* ---- steps.c ---- */

/* What to take away from the antiderivative, as a function of the u that v stands for. MAY_STAYS if
 * a harmful jump is left. */
may_t may_curve_single_steps(may_curve_t *curve, may_t u);
may_t may_curve_periodic_steps(may_curve_t *curve, may_t u);

#endif
