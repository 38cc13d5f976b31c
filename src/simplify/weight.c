/* Whether gcds and factors of an expression are quick. Its swell does not tell: tan(4567/2000) has
 * two terms, but the degree 9134 in exp(I/2000), and a sum of short fractions has a long divisor.
 */
#include <math.h>

#include "ratfun/ratfun.h"
#include "simplify/transform.h"

enum {
    MOST_GENERATORS = 48,
    HIGHEST_DEGREE = 512,
    FIELD_COST = 4, /* what a number field multiplies a degree by; twice for factoring */
    MOST_DIVISOR_TERMS = 128
};

/* Atoms are as in ratfun/ratfun.h. */
typedef struct {
    may_t base;
    may_t unit;
    may_t stride;   /* the gcd of its exponents */
    double ends[2]; /* the lowest, negated, and the highest */
    bool below;     /* it occurs in a divisor */
} atom_t;

typedef struct {
    may_walk_t *walk;
    atom_t atoms[MOST_GENERATORS];
    size_t count;
    bool algebraic;
    may_vector_t sums; /* pairs of a sum, and how often it divides */
    may_map_t places;
    double divisor_terms;
    double divisor_degree;
} weight_t;

static bool is_light_inside(weight_t *weight, may_t x)
{
    return may_child_count(x) == 0 || may_is_number(x) || may_is_small(may_walk(weight->walk, x));
}

static bool add_atom(weight_t *weight, const may_t triple[3], bool below)
{
    atom_t *atom = weight->atoms;
    while (atom < weight->atoms + weight->count &&
           (atom->base != triple[0] || atom->unit != triple[1])) {
        atom++;
    }
    if (atom == weight->atoms + weight->count) {
        if (weight->count++ == MOST_GENERATORS) {
            return false;
        }
        /* A radical's first power is its radicand. */
        const bool root = triple[1] == MAY_ONE && !may_symbol_p(triple[0]) && !may_is_e(triple[0]);
        *atom = (atom_t){triple[0], triple[1], root ? MAY_ONE : MAY_ZERO, {0, root}, false};
        weight->algebraic |= triple[1] == MAY_ONE && may_ratfun_is_algebraic_constant(triple[0]);
        bool light = is_light_inside(weight, triple[1]);
        const bool compound = may_is_sum(triple[0]) || may_is_product(triple[0]);
        for (size_t i = 0; light && i < (compound ? 1 : may_child_count(triple[0])); i++) {
            light = is_light_inside(weight, compound ? triple[0] : triple[0]->child[i]);
        }
        if (!light) {
            return false;
        }
    }
    const double exponent = may_number_to_double(triple[2]);
    atom->ends[exponent > 0] = fmax(atom->ends[exponent > 0], fabs(exponent));
    atom->below |= below;
    return (atom->stride = may_number_gcd(atom->stride, triple[2])) != NULL;
}

static bool add_sum(weight_t *weight, may_t sum, may_t exponent, bool below)
{
    const double times = may_number_sign(exponent) < 0 ? -may_number_to_double(exponent) : below;
    may_entry_t *entry = may_map_enter(&weight->places, sum);
    if (entry == NULL || times > HIGHEST_DEGREE) {
        return false;
    }
    if (entry->value > (uintptr_t)times) {
        return true;
    }
    const double more = times - (entry->value > 0 ? (double)entry->value - 1 : 0);
    weight->divisor_terms *= pow((double)may_nterms(sum), more);
    weight->divisor_degree += more;
    entry->value = (uintptr_t)times + 1;
    return weight->divisor_degree <= MOST_DIVISOR_TERMS &&
           may_vector_push_pair(&weight->sums, sum, MAY_SMALL(times > 0));
}

static bool add_terms(weight_t *weight, may_t sum, bool below)
{
    may_vector_t triples;
    may_vector_init(&triples);
    bool light = true;
    for (size_t i = 0; light && i < may_nterms(sum); i++) {
        may_t term[2] = {MAY_ONE, MAY_ONE};
        may_t spare[2];
        light = may_term_at(term, sum, i);
        weight->algebraic |= may_is(term[1], MAY_NODE_COMPLEX);
        const may_pairs_t factors = may_factors_of(term[0], spare);
        triples.count = 0;
        for (size_t j = 0; light && j < 2 * factors.count; j += 2) {
            light = may_ratfun_spell_atoms(&triples, factors.items[j], factors.items[j + 1]);
        }
        for (size_t j = 0; light && j < triples.count; j += 3) {
            const may_t *triple = triples.items + j;
            light = triple[1] != MAY_ZERO ? add_atom(weight, triple, below)
                                          : add_sum(weight, triple[0], triple[2], below);
        }
    }
    may_vector_clear(&triples);
    return light;
}

/* A gcd sees the exponents over their stride, and factoring sees them as they are. */
static may_t highest_degree(const weight_t *weight)
{
    double highest = 0;
    double monomials = 1; /* of the divisor's degree, in its atoms */
    double below = 0;
    double conjugates = 1; /* of the divisor */
    for (const atom_t *atom = weight->atoms; atom < weight->atoms + weight->count; atom++) {
        const double span = (atom->ends[0] + atom->ends[1]) * (weight->algebraic ? FIELD_COST : 1);
        if (!(span / may_number_to_double(atom->stride) <= HIGHEST_DEGREE)) {
            return may_inf();
        }
        const double parts = may_number_to_double(may_denominator(atom->stride));
        highest = fmax(highest, span * parts * (weight->algebraic ? FIELD_COST : 1));
        if (atom->below) {
            conjugates *= atom->unit == MAY_ONE && !may_is_e(atom->base) ? parts : 1;
            below++;
            monomials *= (weight->divisor_degree + below) / below;
        }
    }
    return weight->divisor_degree <= 2 ||
                   fmin(weight->divisor_terms, monomials) <= 8 * MOST_DIVISOR_TERMS
               ? MAY_SMALL(fmin(fmax(highest, FIELD_COST * conjugates * conjugates), 1e15))
               : may_inf();
}

static may_t visit(may_walk_t *walk, may_t x)
{
    if (!may_is_operand(x) || may_has(x, MAY_FLAG_INFINITE)) {
        return MAY_ONE;
    }
    weight_t weight = {.walk = walk, .divisor_terms = 1};
    may_vector_init(&weight.sums);
    may_map_init(&weight.places);
    bool light = add_terms(&weight, x, false);
    for (size_t i = 0; light && i < weight.sums.count; i += 2) {
        light = add_terms(&weight, weight.sums.items[i], weight.sums.items[i + 1] == MAY_ONE);
    }
    may_vector_clear(&weight.sums);
    may_map_clear(&weight.places);
    return light ? highest_degree(&weight) : may_inf();
}

double may_simplify_degree(may_t x)
{
    may_walk_t walk;
    may_walk_init(&walk, visit);
    const may_t weight = may_walk_once(&walk, x);
    return may_is_small(weight) ? (double)may_small_value(weight) : INFINITY;
}

double may_simplify_weight(may_t x)
{
    return x != NULL && may_query_swell_in_exponentials(x) <= MAY_MOST_SWELL
               ? may_simplify_degree(x)
               : INFINITY;
}
