/* A condition in one real unknown, by its critical points.
 *
 * The condition is evaluated at one sample between each two points. That CONSULTS the signs of some
 * expressions: the differences of its relations, and what tells the cases, poles and cuts of their
 * parts. The roots of those become points, until no new one is consulted. Each is then continuous
 * and of one sign between two points, so the sample stands for them all. A relation with a part
 * that is not real, or has no value, is false. */
#include <math.h>

#include "solve/solve.h"

enum {
    MOST_CONSULTED = 1 << 12
};

typedef struct {
    may_walk_t walk;
    may_t x;
    may_vector_t points; /* rising pairs of one, and the list of what is known to be 0 there */
    may_vector_t consulted;
    may_map_t seen;
    bool undecided;

    may_t point;
    may_t zeros; /* NULL at a sample */
} line_t;

/* These give up with NULL or 0, and no error. */
static may_t give_up(line_t *line)
{
    line->undecided = true;
    return NULL;
}

static uint32_t one_sign(line_t *line, may_t value)
{
    const uint32_t signs = may_query_signs(value, 0, MAY_BY_ALL_MEANS, NULL);
    if (signs == MAY_BE_NEGATIVE || signs == MAY_BE_ZERO || signs == MAY_BE_POSITIVE) {
        return signs;
    }
    line->undecided = value != NULL;
    return 0;
}

/* ---- At one point ---- */

static uint32_t consult(line_t *line, may_t e)
{
    if (e == NULL || !may_query_depends(e, line->x)) {
        return one_sign(line, e);
    }
    for (size_t i = 0; line->zeros != NULL && i < line->zeros->count; i++) {
        if (line->zeros->child[i] == e) {
            return MAY_BE_ZERO;
        }
    }
    if (line->zeros == NULL && may_map_find(&line->seen, e) == NULL &&
        (may_map_enter(&line->seen, e) == NULL || !may_vector_push(&line->consulted, may_pin(e)))) {
        return 0;
    }
    return one_sign(line, may_query_value_at(e, line->x, line->point));
}

/* What a walk gives for a part that is not real, or has no value. */
static may_t no_value(void)
{
    return may_boolean(false);
}

static may_t resolved(line_t *line, may_t e)
{
    return e != NULL ? may_walk(&line->walk, e) : NULL;
}

static may_t holds(line_t *line, may_t tree)
{
    const int64_t head = may_tree_head(tree);
    if (head >= 0) {
        const may_t difference = resolved(line, tree->child[1]);
        if (difference == NULL || difference == no_value()) {
            return difference;
        }
        const uint32_t sign = consult(line, difference);
        return sign != 0 ? may_boolean((sign & (uint32_t)head) != 0) : NULL;
    }
    for (size_t i = 1; i < tree->count; i++) {
        const may_t truth = holds(line, tree->child[i]);
        if (!may_is_truth(truth, head == MAY_TREE_AND)) {
            return truth;
        }
    }
    return may_boolean(head == MAY_TREE_AND);
}

static may_t chosen_case(line_t *line, may_t cases)
{
    if (cases == NULL || !may_is(cases, MAY_NODE_PIECEWISE)) {
        return resolved(line, cases);
    }
    for (size_t i = 0; i < may_case_count(cases); i++) {
        const may_t tree = may_solve_tree(may_case_condition(cases, i));
        const may_t truth = tree != NULL ? holds(line, tree) : NULL;
        if (!may_is_truth(truth, false)) {
            return truth != NULL ? resolved(line, may_case_value(cases, i)) : NULL;
        }
    }
    return no_value();
}

/* These take operands that are resolved. */
static may_t resolved_power(line_t *line, const may_t *operands)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): a power has two operands. */
    const bool whole = may_integer_p(operands[1]);
    if (whole && may_number_sign(operands[1]) > 0) {
        return may_pow(operands[0], operands[1]);
    }
    const uint32_t base = consult(line, operands[0]);
    const uint32_t exponent = base == MAY_BE_ZERO ? consult(line, operands[1]) : base;
    if (exponent == 0 || (base == MAY_BE_NEGATIVE && !whole && !may_occurs(line->x, operands[0]))) {
        return exponent != 0 ? give_up(line) : NULL;
    }
    if (base == MAY_BE_ZERO) {
        return exponent == MAY_BE_NEGATIVE ? no_value() : MAY_SMALL(exponent == MAY_BE_ZERO);
    }
    return base == MAY_BE_NEGATIVE && !whole ? no_value() : may_pow(operands[0], operands[1]);
}

