/* The factors of a polynomial. FLINT finds those over Q and modulo a prime. Over a number field the
 * squarefree parts come by Musser's algorithm, and are split by Trager's: a factor that occurs once
 * in the norm has an irreducible gcd with the polynomial. A norm in several variables is huge, so
 * contents come out first, and an irreducible image in one variable spares it. */
#include "ratfun/flint.h"

#include <flint/fmpz_mod_mpoly_factor.h>

enum {
    LIGHT_NORM = 1 << 14, /* its monomials times the squared degree of the field */
    SMALL_FIELD_BITS = 12,
    IMAGES = 2,      /* that are tried before a norm is taken */
    SMALL_BOX = 2048 /* monomials within the degrees; a dense method then takes milliseconds */
};

static bool check_degrees(const fmpz_mpoly_t a, slong most, const may_flint_t *ring)
{
    slong degrees[MAY_FLINT_VARIABLES];
    slong lowest[MAY_FLINT_VARIABLES];
    fmpz_mpoly_t monomial;
    fmpz_mpoly_init(monomial, ring->context);
    fmpz_mpoly_term_content(monomial, a, ring->context);
    fmpz_mpoly_degrees_si(lowest, monomial, ring->context);
    fmpz_mpoly_clear(monomial, ring->context);
    fmpz_mpoly_degrees_si(degrees, a, ring->context);
    for (slong v = 0; v < ring->variables; v++) {
        degrees[v] -= lowest[v];
    }
    return may_ratfun_check_dense(degrees, most, ring);
}

/* Puts the variables that occur, but for theta, into `used`, and returns how many they are. */
static slong list_variables(slong *used, const fmpz_mpoly_t a, const may_flint_t *ring)
{
    slong degrees[MAY_FLINT_VARIABLES];
    fmpz_mpoly_degrees_si(degrees, a, ring->context);
    slong count = 0;
    for (slong v = 0; v < ring->variables - (ring->degree > 0); v++) {
        used[count] = v;
        count += degrees[v] > 0;
    }
    return count;
}

static bool too_large(void)
{
    return MAY_FAIL(MAY_ERROR_LIMIT, "the polynomial is too large to factor");
}

typedef int factoring_t(fmpz_mpoly_factor_t, const fmpz_mpoly_t, const fmpz_mpoly_ctx_t);

/* Before 3.2, FLINT can abort when it shares out a leading coefficient wrongly among the factors,
 * as it may at the tiny points that its default method tries first. There is nothing to share if
 * each variable's highest power stands alone. Zassenhaus's method shares nothing, but is
 * exponential in the variables. That leaves Zippel's, whose points have ten random bits. */
static factoring_t *factoring_for(const fmpz_mpoly_t a, const may_flint_t *ring)
{
    if (!MAY_FLINT_FACTORING_ABORTS) {
        return fmpz_mpoly_factor;
    }
    slong degrees[MAY_FLINT_VARIABLES];
    ulong exponents[MAY_FLINT_VARIABLES];
    fmpz_mpoly_degrees_si(degrees, a, ring->context);
    bool monic = true;
    for (slong i = 0; monic && i < a->length; i++) {
        fmpz_mpoly_get_term_exp_ui(exponents, a, i, ring->context);
        slong used = 0;
        bool highest = false;
        for (slong v = 0; v < ring->variables; v++) {
            used += exponents[v] > 0;
            highest |= exponents[v] > 0 && (slong)exponents[v] == degrees[v];
        }
        monic = !highest || used == 1;
    }
    slong box = 1;
    for (slong v = 0; v < ring->variables && box <= SMALL_BOX; v++) {
        box *= MAY_MIN(degrees[v], SMALL_BOX) + 1;
    }
    return monic              ? fmpz_mpoly_factor
           : box <= SMALL_BOX ? fmpz_mpoly_factor_zassenhaus
                              : fmpz_mpoly_factor_zippel;
}

/* Puts variable + times * addend for the variable, by Horner's rule. The addend is theta, or 1. */
static bool shift(fmpz_mpoly_t out, const fmpz_mpoly_t a, slong variable, slong times,
                  bool by_theta, const may_flint_t *ring)
{
    fmpz_mpoly_t image, part, sum;
    may_mpoly_inits(ring, image, part, sum, NULL);
    fmpz_mpoly_one(part, ring->context);
    if (by_theta) {
        fmpz_mpoly_gen(part, ring->variables - 1, ring->context);
    }
    fmpz_mpoly_scalar_mul_si(part, part, times, ring->context);
    fmpz_mpoly_gen(image, variable, ring->context);
    fmpz_mpoly_add(image, image, part, ring->context);
    bool going = true;
    for (ulong k = (ulong)fmpz_mpoly_degree_si(a, variable, ring->context) + 1; going && k-- > 0;) {
        going = may_mpoly_mul(sum, sum, image, ring);
        fmpz_mpoly_get_coeff_vars_ui(part, a, &variable, &k, 1, ring->context);
        fmpz_mpoly_add(sum, sum, part, ring->context);
    }
    fmpz_mpoly_swap(out, sum, ring->context);
    may_mpoly_clears(ring, image, part, sum, NULL);
    return going;
}

