/* The zeros of a function of two variables, by marching squares on a lattice of about a pixel.
 *
 * A coarse part of the lattice is evaluated first, and then ever finer ones around each point that
 * is NEAR a zero: its value is no larger than the change to a neighbour. An edge whose ends differ
 * in sign is a CROSSING if that difference shrinks under bisection, which it does not at a pole or
 * a jump. Zeros with no change of sign are sought from the near points that have no such edge:
 * along an axis for double lines and cusps, and then by a compass search for isolated points. */
#include "plot/plot.h"

#define UNKNOWN INFINITY
#define WANTED (-INFINITY)

enum {
    COARSE = 8, /* steps of the lattice */
    SIDE = 96 * COARSE + 1,
    POINTS = SIDE * SIDE,
    HALVINGS = 36,
    SEARCH_ROUNDS = 200,
    SEARCH_REACH = 16, /* steps */
    SEARCH_BITS = 28,  /* of a step, to which a zero with no change of sign is found */
    FALL_BITS = 8,     /* by which the function must have fallen there */
    ALONE = 2          /* steps from all other zeros, for an isolated one */
};

enum {
    BOTH = 2 /* axes */
};

/* What is known at a point. Its edges are those to the right and upwards. */
enum {
    CROSSING = 1, /* shifted by the edge's axis */
    DRAWN = 4,    /* likewise */
    TOUCHING = 16
};

/* A bisection of an edge, or a search. Places are in steps of the lattice. */
typedef struct {
    size_t point;
    size_t axis; /* or BOTH */
    double at[2];
    double step;
    double values[2]; /* at the two ends; or the least size so far */
    double goal;
    double leap[2]; /* to where a search in both axes expects the least value */
} probe_t;

typedef struct {
    const may_axis_t *axes;
    may_sampler_t *sampler;
    may_graph_t *graph;
    size_t capacity; /* of the graph */
    double *values;
    uint8_t *states;
    probe_t *probes;
    size_t probe_count;
    size_t probe_capacity;
    /* A batch of at most POINTS places, and their values. */
    double *places[2];
    double *results;
    size_t count;
} contour_t;

static const size_t strides[] = {1, SIDE};

/* ---- The lattice ---- */

/* It reaches just past the view, and is shifted so that it meets no round number or diagonal. */
static double coordinate(const contour_t *contour, size_t axis, double place)
{
    static const double shifts[] = {0.6180339887, 0.2928932188};
    const may_span_t span = contour->axes[axis].span;
    return span.low + (span.high - span.low) * ((place - shifts[axis]) / (SIDE - 2));
}

static size_t index_along(size_t point, size_t axis)
{
    return point / strides[axis] % SIDE;
}

static void ask(contour_t *contour, double across, double up)
{
    contour->places[0][contour->count] = coordinate(contour, 0, across);
    contour->places[1][contour->count++] = coordinate(contour, 1, up);
}

static bool answer(contour_t *contour)
{
    const size_t count = contour->count;
    contour->count = 0;
    return may_plot_sample(contour->sampler, contour->results,
                           (const double *const[]){contour->places[0], contour->places[1]}, count);
}

static bool evaluate_wanted(contour_t *contour)
{
    for (size_t point = 0; point < POINTS; point++) {
        if (contour->values[point] == WANTED) {
            ask(contour, (double)index_along(point, 0), (double)index_along(point, 1));
        }
    }
    const bool answered = answer(contour);
    for (size_t point = 0, next = 0; answered && point < POINTS; point++) {
        if (contour->values[point] == WANTED) {
            contour->values[point] = contour->results[next++];
        }
    }
    return answered;
}

/* The points within a reach of one, at a step, row by row. */
typedef struct {
    size_t first[2];
    size_t last[2];
    size_t step;
} block_t;

static block_t block_around(size_t point, size_t reach, size_t step)
{
    block_t block = {.step = step};
    for (size_t axis = 0; axis < 2; axis++) {
        const size_t middle = index_along(point, axis);
        block.first[axis] = middle - MAY_MIN(reach, middle);
        block.last[axis] = MAY_MIN(middle + reach, SIDE - 1);
    }
    return block;
}

