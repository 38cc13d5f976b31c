/* The search for the columns that make up the target. The Risch-Norman method takes every monomial
 * within some degree. This variant, which is unpublished, takes those whose columns best fit the
 * ROWS, the monomials met so far: each row votes for the columns that hold it, and a column that is
 * taken brings its other rows.
 *
 * For x^2 exp(x) the generators are x and E = exp(x), with the rates 1/x and 1. These two terms are
 * the SHIFTS, and the column of x^i E^j, its derivative, is i x^(i-1) E^j + j x^i E^j. A row votes
 * for the monomial row / shift, for each shift. A column costs less the more of its rows have
 * voted, and more for a power beyond those of the target:
 *
 *     the row    votes for         taken    its column         left of the target
 *     x^2 E      x^3 E, x^2 E      x^2 E    x^2 E + 2 x E      -2 x E
 *     x E        x^2 E, x E        x E      x E + E            2 E
 *     E          x E, E            E        E                  0
 *
 * So the answer is (x^2 - 2 x + 2) E. A column that is taken in vain, as that of x^3 E may be on
 * the way, gets the weight 0.
 *
 * The search runs modulo a prime, with the constants at a fixed point. The few columns that turn
 * out to be needed are then solved for exactly. It stops after an amount of work that follows from
 * the equation's size. */
#include "calculus/integral/risch/risch.h"

#include <stdlib.h>

#include "calculus/integral/risch/span.h"

enum {
    FAMILIES = 1 + MAY_MOST_RELATIONS, /* of columns: of monomials, and of each relation */
    GUESSED = FAMILIES,                /* the family of a guess */
    COSTS = 64,
    MISS_COST = 16,  /* of a column that has none of the rows */
    EXCESS_COST = 4, /* for each power beyond the likely ones */
    DEPTH_COST = 2,
    FREE_EXCESS = 2, /* allowed beyond the highest degree */
    TERM_WORK = 400, /* beyond the ansatz's own, for each term of the target */
    MOST_WORK = 1 << 19
};

/* A term of one of the ansatz's polynomials. Keys are linear in the powers, and rarely collide. */
typedef struct {
    const may_laurent_term_t *term;
    uint64_t key;
    ulong residue;
    uint32_t family;
    int variable; /* of a rate; or -1 */
} shift_t;

typedef struct {
    const shift_t *first;
    const shift_t *end;
} shifts_t;

typedef struct {
    may_powers_t powers;
    uint64_t key;
    int guess; /* the first that holds it, or -1 */
    int depth; /* how many columns lie between it and the target; -1 until it is reached */
} row_t;

/* The monomial is the row over the shift. */
typedef struct {
    const shift_t *shift;
    uint32_t row;
    uint32_t length;
    uint32_t votes;
    uint16_t penalty;
    uint16_t cost; /* under which it was last queued; 0 once it is taken, or if it is refused */
} candidate_t;

typedef struct {
    may_powers_t powers;
    uint64_t key;
    uint32_t family;
    uint32_t guess;
} column_t;

typedef struct {
    uint64_t key;
    uint32_t item; /* counted from 1 */
} slot_t;

typedef struct {
    slot_t *slots;
    size_t mask;
    size_t count;
} table_t;

typedef struct {
    uint32_t candidate;
    uint32_t next;
} ticket_t;

typedef struct {
    const may_ansatz_t *ansatz;
    const may_tower_t *tower;
    may_store_t *store;
    may_image_t image;
    may_span_t span;
    uint64_t weights[MAY_LAURENT_VARIABLES];
    shifts_t voting; /* all the families' */
    shifts_t families[FAMILIES];
    shifts_t guesses[MAY_MOST_GUESSES];
    shifts_t target;
    may_powers_t lowest[2]; /* the likely powers of a monomial, and of a relation's multiplier */
    may_powers_t highest[2];
    int most_excess;
    size_t work;
    size_t most_work;
    size_t most_rows;
    row_t *rows;
    table_t row_table;
    uint32_t *reached; /* rows in the order in which they are to vote */
    size_t reached_count;
    candidate_t *candidates;
    table_t candidate_table;
    ticket_t *tickets; /* a queue for each cost; the first ticket is not used */
    uint32_t ticket_count;
    uint32_t heads[COSTS];
    uint32_t tails[COSTS];
    column_t *columns; /* the independent ones */
} search_t;

/* ---- Tables ---- */

