/* Where a function of a real variable is continuous.
 *
 * Each node has GUARDS: functions of its arguments, off whose zeros it is continuous. Along a cut
 * it is continuous too, so a real argument needs fewer. The nodes are taken from the inside out,
 * and the interval is split at the zeros of their guards. So an inner guard has one sign on each
 * piece, which one point shows, and that tells whether an outer argument is real. */
#include "calculus/definite/definite.h"
#include "expr/form/binding.h"

enum {
    MOST_NODES = 4096,
    MOST_GUARDS = MAY_MOST_LOCI /* of a node */
};

typedef struct {
    may_t u;
    may_severity_t severity;
    bool real;
    may_t unless; /* if not NULL: a zero at which this is positive does no harm */
} guard_t;

typedef struct {
    const may_interval_t *piece;
    const may_vector_t *unresolved; /* mild guards whose zeros are not known */
    size_t count;
    guard_t guards[MOST_GUARDS];
} guards_t;

/* ---- The nodes, from the inside out ---- */

typedef struct {
    may_walk_t walk;
    may_t x;
    may_bag_t nodes;
} listing_t;

static may_t visit_listing(may_walk_t *walk, may_t e)
{
    listing_t *listing = (listing_t *)walk;
    if (!(may_symbols(e) & listing->x->symbols) ||
        (may_is(e, MAY_NODE_BINDER) && !may_occurs(listing->x, e))) {
        return MAY_ZERO;
    }
    may_t holds = MAY_SMALL(e == listing->x);
    for (size_t i = 0; holds != NULL && i < may_nops(e); i++) {
        const may_t operand = may_op(e, i);
        const may_t inner = operand != NULL ? may_walk(walk, operand) : NULL;
        holds = inner != MAY_ZERO ? inner : holds;
    }
    const may_kind_t kind = may_kind(e);
    if (holds != MAY_ONE || kind == MAY_SYMBOL || kind == MAY_SUM || kind == MAY_PRODUCT) {
        return holds;
    }
    may_bag_t *nodes = &listing->nodes;
    for (size_t i = 0; i < may_bag_count(nodes); i++) {
        if (nodes->items[i] == e) {
            return holds;
        }
    }
    return may_bag_count(nodes) < MOST_NODES && may_bag_add(nodes, e) ? holds : NULL;
}

may_t may_definite_nodes(may_t e, may_t x)
{
    listing_t listing = {.x = x};
    may_walk_init(&listing.walk, visit_listing);
    const may_t list = may_walk_once(&listing.walk, e) != NULL
                           ? may_list(may_bag_count(&listing.nodes), listing.nodes.items)
                           : NULL;
    may_bag_clear(&listing.nodes);
    return may_tried(list);
}

/* ---- Real values ---- */

typedef struct {
    may_walk_t walk;
    const may_interval_t *piece;
    const may_vector_t *unresolved;
} reality_t;

/* Of a real guard of an inner node. */
static bool is_positive(const reality_t *reality, may_t guard)
{
    bool resolved = true;
    for (size_t i = 0; resolved && i < reality->unresolved->count; i++) {
        resolved = reality->unresolved->items[i] != guard;
    }
    return may_proved(guard, MAY_IS_NONNEGATIVE) ||
           (resolved && may_query_shown(may_replace(guard, reality->piece->x,
                                                    may_definite_inner_point(reality->piece)),
                                        MAY_IS_POSITIVE));
}

static bool keeps_real(const reality_t *reality, may_t e)
{
    if (may_kind(e) == MAY_POWER) {
        return may_proved(e->child[1], MAY_IS_INTEGER) || is_positive(reality, e->child[0]);
    }
    const may_function_t *function = may_function_of(e);
    if (function == NULL || may_has_trait(function, MAY_TRAIT_REAL_ON_REALS)) {
        return function != NULL || may_is_sum(e) || may_is_product(e) ||
               may_is(e, MAY_NODE_PIECEWISE) || may_is_condition(e);
    }
    bool real = may_is_holomorphic(function);
    for (const may_locus_t *locus = function->loci; real && may_is_locus(function, locus);
         locus++) {
        real =
            !locus->cut || locus->off_axis || is_positive(reality, may_formula_at(e, locus->zeros));
    }
    return real;
}

