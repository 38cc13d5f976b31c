/* Building a tower. The integrand, and then the derivative of each generator, are read twice: first
 * to find the generators and the roots that are taken of them, and then as polynomials. */
#include "calculus/integral/risch/risch.h"

#include <stdlib.h>

enum {
    DEEPEST = 64,
    MOST_FACTORS = 1 << 14, /* that are read */
    FACTORED_DEGREE = 96,
    FACTORED_SWELL = 400 /* at most, of a sum that is factored */
};

typedef struct {
    may_tower_t *tower;
    may_store_t *store;
    bool gathering; /* the first reading, in which every polynomial is zero */
    int depth;
    size_t factors;
    may_map_t sums;     /* those that were read, and their polynomials */
    may_map_t factored; /* sums, and their products of irreducible ones */
} reader_t;

static may_risch_generator_t *find_generator(may_tower_t *tower, may_risch_kind_t kind, may_t base,
                                             may_t unit)
{
    for (may_risch_generator_t *generator = tower->generators;
         generator < tower->generators + tower->count; generator++) {
        if (generator->base == base && generator->unit == unit && generator->kind == kind) {
            return generator;
        }
    }
    return NULL;
}

const may_risch_generator_t *may_tower_call(const may_tower_t *tower, may_function_id_t id,
                                            may_t argument)
{
    for (const may_risch_generator_t *generator = tower->generators;
         generator < tower->generators + tower->count; generator++) {
        if (generator->kind == MAY_GENERATOR_PLAIN && may_is_call_of(generator->base, id) &&
            generator->base->child[0] == argument) {
            return generator;
        }
    }
    return NULL;
}

/* ---- Reading ---- */

static may_laurent_t read_any(reader_t *reader, may_t e);
static may_laurent_t read_power(reader_t *reader, may_t base, may_t exponent);

static may_laurent_t constant(reader_t *reader, may_t value)
{
    reader->store->failed |= value == NULL;
    if (reader->gathering && value != NULL && !may_is_number(value) && may_child_count(value) > 0 &&
        may_query_swell(value) > MAY_MOST_SWELL) {
        return may_risch_store_give_up(reader->store);
    }
    return reader->gathering ? MAY_LAURENT_ZERO
                             : may_laurent_term(reader->store, value, may_risch_no_powers);
}

static bool is_short(may_t integer)
{
    return may_is_small(integer) && labs(may_small_value(integer)) <= MAY_LAURENT_EXPONENT;
}

/* base^(unit * times), for a rational `times`. */
static may_laurent_t generator(reader_t *reader, may_risch_kind_t kind, may_t base, may_t unit,
                               may_t times)
{
    may_tower_t *tower = reader->tower;
    may_risch_generator_t *generator = find_generator(tower, kind, base, unit);
    if (generator == NULL && reader->gathering && tower->count < MAY_LAURENT_VARIABLES) {
        generator = &tower->generators[tower->count++];
        *generator = (may_risch_generator_t){.kind = kind, .base = base, .unit = unit, .parts = 1};
    }
    if (generator == NULL || !is_short(may_numerator(times)) || !is_short(may_denominator(times))) {
        return may_risch_store_give_up(reader->store);
    }
    const int64_t below = may_small_value(may_denominator(times));
    const int64_t parts =
        generator->parts * below / (int64_t)n_gcd((ulong)generator->parts, (ulong)below);
    const int64_t exponent = may_small_value(may_numerator(times)) * (parts / below);
    if (MAY_MAX(parts, labs(exponent)) > MAY_LAURENT_EXPONENT ||
        (!reader->gathering && parts != generator->parts)) {
        return may_risch_store_give_up(reader->store);
    }
    generator->parts = (int)parts;
    return reader->gathering
               ? MAY_LAURENT_ZERO
               : may_laurent_term(
                     reader->store, MAY_ONE,
                     may_risch_one_power((size_t)(generator - tower->generators), (int)exponent));
}