static slot_t *probe(const table_t *table, uint64_t key)
{
    size_t place = (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 32) & table->mask;
    while (table->slots[place].item != 0 && table->slots[place].key != key) {
        place = (place + 1) & table->mask;
    }
    return &table->slots[place];
}

/* The key's slot, which is empty if it is new; or NULL. */
static slot_t *enter(may_store_t *store, table_t *table, uint64_t key)
{
    if (2 * table->count >= table->mask) {
        const table_t old = *table;
        const size_t size = old.slots == NULL ? 128 : 4 * (old.mask + 1);
        slot_t *slots = may_risch_store_allocate(store, size, sizeof *slots);
        if (slots == NULL) {
            return NULL;
        }
        *table = (table_t){memset(slots, 0, size * sizeof *slots), size - 1, old.count};
        for (size_t i = 0; old.slots != NULL && i <= old.mask; i++) {
            if (old.slots[i].item != 0) {
                *probe(table, old.slots[i].key) = old.slots[i];
            }
        }
    }
    return probe(table, key);
}

/* ---- Shifts ---- */

/* The polynomials in the order of the search's shifts; or false past the last. */
static bool polynomial_at(may_laurent_t *out, const may_ansatz_t *ansatz, size_t index)
{
    const may_tower_t *tower = ansatz->guesses->tower;
    const size_t relations = tower->count + 1;
    const size_t guesses = relations + tower->relation_count;
    const size_t target = guesses + ansatz->guesses->count;
    *out = index < tower->count ? ansatz->rates[index]
           : index < relations  ? ansatz->common
           : index < guesses    ? tower->relations[index - relations]
           : index < target     ? ansatz->guesses->items[index - guesses].derivative
                                : ansatz->target;
    return index <= target;
}

static bool open_ring(search_t *search, size_t *terms)
{
    may_vector_t constants;
    may_vector_init(&constants);
    bool going = true;
    may_laurent_t a;
    for (size_t index = 0; polynomial_at(&a, search->ansatz, index); index++) {
        *terms += a.count;
        for (size_t i = 0; going && i < a.count; i++) {
            const may_t c = a.terms[i].coefficient;
            going = may_is_rational(c) || may_vector_push(&constants, c);
        }
    }
    going =
        may_risch_image_open(&search->image, going ? constants.count : 0, constants.items) && going;
    may_vector_clear(&constants);
    return going;
}

static void list_shifts(search_t *search, shift_t *shifts)
{
    const may_tower_t *tower = search->tower;
    for (size_t v = 0; v < tower->count; v++) {
        search->weights[v] = may_hash_mix(may_hash_mix(2, v), v);
    }
    search->voting.first = search->families[0].first = shifts;
    may_laurent_t a;
    for (size_t index = 0; polynomial_at(&a, search->ansatz, index); index++) {
        const size_t family = index > tower->count ? index - tower->count : 0;
        const shift_t *first = shifts;
        for (size_t i = 0; i < a.count; i++, shifts++) {
            *shifts = (shift_t){a.terms + i, 0, 0, (uint32_t)family,
                                index < tower->count ? (int)index : -1};
            search->store->failed =
                search->store->failed ||
                !may_risch_image_of(&shifts->residue, &search->image, a.terms[i].coefficient);
            for (size_t v = 0; v < tower->count; v++) {
                shifts->key += search->weights[v] * (uint64_t)a.terms[i].powers.of[v];
            }
        }
        if (family <= tower->relation_count) {
            search->families[family].first = family > 0 ? first : search->voting.first;
            search->families[family].end = search->voting.end = shifts;
        } else if (family - tower->relation_count <= search->ansatz->guesses->count) {
            search->guesses[family - tower->relation_count - 1] = (shifts_t){first, shifts};
        } else {
            search->target = (shifts_t){first, shifts};
        }
    }
}

/* ---- Rows and columns ---- */

/* The row of the column's monomial times the shift; or -1. */
static int64_t find_row(search_t *search, const column_t *column, const shift_t *shift)
{
    const uint64_t key = column->key + shift->key;
    const may_powers_t powers = may_risch_powers_add(&column->powers, 1, &shift->term->powers);
    table_t *table = &search->row_table;
    slot_t *slot = enter(search->store, table, key);
    if (slot != NULL && slot->item == 0 && table->count < search->most_rows) {
        search->rows[table->count] = (row_t){powers, key, -1, -1};
        may_span_add_row(&search->span, table->count);
        *slot = (slot_t){key, (uint32_t)++table->count};
    }
    if (slot == NULL || slot->item == 0 ||
        !may_risch_powers_equal(&search->rows[slot->item - 1].powers, &powers)) {
        may_risch_store_give_up(search->store);
        return -1;
    }
    return slot->item - 1;
}