static may_t visit_reality(may_walk_t *walk, may_t e)
{
    const reality_t *reality = (const reality_t *)walk;
    if (may_has(e, MAY_FLAG_REAL) || !may_occurs(reality->piece->x, e)) {
        return MAY_SMALL(may_query_shown(e, MAY_IS_REAL));
    }
    may_t real = MAY_ONE;
    for (size_t i = 0; real == MAY_ONE && i < may_nops(e); i++) {
        const may_t operand = may_op(e, i);
        real = operand != NULL ? may_walk(walk, operand) : NULL;
    }
    return real == MAY_ONE ? MAY_SMALL(keeps_real(reality, e)) : real;
}

static bool is_real(may_t e, const may_interval_t *piece, const may_vector_t *unresolved)
{
    reality_t reality = {.piece = piece, .unresolved = unresolved};
    may_walk_init(&reality.walk, visit_reality);
    return may_walk_once(&reality.walk, e) == MAY_ONE;
}

/* ---- Guards ---- */

static bool add_guard(guards_t *guards, may_t u, may_severity_t severity, bool real, may_t unless)
{
    guards->guards[guards->count++] = (guard_t){u, severity, real, unless};
    return u != NULL;
}

/* Whether u runs along a straight line from a point that is not negative. It then meets the
 * negative axis only by way of 0. */
static bool is_ray(may_t u, const may_interval_t *piece)
{
    may_line_t line;
    const may_t ends[] = {piece->lower, piece->upper};
    bool ray = false;
    for (size_t i = 0; !ray && i < 2 && may_query_is_line(&line, u, piece->x); i++) {
        ray = may_infinite_sign(ends[i]) == 0 &&
              may_query_shown(may_query_value_at(u, piece->x, ends[i]), MAY_IS_NONNEGATIVE);
    }
    return ray;
}

/* The cut along the negative values of u, and its end. */
static bool guard_cut(guards_t *guards, may_t u, may_severity_t at_zero)
{
    const bool real = is_real(u, guards->piece, guards->unresolved);
    if (real || is_ray(u, guards->piece)) {
        return add_guard(guards, u, at_zero, real, NULL);
    }
    return add_guard(guards, may_imag(u), MAY_JUMP, false, may_real(u));
}

static bool guard_call(guards_t *guards, const may_function_t *function, may_t call)
{
    bool real = true;
    for (size_t i = 0; real && i < function->arity; i++) {
        real = is_real(may_arguments_of(call)[i], guards->piece, guards->unresolved);
    }
    bool known = function->regularity != MAY_REGULARITY_UNKNOWN &&
                 (real || function->regularity != MAY_SMOOTH_ON_REALS);
    for (const may_locus_t *locus = function->loci; known && may_is_locus(function, locus);
         locus++) {
        const may_t u = may_formula_at(call, locus->zeros);
        const may_t unless = locus->unless != NULL ? may_formula_at(call, locus->unless) : NULL;
        if ((real && locus->off_axis) ||
            (u != NULL && !may_query_depends(u, guards->piece->x) && locus->severity != MAY_JUMP)) {
            continue;
        }
        known = locus->cut ? guard_cut(guards, u,
                                       may_query_shown(unless, MAY_IS_POSITIVE) ? MAY_KINK
                                                                                : locus->severity)
                           : add_guard(guards, u, locus->severity, real, unless);
    }
    return known;
}

/* A relation changes its truth only where its sides meet. */
static bool guard_relation(guards_t *guards, may_t relation)
{
    const may_t gap = may_sub(relation->child[0], relation->child[1]);
    const bool real = is_real(gap, guards->piece, guards->unresolved);
    return (real || !may_is_order(relation->tag)) && add_guard(guards, gap, MAY_JUMP, real, NULL);
}

/* An undefined function is taken to be smooth. False for a node of which nothing is known. */
static bool find_guards(guards_t *guards, may_t node)
{
    guards->count = 0;
    if (may_function_of(node) != NULL) {
        return guard_call(guards, may_function_of(node), node);
    }
    if (may_is(node, MAY_NODE_RELATION)) {
        return guard_relation(guards, node);
    }
    if (may_kind(node) != MAY_POWER) {
        return may_is(node, MAY_NODE_CALL) || may_is(node, MAY_NODE_PARTIAL) ||
               may_is(node, MAY_NODE_LIST) || may_is(node, MAY_NODE_CONNECTIVE) ||
               (may_is(node, MAY_NODE_PIECEWISE) && node->count % 2 != 0);
    }
    const may_t base = node->child[0];
    const may_t exponent = node->child[1];
    if (!may_occurs(guards->piece->x, base)) {
        /* 0^x jumps. Without provisos, an assumed base must be shown not to be 0. */
        may_bag_t *provisos = guards->piece->provisos;
        return !may_is_zero(base) && may_proviso_add(provisos, base) &&
               (provisos != NULL || !may_has(base, MAY_FLAG_ASSUMED) ||
                may_query_shown(base, MAY_IS_NONZERO));
    }
    if (may_proved(exponent, MAY_IS_INTEGER)) {
        return may_proved(exponent, MAY_IS_NONNEGATIVE) ||
               add_guard(guards, base, may_is_number(exponent) ? MAY_POLE : MAY_JUMP,
                         is_real(base, guards->piece, guards->unresolved), NULL);
    }
    const bool mild = !may_occurs(guards->piece->x, exponent) &&
                      may_query_shown(may_real(exponent), MAY_IS_POSITIVE);
    return guard_cut(guards, base, mild ? MAY_KINK : may_is_number(exponent) ? MAY_POLE : MAY_JUMP);
}