/* number * monomial. If the monomial is `irreducible`, so are its sums. */
static may_laurent_t read_product(reader_t *reader, may_t number, may_t monomial, bool irreducible)
{
    may_laurent_t product = constant(reader, number);
    for (may_factor_t p = {.of = monomial}; !reader->store->failed && may_query_next_factor(&p);) {
        const may_t base = p.base;
        const may_t exponent = p.exponent;
        const bool divisor = irreducible && may_is_sum(base) && may_integer_p(exponent) &&
                             may_number_sign(exponent) < 0 &&
                             may_query_depends(base, reader->tower->x);
        if (divisor) {
            read_any(reader, base);
        }
        product = may_laurent_mul(
            reader->store, product,
            divisor ? generator(reader, MAY_GENERATOR_DIVISOR, base, MAY_ONE, exponent)
                    : read_power(reader, base, exponent));
    }
    return product;
}

/* Term by term, whether or not it is a generator. */
static may_laurent_t read_terms(reader_t *reader, may_t e)
{
    if (!may_is_sum(e)) {
        return read_product(reader, may_coefficient_of(e), may_monomial_of(e), false);
    }
    const may_entry_t *known = may_map_find(&reader->sums, e);
    if (known != NULL) {
        return *(const may_laurent_t *)known->value;
    }
    const size_t count = may_nterms(e);
    may_laurent_t *terms = may_risch_store_allocate(reader->store, count, sizeof *terms);
    for (size_t i = 0; i < count && !reader->store->failed; i++) {
        may_t term[2];
        reader->store->failed = !may_term_at(term, e, i);
        terms[i] = reader->store->failed ? MAY_LAURENT_ZERO
                                         : read_product(reader, term[1], term[0], false);
    }
    may_entry_t *entry = reader->store->failed ? NULL : may_map_enter(&reader->sums, e);
    if (entry == NULL) {
        reader->store->failed = true;
        return MAY_LAURENT_ZERO;
    }
    entry->value = (uintptr_t)terms;
    return terms[0] = may_laurent_sum(reader->store, count, terms);
}

static may_laurent_t read_any(reader_t *reader, may_t e)
{
    reader->store->failed |= e == NULL;
    return reader->store->failed ? MAY_LAURENT_ZERO
           : may_is_sum(e)       ? read_power(reader, e, MAY_ONE)
                                 : read_terms(reader, e);
}

/* The time of factoring follows the degrees, however few the terms. */
static bool is_easily_factored(may_store_t *store, may_t sum)
{
    if (may_query_swell(sum) > FACTORED_SWELL) {
        return false;
    }
    may_ratfun_t ring;
    may_fraction_t value;
    const bool open = may_ratfun_open(&ring, 1, &sum, NULL);
    may_fraction_inits(&ring, &value, NULL);
    store->failed |= !open || !may_ratfun_read(&value, &ring, sum);
    const uint64_t degree = may_poly_degree(may_fraction_above(&value));
    const bool easy =
        !store->failed && degree <= FACTORED_DEGREE / (uint64_t)MAY_MAX(ring.domain.degree, 1);
    may_fraction_clears(&value, NULL);
    may_ratfun_close(&ring);
    return easy;
}

static may_t irreducible_product(reader_t *reader, may_t sum)
{
    may_entry_t *entry = may_map_enter(&reader->factored, sum);
    if (entry != NULL && entry->value == 0) {
        if (!is_easily_factored(reader->store, sum)) {
            may_risch_store_give_up(reader->store);
            return NULL;
        }
        entry->value = (uintptr_t)may_factor(sum);
    }
    return entry != NULL ? (may_t)entry->value : NULL;
}