static may_t resolved_call(line_t *line, may_t call, const may_t *operands)
{
    const may_function_t *function = may_functions[call->tag];
    if (function->cases != NULL) {
        return chosen_case(line, may_formula(function, function->cases, operands));
    }
    if (may_is_call_of(call, MAY_FUNCTION_MOD)) {
        const may_t times = may_floor(may_div(operands[0], operands[1]));
        return resolved(line, may_sub(operands[0], may_mul(operands[1], times)));
    }
    if (!may_is_rounding(call) &&
        (!may_is_holomorphic(function) || may_has_trait(function, MAY_TRAIT_ONE_SIDED))) {
        return give_up(line);
    }
    for (const may_locus_t *locus = function->loci; may_is_locus(function, locus); locus++) {
        const uint32_t spared = locus->unless != NULL && !locus->cut
                                    ? consult(line, may_formula(function, locus->unless, operands))
                                    : MAY_BE_NEGATIVE;
        if (locus->off_axis || spared == MAY_BE_POSITIVE) {
            continue;
        }
        const may_t zeros =
            spared != 0 ? resolved(line, may_formula(function, locus->zeros, operands)) : NULL;
        const uint32_t sign = zeros != no_value() ? consult(line, zeros) : MAY_BE_POSITIVE;
        if (sign == 0 || (sign == MAY_BE_NEGATIVE && locus->cut) ||
            (sign == MAY_BE_ZERO && locus->severity == MAY_POLE && locus->unless == NULL)) {
            return sign != 0 ? no_value() : NULL;
        }
    }
    const may_t own = may_apply(call->tag, operands);
    const may_t value = may_query_value_at(own, line->x, line->point);
    if (value == NULL && may_met_pole() && may_forgive()) {
        return no_value();
    }
    return may_is_rounding(call) || value == NULL ? value : own;
}

/* The part without cases, as it is around the point. */
static may_t visit(may_walk_t *walk, may_t e)
{
    line_t *line = (line_t *)walk;
    if (!may_query_depends(e, line->x)) {
        return may_query_shown(e, MAY_IS_REAL) ? e : give_up(line);
    }
    if (e == line->x || may_is(e, MAY_NODE_PIECEWISE)) {
        return e == line->x ? e : chosen_case(line, e);
    }
    const may_kind_t kind = may_kind(e);
    if (kind != MAY_SUM && kind != MAY_PRODUCT && kind != MAY_POWER &&
        !may_is(e, MAY_NODE_FUNCTION)) {
        return give_up(line);
    }
    may_vector_t operands;
    may_vector_init(&operands);
    may_t result = MAY_STAYS;
    for (size_t i = 0; result == MAY_STAYS && i < may_nops(e); i++) {
        const may_t operand = resolved(line, may_op(e, i));
        result = may_vector_push(&operands, operand) ? MAY_STAYS : NULL;
        result = operand == no_value() ? operand : result;
    }
    if (result == MAY_STAYS) {
        result = kind == MAY_SUM       ? may_add_all(operands.count, operands.items)
                 : kind == MAY_PRODUCT ? may_mul_all(operands.count, operands.items)
                 : kind == MAY_POWER   ? resolved_power(line, operands.items)
                                       : resolved_call(line, e, operands.items);
    }
    may_vector_clear(&operands);
    return result;
}

static may_t visit_top(may_walk_t *walk, may_t e)
{
    return may_list_p(e) ? holds((line_t *)walk, e) : visit(walk, e);
}

static may_t holds_at(line_t *line, may_t tree, may_t point, may_t zeros)
{
    line->point = point;
    line->zeros = zeros;
    may_walk_init(&line->walk, visit_top);
    return may_walk_once(&line->walk, point != NULL ? tree : NULL);
}

/* ---- Points ---- */

static bool add_point(line_t *line, may_t point, may_t zero)
{
    may_vector_t *points = &line->points;
    size_t low = 0;
    for (size_t high = points->count / 2; low < high;) {
        const size_t middle = (low + high) / 2;
        may_t *other = points->items + 2 * middle;
        const uint32_t sign = may_infinite_sign(other[0]) != 0
                                  ? may_facts_of_sign(-may_infinite_sign(other[0]))
                                  : one_sign(line, may_sub(point, other[0]));
        if (sign == 0 || sign == MAY_BE_ZERO) {
            return sign != 0 && (other[1] = may_list_with(other[1], zero)) != NULL;
        }
        low = sign == MAY_BE_POSITIVE ? middle + 1 : low;
        high = sign == MAY_BE_POSITIVE ? high : middle;
    }
    if (low == 0 || 2 * low == points->count) {
        return true;
    }
    const may_t pair[] = {point, may_list(1, &zero)};
    if (!may_vector_push_pair(points, pair[0], pair[1])) {
        return false;
    }
    memmove(points->items + 2 * low + 2, points->items + 2 * low,
            (points->count - 2 * low - 2) * sizeof *pair);
    memcpy(points->items + 2 * low, pair, sizeof pair);
    return true;
}