/* ---- Pieces ---- */

/* Puts the zeros among the points, which rise and end with the lower bound of their piece. */
static bool insert_zeros(may_vector_t *points, size_t first, may_t zeros)
{
    bool going = true;
    for (size_t i = 0; going && i < zeros->count; i++) {
        size_t place = points->count;
        uint32_t order = MAY_BE_NEGATIVE;
        while (place > first &&
               (order = may_query_signs_of(may_sub(zeros->child[i], points->items[place - 1]))) ==
                   MAY_BE_NEGATIVE) {
            place--;
        }
        if (order != MAY_BE_ZERO) {
            going = (order == MAY_BE_NEGATIVE || order == MAY_BE_POSITIVE) &&
                    points->count <= MAY_MOST_PIECES && may_vector_push(points, zeros->child[i]);
        }
        if (going && order != MAY_BE_ZERO) {
            memmove(points->items + place + 1, points->items + place,
                    (points->count - 1 - place) * sizeof(may_t));
            points->items[place] = zeros->child[i];
        }
    }
    return going;
}

static bool is_step(may_t node)
{
    const may_function_t *function = may_function_of(node);
    return may_is(node, MAY_NODE_RELATION) || may_is_call_of(node, MAY_FUNCTION_SIGN) ||
           (function != NULL &&
            (function->cases != NULL || function->regularity == MAY_SMOOTH_ON_REALS));
}

/* A factor that is free of x is generic in a pole: where it is zero, nothing has a value. */
static may_t zeros_of(const guard_t *guard, const may_interval_t *piece)
{
    if (may_proved(guard->unless, MAY_IS_POSITIVE)) {
        return may_list(0, NULL);
    }
    may_t constant;
    const may_t u = guard->severity == MAY_JUMP
                        ? may_definite_without_content(guard->u, piece->x)
                        : may_query_factors_with(&constant, guard->u, piece->x);
    return may_found(u) ? may_definite_zeros_in(
                              u, guard->real && may_query_shown(may_div(guard->u, u), MAY_IS_REAL),
                              guard->unless, piece)
                        : u;
}

static may_t split_at_node(may_t points, may_t node, const may_interval_t *whole,
                           may_vector_t *unresolved, bool strictly)
{
    may_vector_t finer;
    may_vector_init(&finer);
    bool going = true;
    for (size_t i = 0; going && i + 1 < points->count; i++) {
        const may_interval_t piece = may_definite_piece(whole, points, i);
        guards_t guards = {.piece = &piece, .unresolved = unresolved};
        going = may_vector_push(&finer, piece.lower) && find_guards(&guards, node);
        const size_t first = finer.count;
        for (const guard_t *guard = guards.guards; going && guard < guards.guards + guards.count;
             guard++) {
            const may_t zeros = zeros_of(guard, &piece);
            const bool needed = guard->severity != MAY_KINK || (strictly && is_step(node));
            going = (guard->real || !(strictly && is_step(node))) &&
                    (may_found(zeros)
                         ? insert_zeros(&finer, first, zeros)
                         : zeros != NULL && !needed && may_vector_push(unresolved, guard->u));
        }
    }
    going = going && may_vector_push(&finer, points->child[points->count - 1]);
    const may_t list = going ? may_list(finer.count, finer.items) : NULL;
    may_vector_clear(&finer);
    return may_tried(list);
}

may_t may_definite_continuous_pieces(may_t e, const may_interval_t *interval, bool strictly)
{
    const may_t nodes = may_c_stack_low() ? MAY_STAYS : may_definite_nodes(e, interval->x);
    may_t points =
        may_found(nodes) ? may_list(2, (const may_t[]){interval->lower, interval->upper}) : nodes;
    may_vector_t unresolved;
    may_vector_init(&unresolved);
    for (size_t i = 0; may_found(points) && i < nodes->count; i++) {
        points = split_at_node(points, nodes->child[i], interval, &unresolved, strictly);
    }
    may_vector_clear(&unresolved);
    return points;
}

