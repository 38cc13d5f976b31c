/* A sparse linear system with more equations than unknowns, over the fractions of a ring. Gauss's
 * elimination takes the shortest equations first, so that most unknowns come one at a time. */
#include "calculus/integral/risch/risch.h"

#include <stdlib.h>

typedef struct {
    const may_summand_t *first;
    size_t count;
} equation_t;

/* An unknown as a combination of others, and of the right side. */
typedef struct {
    size_t unknown;
    size_t count;
    size_t *places;
    may_fraction_t *factors;
} pivot_t;

/* The right side counts as a last unknown, whose value is -1. */
typedef struct {
    may_ratfun_t *ring;
    size_t unknowns;
    may_fraction_t *row;
    may_fraction_t *values;
    pivot_t *pivots;
    size_t rank;
    may_fraction_t scratch;
} system_t;

static int by_equation(const void *first, const void *second)
{
    const may_summand_t *a = first;
    const may_summand_t *b = second;
    return a->equation != b->equation ? (a->equation > b->equation) - (a->equation < b->equation)
                                      : (a->unknown > b->unknown) - (a->unknown < b->unknown);
}

static int by_length(const void *first, const void *second)
{
    const equation_t *a = first;
    const equation_t *b = second;
    return a->count != b->count ? (a->count > b->count) - (a->count < b->count)
                                : (a->first > b->first) - (a->first < b->first);
}

static size_t place_of(const system_t *system, const may_summand_t *summand)
{
    return summand->unknown < 0 ? system->unknowns : (size_t)summand->unknown;
}

static bool add_product(system_t *system, may_fraction_t *out, const may_fraction_t *a,
                        const may_fraction_t *b)
{
    return may_fraction_mul(&system->scratch, a, b, system->ring) &&
           may_fraction_add(out, out, &system->scratch, system->ring) && may_spend(1000);
}

/* Adds the summand, with this value for its unknown. */
static bool add_summand(system_t *system, may_fraction_t *out, const may_summand_t *summand,
                        const may_fraction_t *value)
{
    may_ratfun_t *ring = system->ring;
    may_fraction_t term;
    may_fraction_inits(ring, &term, NULL);
    const bool rational = may_is_rational(summand->constant);
    const may_t times = MAY_SMALL(summand->times);
    const may_t constant = rational ? may_number_mul(summand->constant, times) : summand->constant;
    bool going = constant != NULL && may_ratfun_read(&term, ring, constant);
    if (going && !rational && times != MAY_ONE) {
        going = may_ratfun_read(&system->scratch, ring, times) &&
                may_fraction_mul(&term, &term, &system->scratch, ring);
    }
    going = going && (value != NULL ? add_product(system, out, &term, value)
                                    : may_fraction_add(out, out, &term, ring));
    may_fraction_clears(&term, NULL);
    return going;
}

/* Solves the row for its unknown with the shortest factor, if it has one, and leaves it zero. */
static bool add_pivot(system_t *system)
{
    const may_ratfun_t *ring = system->ring;
    may_fraction_t *const row = system->row;
    may_fraction_t *lead = NULL;
    size_t count = 0;
    for (may_fraction_t *entry = row; entry <= row + system->unknowns; entry++) {
        count += may_fraction_terms(entry) > 0;
        if (may_fraction_terms(entry) > 0 && entry < row + system->unknowns &&
            (lead == NULL || may_fraction_terms(entry) < may_fraction_terms(lead))) {
            lead = entry;
        }
    }
    if (lead == NULL) {
        may_fraction_set_zero(row + system->unknowns, ring);
        return true;
    }
    pivot_t *pivot = &system->pivots[system->rank++];
    *pivot = (pivot_t){(size_t)(lead - row), 0, may_allocate(count, sizeof(size_t)),
                       may_allocate(count, sizeof(may_fraction_t))};
    bool going = pivot->places != NULL && pivot->factors != NULL &&
                 may_fraction_negate(lead, ring) && may_fraction_pow(lead, lead, -1, ring) &&
                 may_fraction_cancel(lead, ring);
    for (size_t j = 0; going && j <= system->unknowns; j++) {
        if (row + j != lead && may_fraction_terms(&row[j]) > 0) {
            may_fraction_t *factor = &pivot->factors[pivot->count];
            may_fraction_inits(ring, factor, NULL);
            pivot->places[pivot->count++] = j;
            going = may_fraction_mul(factor, row + j, lead, ring) &&
                    (ring->domain.degree == 0 || may_fraction_cancel(factor, ring));
            may_fraction_set_zero(row + j, ring);
        }
    }
    may_fraction_set_zero(lead, ring);
    return going;
}