/* A sum or a product, to an integer power, in a factored tower. */
static may_laurent_t read_factored(reader_t *reader, may_t base, may_t exponent)
{
    if (!may_is_sum(base)) {
        return read_any(reader, may_pow(base, exponent));
    }
    if (!is_short(exponent)) {
        return may_risch_store_give_up(reader->store);
    }
    if (may_small_value(exponent) >= 0) {
        return may_laurent_pow(reader->store, read_terms(reader, base), may_small_value(exponent));
    }
    const may_t power = may_pow(irreducible_product(reader, base), exponent);
    return power != NULL
               ? read_product(reader, may_coefficient_of(power), may_monomial_of(power), true)
               : constant(reader, NULL);
}

/* Those that a generator's definition holds come before it. */
static may_laurent_t read_compound(reader_t *reader, may_t base, may_t times)
{
    const bool whole = may_is(times, MAY_NODE_INTEGER);
    if (reader->tower->factored) {
        const may_t floor = may_number_floor(times);
        const may_t rest = may_number_sub(times, floor);
        if (rest == NULL) {
            return constant(reader, NULL);
        }
        const may_laurent_t power = read_factored(reader, base, floor);
        return whole ? power
                     : may_laurent_mul(
                           reader->store, power,
                           generator(reader, MAY_GENERATOR_COMPOUND, base, MAY_ONE, rest));
    }
    const bool known = find_generator(reader->tower, MAY_GENERATOR_COMPOUND, base, MAY_ONE) != NULL;
    if (whole && !may_is_sum(base)) {
        return known ? generator(reader, MAY_GENERATOR_COMPOUND, base, MAY_ONE, times)
                     : read_any(reader, may_pow(base, times));
    }
    const may_laurent_t terms = known ? MAY_LAURENT_ZERO : read_terms(reader, base);
    return !known && times == MAY_ONE
               ? terms
               : generator(reader, MAY_GENERATOR_COMPOUND, base, MAY_ONE, times);
}

static bool is_holomorphic(may_t e)
{
    return may_is(e, MAY_NODE_FUNCTION)
               ? may_functions[e->tag]->regularity != MAY_REGULARITY_UNKNOWN &&
                     may_functions[e->tag]->cases == NULL &&
                     may_functions[e->tag]
                             ->derivatives[may_variable_place(may_functions[e->tag])] != NULL
               : may_is(e, MAY_NODE_SYMBOL) || may_is(e, MAY_NODE_CALL) ||
                     may_is(e, MAY_NODE_PARTIAL);
}

static may_laurent_t read_atom(reader_t *reader, may_t base, may_t unit, may_t times)
{
    if (!may_query_depends(base, reader->tower->x) && !may_query_depends(unit, reader->tower->x)) {
        return constant(reader, may_pow(base, may_mul(unit, times)));
    }
    return unit != MAY_ONE ? generator(reader, MAY_GENERATOR_POWER, base, unit, times)
           : may_is_sum(base) || may_is_product(base) ? read_compound(reader, base, times)
           : is_holomorphic(base) ? generator(reader, MAY_GENERATOR_PLAIN, base, unit, times)
                                  : may_risch_store_give_up(reader->store);
}

static may_laurent_t read_power(reader_t *reader, may_t base, may_t exponent)
{
    if (reader->store->failed || reader->depth == DEEPEST || ++reader->factors > MOST_FACTORS) {
        return may_risch_store_give_up(reader->store);
    }
    const may_t times = may_rational_constant_term(exponent);
    if (times == NULL) {
        return constant(reader, NULL);
    }
    reader->depth++;
    may_laurent_t power =
        times != MAY_ZERO ? read_atom(reader, base, MAY_ONE, times) : constant(reader, MAY_ONE);
    if (times != exponent) {
        const may_t rest = may_sub(exponent, times);
        may_vector_t triples;
        may_vector_init(&triples);
        reader->store->failed |= rest == NULL || !may_ratfun_spell_atoms(&triples, base, rest);
        for (size_t i = 0; i < triples.count && !reader->store->failed; i += 3) {
            power = may_laurent_mul(
                reader->store, power,
                read_atom(reader, base, triples.items[i + 1], triples.items[i + 2]));
        }
        may_vector_clear(&triples);
    }
    reader->depth--;
    return power;
}

