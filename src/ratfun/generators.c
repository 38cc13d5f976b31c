/* The generators of an expression as it stands: the variables that a ring of fractions would have.
 */
#include "ratfun/ratfun.h"

typedef struct {
    may_map_t seen;
    may_vector_t pending; /* sums and products */
    may_vector_t atoms; /* a base, a unit, and the rational of which its exponents are multiples */
    may_map_t places;   /* from the list of a base and a unit */
} survey_t;

static bool enqueue(survey_t *survey, may_t x)
{
    const size_t known = survey->seen.count;
    return may_is_number(x) ||
           (may_map_enter(&survey->seen, x) != NULL &&
            (survey->seen.count == known || may_vector_push(&survey->pending, x)));
}

static bool note_atom(survey_t *survey, const may_t triple[3])
{
    const may_t key = may_list(2, triple);
    may_entry_t *place = key != NULL ? may_map_enter(&survey->places, key) : NULL;
    if (place == NULL) {
        return false;
    }
    if (place->value == 0) {
        place->value = survey->atoms.count + 2;
        if (!may_vector_push_pair(&survey->atoms, triple[0], triple[1]) ||
            !may_vector_push(&survey->atoms, MAY_ONE)) {
            return false;
        }
    }
    may_t *step = survey->atoms.items + place->value;
    *step = may_number_gcd(*step, triple[2]);
    return *step != NULL;
}

static bool note_factor(survey_t *survey, may_t base, may_t exponent)
{
    may_vector_t triples;
    may_vector_init(&triples);
    bool going = may_ratfun_spell_atoms(&triples, base, exponent);
    for (size_t i = 0; going && i < triples.count; i += 3) {
        const may_t *triple = triples.items + i;
        going = triple[1] == MAY_ZERO ? enqueue(survey, triple[0]) : note_atom(survey, triple);
    }
    may_vector_clear(&triples);
    return going;
}

static bool survey_node(survey_t *survey, may_t x)
{
    const bool compound = may_is_sum(x) || may_is(x, MAY_NODE_SCALED) || may_has_items(x);
    if (!compound && !may_is(x, MAY_NODE_MONOMIAL)) {
        return may_check_operand(x) && note_factor(survey, x, MAY_ONE);
    }
    bool going = may_spend(20 * (size_t)x->count);
    for (size_t i = 0; going && i < x->count; i += compound ? 1 : 2) {
        going = compound ? enqueue(survey, x->child[i])
                         : note_factor(survey, x->child[i], x->child[i + 1]);
    }
    return going;
}

static may_t listed(const may_vector_t *atoms)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = true;
    for (size_t i = 0; going && i < atoms->count; i += 3) {
        const may_t *atom = atoms->items + i;
        const may_t generator = may_pow(atom[0], may_mul(atom[1], atom[2]));
        going = may_number_p(generator) || may_vector_push_pair(&pairs, generator, generator);
    }
    going = going && may_sort_pairs(pairs.items, pairs.count / 2, may_order);
    for (size_t i = 0; i < pairs.count / 2; i++) {
        pairs.items[i] = pairs.items[2 * i];
    }
    const may_t list = going ? may_list(pairs.count / 2, pairs.items) : NULL;
    may_vector_clear(&pairs);
    return list;
}

may_t may_generators(may_t x)
{
    may_mark_t mark;
    may_mark(mark);
    survey_t survey;
    may_map_init(&survey.seen);
    may_map_init(&survey.places);
    may_vector_init(&survey.pending);
    may_vector_init(&survey.atoms);
    bool going = x != NULL && enqueue(&survey, x);
    while (going && survey.pending.count > 0) {
        going = survey_node(&survey, survey.pending.items[--survey.pending.count]);
    }
    const may_t list = going ? listed(&survey.atoms) : NULL;
    may_map_clear(&survey.seen);
    may_map_clear(&survey.places);
    may_vector_clear(&survey.pending);
    may_vector_clear(&survey.atoms);
    return may_keep(mark, list);
}
