/* rationalize: radicals and roots leave a denominator one by one, outermost first.
 *
 * The radical is named by a new symbol t with an equation m(t) = 0, and the numerator is multiplied
 * by the inverse of the denominator modulo m. It keeps that name to the end, or the fraction would
 * cancel back. Algebraic constants go last and together, by the norm of their field. */
#include "ratfun/ratfun.h"

typedef struct {
    may_t base;
    int64_t parts; /* 1 for a ROOTOF */
    may_t value;
    may_t name;
} radical_t;

static bool is_radical(const may_atom_t *atom)
{
    return atom->unit == MAY_ONE && atom->place != MAY_NO_VARIABLE &&
           !may_is(atom->base, MAY_NODE_CONSTANT) && !may_is_number(atom->base) &&
           (atom->parts > 1 || may_is(atom->base, MAY_NODE_ROOTOF));
}

/* One that occurs in no other, and is not among those tried. Its base is NULL if there is none. */
static bool find_outermost(radical_t *out, may_t x, const may_map_t *tried)
{
    may_ratfun_t ring;
    const bool open = may_ratfun_open(&ring, 1, &x, NULL);
    out->base = NULL;
    for (size_t i = 0; open && i < ring.atom_count; i++) {
        const may_atom_t *atom = &ring.atoms[i];
        if (is_radical(atom) && may_map_find(tried, atom->value) == NULL &&
            (out->base == NULL || may_occurs(out->base, atom->base))) {
            *out = (radical_t){atom->base, atom->parts, atom->value, NULL};
        }
    }
    may_ratfun_close(&ring);
    return open;
}

/* A polynomial with the radical's name in place of the radical. */
static may_t with_name(may_t x, const radical_t *radical)
{
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t i = 0; i < may_nterms(x) && !adder.failed; i++) {
        may_t term[2] = {NULL, NULL};
        may_t spare[2];
        const may_pairs_t factors =
            may_factors_of(may_term_at(term, x, i) ? term[0] : MAY_ONE, spare);
        may_t monomial = term[0];
        for (size_t j = 0; j < 2 * factors.count; j += 2) {
            if (factors.items[j] != radical->base) {
                continue;
            }
            const may_t constant = may_rational_constant_term(factors.items[j + 1]);
            const may_t moved = radical->parts == 1
                                    ? constant
                                    : may_number_sub(constant, may_number_floor(constant));
            const may_t times = may_number_mul(moved, MAY_SMALL(radical->parts));
            if (may_integer_p(times)) {
                const may_t power = may_power_node(radical->base, factors.items[j + 1]);
                may_t rest = NULL;
                if (power != NULL) {
                    may_take_power(&rest, term[0], power);
                }
                monomial = may_mul_all(
                    3,
                    (const may_t[]){rest, may_pow(radical->name, times),
                                    may_pow(radical->base, may_sub(factors.items[j + 1], moved))});
            }
        }
        may_adder_push(&adder, term[1], monomial);
    }
    return may_adder_finish(&adder);
}

static may_t equation_of(const radical_t *radical)
{
    const may_t base = radical->base;
    if (radical->parts > 1) {
        return may_sub(may_pow_si(radical->name, radical->parts), base);
    }
    may_t equation = may_pow(radical->name, base->child[0]);
    for (size_t i = 2; i < base->count; i += 2) {
        equation =
            may_sub(equation, may_mul(base->child[i + 1], may_pow(radical->name, base->child[i])));
    }
    return equation;
}

/* A denominator such as sqrt(x^2) + x, which is zero on another branch, stays. */
static bool remove_radical(may_t parts[2], const radical_t *radical)
{
    const may_t equation = equation_of(radical);
    const may_t bezout = may_gcdex(with_name(parts[1], radical), equation, radical->name);
    if (bezout == NULL || bezout->child[0] != MAY_ONE) {
        return bezout != NULL;
    }
    const may_t fraction =
        may_rem(may_mul(with_name(parts[0], radical), bezout->child[1]), equation, radical->name);
    parts[0] = may_numer(fraction);
    parts[1] = may_denom(fraction);
    return parts[0] != NULL && parts[1] != NULL;
}

/* Writes a times its denominator's norm, over that norm. Only what is common over Q is cancelled.
 */
static bool write_over_norm(may_t parts[2], may_fraction_t *a, const may_poly_t *below,
                            const may_ratfun_t *ring)
{
    may_poly_t poly = may_domain_zero(&ring->domain);
    may_fraction_t norm;
    may_fraction_inits(ring, &norm, NULL);
    const bool done = may_domain_norm(&poly, below, &ring->domain) &&
                      may_fraction_set_poly(&norm, &poly, ring) &&
                      may_fraction_mul(a, a, &norm, ring) && may_fraction_cancel(a, ring) &&
                      may_fraction_div(a, a, &norm, ring) && may_fraction_write(parts, a, ring);
    may_fraction_clears(&norm, NULL);
    may_poly_drop(&poly);
    return done;
}

/* Constants that have no field stay. */
static bool remove_constants(may_t parts[2])
{
    may_ratfun_t ring;
    may_fraction_t above, below;
    bool going = may_ratfun_open(&ring, 2, parts, NULL);
    may_fraction_inits(&ring, &above, &below, NULL);
    going = going && may_ratfun_read(&above, &ring, parts[0]) &&
            may_ratfun_read(&below, &ring, parts[1]) &&
            (!may_domain_has_theta(may_fraction_above(&below), &ring.domain) ||
             (may_fraction_div(&above, &above, &below, &ring) &&
              write_over_norm(parts, &above, may_fraction_above(&below), &ring)));
    may_fraction_clears(&above, &below, NULL);
    may_ratfun_close(&ring);
    return going;
}

static may_t find_rationalized(may_ratfun_t *ring, may_fraction_t *x)
{
    const may_t list = may_fraction_parts(x, ring);
    if (list == NULL) {
        return NULL;
    }
    may_t parts[] = {list->child[0], list->child[1]};
    may_vector_t names, values;
    may_map_t tried;
    may_vector_init(&names);
    may_vector_init(&values);
    may_map_init(&tried);
    radical_t radical;
    bool going;
    while ((going = find_outermost(&radical, parts[1], &tried)) && radical.base != NULL) {
        char name[24]; /* one that no text can hold */
        radical.name =
            may_symbol(name, (size_t)snprintf(name, sizeof name, "#root%zu", names.count));
        going = may_vector_push(&names, radical.name) && may_vector_push(&values, radical.value) &&
                may_map_enter(&tried, radical.value) != NULL && remove_radical(parts, &radical);
        if (!going) {
            break;
        }
    }
    const may_t result =
        going && remove_constants(parts)
            ? may_div(may_expand(may_replace_all(parts[0], names.count, names.items, values.items)),
                      parts[1])
            : NULL;
    may_vector_clear(&names);
    may_vector_clear(&values);
    may_map_clear(&tried);
    return result;
}

may_t may_rationalize(may_t x)
{
    return may_ratfun_run_in_ring(find_rationalized, x, MAY_STAYS, MAY_STAYS);
}