static size_t first_in(const block_t *block)
{
    return block->first[1] * SIDE + block->first[0];
}

/* It is POINTS after the last. */
static size_t next_in(const block_t *block, size_t point)
{
    if (index_along(point, 0) < block->last[0]) {
        return point + block->step;
    }
    const size_t row = index_along(point, 1) + block->step;
    return row <= block->last[1] ? row * SIDE + block->first[0] : POINTS;
}

/* What the known neighbours of a point show. */
typedef struct {
    double change;
    bool opposite; /* in sign */
    bool missing;
} around_t;

static around_t look_around(const contour_t *contour, size_t point, size_t step)
{
    const double value = contour->values[point];
    const block_t block = block_around(point, step, step);
    around_t around = {0, false, false};
    for (size_t other = first_in(&block); other < POINTS; other = next_in(&block, other)) {
        const double theirs = contour->values[other];
        around.missing |= isnan(theirs);
        if (isfinite(theirs)) {
            around.change = fmax(around.change, fabs(theirs - value));
            around.opposite |= (theirs < 0) != (value < 0);
        }
    }
    return around;
}

static void want(contour_t *contour, block_t block)
{
    for (size_t point = first_in(&block); point < POINTS; point = next_in(&block, point)) {
        if (contour->values[point] == UNKNOWN) {
            contour->values[point] = WANTED;
        }
    }
}

static bool want_finer(contour_t *contour, size_t step)
{
    const block_t all = block_around(0, SIDE, step);
    for (size_t point = 0; point < POINTS; point = next_in(&all, point)) {
        const double value = contour->values[point];
        if (!isfinite(value)) {
            continue;
        }
        const around_t around = look_around(contour, point, step);
        if (step == COARSE && value == 0 && around.change == 0) {
            return MAY_FAIL(MAY_ERROR_ARGUMENT, "the equation holds, to within 1e-300, on a whole "
                                                "area, and not along a curve");
        }
        if (fabs(value) <= around.change || around.missing) {
            want(contour, block_around(point, step, step / 2));
        }
    }
    return true;
}

static bool fill_lattice(contour_t *contour)
{
    for (size_t point = 0; point < POINTS; point++) {
        contour->values[point] = UNKNOWN;
    }
    want(contour, block_around(0, SIDE, COARSE));
    bool going = evaluate_wanted(contour);
    for (size_t step = COARSE; going && step > 1; step /= 2) {
        going = want_finer(contour, step) && evaluate_wanted(contour);
    }
    return going;
}

/* ---- Growing arrays ---- */

/* Returns the array with room for one more item, or NULL, which leaves it as it was. */
static void *with_room(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity) {
        return items;
    }
    *capacity = 2 * count + SIDE;
    return may_reallocate(items, *capacity, size);
}

static bool add_probe(contour_t *contour, probe_t probe)
{
    probe_t *probes =
        with_room(contour->probes, contour->probe_count, &contour->probe_capacity, sizeof probe);
    if (probes == NULL) {
        return false;
    }
    for (size_t axis = 0; axis < 2; axis++) {
        probe.at[axis] = (double)index_along(probe.point, axis);
    }
    contour->probes = probes;
    probes[contour->probe_count++] = probe;
    return true;
}

/* It starts a line, or is joined to the last point. */
static bool add_point(contour_t *contour, const double at[2], bool joined)
{
    may_graph_t *graph = contour->graph;
    may_point_t *points =
        with_room(graph->points, graph->count, &contour->capacity, sizeof *points);
    if (points == NULL) {
        return false;
    }
    graph->points = points;
    if (joined) {
        points[graph->count - 1].broken = false;
    }
    points[graph->count++] = (may_point_t){
        {coordinate(contour, 0, at[0]), coordinate(contour, 1, at[1])}, .broken = true};
    return true;
}

