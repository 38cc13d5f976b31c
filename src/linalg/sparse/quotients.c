/* The field of quotients of packed polynomials. Sums and products cancel as Henrici's do (Knuth,
 * section 4.5.1), so that each gcd is of parts and not of products.
 *
 * Inside this file a denominator or a common factor that is 1 is the empty polynomial. */
#include "linalg/sparse/sparse.h"
#include "poly/core/terms.h"
#include "poly/gcd/gcd.h"
#include "poly/matrix/table.h"

enum {
    TRIED_PAIRS = 2048 /* of terms, up to which a division is tried before a gcd */
};

static void empty(may_poly_t *a)
{
    const uint32_t variables = a->layout.variables;
    may_poly_clear(a);
    may_poly_init(a, variables, 0);
}

/* Gives a the value, which it then owns; or else leaves it, after failure. */
static bool replace(may_poly_t *a, may_poly_t *value, bool done)
{
    if (done) {
        may_poly_replace(a, value);
    }
    return done;
}

static bool is_integer(const may_poly_t *a, int64_t value)
{
    return a->length == 1 && may_poly_degree(a) == 0 &&
           may_poly_word(a, 0) == ((uint64_t)value << 1 | 1);
}

static void drop_one(may_poly_t *a)
{
    if (is_integer(a, 1)) {
        empty(a);
    }
}

static bool negate(may_poly_t *a)
{
    may_integer_view_t views[2];
    may_poly_t value;
    return replace(
        a, &value,
        may_poly_scale(&value, a, may_view_small(&views[0], -1), may_view_small(&views[1], 1)));
}

/* a *= b, where either may be empty for 1. */
static bool multiply(may_poly_t *a, const may_poly_t *b)
{
    may_poly_t value;
    if (b->length == 0 || is_integer(b, 1)) {
        return true;
    }
    return replace(a, &value,
                   a->length == 0 ? may_poly_copy(&value, b) : may_poly_mul(&value, a, b));
}

/* In an elimination, one operand often divides the other. Then this finds the gcd and the rests. */
static bool try_division(may_poly_t parts[3], bool *found, const may_poly_t *a, const may_poly_t *b)
{
    const bool lower = may_poly_degree(a) < may_poly_degree(b);
    const may_poly_t *divisor = lower ? a : b;
    const may_poly_t *dividend = lower ? b : a;
    may_poly_t *quotient = &parts[lower ? 2 : 1];
    may_poly_t *unit = &parts[lower ? 1 : 2];
    may_integer_view_t view;
    const int64_t sign = mpz_sgn(may_poly_coefficient(&view, divisor, 0));
    if (may_poly_degree(divisor) == 0 ||
        (divisor->length * dividend->length > TRIED_PAIRS && !may_poly_equal(a, b))) {
        return true;
    }
    if (!may_poly_divide(quotient, found, dividend, divisor)) {
        return false;
    }
    parts[0] = *unit = (may_poly_t){.length = 0};
    const bool done =
        !*found || (may_poly_copy(parts, divisor) &&
                    may_poly_set_integer(unit, a->layout.variables, may_view_small(&view, sign)) &&
                    (sign > 0 || (negate(parts) && negate(quotient))));
    for (size_t i = 0; i < 3 && !(done && *found); i++) {
        may_poly_clear(parts + i);
    }
    return done;
}

/* Divides both by their gcd, which goes to *common unless that is NULL. Its sign is positive. */
static bool cancel(may_poly_t *a, may_poly_t *b, may_poly_t *common)
{
    if (a->length == 0 || b->length == 0 || is_integer(a, 1) || is_integer(a, -1)) {
        return true;
    }
    may_poly_t parts[3];
    bool found = false;
    if (!try_division(parts, &found, a, b)) {
        return false;
    }
    const may_poly_domain_t integers = may_domain_of(a->layout.variables, NULL);
    for (size_t i = 0; !found && i < 3; i++) {
        parts[i] = may_domain_zero(&integers);
    }
    if (!found && !may_domain_gcd(parts, parts + 1, a, b, &integers)) {
        return false;
    }
    replace(a, &parts[1], true);
    replace(b, &parts[2], true);
    drop_one(b);
    drop_one(&parts[0]);
    if (common != NULL) {
        return replace(common, &parts[0], true);
    }
    may_poly_clear(&parts[0]);
    return true;
}