static bool eliminate(system_t *system, equation_t equation)
{
    bool going = true;
    for (size_t i = 0; going && i < equation.count; i++) {
        going = add_summand(system, &system->row[place_of(system, equation.first + i)],
                            equation.first + i, NULL);
    }
    for (const pivot_t *pivot = system->pivots; going && pivot < system->pivots + system->rank;
         pivot++) {
        may_fraction_t *entry = &system->row[pivot->unknown];
        if (may_fraction_terms(entry) > 0) {
            for (size_t i = 0; going && i < pivot->count; i++) {
                going =
                    add_product(system, &system->row[pivot->places[i]], entry, pivot->factors + i);
            }
            may_fraction_set_zero(entry, system->ring);
        }
    }
    return going && add_pivot(system);
}

static may_t solve(system_t *system, const equation_t *equations, size_t count)
{
    bool going = true;
    for (size_t i = 0; going && i < count && system->rank < system->unknowns; i++) {
        going = eliminate(system, equations[i]);
    }
    going = going && may_fraction_set_si(system->values + system->unknowns, -1, 1, system->ring);
    for (size_t k = system->rank; going && k-- > 0;) {
        const pivot_t *pivot = &system->pivots[k];
        for (size_t i = 0; going && i < pivot->count; i++) {
            going = add_product(system, &system->values[pivot->unknown], pivot->factors + i,
                                &system->values[pivot->places[i]]);
        }
    }
    may_fraction_t *const residual = system->row;
    for (size_t e = 0; going && e < count && may_fraction_terms(residual) == 0; e++) {
        for (size_t i = 0; going && i < equations[e].count; i++) {
            const may_summand_t *summand = equations[e].first + i;
            going =
                add_summand(system, residual, summand, &system->values[place_of(system, summand)]);
        }
    }
    return !going ? NULL : may_fraction_terms(residual) == 0 ? MAY_ONE : MAY_STAYS;
}

static size_t list_equations(equation_t *equations, may_summand_t *summands, size_t count)
{
    qsort(summands, count, sizeof *summands, by_equation);
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || summands[i].equation != summands[i - 1].equation) {
            equations[listed++] = (equation_t){summands + i, 0};
        }
        equations[listed - 1].count++;
    }
    qsort(equations, listed, sizeof *equations, by_length);
    return listed;
}

may_t may_risch_solve_summands(may_t *values, size_t unknowns, may_summand_t *summands,
                               size_t count, may_ratfun_t *ring)
{
    const size_t width = unknowns + 1;
    equation_t *equations = may_allocate(count + 1, sizeof *equations);
    system_t system = {.ring = ring,
                       .unknowns = unknowns,
                       .row = may_allocate(2 * width, sizeof *system.row),
                       .pivots = may_allocate(width, sizeof *system.pivots)};
    may_t outcome = NULL;
    if (equations != NULL && system.row != NULL && system.pivots != NULL) {
        system.values = system.row + width;
        may_fraction_inits(ring, &system.scratch, NULL);
        for (size_t j = 0; j < 2 * width; j++) {
            may_fraction_inits(ring, system.row + j, NULL);
        }
        outcome = solve(&system, equations, list_equations(equations, summands, count));
        for (size_t j = 0; outcome == MAY_ONE && j < unknowns; j++) {
            values[j] = may_fraction_value(system.values + j, ring);
            outcome = values[j] != NULL ? outcome : NULL;
        }
        for (size_t j = 0; j < 2 * width; j++) {
            may_fraction_clears(system.row + j, NULL);
        }
        may_fraction_clears(&system.scratch, NULL);
    }
    for (size_t k = 0; k < system.rank; k++) {
        for (size_t i = 0; i < system.pivots[k].count; i++) {
            may_fraction_clears(system.pivots[k].factors + i, NULL);
        }
        may_free(system.pivots[k].places);
        may_free(system.pivots[k].factors);
    }
    may_free(equations);
    may_free(system.row);
    may_free(system.pivots);
    return outcome;
}