/* ---- Crossings ---- */

static bool bisect(contour_t *contour)
{
    for (size_t round = 0; round < HALVINGS && contour->probe_count > 0; round++) {
        for (size_t i = 0; i < contour->probe_count; i++) {
            probe_t *probe = &contour->probes[i];
            probe->step /= 2;
            ask(contour, probe->at[0] + (probe->axis == 0 ? probe->step : 0),
                probe->at[1] + (probe->axis == 1 ? probe->step : 0));
        }
        if (!answer(contour)) {
            return false;
        }
        size_t left = 0;
        for (size_t i = 0; i < contour->probe_count; i++) {
            probe_t probe = contour->probes[i];
            const double middle = contour->results[i];
            const bool beyond = (middle < 0) == (probe.values[0] < 0);
            probe.values[!beyond] = middle;
            probe.at[probe.axis] += beyond ? probe.step : 0;
            if (fabs(probe.values[1] - probe.values[0]) <= probe.goal) {
                contour->states[probe.point] |= (uint8_t)(CROSSING << probe.axis);
            } else if (!isnan(middle)) {
                contour->probes[left++] = probe;
            }
        }
        contour->probe_count = left;
    }
    contour->probe_count = 0;
    return true;
}

static bool find_crossings(contour_t *contour, size_t axis)
{
    for (size_t point = 0; point < POINTS; point++) {
        const double a = contour->values[point];
        if (!isfinite(a) || index_along(point, axis) + 1 == SIDE) {
            continue;
        }
        const double b = contour->values[point + strides[axis]];
        if (isfinite(b) && (a < 0) != (b < 0) &&
            !add_probe(contour, (probe_t){point, axis, .step = 1, .values = {a, b},
                                          .goal = fabs(b - a) / 3})) {
            return false;
        }
    }
    return bisect(contour);
}

typedef struct {
    size_t point;
    size_t axis;
} edge_t;

static bool has_state(const contour_t *contour, edge_t edge, uint8_t state)
{
    return contour->states[edge.point] & state << edge.axis;
}

static bool add_crossing(contour_t *contour, edge_t edge, bool joined)
{
    const double a = contour->values[edge.point];
    const double b = contour->values[edge.point + strides[edge.axis]];
    double at[] = {(double)index_along(edge.point, 0), (double)index_along(edge.point, 1)};
    at[edge.axis] += a / (a - b);
    contour->states[edge.point] |= (uint8_t)(DRAWN << edge.axis);
    return add_point(contour, at, joined);
}

/* Goes from a crossing through the cell after it, or before it, until the line ends or meets one
 * that is drawn. A cell goes by its lower left corner. */
static bool follow(contour_t *contour, edge_t edge, bool forwards)
{
    bool going = add_crossing(contour, edge, false);
    for (bool fresh = true; going && fresh;) {
        const size_t across = 1 - edge.axis;
        if (index_along(edge.point, across) == (forwards ? SIDE - 1 : 0)) {
            break;
        }
        const size_t cell = forwards ? edge.point : edge.point - strides[across];
        const edge_t exits[] = {{forwards ? cell + strides[across] : cell, edge.axis},
                                {cell, across},
                                {cell + strides[edge.axis], across}};
        const edge_t *best = NULL;
        for (const edge_t *next = exits; next < exits + MAY_COUNT(exits); next++) {
            if (has_state(contour, *next, CROSSING) &&
                (best == NULL || has_state(contour, *best, DRAWN))) {
                best = next;
            }
        }
        if (best == NULL) {
            break;
        }
        fresh = !has_state(contour, *best, DRAWN);
        forwards = best->point != cell;
        edge = *best;
        going = add_crossing(contour, edge, true);
    }
    return going;
}

static bool draw_crossings(contour_t *contour)
{
    for (size_t i = 0; i < 2 * (size_t)POINTS; i++) {
        const edge_t edge = {i / 2, i % 2};
        if (has_state(contour, edge, CROSSING) && !has_state(contour, edge, DRAWN) &&
            !(follow(contour, edge, true) && follow(contour, edge, false))) {
            return false;
        }
    }
    return true;
}

