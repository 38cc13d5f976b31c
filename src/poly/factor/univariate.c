/* Factoring in one variable. FLINT lifts and recombines modular factors, which is slow where those
 * are many. That happens with roots of unity and with polynomials in x^s, so both are taken first.
 *
 * A cyclotomic factor shows by a root of its order modulo a prime. For an irreducible h with the
 * root t, and a prime p, h(x^p) is irreducible unless t is a p-th power in Q(t) (Capelli). The norm
 * of t, or a root of h modulo another prime, mostly shows that it is none. */
#include "poly/factor/univariate.h"

#include "poly/div/dense.h"
#include "poly/modular/residues.h"
#include "runtime/long_flint.h"

#include <flint/nmod_poly_factor.h>

enum {
    SMALL_DEGREE = 8,       /* up to which no roots of unity are looked for */
    FORMULA_LENGTH = 4,     /* up to which it needs no primes */
    RECOMBINED_FACTORS = 8, /* up to which it tries subsets, and no lattice */
    MOST_ORDER_RATIO = 6,   /* n / totient(n) stays below, for n up to 2^27 */
    LEAST_PRIME = 1 << 20,  /* for roots of unity */
    QUICK_PRIMES = 12,      /* that are tried for a root that is no power */
    TELLING_PRIMES = 8,     /* with roots, all of them powers, after which the search ends */
    MOST_CYCLE = 6,         /* of Frobenius's map, and */
    MANY_FACTORS = 16       /* the modular factors that make a long search pay */
};

/* Where the factors of one squarefree part go. */
typedef struct {
    fmpz_poly_factor_struct *list;
    slong exponent;
} target_t;

/* FLINT's own way to append looks for an equal factor first. */
static void append(target_t target, const fmpz_poly_t factor)
{
    fmpz_poly_factor_struct *list = target.list;
    fmpz_poly_factor_fit_length(list, list->num + 1);
    fmpz_poly_primitive_part(list->p + list->num, factor);
    list->exp[list->num++] = target.exponent;
}

/* Divides the exponents by their gcd, which it returns. The degree is positive. */
static ulong deflate(fmpz_poly_t a)
{
    const ulong stride = fmpz_poly_deflation(a);
    if (stride > 1) {
        fmpz_poly_t deflated;
        fmpz_poly_init(deflated);
        fmpz_poly_deflate(deflated, a, stride);
        fmpz_poly_swap(a, deflated);
        fmpz_poly_clear(deflated);
    }
    return stride;
}

static ulong next_prime_of_class(ulong after, ulong order)
{
    ulong prime = after / order * order + 1;
    while (prime <= after || !n_is_prime(prime)) {
        prime += order;
    }
    return prime;
}

/* ---- Roots of unity ---- */

static bool seems_to_vanish(const fmpz_poly_t a, ulong order)
{
    const ulong prime = next_prime_of_class(LEAST_PRIME, order);
    n_factor_t factors;
    n_factor_init(&factors);
    n_factor(&factors, order, 1);
    for (ulong base = 2;; base++) {
        const ulong root = n_powmod2(base, (slong)((prime - 1) / order), prime);
        bool primitive = true;
        for (int i = 0; primitive && i < factors.num; i++) {
            primitive = n_powmod2(root, (slong)(order / factors.p[i]), prime) != 1;
        }
        if (primitive) {
            return fmpz_poly_evaluate_mod(a, root, prime) == 0;
        }
    }
}

/* The factors of the cyclotomic polynomial of that order, at x^stride. */
static bool append_cyclotomic(target_t target, ulong order, ulong stride)
{
    for (ulong common; (common = n_gcd(order, stride)) > 1; stride /= common) {
        order *= common;
    }
    fmpz_poly_t factor;
    fmpz_poly_init(factor);
    bool going = true;
    for (ulong divisor = 1; going && divisor <= stride; divisor++) {
        if (stride % divisor == 0) {
            fmpz_poly_cyclotomic(factor, order * divisor);
            append(target, factor);
            going = may_poll();
        }
    }
    fmpz_poly_clear(factor);
    return going;
}

/* Divides them out of a. They lie in its part whose roots come with their inverses. */
static bool take_cyclotomic(target_t target, fmpz_poly_t a, ulong stride)
{
    fmpz_poly_t symmetric, factor;
    fmpz_poly_init(symmetric);
    fmpz_poly_init(factor);
    fmpz_poly_reverse(symmetric, a, a->length);
    bool going = may_long_poly_gcd(symmetric, symmetric, a);
    for (ulong order = 1; going && order <= MOST_ORDER_RATIO * ((ulong)symmetric->length - 1);
         order++) {
        going = may_spend(10 * (size_t)symmetric->length);
        if (!going || n_euler_phi(order) >= (ulong)symmetric->length ||
            !seems_to_vanish(symmetric, order)) {
            continue;
        }
        fmpz_poly_cyclotomic(factor, order);
        bool exact = false;
        going = may_dense_divide(symmetric, &exact, symmetric, factor) &&
                (!exact ||
                 (may_dense_cofactor(a, a, factor) && append_cyclotomic(target, order, stride)));
    }
    fmpz_poly_clear(symmetric);
    fmpz_poly_clear(factor);
    return going;
}