/* ---- Derivatives ---- */

/* Each derivative of such a function is a new one. */
static bool is_endless(may_t e)
{
    return may_is(e, MAY_NODE_CALL) || may_is(e, MAY_NODE_PARTIAL) ||
           (may_is(e, MAY_NODE_FUNCTION) && may_functions[e->tag]->orders > 0 &&
            !may_integral_is_primitive(e));
}

static may_t differentiate(const may_tower_t *tower, may_t e)
{
    const may_t slope = may_diff(e, tower->x);
    return !tower->factored                           ? slope
           : may_query_swell(slope) <= FACTORED_SWELL ? may_normal(slope)
                                                      : may_ratfun_normal_inside(slope);
}

/* Of the generator's base, or for a power of the logarithm of base^unit. */
static may_t slope_of(const may_tower_t *tower, const may_risch_generator_t *generator)
{
    const bool power = generator->kind == MAY_GENERATOR_POWER;
    return differentiate(tower, power ? may_mul(generator->unit, may_log(generator->base))
                                      : generator->base);
}

static void read_generator(reader_t *reader, may_risch_generator_t *generator, may_t slope)
{
    may_tower_t *tower = reader->tower;
    const may_t base = generator->base;
    const bool power = generator->kind == MAY_GENERATOR_POWER;
    const bool root = generator->kind == MAY_GENERATOR_COMPOUND;
    may_laurent_t rate = read_any(reader, slope);
    if (root && tower->factored) {
        rate = may_laurent_mul(reader->store, rate, read_factored(reader, base, MAY_MINUS_ONE));
    }
    generator->rate = may_laurent_scale(
        reader->store, rate, may_set_si_ui(1, (ulong)generator->parts),
        may_risch_base_powers(tower, generator, power || (root && tower->factored) ? 0 : -1));
    if (root || generator->kind == MAY_GENERATOR_DIVISOR) {
        generator->definition = read_terms(reader, base);
    } else if (power && !may_query_depends(base, reader->tower->x)) {
        generator->argument = read_any(reader, may_mul(generator->unit, may_log(base)));
    } else if (!power && may_is_trigonometric(base)) {
        generator->argument = read_any(reader, base->child[0]);
        generator->speed = read_any(reader, differentiate(tower, base->child[0]));
    }
}

may_laurent_t may_tower_rate(may_tower_t *tower, const may_powers_t *powers)
{
    may_laurent_t parts[MAY_LAURENT_VARIABLES];
    size_t count = 0;
    for (size_t v = 0; v < tower->count; v++) {
        if (powers->of[v] != 0 && tower->generators[v].barred) {
            return may_risch_store_give_up(&tower->store);
        }
        if (powers->of[v] != 0) {
            parts[count++] = may_laurent_scale(&tower->store, tower->generators[v].rate,
                                               MAY_SMALL(powers->of[v]), may_risch_no_powers);
        }
    }
    return count == 1 ? parts[0] : may_laurent_sum(&tower->store, count, parts);
}

may_laurent_t may_tower_derivative(may_tower_t *tower, may_laurent_t a)
{
    may_laurent_t *parts = may_risch_store_allocate(&tower->store, a.count, sizeof *parts);
    for (size_t i = 0; parts != NULL && i < a.count; i++) {
        parts[i] = may_laurent_scale(&tower->store, may_tower_rate(tower, &a.terms[i].powers),
                                     a.terms[i].coefficient, a.terms[i].powers);
    }
    return may_laurent_sum(&tower->store, parts != NULL ? a.count : 0, parts);
}

may_t may_tower_value(const may_tower_t *tower, const may_powers_t *powers)
{
    may_product_t product;
    may_product_init(&product);
    for (size_t v = 0; v < tower->count; v++) {
        const may_risch_generator_t *generator = &tower->generators[v];
        if (powers->of[v] != 0) {
            const may_t times = may_set_si_ui(powers->of[v], (ulong)generator->parts);
            may_product_push_power(&product, generator->base, may_mul(generator->unit, times));
        }
    }
    return may_product_finish(&product);
}