/* ---- Zeros with no change of sign ---- */

/* The first two ways go along one axis, and the next two along the other. */
static const double compass[][2] = {{1, 0}, {-1, 0},  {0, 1},  {0, -1},
                                    {1, 1}, {-1, -1}, {1, -1}, {-1, 1}};

static size_t way_count(size_t axis)
{
    return axis == BOTH ? MAY_COUNT(compass) + 1 : 2;
}

/* How far one of the ways goes along an axis. The last of a search in both is its leap. */
static double way_of(const probe_t *probe, size_t index, size_t axis)
{
    if (index == MAY_COUNT(compass)) {
        return probe->leap[axis];
    }
    return probe->step * compass[probe->axis == BOTH ? index : 2 * probe->axis + index][axis];
}

/* Newton's step from the middle of the compass, which follows a narrow valley as no way does. */
static void aim(double leap[2], const double *values, double middle, double step)
{
    double f[MAY_COUNT(compass)];
    for (size_t i = 0; i < MAY_COUNT(compass); i++) {
        f[i] = fabs(values[i]) / middle;
    }
    const double x = (f[0] - f[1]) / 2;
    const double y = (f[2] - f[3]) / 2;
    const double xx = f[0] + f[1] - 2;
    const double yy = f[2] + f[3] - 2;
    const double xy = (f[4] + f[5] - f[6] - f[7]) / 4;
    leap[0] = step * (xy * y - yy * x) / (xx * yy - xy * xy);
    leap[1] = step * (xy * x - xx * y) / (xx * yy - xy * xy);
    if (!(hypot(leap[0], leap[1]) <= SEARCH_REACH)) {
        leap[0] = leap[1] = 0;
    }
}

/* Whether no neighbour along an axis is lower: it is the floor of a valley, or beside a gap. */
static bool is_lowest(const contour_t *contour, size_t point, size_t axis)
{
    const size_t index = index_along(point, axis);
    const double size = fabs(contour->values[point]);
    return index > 0 && index + 1 < SIDE &&
           !(fabs(contour->values[point - strides[axis]]) < size) &&
           !(fabs(contour->values[point + strides[axis]]) < size);
}

/* Moves to the least of the values around. On a line, a lower one is then within half a step. It is
 * false once the probe is not near a zero. */
static bool advance(probe_t *probe, const double *values)
{
    double change = 0;
    double move[] = {0, 0};
    const double before = probe->values[0];
    for (size_t i = 0; i < way_count(probe->axis); i++) {
        change = fmax(change, isnan(values[i]) ? before : fabs(fabs(values[i]) - before));
        if (fabs(values[i]) < probe->values[0]) {
            probe->values[0] = fabs(values[i]);
            move[0] = way_of(probe, i, 0);
            move[1] = way_of(probe, i, 1);
        }
    }
    if (probe->axis == BOTH) {
        aim(probe->leap, values, before, probe->step);
    }
    bool near = probe->values[0] <= 4 * change;
    for (size_t axis = 0; axis < 2; axis++) {
        probe->at[axis] += move[axis];
        probe->leap[axis] -= move[axis];
        near &= fabs(probe->at[axis] - (double)index_along(probe->point, axis)) <= SEARCH_REACH;
    }
    if (probe->values[0] == before || probe->axis != BOTH) {
        probe->step /= 2;
    }
    return near;
}

static bool is_found(const probe_t *probe)
{
    return probe->values[0] == 0 ||
           (probe->step < ldexp(1, -SEARCH_BITS) && probe->values[0] <= probe->goal);
}

