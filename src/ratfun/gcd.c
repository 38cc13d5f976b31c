/* gcd, lcm and contents. */
#include <stdlib.h>

#include "expr/function/function.h"
#include "ratfun/flint.h"
#include "ratfun/plain.h"

enum {
    /* Of operands in which hidden divisors are looked for. */
    HIGHEST_HIDING_DEGREE = 128,
    MOST_HIDING_TERMS = 2000
};

/* With the gcd or the lcm of the integer contents, where the coefficients are integers. */
static bool combine(fmpz_mpoly_t out, const fmpz_mpoly_t a, const fmpz_mpoly_t b, bool least,
                    const may_flint_t *ring)
{
    if (least && (a->length == 0 || b->length == 0)) {
        fmpz_mpoly_zero(out, ring->context);
        return true;
    }
    fmpz_t content, other;
    fmpz_mpoly_t result;
    fmpz_init(content);
    fmpz_init(other);
    fmpz_mpoly_init(result, ring->context);
    _fmpz_vec_content(content, a->coeffs, a->length);
    _fmpz_vec_content(other, b->coeffs, b->length);
    (least ? fmpz_lcm : fmpz_gcd)(content, content, other);
    const bool found = may_mpoly_gcd(result, a, b, ring) &&
                       (!least || (may_mpoly_cofactor(result, a, result, ring) &&
                                   may_mpoly_mul(result, result, b, ring) &&
                                   may_mpoly_normalise(result, NULL, ring)));
    if (fmpz_is_zero(ring->modulus) && !fmpz_is_one(content) && !may_mpoly_has_theta(a, ring) &&
        !may_mpoly_has_theta(b, ring)) {
        fmpz_mpoly_scalar_mul_fmpz(result, result, content, ring->context);
    }
    fmpz_mpoly_swap(out, result, ring->context);
    fmpz_mpoly_clear(result, ring->context);
    fmpz_clear(content);
    fmpz_clear(other);
    return found;
}

/* Of fractions, the gcd is that of the numerators over the lcm of the denominators. Polynomials
 * whose coefficients are not integers have no content that means anything. */
