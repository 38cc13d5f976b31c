/* A coarse part of the lattice is evaluated first, and then ever finer ones around each point that
 * is near a zero, or beside a gap. */
#include "plot/lattice.h"

#define UNKNOWN INFINITY
#define WANTED (-INFINITY)

enum {
    COARSE = 8 /* steps of the lattice */
};

_Static_assert(MAY_LATTICE_SIDE % COARSE == 1, "the coarse points reach both sides");

/* It reaches just past the view, and is shifted so that it meets no round number or diagonal. */
double may_lattice_coordinate(const may_lattice_t *lattice, size_t axis, double place)
{
    static const double shifts[] = {0.6180339887, 0.2928932188};
    const may_span_t span = lattice->axes[axis].span;
    return span.low + (span.high - span.low) * ((place - shifts[axis]) / (MAY_LATTICE_SIDE - 2));
}

void may_lattice_ask(may_lattice_t *lattice, double across, double up)
{
    lattice->places[0][lattice->count] = may_lattice_coordinate(lattice, 0, across);
    lattice->places[1][lattice->count++] = may_lattice_coordinate(lattice, 1, up);
}

bool may_lattice_answer(may_lattice_t *lattice)
{
    const size_t count = lattice->count;
    lattice->count = 0;
    return may_plot_sample(lattice->sampler, lattice->results,
                           (const double *const[]){lattice->places[0], lattice->places[1]}, count);
}

static bool evaluate_wanted(may_lattice_t *lattice)
{
    for (size_t point = 0; point < MAY_LATTICE_POINTS; point++) {
        if (lattice->values[point] == WANTED) {
            may_lattice_ask(lattice, (double)may_lattice_index(point, 0),
                            (double)may_lattice_index(point, 1));
        }
    }
    const bool answered = may_lattice_answer(lattice);
    for (size_t point = 0, next = 0; answered && point < MAY_LATTICE_POINTS; point++) {
        if (lattice->values[point] == WANTED) {
            lattice->values[point] = lattice->results[next++];
        }
    }
    return answered;
}

may_lattice_around_t may_lattice_around(const may_lattice_t *lattice, size_t point, size_t step)
{
    const double value = lattice->values[point];
    const may_lattice_block_t block = may_lattice_block(point, step, step);
    may_lattice_around_t around = {0, false, false};
    for (size_t other = may_lattice_first(&block); other < MAY_LATTICE_POINTS;
         other = may_lattice_next(&block, other)) {
        const double theirs = lattice->values[other];
        around.missing |= isnan(theirs);
        if (isfinite(theirs)) {
            around.change = fmax(around.change, fabs(theirs - value));
            around.opposite |= (theirs < 0) != (value < 0);
        }
    }
    return around;
}

static void want(may_lattice_t *lattice, may_lattice_block_t block)
{
    for (size_t point = may_lattice_first(&block); point < MAY_LATTICE_POINTS;
         point = may_lattice_next(&block, point)) {
        if (lattice->values[point] == UNKNOWN) {
            lattice->values[point] = WANTED;
        }
    }
}

static bool want_finer(may_lattice_t *lattice, size_t step)
{
    const may_lattice_block_t all = may_lattice_block(0, MAY_LATTICE_SIDE, step);
    for (size_t point = 0; point < MAY_LATTICE_POINTS; point = may_lattice_next(&all, point)) {
        const double value = lattice->values[point];
        if (!isfinite(value)) {
            continue;
        }
        const may_lattice_around_t around = may_lattice_around(lattice, point, step);
        if (step == COARSE && value == 0 && around.change == 0) {
            return MAY_FAIL(MAY_ERROR_ARGUMENT, "the equation holds, to within 1e-300, on a whole "
                                                "area, and not along a curve");
        }
        if (fabs(value) <= around.change || around.missing) {
            want(lattice, may_lattice_block(point, step, step / 2));
        }
    }
    return true;
}

bool may_lattice_init(may_lattice_t *lattice, const may_axis_t axes[2], may_sampler_t *sampler)
{
    *lattice = (may_lattice_t){axes, sampler,
                               .values = may_allocate(MAY_LATTICE_POINTS, 4 * sizeof(double))};
    if (lattice->values == NULL) {
        return false;
    }
    lattice->places[0] = lattice->values + MAY_LATTICE_POINTS;
    lattice->places[1] = lattice->places[0] + MAY_LATTICE_POINTS;
    lattice->results = lattice->places[1] + MAY_LATTICE_POINTS;
    for (size_t point = 0; point < MAY_LATTICE_POINTS; point++) {
        lattice->values[point] = UNKNOWN;
    }
    want(lattice, may_lattice_block(0, MAY_LATTICE_SIDE, COARSE));
    bool going = evaluate_wanted(lattice);
    for (size_t step = COARSE; going && step > 1; step /= 2) {
        going = want_finer(lattice, step) && evaluate_wanted(lattice);
    }
    return going;
}

void may_lattice_clear(may_lattice_t *lattice)
{
    may_free(lattice->values);
}