static void reach(search_t *search, int64_t row, int depth)
{
    if (row >= 0 && search->rows[row].depth < 0) {
        search->rows[row].depth = depth;
        search->reached[search->reached_count++] = (uint32_t)row;
    }
}

static shifts_t shifts_of(const search_t *search, const column_t *column)
{
    return column->family == GUESSED ? search->guesses[column->guess]
                                     : search->families[column->family];
}

static int multiple_of(const column_t *column, const shift_t *shift)
{
    return shift->variable >= 0 ? column->powers.of[shift->variable] : 1;
}

/* A guess's rows are not reached until one of them is. */
static void take(search_t *search, const column_t *column, int depth)
{
    const nmod_t field = search->span.field;
    const shifts_t shifts = shifts_of(search, column);
    for (const shift_t *shift = shifts.first; shift < shifts.end; shift++) {
        const int times = multiple_of(column, shift);
        const int64_t row = times != 0 ? find_row(search, column, shift) : -1;
        if (row < 0) {
            continue;
        }
        const ulong factor = times < 0 ? field.n - (ulong)-times : (ulong)times;
        may_span_put(&search->span, (size_t)row, nmod_mul(factor, shift->residue, field));
        if (column->family != GUESSED) {
            reach(search, row, depth);
        } else if (search->rows[row].guess < 0) {
            search->rows[row].guess = (int)column->guess;
        }
        search->work++;
    }
    if (may_span_insert(&search->span)) {
        search->columns[search->span.rank - 1] = *column;
    }
}

/* ---- Votes ---- */

static column_t column_of(const search_t *search, const candidate_t *candidate)
{
    const row_t *row = &search->rows[candidate->row];
    const shift_t *shift = candidate->shift;
    return (column_t){may_risch_powers_add(&row->powers, -1, &shift->term->powers),
                      row->key - shift->key, shift->family, 0};
}

/* Sets its length and its penalty, or refuses it. */
static void appraise(const search_t *search, candidate_t *candidate)
{
    const may_tower_t *tower = search->tower;
    const may_powers_t *row = &search->rows[candidate->row].powers;
    const may_powers_t *shift = &candidate->shift->term->powers;
    const uint32_t family = candidate->shift->family;
    const bool related = family > 0;
    size_t length = related ? tower->relations[family - 1].count : search->ansatz->common.count;
    int excess = 0;
    for (size_t v = 0; v < tower->count; v++) {
        const int power = row->of[v] - shift->of[v];
        if (power == 0) {
            continue;
        }
        if ((power < 0 && !tower->generators[v].invertible) ||
            (tower->generators[v].barred && !related) || abs(power) > MAY_LAURENT_EXPONENT) {
            return;
        }
        excess += MAY_MAX(0, MAY_MAX(search->lowest[related].of[v] - power,
                                     power - search->highest[related].of[v]));
        length += related ? 0 : search->ansatz->rates[v].count;
    }
    if (excess <= search->most_excess) {
        const int penalty = EXCESS_COST * excess + DEPTH_COST * search->rows[candidate->row].depth;
        candidate->length = (uint32_t)length;
        candidate->penalty = (uint16_t)MAY_MIN(penalty, COSTS);
        candidate->cost = COSTS;
    }
}

static void vote(search_t *search, uint32_t row, const shift_t *shift)
{
    const uint64_t key = search->rows[row].key - shift->key + may_hash_mix(3, shift->family);
    table_t *table = &search->candidate_table;
    slot_t *slot = enter(search->store, table, key);
    if (slot == NULL) {
        return;
    }
    if (slot->item == 0) {
        search->candidates[table->count] = (candidate_t){.shift = shift, .row = row};
        appraise(search, &search->candidates[table->count]);
        *slot = (slot_t){key, (uint32_t)++table->count};
    }
    candidate_t *candidate = &search->candidates[slot->item - 1];
    if (candidate->cost == 0) {
        return;
    }
    candidate->votes += candidate->votes < candidate->length;
    const uint32_t missed = MISS_COST * (candidate->length - candidate->votes) / candidate->length;
    const uint32_t cost = MAY_MIN(1 + missed + candidate->penalty, COSTS - 1);
    if (cost < candidate->cost) {
        candidate->cost = (uint16_t)cost;
        const uint32_t ticket = ++search->ticket_count;
        search->tickets[ticket] = (ticket_t){slot->item - 1, 0};
        *(search->heads[cost] == 0 ? &search->heads[cost]
                                   : &search->tickets[search->tails[cost]].next) = ticket;
        search->tails[cost] = ticket;
    }
}

