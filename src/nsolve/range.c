/* The real roots of one equation in a range, factor by factor of its numerator. A polynomial has
 * its roots isolated, and anything else is searched by boxes. What those leave undecided, around a
 * multiple root, a kink or a singularity and out to infinity, is settled by exact means. */
#include <gmp.h> /* before FLINT, which then declares its conversions */

#include <flint/fmpq.h>

#include "calculus/definite/definite.h"
#include "nsolve/nsolve.h"
#include "numeric/certified/at_roots.h"
#include "spectral/spectral.h"

enum {
    REACH = 1 << 7, /* of the boxes toward an infinite end */
    DOUBT_BITS = 40 /* of a root, by which a spot around it is wider */
};

typedef struct {
    may_t x; /* real */
    const may_t *ends;
    may_t guards;
    slong bits;
    may_vector_t *roots;
} search_t;

static bool add_float(const search_t *search, may_t value)
{
    return value != NULL &&
           (!may_nsolve_is_within(value, search->ends[0], search->ends[1], search->bits) ||
            may_vector_push(search->roots, may_list(1, &value)));
}

/* ---- Exact means ---- */

static may_t simplest_between(may_t lower, may_t upper)
{
    may_rational_view_t view;
    fmpq_t ends[2];
    for (size_t side = 0; side < 2; side++) {
        fmpq_init(ends[side]);
        fmpq_set_mpq(ends[side], may_view_rational(&view, side == 0 ? lower : upper));
    }
    fmpq_simplest_between(ends[0], ends[0], ends[1]);
    const may_t simplest = may_coprime_fraction(may_from_fmpz(fmpq_numref(ends[0])),
                                                may_from_fmpz(fmpq_denref(ends[0])));
    fmpq_clear(ends[0]);
    fmpq_clear(ends[1]);
    return simplest;
}

static bool add_if_root(may_vector_t *zeros, may_t u, may_t x, may_t point)
{
    if (may_infinite_sign(point) != 0) {
        return true;
    }
    const may_t holds = may_solve_equality(may_replace(u, x, point), MAY_ZERO);
    return holds != NULL && (may_is_truth(holds, false) || may_vector_push(zeros, point));
}

/* The zeros after the lower end, and up to the upper one. */
static bool append_zeros(may_vector_t *zeros, may_t u, may_t x, may_t lower, may_t upper)
{
    may_interval_t interval = {x, lower, upper, NULL};
    const may_t pieces = may_definite_continuous_pieces(u, &interval, false);
    bool going = may_found(pieces);
    for (size_t i = 0; going && i + 1 < pieces->count; i++) {
        const may_assumed_range_t range = {
            {pieces->child[i], pieces->child[i + 1]}, {true, true}, false};
        interval =
            (may_interval_t){may_symbol_in_range(x, range), range.ends[0], range.ends[1], NULL};
        const may_t own = may_replace(u, x, interval.x);
        const may_t inside =
            own != NULL
                ? may_definite_zeros_in(own, may_query_shown(own, MAY_IS_REAL), NULL, &interval)
                : NULL;
        going = may_found(inside) && add_if_root(zeros, u, x, range.ends[1]);
        for (size_t j = 0; going && j < inside->count; j++) {
            going = may_query_is_nonzero(may_replace(u, x, inside->child[j])) ||
                    may_vector_push(zeros, inside->child[j]);
        }
    }
    return going;
}

static bool add_exact(const search_t *search, may_vector_t *zeros)
{
    bool going = may_solve_apply_guards(zeros, 0, search->guards, (may_unknown_t){.x = search->x});
    const mpfr_prec_t usual = may_kernel_prec(search->bits);
    for (size_t i = 0; going && i < zeros->count; i++) {
        const may_t value = may_evalf(zeros->items[i], 0);
        going = add_float(search,
                          value != NULL ? may_to_float(may_real_part(value), search->bits) : NULL);
    }
    may_kernel_prec(usual);
    return going;
}

