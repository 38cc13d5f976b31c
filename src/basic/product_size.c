/* Estimates from below of the terms in a product of many sums, which refuse one that cannot fit
 * before its first steps have filled the memory. */
#include <math.h>

#include "basic/basic.h"
#include "poly/mul/mul.h"

enum {
    TERM_BYTES = 16
};

static bool is_atom(may_t x)
{
    return may_is(x, MAY_NODE_SYMBOL) || may_is(x, MAY_NODE_CALL) || may_is(x, MAY_NODE_FUNCTION);
}

/* What the sums so far are made of. */
typedef struct {
    may_map_t first_holder; /* from an atom to the number, from 1, of the first sum that holds it */
    bool plain;             /* all are Laurent polynomials in atoms */
} survey_t;

/* How many times the sum multiplies the vertices of the product's Newton polytope, at least; those
 * never cancel. Weighting its new atoms far above all earlier ones picks one of its own vertices,
 * whatever the earlier sums give. That can be any term with a new atom, if each is in one term
 * only. */
static double new_vertices(survey_t *survey, may_t sum, uintptr_t number)
{
    double lone = 0;
    bool constant = false;
    bool alone = true; /* no new atom is in any other term */
    for (size_t i = 0; survey->plain && i < may_nterms(sum); i++) {
        may_mark_t mark;
        may_mark(mark);
        may_t term[2];
        may_t spare[2];
        survey->plain = may_term_at(term, sum, i);
        const may_pairs_t factors = may_factors_of(survey->plain ? term[0] : MAY_ONE, spare);
        bool old = true;
        for (size_t j = 0; survey->plain && j < 2 * factors.count; j += 2) {
            may_entry_t *entry = is_atom(factors.items[j]) && may_is_small(factors.items[j + 1])
                                     ? may_map_enter(&survey->first_holder, factors.items[j])
                                     : NULL;
            survey->plain = entry != NULL;
            if (entry != NULL && (entry->value == 0 || entry->value == number)) {
                alone = alone && entry->value == 0;
                entry->value = number;
                old = false;
            }
        }
        constant = constant || old;
        lone += !old;
        may_release(mark);
    }
    return alone ? lone + constant : 1 + constant;
}

static double vertices(size_t count, const may_t *sums)
{
    survey_t survey = {.plain = true};
    may_map_init(&survey.first_holder);
    double product = 1;
    for (size_t i = 0; survey.plain && i < count; i++) {
        product *= new_vertices(&survey, sums[i], i + 1);
    }
    may_map_clear(&survey.first_holder);
    return survey.plain ? product : 1;
}

static size_t atom_terms(may_t sum, may_map_t *atoms, bool enter)
{
    size_t count = 0;
    for (size_t i = 0; i < may_nterms(sum); i++) {
        may_mark_t mark;
        may_mark(mark);
        may_t term[2];
        count += may_term_at(term, sum, i) && is_atom(term[0]) &&
                 (enter ? may_map_enter(atoms, term[0]) : may_map_find(atoms, term[0])) != NULL;
        may_release(mark);
    }
    return count;
}

/* Sums that share r atoms as terms give all monomials of a degree in them. A symmetry may cancel
 * most of those in the whole product, but not in the step before. */
static double shared_monomials(size_t count, const may_t *sums)
{
    may_map_t atoms;
    may_map_init(&atoms);
    const size_t shared = atom_terms(sums[count / 2], &atoms, true);
    double holders = 0;
    for (size_t i = 0; shared > 1 && i < count; i++) {
        holders += atom_terms(sums[i], &atoms, false) == shared;
    }
    may_map_clear(&atoms);
    return holders > 1 ? may_choices(holders + (double)shared - 2, holders - 1) : 1;
}

bool may_check_long_product(size_t count, const may_t *sums)
{
    double most = TERM_BYTES;
    bool in_a_field = true;
    for (size_t i = 0; i < count; i++) {
        if (sums[i] == NULL) {
            return false;
        }
        most *= (double)may_nterms(sums[i]);
        in_a_field = in_a_field && !may_has(sums[i], MAY_FLAG_ALGEBRAIC);
    }
    return count < 3 || !in_a_field || may_bytes_fit(most) ||
           may_check_bytes(TERM_BYTES * fmax(vertices(count, sums), shared_monomials(count, sums)));
}
