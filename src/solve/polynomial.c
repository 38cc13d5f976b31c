/* The roots of a polynomial, each once. It is factored; a factor that is linear or quadratic in a
 * power of x + c gives radicals, as cubics and quartics do on request; any other gives its ROOTOFs.
 */
#include "expr/number/number.h"
#include "simplify/transform.h"
#include "solve/solve.h"

enum {
    LARGEST_FACTORED = 4, /* the degree up to which a binomial's factors may give shorter roots */
    LONGEST_SIMPLIFIED = 200, /* a discriminant with sines, by may_query_size */
    LARGEST_SHIFTED = 64      /* the degree up to which x + c is looked for */
};

/* Pairs are (exponent, coefficient), rising, and there is at least one. */
static int64_t degree_of(const may_vector_t *pairs)
{
    return may_small_value(pairs->items[pairs->count - 2]);
}

static may_t coefficient_at(const may_vector_t *pairs, int64_t exponent)
{
    for (size_t i = 0; i < pairs->count; i += 2) {
        if (pairs->items[i] == MAY_SMALL(exponent)) {
            return pairs->items[i + 1];
        }
    }
    return MAY_ZERO;
}

/* The pairs of the coefficients that are not proved zero. The last is proved nonzero. */
static bool read_polynomial(may_vector_t *pairs, may_t polynomial, may_t x)
{
    pairs->count = 0;
    if (!may_append_coefficients(pairs, polynomial, x)) {
        return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i += 2) {
        pairs->items[kept] = pairs->items[i];
        pairs->items[kept + 1] = pairs->items[i + 1];
        kept += may_test_zero(pairs->items[i + 1]) != MAY_YES ? 2 : 0;
    }
    pairs->count = kept;
    bool zero;
    return kept == 0 || may_query_decide_zero(&zero, pairs->items[kept - 1]);
}

/* The polynomial of the pairs, over its lowest power of x if `lowered` is set. */
static may_t polynomial_of(const may_vector_t *pairs, may_t x, bool lowered)
{
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t i = 0; i < pairs->count; i += 2) {
        const may_t exponent =
            may_number_sub(pairs->items[i], lowered ? pairs->items[0] : MAY_ZERO);
        may_adder_push(&adder, MAY_ONE,
                       may_expanded_product(pairs->items[i + 1], may_pow(x, exponent)));
    }
    return may_adder_finish(&adder);
}

/* ---- Radicals ---- */

static bool is_plain_divisor(may_t x)
{
    return x != NULL && may_symbols(x) == 0 && !may_is_sum(x);
}

static may_t ratio(may_t numerator, may_t denominator)
{
    const may_t quotient = may_div(numerator, denominator);
    return is_plain_divisor(denominator) ? may_expand(quotient) : may_normal(quotient);
}

/* exp(2 pi I turn / turns). */
static may_t root_of_unity(int64_t turn, int64_t turns)
{
    const may_t fraction = may_set_si_ui(2 * turn, (uint64_t)turns);
    if (8 * turn % turns != 0 && 12 * turn % turns != 0) {
        return may_pow(MAY_MINUS_ONE, fraction);
    }
    const may_t angle = may_mul(fraction, may_pi());
    return may_add(may_cos(angle), may_mul(may_i(), may_sin(angle)));
}

may_t may_solve_some_root(may_t value, int64_t order)
{
    const may_t exponent = may_set_si_ui(1, (uint64_t)order);
    if (value == NULL || order == 1) {
        return value;
    }
    if (may_is_rational(value) && may_number_sign(value) < 0) {
        return may_mul(may_pow(may_neg(value), exponent),
                       order % 2 == 1 ? MAY_MINUS_ONE : root_of_unity(1, 2 * order));
    }
    const may_t modulus = may_is(value, MAY_NODE_COMPLEX) && order == 2 ? may_abs(value) : NULL;
    if (may_rational_p(modulus)) {
        const may_t real = may_div(may_add(modulus, value->child[0]), MAY_TWO);
        const may_t unit = may_complex(MAY_ZERO, MAY_SMALL(may_number_sign(value->child[1])));
        return may_add(may_sqrt(real), may_mul(unit, may_sqrt(may_sub(modulus, real))));
    }
    const may_t factored = may_symbols(value) != 0 ? may_factor(value) : value;
    if (factored == NULL) {
        return NULL;
    }
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(factored), spare);
    may_t outside = MAY_ONE;
    for (size_t i = 0; i < 2 * factors.count; i += 2) {
        if (may_is_small(factors.items[i + 1])) {
            outside = may_mul(outside, may_pow_si(factors.items[i],
                                                  may_small_value(factors.items[i + 1]) / order));
        }
    }
    if (outside == MAY_ONE) {
        return may_pow(value, exponent);
    }
    const may_t inside = may_div(factored, may_pow_si(outside, order));
    return may_mul(outside, may_number_p(inside) ? may_solve_some_root(inside, order)
                                                 : may_pow(inside, exponent));
}