/* Whether the roots in a spot are found. A multiple root is mostly a short rational, so that is
 * tried as a border. It sets no error that can be forgiven. */
static bool settle(const search_t *search, may_t u, may_t lower, may_t upper)
{
    may_t middle =
        may_rational_p(lower) && may_rational_p(upper) ? simplest_between(lower, upper) : lower;
    may_t points[] = {may_max(lower, search->ends[0]), middle, may_min(upper, search->ends[1])};
    points[1] = may_min(may_max(middle, points[0]), points[2]);
    may_vector_t zeros;
    may_vector_init(&zeros);
    const size_t count = search->roots->count;
    bool going = points[1] != NULL && add_if_root(&zeros, u, search->x, points[0]);
    for (size_t i = 0; going && i < 2; i++) {
        going = points[i] == points[i + 1] ||
                may_signs_against(points[i + 1], points[i]) != MAY_BE_POSITIVE ||
                append_zeros(&zeros, u, search->x, points[i], points[i + 1]);
    }
    going = going && add_exact(search, &zeros);
    may_vector_clear(&zeros);
    if (!going) {
        search->roots->count = count;
        may_forgive();
    }
    return going;
}

static bool unsettled(may_t place)
{
    return may_poll() &&
           may_query_fail_about(MAY_ERROR_LIMIT, "it cannot be proved what roots there are near",
                                may_infinite_sign(place) != 0 ? place : may_evalf(place, 6), "");
}

/* ---- Floats ---- */

/* A root of a factor is one of the equation unless a guard is 0 there. */
static bool add_candidate(const search_t *search, may_t u, may_t value)
{
    acb_t ball, guard;
    acb_init(ball);
    acb_init(guard);
    may_ball_of_number(ball, value, search->bits);
    acb_mul_2exp_si(guard, ball, 8 - search->bits);
    arb_add_error(acb_realref(ball), acb_realref(guard));
    bool defined = true;
    for (size_t i = 0; defined && i < search->guards->count; i++) {
        defined = may_ball_at(guard, search->guards->child[i],
                              &(may_binding_t){.symbol = search->x, .value = ball}, false,
                              search->bits) &&
                  !acb_contains_zero(guard);
    }
    acb_clear(ball);
    acb_clear(guard);
    if (defined) {
        return add_float(search, value);
    }
    const may_t exact = may_without_floats(value, MAY_AS_STORED, NULL);
    const may_t width = may_mul(may_abs(exact), may_pow_si(MAY_TWO, DOUBT_BITS - search->bits));
    return settle(search, u, may_sub(exact, width), may_add(exact, width)) || unsettled(exact);
}

static bool add_candidates(const search_t *search, may_t u, may_t roots)
{
    bool going = roots != NULL;
    for (size_t i = 0; going && i < roots->count; i++) {
        going = add_candidate(search, u, roots->child[i]->child[0]);
    }
    return going;
}

/* Joins the boxes that touch, and gives the list of those that exact means do not settle. */
static may_t settle_boxes(const search_t *search, may_t u, may_t boxes)
{
    may_vector_t left;
    may_vector_init(&left);
    bool going = boxes != NULL;
    for (size_t first = 0, last = 0; going && first < boxes->count; first = ++last) {
        while (last + 1 < boxes->count &&
               boxes->child[last]->child[1] == boxes->child[last + 1]->child[0]) {
            last++;
        }
        going = settle(search, u, boxes->child[first]->child[0], boxes->child[last]->child[1]) ||
                (may_poll() && may_vector_append(&left, last + 1 - first, boxes->child + first));
    }
    return may_finish_list(&left, going);
}