static bool multiplies_back(const fmpz_mpoly_factor_t factors, const fmpz_mpoly_t a,
                            const may_flint_t *ring)
{
    const nmod_t field = may_ratfun_image_field();
    ulong product = fmpz_fdiv_ui(factors->constant, field.n);
    for (slong i = 0; i < factors->num; i++) {
        const ulong image = may_mpoly_image(factors->poly + i, ring);
        product = nmod_mul(product, nmod_pow_fmpz(image, factors->exp + i, field), field);
    }
    return product == may_mpoly_image(a, ring);
}

/* FLINT 2.9 takes some odd powers of a variable for squares, and so splits quadratics that do not
 * split. Shifting that variable takes the power away. */
static bool factor_over_integers(fmpz_mpoly_factor_t out, const fmpz_mpoly_t a, bool complete,
                                 const may_flint_t *ring)
{
    const slong most = ring->light ? MAY_LIGHT_FACTOR_DEGREE : MAY_FACTOR_DEGREE;
    if (!check_degrees(a, complete ? most : MAY_SQUAREFREE_DEGREE, ring)) {
        return false;
    }
    slong used[MAY_FLINT_VARIABLES];
    const slong count = list_variables(used, a, ring);
    if (count == 1 && a->length > 1 && fmpz_mpoly_degree_si(a, used[0], ring->context) <= most) {
        return may_mpoly_dense_factor(out, a, used[0], complete, ring);
    }
    bool found = false;
    if (complete && count > 1 && !may_mpoly_packed_factor(out, &found, a, ring)) {
        return false;
    }
    if (found) {
        return true;
    }
    factoring_t *method = complete ? factoring_for(a, ring) : fmpz_mpoly_factor_squarefree;
    if (!method(out, a, ring->context)) {
        return too_large();
    }
    if (multiplies_back(out, a, ring)) {
        return true;
    }
    fmpz_mpoly_t shifted;
    fmpz_mpoly_init(shifted, ring->context);
    bool going = true;
    bool right = false;
    for (slong i = 0; going && !right && i < count; i++) {
        going = shift(shifted, a, used[i], 1, false, ring) &&
                (method(out, shifted, ring->context) || too_large());
        for (slong j = 0; going && j < out->num; j++) {
            going = shift(out->poly + j, out->poly + j, used[i], -1, false, ring);
        }
        right = going && multiplies_back(out, a, ring);
    }
    fmpz_mpoly_clear(shifted, ring->context);
    return right ||
           (going && MAY_FAIL(MAY_ERROR_LIMIT, "FLINT's factors of this polynomial are wrong"));
}

/* In several variables FLINT can abort, where a small field runs out of points. */
static bool factor_modulo(fmpz_mpoly_factor_t out, const fmpz_mpoly_t a, bool complete,
                          const may_flint_t *ring)
{
    if (!may_ratfun_check_prime_modulus(ring) || !check_degrees(a, MAY_FACTOR_DEGREE, ring)) {
        return false;
    }
    slong used[MAY_FLINT_VARIABLES];
    const bool by_parts = complete && a->length > 1 && list_variables(used, a, ring) > 1 &&
                          fmpz_bits(ring->modulus) <= SMALL_FIELD_BITS;
    fmpz_mod_mpoly_ctx_t context;
    fmpz_mod_mpoly_t image;
    fmpz_mod_mpoly_factor_t factors;
    fmpz_mod_mpoly_ctx_init(context, ring->variables, ring->context->minfo->ord, ring->modulus);
    may_ratfun_to_modular(image, context, a, ring);
    fmpz_mod_mpoly_factor_init(factors, context);
    bool going = (complete && !by_parts ? fmpz_mod_mpoly_factor : fmpz_mod_mpoly_factor_squarefree)(
                     factors, image, context) ||
                 too_large();
    fmpz_mpoly_t factor;
    fmpz_mpoly_init(factor, ring->context);
    for (slong i = 0; going && i < factors->num; i++) {
        const ulong exponent = fmpz_get_ui(factors->exp + i);
        may_ratfun_from_modular(factor, factors->poly + i, context, ring);
        if (by_parts) {
            going = may_mpoly_factor_by_kronecker(out, factor, exponent, ring);
        } else {
            fmpz_mpoly_factor_append_ui(out, factor, exponent, ring->context);
        }
    }
    fmpz_mpoly_clear(factor, ring->context);
    fmpz_mod_mpoly_factor_clear(factors, context);
    fmpz_mod_mpoly_clear(image, context);
    fmpz_mod_mpoly_ctx_clear(context);
    return going;
}

