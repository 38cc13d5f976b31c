/* Bases are made coprime by splitting any two at their gcd (Bach, Driscoll and Shallit 1993). */
#include "ratfun/basis.h"

#include "poly/gcd/gcd.h"

void may_basis_clear(may_basis_t *basis)
{
    while (basis->count > 0) {
        may_poly_drop(&basis->bases[--basis->count].poly);
    }
    may_free(basis->bases);
    basis->bases = NULL;
}

bool may_basis_append(may_basis_t *basis, may_base_t base)
{
    if (base.poly.length <= 1) {
        may_poly_drop(&base.poly);
        return true;
    }
    may_base_t *bases = basis->count % 4 == 0
                            ? may_reallocate(basis->bases, basis->count + 4, sizeof *bases)
                            : basis->bases;
    if (bases == NULL) {
        may_poly_drop(&base.poly);
        return false;
    }
    basis->bases = bases;
    bases[basis->count++] = base;
    return true;
}

static may_base_t take(may_basis_t *basis, size_t index)
{
    const may_base_t base = basis->bases[index];
    memmove(basis->bases + index, basis->bases + index + 1, (--basis->count - index) * sizeof base);
    return base;
}

/* The base is coprime to those before `first`, and is compared with those from there to `end`. */
static bool insert(may_basis_t *basis, may_base_t base, size_t first, size_t *end,
                   const may_poly_domain_t *integers);

/* Makes a basis of two bases, whose polynomials are now coprime but for the common factor. It takes
 * all three. Powers of one polynomial are usual, so that is divided out as often as it goes. */
static bool refine(may_basis_t *pieces, may_base_t pair[2], may_poly_t *factor,
                   const may_poly_domain_t *integers)
{
    may_base_t common = {*factor, {0, 0}, pair[0].suspect || pair[1].suspect};
    bool going = true;
    for (size_t side = 0; side < 2; side++) {
        for (bool exact = true; going && exact;) {
            common.exponents[0] += pair[side].exponents[0];
            common.exponents[1] += pair[side].exponents[1];
            may_poly_t quotient;
            going = may_poly_divide(&quotient, &exact, &pair[side].poly, factor);
            may_poly_put(&pair[side].poly, &quotient, going && exact);
        }
        going = may_basis_append(pieces, pair[side]) && going;
    }
    size_t end = pieces->count;
    return may_poly_keep_if(&common.poly, going) && insert(pieces, common, 0, &end, integers);
}

static bool insert(may_basis_t *basis, may_base_t base, size_t first, size_t *end,
                   const may_poly_domain_t *integers)
{
    for (size_t i = first; i < *end; i++) {
        may_base_t *known = basis->bases + i;
        if (may_poly_equal(&known->poly, &base.poly)) {
            known->exponents[0] += base.exponents[0];
            known->exponents[1] += base.exponents[1];
            known->suspect |= base.suspect;
            may_poly_drop(&base.poly);
            return true;
        }
    }
    may_poly_t factor = may_domain_zero(integers);
    may_poly_t rests[] = {factor, factor};
    bool going = true;
    size_t place = first;
    while (going && place < *end && base.poly.length > 1 && factor.length <= 1) {
        going = may_domain_common_factor(&factor, rests, &base.poly, &basis->bases[place++].poly,
                                         integers);
    }
    if (factor.length <= 1) {
        may_poly_drop(&factor);
        return may_basis_append(basis, base) && going;
    }
    /* The pieces are coprime to each other, but not yet to the later bases. */
    may_base_t pair[] = {base, take(basis, --place)};
    may_poly_put(&pair[0].poly, rests, true);
    may_poly_put(&pair[1].poly, rests + 1, true);
    may_basis_t pieces = {NULL, 0};
    going = refine(&pieces, pair, &factor, integers);
    while (going && pieces.count > 0) {
        *end = basis->count;
        going = insert(basis, take(&pieces, 0), place, end, integers);
    }
    *end = basis->count;
    may_basis_clear(&pieces);
    return going;
}

bool may_basis_merge(may_basis_t *a, may_basis_t *b, size_t place,
                     const may_poly_domain_t *integers)
{
    bool going = true;
    for (size_t end = a->count; going && b->count > 0;) {
        may_base_t base = take(b, 0);
        const uint64_t exponent = base.exponents[0];
        base.exponents[0] = 0;
        base.exponents[place] = exponent;
        going = insert(a, base, 0, &end, integers);
    }
    return going;
}

/* With b = g r, the fraction n / b^e is (n / g) / (g^(e - 1) r^e). */
static bool cancel_once(may_poly_t *above, may_basis_t *basis, size_t index,
                        const may_poly_domain_t *integers)
{
    may_poly_t factor = may_domain_zero(integers);
    may_poly_t rests[] = {factor, factor};
    basis->bases[index].suspect = false;
    const bool done =
        may_domain_common_factor(&factor, rests, above, &basis->bases[index].poly, integers);
    if (factor.length <= 1) {
        may_poly_drop(&factor);
        return done;
    }
    may_poly_put(above, rests, true);
    may_base_t base = take(basis, index);
    may_poly_drop(&base.poly);
    const size_t first = basis->count;
    const uint64_t exponent = base.exponents[0];
    const bool going = may_basis_append(basis, (may_base_t){rests[1], {exponent, 0}, exponent > 1});
    size_t end = basis->count;
    if (!going || exponent == 1) {
        may_poly_drop(&factor);
        return going;
    }
    return insert(basis, (may_base_t){factor, {exponent - 1, 0}, true}, first, &end, integers);
}

bool may_basis_cancel(may_poly_t *above, may_basis_t *basis, bool all,
                      const may_poly_domain_t *integers)
{
    for (size_t i = 0; all && i < basis->count; i++) {
        basis->bases[i].suspect = true;
    }
    bool going = true;
    for (size_t i = 0; going && i < basis->count;) {
        if (basis->bases[i].suspect && above->length > 1) {
            going = cancel_once(above, basis, i, integers);
        } else {
            basis->bases[i++].suspect = false;
        }
    }
    return going;
}

/* By halves. The output starts as 0, and stays so where the product is 1. */
static bool multiply_out(may_poly_t *out, bool *any, const may_base_t *bases, size_t count,
                         size_t place, const may_poly_domain_t *domain)
{
    if (count == 1) {
        *any = bases->exponents[place] > 0;
        *out = *any ? may_poly_borrow(&bases->poly) : *out;
        return !*any || may_domain_pow(out, out, bases->exponents[place], domain);
    }
    may_poly_t upper = *out;
    bool more = false;
    const bool done =
        multiply_out(out, any, bases, count / 2, place, domain) &&
        multiply_out(&upper, &more, bases + count / 2, count - count / 2, place, domain) &&
        (!more ||
         (*any ? may_domain_mul(out, out, &upper, domain) : may_poly_put(out, &upper, true)));
    *any |= more;
    may_poly_drop(&upper);
    return done;
}

bool may_basis_multiply(may_poly_t *out, const may_basis_t *basis, size_t place,
                        const may_poly_domain_t *domain)
{
    may_poly_t product = may_domain_zero(domain);
    bool any = false;
    const bool done = (basis->count == 0 ||
                       multiply_out(&product, &any, basis->bases, basis->count, place, domain)) &&
                      (!any || (may_poly_is_one(out) ? may_poly_put(out, &product, true)
                                                     : may_domain_mul(out, out, &product, domain)));
    may_poly_drop(&product);
    return done;
}
