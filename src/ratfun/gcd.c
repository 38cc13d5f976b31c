/* gcd, lcm and contents. */
#include <stdlib.h>

#include "expr/function/function.h"
#include "poly/gcd/gcd.h"
#include "ratfun/ratfun.h"

enum {
    /* Of operands in which hidden divisors are looked for. */
    HIGHEST_HIDING_DEGREE = 128,
    MOST_HIDING_TERMS = 2000
};

/* With the gcd or the lcm of the integer contents, where the coefficients are integers. */
static bool combine(may_poly_t *out, const may_poly_t *a, const may_poly_t *b, bool least,
                    const may_ratfun_t *ring)
{
    const may_poly_domain_t *domain = &ring->domain;
    if (!least) {
        return may_ratfun_check_prime(ring) && may_domain_gcd(out, NULL, a, b, domain);
    }
    if (a->length == 0 || b->length == 0) {
        may_poly_drop(out);
        return true;
    }
    const bool integral = domain->modulus == NULL && !may_domain_has_theta(a, domain) &&
                          !may_domain_has_theta(b, domain);
    may_poly_t gcd = may_domain_zero(domain);
    may_poly_t rests[] = {gcd, gcd};
    const bool done = may_ratfun_check_prime(ring) && may_domain_gcd(&gcd, rests, a, b, domain) &&
                      may_domain_mul(out, rests, b, domain) &&
                      (integral ? may_domain_sign(out, domain) > 0 || may_domain_negate(out, domain)
                                : may_domain_normalise(out, NULL, domain));
    may_poly_drop_all(&gcd, rests, rests + 1, NULL);
    return done;
}

/* Of fractions, the gcd is that of the numerators over the lcm of the denominators. Polynomials
 * whose coefficients are not integers have no content that means anything. */
static may_t gcd_or_lcm(may_ratfun_t *ring, may_fraction_t *x, bool least)
{
    const may_poly_domain_t *domain = &ring->domain;
    bool fractional = false;
    bool numbers = true;
    for (size_t i = 0; i < 2; i++) {
        fractional |= !may_fraction_is_whole(x + i);
        numbers = numbers && may_poly_degree(may_fraction_above(x + i)) == 0 &&
                  may_fraction_has_number_below(x + i);
    }
    may_poly_t above = may_domain_zero(domain);
    may_poly_t below[] = {above, above};
    const bool found =
        may_field_check(ring) &&
        combine(&above, may_fraction_above(x), may_fraction_above(x + 1), least, ring) &&
        (fractional
             ? may_fraction_below(below, x, ring) && may_fraction_below(below + 1, x + 1, ring) &&
                   combine(below, below, below + 1, !least, ring) &&
                   (numbers || (may_domain_normalise(&above, NULL, domain) &&
                                may_domain_normalise(below, NULL, domain))) &&
                   may_fraction_of(x, &above, below, ring)
             : may_fraction_set_poly(x, &above, ring));
    may_poly_drop_all(&above, below, below + 1, NULL);
    if (!found) {
        return NULL;
    }
    may_t value = may_fraction_value(x, ring);
    if (may_domain_has_theta(may_fraction_above(x), domain) && may_fraction_has_number_below(x)) {
        value = may_distributed(value);
        value = may_distributed(may_div(value, may_ratfun_written_content(value)));
    }
    may_t first[2];
    if (ring->precision > 0 && value != NULL && value != MAY_ZERO && !numbers) {
        return may_term_at(first, value, 0)
                   ? may_scale_terms(may_number_div(MAY_ONE, first[1]), value)
                   : NULL;
    }
    return value;
}

/* ---- Divisors that only the zero test finds, as of x - log(6) and x - log(2) - log(3) ---- */

static bool is_symbol(const may_atom_t *atom)
{
    return may_symbol_p(atom->base) && atom->unit == MAY_ONE;
}

/* It takes two generators other than symbols, or one such as sqrt(x + 1), abs(x) or sin(a + b). */
static bool can_have_relations(const may_ratfun_t *ring)
{
    size_t others = ring->dependent;
    for (size_t i = 0; i < ring->atom_count; i++) {
        const may_atom_t *atom = &ring->atoms[i];
        if (atom->place != MAY_NO_VARIABLE && !is_symbol(atom)) {
            const bool call = may_is(atom->base, MAY_NODE_FUNCTION);
            others +=
                may_is_stepped(atom->base) || (call && may_is_sum(may_variable_of(atom->base))) ? 2
                                                                                                : 1;
        }
    }
    return others > 1 && ring->domain.modulus == NULL;
}

/* Whether the atom is a symbol on which no other depends. */
static bool stands_alone(const may_atom_t *atom, const may_ratfun_t *ring)
{
    bool alone = is_symbol(atom) && atom->parts == 1;
    for (const may_atom_t *other = ring->atoms; alone && other < ring->atoms + ring->atom_count;
         other++) {
        alone = other == atom ||
                !(may_occurs(atom->base, other->base) || may_occurs(atom->base, other->unit));
    }
    return alone;
}

/* Returns the common divisor that has the variable, and divides both polynomials by it. */
static may_t take_hidden_divisor(may_t rests[2], may_t variable)
{
    const may_t divisor = may_numer(may_op(may_gcdex(rests[0], rests[1], variable), 0));
    bool whole = false;
    for (size_t i = 0; i < 2; i++) {
        const may_t quotient = may_quo(rests[i], divisor, variable);
        if ((rests[i] = may_numer(quotient)) == NULL) {
            return NULL;
        }
        whole |= may_number_p(may_denom(quotient));
    }
    return whole ? divisor
                 : may_error_set(MAY_ERROR_LIMIT, "the operands have a common divisor that follows "
                                                  "from a relation between their generators");
}

