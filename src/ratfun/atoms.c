/* Finding the variables of a ring of fractions. */
#include <stdlib.h>

#include "ratfun/ratfun.h"

enum {
    DEEPEST_ALGEBRAIC = 12 /* nodes; a constant nested deeper is only a dependent variable */
};

static bool is_compound(may_t base)
{
    return may_is_sum(base) || may_is_product(base);
}

static bool push_triple(may_vector_t *triples, may_t base, may_t unit, may_t times)
{
    return times == MAY_ZERO ||
           (may_vector_push_pair(triples, base, unit) && may_vector_push(triples, times));
}

static bool spell_term(may_vector_t *triples, may_t base, may_t monomial, may_t coefficient)
{
    if (monomial == MAY_ONE && (may_has(coefficient, MAY_FLAG_INEXACT) ||
                                (may_is_number(base) && may_has(base, MAY_FLAG_INEXACT)))) {
        /* Such a part of a power, as in exp(x + 0.5), may be a float. */
        const may_t value = may_pow(base, coefficient);
        if (value == NULL || may_is_number(value)) {
            return push_triple(triples, value, MAY_ZERO, MAY_ONE);
        }
    }
    if (may_has(coefficient, MAY_FLAG_INEXACT)) {
        return push_triple(triples, base, may_scaled(coefficient, monomial), MAY_ONE);
    }
    const may_t real = may_real_part(coefficient);
    const may_t imaginary = may_imaginary_part(coefficient);
    const may_t whole =
        monomial == MAY_ONE && is_compound(base) ? may_number_floor(real) : MAY_ZERO;
    return push_triple(triples, base, MAY_ZERO, whole) &&
           push_triple(triples, base, monomial, may_number_sub(real, whole)) &&
           (imaginary == MAY_ZERO ||
            push_triple(triples, base, may_scaled(may_i(), monomial), imaginary));
}

bool may_ratfun_spell_atoms(may_vector_t *triples, may_t base, may_t exponent)
{
    if (may_is_number(exponent) && base != MAY_ZERO) {
        return spell_term(triples, base, MAY_ONE, exponent);
    }
    if (may_has(base, MAY_FLAG_INFINITE) || may_has(exponent, MAY_FLAG_INFINITE) ||
        may_is_zero(base)) {
        return push_triple(triples, base, exponent, MAY_ONE);
    }
    for (size_t i = 0; i < may_nterms(exponent); i++) {
        may_t term[2];
        if (!may_term_at(term, exponent, i) || !spell_term(triples, base, term[0], term[1])) {
            return false;
        }
    }
    return true;
}

/* A power would not do: (x^y)^1 and x^y have different roots. */
static may_t key_of(may_t base, may_t unit)
{
    return unit == MAY_ONE ? base : may_list(2, (const may_t[]){base, unit});
}

const may_atom_t *may_ratfun_find_atom(const may_ratfun_t *ring, may_t base, may_t unit)
{
    const may_t key = key_of(base, unit);
    return key != NULL ? &ring->atoms[may_map_find(&ring->atom_places, key)->value] : NULL;
}

/* ---- Gathering ---- */

static bool add_atom(may_ratfun_t *ring, may_t base, may_t unit, may_t times)
{
    const may_t key = key_of(base, unit);
    may_entry_t *entry = key != NULL ? may_map_enter(&ring->atom_places, key) : NULL;
    if (entry == NULL) {
        return false;
    }
    if (ring->atom_places.count > ring->atom_count) {
        if (ring->atom_count == MAY_WIDE_GENERATORS - 1) {
            return MAY_FAIL(MAY_ERROR_LIMIT, "a rational function has at most %d generators",
                            MAY_WIDE_GENERATORS - 1);
        }
        if (ring->atom_count == ring->atom_capacity) {
            ring->atom_capacity = 2 * ring->atom_count + 4;
            may_atom_t *atoms = may_reallocate(ring->atoms, ring->atom_capacity, sizeof *atoms);
            if (atoms == NULL) {
                return false;
            }
            ring->atoms = atoms;
        }
        entry->value = ring->atom_count++;
        ring->atoms[entry->value] = (may_atom_t){.base = base, .unit = unit, .parts = 1};
        fmpq_poly_init(ring->atoms[entry->value].image);
    }
    int64_t *parts = &ring->atoms[entry->value].parts;
    const may_t below = may_denominator(times);
    if (below == MAY_ONE) {
        return true;
    }
    const int64_t other = may_is_small(below) ? may_small_value(below) : INT64_MAX;
    const may_i128 common =
        (may_i128)*parts * (other / (int64_t)n_gcd((ulong)other, (ulong)*parts));
    *parts = (int64_t)common;
    return common < MAY_PACKED_EXPONENT ||
           MAY_FAIL(MAY_ERROR_LIMIT, "the exponents of a generator need a denominator below 2^48");
}