may_t may_tower_write(const may_tower_t *tower, may_laurent_t a)
{
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t i = 0; i < a.count && !adder.failed; i++) {
        may_adder_push(&adder, MAY_ONE,
                       may_mul(a.terms[i].coefficient, may_tower_value(tower, &a.terms[i].powers)));
    }
    return may_adder_finish(&adder);
}

/* ---- Relations ---- */

static void relate(may_tower_t *tower, may_powers_t powers, may_t sign, may_laurent_t rest)
{
    const may_laurent_t term = may_laurent_term(&tower->store, sign, powers);
    const may_laurent_t relation = may_laurent_add(&tower->store, term, rest);
    if (relation.count > 0 && tower->relation_count < MAY_MOST_RELATIONS) {
        tower->relations[tower->relation_count++] = relation;
    }
}

/* With s and c for the sine and the cosine, and e for the family's sign, c^2 - e s^2 = 1. Over c^2
 * and over s^2 that relates the other four, of which the tangent and the cotangent are reciprocal.
 */
static void relate_trig(reader_t *reader, const may_risch_generator_t *generator)
{
    may_tower_t *tower = reader->tower;
    const may_function_t *function = may_functions[generator->base->tag];
    const may_family_t *family = function->family;
    const may_t argument = generator->base->child[0];
    const int m = function->sines;
    const int n = function->cosines;
    const int e = family->square;
    /* generator^2 + weight * other^2 = value, where the other is sine, tangent or cotangent. */
    const may_risch_generator_t *other =
        m * n == 0 && m <= 0
            ? may_tower_call(tower, may_family_member(family, m < 0 ? -1 : 1, MAY_MIN(n, 0) - m),
                             argument)
            : NULL;
    if (other != NULL) {
        const int weight = m < 0 ? -1 : -e * n;
        const may_laurent_t square = may_laurent_term(reader->store, MAY_SMALL(weight),
                                                      may_risch_base_powers(tower, other, 2));
        relate(tower, may_risch_base_powers(tower, generator, 2), MAY_ONE,
               may_laurent_add(reader->store, square, constant(reader, MAY_SMALL(m < 0 ? e : -1))));
    }
    other =
        m > 0 && n < 0 ? may_tower_call(tower, may_family_member(family, -1, 1), argument) : NULL;
    if (other != NULL) {
        const may_powers_t both[] = {may_risch_base_powers(tower, generator, 1),
                                     may_risch_base_powers(tower, other, 1)};
        relate(tower, may_risch_powers_add(both, 1, both + 1), MAY_ONE,
               constant(reader, MAY_MINUS_ONE));
    }
    if ((m < 0 || n < 0) && may_tower_call(tower, family->sine, argument) &&
        may_tower_call(tower, family->cosine, argument)) {
        relate(tower, may_risch_base_powers(tower, generator, 1), MAY_MINUS_ONE,
               read_any(reader, may_as_quotient(generator->base->tag, argument)));
    }
}

/* What a relation needs beyond the derivative: w exp(w), less the argument of w = lambertw. */
static may_t lambert_relation(const may_risch_generator_t *generator)
{
    return generator->kind == MAY_GENERATOR_PLAIN &&
                   may_is_call_of(generator->base, MAY_FUNCTION_LAMBERTW)
               ? may_sub(may_mul(generator->base, may_exp(generator->base)),
                         generator->base->child[0])
               : MAY_ZERO;
}

