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
    may_ratio_t *factors;
} pivot_t;

/* The right side counts as a last unknown, whose value is -1. */
typedef struct {
    may_flint_t *ring;
    size_t unknowns;
    may_ratio_t *row;
    may_ratio_t *values;
    pivot_t *pivots;
    size_t rank;
    may_ratio_t scratch;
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

static bool add_product(system_t *system, may_ratio_t *out, const may_ratio_t *a,
                        const may_ratio_t *b)
{
    return may_ratio_mul(&system->scratch, a, b, system->ring) &&
           may_ratio_add(out, out, &system->scratch, system->ring) && may_spend(1000);
}

/* Adds the summand, with this value for its unknown. */
static bool add_summand(system_t *system, may_ratio_t *out, const may_summand_t *summand,
                        const may_ratio_t *value)
{
    may_flint_t *ring = system->ring;
    may_ratio_t term;
    may_ratio_inits(ring, &term, NULL);
    const bool rational = may_is_rational(summand->constant);
    const may_t times = MAY_SMALL(summand->times);
    const may_t constant = rational ? may_number_mul(summand->constant, times) : summand->constant;
    bool going = constant != NULL && may_flint_read(&term, ring, constant);
    if (going && !rational && times != MAY_ONE) {
        going = may_flint_read(&system->scratch, ring, times) &&
                may_ratio_mul(&term, &term, &system->scratch, ring);
    }
    going = going && (value != NULL ? add_product(system, out, &term, value)
                                    : may_ratio_add(out, out, &term, ring));
    may_ratio_clears(ring, &term, NULL);
    return going;
}

static void set_zero(may_ratio_t *a, const may_flint_t *ring)
{
    fmpz_mpoly_zero(a->num, ring->context);
    fmpz_mpoly_one(a->den, ring->context);
}

/* Solves the row for its unknown with the shortest factor, if it has one, and leaves it zero. */
static bool add_pivot(system_t *system)
{
    const may_flint_t *ring = system->ring;
    may_ratio_t *const row = system->row;
    may_ratio_t *lead = NULL;
    size_t count = 0;
    for (may_ratio_t *entry = row; entry <= row + system->unknowns; entry++) {
        count += entry->num->length > 0;
        if (entry->num->length > 0 && entry < row + system->unknowns &&
            (lead == NULL || entry->num->length < lead->num->length)) {
            lead = entry;
        }
    }
    if (lead == NULL) {
        set_zero(row + system->unknowns, ring);
        return true;
    }
    pivot_t *pivot = &system->pivots[system->rank++];
    *pivot = (pivot_t){(size_t)(lead - row), 0, may_allocate(count, sizeof(size_t)),
                       may_allocate(count, sizeof(may_ratio_t))};
    fmpz_mpoly_neg(lead->num, lead->num, ring->context);
    bool going = pivot->places != NULL && pivot->factors != NULL &&
                 may_ratio_pow(lead, lead, -1, ring) && may_ratio_cancel(lead, ring);
    for (size_t j = 0; going && j <= system->unknowns; j++) {
        if (row + j != lead && row[j].num->length > 0) {
            may_ratio_t *factor = &pivot->factors[pivot->count];
            may_ratio_inits(ring, factor, NULL);
            pivot->places[pivot->count++] = j;
            going = may_ratio_mul(factor, row + j, lead, ring) &&
                    (ring->degree == 0 || may_ratio_cancel(factor, ring));
            set_zero(row + j, ring);
        }
    }
    set_zero(lead, ring);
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
        may_ratio_t *entry = &system->row[pivot->unknown];
        if (entry->num->length > 0) {
            for (size_t i = 0; going && i < pivot->count; i++) {
                going =
                    add_product(system, &system->row[pivot->places[i]], entry, pivot->factors + i);
            }
            set_zero(entry, system->ring);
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
    fmpz_mpoly_set_si(system->values[system->unknowns].num, -1, system->ring->context);
    for (size_t k = system->rank; going && k-- > 0;) {
        const pivot_t *pivot = &system->pivots[k];
        for (size_t i = 0; going && i < pivot->count; i++) {
            going = add_product(system, &system->values[pivot->unknown], pivot->factors + i,
                                &system->values[pivot->places[i]]);
        }
    }
    may_ratio_t *const residual = system->row;
    for (size_t e = 0; going && e < count && residual->num->length == 0; e++) {
        for (size_t i = 0; going && i < equations[e].count; i++) {
            const may_summand_t *summand = equations[e].first + i;
            going =
                add_summand(system, residual, summand, &system->values[place_of(system, summand)]);
        }
    }
    return !going ? NULL : residual->num->length == 0 ? MAY_ONE : MAY_STAYS;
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
                               size_t count, may_flint_t *ring)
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
        may_ratio_inits(ring, &system.scratch, NULL);
        for (size_t j = 0; j < 2 * width; j++) {
            may_ratio_inits(ring, system.row + j, NULL);
        }
        outcome = solve(&system, equations, list_equations(equations, summands, count));
        for (size_t j = 0; outcome == MAY_ONE && j < unknowns; j++) {
            values[j] = may_ratio_value(system.values + j, ring);
            outcome = values[j] != NULL ? outcome : NULL;
        }
        for (size_t j = 0; j < 2 * width; j++) {
            may_ratio_clears(ring, system.row + j, NULL);
        }
        may_ratio_clears(ring, &system.scratch, NULL);
    }
    for (size_t k = 0; k < system.rank; k++) {
        for (size_t i = 0; i < system.pivots[k].count; i++) {
            may_ratio_clears(ring, system.pivots[k].factors + i, NULL);
        }
        may_free(system.pivots[k].places);
        may_free(system.pivots[k].factors);
    }
    may_free(equations);
    may_free(system.row);
    may_free(system.pivots);
    return outcome;
}