static bool gather(may_ratfun_t *ring, may_t x);

static bool gather_factor(may_ratfun_t *ring, may_t base, may_t exponent)
{
    may_vector_t triples;
    may_vector_init(&triples);
    bool going = may_ratfun_spell_atoms(&triples, base, exponent);
    for (size_t i = 0; going && i < triples.count; i += 3) {
        const may_t *triple = triples.items + i;
        going = triple[1] == MAY_ZERO ? gather(ring, triple[0])
                                      : add_atom(ring, base, triple[1], triple[2]);
    }
    may_vector_clear(&triples);
    return going;
}

static bool gather_term(may_ratfun_t *ring, may_t monomial, may_t coefficient)
{
    ring->precision = MAY_MAX(ring->precision, may_precision_of(coefficient));
    bool going =
        !may_is(coefficient, MAY_NODE_COMPLEX) || add_atom(ring, may_i(), MAY_ONE, MAY_ONE);
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    for (size_t i = 0; going && i < 2 * factors.count; i += 2) {
        going = gather_factor(ring, factors.items[i], factors.items[i + 1]);
    }
    return going;
}

typedef struct {
    may_ratfun_t *ring;
    may_t x;
} gathering_t;

static may_t gather_again(void *data)
{
    const gathering_t *job = data;
    return gather(job->ring, job->x) ? MAY_ONE : NULL;
}

static bool gather(may_ratfun_t *ring, may_t x)
{
    if (may_c_stack_low()) {
        return may_on_fresh_stack(gather_again, &(gathering_t){ring, x}) != NULL;
    }
    if (!may_is_sum(x)) {
        return gather_term(ring, may_monomial_of(x), may_coefficient_of(x));
    }
    may_entry_t *entry = may_map_enter(&ring->sums, x);
    if (entry == NULL || entry->value != 0) {
        return entry != NULL && (entry->value = 2);
    }
    entry->value = 1;
    bool going = true;
    if (may_is(x, MAY_NODE_PACKED)) {
        for (uint32_t v = 0; going && v < may_packed_variables(x); v++) {
            going = gather_term(ring, x->child[v], MAY_ONE);
            /* Many terms may hold it. */
            going = going && (!may_is_sum(x->child[v]) || gather(ring, x->child[v]));
        }
        return going;
    }
    for (size_t i = 0; going && i < x->count; i += 2) {
        going = gather_term(ring, x->child[i], x->child[i + 1]);
    }
    return going;
}

/* ---- Placing ---- */

static bool is_algebraic(may_t x, int depth)
{
    if (may_is_number(x) || may_symbols(x) != 0 || depth == 0) {
        return may_is_number(x) && !may_has(x, MAY_FLAG_INEXACT);
    }
    bool algebraic = is_compound(x) || may_is(x, MAY_NODE_ROOTOF);
    for (size_t i = 0; algebraic && i < x->count; i++) {
        algebraic = may_is(x, MAY_NODE_MONOMIAL) && i % 2 == 1
                        ? may_is_rational(x->child[i])
                        : is_algebraic(x->child[i], depth - 1);
    }
    return algebraic;
}

bool may_ratfun_is_algebraic_constant(may_t x)
{
    return is_algebraic(x, DEEPEST_ALGEBRAIC);
}

static bool describe(may_atom_t *atom)
{
    const may_t base = atom->base;
    const bool plain = atom->unit == MAY_ONE;
    atom->value = plain && atom->parts == 1
                      ? base
                      : may_pow(base, may_div(atom->unit, MAY_SMALL(atom->parts)));
    atom->algebraic = plain && may_ratfun_is_algebraic_constant(base);
    atom->dependent =
        plain && (is_compound(base) || may_is_number(base) || may_is(base, MAY_NODE_ROOTOF));
    atom->free = atom->value != NULL && !atom->dependent && atom->parts == 1 &&
                 may_generator_base(atom->value) == base && !may_interacts(atom->value) &&
                 !may_has(base, MAY_FLAG_INFINITE) && !may_has(atom->unit, MAY_FLAG_INFINITE);
    return atom->value != NULL;
}

static int order_atoms(const void *first, const void *second)
{
    const may_atom_t *a = first;
    const may_atom_t *b = second;
    const int order = may_order(a->base, b->base);
    return order != 0 ? order : may_order(a->unit, b->unit);
}

static bool sort_atoms(may_ratfun_t *ring)
{
    if (ring->atom_count > 1) {
        qsort(ring->atoms, ring->atom_count, sizeof *ring->atoms, order_atoms);
    }
    for (size_t i = 0; i < ring->atom_count; i++) {
        const may_t key = key_of(ring->atoms[i].base, ring->atoms[i].unit);
        if (key == NULL || !describe(&ring->atoms[i])) {
            return false;
        }
        may_map_find(&ring->atom_places, key)->value = i;
    }
    return true;
}