static void find_relations(reader_t *reader)
{
    may_tower_t *tower = reader->tower;
    for (may_risch_generator_t *generator = tower->generators;
         generator < tower->generators + tower->count; generator++) {
        const may_t lambert = lambert_relation(generator);
        if (generator->kind == MAY_GENERATOR_COMPOUND) {
            relate(tower, may_risch_base_powers(tower, generator, 1), MAY_MINUS_ONE,
                   generator->definition);
        } else if (generator->kind == MAY_GENERATOR_PLAIN &&
                   may_is_trigonometric(generator->base)) {
            relate_trig(reader, generator);
        } else if (lambert != MAY_ZERO) {
            relate(tower, may_risch_no_powers, MAY_ZERO, read_any(reader, lambert));
            generator->invertible = true;
        }
    }
}

/* Only what is known to stand below the line cannot be zero in disguise. */
static void find_invertible(may_tower_t *tower)
{
    may_powers_t lowest = may_risch_no_powers;
    may_powers_t highest = may_risch_no_powers;
    may_laurent_bounds(&lowest, &highest, tower->integrand);
    for (size_t i = 0; i < tower->relation_count; i++) {
        may_laurent_bounds(&lowest, &highest, tower->relations[i]);
    }
    for (size_t v = 0; v < tower->count; v++) {
        const may_risch_generator_t *generator = &tower->generators[v];
        may_laurent_bounds(
            &lowest, &highest,
            may_laurent_scale(&tower->store, generator->rate, MAY_ONE, may_risch_one_power(v, 1)));
    }
    for (size_t v = 0; v < tower->count; v++) {
        tower->generators[v].invertible |=
            lowest.of[v] < 0 || tower->generators[v].kind == MAY_GENERATOR_POWER;
    }
}

static may_t check_argument(may_function_id_t id, may_t argument)
{
    (void)id;
    return may_query_swell(argument) <= MAY_MOST_SWELL
               ? MAY_STAYS
               : may_error_set(MAY_ERROR_LIMIT, "a part of the integrand is too large to expand");
}

static may_t check_power(may_t base, may_t exponent)
{
    return may_is(exponent, MAY_NODE_INTEGER)
               ? MAY_STAYS
               : check_argument(MAY_FUNCTION_EXP, may_list(2, (const may_t[]){base, exponent}));
}

/* Factoring would put arguments in normal form, so all are put so first. */
static may_t with_normal_arguments(may_t integrand)
{
    const may_t checked = may_simplify_transform(
        integrand, &(may_rules_t){.call = check_argument, .power = check_power});
    return checked != NULL ? may_ratfun_normal_inside(checked) : NULL;
}

void may_tower_build(may_tower_t *tower, may_t integrand, may_t x, bool factored)
{
    tower->store = (may_store_t){NULL, 0, false};
    tower->x = x;
    tower->factored = factored;
    tower->count = tower->relation_count = 0;
    reader_t reader = {.tower = tower, .store = &tower->store, .gathering = true};
    may_map_init(&reader.sums);
    may_map_init(&reader.factored);
    integrand = factored ? with_normal_arguments(integrand) : integrand;
    read_any(&reader, x);
    read_any(&reader, integrand);
    may_t slopes[MAY_LAURENT_VARIABLES];
    for (size_t v = 0; v < tower->count && !tower->store.failed; v++) {
        may_risch_generator_t *generator = &tower->generators[v];
        generator->barred = generator->kind == MAY_GENERATOR_PLAIN && is_endless(generator->base) &&
                            !may_occurs(generator->base, integrand);
        slopes[v] = generator->barred ? MAY_ZERO : slope_of(tower, generator);
        read_generator(&reader, generator, slopes[v]);
        read_any(&reader, lambert_relation(generator));
    }
    reader.gathering = false;
    reader.factors = 0;
    may_map_clear(&reader.sums);
    may_map_init(&reader.sums);
    tower->integrand = read_any(&reader, integrand);
    for (size_t v = 0; v < tower->count && !tower->store.failed; v++) {
        read_generator(&reader, &tower->generators[v], slopes[v]);
    }
    if (!tower->store.failed) {
        find_relations(&reader);
        find_invertible(tower);
    }
    may_map_clear(&reader.sums);
    may_map_clear(&reader.factored);
}