static bool has_work_left(const search_t *search)
{
    return search->work + search->span.work / 4 < search->most_work && !search->store->failed;
}

static void hold_vote(search_t *search, uint32_t index)
{
    const row_t *row = &search->rows[index];
    for (const shift_t *shift = search->voting.first; shift < search->voting.end; shift++) {
        const int v = shift->variable;
        if (v < 0 || row->powers.of[v] != shift->term->powers.of[v]) {
            vote(search, index, shift);
        }
    }
    const size_t work = (size_t)(search->voting.end - search->voting.first);
    search->work += work;
    search->store->failed |= !may_spend(40 * work);
    if (row->guess >= 0) {
        const shifts_t shifts = search->guesses[row->guess];
        for (const shift_t *shift = shifts.first; shift < shifts.end; shift++) {
            const int64_t other = find_row(search, &(column_t){.key = 0}, shift);
            reach(search, other, row->depth + 1);
            if (other >= 0 && search->rows[other].guess == row->guess && other != index) {
                search->rows[other].guess = -1;
            }
        }
    }
}

static candidate_t *cheapest(search_t *search)
{
    for (size_t cost = 1; cost < COSTS; cost++) {
        while (search->heads[cost] != 0) {
            const ticket_t ticket = search->tickets[search->heads[cost]];
            search->heads[cost] = ticket.next;
            if (search->candidates[ticket.candidate].cost != 0) {
                return &search->candidates[ticket.candidate];
            }
        }
    }
    return NULL;
}

/* ---- The search ---- */

/* An antiderivative has about the powers of the integrand, and one more. */
static void set_bounds(search_t *search)
{
    const may_ansatz_t *ansatz = search->ansatz;
    may_powers_t lowest = may_risch_no_powers;
    may_powers_t highest = may_risch_no_powers;
    may_laurent_bounds(&lowest, &highest, ansatz->multiplier);
    may_laurent_bounds(&search->lowest[1], &search->highest[1], ansatz->target);
    int degree = 0;
    for (size_t v = 0; v < search->tower->count; v++) {
        const may_risch_generator_t *generator = &search->tower->generators[v];
        const int step = generator->kind == MAY_GENERATOR_POWER ? 0 : generator->parts;
        const int top = search->highest[1].of[v];
        search->lowest[0].of[v] = (int16_t)MAY_MIN(search->lowest[1].of[v] - lowest.of[v], 0);
        search->highest[0].of[v] = (int16_t)(MAY_MAX(top - highest.of[v], 0) + step);
        search->highest[1].of[v] = (int16_t)(MAY_MAX(top, highest.of[v]) + step);
        degree = MAY_MAX(degree, search->highest[0].of[v] - search->lowest[0].of[v]);
    }
    search->most_excess = degree + FREE_EXCESS;
}

static bool prepare(search_t *search, size_t terms)
{
    may_store_t *store = search->store;
    shift_t *shifts = may_risch_store_allocate(store, terms, sizeof *shifts);
    if (shifts == NULL) {
        return false;
    }
    list_shifts(search, shifts);
    set_bounds(search);
    const size_t voting = (size_t)(search->voting.end - search->voting.first);
    const may_ansatz_t *ansatz = search->ansatz;
    search->most_work = MAY_MIN(ansatz->work + TERM_WORK * ansatz->target.count, MOST_WORK);
    search->most_rows = 2 * terms + search->most_work / MAY_MAX(voting, 8);
    search->rows = may_risch_store_allocate(store, search->most_rows, sizeof *search->rows);
    search->columns = may_risch_store_allocate(store, search->most_rows, sizeof *search->columns);
    search->reached = may_risch_store_allocate(store, search->most_rows, sizeof *search->reached);
    const size_t votes = search->most_work + voting + 1;
    search->candidates = may_risch_store_allocate(store, votes, sizeof *search->candidates);
    search->tickets = may_risch_store_allocate(store, votes, sizeof *search->tickets);
    return may_span_init(&search->span, store, search->image.field, search->most_rows);
}