static bool add_roots(line_t *line, may_t e)
{
    if (may_query_shown(e, MAY_IS_NONZERO) || may_test_zero(e) == MAY_YES) {
        return true;
    }
    const may_t real = may_assume(line->x, MAY_IS_REAL);
    const may_t roots = may_solve_one(e, may_boolean(true), (may_unknown_t){.x = line->x});
    bool going = roots != NULL;
    for (size_t i = 0; going && i < roots->count; i++) {
        const may_t root = roots->child[i];
        if (may_solve_highest_family(root) > may_solve_highest_family(e)) {
            return MAY_FAIL(MAY_ERROR_ARGUMENT,
                            "the inequality changes infinitely often, and has no "
                            "period; assume a bounded range of the unknown");
        }
        const may_t is_real = may_solve_meets_assumptions(root, real);
        line->undecided = is_real != NULL && !may_is(is_real, MAY_NODE_TRUTH);
        going = may_is_truth(is_real, false) ||
                (may_is_truth(is_real, true) && add_point(line, root, e));
    }
    return going;
}

/* A short rational, where doubles tell the two points apart. */
static may_t sample_between(may_t low, may_t high)
{
    if (may_infinite_sign(low) != 0 && may_infinite_sign(high) != 0) {
        return MAY_ZERO;
    }
    low = may_infinite_sign(low) != 0 ? may_sub(high, MAY_TWO) : low;
    high = may_infinite_sign(high) != 0 ? may_add(low, MAY_TWO) : high;
    may_complex_t ends[2];
    if (low != NULL && high != NULL && may_constant_value(ends, low) &&
        may_constant_value(ends + 1, high)) {
        const double middle = ends[0].real / 2 + ends[1].real / 2;
        const double width = ends[1].real - ends[0].real;
        if (width > 1e-10 * fabs(middle) && width > 1e-300 && width < 1e300) {
            const int exponent = ilogb(width) - 2;
            return may_mul(MAY_SMALL(llround(ldexp(middle, -exponent))),
                           may_pow_si(MAY_TWO, exponent));
        }
    }
    return may_div(may_add(low, high), MAY_TWO);
}

/* The truths of the points, and of what lies between them, in turn. */
static bool survey(may_vector_t *truths, line_t *line, may_t tree)
{
    const may_vector_t *points = &line->points;
    size_t solved = 0;
    do {
        for (; solved < line->consulted.count; solved++) {
            if (solved == MOST_CONSULTED) {
                return MAY_FAIL(MAY_ERROR_LIMIT, "the inequality has too many cases");
            }
            if (!add_roots(line, line->consulted.items[solved])) {
                return false;
            }
        }
        truths->count = 0;
        for (size_t i = 0; i + 2 < points->count; i += 2) {
            const may_t sample = sample_between(points->items[i], points->items[i + 2]);
            const may_t truth = holds_at(line, tree, sample, NULL);
            /* A sign that is undecided so far may come to be known from the roots. */
            if (truth == NULL && line->undecided && solved < line->consulted.count) {
                line->undecided = false;
                break;
            }
            if (!may_vector_push_pair(truths, no_value(), truth)) {
                return false;
            }
        }
    } while (solved < line->consulted.count);
    bool going = may_vector_push(truths, no_value());
    const may_assumed_range_t range = may_range_of(line->x);
    for (size_t i = 0; going && i < points->count; i += 2) {
        const bool outside = may_infinite_sign(points->items[i]) != 0 ||
                             (i == 0 && range.open[0]) || (i + 2 == points->count && range.open[1]);
        going = outside || (truths->items[i] = holds_at(line, tree, points->items[i],
                                                        points->items[i + 1])) != NULL;
    }
    return going;
}