/* ---- Over a number field ---- */

static bool check_norm(const fmpz_mpoly_t a, const may_flint_t *ring)
{
    slong degrees[MAY_FLINT_VARIABLES];
    fmpz_mpoly_degrees_si(degrees, a, ring->context);
    double box = 1;
    for (slong v = 0; v < ring->variables - 1; v++) {
        box *= (double)(ring->degree * degrees[v] + 1);
    }
    return !ring->light || box * (double)(ring->degree * ring->degree) <= LIGHT_NORM || too_large();
}

/* Appends the irreducible factors of a squarefree polynomial. Those that one shift does not tell
 * apart get the next, in another variable; in all but a few shifts their norms are coprime. */
static bool split(fmpz_mpoly_factor_t out, const fmpz_mpoly_t a, ulong exponent, slong attempt,
                  const may_flint_t *ring)
{
    slong used[MAY_FLINT_VARIABLES];
    const slong count = list_variables(used, a, ring);
    if (count == 0) {
        return true;
    }
    /* A polynomial over Q is factored there first, which leaves smaller norms. */
    const bool rational = attempt == 0 && !may_mpoly_has_theta(a, ring);
    bool found = false;
    if (count == 1 && !rational &&
        !(check_norm(a, ring) && may_field_dense_factor(out, &found, a, used[0], exponent, ring))) {
        return false;
    }
    if (found) {
        return true;
    }
    const slong variable = used[attempt % count];
    fmpz_mpoly_t shifted, part;
    fmpz_mpoly_factor_t norms;
    may_mpoly_inits(ring, shifted, part, NULL);
    fmpz_mpoly_factor_init(norms, ring->context);
    bool going = shift(shifted, a, variable, attempt, true, ring) &&
                 (rational || (check_norm(a, ring) && may_field_norm(part, shifted, ring))) &&
                 factor_over_integers(norms, rational ? a : part, true, ring);
    for (slong i = 0; going && i < norms->num; i++) {
        if (norms->num == 1) {
            fmpz_mpoly_set(part, a, ring->context);
        } else {
            going = may_mpoly_gcd(part, shifted, norms->poly + i, ring) &&
                    shift(part, part, variable, -attempt, true, ring);
        }
        if (going && !rational && fmpz_is_one(norms->exp + i)) {
            fmpz_mpoly_factor_append_ui(out, part, exponent, ring->context);
        } else {
            going = going && split(out, part, exponent, attempt + 1, ring);
        }
    }
    fmpz_mpoly_factor_clear(norms, ring->context);
    may_mpoly_clears(ring, shifted, part, NULL);
    return going;
}

/* The normalised gcd of the coefficients in the variable. */
static bool find_content(fmpz_mpoly_t out, const fmpz_mpoly_t a, slong variable,
                         const may_flint_t *ring)
{
    fmpz_mpoly_univar_t terms;
    fmpz_mpoly_univar_init(terms, ring->context);
    fmpz_mpoly_to_univar(terms, a, variable, ring->context);
    fmpz_mpoly_set(out, terms->coeffs, ring->context);
    bool going = may_mpoly_normalise(out, NULL, ring);
    for (slong i = 1; going && i < terms->length && !fmpz_mpoly_is_one(out, ring->context); i++) {
        going = may_mpoly_gcd(out, out, terms->coeffs + i, ring);
    }
    fmpz_mpoly_univar_clear(terms, ring->context);
    return going;
}

/* Sets *irreducible if that shows when integers are put for all variables but one, in which the
 * polynomial has no content. */
static bool test_image(bool *irreducible, const fmpz_mpoly_t a, slong variable, uint64_t attempt,
                       const may_flint_t *ring)
{
    fmpz_mpoly_t image;
    fmpz_mpoly_factor_t factors;
    fmpz_t point;
    fmpz_mpoly_init(image, ring->context);
    fmpz_mpoly_factor_init(factors, ring->context);
    fmpz_init(point);
    fmpz_mpoly_set(image, a, ring->context);
    bool going = true;
    for (slong v = 0; going && v < ring->variables - 1; v++) {
        fmpz_set_ui(point, 2 + may_hash_mix(attempt, (uint64_t)v) % 61);
        going = v == variable ||
                fmpz_mpoly_evaluate_one_fmpz(image, image, v, point, ring->context) || too_large();
    }
    if (going && fmpz_mpoly_degree_si(image, variable, ring->context) ==
                     fmpz_mpoly_degree_si(a, variable, ring->context)) {
        going = may_mpoly_factor(factors, image, true, ring);
        *irreducible = going && factors->num == 1 && fmpz_is_one(factors->exp);
    }
    fmpz_clear(point);
    fmpz_mpoly_factor_clear(factors, ring->context);
    fmpz_mpoly_clear(image, ring->context);
    return going;
}