/* Those that go on are kept at the front. */
static bool search(contour_t *contour, probe_t *probes, size_t count)
{
    const size_t ways = way_count(probes->axis);
    for (size_t round = 0; round < SEARCH_ROUNDS && count > 0; round++) {
        for (size_t i = 0; i < count * ways; i++) {
            const probe_t *probe = &probes[i / ways];
            ask(contour, probe->at[0] + way_of(probe, i % ways, 0),
                probe->at[1] + way_of(probe, i % ways, 1));
        }
        if (!answer(contour)) {
            return false;
        }
        size_t left = 0;
        for (size_t i = 0; i < count; i++) {
            const bool near = advance(&probes[i], contour->results + i * ways);
            const probe_t probe = probes[i];
            if (near && !is_found(&probe) && probe.step >= ldexp(1, -SEARCH_BITS)) {
                probes[i] = probes[left];
                probes[left++] = probe;
            }
        }
        count = left;
    }
    return true;
}

static bool is_alone(const contour_t *contour, size_t point)
{
    const block_t block = block_around(point, ALONE, 1);
    bool alone = true;
    for (size_t other = first_in(&block); other < POINTS; other = next_in(&block, other)) {
        alone &= contour->states[other] == 0;
    }
    return alone;
}

static bool starts_search(const contour_t *contour, size_t point, size_t axis)
{
    return axis != BOTH ? is_lowest(contour, point, axis)
                        : is_lowest(contour, point, 0) && is_lowest(contour, point, 1) &&
                              is_alone(contour, point);
}

/* One on a curve is a line of no length, since the next is about a step away. */
static bool add_touching(contour_t *contour, const probe_t *probe)
{
    size_t point = 0;
    for (size_t axis = 0; axis < 2; axis++) {
        point += (size_t)fmin(fmax(round(probe->at[axis]), 0), SIDE - 1) * strides[axis];
    }
    if (probe->axis == BOTH && !is_alone(contour, point)) {
        return true;
    }
    contour->states[point] |= TOUCHING;
    if (!add_point(contour, probe->at, false) || !add_point(contour, probe->at, true)) {
        return false;
    }
    contour->graph->points[contour->graph->count - 1].marked = probe->axis == BOTH;
    return true;
}

static bool draw_touchings(contour_t *contour, size_t axis)
{
    contour->probe_count = 0;
    for (size_t point = 0; point < POINTS; point++) {
        const double size = fabs(contour->values[point]);
        if (!isfinite(size) || !starts_search(contour, point, axis)) {
            continue;
        }
        const around_t around = look_around(contour, point, 1);
        if (!around.opposite && size <= around.change * (around.missing ? 4 : 1) &&
            !add_probe(contour, (probe_t){point, axis, .step = 0.5, .values = {size},
                                          .goal = ldexp(around.change, -FALL_BITS)})) {
            return false;
        }
    }
    const size_t batch = POINTS / way_count(axis);
    bool going = true;
    for (size_t i = 0; going && i < contour->probe_count; i += batch) {
        going = search(contour, contour->probes + i, MAY_MIN(batch, contour->probe_count - i));
    }
    for (size_t i = 0; going && i < contour->probe_count; i++) {
        going = !is_found(&contour->probes[i]) || add_touching(contour, &contour->probes[i]);
    }
    return going;
}

bool may_plot_contour(may_graph_t *graph, const may_axis_t axes[2], may_sampler_t *sampler)
{
    contour_t contour = {axes, sampler, graph, .values = may_allocate(POINTS, 4 * sizeof(double)),
                         .states = may_allocate_zeroed(POINTS, 1)};
    bool going = contour.values != NULL && contour.states != NULL;
    if (going) {
        contour.places[0] = contour.values + POINTS;
        contour.places[1] = contour.places[0] + POINTS;
        contour.results = contour.places[1] + POINTS;
        going = fill_lattice(&contour) && find_crossings(&contour, 0) &&
                find_crossings(&contour, 1) && draw_crossings(&contour) &&
                draw_touchings(&contour, 0) && draw_touchings(&contour, 1) &&
                draw_touchings(&contour, BOTH);
    }
    may_free(contour.values);
    may_free(contour.states);
    may_free(contour.probes);
    return going;
}