static may_t with_hidden_divisors(may_ratfun_t *ring, may_fraction_t *x, bool least)
{
    if (!can_have_relations(ring) ||
        may_fraction_terms(&x[0]) + may_fraction_terms(&x[1]) > MOST_HIDING_TERMS) {
        return gcd_or_lcm(ring, x, least);
    }
    may_t operands[2];
    for (size_t i = 0; i < 2; i++) {
        if (may_ratfun_vanishes(may_fraction_above(x + i), ring)) {
            may_fraction_set_zero(x + i, ring);
            return gcd_or_lcm(ring, x, least);
        }
        operands[i] = may_ratfun_write(ring, may_fraction_above(x + i));
    }
    may_poly_t first = may_domain_zero(&ring->domain);
    may_t value = may_domain_set(&first, may_fraction_above(x)) ? gcd_or_lcm(ring, x, least) : NULL;
    may_t rests[] = {MAY_STAYS, MAY_STAYS}; /* the operands over their gcd so far */
    for (size_t i = 0; i < ring->atom_count && value != NULL; i++) {
        const may_atom_t *atom = &ring->atoms[i];
        if (!stands_alone(atom, ring)) {
            continue;
        }
        const slong own[] = {may_poly_degree_in(&first, atom->place),
                             may_poly_degree_in(may_fraction_above(x + 1), atom->place)};
        const slong highest = MAY_MAX(own[0], own[1]);
        const slong found = may_poly_degree_in(may_fraction_above(x), atom->place);
        if (highest > HIGHEST_HIDING_DEGREE ||
            may_ratfun_guess_gcd_degree(operands[0], operands[1], atom->base, highest) <=
                (least ? own[0] + own[1] - found : found)) {
            continue;
        }
        for (size_t j = 0; j < 2 && rests[j] == MAY_STAYS; j++) {
            const may_t shown = may_ratfun_write(ring, may_fraction_above(x));
            rests[j] =
                may_numer(least ? may_div(shown, operands[1 - j]) : may_div(operands[j], shown));
        }
        const may_t divisor = take_hidden_divisor(rests, atom->base);
        value = least ? may_div(may_quo(may_numer(value), divisor, atom->base), may_denom(value))
                      : may_normal(may_mul(value, divisor));
    }
    may_poly_drop(&first);
    return value;
}

static may_t find_gcd(may_ratfun_t *ring, may_fraction_t *x)
{
    return with_hidden_divisors(ring, x, false);
}

static may_t find_lcm(may_ratfun_t *ring, may_fraction_t *x)
{
    return with_hidden_divisors(ring, x, true);
}

static bool are_plain_integers(may_t a, may_t b)
{
    return may_integer_p(a) && may_integer_p(b) && may_modulus() == MAY_ZERO;
}

static may_t integer_gcd(may_t a, may_t b)
{
    if (!may_is_small(a) || !may_is_small(b)) {
        return may_number_gcd(a, b);
    }
    return may_set_ui(
        may_word_gcd((uint64_t)labs(may_small_value(a)), (uint64_t)labs(may_small_value(b))));
}

may_t may_gcd(may_t a, may_t b)
{
    const may_t gcd = are_plain_integers(a, b) ? integer_gcd(a, b) : may_dense_gcd(a, b, MAY_STAYS);
    return gcd != MAY_STAYS ? gcd : may_ratfun_run_in_ring(find_gcd, a, b, MAY_STAYS);
}

may_t may_lcm(may_t a, may_t b)
{
    if (!are_plain_integers(a, b)) {
        return may_ratfun_run_in_ring(find_lcm, a, b, MAY_STAYS);
    }
    if (a == MAY_ZERO || b == MAY_ZERO) {
        return MAY_ZERO;
    }
    may_mark_t mark;
    may_mark(mark);
    const may_t gcd = integer_gcd(a, b);
    const may_t cofactor = may_is_small(a) && may_is_small(gcd)
                               ? MAY_SMALL(may_small_value(a) / may_small_value(gcd))
                               : may_number_div(a, gcd);
    const may_t product = may_number_mul(cofactor, b);
    return may_keep(mark,
                    may_number_sign(a) == may_number_sign(b) ? product : may_number_neg(product));
}

static may_t find_integer_content(may_ratfun_t *ring, may_fraction_t *x)
{
    const may_t parts = may_fraction_parts(x, ring);
    return may_number_div(may_ratfun_written_content(may_op(parts, 0)),
                          may_ratfun_written_content(may_op(parts, 1)));
}

may_t may_icontent(may_t x)
{
    return may_ratfun_run_in_ring(find_integer_content, x, MAY_STAYS, MAY_STAYS);
}

static may_t find_content(may_ratfun_t *ring, may_fraction_t *x)
{
    if (!may_field_check(ring) || !may_ratfun_check_polynomial(x, ring)) {
        return NULL;
    }
    may_parts_t terms;
    may_poly_t content = may_domain_zero(&ring->domain);
    bool going = may_parts_init_in(&terms, may_fraction_above(x), ring->domain.main);
    for (size_t i = 0; going && i < terms.monomials.length && !may_poly_is_one(&content); i++) {
        going = may_ratfun_vanishes(terms.parts + i, ring) ||
                combine(&content, &content, terms.parts + i, false, ring);
    }
    going = going && may_fraction_over(x, &content, x, ring);
    may_parts_clear(&terms);
    may_poly_drop(&content);
    return going ? may_fraction_value(x, ring) : NULL;
}

may_t may_content(may_t x, may_t variable)
{
    return may_ratfun_run_in_ring(find_content, x, MAY_STAYS, variable);
}
