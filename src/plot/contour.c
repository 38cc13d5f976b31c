/* The zeros of a function of two variables, by marching squares on its lattice.
 *
 * An edge whose ends differ in sign is a CROSSING if that difference shrinks under bisection, which
 * it does not at a pole or a jump. A TOUCHING is a zero with no change of sign. Those are sought
 * from the near points that have no such edge: along an axis for double lines and cusps, and then
 * by a compass search for isolated points. */
#include "plot/lattice.h"

enum {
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
    may_lattice_t lattice;
    may_graph_t *graph;
    size_t capacity; /* of the graph */
    uint8_t *states;
    probe_t *probes;
    size_t probe_count;
    size_t probe_capacity;
} contour_t;

static const size_t strides[] = {1, MAY_LATTICE_SIDE};

/* ---- Growing arrays ---- */

/* Returns the array with room for one more item, or NULL, which leaves it as it was. */
static void *with_room(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity) {
        return items;
    }
    *capacity = 2 * count + MAY_LATTICE_SIDE;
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
        probe.at[axis] = (double)may_lattice_index(probe.point, axis);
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
    points[graph->count++] = (may_point_t){{may_lattice_coordinate(&contour->lattice, 0, at[0]),
                                            may_lattice_coordinate(&contour->lattice, 1, at[1])},
                                           .broken = true};
    return true;
}

/* ---- Crossings ---- */

static bool bisect(contour_t *contour)
{
    for (size_t round = 0; round < HALVINGS && contour->probe_count > 0; round++) {
        for (size_t i = 0; i < contour->probe_count; i++) {
            probe_t *probe = &contour->probes[i];
            probe->step /= 2;
            may_lattice_ask(&contour->lattice, probe->at[0] + (probe->axis == 0 ? probe->step : 0),
                            probe->at[1] + (probe->axis == 1 ? probe->step : 0));
        }
        if (!may_lattice_answer(&contour->lattice)) {
            return false;
        }
        size_t left = 0;
        for (size_t i = 0; i < contour->probe_count; i++) {
            probe_t probe = contour->probes[i];
            const double middle = contour->lattice.results[i];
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
    for (size_t point = 0; point < MAY_LATTICE_POINTS; point++) {
        const double a = contour->lattice.values[point];
        if (!isfinite(a) || may_lattice_index(point, axis) + 1 == MAY_LATTICE_SIDE) {
            continue;
        }
        const double b = contour->lattice.values[point + strides[axis]];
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
    const double a = contour->lattice.values[edge.point];
    const double b = contour->lattice.values[edge.point + strides[edge.axis]];
    double at[] = {(double)may_lattice_index(edge.point, 0),
                   (double)may_lattice_index(edge.point, 1)};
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
        if (may_lattice_index(edge.point, across) == (forwards ? MAY_LATTICE_SIDE - 1 : 0)) {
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
    for (size_t i = 0; i < 2 * (size_t)MAY_LATTICE_POINTS; i++) {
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
    const size_t index = may_lattice_index(point, axis);
    const double size = fabs(contour->lattice.values[point]);
    return index > 0 && index + 1 < MAY_LATTICE_SIDE &&
           !(fabs(contour->lattice.values[point - strides[axis]]) < size) &&
           !(fabs(contour->lattice.values[point + strides[axis]]) < size);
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
        near &=
            fabs(probe->at[axis] - (double)may_lattice_index(probe->point, axis)) <= SEARCH_REACH;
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
            may_lattice_ask(&contour->lattice, probe->at[0] + way_of(probe, i % ways, 0),
                            probe->at[1] + way_of(probe, i % ways, 1));
        }
        if (!may_lattice_answer(&contour->lattice)) {
            return false;
        }
        size_t left = 0;
        for (size_t i = 0; i < count; i++) {
            const bool near = advance(&probes[i], contour->lattice.results + i * ways);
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
    const may_lattice_block_t block = may_lattice_block(point, ALONE, 1);
    bool alone = true;
    for (size_t other = may_lattice_first(&block); other < MAY_LATTICE_POINTS;
         other = may_lattice_next(&block, other)) {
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
        point +=
            (size_t)fmin(fmax(round(probe->at[axis]), 0), MAY_LATTICE_SIDE - 1) * strides[axis];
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
    for (size_t point = 0; point < MAY_LATTICE_POINTS; point++) {
        const double size = fabs(contour->lattice.values[point]);
        if (!isfinite(size) || !starts_search(contour, point, axis)) {
            continue;
        }
        const may_lattice_around_t around = may_lattice_around(&contour->lattice, point, 1);
        if (!around.opposite && size <= around.change * (around.missing ? 4 : 1) &&
            !add_probe(contour, (probe_t){point, axis, .step = 0.5, .values = {size},
                                          .goal = ldexp(around.change, -FALL_BITS)})) {
            return false;
        }
    }
    const size_t batch = MAY_LATTICE_POINTS / way_count(axis);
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
    contour_t contour = {.graph = graph, .states = may_allocate_zeroed(MAY_LATTICE_POINTS, 1)};
    const bool drawn = contour.states != NULL &&
                       may_lattice_init(&contour.lattice, axes, sampler) &&
                       find_crossings(&contour, 0) && find_crossings(&contour, 1) &&
                       draw_crossings(&contour) && draw_touchings(&contour, 0) &&
                       draw_touchings(&contour, 1) && draw_touchings(&contour, BOTH);
    may_lattice_clear(&contour.lattice);
    may_free(contour.states);
    may_free(contour.probes);
    return drawn;
}
