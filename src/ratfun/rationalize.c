/* rationalize: radicals and roots leave a denominator one by one, outermost first.
 *
 * The radical is named by a new symbol t with an equation m(t) = 0, and the numerator is multiplied
 * by the inverse of the denominator modulo m. It keeps that name to the end, or the fraction would
 * cancel back. Algebraic constants go last and together, by the norm of their field. */
#include "ratfun/flint.h"

typedef struct {
    may_t base;
    int64_t parts; /* 1 for a ROOTOF */
    may_t value;
    may_t name;
} radical_t;

static bool is_radical(const may_atom_t *atom)
{
    return atom->unit == MAY_ONE && atom->place >= 0 && !may_is(atom->base, MAY_NODE_CONSTANT) &&
           !may_is_number(atom->base) && (atom->parts > 1 || may_is(atom->base, MAY_NODE_ROOTOF));
}

/* One that occurs in no other, and is not among those tried. Its base is NULL if there is none. */
static bool find_outermost(radical_t *out, may_t x, const may_map_t *tried)
{
    may_flint_t ring;
    const bool open = may_flint_open(&ring, 1, &x, NULL);
    out->base = NULL;
    for (size_t i = 0; open && i < ring.atom_count; i++) {
        const may_atom_t *atom = &ring.atoms[i];
        if (is_radical(atom) && may_map_find(tried, atom->value) == NULL &&
            (out->base == NULL || may_occurs(out->base, atom->base))) {
            *out = (radical_t){atom->base, atom->parts, atom->value, NULL};
        }
    }
    may_flint_close(&ring);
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

/* Only what is common over Q is cancelled afterwards. Constants that have no field stay. */
static bool remove_constants(may_t parts[2])
{
    may_flint_t ring;
    may_ratio_t above, below, norm;
    fmpz_mpoly_t common;
    bool going = may_flint_open(&ring, 2, parts, NULL);
    may_ratio_inits(&ring, &above, &below, &norm, NULL);
    fmpz_mpoly_init(common, ring.context);
    going =
        going && may_flint_read(&above, &ring, parts[0]) && may_flint_read(&below, &ring, parts[1]);
    if (going && may_mpoly_has_theta(below.num, &ring)) {
        going = may_field_norm(common, below.num, &ring) &&
                may_ratio_div(&above, &above, &below, &ring);
        may_ratio_set_mpoly(&norm, common, &ring);
        going = going && may_ratio_mul(&above, &above, &norm, &ring) &&
                may_ratio_cancel(&above, &ring) &&
                may_mpoly_mul(norm.num, norm.num, above.den, &ring) &&
                may_mpoly_integer_gcd(common, below.num, below.den, above.num, norm.num, &ring) &&
                may_mpoly_normalise(below.den, below.num, &ring) &&
                may_ratio_write(parts, &below, &ring);
    }
    fmpz_mpoly_clear(common, ring.context);
    may_ratio_clears(&ring, &above, &below, &norm, NULL);
    may_flint_close(&ring);
    return going;
}

static may_t find_rationalized(may_flint_t *ring, may_ratio_t *x)
{
    const may_t list = may_ratio_parts(x, ring);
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