/* ---- Polynomials in a power ---- */

static bool norm_is_power(const fmpz_poly_t a, ulong power)
{
    const int sign = fmpz_sgn(a->coeffs) * fmpz_sgn(fmpz_poly_lead(a)) * (a->length % 2 ? 1 : -1);
    bool whole = sign > 0 || power > 2;
    fmpz_t common, part, root;
    fmpz_init(common);
    fmpz_init(part);
    fmpz_init(root);
    fmpz_gcd(common, a->coeffs, fmpz_poly_lead(a));
    for (slong end = 0; whole && end < 2; end++) {
        fmpz_divexact(part, a->coeffs + end * (a->length - 1), common);
        fmpz_abs(part, part);
        fmpz_root(root, part, (slong)power);
        fmpz_pow_ui(root, root, power);
        whole = fmpz_equal(root, part);
    }
    fmpz_clear(common);
    fmpz_clear(part);
    fmpz_clear(root);
    return whole;
}

typedef enum {
    NO_ROOT,
    POWERS_ONLY,
    OTHER_ROOT
} roots_t;

/* Of the nonzero roots of a polynomial of degree 2 or more, modulo a prime of the power's class. */
static roots_t classify_roots(const nmod_poly_t a, ulong power)
{
    nmod_poly_t character, roots;
    nmod_poly_init_preinv(character, a->mod.n, a->mod.ninv);
    nmod_poly_init_preinv(roots, a->mod.n, a->mod.ninv);
    nmod_poly_set_coeff_ui(roots, 1, 1);
    nmod_poly_powmod_ui_binexp(character, roots, (a->mod.n - 1) / power, a);
    nmod_poly_powmod_ui_binexp(roots, character, power, a);
    nmod_poly_sub_ui(roots, roots, 1);
    nmod_poly_gcd(roots, roots, a);
    roots_t kind = NO_ROOT;
    if (roots->length > 1 && nmod_poly_is_squarefree(a)) {
        nmod_poly_sub_ui(character, character, 1);
        nmod_poly_rem(character, character, roots);
        kind = character->length == 0 ? POWERS_ONLY : OTHER_ROOT;
    }
    nmod_poly_clear(character);
    nmod_poly_clear(roots);
    return kind;
}

/* Whether a short cycle of Frobenius's map shows many factors. */
static bool splits_widely(const nmod_poly_t a)
{
    nmod_poly_t image;
    nmod_poly_init_preinv(image, a->mod.n, a->mod.ninv);
    nmod_poly_set_coeff_ui(image, 1, 1);
    bool closed = false;
    for (slong cycle = 1; !closed && cycle <= MOST_CYCLE && cycle * MANY_FACTORS < a->length;
         cycle++) {
        nmod_poly_powmod_ui_binexp(image, image, a->mod.n, a);
        closed = image->length == 2 && image->coeffs[0] == 0 && image->coeffs[1] == 1;
    }
    nmod_poly_clear(image);
    return closed;
}

/* Sets *shown if the root of an irreducible polynomial is shown to be no such power. Where the
 * Galois group is small, only one prime in about its degree has roots. The search goes that far
 * only if most primes give many factors. */
static bool show_no_power(bool *shown, const fmpz_poly_t a, ulong power)
{
    *shown = !norm_is_power(a, power);
    ulong prime = 4 * (ulong)a->length;
    slong wide = 0;
    slong telling = 0;
    for (slong tried = 0; !*shown && a->length > 2 && telling < TELLING_PRIMES; tried++) {
        if (tried >= (2 * wide > QUICK_PRIMES ? TELLING_PRIMES * a->length : QUICK_PRIMES)) {
            break;
        }
        if (!may_poll()) {
            return false;
        }
        prime = next_prime_of_class(prime, power);
        nmod_poly_t image;
        nmod_poly_init(image, prime);
        fmpz_poly_get_nmod_poly(image, a);
        if (image->length == a->length) {
            const roots_t roots = classify_roots(image, power);
            *shown = roots == OTHER_ROOT;
            telling += roots == POWERS_ONLY;
            wide += !*shown && tried < QUICK_PRIMES && splits_widely(image);
        }
        nmod_poly_clear(image);
    }
    return true;
}

static bool split_squarefree(target_t target, const fmpz_poly_t a, ulong stride);