/* The box that is searched, after the tails to an infinite end are settled. */
static may_t finite_box(const search_t *search, may_t u)
{
    may_t ends[2];
    for (size_t side = 0; side < 2; side++) {
        const may_t own = search->ends[side];
        if (may_infinite_sign(own) == 0) {
            ends[side] = may_nsolve_bound(own, side);
            continue;
        }
        const may_t other = search->ends[!side];
        const may_t start =
            may_infinite_sign(other) != 0 ? MAY_ZERO : may_abs(may_nsolve_bound(other, 0));
        ends[side] = may_mul(MAY_SMALL(may_infinite_sign(own)), may_add(start, MAY_SMALL(REACH)));
        if (ends[side] == NULL ||
            !(settle(search, u, side == 0 ? own : ends[side], side == 0 ? ends[side] : own) ||
              unsettled(own))) {
            return NULL;
        }
    }
    return may_list(2, ends);
}

static bool search_boxes(const search_t *search, may_t u)
{
    static const int64_t halvings[] = {16, 32, 96};
    may_square_t system;
    may_t boxes =
        may_square_init(&system, may_as_list(u), may_as_list(search->x), true, search->bits)
            ? may_list(1, (const may_t[]){finite_box(search, u)})
            : NULL;
    for (size_t stage = 0; stage < MAY_COUNT(halvings) && may_nops(boxes) > 0; stage++) {
        may_vector_t roots;
        may_vector_init(&roots);
        boxes = may_nsolve_search(&roots, &system, boxes, halvings[stage]);
        boxes = add_candidates(search, u, may_finish_list(&roots, boxes != NULL))
                    ? settle_boxes(search, u, boxes)
                    : NULL;
    }
    return boxes != NULL && (boxes->count == 0 || unsettled(boxes->child[0]->child[0]));
}

static bool add_factor(const search_t *search, may_t u, bool irreducible)
{
    const may_t x = search->x;
    may_line_t line;
    if (may_query_is_line(&line, u, x) &&
        may_query_shown(may_div(line.offset, line.slope), MAY_IS_REAL)) {
        may_vector_t zeros;
        may_vector_init(&zeros);
        const bool done = may_vector_push(&zeros, may_neg(may_div(line.offset, line.slope))) &&
                          add_exact(search, &zeros);
        may_vector_clear(&zeros);
        return done;
    }
    if (irreducible && may_query_is_polynomial_in(u, x) &&
        may_spectral_are_over_rationals(may_as_list(u), x)) {
        return add_candidates(
            search, u, may_floats_at_roots(u, may_as_list(x), MAY_ONE, x, true, search->bits));
    }
    return may_proved(u, MAY_IS_NONZERO) || search_boxes(search, u);
}

/* A power vanishes only where its base does. */
static bool add_factors(const search_t *search, may_t product, bool irreducible)
{
    if (product == MAY_ZERO) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT,
                        "the equation holds on a whole region, which no list can show");
    }
    bool going = product != NULL;
    for (may_factor_t p = {.of = product}; going && may_query_next_factor(&p);) {
        const may_sign_t sign = may_constant_sign(p.exponent);
        if (!may_occurs(search->x, p.base) || sign == MAY_SIGN_NEGATIVE) {
            continue;
        }
        const bool whole = may_integer_p(p.exponent);
        const may_t u = sign == MAY_SIGN_POSITIVE ? p.base : may_pow(p.base, p.exponent);
        const bool cheap =
            may_query_is_polynomial_in(u, search->x) || may_query_swell(u) <= MAY_MOST_SWELL;
        const may_t factored = !(irreducible && whole) && cheap && sign == MAY_SIGN_POSITIVE
                                   ? may_tried(may_factor(u))
                                   : MAY_STAYS;
        going = factored != MAY_STAYS ? add_factors(search, factored, true)
                                      : add_factor(search, u, irreducible && whole);
    }
    return going;
}

bool may_nsolve_in_range(may_vector_t *roots, may_t e, may_t x, const may_t ends[2], slong bits)
{
    search_t search = {may_assume(may_ideal_symbol("range", 0), MAY_IS_REAL), ends, NULL, bits,
                       roots};
    e = may_replace(e, x, search.x);
    search.guards = e != NULL ? may_solve_guards(e, search.x) : NULL;
    may_use_caches();
    return search.guards != NULL &&
           add_factors(&search, may_op(may_comdenom(may_tan2sincos(e)), 0), false);
}