static may_t gcd_or_lcm(may_flint_t *ring, may_ratio_t *x, bool least)
{
    bool fractional = false;
    bool numbers = true;
    for (size_t i = 0; i < 2; i++) {
        fractional |= !fmpz_mpoly_is_one(x[i].den, ring->context);
        numbers = numbers && fmpz_mpoly_is_fmpz(x[i].num, ring->context) &&
                  fmpz_mpoly_is_fmpz(x[i].den, ring->context);
    }
    if (!may_field_check(ring) || !combine(x->num, x[0].num, x[1].num, least, ring) ||
        !combine(x->den, x[0].den, x[1].den, !least, ring) ||
        (fractional && !numbers &&
         !(may_mpoly_normalise(x->num, NULL, ring) && may_mpoly_normalise(x->den, NULL, ring)))) {
        return NULL;
    }
    may_t value = may_ratio_value(x, ring);
    if (may_mpoly_has_theta(x->num, ring) && may_mpoly_is_constant(x->den, ring)) {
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
static bool can_have_relations(const may_flint_t *ring)
{
    size_t others = ring->dependent;
    for (size_t i = 0; i < ring->atom_count; i++) {
        const may_atom_t *atom = &ring->atoms[i];
        if (atom->place >= 0 && !is_symbol(atom)) {
            const bool call = may_is(atom->base, MAY_NODE_FUNCTION);
            others +=
                may_is_stepped(atom->base) || (call && may_is_sum(may_variable_of(atom->base))) ? 2
                                                                                                : 1;
        }
    }
    return others > 1 && fmpz_is_zero(ring->modulus);
}

/* Whether the atom is a symbol on which no other depends. */
static bool stands_alone(const may_atom_t *atom, const may_flint_t *ring)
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

static may_t with_hidden_divisors(may_flint_t *ring, may_ratio_t *x, bool least)
{
    if (!can_have_relations(ring) || x[0].num->length + x[1].num->length > MOST_HIDING_TERMS) {
        return gcd_or_lcm(ring, x, least);
    }
    may_t operands[2];
    slong degrees[2][MAY_FLINT_VARIABLES];
    for (size_t i = 0; i < 2; i++) {
        if (may_mpoly_vanishes(x[i].num, ring)) {
            fmpz_mpoly_zero(x[i].num, ring->context);
            return gcd_or_lcm(ring, x, least);
        }
        fmpz_mpoly_degrees_si(degrees[i], x[i].num, ring->context);
        operands[i] = may_flint_write(ring, x[i].num);
    }
    may_t value = gcd_or_lcm(ring, x, least);
    may_t rests[] = {MAY_STAYS, MAY_STAYS}; /* the operands over their gcd so far */
    for (size_t i = 0; i < ring->atom_count && value != NULL; i++) {
        const may_atom_t *atom = &ring->atoms[i];
        if (!stands_alone(atom, ring)) {
            continue;
        }
        const slong own[] = {degrees[0][atom->place], degrees[1][atom->place]};
        const slong highest = MAY_MAX(own[0], own[1]);
        const slong found = fmpz_mpoly_degree_si(x->num, atom->place, ring->context);
        if (highest > HIGHEST_HIDING_DEGREE ||
            may_ratfun_guess_gcd_degree(operands[0], operands[1], atom->base, highest) <=
                (least ? own[0] + own[1] - found : found)) {
            continue;
        }
        for (size_t j = 0; j < 2 && rests[j] == MAY_STAYS; j++) {
            const may_t shown = may_flint_write(ring, x->num);
            rests[j] =
                may_numer(least ? may_div(shown, operands[1 - j]) : may_div(operands[j], shown));
        }
        const may_t divisor = take_hidden_divisor(rests, atom->base);
        value = least ? may_div(may_quo(may_numer(value), divisor, atom->base), may_denom(value))
                      : may_normal(may_mul(value, divisor));
    }
    return value;
}

static may_t find_gcd(may_flint_t *ring, may_ratio_t *x)
{
    return with_hidden_divisors(ring, x, false);
}

static may_t find_lcm(may_flint_t *ring, may_ratio_t *x)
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
    may_t gcd = are_plain_integers(a, b) ? integer_gcd(a, b) : may_dense_gcd(a, b, MAY_STAYS);
    gcd = gcd != MAY_STAYS ? gcd : may_plain_gcd(a, b);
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

static may_t find_integer_content(may_flint_t *ring, may_ratio_t *x)
{
    const may_t parts = may_ratio_parts(x, ring);
    return may_number_div(may_ratfun_written_content(may_op(parts, 0)),
                          may_ratfun_written_content(may_op(parts, 1)));
}

may_t may_icontent(may_t x)
{
    return may_ratfun_run_in_ring(find_integer_content, x, MAY_STAYS, MAY_STAYS);
}

static may_t find_content(may_flint_t *ring, may_ratio_t *x)
{
    if (!may_field_check(ring) || !may_ratfun_check_polynomial(x, ring)) {
        return NULL;
    }
    fmpz_mpoly_univar_t terms;
    fmpz_mpoly_univar_init(terms, ring->context);
    fmpz_mpoly_to_univar(terms, x->num, 0, ring->context);
    fmpz_mpoly_zero(x->num, ring->context);
    bool going = true;
    for (slong i = 0; going && i < terms->length && !fmpz_mpoly_is_one(x->num, ring->context);
         i++) {
        going = may_mpoly_vanishes(terms->coeffs + i, ring) ||
                combine(x->num, x->num, terms->coeffs + i, false, ring);
    }
    fmpz_mpoly_univar_clear(terms, ring->context);
    return going ? may_ratio_value(x, ring) : NULL;
}

may_t may_content(may_t x, may_t variable)
{
    return may_ratfun_run_in_ring(find_content, x, MAY_STAYS, variable);
}