/* The roots of (x - centre)^order = value. */
static bool append_radicals(may_vector_t *roots, may_t value, int64_t order, may_t centre)
{
    const may_t root = may_solve_some_root(value, order);
    bool going = true;
    for (int64_t turn = 0; going && turn < order; turn++) {
        const may_t turned = may_mul(root, root_of_unity(turn, order));
        const bool constant = order > 1 && turned != NULL && may_symbols(turned) == 0;
        going = may_vector_push(roots, may_add(centre, constant ? may_expand(turned) : turned));
    }
    return going;
}

/* The roots of a polynomial of degree 1 or 2 in (x - centre)^order, given by its pairs. */
static bool append_short_roots(may_vector_t *roots, const may_vector_t *pairs, int64_t order,
                               may_t centre)
{
    const may_t a = coefficient_at(pairs, 2 * order);
    const may_t b = coefficient_at(pairs, order);
    const may_t c = coefficient_at(pairs, 0);
    if (a == MAY_ZERO) {
        return append_radicals(roots, ratio(may_neg(c), b), order, centre);
    }
    const may_t twice = may_scale_terms(MAY_TWO, a);
    may_t discriminant = may_expand(may_sub(may_mul(b, b), may_mul(MAY_SMALL(4), may_mul(a, c))));
    if (discriminant != NULL && may_simplify_contents(discriminant) & MAY_HOLDS_TRIGS &&
        may_query_size(discriminant) <= LONGEST_SIMPLIFIED) {
        discriminant = may_simplify(discriminant);
    }
    const may_t root = may_solve_some_root(discriminant, 2);
    bool going = true;
    for (int sign = -1; going && sign <= 1; sign += 2) {
        const may_t value = may_div(may_sub(may_mul(MAY_SMALL(sign), root), b), twice);
        going = append_radicals(roots, is_plain_divisor(twice) ? may_expand(value) : value, order,
                                centre);
    }
    return going;
}

/* The k for which the pairs are of degree 1 or 2 in x^k, or 0. */
static int64_t short_order(const may_vector_t *pairs)
{
    const int64_t degree = degree_of(pairs);
    if (pairs->items[0] != MAY_ZERO || pairs->count > 6) {
        return 0;
    }
    return pairs->count == 4                                ? degree
           : 2 * may_small_value(pairs->items[2]) == degree ? degree / 2
                                                            : 0;
}

/* ---- Factors ---- */

static bool append_rootofs(may_vector_t *roots, may_vector_t *pairs)
{
    const int64_t degree = degree_of(pairs);
    const may_t divisor = may_neg(pairs->items[pairs->count - 1]);
    pairs->count -= 2;
    bool going = true;
    for (size_t i = 1; going && i < pairs->count; i += 2) {
        pairs->items[i] = ratio(pairs->items[i], divisor);
        going = pairs->items[i] != NULL;
    }
    for (int64_t index = 1; going && index <= degree; index++) {
        going = may_vector_push(
            roots, may_root_of_pairs(MAY_SMALL(degree), MAY_SMALL(index), may_pairs_in(pairs)));
    }
    return going;
}

/* Sets *centre to the mean of the roots, and the pairs to those of the polynomial about it. */
static bool shift_to_centre(may_vector_t *shifted, may_t *centre, const may_vector_t *pairs,
                            may_t x)
{
    const int64_t degree = degree_of(pairs);
    *centre = ratio(coefficient_at(pairs, degree - 1),
                    may_scale_terms(MAY_SMALL(-degree), coefficient_at(pairs, degree)));
    return read_polynomial(
        shifted, may_numer(may_replace(polynomial_of(pairs, x, false), x, may_add(x, *centre))), x);
}

/* The form is the polynomial of the pairs about the centre. */
static bool append_long_roots(may_vector_t *roots, may_vector_t *pairs, const may_vector_t *form,
                              may_t centre, may_unknown_t unknown)
{
    const int64_t degree = degree_of(form);
    if (!unknown.radicals || degree > 4 || coefficient_at(form, 1) == MAY_ZERO) {
        return append_rootofs(roots, pairs);
    }
    may_t c[3];
    for (int64_t k = 0; k < 3; k++) {
        c[k] = ratio(coefficient_at(form, k), coefficient_at(form, degree));
    }
    return may_solve_append_cardano(roots, degree, c, centre, unknown);
}