/* An end of the range bounds nothing, unless it is left out. */
static may_t bound(const line_t *line, may_t shown, size_t cell, size_t side)
{
    const size_t place = cell % 2 == 0 ? cell : cell + 2 * side - 1;
    const may_t point = line->points.items[place];
    if (place == (side == 0 ? 0 : line->points.count - 2) &&
        (place == cell || may_range_of(line->x).open[side] || may_infinite_sign(point) != 0)) {
        return may_boolean(true);
    }
    return may_relation(
        shown, (side == 0 ? MAY_GREATER : MAY_LESS) | (place == cell ? MAY_EQUAL : 0U), point);
}

static may_t runs_of(const line_t *line, const may_vector_t *truths, may_t shown)
{
    may_connective_t runs;
    may_connective_init(&runs, MAY_TAG_OR);
    for (size_t first = 0, last = 0; first < truths->count; first = ++last) {
        if (may_is_truth(truths->items[first], false)) {
            continue;
        }
        while (last + 1 < truths->count && may_is_truth(truths->items[last + 1], true)) {
            last++;
        }
        may_connective_push(
            &runs, first == last && first % 2 == 0
                       ? may_relation(shown, MAY_EQUAL, line->points.items[first])
                       : may_and(bound(line, shown, first, 0), bound(line, shown, last, 1)));
    }
    return may_connective_finish(&runs);
}

/* The tree is in x, which has no assumption but its range. The answer has `shown` in place of it.
 */
static may_t solve_in_range(may_t tree, may_t x, may_t shown)
{
    line_t line = {.x = x};
    may_vector_t truths;
    may_vector_init(&truths);
    may_vector_init(&line.points);
    may_vector_init(&line.consulted);
    may_map_init(&line.seen);
    const may_assumed_range_t range = may_range_of(x);
    const may_t none = may_list(0, NULL);
    const bool going = may_vector_push_pair(&line.points, range.ends[0], none) &&
                       may_vector_push_pair(&line.points, range.ends[1], none) &&
                       survey(&truths, &line, tree);
    const may_t where = going ? runs_of(&line, &truths, shown) : NULL;
    for (size_t i = 0; i < line.consulted.count; i++) {
        may_unpin(line.consulted.items[i]);
    }
    may_vector_clear(&truths);
    may_vector_clear(&line.points);
    may_vector_clear(&line.consulted);
    may_map_clear(&line.seen);
    return where == NULL && line.undecided && may_poll() ? MAY_STAYS : where;
}

/* ---- Periods ---- */

/* A positive period that the form of the tree shows, or MAY_STAYS. */
static may_t period_of(may_t tree, may_t x)
{
    may_vector_t parts;
    may_vector_init(&parts);
    may_t rate = NULL;
    may_t unit = may_query_append_parts(&parts, tree, x, true) ? MAY_ZERO : NULL;
    for (size_t i = 0; may_found(unit) && i < parts.count; i++) {
        may_line_t line;
        if (may_is_trigonometric(parts.items[i]) &&
            may_query_is_line(&line, parts.items[i]->child[0], x)) {
            rate = rate != NULL ? rate : may_abs(line.slope);
            const may_t ratio = may_normal(may_div(line.slope, rate));
            unit = may_rational_p(ratio) ? may_number_gcd(unit, ratio) : MAY_STAYS;
        }
    }
    may_vector_clear(&parts);
    if (!may_found(unit) || rate == NULL || may_symbols(rate) != 0) {
        return unit != NULL ? MAY_STAYS : NULL;
    }
    for (int64_t halves = 1; halves <= 2; halves++) {
        const may_t period = may_div(may_mul(MAY_SMALL(halves), may_pi()), may_mul(unit, rate));
        if (may_expand(may_replace(tree, x, may_add(x, period))) == may_expand(tree)) {
            return period;
        }
    }
    return MAY_STAYS;
}

may_t may_solve_on_line(may_t tree, may_t x)
{
    may_assumed_range_t range = may_range_of(x);
    const may_t free = may_assume(may_ideal_symbol("line", 0), MAY_IS_REAL);
    may_t shown = x;
    if (may_infinite_sign(range.ends[0]) != 0 || may_infinite_sign(range.ends[1]) != 0) {
        const may_t general = may_replace(tree, x, free);
        const may_t period = general != NULL ? period_of(general, free) : NULL;
        if (period == NULL) {
            return NULL;
        }
        if (period != MAY_STAYS) {
            range = (may_assumed_range_t){{MAY_ZERO, period}, {false, true}, false};
            shown = may_mod(x, period);
        }
    }
    range.index = false;
    const may_t y = may_symbol_in_range(free, range);
    tree = may_replace(tree, x, y);
    return tree != NULL && shown != NULL ? solve_in_range(tree, y, shown) : NULL;
}