static bool make_positive(may_quotient_t *x)
{
    may_integer_view_t view;
    if (x->below.length > 0 && mpz_sgn(may_poly_coefficient(&view, &x->below, 0)) < 0 &&
        !(negate(&x->above) && negate(&x->below))) {
        return false;
    }
    drop_one(&x->below);
    return true;
}

static bool lowest_terms(may_quotient_t *x)
{
    if (x->above.length == 0) {
        empty(&x->below);
    }
    return cancel(&x->above, &x->below, NULL) && make_positive(x);
}

/* ---- Square roots ---- */

static bool reduce_squares(const may_scalars_t *field, may_poly_t *a)
{
    for (uint32_t v = 0; v < field->variables && may_poly_degree(a) > 1; v++) {
        may_integer_view_t views[2];
        may_poly_t rule;
        may_poly_t value;
        uint64_t scale = 0;
        const bool done =
            may_poly_set_integer(&rule, field->variables,
                                 may_view_small(&views[0], field->squares[v])) &&
            replace(a, &value,
                    may_poly_reduce(&value, &scale, a, v, 2, &rule, may_view_small(&views[1], 1)));
        may_poly_clear(&rule);
        if (!done) {
            return false;
        }
    }
    return true;
}

/* Multiplies both parts by conjugates of the denominator, until that is an integer. */
static bool rationalise(const may_scalars_t *field, may_quotient_t *x)
{
    bool going = true;
    for (uint32_t v = 0; going && v < field->variables && may_poly_degree(&x->below) > 0; v++) {
        may_integer_view_t views[2];
        may_poly_t odd;
        may_poly_t conjugate = {.length = 0};
        going = may_poly_weigh(&odd, &x->below, v, 0, false);
        if (going && odd.length > 0) {
            going = may_poly_combine(&conjugate, &x->below, may_view_small(&views[0], 1), &odd,
                                     may_view_small(&views[1], -2)) &&
                    multiply(&x->above, &conjugate) && multiply(&x->below, &conjugate) &&
                    reduce_squares(field, &x->above) && reduce_squares(field, &x->below);
        }
        may_poly_clear(&odd);
        may_poly_clear(&conjugate);
    }
    return going && lowest_terms(x);
}

/* ---- The field ---- */

static void init(const may_scalars_t *field, void *x)
{
    may_quotient_t *value = x;
    may_poly_init(&value->above, field->variables, 0);
    value->below = value->above;
}

static void clear(void *x)
{
    may_quotient_t *value = x;
    may_poly_clear(&value->above);
    may_poly_clear(&value->below);
}

static bool is_zero(const void *x)
{
    return ((const may_quotient_t *)x)->above.length == 0;
}

static size_t weight(const void *x)
{
    const may_quotient_t *value = x;
    const size_t terms = value->above.length + value->below.length;
    return may_poly_degree(&value->above) > 0 ? terms + 2 : MAY_MAX(terms, 1);
}

static bool copy(void *x, const void *a)
{
    may_quotient_t *value = x;
    const may_quotient_t *source = a;
    return multiply(&value->below, &source->below) &&
           (source->above.length == 0 || may_poly_copy(&value->above, &source->above));
}

static double words_of(const may_quotient_t *x)
{
    return (double)(x->above.length + x->above.limb_count + x->below.length + x->below.limb_count);
}