static slong variable_of_least_degree(const fmpz_mpoly_t a, const slong *used, slong count,
                                      const may_flint_t *ring)
{
    slong degrees[MAY_FLINT_VARIABLES];
    fmpz_mpoly_degrees_si(degrees, a, ring->context);
    slong least = used[0];
    for (slong i = 1; i < count; i++) {
        least = degrees[used[i]] < degrees[least] ? used[i] : least;
    }
    return least;
}

/* As split, for a normalised polynomial. */
static bool split_squarefree(fmpz_mpoly_factor_t out, const fmpz_mpoly_t a, ulong exponent,
                             const may_flint_t *ring)
{
    fmpz_mpoly_t rest, content, primitive;
    may_mpoly_inits(ring, rest, content, primitive, NULL);
    fmpz_mpoly_set(rest, a, ring->context);
    slong used[MAY_FLINT_VARIABLES];
    bool going = true;
    for (slong count; going && (count = list_variables(used, rest, ring)) > 0;) {
        const slong variable = variable_of_least_degree(rest, used, count, ring);
        going = find_content(content, rest, variable, ring) &&
                may_mpoly_cofactor(primitive, rest, content, ring);
        bool irreducible = fmpz_mpoly_degree_si(rest, variable, ring->context) == 1;
        const bool several = going && list_variables(used, primitive, ring) > 1;
        for (uint64_t attempt = 0; several && going && !irreducible && attempt < IMAGES;
             attempt++) {
            going = test_image(&irreducible, primitive, variable, attempt, ring);
        }
        if (going && irreducible) {
            fmpz_mpoly_factor_append_ui(out, primitive, exponent, ring->context);
        } else {
            going = going && split(out, primitive, exponent, 0, ring);
        }
        fmpz_mpoly_swap(rest, content, ring->context);
    }
    may_mpoly_clears(ring, rest, content, primitive, NULL);
    return going;
}

static bool factor_over_field(fmpz_mpoly_factor_t out, const fmpz_mpoly_t a, bool complete,
                              const may_flint_t *ring)
{
    slong degrees[MAY_FLINT_VARIABLES];
    fmpz_mpoly_degrees_si(degrees, a, ring->context);
    if (!may_ratfun_check_dense(degrees, MAY_FACTOR_DEGREE / (complete ? ring->degree : 1), ring)) {
        return false;
    }
    fmpz_mpoly_t repeated, distinct, later, part;
    may_mpoly_inits(ring, repeated, distinct, later, part, NULL);
    fmpz_mpoly_set(repeated, a, ring->context);
    bool going = true;
    for (slong v = 0; going && v < ring->variables - 1; v++) {
        fmpz_mpoly_derivative(part, a, v, ring->context);
        going = may_mpoly_gcd(repeated, repeated, part, ring);
    }
    going = going && may_mpoly_cofactor(distinct, a, repeated, ring);
    for (ulong exponent = 1; going && !may_mpoly_is_constant(distinct, ring); exponent++) {
        going = may_mpoly_gcd(later, distinct, repeated, ring) &&
                may_mpoly_cofactor(part, distinct, later, ring) &&
                may_mpoly_cofactor(repeated, repeated, later, ring) &&
                (!complete || split_squarefree(out, part, exponent, ring));
        if (going && !complete && !may_mpoly_is_constant(part, ring)) {
            fmpz_mpoly_factor_append_ui(out, part, exponent, ring->context);
        }
        fmpz_mpoly_swap(distinct, later, ring->context);
    }
    may_mpoly_clears(ring, repeated, distinct, later, part, NULL);
    return going;
}

bool may_mpoly_factor(fmpz_mpoly_factor_t out, const fmpz_mpoly_t a, bool complete,
                      const may_flint_t *ring)
{
    bool going = may_mpoly_is_constant(a, ring) ||
                 (ring->degree > 0              ? factor_over_field
                  : fmpz_is_zero(ring->modulus) ? factor_over_integers
                                                : factor_modulo)(out, a, complete, ring);
    for (slong i = 0; going && i < out->num; i++) {
        going = may_mpoly_normalise(out->poly + i, NULL, ring);
    }
    return going;
}