static bool find_columns(search_t *search)
{
    for (const shift_t *shift = search->target.first; shift < search->target.end; shift++) {
        const int64_t row = find_row(search, &(column_t){.key = 0}, shift);
        if (row >= 0) {
            may_span_set_target(&search->span, (size_t)row, shift->residue);
            reach(search, row, 0);
        }
    }
    for (uint32_t i = 0; i < search->ansatz->guesses->count && search->span.remaining > 0; i++) {
        take(search, &(column_t){.family = GUESSED, .guess = i}, 0);
    }
    for (size_t voted = 0; search->span.remaining > 0 && has_work_left(search);) {
        if (voted < search->reached_count) {
            hold_vote(search, search->reached[voted++]);
            continue;
        }
        candidate_t *candidate = cheapest(search);
        if (candidate == NULL) {
            break;
        }
        candidate->cost = 0;
        const column_t column = column_of(search, candidate);
        take(search, &column, search->rows[candidate->row].depth + 1);
    }
    return search->span.remaining == 0 && !search->store->failed;
}

static size_t list_summands(search_t *search, may_summand_t *out, const column_t *column,
                            shifts_t shifts, int32_t unknown)
{
    size_t count = 0;
    for (const shift_t *shift = shifts.first; shift < shifts.end; shift++) {
        const int times = multiple_of(column, shift);
        if (times != 0 && out != NULL) {
            out[count] = (may_summand_t){(uint32_t)find_row(search, column, shift), unknown, times,
                                         shift->term->coefficient};
        }
        count += times != 0;
    }
    return count;
}

static may_t solve_exactly(search_t *search, may_laurent_t *polynomial, may_t *weights)
{
    may_store_t *store = search->store;
    column_t *const columns = search->columns;
    bool *needed = may_risch_store_allocate(store, search->span.rank, sizeof *needed);
    if (needed == NULL) {
        return NULL;
    }
    may_span_support(&search->span, needed);
    size_t unknowns = 0;
    size_t count = search->ansatz->target.count;
    for (size_t k = 0; k < search->span.rank; k++) {
        if (needed[k]) {
            count += list_summands(search, NULL, columns + k, shifts_of(search, columns + k), 0);
            columns[unknowns++] = columns[k];
        }
    }
    may_summand_t *summands = may_risch_store_allocate(store, count, sizeof *summands);
    may_t *values = may_risch_store_allocate(store, unknowns, sizeof *values);
    may_laurent_term_t *terms = may_risch_store_allocate(store, unknowns, sizeof *terms);
    if (store->failed) {
        return NULL;
    }
    count = list_summands(search, summands, &(column_t){.key = 0}, search->target, -1);
    for (size_t k = 0; k < unknowns; k++) {
        count += list_summands(search, summands + count, columns + k,
                               shifts_of(search, columns + k), (int32_t)k);
    }
    const may_t outcome = store->failed ? NULL
                                        : may_risch_solve_summands(values, unknowns, summands,
                                                                   count, &search->image.ring);
    count = 0;
    for (size_t k = 0; outcome == MAY_ONE && k < unknowns; k++) {
        if (columns[k].family == GUESSED) {
            weights[columns[k].guess] = values[k];
        } else if (columns[k].family == 0) {
            terms[count++] = (may_laurent_term_t){columns[k].powers, values[k]};
        }
    }
    *polynomial = may_laurent_of(store, terms, count);
    return store->failed ? NULL : outcome;
}

may_t may_risch_solve_ansatz(may_laurent_t *polynomial, may_t *weights, const may_ansatz_t *ansatz)
{
    may_tower_t *tower = ansatz->guesses->tower;
    search_t *search = may_risch_store_allocate(&tower->store, 1, sizeof *search);
    if (search == NULL) {
        return NULL;
    }
    *search = (search_t){.ansatz = ansatz, .tower = tower, .store = &tower->store};
    for (size_t i = 0; i < ansatz->guesses->count; i++) {
        weights[i] = MAY_ZERO;
    }
    size_t terms = 0;
    may_t outcome = NULL;
    if (open_ring(search, &terms) && prepare(search, terms)) {
        outcome = find_columns(search)  ? solve_exactly(search, polynomial, weights)
                  : tower->store.failed ? NULL
                                        : MAY_STAYS;
    }
    may_risch_image_close(&search->image);
    return outcome;
}