bool may_solve_append_factor_roots(may_vector_t *roots, may_t factor, may_unknown_t unknown)
{
    const may_t x = unknown.x;
    may_vector_t pairs;
    may_vector_t shifted;
    may_vector_init(&pairs);
    may_vector_init(&shifted);
    bool going = read_polynomial(&pairs, factor, x);
    if (going && pairs.count > 0 && degree_of(&pairs) > 0) {
        may_t centre = MAY_ZERO;
        const may_vector_t *form = &pairs;
        if (pairs.count > 2 && short_order(&pairs) == 0 && degree_of(&pairs) <= LARGEST_SHIFTED) {
            going = shift_to_centre(&shifted, &centre, &pairs, x);
            form = &shifted;
        }
        const int64_t order = going && form->count > 2 ? short_order(form) : 0;
        going =
            going && (order > 0          ? append_short_roots(roots, form, order, centre)
                      : form->count == 2 ? may_vector_push(roots, centre)
                                         : append_long_roots(roots, &pairs, form, centre, unknown));
    }
    may_vector_clear(&pairs);
    may_vector_clear(&shifted);
    return going;
}

static bool has_only_symbols(may_t polynomial)
{
    may_ring_t ring;
    may_ring_init(&ring, MAY_RING_FOR_PRODUCTS);
    bool only = may_ring_gather(&ring, polynomial);
    for (uint32_t v = 0; only && v < may_ring_size(&ring); v++) {
        only = may_symbol_p(ring.generators.items[v]);
    }
    may_ring_clear(&ring);
    return only;
}

/* Factoring takes generators as independent, and so may miss a repeated root. Euclid's algorithm
 * with the zero test does not. */
static may_t without_repeats(may_t polynomial, may_t x)
{
    may_t a = polynomial;
    may_t b = may_diff(polynomial, x);
    if (b == NULL || has_only_symbols(polynomial) || !may_occurs(x, b) ||
        may_test_zero(may_resultant(a, b, x)) == MAY_NO) {
        return b != NULL ? polynomial : NULL;
    }
    may_vector_t pairs;
    may_vector_init(&pairs);
    while (b != NULL && b != MAY_ZERO) {
        const may_t rest = may_numer(may_rem(a, b, x));
        a = b;
        b = read_polynomial(&pairs, rest, x) ? polynomial_of(&pairs, x, false) : NULL;
    }
    may_vector_clear(&pairs);
    return b != NULL ? may_numer(may_quo(polynomial, a, x)) : NULL;
}

static bool append_nonzero_roots(may_vector_t *roots, may_vector_t *pairs, may_unknown_t unknown)
{
    const may_t span = may_number_sub(pairs->items[pairs->count - 2], pairs->items[0]);
    if (span == NULL || may_number_compare(span, MAY_SMALL(MAY_MOST_ROOTS)) > 0) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "solve takes degrees up to %d", MAY_MOST_ROOTS);
    }
    /* Where the leading coefficient vanishes, the other roots are not what the formula says. */
    if (span != MAY_ONE && !may_solve_check_never_zero(pairs->items[pairs->count - 1], unknown)) {
        return false;
    }
    const may_t polynomial = polynomial_of(pairs, unknown.x, true);
    const bool plain = may_is_rational(pairs->items[1]) && may_is_rational(pairs->items[3]);
    if (span == MAY_ONE ||
        (pairs->count == 4 && (plain || may_small_value(span) > LARGEST_FACTORED))) {
        return may_solve_append_factor_roots(roots, polynomial, unknown);
    }
    const may_t product = may_factor(without_repeats(polynomial, unknown.x));
    may_t spare[2];
    const may_pairs_t factors =
        may_factors_of(product != NULL ? may_monomial_of(product) : MAY_ONE, spare);
    bool going = product != NULL;
    for (size_t i = 0; going && i < 2 * factors.count; i += 2) {
        going = !may_occurs(unknown.x, factors.items[i]) ||
                may_solve_append_factor_roots(roots, factors.items[i], unknown);
    }
    return going;
}

bool may_solve_append_polynomial_roots(may_vector_t *roots, may_t polynomial, may_unknown_t unknown)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = read_polynomial(&pairs, polynomial, unknown.x);
    if (going && pairs.count == 0) {
        going = may_solve_append_solutions(roots, MAY_ZERO, unknown);
    } else if (going) {
        going = (unknown.provisos == NULL ||
                 may_vector_push(unknown.provisos, pairs.items[pairs.count - 1])) &&
                (may_number_sign(pairs.items[0]) <= 0 || may_vector_push(roots, MAY_ZERO)) &&
                (pairs.count == 2 || append_nonzero_roots(roots, &pairs, unknown));
    }
    may_vector_clear(&pairs);
    return going;
}