/* For one operation. Long products are not quadratic, and gcds cost more than they do. */
static bool charge(const may_scalars_t *field, const may_quotient_t *a, const may_quotient_t *b)
{
    if (field->allowance == NULL) {
        return true;
    }
    const double sum = words_of(a) + words_of(b);
    const bool gcds = a->below.length > 0 || b->below.length > 0;
    const double cost = gcds ? 3000 + 200 * sum : 300 + 10 * sum;
    const int64_t spent = (int64_t)(cost + MAY_MIN(words_of(a) * words_of(b), 500 * sum));
    return atomic_fetch_sub(field->allowance, spent) >= spent ||
           MAY_FAIL(MAY_ERROR_LIMIT, "the elimination has spent its allowance");
}

static bool mul(const may_scalars_t *field, void *x, const void *a)
{
    may_quotient_t *value = x;
    may_quotient_t other;
    init(field, &other);
    const bool done =
        charge(field, x, a) && copy(&other, a) && cancel(&value->above, &other.below, NULL) &&
        cancel(&other.above, &value->below, NULL) && multiply(&value->above, &other.above) &&
        multiply(&value->below, &other.below);
    clear(&other);
    return done && (field->squares == NULL ||
                    (reduce_squares(field, &value->above) && lowest_terms(value)));
}

/* x -= a, which is spent. */
static bool subtract(may_quotient_t *x, may_quotient_t *a)
{
    may_poly_t common;
    may_poly_t value;
    may_poly_init(&common, x->above.layout.variables, 0);
    bool going =
        cancel(&x->below, &a->below, &common) &&
        (x->above.length == 0 || multiply(&x->above, &a->below)) &&
        multiply(&a->above, &x->below) &&
        replace(&x->above, &value, may_poly_add_signed(&value, &x->above, &a->above, true));
    if (going && x->above.length == 0) {
        empty(&x->above);
        empty(&x->below);
    } else {
        going = going && cancel(&x->above, &common, NULL) && multiply(&x->below, &a->below) &&
                multiply(&x->below, &common);
        drop_one(&x->below);
    }
    may_poly_clear(&common);
    return going;
}

static bool submul(const may_scalars_t *field, void *x, const void *a, const void *b)
{
    may_quotient_t product;
    init(field, &product);
    const bool done = copy(&product, a) && mul(field, &product, b) && charge(field, x, &product) &&
                      subtract(x, &product);
    clear(&product);
    return done;
}

static bool invert(const may_scalars_t *field, void *x)
{
    may_quotient_t *value = x;
    may_integer_view_t one;
    *value = (may_quotient_t){value->below, value->above};
    if (value->above.length == 0 &&
        !may_poly_set_integer(&value->above, field->variables, may_view_small(&one, 1))) {
        return false;
    }
    return field->squares != NULL ? rationalise(field, value) : make_positive(value);
}

static bool negate_quotient(const may_scalars_t *field, void *x)
{
    (void)field;
    return negate(&((may_quotient_t *)x)->above);
}

static ulong image(const void *x, nmod_t prime)
{
    const may_poly_t *poly = &((const may_quotient_t *)x)->above;
    ulong sum = 0;
    for (size_t i = 0; i < poly->length; i++) {
        may_integer_view_t view;
        ulong term = mpz_fdiv_ui(may_poly_coefficient(&view, poly, i), prime.n);
        for (uint32_t v = 0; v < poly->layout.variables; v++) {
            const uint64_t exponent = may_layout_field(poly->layout, may_poly_term(poly, i), v + 1);
            if (exponent > 0) {
                const ulong point = may_hash_mix(v, prime.n) % prime.n;
                term = nmod_mul(term, nmod_pow_ui(point, exponent, prime), prime);
            }
        }
        sum = nmod_add(sum, term, prime);
    }
    return sum;
}

may_scalars_t may_sparse_quotients(uint32_t variables, const int64_t *squares)
{
    return (may_scalars_t){.size = sizeof(may_quotient_t),
                           .nanoseconds = 2000,
                           .init = init,
                           .clear = clear,
                           .is_zero = is_zero,
                           .weight = weight,
                           .copy = copy,
                           .submul = submul,
                           .mul = mul,
                           .invert = invert,
                           .negate = negate_quotient,
                           .image = image,
                           .image_prime = may_sparse_prime(),
                           .variables = variables,
                           .squares = squares};
}
