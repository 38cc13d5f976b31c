/* Jumps where a complex argument crosses a cut, at a point that has no short form. They are found
 * on a grid, and by bisection. */
#include "calculus/integral/answer/jumps.h"

#define ROUNDING 1e-12

enum {
    CELLS = 24,
    GLANCES = 4,
    HALVINGS = 54
};

/* A function whose negative values are a cut, along the curve. */
typedef struct {
    const may_curve_t *curve;
    size_t sample;
    may_t measure;
    bool periodic;
} track_t;

/* Two turns; or the line from about -30 to 30, most finely near 0. */
static double place(const track_t *track, size_t i)
{
    const double share = ((double)i + 0.43) / (CELLS + 1);
    return track->periodic ? 0.1 + 4.2 * M_PI * share : 1.7 * tan(M_PI * (share - 0.5));
}

static double complex value_at(const track_t *track, double v)
{
    return may_curve_value(track->curve, track->sample, track->measure, v);
}

/* Of the real axis; 0 on it, or if it is not known. */
static int side_of(double complex z)
{
    return fabs(cimag(z)) > ROUNDING * cabs(z) ? (cimag(z) > 0) - (cimag(z) < 0) : 0;
}

static bool jumps_between(const track_t *track, double lower, double upper, int lower_side)
{
    const may_curve_t *curve = track->curve;
    if (side_of(may_curve_value(curve, track->sample, curve->f, lower)) != 0 &&
        side_of(may_curve_value(curve, track->sample, curve->f, upper)) != 0) {
        return false;
    }
    for (size_t i = 0; i < HALVINGS; i++) {
        const double middle = (lower + upper) / 2;
        if (cimag(value_at(track, middle)) * lower_side > 0) {
            lower = middle;
        } else {
            upper = middle;
        }
    }
    return creal(value_at(track, lower)) < 0 && may_gap_harms(curve, track->sample, lower);
}

static bool is_unreal(const track_t *track)
{
    for (size_t i = 0; i < GLANCES; i++) {
        if (side_of(value_at(track, place(track, 2 + i * (CELLS / GLANCES + 1)))) != 0) {
            return true;
        }
    }
    return false;
}

static bool jumps_along(const track_t *track)
{
    if (!may_found(track->measure) || !is_unreal(track)) {
        return false;
    }
    double complex last = value_at(track, place(track, 0));
    for (size_t i = 1; i <= CELLS; i++) {
        const double complex next = value_at(track, place(track, i));
        if (side_of(last) * side_of(next) < 0 && (creal(last) < 0 || creal(next) < 0) &&
            jumps_between(track, place(track, i - 1), place(track, i), side_of(last))) {
            return true;
        }
        last = next;
    }
    return false;
}

static bool jumps_in(track_t *track, may_t part)
{
    const may_function_t *function = may_function_of(part);
    if (function == NULL) {
        track->measure = part->child[0];
        return jumps_along(track);
    }
    for (const may_locus_t *locus = function->loci; may_is_locus(function, locus); locus++) {
        track->measure = locus->cut ? may_tried(may_formula_at(part, locus->zeros)) : MAY_STAYS;
        if (jumps_along(track)) {
            return true;
        }
    }
    return false;
}

bool may_curve_crosses(const may_curve_t *curve, bool periodic)
{
    const may_t cuts =
        may_antidiff_is_complex(curve->f) ? NULL : may_curve_cuts(curve->antiderivative, curve->v);
    for (size_t sample = 0; sample < (curve->inner > 0 ? MAY_POSITIVE_SAMPLES : 1); sample++) {
        for (size_t i = 0; i < may_nops(cuts); i++) {
            if (jumps_in(&(track_t){curve, sample, NULL, periodic}, cuts->child[i])) {
                return true;
            }
        }
    }
    return false;
}
