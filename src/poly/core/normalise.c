/* Bringing pushed terms into normal form: equal monomials are grouped, and their terms added. */
#include "poly/core/dot.h"
#include "poly/core/grouping.h"
#include "poly/core/sink.h"

enum {
    PREFETCH_PLACES = 16
};

typedef struct {
    const may_poly_t *poly;
    atomic_bool disordered;
} order_check_t;

static bool check_range(size_t begin, size_t end, void *data)
{
    order_check_t *check = data;
    const may_poly_t *poly = check->poly;
    if (atomic_load_explicit(&check->disordered, memory_order_relaxed)) {
        return true;
    }
    for (size_t index = MAY_MAX(begin, 1); index < end; index++) {
        if (may_monomial_compare(may_poly_term(poly, index - 1), may_poly_term(poly, index),
                                 poly->layout.words) <= 0) {
            atomic_store_explicit(&check->disordered, true, memory_order_relaxed);
            break;
        }
    }
    return true;
}

static bool add_groups(may_poly_t *piece, size_t begin, size_t end, void *data)
{
    const may_grouping_t *groups = data;
    const may_poly_t *a = groups->a;
    const may_sortable_t *entries = groups->entries;
    const may_coeff_t one = may_coeff_small(1);
    may_dot_t sum = {0};
    bool done = may_poly_reserve(piece, end - begin, 0);
    for (size_t place = may_grouping_first(groups, begin, end); done && place < end;) {
        const size_t group_end = may_grouping_end(groups, place);
        __builtin_prefetch(
            may_poly_term(a, entries[MAY_MIN(place + PREFETCH_PLACES, end - 1)].item));
        may_monomial_copy(may_poly_next(piece), may_poly_term(a, entries[place].item),
                          a->layout.words);
        if (group_end == place + 1) {
            done = may_emit_coeff(piece, may_poly_coeff(a, entries[place++].item));
            continue;
        }
        for (; place < group_end; place++) {
            may_dot_add(&sum, may_poly_coeff(a, entries[place].item), one);
        }
        done = may_dot_emit(piece, &sum);
    }
    may_dot_clear(&sum);
    return done;
}

bool may_poly_normalise(may_poly_t *poly)
{
    order_check_t check = {poly, false};
    const size_t grain = may_poly_grain(poly);
    if (!may_parallel_ranges(poly->length, grain, check_range, &check)) {
        return false;
    }
    if (check.disordered) {
        may_grouping_t groups;
        may_poly_t sorted = {.layout = poly->layout};
        const bool done = may_grouping_init(&groups, poly, NULL) &&
                          may_poly_reserve(&sorted, poly->length, poly->limb_count) &&
                          may_sink_ranges(&sorted, poly->length, grain, add_groups, &groups);
        may_grouping_clear(&groups);
        may_poly_replace(poly, &sorted);
        if (!done) {
            return false;
        }
    }
    return may_poly_settle(poly);
}