/* ---- Ends ---- */

static bool is_harmless_at(const guard_t *guard, const may_interval_t *piece, may_t point)
{
    if (guard->severity == MAY_KINK ||
        (guard->unless != NULL &&
         may_query_shown(may_query_value_at(guard->unless, piece->x, point), MAY_IS_POSITIVE))) {
        return true;
    }
    const may_t value = may_query_value_at(guard->u, piece->x, point);
    return may_query_shown(value, MAY_IS_NONZERO) ||
           (guard->severity == MAY_POLE && may_test_zero(value) == MAY_NO &&
            may_proviso_add(piece->provisos, value));
}

may_t may_definite_end_value(may_t e, const may_interval_t *piece, bool upper)
{
    const may_t point = upper ? piece->upper : piece->lower;
    const may_t nodes = may_infinite_sign(point) == 0 ? may_definite_nodes(e, piece->x) : MAY_STAYS;
    bool plain = may_found(nodes);
    may_vector_t unresolved;
    may_vector_init(&unresolved);
    for (size_t i = 0; plain && i < nodes->count; i++) {
        guards_t guards = {.piece = piece, .unresolved = &unresolved};
        plain = find_guards(&guards, nodes->child[i]);
        for (size_t j = 0; plain && j < guards.count; j++) {
            const guard_t *guard = &guards.guards[j];
            plain = is_harmless_at(guard, piece, point) &&
                    (guard->severity != MAY_KINK || zeros_of(guard, piece) == may_list(0, NULL) ||
                     may_vector_push(&unresolved, guard->u));
        }
    }
    may_vector_clear(&unresolved);
    const may_t value = may_tried(plain ? may_query_value_at(e, piece->x, point) : NULL);
    return value != MAY_STAYS
               ? value
               : may_limit_generic(e, piece->x, point, upper ? MAY_FROM_BELOW : MAY_FROM_ABOVE,
                                   piece->provisos);
}

/* ---- Steps ---- */

static may_t visit_mod(may_walk_t *walk, may_t e)
{
    e = may_is(e, MAY_NODE_BINDER) ? e : may_rebuild((may_rewrite_t *)walk, e);
    if (e == NULL || !may_is_call_of(e, MAY_FUNCTION_MOD)) {
        return e;
    }
    return may_sub(e->child[0], may_mul(e->child[1], may_floor(may_div(e->child[0], e->child[1]))));
}

may_t may_definite_without_mod(may_t e)
{
    may_rewrite_t rewrite;
    may_rewrite_init(&rewrite, visit_mod, UINT32_MAX, 0);
    return may_walk_once(&rewrite.walk, e);
}

may_t may_definite_first_step(may_t e, may_t x)
{
    const may_t nodes = may_definite_nodes(e, x);
    for (size_t i = 0; may_found(nodes) && i < nodes->count; i++) {
        if (is_step(nodes->child[i])) {
            return nodes->child[i];
        }
    }
    return nodes != NULL ? MAY_STAYS : NULL;
}

may_t may_definite_for_sign(may_t step, may_t x, bool positive)
{
    const may_t u = step->child[0];
    const may_function_t *function = may_functions[step->tag];
    const may_t twin = may_fresh_symbol(x, positive ? MAY_IS_POSITIVE : MAY_IS_NEGATIVE, u);
    const may_t own = function->cases != NULL ? may_formula(function, function->cases, &twin)
                                              : may_apply_to(step->tag, twin);
    return may_query_value_at(own, twin, u);
}

may_t may_definite_step_on(may_t step, const may_interval_t *piece)
{
    const may_t u = step->count == 2 ? may_sub(step->child[0], step->child[1]) : step->child[0];
    const may_t value = may_tried(may_replace(u, piece->x, may_definite_inner_point(piece)));
    if (!may_found(value)) {
        return value;
    }
    if (may_is_rounding(step)) {
        return may_apply_to(step->tag, value);
    }
    const uint32_t signs = may_query_signs_of(value);
    if (may_is(step, MAY_NODE_RELATION)) {
        return may_tried(may_truth_for_signs(signs, step->tag));
    }
    const bool positive = signs == MAY_BE_POSITIVE;
    if (!positive && signs != MAY_BE_NEGATIVE) {
        return MAY_STAYS;
    }
    if (step->count == 2) {
        return step->child[positive == (step->tag == MAY_FUNCTION_MIN)];
    }
    return may_definite_for_sign(step, piece->x, positive);
}