/* The factors of an irreducible polynomial at x^stride. */
static bool split_inflated(target_t target, const fmpz_poly_t a, ulong stride)
{
    if (stride == 1) {
        append(target, a);
        return true;
    }
    ulong power = 2;
    while (stride % power != 0) {
        power++;
    }
    fmpz_poly_t inflated;
    fmpz_poly_init(inflated);
    fmpz_poly_inflate(inflated, a, power);
    bool irreducible = false;
    const bool done =
        show_no_power(&irreducible, a, power) &&
        (irreducible ? split_inflated : split_squarefree)(target, inflated, stride / power);
    fmpz_poly_clear(inflated);
    return done;
}

static void run_factoring(const may_argument_t *x)
{
    const fmpz_poly_struct *a = x[1].value;
    if (a->length <= FORMULA_LENGTH) {
        fmpz_poly_factor(x[0].value, a);
    } else {
        _fmpz_poly_factor_zassenhaus(x[0].value, 1, a, RECOMBINED_FACTORS, 1);
    }
}

/* As split_inflated, for a squarefree and primitive one. */
static bool split_squarefree(target_t target, const fmpz_poly_t a, ulong stride)
{
    fmpz_poly_factor_t factors;
    fmpz_poly_factor_init(factors);
    bool going = MAY_LONG_CALL(run_factoring, may_cost_of_factoring(a),
                               MAY_OUT(fmpz_poly_factor, factors), MAY_IN(fmpz_poly, a)) &&
                 may_poll();
    for (slong i = 0; going && i < factors->num; i++) {
        going = split_inflated(target, factors->p + i, stride);
    }
    fmpz_poly_factor_clear(factors);
    return going;
}

/* ---- The whole ---- */

/* It spends the squarefree part. */
static bool split_part(target_t target, fmpz_poly_t part, ulong stride)
{
    if ((ulong)(part->length - 1) * stride > may_threshold(SMALL_DEGREE, 0)) {
        stride *= deflate(part);
        if (!take_cyclotomic(target, part, stride)) {
            return false;
        }
    }
    if (part->length == 1) {
        return true;
    }
    stride *= deflate(part);
    return split_squarefree(target, part, stride);
}

/* By Yun's algorithm. It spends a, which is primitive and has a constant term. */
static bool split(fmpz_poly_factor_t out, fmpz_poly_t a, bool complete)
{
    const ulong stride = deflate(a);
    fmpz_poly_t slope, part, spare;
    fmpz_poly_init(slope);
    fmpz_poly_init(part);
    fmpz_poly_init(spare);
    fmpz_poly_derivative(slope, a);
    bool going = true;
    for (target_t target = {out, 0}; going && a->length > 1; target.exponent++) {
        going = may_long_poly_gcd(part, a, slope) && may_dense_cofactor(a, a, part) &&
                may_dense_cofactor(slope, slope, part);
        fmpz_poly_derivative(spare, a);
        fmpz_poly_sub(slope, slope, spare);
        if (!going || target.exponent == 0 || part->length == 1) {
            continue;
        }
        if (complete) {
            going = split_part(target, part, stride);
        } else {
            fmpz_poly_inflate(spare, part, stride);
            append(target, spare);
        }
    }
    fmpz_poly_clear(slope);
    fmpz_poly_clear(part);
    fmpz_poly_clear(spare);
    return going;
}

/* FLINT's product is wrong for some long coefficients. */
static bool multiplies_back(const fmpz_poly_factor_t factors, const fmpz_poly_t a)
{
    nmod_t field;
    nmod_init(&field, (UWORD(1) << 61) - 1);
    const ulong point = may_hash_mix(field.n, (uint64_t)a->length) % field.n;
    ulong product = fmpz_fdiv_ui(&factors->c, field.n);
    for (slong i = 0; i < factors->num; i++) {
        const ulong image = fmpz_poly_evaluate_mod(factors->p + i, point, field.n);
        product = nmod_mul(product, nmod_pow_ui(image, (ulong)factors->exp[i], field), field);
    }
    return product == fmpz_poly_evaluate_mod(a, point, field.n);
}

bool may_dense_factor(fmpz_poly_factor_t out, const fmpz_poly_t a, bool complete)
{
    may_use_caches();
    fmpz_poly_content(&out->c, a);
    fmpz_mul_si(&out->c, &out->c, fmpz_sgn(fmpz_poly_lead(a)));
    fmpz_poly_t rest;
    fmpz_poly_init(rest);
    may_dense_take_variable(out, rest, a);
    fmpz_poly_scalar_divexact_fmpz(rest, rest, &out->c);
    const bool done = rest->length == 1 || split(out, rest, complete);
    fmpz_poly_clear(rest);
    return done && (multiplies_back(out, a) ||
                    MAY_FAIL(MAY_ERROR_LIMIT, "FLINT's factors of this polynomial are wrong"));
}

bool may_dense_factor_modulo(fmpz_poly_factor_t out, const fmpz_poly_t a, bool complete,
                             mpz_srcptr prime)
{
    return prime != NULL ? may_residues_factor(out, a, complete, prime)
                         : may_dense_factor(out, a, complete);
}
