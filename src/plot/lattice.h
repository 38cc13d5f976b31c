/* A function of two variables on a lattice of about a pixel, as far as it is NEAR a zero: its value
 * is no larger than the change to a neighbour. Points are numbered row by row. */
#ifndef MAY_PLOT_LATTICE_H
#define MAY_PLOT_LATTICE_H

#include "plot/plot.h"

enum {
    MAY_LATTICE_SIDE = 769,
    MAY_LATTICE_POINTS = MAY_LATTICE_SIDE * MAY_LATTICE_SIDE
};

typedef struct {
    const may_axis_t *axes;
    may_sampler_t *sampler;
    double *values; /* infinite where they are not known */
    /* A batch of at most MAY_LATTICE_POINTS places, and their values. */
    double *places[2];
    double *results;
    size_t count;
} may_lattice_t;

/* It is to be cleared even after failure. */
bool may_lattice_init(may_lattice_t *lattice, const may_axis_t axes[2], may_sampler_t *sampler);
void may_lattice_clear(may_lattice_t *lattice);

/* Places are in steps of the lattice. They are asked for one by one, and answered in the results.
 */
double may_lattice_coordinate(const may_lattice_t *lattice, size_t axis, double place);
void may_lattice_ask(may_lattice_t *lattice, double across, double up);
bool may_lattice_answer(may_lattice_t *lattice);

static inline size_t may_lattice_index(size_t point, size_t axis)
{
    return axis == MAY_ACROSS ? point % MAY_LATTICE_SIDE : point / MAY_LATTICE_SIDE;
}

/* The points within a reach of one, at a step, row by row. */
typedef struct {
    size_t first[2];
    size_t last[2];
    size_t step;
} may_lattice_block_t;

static inline may_lattice_block_t may_lattice_block(size_t point, size_t reach, size_t step)
{
    may_lattice_block_t block = {.step = step};
    for (size_t axis = 0; axis < 2; axis++) {
        const size_t middle = may_lattice_index(point, axis);
        block.first[axis] = middle - MAY_MIN(reach, middle);
        block.last[axis] = MAY_MIN(middle + reach, MAY_LATTICE_SIDE - 1);
    }
    return block;
}

static inline size_t may_lattice_first(const may_lattice_block_t *block)
{
    return block->first[1] * MAY_LATTICE_SIDE + block->first[0];
}

/* It is MAY_LATTICE_POINTS after the last. */
static inline size_t may_lattice_next(const may_lattice_block_t *block, size_t point)
{
    if (may_lattice_index(point, 0) < block->last[0]) {
        return point + block->step;
    }
    const size_t row = may_lattice_index(point, 1) + block->step;
    return row <= block->last[1] ? row * MAY_LATTICE_SIDE + block->first[0] : MAY_LATTICE_POINTS;
}

/* What the known neighbours of a point show. */
typedef struct {
    double change;
    bool opposite; /* in sign */
    bool missing;
} may_lattice_around_t;

may_lattice_around_t may_lattice_around(const may_lattice_t *lattice, size_t point, size_t step);

#endif