static bool place_atoms(may_ratfun_t *ring, may_t variable)
{
    may_poly_domain_t *domain = &ring->domain;
    for (size_t i = 0; i < ring->atom_count; i++) {
        may_atom_t *atom = &ring->atoms[i];
        const bool placed = !atom->algebraic || domain->degree == 0;
        atom->place = placed ? domain->variables++ : MAY_NO_VARIABLE;
        ring->symbolic &= !placed || (may_is(atom->base, MAY_NODE_SYMBOL) && atom->unit == MAY_ONE);
        if (atom->value == variable && !atom->dependent && domain->main == MAY_NO_VARIABLE) {
            domain->main = atom->place;
            continue;
        }
        if (variable != NULL &&
            (may_occurs(variable, atom->base) || may_occurs(variable, atom->unit) ||
             (atom->base == may_generator_base(variable) &&
              atom->unit == may_monomial_of(may_generator_unit(variable))))) {
            return MAY_FAIL(MAY_ERROR_ARGUMENT,
                            "the expression is not a rational function of that variable");
        }
        ring->dependent |= atom->dependent && placed;
        ring->no_field |= atom->algebraic && placed;
    }
    domain->variables = MAY_MAX(domain->variables + (domain->degree > 0), 1);
    domain->lexicographic = variable != NULL || domain->degree > 0;
    return variable == NULL || domain->main != MAY_NO_VARIABLE ||
           may_refuse("the variable is a symbol, a call or a power of one", variable) != NULL;
}

static bool set_coefficients(may_ratfun_t *ring)
{
    const may_t modulus = may_modulus();
    if (modulus == MAY_ZERO) {
        return may_field_find(ring);
    }
    ring->domain.modulus = may_view_integer(&ring->modulus, modulus);
    ring->composite = may_is_small(modulus) ? !n_is_prime((ulong)may_small_value(modulus))
                                            : mpz_probab_prime_p(ring->domain.modulus, 1) == 0;
    bool rational = ring->precision == 0;
    for (size_t i = 0; i < ring->atom_count; i++) {
        rational = rational && !ring->atoms[i].dependent;
    }
    return rational || MAY_FAIL(MAY_ERROR_ARGUMENT, "floats, I, ROOTOF and radicals of numbers or "
                                                    "sums cannot be used here under a modulus");
}

bool may_ratfun_open(may_ratfun_t *ring, size_t count, const may_t *operands, may_t variable)
{
    may_use_caches();
    ring->atoms = NULL;
    ring->atom_count = ring->atom_capacity = 0;
    ring->dependent = ring->no_field = ring->composite = false;
    ring->symbolic = true;
    ring->precision = 0;
    ring->domain = may_domain_of(0, NULL);
    ring->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    may_map_init(&ring->atom_places);
    may_map_init(&ring->sums);
    may_vector_init(&ring->powers);
    fmpz_poly_init(ring->minimal);
    bool going = variable == NULL || gather(ring, variable);
    for (size_t i = 0; going && i < count; i++) {
        going = gather(ring, operands[i]);
    }
    going = going && sort_atoms(ring) && set_coefficients(ring) && place_atoms(ring, variable);
    ring->integers = ring->domain;
    ring->integers.modulus = NULL;
    ring->integers.degree = 0;
    ring->one = may_domain_zero(&ring->domain);
    return going && may_domain_set_term(&ring->one, 1, 0, 0) &&
           (ring->domain.degree == 0 || may_domain_adjoin(&ring->domain, ring->minimal));
}

bool may_ratfun_check_prime(const may_ratfun_t *ring)
{
    return !ring->composite ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "gcds and factors need a modulus that is a prime");
}

void may_ratfun_close(may_ratfun_t *ring)
{
    for (size_t i = 0; i < ring->sums.capacity; i++) {
        const may_entry_t *entry = &ring->sums.entries[i];
        if (entry->key != NULL && entry->value > 2) {
            may_fraction_clears((may_fraction_t *)entry->value, NULL);
            may_free((void *)entry->value);
        }
    }
    for (size_t i = 0; i < ring->atom_count; i++) {
        fmpq_poly_clear(ring->atoms[i].image);
    }
    may_domain_clear(&ring->domain);
    may_poly_clear(&ring->one);
    fmpz_poly_clear(ring->minimal);
    may_vector_clear(&ring->powers);
    may_map_clear(&ring->sums);
    may_map_clear(&ring->atom_places);
    may_free(ring->atoms);
    pthread_mutex_destroy(&ring->lock);
}
