/* The search gives any one of the polynomials that are equal by the relations. Each relation is
 * solved in turn for one of its terms, which is replaced wherever that makes the answer shorter. */
#include "calculus/integral/risch/risch.h"

#include <math.h>

enum {
    MOST_TERMS = 200, /* of a polynomial that is worth the trouble */
    LONGEST_RELATION = 8,
    MOST_STEPS = 32
};

typedef struct {
    may_store_t store;
    size_t variables;
    double sizes[MAY_LAURENT_VARIABLES];
    may_laurent_t best;
    double least;
} contest_t;

static void offer(contest_t *contest, may_laurent_t a)
{
    double length = 0;
    for (size_t i = 0; i < a.count; i++) {
        const may_t c = a.terms[i].coefficient;
        length += may_is_rational(c) ? 3 + (double)may_number_bits(c) / 4 : may_query_size(c);
        for (size_t v = 0; v < contest->variables; v++) {
            length += a.terms[i].powers.of[v] != 0 ? contest->sizes[v] : 0;
        }
    }
    if (length < contest->least && !contest->store.failed) {
        contest->best = a;
        contest->least = length;
    }
}

/* Whether it has the highest power of some variable, so that replacing it comes to an end. */
static bool leads(may_laurent_t relation, const may_laurent_term_t *term)
{
    bool highest = false;
    for (size_t v = 0; v < MAY_LAURENT_VARIABLES; v++) {
        bool alone = term->powers.of[v] > 0;
        for (const may_laurent_term_t *other = relation.terms;
             alone && other < relation.terms + relation.count; other++) {
            alone = other == term || other->powers.of[v] < term->powers.of[v];
        }
        highest = highest || alone;
    }
    return highest;
}

/* One round of division by the relation. It leaves a as it is if the term divides nothing. */
static may_laurent_t divide_once(may_store_t *store, may_laurent_t a, may_laurent_t relation,
                                 const may_laurent_term_t *term)
{
    may_laurent_term_t *quotient = may_risch_store_allocate(store, a.count, sizeof *quotient);
    size_t count = 0;
    for (size_t i = 0; quotient != NULL && i < a.count; i++) {
        bool divisible = true;
        for (size_t v = 0; v < MAY_LAURENT_VARIABLES; v++) {
            divisible &= term->powers.of[v] <= 0 || a.terms[i].powers.of[v] >= term->powers.of[v];
        }
        if (divisible) {
            quotient[count++] =
                (may_laurent_term_t){may_risch_powers_add(&a.terms[i].powers, -1, &term->powers),
                                     may_neg(may_div(a.terms[i].coefficient, term->coefficient))};
        }
    }
    return count == 0
               ? a
               : may_laurent_add(
                     store, a,
                     may_laurent_mul(store, may_laurent_of(store, quotient, count), relation));
}

/* Offers each step of the division, and gives the last. */
static may_laurent_t divide(contest_t *contest, may_laurent_t a, may_laurent_t relation,
                            const may_laurent_term_t *term)
{
    const size_t most = 4 * contest->best.count + 8;
    const bool usable = relation.count > 0 && relation.count <= LONGEST_RELATION &&
                        may_is_number(term->coefficient) && leads(relation, term);
    for (int step = 0; usable && step < MOST_STEPS && a.count <= most; step++) {
        const may_laurent_t next = divide_once(&contest->store, a, relation, term);
        if (next.terms == a.terms) {
            break;
        }
        a = next;
        offer(contest, a);
    }
    return a;
}

static const may_laurent_term_t *term_of_last_generator(may_laurent_t relation)
{
    for (size_t v = MAY_LAURENT_VARIABLES; v-- > 0;) {
        for (size_t i = 0; i < relation.count; i++) {
            if (relation.terms[i].powers.of[v] > 0) {
                return relation.terms + i;
            }
        }
    }
    return relation.terms;
}

/* Some replacements pay only together, so first all are made, from the top of the tower down. */
static void hold_contest(contest_t *contest, const may_tower_t *tower, may_laurent_t a)
{
    for (size_t v = 0; v < tower->count; v++) {
        const may_risch_generator_t *generator = &tower->generators[v];
        contest->sizes[v] = may_query_size(generator->base) +
                            (generator->unit != MAY_ONE ? may_query_size(generator->unit) : 0);
    }
    offer(contest, a);
    for (size_t i = tower->relation_count; i-- > 0;) {
        a = divide(contest, a, tower->relations[i], term_of_last_generator(tower->relations[i]));
    }
    for (size_t i = tower->relation_count; i-- > 0;) {
        for (size_t j = 0; j < tower->relations[i].count; j++) {
            divide(contest, contest->best, tower->relations[i], tower->relations[i].terms + j);
        }
    }
}

static may_t short_constant(may_t c)
{
    if (may_is_number(c) || may_symbols(c) == 0 || may_query_swell(c) <= 2) {
        return c;
    }
    return may_query_shorter_form(c, may_factor_lightly(c));
}

may_t may_risch_write_shortly(const may_tower_t *tower, may_laurent_t a)
{
    if (a.count > MOST_TERMS) {
        return may_tower_write(tower, a);
    }
    contest_t contest = {.variables = tower->count, .best = a, .least = INFINITY};
    if (a.count > 1 && tower->relation_count > 0) {
        hold_contest(&contest, tower, a);
    }
    a = contest.best;
    may_t written = NULL;
    if (!contest.store.failed || may_forgive()) {
        may_laurent_term_t terms[MOST_TERMS];
        size_t count = 0;
        for (; count < a.count && count < MOST_TERMS; count++) {
            terms[count] = (may_laurent_term_t){a.terms[count].powers,
                                                short_constant(a.terms[count].coefficient)};
        }
        written = may_tower_write(tower, count == a.count ? (may_laurent_t){terms, count} : a);
    }
    may_risch_store_clear(&contest.store);
    return written;
}
